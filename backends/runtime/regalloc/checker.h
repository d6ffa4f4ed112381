// What the checker's files share. None of them includes anything of the allocator's.
//
// The checker takes each read of the finished code and runs backwards. In the selector's code it follows the bits that
// are meant, through copies, to the instruction or phi that made them. In the finished code it follows the bits that
// are really read, through moves, slots and every incoming edge. Both trails must end at the same bits of the same
// write. A block is entered once for each value and place, so the work grows as the live ranges do. The claims
// about one value are settled together, so only that value's blocks have to be remembered at a time.
#ifndef CG_REGALLOC_CHECKER_H
#define CG_REGALLOC_CHECKER_H

#include "regalloc/check.h"
#include "support/bits.h"

// Bits of a holder: an outermost physical register, or, numbered after those, a virtual register or a slot.
typedef struct {
    uint32_t holder;
    int32_t low, high;
} Bits;

// Stands for an operand's index: IMPLICIT + n is the nth implicit def.
enum { IMPLICIT = 1 << 16, UNDEFINED_BITS = 1 << 17 };

typedef struct {
    uint32_t instruction, operand;
    int32_t low, high;
    int32_t base; // the holder's bit that is bit 0 of the operand
} Write;

// All the writes of one version of the code, by holder and then in order.
typedef struct {
    const Code *code;
    uint32_t *first_writes;
    Write *writes;
    BlockId *blocks; // of each instruction
} History;

// Where bits were made. If `instruction` is NO_ORIGIN, they are those that register `operand` came with.
typedef struct {
    uint32_t instruction, operand;
    int32_t offset;
} Source;

// At the point before instruction `before` in `block`, `place` must hold bits from `source`.
typedef struct {
    Bits place;
    Source source;
    BlockId block;
    uint32_t before;
    InstructionId reader; // the finished instruction that depends on it
} Claim;

// A hash set, which takes no account of `before` or `reader`.
typedef struct {
    Claim *entries;
    uint32_t count, capacity;
} ClaimSet;

typedef struct {
    Claim claim;
    uint32_t next; // about the same source; 0 ends the list
} WaitingClaim;

// The claims that are still to be settled, in a list for each source.
typedef struct {
    ARRAY(WaitingClaim) waiting;
    uint32_t spare;             // a list of the entries that can be used again
    uint32_t *first;            // by instruction of the selector's
    ARRAY(InstructionId) queue; // the sources to settle
    bool *is_queued;            // by instruction of the selector's
} Claims;

typedef struct {
    Context *context;
    const RegisterTables *tables;
    const Origin *origins;
    const uint64_t *reserved_units;
    History before, after;
    PhysicalRegister *outermost;                 // by register, once it has been asked for
    uint32_t *first_predecessors, *predecessors; // in the finished code
    uint32_t *ways_in;                           // by block of the selector's: scratch for one phi
    uint32_t *latest_calls, *other_calls;        // by instruction: see check.c
    Claims claims;
    ClaimSet entered; // those made at the starts of blocks, about the source in hand; in the pass arena
    ClaimSet crossed; // those that have been followed through their phi
} Checker;

// One past the last instruction of a block, whose ids are consecutive.
static inline InstructionId block_end(const CodeBlock *block) {
    return block->last ? block->last + 1 : 0;
}

_Noreturn void cg_checker_fail(const Checker *checker, uint32_t index, const char *format, ...) PRINTF_LIKE(3, 4);

bool cg_checker_is_reserved(const Checker *checker, uint32_t physical);
// The move that an instruction with no origin is, and its two registers; a slot counts as register 0.
const Move *cg_checker_identify_move(const Checker *checker, uint32_t index, PhysicalRegister *to,
                                     PhysicalRegister *from);
// Checks all that needs no data flow: order, opcodes, constants, classes, ties, early clobbers and branch targets.
void cg_checker_check_shape(Checker *checker);

// ---- check_claims.c ----

void cg_claims_add(Checker *checker, Claim claim);
// Gives false if none is waiting about that source.
bool cg_claims_take(Claims *claims, InstructionId source, Claim *claim);
// Adds to the set, and says whether the claim is new to it.
bool cg_claims_remember(CgArena *arena, ClaimSet *set, Claim claim);

// ---- check_history.c ----

// One piece of a register: all of it, or a lane of a tuple. `offset` is its place within the register.
typedef struct {
    Bits bits;
    int32_t offset;
} Stripe;

enum { MOST_STRIPES = 32 };

uint32_t cg_history_stripes(Checker *checker, uint32_t physical, Stripe stripes[MOST_STRIPES]);
// The bits of a slot that an OPCODE_SPILL or OPCODE_RELOAD touches.
Bits cg_history_slot_bits(const Checker *checker, const CodeInstruction *instruction);
void cg_history_record(Checker *checker, History *history, const Code *code, bool finished);
// The last write before an instruction that touches the bits, or NULL if there is none from `earliest` on.
const Write *cg_history_last_write(const History *history, Bits bits, uint32_t earliest, uint32_t before);

#endif
