// Finds the instructions that bring picked bytes together in a register. It works backwards: for each move that could
// come last, it asks what that move's inputs would have to hold, until those are registers that exist. To widen the
// bytes of x to words, for example, an interleave asks for x and for zeros.
//
// A plan depends only on its goal, with the sources numbered as they come, so plans are kept for the whole program.
#include "lower/legalise/byte_moves.h"

#include "lower/legalise/vectors.h"

#include <string.h>

enum {
    DEEPEST_PLAN = 4,
    MOST_CANDIDATES = 6,
    PLAN_BUCKETS = 1024,
    MOST_TABLE_ROWS = 8,
    ZEROS_COST = 1,                // they are made once, outside any loop
    MASKING_COST = PLAIN_COST + 2, // likewise its constant
    NO_PLAN = 1 << 20,
};

typedef struct {
    Pick picks[WIDEST_VECTOR_BYTES];
} Goal;

typedef enum { GATHER_NOTHING, GATHER_ZEROS, GATHER_SOURCE, GATHER_MOVE, GATHER_AND, GATHER_OR } GatherKind;

typedef struct {
    GatherKind kind;
    uint32_t cost;
    const ByteMove *move;
} GatherStep;

typedef struct GatherPlan {
    Goal goal;
    uint32_t depth;
    GatherStep step;
    struct GatherPlan *next;
} GatherPlan;

typedef struct {
    Builder *builder;
    ByteMoves *moves;
    uint32_t size; // of a register
} ByteSearch;

// ---- Goals ----

static uint32_t distance_of(Pick pick, uint32_t place) {
    uint32_t last = pick.byte + (pick.span ? pick.span - 1U : 0);
    return place < pick.byte ? pick.byte - place : place > last ? place - last : 0;
}

// Gives NO_PLAN as the cost unless the goal takes no instruction.
static GatherStep as_given(const ByteSearch *search, const Goal *goal) {
    Pick first = {0};
    for (uint32_t i = 0; i < search->size; i++) {
        Pick pick = goal->picks[i];
        first = first.kind ? first : pick;
        if (pick.kind && (pick.kind != first.kind || pick.source != first.source || pick.kind == PICK_SIGN ||
                          (pick.source && distance_of(pick, i))))
            return (GatherStep){.cost = NO_PLAN};
    }
    return (GatherStep){first.source ? GATHER_SOURCE
                        : first.kind ? GATHER_ZEROS
                                     : GATHER_NOTHING,
                        first.kind == PICK_ZERO ? ZEROS_COST : 0, NULL};
}

static bool move_alike(const Goal *goal, uint32_t left, uint32_t right) {
    Pick first = goal->picks[left], second = goal->picks[right];
    return first.source == second.source && first.kind == second.kind &&
           (first.kind == PICK_SIGN || first.span ? first.byte == second.byte
                                                  : first.byte - left == second.byte - right);
}

// A guess at the work that is left: how many groups of bytes move differently, and how far. It stops
// counting once it is sure to reach `enough`.
static uint32_t difficulty(const ByteSearch *search, const Goal *goal, uint32_t enough) {
    uint32_t groups = 0, distance = 0, count = 0, kinds = 0;
    if (as_given(search, goal).cost < NO_PLAN)
        return 0;
    for (uint32_t i = 0; i < search->size && 8 + groups * 8 < enough; i++) {
        kinds |= 1U << goal->picks[i].kind;
        if (!goal->picks[i].source)
            continue;
        uint32_t earlier = i && move_alike(goal, i - 1, i) ? i - 1 : 0;
        while (!move_alike(goal, earlier, i))
            earlier++;
        groups += earlier == i;
        distance += distance_of(goal->picks[i], i);
        count++;
    }
    return 8 + groups * 8 + distance * 8 / (count ? count : 1) + (kinds >> PICK_ZERO & 1) * 2 +
           (kinds >> PICK_SIGN & 1) * 4;
}

