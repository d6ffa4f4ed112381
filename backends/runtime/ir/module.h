// The program being compiled: the symbols of one or more IR files, linked by name. A function's body stays text until
// its turn comes, so only one function is in memory at a time.
//
// The module is read-only while a function is being compiled. The symbols that a function needs besides wait in its
// Additions until it is finished: see ir/additions.h.
#ifndef CG_IR_MODULE_H
#define CG_IR_MODULE_H

#include "ir/properties.h"
#include "machine/context.h"
#include "support/name_table.h"

typedef uint32_t SymbolId; // 0 is "none"

typedef enum {
    SYMBOL_FUNCTION,
    SYMBOL_DATA,
    SYMBOL_ALIAS, // another name for `target` plus `offset`
    SYMBOL_LABEL, // a block whose address is taken; `target` is its function
} SymbolKind;

typedef enum { LINKAGE_EXTERNAL, LINKAGE_WEAK, LINKAGE_COMMON, LINKAGE_INTERNAL, LINKAGE_PRIVATE } Linkage;
typedef enum { VISIBILITY_DEFAULT, VISIBILITY_HIDDEN, VISIBILITY_PROTECTED } Visibility;
typedef enum { PROTECT_NEVER, PROTECT_LARGE_BUFFERS, PROTECT_STRONGLY, PROTECT_ALWAYS } StackProtection;

// `size` bytes at `offset` hold the address of `symbol`, less that of `relative_to` if there is one, plus `addend`.
typedef struct {
    uint64_t offset;
    int64_t addend;
    SymbolId symbol, relative_to;
    uint8_t size;
} DataFixup;

// What one IR file says of itself.
typedef struct {
    const char *name;
    Property triple, layout; // the value is NULL if it is not stated
    Properties flags;
    ARRAY(const struct Metadata *) units; // of its debug information
    ARRAY(const char *) assembly;         // its lines at file scope
    PhysicalRegister *kept_registers;     // for its global register variables; ends with 0, or is NULL
} ModuleFile;

typedef struct {
    const char *name; // unique in the module, with no assembler prefix or quoting
    SymbolKind kind;
    Linkage linkage;
    Visibility visibility;
    bool defined;
    bool local; // resolved within the linked program, so it needs no entry in an offset table
    bool constant, per_thread, returns_twice;
    bool has_unwind_table; // a function that the program itself may have to unwind
    bool wants_sharing;    // a function that is to be as small as possible: see share/share.h
    uint8_t protection;    // StackProtection
    bool has_fixed_offset; // a thread-local that the IR says is at one distance from every thread's pointer
    bool needs_locator;    // a thread-local whose address takes a call: see ir/addressing.h
    bool has_private_name; // code names it by a second label, which no other library can take over
    bool kept_by_linker;   // even if nothing refers to it
    bool retained;         // a root when unreached symbols are dropped
    bool is_code;          // a function, a label, or an alias of one
    uint8_t space;         // the number of the memory space that it lies in
    const char *section;   // NULL: the usual one
    const char *group;     // its comdat, or NULL
    uint32_t alignment;    // in bytes; 0 if not known
    const char *file;
    uint32_t line;
    const ModuleFile *origin; // NULL if the compiler made the symbol
    Properties attributes;    // those in quotes, of the definition or else of the first declaration
    const char *convention;   // of a function, as in Signature
    SymbolId fixed_frame;     // the variable that holds a function's frame, or 0: see fixed_frames.h

    // Data: the first `byte_count` bytes, in the machine's order. The rest are zero.
    uint64_t size, byte_count;
    uint8_t *bytes;
    ARRAY(DataFixup) fixups; // by rising offset

    // A variable that lies with others: the first of them, how far after that, the next, round in a circle, and the
    // last up to itself that is aligned as an address is. All are 0 for any other symbol. See ir/neighbours.h.
    SymbolId leader, next_neighbour, aligned_neighbour;
    uint64_t distance;

    SymbolId target;
    int64_t offset;
    struct FunctionSource *source;     // the reader's note of where the body is
    const struct Metadata *subprogram; // of a function that has debug information
} Symbol;

// A function that runs before or after main.
typedef struct {
    SymbolId function;
    uint32_t priority;
    SymbolId key; // it is dropped with the group of this symbol; or 0
} Structor;

// See ir/stack_guard.h.
typedef struct {
    SymbolId variable; // 0 if a rule gives it
    const char *lack;  // why there is none; or NULL
} StackGuard;

