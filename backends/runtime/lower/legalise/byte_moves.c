#include "lower/legalise/byte_moves.h"

#include "lower/legalise/vectors.h"
#include "machine/accepted.h"
#include "machine/evaluate.h"

#include <assert.h>

enum { IMMEDIATES_TRIED = 256 };

// A rule being read. Its vector variables are its inputs, and its constants its immediates, each in their order.
typedef struct {
    const Machine *machine;
    const Rule *rule;
    uint8_t numbers[MAXIMUM_VARIABLES]; // of each variable among those of its kind
    ValueType immediate_types[MOVE_IMMEDIATES];
    ExpressionId accepts[MOVE_IMMEDIATES];
    uint32_t immediate_count;
    ByteMove move;
} RuleReading;

static const Expression *child_of(const RuleReading *reading, const Expression *expression, uint32_t index) {
    return expression_child(reading->machine, expression, index);
}

static uint32_t lane_bytes(const Expression *expression) {
    return type_bytes(type_element(expression->type));
}

// ---- Numbers ----

// Whether it follows from constants and immediates alone. A vector has the number in every lane.
static bool as_number(const RuleReading *reading, const Expression *expression, int64_t *number) {
    if (expression->op == OP_CONSTANT) {
        *number = expression->value;
        return true;
    }
    if (expression->op == OP_VARIABLE) {
        bool is_immediate = reading->rule->variables[expression->value].kind == VARIABLE_CONSTANT;
        *number = is_immediate ? reading->move.immediates[reading->numbers[expression->value]] : 0;
        return is_immediate;
    }
    int64_t operands[3] = {0};
    bool is_known = expression->op == OP_SPLAT || operator_is_lanewise(expression->op);
    for (uint32_t i = 0; i < expression->child_count && is_known; i++)
        is_known = as_number(reading, child_of(reading, expression, i), &operands[i]);
    if (!is_known)
        return false;
    uint32_t bits = type_element_bits(child_of(reading, expression, expression->op == OP_SELECT)->type);
    if (expression->op != OP_SPLAT && !operator_resizes(expression->op))
        return bits <= WIDEST_WORD && cg_evaluate_integer(expression->op, bits, operands, number);
    uint64_t kept = expression->op == OP_ZEXT ? bits_mask(bits) : UINT64_MAX;
    *number = bits_sign_extend((uint64_t)operands[0] & kept, type_element_bits(expression->type));
    return true;
}

static bool has_number(const RuleReading *reading, const Expression *expression, Operator op, int64_t *number) {
    return expression->op == op && as_number(reading, child_of(reading, expression, 1), number);
}

// ---- Bytes ----

static MovedByte byte_of(const RuleReading *reading, const Expression *expression, uint32_t index);

static MovedByte byte_in_lane(const RuleReading *reading, const Expression *expression, uint32_t lane,
                              uint32_t significance) {
    uint32_t size = lane_bytes(expression);
    return byte_of(reading, expression, lane * size + pick_place(reading->machine, size, significance));
}

// The byte of a lane that is extended without end; below the lane there are zeros.
static MovedByte extended_byte(const RuleReading *reading, const Expression *expression, uint32_t lane,
                               int64_t significance, Operator extension) {
    uint32_t size = lane_bytes(expression);
    if (significance >= 0 && significance < size)
        return byte_in_lane(reading, expression, lane, (uint32_t)significance);
    if (significance < 0 || extension != OP_SEXT)
        return (MovedByte){.kind = extension == OP_ANYEXT ? PICK_ANY : PICK_ZERO};
    MovedByte top = byte_in_lane(reading, expression, lane, size - 1);
    top.kind = top.kind == PICK_BYTE ? PICK_SIGN : top.kind;
    return top;
}

static MovedByte shifted_byte(const RuleReading *reading, const Expression *shift, uint32_t lane,
                              uint32_t significance) {
    int64_t count = 0, bits = type_element_bits(shift->type);
    if (!has_number(reading, shift, shift->op, &count) || count < 0 || count >= bits)
        return (MovedByte){0};
    count += shift->op == OP_SRA && count == bits - 1;
    if (count % 8)
        return (MovedByte){0};
    return extended_byte(reading, child_of(reading, shift, 0), lane,
                         significance + (shift->op == OP_SHL ? -count : count) / 8,
                         shift->op == OP_SRA ? OP_SEXT : OP_ZEXT);
}

