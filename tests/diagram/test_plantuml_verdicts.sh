#!/usr/bin/env bash
# What PlantUML diagrams come to once they are checked.
# shellcheck source=tests/cli/harness.sh
source tests/cli/harness.sh

outcome='.models[0] | {agents, actions, reachable_states, results: [.results[] | {name, verdict}]}'
run 0 check --json pnaws.puml
current=$(jq -c "$outcome" out)
run 0 check --json "$project/examples/pnaws/formats/pnaws-legacy.puml" pnaws.troth
json "($outcome) == $current"

diagram boxes.puml 'partition Shop {' '(*) --> Sell' '}' '--> (*)'
run 0 check --json boxes.puml
json '.models[0].agents == ["System"]'

# Markup and line breaks do not hide a guard or an effect.
diagram styled.puml "' troth" "' var x : 0..2 = 0" start ':Count\n<b>x := x + 1</b>;' \
    'if (then?) then ([**x** > 0 and\n""x"" < 2])' :Once\; 'else' :Never\; endif stop
run 1 check --json styled.puml -p 'AF Once' -p 'EF Never'
json '[.models[0].results[] | select(.kind == "property") | .verdict] == ["holds", "fails"]'

diagram typo.puml "' troth" "' var count : 0..2 = 0" start '  :Add\ncount := cuont + 1;' stop
run 2 check typo.puml
says err 'typo.puml:5:18:'

diagram crossed.puml '|A|' start fork ':pong<' ':ping>' 'fork again' '|B|' ':ping<' ':pong>' \
    'end fork' stop
run 1 check --json crossed.puml
json 'result("no-deadlock").verdict == "fails"'

diagram split.puml start split :a\; 'split again' :b\; 'end split' :c\; end
run 0 check split.puml
