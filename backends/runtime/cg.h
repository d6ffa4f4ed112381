// The generated compiler as a library: LLVM IR text in, assembly or an error out.
//
//     Cg *cg = cg_new(&riscv64_machine);
//     CgSource source = {"a.ll", text, strlen(text)};
//     const char *assembly = cg_compile(cg, &source, 1, NULL);
//     fputs(assembly ? assembly : cg_error(cg), stdout);
//     cg_free(cg);
//
// There are no globals, so any number of compilers, for any machines, may work at once, each in one thread at a time.
#ifndef CG_H
#define CG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

struct Machine;
typedef struct Cg Cg;

typedef struct {
    const char *name; // for messages
    const char *text; // text[length] must be a NUL
    size_t length;
} CgSource;

// Zero is the default for each.
typedef struct {
    const char *features; // changes to the features that the IR chooses: "+m,-f"
    bool check;           // check each pass, the register allocation and the finished code
    bool only_reached;    // drop what main, constructors and retained symbols do not reach
    bool explain;         // comment on where each instruction came from

    const char *regions; // cg_image, cg_disassemble: in place of the description's: "rom:0:32K:code+constants,..."

    FILE *output;        // cg_run: the program's standard output; NULL is our own
    uint64_t step_limit; // cg_run: the most instructions to execute; 0 is a thousand million

    FILE *log;               // where the rest report; NULL is standard error
    bool trace;              // cg_run: each instruction, with what it changed
    bool summary;            // cg_run: instructions executed and their cost, by function
    const char *print_after; // the pass after which to show each function, or "all"
    bool remarks;            // where each stack array is kept, and why
    bool time_passes;

    bool no_warnings; // do not tell `log` what the IR asks for and does not get

    // Is asked for each name that the program reaches and does not define. It may give IR that defines the name, which
    // must last until the call returns, or else a source with no text. The program's own definitions come before a
    // library's. It is also asked for the names of internal and weak definitions, to learn whether it has others.
    CgSource (*library)(void *library_data, const char *name);
    void *library_data;
    const char *const *wanted; // names to take from the library even if nothing reaches them; ends with NULL

    // cg_image: is asked for each file that `.include` or `.incbin` names in the file `from`, which is NULL for
    // compiled code. It gives a source that lasts until the call returns, or else one with no text.
    CgSource (*include)(void *include_data, const char *name, const char *from);
    void *include_data;

    const char *devices; // cg_load, cg_image: besides the description's: "console:0xff00,exit:0xff02,ram:0x8000:4K"
    FILE *input;         // cg_run, cg_load: what consoles read; NULL is no input
    // Whether a character can be read without waiting. NULL suits a file, or a program that may wait for each.
    bool (*input_is_ready)(FILE *input);

    // Compile functions on up to so many threads, and no more than 64. Results and messages are as from one, and every
    // function of yours is called on your own thread.
    unsigned jobs;
} CgOptions;

// NULL if there is no memory.
Cg *cg_new(const struct Machine *machine);
void cg_free(Cg *cg);

// Links the sources by name, and compiles them to one assembly file. The text ends with a NUL, and lasts until `cg` is
// used again. Gives NULL after an error. `options` may be NULL.
const char *cg_compile(Cg *cg, const CgSource *sources, size_t source_count, const CgOptions *options);

// Compiles what main reaches, and runs it on the simulator. Gives false after an error or a fault, and otherwise sets
// `status` to the program's exit status, from 0 to 255.
bool cg_run(Cg *cg, const CgSource *sources, size_t source_count, const CgOptions *options, int *status);

// These last until `cg` is used again.
typedef struct {
    const char *bytes;
    size_t length;
    const char *map;   // the regions, sections and symbols, as text
    const char *usage; // how full each region is, as text
} CgImage;

// Compiles, assembles and links. A source whose name ends with .s is assembly, and one with .S is assembly that has
// been through the C preprocessor. The ending of `name` chooses the format: .bin, .hex, .mem or .elf. Gives false after
// an error.
bool cg_image(Cg *cg, const CgSource *sources, size_t source_count, const CgOptions *options, const char *name,
              CgImage *image);

// Lists the instructions of an image, whose format is told by its name. The result is as that of cg_compile.
const char *cg_disassemble(Cg *cg, const CgSource *image, const CgOptions *options);

// Calls `take` with each name that the IR defines for other files: what a library's index needs. Gives false after an
// error.
bool cg_list_definitions(Cg *cg, const CgSource *source, void (*take)(void *data, const char *name, bool is_weak),
                         void *data);

// Zero is the default for each.
typedef struct {
    uint32_t part, part_count; // which of how many programs, from 1
    uint64_t seed;             // for other operands and values
    bool quiet;                // the program prints only what fails
    const char *skipped;       // instructions and variants to leave out: "DIV,LW.indexed"
} CgHardwareTest;

// Gives the assembly of a `main` that tests a processor against the description, as cg_compile gives that of a program.
// It fits the `regions` of the options, and their `log` is told what it cannot test. `test` may be NULL.
const char *cg_hardware_test(Cg *cg, const CgHardwareTest *test, const CgOptions *options);

