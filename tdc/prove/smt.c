#include "tdc/prove/smt.h"

#include "tdc/support/memory.h"

#include <ctype.h>
#include <string.h>

// ---- Writing ----

// What is kept for each gate, by its index.
typedef struct {
    uint32_t name;  // its place in the list
    uint32_t depth; // 0 for a constant or a variable
} SmtGate;

typedef struct {
    Text *out;
    SmtGate *gates;
} SmtWriter;

static bool is_function(const Gate *gate) {
    return gate->kind == GATE_FLOAT || gate->kind == GATE_UNDEFINED;
}

bool smt_has_floats(const Gates *gates) {
    for (uint32_t i = 0; i < gates->count; i++)
        if (is_function(gates->items[i]))
            return true;
    return false;
}

static void write_operand(const SmtWriter *writer, const Gate *gate) {
    if (gate->kind != GATE_CONSTANT) {
        text_format(writer->out, " g%u", writer->gates[gate->index].name);
        return;
    }
    uint32_t step = gate->width % 4 ? 1 : 4;
    text_append(writer->out, step == 1 ? " #b" : " #x");
    for (uint32_t end = gate->width; end; end -= step)
        text_append_char(writer->out, "0123456789abcdef"[datum_slice(gate_datum(gate), end - step, step).number]);
}

// Whether a float operator is undefined depends on that operator's operands, not on its result.
static const Gate *arguments_of(const Gate *gate) {
    return gate->kind == GATE_UNDEFINED ? gate->operands[0] : gate;
}

static void write_operands(const SmtWriter *writer, const Gate *gate) {
    for (int i = 0; i < 3 && gate->operands[i]; i++)
        write_operand(writer, gate->operands[i]);
    text_append_char(writer->out, ')');
}

static void write_function_name(Text *out, const Gate *gate) {
    const Gate *operation = arguments_of(gate);
    text_format(out, "%s_%u_%u%s", operator_name((Operator)gate->detail), operation->operands[0]->width,
                operation->width, gate == operation ? "" : "_is_undefined");
}

static void write_high_product(const SmtWriter *writer, const Gate *gate) {
    text_format(writer->out, "((_ extract %u %u) (bvmul", 2 * gate->width - 1, gate->width);
    for (int i = 0; i < 2; i++) {
        text_format(writer->out, " ((_ zero_extend %u)", gate->width);
        write_operand(writer, gate->operands[i]);
        text_append_char(writer->out, ')');
    }
    text_append(writer->out, "))");
}

// As long multiplication of bytes, which is how a narrow machine does it. The solver then finds the same products on
// both sides of a rule, and need not compare two different multipliers.
static void write_product_of_bytes(const SmtWriter *writer, const Gate *gate) {
    text_append(writer->out, "(let ((x");
    write_operand(writer, gate->operands[0]);
    text_append(writer->out, ") (y");
    write_operand(writer, gate->operands[1]);
    text_append(writer->out, ")) (let ((x0 ((_ extract 7 0) x)) (x1 ((_ extract 15 8) x))"
                             " (y0 ((_ extract 7 0) y)) (y1 ((_ extract 15 8) y)))"
                             " (concat (bvadd ((_ extract 15 8) (bvmul (concat #x00 x0) (concat #x00 y0)))"
                             " (bvmul x0 y1) (bvmul x1 y0)) (bvmul x0 y0))))");
}

static void write_primitive(const SmtWriter *writer, const Gate *gate) {
    static const char *const names[] = {[PRIMITIVE_ADD] = "bvadd",
                                        [PRIMITIVE_SUBTRACT] = "bvsub",
                                        [PRIMITIVE_MULTIPLY] = "bvmul",
                                        [PRIMITIVE_DIVIDE] = "bvudiv",
                                        [PRIMITIVE_REMAINDER] = "bvurem",
                                        [PRIMITIVE_SIGNED_DIVIDE] = "bvsdiv",
                                        [PRIMITIVE_SIGNED_REMAINDER] = "bvsrem",
                                        [PRIMITIVE_AND] = "bvand",
                                        [PRIMITIVE_OR] = "bvor",
                                        [PRIMITIVE_XOR] = "bvxor",
                                        [PRIMITIVE_SHIFT_LEFT] = "bvshl",
                                        [PRIMITIVE_SHIFT_RIGHT] = "bvlshr",
                                        [PRIMITIVE_SIGNED_SHIFT_RIGHT] = "bvashr",
                                        [PRIMITIVE_EQUAL] = "=",
                                        [PRIMITIVE_BELOW] = "bvult",
                                        [PRIMITIVE_SIGNED_BELOW] = "bvslt"};
    if (gate->detail == PRIMITIVE_HIGH_PRODUCT) { // a circuit has no signed one
        write_high_product(writer, gate);
        return;
    }
    if (gate->detail == PRIMITIVE_MULTIPLY && gate->width == 16) {
        write_product_of_bytes(writer, gate);
        return;
    }
    bool tests = primitive_tests((Primitive)gate->detail);
    text_format(writer->out, "%s(%s", tests ? "(ite " : "", names[gate->detail]);
    write_operands(writer, gate);
    text_append(writer->out, tests ? " #b1 #b0)" : "");
}

