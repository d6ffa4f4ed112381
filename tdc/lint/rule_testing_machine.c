// Runs a rule's output by the effects of its instructions, in the order in which the selector would write them.
#include "tdc/lint/rule_testing_machine.h"

#include "tdc/support/hash.h"

#include <inttypes.h>

// Far from the symbols that are drawn, and within reach of any relocation.
enum { TABLE_ENTRY_ADDRESS = 0x41234568, MOST_EFFECTS = 32 };

// ---- Memory ----

static uint64_t byte_address(const TestMachine *machine, uint64_t address, uint32_t size, uint32_t significance) {
    const Target *target = machine->lint->target;
    address += target->big_endian ? size - 1 - significance : significance;
    return address & (uint64_t)number_mask(target->data_address_type->size);
}

uint8_t machine_byte_after(const TestMachine *machine, const Deeds *deeds, uint64_t address) {
    for (uint32_t i = deeds->stores.count; i-- > 0;)
        if (deeds->stores.items[i].address == address)
            return deeds->stores.items[i].value;
    return (uint8_t)hash_mix(hash_mix(machine->seed, address), 0);
}

static uint64_t access_address(TestMachine *machine, const Term *address) {
    uint64_t value = semantics_evaluate(&machine->semantics, address).words[0];
    machine->is_misaligned |= machine->alignment > 1 && value % machine->alignment;
    return value;
}

static Datum load(TestMachine *machine, const Term *term) {
    uint64_t address = access_address(machine, term->children[0]);
    if (address == TABLE_ENTRY_ADDRESS)
        return (Datum){{machine->table_contents}};
    Datum loaded = {0};
    for (uint32_t size = (term->type->size + 7) / 8, i = 0; i < size; i++)
        datum_put(&loaded, 8 * i, 8,
                  machine_byte_after(machine, &machine->deeds, byte_address(machine, address, size, i)));
    return datum_slice(&loaded, 0, term->type->size);
}

// ---- Registers ----

// A register as a part of the widest one that holds it.
typedef struct {
    const TargetRegister *reg;
    uint32_t offset;
    bool clears_rest;
} Whole;

static const Whole *whole_of(TestMachine *machine, const TargetRegister *reg) {
    Whole *whole = map_get(&machine->wholes, reg->id);
    if (whole)
        return whole;
    whole = arena_copy(&machine->terms.arena, &(Whole){.reg = reg}, sizeof *whole);
    TargetRegisterList all = machine->lint->target->registers;
    for (uint32_t i = 0; i < all.count; i++) {
        const TargetRegister *outer = all.items[i];
        for (const TargetPart *part = outer->parts; part && part < outer->parts + outer->part_count; part++)
            if (part->reg == reg && !outer->is_tuple && outer->size >= whole->reg->size)
                *whole = (Whole){outer, part->index->offset, part->index->clears_rest};
    }
    map_put(&machine->wholes, reg->id, whole);
    return whole;
}

static Datum *state_of(TestMachine *machine, const TargetRegister *whole) {
    for (uint32_t i = 0; i < machine->registers.count; i++)
        if (machine->registers.items[i].reg == whole)
            return &machine->registers.items[i].bits;
    RegisterState state = {.reg = whole};
    for (uint32_t i = 0; i < COUNT_OF(state.bits.words); i++)
        state.bits.words[i] = hash_mix(hash_mix(hash_mix(machine->seed, whole->id), i), 0);
    ARRAY_PUSH(&machine->registers, state);
    return &ARRAY_LAST(&machine->registers).bits;
}

static uint32_t place_in(const TargetClass *class, const TargetType *type) {
    return class && type ? target_class_offset(class, type) : 0;
}

static const TargetClass *class_of_register(const TestMachine *machine, const TargetRegister *reg,
                                            const TargetType *type) {
    const SelectionNonterminal *nonterminal =
        type && type->size < reg->size ? nonterminal_of_register(machine->lint->selection, reg, type) : NULL;
    return nonterminal ? nonterminal->bank : NULL;
}

