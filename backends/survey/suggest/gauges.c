// Writes a goal's probes as IR, and prices them.
#include "backends/survey/suggest/advisor.h"

#include "tdc/support/hash.h"
#include "tdc/support/memory.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    Arena arena;
    const GoalProbe *probe;
    Text body;
    uint32_t value_count;
} GaugeWriter;

// ---- IR ----

// Gives the name of the value that it computes.
__attribute__((format(printf, 2, 3))) static const char *compute(GaugeWriter *writer, const char *format, ...) {
    const char *name = arena_format(&writer->arena, "%%v%" PRIu32, writer->value_count++);
    va_list arguments;
    va_start(arguments, format);
    text_format(&writer->body, "  %s = ", name);
    text_vformat(&writer->body, format, arguments);
    text_append(&writer->body, "\n");
    va_end(arguments);
    return name;
}

static const char *write_variable(GaugeWriter *writer, const PhraseVariable *variable) {
    const char *type = variable->type->name;
    switch (variable->kind) {
    case PHRASE_CONSTANT: return arena_format(&writer->arena, "%" PRId64, writer->probe->constant);
    case PHRASE_SYMBOL: return compute(writer, "ptrtoint ptr @data to %s", type);
    case PHRASE_MEMORY: return compute(writer, "load %s, ptr %%%s, align 8", type, variable->name + 1);
    default: return arena_format(&writer->arena, "%%%s", variable->name + 1);
    }
}

static const char *write_high_product(GaugeWriter *writer, const Term *term, const char *const *operands) {
    const char *extension = term_is(term, OP_MULHS) ? "sext" : "zext";
    uint32_t bits = term->type->size;
    const char *left = compute(writer, "%s i%u %s to i%u", extension, bits, operands[0], 2 * bits);
    const char *right = compute(writer, "%s i%u %s to i%u", extension, bits, operands[1], 2 * bits);
    const char *product = compute(writer, "mul i%u %s, %s", 2 * bits, left, right);
    return compute(writer, "trunc i%u %s to i%u", 2 * bits, compute(writer, "lshr i%u %s, %u", 2 * bits, product, bits),
                   bits);
}

// The IR has a rotation as a funnel shift of a value with itself.
static const char *write_intrinsic(GaugeWriter *writer, const Term *term, const char *const *operands) {
    Operator called = term_is(term, OP_ROTL) ? OP_FSHL : term_is(term, OP_ROTR) ? OP_FSHR : term->op;
    const char *type = term->type->name,
               *list = called == term->op ? "" : arena_format(&writer->arena, "%s %s, ", type, operands[0]);
    for (uint32_t i = 0; i < term->child_count; i++)
        list = arena_format(&writer->arena, "%s%s%s %s", list, i ? ", " : "", type, operands[i]);
    return compute(writer, "call %s @llvm.%s.%s(%s%s)", type, cg_operator_infos[called].intrinsic, type, list,
                   operator_has(called, OPERATOR_POISON_FLAG) ? ", i1 false" : "");
}

static const char *write_term(GaugeWriter *writer, const Term *term) {
    if (term_is(term, OP_CONSTANT))
        return arena_format(&writer->arena, "%" PRId64, term->value);
    if (term_is(term, OP_VARIABLE))
        return write_variable(writer, &writer->probe->phrase.variables[term->value]);
    const char *operands[3] = {"", "", ""}, *name = operator_name(term->op);
    const char *type = term->children[term->child_count - 1]->type->name;
    for (uint32_t i = 0; i < term->child_count; i++)
        operands[i] = write_term(writer, term->children[i]);
    if (operator_compares_integers(term->op))
        return compute(writer, "icmp %s%s %s %s, %s", operator_has(term->op, OPERATOR_SIGNED) ? "s" : "",
                       name + strlen("set"), type, operands[0], operands[1]);
    if (operator_resizes(term->op))
        return compute(writer, "%s %s %s to %s", name, type, operands[0], term->type->name);
    if (term_is(term, OP_SELECT))
        return compute(writer, "select i1 %s, %s %s, %s %s", operands[0], type, operands[1], type, operands[2]);
    if (term_is(term, OP_MULHS) || term_is(term, OP_MULHU))
        return write_high_product(writer, term, operands);
    if (cg_operator_infos[term->op].intrinsic || operator_has(term->op, OPERATOR_ROTATES))
        return write_intrinsic(writer, term, operands);
    name = term_is(term, OP_SRL) ? "lshr" : term_is(term, OP_SRA) ? "ashr" : name;
    return compute(writer, "%s %s %s, %s", name, type, operands[0], operands[1]);
}

