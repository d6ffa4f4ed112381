// Probes of each operation at each type. A constant operand has probes of its own where lowering treats it apart.
#include "backends/survey/probes.h"

#include <inttypes.h>

// How many of a list of operations to try.
static size_t share_of(const ProbeWriter *writer, const ProbeType *type, size_t count) {
    enum { FEW_ON_SCALARS = 9, FEW_ON_VECTORS = 1 };
    if (writer->is_thorough || (type->is_legal && !type->lanes))
        return count;
    return type->lanes ? FEW_ON_VECTORS : count < FEW_ON_SCALARS ? count : FEW_ON_SCALARS;
}

// ---- Constants and memory ----

static void probe_constant(ProbeWriter *writer, const ProbeType *type, uint64_t bits) {
    probe_bind_constant(writer, type, (int64_t)bits);
    probe_add(writer, "define $t @$f() {\n  ret $t $k\n}\n");
}

// Rules for constants go by ranges, by low zeros and by runs of ones.
static void probe_constants(ProbeWriter *writer, const ProbeType *type) {
    const uint64_t mixed = 0x9e3779b97f4a7c15;
    probe_constant(writer, type, 0);
    probe_constant(writer, type, UINT64_MAX);
    probe_constant(writer, type, mixed);
    for (uint32_t bit = 0; bit < type->bits && bit < 64 && !type->lanes && !type->is_float; bit += 1 + bit / 32) {
        probe_constant(writer, type, (uint64_t)1 << bit);
        probe_constant(writer, type, bit % 2 ? mixed >> (63 - bit) : ~(mixed >> (63 - bit)));
    }
    if (type->is_float && type->bits >= 16 && type->bits <= 64)
        probe_constant(writer, type, (uint64_t)1 << (type->bits - 2));
    probe_add(writer, "define $t @$f() {\n  ret $t undef\n}\n");
}

static void probe_accesses(ProbeWriter *writer, const ProbeType *type) {
    probe_add(writer, "define $t @$f(ptr %p) {\n  %r = load $t, ptr %p, align $a\n  ret $t %r\n}\n");
    probe_label(writer, OP_LOAD, type);
    probe_add(writer, "define void @$f(ptr %p, $t %a) {\n  store $t %a, ptr %p, align $a\n  ret void\n}\n");
    probe_label(writer, OP_STORE, type);
    if (type->lanes && !writer->is_thorough)
        return;
    probe_add(writer, "define void @$f(ptr %p) {\n"
                      "  %q = getelementptr $t, ptr %p, $p 9\n"
                      "  %a = load $t, ptr %q, align 1\n"
                      "  store $t %a, ptr %p, align 1\n"
                      "  ret void\n}\n");
}

// ---- Arithmetic ----

// An instruction of the IR.
typedef struct {
    const char *name;
    Operator op;
    int64_t constants[3]; // to try on the right, up to the first 0
} ProbedOperation;

static const ProbedOperation integer_operations[] = {
    {"add", OP_ADD, {1, -77}}, {"sub", OP_SUB, {0}},      {"and", OP_AND, {0x55}},  {"or", OP_OR, {0x55}},
    {"xor", OP_XOR, {-1}},     {"shl", OP_SHL, {1, 7}},   {"lshr", OP_SRL, {1, 7}}, {"ashr", OP_SRA, {1, 7}},
    {"mul", OP_MUL, {7, -10}}, {"sdiv", OP_SDIV, {4, 7}}, {"udiv", OP_UDIV, {7}},   {"srem", OP_SREM, {4}},
    {"urem", OP_UREM, {0}}};

static const ProbedOperation float_operations[] = {{"fadd", OP_FADD, {0}},
                                                   {"fsub", OP_FSUB, {0}},
                                                   {"fmul", OP_FMUL, {0}},
                                                   {"fdiv", OP_FDIV, {0}},
                                                   {"frem", OP_FREM, {0}}};

static void probe_operation(ProbeWriter *writer, const ProbeType *type, const ProbedOperation *operation) {
    probe_bind(writer, 'o', operation->name);
    probe_add(writer, "define $t @$f($t %a, $t %b) {\n  %r = $o $t %a, %b\n  ret $t %r\n}\n");
    probe_label(writer, operation->op, type);
    for (const int64_t *constant = operation->constants; *constant; constant++) {
        probe_bind_constant(writer, type, *constant);
        probe_add(writer, "define $t @$f($t %a) {\n  %r = $o $t %a, $k\n  ret $t %r\n}\n");
    }
}

