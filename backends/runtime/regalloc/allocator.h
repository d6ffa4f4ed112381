// The state that the allocator's passes share. regalloc.c lists the passes; docs/allocation.md explains the method.
#ifndef CG_REGALLOC_ALLOCATOR_H
#define CG_REGALLOC_ALLOCATOR_H

#include "machine/subclasses.h"
#include "mir/edit.h"
#include "regalloc/check.h"
#include "support/sort.h"

// ---- The function, laid out in one line ----

// Step i reads at position 2i and writes at 2i + 1. The gap before it, where moves can go, is also called 2i.
typedef uint32_t StepPosition;

// An instruction. Each block opens with an OPCODE_NONE step, where its phis are defined, and one more ends the list.
typedef struct {
    Opcode opcode;
    uint8_t reason;   // CodeReason, for a copy
    bool swapped : 1; // its commuting operands have changed places
    bool glued : 1;   // no live range may be cut in the gap before it
    uint32_t first_operand, operand_count;
    InstructionId origin; // the selector's instruction that it is, or that it serves
    uint32_t span;        // that it is in
    uint32_t live_flags;  // in the gap before it
} Step;

typedef ARRAY(Step) Steps;

// A block. Spans are numbered in reverse postorder.
typedef struct {
    BlockId block;
    uint32_t first_step, first_terminator, end_step;
    uint32_t first_entry, end_entry; // its incoming edges
    uint32_t first_exit, end_exit;   // into Allocator.exits
    float frequency;
} BlockSpan;

typedef struct {
    uint32_t from, to; // spans
    uint32_t first_join;
    float frequency;
} Edge;

// What a phi does on one edge: a copy whose two operands start at `first_operand`. Join 0 is "none".
typedef struct {
    uint32_t first_operand, next;
} Join;

// ---- Values ----

// Lanes are the parts of a tuple, each live on its own. Other values have lane 0 alone.
typedef struct {
    StepPosition start, end;
    uint32_t lane;
    uint32_t value; // segments with equal values hold equal bits, so they may overlap in one register
} Segment;

typedef enum {
    USE_READS = 1 << 0,
    USE_WRITES = 1 << 1,
    USE_FLEXIBLE = 1 << 2, // one end of a copy, which can as well be a slot
    USE_JOINS = 1 << 3,    // one end of a join
    USE_TIED = 1 << 4,     // a write that the tied instruction overwrites at once
    USE_GONE = 1 << 5,     // one end of a copy that coalescing removed
} UseFlag;

// A virtual operand, whose `value` field holds the index of this. Use 0 is "none".
typedef struct {
    StepPosition position;
    VirtualRegister variable; // the operand's register, and once that is coalesced, its variable
    uint32_t partner;         // the use at the other end of its copy
    uint32_t piece;
    uint32_t value;         // for a write
    uint32_t edge, operand; // for a join: its edge, and its first operand
    float frequency;
    SubclassId subclass;   // that the whole variable must be in
    PhysicalRegister hint; // at the other end of its copy
    PartId part;           // of the variable
    uint8_t flags;         // UseFlag
} Use;

// A virtual register. Coalescing makes one of each group the variable, which speaks for all.
typedef struct {
    const TypeFacts *type;
    SubclassId subclass;
    uint32_t first_use, use_count; // into Allocator.use_order
    uint32_t first_segment, segment_count;
    uint32_t recipe; // the step that can compute it again anywhere, or 0
    uint32_t first_piece;
    uint32_t first_slot;     // 1 + the slot of lane 0
    PhysicalRegister recent; // that one of its pieces got last
} LiveRange;

typedef enum {
    PIECE_NEW,      // may evict; if that fails it waits for the others to settle
    PIECE_DEFERRED, // is split if no register is free
    PIECE_WAITING,  // needs no register, and takes one only if it is free
    PIECE_FINAL,    // covers one instruction, and must have a register
} PieceStage;

// A part of a variable's life that is spent in one place. Piece 0 is "none".
typedef struct {
    VirtualRegister variable;
    uint32_t first_segment, segment_count; // sorted by lane, then by position
    uint32_t first_use, use_count;         // into Allocator.use_order, sorted by position
    uint32_t next;                         // of the same variable
    uint32_t size;                         // in positions
    float gain;                            // of a register over the stack
    float weight;                          // gain for each position taken
    SubclassId subclass;
    PhysicalRegister physical; // 0: its slot, or its recipe
    PhysicalRegister advice;   // the register that it was cut to fit
    uint8_t stage;             // PieceStage
    uint8_t class_splits, region_splits, evictions;
    bool is_loan;  // a copy for one instruction to read, while another piece keeps the value
    bool is_dirty; // the slot may not hold its value
} Piece;

// ---- Moves ----

typedef enum { PLACE_REGISTER, PLACE_SLOT, PLACE_RECIPE } PlaceKind;

typedef struct {
    uint32_t id;     // a physical register, an index into Code.slots, or a step
    uint16_t offset; // in a slot: of the lowest bit that is meant
    uint8_t kind;    // PlaceKind
} ValuePlace;

// The transfers in one list happen at the same time. Transfer 0 is "none".
typedef struct {
    ValuePlace to, from;
    uint32_t next;
    uint16_t bits;
    uint8_t reason;  // CodeReason
    bool keeps_rest; // of the register that `to` is part of
} Transfer;

typedef struct Occupancy Occupancy;

