#!/usr/bin/env bash
# Shared variables that get an encoding of their own: a session's number, a value that sessions compare
# with theirs, and guards over all sessions. The counts are worked out by hand.
# shellcheck source=tests/cli/harness.sh
source tests/cli/harness.sh

verdicts() {
    json "[.models[0].results[] | select(.kind == \"property\") | .verdict[:1]] | join(\"\") == \"$1\""
}

# Each Bidder starts with any offer, and then raises `best` to it if it is higher. A state is fixed by
# the offers and by who is done.
diagram auction.puml '|Bidder|' start 'if (offer > best) then' ':Bid' 'best := offer;' else ':Pass;' endif stop
cat >auction.troth <<'END'
const N = 2
const TOP = 4
agent Bidder[N]
var best : 1..TOP = 1
var Bidder.offer : 1..TOP = any
property highest_wins: AG (final -> best >= offer and exists b in Bidder: offer[b] = best)
property never_falls: AG (best = TOP -> G best = TOP)
property all_can_bid: EF Bid
property best_is_public: AG (best = 3 -> K(Bidder, best = 3))
property offers_are_not: AG (best = 3 -> K(Bidder, best >= offer[1]))
END
for size in '2 4' '3 5' '5 7' '2 200'; do
    read -r n top <<<"$size"
    run 1 check auction.puml -D N="$n" -D TOP="$top" --json
    json ".models[0].reachable_states == \"$(((2 * top) ** n))\""
    verdicts hhfhf
done

# The last to sign is remembered. A state is the set that has signed, and one of them if it has any.
diagram register.puml '|Guest|' start ':Sign' 'last := self' 'signed := true;' stop
cat >register.troth <<'END'
const N = 2
agent Guest[N]
var last : 0..N = 0
var Guest.signed : bool = false
property last_has_signed: AG (last != 0 -> signed[last])
property anyone_can_be_last: EF (final and last = self)
property first_is_last: AF (final and last = 1)
property second_is_never_last: AG (final -> last != 2)
property signing_counts: AG (Sign -> X last = self)
property only_others_sign: AG (last = self -> last != N)
property first_knows_its_place: AG (last = 1 and last = self -> K(Guest, last = self))
END
for n in 2 3 6 20; do
    run 1 check register.puml -D N=$n --json
    json ".models[0].reachable_states == \"$((1 + n * 2 ** (n - 1)))\""
    verdicts hhffhfh
done
json 'result("second_is_never_last").trace.steps | length == 20 and last.agent == "Guest[2]"'

# A barrier: any set has arrived, or all have and any set has left.
diagram barrier.puml '|Runner|' start ':Arrive' 'here := true;' \
    'switch (all here)' 'case ([forall r in Runner: here[r]])' ':Leave;' endswitch stop
cat >barrier.troth <<'END'
const N = 2
agent Runner[N]
var Runner.here : bool = false
property all_waited: AG (Leave -> count(r in Runner: F- Arrive[r]) = N)
property no_one_waits: AG (here -> done or EX done)
END
for n in 2 5 30; do
    run 1 check barrier.puml -D N=$n --json
    json ".models[0].reachable_states == \"$((2 ** (n + 1) - 1))\""
    json 'result("no-deadlock").verdict == "holds"'
    verdicts hf
done

# A turn goes round. The holder is at one of three places, and each of the others at one of two.
diagram ring.puml '|Node|' start repeat 'switch (wait)' 'case ([turn = self])' ':Work;' endswitch \
    ':Pass' 'turn := turn % N + 1;' 'repeat while (true)'
cat >ring.troth <<'END'
const N = 2
agent Node[N]
var turn : 1..N = 1
property each_works: AG AF Work
property in_order: AG (Pass[1] -> X turn = 2)
property first_keeps_it: AG (Pass[1] -> X turn = 1)
END
for n in 2 3 12; do
    run 1 check ring.puml -D N=$n --json
    json ".models[0].reachable_states == \"$((3 * n * 2 ** (n - 1)))\""
    verdicts hhf
done

# A condition on all sessions, under a past operator, is mirrored in one bit. Each step adds one vote.
diagram poll.puml '|Voter|' start ':Vote' 'voted := true;' stop
printf '%s\n' 'agent Voter[5]' 'var Voter.voted : bool = false' \
    'define two = count(v in Voter: voted[v]) = 2' >poll.troth
run 1 check poll.puml -p 'EX F- two' -p 'AX AX F- two' --json
verdicts fh

# No Player can move twice running without resting, but two can take turns for ever.
diagram turns.puml '|Player|' start 'while (true)' 'switch (turn)' 'case ([last != self])' ':Play' \
    'last := self;' endswitch 'if (tired) then' ':Stop;' ':Sit;' ':Yawn;' ':Rest;' endif endwhile
printf '%s\n' 'agent Player[3]' 'var last : 0..3 = 0' >turns.troth
run 1 check turns.puml -p 'F exists p in Player: Rest[p]' --json
verdicts f
