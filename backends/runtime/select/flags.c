// A flag is computed again for each instruction that reads it, unless it holds the right value already: after the
// subtraction that a compare would repeat, or after the previous link of a carry chain. To tell, the effect that last
// set the flag is compared with the node that is wanted.
#include "select/selector.h"

#include "machine/moves.h"

#include <string.h>

void cg_flags_forget(Selector *selector) {
    static const FlagSetter unknown = {0};
    for (uint32_t i = 0; i < selector->cache->flags.count; i++)
        selector->flags[i] = &unknown;
    selector->comparison = NULL;
    selector->setter.input_count = 0;
}

void cg_flags_note_input(Selector *selector, PhysicalRegister physical, NodeId node) {
    FlagSetter *setter = &selector->setter;
    if (setter->input_count < COUNT_OF(setter->inputs)) {
        setter->inputs[setter->input_count].physical = physical;
        setter->inputs[setter->input_count++].node = node;
    }
}

static void find_flag_branches(Context *context, struct SelectionCache *cache) {
    const Machine *machine = context->machine;
    for (Opcode opcode = OPCODE_FIRST_DESCRIBED; opcode < machine->instruction_count; opcode++) {
        const InstructionInfo *info = &machine->instructions[opcode];
        if (info->properties == INSTRUCTION_BRANCHES && info->operand_count == 1 && !*info->implicit_defs &&
            context_has_features(context, info->features))
            ARRAY_PUSH(&context->worker_arena, cache->flag_branches, opcode);
    }
}

void cg_flags_index(Context *context, struct SelectionCache *cache) {
    const RegisterTables *tables = context->machine->registers;
    FlagIndices *within = ARENA_NEW(&context->worker_arena, FlagIndices, tables->register_count);
    for (uint32_t flag = 1; flag < tables->register_count; flag++) {
        if (tables->registers[flag].type != TYPE_CONDITION)
            continue;
        UnitHolders wholes = cg_register_cache(context)->unit_holders[tables->registers[flag].units[0]];
        for (uint32_t i = 0; i < wholes.count; i++)
            ARRAY_PUSH(&context->worker_arena, within[wholes.items[i]], cache->flags.count);
        ARRAY_PUSH(&context->worker_arena, cache->flags, (PhysicalRegister)flag);
    }
    cache->flags_within = within;
    if (cache->is_narrow)
        find_flag_branches(context, cache);
}

static const FlagSetter *new_setter(Selector *selector, ModeOperand mode) {
    FlagSetter *setter = cg_arena_reserve(selector->arena, 1, sizeof *setter);
    *setter = selector->setter;
    setter->instruction = code_id(selector->code, selector_last(selector));
    setter->mode = mode;
    setter->may_be_spilled =
        selector->cache->accumulator && selector->tile && selector_state(selector, selector->tile->root)->use_count > 1;
    if (*code_info(selector->code, selector_last(selector))->implicit_uses) {
        size_t size = selector->cache->flags.count * sizeof(const FlagSetter *);
        setter->earlier = memcpy(cg_arena_reserve(selector->arena, 1, size), selector->flags, size);
    }
    return setter;
}

void cg_flags_note_instruction(Selector *selector, ModeOperand mode) {
    const PhysicalRegister *defs = code_info(selector->code, selector_last(selector))->implicit_defs;
    const FlagSetter *setter = *defs ? new_setter(selector, mode) : NULL;
    selector->comparison = setter ? NULL : selector->comparison;
    for (const PhysicalRegister *def = defs; *def; def++)
        for (uint32_t i = 0; i < selector->cache->flags_within[*def].count; i++)
            selector->flags[selector->cache->flags_within[*def].items[i]] = setter;
    selector->setter.input_count = 0;
}

static bool operand_is(const Selector *selector, const CodeOperand *operand, NodeId id) {
    const Node *node = selector_node(selector, id);
    const NodeState *state = selector_state(selector, id);
    if (operand->kind == CODE_NUMBER)
        return node->op == OP_CONSTANT && node->value == operand->value;
    return code_is_register(operand) && state->location.kind == operand->kind && state->location.id == operand->id &&
           state->location.part == operand->part;
}

