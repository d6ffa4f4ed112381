// Runs finished code on paper: what is known of each byte of the registers and of the stack near the caller's end, and
// how an instruction's effects change that. Working on bytes makes sub-registers, vector lanes, byte order and a return
// address that is pushed in halves all the same case. The code that writes frames makes no use of this, so check/ can
// judge frames by it, and unwind.c describes them as they really are.
#ifndef CG_FRAME_FACTS_H
#define CG_FRAME_FACTS_H

#include "machine/linkage.h"
#include "mir/code.h"

typedef enum {
    FACT_UNKNOWN,
    // Made from known bytes in a way that cannot be followed. It gets the benefit of the doubt, since a
    // description may keep a return address in a form of its own.
    FACT_LOST,
    FACT_SPOILED, // by the way to a shared routine and back, so nothing may read it
    FACT_NUMBER,  // `value`
    FACT_ENTRY,   // what the register byte at the location `value` held on entry
    FACT_RETURN,  // byte `index` of the return address
    FACT_STACK,   // byte `index` of the caller's stack pointer plus `value`
} FactKind;

typedef struct {
    int32_t value;
    uint8_t kind; // FactKind
    uint8_t index;
    bool lasts; // beyond its block. What the function's body computes does not, which keeps the states few and small.
} ByteFact;

enum { MOST_FACT_BYTES = 64 };

// The least significant byte first.
typedef struct {
    uint32_t count;
    ByteFact bytes[MOST_FACT_BYTES];
} ValueFacts;

// A location is a byte of RegisterInfo.storage, or after those one of the stack within `reach` of the caller's pointer,
// or last one of a separate stack for return addresses.
typedef struct {
    const Code *code;
    const Machine *machine;
    ByteFact *locations;
    uint32_t register_bytes, location_count;
    int32_t reach;
    ReturnStack return_stack; // its pointer is given a number
    // The last addition to the lowest byte of a stack address, whose carry the next byte may take.
    int32_t low_sum_from, low_sum_step;
    bool has_low_sum;
} FrameFacts;

// An instruction, which need not be in the code.
typedef struct {
    const InstructionInfo *info;
    const CodeOperand *operands; // NULL if they are not known
    bool is_framework;           // it is part of the frame, a spill, a call or a return, and not of the function's body
    bool stores_count; // it is such, or passes an argument. Where the program's own stores go is the program's affair.
    bool is_entry;     // it is the call that leads here, as any is that has no operands
} Subject;

// Nothing is known yet.
FrameFacts cg_facts_new(const Code *code, CgArena *arena);

// The location of a register's lowest byte, when it is used at a type. Gives false for a flag or a tuple.
bool cg_facts_locate(const FrameFacts *facts, PhysicalRegister physical, ClassId register_class, ValueType type,
                     uint32_t *location);

// Offsets that name one address have one form. A frame may take most of a small memory, so that form is nearly always
// on the frame's side of the caller's stack pointer.
int64_t cg_facts_wrap(const FrameFacts *facts, int64_t offset);

// The address as the caller's stack pointer plus `offset`.
void cg_facts_stack_address(const FrameFacts *facts, int64_t offset, ValueFacts *address);
bool cg_facts_is_stack_address(const FrameFacts *facts, const ValueFacts *address, int64_t *offset);

void cg_facts_read_register(const FrameFacts *facts, PhysicalRegister physical, ClassId register_class, ValueType type,
                            ValueFacts *value);
// The rest of the register becomes unknown.
void cg_facts_write_register(FrameFacts *facts, PhysicalRegister physical, ClassId register_class, ValueType type,
                             const ValueFacts *value, bool lasts);
void cg_facts_forget_register(FrameFacts *facts, PhysicalRegister physical, FactKind kind);

// These take the value of the stack pointer, and of the pointer of a separate stack for return addresses.
void cg_facts_set_stack_pointer(FrameFacts *facts, int64_t offset);
void cg_facts_set_return_pointer(FrameFacts *facts, uint64_t number);

// NULL if it is out of reach.
ByteFact *cg_facts_stack_byte(const FrameFacts *facts, int64_t offset);
void cg_facts_load(const FrameFacts *facts, int64_t offset, uint32_t size, ValueFacts *value);
void cg_facts_store(FrameFacts *facts, int64_t offset, const ValueFacts *value, bool lasts);

// Whether the address is in the stack for return addresses. If so, sets the `offset` by which to load or store there.
bool cg_facts_is_return_stack(const FrameFacts *facts, uint64_t address, int64_t *offset);

// ---- fact_effects.c ----

void cg_facts_evaluate(const FrameFacts *facts, const Subject *subject, const Expression *expression,
                       ValueFacts *value);

// Does what the instruction does to registers and to the stack.
void cg_facts_execute(FrameFacts *facts, const Subject *subject);

static inline void value_facts_fill(ValueFacts *value, uint32_t count, FactKind kind) {
    value->count = count < MOST_FACT_BYTES ? count : MOST_FACT_BYTES;
    for (uint32_t i = 0; i < value->count; i++)
        value->bytes[i] = (ByteFact){.kind = (uint8_t)kind, .index = (uint8_t)(kind >= FACT_RETURN ? i : 0)};
}

static inline bool value_facts_has(const ValueFacts *value, FactKind kind) {
    for (uint32_t i = 0; i < value->count; i++)
        if (value->bytes[i].kind == kind)
            return true;
    return false;
}

// The lower bytes of two addresses may be the same although the addresses differ.
static inline bool byte_facts_agree(ByteFact first, ByteFact second) {
    uint32_t mask = first.kind == FACT_STACK && first.index < 3 ? UINT32_MAX >> 8 * (3 - first.index) : UINT32_MAX;
    return first.kind == second.kind && !(((uint32_t)first.value ^ (uint32_t)second.value) & mask) &&
           first.index == second.index;
}

#endif
