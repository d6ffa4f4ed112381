// Writes what only the simulator reads: behaviours, events and devices.
#include "backends/tables/tables.h"
#include "tdc/target/fields.h"

static void add_behaviour(TableWriter *writer, Table *table, const VariantBehaviour *behaviour) {
    Table effects = TABLE(writer->sheet, ExpressionId, NULL);
    for (uint32_t i = 0; i < behaviour->effect_count; i++)
        table_add(&effects, tables_expression(writer, behaviour->effects[i]));
    table_add(&effects, cell_number(0));
    const char *name = field_string(behaviour->record, "Name");
    BehaviourInfo *row = table_add_row(table);
    PUT(table, row->condition, tables_expression(writer, behaviour->condition));
    PUT(table, row->effects, table_finish(&effects));
    PUT(table, row->name, tables_string(writer, *name ? name : NULL));
}

static Cell write_list(TableWriter *writer, VariantBehaviours behaviours) {
    Table table = TABLE(writer->sheet, BehaviourInfo, NULL);
    for (uint32_t i = 0; i < behaviours.count; i++)
        add_behaviour(writer, &table, &behaviours.items[i]);
    if (behaviours.count)
        table_add_row(&table);
    return table_finish(&table);
}

static Cell write_by_opcode(TableWriter *writer) {
    const Variants *variants = &writer->selection->variants;
    if (!records_of_class(writer->target->records, "Behaviour").count)
        return cell_number(0);
    Table table = TABLE(writer->sheet, const BehaviourInfo *, "behaviours");
    for (uint32_t opcode = 0; opcode < OPCODE_FIRST_DESCRIBED; opcode++)
        table_add(&table, cell_number(0));
    for (uint32_t i = 0; i < variants->count; i++)
        table_add(&table, write_list(writer, variants->items[i].behaviours));
    return table_finish(&table);
}

static Cell write_signal(TableWriter *writer, const Record *signals, const char *field) {
    const TargetRegister *reg = target_register(writer->target, field_def(signals, field));
    if (reg && reg->size > 64)
        diagnostics_error(writer->diagnostics, record_field_place(signals, field), NULL, "%s has 64 bits at most",
                          field);
    return tables_register(reg);
}

static Cell write_devices(TableWriter *writer, const Record *signals) {
    RecordList records = records_of_class(writer->target->records, "SimulatedDevice");
    Table devices = TABLE(writer->sheet, const char *, "devices");
    for (uint32_t i = 0; i < records.count; i++) {
        const Record *device = records.items[i];
        if (!target_space(writer->target, field_integer(device, "Space", 0)))
            diagnostics_error(writer->diagnostics, record_field_place(device, "Space"), NULL,
                              "no MemorySpace has the number that the device gives");
        if (record_get(device, "Dividers") && !field_def(signals, "Pending"))
            diagnostics_error(writer->diagnostics, device->place, NULL,
                              "a timer raises an interrupt line, so a ProcessorSignals must name a Pending register");
        table_add(&devices, tables_string(writer, field_string(device, "Spelling")));
    }
    table_add(&devices, cell_number(0));
    return table_finish(&devices);
}

static Cell write_skips(TableWriter *writer) {
    RecordList records = records_of_class(writer->target->records, "HardwareTestSkip");
    Table skips = TABLE(writer->sheet, TestSkip, "test_skips");
    for (uint32_t i = 0; i < records.count; i++) {
        TestSkip *row = table_add_row(&skips);
        PUT(&skips, row->names, tables_string(writer, field_string(records.items[i], "SkippedNames")));
        PUT(&skips, row->reason, tables_string(writer, field_string(records.items[i], "Reason")));
    }
    table_add_row(&skips);
    return table_finish(&skips);
}

void simulation_tables_write(TableWriter *writer) {
    const Record *signals = tables_settings(writer, "ProcessorSignals");
    const Variants *variants = &writer->selection->variants;
    Table table = TABLE(writer->sheet, SimulationTables, "simulation_tables");
    SimulationTables *row = table_add_row(&table);
    PUT(&table, row->behaviours, write_by_opcode(writer));
    PUT(&table, row->resets, write_list(writer, variants->resets));
    PUT(&table, row->events, write_list(writer, variants->events));
    PUT(&table, row->pending, write_signal(writer, signals, "Pending"));
    PUT(&table, row->sleeping, write_signal(writer, signals, "Sleeping"));
    PUT(&table, row->chains_skips, cell_flag(field_flag(signals, "ChainsSkips")));
    PUT(&table, row->devices, write_devices(writer, signals));
    PUT(&table, row->skips, write_skips(writer));
    Machine *machine = writer->machine;
    PUT(&writer->root, machine->simulation, table_finish_structure(&table, "static "));
}
