// Registers: their parts at every depth, the tuples made of them, and the units that say which of them overlap.
#include "tdc/support/memory.h"
#include "tdc/target/build.h"

#include <assert.h>

enum { REGISTER_SIZE_LIMIT = 0xFFFF };

typedef ARRAY(TargetPart) PartArray;
typedef ARRAY(uint32_t) UnitArray;

// ---- Indices ----

static uint64_t composition_key(const TargetIndex *outer, const TargetIndex *inner) {
    return (uint64_t)outer->id << 32 | inner->id;
}

const TargetIndex *target_compose(const Target *target, const TargetIndex *outer, const TargetIndex *inner) {
    if (!outer || !inner)
        return outer ? outer : inner;
    return map_get(&target->lookup->compositions, composition_key(outer, inner));
}

static const TargetIndex *add_index(Target *target, TargetIndex index) {
    TargetLookup *lookup = target->lookup;
    index.id = lookup->indices.count;
    ARRAY_PUSH(&lookup->indices, arena_copy(&target->arena, &index, sizeof index));
    target->indices.items = lookup->indices.items;
    target->indices.count = lookup->indices.count;
    return ARRAY_LAST(&lookup->indices);
}

static void read_indices(Target *target) {
    RecordList records = records_of_class(target->records, "SubRegIndex");
    for (uint32_t i = 0; i < records.count; i++) {
        const Record *record = records.items[i];
        int64_t size = field_integer(record, "Size", -1);
        int64_t offset = field_integer(record, "Offset", -1);
        if (size < 1 || size > REGISTER_SIZE_LIMIT || offset < 0 || offset > REGISTER_SIZE_LIMIT) {
            if (target->dialect->states_bit_layout) // LLVM writes -1 for "unknown"
                report_error(target, record, NO_LOCATION, "register-parts",
                             "the size must be from 1 to %d, and the offset from 0 to %d", REGISTER_SIZE_LIMIT,
                             REGISTER_SIZE_LIMIT);
            size = offset = 0;
        }
        TargetIndex index = {
            0, record, record->name->text, (uint32_t)size, (uint32_t)offset, field_flag(record, "ClearsRest")};
        const TargetIndex *added = add_index(target, index);
        target->lookup->objects[record->index] = (void *)added;

        const Value *pair = field_list(record, "ComposedOf");
        const TargetIndex *outer = pair->count == 2 ? target_index(target, value_as_def(pair->items[0])) : NULL;
        const TargetIndex *inner = outer ? target_index(target, value_as_def(pair->items[1])) : NULL;
        if (inner)
            map_put(&target->lookup->compositions, composition_key(outer, inner), added);
    }
}

static bool same_bits(const TargetIndex *left, const TargetIndex *right) {
    return left->size == right->size && left->offset == right->offset && left->clears_rest == right->clears_rest;
}

// Two indices for the same bits are one index, but only where offsets can be trusted: LLVM's are often left out.
static const TargetIndex *index_for_composition(Target *target, const TargetIndex *outer, const TargetIndex *inner) {
    assert(outer && inner);
    TargetIndex wanted = {.size = inner->size,
                          .offset = outer->offset + inner->offset,
                          .clears_rest = outer->clears_rest && inner->clears_rest};
    if (target->dialect->states_bit_layout) {
        if (same_bits(inner, &wanted))
            return inner;
        // `outer` itself will not do: the inner part may have the same bits as the outer, yet be another register.
        for (uint32_t i = 0; i < target->indices.count; i++)
            if (target->indices.items[i] != outer && same_bits(target->indices.items[i], &wanted))
                return target->indices.items[i];
    }
    wanted.name = arena_format(&target->arena, "%s_then_%s", outer->name, inner->name);
    return add_index(target, wanted);
}

// ---- Parts and units ----

const TargetRegister *target_sub_register(const TargetRegister *reg, const TargetIndex *index) {
    for (uint32_t i = 0; i < reg->part_count; i++)
        if (reg->parts[i].index == index)
            return reg->parts[i].reg;
    return index ? NULL : reg;
}

