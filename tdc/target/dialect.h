// A description is built either on tdc's standard library or on LLVM's Target.td. The two share most classes, but
// LLVM's descriptions leave much to C++, so less can be read from them and less may be demanded of them.
//
// Each stage keeps what differs in one table of named policies, and LLVM's side of it in a folder called llvm/. This
// table is the model's. The others are tdc/infer/policy.h and tdc/lint/policy.h.
#pragma once

#include "tdc/target/target.h"

typedef enum { DIALECT_TDC, DIALECT_LLVM, DIALECT_COUNT } DialectId;

// The defs of `class` have `role`.
typedef struct {
    const char *class;
    Role role;
} RoleClass;

struct Dialect {
    DialectId id;
    // The description says everything about the machine, so a back end can be generated from it.
    bool is_complete;
    // A register has a type and an index has an exact size and offset, so parts and classes must add up.
    bool states_bit_layout;
    // An operand is a register, an immediate, a symbol, a label or a mode. Ties and modifiers must suit its kind.
    bool states_operand_kinds;
    // Cost, Size, Alignment and AddedCost are read. Otherwise every instruction costs 1.
    bool states_costs;
    // Constraints and sets are held to the forms that llvm-tblgen reads, though their meaning would be plain.
    bool is_strict_in_form;
    // An assembly string may hold `${:directive}`, and `\$` for a dollar sign.
    bool has_printer_directives;

    const char *hardware_mode_class; // null if there are no hardware modes
    const char *variadic_marker;     // the def that stands for any number of further operands, or null
    // Beyond those that both dialects have, up to a null class. A name means nothing in the other dialect: LLVM's
    // targets have classes of their own called Form and Immediate.
    const RoleClass *role_classes;

    // Whether tdc knows this version of the library, which is asked before anything is read. Null if there is only one.
    bool (*check_version)(const Target *target);
    // The type so far that `type` is another name for, or NULL.
    const TargetType *(*find_same_type)(const Target *target, const TargetType *type);
    // Reads the Target record, once the types are known. False after an error.
    bool (*read_target)(Target *target);
    // Fills in what an entry of an operand list says. Returns what is wrong with it ("must be ..."), or NULL.
    const char *(*read_operand)(Target *target, const Value *entry, TargetOperand *operand);
    // Reads what only this dialect says of the instructions, once they are all there. May be null.
    void (*read_traits)(Target *target);
};

extern const Dialect tdc_dialect, llvm_dialect;
