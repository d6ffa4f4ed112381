// Walks the input in reverse postorder, so that every operand but a phi's is lowered before its user, and hands each
// node to the builder.
#include "lower/lower.h"

#include "ir/additions.h"
#include "ir/entrances.h"
#include "lower/abi/calls.h"
#include "lower/addresses.h"
#include "lower/assembly.h"
#include "lower/atomics.h"
#include "lower/bases.h"
#include "lower/builder/blocks.h"
#include "lower/constant_stores.h"
#include "lower/debug_values.h"
#include "lower/indirect_jumps.h"
#include "lower/invokes.h"
#include "lower/lane_sums.h"
#include "lower/lane_widths.h"
#include "lower/legalise/copies.h"
#include "lower/legalise/inputs.h"
#include "lower/legalise/memory.h"
#include "lower/legalise/operations.h"
#include "lower/legalise/routines.h"
#include "lower/legalise/vectors.h"
#include "lower/order.h"
#include "lower/phis.h"
#include "lower/ranges.h"
#include "lower/reshape.h"
#include "lower/selects.h"
#include "lower/switch.h"
#include "lower/thread_locals.h"
#include "lower/usage.h"
#include "lower/wide_loads.h"
#include "lower/word_sums.h"

typedef struct {
    Builder *builder;
    const uint8_t *usage;
    Phis *phis;
    const ValueType *widths; // from cg_ranges_find; NULL unless the machine is narrow
    const Selects *selects;  // NULL unless it is narrow or the function is to be small
    ThreadLocals *thread_locals;
    Invokes *invokes;
    WordSums *word_sums;      // NULL unless the function reaches memory whose addresses name words
    const NodeId *bases;      // from cg_bases_choose, or NULL
    const NodeId *extensions; // from cg_wide_loads_find, or NULL
    const bool *is_shared;    // from cg_usage_find_shared; NULL: any value may be
    const bool *is_summed;    // from cg_lane_sums_find
    bool *label_is_placed;    // for each input block
} Lowering;

// ---- Input values ----

// The operands from `first` on. `room` holds three.
static const Handle *operands_of(Builder *builder, const Node *input, uint32_t first, Handle *room) {
    uint32_t count = input->operand_count - first;
    Handle *operands = count <= 3 ? room : value_list(builder, count);
    for (uint32_t i = 0; i < count; i++)
        operands[i] = builder_operand(builder, input, first + i);
    return operands;
}

static bool has_no_code(const Node *node) {
    return node->op == OP_NONE || node->op == OP_LIFETIME_START || node->op == OP_LIFETIME_END ||
           operator_has(node->op, OPERATOR_BLOCKLESS);
}

// A block's terminator has code, so this stays within the block.
static NodeId next_with_code(const Function *input, NodeId id) {
    while (has_no_code(function_node(input, id)))
        id++;
    return id;
}

// ---- Calls ----

// Whether the function returns just what the call gives, here or in a block that does nothing else.
static bool is_in_tail_position(const Lowering *lowering, NodeId call, const Signature *callee) {
    const Builder *builder = lowering->builder;
    const Function *input = builder->input;
    NodeId id = next_with_code(input, call + 1);
    while (function_node(input, id)->op == OP_RESULT)
        id = next_with_code(input, id + 1);
    NodeId first_phi = 0;
    if (function_node(input, id)->op == OP_BR) {
        first_phi =
            input->blocks.items[function_successor(input, &input->blocks.items[builder->input_block], 0)].first_node;
        id = next_with_code(input, first_phi);
        while (function_node(input, id)->op == OP_PHI)
            id = next_with_code(input, id + 1);
    }
    const Node *exit = function_node(input, id);
    if (exit->op != OP_RET || (exit->operand_count && exit->operand_count != callee->result_count))
        return false;
    for (uint32_t i = 0; i < exit->operand_count; i++) {
        NodeId returned = function_operand(input, exit, i);
        if (first_phi && returned >= first_phi && returned < id && function_node(input, returned)->op == OP_PHI)
            returned = cg_phis_incoming(lowering->phis, returned);
        const Node *result = function_node(input, returned);
        uint16_t promised = input->signature.results[i].flags & (PARAMETER_SIGN_EXTENDED | PARAMETER_ZERO_EXTENDED);
        if (result->op != OP_RESULT || result->detail != i || returned < call ||
            returned >= input->blocks.items[builder->input_block].end_node || promised & ~callee->results[i].flags)
            return false;
    }
    return true;
}

