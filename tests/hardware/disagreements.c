// Says which instructions of a mutant description really do something else on the true processor, without any use of
// the hardware test. Both descriptions assemble some sample lines. If the bytes differ, the original's simulator runs
// each line both ways from the same states; otherwise the two simulators run it. What is undefined does not count.
//
// Each line of the input is a name, a tab and an instruction. It prints the names of those that disagree.
#include "cg.h"
#include "machine/tables.h"

#include <stdlib.h>
#include <string.h>

extern const Machine original_machine, mutant_machine;

enum { BATCH = 400, LINE_SIZE = 256, STATES = 8, MOST_REGISTERS = 512 };

typedef struct {
    const Machine *machine;
    CgSource image;
    Cg *cg;
    CgProcessor *processor;
    uint64_t first, last; // the addresses of the code
    uint64_t stores;      // a hash of them
    bool is_spoiled;      // it has exited, or stored into its code
    bool has_read_code;   // which differs between the sides for no reason that counts
} Side;

typedef struct {
    CgState state;
    uint64_t address, stores, values[MOST_REGISTERS];
    bool is_known[MOST_REGISTERS];
} Ending;

static uint64_t mix(uint64_t value) {
    value = (value ^ value >> 31) * 0x7fb5d329728ea185U;
    value = (value ^ value >> 27) * 0x81dadef4bc2dd44dU;
    return value ^ value >> 33;
}

static uint64_t load(void *data, uint64_t offset, uint32_t size) {
    (void)data;
    return mix(offset + 1) >> (64 - 8 * size);
}

static void store(void *data, uint64_t offset, uint32_t size, uint64_t value) {
    ((Side *)data)->stores += mix(mix(offset * 16 + size) + value);
}

static void watch(void *data, uint64_t address, uint32_t size, bool is_store) {
    Side *side = data;
    if (address + size > side->first && address < side->last)
        *(is_store ? &side->is_spoiled : &side->has_read_code) = true;
}

// All the data addresses round the code answer.
static void start(Side *side) {
    const SpaceTables *spaces = side->machine->spaces;
    uint64_t top = UINT64_MAX >> (64 - side->machine->data_address_bits - spaces->spaces->shift);
    side->processor = cg_load(side->cg, &side->image, &(CgOptions){.output = stderr});
    if (!side->processor || !cg_processor_find_symbol(side->processor, "sample0", &side->first) ||
        !cg_processor_find_symbol(side->processor, "end", &side->last)) {
        (void)fprintf(stderr, "%s\n", cg_error(side->cg));
        exit(EXIT_FAILURE);
    }
    if (spaces->code_space)
        side->first = side->last = 0;
    uint64_t base = spaces->spaces->image_offset;
    cg_processor_attach(side->processor, &(CgDevice){base, side->first, load, store, side});
    cg_processor_attach(side->processor, &(CgDevice){base + side->last, top - side->last + 1, load, store, side});
    cg_processor_watch(side->processor, watch, side);
    side->is_spoiled = false;
}

// Half of the states have few values, so that registers are often equal, and some have only aligned addresses.
static uint64_t value_of(uint32_t state, uint32_t number, uint32_t bits) {
    uint64_t random = mix(state * (uint64_t)MOST_REGISTERS + number + 1), sign = (uint64_t)1 << (bits - 1);
    const uint64_t few[] = {0, 1, UINT64_MAX, sign, sign - 1, 4, 0};
    return state % 2 ? few[random % (state % 4 == 1 ? 7 : 3)] : state % 4 && bits > 8 ? random & ~(uint64_t)7 : random;
}

static void run(Side *side, uint32_t sample, uint32_t state, Ending *ending) {
    const Machine *machine = side->machine;
    const RegisterTables *tables = machine->registers;
    char name[32];
    uint64_t address = 0;
    (void)snprintf(name, sizeof name, "sample%u", sample);
    cg_processor_find_symbol(side->processor, name, &address);
    cg_processor_jump(side->processor, address);
    for (int i = 1; i < tables->register_count; i++)
        if (tables->registers[i].simulated)
            cg_processor_write_register(side->processor, i - 1, 0);
    for (int i = 1; i < tables->register_count; i++)
        if (!tables->registers[i].simulated && tables->registers[i].bits && tables->registers[i].bits <= 64)
            cg_processor_write_register(side->processor, i - 1,
                                        tables->registers[i].kept_zero ? 0
                                                                       : value_of(state + STATES * sample, (uint32_t)i,
                                                                                  tables->registers[i].bits));
    side->stores = 0;
    side->has_read_code = false;
    // The padding after it fills a delay slot, and lets a hazard pass.
    ending->state = cg_processor_step(side->processor, machine->timing && machine->timing->has_slots ? 2 : 1);
    ending->address = cg_processor_address(side->processor);
    ending->stores = side->stores;
    side->is_spoiled |= ending->state == CG_EXITED;
    for (int i = 1; i < tables->register_count; i++)
        ending->is_known[i] = cg_processor_read_register(side->processor, i - 1, &ending->values[i]);
}

