// A routine that is called has a frame of its own, whose caller is the function as it was at the detour. One that ends
// a function is in that function's frame. All its users have the same frame as far as its instructions go, so the
// state at its start is worked out backward from what those do.
#include "frame/unwind_shared.h"

#include "machine/registers.h"
#include "mir/shared.h"

static uint16_t number_of(const Machine *machine, PhysicalRegister physical) {
    return machine->registers->registers[physical].dwarf_number;
}

void cg_unwind_shared_arrive(const Code *code, Arrival *arrival) {
    const Passage *passage = code->routine->passage;
    if (!passage->link)
        return;
    arrival->link = passage->link;
    arrival->way_back = (PushedValue){number_of(code->context->machine, passage->link), UNWIND_LOST, 0};
    arrival->pointer = arrival->pointer_of_the_caller;
}

// ---- An ending ----

static void set_pointer(FrameFacts *facts, PhysicalRegister pointer, int64_t offset) {
    ValueFacts value;
    cg_facts_stack_address(facts, offset, &value);
    cg_facts_write_register(facts, pointer, 0, TYPE_INTEGER(facts->machine->data_address_bits), &value, true);
}

// What `pointer` must be at the start, for the stack pointer to end as the caller's. Gives false if that does not
// follow from this register.
static bool find_start(const Code *code, CgArena *arena, PhysicalRegister pointer, int64_t *offset) {
    const Machine *machine = code->context->machine;
    FrameFacts facts = cg_facts_new(code, arena);
    set_pointer(&facts, pointer, 0);
    bool returns = false;
    const LooseList *body = &code->routine->body;
    for (const LooseInstruction *next = body->items; next < body->items + body->count; next++) {
        const InstructionInfo *info = &code->descriptors[next->opcode];
        for (const ExpressionId *id = info->effects; *id && !code->frame->is_handler; id++)
            returns |= expression_at(machine, *id)->op == OP_RET && !(info->properties & INSTRUCTION_OPAQUE);
        if (returns || !(info->properties & (INSTRUCTION_CALLS | INSTRUCTION_RETURNS)))
            cg_facts_execute(&facts, &(Subject){.info = info, .operands = next->operands});
    }
    ValueFacts end;
    cg_facts_read_register(&facts, machine->calls->stack_pointer, 0, TYPE_INTEGER(machine->data_address_bits), &end);
    if (!cg_facts_is_stack_address(&facts, &end, offset))
        return false;
    *offset = frame_stack_pointer_offset(machine, returns ? 0 : frame_entry_depth(machine)) - *offset;
    return true;
}

// A return that loads takes the place of restoring the link.
static bool is_restored(const Code *code, PhysicalRegister physical) {
    const RegisterCache *cache = cg_register_cache(code->context);
    const LooseList *body = &code->routine->body;
    bool is = false;
    for (const LooseInstruction *next = body->items; next < body->items + body->count; next++) {
        const InstructionInfo *info = &code->descriptors[next->opcode];
        is |= physical == code->context->machine->calls->return_address && info->properties & INSTRUCTION_RETURNS &&
              info->properties & INSTRUCTION_LOADS;
        for (uint32_t i = 0; next->is_of_frame && i < info->output_count; i++)
            is |= cg_register_overlaps(cache, physical, (PhysicalRegister)next->operands[i].id);
        for (const PhysicalRegister *written = info->implicit_defs; next->is_of_frame && *written; written++)
            is |= cg_register_overlaps(cache, physical, *written);
    }
    return is;
}

static void start_in_frame(RowReader *reader) {
    FrameFacts *facts = &reader->facts;
    const Code *code = facts->code;
    const CallTables *calls = facts->machine->calls;
    for (uint32_t i = 0; i < code->frame->saved.count; i++) {
        const SavedRegister *saved = &code->frame->saved.items[i];
        if (!is_restored(code, saved->physical))
            continue;
        ValueFacts value;
        cg_facts_read_register(facts, saved->physical, 0, TYPE_NONE, &value);
        cg_facts_store(facts, saved->offset, &value, true);
        cg_facts_forget_register(facts, saved->physical, FACT_UNKNOWN);
    }
    int64_t offset;
    cg_facts_forget_register(facts, calls->stack_pointer, FACT_UNKNOWN);
    if (find_start(code, reader->arena, calls->stack_pointer, &offset))
        set_pointer(facts, calls->stack_pointer, offset);
    else if (calls->frame_pointer && find_start(code, reader->arena, calls->frame_pointer, &offset))
        set_pointer(facts, calls->frame_pointer, offset);
}

void cg_unwind_shared_start(RowReader *reader) {
    FrameFacts *facts = &reader->facts;
    const Passage *passage = facts->code->routine->passage;
    if (passage->kind == PASSAGE_TO_ENDING) {
        start_in_frame(reader);
    } else if (passage->link) {
        cg_facts_set_stack_pointer(facts, frame_stack_pointer_offset(facts->machine, 0));
    } else if (passage->holder) {
        ValueFacts address;
        value_facts_fill(&address, (uint32_t)frame_entry_depth(facts->machine), FACT_RETURN);
        cg_facts_store(facts, frame_offset(facts->machine, 0, address.count), &address, true);
    }
}

// ---- A return address that is popped ----

static bool holds_address(const FrameFacts *facts, PhysicalRegister physical) {
    ValueFacts value;
    cg_facts_read_register(facts, physical, 0, TYPE_NONE, &value);
    return value_facts_has(&value, FACT_RETURN);
}

static PhysicalRegister popped_by(const Machine *machine, const LooseInstruction *pop) {
    const InstructionInfo *info = &machine->instructions[pop->opcode];
    const PhysicalRegister *written = info->implicit_defs;
    while (*written == machine->calls->stack_pointer)
        written++;
    return info->output_count ? (PhysicalRegister)pop->operands->id : *written;
}

void cg_unwind_shared_find_holder(const RowReader *reader, UnwindRule *rule) {
    const Machine *machine = reader->facts.machine;
    const LooseList *pops = &reader->facts.code->routine->passage->opening;
    PhysicalRegister first = popped_by(machine, pops->items), last = popped_by(machine, &pops->items[pops->count - 1]);
    if (!holds_address(&reader->facts, first))
        return;
    rule->base = number_of(machine, first);
    rule->lag = holds_address(&reader->facts, last) ? number_of(machine, last) : -1;
    rule->kind = rule->base == NO_DWARF_NUMBER || rule->lag == NO_DWARF_NUMBER ? UNWIND_LOST
                 : first == last                                               ? UNWIND_IN_REGISTER
                                                                               : UNWIND_IN_HALVES;
}
