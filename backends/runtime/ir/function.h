// A function in SSA form, in flat arrays. The reader makes one with any types and operators; lowering makes a second
// one that holds only what the machine's rules cover.
//
// There are no pointers or aggregates: an address is an integer, and a struct or array value is its leaves, one by one.
// Lowered, the addresses of accesses, symbols and frames are the machine's own, which may count words: see
// lower/legalise/words.h.
#ifndef CG_IR_FUNCTION_H
#define CG_IR_FUNCTION_H

#include "ir/module.h"
#include "machine/signature.h"
#include "machine/type.h"

typedef uint32_t NodeId;  // 0 is "none"
typedef uint32_t BlockId; // 0 is the entry, which has no predecessor

#define NO_BLOCK UINT32_MAX

typedef enum {
    NODE_VOLATILE = 1 << 0,
    NODE_ATOMIC = 1 << 1, // see `ordering`
    NODE_NO_SIGNED_WRAP = 1 << 2,
    NODE_NO_UNSIGNED_WRAP = 1 << 3,
    NODE_EXACT = 1 << 4,        // a division or right shift that leaves no remainder; a sum that stays in its object
    NODE_DISJOINT = 1 << 5,     // an `or` that is also an `add`
    NODE_NOT_NEGATIVE = 1 << 6, // a `zext` that is also a `sext`
    NODE_BASE = NODE_EXACT,     // a lowered symbol that is worth a register: see lower/bases.h
    // The node has the same value all through the function, as a constant has, and so belongs to no block: the selector
    // repeats it in each user, or makes it once before a loop. It marks a stack object's address, as a frame register
    // plus a constant, and the load of a pooled constant that a loop needs.
    NODE_INVARIANT = 1 << 7,
} NodeFlag;

// A node's `ordering` is an Ordering, with these above it.
enum {
    SCOPE_ONE_THREAD = 1 << 3,  // it binds only a thread and its signal handlers
    FAILURE_ORDERING_SHIFT = 4, // from here up, the Ordering of an OP_COMPARE_EXCHANGE that fails
};

