#include "frame/unwind_rules.h"

#include "ir/frame.h"
#include "machine/dwarf_numbers.h"
#include "machine/linkage.h"
#include "support/bits.h"

// ---- On entry ----

// A value for the stack pointer from which nothing that an exit does wraps round.
enum { SAMPLE_POINTER = 64 };

static uint16_t number_of(const Machine *machine, PhysicalRegister physical) {
    return machine->registers->registers[physical].dwarf_number;
}

// From the frame's address.
static int64_t offset_on_entry(const Machine *machine, uint64_t address) {
    return frame_offset(machine, frame_entry_depth(machine), 0) +
           stack_bytes(machine->spaces, bits_sign_extend(address - SAMPLE_POINTER, machine->data_address_bits));
}

// A value may be put together from several loads, of which the lowest counts. Gives a register that it names, or 0.
static PhysicalRegister find_source(const Machine *machine, const Expression *value, uint64_t return_pointer,
                                    PushedValue *pushed) {
    const CallTables *calls = machine->calls;
    PhysicalRegister named = value->op == OP_REGISTER ? (PhysicalRegister)value->value : 0;
    for (uint32_t i = 0; i < value->child_count; i++) {
        const Expression *child = expression_child(machine, value, i);
        PushedValue found = {pushed->column, UNWIND_LOST, 0};
        uint64_t address;
        if (value->op != OP_LOAD) {
            PhysicalRegister inner = find_source(machine, child, return_pointer, pushed);
            named = named ? named : inner;
        } else if (cg_linkage_evaluate(machine, child, calls->stack_pointer, SAMPLE_POINTER, &address)) {
            found = (PushedValue){pushed->column, UNWIND_IN_FRAME, offset_on_entry(machine, address)};
        } else if (calls->return_stack &&
                   cg_linkage_evaluate(machine, child, calls->return_stack, return_pointer, &address)) {
            found = (PushedValue){pushed->column, UNWIND_AT_REGISTER, (int64_t)address};
        }
        if (found.kind != UNWIND_LOST && (pushed->kind == UNWIND_LOST || found.place < pushed->place))
            *pushed = found;
    }
    return named;
}

static void note_effect_of_exit(const Machine *machine, const Expression *effect, Arrival *arrival) {
    if (effect->op == OP_RET || effect->op == OP_BRIND) {
        PhysicalRegister link =
            find_source(machine, expression_child(machine, effect, 0), arrival->pointer, &arrival->way_back);
        arrival->link = arrival->way_back.kind == UNWIND_LOST && number_of(machine, link) != NO_DWARF_NUMBER ? link : 0;
    } else if (effect->op == OP_SET && expression_child(machine, effect, 0)->op == OP_REGISTER) {
        PushedValue pushed = {number_of(machine, (PhysicalRegister)expression_child(machine, effect, 0)->value),
                              UNWIND_LOST, 0};
        find_source(machine, expression_child(machine, effect, 1), arrival->pointer, &pushed);
        if (pushed.kind != UNWIND_LOST && pushed.column != NO_DWARF_NUMBER &&
            arrival->register_count < MOST_PUSHED_REGISTERS)
            arrival->registers[arrival->register_count++] = pushed;
    }
}

// No instruction enters a handler, so the one that leaves it has to tell.
static void arrive_by_interrupt(const Machine *machine, Opcode opcode, Arrival *arrival) {
    const BehaviourInfo *behaviour = simulation_behaviours(machine->simulation, opcode);
    while (behaviour && behaviour->condition && expression_at(machine, behaviour->condition)->op != OP_CONSTANT)
        behaviour++;
    InstructionInfo exit = machine->instructions[opcode];
    exit.effects = behaviour && behaviour->effects ? behaviour->effects : exit.effects;
    for (const ExpressionId *id = exit.effects; *id; id++)
        note_effect_of_exit(machine, expression_at(machine, *id), arrival);
    if (arrival->way_back.kind == UNWIND_LOST && !arrival->link)
        return;
    arrival->extra_bytes =
        offset_on_entry(machine, cg_linkage_step(machine, &exit, machine->calls->stack_pointer, SAMPLE_POINTER));
    arrival->pointer_of_the_caller = cg_linkage_step(machine, &exit, machine->calls->return_stack, arrival->pointer);
}

