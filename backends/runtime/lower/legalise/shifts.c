// Shifts that no one rule selects: those of wide integers, and those of a machine that shifts only by some constants.
#include "lower/builder/blocks.h"
#include "lower/legalise/loops.h"
#include "lower/legalise/operations.h"

static bool shifts_by(Builder *builder, Operator op, ValueType type, uint32_t count) {
    NodeId any = cg_node_leaf(builder, OP_UNDEF, type, 0, 0);
    NodeId by = node_constant(builder, type, count);
    if (op == OP_FSHL || op == OP_FSHR)
        return cg_coverage_accepts(builder, op, type, (NodeId[]){any, any, by}, 3);
    return cg_coverage_accepts(builder, op, type, (NodeId[]){any, by}, 2);
}

// One bit in each round.
static Handle shift_in_loop(Builder *builder, const Operation *operation) {
    ValueType counter = cg_builder_holding_type(builder, TYPE_INTEGER(8));
    if (bits_length(operation->type) > counter)
        counter = TYPE_INTEGER(16);
    // A count that is out of range may give any result, but the loop must still end soon.
    Handle count = cg_build_resize(builder, OP_ZEXT, counter, operation->operands[1]);
    if (counter > 8)
        count = cg_build_with_constant(builder, OP_AND, count, (int64_t)bits_mask(bits_length(operation->type - 1)));
    Loop loop = cg_loop_begin(builder, (Handle[]){operation->operands[0], count}, 2);
    BlockId exit = cg_builder_new_block(builder);
    cg_loop_continue_if(builder, cg_build_with_constant(builder, OP_SETNE, loop.values[1], 0), exit);
    Handle shifted = cg_build_with_constant(builder, operation->op, loop.values[0], 1);
    Handle left = cg_build_with_constant(builder, OP_ADD, loop.values[1], -1);
    cg_loop_end(builder, &loop, (Handle[]){shifted, left}, exit);
    return loop.values[0];
}

Handle cg_shifts_in_steps(Builder *builder, const Operation *operation) {
    Operator op = operation->op;
    ValueType type = operation->type;
    int64_t count = 0;
    if (op != OP_SHL && !shifts_by(builder, op, type, 1))
        return 0;
    if (!cg_builder_is_constant(builder, operation->operands[1], &count))
        return shift_in_loop(builder, operation);
    NodeId value = operation->operands[0];
    for (uint32_t left = (uint32_t)count, step = 0; left; left -= step) {
        for (step = left; step > 1 && !shifts_by(builder, op, type, step);)
            step--;
        value = shifts_by(builder, op, type, step)
                    ? cg_node_pure(builder, op, type, (NodeId[]){value, node_constant(builder, type, step)}, 2)
                    : cg_build_binary(builder, OP_ADD, value, value);
    }
    return value;
}

// ---- Wide ----

static NodeId unshared(Builder *builder, Operator op, ValueType type, NodeId left, NodeId right) {
    return cg_builder_append(builder, (Node){.op = (uint8_t)op, .type = type}, (NodeId[]){left, right}, right ? 2 : 1);
}

// A rotation of `low` through the carry, which shifting `high` has just left there. 0 if the machine has none.
static NodeId rotated_in(Builder *builder, NodeId high, NodeId low) {
    ValueType word = builder->cache->word;
    NodeId first = builder->output->nodes.count;
    NodeId one = node_constant(builder, word, 1);
    NodeId bit = unshared(builder, OP_SETNE, TYPE_CONDITION, unshared(builder, OP_AND, word, high, one),
                          node_constant(builder, word, 0));
    NodeId raised = unshared(builder, OP_SHL, word, unshared(builder, OP_ZEXT, word, bit, 0),
                             node_constant(builder, word, word - 1));
    NodeId operands[2] = {unshared(builder, OP_SRL, word, low, one), raised};
    return cg_coverage_accepts_tree(builder, OP_OR, word, operands, 2, first)
               ? unshared(builder, OP_OR, word, operands[0], operands[1])
               : 0;
}

static NodeId top_bit_of(Builder *builder, NodeId word) {
    return unshared(builder, OP_SETLT, TYPE_CONDITION, word, node_constant(builder, builder->cache->word, 0));
}

// The same to the left: `high` takes the bit that `low` has just lost.
static NodeId rotated_up(Builder *builder, NodeId high, NodeId low) {
    ValueType word = builder->cache->word;
    NodeId first = builder->output->nodes.count;
    NodeId bit = unshared(builder, OP_ZEXT, word, top_bit_of(builder, low), 0);
    NodeId operands[2] = {unshared(builder, OP_SHL, word, high, node_constant(builder, word, 1)), bit};
    return cg_coverage_accepts_tree(builder, OP_OR, word, operands, 2, first)
               ? unshared(builder, OP_OR, word, operands[0], operands[1])
               : 0;
}

