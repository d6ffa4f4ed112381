// A bit of `Inst` is 0, 1, unset, or a reference to an unset field that is named after an operand. If that operand is a
// mode, the reference leads on into the `Inst` of the form that the variant chose.
#include "tdc/rules/encodings.h"

#include "tdc/target/fields.h"
#include "tdc/target/report.h"

#include <limits.h>
#include <string.h>

// The instruction or one of its forms, and where each of its operands went.
typedef struct Part {
    const Record *record;
    const TargetSignature *signature;
    const struct Part *inner[VARIANT_OPERAND_LIMIT];
    uint8_t flat[VARIANT_OPERAND_LIMIT];
} Part;

typedef struct {
    Terms *terms;
    const Target *target;
    Arena scratch;
    VariantEncoding *encoding;
    uint32_t forms_seen, operands_seen;
    const Record *owners[VARIANT_OPERAND_LIMIT]; // the instruction or the form of each of the variant's operands
    bool big_endian, reverses_extensions, failed;
} Encoder;

#define ENCODING_ERROR(encoder, record, location, check, ...)                                                          \
    ((encoder)->failed = true, report_error((encoder)->target, record, location, check, __VA_ARGS__))

const Value *encoding_field(const Record *record, const char *name) {
    const Value *bits = record_get(record, name);
    for (uint32_t i = 0; bits && bits->kind == VALUE_BITS && i < bits->count; i++)
        if (bits->items[i]->kind != VALUE_UNSET)
            return bits;
    return NULL;
}

// A tuple is known by its first part.
uint16_t encoding_register_number(const TargetRegister *reg) {
    return reg->is_tuple ? encoding_register_number(reg->parts[0].reg)
                         : (uint16_t)field_integer(reg->record, "HWEncoding", 0);
}

// ---- Bits ----

static const Part *take_apart(Encoder *encoder, const Record *record, const TargetSignature *signature) {
    Part *part = ARENA_NEW(&encoder->scratch, Part);
    part->record = record;
    part->signature = signature;
    encoder->encoding->is_alias |= field_flag(record, "isAlias");
    for (uint32_t i = 0; i < signature->operand_count; i++) {
        if (signature->operands[i].kind == TARGET_OPERAND_MODE) {
            const TargetForm *form = encoder->encoding->variant->forms[encoder->forms_seen++];
            part->inner[i] = take_apart(encoder, form->record, &form->signature);
        } else {
            encoder->owners[encoder->operands_seen] = record;
            part->flat[i] = (uint8_t)encoder->operands_seen;
            encoder->operands_seen +=
                &signature->operands[i] == signature->list ? encoder->encoding->variant->list_length : 1;
        }
    }
    return part;
}

static EncodedBit resolve_bit(Encoder *encoder, const Part *part, const char *field, const Value *bit) {
    if (bit->kind == VALUE_BIT)
        return (EncodedBit){.kind = bit->integer ? ENCODED_ONE : ENCODED_ZERO};
    const Value *variable = bit->kind == VALUE_BIT_OF ? bit->items[0] : bit;
    if (variable->kind != VALUE_VARIABLE)
        return (EncodedBit){.kind = ENCODED_UNSET};

    const Name *name = variable->text;
    int64_t index = bit->kind == VALUE_BIT_OF ? bit->integer : 0;
    Location location = field_location(part->record, field);
    const TargetOperand *operand = target_find_operand(part->signature, name);
    const Part *inner = operand ? part->inner[operand->index] : NULL;
    const Value *inner_bits = inner ? encoding_field(inner->record, "Inst") : NULL;
    if (inner_bits && index < inner_bits->count)
        return resolve_bit(encoder, inner, "Inst", inner_bits->items[index]);
    if (operand && !inner && index < 64)
        return (EncodedBit){ENCODED_OPERAND, part->flat[operand->index], (uint8_t)index};

    if (inner)
        ENCODING_ERROR(encoder, inner->record, NO_LOCATION, "encoding",
                       "an encoding takes more bits from this form than its Inst has (%u)",
                       inner_bits ? inner_bits->count : 0);
    else if (operand)
        ENCODING_ERROR(encoder, part->record, location, "encoding", "$%s has 64 bits at most", name->text);
    else if (ENCODING_ERROR(encoder, part->record, location, "unbound-field",
                            "the encoding takes bits from '%s', which is neither set nor an operand; set it, or name "
                            "an operand $%s",
                            name->text, name->text))
        report_suggest_operand(encoder->target, part->signature, name->text, name->length);
    return (EncodedBit){.kind = ENCODED_UNSET};
}