static bool disagree(const Ending *real, const Ending *said) {
    if (said->state == CG_FAULTED || real->state == CG_FAULTED)
        return said->state != CG_FAULTED;
    bool differs = real->address != said->address || real->stores != said->stores;
    for (int i = 1; i < original_machine.registers->register_count; i++)
        differs |= real->is_known[i] && said->is_known[i] && real->values[i] != said->values[i];
    return differs;
}

static void compare(Side sides[2], char lines[][LINE_SIZE], uint32_t count) {
    static Ending endings[2];
    sides[0].is_spoiled = true;
    for (uint32_t sample = 0; sample < count; sample++) {
        for (uint32_t state = 0; state < STATES; state++) {
            bool starts = sides[0].is_spoiled || sides[1].is_spoiled;
            for (int i = 0; i < 2; i++) {
                if (starts)
                    start(&sides[i]);
                run(&sides[i], sample, state, &endings[i]);
            }
            if (!(sides[0].has_read_code && sides[1].has_read_code) && disagree(&endings[0], &endings[1])) {
                (void)printf("%.*s\n", (int)strcspn(lines[sample], "\t"), lines[sample]);
                break;
            }
        }
    }
}

// With other fixed bits, the mutant's simulator might take one instruction for another.
static bool have_same_encodings(void) {
    const EncodingTables *ours = original_machine.encodings, *theirs = mutant_machine.encodings;
    bool are_same = ours->encoding_count == theirs->encoding_count;
    for (uint32_t i = 0; i < ours->encoding_count && are_same; i++)
        are_same = ours->encodings[i].size == theirs->encodings[i].size &&
                   memcmp(ours->encodings[i].fixed, theirs->encodings[i].fixed, ours->encodings[i].size) == 0;
    return are_same;
}

static bool assemble(Cg *cg, const CgSource *source, CgSource *bytes) {
    CgImage image = {0};
    bool is_done = cg_image(cg, source, 1, NULL, "a.elf", &image);
    *bytes = (CgSource){"a.elf", image.bytes, image.length};
    return is_done || fprintf(stderr, "%s\n", cg_error(cg)) < 0;
}

// The first side is what the processor does with the mutant's bytes, and the second is what the mutant means by them.
static bool judge_batch(Cg *assemblers[2], Side sides[2], const CgSource *source, char lines[][LINE_SIZE],
                        uint32_t count) {
    if (!assemble(assemblers[0], source, &sides[0].image) || !assemble(assemblers[1], source, &sides[1].image))
        return false;
    bool are_alike = sides[0].image.length == sides[1].image.length &&
                     memcmp(sides[0].image.text, sides[1].image.text, sides[0].image.length) == 0;
    sides[0].machine = &original_machine;
    sides[1].machine = are_alike && have_same_encodings() ? &mutant_machine : &original_machine;
    if (are_alike && sides[1].machine == &original_machine)
        return true;
    for (int i = 0; i < 2; i++)
        sides[i].cg = cg_new(sides[i].machine);
    compare(sides, lines, count);
    for (int i = 0; i < 2; i++)
        cg_free(sides[i].cg);
    return true;
}

int main(void) {
    static char lines[BATCH][LINE_SIZE], text[BATCH * 2 * LINE_SIZE];
    Cg *assemblers[2] = {cg_new(&mutant_machine), cg_new(&original_machine)};
    Side sides[2] = {0};
    bool is_sound = original_machine.registers->register_count == mutant_machine.registers->register_count;
    for (uint32_t count = BATCH; count == BATCH && is_sound;) {
        int length = sprintf(text, ".globl _start\n_start:\n");
        for (count = 0; count < BATCH && fgets(lines[count], LINE_SIZE, stdin); count++)
            length += sprintf(text + length, "sample%u:\n%s.balign 16\n", count, strchr(lines[count], '\t'));
        length += sprintf(text + length, "end:\n");
        is_sound = judge_batch(assemblers, sides, &(CgSource){"samples.s", text, (size_t)length}, lines, count);
    }
    cg_free(assemblers[0]);
    cg_free(assemblers[1]);
    return is_sound ? EXIT_SUCCESS : EXIT_FAILURE;
}
