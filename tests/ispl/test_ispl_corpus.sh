#!/usr/bin/env bash
# Models from public repositories, if they lie beside the project. Only those that MCMAS finishes
# within CORPUS_SECONDS are run.
corpus=$PWD/../shared/corpus/ispl
[[ -f $corpus/expected.tsv ]] || exit 77
# shellcheck source=tests/cli/harness.sh
source tests/cli/harness.sh
# shellcheck source=tests/ispl/answers.sh
source "$project/tests/ispl/answers.sh"

while IFS=$'\t' read -r file status _ verdicts seconds _ states; do
    if ((${seconds%.*} < ${CORPUS_SECONDS:-1})); then
        expect_answer "$corpus/$file" "$status" "$states" "$verdicts" -c 1 -k -a
    fi
done < <(tail -n +2 "$corpus/expected.tsv")
