// A line may match several instructions, and which of them serves depends on the values of its operands, and so on
// where everything is placed. A pseudo-instruction is chosen at once, by what is known when its line is read.
#include "assemble/assembler.h"

#include "machine/timing.h"
#include "support/bits.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

// ---- Refusals ----

static _Noreturn void refuse_feature(const Assembler *assembler, FeatureSet needed) {
    uint32_t index = 0;
    while (!(needed >> index & 1) || assembler_has_features(assembler, (FeatureSet)1 << index))
        index++;
    const char *name = assembler->context->machine->features[index].name;
    if (assembler->file.features.off >> index & 1)
        cg_assembler_fail(assembler, &assembler->origin,
                          "this instruction needs the feature '%s', which a directive has turned off", name);
    cg_assembler_fail(assembler, &assembler->origin, "this instruction needs --features=+%s", name);
}

static const char *operand_hint(const RegisterTables *tables, const OperandInfo *operand) {
    if (operand->kind != OPERAND_REGISTER)
        return operand->kind == OPERAND_LABEL ? "LABEL" : "NUMBER";
    PhysicalRegister only = 0;
    uint32_t count = 0;
    for (PhysicalRegister physical = 1; physical < tables->register_count; physical++)
        if (bitset_has(tables->classes[operand->register_class].members, physical) && !count++)
            only = physical;
    return count == 1 ? tables->registers[only].name : tables->classes[operand->register_class].name;
}

static _Noreturn void refuse_line(const Assembler *assembler, const Mismatch *mismatch) {
    const Machine *machine = assembler->context->machine;
    const InstructionInfo *nearest = mismatch->nearest;
    if (!nearest && !mismatch->nearest_shape)
        cg_assembler_fail(assembler, &assembler->origin, "%s has no such directive or encoded instruction",
                          machine->name);
    char shape[256] = "";
    for (const TemplatePiece *piece = nearest ? nearest->text : NULL; piece;) {
        const OperandInfo *operand = piece->operand == NO_OPERAND ? NULL : &nearest->operands[piece->operand];
        size_t used = strlen(shape);
        (void)snprintf(shape + used, sizeof shape - used, "%s%s", piece->text,
                       operand ? operand_hint(machine->registers, operand) : "");
        piece = operand ? piece + 1 : NULL;
    }
    cg_assembler_fail(assembler, &assembler->origin, "no instruction has these operands; the nearest is '%s'",
                      nearest ? shape : mismatch->nearest_shape);
}

// ---- Reading ----

const EncodingMatch *cg_instruction_find_sure_fit(Assembler *assembler, const EncodingMatch *candidate,
                                                  bool is_present) {
    const Machine *machine = assembler->context->machine;
    for (; candidate; candidate = candidate->next) {
        const InstructionInfo *info = &machine->instructions[candidate->encoding->opcode];
        EncodedInstruction instruction = {.encoding = candidate->encoding};
        bool is_known = true;
        for (uint8_t i = 0; i < info->operand_count && is_known; i++) {
            uint32_t operand = candidate->operands[i];
            instruction.operands[i] = operand;
            if (info->operands[i].kind != OPERAND_REGISTER)
                is_known = !candidate->encoding->fixups[i].relative &&
                           (is_present || assembler->terms.items[operand].op == OP_CONSTANT) &&
                           cg_expression_is_known(assembler, operand, &instruction.operands[i]);
        }
        uint8_t bytes[MAXIMUM_ENCODING_BYTES];
        if (is_known && cg_encode_instruction(machine, &instruction, bytes) == NO_OPERAND)
            return candidate;
    }
    return NULL;
}

void cg_instruction_pin(Assembler *assembler, AsmStatement *statement) {
    const EncodingMatch *chosen = cg_instruction_find_sure_fit(assembler, statement->candidates, false);
    for (const EncodingMatch *next = chosen ? NULL : statement->candidates; next; next = next->next)
        statement->size = next->encoding->size;
    statement->size = chosen ? chosen->encoding->size : statement->size;
    statement->is_pinned = true;
}

static void add_match(Assembler *assembler, const EncodingMatch *first) {
    const InstructionInfo *info = &assembler->context->machine->instructions[first->encoding->opcode];
    AsmStatement *statement = cg_assembler_add(assembler, STATEMENT_INSTRUCTION, first->encoding->size);
    statement->candidates = first;
    statement->is_skipped = assembler->section->ends_with_skip;
    assembler->section->ends_with_skip = info->properties & INSTRUCTION_SKIPS;
    assembler->first_code = assembler->first_code ? assembler->first_code : assembler->section;
}

