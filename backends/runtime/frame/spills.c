// A slot that no offset reaches is addressed through a register that the allocator has left alone. If none could be
// spared, the frame pointer goes to the slot and comes back. An index or flags that this overwrites are put aside, once
// for a whole run of spills and reloads.
#include "frame/spills.h"

#include "frame/liveness.h"
#include "frame/stack_access.h"
#include "machine/evaluate.h"
#include "machine/moves.h"
#include "machine/type.h"

static const char purpose[] = "to reach a spill slot";

typedef struct {
    FrameWriter *writer;
    CodeFlow flow;
    // In the current run:
    InstructionId last;
    int64_t displacement;           // of the frame pointer from its place
    PhysicalRegister aside, holder; // the one has been copied to the other; or 0
} SpillWriter;

static bool is_slot_access(const CodeInstruction *instruction) {
    return instruction->opcode == OPCODE_SPILL || instruction->opcode == OPCODE_RELOAD;
}

// ---- Putting a register aside ----

static void put_back(SpillWriter *spills) {
    if (spills->aside)
        cg_writer_copy(spills->writer, spills->aside, spills->holder);
    spills->aside = 0;
}

static void put_aside_if_live(SpillWriter *spills, PhysicalRegister physical) {
    FrameWriter *writer = spills->writer;
    if (!cg_flow_is_live_after(&spills->flow, physical, spills->last) || spills->aside == physical)
        return;
    put_back(spills);
    spills->aside = physical;
    spills->holder = cg_writer_shelter(writer, physical, purpose);
    cg_writer_copy(writer, spills->holder, physical);
}

// ---- Moving the frame pointer ----

// Whether what has been inserted since the mark changes a flag that is wanted after the run, and is not put aside.
static bool spoils_flags(const SpillWriter *spills, InstructionId mark) {
    const Code *code = spills->writer->code;
    const RegisterCache *cache = cg_register_cache(code->context);
    for (InstructionId id = mark; !cache->registers[spills->aside].flags && id < code_mark(code); id++)
        for (const PhysicalRegister *def = code_info(code, code_at(code, id))->implicit_defs; def && *def; def++)
            if (cache->registers[*def].flags && cg_flow_is_live_after(&spills->flow, *def, spills->last))
                return true;
    return false;
}

// With no register free, a machine may be able to add only a part of the distance at a time.
static void add_to_frame_pointer(FrameWriter *writer, int64_t distance) {
    PhysicalRegister pointer = writer->calls->frame_pointer;
    if (cg_writer_try_offset(writer, pointer, pointer, distance))
        return;
    int64_t lowest = (distance & -distance) * (distance < 0 ? -1 : 1),
            part = lowest == distance ? distance / 2 : lowest;
    if (!part)
        cg_writer_offset(writer, pointer, pointer, distance);
    add_to_frame_pointer(writer, part);
    add_to_frame_pointer(writer, distance - part);
}

static void displace_frame_pointer(SpillWriter *spills, int64_t displacement) {
    FrameWriter *writer = spills->writer;
    int64_t distance = displacement - spills->displacement;
    InstructionId mark = code_mark(writer->code);
    spills->displacement = displacement;
    add_to_frame_pointer(writer, distance);
    if (!spoils_flags(spills, mark))
        return;
    cg_code_take_back(&writer->cursor, mark);
    put_aside_if_live(spills, cg_writer_status(writer, purpose));
    add_to_frame_pointer(writer, distance);
}

// ---- Sums that change no flag ----