Arrival cg_unwind_arrival(const Context *context, const HandlerConvention *handler) {
    const Machine *machine = context->machine;
    const CallTables *calls = machine->calls;
    ReturnStack stack = cg_linkage_return_stack(context);
    Arrival arrival = {.way_back.kind = UNWIND_LOST, .pointer_of_the_caller = stack.first_pointer};
    arrival.pointer = stack.first_pointer + (uint64_t)stack.step * (handler ? 4 : 1); // an interrupt may push more
    if (handler) {
        arrive_by_interrupt(machine, handler->exit, &arrival);
    } else if (calls->return_address) {
        arrival.link = calls->return_address;
    } else if (stack.step) {
        AddressRange pushed =
            cg_linkage_stores(machine, cg_linkage_find_call(context), calls->return_stack, stack.first_pointer);
        arrival.way_back = (PushedValue){0, UNWIND_AT_REGISTER, (int64_t)pushed.start};
    } else {
        arrival.way_back =
            (PushedValue){0, UNWIND_IN_FRAME, frame_offset(machine, 0, frame_entry_depth(machine)) - calls->stack_bias};
    }
    arrival.way_back.column =
        arrival.link ? number_of(machine, arrival.link) : (uint16_t)cg_dwarf_return_column(machine);
    return arrival;
}

uint32_t cg_unwind_rules_on_entry(const Context *context, UnwindRule rules[MOST_RULES_ON_ENTRY]) {
    const Machine *machine = context->machine;
    Arrival arrival = cg_unwind_arrival(context, NULL);
    PushedValue way_back = arrival.way_back;
    rules[FRAME_RULE] =
        (UnwindRule){UNWIND_REGISTER_PLUS, FRAME_COLUMN, number_of(machine, machine->calls->stack_pointer),
                     -frame_offset(machine, frame_entry_depth(machine), 0), 0};
    rules[RETURN_RULE] =
        (UnwindRule){arrival.link ? UNWIND_SAME : way_back.kind, way_back.column, 0, way_back.place, 0};
    if (way_back.kind != UNWIND_AT_REGISTER)
        return 2;
    uint16_t pointer = rules[RETURN_RULE].base = number_of(machine, machine->calls->return_stack);
    rules[RETURN_RULE].offset -= (int64_t)arrival.pointer;
    rules[2] = (UnwindRule){UNWIND_REGISTER_PLUS, pointer, pointer,
                            (int64_t)(arrival.pointer_of_the_caller - arrival.pointer), 0};
    return 3;
}

// ---- As bytes ----

bool cg_unwind_needs_expression(const UnwindRule *rule) {
    // Assemblers do not agree on a negative offset for the frame's address, which a stack that grows up has.
    return rule->column == FRAME_COLUMN ? rule->kind != UNWIND_REGISTER_PLUS || rule->offset < 0
                                        : rule->kind > UNWIND_IN_FRAME;
}

static void put_register_plus(DwarfBytes *out, uint32_t base, int64_t offset) {
    dwarf_put_byte(out, DW_OP_bregx);
    cg_dwarf_put_unsigned(out, base);
    cg_dwarf_put_signed(out, offset);
}

static void put_operation(DwarfBytes *out, uint32_t operation, int64_t operand) {
    dwarf_put_byte(out, DW_OP_consts);
    cg_dwarf_put_signed(out, operand);
    dwarf_put_byte(out, operation);
}

