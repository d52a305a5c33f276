#!/usr/bin/env bash
# The lines, files and exit statuses of MCMAS that scripts rely on.
# shellcheck source=tests/cli/harness.sh
source tests/cli/harness.sh

has_line() {
    grep -qxE -- "$2" "$1" || fail "$1 has no line: $2"
}

cat >m.ispl <<'END'
Agent Environment
  Obsvars: shown : boolean; end Obsvars
  Vars: coin : {heads, tails}; end Vars
  Actions = {}; Protocol: end Protocol Evolution: end Evolution
end Agent
Agent P
  Vars: x : 0..2; end Vars
  Actions = {go, jump};
  Protocol: x < 2 : {go}; x = 1 : {jump}; end Protocol
  Evolution: x = x + 1 if Action = go; x = x + 2 if Action = jump; end Evolution
end Agent
Evaluation top if P.x = 2; heads if Environment.coin = heads; end Evaluation
InitStates P.x = 0 and Environment.shown = false; end InitStates
Groups g = {P}; end Groups
Formulae EF top; heads -> K(P, heads); <g>(!top U top); LTL G !top or top; end Formulae
END

run 0 mcmas -v 2 -a -k -e 1 -nobddcache m.ispl
has_line out 'm.ispl has been parsed successfully\.'
has_line out '  Formula number 1: \(EF top\), is TRUE in the model'
has_line out '  Formula number 2: \(heads -> K\(P, heads\)\), is FALSE in the model'
has_line out '  Formula number 3: <g>\(\(! top\) U top\), is TRUE in the model'
has_line out '  Formula number 4: \(A \(\(G \(! top\)\) \|\| top\)\), is TRUE in the model'
has_line out 'done, 4 formulae successfully read and checked'
has_line out 'It took [0-9.]+ seconds to encode transition relation\.'
has_line out 'It took [0-9.]+ seconds to generate state space\.'
has_line out 'execution time = [0-9.]+'
has_line out 'number of reachable states = 6'
has_line out 'BDD memory in use = [0-9]+'
says out 'any successors. Agent Environment shown = false coin = heads Agent P x = 2 ---'
says out 'Evolution item 2 in Agent P can cause overflow in the following state:'
omits out 'Evolution item 1'

ln -s "$TROTH" mcmas
[[ $(./mcmas -q m.ispl | grep -xE 'TRUE|FALSE' | tr -d '\n') == TRUEFALSETRUETRUE ]] ||
    fail "a link named mcmas does not answer as MCMAS"

mkdir traces
run 0 mcmas -c 3 -exportmodel -p traces m.ispl
says out 'witness for the formula: < 0 1 2 > States description: ------------- State: 0'
has_line traces/formula1.dot '    0 -> 1\[label="<;go>"\]'
has_line traces/formula2.dot '    0 -> 1\[label="P", arrowhead=none, style=dotted\]'
says traces/formula2.info '-- State 1 -- Agent Environment shown=false coin=tails Agent P x=0'
[[ $(grep -c shape= traces/model.dot) == 6 && $(grep -c -- '->' traces/model.dot) == 4 ]] ||
    fail "model.dot is not the whole graph"
run 1 mcmas -c 2 -p nowhere m.ispl
says err 'cannot write nowhere/formula1.dot'

run 0 mcmas -uniform -ufgroup g m.ispl
has_line out 'maximum number of reachable states = 6'
has_line out 'number of uniform strategies = 2'
run 255 mcmas -uniform -ufgroup h m.ispl

run 0 mcmas -s m.ispl <<<$'N\nY\n1\n7\n1\n0\n-1'
says out 'coin = tails Agent P x = 1 ---------------------------- Enabled actions: 1 : P : go Please'
says out 'You have entered an invalid input.'
says out 'x = 2 ---------------------------- There is no enabled action.'

run 1 mcmas
run 1 mcmas -z m.ispl
run 1 mcmas -c 7 m.ispl
says out 'Parameter 7 is not allowed in -c option.'
run 0 mcmas absent.ispl
has_line err 'cannot open absent.ispl'
sed 's/x : 0..2;/x : 0..2/' m.ispl >syntax.ispl
run 255 mcmas syntax.ispl
has_line err 'syntax.ispl:7\.18: .*'
has_line out 'syntax.ispl has syntax error\(s\)\.'
sed 's/EF top/EF tip/' m.ispl >names.ispl
run 255 mcmas names.ispl
has_line out 'names.ispl has error\(s\)\.'