static Held read_register(TestMachine *machine, const TargetRegister *reg, const TargetType *type) {
    const Whole *whole = whole_of(machine, reg);
    Held held = {.width = reg->size, .offset = place_in(class_of_register(machine, reg, type), type)};
    if (!reg->is_constant)
        held.bits = datum_slice(state_of(machine, whole->reg), whole->offset, reg->size);
    return held;
}

static void write_register(TestMachine *machine, const TargetRegister *reg, const Datum *bits) {
    const Whole *whole = whole_of(machine, reg);
    Datum *state = state_of(machine, whole->reg);
    if (whole->clears_rest)
        *state = (Datum){0};
    datum_overlay(state, whole->offset, reg->size, bits);
}

// A register of `width` bits, of which only the value is determined.
static Held hold(TestMachine *machine, const Datum *value, const TargetType *type, const TargetClass *class,
                 uint32_t width) {
    uint32_t size = type && type->size ? type->size : width;
    Held held = {.width = width > size ? width : size, .offset = place_in(class, type)};
    if (held.width > DATUM_BITS)
        machine->semantics.obstacle = "it uses a register of more than 512 bits";
    held.bits = semantics_junk(&machine->semantics, held.width);
    datum_overlay(&held.bits, held.offset, size, value);
    return held;
}

static uint32_t class_width(const TargetClass *class) {
    return class && class->members.count ? class->members.items[0]->size : 0;
}

static Datum value_of(const Held *held, const TargetType *type) {
    return datum_slice(&held->bits, held->offset, type && type->size ? type->size : held->width);
}

// What a copy into a register of the class gives.
static Held move_to(TestMachine *machine, Held held, const TargetType *type, const TargetClass *class, uint32_t width) {
    if (held.width == width && held.offset == place_in(class, type))
        return held;
    Datum value = value_of(&held, type);
    return hold(machine, &value, type, class, width);
}

// ---- Effects ----

// Operands are numbered as in the signature, and a mode is one operand.
typedef struct {
    const Term *effects[MOST_EFFECTS]; // of a form, its meaning
    uint32_t effect_count;
    const Term *accepts[VARIANT_OPERAND_LIMIT];
} Behaviour;

static const Term *plain_leaf(void *terms, const Tree *leaf) {
    if (leaf->kind == TREE_REGISTER)
        return term_leaf(terms, OP_REGISTER, leaf->type, leaf->reg->id);
    return term_leaf(terms, OP_OPERAND, leaf->type, leaf->operand->index);
}

static const Behaviour *behaviour_of(TestMachine *machine, const TargetSignature *signature, const TypedEffect *effects,
                                     uint32_t effect_count, const TargetType *const *types) {
    Behaviour *behaviour = map_get(&machine->behaviours, map_key(signature));
    if (effect_count > MOST_EFFECTS)
        machine->semantics.obstacle = "an instruction has more than 32 effects";
    if (behaviour)
        return behaviour;
    Terms *terms = &machine->terms;
    behaviour = ARENA_NEW(&terms->arena, Behaviour);
    for (uint32_t i = 0; i < effect_count && i < MOST_EFFECTS; i++)
        behaviour->effects[behaviour->effect_count++] = term_of_tree(terms, effects[i].items[0], plain_leaf, terms);
    for (uint32_t i = 0; i < signature->operand_count; i++)
        if (signature->operands[i].kind == TARGET_OPERAND_IMMEDIATE)
            behaviour->accepts[i] = formula_condition(terms, signature->operands[i].record, "Accepts",
                                                      (FormulaScope){.width = types[i] ? types[i]->size : 0});
    map_put(&machine->behaviours, map_key(signature), behaviour);
    return behaviour;
}

static const TargetIndex *index_of(const TestMachine *machine, const Term *term) {
    return machine->lint->target->indices.items[term->value];
}

