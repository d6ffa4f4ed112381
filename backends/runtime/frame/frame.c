// Decides where everything in a frame lies: objects before selection, saved registers and spill slots after allocation.
#include "frame/frame.h"

#include "frame/kept.h"
#include "frame/stack_access.h"
#include "machine/convention.h"
#include "machine/units.h"
#include "support/bits.h"

#include <stdlib.h>

enum {
    // A larger function would take too long to select twice, and reaches its stack arguments by the frame pointer.
    RETRY_MOST_NODES = 1000,
    // What the saved registers and spill slots are expected to take.
    USUAL_SLOT_WORDS = 48,
};

typedef struct {
    StackObject object;
    uint32_t index;
} Placing;

static _Noreturn void fail_in(Context *context, SymbolId function, const char *problem) {
    const Symbol *symbol = module_symbol(context, function);
    cg_fail_at(&context->failure, symbol->line, "cannot make the stack frame of '%s' on %s: %s", symbol->name,
               context->machine->name, problem);
}

static void require_frame_pointer(Context *context, SymbolId function, Frame *frame) {
    if (!context->machine->calls->frame_pointer)
        fail_in(context, function, "it needs a frame pointer, and the ABI names none");
    frame->has_frame_pointer = true;
}

static void check_size(Context *context, SymbolId function, uint64_t size) {
    uint32_t bits = context->machine->data_address_bits;
    // An offset of over half the addresses looks negative, but wraps round to the right place.
    if (size > bits_mask(bits < 32 ? bits : 31))
        fail_in(context, function, bits < 32 ? "it is larger than the memory" : "it takes 2 GiB or more");
}

// ---- Objects ----

// Deletes the OP_FRAME nodes that nothing uses, and says which objects are left.
static bool *find_used_objects(Context *context, Function *function) {
    bool *objects = ARENA_NEW(&context->function_arena, bool, function->objects.count);
    for (NodeId id = 1; id < function->nodes.count; id++) {
        const Node *node = function_node(function, id);
        for (uint32_t i = 0; node->op != OP_NONE && i < node->operand_count; i++) {
            const Node *operand = function_node(function, function_operand(function, node, i));
            if (operand->op == OP_FRAME)
                objects[operand->detail] = true;
        }
    }
    for (NodeId id = 1; id < function->nodes.count; id++)
        if (function_node(function, id)->op == OP_FRAME && !objects[function_node(function, id)->detail])
            function_node(function, id)->op = OP_NONE;
    return objects;
}

static int compare_placings(const void *first, const void *second) {
    const Placing *a = first;
    const Placing *b = second;
    if (a->object.size != b->object.size)
        return a->object.size < b->object.size ? -1 : 1;
    return a->index < b->index ? -1 : 1;
}

// Gives each object's offset from the stack pointer. The small ones are nearest, where offsets are short.
static int64_t *place_objects(Context *context, const Function *function, const bool *used) {
    const CallTables *calls = context->machine->calls;
    Frame *frame = function->frame;
    Placing *placings = ARENA_NEW(&context->function_arena, Placing, function->objects.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < function->objects.count; i++)
        if (used[i] && (i < frame->incoming_object || i > frame->outgoing_end_object))
            placings[count++] = (Placing){function->objects.items[i], i};
    qsort(placings, count, sizeof *placings, compare_placings);

    int64_t *offsets = ARENA_NEW(&context->function_arena, int64_t, function->objects.count);
    uint64_t end = frame->outgoing_bytes;
    if (calls->has_back_chain && end < calls->conventions->reserved_bytes)
        end = calls->conventions->reserved_bytes;
    end = frame->is_dynamic ? bits_align_up(end, calls->stack_alignment) : end;
    offsets[frame->outgoing_end_object] = calls->stack_grows_up ? -(int64_t)end : (int64_t)end;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t size = placings[i].object.size;
        uint32_t alignment = placings[i].object.alignment ? placings[i].object.alignment : 1;
        check_size(context, function->symbol, size);
        end = calls->stack_grows_up ? bits_align_up(end + size, alignment) : bits_align_up(end, alignment) + size;
        offsets[placings[i].index] = calls->stack_grows_up ? -(int64_t)end : (int64_t)(end - size);
    }
    check_size(context, function->symbol, end);
    frame->near_bytes = end;
    frame->has_objects = count > 0 || frame->outgoing_bytes > 0 || frame->is_dynamic;
    return offsets;
}

static bool wants_frame_pointer(Context *context, const Function *function, const bool *used) {
    const Machine *machine = context->machine;
    const CallTables *calls = machine->calls;
    const Frame *frame = function->frame;
    if (!calls->stack_pointer_can_address)
        return frame->has_objects || used[frame->incoming_object] || used[frame->outgoing_object];
    if (!calls->frame_pointer)
        return false;
    if (used[frame->incoming_object] && function->nodes.count > RETRY_MOST_NODES)
        return true;
    uint64_t slots_end = frame->near_bytes + (uint64_t)USUAL_SLOT_WORDS * register_bytes(machine, calls->frame_pointer);
    int64_t offset = -frame_offset(machine, bits_align_up(slots_end, calls->stack_alignment), 0);
    return frame->has_objects && !cg_stack_reaches(context, calls->frame_pointer, calls->stack_pointer, offset);
}

