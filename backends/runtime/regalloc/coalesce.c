// Merges the two ends of each copy and join into one variable, hottest first, unless they hold different values at the
// same time or have no roomy subclass in common. One may become a part or a lane of the other.
//
// Merging is eager, since splitting can undo it where it hurts. A value with a recipe stays alone: computing it
// straight into the copy's target is as good as merging, and keeps it out of the stack.
#include "regalloc/allocator.h"

#include <string.h>

// A group's segments are kept in sorted runs, each less than half as long as the next. Adding to a large group then
// costs a logarithm, where one sorted list would be copied for every member.
typedef struct {
    uint32_t first_segment, count;
    uint32_t next;
} Run;

typedef struct {
    VirtualRegister parent; // 0 for a variable
    PartId part;            // of the parent
    uint32_t first_run, segment_count;
    VirtualRegister rival; // the latest variable that it was found to interfere with
} Member;

typedef struct {
    Allocator *allocator;
    RegisterCache *cache;
    Member *members;
    ARRAY(Run) runs;
} Coalescer;

typedef struct {
    VirtualRegister variable;
    PartId part;
} Seat;

static Seat find_seat(Coalescer *coalescer, VirtualRegister id, PartId part) {
    Member *members = coalescer->members;
    for (; members[id].parent; id = members[id].parent) {
        const Member *parent = &members[members[id].parent];
        if (parent->parent) {
            members[id].part = part_compose(coalescer->cache, parent->part, members[id].part);
            members[id].parent = parent->parent;
        }
        part = part_compose(coalescer->cache, members[id].part, part);
    }
    return (Seat){id, part};
}

static uint64_t segment_key(uint32_t lane, StepPosition position) {
    return (uint64_t)lane << 32 | position;
}

static bool run_conflicts(const Segment *run, uint32_t count, const Segment *segment, uint32_t lane) {
    uint32_t low = 0;
    for (uint32_t high = count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (segment_key(run[middle].lane, run[middle].end) <= segment_key(lane, segment->start))
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < count && run[low].lane == lane && run[low].start < segment->end; low++)
        if (run[low].value != segment->value)
            return true;
    return false;
}

// Lane n of `few` is to be lane n + `shift` of `many`, with wrapping.
static bool interfere(const Coalescer *coalescer, const Member *few, const Member *many, uint32_t shift) {
    const Segment *segments = coalescer->allocator->segments.items;
    const Run *runs = coalescer->runs.items;
    for (uint32_t own = few->first_run; own; own = runs[own].next) {
        for (uint32_t i = 0; i < runs[own].count; i++) {
            const Segment *segment = &segments[runs[own].first_segment + i];
            for (uint32_t other = many->first_run; other; other = runs[other].next)
                if (run_conflicts(&segments[runs[other].first_segment], runs[other].count, segment,
                                  segment->lane + shift))
                    return true;
        }
    }
    return false;
}

// Segments that overlap have one value. Those that touch are joined too when `finally`, as values no longer matter.
static void merge_runs(Coalescer *coalescer, Run *into, const Run *other, bool finally) {
    Allocator *allocator = coalescer->allocator;
    ARRAY_RESERVE(allocator->arena, allocator->segments, into->count + other->count);
    const Segment *left = &allocator->segments.items[into->first_segment], *left_end = left + into->count;
    const Segment *right = &allocator->segments.items[other->first_segment], *right_end = right + other->count;
    Segment *merged = &allocator->segments.items[allocator->segments.count];
    uint32_t count = 0;
    while (left < left_end || right < right_end) {
        bool takes_left = right == right_end || (left < left_end && segment_key(left->lane, left->start) <
                                                                        segment_key(right->lane, right->start));
        const Segment *next = takes_left ? left++ : right++;
        Segment *last = count ? &merged[count - 1] : NULL;
        if (last && last->lane == next->lane && last->end >= next->start && (finally || last->value == next->value))
            last->end = next->end > last->end ? next->end : last->end;
        else
            merged[count++] = *next;
    }
    into->first_segment = allocator->segments.count;
    into->count = count;
    allocator->segments.count += count;
}

static void add_run(Coalescer *coalescer, Member *member, uint32_t added) {
    Run *runs = coalescer->runs.items;
    uint32_t *link = &member->first_run;
    while (*link && runs[*link].count < 2 * runs[added].count) {
        merge_runs(coalescer, &runs[added], &runs[*link], false);
        *link = runs[*link].next;
    }
    runs[added].next = *link;
    *link = added;
}

