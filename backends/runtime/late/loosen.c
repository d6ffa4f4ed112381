// A web that takes in an argument or a result could never move, and one that runs through tied operands and phis only
// as a whole. So each of those places gets a copy of the register to itself, which costs nothing for as long as both
// ends keep one colour.
#include "late/webs.h"

#include "late/holdings.h"
#include "machine/moves.h"
#include "machine/subclasses.h"
#include "mir/edit.h"

static void find_colours(WebGraph *graph) {
    RegisterCache *cache = graph->flow.cache;
    const RegisterTables *tables = cache->tables;
    const PartId *lanes = tables->pair_type ? cg_subclasses_of_type(cache, tables->pair_type)->lanes : NULL;
    for (uint32_t unit = 0; unit < MOST_UNITS; unit++)
        graph->colours[unit].mate = NO_COLOUR;
    for (PhysicalRegister physical = 1; physical < tables->register_count; physical++) {
        if (tables->registers[physical].type != flow_word_type(&graph->flow) ||
            tables->registers[physical].unit_count != 1)
            continue;
        graph->colours[colour_of(graph, physical)].half = physical;
        if (subclasses_has(cache, cache->carriers, physical))
            bitset_add(graph->allocatable.words, colour_of(graph, physical));
    }
    graph->allocatable = units_without(graph->allocatable, graph->flow.fixed);
    for (PhysicalRegister pair = 1; lanes && pair < tables->register_count; pair++) {
        PhysicalRegister low = register_part(cache, pair, lanes[0]), high = register_part(cache, pair, lanes[1]);
        if (tables->registers[pair].type != tables->pair_type || tables->registers[pair].unit_count != 2 || !low ||
            !high)
            continue;
        ColourFacts *lower = &graph->colours[colour_of(graph, low)], *upper = &graph->colours[colour_of(graph, high)];
        if (lower->half == low && upper->half == high && lower->mate == NO_COLOUR && upper->mate == NO_COLOUR) {
            *lower = (ColourFacts){low, pair, colour_of(graph, high)};
            upper->mate = colour_of(graph, low);
        }
    }
}

static void find_pair_copy(WebGraph *graph) {
    const CodeFlow *flow = &graph->flow;
    const RegisterTables *tables = flow->cache->tables;
    for (const Move *move = tables->moves; move < tables->moves + tables->move_count; move++)
        if (tables->pair_type && flow->cache->moves[move - tables->moves].usable &&
            cg_stand_ins_copied_bits(flow, move->opcode, flow->flags) == tables->pair_type)
            graph->pair_copy = move->opcode;
}

static void insert_copy(const WebGraph *graph, const CodeCursor *cursor, uint32_t to, uint32_t from) {
    CodeOperand operands[] = {code_physical(graph->colours[to].half, CODE_WRITTEN),
                              code_physical(graph->colours[from].half, 0)};
    code_insert(cursor, OPCODE_COPY, operands, COUNT_OF(operands));
}

// Where no instruction copies one register of the kind to another, there are two, so that a carrier can come between.
static void insert_idle_copies(const WebGraph *graph, const CodeCursor *cursor, UnitSet units) {
    RegisterCache *cache = graph->flow.cache;
    FOR_EACH_UNIT(unit, units_common(units, graph->allocatable)) {
        PhysicalRegister half = graph->colours[unit].half;
        insert_copy(graph, cursor, unit, unit);
        if (!cg_move_choose_copy(cache, half, half, flow_word_type(&graph->flow)).move)
            insert_copy(graph, cursor, unit, unit);
    }
}

// Gives whether the instruction is a copy, and has given way to copies of halves.
static bool take_copy_apart(const WebGraph *graph, const CodeCursor *cursor, const CodeInstruction *instruction) {
    const CodeFlow *flow = &graph->flow;
    uint32_t half_bits = flow_word_type(flow);
    uint32_t count =
        cg_stand_ins_copied_bits(flow, instruction->opcode, flow_live_after(flow, instruction)) / half_bits;
    const CodeOperand *operands = code_operands(flow->code, instruction);
    uint8_t to[2], from[2];
    if (!count || webs_split_register(graph, (PhysicalRegister)operands[0].id, to) != count ||
        webs_split_register(graph, (PhysicalRegister)operands[1].id, from) != count)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        MoveRequest request = {MOVE_COPY, graph->colours[to[i]].half, graph->colours[from[i]].half, half_bits,
                               .live_flags = UINT32_MAX};
        const Move *move = cg_move_choose(flow->cache, request).move;
        if (!bitset_has(graph->allocatable.words, to[i]) ||
            (count > 1 && !(move && cg_stand_ins_copied_bits(flow, move->opcode, flow->flags) == half_bits)))
            return false;
    }
    for (uint32_t i = 0; i < count; i++)
        insert_copy(graph, cursor, to[i], from[i]);
    return true;
}

