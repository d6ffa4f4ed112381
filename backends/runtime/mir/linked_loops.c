// Lowering makes such a loop with no phis, as a head that holds the load and perhaps a second block that holds the
// store. Both branch only to each other and to one exit.
#include "mir/linked_loops.h"

#include "mir/moves.h"
#include "support/bits.h"

typedef enum { LOOP_HEAD, LOOP_REST, LOOP_EXIT, LOOP_PARTS } LoopPart;

// In its operands a label is a LoopPart. A virtual register is the sealed instruction's output with that index, or
// its input if `value` is set.
typedef struct {
    CodeInstruction instruction;
    CodeOperand *operands;
    LoopPart place;
} LoopStep;

typedef struct LinkedLoop {
    Opcode opcode;
    ARRAY(LoopStep) steps;
    struct LinkedLoop *next;
} LinkedLoop;

// A register that the loop writes. Values take turns in it.
typedef struct {
    VirtualRegister holder; // the latest
    ClassId first_class;
    const TypeInfo *type;
    uint32_t banks; // a bit for each slot of the type whose registers suit every use so far
} LoopOutput;

typedef struct {
    Code *code;
    const Machine *machine;
    CgArena *arena;
    uint32_t *reads_left; // by virtual register: in all the function, less those in the loop so far
    uint32_t *output_of;  // by virtual register: 1 + its index in `outputs`, or 0

    // For one loop:
    LinkedLoop *loop;
    BlockId blocks[LOOP_PARTS];
    ARRAY(LoopOutput) outputs;
    ARRAY(CodeOperand) inputs;
    ARRAY(ClassId) input_classes;
    ARRAY(PhysicalRegister) clobbers;
} Sealer;

static _Noreturn void refuse(const Code *code, const CodeInstruction *instruction) {
    cg_fail_at(&code->context->failure, instruction->line,
               "%s cannot stand between a linked load and its conditional store; add plain instructions on the "
               "registers that those two use",
               code_info(code, instruction)->name);
}

static PhysicalRegister part_of(const RegisterTables *tables, PhysicalRegister whole, PartId part) {
    return part ? tables->sub_registers[whole * tables->part_count + part] : whole;
}

// ---- Sealing: registers ----

static bool is_fixed(const Sealer *sealer, const CodeOperand *operand) {
    return operand->kind == CODE_PHYSICAL && !sealer->machine->registers->registers[operand->id].reserved;
}

static void add_clobber(Sealer *sealer, PhysicalRegister physical) {
    if (!sealer->machine->registers->registers[physical].reserved)
        ARRAY_PUSH(sealer->arena, sealer->clobbers, physical);
}

static const Nonterminal *bank_of(const Sealer *sealer, const LoopOutput *output, uint32_t slot) {
    return &sealer->machine->nonterminals[output->type->first_nonterminal + slot];
}

// Strikes out the banks that have a register whose `part` is not in the class, which may be 0 for any.
static void demand(const Sealer *sealer, LoopOutput *output, PartId part, ClassId class) {
    const RegisterTables *tables = sealer->machine->registers;
    for (uint32_t slot = 0; slot < output->type->nonterminal_count; slot++) {
        const ClassInfo *bank = &tables->classes[bank_of(sealer, output, slot)->register_class];
        bool suits = bank->order_count;
        for (uint32_t i = 0; i < bank->order_count && suits; i++) {
            PhysicalRegister used = part_of(tables, bank->order[i], part);
            suits = used && (!class || bitset_has(tables->classes[class].members, used));
        }
        output->banks &= ~((uint32_t)!suits << slot);
    }
}

static ClassId roomiest_class(const Sealer *sealer, const LoopOutput *output) {
    const ClassInfo *classes = sealer->machine->registers->classes;
    ClassId best = 0;
    for (uint32_t slot = 0; slot < output->type->nonterminal_count; slot++) {
        ClassId class = bank_of(sealer, output, slot)->register_class;
        best = output->banks >> slot & 1 && classes[class].order_count > classes[best].order_count ? class : best;
    }
    return best;
}

