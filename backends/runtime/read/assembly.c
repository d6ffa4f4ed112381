// Inline assembly, which must be empty. It is a barrier, and an output gets the input that shares its place.
//
// The constraints look like "=r,=*m,0,1,~{memory}". Outputs come first. One with a star is an argument, the address to
// write to, and any other is a result. An input with a star is an address too. A number ties an input to that output,
// as does naming its register: "={ax},{ax}". A bar parts alternatives, of which all operands take the same one.
#include "read/reader.h"

#include "machine/warning.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_ALTERNATIVES = 64 }; // the first serves if none of these ties anything

typedef struct {
    const char *codes; // ends with a comma or a NUL
    bool is_output, is_indirect;
    uint32_t index; // among the results, or else the arguments
    bool written;
} AssemblyOperand;

typedef struct {
    IrReader *reader;
    const CallArgument *arguments;
    SourceValue result;
    ARRAY(AssemblyOperand) operands;
    uint32_t output_count;
} EmptyAssembly;

static void read_constraints(EmptyAssembly *assembly, const char *constraints, uint32_t argument_count) {
    IrReader *reader = assembly->reader;
    uint32_t results = 0;
    uint32_t arguments = 0;
    for (const char *at = constraints; *at; at += strcspn(at, ","), at += *at == ',') {
        if (*at == '~')
            continue;
        AssemblyOperand operand = {.is_output = *at == '=', .is_indirect = at[*at == '='] == '*'};
        operand.codes = at + strspn(at, "=*&%");
        operand.index = operand.is_output && !operand.is_indirect ? results++ : arguments++;
        if (operand.is_output && assembly->output_count++ != assembly->operands.count)
            READER_FAIL(reader, "an output of this inline assembly comes after an input");
        ARRAY_PUSH(reader->arena, assembly->operands, operand);
    }
    if (arguments > argument_count)
        READER_FAIL(reader, "this inline assembly has more constraints than arguments");
    if (results > (assembly->result.type ? assembly->result.type->leaf_count : 0))
        READER_FAIL(reader, "this inline assembly has more outputs than results");
}

// ---- Which input goes where ----

// Empty if there are not so many.
static Span alternative_of(const AssemblyOperand *operand, uint32_t number) {
    const char *at = operand->codes;
    for (; number && at[strcspn(at, ",|")] == '|'; number--)
        at += strcspn(at, ",|") + 1;
    return (Span){at, number ? 0 : (uint32_t)strcspn(at, ",|")};
}

static bool names_register(Span codes) {
    return codes.length > 2 && codes.text[0] == '{' && codes.text[1] != '@'; // {@ccz} is a condition
}

// The number among codes such as "r0", or -1. The digits of "{r10}", "^Y0" and "@3Upl" are parts of other codes.
static long tie_among(Span codes) {
    for (uint32_t i = 0; i < codes.length; i++) {
        const char *at = codes.text + i;
        if (cg_hexadecimal_digit(*at) < 10)
            return strtol(at, NULL, 10);
        if (*at == '{')
            i += (uint32_t)strcspn(at, "}");
        else if (*at == '^' || *at == '@')
            i += *at == '^' ? 2 : 1 + cg_hexadecimal_digit(at[1]);
    }
    return -1;
}

static AssemblyOperand *output_for(const EmptyAssembly *assembly, Span codes, uint32_t alternative) {
    long tie = tie_among(codes);
    if (tie >= (long)assembly->output_count)
        READER_FAIL(assembly->reader, "an input of this inline assembly is tied to an output that it does not have");
    if (tie >= 0)
        return &assembly->operands.items[tie];
    for (uint32_t i = 0; names_register(codes) && i < assembly->output_count; i++) {
        Span other = alternative_of(&assembly->operands.items[i], alternative);
        if (other.length == codes.length && memcmp(other.text, codes.text, codes.length) == 0)
            return &assembly->operands.items[i];
    }
    return NULL;
}

// ---- Moving it ----

// What an indirect operand points to.
static SourceType *type_of_operand(const EmptyAssembly *assembly, const AssemblyOperand *operand) {
    const CallArgument *argument = &assembly->arguments[operand->index];
    IrReader *reader = assembly->reader;
    cg_require_type(reader, argument->value.type, reader->types->pointer);
    if (!argument->element)
        READER_FAIL(reader, "an operand in memory of this inline assembly needs an elementtype");
    return cg_source_type_lay_out(reader->types, &reader->lexer, argument->element);
}

// Memory that holds a struct or an array is taken as one integer.
static ValueType value_type_of(const EmptyAssembly *assembly, const SourceType *type) {
    if (!type->value && (!type->size || type->size > MAXIMUM_INTEGER_BITS / 8))
        READER_FAIL(assembly->reader, "an input of this inline assembly is tied to an output of another size");
    return type->value ? type->value : TYPE_INTEGER(8 * type->size);
}

