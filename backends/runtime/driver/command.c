#include "driver/command.h"

#include "driver/folders.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

const char cg_command_usage[] =
    "usage: cg [OPTION]... FILE...\n"
    "Links files of LLVM IR text or of C, and compiles them to assembly. A file named - is standard input or output.\n"
    "\n"
    "  -o FILE             write to FILE instead of standard output\n"
    "  -d FILE             write a depfile for Make or Ninja; needs -o\n"
    "  --features=LIST     turn features of the machine on or off: +name,-name\n"
    "  --only-reached      keep only what main, constructors and retained symbols reach\n"
    "  --check             check each pass, the register allocation and the finished code\n"
    "  --jobs=COUNT        compile functions on COUNT threads; the output is the same\n"
    "  -w                  give no warnings\n"
    "\n"
    "  FILE.c              goes through clang; a run or an image then gets the routines that it needs\n"
    "  -O -g -I -D -U -std -f -m -W   options that begin so are passed on to clang\n"
    "  --clang=PROGRAM     run this clang (default: $CG_CLANG, or else clang)\n"
    "  --show-commands     show each command that is run\n"
    "\n"
    "  --library=FOLDER    take headers, and what the program reaches, from a library\n"
    "  -u NAME             take NAME from a library even if nothing reaches it\n"
    "  --make-library      make the library -o FOLDER of the files, which may include headers and folders of them\n"
    "  --make-newlib       make the library -o FOLDER of newlib: Debian's newlib-source, or the sources that are "
    "named\n"
    "  --small             with --make-newlib: for a chip with little memory\n"
    "\n"
    "  --image             also assemble FILE.s, link, and write -o NAME.bin, .hex, .mem ($readmemh) or .elf\n"
    "  FILE.S              is assembly that goes through the C preprocessor first; -I also serves .include\n"
    "  --regions=LIST      the memory to fill, such as rom:0:32K:code+constants,ram:0x8000:8K:data+zeroed\n"
    "  --map=FILE          write the addresses of the image's sections and symbols\n"
    "  --print-memory-usage  show how full each region is\n"
    "  --disassemble       list the instructions of an image\n"
    "\n"
    "  --run               run main on the simulator, and exit with its result; with an image, with assembly\n"
    "                      or with --image, run the image from reset\n"
    "  --devices=LIST      more devices for an image, such as console:0xff00,exit:0xff02,log:0x4000:256\n"
    "  --trace             run, and show each instruction with what it changed\n"
    "  --summary           run, and show the instructions executed and their cost by function\n"
    "  --debug             stop an image at reset, and take commands such as break, step and print\n"
    "  --gdb=PORT          the same for gdb, on a port of 127.0.0.1, or with - on standard input and output\n"
    "  --step-limit=COUNT  stop a run after COUNT instructions (default 1000000000)\n"
    "\n"
    "  --write-hardware-test  write a main that tests a processor against the description; with start-up code\n"
    "                      and -o NAME.hex, or another image's ending, link it too\n"
    "  --part=K/N          write the Kth of N programs, for a small memory; --regions says how small\n"
    "  --seed=NUMBER       test other operands and values\n"
    "  --skip=LIST         leave these instructions out of the test\n"
    "  --quiet             make the test print only what fails\n"
    "\n"
    "  --explain           mark each instruction with the rule that chose it\n"
    "  --remarks           say whether each stack array is kept in registers, and why\n"
    "  --print-after=PASS  show each function after a pass, such as read, lower, select or finish, or after all\n"
    "  --time-passes       show the time that each pass takes\n"
    "  --help              show this text\n"
    "\n"
    "Exit status: 0 success, 1 the input is wrong, 2 the command line is wrong.\n";

typedef struct {
    const char *name;
    bool *flag;
    const char **value;
} Option;

static bool complain(const char *problem, const char *word) {
    (void)fprintf(stderr, "cg: error: %s%s\nTry cg --help.\n", problem, word);
    return false;
}

// Where the next value goes, of an option that may be repeated.
static const char **end_of_list(const char **list) {
    while (*list)
        list++;
    return list;
}

