// Loads and stores of any type and alignment, as the accesses that the machine has, in its byte order.
#include "lower/legalise/memory.h"

#include "ir/additions.h"
#include "lower/legalise/picks.h"
#include "lower/legalise/vectors.h"
#include "lower/legalise/words.h"

#include <string.h>

static uint32_t lowest_bit(uint64_t value, uint32_t most) {
    return (uint32_t)1 << bits_trailing_zeros(value | most);
}

static ValueType address_type(const Builder *builder, Access access) {
    return TYPE_INTEGER(builder->machine->spaces->spaces[access.space].address_bits);
}

// Whether no register holds an address of its space, so that an instruction takes the two halves.
static bool has_split_address(const Builder *builder, Access access) {
    return access.space && !coverage_has_registers(builder, address_type(builder, access));
}

// (or (shl (zext HIGH), BITS), (zext LOW)), which the access must fold.
static NodeId join_address(Builder *builder, Access access) {
    ValueType type = address_type(builder, access);
    NodeId halves[2];
    for (uint32_t i = 0; i < 2; i++)
        halves[i] = cg_builder_node(builder, cg_build_extract_bits(builder, type / 2, access.address, i * type / 2));
    for (uint32_t i = 0; i < 2; i++)
        halves[i] = cg_builder_append(builder, (Node){.op = OP_ZEXT, .type = type}, &halves[i], 1);
    NodeId shift[] = {halves[1], node_constant(builder, type, type / 2)};
    NodeId parts[] = {cg_builder_append(builder, (Node){.op = OP_SHL, .type = type}, shift, 2), halves[0]};
    return cg_builder_append(builder, (Node){.op = OP_OR, .type = type}, parts, 2);
}

// Cuts or widens the address to the type that its space has, and raises the alignment to what its known bits show.
static Access resolve(Builder *builder, Access access) {
    access.address = cg_build_resize(builder, OP_ZEXT, address_type(builder, access), access.address);
    if (has_split_address(builder, access))
        return cg_words_locate(builder, access);
    access.address = cg_builder_node(builder, access.address);
    uint32_t known = lowest_bit(~node_facts(builder, access.address)->known.zeros, 1U << 12);
    access.alignment = known > access.alignment ? known : access.alignment;
    return words_shift(builder, access) ? cg_words_locate(builder, access) : access;
}

Access cg_access_at_offset(Builder *builder, Access access, uint64_t offset) {
    access = resolve(builder, access);
    access.address = cg_build_address_sum(builder, access.address,
                                          cg_build_constant(builder, address_type(builder, access), (int64_t)offset));
    if (!has_split_address(builder, access))
        access.address = cg_builder_node(builder, access.address);
    access.alignment = lowest_bit(offset, access.alignment);
    access.extension = OP_NONE;
    access.extended_type = TYPE_NONE;
    return access.word ? cg_words_advance(builder, access, offset) : access;
}

// The access for a part of an integer of `total` bytes: the `size` bytes that lie above its `below` least significant
// ones. The low byte of an i32 is at offset 0, or at 3 on a big-endian machine.
static Access at_significance(Builder *builder, Access access, uint32_t total, uint32_t below, uint32_t size) {
    return cg_access_at_offset(builder, access, builder->machine->big_endian ? total - below - size : below);
}

Access cg_access_scratch(Builder *builder, ValueType type) {
    uint32_t alignment = lowest_bit(type_bytes(type), builder->machine->calls->stack_alignment);
    uint32_t object = cg_builder_add_object(builder, type_bytes(type), alignment);
    return resolve(builder, (Access){.address = cg_build_frame_address(builder, object, 0), .alignment = alignment});
}

static bool allows(const Coverage *entry, uint32_t alignment) {
    return entry && entry->alignment <= alignment;
}

static const Coverage *find_access(const Builder *builder, Operator op, ValueType type, Access access) {
    Coverage key = {.op = (uint8_t)op,
                    .space = access.space,
                    .type = op == OP_LOAD ? type : TYPE_NONE,
                    .operand_type = op == OP_LOAD ? address_type(builder, access) : type};
    const Coverage *entry = cg_coverage_find_like(builder, &key);
    return allows(entry, access.alignment) ? entry : NULL;
}

