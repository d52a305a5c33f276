#!/usr/bin/env bash
# One small model for each construct of UML activities and each tool's dialect of XMI. An element's
# id is also its name.
# shellcheck source=tests/diagram/models.sh
source tests/diagram/models.sh

xmi() {
    echo "<xmi:XMI xmlns:xmi='http://schema.omg.org/spec/XMI/2.1'" \
        "xmlns:uml='http://schema.omg.org/spec/UML/2.1'>$*</xmi:XMI>" >m.xmi
    check m.xmi
}
# element TAG 'TYPE ATTRIBUTE...' ID CONTENT...
element() {
    local type=${2%% *}
    echo "<$1 xmi:type='uml:$type'${2#"$type"} xmi:id='$3' name='$3'>${*:4}</$1>"
}
node() { element node "$@"; }
nodes() { for id in "${@:2}"; do node "$1" "$id"; done; }
actions() { nodes OpaqueAction "$@"; }
activity() { element packagedElement Activity "$@"; }
edge() { echo "<edge xmi:type='uml:${4:-Control}Flow' source='$1' target='$2'>${3:-}</edge>"; }
data_edge() { edge "$1" "$2" '' Object; }
flows() { each_arrow edge "$@"; }
data() { each_arrow data_edge "$@"; }
guard() { echo "<guard xmi:type='uml:$1' ${2:-}/>"; }
ends="$(node InitialNode s)$(node ActivityFinalNode e)"

# PNAWS is the same protocol in every format.
summary='.models[0] | [.agents, .actions, .reachable_states, [.results[] | .name, .verdict]]'
check pnaws.puml pnaws.troth
expected=$(jq -c "$summary" out)
for format in uml mdj; do
    check "$project/examples/pnaws/formats/pnaws.$format" pnaws.troth
    json "($summary) == $expected and .warnings == []"
done

# Guards, and declarations from a comment.
xmi "$(activity Main "$ends$(node DecisionNode d)$(actions A B)" "$(flows s,d A,e B,e)" \
    "<ownedComment><body>troth&#10;var n : 0..1 = any</body></ownedComment>" \
    "$(edge d A "$(guard OpaqueExpression "body='n = 1'")")" \
    "$(edge d B "$(guard LiteralString "value='else'")")")"
proves m.xmi 'AG (A -> n = 1)' 'AG (B -> n = 0)'

# A Boolean with no value is false: an answer out of a decision, and a closed edge elsewhere.
xmi "$(activity Main "$ends$(node DecisionNode d)$(actions A B)" "$(flows s,d A,e B,e)" \
    "$(edge d A "$(guard LiteralBoolean "value='true'")")$(edge d B "$(guard LiteralBoolean)")")"
finds_nothing
xmi "$(activity Main "$ends$(actions A B)" "$(flows s,A B,e)" "$(edge A B "$(guard LiteralBoolean)")")"
proves m.xmi 'AG not B'

# An action waits for all of its pins, and one that only gives a value needs no initial node.
xmi "$(activity Main "$ends" "$(node OpaqueAction A "<outputValue xmi:id='a'/>")" \
    "$(node ValueSpecificationAction V "<result xmi:id='v'/>")" \
    "$(node OpaqueAction B "<inputValue xmi:id='x'/><inputValue xmi:id='y'/>")" \
    "$(flows s,A B,e)$(data a,x v,y)")"
finds_nothing
json '.warnings == []'
proves m.xmi 'AG (B -> F- A and F- V)'

# A value that only the other branch needed is no deadlock.
xmi "$(activity Main "$(node InitialNode s)$(node DecisionNode d)$(actions Skip)" \
    "$(node OpaqueAction Get "<outputValue xmi:id='o'/>")" \
    "$(node OpaqueAction Use "<inputValue xmi:id='i'/>")" "$(flows s,Get,d,Use d,Skip)$(data o,i)")"
finds_nothing

# A decision on a value that has only one answer may stop it. That matters unless the value ends.
filter() {
    xmi "$(activity Main "$(node OpaqueAction Test "<outputValue xmi:id='o'/>")" \
        "$(node DecisionNode d)$(node "$1" Next)$(data o,d)" \
        "$(edge d Next "$(guard LiteralBoolean "value='$2'")")")"
}
for answer in true false; do
    filter OpaqueAction "$answer"
    check m.xmi -p 'AF Next'
    json '[.models[0].results[] | select(.kind == "property").verdict] == ["unknown"]'
    json 'all(.models[0].results[]; .verdict != "fails")'
    says out 'only some values'
