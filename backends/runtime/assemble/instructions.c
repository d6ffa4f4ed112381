// The assembler has no grammar of instructions: a line is one if an assembly string could have printed it. Several may,
// and which of them serves depends on the values of its operands, and so on where everything is placed.
#include "assemble/assembler.h"

#include "machine/register_lists.h"
#include "machine/timing.h"
#include "support/bits.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

// ---- Reading ----

typedef struct {
    Assembler *assembler;
    const InstructionInfo *info;
    Cursor cursor;
    uint32_t operands[MAXIMUM_ENCODED_OPERANDS];
} LineMatch;

// Moves `longest` past the name if that is there, and goes further than it does.
static bool match_name(const LineMatch *match, const TemplatePiece *piece, const char *name, Cursor *longest) {
    Cursor at = match->cursor;
    if (to_lower_case(*name) != to_lower_case(*at.next) || !cg_scan_string(match->assembler, &at, name) ||
        at.next <= longest->next ||
        (at.next < at.end && is_word_character(*at.next) && !is_word_character(*piece[1].text)))
        return false;
    *longest = at;
    return true;
}

static PhysicalRegister match_register(LineMatch *match, const TemplatePiece *piece) {
    const Machine *machine = match->assembler->context->machine;
    const RegisterTables *tables = machine->registers;
    const uint64_t *members = tables->classes[match->info->operands[piece->operand].register_class].members;
    if (cg_scan_is_finished(&match->cursor))
        return 0;
    Cursor longest = match->cursor;
    PhysicalRegister found = 0;
    for (PhysicalRegister physical = 1; physical < tables->register_count; physical++)
        if (bitset_has(members, physical) &&
            match_name(match, piece, tables->registers[shown_register(machine, piece, physical)].name, &longest))
            found = physical;
    for (const RegisterAlias *alias = machine->encodings->register_aliases; alias->name; alias++) {
        Cursor after = longest;
        if (!match_name(match, piece, alias->name, &after))
            continue;
        for (PhysicalRegister physical = 1; physical < tables->register_count; physical++) {
            if (bitset_has(members, physical) && shown_register(machine, piece, physical) == alias->physical) {
                found = physical;
                longest = after;
            }
        }
    }
    match->cursor = longest;
    return found;
}

static bool are_same_term(const AsmTerm *terms, TermId first, TermId second) {
    return terms[first].op == terms[second].op &&
           ((terms[first].op == OP_CONSTANT && terms[first].number == terms[second].number) ||
            (terms[first].op == OP_SYMBOL && terms[first].symbol == terms[second].symbol));
}

static bool match_operand(LineMatch *match, const TemplatePiece *piece) {
    const OperandInfo *info = &match->info->operands[piece->operand];
    uint32_t earlier = match->operands[piece->operand];
    bool is_register = info->kind == OPERAND_REGISTER;
    uint32_t found = is_register ? match_register(match, piece) : cg_expression_read(match->assembler, &match->cursor);
    match->operands[piece->operand] = found;
    if (info->tied_to != NO_OPERAND)
        match->operands[info->tied_to] = found;
    return found && (!earlier ||
                     (is_register ? earlier == found : are_same_term(match->assembler->terms.items, earlier, found)));
}

// A register or a range of them, as a set; or 0.
static uint64_t match_members(LineMatch *match, const TemplatePiece *piece) {
    const RegisterList *list = match->info->list;
    uint64_t first = cg_list_bit(list, match_register(match, piece));
    if (!first || !*list->range_mark || !cg_scan_string(match->assembler, &match->cursor, list->range_mark))
        return first;
    uint64_t last = cg_list_bit(list, match_register(match, piece));
    return last >= first ? 2 * last - first : 0;
}

// The members may come in any order. A separator that no member follows is left for the text after the list.
static bool match_list(LineMatch *match, const TemplatePiece *piece) {
    const RegisterList *list = match->info->list;
    uint64_t set = 0;
    Cursor end = match->cursor;
    do {
        uint64_t more = match_members(match, piece);
        if (!more || more & set)
            break;
        set |= more;
        end = match->cursor;
    } while (cg_scan_string(match->assembler, &match->cursor, list->separator));
    match->cursor = end;
    PhysicalRegister members[LONGEST_LIST];
    if (!cg_list_takes(match->assembler->context->machine, list, set, members))
        return false;
    for (uint32_t i = 0; i < list->length; i++)
        match->operands[list->start + i] = members[i];
    return true;
}

// The assembly leaves out an operand that can be only one thing.
static void imply_operands(LineMatch *match, const Encoding *encoding) {
    const Context *context = match->assembler->context;
    const RegisterTables *tables = context->machine->registers;
    for (uint8_t i = 0; i < match->info->operand_count; i++) {
        const OperandInfo *info = &match->info->operands[i];
        if (match->operands[i])
            continue;
        if (info->kind != OPERAND_REGISTER)
            match->operands[i] = cg_expression_number(
                match->assembler, expression_at(context->machine, encoding->fixups[i].decode)->value);
        else
            while (!bitset_has(tables->classes[info->register_class].members, match->operands[i]))
                match->operands[i]++;
    }
}

