#include "driver/driver.h"

#include "driver/assembly_errors.h"
#include "driver/command.h"
#include "driver/files.h"
#include "driver/inputs.h"
#include "driver/library_maker.h"
#include "driver/running.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct {
    const Driver *driver;
    Cg *cg;
    Command command;
    Libraries libraries;
    CommandInputs inputs;
    Clang clang;   // the command's, with the libraries' headers
    char **labels; // by source: the name that messages give a C file's IR, or NULL
} DriverJob;

static bool outputs_spare_each_other(const Command *command) {
    const struct {
        const char *option, *role, *path;
    } outputs[] = {{"-o", command->image ? "image" : "output", command->output},
                   {"--map", "map", command->map},
                   {"-d", "depfile", command->depfile}};
    const size_t count = sizeof outputs / sizeof *outputs;
    for (size_t i = 0; i < count; i++)
        for (size_t other = 0; other < count; other++)
            if (other != i && !cg_files_is_standard(outputs[other].path) &&
                !cg_files_spare(outputs[i].option, outputs[i].path, outputs[other].role, outputs[other].path))
                return false;
    return true;
}

static int note_named_inputs(DriverJob *job) {
    const Command *command = &job->command;
    for (size_t i = 0; i < command->source_count; i++) {
        const char *name = command->sources[i].name;
        cg_inputs_note(&job->inputs, cg_files_is_standard(name) ? STANDARD_INPUT_PATH : name);
    }
    for (const char *const *input = job->driver->inputs; input && *input; input++)
        cg_inputs_note(&job->inputs, *input);
    return job->inputs.status || outputs_spare_each_other(command) ? job->inputs.status : STATUS_BAD_USAGE;
}

static int run_clang_on(DriverJob *job, CgSource *source, bool is_c) {
    CgSource headers = {0};
    bool done =
        (is_c ? cg_clang_compile_file : cg_clang_preprocess_assembly)(&job->clang, source->name, source, &headers);
    if (done)
        cg_inputs_note_headers(&job->inputs, (char *)headers.text);
    free((char *)headers.text);
    return done ? job->inputs.status : STATUS_BAD_INPUT;
}

// Messages count the lines of the IR, so the name must not pass for that of the C.
static int compile_c(DriverJob *job, size_t index) {
    static const char suffix[] = IR_OF_C_SUFFIX;
    CgSource *source = &job->command.sources[index];
    size_t size = strlen(source->name) + sizeof suffix;
    int status = (job->labels[index] = malloc(size)) ? run_clang_on(job, source, true) : STATUS_BAD_INPUT;
    if (status)
        return status;
    (void)snprintf(job->labels[index], size, "%s%s", source->name, suffix);
    source->name = job->labels[index];
    return EXIT_SUCCESS;
}

static int read_sources(DriverJob *job) {
    int status = EXIT_SUCCESS;
    for (size_t i = 0; !status && i < job->command.source_count; i++) {
        if (!job->command.disassemble && cg_command_is_c(job->command.sources[i].name))
            status = compile_c(job, i);
        else if (cg_command_preprocesses(&job->command, job->command.sources[i].name))
            status = run_clang_on(job, &job->command.sources[i], false);
        else if (!cg_files_read(&job->command.sources[i]))
            status = STATUS_BAD_INPUT;
    }
    return status;
}

static bool write_text(const char *path, const char *text) {
    return cg_files_write(path, text, strlen(text));
}

static int report_error(const DriverJob *job, int status) {
    cg_assembly_errors_report(job->cg, &job->command, &job->clang);
    return status;
}

// The output goes last, so that a build never finds a new one beside an old map or depfile.
static int write_outputs(DriverJob *job, const char *bytes, size_t length, const char *map) {
    const Command *command = &job->command;
    for (size_t i = 0; i < job->libraries.member_count; i++)
        if (job->libraries.members[i].ir.name)
            cg_inputs_note(&job->inputs, job->libraries.members[i].ir.name);
    if (job->inputs.status)
        return job->inputs.status;
    bool written = !job->libraries.has_failed && cg_inputs_write_depfile(&job->inputs) &&
                   (!map || !command->map || write_text(command->map, map)) &&
                   ((command->run && !command->output) || cg_files_write(command->output, bytes, length));
    return written ? EXIT_SUCCESS : STATUS_BAD_INPUT;
}

static bool names_elf_file(const char *name) {
    return strcasecmp(strrchr(name, '.'), ".elf") == 0;
}

// Only ELF has the symbols that faults, traces and debuggers show, so the same program is linked again in that format.
static int run_image(DriverJob *job, const char *name, CgImage image) {
    const Command *command = &job->command;
    CgOptions quiet = command->options;
    quiet.no_warnings = true;
    quiet.remarks = quiet.time_passes = quiet.check = false;
    quiet.print_after = NULL;
    if (!names_elf_file(name) &&
        !cg_image(job->cg, command->sources, command->source_count, &quiet, "image.elf", &image))
        return report_error(job, STATUS_BAD_INPUT);
    return cg_running_image(job->cg, command, &(CgSource){name, image.bytes, image.length});
}

