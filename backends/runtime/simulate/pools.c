// Instructions are not in the simulator's memory, so the entries of pools lie after the data, and are loaded from
// there.
#include "simulate/simulator.h"

uint32_t cg_pools_load_entry(Simulator *simulator, const CodeOperand *operands) {
    LoadedEntry entry = {.value = operands[0], .size = (uint32_t)operands[1].value};
    ARRAY_PUSH(&simulator->context->module_arena, simulator->pool_entries, entry);
    return simulator->pool_entries.count - 1;
}

void cg_pools_place_entries(Simulator *simulator) {
    Memory *memory = &simulator->memory;
    for (uint32_t i = 0; i < simulator->pool_entries.count; i++) {
        LoadedEntry *entry = &simulator->pool_entries.items[i];
        entry->address = bits_align_up(bits_align_up(memory->data_end, entry->size), 1U << memory->shift);
        memory->data_end = entry->address + entry->size;
        if (memory->data_end > memory->ceiling)
            cg_fail_at(&simulator->context->failure, 0, "the pooled constants do not fit in the machine's memory");
    }
}

void cg_pools_fill_entries(Simulator *simulator) {
    Memory *memory = &simulator->memory;
    for (uint32_t i = 0; i < simulator->pool_entries.count; i++) {
        const LoadedEntry *entry = &simulator->pool_entries.items[i];
        StateCell contents = {(uint64_t)cg_link_operand_value(simulator, &entry->value), 0};
        cg_memory_map(simulator, memory, entry->address, entry->size, BYTE_WRITABLE);
        cg_memory_store(simulator, entry->address, entry->size, contents);
        cg_memory_protect(simulator, memory, entry->address, entry->size);
    }
}
