#include "frame/check/checker.h"

#include "frame/stack_access.h"
#include "mir/shared.h"
#include "support/bits.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

PRINTF_LIKE(3, 4)
static _Noreturn void refuse(const FrameChecker *checker, const CodeInstruction *instruction, const char *format, ...) {
    char reason[256];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    const Code *code = checker->code;
    const Symbol *symbol = module_symbol(code->context, code->symbol);
    cg_fail_at(
        &code->context->failure, instruction && instruction->line ? instruction->line : symbol->line,
        "the finished code of @%s is wrong: %s %s. Unless the ABI of %s disagrees with the effects of its calls, "
        "returns, pushes or pops, this is a bug in tdc",
        symbol->name, instruction ? code_info(code, instruction)->name : "the frame", reason, checker->machine->name);
}

static const char *name_of(const FrameChecker *checker, PhysicalRegister physical) {
    return checker->machine->registers->registers[physical].name;
}

static void read_stack_pointer(const FrameChecker *checker, ValueFacts *value) {
    cg_facts_read_register(&checker->facts, checker->machine->calls->stack_pointer, 0,
                           TYPE_INTEGER(checker->machine->data_address_bits), value);
}

bool cg_duties_stack_offset(const FrameChecker *checker, int64_t *offset) {
    ValueFacts value;
    read_stack_pointer(checker, &value);
    if (!cg_facts_is_stack_address(&checker->facts, &value, offset))
        return false;
    *offset -= checker->machine->calls->stack_bias;
    return true;
}

// ---- Slots, objects and arguments ----

typedef struct {
    int64_t low, high;
} Extent;

static Extent between_depths(const Machine *machine, uint64_t near, uint64_t far) {
    int64_t low = frame_offset(machine, near, far - near);
    return (Extent){low, low + (int64_t)(far - near)};
}

static int compare_extents(const void *first, const void *second) {
    int64_t a = ((const Extent *)first)->low, b = ((const Extent *)second)->low;
    return (a > b) - (a < b);
}

void cg_duties_check_slots(const FrameChecker *checker) {
    const Code *code = checker->code;
    const Frame *frame = code->frame;
    uint64_t end = frame->size - (frame->slot_room ? frame->slot_start : frame->near_bytes);
    Extent room =
        frame->fixed_symbol
            ? (Extent){(int64_t)frame->fixed_object_bytes, (int64_t)frame->fixed_bytes}
            : between_depths(checker->machine, frame->slot_room ? end - frame->slot_room : frame->saved_depth, end);
    Extent *extents = ARENA_NEW(&code->context->pass_arena, Extent, code->slots.count);
    for (uint32_t i = 0; i < code->slots.count; i++)
        extents[i] = (Extent){frame->slot_offsets[i], frame->slot_offsets[i] + (int64_t)code->slots.items[i].size};
    qsort(extents, code->slots.count, sizeof *extents, compare_extents);
    for (uint32_t i = 0; i < code->slots.count; i++)
        if (extents[i].low < (i ? extents[i - 1].high : room.low) || extents[i].high > room.high)
            refuse(checker, NULL, "has a spill slot at %" PRId64 " that overlaps something else", extents[i].low);
}

// A late pass may have taken an index from wherever it knew that number to be, which the checker does not follow.
static bool is_indexed_in_frame(const FrameChecker *checker, const Subject *subject, const Expression *address) {
    for (uint32_t side = 0; address->op == OP_ADD && side < 2; side++) {
        ValueFacts base;
        cg_facts_evaluate(&checker->facts, subject, expression_child(checker->machine, address, side), &base);
        if (expression_child(checker->machine, address, !side)->op == OP_ZEXT &&
            cg_facts_is_stack_address(&checker->facts, &base, &(int64_t){0}))
            return true;
    }
    return false;
}

