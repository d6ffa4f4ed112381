// The routines that all trials share, and the loads, stores and calls that they are made of.
#include "hardware/glue.h"

#include "ir/additions.h"
#include "late/layout.h"
#include "late/timing.h"
#include "mir/moves.h"
#include "select/select.h"

static const PhysicalRegister no_scratch[] = {0};

static _Noreturn void give_up(const GlueWriter *writer, const char *deed, PhysicalRegister physical) {
    cg_fail_at(&writer->rig->context->failure, 0, "the hardware test finds no way to %s %s", deed,
               rig_register(writer->rig, physical)->name);
}

// ---- Blocks ----

BlockId cg_glue_new_block(const GlueWriter *writer) {
    Code *code = writer->cursor.code;
    ARRAY_PUSH(&code->context->function_arena, code->blocks, (CodeBlock){.frequency = 1});
    return code->blocks.count - 1;
}

void cg_glue_enter_block(GlueWriter *writer, BlockId block) {
    Code *code = writer->cursor.code;
    ARRAY_PUSH(&code->context->function_arena, code->order, block);
    writer->cursor.block = block;
}

// OBSERVE stores the marker before it reads the flags, and moving the base might change those.
static int64_t resting_place(const Rig *rig, uint32_t side) {
    const RigPiece *marker = rig->marker;
    return !marker || cg_rig_find_access(rig, MOVE_STORE, marker, rig->bases[side], marker->offset) ? 0
                                                                                                    : marker->offset;
}

GlueWriter cg_glue_start(Rig *rig, SymbolId symbol, uint32_t side) {
    Context *context = rig->context;
    cg_arena_reset(&context->function_arena);
    cg_additions_start(context);
    GlueWriter writer = {rig, {.code = cg_code_new(context, symbol)}, side, resting_place(rig, side)};
    writer.cursor.code->stage = CODE_ORDERED;
    writer.cursor.code->is_unoptimised = true;
    writer.cursor.code->frame = ARENA_NEW(&context->function_arena, Frame, 1);
    cg_glue_enter_block(&writer, cg_glue_new_block(&writer));
    return writer;
}

Code *cg_glue_finish(const GlueWriter *writer) {
    const Rig *rig = writer->rig;
    if (!cg_layout_settle_lengths(writer->cursor.code))
        cg_fail_at(&rig->context->failure, 0, "the jumps of %s are too short for the hardware test",
                   rig->machine->name);
    cg_timing_fill_slots(writer->cursor.code);
    return writer->cursor.code;
}

void cg_glue_jump(const GlueWriter *writer, Opcode opcode, BlockId to) {
    code_insert(&writer->cursor, opcode, &(CodeOperand){.kind = CODE_LABEL, .id = to}, 1);
}

// ---- Moves ----

void cg_glue_copy(const GlueWriter *writer, PhysicalRegister to, PhysicalRegister from) {
    if (!cg_move_insert_copy(&writer->cursor, to, from, NULL))
        give_up(writer, "copy to", to);
}

// The selector leaves copies for a later pass.
static void make_copies(const GlueWriter *writer, InstructionId first) {
    Code *code = writer->cursor.code;
    for (InstructionId id = first, end = code_mark(code); id < end; id++) {
        if (code_at(code, id)->opcode != OPCODE_COPY)
            continue;
        const CodeOperand *operands = code_operands(code, code_at(code, id));
        GlueWriter before = *writer;
        before.cursor.before = id;
        cg_glue_copy(&before, (PhysicalRegister)operands[0].id, (PhysicalRegister)operands[1].id);
        cg_code_remove(code, writer->cursor.block, id);
    }
}

static bool try_value(const GlueWriter *writer, PhysicalRegister to, Node value, const PhysicalRegister *scratch) {
    InstructionId first = code_mark(writer->cursor.code);
    if (!cg_select_value(&writer->cursor, to, value, scratch))
        return false;
    make_copies(writer, first);
    return true;
}

