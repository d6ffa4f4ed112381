// Arguments on the stack are all loaded at the entry, and where registers are few most are then stored again. But they
// stay where the caller put them, so each can be loaded just before it is first needed.
#include "select/gaps.h"

typedef struct {
    InstructionId load; // 0 if the register holds no such argument
    BlockId home;       // the last block before all its users; NO_BLOCK until there is one
    InstructionId user; // the first in that block, or 0
} StackArgument;

// The program can change an object that is passed by value, and a tail call may put its own arguments there.
static bool arguments_stay(const Function *function) {
    bool is_used = false;
    for (uint32_t i = 0; function->frame && i < function->frame->addresses.count; i++)
        is_used |= function->frame->addresses.items[i].object == function->frame->incoming_object;
    for (uint32_t i = 0; is_used && i < function->signature.parameter_count; i++)
        is_used = !(function->signature.parameters[i].flags & PARAMETER_BY_VALUE);
    for (NodeId id = 1; is_used && id < function->nodes.count; id++)
        is_used = function_node(function, id)->op != OP_TAILCALL;
    return is_used && !function->signature.variadic && !function->calls_returns_twice;
}

static bool loads_argument(const CodeGaps *gaps, const CodeInstruction *instruction) {
    const Code *code = gaps->code;
    bool is_load = instruction->memory_count == 1 && code_has_plain_accesses(code, instruction) &&
                   code->memory.items[instruction->first_memory].object_kind == OBJECT_INCOMING &&
                   cg_gaps_can_move(gaps, instruction, INSTRUCTION_LOADS);
    for (uint32_t i = 1; is_load && i < instruction->operand_count; i++)
        is_load = code_operands(code, instruction)[i].kind != CODE_VIRTUAL;
    return is_load;
}

// A load does not go into a loop. `user` is 0 for the end of the block.
static void note_user(const Function *function, StackArgument *argument, BlockId block, InstructionId user) {
    const Block *blocks = function->blocks.items;
    BlockId home = argument->home == NO_BLOCK ? block : argument->home;
    while (!flow_dominates(&blocks[home], &blocks[block]) || blocks[home].loop_depth)
        home = blocks[home].dominator;
    if (home != argument->home)
        argument->user = 0;
    if (home == block && !argument->user)
        argument->user = user;
    argument->home = home;
}

static void find_users(const Selector *selector, StackArgument *arguments, BlockId block) {
    const Code *code = selector->code;
    FOR_EACH_INSTRUCTION (instruction, code, block) {
        const CodeOperand *operands = code_operands(code, instruction);
        bool is_phi = instruction->opcode == OPCODE_PHI;
        for (uint32_t i = 0; i < instruction->operand_count; i++)
            if (operands[i].kind == CODE_VIRTUAL && !(operands[i].flags & CODE_WRITTEN) &&
                arguments[operands[i].id].load)
                note_user(selector->function, &arguments[operands[i].id], is_phi ? operands[i + 1].id : block,
                          is_phi ? 0 : code_id(code, instruction));
    }
}

void cg_stack_arguments_delay(Selector *selector) {
    Code *code = selector->code;
    if (!arguments_stay(selector->function))
        return;
    CodeGaps gaps = cg_gaps_find(selector);
    StackArgument *arguments = ARENA_NEW(selector->arena, StackArgument, code->virtual_types.count);
    FOR_EACH_INSTRUCTION (instruction, code, 0)
        if (loads_argument(&gaps, instruction))
            arguments[code_operands(code, instruction)->id] = (StackArgument){code_id(code, instruction), NO_BLOCK, 0};
    FOR_EACH_BLOCK (block, code)
        find_users(selector, arguments, block);
    for (const StackArgument *argument = arguments; argument < arguments + code->virtual_types.count; argument++) {
        if (!argument->load || argument->home == NO_BLOCK)
            continue;
        cg_code_remove(code, 0, argument->load);
        CodeCursor cursor = cg_gaps_before(&gaps, argument->home,
                                           argument->user ? argument->user : code_block(code, argument->home)->last);
        code_link(&cursor, *code_at(code, argument->load));
    }
    cg_dead_close_gaps(selector);
}
