// The simulator's state, which its parts share.
//
// An instruction is translated, the first time that it runs, into micro-operations on cells of 64 bits. Registers,
// temporaries and constants are all cells, and vectors are taken apart, so the loop that runs them knows only scalars.
#ifndef CG_SIMULATE_SIMULATOR_H
#define CG_SIMULATE_SIMULATOR_H

#include "emit/symbols.h"
#include "machine/linkage.h"
#include "machine/registers.h"
#include "machine/timing.h"
#include "simulate/operators.h"
#include "simulate/simulate.h"
#include "support/memo.h"

#include <inttypes.h>

// ---- Cells ----

typedef struct {
    uint64_t value, poison;
} StateCell;

// The registers come first, then the temporaries, which all instructions share, then the constants.
typedef uint32_t CellId;
enum { TEMPORARY_COUNT = 1 << 13 };

// `count` bits of a cell, from `shift` up.
typedef struct {
    CellId cell;
    uint8_t shift, count;
    bool alone; // the cell's other bits are zero
} BitField;

static inline uint64_t field_mask(BitField field) {
    return bits_mask(field.count) << field.shift;
}

// Where the bits of a register or a value are, from the least significant up.
typedef struct {
    ARRAY(BitField) fields;
    uint32_t width;
} Fields;

void cg_span_append(CgArena *arena, Fields *span, Fields more);
Fields cg_span_slice(CgArena *arena, Fields span, uint32_t first, uint32_t width);

// For spans of up to 128 bits.
Scalar cg_span_read(const Simulator *simulator, Fields span);
void cg_span_write(Simulator *simulator, Fields span, Scalar scalar);

// ---- Registers ----

typedef struct {
    Fields span;
    PhysicalRegister whole; // the register whose other bits become zero when this is written, or 0
    uint16_t offset;        // in that one
} RegisterLayout;

// Makes the cells of the registers, all poison.
void cg_registers_lay_out(Simulator *simulator);

// By its name or another that the assembler knows; 0 if there is none. Of two with one name, it is the wider.
PhysicalRegister cg_registers_find(const Machine *machine, Span name);

// The bits of the register that hold a value of `type`.
Fields cg_registers_span(Simulator *simulator, CgArena *arena, PhysicalRegister physical, ValueType type);
void cg_registers_poison(Simulator *simulator, PhysicalRegister physical);

// Sets a register as an instruction would, but with poison in what `type` does not cover.
void cg_registers_write(Simulator *simulator, PhysicalRegister physical, ValueType type, Scalar scalar);

// ---- Memory ----

typedef enum {
    BYTE_WRITABLE = 0,
    BYTE_PROTECTED = 1, // a constant, or padding between objects: a store may not change it
    BYTE_UNMAPPED = 2,
    // Only in an image. These are bits, which may go with the others.
    BYTE_DEVICE = 4,
    BYTE_CODE = 8, // an instruction has been made from it
} ByteState;

typedef uint32_t LoadedId; // 0 is the host, to which main returns

enum { PAGE_BYTES = 1 << 14 };

// Each array has a spare word at its end, so that a whole word can be read at any offset.
typedef struct {
    uint8_t values[PAGE_BYTES + 8], poison[PAGE_BYTES + 8], states[PAGE_BYTES + 8];
    uint64_t start;
    LoadedId *steps; // in an image: the instruction at each offset, or 0. NULL until there is one.
} MemoryPage;

typedef struct {
    uint64_t start, size;
    ByteState state;
} MemoryRange;

typedef struct {
    uint64_t address, size;
    uint32_t next_free; // 1 + its index, or 0
    bool live;
} HeapBlock;

