#!/usr/bin/env bash
# StarUML projects: the picture decides what is checked. An element's id is also its name.
# shellcheck source=tests/diagram/models.sh
source tests/diagram/models.sh

elements=() views=()
# unseen TYPE ID [MEMBERS]: an element of the model that the diagram does not show.
unseen() { elements+=("{\"_type\": \"UML$1\", \"_id\": \"$2\", \"name\": \"${2%\'}\" ${3:+,$3}}"); }
# drawn TYPE ID [MEMBERS [LEFT WIDTH]]
drawn() {
    unseen "${@:1:3}"
    views+=("{\"model\": {\"\$ref\": \"$2\"}, \"left\": ${4:-0}, \"width\": ${5:-9}, \"height\": 9}")
}
ends_of() { echo "\"source\": {\"\$ref\": \"$1\"}, \"target\": {\"\$ref\": \"$2\"}"; }
edge() { drawn ControlFlow "$1_To_$2" "$(ends_of "$1" "$2")${3:+,$3}"; }
save() {
    local IFS=,
    echo "{\"_type\": \"UMLActivity\", \"nodes\": [${elements[*]}], \"ownedElements\":" \
        "[{\"_type\": \"UMLActivityDiagram\", \"ownedViews\": [${views[*]}]}]}" >m.mdj
    elements=() views=()
    check m.mdj
}

# What was deleted from the picture is not checked.
drawn InitialNode s
drawn Action A
unseen Action Deleted
unseen ControlFlow back "$(ends_of A A)"
edge s A
save
finds_nothing
json '.models[0].actions == 1 and .warnings == []'

# A shape belongs to the swimlane that it lies in.
drawn ActivityPartition Buyer '' 0 100
drawn ActivityPartition Seller '' 100 100
drawn Action Ship '' 150
save
check m.mdj -p 'E F Ship'
json '.models[0].results[-1].trace.steps[0].agent == "Seller"'

# And to the structured node that it lies in.
drawn StructuredActivityNode Both '' 100 100
drawn Action Inside '' 150
drawn Action After
edge Both After
save
proves m.mdj 'Inside and X After'

# Guards, connectors, and declarations from a note.
drawn DecisionNode d
drawn Action A
drawn Action B
drawn ActivityEdgeConnector X
drawn ActivityEdgeConnector "X'"
edge d A '"guard": "n = 1"'
edge d X '"guard": "else"'
edge "X'" B
views+=('{"_type": "UMLNoteView", "text": "troth\nvar n : 0..1 = any"}')
save
proves m.mdj 'n = 1 -> AF A' 'n = 0 -> AF B' 'AG (B -> n = 0)'

# A signal pairs with the accept of the same name.
drawn Action Go '"kind": "sendSignal"'
drawn Action "Go'" '"kind": "acceptSignal"'
drawn Action Before
drawn Action After
each_arrow edge Before,Go "Go',After"
save
finds_nothing
proves m.mdj 'AG (After -> F- Before)'

# An interrupting edge empties the region that its source lies in.
drawn InterruptibleActivityRegion R '' 100 100
drawn InitialNode s
drawn Action Work '' 120
drawn Action Cancel '"kind": "acceptSignal"' 150
drawn Action Undo
edge s Work
drawn ActivityInterrupt zigzag "$(ends_of Cancel Undo)"
save
finds_nothing
proves m.mdj 'A (F Work <-> G not Undo)'

# A free line that ends at a node may be meant as an edge. One that ends at none is decoration.
free_line() {
    drawn InitialNode s
    drawn Action A '' 100
    edge s A
    views+=("{\"_type\": \"FreelineEdgeView\", \"points\": \"$1\"}")
    save
}
free_line '50:0;50:90'
finds_nothing
free_line '50:90;105:90;105:12'
json '.models[0].results[] | select(.name == "can-finish") | .verdict == "unknown"'
json '.warnings[0] | test("a free line in place of an edge, at \"A\"")'
