/* Running troth on a random case, comparing its answers, and keeping count. */
#ifndef TROTH_TESTS_ORACLE_COMPARISON_H
#define TROTH_TESTS_ORACLE_COMPARISON_H

#include "oracle/term.h"

#include <troth/troth.h>

typedef struct {
    size_t models;
    size_t models_skipped; /* too large for the naive checker */
    size_t models_out_of_time;
    size_t models_refused; /* by both checkers */
    size_t states;
    size_t holds;
    size_t fails;
    size_t formulae_skipped;
    size_t checks_hold;
    size_t checks_fail;
    size_t traces;
} Tally;

/* Returns whether the case agrees, and prints it if not. */
typedef bool SeedTrial(void *context, Arena *arena, size_t seed, Tally *tally);

/* Tries the seeds that ORACLE_SEED and ORACLE_CASES ask for and prints the tally. Fails the test on
 * a disagreement, or if so much was skipped or one verdict so rare that agreement says little. */
void try_seeds(Arena *arena, const char *title, size_t usual_cases, SeedTrial *trial,
               void *context);

typedef struct {
    Arena *arena;
    Tally *tally;
    troth_job *job;
    troth_model *model;  /* nullptr if troth refused it */
    bool is_out_of_time; /* so there is nothing to compare */
    /* The first disagreement: what it is about, which shrinking must keep, and the particulars. */
    const char *subject;
    const char *details;
} Comparison;

/* As files that can be given to `troth check`. */
void print_case(const char *file_name, const char *model, const char *declarations,
                StringList formulae);

/* The time that troth has for a model; 0: no limit. */
size_t comparison_seconds(void);

/* Loads and checks a model. `declarations` may be nullptr. The job lives as long as the arena. */
Comparison comparison_start(Arena *arena, Tally *tally, const char *file_name, const char *model,
                            const char *declarations, StringList formulae);

[[gnu::format(printf, 3, 4)]]
void comparison_disagree(Comparison *comparison, const char *subject, const char *format, ...);
/* Disagrees if troth refused the model. */
bool comparison_require_model(Comparison *comparison);
void compare_state_count(Comparison *comparison, size_t states);
void compare_check(Comparison *comparison, const char *name, bool holds);
/* The result for one of the last `count` results, which are the formulae. */
const troth_result *comparison_result(const Comparison *comparison, size_t formula, size_t count);
void compare_formula(Comparison *comparison, const troth_result *result, bool holds);

/* Runs naive work on a deep stack and in bounded memory. Returns false if it was too large. */
bool naive_attempt(Arena *arena, BudgetWork *work, void *context);

/* Names the case at once, since shrinking it can take long. */
void announce_shrinking(size_t seed, const char *subject);

typedef bool StillDisagrees(void *context);

/* Replaces parts of the term by their operands for as long as the disagreement stays. */
bool shrink_term(Term **term, StillDisagrees *still_disagrees, void *context);

/* Removes items from a LIST for as long as the disagreement stays, leaving `least`. */
#define SHRINK_LIST(list, least, still_disagrees, context)                                         \
    shrink_items((list)->items, &(list)->count, sizeof *(list)->items, least, still_disagrees,     \
                 context)
bool shrink_items(void *items, size_t *count, size_t size, size_t least,
                  StillDisagrees *still_disagrees, void *context);

#endif
