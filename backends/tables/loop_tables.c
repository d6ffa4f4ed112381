// Writes the description's CountedLoop, once the effects of its two instructions are seen to be those of one.
#include "backends/tables/tables.h"
#include "tdc/target/fields.h"
#include "tdc/target/report.h"

static const Variant *variant_named(const TableWriter *writer, const Record *loop, const char *field) {
    const TargetInstruction *instruction = target_instruction(writer->target, field_def(loop, field));
    const Variants *variants = &writer->selection->variants;
    return instruction ? &variants->items[variants->first_of_instruction[instruction->id]] : NULL;
}

// The `index`th operand of that kind.
static uint32_t find_operand(const Variant *variant, TargetOperandKind kind, uint32_t index) {
    for (uint32_t i = 0; i < variant->operand_count; i++)
        if (variant->operands[i].source->kind == kind && !index--)
            return i;
    return VARIANT_NO_OPERAND;
}

static uint32_t count_labels(const Variant *variant) {
    uint32_t count = 0;
    while (find_operand(variant, TARGET_OPERAND_LABEL, count) != VARIANT_NO_OPERAND)
        count++;
    return count;
}

// The register in (set REGISTER, $count), or NULL.
static const Term *counter_of(const Variant *start) {
    const Term *effect = start->effect_count == 1 ? start->effects[0] : NULL;
    if (!effect || !term_is(effect, OP_SET) || !term_is(effect->children[0], OP_REGISTER) ||
        !term_is(effect->children[1], OP_OPERAND) ||
        effect->children[1]->value != find_operand(start, TARGET_OPERAND_REGISTER, 0) || count_labels(start) > 2 ||
        start->operand_count != count_labels(start) + 1)
        return NULL;
    return effect->children[0];
}

static bool is_with_constant(const Term *term, Operator op, const Term *left, int64_t right) {
    return term_is(term, op) && term->children[0] == left && term_is(term->children[1], OP_CONSTANT) &&
           term->children[1]->value == right;
}

static bool is_decrement(const Term *term, const Term *counter) {
    return is_with_constant(term, OP_SUB, counter, 1) || is_with_constant(term, OP_ADD, counter, -1);
}

static bool counts_down(const Variant *end, const Term *counter) {
    if (end->effect_count != 2 || end->operand_count != 1 || !end->control || !term_is(end->control, OP_BRCOND))
        return false;
    const Term *step = end->effects[end->effects[0] == end->control], *test = end->control->children[0];
    if (!term_is(step, OP_SET) || step->children[0] != counter || !is_decrement(step->children[1], counter))
        return false;
    return is_with_constant(test, OP_SETNE, counter, 1) || is_with_constant(test, OP_SETNE, step->children[1], 0);
}

static const char *fault_in_loop(const TableWriter *writer, const Record *loop, const Variant *start,
                                 const Variant *end) {
    const Term *counter = start && end ? counter_of(start) : NULL;
    if (!counter)
        return "the Start must take a register and up to two labels, and only do (set COUNTER, $count)";
    if (!term_register(&writer->selection->terms, counter)->is_reserved)
        return "the counter must be a reserved register";
    if (!counts_down(end, counter))
        return "the End must take a label, and only do (set COUNTER, (sub COUNTER, 1)) and "
               "(brcond (setne COUNTER, 1), $top)";
    if (!*field_string(end->instruction->record, "AsmString") && !count_labels(start))
        return "the End has no text, so the Start needs a label for the bottom of the loop";
    if (*field_string(end->instruction->record, "AsmString") && field_flag(loop, "NamesLastInstruction"))
        return "NamesLastInstruction is only for an End that has no text";
    return NULL;
}

void loop_tables_write(TableWriter *writer, Table *table, TimingTables *row) {
    RecordList loops = records_of_class(writer->target->records, "CountedLoop");
    if (!loops.count)
        return;
    const Record *loop = loops.items[loops.count - 1];
    const Variant *start = variant_named(writer, loop, "Start"), *end = variant_named(writer, loop, "End");
    const char *fault =
        loops.count > 1 ? "a description has one CountedLoop at most" : fault_in_loop(writer, loop, start, end);
    if (!fault && count_labels(start) && !row->nop)
        fault = "a loop may have to end with a nop; define one as Inst<(outs), (ins), \"nop\", []>";
    if (fault) {
        report_error(writer->target, loop, NO_LOCATION, "timing", "%s", fault);
        return;
    }
    uint32_t labels = count_labels(start);
    PUT(table, row->loop.start, tables_opcode(start));
    PUT(table, row->loop.end, tables_opcode(end));
    PUT(table, row->loop.counter, tables_register(term_register(&writer->selection->terms, counter_of(start))));
    PUT(table, row->loop.count_operand, tables_operand(find_operand(start, TARGET_OPERAND_REGISTER, 0)));
    PUT(table, row->loop.top_operand, tables_operand(find_operand(start, TARGET_OPERAND_LABEL, labels - 2)));
    PUT(table, row->loop.bottom_operand, tables_operand(find_operand(start, TARGET_OPERAND_LABEL, labels - 1)));
    PUT(table, row->loop.names_last_instruction, cell_flag(field_flag(loop, "NamesLastInstruction")));
}
