// Chooses the blocks in which a long-lived value keeps a register, so that its stores and loads fall where they run
// least: outside the loop, or round the cold call.
//
// Block boundaries that an edge connects form a bundle, and a value is in a register on all of a bundle or on none, so
// no move needs an edge to itself. Given one register's conflicts, each block says what it costs to have the value in
// that register as it enters and leaves. Bundles then follow their own costs and their neighbours until none changes.
#include "regalloc/split.h"

enum { MOST_CANDIDATES = 4, WORK_PER_STEP = 64 };

static const float FORBIDDEN = 1e20F;

// One block's share of the piece.
typedef struct {
    uint32_t span;
    StepPosition start, end;
    uint32_t first_use, end_use;
    uint32_t nodes[2];                         // at its entry and exit; 0 if the piece does not reach there
    uint32_t links[2];                         // into RegionSearch.links, if it is one: see is_link
    StepPosition first_conflict, end_conflict; // both 0 if there is none
    float frequency;
    bool writes;
} Stretch;

// A bundle that the piece is live on. Bundle 0 is "none".
typedef struct {
    uint32_t bundle;
    uint32_t first_link, end_link;
    float bias; // what a register saves
    int vote;   // 1 for a register, -1 against, 0 undecided
    bool pending;
} Bundle;

// What a stretch without uses saves if the bundle at its other end votes the same way.
typedef struct {
    uint32_t other;
    float weight; // 0 if the register is not free there
} BundleLink;

typedef struct RegionSearch {
    Allocator *allocator;
    const Piece *piece;
    uint32_t *bundles;          // [2 * span + side]
    uint32_t *node_ids;         // by bundle; all 0 between pieces
    uint64_t *live, *conflicts; // by position; all 0 between pieces
    ARRAY(Stretch) stretches;
    ARRAY(BundleLink) links;
    ARRAY(uint32_t) linking; // the stretches that are links
    ARRAY(uint32_t) used;    // and those that have uses
    ARRAY(Bundle) nodes;
    ARRAY(uint32_t) pending;
    uint64_t work; // so far, in stretches visited
} RegionSearch;

static uint32_t find_bundle(uint32_t *bundles, uint32_t boundary) {
    while (bundles[boundary] != boundary)
        boundary = bundles[boundary] = bundles[bundles[boundary]];
    return boundary;
}

static RegionSearch *regions_new(Allocator *allocator) {
    RegionSearch *regions = ARENA_NEW(allocator->arena, RegionSearch, 1);
    uint32_t count = 2 * allocator->span_count;
    uint32_t *bundles = regions->bundles = ARENA_NEW(allocator->arena, uint32_t, count);
    regions->allocator = allocator;
    regions->node_ids = ARENA_NEW(allocator->arena, uint32_t, count);
    regions->live = ARENA_NEW(allocator->arena, uint64_t, allocator->occupancy->chunk_count);
    regions->conflicts = ARENA_NEW(allocator->arena, uint64_t, allocator->occupancy->chunk_count);
    for (uint32_t i = 0; i < count; i++)
        bundles[i] = i;
    for (uint32_t i = 0; i < allocator->edge_count; i++) {
        uint32_t exit = find_bundle(bundles, 2 * allocator->edges[i].from + 1);
        uint32_t entry = find_bundle(bundles, 2 * allocator->edges[i].to);
        bundles[entry] = exit;
    }
    for (uint32_t i = 0; i < count; i++)
        bundles[i] = find_bundle(bundles, i);
    return regions;
}

// ---- The shape of the piece ----

static inline uint32_t node_at(RegionSearch *regions, uint32_t boundary) {
    uint32_t bundle = regions->bundles[boundary];
    if (!regions->node_ids[bundle]) {
        regions->node_ids[bundle] = regions->nodes.count;
        ARRAY_PUSH(regions->allocator->arena, regions->nodes, (Bundle){.bundle = bundle});
    }
    return regions->node_ids[bundle];
}

static bool has_uses(const Stretch *stretch) {
    return stretch->first_use < stretch->end_use;
}

static bool is_link(const Stretch *stretch) {
    return !has_uses(stretch) && stretch->nodes[0] != stretch->nodes[1] && stretch->nodes[0] && stretch->nodes[1];
}

