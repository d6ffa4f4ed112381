// What the generated assembler and printer demand of assembly strings.
#include "tdc/lint/llvm/llvm.h"

#include <ctype.h>
#include <string.h>

static const char check[] = "assembly-syntax";

#define SYNTAX_ERROR(target, record, ...) (report_error((target), (record), NO_LOCATION, check, __VA_ARGS__), false)

// ---- Words ----

enum { STANDS_ALONE = 1, SEPARATES = 2, ENDS_WORD = 4 };

static void mark_characters(AssemblyVariant *variant, const char *characters, unsigned part) {
    for (; *characters; characters++)
        variant->characters[(unsigned char)*characters] |= (uint8_t)(part | ENDS_WORD);
}

static const AssemblyVariant *read_variant(AssemblyLine *line, const Record *record) {
    for (uint32_t i = 0; i < line->variants.count; i++)
        if (line->variants.items[i].record == record)
            return &line->variants.items[i];
    AssemblyVariant variant = {record,
                               field_string(record, "Name"),
                               field_string(record, "CommentDelimiter"),
                               field_integer(record, "Variant", 0),
                               strcmp(field_string(record, "RegisterPrefix"), "$") == 0,
                               {['\0'] = ENDS_WORD}};
    mark_characters(&variant, field_string(record, "TokenizingCharacters"), STANDS_ALONE);
    mark_characters(&variant, field_string(record, "SeparatorCharacters"), SEPARATES);
    mark_characters(&variant, field_string(record, "BreakCharacters"), ENDS_WORD);
    mark_characters(&variant, "$\\", ENDS_WORD);
    ARRAY_PUSH(&line->variants, variant);
    return &ARRAY_LAST(&line->variants);
}

// Of each {first|second}, keeps the one that `variant` counts to.
static void append_variant(Text *out, const char *string, int64_t variant) {
    uint32_t depth = 0;
    int64_t position = 0;
    for (const char *next = string; *next; next++) {
        size_t plain = strcspn(next, "{|}");
        if (!depth || position == variant)
            text_append_bytes(out, next, plain);
        next += plain;
        if (!*next)
            return;
        bool is_escaped = next > string && next[-1] == '\\';
        bool opens = *next == '{' && !is_escaped && (depth || next == string || next[-1] != '$');
        bool closes = *next == '}' && !is_escaped && depth;
        depth += (uint32_t)opens - (uint32_t)closes;
        if (opens && depth == 1)
            position = 0;
        else if (*next == '|' && depth)
            position++;
        else if (depth ? position == variant : !closes)
            text_append_char(out, *next);
    }
}

static void split_words(AssemblyLine *line, const AssemblyVariant *variant) {
    for (const char *next = text_contents(&line->text); *next;) {
        const char *start = next++;
        if (*start == '\\' && *next) {
            start = next++;
        } else if (*start == '$' && *next == '{' && strchr(next, '}')) {
            next = strchr(next, '}') + 1;
        } else if (!(variant->characters[(unsigned char)*start] & STANDS_ALONE)) {
            if (variant->characters[(unsigned char)*start] & SEPARATES)
                continue;
            while (!(variant->characters[(unsigned char)*next] & ENDS_WORD))
                next++;
        }
        ARRAY_PUSH(&line->words, (AssemblyWord){start, (int)(next - start)});
    }
}

// Where registers are written with a dollar sign, $zero may be one.
static bool is_register(const Target *target, const AssemblyVariant *variant, AssemblyWord name) {
    if (!variant->has_dollar_registers)
        return false;
    for (uint32_t i = 0; i < target->registers.count; i++) {
        const char *spelling = target->registers.items[i]->assembly_name;
        if (strncmp(spelling, name.start, (size_t)name.length) == 0 && !spelling[name.length])
            return true;
    }
    return false;
}

static bool find_operands(AssemblyLine *line, const Target *target, const Record *record,
                          const AssemblyVariant *variant) {
    for (uint32_t i = 0; i < line->words.count; i++) {
        AssemblyWord word = line->words.items[i];
        if (*word.start != '$' || word.length == 1 || isdigit((unsigned char)word.start[1]))
            continue;
        int braces = word.start[1] == '{';
        AssemblyWord name = {word.start + 1 + braces, word.length - 1 - 2 * braces};
        if (memchr(word.start, ':', (size_t)word.length))
            return SYNTAX_ERROR(
                target, record,
                "the assembler cannot read the modifier in %.*s; give the operand a PrintMethod, or set "
                "isCodeGenOnly",
                word.length, word.start);
        if (!i && field_flag(line->parser, "HasMnemonicFirst"))
            return SYNTAX_ERROR(target, record, "the assembly string must start with a mnemonic, not with %.*s",
                                word.length, word.start);
        if (!is_register(target, variant, name))
            ARRAY_PUSH(&line->operands, name);
    }
    return true;
}

