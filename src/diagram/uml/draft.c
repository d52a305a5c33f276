#include "diagram/uml/draft.h"

/* What stands in the graph for a drawn node. Indexes are the graph's. */
typedef struct {
    size_t core; /* for a partition its lane, and for an interruptible region that region */
    Ports ports;
    Ports own; /* where the edges drawn at the node itself, or at the pin, are attached */
    size_t in_count;
    size_t out_count;
    bool has_pins_in;
    bool has_pins_out;
    bool has_members;
    bool has_false_branch;
    bool has_decision_input;
    bool is_protected;
    bool feeds_data;
    bool takes_data;
} Site;

typedef struct {
    const UmlModel *model;
    Arena *arena;
    const UmlActivity *activity;
    const UmlNode *nodes;
    Site *sites;
    Draft draft;
    Map lanes;
    bool is_executable; /* data flows through pins, so it was drawn by UML's own rules */
} Drafter;

static Node *graph_node(const Drafter *drafter, size_t node)
{
    return &drafter->draft.graph.nodes.items[node];
}

static size_t imply(Drafter *drafter, NodeKind kind, size_t beside)
{
    return drawing_imply(drafter->arena, &drafter->draft.graph, kind, beside);
}

static size_t link_nodes(Drafter *drafter, size_t source, size_t target)
{
    return drawing_connect(drafter->arena, &drafter->draft.graph, source, target);
}

/* The outermost structured node that holds `inner` but not `other`, or NONE. */
static size_t crossed_border(const Drafter *drafter, size_t inner, size_t other)
{
    const UmlActivity *activity = drafter->activity;
    size_t crossed = NONE;
    size_t outer = drafter->nodes[uml_actor(activity, inner)].owner;
    for (; outer != NONE && outer != uml_actor(activity, other) &&
           !uml_is_within(activity, other, outer);
         outer = drafter->nodes[outer].owner)
        crossed = outer;
    return crossed;
}

/* An edge between a structured node's own border and its inside starts or ends a flow there. */
static bool faces_inward(const Drafter *drafter, size_t end, size_t other)
{
    size_t actor = uml_actor(drafter->activity, end);
    return uml_is_within(drafter->activity, other, actor) ||
           (end != other && drafter->sites[actor].has_members &&
            drafter->nodes[end].kind == UML_PIN && drafter->nodes[other].kind == UML_PIN &&
            drafter->nodes[other].owner == actor);
}

static void survey_edge(Drafter *drafter, const UmlEdge *edge)
{
    Site *sites = drafter->sites;
    size_t source = uml_actor(drafter->activity, edge->source);
    size_t target = uml_actor(drafter->activity, edge->target);
    if (edge->kind == UML_HANDLER) {
        sites[source].is_protected = true;
        return;
    }
    drafter->is_executable |= source != edge->source || target != edge->target;
    sites[source].has_false_branch |= uml_guard_is_false(edge);
    sites[source].feeds_data |= edge->kind == UML_OBJECT_FLOW;
    sites[target].takes_data |= edge->kind == UML_OBJECT_FLOW;
    sites[target].has_decision_input |= edge->kind == UML_DECISION_INPUT;
    if (!faces_inward(drafter, edge->source, edge->target)) {
        sites[edge->source].out_count++;
        sites[source].has_pins_out |= source != edge->source;
    }
    if (!faces_inward(drafter, edge->target, edge->source)) {
        sites[edge->target].in_count++;
        sites[target].has_pins_in |= target != edge->target;
    }
    size_t left = crossed_border(drafter, edge->source, edge->target);
    size_t entered = crossed_border(drafter, edge->target, edge->source);
    if (left != NONE && edge->kind == UML_OBJECT_FLOW)
        sites[left].has_pins_out = true;
    if (entered != NONE && edge->kind == UML_OBJECT_FLOW)
        sites[entered].has_pins_in = true;
}

static void survey(Drafter *drafter)
{
    const UmlActivity *activity = drafter->activity;
    for (size_t i = 0; i < activity->nodes.count; i++) {
        const UmlNode *node = &drafter->nodes[i];
        drafter->sites[i].core = NONE;
        drafter->sites[i].own = (Ports){NONE, NONE};
        if (node->owner != NONE && uml_is_node(node->kind) && node->kind != UML_PIN)
            drafter->sites[node->owner].has_members = true;
        if (node->kind == UML_PARTITION && node->partition != NONE)
            drafter->sites[node->partition].has_members = true;
    }
    for (size_t i = 0; i < activity->edges.count; i++)
        survey_edge(drafter, &activity->edges.items[i]);
}

