// Turns an instruction's effects, with its operands filled in, into micro-operations. The effects happen together, so
// all values are computed first; then come the stores, the writes to registers, and last the transfer of control.
#include "machine/evaluate.h"
#include "machine/sizes.h"
#include "simulate/inline.h"
#include "simulate/micros.h"
#include "simulate/processor.h"

#include <inttypes.h>

typedef struct {
    const Expression *expression;
    Fields value;
} Translated;

typedef struct {
    Fields target, value;
} PendingWrite;

typedef struct {
    uint8_t space;
    Fields address, value;
} PendingStore;

typedef struct {
    Micros micros;
    Simulator *simulator;
    const Machine *machine;
    LoadedId id;
    const LoadedInstruction *step;
    const InstructionInfo *info;
    bool is_alone; // see cg_translate_alone
    ARRAY(Translated) translated;
    ARRAY(PendingWrite) writes;
    ARRAY(PendingStore) stores;
    ARRAY(Micro) transfers;
} Translation;

static Fields translate(Translation *t, const Expression *expression);

static Fields translate_child(Translation *t, const Expression *parent, uint32_t index) {
    return translate(t, expression_child(t->machine, parent, index));
}

static ValueType child_type(const Translation *t, const Expression *parent, uint32_t index) {
    return expression_child(t->machine, parent, index)->type;
}

// ---- Registers and immediates ----

// The register that an expression names, or 0.
static PhysicalRegister named_register(const Translation *t, const Expression *expression) {
    if (expression->op == OP_REGISTER)
        return (PhysicalRegister)expression->value;
    if (expression->op == OP_OPERAND && t->step->operands[expression->value].kind == CODE_PHYSICAL)
        return (PhysicalRegister)t->step->operands[expression->value].id;
    if (expression->op != OP_EXTRACT_SUBREG)
        return 0;
    const RegisterTables *tables = t->machine->registers;
    PhysicalRegister whole = named_register(t, expression_child(t->machine, expression, 0));
    return whole ? tables->sub_registers[whole * tables->part_count + (size_t)expression->value] : 0;
}

static uint32_t place_in_register(const Translation *t, const Expression *expression, PhysicalRegister physical) {
    ClassId class = expression->op == OP_OPERAND ? t->info->operands[expression->value].register_class : 0;
    return cg_register_place(t->machine, physical, class, expression->type);
}

static Fields read_register(Translation *t, const Expression *expression, PhysicalRegister physical) {
    Fields whole = t->simulator->registers[physical].span;
    uint32_t width = expression->type ? type_bits(expression->type) : whole.width;
    if (t->machine->registers->registers[physical].constant)
        return cg_micros_constant(&t->micros, 0, width);
    return cg_span_slice(t->micros.arena, whole, place_in_register(t, expression, physical), width);
}

static int64_t immediate_value(Translation *t, const CodeOperand *operand) {
    Simulator *simulator = t->simulator;
    if (operand->kind == CODE_LABEL && t->info->properties & INSTRUCTION_SKIPS && operand->value != t->id + 2)
        cg_report_fault(simulator, "the label of a skip is not just past the next instruction");
    if (operand->kind == CODE_LABEL)
        return (int64_t)simulator_step_address(simulator, (LoadedId)operand->value);
    return cg_link_operand_value(simulator, operand);
}

static int64_t answer_width(void *asker, const Expression *leaf) {
    return leaf->op == OP_WIDTH ? type_bits(*(const ValueType *)asker) : 0;
}

// An assembler would refuse such a number, or silently drop some of its bits.
static void check_immediates(Translation *t) {
    for (uint32_t i = 0; i < t->info->operand_count; i++) {
        OperandInfo info = t->info->operands[i];
        const CodeOperand *operand = &t->step->operands[i];
        if (operand->kind == CODE_NUMBER && info.accepts &&
            !cg_evaluate_formula(t->machine, info.accepts, operand->value, answer_width, &info.type))
            cg_report_fault(t->simulator, "the immediate %" PRId64 " does not fit the instruction", operand->value);
    }
}

