// Chooses the rows of instructions to share.
//
// Each row that comes more than once is a node of a tree, whose parent is the same row without its first instruction.
// So a routine is a path to the root, and can be entered at any node on that. The nodes are taken greedily, by what
// they save. A node may make an older routine longer, or enter it at no cost, and its rows may swallow shorter ones.
#include "share/plan.h"
#include "support/bits.h"

#include <stdlib.h>

// A longer repeat takes several routines. This bounds the work for each place of the text.
enum { LONGEST_ROUTINE = 48 };

// The last place of a row, and the passages that all of it but the start suits.
typedef struct {
    uint32_t last;
    PassageSet passages;
    uint32_t token; // while they are sorted: the one before the row
} RepeatedRow;

typedef struct {
    uint32_t parent;
    uint32_t first_row, row_count;
    uint32_t count; // of instructions
    uint32_t bytes, pool_bytes;
    PassageSet passages; // that any of its rows suits
    uint32_t first_host;
    int64_t hope; // it is not expected to save more
} RepeatNode;

// A routine that goes through a node.
typedef struct {
    uint32_t routine, next;
} RepeatHost;

typedef struct {
    const Rehearsal *rehearsal;
    const SharingPlace *text;
    CgArena *arena;
    ARRAY(RepeatedRow) rows; // those of a node are together
    ARRAY(RepeatNode) nodes;
    ARRAY(RepeatHost) hosts;
    ARRAY(uint32_t) fronts; // by routine: the node at which it starts
    uint32_t *owners;       // by place: the chosen row that has it
    uint32_t *stamps, stamp;
    SharingChoice choice;
} RepeatChooser;

// ---- The tree ----

static int compare_rows(const void *first, const void *second) {
    const RepeatedRow *a = first, *b = second;
    return a->token != b->token ? (a->token > b->token) - (a->token < b->token)
                                : (a->last > b->last) - (a->last < b->last);
}

static void grow_children(RepeatChooser *chooser, uint32_t parent);

// A linker may shorten a call as far as a detour is, so no more than that is saved by replacing one.
static void add_node(RepeatChooser *chooser, uint32_t parent, uint32_t first_row, uint32_t end_row) {
    const SharingToken *token = &chooser->rehearsal->tokens.items[chooser->rows.items[first_row].token];
    uint32_t most = chooser->rehearsal->circles.items[token->circle].call_bytes;
    uint32_t properties = chooser->rehearsal->context->machine->instructions[token->instruction.opcode].properties;
    bool may_shrink = properties & (INSTRUCTION_CALLS | INSTRUCTION_RETURNS) && token->bytes > most;
    RepeatNode above = chooser->nodes.items[parent];
    RepeatNode node = {parent,
                       first_row,
                       end_row - first_row,
                       above.count + 1,
                       above.bytes + (may_shrink ? most : token->bytes),
                       .pool_bytes = above.pool_bytes + token->pool_bytes};
    for (const RepeatedRow *row = chooser->rows.items + first_row; row < chooser->rows.items + end_row; row++)
        node.passages |= row->passages & chooser->text[row->last - above.count].choices.starts;
    ARRAY_PUSH(chooser->arena, chooser->nodes, node);
    if (node.count < LONGEST_ROUTINE)
        grow_children(chooser, chooser->nodes.count - 1);
}

static void grow_children(RepeatChooser *chooser, uint32_t parent) {
    RepeatNode node = chooser->nodes.items[parent];
    RepeatedRow *rows = chooser->rows.items + node.first_row;
    bool is_sorted = true;
    for (uint32_t i = 0; i < node.row_count; i++) {
        const SharingPlace *before = &chooser->text[rows[i].last - node.count];
        rows[i].passages &= parent ? before->choices.goes_on : before->choices.ends;
        rows[i].token = rows[i].passages ? before->token : 0;
        is_sorted &= !i || rows[i - 1].token <= rows[i].token;
    }
    if (!is_sorted)
        qsort(rows, node.row_count, sizeof *rows, compare_rows);
    for (uint32_t first = 0, end = 0; first < node.row_count; first = end) {
        while (end < node.row_count && rows[end].token == rows[first].token)
            end++;
        if (rows[first].token && end - first > 1)
            add_node(chooser, parent, node.first_row + first, node.first_row + end);
    }
}

static const SharingCircle *circle_at(const RepeatChooser *chooser, uint32_t place) {
    const Rehearsal *rehearsal = chooser->rehearsal;
    return &rehearsal->circles.items[rehearsal->tokens.items[chooser->text[place].token].circle];
}

static void grow_tree(RepeatChooser *chooser) {
    for (uint32_t place = 1; place < chooser->rehearsal->text.count; place++)
        if (chooser->text[place].token)
            ARRAY_PUSH(chooser->arena, chooser->rows, (RepeatedRow){place, circle_at(chooser, place)->usable, 0});
    ARRAY_PUSH(chooser->arena, chooser->nodes, (RepeatNode){.row_count = chooser->rows.count});
    if (chooser->rows.count)
        grow_children(chooser, 0);
}

