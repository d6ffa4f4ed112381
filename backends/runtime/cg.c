// The library's entry points. Each sets the place to which an error jumps, and starts from a clean context, so that a
// failure leaves nothing behind for the next call.
#include "cg.h"

#include "assemble/assembler.h"
#include "device_data.h"
#include "emit/data.h"
#include "emit/debug.h"
#include "emit/print.h"
#include "hardware/hardware.h"
#include "ir/addressing.h"
#include "ir/assembly.h"
#include "link/image.h"
#include "link/usage.h"
#include "machine/features.h"
#include "machine/specialise.h"
#include "observer.h"
#include "passes.h"
#include "program.h"
#include "read/library.h"
#include "read/read.h"
#include "simulate/processor.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_STEP_LIMIT = 1000000000 };

struct Cg {
    Context context;
    Observer observer;
    CgText assembly, image;
};

static const CgOptions default_options = {0};

Cg *cg_new(const Machine *machine) {
    Cg *cg = calloc(1, sizeof *cg);
    if (!cg)
        return NULL;
    Context *context = &cg->context;
    context->machine = machine;
    context_bind_arenas(context);
    cg->assembly.failure = cg->image.failure = cg->observer.text.failure = &context->failure;
    return cg;
}

void cg_free(Cg *cg) {
    if (!cg)
        return;
    context_release_arenas(&cg->context);
    cg_text_release(&cg->assembly);
    cg_text_release(&cg->image);
    cg_text_release(&cg->observer.text);
    free(cg);
}

const char *cg_error(const Cg *cg) {
    return cg->context.failure.message;
}

// Keeps only the machine and the arenas' storage.
static void forget_program(Context *context) {
    context->machine = machine_as_described(context->machine);
    cg_arena_reset(&context->module_arena);
    cg_arena_reset(&context->worker_arena);
    cg_arena_reset(&context->function_arena);
    *context = (Context){.machine = context->machine,
                         .module_arena = context->module_arena,
                         .worker_arena = context->worker_arena,
                         .function_arena = context->function_arena,
                         .pass_arena = context->pass_arena};
}

static void apply_options(Cg *cg, const CgOptions *options) {
    Context *context = &cg->context;
    cg_features_force(context, options->features);
    context->check = options->check;
    context->observer = &cg->observer;
    cg->observer = (Observer){
        .log = options->log ? options->log : stderr,
        .shown = options->print_after ? cg_observer_find_passes(context, options->print_after) : 0,
        .timing = options->time_passes,
        .last_tick = clock(),
        .text = cg->observer.text,
    };
    context->warnings = options->no_warnings ? NULL : cg->observer.log;
    context->remarks = options->remarks ? cg->observer.log : NULL;
    // These tell of each pass as it runs.
    context->jobs = options->remarks || options->print_after || options->time_passes ? 1 : options->jobs;
}

bool cg_check_options(Cg *cg, const CgOptions *options) {
    forget_program(&cg->context);
    if (setjmp(cg->context.failure.exit))
        return false;
    apply_options(cg, options);
    if (options->regions)
        cg_regions_choose(&cg->context, options->regions);
    if (options->devices)
        cg_devices_choose(&cg->context, options->devices);
    return true;
}

static void read_program(Cg *cg, const CgSource *sources, size_t source_count, const CgOptions *options) {
    apply_options(cg, options);
    if (!source_count)
        cg_fail_at(&cg->context.failure, 0, "there is nothing to compile");
    for (size_t i = 0; i < source_count; i++)
        cg_module_read(&cg->context, sources[i].name, sources[i].text, sources[i].length);
    cg->context.failure.file = NULL;
    cg_observe_time(&cg->context, TIME_OF_READING);
}

static const char *find_in_library(Context *context, const char *name, const char **file, size_t *length) {
    const CgOptions *options = context->library->finder;
    const char *devices = cg_device_data(context, options->devices, name);
    CgSource source =
        devices ? (CgSource){"the devices", devices, strlen(devices)} : options->library(options->library_data, name);
    *file = source.name;
    *length = source.length;
    return source.text;
}

static void use_library(Context *context, const CgOptions *options, bool is_whole_program) {
    if (options->library)
        cg_library_start(context, (Library){.find = find_in_library,
                                            .finder = options,
                                            .wanted = options->wanted,
                                            .is_whole_program = is_whole_program});
}

bool cg_list_definitions(Cg *cg, const CgSource *source, void (*take)(void *data, const char *name, bool is_weak),
                         void *data) {
    forget_program(&cg->context);
    if (setjmp(cg->context.failure.exit))
        return false;
    read_program(cg, source, 1, &(CgOptions){.no_warnings = true});
    for (SymbolId id = 1; id < cg->context.module->symbols.count; id++) {
        const Symbol *symbol = module_symbol(&cg->context, id);
        if (symbol->defined && symbol_is_visible(symbol))
            take(data, symbol->name, symbol->linkage != LINKAGE_EXTERNAL);
    }
    return true;
}