static void rewrite_address(Context *context, Function *function, NodeId id, const int64_t *offsets) {
    const Machine *machine = context->machine;
    const CallTables *calls = machine->calls;
    Frame *frame = function->frame;
    Node address = *function_node(function, id);
    ARRAY_PUSH(&context->function_arena, frame->addresses, (FrameAddress){id, address.detail, address.value});
    bool is_incoming = address.detail == frame->incoming_object;
    bool by_frame_pointer =
        frame->has_frame_pointer && (is_incoming || frame->is_dynamic || !calls->stack_pointer_can_address);
    FrameGuess guess = {.value = offsets[address.detail] + address.value};
    guess.value -= by_frame_pointer ? cg_frame_pointer_offset(machine, frame) : 0;
    if (is_incoming != by_frame_pointer)
        guess.sign = is_incoming == calls->stack_grows_up ? -1 : 1;

    Node base = {.op = OP_REGISTER, .type = address.type, .line = address.line};
    base.detail = by_frame_pointer ? calls->frame_pointer : calls->stack_pointer;
    if (!guess.value && !guess.sign) {
        *function_node(function, id) = base;
        return;
    }
    Node constant = {.op = OP_CONSTANT, .type = address.type, .line = address.line};
    constant.value = bits_sign_extend((uint64_t)guess.value, type_bits(address.type));
    NodeId base_id = cg_function_add_node(context, function, base, NULL, 0);
    guess.constant = cg_function_add_node(context, function, constant, NULL, 0);
    Node sum = {.op = OP_ADD, .type = address.type, .flags = NODE_INVARIANT, .line = address.line};
    sum.first_operand = function->operands.count;
    sum.operand_count = 2;
    ARRAY_PUSH(&context->function_arena, function->operands, base_id);
    ARRAY_PUSH(&context->function_arena, function->operands, guess.constant);
    *function_node(function, id) = sum;
    if (guess.sign)
        ARRAY_PUSH(&context->function_arena, frame->guesses, guess);
}

void cg_frame_assume_size(Function *function) {
    const Frame *frame = function->frame;
    for (uint32_t i = 0; i < frame->guesses.count; i++) {
        FrameGuess guess = frame->guesses.items[i];
        Node *constant = function_node(function, guess.constant);
        constant->value =
            bits_sign_extend((uint64_t)(guess.value + guess.sign * (int64_t)frame->size), type_bits(constant->type));
    }
}

void cg_frame_place_objects(Context *context, Function *function) {
    const bool *used = find_used_objects(context, function);
    const int64_t *offsets = place_objects(context, function, used);
    if (function->frame->has_frame_pointer || wants_frame_pointer(context, function, used))
        require_frame_pointer(context, function->symbol, function->frame);
    for (NodeId id = 1, end = function->nodes.count; id < end; id++)
        if (function_node(function, id)->op == OP_FRAME)
            rewrite_address(context, function, id, offsets);
    function->frame->size = frame_entry_depth(context->machine);
    function->frame->is_size_assumed = function->frame->guesses.count > 0;
}

// ---- Saved registers and spill slots ----

static void add_units(const Machine *machine, uint64_t *units, const uint64_t *more) {
    for (size_t i = 0; i < bitset_words(machine->registers->unit_count); i++)
        units[i] |= more[i];
}

// What a callee may change counts too. Gives whether there is a call that returns here.
static bool find_written_units(Context *context, const Code *code, uint64_t *units) {
    const Machine *machine = context->machine;
    bool *written = ARENA_NEW(&context->function_arena, bool, machine->registers->register_count);
    bool calls = false;
    FOR_EACH_BLOCK (block, code) {
        FOR_EACH_INSTRUCTION (instruction, code, block) {
            const InstructionInfo *info = code_info(code, instruction);
            if (info->properties & INSTRUCTION_RETURNS)
                continue;
            calls |= (info->properties & INSTRUCTION_CALLS) != 0;
            if (instruction->clobbers)
                add_units(machine, units, instruction->clobbers);
            const CodeOperand *operands = code_operands(code, instruction);
            for (uint32_t o = 0; o < instruction->operand_count; o++)
                if (operands[o].kind == CODE_PHYSICAL && operands[o].flags & CODE_WRITTEN)
                    written[operands[o].id] = true;
            for (const PhysicalRegister *def = info->implicit_defs; def && *def; def++)
                written[*def] = true;
        }
    }
    for (uint32_t physical = 1; physical < machine->registers->register_count; physical++)
        if (written[physical])
            cg_units_add(machine, units, (PhysicalRegister)physical);
    return calls;
}

