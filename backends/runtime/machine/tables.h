// The shape of the tables that tdc writes for a machine. This is all that the code generator knows of any processor.
#ifndef CG_MACHINE_TABLES_H
#define CG_MACHINE_TABLES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// ---- Types ----

// Bits 0 to 15 hold the width of one element, bits 16 to 29 the lane count (0 for a scalar), bit 30 says "float".
// Equal types are equal numbers. A pointer is an integer.
typedef uint32_t ValueType;

#define TYPE_NONE ((ValueType)0)
#define TYPE_INTEGER(bits) ((ValueType)(bits))
#define TYPE_FLOAT(bits) ((ValueType)(bits) | (ValueType)1 << 30)
#define TYPE_VECTOR(lanes, element) ((ValueType)(element) | (ValueType)(lanes) << 16)
#define TYPE_CONDITION TYPE_INTEGER(1)

// ---- Operators ----

typedef enum {
    OPERATOR_COMMUTES = 1 << 0,
    OPERATOR_TESTS = 1 << 1,   // yields i1, or a vector of i1
    OPERATOR_ORDERED = 1 << 2, // changes memory or machine state, so it is never dropped, repeated or moved
    OPERATOR_ENDS_BLOCK = 1 << 3,
    OPERATOR_FLOATS = 1 << 4, // a leaf that belongs to no block, and is computed again wherever it is wanted
} OperatorProperty;

