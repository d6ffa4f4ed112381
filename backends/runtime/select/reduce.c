// Picks the tiles. Going backward, a node's users have been tiled before it is reached, so it is known whether any
// wants it in a register, and in which banks.
#include "select/assembly.h"

#include <stdio.h>

// A constant leaves a loop that runs at least this many times as often as the block before it. Across calls it needs a
// saved register, so it leaves a loop with calls only if it is used among them, and never on a narrow machine.
static const float WORTH_HOISTING = 2.0F;
static const float RARE_CALLS = 0.125F;

static bool has_few_calls(const Function *function, const float *calls, BlockId header) {
    return calls[header] < RARE_CALLS * function->blocks.items[header].frequency;
}

static void find_constant_homes(Selector *selector) {
    const Function *function = selector->function;
    const Block *blocks = function->blocks.items;
    float *calls = ARENA_NEW(selector->arena, float, function->blocks.count);
    for (uint32_t i = function->order.count; i-- > 0;) {
        BlockId id = function->order.items[i];
        BlockId header = blocks[id].loop_header;
        if (header == NO_BLOCK)
            continue;
        for (NodeId node = blocks[id].first_node; node < blocks[id].end_node; node++)
            calls[header] += selector_node(selector, node)->op == OP_CALL ? blocks[id].frequency : 0;
        BlockId outer = blocks[blocks[header].dominator].loop_header;
        if (id == header && outer != NO_BLOCK)
            calls[outer] += calls[header];
    }
    for (uint32_t i = 0; i < function->order.count; i++) {
        BlockId id = function->order.items[i];
        BlockId header = blocks[id].loop_header;
        BlockId home = NO_BLOCK;
        if (header != NO_BLOCK && (!selector->cache->is_narrow || has_few_calls(function, calls, header))) {
            BlockId before = blocks[header].dominator;
            bool goes_on =
                selector->blocks[before].constant_home != NO_BLOCK &&
                (has_few_calls(function, calls, blocks[before].loop_header) || !has_few_calls(function, calls, header));
            home = goes_on ? selector->blocks[before].constant_home : before;
        }
        bool worth_it = home != NO_BLOCK && !selector->machine->minimises_size &&
                        blocks[id].frequency > WORTH_HOISTING * blocks[home].frequency;
        selector->blocks[id].constant_home = worth_it ? home : NO_BLOCK;
        selector->blocks[id].is_among_calls = worth_it && !has_few_calls(function, calls, header);
        selector->blocks[id].constants = 0;
    }
}

// The slot whose rule is cheapest, counting a copy to each bank that wants the value.
static uint32_t best_slot(const Selector *selector, NodeId id) {
    const NodeState *state = selector_state(selector, id);
    const TypeInfo *type = state->type;
    const Choice *choices = selector_choices(selector, id);
    uint32_t best = 0, banks = state->labels->candidates->bank_count;
    uint64_t least = UINT64_MAX;
    for (uint32_t slot = 0; banks > 1 && slot < banks; slot++) {
        if (choices[slot].rule == NO_RULE)
            continue;
        uint32_t made_in = selector->cache->matchers[choices[slot].rule]->slot;
        const uint16_t *copies = &type->copy_costs[(size_t)made_in * type->nonterminal_count];
        uint64_t cost = (uint64_t)choices[slot].cost + COST_IMPOSSIBLE - copies[slot];
        for (uint32_t to = 0; state->wanted >> to; to++)
            cost += state->wanted >> to & 1 ? copies[to] : 0;
        if (cost < least) {
            least = cost;
            best = slot;
        }
    }
    return best;
}

static bool is_covered(const Selector *selector, NodeId id) {
    const NodeState *state = selector_state(selector, id);
    return !state->labels || !state->type || !state->type->legal ||
           selector_choices(selector, id)[best_slot(selector, id)].cost < UNREACHABLE_COST;
}

// Writes the node as a pattern, down to the operands that registers could hold.
static size_t describe(const Selector *selector, NodeId id, bool is_root, char *text, size_t room) {
    const Node *node = selector_node(selector, id);
    const TypeInfo *type = selector_state(selector, id)->type;
    if (!is_root && type && type->legal)
        return (size_t)snprintf(text, room, "%s", cg_type_name(node->type).text);
    bool typed = node->type != TYPE_NONE;
    size_t used = (size_t)snprintf(text, room, "(%s%s%s", typed ? cg_type_name(node->type).text : "", typed ? " (" : "",
                                   cg_operator_infos[node->op].name);
    for (uint32_t i = 0; i < node->operand_count && used + 64 < room; i++) {
        used += (size_t)snprintf(text + used, room - used, i ? ", " : " ");
        used += describe(selector, selector_operand(selector, id, i), false, text + used, room - used - 8);
    }
    return used + (size_t)snprintf(text + used, room - used, typed ? "))" : ")");
}

