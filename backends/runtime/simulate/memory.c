// The simulated memory: a value, poison and a state for each byte, in pages that are made when first touched.
//
// A machine that moves only whole rows reads the bytes round an object and writes them back. So padding between objects
// reads as poison, and a store faults there only if it changes something.
#include "simulate/processor.h"
#include "support/search.h"

#include <inttypes.h>
#include <string.h>

#define EACH_BYTE UINT64_C(0x0101010101010101)

// Compilers turn these into single moves.
static inline uint64_t read_word(const uint8_t *bytes) {
    return (uint64_t)bytes[0] | (uint64_t)bytes[1] << 8 | (uint64_t)bytes[2] << 16 | (uint64_t)bytes[3] << 24 |
           (uint64_t)bytes[4] << 32 | (uint64_t)bytes[5] << 40 | (uint64_t)bytes[6] << 48 | (uint64_t)bytes[7] << 56;
}

static inline void write_word(uint8_t *bytes, uint64_t word, uint64_t mask) {
    word = (read_word(bytes) & ~mask) | (word & mask);
    const uint8_t spread[8] = {(uint8_t)word,         (uint8_t)(word >> 8),  (uint8_t)(word >> 16),
                               (uint8_t)(word >> 24), (uint8_t)(word >> 32), (uint8_t)(word >> 40),
                               (uint8_t)(word >> 48), (uint8_t)(word >> 56)};
    memcpy(bytes, spread, sizeof spread);
}

// Between the machine's order and the lowest address in the lowest byte.
static StateCell reorder(const Simulator *simulator, StateCell cell, uint32_t size) {
    if (!simulator->machine->big_endian)
        return cell;
    StateCell reversed = {0};
    for (uint32_t shift = 0; shift < 8 * size; shift += 8)
        reversed = (StateCell){reversed.value << 8 | (cell.value >> shift & 0xff),
                               reversed.poison << 8 | (cell.poison >> shift & 0xff)};
    return reversed;
}

// Gives a page's bytes the range's state, where the two meet. The range may end at the very top.
static void apply_range(MemoryPage *page, MemoryRange range) {
    uint64_t offset = page->start - range.start < range.size ? 0 : range.start - page->start;
    for (; offset < PAGE_BYTES && page->start + offset - range.start < range.size; offset++)
        page->states[offset] = (uint8_t)((page->states[offset] & BYTE_CODE) | range.state);
}

// An image's memory starts as zeros, as in other emulators: C libraries read whole words past the end of a string.
static MemoryPage *new_page(Simulator *simulator, const Memory *memory, uint64_t address) {
    MemoryPage *page = ARENA_NEW(&simulator->context->module_arena, MemoryPage, 1);
    page->start = address / PAGE_BYTES * PAGE_BYTES;
    if (!simulator->processor)
        memset(page->poison, UINT8_MAX, sizeof page->poison);
    memset(page->states, BYTE_UNMAPPED, sizeof page->states);
    apply_range(page, (MemoryRange){memory->stack_start, memory->stack_end - memory->stack_start, BYTE_WRITABLE});
    for (uint32_t i = 0; i < memory->ranges.count; i++)
        apply_range(page, memory->ranges.items[i]);
    return page;
}

static MemoryPage *far_page(Simulator *simulator, Memory *memory, uint64_t address) {
    CgArena *arena = &simulator->context->module_arena;
    uint64_t *place = cg_memo_answer(arena, &memory->far_indices, 1 + address / PAGE_BYTES);
    if (!*place) {
        ARRAY_PUSH(arena, memory->far_pages, new_page(simulator, memory, address));
        *place = memory->far_pages.count;
    }
    return memory->far_pages.items[*place - 1];
}

MemoryPage *cg_memory_page(Simulator *simulator, Memory *memory, uint64_t address) {
    if (address / PAGE_BYTES > memory->size / PAGE_BYTES)
        return far_page(simulator, memory, address);
    MemoryPage **page = &memory->pages[address / PAGE_BYTES];
    return *page ? *page : (*page = new_page(simulator, memory, address));
}

void cg_memory_declare(Simulator *simulator, Memory *memory, MemoryRange range) {
    if (!range.size)
        return;
    ARRAY_PUSH(&simulator->context->module_arena, memory->ranges, range);
    uint64_t last = range.start + (range.size - 1) < memory->size ? range.start + (range.size - 1) : memory->size;
    for (uint64_t index = range.start / PAGE_BYTES; index <= last / PAGE_BYTES; index++)
        if (memory->pages[index])
            apply_range(memory->pages[index], range);
    for (uint32_t i = 0; i < memory->far_pages.count; i++)
        apply_range(memory->far_pages.items[i], range);
}

uint32_t cg_memory_states(Simulator *simulator, Memory *memory, uint64_t address, uint32_t size) {
    uint32_t states = 0;
    for (uint32_t i = 0; i < size; i++, address++)
        states |= cg_memory_page(simulator, memory, address)->states[address % PAGE_BYTES];
    return states;
}

