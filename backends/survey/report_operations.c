// The table of operations against types. Each cell is what became of a probe.
#include "backends/survey/report.h"

#include "backends/runtime/cg.h"
#include "backends/survey/gaps.h"
#include "backends/survey/probes.h"
#include "tdc/support/memory.h"
#include "tdc/target/fields.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { LINES_SHOWN = 30 };

static bool is_named(const TargetType *type, const char *name) {
    return type && strcmp(type->name, name) == 0;
}

static bool is_on_by_default(RecordList features) {
    for (uint32_t i = 0; i < features.count; i++)
        if (!field_integer(features.items[i], "EnabledByDefault", 1))
            return false;
    return true;
}

// What has no value of its own in a register is told by its operand, and may be folded into its user.
static bool stands_for(const CoveredOperation *covered, const Probe *probe) {
    if (covered->inner && covered->inner == probe->op && !probe->operand_type)
        return is_named(probe->op == OP_LOAD ? covered->operand_type : covered->inner_type, probe->type);
    if (covered->op != probe->op)
        return false;
    if (!covered->type || probe->op == OP_EXTRACTELT)
        return is_named(covered->operand_type, probe->type);
    if (probe->operand_type &&
        (!is_named(covered->operand_type, probe->operand_type) || (covered->inner && covered->inner != OP_TRUNC)))
        return false;
    return is_named(covered->type, probe->type);
}

static bool has_rule(const Page *page, const Probe *probe) {
    for (uint32_t i = 0; i < page->selection->coverage.count; i++) {
        const CoveredOperation *covered = &page->selection->coverage.items[i];
        if (stands_for(covered, probe) && is_on_by_default(covered->features))
            return true;
    }
    return false;
}

// A mnemonic may be spelt like a routine, but it starts its line.
static const char *routine_in(const Page *page, const char *assembly) {
    const Expansions *expansions = &page->selection->expansions;
    const char *prefix = page->machine->syntax->texts[SYNTAX_SYMBOL_PREFIX];
    for (uint32_t i = 0; i < expansions->routine_count; i++) {
        const char *name = expansions->routines[i];
        for (const char *at = strstr(assembly, name); at; at = strstr(at + 1, name)) {
            const char *start = at - strlen(prefix);
            if (start > assembly && start[-1] == ' ' && !isalnum((unsigned char)at[strlen(name)]))
                return name;
        }
    }
    return NULL;
}

// The instructions and labels that follow the function's own label.
static void write_code(Page *page, const char *assembly) {
    uint32_t count = 0;
    bool has_begun = false;
    for (const char *line = assembly; *line; line += *line == '\n') {
        size_t length = strcspn(line, "\n");
        bool is_label = length && line[length - 1] == ':';
        if (has_begun && length && (is_label || line[strspn(line, " \t")] != '.') && count++ < LINES_SHOWN)
            text_format(page->out, "\n%s", page_escape(page, arena_string(&page->arena, line, length)));
        has_begun |= is_label;
        line += length;
    }
    if (count > LINES_SHOWN)
        text_format(page->out, "\n\t… and %" PRIu32 " more", count - LINES_SHOWN);
}

static void write_cell(Page *page, Cg *cg, const Probe *probe) {
    const char *assembly = cg_compile(cg, &(CgSource){"probe", probe->text, strlen(probe->text)}, 1, NULL);
    const char *routine = assembly ? routine_in(page, assembly) : NULL;
    const char *kind = !assembly               ? "gap"
                       : routine               ? "call"
                       : has_rule(page, probe) ? "rule"
                       : probe->is_legal       ? "expansion"
                                               : "retyped";
    Text example = {0};
    probe_print(&example, probe);
    text_format(page->out, "<td class=\"%s\" tabindex=\"0\">%s<pre>%s\n", kind,
                page_escape(page, routine ? routine : kind), page_escape(page, text_contents(&example)));
    text_free(&example);
    if (assembly)
        write_code(page, assembly);
    else
        text_format(page->out, "\n%s", page_escape(page, gaps_reason(cg_error(cg))));
    text_append(page->out, "</pre></td>");
}