// Whether one of the loads or stores in the effect is at `wanted`, as far as can be told. Sets `found` to another
// place.
static bool may_reach(const FrameChecker *checker, const Subject *subject, const Expression *effect,
                      const MemoryOperand *access, Extent wanted, int64_t *found) {
    if (effect->op == (access->stores ? OP_STORE : OP_LOAD)) {
        ValueFacts address;
        cg_facts_evaluate(&checker->facts, subject, expression_child(checker->machine, effect, access->stores),
                          &address);
        if (!cg_facts_is_stack_address(&checker->facts, &address, found))
            return access->object_kind != OBJECT_SLOT || value_facts_has(&address, FACT_LOST) ||
                   is_indexed_in_frame(checker, subject, expression_child(checker->machine, effect, access->stores));
        // An instruction that rounds its address to a row makes a misaligned access in two parts.
        if (expression_child(checker->machine, effect, access->stores)->op == OP_AND)
            wanted = (Extent){wanted.low - (access->size - 1), wanted.high + (access->size - 1)};
        uint64_t distance = (uint64_t)(*found - wanted.low) & bits_mask(checker->machine->data_address_bits);
        return distance <= (uint64_t)(wanted.high - wanted.low);
    }
    for (uint32_t i = 0; i < effect->child_count; i++)
        if (may_reach(checker, subject, expression_child(checker->machine, effect, i), access, wanted, found))
            return true;
    return false;
}

// The lowest and the highest offset at which the access may be. Gives false if nothing is claimed.
static bool find_claim(const FrameChecker *checker, const MemoryOperand *access, Extent *claim) {
    const Frame *frame = checker->code->frame;
    int64_t start = 0;
    *claim = (Extent){0};
    if (access->object_kind == OBJECT_STACK)
        *claim = between_depths(checker->machine, frame->size - frame->near_bytes - frame->slot_room, frame->size);
    else if (access->object_kind == OBJECT_SLOT && !frame->fixed_symbol)
        start = frame->slot_offsets[access->object];
    else if (access->object_kind != OBJECT_INCOMING &&
             (access->object_kind != OBJECT_OUTGOING || !cg_duties_stack_offset(checker, &start)))
        return false;
    // A program may index far outside its object, where it never runs.
    if (access->offset != (int32_t)access->offset)
        return false;
    claim->low += start + access->offset;
    claim->high += start + access->offset;
    return true;
}

static bool reaches(const FrameChecker *checker, const Subject *subject, const MemoryOperand *access, Extent claim,
                    int64_t *found) {
    for (const ExpressionId *id = subject->info->effects; *id; id++)
        if (may_reach(checker, subject, expression_at(checker->machine, *id), access, claim, found))
            return true;
    return false;
}

// Where one rule writes several instructions that load, each lists all of the rule's loads, and makes one of them.
static bool reaches_another(const FrameChecker *checker, const CodeInstruction *instruction, const Subject *subject,
                            const MemoryOperand *access) {
    for (uint32_t i = 0; i < instruction->memory_count; i++) {
        const MemoryOperand *other = &checker->code->memory.items[instruction->first_memory + i];
        Extent claim;
        int64_t found;
        if (other != access && other->stores == access->stores &&
            (!find_claim(checker, other, &claim) || reaches(checker, subject, other, claim, &found)))
            return true;
    }
    return false;
}

static void check_access(const FrameChecker *checker, const CodeInstruction *instruction, const Subject *subject,
                         const MemoryOperand *access, Extent claim) {
    static const char *const objects[] = {[OBJECT_STACK] = "a local variable",
                                          [OBJECT_SLOT] = "a spill slot",
                                          [OBJECT_INCOMING] = "an argument on the stack",
                                          [OBJECT_OUTGOING] = "an argument for a callee"};
    int64_t found = INT64_MIN;
    if (reaches(checker, subject, access, claim, &found) || reaches_another(checker, instruction, subject, access))
        return;
    if (found == INT64_MIN)
        refuse(checker, instruction, "reaches %s through a register that does not point into the frame",
               objects[access->object_kind]);
    refuse(checker, instruction, "looks for %s at %+" PRId64 " from the caller's stack pointer, and it is at %+" PRId64,
           objects[access->object_kind], found, cg_facts_wrap(&checker->facts, claim.low));
}

