// Writes an entry for each variant of each instruction.
#include "backends/tables/tables.h"
#include "tdc/target/fields.h"

static Cell kind_of(const TargetOperand *operand) {
    if (operand->register_class)
        return CELL(OPERAND_REGISTER);
    return operand->kind == TARGET_OPERAND_LABEL ? CELL(OPERAND_LABEL) : CELL(OPERAND_IMMEDIATE);
}

static Cell operands_of(TableWriter *writer, const Variant *variant) {
    Table operands = TABLE(writer->sheet, OperandInfo, NULL);
    for (uint32_t i = 0; i < variant->operand_count; i++) {
        const VariantOperand *operand = &variant->operands[i];
        OperandInfo *row = table_add_row(&operands);
        PUT(&operands, row->kind, kind_of(operand->source));
        PUT(&operands, row->tied_to, tables_operand(operand->tied_to));
        PUT(&operands, row->early_clobber, cell_flag(operand->source->is_early_clobber));
        PUT(&operands, row->is_symbol, cell_flag(operand->source->kind == TARGET_OPERAND_SYMBOL));
        PUT(&operands, row->register_class, tables_class(writer, operand->source->register_class));
        PUT(&operands, row->type, tables_type(writer, operand->type));
        PUT(&operands, row->accepts, tables_expression(writer, operand->accepts));
    }
    return table_finish(&operands);
}

static Cell text_of(TableWriter *writer, const Variant *variant) {
    Table pieces = TABLE(writer->sheet, TemplatePiece, NULL);
    for (uint32_t i = 0; i < variant->piece_count; i++) {
        const VariantPiece *piece = &variant->pieces[i];
        TemplatePiece *row = table_add_row(&pieces);
        PUT(&pieces, row->text, tables_string(writer, piece->text));
        PUT(&pieces, row->operand, tables_operand(piece->operand));
        PUT(&pieces, row->part, tables_part(piece->part));
        PUT(&pieces, row->transform, tables_expression(writer, piece->transform));
    }
    return table_finish(&pieces);
}

static Cell effects_of(TableWriter *writer, const Variant *variant) {
    Table effects = TABLE(writer->sheet, ExpressionId, NULL);
    for (uint32_t i = 0; i < variant->effect_count; i++)
        table_add(&effects, tables_expression(writer, variant->effects[i]));
    table_add(&effects, cell_number(0));
    return table_finish(&effects);
}

static Cell list_of(TableWriter *writer, const Variant *variant) {
    const TargetOperand *list = variant->operands[variant->list_start].source;
    const Term *accepts =
        formula_condition(&writer->selection->terms, list->record, "Accepts", (FormulaScope){.width = 64});
    Table table = TABLE(writer->sheet, RegisterList, NULL);
    RegisterList *row = table_add_row(&table);
    PUT(&table, row->members, tables_register_list(writer, list->register_class->members));
    PUT(&table, row->separator, tables_string(writer, field_string(list->record, "Separator")));
    PUT(&table, row->range_mark, tables_string(writer, field_string(list->record, "RangeMark")));
    PUT(&table, row->accepts, tables_expression(writer, accepts));
    PUT(&table, row->start, cell_number(variant->list_start));
    PUT(&table, row->length, cell_number(variant->list_length));
    return table_finish(&table);
}

static Cell properties_of(TableWriter *writer, const Variant *variant) {
    const Term *control = variant->control;
    const struct {
        bool holds;
        Cell cell;
    } properties[] = {
        {control && term_is(control, OP_BR), CELL(INSTRUCTION_JUMPS)},
        {control && term_is(control, OP_BRCOND), CELL(INSTRUCTION_BRANCHES)},
        {control && term_is(control, OP_BRIND), CELL(INSTRUCTION_JUMPS_INDIRECTLY)},
        {control && term_is(control, OP_CALL), CELL(INSTRUCTION_CALLS)},
        {control && (term_is(control, OP_RET) || term_is(control, OP_TAILCALL)), CELL(INSTRUCTION_RETURNS)},
        {variant->skips, CELL(INSTRUCTION_SKIPS)},
        {variant->loads, CELL(INSTRUCTION_LOADS)},
        {variant->stores, CELL(INSTRUCTION_STORES)},
        {variant->instruction->has_side_effects, CELL(INSTRUCTION_OPAQUE)},
        {variant->is_repeatable, CELL(INSTRUCTION_REPEATABLE)},
    };
    Cell all = {0};
    for (size_t i = 0; i < COUNT_OF(properties); i++) {
        if (!properties[i].holds)
            continue;
        const char *name = properties[i].cell.spelling;
        all.number |= properties[i].cell.number;
        all.spelling = all.spelling ? arena_format(writer->sheet->arena, "%s | %s", all.spelling, name) : name;
    }
    return all;
}

