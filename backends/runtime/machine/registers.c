// Which registers overlap, which are aliases of each other, and which hold flags.
#include "machine/registers.h"

#include "machine/moves.h"
#include "machine/subclasses.h"

uint32_t cg_register_flags(const RegisterCache *cache, const PhysicalRegister *list) {
    uint32_t flags = 0;
    for (; list && *list; list++)
        flags |= cache->registers[*list].flags;
    return flags;
}

uint32_t cg_register_place(const Machine *machine, PhysicalRegister physical, ClassId register_class, ValueType type) {
    const RegisterTables *tables = machine->registers;
    for (uint32_t id = 1; id < tables->class_count; id++) {
        const ClassInfo *info = &tables->classes[id];
        if (register_class ? id != register_class : !bitset_has(info->members, physical))
            continue;
        for (uint32_t i = 0; i < info->place_count; i++)
            if (info->places[i].type == type)
                return info->places[i].offset;
    }
    return 0;
}

bool cg_register_overlaps(const RegisterCache *cache, PhysicalRegister left, PhysicalRegister right) {
    const RegisterFacts *first = &cache->registers[left], *second = &cache->registers[right];
    for (uint32_t i = 0; i < first->atom_count; i++)
        for (uint32_t j = 0; j < second->atom_count; j++)
            if (first->atoms[i] == second->atoms[j])
                return true;
    return false;
}

void cg_register_remove_overlapping(const RegisterCache *cache, uint64_t *set, PhysicalRegister physical) {
    const RegisterInfo *info = &cache->tables->registers[physical];
    for (uint32_t i = 0; i < info->unit_count; i++) {
        UnitHolders holders = cache->unit_holders[info->units[i]];
        for (uint32_t j = 0; j < holders.count; j++)
            bitset_remove(set, holders.items[j]);
    }
}

bool cg_register_is_alias(const RegisterCache *cache, PhysicalRegister left, PhysicalRegister right) {
    for (const PhysicalRegister *alias = cache->registers[left].aliases; *alias; alias++)
        if (*alias == right)
            return true;
    return false;
}

static bool holders_include(UnitHolders whole, UnitHolders part) {
    uint32_t found = 0;
    for (uint32_t i = 0; i < whole.count && found < part.count; i++)
        found += whole.items[i] == part.items[found];
    return found == part.count;
}

// Whether every register with `unit` also has one other unit, which can then speak for both.
static bool unit_is_shadowed(const RegisterCache *cache, const RegisterInfo *owner, RegisterUnit unit) {
    UnitHolders own = cache->unit_holders[unit];
    for (uint32_t i = 0; i < owner->unit_count; i++) {
        UnitHolders other = cache->unit_holders[owner->units[i]];
        if ((other.count > own.count || owner->units[i] < unit) && holders_include(other, own))
            return true;
    }
    return false;
}

static void derive_atoms(RegisterCache *cache) {
    const RegisterTables *tables = cache->tables;
    CgArena *arena = &cache->context->worker_arena;
    uint32_t *numbers = ARENA_NEW(arena, uint32_t, tables->unit_count); // 1 + the atom
    for (uint32_t r = 1; r < tables->register_count; r++) {
        const RegisterInfo *info = &tables->registers[r];
        Atom *atoms = ARENA_NEW(arena, Atom, info->unit_count);
        for (uint32_t i = 0; i < info->unit_count; i++) {
            RegisterUnit unit = info->units[i];
            if (!numbers[unit] && !unit_is_shadowed(cache, info, unit))
                numbers[unit] = ++cache->atom_count;
            if (numbers[unit])
                atoms[cache->registers[r].atom_count++] = (Atom)(numbers[unit] - 1);
        }
        cache->registers[r].atoms = atoms;
    }
}

// The place of the first register that is stored where this one is.
static uint64_t *first_at_same_bit(RegisterCache *cache, AnswerMemo *firsts, PhysicalRegister physical) {
    return cg_memo_answer(&cache->context->worker_arena, firsts,
                          cache->tables->registers[physical].storage + UINT64_C(1));
}

