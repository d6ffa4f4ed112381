// Runs the selector's phases, and writes what no rule describes: blocks, phis, and the copies round calls.
#include "select/selector.h"

#include "ir/exceptions.h"
#include "mir/debug.h"
#include "mir/landings.h"
#include "select/assembly.h"
#include "select/invariants.h"
#include "support/bits.h"

// The first bank that a user wants the node in, or that holds the register that it is bound for.
static uint32_t preferred_slot(const Selector *selector, NodeId id, uint32_t wanted, PhysicalRegister physical) {
    const TypeInfo *type = selector_state(selector, id)->type;
    for (uint32_t slot = 0; physical && slot < type->nonterminal_count; slot++) {
        const Nonterminal *bank = selector_slot(selector, type, slot);
        if (bank->kind == NONTERMINAL_BANK && cg_selector_class_has(selector, bank->register_class, physical))
            return slot;
    }
    return wanted ? bits_trailing_zeros(wanted) : 0;
}

CodeOperand cg_select_bound_for(Selector *selector, NodeId id, PhysicalRegister physical) {
    return cg_output_location(selector, id, preferred_slot(selector, id, 0, physical));
}

// The constants come first, so that nothing but copies stands between an argument's copy and the call.
static void write_transfer(Selector *selector, NodeId id) {
    const Node *node = selector_node(selector, id);
    uint32_t first = node->op == OP_RET ? 0 : 1;
    const Call *call = node->operand_count ? &selector->function->calls.items[node->detail] : &(Call){0};
    for (uint32_t i = first; i < node->operand_count; i++)
        cg_select_bound_for(selector, selector_operand(selector, id, i), call->registers[i - first]);
    cg_output_constants(selector, selector_state(selector, id)->rule, id);
    for (uint32_t i = first; i < node->operand_count; i++)
        cg_output_copy(selector, code_physical(call->registers[i - first], 0),
                       cg_select_bound_for(selector, selector_operand(selector, id, i), call->registers[i - first]));
    cg_output_tile(selector, selector_state(selector, id)->rule, id);
    for (uint32_t i = first; i < node->operand_count; i++)
        cg_code_add_operand(selector->code, code_physical(call->registers[i - first], 0));
    if (node->op != OP_CALL)
        return;

    selector_last(selector)->clobbers = call->clobbers;
    for (const PhysicalRegister *arrival = call->arrivals; arrival && *arrival; arrival++)
        cg_code_add_operand(selector->code, code_physical(*arrival, CODE_WRITTEN));
    for (NodeId next = id + 1;; next++) {
        const Node *result = selector_node(selector, next);
        if (result->op == OP_RESULT && selector_state(selector, next)->needed)
            cg_code_add_operand(selector->code, code_physical((PhysicalRegister)result->detail, CODE_WRITTEN));
        else if (result->op != OP_RESULT && selector_state(selector, next)->live &&
                 !selector_state(selector, next)->is_blockless)
            break;
    }
    selector->span++;
    cg_flags_forget(selector);
}

static void write_jump(Selector *selector, uint32_t successor) {
    const Function *function = selector->function;
    CodeCursor cursor = selector_cursor(selector);
    cg_code_insert_jump(&cursor, function_successor(function, &function->blocks.items[selector->block], successor));
}

static void write_invoke(Selector *selector, const Call *call) {
    const Function *function = selector->function;
    CodeCursor cursor = selector_cursor(selector);
    cg_landings_insert_branch(&cursor,
                              function_successor(function, &function->blocks.items[selector->block], INVOKE_LANDS),
                              call->action, call->arrivals);
    write_jump(selector, INVOKE_RETURNS);
}

// Its inputs are named by their places in the function's operands until every block is written.
static CodeOperand write_phi(Selector *selector, NodeId id) {
    const Function *function = selector->function;
    const Node *node = selector_node(selector, id);
    CodeOperand result = {CODE_VIRTUAL, CODE_WRITTEN, .id = code_new_virtual(selector->code, node->type)};
    InstructionId phi = code_id(selector->code, selector_append(selector, OPCODE_PHI, &result, 1));
    ARRAY_PUSH(selector->arena, selector->written_phis, phi);
    for (uint32_t i = 0; i < node->operand_count; i++) {
        BlockId from = function->block_lists.items[node->detail + i];
        if (from != 0 && !function->blocks.items[from].predecessor_count)
            continue;
        cg_code_add_operand(selector->code, (CodeOperand){.kind = CODE_VIRTUAL, .id = node->first_operand + i});
        cg_code_add_operand(selector->code, (CodeOperand){.kind = CODE_LABEL, .id = from});
    }
    result.flags = 0;
    return result;
}

