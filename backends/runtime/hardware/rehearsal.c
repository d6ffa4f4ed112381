// Every trial runs the loads, stores, copies and setters of the glue. If one of those stops the processor, the first
// trial would get the blame. So each is first run in a small function of its own, which leaves the caller's registers
// as they were.
#include "hardware/glue.h"

static bool is_in_base(const Rig *rig, PhysicalRegister physical) {
    return rig_overlaps(rig, physical, rig->bases[0]);
}

// Whether the carrier holds nothing that the caller or the rehearsal needs.
static bool is_free(const Rig *rig, PhysicalRegister carrier) {
    FOR_EACH_PIECE (rig)
        if ((piece->home != NO_HOME && rig_overlaps(rig, carrier, piece->physical)) ||
            (piece->keepers[0] && is_in_base(rig, piece->physical) && rig_overlaps(rig, carrier, piece->keepers[0])))
            return false;
    return !is_in_base(rig, carrier);
}

static void keep(const GlueWriter *writer, RehearsalKind kind, bool restores) {
    FOR_EACH_PIECE (writer->rig)
        if (piece->keepers[0] && (kind == REHEARSE_KEEPERS || is_in_base(writer->rig, piece->physical)))
            cg_glue_copy(writer, restores ? piece->physical : piece->keepers[0],
                         restores ? piece->keepers[0] : piece->physical);
}

static void write_moves(GlueWriter *writer, const GlueRehearsal *rehearsal) {
    keep(writer, rehearsal->kind, false);
    if (rehearsal->kind != REHEARSE_KEEPERS)
        cg_glue_set_base(writer);
    for (uint32_t i = 0; i < rehearsal->pieces.count; i++) {
        const RigPiece *piece = rehearsal->pieces.items[i];
        int32_t offset = piece->home == NO_HOME ? piece->offset : piece->home;
        cg_glue_store(writer, piece, offset);
        if (rehearsal->kind == REHEARSE_LOADS)
            cg_glue_load(writer, piece, offset);
    }
    keep(writer, rehearsal->kind, true);
}

Code *cg_rehearsal_write(Rig *rig, const GlueRehearsal *rehearsal) {
    GlueWriter writer = cg_glue_start(rig, rehearsal->symbol, 0);
    const TrialStep *setter = rehearsal->setter;
    if (rehearsal->kind == REHEARSE_SETTER)
        code_insert(&writer.cursor, setter->opcode, setter->operands, rig_info(rig, setter->opcode)->operand_count);
    else
        write_moves(&writer, rehearsal);
    cg_glue_return(&writer);
    return cg_glue_finish(&writer);
}

// A piece gets a rehearsal if it takes an instruction that no earlier one has. The last such is the subject.
static void consider(Rig *rig, GlueRehearsals *all, uint64_t *seen, const RigPiece *piece, GlueRehearsal rehearsal) {
    if (piece)
        ARRAY_PUSH(rig->arena, rehearsal.pieces, piece);
    const Code *code = cg_rehearsal_write(rig, &rehearsal);
    FOR_EACH_INSTRUCTION (instruction, code, code->order.items[0]) {
        if (code_has(code, instruction, INSTRUCTION_RETURNS))
            break;
        rehearsal.signature = rehearsal.signature * rig->machine->instruction_count + instruction->opcode;
        if (instruction->opcode < rig->machine->instruction_count && !bitset_has(seen, instruction->opcode)) {
            bitset_add(seen, instruction->opcode);
            rehearsal.subject = instruction->opcode;
        }
    }
    for (uint32_t i = 0; i < all->count; i++)
        if (all->items[i].signature == rehearsal.signature && piece)
            ARRAY_PUSH(rig->arena, all->items[i].pieces, piece);
    if (!rehearsal.subject)
        return;
    rehearsal.symbol = cg_glue_new_symbol(rig, "test_rehearse");
    ARRAY_PUSH(rig->arena, *all, rehearsal);
}

static bool writes_only_free(const Rig *rig, const TrialStep *setter) {
    for (uint32_t i = 0; i < rig_info(rig, setter->opcode)->output_count; i++)
        if (!is_free(rig, (PhysicalRegister)setter->operands[i].id))
            return false;
    return true;
}

GlueRehearsals cg_rehearsals_find(Rig *rig) {
    GlueRehearsals all = {0};
    uint64_t *seen = ARENA_NEW(rig->arena, uint64_t, bitset_words(rig->machine->instruction_count));
    consider(rig, &all, seen, NULL, (GlueRehearsal){.kind = REHEARSE_KEEPERS});
    consider(rig, &all, seen, NULL, (GlueRehearsal){.kind = REHEARSE_STORES});
    for (uint32_t has_carrier = 0; has_carrier < 2; has_carrier++) {
        FOR_EACH_PIECE (rig) {
            if (piece->time != LOADED_WITH_THE_REST || is_in_base(rig, piece->physical) ||
                (piece->carrier != 0) != has_carrier || (has_carrier && !is_free(rig, piece->carrier)))
                continue;
            consider(rig, &all, seen, piece, (GlueRehearsal){.kind = REHEARSE_STORES});
            consider(rig, &all, seen, piece, (GlueRehearsal){.kind = REHEARSE_LOADS});
        }
    }
    for (uint32_t i = 0; i < rig->setters.count; i++)
        if (writes_only_free(rig, &rig->setters.items[i]))
            consider(rig, &all, seen, NULL, (GlueRehearsal){.kind = REHEARSE_SETTER, .setter = &rig->setters.items[i]});
    return all;
}
