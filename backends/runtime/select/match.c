// Lays a rule's pattern over the graph.
#include "select/selector.h"

#include "lower/builder/known_bits.h"
#include "machine/evaluate.h"

#include <string.h>

typedef struct {
    const Selector *selector;
    const Tile *tile;
    NodeId subject;
    int64_t value;
} MatchQuestion;

static int64_t answer(void *asker, const Expression *leaf) {
    const MatchQuestion *question = asker;
    const Selector *selector = question->selector;
    if (leaf->op == OP_VARIABLE)
        return selector_node(selector, question->tile->nodes[leaf->value])->value;

    const Expression *about = leaf->child_count ? expression_child(selector->machine, leaf, 0) : NULL;
    NodeId id = about && about->op == OP_VARIABLE ? question->tile->nodes[about->value] : question->subject;
    if (!id)
        return leaf->op == OP_KNOWN_ONES ? question->value : leaf->op == OP_KNOWN_ZEROS ? ~question->value : 0;
    const Node *node = selector_node(selector, id);
    const Symbol *symbol = node->op == OP_SYMBOL ? module_symbol(selector->context, node->detail) : NULL;
    switch (leaf->op) {
    case OP_KNOWN_ZEROS: return (int64_t)cg_known_bits_of(selector->context, selector->function, id).zeros;
    case OP_KNOWN_ONES: return (int64_t)cg_known_bits_of(selector->context, selector->function, id).ones;
    default: return symbol ? symbol_answer(symbol, leaf->op) : 0;
    }
}

int64_t cg_match_evaluate(const Selector *selector, const Tile *tile, ExpressionId formula, NodeId subject,
                          int64_t value) {
    MatchQuestion question = {selector, tile, subject, subject ? selector_node(selector, subject)->value : value};
    return cg_evaluate_formula(selector->machine, formula, question.value, answer, &question);
}

typedef struct {
    Selector *selector;
    Tile *tile;
    bool makes_operand; // the rule gives a mode, whose work is free and so worth repeating
    bool holds_load;
    uint32_t cost;
} Match;

// A symbol that is made from its halves cannot give them.
static bool asks_for_own_half(const Match *match, const Choice *choice) {
    return selector_node(match->selector, match->tile->root)->op == OP_TRUNC && choice->rule != NO_RULE &&
           match->selector->machine->rules[choice->rule].is_on_halves;
}

static uint32_t shared_cost(const Match *match, NodeId id, uint32_t slot) {
    return selector_accumulates(match->selector, id) ? cg_accumulator_cost(match->selector, id, slot, match->tile->root)
                                                     : cg_demand_cost(match->selector, id, slot, match->tile->root);
}

// `exclusive`: no other tile computes the node, and it can be moved to the root.
static inline bool bind_nonterminal(Match *match, const PatternPlace *place, NodeId id, bool exclusive) {
    Selector *selector = match->selector;
    Operator op = selector_node(selector, id)->op;
    const NodeState *state = selector_state(selector, id);
    if (selector_withholds(selector, place->nonterminal) && op != OP_REGISTER)
        return false;
    if (!state->labels)
        cg_label_node(selector, id);
    const Labels *labels = selector_state(selector, id)->labels;
    const Choice *choice = &labels->choices[place->slot];
    if (choice->is_pending)
        cg_label_mode(selector, id, place->slot);
    if (choice->holds_load) {
        if (selector_state(selector, match->tile->root)->is_carry)
            return choice->plain != NO_RULE;
        if (!exclusive)
            return false;
        match->holds_load = true;
    }
    if (choice->cost >= UNREACHABLE_COST || (op == OP_SYMBOL && asks_for_own_half(match, choice)))
        return false;
    // The accesses at offsets from a sum can all do without it, so to each it costs nearly what it would alone.
    if (state->has_offsets && !state->computed && place->is_bank && labels->paid > PLAIN_COST / 2 &&
        labels->paid < UNREACHABLE_COST)
        match->cost += labels->paid - PLAIN_COST / 2;
    bool is_shared = selector->cache->has_bank_choices && place->is_bank && state->cut;
    match->cost += is_shared ? shared_cost(match, id, place->slot) : choice->cost;
    return true;
}

