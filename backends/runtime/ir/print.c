// One line for each node: "%7 = i32 add nsw %5, 1".
#include "ir/print.h"

#include "support/bits.h"

#include <inttypes.h>

typedef struct {
    Context *context;
    const Function *function;
    CgText *text;
} FunctionPrinter;

static void print_register(const FunctionPrinter *printer, uint32_t number) {
    cg_text_printf(printer->text, "$%s", printer->context->machine->registers->registers[number].name);
}

static void print_operand(const FunctionPrinter *printer, NodeId id) {
    CgText *text = printer->text;
    const Node *node = function_node(printer->function, id);
    switch (node->op) {
    case OP_CONSTANT:
        cg_text_printf(text, "%s ", cg_type_name(node->type).text);
        if (type_is_float(node->type))
            cg_text_printf(text, "0x%" PRIx64, (uint64_t)node->value & bits_mask(type_bits(node->type)));
        else
            cg_text_integer(text, node->value);
        return;
    case OP_UNDEF: cg_text_printf(text, "%s undef", cg_type_name(node->type).text); return;
    case OP_REGISTER: print_register(printer, node->detail); return;
    case OP_SYMBOL: cg_text_printf(text, "@%s", module_symbol(printer->context, node->detail)->name); break;
    case OP_FRAME: cg_text_printf(text, "object%" PRIu32, node->detail); break;
    default: cg_text_printf(text, "%%%" PRIu32, id); return;
    }
    if (node->value)
        cg_text_printf(text, "%+" PRId64, node->value);
}

static void print_detail(const FunctionPrinter *printer, const Node *node) {
    CgText *text = printer->text;
    bool lowered = printer->function->frame;
    bool receives = node->op == OP_ARGUMENT || node->op == OP_RESULT;
    if (node->op == OP_READ_REGISTER || node->op == OP_WRITE_REGISTER || (receives && lowered)) {
        cg_text_character(text, ' ');
        print_register(printer, node->detail);
    } else if (receives) {
        cg_text_printf(text, " %" PRIu32, node->detail);
    } else if ((node->op == OP_LOAD || node->op == OP_STORE) && node->detail) {
        cg_text_printf(text, " space%" PRIu32, node->detail);
    } else if ((node->op == OP_MEMCPY || node->op == OP_MEMMOVE || node->op == OP_MEMSET) && node->value) {
        cg_text_printf(text, " space%d space%d", PAIR_FIRST(node->value), PAIR_SECOND(node->value));
    } else if (node->op == OP_INTRINSIC) {
        cg_text_printf(text, " @%s", printer->context->machine->lowering->intrinsics[node->detail]);
    } else if (node->op == OP_REDUCE || node->op == OP_ATOMIC_UPDATE) {
        const char *name = node->detail == OP_COUNT ? "nand" : cg_operator_infos[node->detail].name;
        cg_text_printf(text, " %s", node->detail == OP_NONE ? "exchange" : name);
    }
}

// Which register each operand is in, and in `*first` the first operand that has one.
static const PhysicalRegister *operand_registers(const Function *function, const Node *node, uint32_t *first) {
    bool calls = node->op == OP_CALL || node->op == OP_TAILCALL;
    *first = calls;
    return calls || (node->op == OP_RET && function->frame) ? function->calls.items[node->detail].registers : NULL;
}

static void print_node(const FunctionPrinter *printer, NodeId id) {
    static const char *const flag_names[] = {"volatile", "atomic",   "nsw",  "nuw",
                                             "exact",    "disjoint", "nneg", "invariant"};
    const Function *function = printer->function;
    const Node *node = function_node(function, id);
    CgText *text = printer->text;
    cg_text_string(text, "  ");
    if (node->type != TYPE_NONE)
        cg_text_printf(text, "%%%" PRIu32 " = %s ", id, cg_type_name(node->type).text);
    cg_text_string(text, cg_operator_infos[node->op].name);
    for (uint32_t i = 0; i < COUNT_OF(flag_names); i++) {
        if (node->flags >> i & 1)
            cg_text_printf(text, " %s", flag_names[i]);
    }
    print_detail(printer, node);
    uint32_t first;
    const PhysicalRegister *registers = operand_registers(function, node, &first);
    for (uint32_t i = 0; i < node->operand_count; i++) {
        cg_text_string(text, i ? ", " : " ");
        print_operand(printer, function_operand(function, node, i));
        if (node->op == OP_PHI)
            cg_text_printf(text, " from block%" PRIu32, function->block_lists.items[node->detail + i]);
        if (registers && i >= first) {
            cg_text_string(text, " in ");
            print_register(printer, registers[i - first]);
        }
    }
    if (node->alignment)
        cg_text_printf(text, " align %" PRIu64, (uint64_t)1 << node->alignment);
}

static void print_block(const FunctionPrinter *printer, BlockId id) {
    const Function *function = printer->function;
    const Block *block = &function->blocks.items[id];
    CgText *text = printer->text;
    cg_text_printf(text, "block%" PRIu32 ":", id);
    if (block->label)
        cg_text_printf(text, " @%s", module_symbol(printer->context, block->label)->name);
    if (block->frequency > 0)
        cg_text_printf(text, " ; frequency %.3g", (double)block->frequency);
    if (block->loop_depth)
        cg_text_printf(text, ", in the loop of block%" PRIu32, block->loop_header);
    for (NodeId node = block->first_node; node < block->end_node; node++) {
        Operator op = function_node(function, node)->op;
        if (op == OP_NONE || operator_has(op, OPERATOR_BLOCKLESS))
            continue;
        cg_text_character(text, '\n');
        print_node(printer, node);
    }
    for (uint32_t i = 0; i < block->successor_count; i++)
        cg_text_printf(text, "%sblock%" PRIu32, i ? ", " : " -> ", function_successor(function, block, i));
    cg_text_character(text, '\n');
}

void cg_function_print(Context *context, const Function *function, CgText *text) {
    FunctionPrinter printer = {context, function, text};
    cg_text_printf(text, "function @%s\n", function->symbol ? module_symbol(context, function->symbol)->name : "");
    for (uint32_t i = 0; i < function->objects.count; i++) {
        const StackObject *object = &function->objects.items[i];
        if (object->size)
            cg_text_printf(text, "  object%" PRIu32 ": %" PRIu64 " bytes align %" PRIu32 "\n", i, object->size,
                           object->alignment);
    }
    for (BlockId id = 0; id < function->blocks.count; id++)
        print_block(&printer, id);
}
