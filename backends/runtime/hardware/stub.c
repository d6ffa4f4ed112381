// Writes the function of one trial. No pass may shorten, lengthen or move its steps, so it gets only its pools, and the
// nops that delay slots and hazards ask for. One that jumps is laid out so:
//
//            the steps
//     NEXT:  jump to UNTAKEN, and as a filler some more of those
//     TAKEN: leave by the OBSERVE that says so
//     UNTAKEN: leave by the other
#include "hardware/glue.h"

#include "late/extents.h"
#include "late/timing.h"

typedef struct {
    GlueWriter writer;
    const HardwareTrial *trial;
    BlockId places[ANCHOR_COUNT]; // of the labels
    BlockId untaken, taken;
    InstructionId first_step;
} StubWriter;

SymbolId cg_stub_symbol(const Rig *rig, const HardwareTrial *trial, Anchor anchor) {
    static const char *const endings[ANCHOR_COUNT] = {"", "", "", "_taken", "_next", "_via"};
    if (anchor == ANCHOR_STATE || anchor == ANCHOR_TABLE)
        return anchor == ANCHOR_STATE ? rig->state_symbol : rig->table_symbol;
    char name[48];
    (void)snprintf(name, sizeof name, "trial%" PRIu32 "%s", trial->number, endings[anchor]);
    SymbolId id = cg_module_routine(rig->context, name);
    Symbol *symbol = module_symbol(rig->context, id);
    symbol->kind = anchor ? SYMBOL_LABEL : SYMBOL_FUNCTION;
    symbol->linkage = anchor ? LINKAGE_PRIVATE : LINKAGE_INTERNAL;
    symbol->local = true;
    return id;
}

// ---- Distances ----

static const TrialStep *jumping_step(const HardwareTrial *trial) {
    return &trial->steps[trial->shape == SHAPE_SLOT ? 0 : trial->step_count - 1];
}

static uint32_t label_operand(const InstructionInfo *info) {
    uint32_t index = 0;
    while (index < info->operand_count && info->operands[index].kind != OPERAND_LABEL)
        index++;
    return index;
}

static bool skips(const InstructionInfo *info) {
    return label_operand(info) < info->operand_count && !cg_instruction_shows(info, label_operand(info), false);
}

// With a filler, a skip goes over the longest jump instead.
static Opcode jump_of(const Rig *rig, const HardwareTrial *trial) {
    return trial->filler || trial->is_backward ? rig->machine->jump : rig->machine->short_jump;
}

static uint32_t filler_of(const Rig *rig, const HardwareTrial *trial) {
    return skips(rig_info(rig, jumping_step(trial)->opcode)) ? 0 : trial->filler;
}

bool cg_stub_reaches(const Rig *rig, const HardwareTrial *trial) {
    const InstructionInfo *info = rig_info(rig, jumping_step(trial)->opcode),
                          *jump = rig_info(rig, jump_of(rig, trial));
    int64_t distance = (int64_t)jump->size * (filler_of(rig, trial) + 1);
    for (uint32_t i = 0; i < trial->step_count; i++)
        distance += rig_info(rig, trial->steps[i].opcode)->size;
    if (skips(info))
        return !trial->is_backward;
    // A jump of the trial's own goes over the filler and one way out, which is not much longer than that may be.
    if (trial->filler &&
        (!label_reaches(rig->machine, jump, 4 * distance) || !label_reaches(rig->machine, jump, -distance)))
        return false;
    return label_operand(info) == info->operand_count ||
           label_reaches(rig->machine, info, trial->is_backward ? -distance : distance);
}

// ---- The late registers ----

static bool is_late(const StubWriter *stub, const RigPiece *piece) {
    return piece->time == LOADED_LATE || (piece->time == LOADED_IF_WANTED && stub->trial->uses_stack);
}

static void move_carriers(StubWriter *stub, MoveKind kind) {
    const Rig *rig = stub->writer.rig;
    RigRegisters carriers = {0};
    FOR_EACH_PIECE (rig)
        if (is_late(stub, piece) && piece->carrier)
            ARRAY_PUSH(&rig->context->function_arena, carriers, piece->carrier);
    FOR_EACH_PIECE (rig)
        if (cg_rig_overlaps_any(rig, &carriers, piece->physical))
            (kind == MOVE_LOAD ? cg_glue_load : cg_glue_store)(&stub->writer, piece, piece->offset);
}