// ---- Values ----

static Fields join(Translation *t, Fields low, Fields high) {
    Fields joined = {0};
    cg_span_append(t->micros.arena, &joined, low);
    cg_span_append(t->micros.arena, &joined, high);
    return joined;
}

// `whole` with `part` in place of its bits from `offset` up.
static Fields overlay(Translation *t, Fields whole, Fields part, uint32_t offset) {
    CgArena *arena = t->micros.arena;
    return join(t, join(t, cg_span_slice(arena, whole, 0, offset), part),
                cg_span_slice(arena, whole, offset + part.width, whole.width));
}

static bool same_bits(Fields a, Fields b) {
    bool same = a.fields.count == b.fields.count;
    for (uint32_t i = 0; same && i < a.fields.count; i++) {
        BitField ours = a.fields.items[i], theirs = b.fields.items[i];
        same = ours.cell == theirs.cell && ours.shift == theirs.shift && ours.count == theirs.count;
    }
    return same;
}

static Fields compute_lane(Translation *t, Operator op, ValueType type, ValueType operand_type, Fields operands[3]) {
    Micros *micros = &t->micros;
    switch (op) {
    case OP_TRUNC: return cg_span_slice(micros->arena, operands[0], 0, type_bits(type));
    case OP_ZEXT: return join(t, operands[0], cg_micros_constant(micros, 0, type_bits(type) - operands[0].width));
    case OP_ANYEXT: return join(t, operands[0], cg_micros_poison(micros, type_bits(type) - operands[0].width));
    default: break;
    }
    // As when a register that holds poison is cleared by `xor` with itself.
    if (operator_has(op, OPERATOR_CANCELS) && same_bits(operands[0], operands[1]))
        operands[0] = operands[1] = cg_micros_constant(micros, 0, operands[0].width);
    return cg_micros_compute(micros, op, type, operand_type, operands);
}

static Fields *new_lanes(Translation *t, uint32_t count) {
    return ARENA_NEW(t->micros.arena, Fields, count);
}

static Fields translate_lanewise(Translation *t, const Expression *expression) {
    if (!operator_is_lanewise(expression->op))
        cg_report_fault(t->simulator, "the simulator cannot compute %s", cg_operator_infos[expression->op].name);
    uint32_t count = type_lanes(expression->type);
    ValueType operand_type = type_element(child_type(t, expression, expression->op == OP_SELECT));
    Fields *lanes = new_lanes(t, count);
    for (uint32_t lane = 0; lane < count; lane++) {
        Fields operands[3] = {0};
        for (uint32_t i = 0; i < expression->child_count; i++) {
            operands[i] = translate_child(t, expression, i);
            if (type_is_vector(child_type(t, expression, i)))
                operands[i] = cg_micros_lane(&t->micros, operands[i], child_type(t, expression, i), lane);
        }
        lanes[lane] = compute_lane(t, expression->op, type_element(expression->type), operand_type, operands);
    }
    return cg_micros_join_lanes(&t->micros, lanes, count);
}

static Fields insert_lane(Translation *t, const Expression *expression, uint32_t lane) {
    Micros *micros = &t->micros;
    Fields index = translate_child(t, expression, 2);
    Fields arms[3] = {index, cg_micros_constant(micros, lane, index.width)};
    arms[0] = cg_micros_compute(micros, OP_SETEQ, TYPE_CONDITION, TYPE_INTEGER(index.width), arms);
    arms[1] = translate_child(t, expression, 1);
    arms[2] = cg_micros_lane(micros, translate_child(t, expression, 0), expression->type, lane);
    uint64_t chosen = 0;
    if (cg_micros_is_constant(micros, arms[0], &chosen))
        return arms[chosen ? 1 : 2];
    return cg_micros_compute(micros, OP_SELECT, type_element(expression->type), type_element(expression->type), arms);
}

