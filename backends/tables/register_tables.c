// Writes the registers, their parts, and the classes that are referred to.
#include "backends/tables/tables.h"

#include "tdc/rules/moves.h"
#include "tdc/support/memory.h"

// Each outermost register gets bits of its own, and its parts lie within them.
static uint32_t *lay_out_storage(TableWriter *writer) {
    TargetRegisterList registers = writer->target->registers;
    uint32_t *storage = ARENA_ARRAY(&writer->selection->terms.arena, uint32_t, registers.count);
    bool *is_inner = ARENA_ARRAY(&writer->selection->terms.arena, bool, registers.count);
    for (uint32_t i = 0; i < registers.count; i++)
        for (uint32_t k = 0; k < registers.items[i]->part_count && !registers.items[i]->is_tuple; k++)
            is_inner[registers.items[i]->parts[k].reg->id] = true;
    for (uint32_t i = 0, next = 0; i < registers.count; i++) {
        const TargetRegister *reg = registers.items[i];
        if (reg->is_tuple || is_inner[i])
            continue;
        storage[i] = next;
        for (uint32_t k = 0; k < reg->part_count; k++)
            storage[reg->parts[k].reg->id] = next + reg->parts[k].index->offset;
        next += (reg->size + 63) / 64 * 64;
    }
    return storage;
}

static Cell write_registers(TableWriter *writer) {
    const uint32_t *storage = lay_out_storage(writer);
    const Record *simulated = records_class(writer->target->records, "SimulatedRegister");
    Table registers = TABLE(writer->sheet, RegisterInfo, "registers");
    RegisterInfo *row = table_add_row(&registers);
    PUT(&registers, row->name, tables_string(writer, "none"));
    PUT(&registers, row->dwarf_number, cell_number(NO_DWARF_NUMBER));
    for (uint32_t i = 0; i < writer->target->registers.count; i++) {
        const TargetRegister *reg = writer->target->registers.items[i];
        Table units = TABLE(writer->sheet, RegisterUnit, NULL);
        for (uint32_t k = 0; k < reg->unit_count; k++)
            table_add(&units, cell_number(reg->units[k]));
        row = table_add_row(&registers);
        PUT(&registers, row->name, tables_string(writer, reg->assembly_name));
        PUT(&registers, row->type, tables_type(writer, reg->type));
        PUT(&registers, row->bits, cell_number(reg->size));
        PUT(&registers, row->storage, cell_number(storage[i]));
        PUT(&registers, row->units, table_finish(&units));
        PUT(&registers, row->unit_count, cell_number(reg->unit_count));
        PUT(&registers, row->reserved, cell_flag(reg->is_reserved));
        PUT(&registers, row->constant, cell_flag(reg->is_constant));
        PUT(&registers, row->kept_zero, cell_flag(reg->is_kept_zero));
        PUT(&registers, row->simulated, cell_flag(record_is_a(reg->record, simulated)));
        PUT(&registers, row->dwarf_number, cell_number(reg->has_dwarf_number ? reg->dwarf_number : NO_DWARF_NUMBER));
    }
    return table_finish(&registers);
}

static Cell write_parts(TableWriter *writer) {
    Table parts = TABLE(writer->sheet, PartInfo, "parts");
    PartInfo *row = table_add_row(&parts);
    PUT(&parts, row->name, tables_string(writer, "whole"));
    for (uint32_t i = 0; i < writer->target->indices.count; i++) {
        const TargetIndex *index = writer->target->indices.items[i];
        row = table_add_row(&parts);
        PUT(&parts, row->name, tables_string(writer, index->name));
        PUT(&parts, row->offset, cell_number(index->offset));
        PUT(&parts, row->bits, cell_number(index->size));
        PUT(&parts, row->clears_rest, cell_flag(index->clears_rest));
    }
    return table_finish(&parts);
}

static Cell write_sub_registers(TableWriter *writer) {
    const Target *target = writer->target;
    Table table = TABLE(writer->sheet, PhysicalRegister, "sub_registers");
    for (uint32_t row = 0; row <= target->registers.count; row++) {
        const TargetRegister *reg = row ? target->registers.items[row - 1] : NULL;
        table_add(&table, tables_register(reg));
        for (uint32_t i = 0; i < target->indices.count; i++)
            table_add(&table, tables_register(reg ? target_sub_register(reg, target->indices.items[i]) : NULL));
    }
    return table_finish(&table);
}

static Cell write_composed_parts(TableWriter *writer) {
    const Target *target = writer->target;
    const TargetIndex *const *indices = target->indices.items;
    Table table = TABLE(writer->sheet, PartId, "composed_parts");
    for (uint32_t outer = 0; outer <= target->indices.count; outer++)
        for (uint32_t inner = 0; inner <= target->indices.count; inner++)
            table_add(&table, outer && inner
                                  ? tables_part(target_compose(target, indices[outer - 1], indices[inner - 1]))
                                  : cell_number(outer + inner));
    return table_finish(&table);
}

