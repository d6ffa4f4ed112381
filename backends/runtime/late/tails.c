// Blocks that end alike share one copy of that ending. Going backward through the function, each instruction is given
// a number that stands for it and for all that follows it, whichever way control goes. Where two numbers are equal, the
// earlier block can jump to the later instruction.
#include "late/layout.h"

#include "mir/debug.h"
#include "support/bits.h"

// A block that runs more often than this for each call keeps its own ending.
#define HOT_FREQUENCY 2.0F
// Unless it is one of an interpreter's many cases, with less than this share of the dispatches.
#define RARE_CASE (1.0F / 32)

// The instructions that must be saved to pay for a new jump.
enum { WORTH_A_JUMP = 3 };

// An InstructionId; or, counting on from the last of those, a block that has not been seen yet. 0: nothing follows.
typedef uint32_t Tail;

typedef struct {
    Tail rest;
    BlockId entrance;        // the block that is to start here, or 0
    float extra_flow;        // that now enters here
    InstructionId leaves_to; // the instruction that stands in for this one and all after it, or 0
    bool is_shared;
} TailPlace;

typedef struct {
    Code *code;
    uint32_t instruction_count; // on entry
    TailPlace *places;          // by instruction
    Tail *block_tails;          // by block
    Tail *firsts;               // by tail: the first that was seen with it as its rest
    CodeBlock dispatch;         // the hottest block that jumps indirectly; all zero if none does
    Tail *table;                // the others
    uint32_t mask;
} Merger;

static uint64_t operand_key(const Merger *merger, const CodeOperand *operand) {
    switch (operand->kind) {
    case CODE_LABEL: return merger->block_tails[operand->id];
    case CODE_PHYSICAL: return operand->id;
    case CODE_NUMBER: return (uint64_t)operand->value;
    default: return operand->id;
    }
}

static bool are_equal(const Merger *merger, const CodeInstruction *first, const CodeInstruction *second) {
    if (first->opcode != second->opcode || first->operand_count != second->operand_count)
        return false;
    const CodeOperand *a = code_operands(merger->code, first);
    const CodeOperand *b = code_operands(merger->code, second);
    for (uint32_t i = 0; i < first->operand_count; i++)
        if (a[i].kind != b[i].kind || operand_key(merger, &a[i]) != operand_key(merger, &b[i]) ||
            (a[i].kind == CODE_SYMBOL && (a[i].value != b[i].value || a[i].transform != b[i].transform)))
            return false;
    return true;
}

// The place that holds the instruction's twin, or else is free for it. Most tails follow just one instruction, and need
// no hash.
static Tail *place_of_tail(const Merger *merger, const CodeInstruction *instruction, Tail rest) {
    const Code *code = merger->code;
    Tail *first = &merger->firsts[rest];
    if (!code_has(code, instruction, INSTRUCTION_TERMINATES) &&
        (!*first || are_equal(merger, code_at(code, *first), instruction)))
        return first;
    uint64_t hash = (uint64_t)rest << 16 | instruction->opcode;
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        hash = hash * 31 + operand_key(merger, &code_operands(code, instruction)[i]);
    uint32_t at = (uint32_t)(hash * 0x9e3779b97f4a7c15U >> 32);
    for (Tail tail; (tail = merger->table[at &= merger->mask]); at++)
        if (merger->places[tail].rest == rest && are_equal(merger, code_at(code, tail), instruction))
            break;
    return &merger->table[at];
}

static Tail find_tail(Merger *merger, const CodeInstruction *instruction, Tail rest) {
    Tail *place = place_of_tail(merger, instruction, rest);
    if (!*place) {
        *place = code_id(merger->code, instruction);
        merger->places[*place].rest = rest;
    }
    return *place;
}

// Each indirect jump is left its own history, by which processors predict it.
static bool may_share(const Code *code, const CodeInstruction *instruction) {
    return !code_has(code, instruction, INSTRUCTION_JUMPS_INDIRECTLY);
}

// In bytes if those are what counts, and otherwise in instructions.
static uint32_t length_of(const Code *code, const CodeInstruction *instruction) {
    const Machine *machine = code->context->machine;
    return machine->minimises_size && machine->plain_size ? code_size(code, instruction) : 1;
}

static uint32_t worth_a_jump(const Code *code) {
    const Machine *machine = code->context->machine;
    return machine->minimises_size && machine->plain_size ? machine->instructions[machine->short_jump].size + 1U
                                                          : WORTH_A_JUMP;
}

// From `first` to `last`. A whole block that keeps its own ending may still be entered in place of its twin, or the
// other way round, by a branch that is shared.
static void note_sharing(const Merger *merger, InstructionId first, InstructionId last, Tail twin) {
    const Code *code = merger->code;
    for (InstructionId at = first; at != code_at(code, last)->next; at = code_at(code, at)->next) {
        code_share(code, code_at(code, twin), code_at(code, at));
        code_share(code, code_at(code, at), code_at(code, twin));
        twin = merger->places[twin].rest;
    }
}

static CodeBlock find_dispatch(const Code *code) {
    CodeBlock hottest = {0};
    FOR_EACH_BLOCK (id, code) {
        const CodeBlock *block = code_block(code, id);
        if (block->frequency > hottest.frequency &&
            code_has(code, code_at(code, block->last), INSTRUCTION_JUMPS_INDIRECTLY))
            hottest = *block;
    }
    return hottest;
}