// ---- Steps backwards ----

static bool demand(Goal *inputs, uint32_t input, uint32_t byte, Pick pick) {
    Pick *wanted = &inputs[input].picks[byte];
    if (wanted->kind == PICK_ANY)
        *wanted = pick;
    return pick_equal(*wanted, pick);
}

static bool demand_sign(Goal *inputs, MovedByte moved, Pick pick) {
    Pick *wanted = &inputs[moved.input].picks[moved.byte];
    if (wanted->kind == PICK_ANY)
        *wanted = (Pick){pick.source, pick.kind == PICK_SIGN ? PICK_BYTE : pick.kind, pick.byte, pick.span};
    return pick_equal(pick_sign(*wanted), pick);
}

static bool demand_fit(Goal *inputs, MovedByte moved) {
    Pick zero = {.kind = PICK_ZERO};
    if (moved.filling == PICK_SIGN)
        demand(inputs, moved.input, moved.top, zero); // only if nothing else is wanted there
    Pick filling = moved.filling == PICK_SIGN ? pick_sign(inputs[moved.input].picks[moved.top]) : zero;
    bool fits = true;
    for (uint32_t left = moved.filled; left && fits; left &= left - 1)
        fits = demand(inputs, moved.input, bits_trailing_zeros(left), filling);
    return fits;
}

// Adds to what the inputs must hold, for those bytes to be the picks. Signs come second, as they leave a choice.
static bool pull_back(const MovedByte *bytes, const Pick *picks, uint32_t count, Goal *inputs) {
    bool has_more = false;
    for (uint32_t i = 0; i < count; i++) {
        if (picks[i].kind == PICK_ANY)
            continue;
        if (bytes[i].kind == PICK_BYTE ? !demand(inputs, bytes[i].input, bytes[i].byte, picks[i])
                                       : bytes[i].kind != PICK_SIGN && bytes[i].kind != picks[i].kind)
            return false;
        has_more |= bytes[i].kind == PICK_SIGN || bytes[i].filled;
    }
    for (uint32_t i = 0; i < count && has_more; i++)
        if (picks[i].kind && bytes[i].kind == PICK_SIGN && !demand_sign(inputs, bytes[i], picks[i]))
            return false;
    for (uint32_t i = 0; i < count && has_more; i++)
        if (picks[i].kind && bytes[i].filled && !demand_fit(inputs, bytes[i]))
            return false;
    return true;
}

// The first half of the sources go one way. If there is one source, the bytes that move as the first does.
static bool split(const ByteSearch *search, const Goal *goal, Goal *inputs) {
    NodeId sources[WIDEST_VECTOR_BYTES];
    uint32_t source_count = 0, first = UINT32_MAX, ranks[WIDEST_VECTOR_BYTES] = {0}, sides = 0;
    for (uint32_t i = 0; i < search->size; i++) {
        if (!goal->picks[i].source)
            continue;
        first = first < i ? first : i;
        while (ranks[i] < source_count && sources[ranks[i]] != goal->picks[i].source)
            ranks[i]++;
        sources[ranks[i]] = goal->picks[i].source;
        source_count += ranks[i] == source_count;
    }
    for (uint32_t i = 0; i < search->size; i++) {
        bool side =
            goal->picks[i].source && (source_count > 1 ? ranks[i] >= source_count / 2 : !move_alike(goal, first, i));
        sides |= goal->picks[i].source ? 1U << side : 0;
        inputs[side].picks[i] = goal->picks[i];
        inputs[!side].picks[i].kind = goal->picks[i].kind ? PICK_ZERO : PICK_ANY;
    }
    return sides == 3;
}

