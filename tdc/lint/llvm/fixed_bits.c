// Reads the field Inst, as bits or as a dag, and holds it against Size and SoftFail.
#include "tdc/lint/llvm/fixed_bits.h"

#include <limits.h>

#define LAYOUT_ERROR(target, record, location, ...)                                                                    \
    (report_error((target), (record), (location), "encoding-layout", __VA_ARGS__), false)

static void append_bit(Decodable *encoding, const Value *bit) {
    if (bit && bit->kind == VALUE_BIT && encoding->width < MOST_BITS) {
        bitset_add(encoding->fixed.words, encoding->width);
        if (bit->integer)
            bitset_add(encoding->ones.words, encoding->width);
    }
    encoding->width++;
}

// (operand "$name", WIDTH) or (slice "$name", HIGH, LOW)
static bool append_operand(const Target *target, Decodable *encoding, const Value *dag, bool is_slice) {
    int64_t first = 0;
    int64_t last = 0;
    if (dag->count < 2U + is_slice || !value_as_string(dag->items[0]) || !value_as_integer(dag->items[1], &first) ||
        (is_slice && !value_as_integer(dag->items[2], &last)) || first < !is_slice || last < 0 || first > UINT16_MAX ||
        last > UINT16_MAX)
        return LAYOUT_ERROR(target, encoding->record, dag_location(dag), "write this as %s",
                            is_slice ? "(slice \"$name\", HIGH, LOW)" : "(operand \"$name\", WIDTH)");
    encoding->width += (uint32_t)(is_slice ? llabs(first - last) + 1 : first);
    return true;
}

// An encoding of variable length is a dag.
static bool append_dag(const Target *target, Decodable *encoding, const Value *dag) {
    const Record *head = value_as_def(dag_operator(dag));
    bool descends = record_is_named(head, "descend");
    if (record_is_named(head, "operand") || record_is_named(head, "slice"))
        return append_operand(target, encoding, dag, record_is_named(head, "slice"));
    if (!descends && !record_is_named(head, "ascend"))
        return LAYOUT_ERROR(target, encoding->record, dag_location(dag),
                            "an encoding is made with ascend, descend, operand and slice");
    for (uint32_t i = 0; i < dag->count; i++) {
        uint32_t index = descends ? dag->count - 1 - i : i;
        const Value *item = dag->items[index];
        if (item->kind == VALUE_DAG && !append_dag(target, encoding, item))
            return false;
        if (item->kind != VALUE_DAG && item->kind != VALUE_BIT &&
            (item->kind != VALUE_BITS || value_is_partly_unset(item)))
            return LAYOUT_ERROR(target, encoding->record, dag_argument_location(dag, index),
                                "a piece of an encoding must be a dag, or bits that are all set, such as 0b01");
        for (uint32_t j = 0; item->kind != VALUE_DAG && j < (item->kind == VALUE_BITS ? item->count : 1); j++)
            append_bit(encoding, item->kind == VALUE_BITS ? item->items[j] : item);
    }
    return true;
}

static bool check_size(const Target *target, const Record *record, const Value *bits, int64_t size) {
    if (bits->count / CHAR_BIT < size)
        return LAYOUT_ERROR(target, record, NO_LOCATION, "Size is %d bytes, but Inst has only %u bits", (int)size,
                            bits->count);
    for (uint32_t i = (uint32_t)size * CHAR_BIT; i < bits->count; i++)
        if (bits->items[i]->kind != VALUE_UNSET && (bits->items[i]->kind != VALUE_BIT || bits->items[i]->integer))
            return LAYOUT_ERROR(target, record, NO_LOCATION, "Size is %d byte%s, but Inst uses bit %u", (int)size,
                                size == 1 ? "" : "s", i);
    return true;
}

// The bits that SoftFail marks should have their value, but the instruction is decoded even if they do not.
static bool append_bits(const Target *target, Decodable *encoding, const Value *bits, int64_t size) {
    const Value *soft = record_get(encoding->record, "SoftFail");
    if (is_since(target, 22) && !check_size(target, encoding->record, bits, size))
        return false;
    for (uint32_t i = 0; i < bits->count && i / CHAR_BIT < size; i++) {
        bool is_soft = soft && soft->kind == VALUE_BITS && i < soft->count && soft->items[i]->kind == VALUE_BIT &&
                       soft->items[i]->integer;
        if (is_soft && bits->items[i]->kind != VALUE_BIT && is_since(target, 22))
            return LAYOUT_ERROR(target, encoding->record, NO_LOCATION,
                                "SoftFail marks bit %u, so Inst must set that bit to 0 or 1", i);
        append_bit(encoding, is_soft ? NULL : bits->items[i]);
    }
    return true;
}

static bool has_encoding(const Record *record) {
    const Value *bits = record_get(record, "Inst");
    if (!bits || bits->kind != VALUE_BITS)
        return bits && bits->kind == VALUE_DAG && bits->count;
    bool has_bit = false;
    for (uint32_t i = 0; i < bits->count && !has_bit; i++)
        has_bit = bits->items[i]->kind != VALUE_UNSET;
    return has_bit && field_integer(record, "Size", 0) > 0;
}

bool instruction_is_for_disassembler(const TargetInstruction *instruction) {
    return !instruction_has(instruction, TRAIT_PSEUDO) && !instruction_has(instruction, TRAIT_CODE_GENERATOR_ONLY) &&
           !instruction_has(instruction, TRAIT_PARSER_ONLY) && !instruction->traits->is_generic;
}

bool instruction_is_decoded(const TargetInstruction *instruction) {
    return instruction_is_for_disassembler(instruction) && !instruction->traits->encodings_by_mode &&
           has_encoding(instruction->record);
}

static void add_encoding(const Target *target, Decodables *encodings, const Record *record) {
    if (!record || !has_encoding(record))
        return;
    const Value *bits = record_get(record, "Inst");
    const Name *space = value_as_string(record_get(record, "DecoderNamespace"));
    int64_t size = bits->kind == VALUE_BITS ? field_integer(record, "Size", 0) : 0;
    Decodable encoding = {.record = record, .table = (uint64_t)(space ? space->id : 0) << 32 | (uint32_t)size};
    if ((size ? append_bits(target, &encoding, bits, size) : append_dag(target, &encoding, bits)) && encoding.width &&
        encoding.width <= MOST_BITS)
        ARRAY_PUSH(encodings, encoding);
}

uint32_t decodables_read(const Target *target, uint32_t hardware_mode, Decodables *encodings) {
    uint32_t named = 0;
    for (uint32_t i = 0; i < target->instructions.count; i++) {
        const TargetInstruction *instruction = target->instructions.items[i];
        const Record *by_mode = instruction->traits->encodings_by_mode;
        uint32_t modes = target_hardware_modes_named(target, by_mode);
        named |= modes;
        if (instruction_is_for_disassembler(instruction) &&
            (by_mode ? modes >> hardware_mode & 1 : instruction->traits->encoding != NULL))
            add_encoding(target, encodings,
                         by_mode ? target_select(target, by_mode, hardware_mode) : instruction->record);
    }
    RecordList others = records_of_class(target->records, "AdditionalEncoding");
    for (uint32_t i = 0; i < others.count; i++)
        add_encoding(target, encodings, others.items[i]);
    return named;
}
