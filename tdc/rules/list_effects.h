// The effects of an instruction with a register list, for one length of that.
#pragma once

#include "tdc/rules/variants.h"

// On entry the variant's effects name the list by its first operand. Each that does becomes one for each member, and
// the length and the positions become numbers.
void list_effects_expand(Terms *terms, Variant *variant);
