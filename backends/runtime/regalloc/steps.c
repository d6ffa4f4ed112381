// Lays the selector's blocks out in one line of steps, with the edges between them, and phis as copies on the edges.
#include "regalloc/allocator.h"

// Every instruction takes room, however seldom it runs.
static const float LEAST_FREQUENCY = 1.0F / 128;

VirtualRegister cg_steps_new_virtual(Allocator *allocator, const TypeFacts *type) {
    ARRAY_PUSH(allocator->arena, allocator->variables, (LiveRange){.type = type});
    return allocator->variables.count - 1;
}

static uint32_t add_copy_operands(Allocator *allocator, CodeOperand to, CodeOperand from) {
    to.flags |= CODE_WRITTEN;
    from.flags = 0;
    Code *code = allocator->code;
    ARRAY_PUSH(&code->context->function_arena, code->operands, to);
    ARRAY_PUSH(&code->context->function_arena, code->operands, from);
    return code->operands.count - 2;
}

Step cg_steps_copy(Allocator *allocator, const Step *served, CodeOperand to, CodeOperand from) {
    return (Step){.opcode = OPCODE_COPY,
                  .first_operand = add_copy_operands(allocator, to, from),
                  .operand_count = 2,
                  .origin = served->origin,
                  .span = served->span};
}

void cg_steps_add_join(Allocator *allocator, uint32_t edge, CodeOperand to, CodeOperand from) {
    Join join = {.first_operand = add_copy_operands(allocator, to, from), .next = allocator->edges[edge].first_join};
    allocator->edges[edge].first_join = allocator->joins.count;
    ARRAY_PUSH(allocator->arena, allocator->joins, join);
}

void cg_steps_replace(Allocator *allocator, Steps steps) {
    allocator->steps = steps;
    for (uint32_t index = 0, i = 0; index < allocator->span_count; index++) {
        BlockSpan *span = &allocator->spans[index];
        span->first_step = i;
        while (steps.items[i].span == index)
            i++;
        span->end_step = span->first_terminator = i;
        while (step_is_described(&steps.items[span->first_terminator - 1]) &&
               step_info(allocator, &steps.items[span->first_terminator - 1])->properties & INSTRUCTION_TERMINATES)
            span->first_terminator--;
    }
}

static bool is_unchanging(const Allocator *allocator, uint32_t physical) {
    return bitset_has(allocator->unavailable, physical) && !bitset_has(allocator->changed, physical) &&
           !allocator->cache->registers[physical].flags;
}

static bool is_pure(const Allocator *allocator, const InstructionInfo *info) {
    if (info->output_count != 1 || (info->properties && !(info->properties & INSTRUCTION_REPEATABLE)))
        return false;
    for (const PhysicalRegister *read = info->implicit_uses; read && *read; read++)
        if (!is_unchanging(allocator, *read))
            return false;
    for (const PhysicalRegister *written = info->implicit_defs; written && *written; written++)
        if (!allocator->cache->registers[*written].flags)
            return false;
    return info->operands[0].tied_to == NO_OPERAND;
}

bool cg_steps_is_repeatable(const Allocator *allocator, const Step *step) {
    const CodeOperand *operands = step_operands(allocator, step);
    if (!step->operand_count || operands[0].kind != CODE_VIRTUAL || !(operands[0].flags & CODE_WRITTEN))
        return false;
    for (uint32_t i = 1; i < step->operand_count; i++)
        if (operands[i].kind == CODE_VIRTUAL ||
            (operands[i].kind == CODE_PHYSICAL && !is_unchanging(allocator, operands[i].id)))
            return false;
    if (allocator->variables.items[operands[0].id].type->lanes || part_offset(allocator->cache, operands[0].part))
        return false;
    return !step_is_described(step) || is_pure(allocator, step_info(allocator, step));
}

uint32_t cg_steps_line(const Allocator *allocator, uint32_t step) {
    return allocator->selected[allocator->steps.items[step].origin].line;
}

// The selector's blocks know their own frequencies but not those of their edges. An edge that is the only way into a
// block runs as often as the block; the other edges out of its source share what is left.
static void estimate_edge_frequencies(Allocator *allocator, const BlockSpan *from) {
    float left = from->frequency;
    uint32_t unknown = 0;
    for (uint32_t i = from->first_exit; i < from->end_exit; i++) {
        const BlockSpan *to = &allocator->spans[allocator->edges[allocator->exits[i]].to];
        if (to->end_entry - to->first_entry == 1)
            left -= to->frequency;
        else
            unknown++;
    }
    for (uint32_t i = from->first_exit; i < from->end_exit; i++) {
        Edge *edge = &allocator->edges[allocator->exits[i]];
        const BlockSpan *to = &allocator->spans[edge->to];
        float share = to->end_entry - to->first_entry == 1 ? to->frequency : left / (float)unknown;
        edge->frequency = share > to->frequency ? to->frequency : share < LEAST_FREQUENCY ? LEAST_FREQUENCY : share;
    }
}