static void write_term(const SmtWriter *writer, const Gate *gate) {
    Text *out = writer->out;
    switch (gate->kind) {
    case GATE_COMBINE: write_primitive(writer, gate); return;
    case GATE_CHOOSE:
        text_append(out, "(ite (= #b1");
        for (int i = 0; i < 3; i++) {
            write_operand(writer, gate->operands[i]);
            text_append(out, i == 1 ? "" : ")");
        }
        return;
    case GATE_SLICE: text_format(out, "((_ extract %u %u)", gate->detail + gate->width - 1, gate->detail); break;
    case GATE_JOIN: text_append(out, "(concat"); break;
    default: text_append_char(out, '('); write_function_name(out, gate);
    }
    write_operands(writer, arguments_of(gate));
}

static void declare_function(Text *out, const Gate *gate) {
    Text declaration = {0};
    text_append(&declaration, "(declare-fun ");
    write_function_name(&declaration, gate);
    text_append(&declaration, " (");
    for (int i = 0; i < 3 && arguments_of(gate)->operands[i]; i++)
        text_format(&declaration, "(_ BitVec %u)", arguments_of(gate)->operands[i]->width);
    text_format(&declaration, ") (_ BitVec %u))\n", gate->width);
    if (!strstr(text_contents(out), text_contents(&declaration)))
        text_append(out, text_contents(&declaration));
    text_free(&declaration);
}

static void declare(const SmtWriter *writer, const Gates *gates) {
    for (uint32_t i = 0; i < gates->count; i++) {
        const Gate *gate = gates->items[i];
        SmtGate *entry = &writer->gates[gate->index];
        entry->name = i;
        for (int k = 0; k < 3 && gate->operands[k]; k++)
            if (writer->gates[gate->operands[k]->index].depth >= entry->depth)
                entry->depth = writer->gates[gate->operands[k]->index].depth + 1;
        if (gate->kind == GATE_VARIABLE)
            text_format(writer->out, "(declare-const g%u (_ BitVec %u))\n", i, gate->width);
        else if (is_function(gate))
            declare_function(writer->out, gate);
    }
}

// One `let` names all the gates of one depth. With one for each gate, a solver's parser could run out of stack.
void smt_write_question(Text *out, const Gates *gates) {
    const Gate *root = ARRAY_LAST(gates);
    SmtWriter writer = {out, memory_zeroed(root->index + 1, sizeof(SmtGate))};
    text_format(out, "(set-option :produce-models true)\n(set-logic QF_%sBV)\n", smt_has_floats(gates) ? "UF" : "");
    declare(&writer, gates);
    text_append(out, "(assert");
    uint32_t deepest = writer.gates[root->index].depth;
    for (uint32_t depth = 1; depth <= deepest; depth++) {
        text_append(out, "\n(let (");
        for (uint32_t i = 0; i < gates->count; i++) {
            if (writer.gates[gates->items[i]->index].depth != depth)
                continue;
            text_format(out, "(g%u ", i);
            write_term(&writer, gates->items[i]);
            text_append_char(out, ')');
        }
        text_append_char(out, ')');
    }
    text_append(out, "\n(= #b1");
    write_operand(&writer, root);
    for (uint32_t i = 0; i < deepest + 2; i++)
        text_append_char(out, ')');
    text_append(out, "\n(check-sat)\n");
    free(writer.gates);
}

bool smt_write_model_request(Text *out, const Gates *gates) {
    bool has_variables = false;
    text_append(out, "(get-value (");
    for (uint32_t i = 0; i < gates->count; i++) {
        if (gates->items[i]->kind == GATE_VARIABLE) {
            text_format(out, " g%u", i);
            has_variables = true;
        }
    }
    text_append(out, "))\n");
    return has_variables;
}

// ---- Reading ----

// The answer is ((g0 #x1f) (g3 #b101) ...), in the order of the request.
bool smt_read_model(const char *answer, const Gates *gates) {
    for (uint32_t i = 0; i < gates->count; i++) {
        Gate *gate = gates->items[i];
        if (gate->kind != GATE_VARIABLE)
            continue;
        answer = strchr(answer, '#');
        if (!answer || (answer[1] != 'x' && answer[1] != 'b'))
            return false;
        Number base = answer[1] == 'x' ? 16 : 2, value = 0;
        for (answer += 2; isxdigit((unsigned char)*answer); answer++)
            value = value * base + strtoul((char[]){*answer, 0}, NULL, 16);
        gate->value = value & number_mask(gate->width);
    }
    return true;
}
