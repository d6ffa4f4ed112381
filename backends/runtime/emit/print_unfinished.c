// Shows machine code at any stage, for someone who wants to know what a pass did.
#include "emit/print.h"

#include <inttypes.h>

static void show_operand(const Context *context, const Code *code, const CodeOperand *operand, FILE *stream) {
    const Machine *machine = context->machine;
    if (operand->transform)
        (void)fprintf(stream, "%s:", machine->transforms[operand->transform].name);
    switch (operand->kind) {
    case CODE_VIRTUAL: (void)fprintf(stream, "%%%" PRIu32, operand->id); break;
    case CODE_PHYSICAL: (void)fprintf(stream, "$%s", machine->registers->registers[operand->id].name); break;
    case CODE_NUMBER: (void)fprintf(stream, "%" PRId64, operand->value); return;
    case CODE_SYMBOL: (void)fprintf(stream, "@%s", module_symbol(context, operand->id)->name); break;
    case CODE_LABEL: (void)fprintf(stream, "block%" PRIu32, operand->id); return;
    default: (void)fprintf(stream, "slot%" PRIu32, operand->id); break;
    }
    if (!code_is_register(operand) && operand->value)
        (void)fprintf(stream, "%+" PRId64, operand->value);
    if (operand->part)
        (void)fprintf(stream, ".%s%s", machine->registers->parts[operand->part].name,
                      operand->flags & CODE_FRESH ? "(fresh)" : "");
    if (operand->kind == CODE_VIRTUAL && operand->flags & CODE_WRITTEN)
        (void)fprintf(stream, ":%s", cg_type_name(code->virtual_types.items[operand->id]).text);
}

// Shows those that are written, or those that are read, and says whether there were any.
static bool show_operands(const Context *context, const Code *code, const CodeInstruction *instruction, bool written,
                          FILE *stream) {
    bool any = false;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const CodeOperand *operand = &code_operands(code, instruction)[i];
        if (written != ((operand->flags & CODE_WRITTEN) != 0))
            continue;
        (void)fputs(any ? ", " : " ", stream);
        show_operand(context, code, operand, stream);
        any = true;
    }
    return any;
}

static void show_block(const Context *context, const Code *code, BlockId id, FILE *stream) {
    static const char *const pseudo_names[] = {"NONE", "COPY", "PHI", "UNDEFINED", "SPILL", "RELOAD"};
    const CodeBlock *block = &code->blocks.items[id];
    (void)fprintf(stream, "block%" PRIu32 ":  ; frequency %.3g", id, (double)block->frequency);
    for (uint32_t i = 0; i < block->successor_count; i++)
        (void)fprintf(stream, "%s block%" PRIu32, i ? "," : ", to",
                      code->block_lists.items[block->first_successor + i]);
    (void)fputc('\n', stream);

    for (uint32_t i = block->first_instruction; i < block->end_instruction; i++) {
        const CodeInstruction *instruction = &code->instructions.items[i];
        (void)fprintf(stream, "%6" PRIu32 " ", i);
        if (show_operands(context, code, instruction, true, stream))
            (void)fputs(" =", stream);
        (void)fprintf(stream, " %s",
                      instruction->opcode < COUNT_OF(pseudo_names) ? pseudo_names[instruction->opcode]
                                                                   : code_info(context, instruction)->name);
        show_operands(context, code, instruction, false, stream);
        (void)fputc('\n', stream);
    }
}

void cg_print_unfinished(const Context *context, const Code *code, FILE *stream) {
    (void)fprintf(stream, "code @%s\n", module_symbol(context, code->symbol)->name);
    for (uint32_t i = 0; i < code->order.count; i++)
        show_block(context, code, code->order.items[i], stream);
}
