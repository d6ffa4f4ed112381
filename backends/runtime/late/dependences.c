#include "late/dependences.h"

#include "machine/units.h"
#include "support/bits.h"

Dependences cg_dependences_new(Code *code) {
    const Machine *machine = code->context->machine;
    return (Dependences){.code = code, .machine = machine, .words = bitset_words(machine->registers->unit_count)};
}

// ---- Registers ----

static void add_unless_constant(const Machine *machine, uint64_t *units, PhysicalRegister physical) {
    if (!machine->registers->registers[physical].constant)
        cg_units_add(machine, units, physical);
}

static Footprint find_footprint(const Dependences *dependences, const CodeInstruction *instruction) {
    const Code *code = dependences->code;
    const Machine *machine = dependences->machine;
    const InstructionInfo *info = code_info(code, instruction);
    uint64_t *sets = ARENA_NEW(&code->context->pass_arena, uint64_t, 2 * dependences->words);
    Footprint footprint = {.reads = sets, .writes = sets + dependences->words};
    bool passes_values = info->properties & (INSTRUCTION_CALLS | INSTRUCTION_RETURNS);
    const CodeOperand *operands = code_operands(code, instruction);
    for (uint32_t i = 0; i < (passes_values ? info->operand_count : instruction->operand_count); i++)
        if (operands[i].kind == CODE_PHYSICAL)
            add_unless_constant(machine, operands[i].flags & CODE_WRITTEN ? footprint.writes : footprint.reads,
                                (PhysicalRegister)operands[i].id);
    for (const PhysicalRegister *read = info->implicit_uses; read && *read; read++)
        add_unless_constant(machine, footprint.reads, *read);
    for (const PhysicalRegister *written = info->implicit_defs; written && *written; written++)
        add_unless_constant(machine, footprint.writes, *written);
    footprint.moves_stack_pointer = cg_units_overlap(machine, footprint.writes, machine->calls->stack_pointer);
    return footprint;
}

Footprint cg_dependences_footprint(Dependences *dependences, InstructionId id) {
    while (dependences->footprints.count <= id)
        ARRAY_PUSH(&dependences->code->context->pass_arena, dependences->footprints, (Footprint){0});
    Footprint *footprint = &dependences->footprints.items[id];
    if (!footprint->reads)
        *footprint = find_footprint(dependences, code_at(dependences->code, id));
    return *footprint;
}

// ---- Memory ----

static bool may_read_save(const MemoryOperand *save, const MemoryOperand *other) {
    return save->object_kind == OBJECT_SAVE && save->stores && !other->stores;
}

// No pointer of the program leads to a spill slot. One leads to a saved register only to read it, as
// __builtin_return_address does. The arguments of a tail call go where the function's own came.
static bool kinds_may_overlap(const MemoryOperand *first, const MemoryOperand *second) {
    if (first->object_kind == OBJECT_SLOT || second->object_kind == OBJECT_SLOT)
        return false;
    if (first->object_kind == OBJECT_SAVE || second->object_kind == OBJECT_SAVE)
        return may_read_save(first, second) || may_read_save(second, first);
    return first->object_kind == OBJECT_UNKNOWN || second->object_kind == OBJECT_UNKNOWN ||
           (first->object_kind >= OBJECT_INCOMING && second->object_kind >= OBJECT_INCOMING);
}

static bool may_overlap(const MemoryOperand *first, const MemoryOperand *second) {
    if (first->object_kind != second->object_kind)
        return kinds_may_overlap(first, second);
    if (first->object != second->object)
        return false;
    return first->object_kind == OBJECT_UNKNOWN || !first->size || !second->size ||
           (uint64_t)second->offset - (uint64_t)first->offset < first->size ||
           (uint64_t)first->offset - (uint64_t)second->offset < second->size;
}

static bool accesses_bind(const Code *code, const CodeInstruction *first, const CodeInstruction *second) {
    if (code->has_barrier || !code_has_plain_accesses(code, first) || !code_has_plain_accesses(code, second))
        return true;
    for (uint32_t i = 0; i < first->memory_count; i++) {
        for (uint32_t j = 0; j < second->memory_count; j++) {
            const MemoryOperand *earlier = &code->memory.items[first->first_memory + i];
            const MemoryOperand *later = &code->memory.items[second->first_memory + j];
            if ((earlier->stores || later->stores) && may_overlap(earlier, later))
                return true;
        }
    }
    return false;
}

// ---- Pairs of instructions ----

bool cg_dependences_bind(Dependences *dependences, InstructionId first, InstructionId second) {
    const Code *code = dependences->code;
    Footprint earlier = cg_dependences_footprint(dependences, first);
    Footprint later = cg_dependences_footprint(dependences, second);
    if (dependences_meet(dependences, earlier.writes, later.reads) ||
        dependences_meet(dependences, earlier.writes, later.writes) ||
        dependences_meet(dependences, earlier.reads, later.writes))
        return true;
    bool first_accesses = code_has(code, code_at(code, first), INSTRUCTION_LOADS | INSTRUCTION_STORES);
    bool second_accesses = code_has(code, code_at(code, second), INSTRUCTION_LOADS | INSTRUCTION_STORES);
    // What lies beyond the stack pointer may be overwritten at any time.
    if ((first_accesses && later.moves_stack_pointer) || (second_accesses && earlier.moves_stack_pointer))
        return true;
    return first_accesses && second_accesses && accesses_bind(code, code_at(code, first), code_at(code, second));
}

uint32_t cg_dependences_hazard(Dependences *dependences, InstructionId first, InstructionId second) {
    const Context *context = dependences->code->context;
    const TimingInfo *timing = dependences_timing(dependences, first);
    Footprint earlier = cg_dependences_footprint(dependences, first);
    Footprint later = cg_dependences_footprint(dependences, second);
    uint32_t on_result = 0, on_input = 0;
    if (dependences_meet(dependences, earlier.writes, later.reads) ||
        dependences_meet(dependences, earlier.writes, later.writes))
        on_result = timing_hazard_length(context, timing->result_hazard);
    if (dependences_meet(dependences, earlier.reads, later.writes))
        on_input = timing_hazard_length(context, timing->input_hazard);
    return on_result > on_input ? on_result : on_input;
}

uint32_t cg_dependences_delay(Dependences *dependences, InstructionId first, InstructionId second) {
    uint32_t padded = cg_dependences_hazard(dependences, first, second) + 1;
    uint32_t latency = dependences_timing(dependences, first)->latency;
    const uint64_t *results = cg_dependences_footprint(dependences, first).writes;
    bool is_read = dependences_meet(dependences, results, cg_dependences_footprint(dependences, second).reads);
    return is_read && latency > padded ? latency : padded;
}
