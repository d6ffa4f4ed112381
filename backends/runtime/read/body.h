// The names within one function, which may be used before they are defined, and the checks that must wait for its end.
#ifndef CG_READ_BODY_H
#define CG_READ_BODY_H

#include "read/reader.h"

typedef uint32_t LocalId; // 0 is "none"

// A value or a block. Until a value is defined its leaves are placeholders: nodes of OP_NONE, whose `detail` later
// names the real node.
typedef struct {
    SourceValue value;
    union {
        const char *name;
        uint64_t number;
    };
    uint32_t name_length;
    bool is_numbered;
    BlockId block;       // that defines it, or that it is; NO_BLOCK until then
    uint32_t line;       // of its first mention
    uint32_t phi, entry; // for a block: the last phi that named it, and at which of its entries
} LocalEntry;

// A use that only dominators can justify.
typedef struct {
    LocalId value;
    LocalId block;
    LocalId predecessor; // for a phi's operand; or 0
    uint32_t line;
    bool before_definition; // in the text; never set for a phi's operand
} LocalUse;

// The nodes that compute a constant for a phi, and so belong at the end of a predecessor.
typedef struct {
    NodeId first, end;
    LocalId block, predecessor;
} PhiConstant;

// While a body is being read, Function.block_lists holds the LocalId of each block.
typedef struct Body {
    ARRAY(LocalEntry) locals;
    NameTable named;
    LocalId *numbered; // for numbers below the limit; others count as names
    uint32_t numbered_limit;
    uint64_t next_number;
    LocalId block; // the one being read

    ARRAY(LocalUse) uses;
    ARRAY(PhiConstant) phi_constants;
    uint32_t phi_count;
    bool in_phi, has_placeholders;
    SourceType *result;                  // NULL for void
    struct ExceptionReading *exceptions; // NULL until exceptions.c needs it
} Body;

void cg_body_start(IrReader *reader, Body *body, uint32_t line_count);

// `name` is NULL for what is numbered silently. The current block is the last of the function.
void cg_body_define(IrReader *reader, const Token *name, SourceValue value);
void cg_body_define_block(IrReader *reader, const Token *name);
LocalId cg_body_read_block_name(IrReader *reader);

// The value of that name, which this does not count as a use. It has no type if it is not defined.
SourceValue cg_body_look_up(IrReader *reader, const Token *name);

// Resolves what was used before its definition, runs cg_flow_analyse, and verifies phis and dominance.
void cg_body_finish(IrReader *reader, const FunctionSource *source);

// ---- exceptions.c. The first starts at its word, and the next three after theirs. ----

void cg_read_personality(IrReader *reader);
SourceValue cg_read_invoke(IrReader *reader);
SourceValue cg_read_landing_pad(IrReader *reader);
void cg_read_resume(IrReader *reader);
// The rest of an invoke, once its value is defined.
void cg_read_invoke_targets(IrReader *reader);

// These come before and after cg_flow_analyse.
void cg_exceptions_link(IrReader *reader);
void cg_exceptions_finish(IrReader *reader);

// Where control really comes from, when a phi in `to` says `from`.
BlockId cg_exceptions_way_in(const Body *body, BlockId from, BlockId to);

#endif
