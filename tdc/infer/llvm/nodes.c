// The constraints on each kind of node in LLVM's vocabulary.
#include "tdc/infer/llvm/llvm.h"

// ---- Leaves and names ----

static void constrain_record(const Side *side, const Tree *tree) {
    Inference *inference = side->inference;
    const Target *target = inference->target;
    const Record *record = tree->record;
    const TargetType *type = NULL;
    if (target_is(target, record, ROLE_TYPE | ROLE_CONDITION_CODE))
        type = target->other_type;
    else if (target_is(target, record, ROLE_ANY_CLASS | ROLE_INDEX))
        type = inference->number_type;
    if (type) {
        problem_bound(&inference->problem, tree->first_slot, domain_of_type(&inference->domains, type),
                      reason_at(tree, "without a $name, %s stands for itself and not for a value", record->name->text));
        return;
    }
    static const char *const typeless[] = {"srcvalue", "zero_reg", "immAllOnesV", "immAllZerosV", "undef_tied_input"};
    for (size_t i = 0; i < COUNT_OF(typeless); i++)
        if (record_is_named(record, typeless[i]))
            return;
    rule_error(inference, tree->place.location, "pattern-syntax",
               "%s is not an operator, an operand or a register, and means nothing here", record->name->text);
}

static void constrain_name(const Side *side, Tree *tree) {
    Inference *inference = side->inference;
    if (!require_value(inference, tree))
        return;
    Reason reason = reason_at(tree, "a variable has one type", NULL);
    const Tree *first = find_named(inference, tree->name, side->variable_count);
    if (first)
        problem_relate(&inference->problem, tree->first_slot, RELATION_SAME, first->first_slot, reason);
    else
        ARRAY_PUSH(&inference->named, tree);
    if (!side->in_output)
        return;
    const Tree *variable = find_named(inference, tree->name, 0);
    if (variable == (first ? first : tree))
        report_unknown_variable(inference, tree, side->variable_count);
    // A register that is the whole output is used as it stands, at any type.
    else if (tree != side->root || !target_is(inference->target, tree->record, ROLE_ANY_CLASS))
        problem_relate(&inference->problem, tree->first_slot, RELATION_FOLLOWS, variable->first_slot, reason);
}

// ---- Instructions ----

bool llvm_has_default(const Target *target, const TargetOperand *operand) {
    const Value *values =
        target_is(target, operand->record, ROLE_HAS_DEFAULT) ? field_dag(operand->record, "DefaultOps") : NULL;
    return values && values->count;
}

static uint32_t explicit_result_count(const Target *target, const TargetSignature *signature) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < signature->output_count; i++)
        count += !llvm_has_default(target, &signature->operands[i]);
    return count;
}

// The types of the first of the Defs; NULL if there is none, or if no class holds it.
const Domain *llvm_implicit_types(Inference *inference, const TargetInstruction *instruction) {
    return instruction->defs.count ? domain_of_record(&inference->domains, instruction->defs.items[0]->record) : NULL;
}

static bool is_one_type(const Domain *domain) {
    return domain && !domain->hardware_modes && !type_set_has_several(&domain->by_hardware_mode[0].set);
}

void llvm_constrain_results(Inference *inference, Tree *tree) {
    const TargetInstruction *instruction = tree->instruction;
    uint32_t count = explicit_result_count(inference->target, &instruction->signature);
    const Domain *implicit = llvm_implicit_types(inference, instruction);
    constrain_slots(inference, tree, count + is_one_type(implicit), true);
    for (uint32_t i = 0; i < count; i++) {
        const Record *class = instruction->signature.operands[i].record;
        problem_bound(
            &inference->problem, tree->first_slot + i, domain_of_record(&inference->domains, class),
            (Reason){tree->place.location, "the result of %s is in %s", {instruction->name, class->name->text}});
    }
    if (is_one_type(implicit))
        problem_bound(&inference->problem, tree->first_slot + count, implicit,
                      reason_at(tree, "that is what the classes of %s hold", instruction->defs.items[0]->name));
}

void llvm_constrain_input(Inference *inference, const Tree *user, const Tree *input, const TargetOperand *operand,
                          const Record *record) {
    if (!record || !require_value(inference, input))
        return;
    llvm_check_operand_kind(inference, user, input, operand, record);
    problem_bound(&inference->problem, input->first_slot, domain_of_record(&inference->domains, record),
                  (Reason){input->place.location,
                           "the operand $%s of %s is %s",
                           {operand->name->text, user->instruction->name, record->name->text}});
}

int64_t llvm_supplied_count(const Target *target, const Tree *tree) {
    if (tree->kind == TREE_COMPLEX)
        return field_integer(tree->record, "NumOperands", 1);
    const Value *parts = tree->kind == TREE_LEAF && target_is(target, tree->record, ROLE_OPERAND)
                             ? field_dag(tree->record, "MIOperandInfo")
                             : NULL;
    return parts && parts->count ? parts->count : 1;
}

// Operands with defaults are left out, except that a pattern may give those at the end. An operand with parts takes
// one child that supplies them all, or a child for each.
static void constrain_inputs(Inference *inference, const Tree *tree) {
    const Target *target = inference->target;
    const TargetSignature *signature = &tree->instruction->signature;
    uint32_t first_optional = signature->operand_count;
    while (first_optional > signature->output_count &&
           llvm_has_default(target, &signature->operands[first_optional - 1]))
        first_optional--;
    uint32_t next = 0;
    for (uint32_t i = signature->output_count; i < signature->operand_count; i++) {
        const TargetOperand *operand = &signature->operands[i];
        if (llvm_has_default(target, operand) && (i < first_optional || next >= tree->child_count))
            continue;
        bool is_split = next < tree->child_count && operand->part_count > 1 &&
                        llvm_supplied_count(target, tree->children[next]) < operand->part_count;
        for (uint32_t part = 0; part < (is_split ? operand->part_count : 1); part++, next++)
            if (next < tree->child_count)
                llvm_constrain_input(inference, tree, tree->children[next], operand,
                                     is_split ? operand->parts[part].record : operand->record);
    }
    if (next > tree->child_count || !signature->is_variadic)
        require_child_count(inference, tree, next);
}

