#include "frame/stack_pointer.h"

#include "frame/pushes.h"
#include "machine/evaluate.h"
#include "machine/halves.h"
#include "machine/units.h"
#include "mir/moves.h"
#include "support/bits.h"

enum { MOST_FILLERS = 16, MOST_STEPS = 4 };

static const char guard_purpose[] = "while the stack pointer is written";

// ---- Writes in halves ----

static bool needs_guard(const FrameWriter *writer) {
    return writer->calls->disable_interrupts && cg_halves_of_stack_pointer(writer->machine).low;
}

// Gives the register that holds the flags meanwhile.
static PhysicalRegister begin_guard(FrameWriter *writer) {
    PhysicalRegister status = cg_writer_status(writer, guard_purpose);
    PhysicalRegister shelter = cg_writer_shelter(writer, status, guard_purpose);
    cg_writer_copy(writer, shelter, status);
    code_insert(&writer->cursor, writer->calls->disable_interrupts, NULL, 0);
    return shelter;
}

static void end_guard(FrameWriter *writer, PhysicalRegister shelter) {
    cg_writer_copy(writer, cg_writer_status(writer, guard_purpose), shelter);
}

static void write_from(FrameWriter *writer, PhysicalRegister source) {
    PhysicalRegister stand_in = writer->stand_in;
    writer->stand_in = source;
    PhysicalRegister shelter = needs_guard(writer) ? begin_guard(writer) : 0;
    cg_writer_copy(writer, writer->calls->stack_pointer, source);
    if (shelter)
        end_guard(writer, shelter);
    writer->stand_in = stand_in;
}

static bool writes(const Code *code, const CodeInstruction *instruction, PhysicalRegister physical) {
    for (const PhysicalRegister *def = code_info(code, instruction)->implicit_defs; def && *def; def++)
        if (*def == physical)
            return true;
    const CodeOperand *operands = code_operands(code, instruction);
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (operands[i].kind == CODE_PHYSICAL && operands[i].flags & CODE_WRITTEN && operands[i].id == physical)
            return true;
    return false;
}

// Lowering writes the high half first.
void cg_stack_pointer_guard_writes(FrameWriter *writer) {
    Code *code = writer->code;
    if (!writer->frame->is_dynamic || !needs_guard(writer))
        return;
    RegisterHalves halves = cg_halves_of_stack_pointer(writer->machine);
    PhysicalRegister shelter = 0;
    writer->live_units = NULL;
    FOR_EACH_BLOCK (block, code) {
        for (InstructionId id = code_block(code, block)->first; id; id = code_at(code, id)->next) {
            CodeInstruction instruction = *code_at(code, id);
            writer->cursor = (CodeCursor){code, block, id, instruction.line, REASON_FRAME};
            if (writes(code, &instruction, halves.high)) {
                shelter = begin_guard(writer);
            } else if (writes(code, &instruction, halves.low)) {
                writer->cursor.before = instruction.next;
                end_guard(writer, shelter);
            }
        }
    }
}

// ---- Ways to move it ----

// Pushes what does not matter, or pops into a register that is free.
static bool try_fillers(FrameWriter *writer, uint64_t depth) {
    bool pushes = depth > writer->depth;
    uint64_t bytes = pushes ? depth - writer->depth : writer->depth - depth;
    for (const PhysicalRegister *filler = cg_writer_scratch(writer); *filler; filler++) {
        const StackInstruction *step = cg_pushes_find(writer->context, writer->calls->stack_pointer, pushes, *filler);
        uint64_t size = register_bytes(writer->machine, *filler);
        if (!step || bytes % size || bytes / size > MOST_FILLERS)
            continue;
        for (uint64_t i = 0; i < bytes / size; i++)
            cg_writer_insert_stack_instruction(writer, step->opcode, *filler);
        return true;
    }
    return false;
}

// Shares the distance among `count` instructions, the first of which all add one multiple of the stack's alignment.
static bool try_step(FrameWriter *writer, Opcode opcode, int64_t offset, int64_t count) {
    const Machine *machine = writer->machine;
    const InstructionInfo *info = &machine->instructions[opcode];
    bool subtracts = expression_child(machine, expression_at(machine, *info->effects), 1)->op == OP_SUB;
    int64_t whole = subtracts ? -offset : offset, alignment = writer->calls->stack_alignment;
    int64_t each = count > 1 ? whole / count / alignment * alignment : whole, last = whole - each * (count - 1);
    each = stack_addresses(machine->spaces, each);
    last = stack_addresses(machine->spaces, last);
    if (!evaluate_accepts(machine, info->operands->accepts, each) ||
        !evaluate_accepts(machine, info->operands->accepts, last))
        return false;
    while (count--)
        code_insert(&writer->cursor, opcode, &(CodeOperand){.kind = CODE_NUMBER, .value = count ? each : last}, 1);
    return true;
}

// No rule selects an instruction that names the stack pointer in its effects.
static bool try_steps(FrameWriter *writer, int64_t offset) {
    for (int64_t count = 1; count <= MOST_STEPS; count++)
        for (const Opcode *opcode = cg_pushes_steps(writer->context); *opcode; opcode++)
            if (try_step(writer, *opcode, offset, count))
                return true;
    return false;
}

// `from` plus `offset` is made in `carrier`.
static bool try_through(FrameWriter *writer, PhysicalRegister carrier, PhysicalRegister from, int64_t offset) {
    if (!cg_writer_try_offset(writer, carrier, from, offset))
        return false;
    write_from(writer, carrier);
    return true;
}

static bool try_directly(FrameWriter *writer, PhysicalRegister from, int64_t offset) {
    return !needs_guard(writer) && cg_writer_try_offset(writer, writer->calls->stack_pointer, from, offset);
}

