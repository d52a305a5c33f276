/* The graph of one activity, before its calls are inlined and its signals paired. */
#ifndef TROTH_DIAGRAM_UML_DRAFT_H
#define TROTH_DIAGRAM_UML_DRAFT_H

#include "diagram/uml/activity.h"

/* An action of the graph that calls, sends or accepts. */
typedef struct {
    size_t node;
    const UmlNode *drawn;
} Contact;

typedef struct {
    Graph graph;
    LIST(Contact) contacts;
} Draft;

/* Settles what the file leaves to the picture or to convention: what lies in which partition and
 * region, where connectors lead, and which flows hold nothing up. */
void uml_tidy(const UmlModel *model, UmlActivity *activity);

/* Takes a tidy activity. */
Draft uml_draft(const UmlModel *model, const UmlActivity *activity);

/* The action of a pin; any other node itself. */
size_t uml_actor(const UmlActivity *activity, size_t node);
/* Whether `node` lies within the structured node `outer`, at any depth. A pin lies beside its
 * action. */
bool uml_is_within(const UmlActivity *activity, size_t node, size_t outer);

/* Gives an edge the label that its name and its guard amount to. */
void uml_label_edge(Arena *arena, Edge *edge, const UmlEdge *drawn, bool is_branch,
                    bool has_false_sibling);
bool uml_guard_is_false(const UmlEdge *edge);
bool uml_guard_is_boolean(const UmlEdge *edge);

#endif
