// Finds each byte of a value: in a claim, in the frame, or in the nodes that it is made of.
#include "debug/places.h"

#include "support/bits.h"
#include "support/search.h"

bool cg_sources_may_name(const Locator *locator, SymbolId symbol) {
    Context *context = locator->writer->context;
    if (!locator->values)
        return true;
    if (!symbol || symbol >= FIRST_ADDED_SYMBOL)
        return false;
    const Symbol *named = module_symbol(context, symbol);
    return named->defined && named->local && !named->per_thread &&
           (*cg_memo_answer(&context->function_arena, locator->named_symbols, symbol) ||
            (locator->writer->keeps_all && named->kind != SYMBOL_LABEL));
}

// ---- The frame ----

ByteSource cg_sources_of_object(const Locator *locator, uint32_t object, int64_t offset) {
    const Function *lowered = locator->values->lowered;
    const Frame *frame = lowered->frame;
    uint64_t size = lowered->objects.items[object].size;
    int64_t start = 0;
    if (frame->fixed_symbol && object < frame->fixed_ends.count && frame->fixed_ends.items[object])
        return (ByteSource){BYTE_IN_FIXED_FRAME, (int64_t)(frame->fixed_ends.items[object] - size) + offset};
    if (!cg_frame_object_offset(locator->writer->context->machine, frame, object, &start))
        return (ByteSource){0};
    return (ByteSource){BYTE_ON_STACK, (int64_t)((uint64_t)start + (uint64_t)offset)};
}

// NULL if the node is no address in the frame.
static const FrameAddress *find_address(const Frame *frame, NodeId id) {
    uint32_t at;
    SEARCH_SORTED(at, frame->addresses.count, frame->addresses.items[at].node < id);
    return at < frame->addresses.count && frame->addresses.items[at].node == id ? &frame->addresses.items[at] : NULL;
}

ByteSource cg_sources_of_address(const Locator *locator, NodeId id) {
    const FrameAddress *address = find_address(locator->values->lowered->frame, id);
    return address ? cg_sources_of_object(locator, address->object, address->offset) : (ByteSource){0};
}

static ByteSource byte_in_memory(const Locator *locator, ByteSource start, ValueType type, uint32_t index) {
    start.where += locator->writer->context->machine->big_endian ? type_bytes(type) - 1 - index : index;
    return start;
}

// An argument stays where the caller put it, unless a tail call writes its own there. Its load has the line of the
// function's header; any other may be from a struct that is passed by value, which the program can change.
static ByteSource find_in_argument(const Locator *locator, const Node *load, uint32_t index) {
    const FollowedValues *values = locator->values;
    const Frame *frame = values->lowered->frame;
    if (load->line != module_symbol(values->code->context, values->code->symbol)->line || values->has_tail_call)
        return (ByteSource){0};
    const FrameAddress *address = find_address(frame, function_operand(values->lowered, load, 0));
    if (!address || address->object != frame->incoming_object)
        return (ByteSource){0};
    return byte_in_memory(locator, (ByteSource){BYTE_ON_STACK, address->offset}, load->type, index);
}

// ---- Claims ----

static bool holds(const CellClaim *claim, ValueByte byte) {
    return claim->value == byte.value && claim->bytes >> byte.index & 1;
}

// A whole value is better than a part, and a slot than a register, as it lasts longer. 0 if it is of no use.
static uint32_t merit_of(const Locator *locator, const CellClaim *claim, ValueByte byte) {
    int32_t cell = claim->origin + (int32_t)byte.index;
    bool is_slot = cell >= locator->cells->first_slot_cell;
    return is_slot || locator->writer->numbered[cell] ? 2 * bits_count(claim->bytes) + is_slot : 0;
}

static const CellClaim *best_claim(const Locator *locator, ValueByte byte) {
    const CellClaim *best = NULL;
    for (uint32_t i = 0, most = 0; i < locator->claims.count; i++) {
        const CellClaim *claim = &locator->claims.items[i];
        if (holds(claim, byte) && merit_of(locator, claim, byte) > most)
            most = merit_of(locator, best = claim, byte);
    }
    return best;
}

