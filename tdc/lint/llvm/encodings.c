// Compares the encodings of LLVM's instructions with their operands.
//
// An encoding is the field Inst: bits, some of which still refer to unset fields that are named after operands, or a
// dag of (operand "$name", WIDTH) and (slice "$name", HIGH, LOW).
#include "tdc/lint/llvm/fixed_bits.h"

#include <limits.h>
#include <string.h>

// The bits that an encoding takes from one name.
typedef struct {
    const char *name;
    uint32_t top; // the highest of them, plus one
} EncodedField;

typedef ARRAY(EncodedField) EncodedFields;

static void add_field(EncodedFields *encoding, const char *name, int64_t top) {
    // The bits of a field mostly follow one another.
    uint32_t i = encoding->count && ARRAY_LAST(encoding).name == name ? encoding->count - 1 : 0;
    while (i < encoding->count && encoding->items[i].name != name && strcmp(encoding->items[i].name, name) != 0)
        i++;
    if (i == encoding->count)
        ARRAY_PUSH(encoding, (EncodedField){name, 0});
    if (top > encoding->items[i].top)
        encoding->items[i].top = (uint32_t)top;
}

static void add_bits(EncodedFields *encoding, const Value *value) {
    if (value->kind == VALUE_VARIABLE) {
        add_field(encoding, value->text->text, 1);
    } else if (value->kind == VALUE_BIT_OF && value->items[0]->kind == VALUE_VARIABLE) {
        add_field(encoding, value->items[0]->text->text, value->integer + 1);
    } else if (value->kind == VALUE_BITS) {
        for (uint32_t i = 0; i < value->count; i++)
            if (value->items[i]->kind != VALUE_BIT)
                add_bits(encoding, value->items[i]);
    } else if (value->kind == VALUE_DAG) {
        // A width that is not worked out counts as ample.
        const Name *name = value->count ? value_as_string(value->items[0]) : NULL;
        if (name && name->text[0] == '$')
            add_field(encoding, name->text + 1, UINT16_MAX);
        for (uint32_t i = 0; i < value->count; i++)
            add_bits(encoding, value->items[i]);
    }
}

// Leaves `encoding` empty, and returns false, if the instruction has none.
static bool read_encoding(const TargetInstruction *instruction, EncodedFields *encoding) {
    const Value *bits = instruction->traits->encoding;
    encoding->count = 0;
    if (!bits || bits->kind == VALUE_UNSET || instruction->is_faulty || instruction_has(instruction, TRAIT_PSEUDO))
        return false;
    add_bits(encoding, bits);
    return true;
}

// $address.base is a part of $address.
static const TargetOperand *operand_of(const TargetInstruction *instruction, const EncodedField *field) {
    return signature_find(&instruction->signature, field->name, strcspn(field->name, "."));
}

static const EncodedField *field_of(const TargetInstruction *instruction, const EncodedFields *encoding,
                                    const TargetOperand *operand) {
    for (uint32_t i = 0; operand && i < encoding->count; i++) {
        const TargetOperand *encoded = operand_of(instruction, &encoding->items[i]);
        if (encoded && encoded->index == operand->index)
            return &encoding->items[i];
    }
    return NULL;
}

// The keyword `field` says that it need not be set.
static bool may_stay_open(const Target *target, const Record *record, const char *name) {
    int32_t index = shape_find(record->shape, records_intern(target->records, name));
    return index != NO_FIELD && record->shape->fields[index].may_stay_open;
}

void check_encoding_fields(const Lint *lint) {
    const Target *target = lint->target;
    // Only the encoder minds, and a whole target that has no assembler, such as ARC, seldom has one.
    bool is_harmless = target_has_processors(target) && !target_has_assembler(target);
    EncodedFields encoding = {0};
    for (uint32_t i = 0; i < target->instructions.count; i++) {
        const TargetInstruction *instruction = target->instructions.items[i];
        read_encoding(instruction, &encoding);
        for (uint32_t j = 0; j < encoding.count; j++) {
            const char *name = encoding.items[j].name;
            if (!operand_of(instruction, &encoding.items[j]) && !may_stay_open(target, instruction->record, name) &&
                (is_harmless ? report_warning : report_error)(
                    target, instruction->record, NO_LOCATION, "unbound-field",
                    "the encoding takes bits from '%s', which is neither set nor an operand; set it, or name "
                    "an operand $%s",
                    name, name))
                report_suggest_operand(target, &instruction->signature, name, strlen(name));
        }
    }
    ARRAY_FREE(&encoding);
}

