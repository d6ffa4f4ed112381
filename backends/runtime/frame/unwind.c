// Carries facts along every path, as the frame checker does, but this runs by default and so has to be quick. Only the
// stack pointers and the saved registers are followed, and an instruction that touches none of them is passed over.
// Most blocks then end with the facts that they began with, and share one copy.
#include "frame/unwind.h"

#include "frame/unwind_row.h"
#include "machine/registers.h"
#include "mir/pools.h"
#include "mir/shared.h"

#include <string.h>

typedef struct {
    FrameFacts facts;
    UnwindRow *row;
} Snapshot;

typedef struct {
    const Snapshot *start; // NULL until it is reached
    uint32_t position;
    bool is_queued;
} WalkedBlock;

typedef struct {
    const Code *code;
    CgArena *arena;
    RowReader reader;
    UnwindRow *row;           // for the reader's facts
    const Snapshot *snapshot; // of those; NULL if they have changed since
    bool runs_body;           // too, since late passes may have let the frame's code use a number that it leaves
    uint32_t version;         // of the facts: it changes whenever they may have grown
    uint32_t *idle_in;        // by register: a version in which it was found not to be followed
    WalkedBlock *blocks;      // after the function's own, one that stands for all whose address is taken
    ARRAY(BlockId) queue;
    UnwindRows rows;
} UnwindWalk;

// ---- Where paths meet ----

static Snapshot *copy_of(UnwindWalk *walk, const FrameFacts *facts, UnwindRow *row) {
    Snapshot *copy = cg_arena_reserve(walk->arena, 1, sizeof *copy);
    *copy = (Snapshot){*facts, row};
    copy->facts.locations = memcpy(cg_arena_reserve(walk->arena, facts->location_count, sizeof(ByteFact)),
                                   facts->locations, facts->location_count * sizeof(ByteFact));
    return copy;
}

static void resume_from(UnwindWalk *walk, const Snapshot *snapshot) {
    FrameFacts *facts = &walk->reader.facts;
    if (snapshot == walk->snapshot)
        return;
    ByteFact *locations = memcpy(facts->locations, snapshot->facts.locations, facts->location_count * sizeof(ByteFact));
    *facts = snapshot->facts;
    facts->locations = locations;
    walk->version++;
    walk->snapshot = snapshot;
    walk->row = snapshot->row;
}

// What the present facts leave of an earlier path's, which is `earlier` itself if they take nothing away.
static const Snapshot *agree_with(UnwindWalk *walk, const Snapshot *earlier) {
    FrameFacts *facts = &walk->reader.facts;
    Snapshot *agreed = NULL;
    for (uint32_t location = 0; location < facts->location_count; location++) {
        ByteFact fact = earlier->facts.locations[location];
        if (fact.kind == FACT_UNKNOWN || byte_facts_agree(fact, facts->locations[location]))
            continue;
        agreed = agreed ? agreed : copy_of(walk, &earlier->facts, NULL);
        agreed->facts.locations[location] = (ByteFact){0};
    }
    if (!agreed)
        return earlier;
    ByteFact *present = facts->locations;
    facts->locations = agreed->facts.locations;
    agreed->row = cg_unwind_row_read(&walk->reader, earlier->row, false);
    facts->locations = present;
    return agreed;
}

// A block is queued again only when one of its facts has become unknown, so the walk ends.
static void go_to(UnwindWalk *walk, BlockId id) {
    WalkedBlock *block = &walk->blocks[id];
    if (block->start && block->start == walk->snapshot)
        return;
    if (!block->start && !walk->snapshot)
        walk->snapshot = copy_of(walk, &walk->reader.facts, walk->row);
    const Snapshot *start = block->start ? agree_with(walk, block->start) : walk->snapshot;
    if (start != block->start && !block->is_queued) {
        ARRAY_PUSH(walk->arena, walk->queue, id);
        block->is_queued = true;
    }
    block->start = start;
}

// ---- Instructions ----

static bool is_followed(const UnwindWalk *walk, PhysicalRegister physical) {
    const Machine *machine = walk->code->context->machine;
    const RegisterInfo *info = &machine->registers->registers[physical];
    for (uint32_t bit = 0; info->type && bit < info->bits; bit += 8)
        if (walk->reader.facts.locations[(info->storage + bit) / 8].kind != FACT_UNKNOWN)
            return true;
    return physical == machine->calls->stack_pointer;
}

