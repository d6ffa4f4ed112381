#include "tdc/lint/semantics.h"

Semantics semantics_new(const Target *target, Algebra *algebra, SemanticsLeaf *leaf) {
    return (Semantics){.target = target, .algebra = algebra, .leaf = leaf, .is_undefined = datum_of_truth(false)};
}

void semantics_free(Semantics *semantics) {
    arena_free(&semantics->arena);
}

static Datum splat(const Semantics *semantics, const TargetType *type, Datum element) {
    Datum vector = element;
    while (vector.width < type->size)
        vector = datum_join(semantics->algebra, vector, vector);
    return datum_resize(vector, type->size);
}

Datum semantics_constant(const Semantics *semantics, const TargetType *type, Datum number) {
    return type && type->size ? splat(semantics, type, datum_resize_signed(number, type->element->size)) : number;
}

// ---- One lane ----

// A term, with the values of its first three children.
typedef struct {
    Semantics *semantics;
    const Term *term;
    Datum operands[3];
} Application;

static Datum settle(Semantics *semantics, Meaning meaning) {
    if (datum_is(meaning.is_undefined, false))
        return meaning.value;
    semantics->is_undefined = datum_or(semantics->is_undefined, meaning.is_undefined);
    return datum_choose(meaning.is_undefined, semantics_junk(semantics, meaning.value.width), meaning.value);
}

// A scalar operand is the same in every lane.
static Datum operand_lane(const Application *application, uint32_t index, uint32_t lane) {
    const TargetType *type = application->term->children[index]->type;
    Datum operand = application->operands[index];
    return type->lanes ? semantics_lane(application->semantics, operand, type, lane) : operand;
}

// The operand that names a lane, wide enough to be compared with any count of lanes.
static Datum lane_index(const Application *application, uint32_t index, uint32_t lane) {
    Datum value = operand_lane(application, index, lane);
    return value.width < 16 ? datum_resize(value, 16) : value;
}

static Datum is_no_lane(const Application *application, Datum index) {
    return datum_not(datum_below(index, datum_of(application->term->children[0]->type->lanes, index.width)));
}

// That lane of the first operand, or 0 if there is none.
static Datum pick(const Application *application, Datum index) {
    const TargetType *type = application->term->children[0]->type;
    Datum picked = datum_of(0, type->element->size);
    if (!index.symbol)
        return index.number < type->lanes ? operand_lane(application, 0, (uint32_t)index.number) : picked;
    for (uint32_t lane = 0; lane < type->lanes; lane++)
        picked = datum_choose(datum_equals_number(index, lane), operand_lane(application, 0, lane), picked);
    return picked;
}

static Datum extracted_lane(const Application *application) {
    Datum index = lane_index(application, 1, 0);
    return settle(application->semantics, (Meaning){pick(application, index), is_no_lane(application, index)});
}

static Datum inserted_lane(const Application *application, uint32_t lane) {
    Datum index = lane_index(application, 2, 0);
    Datum value =
        datum_choose(datum_equals_number(index, lane), application->operands[1], operand_lane(application, 0, lane));
    return settle(application->semantics, (Meaning){value, is_no_lane(application, index)});
}

static Datum computed_lane(const Application *application, uint32_t lane) {
    Semantics *semantics = application->semantics;
    const Term *term = application->term;
    Datum operands[3] = {0};
    for (uint32_t i = 0; i < term->child_count; i++) {
        operands[i] = operand_lane(application, i, lane);
        // A description's own SDNode may give a shift a count of another type.
        if (operands[i].width != operands[0].width && operator_has(term->op, OPERATOR_UNIFORM))
            operands[i] = datum_resize(operands[i], operands[0].width);
    }
    return settle(semantics, meaning_of(semantics->algebra, term->op, term->type->element->size, operands));
}

