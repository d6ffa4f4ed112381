#include "frame/writer.h"

#include "frame/kept.h"
#include "frame/pushes.h"
#include "machine/convention.h"
#include "machine/halves.h"
#include "machine/units.h"
#include "mir/moves.h"
#include "select/select.h"

#include <assert.h>

static const PhysicalRegister no_registers[] = {0};

static uint64_t *busy_units(const FrameWriter *writer) {
    const Machine *machine = writer->machine;
    CgArena *arena = &writer->context->function_arena;
    size_t words = bitset_words(machine->registers->unit_count);
    uint64_t *busy = ARENA_NEW(arena, uint64_t, words), *stored = ARENA_NEW(arena, uint64_t, words);
    for (uint32_t i = 0; i < writer->stored_count; i++)
        cg_units_add(machine, stored, writer->frame->saved.items[i].physical);
    if (writer->frame->is_handler)
        for (const PhysicalRegister *kept = writer->calls->handlers[writer->frame->handler_kind].kept_anyway; *kept;
             kept++)
            cg_units_add(machine, stored, *kept);
    const uint64_t *clobbers =
        cg_convention_clobbers_all_but(machine, arena, cg_frame_callee_saved(writer->context, writer->frame));
    for (size_t i = 0; i < words; i++)
        busy[i] = (writer->frame->is_handler ? UINT64_MAX : ~clobbers[i]) & ~stored[i];
    for (size_t i = 0; i < words; i++)
        busy[i] |= writer->live_units[i];
    cg_units_add(machine, busy, writer->calls->return_address);
    cg_units_add(machine, busy, writer->calls->frame_pointer);
    cg_units_add(machine, busy, writer->stand_in);
    return busy;
}

static bool is_stored(const FrameWriter *writer, PhysicalRegister physical) {
    RegisterCache *cache = cg_register_cache(writer->context);
    for (uint32_t i = 0; i < writer->stored_count; i++)
        if (cg_register_overlaps(cache, physical, writer->frame->saved.items[i].physical))
            return true;
    return false;
}

// Those that the caller does not expect kept, and then those whose values are saved just now.
const PhysicalRegister *cg_writer_scratch(const FrameWriter *writer) {
    if (!writer->live_units)
        return no_registers;
    const RegisterTables *tables = writer->machine->registers;
    PhysicalRegister *list = ARENA_NEW(&writer->context->function_arena, PhysicalRegister, tables->register_count + 1);
    const uint64_t *busy = busy_units(writer);
    uint32_t count = 0;
    for (uint32_t turn = 0; turn < 2; turn++)
        for (PhysicalRegister physical = 1; physical < tables->register_count; physical++)
            if (!tables->registers[physical].reserved && !cg_units_overlap(writer->machine, busy, physical) &&
                is_stored(writer, physical) == turn)
                list[count++] = physical;
    PhysicalRegister link = writer->calls->return_address;
    if (link && is_stored(writer, link) && link != writer->stand_in &&
        !cg_units_overlap(writer->machine, writer->live_units, link))
        list[count] = link;
    return list;
}

bool cg_writer_try_copy(FrameWriter *writer, PhysicalRegister to, PhysicalRegister from) {
    if (to == from || cg_move_insert_copy(&writer->cursor, to, from, NULL) ||
        cg_move_insert_copy(&writer->cursor, to, from, cg_writer_scratch(writer)))
        return true;
    RegisterHalves targets = cg_halves_of(writer->machine, to), sources = cg_halves_of(writer->machine, from);
    InstructionId mark = code_mark(writer->code);
    if (targets.low && sources.low && cg_writer_try_copy(writer, targets.high, sources.high) &&
        cg_writer_try_copy(writer, targets.low, sources.low))
        return true;
    cg_code_take_back(&writer->cursor, mark);
    return false;
}

void cg_writer_copy(FrameWriter *writer, PhysicalRegister to, PhysicalRegister from) {
    if (!cg_writer_try_copy(writer, to, from))
        cg_fail_at(&writer->context->failure, writer->cursor.line,
                   "the stack frame needs %s = %s, and no instructions of %s do that", writer_name(writer, to),
                   writer_name(writer, from), writer->machine->name);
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
                   cg_writer_try_copy(writer, (PhysicalRegister)operands[0].id, (PhysicalRegister)operands[1].id);
        cg_code_remove(code, writer->cursor.block, id);
    }
    writer->cursor.before = before;
    return resolved;
}

static bool adds_in_place(const FrameWriter *writer, const InstructionInfo *info, PhysicalRegister physical,
                          int64_t step) {
    const Machine *machine = writer->machine;
    if (info->operand_count != 2 || info->output_count != 1 || info->operands->tied_to != 1 || info->properties ||
        !bitset_has(machine->registers->classes[info->operands->register_class].members, physical) ||
        !context_has_features(writer->context, info->features))
        return false;
    for (const PhysicalRegister *def = info->implicit_defs; *def; def++)
        if (machine->registers->registers[*def].type != TYPE_CONDITION)
            return false;
    for (const ExpressionId *id = info->effects; *id; id++) {
        const Expression *effect = expression_at(machine, *id), *sum = expression_child(machine, effect, 1);
        if (expression_child(machine, effect, 0)->op == OP_OPERAND && sum->op == OP_ADD)
            return expression_child(machine, sum, 0)->op == OP_OPERAND &&
                   expression_child(machine, sum, 1)->op == OP_CONSTANT &&
                   expression_child(machine, sum, 1)->value == step;
    }
    return false;
}

