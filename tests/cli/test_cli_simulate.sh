#!/usr/bin/env bash
# Simulation, and saved traces as regression tests.
# shellcheck source=tests/cli/harness.sh
source tests/cli/harness.sh

printf '1\n2\nback\n1\ntrace\nsave chosen.json\nquit\n1\n' | run 0 simulate pnaws.puml -D N=1
says out "After step 2 (Refuse join)"
says out "all is done"
cp chosen.json out
json '[.steps[].action] == ["Create join", "Accept join"] and .ending == "final"'
printf 'load chosen.json\nback 5\n' | run 0 simulate pnaws.puml -D N=1
echo 9 | run 2 simulate pnaws.puml -D N=1
says err "\`9\` is no step"

# A seed fixes the run, and every run replays.
write_ispl light.ispl
for model in community.puml light.ispl; do
    for seed in 1 2 3 4 5 6; do
        run 0 simulate $model --random 30 --seed $seed --save-trace "$seed.json"
        run 0 simulate $model --replay $seed.json --save-trace again.json
        cmp $seed.json again.json
    done
    run 0 simulate $model --random 30 --seed 6 --save-trace again.json
    cmp 6.json again.json
    (($(cksum [1-6].json | cut -d' ' -f1 | sort -u | wc -l) > 1)) || fail "the seed changes nothing"
done

diagram any.puml start ':Go;' stop
echo 'var n : 0..2 = any' >any.troth
yes restart | head -n 30 >commands || true
run 0 simulate any.puml <commands
for n in 0 1 2; do says out "n = $n"; done

# Tokens that pile up are counted exactly.
diagram pile.puml start repeat fork ':Left;' detach 'fork again' ':Right;' 'end fork' \
    'repeat while (true)'
run 0 simulate pile.puml --random 300 --save-trace pile.json
cp pile.json out
json '.steps | length == 300'

# A counterexample survives edits that leave the fault, and not the one that mends it.
run 1 check community.puml -D N=2 --save-trace bug.json
run 0 simulate community.puml -D N=3 -D SEATS=1 --replay bug.json
says out "The saved run is possible."
run 1 simulate community.puml -D N=2 --replay bug.json --expect impossible
sed 's/^:Create join;/&\nif (a) then (b)\nfork\nfork again\nend fork\nendif/' community.puml >edited.puml
{ cat community.troth && echo 'var unrelated : bool = any'; } >edited.troth
run 0 simulate edited.puml -D N=2 --replay bug.json
run 0 simulate community.puml -D N=2 -D MAX=0 --replay bug.json --expect impossible
says out "cannot happen there"
sed 's/members + 1/members + 2/' community.puml >edited.puml
run 1 simulate edited.puml -D N=4 --replay bug.json
says out "now leaves members = 2, not 1"
run 1 simulate community.puml -D N=1 -D SEATS=1 --replay bug.json
says out "which the model does not have"
sed 's/Defend join/Argue/' community.puml >edited.puml
run 1 simulate edited.puml -D N=2 --replay bug.json
says out "is nowhere in the model"

# Loops and deadlocks must still be there.
diagram retry.puml start repeat ':Try;' 'repeat while (again)' stop
run 1 check retry.puml -p 'AF final' --save-trace loop.json
run 0 simulate retry.puml --replay loop.json
says out "and so on for ever"
diagram retry.puml start repeat ':Try' 'n := n + 1;' 'repeat while (n < 9)' stop
echo 'var n : 0..9 = 0' >retry.troth
run 1 simulate retry.puml --replay loop.json
says out "no longer comes back"
run 1 check light.ispl --save-trace stuck.json
run 0 simulate light.ispl --replay stuck.json
sed -i 's/colour = green : {switch}/Other : {switch}/' light.ispl
run 1 simulate light.ispl --replay stuck.json
says out "no longer ends in a deadlock"

# A trace that cannot be read is never taken for an impossible one.
for edit in '.troth_trace = 2' 'del(.troth_trace)' '.steps = 1' '.steps[0] = {}' '.start = []' \
    '.steps[0].session = -1' '.steps[0].changes.x = 1' '.ending = "loop"' '.ending = "happy"'; do
    jq "$edit" bug.json >broken.json
    run 2 simulate community.puml --replay broken.json --expect impossible
    says err "broken.json"
done
head -c 50 bug.json >broken.json
run 2 simulate community.puml --replay broken.json --expect impossible
says err "broken.json:3:"
run 2 simulate community.puml --expect impossible