static size_t lane_of(Drafter *drafter, size_t partition)
{
    const UmlNode *drawn = &drafter->nodes[partition];
    Site *site = &drafter->sites[partition];
    if (site->core != NONE)
        return site->core;
    Graph *graph = &drafter->draft.graph;
    Lane lane = {label_whole_name(drafter->arena, drawn->label), nullptr, drawn->element->position,
                 drawn->box};
    if (!lane.name)
        lane.name = drawn->label.count > 0
                        ? label_first_line(drawn->label)
                        : string_format(drafter->arena, "Lane %zu", graph->lanes.count + 1);
    return site->core = drawing_lane(drafter->arena, graph, &drafter->lanes, lane);
}

static bool lies_in_region(const Drafter *drafter, size_t region, size_t outer)
{
    while (region != NONE && region != outer)
        region = drafter->draft.graph.regions.items[region].parent;
    return region != NONE;
}

/* The region of a node that lies in `group`, within the body `base`. */
static size_t region_of(Drafter *drafter, size_t group, size_t base, size_t depth)
{
    if (group == NONE || depth > DRAWING_MAX_DEPTH)
        return base;
    Site *site = &drafter->sites[group];
    if (site->core == NONE) {
        size_t parent = region_of(drafter, drafter->nodes[group].interruptible, base, depth + 1);
        site->core = drawing_add_region(drafter->arena, &drafter->draft.graph, REGION_INTERRUPTIBLE,
                                        label_first_line(drafter->nodes[group].label), parent);
    }
    return lies_in_region(drafter, base, site->core) ? base : site->core;
}

static NodeKind node_kind(UmlKind kind, bool has_members)
{
    switch (kind) {
    case UML_INITIAL:
        return NODE_INITIAL;
    case UML_DIAMOND:
        return NODE_DIAMOND;
    case UML_BAR:
        return NODE_BAR;
    case UML_FLOW_FINAL:
        return NODE_FLOW_FINAL;
    case UML_ACTIVITY_FINAL:
        return NODE_ACTIVITY_FINAL;
    default:
        return has_members ? NODE_SCOPE : uml_is_action(kind) ? NODE_ACTION : NODE_PASSAGE;
    }
}

/* The place at which several edges that are drawn at a node itself meet, apart from its pins. */
static size_t add_junction(Drafter *drafter, size_t core, const char *side)
{
    size_t index = imply(drafter, NODE_PASSAGE, core);
    Node *junction = graph_node(drafter, index);
    junction->gather = GATHER_GUESS;
    junction->spread = SPREAD_GUESS;
    label_append(
        drafter->arena, &junction->label,
        string_format(drafter->arena, "flows %s %s", side, node_name(graph_node(drafter, core))),
        junction->position);
    return index;
}

/* An action waits for all of its pins and feeds all of them. */
static void add_ports(Drafter *drafter, Site *site, const UmlNode *drawn)
{
    site->ports = (Ports){site->core, site->core};
    if (drawn->repeats && site->has_members) {
        site->ports =
            drawing_repeat(drafter->arena, &drafter->draft.graph, site->ports, (Label){}, false);
        graph_node(drafter, site->ports.entry)->gather = GATHER_GUESS;
    } else if (site->is_protected) {
        site->ports.exit = imply(drafter, NODE_PASSAGE, site->core);
        link_nodes(drafter, site->core, site->ports.exit);
    }
    if (site->has_decision_input && site->in_count > 1) {
        site->ports.entry = imply(drafter, NODE_BAR, site->core);
        link_nodes(drafter, site->ports.entry, site->core);
    }
    site->own = site->ports;
    if (site->has_pins_in) {
        graph_node(drafter, site->ports.entry)->gather = GATHER_JOIN;
        if (site->in_count > 1) {
            site->own.entry = add_junction(drafter, site->core, "into");
            link_nodes(drafter, site->own.entry, site->ports.entry);
        }
    }
    if (site->has_pins_out) {
        graph_node(drafter, site->ports.exit)->spread = SPREAD_FORK;
        if (site->out_count > 1) {
            site->own.exit = add_junction(drafter, site->core, "out of");
            link_nodes(drafter, site->ports.exit, site->own.exit);
        }
    }
}