// A rule for a whole pair may keep an order that a device needs. Otherwise it has to beat two halves, which can be in
// any registers.
static bool moves_whole(const Builder *builder, Operator op, ValueType type, Access access) {
    const Coverage *entry = coverage_has_registers(builder, type) ? find_access(builder, op, type, access) : NULL;
    if (!entry || !coverage_is_pair(builder, type) || access.flags & NODE_VOLATILE)
        return entry;
    const Coverage *half = find_access(builder, op, builder->cache->word, access);
    return !half || entry->cost < 2 * half->cost;
}

// Neighbouring vectors would share `base + index`, and so compute it. As `(base + offset) + index`, each address is one
// that the access takes whole.
static NodeId with_index_last(Builder *builder, NodeId address) {
    int64_t offset = 0;
    NodeId sum = node_has_constant(builder, address, OP_ADD, &offset) ? node_operand(builder, address, 0) : 0;
    if (!sum || sum < builder->scope || !node_is(builder, sum, OP_ADD) || offset != (int32_t)offset)
        return address;
    uint32_t index = !node_is(builder, node_operand(builder, sum, 0), OP_SHL);
    ValueType type = node_at(builder, sum)->type;
    NodeId base = cg_node_pure(builder, OP_ADD, type,
                               (NodeId[]){node_operand(builder, sum, !index), node_operand(builder, address, 1)}, 2);
    return cg_node_pure(builder, OP_ADD, type, (NodeId[]){base, node_operand(builder, sum, index)}, 2);
}

NodeId cg_access_append(Builder *builder, Operator op, ValueType type, Access access, const NodeId *operands) {
    Node node = {.op = (uint8_t)op,
                 .flags = access.flags,
                 .ordering = access.ordering,
                 .alignment = (uint8_t)bits_trailing_zeros(access.alignment),
                 .type = type,
                 .detail = access.space};
    uint32_t count = op == OP_LOAD ? 1 : 2;
    NodeId all[2] = {operands[0], operands[count - 1]};
    if (words_shift(builder, access))
        access.address = access.word;
    if (has_split_address(builder, access))
        all[count - 1] = join_address(builder, access);
    else if (access.word)
        all[count - 1] = cg_builder_node(builder, access.word);
    else if (builder->cache->has_full_addresses && access.is_of_vector)
        all[count - 1] = with_index_last(builder, all[count - 1]);
    return cg_builder_append(builder, node, all, count);
}

// The size of the lower part of an integer that has to be split: a word, or else the largest power of two that fits.
static uint32_t lower_bytes(const Builder *builder, ValueType type) {
    return coverage_is_wide(builder, type) ? builder->cache->word / 8 : 1U << (bits_length(type / 8 - 1) - 1);
}

// ---- Loads ----

// How a narrow integer can be loaded: into which register, and with which extension.
static const Coverage *find_extending_load(const Builder *builder, ValueType type, Access access) {
    const Operator extensions[] = {access.extension, cg_narrow_natural_extension(builder, type), OP_ZEXT, OP_SEXT,
                                   OP_ANYEXT};
    Coverage key = {.op = (uint8_t)access.extension,
                    .inner = OP_LOAD,
                    .space = access.space,
                    .type = access.extended_type,
                    .operand_type = type,
                    .inner_type = address_type(builder, access)};
    const Coverage *entry = cg_coverage_find_like(builder, &key);
    for (key.type = coverage_wider_type(builder, type); key.type; key.type = coverage_wider_type(builder, key.type))
        for (size_t i = 0; i < COUNT_OF(extensions) && !allows(entry, access.alignment); i++) {
            key.op = (uint8_t)extensions[i];
            entry = cg_coverage_find_like(builder, &key);
        }
    return allows(entry, access.alignment) ? entry : NULL;
}

bool cg_access_is_direct(const Builder *builder, ValueType type, uint32_t alignment) {
    Access access = {.alignment = alignment};
    return moves_whole(builder, OP_LOAD, type, access) || find_extending_load(builder, type, access);
}

// What is known of each piece of a vector.
static Access of_pieces(Access access, ValueType piece) {
    access.alignment = lowest_bit(type_bytes(piece), access.alignment);
    return access;
}

