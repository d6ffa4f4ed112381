// The operators that describe ordered sets of registers: (add (sequence "R%u", 0, 7), (sub Special, SP)).
// A register keeps the position at which it first appears.
#include "tdc/target/build.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    Target *target;
    const Record *owner; // errors are reported in it
} SetEvaluator;

static const char check[] = "register-set";

static void evaluate(const SetEvaluator *evaluator, const Value *set, Location location, RegisterArray *out);

// Makes `registers` the set that is_marked tests.
static void mark(TargetLookup *lookup, const TargetRegister *const *registers, uint32_t count) {
    ARRAY_ENSURE_CAPACITY(&lookup->marks, lookup->registers.count);
    lookup->mark++;
    for (uint32_t i = 0; i < count; i++)
        lookup->marks.items[registers[i]->id] = lookup->mark;
}

static bool is_marked(const TargetLookup *lookup, const TargetRegister *reg) {
    return lookup->marks.items[reg->id] == lookup->mark;
}

static RegisterArray evaluate_distinct(const SetEvaluator *evaluator, const Value *set, Location location) {
    TargetLookup *lookup = evaluator->target->lookup;
    RegisterArray registers = {0};
    evaluate(evaluator, set, location, &registers);
    mark(lookup, NULL, 0);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < registers.count; i++) {
        const TargetRegister *reg = registers.items[i];
        if (!is_marked(lookup, reg))
            registers.items[kept++] = reg;
        lookup->marks.items[reg->id] = lookup->mark;
    }
    registers.count = kept;
    return registers;
}

static RegisterArray argument(const SetEvaluator *evaluator, const Value *dag, uint32_t index) {
    return evaluate_distinct(evaluator, dag->items[index], dag_argument_location(dag, index));
}

static void evaluate_def(const SetEvaluator *evaluator, const Record *record, Location location, RegisterArray *out) {
    Target *target = evaluator->target;
    if (target_is(target, record, ROLE_REGISTER)) {
        ARRAY_PUSH(out, target_register(target, record));
    } else if (target_is(target, record, ROLE_CLASS | ROLE_TUPLES) || field_dag(record, "SaveList")) {
        TargetRegisterList members = sets_members(target, record);
        for (uint32_t i = 0; i < members.count; i++)
            ARRAY_PUSH(out, members.items[i]);
    } else {
        report_error(target, evaluator->owner, location, check, "%s is not a register, a class or a RegisterTuples",
                     record->name->text);
    }
}

// (sub A, B...) keeps what is in no other set, and (and A, B...) what is in all.
static void filter(const SetEvaluator *evaluator, const Value *dag, bool keep_members, RegisterArray *out) {
    TargetLookup *lookup = evaluator->target->lookup;
    if (evaluator->target->dialect->is_strict_in_form && (keep_members ? dag->count != 2 : dag->count < 2))
        report_error(evaluator->target, evaluator->owner, dag_location(dag), check, "%s",
                     keep_members ? "`and` takes two sets" : "`sub` takes a set, and then those to remove from it");
    RegisterArray left = argument(evaluator, dag, 0);
    for (uint32_t i = 1; i < dag->count; i++) {
        RegisterArray other = argument(evaluator, dag, i);
        mark(lookup, other.items, other.count);
        uint32_t kept = 0;
        for (uint32_t j = 0; j < left.count; j++)
            if (is_marked(lookup, left.items[j]) == keep_members)
                left.items[kept++] = left.items[j];
        left.count = kept;
        ARRAY_FREE(&other);
    }
    for (uint32_t i = 0; i < left.count; i++)
        ARRAY_PUSH(out, left.items[i]);
    ARRAY_FREE(&left);
}

static void interleave(const SetEvaluator *evaluator, const Value *dag, RegisterArray *out) {
    ARRAY(RegisterArray) sets = {0};
    uint32_t longest = 0;
    for (uint32_t i = 0; i < dag->count; i++) {
        RegisterArray set = argument(evaluator, dag, i);
        longest = set.count > longest ? set.count : longest;
        ARRAY_PUSH(&sets, set);
    }
    for (uint32_t position = 0; position < longest; position++)
        for (uint32_t i = 0; i < sets.count; i++)
            if (position < sets.items[i].count)
                ARRAY_PUSH(out, sets.items[i].items[position]);
    for (uint32_t i = 0; i < sets.count; i++)
        ARRAY_FREE(&sets.items[i]);
    ARRAY_FREE(&sets);
}

// shl, trunc, rotl, rotr and decimate: a set and a number.
static void rearrange(const SetEvaluator *evaluator, const Value *dag, const Name *operator, RegisterArray *out) {
    bool rotates = name_is(operator, "rotl") || name_is(operator, "rotr");
    bool decimates = name_is(operator, "decimate");
    int64_t least = decimates ? 1 : 0;
    int64_t amount = 0;
    if (dag->count != 2 || !value_as_integer(dag->items[1], &amount) || (!rotates && amount < least)) {
        report_error(evaluator->target, evaluator->owner, dag_location(dag), check,
                     "%s takes a set and a number from %" PRId64 " up", operator->text, least);
        return;
    }
    RegisterArray set = argument(evaluator, dag, 0);
    int64_t count = set.count;
    for (int64_t i = 0; i < count; i++) {
        if (rotates)
            ARRAY_PUSH(out, set.items[(count + i + (name_is(operator, "rotl") ? 1 : -1) * (amount % count)) % count]);
        else if (decimates ? i % amount == 0 : name_is(operator, "shl") ? i >= amount : i < amount)
            ARRAY_PUSH(out, set.items[i]);
    }
    ARRAY_FREE(&set);
}

