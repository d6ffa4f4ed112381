// The shape of the tables that tdc writes for a machine. This is all that the code generator knows of any processor.
#ifndef CG_MACHINE_TABLES_H
#define CG_MACHINE_TABLES_H

#include "operator_table.h"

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
//   OP_LOAD, OP_STORE   the number of the memory space
//   OP_INSTRUCTION  in an output: PAIR(first variant, which output is its value); the children are its inputs
//   OP_FORM         in an output: PAIR(first variant, variants in the whole mode); the children are its inputs
//   OP_MATERIALISE  in an output: the bank in which the child is selected in its turn. That is a number or a
//                   symbol, or in a rule on halves, operators of the IR on those and on registers.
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

#include "machine/tables_moves.h"
#include "machine/tables_registers.h"

// ---- Instructions ----

typedef enum {
    OPERAND_REGISTER,
    OPERAND_IMMEDIATE, // a number, or a symbol with an offset and perhaps a relocation operator
    OPERAND_LABEL,
} OperandKind;

enum { NO_OPERAND = UINT8_MAX };

typedef struct {
    uint8_t kind;           // OperandKind
    uint8_t tied_to;        // the operand that must get the same register (set on both), or NO_OPERAND
    bool early_clobber;     // an output that is written before all inputs are read
    bool is_symbol;         // an immediate that is declared as a Symbol
    ClassId register_class; // 0 if inline assembly fixes the register
    ValueType type;         // at which the effects use it; the class's first type if they do not
    ExpressionId accepts;   // which numbers fit; for a label, which distances in bytes from this instruction. 0: all
} OperandInfo;

// An assembly string, split at its operands: `text`, then `operand`. The last piece has NO_OPERAND.
typedef struct {
    const char *text;
    uint8_t operand;
    PartId part;            // print this sub-register of the operand
    uint8_t modifier;       // in inline assembly: an index into ConstraintTables.modifiers
    ExpressionId transform; // print this function of the number instead; 0: the number itself
} TemplatePiece;

// An instruction with a list of registers has a variant for each length, with consecutive opcodes from the shortest on.
// The list is then `length` plain operands from `start`, which are in the order of `members`.
typedef struct {
    const PhysicalRegister *members; // ends with 0
    const char *separator, *range_mark;
    ExpressionId accepts; // of the set, as a bit for each member; 0: all
    uint8_t start, length;
} RegisterList;

typedef enum {
    INSTRUCTION_LOADS = 1 << 0,
    INSTRUCTION_STORES = 1 << 1,
    INSTRUCTION_OPAQUE = 1 << 2, // has effects beyond those stated
    INSTRUCTION_CALLS = 1 << 3,
    INSTRUCTION_JUMPS = 1 << 4,    // always, to its label operand
    INSTRUCTION_BRANCHES = 1 << 5, // on a condition, to its label operand
    INSTRUCTION_JUMPS_INDIRECTLY = 1 << 6,
    INSTRUCTION_RETURNS = 1 << 7,      // a return or a tail call: the epilogue goes before it
    INSTRUCTION_REPEATABLE = 1 << 8,   // one output, computed from immediates and reserved registers alone
    INSTRUCTION_SKIPS = 1 << 9,        // a branch whose label can only be just past the next instruction
    INSTRUCTION_IS_ASSEMBLY = 1 << 10, // inline assembly, which may change its implicit defs before it reads anything
    INSTRUCTION_TERMINATES =
        INSTRUCTION_JUMPS | INSTRUCTION_BRANCHES | INSTRUCTION_JUMPS_INDIRECTLY | INSTRUCTION_RETURNS,
} InstructionProperty;

// An index into Machine.instructions. The first few are the same on every machine: see mir/code.h.
typedef uint16_t Opcode;
enum {
    OPCODE_NONE,
    OPCODE_COPY,
    OPCODE_PHI,
    OPCODE_UNDEFINED,
    OPCODE_SPILL,
    OPCODE_RELOAD,
    OPCODE_LABEL,
    OPCODE_DATA,
    OPCODE_FIRST_DESCRIBED,
};

