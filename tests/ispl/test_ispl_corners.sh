#!/usr/bin/env bash
# Every corner of the language gets the right answer, which is not always MCMAS's. With -c 1, -k and
# -a each trace is replayed as well.
# shellcheck source=tests/cli/harness.sh
source tests/cli/harness.sh
# shellcheck source=tests/ispl/answers.sh
source "$project/tests/ispl/answers.sh"

corners=$project/tests/ispl/corners
while IFS=$'\t' read -r file _ _ _ flags _ status states verdicts; do
    read -ra options <<<"$flags"
    [[ $flags != - ]] || options=()
    expect_answer "$corners/$file" "$status" "$states" "$verdicts" -c 1 -k -a "${options[@]}"
done < <(tail -n +2 "$corners/expected.tsv")
