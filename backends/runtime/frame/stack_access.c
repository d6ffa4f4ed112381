#include "frame/stack_access.h"

#include "machine/convention.h"
#include "machine/evaluate.h"
#include "machine/units.h"
#include "mir/moves.h"
#include "support/bits.h"

// An instruction whose only effects are to move the stack pointer by the size of a register, and to store or load that.
typedef struct {
    Opcode opcode;
    bool is_push;
    uint32_t bits;
    MoveEnd registers;
} StackInstruction;

typedef struct FrameCache {
    ARRAY(StackInstruction) stack_instructions;
} FrameCache;

// ---- Loads and stores ----

static bool move_serves(const Context *context, const Move *move, PhysicalRegister physical, PhysicalRegister base,
                        int64_t offset) {
    const RegisterTables *tables = context->machine->registers;
    const InstructionInfo *info = &context->machine->instructions[move->opcode];
    bool loads = move->kind == MOVE_LOAD;
    if (!move_end_has(tables, loads ? move->to : move->from, physical) ||
        !move_end_has(tables, loads ? move->from : move->to, base) || !context_has_features(context, info->features))
        return false;
    if (move->offset_operand == NO_OPERAND)
        return offset == 0;
    return evaluate_accepts(context->machine, info->operands[move->offset_operand].accepts, offset);
}

// The allocator chose `like` with an eye to live flags, so a stand-in may change no more than it does.
static bool changes_no_more(const Machine *machine, const Move *move, const Move *like) {
    for (const PhysicalRegister *def = machine->instructions[move->opcode].implicit_defs; def && *def; def++) {
        const PhysicalRegister *allowed = machine->instructions[like->opcode].implicit_defs;
        while (allowed && *allowed && *allowed != *def)
            allowed++;
        if (!allowed || !*allowed)
            return false;
    }
    return true;
}

static bool is_cheaper(const Machine *machine, const Move *move, const Move *other) {
    const InstructionInfo *info = &machine->instructions[move->opcode], *rival = &machine->instructions[other->opcode];
    return info->alignment <= rival->alignment &&
           (info->cost != rival->cost ? info->cost < rival->cost : info->size < rival->size);
}

// The allocator knows no offsets, so `like` is the move that reaches farthest, and may be the dearest.
StackAccess cg_stack_access(Context *context, const Move *like, PhysicalRegister physical, PhysicalRegister base,
                            int64_t offset) {
    const Machine *machine = context->machine;
    const Move *best = move_serves(context, like, physical, base, offset) ? like : NULL;
    for (uint32_t i = 0; i < machine->registers->move_count; i++) {
        const Move *move = &machine->registers->moves[i];
        if (move->kind == like->kind && move->bits == like->bits && (!best || is_cheaper(machine, move, best)) &&
            move_serves(context, move, physical, base, offset) && changes_no_more(machine, move, like))
            best = move;
    }
    return (StackAccess){best ? best : like, best ? base : 0, offset};
}

const Move *cg_stack_whole_access(Context *context, MoveKind kind, PhysicalRegister physical) {
    const RegisterTables *tables = context->machine->registers;
    uint32_t bits = tables->registers[physical].bits;
    const Move *move = cg_move_find_access(context, kind, physical, bits);
    // If the load of that width needs a feature that is off, the register is narrower without it.
    for (uint32_t i = 0; !move && i < tables->move_count; i++) {
        const Move *load = &tables->moves[i];
        if (load->kind == MOVE_LOAD && load->bits == bits && move_end_has(tables, load->to, physical) &&
            !context_has_features(context, context->machine->instructions[load->opcode].features)) {
            bits /= 2;
            move = cg_move_find_access(context, kind, physical, bits);
        }
    }
    return move;
}

bool cg_stack_reaches(Context *context, PhysicalRegister physical, PhysicalRegister base, int64_t offset) {
    const Move *load = cg_stack_whole_access(context, MOVE_LOAD, physical);
    return load && cg_stack_access(context, load, physical, base, offset).base;
}