// ---- Running an image ----
//
// Addresses here are those of the image, as its map shows them: they count bytes, and each memory space starts at its
// ImageOffset.

typedef struct CgProcessor CgProcessor;

// Whether its name ends as that of an image, or it is an ELF file.
bool cg_is_image(const CgSource *source);

// Puts an image in the memory of a simulated processor, and resets that. The image may be one that cg_image has just
// made. The processor lasts until `cg` is used again, other than by cg_error. The options for cg_run serve here too.
// Gives NULL after an error.
CgProcessor *cg_load(Cg *cg, const CgSource *image, const CgOptions *options);

typedef enum {
    CG_RUNNING,
    CG_WAITING, // it sleeps or jumps to itself, and will go on so until it is interrupted
    CG_EXITED,  // cg_processor_finish gives the status
    CG_FAULTED, // cg_error says why. It stands at the instruction, and can still be looked at.
} CgState;

// Takes `count` steps, or fewer if it stops running. A step is an instruction, with the entry to any interrupt that
// follows it; or the entry to one that was raised since; or a sleep until a timer strikes.
CgState cg_processor_step(CgProcessor *processor, uint64_t count);

// Runs to the end, as cg_run does.
bool cg_processor_finish(CgProcessor *processor, int *status);

uint64_t cg_processor_cycles(const CgProcessor *processor);

// Sets or clears a bit of the description's Pending register. False if it has no such bit.
bool cg_processor_interrupt(CgProcessor *processor, unsigned line, bool is_raised);

// The program counter.
uint64_t cg_processor_address(const CgProcessor *processor);
void cg_processor_jump(CgProcessor *processor, uint64_t address);

// Registers, and their parts, are numbered from 0. Past the last, the name is NULL.
const char *cg_processor_register_name(const CgProcessor *processor, int number);
unsigned cg_processor_register_bits(const CgProcessor *processor, int number);
int cg_processor_find_register(const CgProcessor *processor, const char *name); // -1 if there is none

// False if there is no such register of up to 64 bits. A read is also false if any bit is poison, which it gives as 0.
bool cg_processor_read_register(const CgProcessor *processor, int number, uint64_t *value);
bool cg_processor_write_register(CgProcessor *processor, int number, uint64_t value);

// No device acts on these, and ROM can be written. They stop with false at a byte where there is nothing.
bool cg_processor_read_memory(CgProcessor *processor, uint64_t address, void *bytes, size_t size);
bool cg_processor_write_memory(CgProcessor *processor, uint64_t address, const void *bytes, size_t size);

// Only an ELF file has symbols.
bool cg_processor_find_symbol(const CgProcessor *processor, const char *name, uint64_t *address);

// It is given each load and store that starts in its range, as an offset and a size of 1 to 8 bytes. With no `load`, a
// load gives what was last stored. The two may use any function here, except those that run or attach.
typedef struct {
    uint64_t address, size;
    uint64_t (*load)(void *data, uint64_t offset, uint32_t size);
    void (*store)(void *data, uint64_t offset, uint32_t size, uint64_t value);
    void *data;
} CgDevice;

// The device takes the place of whatever is there. False if its range is empty or goes past the last address.
bool cg_processor_attach(CgProcessor *processor, const CgDevice *device);

// The watcher is told of each load and store once it is made. NULL ends that.
typedef void CgWatcher(void *data, uint64_t address, uint32_t size, bool is_store);
void cg_processor_watch(CgProcessor *processor, CgWatcher *watcher, void *data);

// ---- Debugging ----

// The other end of a session. Each function is given `data`.
typedef struct {
    void *data;
    int (*receive)(void *data); // waits for the next byte; EOF ends the session
    void (*send)(void *data, const char *bytes, size_t length);
    // Is asked now and then while the program runs, and must not wait: whether gdb has sent a byte, or the user wants
    // a stop.
    bool (*has_news)(void *data);

    // For the prompt: the text of a source file, which must last until the next call, or else NULL.
    const char *(*read_source)(void *data, const char *path);
    bool echoes; // the prompt sends each command back, as a terminal would show it
} CgDebugLink;

// These hold a session: in gdb's remote protocol, or with the commands of `--debug`. They give CG_RUNNING if gdb has
// detached, CG_WAITING if the session has ended with the program stopped, and otherwise what that has come to.
// Meanwhile they take the watcher's place.
CgState cg_processor_serve_gdb(CgProcessor *processor, const CgDebugLink *link);
CgState cg_processor_prompt(CgProcessor *processor, const CgDebugLink *link);

// ---- Errors ----

// Whether the machine has the features, and the compiler the pass, that `options` names, and its regions and devices
// are sound.
bool cg_check_options(Cg *cg, const CgOptions *options);

// Why the last call failed: "FILE:LINE: error: ...", with no line break at the end.
const char *cg_error(const Cg *cg);

#ifdef __cplusplus
}
#endif

#endif
