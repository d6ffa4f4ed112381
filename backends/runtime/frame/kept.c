#include "frame/kept.h"

#include "frame/pushes.h"
#include "machine/convention.h"
#include "machine/halves.h"
#include "machine/moves.h"
#include "machine/units.h"
#include "support/bits.h"

static bool is_tuple(const RegisterTables *tables, PhysicalRegister physical) {
    for (uint32_t i = 0; i < tables->class_count; i++)
        if (tables->classes[i].lane_count && bitset_has(tables->classes[i].members, physical))
            return true;
    return false;
}

// A register goes with the feature that its loads need.
static bool is_absent(const Context *context, PhysicalRegister physical) {
    const RegisterTables *tables = context->machine->registers;
    bool has_load = false;
    for (const Move *move = tables->moves; move < tables->moves + tables->move_count; move++) {
        if (move->kind != MOVE_LOAD || !move_end_has(tables, move->to, physical))
            continue;
        if (context_has_features(context, context->machine->instructions[move->opcode].features))
            return false;
        has_load = true;
    }
    return has_load;
}

// A program that has reserved a register means its changes to last.
static bool is_kept_by_program(const Machine *machine, PhysicalRegister physical) {
    return machine->registers->registers[physical].reserved &&
           !machine_as_described(machine)->registers->registers[physical].reserved;
}

// Tuples, and the parts of other registers.
static bool *find_not_whole(Context *context) {
    const RegisterTables *tables = context->machine->registers;
    bool *not_whole = ARENA_NEW(&context->function_arena, bool, tables->register_count);
    for (PhysicalRegister physical = 1; physical < tables->register_count; physical++) {
        bool groups = is_tuple(tables, physical);
        not_whole[physical] |= groups;
        for (uint32_t part = 1; !groups && part < tables->part_count; part++)
            not_whole[tables->sub_registers[physical * tables->part_count + part]] = true;
    }
    return not_whole;
}

bool cg_kept_is_status(Context *context, PhysicalRegister physical) {
    const CallTables *calls = context->machine->calls;
    PhysicalRegister pointer = calls->return_stack ? calls->return_stack : calls->stack_pointer;
    return cg_register_cache(context)->registers[physical].flags &&
           cg_pushes_find_route(context, pointer, true, physical) &&
           cg_pushes_find_route(context, pointer, false, physical);
}

// Of the reserved registers, only those that hold a passing value in the middle of other code need saving.
static void add_for_handler(Context *context, PhysicalRegister physical, PhysicalRegister *list, uint32_t *count) {
    const Machine *machine = context->machine;
    const RegisterInfo *info = &machine->registers->registers[physical];
    RegisterHalves halves = cg_halves_of(machine, physical);
    if (!info->reserved || info->kept_zero || physical == machine->calls->frame_scratch ||
        cg_kept_is_status(context, physical)) {
        list[(*count)++] = physical;
    } else if (halves.low && physical != machine->calls->stack_pointer && physical != machine->calls->thread_pointer) {
        add_for_handler(context, halves.low, list, count);
        add_for_handler(context, halves.high, list, count);
    }
}

static const PhysicalRegister *kept_by_handler(Context *context, const HandlerConvention *handler) {
    const Machine *machine = context->machine;
    const RegisterTables *tables = machine->registers;
    uint64_t *kept_anyway = ARENA_NEW(&context->function_arena, uint64_t, bitset_words(tables->unit_count));
    for (const PhysicalRegister *kept = handler->kept_anyway; *kept; kept++)
        cg_units_add(machine, kept_anyway, *kept);
    const bool *not_whole = find_not_whole(context);
    PhysicalRegister *list = ARENA_NEW(&context->function_arena, PhysicalRegister, (size_t)tables->register_count * 2);
    uint32_t count = 0;
    for (PhysicalRegister physical = 1; physical < tables->register_count; physical++)
        if (!not_whole[physical] && !cg_units_overlap(machine, kept_anyway, physical))
            add_for_handler(context, physical, list, &count);
    return list;
}

const PhysicalRegister *cg_kept_to_save(Context *context, const Frame *frame, const uint64_t *written) {
    const Machine *machine = context->machine;
    const PhysicalRegister *kept = frame->is_handler
                                       ? kept_by_handler(context, &machine->calls->handlers[frame->handler_kind])
                                       : cg_frame_callee_saved(context, frame);
    ARRAY(PhysicalRegister) saved = {0};
    for (; *kept; kept++)
        if (cg_units_overlap(machine, written, *kept) && !is_absent(context, *kept) &&
            !is_kept_by_program(machine, *kept))
            ARRAY_PUSH(&context->function_arena, saved, *kept);
    ARRAY_PUSH(&context->function_arena, saved, 0);
    return saved.items;
}