static void absorb(Coalescer *coalescer, Seat seat, VirtualRegister inner, uint32_t shift) {
    Member *host = &coalescer->members[seat.variable], *guest = &coalescer->members[inner];
    for (uint32_t index = guest->first_run, next; index; index = next) {
        const Run *run = &coalescer->runs.items[index];
        next = run->next;
        for (uint32_t i = 0; shift && i < run->count; i++)
            coalescer->allocator->segments.items[run->first_segment + i].lane += shift;
        add_run(coalescer, host, index);
    }
    host->segment_count += guest->segment_count;
    guest->parent = seat.variable;
    guest->part = seat.part;
}

// The subclass that a variable would have with `guest` as its `part`.
static SubclassId joint_subclass(Coalescer *coalescer, const LiveRange *host, PartId part, const LiveRange *guest) {
    RegisterCache *cache = coalescer->cache;
    if (!part && host->type == guest->type)
        return subclasses_meet(cache, host->subclass, guest->subclass);
    if (guest->type->lanes || (!part && host->type->lanes) || guest->type->bits > host->type->bits)
        return SUBCLASS_EMPTY;
    SubclassId guest_subclass = subclasses_meet(cache, guest->subclass, guest->type->holders);
    return cg_subclasses_with_part(cache, subclasses_meet(cache, host->subclass, host->type->holders), part,
                                   guest_subclass);
}

// Tries to make `inner` the part of `outer` that puts the two seats in the same bits.
static bool try_merge(Coalescer *coalescer, Seat outer, Seat inner) {
    RegisterCache *cache = coalescer->cache;
    LiveRange *host = &coalescer->allocator->variables.items[outer.variable];
    const LiveRange *guest = &coalescer->allocator->variables.items[inner.variable];
    if (outer.part == inner.part &&
        (host->type->lanes || joint_subclass(coalescer, host, 0, guest) != SUBCLASS_EMPTY)) {
        outer.part = 0;
    } else if (inner.part) {
        uint32_t part = 1;
        while (part < cache->tables->part_count &&
               (part_compose(cache, (PartId)part, inner.part) != outer.part ||
                joint_subclass(coalescer, host, (PartId)part, guest) == SUBCLASS_EMPTY))
            part++;
        if (part == cache->tables->part_count)
            return false;
        outer.part = (PartId)part;
    }
    SubclassId subclass = joint_subclass(coalescer, host, outer.part, guest);
    if (!subclasses_is_roomy(cache, subclass))
        return false;
    Member *first = &coalescer->members[outer.variable], *second = &coalescer->members[inner.variable];
    uint32_t shift =
        outer.part && host->type->lanes ? bits_trailing_zeros(cg_tuples_lanes(cache, host->type, outer.part)) : 0;
    if (first->segment_count < second->segment_count ? interfere(coalescer, first, second, 0 - shift)
                                                     : interfere(coalescer, second, first, shift)) {
        first->rival = host->type->lanes ? 0 : inner.variable;
        return false;
    }
    host->subclass = subclass;
    absorb(coalescer, outer, inner.variable, shift);
    return true;
}

// After a second return from setjmp a slot must still hold what it did, so it cannot be handed on to another value.
static bool survives_call(const Allocator *allocator, const LiveRange *variable, const uint32_t *calls_before) {
    for (uint32_t i = 0; i < variable->segment_count; i++) {
        const Segment *segment = &allocator->segments.items[variable->first_segment + i];
        if (calls_before[segment->end / 2] != calls_before[segment->start / 2])
            return true;
    }
    return false;
}

static const bool *find_loners(const Allocator *allocator) {
    bool *alone = ARENA_NEW(allocator->arena, bool, allocator->variables.count);
    uint32_t *calls_before = NULL;
    if (allocator->code->calls_returns_twice) {
        calls_before = ARENA_NEW(allocator->arena, uint32_t, allocator->steps.count + 1);
        for (uint32_t i = 0; i < allocator->steps.count; i++) {
            const Step *step = &allocator->steps.items[i];
            calls_before[i + 1] =
                calls_before[i] + (step_is_described(step) && allocator->selected[step->origin].clobbers);
        }
    }
    for (VirtualRegister id = 1; id < allocator->variables.count; id++) {
        const LiveRange *variable = &allocator->variables.items[id];
        alone[id] = variable->recipe || (calls_before && survives_call(allocator, variable, calls_before));
    }
    return alone;
}

