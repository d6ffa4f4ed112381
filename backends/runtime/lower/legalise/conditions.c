// No register holds an i1, so a condition stays a description of a test until a branch, a select or an extension wants
// it. That user then gets whichever form of the test its rules have.
#include "lower/legalise/operations.h"
#include "machine/evaluate.h"

// Each use of a VALUE_LOGIC repeats all its tests. A narrow machine makes several of each comparison.
enum { MOST_TESTS_IN_LOGIC = 6 };

static ValueType condition_type(ValueType operand_type) {
    return type_is_vector(operand_type) ? TYPE_VECTOR(type_lanes(operand_type), TYPE_CONDITION) : TYPE_CONDITION;
}

static const Coverage *use_of(const Builder *builder, Operator user, ValueType type, Operator op,
                              ValueType operand_type) {
    return cg_coverage_find(builder, user, type, condition_type(operand_type), op, operand_type);
}

static bool is_covered(const Builder *builder, Operator op, ValueType operand_type) {
    if (type_is_vector(operand_type))
        return use_of(builder, OP_SEXT, TYPE_VECTOR(type_lanes(operand_type), type_element_bits(operand_type)), op,
                      operand_type);
    if (use_of(builder, OP_BRCOND, TYPE_NONE, op, operand_type))
        return true;
    for (ValueType type = coverage_wider_type(builder, TYPE_CONDITION); type; type = coverage_wider_type(builder, type))
        if (use_of(builder, OP_ZEXT, type, op, operand_type))
            return true;
    return false;
}

bool cg_condition_is_native(const Builder *builder, Operator op, ValueType operand_type) {
    if (!coverage_has_registers(builder, operand_type))
        return false;
    return is_covered(builder, op, operand_type) || is_covered(builder, operator_opposite(op), operand_type) ||
           is_covered(builder, operator_mirror(op), operand_type) ||
           is_covered(builder, operator_opposite(operator_mirror(op)), operand_type);
}

// ---- Forms of a test ----

// x < c is x <= c - 1, and so on. Gives OP_NONE at the end of the type's range.
static Operator with_neighbour(Operator op, ValueType type, int64_t *constant) {
    if (!operator_compares_integers(op) || op == OP_SETEQ || op == OP_SETNE)
        return OP_NONE;
    bool goes_up = op == OP_SETLE || op == OP_SETGT || op == OP_SETULE || op == OP_SETUGT;
    int64_t highest = operator_has(op, OPERATOR_SIGNED) ? (int64_t)bits_mask(type - 1) : -1;
    if (*constant == (goes_up ? highest : ~highest))
        return OP_NONE;
    *constant = bits_sign_extend((uint64_t)*constant + (goes_up ? 1 : UINT64_MAX), type);
    return operator_opposite(operator_mirror(op));
}

typedef struct {
    Operator op;
    bool inverted, swapped, uses_neighbour;
    uint32_t cost;
} Form;

// What a form is taken to cost when it needs one more instruction.
enum { EXTRA_STEP = 4 };

static bool has_zero_register(const Machine *machine) {
    for (PhysicalRegister physical = 1; physical < machine->registers->register_count; physical++)
        if (machine->registers->registers[physical].constant || machine->registers->registers[physical].kept_zero)
            return true;
    return false;
}

