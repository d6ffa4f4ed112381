// Checks LLVM's fragments on their own. llvm-tblgen reads every one, whether a rule uses it or not.
#include "tdc/lint/llvm/llvm.h"

#include <string.h>

static const char check[] = "fragment";

// ---- Operands ----

static bool is_formal(const Value *value) {
    return value->kind == VALUE_UNSET || record_is_named(value_as_def(value), "node");
}

static bool has_formal(const Value *value, const Name *name) {
    for (uint32_t i = 0; (value->kind == VALUE_DAG || value->kind == VALUE_LIST) && i < value->count; i++)
        if ((value->kind == VALUE_DAG && dag_argument_name(value, i) == name && is_formal(value->items[i])) ||
            has_formal(value->items[i], name))
            return true;
    return false;
}

static bool check_operands(const Target *target, const Record *fragment, const Value *operands) {
    const Record *head = value_as_def(dag_operator(operands));
    if (!record_is_named(head, "ops") && !record_is_named(head, "ins") && !record_is_named(head, "outs")) {
        report_error(target, fragment, dag_location(operands), check, "a fragment's operands have the form (ops ...)");
        return false;
    }
    for (uint32_t i = 0; i < operands->count; i++) {
        const Name *name = dag_argument_name(operands, i);
        const char *fault = !name || !record_is_named(value_as_def(operands->items[i]), "node")
                                ? "must be written as node:$name"
                            : !has_formal(field_list(fragment, "Fragments"), name)
                                ? "is never used; write it as node:$name in the pattern"
                                : NULL;
        for (uint32_t j = 0; !fault && j < i; j++)
            fault = dag_argument_name(operands, j) == name ? "has the name of an earlier one" : NULL;
        if (fault) {
            report_error(target, fragment, dag_argument_location(operands, i), check, "this operand %s", fault);
            return false;
        }
    }
    return true;
}

// How many operands an operator or a fragment takes, or -1 if that is not fixed.
static int64_t operand_count_of(const Target *target, const Record *head) {
    if (target_is(target, head, ROLE_FRAGMENT) && field_dag(head, "Operands"))
        return field_dag(head, "Operands")->count;
    const Record *profile = target_is(target, head, ROLE_NODE) ? field_def(head, "TypeProfile") : NULL;
    return profile ? field_integer(profile, "NumOperands", -1) : -1;
}

// Where inference has a message for a fault, this gives the same, so that it shows once if a rule uses the fragment.
static void check_body(const Target *target, const Record *fragment, const Value *operands, const Value *dag) {
    const Record *head = value_as_def(dag_operator(dag));
    int64_t count = operand_count_of(target, head);
    bool is_output = is_of_class(target, fragment, "OutPatFrag");
    if (!is_output && target_is(target, head, ROLE_INSTRUCTION | ROLE_TRANSFORM))
        report_error(target, fragment, dag_location(dag), "pattern-syntax", "%s can stand only in the output of a rule",
                     head->name->text);
    else if (is_output && dag->count && target_is(target, head, ROLE_NODE))
        report_error(target, fragment, dag_location(dag), "pattern-syntax",
                     "%s is an operator, but an output is made of instructions", head->name->text);
    else if (count >= 0 && count != dag->count)
        report_error(target, fragment, dag_location(dag), "operand-count", "%s takes %d operand%s, but is given %u",
                     head->name->text, (int)count, count == 1 ? "" : "s", dag->count);
    for (uint32_t i = 0; i < dag->count; i++) {
        const Name *name = dag_argument_name(dag, i);
        if (dag->items[i]->kind == VALUE_DAG)
            check_body(target, fragment, operands, dag->items[i]);
        else if (name && is_formal(dag->items[i]) && !has_formal(operands, name))
            report_error(target, fragment, dag_argument_location(dag, i), check,
                         "$%s is not among the fragment's operands; add node:$%s to its (ops ...)", name->text,
                         name->text);
    }
}

// ---- Flags ----

static const char *const access_kinds[] = {"IsLoad", "IsStore", "IsAtomic"};

static bool narrows_access(const Field *field, const Value *value) {
    const char *name = field->name->text;
    for (size_t i = 0; i < COUNT_OF(access_kinds); i++)
        if (strcmp(name, access_kinds[i]) == 0)
            return false;
    return value->kind != VALUE_UNSET && (strncmp(name, "Is", 2) == 0 || strstr(name, "MemoryVT") ||
                                          strcmp(name, "AddressSpaces") == 0 || strcmp(name, "MinAlignment") == 0);
}

static void check_access_flags(const Target *target, const Record *fragment) {
    for (uint32_t i = 0; i < fragment->shape->field_count; i++)
        if (narrows_access(&fragment->shape->fields[i], fragment->values[i]))
            return;
    for (size_t i = 0; i < COUNT_OF(access_kinds); i++)
        if (field_flag(fragment, access_kinds[i]))
            report_error(target, fragment, NO_LOCATION, check,
                         "%s says nothing alone; also set MemoryVT or another field that narrows it, or drop it",
                         access_kinds[i]);
}

// llvm-tblgen looks at the flags only of those that a rule uses.
static void check_used(const Target *target, const Tree *tree, Map *seen) {
    for (const TreePredicate *predicate = tree->predicates; predicate; predicate = predicate->next) {
        if (!map_get(seen, predicate->fragment->index))
            check_access_flags(target, predicate->fragment);
        map_put(seen, predicate->fragment->index, predicate->fragment);
    }
    for (uint32_t i = 0; i < tree->child_count; i++)
        check_used(target, tree->children[i], seen);
}

void check_fragments(const Lint *lint) {
    const Target *target = lint->target;
    RecordList fragments = records_of_class(target->records, "PatFrags");
    for (uint32_t i = 0; i < fragments.count; i++) {
        const Record *fragment = fragments.items[i];
        const Value *operands = field_dag(fragment, "Operands");
        const Value *bodies = field_list(fragment, "Fragments");
        if (!operands || !check_operands(target, fragment, operands))
            continue;
        for (uint32_t j = 0; j < bodies->count; j++)
            if (bodies->items[j]->kind == VALUE_DAG)
                check_body(target, fragment, operands, bodies->items[j]);
    }
    Map seen = {0};
    for (uint32_t i = 0; i < lint->rules->pattern_count; i++)
        check_used(target, rule_in_turn(lint->rules, i)->pattern, &seen);
    map_free(&seen);
}
