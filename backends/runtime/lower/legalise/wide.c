// Integers that are wider than any register, as words. Words that are constants fold away, so the general methods
// here give the short code for a value that was only extended.
#include "lower/legalise/operations.h"

#include <assert.h>
#include <string.h>

Handle cg_wide_from_parts(Builder *builder, ValueType type, const Handle *parts) {
    assert(parts);
    if (!coverage_is_wide(builder, type))
        return cg_build_resize(builder, OP_ANYEXT, type, parts[0]);
    return cg_value_new(
        builder,
        (LoweredValue){.type = type, .kind = VALUE_PARTS, .count = wide_part_count(builder, type), .items = parts});
}

static Handle *copy_parts(Builder *builder, const Handle *parts, uint32_t count) {
    return memcpy(value_list(builder, count), parts, count * sizeof *parts);
}

const Handle *cg_wide_parts(Builder *builder, Handle value, Operator extension) {
    LoweredValue wide = value_of(builder, value);
    ValueType word = builder->cache->word;
    if (wide.kind == VALUE_NODE && coverage_is_pair(builder, wide.type))
        return cg_pair_halves(builder, value);
    if (wide.kind != VALUE_PARTS)
        return copy_parts(builder, (Handle[]){cg_build_resize(builder, extension, word, value)}, 1);
    if (extension == OP_ANYEXT || wide.type % word == 0)
        return wide.items;
    Handle *parts = copy_parts(builder, wide.items, wide.count);
    Handle last = cg_build_resize(builder, OP_ANYEXT, wide.type % word, parts[wide.count - 1]);
    parts[wide.count - 1] = cg_build_resize(builder, extension, word, last);
    return parts;
}

Handle cg_wide_convert(Builder *builder, Operator op, ValueType type, Handle value) {
    if (op == OP_TRUNC)
        return cg_wide_from_parts(builder, type, cg_wide_parts(builder, value, OP_ANYEXT));
    ValueType word = builder->cache->word;
    const Handle *low = cg_wide_parts(builder, value, op);
    uint32_t low_count = wide_part_count(builder, value_type(builder, value));
    uint32_t count = wide_part_count(builder, type);
    Handle *parts = memcpy(value_list(builder, count), low, low_count * sizeof *low);
    for (uint32_t i = low_count; i < count; i++)
        parts[i] = op == OP_SEXT ? cg_build_with_constant(builder, OP_SRA, low[low_count - 1], word - 1)
                                 : node_constant(builder, word, 0);
    return cg_wide_from_parts(builder, type, parts);
}

// ---- Sums ----

// The operators of a sum or of a difference.
typedef struct {
    Operator first, first_carry, next, next_carry;
} Chain;

static const Chain sums = {OP_ADD, OP_UADDO, OP_ADDCARRY, OP_CARRY};
static const Chain differences = {OP_SUB, OP_USUBO, OP_SUBBORROW, OP_BORROW};

static bool chain_is_covered(const Builder *builder, const Chain *chain, uint32_t count) {
    ValueType word = builder->cache->word;
    return cg_coverage_find(builder, chain->next, word, word, chain->first_carry, word) &&
           (count <= 2 || cg_coverage_find(builder, chain->next, word, word, chain->next_carry, word));
}

bool cg_wide_adds_with_carry(const Builder *builder) {
    return chain_is_covered(builder, &sums, 2);
}

static void add_with_flags(Builder *builder, const Chain *chain, Handle *left, const Handle *right, uint32_t count) {
    ValueType word = builder->cache->word;
    NodeId carry = 0;
    for (uint32_t i = 0; i < count; i++) {
        NodeId operands[3] = {left[i], right[i], carry};
        if (chain == &sums && node_is(builder, left[i], OP_CONSTANT)) {
            operands[0] = right[i];
            operands[1] = left[i];
        }
        left[i] = cg_node_pure(builder, i ? chain->next : chain->first, word, operands, i ? 3 : 2);
        if (i + 1 < count)
            carry =
                cg_node_pure(builder, i ? chain->next_carry : chain->first_carry, TYPE_CONDITION, operands, i ? 3 : 2);
    }
}

