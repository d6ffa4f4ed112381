#include "debug/cells.h"

#include "machine/registers.h"
#include "machine/units.h"
#include "mir/shared.h"

#include <string.h>

Cells cg_cells_new(const Code *code) {
    Cells cells = {.code = code, .facts = cg_facts_new(code, &code->context->function_arena)};
    cells.first_slot_cell = (int32_t)cells.facts.register_bytes;
    for (int32_t cell = 0; cell < cells.first_slot_cell; cell++)
        cells.facts.locations[cell] = (ByteFact){.kind = FACT_ENTRY, .value = cell};
    int64_t end = 0;
    for (uint32_t i = 0; i < code->slots.count; i++) {
        int64_t offset = code->frame->slot_offsets[i], size = (int64_t)code->slots.items[i].size;
        cells.lowest_slot = !i || offset < cells.lowest_slot ? offset : cells.lowest_slot;
        end = !i || offset + size > end ? offset + size : end;
    }
    cells.slot_bytes = (int32_t)(end - cells.lowest_slot);
    return cells;
}

CellRange cg_cells_of_register(const Cells *cells, PhysicalRegister physical) {
    uint32_t first = 0;
    bool has_cells = cg_facts_locate(&cells->facts, physical, 0, TYPE_NONE, &first);
    return (CellRange){(int32_t)first, has_cells ? (int32_t)register_bytes(cells->facts.machine, physical) : 0};
}

int64_t cg_cells_offset(const Cells *cells, int32_t cell) {
    int32_t index = cell - cells->first_slot_cell;
    return cells->lowest_slot + (cells->facts.machine->big_endian ? cells->slot_bytes - 1 - index : index);
}

static CellRange cells_of_slot(const Cells *cells, const MemoryOperand *access) {
    int32_t index = (int32_t)(cells->code->frame->slot_offsets[access->object] + access->offset - cells->lowest_slot);
    index = cells->facts.machine->big_endian ? cells->slot_bytes - index - access->size : index;
    return (CellRange){cells->first_slot_cell + index, access->size};
}

// ---- What is written ----

static void add_written(const Cells *cells, CellChanges *changes, CellRange range) {
    CellRange *last = changes->written.count ? &changes->written.items[changes->written.count - 1] : NULL;
    if (last && last->first + last->count == range.first)
        last->count += range.count;
    else if (range.count)
        ARRAY_PUSH(&cells->code->context->function_arena, changes->written, range);
}

// Writing some parts clears the rest of their register, and a tuple is its lanes.
static void write_register(const Cells *cells, CellChanges *changes, PhysicalRegister physical) {
    const RegisterCache *cache = cg_register_cache(cells->code->context);
    const RegisterTables *tables = cache->tables;
    add_written(cells, changes, cg_cells_of_register(cells, physical));
    for (uint32_t part = 1; part < tables->part_count; part++) {
        if (!tables->registers[physical].type && register_part(cache, physical, (PartId)part))
            write_register(cells, changes, register_part(cache, physical, (PartId)part));
        for (const PhysicalRegister *alias = cache->registers[physical].aliases;
             tables->parts[part].clears_rest && tables->registers[physical].type && *alias; alias++)
            if (register_part(cache, *alias, (PartId)part) == physical)
                add_written(cells, changes, cg_cells_of_register(cells, *alias));
    }
}

// A call may keep a part of a register and change the rest.
static void find_clobbered(Cells *cells, const uint64_t *clobbers) {
    const Machine *machine = cells->facts.machine;
    size_t size = bitset_words(machine->registers->unit_count) * sizeof *clobbers;
    if (cells->clobbers && memcmp(cells->clobbers, clobbers, size) == 0)
        return;
    bool *is_kept = ARENA_NEW(&cells->code->context->function_arena, bool, cells->facts.register_bytes);
    for (PhysicalRegister physical = 1; physical < machine->registers->register_count; physical++) {
        CellRange range = cg_cells_of_register(cells, physical);
        if (range.count && !cg_units_overlap(machine, clobbers, physical))
            memset(is_kept + range.first, true, (size_t)range.count * sizeof *is_kept);
    }
    cells->clobbers = clobbers;
    cells->clobbered = (CellChanges){0};
    for (int32_t cell = 0; cell < cells->first_slot_cell; cell++)
        add_written(cells, &cells->clobbered, (CellRange){cell, !is_kept[cell]});
}

// Once the epilogue has moved the stack pointer, an interrupt may overwrite any slot.
static bool spoils_slots(const Cells *cells, const CodeInstruction *instruction, const CellChanges *changes) {
    const Code *code = cells->code;
    CellRange pointer = cg_cells_of_register(cells, cells->facts.machine->calls->stack_pointer);
    if (instruction->reason == REASON_FRAME &&
        cg_claims_overwritten((CellClaim){0, pointer.first, bits_mask((uint32_t)pointer.count)}, changes))
        return true;
    return code_has(code, instruction, INSTRUCTION_STORES) && !code_has(code, instruction, INSTRUCTION_CALLS) &&
           !instruction->memory_count;
}

