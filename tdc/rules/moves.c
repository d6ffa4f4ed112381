#include "tdc/rules/moves.h"

#include "tdc/target/fields.h"

#include <assert.h>

// What a term comes to under one choice of operands.
typedef enum {
    OUTCOME_UNKNOWN,
    OUTCOME_NUMBER,
    OUTCOME_SOURCE,
    OUTCOME_OFFSET,
    OUTCOME_SOURCE_PLUS_OFFSET
} OutcomeKind;

typedef struct {
    OutcomeKind kind;
    int64_t number;
    uint32_t bits; // of the source, that come through unchanged
} MoveOutcome;

typedef struct {
    const Terms *terms;
    const Variants *variants;
    bool wants_absolute; // frames may be at fixed addresses
    FoundMove move;
    FoundRole role;    // that the registers now being read have
    uint32_t assigned; // a bit for each register operand that has been given a role
    const Term *load;  // that the value comes from, if any
    bool in_address;   // the registers now being read are a base, which need not lie in the lowest bits
} Trial;

static const MoveOutcome UNKNOWN = {OUTCOME_UNKNOWN, 0, 0};

bool moves_end_has(FoundEnd end, const TargetRegister *reg) {
    return end.class ? target_class_has(end.class, reg) : end.fixed == reg;
}

static bool is_same_end(FoundEnd left, FoundEnd right) {
    return left.class == right.class && left.fixed == right.fixed;
}

static bool is_number(MoveOutcome outcome, int64_t number) {
    return outcome.kind == OUTCOME_NUMBER && outcome.number == number;
}

static MoveOutcome narrowed(MoveOutcome outcome, uint32_t bits) {
    outcome.bits = outcome.bits < bits ? outcome.bits : bits;
    return outcome.kind == OUTCOME_SOURCE_PLUS_OFFSET ? UNKNOWN : outcome;
}

// Makes the operand or the register one end of the move.
static bool claim_end(Trial *trial, const Term *leaf, FoundRole role) {
    assert(leaf);
    FoundEnd end = {.fixed = term_register(trial->terms, leaf)};
    if (term_is(leaf, OP_OPERAND)) {
        end.class = trial->move.variant->operands[leaf->value].source->register_class;
        bool taken = trial->assigned >> leaf->value & 1 && trial->move.operands[leaf->value].role != role;
        if (!end.class || taken || (!trial->in_address && target_class_offset(end.class, leaf->type)))
            return false;
        trial->assigned |= 1U << leaf->value;
        trial->move.operands[leaf->value].role = role;
    }
    FoundEnd *known = role == ROLE_OF_TO ? &trial->move.to : &trial->move.from;
    if ((!end.class && !end.fixed) || ((known->class || known->fixed) && !is_same_end(*known, end)))
        return false;
    *known = end;
    return true;
}

static MoveOutcome outcome_of_leaf(Trial *trial, const Term *leaf) {
    const TargetRegister *reg = term_register(trial->terms, leaf);
    const FoundOperand *operand = reg ? NULL : &trial->move.operands[leaf->value];
    if (reg ? reg->is_constant : operand->role == ROLE_OF_REGISTER || operand->role == ROLE_OF_NUMBER)
        return (MoveOutcome){OUTCOME_NUMBER, reg ? 0 : operand->number, 0};
    if (operand && operand->role == ROLE_OF_OFFSET)
        return (MoveOutcome){OUTCOME_OFFSET, 0, 0};
    return claim_end(trial, leaf, trial->role) ? (MoveOutcome){OUTCOME_SOURCE, 0, leaf->type->size} : UNKNOWN;
}

static bool is_among(const Term *term, const Operator *operators) {
    while (*operators && !term_is(term, *operators))
        operators++;
    return *operators;
}

static MoveOutcome outcome_of_pair(const Term *term, MoveOutcome left, MoveOutcome right) {
    static const Operator ignore_zero[] = {OP_ADD, OP_SUB, OP_OR,   OP_XOR,  OP_SHL,
                                           OP_SRL, OP_SRA, OP_ROTL, OP_ROTR, OP_NONE};
    static const Operator keep_zero[] = {OP_AND, OP_MUL, OP_SHL, OP_SRL, OP_SRA, OP_NONE};
    static const Operator idempotent[] = {OP_AND, OP_OR, OP_FCOPYSIGN, OP_NONE};
    if ((is_number(right, 0) && is_among(term, ignore_zero)) || (is_number(right, -1) && term_is(term, OP_AND)) ||
        (is_number(right, 1) && term_is(term, OP_MUL)) || (is_number(left, 0) && is_among(term, keep_zero)))
        return left;
    if (left.kind != OUTCOME_SOURCE || left.bits != term->type->size)
        return UNKNOWN;
    if (right.kind == OUTCOME_SOURCE && right.bits == left.bits && is_among(term, idempotent))
        return left;
    return right.kind == OUTCOME_OFFSET && term_is(term, OP_ADD)
               ? (MoveOutcome){OUTCOME_SOURCE_PLUS_OFFSET, 0, left.bits}
               : UNKNOWN;
}

