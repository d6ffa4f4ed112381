#include "mir/verify.h"

#include "machine/register_lists.h"
#include "mir/landings.h"
#include "mir/linked_loops.h"
#include "mir/pools.h"
#include "support/bits.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

typedef struct {
    const Code *code;
    const Machine *machine;
    const char *pass;
    uint64_t *ordered_blocks, *linked_instructions, *owned_operands, *written_virtuals; // a bit for each
    uint32_t *predecessor_counts;                                                       // by block
    BlockId *successor_of; // by block: 1 + the last block that was seen to list it

    // What is being looked at:
    BlockId block;
    const CodeInstruction *instruction; // NULL for the block as a whole
} Verifier;

PRINTF_LIKE(2, 3) static _Noreturn void refuse(const Verifier *verifier, const char *format, ...) {
    char reason[256];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    const Code *code = verifier->code;
    const CodeInstruction *instruction = verifier->instruction;
    cg_fail_at(&code->context->failure, instruction ? instruction->line : 0,
               "internal error: after %s, %s%sblock%" PRIu32 " of @%s %s", verifier->pass,
               instruction ? code_info(code, instruction)->name : "", instruction ? " in " : "", verifier->block,
               module_symbol(code->context, code->symbol)->name, reason);
}

// Adds to a set, and says whether it was there already.
static bool is_repeated(uint64_t *set, uint32_t member) {
    bool repeated = bitset_has(set, member);
    bitset_add(set, member);
    return repeated;
}

static bool is_ordered(const Verifier *verifier, BlockId block) {
    return block < verifier->code->blocks.count && bitset_has(verifier->ordered_blocks, block);
}

static bool lists_successors(const Code *code) {
    return code->stage <= CODE_ALLOCATED;
}

// ---- The lists, which all later checks rely on ----

static void note_written(Verifier *verifier, const CodeOperand *operand) {
    if (operand->kind != CODE_VIRTUAL)
        return;
    if (verifier->code->stage != CODE_SELECTED)
        refuse(verifier, "still has the virtual register %%%" PRIu32, operand->id);
    if (!operand->id || operand->id >= verifier->code->virtual_types.count)
        refuse(verifier, "names a virtual register that does not exist");
    bool keeps_rest = operand->part && !(operand->flags & CODE_FRESH);
    if (operand->flags & CODE_WRITTEN && !keeps_rest && is_repeated(verifier->written_virtuals, operand->id))
        refuse(verifier, "writes %%%" PRIu32 " a second time", operand->id);
}

static void verify_ownership(Verifier *verifier, const CodeInstruction *instruction) {
    const Code *code = verifier->code;
    if (!instruction->opcode || instruction->opcode >= code->descriptor_count)
        refuse(verifier, "has an instruction with no descriptor");
    verifier->instruction = instruction;
    if ((uint64_t)instruction->first_operand + instruction->operand_count > code->operands.count ||
        (uint64_t)instruction->first_memory + instruction->memory_count > code->memory.count)
        refuse(verifier, "has operands that do not exist");
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        if (is_repeated(verifier->owned_operands, instruction->first_operand + i))
            refuse(verifier, "shares an operand with another instruction");
        note_written(verifier, &code_operands(code, instruction)[i]);
    }
    verifier->instruction = NULL;
}

static void verify_links(Verifier *verifier, const CodeBlock *block) {
    const Code *code = verifier->code;
    InstructionId previous = 0;
    for (InstructionId id = block->first; id; previous = id, id = code_at(code, id)->next) {
        if (id >= code->instructions.count || is_repeated(verifier->linked_instructions, id) ||
            code_at(code, id)->previous != previous)
            refuse(verifier, "has a broken list of instructions");
        verify_ownership(verifier, code_at(code, id));
    }
    if (block->last != previous)
        refuse(verifier, "does not know its last instruction");
}

static void verify_lists(Verifier *verifier) {
    const Code *code = verifier->code;
    FOR_EACH_BLOCK (id, code) {
        verifier->block = id;
        if (id >= code->blocks.count || is_repeated(verifier->ordered_blocks, id))
            refuse(verifier, "does not exist, or is in the order twice");
        verify_links(verifier, code_block(code, id));
    }
    FOR_EACH_BLOCK (id, code) {
        verifier->block = id;
        for (uint32_t i = 0; lists_successors(code) && i < code_block(code, id)->successor_count; i++) {
            BlockId successor = code_successor(code, code_block(code, id), i);
            if (!is_ordered(verifier, successor) || successor == code->order.items[0])
                refuse(verifier, "has block%" PRIu32 " as a successor, which cannot be one", successor);
            verifier->predecessor_counts[successor]++;
        }
    }
}

