// Writes the expansions and the names of routines as `lowering_tables`.
#include "backends/tables/tables.h"

#include "tdc/target/fields.h"

#include <string.h>

static void add_expansion(TableWriter *writer, Table *table, const TypedExpansion *expansion) {
    Expansion *row = table_add_row(table);
    PUT(table, row->origin, tables_string(writer, tables_origin(writer, expansion->record)));
    PUT(table, row->op, tables_operator(writer, expansion->op));
    PUT(table, row->type, tables_type(writer, expansion->type));
    PUT(table, row->operand_type, tables_type(writer, expansion->operand_type));
    PUT(table, row->constant_operands, cell_number(expansion->constant_operands));
    PUT(table, row->needs[0], tables_operator(writer, expansion->needs[0]));
    PUT(table, row->needs[1], tables_operator(writer, expansion->needs[1]));
    PUT(table, row->guard, tables_expression(writer, expansion->guard));
    PUT(table, row->result, tables_expression(writer, expansion->result));
    PUT(table, row->features, tables_features(writer, expansion->features));
}

static Cell write_expansions(TableWriter *writer) {
    const Expansions *expansions = &writer->selection->expansions;
    Table table = TABLE(writer->sheet, Expansion, "expansions");
    for (int64_t op = 0; op < OP_COUNT; op++)
        for (uint32_t i = 0; i < expansions->count; i++)
            if (expansions->items[i].op == op)
                add_expansion(writer, &table, &expansions->items[i]);
    return table_finish(&table);
}

static Cell write_strings(TableWriter *writer, const char *name, const char *const *strings, uint32_t count) {
    Table table = TABLE(writer->sheet, const char *, name);
    for (uint32_t i = 0; i < count; i++)
        table_add(&table, tables_string(writer, strings[i]));
    return table_finish(&table);
}

static Cell write_services(TableWriter *writer) {
#define SERVICE_PURPOSE(constant, purpose) purpose,
    static const char *const purposes[] = {FOR_EACH_SERVICE(SERVICE_PURPOSE)};
    const char *names[SERVICE_COUNT] = {0};
    RecordList records = records_of_class(writer->target->records, "ServiceRoutine");
    for (uint32_t i = 0; i < records.count; i++) {
        const char *purpose = field_string(records.items[i], "Purpose");
        size_t service = 0;
        while (service < SERVICE_COUNT && strcmp(purposes[service], purpose) != 0)
            service++;
        if (service < SERVICE_COUNT)
            names[service] = field_string(records.items[i], "Name");
        else
            diagnostics_error(writer->diagnostics, records.items[i]->place, NULL,
                              "no routine has the purpose '%s'; tdc/Routines.td lists them", purpose);
    }
    return write_strings(writer, "services", names, SERVICE_COUNT);
}

static void put_intrinsics(TableWriter *writer, Table *table, LoweringTables *row) {
    RecordList records = records_of_class(writer->target->records, "Intrinsic");
    const char **names = ARENA_ARRAY(writer->sheet->arena, const char *, records.count);
    for (uint32_t i = 0; i < records.count; i++) {
        names[i] = field_string(records.items[i], "Name");
        for (uint32_t earlier = 0; earlier < i; earlier++)
            if (strcmp(names[earlier], names[i]) == 0 &&
                diagnostics_error(writer->diagnostics, records.items[i]->place, NULL,
                                  "the function '%s' already has an Intrinsic", names[i]))
                diagnostics_note(writer->diagnostics, records.items[earlier]->place, "it is here");
    }
    PUT(table, row->intrinsics, write_strings(writer, "intrinsics", names, records.count));
    PUT(table, row->intrinsic_count, cell_number(records.count));
}

static Cell list_code_models(TableWriter *writer) {
    static const char *const names[CODE_MODEL_COUNT] = CODE_MODEL_NAMES;
    RecordList records = records_of_class(writer->target->records, "ServesCodeModel");
    int64_t set = 0;
    for (uint32_t i = 0; i < records.count; i++)
        for (uint32_t model = 0; model < CODE_MODEL_COUNT; model++)
            set |= (int64_t)(strcmp(field_string(records.items[i], "Name"), names[model]) == 0) << model;
    return cell_number(set);
}

void lowering_tables_write(TableWriter *writer) {
    const Expansions *expansions = &writer->selection->expansions;
    Table table = TABLE(writer->sheet, LoweringTables, "lowering_tables");
    LoweringTables *row = table_add_row(&table);
    PUT(&table, row->expansions, write_expansions(writer));
    PUT(&table, row->expansion_count, cell_number(expansions->count));
    PUT(&table, row->routines, write_strings(writer, "routines", expansions->routines, expansions->routine_count));
    PUT(&table, row->services, write_services(writer));
    put_intrinsics(writer, &table, row);
    atomic_tables_write(writer, &table, row);
    PUT(&table, row->code_models, list_code_models(writer));
    Machine *machine = writer->machine;
    PUT(&writer->root, machine->lowering, table_finish_structure(&table, "static "));
}