// clang-format off
// Operands are as in descriptions. The others, and the meaning of `detail` and `value`:
//   OP_CONSTANT          value: sign-extended from the type (so a true i1 is -1), or a float's bits likewise. Scalars
//                        of up to 64 bits, and wider integers that fit. Other constants are built from these.
//   OP_SYMBOL            detail: SymbolId; value: offset
//   OP_FRAME             detail: index into `objects`; value: offset
//   OP_REGISTER          detail: a reserved register whose value does not change in the function's body
//   OP_ARGUMENT          detail: index into the signature's parameters. Lowered: the register, at the entry's start.
//                        `alignment` is what the IR promises of an address.
//   OP_CALL              (callee, arguments...); detail: index into `calls`. It has no value; OP_RESULT nodes follow.
//   OP_INTRINSIC         (arguments...), only when lowered; detail: index into LoweringTables.intrinsics
//   OP_BY_RULE           (a node for each variable of a rule, the rule's index), only when lowered: what that rule gives
//   OP_TAILCALL          as OP_CALL
//   OP_INVOKE            () ends a block whose last call may unwind: see ir/exceptions.h. Lowered: detail is as the call's.
//   OP_RESULT            detail: index into the signature's results. Lowered: the register, right after the call.
//                        `alignment` is as for OP_ARGUMENT.
//   OP_RET               (values...). Lowered: detail indexes `calls`, for the registers.
//   OP_PHI               (values...); detail: where in `block_lists` the matching predecessors start, each named once.
//                        Phis come first in a block.
//   OP_BR, OP_BRCOND (condition), OP_BRIND (address)    go to the block's successors: for OP_BRCOND true, then false
//   OP_SWITCH            (value, constants...); the successors are the default, then one for each constant
//   OP_LOAD (address), OP_STORE (value, address)        `alignment` is what is known of the address;
//                        detail: the number of the memory space
//   OP_MEMCPY, OP_MEMMOVE (to, from, size), OP_MEMSET (to, byte, size)    `alignment` holds for all the addresses;
//                        detail: 1 for the `.inline` forms, which must call nothing; value: PAIR(space of `to`, of `from`)
//   OP_ATOMIC_UPDATE     (address, value) gives the old value; detail: the Operator, OP_NONE to exchange, OP_COUNT
//                        for nand
//   OP_COMPARE_EXCHANGE  (address, expected, new) gives the old value
//   OP_ATOMIC            (address, values...), only when lowered; detail: index into LoweringTables.atomics. An OP_RESULT
//                        follows for the high half of a pair: in its register, or else in the output numbered `value`.
//   OP_SHUFFLE           (first, second, one i32 constant or undef for each lane...)
//   OP_CONCAT (rows...), OP_ROW (vector, constant index)   between a vector and its equal pieces: see machine/tuples.h
//   OP_REDUCE            (vector); detail: the Operator. For OP_FADD and OP_FMUL, (vector, start), in lane order.
//   OP_BARRIER           () keeps memory accesses from moving across it; (value) also hides where the value came from
//   OP_ASSEMBLY          (arguments...); detail: index into `assemblies`. OP_RESULT nodes follow. If it has labels, the
//                        last of those is 0 or 1 + the label that it went to.
//   OP_ASSEMBLY_BRANCH   likewise, with no results. The successors are the next block, and then the labels.
//   OP_ASSEMBLY_RESULT   only when lowered, in place of OP_RESULT: right after the statement, or at the start of each
//                        successor. detail: as the statement's; value: index into its `registers`
//   OP_FREEZE            (value), only until promote/freeze.c
//   OP_ALLOCATE          (bytes) grows the stack, to `alignment`
//   OP_LIFETIME_START, OP_LIFETIME_END (frame address), OP_STACK_RESTORE (saved)
//   OP_VA_START (list), OP_VA_COPY (to, from), OP_VA_ARG (list)
//   OP_READ_REGISTER (), OP_WRITE_REGISTER (value)      detail: a reserved register that does change
// clang-format on
typedef struct {
    uint8_t op;        // Operator
    uint8_t flags;     // NodeFlag
    uint8_t alignment; // the logarithm to base 2 of a number of bytes
    uint8_t ordering;  // of an atomic node or a fence: see node_ordering
    ValueType type;
    uint32_t first_operand, operand_count; // into Function.operands
    uint32_t detail;
    uint32_t line; // of the IR text
    int64_t value;
} Node;

// That of OP_COMPARE_EXCHANGE is enough for both its success and its failure.
static inline Ordering node_ordering(const Node *node) {
    return (Ordering)(node->ordering & (SCOPE_ONE_THREAD - 1));
}

static inline Ordering node_failure_ordering(const Node *node) {
    return (Ordering)(node->ordering >> FAILURE_ORDERING_SHIFT);
}

// In a lowered function, the fences are nodes of their own. This is what is left for the node's instruction to give.
static inline Ordering node_instruction_ordering(const Node *node) {
    return node_ordering(node) == ORDERING_RELAXED ? ORDERING_NONE : node_ordering(node);
}

static inline bool node_binds_one_thread(const Node *node) {
    return node->ordering & SCOPE_ONE_THREAD;
}

// A block's nodes are consecutive and end with its terminator. Among them may lie nodes that are no part of it: those
// whose operator has OPERATOR_BLOCKLESS, which any block may use, and OP_NONE, which is a node that was deleted.
typedef struct {
    NodeId first_node, end_node;
    uint32_t first_successor, successor_count;     // into Function.block_lists; a block may be there twice
    uint32_t first_predecessor, predecessor_count; // likewise, each once; set by cg_flow_analyse
    SymbolId label;                                // if its address is taken
    float taken;                                   // the stated chance that its OP_BRCOND is taken; 0: not stated

    // Set by cg_flow_analyse.
    BlockId dominator;   // the immediate one; NO_BLOCK for the entry
    BlockId loop_header; // of the innermost loop that holds the block, or NO_BLOCK
    uint32_t loop_depth;
    uint32_t position;                       // in Function.order; NO_BLOCK if it is unreachable
    uint32_t first_dominated, end_dominated; // its subtree, in a numbering of the dominator tree
    float frequency;                         // estimated executions for each call of the function
} Block;

