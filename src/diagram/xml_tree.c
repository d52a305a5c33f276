#include "diagram/xml_tree.h"

#include <dlfcn.h>
#include <libxml/parser.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>

#if LIBXML_VERSION >= 21400
#define LIBXML_FILE "libxml2.so.16"
#else
#define LIBXML_FILE "libxml2.so.2"
#endif

/* Linking libxml2, with the ICU and libstdc++ that it needs, would double every run's start-up. */
#define LIBXML_FUNCTIONS(EACH)                                                                     \
    EACH(xmlInitParser)                                                                            \
    EACH(xmlNewParserCtxt)                                                                         \
    EACH(xmlCtxtReadMemory)                                                                        \
    EACH(xmlStopParser)                                                                            \
    EACH(xmlFreeDoc)                                                                               \
    EACH(xmlFreeParserCtxt)                                                                        \
    EACH(xmlSetStructuredErrorFunc)                                                                \
    EACH(__xmlStructuredError)                                                                     \
    EACH(__xmlStructuredErrorContext)

typedef struct {
#define DECLARE(name) typeof(name) *name; /* NOLINT(bugprone-macro-parentheses) */
    LIBXML_FUNCTIONS(DECLARE)
#undef DECLARE
} Library;

/* How libxml2 gives each attribute. */
enum { LOCAL_NAME, PREFIX, URI, VALUE, VALUE_END, ATTRIBUTE_FIELDS };

typedef struct {
    Library library;
    xmlParserCtxt *context;
    Diagnostics *diagnostics;
    Tree tree;
    /* libxml2 gives no exact positions, so this follows it through the text, tag by tag. */
    Place place;
    size_t depth;
    Text content; /* since the last tag */
    Stop stop;
    xmlError error; /* the first, with its message in `message` */
    char message[200];

    /* The arguments of the callback under way. */
    const char *text;
    size_t count;
    const xmlChar *space;
    const xmlChar **attributes;
} Parser;

static void *require(Parser *parser, void *loaded)
{
    if (!loaded)
        diagnostics_fail(parser->diagnostics, (Position){.source = parser->place.position.source},
                         "install libxml2", "cannot read XML: %s", dlerror());
    return loaded;
}