static void build_edges(Allocator *allocator, const uint32_t *span_numbers) {
    const Code *code = allocator->code;
    BlockSpan *spans = allocator->spans;
    for (uint32_t index = 0; index < allocator->span_count; index++) {
        const CodeBlock *block = &code->blocks.items[spans[index].block];
        for (uint32_t i = 0; i < block->successor_count; i++)
            spans[span_numbers[code_successor(code, block, i)] - 1].end_entry++;
    }
    for (uint32_t index = 0; index < allocator->span_count; index++) {
        uint32_t count = spans[index].end_entry;
        spans[index].first_entry = spans[index].end_entry = allocator->edge_count;
        allocator->edge_count += count;
    }
    allocator->edges = ARENA_NEW(allocator->arena, Edge, allocator->edge_count);
    allocator->exits = ARENA_NEW(allocator->arena, uint32_t, allocator->edge_count);
    for (uint32_t index = 0, exit = 0; index < allocator->span_count; index++) {
        const CodeBlock *block = &code->blocks.items[spans[index].block];
        spans[index].first_exit = exit;
        for (uint32_t i = 0; i < block->successor_count; i++) {
            uint32_t to = span_numbers[code_successor(code, block, i)] - 1;
            allocator->exits[exit++] = spans[to].end_entry;
            allocator->edges[spans[to].end_entry++] = (Edge){.from = index, .to = to};
        }
        spans[index].end_exit = exit;
    }
    for (uint32_t index = 0; index < allocator->span_count; index++)
        estimate_edge_frequencies(allocator, &spans[index]);
}

static void note_change(Allocator *allocator, uint32_t physical) {
    if (!bitset_has(allocator->unavailable, physical) || allocator->cache->tables->registers[physical].constant)
        return;
    for (const PhysicalRegister *alias = allocator->cache->registers[physical].aliases; *alias; alias++)
        bitset_add(allocator->changed, *alias);
}

// A call or a return that moves the stack pointer puts it back.
static void note_changes(Allocator *allocator, const Step *step) {
    const CodeOperand *operands = step_operands(allocator, step);
    for (uint32_t i = 0; i < step->operand_count; i++)
        if (operands[i].kind == CODE_PHYSICAL && operands[i].flags & CODE_WRITTEN)
            note_change(allocator, operands[i].id);
    const InstructionInfo *info = step_info(allocator, step);
    bool restores = info->properties & (INSTRUCTION_CALLS | INSTRUCTION_RETURNS);
    for (const PhysicalRegister *written = info->implicit_defs; written && *written; written++)
        if (!restores || *written != allocator->context->machine->calls->stack_pointer)
            note_change(allocator, *written);
}

// `entries` gives, for each block, 1 + the last edge from it that was seen.
static void add_phi(Allocator *allocator, const CodeInstruction *phi, const BlockSpan *span, const uint32_t *entries) {
    for (uint32_t i = 1; i < phi->operand_count; i += 2) {
        const CodeOperand *operands = code_operands(allocator->code, phi);
        uint32_t entry = entries[operands[i + 1].id];
        if (entry > span->first_entry)
            cg_steps_add_join(allocator, entry - 1, operands[0], operands[i]);
    }
}

static void add_block(Allocator *allocator, Steps *steps, uint32_t index, uint32_t *entries) {
    const BlockSpan *span = &allocator->spans[index];
    const CodeBlock *block = &allocator->code->blocks.items[span->block];
    for (uint32_t edge = span->first_entry; edge < span->end_entry; edge++)
        entries[allocator->spans[allocator->edges[edge].from].block] = edge + 1;

    steps->items[steps->count++] = (Step){.origin = block->first, .span = index};
    FOR_EACH_INSTRUCTION (instruction, allocator->code, span->block) {
        if (instruction->opcode == OPCODE_PHI) {
            add_phi(allocator, instruction, span, entries);
            continue;
        }
        steps->items[steps->count] = (Step){.opcode = instruction->opcode,
                                            .first_operand = instruction->first_operand,
                                            .operand_count = instruction->operand_count,
                                            .origin = code_id(allocator->code, instruction),
                                            .span = index};
        note_changes(allocator, &steps->items[steps->count++]);
    }
}

void cg_steps_build(Allocator *allocator) {
    const Code *code = allocator->code;
    ARRAY_RESERVE(allocator->arena, allocator->variables,
                  code->virtual_types.count + code->virtual_types.count / 16 + 16);
    const TypeFacts *type = cg_subclasses_of_type(allocator->cache, TYPE_NONE);
    cg_steps_new_virtual(allocator, type);
    for (VirtualRegister id = 1; id < code->virtual_types.count; id++) {
        if (type->type != code->virtual_types.items[id])
            type = cg_subclasses_of_type(allocator->cache, code->virtual_types.items[id]);
        cg_steps_new_virtual(allocator, type);
    }

    allocator->span_count = code->order.count;
    allocator->spans = ARENA_NEW(allocator->arena, BlockSpan, allocator->span_count);
    uint32_t *span_numbers = ARENA_NEW(allocator->arena, uint32_t, code->blocks.count);
    float entry_frequency = code->blocks.items[code->order.items[0]].frequency;
    for (uint32_t index = 0; index < allocator->span_count; index++) {
        BlockId block = code->order.items[index];
        float frequency = entry_frequency > 0 ? code->blocks.items[block].frequency / entry_frequency : 1;
        if (allocator->context->machine->minimises_size) // a move takes the same room anywhere, and loops break ties
            frequency = 1 + (float)code->blocks.items[block].loop_depth / 4;
        allocator->spans[index] =
            (BlockSpan){.block = block, .frequency = LEAST_FREQUENCY + (frequency < 1e12F ? frequency : 1e12F)};
        span_numbers[block] = index + 1;
    }
    build_edges(allocator, span_numbers);

    Steps steps = {0};
    ARRAY_RESERVE(allocator->arena, steps, (size_t)code->instructions.count + allocator->span_count + 1);
    ARRAY_PUSH(allocator->arena, allocator->joins, (Join){0});
    uint32_t *entries = ARENA_NEW(allocator->arena, uint32_t, code->blocks.count);
    for (uint32_t index = 0; index < allocator->span_count; index++)
        add_block(allocator, &steps, index, entries);
    steps.items[steps.count++] = (Step){.origin = NO_ORIGIN, .span = allocator->span_count};
    cg_steps_replace(allocator, steps);
}