// For text that leaves its delay slots and hazards to the assembler.
static void add_waits(Assembler *assembler, Opcode opcode) {
    const Machine *machine = assembler->context->machine;
    FeatureSet asked_by = machine->assembler->fills_slots;
    if (!machine->timing || !asked_by || !assembler_has_features(assembler, asked_by))
        return;
    const Encoding *nop = cg_encoding_of(machine, machine->timing->nop);
    const TimingInfo *timing = timing_of(machine, opcode);
    uint32_t count = timing->slots;
    const HazardInfo hazards[] = {timing->result_hazard, timing->input_hazard};
    for (size_t i = 0; i < COUNT_OF(hazards); i++)
        if (hazards[i].length > count && assembler_has_features(assembler, hazards[i].features))
            count = hazards[i].length;
    EncodingMatch *wait = ARENA_NEW(assembler->arena, EncodingMatch, 1);
    for (wait->encoding = nop; nop && count; count--)
        add_match(assembler, wait);
}

static bool read_as_matched(Assembler *assembler, Cursor line, bool avoids_reserved_words, Mismatch *mismatch) {
    uint32_t first_term = assembler->terms.count;
    assembler->avoids_reserved_words = avoids_reserved_words;
    const EncodingMatch *first = cg_match_encodings(assembler, line, mismatch);
    bool is_pseudo = cg_pseudo_read(assembler, line, first, first_term, mismatch);
    assembler->avoids_reserved_words = false;
    if (first && !is_pseudo) {
        add_match(assembler, first);
        add_waits(assembler, first->encoding->opcode);
    }
    return first || is_pseudo;
}

// Gives no text unless the first word ends with the dialect's OptionalSuffix.
static Cursor without_suffix(Assembler *assembler, Cursor line) {
    const char *suffix = assembler->context->machine->assembler->optional_suffix;
    Cursor rest = line;
    while (rest.next < rest.end && is_word_character(*rest.next))
        rest.next++;
    Span word = span_of_cursor((Cursor){line.next, rest.next});
    if (!*suffix || !word.length || !cg_scan_starts_with(&rest, ".") || !cg_scan_string(assembler, &rest, suffix) ||
        (rest.next < rest.end && cg_scan_is_name_character(assembler, *rest.next)))
        return (Cursor){0};
    AsmText text = {0};
    cg_assembler_append(assembler, &text, word);
    cg_assembler_append(assembler, &text, span_of_cursor(rest));
    return (Cursor){text.items, text.items + text.count};
}

// A word such as `pop` is the operand that it spells wherever it can be, and otherwise a symbol.
void cg_instruction_read(Assembler *assembler, Cursor line) {
    Mismatch mismatch = {.furthest = line.next};
    if (read_as_matched(assembler, line, true, &mismatch))
        return;
    // `name = value` is an assignment unless some instruction has an equals sign there.
    if (!memchr(line.next, '=', (size_t)(mismatch.furthest - line.next)) && cg_symbol_read_assignment(assembler, line))
        return;
    if (mismatch.lacking)
        refuse_feature(assembler, mismatch.lacking);
    if (read_as_matched(assembler, line, false, &mismatch))
        return;
    if (mismatch.lacking)
        refuse_feature(assembler, mismatch.lacking);
    Cursor plain = without_suffix(assembler, line);
    if (!plain.next)
        refuse_line(assembler, &mismatch);
    cg_instruction_read(assembler, plain);
}

// ---- Choosing ----

static void compute_operands(Assembler *assembler, const AsmStatement *statement, const EncodingMatch *candidate,
                             EncodedInstruction *instruction) {
    const InstructionInfo *info = &assembler->context->machine->instructions[candidate->encoding->opcode];
    instruction->encoding = candidate->encoding;
    instruction->address = statement->address;
    for (uint8_t i = 0; i < info->operand_count; i++)
        instruction->operands[i] = info->operands[i].kind == OPERAND_REGISTER
                                       ? candidate->operands[i]
                                       : cg_expression_value(assembler, candidate->operands[i], statement);
}

// A branch that does not reach becomes `inverse REST; jump TARGET`, or with no inverse `branch NEAR; jump REST;
// NEAR: jump TARGET`. A jump that does not reach becomes the machine's farthest.
static uint32_t assemble_far(const Machine *machine, EncodedInstruction branch, uint8_t label, uint8_t *bytes) {
    const InstructionInfo *info = &machine->instructions[branch.encoding->opcode];
    const Encoding *jump = cg_encoding_of(machine, machine->jump);
    if (!jump || info->operands[label].kind != OPERAND_LABEL ||
        !(info->properties & (INSTRUCTION_JUMPS | INSTRUCTION_BRANCHES)))
        return 0;
    // The instruction that follows must stay in a delay slot, or out of one, as it was written.
    uint32_t slots = timing_slots(machine, branch.encoding->opcode), jump_slots = timing_slots(machine, machine->jump);
    if (slots != jump_slots || (slots && info->properties & INSTRUCTION_BRANCHES))
        return 0;
    int64_t target = branch.operands[label];
    uint32_t size = 0;
    bool fits = true;
    if (info->properties & INSTRUCTION_BRANCHES) {
        const Encoding *inverse = cg_encoding_of(machine, info->inverse);
        branch.encoding = inverse ? inverse : branch.encoding;
        size = branch.encoding->size;
        branch.operands[label] = (int64_t)encoded_address(machine, branch.address + size + jump->size);
        fits = cg_encode_instruction(machine, &branch, bytes) == NO_OPERAND;
        if (!inverse) {
            uint64_t address = branch.address + size;
            EncodedInstruction round = {
                jump, address, {(int64_t)encoded_address(machine, address + jump->size + jump->size)}};
            fits &= cg_encode_instruction(machine, &round, bytes + size) == NO_OPERAND;
            size += jump->size;
        }
    }
    EncodedInstruction far = {jump, branch.address + size, {target}};
    return fits && cg_encode_instruction(machine, &far, bytes + size) == NO_OPERAND ? size + jump->size : 0;
}

