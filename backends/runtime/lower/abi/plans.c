// A program makes thousands of calls with a few dozen signatures, so each of those is planned once.
#include "lower/abi/call_state.h"

#include "lower/builder/coverage.h"
#include "machine/passing_checks.h"

#include <string.h>

enum { MOST_VALUES = 12, LONGEST_CONVENTION = 32, WORDS_PER_VALUE = 7 };

// All of a signature, as bytes with no padding.
typedef struct {
    uint32_t words[1 + MOST_VALUES * WORDS_PER_VALUE + LONGEST_CONVENTION / sizeof(uint32_t)];
    uint32_t count;
} SignatureKey;

static void add_values(SignatureKey *key, const Parameter *values, uint32_t count) {
    for (uint32_t i = 0; i < count; i++, key->count += WORDS_PER_VALUE) {
        uint32_t *words = &key->words[key->count];
        words[0] = values[i].type;
        words[1] = values[i].flags;
        words[2] = values[i].leaves_left;
        words[3] = values[i].offset;
        words[4] = values[i].alignment;
        memcpy(&words[5], &values[i].size, sizeof values[i].size);
    }
}

// Empty for a signature that is too long to be worth keeping.
static Span key_of(const Signature *signature, SignatureKey *key) {
    size_t name_size = signature->convention ? strlen(signature->convention) + 1 : 0;
    if (signature->parameter_count + signature->result_count > MOST_VALUES || name_size > LONGEST_CONVENTION)
        return (Span){0};
    key->words[0] = signature->parameter_count << 16 | signature->result_count << 1 | signature->variadic;
    key->count = 1;
    add_values(key, signature->parameters, signature->parameter_count);
    add_values(key, signature->results, signature->result_count);
    if (name_size)
        memcpy(&key->words[key->count], signature->convention, name_size);
    return (Span){(const char *)key->words, (uint32_t)(key->count * sizeof *key->words + name_size)};
}

CallPlan cg_plans_find(const Builder *builder, const Signature *signature) {
    Context *context = builder->context;
    SignatureKey room;
    Span key = key_of(signature, &room);
    if (!key.length)
        return cg_convention_plan(context, builder->arena, signature, builder->line);
    const NameEntry *known = cg_name_table_find(&builder->cache->plans, key);
    if (known) {
        // What may be passed depends on the function's own attributes too.
        cg_passing_check(context, signature, known->pointer, builder->line);
        return *(const CallPlan *)known->pointer;
    }
    CgArena *arena = &context->worker_arena;
    CallPlan plan = cg_convention_plan(context, arena, signature, builder->line);
    key.text = cg_arena_copy(arena, key.text, key.length, 1);
    cg_name_table_enter(&builder->cache->plans, arena, key)->pointer = cg_arena_copy(arena, &plan, 1, sizeof plan);
    return plan;
}
