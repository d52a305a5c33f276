#!/usr/bin/env bash
# One small model for each rule of BPMN's execution semantics. An element's id is also its name.
# shellcheck source=tests/diagram/models.sh
source tests/diagram/models.sh

bpmn() {
    echo "<definitions xmlns='http://www.omg.org/spec/BPMN/20100524/MODEL'>$*</definitions>" >m.bpmn
    check m.bpmn
}
# shape 'TAG ATTRIBUTE...' ID CONTENT...
shape() { echo "<$1 id='$2' name='$2'>${*:3}</${1%% *}>"; }
shapes() { for id in "${@:2}"; do shape "$1" "$id"; done; }
event() { shape "$1" "$2" "<$3EventDefinition ${4:-}>${5:-}</$3EventDefinition>"; }
flow() { echo "<sequenceFlow id='$1-$2' sourceRef='$1' targetRef='$2'>${3:-}</sequenceFlow>"; }
flows() { each_arrow flow "$@"; }
when() { flow "$1" "$2" "<conditionExpression>$3</conditionExpression>"; }
message() { echo "<messageFlow name='$1' sourceRef='$2' targetRef='$3'/>"; }
pools() {
    shape collaboration C "<participant id='c' name='Client' processRef='P'/>" \
        "<participant id='v' name='Server' processRef='Q'/><participant id='Bank'/>" "$@"
}
declare_() { echo "<textAnnotation><text>troth$(printf '\n%s' "$@")</text></textAnnotation>"; }
ends="$(shape startEvent s)$(shape endEvent e)"

# Flows out of a task fork and flows into one merge, and an end event takes one token.
bpmn "$(shape process P "$ends" "$(shapes task A B C D)" "$(flows s,A,B,D,e A,C,D)")"
finds safe proper-completion
json '.models[0].actions == 4 and .warnings == []'

# Terminate ends its own process alone, and others may act before it does.
bpmn "$(pools)" "$(shape process P "$(shape startEvent s)" "$(shapes task A B)" \
    "$(event endEvent stop terminate)" "$(flows s,A,stop s,B,stop)")" \
    "$(shape process Q "$(shape task C)")"
finds_nothing
proves m.bpmn 'AF C' 'EF (A and X B)' 'not AF B' 'AG (stop -> G not (A or B))'

# An inclusive join waits for just the branches that were taken.
bpmn "$(shape process P "$ends" "$(shapes task A B C D)" \
    "$(shape "inclusiveGateway default='split-C'" split)$(shape inclusiveGateway join)" \
    "$(when split A early)$(when split B late)" "$(flows s,split,C,join,D,e A,join B,join)")"
finds_nothing
proves m.bpmn 'E (F A and F B)' 'E (F A and G not B)' 'A (F C <-> G not (A or B))'

# Conditions are tested in order, the default comes last, and declarations come from an annotation.
bpmn "$(shape process P "$ends" "$(shapes task A B C)" "$(declare_ 'var n : 0..2 = any')" \
    "$(shape "exclusiveGateway default='x-C'" x)" "$(flows s,x,C,e A,e B,e)" \
    "$(when x A "\${n > 1}")$(when x B '= n > 0')")"
proves m.bpmn 'AG (A -> n = 2)' 'AG (B -> n = 1)' 'AG (C -> n = 0)'

# A conditional flow out of a task may be skipped; a plain one beside it may not.
bpmn "$(shape process P "$(shapes task A B C)" "$(flows A,B)" "$(when A C needed)")"
finds_nothing
proves m.bpmn 'AF B' 'EF C' 'EG not C'

# Two pools that each wait for the other.
bpmn "$(pools "$(message payment Pay Cash)" "$(message goods Ship Unpack)")" \
    "$(shape process P "$(shape receiveTask Unpack)$(shape sendTask Pay)" "$(flows Unpack,Pay)")" \
    "$(shape process Q "$(shape receiveTask Cash)$(shape sendTask Ship)" "$(flows Cash,Ship)")"
run 1 check m.bpmn
says out 'Client waits at "Unpack" for message "goods" from Server'
says out 'Server waits at "Cash" for message "payment" from Client'

# A message start waits, a pool that never starts does not block, and a black box may always send.
bpmn "$(pools "$(message order Ask begin)" "$(message rate Bank Serve)")" \
    "$(shape process P "$ends" "$(shape exclusiveGateway x)$(shape task Ask)" "$(flows s,x,Ask,e x,e)")" \
    "$(shape process Q "$(event startEvent begin message)$(shape task Serve)" "$(flows begin,Serve)")"
finds_nothing
proves m.bpmn 'A (F Ask <-> F Serve)' 'AF final' 'EG not Serve'

# A task with a flow each way asks and then waits, unless it answers an earlier request.
bpmn "$(pools "$(message request Call Serve)" "$(message reply Serve Call)")" \
    "$(shape process P "$(shapes task Call Use)" "$(flows Call,Use)")" \
    "$(shape process Q "$(shape receiveTask Serve)")"
finds_nothing
proves m.bpmn 'AG (Use -> F- Serve)' 'AG (Serve -> F- Call)'
bpmn "$(pools "$(message request Ask Serve)" "$(message reply Serve Use)")" \
    "$(shape process P "$(shapes task Ask Use)" "$(flows Ask,Use)")" \
    "$(shape process Q "$(shape task Serve)")"
proves m.bpmn 'AG (Serve -> F- Ask)' 'AF Use'

