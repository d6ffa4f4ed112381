// Writes the platform's table of atomic operations, whose names tdc/Atomics.td has checked, and what each indivisible
// instruction does.
#include "backends/tables/tables.h"

#include "tdc/target/fields.h"

#include <string.h>

Cell tables_ordering(const char *name) {
#define ORDERING_ROW(constant, spelling) {spelling, CELL(ORDERING_##constant)},
    const struct {
        const char *name;
        Cell cell;
    } orderings[] = {FOR_EACH_ORDERING(ORDERING_ROW)};
    for (size_t i = ORDERING_RELAXED; name && i < ORDERING_COUNT; i++)
        if (strcmp(orderings[i].name, name) == 0)
            return orderings[i].cell;
    return (Cell){0};
}

static Cell ordering_set(const Value *names) {
    int64_t set = 0;
    for (uint32_t i = 0; i < names->count; i++)
        if (value_as_string(names->items[i]))
            set |= (int64_t)1 << tables_ordering(value_as_string(names->items[i])->text).number;
    return cell_number(set);
}

static Cell write_kinds(TableWriter *writer) {
    Table infos = TABLE(writer->sheet, AtomicInfo, "atomic_infos");
    for (uint32_t i = 0; i < writer->selection->atomics.count; i++) {
        const AtomicKind *kind = &writer->selection->atomics.items[i];
        AtomicInfo *info = table_add_row(&infos);
        PUT(&infos, info->type, tables_type(writer, kind->type));
        PUT(&infos, info->op, tables_operator(writer, kind->op));
        PUT(&infos, info->extension, tables_operator(writer, kind->extension));
        PUT(&infos, info->inverts, cell_flag(kind->inverts));
        PUT(&infos, info->is_pair, cell_flag(kind->is_pair));
        PUT(&infos, info->high_register, tables_register(kind->high_register));
        PUT(&infos, info->high_output, cell_number(kind->high_output));
    }
    return table_finish(&infos);
}

void atomic_tables_write(TableWriter *writer, Table *table, LoweringTables *row) {
    RecordList records = records_of_class(writer->target->records, "AtomicMapping");
    Table mappings = TABLE(writer->sheet, AtomicMapping, "atomic_mappings");
    for (uint32_t i = 0; i < records.count; i++) {
        const Record *record = records.items[i];
        table_comment(&mappings, "%s", tables_origin(writer, record));
        AtomicMapping *mapping = table_add_row(&mappings);
        PUT(&mappings, mapping->op, tables_operator(writer, term_operator_named(field_string(record, "Operation"))));
        PUT(&mappings, mapping->orderings, ordering_set(field_list(record, "Orderings")));
        PUT(&mappings, mapping->before, tables_ordering(field_string(record, "Before")));
        PUT(&mappings, mapping->instruction, tables_ordering(field_string(record, "Instruction")));
        PUT(&mappings, mapping->after, tables_ordering(field_string(record, "After")));
        PUT(&mappings, mapping->features, tables_required_features(writer, record));
    }
    PUT(table, row->atomic_mapping_count, cell_number(records.count));
    PUT(table, row->atomic_mappings, table_finish(&mappings));
    PUT(table, row->atomics, write_kinds(writer));
}
