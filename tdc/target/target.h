// The machine model: what a description's records say about types, registers and instructions, checked and linked.
//
// One model serves descriptions built on tdc's standard library and those built on LLVM's. Everything is listed in the
// order of definition, an `id` is an index into its list, and all of it lives until target_free.
#pragma once

#include "tdc/records/records.h"
#include "tdc/support/arena.h"
#include "tdc/support/bitset.h"
#include "tdc/support/diagnostics.h"

#include <stdbool.h>
#include <stdint.h>

#define LIST_OF(type)                                                                                                  \
    struct {                                                                                                           \
        const type *const *items;                                                                                      \
        uint32_t count;                                                                                                \
    }

// ---- Types ----

// LLVM's descriptions may give a type for each hardware mode. The first is the default; tdc's have no other.
enum { TARGET_TYPE_LIMIT = 319, HARDWARE_MODE_LIMIT = 32 };

typedef struct TargetType {
    uint32_t id;
    const Record *record;
    const char *name;
    uint32_t size;                    // in bits; 0 for OtherVT, untyped, iPTR and iAny
    uint32_t lanes;                   // 0 for a scalar
    const struct TargetType *element; // itself, for a scalar
    bool is_integer, is_float;        // of the elements
    bool is_scalable;                 // LLVM only: the size and the lanes are multiplied when the program runs
} TargetType;

typedef LIST_OF(TargetType) TargetTypeList;

// ---- Registers ----

// A sub-register index. Where a part of a part has no index of its own, one is made up, with no record.
typedef struct {
    uint32_t id;
    const Record *record;
    const char *name;
    uint32_t size, offset; // in bits, from the least significant
    bool clears_rest;
} TargetIndex;

typedef struct TargetRegister TargetRegister;
typedef LIST_OF(TargetRegister) TargetRegisterList;

typedef struct {
    const TargetIndex *index;
    const TargetRegister *reg;
} TargetPart;

struct TargetRegister {
    uint32_t id;
    const Record *record; // of a tuple, its RegisterTuples
    const char *name;     // of a tuple, those of its parts joined by _
    const char *assembly_name;
    const TargetType *type; // null for a tuple, and in LLVM's descriptions
    uint32_t size;          // in bits: of its type, or else as far as its parts reach
    bool is_tuple;
    bool is_reserved, is_constant, is_kept_zero; // as its fields say; a tuple is reserved if a part is
    bool has_dwarf_number;
    uint32_t dwarf_number;

    // The direct parts come first, then the parts of those under composed indices.
    const TargetPart *parts;
    uint32_t part_count, direct_part_count;
    // In rising order. Two registers overlap exactly when they share a unit. Bits that no part covers have their own.
    const uint32_t *units;
    uint32_t unit_count;
};

typedef struct {
    const TargetType *type;
    uint32_t offset;
} TargetPlace;

typedef struct {
    uint32_t id;
    const Record *record;
    const char *name;
    TargetRegisterList members; // in order of preference, reserved ones included
    const uint64_t *member_set; // a bit for each register's id: see bitset.h
    TargetTypeList types;       // in the default hardware mode
    const TargetPlace *places;  // as listed: see target_class_offset
    uint32_t place_count;
    uint32_t alignment; // in bits
    bool is_allocatable;
    bool is_referenced; // by an instruction, a form or a rule
    bool is_bank;       // by more than short forms, so that values are selected into it
} TargetClass;

// ---- Instructions ----

typedef struct TargetMode TargetMode;

typedef enum {
    TARGET_OPERAND_REGISTER,
    TARGET_OPERAND_IMMEDIATE,
    TARGET_OPERAND_SYMBOL,
    TARGET_OPERAND_LABEL,
    TARGET_OPERAND_MODE,
    TARGET_OPERAND_OTHER, // a plain Operand, and those of LLVM's that only C++ gives a meaning
} TargetOperandKind;

typedef struct TargetOperand {
    uint32_t index;   // among the operands of its instruction or form
    const Name *name; // without the $
    Place place;
    const Record *record; // the class, Immediate, Symbol, Label or OperandMode
    TargetOperandKind kind;
    const TargetClass *register_class; // for a register
    const TargetMode *mode;            // for a mode
    const TargetType *type;            // as the record states it, iPTR resolved; null for a register, and for iAny
    bool is_output, is_early_clobber;
    bool is_skip;                        // a label that is just past the next instruction
    bool is_pooled;                      // an immediate that is loaded from a pool
    const struct TargetOperand *tied_to; // set on both

    // LLVM only: the entries of MIOperandInfo. They have names if the operand list or that field gives them.
    const struct TargetOperand *parts;
    uint32_t part_count;
    bool names_its_parts; // the operand list does, so that they can be referred to on their own
} TargetOperand;

