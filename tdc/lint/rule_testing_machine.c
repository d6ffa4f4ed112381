// Runs a rule's output by the effects of its instructions, in the order in which the selector would write them.
#include "tdc/lint/rule_testing_machine.h"

#include "tdc/target/spaces.h"

// Above every symbol, and within reach of any relocation.
enum { TABLE_ENTRY_ADDRESS = 0x41234568, MOST_EFFECTS = 32, TRANSFER_BITS = 3 };

static Datum overlay(const TestMachine *machine, Datum whole, uint32_t offset, Datum part) {
    return datum_overlay(machine->semantics.algebra, whole, offset, part);
}

// ---- Formulas ----

static Datum answer(void *context, const Term *leaf) {
    Question *question = context;
    if (term_is(leaf, OP_VARIABLE))
        return question->inputs[leaf->value].number;
    if (term_is(leaf, OP_WIDTH))
        return datum_of_integer(question->width);
    if (!term_is(leaf, OP_KNOWN_ZEROS) && !term_is(leaf, OP_KNOWN_ONES))
        return question->others ? question->others(question, leaf) : datum_of_integer(0);

    const Term *about = leaf->children[0];
    const Input *input = term_is(about, OP_VARIABLE) ? &question->inputs[about->value] : question->subject;
    if (!input)
        return datum_of_integer(0);
    Datum known = datum_and(input->known, datum_of(number_mask(input->type ? input->type->size : 64), 64));
    Datum ones = datum_resize(input->value, 64);
    return datum_and(term_is(leaf, OP_KNOWN_ONES) ? ones : datum_not(ones), known);
}

Datum inputs_answer(Question *question, const Term *formula) {
    Datum value = question->subject ? question->subject->number : datum_of_integer(0);
    return formula_compute(formula, value, answer, question);
}

// ---- Memory ----

static Datum byte_address(const TestMachine *machine, const Term *access, Datum address, uint32_t size,
                          uint32_t significance) {
    const Target *target = machine->lint->target;
    uint32_t width = target_space(target, access->value)->address_type->size;
    uint32_t shift = spaces_shift(target, access->value);
    uint32_t offset = target->big_endian ? size - 1 - significance : significance;
    Datum within = datum_add(datum_resize(address, width), datum_of(offset >> shift, width));
    if (shift)
        within = datum_join(machine->semantics.algebra, within, datum_of(offset % (1U << shift), shift));
    within = datum_resize(within, 64);
    return access->value ? datum_xor(within, datum_of((Number)access->value << SPACE_SHIFT, 64)) : within;
}

Datum machine_byte_after(const TestMachine *machine, const Deeds *deeds, Datum address) {
    Algebra *algebra = machine->semantics.algebra;
    Datum byte = algebra->first_byte(algebra, address);
    for (uint32_t i = 0; i < deeds->stores.count; i++) {
        const StoredByte *stored = &deeds->stores.items[i];
        byte = datum_choose(datum_and(stored->happens, datum_equal(stored->address, address)), stored->value, byte);
    }
    return byte;
}

static Datum evaluate_address(TestMachine *machine, const Term *address) {
    return datum_resize(semantics_evaluate(&machine->semantics, address), 64);
}

static Datum access_address(TestMachine *machine, const Term *access) {
    Datum value = evaluate_address(machine, access->children[term_is(access, OP_STORE)]);
    uint64_t alignment = machine->alignment >> spaces_shift(machine->lint->target, access->value);
    if (alignment > 1) {
        Datum excess = datum_combine(PRIMITIVE_REMAINDER, value, datum_of(alignment, 64));
        machine->is_misaligned =
            datum_or(machine->is_misaligned, datum_and(machine->is_running, datum_is_nonzero(excess)));
    }
    return value;
}

