#include "regalloc/banks.h"

#include "machine/type.h"
#include "regalloc/moves.h"

#include <string.h>

static uint64_t *memo_find(const BankMemo *memo, uint64_t question) {
    uint32_t index = (uint32_t)(question * 0x9e3779b97f4a7c15U >> 40);
    while (memo->questions[index &= memo->capacity - 1] && memo->questions[index] != question)
        index++;
    return &memo->questions[index];
}

uint64_t *cg_memo_entry(AllocationCache *cache, BankMemo *memo, uint64_t question) {
    if (memo->count * 2 >= memo->capacity) {
        BankMemo old = *memo;
        memo->capacity = old.capacity ? old.capacity * 4 : 256;
        memo->questions = ARENA_NEW(&cache->context->worker_arena, uint64_t, memo->capacity);
        memo->answers = ARENA_NEW(&cache->context->worker_arena, uint64_t, memo->capacity);
        for (uint32_t i = 0; i < old.capacity; i++) {
            uint64_t *place = memo_find(memo, old.questions[i]);
            *place = old.questions[i];
            memo->answers[place - memo->questions] = old.answers[i];
        }
    }
    uint64_t *place = memo_find(memo, question);
    memo->count += !*place;
    *place = question;
    return &memo->answers[place - memo->questions];
}

// ---- Banks ----

typedef enum { ASK_INTERSECTION = 1, ASK_PART, ASK_WAITING } BankQuestion;

static uint64_t *bank_answer(AllocationCache *cache, BankQuestion question, uint32_t first, uint32_t second,
                             PartId part) {
    return cg_memo_entry(cache, &cache->bank_memo,
                         (uint64_t)question << 60 | (uint64_t)part << 48 | (uint64_t)first << 24 | second);
}

typedef struct {
    uint64_t *members;
    PhysicalRegister *order;
    uint32_t count;
} BankDraft;

static BankDraft draft_new(AllocationCache *cache) {
    CgArena *arena = &cache->context->worker_arena;
    return (BankDraft){.members = ARENA_NEW(arena, uint64_t, bitset_words(cache->tables->register_count)),
                       .order = ARENA_NEW(arena, PhysicalRegister, cache->tables->register_count)};
}

static void draft_add(BankDraft *draft, PhysicalRegister physical) {
    if (!bitset_has(draft->members, physical))
        draft->order[draft->count++] = physical;
    bitset_add(draft->members, physical);
}

static void draft_add_class(BankDraft *draft, const ClassInfo *info) {
    for (uint32_t i = 0; i < info->order_count; i++)
        draft_add(draft, info->order[i]);
}

static BankId draft_finish(AllocationCache *cache, BankDraft draft) {
    for (BankId id = BANK_EMPTY; id < cache->banks.count; id++) {
        const Bank *bank = &cache->banks.items[id];
        if (bank->count == draft.count && !memcmp(bank->order, draft.order, draft.count * sizeof *draft.order))
            return id;
    }
    ARRAY_PUSH(&cache->context->worker_arena, cache->banks, (Bank){draft.members, draft.order, draft.count});
    return cache->banks.count - 1;
}

BankId cg_banks_with_part(AllocationCache *cache, BankId wholes, PartId part, BankId parts) {
    if (!part)
        return banks_meet(cache, wholes, parts);
    uint64_t *answer = bank_answer(cache, ASK_PART, wholes, parts, part);
    if (!*answer) {
        BankDraft draft = draft_new(cache);
        const Bank *bank = &cache->banks.items[wholes];
        for (uint32_t i = 0; i < bank->count; i++) {
            PhysicalRegister inner = banks_part(cache, bank->order[i], part);
            if (inner && (parts == BANK_ANY || banks_has(cache, parts, inner)))
                draft_add(&draft, bank->order[i]);
        }
        *answer = draft_finish(cache, draft);
    }
    return (BankId)*answer;
}

BankId cg_banks_intersect(AllocationCache *cache, BankId left, BankId right) {
    uint64_t *answer = bank_answer(cache, ASK_INTERSECTION, left, right, 0);
    if (!*answer) {
        // The smaller bank's order is the more particular.
        bool left_leads = cache->banks.items[left].count <= cache->banks.items[right].count;
        const Bank *leader = &cache->banks.items[left_leads ? left : right];
        BankDraft draft = draft_new(cache);
        for (uint32_t i = 0; i < leader->count; i++)
            if (banks_has(cache, left_leads ? right : left, leader->order[i]))
                draft_add(&draft, leader->order[i]);
        *answer = draft_finish(cache, draft);
    }
    return (BankId)*answer;
}

