// Writes out the chosen routines, gives them symbols, and tells each function its detours.
#include "share/plan.h"

#include "share/suits.h"

typedef struct {
    Rehearsal *rehearsal;
    Context *context;
    CgArena *arena;
    SharingPlan *plan;
    SharingChoice choice;
    SharedRoutine **routines; // by their numbers in the choice
} PlanWriter;

// The routines come last in their section, and sharing makes the program no longer than it was but for their padding.
static void find_usable_passages(const Rehearsal *rehearsal, SharingCircle *circle) {
    enum { SHARE_FOR_PADDING = 16 };
    uint64_t distance = rehearsal->program_bytes + rehearsal->program_bytes / SHARE_FOR_PADDING;
    const Machine *machine = rehearsal->context->machine;
    circle->call_bytes = UINT32_MAX;
    for (uint32_t i = 0; i < circle->passages->count; i++) {
        const Passage *passage = &circle->passages->all[i];
        if (!cg_suits_distance(machine, passage, distance))
            continue;
        circle->usable |= 1U << i;
        if (passage->kind == PASSAGE_TO_MIDDLE && passage->detour_bytes < circle->call_bytes)
            circle->call_bytes = passage->detour_bytes;
    }
}

static SymbolPlan *plan_for(const PlanWriter *writer, SymbolId symbol) {
    while (writer->plan->symbols.count <= symbol)
        ARRAY_PUSH(writer->arena, writer->plan->symbols, (SymbolPlan){0});
    return &writer->plan->symbols.items[symbol];
}

// ---- A routine ----

static SymbolId add_routine_symbol(const PlanWriter *writer, SymbolId user) {
    SymbolId id = cg_module_add_private(writer->context, SYMBOL_FUNCTION, "shared");
    Symbol *symbol = module_symbol(writer->context, id);
    const Symbol *model = module_symbol(writer->context, user);
    symbol->linkage = LINKAGE_INTERNAL; // so that profilers and debuggers have a name for it
    symbol->section = model->section;
    symbol->group = writer->context->module->is_whole_program ? NULL : model->group;
    symbol->kept_by_linker = model->kept_by_linker;
    symbol->file = model->file;
    symbol->line = model->line;
    symbol->origin = model->origin;
    symbol->attributes = model->attributes;
    return id;
}

static void add_instruction(const PlanWriter *writer, SharedRoutine *routine, LooseInstruction loose, bool is_last) {
    const Passage *passage = routine->passage;
    uint32_t count = writer->context->machine->instructions[loose.opcode].operand_count;
    ARRAY_PUSH(writer->arena, routine->originals, loose);
    CodeOperand *operands = ARENA_NEW(writer->arena, CodeOperand, count);
    for (uint32_t i = 0; i < count; i++)
        operands[i] = loose.operands[i];
    loose.operands = operands;
    routine->has_final_jump = is_last && passage->final_jump && loose.clobbers;
    if (routine->has_final_jump)
        loose = (LooseInstruction){.operands = operands, .opcode = passage->final_jump};
    else
        (void)cg_suits_adapt(writer->context, passage, loose.opcode, operands);
    ARRAY_PUSH(writer->arena, routine->body, loose);
}

// A prologue's routine counts from the stack pointer that it is called with, and that is past the function's own return
// address.
static void take_over_frame(const PlanWriter *writer, SharedRoutine *routine, const Frame *user) {
    const Machine *machine = writer->context->machine;
    PassageKind kind = routine->passage->kind;
    routine->frame = kind == PASSAGE_TO_MIDDLE ? routine->passage->frame : *user;
    routine->frame.size = frame_entry_depth(machine);
    if (kind != PASSAGE_TO_PROLOGUE)
        return;
    routine->frame.saved.count = routine->frame.saved.capacity = 0;
    for (uint32_t i = 0; i < user->saved.count; i++) {
        SavedRegister saved = user->saved.items[i];
        saved.offset -= frame_offset(machine, frame_entry_depth(machine), 0);
        ARRAY_PUSH(writer->arena, routine->frame.saved, saved);
    }
}

static const RehearsedFunction *function_at(const Rehearsal *rehearsal, uint32_t place) {
    uint32_t low = 0;
    for (uint32_t high = rehearsal->functions.count; high - low > 1;) {
        uint32_t middle = low + (high - low) / 2;
        *(rehearsal->functions.items[middle].first_place <= place ? &low : &high) = middle;
    }
    return &rehearsal->functions.items[low];
}

static SharedRoutine *write_routine(const PlanWriter *writer, const ChosenRoutine *chosen) {
    const Rehearsal *rehearsal = writer->rehearsal;
    const ChosenRow *row = &writer->choice.rows.items[chosen->longest];
    const SharingToken *tokens = rehearsal->tokens.items;
    const RehearsedFunction *user = function_at(rehearsal, row->last);
    cg_subtarget_enter(writer->context,
                       rehearsal->circles.items[tokens[rehearsal->text.items[row->last].token].circle].choice);
    SharedRoutine *routine = ARENA_NEW(writer->arena, SharedRoutine, 1);
    routine->passage = chosen->passage;
    for (uint32_t place = row->last + 1 - row->count; place <= row->last; place++)
        add_instruction(writer, routine, tokens[rehearsal->text.items[place].token].instruction, place == row->last);
    take_over_frame(writer, routine, &user->frame);
    routine->entries = ARENA_NEW(writer->arena, SymbolId, row->count);
    routine->entries[0] = add_routine_symbol(writer, user->symbol);
    plan_for(writer, routine->entries[0])->routine = routine;
    return routine;
}

// ---- Its users ----

static void add_detour(const PlanWriter *writer, const ChosenRow *row) {
    Context *context = writer->context;
    const ChosenRoutine *chosen = &writer->choice.routines.items[row->routine];
    if (!writer->routines[row->routine])
        writer->routines[row->routine] = write_routine(writer, chosen);
    SharedRoutine *routine = writer->routines[row->routine];
    uint32_t start = routine->body.count - row->count;
    if (!routine->entries[start]) {
        routine->entries[start] = cg_module_add_private(context, SYMBOL_LABEL, "shared");
        module_symbol(context, routine->entries[start])->target = routine->entries[0];
    }
    const RehearsedFunction *user = function_at(writer->rehearsal, row->last);
    module_symbol(context, routine->entries[0])->has_unwind_table |=
        module_symbol(context, user->symbol)->has_unwind_table;
    SymbolPlan *plan = plan_for(writer, user->symbol);
    ARRAY_PUSH(writer->arena, plan->detours,
               (PlannedDetour){row->last + 1 - row->count - user->first_place, start, routine});
}

void cg_share_make_plan(Rehearsal *rehearsal) {
    Context *context = rehearsal->context;
    for (uint32_t i = 0; i < rehearsal->circles.count; i++)
        find_usable_passages(rehearsal, &rehearsal->circles.items[i]);
    PlanWriter writer = {rehearsal, context, &context->module_arena, context->module->sharing,
                         .choice = cg_share_choose(rehearsal)};
    writer.routines = ARENA_NEW(&context->function_arena, SharedRoutine *, writer.choice.routines.count);
    for (uint32_t place = 1; place < rehearsal->text.count; place++) {
        const ChosenRow *row = &writer.choice.rows.items[writer.choice.rows_by_place[place]];
        if (row->last == place && writer.choice.routines.items[row->routine].longest)
            add_detour(&writer, row);
    }
    writer.plan->is_rehearsal = false;
    cg_arena_reset(&context->function_arena);
}
