// Finds how to load and store each register, with the instructions that tdc has recognised as moves. A reserved
// register is left alone unless an instruction cannot do without it: it may be a program counter or a mode.
#include "hardware/rig.h"

#include "machine/constraints.h"
#include "machine/convention.h"
#include "machine/moves.h"

// ---- Questions about registers ----

// It is asked so often that every answer is worked out beforehand.
static void find_overlaps(Rig *rig) {
    const RegisterTables *tables = rig->machine->registers;
    const UnitHolders *holders = cg_register_cache(rig->context)->unit_holders;
    size_t words = bitset_words(tables->register_count);
    rig->overlaps = ARENA_NEW(rig->arena, uint64_t, tables->register_count *words);
    for (PhysicalRegister physical = 1; physical < tables->register_count; physical++) {
        const RegisterInfo *info = rig_register(rig, physical);
        for (uint32_t i = 0; i < info->unit_count; i++)
            for (uint32_t j = 0; j < holders[info->units[i]].count; j++)
                bitset_add(rig->overlaps + physical * words, holders[info->units[i]].items[j]);
    }
}

bool cg_rig_overlaps_any(const Rig *rig, const RigRegisters *registers, PhysicalRegister physical) {
    for (uint32_t i = 0; i < registers->count; i++)
        if (rig_overlaps(rig, registers->items[i], physical))
            return true;
    return false;
}

static bool lies_within(const Rig *rig, const uint64_t *units, PhysicalRegister physical) {
    const RegisterInfo *info = rig_register(rig, physical);
    for (uint32_t i = 0; i < info->unit_count; i++)
        if (!bitset_has(units, info->units[i]))
            return false;
    return true;
}

bool cg_rig_holds(const Rig *rig, PhysicalRegister physical) {
    return lies_within(rig, rig->held_units, physical);
}

bool cg_rig_is_stack_pointer(const Rig *rig, PhysicalRegister physical) {
    const CallTables *calls = rig->machine->calls;
    return rig_overlaps(rig, physical, calls->stack_pointer) || rig_overlaps(rig, physical, calls->return_stack);
}

static bool is_late(const Rig *rig, PhysicalRegister physical) {
    return rig_overlaps(rig, physical, rig->machine->calls->return_address) ||
           rig_overlaps(rig, physical, rig->call_register);
}

static bool is_free(const Rig *rig, PhysicalRegister physical) {
    return lies_within(rig, rig->free_units, physical) && !rig_register(rig, physical)->reserved &&
           !rig_register(rig, physical)->constant && !is_late(rig, physical);
}

static bool is_base(const Rig *rig, PhysicalRegister physical) {
    return rig_overlaps(rig, physical, rig->bases[0]) || rig_overlaps(rig, physical, rig->bases[1]);
}

// ---- Loads and stores ----

static bool is_access(const Rig *rig, const Move *move, PhysicalRegister base) {
    return move->kind != MOVE_COPY && move->is_absolute == rig->is_absolute && !move->index &&
           rig_has_instruction(rig, move->opcode) &&
           (rig->is_absolute ||
            move_end_has(rig->machine->registers, move->kind == MOVE_LOAD ? move->from : move->to, base));
}

static bool carries(const Rig *rig, const Move *move, PhysicalRegister physical) {
    return move_end_has(rig->machine->registers, move->kind == MOVE_LOAD ? move->to : move->from, physical);
}

// One that leaves the flags alone is best.
static uint32_t rank_access(const Rig *rig, const Move *move) {
    return rig->facts[move->opcode].written.count << 16 | rig_info(rig, move->opcode)->cost;
}

const Move *cg_rig_find_access(const Rig *rig, MoveKind kind, const RigPiece *piece, PhysicalRegister base,
                               int64_t offset) {
    const RegisterTables *tables = rig->machine->registers;
    const Move *best = NULL;
    for (const Move *move = tables->moves; move < tables->moves + tables->move_count; move++)
        if (move->kind == kind && move->bits == piece->bits && carries(rig, move, piece->physical) &&
            is_access(rig, move, base) && (move->is_absolute || cg_move_takes_offset(rig->context, move, offset)) &&
            (!best || rank_access(rig, move) < rank_access(rig, best)))
            best = move;
    return best;
}

