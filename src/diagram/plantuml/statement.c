#include "diagram/plantuml/statement.h"

#include "diagram/plantuml/reader.h"

#include <string.h>

/* How far the search goes for the end of a test, or for the statement after a line. */
enum { MAX_LINES_AHEAD = 100 };

/* Each reads what follows a keyword, and returns where that ends, or nullptr if it is malformed. */
typedef const char *ParseRest(const char *at, Statement *statement);

static bool ends_statement(const char *at)
{
    return scan_at_end(scan_styling(at));
}

static bool continues_statement(const char *at)
{
    if (scan_sees(at, "is (|equals (|equal (|not (|then (|then when|else if|backward|->|-["))
        return true;
    return scan_take(&at, "then") && ends_statement(at);
}

/* Prose need not balance its parentheses, so one closes only where the statement can end or,
 * unless this part `is_last`, go on. */
static bool take_group(const char **at, Span *inside, bool is_last)
{
    if (**at != '(')
        return false;
    const char *closing = nullptr;
    long depth = 0;
    size_t lines = 0;
    for (const char *next = *at; *next && lines < MAX_LINES_AHEAD; next++) {
        if (*next == '\n' && closing)
            break;
        lines += *next == '\n';
        depth += (*next == '(') - (*next == ')');
        if (*next != ')' ||
            !(ends_statement(next + 1) || (!is_last && continues_statement(scan_blanks(next + 1)))))
            continue;
        if (!closing || depth == 0)
            closing = next;
        if (depth <= 0)
            break;
    }
    if (!closing)
        return false;
    *inside = (Span){*at + 1, closing};
    *at = scan_blanks(closing + 1);
    return true;
}

static bool take_parenthesised(const char **at, Span *inside)
{
    return take_group(at, inside, false);
}

static const char *parse_nothing(const char *at, Statement *)
{
    return at;
}

static const char *parse_rest_of_line(const char *at, Statement *statement)
{
    statement->text = scan_line(at);
    statement->text.end -= span_ends_with(statement->text, ";");
    statement->text = span_trim(statement->text);
    return statement->text.end;
}

static const char *parse_name(const char *at, Statement *statement)
{
    const char *end = at + strcspn(at, " \t\n;");
    statement->text = (Span){at, end};
    return end > at ? end : nullptr;
}

/* The label after `then` or `else`: in parentheses, or after `when` as the first releases had it.
 */
static const char *parse_branch(const char *at, Statement *statement)
{
    if (scan_take(&at, "when")) {
        statement->yes = (Span){at, at + strcspn(at, ";\n")};
        return statement->yes.end;
    }
    take_group(&at, &statement->yes, true);
    return at;
}

static const char *parse_test(const char *at, Statement *statement)
{
    if (!take_parenthesised(&at, &statement->text))
        return nullptr;
    if (scan_take(&at, "is|equals|equal") && !take_parenthesised(&at, &statement->yes))
        return nullptr;
    if (scan_take(&at, "not") && !take_parenthesised(&at, &statement->no))
        return nullptr;
    return scan_take(&at, "then") ? parse_branch(at, statement) : at;
}

/* `->` or `-[#red,dashed]->` */
static bool take_arrow(const char **at, bool *is_hidden)
{
    const char *next = *at;
    if (scan_take(&next, "-[")) {
        Span style = {next, next + strcspn(next, "]\n")};
        *is_hidden = span_find(style, "hidden") != nullptr;
        next = style.end + (*style.end == ']');
    }
    if (!scan_take(&next, "->|-->"))
        return false;
    *at = next;
    return true;
}

static const char *parse_repeat_while(const char *at, Statement *statement)
{
    if (*at == '(')
        at = parse_test(at, statement);
    if (!at || !take_arrow(&at, &statement->is_hidden))
        return at;
    Span label = {at, at + strcspn(at, ";\n")};
    if (span_length(statement->no) == 0)
        statement->no = label;
    return label.end;
}

static const char *parse_end_while(const char *at, Statement *statement)
{
    take_group(&at, &statement->no, true);
    return at;
}

