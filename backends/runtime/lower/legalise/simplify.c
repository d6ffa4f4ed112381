// The optimiser has already been over the input, so this tidies only what lowering itself makes: arithmetic on the
// constant halves of wide values, masks that change nothing, and offsets added one after another.
#include "lower/legalise/operations.h"
#include "machine/evaluate.h"

// Beyond this, a relocation may not reach where the symbol alone would.
enum { FARTHEST_SYMBOL_OFFSET = 1 << 20 };

static Handle with_constant(Builder *builder, Operation *operation, int64_t constant) {
    Handle left = operation->operands[0];
    Handle right = operation->operands[1];
    switch (operation->op) {
    case OP_SUB:
        if (constant != INT64_MIN) {
            operation->op = OP_ADD;
            operation->operands[1] = cg_build_constant(builder, operation->type, -constant);
        }
        return constant == 0 ? left : 0;
    case OP_SHL:
    case OP_SRL:
    case OP_SRA:
        if (constant < 0 || constant >= operation->type)
            return cg_build_constant(builder, operation->type, 0);
        return constant == 0 ? left : 0;
    case OP_ADD:
    case OP_XOR:
    case OP_ROTL:
    case OP_ROTR: return constant == 0 ? left : 0;
    case OP_OR: return constant == 0 ? left : constant == -1 ? right : 0;
    case OP_AND: return constant == 0 ? right : constant == -1 ? left : 0;
    case OP_MUL:
    case OP_MULHS:
    case OP_MULHU: return constant == 0 ? right : 0;
    default: return 0;
    }
}

static Handle with_itself(Builder *builder, const Operation *operation) {
    switch (operation->op) {
    case OP_AND:
    case OP_OR: return operation->operands[0];
    case OP_SUB:
    case OP_XOR: return cg_build_constant(builder, operation->type, 0);
    case OP_FSHL:
    case OP_FSHR:
        return cg_build_binary(builder, operation->op == OP_FSHL ? OP_ROTL : OP_ROTR, operation->operands[0],
                               operation->operands[2]);
    default: return 0;
    }
}

Handle cg_simplify_integer(Builder *builder, Operation *operation) {
    Handle *operands = operation->operands;
    int64_t values[3] = {0};
    uint32_t constants = 0;
    for (uint32_t i = 0; i < operation->count; i++) {
        if (cg_value_is_undefined(builder, operands[i]))
            operands[i] = cg_build_constant(builder, value_type(builder, operands[i]), 0);
        constants |= (uint32_t)cg_builder_is_constant(builder, operands[i], &values[i]) << i;
    }
    int64_t result = 0;
    if (constants == bits_mask(operation->count) && operation->type <= 64 &&
        cg_evaluate_integer(operation->op, operation->type, values, &result))
        return cg_build_constant(builder, operation->type, result);
    if (operation->count < 2)
        return 0;
    if (constants & 2)
        return with_constant(builder, operation, values[1]);
    if (constants & 1 && operator_has(operation->op, OPERATOR_COMMUTES)) {
        Handle constant = operands[0];
        operands[0] = operands[1];
        operands[1] = constant;
        return with_constant(builder, operation, values[0]);
    }
    if (constants & 1 && values[0] == 0 && operator_is_shift(operation->op))
        return operands[0];
    return operands[0] == operands[1] ? with_itself(builder, operation) : 0;
}

// ---- On nodes ----

// An offset that the rules for addresses refuse is added afterwards, unless they do not make the symbol at all.
static bool symbol_takes(const Builder *builder, SymbolId id, int64_t offset) {
    const Symbol *symbol = module_symbol(builder->context, id);
    return symbol->local && !symbol->per_thread && offset > -FARTHEST_SYMBOL_OFFSET &&
           offset < FARTHEST_SYMBOL_OFFSET &&
           (cg_coverage_accepts_symbol(builder, OP_SYMBOL, id, offset) ||
            !cg_coverage_accepts_symbol(builder, OP_SYMBOL, id, 0));
}

static int64_t answer_for_symbol(void *symbol, const Expression *leaf) {
    return symbol_answer(symbol, leaf->op);
}

// Whether an operand can be the symbol plus a register, as in `table+2(r4)`.
static bool can_index(const Builder *builder, const Node *symbol, int64_t offset) {
    const Machine *machine = builder->machine;
    for (uint32_t group = builder->cache->first_group[OP_ADD]; group < builder->cache->end_group[OP_ADD]; group++) {
        for (uint32_t i = 0; i < machine->rule_groups[group].rule_count; i++) {
            const Rule *rule = &machine->rules[machine->rule_groups[group].first_rule + i];
            const Expression *pattern = expression_at(machine, rule->pattern);
            const Expression *index = expression_child(machine, pattern, 0),
                             *table = expression_child(machine, pattern, 1);
            const Variable *variable = table->op == OP_VARIABLE ? &rule->variables[table->value] : NULL;
            if (variable && variable->kind == VARIABLE_SYMBOL && index->op == OP_VARIABLE &&
                machine->nonterminals[rule->result].kind == NONTERMINAL_MODE &&
                context_has_features(builder->context, rule->features) &&
                (!variable->accepts || cg_evaluate_formula(machine, variable->accepts, offset, answer_for_symbol,
                                                           module_symbol(builder->context, symbol->detail))))
                return true;
        }
    }
    return false;
}

