// The classes that are in use: how they hold each other, and how a value gets from one to another.
#include "backends/survey/report.h"

#include "backends/runtime/machine/type.h"
#include "backends/survey/gaps.h"
#include "backends/survey/routes.h"
#include "tdc/support/memory.h"

#include <inttypes.h>
#include <string.h>

// ---- The diagram ----

enum { BOX_WIDTH = 150, BOX_HEIGHT = 40, COLUMN_STEP = 170, LAYER_STEP = 84, MARGIN = 24, TYPES_SHOWN = 2 };

typedef struct {
    const TargetClass *class;
    uint32_t layer, column;
    bool is_placed;
} Box;

typedef struct {
    Box *boxes;
    uint32_t count;
    bool *holds;           // [outer * count + inner]; a strict order
    uint32_t *next_column; // for each layer
} Diagram;

static uint32_t count_shared(const TargetClass *outer, const TargetClass *inner) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < inner->members.count; i++)
        count += target_class_has(outer, inner->members.items[i]);
    return count;
}

static bool has_part(const TargetClass *class, const TargetRegister *reg) {
    for (uint32_t i = 0; i < class->members.count; i++)
        for (uint32_t k = 0; k < class->members.items[i]->part_count; k++)
            if (class->members.items[i]->parts[k].reg == reg)
                return true;
    return false;
}

static bool covers(const TargetClass *outer, const TargetClass *inner) {
    for (uint32_t i = 0; i < inner->members.count; i++)
        if (!target_class_has(outer, inner->members.items[i]) && !has_part(outer, inner->members.items[i]))
            return false;
    return true;
}

static bool holds(const Diagram *diagram, uint32_t outer, uint32_t inner) {
    return diagram->holds[outer * diagram->count + inner];
}

static bool holds_directly(const Diagram *diagram, uint32_t outer, uint32_t inner) {
    for (uint32_t between = 0; between < diagram->count; between++)
        if (holds(diagram, outer, between) && holds(diagram, between, inner))
            return false;
    return holds(diagram, outer, inner);
}

// Beneath its holder if there is room, and then what it holds in turn.
static void place(Diagram *diagram, uint32_t index, uint32_t least_column) {
    Box *box = &diagram->boxes[index];
    if (box->is_placed)
        return;
    uint32_t *next = &diagram->next_column[box->layer];
    box->is_placed = true;
    box->column = *next > least_column ? *next : least_column;
    *next = box->column + 1;
    for (uint32_t inner = 0; inner < diagram->count; inner++)
        if (holds_directly(diagram, index, inner))
            place(diagram, inner, box->column);
}

static uint32_t column_count(const Diagram *diagram) {
    uint32_t count = 0;
    for (uint32_t layer = 0; layer < diagram->count; layer++)
        count = diagram->next_column[layer] > count ? diagram->next_column[layer] : count;
    return count;
}

static Diagram lay_out(Page *page) {
    Diagram diagram = {.boxes = ARENA_ARRAY(&page->arena, Box, page->target->classes.count)};
    for (uint32_t i = 0; i < page->target->classes.count; i++)
        if (page->target->classes.items[i]->is_referenced)
            diagram.boxes[diagram.count++].class = page->target->classes.items[i];
    uint32_t count = diagram.count;
    Box *boxes = diagram.boxes;
    diagram.holds = ARENA_ARRAY(&page->arena, bool, count *count);
    diagram.next_column = ARENA_ARRAY(&page->arena, uint32_t, count);
    for (uint32_t outer = 0; outer < count; outer++)
        for (uint32_t inner = 0; inner < count; inner++)
            diagram.holds[outer * count + inner] = covers(boxes[outer].class, boxes[inner].class) &&
                                                   (outer < inner || !covers(boxes[inner].class, boxes[outer].class));
    for (uint32_t round = 0; round < count; round++)
        for (uint32_t pair = 0; pair < count * count; pair++)
            if (diagram.holds[pair] && boxes[pair % count].layer <= boxes[pair / count].layer)
                boxes[pair % count].layer = boxes[pair / count].layer + 1;
    for (uint32_t i = 0; i < count; i++)
        if (!boxes[i].layer)
            place(&diagram, i, column_count(&diagram));
    return diagram;
}

