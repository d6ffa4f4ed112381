// What can be checked of LLVM's registers, which have no sizes but those of their classes, and which have parts that
// llvm-tblgen works out for itself.
#include "tdc/lint/llvm/llvm.h"

#include "tdc/support/memory.h"

static const char check[] = "register-parts";

// ---- Indices ----

static void check_index_lists(const Target *target, const TargetIndex *index) {
    const Value *pair = field_list(index->record, "ComposedOf");
    const TargetIndex *outer = pair->count == 2 ? target_index(target, value_as_def(pair->items[0])) : NULL;
    const TargetIndex *inner = outer ? target_index(target, value_as_def(pair->items[1])) : NULL;
    const TargetIndex *composed = inner ? target_compose(target, outer, inner) : index;
    if (pair->count && pair->count != 2)
        report_error(target, index->record, NO_LOCATION, check, "ComposedOf needs two indices");
    else if (field_list(index->record, "CoveringSubRegIndices")->count == 1)
        report_error(target, index->record, NO_LOCATION, check, "CoveringSubRegIndices needs two indices or more");
    else if (composed && composed != index && composed->record)
        report_error(target, composed->record, NO_LOCATION, check, "%s is the part %s of %s already", index->name,
                     inner->name, outer->name);
}

// ---- Sizes ----

// UINT32_MAX if it is unknown.
static uint32_t widest_value(const TargetClass *class) {
    uint32_t size = class_size(class) ? class_size(class) : UINT32_MAX;
    for (uint32_t i = 0; i < class->types.count; i++)
        size = class->types.items[i]->size > size ? class->types.items[i]->size : size;
    return size;
}

typedef struct {
    const TargetClass *class; // null if the register is in none
    uint32_t size;
} WidestClass;

// By the register's id. The caller frees it.
static WidestClass *find_widest_classes(const Target *target) {
    WidestClass *widest = memory_zeroed(target->registers.count + 1, sizeof *widest);
    for (uint32_t i = 0; i < target->classes.count; i++) {
        const TargetClass *class = target->classes.items[i];
        uint32_t size = widest_value(class);
        for (uint32_t j = 0; j < class->members.count; j++)
            if (size > widest[class->members.items[j]->id].size)
                widest[class->members.items[j]->id] = (WidestClass){class, size};
    }
    return widest;
}

// A tuple may leave gaps between its parts, as ARM's pairs of every second register do, so its offsets say nothing.
static bool part_fits(const TargetRegister *reg, const TargetIndex *index, WidestClass widest) {
    return (reg->is_tuple ? 0 : index->offset) + index->size <= widest.size || field_def(index->record, "SubRegRanges");
}

// If the index fits no register at all, it is the index that must change.
static void report_misfit(const Target *target, const TargetRegister *reg, const TargetIndex *index, WidestClass widest,
                          bool fits_another) {
    uint32_t top = index->offset + index->size - 1;
    if (fits_another && report_error(target, reg->record, NO_LOCATION, check,
                                     "its part %s reaches bit %u, but its widest class, %s, has %u bits", index->name,
                                     top, widest.class->name, widest.size))
        diagnostics_note(target->diagnostics, index->record->place, "%s is here", index->name);
    if (!fits_another && report_error(target, index->record, NO_LOCATION, check,
                                      "the part reaches bit %u, but is in %s, whose widest class, %s, has %u bits", top,
                                      reg->name, widest.class->name, widest.size))
        diagnostics_note(target->diagnostics, reg->record->place, "%s is here", reg->name);
}

static void check_parts_fit(const Target *target) {
    enum { FITS_NONE, FITS_SOME, IS_REPORTED };
    WidestClass *widest = find_widest_classes(target);
    uint8_t *verdicts = memory_zeroed(target->indices.count + 1, 1);
    for (uint32_t round = 0; round < 2; round++) { // the first only finds the indices that fit somewhere
        for (uint32_t i = 0; i < target->registers.count; i++) {
            const TargetRegister *reg = target->registers.items[i];
            for (uint32_t j = 0; widest[i].class && j < reg->direct_part_count; j++) {
                const TargetIndex *index = reg->parts[j].index;
                if (part_fits(reg, index, widest[i])) {
                    verdicts[index->id] = round ? verdicts[index->id] : FITS_SOME;
                } else if (round && verdicts[index->id] != IS_REPORTED) {
                    report_misfit(target, reg, index, widest[i], verdicts[index->id] == FITS_SOME);
                    verdicts[index->id] = IS_REPORTED;
                }
            }
        }
    }
    free(verdicts);
    free(widest);
}

