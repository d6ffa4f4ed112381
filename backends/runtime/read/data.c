// Turns an initialiser into bytes and fixups. Numbers and strings are written as they are read. Anything else is read
// as an operand would be, into a scratch function, and its nodes are then reduced to what a linker can compute.
#include "read/reader.h"

#include "support/bits.h"

#include <string.h>

enum { MAXIMUM_INITIALISED = 1 << 28, FIRST_CAPACITY = 1 << 12 };

typedef struct {
    IrReader *reader;
    SymbolId symbol;
    uint64_t capacity; // of the symbol's bytes
} DataWriter;

static void count_initialised(const DataWriter *writer, uint64_t bytes) {
    const Context *context = writer->reader->context;
    context->module->index->initialised_bytes += bytes;
    if (context->module->index->initialised_bytes > MAXIMUM_INITIALISED)
        READER_FAIL(writer->reader, "@%s takes the program's initialised data past the limit of 256 MiB",
                    module_symbol(context, writer->symbol)->name);
}

// Storage grows with the last byte that is not zero, so a huge array with a short start stays small.
static uint8_t *bytes_at(DataWriter *writer, uint64_t offset, uint64_t count) {
    Context *context = writer->reader->context;
    Symbol *symbol = module_symbol(context, writer->symbol);
    uint64_t end = offset + count;
    if (end <= symbol->byte_count)
        return symbol->bytes + offset;
    count_initialised(writer, end - symbol->byte_count);
    if (end > writer->capacity) {
        uint64_t wanted = 2 * end + FIRST_CAPACITY;
        writer->capacity = wanted < symbol->size ? wanted : symbol->size;
        uint8_t *grown = cg_arena_zeroed(&context->module_arena, (size_t)writer->capacity, 1);
        symbol->bytes = symbol->byte_count ? memcpy(grown, symbol->bytes, (size_t)symbol->byte_count) : grown;
    }
    symbol->byte_count = end;
    return symbol->bytes + offset;
}

// Writes `width` bits of `words` at bit `position` of an integer of `size` bytes. Lanes of i1 make this necessary.
static void write_bits(DataWriter *writer, uint64_t offset, uint32_t size, uint32_t position, uint32_t width,
                       const uint64_t *words) {
    bool big_endian = writer->reader->context->machine->big_endian;
    for (uint32_t bit = 0; bit < width;) {
        uint32_t step = position % 8 || width - bit < 8 ? 1 : 8;
        uint8_t part = (uint8_t)((words[bit / 64] >> bit % 64 & bits_mask(step)) << (position + bit) % 8);
        uint32_t byte = (position + bit) / 8;
        if (part)
            bytes_at(writer, offset, size)[big_endian ? size - 1 - byte : byte] |= part;
        bit += step;
    }
}

static _Noreturn void fail_not_linkable(const IrReader *reader) {
    READER_FAIL(reader,
                "a linker cannot compute this constant: it must be a number, an address, or the difference of two");
}

// Recurses no deeper than the text was nested.
static DataFixup reduce(const IrReader *reader, NodeId id) {
    const Function *function = reader->composer.function;
    const Node *node = function_node(function, id);
    if (node->op == OP_CONSTANT || node->op == OP_UNDEF || node->op == OP_SYMBOL)
        return (DataFixup){.symbol = node->detail, .addend = node->value};
    if (node->op == OP_TRUNC)
        return reduce(reader, function_operand(function, node, 0));
    if ((node->op != OP_ADD && node->op != OP_SUB) || type_bits(node->type) > 64)
        fail_not_linkable(reader);

    DataFixup left = reduce(reader, function_operand(function, node, 0));
    DataFixup right = reduce(reader, function_operand(function, node, 1));
    if (node->op == OP_SUB)
        right = (DataFixup){
            .symbol = right.relative_to, .relative_to = right.symbol, .addend = (int64_t)-(uint64_t)right.addend};
    if ((left.symbol && right.symbol) || (left.relative_to && right.relative_to))
        fail_not_linkable(reader);
    DataFixup sum = {.symbol = left.symbol | right.symbol,
                     .relative_to = left.relative_to | right.relative_to,
                     .addend = (int64_t)((uint64_t)left.addend + (uint64_t)right.addend)};
    if (sum.symbol == sum.relative_to)
        sum.symbol = sum.relative_to = 0;
    return sum;
}

static void clear_scratch(IrReader *reader) {
    enum { KEPT_NODES = 4096 }; // so that clearing the builder's memory of leaves is rare
    Function *scratch = reader->composer.function;
    if (scratch->nodes.count < KEPT_NODES)
        return;
    scratch->nodes.count = 1;
    scratch->operands.count = reader->leaves.count = 0;
    reader->composer = (Composer){.context = reader->context, .function = scratch};
}

