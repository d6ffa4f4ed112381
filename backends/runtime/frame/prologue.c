// A prologue pushes what it can, moves the stack pointer, and stores the other saved registers. Where their places
// would be out of reach from the far end of the frame, it moves the stack pointer in two steps. An epilogue undoes
// that.
#include "frame/prologue.h"

#include "frame/pushes.h"
#include "frame/save_lists.h"
#include "frame/spills.h"
#include "frame/stack_access.h"
#include "frame/stack_pointer.h"
#include "machine/evaluate.h"
#include "machine/moves.h"
#include "machine/sizes.h"
#include "machine/units.h"
#include "machine/warning.h"
#include "mir/moves.h"
#include "support/bits.h"

// ---- Saved registers ----

static MemoryOperand save_place(PhysicalRegister physical) {
    return (MemoryOperand){.object_kind = OBJECT_SAVE, .object = physical};
}

// Not before it has been saved itself, nor after it has been restored.
static bool frame_pointer_is_set(const FrameWriter *writer, MoveKind kind) {
    if (writer->calls->frame_pointer_is_at_end)
        return false;
    for (uint32_t i = 0; i < writer->frame->saved.count && i < writer->stored_count + (kind == MOVE_LOAD); i++)
        if (writer->frame->saved.items[i].physical == writer->calls->frame_pointer)
            return true;
    return false;
}

static StackAccess find_access(FrameWriter *writer, MoveKind kind, PhysicalRegister physical,
                               const SavedRegister *saved) {
    const CallTables *calls = writer->calls;
    if (saved->place == SAVED_IN_FIXED_FRAME)
        return (StackAccess){.move = cg_move_find_access(writer->context, kind, physical,
                                                         writer->machine->registers->registers[physical].bits, true),
                             .offset = saved->offset};
    const Move *move = cg_stack_whole_access(writer->context, kind, physical);
    if (!move)
        return (StackAccess){0};
    if (calls->stack_pointer_can_address || writer->stand_in)
        return cg_stack_access(writer->context, move, physical,
                               writer->stand_in ? writer->stand_in : calls->stack_pointer,
                               saved->offset - writer_offset_at(writer, writer->depth));
    if (!frame_pointer_is_set(writer, kind))
        return (StackAccess){0};
    return cg_stack_access(writer->context, move, physical, calls->frame_pointer,
                           saved->offset - cg_frame_pointer_offset(writer->machine, writer->frame));
}

static bool try_access_through(FrameWriter *writer, MoveKind kind, const SavedRegister *saved,
                               PhysicalRegister carrier) {
    const RegisterInfo *registers = writer->machine->registers->registers;
    StackAccess access = find_access(writer, kind, carrier, saved);
    if (!stack_access_reaches(access) || registers[carrier].bits != registers[saved->physical].bits ||
        (access.move->index && !scratch_has(cg_writer_scratch(writer), access.move->index)))
        return false;
    InstructionId mark = code_mark(writer->code);
    if (kind == MOVE_STORE && !cg_writer_try_copy(writer, carrier, saved->physical))
        return false;
    cg_stack_insert_access(&writer->cursor, access, carrier, save_place(saved->physical));
    if (kind == MOVE_STORE || cg_writer_try_copy(writer, saved->physical, carrier))
        return true;
    cg_code_take_back(&writer->cursor, mark);
    return false;
}

static bool try_push_through(FrameWriter *writer, MoveKind kind, const SavedRegister *saved, PhysicalRegister carrier) {
    const StackInstruction *step = cg_pushes_describe(writer->context, kind == MOVE_STORE ? saved->push : saved->pop);
    InstructionId mark = code_mark(writer->code);
    if (!move_end_has(writer->machine->registers, step->registers, carrier) ||
        (step->is_push && !cg_writer_try_copy(writer, carrier, saved->physical)))
        return false;
    MemoryOperand place = save_place(saved->physical);
    place.size = (uint16_t)(step->bits / 8);
    place.stores = step->is_push;
    cg_code_add_memory(writer->code, cg_writer_insert_stack_instruction(writer, step->opcode, carrier), place);
    if (step->is_push || cg_writer_try_copy(writer, saved->physical, carrier))
        return true;
    cg_code_take_back(&writer->cursor, mark);
    return false;
}