static ByteSource find_in_claims(Locator *locator, NodeId id, uint32_t index) {
    ValueByte byte = cg_values_byte_of_node(locator->values, id, index);
    if (!byte.value)
        return (ByteSource){0};
    locator->has_asked = true;
    const CellClaim *claim = locator->last_claim;
    if (!claim || !holds(claim, byte) || !merit_of(locator, claim, byte))
        claim = locator->last_claim = best_claim(locator, byte);
    if (!claim)
        return (ByteSource){0};
    int32_t cell = claim->origin + (int32_t)byte.index;
    if (cell < locator->cells->first_slot_cell)
        return (ByteSource){BYTE_IN_REGISTER, cell};
    return (ByteSource){locator->values->code->frame->fixed_symbol ? BYTE_IN_FIXED_FRAME : BYTE_ON_STACK,
                        cg_cells_offset(locator->cells, cell)};
}

// ---- Values ----

static ByteSource byte_of_number(int64_t number, uint32_t index) {
    return (ByteSource){BYTE_NUMBER, (uint8_t)(index < 8 ? (uint64_t)number >> 8 * index : number < 0 ? UINT8_MAX : 0)};
}

// For the operations that only move whole bytes.
static ByteSource find_in_operands(Locator *locator, const Node *node, uint32_t index, uint32_t depth) {
    const Function *lowered = locator->values->lowered;
    NodeId first = function_operand(lowered, node, 0), last = function_operand(lowered, node, node->operand_count - 1);
    const Node *count = function_node(lowered, last);
    uint32_t bits = type_bits(function_node(lowered, first)->type);
    if (node->op == OP_CONCAT && index >= bits / 8)
        return cg_sources_of_node(locator, last, index - bits / 8, depth);
    if (node->op == OP_SRL && count->op == OP_CONSTANT && count->value % 8 == 0 && (uint64_t)count->value < bits)
        index += (uint32_t)count->value / 8;
    else if (!operator_resizes(node->op) && node->op != OP_BITCONVERT && node->op != OP_CONCAT)
        return (ByteSource){0};
    if (index < bits / 8)
        return cg_sources_of_node(locator, first, index, depth);
    return bits % 8 == 0 && (node->op == OP_ZEXT || node->op == OP_SRL) ? byte_of_number(0, 0) : (ByteSource){0};
}

ByteSource cg_sources_of_node(Locator *locator, NodeId id, uint32_t index, uint32_t depth) {
    const Node *node = function_node(locator->values->lowered, id);
    if (index >= type_bits(node->type) / 8)
        return (ByteSource){0};
    if (node->op == OP_CONSTANT && !type_is_vector(node->type))
        return byte_of_number(node->value, index);
    ByteSource found = node->op == OP_LOAD ? find_in_argument(locator, node, index) : (ByteSource){0};
    if (!found.kind)
        found = find_in_claims(locator, id, index);
    if (!found.kind && depth && cg_values_is_derived(node))
        found = find_in_operands(locator, node, index, depth - 1);
    return found;
}

ByteSource cg_sources_of_value(Locator *locator, const DebugValue *value, uint32_t index) {
    if (index >= type_bytes(value->type))
        return (ByteSource){0};
    if (value->kind == DEBUG_NUMBER)
        return byte_of_number(value->type == TYPE_CONDITION ? value->value & 1 : value->value, index);
    if (value->kind == DEBUG_IN_OBJECT)
        return byte_in_memory(locator, cg_sources_of_object(locator, value->id, 0), value->type, index);
    for (uint32_t i = 0; i < value->parts.count; i++) {
        DebugPart part = value->parts.items[i];
        if (index - part.offset < part.size)
            return cg_sources_of_node(locator, part.node, index - part.offset, DEEPEST_DERIVATION);
    }
    return (ByteSource){0};
}

uint32_t cg_sources_together(const Locator *locator, const ByteSource *bytes, uint32_t count) {
    const DebugWriter *writer = locator->writer;
    bool is_register = bytes->kind == BYTE_IN_REGISTER;
    int64_t step = !is_register && writer->context->machine->big_endian ? -1 : 1;
    uint32_t length = 1;
    while (length < count && bytes[length].kind == bytes->kind &&
           (bytes->kind <= BYTE_NUMBER || bytes[length].where == bytes[length - 1].where + step) &&
           (!is_register || writer->numbered[bytes[length].where] == writer->numbered[bytes->where]))
        length++;
    return length;
}