// A stack pointer is exchanged with the caller's, since the call that follows needs that.
static void move_late_pieces(StubWriter *stub, bool is_start) {
    const Rig *rig = stub->writer.rig;
    if (!is_start)
        move_carriers(stub, MOVE_STORE);
    FOR_EACH_PIECE (rig) {
        if (is_late(stub, piece) && (!is_start || piece->time == LOADED_IF_WANTED))
            cg_glue_store(&stub->writer, piece, is_start ? piece->home : piece->offset);
        if (is_late(stub, piece) && (is_start || piece->time == LOADED_IF_WANTED))
            cg_glue_load(&stub->writer, piece, is_start ? piece->offset : piece->home);
    }
    move_carriers(stub, MOVE_LOAD);
    cg_glue_rest(&stub->writer);
}

static void write_start(StubWriter *stub) {
    GlueWriter *writer = &stub->writer;
    const Rig *rig = writer->rig;
    FOR_EACH_PIECE (rig)
        if (piece->keepers[writer->side] && piece->time == LOADED_LATE)
            cg_glue_copy(writer, piece->keepers[writer->side], piece->physical);
    cg_glue_call(writer, (GlueRoutine){.kind = GLUE_ENTER});
    move_late_pieces(stub, true);
}

static void write_end(StubWriter *stub, bool is_taken) {
    move_late_pieces(stub, false);
    cg_glue_go_on_with(&stub->writer,
                       (GlueRoutine){GLUE_OBSERVE, .is_taken = is_taken, .conditions = stub->trial->conditions});
}

// ---- The steps ----

static void place_label(StubWriter *stub, Anchor anchor) {
    GlueWriter *writer = &stub->writer;
    cg_glue_enter_block(writer, stub->places[anchor]);
    if (stub->trial->anchors >> anchor & 1)
        code_insert(&writer->cursor, OPCODE_LABEL,
                    &(CodeOperand){.kind = CODE_SYMBOL, .id = cg_stub_symbol(writer->rig, stub->trial, anchor)}, 1);
}

static CodeInstruction *insert_step(const StubWriter *stub, const CodeCursor *cursor, const TrialStep *step) {
    const Rig *rig = stub->writer.rig;
    CodeInstruction *instruction =
        code_insert(cursor, step->opcode, step->operands, rig_info(rig, step->opcode)->operand_count);
    CodeOperand *operands = code_operands(cursor->code, instruction);
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        if (operands[i].kind == CODE_SYMBOL)
            operands[i].id = cg_stub_symbol(rig, stub->trial, (Anchor)operands[i].id);
        else if (operands[i].kind == CODE_LABEL)
            operands[i].id = stub->places[operands[i].id];
    }
    return instruction;
}

static void write_filler(StubWriter *stub) {
    const Rig *rig = stub->writer.rig;
    for (uint32_t i = 0; i < filler_of(rig, stub->trial); i++)
        cg_glue_jump(&stub->writer, jump_of(rig, stub->trial), stub->untaken);
}

static void write_landing(StubWriter *stub) {
    place_label(stub, ANCHOR_TAKEN);
    cg_glue_jump(&stub->writer, jump_of(stub->writer.rig, stub->trial), stub->taken);
}

static void write_steps(StubWriter *stub) {
    const HardwareTrial *trial = stub->trial;
    GlueWriter *writer = &stub->writer;
    const TimingTables *timing = writer->rig->machine->timing;
    if (trial->is_backward) {
        BlockId start = cg_glue_new_block(writer);
        cg_glue_jump(writer, jump_of(writer->rig, trial), start);
        write_landing(stub);
        write_filler(stub);
        cg_glue_enter_block(writer, start);
    }
    // The pass that pads hazards does not see what is to stand in a slot.
    for (uint32_t i = 0; trial->shape == SHAPE_SLOT && i < timing->longest_hazard; i++)
        code_insert(&writer->cursor, timing->nop, NULL, 0);
    stub->first_step = code_mark(writer->cursor.code);
    for (uint32_t i = 0; i < (trial->shape == SHAPE_SLOT ? 1 : trial->step_count); i++) {
        insert_step(stub, &writer->cursor, &trial->steps[i]);
        if (trial->shape == SHAPE_VIA && !i) {
            write_landing(stub);
            place_label(stub, ANCHOR_VIA);
        }
    }
    place_label(stub, ANCHOR_NEXT);
}

