/* ISPL, the language of MCMAS 1.3.0, as a synchronous system with requirements. */
#ifndef TROTH_ISPL_ISPL_H
#define TROTH_ISPL_ISPL_H

#include "system/declarations.h"

/* All zeroes reads the model alone. */
typedef struct {
    SpecInputs further;    /* properties and declarations in troth's own grammar */
    bool equal_enums_only; /* enumerations compare only if they have the same values */
} IsplInputs;

typedef struct {
    const char *name;
    IndexList members; /* agents */
} IsplGroup;

/* The order of a model's requirements. */
enum { ISPL_NO_DEADLOCK, ISPL_IN_RANGE, ISPL_FIRST_FORMULA };

typedef struct {
    /* Agent 0 is the Environment, which is empty if the file has none. */
    System system;
    bool has_environment;
    size_t obsvar_count; /* the first variables are the Environment's Obsvars */
    /* The two checks, the file's formulae, and then the further properties. */
    RequirementList requirements;
    IndexList range_lines; /* by claim of `in-range`: which line of its Evolution, from 1 */
    LIST(IsplGroup) groups;
} IsplModel;

/* Whether the text starts as ISPL does. Reads only its first word. */
bool ispl_recognise(const Source *source);

const IsplModel *ispl_read(Arena *arena, Diagnostics *diagnostics, const Source *source,
                           const IsplInputs *inputs);

/* The two halves of ispl_read, for a caller that tells errors of syntax from the others. */
typedef struct IsplSyntax IsplSyntax;
const IsplSyntax *ispl_parse(Arena *arena, Diagnostics *diagnostics, const Source *source);
const IsplModel *ispl_translate(Arena *arena, Diagnostics *diagnostics, const IsplSyntax *syntax,
                                const IsplInputs *inputs);

/* The file's formulae as MCMAS prints them, with every grouping in parentheses. */
StringList ispl_echoes(Arena *arena, const IsplSyntax *syntax);

#endif
