#include "frame/saves.h"

#include "frame/kept.h"
#include "frame/pushes.h"
#include "frame/stack_access.h"
#include "machine/convention.h"
#include "machine/halves.h"
#include "machine/moves.h"
#include "machine/register_lists.h"
#include "machine/units.h"
#include "support/bits.h"

typedef struct {
    Context *context;
    const Machine *machine;
    Frame *frame;
    uint64_t *written;
    ARRAY(PhysicalRegister) pieces; // the registers to save, or their halves
    ARRAY(SavedRegister) saved;
    uint64_t depth, return_stack_room;
    bool has_stored; // on the stack
} SavePlanner;

// ---- What is changed ----

static void add_units(const Machine *machine, uint64_t *units, const uint64_t *more) {
    for (size_t i = 0; i < bitset_words(machine->registers->unit_count); i++)
        units[i] |= more[i];
}

static void add_move_changes(const Machine *machine, const Move *move, bool *written) {
    written[move->index] = true;
    for (const PhysicalRegister *def = machine->instructions[move->opcode].implicit_defs; def && *def; def++)
        written[*def] = true;
}

// What a callee may change counts too, and so does a register that must be zero for the code to read it.
// Gives whether there is a call that returns here.
static bool find_written_units(Context *context, const Code *code, uint64_t *units) {
    const Machine *machine = context->machine;
    bool *written = ARENA_NEW(&context->function_arena, bool, machine->registers->register_count);
    const RegisterInfo *registers = machine->registers->registers;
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
                if (operands[o].kind == CODE_PHYSICAL)
                    written[operands[o].id] |= operands[o].flags & CODE_WRITTEN || registers[operands[o].id].kept_zero;
            for (const PhysicalRegister *use = info->implicit_uses; use && *use; use++)
                written[*use] |= registers[*use].kept_zero;
            if (instruction->opcode == OPCODE_SPILL || instruction->opcode == OPCODE_RELOAD)
                add_move_changes(machine, &machine->registers->moves[operands[2].value], written);
            for (const PhysicalRegister *def = info->implicit_defs; def && *def; def++)
                written[*def] = true;
        }
    }
    for (uint32_t physical = 1; physical < machine->registers->register_count; physical++)
        if (written[physical])
            cg_units_add(machine, units, (PhysicalRegister)physical);
    return calls;
}

// A handler has no register that is free to change, so it saves those that its callees or its frame may need.
static void add_for_handler(SavePlanner *planner, const Code *code, bool makes_calls) {
    const Machine *machine = planner->machine;
    const Frame *frame = planner->frame;
    if (makes_calls)
        add_units(machine, planner->written, cg_convention_clobbers(machine, &planner->context->function_arena));
    if (!makes_calls && !frame->has_objects && !frame->has_frame_pointer && !code->slots.count)
        return;
    for (PhysicalRegister physical = 1; physical < machine->registers->register_count; physical++)
        if (machine->registers->registers[physical].kept_zero || cg_kept_is_status(planner->context, physical) ||
            (physical == machine->calls->frame_scratch && machine->registers->registers[physical].reserved))
            cg_units_add(machine, planner->written, physical);
}

// ---- How a register can be saved ----

static bool is_pushed_itself(Context *context, PhysicalRegister pointer, PhysicalRegister physical) {
    return cg_pushes_find(context, pointer, true, physical) && cg_pushes_find(context, pointer, false, physical);
}

static bool is_stored_itself(const SavePlanner *planner, PhysicalRegister physical) {
    Context *context = planner->context;
    uint32_t bits = planner->machine->registers->registers[physical].bits;
    if (planner->frame->fixed_symbol)
        return cg_move_find_access(context, MOVE_STORE, physical, bits, true) &&
               cg_move_find_access(context, MOVE_LOAD, physical, bits, true);
    return cg_stack_whole_access(context, MOVE_STORE, physical) && cg_stack_whole_access(context, MOVE_LOAD, physical);
}

// By way of another register only if no single store would do.
static bool find_push(const SavePlanner *planner, PhysicalRegister pointer, SavedRegister *saved) {
    const StackInstruction *push = cg_pushes_find_route(planner->context, pointer, true, saved->physical);
    const StackInstruction *pop = cg_pushes_find_route(planner->context, pointer, false, saved->physical);
    if (!push || !pop ||
        (!is_pushed_itself(planner->context, pointer, saved->physical) && is_stored_itself(planner, saved->physical)))
        return false;
    saved->push = push->opcode;
    saved->pop = pop->opcode;
    return true;
}

