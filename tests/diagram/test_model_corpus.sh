#!/usr/bin/env bash
# Other people's XMI, StarUML and BPMN files, where they are at hand: each gets verdicts, with the
# count of actions and the verdicts that were published for it.
corpus=$PWD/../shared/corpus
[[ -d $corpus/bpmn ]] || exit 77
# shellcheck source=tests/diagram/models.sh
source tests/diagram/models.sh

# check_all FORMAT COLUMN: the column of expected.tsv that counts actions. UML 1.x has no count, and
# two files take seconds each. The column also counts the <action> elements of sequence diagrams.
check_all() {
    local files file count
    awk -F'\t' -v folder="$corpus/$1" -v count="$2" '
        NR > 1 && $count != "-" && !/petstore|Buisness-Case/ { print folder "/" $1 "\t" $count }
    ' "$corpus/$1/expected.tsv" | while IFS=$'\t' read -r file count; do
        printf '%s\t%d\n' "$file" $((count - $(grep -c '<action xmi:type=' "$file" || true)))
    done | sort >expected
    mapfile -t files < <(cut -f1 expected)
    check "${files[@]}"
    jq -r '.models | group_by(.file)[] | [.[0].file, (map(.actions) | add)] | @tsv' out |
        sort | diff expected - >err || fail "the counts of actions differ"
}

check_all xmi 4
check_all staruml 4
check_all bpmn 3

jq -r '.models[] | .file as $file | .results[] | "\($file) \(.name) \(.verdict)"' out >verdicts
awk -F'\t' -v folder="$corpus/bpmn" 'NR > 1 && $8 != "-" {
    for (i = split($8, published, " "); i > 0; i--) print folder "/" $1, published[i]
}' "$corpus/bpmn/expected.tsv" |
    sed 's/=yes/ holds/; s/=no/ fails/; s/ option_to_complete/ can-finish/
         s/ no_dead_activities/ no-dead-action/; s/ proper_completion/ proper-completion/' >published
[[ -s published ]] || fail "no published verdicts"
# docs/bpmn.md argues the one difference.
[[ $(grep -vxFf verdicts published | tee err) == */livelock.bpmn' proper-completion holds' &&
    $(wc -l <err) == 1 ]] || fail "published verdicts differ"

# The reference model A.4.0 and its exports agree, but for iGrafx, which has a flow astray.
json '[.models[] | select(.file | test("A.4.0") and (test("iGrafx") | not))]
      | length == 10 and (map([.reachable_states, .results[].verdict]) | unique | length == 1)'