// What the step's inputs must hold. Gives false if it cannot end with the goal.
static bool step_back(const ByteSearch *search, GatherStep step, const Goal *goal, Goal inputs[MOVE_INPUTS]) {
    for (uint32_t i = 0; i < MOVE_INPUTS; i++)
        memset(inputs[i].picks, 0, search->size * sizeof(Pick));
    if (step.kind == GATHER_MOVE)
        return pull_back(step.move->operands[0], goal->picks, search->size, inputs);
    if (step.kind == GATHER_OR)
        return split(search, goal, inputs);
    bool has_zeros = false;
    for (uint32_t i = 0; i < search->size; i++) {
        has_zeros |= goal->picks[i].kind == PICK_ZERO;
        inputs[0].picks[i] = goal->picks[i].source ? goal->picks[i] : (Pick){0};
    }
    return has_zeros;
}

// ---- Planning ----

static GatherStep plan(const ByteSearch *search, const Goal *goal, uint32_t depth);

ValueType cg_bytes_type_for(const Builder *builder, Operator op) {
    for (ValueType element = WIDEST_WORD; element >= 8; element /= 2) {
        ValueType type = cg_picks_register_type(builder, element);
        if (type && cg_builder_covers(builder, op, type, type))
            return type;
    }
    return TYPE_NONE;
}

static bool goals_equal(const ByteSearch *search, const Goal *left, const Goal *right) {
    return memcmp(left->picks, right->picks, search->size * sizeof(Pick)) == 0;
}

// Equal inputs are built once.
static uint32_t distinct_count(const ByteSearch *search, const Goal inputs[MOVE_INPUTS]) {
    return goals_equal(search, &inputs[0], &inputs[1]) ? 1 : MOVE_INPUTS;
}

static void consider(const ByteSearch *search, const Goal *goal, uint32_t depth, GatherStep step, GatherStep *best) {
    Goal inputs[MOVE_INPUTS];
    if (step.cost >= best->cost || !step_back(search, step, goal, inputs))
        return;
    for (uint32_t i = 0; i < distinct_count(search, inputs) && step.cost < best->cost; i++)
        step.cost += plan(search, &inputs[i], depth - 1).cost;
    *best = step.cost < best->cost ? step : *best;
}

// The likeliest few moves, one for each rule at most, the best first.
typedef struct {
    const ByteMove *moves[MOST_CANDIDATES + 1];
    uint32_t scores[MOST_CANDIDATES + 1];
    uint32_t count, most;
} Shortlist;

// A move that scores this or more would not change the list.
static uint32_t shortlist_bar(const Shortlist *list, const ByteMove *move) {
    for (uint32_t at = 0; at < list->count; at++)
        if (list->moves[at]->rule == move->rule)
            return list->scores[at];
    return !list->count || list->count < list->most ? UINT32_MAX : list->scores[list->count - 1];
}

static void shortlist_add(Shortlist *list, const ByteMove *move, uint32_t score) {
    uint32_t at = 0;
    while (at < list->count && list->moves[at]->rule != move->rule)
        at++;
    list->count += at == list->count && list->count < list->most;
    for (; at && list->scores[at - 1] > score; at--) {
        list->moves[at] = list->moves[at - 1];
        list->scores[at] = list->scores[at - 1];
    }
    list->moves[at] = move;
    list->scores[at] = score;
}

static Shortlist shortlist_for(const ByteSearch *search, const Goal *goal, uint32_t most) {
    Shortlist list = {.most = most};
    for (const ByteMove *move = search->moves->plain.items, *end = move + search->moves->plain.count; move < end;
         move++) {
        Goal inputs[MOVE_INPUTS];
        if (!step_back(search, (GatherStep){GATHER_MOVE, 0, move}, goal, inputs) ||
            goals_equal(search, &inputs[0], goal) || goals_equal(search, &inputs[1], goal))
            continue;
        uint32_t score = move->cost, bar = shortlist_bar(&list, move);
        for (uint32_t i = 0; score < bar && i < distinct_count(search, inputs); i++)
            score += difficulty(search, &inputs[i], bar - score);
        if (score < bar)
            shortlist_add(&list, move, score);
    }
    return list;
}

