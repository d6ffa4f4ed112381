#include "backends/survey/candidates.h"

#include "tdc/rules/linkage.h"
#include "tdc/target/fields.h"
#include "tdc/target/report.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_CANDIDATES = 5, FARTHEST_TRIED = 1 << 16 };

// An instruction, by its variant with the fewest flaws.
typedef struct {
    const char *flaws; // null if it is no candidate
    uint32_t distance; // from being of use
} Rejection;

typedef struct {
    Survey *survey;
    const Terms *terms;
    FeatureSet features;
    LinkageAbi abi;
    const TargetRegister *frame_pointer;
    Rejection *rejections; // by the instruction's id

    const Variant *variant; // being examined
    Rejection current;
} Examination;

static Examination examination_new(Survey *survey, FeatureSet features) {
    const Target *target = survey->selection->terms.target;
    PhysicalRegister frame_pointer = survey->machine->calls->frame_pointer;
    return (Examination){.survey = survey,
                         .terms = &survey->selection->terms,
                         .features = features,
                         .abi = linkage_abi(&survey->selection->terms, &survey->selection->variants),
                         .frame_pointer = frame_pointer ? target->registers.items[frame_pointer - 1] : NULL,
                         .rejections = ARENA_ARRAY(&survey->probes.arena, Rejection, target->instructions.count)};
}

__attribute__((format(printf, 3, 4))) static void flaw(Examination *exam, uint32_t distance, const char *format, ...) {
    Text text = {0};
    if (exam->current.flaws)
        text_format(&text, "%s; and ", exam->current.flaws);
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&text, format, arguments);
    va_end(arguments);
    exam->current.flaws = arena_format(&exam->survey->probes.arena, "%s", text_contents(&text));
    exam->current.distance += distance;
    text_free(&text);
}

static void begin(Examination *exam, const Variant *variant) {
    exam->variant = variant;
    exam->current = (Rejection){0};
    if (variant->instruction->has_side_effects)
        flaw(exam, 1, "it has hasSideEffects, so the compiler never chooses it");
    FeatureSet off =
        exam->survey->machine->instructions[variant->id + OPCODE_FIRST_DESCRIBED].features & ~exam->features;
    if (off)
        flaw(exam, 1, "it needs the feature %s", exam->survey->machine->features[__builtin_ctzll(off)].name);
}

static void end(Examination *exam) {
    Rejection *best = &exam->rejections[exam->variant->instruction->id];
    if (exam->current.flaws && (!best->flaws || exam->current.distance < best->distance))
        *best = exam->current;
}

static void note_nearest(Examination *exam) {
    const Target *target = exam->terms->target;
    for (uint32_t shown = 0; shown < MOST_CANDIDATES; shown++) {
        Rejection *nearest = NULL;
        for (Rejection *each = exam->rejections; each < exam->rejections + target->instructions.count; each++)
            if (each->flaws && (!nearest || each->distance < nearest->distance))
                nearest = each;
        if (!nearest)
            return;
        const TargetInstruction *instruction = target->instructions.items[nearest - exam->rejections];
        diagnostics_note(exam->survey->diagnostics, place_at(report_record_location(target, instruction->record)),
                         "%s will not do: %s", instruction->record->is_anonymous ? "this" : instruction->name,
                         nearest->flaws);
        nearest->flaws = NULL;
    }
}

// ---- Stores and loads ----

// An effect that carries a register to memory, or back.
typedef struct {
    const Term *effect, *address;
    FoundEnd registers;
    uint32_t bits;
} Carriage;

static const Term *without_casts(const Term *term) {
    while (term_is(term, OP_ZEXT) || term_is(term, OP_SEXT) || term_is(term, OP_ANYEXT) || term_is(term, OP_TRUNC) ||
           term_is(term, OP_BITCONVERT))
        term = term->children[0];
    return term;
}

static FoundEnd registers_of(const Examination *exam, const Variant *variant, const Term *term) {
    if (term_is(term, OP_OPERAND))
        return (FoundEnd){.class = variant->operands[term->value].source->register_class};
    return (FoundEnd){.fixed = term_register(exam->terms, term)};
}

static const char *name_of(FoundEnd end) {
    return end.class ? end.class->name : end.fixed->name;
}