static uint32_t middle_of(const Box *box) {
    return box->column * COLUMN_STEP + COLUMN_STEP / 2;
}

static uint32_t top_of(const Box *box) {
    return box->layer * LAYER_STEP + MARGIN;
}

// Between layers it runs from bottom to top; within one it arches over.
static void write_edge(Page *page, const char *kind, const Box *upper, const Box *lower) {
    bool is_level = upper->layer == lower->layer;
    uint32_t start = top_of(upper) + (is_level ? 0 : BOX_HEIGHT), end = top_of(lower);
    text_format(page->out,
                "<path class=\"%s\" d=\"M%" PRIu32 ",%" PRIu32 " C%" PRIu32 ",%" PRIu32 " %" PRIu32 ",%" PRIu32
                " %" PRIu32 ",%" PRIu32 "\"/>\n",
                kind, middle_of(upper), start, middle_of(upper), is_level ? start - MARGIN : start + MARGIN,
                middle_of(lower), end - MARGIN, middle_of(lower), end);
}

static void write_edges(Page *page, const Diagram *diagram) {
    for (uint32_t i = 0; i < diagram->count; i++) {
        for (uint32_t k = 0; k < diagram->count; k++) {
            const Box *upper = &diagram->boxes[i], *lower = &diagram->boxes[k];
            uint32_t shared = count_shared(upper->class, lower->class);
            if (holds_directly(diagram, i, k))
                write_edge(page, shared == lower->class->members.count ? "subset" : "part", upper, lower);
            else if (shared && !holds(diagram, i, k) && !holds(diagram, k, i) &&
                     (upper->layer < lower->layer || (upper->layer == lower->layer && i < k)))
                write_edge(page, "shared", upper, lower);
        }
    }
}

static void write_box(Page *page, const Box *box) {
    const TargetClass *class = box->class;
    const char *name = page_escape(page, class->name);
    text_format(page->out, "<g transform=\"translate(%" PRIu32 ",%" PRIu32 ")\"><title>%s holds", middle_of(box),
                top_of(box), name);
    for (uint32_t i = 0; i < class->types.count; i++)
        text_format(page->out, " %s", page_escape(page, class->types.items[i]->name));
    text_append(page->out, " in");
    for (uint32_t i = 0; i < class->members.count; i++)
        text_format(page->out, " %s", page_escape(page, class->members.items[i]->name));
    text_format(
        page->out,
        "</title><rect x=\"%d\" width=\"%d\" height=\"%d\" rx=\"5\"/><text y=\"17\" font-weight=\"bold\">%s</text>"
        "<text y=\"32\">%" PRIu32 " ×",
        -BOX_WIDTH / 2, BOX_WIDTH, BOX_HEIGHT, name, class->members.count);
    for (uint32_t i = 0; i < class->types.count && i <= TYPES_SHOWN; i++)
        text_format(page->out, " %s", i < TYPES_SHOWN ? page_escape(page, class->types.items[i]->name) : "…");
    text_append(page->out, "</text></g>\n");
}

void page_write_classes(Page *page) {
    Diagram diagram = lay_out(page);
    uint32_t layers = 0;
    while (layers < diagram.count && diagram.next_column[layers])
        layers++;
    text_format(page->out,
                "<p>A solid line leads down to a subclass, and a dotted one to a class of parts. A red one joins "
                "classes that share some registers. Point at a class to see its members.</p>\n"
                "<svg role=\"img\" aria-label=\"Register classes\" width=\"%" PRIu32 "\" height=\"%" PRIu32 "\">\n",
                column_count(&diagram) * COLUMN_STEP, layers * LAYER_STEP);
    write_edges(page, &diagram);
    for (uint32_t i = 0; i < diagram.count; i++)
        write_box(page, &diagram.boxes[i]);
    text_append(page->out, "</svg>\n");
}

