// Decides where everything in a frame lies: objects before selection, saved registers and spill slots after allocation.
#include "frame/frame.h"

#include "frame/saves.h"
#include "frame/stack_access.h"
#include "machine/moves.h"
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

// A debugger can read even a variable that the program never touches.
static void keep_all_variables(Context *context, const Function *function, bool *objects) {
    for (uint32_t i = 0; i < function->frame->incoming_object; i++) {
        if (function->objects.items[i].alignment > context->machine->calls->stack_alignment)
            continue; // lowering has made another in its place
        if (function->frame->fixed_symbol)
            cg_frame_fixed_offset(context, function, i);
        else
            objects[i] = true;
    }
}

// Deletes the OP_FRAME nodes that nothing uses, and says which objects are left.
static bool *find_used_objects(Context *context, Function *function, NodeId first_address) {
    bool *objects = ARENA_NEW(&context->function_arena, bool, function->objects.count);
    for (NodeId id = 1; first_address < function->nodes.count && id < function->nodes.count; id++) {
        const Node *node = function_node(function, id);
        for (uint32_t i = 0; node->op != OP_NONE && i < node->operand_count; i++) {
            const Node *operand = function_node(function, function_operand(function, node, i));
            if (operand->op == OP_FRAME)
                objects[operand->detail] = true;
        }
    }
    for (NodeId id = first_address; id < function->nodes.count; id++)
        if (function_node(function, id)->op == OP_FRAME && !objects[function_node(function, id)->detail])
            function_node(function, id)->op = OP_NONE;
    if (function->is_unoptimised)
        keep_all_variables(context, function, objects);
    return objects;
}

static int compare_placings(const void *first, const void *second) {
    const Placing *a = first;
    const Placing *b = second;
    if (a->object.size != b->object.size)
        return a->object.size < b->object.size ? -1 : 1;
    return a->index < b->index ? -1 : 1;
}

// Spill slots are used more than any large object is, so they may have the second half of what offsets reach.
static bool leaves_room_for_slots(Context *context, const Frame *frame, uint64_t end) {
    const CallTables *calls = context->machine->calls;
    bool by_stack_pointer = calls->stack_pointer_can_address && !frame->is_dynamic;
    return cg_stack_offset_reaches(context, by_stack_pointer ? calls->stack_pointer : calls->frame_pointer,
                                   (int64_t)bits_align_up(2 * end, calls->stack_alignment));
}

// Gives each object's offset from the stack pointer. The small ones are nearest, where offsets are short.
static int64_t *place_objects(Context *context, const Function *function, const bool *used) {
    const CallTables *calls = context->machine->calls;
    Frame *frame = function->frame;
    Placing *placings = ARENA_NEW(&context->function_arena, Placing, function->objects.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < function->objects.count; i++)
        if (used[i] && !frame_is_marker(frame, i) && !(i && i == frame->guard_object))
            placings[count++] = (Placing){function->objects.items[i], i};
    qsort(placings, count, sizeof *placings, compare_placings);
    if (frame->guard_object) // an overflow has to pass it on the way to the return address
        placings[count++] = (Placing){function->objects.items[frame->guard_object], frame->guard_object};

    int64_t *offsets = ARENA_NEW(&context->function_arena, int64_t, function->objects.count);
    uint32_t unit = 1U << space_shift(context->machine->spaces, 0);
    uint64_t end = frame->outgoing_bytes;
    if (calls->has_back_chain && end < calls->conventions->reserved_bytes)
        end = calls->conventions->reserved_bytes;
    end = frame->is_dynamic ? bits_align_up(end, calls->stack_alignment) : end;
    offsets[frame->outgoing_end_object] = calls->stack_grows_up ? -(int64_t)end : (int64_t)end;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t size = placings[i].object.size;
        uint32_t alignment = placings[i].object.alignment > unit ? placings[i].object.alignment : unit;
        check_size(context, function->symbol, size);
        if (calls->frame_pointer_is_at_end && !calls->stack_grows_up && !frame->has_large_objects &&
            !leaves_room_for_slots(context, frame, end + size)) {
            frame->has_large_objects = true;
            end = frame->slot_start = bits_align_up(end, calls->stack_alignment);
        }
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
    if (!calls->frame_pointer || calls->frame_pointer_is_at_end)
        return false;
    if (used[frame->incoming_object] && function->nodes.count > RETRY_MOST_NODES)
        return true;
    uint64_t slots_end = frame->near_bytes + (uint64_t)USUAL_SLOT_WORDS * register_bytes(machine, calls->frame_pointer);
    int64_t offset = -frame_offset(machine, bits_align_up(slots_end, calls->stack_alignment), 0);
    return frame->has_objects && !cg_stack_reaches(context, calls->frame_pointer, calls->stack_pointer, offset);
}

static int64_t as_constant(const Machine *machine, int64_t bytes, ValueType type) {
    return bits_sign_extend((uint64_t)stack_addresses(machine->spaces, bytes), type_bits(type));
}