// The IR has a rotation as a funnel shift of a value with itself.
static void probe_intrinsic(ProbeWriter *writer, const ProbeType *type, Operator op) {
    static const char *const lists[] = {"", "$t %a", "$t %a, $t %b", "$t %a, $t %b, $t %c"};
    Operator called = op == OP_ROTL ? OP_FSHL : op == OP_ROTR ? OP_FSHR : op;
    if (!cg_operator_infos[called].intrinsic || operator_has(op, OPERATOR_TAKES_FLOATS) != type->is_float ||
        (operator_has(op, OPERATOR_BYTE_PAIRS) && type->bits % 16))
        return;
    const char *parameters = lists[cg_operator_infos[op].operand_count];
    probe_bind(writer, 'o', cg_operator_infos[called].intrinsic);
    probe_add(writer, arena_format(&writer->probes->arena,
                                   "define $t @$f(%s) {\n  %%r = call $t @llvm.$o.$m(%s%s%s)\n  ret $t %%r\n}\n",
                                   parameters, called == op ? "" : "$t %a, ", parameters,
                                   operator_has(op, OPERATOR_POISON_FLAG) ? ", i1 false" : ""));
    probe_label(writer, op, type);
}

// How the IR spells an operator.
typedef struct {
    const char *name;
    Operator op;
} SpelledOperator;

static void probe_overflow(ProbeWriter *writer, const ProbeType *type) {
    static const SpelledOperator operations[] = {{"sadd", OP_SADDO}, {"uadd", OP_UADDO}, {"ssub", OP_SSUBO},
                                                 {"usub", OP_USUBO}, {"smul", OP_SMULO}, {"umul", OP_UMULO}};
    for (size_t i = 0; i < COUNT_OF(operations); i++) {
        probe_bind(writer, 'o', operations[i].name);
        probe_add(writer, "define {$t, i1} @$f($t %a, $t %b) {\n"
                          "  %r = call {$t, i1} @llvm.$o.with.overflow.$m($t %a, $t %b)\n"
                          "  ret {$t, i1} %r\n}\n");
        probe_label(writer, operations[i].op, type);
    }
}

static void probe_arithmetic(ProbeWriter *writer, const ProbeType *type) {
    size_t count = type->is_float ? COUNT_OF(float_operations) : COUNT_OF(integer_operations);
    for (size_t i = 0; i < share_of(writer, type, count); i++)
        probe_operation(writer, type, type->is_float ? &float_operations[i] : &integer_operations[i]);
    // Floats that no register holds have a routine for each intrinsic, so a few stand for all.
    static const Operator few_on_floats[] = {OP_FMA, OP_FABS, OP_FCOPYSIGN, OP_FSQRT};
    bool tries_all = writer->is_thorough || (type->is_legal && !type->lanes);
    for (Operator op = OP_NONE; tries_all && op < OP_COUNT; op++)
        probe_intrinsic(writer, type, op);
    for (size_t i = 0; !tries_all && !type->lanes && i < COUNT_OF(few_on_floats); i++)
        probe_intrinsic(writer, type, few_on_floats[i]);
    if (type->is_float) {
        probe_add(writer, "define $t @$f($t %a) {\n  %r = fneg $t %a\n  ret $t %r\n}\n");
        probe_label(writer, OP_FNEG, type);
    } else if (!type->lanes && (type->is_legal || writer->is_thorough)) {
        probe_overflow(writer, type);
    }
}

// In the middle of a longer chain, a carry both comes in and goes out.
static void probe_long_chains(ProbeWriter *writer) {
    ProbeType type = probe_type(writer, false, 3 * writer->word_bits, 0);
    probe_bind_type(writer, &type);
    static const char *const operations[] = {"add", "sub", "shl", "ashr"};
    for (size_t i = 0; i < COUNT_OF(operations); i++) {
        probe_bind(writer, 'o', operations[i]);
        probe_add(writer, "define void @$f(ptr %p, ptr %q) {\n"
                          "  %a = load $t, ptr %p\n"
                          "  %b = load $t, ptr %q\n"
                          "  %r = $o $t %a, %b\n"
                          "  store $t %r, ptr %p\n"
                          "  ret void\n}\n");
    }
    probe_add(writer, "define i1 @$f(ptr %p, ptr %q) {\n"
                      "  %a = load $t, ptr %p\n"
                      "  %b = load $t, ptr %q\n"
                      "  %r = icmp ult $t %a, %b\n"
                      "  ret i1 %r\n}\n");
}

