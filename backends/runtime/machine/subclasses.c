#include "machine/subclasses.h"

#include "machine/moves.h"
#include "machine/type.h"

#include <string.h>

typedef enum { ASK_INTERSECTION = 1, ASK_PART, ASK_WAITING } SubclassQuestion;

static uint64_t *subclass_answer(RegisterCache *cache, SubclassQuestion question, uint32_t first, uint32_t second,
                                 PartId part) {
    return cg_memo_answer(&cache->context->worker_arena, &cache->subclass_memo,
                          (uint64_t)question << 60 | (uint64_t)part << 48 | (uint64_t)first << 24 | second);
}

typedef struct {
    uint64_t *members;
    PhysicalRegister *order;
    uint32_t count;
} SubclassDraft;

static SubclassDraft draft_new(RegisterCache *cache) {
    CgArena *arena = &cache->context->worker_arena;
    return (SubclassDraft){.members = ARENA_NEW(arena, uint64_t, bitset_words(cache->tables->register_count)),
                           .order = ARENA_NEW(arena, PhysicalRegister, cache->tables->register_count)};
}

static void draft_add(SubclassDraft *draft, PhysicalRegister physical) {
    if (!bitset_has(draft->members, physical))
        draft->order[draft->count++] = physical;
    bitset_add(draft->members, physical);
}

static void draft_add_class(SubclassDraft *draft, const ClassInfo *info) {
    for (uint32_t i = 0; i < info->order_count; i++)
        draft_add(draft, info->order[i]);
}

static SubclassId draft_finish(RegisterCache *cache, SubclassDraft draft) {
    for (SubclassId id = SUBCLASS_EMPTY; id < cache->subclasses.count; id++) {
        const Subclass *subclass = &cache->subclasses.items[id];
        if (subclass->count == draft.count && !memcmp(subclass->order, draft.order, draft.count * sizeof *draft.order))
            return id;
    }
    ARRAY_PUSH(&cache->context->worker_arena, cache->subclasses, (Subclass){draft.members, draft.order, draft.count});
    return cache->subclasses.count - 1;
}

SubclassId cg_subclasses_with_part(RegisterCache *cache, SubclassId wholes, PartId part, SubclassId parts) {
    if (!part)
        return subclasses_meet(cache, wholes, parts);
    uint64_t *answer = subclass_answer(cache, ASK_PART, wholes, parts, part);
    if (!*answer) {
        SubclassDraft draft = draft_new(cache);
        const Subclass *subclass = &cache->subclasses.items[wholes];
        for (uint32_t i = 0; i < subclass->count; i++) {
            PhysicalRegister inner = register_part(cache, subclass->order[i], part);
            if (inner && (parts == SUBCLASS_ANY || subclasses_has(cache, parts, inner)))
                draft_add(&draft, subclass->order[i]);
        }
        *answer = draft_finish(cache, draft);
    }
    return (SubclassId)*answer;
}

SubclassId cg_subclasses_intersect(RegisterCache *cache, SubclassId left, SubclassId right) {
    uint64_t *answer = subclass_answer(cache, ASK_INTERSECTION, left, right, 0);
    if (!*answer) {
        // The smaller subclass's order is the more particular.
        bool left_leads = cache->subclasses.items[left].count <= cache->subclasses.items[right].count;
        const Subclass *leader = &cache->subclasses.items[left_leads ? left : right];
        SubclassDraft draft = draft_new(cache);
        for (uint32_t i = 0; i < leader->count; i++)
            if (subclasses_has(cache, left_leads ? right : left, leader->order[i]))
                draft_add(&draft, leader->order[i]);
        *answer = draft_finish(cache, draft);
    }
    return (SubclassId)*answer;
}

// Where every register is a vector, the stack pointer is one too, and then there is nothing to avoid.
static bool is_avoided(const RegisterCache *cache, PhysicalRegister physical) {
    if (!cache->context->avoids_floats)
        return false;
    const RegisterInfo *registers = cache->tables->registers;
    ValueType type = registers[physical].type;
    return (type_is_float(type) || type_is_vector(type)) &&
           type != registers[cache->context->machine->calls->stack_pointer].type;
}

static void draft_add_apart(const RegisterCache *cache, SubclassDraft *draft, uint64_t *apart,
                            PhysicalRegister physical) {
    draft_add(draft, physical);
    cg_register_remove_overlapping(cache, apart, physical);
}

