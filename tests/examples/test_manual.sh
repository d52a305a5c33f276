#!/bin/bash
# Runs the `console` blocks of the manual. A command must exit with 0, or as its comment says, and
# each line shown under it must be part of a line that it prints, in that order.
# shellcheck source=tests/cli/harness.sh
source tests/cli/harness.sh

troth() { "$TROTH" "$@"; }

fence='```'
commands=0

run_command() {
    local expected=0 status=0
    [[ $1 =~ \#\ exits\ with\ ([0-9]) ]] && expected=${BASH_REMATCH[1]}
    eval "$1" >out 2>&1 || status=$?
    ((status == expected)) || fail "exited with $status, not $expected: $1"
    tr -s ' ' <out >unread
    commands=$((commands + 1))
}

expect_line() {
    local wanted number
    wanted=$(tr -s ' ' <<<"$1")
    number=$(grep -n -m 1 -F -- "${wanted# }" unread) || fail "the output lacks: $1"
    sed -i "1,${number%%:*}d" unread
}

run_page() {
    local line command
    while IFS= read -r line; do
        if [[ $line == '$ '* ]]; then
            command=${line#'$ '}
            while [[ $command == *"<<'END'"* && $line != END ]] && IFS= read -r line; do
                command+=$'\n'$line
            done
            run_command "$command" </dev/null
        elif [[ $line != "$fence"* && $line != *( )... ]]; then
            expect_line "$line"
        fi
    done < <(sed -n "/^${fence}console/,/^$fence\$/p" "$project/docs/$1")
}

run_page tutorial.md
ln -s "$project/examples" examples
run_page case-studies.md
run_page pnaws.md
((commands >= 19)) || fail "only $commands commands were found"