// ---- What a node saves ----

// A function may need an entry of a pool for another instruction too.
static int64_t saving_of(const RepeatNode *node, const Passage *passage) {
    return (int64_t)node->bytes + node->pool_bytes / 2 - passage->detour_bytes;
}

static int64_t own_cost(const RepeatChooser *chooser, const RepeatNode *node, const Passage *passage) {
    const Machine *machine = chooser->rehearsal->context->machine;
    uint32_t last = chooser->text[chooser->rows.items[node->first_row].last].token;
    bool jumps_on = passage->final_jump && chooser->rehearsal->tokens.items[last].instruction.clobbers;
    uint32_t padding = machine->syntax->function_alignment > passage->detour_bytes
                           ? machine->syntax->function_alignment / 2
                           : node->pool_bytes != 0;
    return (int64_t)node->bytes + node->pool_bytes + padding + (jumps_on ? 0 : passage->routine_bytes);
}

// The routine that the node can enter or lengthen, or 0.
static uint32_t find_host(const RepeatChooser *chooser, uint32_t id, const Passage *passage) {
    bool has_one_entry = passage->opening.count || passage->kind == PASSAGE_TO_PROLOGUE;
    for (uint32_t at = id; at; at = has_one_entry ? 0 : chooser->nodes.items[at].parent) {
        for (uint32_t host = chooser->nodes.items[at].first_host; host; host = chooser->hosts.items[host].next) {
            uint32_t routine = chooser->hosts.items[host].routine;
            if (chooser->choice.routines.items[routine].passage == passage &&
                (chooser->fronts.items[routine] == at || (at == id && !has_one_entry)))
                return routine;
        }
    }
    return 0;
}

static int64_t cost_of(const RepeatChooser *chooser, uint32_t id, const Passage *passage) {
    uint32_t host = find_host(chooser, id, passage);
    int64_t cost = own_cost(chooser, &chooser->nodes.items[id], passage);
    cost -= host ? own_cost(chooser, &chooser->nodes.items[chooser->fronts.items[host]], passage) : 0;
    return cost > 0 ? cost : 0;
}

// What the row would save beyond the chosen ones that lie within it. Nothing if one overlaps it otherwise.
static int64_t gain_of_row(const RepeatChooser *chooser, const RepeatNode *node, const Passage *passage,
                           uint32_t last) {
    const ChosenRow *chosen = chooser->choice.rows.items;
    uint32_t first = last + 1 - node->count;
    const uint32_t *owners = chooser->owners;
    if (chooser->stamps[first] == chooser->stamp || chooser->stamps[last] == chooser->stamp ||
        (owners[first] && owners[first] == owners[first - 1]) || (owners[last] && chosen[owners[last]].last != last) ||
        !(chooser->text[first].choices.starts >> passage->number & 1) ||
        !(chooser->text[last].choices.ends >> passage->number & 1))
        return 0;
    int64_t gain = saving_of(node, passage);
    for (uint32_t place = first; place <= last; place++) {
        if (place < last && !(chooser->text[place].choices.goes_on >> passage->number & 1))
            return 0;
        gain -= chosen[owners[place]].last == place ? chosen[owners[place]].saving : 0;
    }
    return gain;
}

static void take_row(RepeatChooser *chooser, ChosenRow row) {
    ARRAY_PUSH(chooser->arena, chooser->choice.rows, row);
    for (uint32_t place = row.last + 1 - row.count; place <= row.last; place++) {
        chooser->choice.rows.items[chooser->owners[place]].routine = 0;
        chooser->owners[place] = chooser->choice.rows.count - 1;
    }
}

// Gives what the node's rows save together, and gives them to the routine unless that is 0.
static int64_t visit_rows(RepeatChooser *chooser, const RepeatNode *node, const Passage *passage, uint32_t routine) {
    int64_t total = 0;
    chooser->stamp++;
    for (uint32_t i = node->first_row; i < node->first_row + node->row_count; i++) {
        uint32_t last = chooser->rows.items[i].last;
        int64_t gain = gain_of_row(chooser, node, passage, last);
        if (gain <= 0)
            continue;
        total += gain;
        for (uint32_t place = last + 1 - node->count; place <= last; place++)
            chooser->stamps[place] = chooser->stamp;
        if (routine)
            take_row(chooser, (ChosenRow){last, node->count, routine, saving_of(node, passage)});
    }
    return total;
}

// ---- Taking nodes ----