static bool rotates_through_carry(Builder *builder, bool goes_up) {
    int8_t *known = &builder->cache->rotates[goes_up];
    if (!*known) {
        NodeId any = cg_node_leaf(builder, OP_UNDEF, builder->cache->word, 0, 0);
        bool rotates = goes_up ? shifts_by(builder, OP_SHL, builder->cache->word, 1) && rotated_up(builder, any, any)
                               : rotated_in(builder, any, any);
        *known = rotates ? 1 : -1;
    }
    return *known > 0;
}

// A word that holds only the sign of the one below stays so, and the carry gives it if a rule extends that.
static NodeId sign_from_carry(Builder *builder, NodeId high, NodeId low) {
    ValueType word = builder->cache->word;
    int64_t count = 0;
    if (!node_has_constant(builder, high, OP_SRA, &count) || count != word - 1 || node_operand(builder, high, 0) != low)
        return 0;
    NodeId bit = top_bit_of(builder, low);
    return cg_coverage_accepts_tree(builder, OP_SEXT, word, &bit, 1, 0) ? unshared(builder, OP_SEXT, word, bit, 0) : 0;
}

static Handle double_through_carry(Builder *builder, Handle value) {
    ValueType type = value_type(builder, value), word = builder->cache->word;
    if (!rotates_through_carry(builder, true))
        return cg_build_binary(builder, OP_ADD, value, value);
    const Handle *parts = cg_wide_parts(builder, value, OP_ANYEXT);
    Handle *shifted = value_list(builder, wide_part_count(builder, type));
    for (uint32_t i = 0; i < wide_part_count(builder, type); i++) {
        if (i && !(node_facts(builder, parts[i - 1])->known.zeros >> (word - 1))) {
            NodeId sign = sign_from_carry(builder, parts[i], parts[i - 1]);
            shifted[i] = sign ? sign : rotated_up(builder, parts[i], parts[i - 1]);
        } else if (node_is(builder, parts[i], OP_CONSTANT)) {
            shifted[i] = cg_build_with_constant(builder, OP_SHL, parts[i], 1);
        } else {
            shifted[i] = unshared(builder, OP_SHL, word, parts[i], node_constant(builder, word, 1));
        }
    }
    return cg_wide_from_parts(builder, type, shifted);
}

// From the highest word down, so that each finds in the carry what the one before has shifted out.
static Handle shift_right_through_carry(Builder *builder, Operator op, Handle value) {
    ValueType type = value_type(builder, value);
    uint32_t count = wide_part_count(builder, type);
    const Handle *parts = cg_wide_parts(builder, value, op == OP_SRA ? OP_SEXT : OP_ZEXT);
    Handle *shifted = value_list(builder, count);
    for (uint32_t i = count; i-- > 0;) {
        bool takes_nothing = i + 1 == count || (node_facts(builder, parts[i + 1])->known.zeros & 1);
        Operator alone = i + 1 == count ? op : OP_SRL;
        if (!takes_nothing)
            shifted[i] = rotated_in(builder, parts[i + 1], parts[i]);
        else if (i && shifts_by(builder, alone, builder->cache->word, 1) && !node_is(builder, parts[i], OP_CONSTANT))
            shifted[i] = unshared(builder, alone, builder->cache->word, parts[i],
                                  node_constant(builder, builder->cache->word, 1));
        else
            shifted[i] = cg_build_with_constant(builder, alone, parts[i], 1);
    }
    return cg_wide_from_parts(builder, type, shifted);
}

// The word that starts `offset` bits up in `low` and goes on in `high`.
static Handle funnel(Builder *builder, Operator direction, Handle high, Handle low, uint32_t offset) {
    ValueType word = builder->cache->word;
    if (offset == 0)
        return low;
    Operator op = direction == OP_SHL ? OP_FSHL : OP_FSHR;
    uint32_t count = direction == OP_SHL ? word - offset : offset;
    if (!node_is(builder, high, OP_CONSTANT) && !node_is(builder, low, OP_CONSTANT) &&
        shifts_by(builder, op, word, count))
        return cg_node_pure(builder, op, word, (NodeId[]){high, low, node_constant(builder, word, count)}, 3);
    Handle upper = cg_build_with_constant(builder, OP_SHL, high, word - offset);
    return cg_build_binary(builder, OP_OR, upper, cg_build_with_constant(builder, OP_SRL, low, offset));
}

