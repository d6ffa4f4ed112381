// The loop that runs micro-operations, and the watch that it keeps on calls.
#include "machine/units.h"
#include "simulate/host.h"
#include "simulate/pipeline.h"
#include "simulate/processor.h"

#include <assert.h>
#include <inttypes.h>

// ---- Computing ----

static Scalar read_operand(const StateCell *cells, const Micro *micro, CellId id) {
    StateCell high = micro->kind == MICRO_WIDE ? cells[id + 1] : (StateCell){0};
    return (Scalar){{cells[id].value, high.value}, {cells[id].poison, high.poison}};
}

static void compute_fully(StateCell *cells, const Micro *micro) {
    const Scalar operands[3] = {read_operand(cells, micro, micro->a), read_operand(cells, micro, micro->b),
                                read_operand(cells, micro, micro->c)};
    Scalar result = cg_operator_apply(micro->op, micro->type, micro->operand_type, operands);
    cells[micro->to] = (StateCell){result.value.low, result.poison.low};
    if (micro->kind == MICRO_WIDE)
        cells[micro->to + 1] = (StateCell){result.value.high, result.poison.high};
}

// For operands with no poison, and of one cell each.
static void compute_plainly(StateCell *cells, const Micro *micro) {
    const Wide operands[3] = {wide_of(cells[micro->a].value), wide_of(cells[micro->b].value),
                              wide_of(cells[micro->c].value)};
    Wide result;
    bool defined = cg_evaluate(micro->op, micro->type, micro->operand_type, operands, &result);
    cells[micro->to] = defined ? (StateCell){result.low, 0} : (StateCell){0, micro->mask};
}

static inline void compute(StateCell *cells, const Micro *micro) {
    const StateCell *a = &cells[micro->a], *b = &cells[micro->b], *c = &cells[micro->c];
    uint64_t result = 0;
    if (a->poison | b->poison | c->poison)
        compute_fully(cells, micro);
    else if (evaluate_quickly(micro->op, type_element_bits(micro->operand_type), a->value, b->value, c->value, &result))
        cells[micro->to] = (StateCell){result & micro->mask, 0};
    else
        compute_plainly(cells, micro);
}

static inline void extract(StateCell *cells, const Micro *micro) {
    StateCell from = cells[micro->a];
    cells[micro->to] = (StateCell){from.value >> micro->shift & micro->mask, from.poison >> micro->shift & micro->mask};
}

static inline void deposit(StateCell *cells, const Micro *micro) {
    StateCell base = cells[micro->a], part = cells[micro->b];
    cells[micro->to] = (StateCell){(base.value & ~micro->mask) | (part.value << micro->shift & micro->mask),
                                   (base.poison & ~micro->mask) | (part.poison << micro->shift & micro->mask)};
}

// Lane 0 is in the lowest bits here, whatever the machine's byte order.
static void pick(StateCell *cells, const Micro *micro) {
    StateCell index = cells[micro->b];
    if (index.poison || index.value >= micro->count) {
        cells[micro->to] = index.poison ? (StateCell){0, micro->mask} : cells[micro->c];
        return;
    }
    uint64_t bit = index.value * type_bits(micro->type);
    StateCell from = cells[micro->a + bit / 64];
    cells[micro->to] = (StateCell){from.value >> bit % 64 & micro->mask, from.poison >> bit % 64 & micro->mask};
}

void cg_execute_micro(StateCell *cells, const Micro *micro) {
    if (micro->kind == MICRO_EXTRACT)
        extract(cells, micro);
    else if (micro->kind == MICRO_DEPOSIT)
        deposit(cells, micro);
    else if (micro->kind == MICRO_PICK)
        pick(cells, micro);
    else
        compute_fully(cells, micro);
}

// ---- Memory ----

