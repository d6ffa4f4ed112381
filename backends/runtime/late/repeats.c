// Where nearly everything goes through one or two registers, the selector and the allocator each load them with no
// thought of what the other left there: `sta x` is followed by `lda x`, and that by a test of what `lda` has tested.
// An instruction that changes nothing is dropped, and one whose result a cheaper one can give is replaced.
#include "late/repeats.h"

#include "late/holdings.h"
#include "late/stand_ins.h"
#include "machine/evaluate.h"

#include <string.h>

typedef struct {
    Code *code;
    const CodeFlow *flow;
    HoldingsWalk walk;
    Numbering *numbering;
    StandIns stand_ins;
    Holdings saved;
    PhysicalRegister zero; // that is kept so, or 0
    ARRAY(Opcode) simple;  // the instructions that make one register from one other, and from nothing else
} Repeats;

static bool is_simple(const CodeFlow *flow, const InstructionInfo *info) {
    UnitSet others = units_without(flow_units_of_list(flow, info->implicit_defs), flow->flags);
    return info->operand_count == 2 && info->output_count == 1 && info->operands[1].kind == OPERAND_REGISTER &&
           !info->properties && !*info->implicit_uses && !units_meet(others, others) &&
           context_has_features(flow->code->context, info->features);
}

// The registers that must come out as they would have. What is assumed of a loop rests on dead ones too.
static UnitSet what_matters(const Repeats *repeats, const CodeInstruction *instruction) {
    const CodeFlow *flow = repeats->flow;
    if (repeats->walk.assumes_nothing)
        return flow_live_after(flow, instruction);
    return units_union(flow_live_after(flow, instruction),
                       units_without(cg_flow_accesses(flow, instruction).writes, flow->flags));
}

static bool changes_nothing(Repeats *repeats, const NumberedWrites *writes, UnitSet matters) {
    for (uint32_t i = 0; i < writes->count; i++)
        if (units_meet(repeats->flow->units[writes->items[i].physical], matters) &&
            cg_numbering_read(repeats->numbering, writes->items[i].physical) != writes->items[i].value)
            return false;
    return writes->count;
}

static ValueNumber value_written(const NumberedWrites *writes, PhysicalRegister physical) {
    for (uint32_t i = 0; i < writes->count; i++)
        if (writes->items[i].physical == physical)
            return writes->items[i].value;
    return 0;
}

// Whether the simple instruction, with these operands, leaves what is wanted in each register that matters.
static bool does_the_same(Repeats *repeats, const InstructionInfo *info, const CodeOperand *operands,
                          const NumberedWrites *wanted, UnitSet matters) {
    const UnitSet *units = repeats->flow->units;
    NumberedWrites writes;
    if (!cg_numbering_writes(repeats->numbering, info, operands, false, &writes))
        return false;
    for (uint32_t i = 0; i < wanted->count; i++)
        if (units_meet(units[wanted->items[i].physical], matters) &&
            value_written(&writes, wanted->items[i].physical) != wanted->items[i].value)
            return false;
    for (const PhysicalRegister *def = info->implicit_defs; *def; def++)
        if (units_meet(units[*def], matters) && !value_written(wanted, *def))
            return false;
    return true;
}

static bool is_cheaper(const InstructionInfo *info, const InstructionInfo *other) {
    return info->cost <= other->cost && info->size <= other->size &&
           info->cost + info->size < other->cost + other->size;
}

static void replace_by_simple(Code *code, CodeInstruction *instruction, Opcode opcode, const CodeOperand *operands) {
    instruction->opcode = opcode;
    instruction->first_operand = code->operands.count;
    instruction->operand_count = 2;
    instruction->memory_count = 0;
    instruction->rule = 0;
    instruction->reason = REASON_REPEATED;
    ARRAY_PUSH(&code->context->function_arena, code->operands, operands[0]);
    ARRAY_PUSH(&code->context->function_arena, code->operands, operands[1]);
}

static void make_cheaper(Repeats *repeats, CodeInstruction *instruction, const NumberedWrites *wanted,
                         UnitSet matters) {
    Code *code = repeats->code;
    const RegisterTables *tables = code->context->machine->registers;
    CodeOperand operands[2] = {*code_operands(code, instruction)};
    for (uint32_t i = 0; i < repeats->simple.count; i++) {
        const InstructionInfo *info = &code->descriptors[repeats->simple.items[i]];
        const uint64_t *sources = tables->classes[info->operands[1].register_class].members;
        if (!is_cheaper(info, code_info(code, instruction)) ||
            !bitset_has(tables->classes[info->operands[0].register_class].members, operands[0].id))
            continue;
        for (PhysicalRegister source = 1; source < tables->register_count; source++) {
            operands[1] = code_physical(source, 0);
            if (bitset_has(sources, source) && !units_meet(repeats->flow->units[source], repeats->flow->constant) &&
                (info->operands[0].tied_to == NO_OPERAND || source == operands[0].id) &&
                does_the_same(repeats, info, operands, wanted, matters)) {
                replace_by_simple(code, instruction, repeats->simple.items[i], operands);
                break;
            }
        }
    }
}