// `text`, then `operand`. The last piece, and only that, has no operand. `$$` has become `$`.
typedef struct {
    const char *text;
    const TargetOperand *operand;
    const char *modifier;    // of ${name:modifier}, or null. In tdc's descriptions it names one of these two:
    const TargetIndex *part; // of a register
    const Record *transform; // of an immediate or a symbol
} TargetPiece;

// What instructions and forms have in common.
typedef struct {
    const TargetOperand *operands; // the outputs, then the inputs
    const TargetOperand *list;     // the one whose class is a RegisterList, or null
    uint32_t operand_count, output_count;
    bool is_variadic;    // LLVM only
    bool lacks_operands; // some had errors and were left out, so the rest of it was not read
    const TargetPiece *pieces;
    uint32_t piece_count;
    RecordList features;
    int64_t cost, size;
} TargetSignature;

typedef struct {
    uint32_t id;
    const Record *record;
    const char *name;
    TargetSignature signature;
    // Those listed, then in tdc's descriptions those that only the effects name. The registers that the forms of its
    // modes read are in TargetForm.uses.
    TargetRegisterList defs, uses;
    int64_t alignment, relaxed_alignment;
    const char *ordering; // its AtomicOrdering; failing that "relaxed" if it is indivisible, and else null
    bool is_indivisible;
    bool has_side_effects;
    bool is_short_form;                     // it is never selected, but takes the place of longer ones
    bool is_faulty;                         // an error was reported in it
    const struct InstructionTraits *traits; // LLVM only: see llvm/traits.h
} TargetInstruction;

typedef struct {
    uint32_t id;
    const Record *record;
    const char *name;
    const TargetMode *mode;
    TargetSignature signature;
    TargetRegisterList uses; // that its meaning names
    bool is_faulty;
} TargetForm;

// No mode holds itself, however indirectly.
struct TargetMode {
    uint32_t id;
    const Record *record;
    const char *name;
    const TargetType *type; // iPTR resolved; null for iAny
    LIST_OF(TargetForm) forms;
};

// ---- Memory ----

enum { TARGET_SPACE_LIMIT = 256 };

typedef struct {
    uint32_t number;
    const Record *record; // null for space 0, unless it is described
    const char *name;
    const TargetType *address_type;
} TargetSpace;

// ---- The machine ----

// The classes that a def may derive from. It can have several: many an Operand of LLVM's is a fragment too.
typedef enum {
    ROLE_NONE = 0,
    ROLE_TYPE = 1 << 0,
    ROLE_INDEX = 1 << 1,
    ROLE_REGISTER = 1 << 2,
    ROLE_TUPLES = 1 << 3,
    ROLE_CLASS = 1 << 4,
    ROLE_OPERAND = 1 << 5,
    ROLE_INSTRUCTION = 1 << 6,
    ROLE_NODE = 1 << 7,
    ROLE_FRAGMENT = 1 << 8,
    ROLE_TRANSFORM = 1 << 9,
    // tdc's
    ROLE_IMMEDIATE = 1 << 10,
    ROLE_SYMBOL = 1 << 11,
    ROLE_LABEL = 1 << 12,
    ROLE_MODE = 1 << 13,
    ROLE_FORM = 1 << 14,
    // LLVM's
    ROLE_BY_HARDWARE_MODE = 1 << 15,
    ROLE_CLASS_BY_HARDWARE_MODE = 1 << 16,
    ROLE_REGISTER_OPERAND = 1 << 17,
    ROLE_POINTER_CLASS = 1 << 18,
    ROLE_UNKNOWN_OPERAND = 1 << 19,
    ROLE_HAS_DEFAULT = 1 << 20,
    ROLE_INTRINSIC = 1 << 21,
    ROLE_COMPLEX = 1 << 22,
    ROLE_CONDITION_CODE = 1 << 23,

    ROLE_ANY_CLASS = ROLE_CLASS | ROLE_CLASS_BY_HARDWARE_MODE | ROLE_REGISTER_OPERAND,
} Role;

typedef struct Dialect Dialect;
typedef struct TargetLookup TargetLookup;

