// Frames need register-plus-constant after registers are allocated, and far jumps need an address. Each is selected
// like any other, and the few virtual registers that this takes are then given the scratch registers.
#include "select/select.h"

#include "support/bits.h"
#include "support/memo.h"

typedef struct {
    Context *context;
    const Code *draft;
    PhysicalRegister *assigned; // by virtual register
    VirtualRegister *leader;    // those that a tie joins share one
} ScratchAssignment;

// Writes `value` to the register, and makes one block of the nodes from `first` on.
static Function *finish_function(Context *context, Function *function, NodeId first, PhysicalRegister to,
                                 NodeId value) {
    cg_function_add_node(context, function, (Node){.op = OP_WRITE_REGISTER, .detail = to}, &value, 1);
    Block block = {.first_node = first, .end_node = function->nodes.count, .loop_header = NO_BLOCK, .frequency = 1};
    function->blocks.count = 0;
    ARRAY_PUSH(&context->function_arena, function->blocks, block);
    ARRAY_PUSH(&context->function_arena, function->order, 0);
    return function;
}

static Function *build_addition(Context *context, PhysicalRegister to, PhysicalRegister from, int64_t offset) {
    uint32_t bits = context->machine->registers->registers[to].bits, most = context->machine->data_address_bits;
    ValueType type = TYPE_INTEGER(bits < most ? bits : most);
    Function *function = cg_function_new(context, 0);
    NodeId operands[2];
    operands[0] =
        cg_function_add_node(context, function, (Node){.op = OP_REGISTER, .type = type, .detail = from}, NULL, 0);
    operands[1] =
        cg_function_add_node(context, function, (Node){.op = OP_CONSTANT, .type = type, .value = offset}, NULL, 0);
    NodeId sum =
        offset ? cg_function_add_node(context, function, (Node){.op = OP_ADD, .type = type}, operands, 2) : operands[0];
    return finish_function(context, function, operands[0], to, sum);
}

static bool belongs_to(const ScratchAssignment *assignment, const CodeOperand *operand, VirtualRegister leader) {
    return operand->kind == CODE_VIRTUAL && assignment->leader[operand->id] == leader;
}

// Whether every operand of the group allows the register, and nothing else needs it between the first and the last.
// A group is written at the end of one instruction and read at the start of another, so two can meet in one.
static bool fits(const ScratchAssignment *assignment, VirtualRegister leader, PhysicalRegister physical) {
    const Code *draft = assignment->draft;
    const ClassInfo *classes = assignment->context->machine->registers->classes;
    bool holding = false;
    bool overwritten = false;
    bool disturbed = false; // the register's earlier value is gone
    FOR_EACH_INSTRUCTION (instruction, draft, 0) {
        const InstructionInfo *info = code_info(draft, instruction);
        for (uint32_t j = instruction->operand_count; j-- > 0;) {
            const CodeOperand *operand = &code_operands(draft, instruction)[j];
            bool ours = belongs_to(assignment, operand, leader);
            bool rival = operand->kind == CODE_VIRTUAL
                             ? assignment->assigned[assignment->leader[operand->id]] == physical
                             : operand->kind == CODE_PHYSICAL && operand->id == physical;
            if (ours && instruction->opcode >= OPCODE_FIRST_DESCRIBED &&
                !bitset_has(classes[info->operands[j].register_class].members, physical))
                return false;
            if (operand->flags & CODE_WRITTEN) {
                overwritten |= holding && rival;
                holding |= ours;
                disturbed = ours || (disturbed && !rival);
            } else if ((ours && overwritten) || (rival && disturbed)) {
                return false;
            }
        }
    }
    return true;
}

static void join_ties(ScratchAssignment *assignment) {
    const Code *draft = assignment->draft;
    for (VirtualRegister id = 0; id < draft->virtual_types.count; id++)
        assignment->leader[id] = id;
    FOR_EACH_INSTRUCTION (instruction, draft, 0) {
        const InstructionInfo *info = code_info(draft, instruction);
        const CodeOperand *operands = code_operands(draft, instruction);
        for (uint32_t j = 0; instruction->opcode >= OPCODE_FIRST_DESCRIBED && j < info->output_count; j++)
            if (info->operands[j].tied_to != NO_OPERAND)
                assignment->leader[operands[j].id] = assignment->leader[operands[info->operands[j].tied_to].id];
    }
}