typedef struct {
    Signature signature;
    bool may_be_tail, must_be_tail, never_returns;
    bool is_invoked; // an OP_INVOKE follows
    uint32_t action; // of its landing pad: see ir/exceptions.h
    // Lowered: the register for each operand after the callee, or for each operand of a return.
    const PhysicalRegister *registers;
    const uint64_t *clobbers; // lowered: a bit for each register unit that the callee may change
    const PhysicalRegister
        *arrivals; // lowered, if it is invoked: those of its results and of an exception; ends with 0
} Call;

// A stack object that the IR declares as an array, or as a struct of vectors.
typedef struct {
    uint32_t object, line;
    const char *name;
    uint32_t name_length;
    bool holds_vectors; // and nothing else
} DeclaredArray;

typedef struct {
    SymbolId symbol;
    Signature signature;
    bool calls_returns_twice; // setjmp or its like
    bool keeps_frame_pointer, avoids_jump_tables;
    bool is_naked;                    // it is all inline assembly, and gets no prologue
    bool is_unoptimised;              // marked `optnone`: its variables stay in memory, and its statements in order
    bool avoids_floats;               // only its own floats and vectors may be put in their registers
    const HandlerConvention *handler; // NULL unless it handles an interrupt
    const struct ExceptionTables *exceptions; // NULL unless an exception may land in it

    ARRAY(Node) nodes;
    ARRAY(NodeId) operands;
    ARRAY(Block) blocks;
    ARRAY(BlockId) block_lists;
    ARRAY(Call) calls;
    ARRAY(struct Assembly) assemblies; // see ir/assembly.h
    ARRAY(StackObject) objects;
    ARRAY(DeclaredArray) arrays;
    ARRAY(BlockId) order;        // the reachable blocks in reverse postorder; set by cg_flow_analyse
    struct Frame *frame;         // lowered: see ir/frame.h
    struct FunctionDebug *debug; // NULL unless it has debug information: see ir/debug.h
} Function;

static inline Node *function_node(const Function *function, NodeId id) {
    return &function->nodes.items[id];
}

static inline NodeId function_operand(const Function *function, const Node *node, uint32_t index) {
    return function->operands.items[node->first_operand + index];
}

static inline BlockId function_successor(const Function *function, const Block *block, uint32_t index) {
    return function->block_lists.items[block->first_successor + index];
}

static inline BlockId function_predecessor(const Function *function, const Block *block, uint32_t index) {
    return function->block_lists.items[block->first_predecessor + index];
}

// An empty function in the function arena, with node 0 taken.
Function *cg_function_new(Context *context, SymbolId symbol);

// Appends `node` with the given operands. `operands` may be NULL, to fill them in later.
NodeId cg_function_add_node(Context *context, Function *function, Node node, const NodeId *operands, uint32_t count);
// The same, but with this line.
NodeId cg_function_add_node_at(Context *context, Function *function, const Node *model, uint32_t line,
                               const NodeId *operands, uint32_t count);

// Moves each node whose entry in `anchors` is not 0 to just before that node, which must itself stay. Nodes with one
// anchor keep their order. All nodes are renumbered, and deleted ones are dropped.
void cg_function_move_nodes(Context *context, Function *function, const NodeId *anchors);

// Finds the predecessors, order, dominators, loops and frequencies. An unreachable block is no one's predecessor,
// though a phi may still name it. The blocks of a loop are consecutive in the order, its header first. A loop with
// several entries counts too; its header is one of them, and so does not dominate it.
void cg_flow_analyse(Context *context, Function *function);

// Whether every path from the entry to the reachable `block` passes through `dominator`, which may be the same block.
static inline bool flow_dominates(const Block *dominator, const Block *block) {
    return dominator->first_dominated <= block->first_dominated && block->first_dominated < dominator->end_dominated;
}

#endif