// ---- Conditions ----

static const SpelledOperator integer_conditions[] = {
    {"icmp eq", OP_SETEQ},   {"icmp ne", OP_SETNE},  {"icmp slt", OP_SETLT},  {"icmp sle", OP_SETLE},
    {"icmp sgt", OP_SETGT},  {"icmp sge", OP_SETGE}, {"icmp ult", OP_SETULT}, {"icmp ule", OP_SETULE},
    {"icmp ugt", OP_SETUGT}, {"icmp uge", OP_SETUGE}};
static const SpelledOperator float_conditions[] = {
    {"fcmp oeq", OP_SETOEQ},  {"fcmp one", OP_SETONE},  {"fcmp olt", OP_SETOLT},  {"fcmp ole", OP_SETOLE},
    {"fcmp ogt", OP_SETOGT},  {"fcmp oge", OP_SETOGE},  {"fcmp ord", OP_SETO},    {"fcmp ueq", OP_SETUEQ},
    {"fcmp une", OP_SETUNE},  {"fcmp ult", OP_SETFULT}, {"fcmp ule", OP_SETFULE}, {"fcmp ugt", OP_SETFUGT},
    {"fcmp uge", OP_SETFUGE}, {"fcmp uno", OP_SETUO}};

static void probe_condition(ProbeWriter *writer, const ProbeType *type, SpelledOperator condition) {
    static const char select[] =
        "define $t @$f($t %a, $t %b) {\n  %c = $o $t %a, $k\n  %r = select $c %c, $t %a, $t %b\n  ret $t %r\n}\n";
    static const char branch[] = "define i8 @$f($t %a, $t %b) {\n"
                                 "  %c = $o $t %a, $k\n"
                                 "  br i1 %c, label %yes, label %no\n"
                                 "yes: ret i8 1\n"
                                 "no: ret i8 0\n}\n";
    probe_bind(writer, 'o', condition.name);
    probe_bind(writer, 'k', "%b");
    probe_add(writer, type->lanes ? select : branch);
    probe_label(writer, condition.op, type);
    if (type->lanes)
        return;
    probe_add(writer, "define $p @$f($t %a, $t %b) {\n  %c = $o $t %a, %b\n  %r = zext i1 %c to $p\n  ret $p %r\n}\n");
    if (!type->is_legal)
        return;
    probe_add(writer, select);
    for (int64_t constant = 0; constant <= 100 && !type->is_float; constant += 100) {
        probe_bind_constant(writer, type, constant);
        probe_add(writer, branch);
    }
}

static void probe_conditions(ProbeWriter *writer, const ProbeType *type) {
    size_t count = type->is_float ? COUNT_OF(float_conditions) : COUNT_OF(integer_conditions);
    for (size_t i = 0; i < share_of(writer, type, count); i++)
        probe_condition(writer, type, type->is_float ? float_conditions[i] : integer_conditions[i]);
    probe_bind(writer, 'o', type->is_float ? "fcmp olt" : "icmp slt");
    probe_bind(writer, 'u', probe_type(writer, false, type->bits, type->lanes).spelling);
    probe_add(writer, "define $u @$f($t %a, $t %b) {\n  %c = $o $t %a, %b\n  %r = sext $c %c to $u\n  ret $u %r\n}\n");
    probe_add(writer, "define $t @$f(i1 %c, $t %a, $t %b) {\n  %r = select i1 %c, $t %a, $t %b\n  ret $t %r\n}\n");
    probe_label(writer, OP_SELECT, type);
}

// ---- Conversions and vectors ----

