// Works out the transfers that carry each variable from piece to piece, in gaps and on edges, and those of the joins.
//
// A variable with a slot is stored either after each write, so that the slot is always right, or wherever a piece that
// may have changed it gives way to the slot: whichever runs less often.
#include "regalloc/allocator.h"

// The variable passes from one piece to another.
typedef struct {
    uint32_t from, to; // pieces
    uint32_t lane;
    uint32_t where; // a step, or an edge
    bool on_edge;
} PieceHandover;

typedef struct {
    uint32_t lane_id, piece;
} Mark;

typedef struct {
    Allocator *allocator;
    ARRAY(Segment) tiles; // the segments of the variable's pieces; their values are the pieces
    ARRAY(uint64_t) keys;
    ARRAY(PieceHandover) handovers;
    uint32_t lane_id; // counts the lanes that have been resolved
    Mark *exits;      // by span: the piece at its end
    uint32_t *handed; // by step: the latest lane that is handed over in the gap before it
    uint32_t *joined; // by edge: the latest lane that a join on it writes
} TransferResolver;

static ValuePlace piece_place(const Allocator *allocator, const Piece *piece, uint32_t lane) {
    const LiveRange *variable = &allocator->variables.items[piece->variable];
    if (piece->physical)
        return (ValuePlace){.kind = PLACE_REGISTER,
                            .id = lane_register(allocator, variable->type, piece->physical, lane)};
    if (variable->recipe)
        return (ValuePlace){.kind = PLACE_RECIPE, .id = variable->recipe};
    return (ValuePlace){.kind = PLACE_SLOT, .id = variable->first_slot - 1 + lane};
}

static uint32_t use_lane(const Allocator *allocator, const Use *use) {
    const TypeFacts *type = allocator->variables.items[use->variable].type;
    return type->lanes ? bits_trailing_zeros(cg_tuples_lanes(allocator->cache, type, use->part)) : 0;
}

static ValuePlace slot_place(const Allocator *allocator, const Use *use) {
    const TypeFacts *type = allocator->variables.items[use->variable].type;
    uint32_t lane = use_lane(allocator, use);
    ValuePlace place = piece_place(allocator, &(Piece){.variable = use->variable}, lane);
    place.offset = (uint16_t)(part_offset(allocator->cache, use->part) -
                              (type->lanes ? part_offset(allocator->cache, type->lanes[lane]) : 0));
    return place;
}

ValuePlace cg_resolve_use(const Allocator *allocator, const Use *use) {
    PhysicalRegister physical = allocator->pieces.items[use->piece].physical;
    if (!physical)
        return slot_place(allocator, use);
    return (ValuePlace){.kind = PLACE_REGISTER, .id = register_part(allocator->cache, physical, use->part)};
}

static uint32_t operand_bits(const Allocator *allocator, const CodeOperand *operand) {
    if (operand->kind == CODE_PHYSICAL)
        return allocator->cache->tables->registers[operand->id].bits;
    uint32_t bits = allocator->variables.items[operand->id].type->bits;
    uint32_t part_bits = operand->part ? allocator->cache->tables->parts[operand->part].bits : bits;
    return part_bits < bits ? part_bits : bits;
}

static ValuePlace operand_place(const Allocator *allocator, const CodeOperand *operand) {
    if (operand->kind == CODE_PHYSICAL)
        return (ValuePlace){.kind = PLACE_REGISTER, .id = operand->id};
    return cg_resolve_use(allocator, &allocator->uses.items[operand->value]);
}

Transfer cg_resolve_copy(const Allocator *allocator, const CodeOperand *operands) {
    uint32_t to_bits = operand_bits(allocator, &operands[0]), from_bits = operand_bits(allocator, &operands[1]);
    return (Transfer){.to = operand_place(allocator, &operands[0]),
                      .from = operand_place(allocator, &operands[1]),
                      .bits = (uint16_t)(to_bits < from_bits ? to_bits : from_bits),
                      .reason = REASON_PHI,
                      .keeps_rest = operands[0].kind == CODE_VIRTUAL &&
                                    allocator->uses.items[operands[0].value].flags & USE_READS};
}

