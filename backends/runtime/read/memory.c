// Addresses, stack objects, and the instructions that touch memory.
#include "read/reader.h"

#include "support/bits.h"

#include <inttypes.h>

// ---- getelementptr ----

typedef struct {
    NodeId base;     // with the variable indices added
    uint64_t offset; // the constant ones, kept for last so that an addressing mode can take them
    uint64_t lanes;  // 0 unless the pointer or an index is a vector
    uint8_t flags;   // for the sums that add the variable indices
} Address;

static void take_lanes(const IrReader *reader, Address *address, const SourceType *type) {
    if (type->count && address->lanes && type->count != address->lanes)
        READER_FAIL(reader, "the vectors in a getelementptr differ in length");
    if (type->count)
        address->lanes = type->count;
}

// The index itself, or its scalar if it is the same in all lanes.
static NodeId uniform_index(const Composer *composer, NodeId index) {
    const Node *node = compose_look(composer, index);
    return node->op == OP_SPLAT ? function_operand(composer->function, node, 0) : index;
}

static void add_index(Composer *composer, Address *address, NodeId index, uint64_t stride) {
    const Node *node = compose_look(composer, index);
    if (node->op == OP_CONSTANT || !stride) {
        address->offset += (uint64_t)node->value * stride;
        return;
    }
    ValueType type = type_shaped_like(node->type, compose_address_type(composer));
    NodeId count = cg_compose_resize(composer, index, type, true), bytes = cg_compose_scale(composer, count, stride);
    if (address->flags & NODE_EXACT && bytes != count && compose_look(composer, bytes)->operand_count)
        function_node(composer->function, bytes)->flags |= NODE_NO_SIGNED_WRAP;
    bytes = cg_compose_spread(composer, bytes, compose_type_of(composer, address->base));
    address->base = cg_compose_binary(composer, OP_ADD, cg_compose_spread(composer, address->base, type), bytes);
    if (compose_look(composer, address->base)->op == OP_ADD)
        function_node(composer->function, address->base)->flags |= address->flags;
}

static SourceType *enter_part(IrReader *reader, Address *address, const SourceType *type, NodeId index) {
    if (type->kind == SOURCE_ARRAY || type->kind == SOURCE_VECTOR) {
        add_index(&reader->composer, address, index, type->element->size);
        return type->element;
    }
    const Node *node = compose_look(&reader->composer, index);
    if (type->kind != SOURCE_STRUCT)
        READER_FAIL(reader, "%s has no parts to index", cg_source_type_name(type).text);
    if (node->op != OP_CONSTANT || (uint64_t)node->value >= type->count)
        READER_FAIL(reader, "an index into %s must be a number below %" PRIu64, cg_source_type_name(type).text,
                    type->count);
    address->offset += type->fields[node->value].offset;
    return type->fields[node->value].type;
}

SourceValue cg_read_address_computation(IrReader *reader, uint8_t flags) {
    Composer *composer = &reader->composer;
    SourceType *type = cg_read_sized_type(reader);
    lexer_expect(&reader->lexer, ',');
    SourceValue pointer = cg_read_typed_value(reader);
    cg_require_lane_kind(reader, pointer.type, SOURCE_POINTER);
    Address address = {pointer.node, 0, pointer.type->count, flags & (NODE_EXACT | NODE_NO_UNSIGNED_WRAP)};
    for (bool first = true; lexer_accept(&reader->lexer, ','); first = false) {
        cg_read_flags(reader);
        SourceValue index = cg_read_typed_value(reader);
        cg_require_lane_kind(reader, index.type, SOURCE_INTEGER);
        take_lanes(reader, &address, index.type);
        if (first)
            add_index(composer, &address, uniform_index(composer, index.node), type->size);
        else
            type = enter_part(reader, &address, type, uniform_index(composer, index.node));
    }
    NodeId result = cg_compose_offset(composer, address.base, address.offset);
    // After a variable index, the sum so far may be outside the object, since the constants are added out of turn.
    if (address.base == pointer.node && result != pointer.node && compose_look(composer, result)->op == OP_ADD)
        function_node(composer->function, result)->flags |= address.flags & NODE_EXACT;
    if (!address.lanes)
        return (SourceValue){pointer.type, result};
    SourceValue vector =
        cg_value_of_type(reader, cg_source_type_vector(reader->types, address.lanes,
                                                       pointer.type->count ? pointer.type->element : pointer.type));
    vector.node = cg_compose_spread(composer, result, vector.type->value);
    return vector;
}

// ---- alloca ----

