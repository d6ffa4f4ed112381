// Gives a stack slot to each lane of each variable that is somewhere without a register. Variables whose lives, from
// first position to last, do not overlap share slots.
#include "machine/moves.h"
#include "regalloc/allocator.h"

// The slots of one size that no variable has at present.
typedef struct {
    StackObject shape;
    uint32_t lane_count;
    ARRAY(uint32_t) free;
} SlotPool;

typedef ARRAY(SlotPool) Pools;

static bool needs_slot(const Allocator *allocator, const LiveRange *variable) {
    for (uint32_t i = variable->first_piece; i && !variable->recipe; i = allocator->pieces.items[i].next)
        if (allocator->pieces.items[i].segment_count && !allocator->pieces.items[i].physical)
            return true;
    return false;
}

static SlotPool *find_pool(Allocator *allocator, Pools *pools, const LiveRange *variable) {
    const TypeFacts *type = variable->type;
    SubclassId subclass = type->lanes ? cg_subclasses_of_type(allocator->cache, type->lane_type)->home
                          : variable->subclass == SUBCLASS_ANY ? type->home
                                                               : variable->subclass;
    StackObject shape =
        cg_move_slot_for(allocator->cache, allocator->cache->subclasses.items[subclass].order[0], type->bits);
    for (SlotPool *pool = pools->items; pools->count && pool < pools->items + pools->count; pool++)
        if (pool->shape.size == shape.size && pool->shape.alignment == shape.alignment &&
            pool->lane_count == type->lane_count)
            return pool;
    ARRAY_PUSH(allocator->arena, *pools, (SlotPool){.shape = shape, .lane_count = type->lane_count});
    return &pools->items[pools->count - 1];
}

void cg_slots_assign(Allocator *allocator) {
    ARRAY(uint64_t) events = {0}; // a variable's end sorts before another's start at the same position
    for (VirtualRegister id = 1; id < allocator->variables.count; id++) {
        const LiveRange *variable = &allocator->variables.items[id];
        if (!needs_slot(allocator, variable))
            continue;
        Segment hull = segments_hull(&allocator->segments.items[variable->first_segment], variable->segment_count);
        ARRAY_PUSH(allocator->arena, events, (uint64_t)(hull.start | 1) << 32 | id);
        if (!allocator->code->calls_returns_twice)
            ARRAY_PUSH(allocator->arena, events, (uint64_t)((hull.end + 1) & ~1U) << 32 | id);
    }
    cg_sort_numbers(allocator->arena, events.items, events.count);
    Pools pools = {0};
    for (uint32_t i = 0; i < events.count; i++) {
        LiveRange *variable = &allocator->variables.items[(uint32_t)events.items[i]];
        SlotPool *pool = find_pool(allocator, &pools, variable);
        if (variable->first_slot) {
            ARRAY_PUSH(allocator->arena, pool->free, variable->first_slot);
        } else if (pool->free.count) {
            variable->first_slot = pool->free.items[--pool->free.count];
        } else {
            variable->first_slot = allocator->code->slots.count + 1;
            for (uint32_t lane = 0; lane < pool->lane_count; lane++)
                ARRAY_PUSH(&allocator->context->function_arena, allocator->code->slots, pool->shape);
        }
    }
}