static void probe_conversion(ProbeWriter *writer, const ProbeType *to, const ProbeType *from, const char *name,
                             Operator op) {
    probe_bind(writer, 'o', name);
    probe_add(writer, "define $t @$f($u %a) {\n  %r = $o $u %a to $t\n  ret $t %r\n}\n");
    probe_label(writer, op, to);
    ARRAY_LAST(&writer->probes->list).operand_type = from->name;
    ARRAY_LAST(&writer->probes->list).is_legal &= from->is_legal;
}

static uint32_t total_bits(const ProbeType *type) {
    return type->bits * (type->lanes ? type->lanes : 1);
}

static void probe_conversions(ProbeWriter *writer, const ProbeType *to, const ProbeType *from) {
    probe_bind(writer, 'u', from->spelling);
    if (total_bits(to) == total_bits(from))
        probe_conversion(writer, to, from, "bitcast", OP_BITCONVERT);
    if (to->lanes != from->lanes)
        return;
    if (to->is_float && from->is_float) {
        bool widens = to->bits > from->bits;
        probe_conversion(writer, to, from, widens ? "fpext" : "fptrunc", widens ? OP_FPEXTEND : OP_FPROUND);
    } else if (to->is_float) {
        probe_conversion(writer, to, from, "sitofp", OP_SINT_TO_FP);
        probe_conversion(writer, to, from, "uitofp", OP_UINT_TO_FP);
    } else if (from->is_float) {
        probe_conversion(writer, to, from, "fptosi", OP_FP_TO_SINT);
        probe_conversion(writer, to, from, "fptoui", OP_FP_TO_UINT);
    } else if (to->bits < from->bits) {
        probe_conversion(writer, to, from, "trunc", OP_TRUNC);
    } else {
        probe_conversion(writer, to, from, "zext", OP_ZEXT);
        probe_conversion(writer, to, from, "sext", OP_SEXT);
    }
}

static void probe_lanes(ProbeWriter *writer, const ProbeType *type) {
    static const char *const indices[] = {"%i", "0", "1"};
    for (size_t i = 0; i < COUNT_OF(indices) && i <= type->lanes; i++) {
        probe_bind(writer, 'k', indices[i]);
        probe_add(writer, "define $e @$f($t %a, $p %i) {\n  %r = extractelement $t %a, $p $k\n  ret $e %r\n}\n");
        if (i == 1)
            probe_label(writer, OP_EXTRACTELT, type);
        probe_add(writer,
                  "define $t @$f($t %a, $e %b, $p %i) {\n  %r = insertelement $t %a, $e %b, $p $k\n  ret $t %r\n}\n");
        if (i == 1)
            probe_label(writer, OP_INSERTELT, type);
    }
    probe_bind(writer, 'u', probe_type(writer, false, 32, type->lanes).spelling);
    probe_add(writer, "define $t @$f($e %a) {\n"
                      "  %one = insertelement $t poison, $e %a, i32 0\n"
                      "  %r = shufflevector $t %one, $t poison, $u zeroinitializer\n"
                      "  ret $t %r\n}\n");
    probe_label(writer, OP_SPLAT, type);
}

static void probe_type_pairs(ProbeWriter *writer, const ProbeType *to) {
    for (uint32_t i = 0; i < writer->types.count; i++)
        if (&writer->types.items[i] != to && (writer->is_thorough || !to->lanes))
            probe_conversions(writer, to, &writer->types.items[i]);
}

// One kind of operation at a time, at the legal types first: those give the plainest example of a gap.
static void probe_each_type(ProbeWriter *writer, void probe(ProbeWriter *writer, const ProbeType *type)) {
    for (uint32_t i = 0; i < 2 * writer->types.count; i++) {
        const ProbeType *type = &writer->types.items[i % writer->types.count];
        if (type->is_legal != (i < writer->types.count) || (probe == probe_constants && !type->is_legal) ||
            (probe == probe_lanes && !type->lanes))
            continue;
        probe_bind_type(writer, type);
        probe(writer, type);
    }
}

void probes_of_values(ProbeWriter *writer) {
    probe_each_type(writer, probe_constants);
    probe_each_type(writer, probe_accesses);
    probe_each_type(writer, probe_arithmetic);
    probe_each_type(writer, probe_conditions);
    probe_each_type(writer, probe_lanes);
    probe_each_type(writer, probe_type_pairs);
    if (writer->word_bits)
        probe_long_chains(writer);
}