static bool find_carriage(const Examination *exam, const Variant *variant, bool is_store, Carriage *carriage) {
    for (uint32_t i = 0; i < variant->effect_count && !variant->control; i++) {
        const Term *effect = variant->effects[i];
        if (!term_is(effect, is_store ? OP_STORE : OP_SET))
            continue;
        const Term *in_memory = is_store ? effect->children[0] : without_casts(effect->children[1]);
        FoundEnd registers = registers_of(exam, variant, without_casts(effect->children[0]));
        if ((!is_store && !term_is(in_memory, OP_LOAD)) || (is_store ? effect : in_memory)->value ||
            (!registers.class && !registers.fixed))
            continue;
        *carriage = (Carriage){effect, is_store ? effect->children[1] : in_memory->children[0], registers,
                               in_memory->type->size};
        return true;
    }
    return false;
}

static bool moves_stack_pointer(const Examination *exam, const Variant *variant) {
    return target_register_listed(variant->defs, exam->abi.stack_pointer) ||
           (exam->abi.return_stack && target_register_listed(variant->defs, exam->abi.return_stack));
}

static bool has_push_or_pop(const Examination *exam, const TargetRegister *reg, bool is_store) {
    const Variants *variants = &exam->survey->selection->variants;
    Carriage carriage;
    for (const Variant *variant = variants->items; variant < variants->items + variants->count; variant++)
        if (moves_stack_pointer(exam, variant) && find_carriage(exam, variant, is_store, &carriage) &&
            moves_end_has(carriage.registers, reg))
            return true;
    return false;
}

static void examine_push_or_pop(Examination *exam, const Carriage *carriage, const TargetRegister *reg, bool is_store) {
    const char *pointer = exam->abi.stack_pointer->name;
    if (exam->variant->effect_count > 2)
        flaw(exam, 2, "it does more than %s one register", is_store ? "push" : "pop");
    else if (!has_push_or_pop(exam, reg, !is_store))
        flaw(exam, 1, "a push needs a pop to match, and nothing %s %s", is_store ? "pops" : "pushes", reg->name);
    else if (!exam->current.flaws)
        flaw(exam, 1,
             "pushes and pops only save registers on entry, and must move %s by just the register's size, %" PRIu32
             ", leaving it at the %s",
             pointer, carriage->bits / 8 >> space_shift(exam->survey->machine->spaces, 0),
             exam->abi.stack_grows_up == !exam->abi.stack_bias ? "first free byte" : "last byte in use");
}

static void examine_reach(Examination *exam, const VariantOperand *offset) {
    int64_t least = 0, most = 0;
    for (int64_t number = -FARTHEST_TRIED; offset && number <= FARTHEST_TRIED; number++) {
        if (!formula_accepts(offset->accepts, number))
            continue;
        least = number < least ? number : least;
        most = number;
    }
    if (!offset)
        flaw(exam, 1, "it takes no offset");
    else if (least > -FARTHEST_TRIED / 2 || most < FARTHEST_TRIED / 2)
        flaw(exam, 0, "it takes offsets from %" PRId64 " to %" PRId64 " only", least, most);
}

static void examine_address(Examination *exam, const Term *address) {
    const Variant *variant = exam->variant;
    const Term *offset = term_is(address, OP_ADD) ? without_casts(address->children[1]) : NULL;
    FoundEnd base = registers_of(exam, variant, offset ? address->children[0] : address);
    const VariantOperand *operand = offset && term_is(offset, OP_OPERAND) ? &variant->operands[offset->value] : NULL;
    const TargetRegister *stack =
        exam->survey->machine->calls->stack_pointer_can_address ? exam->abi.stack_pointer : NULL;
    if ((!base.class && !base.fixed) || (offset && (!operand || operand->source->kind != TARGET_OPERAND_IMMEDIATE)))
        flaw(exam, 2, "its address is not simply a register plus a number");
    else if (!(stack && moves_end_has(base, stack)) &&
             !(exam->frame_pointer && moves_end_has(base, exam->frame_pointer)))
        flaw(exam, 2, "its address comes from %s, and a frame is reached through %s%s%s", name_of(base),
             stack ? stack->name : "", stack && exam->frame_pointer ? " or " : "",
             exam->frame_pointer ? exam->frame_pointer->name : "");
    else if (!exam->current.flaws)
        examine_reach(exam, operand);
}

static void examine_changes(Examination *exam, const Carriage *carriage) {
    const Variant *variant = exam->variant;
    for (uint32_t i = 0; i < variant->defs.count; i++) {
        const TargetRegister *reg = variant->defs.items[i];
        bool is_flags = reg->size == 1 || (reg->part_count && reg->parts[reg->part_count - 1].reg->size == 1);
        if (!is_flags && reg != carriage->registers.fixed)
            flaw(exam, 1, "it also changes %s", reg->name);
    }
    if (variant->output_count > term_is(carriage->effect, OP_SET))
        flaw(exam, 2, "it also changes another operand");
}

