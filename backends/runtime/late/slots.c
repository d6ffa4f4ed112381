// Delay slots and hazards. Every slot first gets a nop, so the code is right throughout but for its hazards. A nop then
// gives way to an instruction from before the branch, or failing that to one from where the branch leads. Last, nops go
// after the instructions whose hazards are still broken.
//
// A branch reads its operands before its slots run, and goes elsewhere after them.
#include "late/timing.h"

#include "late/ahead.h"
#include "late/flow.h"
#include "mir/edit.h"

enum { MOST_CANDIDATES = 16 }; // for one slot, in each direction

static CodeInstruction *at(const Ahead *ahead, InstructionId id) {
    return code_at(ahead->code, id);
}

static const TimingInfo *timing_at(const Ahead *ahead, InstructionId id) {
    return dependences_timing(&ahead->dependences, id);
}

static void insert_nops(Code *code, BlockId block, InstructionId after, uint32_t count, bool bundled) {
    const CodeInstruction *source = code_at(code, after);
    CodeCursor cursor = {.code = code, .block = block, .before = source->next, .line = source->line};
    for (uint32_t i = 0; i < count; i++)
        code_insert(&cursor, code->context->machine->timing->nop, NULL, 0)->bundled = bundled;
}

// The first slot that still holds a nop, or 0. The filled ones come before it.
static InstructionId empty_slot(const Ahead *ahead, InstructionId head) {
    for (InstructionId slot = at(ahead, head)->next; at(ahead, slot)->bundled; slot = at(ahead, slot)->next)
        if (at(ahead, slot)->opcode == ahead->dependences.machine->timing->nop)
            return slot;
    return 0;
}

static bool ends_search(const Ahead *ahead, InstructionId id) {
    return at(ahead, id)->bundled || timing_at(ahead, id)->is_barrier;
}

static bool names_label(const Ahead *ahead, InstructionId id) {
    const CodeInstruction *instruction = at(ahead, id);
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (code_operands(ahead->code, instruction)[i].kind == CODE_LABEL)
            return true;
    return false;
}

static bool has_hazard(const Ahead *ahead, InstructionId id) {
    const TimingInfo *timing = timing_at(ahead, id);
    return timing_hazard_length(ahead->code->context, timing->result_hazard) ||
           timing_hazard_length(ahead->code->context, timing->input_hazard);
}

// Padding cannot follow an instruction in a slot, so one with a hazard must be able to leave again: see vacate_slots.
// One that names a label, such as that of a pool, might no longer reach it.
static bool suits_slot(const Ahead *ahead, InstructionId head, InstructionId id) {
    // From within a shared routine, an unwinder takes the function's frame to be as it was before the slot.
    if (at(ahead, head)->reason == REASON_SHARED && at(ahead, head)->clobbers && at(ahead, id)->reason == REASON_FRAME)
        return false;
    return timing_at(ahead, id)->fits_slot && !names_label(ahead, id) &&
           (timing_at(ahead, head)->slots == 1 || !has_hazard(ahead, id));
}

// Whether `id` may pass all that lies from `first` up to `end`, or be passed by it.
static bool is_free_of(Ahead *ahead, InstructionId id, InstructionId first, InstructionId end) {
    for (InstructionId other = first; other != end; other = at(ahead, other)->next)
        if (cg_dependences_bind(&ahead->dependences, id, other))
            return false;
    return true;
}

static void move_to(Ahead *ahead, CodePlace from, CodePlace to, bool bundled) {
    cg_code_remove(ahead->code, from.block, from.instruction);
    cg_flow_relink(ahead->code, to.block, to.instruction, from.instruction);
    at(ahead, from.instruction)->bundled = bundled;
}

// ---- From before the branch ----

// The nops that hazards ask for, from a little before `first` to the end of the bundle.
static uint32_t padding_up_to(Ahead *ahead, CodePlace first, InstructionId head) {
    InstructionId id = first.instruction;
    for (uint32_t i = 0; i < ahead->dependences.machine->timing->longest_hazard && at(ahead, id)->previous; i++)
        id = at(ahead, id)->previous;
    uint32_t padding = 0;
    for (; id != head; id = at(ahead, id)->next)
        padding += cg_ahead_missing_padding(ahead, (CodePlace){first.block, id});
    return padding;
}

// The candidate goes to the first slot, since those that were taken earlier now count as standing after it.
static bool try_from_before(Ahead *ahead, CodePlace head, InstructionId candidate) {
    BlockId block = head.block;
    InstructionId follower = at(ahead, candidate)->next, nop = empty_slot(ahead, head.instruction);
    InstructionId after_nop = at(ahead, nop)->next;
    uint32_t padding = padding_up_to(ahead, (CodePlace){block, candidate}, head.instruction);
    cg_code_remove(ahead->code, block, nop);
    move_to(ahead, (CodePlace){block, candidate}, (CodePlace){block, at(ahead, head.instruction)->next}, true);
    if (!cg_ahead_missing_padding(ahead, (CodePlace){block, candidate}) &&
        padding_up_to(ahead, (CodePlace){block, follower}, head.instruction) <= padding)
        return true;
    move_to(ahead, (CodePlace){block, candidate}, (CodePlace){block, follower}, false);
    cg_flow_relink(ahead->code, block, after_nop, nop);
    return false;
}

