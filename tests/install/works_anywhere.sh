# shellcheck shell=bash
# works_anywhere PREFIX: the troth installed there checks PNAWS and writes its reports, in a folder
# that has nothing to do with the checkout. For use after tests/cli/harness.sh.
works_anywhere() {
    # shellcheck disable=SC2034 # `run` reads TROTH
    local TROTH=$1/bin/troth examples=$1/share/doc/troth/examples
    run 0 check "$examples/pnaws/pnaws.puml" --json --html report.html
    json '.models[0].reachable_states == "2685619"'
    says report.html '<svg'
    omits err warning
    # Only this format needs libxml2.
    run 0 check "$examples"/pnaws/{formats/pnaws.uml,pnaws.troth} --json
    json '.models[0].reachable_states == "2685619"'
}