// One memory space. Only space 0 has a stack and a heap.
typedef struct {
    MemoryPage **pages;          // made on first use
    uint64_t address_mask, size; // like all that follow, of bytes
    uint8_t space;               // its number, in an image
    uint32_t shift;              // from the address in an effect to that of its first byte
    uint64_t data_start, data_end;
    uint64_t ceiling; // of the data, the stack and the heap: the size, unless ports lie above them
    uint64_t padding; // between objects
    uint64_t stack_start, stack_end, heap_top;
    ARRAY(MemoryRange) ranges; // that a new page starts with; a later one wins
    // An image may use any address. Its pages from `size` up are found by their numbers, which give 1 + an index here.
    ARRAY(MemoryPage *) far_pages;
    AnswerMemo far_indices;
    ARRAY(HeapBlock) blocks;  // by rising address
    uint32_t free_blocks[65]; // by the logarithm of their capacity: 1 + the index of the first, or 0
} Memory;

// Gives the bytes a state, and makes them poison.
void cg_memory_map(Simulator *simulator, Memory *memory, uint64_t address, uint64_t size, ByteState state);
void cg_memory_protect(Simulator *simulator, Memory *memory, uint64_t address, uint64_t size);

// Gives the bytes a state, with no work for the pages that are never used.
void cg_memory_declare(Simulator *simulator, Memory *memory, MemoryRange range);

MemoryPage *cg_memory_page(Simulator *simulator, Memory *memory, uint64_t address);

// All the bits of the states of some bytes.
uint32_t cg_memory_states(Simulator *simulator, Memory *memory, uint64_t address, uint32_t size);

// As a load and a store, but whatever the states are.
StateCell cg_memory_peek(Simulator *simulator, Memory *memory, uint64_t address, uint32_t size);
void cg_memory_poke(Simulator *simulator, Memory *memory, uint64_t address, uint32_t size, StateCell cell);

// Of 1 to 8 bytes, in the machine's order. These fault where a program may not go.
StateCell cg_memory_load_in(Simulator *simulator, Memory *memory, uint64_t address, uint32_t size);
void cg_memory_store_in(Simulator *simulator, Memory *memory, uint64_t address, uint32_t size, StateCell cell);

// The rest are for space 0.
StateCell cg_memory_load(Simulator *simulator, uint64_t address, uint32_t size);
void cg_memory_store(Simulator *simulator, uint64_t address, uint32_t size, StateCell cell);

// Of up to 16 bytes.
Scalar cg_memory_load_scalar(Simulator *simulator, uint64_t address, uint32_t size);
void cg_memory_store_scalar(Simulator *simulator, uint64_t address, uint32_t size, Scalar scalar);

// 0 if there is no room.
uint64_t cg_memory_reserve(Simulator *simulator, uint64_t size);
// These fault unless `address` was allocated and not yet released.
uint64_t cg_memory_allocated_size(Simulator *simulator, uint64_t address);
void cg_memory_release(Simulator *simulator, uint64_t address);

// ---- Instructions ----

typedef enum {
    MICRO_EXTRACT, // to = a >> shift & mask
    MICRO_DEPOSIT, // to = a, with b << shift in the bits of mask
    MICRO_COMPUTE, // to = op(a, b, c) & mask
    MICRO_WIDE,    // the same on pairs of consecutive cells
    MICRO_PICK,    // to = lane b of the `count` lanes of `type` that are packed into the cells from a on, or else c
    MICRO_LOAD,    // to = `count` bytes at a + offset in `space`; a has none of the bits of mask
    MICRO_STORE,   // likewise, from b
    MICRO_ENTER,   // notes a call, before it changes anything
    MICRO_FRAME,   // makes sure that the stack has room for the step's `frame_bytes`
    MICRO_JUMP,    // to address a, if b
    MICRO_RETURN,  // to address a
    MICRO_HOST,    // runs the host's version of the function, and returns
    MICRO_TRAP,
    MICRO_DELAY,   // notes a MICRO_ENTER, MICRO_JUMP or MICRO_RETURN, which is `op`, for after the delay slots
    MICRO_SKIP,    // leaves out the next `mask` operations, unless b
    MICRO_DONE,    // ends a behaviour whose condition held
    MICRO_UNSAID,  // the description does not say what happens
    MICRO_REQUEST, // to = what the HostRequest `op` gives for a and b, & mask
    MICRO_NOTE,    // tells the trace that register `count` is written
} MicroKind;

