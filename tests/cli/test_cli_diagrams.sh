#!/usr/bin/env bash
# Files with several diagrams, diagrams inside diagrams, and what the JSON says of odd runs.
# shellcheck disable=SC2016 # The backquotes are part of the messages.
# shellcheck source=tests/cli/harness.sh
source tests/cli/harness.sh

# A faulty diagram stops no other, and concerns only those who ask for it.
printf '%s\n' '@startuml one' start ':a;' @enduml '@startuml two' start ':b;' endif @enduml \
    @startuml 'Alice -> Bob' @enduml @startuml 'title three' start ':c;' @enduml >several.puml
run 2 check several.puml --json
json '[.models[].name] == ["one", "three"] and .unread[0].file == "several.puml (two)"'
json '.errors | length == 1 and (.[0] | startswith("several.puml:8:1:"))'
run 0 check several.puml --diagram 3 --json
json '[.models[].name] == ["three"] and .errors == []'
run 2 check several.puml --diagram two
says err "several.puml:8:1: error"

# The legacy syntax's inner activities, with and without a `(*)` of their own.
for body in '(*) --> Pick|Pick --> Pack|Pack --> (*)' '--> Pick|--> Pack' 'Pick --> Pack' \
    '--> {|--> Pick|}|partition Store {|--> Pack|}'; do
    IFS='|' read -ra lines <<<"$body"
    diagram inner.puml '(*) --> Order' '--> {' "${lines[@]}" '}' '--> Ship' '--> (*)'
    run 0 check inner.puml --json -p 'Order and X (Pick and X (Pack and X (Ship and X final)))'
    json '.models[0] | .actions == 4 and .reachable_states == "5"'
done

# The run that piles tokens up is infinite, so it has a loop.
diagram pile.puml start ':Open;' repeat fork ':Work;' detach 'fork again' ':Next;' 'end fork' \
    'repeat while (more)' stop
run 1 check pile.puml --json
json 'result("bounded").trace | .loop == .pump and (.steps[.loop:] | any(.action == "Next"))'

run 2 check pnaws.puml -D N=1 --json --junit missing/report.xml
json '.exit_status == 2'

diagram count.puml start ':totl := seats;' stop
printf 'var seats : 0..1 = 0\nvar total : 0..1 = 0\n' >count.troth
run 2 check count.puml
says err 'unknown variable `totl`'
says err 'did you mean `total`?'