// For a move to be enough by itself, each byte must come from where it lies. Few pass, and it is quick to tell.
static bool takes_in_place(const ByteSearch *search, const ByteMove *move, const Goal *goal) {
    for (uint32_t i = 0; i < search->size; i++)
        if (goal->picks[i].source && distance_of(goal->picks[i], move->operands[0][i].byte))
            return false;
    return true;
}

static GatherStep plan_anew(const ByteSearch *search, const Goal *goal, uint32_t depth) {
    GatherStep best = depth > 1 ? plan(search, goal, 1) : (GatherStep){.cost = NO_PLAN};
    if (best.cost < 2 * PLAIN_COST)
        return best;
    if (cg_bytes_type_for(search->builder, OP_AND))
        consider(search, goal, depth, (GatherStep){GATHER_AND, MASKING_COST, NULL}, &best);
    for (const ByteMove *move = search->moves->plain.items, *end = move + search->moves->plain.count;
         depth == 1 && move < end; move++)
        if (takes_in_place(search, move, goal))
            consider(search, goal, depth, (GatherStep){GATHER_MOVE, move->cost, move}, &best);
    Shortlist list = depth > 1
                         ? shortlist_for(search, goal, depth == DEEPEST_PLAN ? MOST_CANDIDATES / 2 : MOST_CANDIDATES)
                         : (Shortlist){0};
    for (uint32_t i = 0; i < list.count; i++)
        consider(search, goal, depth, (GatherStep){GATHER_MOVE, list.moves[i]->cost, list.moves[i]}, &best);
    if (depth > 1 && cg_bytes_type_for(search->builder, OP_OR))
        consider(search, goal, depth, (GatherStep){GATHER_OR, PLAIN_COST + 1, NULL}, &best);
    return best;
}

static Goal with_sources_numbered(const ByteSearch *search, const Goal *goal) {
    Goal numbered = {0};
    NodeId count = 0;
    for (uint32_t i = 0; i < search->size; i++) {
        uint32_t first = 0;
        while (goal->picks[first].source != goal->picks[i].source)
            first++;
        numbered.picks[i] = goal->picks[i];
        numbered.picks[i].source = !goal->picks[i].source ? 0 : first < i ? numbered.picks[first].source : ++count;
    }
    return numbered;
}

// The last step of the cheapest plan that is found with that many steps on any path.
static GatherStep plan(const ByteSearch *search, const Goal *goal, uint32_t depth) {
    GatherStep given = as_given(search, goal);
    if (given.cost < NO_PLAN || !depth)
        return given;
    GatherPlan key = {with_sources_numbered(search, goal), .depth = depth};
    uint32_t hash = depth;
    for (const Pick *pick = key.goal.picks; pick < key.goal.picks + search->size; pick++)
        hash = (hash + (pick->source << 12 | (uint32_t)pick->byte << 2 | pick->kind)) * 0x9e3779b1U;
    GatherPlan **bucket = &search->moves->plans[(hash >> 16) % PLAN_BUCKETS];
    for (const GatherPlan *known = *bucket; known; known = known->next)
        if (known->depth == depth && !memcmp(&known->goal, &key.goal, sizeof key.goal))
            return known->step;
    key.step = plan_anew(search, &key.goal, depth);
    key.next = *bucket;
    *bucket = ARENA_NEW(&search->builder->context->worker_arena, GatherPlan, 1);
    **bucket = key;
    return key.step;
}

// ---- Building ----

static Handle byte_constants(const ByteSearch *search, const int64_t *numbers) {
    Handle *bytes = value_list(search->builder, search->size);
    for (uint32_t i = 0; i < search->size; i++)
        bytes[i] = cg_build_constant(search->builder, TYPE_INTEGER(8), numbers[i]);
    Handle vector = cg_lanes_join(search->builder, TYPE_VECTOR(search->size, TYPE_INTEGER(8)), bytes, search->size);
    return cg_builder_is_legal(search->builder, value_type(search->builder, vector))
               ? vector
               : cg_build_bitconvert(search->builder, search->builder->cache->vector_type, vector);
}

