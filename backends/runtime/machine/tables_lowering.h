// ---- Lowering. descriptions/include/tdc/Expansions.td says what each field means. ----

// The expressions of an expansion may have these in place of a type. They depend on the operation being expanded.
#define TYPE_RELATIVE(index) ((ValueType)1 << 31 | (index))
#define TYPE_OF_OPERAND TYPE_RELATIVE(0)
#define TYPE_OF_RESULT TYPE_RELATIVE(1)
#define TYPE_OF_OPERAND_BITS TYPE_RELATIVE(2) // the integer as wide as the operand
#define TYPE_OF_C_INT TYPE_RELATIVE(3)

// One way to compute an operation that no rule selects. In `guard` and `result`, OP_VARIABLE is the operand with that
// index and OP_WIDTH is the width of the first. In `result`, OP_CALL calls the routine that `value` indexes.
typedef struct {
    uint8_t op;                   // Operator
    uint8_t constant_operands;    // a bit for each operand that must be a constant
    uint8_t needs[2];             // Operators that rules must cover at the same types, or OP_NONE
    ValueType type, operand_type; // TYPE_NONE: any scalar
    ExpressionId guard, result;
    FeatureSet features;
    const char *origin; // file and line
} Expansion;

// The routines that stand for something other than an operator: X(CONSTANT, "purpose in descriptions").
// clang-format off
#define FOR_EACH_SERVICE(X) \
    X(MEMCPY, "memcpy") X(MEMMOVE, "memmove") X(MEMSET, "memset") X(TRAP, "trap") \
    X(ATOMIC_LOAD, "atomic_load") X(ATOMIC_STORE, "atomic_store") X(ATOMIC_EXCHANGE, "atomic_exchange") \
    X(ATOMIC_COMPARE_EXCHANGE, "atomic_compare_exchange") X(ATOMIC_ADD, "atomic_add") X(ATOMIC_SUB, "atomic_sub") \
    X(ATOMIC_AND, "atomic_and") X(ATOMIC_OR, "atomic_or") X(ATOMIC_XOR, "atomic_xor") X(ATOMIC_NAND, "atomic_nand")
// clang-format on

#define SERVICE_CONSTANT(constant, purpose) SERVICE_##constant,
typedef enum { FOR_EACH_SERVICE(SERVICE_CONSTANT) SERVICE_COUNT } Service;
#undef SERVICE_CONSTANT

// From the weakest to the strongest, though neither of acquire and release holds the other: X(CONSTANT, "name in
// descriptions"). The IR's `unordered` and `monotonic` are both relaxed.
// clang-format off
#define FOR_EACH_ORDERING(X) \
    X(NONE, "") X(RELAXED, "relaxed") X(ACQUIRE, "acquire") X(RELEASE, "release") X(ACQUIRE_RELEASE, "acq_rel") \
    X(SEQUENTIAL, "seq_cst")
// clang-format on

#define ORDERING_CONSTANT(constant, name) ORDERING_##constant,
typedef enum { FOR_EACH_ORDERING(ORDERING_CONSTANT) ORDERING_COUNT } Ordering;
#undef ORDERING_CONSTANT

// A row of the platform's table of atomic operations: descriptions/include/tdc/Atomics.td explains it.
typedef struct {
    uint8_t op;                         // OP_LOAD, OP_STORE or OP_FENCE
    uint8_t orderings;                  // a bit for each Ordering that the row is for
    uint8_t before, instruction, after; // the Ordering of each instruction
    FeatureSet features;
} AtomicMapping;

// What an indivisible instruction does. Its rule's pattern is an OP_ATOMIC on the address and the values, and gives the
// old value if it has a type. A conditional store gives 1 if it was made, and else 0.
typedef struct {
    ValueType type; // in memory
    // The Operator that makes the new value, OP_NONE for an exchange, OP_COMPARE_EXCHANGE, OP_LOAD for a linked load or
    // OP_STORE for a conditional one.
    uint8_t op;
    uint8_t extension; // of the old value in its register, or OP_NONE
    bool inverts;      // its operand, or the result of a conditional store
    // Each value is two operands, the low half first. The old high half goes to that register, or else to that output.
    bool is_pair;
    PhysicalRegister high_register;
    uint8_t high_output;
} AtomicInfo;

// As the IR's module flag numbers them.
enum { CODE_MODEL_SMALL = 1, CODE_MODEL_COUNT = 5 };
#define CODE_MODEL_NAMES {"tiny", "small", "kernel", "medium", "large"}

typedef struct LoweringTables {
    const Expansion *expansions; // sorted by operator, and then in the order in which they are tried
    uint32_t expansion_count;
    const char *const *routines;   // the names that expansions call
    const char *const *services;   // by Service
    const char *const *intrinsics; // the names of the functions that rules may select
    uint32_t intrinsic_count;
    const AtomicMapping *atomic_mappings; // of two that apply, the later wins
    uint32_t atomic_mapping_count;
    const AtomicInfo *atomics; // by the value of an OP_ATOMIC
    uint8_t code_models;       // a bit for each that the description lists
} LoweringTables;
