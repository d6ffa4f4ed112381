// Looks up, defines and finally verifies the names of a function. Uses are checked by name and not by node, because
// many instructions leave no node.
#include "read/body.h"

#include <inttypes.h>
#include <stdio.h>

// Names are of no use once the function has been read.
static CgArena *names_arena(const IrReader *reader) {
    return &reader->context->pass_arena;
}

void cg_body_start(IrReader *reader, Body *body, uint32_t line_count) {
    *body = (Body){.numbered_limit = line_count + 64};
    body->numbered = ARENA_NEW(names_arena(reader), LocalId, body->numbered_limit);
    // An array that grows is copied, so each gets the room that most functions of this length need.
    Function *function = reader->composer.function;
    ARRAY_RESERVE(names_arena(reader), body->locals, line_count + 16);
    ARRAY_RESERVE(names_arena(reader), body->uses, line_count / 2);
    ARRAY_RESERVE(reader->arena, function->nodes, line_count + line_count / 4 + 16);
    ARRAY_RESERVE(reader->arena, function->operands, 2 * line_count);
    ARRAY_RESERVE(reader->arena, function->blocks, line_count / 6);
    ARRAY_RESERVE(reader->arena, function->block_lists, line_count / 2);
    ARRAY_PUSH(names_arena(reader), body->locals, (LocalEntry){0});
    reader->body = body;
}

typedef struct {
    char text[208];
} LocalName;

static LocalName local_name(const LocalEntry *local) {
    LocalName name;
    if (!local->is_numbered)
        (void)snprintf(name.text, sizeof name.text, "%%%.*s",
                       SPAN_ARGUMENTS(((Span){local->name, local->name_length})));
    else
        (void)snprintf(name.text, sizeof name.text, "%%%" PRIu64, local->number);
    return name;
}

static LocalId *slot_by_name(IrReader *reader, const Token *name) {
    Body *body = reader->body;
    if (!name->numbered)
        return &cg_name_table_enter(&body->named, names_arena(reader), name->text)->number;
    char key[24]; // with a quote, which only an escape can put into a name
    int length = snprintf(key, sizeof key, "\"%" PRIu64, name->number);
    Span span = {cg_arena_text(reader->arena, key, (size_t)length), (uint32_t)length};
    return &cg_name_table_enter(&body->named, names_arena(reader), span)->number;
}

static inline LocalId *slot_for(IrReader *reader, const Token *name) {
    const Body *body = reader->body;
    return name->numbered && name->number < body->numbered_limit ? &body->numbered[name->number]
                                                                 : slot_by_name(reader, name);
}

static LocalId add_local(IrReader *reader, const Token *name) {
    Body *body = reader->body;
    ARRAY_PUSH(names_arena(reader), body->locals,
               (LocalEntry){
                   .number = name->number, .is_numbered = name->numbered, .block = NO_BLOCK, .line = name->place.line});
    LocalEntry *local = &body->locals.items[body->locals.count - 1];
    if (!name->numbered) {
        local->name = name->text.text;
        local->name_length = name->text.length;
    }
    return body->locals.count - 1;
}

static inline LocalId mention(IrReader *reader, const Token *name) {
    LocalId *slot = slot_for(reader, name);
    if (!*slot)
        *slot = add_local(reader, name);
    return *slot;
}

static _Noreturn void fail_for_type(const IrReader *reader, const LocalEntry *local, const SourceType *type) {
    READER_FAIL(reader, "%s is %s here, but %s on line %" PRIu32, local_name(local).text,
                cg_source_type_name(type).text, cg_source_type_name(local->value.type).text, local->line);
}

static inline void require_local_type(const IrReader *reader, const LocalEntry *local, const SourceType *type) {
    if (local->value.type != type)
        fail_for_type(reader, local, type);
}

NodeId cg_read_local(IrReader *reader, SourceType *type) {
    Body *body = reader->body;
    LocalId id = mention(reader, &reader->lexer.token);
    LocalEntry *local = &body->locals.items[id];
    cg_lexer_advance(&reader->lexer);
    if (!local->value.type) {
        local->value = cg_value_of_type(reader, type);
        for (uint32_t i = 0; i < type->leaf_count; i++)
            value_set_leaf(reader, &local->value, i,
                           cg_compose_node(&reader->composer, (Node){.type = type->leaves[i].type}, NULL, 0));
        body->has_placeholders = true;
    }
    require_local_type(reader, local, type);
    // The entry dominates everything. A phi's reader amends the use.
    if (local->block != 0 && (local->block != reader->composer.function->blocks.count - 1 || body->in_phi))
        ARRAY_PUSH(names_arena(reader), body->uses,
                   (LocalUse){id, body->block, 0, reader->lexer.line, local->block == NO_BLOCK});
    return local->value.node;
}

