// A prologue pushes what it can, moves the stack pointer, and stores the other saved registers. Where their places
// would be out of reach from the far end of the frame, it moves the stack pointer in two steps. An epilogue undoes
// that.
#include "frame/prologue.h"

#include "frame/stack_access.h"
#include "machine/convention.h"
#include "machine/units.h"
#include "mir/moves.h"
#include "select/select.h"
#include "support/bits.h"

#include <assert.h>

typedef struct {
    Context *context;
    const Machine *machine;
    const CallTables *calls;
    Code *code;
    const Frame *frame;
    uint32_t pushed_count;
    uint64_t storing_depth; // of the stack pointer, while the other saved registers are stored or loaded

    CodeCursor cursor;
    // At the cursor:
    uint64_t depth;
    const uint64_t *live_units;
    uint32_t stored_count; // of the saved registers
    bool may_use_scratch;
    PhysicalRegister stand_in; // holds a copy of the stack pointer; or 0
} FrameWriter;

static const PhysicalRegister no_registers[] = {0};

static const char *name_of(const FrameWriter *writer, PhysicalRegister physical) {
    return writer->machine->registers->registers[physical].name;
}

// The registers that the caller does not expect kept, and that hold nothing. An interrupt handler has none. The list
// has room for all registers.
static PhysicalRegister *free_registers(const FrameWriter *writer, uint32_t *count) {
    CgArena *arena = &writer->context->function_arena;
    const RegisterTables *tables = writer->machine->registers;
    PhysicalRegister *list = ARENA_NEW(arena, PhysicalRegister, tables->register_count + writer->stored_count);
    if (writer->frame->is_handler)
        return list;
    const uint64_t *clobbers =
        cg_convention_clobbers_all_but(writer->machine, arena, cg_frame_callee_saved(writer->context, writer->frame));
    uint64_t *kept = ARENA_NEW(arena, uint64_t, bitset_words(tables->unit_count));
    for (size_t i = 0; i < bitset_words(tables->unit_count); i++)
        kept[i] = ~clobbers[i] | writer->live_units[i];
    cg_units_add(writer->machine, kept, writer->calls->return_address);
    cg_units_add(writer->machine, kept, writer->calls->frame_pointer);
    cg_units_add(writer->machine, kept, writer->stand_in);
    for (uint32_t physical = 1; physical < tables->register_count; physical++)
        if (!tables->registers[physical].reserved &&
            !cg_units_overlap(writer->machine, kept, (PhysicalRegister)physical))
            list[(*count)++] = (PhysicalRegister)physical;
    return list;
}

// The free registers, and then those whose values are on the stack just now.
static const PhysicalRegister *scratch_registers(const FrameWriter *writer) {
    if (!writer->may_use_scratch)
        return no_registers;
    uint32_t count = 0;
    PhysicalRegister *list = free_registers(writer, &count);
    for (uint32_t i = 0; i < writer->stored_count; i++) {
        PhysicalRegister stored = writer->frame->saved.items[i].physical;
        if (stored != writer->calls->frame_pointer && stored != writer->stand_in &&
            !cg_units_overlap(writer->machine, writer->live_units, stored))
            list[count++] = stored;
    }
    return list;
}

static bool try_copy(FrameWriter *writer, PhysicalRegister to, PhysicalRegister from) {
    return to == from || cg_move_insert_copy(&writer->cursor, to, from, NULL) ||
           cg_move_insert_copy(&writer->cursor, to, from, scratch_registers(writer));
}

// Turns the copies that were inserted since `mark` into described instructions.
static bool resolve_copies(FrameWriter *writer, InstructionId mark) {
    Code *code = writer->code;
    InstructionId before = writer->cursor.before;
    bool resolved = true;
    for (InstructionId id = mark, end = code_mark(code); resolved && id < end; id++) {
        const CodeInstruction *made = code_at(code, id);
        if (made->opcode >= OPCODE_FIRST_DESCRIBED)
            continue;
        const CodeOperand *operands = code_operands(code, made);
        writer->cursor.before = id;
        resolved = made->opcode != OPCODE_COPY ||
                   try_copy(writer, (PhysicalRegister)operands[0].id, (PhysicalRegister)operands[1].id);
        cg_code_remove(code, writer->cursor.block, id);
    }
    writer->cursor.before = before;
    return resolved;
}