static Datum read_operand(TestMachine *machine, const Term *term) {
    const Held *held = &machine->operands[term->value];
    if (held->is_number || held->is_symbol)
        return semantics_constant(&machine->semantics, term->type, held->number);
    uint32_t offset = place_in(machine->signature->operands[term->value].register_class, term->type);
    return datum_slice(&held->bits, offset, term->type && term->type->size ? term->type->size : held->width);
}

static Datum evaluate_leaf(Semantics *semantics, const Term *term) {
    TestMachine *machine = (TestMachine *)semantics;
    if (term_is(term, OP_OPERAND))
        return read_operand(machine, term);
    if (term_is(term, OP_VARIABLE))
        return machine->inputs[term->value].value;
    if (term_is(term, OP_REGISTER)) {
        Held held = read_register(machine, term_register(&machine->terms, term), term->type);
        return value_of(&held, term->type);
    }
    if (term_is(term, OP_LOAD))
        return load(machine, term);
    if (term_is(term, OP_NEXT_ADDRESS))
        return semantics_junk(semantics, term->type->size);
    if (term_is(term, OP_EXTRACT_SUBREG)) {
        Datum whole = semantics_evaluate(semantics, term->children[0]);
        return datum_slice(&whole, index_of(machine, term)->offset, term->type->size);
    }
    semantics->obstacle =
        arena_format(&semantics->arena, "the linter cannot compute %s there", operator_name(term->op));
    return (Datum){0};
}

// An effect whose operands have been read, and that has yet to happen.
typedef struct {
    Datum value;
    uint64_t address;
} Pending;

static Pending prepare(TestMachine *machine, const Term *effect) {
    Pending pending = {0};
    if (effect->child_count)
        pending.value = semantics_evaluate(&machine->semantics, effect->children[term_is(effect, OP_SET)]);
    if (term_is(effect, OP_STORE) || term_is(effect, OP_BRCOND))
        pending.address = term_is(effect, OP_STORE)
                              ? access_address(machine, effect->children[1])
                              : semantics_evaluate(&machine->semantics, effect->children[1]).words[0];
    else
        pending.address = pending.value.words[0];
    return pending;
}

static void set_target(TestMachine *machine, const Term *target, const Datum *value, Held *outputs) {
    if (term_is(target, OP_REGISTER)) {
        const TargetRegister *reg = term_register(&machine->terms, target);
        Held held = hold(machine, value, target->type, class_of_register(machine, reg, target->type), reg->size);
        write_register(machine, reg, &held.bits);
    } else if (term_is(target, OP_OPERAND)) {
        const TargetClass *class = machine->signature->operands[target->value].register_class;
        outputs[target->value] = hold(machine, value, target->type, class, class_width(class));
    } else if (term_is(target, OP_EXTRACT_SUBREG) && term_is(target->children[0], OP_OPERAND)) {
        datum_overlay(&outputs[target->children[0]->value].bits, index_of(machine, target)->offset, target->type->size,
                      value);
    } else {
        machine->semantics.obstacle = "an effect sets a part of a part of a register";
    }
}

static void commit(TestMachine *machine, const Term *effect, const Pending *pending, Held *outputs) {
    Deeds *deeds = &machine->deeds;
    if (term_is(effect, OP_SET)) {
        set_target(machine, effect->children[0], &pending->value, outputs);
    } else if (term_is(effect, OP_STORE)) {
        for (uint32_t size = (effect->children[0]->type->size + 7) / 8, i = 0; i < size; i++)
            ARRAY_PUSH(&deeds->stores, (StoredByte){byte_address(machine, pending->address, size, i),
                                                    (uint8_t)datum_get(&pending->value, 8 * i, 8)});
    } else if (term_is(effect, OP_FENCE)) {
        deeds->has_fence = true;
    } else if (!term_is(effect, OP_BRCOND) || pending->value.words[0]) {
        deeds->transfer = term_is(effect, OP_CALL)       ? TRANSFER_CALL
                          : term_is(effect, OP_TAILCALL) ? TRANSFER_TAIL
                          : term_is(effect, OP_RET)      ? TRANSFER_RETURN
                          : term_is(effect, OP_TRAP)     ? TRANSFER_TRAP
                                                         : TRANSFER_JUMP;
        deeds->destination = deeds->transfer == TRANSFER_RETURN ? 0 : pending->address;
    }
}

