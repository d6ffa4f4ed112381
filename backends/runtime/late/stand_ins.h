// Instructions that have the same effects on other registers: `inx`, `iny` and `inc` of a cell, or all the copies.
#ifndef CG_LATE_STAND_INS_H
#define CG_LATE_STAND_INS_H

#include "late/flow.h"

typedef struct {
    const CodeFlow *flow;
    AnswerMemo memo;
    ARRAY(Opcode) lists; // each ends with OPCODE_NONE
} StandIns;

// Where in StandIns.lists those start that can take the place of `opcode`, with the same operands but for the choice of
// registers, and before code that reads the `live` flags. The cheapest is first. OPCODE_COPY is that of a pair's half.
// Unless `changed` is NO_OPERAND, they take a number there in place of a register, or the other way round.
uint32_t cg_stand_ins_find(StandIns *stand_ins, Opcode opcode, uint32_t changed, UnitSet live);

// The bits that the instruction copies from its second operand to its first, if it does no more and leaves the `live`
// flags alone. Otherwise 0.
uint32_t cg_stand_ins_copied_bits(const CodeFlow *flow, Opcode opcode, UnitSet live);

#endif
