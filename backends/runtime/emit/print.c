// tdc has split each assembly string at its operands, so printing an instruction only copies pieces of text.
#include "emit/print.h"

#include "emit/debug.h"
#include "emit/file_assembly.h"
#include "emit/frame_notes.h"
#include "emit/sections.h"
#include "emit/templates.h"
#include "ir/assembly.h"
#include "machine/constraints.h"
#include "machine/evaluate.h"
#include "machine/timing.h"
#include "mir/debug.h"
#include "support/bits.h"

#include <inttypes.h>
#include <string.h>

// ---- Instructions ----

static void print_block_name(Printer *printer, SymbolId function, BlockId block) {
    cg_printer_string(printer, printer_syntax(printer, SYNTAX_PRIVATE_PREFIX));
    printer_character(printer, 'B');
    cg_printer_integer(printer, function);
    printer_character(printer, '_');
    cg_printer_integer(printer, block);
}

static int64_t answer_width(void *asker, const Expression *leaf) {
    return leaf->op == OP_WIDTH ? *(const uint32_t *)asker : 0;
}

// Whether the instruction calls or jumps to just that operand.
static bool is_destination(const Machine *machine, const InstructionInfo *info, uint32_t operand) {
    for (const ExpressionId *id = info->effects; id && *id; id++) {
        const Expression *effect = expression_at(machine, *id);
        if (effect->op != OP_CALL && effect->op != OP_TAILCALL && effect->op != OP_BRIND)
            continue;
        const Expression *to = expression_child(machine, effect, 0);
        return to->op == OP_OPERAND && to->value == operand;
    }
    return false;
}

static void print_symbol_value(Printer *printer, const CodeOperand *operand, bool in_bytes) {
    const SpaceTables *spaces = printer->context->machine->spaces;
    uint32_t shift = printer_unit_shift(printer, operand->id);
    int64_t offset = (int64_t)((uint64_t)operand->value << shift);
    if (shift && !in_bytes)
        cg_printer_string(printer, spaces->code_prefix);
    const char *name = cg_symbols_spell_in_code(printer, operand->id);
    if (*name == *printer_syntax(printer, SYNTAX_QUOTE))
        cg_printer_string(printer, printer_syntax(printer, SYNTAX_BEFORE_QUOTED_OPERAND));
    cg_printer_string(printer, name);
    if (offset > 0)
        printer_character(printer, '+');
    if (offset)
        cg_printer_integer(printer, offset);
    if (shift && !in_bytes)
        cg_printer_string(printer, spaces->code_suffix);
}

static void print_symbol(Printer *printer, const InstructionInfo *info, const TemplatePiece *piece,
                         const CodeOperand *operand) {
    const Machine *machine = printer->context->machine;
    const Transform *transforms = machine->transforms;
    ExpressionId formula = piece->transform;
    uint32_t index = operand->transform;
    if (formula && !index)
        while (transforms[++index].value != formula) {
        }
    if (index && transforms[index].prefix)
        cg_printer_string(printer, transforms[index].prefix);
    print_symbol_value(printer, operand,
                       !index && (is_destination(machine, info, piece->operand) ||
                                  machine->constraints->modifiers[piece->modifier].is_call_target));
    if (index && transforms[index].suffix)
        cg_printer_string(printer, transforms[index].suffix);
}

static void print_operand(Printer *printer, SymbolId function, const InstructionInfo *info, const TemplatePiece *piece,
                          const CodeOperand *operand) {
    const Machine *machine = printer->context->machine;
    const RegisterTables *tables = machine->registers;
    switch (operand->kind) {
    case CODE_PHYSICAL: {
        uint32_t shown = piece->part ? tables->sub_registers[operand->id * tables->part_count + piece->part] : 0;
        cg_printer_string(printer, piece->modifier ? cg_constraints_shown_name(
                                                         machine, &machine->constraints->modifiers[piece->modifier],
                                                         (PhysicalRegister)operand->id)
                                                   : tables->registers[shown ? shown : operand->id].name);
        break;
    }
    case CODE_NUMBER: {
        uint32_t width = type_bits(info->operands[piece->operand].type);
        cg_printer_integer(printer, piece->transform ? cg_evaluate_formula(machine, piece->transform, operand->value,
                                                                           answer_width, &width)
                                                     : operand->value);
        break;
    }
    case CODE_SYMBOL: print_symbol(printer, info, piece, operand); break;
    case CODE_LABEL: print_block_name(printer, function, operand->id); break;
    default:
        cg_fail_at(&printer->context->failure, 0, "internal error: %s in @%s has an operand that was given no place",
                   info->name, module_symbol(printer->context, function)->name);
    }
}

