// The instructions that only compute. As a constant expression, each has its operands in parentheses and a type on
// every one of them; the rest is the same.
#include "read/reader.h"

#include <inttypes.h>

// clang-format off
static const uint8_t operators[TOKEN_KIND_COUNT] = {
    [WORD_ADD] = OP_ADD, [WORD_SUB] = OP_SUB, [WORD_MUL] = OP_MUL, [WORD_SDIV] = OP_SDIV, [WORD_UDIV] = OP_UDIV,
    [WORD_SREM] = OP_SREM, [WORD_UREM] = OP_UREM, [WORD_AND] = OP_AND, [WORD_OR] = OP_OR, [WORD_XOR] = OP_XOR,
    [WORD_SHL] = OP_SHL, [WORD_LSHR] = OP_SRL, [WORD_ASHR] = OP_SRA, [WORD_FADD] = OP_FADD, [WORD_FSUB] = OP_FSUB,
    [WORD_FMUL] = OP_FMUL, [WORD_FDIV] = OP_FDIV, [WORD_FREM] = OP_FREM,
};

static const uint8_t integer_tests[TOKEN_KIND_COUNT] = {
    [WORD_EQ] = OP_SETEQ, [WORD_NE] = OP_SETNE, [WORD_SLT] = OP_SETLT, [WORD_SLE] = OP_SETLE, [WORD_SGT] = OP_SETGT,
    [WORD_SGE] = OP_SETGE, [WORD_ULT] = OP_SETULT, [WORD_ULE] = OP_SETULE, [WORD_UGT] = OP_SETUGT,
    [WORD_UGE] = OP_SETUGE,
};

static const uint8_t float_tests[TOKEN_KIND_COUNT] = {
    [WORD_OEQ] = OP_SETOEQ, [WORD_ONE] = OP_SETONE, [WORD_OLT] = OP_SETOLT, [WORD_OLE] = OP_SETOLE,
    [WORD_OGT] = OP_SETOGT, [WORD_OGE] = OP_SETOGE, [WORD_ORD] = OP_SETO, [WORD_UEQ] = OP_SETUEQ,
    [WORD_UNE] = OP_SETUNE, [WORD_ULT] = OP_SETFULT, [WORD_ULE] = OP_SETFULE, [WORD_UGT] = OP_SETFUGT,
    [WORD_UGE] = OP_SETFUGE, [WORD_UNO] = OP_SETUO, [WORD_TRUE] = OP_CONSTANT, [WORD_FALSE] = OP_CONSTANT,
};
// clang-format on

typedef enum { ANY_WIDTH, NARROWER, WIDER } WidthChange;

typedef struct {
    Operator op;
    SourceKind from, to;
    WidthChange change;
} Conversion;

static const Conversion conversions[] = {
    [0] = {OP_TRUNC, SOURCE_INTEGER, SOURCE_INTEGER, NARROWER},
    [WORD_ZEXT - WORD_TRUNC] = {OP_ZEXT, SOURCE_INTEGER, SOURCE_INTEGER, WIDER},
    [WORD_SEXT - WORD_TRUNC] = {OP_SEXT, SOURCE_INTEGER, SOURCE_INTEGER, WIDER},
    [WORD_FPTRUNC - WORD_TRUNC] = {OP_FPROUND, SOURCE_FLOAT, SOURCE_FLOAT, NARROWER},
    [WORD_FPEXT - WORD_TRUNC] = {OP_FPEXTEND, SOURCE_FLOAT, SOURCE_FLOAT, WIDER},
    [WORD_FPTOUI - WORD_TRUNC] = {OP_FP_TO_UINT, SOURCE_FLOAT, SOURCE_INTEGER, ANY_WIDTH},
    [WORD_FPTOSI - WORD_TRUNC] = {OP_FP_TO_SINT, SOURCE_FLOAT, SOURCE_INTEGER, ANY_WIDTH},
    [WORD_UITOFP - WORD_TRUNC] = {OP_UINT_TO_FP, SOURCE_INTEGER, SOURCE_FLOAT, ANY_WIDTH},
    [WORD_SITOFP - WORD_TRUNC] = {OP_SINT_TO_FP, SOURCE_INTEGER, SOURCE_FLOAT, ANY_WIDTH},
    [WORD_PTRTOINT - WORD_TRUNC] = {OP_ZEXT, SOURCE_POINTER, SOURCE_INTEGER, ANY_WIDTH},
    [WORD_PTRTOADDR - WORD_TRUNC] = {OP_ZEXT, SOURCE_POINTER, SOURCE_INTEGER, ANY_WIDTH},
    [WORD_INTTOPTR - WORD_TRUNC] = {OP_ZEXT, SOURCE_INTEGER, SOURCE_POINTER, ANY_WIDTH},
    [WORD_ADDRSPACECAST - WORD_TRUNC] = {OP_ZEXT, SOURCE_POINTER, SOURCE_POINTER, ANY_WIDTH},
};

