#include "frame/facts.h"

#include "machine/registers.h"
#include "support/bits.h"

// Beyond the saved registers, for a return address or a back chain in the caller's frame.
enum { SPARE_REACH = 64 };

// Offsets from here up are in the stack for return addresses. No frame is as large.
#define RETURN_STACK_OFFSET ((int64_t)1 << 40)

static uint32_t address_bytes(const Machine *machine) {
    return (machine->data_address_bits + 7U) / 8;
}

FrameFacts cg_facts_new(const Code *code, CgArena *arena) {
    const Machine *machine = code->context->machine;
    FrameFacts facts = {.code = code, .machine = machine, .reach = (int32_t)code->frame->saved_depth + SPARE_REACH};
    facts.reach += machine->calls->return_address_offset > 0 ? machine->calls->return_address_offset : 0;
    for (PhysicalRegister physical = 1; physical < machine->registers->register_count; physical++) {
        const RegisterInfo *info = &machine->registers->registers[physical];
        uint32_t end = (info->storage + info->bits + 7) / 8;
        facts.register_bytes = info->type && end > facts.register_bytes ? end : facts.register_bytes;
    }
    facts.return_stack = cg_linkage_return_stack(code->context);
    facts.location_count = facts.register_bytes + 2 * (uint32_t)facts.reach +
                           (uint32_t)(facts.return_stack.room.end - facts.return_stack.room.start);
    facts.locations = ARENA_NEW(arena, ByteFact, facts.location_count);
    return facts;
}

bool cg_facts_locate(const FrameFacts *facts, PhysicalRegister physical, ClassId register_class, ValueType type,
                     uint32_t *location) {
    const RegisterInfo *info = &facts->machine->registers->registers[physical];
    bool fills = !type || type_bits(type) == info->bits;
    uint32_t bit = info->storage + (fills ? 0 : cg_register_place(facts->machine, physical, register_class, type));
    *location = bit / 8;
    return info->type && info->bits >= 8 && bit % 8 == 0 &&
           (fills || bit + type_bits(type) <= info->storage + info->bits);
}

int64_t cg_facts_wrap(const FrameFacts *facts, int64_t offset) {
    uint32_t bits = facts->machine->data_address_bits;
    uint64_t middle = bits < 32 ? (bits_mask(bits) >> 1) - (bits_mask(bits) >> 6) : 0;
    middle = facts->machine->calls->stack_grows_up ? middle : -middle;
    return (int64_t)((uint64_t)bits_sign_extend((uint64_t)offset - middle, bits) + middle);
}

void cg_facts_stack_address(const FrameFacts *facts, int64_t offset, ValueFacts *address) {
    offset = cg_facts_wrap(facts, offset);
    value_facts_fill(address, address_bytes(facts->machine), offset == (int32_t)offset ? FACT_STACK : FACT_UNKNOWN);
    for (uint32_t i = 0; offset == (int32_t)offset && i < address->count; i++)
        address->bytes[i].value = (int32_t)offset;
}

bool cg_facts_is_stack_address(const FrameFacts *facts, const ValueFacts *address, int64_t *offset) {
    if (address->count != address_bytes(facts->machine))
        return false;
    int32_t whole = address->bytes[address->count - 1].value;
    for (uint32_t i = 0; i < address->count; i++)
        if (!byte_facts_agree(address->bytes[i], (ByteFact){whole, FACT_STACK, (uint8_t)i, false}))
            return false;
    *offset = cg_facts_wrap(facts, whole);
    return true;
}

bool cg_facts_is_return_stack(const FrameFacts *facts, uint64_t address, int64_t *offset) {
    AddressRange room = facts->return_stack.room;
    if (address < room.start || address >= room.end)
        return false;
    *offset = RETURN_STACK_OFFSET + (int64_t)(address - room.start);
    return true;
}

void cg_facts_read_register(const FrameFacts *facts, PhysicalRegister physical, ClassId register_class, ValueType type,
                            ValueFacts *value) {
    uint32_t location, count = type ? type_bytes(type) : register_bytes(facts->machine, physical);
    bool is_constant = facts->machine->registers->registers[physical].constant;
    value_facts_fill(value, count, is_constant ? FACT_NUMBER : FACT_UNKNOWN);
    if (is_constant || !cg_facts_locate(facts, physical, register_class, type, &location))
        return;
    for (uint32_t i = 0; i < value->count; i++)
        value->bytes[i] = facts->locations[location + i];
}

