#include "regalloc/regalloc.h"

#include "machine/units.h"
#include "mir/debug.h"
#include "regalloc/allocator.h"

// A bit for each register that has one of the units.
static uint64_t *registers_touching(const Allocator *allocator, const uint64_t *units) {
    const RegisterTables *tables = allocator->cache->tables;
    uint64_t *set = ARENA_NEW(allocator->arena, uint64_t, bitset_words(tables->register_count));
    for (size_t i = 0; units && i < bitset_words(tables->unit_count); i++) {
        for (uint64_t left = units[i]; left; left &= left - 1) {
            UnitHolders holders = allocator->cache->unit_holders[i * 64 + bits_trailing_zeros(left)];
            for (uint32_t j = 0; j < holders.count; j++)
                bitset_add(set, holders.items[j]);
        }
    }
    return set;
}

const uint64_t *cg_regalloc_withheld_units(const Code *code) {
    const Machine *machine = code->context->machine;
    uint64_t *units = ARENA_NEW(&code->context->function_arena, uint64_t, bitset_words(machine->registers->unit_count));
    cg_frame_add_withheld(machine, code->frame, units);
    return units;
}

static const uint64_t *callee_saved_units(Context *context, const Frame *frame) {
    const Machine *machine = context->machine;
    uint64_t *units = ARENA_NEW(&context->function_arena, uint64_t, bitset_words(machine->registers->unit_count));
    for (const PhysicalRegister *physical = cg_frame_callee_saved(context, frame); *physical; physical++)
        cg_units_add(machine, units, *physical);
    return units;
}

static const uint64_t *units_that_calls_clobber(const Allocator *allocator) {
    size_t words = bitset_words(allocator->cache->tables->unit_count);
    uint64_t *units = NULL;
    for (uint32_t i = 0; i < allocator->code->instructions.count; i++) {
        const uint64_t *clobbers = allocator->selected[i].clobbers;
        if (clobbers && !units)
            units = ARENA_NEW(allocator->arena, uint64_t, words);
        for (size_t w = 0; clobbers && w < words; w++)
            units[w] |= clobbers[w];
    }
    return units;
}

// Gives the origin of each instruction, if anything is going to ask.
static const Origin *allocate(Code *code, const uint64_t *reserved_units) {
    Context *context = code->context;
    Allocator allocator = {.context = context,
                           .cache = cg_register_cache(context),
                           .arena = &context->pass_arena,
                           .code = code,
                           .selected = code->instructions.items,
                           .shuns_slots =
                               !context->machine->calls->stack_pointer_can_address && !code->frame->has_frame_pointer};
    allocator.unavailable = registers_touching(&allocator, reserved_units);
    allocator.unsaved = registers_touching(&allocator, callee_saved_units(context, code->frame));
    allocator.clobbered = registers_touching(&allocator, units_that_calls_clobber(&allocator));
    allocator.changed = registers_touching(&allocator, NULL);
    for (size_t word = 0; word < bitset_words(allocator.cache->tables->register_count); word++)
        allocator.unavailable[word] |= allocator.cache->reserved[word];

    cg_steps_build(&allocator);
    cg_tuples_scalarise(&allocator);
    cg_propagate_copies(&allocator);
    cg_constrain_operands(&allocator);
    cg_liveness_compute(&allocator);
    cg_coalesce_variables(&allocator);
    cg_assign_registers(&allocator);
    cg_slots_assign(&allocator);
    cg_resolve_transfers(&allocator);
    cg_rewrite_code(&allocator);
    bool is_asked = context->check || code->debug;
    const Origin *origins = is_asked ? cg_arena_copy(&context->function_arena, allocator.origins.items,
                                                     allocator.origins.count, sizeof(Origin))
                                     : NULL;
    cg_arena_reset(&context->pass_arena);
    return origins;
}

// See mir/debug.h.
static void mark_operands(const Code *code, const Code *selected, const Origin *origins) {
    code->debug->selected = *selected;
    for (InstructionId id = 1; id < code->instructions.count; id++) {
        const CodeInstruction *original = code_at(selected, origins[id].instruction);
        const uint8_t *commuting = code_info(code, original)->commuting;
        CodeOperand *operands = code_operands(code, code_at(code, id));
        for (uint32_t i = 0; i < original->operand_count && i < code_at(code, id)->operand_count; i++) {
            bool is_swapped = origins[id].swapped && (i == commuting[0] || i == commuting[1]);
            if (operands[i].kind == CODE_PHYSICAL)
                operands[i].value = 1 + original->first_operand + (is_swapped ? commuting[i == commuting[0]] : i);
        }
    }
}

void cg_regalloc_function(Code *code) {
    const uint64_t *reserved_units = cg_regalloc_withheld_units(code);
    Code before = code->context->check || code->debug ? cg_check_snapshot(code) : *code;
    const Origin *origins = allocate(code, reserved_units);
    code->stage = CODE_ALLOCATED;
    if (code->context->check)
        cg_check_allocation(&before, code, origins, reserved_units);
    if (code->debug)
        mark_operands(code, &before, origins);
}