StackAccess cg_stack_slot_access(const Code *code, const CodeInstruction *instruction) {
    Context *context = code->context;
    const Frame *frame = code->frame;
    const Machine *machine = context->machine;
    const CallTables *calls = machine->calls;
    const CodeOperand *operands = code_operands(code, instruction);
    PhysicalRegister physical = (PhysicalRegister)operands[0].id;
    int64_t offset = frame->slot_offsets[operands[1].id] + operands[1].value;
    StackAccess access = {.move = &machine->registers->moves[operands[2].value]};
    if (frame->has_frame_pointer)
        access = cg_stack_access(context, access.move, physical, calls->frame_pointer,
                                 offset - cg_frame_pointer_offset(machine, frame));
    if (!access.base && !frame->is_dynamic && calls->stack_pointer_can_address)
        access = cg_stack_access(context, access.move, physical, calls->stack_pointer,
                                 offset - frame_offset(machine, frame->size, 0));
    return access;
}

void cg_stack_insert_access(const CodeCursor *cursor, StackAccess access, PhysicalRegister physical,
                            MemoryOperand place) {
    bool loads = access.move->kind == MOVE_LOAD;
    CodeInstruction *instruction = cg_move_insert(cursor, access.move, loads ? physical : access.base,
                                                  loads ? access.base : physical, access.offset);
    place.size = access.move->bits / 8;
    place.stores = !loads;
    cg_code_add_memory(cursor->code, instruction, place);
}

static void add_list(const Machine *machine, uint64_t *units, const PhysicalRegister *registers) {
    for (; registers && *registers; registers++)
        cg_units_add(machine, units, *registers);
}

// The registers that carry arguments or results in C's convention, and any other that the code has to use.
static void add_carriers(const Code *code, uint64_t *units) {
    const Machine *machine = code->context->machine;
    const CallingConvention *usual = machine->calls->conventions;
    cg_units_add(machine, units, usual->count_register);
    for (const PassingRule *rule = usual->arguments; rule->action != PASS_END; rule++)
        add_list(machine, units, rule->registers);
    for (const PassingRule *rule = usual->results; rule->action != PASS_END; rule++)
        add_list(machine, units, rule->registers);
    for (size_t i = 0; i < bitset_words(machine->registers->unit_count); i++)
        units[i] |= code->frame->argument_units[i];
    FOR_EACH_BLOCK (block, code) {
        FOR_EACH_INSTRUCTION (instruction, code, block) {
            if (!code_has(code, instruction, INSTRUCTION_CALLS | INSTRUCTION_RETURNS))
                continue;
            const CodeOperand *operands = code_operands(code, instruction);
            for (uint32_t i = code_info(code, instruction)->operand_count; i < instruction->operand_count; i++)
                if (operands[i].kind == CODE_PHYSICAL)
                    cg_units_add(machine, units, (PhysicalRegister)operands[i].id);
        }
    }
}

static PhysicalRegister spare_base(const Machine *machine, const Move *move, const uint64_t *wanted) {
    const ClassInfo *bases =
        &machine->registers->classes[(move->kind == MOVE_LOAD ? move->from : move->to).register_class];
    for (uint32_t i = bases->order_count; i-- > 0;)
        if (!cg_units_overlap(machine, wanted, bases->order[i]))
            return bases->order[i];
    return 0;
}

PhysicalRegister cg_stack_choose_scratch(const Code *code, const Move *move) {
    Context *context = code->context;
    const Machine *machine = context->machine;
    const CallTables *calls = machine->calls;
    uint64_t *wanted = ARENA_NEW(&context->function_arena, uint64_t, bitset_words(machine->registers->unit_count));
    cg_units_add(machine, wanted, calls->frame_pointer);
    add_carriers(code, wanted);
    for (uint32_t i = OPCODE_FIRST_DESCRIBED; i < machine->instruction_count; i++) {
        add_list(machine, wanted, machine->instructions[i].implicit_defs);
        add_list(machine, wanted, machine->instructions[i].implicit_uses);
    }
    PhysicalRegister scratch = spare_base(machine, move, wanted);
    // The move may be one that only the stack pointer can be the base of.
    for (uint32_t i = 0; !scratch && i < machine->registers->move_count; i++) {
        const Move *other = &machine->registers->moves[i];
        if (other->kind == move->kind && other->bits == move->bits)
            scratch = spare_base(machine, other, wanted);
    }
    return scratch;
}

