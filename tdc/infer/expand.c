// Turns a dag into a tree: fragments are replaced by what they stand for, and casts become notes on their nodes.
// Nothing is known of types yet.
#include "tdc/infer/inference.h"

// Fragments that use their operands twice, or that have alternatives, grow exponentially with their nesting.
enum { FRAGMENT_DEPTH_LIMIT = 64, NODE_LIMIT = 10000, TREE_DEPTH_LIMIT = 256 };

static const char check[] = "pattern-syntax";

typedef struct {
    const Value *operands, *alternatives;
    bool has_predicate;
} Fragment;

typedef struct {
    Tree *tree;
    // The tree's casts and predicates as it was given. Its first use may add more, which a later use must not inherit.
    const TreeCast *casts;
    const TreePredicate *predicates;
    bool is_used;
} Argument;

// One use of a fragment.
typedef struct {
    const Value *operands;
    Argument *arguments;
    uint32_t depth;
} FragmentUse;

typedef struct {
    Inference *inference;
    uint32_t next_choice;
    uint32_t depth;
} Expander;

// A value as it was written: `value:$name`.
typedef struct {
    const Value *value;
    const Name *name;
    Location location;
} WrittenValue;

static Tree *expand(Expander *expander, WrittenValue written, const FragmentUse *scope);

Tree *tree_new(Inference *inference, TreeKind kind, const Record *record, uint32_t child_count, Location location) {
    if (++inference->node_count > NODE_LIMIT)
        rule_error(inference, NO_LOCATION, check,
                   "with its fragments and their alternatives, the rule has more than %d nodes", NODE_LIMIT);
    Tree *tree = arena_allocate(&inference->target->arena, sizeof(Tree) + child_count * sizeof(Tree *));
    tree->kind = kind;
    tree->record = record;
    tree->child_count = child_count;
    tree->children = (Tree **)(tree + 1);
    tree->place = (Place){location, inference->record->place.stack};
    return tree;
}

static Tree *copy(Inference *inference, const Tree *tree) {
    Tree *result = tree_new(inference, tree->kind, tree->record, tree->child_count, tree->place.location);
    Tree **children = result->children;
    *result = *tree;
    result->children = children;
    for (uint32_t i = 0; i < tree->child_count; i++)
        children[i] = inference->has_failed ? tree->children[i] : copy(inference, tree->children[i]);
    return result;
}

static Location user_location(const Inference *inference, Location location, Location otherwise) {
    const SourceFile *file = sources_file(records_sources(inference->target->records), location);
    return file && !file->is_library ? location : otherwise;
}

static WrittenValue written_argument(Inference *inference, const Value *dag, uint32_t index, Location around) {
    return (WrittenValue){dag->items[index], dag_argument_name(dag, index),
                          user_location(inference, dag_argument_location(dag, index), around)};
}

static bool expand_arguments(Expander *expander, const Value *dag, uint32_t count, Location location,
                             const FragmentUse *scope, Tree **trees) {
    for (uint32_t i = 0; i < count; i++) {
        trees[i] = expand(expander, written_argument(expander->inference, dag, i, location), scope);
        if (!trees[i])
            return false;
    }
    return true;
}

// ---- Fragments ----

static bool restricts(const Record *fragment) {
    static const char *const harmless[] = {"Operands", "Fragments", "Properties", "GISelPredicateCode",
                                           "PredicateCodeUsesOperands"};
    const Shape *base = NULL;
    for (uint32_t i = 0; i < fragment->shape->superclasses.count; i++)
        if (record_is_named(fragment->shape->superclasses.items[i], "PatFrags"))
            base = fragment->shape->superclasses.items[i]->shape;
    for (uint32_t i = 0; base && i < base->field_count; i++) {
        const Value *value = record_field(fragment, base->fields[i].name);
        bool counts = value && value->kind != VALUE_UNSET && !(value->kind == VALUE_STRING && !value->text->length);
        counts &= !record_is_named(value_as_def(value), "NOOP_SDNodeXForm");
        for (size_t j = 0; counts && j < COUNT_OF(harmless); j++)
            counts = !name_is(base->fields[i].name, harmless[j]);
        if (counts)
            return true;
    }
    return false;
}

static const Fragment *read_fragment(Inference *inference, const Record *record) {
    if (!inference->digests[record->index]) {
        Fragment fragment = {field_dag(record, "Operands"), field_list(record, "Fragments"), restricts(record)};
        inference->digests[record->index] = arena_copy(&inference->target->arena, &fragment, sizeof fragment);
    }
    return inference->digests[record->index];
}