// Takes the option at `**words`, and the next word too if that is its value.
static bool parse_option(Command *command, char ***words) {
    const Option options[] = {
        {"-o", NULL, &command->output},
        {"-d", NULL, &command->depfile},
        {"--features", NULL, &command->options.features},
        {"--only-reached", &command->options.only_reached, NULL},
        {"--check", &command->options.check, NULL},
        {"--jobs", NULL, &command->jobs},
        {"-w", &command->options.no_warnings, NULL},
        {"--clang", NULL, &command->clang.program},
        {"--show-commands", &command->clang.shows_commands, NULL},
        {"--library", NULL, end_of_list(command->libraries)},
        {"-u", NULL, end_of_list(command->wanted)},
        {"--make-library", &command->make_library, NULL},
        {"--make-newlib", &command->make_newlib, NULL},
        {"--small", &command->small, NULL},
        {"--image", &command->image, NULL},
        {"--regions", NULL, &command->options.regions},
        {"--map", NULL, &command->map},
        {"--print-memory-usage", &command->shows_usage, NULL},
        {"--disassemble", &command->disassemble, NULL},
        {"--run", &command->run, NULL},
        {"--devices", NULL, &command->options.devices},
        {"--trace", &command->options.trace, NULL},
        {"--summary", &command->options.summary, NULL},
        {"--debug", &command->debug, NULL},
        {"--gdb", NULL, &command->gdb},
        {"--step-limit", NULL, &command->step_limit},
        {"--write-hardware-test", &command->writes_test, NULL},
        {"--part", NULL, &command->part},
        {"--seed", NULL, &command->seed},
        {"--skip", NULL, &command->test.skipped},
        {"--quiet", &command->test.quiet, NULL},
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

static bool is_for_clang(const char *word) {
    return strchr("OgIDUfmW", word[1]) || strncmp(word, "-std=", strlen("-std=")) == 0;
}

static bool pass_to_clang(Clang *clang, char ***words) {
    const char *word = clang->options[clang->option_count++] = **words;
    if (!strchr("IDU", word[1]) || word[2])
        return true;
    return (clang->options[clang->option_count++] = *++*words) || complain("a value must follow ", word);
}

bool cg_command_is_c(const char *path) {
    const char *ending = strrchr(path, '.');
    return ending && strcmp(ending, ".c") == 0;
}

bool cg_command_preprocesses(const Command *command, const char *path) {
    return (command->image || command->run) && cg_path_ends_with(path, ".S");
}

// Plain assembly has a use for -I alone.
static bool check_clang_options(const Command *command) {
    bool runs_clang = command->has_c, assembles = false;
    for (size_t i = 0; i < command->source_count; i++) {
        runs_clang |= cg_command_preprocesses(command, command->sources[i].name);
        assembles |= cg_path_ends_with(command->sources[i].name, ".s");
    }
    for (size_t i = 0; i < command->clang.option_count && !runs_clang; i++) {
        const char *option = command->clang.options[i];
        if (!assembles || option[1] != 'I')
            return complain("with no C file there is no use for ", option);
        i += !option[2];
    }
    return true;
}

static bool has_assembly(const Command *command) {
    for (size_t i = 0; i < command->source_count; i++) {
        const char *name = command->sources[i].name;
        if (cg_path_ends_with(name, ".s") || cg_path_ends_with(name, ".S"))
            return true;
    }
    return false;
}

static bool parse_count(const char *word, uint64_t *count) {
    char *end = NULL;
    *count = strtoull(word, &end, 10);
    return (*word >= '1' && *word <= '9' && !*end) || complain("not a positive count: ", word);
}

static bool parse_counts(Command *command) {
    uint64_t jobs = 1;
    if (command->jobs && !parse_count(command->jobs, &jobs))
        return false;
    command->options.jobs = jobs < UINT_MAX ? (unsigned)jobs : UINT_MAX;
    return !command->step_limit || parse_count(command->step_limit, &command->options.step_limit);
}

static bool check_debugger_options(Command *command) {
    if (!command->gdb)
        return true;
    if (command->debug)
        return complain("choose one of --debug and --gdb", "");
    if (strcmp(command->gdb, "-") == 0) {
        command->gdb_port = GDB_ON_STANDARD_STREAMS;
        return !command->shows_usage ||
               complain("gdb needs standard output for itself, so there can be no ", "--print-memory-usage");
    }
    char *end = NULL;
    unsigned long port = strtoul(command->gdb, &end, 10);
    command->gdb_port = (uint16_t)port;
    return (*command->gdb >= '0' && *command->gdb <= '9' && !*end && port <= UINT16_MAX) ||
           complain("--gdb takes a port from 0 to 65535, or -, and not ", command->gdb);
}

static bool check_image_options(const Command *command) {
    if (command->disassemble && (command->run || command->image))
        return complain("--disassemble cannot go with ", command->run ? "--run" : "--image");
    if (command->run && command->map && strcmp(command->map, "-") == 0)
        return complain("a run needs standard output for itself, so it cannot have ", "--map=-");
    if (command->options.devices && !command->run && !(command->image && *command->libraries))
        return complain("without --run there is no use for ", "--devices");
    if (command->image && !command->output && !command->run)
        return complain("an image needs a name, which gives its format: ", "-o NAME.bin, .hex, .mem or .elf");
    if (!command->image &&
        (command->map || (command->options.regions && !command->disassemble && !command->run && !command->writes_test)))
        return complain("without --image there is no use for ", command->map ? "--map" : "--regions");
    if (!command->image && command->shows_usage)
        return complain("without --image there is no use for ", "--print-memory-usage");
    return !command->disassemble || command->source_count <= 1 || complain("--disassemble reads one image", "");
}

static bool check_library_options(const Command *command) {
    bool makes = command->make_library || command->make_newlib;
    if (makes &&
        command->make_library + command->make_newlib + command->run + command->image + command->disassemble > 1)
        return complain("a command that makes a library does nothing else", "");
    if (makes && (!command->output || !*command->output || strcmp(command->output, "-") == 0))
        return complain("a library needs a name: ", "-o FOLDER");
    if (makes && command->depfile)
        return complain("a command that makes a library has no use for ", "-d");
    if (makes && command->options.features)
        return complain("a library is IR, so clang's options choose its features, and not ", "--features");
    if (command->make_newlib && command->source_count > 1)
        return complain("--make-newlib takes one archive or folder of sources", "");
    if (command->small && !command->make_newlib)
        return complain("without --make-newlib there is no use for ", "--small");
    if (*command->libraries && (command->make_newlib || command->disassemble))
        return complain("this command has no use for ", "--library");
    return !*command->wanted || (*command->libraries && !makes) ||
           complain("only a program that is linked with a --library has a use for ", "-u");
}

static bool parse_part(const char *word, CgHardwareTest *test) {
    char *slash = NULL, *end = NULL;
    unsigned long long part = strtoull(word, &slash, 10), count = *slash == '/' ? strtoull(slash + 1, &end, 10) : 0;
    test->part = (uint32_t)part;
    test->part_count = (uint32_t)count;
    return (strspn(word, "0123456789/") == strlen(word) && part && part <= count && count <= UINT32_MAX && !*end) ||
           complain("--part takes a part and a count, such as 2/3, and not ", word);
}

// The name of the output, or a run, says that the test is to be linked.
static bool check_test_options(Command *command) {
    const char *option = command->part           ? "--part"
                         : command->seed         ? "--seed"
                         : command->test.skipped ? "--skip"
                         : command->test.quiet   ? "--quiet"
                                                 : NULL;
    if (!command->writes_test)
        return !option || complain("without --write-hardware-test there is no use for ", option);
    if (command->disassemble || command->make_library || command->make_newlib)
        return complain("this command has no use for ", "--write-hardware-test");
    command->image |= command->run || (command->output && cg_is_image(&(CgSource){command->output, "", 0}));
    if (command->image && !command->source_count && !*command->libraries && !command->help)
        return complain("an image of the hardware test needs a file of start-up code that has ", "putchar");
    if (!command->image && (command->source_count || *command->libraries))
        return complain("only an image of the hardware test is linked with other files: ",
                        "-o NAME.bin, .hex, .mem or .elf");
    return (!command->part || parse_part(command->part, &command->test)) &&
           (!command->seed || strcmp(command->seed, "0") == 0 || parse_count(command->seed, &command->test.seed));
}

bool cg_command_parse(Command *command, char **words) {
    for (; *words; words++) {
        bool is_file = (*words)[0] != '-' || !(*words)[1];
        command->has_c |= is_file && cg_command_is_c(*words);
        if (is_file)
            command->sources[command->source_count++].name = *words;
        else if (!(is_for_clang(*words) ? pass_to_clang(&command->clang, &words) : parse_option(command, &words)))
            return false;
    }
    command->has_c |= command->make_newlib;
    command->run |= command->options.trace || command->options.summary || command->debug || command->gdb;
    if (!check_test_options(command) || !check_clang_options(command))
        return false;
    if (command->options.no_warnings)
        command->clang.options[command->clang.option_count++] = "-w";
    if (command->depfile && (!command->output || strcmp(command->output, "-") == 0))
        return complain("a depfile names its target, so -d needs ", "-o FILE");
    command->image |= command->run && has_assembly(command);
    if (command->run && command->output && !command->image)
        return complain("a run writes no assembly, so it cannot have ", "-o");
    if (!check_library_options(command) || !check_image_options(command) || !check_debugger_options(command))
        return false;
    if (!parse_counts(command))
        return false;
    return command->help || command->source_count || command->make_newlib || command->writes_test ||
           complain("no input file", "");
}