// A join is the business of its edge, and is left out of the uses.
static void add_stretch(RegionSearch *regions, uint32_t index, uint32_t *next_use) {
    const Allocator *allocator = regions->allocator;
    const BlockSpan *span = &allocator->spans[index];
    uint32_t number = regions->stretches.count;
    ARRAY_PUSH(
        allocator->arena, regions->stretches,
        (Stretch){
            .span = index, .start = 2 * span->first_step, .end = 2 * span->end_step, .frequency = span->frequency});
    Stretch *stretch = &regions->stretches.items[number];
    for (; *next_use < regions->piece->use_count; ++*next_use) {
        const Use *use = piece_use(allocator, regions->piece, *next_use);
        if (use->position >= stretch->end)
            break;
        if (use->flags & USE_JOINS)
            continue;
        stretch->first_use = has_uses(stretch) ? stretch->first_use : *next_use;
        stretch->end_use = *next_use + 1;
        stretch->writes |= use->flags & USE_WRITES;
    }
    stretch->nodes[0] = bitset_has(regions->live, stretch->start) ? node_at(regions, 2 * index) : 0;
    stretch->nodes[1] = bitset_has(regions->live, stretch->end - 1) ? node_at(regions, 2 * index + 1) : 0;
    if (is_link(stretch)) {
        regions->nodes.items[stretch->nodes[0]].end_link++;
        regions->nodes.items[stretch->nodes[1]].end_link++;
        ARRAY_PUSH(allocator->arena, regions->linking, number);
    }
    if (has_uses(stretch))
        ARRAY_PUSH(allocator->arena, regions->used, number);
}

// Puts the links of each bundle side by side, from its last stretch to its first. `end_link` has counted them.
static void list_links(RegionSearch *regions) {
    uint32_t count = 0;
    for (Bundle *node = regions->nodes.items; node < regions->nodes.items + regions->nodes.count; node++)
        node->first_link = node->end_link = count += node->end_link;
    ARRAY_RESERVE(regions->allocator->arena, regions->links, count);
    for (uint32_t i = 0; i < regions->linking.count; i++) {
        Stretch *stretch = &regions->stretches.items[regions->linking.items[i]];
        for (uint32_t side = 0; side < 2; side++) {
            stretch->links[side] = --regions->nodes.items[stretch->nodes[side]].first_link;
            regions->links.items[stretch->links[side]].other = stretch->nodes[1 - side];
        }
    }
}

static void find_stretches(RegionSearch *regions) {
    const Allocator *allocator = regions->allocator;
    const Occupancy *occupancy = allocator->occupancy;
    uint32_t first_chunk = UINT32_MAX, last_chunk = 0, next_use = 0;
    for (uint32_t i = 0; i < occupancy->patches.count; i++) {
        const Patch *patch = &occupancy->patches.items[i];
        regions->live[patch->chunk] |= patch->positions;
        first_chunk = patch->chunk < first_chunk ? patch->chunk : first_chunk;
        last_chunk = patch->chunk > last_chunk ? patch->chunk : last_chunk;
    }
    regions->stretches.count = regions->used.count = regions->linking.count = regions->nodes.count = 0;
    ARRAY_PUSH(allocator->arena, regions->nodes, (Bundle){0});
    for (StepPosition position = first_chunk * CHUNK; position / CHUNK <= last_chunk;) {
        uint64_t ahead = regions->live[position / CHUNK] >> position % CHUNK;
        if (!ahead) {
            position = (position / CHUNK + 1) * CHUNK;
            continue;
        }
        uint32_t index = span_index_at(allocator, ahead & 1 ? position : position + bits_trailing_zeros(ahead));
        add_stretch(regions, index, &next_use);
        position = 2 * allocator->spans[index].end_step;
    }
    for (uint32_t i = 0; i < occupancy->patches.count; i++)
        regions->live[occupancy->patches.items[i].chunk] = 0;
    for (uint32_t i = 1; i < regions->nodes.count; i++)
        regions->node_ids[regions->nodes.items[i].bundle] = 0;
    list_links(regions);
}

// ---- The costs of one register ----

static void clear_conflicts(RegionSearch *regions) {
    const Occupancy *occupancy = regions->allocator->occupancy;
    for (uint32_t i = 0; i < occupancy->patches.count; i++)
        regions->conflicts[occupancy->patches.items[i].chunk] = 0;
}