static uint32_t choose(Expander *expander, uint32_t count) {
    Inference *inference = expander->inference;
    if (count == 1)
        return 0;
    if (expander->next_choice == inference->choices.count)
        ARRAY_PUSH(&inference->choices, (FragmentChoice){0, count});
    return inference->choices.items[expander->next_choice++].chosen;
}

static Tree *expand_fragment(Expander *expander, const Record *record, const Value *dag, Location location,
                             const FragmentUse *outer) {
    enum { OPERAND_LIMIT = 32 };
    Inference *inference = expander->inference;
    const Fragment *fragment = read_fragment(inference, record);
    uint32_t count = dag ? dag->count : 0;
    uint32_t wanted = fragment->operands ? fragment->operands->count : 0;
    Tree *trees[OPERAND_LIMIT];
    Argument arguments[OPERAND_LIMIT];
    FragmentUse scope = {fragment->operands, arguments, outer ? outer->depth + 1 : 1};
    if (count != wanted)
        rule_error(inference, location, "operand-count", "%s takes %u operand%s, but is given %u", record->name->text,
                   wanted, wanted == 1 ? "" : "s", count);
    else if (count > OPERAND_LIMIT)
        rule_error(inference, location, check, "a fragment may have %d operands at most", OPERAND_LIMIT);
    else if (scope.depth > FRAGMENT_DEPTH_LIMIT)
        rule_error(inference, location, check, "%s is defined through itself, or through more than %d fragments",
                   record->name->text, FRAGMENT_DEPTH_LIMIT);
    if (inference->has_failed || !fragment->alternatives->count ||
        !expand_arguments(expander, dag, count, location, outer, trees))
        return NULL;
    for (uint32_t i = 0; i < count; i++)
        arguments[i] = (Argument){trees[i], trees[i]->casts, trees[i]->predicates, false};

    const Value *body = fragment->alternatives->items[choose(expander, fragment->alternatives->count)];
    // The root of a fragment stands where the fragment is used.
    Tree *tree = expand(expander, (WrittenValue){body, NULL, location}, &scope);
    if (!tree)
        return NULL;
    bool is_argument = false;
    for (uint32_t i = 0; i < count; i++)
        is_argument |= tree == trees[i];
    if (!is_argument)
        tree->name = NULL;
    if (fragment->has_predicate) {
        TreePredicate predicate = {record, tree->predicates};
        tree->predicates = arena_copy(&inference->target->arena, &predicate, sizeof predicate);
    }
    return tree;
}

// Whether a leaf says nothing but its name: it is written `node:$x`, or just `$x`.
static bool is_bare(const Inference *inference, const Value *value) {
    const Record *record = value_as_def(value);
    return value->kind == VALUE_UNSET ||
           (record && record == inference->any_node && !target_is(inference->target, record, UINT32_MAX));
}

// What a name stands for within a fragment, or NULL.
static Argument *find_argument(const FragmentUse *scope, const Name *name) {
    for (uint32_t i = 0; name && scope && scope->operands && i < scope->operands->count; i++)
        if (dag_argument_name(scope->operands, i) == name)
            return &scope->arguments[i];
    return NULL;
}

static Tree *use_argument(Inference *inference, Argument *argument) {
    Tree *tree = argument->is_used ? copy(inference, argument->tree) : argument->tree;
    tree->casts = argument->casts;
    tree->predicates = argument->predicates;
    argument->is_used = true;
    return tree;
}

// ---- Nodes ----

static void add_cast(Inference *inference, Tree *tree, TreeCast cast) {
    cast.next = tree->casts;
    tree->casts = arena_copy(&inference->target->arena, &cast, sizeof cast);
}

// (i32 X), or ([i32, i1] X) for a node with two results.
static bool is_cast(const Target *target, const Value *dag) {
    return dag_operator(dag)->kind == VALUE_LIST || target_is(target, value_as_def(dag_operator(dag)), ROLE_TYPE);
}