// A register is pushed only if all before it are, as the stack pointer must not pass what is still to be stored.
static void add_saved(Context *context, Frame *frame, PhysicalRegister physical, int64_t offset, bool may_push) {
    SavedRegister saved = {.physical = physical, .offset = offset};
    if (may_push && (!frame->saved.count || frame->saved.items[frame->saved.count - 1].push))
        cg_stack_find_push(context, physical, &saved.push, &saved.pop);
    ARRAY_PUSH(&context->function_arena, frame->saved, saved);
}

static void place_saved_registers(Context *context, Frame *frame, const uint64_t *written, bool makes_calls) {
    const Machine *machine = context->machine;
    const CallTables *calls = machine->calls;
    uint64_t depth = frame_entry_depth(machine) + frame->unnamed_bytes;
    frame->saved.count = 0;
    if (calls->return_address && (makes_calls || frame->has_frame_pointer || frame->saves_return_address ||
                                  cg_units_overlap(machine, written, calls->return_address)))
        add_saved(context, frame, calls->return_address, cg_frame_take_return_address(machine, frame, &depth),
                  calls->return_address_offset < 0);
    if (frame->has_frame_pointer)
        add_saved(context, frame, calls->frame_pointer, cg_frame_take_register(machine, &depth, calls->frame_pointer),
                  true);
    for (const PhysicalRegister *saved = cg_kept_to_save(context, frame, written); *saved; saved++)
        if (*saved != calls->return_address && *saved != calls->stack_pointer &&
            !(frame->has_frame_pointer && *saved == calls->frame_pointer))
            add_saved(context, frame, *saved, cg_frame_take_register(machine, &depth, *saved), true);
    frame->saved_depth = depth;
}

static bool pushes_everything(const Frame *frame, const Code *code) {
    return !code->slots.count && (!frame->saved.count || frame->saved.items[frame->saved.count - 1].push);
}

static uint64_t place_slots(Context *context, Frame *frame, const Code *code, bool makes_calls) {
    const Machine *machine = context->machine;
    uint32_t most = machine->calls->stack_alignment;
    uint64_t depth = frame->saved_depth;
    frame->slot_offsets = ARENA_NEW(&context->function_arena, int64_t, code->slots.count);
    for (uint32_t i = 0; i < code->slots.count; i++) {
        StackObject slot = code->slots.items[i];
        frame->slot_offsets[i] =
            cg_frame_take(machine, &depth, slot.size, slot.alignment < most ? slot.alignment : most);
    }
    if (!makes_calls && !frame->has_objects && pushes_everything(frame, code))
        return depth;
    return bits_align_up(depth + frame->near_bytes, most);
}

// Gives the move of a spill or a reload that no offset reaches, or NULL.
static const Move *find_far_access(const Code *code) {
    FOR_EACH_BLOCK (block, code) {
        FOR_EACH_INSTRUCTION (instruction, code, block) {
            if (instruction->opcode != OPCODE_SPILL && instruction->opcode != OPCODE_RELOAD)
                continue;
            StackAccess access = cg_stack_slot_access(code, instruction);
            if (!access.base)
                return access.move;
        }
    }
    return NULL;
}

// What this try has placed means nothing to the next.
static bool try_again(Frame *frame) {
    frame->saved.count = 0;
    frame->slot_offsets = NULL;
    return false;
}

bool cg_frame_place_slots(const Code *code) {
    Context *context = code->context;
    const Machine *machine = context->machine;
    Frame *frame = code->frame;
    uint64_t *written = ARENA_NEW(&context->function_arena, uint64_t, bitset_words(machine->registers->unit_count));
    bool makes_calls = find_written_units(context, code, written);
    cg_units_add(machine, written, frame->slot_scratch);
    if (frame->is_handler && makes_calls)
        add_units(machine, written, cg_convention_clobbers(machine, &context->function_arena));
    place_saved_registers(context, frame, written, makes_calls);
    if (!machine->calls->stack_pointer_can_address && !frame->has_frame_pointer && !pushes_everything(frame, code)) {
        require_frame_pointer(context, code->symbol, frame);
        return try_again(frame);
    }
    uint64_t size = place_slots(context, frame, code, makes_calls);
    check_size(context, code->symbol, size);
    bool guess_holds = !frame->is_size_assumed || size <= frame->size;
    if (!frame->is_size_assumed || !guess_holds)
        frame->size = size;
    const Move *far = frame->slot_scratch || !code->slots.count ? NULL : find_far_access(code);
    if (far && !(frame->slot_scratch = cg_stack_choose_scratch(code, far)))
        fail_in(context, code->symbol, "a spill slot is out of reach, and no register can be spared to address it");
    return (guess_holds && !far) || try_again(frame);
}
