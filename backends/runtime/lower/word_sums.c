#include "lower/word_sums.h"

#include "lower/legalise/inputs.h"
#include "lower/legalise/words.h"
#include "lower/usage.h"

// What is known of a pointer that accesses go through.
typedef struct {
    uint32_t shift; // not 0 if it is shifted where it is made,
    Handle address; // which gives this
    // An access in this input block has shown that it is a multiple of 1 << `aligned_shift`.
    BlockId aligned_in;
    uint32_t aligned_shift;
} WordBase;

struct WordSums {
    Builder *builder;
    WordBase *bases; // for each input node
};

// ---- In the input ----

static const Node *operand_of(const Function *input, const Node *node, uint32_t index) {
    return function_node(input, function_operand(input, node, index));
}

// By how many words a product multiplies its first operand. 0 unless they are whole, and it does not overflow.
static int64_t stride_of(const Function *input, const Node *product, uint32_t shift) {
    if ((product->op != OP_SHL && product->op != OP_MUL) || !(product->flags & NODE_NO_SIGNED_WRAP) ||
        operand_of(input, product, 1)->op != OP_CONSTANT)
        return 0;
    int64_t bytes = operand_of(input, product, 1)->value, unit = (int64_t)1 << shift;
    if (product->op == OP_SHL)
        bytes = bytes >= 0 && bytes + 1 < product->type ? (int64_t)1 << bytes : 0;
    return bytes % unit ? 0 : bytes / unit;
}

// Whether the node adds a constant or whole words to a pointer, within its object.
static bool is_step(const Function *input, const Node *node, uint32_t shift) {
    return node->op == OP_ADD && node->flags & NODE_EXACT &&
           (operand_of(input, node, 1)->op == OP_CONSTANT || stride_of(input, operand_of(input, node, 1), shift));
}

// A limit keeps a long chain of steps, each with an access, from taking quadratic time and code.
static NodeId base_of(const Function *input, const Node *access, uint32_t shift) {
    enum { MOST_STEPS = 4 };
    NodeId base = function_operand(input, access, access->op == OP_STORE);
    for (uint32_t i = 0; i < MOST_STEPS && is_step(input, function_node(input, base), shift); i++)
        base = function_operand(input, function_node(input, base), 0);
    return base;
}

// A pointer that is wanted for itself too would take two registers, which pays only in a loop.
static void find_shared(WordSums *sums, const Block *block, const uint8_t *usage) {
    const Function *input = sums->builder->input;
    for (NodeId id = block->first_node; id < block->end_node; id++) {
        const Node *node = function_node(input, id);
        bool is_access = node->op == OP_LOAD || node->op == OP_STORE;
        uint32_t shift = is_access ? space_shift(sums->builder->machine->spaces, node->detail) : 0;
        if (!shift || node->alignment < shift)
            continue;
        NodeId base = base_of(input, node, shift);
        if ((base < block->first_node || base >= block->end_node) &&
            (block->loop_depth || !(usage[base] & USAGE_VALUE)))
            sums->bases[base].shift = shift;
    }
}

WordSums *cg_word_sums_find(Builder *builder, const uint8_t *usage) {
    const Function *input = builder->input;
    bool has_words = false;
    for (uint32_t space = 0; space < builder->machine->spaces->space_count; space++)
        has_words |= space_shift(builder->machine->spaces, space) != 0;
    if (!has_words)
        return NULL;
    WordSums *sums = ARENA_NEW(builder->arena, WordSums, 1);
    *sums = (WordSums){builder, ARENA_NEW(builder->arena, WordBase, input->nodes.count)};
    for (uint32_t i = 0; i < input->order.count; i++)
        find_shared(sums, &input->blocks.items[input->order.items[i]], usage);
    return sums;
}

// ---- In the output ----

void cg_word_sums_define(WordSums *sums, NodeId input) {
    WordBase *shared = &sums->bases[input];
    if (shared->shift)
        shared->address = cg_words_address(sums->builder, shared->shift, cg_builder_input(sums->builder, input));
}

