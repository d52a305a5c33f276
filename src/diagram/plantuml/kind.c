#include "diagram/plantuml/kind.h"

#include "diagram/plantuml/statement.h"

typedef struct {
    const char *sign;
    const char *kind;
} Sign;

static const char SEQUENCE[] = "a sequence diagram";
static const char CLASS[] = "a class diagram";
static const char STATE[] = "a state diagram";
static const char USE_CASE[] = "a use case diagram";
static const char COMPONENT[] = "a component or deployment diagram";

/* Words that start a line in one kind of diagram only. */
static const Sign KEYWORDS[] = {
    {"participant|autonumber|activate|alt|loop|box|==", SEQUENCE},
    {"class|abstract|enum|annotation|namespace|struct", CLASS},
    {"object|map|json", "an object diagram"},
    {"state|[*]", STATE},
    {"usecase", USE_CASE},
    {"component|node|artifact|cloud|folder|frame|storage|archimate", COMPONENT},
    {"robust|concise|clock|binary", "a timing diagram"},
    {"salt", "a wireframe"},
    {"nwdiag", "a network diagram"},
    {"digraph", "a Graphviz graph"},
    {"person (|system (|container (|rel (", "a C4 diagram"},
};

/* What a line may hold, the likeliest evidence first. */
static const Sign HINTS[] = {
    {"[*]", STATE},     {"<|", CLASS},      {"|>", CLASS},      {"*--", CLASS},
    {"o--", CLASS},     {"--o", CLASS},     {"--*", CLASS},     {"> (", USE_CASE},
    {"- (", USE_CASE},  {"] -", COMPONENT}, {"() ", COMPONENT}, {"rectangle ", COMPONENT},
    {"> [", COMPONENT}, {"->", SEQUENCE},   {"<-", SEQUENCE},   {" -- ", CLASS},
};

static const Sign TAGS[] = {
    {"mindmap", "a mind map"},          {"wbs", "a work breakdown structure"},
    {"gantt", "a Gantt chart"},         {"salt", "a wireframe"},
    {"json", "a picture of JSON data"}, {"yaml", "a picture of YAML data"},
    {"dot", "a Graphviz graph"},
};

const char *plantuml_describe_tag(Arena *arena, Span tag)
{
    if (span_is(tag, "uml"))
        return nullptr;
    for (size_t i = 0; i < COUNT_OF(TAGS); i++)
        if (span_is(tag, TAGS[i].sign))
            return TAGS[i].kind;
    return string_format(arena, "a @start%s diagram", span_copy(arena, tag));
}

static bool shows_legacy_syntax(Span line)
{
    bool has_arrow = span_find(line, "->") || span_find(line, "-[");
    return scan_sees(line.start, "(*)|(*top)|if \"") ||
           (has_arrow &&
            (span_ends_with(line, "(*)") || span_ends_with(line, "===") ||
             (*line.start == '"' && (span_find(line, "] \"") || span_find(line, "]\"")))));
}

/* `:User: as u` */
static bool may_be_actor(const char *line)
{
    Span rest = scan_line(line + 1);
    const char *colon = span_find(rest, ":");
    return colon && !span_find(rest, ";") &&
           (scan_at_end(colon + 1) || scan_sees(scan_blanks(colon + 1), "as|-|.|<|#"));
}

/* Boxes, arrows, `else` and `end` occur in other diagrams too. */
static bool shows_current_syntax(const char *line, bool *may_be_action)
{
    Statement statement;

    if ((*line == ':' && (may_be_actor(line) || !*may_be_action)) ||
        !statement_parse(line, &statement))
        return false;
    if (!statement.next) {
        *may_be_action = false;
        return statement.kind != STATEMENT_ACTION;
    }
    return statement.has_action || statement.kind == STATEMENT_START ||
           statement.kind == STATEMENT_STOP || statement.kind == STATEMENT_DECISION ||
           statement.kind == STATEMENT_REPEAT || statement.kind == STATEMENT_PARALLEL ||
           statement.kind == STATEMENT_LANE;
}

static bool is_list_item(const char *line)
{
    Statement statement;
    return *line != ':' && statement_parse(line, &statement) && statement.kind == STATEMENT_ACTION;
}

Dialect plantuml_tell_dialect(Reader reader, const char **holds)
{
    size_t hint = COUNT_OF(HINTS);
    bool may_be_action = true;
    bool is_list = true;
    size_t lines = 0;
    reader.arena = reader.scratch;
    for (; reader_find_statement(&reader); reader.at = scan_next_line(reader.at), lines++) {
        Span line = scan_line(reader.at);
        if (shows_current_syntax(line.start, &may_be_action))
            return DIALECT_CURRENT;
        if (shows_legacy_syntax(line))
            return DIALECT_LEGACY;
        for (size_t i = 0; i < COUNT_OF(KEYWORDS); i++) {
            const char *rest = line.start;
            if (scan_take(&rest, KEYWORDS[i].sign) && (*rest != '-' || *line.start == '[')) {
                *holds = KEYWORDS[i].kind;
                return DIALECT_OTHER;
            }
        }
        for (size_t i = 0; i < hint; i++)
            if (span_find(line, HINTS[i].sign))
                hint = i;
        is_list = is_list && is_list_item(line.start);
    }
    *holds = hint < COUNT_OF(HINTS) ? HINTS[hint].kind : nullptr;
    return is_list && lines > 0 ? DIALECT_CURRENT : DIALECT_OTHER;
}