// One vocabulary serves the IR, patterns, effects and predicates: X(CONSTANT, "name in descriptions", properties).
// Every operator has one result at most. descriptions/include/tdc/Operators.td says what each means.
// clang-format off
#define FOR_EACH_OPERATOR(X) \
    X(NONE, "none", 0) \
    /* Leaves */ \
    X(CONSTANT, "constant", OPERATOR_FLOATS) X(UNDEF, "undef", OPERATOR_FLOATS) \
    X(SYMBOL, "symbol", OPERATOR_FLOATS) X(REGISTER, "register", OPERATOR_FLOATS) \
    /* Integers */ \
    X(ADD, "add", OPERATOR_COMMUTES) X(SUB, "sub", 0) X(MUL, "mul", OPERATOR_COMMUTES) \
    X(MULHS, "mulhs", OPERATOR_COMMUTES) X(MULHU, "mulhu", OPERATOR_COMMUTES) \
    X(SDIV, "sdiv", 0) X(UDIV, "udiv", 0) X(SREM, "srem", 0) X(UREM, "urem", 0) \
    X(AND, "and", OPERATOR_COMMUTES) X(OR, "or", OPERATOR_COMMUTES) X(XOR, "xor", OPERATOR_COMMUTES) \
    X(SHL, "shl", 0) X(SRL, "srl", 0) X(SRA, "sra", 0) \
    X(ROTL, "rotl", 0) X(ROTR, "rotr", 0) X(FSHL, "fshl", 0) X(FSHR, "fshr", 0) \
    X(SMIN, "smin", OPERATOR_COMMUTES) X(SMAX, "smax", OPERATOR_COMMUTES) \
    X(UMIN, "umin", OPERATOR_COMMUTES) X(UMAX, "umax", OPERATOR_COMMUTES) X(ABS, "abs", 0) \
    X(CTPOP, "ctpop", 0) X(CTLZ, "ctlz", 0) X(CTTZ, "cttz", 0) X(BSWAP, "bswap", 0) X(BITREVERSE, "bitreverse", 0) \
    X(SADDSAT, "saddsat", OPERATOR_COMMUTES) X(UADDSAT, "uaddsat", OPERATOR_COMMUTES) \
    X(SSUBSAT, "ssubsat", 0) X(USUBSAT, "usubsat", 0) \
    X(ADDCARRY, "addcarry", OPERATOR_COMMUTES) X(SUBBORROW, "subborrow", 0) \
    /* Conditions */ \
    X(SETEQ, "seteq", OPERATOR_TESTS | OPERATOR_COMMUTES) X(SETNE, "setne", OPERATOR_TESTS | OPERATOR_COMMUTES) \
    X(SETLT, "setlt", OPERATOR_TESTS) X(SETGE, "setge", OPERATOR_TESTS) \
    X(SETGT, "setgt", OPERATOR_TESTS) X(SETLE, "setle", OPERATOR_TESTS) \
    X(SETULT, "setult", OPERATOR_TESTS) X(SETUGE, "setuge", OPERATOR_TESTS) \
    X(SETUGT, "setugt", OPERATOR_TESTS) X(SETULE, "setule", OPERATOR_TESTS) \
    X(SETOEQ, "setoeq", OPERATOR_TESTS | OPERATOR_COMMUTES) X(SETUNE, "setune", OPERATOR_TESTS | OPERATOR_COMMUTES) \
    X(SETONE, "setone", OPERATOR_TESTS | OPERATOR_COMMUTES) X(SETUEQ, "setueq", OPERATOR_TESTS | OPERATOR_COMMUTES) \
    X(SETOLT, "setolt", OPERATOR_TESTS) X(SETFUGE, "setfuge", OPERATOR_TESTS) \
    X(SETOGT, "setogt", OPERATOR_TESTS) X(SETFULE, "setfule", OPERATOR_TESTS) \
    X(SETOLE, "setole", OPERATOR_TESTS) X(SETFUGT, "setfugt", OPERATOR_TESTS) \
    X(SETOGE, "setoge", OPERATOR_TESTS) X(SETFULT, "setfult", OPERATOR_TESTS) \
    X(SETO, "seto", OPERATOR_TESTS | OPERATOR_COMMUTES) X(SETUO, "setuo", OPERATOR_TESTS | OPERATOR_COMMUTES) \
    X(UADDO, "uaddo", OPERATOR_TESTS | OPERATOR_COMMUTES) X(SADDO, "saddo", OPERATOR_TESTS | OPERATOR_COMMUTES) \
    X(USUBO, "usubo", OPERATOR_TESTS) X(SSUBO, "ssubo", OPERATOR_TESTS) \
    X(UMULO, "umulo", OPERATOR_TESTS | OPERATOR_COMMUTES) X(SMULO, "smulo", OPERATOR_TESTS | OPERATOR_COMMUTES) \
    X(CARRY, "carry", OPERATOR_TESTS | OPERATOR_COMMUTES) X(BORROW, "borrow", OPERATOR_TESTS) \
    X(SELECT, "select", 0) \
    /* Floats */ \
    X(FADD, "fadd", OPERATOR_COMMUTES) X(FSUB, "fsub", 0) X(FMUL, "fmul", OPERATOR_COMMUTES) X(FDIV, "fdiv", 0) \
    X(FREM, "frem", 0) X(FMA, "fma", OPERATOR_COMMUTES) X(FNEG, "fneg", 0) X(FABS, "fabs", 0) X(FSQRT, "fsqrt", 0) \
    X(FCOPYSIGN, "fcopysign", 0) X(FMINNUM, "fminnum", OPERATOR_COMMUTES) X(FMAXNUM, "fmaxnum", OPERATOR_COMMUTES) \
    X(FFLOOR, "ffloor", 0) X(FCEIL, "fceil", 0) X(FTRUNC, "ftrunc", 0) X(FROUND, "fround", 0) X(FRINT, "frint", 0) \
    /* Conversions */ \
    X(ZEXT, "zext", 0) X(SEXT, "sext", 0) X(ANYEXT, "anyext", 0) X(TRUNC, "trunc", 0) X(BITCONVERT, "bitconvert", 0) \
    X(FPEXTEND, "fpextend", 0) X(FPROUND, "fpround", 0) X(FP_TO_SINT, "fp_to_sint", 0) X(FP_TO_UINT, "fp_to_uint", 0) \
    X(SINT_TO_FP, "sint_to_fp", 0) X(UINT_TO_FP, "uint_to_fp", 0) \
    /* Vectors */ \
    X(SPLAT, "splat", 0) X(BUILD_VECTOR, "build_vector", 0) X(EXTRACTELT, "extractelt", 0) \
    X(INSERTELT, "insertelt", 0) X(SHUFFLE, "shuffle", 0) X(CONCAT, "concat", 0) X(LOOKUP, "lookup", 0) \
    /* Memory */ \
    X(LOAD, "load", 0) X(STORE, "store", OPERATOR_ORDERED) X(FENCE, "fence", OPERATOR_ORDERED) \
    /* Control */ \
    X(BR, "br", OPERATOR_ORDERED | OPERATOR_ENDS_BLOCK) X(BRCOND, "brcond", OPERATOR_ORDERED | OPERATOR_ENDS_BLOCK) \
    X(BRIND, "brind", OPERATOR_ORDERED | OPERATOR_ENDS_BLOCK) X(RET, "ret", OPERATOR_ORDERED | OPERATOR_ENDS_BLOCK) \
    X(TAILCALL, "tailcall", OPERATOR_ORDERED | OPERATOR_ENDS_BLOCK) X(CALL, "call", OPERATOR_ORDERED) \
    X(TRAP, "trap", OPERATOR_ORDERED) X(INTRINSIC, "intrinsic", OPERATOR_ORDERED) \
    /* Only in the IR: see ir/function.h */ \
    X(ARGUMENT, "argument", 0) X(RESULT, "result", 0) X(PHI, "phi", 0) X(FRAME, "frame", OPERATOR_FLOATS) \
    X(SWITCH, "switch", OPERATOR_ORDERED | OPERATOR_ENDS_BLOCK) \
    X(UNREACHABLE, "unreachable", OPERATOR_ORDERED | OPERATOR_ENDS_BLOCK) \
    X(ROW, "row", 0) \
    X(FMULADD, "fmuladd", OPERATOR_COMMUTES) X(REDUCE, "reduce", 0) X(BARRIER, "barrier", OPERATOR_ORDERED) \
    X(MEMCPY, "memcpy", OPERATOR_ORDERED) X(MEMMOVE, "memmove", OPERATOR_ORDERED) X(MEMSET, "memset", OPERATOR_ORDERED) \
    X(ATOMIC_UPDATE, "atomic_update", OPERATOR_ORDERED) X(COMPARE_EXCHANGE, "compare_exchange", OPERATOR_ORDERED) \
    X(LIFETIME_START, "lifetime_start", OPERATOR_ORDERED) X(LIFETIME_END, "lifetime_end", OPERATOR_ORDERED) \
    X(ALLOCATE, "allocate", OPERATOR_ORDERED) X(STACK_SAVE, "stack_save", OPERATOR_ORDERED) \
    X(STACK_RESTORE, "stack_restore", OPERATOR_ORDERED) X(FRAME_ADDRESS, "frame_address", 0) \
    X(RETURN_ADDRESS, "return_address", 0) X(VA_START, "va_start", OPERATOR_ORDERED) \
    X(VA_COPY, "va_copy", OPERATOR_ORDERED) X(VA_ARG, "va_arg", OPERATOR_ORDERED) \
    X(READ_REGISTER, "read_register", OPERATOR_ORDERED) X(WRITE_REGISTER, "write_register", OPERATOR_ORDERED) \
    /* Only in the tables: see Expression */ \
    X(OPERAND, "operand", 0) X(VARIABLE, "variable", 0) X(SET, "set", 0) X(NEXT_ADDRESS, "next_address", 0) \
    X(INSTRUCTION, "instruction", 0) X(FORM, "form", 0) X(STEPS, "steps", 0) X(NAME, "name", 0) \
    X(TRANSFORM, "transform", 0) X(EXTRACT_SUBREG, "extract_subreg", 0) X(INSERT_SUBREG, "insert_subreg", 0) \
    X(SUBREG_TO_REG, "subreg_to_reg", 0) X(MATERIALISE, "materialise", 0) \
    /* Only in predicates and transforms */ \
    X(VALUE, "value", 0) X(WIDTH, "width", 0) X(KNOWN_ZEROS, "known_zeros", 0) X(KNOWN_ONES, "known_ones", 0) \
    X(IS_LOCAL, "is_local", 0) X(IS_THREAD_LOCAL, "is_thread_local", 0) \
    X(TABLE_ENTRY, "table_entry", 0) X(THREAD_OFFSET, "thread_offset", 0)