// A pair that is written out register by register is as much a tuple, if nothing copies it whole.
static bool moves_by_lanes(const TargetRegister *reg, const FoundMoves *moves) {
    uint32_t covered = 0;
    for (uint32_t i = 0; i < reg->direct_part_count; i++)
        covered += reg->parts[i].index->size;
    for (uint32_t i = 0; i < moves->count && !reg->is_tuple; i++)
        if (moves->items[i].bits >= reg->size && moves_end_has(moves->items[i].to, reg))
            return false;
    return reg->is_tuple || (reg->direct_part_count > 1 && covered == reg->size && reg->parts[0].reg->size >= 8);
}

Cell tables_register_set(TableWriter *writer, TargetRegisterList members) {
    Table words = TABLE(writer->sheet, uint64_t, NULL);
    uint32_t word_count = bitset_words(writer->target->registers.count + 1);
    uint64_t *set = memory_zeroed(word_count, sizeof *set);
    for (uint32_t i = 0; i < members.count; i++)
        bitset_add(set, (uint32_t)tables_register(members.items[i]).number);
    for (uint32_t word = 0; word < word_count; word++)
        table_add(&words, cell_bits(writer->sheet, set[word]));
    free(set);
    return table_finish(&words);
}

static Cell places_of(TableWriter *writer, const TargetClass *class) {
    Table places = TABLE(writer->sheet, TypePlace, NULL);
    for (uint32_t i = 0; i < class->types.count; i++) {
        TypePlace *row = table_add_row(&places);
        PUT(&places, row->type, tables_type(writer, class->types.items[i]));
        PUT(&places, row->offset, cell_number(target_class_offset(class, class->types.items[i])));
    }
    return table_finish(&places);
}

static void add_class(TableWriter *writer, Table *classes, const TargetClass *class, const FoundMoves *moves) {
    Table order = TABLE(writer->sheet, PhysicalRegister, NULL);
    for (uint32_t i = 0; i < class->members.count && class->is_allocatable; i++)
        if (!class->members.items[i]->is_reserved)
            table_add(&order, tables_register(class->members.items[i]));
    Table lanes = TABLE(writer->sheet, PartId, NULL);
    const TargetRegister *first = class->members.count ? class->members.items[0] : NULL;
    const TargetType *pair = writer->selection->pair_type;
    if (first && (moves_by_lanes(first, moves) || (pair && target_class_holds(class, pair))))
        for (uint32_t i = 0; i < first->direct_part_count; i++)
            table_add(&lanes, tables_part(first->parts[i].index));

    ClassInfo *row = table_add_row(classes);
    PUT(classes, row->name, tables_string(writer, class->name));
    PUT(classes, row->members, tables_register_set(writer, class->members));
    PUT(classes, row->order_count, cell_number(order.count));
    table_add(&order, cell_number(0));
    PUT(classes, row->order, table_finish(&order));
    PUT(classes, row->place_count, cell_number(class->types.count));
    PUT(classes, row->places, places_of(writer, class));
    PUT(classes, row->lane_count, cell_number(lanes.count));
    PUT(classes, row->lanes, table_finish(&lanes));
}

static void add_classes(TableWriter *writer, Table *classes, const FoundMoves *moves) {
    const Target *target = writer->target;
    ClassInfo *row = table_add_row(classes);
    PUT(classes, row->name, tables_string(writer, "none"));
    PUT(classes, row->members, tables_register_set(writer, (TargetRegisterList){0}));
    for (uint32_t i = 0; i < target->classes.count; i++) {
        if (target->classes.items[i]->is_referenced) {
            writer->class_ids[i] = classes->count;
            add_class(writer, classes, target->classes.items[i], moves);
        }
    }
}

void register_tables_write(TableWriter *writer) {
    const Target *target = writer->target;
    const FoundMoves *found = &writer->selection->moves;
    Table classes = TABLE(writer->sheet, ClassInfo, "classes");
    add_classes(writer, &classes, found);
    Table table = TABLE(writer->sheet, RegisterTables, "register_tables");
    RegisterTables *row = table_add_row(&table);
    PUT(&table, row->registers, write_registers(writer));
    PUT(&table, row->register_count, cell_number(target->registers.count + 1));
    PUT(&table, row->unit_count, cell_number(target->unit_count));
    PUT(&table, row->parts, write_parts(writer));
    PUT(&table, row->part_count, cell_number(target->indices.count + 1));
    PUT(&table, row->sub_registers, write_sub_registers(writer));
    PUT(&table, row->composed_parts, write_composed_parts(writer));
    PUT(&table, row->class_count, cell_number(classes.count));
    PUT(&table, row->classes, table_finish(&classes));
    PUT(&table, row->pair_type, tables_type(writer, writer->selection->pair_type));
    move_tables_write(writer, &table, row);
    Machine *machine = writer->machine;
    PUT(&writer->root, machine->registers, table_finish_structure(&table, "static "));
}
