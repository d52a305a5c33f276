/* Editors write names and guards on edges that nobody chose. This tells them from real labels. */
#include "diagram/uml/draft.h"

#include <string.h>
#include <strings.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"
#define DIGITS "0123456789"

/* Such as "ControlFlow", "Control Flow 2", "e12" and "Pay_To_Ship". */
static bool is_identifier(const char *name)
{
    static const char *const DEFAULTS[] = {"ControlFlow", "ObjectFlow", "Control Flow",
                                           "Object Flow", "Flow",       "Edge"};
    for (size_t i = 0; i < COUNT_OF(DEFAULTS); i++) {
        size_t length = strlen(DEFAULTS[i]);
        if (strncasecmp(name, DEFAULTS[i], length) == 0 &&
            !name[length + strspn(name + length, DIGITS " _")])
            return true;
    }
    const char *number = name + strspn(name, LETTERS);
    return strstr(name, "_To_") || (number > name && *number && !number[strspn(number, DIGITS)]);
}

bool uml_guard_is_false(const UmlEdge *edge)
{
    return strcasecmp(edge->guard.text, "false") == 0;
}

bool uml_guard_is_boolean(const UmlEdge *edge)
{
    return uml_guard_is_false(edge) || strcasecmp(edge->guard.text, "true") == 0;
}

/* Out of a decision, `true` and `false` are its answers. Elsewhere they are conditions. */
void uml_label_edge(Arena *arena, Edge *edge, const UmlEdge *drawn, bool is_branch,
                    bool has_false_sibling)
{
    if (!uml_guard_is_boolean(drawn))
        label_append_guard(arena, &edge->label, drawn->guard);
    else if (is_branch && has_false_sibling)
        label_append_value(arena, &edge->label, drawn->guard);
    else
        edge->is_never_taken = uml_guard_is_false(drawn);
    bool names_data =
        (drawn->kind == UML_OBJECT_FLOW || drawn->kind == UML_DECISION_INPUT) && !is_branch;
    if (edge->label.count == 0 && !names_data && !is_identifier(drawn->name.text))
        label_append(arena, &edge->label, one_line(arena, drawn->name.text),
                     drawn->name.place.position);
}
