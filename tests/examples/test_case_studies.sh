#!/bin/bash
# Each case study passes everything, and its broken twin fails exactly where the manual says.
# shellcheck source=tests/cli/harness.sh
source tests/cli/harness.sh

# study NAME FAILURES [OPTION...]
study() {
    local folder=$project/examples/$1 name=$1 failures=$2
    shift 2
    run 0 check "$folder/$name.puml" --json "$@"
    json '.warnings == [] and (.models[0].results | length >= 12)'
    run 1 check "$folder/broken.puml" --json "$@"
    json "[.models[0].results[] | select(.verdict != \"holds\") | .name] == $failures"
}

study netbill '["no_goods_for_free"]'
json 'result("no_goods_for_free").trace.steps | map(.action) |
      index("Look up key") < index("Refund") and index("Refund") < index("Send key")'

study insurance '["claims_get_settled", "someone_is_bound"]'

for size in 2 3 4; do
    study contract-net '["task_is_awarded"]' -D N=$size
    study two-phase-commit '["agreement", "informed"]' -D N=$size
done

# Both flaws need two sessions to show.
run 0 check "$project/examples/contract-net/broken.puml" -D N=1 --only task_is_awarded
run 0 check "$project/examples/two-phase-commit/broken.puml" -D N=1 --only agreement
