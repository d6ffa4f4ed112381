// The instruction that starts a counted loop may name the loop's top and bottom. Until the code has its last shape,
// those labels name the entry; this gives them their places, and sees whether they reach.
#include "late/timing.h"

#include "late/dependences.h"
#include "late/flow.h"
#include "machine/evaluate.h"
#include "mir/edit.h"

typedef struct {
    Code *code;
    const CountedLoopInfo *info;
    Dependences dependences;
} LoopLabeller;

// An instruction, with the position of its block in the order.
typedef struct {
    uint32_t position;
    InstructionId id;
} LoopPlace;

static BlockId block_of(const LoopLabeller *labeller, LoopPlace place) {
    return labeller->code->order.items[place.position];
}

static const TimingInfo *timing_at_place(const LoopLabeller *labeller, InstructionId id) {
    return dependences_timing(&labeller->dependences, id);
}

// The start must lead straight into the top. Gives an id of 0 if none does.
static LoopPlace find_start(const LoopLabeller *labeller, LoopPlace end) {
    const Code *code = labeller->code;
    BlockId top = code_branch_target(code, code_at(code, end.id))->id;
    uint32_t position = end.position;
    while (position && code->order.items[position] != top)
        position--;
    while (position--) {
        const CodeBlock *block = code_block(code, code->order.items[position]);
        for (InstructionId id = block->last; id; id = code_at(code, id)->previous) {
            if (code_at(code, id)->opcode == labeller->info->start)
                return (LoopPlace){position, id};
            if (code_has(code, code_at(code, id), INSTRUCTION_TERMINATES))
                return (LoopPlace){0};
        }
    }
    return (LoopPlace){0};
}

// The allocator's copies come between the start and the top, which may have to be near. Where there are hazards, the
// padding is already counted, and nothing moves.
static void sink_start(LoopLabeller *labeller, LoopPlace start) {
    Code *code = labeller->code;
    InstructionId before = code_at(code, start.id)->next;
    while (before && !code->context->machine->timing->longest_hazard &&
           !timing_at_place(labeller, before)->is_barrier &&
           !cg_dependences_bind(&labeller->dependences, start.id, before))
        before = code_at(code, before)->next;
    cg_code_remove(code, block_of(labeller, start), start.id);
    cg_flow_relink(code, block_of(labeller, start), before, start.id);
}

// Makes a block start with `first`, or be empty if that is 0, and gives its position.
static uint32_t start_block_at(Code *code, uint32_t position, InstructionId first) {
    BlockId whole = code->order.items[position];
    if (code_block(code, whole)->first == first)
        return position;
    BlockId rest = cg_code_add_block_like(code, whole);
    cg_code_split_block(code, whole, first, rest);
    ARRAY_PUSH(&code->context->function_arena, code->order, rest);
    for (uint32_t i = code->order.count - 1; i > position + 1; i--)
        code->order.items[i] = code->order.items[i - 1];
    code->order.items[position + 1] = rest;
    return position + 1;
}

// The processor sees the end of the loop only when it has run the instruction before, in the usual way. So every path
// needs such an instruction.
static uint32_t make_bottom(const LoopLabeller *labeller, LoopPlace *end) {
    Code *code = labeller->code;
    const CodeInstruction *last = code_at(code, code_at(code, end->id)->previous);
    if (timing_at_place(labeller, end->id)->is_unwritten &&
        (last->bundled || !timing_at_place(labeller, code_id(code, last))->fits_slot)) {
        CodeCursor cursor = {code, block_of(labeller, *end), end->id, code_at(code, end->id)->line, REASON_NONE};
        code_insert(&cursor, code->context->machine->timing->nop, NULL, 0);
    }
    if (labeller->info->names_last_instruction)
        return end->position = start_block_at(code, end->position, code_at(code, end->id)->previous);
    InstructionId after = code_at(code, end->id)->next;
    while (code_at(code, after)->bundled)
        after = code_at(code, after)->next;
    return start_block_at(code, end->position, after);
}

// The block comes after the start.
static bool point_at(const LoopLabeller *labeller, LoopPlace start, uint32_t operand, BlockId target) {
    const Code *code = labeller->code;
    if (operand == NO_OPERAND)
        return true;
    code_operands(code, code_at(code, start.id))[operand].id = target;
    int64_t distance = 0;
    for (LoopPlace place = start; block_of(labeller, place) != target;) {
        for (; place.id; place.id = code_at(code, place.id)->next)
            distance += code_size(code, code_at(code, place.id));
        const CodeBlock *next = code_block(code, code->order.items[++place.position]);
        distance += next->alignment;
        place.id = next->first;
    }
    return evaluate_accepts(code->context->machine, code->descriptors[labeller->info->start].operands[operand].accepts,
                            distance);
}

static bool label_loop(LoopLabeller *labeller, LoopPlace *end) {
    const Code *code = labeller->code;
    LoopPlace start = find_start(labeller, *end);
    if (!start.id)
        return false;
    sink_start(labeller, start);
    BlockId top = code_branch_target(code, code_at(code, end->id))->id;
    uint32_t bottom = make_bottom(labeller, end);
    // With no label for it, the top is whatever follows the start.
    if (labeller->info->top_operand == NO_OPERAND &&
        (code_at(code, start.id)->next || code->order.items[start.position + 1] != top))
        return false;
    return point_at(labeller, start, labeller->info->top_operand, top) &&
           point_at(labeller, start, labeller->info->bottom_operand, code->order.items[bottom]);
}

bool cg_timing_label_loops(Code *code, RefusedLoops *refused) {
    const TimingTables *tables = code->context->machine->timing;
    if (!tables || !tables->loop.start || tables->loop.bottom_operand == NO_OPERAND)
        return true;
    LoopLabeller labeller = {code, &tables->loop, cg_dependences_new(code)};
    uint32_t refused_before = refused->lines.count;
    for (LoopPlace place = {0}; place.position < code->order.count; place.position++)
        for (place.id = code_block(code, block_of(&labeller, place))->first; place.id;
             place.id = code_at(code, place.id)->next)
            if (code_at(code, place.id)->opcode == tables->loop.end && !label_loop(&labeller, &place))
                ARRAY_PUSH(&code->context->function_arena, refused->lines, code_at(code, place.id)->line);
    cg_arena_reset(&code->context->pass_arena);
    // Refusing one loop may spoil another, so the second failure is the last.
    refused->is_all = refused_before && refused->lines.count > refused_before;
    return refused->lines.count == refused_before;
}
