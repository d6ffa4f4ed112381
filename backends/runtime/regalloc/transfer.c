// A transfer is one instruction if the machine has it, and otherwise two, through a carrier register. If no register
// is spare, one steps aside into a slot meanwhile. A list is ordered so that nothing is overwritten before it is read,
// and each cycle is broken by setting one value aside.
#include "regalloc/transfer.h"

#include "mir/moves.h"
#include "regalloc/occupancy.h"

static ValuePlace register_place(PhysicalRegister physical) {
    return (ValuePlace){.kind = PLACE_REGISTER, .id = physical};
}

// ---- One instruction ----

// The register that a recipe has to name so as to set `to`, or 0.
static PhysicalRegister recipe_target(const Allocator *allocator, const Transfer *transfer, uint32_t live_flags) {
    const RegisterCache *cache = allocator->cache;
    const Step *recipe = &allocator->steps.items[transfer->from.id];
    const RegisterFacts *meant = &cache->registers[transfer->to.id];
    const uint64_t *members = cache->tables->classes[step_info(allocator, recipe)->operands[0].register_class].members;
    if (recipe_flags(allocator, transfer->from.id) & live_flags)
        return 0;
    for (const PhysicalRegister *alias = meant->aliases; *alias; alias++)
        if (bitset_has(members, *alias) && cache->registers[*alias].atom_count <= meant->atom_count &&
            (!transfer->keeps_rest || *alias == transfer->to.id))
            return *alias;
    return 0;
}

static MoveChoice choose(Allocator *allocator, const Transfer *transfer, uint32_t live_flags) {
    MoveRequest request = {
        .kind = MOVE_COPY, .bits = transfer->bits, .keeps_rest = transfer->keeps_rest, .live_flags = live_flags};
    const ValuePlace *memory = transfer->to.kind == PLACE_SLOT     ? &transfer->to
                               : transfer->from.kind == PLACE_SLOT ? &transfer->from
                                                                   : NULL;
    if (memory) {
        request.kind = memory == &transfer->to ? MOVE_STORE : MOVE_LOAD;
        request.room = (uint32_t)allocator->code->slots.items[memory->id].size * 8 - memory->offset;
    }
    request.to = transfer->to.kind == PLACE_REGISTER ? (PhysicalRegister)transfer->to.id : 0;
    request.from = transfer->from.kind == PLACE_REGISTER ? (PhysicalRegister)transfer->from.id : 0;
    return cg_move_choose(allocator->cache, request);
}

// A recipe that copies a reserved register is that register.
static Transfer see_through_recipe(const Allocator *allocator, Transfer transfer) {
    if (transfer.from.kind == PLACE_RECIPE && allocator->steps.items[transfer.from.id].opcode == OPCODE_COPY)
        transfer.from =
            register_place((PhysicalRegister)step_operands(allocator, &allocator->steps.items[transfer.from.id])[1].id);
    return transfer;
}

static bool is_idle(const Allocator *allocator, const Transfer *transfer) {
    const ValuePlace *to = &transfer->to, *from = &transfer->from;
    if (to->kind == PLACE_RECIPE ||
        (from->kind == PLACE_RECIPE && allocator->steps.items[from->id].opcode == OPCODE_UNDEFINED))
        return true;
    if (to->kind != from->kind)
        return false;
    if (to->kind == PLACE_SLOT)
        return to->id == from->id && to->offset == from->offset;
    return cg_register_is_alias(allocator->cache, (PhysicalRegister)to->id, (PhysicalRegister)from->id);
}

bool cg_transfer_is_direct(Allocator *allocator, const Transfer *given, uint32_t live_flags) {
    Transfer transfer = see_through_recipe(allocator, *given);
    if (transfer.to.kind == PLACE_SLOT && transfer.from.kind != PLACE_REGISTER)
        return false;
    if (transfer.from.kind == PLACE_RECIPE)
        return recipe_target(allocator, &transfer, live_flags);
    return choose(allocator, &transfer, live_flags).move;
}

// For the next instruction, which repeats `origin` or has none.
static CodeCursor cursor_for(Emitter *emitter, CodeReason reason, InstructionId origin) {
    Allocator *allocator = emitter->allocator;
    ARRAY_PUSH(allocator->arena, allocator->origins, (Origin){.instruction = origin});
    return (CodeCursor){.code = allocator->code, .block = emitter->block, .line = emitter->site.line, .reason = reason};
}

