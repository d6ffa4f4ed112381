// Carries facts along every path through the function. Where paths meet, only the facts that they agree on are left.
#include "frame/check/check.h"

#include "frame/check/checker.h"
#include "frame/kept.h"
#include "machine/registers.h"
#include "machine/units.h"
#include "mir/landings.h"
#include "mir/shared.h"
#include "support/bits.h"

#include <string.h>

typedef struct {
    uint32_t location;
    ByteFact fact;
} LocatedFact;

// The facts that last. Most blocks change none of them, and share their list.
typedef struct {
    const LocatedFact *items;
    uint32_t count;
} FactList;

typedef struct {
    FactList facts; // at its start
    uint32_t position;
    bool is_reached, is_queued;
} PathBlock;

typedef struct {
    FrameChecker checker;
    const Code *code;
    CgArena *arena;
    PathBlock *blocks; // after the function's own, one that stands for all whose address is taken
    ARRAY(BlockId) queue;
    LocatedFact *draft;
    FactList latest;
    const uint64_t *clobbers; // of the last call,
    bool *is_clobbered;       // and by location, what that comes to
} PathWalk;

// ---- The entry ----

// With no call to go by, the return address is wherever the ABI says, in whatever form.
static void believe_abi(FrameFacts *facts) {
    const Machine *machine = facts->machine;
    ValueFacts value;
    cg_facts_set_stack_pointer(facts, frame_stack_pointer_offset(machine, frame_entry_depth(machine)));
    value_facts_fill(&value, (uint32_t)frame_entry_depth(machine), FACT_LOST);
    cg_facts_store(facts, frame_offset(machine, 0, value.count), &value, true);
    if (machine->calls->return_address && !facts->code->frame->is_handler)
        cg_facts_forget_register(facts, machine->calls->return_address, FACT_LOST);
}

static void mark_lasting(FrameChecker *checker, PhysicalRegister physical) {
    uint32_t first;
    if (cg_facts_locate(&checker->facts, physical, 0, TYPE_NONE, &first))
        for (uint32_t i = 0; i < register_bytes(checker->machine, physical); i++)
            checker->facts.locations[first + i].lasts = true;
}

static const PhysicalRegister *kept_registers(const Code *code, CgArena *arena) {
    const Machine *machine = code->context->machine;
    size_t size = bitset_words(machine->registers->unit_count) * sizeof(uint64_t);
    uint64_t *all_units = memset(cg_arena_reserve(arena, size, 1), UINT8_MAX, size);
    ARRAY(PhysicalRegister) kept = {0};
    for (const PhysicalRegister *next = cg_kept_to_save(code->context, code->frame, all_units); *next; next++)
        if (!code->routine && *next != machine->calls->stack_pointer &&
            !cg_register_cache(code->context)->registers[*next].flags &&
            (*next != machine->calls->return_address || code->frame->is_handler))
            ARRAY_PUSH(arena, kept, *next);
    if (code->frame->is_handler && machine->calls->return_stack)
        ARRAY_PUSH(arena, kept, machine->calls->return_stack);
    ARRAY_PUSH(arena, kept, 0);
    return kept.items;
}

static void enter(FrameChecker *checker, CgArena *arena) {
    FrameFacts *facts = &checker->facts;
    const InstructionInfo *call =
        checker->code->frame->is_handler ? NULL : cg_linkage_find_call(checker->code->context);
    for (uint32_t location = 0; location < facts->register_bytes; location++)
        facts->locations[location] = (ByteFact){.kind = FACT_ENTRY, .value = (int32_t)location};
    if (facts->return_stack.step)
        cg_facts_set_return_pointer(facts, facts->return_stack.first_pointer);
    const LooseInstruction *entry = checker->code->routine ? &checker->code->routine->passage->entry : NULL;
    if (call || entry) {
        cg_facts_set_stack_pointer(facts, checker->machine->calls->stack_bias);
        cg_facts_execute(facts, &(Subject){entry ? &checker->code->descriptors[entry->opcode] : call,
                                           entry ? entry->operands : NULL, true, true, true});
    } else {
        believe_abi(facts);
    }
    for (const PhysicalRegister *kept = checker->kept; *kept; kept++)
        mark_lasting(checker, *kept);
    for (PhysicalRegister physical = 1; physical < checker->machine->registers->register_count; physical++)
        if (checker->machine->registers->registers[physical].reserved)
            mark_lasting(checker, physical);
    ByteFact *on_entry = cg_arena_reserve(arena, facts->location_count, sizeof *on_entry);
    checker->on_entry = memcpy(on_entry, facts->locations, facts->location_count * sizeof *on_entry);
}