static void add_transfer(Allocator *allocator, uint32_t *list, Transfer transfer) {
    if (transfer.to.kind == PLACE_RECIPE ||
        (transfer.to.kind == transfer.from.kind && transfer.to.id == transfer.from.id &&
         transfer.to.offset == transfer.from.offset))
        return;
    if (transfer.from.kind == PLACE_RECIPE && allocator->steps.items[transfer.from.id].opcode == OPCODE_UNDEFINED)
        return;
    transfer.next = *list;
    *list = allocator->transfers.count;
    ARRAY_PUSH(allocator->arena, allocator->transfers, transfer);
}

// ---- Handovers ----

static inline void add_handover(TransferResolver *resolver, PieceHandover handover) {
    if (handover.from == handover.to)
        return;
    ARRAY_PUSH(resolver->allocator->arena, resolver->handovers, handover);
    if (!handover.on_edge)
        resolver->handed[handover.where] = resolver->lane_id;
}

static void collect_tiles(TransferResolver *resolver, const LiveRange *variable, uint32_t lane) {
    Allocator *allocator = resolver->allocator;
    resolver->tiles.count = resolver->keys.count = 0;
    for (uint32_t index = variable->first_piece; index; index = allocator->pieces.items[index].next) {
        const Piece *piece = &allocator->pieces.items[index];
        for (uint32_t i = 0; i < piece->segment_count; i++) {
            Segment tile = allocator->segments.items[piece->first_segment + i];
            if (tile.lane != lane)
                continue;
            tile.value = index;
            // A loan sorts after the tile that starts where it does.
            ARRAY_PUSH(allocator->arena, resolver->keys,
                       (uint64_t)tile.start << 32 | (uint64_t)piece->is_loan << 31 | resolver->tiles.count);
            ARRAY_PUSH(allocator->arena, resolver->tiles, tile);
        }
    }
    cg_sort_numbers(allocator->arena, resolver->keys.items, resolver->keys.count);
}

static const Segment *tile_at(const TransferResolver *resolver, uint32_t rank) {
    return &resolver->tiles.items[resolver->keys.items[rank] & INT32_MAX];
}

static void find_handovers_in_gaps(TransferResolver *resolver, uint32_t lane) {
    const Allocator *allocator = resolver->allocator;
    const Segment *last = NULL, *before_last = NULL;
    for (uint32_t rank = 0; rank < resolver->keys.count; rank++) {
        const Segment *tile = tile_at(resolver, rank);
        bool is_loan = allocator->pieces.items[tile->value].is_loan;
        const Segment *source = last && last->start == tile->start ? before_last : last;
        if (source && source->end >= tile->start && allocator->steps.items[tile->start / 2].opcode != OPCODE_NONE)
            add_handover(resolver, (PieceHandover){source->value, tile->value, lane, tile->start / 2, false});
        if (is_loan)
            continue;
        before_last = last;
        last = tile;
        for (uint32_t index = span_index_at(allocator, tile->start);
             index < allocator->span_count && 2 * allocator->spans[index].end_step <= tile->end; index++)
            resolver->exits[index] = (Mark){resolver->lane_id, tile->value};
    }
}

static void find_handovers_on_edges(TransferResolver *resolver, const Segment *tile) {
    const Allocator *allocator = resolver->allocator;
    uint32_t index = span_index_at(allocator, tile->start);
    index += 2 * allocator->spans[index].first_step < tile->start;
    for (; index < allocator->span_count && 2 * allocator->spans[index].first_step < tile->end; index++) {
        for (uint32_t edge = allocator->spans[index].first_entry; edge < allocator->spans[index].end_entry; edge++) {
            Mark exit = resolver->exits[allocator->edges[edge].from];
            if (exit.lane_id == resolver->lane_id && resolver->joined[edge] != resolver->lane_id)
                add_handover(resolver, (PieceHandover){exit.piece, tile->value, tile->lane, edge, true});
        }
    }
}

static const Use *variable_use(const Allocator *allocator, const LiveRange *variable, uint32_t index) {
    return &allocator->uses.items[allocator->use_order[variable->first_use + index]];
}