static void check_register_sequence(Inference *inference, const Tree *tree) {
    bool is_sound = tree->child_count >= 3 && tree->child_count % 2 &&
                    target_is(inference->target, tree->children[0]->record, ROLE_ANY_CLASS);
    for (uint32_t i = 2; is_sound && i < tree->child_count; i += 2)
        is_sound = target_is(inference->target, tree->children[i]->record, ROLE_INDEX);
    if (!is_sound)
        rule_error(inference, tree->place.location, "pattern-syntax",
                   "REG_SEQUENCE takes a register class, then pairs of a value and a SubRegIndex");
}

// Where its results are left open, any type that their registers hold will do. Inner instructions choose first.
void llvm_prefer_any_result(Inference *inference, const Tree *tree) {
    for (uint32_t i = 0; i < tree->result_count; i++)
        problem_prefer(&inference->problem, tree->first_slot + i, PREFER_LATE, NULL);
}

static void constrain_instruction(const Side *side, Tree *tree) {
    Inference *inference = side->inference;
    inference->has_failed |= tree->instruction->signature.lacks_operands;
    llvm_constrain_results(inference, tree);
    for (uint32_t i = 0; i < tree->child_count; i++)
        llvm_constrain_node(side, tree->children[i]);
    if (inference->has_failed)
        return;
    constrain_inputs(inference, tree);
    if (tree->record == inference->register_sequence)
        check_register_sequence(inference, tree);
    else if (tree->record == inference->insertion && !inference->has_failed && tree->child_count && tree->result_count)
        problem_relate(&inference->problem, tree->first_slot, RELATION_SAME, tree->children[0]->first_slot,
                       reason_at(tree, "%s requires it", "INSERT_SUBREG"));
    llvm_prefer_any_result(inference, tree);
}

// ---- Trees ----

static void check_side(const Side *side, const Tree *tree) {
    bool is_for_outputs = tree->kind == TREE_INSTRUCTION || tree->kind == TREE_TRANSFORM;
    if (tree->kind == TREE_SET)
        rule_error(side->inference, tree->place.location, "pattern-syntax",
                   "`set` can only be at the top of an instruction's pattern");
    else if (is_for_outputs && !side->in_output)
        rule_error(side->inference, tree->place.location, "pattern-syntax", "%s can stand only in the output of a rule",
                   tree->record->name->text);
    else if (tree->kind == TREE_OPERATOR && tree->child_count && side->in_output)
        rule_error(side->inference, tree->place.location, "pattern-syntax",
                   "%s is an operator, but an output is made of instructions", tree->record->name->text);
}

// LLVM types a fragment on its own first. A cast on one of its operands thus bears on the operator above, but is lost
// when an argument takes the operand's place.
static void constrain_by_formal_casts(const Side *side, const Tree *tree) {
    Inference *inference = side->inference;
    Tree *alone = NULL;
    for (uint32_t i = 0; i < tree->child_count && !inference->has_failed; i++) {
        for (const TreeCast *cast = tree->children[i]->casts; cast; cast = cast->next) {
            if (!cast->is_on_formal)
                continue;
            if (!alone) {
                alone = arena_copy(&inference->target->arena, tree, sizeof *tree);
                alone->children =
                    arena_copy(&inference->target->arena, tree->children, tree->child_count * sizeof(Tree *));
            }
            alone->children[i] = tree_new(inference, TREE_LEAF, cast->type, 0, cast->location);
            constrain_slots(inference, alone->children[i], 1, side->in_output);
            constrain_declared(inference, alone->children[i], cast->type);
        }
    }
    if (alone)
        constrain_operator(inference, alone);
}

void llvm_constrain_by_kind(const Side *side, Tree *tree) {
    Inference *inference = side->inference;
    constrain_slots(inference, tree, tree->kind == TREE_OPERATOR ? operator_result_count(inference, tree) : 1,
                    side->in_output);
    for (uint32_t i = 0; i < tree->child_count; i++)
        llvm_constrain_node(side, tree->children[i]);
    if (inference->has_failed)
        return;
    switch (tree->kind) {
    case TREE_OPERATOR:
        constrain_operator(inference, tree);
        constrain_by_formal_casts(side, tree);
        break;
    case TREE_NUMBER:
        problem_bound(&inference->problem, tree->first_slot, inference->domains.integers,
                      reason_at(tree, "it is a number", NULL));
        break;
    case TREE_RECORD: constrain_record(side, tree); break;
    case TREE_TRANSFORM: require_child_count(inference, tree, 1); break;
    case TREE_COMPLEX:
        if (field_def(tree->record, "Ty") != inference->target->untyped_type->record)
            problem_bound(&inference->problem, tree->first_slot,
                          domain_of_record(&inference->domains, field_def(tree->record, "Ty")),
                          reason_at(tree, "that is the type of %s", tree->record->name->text));
        break;
    default:
        if (tree->record)
            constrain_declared(inference, tree, tree->record);
    }
}

void llvm_constrain_node(const Side *side, Tree *tree) {
    check_side(side, tree);
    if (side->inference->has_failed)
        return;
    if (tree->kind == TREE_INSTRUCTION)
        constrain_instruction(side, tree);
    else
        llvm_constrain_by_kind(side, tree);
    if (tree->name)
        constrain_name(side, tree);
}
