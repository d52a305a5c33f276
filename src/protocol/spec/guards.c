#include "protocol/spec/guards.h"

#include "protocol/spec/phrase.h"

static const Syntax *parse_condition(SpecReader *reader, const Phrase *phrase)
{
    Parser parser = phrase_parser(reader, phrase);
    const Syntax *syntax = parser_formula(&parser);
    if (!parser_at_end(&parser))
        parser_fail_expecting(&parser, "an operator or the end of the condition",
                              token_is(parser.next, ":=")
                                  ? "compare with `=`; an effect belongs in an action"
                                  : "text that names something declared is read as a condition; if "
                                    "this is prose, put it in double quotes");
    return syntax;
}

static const Expr *read_condition(SpecReader *reader, const Phrase *phrase)
{
    const Syntax *syntax = parse_condition(reader, phrase);
    const Expr *condition = scope_formula(&reader->scope, syntax);
    require_present_state(reader, syntax, condition);
    return condition;
}

static void parse_only(SpecReader *reader, const Phrase *phrase)
{
    parse_condition(reader, phrase);
}

static void check_only(SpecReader *reader, const Phrase *phrase)
{
    read_condition(reader, phrase);
}

/* A phrase that looks like a condition is one, is wrong, or names nothing and is prose. */
static const Expr *read_formal(SpecReader *reader, const Phrase *phrase)
{
    if (phrase_declared_name(reader, phrase))
        return read_condition(reader, phrase);
    phrase_refuse_near_miss(reader, phrase, parse_only);
    return nullptr;
}

/* Prose by the rules, but so like an expression that its author may expect it to be tested. */
static void warn_of_lookalike(SpecReader *reader, const Phrase *phrase, const char *hint)
{
    const Token *name = phrase_declared_name(reader, phrase);
    if (name && phrase_reads_as(reader, phrase, parse_only))
        diagnostics_warn(reader->diagnostics, name->position, hint,
                         "this label names `%s`, but is read as prose and tests nothing",
                         name->text);
}

static const Expr *decision_condition(SpecReader *reader, const Phrase *phrase)
{
    if (phrase_is_word(phrase, "true") || phrase_is_word(phrase, "false"))
        return expr_bool(phrase_is_word(phrase, "true"));
    if (phrase_looks_formal(phrase))
        return read_formal(reader, phrase);
    if (phrase_declared_name(reader, phrase) && phrase_reads_as(reader, phrase, check_only))
        return read_condition(reader, phrase);
    phrase_refuse_near_miss(reader, phrase, check_only);
    return nullptr;
}

const Expr *guards_read_decision(SpecReader *reader, Label label, bool has_guards)
{
    if (label.count == 0)
        return nullptr;
    Phrase phrase = phrase_of(reader, label.items, label.count);
    phrase_unwrap(&phrase);
    const Expr *condition = decision_condition(reader, &phrase);
    if (!condition && !has_guards)
        warn_of_lookalike(reader, &phrase,
                          "make it a condition, or guard each branch as in `[x = 1]`; for prose, "
                          "use double quotes");
    record_reading(reader, label.items, label.count,
                   condition ? "condition: guards the yes-branch, and its negation the other"
                             : "prose: tests nothing");
    return condition;
}

static BranchLabel read_lines(SpecReader *reader, const LabelLine *lines, size_t count)
{
    if (count == 0)
        return (BranchLabel){SAYS_NOTHING, nullptr};
    Phrase phrase = phrase_of(reader, lines, count);
    phrase_unwrap(&phrase);
    if (phrase_is_word(&phrase, "yes") || phrase_is_word(&phrase, "true"))
        return (BranchLabel){SAYS_YES, nullptr};
    if (phrase_is_word(&phrase, "no") || phrase_is_word(&phrase, "false"))
        return (BranchLabel){SAYS_NO, nullptr};
    if (phrase_is_word(&phrase, "else"))
        return (BranchLabel){SAYS_ELSE, nullptr};
    if (!phrase_looks_formal(&phrase)) {
        warn_of_lookalike(reader, &phrase,
                          "a guard stands in brackets; for prose, use double quotes");
        return (BranchLabel){SAYS_PROSE, nullptr};
    }
    const Expr *guard = read_formal(reader, &phrase);
    return (BranchLabel){guard ? SAYS_GUARD : SAYS_PROSE, guard};
}

/* UML draws an edge's name and its guard together, so lines in brackets are read by themselves. */
BranchLabel guards_read_branch(SpecReader *reader, Label label)
{
    size_t first = 0;
    size_t end = label.count;
    while (first < end && label.items[first].text[0] != '[')
        first++;
    while (first < end && !string_ends_with(label.items[end - 1].text, "]"))
        end--;
    if (first == end)
        return read_lines(reader, label.items, label.count);
    BranchLabel parts[] = {read_lines(reader, label.items + first, end - first),
                           read_lines(reader, label.items, first),
                           read_lines(reader, label.items + end, label.count - end)};
    BranchLabel result = parts[0];
    for (size_t i = 1; i < COUNT_OF(parts); i++) {
        if (result.guard && parts[i].guard)
            result.guard = expr_and(reader->arena, result.guard, parts[i].guard);
        else if (parts[i].guard)
            result.guard = parts[i].guard;
        if (result.says == SAYS_PROSE && parts[i].says != SAYS_NOTHING)
            result.says = parts[i].says;
    }
    return result;
}
