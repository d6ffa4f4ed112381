// Two accesses a few instructions apart become one when either can move to the other. This comes after the prologue,
// so that saved registers and spills are paired too.
#include "late/pairs.h"

#include "machine/accepted.h"
#include "machine/moves.h"
#include "mir/debug.h"

enum { FARTHEST_PARTNER = 6 };

// An effect that loads or stores a register operand at a base plus a number. `type` is TYPE_NONE for any other.
typedef struct {
    ValueType type, memory_type;
    uint8_t conversion; // the Operator between the two types, or OP_NONE
    bool stores;
    uint8_t value, base, offset; // operands; `offset` may be NO_OPERAND
    int64_t added;
} AccessEffect;

typedef struct {
    Opcode opcode;
    AccessEffect low, high;
} Pair;

struct PairCache {
    ARRAY(Pair) pairs;
    AccessEffect *singles; // by opcode
};

// ---- What the description has ----

static bool read_address(const Machine *machine, const InstructionInfo *info, const Expression *address,
                         AccessEffect *into) {
    if (address->op == OP_ADD)
        return read_address(machine, info, expression_child(machine, address, 0), into) &&
               read_address(machine, info, expression_child(machine, address, 1), into);
    if (address->op != OP_OPERAND) {
        into->added += address->value;
        return address->op == OP_CONSTANT;
    }
    uint8_t *role = info->operands[address->value].kind == OPERAND_REGISTER ? &into->base : &into->offset;
    bool is_first = *role == NO_OPERAND;
    *role = (uint8_t)address->value;
    return is_first;
}

static AccessEffect read_transfer(const Machine *machine, const InstructionInfo *info, uint32_t index) {
    const Expression *effect = expression_at(machine, info->effects[index]);
    if (effect->op != OP_SET && (effect->op != OP_STORE || effect->value))
        return (AccessEffect){0};
    AccessEffect transfer = {.stores = effect->op == OP_STORE, .base = NO_OPERAND, .offset = NO_OPERAND};
    const Expression *value = expression_child(machine, effect, 0);
    const Expression *address = expression_child(machine, effect, 1);
    transfer.memory_type = value->type;
    if (!transfer.stores) {
        if (address->op == OP_ZEXT || address->op == OP_SEXT) {
            transfer.conversion = address->op;
            address = expression_child(machine, address, 0);
        }
        if (address->op != OP_LOAD || address->value)
            return (AccessEffect){0};
        transfer.memory_type = address->type;
        address = expression_child(machine, address, 0);
    }
    if (value->op != OP_OPERAND || info->operands[value->value].kind != OPERAND_REGISTER ||
        !read_address(machine, info, address, &transfer) || transfer.base == NO_OPERAND ||
        transfer.base == value->value)
        return (AccessEffect){0};
    transfer.type = value->type;
    transfer.value = (uint8_t)value->value;
    return transfer;
}

static bool has_only_effects(const InstructionInfo *info, uint32_t count) {
    if (!(info->properties & (INSTRUCTION_LOADS | INSTRUCTION_STORES)) || info->properties & INSTRUCTION_OPAQUE ||
        *info->implicit_defs || *info->implicit_uses)
        return false;
    uint32_t found = 0;
    while (info->effects[found])
        found++;
    return found == count;
}

static bool are_alike(const AccessEffect *a, const AccessEffect *b) {
    return a->type && a->type == b->type && a->memory_type == b->memory_type && a->conversion == b->conversion &&
           a->stores == b->stores;
}

static struct PairCache *find_pairs(Context *context) {
    const Machine *machine = context->machine;
    struct PairCache *cache = ARENA_NEW(&context->worker_arena, struct PairCache, 1);
    for (Opcode opcode = OPCODE_FIRST_DESCRIBED; opcode < machine->instruction_count; opcode++) {
        const InstructionInfo *info = &machine->instructions[opcode];
        if (info->operand_count != 4 || !has_only_effects(info, 2) || !context_has_features(context, info->features))
            continue;
        Pair pair = {opcode, read_transfer(machine, info, 0), read_transfer(machine, info, 1)};
        if (are_alike(&pair.low, &pair.high) && pair.low.value != pair.high.value && pair.low.base == pair.high.base &&
            pair.low.offset != NO_OPERAND && pair.low.offset == pair.high.offset &&
            pair.high.added - pair.low.added == stack_addresses(machine->spaces, type_bytes(pair.low.memory_type)))
            ARRAY_PUSH(&context->worker_arena, cache->pairs, pair);
    }
    if (!cache->pairs.count)
        return cache;
    cache->singles = ARENA_NEW(&context->worker_arena, AccessEffect, machine->instruction_count);
    for (Opcode opcode = OPCODE_FIRST_DESCRIBED; opcode < machine->instruction_count; opcode++)
        if (has_only_effects(&machine->instructions[opcode], 1))
            cache->singles[opcode] = read_transfer(machine, &machine->instructions[opcode], 0);
    return cache;
}

