// The selector's state, and the index over the rule tables that is kept from one function to the next.
#include "select/selector.h"

#include "lower/builder/coverage.h"
#include "machine/units.h"
#include "support/bits.h"

#include <string.h>

static bool has_bank_choice(const TypeInfo *type) {
    for (uint32_t i = 0; type->copy_costs && i < (uint32_t)type->nonterminal_count * type->nonterminal_count; i++)
        if (type->copy_costs[i])
            return true;
    return false;
}

// The free truncations say which parts hold which types.
static void find_clearings(Context *context, struct SelectionCache *cache) {
    const Machine *machine = context->machine;
    for (uint32_t i = cache->first_group[OP_TRUNC]; i < cache->end_group[OP_TRUNC]; i++) {
        const RuleGroup *group = &machine->rule_groups[i];
        for (uint32_t j = group->first_rule; j < group->first_rule + group->rule_count; j++) {
            const Expression *output = expression_at(machine, machine->rules[j].output);
            const PartInfo *part = output->op == OP_EXTRACT_SUBREG ? &machine->registers->parts[output->value] : NULL;
            if (part && part->clears_rest && part->bits == type_bits(group->type) && cache->clearings.count < UINT8_MAX)
                ARRAY_PUSH(&context->worker_arena, cache->clearings,
                           (Clearing){group->type, expression_child(machine, output, 0)->type, (PartId)output->value});
        }
    }
}

// There are fewer types than nonterminals, so some bucket stays empty.
static void index_types(const Machine *machine, struct SelectionCache *cache) {
    for (const TypeInfo *type = machine->types; type < machine->types + machine->type_count; type++) {
        uint32_t at = selector_type_bucket(type->type);
        while (cache->types[at])
            at = (at + 1) % TYPE_BUCKETS;
        cache->types[at] = cache->accumulator && type->type == cache->accumulator->type ? &cache->accumulated : type;
        cache->has_bank_choices |= has_bank_choice(type);
    }
}

static struct SelectionCache *index_tables(Context *context) {
    const Machine *machine = context->machine;
    struct SelectionCache *cache = ARENA_NEW(&context->worker_arena, struct SelectionCache, 1);
    cache->shapes = ARENA_NEW(&context->worker_arena, struct ShapeEntry *, SHAPE_BUCKETS);
    cache->verdicts = ARENA_NEW(&context->worker_arena, Verdict, VERDICTS);
    cache->constants = ARENA_NEW(&context->worker_arena, LabelledConstant, LABELLED_CONSTANTS);
    cache->access_sizes = ARENA_NEW(&context->worker_arena, AccessSizes, machine->instruction_count);
    for (uint32_t i = 0; i < machine->rule_group_count; i++) {
        Operator op = machine->rule_groups[i].op;
        cache->first_group[op] = cache->end_group[op] ? cache->first_group[op] : i;
        cache->end_group[op] = i + 1;
        cache->rule_count += machine->rule_groups[i].rule_count;
    }
    cache->matchers = ARENA_NEW(&context->worker_arena, const Matcher *, cache->rule_count);
    for (uint32_t i = 0; i < cache->rule_count; i++)
        cache->has_companions |= machine->rules[i].companion != 0;
    for (uint32_t i = 0; i < machine->registers->register_count; i++)
        cache->keeps_zero |= machine->registers->registers[i].kept_zero;
    cache->pointer_step = cache->has_companions ? cg_pointer_step_find(context) : 0;
    const LoweringCache *lowering = cg_coverage_prepare(context);
    cache->is_narrow = lowering->is_narrow;
    cache->accumulator = lowering->accumulator;
    cache->store_room = lowering->store_room;
    if (cache->accumulator)
        cg_accumulator_price_copies(context, cache);
    index_types(machine, cache);
    cg_flags_index(context, cache);
    if (cache->has_bank_choices)
        cache->bank_choices = cg_demand_find_choices(context, cache->rule_count);
    find_clearings(context, cache);
    return cache;
}