static bool is_direct(const Rig *rig, PhysicalRegister physical, uint16_t bits) {
    RigPiece piece = {.physical = physical, .bits = bits};
    return cg_rig_find_access(rig, MOVE_LOAD, &piece, rig->bases[0], 0) &&
           cg_rig_find_access(rig, MOVE_STORE, &piece, rig->bases[0], 0);
}

// A free register that can be loaded, and copied to and from `physical`; or 0.
static PhysicalRegister find_helper(const Rig *rig, PhysicalRegister physical, const RigRegisters *taken) {
    RegisterCache *cache = cg_register_cache(rig->context);
    uint16_t bits = rig_register(rig, physical)->bits;
    for (PhysicalRegister helper = 1; helper < rig->machine->registers->register_count; helper++)
        if (rig_register(rig, helper)->bits == bits && is_free(rig, helper) && !is_base(rig, helper) &&
            !cg_rig_overlaps_any(rig, taken, helper) && is_direct(rig, helper, bits) &&
            cg_move_choose_copy(cache, helper, physical, bits).move &&
            cg_move_choose_copy(cache, physical, helper, bits).move)
            return helper;
    return 0;
}

// ---- The bases ----

static uint32_t count_accesses(const Rig *rig, PhysicalRegister base) {
    const RegisterTables *tables = rig->machine->registers;
    uint32_t count = 0;
    for (uint32_t i = 0; i < tables->move_count; i++)
        count += is_access(rig, &tables->moves[i], base);
    return count;
}

// How much the instructions would miss the register.
static uint64_t weigh_need(const Rig *rig, PhysicalRegister physical) {
    enum { WHOLE = 1 << 12 };
    const RegisterTables *tables = rig->machine->registers;
    uint64_t need = !is_free(rig, physical);
    for (Opcode opcode = OPCODE_FIRST_DESCRIBED; opcode < rig->machine->instruction_count; opcode++)
        need += cg_rig_overlaps_any(rig, &rig->facts[opcode].named, physical) ? WHOLE : 0;
    for (ClassId id = 1; id < tables->class_count; id++)
        need += bitset_has(tables->classes[id].members, physical) && tables->classes[id].order_count == 1 ? WHOLE : 0;
    return need;
}

static PhysicalRegister choose_base(const Rig *rig, uint32_t least_count) {
    PhysicalRegister best = 0;
    uint32_t most = least_count;
    for (PhysicalRegister physical = 1; physical < rig->machine->registers->register_count; physical++) {
        const RegisterInfo *info = rig_register(rig, physical);
        bool is_usable = !info->constant && !is_late(rig, physical) && !is_base(rig, physical) && !info->reserved;
        uint32_t count = is_usable ? count_accesses(rig, physical) : 0;
        if (count > most || (count == most && (!best || weigh_need(rig, physical) <= weigh_need(rig, best)))) {
            best = physical;
            most = count;
        }
    }
    return best;
}

static void choose_bases(Rig *rig) {
    rig->is_absolute = true;
    if (count_accesses(rig, 0))
        return;
    rig->is_absolute = false;
    rig->bases[0] = choose_base(rig, 1);
    if (!rig->bases[0])
        cg_fail_at(&rig->context->failure, 0,
                   "the hardware test needs a load and a store whose address is a register plus a number, and %s has "
                   "none for an ordinary register",
                   rig->machine->name);
    rig->bases[1] = choose_base(rig, count_accesses(rig, rig->bases[0]));
}

// ---- The pieces ----

static bool add_piece(Rig *rig, RigPiece piece) {
    if (!is_direct(rig, piece.physical, piece.bits) &&
        (piece.bits < rig_register(rig, piece.physical)->bits ||
         !(piece.carrier = find_helper(rig, piece.physical, &(RigRegisters){0}))))
        return false;
    piece.time = cg_rig_is_stack_pointer(rig, piece.physical) ? LOADED_IF_WANTED
                 : is_late(rig, piece.physical)               ? LOADED_LATE
                                                              : LOADED_WITH_THE_REST;
    ARRAY_PUSH(rig->arena, rig->pieces, piece);
    return true;
}