static bool find_any_push(const SavePlanner *planner, SavedRegister *saved) {
    const CallTables *calls = planner->machine->calls;
    return find_push(planner, calls->return_stack, saved) || find_push(planner, calls->stack_pointer, saved);
}

static bool is_saved_whole(const SavePlanner *planner, PhysicalRegister physical) {
    if (is_stored_itself(planner, physical) || find_any_push(planner, &(SavedRegister){.physical = physical}))
        return true;
    RegisterCache *cache = cg_register_cache(planner->context);
    uint32_t bits = cache->tables->registers[physical].bits;
    for (PhysicalRegister carrier = 1; carrier < cache->tables->register_count; carrier++)
        if (cache->tables->registers[carrier].bits == bits &&
            cg_move_choose_copy(cache, carrier, physical, bits).move && is_stored_itself(planner, carrier))
            return true;
    return false;
}

static void add_pieces(SavePlanner *planner, PhysicalRegister physical) {
    RegisterHalves halves = cg_halves_of(planner->machine, physical);
    for (uint32_t i = 0; i < planner->pieces.count; i++)
        if (planner->pieces.items[i] == physical)
            return;
    if (!cg_units_overlap(planner->machine, planner->written, physical))
        return;
    if (halves.low && !is_saved_whole(planner, physical)) {
        add_pieces(planner, halves.low);
        add_pieces(planner, halves.high);
        return;
    }
    ARRAY_PUSH(&planner->context->function_arena, planner->pieces, physical);
}

static void add_carriers(SavePlanner *planner, uint32_t first) {
    Context *context = planner->context;
    for (uint32_t i = first; i < planner->pieces.count; i++) {
        SavedRegister saved = {.physical = planner->pieces.items[i]};
        const StackInstruction *push = find_any_push(planner, &saved) ? cg_pushes_describe(context, saved.push) : NULL;
        if (!push || is_pushed_itself(context, push->pointer, saved.physical))
            continue;
        PhysicalRegister carrier = cg_pushes_carrier(context, push, saved.physical, planner->written);
        cg_units_add(planner->machine, planner->written, carrier);
        add_pieces(planner, carrier);
    }
}

// ---- Where ----

// A register is pushed only if all before it are, as the stack pointer must not pass what is still to be stored.
static void add_on_stack(SavePlanner *planner, SavedRegister saved, bool may_push) {
    planner->has_stored |=
        !may_push || planner->has_stored || !find_push(planner, planner->machine->calls->stack_pointer, &saved);
    ARRAY_PUSH(&planner->context->function_arena, planner->saved, saved);
}

static void place_register(SavePlanner *planner, PhysicalRegister physical) {
    const Machine *machine = planner->machine;
    const CallTables *calls = machine->calls;
    Frame *frame = planner->frame;
    uint32_t size = register_bytes(machine, physical);
    SavedRegister saved = {.physical = physical};
    if ((frame->is_handler || size <= planner->return_stack_room) && find_push(planner, calls->return_stack, &saved)) {
        saved.place = SAVED_ON_RETURN_STACK;
        planner->return_stack_room -= frame->is_handler ? 0 : size;
    } else if (frame->fixed_symbol &&
               !find_push(planner, calls->stack_pointer, &(SavedRegister){.physical = physical})) {
        saved.place = SAVED_IN_FIXED_FRAME;
        saved.offset =
            (int64_t)bits_align_up(frame->fixed_bytes, cg_convention_alignment(machine, TYPE_INTEGER(size * 8)));
        frame->fixed_bytes = (uint64_t)saved.offset + size;
    } else {
        saved.offset = cg_frame_take_register(machine, &planner->depth, physical);
        add_on_stack(planner, saved, true);
        return;
    }
    ARRAY_PUSH(&planner->context->function_arena, planner->saved, saved);
}

// A handler pushes its carriers before what they carry, and the flags before anything that may change them.
enum { FLAGS_ALONE, ALONE, FLAGS_CARRIED, OTHERWISE, TURN_COUNT };