typedef struct {
    Records *records;
    Diagnostics *diagnostics;
    const Dialect *dialect; // see dialect.h
    const Record *record;   // the Target
    const char *name;
    bool big_endian;
    bool states_dwarf_numbers;
    const TargetType *pointer_type, *data_address_type, *code_address_type; // null in LLVM's descriptions
    const TargetType *other_type, *untyped_type;                            // OtherVT and untyped

    const TargetSpace *spaces[TARGET_SPACE_LIMIT]; // by number; all null in LLVM's descriptions
    const TargetSpace *code_space;
    uint32_t code_shift; // the logarithm of its CodeUnit

    TargetTypeList types;
    LIST_OF(TargetIndex) indices;
    TargetRegisterList registers; // tuples come last
    uint32_t unit_count;
    LIST_OF(TargetClass) classes;
    LIST_OF(TargetMode) modes;
    LIST_OF(TargetForm) forms;
    LIST_OF(TargetInstruction) instructions;
    RecordList features;       // every Predicate
    RecordList hardware_modes; // LLVM only; DefaultMode is first

    const uint32_t *roles; // by the def's index: see target_is
    Arena arena;           // later stages may keep things here too
    TargetLookup *lookup;
} Target;

// Reports all the errors that it can find. Returns NULL only if there is no model to go on with, as without a Target.
Target *target_build(Records *records, Diagnostics *diagnostics);
void target_free(Target *target);

// Whether a def has any of the roles. False if it is null.
static inline bool target_is(const Target *target, const Record *record, uint32_t roles) {
    return record && target->roles[record->index] & roles;
}

// What a record stands for. Each gives NULL if the record is null or something else.
const TargetType *target_type(const Target *target, const Record *record); // iPTR is resolved if the Target says how
const TargetIndex *target_index(const Target *target, const Record *record);
const TargetRegister *target_register(const Target *target, const Record *record);
const TargetClass *target_class(const Target *target, const Record *record); // also that of a RegisterOperand
const TargetMode *target_mode(const Target *target, const Record *record);
const TargetForm *target_form(const Target *target, const Record *record);
const TargetInstruction *target_instruction(const Target *target, const Record *record);

const TargetSpace *target_space(const Target *target, int64_t number); // NULL if there is none

// What a HwModeSelect chooses in a hardware mode, or else in the default one, or else NULL. Any other record is
// itself.
const Record *target_select(const Target *target, const Record *record, uint32_t hardware_mode);
uint32_t target_hardware_modes_named(const Target *target, const Record *record); // a bit for each that it lists

// The scalar (`lanes` is 0) or vector type with such elements, or NULL.
const TargetType *target_find_type(const Target *target, bool is_float, uint32_t element_size, uint32_t lanes);

// The part `inner` of the part `outer`, or NULL if no register has one. A null index is the whole.
const TargetIndex *target_compose(const Target *target, const TargetIndex *outer, const TargetIndex *inner);
const TargetRegister *target_sub_register(const TargetRegister *reg, const TargetIndex *index); // NULL if none
bool target_registers_overlap(const TargetRegister *left, const TargetRegister *right);
bool target_register_listed(TargetRegisterList list, const TargetRegister *reg);

static inline bool target_class_has(const TargetClass *class, const TargetRegister *reg) {
    return bitset_has(class->member_set, reg->id);
}

bool target_class_holds(const TargetClass *class, const TargetType *type);
uint32_t target_class_offset(const TargetClass *class, const TargetType *type); // of the type's least significant bit

// Evaluates a register, a class, a RegisterTuples, a list, or a dag of the set operators. Errors are reported in
// `owner`.
TargetRegisterList target_register_set(Target *target, const Value *set, const Record *owner, Diagnostics *diagnostics);

const TargetOperand *target_find_operand(const TargetSignature *signature, const Name *name); // NULL if none
// The same by spelling. It also finds the parts that an operand list of LLVM's names.
const TargetOperand *signature_find(const TargetSignature *signature, const char *name, size_t length);
RecordList target_read_features(Target *target, const Record *record); // its Predicates
bool features_include(RecordList features, const Record *feature);
bool features_include_all(RecordList features, RecordList wanted);
// Fills in the kind, class, mode and type that go with `record`. False if it cannot be an operand.
bool target_describe_operand(const Target *target, const Record *record, TargetOperand *operand);
// Adds a register that an effect names to one of the lists of an instruction or a form, unless it is there.
void target_list_register(Target *target, const TargetRegisterList *list, const TargetRegister *reg);
