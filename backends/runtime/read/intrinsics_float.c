// The intrinsics on floats that are not operators: they become calls of the maths library, or work on the bits.
#include "read/intrinsics.h"

#include "support/bits.h"

#include <stdio.h>
#include <string.h>

static ValueType bits_type(ValueType type) {
    return type_shaped_like(type, TYPE_INTEGER(type_element_bits(type)));
}

// ---- The maths library ----

typedef struct {
    char text[24];
} RoutineName;

static RoutineName routine_name(const IrReader *reader, const char *stem, ValueType type) {
    RoutineName name;
    uint32_t size = type_bits(type) / 64; // 0 for a float, 1 for a double, 2 for fp128
    const char *const suffixes[] = {"f", "", reader->types->has_x87 ? "f128" : "l"};
    if (strcmp(stem, "powi") == 0)
        (void)snprintf(name.text, sizeof name.text, "__powi%cf2", "sdt"[size]);
    else
        (void)snprintf(name.text, sizeof name.text, "%s%s", stem, suffixes[size]);
    return name;
}

// There are no routines for half, so those for float serve.
static ValueType library_type(ValueType type) {
    return type_element(type) == TYPE_FLOAT(16) ? TYPE_FLOAT(32) : type_element(type);
}

static NodeId convert_float(Composer *composer, NodeId value, ValueType type) {
    ValueType from = compose_type_of(composer, value);
    return from == type
               ? value
               : cg_compose_unary(composer, type_bits(type) > type_bits(from) ? OP_FPEXTEND : OP_FPROUND, type, value);
}

// frexp and modf give their second result through a pointer. sincos is not standard C, so it is two calls.
static void call_for_lane(IntrinsicCall *call, const ValueType types[2], uint32_t lane, NodeId results[2]) {
    Composer *composer = call->composer;
    const char *stem = call->intrinsic->name;
    ValueType computed = library_type(call->type);
    NodeId operands[2] = {0};
    uint32_t count = 0;
    for (; count < call->count; count++) {
        NodeId operand = cg_compose_lane(composer, call->operands[count], lane);
        operands[count] = convert_float(composer, operand, library_type(compose_type_of(composer, operand)));
    }
    if (strcmp(stem, "sincos") == 0) {
        results[0] = cg_intrinsic_call_routine(call->reader, routine_name(call->reader, "sin", computed).text, computed,
                                               operands, 1);
        results[1] = cg_intrinsic_call_routine(call->reader, routine_name(call->reader, "cos", computed).text, computed,
                                               operands, 1);
        return;
    }
    ValueType second = library_type(types[1]);
    Node access = {.alignment = second ? (uint8_t)bits_length(type_bytes(second) - 1) : 0};
    if (second)
        operands[count++] = cg_compose_object(composer, type_bytes(second), (uint32_t)1 << access.alignment);
    results[0] = cg_intrinsic_call_routine(call->reader, routine_name(call->reader, stem, computed).text,
                                           library_type(types[0]), operands, count);
    if (second)
        results[1] = cg_compose_load(composer, access, second, operands[1]);
}

NodeId cg_expand_maths_call(IntrinsicCall *call) {
    const char *name = call->intrinsic->name;
    ValueType types[2] = {call->intrinsic->op == OP_FP_TO_SINT ? cg_intrinsic_integer_result(call) : call->type};
    if (strcmp(name, "modf") == 0 || strcmp(name, "sincos") == 0)
        types[1] = call->type;
    if (strcmp(name, "frexp") == 0) // with the width of the machine's int
        types[1] = type_shaped_like(call->type, TYPE_INTEGER(type_element_bits(call->results[1]) == 16 ? 16 : 32));

    uint32_t count = type_lanes(call->type);
    NodeId *lanes = ARENA_NEW(call->reader->arena, NodeId, 2 * (size_t)count);
    for (uint32_t lane = 0; lane < count; lane++) {
        NodeId results[2] = {0};
        call_for_lane(call, types, lane, results);
        for (uint32_t i = 0; i < 2 && types[i]; i++)
            lanes[i * count + lane] = convert_float(call->composer, results[i], type_element(types[i]));
    }
    NodeId results[2] = {lanes[0], lanes[count]};
    for (size_t i = 0; i < 2 && type_is_vector(types[i]); i++)
        results[i] =
            cg_compose_node(call->composer, (Node){.op = OP_BUILD_VECTOR, .type = types[i]}, lanes + i * count, count);
    call->second_result = results[1];
    return results[0];
}

