// Gives a loaded program its addresses. From 0 up, memory holds an unmapped stretch, the data, the stack and the heap.
// Instructions are not in memory: their addresses only number them. Where data addresses are wide, the numbers lie in
// an unmapped stretch after the data, so that code and data are told apart and both are within reach of short
// immediates.
#include "machine/evaluate.h"
#include "simulate/simulator.h"

#include <inttypes.h>

enum {
    LARGEST_MEMORY = 1 << 29,
    LARGEST_STACK = 1 << 23,
    NULL_PAGE = 1 << 12,
    PADDING = 32, // two rows of a machine that moves 16 bytes at a time
};

static uint64_t *address_of(Simulator *simulator, SymbolId symbol) {
    return &simulator->symbols.items[symbol].address;
}

static _Noreturn void refuse(Simulator *simulator, const Symbol *symbol, const char *reason) {
    simulator->context->failure.file = symbol->file;
    cg_fail_at(&simulator->context->failure, symbol->line, "@%s %s", symbol->name, reason);
}

// Gives the address after the last.
static uint64_t place_data(Simulator *simulator, const Reached *reached, uint64_t address) {
    const Memory *memory = &simulator->memory;
    for (SymbolId id = 1; id < simulator->symbols.count; id++) {
        const Symbol *symbol = module_symbol(simulator->context, id);
        if (!reached_has(reached, id) || symbol->kind != SYMBOL_DATA)
            continue;
        if (!symbol->defined && symbol->linkage != LINKAGE_WEAK)
            refuse(simulator, symbol, "is used but not defined");
        if (!symbol->defined)
            continue;
        address = bits_align_up(address + memory->padding, symbol->alignment ? symbol->alignment : 1);
        if (symbol->size > memory->size || address + symbol->size + memory->padding > memory->size)
            refuse(simulator, symbol, "does not fit in the machine's memory");
        *address_of(simulator, id) = address;
        address += symbol->size ? symbol->size : 1;
    }
    return address + memory->padding;
}

static void place_code(Simulator *simulator, const Reached *reached) {
    for (SymbolId id = 1; id < simulator->symbols.count; id++) {
        const Symbol *symbol = module_symbol(simulator->context, id);
        if (!reached_has(reached, id) || symbol->kind == SYMBOL_DATA || symbol->kind == SYMBOL_ALIAS)
            continue;
        LoadedId step = (LoadedId)*address_of(simulator, id);
        if (symbol->kind == SYMBOL_FUNCTION && !symbol->defined && symbol->linkage != LINKAGE_WEAK) {
            step = simulator->steps.count;
            ARRAY_PUSH(&simulator->context->module_arena, simulator->steps, (LoadedInstruction){.function = id});
        }
        *address_of(simulator, id) = simulator_step_address(simulator, step);
    }
    if (simulator_step_address(simulator, simulator->steps.count) > bits_mask(simulator->machine->code_address_bits))
        cg_fail_at(&simulator->context->failure, 0, "%" PRIu32 " instructions are too many for the machine's addresses",
                   simulator->steps.count);
}

static void place_aliases(Simulator *simulator, const Reached *reached) {
    for (SymbolId id = 1; id < simulator->symbols.count; id++) {
        const Symbol *symbol = module_symbol(simulator->context, id);
        if (!reached_has(reached, id) || symbol->kind != SYMBOL_ALIAS)
            continue;
        uint64_t offset = 0;
        SymbolId target = id;
        for (uint32_t hops = 0; module_symbol(simulator->context, target)->kind == SYMBOL_ALIAS; hops++) {
            if (hops == simulator->symbols.count)
                refuse(simulator, symbol, "is an alias of itself");
            offset += (uint64_t)module_symbol(simulator->context, target)->offset;
            target = module_symbol(simulator->context, target)->target;
        }
        *address_of(simulator, id) = *address_of(simulator, target) + offset;
    }
}

static void fill_variable(Simulator *simulator, const Symbol *symbol, uint64_t address) {
    cg_memory_map(simulator, address, symbol->size, BYTE_WRITABLE);
    for (uint64_t i = 0; i < symbol->size; i++)
        cg_memory_store(simulator, address + i, 1, (StateCell){i < symbol->byte_count ? symbol->bytes[i] : 0, 0});
    for (uint32_t i = 0; i < symbol->fixups.count; i++) {
        const DataFixup *fixup = &symbol->fixups.items[i];
        uint64_t value = *address_of(simulator, fixup->symbol) - *address_of(simulator, fixup->relative_to);
        cg_memory_store(simulator, address + fixup->offset, fixup->size,
                        (StateCell){value + (uint64_t)fixup->addend, 0});
    }
    if (symbol->constant)
        cg_memory_protect(simulator, address, symbol->size);
}