// `may_share`: the instruction has read all that it needs before it writes this.
static void give_output(Sealer *sealer, VirtualRegister id, ClassId class, bool may_share) {
    const TypeInfo *type = sealer->machine->types;
    while (type->type != sealer->code->virtual_types.items[id])
        type++;
    uint32_t index = may_share ? 0 : sealer->outputs.count;
    while (index < sealer->outputs.count &&
           (sealer->reads_left[sealer->outputs.items[index].holder] || sealer->outputs.items[index].type != type ||
            sealer->outputs.items[index].first_class != class))
        index++;
    if (index == sealer->outputs.count)
        ARRAY_PUSH(sealer->arena, sealer->outputs, (LoopOutput){id, class, type, UINT32_MAX});
    sealer->outputs.items[index].holder = id;
    sealer->output_of[id] = index + 1;
}

static void seal_register(Sealer *sealer, const CodeInstruction *instruction, uint32_t index, CodeOperand *operand) {
    const InstructionInfo *info = code_info(sealer->code, instruction);
    OperandInfo wanted = index < info->operand_count && info->operands ? info->operands[index] : (OperandInfo){0};
    bool is_written = operand->flags & CODE_WRITTEN;
    if (is_written && !sealer->output_of[operand->id])
        give_output(sealer, operand->id, wanted.register_class,
                    info->output_count == 1 && !wanted.early_clobber && wanted.tied_to == NO_OPERAND);
    sealer->reads_left[operand->id] -= !is_written;
    if (sealer->output_of[operand->id]) {
        operand->id = sealer->output_of[operand->id] - 1;
        demand(sealer, &sealer->outputs.items[operand->id], operand->part, wanted.register_class);
    } else {
        ARRAY_PUSH(sealer->arena, sealer->inputs, *operand);
        ARRAY_PUSH(sealer->arena, sealer->input_classes, wanted.register_class);
        *operand = (CodeOperand){.kind = CODE_VIRTUAL, .id = sealer->inputs.count - 1, .value = true};
    }
    if (operand->value ? !wanted.register_class : !roomiest_class(sealer, &sealer->outputs.items[operand->id]))
        refuse(sealer->code, instruction);
}

// ---- Sealing: instructions ----

static bool is_invariant(const Sealer *sealer, const CodeInstruction *instruction) {
    const InstructionInfo *info = code_info(sealer->code, instruction);
    bool is_described = instruction->opcode >= OPCODE_FIRST_DESCRIBED;
    bool holds = !code_is_atomic(sealer->code, instruction) && !(info->properties & INSTRUCTION_TERMINATES) &&
                 !(is_described && (*info->implicit_defs || *info->implicit_uses));
    for (uint32_t i = 0; i < instruction->operand_count && holds; i++) {
        const CodeOperand *operand = &code_operands(sealer->code, instruction)[i];
        holds = operand->kind == CODE_VIRTUAL ? !sealer->output_of[operand->id] : !is_fixed(sealer, operand);
    }
    return holds;
}

static LoopPart place_of(const Sealer *sealer, BlockId block) {
    return block == sealer->blocks[LOOP_HEAD] ? LOOP_HEAD : block == sealer->blocks[LOOP_EXIT] ? LOOP_EXIT : LOOP_REST;
}

// Reads come first, so that a result may take the register of a value that ends there.
static void add_step(Sealer *sealer, const CodeInstruction *instruction, LoopPart place) {
    const Code *code = sealer->code;
    if (code_has(code, instruction, INSTRUCTION_LOADS | INSTRUCTION_STORES | INSTRUCTION_CALLS) &&
        !code_is_atomic(code, instruction))
        refuse(code, instruction);
    CodeOperand *operands = ARENA_NEW(sealer->arena, CodeOperand, instruction->operand_count + 1);
    for (uint32_t i = instruction->operand_count; i-- > 0;) {
        operands[i] = code_operands(code, instruction)[i];
        if (operands[i].kind == CODE_VIRTUAL)
            seal_register(sealer, instruction, i, &operands[i]);
        else if (operands[i].kind == CODE_LABEL)
            operands[i].id = place_of(sealer, operands[i].id);
        else if (operands[i].flags & CODE_WRITTEN)
            add_clobber(sealer, (PhysicalRegister)operands[i].id);
    }
    for (const PhysicalRegister *def = code_info(code, instruction)->implicit_defs; def && *def; def++)
        add_clobber(sealer, *def);
    ARRAY_PUSH(sealer->arena, sealer->loop->steps, (LoopStep){*instruction, operands, place});
}