static const char *parse_end_fork(const char *at, Statement *statement)
{
    if (*at != '{')
        return at;
    statement->text = (Span){at + 1, at + strcspn(at, "}\n")};
    return *statement->text.end == '}' ? statement->text.end + 1 : nullptr;
}

/* Only notes where the text starts: parse_action_text finds its end. */
static const char *parse_action_start(const char *at, Statement *statement)
{
    at = scan_styling(at);
    statement->has_action = *at == ':';
    statement->text.start = statement->has_action ? at + 1 : nullptr;
    return at;
}

static const char *parse_backward(const char *at, Statement *statement)
{
    parse_action_start(at, statement);
    return statement->has_action ? at : nullptr;
}

static const char *parse_swimlane(const char *at, Statement *statement)
{
    Span line = scan_line(scan_styling(at));
    const char *as = span_find(line, " as ");
    statement->text = (Span){line.start, as ? as : line.end};
    if (as)
        statement->yes = (Span){as + strlen(" as "), line.end};
    return line.start < line.end ? line.end : nullptr;
}

/* A phrase comes before those that start it. */
static const struct {
    const char *phrases;
    ParseRest *parse_rest;
    StatementKind kind;
    BlockKind block;
} KEYWORDS[] = {
    {"if", parse_test, STATEMENT_DECISION, BLOCK_IF},
    {"else if", parse_test, STATEMENT_ELSE_IF, BLOCK_IF},
    {"else", parse_branch, STATEMENT_BRANCH, BLOCK_IF},
    {"end if", parse_nothing, STATEMENT_CLOSE, BLOCK_IF},
    {"switch", parse_test, STATEMENT_DECISION, BLOCK_SWITCH},
    {"case", parse_branch, STATEMENT_BRANCH, BLOCK_SWITCH},
    {"end switch", parse_nothing, STATEMENT_CLOSE, BLOCK_SWITCH},
    {"end while|while end", parse_end_while, STATEMENT_CLOSE, BLOCK_WHILE},
    {"while", parse_test, STATEMENT_DECISION, BLOCK_WHILE},
    {"repeat while", parse_repeat_while, STATEMENT_CLOSE, BLOCK_REPEAT},
    {"repeat", parse_action_start, STATEMENT_REPEAT, BLOCK_REPEAT},
    {"backward", parse_backward, STATEMENT_BACKWARD, BLOCK_NONE},
    {"break", parse_nothing, STATEMENT_BREAK, BLOCK_NONE},
    {"fork again", parse_nothing, STATEMENT_BRANCH, BLOCK_FORK},
    {"end fork|fork end", parse_end_fork, STATEMENT_CLOSE, BLOCK_FORK},
    {"end merge", parse_end_fork, STATEMENT_END_MERGE, BLOCK_FORK},
    {"fork", parse_nothing, STATEMENT_PARALLEL, BLOCK_FORK},
    {"split again", parse_nothing, STATEMENT_BRANCH, BLOCK_SPLIT},
    {"end split|split end", parse_nothing, STATEMENT_CLOSE, BLOCK_SPLIT},
    {"split", parse_nothing, STATEMENT_PARALLEL, BLOCK_SPLIT},
    {"end group|group end|}|{", parse_nothing, STATEMENT_BOX, BLOCK_NONE},
    {"partition|group|package|rectangle|card", parse_rest_of_line, STATEMENT_BOX, BLOCK_NONE},
    {"start", parse_nothing, STATEMENT_START, BLOCK_NONE},
    {"stop", parse_nothing, STATEMENT_STOP, BLOCK_NONE},
    {"end", parse_nothing, STATEMENT_END, BLOCK_NONE},
    {"detach|kill", parse_nothing, STATEMENT_DETACH, BLOCK_NONE},
    {"label", parse_name, STATEMENT_LABEL, BLOCK_NONE},
    {"goto", parse_name, STATEMENT_GOTO, BLOCK_NONE},
    {"swimlane", parse_swimlane, STATEMENT_LANE, BLOCK_NONE},
};