static Code *new_code(Context *context, const Function *function) {
    CgArena *arena = &context->function_arena;
    Code *code = cg_code_new(context, function->symbol);
    code->calls_returns_twice = function->calls_returns_twice;
    // A debugger may change a variable between any two statements.
    code->has_barrier = code->is_unoptimised = function->is_unoptimised;
    code->frame = function->frame;
    ARRAY_RESERVE(arena, code->instructions, function->nodes.count + function->nodes.count / 2);
    ARRAY_RESERVE(arena, code->operands, (size_t)function->nodes.count * 4);

    return code;
}

struct SelectionCache *cg_selector_cache(Context *context) {
    if (!context->caches.selection)
        context->caches.selection = index_tables(context);
    return context->caches.selection;
}

static const bool *find_withheld_banks(const Selector *selector, const Frame *frame) {
    const Machine *machine = selector->machine;
    if (!frame || (!frame->has_frame_pointer && !frame->slot_scratch && !frame->jump_scratch))
        return NULL;
    uint64_t *units = ARENA_NEW(selector->arena, uint64_t, bitset_words(machine->registers->unit_count));
    cg_units_add(machine, units, frame->slot_scratch);
    cg_units_add(machine, units, frame->jump_scratch);
    if (frame->has_frame_pointer)
        cg_units_add(machine, units, machine->calls->frame_pointer);
    bool *is_withheld = ARENA_NEW(selector->arena, bool, (NonterminalId)~0U + 1U);
    bool is_any = false;
    for (const TypeInfo *type = machine->types; type < machine->types + machine->type_count; type++)
        for (uint32_t slot = 0; slot < type->nonterminal_count; slot++) {
            const Nonterminal *bank = selector_slot(selector, type, slot);
            const ClassInfo *class = &machine->registers->classes[bank->register_class];
            uint32_t taken = 0;
            while (bank->kind == NONTERMINAL_BANK && taken < class->order_count &&
                   cg_units_overlap(machine, units, class->order[taken]))
                taken++;
            is_withheld[type->first_nonterminal + slot] = taken && taken == class->order_count;
            is_any |= is_withheld[type->first_nonterminal + slot];
        }
    return is_any ? is_withheld : NULL;
}

Selector cg_selector_new(Context *context, Function *function) {
    CgArena *arena = &context->pass_arena;
    Selector selector = {.context = context,
                         .machine = context->machine,
                         .cache = cg_selector_cache(context),
                         .arena = arena,
                         .function = function,
                         .code = new_code(context, function),
                         .blocks = ARENA_NEW(arena, BlockState, function->blocks.count),
                         .phi_inputs = ARENA_NEW(arena, VirtualRegister, function->operands.count)};
    selector.is_withheld = find_withheld_banks(&selector, function->frame);
    if (selector.cache->flags.count)
        selector.flags = ARENA_NEW(arena, const FlagSetter *, selector.cache->flags.count);

    // With some to spare, for the constants that rules make up.
    selector.states.count = function->nodes.count;
    selector.states.capacity = function->nodes.count + function->nodes.count / 4 + 16;
    selector.states.items = cg_arena_reserve(arena, selector.states.capacity, sizeof(NodeState));
    memset(selector.states.items, 0, selector.states.count * sizeof(NodeState));
    ARRAY_PUSH(arena, selector.links, (Link){0});
    return selector;
}

NodeId cg_selector_add_node(Selector *selector, Node node, const NodeId *operands, uint32_t count) {
    node.line = selector->line;
    NodeId id = cg_function_add_node(selector->context, selector->function, node, operands, count);
    NodeState state = {
        .type = selector_find_type(selector, node.type), .live = true, .is_blockless = true, .foldable = true};
    state.gives_carry = node.op == OP_ADD; // the only sums that rules make up are those of a pair's low halves
    ARRAY_PUSH(selector->arena, selector->states, state);
    cg_label_node(selector, id);
    return id;
}

NodeId cg_selector_add_located(Selector *selector, ValueType type, CodeOperand location) {
    NodeId id = cg_selector_add_node(selector, (Node){.op = OP_BARRIER, .type = type}, NULL, 0);
    selector_state(selector, id)->is_blockless = false;
    selector_state(selector, id)->location = location;
    return id;
}

bool cg_selector_class_has(const Selector *selector, ClassId class, PhysicalRegister physical) {
    return bitset_has(selector->machine->registers->classes[class].members, physical);
}
