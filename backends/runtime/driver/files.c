#include "driver/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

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

bool cg_files_is_standard(const char *path) {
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

bool cg_files_spare(const char *option, const char *output, const char *role, const char *other) {
    if (cg_files_is_standard(output))
        return true;
    PartialFile partial = partial_file(output);
    const char *clash = same_file(output, other) ? output : same_file(partial.path, other) ? partial.path : NULL;
    if (clash)
        (void)fprintf(stderr, "cg: error: %s would write over '%s', which is the %s '%s'\n", option, clash, role,
                      other);
    return !clash;
}

bool cg_files_report(const char *path, const char *verb) {
    (void)fprintf(stderr, "%s: error: cannot %s: %s\n", path, verb, strerror(errno));
    return false;
}

// An endless stream is cut off once it is long enough for the library to refuse it.
bool cg_files_read_stream(CgSource *source, FILE *stream) {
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

bool cg_files_read(CgSource *source) {
    bool standard = cg_files_is_standard(source->name);
    FILE *stream = standard ? stdin : fopen(source->name, "rb");
    if (standard)
        source->name = "<stdin>";
    bool done = (stream && cg_files_read_stream(source, stream)) || cg_files_report(source->name, "read");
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
bool cg_files_write(const char *path, const char *bytes, size_t length) {
    if (cg_files_is_standard(path))
        return write_and_close(stdout, bytes, length) || cg_files_report("<stdout>", "write");
    if (strncmp(path, "/dev/", strlen("/dev/")) == 0)
        return write_and_close(fopen(path, "wb"), bytes, length) || cg_files_report(path, "write");

    PartialFile partial = partial_file(path);
    bool done = (write_and_close(fopen(partial.path, "wb"), bytes, length) && rename(partial.path, path) == 0) ||
                cg_files_report(path, "write");
    if (!done)
        (void)remove(partial.path);
    return done;
}

// Whoever may read the file may also run it.
bool cg_files_make_executable(const char *path) {
    struct stat status;
    return (stat(path, &status) == 0 && chmod(path, status.st_mode | (status.st_mode & 0444U) >> 2) == 0) ||
           cg_files_report(path, "set the mode of");
}
