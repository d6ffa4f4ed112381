#include "frame/unwind_row.h"

#include "frame/unwind_shared.h"
#include "machine/halves.h"
#include "mir/shared.h"

#include <string.h>

enum { RULES_BEYOND_COLUMNS = 4 }; // the frame's address, a pushed return address, and the pointers of two stacks

static const RegisterInfo *info_of(const RowReader *reader, PhysicalRegister physical) {
    return &reader->facts.machine->registers->registers[physical];
}

// ---- Columns ----

static UnwindColumn *find_column(RowReader *reader, uint16_t number) {
    for (uint32_t i = 0; i < reader->columns.count; i++)
        if (info_of(reader, reader->columns.items[i].physical)->dwarf_number == number)
            return &reader->columns.items[i];
    return NULL;
}

static UnwindColumn *add_column(RowReader *reader, PhysicalRegister physical) {
    uint16_t number = info_of(reader, physical)->dwarf_number;
    UnwindColumn column = {.physical = physical}, *known = find_column(reader, number);
    if (known || (number == reader->arrival.way_back.column && !reader->arrival.link) ||
        !cg_facts_locate(&reader->facts, physical, 0, TYPE_NONE, &column.location))
        return known;
    reader->facts.locations[column.location] = (ByteFact){.kind = FACT_ENTRY, .value = (int32_t)column.location};
    ARRAY_PUSH(reader->arena, reader->columns, column);
    return &reader->columns.items[reader->columns.count - 1];
}

static void add_for_upper_half(RowReader *reader, const RegisterInfo *half) {
    for (PhysicalRegister whole = 1; whole < reader->facts.machine->registers->register_count; whole++) {
        const RegisterInfo *info = info_of(reader, whole);
        bool holds = info->dwarf_number != NO_DWARF_NUMBER && half->storage - info->storage < info->bits;
        UnwindColumn *column = holds ? add_column(reader, whole) : NULL;
        if (column)
            column->is_saved_in_halves = true;
    }
}

// A pair that is saved at once may be two columns.
static void add_saved(RowReader *reader, const SavedRegister *saved, PhysicalRegister physical) {
    const RegisterInfo *info = info_of(reader, physical);
    RegisterHalves halves = info->unit_count > 1 ? cg_halves_of(reader->facts.machine, physical) : (RegisterHalves){0};
    if (halves.high && info_of(reader, halves.high)->dwarf_number != NO_DWARF_NUMBER) {
        add_saved(reader, saved, halves.low);
        add_saved(reader, saved, halves.high);
        return;
    }
    if (info->dwarf_number == NO_DWARF_NUMBER) {
        if (info->type && info->bits >= 8)
            add_for_upper_half(reader, info);
        return;
    }
    UnwindColumn *column = add_column(reader, physical);
    if (column) {
        column->saved = saved;
        column->byte_in_saved = (info->storage - info_of(reader, saved->physical)->storage) / 8;
    }
}

void cg_unwind_row_start(RowReader *reader, const Code *code, CgArena *arena) {
    const Machine *machine = code->context->machine;
    const Frame *frame = code->frame;
    const HandlerConvention *handler = frame->is_handler ? &machine->calls->handlers[frame->handler_kind] : NULL;
    *reader = (RowReader){
        .facts = cg_facts_new(code, arena), .arena = arena, .arrival = cg_unwind_arrival(code->context, handler)};
    if (code->routine)
        cg_unwind_shared_arrive(code, &reader->arrival);
    cg_facts_set_stack_pointer(&reader->facts, frame_stack_pointer_offset(machine, frame_entry_depth(machine)));
    if (reader->facts.return_stack.step)
        cg_facts_set_return_pointer(&reader->facts, reader->arrival.pointer);
    if (reader->arrival.link)
        add_column(reader, reader->arrival.link);
    for (uint32_t i = 0; i < frame->saved.count; i++)
        add_saved(reader, &frame->saved.items[i], frame->saved.items[i].physical);
    if (code->routine)
        cg_unwind_shared_start(reader);
    size_t most_rules = reader->columns.count + reader->arrival.register_count + RULES_BEYOND_COLUMNS;
    reader->draft = cg_arena_reserve(arena, 1, sizeof(UnwindRow) + most_rules * sizeof(UnwindRule));
}

// ---- The pointers ----

// What the stack pointers hold just now.
typedef struct {
    bool has_stack, has_return_stack;
    int64_t border; // between the used bytes of the stack and the free ones
    uint64_t return_pointer;
} StackEnds;