static void resolve_phis(const Selector *selector) {
    const Code *code = selector->code;
    for (uint32_t i = 0; i < selector->written_phis.count; i++) {
        const CodeInstruction *instruction = code_at(code, selector->written_phis.items[i]);
        CodeOperand *operands = code_operands(code, instruction);
        for (uint32_t j = 1; j < instruction->operand_count; j += 2)
            operands[j].id = selector->phi_inputs[operands[j].id];
    }
}

// Those that are there before the node `until`, or all if that is 0.
static void write_phi_inputs(Selector *selector, NodeId until) {
    for (uint32_t at = selector->blocks[selector->block].phi_inputs; at; at = selector->links.items[at].next) {
        Link link = selector->links.items[at];
        NodeId input = selector->function->operands.items[link.item];
        const NodeState *state = selector_state(selector, input);
        if (selector->phi_inputs[link.item] ||
            (until && !state->is_blockless && (input >= until || state->is_companion)))
            continue;
        uint32_t slot = preferred_slot(selector, input, selector_state(selector, link.detail)->wanted, 0);
        selector->phi_inputs[link.item] = cg_output_virtual(selector, input, slot);
    }
}

// What later blocks want from this one is made before its branch, and so before the branch's flags are set.
static void write_exports(Selector *selector) {
    const BlockState *block = &selector->blocks[selector->block];
    for (uint32_t at = block->constants; at; at = selector->links.items[at].next) {
        Link link = selector->links.items[at];
        selector_state(selector, link.item)->hoisted_location = 0;
        VirtualRegister location = cg_output_virtual(selector, link.item, link.detail);
        selector_state(selector, link.item)->hoisted_location = location;
        selector_state(selector, link.item)->hoisted_to = selector->block;
    }
    write_phi_inputs(selector, 0);
}

static const Clearing *clearing_of(const Selector *selector, const NodeState *state) {
    return &selector->cache->clearings.items[state->clearing - 1];
}

// Has the instruction that made a value write it into part of a wide register, which then holds its zero extension.
static CodeOperand write_cleared(Selector *selector, NodeId id, CodeOperand value) {
    Code *code = selector->code;
    NodeState *state = selector_state(selector, id);
    const CodeInstruction *last = selector_last(selector);
    CodeOperand *result = code_operands(code, last);
    if (last->opcode < OPCODE_FIRST_DESCRIBED || !code_info(code, last)->output_count || value.kind != CODE_VIRTUAL ||
        result->id != value.id || result->part || value.part)
        return value;
    code->virtual_types.items[value.id] = clearing_of(selector, state)->wide;
    value.part = result->part = clearing_of(selector, state)->part;
    result->flags |= CODE_FRESH;
    state->cleared = true;
    return value;
}

static CodeOperand write_tile(Selector *selector, NodeId id) {
    const Node *node = selector_node(selector, id);
    const NodeState *narrow = node->op == OP_ZEXT ? selector_state(selector, selector_operand(selector, id, 0)) : NULL;
    if (narrow && narrow->cleared && clearing_of(selector, narrow)->wide == node->type)
        return (CodeOperand){.kind = CODE_VIRTUAL, .id = narrow->location.id};
    uint32_t first_new = selector->code->virtual_types.count;
    CodeOperand value = cg_output_tile(selector, selector_state(selector, id)->rule, id);
    return selector_state(selector, id)->clearing && value.id >= first_new ? write_cleared(selector, id, value) : value;
}

static void write_branch(Selector *selector, NodeId id) {
    const Function *function = selector->function;
    Opcode ready = cg_flags_find_branch(selector, selector_operand(selector, id, 0));
    CodeOperand label = {CODE_LABEL, .id = function_successor(function, &function->blocks.items[selector->block], 0)};
    if (ready)
        selector_append(selector, ready, &label, 1);
    else
        cg_output_tile(selector, selector_state(selector, id)->rule, id);
    write_jump(selector, 1);
}

