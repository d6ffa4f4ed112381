// Each cut makes progress: by regions only a few times, then at the ends of blocks, then at calls, then at gaps between
// uses that are at least half as long as the longest, and finally round each instruction.
#include "regalloc/split.h"

enum { MOST_REGION_SPLITS = 3, LONG_PIECE = 2000 };

// Added to a piece's size, so that the shortest pieces are compared by their uses and not by accidents of length.
static const float SIZE_OFFSET = 50;
// What a position counts for at least, in a long piece.
static const float LEAST_SHARE = 1.0F / 64;
// Above any weight that frequencies can give.
static const float FINAL_WEIGHT = 1e30F;

static bool is_glued(const Allocator *allocator, uint32_t recipe_changes, uint32_t index) {
    return allocator->steps.items[index].glued || allocator->steps.items[index].live_flags & recipe_changes;
}

StepPosition cg_split_gap_before(const Allocator *allocator, const LiveRange *variable, StepPosition position) {
    uint32_t index = position / 2, changes = recipe_flags(allocator, variable->recipe);
    while (is_glued(allocator, changes, index))
        index--;
    return 2 * index;
}

StepPosition cg_split_gap_after(const Allocator *allocator, const LiveRange *variable, StepPosition position) {
    uint32_t index = position / 2 + 1, changes = recipe_flags(allocator, variable->recipe);
    while (is_glued(allocator, changes, index))
        index++;
    return 2 * index;
}

// What a register saves at one use, in loads.
static float use_gain(const Allocator *allocator, const LiveRange *variable, const Use *use) {
    if (!variable->recipe)
        return use->flags & USE_FLEXIBLE ? 0.75F : 1;
    const Step *recipe = &allocator->steps.items[variable->recipe];
    if (use->flags & USE_WRITES || recipe->opcode == OPCODE_UNDEFINED)
        return 0;
    uint32_t cost = step_is_described(recipe) ? step_info(allocator, recipe)->cost : PLAIN_COST;
    if (use->flags & USE_FLEXIBLE)
        cost = cost > PLAIN_COST ? cost - PLAIN_COST : 0;
    return (float)cost / (float)(2 * PLAIN_COST);
}

// An interpreter's loop uses a few values in every round, and they live through all of its hundreds of cases. By their
// whole length they would weigh less than any value of a rare case. So in a long piece, a position counts less by as
// much as it runs less often than the piece's hottest use.
static float weighed_size(const Allocator *allocator, const Piece *piece) {
    if (piece->size < LONG_PIECE)
        return (float)piece->size;
    float hottest = 0, size = 0;
    for (uint32_t i = 0; i < piece->use_count; i++)
        hottest =
            piece_use(allocator, piece, i)->frequency > hottest ? piece_use(allocator, piece, i)->frequency : hottest;
    for (uint32_t i = 0; i < piece->segment_count; i++) {
        const Segment *segment = &allocator->segments.items[piece->first_segment + i];
        const BlockSpan *span = &allocator->spans[span_index_at(allocator, segment->start)];
        for (StepPosition at = segment->start, end = 0; at < segment->end; at = end, span++) {
            end = 2 * span->end_step < segment->end ? 2 * span->end_step : segment->end;
            float share = span->frequency < hottest ? span->frequency / hottest : 1;
            size += (float)(end - at) * (share > LEAST_SHARE ? share : LEAST_SHARE);
        }
    }
    return size;
}

void cg_split_measure(Allocator *allocator, uint32_t index) {
    Piece *piece = &allocator->pieces.items[index];
    LiveRange *variable = &allocator->variables.items[piece->variable];
    for (uint32_t i = 0; i < piece->segment_count; i++) {
        const Segment *segment = &allocator->segments.items[piece->first_segment + i];
        piece->size += segment->end - segment->start;
    }
    bool needs_register = false;
    for (uint32_t i = 0; i < piece->use_count; i++) {
        Use *use = piece_use(allocator, piece, i);
        use->piece = index;
        needs_register |= !(use->flags & USE_FLEXIBLE);
        piece->gain += use->frequency * use_gain(allocator, variable, use);
        piece->subclass = subclasses_meet(allocator->cache, piece->subclass, use->subclass);
    }
    if (piece->subclass == SUBCLASS_ANY) {
        piece->subclass = cg_subclasses_for_waiting(allocator->cache, variable->type, variable->subclass);
    } else if (piece->subclass != variable->subclass) {
        piece->subclass = subclasses_meet(allocator->cache, piece->subclass, variable->type->holders);
        piece->subclass = subclasses_is_roomy(allocator->cache, piece->subclass) ? piece->subclass : variable->subclass;
    }
    piece->weight = piece->gain / (weighed_size(allocator, piece) + SIZE_OFFSET);
    // Of two that must have a register, the one with less choice goes first.
    if (piece->stage == PIECE_FINAL)
        piece->weight = FINAL_WEIGHT * ((float)variable->type->lane_count +
                                        1 / (float)(allocator->cache->subclasses.items[piece->subclass].count + 1));
    else if (!needs_register && piece->gain <= 0)
        piece->stage = PIECE_WAITING;
    piece->next = variable->first_piece;
    variable->first_piece = index;
}