static bool flags_give(const Selector *selector, const FlagSetter **flags, const Expression *meaning, NodeId node);

// The operator that a later link of a carry chain amounts to, if nothing is carried in.
static Operator as_first_link(Operator op) {
    return op == OP_ADDCARRY    ? OP_ADD
           : op == OP_SUBBORROW ? OP_SUB
           : op == OP_CARRY     ? OP_UADDO
           : op == OP_BORROW    ? OP_USUBO
                                : OP_NONE;
}

static bool is_cleared(const Selector *selector, const FlagSetter **flags, const Expression *meaning);

// Whether all the operands that the piece of an effect reads are those of the mode's form.
static bool is_within_mode(const Machine *machine, const Expression *effect, ModeOperand mode) {
    bool is_within =
        effect->op == OP_OPERAND ? effect->value >= mode.first && effect->value < mode.end : effect->op != OP_REGISTER;
    for (uint32_t i = 0; is_within && i < effect->child_count; i++)
        is_within = is_within_mode(machine, expression_child(machine, effect, i), mode);
    return is_within;
}

// A load, or a part of an address, that the setter had as an operand.
static bool is_mode_operand(const Selector *selector, const FlagSetter *setter, const Expression *effect, NodeId id) {
    if (setter->mode.node != id || !is_within_mode(selector->machine, effect, setter->mode))
        return false;
    if (selector_node(selector, id)->op == OP_LOAD)
        return effect->op == OP_LOAD;
    const CodeOperand *operands = code_operands(selector->code, code_at(selector->code, setter->instruction));
    return selector_node(selector, id)->op == OP_TRUNC && effect->op == OP_OPERAND &&
           operands[effect->value].kind == CODE_SYMBOL;
}

// What the setter computed, if its first output is the node. Otherwise NULL.
static const Expression *result_as(const Selector *selector, const FlagSetter *setter, NodeId id) {
    const Machine *machine = selector->machine;
    const CodeInstruction *instruction = code_at(selector->code, setter->instruction);
    const InstructionInfo *info = code_info(selector->code, instruction);
    if (!info->output_count || !operand_is(selector, code_operands(selector->code, instruction), id))
        return NULL;
    for (const ExpressionId *at = info->effects; *at; at++) {
        const Expression *effect = expression_at(machine, *at);
        const Expression *target = effect->op == OP_SET ? expression_child(machine, effect, 0) : NULL;
        if (target && target->op == OP_OPERAND && target->value == 0)
            return expression_child(machine, effect, 1);
    }
    return NULL;
}

// A difference is zero just if its operands are equal.
static bool tests_difference(const Selector *selector, const FlagSetter *setter, const Expression *effect, NodeId id) {
    const Machine *machine = selector->machine;
    if ((effect->op != OP_SETEQ && effect->op != OP_SETNE) || effect->op != selector_node(selector, id)->op)
        return false;
    const Node *right = selector_node(selector, selector_operand(selector, id, 1));
    const Expression *result = result_as(selector, setter, selector_operand(selector, id, 0));
    return right->op == OP_CONSTANT && !right->value && result && result->op == OP_SUB &&
           expression_child(machine, result, 0) == expression_child(machine, effect, 0) &&
           expression_child(machine, result, 1) == expression_child(machine, effect, 1);
}

static bool mean_the_same(Operator left, Operator right) {
    return (left == OP_USUBO ? OP_SETULT : left) == (right == OP_USUBO ? OP_SETULT : right);
}

