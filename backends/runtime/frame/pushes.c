#include "frame/pushes.h"

#include "machine/linkage.h"
#include "machine/moves.h"
#include "machine/type.h"
#include "machine/units.h"

// A value for a stack's pointer that is far from wrapping round, however narrow the pointer is.
enum { SAMPLE_POINTER = 128 };

typedef struct FrameCache {
    ARRAY(StackInstruction) instructions;
    ARRAY(Opcode) multiples, steps;
} FrameCache;

static bool is_transfer(const Machine *machine, const Expression *effect) {
    const Expression *access = effect->op == OP_SET ? expression_child(machine, effect, 1) : effect;
    return (access->op == OP_LOAD || access->op == OP_STORE) && !access->value;
}

// The output that is tied to an input, if the pointer can be that; or NO_OPERAND.
static uint8_t find_pointer_operand(const Machine *machine, const InstructionInfo *info, PhysicalRegister pointer) {
    for (uint8_t i = 0; i < info->output_count; i++)
        if (info->operands[i].tied_to != NO_OPERAND &&
            move_end_has(machine->registers, (MoveEnd){.register_class = info->operands[i].register_class}, pointer))
            return i;
    return NO_OPERAND;
}

typedef struct {
    const Expression *transfer; // the load or the store
    const Expression *step;     // the pointer's new value
} StackEffects;

// Gives false unless all the other effects are on flags.
static bool find_effects(const Machine *machine, const InstructionInfo *info, PhysicalRegister pointer,
                         StackEffects *found) {
    uint8_t operand = find_pointer_operand(machine, info, pointer);
    for (const ExpressionId *id = info->effects; *id; id++) {
        const Expression *effect = expression_at(machine, *id);
        const Expression *target = effect->op == OP_SET ? expression_child(machine, effect, 0) : effect;
        if (target->op == OP_REGISTER ? target->value == pointer : target->op == OP_OPERAND && target->value == operand)
            found->step = expression_child(machine, effect, 1);
        else if (!found->transfer && is_transfer(machine, effect))
            found->transfer = effect;
        else if (target->op != OP_REGISTER || target->type != TYPE_CONDITION)
            return false;
    }
    return found->transfer && found->step;
}

// What is added to a stack's pointer to give the border between its used bytes and its free ones.
static bool find_border(const Context *context, PhysicalRegister pointer, bool *grows_up, int64_t *border) {
    const Machine *machine = context->machine;
    *grows_up = machine->calls->stack_grows_up;
    *border = stack_addresses(machine->spaces, -machine->calls->stack_bias);
    const InstructionInfo *call = pointer == machine->calls->stack_pointer ? NULL : cg_linkage_find_call(context);
    if (!call)
        return pointer == machine->calls->stack_pointer;
    uint64_t after = cg_linkage_step(machine, call, pointer, SAMPLE_POINTER);
    *grows_up = after > SAMPLE_POINTER;
    *border = (int64_t)(cg_linkage_stores(machine, call, pointer, SAMPLE_POINTER).start -
                        (*grows_up ? SAMPLE_POINTER : after));
    return true;
}

// `as_operand`: the pointer is one of the registers that an advancing access can take, as in `mov r1, @-r15`.
static bool match(const Context *context, const InstructionInfo *info, bool as_operand, StackInstruction *found) {
    const Machine *machine = context->machine;
    StackEffects effects = {0};
    uint8_t moved = find_pointer_operand(machine, info, found->pointer);
    if ((moved != NO_OPERAND) != as_operand || !find_effects(machine, info, found->pointer, &effects) ||
        (info->list && info->list->accepts))
        return false;
    found->is_push = effects.transfer->op == OP_STORE;
    const Expression *value = expression_child(machine, effects.transfer, 0),
                     *place = expression_child(machine, effects.transfer, 1);
    uint32_t others = info->operand_count - (as_operand ? 2U : 0U);
    found->value_operand = value->op == OP_OPERAND ? (uint8_t)value->value : NO_OPERAND;
    if (value->op == OP_OPERAND && others == 1 && info->operands[value->value].kind == OPERAND_REGISTER &&
        (!as_operand || value->value != info->operands[moved].tied_to))
        found->registers = (MoveEnd){.register_class = info->operands[value->value].register_class};
    else if (value->op == OP_REGISTER && others == 0)
        found->registers = (MoveEnd){.fixed = (PhysicalRegister)value->value};
    else
        return false;
    found->bits = type_bits(value->type);
    bool grows_up;
    int64_t border, size = stack_addresses(machine->spaces, type_bytes(value->type));
    uint64_t address, after;
    PhysicalRegister named = as_operand ? 0 : found->pointer;
    if (!cg_linkage_evaluate(machine, found->is_push ? place : expression_child(machine, place, 0), named,
                             SAMPLE_POINTER, &address) ||
        !cg_linkage_evaluate(machine, effects.step, named, SAMPLE_POINTER, &after) ||
        !find_border(context, found->pointer, &grows_up, &border))
        return false;
    bool descends = found->is_push != grows_up;
    return (int64_t)address == SAMPLE_POINTER + border - (descends ? size : 0) &&
           (int64_t)after == SAMPLE_POINTER + (descends ? -size : size);
}

static bool is_known(const Context *context, const InstructionInfo *info) {
    return info->effects && !(info->properties & INSTRUCTION_OPAQUE) && context_has_features(context, info->features);
}

