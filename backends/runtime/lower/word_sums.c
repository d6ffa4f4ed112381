#include "lower/word_sums.h"

#include "lower/legalise/inputs.h"
#include "lower/legalise/words.h"
#include "lower/usage.h"

// A pointer that is shifted where it is made.
typedef struct {
    uint32_t shift; // 0 for any other node
    Handle address;
} SharedAddress;

struct WordSums {
    Builder *builder;
    SharedAddress *shared; // for each input node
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
            sums->shared[base].shift = shift;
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
    *sums = (WordSums){builder, ARENA_NEW(builder->arena, SharedAddress, input->nodes.count)};
    for (uint32_t i = 0; i < input->order.count; i++)
        find_shared(sums, &input->blocks.items[input->order.items[i]], usage);
    return sums;
}

// ---- In the output ----

void cg_word_sums_define(WordSums *sums, NodeId input) {
    SharedAddress *shared = &sums->shared[input];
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

Access cg_word_sums_locate(WordSums *sums, const Node *input, Access access) {
    Builder *builder = sums->builder;
    const Function *function = builder->input;
    uint32_t shift = words_shift(builder, access);
    access = cg_words_locate(builder, access);
    if (!access.word)
        return access;
    NodeId base = base_of(function, input, shift);
    Handle indices = 0;
    // The base may be inside its word, and then the constants make up for the rest of it.
    uint64_t bytes = bits_mask(shift) - access.place, words = 0;
    for (NodeId id = function_operand(function, input, input->op == OP_STORE); id != base;
         id = function_operand(function, function_node(function, id), 0)) {
        const Node *step = operand_of(function, function_node(function, id), 1);
        if (step->op == OP_CONSTANT) {
            bytes += (uint64_t)step->value;
            continue;
        }
        Handle index = scaled_index(builder, step, stride_of(function, step, shift), &words);
        indices = indices ? cg_build_binary(builder, OP_ADD, indices, index) : index;
    }
    SharedAddress shared = sums->shared[base];
    Handle word = shared.address && shared.shift == shift
                      ? shared.address
                      : cg_words_address(builder, shift, cg_builder_input(builder, base));
    words += (uint64_t)bits_sign_extend(bytes >> shift, 64 - shift);
    // A constant folds into a symbol or a frame address, which an access may then add to the index.
    bool is_leaf = value_is_node(word) && operator_has(node_at(builder, word)->op, OPERATOR_BLOCKLESS);
    if (indices && !is_leaf)
        word = cg_build_binary(builder, OP_ADD, word, indices);
    word = cg_build_with_constant(builder, OP_ADD, word, (int64_t)words);
    access.word = indices && is_leaf ? cg_build_binary(builder, OP_ADD, indices, word) : word;
    return access;
}