static void append_bytes(Encoder *encoder, const Part *part, const char *field) {
    VariantEncoding *encoding = encoder->encoding;
    const Value *bits = encoding_field(part->record, field);
    uint32_t size = bits ? bits->count / CHAR_BIT : 0;
    if (bits && (bits->count % CHAR_BIT || encoding->size + size > ENCODING_BYTE_LIMIT)) {
        ENCODING_ERROR(encoder, part->record, field_location(part->record, field), "encoding",
                       "%s has %u bits, but an instruction is whole bytes, and %d at most", field, bits->count,
                       ENCODING_BYTE_LIMIT);
        return;
    }
    if (size > part->signature->size)
        ENCODING_ERROR(encoder, part->record, field_location(part->record, "Size"), "encoding",
                       "Size is less than the %u bytes of %s; leave it out", size, field);
    for (uint32_t i = 0; i < size * CHAR_BIT; i++) {
        uint32_t byte = encoding->size + (encoder->big_endian ? size - 1 - i / CHAR_BIT : i / CHAR_BIT);
        encoding->bits[byte * CHAR_BIT + i % CHAR_BIT] = resolve_bit(encoder, part, field, bits->items[i]);
    }
    encoding->size += size;
}

// In the order in which the assembly shows the forms, or the reverse.
static void append_extensions(Encoder *encoder, const Part *part) {
    uint64_t done = 0;
    for (uint32_t count = part->signature->piece_count, i = 0; i < count; i++) {
        const TargetOperand *operand =
            part->signature->pieces[encoder->reverses_extensions ? count - 1 - i : i].operand;
        if (!operand || !part->inner[operand->index] || done >> operand->index & 1)
            continue;
        done |= (uint64_t)1 << operand->index;
        append_bytes(encoder, part->inner[operand->index], "Extension");
        append_extensions(encoder, part->inner[operand->index]);
    }
}

// ---- Operands ----

// The bits of an operand, and of the one that is tied to it, that the encoding keeps.
static uint64_t kept_bits(const VariantEncoding *encoding, uint32_t index) {
    uint64_t kept = 0;
    for (const EncodedBit *bit = encoding->bits; bit < encoding->bits + (size_t)encoding->size * CHAR_BIT; bit++)
        if (bit->kind == ENCODED_OPERAND &&
            (bit->operand == index || bit->operand == encoding->variant->operands[index].tied_to))
            kept |= (uint64_t)1 << bit->bit;
    return kept;
}

static void check_register(Encoder *encoder, uint32_t index) {
    const TargetOperand *operand = encoder->encoding->variant->operands[index].source;
    TargetRegisterList members = operand->register_class->members;
    uint64_t kept = kept_bits(encoder->encoding, index);
    if (!kept && members.count > 1) {
        ENCODING_ERROR(encoder, encoder->owners[index], operand->place.location, "unencoded-operand",
                       "the encoding leaves out $%s, so every register of %s gives the same bits; encode it, or tie "
                       "it to an operand that is encoded",
                       operand->name->text, operand->register_class->name);
        return;
    }
    Map seen = {0};
    for (uint32_t i = 0; i < members.count; i++) {
        uint64_t key = 1 + (encoding_register_number(members.items[i]) & kept);
        const TargetRegister *twin = map_get(&seen, key);
        if (twin) {
            ENCODING_ERROR(encoder, operand->register_class->record, NO_LOCATION, "encoding",
                           "%s and %s give an instruction the same bits; set their HWEncoding, or widen the field",
                           twin->name, members.items[i]->name);
            break;
        }
        map_put(&seen, key, members.items[i]);
    }
    map_free(&seen);
}