void cg_split_add_interval(Allocator *allocator, Interval interval) {
    PieceSplitter *splitter = allocator->splitter;
    Interval *last = splitter->intervals.count ? &splitter->intervals.items[splitter->intervals.count - 1] : NULL;
    if (last && last->group == interval.group && last->end >= interval.start)
        last->end = interval.end > last->end ? interval.end : last->end;
    else if (interval.start < interval.end)
        ARRAY_PUSH(allocator->arena, splitter->intervals, interval);
}

// ---- Cutting ----

static void add_cut(Allocator *allocator, Piece *groups, Segment cut) {
    if (cut.start >= cut.end)
        return;
    ARRAY_PUSH(allocator->arena, allocator->splitter->cuts, cut);
    groups[cut.value].segment_count++;
}

static void cut_segments(Allocator *allocator, const Piece *whole, Piece *groups) {
    PieceSplitter *splitter = allocator->splitter;
    const Interval *first = splitter->intervals.items, *end = first + splitter->intervals.count, *next = first;
    splitter->cuts.count = 0;
    for (uint32_t i = 0; i < whole->segment_count; i++) {
        const Segment *segment = &allocator->segments.items[whole->first_segment + i];
        if (i && segment->lane != segment[-1].lane)
            next = first;
        while (next < end && next->end <= segment->start)
            next++;
        StepPosition rest = segment->start;
        for (const Interval *interval = next; interval < end && interval->start < segment->end; interval++) {
            Segment cut = {interval->start > segment->start ? interval->start : segment->start,
                           interval->end < segment->end ? interval->end : segment->end, segment->lane, interval->group};
            add_cut(allocator, groups, cut);
            if (!interval->is_loan) {
                add_cut(allocator, groups, (Segment){rest, cut.start, segment->lane, 0});
                rest = cut.end;
            }
            groups[interval->group].is_loan = interval->is_loan;
        }
        add_cut(allocator, groups, (Segment){rest, segment->end, segment->lane, 0});
    }
}

// Goes over the uses twice: to count each group's, and to put them in place.
static void deal_uses(Allocator *allocator, const Piece *whole, Piece *groups, bool placing) {
    const PieceSplitter *splitter = allocator->splitter;
    const Interval *interval = splitter->intervals.items, *end = interval + splitter->intervals.count;
    for (uint32_t i = 0; i < whole->use_count; i++) {
        uint32_t use = splitter->spare_uses.items[i];
        StepPosition position = allocator->uses.items[use].position;
        while (interval < end && interval->end <= position)
            interval++;
        Piece *group = &groups[interval < end && interval->start <= position ? interval->group : 0];
        if (placing)
            allocator->use_order[group->first_use + group->use_count] = use;
        group->use_count++;
    }
}

// Gives the piece of group 0; the others follow it.
static uint32_t cut_piece(Allocator *allocator, uint32_t index, uint32_t group_count, PieceStage stage) {
    PieceSplitter *splitter = allocator->splitter;
    Piece whole = allocator->pieces.items[index];
    allocator->pieces.items[index].segment_count = 0;
    uint32_t first = allocator->pieces.count;
    for (uint32_t group = 0; group <= group_count; group++)
        ARRAY_PUSH(allocator->arena, allocator->pieces,
                   (Piece){.variable = whole.variable,
                           .stage = (uint8_t)(group ? stage : PIECE_WAITING),
                           .region_splits = whole.region_splits,
                           .class_splits = whole.class_splits});
    Piece *groups = &allocator->pieces.items[first];

    splitter->spare_uses.count = 0;
    for (uint32_t i = 0; i < whole.use_count; i++)
        ARRAY_PUSH(allocator->arena, splitter->spare_uses, allocator->use_order[whole.first_use + i]);
    cut_segments(allocator, &whole, groups);
    deal_uses(allocator, &whole, groups, false);
    ARRAY_RESERVE(allocator->arena, allocator->segments, splitter->cuts.count);
    for (uint32_t group = 0, first_use = whole.first_use; group <= group_count; group++) {
        groups[group].first_use = first_use;
        groups[group].first_segment = allocator->segments.count;
        first_use += groups[group].use_count;
        allocator->segments.count += groups[group].segment_count;
        groups[group].use_count = groups[group].segment_count = 0;
    }
    deal_uses(allocator, &whole, groups, true);
    for (uint32_t i = 0; i < splitter->cuts.count; i++) {
        Piece *group = &groups[splitter->cuts.items[i].value];
        allocator->segments.items[group->first_segment + group->segment_count++] = splitter->cuts.items[i];
    }
    for (uint32_t group = 0; group <= group_count; group++)
        cg_split_measure(allocator, first + group);
    return first;
}

