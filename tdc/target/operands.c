// The operands of an instruction or a form, and the Constraints that tie them.
#include "tdc/target/build.h"

#include <ctype.h>
#include <string.h>

enum { OPERAND_LIMIT = 1000 };

const TargetOperand *target_find_operand(const TargetSignature *signature, const Name *name) {
    for (uint32_t i = 0; i < signature->operand_count; i++)
        if (signature->operands[i].name == name)
            return &signature->operands[i];
    return NULL;
}

static const TargetOperand *find_among(const TargetOperand *operands, uint32_t count, const char *name, size_t length) {
    for (uint32_t i = 0; i < count; i++)
        if (name_is_spelt(operands[i].name, name, length))
            return &operands[i];
    return NULL;
}

const TargetOperand *signature_find(const TargetSignature *signature, const char *name, size_t length) {
    const TargetOperand *found = find_among(signature->operands, signature->operand_count, name, length);
    for (uint32_t i = 0; !found && i < signature->operand_count; i++)
        if (signature->operands[i].names_its_parts)
            found = find_among(signature->operands[i].parts, signature->operands[i].part_count, name, length);
    return found;
}

bool target_describe_operand(const Target *target, const Record *record, TargetOperand *operand) {
    operand->record = record;
    if (target_is(target, record, ROLE_ANY_CLASS)) {
        operand->kind = TARGET_OPERAND_REGISTER;
        operand->register_class = target_class(target, record);
        return true;
    }
    operand->mode = target_mode(target, record);
    operand->kind = operand->mode                               ? TARGET_OPERAND_MODE
                    : target_is(target, record, ROLE_IMMEDIATE) ? TARGET_OPERAND_IMMEDIATE
                    : target_is(target, record, ROLE_SYMBOL)    ? TARGET_OPERAND_SYMBOL
                    : target_is(target, record, ROLE_LABEL)     ? TARGET_OPERAND_LABEL
                                                                : TARGET_OPERAND_OTHER;
    if (!target_is(target, record, ROLE_OPERAND))
        return target_is(target, record, ROLE_POINTER_CLASS | ROLE_UNKNOWN_OPERAND);
    operand->is_skip =
        operand->kind == TARGET_OPERAND_LABEL && record_is_a(record, records_class(target->records, "SkipLabel"));
    operand->is_pooled =
        operand->kind == TARGET_OPERAND_IMMEDIATE && record_is_a(record, records_class(target->records, "Pooled"));
    const Record *type = field_def(record, "Type");
    operand->type = record_is_named(type, "iAny") ? NULL : target_type(target, type);
    return true;
}

// What is wrong with the operand, or NULL.
static const char *read_operand(Target *target, const TargetSignature *signature, const Value *value,
                                TargetOperand *operand) {
    const char *fault = target->dialect->read_operand(target, value, operand);
    if (fault)
        return fault;
    if (!operand->name)
        return "needs a name, as in GPR:$name";
    if (target_find_operand(signature, operand->name))
        return "has the name of an earlier one";
    if (target->dialect->states_operand_kinds && operand->is_output && operand->kind != TARGET_OPERAND_REGISTER)
        return "is an output, so it must be a register class";
    return NULL;
}

static void read_list(Target *target, const Record *record, const Value *list, bool is_output,
                      TargetSignature *signature) {
    const char *variadic_marker = target->dialect->variadic_marker;
    for (uint32_t i = 0; list && i < list->count; i++) {
        if (variadic_marker && record_is_named(value_as_def(list->items[i]), variadic_marker)) {
            signature->is_variadic = true;
            continue;
        }
        TargetOperand *operand = (TargetOperand *)&signature->operands[signature->operand_count];
        *operand = (TargetOperand){.index = signature->operand_count,
                                   .name = dag_argument_name(list, i),
                                   .place = {dag_argument_location(list, i), record->place.stack},
                                   .is_output = is_output};
        const char *fault = read_operand(target, signature, list->items[i], operand);
        if (!fault)
            signature->operand_count++;
        else if (operand->name)
            report_error(target, record, operand->place.location, "operand-list", "the operand $%s %s",
                         operand->name->text, fault);
        else
            report_error(target, record, operand->place.location, "operand-list", "this operand %s", fault);
    }
}

static const Value *operand_list(const Target *target, const Record *record, const char *field, const char *operator) {
    const Value *list = field_dag(record, field);
    if (list && record_is_named(value_as_def(dag_operator(list)), operator))
        return list;
    report_error(target, record, list ? dag_location(list) : NO_LOCATION, "operand-list",
                 "%s must have the form (%s ...)", field, operator);
    return list;
}

static void find_register_list(const Target *target, const Record *record, TargetSignature *signature) {
    const Record *list_class = records_class(target->records, "RegisterList");
    for (uint32_t i = 0; i < signature->operand_count; i++) {
        const TargetOperand *operand = &signature->operands[i];
        if (!record_is_a(operand->record, list_class))
            continue;
        const char *fault = signature->list                           ? "an instruction has one at most"
                            : target_is(target, record, ROLE_FORM)    ? "a form cannot have one"
                            : !operand->register_class->members.count ? "it has no members"
                                                                      : NULL;
        if (fault)
            report_error(target, record, operand->place.location, "operand-list", "$%s is a RegisterList, and %s",
                         operand->name->text, fault);
        else
            signature->list = operand;
    }
}