static uint32_t turn_of(const SavePlanner *planner, PhysicalRegister physical) {
    Context *context = planner->context;
    const CallTables *calls = planner->machine->calls;
    if (!planner->frame->is_handler || planner->machine->registers->registers[physical].kept_zero)
        return OTHERWISE;
    bool is_alone = is_pushed_itself(context, calls->return_stack, physical) ||
                    is_pushed_itself(context, calls->stack_pointer, physical);
    if (cg_kept_is_status(context, physical))
        return is_alone ? FLAGS_ALONE : FLAGS_CARRIED;
    return is_alone ? ALONE : OTHERWISE;
}

static void place_registers(SavePlanner *planner) {
    const CallTables *calls = planner->machine->calls;
    Frame *frame = planner->frame;
    if (frame->has_frame_pointer) {
        cg_units_add(planner->machine, planner->written, calls->frame_pointer);
        add_pieces(planner, calls->frame_pointer);
    }
    // A frame pointer that points at its own old value comes first, where ir/frame.c expects it.
    uint32_t first = calls->frame_pointer_is_at_end ? 0 : planner->pieces.count;
    for (uint32_t i = 0; i < first; i++)
        place_register(planner, planner->pieces.items[i]);
    for (const PhysicalRegister *kept = cg_kept_to_save(planner->context, frame, planner->written); *kept; kept++)
        if (*kept != calls->return_address && *kept != calls->stack_pointer)
            add_pieces(planner, *kept);
    if (frame->is_handler)
        add_carriers(planner, first);
    for (uint32_t turn = 0; turn < TURN_COUNT; turn++)
        for (uint32_t i = first; i < planner->pieces.count; i++)
            if (turn_of(planner, planner->pieces.items[i]) == turn)
                place_register(planner, planner->pieces.items[i]);
}

// A function that pushes a list anyway is shorter with the return address in it, if the pop can then return.
static bool pops_into_return(const SavePlanner *planner) {
    const Machine *machine = planner->machine;
    const RegisterList *list = machine->minimises_size && !planner->frame->unnamed_bytes && !planner->frame->is_handler
                                   ? cg_list_that_pushes(machine, machine->calls->return_address)
                                   : NULL;
    bool can_return = false;
    for (const Opcode *opcode = cg_pushes_multiples(planner->context); list && *opcode; opcode++)
        can_return |= (machine->instructions[*opcode].properties & INSTRUCTION_RETURNS) != 0;
    const PhysicalRegister *saved = can_return ? cg_frame_callee_saved(planner->context, planner->frame) : NULL;
    while (saved && *saved && !(cg_list_bit(list, *saved) && cg_units_overlap(machine, planner->written, *saved)))
        saved++;
    return saved && *saved;
}

bool cg_saves_place(const Code *code) {
    Context *context = code->context;
    const Machine *machine = context->machine;
    const CallTables *calls = machine->calls;
    Frame *frame = code->frame;
    SavePlanner planner = {
        .context = context,
        .machine = machine,
        .frame = frame,
        .written = ARENA_NEW(&context->function_arena, uint64_t, bitset_words(machine->registers->unit_count)),
        .depth = frame_entry_depth(machine) + frame->unnamed_bytes};
    bool makes_calls = find_written_units(context, code, planner.written);
    cg_units_add(machine, planner.written, frame->slot_scratch);
    cg_units_add(machine, planner.written, frame->jump_scratch);
    if (frame->is_handler)
        add_for_handler(&planner, code, makes_calls);
    frame->fixed_bytes = frame->fixed_object_bytes;
    // That stack is small, and recursion would soon fill it.
    planner.return_stack_room = frame->fixed_symbol || !makes_calls ? calls->return_stack_saves : 0;
    if (calls->return_address &&
        (makes_calls || frame->has_frame_pointer || frame->saves_return_address ||
         cg_units_overlap(machine, planner.written, calls->return_address) || pops_into_return(&planner))) {
        int64_t offset = cg_frame_take_return_address(machine, frame, &planner.depth);
        add_on_stack(&planner, (SavedRegister){.physical = calls->return_address, .offset = offset},
                     calls->return_address_offset < 0);
    }
    place_registers(&planner);
    frame->saved_depth = planner.depth;
    frame->saved.count = 0;
    static const SavePlace order[] = {SAVED_ON_RETURN_STACK, SAVED_ON_STACK, SAVED_IN_FIXED_FRAME};
    for (size_t turn = 0; turn < COUNT_OF(order); turn++)
        for (uint32_t i = 0; i < planner.saved.count; i++)
            if (planner.saved.items[i].place == order[turn])
                ARRAY_PUSH(&context->function_arena, frame->saved, planner.saved.items[i]);
    return makes_calls;
}
