// When a call can be a jump. The frame is gone by then, so nothing may be passed in it, nor in a register that is
// restored. Stack arguments overwrite the function's own, which were all read on entry unless one is an object.
#include "lower/abi/call_state.h"
#include "lower/legalise/copies.h"
#include "lower/legalise/memory.h"
#include "machine/units.h"
#include "support/bits.h"

static bool jumps_directly(const Builder *builder, NodeId callee) {
    const Node *node = function_node(builder->output, callee);
    return node->op == OP_SYMBOL && cg_coverage_accepts_symbol(builder, OP_TAILCALL, node->detail, node->value);
}

static bool can_jump_to(const Builder *builder, NodeId callee) {
    const Node *node = function_node(builder->output, callee);
    if (builder->machine->makes_no_tail_calls)
        return false;
    if (node->op != OP_SYMBOL)
        return cg_builder_covers(builder, OP_TAILCALL, TYPE_NONE, node->type);
    return builder->cache->first_group[OP_TAILCALL] < builder->cache->end_group[OP_TAILCALL];
}

// Whether the allocator is sure to find the jump's target a register that lasts until the jump.
static bool has_room_for_target(const Builder *builder, const ClassInfo *targets, const uint64_t *kept,
                                const uint64_t *passed) {
    const Machine *machine = builder->machine;
    bool has_room = false;
    for (uint32_t i = 0; i < targets->order_count; i++) {
        if (targets->order[i] == machine->calls->return_address)
            continue;
        if (cg_units_overlap(machine, kept, targets->order[i]))
            return false;
        has_room |= !cg_units_overlap(machine, passed, targets->order[i]);
    }
    return has_room;
}

static bool is_tail_call(const Machine *machine, const InstructionInfo *info) {
    for (const ExpressionId *effect = info->effects; *effect; effect++)
        if (expression_at(machine, *effect)->op == OP_TAILCALL)
            return true;
    return false;
}

static bool jumps_have_room(const Builder *builder, const Call *call, const CallPlan *plan, const uint64_t *kept) {
    const Machine *machine = builder->machine;
    uint64_t *passed = ARENA_NEW(builder->arena, uint64_t, bitset_words(machine->registers->unit_count));
    for (uint32_t i = 0; i < plan->arguments.locations.count; i++)
        cg_units_add(machine, passed, plan->arguments.locations.items[i].physical);
    cg_units_add(machine, passed, call->signature.variadic ? plan->convention->count_register : 0);
    for (uint32_t i = OPCODE_FIRST_DESCRIBED; i < machine->instruction_count; i++) {
        const InstructionInfo *info = &machine->instructions[i];
        if (!(info->properties & INSTRUCTION_RETURNS) || !context_has_features(builder->context, info->features))
            continue;
        for (uint32_t k = 0; k < info->operand_count; k++)
            if (info->operands[k].kind == OPERAND_REGISTER && is_tail_call(machine, info) &&
                !has_room_for_target(builder, &machine->registers->classes[info->operands[k].register_class], kept,
                                     passed))
                return false;
    }
    return true;
}

// The callee's results must be where, and as extended as, the caller's are promised.
static bool results_agree(const Placement *own, const Placement *callee) {
    if (own->locations.count > callee->locations.count)
        return false;
    for (uint32_t i = 0; i < own->locations.count; i++) {
        const PassingPlace *wanted = &own->locations.items[i];
        const PassingPlace *given = &callee->locations.items[i];
        if (wanted->physical != given->physical || wanted->type != given->type ||
            (wanted->extension != OP_ANYEXT && wanted->extension != given->extension))
            return false;
    }
    return true;
}

// Whether an instruction that leaves a function may change one of `kept`, or take its target in one.
static bool exit_uses(const Machine *machine, const InstructionInfo *info, const uint64_t *kept, bool is_indirect) {
    for (const PhysicalRegister *def = info->implicit_defs; def && *def; def++)
        if (cg_units_overlap(machine, kept, *def))
            return true;
    for (uint32_t i = 0; is_indirect && i < info->operand_count; i++) {
        if (info->operands[i].kind != OPERAND_REGISTER)
            continue;
        const ClassInfo *targets = &machine->registers->classes[info->operands[i].register_class];
        for (uint32_t j = 0; j < targets->order_count; j++)
            if (cg_units_overlap(machine, kept, targets->order[j]))
                return true;
    }
    return false;
}

// A description's jumps are made to spare what C's convention keeps, and another may keep more.
static bool jump_spares(const Builder *builder, const uint64_t *kept, NodeId callee) {
    const Machine *machine = builder->machine;
    bool is_indirect = function_node(builder->output, callee)->op != OP_SYMBOL;
    if (builder->calls->plan.convention == machine->calls->conventions)
        return true;
    for (uint32_t i = OPCODE_FIRST_DESCRIBED; i < machine->instruction_count; i++)
        if (machine->instructions[i].properties & INSTRUCTION_RETURNS &&
            exit_uses(machine, &machine->instructions[i], kept, is_indirect))
            return false;
    return true;
}