// A branch needs something to guard. That is a store, on the second line, which a price leaves out. What it
// tests is mostly wanted again, so the first variable is returned.
static void write_function(Text *out, GaugeWriter *writer) {
    const Phrase *phrase = &writer->probe->phrase;
    const char *value = write_term(writer, phrase->term), *type = phrase->term->type->name;
    bool branches = phrase->term->type->size == 1;
    if (writer->probe->is_address) {
        value = compute(writer, "load i8, ptr %s", compute(writer, "inttoptr %s %s to ptr", type, value));
        type = "i8";
    }
    const PhraseVariable *kept = branches && phrase->variables[0].kind == PHRASE_REGISTER ? phrase->variables : NULL;
    type = kept ? kept->type->name : branches ? "void" : type;
    text_format(out, "define internal %s @gauge(", type);
    for (uint32_t i = 0, count = 0; i < phrase->variable_count; i++) {
        const PhraseVariable *variable = &phrase->variables[i];
        if (variable->kind == PHRASE_REGISTER || variable->kind == PHRASE_MEMORY)
            text_format(out, "%s%s %%%s", count++ ? ", " : "",
                        variable->kind == PHRASE_MEMORY ? "ptr" : variable->type->name, variable->name + 1);
    }
    if (branches)
        text_format(out,
                    ") { br label %%test\nyes: store volatile i8 0, ptr @data br label %%no\ntest:\n%s"
                    "  br i1 %s, label %%yes, label %%no\nno: ret %s%s%s\n}\n",
                    text_contents(&writer->body), value, type, kept ? " %" : "", kept ? kept->name + 1 : "");
    else
        text_format(out, ") {\n\n%s  ret %s %s\n}\n", text_contents(&writer->body), type, value);
    if (strstr(text_contents(out), "@data"))
        text_append(out, "@data = internal global [64 x i8] zeroinitializer\n");
}

// ---- Gauges ----

static const char *title_of(Advisor *advisor, const GoalProbe *probe) {
    const Phrase *phrase = &probe->phrase;
    const char *leaves[PHRASE_VARIABLE_LIMIT];
    Text text = {0}, constant = {0};
    phrase_print_number(&constant, probe->constant);
    for (uint32_t i = 0; i < phrase->variable_count; i++) {
        const PhraseVariable *variable = &phrase->variables[i];
        bool is_constant = variable->kind == PHRASE_CONSTANT, is_symbol = variable->kind == PHRASE_SYMBOL;
        leaves[i] = is_constant ? text_contents(&constant)
                    : is_symbol
                        ? "a symbol"
                        : arena_format(&advisor->arena, variable->kind == PHRASE_MEMORY ? "(%s (load %s))" : "%s:%s",
                                       variable->type->name, variable->name);
    }
    text_append(&text, probe->is_address ? "a load from " : phrase->term->type->size == 1 ? "a branch on " : "");
    text_append(&text,
                !phrase->term->child_count && phrase->variables[0].kind == PHRASE_CONSTANT ? "the constant " : "");
    phrase_print(&text, phrase, leaves);
    const char *title = arena_string(&advisor->arena, text_contents(&text), text.length);
    text_free(&text);
    text_free(&constant);
    return title;
}

Gauge *gauge_of_probe(Advisor *advisor, const GoalProbe *probe) {
    GaugeWriter writer = {.probe = probe};
    Text text = {0};
    write_function(&text, &writer);
    uint64_t key = hash_mix(hash_bytes(text.bytes, text.length), 0) ^ hash_bytes(text.bytes + 1, text.length - 1);
    Gauge *gauge = map_get(&advisor->gauges, key);
    if (!gauge) {
        gauge = ARENA_NEW(&advisor->arena, Gauge);
        gauge->source = (CgSource){"probe", arena_string(&advisor->arena, text.bytes, text.length), text.length};
        gauge->title = title_of(advisor, probe);
        map_put(&advisor->gauges, key, gauge);
    }
    text_free(&text);
    text_free(&writer.body);
    arena_free(&writer.arena);
    return gauge;
}

CodePrice *gauges_price(const Advisor *advisor, const Machine *machine, Gauges gauges) {
    CgSource *sources = memory_zeroed(gauges.count + 1, sizeof(CgSource));
    CodePrice *prices = memory_zeroed(gauges.count + 1, sizeof(CodePrice));
    for (uint32_t i = 0; i < gauges.count; i++)
        sources[i] = gauges.items[i]->source;
    prices_take(machine, (PricedCode){sources, gauges.count, true, advisor->features}, NULL, prices);
    free(sources);
    return prices;
}

void gauges_add_to_workload(Advisor *advisor, const SearchGoal *goal) {
    for (uint32_t i = 0; i < goal->probe_count; i++) {
        Gauge *gauge = gauge_of_probe(advisor, &goal->probes[i]);
        if (!gauge->is_in_workload)
            ARRAY_PUSH(&advisor->workload, gauge);
        gauge->is_in_workload = true;
    }
}