// Null for one that changes nothing.
static const Term *read_fixup_formula(Encoder *encoder, const Record *fixup, const char *field, uint32_t width) {
    Terms *terms = encoder->terms;
    const Term *formula =
        formula_read(terms, record_get(fixup, field), record_field_place(fixup, field), (FormulaScope){.width = width});
    const Term *unchanged =
        term_binary(terms, OP_ADD, NULL, term_leaf(terms, OP_VALUE, NULL, 0), term_leaf(terms, OP_CONSTANT, NULL, 0));
    return formula == unchanged ? NULL : formula;
}

// A number needs no bits if there is only one that it can be.
static const Term *only_value(Encoder *encoder, uint32_t index, const EncodedOperand *number) {
    enum { REACH = 256 };
    int64_t found = 0, count = 0;
    for (int64_t value = -REACH; value <= REACH && count < 2; value++) {
        if (formula_accepts(number->accepts, value)) {
            found = value;
            count++;
        }
    }
    const TargetOperand *operand = encoder->encoding->variant->operands[index].source;
    if (count != 1)
        ENCODING_ERROR(encoder, encoder->owners[index], operand->place.location, "unencoded-operand",
                       "the encoding leaves out $%s; declare `bits<N> %s` and give it a place", operand->name->text,
                       operand->name->text);
    return term_leaf(encoder->terms, OP_CONSTANT, NULL, found);
}

// The transform through which the assembly shows a number, or null.
static const Term *shown_transform(Encoder *encoder, uint32_t index) {
    const Variant *variant = encoder->encoding->variant;
    const VariantPiece *first = NULL;
    for (const VariantPiece *piece = variant->pieces; piece < variant->pieces + variant->piece_count; piece++) {
        if (piece->operand != index)
            continue;
        if (first && first->transform != piece->transform)
            ENCODING_ERROR(encoder, encoder->owners[index], NO_LOCATION, "encoding",
                           "the assembly shows $%s in two ways, so leave Inst to an AsmInst that has two operands",
                           variant->operands[index].source->name->text);
        first = piece;
    }
    return first ? first->transform : NULL;
}

static bool is_destination(const Variant *variant, uint32_t index) {
    const Term *control = variant->control;
    const Term *last = control && control->child_count ? control->children[control->child_count - 1] : NULL;
    return variant->operands[index].source->kind == TARGET_OPERAND_LABEL ||
           (last && term_is(last, OP_OPERAND) && last->value == index);
}

static EncodedOperand read_number(Encoder *encoder, uint32_t index) {
    const VariantOperand *operand = &encoder->encoding->variant->operands[index];
    if (operand->source->is_skip)
        return (EncodedOperand){.decode = term_leaf(encoder->terms, OP_CONSTANT, NULL, 0), .width = 64};
    TargetOperandKind kind = operand->source->kind;
    bool is_pooled = operand->source->is_pooled;
    const TargetType *type =
        kind == TARGET_OPERAND_LABEL || is_pooled ? encoder->target->code_address_type : operand->type;
    bool is_derived = shown_transform(encoder, index) != NULL;
    EncodedOperand number = {.accepts = is_derived || kind == TARGET_OPERAND_SYMBOL ? NULL : operand->accepts,
                             .width = is_derived || !type || !type->size || type->size > 64 ? 64 : type->size,
                             .is_address = is_pooled || (kind != TARGET_OPERAND_IMMEDIATE && !is_derived)};
    if (is_pooled)
        number.accepts =
            formula_condition(encoder->terms, operand->source->record, "Reach", (FormulaScope){.width = 64});
    // The assembly counts bytes, so it has more addresses of code than a pointer has values. None is negative.
    if (number.width < 56 && encoder->target->code_shift && is_destination(encoder->encoding->variant, index))
        number.width += encoder->target->code_shift + 1;
    const Record *fixup = field_def(operand->source->record, "Fixup");
    if (fixup) {
        number.is_relative = field_flag(fixup, "IsRelative");
        number.origin_mask = (uint32_t)field_integer(fixup, "OriginAlignment", 1) - 1;
        number.encode = read_fixup_formula(encoder, fixup, "Encode", number.width);
        number.decode = read_fixup_formula(encoder, fixup, "Decode", number.width);
    }
    if (!kept_bits(encoder->encoding, index))
        number.decode = only_value(encoder, index, &number);
    return number;
}