static Form cheapest_form(const Builder *builder, const LoweredValue *test, Operator user, ValueType type) {
    ValueType operand_type = node_at(builder, test->operands[0])->type;
    const Node *right = node_at(builder, test->operands[1]);
    bool has_constant = right->op == OP_CONSTANT && type_is_integer(operand_type);
    int64_t neighbour = right->value;
    Operator neighbour_op = has_constant ? with_neighbour(test->op, operand_type, &neighbour) : OP_NONE;
    bool pays_to_invert = user == OP_ZEXT || user == OP_SEXT;
    Form best = {.cost = UINT32_MAX};
    for (uint32_t choice = 0; choice < 6; choice++) {
        Form form = {
            .inverted = choice % 2 != test->negated, .uses_neighbour = choice / 2 == 1, .swapped = choice / 2 == 2};
        form.op = form.uses_neighbour ? neighbour_op : form.swapped ? operator_mirror(test->op) : test->op;
        form.op = choice % 2 ? operator_opposite(form.op) : form.op;
        const Coverage *entry = form.op ? use_of(builder, user, type, form.op, operand_type) : NULL;
        if (!entry)
            continue;
        // A register that holds zero can stand in any place, and other constants only on the right.
        bool needs_register = has_constant && (form.uses_neighbour || form.swapped) &&
                              (right->value == 0 && has_zero_register(builder->machine)) == form.uses_neighbour;
        form.cost =
            entry->cost + (form.inverted && pays_to_invert ? EXTRA_STEP : 0U) + (needs_register ? EXTRA_STEP : 0U);
        if (form.cost < best.cost)
            best = form;
        if (choice == 0 && !pays_to_invert && type_is_integer(operand_type))
            break;
    }
    return best;
}

NodeId cg_condition_node(Builder *builder, Handle test, Operator user, ValueType type, bool *inverted) {
    LoweredValue tested = value_of(builder, test);
    if (tested.is_fixed) {
        *inverted = tested.negated;
        return user == OP_BRCOND ? cg_node_pure(builder, tested.op, TYPE_CONDITION, tested.operands, 2) : 0;
    }
    Form form = cheapest_form(builder, &tested, user, type);
    if (!form.op)
        return 0;
    NodeId operands[3] = {tested.operands[form.swapped], tested.operands[!form.swapped], tested.operands[2]};
    if (form.uses_neighbour) {
        Node constant = *node_at(builder, operands[1]);
        with_neighbour(tested.op, constant.type, &constant.value);
        operands[1] = node_constant(builder, constant.type, constant.value);
    }
    *inverted = form.inverted;
    return cg_node_pure(builder, form.op, tested.type, operands, operands[2] ? 3 : 2);
}

// ---- Making tests ----

static Handle truth(Builder *builder, bool holds) {
    return cg_build_constant(builder, TYPE_CONDITION, holds);
}

// A comparison of a legal integer with a constant: against zero if it can be, as machines test that best.
static Handle simplify_comparison(Builder *builder, Operation *test) {
    NodeId left = test->operands[0];
    ValueType type = node_at(builder, left)->type;
    int64_t constant = node_at(builder, test->operands[1])->value;
    int64_t neighbour = constant;
    Operator other = with_neighbour(test->op, type, &neighbour);
    if (!other && test->op != OP_SETEQ && test->op != OP_SETNE)
        return truth(builder,
                     test->op == OP_SETLE || test->op == OP_SETGE || test->op == OP_SETULE || test->op == OP_SETUGE);
    if (other && neighbour == 0) {
        test->op = other;
        test->operands[1] = node_constant(builder, type, constant = 0);
    }
    if (constant == 0 && (test->op == OP_SETULE || test->op == OP_SETUGT))
        test->op = test->op == OP_SETULE ? OP_SETEQ : OP_SETNE;
    if (test->op != OP_SETEQ && test->op != OP_SETNE)
        return 0;

    Facts facts = *node_facts(builder, left);
    if (facts.known.zeros & (uint64_t)constant || facts.known.ones & ~(uint64_t)constant)
        return truth(builder, test->op == OP_SETNE);
    if (facts.derived)
        return (test->op == OP_SETNE) == (constant == 0) ? facts.derived : cg_condition_not(builder, facts.derived);
    int64_t flipped = 0;
    if (left >= builder->scope && node_has_constant(builder, left, OP_XOR, &flipped))
        return cg_build_with_constant(builder, test->op, node_operand(builder, left, 0), constant ^ flipped);
    // Of a value with one bit that may be set.
    if (constant != 0 && bits_is_power_of_two(~facts.known.zeros & bits_mask(type)))
        return cg_build_with_constant(builder, operator_opposite(test->op), left, 0);
    return 0;
}