static void emit_recipe(Emitter *emitter, const Transfer *transfer) {
    Allocator *allocator = emitter->allocator;
    const Step *recipe = &allocator->steps.items[transfer->from.id];
    const CodeInstruction *original = &allocator->selected[recipe->origin];
    CodeCursor cursor = cursor_for(emitter, REASON_REPEATED, recipe->origin);
    CodeInstruction *instruction =
        code_insert(&cursor, recipe->opcode, step_operands(allocator, recipe), recipe->operand_count);
    instruction->rule = original->rule;
    instruction->first_memory = original->first_memory;
    instruction->memory_count = original->memory_count;
    *code_operands(allocator->code, instruction) = code_physical(recipe_target(allocator, transfer, 0), CODE_WRITTEN);
}

// A slot holds one number, in the machine's byte order.
static void emit_access(Emitter *emitter, const ValuePlace *memory, MoveChoice choice) {
    Allocator *allocator = emitter->allocator;
    int64_t offset = memory->offset / 8;
    if (allocator->context->machine->big_endian)
        offset = (int64_t)allocator->code->slots.items[memory->id].size - offset - choice.move->bits / 8;
    CodeOperand operands[] = {choice.to ? code_physical(choice.to, CODE_WRITTEN) : code_physical(choice.from, 0),
                              {.kind = CODE_SLOT, .id = memory->id, .value = offset},
                              {.kind = CODE_NUMBER, .value = choice.move - allocator->cache->tables->moves}};
    CodeCursor cursor = cursor_for(emitter, choice.to ? REASON_RELOAD : REASON_SPILL, NO_ORIGIN);
    code_insert(&cursor, choice.to ? OPCODE_RELOAD : OPCODE_SPILL, operands, COUNT_OF(operands));
}

static bool emit_directly(Emitter *emitter, const Transfer *transfer) {
    Allocator *allocator = emitter->allocator;
    if (is_idle(allocator, transfer))
        return true;
    if (transfer->to.kind == PLACE_SLOT && transfer->from.kind != PLACE_REGISTER)
        return false;
    if (transfer->from.kind == PLACE_RECIPE) {
        if (!recipe_target(allocator, transfer, emitter->site.live_flags))
            return false;
        emit_recipe(emitter, transfer);
        return true;
    }
    MoveChoice choice = choose(allocator, transfer, emitter->site.live_flags);
    if (!choice.move)
        return false;
    if (choice.move->kind == MOVE_COPY) {
        CodeCursor cursor = cursor_for(emitter, transfer->reason, NO_ORIGIN);
        cg_move_insert(&cursor, choice.move, choice.to, choice.from, 0);
    } else {
        emit_access(emitter, choice.to ? &transfer->from : &transfer->to, choice);
    }
    return true;
}

// ---- Through a carrier ----

static bool is_spare(const Emitter *emitter, PhysicalRegister physical) {
    const Allocator *allocator = emitter->allocator;
    const RegisterFacts *facts = &allocator->cache->registers[physical];
    for (uint32_t i = 0; i < facts->atom_count; i++)
        if (emitter->readers.items[facts->atoms[i]] || emitter->writers.items[facts->atoms[i]])
            return false;
    return (allocator->shuns_slots || !bitset_has(allocator->unsaved, physical)) &&
           cg_occupancy_is_free(allocator, physical, emitter->site.before, emitter->site.before) &&
           cg_occupancy_is_free(allocator, physical, emitter->site.after, emitter->site.after);
}

static Transfer first_leg(const Transfer *transfer, ValuePlace middle) {
    return (Transfer){.to = middle, .from = transfer->from, .bits = transfer->bits, .reason = transfer->reason};
}

static Transfer second_leg(Transfer transfer, ValuePlace middle) {
    transfer.from = middle;
    return transfer;
}

static bool touches(const Allocator *allocator, ValuePlace place, PhysicalRegister physical) {
    return place.kind == PLACE_REGISTER && cg_register_overlaps(allocator->cache, (PhysicalRegister)place.id, physical);
}

// The register with all the bits that a write of this one may change.
static PhysicalRegister widest_alias(const RegisterCache *cache, PhysicalRegister physical) {
    PhysicalRegister widest = physical;
    for (const PhysicalRegister *alias = cache->registers[physical].aliases; *alias; alias++)
        if (cache->registers[*alias].atom_count == cache->registers[physical].atom_count &&
            subclasses_has(cache, cache->carriers, *alias) &&
            cache->tables->registers[*alias].bits > cache->tables->registers[widest].bits)
            widest = *alias;
    return widest;
}