// ---- Where paths meet ----

static bool is_same_list(FactList first, FactList second) {
    bool same = first.count == second.count;
    for (uint32_t i = 0; same && i < first.count; i++)
        same = first.items[i].location == second.items[i].location &&
               byte_facts_agree(first.items[i].fact, second.items[i].fact);
    return same;
}

static FactList keep_draft(PathWalk *walk, uint32_t count) {
    if (!is_same_list(walk->latest, (FactList){walk->draft, count})) {
        LocatedFact *items = cg_arena_reserve(walk->arena, count, sizeof *items);
        walk->latest = (FactList){memcpy(items, walk->draft, count * sizeof *items), count};
    }
    return walk->latest;
}

static uint32_t draft_lasting(PathWalk *walk) {
    const FrameFacts *facts = &walk->checker.facts;
    uint32_t count = 0;
    // On a cramped machine, late passes let one block use the offsets and addresses that another has left in
    // them.
    const RegisterCache *cache = cg_register_cache(facts->code->context);
    uint32_t always_last = cache->is_cramped ? facts->register_bytes : 0;
    for (uint32_t location = 0; location < facts->location_count; location++)
        if ((facts->locations[location].lasts || location < always_last) &&
            facts->locations[location].kind != FACT_UNKNOWN)
            walk->draft[count++] = (LocatedFact){location, facts->locations[location]};
    return count;
}

static uint32_t draft_agreed(PathWalk *walk, FactList earlier) {
    uint32_t count = 0;
    for (const LocatedFact *item = earlier.items; item < earlier.items + earlier.count; item++) {
        ByteFact now = walk->checker.facts.locations[item->location];
        if (byte_facts_agree(now, item->fact))
            walk->draft[count++] = *item;
        else if (now.kind != FACT_UNKNOWN && (now.kind == FACT_LOST || item->fact.kind == FACT_LOST))
            walk->draft[count++] = (LocatedFact){item->location, {.kind = FACT_LOST, .lasts = true}};
    }
    return count;
}

// A block is queued again only when one of its facts has become lost or unknown, so the walk ends.
static void go_to(PathWalk *walk, BlockId id) {
    PathBlock *block = &walk->blocks[id];
    uint32_t count = block->is_reached ? draft_agreed(walk, block->facts) : draft_lasting(walk);
    if (block->is_reached && is_same_list(block->facts, (FactList){walk->draft, count}))
        return;
    block->facts = keep_draft(walk, count);
    if (!block->is_queued)
        ARRAY_PUSH(walk->arena, walk->queue, id);
    block->is_reached = block->is_queued = true;
}

// ---- Instructions ----

static void mark_register(PathWalk *walk, const RegisterInfo *info, bool is_clobbered) {
    for (uint32_t location = info->storage / 8; info->type && location < (info->storage + info->bits) / 8; location++)
        walk->is_clobbered[location] = is_clobbered;
}

// A call may keep a part of a register and change the rest.
static void find_clobbered(PathWalk *walk, const uint64_t *clobbers) {
    const Machine *machine = walk->checker.machine;
    const RegisterTables *tables = machine->registers;
    if (walk->clobbers && memcmp(walk->clobbers, clobbers, bitset_words(tables->unit_count) * sizeof *clobbers) == 0)
        return;
    walk->clobbers = clobbers;
    memset(walk->is_clobbered, true, walk->checker.facts.register_bytes * sizeof(bool));
    for (PhysicalRegister physical = 1; physical < tables->register_count; physical++)
        if (tables->registers[physical].reserved || !cg_units_overlap(machine, clobbers, physical))
            mark_register(walk, &tables->registers[physical], false);
}

// What lies beyond the stack pointer may be overwritten at any time, by a callee or by an interrupt.
static void forget_beyond(FrameFacts *facts, int64_t pointer) {
    ByteFact *stack = &facts->locations[facts->register_bytes + (uint32_t)facts->reach];
    bool up = facts->machine->calls->stack_grows_up;
    if (pointer > -facts->reach && pointer < facts->reach)
        for (int64_t offset = up ? pointer : -facts->reach; offset < (up ? facts->reach : pointer); offset++)
            stack[offset] = (ByteFact){0};
}