static void place_node(Drafter *drafter, size_t index)
{
    const UmlNode *drawn = &drafter->nodes[index];
    Site *site = &drafter->sites[index];
    if (site->core != NONE)
        return;
    size_t base = NONE;
    size_t lane = drawn->partition == NONE ? NONE : lane_of(drafter, drawn->partition);
    if (drawn->owner != NONE) {
        place_node(drafter, drawn->owner);
        const Node *scope = graph_node(drafter, drafter->sites[drawn->owner].core);
        base = scope->body;
        lane = lane == NONE ? scope->lane : lane;
    }
    Graph *graph = &drafter->draft.graph;
    site->core = graph_add_node(drafter->arena, graph, node_kind(drawn->kind, site->has_members),
                                drawn->element->position);
    Node *node = graph_node(drafter, site->core);
    node->label = drawn->label;
    node->whole_name = drawn->has_body ? nullptr : label_whole_name(drafter->arena, drawn->label);
    node->box = drawn->box;
    node->lane = lane;
    node->region = region_of(drafter, drawn->interruptible, base, 0);
    node->unmodelled = drawn->unmodelled;
    node->awaits_outside = drawn->kind == UML_ACCEPT;
    if (node->kind == NODE_SCOPE)
        node->body = drawing_add_region(drafter->arena, graph, REGION_BODY,
                                        label_first_line(drawn->label), node->region);
    /* An object that is filled and emptied from several sides is a resource, and is competed for.
     */
    bool is_resource = site->in_count > 1 && site->out_count > 1;
    if (node->kind == NODE_PASSAGE &&
        (drafter->is_executable || is_resource || drawn->kind == UML_STORE)) {
        node->gather = GATHER_MERGE;
        node->spread = drawn->kind == UML_STORE ? SPREAD_FORK : SPREAD_CHOICE;
    }
    if (node->kind == NODE_ACTION && (drawn->callee || drawn->signal))
        LIST_PUSH(drafter->model->tree->arena, &drafter->draft.contacts,
                  (Contact){site->core, drawn});
    add_ports(drafter, site, drawn);
}

/* Control and object nodes that no edge touches do nothing, and are left out. */
static void place_nodes(Drafter *drafter)
{
    for (size_t i = 0; i < drafter->activity->nodes.count; i++)
        if (drafter->nodes[i].kind == UML_PARTITION && !drafter->sites[i].has_members)
            lane_of(drafter, i);
    for (size_t i = 0; i < drafter->activity->nodes.count; i++) {
        const Site *site = &drafter->sites[i];
        UmlKind kind = drafter->nodes[i].kind;
        if (uml_is_action(kind) ||
            (kind != UML_PIN && (site->in_count > 0 || site->out_count > 0 || site->is_protected)))
            place_node(drafter, i);
    }
}

static size_t imply_inside(Drafter *drafter, NodeKind kind, size_t structured)
{
    size_t scope = drafter->sites[structured].core;
    size_t node = imply(drafter, kind, scope);
    graph_node(drafter, node)->region = graph_node(drafter, scope)->body;
    return node;
}

/* The edges out of one pin compete for its token. */
static size_t exit_of(Drafter *drafter, size_t node)
{
    Site *site = &drafter->sites[node];
    if (site->own.exit != NONE)
        return site->own.exit;
    size_t action = drafter->sites[drafter->nodes[node].owner].ports.exit;
    if (site->out_count < 2)
        return action;
    site->own.exit = imply(drafter, NODE_DIAMOND, action);
    link_nodes(drafter, action, site->own.exit);
    return site->own.exit;
}

/* The edges into one pin merge. An action that has another way in ignores an optional pin. */
static size_t entry_of(Drafter *drafter, size_t node)
{
    Site *site = &drafter->sites[node];
    if (site->own.entry != NONE)
        return site->own.entry;
    const Site *owner = &drafter->sites[drafter->nodes[node].owner];
    if (drafter->nodes[node].is_optional && owner->in_count > 0)
        return site->own.entry = imply(drafter, NODE_FLOW_FINAL, owner->core);
    if (site->in_count < 2)
        return owner->ports.entry;
    site->own.entry = imply(drafter, NODE_PASSAGE, owner->ports.entry);
    size_t edge = link_nodes(drafter, site->own.entry, owner->ports.entry);
    drafter->draft.graph.edges.items[edge].carries_data = true;
    return site->own.entry;
}

/* Whether an edge is the only answer of a decision on a value, which stops all other values. */
static bool filters_values(const Drafter *drafter, const UmlEdge *drawn)
{
    const Site *site = &drafter->sites[drawn->source];
    bool tests_value = site->has_decision_input || (site->takes_data && site->in_count == 1);
    return drafter->is_executable && drafter->nodes[drawn->source].kind == UML_DIAMOND &&
           tests_value && site->out_count == 1 && uml_guard_is_boolean(drawn);
}