static void add_matches(Context *context, PhysicalRegister pointer, bool as_operand) {
    const Machine *machine = context->machine;
    for (Opcode opcode = OPCODE_FIRST_DESCRIBED; pointer && opcode < machine->instruction_count; opcode++) {
        StackInstruction found = {.opcode = opcode, .pointer = pointer};
        if (is_known(context, &machine->instructions[opcode]) &&
            match(context, &machine->instructions[opcode], as_operand, &found))
            ARRAY_PUSH(&context->worker_arena, context->caches.frame->instructions, found);
    }
}

static bool is_multiple(const Machine *machine, const InstructionInfo *info) {
    if (info->list)
        return info->operand_count == 1;
    return machine->calls->return_address && !info->operand_count && info->properties & INSTRUCTION_RETURNS &&
           info->properties & INSTRUCTION_LOADS;
}

static bool is_step(const Machine *machine, const InstructionInfo *info) {
    if (info->operand_count != 1 || info->operands->kind != OPERAND_IMMEDIATE || info->properties ||
        !info->effects[0] || info->effects[1] || info->implicit_defs[0] != machine->calls->stack_pointer ||
        info->implicit_defs[1])
        return false;
    const Expression *effect = expression_at(machine, info->effects[0]);
    const Expression *sum = effect->op == OP_SET ? expression_child(machine, effect, 1) : effect;
    return (sum->op == OP_ADD || sum->op == OP_SUB) &&
           expression_child(machine, sum, 0) == expression_child(machine, effect, 0) &&
           expression_child(machine, sum, 1)->op == OP_OPERAND;
}

// Fills the cache on first use. The list ends with an entry that has no opcode.
static const StackInstruction *find_all(Context *context) {
    const Machine *machine = context->machine;
    if (context->caches.frame)
        return context->caches.frame->instructions.items;
    FrameCache *cache = context->caches.frame = ARENA_NEW(&context->worker_arena, FrameCache, 1);
    add_matches(context, machine->calls->stack_pointer, false);
    add_matches(context, machine->calls->return_stack, false);
    add_matches(context, machine->calls->stack_pointer, true);
    for (uint32_t opcode = OPCODE_FIRST_DESCRIBED; opcode < machine->instruction_count; opcode++) {
        const InstructionInfo *info = &machine->instructions[opcode];
        if (!is_known(context, info))
            continue;
        if (is_step(machine, info))
            ARRAY_PUSH(&context->worker_arena, cache->steps, (Opcode)opcode);
        if (is_multiple(machine, info))
            ARRAY_PUSH(&context->worker_arena, cache->multiples, (Opcode)opcode);
    }
    ARRAY_PUSH(&context->worker_arena, cache->instructions, (StackInstruction){0});
    ARRAY_PUSH(&context->worker_arena, cache->multiples, OPCODE_NONE);
    ARRAY_PUSH(&context->worker_arena, cache->steps, OPCODE_NONE);
    return cache->instructions.items;
}

const Opcode *cg_pushes_multiples(Context *context) {
    find_all(context);
    return context->caches.frame->multiples.items;
}

const Opcode *cg_pushes_steps(Context *context) {
    find_all(context);
    return context->caches.frame->steps.items;
}

const StackInstruction *cg_pushes_describe(Context *context, Opcode opcode) {
    const StackInstruction *found = find_all(context);
    while (found->opcode && found->opcode != opcode)
        found++;
    return found;
}

static bool has_shape(const Context *context, const StackInstruction *instruction, PhysicalRegister pointer,
                      bool is_push, PhysicalRegister physical) {
    return instruction->pointer == pointer && instruction->is_push == is_push &&
           instruction->bits == context->machine->registers->registers[physical].bits;
}

const StackInstruction *cg_pushes_find(Context *context, PhysicalRegister pointer, bool is_push,
                                       PhysicalRegister physical) {
    for (const StackInstruction *next = find_all(context); next->opcode; next++)
        if (has_shape(context, next, pointer, is_push, physical) &&
            move_end_has(context->machine->registers, next->registers, physical))
            return next;
    return NULL;
}

PhysicalRegister cg_pushes_carrier(Context *context, const StackInstruction *instruction, PhysicalRegister physical,
                                   const uint64_t *preferred) {
    RegisterCache *cache = cg_register_cache(context);
    PhysicalRegister found = 0;
    for (PhysicalRegister carrier = 1; carrier < cache->tables->register_count; carrier++) {
        if (!move_end_has(cache->tables, instruction->registers, carrier) ||
            cache->tables->registers[carrier].reserved || cache->registers[carrier].flags ||
            cg_register_overlaps(cache, carrier, context->machine->calls->frame_pointer) ||
            !cg_move_choose_copy(cache, instruction->is_push ? carrier : physical,
                                 instruction->is_push ? physical : carrier, instruction->bits)
                 .move)
            continue;
        if (preferred && cg_units_overlap(context->machine, preferred, carrier))
            return carrier;
        found = found ? found : carrier;
    }
    return found;
}

const StackInstruction *cg_pushes_find_route(Context *context, PhysicalRegister pointer, bool is_push,
                                             PhysicalRegister physical) {
    const StackInstruction *found = cg_pushes_find(context, pointer, is_push, physical);
    for (const StackInstruction *next = find_all(context); !found && next->opcode; next++)
        if (has_shape(context, next, pointer, is_push, physical) && cg_pushes_carrier(context, next, physical, NULL))
            found = next;
    return found;
}