// Empties the block. What is invariant is inserted anew in the head, whose instructions so keep consecutive numbers.
static void take_block(Sealer *sealer, LoopPart place) {
    Code *code = sealer->code;
    BlockId block = sealer->blocks[place];
    InstructionId id = code_block(code, block)->first;
    cg_code_remove_rest(code, block, id);
    for (; id; id = code_at(code, id)->next) {
        if (is_invariant(sealer, code_at(code, id)))
            cg_code_insert_twin(&(CodeCursor){.code = code, .block = sealer->blocks[LOOP_HEAD]}, id);
        else
            add_step(sealer, code_at(code, id), place);
    }
}

static void insert_sealed(Sealer *sealer, const CodeCursor *cursor) {
    static const PhysicalRegister no_registers[] = {0};
    static const ExpressionId no_effects[] = {0};
    static const TemplatePiece no_text = {.text = "", .operand = NO_OPERAND};
    uint32_t outputs = sealer->outputs.count, count = outputs + sealer->inputs.count;
    OperandInfo *infos = ARENA_NEW(sealer->arena, OperandInfo, count);
    CodeOperand *operands = ARENA_NEW(sealer->arena, CodeOperand, count);
    for (uint32_t i = 0; i < count; i++) {
        operands[i] = i < outputs ? (CodeOperand){CODE_VIRTUAL, CODE_WRITTEN, .id = sealer->outputs.items[i].holder}
                                  : sealer->inputs.items[i - outputs];
        ClassId class =
            i < outputs ? roomiest_class(sealer, &sealer->outputs.items[i]) : sealer->input_classes.items[i - outputs];
        ValueType type = operands[i].part ? TYPE_INTEGER(sealer->machine->registers->parts[operands[i].part].bits)
                                          : sealer->code->virtual_types.items[operands[i].id];
        infos[i] = (OperandInfo){OPERAND_REGISTER, NO_OPERAND, i < outputs, class, .type = type};
    }
    ARRAY_PUSH(sealer->arena, sealer->clobbers, 0);
    InstructionInfo info = {.name = "linked_loop",
                            .operands = infos,
                            .text = &no_text,
                            .implicit_defs = sealer->clobbers.items,
                            .implicit_uses = no_registers,
                            .effects = no_effects,
                            .properties =
                                INSTRUCTION_LOADS | INSTRUCTION_STORES | INSTRUCTION_OPAQUE | INSTRUCTION_IS_ASSEMBLY,
                            .operand_count = (uint8_t)count,
                            .output_count = (uint8_t)outputs,
                            .commuting = {NO_OPERAND, NO_OPERAND}};
    sealer->loop->opcode = cg_code_add_descriptor(sealer->code, &info, cursor->line);
    code_insert(cursor, sealer->loop->opcode, operands, count);
}

// The instruction in the block that is an atomic one of that kind, or NULL.
static const CodeInstruction *find_atomic(const Code *code, BlockId block, Operator op) {
    const Machine *machine = code->context->machine;
    FOR_EACH_INSTRUCTION (instruction, code, block)
        if (code_is_atomic(code, instruction) &&
            machine->lowering->atomics[expression_at(machine, machine->rules[instruction->rule - 1].pattern)->value]
                    .op == op)
            return instruction;
    return NULL;
}

static bool leads_to(const Code *code, BlockId from, BlockId to) {
    for (uint32_t i = 0; i < code_block(code, from)->successor_count; i++)
        if (code_successor(code, code_block(code, from), i) == to)
            return true;
    return false;
}