static void define_results(Builder *builder, NodeId id, const Handle *results) {
    const Function *input = builder->input;
    for (id = next_with_code(input, id + 1); function_node(input, id)->op == OP_RESULT;
         id = next_with_code(input, id + 1))
        cg_builder_define(builder, id, results[function_node(input, id)->detail]);
}

// Gives whether it ended the block.
static bool lower_call(const Lowering *lowering, NodeId id) {
    Builder *builder = lowering->builder;
    const Function *input = builder->input;
    const Node *node = function_node(input, id);
    Call call = input->calls.items[node->detail];
    if (call.is_invoked) // it waits for the end of the block
        return false;
    call.may_be_tail = (call.may_be_tail || call.must_be_tail) && is_in_tail_position(lowering, id, &call.signature);
    Handle room[3];
    Handle callee = builder_operand(builder, node, 0);
    Handle *results = value_list(builder, call.signature.result_count);
    if (!cg_calls_lower_bound(builder, node, results) &&
        cg_calls_lower_call(builder, &call, callee, operands_of(builder, node, 1, room), results))
        return true;
    define_results(builder, id, results);
    return false;
}

// ---- Other nodes ----

static Access access_of(const Lowering *lowering, const Node *node) {
    Access access = {.address = builder_operand(lowering->builder, node, node->op == OP_STORE),
                     .alignment = 1U << node->alignment,
                     .flags = node->flags & NODE_VOLATILE,
                     .space = (uint8_t)node->detail};
    NodeId address = function_operand(lowering->builder->input, node, node->op == OP_STORE);
    if (lowering->bases && lowering->bases[address])
        access.address = cg_bases_reach(lowering->builder, lowering->bases[address],
                                        function_node(lowering->builder->input, address)->value);
    return lowering->word_sums ? cg_word_sums_locate(lowering->word_sums, node, access) : access;
}

static Handle lower_load(const Lowering *lowering, NodeId id) {
    Builder *builder = lowering->builder;
    const Node *node = function_node(builder->input, id);
    Access access = access_of(lowering, node);
    Operator wanted = cg_usage_extension(builder, lowering->usage[id], node->type);
    access.extension = wanted == OP_ANYEXT ? OP_NONE : wanted;
    const Node *next = function_node(builder->input, next_with_code(builder->input, id + 1));
    if (next->op == wanted && function_operand(builder->input, next, 0) == id)
        access.extended_type = next->type;
    Handle loaded = cg_access_load(builder, node->type, access);
    NodeId extension = lowering->extensions ? lowering->extensions[id] : 0;
    return extension ? cg_wide_loads_extend(builder, loaded, extension) : loaded;
}

// Whether the quotient of a remainder's operands is computed close by.
static bool has_quotient(const Builder *builder, NodeId id) {
    enum { FARTHEST = 8 };
    const Function *input = builder->input;
    const Block *block = &input->blocks.items[builder->input_block];
    const Node *remainder = function_node(input, id);
    NodeId first = id > block->first_node + FARTHEST ? id - FARTHEST : block->first_node;
    for (NodeId other = first; other < block->end_node && other <= id + FARTHEST; other++) {
        const Node *node = function_node(input, other);
        if (node->op == (remainder->op == OP_SREM ? OP_SDIV : OP_UDIV) && !(node->flags & NODE_EXACT) &&
            function_operand(input, node, 0) == function_operand(input, remainder, 0) &&
            function_operand(input, node, 1) == function_operand(input, remainder, 1))
            return true;
    }
    return false;
}

