#include "lower/abi/list_reads.h"

enum { USED_FIELD_BYTES = 4 };

static const VaField *find_used_field(const CallingConvention *convention, uint32_t area) {
    for (uint32_t i = 0; i < convention->va_field_count; i++)
        if (convention->va_fields[i].kind == VA_AREA_USED && convention->va_fields[i].area == area)
            return &convention->va_fields[i];
    return NULL;
}

// Whether a node may read the field, given that its operand `index` is the address `offset` bytes into a list.
static bool may_read(const Node *user, uint32_t index, int64_t offset, const VaField *field) {
    switch (user->op) {
    case OP_LOAD: return offset < field->offset + USED_FIELD_BYTES && field->offset < offset + type_bytes(user->type);
    case OP_STORE: return index == 0;
    case OP_NONE:
    case OP_VA_START:
    case OP_LIFETIME_START:
    case OP_LIFETIME_END: return false;
    default: return true;
    }
}

bool cg_list_reads_area(Context *context, const Function *function, const CallingConvention *convention,
                        uint32_t area) {
    const VaField *field = find_used_field(convention, area);
    if (!field)
        return true;
    bool *is_list = ARENA_NEW(&context->function_arena, bool, function->objects.count);
    for (NodeId id = 1; id < function->nodes.count; id++) {
        const Node *node = function_node(function, id);
        if (node->op != OP_VA_START)
            continue;
        const Node *list = function_node(function, function_operand(function, node, 0));
        if (list->op != OP_FRAME || list->value)
            return true;
        is_list[list->detail] = true;
    }
    for (NodeId id = 1; id < function->nodes.count; id++) {
        const Node *user = function_node(function, id);
        for (uint32_t i = 0; i < user->operand_count; i++) {
            const Node *address = function_node(function, function_operand(function, user, i));
            if (address->op == OP_FRAME && is_list[address->detail] && may_read(user, i, address->value, field))
                return true;
        }
    }
    return false;
}
