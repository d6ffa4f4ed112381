// Writes the ABI as `call_tables`.
#include "backends/tables/tables.h"

#include "tdc/rules/stack_base.h"
#include "tdc/target/convention.h"

static Cell types_of(TableWriter *writer, const ConventionRule *rule) {
    Table types = TABLE(writer->sheet, ValueType, NULL);
    for (uint32_t i = 0; i < rule->types.count; i++)
        table_add(&types, tables_type(writer, rule->types.items[i]));
    table_add(&types, CELL(TYPE_NONE));
    return table_finish(&types);
}

static Cell traits_of(const TableWriter *writer, const ConventionRule *rule) {
#define TRAIT_ENTRY(constant, name) [CONVENTION_IF_##constant] = TRAIT_##constant,
    static const Trait traits[] = {FOR_EACH_TRAIT(TRAIT_ENTRY)};
    uint64_t bits = 0;
    for (uint32_t i = 0; i < COUNT_OF(traits); i++)
        bits |= (uint64_t)(rule->traits >> i & 1) << traits[i];
    return cell_bits(writer->sheet, bits);
}

static Cell write_rules(TableWriter *writer, const char *name, ConventionRules rules) {
#define ACTION_CELL(constant, class) CELL_AT(CONVENTION_##constant, PASS_##constant),
    static const Cell actions[] = {FOR_EACH_PASSING_ACTION(ACTION_CELL)};
    Table table = TABLE(writer->sheet, PassingRule, name);
    for (uint32_t i = 0; i < rules.count; i++) {
        const ConventionRule *rule = &rules.items[i];
        table_comment(&table, "%s", tables_origin(writer, rule->convention));
        PassingRule *row = table_add_row(&table);
        if (rule->has_types)
            PUT(&table, row->types, types_of(writer, rule));
        PUT(&table, row->least_bits, cell_number(rule->least_bits));
        PUT(&table, row->most_bits, cell_number(rule->most_bits));
        PUT(&table, row->least_alignment, cell_number(rule->least_alignment));
        PUT(&table, row->features, tables_features(writer, rule->features));
        PUT(&table, row->traits, traits_of(writer, rule));
        PUT(&table, row->action, actions[rule->action]);
        PUT(&table, row->type, tables_type(writer, rule->type));
        PUT(&table, row->registers, tables_register_list(writer, rule->registers));
        PUT(&table, row->size, cell_number(rule->size));
        PUT(&table, row->alignment, cell_number(rule->alignment));
    }
    PassingRule *last = table_add_row(&table);
    PUT(&table, last->action, CELL(PASS_END));
    return table_finish(&table);
}

static Cell write_save_areas(TableWriter *writer, const Convention *convention) {
    Table areas = TABLE(writer->sheet, SaveArea, "save_areas");
    for (uint32_t i = 0; i < convention->area_count; i++) {
        const ConventionArea *area = &convention->areas[i];
        SaveArea *row = table_add_row(&areas);
        PUT(&areas, row->registers, tables_register_list(writer, area->registers));
        PUT(&areas, row->type, tables_type(writer, area->type));
        PUT(&areas, row->adjoins_stack_arguments, cell_flag(area->adjoins_stack_arguments));
    }
    return table_finish(&areas);
}

static Cell write_va_fields(TableWriter *writer, const Convention *convention) {
    static const Cell kinds[] = {CELL_AT(CONVENTION_VA_NEXT_ARGUMENT, VA_NEXT_ARGUMENT),
                                 CELL_AT(CONVENTION_VA_AREA_ADDRESS, VA_AREA_ADDRESS),
                                 CELL_AT(CONVENTION_VA_AREA_USED, VA_AREA_USED)};
    Table fields = TABLE(writer->sheet, VaField, "va_fields");
    for (uint32_t i = 0; i < convention->field_count; i++) {
        const ConventionField *field = &convention->fields[i];
        VaField *row = table_add_row(&fields);
        PUT(&fields, row->kind, kinds[field->kind]);
        PUT(&fields, row->area, cell_number(field->area));
        PUT(&fields, row->offset, cell_number(field->offset));
        PUT(&fields, row->addend, cell_number(field->addend));
    }
    return table_finish(&fields);
}