static NodeId combine(Builder *builder, Operator op, Handle left, Handle right) {
    ValueType type = cg_bytes_type_for(builder, op);
    NodeId operands[] = {cg_builder_node(builder, cg_build_bitconvert(builder, type, left)), 0};
    operands[1] = cg_builder_node(builder, cg_build_bitconvert(builder, type, right));
    return cg_node_pure(builder, op, type, operands, 2);
}

static NodeId build(const ByteSearch *search, const Goal *goal, uint32_t depth) {
    Builder *builder = search->builder;
    GatherStep step = plan(search, goal, depth);
    int64_t kept[WIDEST_VECTOR_BYTES];
    NodeId source = 0, nodes[MOVE_INPUTS];
    for (uint32_t i = 0; i < search->size; i++) {
        source = source ? source : goal->picks[i].source;
        kept[i] = -(goal->picks[i].source != 0);
    }
    if (step.kind == GATHER_ZEROS)
        return cg_builder_node(builder, cg_build_constant(builder, builder->cache->vector_type, 0));
    if (step.kind < GATHER_MOVE)
        return source;
    Goal inputs[MOVE_INPUTS];
    step_back(search, step, goal, inputs);
    for (uint32_t i = 0; i < MOVE_INPUTS; i++)
        nodes[i] = build(search, &inputs[i], depth - 1);
    if (step.kind == GATHER_MOVE)
        return cg_byte_move_apply(builder, step.move, nodes);
    return combine(builder, step.kind == GATHER_OR ? OP_OR : OP_AND, nodes[0],
                   step.kind == GATHER_OR ? nodes[1] : byte_constants(search, kept));
}

// ---- Tables ----

// The rows of a table in which one `lookup` finds all the bytes, and where. There are none if that cannot be done.
typedef struct {
    Handle rows[MOST_TABLE_ROWS];
    uint32_t row_count;
    bool is_by_rows; // no rule takes them all at once
    int64_t indices[WIDEST_VECTOR_BYTES];
} ByteTable;

static ByteTable table_for(const ByteSearch *search, const Goal *goal) {
    ByteTable table = {0};
    for (uint32_t i = 0; i < search->size; i++) {
        Pick pick = goal->picks[i];
        uint32_t row = 0;
        while (row < table.row_count && table.rows[row] != pick.source)
            row++;
        table.indices[i] = pick.source ? (int64_t)row * search->size + pick.byte : -1;
        if (pick.kind == PICK_SIGN || (pick.source && (row == MOST_TABLE_ROWS || table.indices[i] >= UINT8_MAX)))
            return (ByteTable){0};
        if (pick.source && row == table.row_count)
            table.rows[table.row_count++] = pick.source;
    }
    ValueType byte = TYPE_INTEGER(8);
    table.is_by_rows = !cg_builder_covers(search->builder, OP_LOOKUP, TYPE_VECTOR(search->size, byte),
                                          TYPE_VECTOR(search->size * table.row_count, byte));
    return !table.is_by_rows || search->moves->lookup ? table : (ByteTable){0};
}

// Each row gives zeros for the bytes of the others.
static NodeId look_up_by_rows(const ByteSearch *search, const ByteTable *table, const Handle *rows) {
    NodeId found = 0;
    for (uint32_t row = 0; row < table->row_count; row++) {
        int64_t indices[WIDEST_VECTOR_BYTES];
        for (uint32_t i = 0; i < search->size; i++)
            indices[i] = table->indices[i] >= 0 && table->indices[i] / search->size == row
                             ? table->indices[i] % search->size
                             : -1;
        NodeId part =
            cg_vector_rules_look_up(search->builder, search->moves->lookup, rows[row], byte_constants(search, indices));
        found = found ? combine(search->builder, OP_OR, found, part) : part;
    }
    return found;
}