done
filter FlowFinalNode true
finds_nothing

# A data store can be read again and again.
xmi "$(activity Main "$ends$(node DataStoreNode Prices)$(node DecisionNode d)$(node MergeNode m)" \
    "$(actions Quote)" "$(flows s,m,Quote,d,m d,e)$(data Prices,Quote)")"
finds_nothing

# Two actions compete for a resource that both put back.
xmi "$(activity Main "$(nodes InitialNode s)$(node CentralBufferNode Key)$(actions A B)" \
    "$(flows s,Key)$(data Key,A,Key,B,Key)")"
finds_nothing

# A call is inlined in its caller's lane, and the callee's final node ends only the call.
xmi "$(activity Main "$ends$(node "CallBehaviorAction behavior='Sub'" Call)$(actions After)" \
    "$(element group "ActivityPartition node='Call After'" Clerk)" "$(flows s,Call,After,e)")" \
    "$(activity Sub "$(actions Inner)$(node ActivityFinalNode back)" "$(flows Inner,back)")"
json '[.models[] | .name, .actions, .agents] == ["Main", 2, ["Clerk"], "Sub", 1, ["System"]]'
check m.xmi --diagram Main -p 'Inner and X After'
json '.models[0].results[-1].verdict == "holds"'
xmi "$(activity Main "$ends$(node "CallBehaviorAction behavior='Main'" Again)" "$(flows s,Again,e)")"
json 'result("no-deadlock").verdict == "unknown"'
says out 'recursive call'

# A structured node ends when all of its nodes have.
xmi "$(activity Main "$ends$(node StructuredActivityNode Both "$(actions A B)")$(actions C)" \
    "$(flows s,Both,C,e)")"
finds_nothing
proves m.xmi 'AG (C -> F- A and F- B)' 'E A' 'E B'

# An expansion region repeats, and a handler stands in for the node that it protects.
xmi "$(activity Main "$ends$(node ExpansionRegion Each "$(actions Item)")$(actions Mend)" \
    "$(node OpaqueAction Try "<handler handlerBody='Mend'/>")" "$(flows s,Each,Try,e)")"
finds_nothing
proves m.xmi 'EF (Item and X F Item)' 'E G not Item' 'EF Mend' 'A (F final -> (F Try <-> G not Mend))'

# An accept waits for the send of its signal; a timer waits for nothing.
xmi "$(element packagedElement Signal Go)$(element packagedElement "SignalEvent signal='Go'" went)" \
    "$(element packagedElement TimeEvent noon)" \
    "$(activity Main "$(node "SendSignalAction signal='Go'" Tell)" \
        "$(node AcceptEventAction Hear "<trigger event='went'/>")" \
        "$(node AcceptEventAction Wait "<trigger event='noon'/>")" "$(flows Wait,Tell)")"
finds_nothing
proves m.xmi 'Wait and X Tell and X X Hear'

# An interrupting edge empties its region, and its event listens only while the region is active.
xmi "$(activity Main "$ends$(actions A B After Undo)$(node AcceptEventAction Cancel)" \
    "$(element group "InterruptibleActivityRegion node='A B Cancel'" R)" \
    "$(edge Cancel Undo "<interrupts xmi:idref='R'/>")" "$(flows s,A,B,After,e)")"
finds_nothing
proves m.xmi 'EF (A and X Cancel)' 'AG (Cancel -> G not B)' 'AG (B -> G not Cancel)'

# An event that does not interrupt happens once for each time that its region is entered.
xmi "$(activity Main "$ends$(actions A B)$(node MergeNode m)$(node AcceptEventAction Ping)" \
    "$(element group "InterruptibleActivityRegion node='A Ping'" R)" "$(flows s,m,A,B,m)")"
proves m.xmi 'AG (Ping -> X (not Ping W B))' 'AG (B -> X E Ping)'

# Enterprise Architect: two diagrams in one invented activity, with activities drawn as steps.
shown() { for id in "${@:2}"; do echo "<element subject='$id' geometry='$1'/>"; done; }
xmi "$(element packagedElement Package Shop "$(activity Order)" \
    "$(activity EA_Activity1 "$ends$(nodes Action Pay Deleted Browse)$(node InitialNode t)" \
        "$(element group ActivityPartition Till)" "$(flows s,Order,Pay,e t,Browse)")")" \
    "<xmi:Extension><element xmi:idref='Pay' xmi:type='uml:Action'/><diagram><properties name='Buy'/>" \
    "$(shown 'Left=10;Top=10;Right=20;Bottom=20;' s Order Pay e)" \
    "$(shown 'Left=0;Top=0;Right=90;Bottom=90;' Till)</diagram>" \
    "<diagram><properties name='Look'/>$(shown '' t Browse)</diagram></xmi:Extension>"