static Datum load(TestMachine *machine, const Term *term) {
    Datum address = access_address(machine, term), loaded = {0};
    for (uint32_t size = (term->type->size + 7) / 8, i = 0; i < size; i++) {
        Datum byte = machine_byte_after(machine, &machine->deeds, byte_address(machine, term, address, size, i));
        loaded = datum_join(machine->semantics.algebra, byte, loaded);
    }
    if (!machine->table_contents.width || term->value)
        return datum_resize(loaded, term->type->size);
    return datum_choose(datum_equals_number(address, TABLE_ENTRY_ADDRESS),
                        datum_resize(machine->table_contents, term->type->size),
                        datum_resize(loaded, term->type->size));
}

static void store(TestMachine *machine, const Term *effect, Datum address, Datum value) {
    for (uint32_t size = (value.width + 7) / 8, i = 0; i < size; i++)
        ARRAY_PUSH(&machine->deeds.stores,
                   (StoredByte){machine->is_running, byte_address(machine, effect, address, size, i),
                                datum_slice(value, 8 * i, 8)});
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

static Datum first_state(TestMachine *machine, const TargetRegister *whole) {
    Algebra *algebra = machine->semantics.algebra;
    Datum bits = whole->size ? algebra->first_register(algebra, whole->id, whole->size) : (Datum){0};
    for (uint32_t i = 0; i < machine->kept_zero.count; i++) {
        const TargetRegister *kept = machine->kept_zero.items[i].reg;
        if (whole_of(machine, kept)->reg == whole)
            bits = overlay(machine, bits, whole_of(machine, kept)->offset, datum_of(0, kept->size));
    }
    return bits;
}

static Datum *state_of(TestMachine *machine, const TargetRegister *whole) {
    for (uint32_t i = 0; i < machine->registers.count; i++)
        if (machine->registers.items[i].reg == whole)
            return &machine->registers.items[i].bits;
    ARRAY_PUSH(&machine->registers, (RegisterState){whole, first_state(machine, whole)});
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
    held.bits = reg->is_constant ? datum_of(0, reg->size)
                                 : datum_slice(*state_of(machine, whole->reg), whole->offset, reg->size);
    return held;
}

static void write_register(TestMachine *machine, const TargetRegister *reg, Datum bits) {
    const Whole *whole = whole_of(machine, reg);
    Datum *state = state_of(machine, whole->reg);
    if (whole->clears_rest)
        *state = datum_of(0, state->width);
    *state = overlay(machine, *state, whole->offset, datum_resize(bits, reg->size));
    for (uint32_t i = 0; i < machine->kept_zero.count; i++) {
        RegisterState *kept = &machine->kept_zero.items[i];
        if (target_registers_overlap(kept->reg, reg))
            kept->bits = datum_choose(machine->is_running, read_register(machine, kept->reg, NULL).bits, kept->bits);
    }
}

// A register of `width` bits, of which only the value is determined.
static Held hold(TestMachine *machine, Datum value, const TargetType *type, const TargetClass *class, uint32_t width) {
    uint32_t size = type && type->size ? type->size : width;
    Held held = {.width = width > size ? width : size, .offset = place_in(class, type)};
    if (held.width > WIDEST_VALUE)
        machine->semantics.obstacle = "it uses a register of more than 512 bits";
    held.bits =
        overlay(machine, semantics_junk(&machine->semantics, held.width), held.offset, datum_resize(value, size));
    return held;
}

static uint32_t class_width(const TargetClass *class) {
    return class && class->members.count ? class->members.items[0]->size : 0;
}

static Datum value_of(const Held *held, const TargetType *type) {
    return datum_slice(held->bits, held->offset, type && type->size ? type->size : held->width);
}

// What a copy into a register of the class gives.
static Held move_to(TestMachine *machine, Held held, const TargetType *type, const TargetClass *class, uint32_t width) {
    if (held.width == width && held.offset == place_in(class, type))
        return held;
    return hold(machine, value_of(&held, type), type, class, width);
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
    return datum_slice(held->bits, offset, term->type && term->type->size ? term->type->size : held->width);
}

// Each symbol has its own locator, at an unknown place. An id beyond the registers gives both sides the same unknown.
static Datum locator_of(TestMachine *machine, const Term *symbol) {
    Algebra *algebra = machine->semantics.algebra;
    Datum unknown = algebra->first_register(algebra, machine->lint->target->registers.count, 64);
    return datum_xor(evaluate_address(machine, symbol), unknown);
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
    if (term_is(term, OP_THREAD_LOCATOR))
        return locator_of(machine, term->children[0]);
    if (term_is(term, OP_NEXT_ADDRESS))
        return semantics_junk(semantics, term->type->size);
    if (term_is(term, OP_EXTRACT_SUBREG)) {
        Datum whole = semantics_evaluate(semantics, term->children[0]);
        return datum_slice(whole, index_of(machine, term)->offset, term->type->size);
    }
    semantics->obstacle = arena_format(&semantics->arena, "tdc cannot compute %s there", operator_name(term->op));
    return (Datum){0};
}

// An effect whose operands have been read, and that has yet to happen.
typedef struct {
    Datum value, address;
} Pending;

static Pending prepare(TestMachine *machine, const Term *effect) {
    Pending pending = {0};
    if (effect->child_count)
        pending.value = semantics_evaluate(&machine->semantics, effect->children[term_is(effect, OP_SET)]);
    if (term_is(effect, OP_STORE))
        pending.address = access_address(machine, effect);
    else if (term_is(effect, OP_BRCOND))
        pending.address = evaluate_address(machine, effect->children[1]);
    else
        pending.address = datum_resize(pending.value, 64);
    return pending;
}

static void set_target(TestMachine *machine, const Term *target, Datum value, Held *outputs) {
    if (term_is(target, OP_REGISTER)) {
        const TargetRegister *reg = term_register(&machine->terms, target);
        Held held = hold(machine, value, target->type, class_of_register(machine, reg, target->type), reg->size);
        write_register(machine, reg, held.bits);
    } else if (term_is(target, OP_OPERAND)) {
        const TargetClass *class = machine->signature->operands[target->value].register_class;
        outputs[target->value] = hold(machine, value, target->type, class, class_width(class));
    } else if (term_is(target, OP_EXTRACT_SUBREG) && term_is(target->children[0], OP_OPERAND)) {
        Datum *bits = &outputs[target->children[0]->value].bits;
        *bits = overlay(machine, *bits, index_of(machine, target)->offset, datum_resize(value, target->type->size));
    } else {
        machine->semantics.obstacle = "an effect sets a part of a part of a register";
    }
}

static ControlTransfer transfer_of(Operator op) {
    switch (op) {
    case OP_CALL: return TRANSFER_CALL;
    case OP_TAILCALL: return TRANSFER_TAIL;
    case OP_RET: return TRANSFER_RETURN;
    case OP_TRAP: return TRANSFER_TRAP;
    default: return TRANSFER_JUMP;
    }
}

static void transfer_control(TestMachine *machine, Operator op, const Pending *pending) {
    Deeds *deeds = &machine->deeds;
    Datum goes =
        op == OP_BRCOND ? datum_and(machine->is_running, datum_resize(pending->value, 1)) : machine->is_running;
    deeds->transfer = datum_choose(goes, datum_of(transfer_of(op), TRANSFER_BITS), deeds->transfer);
    deeds->destination = datum_choose(goes, op == OP_RET ? datum_of_integer(0) : pending->address, deeds->destination);
}

// Any effect but a `set`.
static void perform(TestMachine *machine, const Term *effect, const Pending *pending) {
    if (term_is(effect, OP_STORE))
        store(machine, effect, pending->address, pending->value);
    else if (term_is(effect, OP_FENCE))
        machine->deeds.has_fence = datum_or(machine->deeds.has_fence, machine->is_running);
    else
        transfer_control(machine, effect->op, pending);
}

void machine_perform(TestMachine *machine, const Term *effect) {
    Pending pending = prepare(machine, effect);
    perform(machine, effect, &pending);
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
        if (!held->is_number || !behaviour->accepts[i])
            continue;
        Datum is_refused = datum_equals_number(formula_compute(behaviour->accepts[i], held->number, NULL, NULL), 0);
        ARRAY_PUSH(&machine->immediates,
                   (GivenImmediate){user, &machine->signature->operands[i], held->number, is_refused});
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
        write_register(machine, instruction->defs.items[i], junk);
    }
    // A register is set even after a branch that may have been taken, since nothing then looks at it.
    for (uint32_t i = 0; i < behaviour->effect_count; i++) {
        const Term *effect = behaviour->effects[i];
        if (term_is(effect, OP_SET))
            set_target(machine, effect->children[0], pending[i].value, operands);
        else
            perform(machine, effect, &pending[i]);
    }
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
    machine->is_running = datum_equals_number(machine->deeds.transfer, TRANSFER_NONE);
    if (!datum_is(machine->is_running, false))
        run_effects(machine, instruction, behaviour, operands);
    machine->operands = NULL;

    const SelectionRule *rule = machine->rule;
    if (rule->companion)
        machine->companion = value_of(&operands[rule->companion_output], rule->companion->type);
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
        return (Held){.is_symbol = true, .number = datum_resize(input->value, 64)};
    if (binding->nonterminal->flag)
        write_register(machine, binding->nonterminal->flag, input->value);
    return hold(machine, input->value, binding->type, binding->nonterminal->bank,
                class_width(binding->nonterminal->bank));
}