// One variant of a described instruction: each operand mode is replaced by the operands, text and meaning of one of
// its forms, so that nothing after the selector knows of modes. Outputs come first among the operands.
typedef struct {
    const char *name;
    const OperandInfo *operands;
    const TemplatePiece *text;
    const PhysicalRegister *implicit_defs, *implicit_uses; // each ends with 0. A def that no effect sets is clobbered.
    const ExpressionId *effects;                           // ends with 0
    const RegisterList *list;                              // or NULL
    FeatureSet features;
    uint32_t size;       // in bytes, at most, with the delay slots and padding that may follow
    uint16_t properties; // InstructionProperty
    uint16_t cost;
    Opcode inverse; // the branch with the same operands that is taken exactly when this one is not
    uint8_t operand_count, output_count;
    uint8_t commuting[2];      // two register inputs that can be swapped, or NO_OPERAND
    uint8_t alignment;         // that its memory accesses need, in bytes
    uint8_t relaxed_alignment; // the same, while a feature relaxes alignment; 0: no different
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
    uint16_t cost, size_cost; // the second serves in a function that is to be small
    NonterminalId result;     // unused when the pattern has no value
    uint8_t variable_count;
    uint8_t companion_output;
    uint8_t alignment;         // that the matched memory accesses must have, in bytes
    uint8_t relaxed_alignment; // as in InstructionInfo
    uint8_t ordering;          // the Ordering that they, or a fence, must ask of their instruction
    bool is_on_halves;         // tdc made it for RegisterTables.pair_type, from the rules for half that width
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
    uint8_t op, inner;         // Operator
    uint8_t space;             // of a load or a store
    uint8_t alignment;         // that a memory access needs, in bytes
    uint8_t relaxed_alignment; // as in InstructionInfo
    ValueType type, operand_type, inner_type;
    uint16_t cost, size_cost;
    FeatureSet features;
} Coverage;

#include "machine/tables_assembler.h"
#include "machine/tables_calls.h"
#include "machine/tables_constraints.h"
#include "machine/tables_encodings.h"
#include "machine/tables_front_end.h"
#include "machine/tables_gdb.h"
#include "machine/tables_lowering.h"
#include "machine/tables_simulation.h"
#include "machine/tables_sizes.h"
#include "machine/tables_spaces.h"
#include "machine/tables_syntax.h"
#include "machine/tables_timing.h"

// ---- The machine ----

typedef struct {
    const char *name;
    const char *ir_name;   // in "target-features"; empty if it has none
    const char *directive; // a line that makes the assembler take its instructions; or empty
    bool enabled_by_default, relaxes_alignment;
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
    uint32_t transform_count;
    const InstructionInfo *instructions;
    Opcode instruction_count;
    Opcode jump;       // the farthest-reaching unconditional jump, whose only operand is its label
    Opcode short_jump; // the smallest such jump, which takes the other's place where it reaches

    const TypeInfo *types;
    uint32_t type_count;
    const Nonterminal *nonterminals;
    const Rule *rules;
    const RuleGroup *rule_groups; // those of one operator are consecutive
    uint32_t rule_group_count;
    const Coverage *coverage;
    uint32_t coverage_count;
    uint8_t plain_size; // the bytes that cost PLAIN_COST, where cost is size; 0 if sizes are not known

    const RegisterTables *registers;
    const LoweringTables *lowering;
    const CallTables *calls;
    const SizeTables *sizes;
    const SpaceTables *spaces;
    const SyntaxTables *syntax;
    const EncodingTables *encodings;
    const SimulationTables *simulation;
    const AssemblerTables *assembler;
    const ConstraintTables *constraints;
    const GdbTables *gdb;
    const TimingTables *timing;      // NULL if the description says nothing of time
    const FrontEndTables *front_end; // NULL if the description does not say which IR is meant for it

    // Set only in a subtarget's copy: see machine/specialise.h.
    const struct Machine *described;
    bool makes_no_tail_calls;
    bool minimises_size;
} Machine;

#endif
