// Walks the effects of each instruction once.
#include "hardware/facts.h"

#include "simulate/meaning.h"

#include <string.h>

enum { MOST_CONSTANTS = 16 };

typedef struct {
    const Machine *machine;
    CgArena *arena;
    EffectFacts *facts;
    ARRAY(const Expression *) accesses; // of the effects at hand, each once
    uint32_t accessed_bytes;            // likewise
} FactFinder;

static void note_register(FactFinder *finder, RigRegisters *array, PhysicalRegister physical) {
    if (finder->machine->registers->registers[physical].constant)
        return;
    registers_add(finder->arena, array, physical);
    registers_add(finder->arena, &finder->facts->named, physical);
}

static void note_constant(FactFinder *finder, int64_t value) {
    EffectFacts *facts = finder->facts;
    for (uint32_t i = 0; i < facts->constants.count; i++)
        if (facts->constants.items[i] == value)
            return;
    if (facts->constants.count < MOST_CONSTANTS)
        ARRAY_PUSH(finder->arena, facts->constants, value);
}

static void note_access(FactFinder *finder, const Expression *access, ValueType type) {
    EffectFacts *facts = finder->facts;
    for (uint32_t i = 0; i < finder->accesses.count; i++)
        if (finder->accesses.items[i] == access)
            return;
    ARRAY_PUSH(finder->arena, finder->accesses, access);
    finder->accessed_bytes += type_bytes(type);
    facts->loads |= access->op == OP_LOAD;
    facts->stores |= access->op == OP_STORE;
    facts->uses_other_space |= access->value != 0;
    if (access->op == OP_LOAD && !facts->loaded_type)
        facts->loaded_type = type;
}

static void walk(FactFinder *finder, const Expression *expression, bool is_target) {
    const Machine *machine = finder->machine;
    if (expression->op == OP_REGISTER)
        note_register(finder, is_target ? &finder->facts->written : &finder->facts->read,
                      (PhysicalRegister)expression->value);
    else if (expression->op == OP_CONSTANT)
        note_constant(finder, expression->value);
    else if (expression->op == OP_LOAD || expression->op == OP_STORE)
        note_access(finder, expression,
                    (expression->op == OP_LOAD ? expression : expression_child(machine, expression, 0))->type);
    for (uint32_t i = 0; i < expression->child_count; i++)
        walk(finder, expression_child(machine, expression, i), is_target || (expression->op == OP_SET && !i));
}

static void walk_effects(FactFinder *finder, const ExpressionId *effects, bool always) {
    EffectFacts *facts = finder->facts;
    for (; effects && *effects; effects++) {
        const Expression *effect = expression_at(finder->machine, *effects);
        facts->has_effects |= effect->op != OP_FENCE;
        facts->always_traps |= always && effect->op == OP_TRAP;
        facts->jumps |= meaning_is_jump(effect) && effect->op != OP_TRAP;
        walk(finder, effect, false);
    }
    if (finder->accessed_bytes > facts->accessed_bytes)
        facts->accessed_bytes = finder->accessed_bytes;
    finder->accesses.count = finder->accessed_bytes = 0;
}

static void find_facts(FactFinder *finder, Opcode opcode) {
    const Machine *machine = finder->machine;
    const InstructionInfo *info = &machine->instructions[opcode];
    walk_effects(finder, info->effects, true);
    for (const BehaviourInfo *behaviour = simulation_behaviours(machine->simulation, opcode);
         behaviour && behaviour->effects; behaviour++) {
        if (behaviour->condition)
            walk(finder, expression_at(machine, behaviour->condition), false);
        walk_effects(finder, behaviour->effects, !behaviour->condition);
    }
    for (const PhysicalRegister *use = info->implicit_uses; use && *use; use++)
        note_register(finder, &finder->facts->read, *use);
    for (const PhysicalRegister *def = info->implicit_defs; def && *def; def++)
        note_register(finder, &finder->facts->written, *def);
}

const EffectFacts *cg_effect_facts(Context *context) {
    FactFinder finder = {.machine = context->machine, .arena = &context->module_arena};
    EffectFacts *all = ARENA_NEW(finder.arena, EffectFacts, finder.machine->instruction_count);
    for (Opcode opcode = OPCODE_FIRST_DESCRIBED; opcode < finder.machine->instruction_count; opcode++) {
        finder.facts = &all[opcode];
        find_facts(&finder, opcode);
    }
    return all;
}

Span cg_instruction_name(const InstructionInfo *info) {
    return (Span){info->name, (uint32_t)strcspn(info->name, ".")};
}

Span cg_instruction_title(const InstructionInfo *info) {
    static const char nameless[] = "anonymous_";
    Span word = {info->text->text, (uint32_t)strcspn(info->text->text, " \t\n")};
    return word.length && strncmp(info->name, nameless, strlen(nameless)) == 0 ? word : cg_instruction_name(info);
}

bool cg_instruction_shows(const InstructionInfo *info, uint32_t operand, bool plainly) {
    bool is_shown = false;
    for (const TemplatePiece *piece = info->text; piece->operand != NO_OPERAND; piece++) {
        if (piece->operand == operand && plainly && piece->transform)
            return false;
        is_shown |= piece->operand == operand;
    }
    return is_shown;
}