void cg_duties_check_accesses(const FrameChecker *checker, const CodeInstruction *instruction, const Subject *subject) {
    const Frame *frame = checker->code->frame;
    for (uint32_t i = 0; i < instruction->memory_count; i++) {
        const MemoryOperand *access = &checker->code->memory.items[instruction->first_memory + i];
        Extent claim;
        if (!find_claim(checker, access, &claim))
            continue;
        check_access(checker, instruction, subject, access, claim);
        int64_t pointer;
        if (access->object_kind == OBJECT_SLOT && !frame->is_dynamic && cg_duties_stack_offset(checker, &pointer) &&
            pointer != cg_facts_wrap(&checker->facts, frame_offset(checker->machine, frame->size, 0)))
            refuse(checker, instruction, "uses a spill slot while the frame is not whole");
    }
}

// ---- Shared code ----

static void check_input(const FrameChecker *checker, const CodeInstruction *instruction, PhysicalRegister physical) {
    ValueFacts value;
    cg_facts_read_register(&checker->facts, physical, 0, TYPE_NONE, &value);
    if (value.count && value.bytes->kind == FACT_SPOILED)
        refuse(checker, instruction, "reads %s, which the way to shared code has changed", name_of(checker, physical));
}

void cg_duties_check_inputs(const FrameChecker *checker, const CodeInstruction *instruction) {
    const CodeOperand *operands = code_operands(checker->code, instruction);
    for (const PhysicalRegister *read = code_info(checker->code, instruction)->implicit_uses; *read; read++)
        check_input(checker, instruction, *read);
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (operands[i].kind == CODE_PHYSICAL && !(operands[i].flags & CODE_WRITTEN))
            check_input(checker, instruction, (PhysicalRegister)operands[i].id);
}

// Takes the stack pointer toward the caller, if it is known.
static void undo_depth(FrameChecker *checker, int64_t depth) {
    const CallTables *calls = checker->machine->calls;
    int64_t offset;
    if (depth && cg_duties_stack_offset(checker, &offset))
        cg_facts_set_stack_pointer(&checker->facts,
                                   offset + calls->stack_bias + (calls->stack_grows_up ? -depth : depth));
}

static bool has_same_addresses(FrameChecker *checker, const Subject *original, const Subject *shared, int64_t depth,
                               const Expression *expression) {
    ValueFacts wanted, found;
    int64_t wanted_offset, found_offset;
    if (expression->type && expression->op != OP_SET && expression->op != OP_STORE) {
        undo_depth(checker, depth);
        cg_facts_evaluate(&checker->facts, original, expression, &wanted);
        undo_depth(checker, -depth);
        cg_facts_evaluate(&checker->facts, shared, expression, &found);
        if (cg_facts_is_stack_address(&checker->facts, &wanted, &wanted_offset))
            return cg_facts_is_stack_address(&checker->facts, &found, &found_offset) && found_offset == wanted_offset;
    }
    for (uint32_t i = 0; i < expression->child_count; i++)
        if (!has_same_addresses(checker, original, shared, depth, expression_child(checker->machine, expression, i)))
            return false;
    return true;
}

void cg_duties_check_shared(FrameChecker *checker, const CodeInstruction *replaced, const Subject *original,
                            const Subject *shared, uint64_t depth) {
    if (shared->info != original->info)
        refuse(checker, replaced, "has become %s in shared code", shared->info->name);
    undo_depth(checker, (int64_t)depth);
    cg_duties_check_accesses(checker, replaced, original);
    undo_depth(checker, -(int64_t)depth);
    for (const ExpressionId *id = shared->info->effects; *id; id++) {
        const Expression *effect = expression_at(checker->machine, *id);
        if ((effect->op == OP_CALL || !(shared->info->properties & INSTRUCTION_CALLS)) &&
            !has_same_addresses(checker, original, shared, (int64_t)depth, effect))
            refuse(checker, replaced, "has another place on the stack in shared code");
    }
}

// ---- Calls and exits ----

