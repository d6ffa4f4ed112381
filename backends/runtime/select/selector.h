// What the selector's phases share. It covers the graph of a function with tiles, each the pattern of one rule:
//   uses.c     finds what is live, and where the graph must be cut
//   label.c    goes forward, and finds the cheapest rule for each node and nonterminal
//   reduce.c   goes backward, and picks the nodes that are roots of tiles
//   select.c   goes forward again, and has output.c write each tile's instructions
#ifndef CG_SELECT_SELECTOR_H
#define CG_SELECT_SELECTOR_H

#include "select/matcher.h"
#include "select/select.h"

enum { NO_RULE = UINT16_MAX };
#define UNREACHABLE_COST (UINT32_MAX / 64)

// The best way that is known to put a node in one nonterminal.
typedef struct {
    uint32_t cost;
    uint16_t rule;   // NO_RULE for a node that needs none, such as a phi
    uint16_t direct; // for a mode: its rule from before the node's own register could serve as the operand
    uint16_t plain;  // for one that holds a load: a rule that takes the loaded value from a register, or NO_RULE
    bool holds_load; // for a mode or a flag: a load would move to wherever the node is used
    bool is_pending; // a mode that no user has asked for yet: see cg_label_mode
} Choice;

// Has a bank get the value by a copy from where `rule` leaves it.
static inline void choice_copy(Choice *choice, uint32_t cost, uint16_t rule) {
    *choice = (Choice){.cost = cost, .rule = rule, .direct = NO_RULE, .plain = NO_RULE};
}

// Rules that may fit a node: those of its operator, and from `first_chain` on the chain rules.
typedef struct {
    const Matcher **matchers;
    uint16_t first_chain, count;
} RuleList;

// All the rules that may fit a node of one shape.
typedef struct {
    uint32_t slot_count, bank_count;
    uint32_t modes_at_once;  // a bit for each mode that is not pending
    uint32_t pending;        // a bit for each slot that can be labelled when a user first asks for it
    RuleList at_once;        // for the other slots, but for the next
    RuleList into_modes;     // their chain rules into modes
    const RuleList *by_slot; // for the pending ones
    bool needs_no_rule;      // the value is somewhere without any instruction of its own
    bool has_companions;
} Candidates;

typedef struct {
    const Candidates *candidates;
    uint32_t paid;    // what a node that is cut costs in its cheapest bank
    Choice choices[]; // one for each slot
} Labels;

typedef struct {
    const TypeInfo *type; // NULL if no rule produces it, or it has no value
    Labels *labels;       // NULL until it is labelled
    BlockId block;
    uint32_t epoch; // two nodes with the same one have nothing between them that a load must not pass

    uint32_t use_count;
    NodeId first_user, last_user;
    NodeId last_reader; // its last user, where a phi reads at the end of the block that the value comes from
    NodeId followers, next_follower; // the nodes whose first operand is this one
    bool live;
    bool is_blockless; // belongs to no block
    bool movable;      // it has one user, in the same epoch
    bool foldable;     // may be computed again inside a user's tile
    bool hoisted;      // a user is in a deeper loop
    bool cut;          // is paid for whatever its users choose
    bool computed;     // is wanted for its value, not just as an address
    bool feeds_phi : 1;
    bool is_stepped : 1;  // adds a constant for a phi, and is never folded
    bool has_offsets : 1; // a user adds a constant to it
    bool gives_carry : 1; // a sum whose carry is wanted too
    bool is_carry : 1;    // and that carry
    bool waits : 1;       // something else needs the accumulator before its first user does
    bool cleared : 1;     // see `clearing`

    // If a user zero-extends it, and its own instruction could do that: 1 + an index into SelectionCache.clearings.
    uint8_t clearing;

    bool needed;           // is the root of a tile
    bool has_no_constants; // and that tile has no leaf that must first be made
    bool is_companion;
    uint16_t wanted;   // a bit for each bank slot in which a user wants it
    uint16_t demanded; // and for each in which a user has to have it
    uint16_t rule;
    NodeId companion; // the node that this one's tile also computes

    // Where its value is. One that is blockless has a `location` only during one `span`, and another for a whole loop.
    uint32_t span;
    BlockId hoisted_to;
    VirtualRegister hoisted_location;
    CodeOperand location;
} NodeState;

// One entry of a list that each block has.
typedef struct {
    uint32_t item, detail;
    uint32_t next; // 0 ends the list
} Link;

typedef struct {
    BlockId constant_home; // where the constants that it uses are better made, or NO_BLOCK
    bool is_among_calls;   // which lie between that home and the block
    uint32_t constants;    // Links: a node, and its slot, made at the end of this block
    uint32_t phi_inputs;   // Links: an index into Function.operands, and the phi
} BlockState;