// ---- Numbers in place of registers ----

static bool fits(const Repeats *repeats, const InstructionInfo *info, const CodeOperand *operands, uint32_t index,
                 CodeOperand other) {
    const Machine *machine = repeats->code->context->machine;
    for (uint32_t i = 0; i < info->operand_count; i++)
        if (info->operands[i].kind == OPERAND_REGISTER &&
            !bitset_has(machine->registers->classes[info->operands[i].register_class].members,
                        i == index ? other.id : operands[i].id))
            return false;
    return other.kind != CODE_NUMBER || evaluate_accepts(machine, info->operands[index].accepts, other.value);
}

// Gives whether some instruction that costs no more takes `other` for the operand.
static bool try_operand(Repeats *repeats, CodeInstruction *instruction, uint32_t index, CodeOperand other) {
    const Code *code = repeats->code;
    const InstructionInfo *info = code_info(code, instruction);
    CodeOperand *operands = code_operands(code, instruction);
    uint32_t first = cg_stand_ins_find(&repeats->stand_ins, instruction->opcode,
                                       other.kind == operands[index].kind ? NO_OPERAND : index,
                                       flow_live_after(repeats->flow, instruction));
    for (const Opcode *opcode = &repeats->stand_ins.lists.items[first]; *opcode; opcode++) {
        const InstructionInfo *stand_in = &code->descriptors[*opcode];
        if (stand_in->cost <= info->cost && stand_in->size <= info->size &&
            fits(repeats, stand_in, operands, index, other)) {
            instruction->opcode = *opcode;
            operands[index] = other;
            return true;
        }
    }
    return false;
}

// `lda c` becomes `lda #0` if that is what the cell holds, so that nothing need put it there. A register that is kept
// zero is better still, since more instructions take that.
static void fold_numbers(Repeats *repeats, CodeInstruction *instruction) {
    Numbering *numbering = repeats->numbering;
    const InstructionInfo *info = code_info(repeats->code, instruction);
    const CodeOperand *operands = code_operands(repeats->code, instruction);
    for (uint32_t i = info->output_count; i < info->operand_count; i++) {
        ValueNumber value = 0;
        if (operands[i].kind == CODE_NUMBER && info->operands[i].type <= 64)
            value = cg_numbering_constant(numbering, info->operands[i].type, operands[i].value);
        else if (operands[i].kind == CODE_PHYSICAL &&
                 !units_meet(repeats->flow->units[operands[i].id], repeats->flow->fixed))
            value = cg_numbering_read(numbering, (PhysicalRegister)operands[i].id);
        if (numbered(numbering, value)->op != OP_CONSTANT || info->operands[i].tied_to != NO_OPERAND)
            continue;
        if (repeats->zero && cg_numbering_read(numbering, repeats->zero) == value &&
            try_operand(repeats, instruction, i, code_physical(repeats->zero, 0)))
            return;
        if (operands[i].kind == CODE_PHYSICAL &&
            try_operand(repeats, instruction, i,
                        (CodeOperand){.kind = CODE_NUMBER, .value = numbered(numbering, value)->value}))
            return;
    }
}

// ---- Operands the other way round ----

// What `last` would write if the instructions from `first` on came next, and it had these operands.
static bool foresee(Repeats *repeats, const CodeInstruction *first, const CodeInstruction *last,
                    const CodeOperand *operands, NumberedWrites *writes) {
    Numbering *numbering = repeats->numbering;
    size_t size = repeats->flow->cache->tables->register_count * sizeof *numbering->now;
    memcpy(repeats->saved, numbering->now, size);
    for (; first != last; first = code_at(repeats->code, first->next))
        cg_numbering_step(numbering, first);
    bool is_known = cg_numbering_writes(numbering, code_info(repeats->code, last), operands, true, writes);
    memcpy(numbering->now, repeats->saved, size);
    return is_known;
}

// The next instruction that does more than set flags to numbers.
static CodeInstruction *next_with_operands(const Repeats *repeats, const CodeInstruction *instruction) {
    const Code *code = repeats->code;
    CodeInstruction *next = code_at(code, instruction->next);
    while (next->next && !next->operand_count && cg_flow_is_pure(code, next)) {
        UnitAccesses accesses = cg_flow_accesses(repeats->flow, next);
        UnitSet others = units_union(accesses.reads, units_without(accesses.writes, repeats->flow->flags));
        if (units_meet(others, others))
            break;
        next = code_at(code, next->next);
    }
    return next;
}

