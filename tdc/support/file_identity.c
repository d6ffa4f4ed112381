// Resolves a path as far as it exists, and the rest as it would be once its folders were made.
#include "tdc/support/file_identity.h"

#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_LINKS = 40 }; // as many as Linux follows in one path

static char *copy_of(Arena *arena, const char *path) {
    return arena_string(arena, path, strlen(path));
}

static const char *resolve(Arena *arena, const char *path, int *links) {
    static char found[PATH_MAX];
    if (realpath(path, found))
        return copy_of(arena, found);
    const char *parent = dirname(copy_of(arena, path));
    if (strcmp(parent, path) == 0 || strlen(path) >= PATH_MAX)
        return path;
    const char *folder = resolve(arena, parent, links);
    const char *name = basename(copy_of(arena, path));
    if (strcmp(name, ".") == 0)
        return folder;
    if (strcmp(name, "..") == 0)
        return dirname(copy_of(arena, folder));
    const char *place = arena_format(arena, "%s/%s", strcmp(folder, "/") == 0 ? "" : folder, name);
    int length = (int)readlink(place, found, sizeof found);
    if (length <= 0 || ++*links > MOST_LINKS)
        return place;
    return resolve(arena, arena_format(arena, "%s/%.*s", found[0] == '/' ? "" : folder, length, found), links);
}

FileIdentity file_identity(Arena *arena, const char *path) {
    FileIdentity identity = {.place = resolve(arena, path, &(int){0})};
    identity.exists = stat(path, &identity.status) == 0 || stat(identity.place, &identity.status) == 0;
    return identity;
}

bool file_identity_same(const FileIdentity *left, const FileIdentity *right) {
    if (!left->exists || !right->exists)
        return strcmp(left->place, right->place) == 0;
    return (S_ISREG(left->status.st_mode) || S_ISDIR(left->status.st_mode)) &&
           left->status.st_dev == right->status.st_dev && left->status.st_ino == right->status.st_ino;
}
