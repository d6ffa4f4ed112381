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

// The bits of the register that hold a value of `type`.
Fields cg_registers_span(Simulator *simulator, CgArena *arena, PhysicalRegister physical, ValueType type);
void cg_registers_poison(Simulator *simulator, PhysicalRegister physical);

// Sets a register as an instruction would, but with poison in what `type` does not cover.
void cg_registers_write(Simulator *simulator, PhysicalRegister physical, ValueType type, Scalar scalar);

// ---- Memory ----

typedef enum {
    BYTE_WRITABLE,
    BYTE_PROTECTED, // a constant, or padding between objects: a store may not change it
    BYTE_UNMAPPED,
} ByteState;

enum { PAGE_BYTES = 1 << 14 };

// Each array has a spare word at its end, so that a whole word can be read at any offset.
typedef struct {
    uint8_t values[PAGE_BYTES + 8], poison[PAGE_BYTES + 8], states[PAGE_BYTES + 8];
} MemoryPage;

typedef struct {
    uint64_t address, size;
    uint32_t next_free; // 1 + its index, or 0
    bool live;
} HeapBlock;

// One memory space. Only space 0 has a stack and a heap.
typedef struct {
    MemoryPage **pages;          // made on first use
    uint64_t address_mask, size; // like all that follow, of bytes
    uint32_t shift;              // from the address in an effect to that of its first byte
    uint64_t data_start, data_end;
    uint64_t ceiling; // of the data, the stack and the heap: the size, unless ports lie above them
    uint64_t padding; // between objects
    uint64_t stack_start, stack_end, heap_top;
    ARRAY(HeapBlock) blocks;  // by rising address
    uint32_t free_blocks[64]; // by the logarithm of their capacity: 1 + the index of the first, or 0
} Memory;

// Gives the bytes a state, and makes them poison.
void cg_memory_map(Simulator *simulator, Memory *memory, uint64_t address, uint64_t size, ByteState state);
void cg_memory_protect(Simulator *simulator, Memory *memory, uint64_t address, uint64_t size);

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

typedef uint32_t LoadedId; // 0 is the host, to which main returns

// A loaded instruction. One of OPCODE_NONE follows each function, and one is all there is of an undefined function.
typedef struct {
    const Micro *micros, *micros_end; // NULL until it first runs
    uint64_t executions;
    const CodeOperand *operands; // the `value` of a label is its LoadedId, or its index among the pools' entries
    const uint64_t *clobbers;    // of a call by a convention other than C's
    SymbolId function;
    uint32_t line;
    uint32_t frame_bytes; // on the first step of a function: what its frame adds to the stack
    Opcode opcode;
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

struct Simulator {
    Context *context;
    const Machine *machine;
    SimulatorOptions options;
    Printer printer;

    ARRAY(StateCell) cells;
    CellId first_temporary, first_constant;
    RegisterLayout *registers;
    Fields stack_pointer;
    const uint64_t *usual_clobbers; // a bit for each register unit that a call by C's convention may change
    Memory memory;                  // space 0
    Memory **spaces;                // all, by their numbers; NULL for one that the description lacks

    ARRAY(LoadedInstruction) steps;
    ARRAY(LoadedSymbol) symbols;
    ARRAY(TableEntry) table_entries;
    ARRAY(LoadedEntry) pool_entries;
    uint64_t code_start, thread_pointer;
    uint32_t code_shift; // a step's address is code_start + (its id << code_shift)

    LoadedId current, next;
    uint64_t steps_left;
    struct Pipeline *pipeline; // NULL if the description says nothing of time
    ARRAY(OpenCall) activations;
    ReturnStack return_stack;
    ARRAY(Kept) kept;
    ARRAY(uint64_t) kept_values; // one for each of `kept`, for each activation
    ARRAY(TracedStore) stores;   // those of the current instruction, when tracing
    bool exited;
    int status;
};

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

// execute.c
void cg_execute_micro(StateCell *cells, const Micro *micro); // one that only computes
void cg_execute_enter(Simulator *simulator, LoadedId call);
void cg_execute_leave(Simulator *simulator);
void cg_execute_from(Simulator *simulator, uint64_t address); // until it returns to the host, or exits

// report.c
_Noreturn void cg_report_fault(Simulator *simulator, const char *format, ...) PRINTF_LIKE(2, 3);
void cg_report_trace(Simulator *simulator);
void cg_report_summary(Simulator *simulator);

#endif
