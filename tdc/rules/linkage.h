// Where a call leaves the return address and a return finds it, read from their effects, and whether that is where the
// ABI says. The first call decides what the ABI leaves open, and an instruction that disagrees with that makes wrong
// code.
#pragma once

#include "tdc/rules/variants.h"

// What the ABI says, and then what the calls add to that.
typedef struct {
    const TargetRegister *stack_pointer;
    const TargetRegister *return_address; // null: a call pushes it
    bool stack_grows_up;

    const TargetRegister *return_stack; // the pointer of another stack, on which calls push; or null
    int64_t stack_bias;                 // as in CallTables
    bool is_swapped;                    // the return address lies in memory with its bytes reversed
} LinkageAbi;

typedef enum { LINK_UNKNOWN, LINK_NOWHERE, LINK_IN_REGISTER, LINK_IN_MEMORY } LinkKind;

// What a call, a tail call or a return does.
typedef struct {
    LinkKind kind;
    const TargetRegister *reg; // that holds the return address, or from which its place is `offset` bytes
    int64_t offset;
    uint32_t bytes;  // in memory
    bool is_swapped; // its bytes are reversed on the way
    int64_t addend;  // is added to it on the way
    int64_t step;    // is added to the stack pointer
    bool is_step_known;
    bool loses_stack;               // the stack pointer is set to something that does not depend on it
    const Term *placing, *stepping; // the effects that say all that; each may be null
} ReturnLink;

typedef enum { DISCORD_NONE, DISCORD_PLACE, DISCORD_SIZE, DISCORD_STEP, DISCORD_OFFSET } Discord;

// The stack pointer is null if the description does not name one.
LinkageAbi linkage_abi(const Terms *terms, const Variants *variants);

// These are for a variant whose control is a call, a tail call or a return.
bool linkage_applies(const Variant *variant);
ReturnLink linkage_of(const Terms *terms, const Variant *variant, LinkageAbi abi);
ReturnLink linkage_wanted(const Terms *terms, const Variant *variant, LinkageAbi abi);
Discord linkage_discord(const Terms *terms, const Variant *variant, LinkageAbi abi);

// Whether it is a return that disagrees with the ABI, on a machine that has one that agrees: `pop {pc}` beside `bx lr`.
bool linkage_is_spare_return(const Terms *terms, const Variants *variants, const Variant *variant);

// Whether it is a call or a tail call to a Label. Only shared code is sure to be within its reach, so no rule has it.
bool linkage_is_near(const Variant *variant);