// Register 0 stands for one that calls clobber, and that is otherwise to be had by eviction.
static void mark_conflicts(RegionSearch *regions, PhysicalRegister physical) {
    const Allocator *allocator = regions->allocator;
    const Occupancy *occupancy = allocator->occupancy;
    bool clobbered = !physical || bitset_has(allocator->clobbered, physical);
    const RegisterFacts *whole = &allocator->cache->registers[physical];
    // Nearly every register is one atom, and then each chunk has one patch.
    if (!occupancy->type->lanes && whole->atom_count == 1) {
        const uint64_t *column = &occupancy->taken[*whole->atoms];
        uint64_t calls = clobbered ? UINT64_MAX : 0;
        size_t stride = occupancy->atom_count;
        for (const Patch *patch = occupancy->patches.items, *end = patch + occupancy->patches.count; patch < end;
             patch++)
            regions->conflicts[patch->chunk] =
                ((occupancy->calls[patch->chunk] & calls) | column[patch->chunk * stride]) & patch->positions;
        return;
    }
    clear_conflicts(regions);
    for (uint32_t i = 0; i < occupancy->patches.count; i++) {
        const Patch *patch = &occupancy->patches.items[i];
        const RegisterFacts *facts = patch_register(allocator, patch, physical);
        uint64_t taken = clobbered ? occupancy->calls[patch->chunk] : 0;
        for (uint32_t k = 0; k < facts->atom_count; k++)
            taken |= occupancy->taken[occupancy_cell(occupancy, patch->chunk, facts->atoms[k])];
        regions->conflicts[patch->chunk] |= taken & patch->positions;
    }
}

static inline void locate_conflicts(const RegionSearch *regions, Stretch *stretch) {
    uint32_t chunk = stretch->start / CHUNK, last = (stretch->end - 1) / CHUNK;
    uint64_t from_start = UINT64_MAX << stretch->start % CHUNK, up_to_end = UINT64_MAX >> (0 - stretch->end) % CHUNK;
    uint64_t found = regions->conflicts[chunk] & from_start;
    while (!found && chunk < last)
        found = regions->conflicts[++chunk];
    found &= chunk == last ? up_to_end : UINT64_MAX;
    stretch->first_conflict = stretch->end_conflict = 0;
    if (!found)
        return;
    stretch->first_conflict = chunk * CHUNK + bits_trailing_zeros(found);
    for (found = regions->conflicts[last] & up_to_end; !found;)
        found = regions->conflicts[--last];
    stretch->end_conflict = last * CHUNK + bits_length(found);
}

static StepPosition use_position(const RegionSearch *regions, uint32_t index) {
    return piece_use(regions->allocator, regions->piece, index)->position;
}

// What a register saves at one end of a stretch, other than by a link to the other end.
static inline float side_bias(const RegionSearch *regions, const Stretch *stretch, uint32_t side) {
    // A value that has not changed is in its slot already, and one with a recipe has none.
    bool has_recipe = regions->allocator->variables.items[regions->piece->variable].recipe;
    float store = stretch->frequency * (has_recipe ? 0.05F : 0.5F), load = stretch->frequency;
    bool blocked = stretch->end_conflict;
    if (side == 0) {
        if (blocked && stretch->first_conflict < stretch->start + 2)
            return -FORBIDDEN;
        if (blocked && (!has_uses(stretch) || stretch->first_conflict <= use_position(regions, stretch->first_use)))
            return -store;
        return has_uses(stretch) ? load : 0;
    }
    if (stretch->end_conflict > 2 * regions->allocator->spans[stretch->span].first_terminator)
        return -FORBIDDEN;
    if (blocked && (!has_uses(stretch) || stretch->end_conflict > use_position(regions, stretch->end_use - 1) + 1))
        return -load;
    return has_uses(stretch) ? (stretch->writes && !has_recipe ? load : store) : 0;
}

// How promising the marked register is, judged by the blocks with uses alone. Up to `rival`, it does not matter.
static float estimate_register(RegionSearch *regions, float rival) {
    float gain = 0;
    for (uint32_t i = 0; i < regions->used.count; i++) {
        Stretch *stretch = &regions->stretches.items[regions->used.items[i]];
        locate_conflicts(regions, stretch);
        for (uint32_t side = 0; side < 2; side++) {
            float bias = stretch->nodes[side] ? side_bias(regions, stretch, side) : 0;
            gain += bias > 0 ? bias : 0;
        }
    }
    uint32_t conflicts = 0;
    const Occupancy *occupancy = regions->allocator->occupancy;
    for (uint32_t i = 0; gain > rival && i < occupancy->patches.count; i++)
        conflicts += bits_count(regions->conflicts[occupancy->patches.items[i].chunk]);
    return gain * (1 - 0.5F * (float)conflicts / (float)(regions->piece->size * occupancy->type->lane_count));
}

