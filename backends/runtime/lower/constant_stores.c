// A run is stores of constants with nothing between them but sums, and none of which can touch the bytes of another. So
// their order does not matter, and two that fill an aligned place of twice their size become one.
#include "lower/constant_stores.h"

#include "lower/builder/coverage.h"

enum { LONGEST_RUN = 32 };

typedef struct {
    NodeId store;
    Operator op; // with `object`, what the address counts from: a stack object, a symbol, or else (OP_NONE) a node
    uint32_t object;
    int64_t offset;
    uint32_t size, alignment; // the size is 0 once the store is gone
} ConstantStore;

typedef struct {
    Context *context;
    Function *function;
    ConstantStore run[LONGEST_RUN];
    uint32_t count;
} StoreJoiner;

static Node *operand_of(const Function *function, NodeId id, uint32_t index) {
    return function_node(function, function_operand(function, function_node(function, id), index));
}

static bool stores_constant(const Function *function, NodeId id) {
    const Node *store = function_node(function, id);
    if (store->op != OP_STORE || store->flags & (NODE_VOLATILE | NODE_ATOMIC) || store->detail)
        return false;
    const Node *value = operand_of(function, id, 0);
    return value->op == OP_CONSTANT && (value->type == 8 || value->type == 16 || value->type == 32);
}

// Neighbours count from their leader, so that stores to several variables can join.
static ConstantStore locate_store(const StoreJoiner *joiner, NodeId id) {
    const Function *function = joiner->function;
    NodeId address = function_operand(function, function_node(function, id), 1);
    ConstantStore store = {id, .size = type_bytes(operand_of(function, id, 0)->type),
                           .alignment = 1U << function_node(function, id)->alignment};
    uint64_t offset = 0;
    if (function_node(function, address)->op == OP_ADD && operand_of(function, address, 1)->op == OP_CONSTANT) {
        offset = (uint64_t)operand_of(function, address, 1)->value;
        address = function_operand(function, function_node(function, address), 0);
    }
    const Node *base = function_node(function, address);
    const Symbol *symbol = base->op == OP_SYMBOL ? module_symbol(joiner->context, base->detail) : NULL;
    store.object = address;
    if (base->op == OP_FRAME || symbol) {
        store.op = base->op;
        store.object = symbol && symbol->leader ? symbol->leader : base->detail;
        offset += (uint64_t)base->value + (symbol ? symbol->distance : 0);
    }
    if (symbol && symbol->leader)
        store.alignment = 1U << bits_trailing_zeros(offset | module_symbol(joiner->context, symbol->leader)->alignment);
    store.offset = bits_sign_extend(offset, base->type);
    return store;
}

// An alias, or a weak definition, may turn out to be another symbol's memory.
static bool is_own_memory(const StoreJoiner *joiner, const ConstantStore *store) {
    const Symbol *symbol = store->op == OP_SYMBOL ? module_symbol(joiner->context, store->object) : NULL;
    return symbol ? symbol->kind == SYMBOL_DATA && symbol->defined && symbol->local && symbol->linkage != LINKAGE_WEAK
                  : store->op == OP_FRAME;
}

static bool share_base(const ConstantStore *first, const ConstantStore *second) {
    return first->op == second->op && first->object == second->object;
}

static uint64_t distance_between(const ConstantStore *from, const ConstantStore *to) {
    return (uint64_t)to->offset - (uint64_t)from->offset;
}

static bool fits_run(const StoreJoiner *joiner, const ConstantStore *store) {
    for (const ConstantStore *other = joiner->run; other < joiner->run + joiner->count; other++)
        if (share_base(store, other)
                ? distance_between(other, store) < other->size || distance_between(store, other) < store->size
                : !is_own_memory(joiner, store) || !is_own_memory(joiner, other))
            return false;
    return joiner->count < LONGEST_RUN;
}

// The later store does the work of both, since both addresses are ready there.
static void join_pair(const StoreJoiner *joiner, ConstantStore *low, ConstantStore *high) {
    Function *function = joiner->function;
    uint32_t bits = 8 * low->size;
    uint64_t halves[] = {(uint64_t)operand_of(function, low->store, 0)->value & bits_mask(bits),
                         (uint64_t)operand_of(function, high->store, 0)->value & bits_mask(bits)};
    bool is_big = joiner->context->machine->big_endian;
    Node whole = {OP_CONSTANT, .type = TYPE_INTEGER(2 * bits),
                  .value = bits_sign_extend(halves[is_big] | halves[!is_big] * (bits_mask(bits) + 1), 2 * bits)};
    // A longer constant may take more than two short ones.
    if (whole.value != bits_sign_extend((uint64_t)whole.value, 32))
        return;
    NodeId value = cg_function_add_node(joiner->context, function, whole, NULL, 0);
    NodeId address = function_operand(function, function_node(function, low->store), 1);
    function_node(function, low->store < high->store ? low->store : high->store)->op = OP_NONE;
    low->store = low->store < high->store ? high->store : low->store;
    low->size *= 2;
    high->size = 0;
    Node *store = function_node(function, low->store);
    store->alignment = (uint8_t)bits_trailing_zeros(low->alignment);
    function->operands.items[store->first_operand] = value;
    function->operands.items[store->first_operand + 1] = address;
}

static void finish_run(StoreJoiner *joiner) {
    ConstantStore *end = joiner->run + joiner->count;
    for (uint32_t size = 1; joiner->count > 1 && 16 * size <= cg_coverage_prepare(joiner->context)->word; size *= 2)
        for (ConstantStore *low = joiner->run; low < end; low++)
            for (ConstantStore *high = joiner->run; high < end && low->size == size && low->alignment > size; high++)
                if (high->size == size && share_base(low, high) && distance_between(low, high) == size)
                    join_pair(joiner, low, high);
    joiner->count = 0;
}

void cg_constant_stores_join(Context *context, Function *input) {
    StoreJoiner joiner = {context, input, .count = 0};
    for (BlockId block = 0; block < input->blocks.count; block++) {
        for (NodeId id = input->blocks.items[block].first_node; id < input->blocks.items[block].end_node; id++) {
            Operator op = function_node(input, id)->op;
            if (stores_constant(input, id)) {
                ConstantStore store = locate_store(&joiner, id);
                if (!fits_run(&joiner, &store))
                    finish_run(&joiner);
                joiner.run[joiner.count++] = store;
            } else if (op != OP_NONE && op != OP_ADD && !operator_has(op, OPERATOR_BLOCKLESS)) {
                finish_run(&joiner);
            }
        }
    }
}
