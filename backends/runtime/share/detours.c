// Puts the plan to use: gives a function its detours, and writes the code of a routine.
#include "machine/units.h"
#include "mir/debug.h"
#include "share/loose.h"
#include "share/plan.h"
#include "support/bits.h"

// ---- In the rehearsal ----

static void rehearse(Code *code, ShareSpots spots) {
    CgArena *arena = &code->context->function_arena;
    RehearsedInstruction *list = ARENA_NEW(arena, RehearsedInstruction, spots.count + 1);
    for (uint32_t i = 0; i < spots.count; i++) {
        const CodeInstruction *instruction = code_at(code, spots.items[i].instruction);
        list[i] = (RehearsedInstruction){*instruction, spots.items[i].choices, cg_loose_size(code, instruction)};
        // Among the function's operands, they are told what its added symbols become.
        list[i].instruction.first_operand = code->operands.count;
        ARRAY_RESERVE(arena, code->operands, instruction->operand_count);
        for (uint32_t k = 0; k < instruction->operand_count; k++)
            code->operands.items[code->operands.count++] = code_operands(code, instruction)[k];
    }
    code->rehearsed = list;
}

// ---- A detour ----

static bool still_holds(const Code *code, ShareSpots spots, const PlannedDetour *planned) {
    const SharedRoutine *routine = planned->routine;
    uint32_t count = routine->body.count - planned->start;
    if (planned->spot + count > spots.count)
        return false;
    const ShareSpot *spot = &spots.items[planned->spot];
    PassageSet passages = spot->choices.starts;
    for (uint32_t i = 0; i < count; i++) {
        passages &= i + 1 < count ? spot[i].choices.goes_on : spot[i].choices.ends;
        if (!cg_loose_is(code, code_at(code, spot[i].instruction), &routine->originals.items[planned->start + i]))
            return false;
    }
    return passages >> routine->passage->number & 1;
}

static void add_changes(const Code *code, const CodeInstruction *instruction, uint64_t *units) {
    const Machine *machine = code->context->machine;
    const CodeOperand *operands = code_operands(code, instruction);
    for (size_t i = 0; instruction->clobbers && i < bitset_words(machine->registers->unit_count); i++)
        units[i] |= instruction->clobbers[i];
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (operands[i].kind == CODE_PHYSICAL && operands[i].flags & CODE_WRITTEN)
            cg_units_add(machine, units, (PhysicalRegister)operands[i].id);
    for (const PhysicalRegister *written = code_info(code, instruction)->implicit_defs; *written; written++)
        if (!instruction->clobbers) // a callee puts the stack pointer back
            cg_units_add(machine, units, *written);
}

static const uint64_t *find_clobbers(const Code *code, const Detour *detour) {
    const Machine *machine = code->context->machine;
    uint64_t *units = ARENA_NEW(&code->context->function_arena, uint64_t, bitset_words(machine->registers->unit_count));
    for (const PhysicalRegister *spoiled = detour->routine->passage->spoiled; *spoiled; spoiled++)
        cg_units_add(machine, units, *spoiled);
    FOR_EACH_REPLACED (replaced, code, detour)
        add_changes(code, replaced, units);
    return units;
}

// A backtrace from a callee shows the detour's line, so that is the line of the call that it replaces, if there is one.
// If there are several on different lines, it has none.
static void choose_line(const Code *code, CodeInstruction *entry, const Detour *detour) {
    const CodeInstruction *model = code_at(code, detour->replaced);
    FOR_EACH_REPLACED (replaced, code, detour) {
        entry->is_shared |= replaced->is_shared;
        if (!code_has(code, replaced, INSTRUCTION_CALLS) || detour->routine->passage->kind == PASSAGE_TO_ENDING)
            continue;
        entry->has_no_line |= code_has(code, model, INSTRUCTION_CALLS) &&
                              code_position(code, model).line != code_position(code, replaced).line;
        model = replaced;
    }
    entry->line = model->line;
    entry->has_no_line |= model->has_no_line;
}

// A debugger must know which stores are still to come at the detour, and which are done after it.
static void note_stores(const Code *code, const CodeInstruction *entry, const Detour *detour) {
    uint32_t least = entry->line, most = entry->line;
    FOR_EACH_REPLACED (replaced, code, detour) {
        if (!code_has(code, replaced, INSTRUCTION_STORES | INSTRUCTION_CALLS) || replaced->reason || !replaced->line)
            continue;
        least = replaced->line < least ? replaced->line : least;
        most = replaced->line > most ? replaced->line : most;
    }
    ARRAY_PUSH(&code->context->function_arena, code->debug->joined, (JoinedLine){code_id(code, entry), least});
    ARRAY_PUSH(&code->context->function_arena, code->debug->joined, (JoinedLine){code_id(code, entry), most});
}