static inline uint64_t data_address(Simulator *simulator, const Micro *micro) {
    StateCell address = simulator->cells.items[micro->a];
    if (address.poison)
        cg_report_fault(fault_of(simulator, FAULT_POISON), "an address is poison");
    const Memory *memory = simulator->spaces[micro->space];
    address.value <<= memory->shift;
    if (address.value & micro->mask)
        cg_report_fault(fault_of(simulator, FAULT_MISALIGNED),
                        "the address 0x%" PRIx64 " is misaligned: it must be a multiple of %" PRIu64, address.value,
                        micro->mask + 1);
    return (address.value + micro->offset) & memory->address_mask;
}

static inline void watch(const Simulator *simulator, const Micro *micro, uint64_t address, bool is_ahead) {
    const Processor *processor = simulator->processor;
    if (processor && processor->watcher && processor->watches_ahead == is_ahead)
        processor->watcher(processor->watcher_data,
                           simulator->machine->spaces->spaces[micro->space].image_offset + address, micro->count,
                           micro->kind == MICRO_STORE);
}

static inline StateCell load(Simulator *simulator, const Micro *micro) {
    uint64_t address = data_address(simulator, micro);
    watch(simulator, micro, address, true);
    StateCell cell = cg_memory_load_in(simulator, simulator->spaces[micro->space], address, micro->count);
    watch(simulator, micro, address, false);
    return cell;
}

static void store(Simulator *simulator, const Micro *micro) {
    TracedStore traced = {data_address(simulator, micro), micro->count, simulator->cells.items[micro->b], micro->space};
    watch(simulator, micro, traced.address, true);
    cg_memory_store_in(simulator, simulator->spaces[micro->space], traced.address, traced.size, traced.cell);
    watch(simulator, micro, traced.address, false);
    if (simulator->options.trace)
        ARRAY_PUSH(&simulator->context->module_arena, simulator->stores, traced);
}

// ---- Control ----

static inline void go_to(Simulator *simulator, StateCell address) {
    if (address.poison)
        cg_report_fault(fault_of(simulator, FAULT_POISON), "the address to jump to is poison");
    simulator->has_jumped = true;
    if (simulator->processor) {
        simulator->next = code_bytes_of(simulator->machine, address.value);
        return;
    }
    uint64_t distance = address.value - simulator->code_start, step = distance >> simulator->code_shift;
    if (step - 1 >= simulator->steps.count - 1 || step << simulator->code_shift != distance)
        cg_report_fault(simulator, "a jump to the wild address 0x%" PRIx64, address.value);
    simulator->next = step;
}

static inline bool is_taken(Simulator *simulator, const Micro *micro) {
    StateCell condition = simulator->cells.items[micro->b];
    if (condition.poison)
        cg_report_fault(fault_of(simulator, FAULT_POISON), "poison decides a branch");
    return condition.value;
}

static inline void jump(Simulator *simulator, const Micro *micro) {
    if (is_taken(simulator, micro))
        go_to(simulator, simulator->cells.items[micro->a]);
}

static _Noreturn void report_overflow(Simulator *simulator) {
    cg_report_fault(simulator, "the stack has overflowed its %" PRIu64 " bytes",
                    simulator->memory.stack_end - simulator->memory.stack_start);
}

static void check_frame(Simulator *simulator, uint64_t bytes) {
    const Memory *memory = &simulator->memory;
    uint64_t top = simulator_stack_pointer(simulator);
    if (simulator->machine->calls->stack_grows_up ? top + bytes > memory->stack_end : top < memory->stack_start + bytes)
        report_overflow(simulator);
}

// Its pointer may wrap round, and is then behind where it was at the call before.
static uint64_t checked_return_pointer(Simulator *simulator) {
    const ReturnStack *stack = &simulator->return_stack;
    if (!stack->step)
        return 0;
    uint64_t pointer =
        cg_span_read(simulator, simulator->registers[simulator->machine->calls->return_stack].span).value.low;
    uint64_t earlier = simulator->activations.count
                           ? simulator->activations.items[simulator->activations.count - 1].return_pointer
                           : pointer;
    uint64_t used = stack->step < 0 ? stack->first_pointer - pointer : pointer - stack->first_pointer;
    uint64_t size = stack->room.end - stack->room.start;
    if ((stack->step < 0 ? pointer > earlier : pointer < earlier) ||
        used + simulator->machine->code_address_bits / 8U > size)
        cg_report_fault(simulator, "the stack of return addresses has overflowed its %" PRIu64 " bytes", size);
    return pointer;
}