static bool uses_heap(Simulator *simulator, const Reached *reached) {
    static const char *const allocators[] = {"malloc", "calloc", "realloc"};
    for (size_t i = 0; i < COUNT_OF(allocators); i++) {
        SymbolId id = cg_module_find(simulator->context, allocators[i]);
        if (reached_has(reached, id) && !module_symbol(simulator->context, id)->defined)
            return true;
    }
    return false;
}

// An unmapped byte or more lies at each end of the stack.
static void place_stack(Simulator *simulator, uint64_t start, bool leave_heap) {
    Memory *memory = &simulator->memory;
    uint64_t alignment = simulator->machine->calls->stack_alignment, gap = memory->padding ? NULL_PAGE : 1;
    memory->stack_start = bits_align_up(start + gap, alignment);
    uint64_t room = memory->stack_start + gap < memory->size ? memory->size - memory->stack_start - gap : 0;
    room = leave_heap ? room / 2 : room;
    memory->stack_end = memory->stack_start + (room < LARGEST_STACK ? room : LARGEST_STACK) / alignment * alignment;
    memory->heap_top = memory->stack_end + gap;
}

void cg_link_program(Simulator *simulator, const Reached *reached) {
    const Machine *machine = simulator->machine;
    Memory *memory = &simulator->memory;
    bool roomy = machine->data_address_bits > 16;
    memory->address_mask = bits_mask(machine->data_address_bits);
    memory->size = memory->address_mask < LARGEST_MEMORY ? memory->address_mask + 1 : LARGEST_MEMORY;
    memory->padding = roomy ? PADDING : 0;
    memory->pages = ARENA_NEW(&simulator->context->module_arena, MemoryPage *, memory->size / PAGE_BYTES + 1);

    uint64_t data_start = roomy ? NULL_PAGE : memory->size / 256;
    if (!roomy && machine->data_start > data_start)
        data_start = machine->data_start;
    uint64_t data_end = place_data(simulator, reached, data_start);
    simulator->thread_pointer = data_start;
    // Some jumps ignore the low bits of an address.
    uint32_t alignment = machine->syntax->function_alignment;
    simulator->code_shift = bits_trailing_zeros(alignment < 4 ? alignment : 4);
    simulator->code_start = roomy && machine->code_address_bits > 16 ? bits_align_up(data_end, NULL_PAGE) : 0;
    place_code(simulator, reached);
    place_aliases(simulator, reached);
    place_stack(simulator, simulator->code_start ? simulator_step_address(simulator, simulator->steps.count) : data_end,
                roomy || uses_heap(simulator, reached));

    cg_memory_map(simulator, data_start, data_end - data_start, BYTE_PROTECTED);
    for (SymbolId id = 1; id < simulator->symbols.count; id++) {
        const Symbol *symbol = module_symbol(simulator->context, id);
        if (reached_has(reached, id) && symbol->kind == SYMBOL_DATA && symbol->defined)
            fill_variable(simulator, symbol, *address_of(simulator, id));
    }
}

// ---- Relocations ----

uint64_t cg_link_table_entry(Simulator *simulator, uint64_t address) {
    for (uint32_t i = 0; i < simulator->table_entries.count; i++)
        if (simulator->table_entries.items[i].contents == address)
            return simulator->table_entries.items[i].address;
    uint32_t size = simulator->machine->pointer_bits / 8U;
    TableEntry entry = {cg_memory_reserve(simulator, size), address};
    cg_memory_store(simulator, entry.address, size, (StateCell){address, 0});
    cg_memory_protect(simulator, entry.address, size);
    ARRAY_PUSH(&simulator->context->module_arena, simulator->table_entries, entry);
    return entry.address;
}

typedef struct {
    Simulator *simulator;
    int64_t value;
} Relocation;

static int64_t answer(void *asker, const Expression *leaf) {
    const Relocation *relocation = asker;
    Simulator *simulator = relocation->simulator;
    if (leaf->op != OP_TABLE_ENTRY && leaf->op != OP_THREAD_OFFSET)
        return leaf->op == OP_WIDTH ? simulator->machine->pointer_bits : 0;
    uint64_t operand =
        (uint64_t)cg_link_relocate(simulator, simulator->machine->children[leaf->first_child], relocation->value);
    return (int64_t)(leaf->op == OP_TABLE_ENTRY ? cg_link_table_entry(simulator, operand)
                                                : operand - simulator->thread_pointer);
}

int64_t cg_link_relocate(Simulator *simulator, ExpressionId formula, int64_t value) {
    return cg_evaluate_formula(simulator->machine, formula, value, answer, &(Relocation){simulator, value});
}
