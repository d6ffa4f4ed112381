#include "machine/moves.h"

#include "machine/accepted.h"
#include "machine/evaluate.h"

enum { ANY_ROOM = 4088 }; // in bits: the most that a memo's question can say

static const InstructionInfo *move_info(const RegisterCache *cache, const Move *move) {
    return &cache->context->machine->instructions[move->opcode];
}

bool cg_move_takes_offset(Context *context, const Move *move, int64_t bytes) {
    const Machine *machine = context->machine;
    int64_t offset = stack_addresses(machine->spaces, bytes);
    if (move->index) {
        const InstructionInfo *setter = &machine->instructions[move->index_setter];
        uint32_t bits = machine->registers->registers[move->index].bits;
        return offset >= 0 && (uint64_t)offset <= bits_mask(bits) &&
               cg_accepts_number(context, setter->operands[setter->output_count].accepts,
                                 bits_sign_extend((uint64_t)offset, bits));
    }
    if (move->offset_operand == NO_OPERAND)
        return offset == 0;
    return cg_accepts_number(context, machine->instructions[move->opcode].operands[move->offset_operand].accepts,
                             offset);
}

static uint32_t offset_reach(Context *context, const Move *move) {
    if (move->is_absolute || (move->offset_operand == NO_OPERAND && !move->index))
        return move->is_absolute;
    uint32_t reach = 1;
    for (int64_t offset = 1; offset < INT32_MAX; offset *= 2)
        reach += 2U * cg_move_takes_offset(context, move, offset) + cg_move_takes_offset(context, move, -offset);
    return reach;
}

static bool can_address_frame(const Machine *machine, MoveEnd base) {
    const CallTables *calls = machine->calls;
    return (calls->stack_pointer_can_address && move_end_has(machine->registers, base, calls->stack_pointer)) ||
           (calls->frame_pointer && move_end_has(machine->registers, base, calls->frame_pointer));
}

static int64_t answer_for_frame(void *asker, const Expression *leaf) {
    (void)asker;
    return leaf->op == OP_IS_LOCAL;
}

static bool is_usable(const RegisterCache *cache, const Move *move) {
    const Machine *machine = cache->context->machine;
    const InstructionInfo *info = move_info(cache, move);
    if (!context_has_features(cache->context, info->features))
        return false;
    if (!move->is_absolute)
        return move->kind == MOVE_COPY || can_address_frame(machine, move->kind == MOVE_LOAD ? move->from : move->to);
    ExpressionId accepts = info->operands[move->offset_operand].accepts;
    return !accepts || cg_evaluate_formula(machine, accepts, 1, answer_for_frame, NULL);
}

// Whether eight registers at most can be loaded, and several others can only be copied from those.
static bool has_few_workers(const RegisterCache *cache) {
    enum { MOST_WORKERS = 8, FEWEST_OTHERS = 4 };
    const RegisterTables *tables = cache->tables;
    uint32_t workers = 0, others = 0;
    for (PhysicalRegister physical = 1; physical < tables->register_count && workers <= MOST_WORKERS; physical++) {
        bool is_loaded = false, is_copied = false;
        for (const Move *move = tables->moves; move < tables->moves + tables->move_count && !is_loaded; move++) {
            bool is_target = move->kind != MOVE_STORE && move_end_has(tables, move->to, physical);
            is_loaded = is_target && move->kind == MOVE_LOAD;
            is_copied |= is_target;
        }
        workers += is_loaded;
        others += is_copied && !is_loaded && !tables->registers[physical].reserved;
    }
    return workers <= MOST_WORKERS && others >= FEWEST_OTHERS;
}

void cg_move_derive_facts(RegisterCache *cache) {
    const Machine *machine = cache->context->machine;
    cache->moves = ARENA_NEW(&cache->context->worker_arena, MoveFacts, cache->tables->move_count);
    uint32_t kept_by_a_reload[] = {0, machine->calls->has_fixed_frames ? 0 : UINT32_MAX}; // by is_absolute
    for (uint32_t i = 0; i < cache->tables->move_count; i++) {
        const Move *move = &cache->tables->moves[i];
        MoveFacts *facts = &cache->moves[i];
        facts->changed_flags = cg_register_flags(cache, move_info(cache, move)->implicit_defs);
        if (move->index)
            facts->changed_flags |= cg_register_flags(cache, machine->instructions[move->index_setter].implicit_defs);
        facts->reach = offset_reach(cache->context, move);
        facts->usable = is_usable(cache, move);
        if (facts->usable && !cache->registers[move->to.fixed].flags)
            cache->flags_that_moves_change |= facts->changed_flags;
        if (facts->usable && move->kind == MOVE_LOAD)
            kept_by_a_reload[move->is_absolute] |= ~facts->changed_flags;
    }
    cache->fragile_flags = cache->flags_that_moves_change & ~(kept_by_a_reload[0] & kept_by_a_reload[1]);
    cache->is_cramped = cache->tables->pair_type || cache->fragile_flags || has_few_workers(cache);
}