// The bits of the whole list are those of its first operand.
static EncodedOperand read_list(Encoder *encoder, uint32_t index) {
    const TargetOperand *list = encoder->encoding->variant->operands[index].source;
    const Record *fixup = field_def(list->record, "Fixup");
    if (!kept_bits(encoder->encoding, index))
        ENCODING_ERROR(encoder, encoder->owners[index], list->place.location, "unencoded-operand",
                       "the encoding leaves out $%s; declare `bits<N> %s` and give it a place", list->name->text,
                       list->name->text);
    return (EncodedOperand){.encode = fixup ? read_fixup_formula(encoder, fixup, "Encode", 64) : NULL,
                            .decode = fixup ? read_fixup_formula(encoder, fixup, "Decode", 64) : NULL,
                            .width = 64};
}

// ---- Variants ----

static const VariantEncoding *encode_variant(Encoder *encoder, const Variant *variant) {
    const Record *record = variant->instruction->record;
    VariantEncoding *encoding = ARENA_NEW(&encoder->terms->arena, VariantEncoding);
    EncodedOperand *operands = ARENA_ARRAY(&encoder->terms->arena, EncodedOperand, variant->operand_count);
    *encoding = (VariantEncoding){.variant = variant, .operands = operands};
    encoder->encoding = encoding;
    for (uint32_t i = 0; i < variant->piece_count; i++)
        if (strchr(variant->pieces[i].text, '\n'))
            ENCODING_ERROR(encoder, record, field_location(record, "Inst"), "encoding",
                           "each line of assembly is encoded by itself, so an instruction of several has no Inst");

    const Part *whole = take_apart(encoder, record, &variant->instruction->signature);
    append_bytes(encoder, whole, "Inst");
    append_extensions(encoder, whole);
    for (uint32_t i = 0; i < variant->operand_count && !encoder->failed; i++) {
        if (variant_is_list_member(variant, i))
            operands[i] = i == variant->list_start ? read_list(encoder, i) : (EncodedOperand){0};
        else if (variant->operands[i].source->kind == TARGET_OPERAND_REGISTER)
            check_register(encoder, i);
        else
            operands[i] = read_number(encoder, i);
    }
    arena_free(&encoder->scratch);
    return encoder->failed ? NULL : encoding;
}

Encodings encodings_build(Terms *terms, const Variants *variants) {
    const VariantEncoding **items = ARENA_ARRAY(&terms->arena, const VariantEncoding *, variants->count);
    const Target *target = terms->target;
    RecordList layouts = records_of_class(target->records, "ImageLayout");
    bool big_endian = layouts.count ? field_integer(layouts.items[0], "BigEndianInstructions", target->big_endian)
                                    : target->big_endian;
    bool reverses = layouts.count && field_flag(layouts.items[0], "ReversesExtensions");
    uint32_t count = 0;
    for (const Variant *variant = variants->items; variant < variants->items + variants->count; variant++) {
        if (!encoding_field(variant->instruction->record, "Inst"))
            continue;
        items[count] = encode_variant(
            &(Encoder){.terms = terms, .target = target, .big_endian = big_endian, .reverses_extensions = reverses},
            variant);
        count += items[count] != NULL;
    }
    return (Encodings){items, count};
}