static Handle compare_at(Builder *builder, const Operation *test, ValueType wider) {
    bool is_signed = operator_has(test->op, OPERATOR_SIGNED);
    // Either extension keeps the unsigned order.
    Operator extension =
        is_signed ? OP_SEXT : cg_narrow_cheaper_extension(builder, test->operands[0], test->operands[1]);
    Handle left = cg_build_resize(builder, extension, wider, test->operands[0]);
    return cg_build_binary(builder, test->op, left, cg_build_resize(builder, extension, wider, test->operands[1]));
}

// A constant is best on the right of a subtraction, so `x > 5` becomes `x >= 6`.
static Handle compare_wide(Builder *builder, Operation *test) {
    ValueType type = value_type(builder, test->operands[0]);
    Operator op = test->op;
    int64_t constant = 0;
    if ((op == OP_SETGT || op == OP_SETUGT || op == OP_SETLE || op == OP_SETULE) && type <= 64 &&
        cg_builder_is_constant(builder, test->operands[1], &constant) && (op = with_neighbour(op, type, &constant))) {
        test->op = op;
        test->operands[1] = cg_build_constant(builder, type, constant);
    }
    Handle on_pairs = coverage_is_pair(builder, type) ? cg_pair_compare(builder, test) : 0;
    if (on_pairs)
        return on_pairs;
    return cg_wide_compare(builder, test->op, test->operands[0], test->operands[1]);
}

// The sign of a byte that is not known to be extended is one of its bits. Gives 0 if that is no shorter to test.
static Handle test_sign_bit(Builder *builder, const Operation *test) {
    Handle left = test->operands[0];
    ValueType type = value_type(builder, left);
    bool is_negative = test->op == OP_SETLT && cg_value_equals(builder, test->operands[1], 0);
    if ((!is_negative && !(test->op == OP_SETGT && cg_value_equals(builder, test->operands[1], -1))) ||
        value_kind(builder, left) != VALUE_HELD)
        return 0;
    NodeId held = cg_value_holder(builder, left);
    ValueType holding = node_at(builder, held)->type;
    NodeId operands[] = {held, node_constant(builder, holding, (int64_t)1 << (type - 1))};
    if (cg_node_is_extended(builder, held, OP_SEXT, type) ||
        !cg_coverage_is_one_step(builder, OP_AND, holding, operands, 2))
        return 0;
    return cg_build_with_constant(builder, is_negative ? OP_SETNE : OP_SETEQ,
                                  cg_build_binary(builder, OP_AND, held, operands[1]), 0);
}

static Handle compare_integers(Builder *builder, Operation *test) {
    Handle left = test->operands[0];
    Handle right = test->operands[1];
    ValueType type = value_type(builder, left);
    int64_t result = 0;
    if (left == right && cg_evaluate_integer(test->op, 8, (int64_t[3]){0}, &result))
        return truth(builder, result != 0);
    if (coverage_is_wide(builder, type))
        return compare_wide(builder, test);
    if (!cg_builder_is_legal(builder, type)) {
        Handle sign = test_sign_bit(builder, test);
        return sign ? sign : compare_at(builder, test, cg_builder_holding_type(builder, type));
    }
    Handle simpler = node_is(builder, right, OP_CONSTANT) ? simplify_comparison(builder, test) : 0;
    if (simpler || cg_condition_is_native(builder, test->op, type))
        return simpler;
    // A rule for just this constant, such as one that tests a sign, is shorter than an expansion.
    if (builder->cache->is_narrow && node_is(builder, test->operands[1], OP_CONSTANT) &&
        cg_coverage_branches_on(builder, cg_node_pure(builder, test->op, TYPE_CONDITION, test->operands, 2)))
        return cg_condition_for_branch(builder, test->op, left, test->operands[1]);
    for (ValueType wider = coverage_wider_type(builder, type); wider; wider = coverage_wider_type(builder, wider))
        if (cg_condition_is_native(builder, test->op, wider))
            return compare_at(builder, test, wider);
    ValueType word = builder->cache->word;
    bool only_word_expands = type < word && !cg_expand_exists(builder, test->op, TYPE_CONDITION, type) &&
                             cg_expand_exists(builder, test->op, TYPE_CONDITION, word);
    return only_word_expands ? compare_at(builder, test, word) : 0;
}