static void set_to_offset(FrameWriter *writer, PhysicalRegister to, PhysicalRegister from, int64_t offset) {
    Context *context = writer->context;
    if (offset == 0 && try_copy(writer, to, from))
        return;
    InstructionId mark = code_mark(writer->code);
    if ((!cg_select_offset(&writer->cursor, to, from, offset, no_registers) &&
         !cg_select_offset(&writer->cursor, to, from, offset, scratch_registers(writer))) ||
        !resolve_copies(writer, mark))
        cg_fail_at(&context->failure, writer->cursor.line,
                   "the stack frame needs %s = %s + %lld, and no rules of %s do that", name_of(writer, to),
                   name_of(writer, from), (long long)offset, writer->machine->name);
}

static int64_t offset_at(const FrameWriter *writer, uint64_t depth) {
    return frame_offset(writer->machine, depth, 0);
}

static void move_stack_pointer(FrameWriter *writer, uint64_t depth) {
    if (depth != writer->depth)
        set_to_offset(writer, writer->calls->stack_pointer, writer->calls->stack_pointer,
                      offset_at(writer, depth) - offset_at(writer, writer->depth));
    writer->depth = depth;
}

// ---- Saved registers ----

static MemoryOperand save_place(PhysicalRegister physical) {
    return (MemoryOperand){.object_kind = OBJECT_SAVE, .object = physical};
}

// Not before it has been saved itself, nor after it has been restored.
static bool frame_pointer_is_set(const FrameWriter *writer, MoveKind kind) {
    for (uint32_t i = 0; i < writer->frame->saved.count && i < writer->stored_count + (kind == MOVE_LOAD); i++)
        if (writer->frame->saved.items[i].physical == writer->calls->frame_pointer)
            return true;
    return false;
}

static StackAccess find_access(FrameWriter *writer, MoveKind kind, PhysicalRegister physical, int64_t offset) {
    const CallTables *calls = writer->calls;
    const Move *move = cg_stack_whole_access(writer->context, kind, physical);
    if (!move)
        return (StackAccess){0};
    if (calls->stack_pointer_can_address || writer->stand_in)
        return cg_stack_access(writer->context, move, physical,
                               writer->stand_in ? writer->stand_in : calls->stack_pointer,
                               offset - offset_at(writer, writer->depth));
    if (!frame_pointer_is_set(writer, kind))
        return (StackAccess){0};
    return cg_stack_access(writer->context, move, physical, calls->frame_pointer,
                           offset - cg_frame_pointer_offset(writer->machine, writer->frame));
}

static bool try_access_through(FrameWriter *writer, MoveKind kind, const SavedRegister *saved,
                               PhysicalRegister carrier) {
    const RegisterInfo *registers = writer->machine->registers->registers;
    StackAccess access = find_access(writer, kind, carrier, saved->offset);
    if (!access.base || registers[carrier].bits != registers[saved->physical].bits)
        return false;
    InstructionId mark = code_mark(writer->code);
    if (kind == MOVE_STORE && !try_copy(writer, carrier, saved->physical))
        return false;
    cg_stack_insert_access(&writer->cursor, access, carrier, save_place(saved->physical));
    if (kind == MOVE_STORE || try_copy(writer, saved->physical, carrier))
        return true;
    cg_code_take_back(&writer->cursor, mark);
    return false;
}

static bool try_access(FrameWriter *writer, MoveKind kind, const SavedRegister *saved) {
    if (try_access_through(writer, kind, saved, saved->physical))
        return true;
    for (const PhysicalRegister *carrier = scratch_registers(writer); *carrier; carrier++)
        if (try_access_through(writer, kind, saved, *carrier))
            return true;
    return false;
}

// For a stack pointer that cannot address, while there is no frame pointer.
static bool try_access_by_stand_in(FrameWriter *writer, MoveKind kind, const SavedRegister *saved) {
    const RegisterInfo *registers = writer->machine->registers->registers;
    PhysicalRegister stack_pointer = writer->calls->stack_pointer;
    bool done = false;
    for (const PhysicalRegister *base = scratch_registers(writer); *base && !done; base++) {
        InstructionId mark = code_mark(writer->code);
        writer->stand_in = *base;
        done = registers[*base].bits == registers[stack_pointer].bits && try_copy(writer, *base, stack_pointer) &&
               try_access(writer, kind, saved);
        if (!done)
            cg_code_take_back(&writer->cursor, mark);
    }
    writer->stand_in = 0;
    return done;
}

static void access_saved(FrameWriter *writer, MoveKind kind, const SavedRegister *saved) {
    if (try_access(writer, kind, saved) ||
        (!writer->calls->stack_pointer_can_address && try_access_by_stand_in(writer, kind, saved)))
        return;
    cg_fail_at(&writer->context->failure, writer->cursor.line,
               "%s must be %s the stack, and no instructions of %s do that", name_of(writer, saved->physical),
               kind == MOVE_STORE ? "saved on" : "restored from", writer->machine->name);
}

