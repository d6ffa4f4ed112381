// The command line of the generated compiler. It reads files, calls the library and writes the result.
#include "cg.h"
#include "machine.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum { EXIT_BAD_INPUT = 1, EXIT_BAD_USAGE = 2 };

static const char usage[] =
    "usage: cg [OPTION]... FILE.ll...\n"
    "Links LLVM IR text files and compiles them to assembly. A file named - is standard input or output.\n"
    "\n"
    "  -o FILE             write to FILE instead of standard output\n"
    "  --features=LIST     turn features of the machine on or off: +name,-name\n"
    "  --only-reached      keep only what main, constructors and retained symbols reach\n"
    "  --check             prove each register allocation right\n"
    "  -w                  give no warnings\n"
    "\n"
    "  --image             also assemble FILE.s, link, and write -o NAME.bin, .hex, .mem ($readmemh) or .elf\n"
    "  --regions=LIST      the memory to fill, such as rom:0:32K:code+constants,ram:0x8000:8K:data+zeroed\n"
    "  --map=FILE          write the addresses of the image's sections and symbols\n"
    "  --disassemble       list the instructions of an image\n"
    "\n"
    "  --run               run main on the simulator, and exit with its result\n"
    "  --trace             run, and show each instruction with what it changed\n"
    "  --summary           run, and show the instructions executed and their cost by function\n"
    "  --step-limit=COUNT  stop a run after COUNT instructions (default 1000000000)\n"
    "\n"
    "  --explain           mark each instruction with the rule that chose it\n"
    "  --remarks           say whether each stack array is kept in registers, and why\n"
    "  --print-after=PASS  show each function after a pass, such as read, lower, select or finish, or after all\n"
    "  --time-passes       show the time that each pass takes\n"
    "  --help              show this text\n"
    "\n"
    "Exit status: 0 success, 1 the input is wrong, 2 the command line is wrong.\n";

typedef struct {
    CgOptions options;
    const char *output, *map, *step_limit;
    bool help, run, image, disassemble;
    CgSource *sources;
    size_t source_count;
} Command;

typedef struct {
    const char *name;
    bool *flag;
    const char **value;
} Option;

static bool complain(const char *problem, const char *word) {
    (void)fprintf(stderr, "cg: error: %s%s\nTry cg --help.\n", problem, word);
    return false;
}

// Takes the option at `**words`, and the next word too if that is its value.
static bool parse_option(Command *command, char ***words) {
    const Option options[] = {
        {"-o", NULL, &command->output},
        {"--features", NULL, &command->options.features},
        {"--only-reached", &command->options.only_reached, NULL},
        {"--check", &command->options.check, NULL},
        {"-w", &command->options.no_warnings, NULL},
        {"--image", &command->image, NULL},
        {"--regions", NULL, &command->options.regions},
        {"--map", NULL, &command->map},
        {"--disassemble", &command->disassemble, NULL},
        {"--run", &command->run, NULL},
        {"--trace", &command->options.trace, NULL},
        {"--summary", &command->options.summary, NULL},
        {"--step-limit", NULL, &command->step_limit},
        {"--explain", &command->options.explain, NULL},
        {"--remarks", &command->options.remarks, NULL},
        {"--print-after", NULL, &command->options.print_after},
        {"--time-passes", &command->options.time_passes, NULL},
        {"--help", &command->help, NULL},
        {"-h", &command->help, NULL},
    };
    const char *word = **words;
    size_t length = strcspn(word, "=");
    for (const Option *option = options; option < options + sizeof options / sizeof *options; option++) {
        if (strlen(option->name) != length || strncmp(option->name, word, length) != 0)
            continue;
        if (option->flag) {
            *option->flag = true;
            return !word[length] || complain("no value can follow ", option->name);
        }
        *option->value = word[length] ? word + length + 1 : *++*words;
        return *option->value || complain("a value must follow ", option->name);
    }
    return complain("unknown option ", word);
}

static bool parse_count(const char *word, uint64_t *count) {
    char *end = NULL;
    *count = strtoull(word, &end, 10);
    return (*word >= '1' && *word <= '9' && !*end) || complain("not a positive count: ", word);
}

