/* An ISPL model's tree as text. Operators are all put in parentheses, since ISPL's own grouping is
 * full of surprises and has its own tests. */
#include "oracle/game.h"

static const char *const PLAYERS[] = {"Environment", "Ann", "Bob", "Cy"};
static const char *const CHOICES[] = {"go", "stay", "turn"};

static const char *const SYMBOLS[TERM_CAN_ENFORCE + 1] = {
    [TERM_PLUS] = "+",         [TERM_MINUS] = "-",
    [TERM_TIMES] = "*",        [TERM_DIVIDED] = "/",
    [TERM_BIT_NOT] = "~",      [TERM_BIT_AND] = "&",
    [TERM_BIT_OR] = "|",       [TERM_BIT_XOR] = "^",
    [TERM_EQUAL] = "=",        [TERM_UNEQUAL] = "<>",
    [TERM_LESS] = "<",         [TERM_AT_MOST] = "<=",
    [TERM_GREATER] = ">",      [TERM_AT_LEAST] = ">=",
    [TERM_NOT] = "!",          [TERM_AND] = "and",
    [TERM_OR] = "or",          [TERM_IMPLIES] = "->",
    [TERM_ALL_PATHS] = "A",    [TERM_SOME_PATH] = "E",
    [TERM_NEXT] = "X",         [TERM_EVENTUALLY] = "F",
    [TERM_ALWAYS] = "G",       [TERM_PREVIOUSLY] = "X-",
    [TERM_ONCE] = "F-",        [TERM_SO_FAR] = "G-",
    [TERM_UNTIL] = "U",        [TERM_SINCE] = "U-",
    [TERM_KNOWS] = "K",        [TERM_EVERYONE_KNOWS] = "GK",
    [TERM_DISTRIBUTED] = "DK", [TERM_COMMON] = "GCK",
    [TERM_RED] = "RedStates",  [TERM_GREEN] = "GreenStates",
    [TERM_OBLIGED] = "O",      [TERM_CTL_ALL] = "A",
    [TERM_CTL_SOME] = "E",
};

typedef struct {
    Arena *arena;
    const Game *game;
    Text text;
    int player; /* whose names need no prefix; -1 outside the agents */
} Printer;

static const char *term_text(const Printer *printer, const Term *term);

static const char *prefix_of(const Printer *printer, int owner)
{
    return owner == printer->player ? "" : string_format(printer->arena, "%s.", PLAYERS[owner]);
}

static const char *branching_text(const Printer *printer, const Term *term)
{
    Arena *arena = printer->arena;
    const char *quantifier = term->kind == TERM_CAN_ENFORCE
                                 ? string_format(arena, "<g%d>", term->value)
                                 : SYMBOLS[term->kind];
    if (term->left->kind == TERM_UNTIL)
        return string_format(arena, "(%s%s)", quantifier, term_text(printer, term->left));
    return string_format(arena, "(%s%s %s)", quantifier, SYMBOLS[term->left->kind],
                         term_text(printer, term->left->left));
}

static const char *term_text(const Printer *printer, const Term *term)
{
    Arena *arena = printer->arena;
    const char *symbol = SYMBOLS[term->kind];
    if (term->kind <= TERM_COLOUR)
        return literal_text(arena, (Sort)(term->kind - TERM_NUMBER), term->value);
    if (term->kind >= TERM_CTL_ALL)
        return branching_text(printer, term);
    switch (term->kind) {
    case TERM_VARIABLE:
        return string_format(arena, "%sv%d",
                             prefix_of(printer, printer->game->variables.items[term->value].owner),
                             term->value);
    case TERM_CHOOSES:
        return string_format(arena, "(%sAction = %s)", prefix_of(printer, term->agent),
                             CHOICES[term->value]);
    case TERM_PROPOSITION:
        return string_format(arena, "p%d", term->value);
    case TERM_RED:
    case TERM_GREEN:
        return string_format(arena, "%s.%s", PLAYERS[term->agent], symbol);
    case TERM_KNOWS:
    case TERM_OBLIGED:
        return string_format(arena, "%s(%s, %s)", symbol, PLAYERS[term->agent],
                             term_text(printer, term->left));
    case TERM_EVERYONE_KNOWS:
    case TERM_DISTRIBUTED:
    case TERM_COMMON:
        return string_format(arena, "%s(g%d, %s)", symbol, term->value,
                             term_text(printer, term->left));
    default:
        if (!term->right)
            return string_format(arena, "(%s %s)", symbol, term_text(printer, term->left));
        return string_format(arena, "(%s %s %s)", term_text(printer, term->left), symbol,
                             term_text(printer, term->right));
    }
}

static void print_set(Printer *printer, const char *const *names, unsigned members)
{
    text_add(&printer->text, "{");
    for (int i = 0; members >> i; i++)
        if (members >> i & 1)
            text_addf(&printer->text, "%s%s", names[i], members >> i > 1 ? ", " : "");
    text_add(&printer->text, "};\n");
}

static void print_variables(Printer *printer, const char *section, bool obsvars)
{
    Text declarations = {.arena = printer->arena};
    for (size_t i = 0; i < printer->game->variables.count; i++) {
        const GameVariable *variable = &printer->game->variables.items[i];
        if (variable->owner == printer->player && variable->is_obsvar == obsvars)
            text_addf(&declarations, "    v%zu : %s;\n", i,
                      domain_text(printer->arena, variable->domain, "boolean"));
    }
    if (declarations.length > 0)
        text_addf(&printer->text, "  %s:\n%s  end %s\n", section, text_string(&declarations),
                  section);
}

