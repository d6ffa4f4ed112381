// Looks for the line to change when an exercise goes wrong.
#pragma once

#include "backends/survey/exercise.h"
#include "tdc/rules/selection.h"
#include "tdc/target/convention.h"

typedef struct {
    const Selection *selection;
    const Target *target;
    const Machine *machine;
    const Convention *convention;
    const Record *abi;
    Arena arena;
} Inquiry;

// Something in the description that looks wrong, with what to write instead.
typedef struct {
    const Record *record;
    Location location;
    const char *text;
    const Variant *variant; // that it is about; null if it concerns every program
} Suspect;

typedef ARRAY(Suspect) Suspects;

// suspects.c: what can be seen by holding the ABI against the registers, the calls and the returns.
Suspects suspects_find(Inquiry *inquiry);
Suspect suspect_field(const Inquiry *inquiry, const char *field, const char *text);

// repairs.c: tries small changes to the ABI, for one with which `failed` runs rightly and none of `all` goes wrong. The
// text is null if there is none.
Suspect repairs_search(Inquiry *inquiry, FeatureSet features, const Exercise *failed, const Exercise *all,
                       uint32_t count);
