// Builds the lowered function. The builder accepts any operator at any type, and appends whatever legal nodes compute
// it, folding constants and reusing equal pure nodes on the way. Its callers hold handles, and need not know whether a
// value was widened, split or softened.
#ifndef CG_LOWER_BUILDER_H
#define CG_LOWER_BUILDER_H

#include "ir/function.h"

// A value of any type. It may be used in any block that the block which made it dominates. 0 is "none".
typedef uint32_t Handle;

typedef struct Builder {
    Context *context;
    const Machine *machine;
    CgArena *arena; // the function arena
    const Function *input;
    Function *output;
    ValueType pointer_type;  // of a pointer in the IR
    BlockId input_block;     // the one being lowered
    BlockId block;           // of the output, being filled
    uint32_t line;           // of the IR text; every new node gets it
    struct CallState *calls; // private to lower/calls.h; starts as NULL

    // The rest is the builder's own: see lower/values.h.
    struct LoweringCache *cache;
    ARRAY(struct LoweredValue) values;
    ARRAY(struct Facts) facts;        // for each output node
    ARRAY(struct BlockNotes) notes;   // for each output block
    ARRAY(struct LoweredEdge) edges;  // that lead to the start of an input block
    Handle *inputs;                   // for each input node
    NodeId *local_nodes, *leaf_nodes; // hash tables of the pure nodes, and of those that belong to no block
    uint32_t hash_mask;
    NodeId scope;                // the nodes from here on dominate the end of the current block
    uint32_t depth;              // of nested expansions
    struct SelectBranch *choice; // the latest branch that stands for a select
} Builder;

// ---- Types ----

bool cg_builder_is_legal(const Builder *builder, ValueType type);

// The narrowest legal integer type that is at least as wide as the integer `type`, or TYPE_NONE.
ValueType cg_builder_holding_type(const Builder *builder, ValueType type);

// Whether a rule selects `op` on operands of legal types. `operand_type` is that of the first operand.
bool cg_builder_covers(const Builder *builder, Operator op, ValueType type, ValueType operand_type);

// ---- Handles ----

ValueType cg_builder_type(const Builder *builder, Handle value);

// The lowered value of an input node, and of one of its operands.
Handle cg_builder_input(Builder *builder, NodeId input);
Handle cg_builder_operand(Builder *builder, const Node *input, uint32_t index);

// Gives an input node its value, which has the node's type: for OP_ARGUMENT and OP_RESULT.
void cg_builder_define(Builder *builder, NodeId input, Handle value);

// Between a handle of legal type and its output node. cg_builder_node may append nodes, so get all the operands of a
// raw node before appending it, and wrap a call's results only when all are appended.
NodeId cg_builder_node(Builder *builder, Handle value);

// The node that OP_CALL or OP_BRIND takes for an address of the pointer type.
NodeId cg_builder_callee(Builder *builder, Handle address);

// Whether the value is a scalar constant that fits, and if so its bits, sign-extended.
bool cg_builder_is_constant(const Builder *builder, Handle value, int64_t *constant);

// Notes what a convention promises of a value of legal integer type: that it is the OP_ZEXT or OP_SEXT of its low
// `bits`. Needless extensions then vanish.
void cg_builder_assume_extended(Builder *builder, Handle value, Operator extension, uint32_t bits);

// Likewise, that an address is a multiple of `alignment` bytes.
void cg_builder_assume_aligned(Builder *builder, Handle address, uint32_t alignment);

// ---- Values ----

// Any operator of descriptions that has a value and does not touch memory. A shift's count has the shifted type.
Handle cg_build_operation(Builder *builder, Operator op, ValueType type, const Handle *operands, uint32_t count);
Handle cg_build_unary(Builder *builder, Operator op, ValueType type, Handle operand);

// The type is that of `left`, or a condition if `op` is a test.
Handle cg_build_binary(Builder *builder, Operator op, Handle left, Handle right);
Handle cg_build_with_constant(Builder *builder, Operator op, Handle left, int64_t right);
Handle cg_build_select(Builder *builder, Handle condition, Handle if_true, Handle if_false);

// Truncates an integer, extends it with `extension`, or leaves it alone, as `type` requires.
Handle cg_build_resize(Builder *builder, Operator extension, ValueType type, Handle value);

// The bits of the integer `value` from `offset` up, as the integer `type`. Those beyond its end are undefined.
Handle cg_build_extract_bits(Builder *builder, ValueType type, Handle value, uint32_t offset);

// Joins integers of one type, the least significant first, and truncates them to the integer `type`.
Handle cg_build_join(Builder *builder, ValueType type, const Handle *pieces, uint32_t count);

// `value` is sign-extended to a wide integer, is the bits of a float, and fills every lane of a vector.
Handle cg_build_constant(Builder *builder, ValueType type, int64_t value);
Handle cg_build_undefined(Builder *builder, ValueType type);

// These have the pointer type.
Handle cg_build_symbol(Builder *builder, SymbolId symbol, int64_t offset);
Handle cg_build_frame_address(Builder *builder, uint32_t object, int64_t offset);

// An OP_REGISTER of a legal type. Constants added to it stay as sums.
Handle cg_build_register(Builder *builder, ValueType type, PhysicalRegister reserved);

// The index of a new entry in the output's `objects`, which starts as a copy of the input's.
uint32_t cg_builder_add_object(Builder *builder, uint64_t size, uint32_t alignment);

// ---- Memory. Addresses are integers of any width; alignments are in bytes; `flags` are NodeFlags. ----

Handle cg_build_load(Builder *builder, ValueType type, Handle address, uint32_t alignment, uint8_t flags);
void cg_build_store(Builder *builder, Handle value, Handle address, uint32_t alignment, uint8_t flags);

// Between objects that do not overlap. A large one is a call, so do not make it among another call's stack arguments:
// cg_build_inline_copy never calls, though it may make a loop.
void cg_build_copy(Builder *builder, Handle to, Handle from, uint64_t size, uint32_t alignment);
void cg_build_inline_copy(Builder *builder, Handle to, Handle from, uint64_t size, uint32_t alignment);

// ---- Raw nodes and blocks ----

// Appends a node as it is, but for its line. One that ends the block must be followed by cg_builder_end_block.
NodeId cg_builder_append(Builder *builder, Node node, const NodeId *operands, uint32_t count);

// Each input block starts in the output block with the same id, so a successor is either one of the input block's own
// successors, whose phis are kept right by themselves, or a block from cg_builder_new_block.
BlockId cg_builder_new_block(Builder *builder);
void cg_builder_start_block(Builder *builder, BlockId block);
void cg_builder_end_block(Builder *builder, const BlockId *successors, uint32_t count);

// Each of these ends the block. `taken` is the chance of `if_true`, or 0 if it is not known.
void cg_build_jump(Builder *builder, BlockId target);
void cg_build_branch(Builder *builder, Handle condition, BlockId if_true, BlockId if_false, float taken);

// The label that a jump table holds for a successor of the next cg_build_indirect_jump. That one gives each distinct
// target a block of its own to carry the label, so `targets` may have other predecessors, and may repeat.
SymbolId cg_builder_table_label(Builder *builder, BlockId target);
void cg_build_indirect_jump(Builder *builder, Handle address, const BlockId *targets, uint32_t count);

// At the start of a new block: the value of a legal type that comes from each predecessor, as a node made there.
Handle cg_build_phi(Builder *builder, const NodeId *values, const BlockId *predecessors, uint32_t count);

#endif