// ---- What the disassembler needs ----

static bool takes_bits_from(const EncodedFields *encoding, const TargetOperand *operand) {
    for (uint32_t i = 0; operand && i < encoding->count; i++)
        if (name_is(operand->name, encoding->items[i].name))
            return true;
    return false;
}

// A field of the operand's name that has no bits, or a fixed value, says that the encoding is meant to leave it out.
static bool is_implied(const Record *record, const TargetOperand *operand) {
    const Value *field = operand && operand->name ? record_field(record, operand->name) : NULL;
    bool has_value = field && (field->kind == VALUE_BIT || (field->kind == VALUE_BITS && !field->count));
    for (uint32_t i = 0; field && field->kind == VALUE_BITS && i < field->count; i++)
        has_value |= field->items[i]->kind != VALUE_UNSET;
    return has_value;
}

// Returns false after a finding.
static bool check_is_decoded(const Target *target, const TargetInstruction *instruction, const EncodedFields *encoding,
                             const TargetOperand *operand) {
    const Record *record = instruction->record;
    const TargetOperand *tied_whole =
        operand->tied_to ? &instruction->signature.operands[operand->tied_to->index] : NULL;
    bool has_method = *field_string(operand->record, "DecoderMethod");
    for (uint32_t i = 0; operand->names_its_parts && !has_method && i < operand->part_count; i++)
        if (!check_is_decoded(target, instruction, encoding, &operand->parts[i]))
            return false;
    if (operand->part_count && has_method == operand->names_its_parts) {
        report_error(
            target, record, operand->place.location, "encoding-layout",
            "$%s has parts, so the disassembler needs either a DecoderMethod in %s or a name for each part, as "
            "in (%s $first, ...):$%s; it has %s",
            operand->name->text, operand->record->name->text, operand->record->name->text, operand->name->text,
            has_method ? "both" : "neither");
        return false;
    }
    const Value *field = operand->name ? record_field(record, operand->name) : NULL;
    if (field && field->kind == VALUE_BITS && !field->count && !has_method &&
        operand->kind != TARGET_OPERAND_REGISTER) {
        report_error(target, record, operand->place.location, "encoding-layout",
                     "$%s has no bits, so %s needs a DecoderMethod that supplies its value", operand->name->text,
                     operand->record->name->text);
        return false;
    }
    if (operand->names_its_parts || !operand->name || takes_bits_from(encoding, operand) ||
        takes_bits_from(encoding, operand->tied_to) || takes_bits_from(encoding, tied_whole) ||
        is_implied(record, operand) || is_implied(record, operand->tied_to))
        return true;
    report_warning(
        target, record, operand->place.location, "unencoded-operand",
        "the encoding leaves out $%s, so the disassembler cannot fill it in; encode it, tie it to an operand "
        "that is encoded, or declare bits<0> %s",
        operand->name->text, operand->name->text);
    return false;
}

// Returns false after a finding. Before LLVM 22, the disassembler left out such an operand in silence.
static bool check_decoded_operands(const Target *target, const TargetInstruction *instruction,
                                   const EncodedFields *encoding) {
    const Record *record = instruction->record;
    if (!is_since(target, 22) || !instruction_is_decoded(instruction) || *field_string(record, "DecoderMethod") ||
        instruction->traits->encoding->kind == VALUE_DAG)
        return true;
    for (uint32_t i = 0; i < instruction->signature.operand_count; i++)
        if (!check_is_decoded(target, instruction, encoding, &instruction->signature.operands[i]))
            return false;
    return true;
}

// ---- What the encoder needs ----

static void check_registers_are_encoded(const Target *target, const TargetInstruction *instruction,
                                        const EncodedFields *encoding) {
    const Record *record = instruction->record;
    // With no field at all, or with a method of its own, it is C++ that relates the operands to the bits.
    if (!encoding->count || instruction_is_pseudo(instruction) ||
        instruction_has(instruction, TRAIT_CODE_GENERATOR_ONLY) || instruction_has(instruction, TRAIT_PARSER_ONLY) ||
        *field_string(record, "PostEncoderMethod") || *field_string(record, "DecoderMethod"))
        return;
    for (uint32_t i = 0; i < instruction->signature.operand_count; i++) {
        const TargetOperand *operand = &instruction->signature.operands[i];
        if (!operand_has_choice(operand) || field_of(instruction, encoding, operand) ||
            field_of(instruction, encoding, operand->tied_to))
            continue;
        report_warning(target, record, operand->place.location, "unencoded-operand",
                       "the encoding leaves out $%s, so every register of %s gives the same bits; encode it, or tie it "
                       "to an operand that is encoded",
                       operand->name->text, operand->register_class->name);
        return;
    }
}

