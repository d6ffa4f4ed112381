// The program being compiled: the symbols of one or more IR files, linked by name. A function's body stays text until
// its turn comes, so only one function is in memory at a time.
#ifndef CG_IR_MODULE_H
#define CG_IR_MODULE_H

#include "machine/context.h"

typedef uint32_t SymbolId; // 0 is "none"

typedef enum {
    SYMBOL_FUNCTION,
    SYMBOL_DATA,
    SYMBOL_ALIAS, // another name for `target` plus `offset`
    SYMBOL_LABEL, // a block whose address is taken; `target` is its function
} SymbolKind;

typedef enum { LINKAGE_EXTERNAL, LINKAGE_WEAK, LINKAGE_COMMON, LINKAGE_INTERNAL, LINKAGE_PRIVATE } Linkage;
typedef enum { VISIBILITY_DEFAULT, VISIBILITY_HIDDEN, VISIBILITY_PROTECTED } Visibility;

// `size` bytes at `offset` hold the address of `symbol`, less that of `relative_to` if there is one, plus `addend`.
typedef struct {
    uint64_t offset;
    int64_t addend;
    SymbolId symbol, relative_to;
    uint8_t size;
} DataFixup;

typedef struct {
    const char *name; // unique in the module, with no assembler prefix or quoting
    SymbolKind kind;
    Linkage linkage;
    Visibility visibility;
    bool defined;
    bool local; // resolved within the linked program, so it needs no entry in an offset table
    bool constant, per_thread, returns_twice;
    bool retained;       // a root when unreached symbols are dropped
    const char *section; // NULL: the usual one
    uint32_t alignment;  // in bytes; 0 if not known
    const char *file;
    uint32_t line;

    // Data: the first `byte_count` bytes, in the machine's order. The rest are zero.
    uint64_t size, byte_count;
    uint8_t *bytes;
    ARRAY(DataFixup) fixups; // by rising offset

    SymbolId target;
    int64_t offset;
    struct FunctionSource *source; // the reader's note of where the body is
} Symbol;

// A function that runs before or after main.
typedef struct {
    SymbolId function;
    uint32_t priority;
} Structor;

typedef struct Module {
    ARRAY(Symbol) symbols;
    ARRAY(Structor) constructors, destructors;
    struct ModuleIndex *index; // the reader's own: names, types, attribute groups
} Module;

static inline Symbol *module_symbol(const Context *context, SymbolId id) {
    return &context->module->symbols.items[id];
}

// Adds an IR file to the module, which the first call creates. `text` ends with a NUL and outlives the module.
void cg_module_read(Context *context, const char *file, const char *text, size_t length);

// The visible symbol of that name, or 0.
SymbolId cg_module_find(const Context *context, const char *name);

// The same, but declares a function if there is none: for library routines.
SymbolId cg_module_routine(Context *context, const char *name);

// A new private, local, defined symbol with a unique name that starts with `stem`: a constant, a jump table or a label.
SymbolId cg_module_add_private(Context *context, SymbolKind kind, const char *stem);

#endif
