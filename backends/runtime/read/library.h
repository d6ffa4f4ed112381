// A library: files of IR that join the module only when the program wants a name that one of them defines.
#ifndef CG_READ_LIBRARY_H
#define CG_READ_LIBRARY_H

#include "ir/module.h"

// Gives IR that may define the name, and sets `file` to what messages call it; or gives NULL.
typedef const char *LibraryFinder(const void *finder, const char *name, const char **file, size_t *length);

typedef struct Library {
    LibraryFinder *find;
    const void *finder;
    NameTable settled;         // the names that are not to be asked for, or not again
    ARRAY(const char *) texts; // of the files that have been read
    bool is_being_read;
} Library;

// Each does nothing if the context has no library.

// Reads the file that the library has for a name, unless the module defines that. Says whether it read one.
bool cg_library_supply(Context *context, const char *name);

// Says that something outside the module, such as assembly, defines the name.
void cg_library_withhold(Context *context, const char *name);

// Whether a library's definition must give way to that.
bool cg_library_is_withheld(const Context *context, const char *name);

#endif