void cg_print_instruction(Printer *printer, SymbolId function, const InstructionInfo *info,
                          const CodeOperand *operands) {
    for (const TemplatePiece *piece = info->text;; piece++) {
        for (const char *next = piece->text; *next; next++) {
            printer_character(printer, *next);
            if (templates_needs_tab(next))
                printer_character(printer, '\t');
        }
        if (piece->operand == NO_OPERAND)
            return;
        print_operand(printer, function, info, piece, &operands[piece->operand]);
    }
}

void cg_print_join_lines(CgText *text, size_t start) {
    size_t end = start;
    for (size_t i = start; i < text->length; i++) {
        char character = text->bytes[i];
        if (character != '\n')
            text->bytes[end++] = (char)(character == '\t' ? ' ' : character);
        else if (end > start && text->bytes[end - 1] != ';')
            text->bytes[end++] = ';';
    }
    text->length = end;
}

// A line break in the name of a file or a record would end the comment.
static void print_in_comment(Printer *printer, const char *text) {
    for (; *text; text++)
        printer_character(printer, (char)((uint8_t)*text < ' ' ? '?' : *text));
}

static void explain(Printer *printer, const Code *code, const CodeInstruction *instruction) {
    static const char *const reasons[] = {
        [REASON_NONE] = "",
        [REASON_SPILL] = " to spill a value",
        [REASON_RELOAD] = " to reload a spilled value",
        [REASON_SPLIT] = " to go on in another register",
        [REASON_REPEATED] = " repeated in place of a reload",
        [REASON_PHI] = " for a phi",
        [REASON_CLASS] = " to reach another class",
        [REASON_FIXED] = " for a fixed register",
        [REASON_TIED] = " for a tied operand",
        [REASON_FRAME] = " for the frame",
        [REASON_SHARED] = " to code that is shared",
    };
    printer_character(printer, '\t');
    cg_printer_string(printer, printer_syntax(printer, SYNTAX_COMMENT));
    printer_character(printer, ' ');
    print_in_comment(printer, code_info(code, instruction)->name);
    cg_printer_string(printer, reasons[instruction->reason]);
    if (instruction->rule) {
        cg_printer_string(printer, " by the rule at ");
        print_in_comment(printer, printer->context->machine->rules[instruction->rule - 1].origin);
    }
    if (instruction->line) {
        cg_printer_string(printer, ", for IR line ");
        cg_printer_integer(printer, instruction->line);
    }
    SourcePosition position = code_position(code, instruction);
    if (position.line) {
        cg_printer_string(printer, ", at ");
        print_in_comment(printer, cg_metadata_file_name(position.file));
        printer_character(printer, ':');
        cg_printer_integer(printer, position.line);
    }
}

// ---- Functions ----

static uint64_t *find_branch_targets(const Code *code) {
    uint64_t *targets = ARENA_NEW(&code->context->function_arena, uint64_t, bitset_words(code->blocks.count));
    FOR_EACH_BLOCK (block, code)
        FOR_EACH_INSTRUCTION (instruction, code, block)
            for (uint32_t i = 0; i < instruction->operand_count; i++)
                if (code_operands(code, instruction)[i].kind == CODE_LABEL)
                    bitset_add(targets, code_operands(code, instruction)[i].id);
    return targets;
}

// Gives the end of the copy.
static char *put_text(char *out, const char *text) {
    while (*text)
        *out++ = *text++;
    return out;
}