static const char *parse_keyword(const char *at, Statement *statement)
{
    for (size_t i = 0; i < COUNT_OF(KEYWORDS); i++)
        if (scan_take(&at, KEYWORDS[i].phrases)) {
            statement->kind = KEYWORDS[i].kind;
            statement->block = KEYWORDS[i].block;
            return KEYWORDS[i].parse_rest(at, statement);
        }
    return nullptr;
}

/* `|Name|`, `|#colour|Name|` or `|alias| Title` */
static const char *parse_lane(const char *at, Statement *statement)
{
    Span line = scan_line(at + 1);
    const char *bar = span_find(line, "|");
    while (bar && *line.start == '#' && span_find((Span){bar + 1, line.end}, "|")) {
        line.start = bar + 1;
        bar = span_find(line, "|");
    }
    if (!bar || bar == line.start)
        return nullptr;
    statement->kind = STATEMENT_LANE;
    statement->text = (Span){line.start, bar};
    if (!scan_at_end(bar + 1))
        statement->yes = (Span){bar + 1, line.end};
    return line.end;
}

/* A connector, `(A)`, or the label of the arrow that leads to an `elseif` or `backward`. */
static const char *parse_after_parenthesis(const char *at, Statement *statement)
{
    Span inside;
    if (!take_parenthesised(&at, &inside))
        return nullptr;
    if (scan_sees(at, "else if|backward")) {
        statement->no = inside;
        return parse_keyword(at, statement);
    }
    statement->kind = STATEMENT_CONNECTOR;
    statement->text = inside;
    return span_length(inside) > 0 && !span_find(inside, "\n") ? at : nullptr;
}

/* `* text` or `- text` */
static const char *parse_list_item(const char *at, Statement *statement)
{
    const char *text = *at == '-' ? at + 1 : at + strspn(at, "*");
    statement->kind = STATEMENT_ACTION;
    statement->text = scan_line(text);
    return *text == ' ' || scan_is_word(*text) ? statement->text.end : nullptr;
}

/* Whether the colon of `#colour:` is followed by a keyword, and not by an action's text. */
static bool colours_keyword(const char *after)
{
    if (*after == '(')
        return after[1] && after[2] == ')' && after[3] == '\n';
    return scan_sees(after, "repeat :") ||
           (scan_sees(after, "if (|else if (|while (|switch (|repeat") &&
            !span_ends_with(scan_line(after), ";"));
}

/* Reads all but the text of an action or arrow, whose end depends on the statement after it. */
static bool parse_head(const char *line, Statement *statement)
{
    const char *at = scan_styling(line);
    if (at > line && *at == ':' && colours_keyword(scan_blanks(at + 1)) &&
        parse_head(scan_blanks(at + 1), statement))
        return true;
    *statement = (Statement){.start = line};
    if (*at == ':') {
        parse_action_start(at, statement);
    } else if (take_arrow(&at, &statement->is_hidden)) {
        statement->kind = STATEMENT_ARROW;
        at = parse_rest_of_line(at, statement);
    } else if (*at == '|') {
        at = parse_lane(at, statement);
    } else if (*at == '(') {
        at = parse_after_parenthesis(at, statement);
    } else if (*at == '*' || *at == '-') {
        at = parse_list_item(at, statement);
    } else {
        at = parse_keyword(at, statement);
    }
    if (at && *at == ';')
        at++;
    if (!at || !(statement->has_action || ends_statement(at)))
        return false;
    statement->next = scan_next_line(at);
    return true;
}

/* Whether a line that could also be more of a label is better read as a statement. Bullets,
 * braces and remarks in parentheses are common in labels. */
static bool starts_statement(const char *at)
{
    Statement statement;
    if (!*at || scan_sees(at, "note left|note right|floating note"))
        return true;
    if (!parse_head(at, &statement))
        return false;
    if (statement.kind == STATEMENT_CONNECTOR)
        return span_length(statement.text) == 1;
    if (statement.kind == STATEMENT_LANE)
        return !span_find(statement.yes, "|");
    if (statement.kind == STATEMENT_BOX)
        return scan_sees(at, "partition|end group");
    return statement.kind != STATEMENT_ACTION || statement.has_action;
}