// ---- Operands ----

static void verify_operand(const Verifier *verifier, const CodeOperand *operand) {
    const Code *code = verifier->code;
    if (operand->kind == CODE_VIRTUAL && !bitset_has(verifier->written_virtuals, operand->id))
        refuse(verifier, "uses %%%" PRIu32 ", which nothing writes", operand->id);
    if (operand->kind == CODE_PHYSICAL && (!operand->id || operand->id >= verifier->machine->registers->register_count))
        refuse(verifier, "names a register that does not exist");
    if (operand->kind == CODE_LABEL && !is_ordered(verifier, operand->id))
        refuse(verifier, "names block%" PRIu32 ", which is not in the function", operand->id);
    if (operand->kind == CODE_SLOT && operand->id >= code->slots.count)
        refuse(verifier, "names a slot that does not exist");
}

static bool is_of_kind(const CodeOperand *operand, OperandKind kind) {
    if (kind == OPERAND_IMMEDIATE)
        return operand->kind == CODE_NUMBER || operand->kind == CODE_SYMBOL;
    return kind == OPERAND_LABEL ? operand->kind == CODE_LABEL : code_is_register(operand);
}

static void verify_described_operand(const Verifier *verifier, const InstructionInfo *info, uint32_t index) {
    const RegisterTables *tables = verifier->machine->registers;
    const CodeOperand *operands = code_operands(verifier->code, verifier->instruction), *operand = &operands[index];
    const OperandInfo *wanted = &info->operands[index];
    const CodeOperand *entry = code_pool_entry(verifier->code, operand);
    if (entry && !(machine_is_pooled(verifier->machine, verifier->instruction->opcode, index) &&
                   entry[1].value == machine_pool_use(verifier->machine, verifier->instruction->opcode)->size))
        refuse(verifier, "names an entry of a pool that it cannot load");
    bool is_near_routine =
        wanted->kind == OPERAND_LABEL && info->properties & (INSTRUCTION_CALLS | INSTRUCTION_RETURNS);
    if (!is_of_kind(entry ? entry : operand, is_near_routine ? OPERAND_IMMEDIATE : wanted->kind) ||
        !(operand->flags & CODE_WRITTEN) != (index >= info->output_count))
        refuse(verifier, "has the wrong kind of operand in place %" PRIu32, index);
    if (operand->kind == CODE_PHYSICAL && wanted->register_class &&
        !bitset_has(tables->classes[wanted->register_class].members, operand->id))
        refuse(verifier, "has %s, which is not in class %s", tables->registers[operand->id].name,
               tables->classes[wanted->register_class].name);
    if (verifier->code->stage != CODE_SELECTED && wanted->tied_to != NO_OPERAND &&
        operands[wanted->tied_to].id != operand->id)
        refuse(verifier, "has two registers for operands that are tied");
}

static void verify_register_list(const Verifier *verifier, const RegisterList *list) {
    const CodeOperand *members = code_operands(verifier->code, verifier->instruction) + list->start;
    uint64_t set = 0;
    for (uint32_t i = 0; i < list->length; i++) {
        uint64_t bit = members[i].kind == CODE_PHYSICAL ? cg_list_bit(list, (PhysicalRegister)members[i].id) : 0;
        if (bit <= set)
            refuse(verifier, "has a list of registers that is not in order");
        set |= bit;
    }
    if (!cg_list_takes(verifier->machine, list, set, (PhysicalRegister[LONGEST_LIST]){0}))
        refuse(verifier, "has a list of registers that it does not accept");
}

static void verify_described(const Verifier *verifier) {
    const CodeInstruction *instruction = verifier->instruction;
    const InstructionInfo *info = code_info(verifier->code, instruction);
    if (!context_has_features(verifier->code->context, info->features))
        refuse(verifier, "needs a feature that is off");
    bool may_have_more = info->properties & (INSTRUCTION_CALLS | INSTRUCTION_RETURNS);
    if (instruction->operand_count < info->operand_count ||
        (instruction->operand_count > info->operand_count && !may_have_more))
        refuse(verifier, "has %" PRIu32 " operands, and takes %u", instruction->operand_count, info->operand_count);
    for (uint32_t i = 0; i < info->operand_count; i++)
        verify_described_operand(verifier, info, i);
    if (info->list)
        verify_register_list(verifier, info->list);
    uint32_t end = instruction->operand_count - (code_landing(verifier->code, instruction) ? 2 : 0);
    for (uint32_t i = info->operand_count; i < end; i++)
        if (code_operands(verifier->code, instruction)[i].kind != CODE_PHYSICAL)
            refuse(verifier, "passes something that is not a physical register");
}

