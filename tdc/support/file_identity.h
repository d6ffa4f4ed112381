// Tells whether two paths lead to one file, through links, hard links and `..`, even if that file is yet to be made.
#pragma once

#include "tdc/support/arena.h"

#include <stdbool.h>
#include <sys/stat.h>

typedef struct {
    const char *place; // an absolute path with no link in it
    bool exists;
    struct stat status;
} FileIdentity;

FileIdentity file_identity(Arena *arena, const char *path);
// A device or a pipe is the same as nothing, since writing to it replaces nothing.
bool file_identity_same(const FileIdentity *left, const FileIdentity *right);
