#!/usr/bin/env bash
# The paper's protocol, from its diagram to its verdicts.
# shellcheck source=tests/cli/harness.sh
source tests/cli/harness.sh

# Arithmetic on the counts goes modulo a prime, since they outgrow the shell's integers.
prime=1000000007

power() {
    local result=1 i
    for ((i = 0; i < $2; i++)); do result=$((result * $1 % prime)); done
    echo $result
}

expect_count() {
    local digits residue=0 i
    digits=$(jq -r '.models[0].reachable_states' out)
    for ((i = 0; i < ${#digits}; i++)); do residue=$(((residue * 10 + ${digits:i:1}) % prime)); done
    ((residue == $1)) || fail "the count $digits is wrong"
}

for n in 1 2 3 100; do
    run 0 check pnaws.puml -D N=$n --json
    expect_count "$(power 139 $n)"
    json '[.models[0].results[] | select(.kind == "property" and .verdict == "holds")] | length == 7'
    json '.warnings == []'
done

run 0 check pnaws.puml --json
json '.models[0] | .file == "pnaws.puml" and .agents == ["Master", "Slave"] and .actions == 11'
json '.models[0].reachable_states == "2685619"'
json '[.models[0].results[] | select(.kind == "check") | .name] == ["no-deadlock", "can-finish",
    "no-dead-action", "safe", "bounded", "in-range", "commitments-well-used", "commitments-kept"]'

for n in 2 5 24; do
    sum=0 ways=1
    for ((k = 0; k <= n / 2; k++)); do
        sum=$(((sum + ways * $(power 32 $k) % prime * $(power 107 $((n - k)))) % prime))
        ways=$((ways * (n - k) / (k + 1)))
    done
    run 1 check community.puml -D N=$n --json
    expect_count $sum
    json '[.models[0].results[] | select(.verdict != "holds") | .name] == ["liveness"]'
    json 'result("liveness").trace.steps | length > 0'
done

run 1 check community.puml -D N=2 --json
json 'result("liveness").trace | (.steps | length <= 6) and .loop == null'
json 'result("liveness").trace.steps | any(.action == "Accept join" and .changes.members == "1")'
json 'result("liveness").trace.remarks | any(.formula == "EF Accept" and .holds == false)'

# Two of the paper's properties are false as it prints them.
run 1 check pnaws.puml -p 'AG final' -p 'AG (Refuse -> F Defend)' --json
json '.models[0].results[-2:] | all(.verdict == "fails" and .trace != null)'
json '.models[0].results[-1].trace | .ending == "final" and .loop == (.steps | length - 1)'
json '[.models[0].results[-1].trace.steps[] | select(.action == "Refuse join")] | length >= 2'