static bool is_hot_block(const Merger *merger, const CodeBlock *block) {
    bool is_rare_case =
        block->loop_depth >= merger->dispatch.loop_depth && block->frequency < RARE_CASE * merger->dispatch.frequency;
    return block->frequency > HOT_FREQUENCY && !is_rare_case && !merger->code->context->machine->minimises_size;
}

static bool merge_block(Merger *merger, BlockId id) {
    const Code *code = merger->code;
    const CodeBlock *block = code_block(code, id);
    InstructionId last = block->last;
    Tail tail = 0;
    bool needs_jump = true;
    if (code_at(code, last)->opcode == code->context->machine->jump) {
        tail = merger->block_tails[code_operands(code, code_at(code, last))->id];
        last = code_at(code, last)->previous;
        needs_jump = code_branch_target(code, code_at(code, last));
    }
    InstructionId first_shared = 0;
    Tail shared = 0;
    uint32_t length = 0, shared_length = 0;
    for (InstructionId at = last; at; at = code_at(code, at)->previous) {
        tail = may_share(code, code_at(code, at)) ? find_tail(merger, code_at(code, at), tail) : at;
        length += length_of(code, code_at(code, at));
        if (tail != at) {
            first_shared = at;
            shared = tail;
            shared_length = length;
        }
    }
    merger->block_tails[id] = tail;
    bool is_hot = is_hot_block(merger, block);
    bool is_whole = first_shared == block->first;
    bool merges = shared && !is_hot && (!needs_jump || shared_length >= worth_a_jump(code) || is_whole);
    if (code->debug && shared && (merges || is_whole))
        note_sharing(merger, first_shared, last, shared);
    if (!merges)
        return false;
    merger->places[first_shared].leaves_to = shared;
    merger->places[shared].extra_flow += block->frequency;
    return true;
}

// Wherever a tail is entered, a block starts.
static void make_entrances(Merger *merger, BlockId id) {
    Code *code = merger->code;
    float frequency = code_block(code, id)->frequency;
    FOR_EACH_INSTRUCTION (instruction, code, id) {
        TailPlace *place = &merger->places[code_id(code, instruction)];
        if (place->extra_flow <= 0)
            continue;
        frequency += place->extra_flow;
        place->entrance = instruction->previous ? cg_code_add_block_like(code, id) : id;
        code_block(code, place->entrance)->frequency = frequency;
    }
}

// The instructions of a shared tail now make the accesses of other blocks too, so what they touch is no longer known.
static void forget_accesses(Merger *merger, InstructionId standing_in) {
    for (Tail tail = standing_in; tail && tail < merger->instruction_count && !merger->places[tail].is_shared;
         tail = merger->places[tail].rest) {
        merger->places[tail].is_shared = true;
        code_at(merger->code, tail)->memory_count = 0;
    }
}

static void rewrite_block(Merger *merger, BlockId id) {
    Code *code = merger->code;
    ARRAY_PUSH(&code->context->function_arena, code->order, id);
    for (InstructionId at = code_block(code, id)->first; at; at = code_at(code, at)->next) {
        const TailPlace *place = &merger->places[at];
        CodeCursor cursor = {.code = code, .block = id, .line = code_at(code, at)->line};
        if (place->leaves_to) {
            forget_accesses(merger, place->leaves_to);
            cg_code_remove_rest(code, id, at);
            cg_code_insert_jump(&cursor, merger->places[place->leaves_to].entrance);
            return;
        }
        if (place->entrance && place->entrance != id) {
            cg_code_split_block(code, id, at, place->entrance);
            id = place->entrance;
            cg_code_insert_jump(&cursor, id);
            ARRAY_PUSH(&code->context->function_arena, code->order, id);
        }
    }
}

static void rewrite_function(Merger *merger) {
    Code *code = merger->code;
    FOR_EACH_BLOCK (id, code)
        make_entrances(merger, id);
    uint32_t count = code->order.count;
    const BlockId *old_order = cg_code_take_order(code);
    for (uint32_t i = 0; i < count; i++)
        rewrite_block(merger, old_order[i]);
}

void cg_layout_merge_tails(Code *code) {
    const Machine *machine = code->context->machine;
    // A new jump may come where flags or any register are live.
    if (code->order.count < 3 || !machine->jump || *machine->instructions[machine->jump].implicit_defs)
        return;
    CgArena *arena = &code->context->pass_arena;
    Merger merger = {.code = code,
                     .instruction_count = code->instructions.count,
                     .places = ARENA_NEW(arena, TailPlace, code->instructions.count),
                     .block_tails = ARENA_NEW(arena, Tail, code->blocks.count),
                     .firsts = ARENA_NEW(arena, Tail, code->instructions.count + code->blocks.count),
                     .dispatch = find_dispatch(code),
                     .mask = (uint32_t)bits_mask(bits_length(code->instructions.count) + 1)};
    merger.table = ARENA_NEW(arena, Tail, merger.mask + 1);
    for (BlockId id = 0; id < code->blocks.count; id++)
        merger.block_tails[id] = code->instructions.count + id;
    bool merged = false;
    for (uint32_t i = code->order.count; i-- > 0;)
        merged |= merge_block(&merger, code->order.items[i]);
    if (merged)
        rewrite_function(&merger);
    cg_arena_reset(arena);
}