static bool try_through(FrameWriter *writer, MoveKind kind, const SavedRegister *saved, PhysicalRegister carrier) {
    return saved->push ? try_push_through(writer, kind, saved, carrier)
                       : try_access_through(writer, kind, saved, carrier);
}

static bool try_access(FrameWriter *writer, MoveKind kind, const SavedRegister *saved) {
    if (try_through(writer, kind, saved, saved->physical))
        return true;
    for (const PhysicalRegister *carrier = cg_writer_scratch(writer); *carrier; carrier++)
        if (try_through(writer, kind, saved, *carrier))
            return true;
    return false;
}

// For a stack pointer that cannot address, while there is no frame pointer.
static bool try_access_by_stand_in(FrameWriter *writer, MoveKind kind, const SavedRegister *saved) {
    const RegisterInfo *registers = writer->machine->registers->registers;
    PhysicalRegister stack_pointer = writer->calls->stack_pointer;
    bool done = false;
    for (const PhysicalRegister *base = cg_writer_scratch(writer); *base && !done; base++) {
        InstructionId mark = code_mark(writer->code);
        writer->stand_in = *base;
        done = registers[*base].bits == registers[stack_pointer].bits &&
               cg_writer_try_copy(writer, *base, stack_pointer) && try_access(writer, kind, saved);
        if (!done)
            cg_code_take_back(&writer->cursor, mark);
    }
    writer->stand_in = 0;
    return done;
}

// When every register that could carry it holds an argument or a result, one of those steps aside.
static bool try_access_by_borrowing(FrameWriter *writer, MoveKind kind, const SavedRegister *saved) {
    const RegisterTables *tables = writer->machine->registers;
    for (PhysicalRegister carrier = 1; carrier < tables->register_count; carrier++) {
        if (!cg_units_overlap(writer->machine, writer->live_units, carrier) || tables->registers[carrier].reserved)
            continue;
        for (const PhysicalRegister *shelter = cg_writer_scratch(writer); *shelter; shelter++) {
            InstructionId mark = code_mark(writer->code);
            if (*shelter != saved->physical && tables->registers[*shelter].bits == tables->registers[carrier].bits &&
                cg_move_insert_copy(&writer->cursor, *shelter, carrier, NULL) &&
                try_through(writer, kind, saved, carrier) &&
                cg_move_insert_copy(&writer->cursor, carrier, *shelter, NULL))
                return true;
            cg_code_take_back(&writer->cursor, mark);
        }
    }
    return false;
}

static void access_saved(FrameWriter *writer, MoveKind kind, const SavedRegister *saved) {
    if (try_access(writer, kind, saved) ||
        (!writer->calls->stack_pointer_can_address && try_access_by_stand_in(writer, kind, saved)) ||
        try_access_by_borrowing(writer, kind, saved))
        return;
    cg_fail_at(&writer->context->failure, writer->cursor.line,
               "%s must be %s the stack, and no instructions of %s do that", writer_name(writer, saved->physical),
               kind == MOVE_STORE ? "saved on" : "restored from", writer->machine->name);
}

static bool has_short_load(const FrameWriter *writer, const SavedRegister *saved, uint64_t depth) {
    const Machine *machine = writer->machine;
    const Move *move = cg_stack_whole_access(writer->context, MOVE_LOAD, saved->physical);
    int64_t offset = stack_addresses(machine->spaces, saved->offset - writer_offset_at(writer, depth));
    if (!move || move->offset_operand == NO_OPERAND)
        return false;
    for (const ShortForm *form = machine_short_forms(machine, move->opcode); form && form->opcode; form++) {
        uint8_t place = form->operands[move->offset_operand].place;
        if (place != NO_OPERAND &&
            evaluate_accepts(machine, machine->instructions[form->opcode].operands[place].accepts, offset))
            return true;
    }
    return false;
}

// Whether short forms for the saves make up for a second step of the stack pointer.
static bool are_two_steps_shorter(const FrameWriter *writer, uint64_t depth) {
    enum { LEAST_SHORTENED = 2 };
    const Frame *frame = writer->frame;
    uint32_t count = 0;
    if (!writer->machine->minimises_size || !context_has_short_forms(writer->context) ||
        !writer->calls->stack_pointer_can_address)
        return false;
    for (const SavedRegister *saved = frame->saved.items; saved < frame->saved.items + frame->saved.count; saved++)
        count += !saved->push && saved->place == SAVED_ON_STACK && has_short_load(writer, saved, depth) &&
                 !has_short_load(writer, saved, frame->size);
    return count >= LEAST_SHORTENED;
}

