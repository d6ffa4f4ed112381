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

static bool takes_offset(const FoundMove *move, int64_t offset) {
    if (move->index)
        return offset >= 0;
    return move->offset_operand != VARIANT_NO_OPERAND &&
           formula_accepts(move->variant->operands[move->offset_operand].accepts, offset);
}

bool stack_frame_pointer_is_at_end(const Convention *convention, const FoundMoves *moves) {
    enum { SAMPLE_OFFSET = 16 };
    int64_t deeper = convention->stack_grows_up ? SAMPLE_OFFSET : -SAMPLE_OFFSET;
    bool leads_back = false;
    for (uint32_t i = 0; convention->frame_pointer && i < moves->count; i++) {
        if (!has_base(&moves->items[i], convention->frame_pointer))
            continue;
        if (takes_offset(&moves->items[i], deeper))
            return false;
        leads_back |= takes_offset(&moves->items[i], -deeper);
    }
    return leads_back && !convention->states_frame_pointer_offset;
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