static Handle shift_left(Builder *builder, ValueType type, Handle value, uint32_t by) {
    ValueType word = builder->cache->word;
    uint32_t count = wide_part_count(builder, type);
    const Handle *parts = cg_wide_parts(builder, value, OP_ANYEXT);
    Handle *shifted = value_list(builder, count);
    for (uint32_t i = 0, skipped = by / word; i < count; i++)
        if (i < skipped)
            shifted[i] = node_constant(builder, word, 0);
        else if (i == skipped || by % word == 0)
            shifted[i] = cg_build_with_constant(builder, OP_SHL, parts[i - skipped], by % word);
        else
            shifted[i] = funnel(builder, OP_SHL, parts[i - skipped], parts[i - skipped - 1], word - by % word);
    return cg_wide_from_parts(builder, type, shifted);
}

static Handle shift_right(Builder *builder, Operator op, ValueType type, Handle value, uint32_t by) {
    ValueType word = builder->cache->word;
    uint32_t count = wide_part_count(builder, type);
    const Handle *parts = cg_wide_parts(builder, value, op == OP_SRA ? OP_SEXT : OP_ZEXT);
    Handle *shifted = value_list(builder, count);
    for (uint32_t i = 0, from = by / word; i < count; i++, from++)
        if (from + 1 < count)
            shifted[i] = funnel(builder, op, parts[from + 1], parts[from], by % word);
        else if (from + 1 == count)
            shifted[i] = cg_build_with_constant(builder, op, parts[from], by % word);
        else
            shifted[i] = op == OP_SRA ? cg_build_with_constant(builder, op, parts[count - 1], word - 1)
                                      : node_constant(builder, word, 0);
    return cg_wide_from_parts(builder, type, shifted);
}

static Handle shift_once(Builder *builder, Operator op, Handle value) {
    ValueType type = value_type(builder, value);
    if (op == OP_SHL)
        return double_through_carry(builder, value);
    return rotates_through_carry(builder, false) ? shift_right_through_carry(builder, op, value)
                                                 : shift_right(builder, op, type, value, 1);
}

static Handle shift_bit_by_bit(Builder *builder, Operator op, Handle value, uint32_t steps) {
    // What a loop adds to one round: its counter is set, stepped and tested, and takes a register.
    enum { LOOP_INSTRUCTIONS = 4 };
    uint32_t words = wide_part_count(builder, value_type(builder, value));
    if (!builder->machine->minimises_size || (steps - 1) * words <= LOOP_INSTRUCTIONS) {
        for (; steps; steps--)
            value = shift_once(builder, op, value);
        return value;
    }
    Loop loop = cg_loop_begin(builder, (Handle[]){value, node_constant(builder, builder->cache->word, steps)}, 2);
    Handle shifted = shift_once(builder, op, loop.values[0]);
    Handle left = cg_build_with_constant(builder, OP_ADD, loop.values[1], -1);
    cg_loop_repeat_if(builder, &loop, cg_build_with_constant(builder, OP_SETNE, left, 0), (Handle[]){shifted, left});
    return shifted;
}

// Where a word moves one bit at a time, it is shorter to pass the bits along through the carry.
static bool passes_bits_along(Builder *builder, Operator op) {
    ValueType word = builder->cache->word;
    return !cg_builder_covers(builder, op, word, word) && !shifts_by(builder, op, word, word / 2 - 1) &&
           (op == OP_SHL ? cg_wide_adds_with_carry(builder)
                         : shifts_by(builder, OP_FSHR, word, 1) || rotates_through_carry(builder, false));
}

// Whether every bit that may be set is in the lowest word, before the shift and after it.
static bool stays_in_word(Builder *builder, Operator op, Handle value, uint32_t by) {
    ValueType type = value_type(builder, value), word = builder->cache->word;
    const Handle *parts = cg_wide_parts(builder, value, op == OP_SHL ? OP_ANYEXT : OP_ZEXT);
    bool stays = op != OP_SRA && type % word == 0 &&
                 (op == OP_SRL || cg_node_is_extended(builder, parts[0], OP_ZEXT, word - by));
    for (uint32_t i = 1; stays && i < wide_part_count(builder, type); i++)
        stays = cg_value_equals(builder, parts[i], 0);
    return stays;
}