static void add_variant(TableWriter *writer, Table *instructions, const Variant *variant) {
    InstructionInfo *row = table_add_row(instructions);
    PUT(instructions, row->name, tables_string(writer, variant->name));
    PUT(instructions, row->text, text_of(writer, variant));
    PUT(instructions, row->operands, operands_of(writer, variant));
    PUT(instructions, row->operand_count, cell_number(variant->operand_count));
    PUT(instructions, row->output_count, cell_number(variant->output_count));
    PUT(instructions, row->commuting[0], tables_operand(variant->commuting[0]));
    PUT(instructions, row->commuting[1], tables_operand(variant->commuting[1]));
    PUT(instructions, row->effects, effects_of(writer, variant));
    PUT(instructions, row->implicit_defs, tables_register_list(writer, variant->defs));
    PUT(instructions, row->implicit_uses, tables_register_list(writer, variant->uses));
    PUT(instructions, row->inverse, tables_opcode(variant->inverse));
    PUT(instructions, row->features, tables_features(writer, variant->features));
    PUT(instructions, row->cost, cell_number(variant->cost));
    PUT(instructions, row->size, cell_number(variant->size + timing_tables_room(writer, variant)));
    if (variant->list_length)
        PUT(instructions, row->list, list_of(writer, variant));
    if (variant->instruction) {
        PUT(instructions, row->properties, properties_of(writer, variant));
        PUT(instructions, row->alignment, cell_number(variant->instruction->alignment));
        PUT(instructions, row->relaxed_alignment,
            tables_relaxed(variant->instruction->alignment, variant->instruction->relaxed_alignment));
    }
}

void instruction_tables_write(TableWriter *writer) {
    static const Variant pseudos[OPCODE_FIRST_DESCRIBED] = {
        [OPCODE_NONE] = {.name = "none"},
        [OPCODE_COPY] = {.name = "copy", .output_count = 1},
        [OPCODE_PHI] = {.name = "phi", .output_count = 1},
        [OPCODE_UNDEFINED] = {.name = "undefined", .output_count = 1},
        [OPCODE_SPILL] = {.name = "spill"},
        [OPCODE_RELOAD] = {.name = "reload", .output_count = 1},
        [OPCODE_LABEL] = {.name = "label"},
        [OPCODE_DATA] = {.name = "data"},
    };
    Table instructions = TABLE(writer->sheet, InstructionInfo, "instructions");
    for (size_t i = 0; i < COUNT_OF(pseudos); i++) {
        Variant pseudo = pseudos[i];
        pseudo.commuting[0] = pseudo.commuting[1] = VARIANT_NO_OPERAND;
        add_variant(writer, &instructions, &pseudo);
    }
    const Variants *variants = &writer->selection->variants;
    for (uint32_t i = 0; i < variants->count; i++) {
        table_comment(&instructions, "%s", tables_origin(writer, variants->items[i].instruction->record));
        add_variant(writer, &instructions, &variants->items[i]);
    }
    Machine *machine = writer->machine;
    PUT(&writer->root, machine->instruction_count, cell_number(instructions.count));
    PUT(&writer->root, machine->instructions, table_finish(&instructions));
    PUT(&writer->root, machine->jump, tables_opcode(variants->jump));
    PUT(&writer->root, machine->short_jump, tables_opcode(variants->short_jump));
}