// clang-format on

#define OPERATOR_CONSTANT(constant, name, properties) OP_##constant,
typedef enum { FOR_EACH_OPERATOR(OPERATOR_CONSTANT) OP_COUNT } Operator;
#undef OPERATOR_CONSTANT

// ---- Expressions ----

// An index into Machine.expressions. Equal expressions have equal indices; 0 is "none".
typedef uint32_t ExpressionId;

// A node of an effect, a pattern, a rule's output, a predicate or a transform. `value` means:
//   OP_CONSTANT     the number, sign-extended from the type (the bits, for a float)
//   OP_REGISTER     a physical register
//   OP_OPERAND      in an effect: the index of an instruction's operand. It is read or written at `type`, in the place
//                   that the operand's class gives that type.
//   OP_VARIABLE     in a rule or an expansion: the index of a variable
//   OP_INTRINSIC    at the root of a pattern: an index into LoweringTables.intrinsics
//   OP_INSTRUCTION  in an output: PAIR(first variant, which output is its value); the children are its inputs
//   OP_FORM         in an output: PAIR(first variant, variants in the whole mode); the children are its inputs
//   OP_MATERIALISE  in an output: the bank in which the child, a number or a symbol, is selected in its turn
//   OP_NAME         in an output: the variable that keeps the child's result for a later step
//   OP_TRANSFORM    an index into Machine.transforms, applied to the child
//   OP_*_SUBREG, OP_SUBREG_TO_REG   a sub-register index
// Effects are (set TARGET, VALUE), (store VALUE, ADDRESS), (br TO), (brcond IF, TO), (brind TO), (call TO),
// (tailcall TO), (ret TO), (fence) and (trap). All of an instruction's effects read the state from before it.
// Predicates and transforms have no types: they compute on signed 64-bit numbers, and conditions give 0 or 1.
typedef struct {
    uint8_t op; // Operator
    uint8_t child_count;
    ValueType type;
    uint32_t first_child; // into Machine.children
    int64_t value;
} Expression;