static void rewrite_address(Context *context, Function *function, NodeId id, const int64_t *offsets) {
    const Machine *machine = context->machine;
    const CallTables *calls = machine->calls;
    Frame *frame = function->frame;
    Node address = *function_node(function, id);
    address.value = stack_bytes(machine->spaces, address.value);
    ARRAY_PUSH(&context->function_arena, frame->addresses, (FrameAddress){id, address.detail, address.value});
    bool is_incoming = address.detail == frame->incoming_object;
    bool by_frame_pointer =
        frame->has_frame_pointer && (is_incoming || frame->is_dynamic || !calls->stack_pointer_can_address);
    FrameGuess guess = {.value = offsets[address.detail] + address.value};
    bool from_end = !by_frame_pointer || calls->frame_pointer_is_at_end;
    guess.value -= from_end ? calls->stack_bias : cg_frame_pointer_offset(machine, frame);
    guess.is_beyond_slots = frame->has_large_objects && !frame_is_marker(frame, address.detail) &&
                            offsets[address.detail] >= (int64_t)frame->slot_start;
    if (is_incoming == from_end)
        guess.sign = is_incoming == calls->stack_grows_up ? -1 : 1;

    Node base = {.op = OP_REGISTER, .type = address.type, .line = address.line};
    base.detail = by_frame_pointer ? calls->frame_pointer : calls->stack_pointer;
    if (!guess.value && !guess.sign && !guess.is_beyond_slots) {
        *function_node(function, id) = base;
        return;
    }
    Node constant = {.op = OP_CONSTANT, .type = address.type, .line = address.line};
    constant.value = as_constant(machine, guess.value, address.type);
    NodeId base_id = cg_function_add_node(context, function, base, NULL, 0);
    guess.constant = cg_function_add_node(context, function, constant, NULL, 0);
    Node sum = {.op = OP_ADD, .type = address.type, .flags = NODE_INVARIANT, .line = address.line};
    sum.first_operand = function->operands.count;
    sum.operand_count = 2;
    ARRAY_PUSH(&context->function_arena, function->operands, base_id);
    ARRAY_PUSH(&context->function_arena, function->operands, guess.constant);
    *function_node(function, id) = sum;
    frame->is_size_assumed |= guess.sign != 0;
    if (guess.sign || guess.is_beyond_slots)
        ARRAY_PUSH(&context->function_arena, frame->guesses, guess);
}

void cg_frame_assume_size(const Machine *machine, Function *function) {
    const Frame *frame = function->frame;
    for (uint32_t i = 0; i < frame->guesses.count; i++) {
        FrameGuess guess = frame->guesses.items[i];
        Node *constant = function_node(function, guess.constant);
        guess.value += guess.is_beyond_slots ? (int64_t)frame->slot_room : 0;
        constant->value = as_constant(machine, guess.value + guess.sign * (int64_t)frame->size, constant->type);
    }
}

void cg_frame_place_objects(Context *context, Function *function) {
    context->has_fixed_frame = function->frame->fixed_symbol != 0;
    NodeId first_address = 1; // most functions have none
    while (first_address < function->nodes.count && function_node(function, first_address)->op != OP_FRAME)
        first_address++;
    const bool *used = find_used_objects(context, function, first_address);
    const int64_t *offsets = place_objects(context, function, used);
    function->frame->is_placed = used;
    function->frame->object_offsets = offsets;
    if (function->frame->has_frame_pointer || wants_frame_pointer(context, function, used))
        require_frame_pointer(context, function->symbol, function->frame);
    for (NodeId id = first_address, end = function->nodes.count; id < end; id++)
        if (function_node(function, id)->op == OP_FRAME)
            rewrite_address(context, function, id, offsets);
    function->frame->size = frame_entry_depth(context->machine);
}

// ---- Spill slots ----

static bool stores_on_stack(const Code *code) {
    const Frame *frame = code->frame;
    for (uint32_t i = 0; i < frame->saved.count; i++)
        if (frame->saved.items[i].place == SAVED_ON_STACK && !frame->saved.items[i].push)
            return true;
    return code->slots.count && !frame->fixed_symbol;
}

// Gives the slots rising offsets from `start`, and gives the end.
static uint64_t place_upward(const Code *code, uint64_t start) {
    uint32_t most = code->context->machine->calls->stack_alignment;
    for (uint32_t i = 0; i < code->slots.count; i++) {
        StackObject slot = code->slots.items[i];
        start = bits_align_up(start, slot.alignment < most ? slot.alignment : most);
        code->frame->slot_offsets[i] = (int64_t)start;
        start += slot.size;
    }
    return bits_align_up(start, most);
}

// Gives the depth at which they end.
static uint64_t place_after_saves(const Code *code) {
    const Machine *machine = code->context->machine;
    uint32_t most = machine->calls->stack_alignment;
    uint64_t depth = code->frame->saved_depth;
    for (uint32_t i = 0; i < code->slots.count; i++) {
        StackObject slot = code->slots.items[i];
        code->frame->slot_offsets[i] =
            cg_frame_take(machine, &depth, slot.size, slot.alignment < most ? slot.alignment : most);
    }
    return depth;
}

