// Lists, for the checker, which bits each instruction writes.
#include "regalloc/checker.h"

static PhysicalRegister sub_register(const RegisterTables *tables, uint32_t whole, uint32_t part) {
    return tables->sub_registers[whole * tables->part_count + part];
}

static PhysicalRegister outermost(Checker *checker, uint32_t physical) {
    if (checker->outermost[physical])
        return checker->outermost[physical];
    const RegisterInfo *registers = checker->tables->registers, *inner = &registers[physical];
    PhysicalRegister best = (PhysicalRegister)physical;
    for (PhysicalRegister other = 1; other < checker->tables->register_count; other++)
        if (registers[other].type && registers[other].storage <= inner->storage &&
            inner->storage < registers[other].storage + registers[other].bits &&
            (registers[other].bits > registers[best].bits ||
             (registers[other].bits == registers[best].bits && other < best)))
            best = other;
    return checker->outermost[physical] = best;
}

static Bits register_bits(Checker *checker, uint32_t physical) {
    const RegisterInfo *registers = checker->tables->registers;
    PhysicalRegister holder = outermost(checker, physical);
    int32_t low = (int32_t)(registers[physical].storage - registers[holder].storage);
    return (Bits){holder, low, low + registers[physical].bits};
}

uint32_t cg_history_stripes(Checker *checker, uint32_t physical, Stripe stripes[MOST_STRIPES]) {
    const RegisterTables *tables = checker->tables;
    if (tables->registers[physical].type) {
        stripes[0] = (Stripe){register_bits(checker, physical), 0};
        return 1;
    }
    uint32_t count = 0;
    for (uint32_t part = 1; part < tables->part_count && count < MOST_STRIPES; part++) {
        PhysicalRegister lane = sub_register(tables, physical, part);
        if (!lane || !tables->registers[lane].type)
            continue;
        bool within_another = false;
        for (uint32_t other = 1; other < tables->part_count; other++) {
            PhysicalRegister wider = sub_register(tables, physical, other);
            within_another |=
                wider && tables->registers[wider].type && tables->parts[other].bits > tables->parts[part].bits &&
                (uint32_t)(tables->parts[part].offset - tables->parts[other].offset) < tables->parts[other].bits;
        }
        if (!within_another)
            stripes[count++] = (Stripe){register_bits(checker, lane), tables->parts[part].offset};
    }
    return count;
}

Bits cg_history_slot_bits(const Checker *checker, const CodeInstruction *instruction) {
    const Code *code = checker->after.code;
    const CodeOperand *operands = code_operands(code, instruction);
    int32_t bits = checker->tables->moves[operands[2].value].bits, low = (int32_t)operands[1].value * 8;
    if (checker->context->machine->big_endian)
        low = (int32_t)code->slots.items[operands[1].id].size * 8 - low - bits;
    return (Bits){checker->tables->register_count + operands[1].id, low, low + bits};
}

typedef struct {
    Checker *checker;
    ARRAY(Write) writes;
    ARRAY(uint32_t) holders;
    uint32_t instruction;
} Recorder;

static void record(Recorder *recorder, uint32_t operand, Bits bits, int32_t base) {
    CgArena *arena = &recorder->checker->context->function_arena;
    ARRAY_PUSH(arena, recorder->writes, (Write){recorder->instruction, operand, bits.low, bits.high, base});
    ARRAY_PUSH(arena, recorder->holders, bits.holder);
}

// A write of a part that clears the rest reaches to the top of the outermost register.
static bool clears_rest(const Checker *checker, uint32_t holder, uint32_t physical) {
    for (uint32_t part = 1; holder != physical && part < checker->tables->part_count; part++)
        if (sub_register(checker->tables, holder, part) == physical && checker->tables->parts[part].clears_rest)
            return true;
    return false;
}

static void record_physical(Recorder *recorder, uint32_t operand, uint32_t physical) {
    const RegisterInfo *registers = recorder->checker->tables->registers;
    Stripe stripes[MOST_STRIPES];
    uint32_t count = registers[physical].constant ? 0 : cg_history_stripes(recorder->checker, physical, stripes);
    for (uint32_t i = 0; i < count; i++) {
        Bits bits = stripes[i].bits;
        if (clears_rest(recorder->checker, bits.holder, physical))
            bits = (Bits){bits.holder, 0, registers[bits.holder].bits};
        record(recorder, operand, bits, stripes[i].bits.low - stripes[i].offset);
    }
}