static SourceValue read_next_operand(IrReader *reader) {
    lexer_expect(&reader->lexer, ',');
    return cg_read_typed_value(reader);
}

static NodeId read_next_operand_of(IrReader *reader, SourceType *type) {
    lexer_expect(&reader->lexer, ',');
    return cg_read_value_typed_as(reader, type).node;
}

static NodeId read_right_side(IrReader *reader, SourceType *type) {
    lexer_expect(&reader->lexer, ',');
    return reader->constant_depth ? cg_read_value_typed_as(reader, type).node : cg_read_value(reader, type).node;
}

static SourceType *vector_type(IrReader *reader, uint64_t lanes, SourceType *element) {
    return cg_source_type_for_values(reader->types, &reader->lexer,
                                     cg_source_type_vector(reader->types, lanes, element));
}

static SourceType *condition_type(IrReader *reader, const SourceType *shape) {
    SourceType *bit =
        cg_source_type_for_values(reader->types, &reader->lexer, cg_source_type_integer(reader->types, 1));
    return shape->kind == SOURCE_VECTOR ? vector_type(reader, shape->count, bit) : bit;
}

static SourceValue read_arithmetic(IrReader *reader, TokenKind word, uint8_t flags) {
    SourceValue left = cg_read_typed_value(reader);
    cg_require_lane_kind(reader, left.type, word >= WORD_FADD ? SOURCE_FLOAT : SOURCE_INTEGER);
    NodeId operands[] = {left.node, read_right_side(reader, left.type)};
    Node node = {.op = operators[word], .type = left.type->value, .flags = flags};
    return (SourceValue){left.type, cg_compose_node(&reader->composer, node, operands, 2)};
}

static SourceValue read_negation(IrReader *reader) {
    SourceValue value = cg_read_typed_value(reader);
    cg_require_lane_kind(reader, value.type, SOURCE_FLOAT);
    return (SourceValue){value.type, cg_compose_unary(&reader->composer, OP_FNEG, value.type->value, value.node)};
}

static SourceValue read_comparison(IrReader *reader, TokenKind word, TokenKind predicate) {
    SourceValue left = cg_read_typed_value(reader);
    if (word == WORD_FCMP || source_type_lane_kind(left.type) != SOURCE_POINTER)
        cg_require_lane_kind(reader, left.type, word == WORD_FCMP ? SOURCE_FLOAT : SOURCE_INTEGER);
    NodeId right = read_right_side(reader, left.type);
    SourceType *type = condition_type(reader, left.type);
    Operator test = word == WORD_FCMP ? float_tests[predicate] : integer_tests[predicate];
    if (test == OP_CONSTANT)
        return (SourceValue){type, cg_compose_constant(&reader->composer, type->value, predicate == WORD_TRUE)};
    return (SourceValue){type, cg_compose_binary(&reader->composer, test, left.node, right)};
}

static bool can_convert(TokenKind word, const SourceType *from, const SourceType *to) {
    if (word == WORD_BITCAST)
        return from->value && to->value && type_bits(from->value) == type_bits(to->value) &&
               (source_type_lane_kind(from) == SOURCE_POINTER) == (source_type_lane_kind(to) == SOURCE_POINTER);
    const Conversion *conversion = &conversions[word - WORD_TRUNC];
    uint32_t before = type_element_bits(from->value);
    uint32_t after = type_element_bits(to->value);
    return source_type_lane_kind(from) == conversion->from && source_type_lane_kind(to) == conversion->to &&
           from->count == to->count && (conversion->change != NARROWER || after < before) &&
           (conversion->change != WIDER || after > before);
}

static SourceValue read_conversion(IrReader *reader, TokenKind word, uint8_t flags) {
    Composer *composer = &reader->composer;
    SourceValue from = cg_read_typed_value(reader);
    lexer_expect(&reader->lexer, WORD_TO);
    SourceType *to = cg_read_value_type(reader);
    if (!can_convert(word, from.type, to))
        READER_FAIL(reader, "%s cannot turn %s into %s", cg_word_spelling(word), cg_source_type_name(from.type).text,
                    cg_source_type_name(to).text);
    if (word == WORD_BITCAST)
        return (SourceValue){to, cg_compose_reinterpret(composer, from.node, to->value)};
    Operator op = conversions[word - WORD_TRUNC].op;
    bool not_negative = flags & NODE_NOT_NEGATIVE;
    bool is_bool = word == WORD_TRUNC && flags & NODE_NO_UNSIGNED_WRAP && to->value == TYPE_CONDITION;
    if ((word == WORD_ZEXT && not_negative) || is_bool) {
        Node promising = {
            .op = (uint8_t)op, .type = to->value, .flags = flags & (NODE_NOT_NEGATIVE | NODE_NO_UNSIGNED_WRAP)};
        return (SourceValue){to, cg_compose_node(composer, promising, &from.node, 1)};
    }
    if (op == OP_TRUNC || op == OP_ZEXT || op == OP_SEXT)
        return (SourceValue){to, cg_compose_resize(composer, from.node, to->value, op == OP_SEXT)};
    if (op == OP_UINT_TO_FP && not_negative) // more machines have the signed conversion
        op = OP_SINT_TO_FP;
    return (SourceValue){to, cg_compose_unary(composer, op, to->value, from.node)};
}