static Datum relocate(void *context, const Term *leaf) {
    Question *question = context;
    TestMachine *machine = (TestMachine *)question->semantics;
    if (term_is(leaf, OP_TABLE_ENTRY)) {
        machine->table_contents = inputs_answer(question, leaf->children[0]);
        return datum_of_integer(TABLE_ENTRY_ADDRESS);
    }
    const Target *target = machine->lint->target;
    RecordList abis = records_instances(target->records, records_class(target->records, "ABI"));
    const TargetRegister *pointer =
        abis.count ? target_register(target, value_as_def(record_get(abis.items[0], "ThreadPointer"))) : NULL;
    if (!term_is(leaf, OP_THREAD_OFFSET) || !pointer)
        return datum_of_integer(0);
    return datum_subtract(inputs_answer(question, leaf->children[0]),
                          datum_resize(read_register(machine, pointer, NULL).bits, 64));
}

static Held run_transform(TestMachine *machine, const Term *term) {
    const TermTransform *transform = &machine->lint->selection->terms.transforms.items[term->value];
    const Term *argument = term->children[0];
    Held held = run(machine, argument, NULL);
    Input subject = {.value = held.number, .known = datum_of_integer(-1)};
    if (term_is(argument, OP_VARIABLE))
        subject = machine->inputs[argument->value];
    // The assembler applies it to the whole address. The compiler sees only the offset.
    bool is_relocation = held.is_symbol && *transform->spelling;
    subject.number = held.is_number || is_relocation ? held.number : datum_of_integer(0);
    Question question = {&machine->semantics, machine->inputs, &subject, relocate, 0};
    return (Held){
        .is_number = !is_relocation, .is_symbol = is_relocation, .number = inputs_answer(&question, transform->value)};
}

