// Blocks that end alike share one copy of that ending. Going backward through the function, each instruction is given
// a number that stands for it and for all that follows it, whichever way control goes. Where two numbers are equal, the
// earlier block can jump to the later instruction.
#include "late/layout.h"

#include "support/bits.h"

// A block that runs more often than this for each call keeps its own ending.
#define HOT_FREQUENCY 2.0F

// The instructions that must be saved to pay for a new jump, and for one that only replaces another.
enum { WORTH_A_JUMP = 3, WORTH_REDIRECTING = 1 };

// 1 + the index of an instruction; or, counting on from there, a block that has not been seen yet. 0: nothing follows.
typedef uint32_t Tail;

typedef struct {
    Tail rest;
    BlockId entrance;   // the block that is to start here, or 0
    float extra_flow;   // that now enters here
    uint32_t leaves_to; // 1 + the instruction that stands in for this one and all after it, or 0
} TailPlace;

typedef struct {
    Context *context;
    Code *code;
    TailPlace *places; // by instruction
    Tail *block_tails; // by block
    Tail *table;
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

static Tail find_tail(Merger *merger, uint32_t index, Tail rest) {
    const CodeInstruction *instructions = merger->code->instructions.items;
    uint64_t hash = (uint64_t)rest << 16 | instructions[index].opcode;
    for (uint32_t i = 0; i < instructions[index].operand_count; i++)
        hash = hash * 31 + operand_key(merger, &code_operands(merger->code, &instructions[index])[i]);
    uint32_t at = (uint32_t)(hash * 0x9e3779b97f4a7c15U >> 32);
    for (Tail tail; (tail = merger->table[at &= merger->mask]); at++)
        if (merger->places[tail - 1].rest == rest && are_equal(merger, &instructions[tail - 1], &instructions[index]))
            return tail;
    merger->places[index].rest = rest;
    return merger->table[at] = index + 1;
}

// Each indirect jump is left its own history, by which processors predict it.
static bool may_share(const Merger *merger, uint32_t index) {
    return !(code_info(merger->context, &merger->code->instructions.items[index])->properties &
             INSTRUCTION_JUMPS_INDIRECTLY);
}

static bool merge_block(Merger *merger, BlockId id) {
    const Code *code = merger->code;
    const CodeBlock *block = &code->blocks.items[id];
    uint32_t end = block->end_instruction;
    Tail tail = 0;
    uint32_t worth = WORTH_A_JUMP;
    if (end > block->first_instruction && code->instructions.items[end - 1].opcode == merger->context->machine->jump) {
        tail = merger->block_tails[code_operands(code, &code->instructions.items[--end])->id];
        bool branches = end > block->first_instruction &&
                        code_branch_target(merger->context, code, &code->instructions.items[end - 1]);
        worth = branches ? WORTH_A_JUMP : WORTH_REDIRECTING;
    }
    uint32_t first_shared = end;
    Tail shared = 0;
    for (uint32_t index = end; index-- > block->first_instruction;) {
        tail = may_share(merger, index) ? find_tail(merger, index, tail) : index + 1;
        if (tail != index + 1) {
            first_shared = index;
            shared = tail;
        }
    }
    merger->block_tails[id] = tail;
    if (!shared || block->frequency > HOT_FREQUENCY ||
        (end - first_shared < worth && first_shared > block->first_instruction))
        return false;
    merger->places[first_shared].leaves_to = shared;
    merger->places[shared - 1].extra_flow += block->frequency;
    return true;
}

// Wherever a tail is entered, a block starts.
static void make_entrances(Merger *merger, BlockId id) {
    Code *code = merger->code;
    CodeBlock block = code->blocks.items[id];
    for (uint32_t index = block.first_instruction; index < block.end_instruction; index++) {
        TailPlace *place = &merger->places[index];
        if (place->extra_flow <= 0)
            continue;
        block.frequency += place->extra_flow;
        place->entrance = index == block.first_instruction ? id : code->blocks.count;
        if (place->entrance != id)
            ARRAY_PUSH(&merger->context->function_arena, code->blocks, block);
        code->blocks.items[place->entrance].frequency = block.frequency;
    }
}

static void rewrite_block(Merger *merger, BlockId id, const CodeInstruction *old) {
    Code *code = merger->code;
    CodeBlock block = code->blocks.items[id];
    code_open_block(merger->context, code, id);
    for (uint32_t index = block.first_instruction; index < block.end_instruction; index++) {
        const TailPlace *place = &merger->places[index];
        if (place->leaves_to) {
            code_append_jump(merger->context, code, merger->places[place->leaves_to - 1].entrance, old[index].line);
            return;
        }
        if (place->entrance && place->entrance != id) {
            code_append_jump(merger->context, code, place->entrance, old[index].line);
            code_open_block(merger->context, code, place->entrance);
        }
        ARRAY_PUSH(&merger->context->function_arena, code->instructions, old[index]);
    }
}

void cg_layout_merge_tails(Context *context, Code *code) {
    const Machine *machine = context->machine;
    // A new jump may come where flags or any register are live.
    if (code->order.count < 3 || !machine->jump || *machine->instructions[machine->jump].implicit_defs)
        return;
    CgArena *arena = &context->function_arena;
    Merger merger = {.context = context,
                     .code = code,
                     .places = ARENA_NEW(arena, TailPlace, code->instructions.count),
                     .block_tails = ARENA_NEW(arena, Tail, code->blocks.count),
                     .mask = (uint32_t)bits_mask(bits_length(code->instructions.count) + 1)};
    merger.table = ARENA_NEW(arena, Tail, merger.mask + 1);
    for (BlockId id = 0; id < code->blocks.count; id++)
        merger.block_tails[id] = code->instructions.count + 1 + id;
    bool merged = false;
    for (uint32_t i = code->order.count; i-- > 0;)
        merged |= merge_block(&merger, code->order.items[i]);
    if (!merged)
        return;

    for (uint32_t i = 0; i < code->order.count; i++)
        make_entrances(&merger, code->order.items[i]);
    Code old = code_start_again(context, code);
    for (uint32_t i = 0; i < old.order.count; i++)
        rewrite_block(&merger, old.order.items[i], old.instructions.items);
    code_close_block(code);
}