// Whether it does nothing but set its output, which may be `to`, to a value with that operator and so many inputs.
static bool only_computes(const FrameWriter *writer, const InstructionInfo *info, Operator op, uint32_t inputs,
                          PhysicalRegister to) {
    const Machine *machine = writer->machine;
    if (info->output_count != 1 || info->operand_count != 1 + inputs || *info->implicit_defs || !info->effects[0] ||
        info->effects[1] || info->properties & INSTRUCTION_OPAQUE ||
        !context_has_features(writer->context, info->features) ||
        !bitset_has(machine->registers->classes[info->operands->register_class].members, to))
        return false;
    const Expression *value = expression_child(machine, expression_at(machine, *info->effects), 1);
    for (uint32_t i = 0; i < value->child_count; i++)
        if (expression_child(machine, value, i)->op != OP_OPERAND)
            return false;
    return value->op == op && type_bits(value->type) == machine->data_address_bits;
}

static bool takes_operand(const Machine *machine, const OperandInfo *info, CodeOperand operand) {
    if (operand.kind == CODE_NUMBER)
        return info->kind == OPERAND_IMMEDIATE && evaluate_accepts(machine, info->accepts, operand.value);
    return info->kind == OPERAND_REGISTER &&
           bitset_has(machine->registers->classes[info->register_class].members, operand.id);
}

// The output is the first of the operands. If the instruction ties it to an input, that is the second.
static bool try_computing(FrameWriter *writer, Operator op, const CodeOperand *operands, uint32_t count) {
    const Machine *machine = writer->machine;
    for (Opcode opcode = OPCODE_FIRST_DESCRIBED; opcode < machine->instruction_count; opcode++) {
        const InstructionInfo *info = &machine->instructions[opcode];
        bool fits =
            only_computes(writer, info, op, count - 1, (PhysicalRegister)operands->id) && info->operands->tied_to != 2;
        for (uint32_t i = 1; fits && i < count; i++)
            fits = takes_operand(machine, &info->operands[i], operands[i]);
        if (fits) {
            code_insert(&writer->cursor, opcode, operands, count);
            return true;
        }
    }
    return false;
}

// The cheapest sum may change flags that are still wanted. A load of the number and a plain addition may not.
static void add_sparing_flags(SpillWriter *spills, PhysicalRegister to, PhysicalRegister from, int64_t offset) {
    FrameWriter *writer = spills->writer;
    InstructionId mark = code_mark(writer->code);
    cg_writer_offset(writer, to, from, offset);
    if (!spoils_flags(spills, mark))
        return;
    cg_code_take_back(&writer->cursor, mark);
    CodeOperand number[] = {code_physical(to, CODE_WRITTEN), {.kind = CODE_NUMBER, .value = offset}};
    CodeOperand sum[] = {number[0], code_physical(to, 0), code_physical(from, 0)};
    if (try_computing(writer, OP_OPERAND, number, COUNT_OF(number)) &&
        try_computing(writer, OP_ADD, sum, COUNT_OF(sum)))
        return;
    cg_code_take_back(&writer->cursor, mark);
    put_aside_if_live(spills, cg_writer_status(writer, purpose));
    cg_writer_offset(writer, to, from, offset);
}

// ---- Accesses ----

static int64_t slot_offset(const Code *code, const CodeInstruction *instruction) {
    const CodeOperand *slot = &code_operands(code, instruction)[1];
    return code->frame->slot_offsets[slot->id] + slot->value;
}

static StackAccess reach_by_scratch(SpillWriter *spills, const CodeInstruction *instruction, const Move *move) {
    const FrameWriter *writer = spills->writer;
    const Frame *frame = writer->frame;
    PhysicalRegister physical = (PhysicalRegister)code_operands(writer->code, instruction)->id;
    int64_t offset = slot_offset(writer->code, instruction);
    if (frame->has_frame_pointer)
        add_sparing_flags(spills, frame->slot_scratch, writer->calls->frame_pointer,
                          offset - cg_frame_pointer_offset(writer->machine, frame));
    else
        add_sparing_flags(spills, frame->slot_scratch, writer->calls->stack_pointer,
                          offset - frame_stack_pointer_offset(writer->machine, frame->size));
    return cg_stack_access(writer->context, move, physical, frame->slot_scratch, 0);
}