LocalId cg_body_read_block_name(IrReader *reader) {
    if (reader->lexer.token.kind != TOKEN_LOCAL)
        cg_lexer_missing(&reader->lexer, TOKEN_LOCAL);
    LocalId id = mention(reader, &reader->lexer.token);
    cg_lexer_advance(&reader->lexer);
    LocalEntry *local = &reader->body->locals.items[id];
    if (!local->value.type)
        local->value.type = reader->types->label;
    require_local_type(reader, local, reader->types->label);
    return id;
}

SourceValue cg_body_look_up(IrReader *reader, const Token *name) {
    return reader->body->locals.items[*slot_for(reader, name)].value;
}

// The node that a placeholder stands for, as far as is known. It shortens the way for the next time.
static NodeId resolve(Function *function, NodeId id) {
    NodeId real = id;
    while (function_node(function, real)->op == OP_NONE && function_node(function, real)->detail)
        real = function_node(function, real)->detail;
    while (id != real) {
        NodeId next = function_node(function, id)->detail;
        function_node(function, id)->detail = real;
        id = next;
    }
    return real;
}

static void fill_placeholders(IrReader *reader, SourceValue placeholders, SourceValue value) {
    Function *function = reader->composer.function;
    for (uint32_t i = 0; i < value.type->leaf_count; i++) {
        NodeId placeholder = value_leaf(reader, placeholders, i);
        NodeId real = resolve(function, value_leaf(reader, value, i));
        if (real == placeholder) // %a = freeze i32 %a, which unreachable code may say
            real = cg_compose_undef(&reader->composer, value.type->leaves[i].type);
        function_node(function, placeholder)->detail = real;
    }
}

static LocalId define(IrReader *reader, const Token *name, SourceValue value) {
    Body *body = reader->body;
    Token silent;
    if (!name) {
        silent = (Token){.numbered = true, .number = body->next_number, .place.line = reader->lexer.line};
        name = &silent;
    }
    if (name->numbered)
        body->next_number = name->number + 1;
    LocalId id = mention(reader, name);
    LocalEntry *local = &body->locals.items[id];
    if (local->block != NO_BLOCK)
        READER_FAIL(reader, "%s is already defined on line %" PRIu32, local_name(local).text, local->line);
    if (local->value.type) {
        require_local_type(reader, local, value.type);
        fill_placeholders(reader, local->value, value);
    }
    uint32_t blocks = reader->composer.function->blocks.count;
    local->value = value;
    local->block = blocks ? blocks - 1 : 0;
    local->line = name->place.line;
    return id;
}

void cg_body_define(IrReader *reader, const Token *name, SourceValue value) {
    define(reader, name, value);
}

void cg_body_define_block(IrReader *reader, const Token *name) {
    reader->body->block = define(reader, name, (SourceValue){reader->types->label, 0});
}

// ---- At the end ----

#define FAIL_ON_LINE(reader, line, ...) cg_fail_at(&(reader)->context->failure, line, __VA_ARGS__)

static void resolve_names(IrReader *reader) {
    const Body *body = reader->body;
    Function *function = reader->composer.function;
    for (const LocalEntry *local = body->locals.items + 1; local < body->locals.items + body->locals.count; local++) {
        if (local->block == NO_BLOCK)
            FAIL_ON_LINE(reader, local->line, "%s is not defined", local_name(local).text);
    }
    for (uint32_t i = 0; i < function->block_lists.count; i++)
        function->block_lists.items[i] = body->locals.items[function->block_lists.items[i]].block;
    for (uint32_t i = 0; body->has_placeholders && i < function->operands.count; i++)
        if (function_node(function, function->operands.items[i])->op == OP_NONE)
            function->operands.items[i] = resolve(function, function->operands.items[i]);
    for (const Block *block = function->blocks.items; block < function->blocks.items + function->blocks.count;
         block++) {
        for (uint32_t i = 0; i < block->successor_count; i++) {
            if (function_successor(function, block, i) == 0)
                FAIL_ON_LINE(reader, function_node(function, block->end_node - 1)->line,
                             "nothing may branch to the entry block");
        }
    }
}

static void label_blocks(IrReader *reader, const AddressedBlocks *blocks) {
    for (uint32_t i = 0; i < blocks->count; i++) {
        const AddressedBlock *addressed = &blocks->items[i];
        LocalId id = mention(reader, &addressed->name);
        const LocalEntry *local = &reader->body->locals.items[id];
        if (local->value.type != reader->types->label || local->block == 0)
            FAIL_ON_LINE(reader, addressed->name.place.line,
                         "blockaddress needs a block other than the entry, and %s is not one", local_name(local).text);
        reader->composer.function->blocks.items[local->block].label = addressed->symbol;
    }
}