static void print_code(void *printer, const Code *code) {
    cg_print_function(printer, code);
}

// `assemblies` is NULL unless our own assembler is to read the text, and `test` unless the program is a hardware test.
static void write_assembly(Cg *cg, const CgOptions *options, PrintedAssemblies *assemblies, HardwareTest *test) {
    Context *context = &cg->context;
    cg->assembly.length = 0;
    Printer printer = {.context = context,
                       .out = &cg->assembly,
                       .explain = options->explain,
                       .keeps_all = !options->only_reached,
                       .is_for_image = assemblies != NULL,
                       .assemblies = assemblies};
    if (test)
        cg_hardware_print_notes(test, &printer);
    cg_printer_directive(&printer, SYNTAX_HEADER, "", "");

    cg_program_arrange_variables(context, options->only_reached);
    Reached reached = cg_program_compile(context, options->only_reached, print_code, &printer);
    if (test)
        cg_hardware_print_code(test, &printer);
    for (SymbolId symbol = 1; symbol < context->module->symbols.count; symbol++)
        if (reached_has(&reached, symbol))
            cg_data_print_symbol(&printer, symbol);
    cg_data_print_structors(&printer);
    cg_print_debug_sections(&printer, &reached);

    cg_printer_directive(&printer, SYNTAX_FOOTER, "", "");
    printer_character(&printer, '\0');
    cg_printer_flush(&printer);
    cg_observe_time(&cg->context, TIME_OF_PRINTING);
    cg_observer_report_times(&cg->observer);
}

const char *cg_compile(Cg *cg, const CgSource *sources, size_t source_count, const CgOptions *options) {
    forget_program(&cg->context);
    if (setjmp(cg->context.failure.exit))
        return NULL;
    read_program(cg, sources, source_count, options ? options : &default_options);
    use_library(&cg->context, options ? options : &default_options, false);
    cg_library_supply_exit(&cg->context);
    cg_addressing_settle(&cg->context, false);
    write_assembly(cg, options ? options : &default_options, NULL, NULL);
    return cg->assembly.bytes;
}

static void write_hardware_test(Cg *cg, CgHardwareTest test, const CgOptions *options) {
    apply_options(cg, options);
    HardwareRequest request = {test.part ? test.part : 1,
                               test.part_count ? test.part_count : 1,
                               test.seed,
                               test.quiet,
                               test.skipped,
                               options->regions,
                               cg_passes_compile,
                               &cg->image};
    if (request.part > request.part_count)
        cg_fail_at(&cg->context.failure, 0, "there is no part %" PRIu32 " of %" PRIu32, request.part,
                   request.part_count);
    write_assembly(cg, &(CgOptions){.explain = options->explain}, NULL, cg_hardware_prepare(&cg->context, &request));
}

const char *cg_hardware_test(Cg *cg, const CgHardwareTest *test, const CgOptions *options) {
    forget_program(&cg->context);
    if (setjmp(cg->context.failure.exit))
        return NULL;
    write_hardware_test(cg, test ? *test : (CgHardwareTest){0}, options ? options : &default_options);
    return cg->assembly.bytes;
}

static SimulatorOptions simulator_options(Cg *cg, const CgOptions *options) {
    return (SimulatorOptions){.output = options->output ? options->output : stdout,
                              .log = cg->observer.log,
                              .trace = options->trace,
                              .summary = options->summary,
                              .step_limit = options->step_limit ? options->step_limit : DEFAULT_STEP_LIMIT,
                              .input = options->input,
                              .input_is_ready = options->input_is_ready,
                              .scratch = &cg->assembly};
}

static int simulate(Cg *cg, const CgSource *sources, size_t source_count, const CgOptions *options) {
    read_program(cg, sources, source_count, options);
    use_library(&cg->context, options, true);
    cg_library_supply(&cg->context, "main");
    cg_library_supply_exit(&cg->context);
    cg_addressing_settle(&cg->context, true);
    SimulatorOptions settings = simulator_options(cg, options);
    Simulator *simulator = cg_simulator_new(&cg->context, &settings);
    Reached reached = cg_program_compile(&cg->context, true, cg_simulator_load, simulator);
    cg_observer_report_times(&cg->observer);
    return cg_simulator_run(simulator, &reached);
}

bool cg_run(Cg *cg, const CgSource *sources, size_t source_count, const CgOptions *options, int *status) {
    forget_program(&cg->context);
    if (setjmp(cg->context.failure.exit))
        return false;
    *status = simulate(cg, sources, source_count, options ? options : &default_options);
    return true;
}

// ---- Images ----

