# shellcheck shell=bash
# Writes small BPMN, XMI and StarUML models, and states what troth must say of them.
# shellcheck source=tests/cli/harness.sh
source tests/cli/harness.sh

# each_arrow FUNCTION PATH...: calls FUNCTION SOURCE TARGET for each arrow of paths like a,b,c.
each_arrow() {
    local write=$1 path stops i
    shift
    for path in "$@"; do
        IFS=, read -ra stops <<<"$path"
        for ((i = 1; i < ${#stops[@]}; i++)); do
            "$write" "${stops[i - 1]}" "${stops[i]}"
        done
    done
}

# check FILE ARGUMENT...: leaves the JSON in `out`, whatever the verdicts.
check() {
    local status=0
    "$TROTH" check --json "$@" >out 2>err || status=$?
    ((status == 0 || status == 1 || status == 3)) || fail "troth check $* exited with $status"
}

# finds CHECK...: exactly these built-in checks fail on the first model, and none is unknown.
finds() {
    json "[.models[0].results[] | select(.kind == \"check\" and .verdict != \"holds\")
           | select(.verdict == \"fails\").name // \"unknown\"] | sort
          == (\"$*\" | split(\" \") | sort)"
}

finds_nothing() {
    finds ''
}

# proves FILE FORMULA...
proves() {
    local file=$1 formula arguments=()
    shift
    for formula in "$@"; do
        arguments+=(-p "$formula")
    done
    check "$file" "${arguments[@]}"
    json "[.models[0].results[] | select(.kind == \"property\") | .verdict]
          == [range($#) | \"holds\"]"
}