static bool check_image_options(const Command *command) {
    if (command->run + command->image + command->disassemble > 1)
        return complain("choose one of --run, --image and --disassemble", "");
    if (command->image && !command->output)
        return complain("an image needs a name, which gives its format: ", "-o NAME.bin, .hex, .mem or .elf");
    if (!command->image && (command->map || (command->options.regions && !command->disassemble)))
        return complain("without --image there is no use for ", command->map ? "--map" : "--regions");
    return !command->disassemble || command->source_count <= 1 || complain("--disassemble reads one image", "");
}

static bool parse_command(Command *command, char **words) {
    for (; *words; words++) {
        if ((*words)[0] != '-' || !(*words)[1])
            command->sources[command->source_count++].name = *words;
        else if (!parse_option(command, &words))
            return false;
    }
    command->run |= command->options.trace || command->options.summary;
    if (command->run && command->output)
        return complain("a run writes no assembly, so it cannot have ", "-o");
    if (!check_image_options(command))
        return false;
    if (command->step_limit && !parse_count(command->step_limit, &command->options.step_limit))
        return false;
    return command->help || command->source_count || complain("no input file", "");
}

// A file that exists, or else a name in a folder that does. Any path to one file gives the same.
typedef struct {
    bool is_replaceable; // a device or a pipe is not
    struct stat status;
    const char *name;
} FilePlace;

static FilePlace place_of(const char *path) {
    FilePlace place = {.name = ""};
    if (stat(path, &place.status) == 0) {
        place.is_replaceable = S_ISREG(place.status.st_mode);
        return place;
    }
    const char *slash = strrchr(path, '/');
    place.name = slash ? slash + 1 : path;
    char folder[FILENAME_MAX];
    (void)snprintf(folder, sizeof folder, "%.*s.", (int)(place.name - path), path);
    place.is_replaceable = stat(folder, &place.status) == 0;
    return place;
}

static bool same_file(const char *left_path, const char *right_path) {
    FilePlace left = place_of(left_path), right = place_of(right_path);
    return left.is_replaceable && right.is_replaceable && left.status.st_dev == right.status.st_dev &&
           left.status.st_ino == right.status.st_ino && strcmp(left.name, right.name) == 0;
}

static bool is_standard(const char *path) {
    return !path || strcmp(path, "-") == 0;
}

// Where an output is written until it is whole.
typedef struct {
    char path[FILENAME_MAX + sizeof ".partial"];
} PartialFile;

static PartialFile partial_file(const char *path) {
    PartialFile partial;
    (void)snprintf(partial.path, sizeof partial.path, "%.*s.partial", FILENAME_MAX, path);
    return partial;
}

static bool spares(const char *option, const char *output, const char *role, const char *other) {
    if (is_standard(output))
        return true;
    PartialFile partial = partial_file(output);
    const char *clash = same_file(output, other) ? output : same_file(partial.path, other) ? partial.path : NULL;
    if (clash)
        (void)fprintf(stderr, "cg: error: %s would write over '%s', which is the %s '%s'\n", option, clash, role,
                      other);
    return !clash;
}

static bool check_outputs(const Command *command) {
    for (size_t i = 0; i < command->source_count; i++) {
        const char *input = is_standard(command->sources[i].name) ? "/dev/stdin" : command->sources[i].name;
        if (!spares("-o", command->output, "input", input) || !spares("--map", command->map, "input", input))
            return false;
    }
    return is_standard(command->map) || (spares("-o", command->output, "map", command->map) &&
                                         spares("--map", command->map, "image", command->output));
}

static bool report_file(const char *path, const char *verb) {
    (void)fprintf(stderr, "%s: error: cannot %s: %s\n", path, verb, strerror(errno));
    return false;
}

// An endless stream is cut off once it is long enough for the library to refuse it.
static bool read_stream(CgSource *source, FILE *stream) {
    for (size_t capacity = (1 << 16) + 1;; capacity *= 2) {
        char *text = realloc((char *)source->text, capacity + 1);
        if (!text)
            return false;
        source->text = text;
        source->length += fread(text + source->length, 1, capacity - source->length, stream);
        text[source->length] = '\0';
        if (feof(stream) || ferror(stream) || source->length > 1U << 30)
            return !ferror(stream);
    }
}

