// Operands are chosen by chance, so each trial gets several attempts. The variants of an instruction differ only in
// their forms: the first gets most cases, and one that has no new form is the first to go when memory is short.
#include "hardware/trials.h"

#include "hardware/glue.h"

#include <string.h>

enum { ATTEMPTS = 8, AIMING_ATTEMPTS = 32, PAIR_ATTEMPTS = 12, MOST_LINKS = 4, PAIR_CASES = 3, FIRST_PAIR_WEIGHT = 3 };
enum { NEAR_FILLER = 6, FAR_FILLER = 45 };

typedef enum { VARIANT_FIRST, VARIANT_WITH_NEW_FORM, VARIANT_OTHER } VariantStanding;

// What the trials of one variant get, by its standing: the first of them, and each of the others.
static const struct {
    uint32_t trial_count, first_cases, first_weight, other_cases, other_weight;
} shares[] = {
    [VARIANT_FIRST] = {8, 48, 1, 4, 2},
    [VARIANT_WITH_NEW_FORM] = {3, 6, 2, 2, 12},
    [VARIANT_OTHER] = {1, 3, 16, 0, 0},
};

typedef ARRAY(Opcode) Opcodes;

typedef struct {
    Rig *rig;
    Dice dice;
    HardwareTrials trials;
    CasesVerdict verdict;   // the worst of the attempts for the variant at hand
    uint8_t *standings;     // by opcode
    NameTable tested_forms; // of any instruction

    // Those that have been tested alone, go on to the next instruction and leave the stack alone.
    Opcodes computers, loaders, storers;
} TrialMaker;

// ---- What cannot be tested ----

static bool has_system_register(const Rig *rig, const EffectFacts *facts) {
    for (const PhysicalRegister *named = facts->named.items; named < facts->named.items + facts->named.count; named++)
        if (rig_register(rig, *named)->simulated && !registers_have(&rig->flags, *named))
            return true;
    return false;
}

static const char *const system_obstacle = "it has to do with a mode, a reserved register or the system";

static const char *find_obstacle(const Rig *rig, Opcode opcode) {
    const InstructionInfo *info = rig_info(rig, opcode);
    const EffectFacts *facts = &rig->facts[opcode];
    uint32_t labels = 0;
    for (uint32_t i = 0; i < info->operand_count; i++)
        labels += info->operands[i].kind == OPERAND_LABEL;
    if (!rig_has_instruction(rig, opcode))
        return "a feature is off";
    if (info->properties & INSTRUCTION_OPAQUE && !facts->has_effects)
        return "the description gives it no effects";
    if (info->properties & INSTRUCTION_OPAQUE && has_system_register(rig, facts))
        return system_obstacle;
    if (facts->always_traps)
        return "it stops the program";
    if (labels > facts->jumps || (!*info->text->text && info->text->operand == NO_OPERAND))
        return "it needs code of a special shape";
    return NULL;
}

static const char *explain(CasesVerdict verdict) {
    switch (verdict) {
    case CASES_NOT_COMPUTED: return "the simulator cannot compute its effects";
    case CASES_STRAY: return "its address cannot be aimed at a place of the test's own";
    case CASES_REFUSED: return system_obstacle;
    case CASES_SILENT: return "nothing that it leaves is known before linking";
    default: return "the test has no operands for it";
    }
}

// ---- One attempt ----

static void try_shape_of_jump(TrialMaker *maker, HardwareTrial *trial, uint32_t number) {
    trial->is_backward = number % 2;
    for (trial->filler =
             (uint8_t)(number < 2 ? 0 : 1 + dice_below(&maker->dice, number < 6 ? NEAR_FILLER : FAR_FILLER));
         trial->filler; trial->filler /= 2)
        if (cg_stub_reaches(maker->rig, trial))
            return;
    trial->is_backward = trial->is_backward && cg_stub_reaches(maker->rig, trial);
}