static size_t add_drawn_edge(Drafter *drafter, const UmlEdge *drawn, size_t source, size_t target)
{
    Graph *graph = &drafter->draft.graph;
    size_t index = graph_add_edge(drafter->arena, graph, source, target, drawn->position);
    Edge *edge = &graph->edges.items[index];
    uml_label_edge(drafter->arena, edge, drawn, graph_node(drafter, source)->kind == NODE_DIAMOND,
                   drafter->sites[uml_actor(drafter->activity, drawn->source)].has_false_branch);
    if (filters_values(drafter, drawn) && graph_node(drafter, target)->kind != NODE_FLOW_FINAL)
        graph_node(drafter, source)->unmodelled = "a decision that lets only some values pass";
    const char *route = drawn->route.text;
    for (Point point; next_number(&route, &point.x) && next_number(&route, &point.y);)
        LIST_PUSH(drafter->arena, &edge->route, point);
    size_t group = drafter->nodes[uml_actor(drafter->activity, drawn->source)].interruptible;
    if (drawn->kind == UML_INTERRUPT && group != NONE)
        edge->interrupts = drafter->sites[group].core;
    return index;
}

/* A flow into a structured node's inside is offered when that node starts, and data from its
 * inside when it ends. So such an edge is cut at the border. */
static void connect_edge(Drafter *drafter, const UmlEdge *drawn)
{
    const UmlActivity *activity = drafter->activity;
    bool is_data = drawn->kind == UML_OBJECT_FLOW || drawn->kind == UML_DECISION_INPUT;
    size_t source = faces_inward(drafter, drawn->source, drawn->target)
                        ? imply_inside(drafter, NODE_INITIAL, uml_actor(activity, drawn->source))
                        : exit_of(drafter, drawn->source);
    size_t target = faces_inward(drafter, drawn->target, drawn->source)
                        ? imply_inside(drafter, NODE_FLOW_FINAL, uml_actor(activity, drawn->target))
                        : entry_of(drafter, drawn->target);
    size_t left = is_data ? crossed_border(drafter, drawn->source, drawn->target) : NONE;
    size_t entered = crossed_border(drafter, drawn->target, drawn->source);
    Graph *graph = &drafter->draft.graph;
    if (entered != NONE) {
        size_t inner = drafter->nodes[uml_actor(activity, drawn->target)].owner;
        size_t edge = link_nodes(drafter, imply_inside(drafter, NODE_INITIAL, inner), target);
        graph->edges.items[edge].carries_data = is_data;
        target = drafter->sites[entered].ports.entry;
    }
    size_t end = left == NONE ? target : imply(drafter, NODE_FLOW_FINAL, source);
    size_t edge = add_drawn_edge(drafter, drawn, source, end);
    if (left != NONE)
        edge = link_nodes(drafter, drafter->sites[left].ports.exit, target);
    graph->edges.items[edge].carries_data = is_data && drafter->is_executable;
}

/* An exception may come at any time, and the handler's body then stands in for the node. */
static void connect_handler(Drafter *drafter, const UmlEdge *drawn)
{
    const Site *protected = &drafter->sites[uml_actor(drafter->activity, drawn->source)];
    size_t target = uml_actor(drafter->activity, drawn->target);
    place_node(drafter, target);
    const Site *body = &drafter->sites[target];
    size_t event = imply(drafter, NODE_ACTION, protected->core);
    Node *node = graph_node(drafter, event);
    label_append(drafter->arena, &node->label, "exception", drawn->position);
    node->attached_to = protected->core;
    node->interrupts = node->awaits_outside = true;
    link_nodes(drafter, event, body->ports.entry);
    if (graph_node(drafter, body->ports.exit)->out.count == 0)
        link_nodes(drafter, body->ports.exit, protected->ports.exit);
}

/* An accept-event action that nothing leads to listens while its region is active. Tools seldom
 * record that the edge by which it leaves the region is an interrupting one. */
static void watch_region(Drafter *drafter, size_t watcher, size_t region)
{
    Graph *graph = &drafter->draft.graph;
    Node *node = graph_node(drafter, watcher);
    node->watches_region = region;
    node->happens_once = true;
    for (size_t i = 0; i < node->out.count; i++) {
        Edge *edge = &graph->edges.items[node->out.items[i]];
        if (edge->interrupts == NONE &&
            !lies_in_region(drafter, graph_node(drafter, edge->target)->region, region)) {
            edge->interrupts = region;
            diagnostics_warn(drafter->model->diagnostics, edge->position,
                             "mark it as an interrupting edge",
                             "the edge by which %s leaves its region is read as interrupting it",
                             graph_describe_node(drafter->model->tree->arena, graph, watcher));
        }
        node->happens_once &= edge->interrupts != region;
    }
}