// `table + i + 2` is then one operand, where `table + i` would have to be made first.
static Handle add_to_table(Builder *builder, NodeId sum, int64_t constant) {
    for (uint32_t side = 0; side < 2; side++) {
        Node table = *node_at(builder, node_operand(builder, sum, side));
        int64_t offset = bits_sign_extend((uint64_t)table.value + (uint64_t)constant, table.type);
        if (table.op == OP_SYMBOL && !(table.flags & NODE_BASE) && can_index(builder, &table, offset) &&
            symbol_takes(builder, table.detail, offset))
            return cg_build_binary(builder, OP_ADD, node_operand(builder, sum, !side),
                                   cg_node_leaf(builder, OP_SYMBOL, table.type, table.detail, offset));
    }
    return 0;
}

static Handle add_constant(Builder *builder, NodeId left, int64_t constant) {
    Node base = *node_at(builder, left);
    int64_t offset = bits_sign_extend((uint64_t)base.value + (uint64_t)constant, base.type);
    if (base.op == OP_FRAME)
        return cg_node_leaf(builder, OP_FRAME, base.type, base.detail, offset);
    if (base.op == OP_SYMBOL)
        return !(base.flags & NODE_BASE && offset >= 0 && offset <= builder->cache->farthest_offset) &&
                       symbol_takes(builder, base.detail, offset)
                   ? cg_node_leaf(builder, OP_SYMBOL, base.type, base.detail, offset)
                   : 0;
    // From another block, the sum's operand may be dead by now.
    int64_t earlier = 0;
    if (left >= builder->scope && node_has_constant(builder, left, OP_ADD, &earlier))
        return cg_build_with_constant(builder, OP_ADD, node_operand(builder, left, 0),
                                      (int64_t)((uint64_t)earlier + (uint64_t)constant));
    return left >= builder->scope && base.op == OP_ADD ? add_to_table(builder, left, constant) : 0;
}

static Handle mask_with_constant(Builder *builder, NodeId left, int64_t constant) {
    ValueType type = node_at(builder, left)->type;
    KnownBits known = node_facts(builder, left)->known;
    uint64_t mask = (uint64_t)constant & bits_mask(type);
    if ((known.zeros | mask) == bits_mask(type))
        return left;
    if (!(mask & ~(known.zeros | known.ones)))
        return node_constant(builder, type, (int64_t)(known.ones & mask));
    int64_t earlier = 0;
    if (left >= builder->scope && node_has_constant(builder, left, OP_AND, &earlier))
        return cg_build_with_constant(builder, OP_AND, node_operand(builder, left, 0), earlier & constant);
    return cg_fields_combine(builder, OP_AND, left, constant);
}

static Handle shift_by_constant(Builder *builder, Operator op, NodeId left, int64_t count) {
    ValueType type = node_at(builder, left)->type;
    const Facts *facts = node_facts(builder, left);
    if (op == OP_SRA && facts->sign_bits == type)
        return left;
    if (op != OP_SHL && cg_node_is_extended(builder, left, OP_ZEXT, (uint32_t)count))
        return node_constant(builder, type, 0);
    int64_t earlier = 0;
    if (left < builder->scope || !node_has_constant(builder, left, op, &earlier))
        return cg_fields_combine(builder, op, left, count);
    int64_t total = earlier + count;
    return cg_build_with_constant(builder, op, node_operand(builder, left, 0),
                                  op == OP_SRA && total >= type ? type - 1 : total);
}

// Adding an extended condition would first negate its bit.
static Handle add_negation(Builder *builder, const Handle *operands) {
    for (uint32_t i = 0; i < 2; i++)
        if (value_is_node(operands[i]) && operands[i] >= builder->scope && node_is(builder, operands[i], OP_SUB) &&
            cg_value_equals(builder, node_operand(builder, operands[i], 0), 0))
            return cg_build_binary(builder, OP_SUB, operands[1 - i], node_operand(builder, operands[i], 1));
    return 0;
}

Handle cg_simplify_node(Builder *builder, Operation *operation) {
    if (operation->op == OP_ADD && !node_is(builder, operation->operands[1], OP_CONSTANT))
        return add_negation(builder, operation->operands);
    if (operation->count != 2 || !node_is(builder, operation->operands[1], OP_CONSTANT))
        return 0;
    NodeId left = operation->operands[0];
    int64_t constant = node_at(builder, operation->operands[1])->value;
    int64_t earlier = 0;
    switch (operation->op) {
    case OP_ADD: return add_constant(builder, left, constant);
    case OP_AND: return mask_with_constant(builder, left, constant);
    case OP_OR:
        if (node_is(builder, left, OP_FRAME) && !((uint64_t)constant & ~node_facts(builder, left)->known.zeros))
            return add_constant(builder, left, constant);
        return 0;
    case OP_XOR:
        if (left >= builder->scope && node_has_constant(builder, left, OP_XOR, &earlier))
            return cg_build_with_constant(builder, OP_XOR, node_operand(builder, left, 0), earlier ^ constant);
        return 0;
    case OP_SHL:
    case OP_SRL:
    case OP_SRA: return shift_by_constant(builder, operation->op, left, constant);
    default: return 0;
    }
}