// ---- Pushes and pops ----

// Whether the expression is the stack pointer plus `offset`.
static bool is_stack_address(const Machine *machine, const Expression *address, int64_t offset) {
    if ((address->op == OP_ADD || address->op == OP_SUB) && expression_child(machine, address, 1)->op == OP_CONSTANT) {
        int64_t step = expression_child(machine, address, 1)->value;
        return is_stack_address(machine, expression_child(machine, address, 0),
                                address->op == OP_ADD ? offset - step : offset + step);
    }
    return address->op == OP_REGISTER && address->value == machine->calls->stack_pointer && offset == 0;
}

static bool match_stack_instruction(const Machine *machine, const InstructionInfo *info, const Expression *access,
                                    const Expression *step, StackInstruction *found) {
    found->is_push = access->op == OP_STORE;
    if (step->op != OP_SET || !is_stack_address(machine, expression_child(machine, step, 0), 0) ||
        !(found->is_push || (access->op == OP_SET && expression_child(machine, access, 1)->op == OP_LOAD)))
        return false;
    const Expression *value = expression_child(machine, access, 0);
    const Expression *address = expression_child(machine, access, 1);
    address = found->is_push ? address : expression_child(machine, address, 0);
    if (value->op == OP_OPERAND && info->operand_count == 1 && info->operands->kind == OPERAND_REGISTER)
        found->registers = (MoveEnd){.register_class = info->operands->register_class};
    else if (value->op == OP_REGISTER && info->operand_count == 0)
        found->registers = (MoveEnd){.fixed = (PhysicalRegister)value->value};
    else
        return false;
    found->bits = type_bits(value->type);
    int64_t size = type_bytes(value->type);
    bool descends = found->is_push != machine->calls->stack_grows_up;
    return is_stack_address(machine, address, descends ? -size : 0) &&
           is_stack_address(machine, expression_child(machine, step, 1), descends ? -size : size);
}

static const FrameCache *frame_cache(Context *context) {
    const Machine *machine = context->machine;
    if (context->caches.frame)
        return context->caches.frame;
    FrameCache *cache = context->caches.frame = ARENA_NEW(&context->worker_arena, FrameCache, 1);
    for (uint32_t opcode = OPCODE_FIRST_DESCRIBED; opcode < machine->instruction_count; opcode++) {
        const InstructionInfo *info = &machine->instructions[opcode];
        if (!info->effects || !info->effects[0] || !info->effects[1] || info->effects[2] ||
            info->properties & INSTRUCTION_OPAQUE || !context_has_features(context, info->features))
            continue;
        const Expression *first = expression_at(machine, info->effects[0]);
        const Expression *second = expression_at(machine, info->effects[1]);
        StackInstruction found = {.opcode = (Opcode)opcode};
        if (match_stack_instruction(machine, info, first, second, &found) ||
            match_stack_instruction(machine, info, second, first, &found))
            ARRAY_PUSH(&context->worker_arena, cache->stack_instructions, found);
    }
    return cache;
}

void cg_stack_find_push(Context *context, PhysicalRegister physical, Opcode *push, Opcode *pop) {
    const RegisterTables *tables = context->machine->registers;
    const FrameCache *cache = frame_cache(context);
    Opcode found[2] = {OPCODE_NONE, OPCODE_NONE};
    for (uint32_t i = cache->stack_instructions.count; i-- > 0;) {
        const StackInstruction *candidate = &cache->stack_instructions.items[i];
        if (candidate->bits == tables->registers[physical].bits && move_end_has(tables, candidate->registers, physical))
            found[candidate->is_push] = candidate->opcode;
    }
    if (found[0] && found[1]) {
        *push = found[1];
        *pop = found[0];
    }
}