static uint64_t choose_storing_depth(const FrameWriter *writer) {
    const Frame *frame = writer->frame;
    const CallTables *calls = writer->calls;
    uint64_t near = bits_align_up(frame->saved_depth, calls->stack_alignment);
    for (const SavedRegister *saved = frame->saved.items; saved < frame->saved.items + frame->saved.count; saved++) {
        if (saved->push || saved->place != SAVED_ON_STACK)
            continue;
        int64_t offset = saved->offset - writer_offset_at(writer, frame->size);
        if (calls->stack_pointer_can_address
                ? !cg_stack_reaches(writer->context, saved->physical, calls->stack_pointer, offset)
                : saved->physical == calls->frame_pointer || calls->frame_pointer_is_at_end)
            return near;
    }
    return near < frame->size && are_two_steps_shorter(writer, near) ? near : frame->size;
}

// Of the stack pointer while the register is saved or restored. If it is pushed, that is the one nearer to the caller.
static uint64_t depth_for(const FrameWriter *writer, const SavedRegister *saved) {
    return saved->push ? writer_depth_of(writer, saved) : writer->storing_depth;
}

// ---- Prologue and epilogue ----

static void set_frame_pointer_after(FrameWriter *writer, const SavedRegister *saved) {
    if (writer->frame->has_frame_pointer && !writer->calls->frame_pointer_is_at_end &&
        saved->physical == writer->calls->frame_pointer)
        cg_writer_offset(writer, saved->physical, writer->calls->stack_pointer,
                         cg_frame_pointer_offset(writer->machine, writer->frame) -
                             writer_offset_at(writer, writer->depth));
}

// Best done while the stack pointer still is the caller's. Gives false if the place is out of reach from there.
static bool store_back_chain_early(FrameWriter *writer) {
    SavedRegister chain = {.physical = writer->calls->stack_pointer,
                           .offset = writer_offset_at(writer, writer->frame->size)};
    return writer->depth == 0 && try_access_through(writer, MOVE_STORE, &chain, chain.physical);
}

static void store_back_chain_late(FrameWriter *writer) {
    const RegisterInfo *registers = writer->machine->registers->registers;
    PhysicalRegister stack_pointer = writer->calls->stack_pointer;
    for (const PhysicalRegister *scratch = cg_writer_scratch(writer); *scratch; scratch++) {
        SavedRegister chain = {.physical = *scratch, .offset = writer_offset_at(writer, writer->depth)};
        if (registers[*scratch].type != registers[stack_pointer].type)
            continue;
        cg_writer_offset(writer, *scratch, stack_pointer, -chain.offset);
        access_saved(writer, MOVE_STORE, &chain);
        return;
    }
    cg_fail_at(&writer->context->failure, writer->cursor.line, "no register is free to store the back chain");
}

// Here and below, each register operand is taken to be the register, and each number to be 0.
static bool names_register(const InstructionInfo *info, const Expression *leaf, PhysicalRegister physical) {
    return leaf->op == OP_OPERAND ? info->operands[leaf->value].kind == OPERAND_REGISTER
                                  : leaf->op == OP_REGISTER && leaf->value == physical;
}

static bool gives_zero(const Machine *machine, const InstructionInfo *info, const Expression *value,
                       PhysicalRegister physical) {
    if (value->op == OP_XOR || value->op == OP_SUB)
        return names_register(info, expression_child(machine, value, 0), physical) &&
               names_register(info, expression_child(machine, value, 1), physical);
    return value->op == OP_OPERAND ? !names_register(info, value, physical) : value->op == OP_CONSTANT && !value->value;
}

static bool clears(const Machine *machine, const InstructionInfo *info, PhysicalRegister physical) {
    bool does = false;
    for (const ExpressionId *id = info->effects; id && *id; id++) {
        const Expression *effect = expression_at(machine, *id);
        if (effect->op != OP_SET)
            return false;
        does |= names_register(info, expression_child(machine, effect, 0), physical) &&
                gives_zero(machine, info, expression_child(machine, effect, 1), physical);
    }
    for (uint32_t i = 0; does && i < info->operand_count; i++)
        does = info->operands[i].kind == OPERAND_REGISTER
                   ? bitset_has(machine->registers->classes[info->operands[i].register_class].members, physical)
                   : evaluate_accepts(machine, info->operands[i].accepts, 0);
    return does;
}

