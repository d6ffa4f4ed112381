// clang reads and writes temporary files that have no names, so nothing is left behind and no pipe can fill.
#include "driver/clang.h"

#include "driver/files.h"
#include "machine/tables.h"

#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ; // NOLINT(readability-redundant-declaration): only some C libraries declare it

// clang's standard input and output, and where it lists the headers.
enum { STREAM_TEXT, STREAM_IR, STREAM_HEADERS, STREAM_COUNT };

static const char *program_of(const Clang *clang) {
    const char *named = clang->program ? clang->program : getenv("CG_CLANG");
    return named && *named ? named : "clang";
}

static size_t count_words(const char *const *words) {
    size_t count = 0;
    while (words[count])
        count++;
    return count;
}

// The program, the description's flags, the user's, and `last`. Ends with NULL.
static const char **command_for(const Clang *clang, const char *const *last) {
    const char *const *flags = clang->machine->front_end->clang_flags;
    size_t flag_count = count_words(flags), last_count = count_words(last);
    const char **words = calloc(flag_count + clang->option_count + last_count + 2, sizeof *words), **next = words;
    if (!words)
        return NULL;
    *next++ = program_of(clang);
    for (size_t i = 0; i < flag_count; i++)
        *next++ = flags[i];
    for (size_t i = 0; i < clang->option_count; i++)
        *next++ = clang->options[i];
    memcpy(next, last, last_count * sizeof *last);
    for (next = words; clang->shows_commands && *next; next++)
        (void)fprintf(stderr, "%s%c", *next, next[1] ? ' ' : '\n');
    return words;
}

// Gives 0, or why it could not be started.
static int start_program(const char **words, FILE *const streams[STREAM_COUNT], pid_t *process) {
    static const int numbers[STREAM_COUNT] = {STDIN_FILENO, STDOUT_FILENO, 3};
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return error;
    for (size_t i = 0; !error && i < STREAM_COUNT; i++)
        error = posix_spawn_file_actions_adddup2(&actions, fileno(streams[i]), numbers[i]);
    if (!error)
        error = posix_spawnp(process, words[0], &actions, NULL, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

// If clang ends with a status of its own, it has said what is wrong.
static bool run_clang(const Clang *clang, const char *const *last, FILE *const streams[STREAM_COUNT]) {
    const char **words = command_for(clang, last);
    pid_t process = 0;
    int error = words ? start_program(words, streams, &process) : ENOMEM, status = 0;
    free(words);
    if (error) {
        (void)fprintf(stderr,
                      "cg: error: C needs clang, and '%s' cannot be run: %s. Install clang, or name one with --clang "
                      "or CG_CLANG\n",
                      program_of(clang), strerror(error));
        return false;
    }
    if (waitpid(process, &status, 0) != process)
        return cg_files_report(program_of(clang), "wait for");
    if (WIFSIGNALED(status))
        (void)fprintf(stderr, "cg: error: %s was stopped by signal %d\n", program_of(clang), WTERMSIG(status));
    return WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

static bool read_back(FILE *stream, CgSource *result) {
    return (fseek(stream, 0, SEEK_SET) == 0 && cg_files_read_stream(result, stream)) ||
           cg_files_report("cg", "read a temporary file");
}

static bool has_flags(const Machine *machine) {
    if (machine->front_end && *machine->front_end->clang_flags)
        return true;
    (void)fprintf(stderr,
                  "cg: error: the description of %s does not say how clang is to compile C for it. Add, for example: "
                  "def : FrontEndInfo<[\"--target=TRIPLE\", \"-ffreestanding\"], []>;\n",
                  machine->name);
    return false;
}

static bool compile_with(const Clang *clang, const char *const *last, const char *text, CgSource *ir,
                         CgSource *headers) {
    FILE *streams[STREAM_COUNT] = {0};
    bool done = true;
    for (size_t i = 0; done && i < STREAM_COUNT; i++)
        done = (streams[i] = tmpfile()) != NULL;
    done = done && fputs(text, streams[STREAM_TEXT]) >= 0 && fseek(streams[STREAM_TEXT], 0, SEEK_SET) == 0;
    if (!done)
        (void)cg_files_report("cg", "make a temporary file");
    done = done && has_flags(clang->machine) && run_clang(clang, last, streams) && read_back(streams[STREAM_IR], ir) &&
           (!headers || read_back(streams[STREAM_HEADERS], headers));
    for (size_t i = 0; i < STREAM_COUNT && streams[i]; i++)
        (void)fclose(streams[i]);
    return done;
}

bool cg_clang_compile_file(const Clang *clang, const char *path, CgSource *ir, CgSource *headers) {
    // To clang, @NAME means the options in the file NAME.
    char spelled[FILENAME_MAX + sizeof "./"];
    (void)snprintf(spelled, sizeof spelled, "%s%.*s", *path == '@' ? "./" : "", FILENAME_MAX, path);
    const char *const last[] = {
        "-Xclang", "-header-include-file", "-Xclang", "/dev/fd/3", "-Xclang", "-sys-header-deps",
        "-S",      "-emit-llvm",           "-o",      "-",         spelled,   NULL};
    return compile_with(clang, last, "", ir, headers);
}

bool cg_clang_compile_text(const Clang *clang, const char *text, CgSource *ir) {
    static const char *const last[] = {"-S", "-emit-llvm", "-o", "-", "-x", "c", "-", NULL};
    return compile_with(clang, last, text, ir, NULL);
}
