// Reads the addresses in the patterns of loads, and the sums among the forms of operand modes.
#include "machine/indexing.h"

#include "machine/evaluate.h"
#include "machine/type.h"

enum { MOST_SHIFTS = 8, MOST_STEPS = 64 };

static bool is_variable(const Rule *rule, const Expression *pattern, VariableKind kind) {
    return pattern->op == OP_VARIABLE && rule->variables[pattern->value].kind == kind;
}

// A bit for each number below `end` that the piece of a pattern matches.
static uint64_t constants_matched(const Machine *machine, const Rule *rule, const Expression *pattern, uint32_t end) {
    uint64_t matched = 0;
    for (uint32_t value = 0; value < end; value++) {
        bool matches = is_variable(rule, pattern, VARIABLE_CONSTANT)
                           ? evaluate_accepts(machine, rule->variables[pattern->value].accepts, value)
                           : pattern->op == OP_CONSTANT && pattern->value == value;
        matched |= (uint64_t)matches << value;
    }
    return matched;
}

static uint8_t index_shifts(const Machine *machine, const Rule *rule, const Expression *index) {
    if (index->op == OP_SHL)
        return (uint8_t)constants_matched(machine, rule, expression_child(machine, index, 1), MOST_SHIFTS);
    return is_variable(rule, index, VARIABLE_NONTERMINAL);
}

static void note_address(const Machine *machine, const Rule *rule, const Expression *sum, Indexing *indexing) {
    bool has_offset = sum->op == OP_ADD && is_variable(rule, expression_child(machine, sum, 1), VARIABLE_CONSTANT);
    sum = has_offset ? expression_child(machine, sum, 0) : sum;
    for (uint32_t side = 0; sum->op == OP_ADD && side < 2; side++) {
        const Expression *base = expression_child(machine, sum, side);
        uint8_t shifts = index_shifts(machine, rule, expression_child(machine, sum, !side));
        if (is_variable(rule, base, VARIABLE_SYMBOL))
            indexing->from_symbol |= shifts;
        else if (is_variable(rule, base, VARIABLE_NONTERMINAL))
            *(has_offset ? &indexing->from_register_offset : &indexing->from_register) |= shifts;
    }
}

static bool sets_zero_flag(const Machine *machine, const Expression *output) {
    if (output->op != OP_INSTRUCTION)
        return false;
    for (const ExpressionId *id = machine->instructions[PAIR_FIRST(output->value)].effects; *id; id++) {
        const Expression *effect = expression_at(machine, *id);
        if (effect->op == OP_SET && expression_child(machine, effect, 1)->op == OP_SETEQ)
            return true;
    }
    return false;
}

static void note_rule(const Machine *machine, const Rule *rule, Indexing *indexing) {
    const Expression *pattern = expression_at(machine, rule->pattern);
    if (pattern->op == OP_LOAD)
        note_address(machine, rule, expression_child(machine, pattern, 0), indexing);
    else if (pattern->op == OP_ADD && machine->nonterminals[rule->result].kind == NONTERMINAL_MODE)
        note_address(machine, rule, pattern, indexing);
    indexing->step_tests_zero |= pattern->op == OP_ADD && pattern->type == TYPE_INTEGER(machine->data_address_bits) &&
                                 is_variable(rule, expression_child(machine, pattern, 1), VARIABLE_CONSTANT) &&
                                 sets_zero_flag(machine, expression_at(machine, rule->output));
    const Expression *next = rule->companion ? expression_at(machine, rule->companion) : NULL;
    if (next && next->op == OP_ADD && pattern->op != OP_ADD)
        *(pattern->op == OP_STORE ? &indexing->store_steps : &indexing->load_steps) |=
            constants_matched(machine, rule, expression_child(machine, next, 1), MOST_STEPS);
}

// The bytes that the effect loads into a register as they are, or 0.
static uint32_t loaded_bytes(const Machine *machine, ExpressionId id) {
    const Expression *effect = expression_at(machine, id);
    const Expression *value = id && effect->op == OP_SET ? expression_child(machine, effect, 1) : NULL;
    return value && value->op == OP_LOAD ? type_bytes(value->type) : 0;
}

static uint32_t paired_sizes(const Context *context) {
    const Machine *machine = context->machine;
    uint32_t sizes = 0;
    for (Opcode opcode = OPCODE_FIRST_DESCRIBED; opcode < machine->instruction_count; opcode++) {
        const InstructionInfo *info = &machine->instructions[opcode];
        if (info->output_count == 2 && !info->list && context_has_features(context, info->features) &&
            loaded_bytes(machine, info->effects[0]))
            sizes |= loaded_bytes(machine, info->effects[1]);
    }
    return sizes;
}

static uint32_t address_register_count(const Machine *machine) {
    uint32_t most = 0;
    for (const TypeInfo *type = machine->types; type < machine->types + machine->type_count; type++) {
        for (uint32_t i = 0; type->type == TYPE_INTEGER(machine->data_address_bits) && i < type->nonterminal_count;
             i++) {
            const Nonterminal *bank = &machine->nonterminals[type->first_nonterminal + i];
            if (bank->kind == NONTERMINAL_BANK && machine->registers->classes[bank->register_class].order_count > most)
                most = machine->registers->classes[bank->register_class].order_count;
        }
    }
    return most;
}

const Indexing *cg_indexing_find(Context *context) {
    if (context->caches.indexing)
        return context->caches.indexing;
    const Machine *machine = context->machine;
    Indexing *indexing = context->caches.indexing = ARENA_NEW(&context->worker_arena, Indexing, 1);
    for (const RuleGroup *group = machine->rule_groups; group < machine->rule_groups + machine->rule_group_count;
         group++) {
        bool may_tell = group->op == OP_LOAD || group->op == OP_STORE || group->op == OP_ADD ||
                        operator_resizes((Operator)group->op);
        for (uint32_t i = 0; may_tell && i < group->rule_count; i++)
            if (context_has_features(context, machine->rules[group->first_rule + i].features))
                note_rule(machine, &machine->rules[group->first_rule + i], indexing);
    }
    indexing->paired_sizes = paired_sizes(context);
    indexing->register_count = address_register_count(machine);
    return indexing;
}