// Whether the node's value seems to be wanted after `root`. This is an estimate, since liveness is not known yet.
static bool outlives(const Selector *selector, NodeId id, NodeId root) {
    const Block *blocks = selector->function->blocks.items;
    const NodeState *state = selector_state(selector, id);
    if (state->is_blockless)
        return selector_node(selector, id)->op == OP_REGISTER ||
               (state->use_count > 1 && blocks[selector_state(selector, root)->block].loop_depth);
    return (selector->cache->is_narrow ? state->last_reader : state->last_user) > root ||
           blocks[state->block].loop_depth < blocks[selector_state(selector, root)->block].loop_depth;
}

static bool accepts(const Selector *selector, const Tile *tile, ExpressionId formula, NodeId id) {
    const Node *node = selector_node(selector, id);
    if (node->op != OP_CONSTANT)
        return cg_match_evaluate(selector, tile, formula, id, 0);
    uint64_t hash = ((uint64_t)node->value * 8191 + formula) * 0x9e3779b97f4a7c15U;
    Verdict *verdict = &selector->cache->verdicts[(hash >> 40) % VERDICTS];
    uint16_t bits = (uint16_t)type_bits(node->type);
    if (verdict->formula != formula || verdict->value != node->value || verdict->bits != bits)
        *verdict = (Verdict){node->value, formula, bits, cg_match_evaluate(selector, tile, formula, id, 0) != 0};
    return verdict->holds;
}

static uint32_t overwriting_cost(const Match *match, const PatternPlace *place, NodeId id) {
    const Selector *selector = match->selector;
    const Tile *tile = match->tile;
    // For a condition, a comparison is better than the subtraction that it stands for.
    uint32_t cost = selector->cache->is_narrow && selector_node(selector, tile->root)->type == TYPE_CONDITION;
    if (tile->rule->companion || !outlives(selector, id, tile->root))
        return cost;
    if (!selector_accumulates(selector, id) || place->kind != PATTERN_NONTERMINAL)
        return cost + TIED_COPY_COST;
    return cost + cg_accumulator_copy_cost(selector, id, &selector->machine->nonterminals[place->nonterminal]);
}

static inline bool bind(Match *match, const PatternPlace *place, NodeId id, bool exclusive) {
    NodeId *bound = &match->tile->nodes[place->variable];
    if (*bound)
        return *bound == id;
    *bound = id;
    const Node *node = selector_node(match->selector, id);
    if (node->type != place->type)
        return false;
    if (place->overwritten)
        match->cost += overwriting_cost(match, place, id);
    if (place->kind == PATTERN_NONTERMINAL)
        return bind_nonterminal(match, place, id, exclusive);
    return node->op == place->op && (!place->accepts || accepts(match->selector, match->tile, place->accepts, id));
}

// What a pattern asks of a node besides its operator, its type and its operands.
static inline bool has_details(Match *match, const PatternPlace *pattern, const Node *node, bool exclusive) {
    const Rule *rule = match->tile->rule;
    switch (node->op) {
    case OP_CONSTANT: return node->value == pattern->value;
    case OP_REGISTER:
    case OP_INTRINSIC: return node->detail == pattern->value;
    case OP_ATOMIC: return node->detail == pattern->value && node->ordering == rule->ordering;
    case OP_FENCE: return node_instruction_ordering(node) == rule->ordering;
    case OP_LOAD:
    case OP_STORE:
        match->holds_load |= node->op == OP_LOAD;
        return (exclusive || node->op == OP_STORE) && node->detail == pattern->value &&
               (uint64_t)1 << node->alignment >= rule->alignment && node_instruction_ordering(node) == rule->ordering;
    default: return true;
    }
}

static bool may_fold(const Match *match, const NodeState *state, bool exclusive) {
    return (state->foldable || exclusive || (match->makes_operand && !state->hoisted)) && !state->is_companion &&
           !state->gives_carry;
}