// Adds to `*total` or subtracts from it, and gives the carry as 0 or 1 if that is wanted.
static Handle add_word(Builder *builder, Operator op, Handle *total, Handle word, bool wants_carry) {
    Handle before = *total;
    *total = cg_build_binary(builder, op, before, word);
    if (!wants_carry || cg_value_equals(builder, word, 0))
        return node_constant(builder, builder->cache->word, 0);
    Handle carry = op == OP_ADD ? cg_build_binary(builder, OP_SETULT, *total, before)
                                : cg_build_binary(builder, OP_SETULT, before, word);
    return cg_build_resize(builder, OP_ZEXT, builder->cache->word, carry);
}

static void add_with_compares(Builder *builder, Operator op, Handle *left, const Handle *right, uint32_t count) {
    Handle carry = node_constant(builder, builder->cache->word, 0);
    for (uint32_t i = 0; i < count; i++) {
        Handle first = add_word(builder, op, &left[i], right[i], i + 1 < count);
        Handle second = add_word(builder, op, &left[i], carry, i + 1 < count);
        carry = cg_build_binary(builder, OP_OR, first, second);
    }
}

static bool are_constants(const Builder *builder, const Handle *parts, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (!node_is(builder, parts[i], OP_CONSTANT))
            return false;
    return true;
}

// Some machines can subtract a constant with the borrow, but not add one with the carry.
static bool had_better_subtract(const Builder *builder, const Handle *right, uint32_t count) {
    ValueType word = builder->cache->word;
    return count * word <= 64 && are_constants(builder, right, count) &&
           cg_coverage_takes_constant(builder, OP_SUBBORROW, word) &&
           !cg_coverage_takes_constant(builder, OP_ADDCARRY, word) && chain_is_covered(builder, &differences, count);
}

static const Handle *negated_parts(Builder *builder, const Handle *parts, uint32_t count) {
    ValueType type = count * builder->cache->word;
    int64_t constant = 0;
    cg_builder_is_constant(builder, cg_wide_from_parts(builder, type, parts), &constant);
    return value_of(builder, cg_build_constant(builder, type, (int64_t)(0 - (uint64_t)constant))).items;
}

// The result replaces `left`.
static void add_parts(Builder *builder, Operator op, Handle *left, const Handle *right, uint32_t count) {
    // Nothing is carried out of a word to which zero is added.
    for (; count && (cg_value_equals(builder, *right, 0) || (op == OP_ADD && cg_value_equals(builder, *left, 0)));
         count--, left++)
        *left = cg_build_binary(builder, op, *left, *right++);
    const Chain *chain = op == OP_ADD ? &sums : &differences;
    bool folds = are_constants(builder, left, count) && are_constants(builder, right, count);
    if (count > 1 && !folds && op == OP_ADD && had_better_subtract(builder, right, count))
        add_with_flags(builder, &differences, left, negated_parts(builder, right, count), count);
    else if (count > 1 && !folds && chain_is_covered(builder, chain, count))
        add_with_flags(builder, chain, left, right, count);
    else
        add_with_compares(builder, op, left, right, count);
}

// ---- Products ----

static bool is_sign_of(const Builder *builder, NodeId high, NodeId low) {
    int64_t count = 0;
    if (node_is(builder, high, OP_CONSTANT) && node_is(builder, low, OP_CONSTANT))
        return node_at(builder, high)->value == -(node_at(builder, low)->value < 0);
    return node_has_constant(builder, high, OP_SRA, &count) && count == builder->cache->word - 1 &&
           node_operand(builder, high, 0) == low;
}

static Handle multiply(Builder *builder, ValueType type, const Handle *left, const Handle *right) {
    ValueType word = builder->cache->word;
    uint32_t count = wide_part_count(builder, type);
    Handle *total = value_list(builder, count);
    if (count == 2 && is_sign_of(builder, left[1], left[0]) && is_sign_of(builder, right[1], right[0]) &&
        cg_builder_covers(builder, OP_MULHS, word, word)) {
        total[0] = cg_build_binary(builder, OP_MUL, left[0], right[0]);
        total[1] = cg_build_binary(builder, OP_MULHS, left[0], right[0]);
        return cg_wide_from_parts(builder, type, total);
    }
    Handle *row = value_list(builder, count);
    for (uint32_t i = 0; i < count; i++)
        total[i] = node_constant(builder, word, 0);
    for (uint32_t at = 0; at < count; at++) {
        for (uint32_t i = 0; at + i < count; i++)
            row[i] = cg_build_binary(builder, OP_MUL, left[i], right[at]);
        add_parts(builder, OP_ADD, total + at, row, count - at);
        for (uint32_t i = 0; at + i + 1 < count; i++)
            row[i] = cg_build_binary(builder, OP_MULHU, left[i], right[at]);
        add_parts(builder, OP_ADD, total + at + 1, row, count - at - 1);
    }
    return cg_wide_from_parts(builder, type, total);
}

