// Prints lines of assembly for every encoded instruction of a machine, with boundary and random operands. It takes the
// place of cg's driver. A number is drawn from what the description accepts, not from what its field can hold, so
// that a field which is too narrow shows.
//
// Its argument is how many lines each gets. With a second, a line starts with the instruction's name and a tab, and
// instructions whose features are off are left out.
#include "assemble/encode.h"
#include "machine/evaluate.h"
#include "machine/register_lists.h"
#include "support/bits.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

extern const Machine CG_MACHINE; // the command line says which

enum { MOST_CHOICES = 1024, RANDOM_CHOICES = 256 };

typedef struct {
    int64_t items[MOST_CHOICES];
    uint32_t count;
} Choices;

static uint64_t next_random(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return *state ^ *state >> 32;
}

static bool is_shown_transformed(const InstructionInfo *info, uint8_t operand) {
    const TemplatePiece *piece = info->text;
    while (piece->operand != NO_OPERAND && piece->operand != operand)
        piece++;
    return piece->transform;
}

static bool is_possible(const Machine *machine, const Encoding *encoding, uint8_t operand, int64_t number) {
    const InstructionInfo *info = &machine->instructions[encoding->opcode];
    const OperandFixup *fixup = &encoding->fixups[operand];
    if (is_shown_transformed(info, operand))
        return number == bits_sign_extend((uint64_t)number, type_bits(info->operands[operand].type)) &&
               evaluate_accepts(machine, info->operands[operand].accepts, number);
    // Where code counts words, an address in bytes is wider than a pointer, and so does not wrap round.
    if (fixup->is_address && !fixup->relative && machine->spaces->code_shift &&
        (uint64_t)number > bits_mask(fixup->bits))
        return false;
    uint64_t kept = 0;
    for (uint32_t i = 0; i < encoding->field_count; i++)
        if (encoding->fields[i].operand == operand)
            kept |= bits_mask(encoding->fields[i].width) << encoding->fields[i].from;
    // The description does not say which addresses are aligned, or how far a symbol may be.
    uint32_t reach = fixup->accepts ? fixup->bits : bits_length(kept) - fixup->relative;
    return (!fixup->is_address || number % machine->encodings->encodings[0].size == 0) &&
           number == bits_sign_extend((uint64_t)number, fixup->is_address ? reach : fixup->bits) &&
           evaluate_accepts(machine, fixup->accepts, number);
}

static int compare_numbers(const void *first, const void *second) {
    int64_t left = *(const int64_t *)first, right = *(const int64_t *)second;
    return (left > right) - (left < right);
}

// In rising order, so that the first and the last are the bounds.
static void find_choices(const Machine *machine, const Encoding *encoding, uint8_t operand, uint64_t *seed,
                         Choices *choices) {
    const OperandInfo *info = &machine->instructions[encoding->opcode].operands[operand];
    choices->count = 0;
    if (info->kind == OPERAND_REGISTER) {
        for (uint32_t i = 1; i < machine->registers->register_count && choices->count < MOST_CHOICES; i++)
            if (bitset_has(machine->registers->classes[info->register_class].members, i))
                choices->items[choices->count++] = i;
        return;
    }
    static const int64_t nudges[] = {-4, -2, -1, 0, 2};
    for (uint32_t i = 0; i < 2 * 64 * COUNT_OF(nudges) + RANDOM_CHOICES; i++) {
        uint64_t power = (uint64_t)1 << i % 64, row = i / 64;
        int64_t number = row < 2 * COUNT_OF(nudges)
                             ? (int64_t)((row % 2 ? 0 - power : power) + (uint64_t)nudges[row / 2])
                             : bits_sign_extend(next_random(seed), 1 + i % 32);
        if (is_possible(machine, encoding, operand, number))
            choices->items[choices->count++] = number;
    }
    qsort(choices->items, choices->count, sizeof *choices->items, compare_numbers);
}

static void choose_members(const Machine *machine, const RegisterList *list, uint64_t *seed, int64_t *operands) {
    uint32_t count = 1;
    while (list->members[count])
        count++;
    PhysicalRegister members[LONGEST_LIST];
    for (uint64_t set = 0; !cg_list_takes(machine, list, set, members);)
        set = (bits_count(set) < list->length ? set : 0) | (uint64_t)1 << next_random(seed) % count;
    for (uint32_t i = 0; i < list->length; i++)
        operands[list->start + i] = members[i];
}

static void print_sample(const Machine *machine, const Encoding *encoding, const int64_t *operands) {
    const InstructionInfo *info = &machine->instructions[encoding->opcode];
    const TemplatePiece *piece = info->text;
    for (; piece->operand != NO_OPERAND; piece++) {
        int64_t operand = operands[piece->operand];
        const OperandFixup *fixup = &encoding->fixups[piece->operand];
        (void)fputs(piece->text, stdout);
        if (info->operands[piece->operand].kind == OPERAND_REGISTER)
            (void)fputs(machine->registers->registers[shown_register(machine, piece, (PhysicalRegister)operand)].name,
                        stdout);
        else if (piece->transform)
            (void)printf("%" PRId64, cg_evaluate_formula(machine, piece->transform, operand, NULL, NULL));
        else
            (void)printf(fixup->relative ? ".%+" PRId64 : "%" PRId64, operand);
    }
    (void)puts(piece->text);
}

static FeatureSet default_features(const Machine *machine) {
    FeatureSet features = 0;
    for (uint32_t i = 0; i < machine->feature_count; i++)
        features |= machine->features[i].enabled_by_default ? machine->features[i].brings : 0;
    return features;
}

int main(int argc, char **argv) {
    static Choices choices[MAXIMUM_ENCODED_OPERANDS];
    const Machine *machine = &CG_MACHINE;
    long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
    uint64_t seed = 1;
    for (uint32_t index = 0; index < machine->encodings->encoding_count; index++) {
        const Encoding *encoding = &machine->encodings->encodings[index];
        const InstructionInfo *info = &machine->instructions[encoding->opcode];
        if (argc > 2 && info->features & ~default_features(machine))
            continue;
        for (uint8_t i = 0; i < info->operand_count; i++) {
            find_choices(machine, encoding, i, &seed, &choices[i]);
            if (!choices[i].count) {
                (void)fprintf(stderr, "found no value for operand %d of %s\n", i, info->name);
                return EXIT_FAILURE;
            }
        }
        for (long round = 0; round < (info->operand_count ? rounds : 1); round++) {
            int64_t operands[MAXIMUM_ENCODED_OPERANDS] = {0};
            for (uint8_t i = 0; i < info->operand_count; i++) {
                uint64_t choice = round == 0 ? 0 : round == 1 ? choices[i].count - 1 : next_random(&seed);
                uint8_t tie = info->operands[i].tied_to;
                operands[i] = tie < i ? operands[tie] : choices[i].items[choice % choices[i].count];
            }
            if (info->list)
                choose_members(machine, info->list, &seed, operands);
            if (argc > 2)
                (void)printf("%s\t", info->name);
            print_sample(machine, encoding, operands);
        }
    }
    return EXIT_SUCCESS;
}