static bool is_lowest_part(const Trial *trial, const Term *term) {
    return (term_is(term, OP_EXTRACT_SUBREG) || term_is(term, OP_SUBREG_TO_REG)) &&
           !trial->terms->target->indices.items[term->value]->offset;
}

// The child whose low bits are the term's, or NULL.
static const Term *low_child(const Trial *trial, const Term *term) {
    static const Operator casts[] = {OP_ZEXT, OP_SEXT, OP_ANYEXT, OP_TRUNC, OP_BITCONVERT, OP_SPLAT, OP_NONE};
    if (is_among(term, casts) || is_lowest_part(trial, term))
        return term->children[0];
    if (trial->terms->target->big_endian || !term->child_count)
        return NULL;
    const Term *last = term->children[term->child_count - 1];
    bool at_lane_zero = term_is(last, OP_CONSTANT) && !last->value;
    if (term_is(term, OP_BUILD_VECTOR) || (term_is(term, OP_EXTRACTELT) && at_lane_zero))
        return term->children[0];
    return term_is(term, OP_INSERTELT) && at_lane_zero ? term->children[1] : NULL;
}

static MoveOutcome outcome_of(Trial *trial, const Term *term) {
    assert(term);
    if (term_is(term, OP_CONSTANT))
        return (MoveOutcome){OUTCOME_NUMBER, term->value, 0};
    if (term_is(term, OP_OPERAND) || term_is(term, OP_REGISTER))
        return outcome_of_leaf(trial, term);
    if (term_is(term, OP_LOAD) && !term->value && !trial->load) {
        trial->load = term;
        return (MoveOutcome){OUTCOME_SOURCE, 0, term->type->size};
    }
    const Term *child = low_child(trial, term);
    if (child) {
        MoveOutcome outcome = outcome_of(trial, child);
        bool changes_number =
            outcome.kind == OUTCOME_NUMBER && outcome.number < 0 && !term_is(term, OP_SEXT) && !term_is(term, OP_SPLAT);
        bool changes_offset = outcome.kind == OUTCOME_OFFSET && !term_is(term, OP_SEXT);
        return changes_number || changes_offset ? UNKNOWN : narrowed(outcome, term->type->size);
    }
    if (term->child_count != 2)
        return UNKNOWN;
    MoveOutcome left = outcome_of(trial, term->children[0]), right = outcome_of(trial, term->children[1]);
    MoveOutcome outcome = outcome_of_pair(term, left, right);
    return outcome.kind == OUTCOME_UNKNOWN && term_commutes(term) ? outcome_of_pair(term, right, left) : outcome;
}

static const Term *main_effect(const Terms *terms, const Variant *variant);

// The one register that the leaf can be, or NULL.
static const TargetRegister *only_register(const Terms *terms, const Variant *variant, const Term *leaf) {
    const TargetClass *class = term_is(leaf, OP_OPERAND) ? variant->operands[leaf->value].source->register_class : NULL;
    return class && class->members.count == 1 ? class->members.items[0] : term_register(terms, leaf);
}

// The cheapest instruction whose last operand is a number, which it puts in the register.
static const Variant *find_setter(const Trial *trial, const TargetRegister *reg) {
    const Variant *best = NULL;
    for (uint32_t i = 0; i < trial->variants->count; i++) {
        const Variant *variant = &trial->variants->items[i];
        const Term *effect = main_effect(trial->terms, variant);
        if (!effect || !term_is(effect, OP_SET) || variant->operand_count != variant->output_count + 1 ||
            variant->features.count || variant->instruction->is_short_form ||
            !term_is(effect->children[1], OP_OPERAND) ||
            variant->operands[variant->output_count].source->kind != TARGET_OPERAND_IMMEDIATE)
            continue;
        bool sets = variant->output_count ? target_class_has(variant->operands[0].source->register_class, reg)
                                          : term_register(trial->terms, effect->children[0]) == reg;
        best = sets && (!best || variant->cost < best->cost) ? variant : best;
    }
    return best;
}

// In `(add base, (zext INDEX))`, where only one register can be the index, takes that for the offset and gives the
// base.
static const Term *without_index(Trial *trial, const Term *address) {
    FoundMove *move = &trial->move;
    for (uint32_t side = 0; term_is(address, OP_ADD) && side < 2; side++) {
        const Term *leaf = term_is(address->children[side], OP_ZEXT) ? address->children[side]->children[0] : NULL;
        const TargetRegister *index = leaf ? only_register(trial->terms, move->variant, leaf) : NULL;
        move->index_setter = index && index->size == leaf->type->size ? find_setter(trial, index) : NULL;
        if (!move->index_setter)
            continue;
        move->index = index;
        if (term_is(leaf, OP_OPERAND))
            move->operands[leaf->value] = (FoundOperand){.role = ROLE_OF_REGISTER, .reg = index};
        return address->children[!side];
    }
    return address;
}