static NodeId look_up(const ByteSearch *search, const ByteTable *table) {
    Builder *builder = search->builder;
    Handle *rows = value_list(builder, table->row_count);
    for (uint32_t i = 0; i < table->row_count; i++)
        rows[i] = cg_build_bitconvert(builder, TYPE_VECTOR(search->size, TYPE_INTEGER(8)), table->rows[i]);
    if (table->is_by_rows)
        return look_up_by_rows(search, table, rows);
    Handle whole =
        cg_lanes_join(builder, TYPE_VECTOR(search->size * table->row_count, TYPE_INTEGER(8)), rows, table->row_count);
    return cg_tuples_look_up(builder, whole, byte_constants(search, table->indices));
}

// ---- Gathering ----

typedef struct {
    uint32_t depth, cost;
    bool is_constant;
    ByteTable table; // is to be used if it has rows
} Gathering;

static bool has_constant(const ByteSearch *search, const Goal *goal, bool *has_others) {
    bool has = false;
    for (const Pick *pick = goal->picks; pick < goal->picks + search->size; pick++) {
        has |= pick->source == PICK_FROM_CONSTANT;
        *has_others |= pick->source && pick->source != PICK_FROM_CONSTANT;
    }
    return has;
}

// A lookup is one step, but must load its indices unless a loop keeps them.
static Gathering choose(const ByteSearch *search, const Goal *goal) {
    const Builder *builder = search->builder;
    bool is_mixed = false;
    if (has_constant(search, goal, &is_mixed))
        return (Gathering){.cost = is_mixed ? NO_PLAN : ZEROS_COST, .is_constant = true};
    Gathering way = {.cost = as_given(search, goal).cost};
    if (way.cost < NO_PLAN)
        return way;
    way.table = table_for(search, goal);
    uint32_t by_table = builder->input->blocks.items[builder->input_block].loop_depth ? 2 * PLAIN_COST : 3 * PLAIN_COST;
    bool has_several = way.table.is_by_rows && way.table.row_count > 1;
    by_table += has_several ? (way.table.row_count - 1) * by_table : 0;
    while (way.cost >= NO_PLAN && way.depth < (!way.table.row_count ? DEEPEST_PLAN : has_several ? 3U : 2U))
        way.cost = plan(search, goal, ++way.depth).cost;
    if (way.table.row_count && way.cost >= by_table)
        way.cost = by_table;
    else
        way.table.row_count = 0;
    return way;
}

static ByteSearch search_start(Builder *builder) {
    ByteMoves *moves = cg_byte_moves_prepare(builder);
    if (!moves->plans)
        moves->plans = ARENA_NEW(&builder->context->worker_arena, GatherPlan *, PLAN_BUCKETS);
    return (ByteSearch){builder, moves, builder->cache->vector_bytes};
}

// Also 0 if nothing is wanted.
static NodeId gather(const ByteSearch *search, const Goal *goal) {
    Gathering way = choose(search, goal);
    int64_t values[WIDEST_VECTOR_BYTES];
    for (uint32_t i = 0; i < search->size; i++)
        values[i] = goal->picks[i].byte;
    if (way.is_constant)
        return cg_builder_node(search->builder, byte_constants(search, values));
    return way.table.row_count ? look_up(search, &way.table) : way.cost < NO_PLAN ? build(search, goal, way.depth) : 0;
}

NodeId cg_bytes_gather(Builder *builder, const Pick *picks) {
    ByteSearch search = search_start(builder);
    Goal goal = {0};
    memcpy(goal.picks, picks, search.size * sizeof *picks);
    return gather(&search, &goal);
}

// ---- Operations ----