static bool is_source(const Drafter *drafter, size_t node)
{
    const Site *site = &drafter->sites[node];
    if (!uml_is_node(drafter->nodes[node].kind) || site->core == NONE)
        return false;
    const Node *entry = graph_node(drafter, site->ports.entry);
    return entry->in.count == 0 && entry->kind != NODE_INITIAL && entry->watches_region == NONE;
}

/* Parameters, data and events need no initial node to start them. */
static bool starts_itself(const Drafter *drafter, size_t node)
{
    UmlKind kind = drafter->nodes[node].kind;
    return kind == UML_PARAMETER || kind == UML_OBJECT || kind == UML_STORE || kind == UML_ACCEPT ||
           (uml_is_action(kind) && (drafter->is_executable || drafter->sites[node].feeds_data));
}

/* The structured node around a node, or one past the last node for the activity itself. */
static size_t body_of(const Drafter *drafter, size_t node)
{
    size_t owner = drafter->nodes[node].owner;
    return owner == NONE ? drafter->activity->nodes.count : owner;
}

/* By body. One that no edge leaves still says where its author meant to start, so if it is the only
 * one, no other start is guessed. */
static const bool *find_initial_nodes(Drafter *drafter)
{
    size_t count = drafter->activity->nodes.count;
    bool *draws_initial = ARENA_ARRAY(drafter->model->tree->arena, bool, count + 1);
    for (size_t i = 0; i < count; i++)
        if (drafter->nodes[i].kind == UML_INITIAL && drafter->sites[i].core != NONE)
            draws_initial[body_of(drafter, i)] = true;
    for (size_t i = 0; drafter->draft.graph.nodes.count > 0 && i < count; i++) {
        if (drafter->nodes[i].kind != UML_INITIAL || draws_initial[body_of(drafter, i)])
            continue;
        draws_initial[body_of(drafter, i)] = true;
        place_node(drafter, i);
        diagnostics_warn(drafter->model->diagnostics, drafter->nodes[i].element->position,
                         "draw an edge from it to the first action",
                         "no edge leaves this initial node, so it starts nothing");
    }
    return draws_initial;
}

static void warn_of_guessed_start(const Drafter *drafter, size_t node)
{
    diagnostics_warn(drafter->model->diagnostics, drafter->nodes[node].element->position,
                     "draw an initial node",
                     "there is no initial node, so %s starts: no edge leads to it",
                     graph_describe_node(drafter->model->tree->arena, &drafter->draft.graph,
                                         drafter->sites[node].core));
}

static void add_starts(Drafter *drafter)
{
    size_t count = drafter->activity->nodes.count;
    const bool *draws_initial = find_initial_nodes(drafter);
    for (size_t i = 0; i < count; i++) {
        const UmlNode *drawn = &drafter->nodes[i];
        if (drawn->kind == UML_ACCEPT && drawn->interruptible != NONE && is_source(drafter, i))
            watch_region(drafter, drafter->sites[i].core,
                         drafter->sites[drawn->interruptible].core);
    }
    for (size_t i = 0; i < count; i++) {
        bool is_guess = !starts_itself(drafter, i);
        if (!is_source(drafter, i) || (is_guess && draws_initial[body_of(drafter, i)]))
            continue;
        size_t entry = drafter->sites[i].ports.entry;
        link_nodes(drafter, imply(drafter, NODE_INITIAL, entry), entry);
        /* Structured nodes are seldom drawn with an initial node. */
        if (is_guess && drafter->nodes[i].owner == NONE)
            warn_of_guessed_start(drafter, i);
    }
}

Draft uml_draft(const UmlModel *model, const UmlActivity *activity)
{
    Drafter drafter = {.model = model,
                       .arena = model->arena,
                       .activity = activity,
                       .nodes = activity->nodes.items,
                       .sites = ARENA_ARRAY(model->tree->arena, Site, activity->nodes.count),
                       .draft.graph = {.name = activity->name,
                                       .position = activity->position,
                                       .declarations = activity->declarations,
                                       .drawn_actions = activity->drawn_actions}};
    survey(&drafter);
    place_nodes(&drafter);
    for (size_t i = 0; i < activity->edges.count; i++)
        if (activity->edges.items[i].kind != UML_HANDLER)
            connect_edge(&drafter, &activity->edges.items[i]);
    for (size_t i = 0; i < activity->edges.count; i++)
        if (activity->edges.items[i].kind == UML_HANDLER)
            connect_handler(&drafter, &activity->edges.items[i]);
    add_starts(&drafter);
    return drafter.draft;
}