// Whether all its leaves are vectors. Laying a type out has bounded its depth, and the count of leaves its breadth.
static bool holds_vectors(const SourceType *type) {
    if (type->kind == SOURCE_ARRAY)
        return holds_vectors(type->element);
    if (type->kind != SOURCE_STRUCT || !type->leaf_count || type->leaf_count > MAXIMUM_LEAVES)
        return type->kind == SOURCE_VECTOR;
    for (uint64_t i = 0; i < type->count; i++)
        if (!holds_vectors(type->fields[i].type))
            return false;
    return true;
}

// Notes the latest object, if it is an array or a struct of vectors.
static void note_array(IrReader *reader, const SourceType *type, uint64_t elements) {
    Function *function = reader->composer.function;
    DeclaredArray array = {.object = function->objects.count - 1,
                           .line = reader->composer.line,
                           .name = reader->result_name.text,
                           .name_length = reader->result_name.length,
                           .holds_vectors = holds_vectors(type)};
    if (type->kind == SOURCE_ARRAY || elements > 1 || (type->kind == SOURCE_STRUCT && array.holds_vectors))
        ARRAY_PUSH(reader->arena, function->arrays, array);
}

// With no `align`, LLVM gives the preferred alignment. Any that suits the type is allowed, so the stack is not
// realigned for it.
static uint32_t default_stack_alignment(const IrReader *reader, const SourceType *type) {
    uint32_t preferred = cg_source_type_preferred_alignment(reader->types, type);
    uint32_t free = reader->context->machine->calls->stack_alignment;
    preferred = preferred < free ? preferred : free;
    return preferred > type->alignment ? preferred : type->alignment;
}

static SourceValue read_alloca(IrReader *reader) {
    Lexer *lexer = &reader->lexer;
    Composer *composer = &reader->composer;
    if (lexer->token.kind == TOKEN_WORD || lexer->token.kind == WORD_INALLOCA) // or swifterror
        cg_heed_term(reader, TERM_PARAMETER, lexer->token.text);
    const SourceType *type = cg_read_sized_type(reader);
    SourceValue pointer = cg_value_of_type(reader, reader->types->pointer);
    uint32_t alignment = default_stack_alignment(reader, type);
    NodeId count = 0;
    while (lexer_accept(lexer, ',')) {
        if (lexer_accept(lexer, WORD_ALIGN)) {
            alignment = cg_read_alignment(reader, false);
            continue;
        }
        if (lexer->token.kind == WORD_ADDRSPACE)
            READER_FAIL(reader, "data in another address space is not supported");
        SourceValue value = cg_read_typed_value(reader);
        if (value.type->kind != SOURCE_INTEGER)
            READER_FAIL(reader, "the count of an alloca must be an integer, not %s",
                        cg_source_type_name(value.type).text);
        count = cg_compose_resize(composer, value.node, pointer.type->value, false);
    }

    uint64_t addresses = bits_mask(type_bits(pointer.type->value));
    const Node *node = compose_look(composer, count);
    bool fixed = !count || node->op == OP_CONSTANT;
    uint64_t elements = count ? (uint64_t)node->value & addresses : 1;
    if (fixed && type->size && elements > (addresses < MAXIMUM_SIZE ? addresses : MAXIMUM_SIZE) / type->size)
        READER_FAIL(reader, "this stack object is too large for the machine's addresses");
    uint64_t size = fixed ? elements * type->size : 0;
    if (fixed && reader->in_entry_block) {
        pointer.node = cg_compose_object(composer, size ? size : 1, alignment);
        note_array(reader, type, elements);
        return pointer;
    }
    NodeId bytes = fixed ? cg_compose_constant(composer, pointer.type->value, (int64_t)size)
                         : cg_compose_scale(composer, count, type->size);
    Node allocate = {
        .op = OP_ALLOCATE, .type = pointer.type->value, .alignment = (uint8_t)bits_trailing_zeros(alignment)};
    pointer.node = cg_compose_node(composer, allocate, &bytes, 1);
    return pointer;
}

// ---- Accesses ----

static void require_ordinary_space(const IrReader *reader, const SourceType *pointer) {
    if (pointer->space)
        READER_FAIL(reader, "an atomic access or a va_list in another address space is not supported");
}

static NodeId read_address(IrReader *reader) {
    SourceValue pointer = cg_read_pointer(reader);
    require_ordinary_space(reader, pointer.type);
    return pointer.node;
}

static Ordering read_ordering(Lexer *lexer) {
    static const struct {
        const char *name;
        Ordering ordering;
    } orderings[] = {{"unordered", ORDERING_RELAXED},       {"monotonic", ORDERING_RELAXED},
                     {"acquire", ORDERING_ACQUIRE},         {"release", ORDERING_RELEASE},
                     {"acq_rel", ORDERING_ACQUIRE_RELEASE}, {"seq_cst", ORDERING_SEQUENTIAL}};
    for (size_t i = 0; lexer->token.kind == TOKEN_WORD && i < COUNT_OF(orderings); i++) {
        if (cg_span_is(lexer->token.text, orderings[i].name)) {
            cg_lexer_advance(lexer);
            return orderings[i].ordering;
        }
    }
    cg_lexer_unexpected(lexer, "an atomic ordering");
}

