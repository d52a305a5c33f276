#include "diagram/tree.h"

#include <string.h>

static const char BLANKS[] = " \t\r\n";

Place place_at_start(const Source *source)
{
    return (Place){source->text, {source, 1, 1}};
}

void place_advance(Place *place, const char *to)
{
    const char *at = place->at;
    if (to <= at)
        return;
    for (const char *end; (end = memchr(at, '\n', (size_t)(to - at))); at = end + 1) {
        place->position.line++;
        place->position.column = 1;
    }
    place->position.column += (uint32_t)utf8_count(at, (size_t)(to - at));
    place->at = to;
}

Element *tree_open(Tree *tree, const char *tag, Position position)
{
    if (tree->elements.count % 1024 == 0)
        budget_poll(arena_budget(tree->arena));
    Element *element = ARENA_NEW(tree->arena, Element);
    *element = (Element){.tag = tag,
                         .space = "",
                         .content = {"", {nullptr, position}},
                         .position = position,
                         .parent = tree->open,
                         .index = tree->elements.count};
    LIST_PUSH(tree->arena, &tree->elements, element);
    if (tree->open && tree->open->first_child)
        tree->last_closed->next = element;
    else if (tree->open)
        tree->open->first_child = element;
    tree->open = element;
    return element;
}

void tree_close(Tree *tree)
{
    tree->open->end = tree->elements.count;
    tree->last_closed = tree->open;
    tree->open = tree->open->parent;
}

void tree_name(Tree *tree, const char *id, const Element *element)
{
    if (*id && map_get(&tree->ids, id) == NONE)
        map_put(tree->arena, &tree->ids, id, element->index);
}

/* An id may be spelt as a fragment, `#id`, or as a qualified name, `prefix:id`. */
static Element *find_spelt(const Tree *tree, const char *id, size_t length)
{
    size_t index = map_get_bytes(&tree->ids, id, length);
    const char *mark = length > 0 && *id == '#' ? id : memchr(id, ':', length);
    if (index == NONE && mark)
        index = map_get_bytes(&tree->ids, mark + 1, length - (size_t)(mark + 1 - id));
    return index == NONE ? nullptr : tree->elements.items[index];
}

Element *tree_find(const Tree *tree, const char *id)
{
    id += strspn(id, BLANKS);
    size_t length = strlen(id);
    while (length > 0 && strchr(BLANKS, id[length - 1]))
        length--;
    return length > 0 ? find_spelt(tree, id, length) : nullptr;
}

static const Value *find_attribute(const Element *element, const char *name)
{
    for (size_t i = 0; i < element->attribute_count; i++) {
        const Attribute *attribute = &element->attributes[i];
        if (*attribute->name == *name && strcmp(attribute->name, name) == 0)
            return &attribute->value;
    }
    return nullptr;
}

Value element_value(const Element *element, const char *name)
{
    const Value *value = find_attribute(element, name);
    if (value)
        return *value;
    const Element *child = element_child(element, name);
    return child ? child->content : (Value){"", {nullptr, element->position}};
}

const char *element_text(const Element *element, const char *name)
{
    return element_value(element, name).text;
}

const char *element_attribute(const Element *element, const char *name)
{
    const Value *value = find_attribute(element, name);
    return value ? value->text : "";
}

bool element_says(const Element *element, const char *name, const char *value)
{
    return strcmp(element_attribute(element, name), value) == 0;
}

double element_number(const Element *element, const char *name)
{
    const char *text = element_attribute(element, name);
    double number = 0;
    next_number(&text, &number);
    return number;
}

bool element_is(const Element *element, const char *tag)
{
    return strcmp(element->tag, tag) == 0;
}

Element *element_child(const Element *element, const char *tag)
{
    Element *child = element->first_child;
    while (child && !element_is(child, tag))
        child = child->next;
    return child;
}

bool element_holds(const Element *outer, const Element *inner)
{
    return outer->index < inner->index && inner->index < outer->end;
}

static Element *referent(const Tree *tree, const Element *reference)
{
    const Value *id = find_attribute(reference, ":idref");
    if (!id)
        id = find_attribute(reference, "href");
    return tree_find(tree, id ? id->text : reference->content.text);
}

ElementList element_references(const Tree *tree, const Element *element, const char *name)
{
    ElementList found = {};
    const char *ids = element_attribute(element, name);
    for (size_t length; (length = strcspn(ids += strspn(ids, BLANKS), BLANKS)); ids += length) {
        Element *target = find_spelt(tree, ids, length);
        if (target)
            LIST_PUSH(tree->arena, &found, target);
    }
    for (const Element *child = element->first_child; child; child = child->next) {
        Element *target = element_is(child, name) ? referent(tree, child) : nullptr;
        if (target)
            LIST_PUSH(tree->arena, &found, target);
    }
    return found;
}

Element *element_reference(const Tree *tree, const Element *element, const char *name)
{
    Element *whole = tree_find(tree, element_attribute(element, name));
    if (whole)
        return whole;
    ElementList found = element_references(tree, element, name);
    return found.count > 0 ? found.items[0] : nullptr;
}

static bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

bool next_number(const char **text, double *number)
{
    constexpr double LARGEST = 1e9;
    const char *at = *text + strcspn(*text, "0123456789");
    if (!*at)
        return false;
    double sign = at > *text && at[-1] == '-' ? -1 : 1;
    double value = 0;
    for (; is_digit(*at); at++)
        value = value < LARGEST ? 10 * value + (*at - '0') : LARGEST;
    if (*at == '.')
        for (double unit = 1; is_digit(*++at);)
            value += (unit /= 10) * (*at - '0');
    *number = sign * value;
    *text = at;
    return true;
}

/* Moves past the spelling of a line of `length` bytes and its line break. */
static void pass_line(Place *place, size_t length)
{
    static const char *const BREAKS[] = {"\n", "&#10;", "&#xA;", "&#xa;", "%0A", "\\n"};
    enum { LONGEST_ESCAPE = 8 };
    for (size_t i = 0; i <= length * LONGEST_ESCAPE && place->at[i]; i++) {
        for (size_t kind = 0; kind < COUNT_OF(BREAKS); kind++) {
            if (place->at[i] == *BREAKS[kind] && string_starts_with(place->at + i, BREAKS[kind])) {
                place_advance(place, place->at + i + strlen(BREAKS[kind]));
                return;
            }
        }
    }
}

void label_append_value(Arena *arena, Label *label, Value value)
{
    const char *text = value.text;
    while (*text) {
        size_t length = strcspn(text, "\n");
        Position position = value.place.position;
        position.column += (uint32_t)strspn(text, " \t");
        label_append(arena, label, text[length] ? string_slice(arena, text, length) : text,
                     position);
        if (!text[length])
            return;
        if (value.place.at)
            pass_line(&value.place, length);
        text += length + 1;
    }
}