static bool is_address(Trial *trial, const Term *address, FoundRole role) {
    const FoundEnd *base = role == ROLE_OF_TO ? &trial->move.to : &trial->move.from;
    if (base->class || base->fixed || term_has(address, OP_LOAD))
        return false;
    uint8_t offset = trial->move.offset_operand;
    if (offset != VARIANT_NO_OPERAND && trial->move.variant->operands[offset].source->kind == TARGET_OPERAND_SYMBOL)
        return trial->move.is_absolute = term_is(address, OP_OPERAND) && address->value == offset;
    address = offset == VARIANT_NO_OPERAND ? without_index(trial, address) : address;
    trial->role = role;
    trial->in_address = true;
    MoveOutcome outcome = outcome_of(trial, address);
    trial->in_address = false;
    bool has_offset = trial->move.offset_operand != VARIANT_NO_OPERAND;
    return outcome.kind == (has_offset ? OUTCOME_SOURCE_PLUS_OFFSET : OUTCOME_SOURCE) &&
           outcome.bits == address->type->size;
}

static bool is_flags(const TargetRegister *reg) {
    return reg->size == 1 || (reg->part_count && reg->parts[reg->part_count - 1].reg->size == 1);
}

// Every register that the instruction names must have been accounted for.
static bool does_nothing_else(const Trial *trial) {
    const FoundMove *move = &trial->move;
    const Variant *variant = move->variant;
    for (uint32_t i = 0; i < variant->operand_count; i++)
        if (move->operands[i].role <= ROLE_OF_FROM && !(trial->assigned >> i & 1))
            return false;
    for (uint32_t i = 0; i < variant->defs.count; i++)
        if (!is_flags(variant->defs.items[i]) &&
            (move->kind == FOUND_STORE || variant->defs.items[i] != move->to.fixed))
            return false;
    for (uint32_t i = 0; i < variant->uses.count; i++) {
        const TargetRegister *reg = variant->uses.items[i];
        if (!reg->is_constant && reg != move->index && reg != move->from.fixed &&
            (move->kind != FOUND_STORE || reg != move->to.fixed))
            return false;
    }
    return true;
}

static bool is_move(Trial *trial, const Term *effect) {
    FoundMove *move = &trial->move;
    bool stores = term_is(effect, OP_STORE);
    const Term *value = effect->children[stores ? 0 : 1];
    trial->role = ROLE_OF_FROM;
    MoveOutcome outcome = outcome_of(trial, value);
    move->bits = outcome.bits;
    move->kind = stores ? FOUND_STORE : trial->load ? FOUND_LOAD : FOUND_COPY;
    if (outcome.kind != OUTCOME_SOURCE || outcome.bits % 8)
        return false;
    if (stores)
        return !trial->load && !effect->value && outcome.bits == value->type->size &&
               is_address(trial, effect->children[1], ROLE_OF_TO) && does_nothing_else(trial);
    if (trial->load
            ? outcome.bits != trial->load->type->size || !is_address(trial, trial->load->children[0], ROLE_OF_FROM)
            : move->offset_operand != VARIANT_NO_OPERAND)
        return false;
    return claim_end(trial, effect->children[0], ROLE_OF_TO) && does_nothing_else(trial);
}

static const TargetRegister *constant_member(const TargetClass *class) {
    for (uint32_t i = 0; i < class->members.count; i++)
        if (class->members.items[i]->is_constant)
            return class->members.items[i];
    return NULL;
}

// Tries each choice for the inputs from `index` on, an offset before a number. Leaves the move in the trial.
static bool try_operands(Trial *trial, const Term *effect, uint32_t index) {
    const Variant *variant = trial->move.variant;
    if (index == variant->operand_count)
        return is_move(trial, effect);
    const VariantOperand *operand = &variant->operands[index];
    const TargetClass *class = operand->source->register_class;
    const FoundOperand registers[] = {{.role = ROLE_OF_FROM},
                                      {.role = ROLE_OF_REGISTER, .reg = class ? constant_member(class) : NULL}};
    const FoundOperand numbers[] = {
        {.role = ROLE_OF_OFFSET}, {.role = ROLE_OF_NUMBER}, {ROLE_OF_NUMBER, 1, NULL}, {ROLE_OF_NUMBER, -1, NULL}};
    size_t count = class ? 1U + (registers[1].reg != NULL)
                   : operand->source->kind == TARGET_OPERAND_IMMEDIATE
                       ? COUNT_OF(numbers)
                       : operand->source->kind == TARGET_OPERAND_SYMBOL && trial->wants_absolute;
    for (size_t i = 0; i < count; i++) {
        Trial next = *trial;
        FoundOperand choice = next.move.operands[index] = class ? registers[i] : numbers[i];
        if (choice.role == ROLE_OF_OFFSET &&
            (next.move.offset_operand != VARIANT_NO_OPERAND || !(variant->loads || variant->stores)))
            continue;
        if (choice.role == ROLE_OF_OFFSET)
            next.move.offset_operand = (uint8_t)index;
        if ((choice.role != ROLE_OF_NUMBER || formula_accepts(operand->accepts, choice.number)) &&
            try_operands(&next, effect, index + 1)) {
            *trial = next;
            return true;
        }
    }
    return false;
}

