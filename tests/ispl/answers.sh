# shellcheck shell=bash
# Compares `troth mcmas` with a table's row. To be sourced after cli/harness.sh.

# expect_answer FILE STATUS STATES VERDICTS [FLAG...]: a `-` among the last two matches anything.
expect_answer() {
    local file=$1 status=$2 states=$3 verdicts=$4 line found='' count=''
    shift 4
    if [[ $status == rejected ]]; then
        run 255 mcmas "$@" "$file"
        return
    fi
    run 0 mcmas -q "$@" "$file"
    while IFS= read -r line; do
        case $line in
        TRUE | FALSE) found+=${line:0:1} ;;
        *'number of reachable states = '*) count=${line##* } ;;
        esac
    done <out
    [[ $found =~ ^${verdicts//-/.}$ ]] || fail "$file: verdicts $found, not $verdicts"
    [[ $states == - || $count == "$states" ]] || fail "$file: $count states, not $states"
}