static void fill_storage(FrameFacts *facts, const RegisterInfo *info, ByteFact fact) {
    for (uint32_t location = info->storage / 8; location < (info->storage + info->bits + 7) / 8; location++)
        facts->locations[location] = fact;
}

void cg_facts_forget_register(FrameFacts *facts, PhysicalRegister physical, FactKind kind) {
    const RegisterTables *tables = facts->machine->registers;
    if (tables->registers[physical].type) {
        fill_storage(facts, &tables->registers[physical],
                     (ByteFact){.kind = (uint8_t)kind, .lasts = kind != FACT_UNKNOWN});
        return;
    }
    for (uint32_t part = 1; part < tables->part_count; part++) {
        PhysicalRegister lane = tables->sub_registers[physical * tables->part_count + part];
        if (lane && tables->registers[lane].type)
            cg_facts_forget_register(facts, lane, kind);
    }
}

// Writing some parts sets the rest of their register to zero.
static void clear_rest(FrameFacts *facts, PhysicalRegister physical, bool lasts) {
    const RegisterCache *cache = cg_register_cache(facts->code->context);
    const RegisterTables *tables = cache->tables;
    for (const PhysicalRegister *alias = cache->registers[physical].aliases + 1; *alias; alias++)
        for (uint32_t part = 1; part < tables->part_count; part++)
            if (tables->parts[part].clears_rest && register_part(cache, *alias, (PartId)part) == physical)
                fill_storage(facts, &tables->registers[*alias], (ByteFact){.kind = FACT_NUMBER, .lasts = lasts});
}

void cg_facts_write_register(FrameFacts *facts, PhysicalRegister physical, ClassId register_class, ValueType type,
                             const ValueFacts *value, bool lasts) {
    clear_rest(facts, physical, lasts);
    cg_facts_forget_register(facts, physical, FACT_UNKNOWN);
    uint32_t location;
    if (!cg_facts_locate(facts, physical, register_class, type, &location))
        return;
    for (uint32_t i = 0; i < value->count && location + i < facts->register_bytes; i++) {
        facts->locations[location + i] = value->bytes[i];
        facts->locations[location + i].lasts = lasts;
    }
}

void cg_facts_set_stack_pointer(FrameFacts *facts, int64_t offset) {
    ValueFacts value;
    cg_facts_stack_address(facts, offset, &value);
    cg_facts_write_register(facts, facts->machine->calls->stack_pointer, 0,
                            TYPE_INTEGER(facts->machine->data_address_bits), &value, true);
}

void cg_facts_set_return_pointer(FrameFacts *facts, uint64_t number) {
    PhysicalRegister pointer = facts->machine->calls->return_stack;
    ValueFacts value;
    value_facts_fill(&value, register_bytes(facts->machine, pointer), FACT_NUMBER);
    for (uint32_t i = 0; i < value.count && i < 8; i++)
        value.bytes[i].value = (uint8_t)(number >> 8 * i);
    cg_facts_write_register(facts, pointer, 0, TYPE_NONE, &value, true);
}

ByteFact *cg_facts_stack_byte(const FrameFacts *facts, int64_t offset) {
    if (offset >= RETURN_STACK_OFFSET) {
        int64_t location = facts->register_bytes + 2 * (int64_t)facts->reach + offset - RETURN_STACK_OFFSET;
        return location < facts->location_count ? &facts->locations[location] : NULL;
    }
    return offset >= -facts->reach && offset < facts->reach
               ? &facts->locations[facts->register_bytes + (uint32_t)(offset + facts->reach)]
               : NULL;
}

// Where byte `index` of a value of `size` bytes lies.
static ByteFact *stack_byte(const FrameFacts *facts, int64_t offset, uint32_t size, uint32_t index) {
    return cg_facts_stack_byte(facts, offset + (facts->machine->big_endian ? size - 1 - index : index));
}

void cg_facts_load(const FrameFacts *facts, int64_t offset, uint32_t size, ValueFacts *value) {
    value_facts_fill(value, size, FACT_UNKNOWN);
    for (uint32_t i = 0; i < value->count; i++) {
        const ByteFact *byte = stack_byte(facts, offset, size, i);
        if (byte)
            value->bytes[i] = *byte;
    }
}

void cg_facts_store(FrameFacts *facts, int64_t offset, const ValueFacts *value, bool lasts) {
    for (uint32_t i = 0; i < value->count; i++) {
        ByteFact *byte = stack_byte(facts, offset, value->count, i);
        if (!byte)
            continue;
        *byte = value->bytes[i];
        byte->lasts = lasts;
    }
}
