#include "machine/linked_names.h"

#include <string.h>

const char *cg_name_linked(const Machine *machine, const char *usual) {
    for (const LinkedName *name = machine->syntax->linked_names; name->usual; name++)
        if (strcmp(name->usual, usual) == 0)
            return name->linked;
    return usual;
}

const char *cg_name_usual(const Machine *machine, const char *linked) {
    for (const LinkedName *name = machine->syntax->linked_names; name->usual; name++)
        if (strcmp(name->linked, linked) == 0)
            return name->usual;
    return linked;
}
