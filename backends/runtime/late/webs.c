// One walk gives each write, and each unit that is live into a block, a strand of its own, and ties together the
// strands that an edge or a tied operand joins. Those that are tied together are then one web.
#include "late/webs.h"

#include "late/holdings.h"
#include "machine/moves.h"

enum { FARTHEST_FELLOW = 16 };

typedef struct {
    uint32_t parent; // itself, if it speaks for the others
    UnitSet allowed;
    WebId web;
    uint8_t colour;
} Strand;

typedef struct {
    uint32_t first, second; // strands
} StrandClash;

typedef struct {
    WebGraph *graph;
    const CodeFlow *flow;
    CgArena *arena;
    HoldingsWalk walk;
    ARRAY(Strand) strands;
    ARRAY(StrandClash) clashes;
    uint32_t *entry_strands; // by block: the first of those that are live into it
    uint32_t now[MOST_UNITS];
    UnitSet live; // before the instruction in hand
} WebFinder;

// ---- Strands ----

static uint32_t new_strand(WebFinder *finder, uint32_t unit) {
    UnitSet allocatable = finder->graph->allocatable;
    ARRAY_PUSH(finder->arena, finder->strands,
               (Strand){.parent = finder->strands.count,
                        .allowed = bitset_has(allocatable.words, unit) ? allocatable : NO_UNITS,
                        .colour = (uint8_t)unit});
    return finder->strands.count - 1;
}

static Strand *leader(const WebFinder *finder, uint32_t strand) {
    Strand *strands = finder->strands.items;
    while (strands[strand].parent != strand)
        strand = strands[strand].parent = strands[strands[strand].parent].parent;
    return &strands[strand];
}

static void confine(const WebFinder *finder, uint32_t strand, UnitSet colours) {
    Strand *own = leader(finder, strand);
    own->allowed = units_common(own->allowed, colours);
}

static void tie(const WebFinder *finder, uint32_t strand, uint32_t other) {
    confine(finder, other, leader(finder, strand)->allowed);
    leader(finder, strand)->parent = leader(finder, other)->parent;
}

static UnitSet movable(const WebFinder *finder, UnitSet units) {
    return units_common(units, finder->graph->allocatable);
}

static void pin(const WebFinder *finder, UnitSet units) {
    FOR_EACH_UNIT(unit, movable(finder, units))
    confine(finder, finder->now[unit], NO_UNITS);
}

static ValueNumber value_in(WebFinder *finder, uint32_t unit) {
    return cg_numbering_read(&finder->walk.numbering, finder->graph->colours[unit].half);
}

static void add_clash(WebFinder *finder, uint32_t first, uint32_t second) {
    ARRAY_PUSH(finder->arena, finder->clashes, (StrandClash){first, second});
}

// Two webs may share a unit if they hold the same value whenever either is written while the other is live.
static void write_units(WebFinder *finder, UnitSet written, UnitSet live) {
    FOR_EACH_UNIT(unit, written)
    finder->now[unit] = new_strand(finder, unit);
    FOR_EACH_UNIT(unit, written)
    FOR_EACH_UNIT(other, units_union(live, written))
    if (other != unit && (bitset_has(written.words, other) || value_in(finder, unit) != value_in(finder, other)))
        add_clash(finder, finder->now[unit], finder->now[other]);
}

// ---- Sites ----

static bool can_be_site(const WebFinder *finder, const CodeInstruction *instruction) {
    const Code *code = finder->flow->code;
    const CodeOperand *operands = code_operands(code, instruction);
    uint8_t colours[2];
    if (instruction->operand_count > MOST_SITE_OPERANDS ||
        instruction->opcode >= code->context->machine->instruction_count ||
        code_has(code, instruction, INSTRUCTION_CALLS | INSTRUCTION_RETURNS))
        return false;
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (operands[i].kind == CODE_PHYSICAL &&
            !webs_split_register(finder->graph, (PhysicalRegister)operands[i].id, colours))
            return false;
    return true;
}

static void note_operands(const WebFinder *finder, WebSite *site, const CodeOperand *operands, uint8_t written) {
    for (uint32_t i = 0; i < site->operand_count; i++) {
        uint8_t colours[2];
        uint32_t count = operands[i].kind == CODE_PHYSICAL && (operands[i].flags & CODE_WRITTEN) == written
                             ? webs_split_register(finder->graph, (PhysicalRegister)operands[i].id, colours)
                             : 0;
        for (uint32_t half = 0; half < count; half++)
            site->operands[i][half] = finder->now[colours[half]];
    }
}