typedef struct {
    Context *context;
    RegisterCache *cache;
    CgArena *arena; // is emptied after allocation, so what `code` keeps goes in the function arena
    Code *code;
    const CodeInstruction *selected; // the instructions as they came

    // A bit for each register.
    uint64_t *unavailable;
    uint64_t *clobbered; // by any call in the function
    uint64_t *unsaved;   // callee-saved, and not used so far
    uint64_t *changed;   // reserved, and written by the function
    bool shuns_slots;    // the first slot would cost a frame pointer, which is dearer than saving any register

    Steps steps;
    BlockSpan *spans;
    uint32_t span_count;
    Edge *edges;
    uint32_t edge_count;
    uint32_t *exits; // edges
    ARRAY(Join) joins;

    ARRAY(LiveRange) variables; // by virtual register
    ARRAY(Use) uses;
    uint32_t *use_order;
    ARRAY(Segment) segments;
    ARRAY(Piece) pieces;
    Occupancy *occupancy;
    struct PieceSplitter *splitter;
    struct RegionSearch *regions;

    ARRAY(Transfer) transfers;
    uint32_t *gap_transfers, *edge_transfers; // the first of each list
    ARRAY(Origin) origins;                    // of each finished instruction
} Allocator;

// ---- The passes, in order ----

void cg_steps_build(Allocator *allocator);
void cg_tuples_scalarise(Allocator *allocator);
void cg_propagate_copies(Allocator *allocator);
void cg_constrain_operands(Allocator *allocator);
void cg_liveness_compute(Allocator *allocator);
void cg_coalesce_variables(Allocator *allocator);
void cg_assign_registers(Allocator *allocator);
void cg_slots_assign(Allocator *allocator);
void cg_resolve_transfers(Allocator *allocator);
void cg_rewrite_code(Allocator *allocator);

// ---- What several of them need ----

VirtualRegister cg_steps_new_virtual(Allocator *allocator, const TypeFacts *type);
// A copy in the span of `served`, and on its behalf.
Step cg_steps_copy(Allocator *allocator, const Step *served, CodeOperand to, CodeOperand from);
void cg_steps_add_join(Allocator *allocator, uint32_t edge, CodeOperand to, CodeOperand from);
// Puts a new list of steps in place of the old, and finds the spans in it.
void cg_steps_replace(Allocator *allocator, Steps steps);
// Whether the step gives one virtual register the same value wherever it stands, and changes at most flags.
bool cg_steps_is_repeatable(const Allocator *allocator, const Step *step);
// The line of the IR that is to blame for a step.
uint32_t cg_steps_line(const Allocator *allocator, uint32_t step);

// The lanes of the type that overlap `part`, as a bit each.
uint32_t cg_tuples_lanes(const RegisterCache *cache, const TypeFacts *type, PartId part);

// Sorts the uses that are left by variable, into Allocator.use_order.
void cg_liveness_sort_uses(Allocator *allocator);

// Where the operand of a use is, once registers and slots are assigned.
ValuePlace cg_resolve_use(const Allocator *allocator, const Use *use);
// What a copy or a join has to do.
Transfer cg_resolve_copy(const Allocator *allocator, const CodeOperand *operands);

static inline CodeOperand *step_operands(const Allocator *allocator, const Step *step) {
    return &allocator->code->operands.items[step->first_operand];
}

static inline CodeOperand *join_operands(const Allocator *allocator, uint32_t join) {
    return &allocator->code->operands.items[allocator->joins.items[join].first_operand];
}

static inline const InstructionInfo *step_info(const Allocator *allocator, const Step *step) {
    return &allocator->code->descriptors[step->opcode];
}

static inline bool step_is_described(const Step *step) {
    return step->opcode >= OPCODE_FIRST_DESCRIBED;
}

// What an operand that must be in `subclass` demands of its whole virtual register.
static inline SubclassId operand_demand(const Allocator *allocator, const CodeOperand *operand, SubclassId subclass) {
    if (!operand->part)
        return subclass;
    return cg_subclasses_with_part(allocator->cache, allocator->variables.items[operand->id].type->holders,
                                   operand->part, subclass);
}

// The same for an operand of a step.
static inline SubclassId step_operand_demand(const Allocator *allocator, const Step *step, uint32_t index) {
    const InstructionInfo *info = step_info(allocator, step);
    bool has_class = step_is_described(step) && index < info->operand_count;
    return operand_demand(allocator, &step_operands(allocator, step)[index],
                          has_class ? allocator->cache->class_subclasses[info->operands[index].register_class]
                                    : SUBCLASS_ANY);
}

static inline CodeOperand virtual_operand(VirtualRegister id, PartId part, uint8_t flags) {
    return (CodeOperand){.kind = CODE_VIRTUAL, .flags = flags, .part = part, .id = id};
}

static inline uint32_t span_index_at(const Allocator *allocator, StepPosition position) {
    return allocator->steps.items[position / 2].span;
}

static inline Use *piece_use(const Allocator *allocator, const Piece *piece, uint32_t index) {
    return &allocator->uses.items[allocator->use_order[piece->first_use + index]];
}

static inline PhysicalRegister lane_register(const Allocator *allocator, const TypeFacts *type, PhysicalRegister whole,
                                             uint32_t lane) {
    return type->lanes ? register_part(allocator->cache, whole, type->lanes[lane]) : whole;
}

static inline Segment segments_hull(const Segment *segments, uint32_t count) {
    Segment hull = {.start = UINT32_MAX};
    for (uint32_t i = 0; i < count; i++) {
        hull.start = segments[i].start < hull.start ? segments[i].start : hull.start;
        hull.end = segments[i].end > hull.end ? segments[i].end : hull.end;
    }
    return hull;
}

// The flags that computing the variable again would change.
static inline uint32_t recipe_flags(const Allocator *allocator, uint32_t recipe) {
    const Step *step = &allocator->steps.items[recipe];
    return step_is_described(step) ? cg_register_flags(allocator->cache, step_info(allocator, step)->implicit_defs) : 0;
}

#endif
