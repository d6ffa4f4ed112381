// The saved registers already have their places. A run of them is matched with members of a list, in its order or the
// reverse; one that is no member goes through a member that is free. The instruction's effects then say whether each
// lands in its place. A few bytes of the frame may be taken on the way, by members that are pushed only as fillers.
#include "frame/save_lists.h"

#include "frame/pushes.h"
#include "machine/linkage.h"
#include "machine/moves.h"
#include "machine/register_lists.h"
#include "support/bits.h"

// A value for the stack pointer from which no list wraps round.
enum { SAMPLE_POINTER = 128 };

typedef struct {
    PhysicalRegister saved;   // 0 for a filler
    PhysicalRegister carrier; // the member of the list
    int64_t offset;           // from the caller's stack pointer
} ListEntry;

// The entries are in the order in which single pushes or pops would come.
typedef struct {
    Opcode opcode;
    ListEntry entries[LONGEST_LIST];
    uint32_t count, filler_count;
    uint64_t depth; // afterwards
} ListPlan;

typedef struct {
    FrameWriter *writer;
    bool is_push, returns;
    const PhysicalRegister *scratch;
    ListPlan best;
} ListSearch;

// ---- What the effects say ----

// The offset from the caller's stack pointer, or INT64_MIN if that is not known.
static int64_t offset_of(const FrameWriter *writer, const Expression *address) {
    uint64_t value;
    if (!cg_linkage_evaluate(writer->machine, address, writer->calls->stack_pointer, SAMPLE_POINTER, &value))
        return INT64_MIN;
    return stack_bytes(writer->machine->spaces,
                       bits_sign_extend(value - SAMPLE_POINTER, writer->machine->data_address_bits)) +
           frame_stack_pointer_offset(writer->machine, writer->depth);
}

static bool moves_entry(const FrameWriter *writer, const ListPlan *plan, PhysicalRegister member,
                        const Expression *value, const Expression *address) {
    const ListEntry *entry = plan->entries;
    while (entry->carrier != member)
        entry++;
    return type_bits(value->type) == writer->machine->registers->registers[member].bits &&
           offset_of(writer, address) == entry->offset;
}

static bool is_plain_load(const Expression *value) {
    return value->op == OP_LOAD && !value->value;
}

// Counts in `moved` the effects that carry a member or the return address.
static bool is_wanted(const ListSearch *search, const ListPlan *plan, const PhysicalRegister *members,
                      const Expression *effect, uint32_t *moved) {
    const FrameWriter *writer = search->writer;
    const Machine *machine = writer->machine;
    if (effect->op != OP_SET && effect->op != OP_STORE && effect->op != OP_RET)
        return false;
    const Expression *first = expression_child(machine, effect, 0);
    const Expression *last = expression_child(machine, effect, effect->child_count - 1U);
    if (effect->op == OP_SET && first->op == OP_REGISTER)
        return first->value == writer->calls->stack_pointer &&
               offset_of(writer, last) == frame_stack_pointer_offset(machine, plan->depth);
    ++*moved;
    if (effect->op == OP_RET)
        return is_plain_load(last) &&
               offset_of(writer, expression_child(machine, last, 0)) == writer->frame->saved.items->offset;
    if (first->op != OP_OPERAND || (search->is_push ? effect->op != OP_STORE || effect->value : !is_plain_load(last)))
        return false;
    return moves_entry(writer, plan, members[first->value], first,
                       search->is_push ? last : expression_child(machine, last, 0));
}

// Also finds the operands.
static bool carries_out(const ListSearch *search, const ListPlan *plan, PhysicalRegister *members) {
    const FrameWriter *writer = search->writer;
    const InstructionInfo *info = &writer->machine->instructions[plan->opcode];
    uint64_t set = 0;
    for (uint32_t i = 0; i < plan->count; i++)
        set |= cg_list_bit(info->list, plan->entries[i].carrier);
    if ((info->list && !cg_list_takes(writer->machine, info->list, set, members)) ||
        info->implicit_defs[0] != writer->calls->stack_pointer || info->implicit_defs[1])
        return false;
    uint32_t moved = 0, count = 0;
    for (; info->effects[count]; count++)
        if (!is_wanted(search, plan, members, expression_at(writer->machine, info->effects[count]), &moved))
            return false;
    return moved == plan->count + search->returns && count == moved + 1;
}