static inline bool is_idle(UnwindWalk *walk, PhysicalRegister physical) {
    if (walk->idle_in[physical] != walk->version && !is_followed(walk, physical))
        walk->idle_in[physical] = walk->version;
    return walk->idle_in[physical] == walk->version;
}

static bool writes_followed(UnwindWalk *walk, const Subject *subject) {
    for (uint32_t i = 0; i < subject->info->output_count; i++)
        if (!is_idle(walk, (PhysicalRegister)subject->operands[i].id))
            return true;
    for (const PhysicalRegister *written = subject->info->implicit_defs; *written; written++)
        if (!is_idle(walk, *written))
            return true;
    return false;
}

static void note_carrier(UnwindWalk *walk, PhysicalRegister physical) {
    const Machine *machine = walk->code->context->machine;
    RowReader *reader = &walk->reader;
    const RegisterInfo *info = &machine->registers->registers[physical];
    if (info->dwarf_number == NO_DWARF_NUMBER)
        return;
    ByteFact held = reader->facts.locations[info->storage / 8];
    bool is_new = held.kind == FACT_ENTRY && held.value != (int32_t)(info->storage / 8);
    for (uint32_t i = 0; is_new && i < reader->carriers.count; i++)
        is_new = reader->carriers.items[i] != physical;
    if (is_new)
        ARRAY_PUSH(walk->arena, reader->carriers, physical);
}

// The callee undoes whatever the call does to the stack, and what else it changes is written before it is read.
static void run_call(UnwindWalk *walk) {
    RowReader *reader = &walk->reader;
    for (uint32_t i = 0; i < reader->carriers.count; i++) {
        PhysicalRegister carrier = reader->carriers.items[i];
        if (is_followed(walk, carrier)) {
            cg_facts_forget_register(&reader->facts, carrier, FACT_UNKNOWN);
            walk->snapshot = NULL;
        }
    }
}

static void run_instruction(UnwindWalk *walk, const CodeInstruction *instruction) {
    const Code *code = walk->code;
    Subject subject = {code_info(code, instruction), code_operands(code, instruction),
                       .stores_count = instruction->reason == REASON_FRAME};
    // Inline assembly must leave the frame as it was, and can say with directives of its own what it does meanwhile.
    if (instruction->opcode < OPCODE_FIRST_DESCRIBED || instruction->reason == REASON_SHARED ||
        subject.info->properties & (INSTRUCTION_RETURNS | INSTRUCTION_IS_ASSEMBLY))
        return;
    if (subject.info->properties & INSTRUCTION_CALLS) {
        run_call(walk);
        return;
    }
    bool matters = subject.stores_count || writes_followed(walk, &subject);
    if (!matters && !walk->runs_body)
        return;
    cg_facts_execute(&walk->reader.facts, &subject);
    walk->version++;
    walk->snapshot = NULL;
    if (!matters)
        return;
    for (uint32_t i = 0; i < subject.info->output_count; i++)
        note_carrier(walk, (PhysicalRegister)subject.operands[i].id);
    for (const PhysicalRegister *written = subject.info->implicit_defs; *written; written++)
        note_carrier(walk, *written);
    walk->row = cg_unwind_row_read(&walk->reader, walk->row, subject.info->properties & INSTRUCTION_STORES);
}

// Seen from the routine, the link leads back to the detour, and the function's own way back is in the shelter.
// A register that is saved in a fixed frame is looked for there once it has been changed, which may be at any time.
static void start_detour(UnwindWalk *walk, const Detour *detour) {
    const Passage *passage = detour->routine->passage;
    if (passage->kind == PASSAGE_TO_MIDDLE)
        FOR_EACH_REPLACED (replaced, walk->code, detour)
            run_instruction(walk, replaced);
    if (!passage->shelter)
        return;
    cg_facts_forget_register(&walk->reader.facts, passage->link, FACT_UNKNOWN);
    walk->snapshot = NULL;
    walk->row = cg_unwind_row_read(&walk->reader, walk->row, false);
}

