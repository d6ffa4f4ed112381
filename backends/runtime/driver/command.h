// What the command line asks for.
#ifndef CG_DRIVER_COMMAND_H
#define CG_DRIVER_COMMAND_H

#include "driver/clang.h"

typedef struct {
    CgOptions options;
    Clang clang;
    const char *output, *map, *step_limit;
    bool help, run, image, disassemble, has_c;
    CgSource *sources; // only their names, until they are read
    size_t source_count;
} Command;

extern const char cg_command_usage[];

// `sources` and `clang.options` must have room for all the words. Gives false after a message.
bool cg_command_parse(Command *command, char **words);

bool cg_command_is_c(const char *path);

#endif