// The callee undoes whatever the call does to the stack.
static void run_call(PathWalk *walk, const CodeInstruction *call) {
    FrameFacts *facts = &walk->checker.facts;
    const RegisterInfo *registers = facts->machine->registers->registers;
    cg_duties_check_call(&walk->checker, call);
    if (call->clobbers)
        find_clobbered(walk, call->clobbers);
    for (uint32_t location = 0; call->clobbers && location < facts->register_bytes; location++)
        if (walk->is_clobbered[location])
            facts->locations[location] = (ByteFact){0};
    for (const PhysicalRegister *written = code_info(walk->code, call)->implicit_defs; *written; written++)
        if (!registers[*written].reserved || *written == facts->machine->calls->return_address)
            cg_facts_forget_register(facts, *written, FACT_UNKNOWN);
    int64_t pointer;
    if (cg_duties_stack_offset(&walk->checker, &pointer))
        forget_beyond(facts, pointer);
}

// The body moves the stack pointer of a frame that is not dynamic only if the program sets it by name.
static void run_plain(PathWalk *walk, const Subject *subject) {
    FrameChecker *checker = &walk->checker;
    int64_t before, after;
    bool was_known = cg_duties_stack_offset(checker, &before);
    PhysicalRegister stack_pointer = checker->machine->calls->stack_pointer;
    ValueType type = TYPE_INTEGER(checker->machine->data_address_bits);
    ValueFacts pointer;
    cg_facts_read_register(&checker->facts, stack_pointer, 0, type, &pointer);
    cg_facts_execute(&checker->facts, subject);
    if (subject->info->properties & INSTRUCTION_IS_ASSEMBLY) // which must leave it as it was
        cg_facts_write_register(&checker->facts, stack_pointer, 0, type, &pointer, true);
    bool is_known = cg_duties_stack_offset(checker, &after);
    if ((was_known || value_facts_has(&pointer, FACT_LOST)) && !is_known && !subject->is_framework &&
        !walk->code->frame->is_dynamic)
        cg_facts_forget_register(&checker->facts, stack_pointer, FACT_LOST);
    if (is_known && (!was_known || (checker->machine->calls->stack_grows_up ? after < before : after > before)))
        forget_beyond(&checker->facts, after);
}

static bool starts_handler(const Code *code, const CodeInstruction *instruction) {
    return code->frame->is_handler &&
           instruction->opcode == code->context->machine->calls->handlers[code->frame->handler_kind].entry;
}

static Subject subject_of(const Code *code, const CodeInstruction *instruction) {
    CodeReason reason = instruction->reason;
    bool is_framework = reason == REASON_FRAME || reason == REASON_SPILL || reason == REASON_RELOAD ||
                        code_has(code, instruction, INSTRUCTION_RETURNS);
    Subject subject = {code_info(code, instruction), code_operands(code, instruction), is_framework,
                       .stores_count = is_framework};
    for (uint32_t i = 0; i < instruction->memory_count; i++)
        subject.stores_count |= code->memory.items[instruction->first_memory + i].object_kind == OBJECT_OUTGOING;
    return subject;
}

static void run_subject(PathWalk *walk, const CodeInstruction *instruction, const Subject *subject) {
    const Code *code = walk->code;
    // The frame's own code may copy a link that nothing wants. What it does is judged at the return.
    if (code->detours && instruction->reason != REASON_FRAME)
        cg_duties_check_inputs(&walk->checker, instruction);
    if (code_has(code, instruction, INSTRUCTION_RETURNS | (code->routine ? INSTRUCTION_JUMPS_INDIRECTLY : 0)))
        cg_duties_check_exit(&walk->checker, instruction, subject);
    else if (code_has(code, instruction, INSTRUCTION_CALLS))
        run_call(walk, instruction);
    else
        run_plain(walk, subject);
}

static void run_loose(PathWalk *walk, const LooseInstruction *list, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        run_plain(walk,
                  &(Subject){&walk->code->descriptors[list[i].opcode], list[i].operands, true, .stores_count = true});
}

static void spoil(PathWalk *walk, const Passage *passage) {
    for (const PhysicalRegister *spoiled = passage->spoiled; *spoiled; spoiled++)
        if (*spoiled != passage->shelter && !cg_register_cache(walk->code->context)->registers[*spoiled].flags)
            cg_facts_forget_register(&walk->checker.facts, *spoiled, FACT_SPOILED);
}