static void print_lobsvars(Printer *printer)
{
    static const char *const NAMES[MAX_GAME_VARIABLES] = {"v0", "v1", "v2", "v3", "v4", "v5"};
    unsigned watched = 0;
    for (size_t i = 0; i < printer->game->variables.count; i++)
        watched |= (printer->game->variables.items[i].watchers >> printer->player & 1) << i;
    if (watched) {
        text_add(&printer->text, "  Lobsvars = ");
        print_set(printer, NAMES, watched);
    }
}

static void print_player(Printer *printer, const Player *player)
{
    Text *text = &printer->text;
    text_addf(text, "Agent %s\n", PLAYERS[printer->player]);
    print_lobsvars(printer);
    print_variables(printer, "Obsvars", true);
    print_variables(printer, "Vars", false);
    if (player->red)
        text_addf(text, "  RedStates: %s; end RedStates\n", term_text(printer, player->red));
    text_add(text, "  Actions = ");
    print_set(printer, CHOICES, (1U << player->choice_count) - 1);
    text_add(text, "  Protocol:\n");
    for (size_t i = 0; i < player->protocol.count; i++) {
        text_addf(text, "    %s : ", term_text(printer, player->protocol.items[i].condition));
        print_set(printer, CHOICES, player->protocol.items[i].choices);
    }
    if (player->other_choices) {
        text_add(text, "    Other : ");
        print_set(printer, CHOICES, player->other_choices);
    }
    text_add(text, "  end Protocol\n  Evolution:\n");
    for (size_t i = 0; i < player->evolution.count; i++) {
        const EvolutionLine *line = &player->evolution.items[i];
        for (size_t at = 0; at < line->assignments.count; at++)
            text_addf(text, "%s v%d = %s", at ? " and" : "   ",
                      line->assignments.items[at].variable,
                      term_text(printer, line->assignments.items[at].value));
        text_addf(text, " if %s;\n", term_text(printer, line->guard));
    }
    text_add(text, "  end Evolution\nend Agent\n");
}

enum { BALLAST_VARIABLES = 8 };

/* Its variables stay 0. From any other valuation a line would rotate them. */
static void print_ballast(Text *text)
{
    text_add(text, "Agent Ballast\n  Vars:");
    for (int i = 0; i < BALLAST_VARIABLES; i++)
        text_addf(text, " b%d : 0..%d;", i, BALLAST_VARIABLES - 1);
    text_add(text, " end Vars\n  Actions = {rest}; Protocol: Other : {rest}; end Protocol\n"
                   "  Evolution:\n");
    for (int turn = 1; turn < BALLAST_VARIABLES; turn++) {
        for (int i = 0; i < BALLAST_VARIABLES; i++)
            text_addf(text, "%s b%d = b%d", i ? " and" : "   ", i, (i + turn) % BALLAST_VARIABLES);
        text_addf(text, " if b0 = %d;\n", turn);
    }
    text_add(text, "  end Evolution\nend Agent\n");
}

static void print_shared_sections(Printer *printer)
{
    const Game *game = printer->game;
    Text *text = &printer->text;
    text_add(text, "Evaluation\n");
    for (int i = 0; i < ALL_PROPOSITIONS; i++)
        text_addf(text, "  p%d if %s;\n", i, term_text(printer, game->propositions[i]));
    text_addf(text, "end Evaluation\nInitStates\n  %s", term_text(printer, game->initial));
    for (int i = 0; game->has_ballast && i < BALLAST_VARIABLES; i++)
        text_addf(text, " and Ballast.b%d = 0", i);
    text_add(text, ";\nend InitStates\nGroups\n");
    unsigned stride = 1U << game->first_player;
    for (unsigned group = stride; group < 1U << game->end_player; group += stride) {
        text_addf(text, "  g%u = ", group);
        print_set(printer, PLAYERS, group);
    }
    text_add(text, "end Groups\nFairness\n");
    for (size_t i = 0; i < game->fairness.count; i++)
        text_addf(text, "  %s;\n", term_text(printer, game->fairness.items[i]));
    text_add(text, "end Fairness\n");
}

GameText game_text(Arena *arena, const Game *game)
{
    static const char *const MARKERS[] = {"", "LTL ", "CTL* "};
    Printer printer = {arena, game, {.arena = arena}, 0};
    if (game->single_assignment)
        text_add(&printer.text, "Semantics = SingleAssignment;\n");
    for (printer.player = game->first_player; printer.player < game->end_player; printer.player++)
        print_player(&printer, &game->players[printer.player]);
    printer.player = -1;
    if (game->has_ballast)
        print_ballast(&printer.text);
    print_shared_sections(&printer);
    GameText text = {};
    text_add(&printer.text, "Formulae\n");
    for (size_t i = 0; i < game->formulae.count; i++) {
        GameFormula formula = game->formulae.items[i];
        const char *written = term_text(&printer, formula.term);
        if (formula.logic == LOGIC_WITH_PAST)
            LIST_PUSH(arena, &text.further_formulae, written);
        else
            text_addf(&printer.text, "  %s%s;\n", MARKERS[formula.logic], written);
    }
    text_add(&printer.text, "end Formulae\n");
    text.file = text_string(&printer.text);
    return text;
}
