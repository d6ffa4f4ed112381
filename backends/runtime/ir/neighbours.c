#include "ir/neighbours.h"

#include "support/bits.h"

#include <stdlib.h>

// Short offsets reach only so far, and less far for small accesses. So scalars come first, in runs of about this many
// bytes, and within a run the narrowest first. Small arrays follow, and the large ones from the smallest on.
enum { RUN_BYTES = 128, LARGEST_SCALAR = 8, LARGEST_SMALL_ARRAY = 64, MOST_ALIGNMENT = 16 };

// ---- The machine ----

static bool has_instruction(const Machine *machine, const Expression *output) {
    bool found = output->op == OP_INSTRUCTION;
    for (uint32_t i = 0; i < output->child_count && !found; i++)
        found = has_instruction(machine, expression_child(machine, output, i));
    return found;
}

static bool names_symbol_for_nothing(const Machine *machine, Operator op, const Rule *rule) {
    if (op == OP_SYMBOL)
        return machine->nonterminals[rule->result].kind == NONTERMINAL_MODE &&
               !has_instruction(machine, expression_at(machine, rule->output));
    const Expression *address = expression_child(machine, expression_at(machine, rule->pattern), 1);
    return address->op == OP_VARIABLE && rule->variables[address->value].kind == VARIABLE_SYMBOL &&
           rule->cost < 2 * PLAIN_COST;
}

bool cg_neighbours_pay(const Machine *machine) {
    machine = machine_as_described(machine);
    for (const RuleGroup *group = machine->rule_groups; group < machine->rule_groups + machine->rule_group_count;
         group++)
        for (uint32_t i = 0; (group->op == OP_SYMBOL || group->op == OP_STORE) && i < group->rule_count; i++)
            if (names_symbol_for_nothing(machine, group->op, &machine->rules[group->first_rule + i]))
                return false;
    return !machine->registers->pair_type && !space_shift(machine->spaces, 0) &&
           machine->data_address_bits == machine->pointer_bits;
}

// ---- The variables ----

// Variables of one kind go into one section.
typedef enum { STORAGE_ZEROED, STORAGE_FILLED, STORAGE_CONSTANT, STORAGE_RELOCATED, STORAGE_COUNT } VariableStorage;

typedef struct {
    SymbolId symbol;
    VariableStorage kind;
    uint64_t rank;
    uint32_t position; // in the list
} Neighbour;

// A linker may put another definition in the place of one that is weak, common or seen by other libraries, and may move
// or drop a section of its own.
static bool can_be_neighbour(const Symbol *symbol) {
    return symbol->kind == SYMBOL_DATA && symbol->defined && symbol->local && !symbol->has_private_name &&
           symbol->linkage != LINKAGE_WEAK && symbol->linkage != LINKAGE_COMMON && !symbol->per_thread &&
           !symbol->section && !symbol->group && !symbol->kept_by_linker && !symbol->space && symbol->size &&
           symbol->alignment && symbol->alignment <= MOST_ALIGNMENT;
}

static VariableStorage storage_of(const Symbol *symbol) {
    if (symbol->constant)
        return symbol_holds_addresses(symbol) ? STORAGE_RELOCATED : STORAGE_CONSTANT;
    return symbol_is_all_zeros(symbol) ? STORAGE_ZEROED : STORAGE_FILLED;
}

// `bytes` counts the scalars of its kind so far.
static uint64_t rank_of(const Symbol *symbol, uint64_t *bytes) {
    if (symbol->size > LARGEST_SCALAR)
        return (uint64_t)1 << 63 | (symbol->size > LARGEST_SMALL_ARRAY ? symbol->size : 0);
    *bytes += symbol->size;
    return (*bytes - 1) / RUN_BYTES * 2 * MOST_ALIGNMENT + symbol->alignment;
}

static int compare_neighbours(const void *first, const void *second) {
    const Neighbour *left = first, *right = second;
    if (left->kind != right->kind)
        return left->kind < right->kind ? -1 : 1;
    if (left->rank != right->rank)
        return left->rank < right->rank ? -1 : 1;
    return (left->position > right->position) - (left->position < right->position);
}

// The first takes the greatest alignment of all, so that the padding between them is the same wherever they lie.
static void line_up(Context *context, const Neighbour *first, const Neighbour *end) {
    Symbol *leader = module_symbol(context, first->symbol);
    uint64_t distance = 0;
    SymbolId aligned = 0;
    for (const Neighbour *member = first; member < end; member++) {
        Symbol *symbol = module_symbol(context, member->symbol);
        symbol->leader = first->symbol;
        symbol->next_neighbour = member + 1 < end ? member[1].symbol : first->symbol;
        symbol->distance = bits_align_up(distance, symbol->alignment);
        aligned = symbol->distance % (context->machine->pointer_bits / 8U) ? aligned : member->symbol;
        symbol->aligned_neighbour = aligned;
        distance = symbol->distance + symbol->size;
        leader->alignment = symbol->alignment > leader->alignment ? symbol->alignment : leader->alignment;
    }
}

void cg_neighbours_arrange(Context *context, const SymbolId *symbols, uint32_t count) {
    Neighbour *members = ARENA_NEW(&context->function_arena, Neighbour, count + 1), *end = members;
    uint64_t bytes[STORAGE_COUNT] = {0};
    for (uint32_t i = 0; i < count; i++) {
        const Symbol *symbol = module_symbol(context, symbols[i]);
        if (!can_be_neighbour(symbol))
            continue;
        VariableStorage kind = storage_of(symbol);
        *end++ = (Neighbour){symbols[i], kind, rank_of(symbol, &bytes[kind]), i};
    }
    qsort(members, (size_t)(end - members), sizeof *members, compare_neighbours);
    for (const Neighbour *first = members, *next = first; first < end; first = next) {
        while (next < end && next->kind == first->kind)
            next++;
        if (next - first > 1)
            line_up(context, first, next);
    }
}