static bool match_text(LineMatch *match) {
    for (const TemplatePiece *piece = match->info->text;; piece++) {
        if (!cg_scan_string(match->assembler, &match->cursor, piece->text))
            return false;
        if (piece->operand == NO_OPERAND)
            return cg_scan_is_finished(&match->cursor);
        bool is_list = list_has_operand(match->info->list, piece->operand);
        if (is_list ? !match_list(match, piece) : !match_operand(match, piece))
            return false;
        piece += is_list ? match->info->list->length - 1 : 0;
    }
}

// Most instructions are told apart by their first word.
static bool could_start(const char *text, Cursor line) {
    while (is_word_character(*text) && line.next < line.end && to_lower_case(*text) == to_lower_case(*line.next)) {
        text++;
        line.next++;
    }
    return !is_word_character(*text);
}

static _Noreturn void refuse_feature(const Assembler *assembler, FeatureSet needed) {
    const Context *context = assembler->context;
    cg_assembler_fail(assembler, &assembler->origin, "this instruction needs --features=+%s",
                      context->machine->features[bits_trailing_zeros(needed & ~context->features)].name);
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

// `nearest` is the instruction that matched most of the line, if any matched some.
static _Noreturn void refuse_line(const Assembler *assembler, const InstructionInfo *nearest) {
    const Machine *machine = assembler->context->machine;
    if (!nearest)
        cg_assembler_fail(assembler, &assembler->origin, "%s has no such directive or encoded instruction",
                          machine->name);
    char shape[256] = "";
    for (const TemplatePiece *piece = nearest->text;; piece++) {
        const OperandInfo *operand = piece->operand == NO_OPERAND ? NULL : &nearest->operands[piece->operand];
        const char *kind = operand ? operand_hint(machine->registers, operand) : "";
        size_t used = strlen(shape);
        (void)snprintf(shape + used, sizeof shape - used, "%s%s", piece->text, kind);
        if (!operand)
            cg_assembler_fail(assembler, &assembler->origin, "no instruction has these operands; the nearest is '%s'",
                              shape);
    }
}

static uint32_t count_parentheses(const InstructionInfo *info) {
    uint32_t count = 0;
    for (const TemplatePiece *piece = info->text;; piece++) {
        for (const char *next = piece->text; *next; next++)
            count += *next == '(';
        if (piece->operand == NO_OPERAND)
            return count;
    }
}

// Gives NULL only while reserved words are avoided.
static const EncodingMatch *find_matches(Assembler *assembler, Cursor line) {
    const Machine *machine = assembler->context->machine;
    const EncodingMatch *first = NULL, **last = &first;
    const InstructionInfo *nearest = NULL;
    const char *furthest = line.next;
    FeatureSet lacking = 0;
    uint32_t most_parentheses = 0;
    for (uint32_t i = 0; i < machine->encodings->encoding_count; i++) {
        const Encoding *encoding = &machine->encodings->encodings[i];
        const InstructionInfo *info = &machine->instructions[encoding->opcode];
        if (!could_start(info->text->text, line))
            continue;
        LineMatch match = {.assembler = assembler, .info = info, .cursor = line};
        uint32_t term_count = assembler->terms.count;
        // Parentheses are an expression's only if no instruction has them: `jmp (vector)` is not `jmp vector`.
        bool matches = match_text(&match) && count_parentheses(info) >= most_parentheses;
        if (matches && count_parentheses(info) > most_parentheses) {
            most_parentheses = count_parentheses(info);
            first = NULL;
            last = &first;
        }
        if (matches && context_has_features(assembler->context, info->features)) {
            imply_operands(&match, encoding);
            size_t size = info->operand_count * sizeof *match.operands;
            EncodingMatch *candidate = cg_arena_zeroed(assembler->arena, 1, sizeof *candidate + size);
            candidate->encoding = encoding;
            memcpy(candidate->operands, match.operands, size);
            *last = candidate;
            last = &candidate->next;
            continue;
        }
        assembler->terms.count = term_count;
        lacking = matches ? info->features : lacking;
        if (match.cursor.next > furthest) {
            furthest = match.cursor.next;
            nearest = info;
        }
    }
    if (!first && lacking)
        refuse_feature(assembler, lacking);
    if (!first && !assembler->avoids_reserved_words)
        refuse_line(assembler, nearest);
    return first;
}

// A word such as `pop` is the operand that it spells wherever it can be, and otherwise a symbol.
void cg_instruction_read(Assembler *assembler, Cursor line) {
    const Machine *machine = assembler->context->machine;
    assembler->avoids_reserved_words = true;
    const EncodingMatch *first = find_matches(assembler, line);
    assembler->avoids_reserved_words = false;
    first = first ? first : find_matches(assembler, line);
    AsmStatement *statement = cg_assembler_add(assembler, STATEMENT_INSTRUCTION, first->encoding->size);
    statement->candidates = first;
    statement->is_skipped = assembler->section->ends_with_skip;
    assembler->section->ends_with_skip = machine->instructions[first->encoding->opcode].properties & INSTRUCTION_SKIPS;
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
        if (candidate->next &&
            !context_has_features(assembler->context, machine->instructions[candidate->encoding->opcode].features))
            continue;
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
    const InstructionInfo *info = &machine->instructions[instruction.encoding->opcode];
    bool must_stay_one = info->properties & (statement->is_skipped ? INSTRUCTION_BRANCHES : INSTRUCTION_SKIPS);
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