bool target_registers_overlap(const TargetRegister *left, const TargetRegister *right) {
    for (uint32_t i = 0, j = 0; i < left->unit_count && j < right->unit_count;) {
        if (left->units[i] == right->units[j])
            return true;
        left->units[i] < right->units[j] ? i++ : j++;
    }
    return false;
}

bool target_register_listed(TargetRegisterList list, const TargetRegister *reg) {
    for (uint32_t i = 0; i < list.count; i++)
        if (list.items[i] == reg)
            return true;
    return false;
}

static void add_inner_part(Target *target, const TargetRegister *reg, PartArray *parts, TargetPart outer,
                           TargetPart inner) {
    const TargetIndex *index = target_compose(target, outer.index, inner.index);
    for (uint32_t i = 0; !index && i < parts->count; i++)
        if (parts->items[i].reg == inner.reg)
            index = parts->items[i].index;
    if (!index)
        index = index_for_composition(target, outer.index, inner.index);
    map_put(&target->lookup->compositions, composition_key(outer.index, inner.index), index);
    for (uint32_t i = 0; i < parts->count; i++) {
        if (parts->items[i].index != index)
            continue;
        if (parts->items[i].reg != inner.reg && target->dialect->states_bit_layout)
            report_error(target, reg->record, NO_LOCATION, "register-parts", "both %s and %s would be its part %s",
                         parts->items[i].reg->name, inner.reg->name, index->name);
        return;
    }
    ARRAY_PUSH(parts, (TargetPart){index, inner.reg});
}

static uint32_t part_end(const TargetPart *part) {
    return part->index->offset + (part->reg->size < part->index->size ? part->reg->size : part->index->size);
}

static bool is_covered(const Target *target, const TargetRegister *reg) {
    if (!reg->direct_part_count || reg->is_tuple)
        return reg->direct_part_count != 0;
    if (!target->dialect->states_bit_layout)
        return field_flag(reg->record, "CoveredBySubRegs");
    // Each round moves `covered` to the end of a part, or is the last.
    for (uint32_t covered = 0; covered < reg->size;) {
        uint32_t before = covered;
        for (uint32_t i = 0; i < reg->direct_part_count; i++)
            if (reg->parts[i].index->offset <= covered && part_end(&reg->parts[i]) > covered)
                covered = part_end(&reg->parts[i]);
        if (covered == before)
            return false;
    }
    return true;
}