static uint64_t size_of(const FrameWriter *writer, const SavedRegister *saved) {
    return writer->machine->registers->registers[saved->physical].bits / 8U;
}

// Of the stack pointer before the register is pushed.
static uint64_t depth_of(const FrameWriter *writer, const SavedRegister *saved) {
    return writer->calls->stack_grows_up ? (uint64_t)saved->offset : (uint64_t)-saved->offset - size_of(writer, saved);
}

static void insert_push_or_pop(FrameWriter *writer, Opcode opcode, const SavedRegister *saved) {
    const InstructionInfo *info = &writer->machine->instructions[opcode];
    assert(info->operand_count <= 1);
    CodeOperand operand = code_physical(saved->physical, info->output_count ? CODE_WRITTEN : 0);
    MemoryOperand place = save_place(saved->physical);
    place.size = (uint16_t)size_of(writer, saved);
    place.stores = opcode == saved->push;
    cg_code_add_memory(writer->code, code_insert(&writer->cursor, opcode, &operand, info->operand_count), place);
}

static void plan(FrameWriter *writer) {
    const Frame *frame = writer->frame;
    while (writer->pushed_count < frame->saved.count && frame->saved.items[writer->pushed_count].push)
        writer->pushed_count++;
    writer->storing_depth = frame->size;
    for (uint32_t i = writer->pushed_count; i < frame->saved.count; i++) {
        const SavedRegister *saved = &frame->saved.items[i];
        if (writer->calls->stack_pointer_can_address
                ? !cg_stack_reaches(writer->context, saved->physical, writer->calls->stack_pointer,
                                    saved->offset - offset_at(writer, frame->size))
                : saved->physical == writer->calls->frame_pointer) {
            writer->storing_depth = bits_align_up(frame->saved_depth, writer->calls->stack_alignment);
            return;
        }
    }
}

// ---- Prologue and epilogue ----

static void set_frame_pointer_after(FrameWriter *writer, const SavedRegister *saved) {
    if (writer->frame->has_frame_pointer && saved->physical == writer->calls->frame_pointer)
        set_to_offset(writer, saved->physical, writer->calls->stack_pointer,
                      cg_frame_pointer_offset(writer->machine, writer->frame) - offset_at(writer, writer->depth));
}

// Best done while the stack pointer still is the caller's. Gives false if the place is out of reach from there.
static bool store_back_chain_early(FrameWriter *writer) {
    SavedRegister chain = {.physical = writer->calls->stack_pointer, .offset = offset_at(writer, writer->frame->size)};
    return writer->depth == 0 && try_access_through(writer, MOVE_STORE, &chain, chain.physical);
}

static void store_back_chain_late(FrameWriter *writer) {
    const RegisterInfo *registers = writer->machine->registers->registers;
    PhysicalRegister stack_pointer = writer->calls->stack_pointer;
    for (const PhysicalRegister *scratch = scratch_registers(writer); *scratch; scratch++) {
        SavedRegister chain = {.physical = *scratch, .offset = offset_at(writer, writer->depth)};
        if (registers[*scratch].type != registers[stack_pointer].type)
            continue;
        set_to_offset(writer, *scratch, stack_pointer, -chain.offset);
        access_saved(writer, MOVE_STORE, &chain);
        return;
    }
    cg_fail_at(&writer->context->failure, writer->cursor.line, "no register is free to store the back chain");
}

static void write_prologue(FrameWriter *writer) {
    const Frame *frame = writer->frame;
    writer->depth = frame_entry_depth(writer->machine);
    writer->live_units = frame->argument_units;
    writer->may_use_scratch = true;
    writer->stored_count = 0;
    if (frame->is_handler && writer->calls->handlers[frame->handler_kind].entry)
        code_insert(&writer->cursor, writer->calls->handlers[frame->handler_kind].entry, NULL, 0);
    bool owes_chain = writer->calls->has_back_chain && frame->size > writer->depth && !store_back_chain_early(writer);
    for (uint32_t i = 0; i < frame->saved.count; i++) {
        const SavedRegister *saved = &frame->saved.items[i];
        move_stack_pointer(writer, saved->push ? depth_of(writer, saved) : writer->storing_depth);
        if (saved->push) {
            insert_push_or_pop(writer, saved->push, saved);
            writer->depth += size_of(writer, saved);
        } else {
            access_saved(writer, MOVE_STORE, saved);
        }
        writer->stored_count++;
        set_frame_pointer_after(writer, saved);
    }
    move_stack_pointer(writer, frame->size);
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
                       code_info(writer->code, exit)->name, name_of(writer, saved));
    }
    return units;
}