// Where a value must be ready that `block` uses, perhaps in a phi.
static BlockId place_of_use(const Body *body, LocalId block, LocalId predecessor) {
    BlockId user = body->locals.items[block].block;
    return predecessor ? cg_exceptions_way_in(body, body->locals.items[predecessor].block, user) : user;
}

static void verify_uses(const IrReader *reader) {
    const Body *body = reader->body;
    const Block *blocks = reader->composer.function->blocks.items;
    for (uint32_t i = 0; i < body->uses.count; i++) {
        const LocalUse *use = &body->uses.items[i];
        const LocalEntry *local = &body->locals.items[use->value];
        const Block *definer = &blocks[local->block];
        const Block *user = &blocks[place_of_use(body, use->block, use->predecessor)];
        if (user->position != NO_BLOCK && (definer == user ? use->before_definition : !flow_dominates(definer, user)))
            FAIL_ON_LINE(reader, use->line,
                         "%s is used here, but its definition on line %" PRIu32 " does not come first on every path",
                         local_name(local).text, local->line);
    }
}

static LocalName block_name(const IrReader *reader, BlockId block) {
    const LocalEntry *local = reader->body->locals.items;
    while (local->value.type != reader->types->label || local->block != block)
        local++;
    return local_name(local);
}

// `marks` has an entry for each block, which no other phi has set to this one's number.
static void verify_phi(const IrReader *reader, const Block *block, NodeId id, NodeId *marks) {
    const Function *function = reader->composer.function;
    const Node *phi = function_node(function, id);
    const BlockId *named = &function->block_lists.items[phi->detail];
    for (uint32_t i = 0; i < phi->operand_count; i++)
        marks[named[i]] = id;
    for (uint32_t i = 0; i < block->predecessor_count; i++) {
        BlockId predecessor = function_predecessor(function, block, i);
        if (marks[predecessor] != id)
            FAIL_ON_LINE(reader, phi->line, "this phi has no value for the predecessor %s",
                         block_name(reader, predecessor).text);
        marks[predecessor] = 0;
    }
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        if (marks[named[i]] == id && function->blocks.items[named[i]].position != NO_BLOCK)
            FAIL_ON_LINE(reader, phi->line, "this phi names %s, which is not a predecessor",
                         block_name(reader, named[i]).text);
    }
}

static void verify_phis(const IrReader *reader) {
    const Function *function = reader->composer.function;
    NodeId *marks = ARENA_NEW(reader->arena, NodeId, function->blocks.count);
    for (uint32_t position = 1; position < function->order.count; position++) {
        const Block *block = &function->blocks.items[function->order.items[position]];
        for (NodeId id = block->first_node; id < block->end_node; id++) {
            if (function_node(function, id)->op == OP_PHI)
                verify_phi(reader, block, id, marks);
        }
    }
}

// A lifetime marker whose address is not plainly one stack object might mean any of them. Then no marker in the
// function can be trusted.
static void check_lifetimes(Function *function) {
    bool trusted = true;
    for (int pass = 0; pass == 0 || (pass == 1 && !trusted); pass++) {
        for (Node *node = function->nodes.items; node < function->nodes.items + function->nodes.count; node++) {
            if (node->op != OP_LIFETIME_START && node->op != OP_LIFETIME_END)
                continue;
            const Node *address = function_node(function, function_operand(function, node, 0));
            trusted &= address->op == OP_FRAME && !address->value;
            if (pass)
                node->op = OP_NONE;
        }
    }
}

static void place_phi_constants(IrReader *reader) {
    const Body *body = reader->body;
    Function *function = reader->composer.function;
    NodeId *anchors = ARENA_NEW(reader->arena, NodeId, function->nodes.count);
    for (uint32_t i = 0; i < body->phi_constants.count; i++) {
        const PhiConstant *constant = &body->phi_constants.items[i];
        for (NodeId id = constant->first; id < constant->end; id++)
            anchors[id] =
                function->blocks.items[place_of_use(body, constant->block, constant->predecessor)].end_node - 1;
    }
    cg_function_move_nodes(reader->context, function, anchors);
}

void cg_body_finish(IrReader *reader, const FunctionSource *source) {
    Function *function = reader->composer.function;
    resolve_names(reader);
    label_blocks(reader, &source->addressed);
    label_blocks(reader, &reader->addressed);
    cg_exceptions_link(reader);
    cg_flow_analyse(reader->context, function);
    cg_exceptions_finish(reader);
    verify_uses(reader);
    if (reader->body->phi_count)
        verify_phis(reader);
    if (reader->has_lifetimes)
        check_lifetimes(function);
    if (reader->body->phi_constants.count)
        place_phi_constants(reader);
}