// `to` may be a stack pointer, which must not hold a passing value: it is offered only for the sum, and only if that is
// not built up in place from something else.
static bool assign(ScratchAssignment *assignment, PhysicalRegister to, PhysicalRegister from,
                   const PhysicalRegister *scratch) {
    const Code *draft = assignment->draft;
    const CodeOperand *sum = &draft->operands.items[draft->operands.count - 1];
    const CodeOperand *first = draft->operands.items;
    bool reserved = assignment->context->machine->registers->registers[to].reserved;
    for (VirtualRegister id = draft->virtual_types.count; id-- > 1;) {
        if (assignment->leader[id] != id)
            continue;
        bool in_place =
            sum->id == id || (to == from && code_at(draft, code_block(draft, 0)->first)->opcode == OPCODE_COPY &&
                              belongs_to(assignment, first, id));
        bool offered = !reserved || (belongs_to(assignment, sum, id) && in_place);
        const PhysicalRegister *candidate = offered && fits(assignment, id, to) ? &to : scratch;
        while (candidate != &to && *candidate && !fits(assignment, id, *candidate))
            candidate++;
        if (!*candidate)
            return false;
        assignment->assigned[id] = *candidate;
    }
    return true;
}

// A sum that was made on halves goes straight into those of `to`, and no pair is left for a register to be found for.
static bool write_halves_directly(Code *draft, PhysicalRegister to) {
    const RegisterTables *tables = draft->context->machine->registers;
    bool has_halves = false;
    FOR_EACH_INSTRUCTION (instruction, draft, 0)
        has_halves |= instruction->opcode == OPCODE_UNDEFINED;
    FOR_EACH_INSTRUCTION (instruction, draft, 0) {
        CodeOperand *target = code_operands(draft, instruction);
        if (!has_halves || instruction->opcode >= OPCODE_FIRST_DESCRIBED)
            continue;
        if (target->part)
            *target = code_physical(tables->sub_registers[to * tables->part_count + target->part], CODE_WRITTEN);
        else if (target->kind == CODE_PHYSICAL ? target->id == to
                                               : draft->virtual_types.items[target->id] == tables->pair_type)
            cg_code_remove(draft, 0, code_id(draft, instruction));
    }
    return has_halves;
}

// The register that the next copy to a physical one writes, after the virtual is first written. 0 if it never is.
static PhysicalRegister half_served(const ScratchAssignment *assignment, VirtualRegister leader) {
    bool is_written = false;
    FOR_EACH_INSTRUCTION (instruction, assignment->draft, 0) {
        const CodeOperand *target = code_operands(assignment->draft, instruction);
        is_written |= instruction->operand_count && belongs_to(assignment, target, leader);
        if (is_written && instruction->opcode == OPCODE_COPY && target->kind == CODE_PHYSICAL)
            return (PhysicalRegister)target->id;
    }
    return 0;
}

static bool assign_on_halves(ScratchAssignment *assignment, const PhysicalRegister *scratch) {
    for (VirtualRegister id = assignment->draft->virtual_types.count; id-- > 1;) {
        PhysicalRegister half = assignment->leader[id] == id ? half_served(assignment, id) : 0;
        const PhysicalRegister *candidate = !half || fits(assignment, id, half) ? &half : scratch;
        while (candidate != &half && *candidate && !fits(assignment, id, *candidate))
            candidate++;
        if (half && !*candidate)
            return false;
        assignment->assigned[id] = *candidate;
    }
    return true;
}

static bool insert_function(const CodeCursor *cursor, Function *function, PhysicalRegister to, PhysicalRegister from,
                            const PhysicalRegister *scratch) {
    Context *context = cursor->code->context;
    Code *draft = cg_select_function(context, function);
    bool is_on_halves = context->machine->registers->pair_type && write_halves_directly(draft, to);
    CgArena *arena = &context->function_arena;
    ScratchAssignment assignment = {context, draft, ARENA_NEW(arena, PhysicalRegister, draft->virtual_types.count),
                                    ARENA_NEW(arena, VirtualRegister, draft->virtual_types.count)};
    join_ties(&assignment);
    if (is_on_halves ? !assign_on_halves(&assignment, scratch) : !assign(&assignment, to, from, scratch))
        return false;

    const RegisterTables *tables = context->machine->registers;
    FOR_EACH_INSTRUCTION (instruction, draft, 0) {
        CodeOperand *operands = code_operands(draft, instruction);
        for (uint32_t j = 0; j < instruction->operand_count; j++) {
            if (operands[j].kind != CODE_VIRTUAL)
                continue;
            PhysicalRegister whole = assignment.assigned[assignment.leader[operands[j].id]];
            PartId part = operands[j].part;
            operands[j] = code_physical(part ? tables->sub_registers[whole * tables->part_count + part] : whole,
                                        operands[j].flags);
        }
        if (instruction->opcode != OPCODE_COPY || operands[0].id != operands[1].id)
            code_insert(cursor, instruction->opcode, operands, instruction->operand_count)->rule = instruction->rule;
    }
    return true;
}