static SourceValue read_select(IrReader *reader) {
    SourceValue condition = cg_read_typed_value(reader);
    SourceValue if_true = read_next_operand(reader);
    SourceValue if_false = {if_true.type, read_next_operand_of(reader, if_true.type)};
    if (condition.type->value != TYPE_CONDITION)
        cg_require_type(reader, condition.type, condition_type(reader, if_true.type));
    SourceValue result = cg_value_of_type(reader, if_true.type);
    for (uint32_t i = 0; i < result.type->leaf_count; i++)
        value_set_leaf(reader, &result, i,
                       cg_compose_select(&reader->composer, condition.node, value_leaf(reader, if_true, i),
                                         value_leaf(reader, if_false, i)));
    return result;
}

// ---- Aggregates ----

// Follows the indices of extractvalue or insertvalue.
static SourceField read_path(IrReader *reader, SourceType *whole) {
    SourceField part = {whole, 0, 0};
    lexer_expect(&reader->lexer, ',');
    do {
        uint64_t index = cg_lexer_take_count(&reader->lexer);
        if (!source_type_is_aggregate(part.type) || index >= part.type->count)
            READER_FAIL(reader, "%s has no part %" PRIu64, cg_source_type_name(part.type).text, index);
        uint32_t first_leaf = part.first_leaf;
        part = source_type_part(part.type, index);
        part.first_leaf += first_leaf;
    } while (lexer_accept(&reader->lexer, ','));
    cg_source_type_for_values(reader->types, &reader->lexer, part.type);
    return part;
}

static SourceValue read_extract_value(IrReader *reader) {
    SourceValue whole = cg_read_typed_value(reader);
    SourceField part = read_path(reader, whole.type);
    if (source_type_is_aggregate(part.type))
        return (SourceValue){part.type, whole.node + part.first_leaf};
    return (SourceValue){part.type, value_leaf(reader, whole, part.first_leaf)};
}

static SourceValue read_insert_value(IrReader *reader) {
    SourceValue whole = cg_read_typed_value(reader);
    SourceValue inserted = read_next_operand(reader);
    SourceField part = read_path(reader, whole.type);
    cg_require_type(reader, inserted.type, part.type);
    SourceValue result = cg_value_of_type(reader, whole.type);
    for (uint32_t i = 0; i < whole.type->leaf_count; i++) {
        bool replaced = i >= part.first_leaf && i - part.first_leaf < part.type->leaf_count;
        value_set_leaf(reader, &result, i,
                       replaced ? value_leaf(reader, inserted, i - part.first_leaf) : value_leaf(reader, whole, i));
    }
    return result;
}

// ---- Vectors ----

static SourceValue require_vector(IrReader *reader, SourceValue value) {
    if (value.type->kind != SOURCE_VECTOR)
        READER_FAIL(reader, "expected a vector, but found %s", cg_source_type_name(value.type).text);
    cg_source_type_for_values(reader->types, &reader->lexer, value.type->element);
    return value;
}

// 0 if it is a constant that names no lane, which makes the result poison.
static NodeId read_lane_index(IrReader *reader, const SourceType *vector) {
    SourceValue index = read_next_operand(reader);
    if (index.type->kind != SOURCE_INTEGER)
        READER_FAIL(reader, "a lane's index must be an integer, not %s", cg_source_type_name(index.type).text);
    NodeId id = cg_compose_resize(&reader->composer, index.node, reader->types->pointer->value, false);
    const Node *node = compose_look(&reader->composer, id);
    return node->op == OP_CONSTANT && (uint64_t)node->value >= vector->count ? 0 : id;
}

static SourceValue read_extract_element(IrReader *reader) {
    SourceValue vector = require_vector(reader, cg_read_typed_value(reader));
    SourceType *element = vector.type->element;
    NodeId operands[] = {vector.node, read_lane_index(reader, vector.type)};
    if (!operands[1])
        return cg_value_undefined(reader, element);
    return (SourceValue){
        element, cg_compose_node(&reader->composer, (Node){.op = OP_EXTRACTELT, .type = element->value}, operands, 2)};
}

