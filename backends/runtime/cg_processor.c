// The library's entry points for a processor that cg_load has made.
#include "cg.h"

#include "simulate/processor.h"

#include <string.h>

static Failure *failure_of(const CgProcessor *processor) {
    return &processor->simulator->context->failure;
}

// ---- Running ----

CgState cg_processor_step(CgProcessor *processor, uint64_t count) {
    static const CgState states[] = {
        [PROCESSOR_RUNNING] = CG_RUNNING, [PROCESSOR_WAITING] = CG_WAITING, [PROCESSOR_EXITED] = CG_EXITED};
    if (setjmp(failure_of(processor)->exit))
        return CG_FAULTED;
    return states[cg_processor_advance(processor, count)];
}

static bool run_to_end(Processor *processor) {
    if (setjmp(failure_of(processor)->exit))
        return false;
    if (cg_processor_advance(processor, UINT64_MAX) != PROCESSOR_EXITED)
        cg_processor_fail_waiting(processor);
    return true;
}

static bool summarise(Processor *processor) {
    if (setjmp(failure_of(processor)->exit))
        return false;
    cg_report_summary(processor->simulator);
    return true;
}

// Firmware often ends only at the step limit, so a fault gets its summary too.
bool cg_processor_finish(CgProcessor *processor, int *status) {
    bool has_exited = run_to_end(processor);
    if (has_exited)
        *status = processor->simulator->status;
    return (!processor->simulator->options.summary || summarise(processor)) && has_exited;
}

uint64_t cg_processor_cycles(const CgProcessor *processor) {
    return processor->time;
}

bool cg_processor_interrupt(CgProcessor *processor, unsigned line, bool is_raised) {
    const Machine *machine = processor->machine;
    if (line >= machine->registers->registers[machine->simulation->pending].bits)
        return false;
    cg_processor_set_line(processor, line, is_raised);
    return true;
}

// ---- Registers. Their numbers here are one less than in the tables. ----

uint64_t cg_processor_address(const CgProcessor *processor) {
    return code_image_offset(processor->machine) + processor->pc;
}

void cg_processor_jump(CgProcessor *processor, uint64_t address) {
    cg_processor_go_to(processor, address - code_image_offset(processor->machine));
}

// NULL if there is none.
static const RegisterInfo *register_at(const CgProcessor *processor, int number) {
    const RegisterTables *tables = processor->machine->registers;
    return number >= 0 && number < tables->register_count - 1 ? &tables->registers[number + 1] : NULL;
}

const char *cg_processor_register_name(const CgProcessor *processor, int number) {
    return register_at(processor, number) ? register_at(processor, number)->name : NULL;
}

unsigned cg_processor_register_bits(const CgProcessor *processor, int number) {
    return register_at(processor, number) ? register_at(processor, number)->bits : 0;
}

int cg_processor_find_register(const CgProcessor *processor, const char *name) {
    return cg_registers_find(processor->machine, cg_span_of(name)) - 1;
}

bool cg_processor_read_register(const CgProcessor *processor, int number, uint64_t *value) {
    const Simulator *simulator = processor->simulator;
    if (!register_at(processor, number) || register_at(processor, number)->bits > 64)
        return false;
    Scalar bits = cg_span_read(simulator, simulator->registers[number + 1].span);
    *value = bits.value.low & ~bits.poison.low;
    return !bits.poison.low;
}

bool cg_processor_write_register(CgProcessor *processor, int number, uint64_t value) {
    const RegisterInfo *info = register_at(processor, number);
    if (!info || info->bits > 64)
        return false;
    if (!info->constant)
        cg_span_write(processor->simulator, processor->simulator->registers[number + 1].span,
                      (Scalar){.value.low = value});
    processor->is_stirred = true;
    return true;
}

// ---- Memory and devices ----

typedef struct {
    Processor *processor;
    bool (*work)(Processor *processor, const void *request);
    const void *request;
    bool is_done;
} Attempt;

static void make_attempt(void *data) {
    Attempt *attempt = data;
    attempt->is_done = attempt->work(attempt->processor, attempt->request);
}

// A device may ask for these in the middle of a step, whose own faults must still jump to their place.
static bool attempt(CgProcessor *processor, bool (*work)(Processor *, const void *), const void *request) {
    Attempt made = {processor, work, request, false};
    return cg_attempt(failure_of(processor), make_attempt, &made) && made.is_done;
}

typedef struct {
    uint64_t address;
    size_t size;
    uint8_t *to; // one of these two is NULL
    const uint8_t *from;
} MemoryRequest;

static bool move_bytes(Processor *processor, const void *request) {
    const MemoryRequest *move = request;
    for (size_t i = 0; i < move->size; i++)
        if (!(move->to ? cg_board_peek(processor, move->address + i, &move->to[i])
                       : cg_board_poke(processor, move->address + i, move->from[i])))
            return false;
    return true;
}

bool cg_processor_read_memory(CgProcessor *processor, uint64_t address, void *bytes, size_t size) {
    return attempt(processor, move_bytes, &(MemoryRequest){address, size, bytes, NULL});
}

bool cg_processor_write_memory(CgProcessor *processor, uint64_t address, const void *bytes, size_t size) {
    return attempt(processor, move_bytes, &(MemoryRequest){address, size, NULL, bytes});
}

bool cg_processor_find_symbol(const CgProcessor *processor, const char *name, uint64_t *address) {
    for (uint32_t i = 0; i < processor->image.symbols.count; i++) {
        if (strcmp(processor->image.symbols.items[i].name, name) == 0) {
            *address = processor->image.symbols.items[i].value;
            return true;
        }
    }
    return false;
}

static bool add_device(Processor *processor, const void *request) {
    const CgDevice *given = request;
    BusAccess start = cg_board_locate(processor, given->address);
    if (!space_has_range(processor->machine, start.memory->space, start.address, given->size))
        return false;
    Device device = {.kind = DEVICE_ATTACHED,
                     .space = start.memory->space,
                     .address = start.address,
                     .size = given->size,
                     .load = given->load,
                     .store = given->store,
                     .data = given->data};
    for (uint32_t i = 0; i < SETTING_FIRST_NUMBER; i++)
        device.settings[i] = NO_PORT;
    ARRAY_PUSH(&processor->simulator->context->module_arena, processor->devices, device);
    cg_devices_map(processor, &device);
    return true;
}

bool cg_processor_attach(CgProcessor *processor, const CgDevice *device) {
    return attempt(processor, add_device, device);
}

void cg_processor_watch(CgProcessor *processor, CgWatcher *watcher, void *data) {
    processor->watcher = watcher;
    processor->watcher_data = data;
}