// A vector that no legal one divides moves in the largest parts that fit what is left: a register, or an integer. Gives
// TYPE_NONE if that would be no more than a lane, or cannot be done at once.
static ValueType part_at(const Builder *builder, Operator op, ValueType type, Access access, uint32_t offset) {
    uint32_t bytes = 1U << (bits_length(type_bytes(type) - offset) - 1), word = builder->cache->word / 8;
    ValueType whole = cg_picks_register_type(builder, type);
    ValueType part = bytes >= type_bytes(whole) ? whole : TYPE_INTEGER((bytes < word ? bytes : word) * 8);
    access.alignment = lowest_bit(offset, access.alignment);
    bool is_direct =
        moves_whole(builder, op, part, access) || (type_is_integer(part) && find_extending_load(builder, part, access));
    return is_direct && type_bits(part) >= type_element_bits(type) ? part : TYPE_NONE;
}

static bool moves_in_parts(const Builder *builder, Operator op, ValueType type, Access access) {
    bool can = cg_picks_register_type(builder, type) && !type_is_vector(cg_lanes_piece_type(builder, type)) &&
               !access.space && !words_shift(builder, access);
    for (uint32_t offset = 0; can && offset < type_bytes(type);
         offset += type_bytes(part_at(builder, op, type, access, offset)))
        can = part_at(builder, op, type, access, offset);
    return can;
}

static Handle load_in_parts(Builder *builder, ValueType type, Access access) {
    Pick *picks = ARENA_NEW(builder->arena, Pick, type_bytes(type));
    for (uint32_t offset = 0; offset < type_bytes(type);) {
        ValueType part = part_at(builder, OP_LOAD, type, access, offset);
        ValueType lanes = TYPE_VECTOR(type_bits(part) / type_element_bits(type), type_element(type));
        Handle loaded = cg_access_load(builder, part, cg_access_at_offset(builder, access, offset));
        memcpy(picks + offset, cg_picks_of(builder, cg_build_bitconvert(builder, lanes, loaded)),
               type_bytes(part) * sizeof *picks);
        offset += type_bytes(part);
    }
    return cg_picks_value(builder, type, picks);
}

static Handle load_vector(Builder *builder, ValueType type, Access access) {
    Handle rows = access.space ? 0 : cg_tuples_load(builder, type, access);
    if (rows)
        return rows;
    if (moves_in_parts(builder, OP_LOAD, type, access))
        return load_in_parts(builder, type, access);
    ValueType piece_type = cg_lanes_piece_type(builder, type);
    if (!moves_whole(builder, OP_LOAD, piece_type, of_pieces(access, piece_type)))
        piece_type = type_element(type);
    uint32_t count = type_lanes(type) / type_lanes(piece_type);
    Handle *pieces = value_list(builder, count);
    for (uint32_t i = 0; i < count; i++)
        pieces[i] = cg_access_load(builder, piece_type,
                                   cg_access_at_offset(builder, access, (uint64_t)i * type_bytes(piece_type)));
    return cg_lanes_join(builder, type, pieces, count);
}

// In the order of their addresses, so that a pointer can advance through them.
static Handle load_words(Builder *builder, ValueType type, Access access) {
    ValueType word = builder->cache->word;
    uint32_t count = wide_part_count(builder, type);
    Handle *parts = value_list(builder, count);
    for (uint32_t step = 0; step < count; step++) {
        uint32_t i = builder->machine->big_endian ? count - 1 - step : step;
        uint32_t bits = i + 1 < count ? word : type - i * word;
        Handle part = cg_access_load(builder, bits, at_significance(builder, access, type / 8, i * word / 8, bits / 8));
        parts[i] = cg_build_resize(builder, OP_ANYEXT, word, part);
    }
    return cg_wide_from_parts(builder, type, parts);
}

static Handle load_in_two(Builder *builder, ValueType type, Access access) {
    uint32_t low_bytes = lower_bytes(builder, type);
    Access low_access = at_significance(builder, access, type / 8, 0, low_bytes);
    Access high_access = at_significance(builder, access, type / 8, low_bytes, type / 8 - low_bytes);
    low_access.extension = OP_ZEXT;
    high_access.extension = access.extension;
    ValueType holding = cg_builder_holding_type(builder, type);
    Handle low = cg_build_resize(builder, OP_ZEXT, holding, cg_access_load(builder, low_bytes * 8, low_access));
    Handle high =
        cg_build_resize(builder, OP_ANYEXT, holding, cg_access_load(builder, type - low_bytes * 8, high_access));
    Handle joined =
        cg_build_binary(builder, OP_OR, cg_build_with_constant(builder, OP_SHL, high, (int64_t)low_bytes * 8), low);
    return value_held_in(builder, type, joined);
}

