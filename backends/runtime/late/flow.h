// What the passes share that tidy allocated code by what is live in it.
//
// The passes that use this repay their time only where registers are narrow and few, so that most instructions are
// moves, or where bytes count and a few registers give short forms. Such a machine has few enough units for a set of
// them to be passed by value.
#ifndef CG_LATE_FLOW_H
#define CG_LATE_FLOW_H

#include "frame/liveness.h"

// Not if control may come back from a call in a second way.
bool cg_flow_suits(const Code *code);

// By block, how many ways lead to it.
const uint32_t *cg_flow_count_entries(const Code *code);

// Puts an instruction that was removed back in another place, under the same id. `before` is as in a CodeCursor.
void cg_flow_relink(Code *code, BlockId block, InstructionId before, InstructionId id);

// Of a spill or a reload: the register into which its offset will be put. If that is live, it has to step aside.
static inline UnitSet flow_index_units(const CodeFlow *flow, const CodeInstruction *access) {
    return flow->units[flow->cache->tables->moves[code_operands(flow->code, access)[2].value].index];
}

// The type of the registers that are exchanged and copied one by one: a pair's halves, or else those of an address.
static inline ValueType flow_word_type(const CodeFlow *flow) {
    ValueType pair = flow->cache->tables->pair_type;
    return pair ? pair / 2 : TYPE_INTEGER(flow->code->context->machine->data_address_bits);
}

#endif