// The pattern and the node have the same operator and type.
static bool match_operator(Match *match, const PatternPlace *pattern, const Node *node, bool exclusive) {
    const Selector *selector = match->selector;
    if (!has_details(match, pattern, node, exclusive))
        return false;
    for (uint32_t i = 0; i < pattern->child_count; i++) {
        const PatternPlace *child = &pattern->children[i];
        if (child->kind == PATTERN_LABEL)
            continue;
        if (i >= node->operand_count)
            return false;
        NodeId id = function_operand(selector->function, node, i);
        const NodeState *state = selector_state(selector, id);
        bool alone = exclusive & state->movable;
        const Node *operand = selector_node(selector, id);
        if (child->kind != PATTERN_OPERATOR
                ? !bind(match, child, id, alone)
                : operand->op != child->op || operand->type != child->type || !may_fold(match, state, alone) ||
                      !match_operator(match, child, operand, alone))
            return false;
    }
    return true;
}

// Lowering has chosen the rule, and gives a node for each of its variables.
static bool bind_as_given(Match *match, const Node *node) {
    const Selector *selector = match->selector;
    const Rule *rule = match->tile->rule;
    bool fits = true;
    for (uint32_t i = 0; i < rule->variable_count && fits; i++) {
        if (rule->variables[i].kind == VARIABLE_ANY)
            continue;
        NodeId id = function_operand(selector->function, node, i);
        PatternPlace place = cg_matcher_variable(selector->machine, rule, i, selector_node(selector, id)->type);
        fits = bind(match, &place, id, selector_state(selector, id)->movable);
    }
    return fits;
}

static void start_tile(Tile *tile, const Rule *rule, NodeId root) {
    tile->rule = rule;
    tile->root = root;
    memset(tile->nodes, 0, sizeof tile->nodes);
}

Fit cg_match_tile(Selector *selector, const Matcher *matcher, NodeId root, uint32_t bound, Tile *tile) {
    const Rule *rule = matcher->rule;
    Match match = {selector, tile, .makes_operand = matcher->gives == NONTERMINAL_MODE, .cost = matcher->cost};
    start_tile(tile, rule, root);

    // A mode or a flag is computed where it is used, so a load in it must be able to go there.
    bool exclusive = matcher->gives == NONTERMINAL_BANK || selector_state(selector, root)->movable;
    const Node *node = selector_node(selector, root);
    bool fits = matcher->pattern.kind != PATTERN_OPERATOR ? bind(&match, &matcher->pattern, root, true)
                : node->op == OP_BY_RULE                  ? bind_as_given(&match, node)
                                                          : match_operator(&match, &matcher->pattern, node, exclusive);
    if (!fits || match.cost >= bound || (matcher->has_guard && !cg_match_evaluate(selector, tile, rule->guard, 0, 0)))
        return (Fit){NO_FIT, false};
    return (Fit){match.cost, match.holds_load && matcher->gives != NONTERMINAL_BANK};
}

// Most of a pattern's nodes are leaves, so those get no call of their own.
static void bind_children(const Function *function, Tile *tile, const PatternPlace *pattern, NodeId id) {
    const Node *node = function_node(function, id);
    uint32_t count = pattern->child_count < node->operand_count ? pattern->child_count : node->operand_count;
    for (uint32_t i = 0; i < count; i++) {
        const PatternPlace *child = &pattern->children[i];
        if (child->kind != PATTERN_OPERATOR)
            tile->nodes[child->variable] = function_operand(function, node, i);
        else if (child->child_count)
            bind_children(function, tile, child, function_operand(function, node, i));
    }
}