static Handle load_integer(Builder *builder, ValueType type, Access access) {
    if (type % 8) {
        // A store of such a type fills its last byte with zeros.
        access.extension = OP_ZEXT;
        Handle bytes = cg_access_load(builder, type_bytes(type) * 8, access);
        if (type < 8)
            cg_builder_assume_extended(builder, cg_value_holder(builder, bytes), OP_ZEXT, type);
        return cg_build_resize(builder, OP_ANYEXT, type, bytes);
    }
    if (words_hold(builder, type, access))
        return cg_words_load_part(builder, type, access);
    if (coverage_is_wide(builder, type) && !words_is_whole(builder, type, access))
        return load_words(builder, type, access);
    const Coverage *entry = find_extending_load(builder, type, access);
    if (entry) {
        NodeId load = cg_access_append(builder, OP_LOAD, type, access, &access.address);
        NodeId extended = cg_builder_append(builder, (Node){.op = entry->op, .type = entry->type}, &load, 1);
        return cg_build_resize(builder, OP_ANYEXT, type, extended);
    }
    if (type == 8 || words_is_whole(builder, type, access))
        cg_coverage_fail(builder, OP_LOAD, type, &access.address, 1);
    return load_in_two(builder, type, access);
}

Handle cg_access_load(Builder *builder, ValueType type, Access access) {
    access = resolve(builder, access);
    access.is_of_vector |= type_is_vector(type);
    if (moves_whole(builder, OP_LOAD, type, access))
        return cg_access_append(builder, OP_LOAD, type, access, &access.address);
    if (type_is_integer(type))
        return load_integer(builder, type, access);
    if (type_is_vector(type) && type_element_bits(type) % 8 == 0)
        return load_vector(builder, type, access);
    return cg_build_bitconvert(builder, type, cg_access_load(builder, TYPE_INTEGER(type_bits(type)), access));
}

Handle cg_build_load(Builder *builder, ValueType type, Handle address, uint32_t alignment, uint8_t flags) {
    return cg_access_load(builder, type, (Access){.address = address, .alignment = alignment, .flags = flags});
}

// ---- Stores ----

static void store_in_parts(Builder *builder, Handle value, Access access) {
    ValueType type = value_type(builder, value);
    const Pick *picks = cg_picks_of(builder, value);
    for (uint32_t offset = 0; offset < type_bytes(type);) {
        ValueType part = part_at(builder, OP_STORE, type, access, offset);
        ValueType lanes = TYPE_VECTOR(type_bits(part) / type_element_bits(type), type_element(type));
        Handle stored = cg_build_bitconvert(builder, part, cg_picks_value(builder, lanes, picks + offset));
        cg_access_store(builder, stored, cg_access_at_offset(builder, access, offset));
        offset += type_bytes(part);
    }
}

static void store_vector(Builder *builder, Handle value, Access access) {
    if (!access.space && cg_tuples_store(builder, value, access))
        return;
    ValueType type = value_type(builder, value);
    bool is_list = cg_lanes_is_list(builder, value);
    if (moves_in_parts(builder, OP_STORE, type, access) && (!is_list || cg_lanes_are_constant(builder, value))) {
        if (is_list && type_bits(type) <= builder->cache->word)
            cg_access_store(builder, cg_build_bitconvert(builder, TYPE_INTEGER(type_bits(type)), value), access);
        else
            store_in_parts(builder, value, access);
        return;
    }
    ValueType piece_type = cg_lanes_piece_type(builder, type);
    if (!moves_whole(builder, OP_STORE, piece_type, of_pieces(access, piece_type)))
        piece_type = type_element(type);
    if (type_is_vector(piece_type)) // stores that stand side by side may be joined
        value = cg_value_settle(builder, value);
    for (uint32_t i = 0; i < type_lanes(type) / type_lanes(piece_type); i++) {
        Handle piece = cg_lanes_piece(builder, value, piece_type, i);
        cg_access_store(builder, piece, cg_access_at_offset(builder, access, (uint64_t)i * type_bytes(piece_type)));
    }
}