static bool try_trial(TrialMaker *maker, HardwareTrial trial, uint32_t cases) {
    if (!cg_stub_reaches(maker->rig, &trial))
        return false;
    CasesVerdict verdict = cg_cases_find(maker->rig, &maker->dice, &trial, cases);
    maker->verdict = verdict > maker->verdict ? verdict : maker->verdict;
    trial.number = maker->trials.all.count;
    if (verdict == CASES_FOUND)
        ARRAY_PUSH(maker->rig->arena, maker->trials.all, trial);
    return verdict == CASES_FOUND;
}

// The second side costs memory, so it is used only now and then, and where the first will not do.
static OperandWishes wish(TrialMaker *maker, uint32_t number, uint32_t attempt) {
    static const ImmediateWish immediates[] = {IMMEDIATE_ANY, IMMEDIATE_GREATEST, IMMEDIATE_LEAST, IMMEDIATE_ANY,
                                               IMMEDIATE_SMALL};
    return (OperandWishes){.dice = &maker->dice,
                           .side = maker->rig->bases[1] && (number == 3 || number == 6) != (attempt % 4 == 3),
                           .immediates = attempt % 3 == 2 || (attempt >= ATTEMPTS && attempt % 3) ? IMMEDIATE_SMALL
                                         : attempt < 2 && number < COUNT_OF(immediates)           ? immediates[number]
                                                                                                  : IMMEDIATE_ANY,
                           .shares = !attempt && (number == 2 || number == 5 || number == 6),
                           .takes_zero = !attempt && (number == 4 || number == 7),
                           .stands_in = attempt >= ATTEMPTS / 2,
                           .target = ANCHOR_TAKEN};
}

static HardwareTrial start_trial(Opcode subject, const OperandWishes *wishes, uint32_t weight) {
    return (HardwareTrial){.subject = subject, .side = (uint8_t)wishes->side, .weight = weight};
}

static bool add_step(TrialMaker *maker, HardwareTrial *trial, Opcode opcode, OperandWishes *wishes) {
    TrialStep *step = &trial->steps[trial->step_count++];
    step->opcode = opcode;
    return opcode && cg_operands_choose(maker->rig, step, wishes);
}

static bool try_alone(TrialMaker *maker, Opcode opcode, uint32_t number, VariantStanding standing) {
    uint32_t weight = number ? shares[standing].other_weight + number : shares[standing].first_weight;
    // Only some of its numbers may let an address be aimed, such as a scale of 1.
    for (uint32_t attempt = 0; attempt < (!number && maker->verdict == CASES_STRAY ? AIMING_ATTEMPTS : ATTEMPTS);
         attempt++) {
        OperandWishes wishes = wish(maker, number, attempt);
        HardwareTrial trial = start_trial(opcode, &wishes, weight);
        if (!add_step(maker, &trial, opcode, &wishes))
            continue;
        if (maker->rig->facts[opcode].jumps)
            try_shape_of_jump(maker, &trial, number);
        if (try_trial(maker, trial, number ? shares[standing].other_cases : shares[standing].first_cases))
            return true;
    }
    return false;
}

// ---- Instructions that need another ----

static bool names_stack_pointer(const Rig *rig, Opcode opcode) {
    const RigRegisters *named = &rig->facts[opcode].named;
    for (uint32_t i = 0; i < named->count; i++)
        if (cg_rig_is_stack_pointer(rig, named->items[i]))
            return true;
    return false;
}

static bool try_couple(TrialMaker *maker, Opcode subject, Opcode first, Opcode second) {
    const Rig *rig = maker->rig;
    OperandWishes wishes = wish(maker, 0, 0);
    HardwareTrial trial = start_trial(subject, &wishes, shares[VARIANT_FIRST].first_weight);
    trial.shape = rig->facts[first].jumps ? SHAPE_VIA : SHAPE_PLAIN;
    wishes.target = ANCHOR_VIA;
    if (rig->facts[first].jumps != rig->facts[second].jumps || !add_step(maker, &trial, first, &wishes))
        return false;
    wishes.target = ANCHOR_TAKEN;
    return add_step(maker, &trial, second, &wishes) &&
           try_trial(maker, trial, shares[VARIANT_WITH_NEW_FORM].first_cases);
}