static void set_states(Simulator *simulator, Memory *memory, uint64_t address, uint64_t size, ByteState state,
                       bool poison) {
    while (size) {
        MemoryPage *page = cg_memory_page(simulator, memory, address);
        uint64_t offset = address % PAGE_BYTES, count = size < PAGE_BYTES - offset ? size : PAGE_BYTES - offset;
        memset(page->states + offset, (int)state, count);
        if (poison)
            memset(page->poison + offset, UINT8_MAX, count);
        address += count;
        size -= count;
    }
}

void cg_memory_map(Simulator *simulator, Memory *memory, uint64_t address, uint64_t size, ByteState state) {
    set_states(simulator, memory, address, size, state, true);
}

void cg_memory_protect(Simulator *simulator, Memory *memory, uint64_t address, uint64_t size) {
    set_states(simulator, memory, address, size, BYTE_PROTECTED, false);
}

// ---- Loads and stores ----

// The page, if none of the bytes has a bit of `forbidden` in its state. The spare word makes a crossing fail.
static MemoryPage *plain_page(const Memory *memory, uint64_t address, uint64_t mask, uint64_t forbidden) {
    MemoryPage *page = address < memory->size ? memory->pages[address / PAGE_BYTES] : NULL;
    return page && !(read_word(page->states + address % PAGE_BYTES) & mask & forbidden * EACH_BYTE) ? page : NULL;
}

static MemoryPage *mapped_page(Simulator *simulator, Memory *memory, uint64_t address, const char *access) {
    MemoryPage *page = address < memory->size ? cg_memory_page(simulator, memory, address) : NULL;
    if (page && page->states[address % PAGE_BYTES] != BYTE_UNMAPPED)
        return page;
    for (uint32_t space = 1; space < simulator->machine->spaces->space_count; space++)
        if (simulator->spaces[space] == memory)
            cg_report_fault(simulator, "%s the wild address 0x%" PRIx64 " of %s", access, address,
                            simulator->machine->spaces->spaces[space].name);
    uint64_t stack_pointer = simulator_stack_pointer(simulator);
    bool overflowed = stack_pointer < memory->stack_start || stack_pointer > memory->stack_end;
    // A push writes before the pointer has moved.
    overflowed |= (simulator->machine->calls->stack_grows_up ? address - stack_pointer : stack_pointer - address) < 8;
    cg_report_fault(simulator, "%s the wild address 0x%" PRIx64 "%s", access, address,
                    overflowed ? ", as the stack has overflowed" : "");
}

StateCell cg_memory_peek(Simulator *simulator, Memory *memory, uint64_t address, uint32_t size) {
    StateCell cell = {0};
    for (uint32_t i = 0; i < size; i++, address++) {
        const MemoryPage *page = cg_memory_page(simulator, memory, address);
        cell.value |= (uint64_t)page->values[address % PAGE_BYTES] << 8 * i;
        cell.poison |= (uint64_t)page->poison[address % PAGE_BYTES] << 8 * i;
    }
    return reorder(simulator, cell, size);
}

void cg_memory_poke(Simulator *simulator, Memory *memory, uint64_t address, uint32_t size, StateCell cell) {
    cell = reorder(simulator, cell, size);
    for (uint32_t i = 0; i < size; i++, address++) {
        MemoryPage *page = cg_memory_page(simulator, memory, address);
        page->values[address % PAGE_BYTES] = (uint8_t)(cell.value >> 8 * i);
        page->poison[address % PAGE_BYTES] = (uint8_t)(cell.poison >> 8 * i);
    }
}

StateCell cg_memory_load_in(Simulator *simulator, Memory *memory, uint64_t address, uint32_t size) {
    uint64_t mask = bits_mask(8 * size);
    const MemoryPage *page = plain_page(memory, address, mask, BYTE_UNMAPPED | BYTE_DEVICE);
    if (page)
        return reorder(simulator,
                       (StateCell){read_word(page->values + address % PAGE_BYTES) & mask,
                                   read_word(page->poison + address % PAGE_BYTES) & mask},
                       size);
    if (simulator->processor)
        return cg_board_load(simulator->processor, (BusAccess){memory, address, size});
    for (uint32_t i = 0; i < size; i++)
        mapped_page(simulator, memory, address + i, "a load from");
    return cg_memory_peek(simulator, memory, address, size);
}

static void store_byte(Simulator *simulator, Memory *memory, uint64_t address, uint8_t value, uint8_t poison) {
    MemoryPage *page = mapped_page(simulator, memory, address, "a store to");
    uint64_t offset = address % PAGE_BYTES;
    if (page->states[offset] == BYTE_PROTECTED &&
        (poison != page->poison[offset] || (value ^ page->values[offset]) & ~poison))
        cg_report_fault(simulator, "a store to 0x%" PRIx64 ", which is in a constant, or in no object", address);
    page->values[offset] = value;
    page->poison[offset] = poison;
}