#define PAIR(first, second) ((int64_t)(first) | (int64_t)(second) << 16)
#define PAIR_FIRST(pair) ((uint16_t)(pair))
#define PAIR_SECOND(pair) ((uint16_t)((pair) >> 16))

// A computation on an immediate. On a symbol it is left to the assembler, as a relocation operator.
typedef struct {
    const char *name;
    ExpressionId value;          // of OP_VALUE
    const char *prefix, *suffix; // written round a symbol; `prefix` is NULL if it is no relocation
} Transform;

// ---- Registers ----

typedef uint16_t PhysicalRegister; // 0 is "none"
typedef uint16_t ClassId;          // 0 is "none", the empty class
typedef uint8_t PartId;            // a sub-register index; 0 is the whole register
typedef uint64_t FeatureSet;       // one bit for each of Machine.features

#include "machine/tables_registers.h"

// ---- Instructions ----

typedef enum {
    OPERAND_REGISTER,
    OPERAND_IMMEDIATE, // a number, or a symbol with an offset and perhaps a relocation operator
    OPERAND_LABEL,
} OperandKind;

enum { NO_OPERAND = UINT8_MAX };

typedef struct {
    uint8_t kind;       // OperandKind
    uint8_t tied_to;    // the operand that must get the same register (set on both), or NO_OPERAND
    bool early_clobber; // an output that is written before all inputs are read
    ClassId register_class;
    ValueType type;       // at which the effects use it; the class's first type if they do not
    ExpressionId accepts; // which numbers fit; for a label, which distances in bytes from this instruction. 0: all
} OperandInfo;

