// Flattens a CallingConv into a list of rules: each is an action, with all the conditions that were wrapped round it.
#include "tdc/target/convention_reader.h"

enum { RULE_LIMIT = 1000, NESTING_LIMIT = 64 };

static void narrow_types(ConventionReader *reader, const Record *condition, ConventionRule *rule) {
    const Value *listed = abi_list_field(reader, condition, "VTs");
    const TargetType **types = ARENA_ARRAY(&reader->target->arena, const TargetType *, listed->count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < listed->count; i++) {
        const TargetType *type = target_type(reader->target, listed->items[i]->record);
        bool allowed = !rule->has_types;
        for (uint32_t j = 0; j < rule->types.count; j++)
            allowed |= rule->types.items[j] == type;
        if (type && type->size && allowed)
            types[count++] = type;
    }
    rule->has_types = true;
    rule->types = (TargetTypeList){types, count};
}

static void add_trait(ConventionReader *reader, const Record *condition, ConventionRule *rule) {
#define TRAIT_NAME(constant, name) name,
    static const char *const names[] = {FOR_EACH_TRAIT(TRAIT_NAME)};
#undef TRAIT_NAME
    for (uint32_t i = 0; i < CONVENTION_TRAIT_COUNT; i++) {
        if (name_is(value_as_string(record_get(condition, "Trait")), names[i])) {
            rule->traits |= 1U << i;
            return;
        }
    }
    abi_complain(reader, condition->place,
                 "this is not a trait that a value can have: see the subclasses of CCIfTrait");
}

static void add_feature(ConventionReader *reader, const Record *condition, ConventionRule *rule) {
    const Record **features = ARENA_ARRAY(&reader->target->arena, const Record *, rule->features.count + 1);
    for (uint32_t i = 0; i < rule->features.count; i++)
        features[i] = rule->features.items[i];
    features[rule->features.count] = abi_required_field(reader, condition, "Needed");
    rule->features = (RecordList){features, rule->features.count + 1};
}

static void add_condition(ConventionReader *reader, const Record *condition, ConventionRule *rule) {
    if (abi_is_a(reader, condition, "CCIfType")) {
        narrow_types(reader, condition, rule);
    } else if (abi_is_a(reader, condition, "CCIfTrait")) {
        add_trait(reader, condition, rule);
    } else if (abi_is_a(reader, condition, "CCIfFeature")) {
        add_feature(reader, condition, rule);
    } else if (abi_is_a(reader, condition, "CCIfBits")) {
        int64_t least = abi_number_field(reader, condition, "Least", 0, INT32_MAX);
        int64_t most = abi_number_field(reader, condition, "Most", 1, INT32_MAX);
        rule->least_bits = least > rule->least_bits ? least : rule->least_bits;
        rule->most_bits = most < INT32_MAX && (!rule->most_bits || most < rule->most_bits) ? most : rule->most_bits;
    } else if (abi_is_a(reader, condition, "CCIfAlignedTo")) {
        int64_t alignment = abi_power_of_two_field(reader, condition, "Align", condition->place);
        rule->least_alignment = alignment > rule->least_alignment ? alignment : rule->least_alignment;
    } else {
        abi_complain(reader, condition->place,
                     "this is not a condition that tdc knows: see the CCIf classes of tdc/Calls.td");
    }
}

// CONVENTION_NO_ACTION if it is none.
static ConventionAction action_of(const ConventionReader *reader, const Record *action) {
#define ACTION_ENTRY(constant, class) {class, CONVENTION_##constant},
    static const struct {
        const char *name;
        ConventionAction action;
    } actions[] = {FOR_EACH_PASSING_ACTION(ACTION_ENTRY)};
    for (size_t i = 0; i < COUNT_OF(actions); i++)
        if (name_is(action->name, actions[i].name) || abi_is_a(reader, action, actions[i].name))
            return actions[i].action;
    return CONVENTION_NO_ACTION;
}

