// The tables that the test program follows. For each slot it keeps a *row*: the value before a case, the value wanted
// after it, and a mask of the bits that count. An order of the script is one of those below, or else the offset of a
// word in the rows, which gets the next of the values.
#ifndef CG_HARDWARE_SCRIPT_H
#define CG_HARDWARE_SCRIPT_H

#include "hardware/trial.h"

typedef enum {
    ORDER_END,
    ORDER_RUN,      // copies the values before to the state and to the wanted ones, and calls the trial
    ORDER_CHECK,    // compares the state with what is wanted, and reports
    ORDER_NEAR,     // the state's address is to be added to the next value
    ORDER_TRIAL,    // takes a text and a function, and fills the masks
    ORDER_NAME,     // takes the name of an instruction
    ORDER_VERDICT,  // its trials are over
    ORDER_BIAS,     // takes a value, which is to be added to the next
    ORDER_STAGE,    // ends the test if anything has failed, and takes a heading
    ORDER_ROWS = 16 // the first offset
} ScriptOrder;

typedef enum { ROW_BEFORE, ROW_WANTED, ROW_MASK, ROW_WORDS } RowWord;

typedef struct {
    uint64_t number;
    const HardwareTrial *trial; // if this is set, the value is the address of `anchor`
    Anchor anchor;
} ScriptValue;

typedef struct {
    const Rig *rig;
    ARRAY(uint32_t) orders;
    ARRAY(ScriptValue) values;
    ARRAY(char) texts;
    bool has_addresses; // of functions among its values; otherwise the trials are counted

    // What the rows hold so far.
    SlotValue *before;
    bool *is_known;
    uint64_t *masks;
} Script;

Script cg_script_new(const Rig *rig, bool has_addresses);

// Empties it, and forgets what the rows hold.
void cg_script_clear(Script *script);

// Of one order, and of all that it has.
uint32_t cg_script_order_bytes(const Rig *rig);
uint32_t cg_script_bytes(const Script *script);

static inline uint32_t script_row(const Rig *rig, uint32_t slot, RowWord word) {
    return ORDER_ROWS + (slot * ROW_WORDS + word) * rig->unit;
}

void cg_script_order(Script *script, ScriptOrder order);
void cg_script_text(Script *script, const char *text, size_t length);

// Gives every slot a value, since nothing may be left to the start-up code.
void cg_script_fill(Script *script, Dice *dice);

// Gives other values to a few slots that earlier cases have left 0, where a stray 0 would go unseen.
enum { MOST_REFRESHED = 2 };
void cg_script_refresh(Script *script, Dice *dice);

// Adds the first so many cases. Notes in each of them how many bytes the script then has.
void cg_script_trial(Script *script, const HardwareTrial *trial, uint32_t case_count);

#endif