bool assembly_line_read(AssemblyLine *line, const Target *target, const Record *record, const Record *variant_record) {
    if (!line->parser)
        line->parser = target_assembly_parser(target);
    if (!variant_record || !line->parser)
        return false;
    const AssemblyVariant *variant = read_variant(line, variant_record);
    const char *wanted = field_string(record, "AsmVariantName");
    if (*wanted && strcmp(wanted, variant->name) != 0)
        return false;
    line->text.length = line->words.count = line->operands.count = 0;
    append_variant(&line->text, field_string(record, "AsmString"), variant->number);
    split_words(line, variant);
    const char *comment = variant->comment;
    const char *fault = !line->words.count                                        ? "is empty"
                        : strchr(text_contents(&line->text), '\n')                ? "has several lines"
                        : *comment && strstr(text_contents(&line->text), comment) ? "holds a comment"
                                                                                  : NULL;
    if (fault)
        return SYNTAX_ERROR(target, record, "the assembly string %s, so the assembler cannot match it%s", fault,
                            target_instruction(target, record) ? "; set isCodeGenOnly if it is not meant to" : "");
    return find_operands(line, target, record, variant);
}

uint32_t assembly_line_count(const AssemblyLine *line, const char *name, size_t length) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < line->operands.count; i++)
        count += (size_t)line->operands.items[i].length == length &&
                 memcmp(line->operands.items[i].start, name, length) == 0;
    return count;
}

void assembly_line_free(AssemblyLine *line) {
    text_free(&line->text);
    ARRAY_FREE(&line->words);
    ARRAY_FREE(&line->operands);
    ARRAY_FREE(&line->variants);
}

// ---- Instructions ----

static void check_escapes(const Target *target, const Record *record) {
    const char *string = field_string(record, "AsmString");
    for (const char *next = strchr(string, '\\'); next && next[1]; next = strchr(next + 2, '\\'))
        if (!strchr("nt${|}\\", next[1]))
            report_error(target, record, NO_LOCATION, check,
                         "the assembly string has \\%c, but a backslash may stand only before n, t, $, {, |, } or \\",
                         next[1]);
}

static void check_parsed_operands(const Target *target, const TargetInstruction *instruction,
                                  const AssemblyLine *line) {
    for (uint32_t i = 0; i < line->operands.count; i++) {
        AssemblyWord name = line->operands.items[i];
        const TargetOperand *operand = signature_find(&instruction->signature, name.start, (size_t)name.length);
        if (!operand)
            report_error(target, instruction->record, NO_LOCATION, check,
                         "the assembler reads $%.*s as one name; write ${name} to end the operand's name", name.length,
                         name.start);
        else if (operand->kind != TARGET_OPERAND_REGISTER && operand->record &&
                 !target_is(target, operand->record, ROLE_POINTER_CLASS) &&
                 !field_def(operand->record, "ParserMatchClass"))
            report_error(target, instruction->record, operand->place.location, check,
                         "the assembler cannot read $%s, since %s has no ParserMatchClass", operand->name->text,
                         operand->record->name->text);
    }
}

static void check_two_operand_alias(const Target *target, const Record *record, const AssemblyLine *line) {
    const char *constraint = field_string(record, "TwoOperandAliasConstraint");
    for (const char *next = strchr(constraint, '$'); next; next = strchr(next + 1, '$')) {
        size_t length = strcspn(next + 1, " \t=");
        if (!assembly_line_count(line, next + 1, length))
            report_error(target, record, field_location(record, "TwoOperandAliasConstraint"), check,
                         "TwoOperandAliasConstraint names $%.*s, which the assembly string lacks", (int)length,
                         next + 1);
    }
}

void check_assembly_syntax(const Lint *lint) {
    const Target *target = lint->target;
    const Value *variants = field_list(target->record, "AssemblyParserVariants");
    AssemblyLine line = {0};
    for (uint32_t i = 0; i < target->instructions.count; i++) {
        const TargetInstruction *instruction = target->instructions.items[i];
        if (instruction->is_faulty || instruction->traits->is_generic)
            continue;
        check_escapes(target, instruction->record);
        for (uint32_t j = 0; j < variants->count && !instruction_has(instruction, TRAIT_CODE_GENERATOR_ONLY); j++) {
            if (assembly_line_read(&line, target, instruction->record, value_as_def(variants->items[j]))) {
                check_parsed_operands(target, instruction, &line);
                check_two_operand_alias(target, instruction->record, &line);
            }
        }
    }
    assembly_line_free(&line);
}
