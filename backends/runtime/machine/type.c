#include "machine/type.h"

#include <inttypes.h>
#include <stdio.h>

TypeName cg_type_name(ValueType type) {
    TypeName name = {"void"};
    char kind = type_is_float(type) ? 'f' : 'i';
    if (type_is_vector(type))
        (void)snprintf(name.text, sizeof name.text, "v%" PRIu32 "%c%" PRIu32, type_lanes(type), kind,
                       type_element_bits(type));
    else if (type != TYPE_NONE)
        (void)snprintf(name.text, sizeof name.text, "%c%" PRIu32, kind, type_element_bits(type));
    return name;
}
