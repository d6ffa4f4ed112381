#include "machine/register_lists.h"

#include "machine/evaluate.h"
#include "support/bits.h"

uint64_t cg_list_bit(const RegisterList *list, PhysicalRegister physical) {
    for (uint32_t i = 0; list->members[i]; i++)
        if (list->members[i] == physical)
            return (uint64_t)1 << i;
    return 0;
}

bool cg_list_takes(const Machine *machine, const RegisterList *list, uint64_t set, PhysicalRegister *registers) {
    if (bits_count(set) != list->length || !evaluate_accepts(machine, list->accepts, (int64_t)set))
        return false;
    for (const PhysicalRegister *member = list->members; *member; member++, set >>= 1)
        if (set & 1)
            *registers++ = *member;
    return !set;
}

const RegisterList *cg_list_that_pushes(const Machine *machine, PhysicalRegister physical) {
    for (Opcode opcode = OPCODE_FIRST_DESCRIBED; opcode < machine->instruction_count; opcode++) {
        const InstructionInfo *info = &machine->instructions[opcode];
        if (info->list && info->properties == INSTRUCTION_STORES &&
            *info->implicit_defs == machine->calls->stack_pointer && cg_list_bit(info->list, physical))
            return info->list;
    }
    return NULL;
}