static void find_handovers(TransferResolver *resolver, const LiveRange *variable, uint32_t lane) {
    const Allocator *allocator = resolver->allocator;
    resolver->lane_id++;
    for (uint32_t i = 0; i < variable->use_count; i++) {
        const Use *use = variable_use(allocator, variable, i);
        if (use->flags & USE_JOINS && use->flags & USE_WRITES && use_lane(allocator, use) == lane)
            resolver->joined[use->edge] = resolver->lane_id;
    }
    collect_tiles(resolver, variable, lane);
    find_handovers_in_gaps(resolver, lane);
    for (uint32_t i = 0; i < resolver->tiles.count; i++)
        find_handovers_on_edges(resolver, &resolver->tiles.items[i]);
}

// ---- Stores ----

// Whether the variable stays in its register until the same block writes it again, as in `x = a * 3; x += b`. Its uses
// are in the order of their pieces, and then of their positions.
static bool is_overwritten(const TransferResolver *resolver, const LiveRange *variable, uint32_t index) {
    enum { FARTHEST_STEPS = 32 };
    const Allocator *allocator = resolver->allocator;
    const Use *write = variable_use(allocator, variable, index);
    uint32_t step = write->position / 2, end = allocator->spans[allocator->steps.items[step].span].end_step;
    end = end < step + FARTHEST_STEPS ? end : step + FARTHEST_STEPS;
    while (++index < variable->use_count && !variable->type->lanes) {
        const Use *use = variable_use(allocator, variable, index);
        if (use->piece != write->piece || use->position / 2 >= end)
            return false;
        while (step < use->position / 2)
            if (resolver->handed[++step] == resolver->lane_id)
                return false;
        if (use->flags & USE_WRITES && use->position > write->position)
            return true;
    }
    return false;
}

static bool needs_store(const TransferResolver *resolver, const LiveRange *variable, uint32_t index) {
    const Use *use = variable_use(resolver->allocator, variable, index);
    return (use->flags & (USE_WRITES | USE_TIED)) == USE_WRITES &&
           resolver->allocator->pieces.items[use->piece].physical && !is_overwritten(resolver, variable, index);
}

// Dirt spreads from register to register. A chain that is still spreading after a few rounds is taken to be all dirty.
static void spread_dirt(const TransferResolver *resolver) {
    enum { ROUNDS = 8 };
    Piece *pieces = resolver->allocator->pieces.items;
    bool spread = true;
    for (uint32_t round = 0; spread && round <= ROUNDS; round++) {
        spread = false;
        for (uint32_t i = 0; i < resolver->handovers.count; i++) {
            Piece *from = &pieces[resolver->handovers.items[i].from], *to = &pieces[resolver->handovers.items[i].to];
            if (from->physical && to->physical && !to->is_dirty && (from->is_dirty || round == ROUNDS))
                spread = to->is_dirty = true;
        }
    }
}

static bool is_cheaper_to_store_at_writes(const TransferResolver *resolver, const LiveRange *variable) {
    const Allocator *allocator = resolver->allocator;
    float at_writes = 0, at_handovers = 0;
    bool possible = true;
    for (uint32_t i = 0; i < variable->use_count; i++) {
        const Use *use = variable_use(allocator, variable, i);
        allocator->pieces.items[use->piece].is_dirty |= (use->flags & USE_WRITES) != 0;
        if (!needs_store(resolver, variable, i))
            continue;
        at_writes += use->frequency * (float)bits_count(cg_tuples_lanes(allocator->cache, variable->type, use->part));
        possible &= use->position / 2 < allocator->spans[span_index_at(allocator, use->position)].first_terminator &&
                    !(allocator->steps.items[use->position / 2 + 1].live_flags & allocator->cache->fragile_flags);
    }
    spread_dirt(resolver);
    for (uint32_t i = 0; i < resolver->handovers.count; i++) {
        const PieceHandover *handover = &resolver->handovers.items[i];
        const Piece *from = &allocator->pieces.items[handover->from];
        if (from->physical && from->is_dirty && !allocator->pieces.items[handover->to].physical)
            at_handovers += handover->on_edge
                                ? 1.5F * allocator->edges[handover->where].frequency
                                : allocator->spans[allocator->steps.items[handover->where].span].frequency;
    }
    return possible && at_writes <= at_handovers;
}