// An uncovered node at or under an operand of `id`, or 0.
static NodeId uncovered_operand(const Selector *selector, NodeId id) {
    for (uint32_t i = 0; i < selector_node(selector, id)->operand_count; i++) {
        NodeId operand = selector_operand(selector, id, i);
        const TypeInfo *type = selector_state(selector, operand)->type;
        NodeId found = !type || !type->legal ? uncovered_operand(selector, operand) : 0;
        if (found || !is_covered(selector, operand))
            return found ? found : operand;
    }
    return 0;
}

void cg_reduce_report_gap(const Selector *selector, NodeId id) {
    uint32_t line = selector_node(selector, id)->line;
    for (NodeId cause = uncovered_operand(selector, id); cause; cause = uncovered_operand(selector, id)) {
        id = cause;
        line = selector_state(selector, id)->is_blockless ? line : selector_node(selector, id)->line;
    }
    char pattern[512];
    describe(selector, id, true, pattern, sizeof pattern);
    const Node *node = selector_node(selector, id);
    Failure *failure = &selector->context->failure;
    if (node->op == OP_CONSTANT)
        cg_fail_at(failure, line, "no rule makes the %s constant %lld; add a Pat for (%s imm:$value)",
                   cg_type_name(node->type).text, (long long)node->value, cg_type_name(node->type).text);
    if (node->op == OP_RET)
        cg_fail_at(failure, line, "no rule selects 'ret'; add an instruction with the effect (ret ADDRESS)");
    if (node->op == OP_INTRINSIC)
        cg_fail_at(failure, line,
                   "no rule for @%s accepts these arguments; one of them may have to be a constant in range",
                   selector->machine->lowering->intrinsics[node->detail]);
    if (node->op == OP_SYMBOL)
        cg_fail_at(failure, line, "no rule makes the address of '%s'; add a Pat for a Symbol that accepts it",
                   module_symbol(selector->context, node->detail)->name);
    cg_fail_at(failure, line, "no rule selects '%s'; add an instruction or a Pat for %s",
               cg_operator_infos[node->op].name, pattern);
}

static void want(Selector *selector, NodeId id, uint32_t slots) {
    NodeState *state = selector_state(selector, id);
    state->needed = true;
    state->wanted |=
        (uint16_t)(selector_accumulates(selector, id) ? cg_accumulator_wanted(selector, id, slots) : slots);
}

static void want_constant(Selector *selector, NodeId id, uint32_t slot, BlockId user) {
    BlockId home = selector->blocks[user].constant_home;
    NodeState *state = selector_state(selector, id);
    if (home == NO_BLOCK || !selector_choices(selector, id)[slot].cost || (state->needed && state->hoisted_to == home))
        return;
    // Few machines save registers for these, and a reload is no better than a load.
    ValueType type = selector_node(selector, id)->type;
    if (selector->blocks[user].is_among_calls && (type_is_float(type) || type_is_vector(type)))
        return;
    state->needed = true;
    state->hoisted_to = home;
    selector_link(selector, &selector->blocks[home].constants, id, slot);
}

// Gives whether any leaf is blockless.
static bool want_leaves(Selector *selector, uint16_t rule, NodeId root, BlockId block) {
    Tile tile;
    cg_match_again(selector, rule, root, &tile);
    bool has_constants = false;
    for (uint32_t i = 0; i < tile.rule->variable_count; i++) {
        const Nonterminal *nonterminal = tile_nonterminal(selector, &tile, i);
        NodeId leaf = tile.nodes[i];
        if (!nonterminal)
            continue;
        if (nonterminal->kind != NONTERMINAL_BANK) {
            has_constants |= want_leaves(selector, tile_inner_rule(selector, &tile, i), leaf, block);
            continue;
        }
        if (selector->cache->has_bank_choices)
            cg_demand_note(selector, &tile, i);
        has_constants |= selector_state(selector, leaf)->is_blockless;
        if (selector_state(selector, leaf)->is_blockless)
            want_constant(selector, leaf, nonterminal->slot, block);
        else
            want(selector, leaf, 1U << nonterminal->slot);
    }
    return has_constants;
}

// The banks that hold a register.
static uint32_t slots_holding(const Selector *selector, const TypeInfo *type, PhysicalRegister physical) {
    uint32_t slots = 0;
    for (uint32_t slot = 0; slot < type->nonterminal_count; slot++) {
        const Nonterminal *bank = selector_slot(selector, type, slot);
        if (bank->kind == NONTERMINAL_BANK && cg_selector_class_has(selector, bank->register_class, physical))
            slots |= 1U << slot;
    }
    return slots;
}