// A push and a pop, or a call and a return, need no stack that the test can point anywhere.
static bool try_with_stack_partner(TrialMaker *maker, Opcode opcode) {
    const Rig *rig = maker->rig;
    for (Opcode other = OPCODE_FIRST_DESCRIBED; other < rig->machine->instruction_count; other++)
        if (names_stack_pointer(rig, other) && !maker->trials.obstacles[other] &&
            (try_couple(maker, opcode, other, opcode) || try_couple(maker, opcode, opcode, other)))
            return true;
    return false;
}

// A flag that the rig cannot set has to come from the instruction before, and one that it cannot read has to go to the
// instruction after.
static bool try_with_flag_partner(TrialMaker *maker, Opcode opcode, PhysicalRegister flag, bool is_written) {
    const Rig *rig = maker->rig;
    for (Opcode other = OPCODE_FIRST_DESCRIBED; other < rig->machine->instruction_count; other++) {
        const EffectFacts *facts = &rig->facts[other];
        if (!registers_have(is_written ? &facts->read : &facts->written, flag) || (facts->jumps && !is_written) ||
            facts->accessed_bytes || maker->trials.obstacles[other])
            continue;
        OperandWishes wishes = wish(maker, 0, 0);
        HardwareTrial trial = start_trial(opcode, &wishes, shares[VARIANT_FIRST].first_weight);
        trial.link = flag;
        if (add_step(maker, &trial, is_written ? opcode : other, &wishes) &&
            add_step(maker, &trial, is_written ? other : opcode, &wishes) &&
            try_trial(maker, trial, shares[VARIANT_WITH_NEW_FORM].first_cases))
            return true;
    }
    return false;
}

static PhysicalRegister find_unset_flag(const Rig *rig, Opcode opcode) {
    const RigRegisters *read = &rig->facts[opcode].read;
    for (uint32_t i = 0; i < read->count; i++)
        if (registers_have(&rig->flags, read->items[i]) && !registers_have(&rig->set_flags, read->items[i]))
            return read->items[i];
    return 0;
}

static void test_unread_flags(TrialMaker *maker, Opcode opcode) {
    const Rig *rig = maker->rig;
    const EffectFacts *facts = &rig->facts[opcode];
    for (uint32_t i = 0; i < facts->written.count && !facts->jumps; i++)
        if (registers_have(&rig->flags, facts->written.items[i]) && !cg_flags_is_read(rig, facts->written.items[i]))
            try_with_flag_partner(maker, opcode, facts->written.items[i], true);
}

// ---- Each variant ----

bool cg_trials_are_kin(const Rig *rig, Opcode first, Opcode second) {
    return cg_span_equal(cg_instruction_name(rig_info(rig, first)), cg_instruction_name(rig_info(rig, second)));
}

// Whether the name has the same form at the place of `form`, which is a part of another name from a dot on.
static bool has_form(const char *name, const char *form, uint32_t place) {
    for (name = strchr(name, '.'); name && place; place--)
        name = strchr(name + 1, '.');
    size_t length = 1 + strcspn(form + 1, ".");
    return name && strncmp(name, form, length) == 0 && (!name[length] || name[length] == '.');
}

static bool is_form_tested(const TrialMaker *maker, Opcode opcode, const char *form, uint32_t place) {
    for (Opcode other = opcode - 1; cg_trials_are_kin(maker->rig, opcode, other); other--)
        if (!maker->trials.obstacles[other] && has_form(rig_info(maker->rig, other)->name, form, place))
            return true;
    return false;
}