void machine_perform(TestMachine *machine, const Term *effect) {
    Pending pending = prepare(machine, effect);
    commit(machine, effect, &pending, NULL);
}

// ---- Outputs ----

// `mode` is that of the operand for which the term is given, if it is one.
static Held run(TestMachine *machine, const Term *term, const TargetMode *mode);

// Modes come last, because one may set flags that must last until the instruction.
static void run_inputs(TestMachine *machine, const Term *user, const TargetSignature *signature, Held *operands) {
    for (int modes = 0; modes < 2; modes++) {
        for (uint32_t i = 0; i < user->child_count; i++) {
            const TargetOperand *operand = &signature->operands[signature->output_count + i];
            if ((operand->mode != NULL) != modes)
                continue;
            Held held = run(machine, user->children[i], operand->mode);
            const TargetClass *class = operand->register_class;
            if (class || operand->mode)
                held = move_to(machine, held, user->children[i]->type, class, class_width(class));
            operands[operand->index] = held;
        }
    }
}

static void check_immediates(TestMachine *machine, const char *user, const Behaviour *behaviour) {
    for (uint32_t i = 0; i < machine->signature->operand_count; i++) {
        const Held *held = &machine->operands[i];
        if (held->is_number && !formula_accepts(behaviour->accepts[i], held->number) && !machine->complaint.length)
            text_format(&machine->complaint, "%s is given %" PRId64 " for $%s, which %s does not accept", user,
                        held->number, machine->signature->operands[i].name->text,
                        machine->signature->operands[i].record->name->text);
    }
}

static void run_effects(TestMachine *machine, const TargetInstruction *instruction, const Behaviour *behaviour,
                        Held *operands) {
    Pending pending[MOST_EFFECTS];
    machine->alignment = (uint64_t)instruction->alignment;
    for (uint32_t i = 0; i < behaviour->effect_count; i++)
        pending[i] = prepare(machine, behaviour->effects[i]);
    for (uint32_t i = 0; i < instruction->defs.count; i++) {
        Datum junk = semantics_junk(&machine->semantics, instruction->defs.items[i]->size);
        write_register(machine, instruction->defs.items[i], &junk);
    }
    for (uint32_t i = 0; i < behaviour->effect_count; i++)
        commit(machine, behaviour->effects[i], &pending[i], operands);
}

static Held run_instruction(TestMachine *machine, const Term *term) {
    const TargetInstruction *instruction = machine->lint->selection->variants.items[term->value].instruction;
    const TargetSignature *signature = &instruction->signature;
    const TypedInstruction *typed = &machine->lint->rules->instructions[instruction->id];
    const Behaviour *behaviour =
        behaviour_of(machine, signature, typed->effects, typed->effect_count, typed->operand_types);
    if (instruction->has_side_effects)
        machine->semantics.obstacle =
            arena_format(&machine->semantics.arena, "%s does more than its effects say", instruction->name);

    Held operands[VARIANT_OPERAND_LIMIT];
    run_inputs(machine, term, signature, operands);
    for (uint32_t i = 0; i < signature->output_count; i++) {
        uint32_t width = class_width(signature->operands[i].register_class);
        operands[i] = (Held){.bits = semantics_junk(&machine->semantics, width), .width = width};
    }
    machine->signature = signature;
    machine->operands = operands;
    check_immediates(machine, instruction->name, behaviour);
    // What follows a branch that is taken does not run.
    if (machine->deeds.transfer == TRANSFER_NONE)
        run_effects(machine, instruction, behaviour, operands);
    machine->operands = NULL;

    Held result = signature->output_count ? operands[term->detail] : (Held){0};
    result.offset =
        signature->output_count ? place_in(signature->operands[term->detail].register_class, term->type) : 0;
    return result;
}