void check_encoded_operands(const Lint *lint) {
    const Target *target = lint->target;
    EncodedFields encoding = {0};
    for (uint32_t i = 0; i < target->instructions.count; i++) {
        const TargetInstruction *instruction = target->instructions.items[i];
        bool is_bound = read_encoding(instruction, &encoding);
        for (uint32_t j = 0; j < encoding.count; j++)
            is_bound &= operand_of(instruction, &encoding.items[j]) ||
                        may_stay_open(target, instruction->record, encoding.items[j].name);
        if (is_bound && check_decoded_operands(target, instruction, &encoding))
            check_registers_are_encoded(target, instruction, &encoding);
    }
    ARRAY_FREE(&encoding);
}

// ---- Immediates ----

static bool has_opcode(const Tree *tree, const char *opcode) {
    return tree->kind == TREE_OPERATOR && strcmp(field_string(tree->record, "Opcode"), opcode) == 0;
}

// Other operators limit their constants themselves: a shift, a lane's index, or a node that only C++ makes.
static bool takes_any_constant(const Tree *tree) {
    static const char *const opcodes[] = {"ISD::ADD",  "ISD::SUB",  "ISD::MUL",   "ISD::AND",
                                          "ISD::OR",   "ISD::XOR",  "ISD::SETCC", "ISD::SELECT",
                                          "ISD::SDIV", "ISD::UDIV", "ISD::SREM",  "ISD::UREM"};
    for (size_t i = 0; !tree->predicates && i < COUNT_OF(opcodes); i++)
        if (has_opcode(tree, opcodes[i]))
            return true;
    return false;
}

// C++ writes the rest if Inst is shorter than the instruction, or if the field was never meant to fit in it.
static bool is_finished_elsewhere(const TargetInstruction *instruction, const EncodedField *field) {
    uint32_t bits = instruction->traits->encoding->count;
    const Value *declared = record_get(instruction->record, field->name);
    return bits / CHAR_BIT < instruction->signature.size || (declared && declared->count >= bits);
}

static void check_immediate(const Target *target, const TypedPattern *pattern, const Tree *constant, const Tree *output,
                            EncodedFields *encoding) {
    const TargetSignature *signature = output->kind == TREE_INSTRUCTION ? &output->instruction->signature : NULL;
    if (!signature)
        return;
    bool are_aligned = output->child_count == signature->operand_count - signature->output_count;
    for (uint32_t i = 0; i < output->child_count; i++) {
        const Tree *input = output->children[i];
        check_immediate(target, pattern, constant, input, encoding);
        const TargetOperand *operand = are_aligned ? &signature->operands[signature->output_count + i] : NULL;
        if (!operand || input->name != constant->name || input->predicates || operand->register_class ||
            operand->part_count || *field_string(operand->record, "EncoderMethod") ||
            !read_encoding(output->instruction, encoding))
            continue;
        const EncodedField *field = field_of(output->instruction, encoding, operand);
        if (field && field->top < constant->type->size && !is_finished_elsewhere(output->instruction, field))
            report_warning(target, pattern->record, constant->place.location, "immediate-too-wide",
                           "the pattern accepts any %s as $%s, but %s encodes only %u bits of $%s; match an ImmLeaf "
                           "that tests the range",
                           constant->type->name, constant->name->text, output->instruction->name, field->top,
                           operand->name->text);
    }
}

static void check_immediates(const Target *target, const TypedPattern *pattern, const Tree *tree, const Tree *parent,
                             EncodedFields *encoding) {
    if (tree->predicates)
        return; // its C++ may look at anything below
    if (!tree->child_count && tree->name && has_opcode(tree, "ISD::Constant") &&
        (!parent || takes_any_constant(parent)))
        check_immediate(target, pattern, tree, pattern->output, encoding);
    for (uint32_t i = 0; i < tree->child_count; i++)
        check_immediates(target, pattern, tree->children[i], tree, encoding);
}

void check_immediate_widths(const Lint *lint) {
    EncodedFields encoding = {0};
    for (uint32_t i = 0; i < lint->rules->pattern_count; i++) {
        const TypedPattern *rule = rule_in_turn(lint->rules, i);
        check_immediates(lint->target, rule, rule->pattern, NULL, &encoding);
    }
    ARRAY_FREE(&encoding);
}
