// The legaliser's steps for vectors. Those that may decline give 0.
#ifndef CG_LOWER_LEGALISE_VECTORS_H
#define CG_LOWER_LEGALISE_VECTORS_H

#include "lower/legalise/build.h"

// ---- vectors.c ----

Handle cg_vector_operate(Builder *builder, Operator op, ValueType type, const Handle *operands, uint32_t count);
Handle cg_vector_reduce(Builder *builder, Operator op, Handle vector, Handle start);

// ---- lanes.c ----

// The widest legal vector into which the type divides, or else its element.
ValueType cg_lanes_piece_type(const Builder *builder, ValueType type);
Handle cg_lanes_join(Builder *builder, ValueType type, const Handle *pieces, uint32_t count);
Handle cg_lanes_splat(Builder *builder, ValueType type, Handle lane);

// `piece_type` is the element or a vector of it; `index` counts such pieces.
Handle cg_lanes_piece(Builder *builder, Handle vector, ValueType piece_type, uint32_t index);
NodeId cg_lanes_node(Builder *builder, Handle vector);

// ---- gather.c ----

// One legal piece of a shuffle, whose lanes are named from `mask` on.
Handle cg_gather_shuffle(Builder *builder, ValueType piece, const Handle *sources, const Handle *mask);

// For OP_ZEXT, OP_SEXT, OP_ANYEXT and OP_TRUNC.
Handle cg_gather_resize(Builder *builder, Operator op, ValueType type, Handle vector);

// ---- tuples.c ----

// The lanes of `table`, a legal vector or a tuple, that `indices` name.
Handle cg_tuples_look_up(Builder *builder, Handle table, Handle indices);

#endif