// Its labels get their places late: see late/loop_labels.c.
static void write_loop_start(Selector *selector, CodeOperand count) {
    const CountedLoopInfo *loop = &selector->machine->timing->loop;
    CodeOperand operands[] = {{.kind = CODE_LABEL}, {.kind = CODE_LABEL}, {.kind = CODE_LABEL}};
    operands[loop->count_operand] = count;
    selector_append(selector, loop->start, operands, selector->machine->instructions[loop->start].operand_count);
}

static void write_register(Selector *selector, NodeId id, PhysicalRegister physical) {
    CodeOperand value = cg_select_bound_for(selector, selector_operand(selector, id, 0), physical);
    if (selector->machine->timing && physical == selector->machine->timing->loop.counter)
        write_loop_start(selector, value);
    else
        cg_output_copy(selector, code_physical(physical, 0), value);
}

// With two successors, it is the end of a counted loop.
static void write_jump_node(Selector *selector) {
    const Block *block = &selector->function->blocks.items[selector->block];
    CodeOperand top = {CODE_LABEL, .id = function_successor(selector->function, block, 0)};
    if (block->successor_count == 2)
        selector_append(selector, selector->machine->timing->loop.end, &top, 1);
    write_jump(selector, block->successor_count - 1);
}

// Only copies have been written since the instruction.
static CodeOperand further_output(const Selector *selector, const Node *result) {
    const CodeInstruction *instruction = selector_last(selector);
    while (instruction->opcode < OPCODE_FIRST_DESCRIBED)
        instruction = code_at(selector->code, instruction->previous);
    return (CodeOperand){.kind = CODE_VIRTUAL, .id = code_operands(selector->code, instruction)[result->value].id};
}

static CodeOperand write_node(Selector *selector, NodeId id) {
    const Node *node = selector_node(selector, id);
    CodeOperand physical = code_physical((PhysicalRegister)node->detail, 0);
    uint16_t rule = selector_state(selector, id)->rule;
    selector->code->has_barrier |= node->op == OP_BARRIER || node->op == OP_FENCE || node->op == OP_ATOMIC;
    switch (node->op) {
    case OP_PHI: return write_phi(selector, id);
    case OP_RESULT:
        return node->detail ? cg_output_copy_to_virtual(selector, physical, node->type)
                            : further_output(selector, node);
    case OP_ARGUMENT:
    case OP_READ_REGISTER: return cg_output_copy_to_virtual(selector, physical, node->type);
    case OP_BARRIER:
        return node->operand_count ? cg_select_bound_for(selector, selector_operand(selector, id, 0), 0)
                                   : (CodeOperand){0};
    case OP_WRITE_REGISTER: write_register(selector, id, (PhysicalRegister)physical.id); break;
    case OP_CALL:
    case OP_TAILCALL:
    case OP_RET: write_transfer(selector, id); break;
    case OP_ASSEMBLY: cg_assembly_write(selector, id); break;
    case OP_ASSEMBLY_RESULT: return cg_assembly_result(selector, id);
    case OP_ASSEMBLY_BRANCH:
        cg_assembly_write(selector, id);
        write_jump(selector, 0);
        break;
    case OP_INVOKE: write_invoke(selector, &selector->function->calls.items[node->detail]); break;
    case OP_BR: write_jump_node(selector); break;
    case OP_BRCOND: write_branch(selector, id); break;
    default: return rule == NO_RULE ? (CodeOperand){0} : write_tile(selector, id);
    }
    return (CodeOperand){0};
}

// The node that a block's branch compares, if making it may set the flags for the branch. Otherwise 0.
static NodeId tested_node(const Selector *selector, const Block *block) {
    if (!selector->cache->is_narrow || selector_node(selector, block->end_node - 1)->op != OP_BRCOND)
        return 0;
    NodeId tested = selector_operand(selector, selector_operand(selector, block->end_node - 1, 0), 0);
    Operator op = selector_node(selector, tested)->op;
    return op == OP_LOAD || operator_has(op, OPERATOR_PLAIN) ? tested : 0;
}

