#!/usr/bin/env bash
# Vacuity, the part that fairness plays, and the evidence for a verdict.
# shellcheck disable=SC2016 # The backquotes are part of the messages.
# shellcheck source=tests/cli/harness.sh
source tests/cli/harness.sh

# ask STATUS FORMULA [ARGUMENT]...: checks it alone, as `p`, on PNAWS.
ask() {
    run "$1" check pnaws.puml -D N=2 -p "p: $2" --only p --json "${@:3}"
}

ask 0 'AG (Challenge -> F Justify)' -D MAX=0
json 'result("p").vacuous and (.warnings[0] | test("vacuously.*`Challenge` is never true"))'
ask 0 'AG (Challenge -> F Justify)' -D MAX=0 --no-vacuity
json 'result("p").vacuous == null'
ask 0 'AG (Attack and Challenge -> X Timeout)'
json 'result("p").notes[0] | contains("`Attack and Challenge` is never true")'
ask 0 'AF (final or Timeout)'
json 'result("p").notes[0] | contains("`Timeout` does not affect the result")'
ask 0 'AG (Timeout -> AF final)'
json 'result("p").notes[0] | contains("`Timeout` does not affect the result")'
ask 0 'forall s in Slave: AG (challenges[s] > MAX -> Attack[s])'
json 'result("p").vacuous'
for formula in 'AG not (Attack and Challenge)' 'AG (challenges <= MAX)' 'EF Timeout' \
    'AG (Accept -> (F- Create so outcome = joined))' 'AG (outcome = joined <-> X- F- Accept)'; do
    ask 0 "$formula"
    json 'result("p").vacuous == null and .warnings == []'
done

# An atom that is never true is named wherever it stands.
for formula in 'AG (Withdraw <-> deadlock)' 'AG not (Withdraw so Accept)' 'AG not Withdraw' \
    'AG (Attack or Withdraw -> EF Accept)'; do
    ask 0 "$formula"
    json 'result("p").notes[0] | contains("`Withdraw` is never true (no action performs")'
done
ask 0 'forall s in Slave: AG (challenges[s] > MAX -> Attack[s])'
json 'result("p").notes[0] | contains("`challenges[s] > MAX` is never true")'
ask 0 'AG not ((outcome = joined or challenges > MAX) so outcome = refused)'
json 'result("p").notes[0] | contains("`challenges > MAX` is never true")'
ask 0 'AG (violated(join) -> F Timeout)'
json 'result("p").notes[0] | contains("`violated(join)` is never true")'
ask 0 'AG (Attack and Challenge <-> Accept and Refuse and done)'
json 'result("p").notes[0] | contains("`done` does not affect the result")'
ask 0 'AG (Challenge -> (Challenge so Defend))'
json 'result("p").notes[0] | contains("only if p is still true after the step")'

# Inside a define, only what is never true counts.
cat >>pnaws.troth <<'END'
define answered = Challenge -> F Justify
define closed = outcome = joined or outcome = refused or outcome = timed_out
END
ask 0 'AG answered' -D MAX=0
json 'result("p").notes[0] | contains("`Challenge` is never true")'
for formula in 'AG answered' 'AG (Timeout -> X closed)' 'AG not deadlock' 'A (not deadlock U final)' \
    'AG not violated(join)' 'AG (Justify(Master, join) -> F- Challenge(Slave, join))' \
    'forall s in Slave: AG (Accept(s, join) -> X K(s, outcome[s] = joined))'; do
    ask 0 "$formula"
    json 'result("p").vacuous == null and .warnings == []'
done

diagram offer.puml '|Shop|' start ':Create sale;' '|Buyer|' ':Refuse sale;' stop
echo 'commitment sale = PC(Shop, Buyer, F Refuse)' >offer.troth
run 0 check offer.puml -p 'p: AG not violated(sale)' --json
json 'result("p").vacuous and result("commitments-kept").vacuous'
run 0 check offer.puml
says out "commitments-kept holds vacuously"

# An act on a commitment whose content was never possible.
echo 'commitment sale = PC(Shop, Buyer, G not Refuse)' >offer.troth
run 1 check offer.puml -p 'p: EF Refuse(Buyer, sale)' --json
json 'result("p").notes[0] | contains("never true (the act happens, but")'
echo 'fair final or Refuse(Buyer, sale)' >>offer.troth
run 2 check offer.puml
says err "offer.troth:2:1: error: this condition depends on the past"

