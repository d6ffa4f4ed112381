#include "lower/legalise/words.h"

// Rounds down.
static int64_t whole_words(int64_t bytes, uint32_t shift) {
    return bytes < 0 ? ~(~bytes >> shift) : bytes >> shift;
}

Handle cg_words_pointer(Builder *builder, uint32_t shift, Handle address, int64_t offset) {
    address = cg_build_with_constant(builder, OP_ADD, address, whole_words(offset, shift));
    return cg_build_with_constant(builder, OP_ADD, cg_build_with_constant(builder, OP_SHL, address, shift),
                                  (int64_t)((uint64_t)offset & bits_mask(shift)));
}

// ---- From pointers to addresses ----

static NodeId without_constants(const Builder *builder, NodeId sum, uint64_t *added) {
    for (int64_t constant = 0; node_has_constant(builder, sum, OP_ADD, &constant); sum = node_operand(builder, sum, 0))
        *added += (uint64_t)constant;
    return sum;
}

// Whether the node is the address of a variable or a stack object, in words of that size.
static bool names_object(const Builder *builder, const Node *node, uint32_t shift, uint64_t *size) {
    if (node->op == OP_FRAME) {
        *size = builder->output->objects.items[node->detail].size;
        return space_shift(builder->machine->spaces, 0) == shift;
    }
    const Symbol *symbol = node->op == OP_SYMBOL ? module_symbol(builder->context, node->detail) : NULL;
    *size = symbol ? symbol->size : 0;
    return symbol && symbol_pointer_shift(builder->machine, symbol) == shift;
}

// Undoes cg_words_pointer, or gives 0. Objects lie where pointers reach, so the shift has lost none of their bits.
static Handle address_in_object(Builder *builder, uint32_t shift, NodeId pointer) {
    uint64_t bytes = 0, words = 0, size = 0;
    int64_t count = 0;
    NodeId scaled = without_constants(builder, pointer, &bytes);
    if (!node_has_constant(builder, scaled, OP_SHL, &count) || count != shift)
        return 0;
    Node object = *node_at(builder, without_constants(builder, node_operand(builder, scaled, 0), &words));
    if (!names_object(builder, &object, shift, &size))
        return 0;
    bytes = (bytes + ((words + (uint64_t)object.value) << shift)) & bits_mask(object.type);
    // An offset into an object of over half the memory only looks negative.
    int64_t offset = bytes < size ? (int64_t)bytes : bits_sign_extend(bytes, object.type);
    return cg_build_with_constant(builder, OP_ADD, cg_node_leaf(builder, object.op, object.type, object.detail, 0),
                                  whole_words(offset, shift));
}

Handle cg_words_address(Builder *builder, uint32_t shift, Handle pointer) {
    Handle address = shift && value_is_node(pointer) ? address_in_object(builder, shift, pointer) : 0;
    return address ? address : cg_build_with_constant(builder, OP_SRL, pointer, shift);
}

Access cg_words_locate(Builder *builder, Access access) {
    uint32_t shift = words_shift(builder, access);
    uint64_t low = bits_mask(shift);
    KnownBits known = value_is_node(access.address) ? node_facts(builder, access.address)->known : (KnownBits){0};
    if (access.alignment > low)
        known = (KnownBits){.zeros = low};
    if (shift && !access.word && ((known.zeros | known.ones) & low) == low) {
        access.word = cg_words_address(builder, shift, access.address);
        access.place = (uint8_t)(known.ones & low);
    }
    if (access.word && !access.place && access.alignment <= low)
        access.alignment = 1U << shift;
    return access;
}

Access cg_words_advance(Builder *builder, Access access, uint64_t offset) {
    uint32_t shift = words_shift(builder, access);
    offset += access.place;
    access.word = cg_build_with_constant(builder, OP_ADD, access.word, whole_words((int64_t)offset, shift));
    access.place = (uint8_t)(offset & bits_mask(shift));
    return access;
}

// ---- Parts of a word ----

static Access whole_word(Builder *builder, Access part) {
    uint32_t shift = words_shift(builder, part);
    return (Access){.address = part.address,
                    .alignment = 1U << shift,
                    .flags = part.flags,
                    .space = part.space,
                    .word = part.word ? part.word : cg_words_address(builder, shift, part.address)};
}

// How many bits of the word are less significant than the part.
static Handle bits_below(Builder *builder, ValueType word, ValueType integer, Access part) {
    int64_t last = type_bytes(word) - type_bytes(integer);
    bool is_reversed = builder->machine->big_endian;
    if (part.word)
        return cg_build_constant(builder, word, 8 * (is_reversed ? last - part.place : part.place));
    Handle place = cg_build_resize(builder, OP_ANYEXT, word, part.address);
    place = cg_build_with_constant(builder, OP_AND, place, type_bytes(word) - 1);
    if (is_reversed)
        place = cg_build_binary(builder, OP_SUB, cg_build_constant(builder, word, last), place);
    return cg_build_with_constant(builder, OP_SHL, place, 3);
}

Handle cg_words_load_part(Builder *builder, ValueType integer, Access access) {
    ValueType word = TYPE_INTEGER(8U << words_shift(builder, access));
    Handle below = bits_below(builder, word, integer, access);
    Handle loaded = cg_access_load(builder, word, whole_word(builder, access));
    return cg_build_resize(builder, OP_ANYEXT, integer, cg_build_binary(builder, OP_SRL, loaded, below));
}

// Exclusive ors would take one step fewer, but the result would then depend on old bits that may be undefined.
void cg_words_store_part(Builder *builder, Handle value, Access access) {
    ValueType word = TYPE_INTEGER(8U << words_shift(builder, access)), integer = value_type(builder, value);
    Handle below = bits_below(builder, word, integer, access);
    Handle mask =
        cg_build_binary(builder, OP_SHL, cg_build_constant(builder, word, (int64_t)bits_mask(integer)), below);
    Handle others = cg_build_with_constant(builder, OP_XOR, mask, -1);
    Handle part = cg_build_binary(builder, OP_SHL, cg_build_resize(builder, OP_ZEXT, word, value), below);
    Access whole = whole_word(builder, access);
    Handle kept = cg_build_binary(builder, OP_AND, cg_access_load(builder, word, whole), others);
    cg_access_store(builder, cg_build_binary(builder, OP_OR, kept, part), whole);
}
