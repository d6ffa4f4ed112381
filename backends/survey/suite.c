#include "backends/survey/suite.h"

#include "backends/survey/probes.h"
#include "driver/clang.h"
#include "machine/tables.h"
#include "tdc/support/memory.h"
#include "tdc/support/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// Each program takes well under a tenth of this on an 8-bit machine.
enum { SUITE_STEP_LIMIT = 20000000 };

// What `send` in programs/suite.h writes: a line number, and a value with its lowest byte first.
enum { RECORD_BYTES = 5 };

typedef enum { RESULT_RIGHT, RESULT_LEFT_OUT, RESULT_FAILED, RESULT_COUNT } SuiteResult;

typedef struct {
    const Target *target;
    const Driver *driver;
    const CgSource *files;
    size_t file_count;
    FILE *out;
    Cg *cg;
    SupportLibrary library;
    uint32_t counts[RESULT_COUNT];
} Suite;

static const char *line_at(const char *text, uint32_t number) {
    while (--number && strchr(text, '\n'))
        text = strchr(text, '\n') + 1;
    return text + strspn(text, " ");
}

// Each line that starts with EXPECT must have sent, once, the number with which it ends.
static bool judge_line(const CgSource *program, uint32_t number, const uint8_t *sent, size_t size, Text *why) {
    const char *line = line_at(program->text, number), *end = line + strcspn(line, "\n"), *comma = end;
    if (strncmp(line, "EXPECT(", strlen("EXPECT(")) != 0)
        return true;
    while (*comma != ',')
        comma--;
    uint32_t right = (uint32_t)strtoul(comma + 1, NULL, 0), value = 0, times = 0;
    for (const uint8_t *record = sent; record + RECORD_BYTES <= sent + size; record += RECORD_BYTES) {
        if (*record != number)
            continue;
        times++;
        for (uint32_t i = RECORD_BYTES; --i > 0;)
            value = value << 8 | record[i];
    }
    if (times == 1 && value == right)
        return true;
    const char *expression = line + strlen("EXPECT(");
    text_format(why, "line %" PRIu32 ": %.*s ", number, (int)(comma - expression), expression);
    if (times == 1)
        text_format(why, "is %#" PRIx32 ", and should be %#" PRIx32, value, right);
    else
        text_format(why, "is reached %" PRIu32 " times, and should be once", times);
    return false;
}

static bool judge_output(const CgSource *program, const uint8_t *sent, size_t size, Text *why) {
    uint32_t number = 1;
    for (const char *end = strchr(program->text, '\n'); end; end = strchr(end + 1, '\n'))
        if (!judge_line(program, number++, sent, size, why))
            return false;
    return true;
}

// Appends the rest of the program's line that starts so. Gives false if there is none.
static bool read_mark(const CgSource *program, const char *mark, Text *words) {
    const char *line = strstr(program->text, mark);
    if (line)
        text_append_bytes(words, line + strlen(mark), strcspn(line + strlen(mark), "\n"));
    return line != NULL;
}

// A program may name, as "// Needs: variadic structs", a topic that a description can declare Unsupported.
static bool is_unsupported(const Suite *suite, const CgSource *program, Text *why) {
    Text topic = {0};
    bool is_left_out =
        read_mark(program, "// Needs: ", &topic) && probes_leave_out(suite->target, text_contents(&topic));
    if (is_left_out)
        text_format(why, "the description has Unsupported<\"%s\">", text_contents(&topic));
    text_free(&topic);
    return is_left_out;
}

// A program may say, as "// May lack: variadic", that a refusal with those words is a machine's right.
static bool is_excused(const Suite *suite, const CgSource *program, const char *error) {
    Text excuse = {0};
    bool excused = read_mark(program, "// May lack: ", &excuse) && strstr(error, text_contents(&excuse));
    text_free(&excuse);
    bool is_tiny = suite->driver->machine->data_address_bits < 13;
    return excused || (is_tiny && (strstr(error, "does not fit in") || strstr(error, "larger than the memory") ||
                                   strstr(error, "stack has overflowed")));
}