// For (umin X, HIGHEST) and (smin (smax X, LOWEST), HIGHEST), where the limits are those of a narrower lane.
static MovedByte saturated_byte(const RuleReading *reading, const Expression *clamp, uint32_t lane,
                                uint32_t significance) {
    const Expression *value = child_of(reading, clamp, 0);
    int64_t lowest = 0, highest = 0;
    if (!has_number(reading, clamp, clamp->op, &highest) || highest <= 0 ||
        (clamp->op == OP_SMIN && !has_number(reading, value, OP_SMAX, &lowest)))
        return (MovedByte){0};
    value = clamp->op == OP_SMIN ? child_of(reading, value, 0) : value;
    uint32_t bits = bits_length((uint64_t)highest) + (lowest != 0);
    if (bits % 8 || highest != (int64_t)bits_mask(bits - (lowest != 0)) || (lowest && lowest != ~highest) ||
        significance >= bits / 8)
        return (MovedByte){0};
    MovedByte moved = byte_in_lane(reading, value, lane, significance);
    for (uint32_t i = 0; i < lane_bytes(value); i++) {
        MovedByte other = byte_in_lane(reading, value, lane, i);
        if (other.kind != PICK_BYTE || other.input != moved.input || other.filled)
            return (MovedByte){0};
        moved.top = i < bits / 8 ? other.byte : moved.top;
        moved.filled |= (uint32_t)(i >= bits / 8) << other.byte;
    }
    moved.filling = lowest ? PICK_SIGN : PICK_ZERO;
    return moved;
}

// For the operators that choose among their operands or lanes by a number.
static MovedByte chosen_byte(const RuleReading *reading, const Expression *expression, uint32_t index) {
    uint32_t size = lane_bytes(expression);
    const Expression *first = child_of(reading, expression, 0);
    int64_t number = 0;
    if (!as_number(reading,
                   expression->op == OP_SELECT ? first : child_of(reading, expression, expression->child_count - 1U),
                   &number))
        return (MovedByte){0};
    if (expression->op == OP_SELECT)
        return byte_of(reading, child_of(reading, expression, number ? 1 : 2), index);
    if (number < 0 || number >= type_lanes(first->type))
        return (MovedByte){0};
    if (expression->op == OP_EXTRACTELT)
        return byte_of(reading, first, (uint32_t)number * size + index);
    return index / size == number ? byte_of(reading, child_of(reading, expression, 1), index % size)
                                  : byte_of(reading, first, index);
}

static MovedByte byte_of(const RuleReading *reading, const Expression *expression, uint32_t index) {
    if (type_element_bits(expression->type) % 8 || !expression->type)
        return (MovedByte){0};
    uint32_t size = lane_bytes(expression), lane = index / size,
             significance = pick_place(reading->machine, size, index % size);
    uint32_t piece = expression->child_count ? type_bytes(child_of(reading, expression, 0)->type) : 0;
    switch (expression->op) {
    case OP_VARIABLE:
        return (MovedByte){.kind = type_is_vector(expression->type) ? PICK_BYTE : PICK_ANY,
                           .input = reading->numbers[expression->value],
                           .byte = (uint8_t)index};
    case OP_CONSTANT: return (MovedByte){.kind = expression->value ? PICK_ANY : PICK_ZERO};
    case OP_SPLAT:
    case OP_BITCONVERT:
    case OP_BUILD_VECTOR:
    case OP_CONCAT:
        assert(piece);
        return byte_of(reading, child_of(reading, expression, index / piece % expression->child_count), index % piece);
    case OP_SELECT:
    case OP_EXTRACTELT:
    case OP_INSERTELT: return chosen_byte(reading, expression, index);
    case OP_TRUNC:
    case OP_ZEXT:
    case OP_SEXT:
    case OP_ANYEXT: return extended_byte(reading, child_of(reading, expression, 0), lane, significance, expression->op);
    case OP_SHL:
    case OP_SRL:
    case OP_SRA: return shifted_byte(reading, expression, lane, significance);
    case OP_UMIN:
    case OP_SMIN: return saturated_byte(reading, expression, lane, significance);
    default: return (MovedByte){0};
    }
}

// ---- Rules ----

static const MovedByte *keep(Builder *builder, const MovedByte *bytes, uint32_t count) {
    MovedByte *kept = ARENA_NEW(&builder->context->worker_arena, MovedByte, count);
    for (uint32_t i = 0; i < count; i++)
        kept[i] = bytes[i];
    return kept;
}