// Gives false if the selector has assumed too little room for the slots, or too small a frame.
static bool place_slots(const Code *code, bool makes_calls) {
    Context *context = code->context;
    Frame *frame = code->frame;
    uint64_t depth = frame->saved_depth, assumed_room = frame->slot_room;
    frame->slot_offsets = ARENA_NEW(&context->function_arena, int64_t, code->slots.count);
    if (frame->fixed_symbol) {
        frame->fixed_bytes = place_upward(code, frame->fixed_bytes);
    } else if (frame->has_large_objects) {
        uint64_t room = place_upward(code, 0);
        frame->slot_room = room > assumed_room ? room : assumed_room;
        depth += frame->slot_room;
    } else {
        depth = place_after_saves(code);
    }
    if (makes_calls || frame->has_objects || stores_on_stack(code))
        depth = bits_align_up(depth + frame->near_bytes, context->machine->calls->stack_alignment);
    else if (frame->is_handler && depth == frame_entry_depth(context->machine) + frame->unnamed_bytes)
        depth = frame_entry_depth(context->machine);
    check_size(context, code->symbol, depth);
    check_size(context, code->symbol, frame->fixed_bytes);
    bool size_holds = !frame->is_size_assumed || depth <= frame->size;
    if (!frame->is_size_assumed || !size_holds)
        frame->size = depth;
    for (uint32_t i = 0; frame->slot_room && i < code->slots.count; i++)
        frame->slot_offsets[i] += (int64_t)frame->slot_start - (int64_t)frame->size;
    return size_holds && frame->slot_room == assumed_room;
}

typedef struct {
    const Move *far; // of a spill or a reload that no offset reaches
    bool has_index;
} SlotNeeds;

static SlotNeeds find_needs(const Code *code) {
    SlotNeeds needs = {0};
    FOR_EACH_BLOCK (block, code) {
        FOR_EACH_INSTRUCTION (instruction, code, block) {
            if (needs.far || (instruction->opcode != OPCODE_SPILL && instruction->opcode != OPCODE_RELOAD))
                continue;
            StackAccess access = cg_stack_slot_access(code, instruction, 0);
            needs.has_index |= access.move->index != 0;
            needs.far = stack_access_reaches(access) ? NULL : access.move;
        }
    }
    return needs;
}

// A frame pointer at the far end is there because few registers take an offset, and so no other can be spared. That is
// not the reason where the longest offsets are the stack pointer's alone.
static bool can_spare_base(const Machine *machine, const Move *far) {
    const CallTables *calls = machine->calls;
    MoveEnd bases = far->kind == MOVE_LOAD ? far->from : far->to;
    return !calls->frame_pointer_is_at_end ||
           (calls->stack_pointer_can_address && !move_end_has(machine->registers, bases, calls->frame_pointer));
}

// Gives false if the allocator must leave another register alone.
static bool provide_for_slots(const Code *code) {
    const CallTables *calls = code->context->machine->calls;
    Frame *frame = code->frame;
    if (!code->slots.count || frame->fixed_symbol ||
        (frame->slot_scratch && frame->slot_scratch != calls->frame_scratch))
        return true;
    SlotNeeds needs = find_needs(code);
    PhysicalRegister base =
        needs.far && can_spare_base(code->context->machine, needs.far) ? cg_stack_choose_scratch(code, needs.far) : 0;
    if (base && base != calls->frame_scratch) {
        frame->slot_scratch = base;
        return false;
    }
    if (needs.far && !calls->frame_pointer)
        fail_in(code->context, code->symbol,
                "a spill slot is out of reach, and no register can be spared to address it");
    bool is_ready = !needs.far || frame->has_frame_pointer;
    frame->moves_frame_pointer = needs.far != NULL;
    frame->has_frame_pointer |= frame->moves_frame_pointer;
    if ((needs.far || needs.has_index) && calls->frame_scratch && !frame->slot_scratch &&
        !code->context->machine->registers->registers[calls->frame_scratch].reserved) {
        frame->slot_scratch = calls->frame_scratch;
        return false;
    }
    return is_ready;
}

// What this try has placed means nothing to the next.
static bool try_again(Frame *frame) {
    frame->saved.count = 0;
    frame->slot_offsets = NULL;
    return false;
}

bool cg_frame_place_slots(const Code *code) {
    Frame *frame = code->frame;
    if (frame->is_naked) {
        if (code->slots.count || frame->near_bytes || frame->has_frame_pointer)
            fail_in(code->context, code->symbol, "it is naked, and so cannot have the stack frame that its code needs");
        frame->size = frame->saved_depth = frame_entry_depth(code->context->machine);
        return true;
    }
    bool makes_calls = cg_saves_place(code);
    if (!code->context->machine->calls->stack_pointer_can_address && !frame->has_frame_pointer &&
        stores_on_stack(code)) {
        require_frame_pointer(code->context, code->symbol, frame);
        return try_again(frame);
    }
    bool guesses_hold = place_slots(code, makes_calls);
    return (provide_for_slots(code) && guesses_hold) || try_again(frame);
}