// A rule laid over the graph.
typedef struct {
    const Rule *rule;
    NodeId root;
    NodeId nodes[MAXIMUM_VARIABLES];
} Tile;

// A value that an instruction takes in one of a mode's forms, and the operands that the form became.
typedef struct {
    NodeId node;
    uint32_t first, end;
} ModeOperand;

// An instruction that set flags, which may still hold what a later tile wants.
typedef struct FlagSetter {
    InstructionId instruction; // 0 if the flag's value is not known
    struct {
        PhysicalRegister physical;
        NodeId node;
    } inputs[4]; // what its tile had put in fixed registers
    uint32_t input_count;
    ModeOperand mode;
    bool may_be_spilled; // its result has several users, and storing it may take the accumulator or an index
    const struct FlagSetter **earlier; // if it read any register: the setter of each flag before it
} FlagSetter;

typedef struct {
    Context *context;
    const Machine *machine;
    const struct SelectionCache *cache;
    CgArena *arena;
    Function *function;
    Code *code;

    ARRAY(NodeState) states; // by NodeId. Selecting a constant may add a node, so hold no pointer across that.
    ARRAY(NodeId) phis;      // those that are live, from the last to the first
    ARRAY(InstructionId) written_phis;
    BlockState *blocks;
    ARRAY(Link) links;
    const bool *is_withheld;     // by nonterminal: the frame has taken all of the bank. NULL if it has taken no bank.
    VirtualRegister *phi_inputs; // by index into Function.operands
    CodeOperand **assembly_outputs; // by statement of inline assembly, once it is written, and then by register

    // While instructions are written:
    BlockId block;
    uint32_t line;
    uint32_t span; // changes at each block and after each call
    uint32_t constant_depth;
    const Tile *tile; // that is being written; the rules of its modes and flags count as part of it
    FlagSetter setter;
    const FlagSetter **flags;     // for each of the cache's flags; NULL if there are none
    const Expression *comparison; // the step of `compared` that was the last to set any flag, or NULL
    Tile compared;
} Selector;

// An instruction that writes a value of the narrow type into this part of a register has zero-extended it.
typedef struct Clearing {
    ValueType narrow, wide;
    PartId part;
} Clearing;

// Whether an immediate's formula holds for a constant. Programs ask about the same few again and again.
typedef struct {
    int64_t value;
    ExpressionId formula;
    uint16_t bits;
    bool holds;
} Verdict;

// The sizes of the loads and of the stores among an instruction's effects, in bytes, each or-ed with the others.
typedef struct {
    uint16_t loaded, stored;
} AccessSizes;

// The labels of a constant depend on nothing but its value and type, so they serve in every function.
typedef struct {
    int64_t value;
    ValueType type;
    Labels *labels;
} LabelledConstant;

enum { SHAPE_BUCKETS = 2048, VERDICTS = 4096, LABELLED_CONSTANTS = 4096, TYPE_BUCKETS = 256 };

typedef ARRAY(uint32_t) FlagIndices;

struct SelectionCache {
    struct ShapeEntry **shapes;
    const Matcher **matchers; // by rule; NULL until it is a candidate
    Verdict *verdicts;
    LabelledConstant *constants;
    const TypeInfo *types[TYPE_BUCKETS]; // by selector_type_bucket, with open addressing
    AccessSizes *access_sizes;           // by opcode; zero until first asked for
    ARRAY(Clearing) clearings;
    uint32_t first_group[OP_COUNT], end_group[OP_COUNT];
    uint32_t rule_count;
    int64_t pointer_step; // see cg_pointer_step_find
    bool has_companions, has_bank_choices;
    bool keeps_zero; // in some register, which any node may then turn out to be
    bool is_narrow;  // these three are as in LoweringCache
    const Nonterminal *accumulator, *store_room;
    TypeInfo accumulated;         // their type, with the true costs of copies
    ARRAY(Opcode) flag_branches;  // those whose only operand is their label
    const uint16_t *bank_choices; // by rule: a bit for each variable that another rule takes in another bank
    ARRAY(PhysicalRegister) flags;
    const FlagIndices *flags_within; // by register: those of `flags` that it covers
};

static inline NodeState *selector_state(const Selector *selector, NodeId id) {
    return &selector->states.items[id];
}

static inline const Node *selector_node(const Selector *selector, NodeId id) {
    return function_node(selector->function, id);
}

static inline NodeId selector_operand(const Selector *selector, NodeId id, uint32_t index) {
    return function_operand(selector->function, selector_node(selector, id), index);
}

static inline Choice *selector_choices(const Selector *selector, NodeId id) {
    return selector_state(selector, id)->labels->choices;
}