static Handle test_integers(Builder *builder, Operation *test) {
    ValueType type = value_type(builder, test->operands[0]);
    int64_t values[3] = {0};
    int64_t result = 0;
    if (cg_builder_is_constant(builder, test->operands[0], &values[0])) {
        if (cg_builder_is_constant(builder, test->operands[1], &values[1])) {
            if (type <= 64 && test->count == 2 && cg_evaluate_integer(test->op, type, values, &result))
                return truth(builder, result != 0);
        } else if (operator_mirror(test->op)) {
            *test = (Operation){operator_mirror(test->op),
                                test->type,
                                test->count,
                                {test->operands[1], test->operands[0], test->operands[2]}};
        }
    }
    return operator_compares_integers(test->op) ? compare_integers(builder, test) : 0;
}

Handle cg_condition_test(Builder *builder, const Operation *operation) {
    Operation test = *operation;
    ValueType type = value_type(builder, test.operands[0]);
    Handle result = type_is_float(type) ? 0 : test_integers(builder, &test);
    if (result)
        return result;
    if (test.count != 2 || !cg_condition_is_native(builder, test.op, type))
        return cg_expand_operation(builder, &test);
    NodeId left = cg_builder_node(builder, test.operands[0]);
    NodeId right = cg_builder_node(builder, test.operands[1]);
    return cg_value_new(
        builder,
        (LoweredValue){.type = TYPE_CONDITION, .kind = VALUE_TEST, .op = (uint8_t)test.op, .operands = {left, right}});
}

Handle cg_condition_for_branch(Builder *builder, Operator op, NodeId left, NodeId right) {
    LoweredValue test = {.type = TYPE_CONDITION, .kind = VALUE_TEST, .op = (uint8_t)op, .operands = {left, right}};
    test.is_fixed = true;
    return cg_value_new(builder, test);
}

// ---- Logic ----

Handle cg_condition_not(Builder *builder, Handle condition) {
    LoweredValue value = value_of(builder, condition);
    if (value.kind == VALUE_HELD)
        return value_held_in(builder, TYPE_CONDITION, cg_build_with_constant(builder, OP_XOR, value.operands[0], 1));
    if (value.kind == VALUE_LOGIC) {
        value.op = value.op == OP_AND ? OP_OR : OP_AND;
        value.operands[0] = cg_condition_not(builder, value.operands[0]);
        value.operands[1] = cg_condition_not(builder, value.operands[1]);
    } else if (operator_opposite(value.op) && !value.is_fixed) {
        value.op = (uint8_t)operator_opposite(value.op);
    } else {
        value.negated = !value.negated;
    }
    return cg_value_new(builder, value);
}

static uint32_t tests_in(const Builder *builder, Handle condition) {
    return value_kind(builder, condition) == VALUE_LOGIC ? value_of(builder, condition).count : 1;
}

Handle cg_condition_logic(Builder *builder, const Operation *operation) {
    Handle left = operation->operands[0];
    Handle right = operation->operands[1];
    if (operation->op == OP_XOR && cg_value_equals(builder, right, -1))
        return cg_condition_not(builder, left);
    if ((operation->op != OP_AND && operation->op != OP_OR) ||
        (value_kind(builder, left) == VALUE_HELD && value_kind(builder, right) == VALUE_HELD))
        return 0;
    uint32_t count = tests_in(builder, left) + tests_in(builder, right);
    if (count > (builder->cache->is_narrow ? 2U : 1U) * MOST_TESTS_IN_LOGIC)
        return 0;
    return cg_value_new(builder, (LoweredValue){.type = TYPE_CONDITION,
                                                .kind = VALUE_LOGIC,
                                                .op = (uint8_t)operation->op,
                                                .count = count,
                                                .operands = {left, right}});
}
