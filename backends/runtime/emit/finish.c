#include "emit/finish.h"

#include "frame/frame.h"
#include "frame/prologue.h"
#include "late/layout.h"
#include "late/pairs.h"
#include "machine/convention.h"
#include "machine/units.h"
#include "observer.h"
#include "regalloc/regalloc.h"
#include "select/select.h"
#include "support/bits.h"

static void allocate_registers(Context *context, Code *code) {
    const Machine *machine = context->machine;
    const CallTables *calls = machine->calls;
    size_t words = bitset_words(machine->registers->unit_count);
    uint64_t *withheld = ARENA_NEW(&context->function_arena, uint64_t, words);
    cg_units_add(machine, withheld, calls->return_address);
    cg_units_add(machine, withheld, code->frame->slot_scratch);
    if (code->frame->has_frame_pointer)
        cg_units_add(machine, withheld, calls->frame_pointer);
    uint64_t *saved = ARENA_NEW(&context->function_arena, uint64_t, words);
    for (const PhysicalRegister *physical = calls->callee_saved; *physical; physical++)
        cg_units_add(machine, saved, *physical);
    cg_regalloc_function(context, code, withheld, saved);
}

Code *cg_finish_function(Context *context, Function *lowered) {
    Code *code = NULL;
    cg_frame_place_objects(context, lowered);
    // Each further try has a frame pointer, a scratch register or a larger frame, none of which is taken back.
    do {
        code = cg_select_function(context, lowered);
        code->frame = lowered->frame;
        cg_observe_code(context->observer, context, STAGE_SELECT, code);
        allocate_registers(context, code);
        cg_observe_code(context->observer, context, STAGE_ALLOCATE, code);
    } while (!cg_frame_place_slots(context, lowered, code));
    cg_prologue_insert(context, code);
    cg_pairs_fuse(context, lowered, code);
    cg_layout_repeat_dispatches(context, code);
    cg_layout_merge_tails(context, code);
    cg_layout_blocks(context, code);
    cg_layout_mend_branches(context, code);
    return code;
}