static Regions prepare_for_images(Cg *cg, const CgOptions *options) {
    Context *context = &cg->context;
    apply_options(cg, options);
    if (!context->machine->encodings->encoding_count)
        cg_fail_at(&context->failure, 0, "the description of %s gives no instruction an encoding",
                   context->machine->name);
    cg->assembly.length = cg->image.length = 0;
    return cg_regions_choose(context, options->regions);
}

static bool is_assembly(const CgSource *source) {
    const char *ending = strrchr(source->name, '.');
    return ending && (strcmp(ending, ".s") == 0 || strcmp(ending, ".S") == 0);
}

static const char *find_included_file(const void *finder, const char *name, const char *from, const char **path,
                                      size_t *length) {
    const CgOptions *options = finder;
    CgSource source = options->include(options->include_data, name, from);
    *path = source.name;
    *length = source.length;
    return source.text;
}

static void make_image(Cg *cg, const CgSource *sources, size_t source_count, CgOptions options, const char *name) {
    Context *context = &cg->context;
    Regions regions = prepare_for_images(cg, &options);
    const ImageFormat *format = cg_image_format_of(context, name);
    Assembler *assembler = cg_assembler_new(context);
    assembler->find_file = options.include ? find_included_file : NULL;
    assembler->finder = &options;
    for (const CgSource *source = sources; source < sources + source_count; source++) {
        if (is_assembly(source))
            cg_assembler_read(assembler, source->name, source->text, source->length);
        else
            cg_module_read(context, source->name, source->text, source->length);
    }
    if (options.library && !context->module) // the assembly may call it
        cg_module_read(context, "no IR", "", 0);
    context->failure.file = NULL;
    if (context->module) {
        cg_observe_time(&cg->context, TIME_OF_READING);
        use_library(context, &options, true);
        cg_assembler_retain_mentioned(assembler);
        cg_addressing_settle(context, true);
        options.only_reached = true;
        PrintedAssemblies *assemblies = ARENA_NEW(&context->module_arena, PrintedAssemblies, 1);
        write_assembly(cg, &options, assemblies, NULL);
        assembler->assemblies = assemblies;
        cg_assembler_read(assembler, NULL, cg->assembly.bytes, cg->assembly.length - 1);
    }
    Image image = cg_image_place(assembler, regions);
    image.own_regions = options.regions;
    format->write(&cg->image, &image);
    cg->assembly.length = 0;
    cg_usage_write(&cg->assembly, &image);
    cg_text_character(&cg->assembly, '\0');
    cg_image_write_map(&cg->assembly, &image);
    cg_text_character(&cg->assembly, '\0');
}

bool cg_image(Cg *cg, const CgSource *sources, size_t source_count, const CgOptions *options, const char *name,
              CgImage *image) {
    forget_program(&cg->context);
    if (setjmp(cg->context.failure.exit))
        return false;
    make_image(cg, sources, source_count, options ? *options : default_options, name);
    const char *usage = cg->assembly.bytes, *map = usage + strlen(usage) + 1;
    *image = (CgImage){cg->image.length ? cg->image.bytes : "", cg->image.length, map, usage};
    return true;
}

static void disassemble(Cg *cg, const CgSource *source, const CgOptions *options) {
    Context *context = &cg->context;
    prepare_for_images(cg, options);
    Image image = cg_image_read(context, source->name, (const uint8_t *)source->text, source->length, options->regions);
    cg_image_disassemble(&cg->assembly, &image);
    cg_text_character(&cg->assembly, '\0');
}

const char *cg_disassemble(Cg *cg, const CgSource *image, const CgOptions *options) {
    forget_program(&cg->context);
    if (setjmp(cg->context.failure.exit))
        return NULL;
    disassemble(cg, image, options ? options : &default_options);
    return cg->assembly.bytes;
}

bool cg_is_image(const CgSource *source) {
    return cg_image_has_known_ending(source->name) || cg_elf_is_one((const uint8_t *)source->text, source->length);
}

static Processor *load_image(Cg *cg, const CgSource *source, const CgOptions *options) {
    Context *context = &cg->context;
    CgArena *arena = &context->module_arena;
    prepare_for_images(cg, options);
    Devices devices = cg_devices_choose(context, options->devices);
    const char *bytes = cg_arena_text(arena, source->text, source->length);
    Image image = cg_image_read_program(context, cg_arena_text(arena, source->name, strlen(source->name)),
                                        (const uint8_t *)bytes, source->length, options->regions);
    context->features |= image.features & ~context->forced_off;
    context->machine = cg_specialise_machine(arena, context->machine, &(SubtargetKey){.features = context->features});
    cg_arena_reset(&context->pass_arena);
    SimulatorOptions settings = simulator_options(cg, options);
    return cg_processor_new(context, &settings, &image, devices);
}

CgProcessor *cg_load(Cg *cg, const CgSource *image, const CgOptions *options) {
    forget_program(&cg->context);
    if (setjmp(cg->context.failure.exit))
        return NULL;
    return load_image(cg, image, options ? options : &default_options);
}