// ---- Choosing the cuts ----

typedef enum { CUT_AT_BLOCKS, CUT_AT_CALLS, CUT_AT_GAPS, CUT_EVERYWHERE } CutRule;

// A run of uses that stay in one piece.
typedef struct {
    StepPosition start, end;
    uint32_t use_count;
    bool needs_register, writes;
} UseCluster;

static bool has_call(const Allocator *allocator, StepPosition start, StepPosition end) {
    for (uint32_t chunk = start / CHUNK; start < end && chunk * CHUNK < end; chunk++)
        if (allocator->occupancy->calls[chunk] & chunk_positions(chunk, start, end))
            return true;
    return false;
}

static bool cuts_between(const Allocator *allocator, CutRule rule, uint32_t long_gap, StepPosition end,
                         StepPosition start) {
    switch (rule) {
    case CUT_AT_BLOCKS: return span_index_at(allocator, end - 1) != span_index_at(allocator, start);
    case CUT_AT_CALLS: return has_call(allocator, end - 1, start);
    case CUT_AT_GAPS: return start - end >= long_gap;
    case CUT_EVERYWHERE: break;
    }
    return true;
}

static bool is_live_at(const Allocator *allocator, const Piece *piece, StepPosition position) {
    const Occupancy *occupancy = allocator->occupancy;
    if (allocator->variables.items[piece->variable].type->lanes) {
        for (uint32_t i = 0; i < occupancy->patches.count; i++)
            if (occupancy->patches.items[i].chunk == position / CHUNK &&
                occupancy->patches.items[i].positions >> position % CHUNK & 1)
                return true;
        return false;
    }
    const Segment *segments = &allocator->segments.items[piece->first_segment];
    uint32_t low = 0;
    for (uint32_t high = piece->segment_count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (segments[middle].end <= position)
            low = middle + 1;
        else
            high = middle;
    }
    return low < piece->segment_count && segments[low].start <= position;
}

// A lone copy can use the slot as well as a register. An instruction that only reads, where the value lives on, takes
// a loan: that frees the register for the instruction's own result, and needs none that survives a call.
static void close_cluster(Allocator *allocator, const Piece *piece, CutRule rule, const UseCluster *cluster,
                          StepPosition last_use) {
    if (!cluster->needs_register && (cluster->use_count < 2 || rule == CUT_EVERYWHERE))
        return;
    Interval interval = {cluster->start, cluster->end, allocator->splitter->intervals.count + 1, false};
    if (rule == CUT_EVERYWHERE && !cluster->writes && is_live_at(allocator, piece, last_use | 1)) {
        interval.end = last_use + 1;
        interval.is_loan = true;
    }
    cg_split_add_interval(allocator, interval);
}

static uint32_t find_clusters(Allocator *allocator, const Piece *piece, CutRule rule, uint32_t long_gap) {
    const LiveRange *variable = &allocator->variables.items[piece->variable];
    allocator->splitter->intervals.count = 0;
    UseCluster cluster = {0};
    StepPosition last_use = 0;
    for (uint32_t i = 0; i < piece->use_count; i++) {
        const Use *use = piece_use(allocator, piece, i);
        // A join needs no register, and to give it one would only add a move beside the edge.
        if (use->flags & USE_FLEXIBLE && (rule == CUT_EVERYWHERE || use->flags & USE_JOINS) &&
            !(use->flags & USE_WRITES && use->position < cluster.end))
            continue;
        StepPosition start = cg_split_gap_before(allocator, variable, use->position);
        if (!cluster.use_count ||
            (start >= cluster.end && cuts_between(allocator, rule, long_gap, cluster.end, start))) {
            close_cluster(allocator, piece, rule, &cluster, last_use);
            cluster = (UseCluster){.start = start};
        }
        cluster.end = cg_split_gap_after(allocator, variable, use->position);
        cluster.use_count++;
        cluster.needs_register |= !(use->flags & USE_FLEXIBLE);
        cluster.writes |= use->flags & USE_WRITES;
        last_use = use->position;
    }
    close_cluster(allocator, piece, rule, &cluster, last_use);
    return allocator->splitter->intervals.count;
}

static uint32_t longest_gap(const Allocator *allocator, const Piece *piece, Segment hull) {
    uint32_t longest = 0;
    for (uint32_t i = 0; i <= piece->use_count; i++) {
        StepPosition end = i < piece->use_count ? piece_use(allocator, piece, i)->position : hull.end;
        longest = end > hull.start + longest ? end - hull.start : longest;
        hull.start = end;
    }
    return longest;
}