// ---- The vote ----

static inline void make_pending(RegionSearch *regions, uint32_t index) {
    if (!regions->nodes.items[index].pending)
        ARRAY_PUSH(regions->allocator->arena, regions->pending, index);
    regions->nodes.items[index].pending = true;
}

static void update_vote(RegionSearch *regions, Bundle *node) {
    const Bundle *nodes = regions->nodes.items;
    const BundleLink *links = regions->links.items;
    uint32_t first = node->first_link, end = node->end_link;
    float sum = node->bias;
    for (uint32_t i = first; i < end; i++)
        sum += links[i].weight * (float)nodes[links[i].other].vote;
    regions->work += end - first;
    int vote = (sum > 0) - (sum < 0);
    if (vote == node->vote)
        return;
    node->vote = vote;
    for (uint32_t i = first; i < end; i++)
        if (nodes[links[i].other].vote != vote && links[i].weight > 0)
            make_pending(regions, links[i].other);
}

static bool in_register(const RegionSearch *regions, const Stretch *stretch, uint32_t side) {
    return regions->nodes.items[stretch->nodes[side]].vote > 0;
}

static void find_biases(RegionSearch *regions, bool compact) {
    for (uint32_t i = 0; i < regions->nodes.count; i++) {
        Bundle *node = &regions->nodes.items[i];
        *node = (Bundle){.first_link = node->first_link, .end_link = node->end_link};
    }
    for (uint32_t i = 0; i < regions->stretches.count; i++) {
        Stretch *stretch = &regions->stretches.items[i];
        locate_conflicts(regions, stretch);
        if (!compact && !has_uses(stretch) && !stretch->end_conflict)
            continue; // most stretches only link their ends
        // Without a register in mind, the region is kept tight, so that it can outweigh the pieces in its way.
        float idle = compact && !has_uses(stretch) ? 0.25F * stretch->frequency : 0;
        for (uint32_t side = 0; side < 2; side++)
            if (stretch->nodes[side])
                regions->nodes.items[stretch->nodes[side]].bias += side_bias(regions, stretch, side) - idle;
    }
    for (uint32_t i = 0; i < regions->linking.count; i++) {
        const Stretch *stretch = &regions->stretches.items[regions->linking.items[i]];
        regions->links.items[stretch->links[0]].weight = regions->links.items[stretch->links[1]].weight =
            stretch->end_conflict ? 0 : 0.75F * stretch->frequency;
    }
    regions->work += regions->stretches.count;
}

// Gives what the region saves over a reload in each block. Every change of vote lowers the total cost, so the votes
// settle; the limit only guards against rounding and slow drift.
static float vote(RegionSearch *regions, PhysicalRegister physical) {
    mark_conflicts(regions, physical);
    find_biases(regions, !physical);
    regions->pending.count = 0;
    for (uint32_t i = 1; i < regions->nodes.count; i++)
        if (regions->nodes.items[i].bias != 0)
            make_pending(regions, i);
    uint64_t limit = regions->work + 16 * (uint64_t)regions->stretches.count;
    for (uint32_t i = 0; i < regions->pending.count && regions->work < limit; i++) {
        Bundle *node = &regions->nodes.items[regions->pending.items[i]];
        node->pending = false;
        update_vote(regions, node);
    }
    float saving = 0;
    for (uint32_t i = 1; i < regions->nodes.count; i++)
        saving += regions->nodes.items[i].vote > 0 ? regions->nodes.items[i].bias : 0;
    for (uint32_t i = 0; i < regions->linking.count; i++) {
        const Stretch *stretch = &regions->stretches.items[regions->linking.items[i]];
        if (in_register(regions, stretch, 0) != in_register(regions, stretch, 1))
            saving -= regions->links.items[stretch->links[0]].weight;
    }
    return saving;
}

// ---- The region ----

