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

bool cg_register_is_alias(const RegisterCache *cache, PhysicalRegister left, PhysicalRegister right) {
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

static void derive_atoms(RegisterCache *cache) {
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

static void derive_aliases(RegisterCache *cache, PhysicalRegister physical) {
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
        PhysicalRegister inner = register_part(cache, physical, (PartId)part);
        if (inner && !tables->parts[part].clears_rest)
            cache->registers[inner].leaves_stale = true;
    }
}

// If there are more than 32 flags, those past the thirty-first share a bit, which makes them seem live for longer.
static void derive_flags(RegisterCache *cache) {
    const RegisterTables *tables = cache->tables;
    uint32_t count = 0;
    for (PhysicalRegister flag = 1; flag < tables->register_count; flag++) {
        if (tables->registers[flag].type != TYPE_CONDITION)
            continue;
        for (PhysicalRegister other = 1; other < tables->register_count; other++)
            if (cg_register_overlaps(cache, flag, other))
                cache->registers[other].flags |= (uint32_t)1 << (count < 31 ? count : 31);
        count++;
    }
    cache->shared_flags = count > 32 ? (uint32_t)1 << 31 : 0;
}

static void derive_register_sets(RegisterCache *cache) {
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

RegisterCache *cg_register_cache(Context *context) {
    if (context->caches.registers)
        return context->caches.registers;
    RegisterCache *cache = ARENA_NEW(&context->worker_arena, RegisterCache, 1);
    cache->context = context;
    cache->tables = context->machine->registers;
    cache->registers = ARENA_NEW(&context->worker_arena, RegisterFacts, cache->tables->register_count);
    derive_register_sets(cache);
    derive_atoms(cache);
    for (PhysicalRegister physical = 0; physical < cache->tables->register_count; physical++)
        derive_aliases(cache, physical);
    derive_flags(cache);
    cg_subclasses_derive(cache);
    cg_move_derive_facts(cache);
    return context->caches.registers = cache;
}