static int make_image(DriverJob *job) {
    const Command *command = &job->command;
    const char *name = command->output ? command->output : "image.elf";
    CgImage image;
    if (!cg_image(job->cg, command->sources, command->source_count, &command->options, name, &image))
        return job->inputs.status ? job->inputs.status : report_error(job, STATUS_BAD_INPUT);
    // Writing a map to standard output closes that, so this comes first.
    if (command->shows_usage && (fputs(image.usage, stdout) < 0 || fflush(stdout) != 0) &&
        !cg_files_report("<stdout>", "write"))
        return STATUS_BAD_INPUT;
    int status = write_outputs(job, image.bytes, image.length, image.map);
    if (status)
        return status;
    if (command->output && names_elf_file(name) && !cg_files_make_executable(name))
        return STATUS_BAD_INPUT;
    return command->run ? run_image(job, name, image) : EXIT_SUCCESS;
}

static int write_listing(DriverJob *job) {
    const Command *command = &job->command;
    Cg *cg = job->cg;
    const char *text = command->disassemble
                           ? cg_disassemble(cg, command->sources, &command->options)
                           : cg_compile(cg, command->sources, command->source_count, &command->options);
    if (!text)
        return report_error(job, STATUS_BAD_INPUT);
    return write_outputs(job, text, strlen(text), NULL);
}

// For an image, it becomes one more file of assembly. The word that asked for it has left room for that.
static int write_hardware_test(DriverJob *job) {
    Command *command = &job->command;
    const char *text = cg_hardware_test(job->cg, &command->test, &command->options);
    if (!text)
        return report_error(job, STATUS_BAD_INPUT);
    size_t length = strlen(text);
    if (!command->image)
        return write_outputs(job, text, length, NULL);
    char *copy = malloc(length + 1);
    if (!copy) {
        perror("cg");
        return STATUS_BAD_INPUT;
    }
    command->sources[command->source_count++] =
        (CgSource){"the hardware test.s", memcpy(copy, text, length + 1), length};
    return EXIT_SUCCESS;
}

static int open_libraries(DriverJob *job) {
    const Command *command = &job->command;
    Libraries *libraries = &job->libraries;
    const char *purpose = command->image ? PURPOSE_IMAGE : command->run ? PURPOSE_RUN : PURPOSE_ASSEMBLY;
    job->clang = command->clang;
    if (!cg_libraries_open(libraries, command->libraries, purpose) ||
        !cg_libraries_prepare_clang(libraries, &job->clang))
        return STATUS_BAD_INPUT;
    for (size_t i = 0; i < libraries->folder_count; i++)
        if (!cg_inputs_note(&job->inputs, libraries->folders[i].index_path.text))
            return job->inputs.status;
    if (command->has_c && !command->options.no_warnings)
        cg_libraries_compare_machine(libraries, &command->clang);
    return EXIT_SUCCESS;
}

// IR alone needs no clang, so the support library comes only with C. Assembly may be for a linker that has libgcc.
static int compile_program(DriverJob *job) {
    Command *command = &job->command;
    Libraries *libraries = &job->libraries;
    bool is_linked = command->run || command->image, is_supported = is_linked && command->has_c;
    if (is_supported && !cg_support_library_start(&libraries->support, job->driver, &command->clang))
        return STATUS_BAD_INPUT;
    if (is_supported || libraries->folder_count) {
        command->options.library = cg_libraries_find;
        command->options.library_data = libraries;
        command->options.wanted = command->wanted;
    }
    int status = command->image ? make_image(job)
                 : command->run ? cg_running_sources(job->cg, command, &job->clang)
                                : write_listing(job);
    return libraries->has_failed || libraries->support.has_failed ? STATUS_BAD_INPUT : status;
}

static int obey(DriverJob *job, char **words) {
    Command *command = &job->command;
    if (!cg_command_parse(command, words))
        return STATUS_BAD_USAGE;
    if (command->help)
        return write_text("-", cg_command_usage) ? EXIT_SUCCESS : STATUS_BAD_INPUT;
    job->inputs.command = command;
    command->options.include = cg_inputs_include;
    command->options.include_data = &job->inputs;
    int status = note_named_inputs(job);
    if (status)
        return status;
    if (!cg_check_options(job->cg, &command->options))
        return report_error(job, STATUS_BAD_USAGE);
    status = open_libraries(job);
    if (!status && (command->make_library || command->make_newlib))
        return cg_library_make(job->driver, job->cg, command, &job->clang);
    status = status ? status : read_sources(job);
    if (!status && command->writes_test)
        status = write_hardware_test(job);
    return status || (command->writes_test && !command->image) ? status : compile_program(job);
}

int cg_driver_run(const Driver *driver, char **words) {
    size_t room = 1;
    while (words[room - 1])
        room++;
    DriverJob job = {.driver = driver, .cg = cg_new(driver->machine), .labels = calloc(room, sizeof(char *))};
    Command *command = &job.command;
    command->sources = calloc(room, sizeof(CgSource));
    command->clang = (Clang){.machine = driver->machine, .options = calloc(room, sizeof(char *))};
    command->libraries = calloc(room, sizeof(char *));
    command->wanted = calloc(room, sizeof(char *));
    int status = STATUS_BAD_INPUT;
    if (job.cg && job.labels && command->sources && command->clang.options && command->libraries && command->wanted)
        status = obey(&job, words);
    else
        perror("cg");
    for (size_t i = 0; i < command->source_count; i++) {
        free((char *)command->sources[i].text);
        free(job.labels[i]);
    }
    cg_libraries_free(&job.libraries);
    cg_inputs_free(&job.inputs);
    free(command->libraries);
    free(command->wanted);
    free(command->clang.options);
    free(command->sources);
    free(job.labels);
    cg_free(job.cg);
    return status;
}