static inline uint32_t selector_type_bucket(ValueType type) {
    return type * 0x9e3779b1U >> 24;
}

// NULL if no rule produces the type.
static inline const TypeInfo *selector_find_type(const Selector *selector, ValueType type) {
    const TypeInfo *const *types = selector->cache->types;
    uint32_t at = selector_type_bucket(type);
    while (types[at] && types[at]->type != type)
        at = (at + 1) % TYPE_BUCKETS;
    return types[at];
}

static inline const Nonterminal *selector_slot(const Selector *selector, const TypeInfo *type, uint32_t slot) {
    return &selector->machine->nonterminals[type->first_nonterminal + slot];
}

static inline bool selector_withholds(const Selector *selector, NonterminalId nonterminal) {
    return selector->is_withheld && selector->is_withheld[nonterminal];
}

// NULL if the variable stands for no nonterminal.
static inline const Nonterminal *tile_nonterminal(const Selector *selector, const Tile *tile, uint32_t variable) {
    const Variable *info = &tile->rule->variables[variable];
    return info->kind == VARIABLE_NONTERMINAL ? &selector->machine->nonterminals[info->nonterminal] : NULL;
}

// The rule for a variable that is a mode or a flag. An instruction that computes an address from a mode must not be
// given its own result as that mode.
static inline uint16_t tile_inner_rule(const Selector *selector, const Tile *tile, uint32_t variable) {
    const Nonterminal *inner = tile_nonterminal(selector, tile, variable);
    const Choice *choice = &selector_choices(selector, tile->nodes[variable])[inner->slot];
    bool computes_mode = tile->nodes[variable] == tile->root && inner->kind == NONTERMINAL_MODE &&
                         selector->machine->nonterminals[tile->rule->result].kind == NONTERMINAL_BANK;
    if (choice->holds_load && selector_state(selector, tile->root)->is_carry)
        return choice->plain;
    return computes_mode ? choice->direct : choice->rule;
}

static inline void selector_link(Selector *selector, uint32_t *list, uint32_t item, uint32_t detail) {
    ARRAY_PUSH(selector->arena, selector->links, (Link){item, detail, *list});
    *list = selector->links.count - 1;
}

static inline CodeCursor selector_cursor(const Selector *selector) {
    return (CodeCursor){.code = selector->code, .block = selector->block, .line = selector->line};
}

static inline CodeInstruction *selector_append(const Selector *selector, Opcode opcode, const CodeOperand *operands,
                                               uint32_t count) {
    CodeCursor cursor = selector_cursor(selector);
    return code_insert(&cursor, opcode, operands, count);
}

// The instruction that was written last.
static inline CodeInstruction *selector_last(const Selector *selector) {
    return code_at(selector->code, selector->code->instructions.count - 1);
}

// ---- selector.c ----
Selector cg_selector_new(Context *context, Function *function);
// Adds a node that is blockless, and labels it.
NodeId cg_selector_add_node(Selector *selector, Node node, const NodeId *operands, uint32_t count);
// The same for a value that is in a virtual register already.
NodeId cg_selector_add_located(Selector *selector, ValueType type, CodeOperand location);
struct SelectionCache *cg_selector_cache(Context *context);
bool cg_selector_class_has(const Selector *selector, ClassId class, PhysicalRegister physical);

// ---- select.c ----
// Where a node is, or is now made, in a bank that holds the register if there is one.
CodeOperand cg_select_bound_for(Selector *selector, NodeId id, PhysicalRegister physical);

// ---- pointer_step.c ----

// What a copy for a tied operand is taken to cost: less than a plain instruction, since the allocator may yet find that
// the value is dead.
enum { TIED_COPY_COST = 3 };

// If accesses had best advance their pointers, with the features that are on: by how much. Otherwise 0.
int64_t cg_pointer_step_find(const Context *context);

// ---- rebase.c ----
void cg_rebase_addresses(Context *context, Function *function);

// ---- uses.c ----
void cg_uses_analyse(Selector *selector);

// ---- match.c ----
typedef struct {
    uint32_t cost; // of the rule and its leaves
    bool holds_load;
} Fit;

#define NO_FIT UINT32_MAX

// Lays the rule on `root`, and fills in `tile`. The cost is NO_FIT if it does not fit, or would cost `bound`
// or more.
Fit cg_match_tile(Selector *selector, const Matcher *matcher, NodeId root, uint32_t bound, Tile *tile);
// The same for a rule that is known to fit.
void cg_match_again(const Selector *selector, uint16_t rule, NodeId root, Tile *tile);
// The node that the tile's instruction could compute as well, or 0. Binds the variables that only it has.
NodeId cg_match_companion(Selector *selector, Tile *tile);
// A formula over the tile's variables, about the node `subject` or, if that is 0, the number `value`.
int64_t cg_match_evaluate(const Selector *selector, const Tile *tile, ExpressionId formula, NodeId subject,
                          int64_t value);

