// The values of the language and their types. Both are immutable and shared.
//
// Defs, types and the texts of strings are unique, so they compare with ==. Other values compare with value_equal.
#pragma once

#include "tdc/support/names.h"
#include "tdc/support/source.h"
#include "tdc/support/text.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct Record Record;

typedef enum { TYPE_BIT, TYPE_BITS, TYPE_INT, TYPE_STRING, TYPE_LIST, TYPE_DAG, TYPE_RECORD } TypeKind;

typedef struct Type {
    TypeKind kind;
    uint32_t count;             // the width of bits, or the number of classes
    const struct Type *element; // of a list
    const struct Type *list;    // list<this>, once it is needed
    const Record *classes[];    // a record has all of these
} Type;

typedef enum {
    VALUE_UNSET,    // ?
    VALUE_BIT,      // integer
    VALUE_INT,      // integer
    VALUE_STRING,   // text; also code
    VALUE_DEF,      // record
    VALUE_BITS,     // count items, least significant first: each a BIT, UNSET, BIT_OF or VARIABLE
    VALUE_LIST,     // count items
    VALUE_DAG,      // count items, the arguments; see the dag_ functions
    VALUE_VARIABLE, // text: in finished bits, the name of a field that is still unset
    VALUE_BIT_OF,   // bit number `integer` of items[0]: in finished bits, of a VARIABLE

    // A finished def holds the rest only in fields declared with the keyword `field`.
    VALUE_FIELD_OF,       // field `text` of items[0]
    VALUE_CALL,           // class `record` with arguments
    VALUE_OPERATION,      // a bang operator
    VALUE_OWN_NAME,       // text: the name of an anonymous record, which may yet change
    VALUE_NAMED_ARGUMENT, // of a call: parameter `text` is items[0]
    VALUE_FAILURE,        // an error that counts only if the value is used: message `text`, caused by items[0] if any
} ValueKind;

typedef enum {
    BITS_MIXED,
    BITS_KNOWN,  // each is 0 or 1
    BITS_OF_ONE, // they are all the bits of one other value, in order
} BitsForm;

typedef struct {
    const Name *name; // without the $; null if there is none
    Location location;
} DagLabel;

typedef struct Value {
    uint8_t kind;    // ValueKind
    uint8_t variant; // of an operation, its Operator; of a string, whether it is code; of bits, their BitsForm
    uint16_t depth;
    uint32_t count;
    const Type *type; // null for ?
    uint32_t pending; // what evaluation may still change; 0 if nothing
    uint32_t hash;    // agrees with value_equal
    uint32_t size;    // nodes in the value when it is written out
    Location location;
    union {
        int64_t integer;
        const Name *text;
        const Record *record;
        const DagLabel *labels;
        const Type *operand_type;
    };
    const struct Value *items[];
} Value;

static inline const Value *dag_operator(const Value *dag) {
    return dag->items[dag->count];
}

static inline const Name *dag_operator_name(const Value *dag) {
    return dag->labels[dag->count].name;
}

static inline const Name *dag_argument_name(const Value *dag, uint32_t index) {
    return dag->labels[index].name;
}

// Where the operator was written. For a dag that a bang operator built, the nearest thing to that.
static inline Location dag_location(const Value *dag) {
    return dag->labels[dag->count].location;
}

// Where the argument was written. One that is itself a dag is found there even if a template argument carried it here.
static inline Location dag_argument_location(const Value *dag, uint32_t index) {
    return dag->items[index]->kind == VALUE_DAG ? dag_location(dag->items[index]) : dag->labels[index].location;
}

// These three accept null, so that they can be applied to a field that may be missing.
static inline const Record *value_as_def(const Value *value) {
    return value && value->kind == VALUE_DEF ? value->record : NULL;
}

static inline const Name *value_as_string(const Value *value) {
    return value && value->kind == VALUE_STRING ? value->text : NULL;
}

bool value_bits_as_integer(const Value *value, int64_t *result);

// Reads a bit, an int, or up to 64 bits that are all known. It accepts null too.
static inline bool value_as_integer(const Value *value, int64_t *result) {
    if (value && (value->kind == VALUE_INT || value->kind == VALUE_BIT)) {
        *result = value->integer;
        return true;
    }
    return value && value->kind == VALUE_BITS && !value->pending && value_bits_as_integer(value, result);
}

bool value_equal(const Value *left, const Value *right); // locations aside

// As llvm-tblgen writes them.
void value_print(Text *out, const Value *value);
void type_print(Text *out, const Type *type);