// ---- Bits ----

static Handle count_bits(Builder *builder, Operator op, ValueType type, const Handle *parts) {
    ValueType word = builder->cache->word;
    ValueType counter = bits_length(type) <= word ? word : TYPE_INTEGER(16);
    uint32_t count = type / word;
    Handle total = 0;
    for (uint32_t i = 0; i < count; i++) {
        // The word that decides comes last.
        Handle part = parts[op == OP_CTTZ ? count - 1 - i : i];
        Handle own = cg_build_resize(builder, OP_ZEXT, counter, cg_build_unary(builder, op, word, part));
        if (!total)
            total = own;
        else if (op == OP_CTPOP)
            total = cg_build_binary(builder, OP_ADD, total, own);
        else
            total = cg_build_select(builder, cg_build_with_constant(builder, OP_SETNE, part, 0), own,
                                    cg_build_with_constant(builder, OP_ADD, total, word));
    }
    return cg_build_resize(builder, OP_ZEXT, type, total);
}

static Handle operate_on_bits(Builder *builder, const Operation *operation) {
    ValueType word = builder->cache->word;
    uint32_t count = wide_part_count(builder, operation->type);
    if (operation->type % word)
        return cg_narrow_widen(builder, operation, count * word);
    const Handle *parts = cg_wide_parts(builder, operation->operands[0], OP_ANYEXT);
    if (operation->op != OP_BSWAP && operation->op != OP_BITREVERSE)
        return count_bits(builder, operation->op, operation->type, parts);
    Handle *reversed = value_list(builder, count);
    for (uint32_t i = 0; i < count; i++)
        reversed[count - 1 - i] =
            operation->op == OP_BSWAP && word == 8 ? parts[i] : cg_build_unary(builder, operation->op, word, parts[i]);
    return cg_wide_from_parts(builder, operation->type, reversed);
}

static Handle operate_on_words(Builder *builder, const Operation *operation) {
    uint32_t count = wide_part_count(builder, operation->type);
    Handle *left = copy_parts(builder, cg_wide_parts(builder, operation->operands[0], OP_ANYEXT), count);
    const Handle *right = cg_wide_parts(builder, operation->operands[1], OP_ANYEXT);
    if (operation->op == OP_MUL)
        return multiply(builder, operation->type, left, right);
    if (operation->op == OP_ADD || operation->op == OP_SUB)
        add_parts(builder, operation->op, left, right, count);
    else
        for (uint32_t i = 0; i < count; i++)
            left[i] = cg_build_binary(builder, operation->op, left[i], right[i]);
    return cg_wide_from_parts(builder, operation->type, left);
}

// Without an instruction for the high half, a routine is shorter.
static Handle multiply_by_routine(Builder *builder, const Operation *operation) {
    if (cg_by_constant_has_high_product(builder, OP_MULHU, builder->cache->word))
        return 0;
    Handle product = cg_expand_operation(builder, operation);
    ValueType rounded = TYPE_INTEGER(1U << bits_length(operation->type - 1));
    if (!product && rounded != operation->type && cg_expand_exists(builder, OP_MUL, rounded, rounded))
        return cg_narrow_widen(builder, operation, rounded);
    return product;
}

