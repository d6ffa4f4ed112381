// Turns the functions of the rehearsal into one text, in which equal instructions are equal numbers.
#include "machine/sizes.h"
#include "share/loose.h"
#include "share/plan.h"
#include "support/bits.h"

#include <string.h>

typedef ARRAY(char) SharingKey;

static void add_to_key(Context *context, SharingKey *key, const void *bytes, size_t count) {
    ARRAY_RESERVE(&context->function_arena, *key, count);
    memcpy(key->items + key->count, bytes, count);
    key->count += (uint32_t)count;
}

// The number of the key in the table. A new one gets `next`.
static uint32_t number_of(Context *context, NameTable *table, SharingKey key, uint32_t next) {
    const NameEntry *known = cg_name_table_find(table, (Span){key.items, key.count});
    if (known)
        return known->number;
    Span kept = {cg_arena_text(&context->module_arena, key.items, key.count), key.count};
    return cg_name_table_enter(table, &context->module_arena, kept)->number = next;
}

// A routine lies in its users' section, since that may be copied or mapped by itself. A linker drops a group as a
// whole, and keeps only one of the copies that several files have.
static uint32_t circle_of(Rehearsal *rehearsal, const Code *code) {
    Context *context = rehearsal->context;
    const Symbol *symbol = module_symbol(context, code->symbol);
    const char *names[] = {symbol->section, context->module->is_whole_program ? NULL : symbol->group};
    const uintptr_t traits[] = {(uintptr_t)context->choice->subtarget,
                                symbol->kept_by_linker && !context->module->is_whole_program};
    SharingKey key = {0};
    add_to_key(context, &key, traits, sizeof traits);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        add_to_key(context, &key, names[i] ? names[i] : "", names[i] ? strlen(names[i]) + 1 : 1);
    uint32_t number = number_of(context, &rehearsal->circle_numbers, key, rehearsal->circles.count);
    if (number == rehearsal->circles.count)
        ARRAY_PUSH(&context->module_arena, rehearsal->circles,
                   (SharingCircle){code->symbol, context->choice, .passages = cg_passages_of(code)});
    return number;
}

static void spell_token(const Code *code, const CodeInstruction *instruction, uint32_t circle, SharingKey *key) {
    Context *context = code->context;
    bool ends_handler = code->frame->is_handler && code_has(code, instruction, INSTRUCTION_RETURNS);
    const uint32_t head[] = {circle, instruction->opcode, instruction->reason == REASON_FRAME,
                             ends_handler ? code->frame->handler_kind + 1 : 0};
    key->count = 0;
    add_to_key(context, key, head, sizeof head);
    for (uint32_t i = 0; i < code_info(code, instruction)->operand_count; i++) {
        CodeOperand operand = loose_operand(code_operands(code, instruction)[i]);
        add_to_key(context, key, &operand, sizeof operand);
    }
    if (instruction->clobbers)
        add_to_key(context, key, instruction->clobbers,
                   bitset_words(context->machine->registers->unit_count) * sizeof(uint64_t));
}

static uint32_t token_of(Rehearsal *rehearsal, const Code *code, const RehearsedInstruction *rehearsed, uint32_t circle,
                         SharingKey *key) {
    Context *context = rehearsal->context;
    const CodeInstruction *instruction = &rehearsed->instruction;
    spell_token(code, instruction, circle, key);
    uint32_t number = number_of(context, &rehearsal->token_numbers, *key, rehearsal->tokens.count);
    const PoolUse *pool = machine_pool_use(context->machine, instruction->opcode);
    if (number == rehearsal->tokens.count)
        ARRAY_PUSH(&context->module_arena, rehearsal->tokens,
                   (SharingToken){cg_loose_copy(&context->module_arena, code, instruction), circle, rehearsed->bytes,
                                  pool ? pool->size : 0U});
    return number;
}

static Frame copy_frame(CgArena *arena, const Frame *frame) {
    Frame copy = {.has_frame_pointer = frame->has_frame_pointer,
                  .is_handler = frame->is_handler,
                  .handler_kind = frame->handler_kind,
                  .saved_depth = frame->saved_depth};
    for (uint32_t i = 0; i < frame->saved.count; i++)
        if (frame->saved.items[i].place == SAVED_ON_STACK)
            ARRAY_PUSH(arena, copy.saved, frame->saved.items[i]);
    return copy;
}

static uint64_t bytes_at_most(const Code *code) {
    uint64_t bytes = module_symbol(code->context, code->symbol)->alignment;
    bytes += code->context->machine->syntax->function_alignment - 1;
    FOR_EACH_BLOCK (block, code) {
        bytes += code_block(code, block)->alignment;
        FOR_EACH_INSTRUCTION (instruction, code, block)
            bytes += code_size(code, instruction);
    }
    return bytes;
}

void cg_share_note_function(void *consumer, const Code *code) {
    Rehearsal *rehearsal = consumer;
    CgArena *arena = &rehearsal->context->module_arena;
    rehearsal->program_bytes += bytes_at_most(code);
    if (!code->rehearsed)
        return;
    uint32_t circle = circle_of(rehearsal, code);
    ARRAY_PUSH(arena, rehearsal->functions,
               (RehearsedFunction){code->symbol, rehearsal->text.count, copy_frame(arena, code->frame)});
    SharingKey key = {0};
    for (const RehearsedInstruction *next = code->rehearsed; next->instruction.opcode; next++) {
        uint32_t token = next->choices.goes_on | next->choices.ends ? token_of(rehearsal, code, next, circle, &key) : 0;
        ARRAY_PUSH(arena, rehearsal->text, (SharingPlace){token, next->choices});
    }
}

Rehearsal *cg_share_start_rehearsal(Context *context) {
    Module *module = context->module;
    CgArena *arena = &context->module_arena;
    if (!module->wants_sharing)
        return NULL;
    module->sharing = ARENA_NEW(arena, SharingPlan, 1);
    module->sharing->is_rehearsal = true;
    Rehearsal *rehearsal = ARENA_NEW(arena, Rehearsal, 1);
    rehearsal->context = context;
    ARRAY_PUSH(arena, rehearsal->tokens, (SharingToken){0});
    ARRAY_PUSH(arena, rehearsal->text, (SharingPlace){0});
    return rehearsal;
}