// What the function has promised to keep must be left alone by the arguments, the jump and the callee.
static bool keeps_registers(const Builder *builder, const Call *call, const CallPlan *plan, NodeId callee) {
    const Machine *machine = builder->machine;
    uint64_t *kept = ARENA_NEW(builder->arena, uint64_t, bitset_words(machine->registers->unit_count));
    for (const PhysicalRegister *saved = cg_frame_callee_saved(builder->context, builder->calls->frame); *saved;
         saved++) {
        if (*saved != machine->calls->return_address && cg_units_overlap(machine, call->clobbers, *saved))
            return false;
        cg_units_add(machine, kept, *saved);
    }
    for (uint32_t i = 0; i < plan->arguments.locations.count; i++)
        if (cg_units_overlap(machine, kept, plan->arguments.locations.items[i].physical))
            return false;
    if (call->signature.variadic && cg_units_overlap(machine, kept, plan->convention->count_register))
        return false;
    // A plain call is no way out for musttail, which takes its chance with the allocator.
    return jump_spares(builder, kept, callee) &&
           (call->must_be_tail || jumps_directly(builder, callee) || jumps_have_room(builder, call, plan, kept));
}

static bool needs_no_memory(const CallPlan *plan) {
    for (uint32_t i = 0; i < plan->arguments.locations.count; i++)
        if (plan->arguments.locations.items[i].content != LOCATION_BITS)
            return false;
    return !plan->results_in_memory && plan->arguments.stack_bytes <= plan->convention->reserved_bytes;
}

// The rules of musttail ask for matching prototypes, so an argument in memory can go where the function's own came.
static bool fits_own_memory(const Builder *builder, const Signature *signature, const CallPlan *plan) {
    const CallPlan *own = &builder->calls->plan;
    for (uint32_t i = 0; i < plan->arguments.locations.count; i++) {
        const PassingPlace *place = &plan->arguments.locations.items[i];
        if (place->content == LOCATION_BITS)
            continue;
        const PassingPlace *home = i < own->arguments.locations.count ? &own->arguments.locations.items[i] : NULL;
        if (!home || home->content != place->content || home->value != place->value || home->offset != place->offset ||
            builder->input->signature.parameters[home->value].size != signature->parameters[place->value].size)
            return false;
    }
    return plan->results_in_memory == own->results_in_memory;
}

bool cg_tail_call_is_possible(const Builder *builder, const Call *call, const CallPlan *plan, NodeId callee) {
    const CallState *state = builder->calls;
    const CallPlan *own = &state->plan;
    if (builder->input->calls_returns_twice || state->frame->is_handler ||
        plan->arguments.stack_bytes > own->arguments.stack_bytes)
        return false;
    // Only the rules of musttail make the callee use, and return, the same address for results.
    bool owes_address =
        own->results_in_memory || (state->result_address && builder->machine->calls->returns_result_address);
    if (call->must_be_tail ? !fits_own_memory(builder, &call->signature, plan)
                           : state->lends_frame || owes_address || !needs_no_memory(plan))
        return false;
    return results_agree(&own->results, &plan->results) && keeps_registers(builder, call, plan, callee) &&
           can_jump_to(builder, callee);
}

static uint32_t object_alignment(const Builder *builder, const Parameter *object) {
    uint32_t most = builder->machine->calls->stack_alignment;
    return object->alignment > most ? most : object->alignment ? object->alignment : 1;
}

// An object may come from the home of another, so all that move go by way of the frame.
const Handle *cg_tail_call_move_objects(Builder *builder, const Signature *signature, const CallPlan *plan,
                                        const Handle *arguments) {
    const Handle *homes = builder->calls->homes;
    bool *in_memory = ARENA_NEW(builder->arena, bool, signature->parameter_count);
    for (uint32_t i = 0; i < plan->arguments.locations.count; i++)
        if (plan->arguments.locations.items[i].content != LOCATION_BITS)
            in_memory[plan->arguments.locations.items[i].value] = true;
    Handle *moved = ARENA_NEW(builder->arena, Handle, signature->parameter_count);
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        const Parameter *object = &signature->parameters[i];
        moved[i] = arguments[i];
        if (in_memory[i] && object->flags & PARAMETER_BY_VALUE && arguments[i] != homes[i]) {
            moved[i] = cg_stack_new_object(builder, object->size, object_alignment(builder, object));
            cg_build_inline_copy(builder, moved[i], arguments[i], object->size, object_alignment(builder, object));
        }
    }
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        const Parameter *object = &signature->parameters[i];
        if (!in_memory[i] || moved[i] == homes[i])
            continue;
        if (object->flags & PARAMETER_BY_VALUE)
            cg_build_inline_copy(builder, homes[i], moved[i], object->size, object_alignment(builder, object));
        else
            cg_build_store(builder, moved[i], homes[i], cg_convention_alignment(builder->machine, object->type), 0);
        moved[i] = homes[i];
    }
    return moved;
}