// ---- Plans ----

// Of the saved registers that are still to do, the one that is `turn` steps on; or NULL if a list cannot have it.
static const SavedRegister *saved_at(const ListSearch *search, uint32_t turn) {
    const FrameWriter *writer = search->writer;
    uint32_t index = search->is_push ? writer->stored_count + turn : writer->stored_count - 1 - turn;
    const SavedRegister *saved = index < writer->frame->saved.count ? &writer->frame->saved.items[index] : NULL;
    bool is_plain = saved && saved->place == SAVED_ON_STACK && saved->push &&
                    !writer->machine->registers->registers[saved->physical].kept_zero;
    return is_plain ? saved : NULL;
}

static bool can_carry(const ListSearch *search, const RegisterList *list, PhysicalRegister member,
                      PhysicalRegister saved) {
    RegisterCache *cache = cg_register_cache(search->writer->context);
    uint32_t bits = cache->tables->registers[saved].bits;
    if (!saved)
        return search->is_push ? !cache->tables->registers[member].reserved : scratch_has(search->scratch, member);
    if (cg_list_bit(list, saved))
        return member == saved;
    return !search->returns && scratch_has(search->scratch, member) && cache->tables->registers[member].bits == bits &&
           cg_move_choose_copy(cache, search->is_push ? member : saved, search->is_push ? saved : member, bits).move;
}

static uint64_t depth_after(const ListSearch *search, uint64_t bytes) {
    return search->is_push ? search->writer->depth + bytes : search->writer->depth - bytes;
}

// The fillers that would take the stack pointer over the bytes, if they are no worse than an addition; or else 0.
static uint32_t count_fillers(const FrameWriter *writer, uint64_t bytes, uint32_t size) {
    return bytes % size || bytes / size > (writer->machine->minimises_size ? LONGEST_LIST : 1)
               ? 0
               : (uint32_t)(bytes / size);
}

static uint32_t count_left(const ListSearch *search) {
    const FrameWriter *writer = search->writer;
    return search->is_push ? writer->frame->saved.count - writer->stored_count : writer->stored_count - search->returns;
}

static void consider(ListSearch *search, ListPlan plan, uint32_t size) {
    const FrameWriter *writer = search->writer;
    uint32_t saves = plan.count - plan.filler_count;
    plan.depth =
        depth_after(search, (uint64_t)plan.count * size +
                                (search->returns ? register_bytes(writer->machine, writer->calls->return_address) : 0));
    bool is_whole = search->returns ? saves == count_left(search) && plan.depth == frame_entry_depth(writer->machine)
                    : search->is_push && plan.filler_count ? plan.depth == writer->frame->size
                                                           : saves > 0 && plan.count > 1;
    if (is_whole && (!search->best.opcode || plan.count > search->best.count) &&
        carries_out(search, &plan, (PhysicalRegister[LONGEST_LIST]){0}))
        search->best = plan;
}