// ---- Parts that are reached twice ----

static bool holds(const TargetRegister *whole, const TargetRegister *reg) {
    for (uint32_t i = 0; i < whole->part_count; i++)
        if (whole->parts[i].reg == reg)
            return true;
    return whole == reg;
}

// The register itself, or else the first of its parts, that the other holds too. NULL if there is none.
static const TargetRegister *first_shared(const TargetRegister *reg, const TargetRegister *other) {
    if (holds(other, reg))
        return reg;
    for (uint32_t i = 0; i < reg->part_count; i++)
        if (holds(other, reg->parts[i].reg))
            return reg->parts[i].reg;
    return NULL;
}

static void check_parts_are_apart(const Target *target, const TargetRegister *reg) {
    for (uint32_t i = 0; i < reg->direct_part_count; i++) {
        for (uint32_t j = 0; j < i; j++) {
            TargetPart left = reg->parts[j];
            TargetPart right = reg->parts[i];
            if (left.index == right.index)
                report_error(target, reg->record, NO_LOCATION, check, "%s names two of its parts", left.index->name);
            if (left.reg == right.reg || !target_registers_overlap(left.reg, right.reg))
                continue;
            const TargetRegister *shared = first_shared(left.reg, right.reg);
            if (shared) {
                report_error(target, reg->record, NO_LOCATION, check,
                             "its parts %s and %s both hold %s; list only parts that do not overlap", left.reg->name,
                             right.reg->name, shared->name);
                return;
            }
        }
    }
}

// ---- Indices in rules ----

typedef struct {
    const Target *target;
    const TypedPattern *rule;
    bool *is_plain; // by the index's id: some register has it for a part that has no two parts itself
    Map has_index;  // from a class and an index to one of the two: the class if it has the index
    const Record *sequence, *extraction, *insertion;
} IndexCheck;

// A register inherits the indices of its parts. It also has those that llvm-tblgen makes by joining parts.
static bool may_have_index(const IndexCheck *indices, const TargetRegister *reg, const TargetIndex *index) {
    bool has_several = reg->direct_part_count > 1;
    for (uint32_t i = 0; i < reg->part_count; i++) {
        if (reg->parts[i].index == index || target_sub_register(reg->parts[i].reg, index))
            return true;
        has_several |= reg->parts[i].reg->direct_part_count > 1;
    }
    return has_several && !indices->is_plain[index->id];
}

static bool class_has_index(IndexCheck *indices, const TargetClass *class, const TargetIndex *index) {
    uint64_t key = (uint64_t)class->id << 32 | index->id;
    if (!map_get(&indices->has_index, key)) {
        bool has_it = false;
        for (uint32_t i = 0; i < class->members.count && !has_it; i++)
            has_it = may_have_index(indices, class->members.items[i], index);
        map_put(&indices->has_index, key, has_it ? (const void *)class : index);
    }
    return map_get(&indices->has_index, key) == class;
}

static const Tree *find_variable(const Tree *tree, const Name *name) {
    const Tree *found = tree->name == name ? tree : NULL;
    for (uint32_t i = 0; !found && i < tree->child_count; i++)
        found = find_variable(tree->children[i], name);
    return found;
}

// The class that a value of the output is said to be in, or NULL.
static const TargetClass *class_of(const IndexCheck *indices, const Tree *tree) {
    const Record *record = tree->record;
    if (tree->kind == TREE_LEAF && !record && tree->name)
        record = (tree = find_variable(indices->rule->pattern, tree->name)) ? tree->record : NULL;
    else if (record_is_named(record, "COPY_TO_REGCLASS") && tree->child_count == 2)
        record = tree->children[1]->record;
    else if (record_is_named(record, "REG_SEQUENCE") && tree->child_count)
        record = tree->children[0]->record;
    else if (tree->kind == TREE_INSTRUCTION && tree->instruction->signature.output_count)
        record = tree->instruction->signature.operands[0].record;
    if (target_is(indices->target, record, ROLE_REGISTER_OPERAND))
        record = field_def(record, "RegClass");
    return target_is(indices->target, record, ROLE_CLASS) ? target_class(indices->target, record) : NULL;
}

