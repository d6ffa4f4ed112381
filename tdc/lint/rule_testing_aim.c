// Moves inputs to where a rule breaks. (seteq $a, 1234) is true for one input in 2^64, and no draw would find it. But
// a value that is wanted of a gate can be passed back to its operands, each time by undoing one primitive, until it
// reaches a variable. Where a primitive cannot be undone exactly a near miss will do, since the trial is evaluated.
#include "tdc/lint/rule_testing.h"

enum { MOST_STEPS = 400 };

static void want(RuleTester *tester, Gate *gate, Number wanted);

// Which operand to change: never a constant, which only the first of an asymmetric primitive can be.
static int pick_side(RuleTester *tester, const Gate *gate) {
    if (gate->operands[0]->kind == GATE_CONSTANT || gate->operands[1]->kind == GATE_CONSTANT)
        return gate->operands[0]->kind == GATE_CONSTANT;
    return (int)tester_below(tester, 2);
}

// With `flip` all ones this serves `or`, which is `and` with every bit inverted.
static void want_of_and(RuleTester *tester, const Gate *gate, Number wanted, Number flip) {
    int side = pick_side(tester, gate);
    Gate *first = gate->operands[side], *second = gate->operands[!side];
    Number x = first->value ^ flip, y = second->value ^ flip, bits = wanted ^ flip;
    want(tester, first, ((x & ~y) | bits) ^ flip);
    want(tester, second, (y | bits) ^ flip);
}

// By Newton's method, each round of which doubles the bits that are right.
static Number exact_quotient(Number product, Number factor) {
    for (; factor && !(factor & 1); factor >>= 1)
        product >>= 1;
    Number inverse = factor;
    for (int round = 0; round < 6; round++)
        inverse *= 2 - factor * inverse;
    return product * inverse;
}

// The first operand with which a shift or a division gives what is wanted.
static Number undo_for_first(const Gate *gate, Number wanted) {
    Number x = gate->operands[0]->value, y = gate->operands[1]->value;
    uint32_t count = (uint32_t)(y % gate->width);
    switch ((Primitive)gate->detail) {
    case PRIMITIVE_SHIFT_LEFT: return wanted >> count | (x & ~number_mask(gate->width - count));
    case PRIMITIVE_SHIFT_RIGHT:
    case PRIMITIVE_SIGNED_SHIFT_RIGHT: return wanted << count | (x & number_mask(count));
    case PRIMITIVE_DIVIDE:
    case PRIMITIVE_SIGNED_DIVIDE: return wanted * y;
    case PRIMITIVE_REMAINDER:
    case PRIMITIVE_SIGNED_REMAINDER: return x - gate->value + wanted;
    default: return wanted;
    }
}

static void want_of_primitive(RuleTester *tester, const Gate *gate, Number wanted) {
    int side = pick_side(tester, gate);
    Gate *changed = gate->operands[side];
    Number other = gate->operands[!side]->value;
    switch ((Primitive)gate->detail) {
    case PRIMITIVE_ADD: want(tester, changed, wanted - other); break;
    case PRIMITIVE_SUBTRACT: want(tester, changed, side ? other - wanted : other + wanted); break;
    case PRIMITIVE_MULTIPLY: want(tester, changed, exact_quotient(wanted, other)); break;
    case PRIMITIVE_AND: want_of_and(tester, gate, wanted, 0); break;
    case PRIMITIVE_OR: want_of_and(tester, gate, wanted, ~(Number)0); break;
    case PRIMITIVE_XOR: want(tester, changed, wanted ^ other); break;
    case PRIMITIVE_EQUAL:
        want(tester, changed, wanted ? other : other ^ (Number)1 << tester_below(tester, changed->width));
        break;
    case PRIMITIVE_BELOW:
    case PRIMITIVE_SIGNED_BELOW: want(tester, changed, side ? other + wanted : other - wanted); break;
    default:
        if (gate->operands[0]->kind == GATE_CONSTANT)
            want(tester, changed, tester_below(tester, gate->width));
        else
            want(tester, gate->operands[0], undo_for_first(gate, wanted));
    }
}

static void want_of_choice(RuleTester *tester, const Gate *gate, Number wanted) {
    Gate *condition = gate->operands[0];
    Gate *taken = gate->operands[condition->value ? 1 : 2], *other = gate->operands[condition->value ? 2 : 1];
    if (other->value == wanted || taken->kind == GATE_CONSTANT) {
        want(tester, condition, !condition->value);
        taken = other;
    }
    want(tester, taken, wanted);
}

static void want(RuleTester *tester, Gate *gate, Number wanted) {
    wanted &= number_mask(gate->width);
    if (gate->value == wanted || gate->kind == GATE_CONSTANT || !tester->steps)
        return;
    tester->steps--;
    Gate *x = gate->operands[0], *y = gate->operands[1];
    switch (gate->kind) {
    case GATE_COMBINE: want_of_primitive(tester, gate, wanted); break;
    case GATE_SLICE: {
        Number mask = number_mask(gate->width) << gate->detail;
        want(tester, x, (x->value & ~mask) | wanted << gate->detail);
        break;
    }
    case GATE_JOIN: // the low part last, since the high one may be only its sign
        want(tester, x, wanted >> y->width);
        want(tester, y, wanted);
        break;
    case GATE_CHOOSE: want_of_choice(tester, gate, wanted); break;
    default: break;
    }
    // Another way may lead here too, and must add to this value, not to the old one.
    gate->value = wanted;
}

void tester_make_hold(RuleTester *tester, Gate *condition) {
    tester->steps = MOST_STEPS;
    want(tester, condition, true);
}

static bool has_edge(const Gate *gate) {
    return gate->kind == GATE_COMBINE && gate->operands[0]->width > 1 &&
           (primitive_tests((Primitive)gate->detail) || gate->operands[0]->kind == GATE_CONSTANT ||
            gate->operands[1]->kind == GATE_CONSTANT);
}

bool tester_can_aim_at(const Gate *gate) {
    bool is_negation = gate->kind == GATE_COMBINE && gate->detail == PRIMITIVE_XOR && gate->width == 1 &&
                       gate->operands[1]->kind == GATE_CONSTANT;
    return has_edge(gate) || (gate->width == 1 && gate->operands[0] && !is_negation);
}

// A condition is turned round. One operand of anything else is put on the other, next to it, or on its opposite.
void tester_aim_at(RuleTester *tester, Gate *target) {
    tester->steps = MOST_STEPS;
    if (!has_edge(target)) {
        want(tester, target, !target->value);
        return;
    }
    int side = pick_side(tester, target);
    Number other = target->operands[!side]->value;
    const Number places[] = {other, other, other - 1, other + 1, -other};
    want(tester, target->operands[side], places[tester_below(tester, COUNT_OF(places))]);
}
