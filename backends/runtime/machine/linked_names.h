// A function may have one name in the IR and another in the machine's libraries. Each of these gives back the name that
// it was given if there is no other.
#ifndef CG_MACHINE_LINKED_NAMES_H
#define CG_MACHINE_LINKED_NAMES_H

#include "machine/tables.h"

const char *cg_name_linked(const Machine *machine, const char *usual);
const char *cg_name_usual(const Machine *machine, const char *linked);

#endif