static void find_written(Cells *cells, CellChanges *changes, const CodeInstruction *instruction) {
    const Code *code = cells->code;
    const InstructionInfo *info = code_info(code, instruction);
    const CodeOperand *operands = code_operands(code, instruction);
    if (instruction->clobbers)
        find_clobbered(cells, instruction->clobbers);
    for (uint32_t i = 0; instruction->clobbers && i < cells->clobbered.written.count; i++)
        add_written(cells, changes, cells->clobbered.written.items[i]);
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (operands[i].kind == CODE_PHYSICAL && (i < info->output_count || operands[i].flags & CODE_WRITTEN))
            write_register(cells, changes, (PhysicalRegister)operands[i].id);
    for (const PhysicalRegister *written = info->implicit_defs; written && *written; written++)
        write_register(cells, changes, *written);
    if (spoils_slots(cells, instruction, changes))
        add_written(cells, changes, (CellRange){cells->first_slot_cell, cells->slot_bytes});
    for (uint32_t i = 0; i < instruction->memory_count; i++) {
        const MemoryOperand *access = &code->memory.items[instruction->first_memory + i];
        if (access->stores && access->object_kind == OBJECT_SLOT)
            add_written(cells, changes, cells_of_slot(cells, access));
    }
}

// ---- What is moved ----

static void set_cells(ValueFacts *value, CellRange range) {
    value_facts_fill(value, (uint32_t)range.count, FACT_ENTRY);
    for (uint32_t i = 0; i < value->count; i++)
        value->bytes[i].value = range.first + (int32_t)i;
}

// A byte of the result that is a FACT_ENTRY is the cell in its `value`. `slot` is what the instruction may load.
static void trace(const Cells *cells, const Subject *subject, const Expression *expression, CellRange slot,
                  ValueFacts *value) {
    const Machine *machine = cells->facts.machine;
    bool resizes = operator_resizes(expression->op) && !type_is_vector(expression->type);
    if (expression->op == OP_LOAD) {
        set_cells(value, (CellRange){slot.first, slot.count == (int32_t)type_bytes(expression->type) ? slot.count : 0});
    } else if (resizes || expression->op == OP_BITCONVERT) {
        const Expression *operand = expression_child(machine, expression, 0);
        trace(cells, subject, operand, slot, value);
        uint32_t kept = (type_bits(operand->type) < type_bits(expression->type) ? type_bits(operand->type)
                                                                                : type_bits(expression->type)) /
                        8;
        value->count = value->count < kept ? value->count : kept;
    } else {
        cg_facts_evaluate(&cells->facts, subject, expression, value);
    }
}

static void add_moves(const Cells *cells, CellChanges *changes, const ValueFacts *to, const ValueFacts *from) {
    for (uint32_t i = 0; i < to->count && i < from->count; i++) {
        if (to->bytes[i].kind != FACT_ENTRY || from->bytes[i].kind != FACT_ENTRY)
            continue;
        CellMove move = {to->bytes[i].value, from->bytes[i].value, 1};
        CellMove *last = changes->moves.count ? &changes->moves.items[changes->moves.count - 1] : NULL;
        if (last && last->to + last->count == move.to && last->from + last->count == move.from)
            last->count++;
        else
            ARRAY_PUSH(&cells->code->context->function_arena, changes->moves, move);
    }
}

static void find_moves(const Cells *cells, CellChanges *changes, const CodeInstruction *instruction) {
    const Code *code = cells->code;
    const Machine *machine = cells->facts.machine;
    Subject subject = {.info = code_info(code, instruction), .operands = code_operands(code, instruction)};
    const MemoryOperand *access =
        instruction->memory_count == 1 ? &code->memory.items[instruction->first_memory] : NULL;
    CellRange slot = access && access->object_kind == OBJECT_SLOT ? cells_of_slot(cells, access) : (CellRange){0};
    for (const ExpressionId *id = subject.info->effects; id && *id; id++) {
        const Expression *effect = expression_at(machine, *id);
        if (effect->op != OP_SET && effect->op != OP_STORE)
            continue;
        const Expression *first = expression_child(machine, effect, 0);
        if (type_bits(first->type) < 8 || (effect->op == OP_STORE && slot.count != (int32_t)type_bytes(first->type)))
            continue;
        ValueFacts to, from;
        if (effect->op == OP_SET)
            cg_facts_evaluate(&cells->facts, &subject, first, &to);
        else
            set_cells(&to, slot);
        trace(cells, &subject, expression_child(machine, effect, effect->op == OP_SET), slot, &from);
        add_moves(cells, changes, &to, &from);
    }
}

CellChanges cg_cells_changes(Cells *cells, const CodeInstruction *instruction) {
    CellChanges changes = {0};
    if (instruction->opcode < OPCODE_FIRST_DESCRIBED)
        return changes;
    find_written(cells, &changes, instruction);
    const Detour *detour = code_detour(cells->code, instruction);
    if (detour)
        FOR_EACH_REPLACED (replaced, cells->code, detour)
            find_written(cells, &changes, replaced);
    if (!code_has(cells->code, instruction, INSTRUCTION_CALLS | INSTRUCTION_OPAQUE))
        find_moves(cells, &changes, instruction);
    return changes;
}
