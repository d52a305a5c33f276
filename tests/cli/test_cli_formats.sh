#!/usr/bin/env bash
# The JSON follows its schema, the JUnit is XML, and users' text stays text in all outputs.
# shellcheck source=tests/cli/harness.sh
source tests/cli/harness.sh
command -v jsonschema xmllint >/dev/null || exit 77

label=$'Say "hi" </script> & ]]> %date() \e[31m'
diagram $'odd \xff&.puml' '|A & "B"|' start ":$label;" repeat ':x;' 'repeat while (again)' stop
diagram pile.puml start repeat fork ':Left;' detach 'fork again' ':Right;' 'end fork' \
    'repeat while (more)' stop
write_ispl light.ispl
echo 'not a diagram' >bad.puml

run 2 check odd*.puml pile.puml light.ispl bad.puml -p 'AF false' --explain --json --junit all.xml
cp out mixed.json
json '.models[0].results[-1].trace.steps[0] | .agent == "A & \"B\"" and (.action | contains("& ]]>"))'
json '.models[1] | .infinite and .reachable_states == null'
json '.models[1].results[] | select(.name == "bounded") | .trace.pump != null'
run 1 check community.puml -D N=2 -D MAX=1 --json -p 'AG K(Slave[1], outcome[2] = open)' \
    -p 'AG Accept or AG not Accept' -p 'AG (Accept and Refuse -> final)' -p 'EF Timeout'
cp out rich.json
run 3 check pnaws.puml --timeout 0.000001 --json

# The published schema allows for later members; here none may go undescribed.
jq '(.. | objects | select(has("properties"))) += {additionalProperties: false}' \
    "$project/docs/report.schema.json" >strict.json
PYTHONWARNINGS=ignore jsonschema -i mixed.json -i rich.json -i out strict.json

xpath() {
    [[ $(xmllint --xpath "$1" all.xml) == "$2" ]] || fail "$1 is not $2"
}
xpath 'count(//testsuite)' 4
xpath 'string(//testsuite[@name="bad.puml"]/@errors)' 1
xpath 'count(//testsuite[@tests != count(testcase) or @failures != count(testcase/failure)])' 0
xpath 'contains(//testsuite[1]/testcase[last()]/failure, "& ]]>")' true

run 1 check odd*.puml -p 'AF false' --sequence odd.txt
omits out $'\e'
omits odd.txt '%date'
says odd.txt 'participant "A <U+0026> <U+0022>B<U+0022>" as P1'
says odd.txt 'loop for ever'

run 1 check community.puml -D N=2 --sequence liveness.txt
says liveness.txt 'participant "Master" as P1'
says liveness.txt 'P1 -> P2 : (1) Create join'
says liveness.txt 'members = 1'