static Fields look_up_lane(Translation *t, const Expression *expression, uint32_t lane) {
    Fields table = translate_child(t, expression, 0);
    Fields index = cg_micros_lane(&t->micros, translate_child(t, expression, 1), expression->type, lane);
    return cg_micros_pick(&t->micros, table, child_type(t, expression, 0), index,
                          cg_micros_constant(&t->micros, 0, index.width));
}

static Fields build_vector(Translation *t, const Expression *expression) {
    uint32_t count = expression->op == OP_CONCAT ? expression->child_count : type_lanes(expression->type);
    Fields *lanes = new_lanes(t, count);
    for (uint32_t lane = 0; lane < count; lane++) {
        if (expression->op == OP_INSERTELT)
            lanes[lane] = insert_lane(t, expression, lane);
        else if (expression->op == OP_LOOKUP)
            lanes[lane] = look_up_lane(t, expression, lane);
        else
            lanes[lane] = translate_child(t, expression, expression->op == OP_SPLAT ? 0 : lane);
    }
    return cg_micros_join_lanes(&t->micros, lanes, count);
}

// A number of a vector type is in every lane, and one with no type is an address or an index.
static Fields translate_number(Translation *t, ValueType type, int64_t value) {
    uint32_t count = type_lanes(type);
    Fields *lanes = new_lanes(t, count);
    for (uint32_t lane = 0; lane < count; lane++)
        lanes[lane] = lane ? lanes[0] : cg_micros_constant(&t->micros, value, type ? type_element_bits(type) : 64);
    return cg_micros_join_lanes(&t->micros, lanes, count);
}

static Fields read_cell(Translation *t, CellId cell, uint32_t width, bool alone) {
    Fields span = {.width = width};
    ARRAY_PUSH(t->micros.arena, span.fields, (BitField){cell, 0, (uint8_t)width, alone});
    return span;
}

static Fields translate_immediate(Translation *t, ValueType type, uint32_t index) {
    const CodeOperand *operand = &t->step->operands[index];
    if (operand->kind == CODE_SLOT)
        return read_cell(t, operand->id, type ? type_bits(type) : 64, false);
    if (operand->kind != CODE_LABEL || !machine_is_pooled(t->machine, t->step->opcode, index))
        return translate_number(t, type, immediate_value(t, operand));
    const PoolUse *use = machine_pool_use(t->machine, t->step->opcode);
    const Simulator *simulator = t->simulator;
    int64_t place = simulator->processor
                        ? operand->value
                        : (int64_t)(simulator->pool_entries.items[operand->value].address >> simulator->memory.shift);
    Fields address = translate_number(t, TYPE_INTEGER(t->machine->data_address_bits), place);
    uint8_t space = simulator->processor ? t->machine->spaces->code_space : 0;
    Fields entry[3] = {cg_micros_load(&t->micros, space, address, 8U * use->size, use->size)};
    if (entry->width == type_bits(type))
        return *entry;
    return compute_lane(t, use->is_signed ? OP_SEXT : OP_ZEXT, TYPE_INTEGER(type_bits(type)),
                        TYPE_INTEGER(entry->width), entry);
}

static Fields translate_relocation(Translation *t, const Expression *expression) {
    Simulator *simulator = t->simulator;
    Fields operand = translate_child(t, expression, 0);
    uint64_t value = 0;
    if (!cg_micros_is_constant(&t->micros, operand, &value))
        cg_report_fault(simulator, "%s is applied to what is not an immediate", cg_operator_infos[expression->op].name);
    if (expression->op == OP_TRANSFORM)
        value = (uint64_t)cg_link_relocate(simulator, t->machine->transforms[expression->value].value,
                                           bits_sign_extend(value, operand.width));
    else
        value = expression->op == OP_TABLE_ENTRY ? cg_link_table_entry(simulator, value)
                                                 : value - simulator->thread_pointer;
    return translate_number(t, expression->type, (int64_t)value);
}