static bool fill_from_before(Ahead *ahead, CodePlace head) {
    InstructionId candidate = at(ahead, head.instruction)->previous;
    for (uint32_t i = 0; i < MOST_CANDIDATES && candidate && !ends_search(ahead, candidate); i++) {
        if (suits_slot(ahead, head.instruction, candidate) &&
            is_free_of(ahead, candidate, at(ahead, candidate)->next, at(ahead, head.instruction)->next) &&
            try_from_before(ahead, head, candidate))
            return true;
        candidate = at(ahead, candidate)->previous;
    }
    return false;
}

// ---- From where the branch leads ----

// One of the ways on from a branch. What is taken from it runs on the other way too, where it must do no harm.
typedef struct {
    BlockId block;
    bool is_taken;
    bool has_other;
    CodePlace other;
} WayOn;

static bool is_harmless(Ahead *ahead, InstructionId id, CodePlace other) {
    return !timing_at(ahead, id)->may_fault && timing_at(ahead, id)->latency == 1 && !has_hazard(ahead, id) &&
           at(ahead, id)->reason != REASON_FRAME &&
           cg_ahead_is_dead(ahead, other, cg_dependences_footprint(&ahead->dependences, id).writes);
}

// Whether the instruction is all that keeps its neighbours apart.
static bool covers_hazard(Ahead *ahead, InstructionId id) {
    InstructionId previous = at(ahead, id)->previous, next = at(ahead, id)->next;
    return previous && next && cg_dependences_hazard(&ahead->dependences, previous, next);
}

// Only branches may follow a branch in its block.
static bool could_precede(Ahead *ahead, InstructionId id, InstructionId head) {
    const CodeInstruction *previous = at(ahead, ahead_bundle_head(ahead->code, at(ahead, head)->previous));
    return !code_has(ahead->code, previous, INSTRUCTION_TERMINATES) &&
           !cg_dependences_bind(&ahead->dependences, id, head);
}

// An instruction that could be the first of the block, or 0.
static InstructionId find_opener(Ahead *ahead, InstructionId head, const WayOn *way) {
    InstructionId first = code_block(ahead->code, way->block)->first, candidate = first;
    for (uint32_t i = 0; i < MOST_CANDIDATES && candidate && !ends_search(ahead, candidate); i++) {
        if (suits_slot(ahead, head, candidate) && is_free_of(ahead, candidate, first, candidate) &&
            !covers_hazard(ahead, candidate) &&
            (!has_hazard(ahead, candidate) || could_precede(ahead, candidate, head)) &&
            (!way->has_other || is_harmless(ahead, candidate, way->other)))
            return candidate;
        candidate = at(ahead, candidate)->next;
    }
    return 0;
}

// Leaves the opener alone in its block, and gives the block that follows it.
static BlockId split_after_opener(Ahead *ahead, BlockId block, InstructionId opener) {
    Code *code = ahead->code;
    if (code_block(code, block)->first != opener)
        move_to(ahead, (CodePlace){block, opener}, ahead_block_start(ahead, block), false);
    if (!at(ahead, opener)->next && ahead_falls_into(ahead, block) != NO_BLOCK)
        return ahead_falls_into(ahead, block);
    BlockId rest = cg_code_add_block_like(code, block);
    cg_code_split_block(code, block, at(ahead, opener)->next, rest);
    code_block(code, rest)->is_dead_end = code_block(code, block)->is_dead_end;
    code_block(code, block)->is_dead_end = false;
    AheadBlock added = {.next = ahead->blocks.items[block].next, .entries = 1};
    ARRAY_PUSH(&code->context->pass_arena, ahead->blocks, added);
    ahead->blocks.items[block].next = rest;
    return rest;
}

// Where others come to the block too, the slot gets a copy, and the branch goes past the original.
static bool fill_from(Ahead *ahead, CodePlace *head, const WayOn *way) {
    Code *code = ahead->code;
    const AheadBlock *source = &ahead->blocks.items[way->block];
    bool is_shared = source->entries > 1;
    InstructionId opener =
        source->is_named || (is_shared && !way->is_taken) ? 0 : find_opener(ahead, head->instruction, way);
    if (!opener)
        return false;
    InstructionId nop = empty_slot(ahead, head->instruction);
    if (is_shared) {
        BlockId rest = split_after_opener(ahead, way->block, opener);
        head->block = head->block == way->block ? rest : head->block;
        code_branch_target(code, at(ahead, head->instruction))->id = rest;
        ahead->blocks.items[way->block].entries--;
        ahead->blocks.items[rest].entries++;
        cg_code_insert_twin(&(CodeCursor){.code = code, .block = head->block, .before = nop}, opener)->bundled = true;
    } else {
        move_to(ahead, (CodePlace){way->block, opener}, (CodePlace){head->block, nop}, true);
    }
    cg_code_remove(code, head->block, nop);
    return true;
}