static Tree *expand_cast(Expander *expander, WrittenValue written, const FragmentUse *scope) {
    const Value *dag = written.value;
    Location location = written.location;
    Inference *inference = expander->inference;
    const Value *types = dag_operator(dag);
    Tree *tree = NULL;
    if (dag->count != 1)
        rule_error(inference, location, "operand-count", "a cast takes 1 operand, but is given %u", dag->count);
    else if (!inference->policy->casts_are_nodes && written.name)
        rule_error(inference, location, check, "a cast cannot have a name; put $%s on its operand", written.name->text);
    if (inference->has_failed || !expand_arguments(expander, dag, 1, location, scope, &tree))
        return NULL;
    bool is_on_formal = !inference->policy->casts_are_nodes && is_bare(inference, dag->items[0]) &&
                        find_argument(scope, dag_argument_name(dag, 0));
    for (uint32_t i = 0; i < (types->kind == VALUE_LIST ? types->count : 1); i++) {
        const Record *type = value_as_def(types->kind == VALUE_LIST ? types->items[i] : types);
        if (!target_is(inference->target, type, ROLE_TYPE))
            rule_error(inference, location, check, "a list at the head of a dag is a cast, and may hold only types");
        add_cast(inference, tree, (TreeCast){type, i, is_on_formal, location, NULL});
    }
    return tree;
}

static TreeKind node_kind(const Inference *inference, const Record *record, const Name *name) {
    const Target *target = inference->target;
    if (target_is(target, record, ROLE_NODE | ROLE_INTRINSIC))
        return TREE_OPERATOR;
    if (target_is(target, record, ROLE_INSTRUCTION))
        return TREE_INSTRUCTION;
    if (target_is(target, record, ROLE_FORM))
        return TREE_FORM;
    if (target_is(target, record, ROLE_COMPLEX))
        return TREE_COMPLEX;
    if (target_is(target, record, ROLE_TRANSFORM))
        return TREE_TRANSFORM;
    if (target_is(target, record, ROLE_REGISTER))
        return TREE_REGISTER;
    if (!target_is(target, record, UINT32_MAX) && record_is_named(record, "set"))
        return TREE_SET;
    return inference->policy->kind_of_def(target, record, name != NULL);
}

static void check_depth(Inference *inference, uint32_t depth, Location location) {
    if (depth >= TREE_DEPTH_LIMIT)
        rule_error(inference, location, check, "with its fragments, the pattern is nested %d deep or more",
                   TREE_DEPTH_LIMIT);
}

// A def, alone or at the head of `dag`.
static Tree *expand_record(Expander *expander, const Record *record, const Value *dag, WrittenValue written,
                           const FragmentUse *scope) {
    Inference *inference = expander->inference;
    const Target *target = inference->target;
    if (target_is(target, record, ROLE_FRAGMENT))
        return expand_fragment(expander, record, dag, written.location, scope);
    TreeKind kind = node_kind(inference, record, written.name);
    uint32_t count = dag ? dag->count : 0;
    if (kind == TREE_RECORD && record == inference->null_fragment)
        return NULL;
    if (count && (kind == TREE_LEAF || kind == TREE_REGISTER || kind == TREE_RECORD)) {
        rule_error(inference, written.location, check, "%s is not an operator, so it takes no operands",
                   record->name->text);
        return NULL;
    }
    Tree *tree = tree_new(inference, kind, record, count, written.location);
    if (!expand_arguments(expander, dag, count, written.location, scope, tree->children))
        return NULL;
    for (uint32_t i = 0; i < count; i++)
        if (tree->children[i]->height >= tree->height)
            tree->height = (uint16_t)(tree->children[i]->height + 1);
    check_depth(inference, tree->height, written.location);
    tree->reg = target_register(target, record);
    if (kind == TREE_INSTRUCTION)
        tree->instruction = target_instruction(target, record);
    else if (kind == TREE_FORM)
        tree->form = target_form(target, record);
    return tree;
}

static Tree *expand_dag(Expander *expander, WrittenValue written, const FragmentUse *scope) {
    const Value *dag = written.value;
    const Record *head = value_as_def(dag_operator(dag));
    if (is_cast(expander->inference->target, dag))
        return expand_cast(expander, written, scope);
    if (head)
        return expand_record(expander, head, dag, written, scope);
    rule_error(expander->inference, written.location, check, "a dag in a pattern must start with an operator");
    return NULL;
}

