// What IR says as a name with a value: a function's string attributes, and a file's module flags. The reader passes
// all of them on, and read/terms.c lists which ones someone acts on.
#ifndef CG_IR_PROPERTIES_H
#define CG_IR_PROPERTIES_H

#include "support/arena.h"

#include <string.h>

typedef struct {
    const char *name;
    const char *value; // empty if there is none; a number is in decimal
    uint32_t line;
} Property;

typedef ARRAY(Property) Properties;

// The last of that name, which is the one that counts, or NULL.
static inline const Property *properties_find(const Properties *properties, const char *name) {
    for (uint32_t i = properties->count; i-- > 0;)
        if (strcmp(properties->items[i].name, name) == 0)
            return &properties->items[i];
    return NULL;
}

// NULL if there is no such property.
static inline const char *properties_value(const Properties *properties, const char *name) {
    const Property *property = properties_find(properties, name);
    return property ? property->value : NULL;
}

#endif