// ---- Classes ----

// As unsigned numbers, the bits of floats run through zero, subnormal, normal, infinite, signalling NaN and quiet NaN,
// and then through the same with the sign set. So a test is one comparison for each run of wanted classes.
enum { CLASS_COUNT = 6, NAN_CLASSES = 3, ALL_CLASSES = 1023 };
static const uint8_t class_bits[2 * CLASS_COUNT] = {6, 7, 8, 9, 0, 1, 5, 4, 3, 2, 0, 1};

static uint64_t class_start(uint32_t index, uint32_t width, uint32_t fraction_bits) {
    uint64_t sign = (uint64_t)1 << (width - 1);
    uint64_t normal = (uint64_t)1 << fraction_bits;
    uint64_t starts[CLASS_COUNT] = {0, 1, normal, sign - normal, sign - normal + 1, sign - normal / 2};
    return index / CLASS_COUNT * sign + starts[index % CLASS_COUNT];
}

// The upper half of an fp128, with its lowest bit set if any bit of the lower half is, has the same class.
static NodeId fold_to_64_bits(Composer *composer, NodeId bits) {
    ValueType word = type_shaped_like(compose_type_of(composer, bits), TYPE_INTEGER(64));
    NodeId high = cg_compose_resize(composer, cg_compose_with_constant(composer, OP_SRL, bits, 64), word, false);
    NodeId any_low = cg_compose_with_constant(composer, OP_SETNE, cg_compose_resize(composer, bits, word, false), 0);
    return cg_compose_binary(composer, OP_OR, high, cg_compose_resize(composer, any_low, word, false));
}

static NodeId test_range(Composer *composer, NodeId bits, uint64_t start, uint64_t end) {
    if (end - start == 1)
        return cg_compose_with_constant(composer, OP_SETEQ, bits, (int64_t)start);
    return cg_compose_with_constant(composer, OP_SETULT, cg_compose_offset(composer, bits, -start),
                                    (int64_t)(end - start));
}

NodeId cg_expand_class_test(IntrinsicCall *call) {
    Composer *composer = call->composer;
    NodeId value = call->operands[0];
    uint32_t wanted = (uint32_t)compose_look(composer, call->operands[1])->value & ALL_CLASSES;
    if (!wanted || wanted == ALL_CLASSES)
        return cg_compose_constant(composer, type_shaped_like(call->type, TYPE_CONDITION), wanted != 0);
    if (wanted == NAN_CLASSES || wanted == ALL_CLASSES - NAN_CLASSES)
        return cg_compose_binary(composer, wanted == NAN_CLASSES ? OP_SETUO : OP_SETO, value, value);

    NodeId bits = cg_compose_reinterpret(composer, value, bits_type(call->type));
    uint32_t width = type_element_bits(call->type);
    uint32_t fraction_bits = cg_float_fraction_bits(call->type) % 64;
    if (width > 64) {
        bits = fold_to_64_bits(composer, bits);
        width = 64;
    }
    uint32_t members = 0;
    for (uint32_t i = 0; i < COUNT_OF(class_bits); i++)
        members |= (wanted >> class_bits[i] & 1) << i;
    if (members >> CLASS_COUNT == (members & bits_mask(CLASS_COUNT))) {
        bits = cg_compose_with_constant(composer, OP_AND, bits, (int64_t)bits_mask(width - 1));
        members >>= CLASS_COUNT;
    }
    NodeId result = 0;
    while (members) {
        uint32_t first = bits_trailing_zeros(members);
        uint32_t end = first + bits_trailing_zeros(~(members >> first));
        NodeId test = test_range(composer, bits, class_start(first, width, fraction_bits),
                                 class_start(end, width, fraction_bits));
        result = result ? cg_compose_binary(composer, OP_OR, result, test) : test;
        members = members >> end << end;
    }
    return result;
}