static void coalesce_copy(Coalescer *coalescer, const Use *write, const Use *read) {
    Seat to = find_seat(coalescer, write->variable, write->part),
         from = find_seat(coalescer, read->variable, read->part);
    const Member *first = &coalescer->members[to.variable], *second = &coalescer->members[from.variable];
    if (to.variable == from.variable || first->rival == from.variable || second->rival == to.variable)
        return;
    const LiveRange *variables = coalescer->allocator->variables.items;
    const TypeFacts *to_type = variables[to.variable].type, *from_type = variables[from.variable].type;
    uint32_t to_bits = to_type->bits * to_type->lane_count, from_bits = from_type->bits * from_type->lane_count;
    if (to_bits != from_bits ? to_bits > from_bits : first->segment_count >= second->segment_count)
        try_merge(coalescer, to, from);
    else
        try_merge(coalescer, from, to);
}

static void coalesce_copies(Coalescer *coalescer) {
    Allocator *allocator = coalescer->allocator;
    const Use *uses = allocator->uses.items;
    const bool *alone = find_loners(allocator);
    ARRAY(uint64_t) keys = {0};
    for (uint32_t i = 1; i < allocator->uses.count; i++) {
        // A copy into one part of a value that keeps the rest is a real change to it.
        if (!uses[i].partner || (uses[i].flags & (USE_READS | USE_WRITES)) != USE_WRITES || alone[uses[i].variable] ||
            alone[uses[uses[i].partner].variable])
            continue;
        // A copy that is left on an edge may need a block of its own. Positive floats sort as their bits do.
        float urgency = uses[i].frequency * (uses[i].flags & USE_JOINS ? 1.25F : 1);
        uint32_t bits;
        memcpy(&bits, &urgency, sizeof bits);
        ARRAY_PUSH(allocator->arena, keys, (uint64_t)~bits << 32 | i);
    }
    cg_sort_numbers(allocator->arena, keys.items, keys.count);
    for (uint32_t i = 0; i < keys.count; i++)
        coalesce_copy(coalescer, &uses[(uint32_t)keys.items[i]], &uses[uses[(uint32_t)keys.items[i]].partner]);
}

static void move_uses_to_variables(Coalescer *coalescer) {
    Allocator *allocator = coalescer->allocator;
    Use *uses = allocator->uses.items;
    for (uint32_t i = 1; i < allocator->uses.count; i++) {
        Use *use = &uses[i];
        if (!coalescer->members[use->variable].parent)
            continue;
        Seat seat = find_seat(coalescer, use->variable, 0);
        LiveRange *variable = &allocator->variables.items[seat.variable];
        if (seat.part)
            use->subclass =
                cg_subclasses_with_part(coalescer->cache, variable->type->holders, seat.part, use->subclass);
        allocator->variables.items[use->variable].use_count--;
        variable->use_count++;
        use->variable = seat.variable;
        use->part = part_compose(coalescer->cache, seat.part, use->part);
    }
    for (uint32_t i = 1; i < allocator->uses.count; i++) {
        const Use *partner = &uses[uses[i].partner];
        if (uses[i].partner && partner->variable == uses[i].variable && partner->part == uses[i].part) {
            uses[i].flags |= USE_GONE;
            allocator->variables.items[uses[i].variable].use_count--;
        }
    }
    cg_liveness_sort_uses(allocator);
}

static void collect_segments(Coalescer *coalescer, VirtualRegister id) {
    const Member *member = &coalescer->members[id];
    LiveRange *variable = &coalescer->allocator->variables.items[id];
    if (member->parent) {
        variable->segment_count = 0;
    } else if (member->segment_count != variable->segment_count) {
        Run all = {0};
        for (uint32_t run = member->first_run; run; run = coalescer->runs.items[run].next)
            merge_runs(coalescer, &all, &coalescer->runs.items[run], true);
        variable->first_segment = all.first_segment;
        variable->segment_count = all.count;
    }
}

void cg_coalesce_variables(Allocator *allocator) {
    uint32_t count = allocator->variables.count;
    Coalescer coalescer = {.allocator = allocator,
                           .cache = allocator->cache,
                           .members = cg_arena_reserve(allocator->arena, count, sizeof(Member))};
    ARRAY_RESERVE(allocator->arena, coalescer.runs, count);
    for (VirtualRegister id = 0; id < count; id++) {
        const LiveRange *variable = &allocator->variables.items[id];
        coalescer.runs.items[id] = (Run){variable->first_segment, variable->segment_count, 0};
        coalescer.members[id] = (Member){.first_run = id, .segment_count = variable->segment_count};
    }
    coalesce_copies(&coalescer);
    move_uses_to_variables(&coalescer);
    for (VirtualRegister id = 1; id < count; id++)
        collect_segments(&coalescer, id);
}
