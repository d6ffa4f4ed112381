// Writes the instructions of a tile, by running its rule's output.
#include "select/selector.h"

#include "support/bits.h"

// A wide constant is made from a shorter one. Rules that never get shorter would go on for ever.
enum { DEEPEST_CONSTANT = 64, MOST_OPERANDS = 32, MOST_BUILT = 16 };

typedef struct {
    Tile tile;
    CodeOperand named[MAXIMUM_VARIABLES];
    // The nodes that were made for the expressions under an OP_MATERIALISE.
    struct {
        const Expression *expression;
        NodeId node;
    } built[MOST_BUILT];
    uint32_t built_count;
} Output;

// The operands of an instruction as they are gathered, with the variant that its modes' forms amount to.
typedef struct {
    CodeOperand items[MOST_OPERANDS];
    uint32_t count;
    ModeOperand value_mode;
} GatheredOperands;

static CodeOperand evaluate(Selector *selector, Output *output, const Expression *expression);

static CodeOperand new_virtual(Selector *selector, ValueType type) {
    return (CodeOperand){.kind = CODE_VIRTUAL, .id = code_new_virtual(selector->code, type)};
}

static CodeOperand written(CodeOperand operand) {
    operand.flags |= CODE_WRITTEN;
    return operand;
}

void cg_output_copy(Selector *selector, CodeOperand to, CodeOperand from) {
    selector_append(selector, OPCODE_COPY, (CodeOperand[]){written(to), from}, 2);
}

CodeOperand cg_output_copy_to_virtual(Selector *selector, CodeOperand from, ValueType type) {
    CodeOperand to = new_virtual(selector, type);
    cg_output_copy(selector, to, from);
    return to;
}

static CodeOperand undefined(Selector *selector, ValueType type) {
    CodeOperand result = new_virtual(selector, type);
    selector_append(selector, OPCODE_UNDEFINED, (CodeOperand[]){written(result)}, 1);
    return result;
}

// A value in a register that the next instruction may overwrite is moved to one of its own.
static CodeOperand kept(Selector *selector, CodeOperand value, ValueType type) {
    bool fleeting = value.kind == CODE_PHYSICAL && !selector->machine->registers->registers[value.id].reserved;
    return fleeting && type != TYPE_CONDITION ? cg_output_copy_to_virtual(selector, value, type) : value;
}

static CodeOperand materialise(Selector *selector, NodeId id, uint32_t slot) {
    const Node *node = selector_node(selector, id);
    if (node->op == OP_REGISTER)
        return code_physical((PhysicalRegister)node->detail, 0);
    if (node->op == OP_UNDEF)
        return undefined(selector, node->type);
    if (!selector_state(selector, id)->labels)
        cg_label_node(selector, id);
    if (selector_choices(selector, id)[slot].is_pending)
        cg_label_mode(selector, id, slot);
    uint16_t rule = selector_choices(selector, id)[slot].rule;
    if (rule == NO_RULE)
        cg_reduce_report_gap(selector, id);
    if (++selector->constant_depth > DEEPEST_CONSTANT)
        cg_fail_at(&selector->context->failure, selector->line, "the rule at %s makes a constant from itself",
                   selector->machine->rules[rule].origin);
    CodeOperand location = cg_output_tile(selector, rule, id);
    selector->constant_depth--;
    return location;
}

// A copy of the stack pointer that was made before a loop is no use to an operand that can only be that register.
static bool has_only_reserved(const Selector *selector, NodeId id, uint32_t slot) {
    ClassId class = selector_slot(selector, selector_state(selector, id)->type, slot)->register_class;
    return selector_node(selector, id)->op == OP_REGISTER && !selector->machine->registers->classes[class].order_count;
}

