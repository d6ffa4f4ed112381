// Every pass, in order. Start here to follow a function from text to bytes: before the list, read/module.c has skimmed
// the file; after it, emit/print.c writes assembly, which assemble/ and link/ turn into an image, or else simulate/
// runs the code as it is.
#include "passes.h"

#include "frame/check/check.h"
#include "frame/frame.h"
#include "frame/prologue.h"
#include "ir/additions.h"
#include "late/layout.h"
#include "late/pairs.h"
#include "late/recolour.h"
#include "late/repeats.h"
#include "late/timing.h"
#include "loops/loops.h"
#include "lower/builder/coverage.h"
#include "lower/counted_loops.h"
#include "lower/lower.h"
#include "mir/landings.h"
#include "mir/linked_loops.h"
#include "mir/verify.h"
#include "observer.h"
#include "promote/arrays.h"
#include "promote/freeze.h"
#include "read/read.h"
#include "regalloc/regalloc.h"
#include "select/select.h"
#include "share/share.h"
#include "targets.h"

#include <string.h>

// One function on its way.
typedef struct {
    Context *context;
    SymbolId symbol;
    Function *function;
    Code *code; // NULL until selection
    PassId next;
    RefusedLoops refused_loops;
} Compilation;

typedef void PassStep(Compilation *compilation);
static PassStep read_body, promote, reshape_loops, lower, count_loops, place_objects, select_code, place_slots, finish,
    label_loops;

typedef enum {
    CROSSES = 1 << 0, // it may leave a flag or a restored register live across a jump, which a far one would spoil
    MIXES = 1 << 1,   // it moves or joins the work of different statements, so an unoptimised function goes without it
} PassTrait;

// A pass has one of the two functions. Most need only the machine code.
typedef struct {
    const char *name;
    PassStep *step;
    void (*edit)(Code *code);
    uint32_t traits; // PassTrait
} Pass;

// clang-format off
static const Pass passes[] = {
    {"read",       .step = read_body},                    // read/      text becomes SSA, of any types and operators
    {"promote",    .step = promote},                      // promote/   stack objects that do not escape become values
    {"strides",    .step = reshape_loops},                // loops/     steps pointers in place of indices
    {"lower",      .step = lower},                        // lower/     leaves only what the machine's rules cover
    {"count",      .step = count_loops},                  // lower/     finds loops that the processor can count
    {"objects",    .step = place_objects},                // frame/     a stack object becomes a register and an offset
    {"select",     .step = select_code},                  // select/    SSA becomes machine code: see mir/code.h
    {"allocate",   .edit = cg_regalloc_function},         // regalloc/  virtual registers become physical ones
    {"landings",   .edit = cg_landings_attach},           // mir/       tells each call where an exception lands
    {"repeats",    .edit = cg_repeats_remove},            // late/      drops instructions that change nothing
    {"sink",       .edit = cg_layout_sink, MIXES},        // late/      moves work to the way that needs it
    {"recolour",   .edit = cg_recolour_function},         // late/      looks for registers that need fewer copies
    {"slots",      .step = place_slots},                  // frame/     places saves and spills; may go back to select
    {"prologue",   .edit = cg_prologue_insert},           // frame/     writes the prologue, the epilogues and spills
    {"pairs",      .edit = cg_pairs_fuse, MIXES},         // late/      joins neighbouring loads, and stores
    {"dispatches", .edit = cg_layout_repeat_dispatches, MIXES}, // late/      gives each computed goto its own jump
    {"tails",      .edit = cg_layout_merge_tails, CROSSES | MIXES}, // late/      shares the endings of blocks
    {"arms",       .edit = cg_layout_lift_arms, MIXES},   // late/      lifts short blocks above their branches
    {"leftovers",  .edit = cg_repeats_remove, CROSSES},   // late/      drops repeats again, now across blocks too
    {"halves",     .edit = cg_pairs_fuse_copies},         // late/      joins the copies of a pair's halves
    {"layout",     .edit = cg_layout_blocks},             // late/      orders the blocks, and lets them fall through
    {"schedule",   .edit = cg_timing_schedule, MIXES},    // late/      orders instructions so that few wait
    {"share",      .edit = cg_share_take_detours},        // share/     calls or jumps to what others have too
    {"finish",     .step = finish},                       // late/      short forms, pools, far branches; may go back to select
    {"delays",     .edit = cg_timing_fill_slots},         // late/      fills delay slots, and pads hazards
    {"loops",      .step = label_loops},                  // late/      labels counted loops; may go back to read
};
// clang-format on

_Static_assert(COUNT_OF(passes) <= MOST_PASSES, "the observer has a bit for each pass");

