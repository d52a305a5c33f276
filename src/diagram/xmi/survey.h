/* What each element of an XMI file is, and which of them are drawn together. */
#ifndef TROTH_DIAGRAM_XMI_SURVEY_H
#define TROTH_DIAGRAM_XMI_SURVEY_H

#include "diagram/uml/activity.h"

typedef struct {
    const char *metaclass; /* "" for a reference, and within a tool's extension */
    UmlKind kind;
    /* The nearest activity around it, or else its package. */
    const Element *home;
    /* As far as a tool that writes true activities says. */
    bool is_drawn;
    bool has_drawn_node; /* among its children */
    /* Of a node or a group. */
    ElementList edges_out;
    ElementList pins;
    const Element *owner; /* of a pin */
    const Element *partition;
    const Element *interruptible;
    bool is_linked;
    /* Of an edge. */
    bool is_edge;
    UmlEdgeKind edge_kind;
    const Element *source;
    const Element *target;
} Fact;

/* An element on a sheet, with where the tool drew it; "" if it does not say. */
typedef struct {
    const Element *element;
    Value geometry;
} Showing;

/* What is checked as one activity: a diagram where the file has them, and otherwise an activity. */
typedef struct {
    const char *name;
    Position position;
    LIST(Showing) showings;
    size_t undrawn_actions;
} Sheet;

typedef struct {
    UmlModel model;
    const Tree *tree;
    Fact *facts;     /* by element */
    bool is_staruml; /* whose export percent-encodes text, and keeps what was deleted */
    LIST(Sheet) sheets;
} Survey;

void xmi_survey_elements(Survey *survey);
/* May read the Papyrus layout that lies beside the file. */
void xmi_survey_pictures(const Survey *survey);
/* Also tells the model which sheet a call of each activity runs. */
void xmi_survey_sheets(Survey *survey);

Fact *xmi_fact(const Survey *survey, const Element *element);
bool xmi_is_a(const Survey *survey, const Element *element, const char *metaclass);
/* A feature's text as its author typed it. `element` may be nullptr. */
Value xmi_value(const Survey *survey, const Element *element, const char *feature);
/* As the tools count: a structured node is no action, nor is an activity drawn as a step. */
bool xmi_counts_as_action(const Survey *survey, const Element *element);
/* Its name in quotes, or "this action". */
const char *xmi_describe_action(const Survey *survey, const Element *action);

/* Whether the pictures leave out a node, though they show others beside it. */
bool xmi_is_undrawn(const Survey *survey, const Element *node);
/* Names the actions and edges that are checked although the pictures leave them out. */
void xmi_warn_of_undrawn(const Survey *survey);

#endif
