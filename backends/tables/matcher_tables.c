// Writes the selector's grammar: the nonterminals of each type, the rules, and the operations that they cover.
#include "backends/tables/tables.h"

#include <string.h>

static Cell nonterminal_id(const SelectionNonterminal *nonterminal) {
    return cell_number(nonterminal ? nonterminal->id : 0);
}

static Cell kind_of(const SelectionNonterminal *nonterminal) {
    if (nonterminal->bank)
        return CELL(NONTERMINAL_BANK);
    return nonterminal->flag ? CELL(NONTERMINAL_FLAG) : CELL(NONTERMINAL_MODE);
}

static void write_nonterminals(TableWriter *writer, Machine *machine) {
    const Selection *selection = writer->selection;
    Table table = TABLE(writer->sheet, Nonterminal, "nonterminals");
    for (uint32_t i = 0; i < selection->nonterminal_count; i++) {
        const SelectionNonterminal *nonterminal = &selection->nonterminals[i];
        Nonterminal *row = table_add_row(&table);
        PUT(&table, row->name, tables_string(writer, nonterminal->name));
        PUT(&table, row->kind, kind_of(nonterminal));
        PUT(&table, row->slot, cell_number(nonterminal->slot));
        PUT(&table, row->type, tables_type(writer, nonterminal->type));
        PUT(&table, row->register_class, tables_class(writer, nonterminal->bank));
        PUT(&table, row->flag, tables_register(nonterminal->flag));
        if (nonterminal->mode)
            PUT(&table, row->variant_count, cell_number(selection->variants.count_of_mode[nonterminal->mode->id]));
    }
    PUT(&writer->root, machine->nonterminals, table_finish(&table));
}

// The selector takes a copy between banks to be one plain instruction, whatever route the allocator finds for it.
static Cell copy_cost(const SelectionNonterminal *from, const SelectionNonterminal *to) {
    if (!from->bank || !to->bank || nonterminals_overlap(from, to))
        return cell_number(0);
    return nonterminal_is_allocatable(to) ? CELL(PLAIN_COST) : CELL(COST_IMPOSSIBLE);
}

static void add_type(TableWriter *writer, Table *types, const SelectionNonterminal *first, uint32_t count) {
    Table costs = TABLE(writer->sheet, uint16_t, NULL);
    for (uint32_t i = 0; i < count * count; i++)
        table_add(&costs, copy_cost(&first[i / count], &first[i % count]));
    TypeInfo *row = table_add_row(types);
    PUT(types, row->type, tables_type(writer, first->type));
    PUT(types, row->legal, cell_flag(selection_is_legal(writer->selection, first->type)));
    PUT(types, row->first_nonterminal, nonterminal_id(first));
    PUT(types, row->nonterminal_count, cell_number(count));
    PUT(types, row->copy_costs, table_finish(&costs));
}

static void write_types(TableWriter *writer, Machine *machine) {
    const Selection *selection = writer->selection;
    Table types = TABLE(writer->sheet, TypeInfo, "types");
    for (uint32_t end = 1; end <= selection->nonterminal_count; end++) {
        uint32_t count = selection->nonterminals[end - 1].slot + 1;
        if (end == selection->nonterminal_count || selection->nonterminals[end].slot == 0)
            add_type(writer, &types, &selection->nonterminals[end - count], count);
    }
    PUT(&writer->root, machine->type_count, cell_number(types.count));
    PUT(&writer->root, machine->types, table_finish(&types));
}

static Cell variables_of(TableWriter *writer, const SelectionRule *rule) {
    const Cell kinds[] = {[BINDING_NONTERMINAL] = CELL(VARIABLE_NONTERMINAL),
                          [BINDING_CONSTANT] = CELL(VARIABLE_CONSTANT),
                          [BINDING_SYMBOL] = CELL(VARIABLE_SYMBOL),
                          [BINDING_LABEL] = CELL(VARIABLE_LABEL),
                          [BINDING_STEP] = CELL(VARIABLE_ANY)};
    Table variables = TABLE(writer->sheet, Variable, NULL);
    for (uint32_t i = 0; i < rule->variable_count; i++) {
        const RuleVariable *variable = &rule->variables[i];
        Variable *row = table_add_row(&variables);
        PUT(&variables, row->kind, kinds[variable->kind]);
        PUT(&variables, row->nonterminal, nonterminal_id(variable->nonterminal));
        PUT(&variables, row->overwritten, cell_flag(variable->is_overwritten));
        PUT(&variables, row->accepts, tables_expression(writer, variable->accepts));
    }
    return table_finish(&variables);
}