// An address that lies in a pair has to be in one slot, though its halves are loaded apart.
static bool add_halves(Rig *rig, PhysicalRegister root) {
    uint32_t first = rig->pieces.count;
    uint16_t bits = rig_register(rig, root)->bits, done = 0;
    while (done < bits && bits <= rig->unit_bits) {
        PhysicalRegister half = cg_constraints_leaf(rig->machine, root, done);
        RigPiece piece = {half, .root = root, .bits = rig_register(rig, half)->bits, .root_bits = bits};
        if (!half || half == root || rig_register(rig, half)->storage != rig_register(rig, root)->storage + done ||
            !add_piece(rig, piece))
            break;
        done += piece.bits;
    }
    if (done != bits)
        rig->pieces.count = first;
    return done == bits;
}

// Without the feature that loads all of it, a register has only its low bits.
static bool add_root(Rig *rig, PhysicalRegister root, bool may_be_partial) {
    uint16_t bits = rig_register(rig, root)->bits;
    if (!may_be_partial)
        return add_piece(rig, (RigPiece){root, .root = root, .bits = bits, .root_bits = bits}) || add_halves(rig, root);
    for (bits /= 2; bits >= 8; bits /= 2)
        if (add_piece(rig, (RigPiece){root, .root = root, .bits = bits, .root_bits = bits}))
            return true;
    return false;
}

static void add_sole_members(const Rig *rig, uint64_t *units, const ClassInfo *class) {
    for (PhysicalRegister physical = 1; physical < rig->machine->registers->register_count; physical++)
        if (bitset_has(class->members, physical))
            cg_units_add(rig->machine, units, physical);
}

// The units that the test may want: all but those of flags, and of reserved registers that no instruction needs.
static const uint64_t *find_wanted_units(const Rig *rig) {
    const RegisterTables *tables = rig->machine->registers;
    uint64_t *units = ARENA_NEW(rig->arena, uint64_t, bitset_words(tables->unit_count));
    for (Opcode opcode = OPCODE_FIRST_DESCRIBED; opcode < rig->machine->instruction_count; opcode++) {
        const InstructionInfo *info = rig_info(rig, opcode);
        if (!rig_has_instruction(rig, opcode) || info->properties & INSTRUCTION_OPAQUE)
            continue;
        for (uint32_t i = 0; i < rig->facts[opcode].named.count; i++)
            cg_units_add(rig->machine, units, rig->facts[opcode].named.items[i]);
        for (const OperandInfo *operand = info->operands; operand < info->operands + info->operand_count; operand++)
            if (operand->register_class && !tables->classes[operand->register_class].order_count)
                add_sole_members(rig, units, &tables->classes[operand->register_class]);
    }
    cg_units_add(rig->machine, units, rig->machine->calls->return_address);
    for (PhysicalRegister physical = 1; physical < tables->register_count; physical++)
        if (!rig_register(rig, physical)->reserved)
            cg_units_add(rig->machine, units, physical);
    for (PhysicalRegister physical = 1; physical < tables->register_count; physical++) {
        const RegisterInfo *info = rig_register(rig, physical);
        for (uint32_t i = 0; i < info->unit_count && (info->bits == 1 || info->constant || info->simulated); i++)
            bitset_remove(units, info->units[i]);
    }
    return units;
}

// The widest come first, so that each takes in its parts.
static void add_roots(Rig *rig, const uint64_t *wanted, bool may_be_partial) {
    const RegisterTables *tables = rig->machine->registers;
    for (uint32_t bits = UINT16_MAX, next = 0; bits; bits = next, next = 0) {
        for (PhysicalRegister physical = 1; physical < tables->register_count; physical++) {
            uint32_t own = rig_register(rig, physical)->bits;
            next = own < bits && own > next ? own : next;
            if (own == bits && lies_within(rig, wanted, physical) &&
                !cg_units_overlap(rig->machine, rig->held_units, physical) && add_root(rig, physical, may_be_partial))
                cg_units_add(rig->machine, rig->held_units, physical);
        }
    }
}