const char *cg_print_spell_block(Printer *printer, SymbolId function, BlockId block) {
    const char *prefix = printer_syntax(printer, SYNTAX_PRIVATE_PREFIX);
    char *name =
        cg_arena_reserve(&printer->context->function_arena, strlen(prefix) + sizeof "B4294967295_4294967295", 1);
    char digits[NUMBER_LENGTH];
    char *end = put_text(put_text(put_text(name, prefix), "B"), cg_text_spell_integer(digits, function));
    *put_text(put_text(end, "_"), cg_text_spell_integer(digits, block)) = '\0';
    return name;
}

static const char *spell_pooled_symbol(Printer *printer, const CodeOperand *operand) {
    const Transform *transform = &printer->context->machine->transforms[operand->transform];
    const char *address = cg_symbols_spell_address(printer, operand->id, 0, operand->value);
    if (!operand->transform || !transform->prefix)
        return address;
    size_t size = strlen(transform->prefix) + strlen(address) + strlen(transform->suffix) + 1;
    char *text = cg_arena_reserve(&printer->context->function_arena, size, 1);
    (void)snprintf(text, size, "%s%s%s", transform->prefix, address, transform->suffix);
    return text;
}

static void print_data(Printer *printer, const Code *code, const CodeOperand *operands) {
    SyntaxField directive = printer_data_directive((uint32_t)operands[1].value);
    cg_printer_require(printer, directive, code->symbol);
    char digits[NUMBER_LENGTH + 1] = {0};
    const char *value = operands->kind == CODE_SYMBOL ? spell_pooled_symbol(printer, operands)
                                                      : cg_text_spell_integer(digits, operands->value);
    cg_printer_directive(printer, directive, "", value);
}

static void print_pseudo_instruction(Printer *printer, const Code *code, const CodeInstruction *instruction) {
    const CodeOperand *operands = code_operands(code, instruction);
    if (instruction->opcode == OPCODE_LABEL)
        cg_symbols_place_label(printer, operands->id);
    else if (instruction->opcode == OPCODE_DATA)
        print_data(printer, code, operands);
    else
        cg_fail_at(&printer->context->failure, 0, "internal error: %s is left in @%s",
                   code_info(code, instruction)->name, module_symbol(printer->context, code->symbol)->name);
}

static uint32_t present_line(Printer *printer) {
    PrintedAssemblies *printed = printer->assemblies;
    cg_printer_flush(printer);
    while (printed->counted_bytes < printer->out->length)
        printed->line_breaks += printer->out->bytes[printed->counted_bytes++] == '\n';
    return printed->line_breaks + 1;
}

static void note_assembly(Printer *printer, const Code *code, const CodeInstruction *instruction, uint32_t first_line) {
    const Symbol *function = module_symbol(printer->context, code->symbol);
    SourcePosition source = code_position(code, instruction);
    PrintedAssembly statement = {first_line, present_line(printer), function->file, function->name, instruction->line};
    if (source.line) {
        statement.file = cg_metadata_file_name(source.file);
        statement.line = source.line;
    }
    ARRAY_PUSH(&printer->context->module_arena, printer->assemblies->statements, statement);
}

static void print_line(Printer *printer, const Code *code, const CodeInstruction *instruction) {
    bool is_assembly = code_has(code, instruction, INSTRUCTION_IS_ASSEMBLY);
    if (is_assembly)
        cg_file_assembly_introduce(printer);
    uint32_t first_line = is_assembly && printer->assemblies ? present_line(printer) : 0;
    if (instruction->opcode < printer->context->machine->instruction_count) {
        cg_templates_print(printer, code, instruction, print_operand);
    } else {
        printer_character(printer, '\t');
        cg_print_instruction(printer, code->symbol, code_info(code, instruction), code_operands(code, instruction));
    }
    if (first_line)
        note_assembly(printer, code, instruction, first_line);
    if (printer->explain)
        explain(printer, code, instruction);
    printer_character(printer, '\n');
}