/* dlopen gives its reason only in words. With ICU's tables, the library maps about 40 MB. */
static bool has_room_for_library(void)
{
    enum { LIBRARY_BYTES = 48 << 20 };
    void *room = mmap(nullptr, LIBRARY_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return room != MAP_FAILED && munmap(room, LIBRARY_BYTES) == 0;
}

/* The library stays loaded, since other threads may be using its global state. */
static void load_library(Parser *parser)
{
    void *handle = dlopen(LIBXML_FILE, RTLD_LAZY);
    if (!handle && !has_room_for_library())
        budget_stop(arena_budget(parser->diagnostics->arena), STOP_MEMORY);
    require(parser, handle);
#define LOAD(name) *(void **)&parser->library.name = require(parser, dlsym(handle, #name));
    LIBXML_FUNCTIONS(LOAD)
#undef LOAD
}

static const char *past(const char *text, const char *closer)
{
    const char *found = strstr(text, closer);
    return found ? found + strlen(closer) : text + strlen(text);
}

static const char *next_start_tag(const char *at)
{
    while (*(at += strcspn(at, "<"))) {
        if (at[1] == '?')
            at = past(at, "?>");
        else if (at[1] != '/' && at[1] != '!')
            break;
        else if (string_starts_with(at, "<!--"))
            at = past(at, "-->");
        else
            at = string_starts_with(at, "<![CDATA[") ? past(at, "]]>") : at + 1;
    }
    return at;
}

/* Passes the next attribute that declares no namespace, and returns where its value starts. With
 * none left, it stops at the end of the tag. */
static Place pass_attribute(Place *place)
{
    for (;;) {
        const char *name = place->at + strspn(place->at, " \t\n");
        const char *quote = name + strcspn(name, "\"'>");
        place_advance(place, *quote ? quote + 1 : quote);
        Place value = *place;
        if (*quote == '>' || !*quote)
            return value;
        const char *end = quote + 1 + strcspn(quote + 1, *quote == '"' ? "\"" : "'");
        place_advance(place, *end ? end + 1 : end);
        if (strncmp(name, "xmlns", strlen("xmlns")) != 0)
            return value;
    }
}

static const char *attribute_name(Arena *arena, const xmlChar *const *fields)
{
    const char *name = (const char *)fields[LOCAL_NAME];
    const char *space = (const char *)(fields[URI] ? fields[URI] : fields[PREFIX]);
    if (!space)
        return string_copy(arena, name);
    if (!strstr(space, "XMI") && !strstr(space, "xmi") && !strstr(space, "XMLSchema-instance"))
        return nullptr;
    char *marked = arena_alloc(arena, strlen(name) + 2, 1);
    *marked = ':';
    memcpy(marked + 1, name, strlen(name) + 1);
    return marked;
}

static void add_attributes(Parser *parser, Element *element)
{
    Arena *arena = parser->tree.arena;
    element->attributes = ARENA_ARRAY(arena, Attribute, parser->count);
    for (size_t i = 0; i < parser->count; i++) {
        const xmlChar *const *fields = parser->attributes + i * ATTRIBUTE_FIELDS;
        Place place = pass_attribute(&parser->place);
        const char *name = attribute_name(arena, fields);
        if (!name)
            continue;
        const char *text = string_slice(arena, (const char *)fields[VALUE],
                                        (size_t)(fields[VALUE_END] - fields[VALUE]));
        element->attributes[element->attribute_count++] = (Attribute){name, {text, place}};
        if (string_equal(name + (*name == ':'), "id"))
            tree_name(&parser->tree, text, element);
    }
}

/* Keeps the first text of the open element that is not blank. */
static void flush_content(Parser *parser)
{
    Element *open = parser->tree.open;
    const char *text = text_string(&parser->content);
    if (open && !*open->content.text && text[strspn(text, " \t\n")])
        open->content.text = string_copy(parser->tree.arena, text);
    parser->content.length = 0;
}

static void open_element(void *context)
{
    Parser *parser = context;
    Arena *arena = parser->tree.arena;
    Place *place = &parser->place;
    flush_content(parser);
    place_advance(place, next_start_tag(place->at));
    if (++parser->depth > TREE_MAX_DEPTH)
        diagnostics_fail(parser->diagnostics, place->position, "flatten the model",
                         "elements are nested deeper than the limit of %d", TREE_MAX_DEPTH);
    Element *element = tree_open(&parser->tree, string_copy(arena, parser->text), place->position);
    const char *space = parser->space ? (const char *)parser->space : "";
    bool is_inherited = element->parent && string_equal(element->parent->space, space);
    element->space = is_inherited ? element->parent->space : string_copy(arena, space);
    place_advance(place, place->at + strcspn(place->at, " \t\n>"));
    add_attributes(parser, element);
    element->content.place = pass_attribute(place);
    if (string_starts_with(place->at, "<![CDATA["))
        place_advance(&element->content.place, place->at + strlen("<![CDATA["));
}

static void close_element(void *context)
{
    Parser *parser = context;
    flush_content(parser);
    tree_close(&parser->tree);
    parser->depth--;
}

static void add_content(void *context)
{
    Parser *parser = context;
    text_add_bytes(&parser->content, parser->text, parser->count);
}

static void refuse_entity(void *context)
{
    Parser *parser = context;
    place_advance(&parser->place, past(parser->place.at, "<!ENTITY"));
    diagnostics_fail(parser->diagnostics, parser->place.position,
                     "write the entity's text in its place", "XML entities are not read");
}

/* A stop must not jump through libxml2's frames, so it is held until the parser has returned. */
static void guard(Parser *parser, BudgetWork *work)
{
    if (parser->stop != STOP_NONE)
        return;
    parser->stop = budget_try(arena_budget(parser->tree.arena), work, parser);
    if (parser->stop != STOP_NONE)
        parser->library.xmlStopParser(parser->context);
}

static void on_start(void *context, const xmlChar *name, const xmlChar *, const xmlChar *space, int,
                     const xmlChar **, int attribute_count, int defaulted_count,
                     const xmlChar **attributes)
{
    Parser *parser = context;
    parser->text = (const char *)name;
    parser->space = space;
    parser->count = (size_t)(attribute_count - defaulted_count);
    parser->attributes = attributes;
    guard(parser, open_element);
}

static void on_end(void *context, const xmlChar *, const xmlChar *, const xmlChar *)
{
    guard(context, close_element);
}

static void on_content(void *context, const xmlChar *text, int length)
{
    Parser *parser = context;
    parser->text = (const char *)text;
    parser->count = (size_t)length;
    guard(parser, add_content);
}

static void on_entity(void *context, const xmlChar *, int, const xmlChar *, const xmlChar *,
                      xmlChar *)
{
    guard(context, refuse_entity);
}

static void on_error(void *context, const xmlError *error)
{
    Parser *parser = context;
    bool loses_text = error->level == XML_ERR_FATAL || error->code == XML_WAR_UNDECLARED_ENTITY;
    if (!loses_text || parser->error.code != XML_ERR_OK)
        return;
    parser->error = *error;
    const char *message = error->message ? error->message : "";
    snprintf(parser->message, sizeof parser->message, "%.*s", (int)strcspn(message, "\n"), message);
}

/* libxml2 forbids two threads to be in xmlInitParser at once. */
static void initialise_library(const Library *library)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    library->xmlInitParser();
    pthread_mutex_unlock(&lock);
}