static void seal_loop(Sealer sealer, BlockId head, CodeInstruction load) {
    Code *code = sealer.code;
    CodeBlock *block = code_block(code, head);
    if (block->successor_count != 2)
        refuse(code, code_at(code, block->last));
    BlockId first = code_successor(code, block, 0), second = code_successor(code, block, 1);
    bool leaves_first = second == head || (first != head && find_atomic(code, second, OP_STORE));
    BlockId last = leaves_first ? second : first, exit = leaves_first ? first : second;
    if (!find_atomic(code, last, OP_STORE) || !leads_to(code, last, head) || !leads_to(code, last, exit))
        refuse(code, code_at(code, block->last));
    sealer.blocks[LOOP_HEAD] = head;
    sealer.blocks[LOOP_REST] = last;
    sealer.blocks[LOOP_EXIT] = exit;
    sealer.loop = ARENA_NEW(sealer.arena, LinkedLoop, 1);
    sealer.loop->next = code->linked_loops;
    code->linked_loops = sealer.loop;
    take_block(&sealer, LOOP_HEAD);
    if (last != head)
        take_block(&sealer, LOOP_REST);
    for (uint32_t i = 0; i < sealer.outputs.count; i++) // to a later loop they are inputs
        sealer.output_of[sealer.outputs.items[i].holder] = 0;

    CodeCursor cursor = {.code = code, .block = head, .line = load.line};
    insert_sealed(&sealer, &cursor);
    cg_code_insert_jump(&cursor, exit);
    code->block_lists.items[block->first_successor] = exit;
    block->successor_count = 1;
    block->loop_depth = code_block(code, exit)->loop_depth;
    block->frequency = code_block(code, exit)->frequency;
    code_block(code, last)->is_linked = last != head;
}

static uint32_t *count_reads(const Code *code, CgArena *arena) {
    uint32_t *reads = ARENA_NEW(arena, uint32_t, code->virtual_types.count);
    FOR_EACH_BLOCK (block, code) {
        FOR_EACH_INSTRUCTION (instruction, code, block) {
            const CodeOperand *operands = code_operands(code, instruction);
            for (uint32_t i = 0; i < instruction->operand_count; i++)
                if (operands[i].kind == CODE_VIRTUAL && !(operands[i].flags & CODE_WRITTEN))
                    reads[operands[i].id]++;
        }
    }
    return reads;
}

void cg_linked_loops_seal(Code *code) {
    if (!code->has_barrier)
        return;
    CgArena *arena = &code->context->function_arena;
    Sealer sealer = {.code = code,
                     .machine = code->context->machine,
                     .arena = arena,
                     .reads_left = count_reads(code, arena),
                     .output_of = ARENA_NEW(arena, uint32_t, code->virtual_types.count)};
    uint32_t kept = 0;
    FOR_EACH_BLOCK (block, code) {
        const CodeInstruction *load = find_atomic(code, block, OP_LOAD);
        if (load)
            seal_loop(sealer, block, *load);
        if (!code_block(code, block)->is_linked) // it has been taken into its head, which came earlier
            code->order.items[kept++] = block;
    }
    code->order.count = kept;
}

// ---- Opening ----

static void insert_copy(const CodeCursor *cursor, const LoopStep *step, const CodeOperand *to,
                        const CodeOperand *from) {
    if (!cg_move_insert_copy(cursor, (PhysicalRegister)to->id, (PhysicalRegister)from->id, NULL))
        refuse(cursor->code, &step->instruction);
}