static bool intervals_cover(const PieceSplitter *splitter, Segment hull) {
    return splitter->intervals.count == 1 && splitter->intervals.items->start <= hull.start &&
           splitter->intervals.items->end >= hull.end;
}

static bool split_by_regions(Allocator *allocator, uint32_t index) {
    Piece *piece = &allocator->pieces.items[index];
    PhysicalRegister advice = 0;
    if (piece->region_splits >= MOST_REGION_SPLITS || !cg_regions_find(allocator, piece, &advice))
        return false;
    piece->region_splits++;
    uint32_t rest = cut_piece(allocator, index, 1, PIECE_NEW);
    allocator->pieces.items[rest].stage = PIECE_DEFERRED;
    allocator->pieces.items[rest + 1].advice = advice;
    return true;
}

static uint32_t room_in(const Allocator *allocator, SubclassId subclass) {
    return subclass == SUBCLASS_ANY ? UINT32_MAX : allocator->cache->subclasses.items[subclass].count;
}

// A few uses may confine a long life to a small class, such as that of the pointers. If those get pieces of their own,
// the rest can be in any register.
static bool split_at_narrow_uses(Allocator *allocator, uint32_t index, Segment hull) {
    enum { LONGEST_GAP = 12 };
    const Piece *piece = &allocator->pieces.items[index];
    const LiveRange *variable = &allocator->variables.items[piece->variable];
    PieceSplitter *splitter = allocator->splitter;
    uint32_t widest = room_in(allocator, variable->type->holders), narrow = 2 * room_in(allocator, piece->subclass);
    narrow = narrow < widest ? narrow : widest - 1;
    splitter->intervals.count = 0;
    for (uint32_t i = 0; i < piece->use_count && !piece->class_splits && !variable->recipe; i++) {
        const Use *use = piece_use(allocator, piece, i);
        if (room_in(allocator, use->subclass) > narrow || use->flags & USE_JOINS)
            continue;
        Interval interval = {cg_split_gap_before(allocator, variable, use->position),
                             cg_split_gap_after(allocator, variable, use->position), splitter->intervals.count + 1,
                             false};
        const Interval *last =
            splitter->intervals.count ? &splitter->intervals.items[splitter->intervals.count - 1] : NULL;
        if (last &&
            (interval.start < last->end ||
             (interval.start <= last->end + LONGEST_GAP && !has_call(allocator, last->end - 1, interval.start) &&
              span_index_at(allocator, last->end - 1) == span_index_at(allocator, interval.start))))
            interval = (Interval){last->start, interval.end, last->group, false};
        cg_split_add_interval(allocator, interval);
    }
    if (!splitter->intervals.count || intervals_cover(splitter, hull))
        return false;
    allocator->pieces.items[index].class_splits++;
    uint32_t rest = cut_piece(allocator, index, splitter->intervals.count, PIECE_NEW);
    allocator->pieces.items[rest].stage = PIECE_NEW;
    return true;
}

void cg_split_at_long_gaps(Allocator *allocator, uint32_t index) {
    uint32_t count = find_clusters(allocator, &allocator->pieces.items[index], CUT_AT_GAPS, CHUNK / 4);
    Piece *piece = &allocator->pieces.items[index];
    if (intervals_cover(allocator->splitter,
                        segments_hull(&allocator->segments.items[piece->first_segment], piece->segment_count)))
        cut_piece(allocator, index, find_clusters(allocator, piece, CUT_EVERYWHERE, 0), PIECE_FINAL);
    else if (count)
        cut_piece(allocator, index, count, PIECE_NEW);
}

void cg_split_piece(Allocator *allocator, uint32_t index) {
    const Piece *piece = &allocator->pieces.items[index];
    Segment hull = segments_hull(&allocator->segments.items[piece->first_segment], piece->segment_count);
    bool is_local = span_index_at(allocator, hull.start) == span_index_at(allocator, hull.end - 1);
    if (allocator->cache->tables->pair_type && split_at_narrow_uses(allocator, index, hull))
        return;
    if (!is_local && split_by_regions(allocator, index))
        return;
    CutRule rule = !is_local ? CUT_AT_BLOCKS : allocator->occupancy->crosses_call ? CUT_AT_CALLS : CUT_AT_GAPS;
    uint32_t long_gap = is_local ? longest_gap(allocator, piece, hull) / 2 : 0;
    uint32_t count = find_clusters(allocator, piece, rule, long_gap > 2 ? long_gap - 2 : 0);
    if (intervals_cover(allocator->splitter, hull)) {
        rule = CUT_EVERYWHERE;
        count = find_clusters(allocator, piece, rule, 0);
    }
    if (count)
        cut_piece(allocator, index, count, rule == CUT_EVERYWHERE ? PIECE_FINAL : PIECE_NEW);
}