static Ordering ordering_for_both(Ordering first, Ordering second) {
    Ordering stronger = first > second ? first : second;
    bool acquires = first == ORDERING_ACQUIRE || second == ORDERING_ACQUIRE;
    return stronger == ORDERING_RELEASE && acquires ? ORDERING_ACQUIRE_RELEASE : stronger;
}

// Gives a node's `ordering`. A scope other than one thread is taken as the whole system, which holds them all.
static uint8_t read_orderings(Lexer *lexer) {
    bool one_thread = false;
    if (lexer_accept(lexer, WORD_SYNCSCOPE)) {
        lexer_expect(lexer, '(');
        one_thread = cg_span_is(lexer_take(lexer, TOKEN_STRING).text, "singlethread");
        lexer_expect(lexer, ')');
    }
    Ordering ordering = read_ordering(lexer);
    Ordering failure =
        lexer->token.kind == TOKEN_WORD && lexer_on_same_line(lexer) ? read_ordering(lexer) : ORDERING_NONE;
    return (uint8_t)(ordering_for_both(ordering, failure) | (one_thread ? SCOPE_ONE_THREAD : 0) |
                     failure << FAILURE_ORDERING_SHIFT);
}

static void read_fence(IrReader *reader) {
    Node fence = {.ordering = read_orderings(&reader->lexer)};
    fence.op = node_binds_one_thread(&fence) ? OP_BARRIER : OP_FENCE;
    cg_compose_node(&reader->composer, fence, NULL, 0);
}

// Reads what follows the operands, and gives a node with the flags and the alignment.
static Node read_access(IrReader *reader, uint8_t flags, const SourceType *type) {
    uint32_t alignment = type->alignment;
    uint8_t ordering = 0;
    flags &= NODE_VOLATILE | NODE_ATOMIC;
    if (flags & NODE_ATOMIC) {
        uint32_t bits = type_bits(type->value);
        if (bits < 8 || !bits_is_power_of_two(bits))
            READER_FAIL(reader, "%s cannot be accessed atomically", cg_source_type_name(type).text);
        ordering = read_orderings(&reader->lexer);
        alignment = bits / 8;
    }
    if (lexer_accept(&reader->lexer, ',')) {
        lexer_expect(&reader->lexer, WORD_ALIGN);
        alignment = cg_read_alignment(reader, true);
    }
    return (Node){.flags = flags, .alignment = (uint8_t)bits_trailing_zeros(alignment), .ordering = ordering};
}

static Node access_at(Node access, uint32_t offset) {
    if (offset && bits_trailing_zeros(offset) < access.alignment)
        access.alignment = (uint8_t)bits_trailing_zeros(offset);
    return access;
}

static Node read_access_through(IrReader *reader, Operator op, uint8_t flags, const SourceType *type,
                                const SourceType *pointer) {
    if (flags & NODE_ATOMIC)
        require_ordinary_space(reader, pointer);
    uint8_t space = cg_require_access(reader, pointer, op);
    Node access = read_access(reader, flags, type);
    access.detail = space;
    return access;
}

static SourceValue read_load(IrReader *reader) {
    uint8_t flags = cg_read_flags(reader);
    SourceValue value = cg_value_of_type(reader, cg_read_value_type(reader));
    lexer_expect(&reader->lexer, ',');
    SourceValue base = cg_read_pointer(reader);
    Node access = read_access_through(reader, OP_LOAD, flags, value.type, base.type);
    for (uint32_t i = 0; i < value.type->leaf_count; i++) {
        Leaf leaf = value.type->leaves[i];
        NodeId address = cg_compose_offset(&reader->composer, base.node, leaf.offset);
        value_set_leaf(reader, &value, i,
                       cg_compose_load(&reader->composer, access_at(access, leaf.offset), leaf.type, address));
    }
    return value;
}

static void read_store(IrReader *reader) {
    uint8_t flags = cg_read_flags(reader);
    SourceValue value = cg_read_typed_value(reader);
    lexer_expect(&reader->lexer, ',');
    SourceValue base = cg_read_pointer(reader);
    Node access = read_access_through(reader, OP_STORE, flags, value.type, base.type);
    for (uint32_t i = 0; i < value.type->leaf_count; i++) {
        uint32_t offset = value.type->leaves[i].offset;
        NodeId address = cg_compose_offset(&reader->composer, base.node, offset);
        cg_compose_store(&reader->composer, access_at(access, offset), value_leaf(reader, value, i), address);
    }
}