// The value leaves the register as soon as it can, and comes back as late as it can.
static void add_intervals(RegionSearch *regions, const Stretch *stretch) {
    Allocator *allocator = regions->allocator;
    const LiveRange *variable = &allocator->variables.items[regions->piece->variable];
    bool enters = in_register(regions, stretch, 0), leaves = in_register(regions, stretch, 1);
    if (!stretch->end_conflict && enters && leaves) {
        cg_split_add_interval(allocator, (Interval){stretch->start, stretch->end, 1, false});
        return;
    }
    if (enters) {
        StepPosition end = cg_split_gap_after(allocator, variable, stretch->start);
        for (uint32_t i = stretch->first_use; i < stretch->end_use; i++)
            if (!stretch->end_conflict || use_position(regions, i) < stretch->first_conflict)
                end = cg_split_gap_after(allocator, variable, use_position(regions, i));
        // A call that reads the value takes it from the slot, or else the register would have to survive the call.
        if (stretch->end_conflict && end > stretch->first_conflict)
            end = cg_split_gap_before(allocator, variable, stretch->first_conflict);
        cg_split_add_interval(allocator, (Interval){stretch->start, end, 1, false});
    }
    if (leaves) {
        uint32_t terminator = allocator->spans[stretch->span].first_terminator;
        StepPosition start =
            2 * terminator < stretch->end ? cg_split_gap_before(allocator, variable, 2 * terminator) : stretch->end;
        for (uint32_t i = stretch->end_use; i-- > stretch->first_use;) {
            StepPosition position = use_position(regions, i), gap = cg_split_gap_before(allocator, variable, position);
            if (gap < start && (gap >= stretch->end_conflict || (position % 2 && position >= stretch->end_conflict)))
                start = gap;
        }
        cg_split_add_interval(allocator, (Interval){start, stretch->end, 1, false});
    }
}

typedef struct {
    PhysicalRegister physical;
    float promise;
} RegisterCandidate;

// A callee-saved register is clear of calls but seldom of other values, and the rest are the other way round, so the
// best of both kinds are tried.
static void find_candidates(RegionSearch *regions, RegisterCandidate candidates[MOST_CANDIDATES]) {
    const Allocator *allocator = regions->allocator;
    const Subclass *subclass = &allocator->cache->subclasses.items[regions->piece->subclass];
    for (uint32_t i = 0; i < subclass->count; i++) {
        if (bitset_has(allocator->unavailable, subclass->order[i]))
            continue;
        mark_conflicts(regions, subclass->order[i]);
        RegisterCandidate *kind =
            &candidates[bitset_has(allocator->clobbered, subclass->order[i]) ? 0 : MOST_CANDIDATES / 2];
        RegisterCandidate candidate = {subclass->order[i],
                                       estimate_register(regions, kind[MOST_CANDIDATES / 2 - 1].promise)};
        for (uint32_t rank = 0; rank < MOST_CANDIDATES / 2; rank++) {
            if (candidate.promise > kind[rank].promise) {
                RegisterCandidate lesser = kind[rank];
                kind[rank] = candidate;
                candidate = lesser;
            }
        }
    }
    regions->work += (uint64_t)subclass->count * (regions->piece->use_count + allocator->occupancy->patches.count) / 2;
}

bool cg_regions_find(Allocator *allocator, const Piece *piece, PhysicalRegister *advice) {
    RegionSearch *regions = allocator->regions ? allocator->regions : (allocator->regions = regions_new(allocator));
    // Thousands of values that are live across thousands of blocks would take quadratic time.
    if (!piece->use_count || regions->work > WORK_PER_STEP * ((uint64_t)allocator->steps.count + 1000))
        return false;
    regions->piece = piece;
    find_stretches(regions);
    RegisterCandidate candidates[MOST_CANDIDATES + 1] = {0};
    find_candidates(regions, candidates);
    float best_saving = 0;
    for (uint32_t i = 0; i <= MOST_CANDIDATES; i++) {
        PhysicalRegister physical = candidates[i].physical;
        if (!physical && (i < MOST_CANDIDATES || best_saving > 0 || piece->region_splits))
            continue;
        float saving = vote(regions, physical) - (bitset_has(allocator->unsaved, physical) ? SAVING_COST : 0);
        if (saving > best_saving) {
            best_saving = saving;
            *advice = physical;
            allocator->splitter->intervals.count = 0;
            for (uint32_t k = 0; k < regions->stretches.count; k++)
                add_intervals(regions, &regions->stretches.items[k]);
        }
    }
    clear_conflicts(regions);
    return best_saving > 0 && allocator->splitter->intervals.count;
}