static bool read_source(CgSource *source) {
    bool standard = is_standard(source->name);
    FILE *stream = standard ? stdin : fopen(source->name, "rb");
    if (standard)
        source->name = "<stdin>";
    bool done = (stream && read_stream(source, stream)) || report_file(source->name, "read");
    if (stream && !standard)
        (void)fclose(stream);
    return done;
}

static bool write_and_close(FILE *stream, const char *bytes, size_t length) {
    if (!stream)
        return false;
    bool written = fwrite(bytes, 1, length, stream) == length;
    return fclose(stream) == 0 && written;
}

// The text goes to a file beside the output, which then takes its place: a full disk or a kill leaves the old one.
static bool write_output(const char *path, const char *bytes, size_t length) {
    if (is_standard(path))
        return write_and_close(stdout, bytes, length) || report_file("<stdout>", "write");
    if (strncmp(path, "/dev/", strlen("/dev/")) == 0)
        return write_and_close(fopen(path, "wb"), bytes, length) || report_file(path, "write");

    PartialFile partial = partial_file(path);
    bool done = (write_and_close(fopen(partial.path, "wb"), bytes, length) && rename(partial.path, path) == 0) ||
                report_file(path, "write");
    if (!done)
        (void)remove(partial.path);
    return done;
}

static bool write_text(const char *path, const char *text) {
    return write_output(path, text, strlen(text));
}

static int report_error(const Cg *cg, int status) {
    (void)fprintf(stderr, "%s\n", cg_error(cg));
    return status;
}

static int run(Cg *cg, const Command *command) {
    int status = 0;
    bool finished = cg_run(cg, command->sources, command->source_count, &command->options, &status);
    bool flushed = fflush(stdout) == 0 || report_file("<stdout>", "write");
    if (!finished)
        return report_error(cg, EXIT_BAD_INPUT);
    return flushed ? status : EXIT_BAD_INPUT;
}

// Whoever may read the file may also run it.
static bool make_executable(const char *path) {
    struct stat status;
    return (stat(path, &status) == 0 && chmod(path, status.st_mode | (status.st_mode & 0444U) >> 2) == 0) ||
           report_file(path, "set the mode of");
}

// The map goes first, so that a build never finds a new image beside an old map.
static int make_image(Cg *cg, const Command *command) {
    CgImage image;
    if (!cg_image(cg, command->sources, command->source_count, &command->options, command->output, &image))
        return report_error(cg, EXIT_BAD_INPUT);
    bool written = (!command->map || write_text(command->map, image.map)) &&
                   write_output(command->output, image.bytes, image.length) &&
                   (strcasecmp(strrchr(command->output, '.'), ".elf") != 0 || make_executable(command->output));
    return written ? EXIT_SUCCESS : EXIT_BAD_INPUT;
}

static int obey(Cg *cg, Command *command, char **words) {
    if (!parse_command(command, words))
        return EXIT_BAD_USAGE;
    if (command->help)
        return write_text("-", usage) ? EXIT_SUCCESS : EXIT_BAD_INPUT;
    if (!check_outputs(command))
        return EXIT_BAD_USAGE;
    if (!cg_check_options(cg, &command->options))
        return report_error(cg, EXIT_BAD_USAGE);
    for (size_t i = 0; i < command->source_count; i++)
        if (!read_source(&command->sources[i]))
            return EXIT_BAD_INPUT;
    if (command->run)
        return run(cg, command);
    if (command->image)
        return make_image(cg, command);

    const char *assembly = command->disassemble
                               ? cg_disassemble(cg, command->sources, &command->options)
                               : cg_compile(cg, command->sources, command->source_count, &command->options);
    if (!assembly)
        return report_error(cg, EXIT_BAD_INPUT);
    return write_text(command->output, assembly) ? EXIT_SUCCESS : EXIT_BAD_INPUT;
}

int main(int argc, char **argv) {
    Cg *cg = cg_new(&CG_MACHINE);
    Command command = {.sources = calloc((size_t)argc, sizeof(CgSource))};
    int status = EXIT_BAD_INPUT;
    if (cg && command.sources)
        status = obey(cg, &command, argv + 1);
    else
        perror("cg");
    for (size_t i = 0; i < command.source_count; i++)
        free((char *)command.sources[i].text);
    free(command.sources);
    cg_free(cg);
    return status;
}
