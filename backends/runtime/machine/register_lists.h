// Operands that are lists of registers. A set of registers is a number, with a bit for each member of the list.
#ifndef CG_MACHINE_REGISTER_LISTS_H
#define CG_MACHINE_REGISTER_LISTS_H

#include "machine/tables.h"

static inline bool list_has_operand(const RegisterList *list, uint32_t operand) {
    return list && operand - list->start < list->length;
}

// The set that holds only that register; or 0, if it is no member.
uint64_t cg_list_bit(const RegisterList *list, PhysicalRegister physical);

// Whether the variant can have that set. If so, `registers` gets its `length` operands.
bool cg_list_takes(const Machine *machine, const RegisterList *list, uint64_t set, PhysicalRegister *registers);

// The list of an instruction that pushes the register with others, so that saving it takes no room; or NULL.
const RegisterList *cg_list_that_pushes(const Machine *machine, PhysicalRegister physical);

enum { LONGEST_LIST = MAXIMUM_ENCODED_OPERANDS };

#endif