static bool read_as_plain(Builder *builder, RuleReading *reading, const Expression *pattern) {
    MovedByte bytes[WIDEST_VECTOR_BYTES];
    uint32_t size = type_bytes(pattern->type), moved = 0;
    for (uint32_t i = 0; i < size; i++) {
        bytes[i] = byte_of(reading, pattern, i);
        moved += bytes[i].kind == PICK_SIGN || (bytes[i].kind == PICK_BYTE && bytes[i].byte != i);
    }
    // One that moves nothing may still clear some bytes, or take them from two inputs.
    for (uint32_t i = 1; i < size && bytes[0].kind; i++)
        moved += bytes[i].kind && (bytes[i].kind != bytes[0].kind || bytes[i].input != bytes[0].input);
    if (moved)
        reading->move.operands[0] = keep(builder, bytes, size);
    return moved;
}

// The pattern is an operator on vectors, or a list of lanes that starts with one operator on scalars.
static bool read_as_computing(Builder *builder, RuleReading *reading, const Expression *pattern) {
    bool is_list = pattern->op == OP_BUILD_VECTOR;
    const Expression *operation = is_list ? child_of(reading, pattern, 0) : pattern;
    if (!operator_is_lanewise(operation->op) || operator_resizes(operation->op) || operation->child_count > MOVE_INPUTS)
        return false;
    ByteMove *move = &reading->move;
    const Expression *first = child_of(reading, operation, 0);
    uint32_t each = lane_bytes(first), lanes = is_list ? 1 : type_lanes(pattern->type);
    while (is_list && lanes < pattern->child_count && child_of(reading, pattern, lanes)->op == operation->op &&
           child_of(reading, child_of(reading, pattern, lanes), 0)->type == first->type)
        lanes++;
    MovedByte bytes[MOVE_INPUTS][WIDEST_VECTOR_BYTES];
    bool is_known = each && lanes * each <= type_bytes(pattern->type), is_ordinary = !is_list;
    for (uint32_t k = 0; k < operation->child_count && is_known; k++) {
        is_ordinary &= child_of(reading, operation, k)->op == OP_VARIABLE;
        for (uint32_t i = 0; i < lanes * each && is_known; i++) {
            const Expression *operand = child_of(reading, is_list ? child_of(reading, pattern, i / each) : pattern, k);
            bytes[k][i] = byte_of(reading, operand, is_list ? i % each : i);
            is_known = bytes[k][i].kind != PICK_ANY;
        }
    }
    if (!is_known || is_ordinary)
        return false;
    *move = (ByteMove){move->rule,
                       move->cost,
                       operation->op,
                       (uint8_t)lanes,
                       operation->child_count,
                       type_element(first->type),
                       {move->immediates[0], move->immediates[1]},
                       {0}};
    for (uint32_t k = 0; k < MOVE_INPUTS && k < operation->child_count; k++)
        move->operands[k] = keep(builder, bytes[k], lanes * each);
    return true;
}

static void read_each_immediate(Builder *builder, ByteMoves *moves, RuleReading reading, uint32_t next) {
    const Expression *pattern = expression_at(reading.machine, reading.rule->pattern);
    bool has_more = next < MOVE_IMMEDIATES && next < reading.immediate_count;
    for (uint32_t value = 0; has_more && value < IMMEDIATES_TRIED; value++) {
        reading.move.immediates[next] =
            (int16_t)bits_sign_extend(value, type_element_bits(reading.immediate_types[next]));
        if (cg_accepts_number(builder->context, reading.accepts[next], reading.move.immediates[next]))
            read_each_immediate(builder, moves, reading, next + 1);
    }
    if (has_more)
        return;
    if (read_as_plain(builder, &reading, pattern))
        ARRAY_PUSH(&builder->context->worker_arena, moves->plain, reading.move);
    else if (!reading.immediate_count && read_as_computing(builder, &reading, pattern))
        ARRAY_PUSH(&builder->context->worker_arena, moves->computing, reading.move);
}

// TYPE_NONE if the pattern lacks it.
static ValueType type_of_variable(const Machine *machine, const Expression *expression, uint32_t variable) {
    ValueType type = expression->op == OP_VARIABLE && expression->value == variable ? expression->type : TYPE_NONE;
    for (uint32_t i = 0; i < expression->child_count && !type; i++)
        type = type_of_variable(machine, expression_child(machine, expression, i), variable);
    return type;
}

static bool touches_memory(const Machine *machine, const Expression *expression) {
    bool touches = expression->op == OP_LOAD;
    for (uint32_t i = 0; i < expression->child_count && !touches; i++)
        touches = touches_memory(machine, expression_child(machine, expression, i));
    return touches;
}

