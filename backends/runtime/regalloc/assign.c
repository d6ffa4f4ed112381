// Gives each piece a register, or cuts it up until what is left can do without one.
//
// Long pieces go first, since short ones fit into the holes that they leave. A piece that finds nothing free may evict
// pieces of strictly less weight. If it cannot, it is put off until the others have settled, and then split to fit.
#include "machine/sizes.h"
#include "machine/type.h"
#include "regalloc/split.h"
#include "regalloc/wishes.h"

enum { MOST_HINTS = 4, MOST_EVICTIONS = 6 };

// What a short form is worth, beside a copy that is not needed.
#define SHORT_FORM_GAIN 0.125F

typedef struct {
    PhysicalRegister physical;
    float gain;
} Hint;

typedef struct {
    Allocator *allocator;
    ARRAY(uint64_t) heap; // a priority above the complement of a piece; the greatest is first
    Hint hints[MOST_HINTS];
    uint32_t hint_count;
    bool has_short_forms;
    const ClassInfo *wished; // the narrowest class that a short form wants the piece in, or NULL
} Assigner;

typedef enum { ROUND_DEFERRED, ROUND_LOCAL, ROUND_GLOBAL, ROUND_HINTED } AssignmentRound;

// ---- The queue ----

static void heap_push(Assigner *assigner, uint64_t key) {
    ARRAY_PUSH(assigner->allocator->arena, assigner->heap, key);
    uint64_t *heap = assigner->heap.items;
    uint32_t at = assigner->heap.count - 1;
    for (; at && heap[(at - 1) / 2] < key; at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = key;
}

static uint32_t heap_pop(Assigner *assigner) {
    uint64_t *heap = assigner->heap.items;
    uint64_t top = heap[0], key = heap[--assigner->heap.count];
    uint32_t at = 0;
    for (uint32_t child = 1; child < assigner->heap.count; at = child, child = 2 * child + 1) {
        child += child + 1 < assigner->heap.count && heap[child + 1] > heap[child];
        if (heap[child] < key)
            break;
        heap[at] = heap[child];
    }
    heap[at] = key;
    return ~(uint32_t)top;
}

static AssignmentRound piece_round(const Allocator *allocator, const Piece *piece) {
    if (piece->stage == PIECE_DEFERRED || piece->stage == PIECE_WAITING)
        return ROUND_DEFERRED;
    if (piece->advice || allocator->variables.items[piece->variable].type->lanes)
        return ROUND_HINTED;
    for (uint32_t i = 0; i < piece->use_count; i++)
        if (piece_use(allocator, piece, i)->hint)
            return ROUND_HINTED;
    const Segment *segments = &allocator->segments.items[piece->first_segment];
    uint32_t last = span_index_at(allocator, segments[piece->segment_count - 1].end - 1);
    return span_index_at(allocator, segments->start) == last ? ROUND_LOCAL : ROUND_GLOBAL;
}

static void enqueue_in(Assigner *assigner, uint32_t index, AssignmentRound round) {
    const Piece *piece = &assigner->allocator->pieces.items[index];
    uint32_t size = piece->size < (1U << 29) ? piece->size : (1U << 29) - 1;
    // What can do without a register takes what is left at the very end.
    uint32_t priority = piece->stage == PIECE_WAITING ? size : (uint32_t)round << 30 | 1U << 29 | size;
    heap_push(assigner, (uint64_t)priority << 32 | ~index);
}

static void enqueue(Assigner *assigner, uint32_t index) {
    const Piece *piece = &assigner->allocator->pieces.items[index];
    if (piece->segment_count)
        enqueue_in(assigner, index, piece_round(assigner->allocator, piece));
}

// ---- Hints ----

static void add_hint(Assigner *assigner, PhysicalRegister physical, float gain) {
    Hint *hints = assigner->hints;
    uint32_t at = 0;
    while (at < assigner->hint_count && hints[at].physical != physical)
        at++;
    if (at < assigner->hint_count)
        gain += hints[at].gain;
    else if (at < MOST_HINTS)
        assigner->hint_count++;
    else if (hints[--at].gain >= gain)
        return;
    for (; at && hints[at - 1].gain < gain; at--)
        hints[at] = hints[at - 1];
    hints[at] = (Hint){physical, gain};
}

// The member of the subclass whose `part` is `wanted`, or 0.
static PhysicalRegister register_around(const RegisterCache *cache, SubclassId subclass, PartId part,
                                        PhysicalRegister wanted) {
    if (!part_offset(cache, part))
        for (const PhysicalRegister *alias = cache->registers[wanted].aliases; *alias; alias++)
            if (subclasses_has(cache, subclass, *alias))
                return *alias;
    const Subclass *members = &cache->subclasses.items[subclass];
    for (uint32_t i = 0; part && i < members->count; i++)
        if (cg_register_is_alias(cache, wanted, register_part(cache, members->order[i], part)))
            return members->order[i];
    return 0;
}

static void add_wishes(Assigner *assigner, const Piece *piece, const Use *use) {
    const RegisterCache *cache = assigner->allocator->cache;
    RegisterWish wishes[MOST_WISHES];
    for (uint32_t i = cg_wishes_of_use(assigner->allocator, use, wishes); i-- > 0;) {
        const ClassInfo *narrow = &cache->tables->classes[wishes[i].narrow];
        if (wishes[i].twin && subclasses_has(cache, piece->subclass, wishes[i].twin))
            add_hint(assigner, wishes[i].twin, use->frequency * SHORT_FORM_GAIN);
        if (wishes[i].narrow && (!assigner->wished || narrow->order_count < assigner->wished->order_count))
            assigner->wished = narrow;
    }
}

static void find_hints(Assigner *assigner, const Piece *piece) {
    const Allocator *allocator = assigner->allocator;
    assigner->hint_count = 0;
    assigner->wished = NULL;
    for (uint32_t i = 0; i < piece->use_count; i++) {
        const Use *use = piece_use(allocator, piece, i);
        PhysicalRegister wanted = use->hint;
        if (use->partner) {
            const Use *partner = &allocator->uses.items[use->partner];
            wanted = register_part(allocator->cache, allocator->pieces.items[partner->piece].physical, partner->part);
        }
        if (wanted && (wanted = register_around(allocator->cache, piece->subclass, use->part, wanted)))
            add_hint(assigner, wanted, use->frequency);
        if (assigner->has_short_forms)
            add_wishes(assigner, piece, use);
    }
    PhysicalRegister recent = allocator->variables.items[piece->variable].recent;
    if (piece->advice && subclasses_has(allocator->cache, piece->subclass, piece->advice))
        add_hint(assigner, piece->advice, 0);
    if (recent && subclasses_has(allocator->cache, piece->subclass, recent))
        add_hint(assigner, recent, 0);
}

// ---- Choosing ----

// A callee-saved register that nothing has used yet is the last choice.
static PhysicalRegister find_free(const Assigner *assigner, const Piece *piece) {
    const Allocator *allocator = assigner->allocator;
    for (uint32_t i = 0; i < assigner->hint_count; i++)
        if (cg_occupancy_fits(allocator, assigner->hints[i].physical))
            return assigner->hints[i].physical;
    for (uint32_t i = 0; assigner->wished && i < assigner->wished->order_count; i++) {
        PhysicalRegister wished = assigner->wished->order[i];
        if (subclasses_has(allocator->cache, piece->subclass, wished) && !bitset_has(allocator->unsaved, wished) &&
            cg_occupancy_fits(allocator, wished))
            return wished;
    }
    const Subclass *subclass = &allocator->cache->subclasses.items[piece->subclass];
    PhysicalRegister unsaved = 0;
    for (uint32_t i = 0; i < subclass->count; i++) {
        bool is_unsaved = bitset_has(allocator->unsaved, subclass->order[i]);
        if ((is_unsaved && unsaved) || !occupancy_may_fit(allocator, subclass->order[i]) ||
            !cg_occupancy_fits(allocator, subclass->order[i]))
            continue;
        if (!is_unsaved)
            return subclass->order[i];
        unsaved = subclass->order[i];
    }
    return unsaved;
}

// The greatest weight among the tenants in the way, or `limit` if that is reached.
static float eviction_cost(const Allocator *allocator, PhysicalRegister physical, float limit) {
    const Occupancy *occupancy = allocator->occupancy;
    if (bitset_has(allocator->unavailable, physical) ||
        (occupancy->crosses_call && bitset_has(allocator->clobbered, physical)))
        return limit;
    float cost = 0;
    for (uint32_t i = 0; i < occupancy->patches.count; i++) {
        const Patch *patch = &occupancy->patches.items[i];
        const RegisterFacts *facts = patch_register(allocator, patch, physical);
        for (uint32_t k = 0; k < facts->atom_count; k++) {
            size_t cell = occupancy_cell(occupancy, patch->chunk, facts->atoms[k]);
            uint32_t next = occupancy->taken[cell] & patch->positions ? occupancy->first_tenants[cell] : 0;
            for (; next; next = occupancy->tenants.items[next].next) {
                const Tenant *tenant = &occupancy->tenants.items[next];
                float weight = tenant->piece ? allocator->pieces.items[tenant->piece].weight : limit;
                if (tenant->positions & patch->positions && weight > cost && (cost = weight) >= limit)
                    return limit;
            }
        }
    }
    return cost;
}

static void evict(Assigner *assigner, PhysicalRegister physical) {
    Allocator *allocator = assigner->allocator;
    const Occupancy *occupancy = allocator->occupancy;
    for (uint32_t i = 0; i < occupancy->patches.count; i++) {
        const Patch *patch = &occupancy->patches.items[i];
        const RegisterFacts *facts = patch_register(allocator, patch, physical);
        for (uint32_t k = 0; k < facts->atom_count; k++) {
            size_t cell = occupancy_cell(occupancy, patch->chunk, facts->atoms[k]);
            while (occupancy->taken[cell] & patch->positions) {
                const Tenant *tenant = &occupancy->tenants.items[occupancy->first_tenants[cell]];
                while (!(tenant->positions & patch->positions))
                    tenant = &occupancy->tenants.items[tenant->next];
                Piece *piece = &allocator->pieces.items[tenant->piece];
                cg_occupancy_leave(allocator, tenant->piece);
                piece->evictions = (uint8_t)(piece->evictions + (piece->evictions < MOST_EVICTIONS));
                piece->advice = 0;
                enqueue(assigner, tenant->piece);
            }
        }
    }
}

static PhysicalRegister make_room(Assigner *assigner, const Piece *piece) {
    const Allocator *allocator = assigner->allocator;
    const Subclass *subclass = &allocator->cache->subclasses.items[piece->subclass];
    PhysicalRegister best = 0;
    float limit = piece->weight;
    for (uint32_t i = 0; i < assigner->hint_count + subclass->count; i++) {
        PhysicalRegister physical =
            i < assigner->hint_count ? assigner->hints[i].physical : subclass->order[i - assigner->hint_count];
        float cost = eviction_cost(allocator, physical, limit);
        if (cost < limit) {
            limit = cost;
            best = physical;
        }
    }
    if (best)
        evict(assigner, best);
    return best;
}

static bool is_worth_saving(const Allocator *allocator, const Piece *piece) {
    if (allocator->shuns_slots && !allocator->variables.items[piece->variable].recipe)
        return true;
    return piece->stage == PIECE_FINAL || piece->gain > SAVING_COST ||
           (!allocator->occupancy->crosses_call && piece->stage != PIECE_WAITING);
}

static void split_and_enqueue(Assigner *assigner, uint32_t index, void (*split)(Allocator *, uint32_t)) {
    uint32_t first = assigner->allocator->pieces.count;
    split(assigner->allocator, index);
    for (uint32_t i = first; i < assigner->allocator->pieces.count; i++)
        enqueue(assigner, i);
}

static void assign_piece(Assigner *assigner, uint32_t index) {
    Allocator *allocator = assigner->allocator;
    Piece *piece = &allocator->pieces.items[index];
    if (allocator->variables.items[piece->variable].recipe && piece->gain <= 0 && piece->stage == PIECE_WAITING)
        return;
    if (cg_occupancy_is_lost_in_crowd(allocator, piece)) {
        if (piece->stage != PIECE_WAITING)
            split_and_enqueue(assigner, index, cg_split_at_long_gaps);
        return;
    }
    cg_occupancy_focus(allocator, piece);
    find_hints(assigner, piece);
    PhysicalRegister physical = find_free(assigner, piece);
    bool declines = bitset_has(allocator->unsaved, physical) && !is_worth_saving(allocator, piece);
    if (!physical && (piece->stage == PIECE_FINAL || (piece->stage == PIECE_NEW && piece->evictions < MOST_EVICTIONS)))
        physical = make_room(assigner, piece);
    if (physical && !declines) {
        cg_occupancy_enter(allocator, index, physical);
        allocator->variables.items[piece->variable].recent = physical;
        if (bitset_has(allocator->unsaved, physical))
            cg_register_remove_overlapping(allocator->cache, allocator->unsaved, physical);
    } else if (piece->stage == PIECE_FINAL) {
        cg_fail_at(&allocator->context->failure, cg_steps_line(allocator, piece_use(allocator, piece, 0)->position / 2),
                   "the instructions for this line need more registers at once than the machine has free");
    } else if (piece->stage == PIECE_NEW) {
        piece->stage = PIECE_DEFERRED;
        enqueue(assigner, index);
    } else if (piece->stage == PIECE_DEFERRED) {
        split_and_enqueue(assigner, index, cg_split_piece);
    }
}

// A recipe's own instruction is dropped if its piece has no register. It can be followed into the target of a copy,
// unless that takes only high bits of it or keeps others, or flags are in the way.
static void relax_recipe(Allocator *allocator, const LiveRange *variable) {
    uint32_t changes = recipe_flags(allocator, variable->recipe);
    for (uint32_t i = 0; i < variable->use_count; i++) {
        Use *use = &allocator->uses.items[allocator->use_order[variable->first_use + i]];
        if (use->flags & USE_WRITES) {
            use->flags |= USE_FLEXIBLE;
            use->hint = 0;
        } else if (!(use->flags & USE_JOINS) && allocator->steps.items[use->position / 2].live_flags & changes) {
            use->flags &= (uint8_t)~USE_FLEXIBLE;
        }
    }
}

static bool reads_high_part(const Allocator *allocator, const LiveRange *variable) {
    for (uint32_t i = 0; i < variable->use_count; i++)
        if (part_offset(allocator->cache, allocator->uses.items[allocator->use_order[variable->first_use + i]].part))
            return true;
    return false;
}

static void make_first_piece(Allocator *allocator, VirtualRegister id) {
    LiveRange *variable = &allocator->variables.items[id];
    if (variable->recipe && reads_high_part(allocator, variable))
        variable->recipe = 0;
    if (variable->recipe)
        relax_recipe(allocator, variable);
    ARRAY_PUSH(allocator->arena, allocator->pieces,
               (Piece){.variable = id,
                       .first_segment = variable->first_segment,
                       .segment_count = variable->segment_count,
                       .first_use = variable->first_use,
                       .use_count = variable->use_count});
    cg_split_measure(allocator, allocator->pieces.count - 1);
    if (allocator->pieces.items[allocator->pieces.count - 1].subclass == SUBCLASS_EMPTY)
        cg_fail_at(&allocator->context->failure,
                   cg_steps_line(allocator, allocator->segments.items[variable->first_segment].start / 2),
                   "no allocatable register can hold a value of type %s", cg_type_name(variable->type->type).text);
}

static void assign_down_to(Assigner *assigner, AssignmentRound round) {
    while (assigner->heap.count && assigner->heap.items[0] >> 62 >= round)
        assign_piece(assigner, heap_pop(assigner));
}

// Most pieces lie within a block. Taken in the order in which they start, they are coloured like an interval graph.
void cg_assign_registers(Allocator *allocator) {
    Assigner assigner = {.allocator = allocator, .has_short_forms = context_has_short_forms(allocator->context)};
    cg_occupancy_find_crowds(allocator);
    allocator->splitter = ARENA_NEW(allocator->arena, PieceSplitter, 1);
    ARRAY_RESERVE(allocator->arena, allocator->pieces, allocator->variables.count + 16);
    ARRAY_PUSH(allocator->arena, allocator->pieces, (Piece){0});
    uint64_t *locals = cg_arena_reserve(allocator->arena, allocator->variables.count, sizeof *locals);
    uint32_t local_count = 0;
    for (VirtualRegister id = 1; id < allocator->variables.count; id++) {
        if (!allocator->variables.items[id].segment_count)
            continue;
        make_first_piece(allocator, id);
        uint32_t index = allocator->pieces.count - 1;
        const Piece *piece = &allocator->pieces.items[index];
        AssignmentRound round = piece_round(allocator, piece);
        if (round == ROUND_LOCAL)
            locals[local_count++] = (uint64_t)allocator->segments.items[piece->first_segment].start << 32 | index;
        else
            enqueue_in(&assigner, index, round);
    }
    cg_sort_numbers(allocator->arena, locals, local_count);
    for (uint32_t i = 0; i < local_count; i++) {
        assign_down_to(&assigner, ROUND_LOCAL);
        assign_piece(&assigner, (uint32_t)locals[i]);
    }
    assign_down_to(&assigner, ROUND_DEFERRED);
}