static NodeId convert(const EmptyAssembly *assembly, NodeId value, ValueType to) {
    Composer *composer = &assembly->reader->composer;
    ValueType from = compose_type_of(composer, value);
    if (type_bits(from) == type_bits(to))
        return cg_compose_reinterpret(composer, value, to);
    if (from != TYPE_INTEGER(type_bits(from)) || to != TYPE_INTEGER(type_bits(to)))
        READER_FAIL(assembly->reader, "an input of this inline assembly is tied to an output of another size");
    return cg_compose_resize(composer, value, to, false);
}

static void copy_memory(const EmptyAssembly *assembly, const AssemblyOperand *output, const AssemblyOperand *input) {
    Composer *composer = &assembly->reader->composer;
    uint64_t room = type_of_operand(assembly, output)->size;
    uint64_t size = type_of_operand(assembly, input)->size;
    NodeId operands[] = {
        assembly->arguments[output->index].value.node, assembly->arguments[input->index].value.node,
        cg_compose_constant(composer, compose_address_type(composer), (int64_t)(size < room ? size : room))};
    cg_compose_node(composer, (Node){.op = OP_MEMMOVE}, operands, 3);
}

// The IR promises no alignment of these addresses.
static void move(EmptyAssembly *assembly, AssemblyOperand *output, const AssemblyOperand *input, NodeId value) {
    Composer *composer = &assembly->reader->composer;
    output->written = true;
    if (output->is_indirect && input->is_indirect) {
        copy_memory(assembly, output, input);
        return;
    }
    if (input->is_indirect)
        value = cg_compose_load(composer, (Node){0}, value_type_of(assembly, type_of_operand(assembly, input)), value);
    if (output->is_indirect) {
        value = convert(assembly, value, value_type_of(assembly, type_of_operand(assembly, output)));
        cg_compose_store(composer, (Node){0}, value, assembly->arguments[output->index].value.node);
    } else {
        value = convert(assembly, value, assembly->result.type->leaves[output->index].type);
        value_set_leaf(assembly->reader, &assembly->result, output->index, value);
    }
}

// Gives whether to look at the next alternative. The first that ties anything is the one taken.
static bool try_alternative(EmptyAssembly *assembly, const NodeId *hidden, uint32_t alternative) {
    bool exists = false;
    bool ties = false;
    for (uint32_t i = assembly->output_count; i < assembly->operands.count; i++) {
        const AssemblyOperand *input = &assembly->operands.items[i];
        Span codes = alternative_of(input, alternative);
        AssemblyOperand *output = output_for(assembly, codes, alternative);
        if (output)
            move(assembly, output, input, hidden[input->index]);
        exists |= codes.length != 0;
        ties |= output != NULL;
    }
    return exists && !ties;
}

// A result that gets no input may be anything, but unlike undef it is the same at each use.
static void fill_other_results(EmptyAssembly *assembly) {
    IrReader *reader = assembly->reader;
    for (uint32_t i = 0; i < assembly->output_count; i++) {
        const AssemblyOperand *output = &assembly->operands.items[i];
        if (!output->written && names_register(alternative_of(output, 0)))
            cg_warn_at(reader->context, reader->lexer.line,
                       "empty inline assembly does not read the register that an output names: the result is 0");
    }
    const SourceType *type = assembly->result.type;
    for (uint32_t i = 0; type && i < type->leaf_count; i++)
        if (!value_leaf(reader, assembly->result, i))
            value_set_leaf(reader, &assembly->result, i,
                           cg_compose_constant(&reader->composer, type->leaves[i].type, 0));
}

SourceValue cg_expand_empty_assembly(IrReader *reader, const char *constraints, SourceType *result,
                                     const CallArgument *arguments, uint32_t count) {
    EmptyAssembly assembly = {.reader = reader, .arguments = arguments};
    if (result)
        assembly.result = cg_value_of_type(reader, result);
    for (uint32_t i = 0; result && i < result->leaf_count; i++)
        value_set_leaf(reader, &assembly.result, i, 0);
    read_constraints(&assembly, constraints, count);

    NodeId *hidden = ARENA_NEW(reader->arena, NodeId, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        SourceValue value = arguments[i].value;
        if (source_type_is_aggregate(value.type))
            READER_FAIL(reader, "a struct or an array as an operand of inline assembly is not supported");
        hidden[i] = cg_compose_unary(&reader->composer, OP_BARRIER, value.type->value, value.node);
    }
    if (!count)
        cg_compose_node(&reader->composer, (Node){.op = OP_BARRIER}, NULL, 0);
    for (uint32_t alternative = 0; alternative < MOST_ALTERNATIVES; alternative++)
        if (!try_alternative(&assembly, hidden, alternative))
            break;
    fill_other_results(&assembly);
    return assembly.result;
}