static void note_constraints(WebFinder *finder, WebSite *site, const InstructionInfo *info) {
    site->can_turn = site->operand_count == 3 && info->output_count == 1 && info->commuting[0] == 1 &&
                     info->commuting[1] == 2 && !info->operands[0].early_clobber && !site->operands[0][1] &&
                     site->operands[1][0] != site->operands[2][0];
    for (uint32_t output = 0; output < info->output_count; output++) {
        const OperandInfo *operand = &info->operands[output];
        for (uint32_t half = 0; half < 2 && site->operands[output][half]; half++) {
            if (operand->tied_to != NO_OPERAND && !site->can_turn)
                tie(finder, site->operands[output][half], site->operands[operand->tied_to][half]);
            for (uint32_t i = 2U * info->output_count; operand->early_clobber && i < 2U * site->operand_count; i++)
                if (i / 2 != operand->tied_to && site->operands[i / 2][i % 2])
                    add_clash(finder, site->operands[output][half], site->operands[i / 2][i % 2]);
        }
    }
}

static void find_holders(WebFinder *finder, WebSite *site, const CodeInstruction *instruction) {
    const CodeFlow *flow = finder->flow;
    const CodeOperand *operands = code_operands(flow->code, instruction);
    UnitSet writes = cg_flow_accesses(flow, instruction).writes;
    NumberedWrites results;
    uint32_t count = 0;
    if (site->is_copy)
        site->holders[count++] = site->operands[1][0];
    if (!cg_flow_is_pure(flow->code, instruction) || !site->operand_count || !(operands->flags & CODE_WRITTEN) ||
        numbering_is_pair(&finder->walk.numbering, (PhysicalRegister)operands->id) ||
        units_meet(units_without(writes, flow->units[operands->id]), flow_live_after(flow, instruction)) ||
        !cg_numbering_writes(&finder->walk.numbering, code_info(flow->code, instruction), operands, true, &results))
        return;
    for (uint32_t i = 0; i < results.count; i++)
        FOR_EACH_UNIT(unit, finder->live)
    if (results.items[i].physical == operands->id && value_in(finder, unit) == results.items[i].value &&
        count < MOST_HOLDERS && finder->now[unit] != site->holders[0])
        site->holders[count++] = finder->now[unit];
}

// A spill or a reload keeps its move, and nothing moves into the way of that one's index.
static void confine_to_move(const WebFinder *finder, const WebSite *site, const CodeInstruction *instruction) {
    const Code *code = finder->flow->code;
    const RegisterTables *tables = finder->flow->cache->tables;
    const Move *move = &tables->moves[code_operands(code, instruction)[2].value];
    UnitSet colours = {0};
    FOR_EACH_UNIT(unit, finder->graph->allocatable)
    if (move_end_has(tables, move->kind == MOVE_LOAD ? move->to : move->from, finder->graph->colours[unit].half))
        bitset_add(colours.words, unit);
    UnitSet index = flow_index_units(finder->flow, instruction);
    for (uint32_t half = 0; half < 2; half++)
        confine(finder, site->operands[0][half], site->operands[0][1] ? NO_UNITS : units_without(colours, index));
    FOR_EACH_UNIT(unit, units_without(finder->live, index))
    confine(finder, finder->now[unit], units_without(finder->graph->allocatable, index));
}

static void follow_edges(WebFinder *finder, const CodeInstruction *instruction) {
    const Code *code = finder->flow->code;
    BlockId target;
    for (uint32_t i = 0; (target = cg_flow_target(code, instruction, i)) != NO_BLOCK; i++) {
        uint32_t strand = target < code->blocks.count ? finder->entry_strands[target] : 0;
        FOR_EACH_UNIT(unit, strand ? movable(finder, finder->flow->live_in[target]) : NO_UNITS)
        tie(finder, strand++, finder->now[unit]);
    }
}

