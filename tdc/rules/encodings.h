// The bytes of each variant, read from the `Inst` fields of its instruction and its forms.
#pragma once

#include "tdc/rules/variants.h"

enum { ENCODING_BYTE_LIMIT = 16, ENCODING_BIT_LIMIT = 8 * ENCODING_BYTE_LIMIT };

typedef enum { ENCODED_UNSET, ENCODED_ZERO, ENCODED_ONE, ENCODED_OPERAND } EncodedBitKind;

typedef struct {
    uint8_t kind;         // EncodedBitKind
    uint8_t operand, bit; // which bit of which of the variant's operands
} EncodedBit;

// See OperandFixup in backends/runtime/machine/tables_encodings.h.
typedef struct {
    const Term *accepts, *encode, *decode; // each may be null
    uint32_t width, origin_mask;
    bool is_relative, is_address;
} EncodedOperand;

typedef struct {
    const Variant *variant;
    uint32_t size;
    EncodedBit bits[ENCODING_BIT_LIMIT]; // from the least significant bit of the first byte in memory
    const EncodedOperand *operands;
    bool is_alias; // the instruction or one of its forms says so
} VariantEncoding;

// In the order of the variants.
typedef struct {
    const VariantEncoding *const *items;
    uint32_t count;
} Encodings;

Encodings encodings_build(Terms *terms, const Variants *variants);

// The field `Inst` or `Extension` of an instruction or a form. NULL if it has none, or sets none of its bits.
const Value *encoding_field(const Record *record, const char *name);

static inline bool encoded_bit_is_fixed(EncodedBit bit) {
    return bit.kind == ENCODED_ZERO || bit.kind == ENCODED_ONE;
}

uint16_t encoding_register_number(const TargetRegister *reg);
