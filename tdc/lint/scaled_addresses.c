// Someone whose memory is addressed in words may write `(load (shl $p, 1))`, to give the address in bytes. Every
// other finding is then about frames and bytes, and hides the one thing to write.
#include "tdc/lint/checks.h"

#include "tdc/target/spaces.h"

typedef struct {
    const Variant *first;
    int64_t factor; // of the first
    bool all_agree;
} Scaling;

static int64_t factor_of(const Term *address) {
    if ((!term_is(address, OP_SHL) && !term_is(address, OP_MUL)) || !term_is(address->children[1], OP_CONSTANT))
        return 1;
    int64_t number = address->children[1]->value;
    return term_is(address, OP_MUL) ? number : number >= 0 && number < 8 ? (int64_t)1 << number : 1;
}

static void note_accesses(Scaling *scaling, const Variant *variant, const Term *term) {
    if ((term_is(term, OP_LOAD) || term_is(term, OP_STORE)) && !term->value) {
        int64_t factor = factor_of(term->children[term_is(term, OP_STORE)]);
        if (!scaling->first)
            *scaling = (Scaling){variant, factor, true};
        scaling->all_agree &= factor == scaling->factor;
    }
    for (uint32_t i = 0; i < term->child_count; i++)
        note_accesses(scaling, variant, term->children[i]);
}

void check_scaled_addresses(const Lint *lint) {
    const Variants *variants = &lint->selection->variants;
    Scaling scaling = {0};
    for (const Variant *variant = variants->items; variant < variants->items + variants->count; variant++)
        for (uint32_t i = 0; i < variant->effect_count; i++)
            note_accesses(&scaling, variant, variant->effects[i]);
    if (!scaling.all_agree || (scaling.factor != 2 && scaling.factor != 4 && scaling.factor != 8))
        return;
    const Record *record = scaling.first->instruction->record;
    int factor = (int)scaling.factor;
    if (spaces_shift(lint->target, 0))
        report_warning(lint->target, record, NO_LOCATION, "scaled-address",
                       "every load and store multiplies its address by %d, but with a Unit their addresses count "
                       "words already; take that out of the effects, and remove any Pat that divides a pointer",
                       factor);
    else
        report_warning(lint->target, record, NO_LOCATION, "scaled-address",
                       "every load and store multiplies its address by %d; if addresses name words, write `def : "
                       "MemorySpace<0> { let Unit = %d; }`, take that out of the effects, and remove any Pat that "
                       "divides a pointer",
                       factor, factor);
}