static void write_epilogue(FrameWriter *writer, const CodeInstruction *exit) {
    const Frame *frame = writer->frame;
    writer->depth = frame->size;
    writer->live_units = units_read_by(writer, exit);
    writer->stored_count = frame->saved.count;
    writer->may_use_scratch = true;
    for (uint32_t i = frame->saved.count; i-- > 0;) {
        const SavedRegister *saved = &frame->saved.items[i];
        uint64_t depth = saved->pop ? depth_of(writer, saved) + size_of(writer, saved) : writer->storing_depth;
        if (frame->is_dynamic && i + 1 == frame->saved.count) {
            set_to_offset(writer, writer->calls->stack_pointer, writer->calls->frame_pointer,
                          offset_at(writer, depth) - cg_frame_pointer_offset(writer->machine, frame));
            writer->depth = depth;
        }
        move_stack_pointer(writer, depth);
        writer->stored_count = i;
        if (saved->pop) {
            insert_push_or_pop(writer, saved->pop, saved);
            writer->depth -= size_of(writer, saved);
        } else {
            access_saved(writer, MOVE_LOAD, saved);
        }
    }
    move_stack_pointer(writer, frame_entry_depth(writer->machine));
}

// ---- Spill slots ----

static void write_slot_access(FrameWriter *writer, const CodeInstruction *instruction) {
    const Frame *frame = writer->frame;
    const CodeOperand *operands = code_operands(writer->code, instruction);
    PhysicalRegister physical = (PhysicalRegister)operands[0].id;
    StackAccess access = cg_stack_slot_access(writer->code, instruction);
    if (!access.base) {
        int64_t offset = frame->slot_offsets[operands[1].id] + operands[1].value;
        writer->may_use_scratch = false;
        if (frame->has_frame_pointer)
            set_to_offset(writer, frame->slot_scratch, writer->calls->frame_pointer,
                          offset - cg_frame_pointer_offset(writer->machine, frame));
        else
            set_to_offset(writer, frame->slot_scratch, writer->calls->stack_pointer,
                          offset - offset_at(writer, frame->size));
        access = cg_stack_access(writer->context, access.move, physical, frame->slot_scratch, 0);
    }
    if (!access.base)
        cg_fail_at(&writer->context->failure, writer->cursor.line, "no instruction of %s reaches the spill slot of %s",
                   writer->machine->name, name_of(writer, physical));
    MemoryOperand place = {.object_kind = OBJECT_SLOT, .object = operands[1].id, .offset = operands[1].value};
    cg_stack_insert_access(&writer->cursor, access, physical, place);
}

static void rewrite_instruction(FrameWriter *writer, BlockId block, InstructionId id) {
    Code *code = writer->code;
    CodeInstruction instruction = *code_at(code, id);
    writer->cursor = (CodeCursor){code, block, id, instruction.line, REASON_FRAME};
    if (instruction.opcode == OPCODE_SPILL || instruction.opcode == OPCODE_RELOAD) {
        writer->cursor.reason = instruction.opcode == OPCODE_SPILL ? REASON_SPILL : REASON_RELOAD;
        write_slot_access(writer, &instruction);
        cg_code_remove(code, block, id);
        return;
    }
    write_epilogue(writer, &instruction);
    if (writer->frame->is_handler) {
        writer->cursor.reason = REASON_NONE;
        code_insert(&writer->cursor, writer->calls->handlers[writer->frame->handler_kind].exit, NULL, 0);
        cg_code_remove(code, block, id);
    }
}

static void rewrite_block(FrameWriter *writer, BlockId block) {
    const Code *code = writer->code;
    for (InstructionId id = code_block(code, block)->first; id; id = code_at(code, id)->next) {
        const CodeInstruction *instruction = code_at(code, id);
        if (instruction->opcode < OPCODE_FIRST_DESCRIBED || code_has(code, instruction, INSTRUCTION_RETURNS))
            rewrite_instruction(writer, block, id);
    }
}

void cg_prologue_insert(Code *code) {
    Context *context = code->context;
    const Machine *machine = context->machine;
    FrameWriter writer = {
        .context = context, .machine = machine, .calls = machine->calls, .code = code, .frame = code->frame};
    code->stage = CODE_FRAMED;
    if (writer.frame->size == frame_entry_depth(machine) && !writer.frame->saved.count && !writer.frame->is_handler)
        return;
    plan(&writer);
    BlockId entry = code->order.items[0];
    writer.cursor = (CodeCursor){code, entry, code_block(code, entry)->first,
                                 module_symbol(context, code->symbol)->line, REASON_FRAME};
    write_prologue(&writer);
    FOR_EACH_BLOCK (block, code)
        rewrite_block(&writer, block);
}
