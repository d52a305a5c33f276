#!/bin/bash
# The life cycle of a commitment, one rule at a time, on runs that are straight lines.
# shellcheck source=tests/cli/harness.sh
source tests/cli/harness.sh

# script STEP...: each step is "Lane:action". The declarations come from standard input.
script() {
    local step lines=("|Debtor|" start)
    for step in "$@"; do
        lines+=("|${step%%:*}|" ":${step#*:};")
    done
    diagram m.puml "${lines[@]}" "|Creditor|" stop
    cat >m.troth
}

holds() { run 0 check m.puml --only p1 -p "$1"; }
passes() { run 0 check m.puml --only "$1"; }
breaks() { run 1 check m.puml --only "$1"; }

offer='commitment c = PC(Debtor, Creditor, F Pay)'
conditional="var due : bool = false; $offer when due"

script "Debtor:Create c" "Debtor:Accept c" "Creditor:Accept c" "Creditor:Accept c" Debtor:Pay <<<"$offer"
holds 'not PC(c) and Create(Debtor, c) and X PC(c)'
holds 'X X X binds(c) and G (binds(c) -> X G not binds(c) and fulfilled(c))'
holds 'G (Pay -> PC(c) and X not PC(c))'
passes commitments-kept

# An act on a commitment whose content was never possible is no action formula.
script "Debtor:Create c" "Creditor:Accept c" <<<'commitment c = PC(Debtor, Creditor, false)'
holds 'F Accept and G not Accept(Creditor, c) and F violated(c)'
breaks commitments-kept

script "Debtor:Create c" "Debtor:Withdraw c" "Creditor:Accept c" Debtor:Pay <<<"$offer"
holds 'G not binds(c) and F (Accept and PC(c))'

script "Debtor:due := true" "Debtor:Create c" Debtor:Pay "Debtor:Create c" <<<"$conditional"
holds 'X not binds(c) and X X fulfilled(c) and X X X not binds(c) and X X X X violated(c)'

script Debtor:Pay "Debtor:Create c" "Debtor:due := true" "Debtor:Withdraw c" <<<"$conditional"
breaks commitments-kept

# An excuse counts from the latest Create on.
script Debtor:Pay "Debtor:Create c" "Debtor:due := true" "Creditor:Release c" <<<"$conditional"
holds 'F binds(c) and G not (violated(c) or fulfilled(c))'
script Debtor:Pay "Debtor:Create c" "Creditor:Release c" "Debtor:due := true" <<<"$conditional"
passes commitments-kept
script Debtor:Pay "Debtor:Create c" "Creditor:Release c" "Debtor:Create c" "Debtor:due := true" <<<"$conditional"
breaks commitments-kept

script Debtor:Pay "Debtor:Create c" "Creditor:Accept c" "Creditor:Assign c to d" Heir:Wait \
    <<<"$offer; commitment d = PC(Debtor, Heir, F Pay) when true"
holds 'G not violated(c) and G (Assign(Creditor, c) -> X violated(d))'
passes commitments-well-used

# A remedy must bind, and must be kept in its turn.
remedy="$offer else r; commitment r = PC(Debtor, Creditor, F Refund) when violated(c)"
script Debtor:Pay "Debtor:Create r" "Debtor:Create c" "Creditor:Accept c" Debtor:Refund <<<"$remedy"
holds 'F violated(c)'
passes commitments-kept
script Debtor:Pay "Debtor:Create c" "Creditor:Accept c" Debtor:Refund <<<"$remedy"
breaks commitments-kept
script Debtor:Pay Debtor:Refund "Debtor:Create r" "Debtor:Create c" "Creditor:Accept c" <<<"$remedy"
breaks commitments-kept

for misuse in "Creditor:Create c" "Creditor:Withdraw c" "Debtor:Release c" "Stranger:Accept c" "Stranger:Audit c"; do
    script "Debtor:Create c" "$misuse" Debtor:Pay <<<"$offer; act Audit"
    breaks commitments-well-used
done
script "Debtor:Create c" "Stranger:Audit c" Debtor:Pay <<<"$offer; act Audit by Stranger"
passes commitments-well-used
script "Debtor:Create c\\nDefend c" Debtor:Pay <<<"$offer"
breaks commitments-well-used

# Each session has its own copy of what names a replicated agent, and shares the rest.
script "Debtor:Create c\\nCreate shared" "Creditor:Accept c\\nlast := self" Debtor:Pay <<END
agent Creditor[3]; var last : 0..3 = 0
$offer
commitment shared = PC(Debtor, Debtor, true)
END
holds 'EF (PC(c[1]) and PC(shared) and not PC(c[2]))'
holds 'G (binds(c) -> last = self and binds(c[last]))'
holds 'G (Accept(Creditor[2], c) <-> Accept[2]) and not EF (Accept[1] and Accept[2])'
holds 'G (final -> count(s in Creditor: F- fulfilled(c[s])) = 3)'
