// A list scheduler for a processor that starts one instruction in each cycle. It takes a stretch of a block with no
// barrier inside, and in each cycle starts the instruction that is ready and has the longest chain of others after it.
// The new order is kept only if it takes fewer cycles than the old.
#include "late/timing.h"

#include "late/dependences.h"
#include "late/flow.h"
#include "mir/edit.h"

// The work grows with the square of this. It is also the number of bits in a set of members.
enum { LONGEST_STRETCH = 64 };

typedef struct {
    InstructionId members[LONGEST_STRETCH];
    uint32_t count;
    bool ends_with_barrier;                            // which stays last, and is here only for what it reads
    uint64_t after[LONGEST_STRETCH];                   // the members that each must follow
    uint16_t delays[LONGEST_STRETCH][LONGEST_STRETCH]; // [later][earlier], for those
    uint32_t heights[LONGEST_STRETCH];                 // cycles from its start until all that depends on it is done
} ScheduledStretch;

static void find_dependences(Dependences *dependences, ScheduledStretch *stretch) {
    for (uint32_t later = 0; later < stretch->count; later++) {
        InstructionId id = stretch->members[later];
        bool stays_last = stretch->ends_with_barrier && later + 1 == stretch->count;
        stretch->after[later] = 0;
        stretch->heights[later] = dependences_timing(dependences, id)->latency;
        for (uint32_t earlier = 0; earlier < later; earlier++) {
            if (!stays_last && !cg_dependences_bind(dependences, stretch->members[earlier], id))
                continue;
            stretch->after[later] |= (uint64_t)1 << earlier;
            stretch->delays[later][earlier] =
                (uint16_t)cg_dependences_delay(dependences, stretch->members[earlier], id);
        }
    }
    for (uint32_t later = stretch->count; later-- > 0;) {
        for (uint64_t rest = stretch->after[later]; rest; rest &= rest - 1) {
            uint32_t earlier = bits_trailing_zeros(rest);
            uint32_t height = stretch->heights[later] + stretch->delays[later][earlier];
            if (height > stretch->heights[earlier])
                stretch->heights[earlier] = height;
        }
    }
}

// All that the member must follow has its start.
static uint32_t earliest_start(const ScheduledStretch *stretch, const uint32_t *starts, uint32_t member, uint32_t now) {
    for (uint64_t rest = stretch->after[member]; rest; rest &= rest - 1) {
        uint32_t earlier = bits_trailing_zeros(rest);
        uint32_t ready = starts[earlier] + stretch->delays[member][earlier];
        now = ready > now ? ready : now;
    }
    return now;
}

static uint32_t cycles_as_it_is(const ScheduledStretch *stretch) {
    uint32_t starts[LONGEST_STRETCH], now = 0;
    for (uint32_t member = 0; member < stretch->count; member++) {
        starts[member] = earliest_start(stretch, starts, member, now);
        now = starts[member] + 1;
    }
    return now;
}

// Gives the cycles that the new order takes.
static uint32_t find_order(const ScheduledStretch *stretch, InstructionId *order) {
    uint32_t starts[LONGEST_STRETCH], now = 0;
    uint64_t waiting = bits_mask(stretch->count);
    for (uint32_t position = 0; position < stretch->count; position++) {
        uint32_t best = 0, best_start = UINT32_MAX;
        for (uint32_t member = 0; member < stretch->count; member++) {
            if (!(waiting >> member & 1) || stretch->after[member] & waiting)
                continue;
            uint32_t start = earliest_start(stretch, starts, member, now);
            if (start < best_start || (start == best_start && stretch->heights[member] > stretch->heights[best])) {
                best = member;
                best_start = start;
            }
        }
        waiting &= ~((uint64_t)1 << best);
        order[position] = stretch->members[best];
        starts[best] = best_start;
        now = best_start + 1;
    }
    return now;
}

// Gives the instruction after the stretch.
static InstructionId schedule_stretch(Dependences *dependences, ScheduledStretch *stretch, BlockId block,
                                      InstructionId next) {
    Code *code = dependences->code;
    bool may_wait = false;
    stretch->count = 0;
    stretch->ends_with_barrier = false;
    for (; next && !stretch->ends_with_barrier && stretch->count < LONGEST_STRETCH; next = code_at(code, next)->next) {
        const TimingInfo *timing = dependences_timing(dependences, next);
        stretch->members[stretch->count++] = next;
        stretch->ends_with_barrier = timing->is_barrier;
        may_wait |= timing->latency > 1 || timing->result_hazard.length || timing->input_hazard.length;
    }
    if (!may_wait)
        return next;
    find_dependences(dependences, stretch);
    InstructionId order[LONGEST_STRETCH];
    if (find_order(stretch, order) >= cycles_as_it_is(stretch))
        return next;
    for (uint32_t i = 0; i < stretch->count; i++) {
        cg_code_remove(code, block, order[i]);
        cg_flow_relink(code, block, next, order[i]);
    }
    return next;
}

void cg_timing_schedule(Code *code) {
    const TimingTables *tables = code->context->machine->timing;
    if (!tables || (!tables->has_latencies && !tables->longest_hazard) || timing_keeps_order(code->context))
        return;
    Dependences dependences = cg_dependences_new(code);
    ScheduledStretch *stretch = ARENA_NEW(&code->context->pass_arena, ScheduledStretch, 1);
    FOR_EACH_BLOCK (block, code)
        for (InstructionId next = code_block(code, block)->first; next;)
            next = schedule_stretch(&dependences, stretch, block, next);
    cg_arena_reset(&code->context->pass_arena);
}
