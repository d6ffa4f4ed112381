// A jump beyond every plain one needs a register: the one that the machine's far jump changes, as a call changes the
// link register, or else one to hold the address for an indirect jump. Few functions are so long, and they are simply
// compiled again with that register withheld from the allocator, and saved if the caller has a right to it.
#include "late/extents.h"

#include "frame/stack_access.h"
#include "ir/additions.h"
#include "machine/units.h"
#include "select/select.h"

static const PhysicalRegister no_scratch[] = {0};

// ---- Through a register ----

static Opcode find_indirect_jump(const Context *context, PhysicalRegister physical) {
    const Machine *machine = context->machine;
    for (Opcode opcode = OPCODE_FIRST_DESCRIBED; opcode < machine->instruction_count; opcode++) {
        const InstructionInfo *info = &machine->instructions[opcode];
        if (info->properties == INSTRUCTION_JUMPS_INDIRECTLY && info->operand_count == 1 && !info->effects[1] &&
            !*info->implicit_defs && context_has_features(context, info->features) &&
            expression_child(machine, expression_at(machine, *info->effects), 0)->op == OP_OPERAND &&
            info->operands->kind == OPERAND_REGISTER &&
            bitset_has(machine->registers->classes[info->operands->register_class].members, physical))
            return opcode;
    }
    return OPCODE_NONE;
}

static SymbolId new_label(const Code *code) {
    SymbolId label = cg_additions_private(code->context, SYMBOL_LABEL, "far");
    module_symbol(code->context, label)->target = code->symbol;
    return label;
}

static SymbolId label_of(Code *code, BlockId block) {
    InstructionId first = code_block(code, block)->first;
    if (code_at(code, first)->opcode == OPCODE_LABEL)
        return code_operands(code, code_at(code, first))->id;
    CodeOperand label = {.kind = CODE_SYMBOL, .id = new_label(code)};
    code_insert(&(CodeCursor){.code = code, .block = block, .before = first}, OPCODE_LABEL, &label, 1);
    return label.id;
}

// Gives false if the register will not do, and may then leave instructions behind.
static bool insert_indirect_jump(const CodeCursor *cursor, PhysicalRegister physical, SymbolId label) {
    Code *code = cursor->code;
    Opcode jump = find_indirect_jump(code->context, physical);
    InstructionId first = code_mark(code);
    if (!jump || !cg_select_symbol(cursor, physical, label, no_scratch))
        return false;
    for (InstructionId id = first; id < code_mark(code); id++)
        if (code_at(code, id)->opcode < OPCODE_FIRST_DESCRIBED)
            return false;
    CodeOperand address = code_physical(physical, 0);
    code_insert(cursor, jump, &address, 1);
    return true;
}

// This spoils the code, which is to be made again.
static PhysicalRegister choose_address_register(Code *code) {
    const Machine *machine = code->context->machine;
    const uint64_t *wanted = cg_stack_wanted_units(code);
    CodeCursor cursor = {.code = code, .block = cg_code_add_block_like(code, code->order.items[0])};
    SymbolId label = new_label(code);
    cg_additions_leave_unused(code->context, label);
    for (ClassId id = 1; id < machine->registers->class_count; id++) {
        const ClassInfo *class = &machine->registers->classes[id];
        for (uint32_t i = class->order_count; i-- > 0;)
            if (!cg_units_overlap(machine, wanted, class->order[i]) &&
                insert_indirect_jump(&cursor, class->order[i], label))
                return class->order[i];
    }
    return 0;
}

// ---- Either way ----

static Opcode far_jump_of(const Context *context) {
    Opcode far = context->machine->sizes->far_jump;
    return context_has_features(context, context->machine->instructions[far].features) ? far : OPCODE_NONE;
}

bool cg_far_jumps_have_register(Code *code, uint32_t line) {
    Context *context = code->context;
    Frame *frame = code->frame;
    if (frame->jump_scratch)
        return true;
    Opcode far = far_jump_of(context);
    frame->jump_scratch = far ? *context->machine->instructions[far].implicit_defs : choose_address_register(code);
    if (!frame->jump_scratch)
        cg_fail_at(&context->failure, line,
                   "the function '%s' is too large: no jump of %s goes so far, and no register can be spared to jump "
                   "through",
                   module_symbol(context, code->symbol)->name, context->machine->name);
    return false;
}

void cg_far_jumps_rewrite(Code *code, BlockId block) {
    InstructionId id = code_block(code, block)->last;
    if (far_jump_of(code->context)) {
        code_at(code, id)->opcode = far_jump_of(code->context);
        return;
    }
    // A branch may stand before the jump, and only branches may follow that in its block.
    BlockId target = code_branch_target(code, code_at(code, id))->id;
    CodeCursor cursor = {.code = code, .block = cg_code_add_block_like(code, block), .line = code_at(code, id)->line};
    cg_code_remove(code, block, id);
    code_place_next(code, cursor.block);
    if (!insert_indirect_jump(&cursor, code->frame->jump_scratch, label_of(code, target)))
        cg_fail_at(&code->context->failure, cursor.line,
                   "internal error: a far jump cannot use the register kept for it");
}
