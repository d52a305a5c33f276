#!/usr/bin/env bash
# Messages, warnings, limits and further properties of ISPL models.
# shellcheck source=tests/cli/harness.sh
source tests/cli/harness.sh

# model EVOLUTION PROPOSITION FORMULAE
model() {
    cat >m.ispl <<END
Agent Counter
  Vars: x : 0..3; y : -2..2; mode : {slow, fast}; end Vars
  Actions = {step, rest};
  Protocol: x < 3 : {step}; Other : {rest}; end Protocol
  Evolution: ${1:-x = x + 1 if Action = step;} end Evolution
end Agent
Evaluation top if Counter.x = 3; p if ${2:-Counter.x = 0}; end Evaluation
InitStates Counter.x = 0; end InitStates
Groups g = {Counter}; end Groups
Formulae ${3:-AF top;} end Formulae
END
}

refused() {
    run 2 check m.ispl
    says err "$1"
}

repeat() {
    local blanks
    printf -v blanks '%*s' "$1" ''
    echo "${blanks// /$2}"
}

model 'x = x + 1 if Action = stpe;' && refused 'm.ispl:5:36'
says err "did you mean \`step\`?"
model 'mode = 1 if x = 0;' && refused 'is an integer, where an enumeration is needed'
model '' 'x = 0' && refused "needs its agent's name"
model '' 'Counter.x == 0' && refused 'single'
model '' 'Counter.x + 0 = 4611686018427387904' && refused 'too large'
model '' 'Counter.x * 4611686018427387903 = 0' && refused 'too large'
model '' "$(repeat 30000 '(')" && refused 'nested'
model '' '' "$(repeat 6000 'EX ')p;" && refused 'nested'
model '' "$(repeat 14 '1 / Counter.y + ')0 = 0" && refused 'division by zero'
model '' '' 'SCC(Counter, Counter, p, p);' && refused 'MCMAS-SC'
model '' '' 'Tr(Counter, Counter, p, p);' && refused 'MCMAS-T'
model '' '' '<<x>> (Counter, x) F p;' && refused 'MCMAS-SLK'
model '' '' 'LDL [p*]p;' && refused 'dynamic logic'

model '' "$(repeat 6000 '(')Counter.x = 0$(repeat 6000 ' or Counter.x = 1)')" 'p;'
run 0 check m.ispl

for formula in 'LTL !top U top' 'LTL p U p U p' 'CTL* A (F top and p)' 'CTL* A (X p or p U p)'; do
    model '' '' "$formula; !p;"
    run 1 check m.ispl
    says err 'as in MCMAS'
done
model '' '' 'LTL (!top) U top; CTL* A ((F top) and p); A(!top U top);'
run 0 check m.ispl
omits err 'as in MCMAS'

# Games with one goal differ in what must hold on the way.
model '' '' '<g>F top; <g>(p U top);'
run 1 check m.ispl --json
json '[.models[0].results[] | select(.kind == "property") | .verdict] == ["holds", "fails"]'

# The one step ends in a state with no successor, so it lies on a path of CTL but on none of CTL*.
model 'x = x + 4 if x = 1; x = 1 if x = 0;' '' 'EX !p;'
run 1 check m.ispl --json -p 'both: EX true and not E (X true or X p)'
json 'result("both").verdict == "holds"'

# Signs and infinities, for every y in -2..2.
for truth in '3 / Counter.y * Counter.y = 3 or Counter.y = 0' \
    '1 / Counter.y < 0 or Counter.y >= 0' '1 / Counter.y <= 1 or Counter.y = 0' \
    '1 / Counter.y > 99 or Counter.y <> 0' '1 / Counter.y + 1 / Counter.y = 2 / Counter.y' \
    '-1 / Counter.y < 1 / Counter.y or Counter.y < 0' '1 / (1 / Counter.y) = Counter.y'; do
    model '' "$truth" 'p;'
    run 0 check m.ispl
done

model 'x = x + 1 if Action = step; x = (x + 1) / 2 if x = 2;'
run 1 check m.ispl --json
json '[.models[0].results[].verdict] == ["holds", "fails", "holds"]'
json 'result("in-range").trace.steps | length == 2'

model
echo 'property past: AG (top -> X- (x >= 2 and F- p))' >more.troth
run 1 check m.ispl more.troth --json -p '<g> F (top and X- !top)' -p 'AG (Counter.mode = slow)' \
    -p 'O(Counter, !deadlock)'
json '[.models[0].results[].verdict] == ["holds", "holds", "holds", "holds", "holds", "fails", "holds"]'

# A lost game is shown without blunders. From `fork` the Runner cannot force `home`, for the Guard
# may block; straying into the `pit` would miss it sooner, but only by way of `porch`, which wins.
cat >game.ispl <<'END'
Agent Runner
  Vars: at : {fork, porch, pit, home, lane, field, hedge}; end Vars
  Actions = {go, stray}; Protocol: Other : {go, stray}; end Protocol
  Evolution:
    at = porch if at = fork and Guard.Action = doze;
    at = home if at = porch and Action = go;
    at = pit if at = porch and Action = stray;
    at = lane if at = fork and Guard.Action = block;
    at = field if at = lane;
    at = hedge if at = field;
  end Evolution
end Agent
Agent Guard
  Vars: awake : boolean; end Vars
  Actions = {doze, block}; Protocol: Other : {doze, block}; end Protocol
  Evolution: awake = true if awake = true; end Evolution
end Agent
Evaluation home if Runner.at = home; lost if Runner.at = pit or Runner.at = hedge; end Evaluation
InitStates Runner.at = fork and Guard.awake = true; end InitStates
Groups runner = {Runner}; end Groups
Formulae <runner>F home; <runner>G !lost; <runner>(!lost U home); end Formulae
END
run 1 check game.ispl --json
json '[.models[0].results[] | select(.kind == "property") | .trace.remarks[0].branch |
       [.steps[].changes["Runner.at"] // empty, .ending]] ==
      [["lane", "field", "hedge", "loop"], ["lane", "field", "hedge", "open"], ["lane", "field", "hedge", "open"]]'
