# shellcheck shell=bash
# What the tests of the command line share. They run in a scratch folder that holds the PNAWS
# examples, and stop at the first expectation that is not met.
set -euo pipefail

project=$PWD
TROTH=$(realpath "${TROTH:-build/troth}")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp "$project"/examples/pnaws/{pnaws,community}.{puml,troth} "$scratch"
cd "$scratch"
touch out err

fail() {
    echo "FAILED at line ${BASH_LINENO[-2]}: $*"
    head -n 60 out err
    exit 1
} >&2

# run STATUS ARGUMENT...: leaves troth's output in the files `out` and `err`.
run() {
    local expected=$1 status=0
    shift
    "$TROTH" "$@" >out 2>err || status=$?
    ((status == expected)) || fail "troth $* exited with $status, not $expected"
}

# says FILE TEXT, and its opposite. A wrapped paragraph counts as one line.
says() {
    tr -s ' \n' ' ' <"$1" | grep -F -- "$2" >/dev/null || fail "$1 does not say: $2"
}

omits() {
    ! tr -s ' \n' ' ' <"$1" | grep -F -- "$2" >/dev/null || fail "$1 says: $2"
}

# json FILTER: it must be true of `out`. `result(NAME)` is a result of the first model.
json() {
    jq -en "def result(name): .models[0].results[] | select(.name == name);
        [inputs | $1] | length > 0 and all" out >/dev/null || fail "not true: $1"
}

# diagram FILE LINE...
diagram() {
    local file=$1
    shift
    printf '%s\n' @startuml "$@" @enduml >"$file"
}

# A light that may stay red, and then blocks on amber.
write_ispl() {
    cat >"$1" <<'END'
Agent Light
  Vars: colour : {red, green, amber}; end Vars
  Actions = {wait, switch};
  Protocol: colour = red : {wait, switch}; colour = green : {switch}; end Protocol
  Evolution:
    colour = green if colour = red and Action = switch;
    colour = amber if colour = green and Action = switch;
  end Evolution
end Agent
Evaluation go if Light.colour = green; end Evaluation
InitStates Light.colour = red; end InitStates
Formulae EF go; AF go; end Formulae
END
}