// The rounder the place that it goes to, the more other slots it is likely to serve.
static void bring_frame_pointer(SpillWriter *spills, const CodeInstruction *instruction) {
    const FrameWriter *writer = spills->writer;
    int64_t offset = slot_offset(writer->code, instruction) - cg_frame_pointer_offset(writer->machine, writer->frame);
    int64_t window = (int64_t)1 << 31;
    while (window > 1 &&
           !stack_access_reaches(cg_stack_slot_access(writer->code, instruction, offset - offset % window)))
        window /= 2;
    displace_frame_pointer(spills, offset - offset % window);
}

static void write_access(SpillWriter *spills, const CodeInstruction *instruction) {
    FrameWriter *writer = spills->writer;
    PhysicalRegister physical = (PhysicalRegister)code_operands(writer->code, instruction)->id;
    CodeOperand slot = code_operands(writer->code, instruction)[1];
    StackAccess access = cg_stack_slot_access(writer->code, instruction, spills->displacement);
    if (!stack_access_reaches(access) && writer->frame->moves_frame_pointer) {
        bring_frame_pointer(spills, instruction);
        access = cg_stack_slot_access(writer->code, instruction, spills->displacement);
    } else if (!stack_access_reaches(access)) {
        access = reach_by_scratch(spills, instruction, access.move);
    }
    if (!stack_access_reaches(access))
        cg_fail_at(&writer->context->failure, writer->cursor.line, "no instruction of %s reaches the spill slot of %s",
                   writer->machine->name, writer_name(writer, physical));
    if (access.move->index)
        put_aside_if_live(spills, access.move->index);
    MemoryOperand place = {.object_kind = OBJECT_SLOT, .object = slot.id, .offset = slot.value};
    cg_stack_insert_access(&writer->cursor, access, physical, place);
}

// Gives the instruction after it.
static InstructionId write_run(SpillWriter *spills, BlockId block, InstructionId first) {
    FrameWriter *writer = spills->writer;
    Code *code = writer->code;
    for (spills->last = first; is_slot_access(code_at(code, code_at(code, spills->last)->next));)
        spills->last = code_at(code, spills->last)->next;
    InstructionId end = code_at(code, spills->last)->next;
    for (InstructionId id = first; id != end;) {
        CodeInstruction instruction = *code_at(code, id);
        writer->cursor = (CodeCursor){code, block, id, instruction.line,
                                      instruction.opcode == OPCODE_SPILL ? REASON_SPILL : REASON_RELOAD};
        write_access(spills, &instruction);
        cg_code_remove(code, block, id);
        id = instruction.next;
    }
    writer->cursor.before = end;
    if (spills->displacement)
        displace_frame_pointer(spills, 0);
    put_back(spills);
    return end;
}

// Of every index, and of the flags if a slot may be out of reach.
static CodeFlow find_liveness(Code *code) {
    const RegisterCache *cache = cg_register_cache(code->context);
    const RegisterTables *tables = cache->tables;
    bool *is_followed = ARENA_NEW(&code->context->function_arena, bool, tables->register_count);
    for (const Move *move = tables->moves; move < tables->moves + tables->move_count; move++)
        is_followed[move->index] = true;
    bool has_far_slots = code->frame->moves_frame_pointer || code->frame->slot_scratch;
    for (PhysicalRegister flag = 1; has_far_slots && flag < tables->register_count; flag++)
        is_followed[flag] |= cache->registers[flag].flags != 0;
    return cg_flow_for_spills(code, is_followed);
}

void cg_spills_write(FrameWriter *writer) {
    Code *code = writer->code;
    if (!code->slots.count)
        return;
    SpillWriter spills = {.writer = writer, .flow = find_liveness(code)};
    writer->live_units = NULL;
    FOR_EACH_BLOCK (block, code)
        for (InstructionId id = code_block(code, block)->first; id;)
            id = is_slot_access(code_at(code, id)) ? write_run(&spills, block, id) : code_at(code, id)->next;
}
