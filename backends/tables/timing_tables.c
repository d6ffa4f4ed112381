// Writes what the description says of time, and reports what cannot hold. If it says nothing, there are no such tables.
#include "backends/tables/tables.h"
#include "tdc/target/fields.h"
#include "tdc/target/report.h"

#include <string.h>

#define CHECK_TIMING "timing"

enum { MOST_SLOTS = 8, LONGEST_HAZARD = 8 };

// ---- One instruction ----

static const Record *record_of(const Variant *variant) {
    return variant->instruction->record;
}

// A number that is out of range counts as the nearest that is not. check_amount reports it.
static uint32_t amount(const Record *record, const char *field, uint32_t most) {
    int64_t value = field_integer(record, field, 0);
    return value < 0 ? 0 : value > most ? most : (uint32_t)value;
}

static uint32_t hazard_length(const Variant *variant, const char *field) {
    const Record *hazard = field_def(record_of(variant), field);
    return hazard ? amount(hazard, "Length", LONGEST_HAZARD) : 0;
}

static uint32_t longer_hazard(const Variant *variant) {
    uint32_t on_result = hazard_length(variant, "ResultHazard"), on_input = hazard_length(variant, "InputHazard");
    return on_result > on_input ? on_result : on_input;
}

static uint32_t slots_of(const Variant *variant) {
    return amount(record_of(variant), "DelaySlots", MOST_SLOTS);
}

static bool is_unwritten(const Variant *variant) {
    return variant->piece_count == 1 && !*variant->pieces->text;
}

static bool has_several_lines(const Variant *variant) {
    for (uint32_t i = 0; i < variant->piece_count; i++)
        if (strchr(variant->pieces[i].text, '\n'))
            return true;
    return false;
}

static bool effects_have(const Variant *variant, Operator op) {
    for (uint32_t i = 0; i < variant->effect_count; i++)
        if (term_has(variant->effects[i], op))
            return true;
    return false;
}

static bool is_barrier(const Variant *variant) {
    return variant->control || variant->instruction->has_side_effects || variant->instruction->ordering ||
           effects_have(variant, OP_FENCE) || effects_have(variant, OP_TRAP) || effects_have(variant, OP_NEXT_ADDRESS);
}

static bool fits_slot(const Variant *variant) {
    return field_flag(record_of(variant), "FitsInSlot") && !is_barrier(variant) && !has_several_lines(variant) &&
           !is_unwritten(variant);
}

static bool may_fault(const Variant *variant) {
    bool found = variant->loads || variant->stores;
    for (uint32_t op = 0; op < OP_COUNT && !found; op++)
        found = operator_has((Operator)op, OPERATOR_DIVIDES) && effects_have(variant, (Operator)op);
    return found;
}

static bool is_nop(const Variant *variant) {
    return !variant->operand_count && !variant->effect_count && !variant->defs.count && !variant->uses.count &&
           !variant->features.count && fits_slot(variant) && !longer_hazard(variant);
}

static const Variant *find_nop(const Variants *variants) {
    for (uint32_t i = 0; i < variants->count; i++)
        if (is_nop(&variants->items[i]))
            return &variants->items[i];
    return NULL;
}

// A slot counts twice, because a branch that takes the first instruction of its target then goes that much farther.
uint32_t timing_tables_room(const TableWriter *writer, const Variant *variant) {
    if (!variant->instruction || (!slots_of(variant) && !longer_hazard(variant) && !is_unwritten(variant)))
        return 0;
    const Variants *variants = &writer->selection->variants;
    const Variant *nop = find_nop(variants);
    int64_t largest = 0;
    for (uint32_t i = 0; slots_of(variant) && i < variants->count; i++)
        if (variants->items[i].size > largest && fits_slot(&variants->items[i]))
            largest = variants->items[i].size;
    uint32_t nops = longer_hazard(variant) + (is_unwritten(variant) && variant->control);
    return (uint32_t)(2 * largest * slots_of(variant) + (nop ? nop->size : 0) * nops);
}

// ---- Checks ----

static void check_amount(const Target *target, const Record *record, const char *field, int least, int most) {
    int64_t value = field_integer(record, field, -1);
    if (value < least || value > most)
        report_error(target, record, field_location(record, field), CHECK_TIMING, "%s must be from %d to %d", field,
                     least, most);
}

static const char *fault_in_timing(const Variant *variant) {
    if (slots_of(variant) && !variant->control && !variant->instruction->has_side_effects)
        return "only a branch, a call or a return can have DelaySlots";
    if (slots_of(variant) && (variant->loads || variant->stores))
        return "an instruction with DelaySlots cannot load or store";
    if (longer_hazard(variant) && (variant->control || slots_of(variant)))
        return "a branch, a call or a return cannot have a hazard";
    return NULL;
}

static void check_instruction(const TableWriter *writer, const Variant *variant, bool is_padded) {
    const Target *target = writer->target;
    const Record *record = record_of(variant);
    check_amount(target, record, "Latency", 1, UINT8_MAX);
    check_amount(target, record, "TakenPenalty", 0, UINT8_MAX);
    check_amount(target, record, "DelaySlots", 0, MOST_SLOTS);
    const char *fault = fault_in_timing(variant);
    if (!fault && is_padded && variant->skips)
        fault = "a machine with delay slots or hazards cannot have skips, which might skip only a nop";
    if (!fault && is_padded && is_unwritten(variant) && variant->control && !term_is(variant->control, OP_BRCOND))
        fault = "on a machine with delay slots or hazards, a jump needs text";
    if (fault)
        report_error(target, record, NO_LOCATION, CHECK_TIMING, "%s", fault);
}

