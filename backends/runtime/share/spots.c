#include "share/spots.h"

#include "machine/registers.h"
#include "share/suits.h"
#include "share/wanted.h"

// A device may demand that one access follow another within a few cycles, as a watchdog's unlocking does.
enum { MOST_STEPS_IN_TIMED_PAIR = 3 };

typedef struct {
    const Code *code;
    const Machine *machine;
    const Passages *passages;
    WantedRegisters wanted;
    WatchedUnits spoiled[MOST_PASSAGES];
    WatchedUnits stack_pointer, frame_pointer, return_stack;
    PassageSet to_endings;
    ShareSpots spots;
} SpotFinder;

// ---- One instruction ----

static bool knows_its_address(const Machine *machine, const Expression *expression) {
    bool does = expression->op == OP_NEXT_ADDRESS;
    for (uint32_t i = 0; !does && i < expression->child_count; i++)
        does = knows_its_address(machine, expression_child(machine, expression, i));
    return does;
}

// Of the symbols that compiling a function makes, only a library routine is the same one the next time. The frame's own
// code names a symbol only if the frame is fixed.
static bool names_own_symbol(const Code *code, const CodeInstruction *instruction, SymbolId id) {
    SymbolKind kind = module_symbol(code->context, id)->kind;
    return kind == SYMBOL_LABEL || (id >= FIRST_ADDED_SYMBOL && kind != SYMBOL_FUNCTION) ||
           instruction->reason == REASON_FRAME;
}

// Whether it would do the same at another address, and no table of the function has to name it.
static bool can_move(const SpotFinder *finder, const CodeInstruction *instruction) {
    const Code *code = finder->code;
    const InstructionInfo *info = code_info(code, instruction);
    bool calls = info->properties & INSTRUCTION_CALLS, leaves = info->properties & INSTRUCTION_RETURNS;
    if (instruction->opcode < OPCODE_FIRST_DESCRIBED || instruction->opcode >= finder->machine->instruction_count ||
        (!leaves && info->properties & (INSTRUCTION_TERMINATES | INSTRUCTION_OPAQUE)) ||
        (calls && code->calls_returns_twice))
        return false;
    const CodeOperand *operands = code_operands(code, instruction);
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (operands[i].kind == CODE_LABEL ||
            (operands[i].kind == CODE_SYMBOL && names_own_symbol(code, instruction, operands[i].id)))
            return false;
    for (const ExpressionId *id = info->effects; !calls && *id; id++)
        if (knows_its_address(finder->machine, expression_at(finder->machine, *id)))
            return false;
    return true;
}

static bool can_adapt(const SpotFinder *finder, const Passage *passage, const CodeInstruction *instruction) {
    CodeOperand operands[UINT8_MAX];
    for (uint32_t i = 0; i < code_info(finder->code, instruction)->operand_count; i++)
        operands[i] = code_operands(finder->code, instruction)[i];
    return cg_suits_adapt(finder->code->context, passage, instruction->opcode, operands);
}

// A routine's frame information must follow from its own instructions.
static bool suits_kind(const SpotFinder *finder, PassageKind kind, const CodeInstruction *instruction,
                       WatchedAccesses accesses) {
    const Code *code = finder->code;
    if (code_has(code, instruction, INSTRUCTION_RETURNS | INSTRUCTION_CALLS))
        return kind == PASSAGE_TO_ENDING ||
               (kind == PASSAGE_TO_MIDDLE && code_has(code, instruction, INSTRUCTION_CALLS));
    if ((accesses.reads | accesses.writes) & finder->return_stack)
        return false;
    if (instruction->reason != REASON_FRAME)
        return !(accesses.writes & (finder->stack_pointer | finder->frame_pointer));
    if (kind == PASSAGE_TO_ENDING)
        return !code_has(code, instruction, INSTRUCTION_STORES);
    return kind == PASSAGE_TO_PROLOGUE && !code->frame->is_handler;
}