typedef struct {
    uint8_t kind; // MicroKind
    uint8_t op;   // Operator
    uint8_t shift, space;
    uint16_t count, offset;
    ValueType type, operand_type;
    CellId to, a, b, c;
    uint64_t mask;
} Micro;

typedef ARRAY(Micro) MicroList;

// A loaded instruction. One of OPCODE_NONE follows each function, and one is all there is of an undefined function.
typedef struct {
    const Micro *micros, *micros_end;   // NULL until it first runs
    uint64_t executions, cycles;        // those spent on it, and on waiting for its inputs
    struct UnitUses *unit_uses;         // the pipeline finds them when it first runs
    const CodeOperand *operands;        // the `value` of a label is its LoadedId, or its index among the pools' entries
    const uint64_t *clobbers;           // of a call by a convention other than C's
    const struct InlineStatement *text; // if it is of inline assembly, and then it has no opcode until it first runs
    SymbolId function;
    uint32_t line;
    const struct Metadata *location; // in the source, or NULL
    uint32_t frame_bytes;            // on the first step of a function: what its frame adds to the stack
    Opcode opcode;
    bool is_in_shared_routine; // where an indirect jump returns
} LoadedInstruction;

// A call that has not returned.
typedef struct {
    LoadedId call, return_step; // both 0 if the host called
    uint64_t stack_pointer, return_pointer;
} OpenCall;

// Some bits of a register that a call must leave as they were.
typedef struct {
    CellId cell;
    PhysicalRegister physical;
    uint64_t mask;
} Kept;

typedef struct {
    uint64_t address;
    uint32_t size;
    StateCell cell;
    uint8_t space;
} TracedStore;

typedef struct {
    uint64_t address; // until the program is linked, the LoadedId of a function or a label
    struct HostBinding *binding;
} LoadedSymbol;

// A word of the global offset table.
typedef struct {
    uint64_t address, contents;
} TableEntry;

// An entry of a pool.
typedef struct {
    CodeOperand value;
    uint32_t size;
    uint64_t address;
} LoadedEntry;

// What kind of fault has stopped a run.
typedef enum {
    FAULT_OTHER,
    FAULT_ADDRESS,
    FAULT_MISALIGNED,
    FAULT_INSTRUCTION,
    FAULT_TRAP,
    FAULT_POISON,
    FAULT_STEP_LIMIT,
} FaultKind;

struct Simulator {
    Context *context;
    const Machine *machine;
    SimulatorOptions options;
    Printer printer;
    struct CgProcessor *processor; // NULL unless an image is run: see processor.h

    ARRAY(StateCell) cells;
    CellId first_temporary, first_constant;
    CellId next_address; // what that operator gives in a reset or an event
    RegisterLayout *registers;
    Fields stack_pointer;
    const uint64_t *usual_clobbers; // a bit for each register unit that a call by C's convention may change
    Memory memory;                  // space 0
    Memory **spaces;                // all, by their numbers; NULL for one that the description lacks

    ARRAY(LoadedInstruction) steps;
    ARRAY(LoadedSymbol) symbols;
    ARRAY(TableEntry) table_entries;
    ARRAY(LoadedEntry) pool_entries;
    struct InlineCode *inline_code; // NULL if the program has no inline assembly
    uint64_t code_start, thread_pointer;
    uint32_t code_shift; // a step's address is code_start + (its id << code_shift)

    LoadedId current;
    uint64_t next; // a LoadedId; in an image, the address of a byte of code
    bool has_jumped;
    uint64_t steps_left;
    struct Pipeline *pipeline; // NULL if the description says nothing of time
    ARRAY(OpenCall) activations;
    ReturnStack return_stack;
    ARRAY(Kept) kept;
    ARRAY(uint64_t) kept_values;     // one for each of `kept`, for each activation
    ARRAY(TracedStore) stores;       // those of the current instruction, when tracing
    ARRAY(PhysicalRegister) written; // likewise
    int read_ahead;                  // a character of the input
    bool has_read_ahead;
    FaultKind fault_kind;
    bool exited;
    int status;
};