static void move_base(GlueWriter *writer, int64_t offset) {
    const Rig *rig = writer->rig;
    PhysicalRegister base = rig->bases[writer->side];
    InstructionId first = code_mark(writer->cursor.code);
    if (offset != writer->displacement &&
        !cg_select_offset(&writer->cursor, base, base,
                          stack_addresses(rig->machine->spaces, offset - writer->displacement), no_scratch))
        give_up(writer, "add a number to", base);
    make_copies(writer, first);
    writer->displacement = offset;
}

void cg_glue_rest(GlueWriter *writer) {
    move_base(writer, resting_place(writer->rig, writer->side));
}

static void access(GlueWriter *writer, MoveKind kind, PhysicalRegister physical, uint16_t bits, int64_t offset) {
    const Rig *rig = writer->rig;
    PhysicalRegister base = rig->bases[writer->side];
    const RigPiece piece = {physical, .bits = bits};
    if (!cg_rig_find_access(rig, kind, &piece, base, offset - writer->displacement))
        move_base(writer, offset);
    const Move *move = cg_rig_find_access(rig, kind, &piece, base, offset - writer->displacement);
    CodeInstruction *instruction =
        cg_move_insert(&writer->cursor, move, kind == MOVE_LOAD ? physical : base, kind == MOVE_LOAD ? base : physical,
                       stack_addresses(rig->machine->spaces, offset - writer->displacement));
    if (move->is_absolute) {
        CodeOperand *address = &code_operands(writer->cursor.code, instruction)[move->offset_operand];
        *address = (CodeOperand){.kind = CODE_SYMBOL, .id = rig->state_symbol, .value = address->value};
    }
}

void cg_glue_load(GlueWriter *writer, const RigPiece *piece, int64_t offset) {
    access(writer, MOVE_LOAD, piece->carrier ? piece->carrier : piece->physical, piece->bits, offset);
    if (piece->carrier)
        cg_glue_copy(writer, piece->physical, piece->carrier);
}

void cg_glue_store(GlueWriter *writer, const RigPiece *piece, int64_t offset) {
    if (piece->carrier)
        cg_glue_copy(writer, piece->carrier, piece->physical);
    access(writer, MOVE_STORE, piece->carrier ? piece->carrier : piece->physical, piece->bits, offset);
}

// ---- Calls ----

SymbolId cg_glue_new_symbol(const Rig *rig, const char *stem) {
    Symbol symbol = {.name = cg_module_unique_name(rig->context, stem), .linkage = LINKAGE_INTERNAL, .local = true};
    return cg_module_add(rig->context, symbol);
}

static SymbolId find_routine(const Rig *rig, GlueRoutine wanted) {
    GlueRoutines *routines = rig->routines;
    GlueRoutine *routine = routines->all.items, *end = routine + routines->all.count;
    while (routine < end && (routine->kind != wanted.kind || routine->side != wanted.side ||
                             routine->is_taken != wanted.is_taken || routine->conditions != wanted.conditions))
        routine++;
    if (routine == end) {
        static const char *const stems[] = {"test_enter", "test_observe", "test_leave"};
        wanted.symbol = cg_glue_new_symbol(rig, stems[wanted.kind]);
        ARRAY_PUSH(rig->arena, routines->all, wanted);
        routine = &routines->all.items[routines->all.count - 1];
    }
    routine->is_called = true;
    return routine->symbol;
}

static CodeOperand *insert_transfer(const GlueWriter *writer, RigTransfer transfer) {
    uint32_t count = rig_info(writer->rig, transfer.opcode)->operand_count;
    return code_operands(writer->cursor.code, code_insert(&writer->cursor, transfer.opcode, transfer.operands, count));
}

void cg_glue_return(const GlueWriter *writer) {
    insert_transfer(writer, writer->rig->ret);
}

void cg_glue_call(const GlueWriter *writer, GlueRoutine routine) {
    const Rig *rig = writer->rig;
    routine.side = (uint8_t)writer->side;
    Node address = {OP_SYMBOL, .type = TYPE_INTEGER(rig->machine->code_address_bits),
                    .detail = find_routine(rig, routine)};
    if (rig->call_register && !try_value(writer, rig->call_register, address, no_scratch))
        give_up(writer, "put a function's address in", rig->call_register);
    CodeOperand *operands = insert_transfer(writer, rig->call);
    for (uint32_t i = 0; i < rig_info(rig, rig->call.opcode)->operand_count; i++)
        if (operands[i].kind == CODE_SYMBOL)
            operands[i].id = address.detail;
}