// ---- Others ----

// Infinity if the type cannot hold it.
static NodeId power_of_two(Composer *composer, ValueType type, uint32_t exponent, bool negative) {
    uint32_t fraction_bits = cg_float_fraction_bits(type);
    uint64_t infinite = bits_mask(type_element_bits(type) - 1 - fraction_bits);
    uint64_t biased = exponent + infinite / 2 < infinite ? exponent + infinite / 2 : infinite;
    WideNumber number = {{0}};
    number.words[fraction_bits / 64] = ((negative ? infinite + 1 : 0) | biased) << fraction_bits % 64;
    return cg_compose_wide_constant(composer, type, &number);
}

static NodeId signed_limit(Composer *composer, ValueType type, bool least) {
    WideNumber number = {{0}};
    for (uint32_t bit = 0; bit < MAXIMUM_INTEGER_BITS; bit++) {
        if ((bit >= type_element_bits(type) - 1) == least)
            bitset_add(number.words, bit);
    }
    return cg_compose_wide_constant(composer, type, &number);
}

NodeId cg_expand_saturating_conversion(IntrinsicCall *call) {
    Composer *composer = call->composer;
    NodeId value = call->operands[0];
    ValueType type = cg_intrinsic_integer_result(call);
    bool is_signed = call->intrinsic->op == OP_FP_TO_SINT;
    uint32_t magnitude = type_element_bits(type) - is_signed;
    NodeId zero = cg_compose_constant(composer, type, 0);
    NodeId result = cg_compose_unary(composer, call->intrinsic->op, type, value);

    NodeId high = cg_compose_binary(composer, OP_SETOGE, value, power_of_two(composer, call->type, magnitude, false));
    result = cg_compose_select(
        composer, high, is_signed ? signed_limit(composer, type, false) : cg_compose_constant(composer, type, -1),
        result);
    if (!is_signed)
        return cg_compose_select(composer, cg_compose_with_constant(composer, OP_SETOGT, value, 0), result, zero);
    NodeId low = cg_compose_binary(composer, OP_SETOLE, value, power_of_two(composer, call->type, magnitude, true));
    result = cg_compose_select(composer, low, signed_limit(composer, type, true), result);
    return cg_compose_select(composer, cg_compose_binary(composer, OP_SETO, value, value), result, zero);
}

// As minnum or maxnum, but -0 is less than +0, and with OP_SETUO as the second operator a NaN wins.
NodeId cg_expand_signed_extreme(IntrinsicCall *call) {
    Composer *composer = call->composer;
    NodeId left = call->operands[0];
    NodeId right = call->operands[1];
    Operator op = call->intrinsic->op;
    NodeId left_bits = cg_compose_reinterpret(composer, left, bits_type(call->type));
    NodeId right_bits = cg_compose_reinterpret(composer, right, bits_type(call->type));
    NodeId if_equal = cg_compose_binary(composer, op == OP_FMINNUM ? OP_OR : OP_AND, left_bits, right_bits);
    if_equal = cg_compose_reinterpret(composer, if_equal, call->type);
    NodeId result = cg_compose_binary(composer, op, left, right);
    result = cg_compose_select(composer, cg_compose_binary(composer, OP_SETOEQ, left, right), if_equal, result);
    if (call->intrinsic->second_op != OP_SETUO)
        return result;
    NodeId nan = cg_compose_binary(composer, OP_FADD, left, right);
    return cg_compose_select(composer, cg_compose_binary(composer, OP_SETUO, left, right), nan, result);
}

NodeId cg_expand_canonical(IntrinsicCall *call) {
    return cg_compose_binary(call->composer, OP_FMUL, call->operands[0],
                             power_of_two(call->composer, call->type, 0, false));
}