static SuiteResult simulate(Suite *suite, const CgSource *program, const CgSource *ir, Text *why) {
    char *sent = NULL;
    size_t size = 0;
    CgOptions options = {.check = true,
                         .output = memory_checked(open_memstream(&sent, &size)),
                         .step_limit = SUITE_STEP_LIMIT,
                         .no_warnings = true,
                         .library = cg_support_library_find,
                         .library_data = &suite->library};
    int status = 0;
    bool finished = cg_run(suite->cg, ir, 1, &options, &status);
    (void)fclose(options.output);
    SuiteResult result = RESULT_FAILED;
    if (!finished) {
        text_append(why, cg_error(suite->cg));
        result = is_excused(suite, program, cg_error(suite->cg)) ? RESULT_LEFT_OUT : RESULT_FAILED;
    } else if (status) {
        text_format(why, "main returns %d, and should return 0", status);
    } else if (judge_output(program, (const uint8_t *)sent, size, why)) {
        result = RESULT_RIGHT;
    }
    free(sent);
    return result;
}

// Gives false if clang failed, which it then would for the rest too.
static bool run_program(Suite *suite, const CgSource *program, const char *text, const char *level) {
    static const char *const words[RESULT_COUNT] = {"ok", "left out", "FAILED"};
    const char *options[] = {level, "-w", "-ffreestanding", "-ffp-contract=off"};
    Clang clang = {
        .machine = suite->driver->machine, .options = options, .option_count = sizeof options / sizeof *options};
    Text name = {0}, why = {0};
    text_format(&name, "%s (as IR)", program->name);
    CgSource ir = {.name = text_contents(&name)};
    bool compiled = cg_clang_compile_text(&clang, text, &ir);
    if (compiled) {
        SuiteResult result =
            is_unsupported(suite, program, &why) ? RESULT_LEFT_OUT : simulate(suite, program, &ir, &why);
        suite->counts[result]++;
        (void)fprintf(suite->out, "%-9s%s %s%s%s\n", words[result], program->name, level, why.length ? ": " : "",
                      text_contents(&why));
        (void)fflush(suite->out);
    }
    free((char *)ir.text);
    text_free(&name);
    text_free(&why);
    return compiled && !suite->library.has_failed;
}

// Any other machine would only call routines for it.
static bool is_for_machine(const Suite *suite, const CgSource *program) {
    bool is_for = !strstr(program->text, "// Only with indivisible instructions.");
    for (uint32_t i = 0; i < suite->target->instructions.count && !is_for; i++)
        is_for = suite->target->instructions.items[i]->is_indivisible;
    return is_for;
}

static bool run_programs(Suite *suite) {
    bool goes_on = true;
    for (const CgSource *file = suite->files; goes_on && file < suite->files + suite->file_count; file++) {
        if (strcmp(strrchr(file->name, '.'), ".c") != 0 || !is_for_machine(suite, file))
            continue;
        char *text =
            memory_checked(cg_support_library_join(suite->files, suite->file_count, (size_t)(file - suite->files)));
        goes_on = run_program(suite, file, text, "-O0") && run_program(suite, file, text, "-O2");
        free(text);
    }
    return goes_on;
}

bool suite_run(const Target *target, const Driver *driver, const CgSource *files, size_t file_count, FILE *out) {
    Suite suite = {.target = target,
                   .driver = driver,
                   .files = files,
                   .file_count = file_count,
                   .out = out,
                   .cg = memory_checked(cg_new(driver->machine))};
    bool finished =
        cg_support_library_start(&suite.library, driver, &(Clang){.machine = driver->machine}) && run_programs(&suite);
    if (finished)
        (void)fprintf(out, "%" PRIu32 " right, %" PRIu32 " wrong, %" PRIu32 " left out\n", suite.counts[RESULT_RIGHT],
                      suite.counts[RESULT_FAILED], suite.counts[RESULT_LEFT_OUT]);
    cg_support_library_free(&suite.library);
    cg_free(suite.cg);
    return finished && !suite.counts[RESULT_FAILED];
}