static void take_node(RepeatChooser *chooser, uint32_t id, const Passage *passage) {
    RepeatNode *nodes = chooser->nodes.items;
    uint32_t routine = find_host(chooser, id, passage);
    if (!routine) {
        routine = chooser->choice.routines.count;
        ARRAY_PUSH(chooser->arena, chooser->choice.routines, (ChosenRoutine){passage, 0});
        ARRAY_PUSH(chooser->arena, chooser->fronts, 0);
    }
    uint32_t *front = &chooser->fronts.items[routine];
    for (uint32_t at = id; nodes[at].count > nodes[*front].count; at = nodes[at].parent) {
        ARRAY_PUSH(chooser->arena, chooser->hosts, (RepeatHost){routine, nodes[at].first_host});
        nodes[at].first_host = chooser->hosts.count - 1;
    }
    *front = nodes[id].count > nodes[*front].count ? id : *front;
    visit_rows(chooser, &nodes[id], passage, routine);
}

// The passage by which it saves most, which becomes its hope. A `guess` takes all its rows to be free.
static const Passage *weigh_node(RepeatChooser *chooser, uint32_t id, bool is_guess) {
    RepeatNode *node = &chooser->nodes.items[id];
    const Passages *passages = circle_at(chooser, chooser->rows.items[node->first_row].last)->passages;
    const Passage *best = NULL;
    node->hope = 0;
    for (PassageSet left = node->passages; left; left &= left - 1) {
        const Passage *passage = &passages->all[bits_trailing_zeros(left)];
        int64_t most = saving_of(node, passage) * node->row_count;
        int64_t cost = most > node->hope ? cost_of(chooser, id, passage) : 0;
        int64_t gain = (is_guess || most - cost <= node->hope ? most : visit_rows(chooser, node, passage, 0)) - cost;
        best = gain > node->hope ? passage : best;
        node->hope = gain > node->hope ? gain : node->hope;
    }
    return best;
}

// The bar falls by a fixed share in each round, so there are few, and a node is weighed only when it may pass the bar.
static void take_nodes(RepeatChooser *chooser) {
    enum { SHARE_OF_BAR = 8 };
    int64_t bar = 0;
    for (uint32_t id = 1; id < chooser->nodes.count; id++) {
        weigh_node(chooser, id, true);
        bar = chooser->nodes.items[id].hope > bar ? chooser->nodes.items[id].hope : bar;
    }
    for (; bar > 0; bar -= bar / SHARE_OF_BAR + 1) {
        for (uint32_t id = chooser->nodes.count; --id;) {
            if (chooser->nodes.items[id].hope < bar)
                continue;
            const Passage *passage = weigh_node(chooser, id, false);
            if (chooser->nodes.items[id].hope >= bar)
                take_node(chooser, id, passage);
        }
    }
}

// A routine may have lost its rows to longer ones. It keeps only the part that is still used, if that pays.
static void drop_idle_routines(RepeatChooser *chooser) {
    ChosenRow *rows = chooser->choice.rows.items;
    ChosenRoutine *routines = chooser->choice.routines.items;
    int64_t *savings = ARENA_NEW(chooser->arena, int64_t, chooser->choice.routines.count);
    for (uint32_t i = 1; i < chooser->choice.rows.count; i++) {
        ChosenRoutine *routine = &routines[rows[i].routine];
        savings[rows[i].routine] += rows[i].saving;
        routine->longest = rows[i].count > rows[routine->longest].count ? i : routine->longest;
    }
    routines[0].longest = 0;
    for (uint32_t i = 1; i < chooser->choice.routines.count; i++) {
        const RepeatNode *front = &chooser->nodes.items[chooser->fronts.items[i]];
        while (routines[i].longest && front->count > rows[routines[i].longest].count)
            front = &chooser->nodes.items[front->parent];
        if (savings[i] <= own_cost(chooser, front, routines[i].passage))
            routines[i].longest = 0;
    }
}

SharingChoice cg_share_choose(const Rehearsal *rehearsal) {
    enum { SWEEPS = 2 }; // the second finds the nodes that can enter or lengthen the routines of the first
    CgArena *arena = &rehearsal->context->function_arena;
    RepeatChooser chooser = {.rehearsal = rehearsal,
                             .text = rehearsal->text.items,
                             .arena = arena,
                             .owners = ARENA_NEW(arena, uint32_t, rehearsal->text.count),
                             .stamps = ARENA_NEW(arena, uint32_t, rehearsal->text.count)};
    ARRAY_PUSH(arena, chooser.hosts, (RepeatHost){0});
    ARRAY_PUSH(arena, chooser.fronts, 0);
    ARRAY_PUSH(arena, chooser.choice.rows, (ChosenRow){0});
    ARRAY_PUSH(arena, chooser.choice.routines, (ChosenRoutine){0});
    grow_tree(&chooser);
    for (uint32_t sweep = 0; sweep < SWEEPS; sweep++)
        take_nodes(&chooser);
    drop_idle_routines(&chooser);
    chooser.choice.rows_by_place = chooser.owners;
    return chooser.choice;
}