// ---- Routes ----

typedef ARRAY(Route) Routes;

// Types with the same routes share a table.
typedef struct {
    Text types, rows;
} RouteTable;

static void keep_route(void *routes, const Route *route) {
    ARRAY_PUSH((Routes *)routes, *route);
}

static const char *place_name(Page *page, ClassId class) {
    return class ? page_escape(page, page->machine->registers->classes[class].name) : "stack";
}

static void write_route(Page *page, Text *out, const Route *route) {
    const InstructionInfo *instructions = page->machine->instructions;
    if (!route)
        text_append(out, "<td></td>");
    else if (route->stranded)
        text_append(out, "<td class=\"gap\">none</td>");
    else if (!route->steps[0])
        text_append(out, "<td class=\"call\">by the stack</td>");
    else
        text_format(out, "<td class=\"%s\">%s%s%s</td>", route->steps[1] ? "expansion" : "rule",
                    page_escape(page, instructions[route->steps[0]].name), route->steps[1] ? " → " : "",
                    route->steps[1] ? page_escape(page, instructions[route->steps[1]].name) : "");
}

static Text rows_of(Page *page, const Route *routes, uint32_t count) {
    ClassId places[MAXIMUM_SLOTS + 1] = {0};
    uint32_t place_count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!routes[i].to)
            places[place_count++] = routes[i].from;
    place_count++;

    Text rows = {0};
    text_append(&rows, "<tr><th>from \\ to</th>");
    for (uint32_t to = 0; to < place_count; to++)
        text_format(&rows, "<th>%s</th>", place_name(page, places[to]));
    for (uint32_t from = 0; from < place_count; from++) {
        text_format(&rows, "</tr>\n<tr><th>%s</th>", place_name(page, places[from]));
        for (uint32_t to = 0; to < place_count; to++) {
            const Route *found = NULL;
            for (uint32_t i = 0; i < count; i++)
                found = routes[i].from == places[from] && routes[i].to == places[to] ? &routes[i] : found;
            write_route(page, &rows, found);
        }
    }
    text_append(&rows, "</tr>\n");
    return rows;
}

void page_write_routes(Page *page) {
    Routes routes = {0};
    if (!routes_visit(page->machine, survey_default_features(page->machine), keep_route, &routes))
        memory_exhausted();
    ARRAY(RouteTable) tables = {0};
    for (uint32_t first = 0, end = 1; end <= routes.count; end++) {
        if (end < routes.count && routes.items[end].type == routes.items[first].type)
            continue;
        Text rows = rows_of(page, routes.items + first, end - first);
        uint32_t same = 0;
        while (same < tables.count && strcmp(text_contents(&tables.items[same].rows), text_contents(&rows)) != 0)
            same++;
        if (same == tables.count)
            ARRAY_PUSH(&tables, (RouteTable){.rows = rows});
        else
            text_free(&rows);
        Text *types = &tables.items[same].types;
        text_format(types, "%s%s", types->length ? ", " : "", cg_type_name(routes.items[first].type).text);
        first = end;
    }
    text_append(page->out,
                "<p>The instructions that copy, spill and reload each type. A copy is shown for the first member "
                "of each class, and a spill or a reload for the hardest. Two instructions go through a third "
                "register; a tuple goes part by part.</p>\n"
                "<div class=\"row\">\n");
    for (uint32_t i = 0; i < tables.count; i++) {
        text_format(page->out, "<table><caption>%s</caption>\n%s</table>\n", text_contents(&tables.items[i].types),
                    text_contents(&tables.items[i].rows));
        text_free(&tables.items[i].types);
        text_free(&tables.items[i].rows);
    }
    text_append(page->out, "</div>\n");
    ARRAY_FREE(&tables);
    ARRAY_FREE(&routes);
}