static Fields translate_part(Translation *t, const Expression *expression) {
    const PartInfo *part = &t->machine->registers->parts[expression->value];
    Fields first = translate_child(t, expression, 0);
    if (expression->op == OP_EXTRACT_SUBREG)
        return cg_span_slice(t->micros.arena, first, part->offset, type_bits(expression->type));
    if (expression->op == OP_INSERT_SUBREG)
        return overlay(t, first, translate_child(t, expression, 1), part->offset);
    return overlay(t, cg_micros_poison(&t->micros, type_bits(expression->type)), first, part->offset);
}

static Fields translate_next_address(Translation *t, ValueType type) {
    const Simulator *simulator = t->simulator;
    if (!t->step->opcode || t->is_alone)
        return read_cell(t, simulator->next_address, type_bits(type), true);
    uint64_t address = simulator->processor
                           ? code_pointer_to(t->machine, simulator->processor->fetched.items[t->id].after)
                           : simulator_step_address(simulator, simulator_step_after(simulator, t->id));
    return translate_number(t, type, (int64_t)address);
}

static Fields translate_request(Translation *t, const Expression *expression) {
    Fields operands[2] = {0};
    for (uint32_t i = 0; i < expression->child_count && i < COUNT_OF(operands); i++)
        operands[i] = translate_child(t, expression, i);
    return cg_micros_request(&t->micros, (HostRequest)expression->value, operands, type_bits(expression->type));
}

static Fields translate_anew(Translation *t, const Expression *expression) {
    PhysicalRegister physical = named_register(t, expression);
    if (physical)
        return read_register(t, expression, physical);
    ValueType type = expression->type;
    switch (expression->op) {
    case OP_CONSTANT: return translate_number(t, type, expression->value);
    case OP_OPERAND: return translate_immediate(t, type, (uint32_t)expression->value);
    case OP_NEXT_ADDRESS: return translate_next_address(t, type);
    case OP_HOST_REQUEST: return translate_request(t, expression);
    case OP_UNDEF: return cg_micros_poison(&t->micros, type ? type_bits(type) : 64);
    case OP_BITCONVERT: return translate_child(t, expression, 0);
    case OP_LOAD:
        return cg_micros_load(&t->micros, (uint8_t)expression->value, translate_child(t, expression, 0),
                              type_bits(type), t->info->alignment);
    case OP_EXTRACTELT: {
        Fields vector = translate_child(t, expression, 0);
        return cg_micros_pick(&t->micros, vector, child_type(t, expression, 0), translate_child(t, expression, 1),
                              cg_micros_poison(&t->micros, type_bits(type)));
    }
    case OP_SPLAT:
    case OP_BUILD_VECTOR:
    case OP_INSERTELT:
    case OP_LOOKUP:
    case OP_CONCAT: return build_vector(t, expression);
    case OP_TRANSFORM:
    case OP_TABLE_ENTRY:
    case OP_THREAD_OFFSET: return translate_relocation(t, expression);
    case OP_EXTRACT_SUBREG:
    case OP_INSERT_SUBREG:
    case OP_SUBREG_TO_REG: return translate_part(t, expression);
    default: return translate_lanewise(t, expression);
    }
}

// Effects share much: a sum, say, and the flags that are set from it.
static Fields translate(Translation *t, const Expression *expression) {
    for (uint32_t i = 0; i < t->translated.count; i++)
        if (t->translated.items[i].expression == expression)
            return t->translated.items[i].value;
    Fields value = translate_anew(t, expression);
    ARRAY_PUSH(t->micros.arena, t->translated, (Translated){expression, value});
    return value;
}

// ---- Effects ----