// ---- What the code has ----

typedef struct {
    Context *context;
    Code *code;
    BlockId block;
} Pairing;

typedef struct {
    const AccessEffect *transfer; // NULL if the instruction is no such access
    CodeInstruction *instruction;
    PhysicalRegister value, base;
    int64_t offset;
} PairCandidate;

// What it does, if it is one plain load or store. Otherwise NULL.
static inline const AccessEffect *effect_of(const Pairing *pairing, const CodeInstruction *instruction) {
    const AccessEffect *singles = pairing->context->caches.pairs->singles;
    bool is_single = instruction->memory_count && instruction->opcode < pairing->context->machine->instruction_count &&
                     singles[instruction->opcode].type;
    return is_single ? &singles[instruction->opcode] : NULL;
}

static PairCandidate access_of(const Pairing *pairing, CodeInstruction *instruction) {
    const AccessEffect *transfer = effect_of(pairing, instruction);
    if (!transfer || !code_has_plain_accesses(pairing->code, instruction) ||
        (pairing->code->has_barrier && instruction->reason == REASON_NONE))
        return (PairCandidate){0};
    const CodeOperand *operands = code_operands(pairing->code, instruction);
    if (transfer->offset != NO_OPERAND && operands[transfer->offset].kind != CODE_NUMBER)
        return (PairCandidate){0};
    return (PairCandidate){transfer, instruction, (PhysicalRegister)operands[transfer->value].id,
                           (PhysicalRegister)operands[transfer->base].id,
                           transfer->added + (transfer->offset == NO_OPERAND ? 0 : operands[transfer->offset].value)};
}

static bool overlap(const Pairing *pairing, PhysicalRegister first, PhysicalRegister second) {
    const RegisterInfo *a = &pairing->context->machine->registers->registers[first];
    const RegisterInfo *b = &pairing->context->machine->registers->registers[second];
    for (uint32_t i = 0; i < a->unit_count; i++)
        for (uint32_t j = 0; j < b->unit_count; j++)
            if (a->units[i] == b->units[j])
                return true;
    return false;
}

// No access passes a move of the stack pointer, as what lies beyond that may be overwritten at any time.
static bool conflicts(const Pairing *pairing, const PairCandidate *access, PhysicalRegister physical, bool is_written) {
    if (is_written &&
        (physical == pairing->context->machine->calls->stack_pointer || overlap(pairing, physical, access->base)))
        return true;
    return (is_written || !access->transfer->stores) && overlap(pairing, physical, access->value);
}

static bool are_apart(const PairCandidate *a, const PairCandidate *b) {
    return b->transfer && a->base == b->base &&
           (a->offset + type_bytes(a->transfer->memory_type) <= b->offset ||
            b->offset + type_bytes(b->transfer->memory_type) <= a->offset);
}

static bool can_pass(const Pairing *pairing, const PairCandidate *access, CodeInstruction *instruction) {
    const InstructionInfo *info = code_info(pairing->code, instruction);
    if (info->properties & (INSTRUCTION_OPAQUE | INSTRUCTION_CALLS | INSTRUCTION_TERMINATES))
        return false;
    if (info->properties & (INSTRUCTION_LOADS | INSTRUCTION_STORES) &&
        !code_has_plain_accesses(pairing->code, instruction))
        return false;
    PairCandidate other = access_of(pairing, instruction);
    if (info->properties & (INSTRUCTION_STORES | (access->transfer->stores ? INSTRUCTION_LOADS : 0)) &&
        !are_apart(access, &other))
        return false;
    const CodeOperand *operands = code_operands(pairing->code, instruction);
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (operands[i].kind == CODE_PHYSICAL &&
            conflicts(pairing, access, (PhysicalRegister)operands[i].id, i < info->output_count))
            return false;
    for (const PhysicalRegister *defined = info->implicit_defs; *defined; defined++)
        if (conflicts(pairing, access, *defined, true))
            return false;
    for (const PhysicalRegister *used = info->implicit_uses; *used; used++)
        if (conflicts(pairing, access, *used, false))
            return false;
    return true;
}

static bool can_meet(const Pairing *pairing, const PairCandidate *moved, const PairCandidate *first,
                     const PairCandidate *second) {
    const Code *code = pairing->code;
    for (CodeInstruction *between = code_at(code, first->instruction->next); between != second->instruction;
         between = code_at(code, between->next))
        if (!can_pass(pairing, moved, between))
            return false;
    return true;
}

static bool takes(const Pairing *pairing, const InstructionInfo *info, uint32_t operand, PhysicalRegister physical) {
    return move_end_has(pairing->context->machine->registers, (MoveEnd){info->operands[operand].register_class, 0},
                        physical);
}

