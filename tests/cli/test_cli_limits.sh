#!/usr/bin/env bash
# Running out of time and memory, Ctrl-C, the terminal, and output that cannot be written.
# shellcheck source=tests/cli/harness.sh
source tests/cli/harness.sh

# No decision diagram holds a product of two wide variables, in any order.
diagram hard.puml start ':Go;' stop
cat >hard.troth <<'EOF2'
var x : 0..1000000000 = any
var y : 0..1000000000 = any
property easy: AF final
property hard: AG (x * y != 999999866000004473)
property later: EF final
EOF2

run 3 check hard.puml --timeout 1 --json
json 'result("easy").verdict == "holds"'
json 'result("hard") | .verdict == "unknown" and .reason == "out of time"'
json 'result("later").verdict == "holds"'
run 3 check hard.puml --memory 8M --json
json 'result("hard") | .verdict == "unknown" and .reason == "out of memory"'
json 'result("later").verdict == "holds"'
run 1 check hard.puml --memory 8M -p 'AG final'
says out "Unknown: hard Reason: out of memory"
run 3 check pnaws.puml --memory 1K --json
json '.models == [] and .unread[0].reason == "out of memory"'
# What Jansson would take counts too.
printf '{"_type": "Project", "items": [%s{}]}' "$(printf '{},%.0s' {1..100000})" >wide.mdj
run 3 check wide.mdj --memory 16M
run 3 check hard.puml pnaws.puml --memory 8M
says out "holds pnaws.puml"

# A sanitizer cannot start under a limit on the address space.
if (ulimit -v 120000 && "$TROTH" --version) &>/dev/null; then
    (
        ulimit -v 120000
        run 0 check pnaws.puml
        run 3 check hard.puml --json
        json 'result("hard").reason == "out of memory" and result("later").verdict == "holds"'
    )
    # At no size is there a crash, or blame for the input. The deepest input needs the most stack.
    write_ispl light.ispl
    sed "s/EF go/$(printf '(%.0s' {1..19000})go$(printf ')%.0s' {1..19000})/" light.ispl >deep.ispl
    for megabytes in 8 12 16 20 24 32 48 64 96; do
        for model in pnaws.puml "$project/examples/pnaws/formats/pnaws.uml" deep.ispl; do
            status=0
            (ulimit -v $((megabytes * 1024)) && exec "$TROTH" check "$model" >out 2>err) || status=$?
            [[ $status == [013] ]] || fail "$model gave status $status in $megabytes MB"
        done
    done
fi

# Results come as they are decided, and Ctrl-C keeps them.
mkfifo results
"$TROTH" check hard.puml pnaws.puml --timeout 60 >results 2>err &
checking=$!
{
    while read -r line && [[ $line != easy* ]]; do :; done
    kill -INT $checking
    cat >out
} <results
status=0
wait $checking || status=$?
((status == 3)) || fail "Ctrl-C gave status $status"
says out "Reason: interrupted"
says out "unknown pnaws.puml: interrupted"

if command -v script >/dev/null; then
    TERM=xterm NO_COLOR='' script -qec "$TROTH check pnaws.puml" /dev/null </dev/null >out
    says out $'\e[32mholds'
    TERM=xterm NO_COLOR=1 script -qec "$TROTH check pnaws.puml" /dev/null </dev/null >out
    omits out $'\e'
fi

# An output file is replaced whole or not at all, and never an input.
cp pnaws.troth before
ln -s pnaws.troth link
for input in pnaws.puml ./pnaws.troth link; do
    run 2 check pnaws.puml --junit $input
    says err "is an input"
done
cmp before pnaws.troth
echo ':Included;' >part.iuml
diagram whole.puml start '!include part.iuml' stop
run 2 export whole.puml --to ispl -o part.iuml

run 2 check pnaws.puml --junit nowhere/report.xml
says err "cannot write nowhere/report.xml"
echo old >kept.ispl
(
    ulimit -f 1
    run 2 export pnaws.puml --to ispl -o kept.ispl
)
[[ $(<kept.ispl) == old && -z $(find . -name '.troth-*') ]] || fail "a failed write left a mark"
chmod 600 kept.ispl
ln -s kept.ispl alias.ispl
run 0 export pnaws.puml --to ispl -o alias.ispl
[[ -L alias.ispl && $(stat -c %a kept.ispl) == 600 ]] || fail "the link or the mode was lost"
says kept.ispl "end Agent"

for arguments in "check pnaws.puml" "check pnaws.puml --json" --help; do
    status=0
    # shellcheck disable=SC2086
    "$TROTH" $arguments >/dev/full 2>err || status=$?
    ((status == 2)) || fail "a full disk gave status $status"
    says err "cannot write to standard output"
done
exec {closed}> >(:)
wait $!
status=0
"$TROTH" check pnaws.puml 1>&$closed 2>err || status=$?
((status == 2)) || fail "a closed pipe gave status $status"
