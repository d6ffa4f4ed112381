#include "tdc/rules/stack_base.h"

static bool has_base(const FoundMove *move, const TargetRegister *base) {
    return move->kind != FOUND_COPY && moves_end_has(move->kind == FOUND_LOAD ? move->from : move->to, base);
}

static bool is_base_with(const FoundMoves *moves, const TargetRegister *base, RecordList features) {
    for (uint32_t i = 0; i < moves->count; i++)
        if (has_base(&moves->items[i], base) && features_include_all(features, moves->items[i].variant->features))
            return true;
    return false;
}

bool stack_pointer_can_address(const Convention *convention, const FoundMoves *moves) {
    if (convention->states_stack_addressing)
        return convention->stack_pointer_can_address;
    for (uint32_t i = 0; convention->frame_pointer && i < moves->count; i++)
        if (has_base(&moves->items[i], convention->frame_pointer) &&
            !is_base_with(moves, convention->stack_pointer, moves->items[i].variant->features))
            return false;
    return true;
}
