// Writes the finished code: each step with its registers, and the transfers between the steps and on the edges.
//
// The transfers of an edge go at the start of its target or the end of its source if that has no other edge. Failing
// that they go before the branch, if they harm nothing on the other ways out, or else into a block of their own.
#include "regalloc/occupancy.h"
#include "regalloc/transfer.h"

// Instructions to spare, so that the array seldom has to grow for a prologue and an epilogue.
enum { ROOM_FOR_FRAME = 16 };

typedef enum { EDGE_AT_TARGET, EDGE_AT_SOURCE, EDGE_HOISTED, EDGE_OWN_BLOCK } EdgePlan;

typedef struct {
    Allocator *allocator;
    Emitter emitter;

    uint8_t *plans;     // by edge: EdgePlan
    uint32_t *hoisted;  // by step: 1 + the edge whose transfers go before it
    BlockId *redirects; // by block: the one that the span in hand goes through to reach it, or 0
} Rewriter;

static Site edge_site(const Allocator *allocator, const Edge *edge) {
    const BlockSpan *from = &allocator->spans[edge->from];
    return (Site){.before = 2 * from->end_step - 1,
                  .after = 2 * allocator->spans[edge->to].first_step,
                  .line = cg_steps_line(allocator, from->end_step - 1)};
}

static Site gap_site(const Allocator *allocator, uint32_t index) {
    return (Site){2 * index - 1, 2 * index, allocator->steps.items[index].live_flags, cg_steps_line(allocator, index)};
}

static bool only_jumps(const Allocator *allocator, const BlockSpan *span) {
    const Step *last = &allocator->steps.items[span->end_step - 1];
    return span->first_terminator + 1 == span->end_step && step_info(allocator, last)->properties & INSTRUCTION_JUMPS &&
           last->operand_count == 1;
}

static bool can_hoist_to(Allocator *allocator, uint32_t edge, uint32_t index) {
    const BlockSpan *span = &allocator->spans[allocator->edges[edge].from];
    for (uint32_t next = allocator->edge_transfers[edge]; next; next = allocator->transfers.items[next].next) {
        const Transfer *transfer = &allocator->transfers.items[next];
        if (transfer->to.kind != PLACE_REGISTER ||
            (index < span->first_terminator && transfer->from.kind != PLACE_RECIPE) ||
            !cg_occupancy_is_free(allocator, (PhysicalRegister)transfer->to.id, 2 * index, 2 * span->end_step - 1) ||
            !cg_transfer_is_direct(allocator, transfer, allocator->steps.items[index].live_flags))
            return false;
        for (uint32_t i = index; i < span->end_step; i++) {
            const Step *step = &allocator->steps.items[i];
            if (step_is_described(step) && (allocator->selected[step->origin].clobbers ||
                                            (i >= span->first_terminator && step_info(allocator, step)->output_count)))
                return false;
        }
    }
    return true;
}

// A constant whose instruction changes flags goes up before the compare.
static bool try_hoisting(Rewriter *rewriter, uint32_t edge) {
    enum { JUMP_COST = 4, FARTHEST = 4 };
    Allocator *allocator = rewriter->allocator;
    // There late/arms.c does this, once the edges that are alike have been made one.
    if (allocator->cache->tables->pair_type && allocator->context->machine->minimises_size)
        return false;
    const BlockSpan *span = &allocator->spans[allocator->edges[edge].from];
    float count = 0, frequency = allocator->edges[edge].frequency;
    for (uint32_t next = allocator->edge_transfers[edge]; next; next = allocator->transfers.items[next].next)
        count++;
    if (count * (span->frequency - frequency) > (float)JUMP_COST * frequency)
        return false;
    uint32_t index = span->first_terminator;
    while (!can_hoist_to(allocator, edge, index) || rewriter->hoisted[index])
        if (!allocator->steps.items[index].live_flags || --index == span->first_step ||
            index + FARTHEST < span->first_terminator)
            return false;
    for (uint32_t next = allocator->edge_transfers[edge]; next; next = allocator->transfers.items[next].next) {
        const RegisterFacts *target = &allocator->cache->registers[allocator->transfers.items[next].to.id];
        for (uint32_t i = 0; i < target->atom_count; i++)
            cg_occupancy_fix(allocator, target->atoms[i], 2 * index, 2 * span->end_step);
    }
    rewriter->hoisted[index] = edge + 1;
    return true;
}