void cg_memory_store_in(Simulator *simulator, Memory *memory, uint64_t address, uint32_t size, StateCell cell) {
    uint64_t mask = bits_mask(8 * size);
    MemoryPage *page = plain_page(memory, address, mask, UINT8_MAX);
    if (!page && simulator->processor) {
        cg_board_store(simulator->processor, (BusAccess){memory, address, size}, cell);
        return;
    }
    cell = reorder(simulator, cell, size);
    if (page) {
        write_word(page->values + address % PAGE_BYTES, cell.value, mask);
        write_word(page->poison + address % PAGE_BYTES, cell.poison, mask);
        return;
    }
    for (uint32_t i = 0; i < size; i++)
        store_byte(simulator, memory, address + i, (uint8_t)(cell.value >> 8 * i), (uint8_t)(cell.poison >> 8 * i));
}

StateCell cg_memory_load(Simulator *simulator, uint64_t address, uint32_t size) {
    return cg_memory_load_in(simulator, &simulator->memory, address, size);
}

void cg_memory_store(Simulator *simulator, uint64_t address, uint32_t size, StateCell cell) {
    cg_memory_store_in(simulator, &simulator->memory, address, size, cell);
}

Scalar cg_memory_load_scalar(Simulator *simulator, uint64_t address, uint32_t size) {
    uint32_t high_size = size > 8 ? size - 8 : 0;
    bool big_endian = simulator->machine->big_endian;
    StateCell low = cg_memory_load(simulator, address + (big_endian ? high_size : 0), size - high_size);
    StateCell high = high_size ? cg_memory_load(simulator, address + (big_endian ? 0 : 8), high_size) : (StateCell){0};
    return (Scalar){{low.value, high.value}, {low.poison, high.poison}};
}

void cg_memory_store_scalar(Simulator *simulator, uint64_t address, uint32_t size, Scalar scalar) {
    uint32_t high_size = size > 8 ? size - 8 : 0;
    bool big_endian = simulator->machine->big_endian;
    cg_memory_store(simulator, address + (big_endian ? high_size : 0), size - high_size,
                    (StateCell){scalar.value.low, scalar.poison.low});
    if (high_size)
        cg_memory_store(simulator, address + (big_endian ? 0 : 8), high_size,
                        (StateCell){scalar.value.high, scalar.poison.high});
}

// ---- The heap. A block's capacity is a power of two, so a released one suits any later request of its class. ----

static uint32_t size_class(uint64_t size) {
    return size ? bits_length(size - 1) : 0;
}

static HeapBlock *new_block(Simulator *simulator, uint64_t size) {
    Memory *memory = &simulator->memory;
    uint64_t capacity = (uint64_t)1 << size_class(size);
    uint64_t address = bits_align_up(memory->heap_top + memory->padding, memory->padding ? 16 : 2U << memory->shift);
    if (address + capacity + memory->padding > memory->ceiling)
        return NULL;
    cg_memory_map(simulator, memory, memory->heap_top, address - memory->heap_top, BYTE_PROTECTED);
    memory->heap_top = address + capacity;
    ARRAY_PUSH(&simulator->context->module_arena, memory->blocks, (HeapBlock){.address = address});
    return &memory->blocks.items[memory->blocks.count - 1];
}

uint64_t cg_memory_reserve(Simulator *simulator, uint64_t size) {
    Memory *memory = &simulator->memory;
    if (size > memory->size)
        return 0;
    size = bits_align_up(size, 1U << memory->shift);
    uint32_t *first_free = &memory->free_blocks[size_class(size)];
    HeapBlock *block = *first_free ? &memory->blocks.items[*first_free - 1] : new_block(simulator, size);
    if (!block)
        return 0;
    *first_free = block->next_free;
    *block = (HeapBlock){.address = block->address, .size = size, .live = true};
    cg_memory_map(simulator, memory, block->address, size, BYTE_WRITABLE);
    cg_memory_map(simulator, memory, block->address + size, memory->padding, BYTE_PROTECTED);
    return block->address;
}

static HeapBlock *live_block(Simulator *simulator, uint64_t address) {
    Memory *memory = &simulator->memory;
    uint32_t at;
    SEARCH_SORTED(at, memory->blocks.count, memory->blocks.items[at].address < address);
    if (at == memory->blocks.count || memory->blocks.items[at].address != address || !memory->blocks.items[at].live)
        cg_report_fault(simulator, "0x%" PRIx64 " is not from malloc, or was freed before", address);
    return &memory->blocks.items[at];
}

uint64_t cg_memory_allocated_size(Simulator *simulator, uint64_t address) {
    return live_block(simulator, address)->size;
}

void cg_memory_release(Simulator *simulator, uint64_t address) {
    Memory *memory = &simulator->memory;
    HeapBlock *block = live_block(simulator, address);
    cg_memory_map(simulator, memory, address, block->size, BYTE_PROTECTED);
    block->live = false;
    block->next_free = memory->free_blocks[size_class(block->size)];
    memory->free_blocks[size_class(block->size)] = (uint32_t)(block - memory->blocks.items) + 1;
}