void cg_glue_go_on_with(const GlueWriter *writer, GlueRoutine routine) {
    cg_glue_call(writer, routine);
    if (!writer->rig->machine->calls->return_address)
        cg_glue_return(writer);
}

// ---- The marker ----

// It is never 0, for which the selector might take a register that the ABI keeps so.
static bool try_mark(const GlueWriter *writer, const RigPiece *marker, uint32_t outcome) {
    ValueType type = rig_marker_type(writer->rig, marker);
    Node number = {OP_CONSTANT, .type = type, .value = bits_sign_extend(outcome, type_bits(type))};
    return try_value(writer, marker->physical, number, no_scratch);
}

typedef struct {
    GlueWriter writer;
    const RigPiece *piece;
    bool serves;
} MarkerProbe;

static void probe_marker(void *data) {
    MarkerProbe *probe = data;
    probe->serves = try_mark(&probe->writer, probe->piece, 2) && try_mark(&probe->writer, probe->piece, UINT8_MAX - 2);
}

void cg_glue_choose_marker(Rig *rig) {
    FOR_EACH_PIECE (rig) {
        if (piece->carrier || piece->time != LOADED_WITH_THE_REST || rig_register(rig, piece->physical)->reserved ||
            rig_overlaps(rig, piece->physical, rig->bases[0]) || rig_overlaps(rig, piece->physical, rig->bases[1]))
            continue;
        MarkerProbe probe = {cg_glue_start(rig, 0, 0), piece, false};
        bool is_wider =
            !rig->marker || type_bits(rig_marker_type(rig, piece)) > type_bits(rig_marker_type(rig, rig->marker));
        bool is_smaller = rig->marker && piece->bits >= rig->unit_bits && piece->bits < rig->marker->bits;
        if ((is_wider || is_smaller) && cg_attempt(&rig->context->failure, probe_marker, &probe) && probe.serves)
            rig->marker = piece;
    }
    if (!rig->marker)
        cg_fail_at(&rig->context->failure, 0,
                   "the hardware test finds no register that takes a number and can be stored");
}

// ---- The routines ----

static bool is_in_base(const GlueWriter *writer, const RigPiece *piece) {
    return rig_overlaps(writer->rig, piece->physical, writer->rig->bases[writer->side]);
}

void cg_glue_set_base(GlueWriter *writer) {
    const Rig *rig = writer->rig;
    if (rig->is_absolute)
        return;
    RigRegisters keepers = {0}, scratch = {0};
    CgArena *arena = &rig->context->function_arena;
    FOR_EACH_PIECE (rig)
        ARRAY_PUSH(arena, keepers, piece->keepers[writer->side]);
    FOR_EACH_PIECE (rig)
        if (piece->home == NO_HOME && !is_in_base(writer, piece) &&
            !cg_rig_overlaps_any(rig, &keepers, piece->physical))
            ARRAY_PUSH(arena, scratch, piece->physical);
    ARRAY_PUSH(arena, scratch, 0);
    Node address = {OP_SYMBOL, .type = TYPE_INTEGER(rig->unit_bits), .detail = rig->state_symbol};
    if (!try_value(writer, rig->bases[writer->side], address, scratch.items))
        give_up(writer, "put a variable's address in", rig->bases[writer->side]);
    writer->displacement = 0;
}

static void move_pieces(GlueWriter *writer, MoveKind kind, bool has_carrier) {
    FOR_EACH_PIECE (writer->rig)
        if (piece->time == LOADED_WITH_THE_REST && (piece->carrier != 0) == has_carrier && !is_in_base(writer, piece) &&
            (kind == MOVE_LOAD || piece != writer->rig->marker))
            (kind == MOVE_LOAD ? cg_glue_load : cg_glue_store)(writer, piece, piece->offset);
}