static void run_parser(Parser *parser, const Source *source)
{
    const Library *library = &parser->library;
    initialise_library(library);
    parser->context = library->xmlNewParserCtxt();
    if (!parser->context)
        budget_stop(arena_budget(parser->tree.arena), STOP_MEMORY);
    *parser->context->sax = (xmlSAXHandler){.initialized = XML_SAX2_MAGIC,
                                            .startElementNs = on_start,
                                            .endElementNs = on_end,
                                            .characters = on_content,
                                            .ignorableWhitespace = on_content,
                                            .cdataBlock = on_content,
                                            .entityDecl = on_entity};
    parser->context->userData = parser;

    /* Text that is UTF-8 is read as that: editors change an encoding and leave its declaration. */
    int options = XML_PARSE_NONET | XML_PARSE_NOENT | XML_PARSE_HUGE;
    if (utf8_valid_prefix(source->text, source->length) == source->length)
        options |= XML_PARSE_IGNORE_ENC;
    size_t length = source->length - (size_t)(parser->place.at - source->text);

    xmlStructuredErrorFunc handler = *library->__xmlStructuredError();
    void *handler_context = *library->__xmlStructuredErrorContext();
    library->xmlSetStructuredErrorFunc(parser, (xmlStructuredErrorFunc)on_error);
    library->xmlFreeDoc(library->xmlCtxtReadMemory(parser->context, parser->place.at, (int)length,
                                                   nullptr, nullptr, options));
    library->xmlFreeParserCtxt(parser->context);
    library->xmlSetStructuredErrorFunc(handler_context, handler);
}

[[noreturn]] static void report_error(const Parser *parser, uint32_t first_line)
{
    const xmlError *error = &parser->error;
    if (error->code == XML_ERR_NO_MEMORY)
        budget_stop(arena_budget(parser->tree.arena), STOP_MEMORY);
    Position position = parser->place.position;
    if (error->line > 0) {
        position.line = first_line + (uint32_t)error->line - 1;
        position.column = error->int2 > 0 ? (uint32_t)error->int2 : 1;
    }
    bool is_encoding = error->domain == XML_FROM_I18N || strstr(parser->message, "ncoding");
    diagnostics_fail(parser->diagnostics, position,
                     is_encoding ? "save the file as UTF-8"
                                 : "mend the file here, or export it again",
                     "the XML is not well formed: %s", parser->message);
}

Tree xml_tree_read(Arena *arena, Diagnostics *diagnostics, const Source *source)
{
    Parser parser = {.diagnostics = diagnostics,
                     .tree = {.arena = arena},
                     .place = place_at_start(source),
                     .content = {.arena = arena}};
    place_advance(&parser.place, source->text + strspn(source->text, " \t\n"));
    uint32_t first_line = parser.place.position.line;
    load_library(&parser);
    run_parser(&parser, source);
    if (parser.stop != STOP_NONE)
        budget_stop(arena_budget(arena), parser.stop);
    if (parser.error.code != XML_ERR_OK || parser.tree.open || parser.tree.elements.count == 0)
        report_error(&parser, first_line);
    return parser.tree;
}
