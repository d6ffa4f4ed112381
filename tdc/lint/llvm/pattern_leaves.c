// What llvm-tblgen demands of the leaves of a rule, beyond their types.
#include "tdc/lint/llvm/llvm.h"

static const char check[] = "pattern-leaf";

// A `Class:$name` as it was written.
typedef struct {
    const Name *name;
    const Record *record;
} WrittenLeaf;

typedef struct {
    const Target *target;
    const Record *record;
    ARRAY(WrittenLeaf) inputs;
    ARRAY(const Name *) outputs;
} LeafCheck;

#define LEAF_ERROR(leaves, location, ...)                                                                              \
    report_error((leaves)->target, (leaves)->record, (location), check, __VA_ARGS__)

// ---- Rules, before their fragments are expanded ----

static bool is_output(const LeafCheck *leaves, const Name *name) {
    for (uint32_t i = 0; i < leaves->outputs.count; i++)
        if (leaves->outputs.items[i] == name)
            return true;
    return false;
}

static void check_named_input(LeafCheck *leaves, const Value *value, const Name *name, Location location) {
    const Record *record = value_as_def(value->kind == VALUE_DAG ? dag_operator(value) : value);
    if (value->kind == VALUE_UNSET)
        LEAF_ERROR(leaves, location, "in a pattern $%s needs a class or a type, as in i32:$%s", name->text, name->text);
    else if (!record && value->kind != VALUE_DAG)
        LEAF_ERROR(leaves, location, "a number cannot have a name; drop $%s, and write the number in the output",
                   name->text);
    else if (value->kind == VALUE_DAG && target_is(leaves->target, record, ROLE_TYPE))
        LEAF_ERROR(leaves, location, "a cast cannot have a name; put $%s on its operand", name->text);
    // A fragment may stand for any class.
    if (!record || record_is_named(record, "srcvalue") || target_is(leaves->target, record, ROLE_FRAGMENT))
        return;
    for (uint32_t i = 0; i < leaves->inputs.count; i++)
        if (leaves->inputs.items[i].name == name && leaves->inputs.items[i].record != record)
            LEAF_ERROR(leaves, location, "$%s is %s here, but %s before", name->text, record->name->text,
                       leaves->inputs.items[i].record->name->text);
    if (is_output(leaves, name))
        LEAF_ERROR(leaves, location,
                   "the pattern reads $%s, which is an output; read an input, and tie the two with Constraints",
                   name->text);
    ARRAY_PUSH(&leaves->inputs, (WrittenLeaf){name, record});
}

static void check_destination(LeafCheck *leaves, const Value *set, uint32_t index) {
    const Name *name = dag_argument_name(set, index);
    const Record *record = value_as_def(set->items[index]);
    Location location = dag_argument_location(set, index);
    if (!name || target_is(leaves->target, record, ROLE_REGISTER))
        return;
    if (!target_is(leaves->target, record, ROLE_ANY_CLASS | ROLE_TYPE | ROLE_POINTER_CLASS | ROLE_FRAGMENT))
        LEAF_ERROR(leaves, location, "only a register can be set, so $%s needs a register class or a type here",
                   name->text);
    else if (is_output(leaves, name))
        LEAF_ERROR(leaves, location, "the pattern sets $%s twice", name->text);
    ARRAY_PUSH(&leaves->outputs, name);
}

static void check_written(LeafCheck *leaves, const Value *dag) {
    bool is_set = record_is_named(value_as_def(dag_operator(dag)), "set");
    for (uint32_t i = 0; i < dag->count; i++) {
        const Value *item = dag->items[i];
        const Name *name = dag_argument_name(dag, i);
        if (is_set && i + 1 < dag->count)
            check_destination(leaves, dag, i);
        else if (name)
            check_named_input(leaves, item, name, dag_argument_location(dag, i));
        else if (target_is(leaves->target, value_as_def(item), ROLE_CLASS | ROLE_REGISTER_OPERAND | ROLE_COMPLEX))
            LEAF_ERROR(leaves, dag_argument_location(dag, i), "%s needs a name, as in %s:$name",
                       item->record->name->text, item->record->name->text);
        if (item->kind == VALUE_DAG)
            check_written(leaves, item);
    }
}

// ---- Rules, as they are matched ----

static void check_matched(const LeafCheck *leaves, const Tree *tree) {
    if (tree->kind == TREE_LEAF && (!tree->record || target_is(leaves->target, tree->record, ROLE_OPERAND)) &&
        !tree->predicates)
        LEAF_ERROR(leaves, tree->place.location,
                   "%s does not say what to match; write a class, a type, imm, bb, an ImmLeaf or a ComplexPattern",
                   tree->record ? tree->record->name->text : "this");
    // The operands of a ComplexPattern only name what it yields.
    for (uint32_t i = 0; tree->kind != TREE_COMPLEX && i < tree->child_count; i++)
        check_matched(leaves, tree->children[i]);
}

static void check_emitted(const LeafCheck *leaves, const Tree *tree) {
    bool needs_name = tree->kind == TREE_OPERATOR || tree->kind == TREE_COMPLEX ||
                      (tree->kind == TREE_LEAF && target_is(leaves->target, tree->record, ROLE_OPERAND));
    if (needs_name && !tree->name && !tree->child_count)
        LEAF_ERROR(leaves, tree->place.location, "in an output %s needs the name of a variable of the pattern",
                   tree->record->name->text);
    for (uint32_t i = 0; i < tree->child_count; i++)
        check_emitted(leaves, tree->children[i]);
}

void check_pattern_leaves(const Lint *lint) {
    LeafCheck leaves = {.target = lint->target};
    bool is_sound = true;
    for (uint32_t i = 0; i < lint->rules->pattern_count; i++) {
        const TypedPattern *rule = rule_in_turn(lint->rules, i);
        if (rule->record != leaves.record) {
            uint32_t errors = report_error_count(lint->target);
            const Value *dags = field_list(rule->record, "Pattern");
            leaves.record = rule->record;
            leaves.inputs.count = leaves.outputs.count = 0;
            if (field_dag(rule->record, "PatternToMatch"))
                check_written(&leaves, field_dag(rule->record, "PatternToMatch"));
            for (uint32_t j = 0; target_is(lint->target, rule->record, ROLE_INSTRUCTION) && j < dags->count; j++)
                if (dags->items[j]->kind == VALUE_DAG)
                    check_written(&leaves, dags->items[j]);
            is_sound = errors == report_error_count(lint->target);
        }
        if (is_sound) {
            check_matched(&leaves, rule->pattern);
            check_emitted(&leaves, rule->output);
        }
    }
    ARRAY_FREE(&leaves.inputs);
    ARRAY_FREE(&leaves.outputs);
}
