// Writes the short forms of instructions, what their pooled operands reach, and the far jump.
#include "backends/tables/tables.h"
#include "tdc/rules/short_forms.h"
#include "tdc/target/fields.h"
#include "tdc/target/report.h"
#include "tdc/target/spaces.h"

#include <inttypes.h>

// ---- Short forms ----

static Cell write_short_operands(TableWriter *writer, const Shortening *shortening) {
    Table operands = TABLE(writer->sheet, ShortOperand, NULL);
    for (uint32_t i = 0; i < shortening->longer->operand_count; i++) {
        ShortenedOperand operand = shortening->operands[i];
        ShortOperand *row = table_add_row(&operands);
        PUT(&operands, row->place, tables_operand(operand.place));
        PUT(&operands, row->pinned, operand.reg ? tables_register(operand.reg) : cell_number(operand.number));
    }
    return table_finish(&operands);
}

static Cell write_short_forms(TableWriter *writer) {
    const Variants *variants = &writer->selection->variants;
    Shortenings all = short_forms_find(&writer->selection->terms, variants);
    Table by_opcode = TABLE(writer->sheet, const ShortForm *, "short_forms");
    for (uint32_t opcode = 0, next = 0; all.count && opcode < OPCODE_FIRST_DESCRIBED + variants->count; opcode++) {
        Table forms = TABLE(writer->sheet, ShortForm, NULL);
        for (; next < all.count && tables_opcode(all.items[next].longer).number == opcode; next++) {
            ShortForm *row = table_add_row(&forms);
            PUT(&forms, row->opcode, tables_opcode(all.items[next].shorter));
            PUT(&forms, row->operands, write_short_operands(writer, &all.items[next]));
        }
        if (forms.count)
            table_add_row(&forms);
        table_add(&by_opcode, table_finish(&forms));
    }
    ARRAY_FREE(&all);
    return table_finish(&by_opcode);
}

static Cell write_common_features(TableWriter *writer) {
    uint64_t common = UINT64_MAX;
    const Variants *variants = &writer->selection->variants;
    for (const Variant *variant = variants->items; variant < variants->items + variants->count; variant++)
        if (variant->instruction->is_short_form)
            common &= (uint64_t)tables_features(writer, variant->features).number;
    return cell_bits(writer->sheet, common == UINT64_MAX ? 0 : common);
}

// ---- Pools ----

// Pools that are nearer than they need be do no harm, and the search for the reach stays short.
enum { FARTHEST_POOL = 1 << 16 };

#define POOL_ERROR(writer, variant, operand, ...)                                                                      \
    report_error((writer)->target, (variant)->instruction->record, (operand)->source->place.location, NULL, __VA_ARGS__)

// 0 if it is wrong.
static int64_t read_entry_size(TableWriter *writer, const Variant *variant, const VariantOperand *operand) {
    const char *name = operand->source->name->text;
    int64_t bits = operand->type ? operand->type->size : 0;
    int64_t size = field_integer(operand->source->record, "EntrySize", 0);
    size = size ? size : bits / 8;
    if (size < 1 || size & (size - 1) || size > bits / 8 || bits > 64 || operand->type->lanes) {
        POOL_ERROR(writer, variant, operand,
                   "$%s is pooled, so it needs a scalar type of up to 64 bits, and entries of 1, 2, 4 or 8 bytes that "
                   "are no longer than that",
                   name);
        return 0;
    }
    if (size >> spaces_shift(writer->target, writer->target->code_space->number) == 0) {
        POOL_ERROR(writer, variant, operand, "the entries of $%s are less than a word, and so have no addresses", name);
        return 0;
    }
    if (size == bits / 8)
        return size;
    int64_t beyond = (int64_t)1 << (8 * size - formula_accepts(operand->accepts, -1));
    if (formula_accepts(operand->accepts, beyond) || formula_accepts(operand->accepts, -beyond - 1))
        POOL_ERROR(writer, variant, operand, "$%s accepts numbers that do not fit in %" PRId64 " bytes", name, size);
    return size;
}

