// Where nearly everything goes through one or two registers, the selector and the allocator each load them with no
// thought of what the other left there: `sta x` is followed by `lda x`, and that by a test of what `lda` has tested.
// An instruction that changes nothing is dropped, and one whose result a cheaper one can give is replaced.
#include "late/repeats.h"

#include "late/holdings.h"
#include "mir/edit.h"

typedef struct {
    Code *code;
    const CodeFlow *flow;
    HoldingsWalk walk;
    Numbering *numbering;
    ARRAY(Opcode) simple; // the instructions that make one register from one other, and from nothing else
} Repeats;

static bool is_simple(const CodeFlow *flow, const InstructionInfo *info) {
    UnitSet others = units_without(flow_units_of_list(flow, info->implicit_defs), flow->flags);
    return info->operand_count == 2 && info->output_count == 1 && info->operands[1].kind == OPERAND_REGISTER &&
           !info->properties && !*info->implicit_uses && !units_meet(others, others) &&
           context_has_features(flow->code->context, info->features);
}

// The registers that must come out as they would have. Later instructions count on even those that are dead.
static UnitSet what_matters(const Repeats *repeats, const CodeInstruction *instruction) {
    const CodeFlow *flow = repeats->flow;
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

// Gives whether the instruction is needed.
static bool improve(Repeats *repeats, CodeInstruction *instruction) {
    const Code *code = repeats->code;
    const InstructionInfo *info = code_info(code, instruction);
    NumberedWrites writes;
    if (!cg_flow_is_pure(code, instruction) ||
        !cg_numbering_writes(repeats->numbering, info, code_operands(code, instruction), true, &writes))
        return true;
    UnitSet matters = what_matters(repeats, instruction);
    if (changes_nothing(repeats, &writes, matters))
        return false;
    if (info->output_count == 1 && writes.count)
        make_cheaper(repeats, instruction, &writes, matters);
    return true;
}

void cg_repeats_remove(Code *code) {
    Context *context = code->context;
    // A second return from setjmp is a way into a block that no branch shows.
    if (!cg_flow_suits(context) || code->calls_returns_twice)
        return;
    CodeFlow flow = cg_flow_new(code);
    cg_flow_find_live(&flow);
    Repeats repeats = {.code = code, .flow = &flow, .walk = cg_holdings_start(&flow)};
    repeats.numbering = &repeats.walk.numbering;
    for (Opcode opcode = OPCODE_FIRST_DESCRIBED; opcode < context->machine->instruction_count; opcode++)
        if (is_simple(&flow, &code->descriptors[opcode]))
            ARRAY_PUSH(&context->function_arena, repeats.simple, opcode);
    FOR_EACH_BLOCK (block, code) {
        cg_holdings_enter(&repeats.walk, block);
        FOR_EACH_INSTRUCTION (instruction, code, block) {
            if (improve(&repeats, instruction))
                cg_holdings_pass(&repeats.walk, instruction);
            else
                cg_code_remove(code, block, code_id(code, instruction));
        }
    }
    cg_flow_remove_dead(&flow);
}
