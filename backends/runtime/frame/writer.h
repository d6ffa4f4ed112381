// What the code for a frame is written with: copies and additions among physical registers, which borrow only the
// registers that hold nothing just then.
#ifndef CG_FRAME_WRITER_H
#define CG_FRAME_WRITER_H

#include "mir/edit.h"

typedef struct {
    Context *context;
    const Machine *machine;
    const CallTables *calls;
    Code *code;
    const Frame *frame;
    uint64_t storing_depth; // of the stack pointer, while the registers that are not pushed are stored or loaded

    CodeCursor cursor;
    // At the cursor:
    uint64_t depth;
    const uint64_t *live_units; // NULL in the body, where no register is free
    uint32_t stored_count;      // of the saved registers
    PhysicalRegister stand_in;  // holds a copy of the stack pointer; or 0
} FrameWriter;

static inline const char *writer_name(const FrameWriter *writer, PhysicalRegister physical) {
    return writer->machine->registers->registers[physical].name;
}

// What the stack pointer holds at that depth, as an offset.
static inline int64_t writer_offset_at(const FrameWriter *writer, uint64_t depth) {
    return frame_stack_pointer_offset(writer->machine, depth);
}

// Of the stack pointer before the register is pushed.
static inline uint64_t writer_depth_of(const FrameWriter *writer, const SavedRegister *saved) {
    return writer->calls->stack_grows_up ? (uint64_t)saved->offset
                                         : (uint64_t)-saved->offset - register_bytes(writer->machine, saved->physical);
}

// The registers that may be changed at the cursor. The list ends with 0.
const PhysicalRegister *cg_writer_scratch(const FrameWriter *writer);

static inline bool scratch_has(const PhysicalRegister *scratch, PhysicalRegister physical) {
    while (*scratch && *scratch != physical)
        scratch++;
    return *scratch != 0;
}

// These insert nothing and give false if the machine has no way. They may change flags.
bool cg_writer_try_copy(FrameWriter *writer, PhysicalRegister to, PhysicalRegister from);
bool cg_writer_try_offset(FrameWriter *writer, PhysicalRegister to, PhysicalRegister from, int64_t offset);

// These fail if it has none.
void cg_writer_copy(FrameWriter *writer, PhysicalRegister to, PhysicalRegister from);
void cg_writer_offset(FrameWriter *writer, PhysicalRegister to, PhysicalRegister from, int64_t offset);

// A register that can hold a copy of `physical` for a while. Fails if there is none, and says that `purpose` needs it.
PhysicalRegister cg_writer_shelter(const FrameWriter *writer, PhysicalRegister physical, const char *purpose);

// The register that holds the flags. Fails likewise.
PhysicalRegister cg_writer_status(const FrameWriter *writer, const char *purpose);

// For a push or a pop of `physical` itself.
CodeInstruction *cg_writer_insert_stack_instruction(FrameWriter *writer, Opcode opcode, PhysicalRegister physical);

#endif