static bool can_step_aside(Emitter *emitter, PhysicalRegister physical) {
    RegisterCache *cache = emitter->allocator->cache;
    uint32_t bits = cache->tables->registers[physical].bits, flags = emitter->site.live_flags;
    return physical == widest_alias(cache, physical) &&
           cg_move_choose(
               cache,
               (MoveRequest){.kind = MOVE_STORE, .from = physical, .bits = bits, .room = bits, .live_flags = flags})
               .move &&
           cg_move_choose(
               cache, (MoveRequest){.kind = MOVE_LOAD, .to = physical, .bits = bits, .room = bits, .live_flags = flags})
               .move;
}

static PhysicalRegister find_carrier(Emitter *emitter, const Transfer *transfer, bool spare) {
    Allocator *allocator = emitter->allocator;
    const Subclass *carriers = &allocator->cache->subclasses.items[allocator->cache->carriers];
    for (uint32_t i = 0; i < carriers->count; i++) {
        PhysicalRegister carrier = carriers->order[i];
        if (bitset_has(allocator->unavailable, carrier) ||
            allocator->cache->tables->registers[carrier].bits < transfer->bits ||
            touches(allocator, transfer->to, carrier) || touches(allocator, transfer->from, carrier) ||
            !(spare ? is_spare(emitter, carrier) : can_step_aside(emitter, carrier)))
            continue;
        Transfer first = first_leg(transfer, register_place(carrier)),
                 second = second_leg(*transfer, register_place(carrier));
        if (cg_transfer_is_direct(allocator, &first, emitter->site.live_flags) &&
            cg_transfer_is_direct(allocator, &second, emitter->site.live_flags))
            return carrier;
    }
    return 0;
}

static void grow_counts(Emitter *emitter) {
    Allocator *allocator = emitter->allocator;
    while (emitter->readers.count < allocator->cache->atom_count + allocator->code->slots.count) {
        ARRAY_PUSH(allocator->arena, emitter->readers, 0);
        ARRAY_PUSH(allocator->arena, emitter->writers, 0);
    }
}

static ValuePlace take_refuge(Emitter *emitter, StackObject shape) {
    Allocator *allocator = emitter->allocator;
    uint32_t index = 0;
    for (; index < emitter->refuges.count; index++) {
        const StackObject *slot = &allocator->code->slots.items[emitter->refuges.items[index].slot];
        if (!emitter->refuges.items[index].busy && slot->size == shape.size && slot->alignment >= shape.alignment)
            break;
    }
    if (index == emitter->refuges.count) {
        ARRAY_PUSH(allocator->arena, emitter->refuges, (Refuge){.slot = allocator->code->slots.count});
        ARRAY_PUSH(&allocator->context->function_arena, allocator->code->slots, shape);
        grow_counts(emitter);
    }
    emitter->refuges.items[index].busy = true;
    return (ValuePlace){.kind = PLACE_SLOT, .id = emitter->refuges.items[index].slot};
}

static void leave_refuge(Emitter *emitter, ValuePlace place) {
    for (uint32_t i = 0; i < emitter->refuges.count && place.kind == PLACE_SLOT; i++)
        emitter->refuges.items[i].busy &= emitter->refuges.items[i].slot != place.id;
}

// Where a carrier waits while it is needed for `transfer`: in a register that is spare, or else in a slot.
static ValuePlace find_refuge(Emitter *emitter, const Transfer *transfer, PhysicalRegister carrier) {
    Allocator *allocator = emitter->allocator;
    uint16_t bits = allocator->cache->tables->registers[carrier].bits;
    const Subclass *carriers = &allocator->cache->subclasses.items[allocator->cache->carriers];
    for (uint32_t i = 0; i < carriers->count; i++) {
        PhysicalRegister spare = carriers->order[i];
        Transfer out = {register_place(spare), register_place(carrier), .bits = bits},
                 back = {out.from, out.to, .bits = bits};
        if (!bitset_has(allocator->unavailable, spare) && is_spare(emitter, spare) &&
            !touches(allocator, transfer->to, spare) && !touches(allocator, transfer->from, spare) &&
            cg_transfer_is_direct(allocator, &out, emitter->site.live_flags) &&
            cg_transfer_is_direct(allocator, &back, emitter->site.live_flags))
            return out.to;
    }
    return take_refuge(emitter, cg_move_slot_for(allocator->cache, carrier, bits));
}

