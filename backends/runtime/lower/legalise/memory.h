// Loads and stores of any type and alignment. Addresses are integers of any width, alignments are in bytes, and `flags`
// are NodeFlags.
#ifndef CG_LOWER_LEGALISE_MEMORY_H
#define CG_LOWER_LEGALISE_MEMORY_H

#include "lower/legalise/build.h"

Handle cg_build_load(Builder *builder, ValueType type, Handle address, uint32_t alignment, uint8_t flags);
void cg_build_store(Builder *builder, Handle value, Handle address, uint32_t alignment, uint8_t flags);

// ---- With more said about the access ----

typedef struct {
    Handle address;
    uint32_t alignment; // in bytes
    uint8_t flags;      // NodeFlag
    uint8_t ordering;   // as in Node
    uint8_t space;
    bool is_of_vector; // or of a part of one
    // What would best serve the users of a narrow load. Either may be 0.
    Operator extension;
    ValueType extended_type;
    // Where addresses name words, and it is known where in its word the access starts: the address of that word, and
    // how many of its bytes come first. Whoever changes `address` must clear `word`.
    Handle word;
    uint8_t place;
} Access;

Access cg_access_at_offset(Builder *builder, Access access, uint64_t offset);
Handle cg_access_load(Builder *builder, ValueType type, Access access);
void cg_access_store(Builder *builder, Handle value, Access access);

// The OP_LOAD or OP_STORE itself, for a type and an alignment that a rule covers.
NodeId cg_access_append(Builder *builder, Operator op, ValueType type, Access access, const NodeId *operands);

// Whether one instruction loads the type at that alignment.
bool cg_access_is_direct(const Builder *builder, ValueType type, uint32_t alignment);

// A new stack object for a value of the type.
Access cg_access_scratch(Builder *builder, ValueType type);

// Loads a legal type from a private constant with these scalar constants as its lanes.
NodeId cg_access_load_constant(Builder *builder, ValueType type, const Handle *lanes);

// ---- tuples.c: a load or a store declines unless one instruction moves the whole vector ----

Handle cg_tuples_load(Builder *builder, ValueType type, Access access);
bool cg_tuples_store(Builder *builder, Handle vector, Access access);

#endif
