// The state of one function's lowering, which every layer of lower/ is handed. lower/lower.h describes the layers.
#ifndef CG_LOWER_BUILDER_BUILDER_H
#define CG_LOWER_BUILDER_BUILDER_H

#include "ir/function.h"

// A value of any type. Its holder need not know whether it was widened, split into words or turned into a float's bits:
// see values.h. It may be used in any block that the block which made it dominates. 0 is "none".
typedef uint32_t Handle;

struct Builder;

// The one way from the legaliser up to the layers above it. An operation that no rule covers may become a call of a
// library routine, such as __divsi3, and only lower/abi knows how to make a call. Gives the result, if there is one.
typedef Handle RoutineCaller(struct Builder *builder, Handle routine, const Signature *signature,
                             const Handle *arguments);

// See legalise/lanewise.c.
typedef enum { VECTOR_TRIAL_NONE, VECTOR_TRIAL_GOING, VECTOR_TRIAL_FAILED } VectorTrial;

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
    struct CallState *calls; // private to lower/abi; starts as NULL
    RoutineCaller *call_routine;

    struct LoweringCache *cache;
    ARRAY(struct LoweredValue) values;
    ARRAY(struct Facts) facts;        // for each output node
    ARRAY(struct BlockNotes) notes;   // for each output block
    ARRAY(struct LoweredEdge) edges;  // that lead to the start of an input block
    Handle *inputs;                   // for each input node
    NodeId *local_nodes, *leaf_nodes; // hash tables of the pure nodes, and of those that belong to no block
    uint32_t hash_mask;
    NodeId scope;   // the nodes from here on dominate the end of the current block
    uint32_t depth; // of nested expansions
    VectorTrial vector_trial;
    struct SelectBranch *choice;   // the latest branch that stands for a select
    bool *is_used;                 // for each input node; NULL until an atomic update asks
    struct LaneRange *lane_ranges; // likewise, until a vector does
} Builder;

// Starts an output function that has no nodes yet, and an empty block for each of the input's.
void cg_builder_start(Builder *builder, Context *context, const Function *input, RoutineCaller *call_routine);

#endif