static void record_virtual(Recorder *recorder, Opcode opcode, uint32_t index, const CodeOperand *operand) {
    Bits whole = {recorder->checker->tables->register_count + operand->id, 0, UINT16_MAX};
    if (!operand->part) {
        record(recorder, opcode == OPCODE_UNDEFINED ? UNDEFINED_BITS : index, whole, 0);
        return;
    }
    const PartInfo *part = &recorder->checker->tables->parts[operand->part];
    if (operand->flags & CODE_FRESH)
        record(recorder, UNDEFINED_BITS, whole, 0);
    Bits bits = {whole.holder, part->offset, part->offset + part->bits};
    if (part->clears_rest && opcode >= OPCODE_FIRST_DESCRIBED && operand->flags & CODE_FRESH && !part->offset)
        bits = whole;
    record(recorder, opcode == OPCODE_UNDEFINED ? UNDEFINED_BITS : index, bits, part->offset);
}

static void record_instruction(Recorder *recorder, const Code *code) {
    const CodeInstruction *instruction = &code->instructions.items[recorder->instruction];
    const CodeOperand *operands = code_operands(code, instruction);
    Opcode opcode = instruction->opcode;
    if (opcode == OPCODE_SPILL || opcode == OPCODE_RELOAD)
        opcode = recorder->checker->tables->moves[operands[2].value].opcode;
    const PhysicalRegister *implicit = code->descriptors[opcode].implicit_defs;
    for (uint32_t i = 0; implicit && implicit[i]; i++)
        record_physical(recorder, IMPLICIT + i, implicit[i]);
    if (instruction->opcode == OPCODE_SPILL) {
        Bits bits = cg_history_slot_bits(recorder->checker, instruction);
        record(recorder, 1, bits, bits.low);
    }
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        if (operands[i].kind == CODE_PHYSICAL && operands[i].flags & CODE_WRITTEN)
            record_physical(recorder, i, operands[i].id);
        else if (operands[i].kind == CODE_VIRTUAL && operands[i].flags & CODE_WRITTEN)
            record_virtual(recorder, opcode, i, &operands[i]);
    }
}

void cg_history_record(Checker *checker, History *history, const Code *code, bool finished) {
    CgArena *arena = &checker->context->function_arena;
    history->code = code;
    history->blocks = ARENA_NEW(arena, BlockId, code->instructions.count);
    bool *counts = ARENA_NEW(arena, bool, code->instructions.count);
    for (uint32_t i = 0; i < code->order.count; i++) {
        const CodeBlock *block = &code->blocks.items[code->order.items[i]];
        for (uint32_t k = block->first; k < block_end(block); k++) {
            history->blocks[k] = code->order.items[i];
            counts[k] = true;
        }
    }
    Recorder recorder = {.checker = checker};
    for (; recorder.instruction < code->instructions.count; recorder.instruction++)
        if (counts[recorder.instruction])
            record_instruction(&recorder, code);

    uint32_t holder_count =
        checker->tables->register_count + (finished ? code->slots.count : code->virtual_types.count);
    uint32_t *first = history->first_writes = ARENA_NEW(arena, uint32_t, holder_count + 2);
    for (uint32_t i = 0; i < recorder.holders.count; i++)
        first[recorder.holders.items[i] + 2]++;
    for (uint32_t holder = 0; holder < holder_count; holder++)
        first[holder + 2] += first[holder + 1];
    history->writes = ARENA_NEW(arena, Write, recorder.writes.count);
    for (uint32_t i = 0; i < recorder.writes.count; i++)
        history->writes[first[recorder.holders.items[i] + 1]++] = recorder.writes.items[i];
}

const Write *cg_history_last_write(const History *history, Bits bits, uint32_t earliest, uint32_t before) {
    uint32_t first = history->first_writes[bits.holder], low = first;
    for (uint32_t high = history->first_writes[bits.holder + 1]; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (history->writes[middle].instruction < before)
            low = middle + 1;
        else
            high = middle;
    }
    while (low-- > first && history->writes[low].instruction >= earliest)
        if (history->writes[low].low < bits.high && bits.low < history->writes[low].high)
            return &history->writes[low];
    return NULL;
}