static void write_ways_out(StubWriter *stub) {
    const HardwareTrial *trial = stub->trial;
    GlueWriter *writer = &stub->writer;
    if (trial->jumps) {
        cg_glue_jump(writer, jump_of(writer->rig, trial), stub->untaken);
        if (!trial->is_backward && trial->shape != SHAPE_VIA) {
            write_filler(stub);
            place_label(stub, ANCHOR_TAKEN);
        }
        cg_glue_enter_block(writer, stub->taken);
        write_end(stub, true);
    }
    cg_glue_enter_block(writer, stub->untaken);
    write_end(stub, false);
}

static void fill_slot(const StubWriter *stub) {
    Code *code = stub->writer.cursor.code;
    InstructionId nop = code_at(code, stub->first_step)->next;
    FOR_EACH_BLOCK (block, code) {
        InstructionId id = code_block(code, block)->first;
        while (id && id != nop)
            id = code_at(code, id)->next;
        if (id) {
            insert_step(stub, &(CodeCursor){.code = code, .block = block, .before = nop}, &stub->trial->steps[1])
                ->bundled = true;
            cg_code_remove(code, block, nop);
        }
    }
}

static StubWriter start_stub(Rig *rig, const HardwareTrial *trial, SymbolId symbol) {
    StubWriter stub = {.writer = cg_glue_start(rig, symbol, trial->side), .trial = trial};
    for (uint32_t anchor = ANCHOR_TAKEN; anchor < ANCHOR_COUNT; anchor++)
        stub.places[anchor] = cg_glue_new_block(&stub.writer);
    stub.untaken = cg_glue_new_block(&stub.writer);
    stub.taken = cg_glue_new_block(&stub.writer);
    write_start(&stub);
    return stub;
}

Code *cg_stub_write(Rig *rig, const HardwareTrial *trial) {
    StubWriter stub = start_stub(rig, trial, cg_stub_symbol(rig, trial, ANCHOR_NONE));
    Code *code = stub.writer.cursor.code;
    write_steps(&stub);
    write_ways_out(&stub);
    code_block(code, stub.untaken)->is_dead_end = true;
    PoolPlan *pools =
        cg_pools_plan(code, ARENA_NEW(&rig->context->function_arena, InstructionExtent, code->instructions.count));
    if (pools)
        cg_pools_insert(pools);
    cg_timing_fill_slots(code);
    if (trial->shape == SHAPE_SLOT)
        fill_slot(&stub);
    return code;
}

// ---- What the rig does to the flags ----

static void note_spoiled(Rig *rig, RigRegisters *spoiled, Opcode opcode) {
    for (uint32_t i = 0; i < rig->flags.count; i++)
        if (cg_rig_overlaps_any(rig, &rig->facts[opcode].written, rig->flags.items[i]))
            registers_add(rig->arena, spoiled, rig->flags.items[i]);
}

void cg_stub_find_spoiled_flags(Rig *rig) {
    for (uint32_t uses_stack = 0; uses_stack < COUNT_OF(rig->spoiled); uses_stack++) {
        const HardwareTrial trial = {.uses_stack = uses_stack};
        StubWriter stub = start_stub(rig, &trial, 0);
        write_end(&stub, false);
        cg_glue_store(&stub.writer, rig->marker, rig->marker->offset);
        cg_glue_jump(&stub.writer, rig->machine->jump, 0);
        cg_glue_jump(&stub.writer, rig->machine->short_jump, 0);
        FOR_EACH_INSTRUCTION (instruction, stub.writer.cursor.code, 0)
            if (instruction->opcode != rig->ret.opcode)
                note_spoiled(rig, &rig->spoiled[uses_stack], instruction->opcode);
        // What a behaviour of the return does is for the end of an interrupt.
        for (const PhysicalRegister *def = rig_info(rig, rig->ret.opcode)->implicit_defs; *def; def++)
            if (cg_rig_overlaps_any(rig, &rig->flags, *def))
                registers_add(rig->arena, &rig->spoiled[uses_stack], *def);
    }
}