static void open_step(Code *code, const LoopStep *step, InstructionId sealed, const BlockId *blocks) {
    const InstructionInfo *info = code_info(code, &step->instruction);
    uint32_t outputs = code_info(code, code_at(code, sealed))->output_count, count = step->instruction.operand_count;
    CodeOperand *operands = ARENA_NEW(&code->context->function_arena, CodeOperand, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        CodeOperand operand = operands[i] = step->operands[i];
        if (operand.kind == CODE_LABEL)
            operands[i].id = blocks[operand.id];
        if (operand.kind != CODE_VIRTUAL)
            continue;
        operands[i] = code_operands(code, code_at(code, sealed))[operand.id + (operand.value ? outputs : 0)];
        operands[i].id = part_of(code->context->machine->registers, (PhysicalRegister)operands[i].id, operand.part);
        operands[i].flags = operand.flags & CODE_WRITTEN;
    }
    CodeCursor cursor = {.code = code, .block = blocks[step->place], .line = step->instruction.line};
    if (step->instruction.opcode == OPCODE_COPY)
        insert_copy(&cursor, step, &operands[0], &operands[1]);
    if (step->instruction.opcode < OPCODE_FIRST_DESCRIBED)
        return;
    for (uint32_t i = 0; i < info->output_count; i++) {
        uint8_t tied = info->operands[i].tied_to;
        if (tied != NO_OPERAND) {
            insert_copy(&cursor, step, &operands[i], &operands[tied]);
            operands[tied].id = operands[i].id;
        }
    }
    code_insert(&cursor, step->instruction.opcode, operands, count)->rule = step->instruction.rule;
}

// The block ends with a branch and a jump.
static void fall_through(Code *code, BlockId block, BlockId next) {
    CodeInstruction *jump = code_at(code, code_block(code, block)->last), *branch = code_at(code, jump->previous);
    CodeOperand *taken = code_branch_target(code, branch);
    if (taken->id == next && code_info(code, branch)->inverse) {
        branch->opcode = code_info(code, branch)->inverse;
        taken->id = code_branch_target(code, jump)->id;
    } else if (code_branch_target(code, jump)->id != next) {
        return;
    }
    cg_code_remove(code, block, code_id(code, jump));
}

// Gives the block that takes what followed the loop.
static BlockId open_loop(Code *code, BlockId block, InstructionId sealed, const LinkedLoop *loop) {
    BlockId blocks[LOOP_PARTS];
    for (LoopPart place = LOOP_HEAD; place < LOOP_PARTS; place++)
        blocks[place] = cg_code_add_block_like(code, block);
    code_block(code, blocks[LOOP_EXIT])->is_dead_end = code_block(code, block)->is_dead_end;
    code_block(code, block)->is_dead_end = false;
    cg_code_split_block(code, block, code_at(code, sealed)->next, blocks[LOOP_EXIT]);
    cg_code_remove(code, block, sealed);
    for (uint32_t i = 0; i < loop->steps.count; i++)
        open_step(code, &loop->steps.items[i], sealed, blocks);
    LoopPart last = loop->steps.items[loop->steps.count - 1].place;
    for (LoopPart place = LOOP_HEAD; place <= last; place++) {
        fall_through(code, blocks[place], blocks[place == last ? LOOP_EXIT : LOOP_REST]);
        code_block(code, blocks[place])->is_linked = true;
        ARRAY_PUSH(&code->context->function_arena, code->order, blocks[place]);
    }
    ARRAY_PUSH(&code->context->function_arena, code->order, blocks[LOOP_EXIT]);
    return blocks[LOOP_EXIT];
}

void cg_linked_loops_open(Code *code) {
    if (!code->linked_loops)
        return;
    const LinkedLoop **loops = ARENA_NEW(&code->context->function_arena, const LinkedLoop *, code->descriptor_count);
    for (const LinkedLoop *loop = code->linked_loops; loop; loop = loop->next)
        loops[loop->opcode] = loop;
    uint32_t count = code->order.count;
    const BlockId *order = cg_code_take_order(code);
    for (uint32_t i = 0; i < count; i++) {
        BlockId block = order[i];
        ARRAY_PUSH(&code->context->function_arena, code->order, block);
        for (InstructionId id = code_block(code, block)->first, next = 0; id; id = next) {
            next = code_at(code, id)->next;
            if (loops[code_at(code, id)->opcode])
                block = open_loop(code, block, id, loops[code_at(code, id)->opcode]);
        }
    }
}