// The one effect that is not on a flag, or NULL. A write of all the flags counts if it stands alone.
static const Term *main_effect(const Terms *terms, const Variant *variant) {
    if (variant->instruction->has_side_effects || variant->instruction->ordering || variant->control ||
        variant->output_count > 1 || variant->operand_count > MOVE_OPERAND_LIMIT ||
        (variant->output_count && variant->operands[0].tied_to != VARIANT_NO_OPERAND))
        return NULL;
    const Term *found = NULL;
    for (uint32_t i = 0; i < variant->effect_count; i++) {
        const Term *effect = variant->effects[i];
        const TargetRegister *target = term_is(effect, OP_SET) ? term_register(terms, effect->children[0]) : NULL;
        if (target && is_flags(target) && (variant->effect_count > 1 || target->size == 1))
            continue;
        if (found || !(term_is(effect, OP_SET) || (term_is(effect, OP_STORE) && !effect->value)))
            return NULL;
        found = effect;
    }
    return found;
}

static bool end_covers(FoundEnd wide, FoundEnd narrow) {
    for (uint32_t i = 0; narrow.class && i < narrow.class->members.count; i++)
        if (!moves_end_has(wide, narrow.class->members.items[i]))
            return false;
    return !narrow.fixed || moves_end_has(wide, narrow.fixed);
}

static uint32_t changed_flags(const FoundMove *move) {
    return move->variant->defs.count - (move->kind != FOUND_STORE && move->to.fixed);
}

static bool reaches_as_far(const FoundMove *move, const FoundMove *other) {
    if (move->index || other->index)
        return move->index == other->index;
    if (other->offset_operand == VARIANT_NO_OPERAND)
        return true;
    if (move->offset_operand == VARIANT_NO_OPERAND)
        return false;
    return move->variant->operands[move->offset_operand].accepts ==
           other->variant->operands[other->offset_operand].accepts;
}

// A move that spares the flags is better at any price, as it can go anywhere.
static bool is_as_good(const FoundMove *move, const FoundMove *other) {
    const Variant *left = move->variant, *right = other->variant;
    bool within_class = move->kind == FOUND_COPY && is_same_end(other->to, other->from);
    if (move->kind != other->kind || move->is_absolute != other->is_absolute ||
        (within_class ? move->bits < other->bits : move->bits != other->bits) || !end_covers(move->to, other->to) ||
        !end_covers(move->from, other->from) || !reaches_as_far(move, other) ||
        !features_include_all(right->features, left->features) ||
        left->instruction->alignment > right->instruction->alignment)
        return false;
    if (changed_flags(move) != changed_flags(other))
        return !changed_flags(move);
    if (left->cost != right->cost)
        return left->cost < right->cost;
    return left->size != right->size ? left->size < right->size : left->operand_count <= right->operand_count;
}

static void add_move(FoundMoves *moves, const FoundMove *move) {
    for (uint32_t i = 0; i < moves->count; i++)
        if (is_as_good(&moves->items[i], move))
            return;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < moves->count; i++)
        if (!is_as_good(move, &moves->items[i]))
            moves->items[kept++] = moves->items[i];
    moves->count = kept;
    ARRAY_PUSH(moves, *move);
}

FoundMoves moves_find(const Terms *terms, const Variants *variants) {
    FoundMoves moves = {0};
    RecordList abis = records_of_class(terms->target->records, "ABI");
    bool has_fixed_frames = abis.count && field_flag(abis.items[0], "FixedFrames");
    for (const Variant *variant = variants->items; variant < variants->items + variants->count; variant++) {
        const Term *effect = main_effect(terms, variant);
        Trial trial = {.terms = terms,
                       .variants = variants,
                       .wants_absolute = has_fixed_frames,
                       .move = {.variant = variant, .offset_operand = VARIANT_NO_OPERAND}};
        if (effect && !variant->instruction->is_short_form && try_operands(&trial, effect, variant->output_count))
            add_move(&moves, &trial.move);
    }
    return moves;
}