// An interrupt may come in the middle of a rule that has borrowed the register in which the ABI keeps zero.
static void clear_for_handler(FrameWriter *writer, PhysicalRegister physical) {
    const Machine *machine = writer->machine;
    const InstructionInfo *best = NULL;
    for (uint32_t opcode = OPCODE_FIRST_DESCRIBED; opcode < machine->instruction_count; opcode++) {
        const InstructionInfo *info = &machine->instructions[opcode];
        if ((!best || info->operand_count < best->operand_count) &&
            context_has_features(writer->context, info->features) && clears(machine, info, physical))
            best = info;
    }
    if (!best) {
        cg_warn_at(writer->context, writer->cursor.line,
                   "no one instruction clears %s, so an interrupt handler relies on finding 0 in it",
                   writer_name(writer, physical));
        return;
    }
    CodeOperand *operands = ARENA_NEW(&writer->context->function_arena, CodeOperand, best->operand_count);
    for (uint32_t i = 0; i < best->operand_count; i++)
        operands[i] = best->operands[i].kind == OPERAND_REGISTER
                          ? code_physical(physical, i < best->output_count ? CODE_WRITTEN : 0)
                          : (CodeOperand){.kind = CODE_NUMBER};
    code_insert(&writer->cursor, (Opcode)(best - machine->instructions), operands, best->operand_count);
}

static void save_one(FrameWriter *writer, const SavedRegister *saved) {
    access_saved(writer, MOVE_STORE, saved);
    writer->depth +=
        saved->place == SAVED_ON_STACK && saved->push ? register_bytes(writer->machine, saved->physical) : 0;
    writer->stored_count++;
    if (writer->machine->registers->registers[saved->physical].kept_zero)
        clear_for_handler(writer, saved->physical);
}

static void save_next(FrameWriter *writer) {
    const SavedRegister *saved = &writer->frame->saved.items[writer->stored_count];
    if (saved->place == SAVED_ON_STACK)
        cg_stack_pointer_move(writer, depth_for(writer, saved));
    if (!cg_save_lists_push(writer))
        save_one(writer, saved);
    for (; saved < writer->frame->saved.items + writer->stored_count; saved++)
        set_frame_pointer_after(writer, saved);
}

static void write_prologue(FrameWriter *writer) {
    const Frame *frame = writer->frame;
    writer->depth = frame_entry_depth(writer->machine);
    writer->live_units = frame->argument_units;
    writer->stored_count = 0;
    if (frame->is_handler && writer->calls->handlers[frame->handler_kind].entry)
        code_insert(&writer->cursor, writer->calls->handlers[frame->handler_kind].entry, NULL, 0);
    bool owes_chain = writer->calls->has_back_chain && frame->size > writer->depth && !store_back_chain_early(writer);
    while (writer->stored_count < frame->saved.count)
        save_next(writer);
    if (frame->has_frame_pointer && writer->calls->frame_pointer_is_at_end)
        cg_stack_pointer_open_frame(writer);
    else
        cg_stack_pointer_move(writer, frame->size);
    if (owes_chain)
        store_back_chain_late(writer);
}

static const uint64_t *units_read_by(FrameWriter *writer, const CodeInstruction *exit) {
    const Machine *machine = writer->machine;
    uint64_t *units =
        ARENA_NEW(&writer->context->function_arena, uint64_t, bitset_words(machine->registers->unit_count));
    const CodeOperand *operands = code_operands(writer->code, exit);
    for (uint32_t i = 0; i < exit->operand_count; i++)
        if (operands[i].kind == CODE_PHYSICAL && !(operands[i].flags & CODE_WRITTEN))
            cg_units_add(machine, units, (PhysicalRegister)operands[i].id);
    for (uint32_t i = 0; i < writer->frame->saved.count; i++) {
        PhysicalRegister saved = writer->frame->saved.items[i].physical;
        if (saved != writer->calls->return_address && cg_units_overlap(machine, units, saved))
            cg_fail_at(&writer->context->failure, writer->cursor.line,
                       "%s reads %s, which has been restored by then: give it a class with no callee-saved register",
                       code_info(writer->code, exit)->name, writer_name(writer, saved));
    }
    return units;
}