CodeOperand cg_output_location(Selector *selector, NodeId id, uint32_t slot) {
    const NodeState *state = selector_state(selector, id);
    if (!state->is_blockless || state->span == selector->span)
        return state->location;
    if (state->hoisted_location && state->hoisted_to == selector->blocks[selector->block].constant_home &&
        !has_only_reserved(selector, id, slot))
        return (CodeOperand){.kind = CODE_VIRTUAL, .id = state->hoisted_location};
    CodeOperand location = materialise(selector, id, slot);
    selector_state(selector, id)->location = location;
    selector_state(selector, id)->span = selector->span;
    return location;
}

VirtualRegister cg_output_virtual(Selector *selector, NodeId id, uint32_t slot) {
    CodeOperand location = cg_output_location(selector, id, slot);
    if (location.kind != CODE_VIRTUAL || location.part)
        location = cg_output_copy_to_virtual(selector, location, selector_node(selector, id)->type);
    return location.id;
}

static void find_inner_tile(const Selector *selector, const Tile *tile, uint32_t variable, Tile *inner) {
    cg_match_again(selector, tile_inner_rule(selector, tile, variable), tile->nodes[variable], inner);
}

static bool changes(const Machine *machine, const Expression *output, PhysicalRegister physical) {
    if (output->op == OP_INSTRUCTION)
        for (const PhysicalRegister *def = machine->instructions[PAIR_FIRST(output->value)].implicit_defs; *def; def++)
            if (*def == physical)
                return true;
    for (uint32_t i = 0; i < output->child_count; i++)
        if (changes(machine, expression_child(machine, output, i), physical))
            return true;
    return false;
}

// The register that is kept zero is no zero to a rule that changes it.
static void make_constant(Selector *selector, const Tile *outermost, NodeId id, uint32_t slot) {
    const Machine *machine = selector->machine;
    CodeOperand location = cg_output_location(selector, id, slot);
    if (location.kind == CODE_PHYSICAL && machine->registers->registers[location.id].kept_zero &&
        changes(machine, expression_at(machine, outermost->rule->output), (PhysicalRegister)location.id)) {
        location = cg_output_copy_to_virtual(selector, location, selector_node(selector, id)->type);
        selector_state(selector, id)->location = location;
    }
}

// Making a constant may change the flags or a fixed register, so all are made before the tile's own instructions.
static void make_constants(Selector *selector, const Tile *outermost, const Tile *tile) {
    for (uint32_t i = 0; i < tile->rule->variable_count; i++) {
        const Nonterminal *nonterminal = tile_nonterminal(selector, tile, i);
        if (nonterminal && nonterminal->kind == NONTERMINAL_BANK) {
            make_constant(selector, outermost, tile->nodes[i], nonterminal->slot);
        } else if (nonterminal) {
            Tile inner;
            find_inner_tile(selector, tile, i, &inner);
            make_constants(selector, outermost, &inner);
        }
    }
}

void cg_output_constants(Selector *selector, uint16_t rule, NodeId root) {
    if (selector_state(selector, root)->has_no_constants)
        return;
    Tile tile;
    cg_match_again(selector, rule, root, &tile);
    make_constants(selector, &tile, &tile);
}

static bool is_mode(const Selector *selector, const Output *output, const Expression *input) {
    while (input->op == OP_STEPS)
        input = expression_child(selector->machine, input, input->child_count - 1U);
    const Nonterminal *nonterminal =
        input->op == OP_VARIABLE ? tile_nonterminal(selector, &output->tile, (uint32_t)input->value) : NULL;
    return input->op == OP_FORM || (nonterminal && nonterminal->kind == NONTERMINAL_MODE);
}

static inline CodeOperand read_variable(Selector *selector, const Output *output, uint32_t index);
static uint32_t gather_inputs(Selector *selector, Output *output, const Expression *user, GatheredOperands *operands);

