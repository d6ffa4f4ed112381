// A rule that reaches a symbol in two steps, as `lui %hi(x)` and `lw %lo(x)` do, writes the first anew for each access.
// It is no node, so the selector neither shares it nor takes it out of a loop. This does both, where it would for a
// constant; the allocator may make it again.
#include "select/selector.h"

#include "support/memo.h"

typedef struct {
    Selector *selector;
    Code *code;
    AnswerMemo known;         // by a hash of the part and its scope: the instruction that makes it
    uint32_t *scopes;         // by instruction, for those
    VirtualRegister *renamed; // NULL until the first part is found
} PartSharer;

static bool makes_high_part(const Code *code, const CodeInstruction *instruction) {
    const CodeOperand *operands = code_operands(code, instruction);
    return code_has(code, instruction, INSTRUCTION_REPEATABLE) && instruction->operand_count == 2 &&
           operands[0].kind == CODE_VIRTUAL && !operands[0].part && operands[1].kind == CODE_SYMBOL &&
           operands[1].transform && !*code_info(code, instruction)->implicit_defs;
}

static bool make_the_same(const Code *code, const CodeInstruction *first, const CodeInstruction *second) {
    const CodeOperand *left = code_operands(code, first), *right = code_operands(code, second);
    return first->opcode == second->opcode && left[1].id == right[1].id && left[1].value == right[1].value &&
           left[1].transform == right[1].transform &&
           code->virtual_types.items[left->id] == code->virtual_types.items[right->id];
}

// The instruction keeps its operands, under a new id.
static void move_to_end(Code *code, BlockId from, InstructionId id, BlockId home) {
    CodeCursor cursor = {.code = code, .block = home, .before = code_block(code, home)->last};
    while (code_has(code, code_at(code, code_at(code, cursor.before)->previous), INSTRUCTION_TERMINATES))
        cursor.before = code_at(code, cursor.before)->previous;
    cg_code_remove(code, from, id);
    code_link(&cursor, *code_at(code, id));
}

// A scope is the block before a loop, or else a stretch of a block with no call in it.
static void share_part(PartSharer *sharer, BlockId block, InstructionId id, uint32_t stretch) {
    Code *code = sharer->code;
    CgArena *arena = sharer->selector->arena;
    if (!sharer->renamed) {
        sharer->renamed = ARENA_NEW(arena, VirtualRegister, code->virtual_types.count);
        sharer->scopes = ARENA_NEW(arena, uint32_t, code->instructions.count);
    }
    BlockId home = sharer->selector->blocks[block].constant_home;
    uint32_t scope = sharer->scopes[id] = home == NO_BLOCK ? stretch : home;
    const CodeOperand *operands = code_operands(code, code_at(code, id));
    uint64_t hash = (((uint64_t)scope << 32 | operands[1].id) * 65599 + (uint64_t)operands[1].value) << 1 | 1;
    uint64_t *known = cg_memo_answer(arena, &sharer->known, hash);
    InstructionId earlier = (InstructionId)*known;
    if (earlier && sharer->scopes[earlier] == scope && make_the_same(code, code_at(code, earlier), code_at(code, id))) {
        sharer->renamed[operands->id] = code_operands(code, code_at(code, earlier))->id;
        cg_code_remove(code, block, id);
        return;
    }
    *known = id;
    if (home != NO_BLOCK)
        move_to_end(code, block, id, home);
}

void cg_high_parts_share(Selector *selector) {
    Code *code = selector->code;
    PartSharer sharer = {selector, code, .known = {0}};
    uint32_t stretch = code->blocks.count;
    // A home comes before its loop, so nothing is met twice.
    FOR_EACH_BLOCK (block, code) {
        stretch++;
        for (InstructionId id = code_block(code, block)->first; id; id = code_at(code, id)->next) {
            stretch += code_has(code, code_at(code, id), INSTRUCTION_CALLS);
            if (makes_high_part(code, code_at(code, id)))
                share_part(&sharer, block, id, stretch);
        }
    }
    if (!sharer.renamed)
        return;
    cg_dead_close_gaps(selector);
    for (uint32_t i = 0; i < code->operands.count; i++) {
        CodeOperand *operand = &code->operands.items[i];
        if (operand->kind == CODE_VIRTUAL && !(operand->flags & CODE_WRITTEN) && sharer.renamed[operand->id])
            operand->id = sharer.renamed[operand->id];
    }
}