// If what a part becomes is undefined, so is whether the rest of its register is cleared.
static void add_write(Translation *t, PhysicalRegister physical, Fields value, uint32_t place, bool is_undefined) {
    const RegisterLayout *layout = &t->simulator->registers[physical];
    if (t->machine->registers->registers[physical].constant)
        return;
    if (t->simulator->options.trace)
        cg_micros_add(&t->micros, (Micro){.kind = MICRO_NOTE, .count = physical});
    if (value.width < layout->span.width)
        value = overlay(t, cg_micros_poison(&t->micros, layout->span.width), value, place);
    for (; layout->whole; layout = &t->simulator->registers[layout->whole]) {
        uint32_t width = t->simulator->registers[layout->whole].span.width;
        Fields rest = is_undefined ? cg_micros_poison(&t->micros, width) : cg_micros_constant(&t->micros, 0, width);
        value = overlay(t, rest, value, layout->offset);
    }
    ARRAY_PUSH(t->micros.arena, t->writes, (PendingWrite){layout->span, value});
}

static void translate_set(Translation *t, const Expression *effect) {
    const Expression *target = expression_child(t->machine, effect, 0);
    PhysicalRegister physical = named_register(t, target);
    if (!physical)
        cg_report_fault(t->simulator, "an effect sets what is not a register");
    add_write(t, physical, translate_child(t, effect, 1), place_in_register(t, target, physical),
              expression_child(t->machine, effect, 1)->op == OP_UNDEF);
}

// Poisons the bits of a register that no effect writes.
static void clobber(Translation *t, PhysicalRegister physical) {
    Fields span = t->simulator->registers[physical].span;
    for (uint32_t i = 0; i < span.fields.count; i++) {
        BitField field = span.fields.items[i];
        uint64_t mask = field_mask(field);
        for (uint32_t j = 0; j < t->writes.count; j++) {
            Fields target = t->writes.items[j].target;
            for (const BitField *set = target.fields.items; set < target.fields.items + target.fields.count; set++)
                mask &= set->cell == field.cell ? ~field_mask(*set) : UINT64_MAX;
        }
        if (mask) {
            CellId poison = cg_micros_gather(&t->micros, cg_micros_poison(&t->micros, 64));
            cg_micros_add(&t->micros,
                          (Micro){.kind = MICRO_DEPOSIT, .to = field.cell, .a = field.cell, .b = poison, .mask = mask});
        }
    }
}

static void commit_writes(Translation *t) {
    ARRAY(Micro) deposits = {0};
    for (uint32_t i = 0; i < t->writes.count; i++) {
        const PendingWrite *write = &t->writes.items[i];
        for (uint32_t j = 0, done = 0; j < write->target.fields.count; j++) {
            BitField field = write->target.fields.items[j];
            Fields part = cg_span_slice(t->micros.arena, write->value, done, field.count);
            // Only the first to be written cannot have been overwritten by another.
            CellId cell = deposits.count ? cg_micros_hold(&t->micros, part) : cg_micros_gather(&t->micros, part);
            ARRAY_PUSH(t->micros.arena, deposits,
                       (Micro){.kind = MICRO_DEPOSIT,
                               .to = field.cell,
                               .a = field.cell,
                               .b = cell,
                               .shift = field.shift,
                               .mask = field_mask(field)});
            done += field.count;
        }
    }
    for (uint32_t i = 0; i < deposits.count; i++)
        cg_micros_add(&t->micros, deposits.items[i]);

    for (const PhysicalRegister *def = t->info->implicit_defs; def && *def; def++)
        clobber(t, *def);
    for (uint32_t i = 0; i < t->info->output_count; i++)
        clobber(t, (PhysicalRegister)t->step->operands[i].id);
}

// An instruction with delay slots only notes where it will go.
static Micro in_its_time(const Translation *t, Micro micro) {
    if (timing_slots(t->machine, t->step->opcode)) {
        micro.op = micro.kind;
        micro.kind = MICRO_DELAY;
    }
    return micro;
}