static const char *place_name(const Allocator *allocator, ValuePlace place) {
    if (place.kind == PLACE_REGISTER)
        return allocator->cache->tables->registers[place.id].name;
    return place.kind == PLACE_SLOT ? "the stack" : step_info(allocator, &allocator->steps.items[place.id])->name;
}

static void emit_one(Emitter *emitter, const Transfer *transfer);
static void start_reading(Emitter *emitter, ValuePlace place);
static void stop_reading(Emitter *emitter, ValuePlace place);

// Any register that a recipe can set, for one whose result is two moves from where it is wanted.
static PhysicalRegister find_recipe_home(Emitter *emitter, const Transfer *transfer) {
    Allocator *allocator = emitter->allocator;
    const Subclass *carriers = &allocator->cache->subclasses.items[allocator->cache->carriers];
    PhysicalRegister found = 0;
    for (uint32_t i = 0; i < carriers->count && !(found && is_spare(emitter, found)); i++) {
        PhysicalRegister home = carriers->order[i];
        Transfer first = first_leg(transfer, register_place(home));
        if (!bitset_has(allocator->unavailable, home) && !touches(allocator, transfer->to, home) &&
            home == widest_alias(allocator->cache, home) &&
            cg_transfer_is_direct(allocator, &first, emitter->site.live_flags))
            found = home;
    }
    return found;
}

// Two register files with no move between them meet in memory.
static void emit_through_memory(Emitter *emitter, const Transfer *transfer) {
    Allocator *allocator = emitter->allocator;
    if (transfer->to.kind != PLACE_REGISTER || transfer->from.kind != PLACE_REGISTER)
        cg_fail_at(&allocator->context->failure, emitter->site.line, "no instructions move %u bits from %s to %s%s",
                   transfer->bits, place_name(allocator, transfer->from), place_name(allocator, transfer->to),
                   emitter->site.live_flags ? " without changing a flag that is live" : "");
    StackObject out = cg_move_slot_for(allocator->cache, (PhysicalRegister)transfer->from.id, transfer->bits);
    StackObject in = cg_move_slot_for(allocator->cache, (PhysicalRegister)transfer->to.id, transfer->bits);
    ValuePlace refuge = take_refuge(emitter, out.size > in.size ? out : in);
    Transfer legs[] = {first_leg(transfer, refuge), second_leg(*transfer, refuge)};
    emit_one(emitter, &legs[0]);
    emit_one(emitter, &legs[1]);
    leave_refuge(emitter, refuge);
}

static void emit_one(Emitter *emitter, const Transfer *transfer) {
    if (emit_directly(emitter, transfer))
        return;
    RegisterCache *cache = emitter->allocator->cache;
    grow_counts(emitter);
    PhysicalRegister spare = find_carrier(emitter, transfer, true);
    PhysicalRegister carrier = spare ? spare : find_carrier(emitter, transfer, false);
    if (!carrier && transfer->from.kind == PLACE_RECIPE)
        carrier = find_recipe_home(emitter, transfer);
    if (!carrier) {
        emit_through_memory(emitter, transfer);
        return;
    }
    // Only a recipe's home needs further carriers, and what they carry is no recipe, so this ends.
    bool steps_aside = !is_spare(emitter, carrier);
    Transfer aside = {.from = register_place(carrier), .bits = cache->tables->registers[carrier].bits};
    if (steps_aside) {
        aside.to = find_refuge(emitter, transfer, carrier);
        emit_one(emitter, &aside);
        start_reading(emitter, aside.to);
    }
    Transfer legs[] = {first_leg(transfer, aside.from), second_leg(*transfer, aside.from)};
    emit_one(emitter, &legs[0]);
    emit_one(emitter, &legs[1]);
    if (steps_aside) {
        emit_one(emitter, &(Transfer){.to = aside.from, .from = aside.to, .bits = aside.bits});
        stop_reading(emitter, aside.to);
        leave_refuge(emitter, aside.to);
    }
}

void cg_transfer_emit(Emitter *emitter, Site site, Transfer transfer) {
    emitter->site = site;
    transfer = see_through_recipe(emitter->allocator, transfer);
    emit_one(emitter, &transfer);
}

// ---- A list at once ----

// What a place takes up: indices into Emitter.readers and Emitter.writers.
static uint32_t resource_count(const Emitter *emitter, ValuePlace place) {
    return place.kind == PLACE_REGISTER ? emitter->allocator->cache->registers[place.id].atom_count
                                        : place.kind == PLACE_SLOT;
}