// The value is as it lay in memory.
static void put_halves(DwarfBytes *out, const Machine *machine, const UnwindRule *rule) {
    uint32_t bits = machine->code_address_bits / 2U;
    bool is_first_high = machine->calls->stack_grows_up != machine->big_endian;
    if (rule->lag < 0) {
        put_operation(out, DW_OP_plus, rule->offset + (machine->calls->stack_grows_up ? 0 : bits / 8));
        dwarf_put_byte(out, DW_OP_deref_size);
        dwarf_put_byte(out, bits / 8);
    } else {
        put_register_plus(out, (uint32_t)rule->lag, 0);
        put_operation(out, DW_OP_and, (int64_t)bits_mask(bits));
    }
    put_operation(out, DW_OP_shl, is_first_high ? 0 : bits);
    put_register_plus(out, rule->base, 0);
    put_operation(out, DW_OP_and, (int64_t)bits_mask(bits));
    put_operation(out, DW_OP_shl, is_first_high ? bits : 0);
    dwarf_put_byte(out, DW_OP_or);
}

static void put_expression(DwarfBytes *out, const Machine *machine, const UnwindRule *rule) {
    int64_t low_half = (int64_t)bits_mask(machine->data_address_bits / 2U);
    switch (rule->kind) {
    case UNWIND_FRAME_PLUS: put_operation(out, DW_OP_plus, rule->offset); break;
    case UNWIND_IN_FIXED_FRAME:
        dwarf_put_byte(out, DW_OP_const4u);
        cg_dwarf_put_number(out, 0, 4);
        break;
    case UNWIND_TORN_REGISTER_PLUS:
        put_register_plus(out, rule->base, 0);
        put_operation(out, DW_OP_and, ~low_half);
        put_register_plus(out, rule->base, rule->lag);
        put_operation(out, DW_OP_and, low_half);
        dwarf_put_byte(out, DW_OP_or);
        put_operation(out, DW_OP_plus, rule->offset);
        break;
    case UNWIND_IN_HALVES: put_halves(out, machine, rule); break;
    default: put_register_plus(out, rule->base, rule->offset);
    }
}

static void put_for_column(DwarfBytes *out, uint32_t operation, const UnwindRule *rule) {
    dwarf_put_byte(out, operation);
    cg_dwarf_put_unsigned(out, rule->column);
}

static void encode_with_expression(DwarfBytes *out, const Machine *machine, const UnwindRule *rule) {
    if (rule->column == FRAME_COLUMN)
        dwarf_put_byte(out, DW_CFA_def_cfa_expression);
    else
        put_for_column(out, rule->kind >= UNWIND_FRAME_PLUS ? DW_CFA_val_expression : DW_CFA_expression, rule);
    uint32_t length_place = out->bytes.count; // one byte is enough for the longest
    dwarf_put_byte(out, 0);
    put_expression(out, machine, rule);
    cg_dwarf_patch(out, length_place, out->bytes.count - length_place - 1, 1);
}

void cg_unwind_encode(DwarfBytes *out, const Machine *machine, const UnwindRule *rule) {
    if (cg_unwind_needs_expression(rule)) {
        encode_with_expression(out, machine, rule);
    } else if (rule->column == FRAME_COLUMN) {
        dwarf_put_byte(out, DW_CFA_def_cfa);
        cg_dwarf_put_unsigned(out, rule->base);
        cg_dwarf_put_unsigned(out, (uint64_t)rule->offset);
    } else if (rule->kind == UNWIND_IN_FRAME) {
        put_for_column(out, DW_CFA_offset_extended_sf, rule);
        cg_dwarf_put_signed(out, rule->offset / UNWIND_OFFSET_FACTOR);
    } else if (rule->kind == UNWIND_IN_REGISTER) {
        put_for_column(out, DW_CFA_register, rule);
        cg_dwarf_put_unsigned(out, rule->base);
    } else {
        put_for_column(out, rule->kind == UNWIND_SAME ? DW_CFA_same_value : DW_CFA_undefined, rule);
    }
}
