#include "diagram/staruml/json_tree.h"

#include "base/json.h"

#include <jansson.h>
#include <string.h>

typedef struct {
    Diagnostics *diagnostics;
    Tree tree;
    /* Jansson keeps no positions, but it keeps order: this follows it from string to string. */
    Place place;
} Converter;

/* Returns where the next string's text starts. */
static Place pass_string(Place *place)
{
    const char *at = place->at + strcspn(place->at, "\"");
    place_advance(place, at += *at != '\0');
    Place start = *place;
    while (*(at += strcspn(at, "\"\\")) == '\\' && at[1])
        at += 2;
    place_advance(place, at + (*at != '\0'));
    return start;
}

static void convert(Converter *converter, const char *key, json_t *json, size_t depth);

static void add_attribute(Converter *converter, const char *key, const char *text, Place place)
{
    Element *element = converter->tree.open;
    element->attributes[element->attribute_count++] = (Attribute){key, {text, place}};
    if (string_equal(key, "_id"))
        tree_name(&converter->tree, text, element);
}

static const char *whole_number(Arena *arena, double number)
{
    constexpr unsigned LARGEST = 999999999;
    constexpr size_t ROOM = sizeof "-999999999";
    char *at = (char *)arena_alloc(arena, ROOM, 1) + ROOM - 1;
    double size = number < 0 ? -number : number;
    unsigned rest = size < LARGEST ? (unsigned)size : LARGEST;
    do
        *--at = (char)('0' + rest % 10);
    while (rest /= 10);
    if (number < 0)
        *--at = '-';
    return at;
}

static void convert_member(Converter *converter, const char *key, json_t *json, size_t depth)
{
    Place *place = &converter->place;
    pass_string(place);
    if (json_object_size(json) == 1 && json_is_string(json_object_get(json, "$ref"))) {
        pass_string(place);
        json = json_object_get(json, "$ref");
    }
    if (json_is_string(json))
        add_attribute(converter, key, json_string_value(json), pass_string(place));
    else if (json_is_number(json))
        add_attribute(converter, key, whole_number(converter->tree.arena, json_number_value(json)),
                      *place);
    else if (json_is_boolean(json))
        add_attribute(converter, key, json_is_true(json) ? "true" : "false", *place);
    else
        convert(converter, key, json, depth);
}

static void convert(Converter *converter, const char *key, json_t *json, size_t depth)
{
    Place *place = &converter->place;
    if (depth > TREE_MAX_DEPTH)
        diagnostics_fail(converter->diagnostics, place->position, "flatten the model",
                         "objects are nested deeper than the limit of %d", TREE_MAX_DEPTH);
    if (json_is_string(json))
        pass_string(place);
    for (size_t i = 0; i < json_array_size(json); i++)
        convert(converter, key, json_array_get(json, i), depth + 1);
    if (!json_is_object(json))
        return;
    place_advance(place, place->at + strcspn(place->at, "{"));
    Element *element = tree_open(&converter->tree, key, place->position);
    place_advance(place, place->at + (*place->at != '\0'));
    element->attributes = ARENA_ARRAY(converter->tree.arena, Attribute, json_object_size(json));
    for (void *at = json_object_iter(json); at; at = json_object_iter_next(json, at))
        convert_member(converter, json_object_iter_key(at), json_object_iter_value(at), depth + 1);
    tree_close(&converter->tree);
}

Tree json_tree_read(Arena *arena, Diagnostics *diagnostics, const Source *source)
{
    source_require_utf8(source, diagnostics);
    json_error_t error;
    json_t *json =
        arena_parse_json(arena, source->text, source->length, JSON_DECODE_INT_AS_REAL, &error);
    if (!json) {
        Position position = {source, error.line > 0 ? (uint32_t)error.line : 1,
                             error.column > 0 ? (uint32_t)error.column : 1};
        diagnostics_fail(diagnostics, position, "mend the file here, or save it again",
                         "the JSON is not well formed: %s", error.text);
    }
    Converter converter = {diagnostics, {.arena = arena}, place_at_start(source)};
    tree_open(&converter.tree, "", converter.place.position);
    convert(&converter, "", json, 0);
    tree_close(&converter.tree);
    return converter.tree;
}