// An entry comes after its user and at least a jump.
static int64_t find_reach(TableWriter *writer, const Variant *variant, const VariantOperand *operand, int64_t size) {
    const Record *record = operand->source->record;
    const Term *reaches = formula_condition(&writer->selection->terms, record, "Reach", (FormulaScope){.width = 64});
    const Record *fixup = field_def(record, "Fixup");
    int64_t rounding = fixup ? field_integer(fixup, "OriginAlignment", 1) - 1 : 0;
    int64_t nearest = (variant->size + size) / size * size, distance = nearest;
    while (distance < FARTHEST_POOL && formula_accepts(reaches, distance))
        distance += size;
    if (!variant->size)
        POOL_ERROR(writer, variant, operand, "$%s is pooled, so the instruction needs a Size",
                   operand->source->name->text);
    else if (distance < nearest + 4 * size + rounding)
        POOL_ERROR(writer, variant, operand, "pools follow their users, but $%s does not reach %" PRId64 " bytes on",
                   operand->source->name->text, distance);
    return distance - size - rounding;
}

static void put_pool_use(TableWriter *writer, Table *table, PoolUse *row, const Variant *variant) {
    for (uint32_t i = 0; i < variant->operand_count; i++) {
        const VariantOperand *operand = &variant->operands[i];
        int64_t size = operand->source->is_pooled ? read_entry_size(writer, variant, operand) : 0;
        if (size && row->size)
            POOL_ERROR(writer, variant, operand, "only one operand of an instruction can be pooled");
        if (!size || row->size)
            continue;
        PUT(table, row->operand, cell_number(i));
        PUT(table, row->size, cell_number(size));
        PUT(table, row->is_signed, cell_flag(formula_accepts(operand->accepts, -1)));
        PUT(table, row->reach, cell_number(find_reach(writer, variant, operand, size)));
    }
}

static Cell write_pool_uses(TableWriter *writer) {
    const Variants *variants = &writer->selection->variants;
    if (!records_of_class(writer->target->records, "Pooled").count)
        return (Cell){0};
    Table uses = TABLE(writer->sheet, PoolUse, "pool_uses");
    for (uint32_t opcode = 0; opcode < OPCODE_FIRST_DESCRIBED; opcode++)
        table_add_row(&uses);
    for (uint32_t i = 0; i < variants->count; i++)
        put_pool_use(writer, &uses, table_add_row(&uses), &variants->items[i]);
    return table_finish(&uses);
}

// ---- The far jump ----

static bool jumps_and_changes_one_register(const Variant *variant) {
    const TargetInstruction *instruction = variant->instruction;
    return variant->control && term_is(variant->control, OP_BR) && variant->operand_count == 1 &&
           variant->defs.count == 1 && !variant->loads && !variant->stores && !instruction->has_side_effects &&
           !instruction->is_short_form;
}

static const Variant *find_far_jump(const Variants *variants) {
    const Variant *farthest = variants->jump;
    for (const Variant *variant = variants->items; farthest && variant < variants->items + variants->count; variant++)
        if (jumps_and_changes_one_register(variant) && variants_reach(variant) > variants_reach(farthest))
            farthest = variant;
    return farthest == variants->jump ? NULL : farthest;
}

void size_tables_write(TableWriter *writer) {
    Table table = TABLE(writer->sheet, SizeTables, "size_tables");
    SizeTables *row = table_add_row(&table);
    PUT(&table, row->short_forms, write_short_forms(writer));
    PUT(&table, row->short_form_features, write_common_features(writer));
    PUT(&table, row->pool_uses, write_pool_uses(writer));
    PUT(&table, row->far_jump, tables_opcode(find_far_jump(&writer->selection->variants)));
    Machine *machine = writer->machine;
    PUT(&writer->root, machine->sizes, table_finish_structure(&table, "static "));
}