bool cg_select_value(const CodeCursor *cursor, PhysicalRegister to, Node leaf, const PhysicalRegister *scratch) {
    Context *context = cursor->code->context;
    Function *function = cg_function_new(context, 0);
    NodeId value = cg_function_add_node(context, function, leaf, NULL, 0);
    return insert_function(cursor, finish_function(context, function, value, to, value), to, 0, scratch);
}

bool cg_select_symbol(const CodeCursor *cursor, PhysicalRegister to, SymbolId symbol, const PhysicalRegister *scratch) {
    ValueType type = TYPE_INTEGER(cursor->code->context->machine->code_address_bits);
    return cg_select_value(cursor, to, (Node){.op = OP_SYMBOL, .type = type, .detail = symbol}, scratch);
}

// Nearly every function moves the stack pointer by one of a few amounts, and a spill slot that is out of reach is
// wanted at least twice. So the instructions for a sum are kept, if they needed no scratch register.
typedef struct {
    Opcode opcode;
    uint16_t rule;
    uint32_t first_operand, operand_count;
} KnownInstruction;

struct KnownOffset {
    AnswerMemo sums; // to PAIR(count, first) of `instructions`
    ARRAY(KnownInstruction) instructions;
    ARRAY(CodeOperand) operands;
};

static uint64_t keep_instructions(struct KnownOffset *known, const CodeCursor *cursor, InstructionId first) {
    const Code *code = cursor->code;
    CgArena *arena = &code->context->worker_arena;
    uint64_t place = (uint64_t)PAIR(code_mark(code) - first, known->instructions.count);
    for (const CodeInstruction *made = code_at(code, first); made < code_at(code, code_mark(code)); made++) {
        ARRAY_PUSH(arena, known->instructions,
                   (KnownInstruction){made->opcode, made->rule, known->operands.count, made->operand_count});
        for (uint32_t i = 0; i < made->operand_count; i++)
            ARRAY_PUSH(arena, known->operands, code_operands(code, made)[i]);
    }
    return place;
}

static void insert_known(const struct KnownOffset *known, const CodeCursor *cursor, uint64_t place) {
    const KnownInstruction *first = &known->instructions.items[place >> 16];
    for (const KnownInstruction *next = first; next < first + PAIR_FIRST(place); next++)
        code_insert(cursor, next->opcode, &known->operands.items[next->first_operand], next->operand_count)->rule =
            next->rule;
}

bool cg_select_offset(const CodeCursor *cursor, PhysicalRegister to, PhysicalRegister from, int64_t offset,
                      const PhysicalRegister *scratch) {
    Context *context = cursor->code->context;
    if (!context->caches.known_offsets)
        context->caches.known_offsets = ARENA_NEW(&context->worker_arena, struct KnownOffset, 1);
    struct KnownOffset *known = context->caches.known_offsets;
    uint64_t question = (uint64_t)(uint32_t)offset << 32 | (uint64_t)from << 16 | to;
    uint64_t *place = offset == (int32_t)offset ? cg_memo_answer(&context->worker_arena, &known->sums, question) : NULL;
    // With a scratch register, a sum of several instructions might be made in another way.
    if (place && *place && (!*scratch || PAIR_FIRST(*place) == 1)) {
        insert_known(known, cursor, *place);
        return true;
    }
    InstructionId first = code_mark(cursor->code);
    if (!insert_function(cursor, build_addition(context, to, from, offset), to, from, scratch))
        return false;
    if (place && !*scratch)
        *place = keep_instructions(known, cursor, first);
    return true;
}