static void print_blocks(Printer *printer, const Code *code, FrameNotes *notes) {
    const DebugLabels *debug = code->debug ? cg_print_debug_start(printer, code) : NULL;
    if (code->routine)
        cg_print_debug_no_line(printer);
    const uint64_t *targets = find_branch_targets(code);
    FOR_EACH_BLOCK (id, code) {
        const CodeBlock *block = code_block(code, id);
        frame_notes_at_block(notes, id_position);
        if (debug)
            cg_print_debug_label(printer, debug->before_padding[id]);
        if (block->alignment > 1)
            cg_printer_number_directive(printer, SYNTAX_ALIGN, "", block->alignment);
        if (bitset_has(targets, id))
            cg_printer_directive(printer, SYNTAX_LABEL, cg_print_spell_block(printer, code->symbol, id), "");
        FOR_EACH_INSTRUCTION (instruction, code, id) {
            frame_notes_at_instruction(notes, instruction);
            if (debug)
                cg_print_debug_row(printer, &debug->before_instructions[code_id(code, instruction)]);
            if (instruction->opcode < OPCODE_FIRST_DESCRIBED)
                print_pseudo_instruction(printer, code, instruction);
            else
                print_line(printer, code, instruction);
        }
    }
    if (debug)
        cg_print_debug_label(printer, debug->end);
}

static void print_convention(Printer *printer, const Code *code, const char *name) {
    const char *directive = printer->context->machine->calls->conventions[code->frame->convention].directive;
    if (!directive)
        return;
    cg_printer_string(printer, directive);
    cg_printer_string(printer, name);
    printer_character(printer, '\n');
}

// No address would lead to the rest. Only a linker can tell what other files add.
static void check_code_fits(Printer *printer, const Code *code) {
    const Machine *machine = printer->context->machine;
    if (machine->code_address_bits >= 32)
        return;
    FOR_EACH_BLOCK (block, code)
        FOR_EACH_INSTRUCTION (instruction, code, block)
            printer->code_bytes += instruction->opcode == OPCODE_DATA
                                       ? code_size(code, instruction)
                                       : timing_own_size(machine, instruction->opcode, code_info(code, instruction));
    const Symbol *symbol = module_symbol(printer->context, code->symbol);
    uint64_t room = (uint64_t)1 << (machine->code_address_bits + space_code_shift(machine->spaces));
    if (printer->code_bytes > room)
        cg_fail_at(&printer->context->failure, symbol->line,
                   "@%s does not fit in memory: with it the code takes %" PRIu64 " bytes, and %s has %" PRIu64,
                   symbol->name, printer->code_bytes, machine->name, room);
}

static bool uses_feature(const Code *code, uint32_t feature) {
    FOR_EACH_BLOCK (block, code)
        FOR_EACH_INSTRUCTION (instruction, code, block)
            if (code_info(code, instruction)->features >> feature & 1 ||
                code_has(code, instruction, INSTRUCTION_IS_ASSEMBLY))
                return true;
    return false;
}

// The assembler is not given the options that the IR was made with.
static void announce_features(Printer *printer, const Code *code) {
    const Context *context = printer->context;
    for (uint32_t i = 0; i < context->machine->feature_count; i++) {
        const char *directive = context->machine->features[i].directive;
        if (*directive && (context->features & ~context->forced_on) >> i & 1 && uses_feature(code, i)) {
            cg_printer_string(printer, directive);
            printer_character(printer, '\n');
        }
    }
}

void cg_print_function(Printer *printer, const Code *code) {
    const Symbol *symbol = module_symbol(printer->context, code->symbol);
    const char *name = cg_symbols_spell(printer, code->symbol);
    uint32_t alignment = printer->context->machine->syntax->function_alignment;
    if (alignment < symbol->alignment)
        alignment = symbol->alignment;

    cg_file_assembly_print(printer);
    check_code_fits(printer, code);
    printer_character(printer, '\n');
    cg_sections_enter(printer, code->symbol, SYNTAX_CODE_SECTION);
    cg_symbols_declare(printer, code->symbol);
    announce_features(printer, code);
    print_convention(printer, code, name);
    cg_printer_directive(printer, SYNTAX_FUNCTION_START, name, "");
    if (alignment > 1)
        cg_printer_number_directive(printer, SYNTAX_ALIGN, "", alignment);
    cg_symbols_place_label(printer, code->symbol);
    FrameNotes notes = cg_frame_notes_begin(printer, code);
    print_blocks(printer, code, &notes);
    cg_frame_notes_end(&notes);
    cg_printer_directive(printer, SYNTAX_FUNCTION_END, name, "");
    if (notes.sites)
        cg_call_sites_print_table(notes.sites);
}