static SourceValue read_insert_element(IrReader *reader) {
    SourceValue vector = require_vector(reader, cg_read_typed_value(reader));
    NodeId element = read_next_operand_of(reader, vector.type->element);
    NodeId operands[] = {vector.node, element, read_lane_index(reader, vector.type)};
    if (!operands[2])
        return cg_value_undefined(reader, vector.type);
    Node insert = {.op = OP_INSERTELT, .type = vector.type->value};
    return (SourceValue){vector.type, cg_compose_node(&reader->composer, insert, operands, 3)};
}

// IR spells a splat as an insertion into lane 0 and a shuffle whose mask is all zeros. Gives the scalar, or 0.
static NodeId splatted_scalar(const Composer *composer, const NodeId *shuffle, uint32_t count) {
    const Node *source = compose_look(composer, shuffle[0]);
    if (source->op != OP_INSERTELT)
        return 0;
    const Node *index = compose_look(composer, function_operand(composer->function, source, 2));
    bool splat = index->op == OP_CONSTANT && index->value == 0;
    for (uint32_t i = 2; i < count; i++)
        splat &= compose_look(composer, shuffle[i])->value == 0;
    return splat ? function_operand(composer->function, source, 1) : 0;
}

static SourceValue read_shuffle(IrReader *reader) {
    Composer *composer = &reader->composer;
    SourceValue first = require_vector(reader, cg_read_typed_value(reader));
    NodeId second = read_next_operand_of(reader, first.type);
    reader->constant_depth++;
    SourceValue mask = require_vector(reader, read_next_operand(reader));
    reader->constant_depth--;
    cg_require_type(reader, mask.type->element, cg_source_type_integer(reader->types, 32));

    uint32_t count = 2 + (uint32_t)mask.type->count;
    NodeId *operands = cg_arena_reserve(reader->arena, count, sizeof *operands);
    operands[0] = first.node;
    operands[1] = second;
    Operator form = compose_look(composer, mask.node)->op;
    for (uint32_t i = 2; i < count; i++) {
        operands[i] = form == OP_UNDEF ? cg_compose_undef(composer, TYPE_INTEGER(32))
                                       : cg_compose_lane(composer, mask.node, i - 2);
        const Node *lane = compose_look(composer, operands[i]);
        if (lane->op != OP_UNDEF && (lane->op != OP_CONSTANT || (uint64_t)lane->value >= 2 * first.type->count))
            READER_FAIL(reader, "each lane of a shuffle's mask must be a number below %" PRIu64, 2 * first.type->count);
    }
    if (form != OP_UNDEF) // nothing else uses the mask as a vector
        function_node(composer->function, mask.node)->op = OP_NONE;

    SourceType *type = vector_type(reader, mask.type->count, first.type->element);
    NodeId scalar = splatted_scalar(composer, operands, count);
    if (scalar)
        return (SourceValue){type, cg_compose_spread(composer, scalar, type->value)};
    return (SourceValue){type,
                         cg_compose_node(composer, (Node){.op = OP_SHUFFLE, .type = type->value}, operands, count)};
}

static SourceValue read_operands(IrReader *reader, TokenKind word, uint8_t flags, TokenKind predicate) {
    switch (word) {
    case WORD_ICMP:
    case WORD_FCMP: return read_comparison(reader, word, predicate);
    case WORD_GETELEMENTPTR: return cg_read_address_computation(reader, flags);
    case WORD_SELECT: return read_select(reader);
    case WORD_FNEG: return read_negation(reader);
    case WORD_EXTRACTVALUE: return read_extract_value(reader);
    case WORD_INSERTVALUE: return read_insert_value(reader);
    case WORD_EXTRACTELEMENT: return read_extract_element(reader);
    case WORD_INSERTELEMENT: return read_insert_element(reader);
    case WORD_SHUFFLEVECTOR: return read_shuffle(reader);
    default: return word < WORD_TRUNC ? read_arithmetic(reader, word, flags) : read_conversion(reader, word, flags);
    }
}

SourceValue cg_read_operation(IrReader *reader, TokenKind word) {
    Lexer *lexer = &reader->lexer;
    uint8_t flags = cg_read_flags(reader) & (uint8_t)~(NODE_VOLATILE | NODE_ATOMIC);
    TokenKind predicate = lexer->token.kind;
    if (word == WORD_ICMP || word == WORD_FCMP) {
        if (!(word == WORD_ICMP ? integer_tests : float_tests)[predicate])
            cg_lexer_unexpected(lexer, word == WORD_ICMP ? "a comparison of integers" : "a comparison of floats");
        cg_lexer_advance(lexer);
    }
    if (reader->constant_depth)
        lexer_expect(lexer, '(');
    SourceValue value = read_operands(reader, word, flags, predicate);
    if (reader->constant_depth)
        lexer_expect(lexer, ')');
    return value;
}