Handle cg_wide_operate(Builder *builder, const Operation *operation) {
    switch (operation->op) {
    case OP_MUL: {
        Handle product = multiply_by_routine(builder, operation);
        return product ? product : operate_on_words(builder, operation);
    }
    case OP_ADD:
    case OP_SUB:
    case OP_AND:
    case OP_OR:
    case OP_XOR: return operate_on_words(builder, operation);
    case OP_MULHS:
    case OP_MULHU:
        if (!cg_by_constant_has_high_product(builder, OP_MULHU, builder->cache->word))
            return 0;
        return cg_narrow_widen(builder, operation, operation->type * 2);
    case OP_SHL:
    case OP_SRL:
    case OP_SRA: return cg_shifts_wide(builder, operation);
    case OP_CTPOP:
    case OP_CTLZ:
    case OP_CTTZ:
    case OP_BSWAP:
    case OP_BITREVERSE: return operate_on_bits(builder, operation);
    default: return 0;
    }
}

// ---- Comparisons ----

// The words of two values that are being compared.
typedef struct {
    Handle *left, *right;
    uint32_t count;
} WordPairs;

static WordPairs words_that_may_differ(Builder *builder, Handle left_value, Handle right_value) {
    uint32_t count = wide_part_count(builder, value_type(builder, left_value));
    const Handle *left = cg_wide_parts(builder, left_value, OP_ZEXT);
    const Handle *right = cg_wide_parts(builder, right_value, OP_ZEXT);
    WordPairs words = {value_list(builder, count), value_list(builder, count), 0};
    for (uint32_t i = 0; i < count; i++) {
        bool swaps = node_is(builder, left[i], OP_CONSTANT);
        words.left[words.count] = swaps ? right[i] : left[i];
        words.right[words.count] = swaps ? left[i] : right[i];
        words.count += left[i] != right[i];
    }
    return words;
}

// A machine whose comparisons go on from word to word has a rule for `a0 == b0 && a1 == b1` and so on. 0 if not.
static Handle equal_in_chain(Builder *builder, WordPairs words) {
    NodeId all = 0;
    for (uint32_t i = 0; i < words.count; i++) {
        NodeId one = cg_node_pure(builder, OP_SETEQ, TYPE_CONDITION, (NodeId[]){words.left[i], words.right[i]}, 2);
        all = i ? cg_node_pure(builder, OP_AND, TYPE_CONDITION, (NodeId[]){all, one}, 2) : one;
    }
    if (!cg_coverage_branches_on(builder, all))
        return 0;
    return cg_condition_for_branch(builder, OP_AND, node_operand(builder, all, 0), node_operand(builder, all, 1));
}

// Where instructions overwrite their operands, comparing is shorter than gathering the differences. 0 if it is not.
static Handle equal_word_by_word(Builder *builder, Handle left, Handle right) {
    enum { MOST_WORDS = 4 };
    WordPairs words = words_that_may_differ(builder, left, right);
    if (words.count > MOST_WORDS || (words.count > 1 && cg_value_equals(builder, right, 0)))
        return 0;
    Handle equal = words.count > 1 ? equal_in_chain(builder, words) : 0;
    if (equal)
        return equal;
    equal = cg_build_constant(builder, TYPE_CONDITION, 1);
    for (uint32_t i = 0; i < words.count; i++)
        equal =
            cg_build_binary(builder, OP_AND, equal, cg_build_binary(builder, OP_SETEQ, words.left[i], words.right[i]));
    return equal;
}

static Handle compare_for_equality(Builder *builder, Operator op, Handle left, Handle right) {
    Handle equal = builder->cache->is_narrow ? equal_word_by_word(builder, left, right) : 0;
    if (equal)
        return op == OP_SETEQ ? equal : cg_build_with_constant(builder, OP_XOR, equal, -1);
    // All ones is found with `and`, as zero is with `or`.
    bool all_ones = cg_value_equals(builder, right, -1);
    const Handle *parts = all_ones ? cg_wide_parts(builder, left, OP_SEXT)
                                   : cg_wide_parts(builder, cg_build_binary(builder, OP_XOR, left, right), OP_ZEXT);
    Handle all = parts[0];
    for (uint32_t i = 1; i < wide_part_count(builder, value_type(builder, left)); i++)
        all = cg_build_binary(builder, all_ones ? OP_AND : OP_OR, all, parts[i]);
    return cg_build_with_constant(builder, op, all, -(int64_t)all_ones);
}