static void store_join(Allocator *allocator, const Use *use) {
    Transfer transfer = cg_resolve_copy(allocator, &allocator->code->operands.items[use->operand]);
    transfer.to = slot_place(allocator, use);
    add_transfer(allocator, &allocator->edge_transfers[use->edge], transfer);
}

static void store_at_writes(const TransferResolver *resolver, const LiveRange *variable) {
    Allocator *allocator = resolver->allocator;
    for (uint32_t i = 0; i < variable->use_count; i++) {
        const Use *use = variable_use(allocator, variable, i);
        if (!needs_store(resolver, variable, i))
            continue;
        if (use->flags & USE_JOINS) {
            store_join(allocator, use);
            continue;
        }
        uint32_t after = use->position / 2 + 1;
        for (uint32_t lanes = cg_tuples_lanes(allocator->cache, variable->type, use->part); lanes; lanes &= lanes - 1) {
            uint32_t lane = bits_trailing_zeros(lanes);
            Transfer store = {.to = piece_place(allocator, &(Piece){.variable = use->variable}, lane),
                              .from = piece_place(allocator, &allocator->pieces.items[use->piece], lane),
                              .bits = (uint16_t)variable->type->bits};
            if (allocator->steps.items[after].opcode != OPCODE_NONE)
                add_transfer(allocator, &allocator->gap_transfers[after], store);
        }
    }
}

static void resolve_variable(TransferResolver *resolver, const LiveRange *variable) {
    Allocator *allocator = resolver->allocator;
    resolver->handovers.count = 0;
    for (uint32_t lane = 0; lane < variable->type->lane_count; lane++)
        find_handovers(resolver, variable, lane);
    bool stored = variable->first_slot && is_cheaper_to_store_at_writes(resolver, variable);
    if (stored)
        store_at_writes(resolver, variable);
    for (uint32_t i = 0; i < resolver->handovers.count; i++) {
        const PieceHandover *handover = &resolver->handovers.items[i];
        const Piece *from = &allocator->pieces.items[handover->from], *to = &allocator->pieces.items[handover->to];
        if (to->physical || (from->is_dirty && !stored))
            add_transfer(allocator,
                         &(handover->on_edge ? allocator->edge_transfers : allocator->gap_transfers)[handover->where],
                         (Transfer){.to = piece_place(allocator, to, handover->lane),
                                    .from = piece_place(allocator, from, handover->lane),
                                    .reason = REASON_SPLIT,
                                    .bits = (uint16_t)variable->type->bits});
    }
}

void cg_resolve_transfers(Allocator *allocator) {
    CgArena *arena = allocator->arena;
    allocator->gap_transfers = ARENA_NEW(arena, uint32_t, allocator->steps.count);
    allocator->edge_transfers = ARENA_NEW(arena, uint32_t, allocator->edge_count);
    ARRAY_PUSH(arena, allocator->transfers, (Transfer){0});
    TransferResolver resolver = {.allocator = allocator,
                                 .exits = ARENA_NEW(arena, Mark, allocator->span_count),
                                 .handed = ARENA_NEW(arena, uint32_t, allocator->steps.count),
                                 .joined = ARENA_NEW(arena, uint32_t, allocator->edge_count)};
    for (VirtualRegister id = 1; id < allocator->variables.count; id++)
        if (allocator->pieces.items[allocator->variables.items[id].first_piece].next)
            resolve_variable(&resolver, &allocator->variables.items[id]);
    for (uint32_t edge = 0; edge < allocator->edge_count; edge++) {
        for (uint32_t join = allocator->edges[edge].first_join; join; join = allocator->joins.items[join].next) {
            const CodeOperand *operands = join_operands(allocator, join);
            if (!(allocator->uses.items[operands[0].value].flags & USE_GONE))
                add_transfer(allocator, &allocator->edge_transfers[edge], cg_resolve_copy(allocator, operands));
        }
    }
}