finds_nothing
json '[.models[] | .name, .agents] == ["Buy", ["Till"], "Look", ["System"]]'
json '[.models[].actions] | add == 3'
says out 'Deleted'

# There, the parameters of a step are its pins.
xmi "$(activity Make "$(node ActivityParameterNode made)")" \
    "$(activity Use "$(node ActivityParameterNode used)")" "$(data made,used)"
proves m.xmi 'Make and X Use'

# Visual Paradigm: nodes outside every activity, and pseudostates for control nodes.
xmi "$(element ownedMember "Pseudostate kind='initial'" s)" \
    "$(element ownedMember "Pseudostate kind='junction'" d)" \
    "$(element ownedMember "Pseudostate kind='join'" j)" "$(nodes CallBehaviorAction A B)" \
    "$(element ownedMember "Pseudostate kind='final'" e)" "$(flows s,d,A,j,e d,B,j)"
finds no-deadlock can-finish

# StarUML's export: percent-encoded names, and nodes within their partitions.
xmi "<xmi:Documentation exporter='StarUML'/>" \
    "$(activity Main "$(element groups ActivityPartition Caf%C3%A9 "$ends$(actions Pay%20up)")" \
        "$(flows s,s,Pay%20up,e)")"
finds_nothing
says out 'deleted from the picture'
json '.models[0].agents == ["Café"]'
proves m.xmi '"Pay up"'

# An initial node that leads nowhere is a flaw, and no licence to start everything else.
xmi "$(activity Main "$ends$(actions A B)" "$(flows A,B,e)")"
finds no-dead-action
json '.warnings | length == 1 and (.[0] | test("no edge leaves this initial node"))'
xmi "$(activity Main "$ends$(node InitialNode spare)$(actions A)" "$(flows s,A,e)")"
finds_nothing
json '.warnings == []'

# With no initial node, each start is a guess.
xmi "$(activity Main "$(actions A B C)" "$(flows A,B)")"
finds_nothing
json '[.warnings[] | capture("no initial node, so \"(?<name>.)\" starts").name] == ["A", "C"]'

# What the picture leaves out: a stray action is deleted, and anything that is connected is named.
# half_drawn PICTURE: of Main, only s, A, e and the edges sA and Ae are meant to be in the picture.
half_drawn() {
    xmi "$(activity Main "$1$ends$(actions A Hidden Stray)$(flows s,Hidden)" \
        "$(element edge "ControlFlow source='s' target='A'" sA)" \
        "$(element edge "ControlFlow source='A' target='e'" Ae)" \
        "$(element edge "ControlFlow source='A' target='e'" again)")" \
        "$(activity Unpictured "$(node InitialNode t)$(actions B Lone)$(flows t,B)")"
}
# shapes BEFORE AFTER: the text around each id.
shapes() { for id in s A e sA Ae; do echo "$1$id$2"; done; }
knows_picture() {
    json '[.warnings[] | capture(": (?<what>[^:]*) is in no diagram, (?<how>so|but)") | .what + .how]
          == ["\"Stray\"so", "\"Hidden\"but", "this edgebut"]'
    json '[.models[].results[] | select(.name == "no-dead-action") | .verdict] == ["holds", "fails"]'
}
half_drawn "<eAnnotations>$(shapes "<children element='" "'/>")</eAnnotations>"
knows_picture
half_drawn "<xmi:Extension>$(shapes "<usedObjects href='#" "'/>")</xmi:Extension>"
knows_picture
half_drawn ''
cp m.xmi m.uml
shapes '<element href="m.uml#' '"/>' >m.notation
check m.uml
knows_picture
mv m.notation elsewhere
ln -s elsewhere m.notation
check m.uml
json '[.warnings[] | select(test("in no diagram"))] == []'

# The actions of a sequence diagram make no activity.
xmi "$(activity Main "$ends$(actions A)$(flows s,A,e)")" \
    "$(element packagedElement Interaction Talk "$(element action SendSignalAction Say)")"
json '[.models[].name] == ["Main"] and .warnings == []'