void cg_execute_enter(Simulator *simulator, LoadedId call) {
    CgArena *arena = &simulator->context->module_arena;
    const Memory *memory = &simulator->memory;
    uint64_t stack_pointer = simulator_stack_pointer(simulator);
    uint64_t border = stack_pointer - (uint64_t)simulator->machine->calls->stack_bias;
    // The count stops a runaway recursion that uses no stack.
    if (border < memory->stack_start || border > memory->stack_end ||
        simulator->activations.count > (memory->stack_end - memory->stack_start) / (memory->padding ? 8 : 1))
        report_overflow(simulator);
    OpenCall open = {call, call ? simulator_step_after(simulator, call) : 0, stack_pointer,
                     checked_return_pointer(simulator)};
    ARRAY_PUSH(arena, simulator->activations, open);

    ARRAY_RESERVE(arena, simulator->kept_values, simulator->kept.count);
    uint64_t *values = &simulator->kept_values.items[simulator->kept_values.count];
    for (uint32_t i = 0; i < simulator->kept.count; i++)
        values[i] = simulator->cells.items[simulator->kept.items[i].cell].value;
    simulator->kept_values.count += simulator->kept.count;
}

static bool callee_may_change(const Simulator *simulator, PhysicalRegister physical) {
    LoadedId call = simulator->activations.items[simulator->activations.count - 1].call;
    const uint64_t *clobbers = simulator->steps.items[call].clobbers;
    return clobbers && cg_units_overlap(simulator->machine, clobbers, physical);
}

void cg_execute_leave(Simulator *simulator) {
    simulator->kept_values.count -= simulator->kept.count;
    const uint64_t *values = &simulator->kept_values.items[simulator->kept_values.count];
    for (uint32_t i = 0; i < simulator->kept.count; i++) {
        const Kept *kept = &simulator->kept.items[i];
        if ((simulator->cells.items[kept->cell].value ^ values[i]) & kept->mask &&
            !callee_may_change(simulator, kept->physical))
            cg_report_fault(simulator, "the callee-saved register %s is not restored",
                            simulator->machine->registers->registers[kept->physical].name);
    }
    simulator->next = simulator->activations.items[--simulator->activations.count].return_step;
}

static void return_to(Simulator *simulator, StateCell address) {
    LoadedId caller = simulator->activations.items[simulator->activations.count - 1].return_step;
    if (simulator->steps.items[simulator->current].text && address.value != simulator_step_address(simulator, caller)) {
        go_to(simulator, address);
        return;
    }
    if (address.poison)
        cg_report_fault(simulator, "the return address is poison");
    if (address.value != simulator_step_address(simulator, caller))
        cg_report_fault(simulator, "a return to 0x%" PRIx64 ", when the caller is at 0x%" PRIx64, address.value,
                        simulator_step_address(simulator, caller));
    cg_execute_leave(simulator);
}

// ---- Instructions ----

// The transfer of control waits for the slots.
static void delay(Simulator *simulator, const Micro *micro) {
    assert(simulator->pipeline);
    DelayedTransfer *delayed = &simulator->pipeline->delayed;
    if (micro->op == MICRO_ENTER) {
        delayed->calls = true;
        return;
    }
    delayed->returns = micro->op == MICRO_RETURN;
    delayed->is_taken = is_taken(simulator, micro);
    delayed->target = simulator->cells.items[micro->a];
}

static void serve(Simulator *simulator, const Micro *micro) {
    StateCell *cells = simulator->cells.items;
    StateCell result = cg_host_request(simulator, (HostRequest)micro->op, cells[micro->a], cells[micro->b]);
    cells[micro->to] = (StateCell){result.value & micro->mask, 0};
}