// Whether a piece of the setter's effect had the value of the node. Memory may have changed since, so a load has only
// if the setter made that very load.
static bool computes(const Selector *selector, const FlagSetter *setter, const Expression *effect, NodeId id) {
    const Node *node = selector_node(selector, id);
    const CodeInstruction *instruction = code_at(selector->code, setter->instruction);
    if (effect->type != node->type)
        return false;
    if (is_mode_operand(selector, setter, effect, id) || effect == result_as(selector, setter, id) ||
        tests_difference(selector, setter, effect, id))
        return true;
    if (effect->op == OP_OPERAND)
        return operand_is(selector, &code_operands(selector->code, instruction)[effect->value], id);
    for (uint32_t i = 0; effect->op == OP_REGISTER && i < setter->input_count; i++)
        if (setter->inputs[i].physical == effect->value)
            return setter->inputs[i].node == id;
    if (effect->type == TYPE_CONDITION && setter->earlier && flags_give(selector, setter->earlier, effect, id))
        return true;
    Expression first_link = *effect;
    if (as_first_link(effect->op) == node->op && setter->earlier &&
        is_cleared(selector, setter->earlier, expression_child(selector->machine, effect, 2))) {
        first_link.op = node->op;
        first_link.child_count = 2;
        effect = &first_link;
    }
    if (effect->op == OP_REGISTER || !mean_the_same(effect->op, node->op) || node->op == OP_LOAD ||
        effect->child_count != node->operand_count)
        return false;
    if (node->op == OP_CONSTANT)
        return node->value == effect->value;

    for (uint32_t swapped = 0; swapped <= operator_has(node->op, OPERATOR_COMMUTES); swapped++) {
        uint32_t i = 0;
        while (i < effect->child_count && computes(selector, setter, expression_child(selector->machine, effect, i),
                                                   selector_operand(selector, id, i < 2 ? i ^ swapped : i)))
            i++;
        if (i == effect->child_count)
            return i > 0;
    }
    return false;
}

// What the setter set the flag to, or NULL.
static const Expression *find_effect(const Selector *selector, const FlagSetter *setter, PhysicalRegister flag) {
    const Machine *machine = selector->machine;
    const CodeInstruction *instruction = code_at(selector->code, setter->instruction);
    for (const ExpressionId *id = code_info(selector->code, instruction)->effects; *id; id++) {
        const Expression *effect = expression_at(machine, *id);
        const Expression *target = effect->op == OP_SET ? expression_child(machine, effect, 0) : NULL;
        if (target && target->op == OP_REGISTER && target->value == flag)
            return expression_child(machine, effect, 1);
    }
    return NULL;
}

static const Expression *without_not(const Machine *machine, const Expression *condition, bool *negated) {
    if (condition->op != OP_XOR || expression_child(machine, condition, 1)->op != OP_CONSTANT ||
        !expression_child(machine, condition, 1)->value)
        return condition;
    *negated = !*negated;
    return expression_child(machine, condition, 0);
}

// What an expression of one flag was last set to, or NULL. `flags` has a setter for each flag: the latest ones, or
// those that an instruction saw.
static const Expression *last_value(const Selector *selector, const FlagSetter **flags, const Expression *meaning,
                                    const FlagSetter **setter, bool *negated) {
    const Expression *read = without_not(selector->machine, meaning, negated);
    if (read->op != OP_REGISTER || read->type != TYPE_CONDITION)
        return NULL;
    PhysicalRegister flag = (PhysicalRegister)read->value;
    uint32_t index = 0;
    while (selector->cache->flags.items[index] != flag)
        index++;
    *setter = flags[index];
    InstructionId instruction = (*setter)->instruction;
    bool must_last = flags == selector->flags &&
                     (code_at(selector->code, instruction) != selector_last(selector) || (*setter)->may_be_spilled);
    if (!instruction || (must_last && cg_move_flag_is_fragile(selector->context, flag)))
        return NULL;
    const Expression *effect = find_effect(selector, *setter, flag);
    return effect ? without_not(selector->machine, effect, negated) : NULL;
}

static bool is_cleared(const Selector *selector, const FlagSetter **flags, const Expression *meaning) {
    const FlagSetter *setter = NULL;
    bool negated = false;
    const Expression *value = last_value(selector, flags, meaning, &setter, &negated);
    return value && value->op == OP_CONSTANT && (value->value != 0) == negated;
}

