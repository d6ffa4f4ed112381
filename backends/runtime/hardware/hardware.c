#include "hardware/hardware.h"

#include "emit/print.h"
#include "hardware/glue.h"
#include "hardware/model.h"
#include "hardware/notes.h"
#include "link/image.h"

enum {
    LARGEST_PART = 1 << 21, // in bytes. More would only take longer.
    START_UP_BYTES = 1024,  // are left for the start-up code, putchar and the stack
    ANNOUNCEMENT_BYTES = 64,
};

struct HardwareTest {
    HardwareRequest request;
    Rig rig;
    Player player;
    HardwareTrials trials;
    HardwarePlan plan;
    uint64_t *relied_on;
    const char *notes;
};

// ---- What compiled code has ----

static Code *compile(HardwareTest *test, SymbolId symbol) {
    Context *context = test->rig.context;
    cg_arena_reset(&context->function_arena);
    context->failure.file = module_symbol(context, symbol)->file;
    Code *code = test->request.compile(context, symbol);
    context->failure.file = NULL;
    return code;
}

static RigTransfer find_transfer(HardwareTest *test, const char *function, uint32_t property) {
    Context *context = test->rig.context;
    SymbolId symbol = cg_module_find(context, function);
    const Code *code = compile(test, symbol);
    const CodeInstruction *found = code->instructions.items;
    FOR_EACH_BLOCK (block, code)
        FOR_EACH_INSTRUCTION (instruction, code, block)
            found = code_has(code, instruction, property) ? instruction : found;
    CodeOperand *operands = ARENA_NEW(&context->module_arena, CodeOperand, found->operand_count + 1);
    for (uint32_t i = 0; i < found->operand_count; i++)
        operands[i] = code_operands(code, found)[i];
    module_symbol(context, symbol)->defined = false;
    return (RigTransfer){found->opcode, operands};
}

// Compiling these also enters the subtarget that the features give.
static void study_calls(HardwareTest *test) {
    Rig *rig = &test->rig;
    cg_player_write(&test->player, "declare dso_local void @label() $c\n"
                                   "define dso_local void @test_caller() $c { call $c void @label()\n ret void }\n"
                                   "define dso_local void @test_callee() $c { ret void }\n");
    cg_player_read(&test->player);
    rig->call = find_transfer(test, "test_caller", INSTRUCTION_CALLS);
    rig->ret = find_transfer(test, "test_callee", INSTRUCTION_RETURNS);
    rig->machine = rig->context->machine;
    rig->facts = cg_effect_facts(rig->context);
    const InstructionInfo *info = rig_info(rig, rig->call.opcode);
    for (uint32_t i = info->output_count; i < info->operand_count; i++)
        if (rig->call.operands[i].kind == CODE_PHYSICAL &&
            !rig_register(rig, (PhysicalRegister)rig->call.operands[i].id)->constant)
            rig->call_register = (PhysicalRegister)rig->call.operands[i].id;
}

static bool has_indirect_calls(const Rig *rig) {
    const Machine *machine = rig->machine;
    for (const Coverage *coverage = machine->coverage; coverage < machine->coverage + machine->coverage_count;
         coverage++)
        if (coverage->op == OP_CALL && context_has_features(rig->context, coverage->features))
            return rig->unit_bits == machine->pointer_bits;
    return false;
}

// Gives its size, and if `relied_on` is not NULL adds its opcodes to that.
static uint32_t measure(const Code *code, uint64_t *relied_on) {
    const Machine *machine = code->context->machine;
    uint32_t bytes = machine->syntax->function_alignment / 2;
    FOR_EACH_BLOCK (block, code) {
        bytes += code_block(code, block)->alignment;
        FOR_EACH_INSTRUCTION (instruction, code, block) {
            const InstructionInfo *info = code_info(code, instruction);
            bool is_data = instruction->opcode == OPCODE_DATA;
            // Where no size is stated, it does not matter much.
            bytes += is_data ? code_size(code, instruction)
                     : info->size || instruction->opcode == OPCODE_LABEL
                         ? timing_own_size(machine, instruction->opcode, info)
                         : 4;
            if (relied_on && instruction->opcode < machine->instruction_count)
                bitset_add(relied_on, instruction->opcode);
        }
    }
    return bytes;
}