# An event-based gateway follows the message that comes; an exclusive one may guess wrong.
answer() {
    bpmn "$(pools "$(message yes Yes GotYes)" "$(message no No GotNo)")" \
        "$(shape process P "$ends$(shape "$1" g)$(shapes receiveTask GotYes GotNo)" \
            "$(flows s,g,GotYes,e g,GotNo,e)")" \
        "$(shape process Q "$(shape exclusiveGateway x)$(shapes sendTask Yes No)" "$(flows x,Yes x,No)")"
}
answer eventBasedGateway
finds_nothing
answer exclusiveGateway
finds no-deadlock can-finish

# An error leaves a sub-process for the boundary event with its code, and takes its tokens along.
bpmn "<error id='lost' errorCode='1'/><error id='late' errorCode='2'/>" \
    "$(shape process P "$(shape startEvent s)$(shapes task After Refund)" \
        "$(shape subProcess Sub "$(shapes task Side Try Good)$(shape exclusiveGateway x)" \
            "$(event endEvent oops error "errorRef='lost'")" "$(flows Try,x,Good x,oops)")" \
        "$(event "boundaryEvent attachedToRef='Sub'" other error "errorRef='late'")" \
        "$(event "boundaryEvent attachedToRef='Sub'" caught error "errorRef='lost'")" \
        "$(flows s,Sub,After caught,Refund)")"
finds_nothing
proves m.bpmn 'A (F oops <-> F Refund)' 'AG (oops -> G not (Side or After))' \
    'AG (After -> F- Side and F- Good)'

# An escalation that does not interrupt lets both go on.
bpmn "$(shape process P "$(shape startEvent s)$(shapes task After Help)" \
    "$(shape subProcess Sub "$(event intermediateThrowEvent up escalation)$(shape task Rest)" \
        "$(flows up,Rest)")" \
    "$(event "boundaryEvent attachedToRef='Sub' cancelActivity='false'" heard escalation)" \
    "$(flows s,Sub,After heard,Help)")"
finds_nothing
proves m.bpmn 'AF Help' 'AF Rest' 'AF After'

# A timer interrupts, or fires once beside its task; a cycle fires without limit.
timer() {
    bpmn "$(shape process P "$ends$(shapes task Work Remind)" "$(flows s,Work,e late,Remind)" \
        "$(event "boundaryEvent attachedToRef='Work' cancelActivity='$1'" late timer '' "<$2/>")")"
}
timer true timeDuration
proves m.bpmn 'A (F Work <-> G not Remind)' 'EF Remind'
timer false timeDuration
finds_nothing
proves m.bpmn 'AF Work' 'EF Remind' 'AG (Remind -> X G not Remind)'
timer false timeCycle
json 'result("bounded").verdict == "fails"'

# An interrupting event sub-process runs at most once, and only while its process does.
bpmn "$(shape process P "$ends$(shapes task A B)" "$(flows s,A,B,e)" \
    "$(shape "subProcess triggeredByEvent='true'" Handler "$(event startEvent cancel message)" \
        "$(shapes task Undo Tell)" "$(flows cancel,Undo,Tell)")")"
finds_nothing
proves m.bpmn 'EF (A and X cancel)' 'AG (cancel -> X G not (B or cancel))' 'AG (B -> G not cancel)'

# A signal reaches only those who wait for it.
bpmn "<signal id='bell' name='bell'/>$(pools)" \
    "$(shape process P "$(event intermediateThrowEvent ring signal "signalRef='bell'")")" \
    "$(shape process Q "$(event intermediateCatchEvent hear signal "signalRef='bell'")" \
        "$(shape task Arrive)" "$(flows Arrive,hear)")"
json 'result("no-deadlock").verdict == "fails"'
proves m.bpmn 'EF hear' 'AG (hear -> F- (ring and F- Arrive))'

# Links join flows, a called process runs only where it is called, and its tasks count once.
bpmn "$(shape process P "$ends" "$(shapes "callActivity calledElement='Q'" first second)" \
    "$(event intermediateThrowEvent from link "name='L'")" \
    "$(event intermediateCatchEvent to link "name='L'")" "$(flows s,first,from to,second,e)")" \
    "$(shape process Q "$(shape task Step)")"
finds_nothing
json '.models[0].actions == 1'
proves m.bpmn 'Step and X Step and X X final'

# A loop marker repeats while its condition holds.
bpmn "$(shape process P "$(declare_ 'var n : 0..3 = 0')" "<task id='t' name='Count&#10;n := n + 1'>" \
    "<standardLoopCharacteristics><loopCondition>n &lt; 3</loopCondition>" \
    "</standardLoopCharacteristics></task>")"
finds_nothing
proves m.bpmn 'AF (final and n = 3)'

# Parallel instances could do A twice in a row, so that must not be ruled out; sequential ones cannot.
instances() {
    bpmn "$(shape process P "$(shape subProcess Each "$(shapes task A B)" "$(flows A,B)" \
        "<multiInstanceLoopCharacteristics isSequential='$1'/>")")"
    finds_nothing
    check m.bpmn -p 'AG (A -> X B)' -p 'EF B' -p 'AG not B'
}
instances true
json '[result("p1", "p2", "p3").verdict] == ["holds", "holds", "fails"]'
instances false
json '[result("p1", "p2", "p3").verdict] == ["unknown", "holds", "fails"]'

# Lanes are agents, and a pool is the agent of what lies in no lane.
bpmn "$(pools)" "$(shape process P "$(shapes task A B)" \
    "<laneSet>$(shape lane Clerk '<flowNodeRef>A</flowNodeRef>')</laneSet>")"
json '.models[0].agents == ["Clerk", "Client"]'

# What is not modelled is named, and decides nothing.
bpmn "$(shape process P "$ends$(shape complexGateway g)$(shape task A)" "$(flows s,A,g,e)")"
json 'result("no-deadlock").verdict == "unknown"'
says out 'complex gateway'