// A prologue does as the instructions that it replaces would, but for saving the shelter.
static void finish_detour(UnwindWalk *walk, const Detour *detour) {
    FrameFacts *facts = &walk->reader.facts;
    const Passage *passage = detour->routine->passage;
    if (passage->kind != PASSAGE_TO_PROLOGUE)
        return;
    if (passage->shelter) {
        ValueFacts link;
        cg_facts_read_register(facts, passage->shelter, 0, TYPE_NONE, &link);
        cg_facts_write_register(facts, passage->link, 0, TYPE_NONE, &link, true);
        cg_facts_forget_register(facts, passage->shelter, FACT_UNKNOWN);
    }
    FOR_EACH_REPLACED (replaced, walk->code, detour)
        run_instruction(walk, replaced);
}

// Gives whether control may also go on to the next instruction.
static bool follow_control(UnwindWalk *walk, const CodeInstruction *instruction) {
    const Code *code = walk->code;
    uint32_t properties = code_info(code, instruction)->properties;
    if (!(properties & (INSTRUCTION_TERMINATES | INSTRUCTION_CALLS)))
        return true;
    const CodeOperand *operands = code_operands(code, instruction);
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (operands[i].kind == CODE_LABEL && !code_pool_entry(code, &operands[i]))
            go_to(walk, operands[i].id);
    if (properties & INSTRUCTION_JUMPS_INDIRECTLY)
        go_to(walk, code->blocks.count);
    return !(properties & INSTRUCTION_TERMINATES) || properties & INSTRUCTION_BRANCHES;
}

// The head of a bundle sends control away only after the rest has run.
static void run_block(UnwindWalk *walk, BlockId id) {
    const Code *code = walk->code;
    const CodeInstruction *head = NULL;
    walk->rows.by_block[id] = walk->row;
    FOR_EACH_INSTRUCTION (instruction, code, id) {
        if (code_detour(code, instruction))
            start_detour(walk, code_detour(code, instruction));
        walk->rows.by_instruction[code_id(code, instruction)] = walk->row;
        head = head && instruction->bundled ? head : instruction;
        run_instruction(walk, instruction);
        if (code_at(code, instruction->next)->bundled)
            continue;
        if (code_detour(code, head))
            finish_detour(walk, code_detour(code, head));
        if (!follow_control(walk, head))
            return;
    }
    uint32_t next = walk->blocks[id].position + 1;
    if (!code_block(code, id)->is_dead_end && next < code->order.count)
        go_to(walk, code->order.items[next]);
}

// The labels of blocks that were found dead stand at the entry, where no jump goes.
static void go_to_labels(UnwindWalk *walk) {
    FOR_EACH_BLOCK (id, walk->code)
        if (walk->blocks[id].position && code_at(walk->code, code_block(walk->code, id)->first)->opcode == OPCODE_LABEL)
            go_to(walk, id);
}

UnwindRows cg_unwind_find_rows(const Code *code) {
    CgArena *arena = &code->context->function_arena;
    UnwindWalk walk = {.code = code,
                       .arena = arena,
                       .runs_body = cg_register_cache(code->context)->is_cramped,
                       .version = 1,
                       .idle_in = ARENA_NEW(arena, uint32_t, code->context->machine->registers->register_count),
                       .blocks = ARENA_NEW(arena, WalkedBlock, code->blocks.count + 1),
                       .rows = {.by_block = ARENA_NEW(arena, UnwindRow *, code->blocks.count),
                                .by_instruction = ARENA_NEW(arena, UnwindRow *, code->instructions.count)}};
    cg_unwind_row_start(&walk.reader, code, arena);
    walk.row = walk.rows.on_entry = cg_unwind_row_read(&walk.reader, NULL, false);
    for (uint32_t i = 0; i < code->order.count; i++)
        walk.blocks[code->order.items[i]].position = i;
    run_block(&walk, code->order.items[0]);
    for (uint32_t i = 0; i < walk.queue.count; i++) {
        BlockId id = walk.queue.items[i];
        walk.blocks[id].is_queued = false;
        resume_from(&walk, walk.blocks[id].start);
        if (id == code->blocks.count)
            go_to_labels(&walk);
        else
            run_block(&walk, id);
    }
    for (uint32_t i = 0; i < code->order.count; i++)
        if (walk.rows.by_block[code->order.items[i]])
            walk.rows.by_block[code->order.items[i]]->last_start = i;
    return walk.rows;
}
