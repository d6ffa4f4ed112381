#include "tdc/target/regions.h"

#include "tdc/target/fields.h"

enum { HOLDS_DATA = 1, HOLDS_ZEROED = 2, HOLDS_CONSTANTS = 4, HOLDS_NAMED_SECTION = 8 };

// The kinds of data among a region's contents. A program may put a variable in any section that has a name.
static unsigned data_held(const Record *region) {
    const Value *contents = field_list(region, "Contents");
    unsigned held = 0;
    for (uint32_t i = 0; i < contents->count; i++) {
        const Name *word = value_as_string(contents->items[i]);
        held |= !word                        ? 0
                : name_is(word, "data")      ? HOLDS_DATA
                : name_is(word, "zeroed")    ? HOLDS_ZEROED
                : name_is(word, "constants") ? HOLDS_CONSTANTS
                : word->text[0] == '.'       ? HOLDS_NAMED_SECTION
                                             : 0U;
    }
    return held;
}

int64_t regions_data_start(const Target *target, int64_t last_address) {
    RecordList layouts = records_of_class(target->records, "ImageLayout");
    if (!layouts.count)
        return 0;
    const Value *regions = field_list(layouts.items[0], "Regions");
    unsigned unplaced = HOLDS_DATA | HOLDS_ZEROED | HOLDS_CONSTANTS;
    int64_t lowest = last_address;
    for (uint32_t i = 0; i < regions->count; i++) {
        const Record *region = value_as_def(regions->items[i]);
        unsigned held = region && !field_integer(region, "Space", 0) ? data_held(region) : 0;
        if (!held)
            continue;
        int64_t start = field_integer(region, "Start", 0);
        if (start < 0 || start > last_address)
            return 0;
        unplaced &= ~held;
        lowest = start < lowest ? start : lowest;
    }
    return unplaced ? 0 : lowest;
}