static VariantStanding find_standing(const TrialMaker *maker, Opcode opcode) {
    const InstructionInfo *info = rig_info(maker->rig, opcode);
    Opcode other = opcode - 1;
    while (cg_trials_are_kin(maker->rig, opcode, other) && maker->trials.obstacles[other])
        other--;
    if (!cg_trials_are_kin(maker->rig, opcode, other))
        return VARIANT_FIRST;
    uint32_t place = 0;
    for (const char *form = strchr(info->name, '.'); form; form = strchr(form + 1, '.'))
        if (!is_form_tested(maker, opcode, form, place++))
            return VARIANT_WITH_NEW_FORM;
    return info->list ? VARIANT_WITH_NEW_FORM : VARIANT_OTHER;
}

bool cg_trials_note_forms(const Rig *rig, NameTable *forms, Opcode opcode) {
    bool has_new = false;
    for (const char *form = strchr(rig_info(rig, opcode)->name, '.'); form; form = strchr(form + 1, '.')) {
        Span name = {form + 1, (uint32_t)strcspn(form + 1, ".")};
        has_new |= !cg_name_table_enter(forms, rig->arena, name)->number++;
    }
    return has_new;
}

static void add_to_partners(TrialMaker *maker, Opcode opcode) {
    const EffectFacts *facts = &maker->rig->facts[opcode];
    Opcodes *kind = facts->stores ? &maker->storers : facts->loads ? &maker->loaders : &maker->computers;
    if (!facts->jumps && !maker->trials.all.items[maker->trials.all.count - 1].uses_stack)
        ARRAY_PUSH(maker->rig->arena, *kind, opcode);
}

// Gives why it has no trial, or NULL.
static const char *test_variant(TrialMaker *maker, Opcode opcode) {
    const Rig *rig = maker->rig;
    VariantStanding standing = maker->standings[opcode] = (uint8_t)find_standing(maker, opcode);
    uint32_t first = maker->trials.all.count;
    PhysicalRegister flag = find_unset_flag(rig, opcode);
    maker->verdict = CASES_FOUND;
    if (!(flag && try_with_flag_partner(maker, opcode, flag, false)) && try_alone(maker, opcode, 0, standing)) {
        add_to_partners(maker, opcode);
        for (uint32_t number = 1; number < shares[standing].trial_count && rig_info(rig, opcode)->operand_count;
             number++)
            try_alone(maker, opcode, number, standing);
    }
    CasesVerdict verdict = maker->verdict;
    if (first == maker->trials.all.count &&
        !(names_stack_pointer(rig, opcode) && try_with_stack_partner(maker, opcode)))
        return explain(verdict);
    if (standing == VARIANT_FIRST)
        test_unread_flags(maker, opcode);
    bool has_new_form = cg_trials_note_forms(rig, &maker->tested_forms, opcode);
    maker->trials.all.items[first].essential_cases = standing == VARIANT_FIRST ? 3 : has_new_form ? 2 : 0;
    return NULL;
}

// ---- Back to back ----

// What is asked of one trial.
typedef struct {
    const Opcodes *partners;
    uint32_t link;  // which of the subject's registers; past the last, they depend through memory
    uint32_t gap;   // other instructions between the two
    bool is_second; // the subject is, and so reads what its partner has written
    uint32_t weight;
} Dependence;

static Opcode pick(TrialMaker *maker, const Opcodes *opcodes) {
    return opcodes->count ? opcodes->items[dice_below(&maker->dice, opcodes->count)] : OPCODE_NONE;
}

// Sets the wishes to the subject's register of that number, among those that it reads or those that it writes.
static bool find_link(const Rig *rig, const TrialStep *subject, uint32_t number, bool is_read, OperandWishes *wishes) {
    const InstructionInfo *info = rig_info(rig, subject->opcode);
    const RigRegisters *named = is_read ? &rig->facts[subject->opcode].read : &rig->facts[subject->opcode].written;
    wishes->is_forced_written = is_read;
    for (uint32_t i = is_read ? info->output_count : 0; i < (is_read ? info->operand_count : info->output_count); i++) {
        wishes->forced = (PhysicalRegister)subject->operands[i].id;
        wishes->forced_type = info->operands[i].type;
        if (info->operands[i].kind == OPERAND_REGISTER && !number--)
            return true;
    }
    wishes->forced = number < named->count ? named->items[number] : 0;
    wishes->forced_type = TYPE_NONE;
    return wishes->forced;
}