void cg_match_again(const Selector *selector, uint16_t rule, NodeId root, Tile *tile) {
    const Matcher *matcher = selector->cache->matchers[rule];
    start_tile(tile, matcher->rule, root);
    if (matcher->companion && selector_state(selector, root)->companion)
        bind_children(selector->function, tile, matcher->companion, selector_state(selector, root)->companion);
    if (matcher->pattern.kind != PATTERN_OPERATOR)
        tile->nodes[matcher->pattern.variable] = root;
    else if (selector_node(selector, root)->op != OP_BY_RULE)
        bind_children(selector->function, tile, &matcher->pattern, root);
    else
        for (uint32_t i = 0; i < tile->rule->variable_count; i++)
            tile->nodes[i] = tile->rule->variables[i].kind == VARIABLE_ANY ? 0 : selector_operand(selector, root, i);
}

static bool contains(const Machine *machine, ExpressionId whole, ExpressionId part) {
    const Expression *expression = expression_at(machine, whole);
    bool found = whole == part;
    for (uint32_t i = 0; i < expression->child_count && !found; i++)
        found = contains(machine, machine->children[expression->first_child + i], part);
    return found;
}

// The tile computes its companion at its root, so no earlier node may need that value. The exception is an access that
// steps its pointer first, as in `*++p`: it is part of the tile, and has the companion for its address.
static bool is_early_enough(const Selector *selector, const Tile *tile, NodeId candidate) {
    NodeId user = selector_state(selector, candidate)->first_user;
    if (!user || user > tile->root)
        return true;
    const Node *access = selector_node(selector, user);
    bool in_tile = user == tile->root || (user + 1 == tile->root && selector_operand(selector, tile->root, 0) == user);
    if (!in_tile || !contains(selector->machine, tile->rule->pattern, tile->rule->companion))
        return false;
    return access->op == OP_LOAD || (access->op == OP_STORE && selector_operand(selector, user, 0) != candidate);
}

// Whether a node between the two reads `source`, or an offset from it, which would then need a copy.
static bool is_read_between(const Selector *selector, NodeId source, NodeId first, NodeId last) {
    enum { FARTHEST = 256 };
    for (NodeId id = first + 1; id < last && id < first + FARTHEST; id++) {
        for (uint32_t i = 0; selector_state(selector, id)->live && i < selector_node(selector, id)->operand_count;
             i++) {
            NodeId operand = selector_operand(selector, id, i);
            if (operand == source ||
                (selector_node(selector, operand)->op == OP_ADD && selector_state(selector, operand)->foldable &&
                 selector_operand(selector, operand, 0) == source))
                return true;
        }
    }
    return false;
}

// Nothing is gained if the companion is only an address, which its user could fold, or if a tied instruction would need
// a copy of a pointer that is wanted later. Where advancing is the cheapest way through memory, it pays anyway.
static bool can_accompany(const Selector *selector, const Tile *tile, NodeId source, NodeId candidate) {
    const NodeState *state = selector_state(selector, candidate);
    if (candidate == tile->root || state->block != selector_state(selector, tile->root)->block || state->is_companion ||
        state->companion || !is_early_enough(selector, tile, candidate))
        return false;
    NodeId last = selector_state(selector, source)->last_user;
    return selector->cache->pointer_step ||
           (state->computed && (last <= tile->root || last == candidate) &&
            (selector->cache->is_narrow || !is_read_between(selector, source, tile->root, candidate)));
}

NodeId cg_match_companion(Selector *selector, Tile *tile) {
    const PatternPlace *pattern = selector->cache->matchers[tile->rule - selector->machine->rules]->companion;
    NodeId source = tile->nodes[pattern->children[0].variable];
    enum { MOST_TRIED = 16 };
    NodeId id = selector_state(selector, source)->followers;
    for (uint32_t tried = 0; id && tried < MOST_TRIED; id = selector_state(selector, id)->next_follower, tried++) {
        const Node *node = selector_node(selector, id);
        if (node->op != pattern->op || node->type != pattern->type || !can_accompany(selector, tile, source, id))
            continue;
        Tile attempt = *tile;
        if (match_operator(&(Match){.selector = selector, .tile = &attempt}, pattern, node, false)) {
            *tile = attempt;
            return id;
        }
    }
    return 0;
}