void candidates_of_access(Survey *survey, FeatureSet features, const TargetRegister *reg, bool is_store) {
    Examination exam = examination_new(survey, features);
    const Variants *variants = &survey->selection->variants;
    const char *verb = is_store ? "stores" : "loads";
    for (const Variant *variant = variants->items; variant < variants->items + variants->count; variant++) {
        Carriage carriage;
        if (!find_carriage(&exam, variant, is_store, &carriage))
            continue;
        begin(&exam, variant);
        if (carriage.bits != reg->size)
            flaw(&exam, 3, "it %s %" PRIu32 " bits, and %s has %" PRIu32, verb, carriage.bits, reg->name, reg->size);
        if (!moves_end_has(carriage.registers, reg))
            flaw(&exam, 1, "it %s only %s%s, not %s, and no copy through a free one was found", verb,
                 carriage.registers.class ? "the registers of " : "", name_of(carriage.registers), reg->name);
        if (moves_stack_pointer(&exam, variant)) {
            examine_push_or_pop(&exam, &carriage, reg, is_store);
        } else {
            examine_changes(&exam, &carriage);
            examine_address(&exam, carriage.address);
        }
        end(&exam);
    }
    note_nearest(&exam);
}

// ---- Returns and calls ----

static void examine_operands(Examination *exam, Operator wanted) {
    const Variant *variant = exam->variant;
    for (uint32_t i = variant->output_count; i < variant->operand_count; i++) {
        const TargetOperand *operand = variant->operands[i].source;
        const Term *leaf = variant->control->children[0];
        if (wanted == OP_RET || (term_is(leaf, OP_OPERAND) && leaf->value != i))
            flaw(exam, 1, "nothing says what to give it for $%s; describe it again with that operand fixed",
                 operand->name->text);
    }
}

static void candidates_of_transfer(Survey *survey, FeatureSet features, Operator wanted) {
    Examination exam = examination_new(survey, features);
    const Variants *variants = &survey->selection->variants;
    for (const Variant *variant = variants->items; variant < variants->items + variants->count; variant++) {
        const Term *control = variant->control;
        if (!control || term_is(control, OP_BRCOND) || (term_is(control, OP_BR) && wanted == OP_RET))
            continue;
        bool is_like = wanted == OP_RET
                           ? !variant->operand_count || term_is(control, OP_BRIND)
                           : linkage_of(exam.terms, variant, exam.abi).placing && !term_is(control, OP_RET);
        if (control->op != wanted && (!is_like || !control->child_count))
            continue;
        begin(&exam, variant);
        if (control->op != wanted)
            flaw(&exam, 2, "its effect is not (%s ...), so it is taken for a plain jump",
                 wanted == OP_RET ? "ret" : "call");
        examine_operands(&exam, wanted);
        if (wanted == OP_CALL && !exam.current.flaws)
            flaw(&exam, 3, "its operand is not the kind of address that this call has");
        end(&exam);
    }
    note_nearest(&exam);
}

// ---- What the code generator asks for ----

void candidates_explain(Survey *survey, FeatureSet features, const char *reason) {
    static const struct {
        const char *before, *after; // the register's name
        bool is_store;
    } needs[] = {{"", " must be saved on the stack", true},
                 {"", " must be restored from the stack", false},
                 {" from ", " to the stack", true},
                 {" from the stack to ", "", false},
                 {"the spill slot of ", "", false}};
    if (strstr(reason, "no rule selects 'ret'") || strstr(reason, "no rule selects 'call'")) {
        candidates_of_transfer(survey, features, strstr(reason, "'ret'") ? OP_RET : OP_CALL);
        return;
    }
    TargetRegisterList registers = survey->selection->terms.target->registers;
    const TargetRegister *meant = NULL;
    bool is_store = false;
    // One name may be a part of another, as r1 is of r10, and a pair may be spelled as its first half.
    for (size_t i = 0; i < COUNT_OF(needs); i++)
        for (uint32_t k = 0; k < registers.count; k++) {
            const TargetRegister *reg = registers.items[k];
            if (!strstr(reason, arena_format(&survey->probes.arena, "%s%s%s", needs[i].before, reg->assembly_name,
                                             needs[i].after)) ||
                (meant && (strlen(reg->assembly_name) < strlen(meant->assembly_name) || reg->size < meant->size)))
                continue;
            meant = reg;
            is_store = needs[i].is_store;
        }
    if (meant)
        candidates_of_access(survey, features, meant, is_store);
}