// Appends the operands of a mode's form. The variants of the user count in a mixed radix, with a digit for each mode.
static uint32_t gather_mode(Selector *selector, Output *output, const Expression *mode, GatheredOperands *operands,
                            uint32_t variant) {
    const Machine *machine = selector->machine;
    if (mode->op == OP_FORM)
        return variant * PAIR_SECOND(mode->value) + PAIR_FIRST(mode->value) +
               gather_inputs(selector, output, mode, operands);
    if (mode->op == OP_STEPS) {
        const Rule *rule = output->tile.rule;
        bool already_set =
            cg_flags_have_compared(selector, &output->tile, mode) ||
            (rule->flags && cg_flags_hold(selector, expression_at(machine, rule->flags), output->tile.root));
        for (uint32_t i = 0; i + 1 < mode->child_count && !already_set; i++)
            evaluate(selector, output, expression_child(machine, mode, i));
        if (!already_set && selector->flags)
            cg_flags_note_comparison(selector, &output->tile, mode);
        return gather_mode(selector, output, expression_child(machine, mode, mode->child_count - 1U), operands,
                           variant);
    }
    Output inner;
    inner.built_count = 0;
    find_inner_tile(selector, &output->tile, (uint32_t)mode->value, &inner.tile);
    uint32_t first = operands->count;
    variant = gather_mode(selector, &inner, expression_at(machine, inner.tile.rule->output), operands, variant);
    if (mode->type != TYPE_CONDITION)
        operands->value_mode = (ModeOperand){inner.tile.root, first, operands->count};
    return variant;
}

// A variable in a physical register is in one that does not change, such as the frame pointer.
static inline CodeOperand plain_input(Selector *selector, Output *output, const Expression *input) {
    return input->op == OP_VARIABLE ? read_variable(selector, output, (uint32_t)input->value)
                                    : kept(selector, evaluate(selector, output, input), input->type);
}

// Modes come last, because one may set flags that must last until the instruction.
static uint32_t gather_inputs(Selector *selector, Output *output, const Expression *user, GatheredOperands *operands) {
    CodeOperand after_mode[MOST_OPERANDS];
    uint32_t modes = 0, first_mode = 0;
    for (uint32_t i = 0; i < user->child_count; i++) {
        const Expression *input = expression_child(selector->machine, user, i);
        if (is_mode(selector, output, input)) {
            modes |= 1U << i;
        } else if (modes) {
            after_mode[i] = plain_input(selector, output, input);
        } else {
            operands->items[operands->count++] = plain_input(selector, output, input);
            first_mode++;
        }
    }
    uint32_t variant = 0;
    for (uint32_t i = first_mode; i < user->child_count; i++) {
        if (modes >> i & 1)
            variant = gather_mode(selector, output, expression_child(selector->machine, user, i), operands, variant);
        else
            operands->items[operands->count++] = after_mode[i];
    }
    return variant;
}

// A reserved register is used where it stands, if the operand allows it and will not overwrite it.
static void admit_reserved_inputs(Selector *selector, const InstructionInfo *info, CodeOperand *operands) {
    for (uint32_t i = info->output_count; i < info->operand_count; i++) {
        const OperandInfo *operand = &info->operands[i];
        if (operands[i].kind == CODE_PHYSICAL &&
            (operand->tied_to != NO_OPERAND ||
             !cg_selector_class_has(selector, operand->register_class, (PhysicalRegister)operands[i].id)))
            operands[i] = cg_output_copy_to_virtual(selector, operands[i], operand->type);
    }
}

