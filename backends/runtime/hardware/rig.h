// The rig is what surrounds the instructions under test. The program has one variable, the *state*:
//
//     homes | outcome | registers | memory
//
// A trial saves in the homes what its caller needs, loads every register from the state, runs its instructions, and
// stores every register back. Their loads and stores are aimed at the memory part. The outcome has a bit for each flag
// that a branch can read, and one for the way that the trial went. All but the homes is cut into *slots* as wide as an
// address, which are what the program sets and compares.
#ifndef CG_HARDWARE_RIG_H
#define CG_HARDWARE_RIG_H

#include "hardware/facts.h"
#include "machine/units.h"
#include "simulate/simulator.h"

// A register must hold the state's address, unless the machine has absolute ones. So that it can be tested too, there
// are two such bases, and each trial takes the *side* of one.
enum { SIDE_COUNT = 2, MOST_CONDITIONS = 6, MOST_SETTERS = 3, TABLE_BYTES = 32, NO_HOME = -1 };

typedef enum {
    LOADED_WITH_THE_REST,
    LOADED_LATE,      // calls change it, so each trial loads and stores it by itself
    LOADED_IF_WANTED, // likewise, but only a trial that needs it: a stack pointer
} PieceTime;

// A register that one load fills, perhaps by way of a carrier.
typedef struct {
    PhysicalRegister physical, carrier;
    PhysicalRegister root;                // that has the slots: itself, or the pair that it is half of
    PhysicalRegister keepers[SIDE_COUNT]; // holds the caller's value until there is a base to reach the home from
    uint16_t bits, root_bits;
    uint8_t time;         // PieceTime
    int32_t offset, home; // in the state
} RigPiece;

typedef struct {
    PhysicalRegister root; // 0 if it holds no register
    uint16_t first_bit;
    Fields span;
    bool is_junk; // it lies beside the outcome, and is overwritten with that
} RigSlot;

// A value that only the linker knows. Others are counted from one.
typedef enum {
    ANCHOR_NONE,
    ANCHOR_STATE,
    ANCHOR_TABLE, // constants in another memory space
    ANCHOR_TAKEN, // the labels of a trial: where a jump is to go,
    ANCHOR_NEXT,  // the place after its last instruction,
    ANCHOR_VIA,   // and where a call is to go that leads to a return
    ANCHOR_COUNT,
} Anchor;

// An instruction with its operands. The id of a symbol or a label is an Anchor.
typedef struct {
    Opcode opcode;
    CodeOperand *operands;
    MicroList micros;
} TrialStep;

// Something that a branch can tell about the flags.
typedef struct {
    TrialStep branch;
    bool is_inverted;
    const char *name;
} RigCondition;

// The call or the return that compiled code has.
typedef struct {
    Opcode opcode;
    const CodeOperand *operands;
} RigTransfer;

typedef struct {
    Context *context;
    const Machine *machine;
    CgArena *arena; // the module's
    Simulator *simulator;
    const EffectFacts *facts;
    RigTransfer call, ret;

    // From cg_rig_find_pieces.
    uint32_t unit, unit_bits; // of a slot
    bool is_absolute;
    PhysicalRegister bases[SIDE_COUNT];
    PhysicalRegister call_register; // for the address, on a machine with no direct call
    ARRAY(RigPiece) pieces;
    uint64_t *overlaps; // for each register, a bit for each register
    uint64_t *held_units;
    const uint64_t *free_units; // that a function may change
    RigRegisters flags;         // those that ordinary instructions change
    RigRegisters kept_zeros;    // that the ABI keeps so, and that an instruction's text may count on

    // From cg_rig_lay_out.
    const RigPiece *marker; // carries the outcome
    ARRAY(RigSlot) slots;
    uint32_t first_offset, size, alignment; // of the state, in bytes
    uint32_t outcome_slot, first_memory_slot;
    int32_t marker_offset;
    uint8_t table_space; // where only constants lie; 0 if the machine has no such space
    uint8_t table[TABLE_BYTES];
    SymbolId state_symbol, table_symbol;

    // From cg_flags_study. The setters run after the registers are loaded, to give the flags values.
    ARRAY(TrialStep) setters;
    ARRAY(RigCondition) conditions;
    RigRegisters set_flags;
    RigRegisters spoiled[2]; // flags that the rig itself changes round a trial: with no stack pointer, and with one

    struct ModelCells *cells;
    struct GlueRoutines *routines;
} Rig;

// Declares `piece`.
#define FOR_EACH_PIECE(rig)                                                                                            \
    for (RigPiece *piece = (rig)->pieces.items; piece < (rig)->pieces.items + (rig)->pieces.count; piece++)

// Decides which registers the test loads and stores, and how.
void cg_rig_find_pieces(Rig *rig);

// Gives them slots and homes. `marker` is set.
void cg_rig_lay_out(Rig *rig);

// The load or the store of the register's lowest `bits` at that offset from the base, or NULL.
const Move *cg_rig_find_access(const Rig *rig, MoveKind kind, const RigPiece *piece, PhysicalRegister base,
                               int64_t offset);

// Whether the test gives all of the register a value, and looks at it afterwards.
bool cg_rig_holds(const Rig *rig, PhysicalRegister physical);

static inline bool rig_overlaps(const Rig *rig, PhysicalRegister first, PhysicalRegister second) {
    return bitset_has(rig->overlaps + first * bitset_words(rig->machine->registers->register_count), second);
}

bool cg_rig_overlaps_any(const Rig *rig, const RigRegisters *registers, PhysicalRegister physical);
bool cg_rig_is_stack_pointer(const Rig *rig, PhysicalRegister physical);

static inline const RegisterInfo *rig_register(const Rig *rig, PhysicalRegister physical) {
    return &rig->machine->registers->registers[physical];
}

static inline const InstructionInfo *rig_info(const Rig *rig, Opcode opcode) {
    return &rig->machine->instructions[opcode];
}

static inline bool rig_has_instruction(const Rig *rig, Opcode opcode) {
    return context_has_features(rig->context, rig_info(rig, opcode)->features);
}

static inline uint32_t rig_slot_offset(const Rig *rig, uint32_t slot) {
    return rig->first_offset + slot * rig->unit;
}

// The bits of the outcome, above those of the conditions. The second is always set, which shows that it was stored.
static inline uint32_t rig_taken_bit(const Rig *rig) {
    return 1U << rig->conditions.count;
}

static inline uint32_t rig_present_bit(const Rig *rig) {
    return 2U << rig->conditions.count;
}

static inline ValueType rig_marker_type(const Rig *rig, const RigPiece *marker) {
    return TYPE_INTEGER(marker->bits < rig->unit_bits ? marker->bits : rig->unit_bits);
}

#endif