static InstructionId after_bundle(const Ahead *ahead, InstructionId head) {
    InstructionId next = at(ahead, head)->next;
    while (at(ahead, next)->bundled)
        next = at(ahead, next)->next;
    return next;
}

// Only blocks have frequencies, so this goes by the one that the branch falls into, if that has no other way in.
static bool is_likely_taken(const Ahead *ahead, BlockId block, BlockId next) {
    return 2 * code_block(ahead->code, next)->frequency < code_block(ahead->code, block)->frequency;
}

static bool fill_from_after(Ahead *ahead, CodePlace *head) {
    const Code *code = ahead->code;
    const CodeOperand *target = code_branch_target(code, at(ahead, head->instruction));
    if (!target)
        return false;
    CodePlace untaken = {head->block, after_bundle(ahead, head->instruction)};
    bool is_conditional = code_has(code, at(ahead, head->instruction), INSTRUCTION_BRANCHES);
    WayOn taken = {target->id, true, is_conditional, untaken};
    BlockId next = is_conditional && !untaken.instruction ? ahead_falls_into(ahead, head->block) : NO_BLOCK;
    if (next == NO_BLOCK)
        return fill_from(ahead, head, &taken);
    WayOn straight = {next, false, true, ahead_block_start(ahead, target->id)};
    if (is_likely_taken(ahead, head->block, next))
        return fill_from(ahead, head, &taken) || fill_from(ahead, head, &straight);
    return fill_from(ahead, head, &straight) || fill_from(ahead, head, &taken);
}

// ---- Hazards ----

// Filling a later slot may have brought a reader nearer to an instruction in a slot. That one then goes back before
// its branch, which is free of it. Gives whether any did.
static bool vacate_slots(Ahead *ahead) {
    Code *code = ahead->code;
    bool vacated = false;
    FOR_EACH_BLOCK (block, code) {
        for (InstructionId id = code_block(code, block)->first; id; id = at(ahead, id)->next) {
            if (!at(ahead, id)->bundled || !cg_ahead_missing_padding(ahead, (CodePlace){block, id}))
                continue;
            InstructionId head = at(ahead, id)->previous;
            move_to(ahead, (CodePlace){block, id}, (CodePlace){block, head}, false);
            insert_nops(code, block, head, 1, true);
            vacated = true;
        }
    }
    return vacated;
}

// Going backward, the nops for a later instruction count for an earlier one too.
static void pad_hazards(Ahead *ahead) {
    Code *code = ahead->code;
    // No instruction comes back to a slot, so this ends.
    while (vacate_slots(ahead))
        continue;
    FOR_EACH_BLOCK (block, code)
        for (InstructionId id = code_block(code, block)->last; id; id = at(ahead, id)->previous)
            insert_nops(code, block, id, cg_ahead_missing_padding(ahead, (CodePlace){block, id}), false);
}

// ---- The pass ----

static void fill_slots(Ahead *ahead) {
    Code *code = ahead->code;
    FOR_EACH_BLOCK (block, code)
        for (InstructionId id = code_block(code, block)->first; id; id = at(ahead, id)->next)
            while (timing_at(ahead, id)->slots && empty_slot(ahead, id) &&
                   fill_from_before(ahead, (CodePlace){block, id}))
                continue;
    BlockId entry = code->order.items[0];
    for (CodePlace place = {entry, 0}; place.block != NO_BLOCK; place.block = ahead->blocks.items[place.block].next)
        for (place = ahead_block_start(ahead, place.block); place.instruction;
             place.instruction = at(ahead, place.instruction)->next)
            while (timing_at(ahead, place.instruction)->slots && empty_slot(ahead, place.instruction) &&
                   fill_from_after(ahead, &place))
                continue;
    cg_code_take_order(code);
    for (BlockId block = entry; block != NO_BLOCK; block = ahead->blocks.items[block].next)
        ARRAY_PUSH(&code->context->function_arena, code->order, block);
}

void cg_timing_fill_slots(Code *code) {
    const Machine *machine = code->context->machine;
    if (!machine->timing || (!machine->timing->has_slots && !machine->timing->longest_hazard))
        return;
    FOR_EACH_BLOCK (block, code)
        for (InstructionId id = code_block(code, block)->first; id; id = code_at(code, id)->next)
            insert_nops(code, block, id, timing_slots(machine, code_at(code, id)->opcode), true);
    Ahead ahead = cg_ahead_new(code);
    if (machine->timing->has_slots && !timing_keeps_order(code->context) && !code->is_unoptimised)
        fill_slots(&ahead);
    if (machine->timing->longest_hazard)
        pad_hazards(&ahead);
    cg_arena_reset(&code->context->pass_arena);
}