static uint32_t resource_at(const Emitter *emitter, ValuePlace place, uint32_t index) {
    const RegisterCache *cache = emitter->allocator->cache;
    return place.kind == PLACE_REGISTER ? cache->registers[place.id].atoms[index] : cache->atom_count + place.id;
}

static bool takes_up(const Emitter *emitter, ValuePlace place, uint32_t resource) {
    for (uint32_t i = 0; i < resource_count(emitter, place); i++)
        if (resource_at(emitter, place, i) == resource)
            return true;
    return false;
}

// A transfer that is done has its target set to a recipe.
static bool is_ready(const Emitter *emitter, const Transfer *transfer) {
    for (uint32_t i = 0; i < resource_count(emitter, transfer->to); i++) {
        uint32_t resource = resource_at(emitter, transfer->to, i);
        if (emitter->readers.items[resource] > takes_up(emitter, transfer->from, resource))
            return false;
    }
    return transfer->to.kind != PLACE_RECIPE;
}

static void start_reading(Emitter *emitter, ValuePlace place) {
    for (uint32_t i = 0; i < resource_count(emitter, place); i++)
        emitter->readers.items[resource_at(emitter, place, i)]++;
}

static void stop_reading(Emitter *emitter, ValuePlace place) {
    for (uint32_t i = 0; i < resource_count(emitter, place); i++) {
        uint32_t resource = resource_at(emitter, place, i);
        if (--emitter->readers.items[resource] <= 1 && emitter->writers.items[resource])
            ARRAY_PUSH(emitter->allocator->arena, emitter->ready, emitter->writers.items[resource] - 1);
    }
}

static void set_writer(Emitter *emitter, ValuePlace place, uint32_t writer) {
    for (uint32_t i = 0; i < resource_count(emitter, place); i++)
        emitter->writers.items[resource_at(emitter, place, i)] = writer;
}

static void emit_ready(Emitter *emitter) {
    while (emitter->ready.count) {
        Transfer *transfer = &emitter->batch.items[emitter->ready.items[--emitter->ready.count]];
        if (!is_ready(emitter, transfer))
            continue;
        emit_one(emitter, transfer);
        set_writer(emitter, transfer->to, 0);
        stop_reading(emitter, transfer->from);
        leave_refuge(emitter, transfer->from);
        transfer->to.kind = PLACE_RECIPE;
    }
}

static void set_aside(Emitter *emitter, Transfer *transfer) {
    Allocator *allocator = emitter->allocator;
    ValuePlace aside = register_place(find_carrier(emitter, transfer, true));
    if (!aside.id && transfer->from.kind == PLACE_SLOT)
        aside = take_refuge(emitter, allocator->code->slots.items[transfer->from.id]);
    else if (!aside.id)
        aside = take_refuge(emitter,
                            cg_move_slot_for(allocator->cache, (PhysicalRegister)transfer->from.id, transfer->bits));
    Transfer leg = first_leg(transfer, aside);
    emit_one(emitter, &leg);
    stop_reading(emitter, transfer->from);
    start_reading(emitter, transfer->from = aside);
}

static bool blocks_another(const Emitter *emitter, uint32_t index) {
    ValuePlace from = emitter->batch.items[index].from;
    for (uint32_t i = 0; i < resource_count(emitter, from); i++) {
        uint32_t writer = emitter->writers.items[resource_at(emitter, from, i)];
        if (writer && writer != index + 1)
            return true;
    }
    return false;
}

void cg_transfer_emit_list(Emitter *emitter, Site site, uint32_t first) {
    Allocator *allocator = emitter->allocator;
    emitter->site = site;
    emitter->batch.count = 0;
    grow_counts(emitter);
    for (uint32_t next = first; next; next = allocator->transfers.items[next].next) {
        Transfer transfer = see_through_recipe(allocator, allocator->transfers.items[next]);
        if (is_idle(allocator, &transfer))
            continue;
        ARRAY_PUSH(allocator->arena, emitter->ready, emitter->batch.count);
        ARRAY_PUSH(allocator->arena, emitter->batch, transfer);
        start_reading(emitter, transfer.from);
        set_writer(emitter, transfer.to, emitter->batch.count);
    }
    emit_ready(emitter);
    // Once every source that is in the way has been set aside, nothing is left to wait for.
    for (uint32_t i = 0; i < emitter->batch.count; i++) {
        if (emitter->batch.items[i].to.kind != PLACE_RECIPE && blocks_another(emitter, i)) {
            set_aside(emitter, &emitter->batch.items[i]);
            emit_ready(emitter);
        }
    }
}