void signature_read_operands(Target *target, const Record *record, TargetSignature *signature) {
    const Value *outputs =
        target_is(target, record, ROLE_FORM) ? NULL : operand_list(target, record, "OutOperandList", "outs");
    const Value *inputs = operand_list(target, record, "InOperandList", "ins");
    uint32_t count = (outputs ? outputs->count : 0) + (inputs ? inputs->count : 0);
    if (count > OPERAND_LIMIT) {
        report_error(target, record, NO_LOCATION, "operand-list", "there are more than %d operands", OPERAND_LIMIT);
        return;
    }
    signature->operands = ARENA_ARRAY(&target->arena, TargetOperand, count);
    read_list(target, record, outputs, true, signature);
    signature->output_count = signature->operand_count;
    read_list(target, record, inputs, false, signature);
    if (target->dialect->states_operand_kinds)
        find_register_list(target, record, signature);
}

// ---- Constraints ----

typedef struct {
    const Target *target;
    const Record *record;
    const TargetSignature *signature;
    const char *next;
} ConstraintReader;

#define CONSTRAINT_ERROR(reader, ...)                                                                                  \
    report_error((reader)->target, (reader)->record, field_location((reader)->record, "Constraints"), "constraint",    \
                 __VA_ARGS__)

static bool take(ConstraintReader *reader, const char *word) {
    while (isspace((unsigned char)*reader->next))
        reader->next++;
    bool is_there = strncmp(reader->next, word, strlen(word)) == 0;
    reader->next += is_there ? strlen(word) : 0;
    return is_there;
}

static void report_syntax(const ConstraintReader *reader) {
    CONSTRAINT_ERROR(reader,
                     "write each constraint as \"$output = $input\" or \"@earlyclobber $output\", with commas between");
}

// By its name in MIOperandInfo, whatever the operand list calls it.
static const TargetOperand *find_part(const TargetOperand *operand, const char *name, size_t length) {
    for (uint32_t i = 0; i < operand->part_count; i++)
        if (name_is_spelt(dag_argument_name(field_dag(operand->record, "MIOperandInfo"), i), name, length))
            return &operand->parts[i];
    return NULL;
}

// $name, or $name.part
static TargetOperand *take_operand(ConstraintReader *reader) {
    if (!take(reader, "$")) {
        report_syntax(reader);
        return NULL;
    }
    const char *name = reader->next;
    size_t length = signature_name_length(name);
    const TargetOperand *operand = signature_find(reader->signature, name, length);
    if (operand && name[length] == '.') {
        size_t part_length = signature_name_length(name + length + 1);
        operand = find_part(operand, name + length + 1, part_length);
        length += 1 + part_length;
    }
    reader->next += length;
    if (operand && operand->part_count > 1 &&
        CONSTRAINT_ERROR(reader, "$%s has several parts, so the constraint must name one, as in $%s.part",
                         operand->name->text, operand->name->text))
        return NULL;
    if (!operand && CONSTRAINT_ERROR(reader, "the constraint names $%.*s, which is not an operand", (int)length, name))
        report_suggest_operand(reader->target, reader->signature, name, length);
    return (TargetOperand *)operand;
}

static void tie(const ConstraintReader *reader, TargetOperand *left, TargetOperand *right) {
    if (left->is_output == right->is_output)
        CONSTRAINT_ERROR(reader, "a tie joins an output and an input, but $%s and $%s are both %s", left->name->text,
                         right->name->text, left->is_output ? "outputs" : "inputs");
    else if ((left->tied_to || right->tied_to) &&
             (left->tied_to != right || reader->target->dialect->is_strict_in_form))
        CONSTRAINT_ERROR(reader, "$%s is tied twice", (left->tied_to ? left : right)->name->text);
    else if (reader->target->dialect->states_operand_kinds && left->kind != right->kind)
        CONSTRAINT_ERROR(reader, "only registers can be tied, and $%s is not one",
                         (left->is_output ? right : left)->name->text);
    else if (left == reader->signature->list || right == reader->signature->list)
        CONSTRAINT_ERROR(reader, "$%s is a RegisterList, which cannot be tied", reader->signature->list->name->text);
    else {
        left->tied_to = right;
        right->tied_to = left;
    }
}

static bool read_constraint(ConstraintReader *reader) {
    bool is_strict = reader->target->dialect->is_strict_in_form;
    const char *start = field_string(reader->record, "Constraints");
    bool clobbers = take(reader, "@earlyclobber");
    const char *before = reader->next - (clobbers ? strlen("@earlyclobber") : 0);
    if (is_strict && clobbers && before > start && isspace((unsigned char)before[-1]))
        CONSTRAINT_ERROR(reader, "llvm-tblgen allows no space before @earlyclobber");
    TargetOperand *left = take_operand(reader);
    if (!left)
        return false;
    if (clobbers) {
        if (!left->is_output && reader->target->dialect->states_operand_kinds)
            CONSTRAINT_ERROR(reader, "only an output can be an early clobber, and $%s is an input", left->name->text);
        left->is_early_clobber = true;
        return true;
    }
    if (is_strict && *reader->next == '=')
        CONSTRAINT_ERROR(reader, "llvm-tblgen needs a space before the = of a tie");
    if (!take(reader, "=")) {
        report_syntax(reader);
        return false;
    }
    TargetOperand *right = take_operand(reader);
    if (right)
        tie(reader, left, right);
    return right != NULL;
}

void signature_read_constraints(Target *target, const Record *record, TargetSignature *signature) {
    ConstraintReader reader = {target, record, signature, field_string(record, "Constraints")};
    if (!*reader.next)
        return;
    for (bool is_separated = true;;) {
        while (take(&reader, ","))
            is_separated = true;
        if (!*reader.next)
            return;
        if (!is_separated)
            report_syntax(&reader);
        if (!is_separated || !read_constraint(&reader))
            return;
        is_separated = false;
    }
}
