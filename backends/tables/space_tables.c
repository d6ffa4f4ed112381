// Writes the memory spaces. Whether one can be read or written follows from the instructions' effects.
#include "backends/tables/tables.h"
#include "tdc/target/fields.h"
#include "tdc/target/report.h"
#include "tdc/target/spaces.h"

#include <string.h>

static bool has_access(const Term *term, Operator op, uint32_t space) {
    bool found = term_is(term, op) && term->value == space;
    for (uint32_t i = 0; i < term->child_count && !found; i++)
        found = has_access(term->children[i], op, space);
    return found;
}

// That space 0 lacks either is a gap, which the linter reports in its own words.
static bool can_access(const Variants *variants, Operator op, uint32_t space) {
    bool found = !space;
    for (const Variant *variant = variants->items; !found && variant < variants->items + variants->count; variant++)
        for (uint32_t i = 0; i < variant->effect_count; i++)
            found |= has_access(variant->effects[i], op, space);
    return found;
}

static void add_space(TableWriter *writer, Table *table, const TargetSpace *space) {
    const Variants *variants = &writer->selection->variants;
    SpaceInfo *row = table_add_row(table);
    if (!space)
        return;
    PUT(table, row->name, tables_string(writer, space->name));
    PUT(table, row->address_bits, cell_number(space->address_type->size));
    PUT(table, row->shift, cell_number(spaces_shift(writer->target, space->number)));
    PUT(table, row->has_load, cell_flag(can_access(variants, OP_LOAD, space->number)));
    PUT(table, row->has_store, cell_flag(can_access(variants, OP_STORE, space->number)));
    if (space->number)
        PUT(table, row->section, tables_string(writer, field_string(space->record, "Section")));
    if (space->record)
        PUT(table, row->image_offset,
            cell_bits(writer->sheet, (uint64_t)field_integer(space->record, "ImageOffset", 0)));
}

static void put_code_unit(TableWriter *writer, Table *table, SpaceTables *row) {
    const Target *target = writer->target;
    const Record *record = target->code_space->record;
    const char *spelling = field_string(record, "CodePointerSpelling");
    size_t before = strcspn(spelling, "$");
    PUT(table, row->code_shift, cell_number(target->code_shift));
    PUT(table, row->code_prefix, tables_string(writer, arena_string(writer->sheet->arena, spelling, before)));
    PUT(table, row->code_suffix, tables_string(writer, spelling + before + 1));
    const SyntaxTables *syntax = writer->machine->syntax;
    if (syntax->function_alignment < 1U << target->code_shift)
        report_error(target, record, NO_LOCATION, NULL, "the AsmSyntax's FunctionAlignment is less than the CodeUnit");
}

static const Term *find_partial_access(const Target *target, const Term *term) {
    if (term_is(term, OP_LOAD) || term_is(term, OP_STORE)) {
        uint32_t shift = spaces_shift(target, term->value);
        if (shift && (term_is(term, OP_LOAD) ? term : term->children[0])->type->size % (8U << shift))
            return term;
    }
    const Term *found = NULL;
    for (uint32_t i = 0; i < term->child_count && !found; i++)
        found = find_partial_access(target, term->children[i]);
    return found;
}

static void check_whole_words(const Target *target, const Variant *variant) {
    for (uint32_t i = 0; i < variant->effect_count; i++) {
        const Term *access = find_partial_access(target, variant->effects[i]);
        if (access)
            report_error(target, variant->instruction->record, NO_LOCATION, NULL,
                         "an address of %s names %u bytes, so a load or a store must move whole words of that size",
                         target->spaces[access->value]->name, 1U << spaces_shift(target, access->value));
    }
}

static void check_stack_in_words(const TableWriter *writer) {
    const Target *target = writer->target;
    const CallTables *calls = writer->machine->calls;
    uint32_t unit = 1U << spaces_shift(target, 0);
    RecordList abis = records_of_class(target->records, "ABI");
    if (unit == 1 || !calls || !abis.count)
        return;
    const Record *abi = abis.items[0];
    if (calls->stack_alignment < unit)
        report_error(target, abi, field_location(abi, "StackAlignment"), NULL,
                     "the stack pointer counts words, so StackAlignment must be %u at least", unit);
    static const char *const distances[] = {"FramePointerOffset", "ReservedBytes", "ReturnAddressOffset"};
    for (size_t i = 0; i < COUNT_OF(distances); i++)
        if (field_integer(abi, distances[i], 0) % unit)
            report_error(target, abi, field_location(abi, distances[i]), NULL,
                         "%s counts bytes, and must be whole words of %u", distances[i], unit);
    if (calls->return_stack)
        report_error(target, abi, NO_LOCATION, NULL,
                     "where addresses name words, a call must push on the StackPointer's stack, if on any");
}

void space_tables_write(TableWriter *writer) {
    const Target *target = writer->target;
    uint32_t count = TARGET_SPACE_LIMIT;
    while (!target->spaces[count - 1])
        count--;
    Table spaces = TABLE(writer->sheet, SpaceInfo, "spaces");
    for (uint32_t number = 0; number < count; number++)
        add_space(writer, &spaces, target->spaces[number]);
    for (uint32_t i = 0; i < writer->selection->variants.count; i++)
        check_whole_words(target, &writer->selection->variants.items[i]);
    check_stack_in_words(writer);

    Table table = TABLE(writer->sheet, SpaceTables, "space_tables");
    SpaceTables *row = table_add_row(&table);
    PUT(&table, row->spaces, table_finish(&spaces));
    PUT(&table, row->space_count, cell_number(count));
    PUT(&table, row->code_space, cell_number(target->code_space->number));
    if (target->code_shift)
        put_code_unit(writer, &table, row);
    Machine *machine = writer->machine;
    PUT(&writer->root, machine->spaces, table_finish_structure(&table, "static "));
}