static void verify_memory(const Verifier *verifier) {
    const Code *code = verifier->code;
    if (code_block(code, verifier->block)->is_linked && !code_is_atomic(code, verifier->instruction) &&
        code_has(code, verifier->instruction, INSTRUCTION_LOADS | INSTRUCTION_STORES | INSTRUCTION_CALLS))
        refuse(verifier, "touches memory between a linked load and its store");
    for (uint32_t i = 0; i < verifier->instruction->memory_count; i++) {
        const MemoryOperand *access = &code->memory.items[verifier->instruction->first_memory + i];
        if (!code_has(code, verifier->instruction, access->stores ? INSTRUCTION_STORES : INSTRUCTION_LOADS))
            refuse(verifier, "has a memory operand, and does not %s", access->stores ? "store" : "load");
        if (access->object_kind == OBJECT_SLOT &&
            (access->object >= code->slots.count || access->offset < 0 ||
             (uint64_t)access->offset + access->size > code->slots.items[access->object].size))
            refuse(verifier, "reaches outside its slot");
    }
}

// ---- Pseudo-instructions ----

// A letter for each operand: w or r for a register that is written or read, and n, s, b or m for a number, a symbol, a
// block or a slot in memory.
static char letter_of(const CodeOperand *operand) {
    static const char letters[] = {[CODE_VIRTUAL] = 'r', [CODE_PHYSICAL] = 'r', [CODE_NUMBER] = 'n',
                                   [CODE_SYMBOL] = 's',  [CODE_LABEL] = 'b',    [CODE_SLOT] = 'm'};
    return (char)(operand->flags & CODE_WRITTEN ? 'w' : letters[operand->kind]);
}

static bool has_operands(const Verifier *verifier, uint32_t first, const char *letters) {
    const CodeOperand *operands = code_operands(verifier->code, verifier->instruction);
    for (uint32_t i = first; *letters; i++, letters++)
        if (i >= verifier->instruction->operand_count || letter_of(&operands[i]) != *letters)
            return false;
    return true;
}

static void verify_phi(const Verifier *verifier) {
    const CodeInstruction *phi = verifier->instruction;
    for (uint32_t i = 1; i < phi->operand_count; i += 2)
        if (!has_operands(verifier, i, "rb"))
            refuse(verifier, "has the wrong operands");
    if (phi->operand_count / 2 != verifier->predecessor_counts[verifier->block])
        refuse(verifier, "has %" PRIu32 " inputs for %" PRIu32 " predecessors", phi->operand_count / 2,
               verifier->predecessor_counts[verifier->block]);
    if (phi->previous && code_at(verifier->code, phi->previous)->opcode != OPCODE_PHI)
        refuse(verifier, "is not at the start");
}

static void verify_pseudo(const Verifier *verifier) {
    static const struct {
        CodeStage stage;
        const char *operands, *or_else;
    } pseudos[OPCODE_FIRST_DESCRIBED] = {
        [OPCODE_COPY] = {CODE_SELECTED, "wr", NULL},     [OPCODE_PHI] = {CODE_SELECTED, "w", NULL},
        [OPCODE_UNDEFINED] = {CODE_SELECTED, "w", NULL}, [OPCODE_SPILL] = {CODE_ALLOCATED, "rmn", NULL},
        [OPCODE_RELOAD] = {CODE_ALLOCATED, "wmn", NULL}, [OPCODE_LABEL] = {CODE_ORDERED, "s", NULL},
        [OPCODE_DATA] = {CODE_ORDERED, "nn", "sn"},
    };
    const CodeInstruction *instruction = verifier->instruction;
    Opcode opcode = instruction->opcode;
    if (!pseudos[opcode].operands || pseudos[opcode].stage != verifier->code->stage)
        refuse(verifier, "has no place at this stage");
    if (!(has_operands(verifier, 0, pseudos[opcode].operands) ||
          (pseudos[opcode].or_else && has_operands(verifier, 0, pseudos[opcode].or_else))) ||
        (opcode != OPCODE_PHI && instruction->operand_count != strlen(pseudos[opcode].operands)))
        refuse(verifier, "has the wrong operands");
    int64_t last = code_operands(verifier->code, instruction)[instruction->operand_count - 1].value;
    if (opcode == OPCODE_PHI)
        verify_phi(verifier);
    if (opcode == OPCODE_DATA && last != 1 && last != 2 && last != 4 && last != 8)
        refuse(verifier, "has a size that is not 1, 2, 4 or 8");
    if ((opcode == OPCODE_SPILL || opcode == OPCODE_RELOAD) &&
        (uint64_t)last >= verifier->machine->registers->move_count)
        refuse(verifier, "names a move that does not exist");
}

