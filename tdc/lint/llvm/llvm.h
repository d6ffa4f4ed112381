// What the checks on LLVM's descriptions share.
//
// Most of those checks foresee what one of llvm-tblgen's back ends would refuse. Only a target's CMakeLists.txt says
// which back ends it uses, so that is concluded from what the description holds.
#pragma once

#include "tdc/lint/checks.h"
#include "tdc/records/llvm_release.h"
#include "tdc/target/llvm/traits.h"

#include <limits.h>

// ---- questions.c ----

bool target_has_processors(const Target *target); // so it is a whole target, and not a sketch or a test
bool target_has_assembler(const Target *target);
const Record *target_assembly_parser(const Target *target); // null if it has no assembler
uint32_t class_size(const TargetClass *class);              // in bits; 0 if it is unknown or varies
bool class_includes(const Target *target, const TargetClass *outer, const TargetClass *inner);
bool value_is_partly_unset(const Value *value); // it is ?, or bits of which some are

static inline bool is_of_class(const Target *target, const Record *record, const char *class) {
    return record_is_a(record, records_class(target->records, class));
}

static inline bool is_since(const Target *target, uint32_t release) {
    return records_llvm_release(target->records) >= release;
}

// Whether an instruction is never printed or encoded as it stands.
static inline bool instruction_is_pseudo(const TargetInstruction *instruction) {
    return instruction_has(instruction, TRAIT_PSEUDO) || instruction_has(instruction, TRAIT_CUSTOM_INSERTER);
}

// ---- registers.c, for the policy ----

void check_llvm_register_parts(const Lint *lint);
void check_other_register_sets(const Lint *lint);

// ---- filters.c: each returns false after an error ----

bool check_filter_class(const Target *target, const Record *record, const char *check);
// `member` must have the `field` that the field `list` of `record` names.
bool check_has_field(const Target *target, const Record *record, const char *list, const Record *member,
                     const Name *field, const char *check);

// ---- opcodes.c, for decoding.c ----

void check_opcodes_differ(const Target *target);

// ---- results.c: a dag that gives an instruction its operands, as in an InstAlias ----

typedef ARRAY(const TargetOperand *) OperandArray;

typedef struct {
    const Target *target;
    const Record *record; // that holds the dag
    const char *check;
    const Value *dag;
    const TargetInstruction *instruction;
} ResultDag;

#define RESULT_ERROR(result, location, ...)                                                                            \
    (report_error((result)->target, (result)->record, (location), (result)->check, __VA_ARGS__), false)

// Each of these returns false after an error.
bool result_read(ResultDag *result, const Target *target, const Record *record, const char *field, const char *check);
bool result_check_count(const ResultDag *result, const OperandArray *wanted);
// Reports that argument `index` of `dag` does not suit `operand`, which `needs` something else.
bool result_refuse(const ResultDag *result, const Value *dag, uint32_t index, const TargetOperand *operand,
                   const char *needs);
// The argument must be a register of the operand's class, or a class within that.
bool result_check_register(const ResultDag *result, const Value *dag, uint32_t index, const TargetOperand *operand);

// ---- assembly_syntax.c: an assembly string as the generated assembler reads it ----

typedef struct {
    const char *start;
    int length;
} AssemblyWord;

// What an AsmParserVariant says.
typedef struct {
    const Record *record;
    const char *name, *comment;
    int64_t number;
    bool has_dollar_registers;
    uint8_t characters[UCHAR_MAX + 1]; // the part that each plays
} AssemblyVariant;

typedef struct {
    Text text;
    ARRAY(AssemblyWord) words;
    ARRAY(AssemblyWord) operands;    // the names, without $ and braces
    ARRAY(AssemblyVariant) variants; // those that were met so far
    const Record *parser;            // once there is one
} AssemblyLine;

// Reads the AsmString of an instruction or an alias. False if it is not for this AsmParserVariant, or after an error.
bool assembly_line_read(AssemblyLine *line, const Target *target, const Record *record, const Record *variant);
uint32_t assembly_line_count(const AssemblyLine *line, const char *name, size_t length); // of its uses of an operand
void assembly_line_free(AssemblyLine *line);