// Addresses wrap round as indices do, so the constant of `p[i + 1]` can go to `words`, for the access's offset.
static Handle scaled_index(Builder *builder, const Node *product, int64_t stride, uint64_t *words) {
    Handle index = builder_operand(builder, product, 0);
    int64_t constant = 0;
    if (value_is_node(index) && index >= builder->scope && node_has_constant(builder, index, OP_ADD, &constant)) {
        *words += (uint64_t)constant * (uint64_t)stride;
        index = node_operand(builder, index, 0);
    }
    return stride == 1 ? index : cg_build_with_constant(builder, OP_MUL, index, stride);
}

static uint64_t constant_bytes(const Function *input, const Node *access, NodeId base) {
    uint64_t bytes = 0;
    for (NodeId id = function_operand(input, access, access->op == OP_STORE); id != base;
         id = function_operand(input, function_node(input, id), 0)) {
        const Node *step = operand_of(input, function_node(input, id), 1);
        bytes += step->op == OP_CONSTANT ? (uint64_t)step->value : 0;
    }
    return bytes;
}

// The sum of the variable steps, in words, less what is added to `words`. 0 if there are none.
static Handle sum_of_indices(Builder *builder, const Node *access, NodeId base, uint32_t shift, uint64_t *words) {
    const Function *input = builder->input;
    Handle sum = 0;
    for (NodeId id = function_operand(input, access, access->op == OP_STORE); id != base;
         id = function_operand(input, function_node(input, id), 0)) {
        const Node *step = operand_of(input, function_node(input, id), 1);
        if (step->op == OP_CONSTANT)
            continue;
        Handle index = scaled_index(builder, step, stride_of(input, step, shift), words);
        sum = sum ? cg_build_binary(builder, OP_ADD, sum, index) : index;
    }
    return sum;
}

// The IR says nothing of where a char in a struct lies, but an earlier access to an int beside it may have.
static bool find_place(Builder *builder, WordBase *base, uint64_t bytes, Access *access) {
    const Block *blocks = builder->input->blocks.items;
    uint32_t shift = words_shift(builder, *access);
    uint8_t place = (uint8_t)(bytes & bits_mask(shift));
    if (base->aligned_shift == shift && flow_dominates(&blocks[base->aligned_in], &blocks[builder->input_block])) {
        access->place = place;
        return true;
    }
    *access = cg_words_locate(builder, *access);
    if (access->word && access->place == place) {
        base->aligned_in = builder->input_block;
        base->aligned_shift = shift;
    }
    return access->word;
}

// A constant folds into a symbol or a frame address, which an access may then add to the index.
static Handle add_words(Builder *builder, Handle address, Handle indices, int64_t words) {
    if (!indices)
        return cg_build_with_constant(builder, OP_ADD, address, words);
    if (value_is_node(address) && operator_has(node_at(builder, address)->op, OPERATOR_BLOCKLESS))
        return cg_build_binary(builder, OP_ADD, indices, cg_build_with_constant(builder, OP_ADD, address, words));
    return cg_build_with_constant(builder, OP_ADD, cg_build_binary(builder, OP_ADD, address, indices), words);
}

Access cg_word_sums_locate(WordSums *sums, const Node *input, Access access) {
    Builder *builder = sums->builder;
    uint32_t shift = words_shift(builder, access);
    NodeId id = base_of(builder->input, input, shift);
    WordBase *base = &sums->bases[id];
    uint64_t bytes = constant_bytes(builder->input, input, id);
    if (!shift || !find_place(builder, base, bytes, &access))
        return access;
    // The base may be inside its word, and then the constants make up for the rest of that.
    uint64_t words = (uint64_t)bits_sign_extend((bytes - access.place + bits_mask(shift)) >> shift, 64 - shift);
    Handle indices = sum_of_indices(builder, input, id, shift, &words);
    Handle address = base->address && base->shift == shift
                         ? base->address
                         : cg_words_address(builder, shift, cg_builder_input(builder, id));
    access.word = add_words(builder, address, indices, (int64_t)words);
    return access;
}