// The first instruction with slots or a hazard, or NULL.
static const Variant *find_padded(const Variants *variants) {
    for (uint32_t i = 0; i < variants->count; i++)
        if (slots_of(&variants->items[i]) || longer_hazard(&variants->items[i]))
            return &variants->items[i];
    return NULL;
}

static void check_timing(const TableWriter *writer) {
    const Variants *variants = &writer->selection->variants;
    RecordList hazards = records_of_class(writer->target->records, "Hazard");
    for (uint32_t i = 0; i < hazards.count; i++)
        check_amount(writer->target, hazards.items[i], "Length", 0, LONGEST_HAZARD);
    const Variant *padded = find_padded(variants);
    for (uint32_t i = 0; i < variants->count; i++)
        check_instruction(writer, &variants->items[i], padded);
    if (padded && !find_nop(variants))
        report_error(writer->target, record_of(padded), NO_LOCATION, CHECK_TIMING,
                     "delay slots and hazards need a nop; define one as Inst<(outs), (ins), \"nop\", []>");
}

// ---- The tables ----

static Cell hazard_features(TableWriter *writer, const Variant *variant, const char *field) {
    return hazard_length(variant, field) ? tables_required_features(writer, field_def(record_of(variant), field))
                                         : (Cell){0};
}

static void add_timing(TableWriter *writer, Table *table, const Variant *variant) {
    TimingInfo *row = table_add_row(table);
    PUT(table, row->result_hazard.length, cell_number(hazard_length(variant, "ResultHazard")));
    PUT(table, row->result_hazard.features, hazard_features(writer, variant, "ResultHazard"));
    PUT(table, row->input_hazard.length, cell_number(hazard_length(variant, "InputHazard")));
    PUT(table, row->input_hazard.features, hazard_features(writer, variant, "InputHazard"));
    PUT(table, row->latency, cell_number(amount(record_of(variant), "Latency", UINT8_MAX)));
    PUT(table, row->taken_penalty, cell_number(amount(record_of(variant), "TakenPenalty", UINT8_MAX)));
    PUT(table, row->slots, cell_number(slots_of(variant)));
    PUT(table, row->room, cell_number(timing_tables_room(writer, variant)));
    PUT(table, row->fits_slot, cell_flag(fits_slot(variant)));
    PUT(table, row->is_barrier, cell_flag(is_barrier(variant)));
    PUT(table, row->may_fault, cell_flag(may_fault(variant)));
    PUT(table, row->is_unwritten, cell_flag(is_unwritten(variant)));
}

static Cell instruction_timings(TableWriter *writer) {
    Table table = TABLE(writer->sheet, TimingInfo, "timings");
    for (uint32_t i = 0; i < OPCODE_FIRST_DESCRIBED; i++) {
        TimingInfo *row = table_add_row(&table);
        PUT(&table, row->latency, cell_number(1));
        PUT(&table, row->is_barrier, cell_flag(true));
    }
    const Variants *variants = &writer->selection->variants;
    for (uint32_t i = 0; i < variants->count; i++)
        add_timing(writer, &table, &variants->items[i]);
    return table_finish(&table);
}

static Cell order_keepers(TableWriter *writer) {
    FeatureSet set = 0;
    for (uint32_t i = 0; i < writer->target->features.count && i < 64; i++)
        set |= (FeatureSet)field_flag(writer->target->features.items[i], "KeepsOrder") << i;
    return cell_bits(writer->sheet, set);
}

void timing_tables_write(TableWriter *writer) {
    check_timing(writer);
    const Variants *variants = &writer->selection->variants;
    uint32_t longest_hazard = 0;
    bool has_latencies = false, has_slots = false, has_penalties = false;
    for (const Variant *variant = variants->items; variant < variants->items + variants->count; variant++) {
        longest_hazard = longer_hazard(variant) > longest_hazard ? longer_hazard(variant) : longest_hazard;
        has_latencies |= amount(record_of(variant), "Latency", UINT8_MAX) > 1;
        has_penalties |= amount(record_of(variant), "TakenPenalty", UINT8_MAX) > 0;
        has_slots |= slots_of(variant) > 0;
    }
    if (!longest_hazard && !has_latencies && !has_slots && !has_penalties &&
        !records_of_class(writer->target->records, "CountedLoop").count)
        return;
    Table table = TABLE(writer->sheet, TimingTables, "timing_tables");
    TimingTables *row = table_add_row(&table);
    PUT(&table, row->instructions, instruction_timings(writer));
    PUT(&table, row->nop, tables_opcode(find_nop(variants)));
    PUT(&table, row->longest_hazard, cell_number(longest_hazard));
    PUT(&table, row->has_latencies, cell_flag(has_latencies));
    PUT(&table, row->has_slots, cell_flag(has_slots));
    PUT(&table, row->order_keepers, order_keepers(writer));
    loop_tables_write(writer, &table, row);
    Machine *machine = writer->machine;
    PUT(&writer->root, machine->timing, table_finish_structure(&table, "static "));
}