// Partners are many and most do not have the register, so finding one takes several tries.
static bool add_partner(TrialMaker *maker, HardwareTrial *trial, const Opcodes *partners, OperandWishes *wishes) {
    enum { TRIES = 32 };
    for (uint32_t i = 0; i < TRIES; i++, trial->step_count--)
        if (add_step(maker, trial, pick(maker, partners), wishes))
            return true;
    return false;
}

static bool has_floats(const InstructionInfo *info) {
    for (uint32_t i = 0; i < info->operand_count; i++)
        if (type_is_float(info->operands[i].type))
            return true;
    return false;
}

// A float might be left where another type is then read.
static bool add_gap(TrialMaker *maker, HardwareTrial *trial, uint32_t gap, OperandWishes *wishes) {
    wishes->forced = 0;
    for (uint32_t i = 0; i < gap; i++)
        if (!add_partner(maker, trial, &maker->computers, wishes) ||
            has_floats(rig_info(maker->rig, trial->steps[trial->step_count - 1].opcode)))
            return false;
    return true;
}

static void swap_steps(HardwareTrial *trial, uint32_t first, uint32_t second) {
    TrialStep kept = trial->steps[first];
    trial->steps[first] = trial->steps[second];
    trial->steps[second] = kept;
}

// The steps are chosen as subject, partner and gap, and then put in order.
static bool try_dependence(TrialMaker *maker, Opcode opcode, Dependence dependence) {
    for (uint32_t attempt = 0; attempt < PAIR_ATTEMPTS; attempt++) {
        OperandWishes wishes = wish(maker, 0, attempt);
        HardwareTrial trial = start_trial(opcode, &wishes, dependence.weight);
        trial.is_dependent = true;
        if (!add_step(maker, &trial, opcode, &wishes))
            continue;
        if (dependence.link < MOST_LINKS &&
            !find_link(maker->rig, trial.steps, dependence.link, dependence.is_second, &wishes))
            return false;
        trial.link = wishes.forced;
        if (!add_partner(maker, &trial, dependence.partners, &wishes) ||
            !add_gap(maker, &trial, dependence.gap, &wishes))
            continue;
        swap_steps(&trial, 1, trial.step_count - 1);
        if (dependence.is_second)
            swap_steps(&trial, 0, trial.step_count - 1);
        if (try_trial(maker, trial, PAIR_CASES))
            return true;
    }
    return false;
}

// What stands in a slot runs whichever way the branch goes.
static void try_slot(TrialMaker *maker, Opcode opcode) {
    for (uint32_t attempt = 0; attempt < PAIR_ATTEMPTS; attempt++) {
        OperandWishes wishes = wish(maker, 0, 0);
        HardwareTrial trial = start_trial(opcode, &wishes, FIRST_PAIR_WEIGHT);
        trial.is_dependent = true;
        trial.shape = SHAPE_SLOT;
        if (!add_step(maker, &trial, opcode, &wishes) || !add_partner(maker, &trial, &maker->computers, &wishes))
            continue;
        const TimingInfo *timing = timing_of(maker->rig->machine, trial.steps[1].opcode);
        if (timing->fits_slot && !timing->result_hazard.length && !timing->input_hazard.length &&
            try_trial(maker, trial, 2 * PAIR_CASES))
            return;
    }
}