static bool try_sum(FrameWriter *writer, PhysicalRegister from, int64_t offset) {
    const RegisterInfo *registers = writer->machine->registers->registers;
    if ((from == writer->calls->stack_pointer && try_steps(writer, offset)) || try_directly(writer, from, offset))
        return true;
    if (!cg_halves_of_stack_pointer(writer->machine).low)
        return false;
    if (from == writer->calls->frame_pointer && try_through(writer, from, from, offset))
        return true;
    for (const PhysicalRegister *carrier = cg_writer_scratch(writer); *carrier; carrier++)
        if (registers[*carrier].bits == registers[from].bits && try_through(writer, *carrier, from, offset))
            return true;
    return false;
}

// Of what has been inserted since the mark, which is then taken back.
static uint32_t weigh(FrameWriter *writer, InstructionId mark, bool was_done) {
    const Code *code = writer->code;
    uint32_t bytes = 0;
    for (InstructionId id = mark; id < code_mark(code); id++)
        bytes += code_at(code, id)->opcode >= OPCODE_FIRST_DESCRIBED ? code_size(code, code_at(code, id)) : 0;
    cg_code_take_back(&writer->cursor, mark);
    return was_done ? bytes : UINT32_MAX;
}

static bool prefers_fillers(FrameWriter *writer, uint64_t depth, PhysicalRegister from, int64_t offset) {
    if (!cg_halves_of_stack_pointer(writer->machine).low)
        return false;
    InstructionId mark = code_mark(writer->code);
    uint32_t by_fillers = weigh(writer, mark, try_fillers(writer, depth));
    mark = code_mark(writer->code);
    return by_fillers < UINT32_MAX && by_fillers < weigh(writer, mark, try_sum(writer, from, offset));
}

// While `shelter` holds the value of `borrowed`, which is an argument or a result.
static bool try_sum_in(FrameWriter *writer, PhysicalRegister borrowed, PhysicalRegister shelter, PhysicalRegister from,
                       int64_t offset) {
    const Machine *machine = writer->machine;
    const uint64_t *live = writer->live_units;
    size_t words = bitset_words(machine->registers->unit_count);
    uint64_t *units = ARENA_NEW(&writer->context->function_arena, uint64_t, words);
    cg_units_add(machine, units, borrowed);
    for (size_t i = 0; i < words; i++)
        units[i] = live[i] & ~units[i];
    cg_units_add(machine, units, shelter);
    InstructionId mark = code_mark(writer->code);
    writer->live_units = units;
    bool done = cg_move_insert_copy(&writer->cursor, shelter, borrowed, NULL) && try_sum(writer, from, offset) &&
                cg_move_insert_copy(&writer->cursor, borrowed, shelter, NULL);
    writer->live_units = live;
    if (!done)
        cg_code_take_back(&writer->cursor, mark);
    return done;
}

// When no free register can take a large number, one that is in use steps aside.
static bool try_sum_by_borrowing(FrameWriter *writer, PhysicalRegister from, int64_t offset) {
    const RegisterTables *tables = writer->machine->registers;
    for (const PhysicalRegister *shelter = cg_writer_scratch(writer); *shelter; shelter++)
        for (PhysicalRegister borrowed = 1; borrowed < tables->register_count; borrowed++)
            if (cg_units_overlap(writer->machine, writer->live_units, borrowed) &&
                !tables->registers[borrowed].reserved &&
                tables->registers[borrowed].bits == tables->registers[*shelter].bits &&
                try_sum_in(writer, borrowed, *shelter, from, offset))
                return true;
    return false;
}

static void set_to_sum(FrameWriter *writer, PhysicalRegister from, int64_t offset) {
    if (!try_sum(writer, from, offset) && !try_sum_by_borrowing(writer, from, offset))
        cg_writer_offset(writer, writer->calls->stack_pointer, from, offset);
}

// `from` is the stack pointer, or a register with the same value.
static void move_from(FrameWriter *writer, PhysicalRegister from, uint64_t depth) {
    int64_t offset = writer_offset_at(writer, depth) - writer_offset_at(writer, writer->depth);
    if (offset && !(prefers_fillers(writer, depth, from, offset) && try_fillers(writer, depth)))
        set_to_sum(writer, from, offset);
    writer->depth = depth;
}

void cg_stack_pointer_move(FrameWriter *writer, uint64_t depth) {
    move_from(writer, writer->calls->stack_pointer, depth);
}

void cg_stack_pointer_open_frame(FrameWriter *writer) {
    const CallTables *calls = writer->calls;
    uint64_t depth = writer->frame->size;
    int64_t offset = writer_offset_at(writer, depth) - writer_offset_at(writer, writer->depth);
    if (offset && needs_guard(writer) && !prefers_fillers(writer, depth, calls->frame_pointer, offset) &&
        try_through(writer, calls->frame_pointer, calls->stack_pointer, offset)) {
        writer->depth = depth;
        return;
    }
    cg_stack_pointer_move(writer, depth);
    cg_writer_offset(writer, calls->frame_pointer, calls->stack_pointer, 0);
}

void cg_stack_pointer_close_frame(FrameWriter *writer, uint64_t depth) {
    const CallTables *calls = writer->calls;
    const Frame *frame = writer->frame;
    if (frame->is_dynamic) {
        set_to_sum(writer, calls->frame_pointer,
                   writer_offset_at(writer, depth) - cg_frame_pointer_offset(writer->machine, frame));
        writer->depth = depth;
    }
    bool has_copy = frame->has_frame_pointer && calls->frame_pointer_is_at_end && needs_guard(writer);
    move_from(writer, has_copy ? calls->frame_pointer : calls->stack_pointer, depth);
}