bool cg_move_flag_is_fragile(Context *context, PhysicalRegister flag) {
    const RegisterCache *cache = cg_register_cache(context);
    return cache->registers[flag].flags & cache->fragile_flags;
}

static PhysicalRegister source_alias(const RegisterCache *cache, const Move *move, PhysicalRegister from) {
    const PhysicalRegister *alias = cache->registers[from].aliases;
    while (*alias && !move_end_has(cache->tables, move->from, *alias))
        alias++;
    return *alias;
}

// A wider alias will do unless it takes in a register that can hold another value.
static PhysicalRegister target_alias(const RegisterCache *cache, const Move *move, const MoveRequest *request) {
    const RegisterFacts *meant = &cache->registers[request->to];
    for (const PhysicalRegister *alias = meant->aliases; *alias; alias++)
        if (move_end_has(cache->tables, move->to, *alias) && cache->registers[*alias].atom_count <= meant->atom_count &&
            (!request->keeps_rest || *alias == request->to))
            return *alias;
    return 0;
}

// Lower is better. Narrow comes before cheap for memory, and before short for a copy: between register files the move
// of just the value's width is the one that gives it the right form, as when a float is boxed in a wider register.
static uint64_t rank_choice(const RegisterCache *cache, MoveChoice choice) {
    const Move *move = choice.move;
    const InstructionInfo *info = move_info(cache, move);
    uint64_t stale = cache->registers[choice.to].leaves_stale, bits = move->bits, cost = info->cost;
    if (move->kind == MOVE_COPY)
        return cost << 32 | stale << 24 | bits << 8 | info->size;
    uint64_t reach = cache->moves[move - cache->tables->moves].reach;
    return (uint64_t)!reach << 60 | bits << 40 | (255 - reach) << 32 | cost << 16 | stale << 8 | info->size;
}

static MoveChoice search_moves(const RegisterCache *cache, const MoveRequest *request) {
    MoveChoice best = {0};
    for (uint32_t i = 0; i < cache->tables->move_count; i++) {
        const Move *move = &cache->tables->moves[i];
        if (move->kind != request->kind || !cache->moves[i].usable || move->bits < request->bits ||
            (move->kind != MOVE_COPY &&
             (move->bits > request->room || move->is_absolute != cache->context->has_fixed_frame)) ||
            cache->moves[i].changed_flags & request->live_flags ||
            (move->index && cg_register_overlaps(cache, move->index, request->to | request->from)))
            continue;
        MoveChoice choice = {.move = move,
                             .to = request->to ? target_alias(cache, move, request) : 0,
                             .from = request->from ? source_alias(cache, move, request->from) : 0};
        if (!choice.to == !request->to && !choice.from == !request->from &&
            (!best.move || rank_choice(cache, choice) < rank_choice(cache, best)))
            best = choice;
    }
    return best;
}

MoveChoice cg_move_choose(RegisterCache *cache, MoveRequest request) {
    if (request.live_flags & cache->flags_that_moves_change || request.room > ANY_ROOM)
        return search_moves(cache, &request);
    uint64_t question = ASKS_FOR_CHOICE | (uint64_t)cache->context->has_fixed_frame << 61 |
                        (uint64_t)request.keeps_rest << 60 | (uint64_t)(request.room / 8) << 48 |
                        (uint64_t)request.bits << 32 | (uint64_t)request.to << 16 | request.from;
    uint64_t *answer = cg_memo_answer(&cache->context->worker_arena, &cache->move_memo, question);
    if (!*answer) {
        MoveChoice choice = search_moves(cache, &request);
        *answer = move_as_answer(cache->tables, choice.move) << 32 | (uint64_t)choice.to << 16 | choice.from;
    }
    return (MoveChoice){.move = move_of_answer(cache->tables, *answer >> 32),
                        .to = (PhysicalRegister)(*answer >> 16),
                        .from = (PhysicalRegister)*answer};
}