static Held run_form(TestMachine *machine, const Term *term, const TargetMode *mode) {
    const TargetForm *form = NULL;
    for (uint32_t i = 0; mode && i < mode->forms.count; i++)
        if (machine->lint->selection->variants.first_of_form[mode->forms.items[i]->id] == term->value)
            form = mode->forms.items[i];
    if (!form) {
        machine->semantics.obstacle = "a form is neither an operand nor the result";
        return (Held){0};
    }
    const TypedForm *typed = &machine->lint->rules->forms[form->id];
    const Behaviour *behaviour = behaviour_of(machine, &form->signature, &typed->meaning, 1, typed->operand_types);
    Held operands[VARIANT_OPERAND_LIMIT];
    run_inputs(machine, term, &form->signature, operands);
    machine->signature = &form->signature;
    machine->operands = operands;
    machine->alignment = 1;
    check_immediates(machine, form->name, behaviour);
    Held meaning = {.bits = semantics_evaluate(&machine->semantics, behaviour->effects[0]), .width = mode->type->size};
    machine->operands = NULL;
    return meaning;
}

static Held run_variable(TestMachine *machine, const Term *term) {
    const RuleVariable *binding = &machine->rule->variables[term->value];
    const Input *input = &machine->inputs[term->value];
    if (binding->kind == BINDING_STEP)
        return machine->steps[term->value];
    if (binding->kind == BINDING_CONSTANT)
        return (Held){.is_number = true, .number = input->number};
    if (binding->kind != BINDING_NONTERMINAL)
        return (Held){.is_symbol = true, .number = (int64_t)input->value.words[0]};
    if (binding->nonterminal->flag)
        write_register(machine, binding->nonterminal->flag, &input->value);
    return hold(machine, &input->value, binding->type, binding->nonterminal->bank,
                class_width(binding->nonterminal->bank));
}

static int64_t relocate(void *context, const Term *leaf) {
    Question *question = context;
    TestMachine *machine = (TestMachine *)question->semantics;
    if (term_is(leaf, OP_TABLE_ENTRY)) {
        machine->table_contents = (uint64_t)inputs_answer(question, leaf->children[0]);
        return TABLE_ENTRY_ADDRESS;
    }
    const Target *target = machine->lint->target;
    RecordList abis = records_instances(target->records, records_class(target->records, "ABI"));
    const TargetRegister *pointer =
        abis.count ? target_register(target, value_as_def(record_get(abis.items[0], "ThreadPointer"))) : NULL;
    if (!term_is(leaf, OP_THREAD_OFFSET) || !pointer)
        return 0;
    return (int64_t)((uint64_t)inputs_answer(question, leaf->children[0]) -
                     read_register(machine, pointer, NULL).bits.words[0]);
}

static Held run_transform(TestMachine *machine, const Term *term) {
    const TermTransform *transform = &machine->lint->selection->terms.transforms.items[term->value];
    const Term *argument = term->children[0];
    Held held = run(machine, argument, NULL);
    Input subject = {.value = {{(uint64_t)held.number}}, .known = UINT64_MAX};
    if (term_is(argument, OP_VARIABLE))
        subject = machine->inputs[argument->value];
    // The assembler applies it to the whole address. The compiler sees only the offset.
    bool is_relocation = held.is_symbol && *transform->spelling;
    subject.number = held.is_number || is_relocation ? held.number : 0;
    Question question = {&machine->semantics, machine->inputs, &subject, relocate, 0};
    return (Held){
        .is_number = !is_relocation, .is_symbol = is_relocation, .number = inputs_answer(&question, transform->value)};
}