static void follow_instruction(WebFinder *finder, BlockId block, const CodeInstruction *instruction) {
    const CodeFlow *flow = finder->flow;
    const InstructionInfo *info = code_info(flow->code, instruction);
    const CodeOperand *operands = code_operands(flow->code, instruction);
    UnitAccesses accesses = cg_flow_accesses(flow, instruction);
    UnitSet live = movable(finder, flow_live_after(flow, instruction));
    bool is_site = can_be_site(finder, instruction);
    WebSite site = {.instruction = code_id(flow->code, instruction),
                    .block = block,
                    .operand_count = (uint8_t)(is_site ? instruction->operand_count : 0),
                    .is_copy = instruction->opcode == OPCODE_COPY};
    const InstructionInfo *implied = cg_flow_descriptor(flow, instruction);
    pin(finder, is_site ? flow_units_of_list(flow, implied->implicit_uses) : accesses.reads);
    note_operands(finder, &site, operands, 0);
    find_holders(finder, &site, instruction);
    if (instruction->clobbers)
        FOR_EACH_UNIT(unit, units_without(live, units_union(accesses.writes, accesses.clobbers)))
    confine(finder, finder->now[unit], units_without(finder->graph->allocatable, accesses.clobbers));
    cg_holdings_pass(&finder->walk, instruction);
    write_units(finder, movable(finder, units_union(accesses.writes, units_common(accesses.clobbers, live))), live);
    pin(finder, is_site ? flow_units_of_list(flow, implied->implicit_defs) : accesses.writes);
    note_operands(finder, &site, operands, CODE_WRITTEN);
    follow_edges(finder, instruction);
    finder->live = live;
    if (!is_site)
        return;
    site.is_access = implied != info;
    if (site.is_access)
        confine_to_move(finder, &site, instruction);
    else if (!site.is_copy)
        note_constraints(finder, &site, info);
    if (!site.is_access)
        site.stand_ins = cg_stand_ins_find(&finder->graph->stand_ins, instruction->opcode, NO_OPERAND,
                                           flow_live_after(flow, instruction));
    ARRAY_PUSH(finder->arena, finder->graph->sites, site);
}

static void follow_block(WebFinder *finder, BlockId block) {
    const Code *code = finder->flow->code;
    cg_holdings_enter(&finder->walk, block);
    finder->live = movable(finder, finder->flow->live_in[block]);
    bool is_entry = block == code->order.items[0];
    if (is_entry) {
        write_units(finder, finder->live, finder->live);
        pin(finder, units_common(finder->live, cg_flow_units(finder->flow, code->frame->argument_units)));
    }
    uint32_t strand = finder->entry_strands[block];
    FOR_EACH_UNIT(unit, finder->live) {
        if (is_entry)
            tie(finder, strand, finder->now[unit]);
        finder->now[unit] = strand++;
    }
    FOR_EACH_INSTRUCTION (instruction, code, block)
        follow_instruction(finder, block, instruction);
}

// ---- From strands to webs ----

static WebId web_of(const WebFinder *finder, uint32_t strand) {
    return leader(finder, strand)->web;
}

static void list_once(CgArena *arena, WebList *list, uint32_t item) {
    if (!list->count || list->items[list->count - 1] != item)
        ARRAY_PUSH(arena, *list, item);
}

// The colours that the operand's half can have in some stand-in.
static UnitSet colours_for(const WebGraph *graph, const WebSite *site, uint32_t index, uint32_t half) {
    const Code *code = graph->flow.code;
    UnitSet colours = {0};
    for (const Opcode *opcode = &graph->stand_ins.lists.items[site->stand_ins]; *opcode; opcode++) {
        const ClassInfo *info =
            &graph->flow.cache->tables->classes[code->descriptors[*opcode].operands[index].register_class];
        for (uint32_t i = 0; i < info->order_count; i++) {
            uint8_t halves[2];
            if (webs_split_register(graph, info->order[i], halves) > half)
                bitset_add(colours.words, halves[half]);
        }
    }
    return colours;
}

static void attach_site(const WebFinder *finder, SiteId id) {
    WebGraph *graph = finder->graph;
    WebSite *site = &graph->sites.items[id];
    for (uint32_t i = 0; i < 2U * site->operand_count; i++) {
        WebId *operand = &site->operands[i / 2][i % 2];
        if (!*operand)
            continue;
        Web *web = &graph->webs.items[ *operand = web_of(finder, *operand)];
        list_once(finder->arena, &web->sites, id);
        if (!site->is_copy && !site->is_access)
            web->allowed = units_common(web->allowed, colours_for(graph, site, i / 2, i % 2));
    }
    for (uint32_t i = 0; i < MOST_HOLDERS && site->holders[i]; i++)
        list_once(finder->arena, &graph->webs.items[site->holders[i] = web_of(finder, site->holders[i])].sites, id);
}

static void add_neighbour(const WebFinder *finder, Web *web, WebId other) {
    const Web *neighbour = &finder->graph->webs.items[other];
    if (!units_meet(neighbour->allowed, neighbour->allowed))
        bitset_remove(web->allowed.words, neighbour->colour);
    else if (units_meet(web->allowed, neighbour->allowed))
        list_once(finder->arena, &web->neighbours, other);
}