static Held run_part(TestMachine *machine, const Term *term) {
    const TargetIndex *index = index_of(machine, term);
    Held first = run(machine, term->children[0], NULL);
    if (term_is(term, OP_EXTRACT_SUBREG))
        return (Held){.bits = datum_slice(first.bits, index->offset, index->size), .width = index->size};
    uint32_t reach = index->offset + index->size;
    Held whole = {.width = term->type->size > reach ? term->type->size : reach};
    if (term_is(term, OP_INSERT_SUBREG)) {
        whole = first;
        whole.width = whole.width > reach ? whole.width : reach;
        first = run(machine, term->children[1], NULL);
    } else if (!index->clears_rest || !term_is(term->children[0], OP_INSTRUCTION)) {
        whole.bits = semantics_junk(&machine->semantics, whole.width);
    }
    whole.bits = overlay(machine, whole.bits, index->offset, datum_resize(first.bits, index->size));
    return whole;
}

static Held run_set(TestMachine *machine, const Term *term) {
    const TargetRegister *reg = term_register(&machine->terms, term->children[0]);
    const TargetType *type = term->children[1]->type;
    Held held =
        move_to(machine, run(machine, term->children[1], NULL), type, class_of_register(machine, reg, type), reg->size);
    machine->is_running = datum_equals_number(machine->deeds.transfer, TRANSFER_NONE);
    write_register(machine, reg, held.bits);
    return held;
}