// A pipeline has a path from each of its stages to each operand, and they break one at a time.
static void test_dependences(TrialMaker *maker, Opcode opcode) {
    const EffectFacts *facts = &maker->rig->facts[opcode];
    bool is_first = maker->standings[opcode] == VARIANT_FIRST;
    uint32_t first = maker->trials.all.count;
    uint32_t least = is_first ? FIRST_PAIR_WEIGHT : 8 * FIRST_PAIR_WEIGHT, weight = least;
    for (uint32_t link = 0; link < MOST_LINKS; link++) {
        const Dependence wanted[] = {
            {&maker->computers, link, 0, true, least},       {&maker->loaders, link, 0, true, 2 * weight},
            {&maker->computers, link, 1, true, 4 * weight},  {&maker->computers, link, 2, true, 4 * weight},
            {&maker->computers, link, 0, false, 2 * weight}, {&maker->storers, link, 0, false, 4 * weight}};
        for (size_t i = 0; i < (is_first ? COUNT_OF(wanted) : !link); i++)
            if (wanted[i].is_second || !facts->jumps)
                try_dependence(maker, opcode, wanted[i]);
        weight += FIRST_PAIR_WEIGHT;
    }
    if (facts->loads && is_first)
        try_dependence(maker, opcode, (Dependence){&maker->storers, MOST_LINKS, 0, true, FIRST_PAIR_WEIGHT});
    if (facts->stores && !facts->jumps && is_first)
        try_dependence(maker, opcode, (Dependence){&maker->loaders, MOST_LINKS, 0, false, FIRST_PAIR_WEIGHT});
    if (facts->jumps && timing_slots(maker->rig->machine, opcode))
        try_slot(maker, opcode);
    if (is_first && first < maker->trials.all.count)
        maker->trials.all.items[first].essential_cases = 1;
}

// Each variant has dice of its own, so that a change to one instruction leaves the trials of the others alone.
static void seed_dice(TrialMaker *maker, uint64_t seed, Opcode opcode) {
    maker->dice.state = seed;
    for (const char *next = rig_info(maker->rig, opcode)->name; *next; next++)
        maker->dice.state = cg_dice_roll(&maker->dice) + (uint8_t)*next;
}

static void skip_one(const TrialMaker *maker, Span name, const char *reason) {
    const Rig *rig = maker->rig;
    bool is_known = false;
    for (Opcode opcode = OPCODE_FIRST_DESCRIBED; opcode < rig->machine->instruction_count; opcode++) {
        const InstructionInfo *info = rig_info(rig, opcode);
        if (cg_span_is(name, info->name) || cg_span_equal(name, cg_instruction_title(info))) {
            maker->trials.obstacles[opcode] = reason;
            is_known = true;
        }
    }
    if (!is_known)
        cg_fail_at(&rig->context->failure, 0, "%s has no instruction '%.*s' to skip", rig->machine->name,
                   SPAN_ARGUMENTS(name));
}

static void skip(const TrialMaker *maker, TestSkip list) {
    for (const char *next = list.names; *next;) {
        Span name = {next, (uint32_t)strcspn(next, ",")};
        skip_one(maker, name, list.reason);
        next += name.length + (next[name.length] == ',');
    }
}

HardwareTrials cg_trials_make(Rig *rig, uint64_t seed, const char *skipped) {
    Opcode count = rig->machine->instruction_count;
    TrialMaker maker = {rig, .trials.obstacles = ARENA_NEW(rig->arena, const char *, count),
                        .standings = ARENA_NEW(rig->arena, uint8_t, count)};
    const char **obstacles = maker.trials.obstacles;
    for (Opcode opcode = OPCODE_FIRST_DESCRIBED; opcode < count; opcode++)
        obstacles[opcode] = find_obstacle(rig, opcode);
    if (skipped)
        skip(&maker, (TestSkip){skipped, "it is to be skipped"});
    for (const TestSkip *list = rig->machine->simulation->skips; (!skipped || *skipped) && list->names; list++)
        skip(&maker, *list);
    for (Opcode opcode = OPCODE_FIRST_DESCRIBED; opcode < count; opcode++) {
        seed_dice(&maker, seed, opcode);
        obstacles[opcode] = obstacles[opcode] ? obstacles[opcode] : test_variant(&maker, opcode);
    }
    for (Opcode opcode = OPCODE_FIRST_DESCRIBED; opcode < count; opcode++) {
        seed_dice(&maker, ~seed, opcode);
        if (!obstacles[opcode] && maker.standings[opcode] != VARIANT_OTHER)
            test_dependences(&maker, opcode);
    }
    return maker.trials;
}