// A multiplication is cheaper than a second division. The builder shares the quotient only if it is a node.
static Handle lower_remainder(Builder *builder, NodeId id) {
    const Node *node = function_node(builder->input, id);
    Handle dividend = builder_operand(builder, node, 0);
    Handle divisor = builder_operand(builder, node, 1);
    Operator divide = node->op == OP_SREM ? OP_SDIV : OP_UDIV;
    int64_t constant = 0;
    if (!cg_builder_covers(builder, divide, node->type, node->type) ||
        (builder->machine->minimises_size && cg_builder_covers(builder, node->op, node->type, node->type)) ||
        cg_builder_is_constant(builder, divisor, &constant) || !has_quotient(builder, id))
        return cg_build_binary(builder, node->op, dividend, divisor);
    Handle quotient = cg_build_binary(builder, divide, dividend, divisor);
    return cg_build_binary(builder, OP_SUB, dividend, cg_build_binary(builder, OP_MUL, quotient, divisor));
}

// Of a sum that cg_ranges_mark_sums has marked. It shares no node, since an equal sum may wrap. 0 if nothing is gained.
static Handle add_below_zeros(Builder *builder, ValueType type, const Handle *operands) {
    int64_t step = 0;
    NodeId left = cg_value_holder(builder, operands[0]);
    if (!cg_builder_is_constant(builder, operands[1], &step) || node_is(builder, left, OP_CONSTANT) ||
        !cg_node_is_extended(builder, left, OP_ZEXT, type))
        return 0;
    Node sum = {.op = OP_ADD, .type = node_at(builder, left)->type};
    if (!cg_builder_covers(builder, OP_ADD, sum.type, sum.type))
        return 0;
    NodeId result = cg_builder_append(builder, sum, (NodeId[]){left, node_constant(builder, sum.type, step)}, 2);
    cg_builder_assume_extended(builder, result, OP_ZEXT, type);
    return value_held_in(builder, type, result);
}

// Uses what the input's flags promise, as when an `or disjoint` becomes an `add`. The output's nodes do not carry them.
static Handle lower_operation(Builder *builder, const Node *node) {
    Handle room[3] = {0};
    const Handle *operands = operands_of(builder, node, 0, room);
    Operator op = node->op;
    int64_t constant = 0;
    if (node->flags && type_is_integer(node->type)) {
        Handle sum =
            op == OP_ADD && node->flags & NODE_NOT_NEGATIVE ? add_below_zeros(builder, node->type, operands) : 0;
        if (sum)
            return sum;
        if (op == OP_OR && node->flags & NODE_DISJOINT && cg_builder_is_constant(builder, operands[1], &constant))
            op = OP_ADD;
        else if (op == OP_ZEXT && node->flags & NODE_NOT_NEGATIVE)
            op = cg_narrow_cheaper_extension(builder, operands[0], operands[0]);
        else if ((op == OP_SDIV || op == OP_UDIV) && node->flags & NODE_EXACT)
            return cg_by_constant_divide_exactly(builder, op, operands[0], operands[1]);
    }
    if (op == OP_REDUCE)
        return cg_vector_reduce(builder, (Operator)node->detail, operands[0], operands[1]);
    return cg_build_operation(builder, op, node->type, operands, node->operand_count);
}

// The low words of these depend only on the low words of the operands, and the others are known to be zero.
static Handle lower_in_fewer_words(Builder *builder, const Node *node, ValueType type) {
    bool shifts_left = node->op == OP_SHL &&
                       function_node(builder->input, function_operand(builder->input, node, 1))->op == OP_CONSTANT;
    if (!operator_has(node->op, OPERATOR_PLAIN) || (operator_is_shift(node->op) && !shifts_left))
        return cg_build_resize(builder, OP_ANYEXT, type, lower_operation(builder, node));
    Handle left = cg_build_resize(builder, OP_ANYEXT, type, builder_operand(builder, node, 0));
    Handle right = cg_build_resize(builder, OP_ANYEXT, type, builder_operand(builder, node, 1));
    return cg_build_binary(builder, node->op, left, right);
}

// On a machine with an accumulator, a value that goes round a loop is best stepped where it lies.
static bool steps_in_place(const Builder *builder, const Node *node) {
    if (node->op != OP_ADD || !coverage_is_pair(builder, node->type))
        return false;
    const Node *step = function_node(builder->input, function_operand(builder->input, node, 1));
    return function_node(builder->input, function_operand(builder->input, node, 0))->op == OP_PHI &&
           step->op == OP_CONSTANT && (step->value == 1 || step->value == -1);
}