static const Pair *pair_for(const Pairing *pairing, const PairCandidate *low, const PairCandidate *high) {
    const Context *context = pairing->context;
    for (uint32_t i = 0; i < context->caches.pairs->pairs.count; i++) {
        const Pair *pair = &context->caches.pairs->pairs.items[i];
        const InstructionInfo *info = &context->machine->instructions[pair->opcode];
        if (are_alike(&pair->low, low->transfer) &&
            info->alignment <= code_info(pairing->code, low->instruction)->alignment &&
            takes(pairing, info, pair->low.value, low->value) && takes(pairing, info, pair->high.value, high->value) &&
            takes(pairing, info, pair->low.base, low->base) &&
            cg_accepts_number(pairing->context, info->operands[pair->low.offset].accepts,
                              low->offset - pair->low.added))
            return pair;
    }
    return NULL;
}

static void write_pair(const Pairing *pairing, const Pair *pair, const PairCandidate *low, const PairCandidate *high,
                       CodeInstruction *place) {
    Code *code = pairing->code;
    uint8_t flags = pair->low.stores ? 0 : CODE_WRITTEN;
    ARRAY_RESERVE(&pairing->context->function_arena, code->operands, 4);
    const CodeInstruction *leaving = place == low->instruction ? high->instruction : low->instruction;
    cg_code_remove(code, pairing->block, code_id(code, leaving));
    for (uint32_t i = 0; i < leaving->memory_count; i++)
        cg_code_add_memory(code, place, code->memory.items[leaving->first_memory + i]);
    if (code->debug)
        ARRAY_PUSH(&pairing->context->function_arena, code->debug->joined,
                   (JoinedLine){code_id(code, place), leaving->line});
    place->opcode = pair->opcode;
    place->first_operand = code->operands.count;
    code->operands.count += place->operand_count = 4;
    CodeOperand *operands = code_operands(code, place);
    operands[pair->low.value] = code_physical(low->value, flags);
    operands[pair->high.value] = code_physical(high->value, flags);
    operands[pair->low.base] = code_physical(low->base, 0);
    operands[pair->low.offset] = (CodeOperand){.kind = CODE_NUMBER, .value = low->offset - pair->low.added};
}

static bool try_fusing(const Pairing *pairing, const PairCandidate *first, const PairCandidate *second) {
    if (!second->transfer || first->base != second->base || !are_alike(first->transfer, second->transfer))
        return false;
    const PairCandidate *low = first->offset < second->offset ? first : second;
    const PairCandidate *high = low == first ? second : first;
    if (high->offset - low->offset !=
            stack_addresses(pairing->context->machine->spaces, type_bytes(low->transfer->memory_type)) ||
        (!first->transfer->stores && conflicts(pairing, second, first->value, true)))
        return false;
    const Pair *pair = pair_for(pairing, low, high);
    const PairCandidate *staying = !pair                                      ? NULL
                                   : can_meet(pairing, second, first, second) ? first
                                   : can_meet(pairing, first, first, second)  ? second
                                                                              : NULL;
    if (staying)
        write_pair(pairing, pair, low, high, staying->instruction);
    return staying;
}

// Distances are those from before any instruction left, and are told by `positions`, which has one for each.
static void fuse_in_block(const Pairing *pairing, uint32_t *positions) {
    const Code *code = pairing->code;
    uint32_t count = 0;
    FOR_EACH_INSTRUCTION (instruction, code, pairing->block)
        positions[code_id(code, instruction)] = count++;
    FOR_EACH_INSTRUCTION (instruction, code, pairing->block) {
        if (!effect_of(pairing, instruction))
            continue;
        PairCandidate first = access_of(pairing, instruction);
        uint32_t farthest = positions[code_id(code, instruction)] + FARTHEST_PARTNER;
        for (InstructionId next = instruction->next; first.transfer && next && positions[next] <= farthest;
             next = code_at(code, next)->next) {
            const AccessEffect *effect = effect_of(pairing, code_at(code, next));
            if (!effect || code_operands(code, code_at(code, next))[effect->base].id != first.base)
                continue;
            PairCandidate second = access_of(pairing, code_at(code, next));
            if (try_fusing(pairing, &first, &second))
                break;
        }
    }
}

void cg_pairs_fuse(Code *code) {
    Context *context = code->context;
    if (!context->caches.pairs)
        context->caches.pairs = find_pairs(context);
    if (!context->caches.pairs->pairs.count)
        return;
    uint32_t *positions = cg_arena_reserve(&context->function_arena, code->instructions.count, sizeof *positions);
    FOR_EACH_BLOCK (id, code)
        fuse_in_block(&(Pairing){context, code, id}, positions);
}
