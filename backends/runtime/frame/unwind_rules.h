// Frame information, as DWARF has it: for each instruction a row of rules that lead to the caller's registers.
//
// The first rule of a row gives the frame's address, DWARF's CFA, which is the value that the caller's stack pointer
// has. Each other rule is for one column: a register by its DWARF number, or the return address. Offsets count bytes.
#ifndef CG_FRAME_UNWIND_RULES_H
#define CG_FRAME_UNWIND_RULES_H

#include "machine/context.h"
#include "support/dwarf_bytes.h"

typedef enum {
    UNWIND_SAME,           // the register still holds the value
    UNWIND_LOST,           // it is nowhere that can be said
    UNWIND_IN_REGISTER,    // `base` holds it
    UNWIND_IN_FRAME,       // it is in memory at the frame's address plus `offset`
    UNWIND_AT_REGISTER,    // it is in memory at `base` plus `offset`
    UNWIND_IN_FIXED_FRAME, // it is in memory at the function's fixed frame plus `offset`
    UNWIND_FRAME_PLUS,     // it is the frame's address plus `offset`
    UNWIND_REGISTER_PLUS,  // it is `base` plus `offset`
    // The same, while only one half of `base` has been written: `lag` is first added to the low half, with no carry.
    UNWIND_TORN_REGISTER_PLUS,
    // A return address that is being popped from the frame's address plus `offset`: `base` holds the half that came
    // first, and `lag` is the register with the other, or -1 while that is still in memory.
    UNWIND_IN_HALVES,
} UnwindKind;

enum { FRAME_COLUMN = NO_DWARF_NUMBER };

typedef struct {
    UnwindKind kind;
    uint16_t column, base; // DWARF numbers
    int64_t offset, lag;
} UnwindRule;

// All the rows of a function have the same columns, in the same order.
enum { FRAME_RULE, RETURN_RULE };

typedef struct {
    uint32_t count;
    uint32_t last_start; // the place in Code.order of the last block that starts with this row
    UnwindRule rules[];
} UnwindRow;

static inline bool unwind_rules_agree(const UnwindRule *first, const UnwindRule *second) {
    return first->kind == second->kind && first->base == second->base && first->offset == second->offset &&
           first->lag == second->lag;
}

// A value that lies on a stack before the function starts.
typedef struct {
    uint16_t column;
    UnwindKind kind; // UNWIND_IN_FRAME, UNWIND_AT_REGISTER for the return stack, or UNWIND_LOST if it is on neither
    int64_t place;   // its offset from the frame's address, or its address
} PushedValue;

enum { MOST_PUSHED_REGISTERS = 16 };

// What a function finds on entry.
typedef struct {
    PushedValue way_back;
    PhysicalRegister link;                        // holds the return address instead; or 0
    PushedValue registers[MOST_PUSHED_REGISTERS]; // that an interrupt has saved
    uint32_t register_count;
    int64_t extra_bytes;                     // that the way back takes off the stack beyond what a call puts there
    uint64_t pointer, pointer_of_the_caller; // of the return stack, as numbers that stand for any
} Arrival;

// `handler` is NULL for a function that is called.
Arrival cg_unwind_arrival(const Context *context, const HandlerConvention *handler);

// The rules that hold at the first instruction of a function that is called. Gives how many there are.
enum { MOST_RULES_ON_ENTRY = 3 };
uint32_t cg_unwind_rules_on_entry(const Context *context, UnwindRule rules[MOST_RULES_ON_ENTRY]);

// Whether the rule takes one of DWARF's expressions, which no directive but .cfi_escape can say.
bool cg_unwind_needs_expression(const UnwindRule *rule);

// Appends the instruction of DWARF that sets the rule, for a table whose offsets are multiplied by this factor. For a
// fixed frame, the last four bytes are zeros in the place of its address.
enum { UNWIND_OFFSET_FACTOR = -1 };
void cg_unwind_encode(DwarfBytes *out, const Machine *machine, const UnwindRule *rule);

#endif