SubclassId cg_subclasses_for_waiting(RegisterCache *cache, const TypeFacts *type, SubclassId own) {
    own = own == SUBCLASS_ANY ? type->home : own;
    if (type->type == cache->tables->pair_type && own != SUBCLASS_EMPTY)
        return type->holders; // its halves can be copied, and any pair is nearer than two slots
    if (type->lanes || own == SUBCLASS_EMPTY)
        return own;
    uint64_t *answer = subclass_answer(cache, ASK_WAITING, type->holders, own, (PartId)(type->bits / 8));
    if (!*answer) {
        SubclassDraft draft = draft_new(cache);
        const Subclass *first = &cache->subclasses.items[own], *others = &cache->subclasses.items[type->holders];
        uint64_t *apart =
            cg_arena_copy(&cache->context->worker_arena, others->members, bitset_words(cache->tables->register_count),
                          sizeof *apart); // from all in the draft
        for (uint32_t i = 0; i < first->count; i++)
            draft_add_apart(cache, &draft, apart, first->order[i]);
        for (uint32_t i = 0; i < others->count; i++)
            if (bitset_has(apart, others->order[i]) && !is_avoided(cache, others->order[i]) &&
                cg_move_is_nearer_than_stack(cache, first->order[0], others->order[i], type->bits))
                draft_add_apart(cache, &draft, apart, others->order[i]);
        *answer = draft_finish(cache, draft);
    }
    return (SubclassId)*answer;
}

void cg_subclasses_derive(RegisterCache *cache) {
    const RegisterTables *tables = cache->tables;
    SubclassDraft carriers = draft_new(cache);
    ARRAY_PUSH(&cache->context->worker_arena, cache->subclasses, (Subclass){carriers.members, carriers.order, 0});
    draft_finish(cache, draft_new(cache));
    cache->class_subclasses = ARENA_NEW(&cache->context->worker_arena, SubclassId, tables->class_count);
    for (ClassId id = 1; id < tables->class_count; id++) {
        SubclassDraft draft = draft_new(cache);
        draft_add_class(&draft, &tables->classes[id]);
        cache->class_subclasses[id] = draft_finish(cache, draft);
        for (uint32_t i = 0; i < draft.count && !tables->classes[id].lane_count; i++)
            if (!is_avoided(cache, draft.order[i]))
                draft_add(&carriers, draft.order[i]);
    }
    cache->carriers = draft_finish(cache, carriers);
}

// ---- Types ----

static const TypePlace *place_of(const ClassInfo *info, ValueType type) {
    for (uint32_t i = 0; i < info->place_count; i++)
        if (info->places[i].type == type)
            return &info->places[i];
    return NULL;
}

// A type that fills the register and that one of its classes lists.
static ValueType filling_type(const RegisterTables *tables, PhysicalRegister physical) {
    for (ClassId id = 1; id < tables->class_count; id++) {
        const ClassInfo *info = &tables->classes[id];
        for (uint32_t i = 0; i < info->place_count && bitset_has(info->members, physical); i++)
            if (type_bits(info->places[i].type) == tables->registers[physical].bits)
                return info->places[i].type;
    }
    return tables->registers[physical].type;
}

// A type that no class lists is reached by a cast, so it can be in any class whose registers are wide enough.
static void derive_type(RegisterCache *cache, TypeFacts *facts, bool by_cast) {
    const RegisterTables *tables = cache->tables;
    SubclassDraft holders = draft_new(cache);
    const ClassInfo *home = NULL;
    int best_rank = -1;
    for (ClassId id = 1; id < tables->class_count; id++) {
        const ClassInfo *info = &tables->classes[id];
        const TypePlace *place = place_of(info, facts->type);
        if (!info->order_count || (by_cast ? tables->registers[info->order[0]].bits < facts->bits : !place))
            continue;
        draft_add_class(&holders, info);
        if (place && place->offset + type_bits(facts->type) > facts->bits)
            facts->bits = place->offset + type_bits(facts->type);
        int rank = 4 * !info->lane_count + 2 * (info->order_count > 1) + (place == info->places);
        if (rank > best_rank) {
            best_rank = rank;
            home = info;
        }
    }
    facts->holders = draft_finish(cache, holders);
    facts->home = home ? cache->class_subclasses[home - tables->classes] : SUBCLASS_EMPTY;
    if (home && home->lane_count) {
        facts->lanes = home->lanes;
        facts->lane_count = home->lane_count;
        facts->lane_type = filling_type(tables, register_part(cache, home->order[0], home->lanes[0]));
        facts->bits = type_bits(facts->lane_type);
    }
}

const TypeFacts *cg_subclasses_of_type(RegisterCache *cache, ValueType type) {
    for (uint32_t i = 0; i < cache->types.count; i++)
        if (cache->types.items[i]->type == type)
            return cache->types.items[i];
    TypeFacts *facts = ARENA_NEW(&cache->context->worker_arena, TypeFacts, 1);
    *facts = (TypeFacts){.type = type, .bits = type_bits(type), .lane_count = 1};
    derive_type(cache, facts, false);
    if (facts->holders == SUBCLASS_EMPTY)
        derive_type(cache, facts, true);
    ARRAY_PUSH(&cache->context->worker_arena, cache->types, facts);
    return facts;
}
