#include "late/ahead.h"

#include "machine/units.h"
#include "support/bits.h"

#include <string.h>

enum { MOST_LOOKED_AT = 96 }; // instructions, in the search for a reader

// ---- The blocks ----

static bool goes_on(const Code *code, const CodeInstruction *head) {
    return !code_has(code, head, INSTRUCTION_TERMINATES) || code_has(code, head, INSTRUCTION_BRANCHES);
}

static void count_exits(Ahead *ahead, BlockId block) {
    const Code *code = ahead->code;
    AheadBlock *blocks = ahead->blocks.items;
    FOR_EACH_INSTRUCTION (instruction, code, block) {
        const CodeOperand *operands = code_operands(code, instruction);
        const CodeOperand *target = code_branch_target(code, instruction);
        for (const CodeOperand *operand = operands; operand < operands + instruction->operand_count; operand++) {
            if (operand->kind == CODE_LABEL) {
                blocks[operand->id].entries++;
                blocks[operand->id].is_named |=
                    operand != target || timing_of(code->context->machine, instruction->opcode)->is_unwritten;
            }
        }
    }
    const CodeInstruction *last = code_at(code, ahead_bundle_head(code, code_block(code, block)->last));
    if (ahead_falls_into(ahead, block) != NO_BLOCK && goes_on(code, last))
        blocks[blocks[block].next].entries++;
}

Ahead cg_ahead_new(Code *code) {
    Ahead ahead = {.dependences = cg_dependences_new(code), .code = code};
    ahead.blocks.items = ARENA_NEW(&code->context->pass_arena, AheadBlock, code->blocks.count);
    ahead.blocks.count = ahead.blocks.capacity = code->blocks.count;
    for (uint32_t i = 0; i < code->order.count; i++)
        ahead.blocks.items[code->order.items[i]].next = i + 1 < code->order.count ? code->order.items[i + 1] : NO_BLOCK;
    ahead.blocks.items[code->order.items[0]].entries++;
    FOR_EACH_BLOCK (block, code)
        count_exits(&ahead, block);
    return ahead;
}

// ---- One step ----

// Goes on to the next instruction, if the place is at the end of a block. Gives false if there is none.
static bool settle(const Ahead *ahead, CodePlace *place) {
    while (!place->instruction) {
        BlockId next = ahead_falls_into(ahead, place->block);
        if (next == NO_BLOCK)
            return false;
        *place = ahead_block_start(ahead, next);
    }
    return true;
}

// What takes effect on control once the instruction has run: the head of the bundle that it ends, or else
// instruction 0, which has no properties.
static const CodeInstruction *transfer_after(const Code *code, InstructionId id) {
    return code_at(code, code_at(code, code_at(code, id)->next)->bundled ? 0 : ahead_bundle_head(code, id));
}

// ---- Hazards ----

typedef struct {
    Ahead *ahead;
    InstructionId source;
    uint32_t length;
} HazardSearch;

static uint32_t larger(uint32_t first, uint32_t second) {
    return first > second ? first : second;
}

static uint32_t missing_from(const HazardSearch *search, CodePlace place, uint32_t between);

static uint32_t missing_after(const HazardSearch *search, CodePlace place, uint32_t between) {
    const Code *code = search->ahead->code;
    if (between >= search->length)
        return 0;
    const CodeInstruction *transfer = transfer_after(code, place.instruction);
    if (code_has(code, transfer, INSTRUCTION_CALLS | INSTRUCTION_RETURNS | INSTRUCTION_JUMPS_INDIRECTLY))
        return search->length - between;
    const CodeOperand *target = code_branch_target(code, transfer);
    uint32_t missing = target ? missing_from(search, ahead_block_start(search->ahead, target->id), between) : 0;
    CodePlace next = {place.block, code_at(code, place.instruction)->next};
    return goes_on(code, transfer) ? larger(missing, missing_from(search, next, between)) : missing;
}