static bool draft_overlaps(const AllocationCache *cache, const BankDraft *draft, PhysicalRegister physical) {
    for (uint32_t i = 0; i < draft->count; i++)
        if (cg_banks_overlap(cache, draft->order[i], physical))
            return true;
    return false;
}

BankId cg_banks_for_waiting(AllocationCache *cache, const TypeFacts *type, BankId own) {
    own = own == BANK_ANY ? type->home : own;
    if (type->lanes || own == BANK_EMPTY)
        return own;
    uint64_t *answer = bank_answer(cache, ASK_WAITING, type->holders, own, (PartId)(type->bits / 8));
    if (!*answer) {
        BankDraft draft = draft_new(cache);
        const Bank *first = &cache->banks.items[own], *others = &cache->banks.items[type->holders];
        for (uint32_t i = 0; i < first->count; i++)
            draft_add(&draft, first->order[i]);
        for (uint32_t i = 0; i < others->count; i++)
            if (!draft_overlaps(cache, &draft, others->order[i]) &&
                cg_move_is_nearer_than_stack(cache, first->order[0], others->order[i], type->bits))
                draft_add(&draft, others->order[i]);
        *answer = draft_finish(cache, draft);
    }
    return (BankId)*answer;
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
static void derive_type(AllocationCache *cache, TypeFacts *facts, bool by_cast) {
    const RegisterTables *tables = cache->tables;
    BankDraft holders = draft_new(cache);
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
    facts->home = home ? cache->class_banks[home - tables->classes] : BANK_EMPTY;
    if (home && home->lane_count) {
        facts->lanes = home->lanes;
        facts->lane_count = home->lane_count;
        facts->lane_type = filling_type(tables, banks_part(cache, home->order[0], home->lanes[0]));
        facts->bits = type_bits(facts->lane_type);
    }
}

const TypeFacts *cg_banks_type(AllocationCache *cache, ValueType type) {
    for (uint32_t i = 0; i < cache->types.count; i++)
        if (cache->types.items[i]->type == type)
            return cache->types.items[i];
    TypeFacts *facts = ARENA_NEW(&cache->context->worker_arena, TypeFacts, 1);
    *facts = (TypeFacts){.type = type, .bits = type_bits(type), .lane_count = 1};
    derive_type(cache, facts, false);
    if (facts->holders == BANK_EMPTY)
        derive_type(cache, facts, true);
    ARRAY_PUSH(&cache->context->worker_arena, cache->types, facts);
    return facts;
}

// ---- Registers ----

uint32_t cg_banks_flags(const AllocationCache *cache, const PhysicalRegister *list) {
    uint32_t flags = 0;
    for (; list && *list; list++)
        flags |= cache->registers[*list].flags;
    return flags;
}

bool cg_banks_overlap(const AllocationCache *cache, PhysicalRegister left, PhysicalRegister right) {
    const RegisterFacts *first = &cache->registers[left], *second = &cache->registers[right];
    for (uint32_t i = 0; i < first->atom_count; i++)
        for (uint32_t j = 0; j < second->atom_count; j++)
            if (first->atoms[i] == second->atoms[j])
                return true;
    return false;
}

bool cg_banks_are_aliases(const AllocationCache *cache, PhysicalRegister left, PhysicalRegister right) {
    for (const PhysicalRegister *alias = cache->registers[left].aliases; *alias; alias++)
        if (*alias == right)
            return true;
    return false;
}

// Whether every register with `unit` also has one other unit, which can then speak for both.
static bool unit_is_shadowed(const RegisterInfo *owner, RegisterUnit unit, const uint64_t *owners, size_t words) {
    for (uint32_t i = 0; i < owner->unit_count; i++) {
        const uint64_t *own = owners + unit * words, *other = owners + owner->units[i] * words;
        uint64_t missing = 0, extra = 0;
        for (size_t w = 0; w < words; w++) {
            missing |= own[w] & ~other[w];
            extra |= other[w] & ~own[w];
        }
        if (!missing && (extra || owner->units[i] < unit))
            return true;
    }
    return false;
}

static void derive_atoms(AllocationCache *cache) {
    const RegisterTables *tables = cache->tables;
    CgArena *arena = &cache->context->worker_arena;
    size_t words = bitset_words(tables->register_count);
    uint64_t *owners = ARENA_NEW(arena, uint64_t, words * tables->unit_count);
    uint32_t *numbers = ARENA_NEW(arena, uint32_t, tables->unit_count); // 1 + the atom
    for (uint32_t r = 1; r < tables->register_count; r++)
        for (uint32_t i = 0; i < tables->registers[r].unit_count; i++)
            bitset_add(owners + tables->registers[r].units[i] * words, r);
    for (uint32_t r = 1; r < tables->register_count; r++) {
        const RegisterInfo *info = &tables->registers[r];
        Atom *atoms = ARENA_NEW(arena, Atom, info->unit_count);
        for (uint32_t i = 0; i < info->unit_count; i++) {
            RegisterUnit unit = info->units[i];
            if (!numbers[unit] && !unit_is_shadowed(info, unit, owners, words))
                numbers[unit] = ++cache->atom_count;
            if (numbers[unit])
                atoms[cache->registers[r].atom_count++] = (Atom)(numbers[unit] - 1);
        }
        cache->registers[r].atoms = atoms;
    }
}

static void derive_aliases(AllocationCache *cache, PhysicalRegister physical) {
    const RegisterTables *tables = cache->tables;
    const RegisterInfo *info = &tables->registers[physical];
    CgArena *arena = &cache->context->worker_arena;
    ARRAY(PhysicalRegister) aliases = {0};
    ARRAY_PUSH(arena, aliases, physical);
    for (PhysicalRegister other = 1; other < tables->register_count && info->type; other++)
        if (other != physical && tables->registers[other].type && tables->registers[other].storage == info->storage)
            ARRAY_PUSH(arena, aliases, other);
    ARRAY_PUSH(arena, aliases, 0);
    cache->registers[physical].aliases = aliases.items;

    for (uint32_t part = 1; part < tables->part_count && info->type; part++) {
        PhysicalRegister inner = banks_part(cache, physical, (PartId)part);
        if (inner && !tables->parts[part].clears_rest)
            cache->registers[inner].leaves_stale = true;
    }
}

// Flags past the thirty-first share a bit, which only makes them seem live for longer.
static void derive_flags(AllocationCache *cache) {
    const RegisterTables *tables = cache->tables;
    uint32_t count = 0;
    for (PhysicalRegister flag = 1; flag < tables->register_count; flag++) {
        if (tables->registers[flag].type != TYPE_CONDITION)
            continue;
        for (PhysicalRegister other = 1; other < tables->register_count; other++)
            if (cg_banks_overlap(cache, flag, other))
                cache->registers[other].flags |= (uint32_t)1 << count;
        count += count < 31;
    }
}

static void derive_class_banks(AllocationCache *cache) {
    const RegisterTables *tables = cache->tables;
    BankDraft carriers = draft_new(cache);
    ARRAY_PUSH(&cache->context->worker_arena, cache->banks, (Bank){carriers.members, carriers.order, 0});
    draft_finish(cache, draft_new(cache));
    cache->class_banks = ARENA_NEW(&cache->context->worker_arena, BankId, tables->class_count);
    for (ClassId id = 1; id < tables->class_count; id++) {
        BankDraft draft = draft_new(cache);
        draft_add_class(&draft, &tables->classes[id]);
        cache->class_banks[id] = draft_finish(cache, draft);
        if (!tables->classes[id].lane_count)
            draft_add_class(&carriers, &tables->classes[id]);
    }
    cache->carriers = draft_finish(cache, carriers);
}

static void derive_register_sets(AllocationCache *cache) {
    const RegisterTables *tables = cache->tables;
    size_t words = bitset_words(tables->register_count);
    cache->unit_holders = ARENA_NEW(&cache->context->worker_arena, uint64_t, tables->unit_count *words);
    cache->reserved = ARENA_NEW(&cache->context->worker_arena, uint64_t, words);
    for (uint32_t physical = 1; physical < tables->register_count; physical++) {
        for (uint32_t i = 0; i < tables->registers[physical].unit_count; i++)
            bitset_add(cache->unit_holders + tables->registers[physical].units[i] * words, physical);
        if (tables->registers[physical].reserved)
            bitset_add(cache->reserved, physical);
    }
}

AllocationCache *cg_banks_cache(Context *context) {
    if (context->allocation_cache)
        return context->allocation_cache;
    AllocationCache *cache = ARENA_NEW(&context->worker_arena, AllocationCache, 1);
    cache->context = context;
    cache->tables = context->machine->registers;
    cache->registers = ARENA_NEW(&context->worker_arena, RegisterFacts, cache->tables->register_count);
    derive_register_sets(cache);
    derive_atoms(cache);
    for (PhysicalRegister physical = 0; physical < cache->tables->register_count; physical++)
        derive_aliases(cache, physical);
    derive_flags(cache);
    derive_class_banks(cache);
    cg_move_derive_facts(cache);
    return context->allocation_cache = cache;
}