// The selector may prefer to go through an accumulator, which is not free in the body.
static bool try_increment(FrameWriter *writer, PhysicalRegister physical, int64_t step) {
    for (Opcode opcode = OPCODE_FIRST_DESCRIBED; opcode < writer->machine->instruction_count; opcode++) {
        if (!adds_in_place(writer, &writer->machine->instructions[opcode], physical, step))
            continue;
        CodeOperand operands[] = {code_physical(physical, CODE_WRITTEN), code_physical(physical, 0)};
        code_insert(&writer->cursor, opcode, operands, COUNT_OF(operands));
        return true;
    }
    return false;
}

static bool try_addition(FrameWriter *writer, PhysicalRegister to, PhysicalRegister from, int64_t offset) {
    PhysicalRegister high = to == from ? cg_halves_of(writer->machine, to).high : 0;
    uint32_t bits = writer->machine->registers->registers[high].bits;
    if (high && bits < 64 && writer->machine->registers->pair_type && !((uint64_t)offset & bits_mask(bits))) {
        int64_t step = bits_sign_extend((uint64_t)offset >> bits, bits);
        return try_increment(writer, high, step) || try_addition(writer, high, high, step);
    }
    InstructionId mark = code_mark(writer->code);
    return (cg_select_offset(&writer->cursor, to, from, offset, no_registers) ||
            cg_select_offset(&writer->cursor, to, from, offset, cg_writer_scratch(writer))) &&
           resolve_copies(writer, mark);
}

// Whether only copies of its halves reach the register, so that no rule can name it.
static bool is_beyond_rules(const FrameWriter *writer, PhysicalRegister physical) {
    const RegisterTables *tables = writer->machine->registers;
    for (uint32_t i = 1; i < tables->class_count; i++)
        if (bitset_has(tables->classes[i].members, physical))
            return false;
    return physical == writer->calls->stack_pointer && cg_halves_of_stack_pointer(writer->machine).low;
}

bool cg_writer_try_offset(FrameWriter *writer, PhysicalRegister to, PhysicalRegister from, int64_t bytes) {
    int64_t offset = stack_addresses(writer->machine->spaces, bytes);
    InstructionId mark = code_mark(writer->code);
    bool done = offset == 0 && cg_writer_try_copy(writer, to, from);
    if (!done && !is_beyond_rules(writer, to))
        done = is_beyond_rules(writer, from)
                   ? cg_writer_try_copy(writer, to, from) && try_addition(writer, to, to, offset)
                   : try_addition(writer, to, from, offset);
    if (!done)
        cg_code_take_back(&writer->cursor, mark);
    return done;
}

void cg_writer_offset(FrameWriter *writer, PhysicalRegister to, PhysicalRegister from, int64_t offset) {
    if (!cg_writer_try_offset(writer, to, from, offset))
        cg_fail_at(&writer->context->failure, writer->cursor.line,
                   "the stack frame needs %s = %s + %lld, and no rules of %s do that", writer_name(writer, to),
                   writer_name(writer, from), (long long)stack_addresses(writer->machine->spaces, offset),
                   writer->machine->name);
}

static bool can_shelter(const FrameWriter *writer, PhysicalRegister shelter, PhysicalRegister physical) {
    RegisterCache *cache = cg_register_cache(writer->context);
    uint32_t bits = cache->tables->registers[physical].bits;
    return shelter && cg_move_choose_copy(cache, shelter, physical, bits).move &&
           cg_move_choose_copy(cache, physical, shelter, bits).move;
}

PhysicalRegister cg_writer_shelter(const FrameWriter *writer, PhysicalRegister physical, const char *purpose) {
    PhysicalRegister stated = writer->calls->frame_scratch;
    if ((writer->machine->registers->registers[stated].reserved || stated == writer->frame->slot_scratch) &&
        can_shelter(writer, stated, physical))
        return stated;
    for (const PhysicalRegister *scratch = cg_writer_scratch(writer); *scratch; scratch++)
        if (can_shelter(writer, *scratch, physical))
            return *scratch;
    cg_fail_at(&writer->context->failure, writer->cursor.line,
               "%s must be put aside %s: give the ABI of %s a FrameScratch that it can be copied to and from",
               writer_name(writer, physical), purpose, writer->machine->name);
}

PhysicalRegister cg_writer_status(const FrameWriter *writer, const char *purpose) {
    for (PhysicalRegister physical = 1; physical < writer->machine->registers->register_count; physical++)
        if (cg_kept_is_status(writer->context, physical))
            return physical;
    cg_fail_at(&writer->context->failure, writer->cursor.line,
               "the flags must be put aside %s, and no instructions of %s save and restore them", purpose,
               writer->machine->name);
}

CodeInstruction *cg_writer_insert_stack_instruction(FrameWriter *writer, Opcode opcode, PhysicalRegister physical) {
    const InstructionInfo *info = &writer->machine->instructions[opcode];
    const StackInstruction *step = cg_pushes_describe(writer->context, opcode);
    CodeOperand operands[3];
    assert(info->operand_count <= COUNT_OF(operands));
    for (uint8_t i = 0; i < info->operand_count; i++)
        operands[i] = code_physical(i == step->value_operand ? physical : step->pointer,
                                    i < info->output_count ? CODE_WRITTEN : 0);
    return code_insert(&writer->cursor, opcode, operands, info->operand_count);
}
