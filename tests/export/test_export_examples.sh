#!/usr/bin/env bash
# The export of each example has the example's verdicts, and then only lemmas that hold: under troth's
# own reader, and under MCMAS when the MCMAS variable names it.
# shellcheck source=tests/cli/harness.sh
source tests/cli/harness.sh

agrees() {
    local expected checker found
    "$TROTH" check "$@" --json --no-vacuity >out || true
    expected=$(jq -j '.models[0].results[] | select(.kind == "property") | .verdict[:1]' out | tr hf TF)
    run 0 export "$@" --to ispl -o model.ispl
    for checker in "$scratch/mcmas" ${MCMAS:+"$MCMAS"}; do
        "$checker" model.ispl >out 2>err || true
        found=$(sed -n 's/^ *Formula number .* is \([TF]\)[A-Z]* in the model$/\1/p' out | tr -d '\n')
        [[ -n $expected && $found =~ ^${expected}T*$ ]] || fail "$checker gives $found for $expected: $*"
    done
}

ln -s "$TROTH" mcmas
agrees pnaws.puml -D N=1 -p 'AG final' -p 'AG (Refuse -> F Defend)' -p 'AG (done -> F- (Create and F Accept))'
says model.ispl 'Lemmas, which must all hold'
says model.ispl '-- "Challenge join" (line 24)'
agrees community.puml -D N=2 -D MAX=1
for study in netbill insurance; do
    agrees "$project/examples/$study/$study.puml"
    agrees "$project/examples/$study/broken.puml"
done
for study in contract-net two-phase-commit; do
    agrees "$project/examples/$study/$study.puml" -D N=2
    agrees "$project/examples/$study/broken.puml" -D N=2
done
says model.ispl 'K(Participant_1_view, '

# Names that ISPL reserves, cannot spell or would confuse, and arithmetic that it lacks.
diagram names.puml 'title end Agent -- Formulae' '|Environment|' start ':end' 'Other := (Other - 7) / 2 % 3;' \
    '|受付|' ':注文;' ':注文;' '|Agent|' ':3 < 4 "quoted" -- dashes' 'idle := Other;' ':idle' 'only := 1;' stop
cat >names.troth <<'END'
var Other : -3..3 = any
var idle : -3..3 = 0
var only : 1..1 = 1
var present : {present_, Action, AG_} = Action
property remainder: AF AG (Other >= 0 and idle = Other)
property rounding: Other = -2 -> AX Other = 1
property truncation: Other = -2 -> AX Other = 2
property "twice": AF ("注文" and X "注文") and present = Action
END
agrees names.puml

# With no property and no history, the file has exactly the diagram's states.
grep -v '^property\|^define' pnaws.troth >plain.troth
run 0 export pnaws.puml plain.troth -D N=2 --to ispl -o model.ispl
run 0 check model.ispl --json
json '.models[0].reachable_states == "19321"'

diagram pump.puml start repeat fork ':Spawn;' 'fork again' 'end merge' 'repeat while (again)' stop
run 2 export pump.puml --to ispl
says err unbounded