diagram haggle.puml '|Shop|' start ':Create sale;' '|Buyer|' 'while (true)' 'if (mood) then (good)' \
    ':Challenge sale;' 'else (bad)' ':Attack sale;' endif endwhile
for condition in 'Attack(Buyer, sale)' 'G F Attack'; do
    printf '%s\n' 'commitment sale = PC(Shop, Buyer, true)' "fair $condition" >haggle.troth
    run 1 check haggle.puml -p 'p: G F Attack(Buyer, sale)' -p 'q: F Challenge' --json
    json 'result("p").relies_on_fairness and result("q").verdict == "fails"'
done

# A witness, a look-alike state, and a step by another session.
ask 0 'EF outcome[2] = timed_out'
json 'result("p").trace.steps[-1] | .agent == "Master" and .action == "Timeout" and .session == 2'
ask 1 'AG (outcome[1] = joined -> K(Slave[2], outcome[1] = joined))'
json 'result("p").trace.remarks | any(.kind == "look-alike" and .agent == "Slave[2]" and .branch)'
for formula in 'AG (Challenge -> X Justify)' 'AG (Challenge[1] -> X Justify[1])' \
    'forall s in Slave: AG (Justify[s] -> X- Challenge[s])'; do
    ask 1 "$formula"
    json 'result("p").findings[0].text | contains("Another session stepped in between")'
done
ask 1 'AG (Challenge -> X Defend)' -D N=1
json 'result("p").findings == null'

# A path quantifier beside an action gets a branch only where no one run can show both.
ask 1 'AG (Refuse -> AF Defend)' -D N=1
json 'result("p").trace | .loop != null and all(.remarks[]; .branch == null)'
json '[result("p").trace.steps[:4][].action] == ["Create join", "Refuse join", "Defend join", "Refuse join"]'
ask 0 'EF (Challenge and EF Accept)' -D N=1
json '[result("p").trace.steps[-3:][].action] == ["Challenge join", "Justify join", "Accept join"]'
ask 1 'AG (Challenge -> AX Justify)'
json 'result("p").findings[0].text | contains("Another session stepped in between")'
ask 1 'AG (Challenge -> AF Justify)'
json 'result("p") | any(.trace.remarks[]; .branch) and (.notes[0] | contains("`AG (Challenge -> F Justify)`"))'

# The debtor is to blame for a broken commitment.
diagram broken.puml '|Shop|' start ':Create sale;' '|Buyer|' ':Accept sale;' '|Shop|' \
    'if (mood) then (good)' ':Ship;' endif stop
echo 'commitment sale = PC(Shop, Buyer, F Ship)' >broken.troth
run 1 check broken.puml
says out "To blame: Shop."
says out "\`binds(sale)\` is true here"

diagram retry.puml start repeat ':Try;' 'repeat while (again)' ':Rest;' stop
run 1 check retry.puml -p 'p: AF final' --json
json 'result("p") | .would_hold_with == "fair choices" and .trace.ending == "loop"'
json 'result("p").trace | .steps[.loop].action == "Try"'
run 1 check retry.puml -p 'AF final'
says out "the loop starts here"
says out "Declaring \`fair choices\` rules that out"
run 1 check retry.puml -p 'p: F G Try' --json
json 'result("p").would_hold_with == null'

diagram starve.puml start fork repeat ':Spin;' 'repeat while (true)' 'fork again' ':Work;' \
    'end fork' stop
run 1 check starve.puml -p 'p: F Work' --only p --json
json 'result("p").would_hold_with == "fair progress"'

printf 'fair choices\nfair true\nproperty ends: AF final\nproperty tries: F Try\n' >retry.troth
run 0 check retry.puml --json
json 'result("ends") | .relies_on_fairness and (.notes[0] | endswith(": `fair choices`."))'
json 'result("tries").relies_on_fairness == null'

printf 'var n : 0..1 = 0\nfair n = 1\nproperty anything: AG false\n' >retry.troth
run 2 check retry.puml
says err "retry.troth:2:"
omits out "holds"
run 2 export retry.puml --to ispl

# A path quantifier that seems to cover an until, and does not.
ask 1 'E Create U Accept'
json '.warnings[0] | contains("covers only `Create`")'
ask 0 'E (Create U Accept)'
json 'all(.warnings[]; contains("covers only") | not)'