// It holds what instructions are translated to. For an image it is one that can be emptied.
static inline CgArena *simulator_micro_arena(const Simulator *simulator) {
    return simulator->processor ? &simulator->context->pass_arena : &simulator->context->module_arena;
}

// For `cg_report_fault(fault_of(simulator, FAULT_TRAP), ...)`.
static inline Simulator *fault_of(Simulator *simulator, FaultKind kind) {
    simulator->fault_kind = kind;
    return simulator;
}

static inline uint64_t simulator_step_address(const Simulator *simulator, LoadedId step) {
    return step ? simulator->code_start + ((uint64_t)step << simulator->code_shift) : 0;
}

// The stack pointer as the address of a byte, though the register may count words.
static inline uint64_t simulator_stack_pointer(const Simulator *simulator) {
    return cg_span_read(simulator, simulator->stack_pointer).value.low << simulator->memory.shift;
}

// The step that follows an instruction and its delay slots.
static inline LoadedId simulator_step_after(const Simulator *simulator, LoadedId step) {
    return step + 1 + timing_slots(simulator->machine, simulator->steps.items[step].opcode);
}

// link.c: gives every reached symbol an address, and fills the data.
void cg_link_program(Simulator *simulator, const Reached *reached);
// link.c: computes a transform of an address, as a linker would.
int64_t cg_link_relocate(Simulator *simulator, ExpressionId formula, int64_t value);
uint64_t cg_link_table_entry(Simulator *simulator, uint64_t address);
// link.c: of a number or a symbol.
int64_t cg_link_operand_value(Simulator *simulator, const CodeOperand *operand);

// pools.c. The first takes the operands of an OPCODE_DATA, and gives the entry's index.
uint32_t cg_pools_load_entry(Simulator *simulator, const CodeOperand *operands);
void cg_pools_place_entries(Simulator *simulator);
void cg_pools_fill_entries(Simulator *simulator);

// translate.c
void cg_translate_step(Simulator *simulator, LoadedId id);
// For an instruction that is in no program, with its behaviours. The next address is read from its cell, and an operand
// of the kind CODE_SLOT from the cell that is its id. The result is in the function arena.
MicroList cg_translate_alone(Simulator *simulator, Opcode opcode, const CodeOperand *operands);
// Makes a step of a reset or an event, which tries the first `count` of a list.
void cg_translate_behaviours(Simulator *simulator, LoadedId id, const BehaviourInfo *behaviours, uint32_t count);

// host_requests.c
StateCell cg_host_request(Simulator *simulator, HostRequest request, StateCell first, StateCell second);
bool cg_host_has_input(Simulator *simulator);

// execute.c
void cg_execute_micro(StateCell *cells, const Micro *micro); // one that only computes
void cg_execute_enter(Simulator *simulator, LoadedId call);
void cg_execute_leave(Simulator *simulator);
// Runs the current instruction, which is translated. `next` is the one after it, and may be changed.
void cg_execute_step(Simulator *simulator);
bool cg_execute_behaviours(Simulator *simulator); // the current step is a reset or an event: gives whether it happened
void cg_execute_from(Simulator *simulator, uint64_t address); // until it returns to the host, or exits

// report.c
_Noreturn void cg_report_fault(Simulator *simulator, const char *format, ...) PRINTF_LIKE(2, 3);
void cg_report_trace(Simulator *simulator);
// These append to the scratch text, with a space before each item: what the current step has changed, and one access.
void cg_report_changes(Simulator *simulator);
void cg_report_access(Simulator *simulator, TracedStore access);
void cg_report_summary(Simulator *simulator);

static inline void simulator_count_step(Simulator *simulator) {
    if (!simulator->steps_left)
        cg_report_fault(fault_of(simulator, FAULT_STEP_LIMIT), "the step limit of %" PRIu64 " instructions is reached",
                        simulator->options.step_limit);
    simulator->steps_left--;
}

#endif