// An assembly string, split at its operands: `text`, then `operand`. The last piece has NO_OPERAND.
typedef struct {
    const char *text;
    uint8_t operand;
    PartId part;            // print this sub-register of the operand
    ExpressionId transform; // print this function of the number instead; 0: the number itself
} TemplatePiece;

typedef enum {
    INSTRUCTION_LOADS = 1 << 0,
    INSTRUCTION_STORES = 1 << 1,
    INSTRUCTION_OPAQUE = 1 << 2, // has effects beyond those stated
    INSTRUCTION_CALLS = 1 << 3,
    INSTRUCTION_JUMPS = 1 << 4,    // always, to its label operand
    INSTRUCTION_BRANCHES = 1 << 5, // on a condition, to its label operand
    INSTRUCTION_JUMPS_INDIRECTLY = 1 << 6,
    INSTRUCTION_RETURNS = 1 << 7,    // a return or a tail call: the epilogue goes before it
    INSTRUCTION_REPEATABLE = 1 << 8, // one output, computed from immediates and reserved registers alone
    INSTRUCTION_TERMINATES =
        INSTRUCTION_JUMPS | INSTRUCTION_BRANCHES | INSTRUCTION_JUMPS_INDIRECTLY | INSTRUCTION_RETURNS,
} InstructionProperty;

// An index into Machine.instructions. The first few are the same on every machine: see mir/code.h.
typedef uint16_t Opcode;
enum { OPCODE_NONE, OPCODE_COPY, OPCODE_PHI, OPCODE_UNDEFINED, OPCODE_SPILL, OPCODE_RELOAD, OPCODE_FIRST_DESCRIBED };

// One variant of a described instruction: each operand mode is replaced by the operands, text and meaning of one of
// its forms, so that nothing after the selector knows of modes. Outputs come first among the operands.
typedef struct {
    const char *name;
    const OperandInfo *operands;
    const TemplatePiece *text;
    const PhysicalRegister *implicit_defs, *implicit_uses; // each ends with 0. A def that no effect sets is clobbered.
    const ExpressionId *effects;                           // ends with 0
    FeatureSet features;
    uint16_t properties; // InstructionProperty
    uint16_t cost;
    Opcode inverse; // the branch with the same operands that is taken exactly when this one is not
    uint8_t operand_count, output_count;
    uint8_t commuting[2]; // two register inputs that can be swapped, or NO_OPERAND
    uint8_t size;         // in bytes, at most
    uint8_t alignment;    // that its memory accesses need, in bytes
} InstructionInfo;

// ---- Selection ----

// Where the selector can be asked to put a value.
typedef enum {
    NONTERMINAL_BANK, // in a register of a class
    NONTERMINAL_FLAG, // in one i1 register. Computed just before each instruction that reads it.
    NONTERMINAL_MODE, // as an operand in one of a mode's forms
} NonterminalKind;

typedef uint8_t NonterminalId;

typedef struct {
    const char *name;
    uint8_t kind; // NonterminalKind
    uint8_t slot; // its index among the nonterminals of its type
    ValueType type;
    ClassId register_class; // for a bank
    PhysicalRegister flag;  // for a flag
    uint16_t variant_count; // for a mode
} Nonterminal;

enum { MAXIMUM_SLOTS = 16, MAXIMUM_VARIABLES = 16 };
enum { PLAIN_COST = 4, COST_IMPOSSIBLE = UINT16_MAX };

typedef enum {
    VARIABLE_NONTERMINAL,
    VARIABLE_CONSTANT,
    VARIABLE_SYMBOL,
    VARIABLE_LABEL,
    VARIABLE_ANY, // in an expansion, any value; in a rule, the result of a step
} VariableKind;

typedef struct {
    uint8_t kind; // VariableKind
    NonterminalId nonterminal;
    bool overwritten;     // by a tied output, so a value that is wanted later takes a copy
    ExpressionId accepts; // for a constant or a symbol; 0: all
} Variable;

