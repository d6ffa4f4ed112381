// What a description says of time: latencies, delay slots, hazards and counted loops. Part of machine/tables.h.
#ifndef CG_MACHINE_TABLES_TIMING_H
#define CG_MACHINE_TABLES_TIMING_H

// For this many instructions after one, the processor does not wait where it would have to.
typedef struct {
    uint8_t length;
    FeatureSet features; // it holds only while these are on
} HazardInfo;

typedef struct {
    HazardInfo result_hazard; // those instructions may neither read nor write what it writes
    HazardInfo input_hazard;  // they may not write what it reads
    uint8_t latency;          // cycles from its start to that of an instruction that reads its result
    uint8_t taken_penalty;    // cycles that are lost when it goes elsewhere
    uint8_t slots;            // the instructions after it that run before it goes elsewhere
    uint8_t room;             // how much of its InstructionInfo.size is kept for slots and padding
    bool fits_slot;
    bool is_barrier;   // it goes elsewhere, traps, is a fence or does more than it says: nothing moves past it
    bool may_fault;    // so it must not run on a path that did not have it
    bool is_unwritten; // it has no text: it is what the processor does by itself at the end of a counted loop
} TimingInfo;

// `start` puts its one register input in the counter. `end` counts down, and goes to its label unless it is done.
typedef struct {
    Opcode start, end; // 0 if there are no counted loops
    PhysicalRegister counter;
    uint8_t count_operand;
    uint8_t top_operand, bottom_operand; // the labels of `start`, or NO_OPERAND
    bool names_last_instruction;         // with its bottom label, and not the place after that
} CountedLoopInfo;

typedef struct {
    const TimingInfo *instructions; // by opcode
    Opcode nop;
    uint8_t longest_hazard;
    bool has_latencies, has_slots;
    FeatureSet order_keepers; // while one of these is on, no instruction is moved
    CountedLoopInfo loop;
} TimingTables;

#endif
