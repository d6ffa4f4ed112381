// The machine code of the test. A trial's function is
//
//     call ENTER; load the late registers; the steps; store the late registers; call OBSERVE
//
// ENTER saves the caller's registers, loads the rest from the state, and runs the setters. OBSERVE turns the flags and
// the way that the trial went into a number, and calls LEAVE, which stores the registers and restores the caller's.
// Where calls leave their return address in a register, LEAVE returns straight to the trial's caller.
#ifndef CG_HARDWARE_GLUE_H
#define CG_HARDWARE_GLUE_H

#include "hardware/trial.h"
#include "mir/edit.h"

typedef enum { GLUE_ENTER, GLUE_OBSERVE, GLUE_LEAVE } GlueKind;

// Each OBSERVE branches only on conditions that are known, so that no undefined flag decides anything.
typedef struct {
    uint8_t kind, side;
    bool is_taken;
    uint32_t conditions;
    SymbolId symbol;
    bool is_called;
} GlueRoutine;

typedef struct GlueRoutines {
    ARRAY(GlueRoutine) all;
} GlueRoutines;

typedef struct {
    Rig *rig;
    CodeCursor cursor;
    uint32_t side;
    int64_t displacement; // of the base from the start of the state
} GlueWriter;

// ---- glue.c ----

// The code is in the function arena, which this empties first.
GlueWriter cg_glue_start(Rig *rig, SymbolId symbol, uint32_t side);
Code *cg_glue_finish(const GlueWriter *writer);

// A block that is in no place yet, and its placing.
BlockId cg_glue_new_block(const GlueWriter *writer);
void cg_glue_enter_block(GlueWriter *writer, BlockId block);

void cg_glue_jump(const GlueWriter *writer, Opcode opcode, BlockId to);
void cg_glue_copy(const GlueWriter *writer, PhysicalRegister to, PhysicalRegister from);

// Points the base at the state, if there is a base.
void cg_glue_set_base(GlueWriter *writer);

// These overwrite the piece's carrier. `cg_glue_rest` then puts the base back where the routines expect it.
void cg_glue_load(GlueWriter *writer, const RigPiece *piece, int64_t offset);
void cg_glue_store(GlueWriter *writer, const RigPiece *piece, int64_t offset);
void cg_glue_rest(GlueWriter *writer);

SymbolId cg_glue_new_symbol(const Rig *rig, const char *stem);
void cg_glue_return(const GlueWriter *writer);

// Notes that the routine is called. The second is for the end of a function.
void cg_glue_call(const GlueWriter *writer, GlueRoutine routine);
void cg_glue_go_on_with(const GlueWriter *writer, GlueRoutine routine);

// Sets Rig.marker.
void cg_glue_choose_marker(Rig *rig);

Code *cg_glue_write_routine(Rig *rig, GlueRoutine routine);

// ---- rehearsal.c ----

typedef enum {
    REHEARSE_KEEPERS, // copies the registers that have keepers there and back
    REHEARSE_STORES,  // sets the base, and stores the pieces
    REHEARSE_LOADS,   // and also loads each again
    REHEARSE_SETTER,  // only runs one of the instructions that give the flags values
} RehearsalKind;

typedef struct {
    RehearsalKind kind;
    ARRAY(const RigPiece *) pieces; // which all take the same instructions
    const TrialStep *setter;
    uint64_t signature; // a hash of those
    Opcode subject;
    SymbolId symbol;
} GlueRehearsal;

typedef ARRAY(GlueRehearsal) GlueRehearsals;

GlueRehearsals cg_rehearsals_find(Rig *rig);
Code *cg_rehearsal_write(Rig *rig, const GlueRehearsal *rehearsal);

// ---- stub.c ----

// Whether the trial's label is within reach.
bool cg_stub_reaches(const Rig *rig, const HardwareTrial *trial);

// The symbol for an anchor of the trial, or with ANCHOR_NONE for its function.
SymbolId cg_stub_symbol(const Rig *rig, const HardwareTrial *trial, Anchor anchor);

Code *cg_stub_write(Rig *rig, const HardwareTrial *trial);

// Sets Rig.spoiled.
void cg_stub_find_spoiled_flags(Rig *rig);

#endif