// ---- Keepers ----

static void choose_keepers(Rig *rig, uint32_t side) {
    RigRegisters taken = {0};
    FOR_EACH_PIECE (rig) {
        bool is_link = rig_overlaps(rig, piece->physical, rig->machine->calls->return_address);
        if (!is_link && (!rig_overlaps(rig, piece->physical, rig->bases[side]) || is_free(rig, piece->physical)))
            continue;
        if (!(piece->keepers[side] = find_helper(rig, piece->physical, &taken)))
            cg_fail_at(&rig->context->failure, 0, "the hardware test has no register in which to keep %s for a while",
                       rig_register(rig, piece->physical)->name);
        ARRAY_PUSH(rig->arena, taken, piece->keepers[side]);
    }
}

// ---- Flags ----

static bool has_branch(const Rig *rig, PhysicalRegister flag) {
    for (Opcode opcode = OPCODE_FIRST_DESCRIBED; opcode < rig->machine->instruction_count; opcode++)
        if (rig->facts[opcode].jumps && rig->facts[opcode].named.count == 1 &&
            registers_have(&rig->facts[opcode].read, flag))
            return true;
    return false;
}

// A flag that only instructions with no registers change, such as the one that allows interrupts, is a mode. So is one
// that only a system instruction changes, unless there is a branch on it.
static void find_flags(Rig *rig) {
    for (Opcode opcode = OPCODE_FIRST_DESCRIBED; opcode < rig->machine->instruction_count; opcode++) {
        const InstructionInfo *info = rig_info(rig, opcode);
        const EffectFacts *facts = &rig->facts[opcode];
        bool is_ordinary = false;
        for (uint32_t i = 0; i < info->operand_count; i++)
            is_ordinary |= info->operands[i].kind == OPERAND_REGISTER;
        for (const PhysicalRegister *use = info->implicit_uses; *use; use++)
            is_ordinary |= is_free(rig, *use) && cg_rig_holds(rig, *use);
        if (!is_ordinary || facts->jumps || !rig_has_instruction(rig, opcode))
            continue;
        for (const PhysicalRegister *flag = facts->written.items; flag < facts->written.items + facts->written.count;
             flag++)
            if (rig_register(rig, *flag)->bits == 1 &&
                (!(info->properties & INSTRUCTION_OPAQUE) || has_branch(rig, *flag)))
                registers_add(rig->arena, &rig->flags, *flag);
    }
}

void cg_rig_find_pieces(Rig *rig) {
    const Machine *machine = rig->machine;
    rig->unit_bits = machine->data_address_bits;
    rig->unit = rig->unit_bits / 8;
    rig->held_units = ARENA_NEW(rig->arena, uint64_t, bitset_words(machine->registers->unit_count));
    rig->free_units = cg_convention_clobbers(machine, rig->arena);
    find_overlaps(rig);
    choose_bases(rig);
    const uint64_t *wanted = find_wanted_units(rig);
    add_roots(rig, wanted, false);
    add_roots(rig, wanted, true);
    const PhysicalRegister needed[] = {machine->calls->return_address, rig->bases[0], rig->bases[1]};
    for (size_t i = 0; i < COUNT_OF(needed); i++)
        if (!cg_rig_holds(rig, needed[i]))
            cg_fail_at(&rig->context->failure, 0, "the hardware test finds no way to store and load %s",
                       rig_register(rig, needed[i])->name);
    for (uint32_t side = 0; side < SIDE_COUNT; side++)
        choose_keepers(rig, side);
    find_flags(rig);
    FOR_EACH_PIECE (rig)
        if (rig_register(rig, piece->physical)->kept_zero)
            ARRAY_PUSH(rig->arena, rig->kept_zeros, piece->physical);
}