// Gives whether a behaviour's condition held.
static bool run_micros(Simulator *simulator, const LoadedInstruction *step) {
    StateCell *cells = simulator->cells.items;
    for (const Micro *micro = step->micros, *end = step->micros_end; micro < end; micro++) {
        switch (micro->kind) {
        case MICRO_EXTRACT: extract(cells, micro); break;
        case MICRO_DEPOSIT: deposit(cells, micro); break;
        case MICRO_COMPUTE: compute(cells, micro); break;
        case MICRO_WIDE: compute_fully(cells, micro); break;
        case MICRO_PICK: pick(cells, micro); break;
        case MICRO_LOAD: cells[micro->to] = load(simulator, micro); break;
        case MICRO_STORE: store(simulator, micro); break;
        case MICRO_ENTER: cg_execute_enter(simulator, simulator->current); break;
        case MICRO_FRAME: check_frame(simulator, step->frame_bytes); break;
        case MICRO_JUMP: jump(simulator, micro); break;
        case MICRO_RETURN: return_to(simulator, cells[micro->a]); break;
        case MICRO_HOST: cg_host_call(simulator, step->function); break;
        case MICRO_DELAY: delay(simulator, micro); break;
        case MICRO_SKIP: micro += is_taken(simulator, micro) ? 0 : micro->mask; break;
        case MICRO_DONE: return true;
        case MICRO_REQUEST: serve(simulator, micro); break;
        case MICRO_NOTE: ARRAY_PUSH(&simulator->context->module_arena, simulator->written, micro->count); break;
        case MICRO_UNSAID:
            cg_report_fault(fault_of(simulator, FAULT_INSTRUCTION),
                            "the description does not say all that the instruction does");
        default: cg_report_fault(fault_of(simulator, FAULT_TRAP), "the program traps");
        }
    }
    return false;
}

bool cg_execute_behaviours(Simulator *simulator) {
    return run_micros(simulator, &simulator->steps.items[simulator->current]);
}

static inline void run_and_trace(Simulator *simulator, const LoadedInstruction *step) {
    run_micros(simulator, step);
    if (simulator->options.trace)
        (simulator->processor ? cg_image_report_trace : cg_report_trace)(simulator);
}

static void finish_delayed(Simulator *simulator, const DelayedTransfer *delayed) {
    simulator->current = delayed->step;
    if (delayed->calls)
        cg_execute_enter(simulator, delayed->step);
    if (delayed->returns)
        return_to(simulator, delayed->target);
    else
        go_to(simulator, delayed->target);
    cg_pipeline_redirect(simulator, delayed->step);
}

static void run_timed_step(Simulator *simulator, const LoadedInstruction *step) {
    DelayedTransfer *delayed = &simulator->pipeline->delayed;
    uint32_t slots = timing_slots(simulator->machine, step->opcode);
    uint64_t following = simulator->next;
    if (simulator->pipeline->unfinished != simulator->current)
        cg_pipeline_start(simulator);
    simulator->pipeline->unfinished = simulator->current;
    if (slots)
        *delayed = (DelayedTransfer){.step = simulator->current, .slots_left = slots};
    run_and_trace(simulator, step);
    simulator->pipeline->unfinished = 0;
    if (simulator->next != following)
        cg_pipeline_redirect(simulator, simulator->current);
    else if (!slots && delayed->slots_left && !--delayed->slots_left && delayed->is_taken)
        finish_delayed(simulator, delayed);
}

static inline void run_step(Simulator *simulator, const LoadedInstruction *step) {
    if (simulator->pipeline)
        run_timed_step(simulator, step);
    else
        run_and_trace(simulator, step);
}

void cg_execute_step(Simulator *simulator) {
    run_step(simulator, &simulator->steps.items[simulator->current]);
}

void cg_execute_from(Simulator *simulator, uint64_t address) {
    go_to(simulator, (StateCell){address, 0});
    // The step limit ends this, if nothing else does.
    while (simulator->next) {
        simulator->current = (LoadedId)simulator->next++;
        LoadedInstruction *step = &simulator->steps.items[simulator->current];
        simulator_count_step(simulator);
        if (!step->executions++)
            cg_translate_step(simulator, simulator->current);
        run_step(simulator, step);
    }
}