// Every loop has a written instruction, so `between` grows and the search ends.
static uint32_t missing_from(const HazardSearch *search, CodePlace place, uint32_t between) {
    Dependences *dependences = &search->ahead->dependences;
    if (!settle(search->ahead, &place))
        return 0;
    const CodeInstruction *instruction = code_at(dependences->code, place.instruction);
    if (instruction->opcode < OPCODE_FIRST_DESCRIBED)
        return missing_after(search, place, between);
    uint32_t needed = code_has(dependences->code, instruction, INSTRUCTION_OPAQUE)
                          ? search->length
                          : cg_dependences_hazard(dependences, search->source, place.instruction);
    bool counts = !dependences_timing(dependences, place.instruction)->is_unwritten;
    return larger(needed > between ? needed - between : 0, missing_after(search, place, between + counts));
}

uint32_t cg_ahead_missing_padding(Ahead *ahead, CodePlace source) {
    const Context *context = ahead->code->context;
    const TimingInfo *timing = dependences_timing(&ahead->dependences, source.instruction);
    HazardSearch search = {ahead, source.instruction,
                           larger(timing_hazard_length(context, timing->result_hazard),
                                  timing_hazard_length(context, timing->input_hazard))};
    return missing_after(&search, source, 0);
}

// ---- Dead registers ----

typedef struct {
    Ahead *ahead;
    uint32_t looks_left;
} ReaderSearch;

static bool forget_units(const Dependences *dependences, uint64_t *units, const uint64_t *written) {
    for (size_t i = 0; i < dependences->words; i++)
        units[i] &= ~written[i];
    return !dependences_meet(dependences, units, units);
}

// Whether a call or a return hands one of the units on. A shared routine may read any.
static bool passes_on(const Code *code, const CodeInstruction *transfer, const uint64_t *units) {
    const Machine *machine = code->context->machine;
    const CodeOperand *operands = code_operands(code, transfer);
    if (transfer->reason == REASON_SHARED)
        return true;
    for (uint32_t i = 0; i < transfer->operand_count; i++)
        if (operands[i].kind == CODE_PHYSICAL && !(operands[i].flags & CODE_WRITTEN) &&
            cg_units_overlap(machine, units, (PhysicalRegister)operands[i].id))
            return true;
    if (!code_has(code, transfer, INSTRUCTION_RETURNS))
        return false;
    for (const PhysicalRegister *kept = cg_frame_callee_saved(code->context, code->frame); *kept; kept++)
        if (cg_units_overlap(machine, units, *kept))
            return true;
    return code->frame->is_handler;
}

static bool is_dead_from(ReaderSearch *search, CodePlace place, const uint64_t *wanted) {
    Dependences *dependences = &search->ahead->dependences;
    const Code *code = dependences->code;
    uint64_t *units = ARENA_NEW(&code->context->pass_arena, uint64_t, dependences->words);
    memcpy(units, wanted, dependences->words * sizeof *units);
    for (; settle(search->ahead, &place); place.instruction = code_at(code, place.instruction)->next) {
        Footprint footprint = cg_dependences_footprint(dependences, place.instruction);
        if (!search->looks_left || dependences_meet(dependences, units, footprint.reads) ||
            code_has(code, code_at(code, place.instruction), INSTRUCTION_OPAQUE))
            return false;
        search->looks_left--;
        if (forget_units(dependences, units, footprint.writes))
            return true;
        const CodeInstruction *transfer = transfer_after(code, place.instruction);
        if (code_has(code, transfer, INSTRUCTION_JUMPS_INDIRECTLY) ||
            (code_has(code, transfer, INSTRUCTION_CALLS | INSTRUCTION_RETURNS) && passes_on(code, transfer, units)))
            return false;
        if (transfer->clobbers && forget_units(dependences, units, transfer->clobbers))
            return true;
        const CodeOperand *target = code_branch_target(code, transfer);
        if (target && !is_dead_from(search, ahead_block_start(search->ahead, target->id), units))
            return false;
        if (!goes_on(code, transfer))
            return true;
    }
    return true;
}

bool cg_ahead_is_dead(Ahead *ahead, CodePlace start, const uint64_t *units) {
    const Machine *machine = ahead->dependences.machine;
    for (PhysicalRegister physical = 1; physical < machine->registers->register_count; physical++)
        if ((machine->registers->registers[physical].reserved || physical == machine->calls->return_address) &&
            cg_units_overlap(machine, units, physical))
            return false;
    return is_dead_from(&(ReaderSearch){ahead, MOST_LOOKED_AT}, start, units);
}
