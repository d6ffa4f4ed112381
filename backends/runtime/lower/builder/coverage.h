// What the machine's rules can select. Lowering asks this of nearly every node, so the tables are indexed once.
#ifndef CG_LOWER_BUILDER_COVERAGE_H
#define CG_LOWER_BUILDER_COVERAGE_H

#include "lower/builder/values.h"
#include "machine/tuples.h"

enum { WIDEST_WORD = 64, WIDEST_VECTOR_BYTES = 32 };

typedef struct LoweringCache {
    ValueType holding[WIDEST_WORD + 1]; // for each width
    ValueType word;                     // the widest legal integer
    // Twice as wide, or TYPE_NONE. It is not legal, and yet there are nodes of it: see legalise/pairs.c.
    ValueType pair;
    bool is_narrow; // a pointer takes several words, and so does nearly every value
    // If words are computed in one register and kept in others: the banks for each. Otherwise NULL.
    const Nonterminal *accumulator, *store_room;
    bool indexes_pairs;        // some pattern adds an extended word to a pair
    bool has_full_addresses;   // a mode adds a base, an index and an offset
    ValueType address;         // of data
    bool *legal;               // for each of Machine.types, with the features that are on
    const Coverage **coverage; // a hash table of the entries whose features are on
    uint32_t coverage_mask;
    uint32_t first_group[OP_COUNT], end_group[OP_COUNT], first_expansion[OP_COUNT + 1];

    // The narrow type that instructions compute with by sign-extending their results, and the operators that do.
    ValueType extended_type;
    bool has_extended_form[OP_COUNT];

    // Whether a word can be rotated through the carry, to the right and to the left: 1 or -1, or 0 until it is asked.
    int8_t rotates[2];

    // Whether variables are reached from bases: 1 or -1, or 0 until it is asked. See lower/bases.c for the rest.
    int8_t has_bases;
    bool splits_symbols;
    uint32_t reaches[4], farthest_offset;

    // The largest legal vector that picks can describe, and its size; both 0 if there is none.
    ValueType vector_type;
    uint32_t vector_bytes;
    struct ByteMoves *byte_moves; // NULL until bytes are first moved
    TupleShapes tuples;
    const uint64_t *clobbers; // the register units that a call may change; NULL until the first call
    NameTable plans;          // see abi/plans.c

    // For cg_known_bits_of: what was noted of the latest function, and what follows from all of it.
    const Facts *noted;
    const Function *noted_function;
    uint32_t noted_count, solved_count;
    Facts *solved;
} LoweringCache;

LoweringCache *cg_coverage_prepare(Context *context);

bool cg_builder_is_legal(const Builder *builder, ValueType type);

// The narrowest legal integer type that is at least as wide as the integer `type`, or TYPE_NONE.
ValueType cg_builder_holding_type(const Builder *builder, ValueType type);

// Whether a rule selects `op` on operands of legal types. `operand_type` is that of the first operand.
bool cg_builder_covers(const Builder *builder, Operator op, ValueType type, ValueType operand_type);

// The entry with these fields, or NULL.
const Coverage *cg_coverage_find(const Builder *builder, Operator op, ValueType type, ValueType operand_type,
                                 Operator inner, ValueType inner_type);

// The same for the fields of `key`, which may name a memory space.
const Coverage *cg_coverage_find_like(const Builder *builder, const Coverage *key);
// Of `op` on operands of its own type; COST_IMPOSSIBLE if it is not covered.
uint32_t cg_coverage_cost(const Builder *builder, Operator op, ValueType type);

// Whether `op` can be selected on these nodes: on any, or by a rule that takes only some constants, such as a shift by
// one. An operand whose type is not legal must be matched by the same rule.
bool cg_coverage_accepts(const Builder *builder, Operator op, ValueType type, const NodeId *operands, uint32_t count);

// Whether a rule of the description selects `op` on these nodes, taking for granted that any under them can be folded.
// Unless `first_folded` is 0, it must fold all the operations from that node on.
bool cg_coverage_accepts_tree(const Builder *builder, Operator op, ValueType type, const NodeId *operands,
                              uint32_t count, NodeId first_folded);
// Whether one plain instruction does `op` on these nodes, with no constant in a register.
bool cg_coverage_is_one_step(const Builder *builder, Operator op, ValueType type, const NodeId *operands,
                             uint32_t count);
// Whether a rule takes the condition, and all that is under it, as an operand that a branch can test.
bool cg_coverage_branches_on(const Builder *builder, NodeId condition);
// Whether some rule for `op` has an immediate as its second operand.
bool cg_coverage_takes_constant(const Builder *builder, Operator op, ValueType type);
// Whether some rule selects this scalar float constant.
bool cg_coverage_accepts_constant(const Builder *builder, ValueType type, int64_t bits);

// Whether some rule for `op` takes just that symbol, with that offset. Those for OP_SYMBOL put it in a register.
bool cg_coverage_accepts_symbol(const Builder *builder, Operator op, SymbolId symbol, int64_t offset);

// The next legal integer type that is wider than `type`, or TYPE_NONE.
static inline ValueType coverage_wider_type(const Builder *builder, ValueType type) {
    return type < WIDEST_WORD ? builder->cache->holding[type + 1] : TYPE_NONE;
}

static inline bool coverage_is_pair(const Builder *builder, ValueType type) {
    return type && type == builder->cache->pair;
}

// Whether a node of the type can be an argument, a result or an address.
static inline bool coverage_has_registers(const Builder *builder, ValueType type) {
    return cg_builder_is_legal(builder, type) || coverage_is_pair(builder, type);
}

static inline bool coverage_is_wide(const Builder *builder, ValueType integer) {
    return integer > builder->cache->word;
}

// Stops with the pattern that would cover the operation.
_Noreturn void cg_coverage_fail(Builder *builder, Operator op, ValueType type, const Handle *operands, uint32_t count);

#endif
