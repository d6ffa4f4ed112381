// Types as IR text has them, with pointers and aggregates, and their layout in memory. They exist only while reading:
// a node has a ValueType.
#ifndef CG_READ_SOURCE_TYPE_H
#define CG_READ_SOURCE_TYPE_H

#include "ir/compose.h"
#include "machine/context.h"
#include "read/lexer.h"

enum { MAXIMUM_NESTING = 256, MAXIMUM_LANES = 4096, MAXIMUM_LEAVES = 1024 };

#define MAXIMUM_SIZE ((uint64_t)1 << 47)

typedef enum {
    SOURCE_VOID,
    SOURCE_LABEL,
    SOURCE_INTEGER,
    SOURCE_FLOAT,
    SOURCE_POINTER, // one type for each memory space, whatever older IR says that it points to
    SOURCE_VECTOR,
    SOURCE_ARRAY,
    SOURCE_STRUCT,
    SOURCE_FUNCTION,
    SOURCE_OPAQUE, // a named struct with no body, so far
    SOURCE_UNSUPPORTED,
} SourceKind;

typedef struct SourceType SourceType;

typedef struct {
    SourceType *type;
    uint64_t offset;
    uint32_t first_leaf;
} SourceField;

// A scalar or a vector within a type.
typedef struct {
    ValueType type;
    uint32_t offset;
    bool in_array;
} Leaf;

// Equal types are the same object.
struct SourceType {
    SourceKind kind;
    uint32_t number;
    bool packed, variadic, defined;
    uint8_t space;       // of a pointer
    ValueType value;     // of a scalar or a vector
    Span name;           // of a named struct
    SourceType *element; // or a function's result
    SourceField *fields; // or a function's parameters
    uint64_t count;      // of elements or fields
    const char *refusal; // the name of something in it of which there can be no values

    // Set by cg_source_type_lay_out.
    uint32_t alignment; // in bytes
    uint64_t size;      // with the padding that an array would need
    uint32_t depth;
    uint32_t leaf_count; // stops just above the limit

    const Leaf *leaves; // set by cg_source_type_for_values
};

typedef struct {
    char kind; // as in the data layout: i, f or v
    uint32_t bits, alignment, preferred;
} AlignmentRule;

// The types of one file.
typedef struct {
    Context *context;
    CgArena *arena; // for new types and their layouts
    ARRAY(AlignmentRule) rules;
    uint32_t pointer_alignment, aggregate_alignment;
    uint32_t pointer_preferred, aggregate_preferred;
    uint32_t program_space; // of a callee, unless the call says another
    bool has_x87;           // so long double is not fp128

    SourceType *void_type, *label, *pointer, *half, *single, *double_type, *quad, *x87;
    SourceType *integers[MAXIMUM_INTEGER_BITS + 1];
    NameTable named, structural;
    ARRAY(uint32_t) parts;   // a stack of the numbers of the parts of the types being read
    ARRAY(SourceType *) all; // by number
    uint32_t nesting;
} TypeTable;

void cg_type_table_start(TypeTable *types, Context *context);

// Makes a table that shares nothing changeable with `original`, in the context's worker arena.
void cg_type_table_copy(TypeTable *copy, const TypeTable *original, Context *context);

// Reads the string of `target datalayout`, and refuses one that is not the machine's.
void cg_type_table_read_layout(TypeTable *types, Lexer *lexer);

// Reads "%name = type ...".
void cg_type_table_read_definition(TypeTable *types, Lexer *lexer);

SourceType *cg_source_type_read(TypeTable *types, Lexer *lexer);
SourceType *cg_source_type_integer(TypeTable *types, uint32_t bits);
// One that is not supported, if the description lacks the space.
SourceType *cg_source_type_pointer(TypeTable *types, uint64_t space);
SourceType *cg_source_type_vector(TypeTable *types, uint64_t lanes, SourceType *element);
SourceType *cg_source_type_pair(TypeTable *types, SourceType *first, SourceType *second);

// Reads the "(N)" after `addrspace`.
uint64_t cg_source_type_read_space(Lexer *lexer);

// Each gives its type back, or fails at the lexer's line: if it has no size, or if it can have no values.
SourceType *cg_source_type_lay_out(TypeTable *types, const Lexer *lexer, SourceType *type);
SourceType *cg_source_type_for_values(TypeTable *types, const Lexer *lexer, SourceType *type);

// What LLVM gives an alloca or a variable that states no alignment. The type is laid out.
uint32_t cg_source_type_preferred_alignment(const TypeTable *types, const SourceType *type);

typedef struct {
    char text[120];
} SourceTypeName;

SourceTypeName cg_source_type_name(const SourceType *type);

static inline bool source_type_is_aggregate(const SourceType *type) {
    return type->kind == SOURCE_ARRAY || type->kind == SOURCE_STRUCT;
}

// The kind of a scalar, or of a vector's elements.
static inline SourceKind source_type_lane_kind(const SourceType *type) {
    return type->kind == SOURCE_VECTOR ? type->element->kind : type->kind;
}

// Part `index` of a struct, an array or a vector that is laid out.
static inline SourceField source_type_part(const SourceType *type, uint64_t index) {
    if (type->kind == SOURCE_STRUCT)
        return type->fields[index];
    return (SourceField){type->element, index * type->element->size, (uint32_t)index * type->element->leaf_count};
}

#endif