static Operator read_update_operator(IrReader *reader) {
    static const struct {
        TokenKind word;
        Operator op;
    } updates[] = {{WORD_XCHG, OP_NONE},  {WORD_ADD, OP_ADD},      {WORD_SUB, OP_SUB},     {WORD_AND, OP_AND},
                   {WORD_NAND, OP_COUNT}, {WORD_OR, OP_OR},        {WORD_XOR, OP_XOR},     {WORD_MAX, OP_SMAX},
                   {WORD_MIN, OP_SMIN},   {WORD_UMAX, OP_UMAX},    {WORD_UMIN, OP_UMIN},   {WORD_FADD, OP_FADD},
                   {WORD_FSUB, OP_FSUB},  {WORD_FMAX, OP_FMAXNUM}, {WORD_FMIN, OP_FMINNUM}};
    for (size_t i = 0; i < COUNT_OF(updates); i++) {
        if (lexer_accept(&reader->lexer, updates[i].word))
            return updates[i].op;
    }
    if (reader->lexer.token.kind != TOKEN_WORD)
        cg_lexer_unexpected(&reader->lexer, "an atomic operation");
    READER_FAIL(reader, "atomicrmw %.*s is not supported", SPAN_ARGUMENTS(reader->lexer.token.text));
}

static SourceValue read_atomic_update(IrReader *reader) {
    uint8_t flags = lexer_accept(&reader->lexer, WORD_VOLATILE) ? NODE_VOLATILE : 0;
    Operator op = read_update_operator(reader);
    NodeId address = read_address(reader);
    lexer_expect(&reader->lexer, ',');
    SourceValue value = cg_read_typed_value(reader);
    if (op != OP_NONE)
        cg_require_lane_kind(reader, value.type,
                             op != OP_COUNT && operator_has(op, OPERATOR_TAKES_FLOATS) ? SOURCE_FLOAT : SOURCE_INTEGER);
    Node update = read_access(reader, flags | NODE_ATOMIC, value.type);
    update.op = OP_ATOMIC_UPDATE;
    update.type = value.type->value;
    update.detail = op;
    return (SourceValue){value.type, cg_compose_node(&reader->composer, update, (NodeId[]){address, value.node}, 2)};
}

static SourceValue read_compare_exchange(IrReader *reader) {
    uint8_t flags = cg_read_flags(reader);
    NodeId address = read_address(reader);
    lexer_expect(&reader->lexer, ',');
    SourceValue expected = cg_read_typed_value(reader);
    if (expected.type->kind != SOURCE_INTEGER && expected.type->kind != SOURCE_POINTER)
        cg_require_type(reader, expected.type, reader->types->pointer);
    lexer_expect(&reader->lexer, ',');
    NodeId operands[] = {address, expected.node, cg_read_value_typed_as(reader, expected.type).node};
    Node exchange = read_access(reader, flags | NODE_ATOMIC, expected.type);
    exchange.op = OP_COMPARE_EXCHANGE;
    exchange.type = expected.type->value;
    NodeId old = cg_compose_node(&reader->composer, exchange, operands, 3);

    SourceValue result = cg_value_of_type(
        reader, cg_source_type_pair(reader->types, expected.type, cg_source_type_integer(reader->types, 1)));
    value_set_leaf(reader, &result, 0, old);
    value_set_leaf(reader, &result, 1, cg_compose_binary(&reader->composer, OP_SETEQ, old, expected.node));
    return result;
}

static SourceValue read_variable_argument(IrReader *reader) {
    NodeId list = read_address(reader);
    lexer_expect(&reader->lexer, ',');
    SourceType *type = cg_read_value_type(reader);
    if (source_type_is_aggregate(type))
        READER_FAIL(reader, "va_arg of a struct or an array is not supported");
    Node fetch = {.op = OP_VA_ARG, .type = type->value, .alignment = (uint8_t)bits_trailing_zeros(type->alignment)};
    return (SourceValue){type, cg_compose_node(&reader->composer, fetch, &list, 1)};
}

SourceValue cg_read_memory_access(IrReader *reader, TokenKind word) {
    switch (word) {
    case WORD_LOAD: return read_load(reader);
    case WORD_ALLOCA: return read_alloca(reader);
    case WORD_ATOMICRMW: return read_atomic_update(reader);
    case WORD_CMPXCHG: return read_compare_exchange(reader);
    case WORD_VA_ARG: return read_variable_argument(reader);
    case WORD_STORE: read_store(reader); break;
    default: read_fence(reader); break;
    }
    return (SourceValue){0};
}
