// Evaluates a term: its vectors here, and each lane in semantics_scalar.c.
#include "tdc/lint/semantics.h"

#include "tdc/support/hash.h"

#include <string.h>

// ---- Bits ----

// How many of the next `left` bits lie in the word that holds bit `at`.
static uint32_t run_length(uint32_t at, uint32_t left) {
    return left < 64 - at % 64 ? left : 64 - at % 64;
}

Number datum_get(const Datum *datum, uint32_t offset, uint32_t width) {
    Number number = 0;
    for (uint32_t done = 0, count = 0; done < width && done < NUMBER_BITS && offset + done < DATUM_BITS;
         done += count) {
        uint32_t at = offset + done;
        count = run_length(at, width - done);
        number |= (datum->words[at / 64] >> at % 64 & number_mask(count)) << done;
    }
    return number;
}

void datum_put(Datum *datum, uint32_t offset, uint32_t width, Number number) {
    for (uint32_t done = 0, count = 0; done < width && done < NUMBER_BITS && offset + done < DATUM_BITS;
         done += count) {
        uint32_t at = offset + done;
        count = run_length(at, width - done);
        uint64_t mask = (uint64_t)number_mask(count) << at % 64;
        datum->words[at / 64] = (datum->words[at / 64] & ~mask) | ((uint64_t)(number >> done) << at % 64 & mask);
    }
}

static void copy_bits(Datum *to, uint32_t to_offset, const Datum *from, uint32_t from_offset, uint32_t width) {
    for (uint32_t done = 0; done < width; done += 64) {
        uint32_t count = run_length(0, width - done);
        datum_put(to, to_offset + done, count, datum_get(from, from_offset + done, count));
    }
}

Datum datum_slice(const Datum *datum, uint32_t offset, uint32_t width) {
    Datum slice = {0};
    copy_bits(&slice, 0, datum, offset, width);
    return slice;
}

void datum_overlay(Datum *datum, uint32_t offset, uint32_t width, const Datum *part) {
    copy_bits(datum, offset, part, 0, width);
}

uint64_t semantics_random(Semantics *semantics) {
    return hash_mix(hash_mix(++semantics->random, 0), 0);
}

Datum semantics_junk(Semantics *semantics, uint32_t width) {
    Datum junk = {0};
    for (uint32_t done = 0; done < width && semantics->junk != JUNK_ZEROS; done += 64)
        datum_put(&junk, done, run_length(0, width - done),
                  semantics->junk == JUNK_ONES ? UINT64_MAX : semantics_random(semantics));
    return junk;
}

static void set_lane(const Semantics *semantics, Datum *datum, const TargetType *type, uint32_t lane, Number number) {
    datum_put(datum, semantics_lane_offset(semantics, type, lane), type->element->size, number);
}

Datum semantics_constant(const Semantics *semantics, const TargetType *type, int64_t number) {
    Datum datum = {0};
    if (!type || !type->size)
        return (Datum){{(uint64_t)number}};
    for (uint32_t lane = 0; lane < semantics_lanes(type); lane++)
        set_lane(semantics, &datum, type, lane, (Number)number);
    return datum;
}

// ---- Operators that are not lane by lane ----

static Number junk_number(Semantics *semantics) {
    Datum junk = semantics_junk(semantics, NUMBER_BITS);
    return datum_get(&junk, 0, NUMBER_BITS);
}

static Number undefined_number(Semantics *semantics) {
    semantics->was_undefined = true;
    return junk_number(semantics);
}

// Each gives one lane of the result, from the first three operands.
typedef Number LaneFunction(Semantics *semantics, const Term *term, const Datum operands[3], uint32_t lane);

static Number operand_lane(const Semantics *semantics, const Term *term, const Datum operands[3], uint32_t index,
                           uint32_t lane) {
    const TargetType *type = index < term->child_count ? term->children[index]->type : NULL;
    return type ? semantics_lane(semantics, &operands[index], type, type->lanes ? lane : 0) : 0;
}

static Number constant_lane(Semantics *semantics, const Term *term, const Datum operands[3], uint32_t lane) {
    (void)semantics, (void)operands, (void)lane;
    return (Number)term->value;
}

// With no operand, this is `undef`.
static Number anyext_lane(Semantics *semantics, const Term *term, const Datum operands[3], uint32_t lane) {
    uint32_t kept = term->child_count ? term->children[0]->type->element->size : 0;
    return operand_lane(semantics, term, operands, 0, lane) | (junk_number(semantics) & ~number_mask(kept));
}

static Number splat_lane(Semantics *semantics, const Term *term, const Datum operands[3], uint32_t lane) {
    return operand_lane(semantics, term, operands, 0, lane);
}

static Number bitconvert_lane(Semantics *semantics, const Term *term, const Datum operands[3], uint32_t lane) {
    return semantics_lane(semantics, &operands[0], term->type, lane);
}