// Goes through the routine as a part of this function. That it comes back is for its own check to show.
static void run_detour(PathWalk *walk, const Detour *detour) {
    const Code *code = walk->code;
    const SharedRoutine *routine = detour->routine;
    const Passage *passage = routine->passage;
    run_loose(walk, &passage->entry, 1);
    run_loose(walk, passage->opening.items, passage->opening.count);
    spoil(walk, passage);
    FOR_EACH_REPLACED (replaced, code, detour) {
        Subject original = subject_of(code, replaced), shared = original;
        if (routine->has_final_jump && replaced_index + 1 == routine->body.count) {
            run_loose(walk, passage->closing.items, passage->closing.count);
            run_subject(walk, replaced, &original);
            return;
        }
        shared.info = &code->descriptors[routine->body.items[replaced_index].opcode];
        shared.operands = routine->body.items[replaced_index].operands;
        cg_duties_check_shared(&walk->checker, replaced, &original, &shared, passage->depth);
        run_subject(walk, replaced, &shared);
    }
    run_loose(walk, passage->closing.items, passage->closing.count);
    spoil(walk, passage);
}

static void run_instruction(PathWalk *walk, const CodeInstruction *instruction) {
    const Code *code = walk->code;
    if (instruction->opcode < OPCODE_FIRST_DESCRIBED || starts_handler(code, instruction))
        return;
    if (code_detour(code, instruction)) {
        run_detour(walk, code_detour(code, instruction));
        return;
    }
    Subject subject = subject_of(code, instruction);
    cg_duties_check_accesses(&walk->checker, instruction, &subject);
    run_subject(walk, instruction, &subject);
    const CodeOperand *target =
        instruction->clobbers ? code_landing(code, instruction) : code_branch_target(code, instruction);
    if (target || (code_has(code, instruction, INSTRUCTION_JUMPS_INDIRECTLY) && !code->routine))
        go_to(walk, target ? target->id : code->blocks.count);
}

// The rest of a bundle takes effect before its head sends control away.
static void run_block(PathWalk *walk, BlockId id) {
    const Code *code = walk->code;
    FOR_EACH_INSTRUCTION (head, code, id) {
        if (head->bundled)
            continue;
        for (InstructionId next = head->next; code_at(code, next)->bundled; next = code_at(code, next)->next)
            run_instruction(walk, code_at(code, next));
        run_instruction(walk, head);
        if (code_has(code, head, INSTRUCTION_TERMINATES) && !code_has(code, head, INSTRUCTION_BRANCHES))
            return;
    }
    uint32_t next = walk->blocks[id].position + 1;
    if (!code_block(code, id)->is_dead_end && next < code->order.count)
        go_to(walk, code->order.items[next]);
}

// The labels of blocks that were found dead stand at the entry, where no jump goes.
static void go_to_labels(PathWalk *walk) {
    FOR_EACH_BLOCK (id, walk->code)
        if (walk->blocks[id].position && code_at(walk->code, code_block(walk->code, id)->first)->opcode == OPCODE_LABEL)
            go_to(walk, id);
}

static void follow_paths(PathWalk *walk) {
    FrameFacts *facts = &walk->checker.facts;
    go_to(walk, walk->code->order.items[0]);
    for (uint32_t i = 0; i < walk->queue.count; i++) {
        BlockId id = walk->queue.items[i];
        FactList start = walk->latest = walk->blocks[id].facts;
        walk->blocks[id].is_queued = false;
        memset(facts->locations, 0, facts->location_count * sizeof *facts->locations);
        for (const LocatedFact *item = start.items; item < start.items + start.count; item++)
            facts->locations[item->location] = item->fact;
        if (id == walk->code->blocks.count)
            go_to_labels(walk);
        else
            run_block(walk, id);
    }
}

void cg_frame_check(const Code *code) {
    if (code->routine && code->routine->passage->kind == PASSAGE_TO_ENDING) // it has no caller but its users'
        return;
    CgArena *arena = &code->context->pass_arena;
    PathWalk walk = {
        .checker = {code, code->context->machine, cg_facts_new(code, arena), kept_registers(code, arena), NULL},
        .code = code,
        .arena = arena,
        .blocks = ARENA_NEW(arena, PathBlock, code->blocks.count + 1)};
    walk.draft = ARENA_NEW(arena, LocatedFact, walk.checker.facts.location_count);
    walk.is_clobbered = ARENA_NEW(arena, bool, walk.checker.facts.register_bytes);
    for (uint32_t i = 0; i < code->order.count; i++)
        walk.blocks[code->order.items[i]].position = i;
    cg_duties_check_slots(&walk.checker);
    enter(&walk.checker, arena);
    follow_paths(&walk);
    cg_arena_reset(arena);
}