// ---- demand.c ----
const uint16_t *cg_demand_find_choices(Context *context, uint32_t rule_count);
// Notes what a chosen tile needs of a variable that is in a bank, if the machine has a choice of banks.
void cg_demand_note(Selector *selector, const Tile *tile, uint32_t variable);
// What `user` pays for having a shared node in the bank of `slot`.
uint32_t cg_demand_cost(const Selector *selector, NodeId id, uint32_t slot, NodeId user);

// ---- accumulator.c: for a machine that has one ----
void cg_accumulator_price_copies(Context *context, struct SelectionCache *cache);
void cg_accumulator_find_waits(Selector *selector);
// Corrects the choices of a node that cannot stay in the accumulator.
void cg_accumulator_label(Selector *selector, NodeId id);
// The banks that the node has to reach, given those that its users want.
uint32_t cg_accumulator_wanted(const Selector *selector, NodeId id, uint32_t wanted);
// What `user` pays for having a shared node in the bank of `slot`.
uint32_t cg_accumulator_cost(const Selector *selector, NodeId id, uint32_t slot, NodeId user);
// What it costs to copy an operand of that bank before it is overwritten.
uint32_t cg_accumulator_copy_cost(const Selector *selector, NodeId id, const Nonterminal *bank);

static inline bool selector_accumulates(const Selector *selector, NodeId id) {
    return selector->cache->accumulator && selector_node(selector, id)->type == selector->cache->accumulator->type;
}

// ---- dead.c ----
void cg_dead_remove(Selector *selector);
void cg_dead_close_gaps(const Selector *selector);

// ---- candidates.c ----
const Candidates *cg_candidates_for(const Selector *selector, NodeId id);
const Matcher *cg_candidates_matcher(const Selector *selector, uint16_t rule);

// ---- label.c ----
void cg_label_function(Selector *selector);
void cg_label_node(Selector *selector, NodeId id);
// A machine may have a dozen modes for a type, of which a node's users ask for one or two. The rest stay pending.
void cg_label_mode(Selector *selector, NodeId id, uint32_t slot);

// ---- reduce.c ----
void cg_reduce_function(Selector *selector);
// Fails, naming the operation at or under the node that no rule covers.
_Noreturn void cg_reduce_report_gap(const Selector *selector, NodeId id);

// ---- output.c ----
// Writes the instructions of a tile, and gives its value if it has one.
CodeOperand cg_output_tile(Selector *selector, uint16_t rule, NodeId root);
// Makes, ahead of the tile, the constants that it wants in registers.
void cg_output_constants(Selector *selector, uint16_t rule, NodeId root);
// Where a node is, once its tile is written. One that is blockless is made now if need be, in the bank of `slot`.
CodeOperand cg_output_location(Selector *selector, NodeId id, uint32_t slot);
// The same, as a whole virtual register.
VirtualRegister cg_output_virtual(Selector *selector, NodeId id, uint32_t slot);
CodeOperand cg_output_copy_to_virtual(Selector *selector, CodeOperand from, ValueType type);
void cg_output_copy(Selector *selector, CodeOperand to, CodeOperand from);

// ---- accesses.c ----
// Gives the last instruction, which touches memory, an operand for each access of Selector.tile that it may make.
void cg_accesses_describe(Selector *selector);

// ---- constants.c ----
void cg_constants_share(Selector *selector);

// ---- high_parts.c ----
void cg_high_parts_share(Selector *selector);

// ---- flags.c ----
void cg_flags_index(Context *context, struct SelectionCache *cache);
void cg_flags_forget(Selector *selector);
// Notes that the next instruction reads `node` from a fixed register.
void cg_flags_note_input(Selector *selector, PhysicalRegister physical, NodeId node);
// Notes what the last instruction did to the flags.
void cg_flags_note_instruction(Selector *selector, ModeOperand mode);
// Whether `meaning`, an expression over flags, now gives the value of the node.
bool cg_flags_hold(const Selector *selector, const Expression *meaning, NodeId node);
// For a tile whose `steps` are one comparison and a form. Conditions on several flags, such as N != V, are known only
// so.
void cg_flags_note_comparison(Selector *selector, const Tile *tile, const Expression *steps);
bool cg_flags_have_compared(const Selector *selector, const Tile *tile, const Expression *steps);
// The branch that is now taken just when the condition holds, or 0.
Opcode cg_flags_find_branch(const Selector *selector, NodeId condition);
// Whether the output of a rule for a sum or a difference leaves its carry in some flag.
bool cg_flags_rule_carries(const Machine *machine, const Rule *rule);

#endif