typedef struct Module {
    ARRAY(const ModuleFile *) files;
    ARRAY(Symbol) symbols;
    ARRAY(Structor) constructors, destructors;
    bool is_whole_program; // no linker is to come, and no system's libraries
    bool wants_sharing;    // some function does
    struct SharingPlan *sharing;
    SymbolId first_rehearsed; // the first that was added in the rehearsal for that; or 0
    StackGuard guard;
    NameTable names;           // to the SymbolId
    NameTable shared;          // from the key of an addition that was merged, to the SymbolId
    uint32_t last_suffix;      // of the names that were made unique
    struct ModuleIndex *index; // the reader's own
} Module;

// The symbols that compiling one function has made. Their ids start at FIRST_ADDED_SYMBOL.
typedef struct Additions {
    ARRAY(Symbol) symbols;
    ARRAY(Span) keys;              // for each symbol; empty unless other functions may share it
    NameTable by_key;              // to the SymbolId
    ARRAY(SymbolId) unused_labels; // of the module or added: no jump in the function goes to them
} Additions;

#define FIRST_ADDED_SYMBOL ((SymbolId)1 << 31)

// A symbol of the module, or one that the function being compiled has added.
static inline Symbol *module_symbol(const Context *context, SymbolId id) {
    return id < FIRST_ADDED_SYMBOL ? &context->module->symbols.items[id]
                                   : &context->additions->symbols.items[id - FIRST_ADDED_SYMBOL];
}

static inline bool symbol_is_visible(const Symbol *symbol) {
    return symbol->linkage != LINKAGE_INTERNAL && symbol->linkage != LINKAGE_PRIVATE;
}

static inline bool symbol_is_all_zeros(const Symbol *symbol) {
    uint64_t zeros = 0;
    while (zeros < symbol->byte_count && !symbol->bytes[zeros])
        zeros++;
    return zeros == symbol->byte_count && !symbol->fixups.count;
}

// The distance between two symbols is the same wherever the program is loaded. An address is not.
static inline bool symbol_holds_addresses(const Symbol *symbol) {
    for (uint32_t i = 0; i < symbol->fixups.count; i++)
        if (!symbol->fixups.items[i].relative_to)
            return true;
    return false;
}

// What a formula's leaf, such as `is_local`, says of the symbol. 0 if it asks something else.
static inline int64_t symbol_answer(const Symbol *symbol, Operator question) {
    switch (question) {
    case OP_IS_LOCAL: return symbol->local;
    case OP_IS_THREAD_LOCAL: return symbol->per_thread;
    case OP_IS_CODE: return symbol->is_code;
    case OP_MEMORY_SPACE: return symbol->space;
    default: return 0;
    }
}

// Fills in what follows from its kind, for a symbol that is being added.
static inline Symbol symbol_located(const Machine *machine, Symbol symbol) {
    symbol.is_code = symbol.kind == SYMBOL_FUNCTION || symbol.kind == SYMBOL_LABEL;
    symbol.space = symbol.is_code ? machine->spaces->code_space : symbol.space;
    return symbol;
}

// How far a pointer to it is shifted left from the machine's address. A pointer to code is that address itself.
static inline uint32_t symbol_pointer_shift(const Machine *machine, const Symbol *symbol) {
    return symbol->is_code ? 0 : space_shift(machine->spaces, symbol->space);
}

// The section that the program or its memory space names for it, or NULL.
static inline const char *symbol_section(const Machine *machine, const Symbol *symbol) {
    return symbol->section || symbol->is_code ? symbol->section : machine->spaces->spaces[symbol->space].section;
}

// Something that the compiler made: a constant, a jump table or a label.
static inline Symbol symbol_private(SymbolKind kind, const char *name) {
    return (Symbol){.name = name, .kind = kind, .linkage = LINKAGE_PRIVATE, .defined = true, .local = true};
}

// The symbol of that name, or 0. The first finds only those that other files can see.
SymbolId cg_module_find(const Context *context, const char *name);
SymbolId cg_module_find_any(const Context *context, const char *name);

// A module that later merges do not change. It shares the rest, so it serves only until another file is read.
Module *cg_module_copy(const Module *module, CgArena *arena);

// ---- Changes: only while files are read, and while additions are merged. Names are not copied. ----

void cg_module_create(Context *context);

// No symbol may have the name yet.
SymbolId cg_module_add(Context *context, Symbol symbol);
void cg_module_rename(Context *context, SymbolId id, const char *name);

// The stem with a number, such as "table.3", which no symbol has.
const char *cg_module_unique_name(Context *context, const char *stem);

// The symbol of that name. If there is none, this declares a function, with a copy of the name.
SymbolId cg_module_routine(Context *context, const char *name);

// A symbol_private with a unique name that starts with `stem`.
SymbolId cg_module_add_private(Context *context, SymbolKind kind, const char *stem);

#endif