static void drop_repeated_neighbours(WebGraph *graph, CgArena *arena) {
    WebId *seen_by = ARENA_NEW(arena, WebId, graph->webs.count);
    for (WebId id = 1; id < graph->webs.count; id++) {
        WebList *list = &graph->webs.items[id].neighbours;
        uint32_t count = 0;
        for (uint32_t i = 0; i < list->count; i++) {
            if (seen_by[list->items[i]] != id)
                list->items[count++] = list->items[i];
            seen_by[list->items[i]] = id;
        }
        list->count = count;
    }
}

static void gather_webs(WebFinder *finder) {
    WebGraph *graph = finder->graph;
    for (uint32_t i = 0; i < finder->strands.count; i++) {
        Strand *strand = leader(finder, i);
        if (i && strand->web)
            continue;
        strand->web = graph->webs.count;
        ARRAY_PUSH(finder->arena, graph->webs, (Web){.allowed = strand->allowed, .colour = strand->colour});
    }
    for (SiteId id = 0; id < graph->sites.count; id++)
        attach_site(finder, id);
    for (Web *web = graph->webs.items; web < graph->webs.items + graph->webs.count; web++) {
        UnitSet others = web->allowed;
        bitset_remove(others.words, web->colour);
        if (!bitset_has(web->allowed.words, web->colour) || !units_meet(others, others))
            web->allowed = NO_UNITS;
    }
    for (uint32_t i = 0; i < finder->clashes.count; i++) {
        WebId first = web_of(finder, finder->clashes.items[i].first),
              second = web_of(finder, finder->clashes.items[i].second);
        add_neighbour(finder, &graph->webs.items[first], second);
        add_neighbour(finder, &graph->webs.items[second], first);
    }
    drop_repeated_neighbours(graph, finder->arena);
}

// ---- Copies that could be one ----

static bool site_names(const WebSite *site, const InstructionInfo *info, WebId web, bool only_writes) {
    uint32_t count = (site->is_copy || site->is_access) && only_writes ? 1
                     : only_writes                                     ? info->output_count
                                                                       : site->operand_count;
    for (uint32_t i = 0; i < count; i++)
        if (site->operands[i][0] == web || site->operands[i][1] == web)
            return true;
    return false;
}

// Whether `copy` could be done on the other side of the sites that lie between `first` and `last`.
static bool can_cross(const WebGraph *graph, const WebSite *copy, SiteId first, SiteId last) {
    const Code *code = graph->flow.code;
    for (const WebSite *site = &graph->sites.items[first + 1]; site < &graph->sites.items[last]; site++) {
        const InstructionInfo *info = code_info(code, code_at(code, site->instruction));
        if (site_names(site, info, copy->operands[0][0], false) || site_names(site, info, copy->operands[1][0], true))
            return false;
    }
    return true;
}

static void find_fellows(WebGraph *graph, SiteId first) {
    const Code *code = graph->flow.code;
    WebSite *sites = graph->sites.items;
    for (SiteId last = first + 1; last < graph->sites.count && last <= first + FARTHEST_FELLOW &&
                                  code_at(code, sites[last - 1].instruction)->next == sites[last].instruction;
         last++) {
        if (sites[last].is_copy && sites[last].operands[1][0] != sites[first].operands[0][0] &&
            (can_cross(graph, &sites[first], first, last) || can_cross(graph, &sites[last], first, last))) {
            ARRAY_PUSH(&code->context->function_arena, sites[first].fellows, last);
            ARRAY_PUSH(&code->context->function_arena, sites[last].fellows, first);
        }
    }
}

void cg_webs_find(WebGraph *graph) {
    const Code *code = graph->flow.code;
    WebFinder finder = {.graph = graph,
                        .flow = &graph->flow,
                        .arena = &code->context->function_arena,
                        .walk = cg_holdings_start(&graph->flow),
                        .entry_strands = ARENA_NEW(&code->context->function_arena, uint32_t, code->blocks.count)};
    new_strand(&finder, 0);
    for (uint32_t unit = 0; unit < graph->flow.cache->tables->unit_count; unit++)
        finder.now[unit] = new_strand(&finder, unit);
    for (uint32_t i = 0; i < finder.strands.count; i++)
        confine(&finder, i, NO_UNITS);
    FOR_EACH_BLOCK (block, code) {
        finder.entry_strands[block] = finder.strands.count;
        FOR_EACH_UNIT(unit, movable(&finder, graph->flow.live_in[block]))
        new_strand(&finder, unit);
    }
    FOR_EACH_BLOCK (block, code)
        follow_block(&finder, block);
    gather_webs(&finder);
    for (SiteId id = 0; graph->pair_copy && id < graph->sites.count; id++)
        if (graph->sites.items[id].is_copy)
            find_fellows(graph, id);
}
