// A tuple is several vector registers, its rows, that some instruction takes as one operand: the table of a lookup
// that spans four registers, for example.
#ifndef CG_MACHINE_TUPLES_H
#define CG_MACHINE_TUPLES_H

#include "machine/context.h"

typedef struct {
    ValueType whole, row;
    uint32_t row_count;
    bool has_lookup; // a rule reads a row's worth of lanes at variable indices
} TupleShape;

typedef ARRAY(TupleShape) TupleShapes;

// All that the machine's rules know.
TupleShapes cg_tuple_shapes_find(const Context *context, CgArena *arena);

// The tuple whose whole has that type, or NULL.
const TupleShape *cg_tuple_shapes_of_type(const TupleShapes *shapes, ValueType whole);

// The smallest tuple that holds so many bytes, or NULL.
const TupleShape *cg_tuple_shapes_holding(const TupleShapes *shapes, uint64_t bytes);

#endif