MoveChoice cg_move_choose_copy(RegisterCache *cache, PhysicalRegister to, PhysicalRegister from, uint32_t bits) {
    return cg_move_choose(cache, (MoveRequest){.kind = MOVE_COPY, .to = to, .from = from, .bits = bits});
}

static const Move *choose_access(RegisterCache *cache, MoveKind kind, PhysicalRegister physical, uint32_t bits) {
    MoveRequest request = {.kind = kind, .bits = bits, .room = ANY_ROOM};
    *(kind == MOVE_LOAD ? &request.to : &request.from) = physical;
    return cg_move_choose(cache, request).move;
}

static bool fit_slot(RegisterCache *cache, PhysicalRegister physical, uint32_t bits, StackObject *slot) {
    const Move *accesses[] = {choose_access(cache, MOVE_LOAD, physical, bits),
                              choose_access(cache, MOVE_STORE, physical, bits)};
    if (!accesses[0] || !accesses[1])
        return false;
    slot->size = (accesses[0]->bits > accesses[1]->bits ? accesses[0]->bits : accesses[1]->bits) / 8U;
    slot->alignment = 1;
    while (slot->alignment < slot->size && slot->alignment < cache->context->machine->calls->stack_alignment)
        slot->alignment *= 2;
    for (size_t i = 0; i < COUNT_OF(accesses); i++)
        if (move_info(cache, accesses[i])->alignment > slot->alignment)
            slot->alignment = move_info(cache, accesses[i])->alignment;
    return true;
}

StackObject cg_move_slot_for(RegisterCache *cache, PhysicalRegister physical, uint32_t bits) {
    StackObject slot = {.size = (bits + 7) / 8, .alignment = 1};
    if (fit_slot(cache, physical, bits, &slot))
        return slot;
    const Subclass *carriers = &cache->subclasses.items[cache->carriers];
    for (uint32_t i = 0; i < carriers->count; i++)
        if (cg_move_choose_copy(cache, carriers->order[i], physical, bits).move &&
            fit_slot(cache, carriers->order[i], bits, &slot))
            break;
    return slot;
}

bool cg_move_is_nearer_than_stack(RegisterCache *cache, PhysicalRegister home, PhysicalRegister spare, uint32_t bits) {
    const Move *out = cg_move_choose_copy(cache, spare, home, bits).move,
               *back = cg_move_choose_copy(cache, home, spare, bits).move;
    const Move *store = choose_access(cache, MOVE_STORE, home, bits),
               *load = choose_access(cache, MOVE_LOAD, home, bits);
    if (!out || !back || !store || !load)
        return out && back;
    return move_info(cache, out)->cost + move_info(cache, back)->cost <=
           move_info(cache, store)->cost + move_info(cache, load)->cost;
}

static const Move *search_accesses(const RegisterCache *cache, MoveKind kind, PhysicalRegister physical, uint32_t bits,
                                   bool is_absolute) {
    MoveChoice best = {0};
    for (uint32_t i = 0; i < cache->tables->move_count; i++) {
        MoveChoice choice = {.move = &cache->tables->moves[i]};
        if (choice.move->kind == kind && choice.move->bits == bits && choice.move->is_absolute == is_absolute &&
            cache->moves[i].usable &&
            move_end_has(cache->tables, kind == MOVE_LOAD ? choice.move->to : choice.move->from, physical) &&
            (!best.move || rank_choice(cache, choice) < rank_choice(cache, best)))
            best = choice;
    }
    return best.move;
}

const Move *cg_move_find_access(Context *context, MoveKind kind, PhysicalRegister physical, uint32_t bits,
                                bool is_absolute) {
    RegisterCache *cache = cg_register_cache(context);
    uint64_t question =
        ASKS_FOR_ACCESS | (uint64_t)kind << 49 | (uint64_t)is_absolute << 48 | (uint64_t)bits << 16 | physical;
    uint64_t *answer = cg_memo_answer(&context->worker_arena, &cache->move_memo, question);
    if (!*answer)
        *answer = move_as_answer(cache->tables, search_accesses(cache, kind, physical, bits, is_absolute));
    return move_of_answer(cache->tables, *answer);
}
