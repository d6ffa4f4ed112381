#include "driver/driver.h"

#include "driver/command.h"
#include "driver/files.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { STATUS_BAD_INPUT = 1, STATUS_BAD_USAGE = 2 };

typedef struct {
    const Driver *driver;
    Cg *cg;
    Command command;
    SupportLibrary library;
    char **labels; // by source: the name that messages give a C file's IR, or NULL
} DriverJob;

static bool outputs_spare(const Command *command, const char *input) {
    return cg_files_spare("-o", command->output, "input", input) &&
           cg_files_spare("--map", command->map, "input", input);
}

static bool check_outputs(const DriverJob *job) {
    const Command *command = &job->command;
    for (size_t i = 0; i < command->source_count; i++)
        if (!outputs_spare(command,
                           cg_files_is_standard(command->sources[i].name) ? "/dev/stdin" : command->sources[i].name))
            return false;
    for (const char *const *input = job->driver->inputs; input && *input; input++)
        if (!outputs_spare(command, *input))
            return false;
    return cg_files_is_standard(command->map) || (cg_files_spare("-o", command->output, "map", command->map) &&
                                                  cg_files_spare("--map", command->map, "image", command->output));
}

// clang puts a backslash before each backslash and quote in a path.
static bool outputs_spare_headers(const Command *command, char *lines) {
    for (char *path = lines, *to = lines; *lines; lines++) {
        lines += *lines == '\\' && lines[1];
        if (*lines != '\n') {
            *to++ = *lines;
            continue;
        }
        *to++ = '\0';
        if (!outputs_spare(command, path))
            return false;
        path = to;
    }
    return true;
}

// Messages count the lines of the IR, so the name must not pass for that of the C.
static int compile_c(DriverJob *job, size_t index) {
    static const char suffix[] = " (as IR)";
    CgSource *source = &job->command.sources[index], headers = {0};
    size_t size = strlen(source->name) + sizeof suffix;
    if (!(job->labels[index] = malloc(size)) ||
        !cg_clang_compile_file(&job->command.clang, source->name, source, &headers)) {
        free((char *)headers.text);
        return STATUS_BAD_INPUT;
    }
    (void)snprintf(job->labels[index], size, "%s%s", source->name, suffix);
    source->name = job->labels[index];
    bool spared = outputs_spare_headers(&job->command, (char *)headers.text);
    free((char *)headers.text);
    return spared ? EXIT_SUCCESS : STATUS_BAD_USAGE;
}

static int read_sources(DriverJob *job) {
    int status = EXIT_SUCCESS;
    for (size_t i = 0; !status && i < job->command.source_count; i++) {
        if (!job->command.disassemble && cg_command_is_c(job->command.sources[i].name))
            status = compile_c(job, i);
        else if (!cg_files_read(&job->command.sources[i]))
            status = STATUS_BAD_INPUT;
    }
    return status;
}

static bool write_text(const char *path, const char *text) {
    return cg_files_write(path, text, strlen(text));
}

static int report_error(const Cg *cg, int status) {
    (void)fprintf(stderr, "%s\n", cg_error(cg));
    return status;
}

static int run(Cg *cg, const Command *command) {
    int status = 0;
    bool finished = cg_run(cg, command->sources, command->source_count, &command->options, &status);
    bool flushed = fflush(stdout) == 0 || cg_files_report("<stdout>", "write");
    if (!finished)
        return report_error(cg, STATUS_BAD_INPUT);
    return flushed ? status : STATUS_BAD_INPUT;
}

// The map goes first, so that a build never finds a new image beside an old map.
static int make_image(Cg *cg, const Command *command) {
    CgImage image;
    if (!cg_image(cg, command->sources, command->source_count, &command->options, command->output, &image))
        return report_error(cg, STATUS_BAD_INPUT);
    bool written =
        (!command->map || write_text(command->map, image.map)) &&
        cg_files_write(command->output, image.bytes, image.length) &&
        (strcasecmp(strrchr(command->output, '.'), ".elf") != 0 || cg_files_make_executable(command->output));
    return written ? EXIT_SUCCESS : STATUS_BAD_INPUT;
}

static int write_listing(Cg *cg, const Command *command) {
    const char *text = command->disassemble
                           ? cg_disassemble(cg, command->sources, &command->options)
                           : cg_compile(cg, command->sources, command->source_count, &command->options);
    if (!text)
        return report_error(cg, STATUS_BAD_INPUT);
    return write_text(command->output, text) ? EXIT_SUCCESS : STATUS_BAD_INPUT;
}

// IR alone needs no clang, so the support library comes only with C.
static int link_program(DriverJob *job) {
    Command *command = &job->command;
    if (command->has_c) {
        if (!cg_support_library_start(&job->library, job->driver, &command->clang))
            return STATUS_BAD_INPUT;
        command->options.library = cg_support_library_find;
        command->options.library_data = &job->library;
    }
    int status = command->run ? run(job->cg, command) : make_image(job->cg, command);
    return job->library.has_failed ? STATUS_BAD_INPUT : status;
}

static int obey(DriverJob *job, char **words) {
    Command *command = &job->command;
    if (!cg_command_parse(command, words))
        return STATUS_BAD_USAGE;
    if (command->help)
        return write_text("-", cg_command_usage) ? EXIT_SUCCESS : STATUS_BAD_INPUT;
    if (!check_outputs(job))
        return STATUS_BAD_USAGE;
    if (!cg_check_options(job->cg, &command->options))
        return report_error(job->cg, STATUS_BAD_USAGE);
    int status = read_sources(job);
    if (status)
        return status;
    return command->run || command->image ? link_program(job) : write_listing(job->cg, command);
}

int cg_driver_run(const Driver *driver, char **words) {
    size_t room = 1;
    while (words[room - 1])
        room++;
    DriverJob job = {.driver = driver, .cg = cg_new(driver->machine), .labels = calloc(room, sizeof(char *))};
    Command *command = &job.command;
    command->sources = calloc(room, sizeof(CgSource));
    command->clang = (Clang){.machine = driver->machine, .options = calloc(room, sizeof(char *))};
    int status = STATUS_BAD_INPUT;
    if (job.cg && job.labels && command->sources && command->clang.options)
        status = obey(&job, words);
    else
        perror("cg");
    for (size_t i = 0; i < command->source_count; i++) {
        free((char *)command->sources[i].text);
        free(job.labels[i]);
    }
    cg_support_library_free(&job.library);
    free(command->clang.options);
    free(command->sources);
    free(job.labels);
    cg_free(job.cg);
    return status;
}