// An alias such as `beqz` or a tail call need not say that it branches, and its bits then show which instruction it is.
static EncodedInstruction without_alias(const Machine *machine, EncodedInstruction alias, uint8_t label) {
    const InstructionInfo *info = &machine->instructions[alias.encoding->opcode];
    if (!alias.encoding->is_alias || info->operands[label].kind != OPERAND_LABEL ||
        info->properties & (INSTRUCTION_JUMPS | INSTRUCTION_BRANCHES))
        return alias;
    uint8_t bytes[MAXIMUM_ENCODING_BYTES];
    EncodedInstruction near = alias;
    near.operands[label] = (int64_t)encoded_address(machine, alias.address);
    bool fits = cg_encode_instruction(machine, &near, bytes) == NO_OPERAND;
    for (uint32_t i = 0; fits && i < machine->encodings->encoding_count; i++) {
        near.encoding = &machine->encodings->encodings[i];
        info = &machine->instructions[near.encoding->opcode];
        if (!(info->properties & (INSTRUCTION_JUMPS | INSTRUCTION_BRANCHES)) ||
            near.encoding->size != alias.encoding->size || !cg_decode_as(machine, bytes, &near))
            continue;
        for (uint8_t k = 0; k < info->operand_count; k++)
            near.operands[k] = info->operands[k].kind == OPERAND_LABEL ? alias.operands[label] : near.operands[k];
        return near;
    }
    return alias;
}

static _Noreturn void refuse_value(const Assembler *assembler, const AsmStatement *statement,
                                   const EncodedInstruction *instruction, uint8_t operand) {
    int64_t value = instruction->operands[operand];
    const char *name = assembler->context->machine->instructions[instruction->encoding->opcode].name;
    if (instruction->encoding->fixups[operand].relative)
        cg_assembler_fail(assembler, &statement->origin,
                          "%s at 0x%" PRIx64 " cannot reach 0x%" PRIx64 ", which is out of its range or not aligned",
                          name, instruction->address >> statement->shift, (uint64_t)value);
    cg_assembler_fail(assembler, &statement->origin, "%" PRId64 " (0x%" PRIx64 ") is out of range for %s", value,
                      (uint64_t)value, name);
}

uint32_t cg_instruction_assemble(Assembler *assembler, const AsmStatement *statement, bool must_fit, uint8_t *bytes) {
    const Machine *machine = assembler->context->machine;
    assert(statement->candidates);
    EncodedInstruction instruction, refused = {0};
    uint8_t culprit = NO_OPERAND;
    for (const EncodingMatch *candidate = statement->candidates; candidate; candidate = candidate->next) {
        // Hand-written assembly is read before the IR has said which features the program has.
        if (candidate->next && !statement->is_pinned &&
            !context_has_features(assembler->context, machine->instructions[candidate->encoding->opcode].features))
            continue;
        if (statement->is_pinned && candidate->encoding->size > statement->size && culprit != NO_OPERAND)
            break;
        compute_operands(assembler, statement, candidate, &instruction);
        uint8_t misfit = cg_encode_instruction(machine, &instruction, bytes);
        if (misfit == NO_OPERAND && candidate->encoding->size >= statement->size)
            return candidate->encoding->size;
        if (misfit != NO_OPERAND) {
            refused = instruction;
            culprit = misfit;
        }
    }
    // A branch that was far in an earlier pass stays so, even if it would now reach.
    for (uint8_t i = 0; i < machine->instructions[instruction.encoding->opcode].operand_count; i++)
        instruction = without_alias(machine, instruction, i);
    const InstructionInfo *info = &machine->instructions[instruction.encoding->opcode];
    bool must_stay_one =
        statement->is_pinned || info->properties & (statement->is_skipped ? INSTRUCTION_BRANCHES : INSTRUCTION_SKIPS);
    for (uint8_t i = 0; i < info->operand_count && !must_stay_one; i++) {
        uint32_t size = assemble_far(machine, instruction, i, bytes);
        if (size >= statement->size)
            return size;
    }
    if (must_fit && culprit == NO_OPERAND)
        cg_assembler_fail(assembler, &statement->origin,
                          "this instruction's size and its operands' values do not settle");
    if (must_fit)
        refuse_value(assembler, statement, &refused, culprit);
    return 0;
}