static uint64_t read_block_sizes(ConventionReader *reader, const Record *action, TargetRegisterList registers) {
    for (uint32_t i = 0; i < registers.count; i++)
        if (registers.items[i]->size != registers.items[0]->size || registers.items[i]->size % 8 ||
            registers.items[i]->size & (registers.items[i]->size - 1)) {
            abi_complain(reader, action->place,
                         "the registers of a block must all have one size, a power of two of bytes");
            break;
        }
    const Value *listed = record_get(action, "Sizes");
    uint64_t sizes = 0;
    bool is_right = listed->kind == VALUE_LIST && listed->count;
    for (uint32_t i = 0; is_right && i < listed->count; i++) {
        int64_t size = 0;
        is_right = value_as_integer(listed->items[i], &size) && size > 0 && size <= registers.count && size < 64;
        sizes |= is_right ? (uint64_t)1 << size : 0;
    }
    if (!is_right)
        abi_complain(reader, action->place,
                     "Sizes must list numbers of registers, from 1 to as many as there are, and under 64");
    return sizes;
}

static void add_rule(ConventionReader *reader, const Record *action, ConventionRule rule) {
    rule.place = action->place;
    rule.action = action_of(reader, action);
    if (rule.action == CONVENTION_NO_ACTION) {
        abi_complain(reader, action->place, "this is not an action that tdc knows: see the CC classes of tdc/Calls.td");
        return;
    }
    if (record_get(action, "DestTy"))
        rule.type = abi_type_field(reader, action, "DestTy");
    if (record_get(action, "RegList"))
        rule.registers = abi_carriers_field(reader, action, "RegList");
    if (record_get(action, "ShadowRegList")) {
        rule.shadows = abi_carriers_field(reader, action, "ShadowRegList");
        if (rule.shadows.count != rule.registers.count)
            abi_complain(reader, action->place, "each register needs one shadow of its own");
    }
    if (record_get(action, "Align"))
        rule.alignment = abi_power_of_two_field(reader, action, "Align", action->place);
    if (abi_is_a(reader, action, "CCPassByVal"))
        rule.size = abi_power_of_two_field(reader, action, "Size", action->place);
    else if (record_get(action, "Size"))
        rule.size = abi_number_field(reader, action, "Size", 0, ABI_BYTES_LIMIT);
    if (rule.action == CONVENTION_IN_REGISTER_BLOCK)
        rule.block_sizes = read_block_sizes(reader, action, rule.registers);
    for (uint32_t i = 0;
         assigns_registers(&rule) && rule.action != CONVENTION_IN_REGISTER_BLOCK && i < rule.types.count; i++)
        abi_check_registers_hold(reader, rule.registers, rule.types.items[i], action->place);
    ARRAY_PUSH(&reader->rules, rule);
}

static void read_actions(ConventionReader *reader, const Record *convention, uint32_t depth);

// The conditions are tested once, since the delegate's actions may change the type that they ask about.
static void read_delegate(ConventionReader *reader, const Record *action, ConventionRule conditions, uint32_t depth) {
    const Record *delegate = abi_required_field(reader, action, "CC");
    uint32_t index = reader->rules.count;
    add_rule(reader, action, conditions);
    if (delegate)
        read_actions(reader, delegate, depth + 1);
    reader->rules.items[index].size = reader->rules.count - index - 1;
}

static void read_actions(ConventionReader *reader, const Record *convention, uint32_t depth) {
    const Value *actions = abi_list_field(reader, convention, "Actions");
    for (uint32_t i = 0; i < actions->count && reader->actions_seen <= RULE_LIMIT; i++) {
        const Record *action = actions->items[i]->record;
        ConventionRule rule = {.convention = convention};
        uint32_t nesting = depth;
        for (; nesting < NESTING_LIMIT && abi_is_a(reader, action, "CCPredicateAction"); nesting++) {
            add_condition(reader, action, &rule);
            action = abi_required_field(reader, action, "SubAction");
        }
        if (nesting >= NESTING_LIMIT || ++reader->actions_seen > RULE_LIMIT) {
            abi_complain(reader, convention->place,
                         "this convention delegates to itself, or has more than %d actions or %d levels of them",
                         RULE_LIMIT, NESTING_LIMIT);
            reader->actions_seen = RULE_LIMIT + 1;
        } else if (abi_is_a(reader, action, "CCDelegateTo")) {
            read_delegate(reader, action, rule, nesting);
        } else if (action) {
            add_rule(reader, action, rule);
        }
    }
}

ConventionRules abi_read_rules(ConventionReader *reader, const Record *convention) {
    reader->rules.count = reader->actions_seen = 0;
    if (convention)
        read_actions(reader, convention, 0);
    if (!reader->rules.count)
        return (ConventionRules){0};
    return (ConventionRules){
        arena_copy(&reader->target->arena, reader->rules.items, reader->rules.count * sizeof(ConventionRule)),
        reader->rules.count};
}