static int compare_units(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

// On entry the register has only the units that it shares with its Aliases.
static void assign_units(Target *target, TargetRegister *reg) {
    UnitArray units = {0};
    for (uint32_t i = 0; i < reg->unit_count; i++)
        ARRAY_PUSH(&units, reg->units[i]);
    for (uint32_t i = 0; i < reg->direct_part_count; i++)
        for (uint32_t j = 0; j < reg->parts[i].reg->unit_count; j++)
            ARRAY_PUSH(&units, reg->parts[i].reg->units[j]);
    if (!units.count || !is_covered(target, reg))
        ARRAY_PUSH(&units, target->unit_count++);
    qsort(units.items, units.count, sizeof *units.items, compare_units);
    reg->unit_count = 0;
    for (uint32_t i = 0; i < units.count; i++)
        if (i == 0 || units.items[i] != units.items[i - 1])
            units.items[reg->unit_count++] = units.items[i];
    reg->units = arena_copy(&target->arena, units.items, reg->unit_count * sizeof *units.items);
    ARRAY_FREE(&units);
}

static void check_direct_part(const Target *target, const TargetRegister *reg, const PartArray *parts,
                              uint32_t position) {
    TargetPart part = parts->items[position];
    Location location = field_location(reg->record, "SubRegIndices");
    if (part.reg->size > part.index->size)
        report_error(target, reg->record, location, "register-parts", "its part %s has %u bits, but %s has room for %u",
                     part.reg->name, part.reg->size, part.index->name, part.index->size);
    else if (reg->size && part.index->offset + part.index->size > reg->size)
        report_error(target, reg->record, location, "register-parts", "%s reaches bit %u, but the register has %u bits",
                     part.index->name, part.index->offset + part.index->size - 1, reg->size);
    for (uint32_t i = 0; i < position; i++)
        if (parts->items[i].index == part.index)
            report_error(target, reg->record, location, "register-parts", "%s names two of its parts",
                         part.index->name);
}

// Adds the parts of the parts, and gives the register its units. `parts` holds the direct ones, each already finished.
static void finish_register(Target *target, TargetRegister *reg, PartArray *parts) {
    uint32_t reach = 0;
    reg->direct_part_count = parts->count;
    for (uint32_t i = 0; i < reg->direct_part_count; i++) {
        TargetPart outer = parts->items[i];
        if (target->dialect->states_bit_layout)
            check_direct_part(target, reg, parts, i);
        if (outer.index->offset + outer.index->size > reach)
            reach = outer.index->offset + outer.index->size;
        for (uint32_t j = 0; j < outer.reg->part_count; j++)
            add_inner_part(target, reg, parts, outer, outer.reg->parts[j]);
    }
    if (!reg->size)
        reg->size = reach;
    reg->part_count = parts->count;
    reg->parts = parts->count ? arena_copy(&target->arena, parts->items, parts->count * sizeof *parts->items) : NULL;
    ARRAY_FREE(parts);
    assign_units(target, reg);
}

// ---- Registers that have a def ----

static TargetRegister *add_register(Target *target, const Record *record, const char *name) {
    TargetLookup *lookup = target->lookup;
    TargetRegister *reg = ARENA_NEW(&target->arena, TargetRegister);
    *reg = (TargetRegister){.id = lookup->registers.count, .record = record, .name = name};
    ARRAY_PUSH(&lookup->registers, reg);
    target->registers = (TargetRegisterList){lookup->registers.items, lookup->registers.count};
    return reg;
}

static void read_parts(Target *target, TargetRegister *reg, Progress *progress, uint32_t depth) {
    if (progress[reg->id] != UNVISITED)
        return;
    progress[reg->id] = VISITING;
    const Value *members = field_list(reg->record, "SubRegs");
    const Value *indices = field_list(reg->record, "SubRegIndices");
    Location location = field_location(reg->record, "SubRegs");
    if (members->count != indices->count)
        report_error(target, reg->record, location, "register-parts",
                     "SubRegs has %u entries and SubRegIndices has %u; give each part an index", members->count,
                     indices->count);
    PartArray parts = {0};
    for (uint32_t i = 0; i < members->count && i < indices->count; i++) {
        TargetPart part = {target_index(target, value_as_def(indices->items[i])),
                           target_register(target, value_as_def(members->items[i]))};
        if (!part.index || !part.reg) {
            report_error(target, reg->record, location, "register-parts", "part %u, or its index, is not set", i);
        } else if (progress[part.reg->id] == VISITING || depth == NESTING_LIMIT) {
            report_error(target, reg->record, location, "register-parts",
                         "through %s it is a part of itself, or parts nest more than %d deep", part.reg->name,
                         NESTING_LIMIT);
        } else {
            read_parts(target, (TargetRegister *)part.reg, progress, depth + 1);
            ARRAY_PUSH(&parts, part);
        }
    }
    finish_register(target, reg, &parts);
    progress[reg->id] = FINISHED;
}

static void append_unit(Target *target, TargetRegister *reg, uint32_t unit) {
    uint32_t *units = ARENA_ARRAY(&target->arena, uint32_t, reg->unit_count + 1);
    for (uint32_t i = 0; i < reg->unit_count; i++)
        units[i] = reg->units[i];
    units[reg->unit_count++] = unit;
    reg->units = units;
}

static void read_register(Target *target, TargetRegister *reg) {
    const Record *record = reg->record;
    reg->assembly_name = field_string(record, "AsmName");
    reg->is_constant = field_flag(record, "isConstant");
    reg->is_kept_zero = field_flag(record, "isKeptZero");
    reg->is_reserved = reg->is_constant || reg->is_kept_zero || field_flag(record, "isReserved");
    if (target->dialect->states_bit_layout) {
        reg->type = target_type(target, field_def(record, "Type"));
        if (!reg->type || (!reg->type->size && reg->type != target->untyped_type)) {
            report_error(target, record, NO_LOCATION, "register-parts",
                         "a register's Type is one with a size, or `untyped`");
            reg->type = target->untyped_type;
        }
        reg->size = reg->type->size;
    }
    const Value *aliases = field_list(record, "Aliases");
    for (uint32_t i = 0; i < aliases->count; i++) {
        TargetRegister *alias = (TargetRegister *)target_register(target, value_as_def(aliases->items[i]));
        if (alias) {
            append_unit(target, reg, target->unit_count);
            append_unit(target, alias, target->unit_count++);
        }
    }
}

void registers_build(Target *target) {
    read_indices(target);
    RecordList records = records_of_class(target->records, "Register");
    for (uint32_t i = 0; i < records.count; i++)
        target->lookup->objects[records.items[i]->index] =
            add_register(target, records.items[i], records.items[i]->name->text);
    for (uint32_t i = 0; i < records.count; i++)
        read_register(target, (TargetRegister *)target->registers.items[i]);
    Progress *progress = memory_zeroed(records.count + 1, sizeof *progress);
    for (uint32_t i = 0; i < records.count; i++)
        read_parts(target, (TargetRegister *)target->registers.items[i], progress, 0);
    free(progress);

    RecordList tuples = records_of_class(target->records, "RegisterTuples");
    for (uint32_t i = 0; i < tuples.count; i++)
        sets_members(target, tuples.items[i]);
}

// ---- Tuples ----

static const TargetRegister *make_tuple(Target *target, const Record *record, const TargetRegisterList *lists,
                                        uint32_t position) {
    const Value *indices = field_list(record, "SubRegIndices");
    const Value *names = field_list(record, "RegAsmNames");
    Text name = {0};
    PartArray parts = {0};
    bool is_reserved = false;
    for (uint32_t i = 0; i < indices->count; i++) {
        const TargetRegister *part = lists[i].items[position];
        text_format(&name, "%s%s", i ? "_" : "", part->name);
        is_reserved |= part->is_reserved;
        ARRAY_PUSH(&parts, (TargetPart){target_index(target, value_as_def(indices->items[i])), part});
    }
    TargetRegister *tuple = add_register(target, record, arena_string(&target->arena, name.bytes, name.length));
    text_free(&name);
    const Name *spelling = position < names->count ? value_as_string(names->items[position]) : NULL;
    tuple->assembly_name = spelling ? spelling->text : lists[0].items[position]->assembly_name;
    tuple->is_tuple = true;
    tuple->is_reserved = is_reserved;
    finish_register(target, tuple, &parts);
    return tuple;
}

TargetRegisterList registers_make_tuples(Target *target, const Record *tuples) {
    const Value *sets = field_list(tuples, "SubRegs");
    const Value *indices = field_list(tuples, "SubRegIndices");
    bool is_sound = sets->count >= 2 && sets->count == indices->count;
    for (uint32_t i = 0; i < indices->count; i++)
        is_sound &= target_index(target, value_as_def(indices->items[i])) != NULL;
    if (!is_sound) {
        report_error(target, tuples, NO_LOCATION, "register-parts",
                     "tuples need two lists or more, and one index for each list");
        return (TargetRegisterList){0};
    }
    TargetRegisterList *lists = ARENA_ARRAY(&target->arena, TargetRegisterList, sets->count);
    uint32_t count = UINT32_MAX;
    for (uint32_t i = 0; i < sets->count; i++) {
        lists[i] = sets_evaluate(target, sets->items[i], tuples, NO_LOCATION);
        count = lists[i].count < count ? lists[i].count : count;
    }
    const TargetRegister **made = ARENA_ARRAY(&target->arena, const TargetRegister *, count);
    for (uint32_t i = 0; i < count; i++)
        made[i] = make_tuple(target, tuples, lists, i);
    return (TargetRegisterList){made, count};
}