// For the operands that no pattern covers: those of a phi, and the arguments of a call or a return.
static void want_operands(Selector *selector, NodeId id, uint32_t first, const PhysicalRegister *registers) {
    const Node *node = selector_node(selector, id);
    for (uint32_t i = first; i < node->operand_count; i++) {
        NodeId operand = selector_operand(selector, id, i);
        const NodeState *state = selector_state(selector, operand);
        if (!state->live || state->is_blockless)
            continue;
        uint32_t slots = node->op == OP_PHI ? selector_state(selector, id)->wanted : 0;
        if (registers && selector->cache->has_bank_choices)
            slots = slots_holding(selector, state->type, registers[i - first]);
        want(selector, operand, slots);
        selector_state(selector, operand)->demanded |=
            registers ? (uint16_t)slots : selector_state(selector, id)->demanded;
    }
}

// Of an address, only what its form leaves for a register is wanted.
static void want_assembly_inputs(Selector *selector, NodeId id) {
    AssemblyPlan plan = cg_assembly_plan(selector, id);
    for (uint32_t i = 0; i < plan.values.count; i++) {
        NodeState *state = selector_state(selector, plan.values.items[i]);
        if (!plan.values.items[i] || state->is_blockless)
            continue;
        PhysicalRegister first = *plan.registers.items[i].choices;
        uint32_t slots = selector->cache->has_bank_choices ? slots_holding(selector, state->type, first) : 0;
        want(selector, plan.values.items[i], slots);
        state->demanded |= (uint16_t)slots;
    }
}

static void claim_companion(Selector *selector, NodeId id) {
    Tile tile;
    cg_match_again(selector, selector_state(selector, id)->rule, id, &tile);
    NodeId companion = cg_match_companion(selector, &tile);
    selector_state(selector, id)->companion = companion;
    if (companion)
        selector_state(selector, companion)->is_companion = true;
}

static void reduce_node(Selector *selector, NodeId id) {
    const Node *node = selector_node(selector, id);
    const Call *calls = selector->function->calls.items;
    NodeState *state = selector_state(selector, id);
    state->rule = NO_RULE;
    switch (node->op) {
    case OP_ARGUMENT:
    case OP_RESULT:
    case OP_READ_REGISTER:
    case OP_BR:
    case OP_INVOKE:
    case OP_ASSEMBLY_RESULT:
    case OP_UNREACHABLE: return;
    case OP_ASSEMBLY:
    case OP_ASSEMBLY_BRANCH: want_assembly_inputs(selector, id); return;
    case OP_PHI:
    case OP_BARRIER: want_operands(selector, id, 0, NULL); return;
    case OP_WRITE_REGISTER: want_operands(selector, id, 0, &(PhysicalRegister){(PhysicalRegister)node->detail}); return;
    case OP_CALL:
    case OP_TAILCALL: want_operands(selector, id, 1, calls[node->detail].registers); break;
    case OP_RET: want_operands(selector, id, 0, node->operand_count ? calls[node->detail].registers : NULL); break;
    default: break;
    }
    state->rule = state->labels ? selector_choices(selector, id)[best_slot(selector, id)].rule : NO_RULE;
    // Reaching a trap is undefined, so a machine need not have one.
    if (state->rule == NO_RULE && node->op == OP_TRAP)
        return;
    if (state->rule == NO_RULE)
        cg_reduce_report_gap(selector, id);
    if (selector->machine->rules[state->rule].companion)
        claim_companion(selector, id);
    state->has_no_constants = !want_leaves(selector, state->rule, id, state->block) && !selector->cache->keeps_zero;
}

void cg_reduce_function(Selector *selector) {
    const Function *function = selector->function;
    find_constant_homes(selector);
    // A value that comes round a loop is reached before the phi that wants it.
    for (uint32_t i = selector->phis.count; i-- > 0;)
        reduce_node(selector, selector->phis.items[i]);

    for (uint32_t i = function->order.count; i-- > 0;) {
        const Block *block = &function->blocks.items[function->order.items[i]];
        for (NodeId id = block->end_node; id-- > block->first_node;) {
            NodeState *state = selector_state(selector, id);
            if (!state->live || state->is_blockless)
                continue;
            state->needed |= !state->use_count || operator_has(selector_node(selector, id)->op, OPERATOR_ORDERED);
            if (state->needed && !state->is_companion)
                reduce_node(selector, id);
        }
    }
}