// The user's format never reaches printf. Returns false unless it has a %u, %d or %i, perhaps with a width: %02u.
static bool format_name(Text *name, const char *format, int64_t number) {
    const char *percent = strchr(format, '%');
    if (!percent)
        return false;
    size_t digits = strspn(percent + 1, "0123456789");
    char conversion = percent[1 + digits];
    if (digits > 2 || (conversion != 'u' && conversion != 'd' && conversion != 'i'))
        return false;
    name->length = 0;
    text_format(name, "%.*s%0*" PRId64 "%s", (int)(percent - format), format, digits ? percent[digits] - '0' : 0,
                number, percent + digits + 2);
    return true;
}

static void sequence(const SetEvaluator *evaluator, const Value *dag, RegisterArray *out) {
    Target *target = evaluator->target;
    const Name *format = dag->count == 3 || dag->count == 4 ? value_as_string(dag->items[0]) : NULL;
    int64_t first = 0;
    int64_t last = 0;
    int64_t step = 1;
    Text name = {0};
    if (!format || !value_as_integer(dag->items[1], &first) || !value_as_integer(dag->items[2], &last) ||
        (dag->count == 4 && !value_as_integer(dag->items[3], &step)) || first < 0 || first > INT32_MAX || last < 0 ||
        last > INT32_MAX || step == 0 || step < -INT32_MAX || step > INT32_MAX ||
        !format_name(&name, format->text, first)) {
        report_error(target, evaluator->owner, dag_location(dag), check,
                     "write a sequence as (sequence \"R%%u\", FIRST, LAST), with a step after that if it is not 1");
        return;
    }
    step = (first <= last) == (step > 0) ? step : -step;
    for (int64_t number = first; step > 0 ? number <= last : number >= last; number += step) {
        format_name(&name, format->text, number);
        const Record *record = records_def(target->records, text_contents(&name));
        if (!record) {
            report_error(target, evaluator->owner, dag_location(dag), check,
                         "the sequence names %s, which is not defined", text_contents(&name));
            break;
        }
        evaluate_def(evaluator, record, dag_location(dag), out);
    }
    text_free(&name);
}

static void evaluate_dag(const SetEvaluator *evaluator, const Value *dag, RegisterArray *out) {
    const Record *record = value_as_def(dag_operator(dag));
    const Name *name = record ? record->name : NULL;
    if (name_is(name, "add"))
        for (uint32_t i = 0; i < dag->count; i++)
            evaluate(evaluator, dag->items[i], dag_argument_location(dag, i), out);
    else if ((name_is(name, "sub") || name_is(name, "and")) && dag->count > 0)
        filter(evaluator, dag, name_is(name, "and"), out);
    else if (name_is(name, "interleave"))
        interleave(evaluator, dag, out);
    else if (name_is(name, "sequence"))
        sequence(evaluator, dag, out);
    else if (name_is(name, "shl") || name_is(name, "trunc") || name_is(name, "rotl") || name_is(name, "rotr") ||
             name_is(name, "decimate"))
        rearrange(evaluator, dag, name, out);
    else
        report_error(evaluator->target, evaluator->owner, dag_location(dag), check,
                     "a set of registers is made with add, sub, and, shl, trunc, rotl, rotr, sequence, decimate or "
                     "interleave, applied to sets");
}

// Appends the set, perhaps with repeats.
static void evaluate(const SetEvaluator *evaluator, const Value *set, Location location, RegisterArray *out) {
    if (set && set->kind == VALUE_DEF)
        evaluate_def(evaluator, set->record, location, out);
    else if (set && set->kind == VALUE_DAG)
        evaluate_dag(evaluator, set, out);
    else if (set && set->kind == VALUE_LIST)
        for (uint32_t i = 0; i < set->count; i++)
            evaluate(evaluator, set->items[i], location, out);
    else
        report_error(evaluator->target, evaluator->owner, location, check, "expected a register or a set of registers");
}

TargetRegisterList sets_evaluate(Target *target, const Value *set, const Record *owner, Location location) {
    RegisterArray registers = evaluate_distinct(&(SetEvaluator){target, owner}, set, location);
    TargetRegisterList list = {TARGET_KEEP(target, &registers), registers.count};
    ARRAY_FREE(&registers);
    return list;
}

TargetRegisterList sets_members(Target *target, const Record *record) {
    static const TargetRegisterList in_progress = {0};
    TargetLookup *lookup = target->lookup;
    const TargetRegisterList *known = map_get(&lookup->sets, map_key(record));
    if (known == &in_progress || lookup->set_depth == NESTING_LIMIT) {
        report_error(target, record, NO_LOCATION, check,
                     "it is defined through itself, or through more than %d other sets", NESTING_LIMIT);
        return in_progress;
    }
    if (known)
        return *known;
    map_put(&lookup->sets, map_key(record), &in_progress);
    lookup->set_depth++;
    const Value *set = record_get(record, target_is(target, record, ROLE_CLASS) ? "MemberList" : "SaveList");
    TargetRegisterList members = target_is(target, record, ROLE_TUPLES)
                                     ? registers_make_tuples(target, record)
                                     : sets_evaluate(target, set, record, NO_LOCATION);
    lookup->set_depth--;
    map_put(&lookup->sets, map_key(record), arena_copy(&target->arena, &members, sizeof members));
    return members;
}

TargetRegisterList target_register_set(Target *target, const Value *set, const Record *owner,
                                       Diagnostics *diagnostics) {
    Diagnostics *usual = target->diagnostics;
    target->diagnostics = diagnostics;
    TargetRegisterList list = sets_evaluate(target, set, owner, NO_LOCATION);
    target->diagnostics = usual;
    return list;
}