typedef ARRAY(const Probe *) Examples;

static bool same_row(const Probe *left, const Probe *right) {
    return left->op == right->op &&
           strcmp(left->operand_type ? left->operand_type : "", right->operand_type ? right->operand_type : "") == 0;
}

static bool same_column(const Probe *left, const Probe *right) {
    return left->column == right->column;
}

static void add_if_new(Examples *examples, const Probe *probe, bool same(const Probe *left, const Probe *right)) {
    for (uint32_t i = 0; i < examples->count; i++)
        if (same(examples->items[i], probe))
            return;
    ARRAY_PUSH(examples, probe);
}

static int by_column(const void *left, const void *right) {
    return (int)(*(const Probe *const *)left)->column - (int)(*(const Probe *const *)right)->column;
}

// The forms of a conversion go together.
static int by_operand(const void *left, const void *right) {
    const Probe *first = *(const Probe *const *)left, *second = *(const Probe *const *)right;
    if (!first->operand_type != !second->operand_type)
        return first->operand_type ? 1 : -1;
    int order = first->operand_type ? strcmp(operator_name(first->op), operator_name(second->op)) : 0;
    return order ? order : (first > second) - (first < second);
}

static void write_row(Page *page, Cg *cg, const Examples *all, const Probe *row, const Examples *columns) {
    text_format(page->out, "<tr><th>%s%s%s</th>", operator_name(row->op), row->operand_type ? " from " : "",
                row->operand_type ? row->operand_type : "");
    for (uint32_t column = 0; column < columns->count; column++) {
        uint32_t i = 0;
        while (i < all->count && !(same_column(all->items[i], columns->items[column]) && same_row(all->items[i], row)))
            i++;
        if (i < all->count)
            write_cell(page, cg, all->items[i]);
        else
            text_append(page->out, "<td></td>");
    }
    text_append(page->out, "</tr>\n");
}

static void write_table(Page *page, Cg *cg, const Probes *probes, bool of_vectors) {
    Examples all = {0}, rows = {0}, columns = {0};
    for (uint32_t i = 0; i < probes->list.count; i++) {
        const Probe *probe = &probes->list.items[i];
        if (probe->op && (probe->type[0] == 'v') == of_vectors) {
            ARRAY_PUSH(&all, probe);
            add_if_new(&rows, probe, same_row);
            add_if_new(&columns, probe, same_column);
        }
    }
    if (all.count) {
        qsort((void *)columns.items, columns.count, sizeof(const Probe *), by_column);
        qsort((void *)rows.items, rows.count, sizeof(const Probe *), by_operand);
        text_format(page->out, "<h4>%s</h4>\n<table><thead><tr><th></th>", of_vectors ? "Vectors" : "Scalars");
        for (uint32_t i = 0; i < columns.count; i++)
            text_format(page->out, "<th>%s</th>", columns.items[i]->type);
        text_append(page->out, "</tr></thead><tbody>\n");
        for (uint32_t i = 0; i < rows.count; i++)
            write_row(page, cg, &all, rows.items[i], &columns);
        text_append(page->out, "</tbody></table>\n");
    }
    ARRAY_FREE(&all);
    ARRAY_FREE(&rows);
    ARRAY_FREE(&columns);
}

void page_write_operations(Page *page) {
    text_append(
        page->out,
        "<p>How each operation is compiled when its operands are in registers. Click a cell to see the code.</p>\n"
        "<p class=\"key\"><span class=\"rule\">a rule selects it</span>"
        "<span class=\"expansion\">expanded into other operations</span>"
        "<span class=\"retyped\">retyped: widened or split</span><span class=\"call\">library call</span>"
        "<span class=\"gap\">gap</span></p>\n");
    Cg *cg = cg_new(page->machine);
    if (!cg)
        memory_exhausted();
    Probes probes;
    probes_make(&probes, page->selection, page->machine, true);
    write_table(page, cg, &probes, false);
    write_table(page, cg, &probes, true);
    probes_free(&probes);
    cg_free(cg);
}
