#include "frame/stack_access.h"

#include "machine/convention.h"
#include "machine/moves.h"
#include "machine/units.h"
#include "mir/moves.h"
#include "support/bits.h"

static bool move_serves(const Context *context, const Move *move, PhysicalRegister physical, PhysicalRegister base) {
    const RegisterTables *tables = context->machine->registers;
    const InstructionInfo *info = &context->machine->instructions[move->opcode];
    bool loads = move->kind == MOVE_LOAD;
    return move_end_has(tables, loads ? move->to : move->from, physical) &&
           move_end_has(tables, loads ? move->from : move->to, base) && context_has_features(context, info->features);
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
    if (move->index != other->index)
        return !move->index && info->alignment <= rival->alignment;
    return info->alignment <= rival->alignment &&
           (info->cost != rival->cost ? info->cost < rival->cost : info->size < rival->size);
}

typedef ARRAY(const Move *) EquivalentMoves;

// The moves that could do the job of `like`, if their offsets reach. It comes first itself.
static EquivalentMoves find_stand_ins(Context *context, const Move *like, PhysicalRegister physical,
                                      PhysicalRegister base) {
    const Machine *machine = context->machine;
    EquivalentMoves found = {0};
    if (move_serves(context, like, physical, base))
        ARRAY_PUSH(&context->worker_arena, found, like);
    for (uint32_t i = 0; i < machine->registers->move_count; i++) {
        const Move *move = &machine->registers->moves[i];
        if (move->kind == like->kind && move->bits == like->bits && move_serves(context, move, physical, base) &&
            changes_no_more(machine, move, like))
            ARRAY_PUSH(&context->worker_arena, found, move);
    }
    return found;
}

static const EquivalentMoves *stand_ins_for(Context *context, const Move *like, PhysicalRegister physical,
                                            PhysicalRegister base) {
    RegisterCache *cache = cg_register_cache(context);
    uint64_t question =
        ASKS_FOR_STAND_INS | (uint64_t)(like - cache->tables->moves) << 32 | (uint64_t)base << 16 | physical;
    uint64_t *answer = cg_memo_answer(&context->worker_arena, &cache->move_memo, question);
    if (!*answer) {
        EquivalentMoves found = find_stand_ins(context, like, physical, base);
        *answer = (uintptr_t)cg_arena_copy(&context->worker_arena, &found, 1, sizeof found);
    }
    return (const EquivalentMoves *)(uintptr_t)*answer; // NOLINT(performance-no-int-to-ptr): an answer is any 64 bits
}

// The allocator knows no offsets, so `like` is the move that reaches farthest, and may be the dearest.
StackAccess cg_stack_access(Context *context, const Move *like, PhysicalRegister physical, PhysicalRegister base,
                            int64_t offset) {
    const EquivalentMoves *moves = stand_ins_for(context, like, physical, base);
    const Move *best = NULL;
    for (uint32_t i = 0; i < moves->count; i++) {
        const Move *move = moves->items[i];
        if ((!best || is_cheaper(context->machine, move, best)) && cg_move_takes_offset(context, move, offset))
            best = move;
    }
    return (StackAccess){best ? best : like, best ? base : 0, offset};
}

const Move *cg_stack_whole_access(Context *context, MoveKind kind, PhysicalRegister physical) {
    const RegisterTables *tables = context->machine->registers;
    uint32_t bits = tables->registers[physical].bits;
    const Move *move = cg_move_find_access(context, kind, physical, bits, false);
    // If the load of that width needs a feature that is off, the register is narrower without it.
    for (uint32_t i = 0; !move && i < tables->move_count; i++) {
        const Move *load = &tables->moves[i];
        if (load->kind == MOVE_LOAD && load->bits == bits && move_end_has(tables, load->to, physical) &&
            !context_has_features(context, context->machine->instructions[load->opcode].features)) {
            bits /= 2;
            move = cg_move_find_access(context, kind, physical, bits, false);
        }
    }
    return move;
}

bool cg_stack_reaches(Context *context, PhysicalRegister physical, PhysicalRegister base, int64_t offset) {
    const Move *load = cg_stack_whole_access(context, MOVE_LOAD, physical);
    return load ? cg_stack_access(context, load, physical, base, offset).base != 0
                : cg_stack_offset_reaches(context, base, offset);
}