static CodeOperand write_instruction(Selector *selector, Output *output, const Expression *expression) {
    const Machine *machine = selector->machine;
    uint32_t first_variant = PAIR_FIRST(expression->value);
    uint32_t result = PAIR_SECOND(expression->value);
    GatheredOperands operands;
    operands.value_mode = (ModeOperand){0};
    operands.count = machine->instructions[first_variant].output_count;
    Opcode opcode = (Opcode)(first_variant + gather_inputs(selector, output, expression, &operands));

    const InstructionInfo *info = &machine->instructions[opcode];
    admit_reserved_inputs(selector, info, operands.items);
    for (uint32_t i = 0; i < info->output_count; i++) {
        bool is_result = i == result && expression->type != TYPE_NONE;
        operands.items[i] = written(new_virtual(selector, is_result ? expression->type : info->operands[i].type));
    }
    selector_append(selector, opcode, operands.items, operands.count)->rule =
        (uint16_t)(output->tile.rule - machine->rules + 1);
    if (info->properties & (INSTRUCTION_LOADS | INSTRUCTION_STORES))
        cg_accesses_describe(selector);
    if (selector->flags)
        cg_flags_note_instruction(selector, operands.value_mode);
    return (CodeOperand){.kind = CODE_VIRTUAL, .id = info->output_count ? operands.items[result].id : 0};
}

static CodeOperand *last_operands(const Selector *selector) {
    return code_operands(selector->code, selector_last(selector));
}

static CodeOperand read_flag(Selector *selector, const Tile *tile, uint32_t index) {
    PhysicalRegister physical = tile_nonterminal(selector, tile, index)->flag;
    Expression flag = {.op = OP_REGISTER, .type = TYPE_CONDITION, .value = physical};
    if (!cg_flags_hold(selector, &flag, tile->nodes[index])) {
        Output inner;
        inner.built_count = 0;
        find_inner_tile(selector, tile, index, &inner.tile);
        evaluate(selector, &inner, expression_at(selector->machine, inner.tile.rule->output));
    }
    return code_physical(physical, 0);
}

static inline CodeOperand read_variable(Selector *selector, const Output *output, uint32_t index) {
    const Tile *tile = &output->tile;
    const Nonterminal *nonterminal = tile_nonterminal(selector, tile, index);
    if (nonterminal && nonterminal->kind != NONTERMINAL_BANK)
        return read_flag(selector, tile, index);
    if (nonterminal) {
        const NodeState *state = selector_state(selector, tile->nodes[index]);
        return state->is_blockless ? cg_output_location(selector, tile->nodes[index], nonterminal->slot)
                                   : state->location;
    }
    const Node *node = selector_node(selector, tile->nodes[index]);
    switch (tile->rule->variables[index].kind) {
    case VARIABLE_CONSTANT: return (CodeOperand){.kind = CODE_NUMBER, .value = node->value};
    case VARIABLE_SYMBOL: return (CodeOperand){.kind = CODE_SYMBOL, .id = node->detail, .value = node->value};
    case VARIABLE_ANY: return output->named[index];
    default: break;
    }
    const Block *block = &selector->function->blocks.items[selector->block];
    return (CodeOperand){.kind = CODE_LABEL, .id = function_successor(selector->function, block, 0)};
}

static CodeOperand set_register(Selector *selector, Output *output, const Expression *set) {
    CodeOperand target = code_physical((PhysicalRegister)expression_child(selector->machine, set, 0)->value, 0);
    const Expression *source = expression_child(selector->machine, set, 1);
    CodeOperand value = evaluate(selector, output, source);
    if (value.kind != CODE_PHYSICAL || value.id != target.id)
        cg_output_copy(selector, target, value);
    if (source->op == OP_VARIABLE)
        cg_flags_note_input(selector, (PhysicalRegister)target.id, output->tile.nodes[source->value]);
    return target;
}

static CodeOperand transform(Selector *selector, Output *output, const Expression *expression) {
    const Expression *argument = expression_child(selector->machine, expression, 0);
    NodeId subject = argument->op == OP_VARIABLE ? output->tile.nodes[argument->value] : 0;
    const Transform *info = &selector->machine->transforms[expression->value];
    bool asks_about_value = subject && (selector_node(selector, subject)->op != OP_SYMBOL || !info->prefix);
    CodeOperand result = asks_about_value ? (CodeOperand){.kind = CODE_NUMBER} : evaluate(selector, output, argument);
    if (result.kind == CODE_SYMBOL)
        result.transform = (uint8_t)expression->value;
    else
        result.value = cg_match_evaluate(selector, &output->tile, info->value, subject, result.value);
    return result;
}