// ---- Control ----

typedef struct {
    bool has_branched; // in this block
    bool arrives;      // control may come here from the instruction before
} FlowState;

static void verify_place(const Verifier *verifier, FlowState *flow) {
    const Code *code = verifier->code;
    const CodeInstruction *instruction = verifier->instruction;
    if (instruction->bundled && (code->stage != CODE_ORDERED || !instruction->previous))
        refuse(verifier, "cannot be part of a bundle");
    if (instruction->opcode == OPCODE_DATA && flow->arrives)
        refuse(verifier, "would be executed");
    if (instruction->bundled || instruction->opcode == OPCODE_DATA || instruction->opcode == OPCODE_LABEL)
        return;
    bool branches = code_has(code, instruction, INSTRUCTION_TERMINATES);
    if (flow->has_branched && (!branches || !flow->arrives))
        refuse(verifier, "stands after a branch");
    flow->has_branched = branches;
    flow->arrives = !branches || code_has(code, instruction, INSTRUCTION_BRANCHES);
    const CodeOperand *target = code_branch_target(code, instruction);
    if (target && lists_successors(code) && verifier->successor_of[target->id] != verifier->block + 1)
        refuse(verifier, "goes to block%" PRIu32 ", which is not a successor", target->id);
}

static void verify_block(Verifier *verifier, FlowState *flow) {
    const Code *code = verifier->code;
    const CodeBlock *block = code_block(code, verifier->block);
    for (uint32_t i = 0; lists_successors(code) && i < block->successor_count; i++)
        verifier->successor_of[code_successor(code, block, i)] = verifier->block + 1;
    flow->has_branched = false;
    FOR_EACH_INSTRUCTION (instruction, code, verifier->block) {
        verifier->instruction = instruction;
        for (uint32_t i = 0; i < instruction->operand_count; i++)
            verify_operand(verifier, &code_operands(code, instruction)[i]);
        if (instruction->opcode < OPCODE_FIRST_DESCRIBED)
            verify_pseudo(verifier);
        else
            verify_described(verifier);
        verify_memory(verifier);
        verify_place(verifier, flow);
    }
    verifier->instruction = NULL;
    flow->arrives &= code->stage != CODE_ORDERED || !block->is_dead_end;
    // A block that the program never leaves has no successors, and needs no branch.
    bool leaves = flow->has_branched || (lists_successors(code) && block->successor_count);
    if (code->stage != CODE_ORDERED && leaves && (flow->arrives || !flow->has_branched))
        refuse(verifier, "falls through, before the blocks have an order");
}

static uint64_t *new_set(CgArena *arena, uint32_t size) {
    return ARENA_NEW(arena, uint64_t, bitset_words(size));
}

void cg_code_verify(const Code *code, const char *pass) {
    CgArena *arena = &code->context->pass_arena;
    Verifier verifier = {.code = code,
                         .machine = code->context->machine,
                         .pass = pass,
                         .ordered_blocks = new_set(arena, code->blocks.count),
                         .linked_instructions = new_set(arena, code->instructions.count),
                         .owned_operands = new_set(arena, code->operands.count),
                         .written_virtuals = new_set(arena, code->virtual_types.count),
                         .predecessor_counts = ARENA_NEW(arena, uint32_t, code->blocks.count),
                         .successor_of = ARENA_NEW(arena, BlockId, code->blocks.count)};
    if (!code->order.count)
        refuse(&verifier, "is missing");
    verify_lists(&verifier);
    FlowState flow = {.arrives = true};
    FOR_EACH_BLOCK (id, code) {
        verifier.block = id;
        verify_block(&verifier, &flow);
    }
    cg_arena_reset(arena);
}