static void read_body(Compilation *compilation) {
    cg_targets_enter(compilation->context, compilation->symbol);
    compilation->function = cg_function_read(compilation->context, compilation->symbol);
    cg_targets_avoid_floats(compilation->context, compilation->function);
}

static void promote(Compilation *compilation) {
    cg_arrays_promote(compilation->context, compilation->function);
    cg_freeze_remove(compilation->context, compilation->function);
}

static void reshape_loops(Compilation *compilation) {
    if (compilation->context->machine->minimises_size && !compilation->function->is_unoptimised)
        cg_loops_rotate(compilation->context, compilation->function);
    if (!cg_coverage_prepare(compilation->context)->is_narrow)
        cg_loops_reshape(compilation->context, compilation->function);
}

static void lower(Compilation *compilation) {
    compilation->function = cg_lower_function(compilation->context, compilation->function);
}

static void count_loops(Compilation *compilation) {
    cg_counted_loops_find(compilation->context, compilation->function, &compilation->refused_loops);
}

static void place_objects(Compilation *compilation) {
    cg_frame_place_objects(compilation->context, compilation->function);
}

static void select_code(Compilation *compilation) {
    cg_frame_assume_size(compilation->context->machine, compilation->function);
    compilation->code = cg_select_function(compilation->context, compilation->function);
    cg_linked_loops_seal(compilation->code);
}

// Each further try has a frame pointer, a scratch register or a larger frame. None is taken back, so the tries end.
static void select_again(Compilation *compilation) {
    if (!compilation->function)
        cg_fail_at(&compilation->context->failure, 0, "the frame has changed, and there is no IR to select from again");
    compilation->next = cg_passes_find(compilation->context, "select");
}

static void place_slots(Compilation *compilation) {
    if (!cg_frame_place_slots(compilation->code))
        select_again(compilation);
}

static void finish(Compilation *compilation) {
    cg_linked_loops_open(compilation->code);
    if (cg_layout_settle_lengths(compilation->code))
        return;
    compilation->code->frame->saved.count = 0;
    compilation->code->frame->slot_offsets = NULL;
    compilation->code = NULL;
    select_again(compilation);
}

// The third try counts no loops, so the tries end.
static void label_loops(Compilation *compilation) {
    if (cg_timing_label_loops(compilation->code, &compilation->refused_loops))
        return;
    if (!compilation->function)
        cg_fail_at(&compilation->context->failure, 0,
                   "a counted loop is out of reach, and there is no IR to read again");
    compilation->code = NULL;
    compilation->next = cg_passes_find(compilation->context, "read");
}

const char *cg_passes_name(PassId pass) {
    return pass < COUNT_OF(passes) ? passes[pass].name : NULL;
}

PassId cg_passes_find(Context *context, const char *name) {
    char known[MOST_PASSES * 16];
    size_t length = 0;
    for (PassId pass = 0; pass < COUNT_OF(passes); pass++) {
        if (strcmp(passes[pass].name, name) == 0)
            return pass;
        length += (size_t)snprintf(known + length, sizeof known - length, "%s, ", passes[pass].name);
    }
    cg_fail_at(&context->failure, 0, "there is no pass '%s'; choose %sor all", name, known);
}

static bool is_left_out(const Pass *pass, const Code *code) {
    return code &&
           ((pass->traits & CROSSES && code->frame->jump_scratch) || (pass->traits & MIXES && code->is_unoptimised));
}

Code *cg_passes_run(Context *context, SymbolId symbol, Code *code, PassId first, PassId last) {
    Compilation compilation = {.context = context, .symbol = symbol, .code = code, .next = first};
    while (compilation.next <= last) {
        PassId pass = compilation.next++;
        if (passes[pass].step)
            passes[pass].step(&compilation);
        else if (!is_left_out(&passes[pass], compilation.code))
            passes[pass].edit(compilation.code);
        if (context->check && compilation.code)
            cg_code_verify(compilation.code, passes[pass].name);
        cg_observe_pass(context, pass, compilation.function, compilation.code);
    }
    return compilation.code;
}

static Code *compile_shared_routine(Context *context, SymbolId symbol) {
    cg_targets_enter(context, symbol);
    cg_additions_start(context);
    return cg_passes_run(context, symbol, cg_share_write_routine(context, symbol), cg_passes_find(context, "share"),
                         COUNT_OF(passes) - 1);
}

Code *cg_passes_compile(Context *context, SymbolId symbol) {
    Code *code = cg_share_routine_of(context, symbol) ? compile_shared_routine(context, symbol)
                                                      : cg_passes_run(context, symbol, NULL, 0, COUNT_OF(passes) - 1);
    cg_targets_check_code(code);
    if (context->check) {
        cg_frame_check(code);
        cg_timing_check(code);
    }
    return code;
}