static Goal goal_of_constant(Builder *builder, Handle operand, uint32_t lanes) {
    Goal goal = {0};
    ValueType element = type_element(value_type(builder, operand));
    uint32_t each = type_bytes(element);
    for (uint32_t i = 0; i < lanes * each; i++) {
        int64_t lane = 0;
        if (cg_builder_is_constant(builder, cg_lanes_piece(builder, operand, element, i / each), &lane))
            goal.picks[i] =
                pick_constant((uint8_t)((uint64_t)lane >> 8 * pick_place(builder->machine, each, i % each)));
    }
    return goal;
}

// A register with one number in every lane has all its bytes in the first lane too, which is where a shift's count
// goes.
static Goal goal_of_operand(Builder *builder, Handle operand, uint32_t lanes, bool prefers_first_lane) {
    if (cg_lanes_are_constant(builder, operand) && type_element_bits(value_type(builder, operand)) <= WIDEST_WORD)
        return goal_of_constant(builder, operand, lanes);
    Goal goal = {0};
    const Pick *picks = cg_picks_of(builder, operand);
    for (uint32_t i = 0; i < lanes * type_bytes(type_element(value_type(builder, operand))); i++) {
        uint8_t period = prefers_first_lane && picks[i].source ? node_facts(builder, picks[i].source)->period : 0;
        goal.picks[i] = picks[i];
        goal.picks[i].byte = (uint8_t)(period && !picks[i].span ? picks[i].byte % period : picks[i].byte);
    }
    return goal;
}

static bool suits(const ByteSearch *search, const ByteMove *move, const Operation *operation, uint32_t lanes) {
    const Machine *machine = search->builder->machine;
    return move->op == operation->op && move->lanes >= lanes &&
           expression_at(machine, machine->rules[move->rule].pattern)->type == operation->type &&
           move->operand_element == type_element(value_type(search->builder, operation->operands[0]));
}

static uint32_t cost_by_move(const ByteSearch *search, const ByteMove *move, const Goal *operands, Goal *inputs) {
    memset(inputs, 0, MOVE_INPUTS * sizeof *inputs);
    for (uint32_t i = 0; i < move->operand_count; i++)
        if (!pull_back(move->operands[i], operands[i].picks, move->lanes * type_bytes(move->operand_element), inputs))
            return NO_PLAN;
    return move->cost + choose(search, &inputs[0]).cost + choose(search, &inputs[1]).cost;
}

NodeId cg_bytes_operate(Builder *builder, const Operation *operation, uint32_t lanes) {
    ByteSearch search = search_start(builder);
    const Coverage *ordinary = cg_coverage_find(builder, operation->op, operation->type,
                                                value_type(builder, operation->operands[0]), OP_NONE, TYPE_NONE);
    const ByteMove *best = NULL;
    Goal operands[MOVE_INPUTS], inputs[MOVE_INPUTS], best_inputs[MOVE_INPUTS];
    uint32_t best_cost = UINT32_MAX;
    for (const ByteMove *move = search.moves->computing.items, *end = move + search.moves->computing.count; move < end;
         move++) {
        if (!suits(&search, move, operation, lanes))
            continue;
        if (best_cost == UINT32_MAX) {
            best_cost = ordinary ? ordinary->cost : NO_PLAN;
            for (uint32_t i = 0; i < move->operand_count; i++) {
                operands[i] =
                    goal_of_operand(builder, operation->operands[i], lanes, i && operator_is_shift(operation->op));
                best_cost += ordinary ? choose(&search, &operands[i]).cost : 0;
            }
        }
        uint32_t cost = cost_by_move(&search, move, operands, inputs);
        if (cost < best_cost && cost < NO_PLAN) {
            best = move;
            best_cost = cost;
            memcpy(best_inputs, inputs, sizeof inputs);
        }
    }
    NodeId nodes[MOVE_INPUTS] = {0};
    for (uint32_t i = 0; best && i < MOVE_INPUTS; i++)
        nodes[i] = gather(&search, &best_inputs[i]);
    return nodes[0] || nodes[1] ? cg_byte_move_apply(builder, best, nodes) : 0;
}