static Datum result_lane(const Application *application, uint32_t lane) {
    const Term *term = application->term;
    switch (term->op) {
    case OP_BUILD_VECTOR:
        return lane < 3 ? application->operands[lane]
                        : semantics_evaluate(application->semantics, term->children[lane]);
    case OP_EXTRACTELT: return extracted_lane(application);
    case OP_INSERTELT: return inserted_lane(application, lane);
    case OP_ROW: return operand_lane(application, 0, (uint32_t)term->children[1]->value * term->type->lanes + lane);
    case OP_LOOKUP: return pick(application, lane_index(application, 1, lane));
    default: return computed_lane(application, lane);
    }
}

// ---- Terms ----

static bool is_on_values(Operator op) {
    switch (op) {
    case OP_CONSTANT:
    case OP_UNDEF:
    case OP_BITCONVERT:
    case OP_SPLAT:
    case OP_BUILD_VECTOR:
    case OP_EXTRACTELT:
    case OP_INSERTELT:
    case OP_CONCAT:
    case OP_ROW:
    case OP_LOOKUP: return true;
    default: return operator_is_lanewise(op);
    }
}

static const char *obstacle_in(Operator op, const TargetType *type) {
    if (!type || !type->size || type->size > WIDEST_VALUE || type->element->size > NUMBER_BITS)
        return "it computes with a type that has no size, or is too wide";
    return type->is_float && type->element->size > 64 && meaning_needs_floats(op) ? "it computes with f128" : NULL;
}

// A description's own SDNode can give a known operator operands that do not suit it.
static const char *obstacle_to(const Term *term) {
    const char *obstacle = obstacle_in(term->op, term->type);
    for (uint32_t i = 0; i < term->child_count && !obstacle; i++)
        obstacle = obstacle_in(term->op, term->children[i]->type);
    if (obstacle)
        return obstacle;
    int64_t count = (int64_t)cg_operator_infos[term->op].operand_count;
    if (term_is(term, OP_BUILD_VECTOR))
        count = term->type->lanes;
    else if (term_is(term, OP_CONCAT) && term->child_count) // of a tuple's rows, it may have more than two
        count = term->type->size / term->children[0]->type->size;
    else if (term_is(term, OP_ROW))
        count = 2;
    return count == term->child_count ? NULL : "an operator has the wrong number of operands";
}

static Datum concatenate(Semantics *semantics, const Term *term) {
    Datum whole = {0};
    for (uint32_t i = 0; i < term->child_count; i++)
        whole = semantics_append_lane(semantics, whole, semantics_evaluate(semantics, term->children[i]));
    return datum_resize(whole, term->type->size);
}

Datum semantics_evaluate(Semantics *semantics, const Term *term) {
    if (!is_on_values(term->op)) {
        Datum value = semantics->leaf(semantics, term);
        return term->type && term->type->size != value.width && term->type->size ? datum_resize(value, term->type->size)
                                                                                 : value;
    }
    const char *obstacle = obstacle_to(term);
    if (obstacle) {
        semantics->obstacle = obstacle;
        return datum_of(0, term->type && term->type->size ? term->type->size : 1);
    }
    if (!term->child_count)
        return term_is(term, OP_UNDEF) ? semantics_junk(semantics, term->type->size)
                                       : semantics_constant(semantics, term->type, datum_of_integer(term->value));

    if (term_is(term, OP_CONCAT))
        return concatenate(semantics, term);

    Application application = {.semantics = semantics, .term = term};
    for (uint32_t i = 0; i < term->child_count && i < 3; i++)
        application.operands[i] = semantics_evaluate(semantics, term->children[i]);
    if (term_is(term, OP_SPLAT))
        return splat(semantics, term->type, datum_resize(application.operands[0], term->type->element->size));
    if (term_is(term, OP_BITCONVERT))
        return datum_resize(application.operands[0], term->type->size);
    Datum result = {0};
    for (uint32_t lane = 0; lane < semantics_lanes(term->type); lane++)
        result = semantics_append_lane(semantics, result,
                                       datum_resize(result_lane(&application, lane), term->type->element->size));
    return result;
}