static void write_block(Selector *selector, BlockId id) {
    const Block *block = &selector->function->blocks.items[id];
    selector->block = id;
    selector->span++;
    cg_flags_forget(selector);

    NodeId tested = tested_node(selector, block);
    for (NodeId node = block->first_node; node < block->end_node; node++) {
        const NodeState *state = selector_state(selector, node);
        if (!state->needed || state->is_blockless || state->is_companion)
            continue;
        selector->line = selector_node(selector, node)->line;
        if (node == tested)
            write_phi_inputs(selector, tested);
        if (operator_has(selector_node(selector, node)->op, OPERATOR_ENDS_BLOCK))
            write_exports(selector);
        CodeOperand location = write_node(selector, node);
        selector_state(selector, node)->location = location;
    }
}

static void copy_flow_graph(Selector *selector) {
    const Function *function = selector->function;
    Code *code = selector->code;
    code->blocks.items = ARENA_NEW(&selector->context->function_arena, CodeBlock, function->blocks.count);
    code->blocks.count = code->blocks.capacity = function->blocks.count;
    uint32_t *listed_by = ARENA_NEW(selector->arena, uint32_t, function->blocks.count);
    for (uint32_t i = 0; i < function->order.count; i++) {
        BlockId id = function->order.items[i];
        const Block *block = &function->blocks.items[id];
        CodeBlock *copy = &code->blocks.items[id];
        *copy = (CodeBlock){
            .first_successor = code->block_lists.count, .loop_depth = block->loop_depth, .frequency = block->frequency};
        for (uint32_t j = 0; j < block->successor_count; j++) {
            BlockId successor = function_successor(function, block, j);
            if (listed_by[successor] != id + 1)
                ARRAY_PUSH(&selector->context->function_arena, code->block_lists, successor);
            listed_by[successor] = id + 1;
        }
        copy->successor_count = code->block_lists.count - copy->first_successor;
        ARRAY_PUSH(&selector->context->function_arena, code->order, id);
    }
    // Data may name a block that is never reached. Any address will do for it.
    for (BlockId id = 0; id < function->blocks.count; id++) {
        const Block *block = &function->blocks.items[id];
        if (block->label)
            ARRAY_PUSH(&selector->context->function_arena, code->labels,
                       (CodeLabel){block->label, block->predecessor_count ? id : 0});
    }
}

// A shared value is labelled before its users, so the first choice of tiles serves only to learn where they want it.
static void forget_all_but_phis(Selector *selector) {
    for (NodeId id = 0; id < selector->states.count; id++) {
        NodeState *state = selector_state(selector, id);
        state->labels = NULL;
        state->companion = 0;
        state->needed = state->is_companion = false;
        if (selector_node(selector, id)->op != OP_PHI)
            state->wanted = 0;
    }
}

static void note_places(const Selector *selector) {
    CgArena *arena = &selector->context->function_arena;
    const Function *function = selector->function;
    CodeDebug *debug = selector->code->debug = ARENA_NEW(arena, CodeDebug, 1);
    *debug = (CodeDebug){.source = function->debug,
                         .lowered = function,
                         .node_places = ARENA_NEW(arena, CodeOperand, function->nodes.count)};
    for (NodeId id = 1; id < selector->states.count; id++) {
        const NodeState *state = selector_state(selector, id);
        if (!state->is_blockless && state->location.kind == CODE_VIRTUAL)
            debug->node_places[id] = state->location;
    }
}

Code *cg_select_function(Context *context, Function *function) {
    cg_rebase_addresses(context, function);
    Selector selector = cg_selector_new(context, function);
    cg_uses_analyse(&selector);
    cg_label_function(&selector);
    cg_reduce_function(&selector);
    // Unoptimised code has few shared values.
    if (selector.cache->has_bank_choices && (!function->is_unoptimised || selector.cache->is_narrow)) {
        forget_all_but_phis(&selector);
        cg_label_function(&selector);
        cg_reduce_function(&selector);
    }

    copy_flow_graph(&selector);
    for (uint32_t i = 0; i < function->order.count; i++)
        write_block(&selector, function->order.items[i]);
    resolve_phis(&selector);
    cg_invariants_hoist(&selector);
    if (selector.machine->minimises_size && !selector.cache->is_narrow && !function->is_unoptimised)
        cg_constants_share(&selector);
    else
        cg_high_parts_share(&selector);
    if (selector.cache->is_narrow)
        cg_dead_remove(&selector);
    if (function->debug)
        note_places(&selector);

    cg_arena_reset(&context->pass_arena);
    return selector.code;
}
