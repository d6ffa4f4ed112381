// Draws each outermost register as a bar, with its parts beneath the bits that they share with it.
#include "backends/survey/report.h"

#include <inttypes.h>
#include <string.h>

enum { ROW_HEIGHT = 20, CHARACTER_WIDTH = 8, PADDING = 8, WIDEST_BAR = 480 };

static bool list_touches(const Page *page, const PhysicalRegister *list, const TargetRegister *reg) {
    for (; *list; list++) {
        const TargetRegister *listed = page->target->registers.items[*list - 1];
        if (target_registers_overlap(listed, reg) && listed->size >= reg->size)
            return true;
    }
    return false;
}

static const char *role_of(const Page *page, const TargetRegister *reg) {
    const CallingConvention *usual = page->machine->calls->conventions;
    if (reg->is_reserved)
        return "reserved";
    if (list_touches(page, usual->callee_saved, reg))
        return "saved";
    for (const PassingRule *rule = usual->arguments; rule->action != PASS_END; rule++)
        if (list_touches(page, rule->registers, reg))
            return "argument";
    return "";
}

static void write_tooltip(Page *page, const TargetRegister *reg) {
    text_format(page->out, " title=\"%s: %" PRIu32 " %s", page_escape(page, reg->name), reg->size,
                reg->size == 1 ? "bit" : "bits");
    const char *separator = "; overlaps ";
    for (uint32_t i = 0; i < page->target->registers.count; i++) {
        const TargetRegister *other = page->target->registers.items[i];
        if (other != reg && target_registers_overlap(other, reg)) {
            text_format(page->out, "%s%s", separator, page_escape(page, other->name));
            separator = ", ";
        }
    }
    text_append(page->out, "\"");
}

static const char *label_of(const TargetRegister *reg) {
    return *reg->assembly_name ? reg->assembly_name : reg->name;
}

// Parts of one size share a row, and the larger come first.
static uint32_t row_of(const TargetRegister *whole, uint32_t size) {
    uint32_t row = 1;
    for (uint32_t i = 0; i < whole->part_count; i++) {
        uint32_t first = 0;
        while (whole->parts[first].index->size != whole->parts[i].index->size)
            first++;
        row += first == i && whole->parts[i].index->size > size;
    }
    return row;
}

// Wide enough for each part's name, if it can be.
static uint32_t bar_width(const TargetRegister *whole) {
    size_t width = strlen(label_of(whole)) * CHARACTER_WIDTH + PADDING;
    for (uint32_t i = 0; i < whole->part_count; i++) {
        const TargetPart *part = &whole->parts[i];
        size_t wanted = (strlen(label_of(part->reg)) * CHARACTER_WIDTH + PADDING) * whole->size / part->index->size;
        width = wanted > width ? wanted : width;
    }
    return width < WIDEST_BAR ? (uint32_t)width : WIDEST_BAR;
}

static void write_bar(Page *page, const TargetRegister *reg, uint32_t row, uint32_t right, uint32_t width) {
    text_format(page->out, "<span class=\"%s\" style=\"top:%" PRIu32 "px;right:%" PRIu32 "px;width:%" PRIu32 "px\"",
                role_of(page, reg), row * ROW_HEIGHT, right, width + 1);
    write_tooltip(page, reg);
    text_format(page->out, ">%s</span>", page_escape(page, label_of(reg)));
}

static void write_register(Page *page, const TargetRegister *whole, uint32_t width) {
    text_format(page->out, "<div class=\"register\" style=\"width:%" PRIu32 "px;height:%" PRIu32 "px\">", width,
                row_of(whole, 0) * ROW_HEIGHT);
    write_bar(page, whole, 0, 0, width);
    for (uint32_t i = 0; i < whole->part_count; i++) {
        const TargetIndex *index = whole->parts[i].index;
        write_bar(page, whole->parts[i].reg, row_of(whole, index->size), width * index->offset / whole->size,
                  width * index->size / whole->size);
    }
    text_append(page->out, "</div>\n");
}

static bool look_alike(const TargetRegister *left, const TargetRegister *right) {
    return left->type == right->type && left->part_count == right->part_count;
}

// All those from `first` on that look like it, at one width.
static void write_family(Page *page, uint32_t first, bool *is_drawn) {
    TargetRegisterList all = page->target->registers;
    uint32_t width = 0;
    for (uint32_t i = first; i < all.count; i++)
        if (!is_drawn[i] && look_alike(all.items[i], all.items[first]) && bar_width(all.items[i]) > width)
            width = bar_width(all.items[i]);
    text_format(page->out, "<h4>%s%s</h4>\n<div class=\"row\">\n", page_escape(page, all.items[first]->type->name),
                all.items[first]->part_count ? ", with parts" : "");
    for (uint32_t i = first; i < all.count; i++) {
        if (!is_drawn[i] && look_alike(all.items[i], all.items[first])) {
            write_register(page, all.items[i], width);
            is_drawn[i] = true;
        }
    }
    text_append(page->out, "</div>\n");
}

static void write_tuples(Page *page) {
    TargetRegisterList all = page->target->registers;
    for (uint32_t i = 0; i < all.count; i++) {
        const TargetRegister *tuple = all.items[i];
        if (!tuple->is_tuple)
            continue;
        bool is_first = !i || all.items[i - 1]->record != tuple->record;
        if (is_first)
            text_format(page->out, "<details><summary>Tuples of %" PRIu32 ", from <code>%s</code></summary>",
                        tuple->direct_part_count, page_escape(page, tuple->name));
        text_format(page->out, "%s<code>%s</code>", is_first ? "" : ", ", page_escape(page, tuple->name));
        if (i + 1 == all.count || all.items[i + 1]->record != tuple->record)
            text_append(page->out, "</details>\n");
    }
}

void page_write_registers(Page *page) {
    text_append(page->out,
                "<p>Parts lie beneath the bits that they share, with the least significant on the right. Point at a "
                "register to see all that it overlaps.</p>\n<p class=\"key\"><span class=\"argument\">argument</span>"
                "<span class=\"saved\">callee-saved</span><span class=\"reserved\">reserved</span>"
                "<span>caller-saved</span></p>\n");
    TargetRegisterList all = page->target->registers;
    bool *is_drawn = ARENA_ARRAY(&page->arena, bool, all.count);
    for (uint32_t i = 0; i < all.count; i++) {
        is_drawn[i] |= all.items[i]->is_tuple;
        for (uint32_t k = 0; k < all.items[i]->part_count && !all.items[i]->is_tuple; k++)
            is_drawn[all.items[i]->parts[k].reg->id] = true;
    }
    for (uint32_t i = 0; i < all.count; i++)
        if (!is_drawn[i])
            write_family(page, i, is_drawn);
    write_tuples(page);
}