static Shape shape_of_stereotypes(Span styling)
{
    for (const char *at; (at = span_find(styling, "<<")) != nullptr; styling.start = at + 2) {
        if (scan_sees(at, "<< output >>|<< send signal >>"))
            return SHAPE_SEND;
        if (scan_sees(at, "<< input >>|<< accept event >>"))
            return SHAPE_RECEIVE;
        if (scan_sees(at, "<< time event >>"))
            return SHAPE_TIMER;
    }
    return SHAPE_PLAIN;
}

/* The semicolon that ends an action on this line, or nullptr. */
static const char *find_semicolon(Span line, const Statement *statement)
{
    for (const char *at; (at = span_find(line, ";")) != nullptr;) {
        const char *after = scan_blanks(at + 1);
        Span label;
        if (statement->kind == STATEMENT_BACKWARD)
            take_parenthesised(&after, &label);
        if (*after != '#')
            after = scan_styling(after);
        if (after == line.end)
            return at;
        line.start = after < line.end ? after : at + 1;
    }
    return nullptr;
}

static long surplus(Span text, char opening, char closing)
{
    long count = 0;
    for (const char *at = text.start; at < text.end; at++)
        count += (*at == opening) - (*at == closing);
    return count;
}

/* Older releases also ended an action at one of `|<>/]}\`, which chose its shape. Newer ones read
 * on, so this counts as an end only where a statement follows. */
static bool ends_in_old_terminator(Span line, long open_braces)
{
    if (span_length(line) == 0 || !strchr("|<>/]}\\", line.end[-1]) || open_braces > 0)
        return false;
    if (line.end[-1] == '|' && span_find(line, "|") < line.end - 1)
        return false;
    const char *next = line.end + 1;
    for (size_t i = 0; i < MAX_LINES_AHEAD && span_is(scan_line(next), "}"); i++)
        next = scan_next_line(next);
    return starts_statement(next);
}

static void end_at_old_terminator(Span line, Statement *statement)
{
    char last = line.end[-1];
    const char *opening = last == ']' ? "[" : last == '}' ? "{" : last == '>' ? "<" : nullptr;
    bool closes_bracket = opening && surplus(line, *opening, last) >= 0;
    statement->text.end = closes_bracket ? line.end : line.end - 1;
    if (!closes_bracket)
        statement->shape = last == '>' ? SHAPE_SEND : last == '<' ? SHAPE_RECEIVE : SHAPE_PLAIN;
}

static void parse_action_text(Statement *statement)
{
    statement->shape = shape_of_stereotypes((Span){statement->start, statement->text.start});
    statement->next = nullptr;
    long open_braces = 0;
    for (const char *at = statement->text.start; *at; at = next_text_line(at)) {
        Span line = scan_line(at);
        open_braces += surplus(line, '{', '}');
        if (at > statement->text.start && *at == ':' && at[1] != ':' && !statement->swallowed)
            statement->swallowed = at;
        statement->text.end = find_semicolon(line, statement);
        if (statement->text.end && statement->shape == SHAPE_PLAIN)
            statement->shape = shape_of_stereotypes((Span){statement->text.end, line.end});
        else if (!statement->text.end && ends_in_old_terminator(line, open_braces))
            end_at_old_terminator(line, statement);
        if (statement->text.end) {
            statement->next = scan_next_line(at);
            return;
        }
    }
}

/* The label goes on to a semicolon, unless that was forgotten and a statement comes first. */
static void parse_arrow_text(Statement *statement)
{
    while (span_length(statement->text) > 0 && *scan_blanks(statement->text.end) != ';' &&
           !starts_statement(statement->next) && !starts_decoration(statement->next) &&
           *statement->next != '}') {
        Span line = scan_line(statement->next);
        statement->text.end = line.end - span_ends_with(line, ";");
        statement->next = scan_next_line(line.end);
    }
}

bool statement_parse(const char *at, Statement *statement)
{
    if (!parse_head(at, statement))
        return false;
    if (statement->has_action)
        parse_action_text(statement);
    else if (statement->kind == STATEMENT_ARROW)
        parse_arrow_text(statement);
    return true;
}