static UnitSet tied_inputs(const CodeFlow *flow, const CodeInstruction *instruction) {
    const InstructionInfo *info = code_info(flow->code, instruction);
    UnitSet units = {0};
    for (uint32_t i = 0; instruction->opcode >= OPCODE_FIRST_DESCRIBED && i < info->output_count; i++)
        if (info->operands[i].tied_to != NO_OPERAND)
            units = units_union(units, flow->units[code_operands(flow->code, instruction)[i].id]);
    return units;
}

static void loosen_instruction(const WebGraph *graph, const UnitSet *phis, BlockId block, InstructionId id) {
    const CodeFlow *flow = &graph->flow;
    Code *code = flow->code;
    const CodeInstruction *instruction = code_at(code, id);
    CodeCursor cursor = {code, block, id, instruction->line, instruction->reason ? instruction->reason : REASON_CLASS};
    if (take_copy_apart(graph, &cursor, instruction)) {
        cg_code_remove(code, block, id);
    } else if (code_has(code, instruction, INSTRUCTION_CALLS | INSTRUCTION_RETURNS)) {
        UnitAccesses accesses = cg_flow_accesses(flow, instruction);
        cursor.reason = REASON_FIXED;
        insert_idle_copies(graph, &cursor, accesses.reads);
        cursor.before = code_at(code, id)->next;
        if (cursor.before)
            insert_idle_copies(graph, &cursor, units_common(accesses.writes, flow->live_after[id]));
    } else if (!code_has(code, instruction, INSTRUCTION_TERMINATES)) {
        cursor.reason = REASON_TIED;
        insert_idle_copies(graph, &cursor, tied_inputs(flow, instruction));
    } else if (!code_has(code, code_at(code, instruction->previous), INSTRUCTION_TERMINATES)) {
        UnitSet units = {0};
        for (const CodeInstruction *exit = instruction; code_branch_target(code, exit);
             exit = code_at(code, exit->next))
            units = units_union(units, phis[code_branch_target(code, exit)->id]);
        cursor.reason = REASON_PHI;
        insert_idle_copies(graph, &cursor, units);
    }
}

// By block, the live units whose values depend on the way in.
static const UnitSet *find_phis(const WebGraph *graph) {
    const Code *code = graph->flow.code;
    UnitSet *phis = ARENA_NEW(&code->context->function_arena, UnitSet, code->blocks.count);
    if (!graph->flow.cache->tables->pair_type) // it takes a walk of its own, and pays only in the longer search
        return phis;
    HoldingsWalk walk = cg_holdings_start(&graph->flow);
    FOR_EACH_BLOCK (block, code) {
        cg_holdings_enter(&walk, block);
        FOR_EACH_UNIT(unit, units_common(graph->flow.live_in[block], graph->allocatable)) {
            const NumberedValue *value = numbered(&walk.numbering, walk.numbering.now[graph->colours[unit].half]);
            if (value->op == OP_PHI && value->value == block)
                bitset_add(phis[block].words, unit);
        }
        FOR_EACH_INSTRUCTION (instruction, code, block)
            cg_holdings_pass(&walk, instruction);
    }
    return phis;
}

void cg_webs_loosen(WebGraph *graph) {
    Code *code = graph->flow.code;
    find_colours(graph);
    find_pair_copy(graph);
    cg_flow_remove_dead(&graph->flow);
    const UnitSet *phis = find_phis(graph);
    FOR_EACH_BLOCK (block, code) {
        for (InstructionId id = code_block(code, block)->first, next; id; id = next) {
            next = code_at(code, id)->next;
            loosen_instruction(graph, phis, block, id);
        }
    }
    BlockId entry = code->order.items[0];
    InstructionId first = code_block(code, entry)->first;
    insert_idle_copies(
        graph, &(CodeCursor){code, entry, first, code_at(code, first)->line, REASON_FIXED},
        units_common(graph->flow.live_in[entry], cg_flow_units(&graph->flow, code->frame->argument_units)));
    cg_flow_remove_dead(&graph->flow);
}
