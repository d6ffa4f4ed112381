// Damages the allocation of the function @victim before the checker sees it. A compiler is linked with this and with
// `--wrap=cg_check_allocation`; the environment variable CORRUPTION then holds a kind of damage and a seed.
#include "ir/module.h"
#include "machine/convention.h"
#include "machine/units.h"
#include "regalloc/check.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Context *context;
    Code *code;
    Origin *origins;
    uint64_t random;
} Damage;

static uint32_t pick(Damage *damage, uint32_t bound) {
    damage->random = damage->random * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(damage->random >> 33) % bound;
}

// Each of these tries its damage at one instruction, and says whether that could take it.

// The operand becomes another register of its own class, or of any class.
static bool change_register(Damage *damage, uint32_t at, uint8_t flags, bool in_class) {
    const CodeInstruction *instruction = &damage->code->instructions.items[at];
    const InstructionInfo *info = code_info(damage->code, instruction);
    if (instruction->opcode < OPCODE_FIRST_DESCRIBED || !info->operand_count)
        return false;
    const RegisterTables *tables = damage->context->machine->registers;
    uint32_t index = pick(damage, info->operand_count);
    CodeOperand *operand = &code_operands(damage->code, instruction)[index];
    const ClassInfo *class =
        &tables->classes[in_class ? info->operands[index].register_class : pick(damage, tables->class_count)];
    if (operand->kind != CODE_PHYSICAL || (operand->flags & CODE_WRITTEN) != flags || !class->order_count)
        return false;
    uint32_t old = operand->id;
    operand->id = class->order[pick(damage, class->order_count)];
    return operand->id != old;
}

static bool change_input(Damage *damage, uint32_t at) {
    return change_register(damage, at, 0, true);
}

static bool change_output(Damage *damage, uint32_t at) {
    return change_register(damage, at, CODE_WRITTEN, true);
}

static bool change_class(Damage *damage, uint32_t at) {
    return change_register(damage, at, 0, false);
}

static bool change_slot(Damage *damage, uint32_t at) {
    const CodeInstruction *instruction = &damage->code->instructions.items[at];
    if (instruction->opcode != OPCODE_SPILL && instruction->opcode != OPCODE_RELOAD)
        return false;
    CodeOperand *slot = &code_operands(damage->code, instruction)[1];
    uint32_t old = slot->id;
    slot->id = pick(damage, damage->code->slots.count);
    return slot->id != old;
}

static bool is_branch(const Damage *damage, uint32_t at) {
    return code_info(damage->code, &damage->code->instructions.items[at])->properties & INSTRUCTION_TERMINATES;
}

// The checker wants each block's instructions side by side, so the damage moves them, and this mends the links.
static void relink(Code *code) {
    FOR_EACH_BLOCK (id, code) {
        const CodeBlock *block = code_block(code, id);
        for (InstructionId at = block->first; at && at <= block->last; at++) {
            code_at(code, at)->previous = at == block->first ? 0 : at - 1;
            code_at(code, at)->next = at == block->last ? 0 : at + 1;
        }
    }
}

// Every block ends with a branch, so the next instruction is in the same one.
static bool swap_with_next(Damage *damage, uint32_t at) {
    if (is_branch(damage, at))
        return false;
    CodeInstruction *instructions = &damage->code->instructions.items[at], instruction = instructions[0];
    Origin *origins = &damage->origins[at], origin = origins[0];
    instructions[0] = instructions[1];
    origins[0] = origins[1];
    instructions[1] = instruction;
    origins[1] = origin;
    relink(damage->code);
    return true;
}

static bool drop(Damage *damage, uint32_t at) {
    Code *code = damage->code;
    if (is_branch(damage, at))
        return false;
    size_t later = --code->instructions.count - at;
    memmove(&code->instructions.items[at], &code->instructions.items[at + 1], later * sizeof(CodeInstruction));
    memmove(&damage->origins[at], &damage->origins[at + 1], later * sizeof(Origin));
    for (CodeBlock *block = code->blocks.items; block < code->blocks.items + code->blocks.count; block++) {
        block->first -= block->first > at;
        block->last -= block->last > at;
    }
    relink(code);
    return true;
}

static bool drop_move(Damage *damage, uint32_t at) {
    return damage->origins[at].instruction == NO_ORIGIN && drop(damage, at);
}

// A callee-saved register and another of its class change places throughout, which only a call can tell.
static bool exchange_saved(Damage *damage, uint32_t at) {
    const CodeInstruction *instruction = &damage->code->instructions.items[at];
    const InstructionInfo *info = code_info(damage->code, instruction);
    if (instruction->opcode < OPCODE_FIRST_DESCRIBED || !info->output_count)
        return false;
    const Machine *machine = damage->context->machine;
    const ClassInfo *class = &machine->registers->classes[info->operands[0].register_class];
    uint32_t saved = code_operands(damage->code, instruction)->id;
    if (cg_units_overlap(machine, cg_convention_clobbers(machine, &damage->context->function_arena),
                         (PhysicalRegister)saved))
        return false;
    uint32_t other = class->order[pick(damage, class->order_count)];
    for (uint32_t i = 0; i < damage->code->operands.count; i++) {
        CodeOperand *operand = &damage->code->operands.items[i];
        if (operand->kind == CODE_PHYSICAL && (operand->id == saved || operand->id == other))
            operand->id ^= saved ^ other;
    }
    return other != saved;
}

static const struct {
    const char *name;
    bool (*apply)(Damage *damage, uint32_t at);
} kinds[] = {
    {"input", change_input},  {"output", change_output}, {"class", change_class},
    {"slot", change_slot},    {"move", drop_move},       {"drop", drop},
    {"swap", swap_with_next}, {"saved", exchange_saved},
};

static void corrupt(Context *context, Code *code, Origin *origins, const char *corruption) {
    enum { MOST_TRIES = 100000 };
    size_t length = strcspn(corruption, " ");
    Damage damage = {context, code, origins, strtoull(corruption + length, NULL, 10)};
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++)
        for (int tries = 0; tries < MOST_TRIES && strncmp(kinds[kind].name, corruption, length) == 0; tries++)
            if (kinds[kind].apply(&damage, 1 + pick(&damage, code->instructions.count - 1)))
                return;
    cg_fail_at(&context->failure, 0, "nothing in the function can take the corruption '%s'", corruption);
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker fixes the names.
void __real_cg_check_allocation(const Code *before, Code *after, Origin *origins, const uint64_t *reserved);
void __wrap_cg_check_allocation(const Code *before, Code *after, Origin *origins, const uint64_t *reserved);
void __wrap_cg_check_allocation(const Code *before, Code *after, Origin *origins, const uint64_t *reserved) {
    const char *corruption = getenv("CORRUPTION");
    if (corruption && strcmp(module_symbol(after->context, after->symbol)->name, "victim") == 0)
        corrupt(after->context, after, origins, corruption);
    __real_cg_check_allocation(before, after, origins, reserved);
}
// NOLINTEND(bugprone-reserved-identifier)