static Tree *expand_leaf(Expander *expander, WrittenValue written, const FragmentUse *scope) {
    Inference *inference = expander->inference;
    const Target *target = inference->target;
    const Record *record = value_as_def(written.value);
    bool bare = is_bare(inference, written.value);
    bool may_substitute = bare || (inference->policy->casts_are_nodes &&
                                   target_is(target, record, ROLE_TYPE | ROLE_CLASS | ROLE_OPERAND));
    Argument *argument = may_substitute ? find_argument(scope, written.name) : NULL;
    Tree *tree = NULL;
    if (argument) {
        tree = use_argument(inference, argument);
        if (!bare)
            add_cast(inference, tree, (TreeCast){.type = record, .location = written.location});
        return tree;
    }
    int64_t number = 0;
    if (bare && written.name) {
        tree = tree_new(inference, TREE_LEAF, NULL, 0, written.location);
    } else if (record && !bare) {
        tree = expand_record(expander, record, NULL, written, scope);
    } else if (value_as_integer(written.value, &number)) {
        tree = tree_new(inference, TREE_NUMBER, NULL, 0, written.location);
        tree->number = number;
    } else {
        rule_error(inference, written.location, check,
                   bare ? "this needs a name, as in node:$name"
                        : "a pattern is made of dags, defs, numbers and $names");
    }
    if (tree && written.name)
        tree->name = written.name;
    // i32:$x is short for (i32 $x).
    if (tree && inference->policy->casts_are_nodes && tree->kind == TREE_LEAF &&
        target_is(target, tree->record, ROLE_TYPE)) {
        add_cast(inference, tree, (TreeCast){.type = tree->record, .location = written.location});
        tree->record = NULL;
    }
    return tree;
}

// NULL after an error, or if this choice of alternatives stands for nothing.
static Tree *expand(Expander *expander, WrittenValue written, const FragmentUse *scope) {
    Inference *inference = expander->inference;
    check_depth(inference, expander->depth, written.location);
    if (inference->has_failed)
        return NULL;
    if (written.value->kind != VALUE_DAG)
        return expand_leaf(expander, written, scope);
    // LLVM ignores the name in (i32:$name ...).
    if (!written.name && (inference->policy->casts_are_nodes || !is_cast(inference->target, written.value)))
        written.name = dag_operator_name(written.value);
    expander->depth++;
    Tree *tree = expand_dag(expander, written, scope);
    expander->depth--;
    if (tree && written.name)
        tree->name = written.name;
    return tree;
}

static Tree *expand_choice(Inference *inference, const Value *dag) {
    Location location = report_record_location(inference->target, inference->record);
    if (dag->kind == VALUE_DAG)
        location = user_location(inference, dag_location(dag), location);
    Tree *tree = expand(&(Expander){.inference = inference}, (WrittenValue){dag, NULL, location}, NULL);
    return inference->has_failed ? NULL : tree;
}

Tree *expand_first(Inference *inference, const Value *dag) {
    inference->choices.count = 0;
    return expand_choice(inference, dag);
}

// Counts through the choices as an odometer does. Each round makes a node or counts as one, so NODE_LIMIT ends it.
void expand_alternatives(Inference *inference, const Value *dag) {
    inference->choices.count = 0;
    while (!inference->has_failed) {
        Tree *tree = expand_choice(inference, dag);
        if (tree)
            ARRAY_PUSH(&inference->alternatives, tree);
        else
            tree_new(inference, TREE_RECORD, NULL, 0, NO_LOCATION);
        while (inference->choices.count &&
               ARRAY_LAST(&inference->choices).chosen + 1 == ARRAY_LAST(&inference->choices).count)
            inference->choices.count--;
        if (!inference->choices.count)
            return;
        ARRAY_LAST(&inference->choices).chosen++;
    }
}

Tree *expand_output(Inference *inference) {
    const Value *outputs = field_list(inference->record, "ResultInstrs");
    if (outputs->count == 1)
        return expand_first(inference, outputs->items[0]);
    if (!outputs->count || !inference->policy->has_steps) {
        rule_error(inference, NO_LOCATION, check, "the rule must have one output, but has %u", outputs->count);
        return NULL;
    }
    const Record *record = records_def(inference->target->records, "steps");
    Tree *steps = tree_new(inference, TREE_STEPS, record, outputs->count,
                           report_record_location(inference->target, inference->record));
    for (uint32_t i = 0; i < outputs->count; i++) {
        steps->children[i] = expand_first(inference, outputs->items[i]);
        if (!steps->children[i])
            return NULL;
    }
    return steps;
}

bool mentions_null_fragment(const Inference *inference, const Value *value) {
    if (value->kind == VALUE_DAG || value->kind == VALUE_LIST)
        for (uint32_t i = value->count + (value->kind == VALUE_DAG); i-- > 0;)
            if (mentions_null_fragment(inference, value->items[i]))
                return true;
    return value->kind == VALUE_DEF && value->record == inference->null_fragment;
}