static uint64_t measure_player(HardwareTest *test) {
    Context *context = test->rig.context;
    uint64_t bytes = 0;
    for (SymbolId id = 1; id < context->module->symbols.count; id++) {
        const Symbol *symbol = module_symbol(context, id);
        if (symbol->defined)
            bytes += symbol->kind == SYMBOL_FUNCTION ? measure(compile(test, id), test->relied_on)
                     : symbol->constant              ? symbol->size
                                                     : 0;
    }
    // Its views with their names, and the script's first orders.
    return bytes + (uint64_t)test->player.view_count * (VIEW_WORDS + 2U) * test->rig.machine->pointer_bits / 8 +
           (uint64_t)test->rig.slots.count * (test->rig.unit + cg_script_order_bytes(&test->rig));
}

// Writing a routine may add another.
static uint64_t measure_routines(HardwareTest *test) {
    Rig *rig = &test->rig;
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < rig->routines->all.count; i++)
        if (rig->routines->all.items[i].is_called)
            bytes += measure(cg_glue_write_routine(rig, rig->routines->all.items[i]), test->relied_on);
    return bytes;
}

// Each is announced by some calls of putchar.
static uint64_t measure_rehearsals(HardwareTest *test) {
    const GlueRehearsals *all = &test->player.rehearsals;
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < all->count; i++)
        bytes += measure(cg_rehearsal_write(&test->rig, &all->items[i]), NULL) + ANNOUNCEMENT_BYTES;
    return bytes;
}

// ---- The trials ----

static void write_text(const HardwareTest *test, Printer *printer, const TrialStep *step) {
    const Rig *rig = &test->rig;
    const InstructionInfo *info = rig_info(rig, step->opcode);
    CodeOperand operands[MAXIMUM_ENCODED_OPERANDS];
    for (uint32_t i = 0; i < info->operand_count; i++) {
        operands[i] = step->operands[i];
        if (operands[i].kind != CODE_SYMBOL && operands[i].kind != CODE_LABEL)
            continue;
        operands[i].kind = CODE_SYMBOL;
        operands[i].id = operands[i].id < ANCHOR_TAKEN ? cg_stub_symbol(rig, NULL, (Anchor)operands[i].id)
                                                       : cg_module_find_any(rig->context, "label");
    }
    cg_print_instruction(printer, 0, info, operands);
}

static void describe_trials(HardwareTest *test) {
    Rig *rig = &test->rig;
    CgText *text = test->request.scratch;
    Printer *printer = ARENA_NEW(rig->arena, Printer, 1);
    *printer = (Printer){.context = rig->context, .out = text};
    for (HardwareTrial *trial = test->trials.all.items; trial < test->trials.all.items + test->trials.all.count;
         trial++) {
        text->length = 0;
        for (uint32_t i = 0; i < trial->step_count; i++) {
            cg_printer_string(printer, i ? "\n\t" : "");
            write_text(test, printer, &trial->steps[i]);
        }
        cg_printer_flush(printer);
        cg_print_join_lines(text, 0);
        trial->text = cg_arena_text(rig->arena, text->bytes, text->length);
        trial->code_bytes = measure(cg_stub_write(rig, trial), NULL);
    }
    text->length = 0;
}

// ---- The memory ----

static uint64_t smaller(uint64_t first, uint64_t second) {
    return first < second ? first : second;
}

// The code and the tables are taken to share the smaller of their regions. Gives what is left of it beside `taken`.
static uint64_t find_room(const HardwareTest *test, uint64_t taken) {
    const Rig *rig = &test->rig;
    const Machine *machine = rig->machine;
    Regions regions = cg_regions_choose(rig->context, test->request.regions);
    const char *section = machine->spaces->spaces[rig->table_space].section;
    const MemoryRegion *code = cg_region_holding(&regions, "code"), *variables = cg_region_holding(&regions, "zeroed");
    const MemoryRegion *tables = cg_region_holding(&regions, section ? section : "constants");
    uint64_t room = smaller(LARGEST_PART, bits_mask(machine->code_address_bits + space_code_shift(machine->spaces)));
    room = smaller(room, smaller(code ? code->size : room, tables ? tables->size : room));
    taken += START_UP_BYTES;
    if (variables && (variables == code || variables == tables))
        taken += rig->size + rig->alignment + script_row(rig, rig->slots.count, ROW_BEFORE);
    return room > taken ? room - taken : 1;
}

// ---- The whole ----