static bool suits_call(const SpotFinder *finder, const Passage *passage, const CodeInstruction *instruction,
                       WatchedAccesses accesses) {
    const Code *code = finder->code;
    WatchedUnits link = passage->shelter ? finder->wanted.units[passage->link] : 0;
    bool is_call = code_has(code, instruction, INSTRUCTION_CALLS);
    // A callee would look for arguments on the stack in the wrong place.
    if (is_call ? !passage->takes_calls || code->frame->outgoing_bytes
                : accesses.writes & (finder->spoiled[passage->number] | link))
        return false;
    return !(accesses.reads & (link | (passage->depth ? finder->stack_pointer : 0))) ||
           can_adapt(finder, passage, instruction);
}

static void add_choices(const SpotFinder *finder, const Passage *passage, ShareSpot *spot, WatchedAccesses accesses) {
    const Code *code = finder->code;
    const CodeInstruction *instruction = code_at(code, spot->instruction);
    PassageSet bit = 1U << passage->number;
    WatchedUnits spoiled = finder->spoiled[passage->number];
    bool is_free = !(finder->wanted.before[spot->instruction] & spoiled);
    bool is_prologue = passage->kind == PASSAGE_TO_PROLOGUE;
    if (!suits_kind(finder, passage->kind, instruction, accesses))
        return;
    spot->choices.starts |= is_free && (!is_prologue || spot == finder->spots.items) ? bit : 0;
    if (passage->kind == PASSAGE_TO_ENDING) {
        *(code_has(code, instruction, INSTRUCTION_RETURNS) ? &spot->choices.ends : &spot->choices.goes_on) |= bit;
    } else if (is_free) {
        bool suits = suits_call(finder, passage, instruction, accesses);
        spoiled |= is_prologue && passage->shelter ? finder->wanted.units[passage->link] : 0;
        bool can_end = passage->final_jump && code_has(code, instruction, INSTRUCTION_CALLS)
                           ? cg_suits_final_jump(code, passage, instruction)
                           : suits && !(finder->wanted.after[spot->instruction] & spoiled);
        spot->choices.goes_on |= suits ? bit : 0;
        spot->choices.ends |= can_end ? bit : 0;
    }
}

// ---- Instructions that must stay together ----

static void keep_together(ShareSpot *first, ShareSpot *last) {
    for (ShareSpot *spot = first; spot < last; spot++)
        spot[0].choices.ends = spot[1].choices.starts = 0;
}

static bool may_be_timed(const Code *code, const CodeInstruction *instruction) {
    if (code_has(code, instruction, INSTRUCTION_CALLS | INSTRUCTION_RETURNS) || instruction->reason)
        return false;
    return code_has(code, instruction, INSTRUCTION_OPAQUE | INSTRUCTION_IS_ASSEMBLY) ||
           (code_has(code, instruction, INSTRUCTION_STORES) && !code_has_plain_accesses(code, instruction));
}

// Nothing may come between the writes of a pointer's halves: a call would push anywhere, and a jump would use up the
// one instruction that the processor may run before it lets an interrupt in.
static void keep_halves_together(const SpotFinder *finder, WatchedUnits pointer, ShareSpot *first, ShareSpot *end) {
    WatchedUnits written = 0;
    for (ShareSpot *spot = first; spot < end; spot++) {
        const CodeInstruction *instruction = code_at(finder->code, spot->instruction);
        if (!code_has(finder->code, instruction, INSTRUCTION_CALLS))
            written |= cg_wanted_accesses(&finder->wanted, instruction).writes & pointer;
        written = written == pointer ? 0 : written;
        if (written && spot + 1 < end)
            keep_together(spot, spot + 1);
    }
}

static void keep_timed_together(const SpotFinder *finder, ShareSpot *first, ShareSpot *end) {
    ShareSpot *latest = NULL;
    for (ShareSpot *spot = first; spot < end; spot++) {
        if (!may_be_timed(finder->code, code_at(finder->code, spot->instruction)))
            continue;
        if (latest && spot - latest <= MOST_STEPS_IN_TIMED_PAIR)
            keep_together(latest, spot);
        latest = spot;
    }
}

// ---- Endings ----

