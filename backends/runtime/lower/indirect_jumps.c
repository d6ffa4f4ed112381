#include "lower/indirect_jumps.h"

#include "ir/additions.h"
#include "lower/builder/blocks.h"
#include "lower/legalise/build.h"

static BlockId landing_for(Builder *builder, BlockId target) {
    if (!builder->notes.items[target].landing) {
        BlockId landing = cg_builder_new_block(builder);
        builder->notes.items[target].landing = landing;
    }
    return builder->notes.items[target].landing;
}

SymbolId cg_indirect_jump_label(Builder *builder, BlockId target) {
    BlockId landing = landing_for(builder, target);
    Block *block = &builder->output->blocks.items[landing];
    if (!block->label) {
        block->label = cg_additions_private(builder->context, SYMBOL_LABEL, "case");
        module_symbol(builder->context, block->label)->target = builder->input->symbol;
    }
    return block->label;
}

void cg_indirect_jump_build(Builder *builder, Handle address, const BlockId *targets, uint32_t count) {
    NodeId to = cg_builder_callee(builder, address);
    if (!cg_builder_covers(builder, OP_BRIND, TYPE_NONE, node_at(builder, to)->type))
        cg_coverage_fail(builder, OP_BRIND, TYPE_NONE, &to, 1);
    BlockId *landings = cg_arena_reserve(builder->arena, count, sizeof *landings);
    BlockId *distinct = cg_arena_reserve(builder->arena, count, sizeof *distinct);
    uint32_t landing_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        BlockNotes *notes = &builder->notes.items[targets[i]];
        if (notes->landing) {
            distinct[landing_count] = targets[i];
            landings[landing_count++] = notes->landing;
            notes->landing = 0;
        }
    }
    cg_builder_append(builder, (Node){.op = OP_BRIND}, &to, 1);
    cg_builder_end_block(builder, landings, landing_count);
    for (uint32_t i = 0; i < landing_count; i++) {
        cg_builder_start_block(builder, landings[i]);
        cg_build_jump(builder, distinct[i]);
    }
}