static Number built_lane(Semantics *semantics, const Term *term, const Datum operands[3], uint32_t lane) {
    Datum element = lane < 3 ? operands[lane] : semantics_evaluate(semantics, term->children[lane]);
    return datum_get(&element, 0, term->type->element->size);
}

static Number extracted_lane(Semantics *semantics, const Term *term, const Datum operands[3], uint32_t lane) {
    Number index = operand_lane(semantics, term, operands, 1, lane);
    if (index >= term->children[0]->type->lanes)
        return undefined_number(semantics);
    return operand_lane(semantics, term, operands, 0, (uint32_t)index);
}

static Number inserted_lane(Semantics *semantics, const Term *term, const Datum operands[3], uint32_t lane) {
    Number index = operand_lane(semantics, term, operands, 2, lane);
    if (index >= term->type->lanes)
        return undefined_number(semantics);
    return operand_lane(semantics, term, operands, index == lane, lane);
}

static Number joined_lane(Semantics *semantics, const Term *term, const Datum operands[3], uint32_t lane) {
    uint32_t half = term->children[0]->type->lanes;
    return operand_lane(semantics, term, operands, lane / half, lane % half);
}

static Number looked_up_lane(Semantics *semantics, const Term *term, const Datum operands[3], uint32_t lane) {
    Number index = operand_lane(semantics, term, operands, 1, lane);
    return index < term->children[0]->type->lanes ? operand_lane(semantics, term, operands, 0, (uint32_t)index) : 0;
}

typedef struct {
    const char *name;
    LaneFunction *function;
} LaneOperator;

static const LaneOperator lane_operators[] = {
    {"constant", constant_lane},    {"undef", anyext_lane},       {"anyext", anyext_lane},
    {"splat", splat_lane},          {"build_vector", built_lane}, {"bitconvert", bitconvert_lane},
    {"extractelt", extracted_lane}, {"insertelt", inserted_lane}, {"concat", joined_lane},
    {"lookup", looked_up_lane},
};

// ---- Terms ----

// At most one is set.
typedef struct Meaning {
    LaneFunction *function;
    const ScalarOperator *scalar;
} Meaning;

static const Meaning *meaning_of(Semantics *semantics, const char *name) {
    Meaning *meaning = map_get(&semantics->meanings, map_key(name));
    if (meaning)
        return meaning;
    meaning = ARENA_NEW(&semantics->arena, Meaning);
    meaning->scalar = semantics_find_scalar(name);
    for (size_t i = 0; i < COUNT_OF(lane_operators); i++)
        if (strcmp(lane_operators[i].name, name) == 0)
            meaning->function = lane_operators[i].function;
    map_put(&semantics->meanings, map_key(name), meaning);
    return meaning;
}

static Number scalar_lane(Semantics *semantics, const ScalarOperator *op, const Term *term, const Datum operands[3],
                          uint32_t lane) {
    ScalarOperation operation = {.type = term->type->element,
                                 .operand_type = term->children[0]->type->element,
                                 .a = operand_lane(semantics, term, operands, 0, lane),
                                 .b = operand_lane(semantics, term, operands, 1, lane),
                                 .c = operand_lane(semantics, term, operands, 2, lane)};
    if (!semantics_can_compute(op, &operation))
        semantics->obstacle = "it computes with f128";
    Number result = semantics_compute(op, &operation);
    return operation.is_undefined ? undefined_number(semantics) : result;
}

static bool fits(const TargetType *type) {
    return type && type->size && type->size <= DATUM_BITS && type->element->size <= NUMBER_BITS;
}

Datum semantics_evaluate(Semantics *semantics, const Term *term) {
    const Meaning *meaning = meaning_of(semantics, operator_name(term->op));
    if (!meaning->function && !meaning->scalar)
        return semantics->leaf(semantics, term);

    Datum operands[3], result = {0};
    bool all_fit = fits(term->type);
    for (uint32_t i = 0; i < term->child_count && i < 3; i++) {
        operands[i] = semantics_evaluate(semantics, term->children[i]);
        all_fit &= fits(term->children[i]->type);
    }
    if (!all_fit || (meaning->function == built_lane && term->child_count != term->type->lanes)) {
        semantics->obstacle = "it computes with a type that has no size, or is too wide";
        return result;
    }
    for (uint32_t lane = 0; lane < semantics_lanes(term->type); lane++)
        set_lane(semantics, &result, term->type, lane,
                 meaning->function ? meaning->function(semantics, term, operands, lane)
                                   : scalar_lane(semantics, meaning->scalar, term, operands, lane));
    return result;
}

void semantics_free(Semantics *semantics) {
    map_free(&semantics->meanings);
    arena_free(&semantics->arena);
}