static void lower_trap(Builder *builder) {
    if (cg_builder_covers(builder, OP_TRAP, TYPE_NONE, TYPE_NONE))
        cg_builder_append(builder, (Node){.op = OP_TRAP}, NULL, 0);
    else
        cg_routine_call(builder, builder->machine->lowering->services[SERVICE_TRAP], TYPE_NONE, NULL, 0, OP_ANYEXT);
}

// Gives the node's value, if it has one.
static Handle lower_node(const Lowering *lowering, NodeId id) {
    Builder *builder = lowering->builder;
    const Node *node = function_node(builder->input, id);
    switch (node->op) {
    case OP_ARGUMENT:
    case OP_RESULT:
        cg_builder_assume_aligned(builder, builder->inputs[id], 1U << node->alignment);
        return builder->inputs[id];
    case OP_LOAD: return node->flags & NODE_ATOMIC ? cg_atomics_lower(builder, node) : lower_load(lowering, id);
    case OP_STORE: {
        if (node->flags & NODE_ATOMIC)
            return cg_atomics_lower(builder, node);
        Handle value = builder_operand(builder, node, 0);
        if (node->flags & NODE_VOLATILE || !cg_value_is_undefined(builder, value))
            cg_access_store(builder, value, access_of(lowering, node));
        return 0;
    }
    case OP_FENCE:
    case OP_ATOMIC_UPDATE:
    case OP_COMPARE_EXCHANGE: return cg_atomics_lower(builder, node);
    case OP_MEMCPY:
    case OP_MEMMOVE:
    case OP_MEMSET: cg_copies_lower(builder, node); return 0;
    case OP_SREM:
    case OP_UREM: return lower_remainder(builder, id);
    case OP_TRAP: lower_trap(builder); return 0;
    case OP_BARRIER:
        cg_builder_append(builder, (Node){.op = OP_BARRIER}, NULL, 0);
        return node->operand_count ? builder_operand(builder, node, 0) : 0;
    case OP_ALLOCATE:
    case OP_STACK_SAVE:
    case OP_STACK_RESTORE:
    case OP_FRAME_ADDRESS:
    case OP_RETURN_ADDRESS: return cg_calls_lower_stack_operator(builder, node);
    case OP_VA_START:
    case OP_VA_COPY:
    case OP_VA_ARG: return cg_calls_lower_list_operator(builder, node);
    default: {
        if (lowering->widths && lowering->widths[id] != node->type)
            return cg_build_resize(builder, OP_ZEXT, node->type,
                                   lower_in_fewer_words(builder, node, lowering->widths[id]));
        if (lowering->usage[id] & USAGE_ENDS_OPERAND && steps_in_place(builder, node))
            return cg_pair_step(builder, builder_operand(builder, node, 0),
                                cg_value_equals(builder, builder_operand(builder, node, 1), 1));
        Handle value = lowering->is_summed && lowering->is_summed[id]
                           ? cg_lane_sums_lower(builder, node)
                           : cg_addresses_lower(builder, lowering->usage, id);
        if (!value && type_is_vector(node->type))
            value = cg_lane_widths_lower(builder, id);
        return value ? value : lower_operation(builder, node);
    }
    }
}

// To count a loop's rounds takes knowing that its step does not wrap. `first` is the first node that was made for it.
static void pass_on_promises(const Builder *builder, const Node *input, NodeId first) {
    Node *sum = function_node(builder->output, builder->output->nodes.count - 1);
    if (input->op == OP_ADD && builder->output->nodes.count > first && sum->op == OP_ADD && sum->type == input->type &&
        function_node(builder->input, function_operand(builder->input, input, 0))->op == OP_PHI)
        sum->flags |= input->flags & (NODE_NO_SIGNED_WRAP | NODE_NO_UNSIGNED_WRAP | NODE_EXACT);
}