static bool store_truncated(Builder *builder, Handle value, Access access) {
    ValueType type = value_type(builder, value);
    Coverage key = {.op = OP_STORE, .inner = OP_TRUNC, .space = access.space, .operand_type = type, .inner_type = type};
    while ((key.inner_type = coverage_wider_type(builder, key.inner_type)))
        if (allows(cg_coverage_find_like(builder, &key), access.alignment)) {
            NodeId holder = cg_build_resize(builder, OP_ANYEXT, key.inner_type, value);
            NodeId low = cg_builder_append(builder, (Node){.op = OP_TRUNC, .type = type}, &holder, 1);
            cg_access_append(builder, OP_STORE, TYPE_NONE, access, (NodeId[]){low, access.address});
            return true;
        }
    return false;
}

static void store_integer(Builder *builder, Handle value, Access access) {
    ValueType type = value_type(builder, value);
    uint32_t total = type_bytes(type);
    if (type % 8) {
        cg_access_store(builder, cg_build_resize(builder, OP_ZEXT, total * 8, value), access);
        return;
    }
    if (words_hold(builder, type, access)) {
        cg_words_store_part(builder, value, access);
        return;
    }
    if (store_truncated(builder, value, access))
        return;
    if (type == 8 || words_is_whole(builder, type, access))
        cg_coverage_fail(builder, OP_STORE, TYPE_NONE, (Handle[]){value, access.address}, 2);
    uint32_t each = lower_bytes(builder, type);
    uint32_t count = (total + each - 1) / each;
    for (uint32_t step = 0; step < count; step++) {
        uint32_t below = (builder->machine->big_endian ? count - 1 - step : step) * each;
        uint32_t size = total - below < each ? total - below : each;
        Handle part = cg_build_extract_bits(builder, size * 8, value, below * 8);
        cg_access_store(builder, part, at_significance(builder, access, total, below, size));
    }
}

// A constant goes from an integer register, where it is cheaper to make.
static bool is_better_as_integer(const Builder *builder, Handle value) {
    return value_kind(builder, value) == VALUE_BITS &&
           !coverage_is_wide(builder, type_bits(value_type(builder, value)));
}

void cg_access_store(Builder *builder, Handle value, Access access) {
    ValueType type = value_type(builder, value);
    access = resolve(builder, access);
    access.is_of_vector |= type_is_vector(type);
    if (moves_whole(builder, OP_STORE, type, access) && !is_better_as_integer(builder, value))
        cg_access_append(builder, OP_STORE, TYPE_NONE, access,
                         (NodeId[]){cg_builder_node(builder, value), access.address});
    else if (type_is_integer(type))
        store_integer(builder, value, access);
    else if (type_is_vector(type) && type_element_bits(type) % 8 == 0)
        store_vector(builder, value, access);
    else
        cg_access_store(builder, cg_build_bitconvert(builder, TYPE_INTEGER(type_bits(type)), value), access);
}

void cg_build_store(Builder *builder, Handle value, Handle address, uint32_t alignment, uint8_t flags) {
    cg_access_store(builder, value, (Access){.address = address, .alignment = alignment, .flags = flags});
}

// ---- Constants in memory ----

NodeId cg_access_load_constant(Builder *builder, ValueType type, const Handle *lanes) {
    uint32_t each = type_bytes(type_element(type));
    uint8_t *bytes = ARENA_NEW(builder->arena, uint8_t, type_bytes(type));
    for (uint32_t lane = 0; lane < type_lanes(type); lane++) {
        Handle bits = cg_build_bitconvert(builder, each * 8, lanes[lane]);
        for (uint32_t i = 0; i < each; i++) {
            int64_t byte = 0;
            if (cg_builder_is_constant(builder, cg_build_extract_bits(builder, 8, bits, i * 8), &byte))
                bytes[lane * each + (builder->machine->big_endian ? each - 1 - i : i)] = (uint8_t)byte;
        }
    }
    SymbolId constant = cg_additions_constant(builder->context, bytes, type_bytes(type));
    Access access = resolve(builder, (Access){.address = cg_build_symbol(builder, constant, 0)});
    // Nothing writes to it, so an equal load is as good.
    access.address = access.word ? cg_builder_node(builder, access.word) : access.address;
    NodeId load = cg_node_pure(builder, OP_LOAD, type, &access.address, 1);
    node_at(builder, load)->alignment = (uint8_t)bits_trailing_zeros(access.alignment);
    if (builder->input->blocks.items[builder->input_block].loop_depth && node_is(builder, access.address, OP_SYMBOL))
        node_at(builder, load)->flags |= NODE_INVARIANT;
    return load;
}
