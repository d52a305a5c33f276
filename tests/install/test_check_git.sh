#!/usr/bin/env bash
# The command behind the pre-commit hook and the CI recipe.
# shellcheck source=tests/cli/harness.sh
source tests/cli/harness.sh

PATH=$(dirname "$TROTH"):$PATH
TROTH=$project/$(sed -n 's/^ *entry: //p' "$project/.pre-commit-hooks.yaml")

git init --quiet
run 0
says err 'tracks no activity diagram'

# Other kinds of diagram are passed over, and so is what git does not track.
diagram classes.puml 'class A' 'A <|-- B'
mkdir 'two words'
diagram 'two words/stuck.puml' start 'while (true)' ':Spin;' endwhile ':Never;' stop
git add pnaws.* classes.puml
run 0 --json
json '[.models[].file] == ["pnaws.puml"] and .unread == []'

git add 'two words'
run 1 --json
json '[.models[].file] == ["pnaws.puml", "two words/stuck.puml"]'
echo 'stuck.puml -troth' >.gitattributes
run 0

# A broken diagram is not passed over, nor is one that has declarations.
diagram broken.puml start ':A;' endwhile
git add broken.puml
run 2
rm broken.puml
touch classes.troth
run 2
says err 'classes.puml: error: no activity diagram'