static void build_rig(HardwareTest *test) {
    Rig *rig = &test->rig;
    Context *context = rig->context;
    rig->simulator = cg_simulator_new(context, &(SimulatorOptions){.scratch = test->request.scratch});
    rig->simulator->steps.items[0].function = cg_module_find_any(context, "label"); // which a fault would name
    rig->routines = ARENA_NEW(rig->arena, GlueRoutines, 1);
    cg_rig_find_pieces(rig);
    cg_glue_choose_marker(rig);
    cg_rig_lay_out(rig);
    cg_model_start(rig);
    cg_flags_study(rig, &(Dice){0});
    test->request.scratch->length = 0;
    test->player.has_indirect_calls = has_indirect_calls(rig);
    cg_player_define(&test->player);
    rig->state_symbol = cg_module_find(context, "state");
    rig->table_symbol = cg_module_find(context, "table");
    cg_stub_find_spoiled_flags(rig);
}

static void forget_calls(const Rig *rig) {
    for (uint32_t i = 0; i < rig->routines->all.count; i++)
        rig->routines->all.items[i].is_called = false;
}

HardwareTest *cg_hardware_prepare(Context *context, const HardwareRequest *request) {
    HardwareTest *test = ARENA_NEW(&context->module_arena, HardwareTest, 1);
    Rig *rig = &test->rig;
    *test = (HardwareTest){*request,
                           {context, context->machine, &context->module_arena, .unit = 1},
                           .player = {rig, request->scratch, .is_quiet = request->is_quiet}};
    test->relied_on = ARENA_NEW(rig->arena, uint64_t, bitset_words(rig->machine->instruction_count));
    request->scratch->length = 0;
    study_calls(test);
    build_rig(test);
    bitset_add(test->relied_on, rig->machine->jump); // the trials have it even if the player has only shorter ones
    uint64_t taken = measure_player(test);
    test->trials = cg_trials_make(rig, request->seed, request->skipped);
    forget_calls(rig);
    describe_trials(test);
    if (!request->is_quiet)
        test->player.rehearsals = cg_rehearsals_find(rig);
    taken += measure_routines(test) + measure_rehearsals(test);
    test->plan = cg_plan_make(&(PlanRequest){rig, &test->trials, test->relied_on, find_room(test, taken), request->part,
                                             request->part_count, test->player.has_indirect_calls});
    cg_player_define_main(&test->player, &test->plan.early, &test->plan.played);
    cg_player_fill_tables(&test->player, &test->plan.script);
    test->notes = cg_notes_write(rig, &test->trials, &test->plan, request->scratch);
    if (context->warnings)
        (void)fputs(test->notes, context->warnings);
    cg_arena_reset(&context->function_arena);
    return test;
}

void cg_hardware_print_notes(const HardwareTest *test, Printer *printer) {
    for (const char *next = test->notes; *next; next++) {
        if (next == test->notes || next[-1] == '\n') {
            cg_printer_string(printer, printer_syntax(printer, SYNTAX_COMMENT));
            printer_character(printer, ' ');
        }
        printer_character(printer, *next);
    }
}

static void print_function(Printer *printer, const Code *code) {
    module_symbol(printer->context, code->symbol)->defined = true;
    cg_print_function(printer, code);
}

static void print_trials(Rig *rig, const TrialList *trials, Printer *printer) {
    for (uint32_t i = 0; i < trials->count; i++)
        if (!module_symbol(rig->context, cg_stub_symbol(rig, trials->items[i], ANCHOR_NONE))->defined)
            print_function(printer, cg_stub_write(rig, trials->items[i]));
}

void cg_hardware_print_code(HardwareTest *test, Printer *printer) {
    Rig *rig = &test->rig;
    forget_calls(rig);
    for (uint32_t i = 0; i < test->player.rehearsals.count; i++)
        print_function(printer, cg_rehearsal_write(rig, &test->player.rehearsals.items[i]));
    print_trials(rig, &test->plan.early.jumps, printer);
    print_trials(rig, &test->plan.early.trials, printer);
    print_trials(rig, &test->plan.played, printer);
    for (uint32_t kind = GLUE_ENTER; kind <= GLUE_LEAVE; kind++)
        for (uint32_t i = 0; i < rig->routines->all.count; i++)
            if (rig->routines->all.items[i].is_called && rig->routines->all.items[i].kind == kind)
                print_function(printer, cg_glue_write_routine(rig, rig->routines->all.items[i]));
}