typedef struct {
    ExpressionId pattern, output;
    ExpressionId guard;     // over the variables; 0: always
    ExpressionId companion; // a second value that the output's instruction computes, into `companion_output`
    ExpressionId flags;     // if the output sets flags and then is a form, the form's meaning in terms of them
    const Variable *variables;
    const char *origin; // file and line
    FeatureSet features;
    uint16_t cost;
    NonterminalId result; // unused when the pattern has no value
    uint8_t variable_count;
    uint8_t companion_output;
    uint8_t alignment; // that the matched memory accesses must have, in bytes
} Rule;

// The rules whose patterns have one operator and type at the root, in the order in which they win ties. Those of
// OP_VARIABLE are the chain rules. The children of a pattern's node are the first operands of the IR's.
typedef struct {
    uint8_t op; // Operator
    ValueType type;
    uint16_t first_rule, rule_count;
} RuleGroup;

// A type that rules produce. It is legal if a bank holds it.
typedef struct {
    ValueType type;
    bool legal;
    NonterminalId first_nonterminal;
    uint8_t nonterminal_count;
    const uint16_t *copy_costs; // [from slot * nonterminal_count + to slot], between banks
} TypeInfo;

// An operation that some rule selects whatever its operands are. An operand whose type no register holds has to be
// folded into its user, so its operator is part of the question:
//   (i64 (add i64, i64))                    OP_ADD     type i64   operand_type i64
//   (i64 (zext (i8 (load i64))))            OP_ZEXT    type i64   operand_type i8    inner OP_LOAD   inner_type i64
//   (i64 (sext (i32 (trunc i64))))          OP_SEXT    type i64   operand_type i32   inner OP_TRUNC  inner_type i64
//   (store (i8 (trunc i64)), i64)           OP_STORE   type none  operand_type i8    inner OP_TRUNC  inner_type i64
//   (brcond (setlt i64, i64))               OP_BRCOND  type none  operand_type i1    inner OP_SETLT  inner_type i64
//   (f64 (select (setolt f32, f32), ...))   OP_SELECT  type f64   operand_type i1    inner OP_SETOLT inner_type f32
// `operand_type` is that of the first operand, TYPE_NONE if there is none. `inner` is the operator of the first operand
// of a type that is not legal, and `inner_type` the type of that one's own first operand.
typedef struct {
    uint8_t op, inner; // Operator
    uint8_t alignment; // that a memory access needs, in bytes
    ValueType type, operand_type, inner_type;
    uint16_t cost;
    FeatureSet features;
} Coverage;

#include "machine/tables_calls.h"
#include "machine/tables_encodings.h"
#include "machine/tables_lowering.h"
#include "machine/tables_syntax.h"

// ---- The machine ----

typedef struct {
    const char *name;
    bool enabled_by_default;
    FeatureSet brings; // itself, and all that it implies
} Feature;

typedef struct Machine {
    const char *name;
    bool big_endian;
    uint8_t pointer_bits;       // of a pointer in the IR and in memory
    uint8_t data_address_bits;  // of the address operand of a load or a store
    uint8_t code_address_bits;  // of the target of an indirect branch or call
    uint32_t data_start;        // the lowest address that a variable may have
    uint32_t ignored_alignment; // in bytes: the IR's alignments up to this count as 1

    const Feature *features;
    uint32_t feature_count;
    const Expression *expressions;
    const ExpressionId *children;
    const Transform *transforms; // entry 0 is "none"
    const InstructionInfo *instructions;
    Opcode instruction_count;
    Opcode jump;       // the farthest-reaching unconditional jump, whose only operand is its label
    Opcode short_jump; // the smallest such jump, which takes the other's place where it reaches

    int8_t pointer_step; // if the only way to load through a pointer also advances it, by how much

    const TypeInfo *types;
    uint32_t type_count;
    const Nonterminal *nonterminals;
    const Rule *rules;
    const RuleGroup *rule_groups; // those of one operator are consecutive
    uint32_t rule_group_count;
    const Coverage *coverage;
    uint32_t coverage_count;

    const RegisterTables *registers;
    const LoweringTables *lowering;
    const CallTables *calls;
    const SyntaxTables *syntax;
    const EncodingTables *encodings;
} Machine;

#endif