// An address that is being changed half by half has the old offset in one half and the new one in the other.
static UnwindRule rule_by_base(const RowReader *reader, PhysicalRegister base) {
    const FrameFacts *facts = &reader->facts;
    uint32_t location, last = (facts->machine->data_address_bits - 1U) / 8;
    UnwindRule rule = {UNWIND_LOST, FRAME_COLUMN, info_of(reader, base)->dwarf_number, 0, 0};
    if (!cg_facts_locate(facts, base, 0, TYPE_INTEGER(facts->machine->data_address_bits), &location))
        return rule;
    ByteFact low = facts->locations[location], high = facts->locations[location + last];
    if (low.kind != FACT_STACK || low.index || high.kind != FACT_STACK || high.index != last)
        return rule;
    rule.offset = facts->machine->calls->stack_bias - cg_facts_wrap(facts, high.value);
    rule.lag = (int64_t)((uint64_t)((int64_t)high.value - low.value) & (((uint64_t)1 << 4 * (last + 1)) - 1));
    rule.kind = rule.lag ? UNWIND_TORN_REGISTER_PLUS : UNWIND_REGISTER_PLUS;
    return rule;
}

// The frame pointer comes first, since it stays where it is while the stack pointer moves. Not all the users of a
// shared routine need have one.
static UnwindRule find_frame(const RowReader *reader, StackEnds *ends) {
    const CallTables *calls = reader->facts.machine->calls;
    UnwindRule by_stack = rule_by_base(reader, calls->stack_pointer);
    ends->has_stack = by_stack.kind == UNWIND_REGISTER_PLUS;
    ends->border = -by_stack.offset;
    if (!reader->facts.code->frame->has_frame_pointer || (reader->facts.code->routine && ends->has_stack))
        return by_stack;
    UnwindRule by_frame = rule_by_base(reader, calls->frame_pointer);
    return by_frame.kind == UNWIND_REGISTER_PLUS || by_stack.kind == UNWIND_LOST ? by_frame : by_stack;
}

static bool find_return_pointer(const RowReader *reader, uint64_t *pointer) {
    ValueFacts value;
    cg_facts_read_register(&reader->facts, reader->facts.machine->calls->return_stack, 0, TYPE_NONE, &value);
    for (uint32_t i = 0; i < value.count && i < 8; i++) {
        if (value.bytes[i].kind != FACT_NUMBER)
            return false;
        *pointer |= (uint64_t)value.bytes[i].value << 8 * i;
    }
    return true;
}

static UnwindRule on_return_stack(const RowReader *reader, const StackEnds *ends, UnwindKind kind, uint64_t value) {
    return (UnwindRule){.kind = ends->has_return_stack ? kind : UNWIND_LOST,
                        .base = info_of(reader, reader->facts.machine->calls->return_stack)->dwarf_number,
                        .offset = (int64_t)(value - ends->return_pointer)};
}

// ---- Where a column is ----

static bool is_of_column(ByteFact fact, const UnwindColumn *column) {
    return fact.kind == FACT_ENTRY && fact.value == (int32_t)column->location;
}

static uint32_t lowest_byte_in_memory(const RowReader *reader, PhysicalRegister physical, uint32_t byte) {
    return reader->facts.machine->big_endian ? register_bytes(reader->facts.machine, physical) - 1 - byte : byte;
}

// What lies beyond the stack pointer may be overwritten at any time.
static ByteFact *find_on_stack(const RowReader *reader, const StackEnds *ends, const UnwindColumn *column,
                               UnwindRule *rule) {
    const CallTables *calls = reader->facts.machine->calls;
    int64_t offset =
        column->saved->offset + lowest_byte_in_memory(reader, column->saved->physical, column->byte_in_saved);
    ByteFact *byte = cg_facts_stack_byte(&reader->facts, offset);
    *rule = (UnwindRule){.kind = UNWIND_IN_FRAME,
                         .offset = offset - lowest_byte_in_memory(reader, column->physical, 0) - calls->stack_bias};
    bool is_beyond = ends->has_stack && (calls->stack_grows_up ? offset >= ends->border : offset < ends->border);
    return byte && !is_beyond && is_of_column(*byte, column) ? byte : NULL;
}

// Among the bytes that have been pushed since the entry.
static ByteFact *find_on_return_stack(const RowReader *reader, const StackEnds *ends, const UnwindColumn *column,
                                      UnwindRule *rule) {
    const FrameFacts *facts = &reader->facts;
    const InstructionInfo *call = cg_linkage_find_call(facts->code->context);
    PhysicalRegister pointer = facts->machine->calls->return_stack;
    AddressRange then = cg_linkage_stores(facts->machine, call, pointer, reader->arrival.pointer);
    AddressRange now = cg_linkage_stores(facts->machine, call, pointer, ends->return_pointer);
    AddressRange pushed =
        facts->return_stack.step < 0 ? (AddressRange){now.end, then.end} : (AddressRange){then.start, now.start};
    int64_t offset;
    for (uint64_t address = pushed.start; address < pushed.end && cg_facts_is_return_stack(facts, address, &offset);
         address++) {
        *rule = on_return_stack(reader, ends, UNWIND_AT_REGISTER,
                                address - lowest_byte_in_memory(reader, column->physical, 0));
        if (is_of_column(*cg_facts_stack_byte(facts, offset), column))
            return cg_facts_stack_byte(facts, offset);
    }
    return NULL;
}