// By less than a word. Nearly a whole word is a few bits the other way, in a value that has one more word.
static Handle shift_within_words(Builder *builder, Operator op, Handle value, uint32_t by) {
    ValueType type = value_type(builder, value), word = builder->cache->word;
    uint32_t count = wide_part_count(builder, type);
    if (count == 1)
        return cg_build_with_constant(builder, op, value, by);
    if (stays_in_word(builder, op, value, by))
        return cg_build_resize(builder, OP_ZEXT, type,
                               cg_build_with_constant(builder, op, cg_build_extract_bits(builder, word, value, 0), by));
    // A machine that swaps the halves of a word goes that far in one step.
    uint32_t half = word / 2;
    if (by >= half && by <= half + half / 2 && shifts_by(builder, OP_SHL, word, half) &&
        shifts_by(builder, OP_SRL, word, half) && word > 8) {
        value = op == OP_SHL ? shift_left(builder, type, value, half) : shift_right(builder, op, type, value, half);
        return by == half ? value : shift_within_words(builder, op, value, by - half);
    }
    if ((word - by) * (count + 1) >= by * count || !passes_bits_along(builder, op == OP_SHL ? OP_SRL : OP_SHL))
        return shift_bit_by_bit(builder, op, value, by);
    ValueType longer = (count + 1) * word;
    value = cg_build_resize(builder, op == OP_SRA ? OP_SEXT : OP_ZEXT, longer, value);
    if (op == OP_SHL)
        value = shift_bit_by_bit(builder, OP_SRL, shift_left(builder, longer, value, word), word - by);
    else
        value = shift_bit_by_bit(builder, OP_SHL, value, word - by);
    return cg_build_extract_bits(builder, type, value, op == OP_SHL ? 0 : word);
}

static Handle shift_by_constant(Builder *builder, Operator op, ValueType type, Handle value, uint32_t by) {
    uint32_t bits = by % builder->cache->word, skipped = by - bits;
    if (!bits || !passes_bits_along(builder, op))
        return op == OP_SHL ? shift_left(builder, type, value, by) : shift_right(builder, op, type, value, by);
    value = cg_build_extract_bits(builder, type - skipped, value, op == OP_SHL ? 0 : skipped);
    value =
        cg_build_resize(builder, op == OP_SRA ? OP_SEXT : OP_ZEXT, type, shift_within_words(builder, op, value, bits));
    return op == OP_SHL ? shift_left(builder, type, value, skipped) : value;
}

// Shifts both halves by the count's low bits, and then lets its next bit choose which goes where.
static Handle shift_halves(Builder *builder, const Operation *operation) {
    Operator op = operation->op;
    ValueType half = operation->type / 2;
    Handle low = cg_build_extract_bits(builder, half, operation->operands[0], 0);
    Handle high = cg_build_extract_bits(builder, half, operation->operands[0], half);
    Handle count = cg_build_resize(builder, OP_ZEXT, half, operation->operands[1]);
    Handle by = cg_build_with_constant(builder, OP_AND, count, half - 1);
    Handle rest = cg_build_with_constant(builder, OP_XOR, by, half - 1);

    // The bits that cross move in two steps, as one would be by the whole width when the count is zero.
    Operator along = op == OP_SHL ? OP_SHL : OP_SRL;
    Operator against = op == OP_SHL ? OP_SRL : OP_SHL;
    Handle source = op == OP_SHL ? low : high;
    Handle crossing = cg_build_binary(builder, against, cg_build_with_constant(builder, against, source, 1), rest);
    Handle kept = cg_build_binary(builder, along, op == OP_SHL ? high : low, by);
    Handle mixed = cg_build_binary(builder, OP_OR, kept, crossing);
    Handle moved = cg_build_binary(builder, op, source, by);
    Handle fill =
        op == OP_SRA ? cg_build_with_constant(builder, OP_SRA, high, half - 1) : cg_build_constant(builder, half, 0);

    Handle near =
        cg_build_join(builder, operation->type, op == OP_SHL ? (Handle[]){moved, mixed} : (Handle[]){mixed, moved}, 2);
    Handle far =
        cg_build_join(builder, operation->type, op == OP_SHL ? (Handle[]){fill, moved} : (Handle[]){moved, fill}, 2);
    Handle is_far = cg_build_with_constant(builder, OP_SETNE, cg_build_with_constant(builder, OP_AND, count, half), 0);
    return cg_build_select(builder, is_far, far, near);
}

Handle cg_shifts_wide(Builder *builder, const Operation *operation) {
    ValueType word = builder->cache->word;
    int64_t by = 0;
    if (cg_builder_is_constant(builder, operation->operands[1], &by))
        return shift_by_constant(builder, operation->op, operation->type, operation->operands[0], (uint32_t)by);
    Handle expanded = cg_expand_operation(builder, operation);
    if (expanded)
        return expanded;
    if (!cg_builder_covers(builder, OP_SHL, word, word) || operation->type > word * 4)
        return shift_in_loop(builder, operation);
    if (!bits_is_power_of_two(operation->type))
        return cg_narrow_widen(builder, operation, TYPE_INTEGER(1U << bits_length(operation->type)));
    return shift_halves(builder, operation);
}