// Gives false unless all that the rule takes is one or two vector registers, and immediates.
static bool number_variables(RuleReading *reading, uint32_t size) {
    const Expression *pattern = expression_at(reading->machine, reading->rule->pattern);
    uint32_t input_count = 0;
    for (uint32_t i = 0; i < reading->rule->variable_count; i++) {
        const Variable *variable = &reading->rule->variables[i];
        ValueType type = type_of_variable(reading->machine, pattern, i);
        if (variable->kind == VARIABLE_NONTERMINAL && type_is_vector(type) && type_bytes(type) == size &&
            input_count < MOVE_INPUTS) {
            reading->numbers[i] = (uint8_t)input_count++;
            reading->move.cost += variable->overwritten; // it may take a copy
        } else if (variable->kind == VARIABLE_CONSTANT && type && reading->immediate_count < MOVE_IMMEDIATES) {
            reading->immediate_types[reading->immediate_count] = type;
            reading->accepts[reading->immediate_count] = variable->accepts;
            reading->numbers[i] = (uint8_t)reading->immediate_count++;
        } else if (variable->kind != VARIABLE_ANY) {
            return false;
        }
    }
    return input_count && !touches_memory(reading->machine, pattern);
}

static void read_group(Builder *builder, ByteMoves *moves, const RuleGroup *group) {
    const Machine *machine = builder->machine;
    for (uint32_t i = group->first_rule; i < group->first_rule + group->rule_count; i++) {
        const Rule *rule = &machine->rules[i];
        RuleReading reading = {machine, rule, .move = {.rule = (uint16_t)i, .cost = rule->cost, .operand_count = 1}};
        if (!rule->guard && !rule->companion && context_has_features(builder->context, rule->features) &&
            machine->nonterminals[rule->result].kind == NONTERMINAL_BANK &&
            number_variables(&reading, builder->cache->vector_bytes))
            read_each_immediate(builder, moves, reading, 0);
    }
}

ByteMoves *cg_byte_moves_prepare(Builder *builder) {
    LoweringCache *cache = builder->cache;
    const Machine *machine = builder->machine;
    if (cache->byte_moves)
        return cache->byte_moves;
    cache->byte_moves = ARENA_NEW(&builder->context->worker_arena, ByteMoves, 1);
    cache->byte_moves->lookup = cg_vector_rules_find_lookup(builder);
    for (const RuleGroup *group = machine->rule_groups; group < machine->rule_groups + machine->rule_group_count;
         group++)
        if (type_is_vector(group->type) && type_bytes(group->type) == cache->vector_bytes &&
            cg_builder_is_legal(builder, group->type))
            read_group(builder, cache->byte_moves, group);
    return cache->byte_moves;
}

bool cg_bytes_have_widening(Builder *builder, Operator op, ValueType type) {
    const ByteMoves *moves = cg_byte_moves_prepare(builder);
    for (uint32_t i = 0; i < moves->computing.count; i++)
        if (moves->computing.items[i].op == op && moves->computing.items[i].operand_element == type_element(type))
            return true;
    return false;
}

// An input that does not matter is given the other, since an undefined register would make the processor wait for it.
NodeId cg_byte_move_apply(Builder *builder, const ByteMove *move, const NodeId inputs[MOVE_INPUTS]) {
    const Machine *machine = builder->machine;
    const Rule *rule = &machine->rules[move->rule];
    const Expression *pattern = expression_at(machine, rule->pattern);
    NodeId operands[MAXIMUM_VARIABLES + 1];
    uint32_t input = 0, immediate = 0;
    operands[rule->variable_count] = node_constant(builder, TYPE_INTEGER(32), move->rule);
    for (uint32_t i = 0; i < rule->variable_count; i++) {
        ValueType type = type_of_variable(machine, pattern, i);
        operands[i] = operands[rule->variable_count];
        if (rule->variables[i].kind == VARIABLE_CONSTANT) {
            operands[i] = node_constant(builder, type, move->immediates[immediate++]);
        } else if (rule->variables[i].kind == VARIABLE_NONTERMINAL) {
            operands[i] = cg_builder_node(
                builder, cg_build_bitconvert(builder, type, inputs[input] ? inputs[input] : inputs[!input]));
            input++;
        }
    }
    return cg_node_pure(builder, OP_BY_RULE, pattern->type, operands, rule->variable_count + 1U);
}