static Held run_part(TestMachine *machine, const Term *term) {
    const TargetIndex *index = index_of(machine, term);
    Held first = run(machine, term->children[0], NULL);
    if (term_is(term, OP_EXTRACT_SUBREG))
        return (Held){.bits = datum_slice(&first.bits, index->offset, index->size), .width = index->size};
    uint32_t reach = index->offset + index->size;
    Held whole = {.width = term->type->size > reach ? term->type->size : reach};
    if (term_is(term, OP_INSERT_SUBREG)) {
        whole = first;
        whole.width = whole.width > reach ? whole.width : reach;
        first = run(machine, term->children[1], NULL);
    } else if (!index->clears_rest || !term_is(term->children[0], OP_INSTRUCTION)) {
        whole.bits = semantics_junk(&machine->semantics, whole.width);
    }
    datum_overlay(&whole.bits, index->offset, index->size, &first.bits);
    return whole;
}

static Held run_set(TestMachine *machine, const Term *term) {
    const TargetRegister *reg = term_register(&machine->terms, term->children[0]);
    const TargetType *type = term->children[1]->type;
    Held held =
        move_to(machine, run(machine, term->children[1], NULL), type, class_of_register(machine, reg, type), reg->size);
    write_register(machine, reg, &held.bits);
    return held;
}

static Held run_materialise(TestMachine *machine, const Term *term) {
    const TargetClass *bank = machine->lint->selection->nonterminals[term->value].bank;
    Datum value = semantics_constant(&machine->semantics, term->type, run(machine, term->children[0], NULL).number);
    return hold(machine, &value, term->type, bank, class_width(bank));
}

static Held run(TestMachine *machine, const Term *term, const TargetMode *mode) {
    if (term_is(term, OP_VARIABLE))
        return run_variable(machine, term);
    if (term_is(term, OP_INSTRUCTION))
        return run_instruction(machine, term);
    if (term_is(term, OP_CONSTANT))
        return (Held){.is_number = true, .number = term->value};
    if (term_is(term, OP_FORM))
        return run_form(machine, term, mode);
    if (term_is(term, OP_STEPS)) {
        for (uint32_t i = 0; i + 1 < term->child_count; i++)
            run(machine, term->children[i], NULL);
        return run(machine, term->children[term->child_count - 1], mode);
    }
    if (term_is(term, OP_REGISTER))
        return read_register(machine, term_register(&machine->terms, term), term->type);
    if (term_is(term, OP_TRANSFORM))
        return run_transform(machine, term);
    if (term_is(term, OP_SET))
        return run_set(machine, term);
    if (term_is(term, OP_MATERIALISE))
        return run_materialise(machine, term);
    if (term_is(term, OP_NAME))
        return machine->steps[term->value] = run(machine, term->children[0], mode);
    if (term_is(term, OP_UNDEF))
        return (Held){.bits = semantics_junk(&machine->semantics, DATUM_BITS), .width = term->type->size};
    return run_part(machine, term);
}

Datum machine_run_output(TestMachine *machine) {
    const SelectionRule *rule = machine->rule;
    Held held = run(machine, rule->output, rule->result ? rule->result->mode : NULL);
    return value_of(&held, rule->pattern->type);
}

void machine_reset(TestMachine *machine) {
    machine->registers.count = machine->deeds.stores.count = 0;
    machine->deeds = (Deeds){.stores = machine->deeds.stores};
    machine->complaint.length = 0;
    machine->is_misaligned = false;
}

void machine_start(TestMachine *machine, const Lint *lint) {
    *machine = (TestMachine){.semantics = {.target = lint->target, .leaf = evaluate_leaf},
                             .lint = lint,
                             .terms = {.target = lint->target, .diagnostics = lint->diagnostics}};
}

void machine_free(TestMachine *machine) {
    semantics_free(&machine->semantics);
    terms_free(&machine->terms);
    map_free(&machine->behaviours);
    map_free(&machine->wholes);
    ARRAY_FREE(&machine->registers);
    ARRAY_FREE(&machine->deeds.stores);
    text_free(&machine->complaint);
}
