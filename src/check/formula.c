#include "check/formula.h"

#include "check/knowledge.h"
#include "check/plan.h"
#include "check/strategies.h"
#include "check/temporal.h"

static Dd quantified_value(Query *query, const Expr *formula)
{
    const Expr *operand = formula->operands[0];
    if (!expr_is_path_formula(operand))
        return formula_value(query, operand);
    bool exists = formula->kind == EXPR_SOME_PATH;
    Dd set = plan_states(query, plan_for(query, (Goal){operand, exists}, (PathRange)formula->id));
    return exists ? set : dd_not(set);
}

static Encoder encoder_of(Query *query, EncodeHook *hook)
{
    return (Encoder){query->layout, query->self, hook, query, query->model->stuck, nullptr};
}

static Dd modal_value(Query *query, const Expr *formula)
{
    switch (formula->kind) {
    case EXPR_STEP: {
        Encoder encoder = encoder_of(query, nullptr);
        return labels_encode(&query->labels, &encoder, formula);
    }
    case EXPR_ALL_PATHS:
    case EXPR_SOME_PATH:
        return quantified_value(query, formula);
    case EXPR_EVERYONE_KNOWS:
    case EXPR_DISTRIBUTED_KNOWLEDGE:
    case EXPR_COMMON_KNOWLEDGE:
    case EXPR_EVERYWHERE:
        return knowledge_states(query, formula);
    case EXPR_CAN_ENFORCE:
        return strategies_states(query, formula);
    default:
        return temporal_value(query, formula);
    }
}

static bool answer_modal(void *context, const Expr *formula, Dd *value)
{
    Query *query = context;
    if (formula->kind < EXPR_STEP || formula->kind > EXPR_EVERYWHERE)
        return false;
    size_t known = map_get_bytes(&query->values, &formula, sizeof formula);
    if (known == NONE) {
        DdMark mark = dd_mark(query->kernel);
        known = dd_keep(query->roots, modal_value(query, formula));
        dd_release(query->kernel, mark, nullptr, 0);
        map_put_bytes(query->arena, &query->values, &formula, sizeof formula, known);
    }
    *value = (Dd)known;
    return true;
}

static bool answer_locally(void *context, const Expr *formula, Dd *value)
{
    if (expr_is_path_formula(formula))
        return answer_modal(context, formula, value);
    *value = query_localise(context, formula_value(context, formula));
    return true;
}

Dd formula_value(Query *query, const Expr *formula)
{
    Encoder encoder = encoder_of(query, formula->uses & USES_MODALITY ? answer_modal : nullptr);
    Dd value = encode_condition(&encoder, formula);
    return formula->uses & USES_CHOICE ? synchronous_some_choice(query->model->synchronous, value)
                                       : value;
}

Dd formula_local_value(Query *query, const Expr *formula)
{
    Encoder encoder = encoder_of(query, answer_locally);
    return encode_condition(&encoder, formula);
}

Dd formula_states(Query *query, const Expr *formula)
{
    if (!expr_is_path_formula(formula))
        return formula_value(query, formula);
    return dd_not(plan_states(query, plan_for(query, (Goal){formula, false}, PATHS_INFINITE)));
}