static void plan_edge(Rewriter *rewriter, uint32_t edge) {
    Allocator *allocator = rewriter->allocator;
    const BlockSpan *from = &allocator->spans[allocator->edges[edge].from],
                    *to = &allocator->spans[allocator->edges[edge].to];
    if (to->end_entry - to->first_entry == 1)
        rewriter->plans[edge] = EDGE_AT_TARGET;
    else if (only_jumps(allocator, from))
        rewriter->plans[edge] = EDGE_AT_SOURCE;
    else
        rewriter->plans[edge] = try_hoisting(rewriter, edge) ? EDGE_HOISTED : EDGE_OWN_BLOCK;
}

static void emit_edge(Rewriter *rewriter, uint32_t edge, uint32_t live_flags) {
    Allocator *allocator = rewriter->allocator;
    if (!allocator->edge_transfers[edge])
        return;
    Site site = edge_site(allocator, &allocator->edges[edge]);
    site.live_flags = live_flags;
    cg_transfer_emit_list(&rewriter->emitter, site, allocator->edge_transfers[edge]);
}

static void rewrite_copy(Rewriter *rewriter, uint32_t index) {
    Allocator *allocator = rewriter->allocator;
    const Step *step = &allocator->steps.items[index];
    const CodeOperand *operands = step_operands(allocator, step);
    if (operands[0].kind == CODE_VIRTUAL && allocator->uses.items[operands[0].value].flags & USE_GONE)
        return;
    bool sets_reserved = operands[0].kind == CODE_PHYSICAL && bitset_has(allocator->unavailable, operands[0].id);
    Transfer transfer = cg_resolve_copy(allocator, operands);
    transfer.reason = step->reason ? step->reason : operands[0].kind != operands[1].kind ? REASON_FIXED : REASON_CLASS;
    uint32_t first = allocator->origins.count;
    cg_transfer_emit(&rewriter->emitter,
                     (Site){2 * index, 2 * index + 1, step[1].live_flags, cg_steps_line(allocator, index)}, transfer);
    for (uint32_t i = first; sets_reserved && i < allocator->origins.count; i++)
        allocator->origins.items[i].serves = step->origin;
}

static void rewrite_instruction(Rewriter *rewriter, const Step *step) {
    Allocator *allocator = rewriter->allocator;
    CodeOperand *operands = step_operands(allocator, step);
    for (uint32_t i = 0; i < step->operand_count; i++) {
        if (operands[i].kind == CODE_VIRTUAL) {
            const Use *use = &allocator->uses.items[operands[i].value];
            PhysicalRegister whole = allocator->pieces.items[use->piece].physical;
            if (!whole)
                return; // a recipe, which is followed where it is needed
            operands[i] =
                code_physical(register_part(allocator->cache, whole, use->part), operands[i].flags & CODE_WRITTEN);
        } else if (operands[i].kind == CODE_LABEL && rewriter->redirects[operands[i].id]) {
            operands[i].id = rewriter->redirects[operands[i].id];
        }
    }
    CodeCursor cursor = {.code = allocator->code, .block = rewriter->emitter.block};
    code_link(&cursor, allocator->selected[step->origin])->first_operand = step->first_operand;
    ARRAY_PUSH(allocator->arena, allocator->origins, (Origin){.instruction = step->origin, .swapped = step->swapped});
}

static void start_block(Rewriter *rewriter, BlockId id) {
    rewriter->emitter.block = id;
    ARRAY_PUSH(&rewriter->allocator->context->function_arena, rewriter->allocator->code->order, id);
}

