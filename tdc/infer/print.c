// Shows typed rules, for --print-patterns. Nothing here depends on the names of anonymous records.
#include "tdc/infer/typed_rules.h"
#include "tdc/target/report.h"

#include <inttypes.h>

static void print_types(Text *out, const Tree *tree, uint32_t hardware_mode) {
    for (uint32_t i = 0; i < tree->result_count; i++)
        text_format(out, ":%s", tree_type(tree, hardware_mode, i)->name);
}

static const char *record_label(const Record *record) {
    if (!record->is_anonymous)
        return record->name->text;
    RecordList classes = record->shape->superclasses;
    return classes.count ? classes.items[classes.count - 1]->name->text : "def";
}

void tree_print(Text *out, const Tree *tree, uint32_t hardware_mode) {
    bool is_leaf = tree->kind == TREE_LEAF || tree->kind == TREE_NUMBER || tree->kind == TREE_REGISTER ||
                   tree->kind == TREE_RECORD || (tree->kind == TREE_COMPLEX && !tree->child_count);
    const Record *record = tree->operand ? tree->operand->record : tree->record;
    if (!is_leaf)
        text_append_char(out, '(');
    if (tree->kind == TREE_NUMBER)
        text_append_integer(out, tree->number);
    else
        text_append(out, record ? record_label(record) : "node");
    if (tree->kind == TREE_INSTRUCTION && tree->reg)
        text_format(out, "[%s]", tree->reg->name);
    print_types(out, tree, hardware_mode);
    for (uint32_t i = 0; i < tree->child_count; i++) {
        text_append(out, i ? ", " : " ");
        tree_print(out, tree->children[i], hardware_mode);
    }
    if (tree->kind == TREE_EXTRACT_SUBREG || tree->kind == TREE_INSERT_SUBREG || tree->kind == TREE_SUBREG_TO_REG)
        text_format(out, ", %s", tree->index->name);
    if (!is_leaf)
        text_append_char(out, ')');
    if (tree->name)
        text_format(out, ":$%s", tree->name->text);
    for (const TreePredicate *predicate = tree->predicates; predicate; predicate = predicate->next)
        text_format(out, "<%s>", record_label(predicate->fragment));
}

static void print_heading(Text *out, const Target *target, const Record *record, int64_t cost, RecordList features) {
    Position position = sources_position(records_sources(target->records), report_record_location(target, record));
    text_format(out, "%s:%u: %s, cost %" PRId64, position.file ? source_file_name(position.file) : "", position.line,
                record_label(record), cost);
    for (uint32_t i = 0; i < features.count; i++)
        text_format(out, "%s%s", i ? " and " : ", with ", record_label(features.items[i]));
    text_append_char(out, '\n');
}

static void print_line(Text *out, const char *lead, const Tree *tree, uint32_t hardware_mode) {
    text_append(out, lead);
    tree_print(out, tree, hardware_mode);
    text_append_char(out, '\n');
}

static void print_effect(Text *out, TypedEffect effect) {
    for (uint32_t i = 0; i < effect.count; i++)
        print_line(out, i ? "  or " : "     ", effect.items[i], 0);
}

static bool varies_by_hardware_mode(const Tree *tree, uint32_t hardware_modes) {
    uint32_t first = (uint32_t)__builtin_ctz(hardware_modes);
    for (uint32_t hardware_mode = first; tree->all_types && hardware_mode < HARDWARE_MODE_LIMIT; hardware_mode++)
        for (uint32_t i = 0; hardware_modes >> hardware_mode & 1 && i < tree->result_count; i++)
            if (tree_type(tree, hardware_mode, i) != tree_type(tree, first, i))
                return true;
    for (uint32_t i = 0; i < tree->child_count; i++)
        if (varies_by_hardware_mode(tree->children[i], hardware_modes))
            return true;
    return false;
}

static void print_pattern(Text *out, const Target *target, const TypedPattern *pattern) {
    uint32_t hardware_modes = pattern->hardware_modes;
    bool names_hardware_modes =
        target->hardware_modes.count && ((uint32_t)__builtin_popcount(hardware_modes) != target->hardware_modes.count ||
                                         varies_by_hardware_mode(pattern->pattern, hardware_modes) ||
                                         varies_by_hardware_mode(pattern->output, hardware_modes));
    print_heading(out, target, pattern->record, pattern->cost, pattern->features);
    for (uint32_t hardware_mode = 0; hardware_mode < (names_hardware_modes ? target->hardware_modes.count : 1);
         hardware_mode++) {
        if (!(hardware_modes >> hardware_mode & 1))
            continue;
        if (names_hardware_modes)
            text_format(out, "  in %s:\n", target->hardware_modes.items[hardware_mode]->name->text);
        print_line(out, "     ", pattern->pattern, hardware_mode);
        print_line(out, "  -> ", pattern->output, hardware_mode);
    }
}

void rules_print(Text *out, const TypedRules *rules) {
    const Target *target = rules->target;
    for (uint32_t i = 0; i < target->forms.count; i++) {
        const TargetForm *form = target->forms.items[i];
        print_heading(out, target, form->record, form->signature.cost, form->signature.features);
        print_effect(out, rules->forms[i].meaning);
    }
    for (uint32_t i = 0; i < target->instructions.count; i++) {
        const TargetInstruction *instruction = target->instructions.items[i];
        if (rules->instructions[i].effect_count)
            print_heading(out, target, instruction->record, instruction->signature.cost,
                          instruction->signature.features);
        for (uint32_t j = 0; j < rules->instructions[i].effect_count; j++)
            print_effect(out, rules->instructions[i].effects[j]);
    }
    for (uint32_t i = 0; i < rules->pattern_count; i++)
        print_pattern(out, target, &rules->patterns[i]);
}