static NodeId build_node(Selector *selector, Output *output, const Expression *expression);

static NodeId build_constant(Selector *selector, ValueType type, int64_t value) {
    Node leaf = {.op = OP_CONSTANT, .type = type, .value = bits_sign_extend((uint64_t)value, type_bits(type))};
    return cg_selector_add_node(selector, leaf, NULL, 0);
}

// A register gets a copy, so that an instruction which works in place is seen to have read the node.
static NodeId build_leaf(Selector *selector, Output *output, const Expression *expression, ValueType type) {
    CodeOperand value = evaluate(selector, output, expression);
    if (value.kind == CODE_NUMBER)
        return build_constant(selector, type, value.value);
    if (value.kind != CODE_SYMBOL)
        return cg_selector_add_located(selector, type, cg_output_copy_to_virtual(selector, value, type));
    Node leaf = {.op = OP_SYMBOL, .type = type, .detail = value.id};
    leaf.value = bits_sign_extend((uint64_t)value.value, type_bits(type));
    return cg_selector_add_node(selector, leaf, NULL, 0);
}

static NodeId build_operation(Selector *selector, Output *output, const Expression *expression) {
    NodeId operands[3] = {0};
    for (uint32_t i = 0; i < expression->child_count; i++)
        operands[i] = build_node(selector, output, expression_child(selector->machine, expression, i));
    const Node *first = selector_node(selector, operands[0]);
    if (first->op == OP_CONSTANT && (expression->op == OP_TRUNC || expression->op == OP_SRL)) {
        int64_t count = expression->op == OP_SRL ? selector_node(selector, operands[1])->value : 0;
        return build_constant(selector, expression->type, (int64_t)((uint64_t)first->value >> count));
    }
    return cg_selector_add_node(selector, (Node){.op = expression->op, .type = expression->type}, operands,
                                expression->child_count);
}

static bool is_operation(const Expression *expression) {
    return expression->child_count && expression->op != OP_TRANSFORM && expression->op != OP_EXTRACT_SUBREG;
}

static NodeId build_node(Selector *selector, Output *output, const Expression *expression) {
    for (uint32_t i = 0; i < output->built_count; i++)
        if (output->built[i].expression == expression)
            return output->built[i].node;
    NodeId node = is_operation(expression) ? build_operation(selector, output, expression)
                                           : build_leaf(selector, output, expression, expression->type);
    if (output->built_count < MOST_BUILT) {
        output->built[output->built_count].expression = expression;
        output->built[output->built_count++].node = node;
    }
    return node;
}

static CodeOperand select_in_turn(Selector *selector, Output *output, const Expression *expression) {
    const Expression *value = expression_child(selector->machine, expression, 0);
    NodeId node = is_operation(value) ? build_node(selector, output, value)
                                      : build_leaf(selector, output, value, expression->type);
    return materialise(selector, node, selector->machine->nonterminals[expression->value].slot);
}

static CodeOperand part_of(const Selector *selector, CodeOperand whole, PartId part) {
    const RegisterTables *tables = selector->machine->registers;
    if (whole.kind == CODE_PHYSICAL)
        whole.id = tables->sub_registers[whole.id * tables->part_count + part];
    else
        whole.part = whole.part ? tables->composed_parts[whole.part * tables->part_count + part] : part;
    return whole;
}

// A class may hold a register that lacks the others' parts, as a stack pointer often does. A copy of it has them.
static CodeOperand extract_part(Selector *selector, Output *output, const Expression *expression) {
    const Expression *source = expression_child(selector->machine, expression, 0);
    CodeOperand whole = evaluate(selector, output, source);
    if (whole.kind == CODE_PHYSICAL && !part_of(selector, whole, (PartId)expression->value).id)
        whole = cg_output_copy_to_virtual(selector, whole, source->type);
    return part_of(selector, whole, (PartId)expression->value);
}

