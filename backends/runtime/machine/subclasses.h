// A subclass is a set of allocatable registers in order of preference: a class, or what is left of one after further
// constraints. Closing the classes under intersection in advance could take exponential room, and a program meets only
// a handful of the combinations, so each is made when it is first asked for.
#ifndef CG_MACHINE_SUBCLASSES_H
#define CG_MACHINE_SUBCLASSES_H

#include "machine/registers.h"

// Makes the subclass of each class.
void cg_subclasses_derive(RegisterCache *cache);

SubclassId cg_subclasses_intersect(RegisterCache *cache, SubclassId left, SubclassId right);
// The members of `wholes` whose `part` is in `parts`.
SubclassId cg_subclasses_with_part(RegisterCache *cache, SubclassId wholes, PartId part, SubclassId parts);
// Where a value of the type can wait between uses: `own` first, then the classes that are nearer than the stack.
SubclassId cg_subclasses_for_waiting(RegisterCache *cache, const TypeFacts *type, SubclassId own);
const TypeFacts *cg_subclasses_of_type(RegisterCache *cache, ValueType type);

static inline SubclassId subclasses_meet(RegisterCache *cache, SubclassId left, SubclassId right) {
    if (left == right || right == SUBCLASS_ANY)
        return left;
    return left == SUBCLASS_ANY ? right : cg_subclasses_intersect(cache, left, right);
}

// Narrowing to a single register would make every such value fight for it.
static inline bool subclasses_is_roomy(const RegisterCache *cache, SubclassId subclass) {
    return subclass == SUBCLASS_ANY || cache->subclasses.items[subclass].count > 1;
}

static inline bool subclasses_has(const RegisterCache *cache, SubclassId subclass, PhysicalRegister physical) {
    return bitset_has(cache->subclasses.items[subclass].members, physical);
}

#endif