// `sta t; lda c; eor t` needs no `lda` if it ends in `eor c`. Gives whether the copy has become needless.
static bool turn_round(Repeats *repeats, const CodeInstruction *copy) {
    const Code *code = repeats->code;
    CodeInstruction *user = next_with_operands(repeats, copy);
    const InstructionInfo *info = code_info(code, user);
    const CodeOperand *ends = code_operands(code, copy);
    CodeOperand *operands = code_operands(code, user);
    if (user->opcode < OPCODE_FIRST_DESCRIBED || user->operand_count != 3 || info->output_count != 1 ||
        info->operands[0].tied_to != 1 || info->properties ||
        !cg_stand_ins_copied_bits(repeats->flow, copy->opcode, flow_live_after(repeats->flow, copy)) ||
        operands[0].id != ends[0].id || operands[2].kind != CODE_PHYSICAL || !cg_flow_is_pure(code, user) ||
        !bitset_has(repeats->flow->cache->tables->classes[info->operands[2].register_class].members, ends[1].id))
        return false;
    cg_numbering_read(repeats->numbering, (PhysicalRegister)ends[1].id);
    CodeOperand turned[] = {operands[0], operands[1], ends[1]};
    NumberedWrites wanted, writes;
    if (!foresee(repeats, copy, user, operands, &wanted) ||
        !foresee(repeats, code_at(code, copy->next), user, turned, &writes))
        return false;
    if (!value_written(&wanted, (PhysicalRegister)ends[0].id))
        return false;
    for (uint32_t i = 0; i < wanted.count; i++)
        if (writes.items[i].value != wanted.items[i].value)
            return false;
    operands[2] = ends[1];
    operands[1].value = 0; // its mark
    return true;
}

// ---- The pass ----

// Gives whether the instruction is needed.
static bool improve(Repeats *repeats, CodeInstruction *instruction) {
    const Code *code = repeats->code;
    const InstructionInfo *info = code_info(code, instruction);
    NumberedWrites writes;
    if (!cg_flow_is_pure(code, instruction) ||
        !cg_numbering_writes(repeats->numbering, info, code_operands(code, instruction), true, &writes))
        return true;
    UnitSet matters = what_matters(repeats, instruction);
    if (changes_nothing(repeats, &writes, matters) || turn_round(repeats, instruction))
        return false;
    // Until registers are final, a number is better than a register that holds it: that may then be left unused.
    if (code->stage == CODE_ALLOCATED && instruction->opcode >= OPCODE_FIRST_DESCRIBED)
        fold_numbers(repeats, instruction);
    if (info->output_count == 1 && writes.count &&
        (code->stage == CODE_FRAMED || code_has(code, instruction, INSTRUCTION_LOADS)))
        make_cheaper(repeats, instruction, &writes, matters);
    return true;
}

static void improve_all(Repeats *repeats) {
    Code *code = repeats->code;
    FOR_EACH_BLOCK (block, code) {
        cg_holdings_enter(&repeats->walk, block);
        FOR_EACH_INSTRUCTION (instruction, code, block) {
            if (improve(repeats, instruction))
                cg_holdings_pass(&repeats->walk, instruction);
            else
                cg_code_remove(code, block, code_id(code, instruction));
        }
    }
}

void cg_repeats_remove(Code *code) {
    Context *context = code->context;
    // A second return from setjmp is a way into a block that no branch shows. With room to spare, little is repeated.
    if (!cg_flow_suits(code) || !cg_register_cache(context)->is_cramped)
        return;
    CodeFlow flow = cg_flow_new(code);
    cg_flow_find_live(&flow);
    Repeats repeats = {.code = code,
                       .flow = &flow,
                       .walk = cg_holdings_start(&flow),
                       .stand_ins.flow = &flow,
                       .saved = ARENA_NEW(&context->function_arena, ValueNumber, flow.cache->tables->register_count)};
    repeats.numbering = &repeats.walk.numbering;
    for (PhysicalRegister physical = 1; physical < flow.cache->tables->register_count; physical++)
        repeats.zero = flow.cache->tables->registers[physical].kept_zero ? physical : repeats.zero;
    for (Opcode opcode = OPCODE_FIRST_DESCRIBED; opcode < context->machine->instruction_count; opcode++)
        if (is_simple(&flow, &code->descriptors[opcode]))
            ARRAY_PUSH(&context->function_arena, repeats.simple, opcode);
    improve_all(&repeats);
    // `tax` may be there only for flags that are set already.
    cg_flow_find_live(&flow);
    cg_holdings_start_plainly(&repeats.walk);
    improve_all(&repeats);
    cg_flow_remove_dead(&flow);
}