static CodeOperand insert_part(Selector *selector, Output *output, const Expression *expression) {
    CodeOperand whole = evaluate(selector, output, expression_child(selector->machine, expression, 0));
    CodeOperand part = evaluate(selector, output, expression_child(selector->machine, expression, 1));
    CodeOperand result = cg_output_copy_to_virtual(selector, whole, expression->type);
    cg_output_copy(selector, part_of(selector, result, (PartId)expression->value), part);
    return result;
}

// An instruction writes straight into the part, which is how one that clears the rest comes to do so.
static CodeOperand widen(Selector *selector, Output *output, const Expression *expression) {
    const Expression *source = expression_child(selector->machine, expression, 0);
    CodeOperand narrow = evaluate(selector, output, source);
    CodeOperand result = new_virtual(selector, expression->type);
    CodeOperand target = written(part_of(selector, result, (PartId)expression->value));
    target.flags |= CODE_FRESH;
    if (source->op == OP_INSTRUCTION)
        last_operands(selector)[PAIR_SECOND(source->value)] = target;
    else
        cg_output_copy(selector, target, narrow);
    return result;
}

static CodeOperand evaluate(Selector *selector, Output *output, const Expression *expression) {
    const Machine *machine = selector->machine;
    CodeOperand result = {0};
    switch (expression->op) {
    case OP_INSTRUCTION: return write_instruction(selector, output, expression);
    case OP_VARIABLE: return read_variable(selector, output, (uint32_t)expression->value);
    case OP_CONSTANT: return (CodeOperand){.kind = CODE_NUMBER, .value = expression->value};
    case OP_REGISTER: return code_physical((PhysicalRegister)expression->value, 0);
    case OP_UNDEF: return undefined(selector, expression->type);
    case OP_SET: return set_register(selector, output, expression);
    case OP_TRANSFORM: return transform(selector, output, expression);
    case OP_MATERIALISE: return select_in_turn(selector, output, expression);
    case OP_INSERT_SUBREG: return insert_part(selector, output, expression);
    case OP_SUBREG_TO_REG: return widen(selector, output, expression);
    case OP_EXTRACT_SUBREG: return extract_part(selector, output, expression);
    case OP_NAME:
        result = evaluate(selector, output, expression_child(machine, expression, 0));
        return output->named[expression->value] = kept(selector, result, expression->type);
    default:
        for (uint32_t i = 0; i < expression->child_count; i++)
            result = evaluate(selector, output, expression_child(machine, expression, i));
        return result;
    }
}

// A rule that writes no instruction may hand back a register of another type, and the allocator goes by that type.
static CodeOperand retyped(Selector *selector, CodeOperand value, ValueType type) {
    if (value.kind != CODE_VIRTUAL || value.part || selector->code->virtual_types.items[value.id] == type)
        return value;
    return cg_output_copy_to_virtual(selector, value, type);
}

CodeOperand cg_output_tile(Selector *selector, uint16_t rule, NodeId root) {
    Output output;
    cg_match_again(selector, rule, root, &output.tile);
    output.built_count = 0;
    if (!selector_state(selector, root)->has_no_constants)
        make_constants(selector, &output.tile, &output.tile);
    const Tile *outer = selector->tile;
    selector->tile = &output.tile;
    CodeOperand value = evaluate(selector, &output, expression_at(selector->machine, output.tile.rule->output));
    selector->tile = outer;

    NodeId companion = selector_state(selector, root)->companion;
    if (companion)
        selector_state(selector, companion)->location =
            (CodeOperand){.kind = CODE_VIRTUAL, .id = last_operands(selector)[output.tile.rule->companion_output].id};
    ValueType type = selector_node(selector, root)->type;
    return type == TYPE_NONE ? value : retyped(selector, kept(selector, value, type), type);
}