// The trial has put the return address in its keeper. A keeper may be a carrier too, so the keepers are stored first.
static void write_enter(GlueWriter *writer) {
    const Rig *rig = writer->rig;
    FOR_EACH_PIECE (rig)
        if (piece->keepers[writer->side] && is_in_base(writer, piece))
            cg_glue_copy(writer, piece->keepers[writer->side], piece->physical);
    cg_glue_set_base(writer);
    FOR_EACH_PIECE (rig)
        if (piece->keepers[writer->side])
            access(writer, MOVE_STORE, piece->keepers[writer->side], piece->bits, piece->home);
    FOR_EACH_PIECE (rig)
        if (piece->home != NO_HOME && !piece->keepers[writer->side] && piece->time != LOADED_IF_WANTED)
            cg_glue_store(writer, piece, piece->home);
    move_pieces(writer, MOVE_LOAD, true);
    move_pieces(writer, MOVE_LOAD, false);
    cg_glue_rest(writer);
    for (const TrialStep *setter = rig->setters.items; setter < rig->setters.items + rig->setters.count; setter++)
        code_insert(&writer->cursor, setter->opcode, setter->operands, rig_info(rig, setter->opcode)->operand_count);
    cg_glue_return(writer);
}

// A tree of branches, since setting a register may change the flags. Each branch goes only over a jump, as a skip does.
static void write_tree(GlueWriter *writer, uint32_t conditions, uint32_t outcome, BlockId end) {
    const Rig *rig = writer->rig;
    if (!conditions) {
        if (!try_mark(writer, rig->marker, outcome))
            give_up(writer, "put a number in", rig->marker->physical);
        return;
    }
    uint32_t index = bits_trailing_zeros(conditions), bit = 1U << index;
    const RigCondition *condition = &rig->conditions.items[index];
    BlockId taken = cg_glue_new_block(writer), untaken = cg_glue_new_block(writer);
    cg_glue_jump(writer, condition->branch.opcode, taken);
    cg_glue_jump(writer, rig->machine->jump, untaken);
    cg_glue_enter_block(writer, taken);
    write_tree(writer, conditions - bit, outcome | (condition->is_inverted ? 0 : bit), end);
    cg_glue_jump(writer, rig->machine->jump, end);
    cg_glue_enter_block(writer, untaken);
    write_tree(writer, conditions - bit, outcome | (condition->is_inverted ? bit : 0), end);
}

static void write_observe(GlueWriter *writer, GlueRoutine routine) {
    const Rig *rig = writer->rig;
    BlockId end = cg_glue_new_block(writer);
    cg_glue_store(writer, rig->marker, rig->marker->offset);
    write_tree(writer, routine.conditions, rig_present_bit(rig) | (routine.is_taken ? rig_taken_bit(rig) : 0), end);
    cg_glue_enter_block(writer, end);
    cg_glue_go_on_with(writer, (GlueRoutine){.kind = GLUE_LEAVE});
}

static void write_leave(GlueWriter *writer) {
    const Rig *rig = writer->rig;
    cg_glue_store(writer, rig->marker, rig->marker_offset);
    move_pieces(writer, MOVE_STORE, false);
    move_pieces(writer, MOVE_STORE, true);
    FOR_EACH_PIECE (rig)
        if (piece->home != NO_HOME && !is_in_base(writer, piece) && piece->time != LOADED_IF_WANTED)
            cg_glue_load(writer, piece, piece->home);
    FOR_EACH_PIECE (rig)
        if (piece->keepers[writer->side] && is_in_base(writer, piece))
            access(writer, MOVE_LOAD, piece->keepers[writer->side], piece->bits, piece->home);
    FOR_EACH_PIECE (rig)
        if (piece->keepers[writer->side] && is_in_base(writer, piece))
            cg_glue_copy(writer, piece->physical, piece->keepers[writer->side]);
    cg_glue_return(writer);
}

Code *cg_glue_write_routine(Rig *rig, GlueRoutine routine) {
    GlueWriter writer = cg_glue_start(rig, routine.symbol, routine.side);
    if (routine.kind == GLUE_ENTER)
        write_enter(&writer);
    else if (routine.kind == GLUE_OBSERVE)
        write_observe(&writer, routine);
    else
        write_leave(&writer);
    return cg_glue_finish(&writer);
}