// In an image, calls and returns are only jumps: hand-written code need not keep to the convention.
static Micro translate_control(Translation *t, const Expression *effect) {
    Micros *micros = &t->micros;
    if (effect->op == OP_TRAP)
        return (Micro){.kind = MICRO_TRAP};
    bool conditional = effect->op == OP_BRCOND, watches_calls = !t->simulator->processor;
    bool returns = effect->op == OP_RET || (effect->op == OP_BRIND && t->step->is_in_shared_routine);
    Micro micro = {.kind = returns && watches_calls ? MICRO_RETURN : MICRO_JUMP};
    micro.a = cg_micros_hold(micros, translate_child(t, effect, conditional));
    micro.b = cg_micros_hold(micros, conditional ? translate_child(t, effect, 0) : cg_micros_constant(micros, 1, 1));
    uint64_t fixed = 0;
    if (t->step->text && !conditional && effect->op != OP_CALL &&
        !cg_micros_is_constant(micros, translate_child(t, effect, 0), &fixed))
        micro.kind = MICRO_RETURN; // if it goes to the caller
    if (effect->op == OP_CALL && watches_calls)
        cg_micros_add(micros, in_its_time(t, (Micro){.kind = MICRO_ENTER}));
    return in_its_time(t, micro);
}

static void compute_effects(Translation *t, const ExpressionId *effects) {
    for (const ExpressionId *id = effects; id && *id; id++) {
        const Expression *effect = expression_at(t->machine, *id);
        if (effect->op == OP_SET) {
            translate_set(t, effect);
        } else if (effect->op == OP_STORE) {
            Fields value = translate_child(t, effect, 0);
            Fields address = translate_child(t, effect, 1);
            ARRAY_PUSH(t->micros.arena, t->stores, (PendingStore){(uint8_t)effect->value, address, value});
        } else if (effect->op == OP_HOST_REQUEST) {
            translate_request(t, effect);
        } else if (effect->op != OP_FENCE) {
            Micro transfer = translate_control(t, effect);
            ARRAY_PUSH(t->micros.arena, t->transfers, transfer);
        }
    }
}

// Those of the instruction, and `more`, which may be NULL.
static void translate_effects(Translation *t, const ExpressionId *more) {
    t->writes.count = t->stores.count = t->transfers.count = 0;
    compute_effects(t, t->info->effects);
    compute_effects(t, more);
    for (uint32_t i = 0; i < t->stores.count; i++)
        cg_micros_store(&t->micros, t->stores.items[i].space, t->stores.items[i].address, t->stores.items[i].value,
                        t->info->alignment);
    commit_writes(t);
    for (uint32_t i = 0; i < t->transfers.count; i++)
        cg_micros_add(&t->micros, t->transfers.items[i]);
}

// ---- Behaviours ----

// Adds a MICRO_SKIP for each term of an `and`, so that a condition that seldom holds costs little, and loads nothing
// that it does not need. Gives false if it can never hold.
static bool translate_condition(Translation *t, const Expression *condition) {
    if (condition->op == OP_AND)
        return translate_condition(t, expression_child(t->machine, condition, 0)) &&
               translate_condition(t, expression_child(t->machine, condition, 1));
    Fields value = translate(t, condition);
    uint64_t holds = 0;
    if (cg_micros_is_constant(&t->micros, value, &holds))
        return holds;
    cg_micros_add(&t->micros, (Micro){.kind = MICRO_SKIP, .b = cg_micros_gather(&t->micros, value)});
    return true;
}