DataFixup cg_read_linkable(IrReader *reader, SourceType *type) {
    clear_scratch(reader);
    cg_source_type_for_values(reader->types, &reader->lexer, type);
    DataFixup fixup = reduce(reader, cg_read_value(reader, type).node);
    if (fixup.relative_to && !fixup.symbol)
        fail_not_linkable(reader);
    return fixup;
}

// A number, or else an address.
typedef struct {
    WideNumber number;
    DataFixup address;
} InitialScalar;

static void read_scalar(IrReader *reader, SourceType *type, InitialScalar *scalar) {
    cg_source_type_for_values(reader->types, &reader->lexer, type);
    scalar->address = (DataFixup){0};
    if (reader->lexer.token.kind == TOKEN_INTEGER || reader->lexer.token.kind == TOKEN_FLOAT) {
        cg_read_number(reader, type, &scalar->number);
        return;
    }
    if (!lexer_accept(&reader->lexer, WORD_ZEROINITIALIZER))
        scalar->address = cg_read_linkable(reader, type);
    memset(&scalar->number, scalar->address.addend < 0 ? 0xff : 0, sizeof scalar->number);
    scalar->number.words[0] = (uint64_t)scalar->address.addend;
}

// A vector is stored as one integer, whose first lane is at the lowest address. A scalar is a vector of one lane.
static void write_lane(DataWriter *writer, ValueType type, uint64_t offset, uint32_t lane,
                       const InitialScalar *scalar) {
    Context *context = writer->reader->context;
    uint32_t width = type_element_bits(type);
    if (!scalar->address.symbol) {
        uint32_t position = (context->machine->big_endian ? type_lanes(type) - 1 - lane : lane) * width;
        write_bits(writer, offset, type_bytes(type), position, width, scalar->number.words);
        return;
    }
    if (width < 8 || width > 64 || !bits_is_power_of_two(width))
        fail_not_linkable(writer->reader);
    DataFixup fixup = scalar->address;
    fixup.size = (uint8_t)(width / 8);
    fixup.offset = offset + lane * fixup.size;
    count_initialised(writer, sizeof(uint64_t) * 4); // about what a fixup takes
    ARRAY_PUSH(&context->module_arena, module_symbol(context, writer->symbol)->fixups, fixup);
}

static void read_vector(DataWriter *writer, const SourceType *type, uint64_t offset) {
    IrReader *reader = writer->reader;
    bool splat = lexer_accept(&reader->lexer, WORD_SPLAT);
    if (splat)
        lexer_expect(&reader->lexer, '(');
    else
        cg_read_aggregate_opening(reader, type);
    InitialScalar scalar;
    for (uint32_t lane = 0; lane < type->count; lane++) {
        if (!splat || !lane)
            read_scalar(reader, cg_read_aggregate_part(reader, type, lane).type, &scalar);
        write_lane(writer, type->value, offset, lane, &scalar);
    }
    lexer_expect(&reader->lexer, splat ? ')' : '>');
}

static void read_data(DataWriter *writer, SourceType *type, uint64_t offset) {
    IrReader *reader = writer->reader;
    Lexer *lexer = &reader->lexer;
    if (lexer_accept(lexer, WORD_ZEROINITIALIZER) || lexer_accept(lexer, WORD_UNDEF) ||
        lexer_accept(lexer, WORD_POISON))
        return;
    if (lexer->token.kind == TOKEN_BYTES) {
        Span bytes = cg_read_byte_string(reader, type);
        if (bytes.length)
            memcpy(bytes_at(writer, offset, bytes.length), bytes.text, bytes.length);
    } else if (type->kind == SOURCE_VECTOR) {
        read_vector(writer, type, offset);
    } else if (source_type_is_aggregate(type)) {
        cg_read_aggregate_opening(reader, type);
        for (uint64_t i = 0; i < type->count; i++) {
            SourceField part = cg_read_aggregate_part(reader, type, i);
            read_data(writer, part.type, offset + part.offset);
        }
        cg_read_aggregate_closing(reader, type);
    } else if (!type->refusal || lexer->token.kind != TOKEN_FLOAT ||
               !cg_span_is(lexer->token.text, "0xK00000000000000000000")) {
        InitialScalar scalar;
        read_scalar(reader, type, &scalar);
        write_lane(writer, type->value, offset, 0, &scalar);
    } else {
        cg_lexer_advance(lexer); // a long double that is zero needs no support
    }
}

void cg_read_initialiser(IrReader *reader, SymbolId symbol, SourceType *type) {
    DataWriter writer = {reader, symbol, 0};
    read_data(&writer, type, 0);
}