static UnwindRule find_carrier(const RowReader *reader, const UnwindColumn *column) {
    for (uint32_t i = 0; i < reader->carriers.count; i++) {
        const RegisterInfo *carrier = info_of(reader, reader->carriers.items[i]);
        if (is_of_column(reader->facts.locations[carrier->storage / 8], column))
            return (UnwindRule){.kind = UNWIND_IN_REGISTER, .base = carrier->dwarf_number};
    }
    return (UnwindRule){.kind = UNWIND_LOST};
}

static UnwindRule find_column_rule(RowReader *reader, const StackEnds *ends, const UnwindColumn *column,
                                   bool has_stored) {
    const SavedRegister *saved = column->saved;
    if (column->is_saved_in_halves)
        return (UnwindRule){.kind = UNWIND_LOST};
    ByteFact *own = &reader->facts.locations[column->location], *stored = NULL;
    UnwindRule in_memory;
    if (saved && saved->place == SAVED_ON_STACK)
        stored = find_on_stack(reader, ends, column, &in_memory);
    else if (saved && saved->place == SAVED_ON_RETURN_STACK && ends->has_return_stack)
        stored = find_on_return_stack(reader, ends, column, &in_memory);
    if (stored && is_of_column(*own, column))
        *(has_stored ? own : stored) = (ByteFact){0};
    if (is_of_column(*own, column))
        return (UnwindRule){.kind = UNWIND_SAME};
    if (stored)
        return in_memory;
    if (!saved || saved->place != SAVED_IN_FIXED_FRAME)
        return find_carrier(reader, column);
    // Nothing changes the register until it has been stored there, and that place stays as it is until the exit.
    return (UnwindRule){.kind = UNWIND_IN_FIXED_FRAME,
                        .offset = saved->offset +
                                  lowest_byte_in_memory(reader, saved->physical, column->byte_in_saved) -
                                  lowest_byte_in_memory(reader, column->physical, 0)};
}

// ---- Rows ----

static void add_rule(UnwindRow *row, uint16_t column, UnwindRule rule) {
    rule.column = column;
    row->rules[row->count++] = rule;
}

static void add_pushed(const RowReader *reader, const StackEnds *ends, PushedValue value) {
    add_rule(reader->draft, value.column,
             value.kind == UNWIND_AT_REGISTER ? on_return_stack(reader, ends, value.kind, (uint64_t)value.place)
                                              : (UnwindRule){.kind = value.kind, .offset = value.place});
}

static void draft_row(RowReader *reader, bool has_stored) {
    const CallTables *calls = reader->facts.machine->calls;
    const Arrival *arrival = &reader->arrival;
    UnwindRow *row = reader->draft;
    StackEnds ends = {0};
    ends.has_return_stack = reader->facts.return_stack.step && find_return_pointer(reader, &ends.return_pointer);
    *row = (UnwindRow){0};
    add_rule(row, FRAME_COLUMN, find_frame(reader, &ends));
    if (!arrival->link)
        add_pushed(reader, &ends, arrival->way_back);
    if (reader->facts.code->routine && reader->facts.code->routine->passage->holder)
        cg_unwind_shared_find_holder(reader, &row->rules[RETURN_RULE]);
    for (const UnwindColumn *column = reader->columns.items; column < reader->columns.items + reader->columns.count;
         column++)
        add_rule(row, info_of(reader, column->physical)->dwarf_number,
                 find_column_rule(reader, &ends, column, has_stored));
    for (uint32_t i = 0; i < arrival->register_count; i++)
        if (!find_column(reader, arrival->registers[i].column))
            add_pushed(reader, &ends, arrival->registers[i]);
    if (arrival->extra_bytes)
        add_rule(row, info_of(reader, calls->stack_pointer)->dwarf_number,
                 (UnwindRule){.kind = UNWIND_FRAME_PLUS, .offset = arrival->extra_bytes});
    if (reader->facts.return_stack.step)
        add_rule(row, info_of(reader, calls->return_stack)->dwarf_number,
                 on_return_stack(reader, &ends, UNWIND_REGISTER_PLUS, arrival->pointer_of_the_caller));
}

UnwindRow *cg_unwind_row_read(RowReader *reader, UnwindRow *latest, bool has_stored) {
    UnwindRow *draft = reader->draft;
    draft_row(reader, has_stored);
    // Where a program sets the stack pointer by name, unwinding ends.
    if (latest && draft->rules[FRAME_RULE].kind == UNWIND_LOST) {
        draft->rules[FRAME_RULE] = latest->rules[FRAME_RULE];
        draft->rules[RETURN_RULE] = (UnwindRule){.kind = UNWIND_LOST, .column = reader->arrival.way_back.column};
    }
    uint32_t same = 0;
    while (latest && same < draft->count && unwind_rules_agree(&draft->rules[same], &latest->rules[same]))
        same++;
    if (same == draft->count)
        return latest;
    size_t size = sizeof *draft + draft->count * sizeof(UnwindRule);
    return memcpy(cg_arena_reserve(reader->arena, 1, size), draft, size);
}