static void define_node(const void *state, NodeId id) {
    const Lowering *lowering = state;
    NodeId first = lowering->builder->output->nodes.count;
    Handle value = lower_node(lowering, id);
    if (lowering->builder->context->machine->timing)
        pass_on_promises(lowering->builder, function_node(lowering->builder->input, id), first);
    lowering->builder->inputs[id] =
        lowering->usage[id] & USAGE_ELSEWHERE ? cg_value_settle(lowering->builder, value) : value;
    if (value && (!lowering->is_shared || lowering->is_shared[id]) &&
        value_kind(lowering->builder, value) <= VALUE_HELD)
        node_facts(lowering->builder, value_of(lowering->builder, value).operands[0])->is_shared = true;
    if (lowering->word_sums)
        cg_word_sums_define(lowering->word_sums, id);
}

// ---- Blocks ----

static void end_as_unreachable(Builder *builder) {
    cg_builder_append(builder, (Node){.op = OP_UNREACHABLE}, NULL, 0);
    cg_builder_end_block(builder, NULL, 0);
}

// A label can be in one place only, and that is a landing which only one jump reaches (see indirect_jumps.h). The first
// jump that lists the block gets the label. A later one compares its address with the label, and branches.
static void lower_indirect_branch(const Lowering *lowering, const Block *block, Handle address) {
    Builder *builder = lowering->builder;
    const Function *input = builder->input;
    BlockId *targets = cg_arena_reserve(builder->arena, block->successor_count, sizeof *targets);
    uint32_t count = 0;
    for (uint32_t i = 0; i < block->successor_count; i++) {
        BlockId target = function_successor(input, block, i);
        SymbolId label = input->blocks.items[target].label;
        if (!label || builder->notes.items[target].landing)
            continue;
        BlockId own = cg_builder_new_block(builder);
        if (lowering->label_is_placed[target]) {
            cg_build_branch(builder, cg_build_binary(builder, OP_SETEQ, address, cg_build_symbol(builder, label, 0)),
                            target, own, 0);
            cg_builder_start_block(builder, own);
        } else {
            lowering->label_is_placed[target] = true;
            builder->notes.items[target].landing = own;
            builder->output->blocks.items[own].label = label;
            targets[count++] = target;
        }
    }
    if (count)
        cg_indirect_jump_build(builder, address, targets, count);
    else
        end_as_unreachable(builder);
}

static void lower_terminator(const Lowering *lowering, const Block *block, const Node *node) {
    Builder *builder = lowering->builder;
    const Function *input = builder->input;
    Handle room[3];
    cg_phis_leave_block(lowering->phis);
    switch (node->op) {
    case OP_BR: cg_build_jump(builder, function_successor(input, block, 0)); break;
    case OP_BRCOND:
        cg_build_branch(builder, builder_operand(builder, node, 0), function_successor(input, block, 0),
                        function_successor(input, block, 1), block->taken);
        break;
    case OP_BRIND: lower_indirect_branch(lowering, block, builder_operand(builder, node, 0)); break;
    case OP_SWITCH: cg_switch_lower(builder, node); break;
    case OP_ASSEMBLY_BRANCH: cg_assembly_lower(builder, node); break;
    case OP_INVOKE: cg_invokes_lower(builder, lowering->invokes); break;
    case OP_RET: cg_calls_lower_return(builder, operands_of(builder, node, 0, room)); break;
    default: end_as_unreachable(builder); break;
    }
}

static void lower_block(const Lowering *lowering, BlockId input_block) {
    Builder *builder = lowering->builder;
    const Block *block = &builder->input->blocks.items[input_block];
    builder->input_block = input_block;
    cg_builder_start_block(builder, input_block);
    if (input_block == 0)
        cg_calls_lower_entry(builder);
    cg_invokes_arrive(builder, lowering->invokes);
    for (NodeId id = cg_phis_begin_block(lowering->phis); id < block->end_node; id++) {
        const Node *node = function_node(builder->input, id);
        if (has_no_code(node))
            continue;
        builder->line = node->line;
        if (lowering->thread_locals)
            cg_thread_locals_locate(lowering->thread_locals, node);
        if (node->op == OP_CALL) {
            if (lower_call(lowering, id))
                return;
        } else if (node->op == OP_ASSEMBLY) {
            define_results(builder, id, cg_assembly_lower(builder, node));
        } else if (operator_has(node->op, OPERATOR_ENDS_BLOCK)) {
            lower_terminator(lowering, block, node);
        } else if (!lowering->selects || !cg_selects_lower(lowering->selects, id)) {
            define_node(lowering, id);
        }
    }
}