// The first move of an epilogue may need the frame pointer.
static void shrink(FrameWriter *writer, uint64_t depth) {
    if (writer->stored_count == writer->frame->saved.count)
        cg_stack_pointer_close_frame(writer, depth);
    else
        cg_stack_pointer_move(writer, depth);
}

// Whether the exit does nothing but go to the return address, which is the last to be restored.
static bool is_plain_return(const FrameWriter *writer, const CodeInstruction *exit) {
    const ExpressionId *effects = code_info(writer->code, exit)->effects;
    return !writer->frame->is_handler && writer->frame->saved.items->physical == writer->calls->return_address &&
           effects[0] && !effects[1] && expression_at(writer->machine, effects[0])->op == OP_RET &&
           !code_has(writer->code, exit, INSTRUCTION_OPAQUE);
}

static bool try_lists(FrameWriter *writer, const CodeInstruction *exit) {
    return (is_plain_return(writer, exit) && cg_save_lists_pop(writer, writer->cursor.before)) ||
           cg_save_lists_pop(writer, 0);
}

static void restore_next(FrameWriter *writer, const CodeInstruction *exit) {
    const SavedRegister *saved = &writer->frame->saved.items[writer->stored_count - 1];
    uint64_t popped =
        saved->place == SAVED_ON_STACK && saved->pop ? register_bytes(writer->machine, saved->physical) : 0;
    bool may_fill = popped && !writer->frame->is_dynamic && writer->depth != depth_for(writer, saved) + popped;
    if (may_fill && try_lists(writer, exit))
        return;
    if (saved->place == SAVED_ON_STACK)
        shrink(writer, depth_for(writer, saved) + popped);
    else // The registers that moving the stack pointer may borrow are about to be restored.
        shrink(writer, saved->place == SAVED_IN_FIXED_FRAME ? writer->depth : frame_entry_depth(writer->machine));
    if (try_lists(writer, exit))
        return;
    writer->stored_count--;
    access_saved(writer, MOVE_LOAD, saved);
    writer->depth -= popped;
}

static void write_epilogue(FrameWriter *writer, const CodeInstruction *exit) {
    writer->depth = writer->frame->size;
    writer->live_units = units_read_by(writer, exit);
    writer->stored_count = writer->frame->saved.count;
    while (writer->stored_count)
        restore_next(writer, exit);
    shrink(writer, frame_entry_depth(writer->machine));
}

static void write_exit(FrameWriter *writer, BlockId block, InstructionId id) {
    Code *code = writer->code;
    CodeInstruction exit = *code_at(code, id);
    writer->cursor = (CodeCursor){code, block, id, exit.line, REASON_FRAME};
    write_epilogue(writer, &exit);
    if (writer->frame->is_handler) {
        writer->cursor.reason = REASON_NONE;
        code_insert(&writer->cursor, writer->calls->handlers[writer->frame->handler_kind].exit, NULL, 0);
        cg_code_remove(code, block, id);
    }
}

void cg_prologue_insert(Code *code) {
    Context *context = code->context;
    const Machine *machine = context->machine;
    FrameWriter writer = {
        .context = context, .machine = machine, .calls = machine->calls, .code = code, .frame = code->frame};
    cg_spills_write(&writer);
    code->stage = CODE_FRAMED;
    if (writer.frame->size == frame_entry_depth(machine) && !writer.frame->saved.count && !writer.frame->is_handler)
        return;
    cg_stack_pointer_guard_writes(&writer);
    writer.storing_depth = choose_storing_depth(&writer);
    BlockId entry = code->order.items[0];
    writer.cursor = (CodeCursor){code, entry, code_block(code, entry)->first,
                                 module_symbol(context, code->symbol)->line, REASON_FRAME};
    write_prologue(&writer);
    FOR_EACH_BLOCK (block, code)
        for (InstructionId id = code_block(code, block)->first; id; id = code_at(code, id)->next)
            if (code_has(code, code_at(code, id), INSTRUCTION_RETURNS))
                write_exit(&writer, block, id);
}