static void rewrite_steps(Rewriter *rewriter, const BlockSpan *span) {
    Allocator *allocator = rewriter->allocator;
    if (span->end_entry - span->first_entry == 1)
        emit_edge(rewriter, span->first_entry, 0);
    for (uint32_t i = span->first_step + 1; i < span->end_step; i++) {
        const Step *step = &allocator->steps.items[i];
        if (allocator->gap_transfers[i])
            cg_transfer_emit_list(&rewriter->emitter, gap_site(allocator, i), allocator->gap_transfers[i]);
        if (rewriter->hoisted[i])
            emit_edge(rewriter, rewriter->hoisted[i] - 1, step->live_flags);
        if (i == span->first_terminator && span->first_exit < span->end_exit &&
            rewriter->plans[allocator->exits[span->first_exit]] == EDGE_AT_SOURCE)
            emit_edge(rewriter, allocator->exits[span->first_exit], 0);
        if (step->opcode == OPCODE_COPY)
            rewrite_copy(rewriter, i);
        else if (step_is_described(step))
            rewrite_instruction(rewriter, step);
    }
}

// Makes the block, still empty, and leads the source's list of successors to it.
static void open_edge_block(Rewriter *rewriter, const BlockSpan *from, uint32_t exit) {
    Allocator *allocator = rewriter->allocator;
    Code *code = allocator->code;
    const Edge *edge = &allocator->edges[allocator->exits[exit]];
    BlockId target = allocator->spans[edge->to].block;
    const CodeBlock *source = &code->blocks.items[from->block];
    uint32_t target_depth = code->blocks.items[target].loop_depth;
    CodeBlock block = {.first_successor = code->block_lists.count,
                       .successor_count = 1,
                       .loop_depth = source->loop_depth < target_depth ? source->loop_depth : target_depth,
                       .frequency = source->frequency * edge->frequency / from->frequency};
    rewriter->redirects[target] = code->block_lists.items[source->first_successor + exit - from->first_exit] =
        code->blocks.count;
    ARRAY_PUSH(&code->context->function_arena, code->block_lists, target);
    ARRAY_PUSH(&code->context->function_arena, code->blocks, block);
}

static void fill_edge_block(Rewriter *rewriter, uint32_t edge) {
    Allocator *allocator = rewriter->allocator;
    Code *code = allocator->code;
    BlockId target = allocator->spans[allocator->edges[edge].to].block, id = rewriter->redirects[target];
    rewriter->redirects[target] = 0;
    start_block(rewriter, id);
    emit_edge(rewriter, edge, 0);
    CodeCursor cursor = {
        .code = code, .block = id, .line = edge_site(allocator, &allocator->edges[edge]).line, .reason = REASON_PHI};
    cg_code_insert_jump(&cursor, target);
    ARRAY_PUSH(allocator->arena, allocator->origins, (Origin){.instruction = NO_ORIGIN});
}

static void rewrite_span(Rewriter *rewriter, const BlockSpan *span) {
    Allocator *allocator = rewriter->allocator;
    for (uint32_t i = span->first_exit; i < span->end_exit; i++) {
        if (allocator->edge_transfers[allocator->exits[i]])
            plan_edge(rewriter, allocator->exits[i]);
        if (rewriter->plans[allocator->exits[i]] == EDGE_OWN_BLOCK)
            open_edge_block(rewriter, span, i);
    }
    start_block(rewriter, span->block);
    rewrite_steps(rewriter, span);
    for (uint32_t i = span->first_exit; i < span->end_exit; i++)
        if (rewriter->plans[allocator->exits[i]] == EDGE_OWN_BLOCK)
            fill_edge_block(rewriter, allocator->exits[i]);
}

void cg_rewrite_code(Allocator *allocator) {
    CgArena *arena = allocator->arena;
    Code *code = allocator->code;
    Rewriter rewriter = {.allocator = allocator,
                         .emitter = {.allocator = allocator},
                         .plans = ARENA_NEW(arena, uint8_t, allocator->edge_count),
                         .hoisted = ARENA_NEW(arena, uint32_t, allocator->steps.count),
                         .redirects = ARENA_NEW(arena, BlockId, code->blocks.count)};
    size_t expected = (size_t)allocator->steps.count + allocator->transfers.count + ROOM_FOR_FRAME;
    cg_code_start_again(code, expected);
    cg_code_take_order(code);
    ARRAY_RESERVE(arena, allocator->origins, expected);
    ARRAY_PUSH(arena, allocator->origins, (Origin){0});
    for (uint32_t index = 0; index < allocator->span_count; index++)
        rewrite_span(&rewriter, &allocator->spans[index]);
}
