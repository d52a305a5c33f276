#!/usr/bin/env bash
# Usage, bad input, many files, and the text that people read.
# shellcheck source=tests/cli/harness.sh
source tests/cli/harness.sh

run 0 --version
says out "troth 0."
run 0 --help
says out "--junit FILE"
says out "troth simulate MODEL"
run 0 simulate --help
omits out "--junit"

run 2
run 2 pnaws.puml
says err "troth check pnaws.puml"
run 2 check
run 2 check pnaws.troth
run 2 check pnaws.puml --jsno
says err "there is no option --jsno"
run 2 check pnaws.puml -D
says err "NAME=VALUE"
run 2 check pnaws.puml --seed 1
for time in 0 -1 soon 1e3 1.2.3 5x ""; do run 2 check pnaws.puml --timeout "$time"; done
run 2 check pnaws.puml --color=maybe
run 2 check pnaws.puml --only nothing
run 2 check missing.puml
says err "cannot read missing.puml"
run 2 check pnaws.puml missing.troth
run 2 check pnaws.puml missing.troth --json
json '.exit_status == 2 and (.errors[0] | contains("missing.troth"))'

# An error gives the place, the line, a caret and a hint.
printf 'const N = 1\nproperty p:\tAG (Acept -> true)\n' >typo.troth
diagram typo.puml start :Accept\; stop
run 2 check typo.puml
says err "typo.troth:2:17: error:"
grep -qx '    2 | property p: AG (Acept -> true)' err || fail "no source line"
grep -qx '      |                 ^' err || fail "no caret"
says err "hint:"
run 2 check typo.puml --json
json '.models == [] and (.diagnostics[0] | .severity == "error" and .line == 2 and .column == 17)'

# Declarations that are named take the place of those beside the diagram.
echo 'property ends: AF final' >other.troth
run 0 check typo.puml other.troth --json
json 'result("ends").verdict == "holds"'
run 0 check pnaws.puml pnaws.troth -DN=1 --only soundness --only safe --json
json '[.models[0].results[].name] == ["safe", "soundness"]'
run 1 check community.puml community.troth pnaws.puml pnaws.troth --json
json '[.models[].sessions] == [4, 3]'

# One bad file stops no other, and decides the exit status.
echo 'not a diagram' >bad.puml
run 2 check community.puml bad.puml pnaws.puml
says out "fails community.puml: liveness"
says out "error bad.puml"
says out "holds pnaws.puml"
says out "3 models: 1 refused, 1 holds, 1 fails."

diagram one.puml 'title First' start :a\; stop
diagram two.puml 'title Second' start :a\; :b\; stop
cat one.puml two.puml >both.puml
run 0 check both.puml --json
json '[.models[] | [.name, .actions]] == [["First", 1], ["Second", 2]]'
for name in Second second 2; do
    run 0 check both.puml --diagram $name --json
    json '[.models[].name] == ["Second"]'
done
run 2 check both.puml --diagram Third
says err '1 "First", 2 "Second"'

run 1 check community.puml -D N=2
says out "2 agents, 2 sessions, 11 actions, 18297 reachable states"
says out "liveness fails AG (Attack or Challenge -> EF Accept)"
says out "Accept join outcome[2] = joined, members = 1"
says out "start members = 0, challenges[*] = 0"
says out "\`EF Accept\` is false here"
omits out $'\e'
run 1 check community.puml -D N=2 --color always
says out $'\e[31mfails'

run 0 check pnaws.puml --explain
says out "[challenges < MAX]"
run 0 check pnaws.puml --explain --json
json '.models[0].labels | any(.text == "[challenges < MAX]")'

# Huge counts and long runs are shortened, but not in JSON or on request.
long=(check pnaws.puml -D N=100 -p 'long: G not final' --only long)
run 1 "${long[@]}"
says out "about 2.002e214 reachable states"
says out "steps left out"
(($(wc -l <out) < 80)) || fail "too long to read"
run 1 "${long[@]}" --full
omits out "left out"
says out "200 "

# The deadlock says who waits where.
diagram stuck.puml '|Clerk|' start ':Open;' 'if (x) then ([n > 0])' ':Pay;' 'else ([n > 1])' \
    ':Bill;' endif stop
echo 'var n : 0..3 = 0' >stuck.troth
run 1 check stuck.puml --json
json 'result("no-deadlock") | .trace.ending == "deadlock" and any(.findings[]; .line == 5)'
json 'result("no-dead-action").findings | length == 2'

write_ispl light.ispl
cp pnaws.troth light.troth
run 1 check light.ispl -p 'AG (go -> X- not go)' --json
json '.models[0] | .agents == ["Light"] and .actions == 2 and .reachable_states == "3"'
json '[.models[0].results[].verdict] == ["fails", "holds", "holds", "fails", "holds"]'
json 'result("no-deadlock").trace.steps[-1] |
    .moves == {"Light": "switch"} and .changes == {"Light.colour": "amber"}'

run 0 export pnaws.puml -D N=1 --to ispl -o pnaws.ispl
run 0 check pnaws.ispl
run 2 export pnaws.puml
run 2 export pnaws.puml --to pdf
run 2 export light.ispl --to ispl
run 2 export both.puml --to ispl
says err "--diagram"
