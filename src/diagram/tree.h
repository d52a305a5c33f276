/* An XML or JSON document as one kind of tree, in which everything knows its place in the file. */
#ifndef TROTH_DIAGRAM_TREE_H
#define TROTH_DIAGRAM_TREE_H

#include "diagram/graph.h"

enum { TREE_MAX_DEPTH = 256 };

/* A place in a source's text. It only moves forward, so following a whole file is linear. */
typedef struct {
    const char *at;
    Position position;
} Place;

Place place_at_start(const Source *source);
void place_advance(Place *place, const char *to);

typedef struct {
    const char *text; /* decoded; never nullptr */
    Place place;      /* where it is spelt, escapes and all */
} Value;

typedef struct {
    const char *name;
    Value value;
} Attribute;

typedef struct Element Element;
struct Element {
    const char *tag;   /* without a prefix; in JSON, the key that holds the object */
    const char *space; /* the namespace's URI, or "" */
    Attribute *attributes;
    size_t attribute_count;
    Value content;
    Position position;
    Element *parent;
    Element *first_child;
    Element *next;
    size_t index; /* in document order; its descendants are those after it and before `end` */
    size_t end;
};
typedef LIST(Element *) ElementList;

typedef struct {
    Arena *arena;
    ElementList elements; /* the root is the first */
    Map ids;
    Element *open; /* while building: the innermost element that has not been closed */
    Element *last_closed;
} Tree;

/* Starts a child of the open element. `tag` must live as long as the tree. */
Element *tree_open(Tree *tree, const char *tag, Position position);
void tree_close(Tree *tree);
/* Of several elements with one id, the first keeps it. */
void tree_name(Tree *tree, const char *id, const Element *element);
/* nullptr if there is none. */
Element *tree_find(const Tree *tree, const char *id);

/* The attribute of that name, or else the content of the first such child, or else "". */
Value element_value(const Element *element, const char *name);
const char *element_text(const Element *element, const char *name);
/* The attribute alone, or "". It takes no time in the number of children. */
const char *element_attribute(const Element *element, const char *name);
bool element_says(const Element *element, const char *name, const char *value);
/* The attribute as a number, whatever the locale; 0 if it is none. */
double element_number(const Element *element, const char *name);
bool element_is(const Element *element, const char *tag);
/* The first child with that tag, or nullptr. */
Element *element_child(const Element *element, const char *tag);
bool element_holds(const Element *outer, const Element *inner);

/* What a feature refers to within the file, whether it is spelt as an attribute or as children.
 * The single form returns the first, or nullptr. */
ElementList element_references(const Tree *tree, const Element *element, const char *name);
Element *element_reference(const Tree *tree, const Element *element, const char *name);

/* Reads the next number in `*text` and moves past it; false if there is none. */
bool next_number(const char **text, double *number);

/* Appends the lines of a value, each with its own position. */
void label_append_value(Arena *arena, Label *label, Value value);

#endif