// Takes each member that will do for the next entry, going through the list from `at` by `step`.
static void try_members(ListSearch *search, Opcode shortest, int32_t at, int32_t step) {
    const FrameWriter *writer = search->writer;
    const RegisterList *list = writer->machine->instructions[shortest].list;
    uint32_t size = register_bytes(writer->machine, list->members[0]), left = count_left(search);
    uint32_t fillers =
        search->is_push
            ? count_fillers(writer, writer->frame->size - depth_after(search, (uint64_t)left * size), size)
            : count_fillers(writer, writer->depth - writer_depth_of(writer, saved_at(search, 0)) - size, size);
    ListPlan plan = {0};
    for (; at >= 0 && list->members[at] && plan.count < left + fillers; at += step) {
        bool fills = search->is_push ? plan.count >= left : plan.count < fillers;
        const SavedRegister *saved = fills ? NULL : saved_at(search, plan.count - plan.filler_count);
        if (!fills && !saved)
            return;
        if (!can_carry(search, list, list->members[at], fills ? 0 : saved->physical))
            continue;
        uint64_t near = depth_after(search, (uint64_t)(plan.count + !search->is_push) * size);
        plan.opcode = (Opcode)(shortest + plan.count);
        plan.filler_count += fills;
        plan.entries[plan.count++] = fills
                                         ? (ListEntry){0, list->members[at], frame_offset(writer->machine, near, size)}
                                         : (ListEntry){saved->physical, list->members[at], saved->offset};
        consider(search, plan, size);
    }
}

static void try_instruction(ListSearch *search, Opcode opcode) {
    const InstructionInfo *info = &search->writer->machine->instructions[opcode];
    uint32_t wanted =
        search->is_push ? INSTRUCTION_STORES : INSTRUCTION_LOADS | (search->returns ? INSTRUCTION_RETURNS : 0);
    if (info->properties != wanted)
        return;
    if (!info->list) {
        consider(search, (ListPlan){.opcode = opcode}, 0);
        return;
    }
    int32_t last = 0;
    while (info->list->members[last + 1])
        last++;
    try_members(search, opcode, 0, 1);
    try_members(search, opcode, last, -1);
}

static bool find_plan(ListSearch *search) {
    const Opcode *opcode = cg_pushes_multiples(search->writer->context);
    if (!*opcode || !saved_at(search, 0))
        return false;
    search->scratch = cg_writer_scratch(search->writer);
    for (; *opcode; opcode++)
        try_instruction(search, *opcode);
    return search->best.opcode != OPCODE_NONE;
}

// ---- Writing ----

static void copy_through_carriers(const ListSearch *search) {
    for (const ListEntry *entry = search->best.entries; entry < search->best.entries + search->best.count; entry++)
        if (entry->saved)
            cg_writer_copy(search->writer, search->is_push ? entry->carrier : entry->saved,
                           search->is_push ? entry->saved : entry->carrier);
}

static void insert_transfer(const ListSearch *search) {
    FrameWriter *writer = search->writer;
    const ListPlan *plan = &search->best;
    PhysicalRegister members[LONGEST_LIST] = {0};
    CodeOperand operands[LONGEST_LIST];
    carries_out(search, plan, members);
    for (uint32_t i = 0; i < plan->count; i++)
        operands[i] = code_physical(members[i], search->is_push ? 0 : CODE_WRITTEN);
    code_insert(&writer->cursor, plan->opcode, operands, plan->count);
    uint32_t saves = plan->count - plan->filler_count + search->returns;
    writer->stored_count = search->is_push ? writer->stored_count + saves : writer->stored_count - saves;
    writer->depth = plan->depth;
}

bool cg_save_lists_push(FrameWriter *writer) {
    ListSearch search = {.writer = writer, .is_push = true};
    if (!find_plan(&search))
        return false;
    copy_through_carriers(&search);
    insert_transfer(&search);
    return true;
}

bool cg_save_lists_pop(FrameWriter *writer, InstructionId exit) {
    Code *code = writer->code;
    ListSearch search = {.writer = writer, .returns = exit != 0};
    if (!find_plan(&search))
        return false;
    insert_transfer(&search);
    if (!exit) {
        copy_through_carriers(&search);
        return true;
    }
    const CodeInstruction *old = code_at(code, exit);
    for (uint32_t i = code_info(code, old)->operand_count; i < old->operand_count; i++)
        cg_code_add_operand(code, code_operands(code, old)[i]);
    cg_code_remove(code, writer->cursor.block, exit);
    return true;
}