// Gives whether it always happens.
static bool translate_behaviour(Translation *t, const BehaviourInfo *behaviour) {
    uint32_t start = t->micros.list.count;
    bool is_possible = !behaviour->condition || translate_condition(t, expression_at(t->machine, behaviour->condition));
    if (is_possible) {
        translate_effects(t, behaviour->effects);
        cg_micros_add(&t->micros, (Micro){.kind = MICRO_DONE});
    } else {
        t->micros.list.count = start;
    }
    t->translated.count = 0; // what follows may run without any of this
    bool is_certain = is_possible;
    for (uint32_t i = start; i < t->micros.list.count; i++) {
        if (t->micros.list.items[i].kind == MICRO_SKIP) {
            t->micros.list.items[i].mask = t->micros.list.count - i - 1;
            is_certain = false;
        }
    }
    return is_certain;
}

// Compiled code must not rely on what only a Behaviour says, so a run of IR leaves that as poison where it can.
static void translate_instruction(Translation *t) {
    bool is_opaque = t->info->properties & INSTRUCTION_OPAQUE;
    const BehaviourInfo *behaviour = is_opaque || t->simulator->processor || t->step->text || t->is_alone
                                         ? simulation_behaviours(t->machine->simulation, t->step->opcode)
                                         : NULL;
    for (; behaviour && behaviour->effects; behaviour++)
        if (translate_behaviour(t, behaviour))
            return;
    if (is_opaque)
        cg_micros_add(&t->micros, (Micro){.kind = MICRO_UNSAID});
    else
        translate_effects(t, NULL);
}

// ---- Steps ----

static Translation start_translation(Simulator *simulator, LoadedId id) {
    const LoadedInstruction *step = &simulator->steps.items[id];
    return (Translation){.micros = cg_micros_start(simulator),
                         .simulator = simulator,
                         .machine = simulator->machine,
                         .id = id,
                         .step = step,
                         .info = &simulator->machine->instructions[step->opcode]};
}

static void finish_translation(const Translation *t) {
    Simulator *simulator = t->simulator;
    Micro *micros = cg_arena_reserve(simulator_micro_arena(simulator), t->micros.list.count, sizeof *micros);
    for (uint32_t i = 0; i < t->micros.list.count; i++)
        micros[i] = t->micros.list.items[i];
    simulator->steps.items[t->id].micros = micros;
    simulator->steps.items[t->id].micros_end = micros + t->micros.list.count;
    cg_arena_reset(&simulator->context->function_arena);
}

void cg_translate_step(Simulator *simulator, LoadedId id) {
    if (simulator->steps.items[id].text)
        cg_inline_choose(simulator, id);
    Translation t = start_translation(simulator, id);
    if (simulator->processor) {
        translate_instruction(&t);
    } else if (!t.step->text && !module_symbol(simulator->context, t.step->function)->defined) {
        cg_micros_add(&t.micros, (Micro){.kind = MICRO_HOST});
    } else if (t.step->opcode == OPCODE_NONE) {
        cg_report_fault(simulator, "control runs off the end of the function, which was taken to be unreachable");
    } else {
        // In a small memory, a frame can wrap round past the unmapped bytes and land on the data.
        if (t.step->frame_bytes && !simulator->memory.padding)
            cg_micros_add(&t.micros, (Micro){.kind = MICRO_FRAME});
        if (!t.step->text)
            check_immediates(&t);
        translate_instruction(&t);
    }
    finish_translation(&t);
}

MicroList cg_translate_alone(Simulator *simulator, Opcode opcode, const CodeOperand *operands) {
    Translation t = start_translation(simulator, 0);
    const LoadedInstruction step = {.operands = operands, .opcode = opcode};
    t.step = &step;
    t.info = &simulator->machine->instructions[opcode];
    t.is_alone = true;
    translate_instruction(&t);
    return (MicroList){t.micros.list.items, t.micros.list.count, t.micros.list.capacity};
}

void cg_translate_behaviours(Simulator *simulator, LoadedId id, const BehaviourInfo *behaviours, uint32_t count) {
    Translation t = start_translation(simulator, id);
    for (uint32_t i = 0; i < count && behaviours && behaviours[i].effects; i++)
        translate_behaviour(&t, &behaviours[i]);
    finish_translation(&t);
}