// No other user shares the node, so that a rule for signed comparisons is sure to fold it.
static NodeId with_sign_flipped(Builder *builder, NodeId word) {
    ValueType type = builder->cache->word;
    NodeId sign = node_constant(builder, type, (int64_t)((uint64_t)1 << (type - 1)));
    if (node_is(builder, word, OP_CONSTANT) || !cg_builder_covers(builder, OP_XOR, type, type))
        return cg_build_binary(builder, OP_XOR, word, sign);
    return cg_builder_append(builder, (Node){.op = OP_XOR, .type = type}, (NodeId[]){word, sign}, 2);
}

static Handle borrow_out(Builder *builder, const Handle *left, const Handle *right, uint32_t count, bool is_signed) {
    NodeId borrow = 0;
    for (uint32_t i = 0; i + 1 < count; i++)
        borrow = cg_node_pure(builder, i ? OP_BORROW : OP_USUBO, TYPE_CONDITION, (NodeId[]){left[i], right[i], borrow},
                              i ? 3 : 2);
    LoweredValue test = {.type = TYPE_CONDITION, .kind = VALUE_TEST, .op = OP_BORROW};
    test.operands[0] = is_signed ? with_sign_flipped(builder, left[count - 1]) : left[count - 1];
    test.operands[1] = is_signed ? with_sign_flipped(builder, right[count - 1]) : right[count - 1];
    test.operands[2] = borrow;
    return cg_value_new(builder, test);
}

static bool ends_in_sign(const Builder *builder, const Handle *parts, uint32_t count) {
    NodeId top = parts[count - 1];
    return is_sign_of(builder, top, parts[count - 2]) ||
           (top == parts[count - 2] && node_facts(builder, top)->sign_bits == builder->cache->word);
}

static Handle is_less(Builder *builder, Handle left_value, Handle right_value, bool is_signed) {
    ValueType word = builder->cache->word;
    uint32_t count = wide_part_count(builder, value_type(builder, left_value));
    const Handle *left = cg_wide_parts(builder, left_value, is_signed ? OP_SEXT : OP_ZEXT);
    const Handle *right = cg_wide_parts(builder, right_value, is_signed ? OP_SEXT : OP_ZEXT);
    // Extending the sign keeps both orders.
    while (count > 1 && ends_in_sign(builder, left, count) && ends_in_sign(builder, right, count))
        count--;
    for (; count > 1 && left[count - 1] == right[count - 1]; count--)
        is_signed = false;
    // No word is below zero, nor above all ones, so such low words decide nothing.
    for (; count > 1 && (cg_value_equals(builder, *right, 0) || cg_value_equals(builder, *left, -1)); count--)
        left++, right++;
    bool folds = are_constants(builder, left, count) && are_constants(builder, right, count);
    if (count > 1 && !folds && cg_coverage_find(builder, OP_BRCOND, TYPE_NONE, TYPE_CONDITION, OP_BORROW, word) &&
        chain_is_covered(builder, &differences, count))
        return borrow_out(builder, left, right, count, is_signed);
    Handle less = cg_build_constant(builder, TYPE_CONDITION, 0);
    for (uint32_t i = 0; i < count; i++) {
        Handle below = cg_build_binary(builder, OP_AND, cg_build_binary(builder, OP_SETEQ, left[i], right[i]), less);
        Handle here = cg_build_binary(builder, is_signed && i + 1 == count ? OP_SETLT : OP_SETULT, left[i], right[i]);
        less = cg_build_binary(builder, OP_OR, here, below);
    }
    return less;
}

Handle cg_wide_compare(Builder *builder, Operator op, Handle left, Handle right) {
    bool is_signed = operator_has(op, OPERATOR_SIGNED);
    switch (op) {
    case OP_SETLT:
    case OP_SETULT: return is_less(builder, left, right, is_signed);
    case OP_SETGT:
    case OP_SETUGT: return is_less(builder, right, left, is_signed);
    case OP_SETGE:
    case OP_SETUGE: return cg_condition_not(builder, is_less(builder, left, right, is_signed));
    case OP_SETLE:
    case OP_SETULE: return cg_condition_not(builder, is_less(builder, right, left, is_signed));
    default: return compare_for_equality(builder, op, left, right);
    }
}
