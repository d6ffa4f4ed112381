#include "machine/specialise.h"

#include "machine/timing.h"
#include "machine/units.h"

// ---- Alignment ----

static bool relaxes_alignment(const Machine *machine, FeatureSet features) {
    for (uint32_t i = 0; i < machine->feature_count; i++)
        if (features >> i & 1 && machine->features[i].relaxes_alignment)
            return true;
    return false;
}

static uint32_t count_rules(const Machine *machine) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < machine->rule_group_count; i++) {
        uint32_t end = (uint32_t)machine->rule_groups[i].first_rule + machine->rule_groups[i].rule_count;
        count = end > count ? end : count;
    }
    return count;
}

static uint8_t relaxed(uint8_t alignment, uint8_t relaxed_alignment) {
    return relaxed_alignment ? relaxed_alignment : alignment;
}

static void relax_alignments(CgArena *arena, Machine *machine) {
    InstructionInfo *infos = cg_arena_copy(arena, machine->instructions, machine->instruction_count, sizeof *infos);
    for (uint32_t i = 0; i < machine->instruction_count; i++)
        infos[i].alignment = relaxed(infos[i].alignment, infos[i].relaxed_alignment);
    machine->instructions = infos;

    uint32_t rule_count = count_rules(machine);
    Rule *rules = cg_arena_copy(arena, machine->rules, rule_count, sizeof *rules);
    for (uint32_t i = 0; i < rule_count; i++)
        rules[i].alignment = relaxed(rules[i].alignment, rules[i].relaxed_alignment);
    machine->rules = rules;

    Coverage *coverage = cg_arena_copy(arena, machine->coverage, machine->coverage_count, sizeof *coverage);
    for (uint32_t i = 0; i < machine->coverage_count; i++)
        coverage[i].alignment = relaxed(coverage[i].alignment, coverage[i].relaxed_alignment);
    machine->coverage = coverage;
}

// ---- Size ----

static void price_by_size(CgArena *arena, Machine *machine) {
    machine->minimises_size = true;
    if (!machine->plain_size)
        return;
    InstructionInfo *infos = cg_arena_copy(arena, machine->instructions, machine->instruction_count, sizeof *infos);
    for (uint32_t i = 0; i < machine->instruction_count; i++)
        infos[i].cost = (uint16_t)(timing_own_size(machine, (Opcode)i, &infos[i]) * PLAIN_COST / machine->plain_size);
    machine->instructions = infos;

    uint32_t rule_count = count_rules(machine);
    Rule *rules = cg_arena_copy(arena, machine->rules, rule_count, sizeof *rules);
    for (uint32_t i = 0; i < rule_count; i++)
        rules[i].cost = rules[i].size_cost;
    machine->rules = rules;

    Coverage *coverage = cg_arena_copy(arena, machine->coverage, machine->coverage_count, sizeof *coverage);
    for (uint32_t i = 0; i < machine->coverage_count; i++)
        coverage[i].cost = coverage[i].size_cost;
    machine->coverage = coverage;
}

// ---- Registers ----

static void drop_reserved(CgArena *arena, ClassInfo *info, const RegisterInfo *registers) {
    PhysicalRegister *order = ARENA_NEW(arena, PhysicalRegister, info->order_count);
    uint16_t count = 0;
    for (uint32_t i = 0; i < info->order_count; i++)
        if (!registers[info->order[i]].reserved)
            order[count++] = info->order[i];
    info->order = order;
    info->order_count = count;
}

static void reserve_registers(CgArena *arena, Machine *machine, const uint64_t *units) {
    RegisterTables *tables = cg_arena_copy(arena, machine->registers, 1, sizeof *tables);
    RegisterInfo *registers = cg_arena_copy(arena, tables->registers, tables->register_count, sizeof *registers);
    for (PhysicalRegister physical = 1; physical < tables->register_count; physical++)
        registers[physical].reserved |= cg_units_overlap(machine, units, physical);
    ClassInfo *classes = cg_arena_copy(arena, tables->classes, tables->class_count, sizeof *classes);
    for (ClassId id = 1; id < tables->class_count; id++)
        drop_reserved(arena, &classes[id], registers);
    tables->registers = registers;
    tables->classes = classes;
    machine->registers = tables;
}

static bool changes_kept_register(const Machine *machine, const InstructionInfo *info, const uint64_t *kept_units) {
    for (const PhysicalRegister *def = info->implicit_defs; def && *def; def++)
        if (cg_units_overlap(machine, kept_units, *def))
            return true;
    return false;
}

static bool lacks_registers(const Machine *machine, const InstructionInfo *info, const uint64_t *kept_units) {
    for (uint32_t i = 0; i < info->operand_count; i++)
        if (info->operands[i].kind == OPERAND_REGISTER &&
            !machine->registers->classes[info->operands[i].register_class].order_count)
            return true;
    return changes_kept_register(machine, info, kept_units);
}

// RISC-V's `tail` changes t1. Where the program keeps that register, a plain call will do.
static bool hinders_tail_calls(const Machine *machine, const uint64_t *kept_units) {
    for (Opcode opcode = OPCODE_FIRST_DESCRIBED; opcode < machine->instruction_count; opcode++) {
        const InstructionInfo *info = &machine->instructions[opcode];
        for (const ExpressionId *effect = info->effects; effect && *effect; effect++)
            if (machine->expressions[*effect].op == OP_TAILCALL && lacks_registers(machine, info, kept_units))
                return true;
    }
    return false;
}

// A rule whose last instruction would change a register that the program keeps is the last resort.
static void shun_kept_registers(CgArena *arena, Machine *machine, const uint64_t *kept_units) {
    enum { LAST_RESORT = 1000 };
    uint32_t rule_count = count_rules(machine);
    Rule *rules = cg_arena_copy(arena, machine->rules, rule_count, sizeof *rules);
    for (Rule *rule = rules; rule < rules + rule_count; rule++) {
        const Expression *output = &machine->expressions[rule->output];
        if (output->op == OP_INSTRUCTION && rule->cost < LAST_RESORT &&
            changes_kept_register(machine, &machine->instructions[PAIR_FIRST(output->value)], kept_units))
            rule->cost = LAST_RESORT;
    }
    machine->rules = rules;
}

const Machine *cg_specialise_machine(CgArena *arena, const Machine *machine, const SubtargetKey *key) {
    bool relaxes = relaxes_alignment(machine, key->features);
    if (!relaxes && !key->kept_units && !key->wants_small_code)
        return machine;
    Machine *copy = cg_arena_copy(arena, machine, 1, sizeof *copy);
    copy->described = machine;
    if (relaxes)
        relax_alignments(arena, copy);
    if (key->wants_small_code)
        price_by_size(arena, copy);
    if (key->kept_units) {
        reserve_registers(arena, copy, key->kept_units);
        shun_kept_registers(arena, copy, key->kept_units);
        copy->makes_no_tail_calls = hinders_tail_calls(copy, key->kept_units);
    }
    return copy;
}