bool cg_stack_offset_reaches(Context *context, PhysicalRegister base, int64_t offset) {
    const RegisterTables *tables = context->machine->registers;
    for (const Move *move = tables->moves; move < tables->moves + tables->move_count; move++)
        if (move->kind == MOVE_LOAD && move_end_has(tables, move->from, base) &&
            context_has_features(context, context->machine->instructions[move->opcode].features) &&
            cg_move_takes_offset(context, move, offset))
            return true;
    return false;
}

StackAccess cg_stack_slot_access(const Code *code, const CodeInstruction *instruction, int64_t displacement) {
    Context *context = code->context;
    const Frame *frame = code->frame;
    const Machine *machine = context->machine;
    const CallTables *calls = machine->calls;
    const CodeOperand *operands = code_operands(code, instruction);
    PhysicalRegister physical = (PhysicalRegister)operands[0].id;
    int64_t offset = frame->slot_offsets[operands[1].id] + operands[1].value;
    StackAccess access = {.move = &machine->registers->moves[operands[2].value], .offset = offset};
    if (frame->fixed_symbol)
        return access;
    if (frame->has_frame_pointer)
        access = cg_stack_access(context, access.move, physical, calls->frame_pointer,
                                 offset - cg_frame_pointer_offset(machine, frame) - displacement);
    if (!access.base && !frame->is_dynamic && calls->stack_pointer_can_address)
        access = cg_stack_access(context, access.move, physical, calls->stack_pointer,
                                 offset - frame_stack_pointer_offset(machine, frame->size));
    return access;
}

void cg_stack_insert_access(const CodeCursor *cursor, StackAccess access, PhysicalRegister physical,
                            MemoryOperand place) {
    Code *code = cursor->code;
    const Move *move = access.move;
    int64_t offset = stack_addresses(code->context->machine->spaces, access.offset);
    if (move->index) {
        const InstructionInfo *setter = &code->descriptors[move->index_setter];
        uint32_t bits = code->context->machine->registers->registers[move->index].bits;
        CodeOperand operands[] = {code_physical(move->index, CODE_WRITTEN),
                                  {.kind = CODE_NUMBER, .value = bits_sign_extend((uint64_t)offset, bits)}};
        uint32_t first = setter->output_count ? 0 : 1;
        code_insert(cursor, move->index_setter, operands + first, COUNT_OF(operands) - first);
    }
    bool loads = move->kind == MOVE_LOAD;
    CodeInstruction *instruction =
        cg_move_insert(cursor, move, loads ? physical : access.base, loads ? access.base : physical, offset);
    if (move->is_absolute)
        code_operands(code, instruction)[move->offset_operand] =
            (CodeOperand){.kind = CODE_SYMBOL, .id = code->frame->fixed_symbol, .value = offset};
    place.size = move->bits / 8;
    place.stores = !loads;
    cg_code_add_memory(code, instruction, place);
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
            if (!code_has(code, instruction, INSTRUCTION_CALLS | INSTRUCTION_RETURNS | INSTRUCTION_IS_ASSEMBLY))
                continue;
            const InstructionInfo *info = code_info(code, instruction);
            const CodeOperand *operands = code_operands(code, instruction);
            for (uint32_t i = 0; i < instruction->operand_count; i++)
                if (operands[i].kind == CODE_PHYSICAL &&
                    (i >= info->operand_count || !info->operands[i].register_class))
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

const uint64_t *cg_stack_wanted_units(const Code *code) {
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
    return wanted;
}

PhysicalRegister cg_stack_choose_scratch(const Code *code, const Move *move) {
    const Machine *machine = code->context->machine;
    const uint64_t *wanted = cg_stack_wanted_units(code);
    PhysicalRegister scratch = spare_base(machine, move, wanted);
    // The move may be one that only the stack pointer can be the base of.
    for (uint32_t i = 0; !scratch && i < machine->registers->move_count; i++) {
        const Move *other = &machine->registers->moves[i];
        if (other->kind == move->kind && other->bits == move->bits)
            scratch = spare_base(machine, other, wanted);
    }
    return scratch;
}