static void put_passing(TableWriter *writer, Table *table, CallTables *row, const Convention *convention) {
    PUT(table, row->arguments, write_rules(writer, "argument_rules", convention->arguments));
    PUT(table, row->results, write_rules(writer, "result_rules", convention->results));
    PUT(table, row->returns_result_address, cell_flag(convention->returns_result_address));
    PUT(table, row->callee_saved, tables_register_list(writer, convention->callee_saved));
    PUT(table, row->save_areas, write_save_areas(writer, convention));
    PUT(table, row->save_area_count, cell_number(convention->area_count));
    PUT(table, row->va_fields, write_va_fields(writer, convention));
    PUT(table, row->va_field_count, cell_number(convention->field_count));
    PUT(table, row->count_register, tables_register(convention->count_register));
    PUT(table, row->counted_registers, tables_register_list(writer, convention->counted_registers));
}

static Cell only_variant(const TableWriter *writer, const TargetInstruction *instruction) {
    const Variants *variants = &writer->selection->variants;
    return tables_opcode(instruction ? &variants->items[variants->first_of_instruction[instruction->id]] : NULL);
}

static void put_interrupts(TableWriter *writer, Table *table, CallTables *row, const ConventionInterrupts *interrupts) {
    PUT(table, row->handler_entry, only_variant(writer, interrupts->entry));
    PUT(table, row->handler_exit, only_variant(writer, interrupts->exit));
    PUT(table, row->kept_by_handler, tables_register_list(writer, interrupts->kept_anyway));
    PUT(table, row->vector_section, tables_string(writer, interrupts->vector_section));
}

static void put_frame(const TableWriter *writer, Table *table, CallTables *row, const Convention *convention) {
    static const Cell jump_tables[] = {CELL_AT(CONVENTION_NO_TABLES, JUMP_TABLES_NONE),
                                       CELL_AT(CONVENTION_ABSOLUTE_TABLES, JUMP_TABLES_ABSOLUTE),
                                       CELL_AT(CONVENTION_RELATIVE_TABLES, JUMP_TABLES_RELATIVE)};
    PUT(table, row->stack_pointer, tables_register(convention->stack_pointer));
    PUT(table, row->frame_pointer, tables_register(convention->frame_pointer));
    PUT(table, row->thread_pointer, tables_register(convention->thread_pointer));
    PUT(table, row->return_address, tables_register(convention->return_address));
    PUT(table, row->stack_alignment, cell_number(convention->stack_alignment));
    PUT(table, row->frame_pointer_offset, cell_number(convention->frame_pointer_offset));
    PUT(table, row->reserved_bytes, cell_number(convention->reserved_bytes));
    PUT(table, row->return_address_offset, cell_number(convention->return_address_offset));
    PUT(table, row->stack_grows_up, cell_flag(convention->stack_grows_up));
    PUT(table, row->stack_pointer_can_address,
        cell_flag(stack_pointer_can_address(convention, &writer->selection->moves)));
    PUT(table, row->has_back_chain, cell_flag(convention->has_back_chain));
    PUT(table, row->jump_tables, jump_tables[convention->jump_tables]);
    PUT(table, row->loop_alignment, cell_number(convention->loop_alignment));
}

void call_tables_write(TableWriter *writer) {
    const Convention *convention = convention_read((Target *)writer->target, writer->diagnostics);
    if (!convention)
        return;
    Table table = TABLE(writer->sheet, CallTables, "call_tables");
    CallTables *row = table_add_row(&table);
    put_passing(writer, &table, row, convention);
    if (convention->interrupts.exit)
        put_interrupts(writer, &table, row, &convention->interrupts);
    put_frame(writer, &table, row, convention);
    Machine *machine = writer->machine;
    PUT(&writer->root, machine->calls, table_finish_structure(&table, "static "));
}