static void note_need(const SpotFinder *finder, uint64_t *needed, PhysicalRegister physical, bool is_written) {
    const RegisterInfo *info = &finder->machine->registers->registers[physical];
    if (info->constant || cg_register_cache(finder->code->context)->registers[physical].flags ||
        finder->wanted.units[physical] & (finder->stack_pointer | finder->frame_pointer))
        return;
    for (uint32_t i = 0; i < info->unit_count; i++)
        (is_written ? bitset_remove : bitset_add)(needed, info->units[i]);
}

static void note_needs(const SpotFinder *finder, uint64_t *needed, const CodeInstruction *instruction, bool written) {
    const InstructionInfo *info = code_info(finder->code, instruction);
    const CodeOperand *operands = code_operands(finder->code, instruction);
    for (const PhysicalRegister *named = written ? info->implicit_defs : info->implicit_uses; named && *named; named++)
        note_need(finder, needed, *named, written);
    for (uint32_t i = 0; i < info->operand_count; i++)
        if (operands[i].kind == CODE_PHYSICAL && (i < info->output_count) == written)
            note_need(finder, needed, (PhysicalRegister)operands[i].id, written);
}

// A routine must find its way out of the frame from the two pointers alone. So it does not start where the epilogue has
// a size or a saved value in some other register.
static void keep_epilogue_whole(const SpotFinder *finder, ShareSpot *first, ShareSpot *exit) {
    size_t words = bitset_words(finder->machine->registers->unit_count);
    uint64_t *needed = ARENA_NEW(&finder->code->context->function_arena, uint64_t, words);
    for (ShareSpot *spot = exit; spot-- > first;) {
        const CodeInstruction *instruction = code_at(finder->code, spot->instruction);
        if (instruction->reason == REASON_FRAME) {
            note_needs(finder, needed, instruction, true);
            note_needs(finder, needed, instruction, false);
        }
        for (size_t i = 0; i < words; i++)
            spot->choices.starts &= needed[i] ? ~finder->to_endings : UINT32_MAX;
    }
}

// ---- The function ----

static void add_block(SpotFinder *finder, BlockId block) {
    const Code *code = finder->code;
    ShareSpot *first = finder->spots.items + finder->spots.count, *spot = NULL;
    FOR_EACH_INSTRUCTION (instruction, code, block) {
        spot = &finder->spots.items[finder->spots.count++];
        *spot = (ShareSpot){code_id(code, instruction), block, {0}};
        if (!can_move(finder, instruction))
            continue;
        WatchedAccesses accesses = cg_wanted_accesses(&finder->wanted, instruction);
        for (uint32_t i = 0; i < finder->passages->count; i++)
            if (finder->wanted.watched_passages >> i & 1)
                add_choices(finder, &finder->passages->all[i], spot, accesses);
    }
    if (!spot)
        return;
    spot->choices.goes_on = 0;
    keep_halves_together(finder, finder->stack_pointer, first, spot + 1);
    keep_halves_together(finder, finder->frame_pointer, first, spot + 1);
    keep_timed_together(finder, first, spot + 1);
    if (spot->choices.ends & finder->to_endings)
        keep_epilogue_whole(finder, first, spot);
}

ShareSpots cg_spots_find(const Code *code) {
    const Machine *machine = code->context->machine;
    SpotFinder finder = {.code = code, .machine = machine, .passages = cg_passages_of(code)};
    finder.wanted = cg_wanted_find(code, finder.passages);
    finder.stack_pointer = finder.wanted.units[machine->calls->stack_pointer];
    finder.frame_pointer = code->frame->has_frame_pointer ? finder.wanted.units[machine->calls->frame_pointer] : 0;
    finder.return_stack = finder.wanted.units[machine->calls->return_stack];
    for (uint32_t i = 0; i < finder.passages->count; i++) {
        finder.spoiled[i] = cg_wanted_units_of(&finder.wanted, finder.passages->all[i].spoiled);
        finder.to_endings |= (PassageSet)(finder.passages->all[i].kind == PASSAGE_TO_ENDING) << i;
    }
    finder.spots.items = ARENA_NEW(&code->context->function_arena, ShareSpot, code->instructions.count);
    FOR_EACH_BLOCK (block, code)
        add_block(&finder, block);
    return finder.spots;
}