static void check_indices(IndexCheck *indices, const Tree *tree) {
    if (!tree->child_count)
        return;
    bool has_whole_first = tree->record == indices->extraction || tree->record == indices->insertion;
    const Tree *whole = tree->record == indices->sequence ? tree : has_whole_first ? tree->children[0] : NULL;
    const TargetClass *class = whole ? class_of(indices, whole) : NULL;
    for (uint32_t i = 0; i < tree->child_count; i++) {
        const Tree *child = tree->children[i];
        const TargetIndex *index = class ? target_index(indices->target, child->record) : NULL;
        if (index && !class_has_index(indices, class, index))
            report_warning(indices->target, indices->rule->record, child->place.location, check,
                           "no register of %s has the part %s; use another index, or another class", class->name,
                           index->name);
        check_indices(indices, child);
    }
}

static void check_rules(const TypedRules *rules) {
    const Target *target = rules->target;
    IndexCheck indices = {.target = target,
                          .is_plain = memory_zeroed(target->indices.count + 1, sizeof(bool)),
                          .sequence = records_def(target->records, "REG_SEQUENCE"),
                          .extraction = records_def(target->records, "EXTRACT_SUBREG"),
                          .insertion = records_def(target->records, "INSERT_SUBREG")};
    for (uint32_t i = 0; i < target->registers.count; i++) {
        const TargetRegister *reg = target->registers.items[i];
        for (uint32_t j = 0; j < reg->direct_part_count; j++)
            indices.is_plain[reg->parts[j].index->id] |= reg->parts[j].reg->direct_part_count < 2;
    }
    for (uint32_t i = 0; i < rules->pattern_count; i++) {
        indices.rule = rule_in_turn(rules, i);
        check_indices(&indices, indices.rule->output);
    }
    free(indices.is_plain);
    map_free(&indices.has_index);
}

void check_llvm_register_parts(const Lint *lint) {
    const Target *target = lint->target;
    for (uint32_t i = 0; i < target->indices.count && target->indices.items[i]->record; i++)
        check_index_lists(target, target->indices.items[i]);
    check_parts_fit(target);
    for (uint32_t i = 0, position = 0; i < target->registers.count; i++) {
        const TargetRegister *reg = target->registers.items[i];
        check_parts_are_apart(target, reg);
        position = i && reg->record == target->registers.items[i - 1]->record ? position + 1 : 0;
        if (position && position == field_list(reg->record, "RegAsmNames")->count)
            report_error(target, reg->record, NO_LOCATION, check, "the list of names ends before the tuple %s",
                         reg->name);
    }
    check_rules(lint->rules);
}

// ---- Sets that the model does not read ----

static TargetRegisterList evaluate_set(const Lint *lint, const Record *record, const Value *set) {
    return target_register_set((Target *)lint->target, set, record, lint->diagnostics);
}

void check_other_register_sets(const Lint *lint) {
    const Target *target = lint->target;
    for (uint32_t i = 0; i < target->classes.count; i++) {
        const TargetClass *class = target->classes.items[i];
        const Value *orders = field_list(class->record, "AltOrders");
        TargetRegisterList listed = orders->count ? evaluate_set(lint, class->record, orders) : (TargetRegisterList){0};
        uint32_t j = 0;
        while (j < listed.count && target_class_has(class, listed.items[j]))
            j++;
        if (j < listed.count)
            report_error(target, class->record, field_location(class->record, "AltOrders"), "register-set",
                         "AltOrders has %s, which is not in the class", listed.items[j]->name);
    }
    RecordList saved = records_of_class(target->records, "CalleeSavedRegs");
    for (uint32_t i = 0; i < saved.count; i++) {
        evaluate_set(lint, saved.items[i], saved.items[i]->value);
        if (field_dag(saved.items[i], "OtherPreserved"))
            evaluate_set(lint, saved.items[i], field_dag(saved.items[i], "OtherPreserved"));
    }
}