static void take_detour(Code *code, const ShareSpot *first, const PlannedDetour *planned, Detour *detours) {
    const Passage *passage = planned->routine->passage;
    Detour detour = {planned->routine, planned->start, first->instruction};
    CodeCursor cursor = {code, first->block, first->instruction, code_at(code, first->instruction)->line, REASON_NONE};
    cg_loose_insert_all(&cursor, passage->before);
    CodeInstruction *entry = cg_loose_insert(&cursor, &passage->entry);
    code_operands(code, entry)[entry->operand_count - 1].id = planned->routine->entries[planned->start];
    entry->reason = REASON_SHARED;
    entry->clobbers = passage->kind == PASSAGE_TO_ENDING ? NULL : find_clobbers(code, &detour);
    choose_line(code, entry, &detour);
    if (code->debug)
        note_stores(code, entry, &detour);
    detours[code_id(code, entry)] = detour;
    cursor.line = code_at(code, first[planned->routine->body.count - planned->start - 1].instruction)->line;
    cg_loose_insert_all(&cursor, passage->after);
    FOR_EACH_REPLACED (replaced, code, &detour)
        cg_code_remove(code, first->block, code_id(code, replaced));
}

static const SymbolPlan *plan_of(const Context *context, SymbolId symbol) {
    const SharingPlan *plan = context->module->sharing;
    return plan && symbol < plan->symbols.count ? &plan->symbols.items[symbol] : NULL;
}

void cg_share_take_detours(Code *code) {
    Context *context = code->context;
    if (!context->module->sharing || !module_symbol(context, code->symbol)->wants_sharing || code->frame->is_naked)
        return;
    if (context->module->sharing->is_rehearsal)
        rehearse(code, cg_spots_find(code));
    const SymbolPlan *plan = plan_of(context, code->symbol);
    if (!plan || !plan->detours.count)
        return;
    ShareSpots spots = cg_spots_find(code);
    size_t room = code->instructions.count;
    for (uint32_t i = 0; i < plan->detours.count; i++) {
        const Passage *passage = plan->detours.items[i].routine->passage;
        room += passage->before.count + 1 + passage->after.count;
    }
    Detour *detours = ARENA_NEW(&context->function_arena, Detour, room);
    code->detours = detours;
    for (const PlannedDetour *next = plan->detours.items; next < plan->detours.items + plan->detours.count; next++)
        if (still_holds(code, spots, next))
            take_detour(code, &spots.items[next->spot], next, detours);
}

// ---- A routine ----

const SharedRoutine *cg_share_routine_of(const Context *context, SymbolId symbol) {
    return plan_of(context, symbol) ? plan_of(context, symbol)->routine : NULL;
}

static BlockId add_block(Code *code) {
    ARRAY_PUSH(&code->context->function_arena, code->blocks, (CodeBlock){.frequency = 1});
    ARRAY_PUSH(&code->context->function_arena, code->order, code->blocks.count - 1);
    return code->blocks.count - 1;
}

Code *cg_share_write_routine(Context *context, SymbolId symbol) {
    Code *code = cg_code_new(context, symbol);
    const SharedRoutine *routine = code->routine = context->module->sharing->symbols.items[symbol].routine;
    code->stage = CODE_ORDERED;
    code->frame = ARENA_NEW(&context->function_arena, Frame, 1);
    *code->frame = routine->frame;
    CodeCursor cursor = {.code = code, .block = add_block(code)};
    cg_loose_insert_all(&cursor, routine->passage->opening);
    for (uint32_t i = 0; i < routine->body.count; i++) {
        if (i && routine->entries[i]) {
            cursor.block = add_block(code);
            code_insert(&cursor, OPCODE_LABEL, &(CodeOperand){.kind = CODE_SYMBOL, .id = routine->entries[i]}, 1);
        }
        cg_loose_insert(&cursor, &routine->body.items[i]);
    }
    if (!routine->has_final_jump)
        cg_loose_insert_all(&cursor, routine->passage->closing);
    return code;
}
