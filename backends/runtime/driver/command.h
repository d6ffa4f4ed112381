// What the command line asks for.
#ifndef CG_DRIVER_COMMAND_H
#define CG_DRIVER_COMMAND_H

#include "driver/clang.h"

enum { STATUS_BAD_INPUT = 1, STATUS_BAD_USAGE = 2 };
enum { GDB_ON_STANDARD_STREAMS = -1 };

typedef struct {
    CgOptions options;
    Clang clang;
    const char *output, *map, *depfile, *step_limit, *jobs, *gdb;
    bool help, run, image, disassemble, has_c, shows_usage;
    bool debug;
    int gdb_port;
    CgSource *sources; // only their names, until they are read
    size_t source_count;
    const char **libraries, **wanted; // each ends with NULL
    bool make_library, make_newlib, small;
    bool writes_test;
    const char *part, *seed;
    CgHardwareTest test;
} Command;

extern const char cg_command_usage[];

// `sources`, `clang.options` and the other lists must have room for all the words. Gives false after a message.
bool cg_command_parse(Command *command, char **words);

bool cg_command_is_c(const char *path);
// Whether it is assembly that goes through the C preprocessor.
bool cg_command_preprocesses(const Command *command, const char *path);

#endif
