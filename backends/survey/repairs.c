// Finds the field to blame by experiment. The tables are in memory and an exercise takes a millisecond, so each number
// and flag of the ABI is changed in turn, in a copy, until the code comes right.
#include "backends/survey/suspects.h"

#include <inttypes.h>

enum { MOST_ALIGNMENT = 32 };

typedef struct {
    Inquiry *inquiry;
    FeatureSet features;
    const Exercise *failed, *all;
    uint32_t count;

    // The copy. Each try leaves it as it found it.
    Machine machine;
    CallTables *calls;
    CallingConvention *usual;
    PassingRule *arguments;
    Suspect found;
} RepairSearch;

static bool is_repaired(const RepairSearch *search) {
    if (search->found.text ||
        exercises_run(&search->machine, search->features, search->failed, 1, NULL).verdict != VERDICT_RIGHT)
        return false;
    for (uint32_t i = 0; i < search->count; i++)
        if (exercises_run(&search->machine, search->features, &search->all[i], 1, NULL).verdict >= VERDICT_STRANDED)
            return false;
    return true;
}

static void conclude(RepairSearch *search, const char *field, const char *problem, const char *value) {
    search->found =
        suspect_field(search->inquiry, field,
                      arena_format(&search->inquiry->arena, "%s; the test programs run rightly with: let %s = %s;",
                                   problem, field, value));
}

static bool number_repairs(RepairSearch *search, uint32_t *number, uint32_t value) {
    uint32_t old = *number;
    *number = value;
    bool repaired = value != old && is_repaired(search);
    *number = old;
    return repaired;
}

static void try_number(RepairSearch *search, const char *field, uint32_t *number, uint32_t value, const char *problem) {
    if (number_repairs(search, number, value))
        conclude(search, field, problem, arena_format(&search->inquiry->arena, "%" PRIu32, value));
}

static void try_flag(RepairSearch *search, const char *field, bool *flag, const char *problem) {
    *flag = !*flag;
    if (is_repaired(search))
        conclude(search, field, problem, *flag ? "true" : "false");
    *flag = !*flag;
}

static uint32_t rounded_up(uint32_t number, uint32_t multiple) {
    return (number + multiple - 1) / multiple * multiple;
}

static void try_layout(RepairSearch *search) {
    CallTables *calls = search->calls;
    for (uint32_t alignment = 2 * calls->stack_alignment; alignment <= MOST_ALIGNMENT; alignment *= 2)
        try_number(search, "StackAlignment", &calls->stack_alignment, alignment,
                   "the stack is less aligned than the loads and stores that use it need");
    try_number(search, "ReservedBytes", &search->usual->reserved_bytes,
               rounded_up(search->usual->reserved_bytes, calls->stack_alignment),
               "this leaves the stack arguments misaligned");
    try_number(search, "FramePointerOffset", &calls->frame_pointer_offset, 0,
               "the frame cannot be reached from where this puts the frame pointer");
    int32_t stated = calls->return_address_offset;
    for (uint32_t offset = 0; stated >= 0 && offset < search->usual->reserved_bytes && offset <= 8 * MOST_ALIGNMENT;
         offset += search->machine.code_address_bits / 8U) {
        calls->return_address_offset = (int32_t)offset;
        if (is_repaired(search))
            conclude(search, "ReturnAddressOffset", "the return address is misaligned there, or shares its place",
                     arena_format(&search->inquiry->arena, "%" PRIu32, offset));
    }
    calls->return_address_offset = stated;
}

static void try_flags(RepairSearch *search) {
    CallTables *calls = search->calls;
    if (calls->frame_pointer || !calls->stack_pointer_can_address)
        try_flag(search, "StackPointerCanAddress", &calls->stack_pointer_can_address,
                 "frames are reached through the wrong register");
    if (calls->has_back_chain)
        try_flag(search, "HasBackChain", &calls->has_back_chain, "the back chain shares its place with something else");
    else
        try_flag(search, "StackGrowsUp", &calls->stack_grows_up, "frames are laid out in the wrong direction");
    static const char *const kinds[] = {[JUMP_TABLES_NONE] = "NoJumpTables",
                                        [JUMP_TABLES_ABSOLUTE] = "AbsoluteJumpTables"};
    uint8_t stated = calls->jump_tables;
    while (calls->jump_tables-- > 0)
        if (is_repaired(search))
            conclude(search, "JumpTables", "this kind of jump table does not work here", kinds[calls->jump_tables]);
    calls->jump_tables = stated;
}

static void try_stack_action(RepairSearch *search, PassingRule *rule, const ConventionRule *source) {
    PassingRule stated = *rule;
    for (uint32_t bytes = 2; bytes <= MOST_ALIGNMENT; bytes *= 2) {
        rule->size = rounded_up(stated.size, bytes);
        rule->alignment = rounded_up(stated.alignment, bytes);
        if ((rule->size != stated.size || rule->alignment != stated.alignment) && is_repaired(search))
            search->found = (Suspect){
                source->convention, source->place.location,
                arena_format(&search->inquiry->arena,
                             "this puts arguments where they cannot be read back; the test programs run rightly with "
                             "%s<%" PRIu32 ", %" PRIu32 ">",
                             rule->action == PASS_ON_STACK ? "CCAssignToStack" : "CCPassByVal", rule->size,
                             rule->alignment),
                NULL};
    }
    *rule = stated;
}

Suspect repairs_search(Inquiry *inquiry, FeatureSet features, const Exercise *failed, const Exercise *all,
                       uint32_t count) {
    RepairSearch search = {.inquiry = inquiry,
                           .features = features,
                           .failed = failed,
                           .all = all,
                           .count = count,
                           .machine = *inquiry->machine};
    ConventionRules rules = inquiry->convention->variants->arguments;
    search.machine.calls = search.calls = arena_copy(&inquiry->arena, search.machine.calls, sizeof *search.calls);
    search.calls->conventions = search.usual =
        arena_copy(&inquiry->arena, search.calls->conventions, search.calls->convention_count * sizeof *search.usual);
    search.usual->arguments = search.arguments =
        arena_copy(&inquiry->arena, search.usual->arguments, (rules.count + 1) * sizeof *search.arguments);

    try_layout(&search);
    for (uint32_t i = 0; i < rules.count; i++)
        if (search.arguments[i].action == PASS_ON_STACK || search.arguments[i].action == PASS_COPY_ON_STACK)
            try_stack_action(&search, &search.arguments[i], &rules.items[i]);
    try_flags(&search);
    return search.found;
}
