#include "share/wanted.h"

#include "frame/kept.h"
#include "machine/registers.h"
#include "share/suits.h"

#include <string.h>

// ---- The watched units ----

static uint32_t place_of(const WantedRegisters *wanted, RegisterUnit unit) {
    uint32_t place = 0;
    while (place < wanted->count && wanted->watched[place] != unit)
        place++;
    return place;
}

// Gives false if there is no room.
static bool watch(WantedRegisters *wanted, PhysicalRegister physical) {
    const RegisterInfo *info = &wanted->code->context->machine->registers->registers[physical];
    for (uint32_t i = 0; i < info->unit_count; i++) {
        if (place_of(wanted, info->units[i]) < wanted->count)
            continue;
        if (wanted->count == COUNT_OF(wanted->watched))
            return false;
        wanted->watched[wanted->count++] = info->units[i];
    }
    return true;
}

static void choose_units(WantedRegisters *wanted, const Passages *passages) {
    Context *context = wanted->code->context;
    const CallTables *calls = context->machine->calls;
    const RegisterTables *tables = context->machine->registers;
    bool has_room = watch(wanted, calls->stack_pointer) && watch(wanted, calls->frame_pointer) &&
                    watch(wanted, calls->return_stack) && watch(wanted, calls->return_address);
    for (uint32_t i = 0; i < passages->count; i++) {
        for (const PhysicalRegister *spoiled = passages->all[i].spoiled; *spoiled; spoiled++)
            has_room = has_room && watch(wanted, *spoiled);
        wanted->watched_passages |= (PassageSet)has_room << i;
    }
    wanted->units = ARENA_NEW(&context->function_arena, WatchedUnits, tables->register_count);
    for (PhysicalRegister physical = 1; physical < tables->register_count; physical++) {
        for (uint32_t i = 0; i < tables->registers[physical].unit_count; i++) {
            uint32_t place = place_of(wanted, tables->registers[physical].units[i]);
            wanted->units[physical] |= place < wanted->count ? (WatchedUnits)1 << place : 0;
        }
    }
}

WatchedUnits cg_wanted_units_of(const WantedRegisters *wanted, const PhysicalRegister *list) {
    WatchedUnits units = 0;
    for (; list && *list; list++)
        units |= wanted->units[*list];
    return units;
}

// ---- What the caller wants ----

static WatchedUnits find_kept(const WantedRegisters *wanted) {
    Context *context = wanted->code->context;
    const Frame *frame = wanted->code->frame;
    size_t size = bitset_words(context->machine->registers->unit_count) * sizeof(uint64_t);
    const uint64_t *all = memset(cg_arena_reserve(&context->function_arena, size, 1), UINT8_MAX, size);
    WatchedUnits link = frame->is_handler ? 0 : wanted->units[context->machine->calls->return_address];
    return cg_wanted_units_of(wanted, cg_kept_to_save(context, frame, all)) & ~link;
}

// An unwinder looks for what has not been saved in its own register, even where the function never returns.
static WatchedUnits find_always_wanted(const WantedRegisters *wanted) {
    const RegisterCache *cache = cg_register_cache(wanted->code->context);
    const Frame *frame = wanted->code->frame;
    PhysicalRegister link = wanted->code->context->machine->calls->return_address;
    WatchedUnits units = wanted->kept | wanted->units[link];
    for (uint32_t i = 0; i < frame->saved.count; i++)
        units &= ~wanted->units[frame->saved.items[i].physical];
    for (PhysicalRegister physical = 1; physical < cache->tables->register_count; physical++)
        if (cache->tables->registers[physical].reserved && !cache->registers[physical].flags)
            units |= wanted->units[physical] & ~wanted->units[link];
    return units;
}

// ---- Liveness ----

WatchedAccesses cg_wanted_accesses(const WantedRegisters *wanted, const CodeInstruction *instruction) {
    const Code *code = wanted->code;
    const Machine *machine = code->context->machine;
    const InstructionInfo *info = code_info(code, instruction);
    const CodeOperand *operands = code_operands(code, instruction);
    WatchedAccesses accesses = {cg_wanted_units_of(wanted, info->implicit_uses),
                                cg_wanted_units_of(wanted, info->implicit_defs)};
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (operands[i].kind == CODE_PHYSICAL)
            *(operands[i].flags & CODE_WRITTEN ? &accesses.writes : &accesses.reads) |= wanted->units[operands[i].id];
    for (uint32_t i = 0; instruction->clobbers && i < wanted->count; i++)
        accesses.writes |= (WatchedUnits)bitset_has(instruction->clobbers, wanted->watched[i]) << i;
    // Inline assembly may read the link without saying so, and a tail call hands it on.
    if (info->properties & INSTRUCTION_IS_ASSEMBLY ||
        (info->properties & INSTRUCTION_RETURNS && !cg_suits_find_effect(machine, info, OP_RET)))
        accesses.reads |= wanted->units[machine->calls->return_address];
    accesses.reads |= info->properties & INSTRUCTION_RETURNS ? wanted->kept : 0;
    return accesses;
}

typedef struct {
    WatchedUnits *by_block;
    WatchedUnits at_labels, always;
} WantedOnEntry;

// `live` is what the next block in the order wants. Gives what this one does.
static WatchedUnits walk_back(WantedRegisters *wanted, const WantedOnEntry *entries, BlockId block, WatchedUnits live) {
    const Code *code = wanted->code;
    live = code_block(code, block)->is_dead_end ? 0 : live;
    for (InstructionId id = code_block(code, block)->last; id; id = code_at(code, id)->previous) {
        const CodeInstruction *instruction = code_at(code, id);
        if (code_has(code, instruction, INSTRUCTION_TERMINATES) && !code_has(code, instruction, INSTRUCTION_BRANCHES))
            live = 0;
        live |= code_has(code, instruction, INSTRUCTION_JUMPS_INDIRECTLY) ? entries->at_labels : 0;
        for (uint32_t i = 0; i < instruction->operand_count; i++)
            if (code_operands(code, instruction)[i].kind == CODE_LABEL)
                live |= entries->by_block[code_operands(code, instruction)[i].id];
        wanted->after[id] = live | entries->always;
        WatchedAccesses accesses = cg_wanted_accesses(wanted, instruction);
        live = (live & ~accesses.writes) | accesses.reads;
        wanted->before[id] = live | entries->always;
    }
    return live;
}

WantedRegisters cg_wanted_find(const Code *code, const Passages *passages) {
    CgArena *arena = &code->context->function_arena;
    WantedRegisters wanted = {.code = code,
                              .before = ARENA_NEW(arena, WatchedUnits, code->instructions.count),
                              .after = ARENA_NEW(arena, WatchedUnits, code->instructions.count)};
    choose_units(&wanted, passages);
    wanted.kept = find_kept(&wanted);
    WantedOnEntry entries = {ARENA_NEW(arena, WatchedUnits, code->blocks.count), 0, find_always_wanted(&wanted)};
    // The sets only grow, so this ends.
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        WatchedUnits live = 0;
        for (uint32_t position = code->order.count; position-- > 0;) {
            BlockId block = code->order.items[position];
            live = walk_back(&wanted, &entries, block, live);
            has_grown |= live != entries.by_block[block];
            entries.by_block[block] = live;
            entries.at_labels |= code_at(code, code_block(code, block)->first)->opcode == OPCODE_LABEL ? live : 0;
        }
    }
    return wanted;
}