static Held run_materialise(TestMachine *machine, const Term *term) {
    const TargetClass *bank = machine->lint->selection->nonterminals[term->value].bank;
    const Term *child = term->children[0];
    // A rule on halves leaves operations, and not only numbers, to be selected in their turn.
    Datum value = machine->rule->is_on_halves ? semantics_evaluate(&machine->semantics, child)
                                              : semantics_constant(&machine->semantics, term->type,
                                                                   datum_resize(run(machine, child, NULL).number, 64));
    return hold(machine, value, term->type, bank, class_width(bank));
}

static Held run(TestMachine *machine, const Term *term, const TargetMode *mode) {
    if (term_is(term, OP_VARIABLE))
        return run_variable(machine, term);
    if (term_is(term, OP_INSTRUCTION))
        return run_instruction(machine, term);
    if (term_is(term, OP_CONSTANT))
        return (Held){.is_number = true, .number = datum_of_integer(term->value)};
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
        return (Held){.bits = semantics_junk(&machine->semantics, WIDEST_VALUE), .width = term->type->size};
    return run_part(machine, term);
}

Datum machine_run_output(TestMachine *machine) {
    const SelectionRule *rule = machine->rule;
    Held held = run(machine, rule->output, rule->result ? rule->result->mode : NULL);
    return value_of(&held, rule->pattern->type);
}

void machine_reset(TestMachine *machine) {
    machine->registers.count = machine->deeds.stores.count = 0;
    machine->deeds = (Deeds){machine->deeds.stores, datum_of(TRANSFER_NONE, TRANSFER_BITS), datum_of_integer(0),
                             datum_of_truth(false)};
    machine->immediates.count = 0;
    for (uint32_t i = 0; i < machine->kept_zero.count; i++)
        machine->kept_zero.items[i].bits = datum_of(0, machine->kept_zero.items[i].reg->size);
    machine->table_contents = (Datum){0};
    machine->is_running = datum_of_truth(true);
    machine->is_misaligned = machine->semantics.is_undefined = datum_of_truth(false);
}

void machine_start(TestMachine *machine, const Lint *lint, Algebra *algebra) {
    *machine = (TestMachine){.semantics = semantics_new(lint->target, algebra, evaluate_leaf),
                             .lint = lint,
                             .terms = {.target = lint->target, .diagnostics = lint->diagnostics}};
    for (uint32_t i = 0; i < lint->target->registers.count; i++)
        if (lint->target->registers.items[i]->is_kept_zero)
            ARRAY_PUSH(&machine->kept_zero, (RegisterState){.reg = lint->target->registers.items[i]});
}

void machine_free(TestMachine *machine) {
    semantics_free(&machine->semantics);
    terms_free(&machine->terms);
    map_free(&machine->behaviours);
    map_free(&machine->wholes);
    ARRAY_FREE(&machine->registers);
    ARRAY_FREE(&machine->kept_zero);
    ARRAY_FREE(&machine->deeds.stores);
    ARRAY_FREE(&machine->immediates);
}