static bool flags_give(const Selector *selector, const FlagSetter **flags, const Expression *meaning, NodeId node) {
    const FlagSetter *setter = NULL;
    bool negated = false;
    const Expression *value = last_value(selector, flags, meaning, &setter, &negated);
    if (!value)
        return false;
    Expression tested = *value;
    if (negated)
        tested.op = (uint8_t)operator_opposite(tested.op == OP_USUBO ? OP_SETULT : tested.op);
    return computes(selector, setter, &tested, node);
}

bool cg_flags_hold(const Selector *selector, const Expression *meaning, NodeId node) {
    return flags_give(selector, selector->flags, meaning, node);
}

void cg_flags_note_comparison(Selector *selector, const Tile *tile, const Expression *steps) {
    const Expression *step = expression_child(selector->machine, steps, 0);
    if (steps->child_count != 2 || step->op != OP_INSTRUCTION || selector->cache->is_narrow)
        return;
    const InstructionInfo *info = code_info(selector->code, selector_last(selector));
    bool lasts = !info->output_count && !info->properties && !*info->implicit_uses && *info->implicit_defs;
    for (const PhysicalRegister *def = info->implicit_defs; lasts && *def; def++)
        lasts = selector->cache->flags_within[*def].count && !cg_move_flag_is_fragile(selector->context, *def);
    if (lasts) {
        selector->comparison = step;
        selector->compared = *tile;
    }
}

// Equal expressions are one in the tables.
bool cg_flags_have_compared(const Selector *selector, const Tile *tile, const Expression *steps) {
    const Machine *machine = selector->machine;
    bool is_same = steps->child_count == 2 && selector->comparison == expression_child(machine, steps, 0) &&
                   !expression_child(machine, steps, 1)->child_count &&
                   selector->compared.rule->variable_count == tile->rule->variable_count;
    for (uint32_t i = 0; is_same && i < tile->rule->variable_count; i++)
        is_same = tile->rule->variables[i].kind != VARIABLE_ANY && selector->compared.nodes[i] == tile->nodes[i];
    return is_same;
}

// Of several, the one whose flag was set first, since the later setters may then be left out.
Opcode cg_flags_find_branch(const Selector *selector, NodeId condition) {
    const Machine *machine = selector->machine;
    Opcode best = 0;
    InstructionId earliest = UINT32_MAX;
    for (uint32_t i = 0; i < selector->cache->flag_branches.count; i++) {
        Opcode opcode = selector->cache->flag_branches.items[i];
        const Expression *meaning =
            expression_child(machine, expression_at(machine, *machine->instructions[opcode].effects), 0);
        const FlagSetter *setter = NULL;
        bool negated = false;
        if (last_value(selector, selector->flags, meaning, &setter, &negated) && setter->instruction < earliest &&
            cg_flags_hold(selector, meaning, condition)) {
            best = opcode;
            earliest = setter->instruction;
        }
    }
    return best;
}

static bool has_carry(const Machine *machine, const Expression *expression, bool adds) {
    Operator op = expression->op;
    bool found = adds ? op == OP_UADDO || op == OP_CARRY : op == OP_BORROW || mean_the_same(op, OP_USUBO);
    if (op == OP_INSTRUCTION)
        for (const ExpressionId *id = machine->instructions[PAIR_FIRST(expression->value)].effects; *id && !found; id++)
            found = has_carry(machine, expression_at(machine, *id), adds);
    for (uint32_t i = 0; i < expression->child_count && !found; i++)
        found = has_carry(machine, expression_child(machine, expression, i), adds);
    return found;
}

bool cg_flags_rule_carries(const Machine *machine, const Rule *rule) {
    Operator op = expression_at(machine, rule->pattern)->op;
    return has_carry(machine, expression_at(machine, rule->output), op == OP_ADD || op == OP_ADDCARRY);
}