static void add_rule(TableWriter *writer, Table *rules, const SelectionRule *rule) {
    Text pattern = {0};
    term_print(&pattern, &writer->selection->terms, rule->pattern);
    table_comment(rules, "%s%s%s, by %s", rule->result ? rule->result->name : "", rule->result ? ": " : "",
                  text_contents(&pattern), rule->record->is_anonymous ? "a Pat" : rule->record->name->text);
    text_free(&pattern);

    Rule *row = table_add_row(rules);
    PUT(rules, row->origin, tables_string(writer, tables_origin(writer, rule->record)));
    PUT(rules, row->cost, cell_number(rule->cost));
    PUT(rules, row->size_cost, cell_number(selection_size_cost(writer->selection, rule)));
    PUT(rules, row->result, nonterminal_id(rule->result));
    PUT(rules, row->pattern, tables_expression(writer, rule->pattern));
    PUT(rules, row->output, tables_expression(writer, rule->output));
    PUT(rules, row->guard, tables_expression(writer, rule->guard));
    PUT(rules, row->flags, tables_expression(writer, rule->flags));
    PUT(rules, row->companion, tables_expression(writer, rule->companion));
    PUT(rules, row->companion_output, cell_number(rule->companion ? rule->companion_output : 0));
    PUT(rules, row->features, tables_features(writer, rule->features));
    PUT(rules, row->alignment, cell_number(rule->alignment));
    PUT(rules, row->relaxed_alignment, tables_relaxed(rule->alignment, rule->relaxed_alignment));
    PUT(rules, row->ordering, tables_ordering(rule->ordering));
    PUT(rules, row->is_on_halves, cell_flag(rule->is_on_halves));
    PUT(rules, row->variable_count, cell_number(rule->variable_count));
    PUT(rules, row->variables, variables_of(writer, rule));
}

static void write_rules(TableWriter *writer, Machine *machine) {
    Table rules = TABLE(writer->sheet, Rule, "rules");
    for (uint32_t i = 0; i < writer->selection->rules.count; i++)
        add_rule(writer, &rules, &writer->selection->rules.items[i]);
    PUT(&writer->root, machine->rules, table_finish(&rules));
}

static void write_rule_groups(TableWriter *writer, Machine *machine) {
    const SelectionRule *rules = writer->selection->rules.items;
    uint32_t count = writer->selection->rules.count;
    Table groups = TABLE(writer->sheet, RuleGroup, "rule_groups");
    for (uint32_t first = 0, end = 1; end <= count; end++) {
        Operator root = selection_root(&rules[first]);
        const TargetType *type = rules[first].pattern->type;
        if (end < count && rules[end].pattern->type == type && selection_root(&rules[end]) == root)
            continue;
        RuleGroup *row = table_add_row(&groups);
        PUT(&groups, row->op, tables_operator(writer, root));
        PUT(&groups, row->type, tables_type(writer, type));
        PUT(&groups, row->first_rule, cell_number(first));
        PUT(&groups, row->rule_count, cell_number(end - first));
        first = end;
    }
    PUT(&writer->root, machine->rule_group_count, cell_number(groups.count));
    PUT(&writer->root, machine->rule_groups, table_finish(&groups));
}

static void write_coverage(TableWriter *writer, Machine *machine) {
    Table coverage = TABLE(writer->sheet, Coverage, "coverage");
    for (uint32_t i = 0; i < writer->selection->coverage.count; i++) {
        const CoveredOperation *covered = &writer->selection->coverage.items[i];
        Coverage *row = table_add_row(&coverage);
        PUT(&coverage, row->op, tables_operator(writer, covered->op));
        PUT(&coverage, row->type, tables_type(writer, covered->type));
        PUT(&coverage, row->operand_type, tables_type(writer, covered->operand_type));
        PUT(&coverage, row->inner, tables_operator(writer, covered->inner));
        PUT(&coverage, row->inner_type, tables_type(writer, covered->inner_type));
        PUT(&coverage, row->space, cell_number(covered->space));
        PUT(&coverage, row->alignment, cell_number(covered->alignment));
        PUT(&coverage, row->relaxed_alignment, tables_relaxed(covered->alignment, covered->relaxed_alignment));
        PUT(&coverage, row->cost, cell_number(covered->cost));
        PUT(&coverage, row->size_cost, cell_number(covered->size_cost));
        PUT(&coverage, row->features, tables_features(writer, covered->features));
    }
    PUT(&writer->root, machine->coverage_count, cell_number(coverage.count));
    PUT(&writer->root, machine->coverage, table_finish(&coverage));
}

void matcher_tables_write(TableWriter *writer) {
    Machine *machine = writer->machine;
    write_nonterminals(writer, machine);
    write_types(writer, machine);
    write_rules(writer, machine);
    write_rule_groups(writer, machine);
    write_coverage(writer, machine);
    PUT(&writer->root, machine->plain_size, cell_number(writer->selection->plain_size));
}
