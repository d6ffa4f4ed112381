// Makes values and converts them between types. Arrays of items are copied.
#pragma once

#include "tdc/records/evaluator.h"

// Value.pending sums up a value's whole tree, so that substitution can pass by what it would not change.
#define PENDING_OPEN 0x1U  // something in it is not a plain value yet
#define PENDING_EAGER 0x2U // the next substitution changes it, whatever that substitutes
#define PENDING_LATE 0x4U  // it looks for records by name once its own record is finished
#define PENDING_FAILURE 0x8U
#define PENDING_OWN_NAME 0x10U
#define PENDING_PARAMETERS 0x0000FFE0U  // one bit for each, by the hash of its name
#define PENDING_PLAIN_NAMES 0xFFFF0000U // likewise for fields and iterators
#define PENDING_VARIABLES (PENDING_OWN_NAME | PENDING_PARAMETERS | PENDING_PLAIN_NAMES)

// An operator with its operands. Those that bind variables have them among the operands, in the order of the source.
typedef struct {
    BangOperator code;
    Location location;
    const Type *type;
    const Type *operand_type; // of !isa, !exists and !instances
    const Value *const *operands;
    uint32_t count;
} BangOperation;

void values_start(Evaluator *evaluator);
const Value *value_integer(Evaluator *evaluator, int64_t integer);
const Value *value_string(Evaluator *evaluator, const Name *text);
const Value *value_text(Evaluator *evaluator, const char *bytes, size_t length, bool is_code);
const Value *value_def(Evaluator *evaluator, const Record *record);
const Value *value_bits(Evaluator *evaluator, const Value *const *bits, uint32_t count);
const Value *value_list(Evaluator *evaluator, const Type *element, const Value *const *items, uint32_t count);
// `items` and `labels` hold the arguments and then the operator. The labels are not copied.
const Value *value_dag(Evaluator *evaluator, const Value *const *items, const DagLabel *labels,
                       uint32_t argument_count);
const Value *value_variable(Evaluator *evaluator, const Name *name, const Type *type);
const Value *value_own_name(Evaluator *evaluator); // takes the next anonymous name
const Value *value_field_of(Evaluator *evaluator, const Value *record, const Name *field, const Type *type,
                            Location location);
const Value *value_named_argument(Evaluator *evaluator, const Name *parameter, const Value *argument);
const Value *value_call(Evaluator *evaluator, const Record *class, const Value *const *arguments, uint32_t count,
                        Location location, uint32_t pending);
const Value *value_operation(Evaluator *evaluator, const BangOperation *operation); // as it stands: see fold
__attribute__((format(printf, 5, 6))) const Value *
value_failure(Evaluator *evaluator, const Type *type, Location location, const Value *cause, const char *format, ...);

const Value *value_bit_of(Evaluator *evaluator, const Value *value, uint32_t index); // of one that is not known yet

static inline const Value *value_bit_at(Evaluator *evaluator, const Value *value, uint32_t index) {
    if (value->kind == VALUE_BITS && index < value->count)
        return value->items[index];
    if (value->kind == VALUE_INT)
        return evaluator->bit[index < 64 && ((uint64_t)value->integer >> index & 1)];
    return value_bit_of(evaluator, value, index);
}

bool operator_short_circuits(BangOperator code, const Value *first); // !and of 0, or !or of -1
bool value_is_complete(const Value *value);                          // has no ? in its bits or items

static inline uint32_t value_item_count(const Value *value) {
    return value->count + (value->kind == VALUE_DAG);
}

static inline bool value_is_concrete(const Value *value) {
    return !(value->pending & PENDING_OPEN);
}

// A def that lacks a class because of an error has the wrong type, and that is no new error.
static inline bool value_lacks_classes(const Value *value) {
    return value->kind == VALUE_DEF && draft_of(value->record)->lacks_fields;
}

static inline bool value_is_operation(const Value *value, BangOperator code) {
    return value->kind == VALUE_OPERATION && value->variant == code;
}

// convert.c. Both return NULL if they cannot.
const Value *value_convert(Evaluator *evaluator, const Value *value, const Type *type);                 // now
const Value *value_cast(Evaluator *evaluator, const Value *value, const Type *type, Location location); // now or later
const Value *value_for_field(Evaluator *evaluator, const Value *value, const Type *type,
                             Location location); // a cast that spells out bits