void cg_duties_check_call(const FrameChecker *checker, const CodeInstruction *call) {
    int64_t offset;
    uint32_t alignment = checker->machine->calls->stack_alignment;
    if (cg_duties_stack_offset(checker, &offset) && offset % alignment)
        refuse(checker, call, "calls with a stack pointer that is not a multiple of %" PRIu32, alignment);
}

static bool is_as_on_entry(const FrameChecker *checker, uint32_t location) {
    ByteFact fact = checker->facts.locations[location];
    return fact.kind == FACT_LOST || byte_facts_agree(fact, checker->on_entry[location]);
}

// A register may be narrower while a feature is off: see cg_stack_whole_access.
static void check_kept(const FrameChecker *checker, const CodeInstruction *exit, PhysicalRegister physical) {
    uint32_t first, kept = 0, size = register_bytes(checker->machine, physical);
    if (!cg_facts_locate(&checker->facts, physical, 0, TYPE_NONE, &first))
        return;
    while (kept < size && is_as_on_entry(checker, first + kept))
        kept++;
    const Move *load = kept < size ? cg_stack_whole_access(checker->code->context, MOVE_LOAD, physical) : NULL;
    if (kept < (load ? load->bits / 8U : size))
        refuse(checker, exit, "leaves with %s changed, which the caller expects to be kept",
               name_of(checker, physical));
}

static void check_stack_pointer(const FrameChecker *checker, const CodeInstruction *exit, int64_t wanted) {
    ValueFacts value;
    read_stack_pointer(checker, &value);
    int64_t offset;
    if (value_facts_has(&value, FACT_LOST))
        return;
    if (!cg_duties_stack_offset(checker, &offset))
        refuse(checker, exit, "leaves without having restored the stack pointer");
    if (offset != wanted)
        refuse(checker, exit, "leaves the stack pointer %+" PRId64 " bytes from where it should be", offset - wanted);
}

// What goes on to another function, or back from an interrupt, must leave the way back as it found it.
static void check_as_on_entry(const FrameChecker *checker, const CodeInstruction *exit) {
    for (uint32_t location = 0; location < checker->facts.location_count; location++)
        if (checker->on_entry[location].kind == FACT_RETURN && !checker->code->frame->is_handler &&
            !is_as_on_entry(checker, location))
            refuse(checker, exit, "passes on a return address that is not the caller's");
    FrameChecker entry = *checker;
    entry.facts.locations = (ByteFact *)checker->on_entry;
    int64_t offset;
    if (cg_duties_stack_offset(&entry, &offset))
        check_stack_pointer(checker, exit, offset);
}

static void check_destination(const FrameChecker *checker, const CodeInstruction *exit, const Subject *subject,
                              const Expression *effect) {
    ValueFacts target;
    cg_facts_evaluate(&checker->facts, subject, expression_child(checker->machine, effect, 0), &target);
    for (uint32_t i = 0; i < target.count; i++)
        if (target.bytes[i].kind != FACT_LOST && (target.bytes[i].kind != FACT_RETURN || target.bytes[i].index != i))
            refuse(checker, exit, "returns to an address that is not the one that the call left");
}

void cg_duties_check_exit(FrameChecker *checker, const CodeInstruction *exit, const Subject *subject) {
    const ExpressionId *id = subject->info->effects;
    const SharedRoutine *routine = checker->code->routine;
    while (*id && expression_at(checker->machine, *id)->op != OP_RET &&
           expression_at(checker->machine, *id)->op != OP_BRIND)
        id++;
    if (*id && !checker->code->frame->is_handler && !(subject->info->properties & INSTRUCTION_OPAQUE)) {
        check_destination(checker, exit, subject, expression_at(checker->machine, *id));
        cg_facts_execute(&checker->facts, subject);
        if (!routine || routine->passage->kind != PASSAGE_TO_PROLOGUE)
            check_stack_pointer(checker, exit, 0);
    } else {
        check_as_on_entry(checker, exit);
    }
    for (const PhysicalRegister *kept = checker->kept; *kept; kept++)
        check_kept(checker, exit, *kept);
}