static void derive_aliases(RegisterCache *cache) {
    const RegisterTables *tables = cache->tables;
    CgArena *arena = &cache->context->worker_arena;
    AnswerMemo firsts = {0};
    PhysicalRegister *next = ARENA_NEW(arena, PhysicalRegister, tables->register_count);
    for (PhysicalRegister physical = tables->register_count; --physical;) {
        if (tables->registers[physical].type) {
            uint64_t *first = first_at_same_bit(cache, &firsts, physical);
            next[physical] = (PhysicalRegister)*first;
            *first = physical;
        }
    }
    for (PhysicalRegister physical = 0; physical < tables->register_count; physical++) {
        ARRAY(PhysicalRegister) aliases = {0};
        ARRAY_PUSH(arena, aliases, physical);
        uint64_t first = tables->registers[physical].type ? *first_at_same_bit(cache, &firsts, physical) : 0;
        for (PhysicalRegister other = (PhysicalRegister)first; other; other = next[other])
            if (other != physical)
                ARRAY_PUSH(arena, aliases, other);
        ARRAY_PUSH(arena, aliases, 0);
        cache->registers[physical].aliases = aliases.items;
    }
}

static void derive_stale_parts(RegisterCache *cache) {
    const RegisterTables *tables = cache->tables;
    for (PhysicalRegister physical = 1; physical < tables->register_count; physical++) {
        for (uint32_t part = 1; part < tables->part_count && tables->registers[physical].type; part++) {
            PhysicalRegister inner = register_part(cache, physical, (PartId)part);
            if (inner && !tables->parts[part].clears_rest)
                cache->registers[inner].leaves_stale = true;
        }
    }
}

// If there are more than 32 flags, those past the thirty-first share a bit, which makes them seem live for longer.
static void derive_flags(RegisterCache *cache) {
    const RegisterTables *tables = cache->tables;
    uint32_t count = 0;
    for (PhysicalRegister flag = 1; flag < tables->register_count; flag++) {
        if (tables->registers[flag].type != TYPE_CONDITION)
            continue;
        for (uint32_t i = 0; i < tables->registers[flag].unit_count; i++) {
            UnitHolders holders = cache->unit_holders[tables->registers[flag].units[i]];
            for (uint32_t j = 0; j < holders.count; j++)
                cache->registers[holders.items[j]].flags |= (uint32_t)1 << (count < 31 ? count : 31);
        }
        count++;
    }
    cache->shared_flags = count > 32 ? (uint32_t)1 << 31 : 0;
}

static void derive_register_sets(RegisterCache *cache) {
    const RegisterTables *tables = cache->tables;
    CgArena *arena = &cache->context->worker_arena;
    UnitHolders *holders = cache->unit_holders = ARENA_NEW(arena, UnitHolders, tables->unit_count);
    cache->reserved = ARENA_NEW(arena, uint64_t, bitset_words(tables->register_count));
    for (PhysicalRegister physical = 1; physical < tables->register_count; physical++)
        for (uint32_t i = 0; i < tables->registers[physical].unit_count; i++)
            holders[tables->registers[physical].units[i]].count++;
    for (uint32_t unit = 0; unit < tables->unit_count; unit++)
        holders[unit] = (UnitHolders){ARENA_NEW(arena, PhysicalRegister, holders[unit].count), 0};
    for (PhysicalRegister physical = 1; physical < tables->register_count; physical++) {
        for (uint32_t i = 0; i < tables->registers[physical].unit_count; i++) {
            UnitHolders *own = &holders[tables->registers[physical].units[i]];
            own->items[own->count++] = physical;
        }
        if (tables->registers[physical].reserved)
            bitset_add(cache->reserved, physical);
    }
}

RegisterCache *cg_register_cache(Context *context) {
    if (context->caches.registers)
        return context->caches.registers;
    RegisterCache *cache = ARENA_NEW(&context->worker_arena, RegisterCache, 1);
    cache->context = context;
    cache->tables = context->machine->registers;
    cache->registers = ARENA_NEW(&context->worker_arena, RegisterFacts, cache->tables->register_count);
    derive_register_sets(cache);
    derive_atoms(cache);
    derive_aliases(cache);
    derive_stale_parts(cache);
    derive_flags(cache);
    cg_subclasses_derive(cache);
    cg_move_derive_facts(cache);
    return context->caches.registers = cache;
}