// Nothing jumps to a label that no reachable block lists, but its address may be taken all the same.
static void finish_unreached(const Lowering *lowering) {
    Builder *builder = lowering->builder;
    for (BlockId id = 0; id < builder->input->blocks.count; id++) {
        const Block *block = &builder->input->blocks.items[id];
        if (block->position == NO_BLOCK) {
            cg_builder_start_block(builder, id);
            end_as_unreachable(builder);
        }
        if (block->label && !lowering->label_is_placed[id])
            cg_additions_leave_unused(builder->context, block->label);
    }
}

// Even with no accumulator, numbers in the order of the blocks let the selector tell which user is a value's last.
static const NodeId *reorder_output(Builder *builder) {
    NodeOrder order = cg_order_begin(builder->context, builder->output);
    if (builder->cache->accumulator)
        cg_order_for_accumulator(&order);
    else if (!builder->cache->is_narrow)
        cg_order_for_pressure(&order);
    const NodeId *renamed = cg_order_finish(&order);
    Facts *facts = ARENA_NEW(builder->arena, Facts, builder->facts.count);
    for (NodeId id = 0; id < builder->facts.count; id++)
        facts[renamed[id]] = builder->facts.items[id];
    builder->facts.items = facts;
    return renamed;
}

Function *cg_lower_function(Context *context, Function *input) {
    bool is_narrow = cg_coverage_prepare(context)->is_narrow;
    bool counts_steps = is_narrow || (context->machine->minimises_size && !input->is_unoptimised);
    if (counts_steps && !is_narrow)
        cg_constant_stores_join(context, input);
    if (counts_steps)
        cg_reshape_function(context, input);
    Builder builder;
    cg_builder_start(&builder, context, input, cg_calls_lower_routine);
    builder.line = module_symbol(context, input->symbol)->line;
    if (counts_steps && !is_narrow)
        cg_ranges_mark_sums(&builder);
    Lowering lowering = {.builder = &builder,
                         .usage = cg_usage_find(&builder),
                         .thread_locals = cg_thread_locals_find(&builder),
                         .invokes = &(Invokes){0},
                         .label_is_placed = ARENA_NEW(builder.arena, bool, input->blocks.count)};
    lowering.widths = is_narrow ? cg_ranges_find(&builder) : NULL;
    lowering.selects = counts_steps ? cg_selects_find(&builder, define_node, &lowering) : NULL;
    lowering.is_shared = counts_steps && !is_narrow ? cg_usage_find_shared(&builder) : NULL;
    lowering.bases = counts_steps && !is_narrow ? cg_bases_choose(&builder) : NULL;
    lowering.extensions = cg_wide_loads_find(&builder);
    lowering.word_sums = cg_word_sums_find(&builder, lowering.usage);
    lowering.is_summed = cg_lane_sums_find(&builder);
    lowering.phis = cg_phis_prepare(&builder, lowering.usage, lowering.widths);
    for (uint32_t i = 0; i < input->order.count; i++)
        lower_block(&lowering, input->order.items[i]);
    finish_unreached(&lowering);
    cg_phis_finish(lowering.phis);
    cg_flow_analyse(context, builder.output);
    const NodeId *renamed = is_narrow || cg_order_has_pressure(builder.output) ? reorder_output(&builder) : NULL;
    if (input->debug)
        cg_debug_values_lower(&builder, renamed, lowering.is_summed);
    cg_known_bits_keep(context, builder.output, builder.facts.items, builder.facts.count);
    // Constants are made in such a block. A narrow machine has no registers to keep them in.
    if (!is_narrow && !context->machine->minimises_size)
        cg_entrances_part_loops(context, builder.output);
    return builder.output;
}
