/* ISPL, the language of MCMAS 1.3.0, as a synchronous system with requirements. */
#ifndef TROTH_ISPL_ISPL_H
#define TROTH_ISPL_ISPL_H

#include "base/diagnostics.h"
#include "system/requirement.h"

/* All zeroes reads the model alone. */
typedef struct {
    LIST(const Source *) files; /* .troth files */
    StringList definitions;     /* "NAME=VALUE" */
    StringList formulae;        /* further properties, in troth's grammar */
    bool equal_enums_only;      /* enumerations compare only if they have the same values */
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
    /* The two checks, the file's formulae, and then the further properties. */
    RequirementList requirements;
    StringList echoes; /* the file's formulae, as MCMAS prints them */
    LIST(IsplGroup) groups;
} IsplModel;

/* Whether the text starts as ISPL does. Reads only the first few tokens. */
bool ispl_recognise(const Source *source);

const IsplModel *ispl_read(Arena *arena, Diagnostics *diagnostics, const Source *source,
                           const IsplInputs *inputs);

#endif
