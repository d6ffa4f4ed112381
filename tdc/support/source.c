// Finds and keeps source files, and turns locations back into lines and columns.
#include "tdc/support/source.h"

#include "tdc/support/file.h"
#include "tdc/support/file_identity.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

enum { MAX_SOURCE_BYTES = 256 << 20 }; // of all files together
enum { STRETCH = 1024 };

static Location next_location(const Sources *sources) {
    if (!sources->files.count)
        return NO_LOCATION + 1;
    const SourceFile *last = ARRAY_LAST(&sources->files);
    return last->start + last->length + 1;
}

// Copies the text line by line, dropping the CR of each CRLF and noting where the lines start.
static void copy_lines(Sources *sources, SourceFile *file, const char *text, size_t length) {
    char *copy = arena_allocate(&sources->arena, length + 2);
    ARRAY(uint32_t) starts = {0};
    ARRAY_PUSH(&starts, 0);
    for (const char *end = text + length; text < end;) {
        const char *newline = memchr(text, '\n', (size_t)(end - text));
        size_t size = (size_t)((newline ? newline : end) - text);
        if (newline && size && newline[-1] == '\r')
            size--;
        memcpy(copy + file->length, text, size);
        file->length += (uint32_t)size;
        if (!newline)
            break;
        copy[file->length++] = '\n';
        ARRAY_PUSH(&starts, file->length);
        text = newline + 1;
    }
    file->text = copy;
    file->line_count = starts.count;
    file->line_starts = arena_copy(&sources->arena, starts.items, starts.count * sizeof(uint32_t));
    ARRAY_FREE(&starts);
}

static SourceFile *add_file(Sources *sources, const char *path, const char *text, size_t length) {
    if (next_location(sources) + length > MAX_SOURCE_BYTES) {
        errno = EFBIG;
        return NULL;
    }
    size_t mark = length >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    SourceFile *file = ARENA_NEW(&sources->arena, SourceFile);
    file->path = arena_string(&sources->arena, path, strlen(path));
    file->start = next_location(sources);
    copy_lines(sources, file, text + mark, length - mark);
    while (sources->first_files.count * STRETCH <= file->start + file->length)
        ARRAY_PUSH(&sources->first_files, sources->files.count);
    ARRAY_PUSH(&sources->files, file);
    return file;
}

const SourceFile *sources_add(Sources *sources, const char *path, const char *text, size_t length) {
    return add_file(sources, path, text, length);
}

static SourceFile *read_file(Sources *sources, const char *path, const char *shown_as) {
    const char *place = sources->unsaved_count ? file_identity(&sources->arena, path).place : NULL;
    for (size_t i = 0; i < sources->unsaved_count; i++)
        if (strcmp(sources->unsaved[i].name, place) == 0)
            return add_file(sources, shown_as, sources->unsaved[i].text, sources->unsaved[i].length);
    Text contents = {0};
    SourceFile *file = NULL;
    if (file_read(path, MAX_SOURCE_BYTES, &contents))
        file = add_file(sources, shown_as, text_contents(&contents), contents.length);
    text_free(&contents);
    return file;
}

const SourceFile *sources_open(Sources *sources, const char *path) {
    return read_file(sources, path, strcmp(path, "-") == 0 ? STANDARD_INPUT_NAME : path);
}

const char *source_file_name(const SourceFile *file) {
    const char *slash = strrchr(file->path, '/');
    return slash ? slash + 1 : file->path;
}

static size_t folder_length(const SourceFile *file) {
    return (size_t)(source_file_name(file) - file->path);
}

static SourceFile *read_in_folder(Sources *sources, const char *folder, size_t length, const char *name) {
    Text path = {0};
    text_append_bytes(&path, folder, length);
    if (length && folder[length - 1] != '/')
        text_append_char(&path, '/');
    text_append(&path, name);
    const char *shown_as = text_contents(&path);
    SourceFile *file = read_file(sources, strcmp(shown_as, "-") == 0 ? "./-" : shown_as, shown_as);
    text_free(&path);
    return file;
}

static SourceFile *read_builtin(Sources *sources, const char *name) {
    for (size_t i = 0; i < sources->builtin_count; i++) {
        const BuiltinFile *builtin = &sources->builtins[i];
        if (strcmp(builtin->name, name) != 0)
            continue;
        SourceFile *file = add_file(sources, name, builtin->text, builtin->length);
        if (file)
            file->is_builtin = file->is_library = true;
        return file;
    }
    errno = ENOENT;
    return NULL;
}

// Builds pass a target's own folder with -I, and that does not make it a library.
static bool is_main_folder(const Sources *sources, const char *folder) {
    const SourceFile *main_file = sources->files.items[0];
    Text main_folder = {0};
    text_format(&main_folder, "%.*s.", (int)folder_length(main_file), main_file->path);
    char *left = realpath(text_contents(&main_folder), NULL);
    char *right = realpath(folder, NULL);
    bool same = left && right && strcmp(left, right) == 0;
    free(left);
    free(right);
    text_free(&main_folder);
    return same;
}

// A file that exists but cannot be read ends the search, so that the message gives the true cause.
static bool keep_looking(const SourceFile *file) {
    return !file && (errno == ENOENT || errno == ENOTDIR || errno == EISDIR);
}

const SourceFile *sources_include(Sources *sources, const char *name, Location included_at) {
    const SourceFile *parent = sources_file(sources, included_at);
    SourceFile *file = read_in_folder(sources, "", 0, name);
    for (size_t i = 0; keep_looking(file) && i < sources->include_folder_count; i++) {
        const char *folder = sources->include_folders[i];
        file = read_in_folder(sources, folder, strlen(folder), name);
        if (file)
            file->is_library = !is_main_folder(sources, folder);
    }
    if (keep_looking(file) && !parent->is_builtin)
        file = read_in_folder(sources, parent->path, folder_length(parent), name);
    if (keep_looking(file))
        file = read_builtin(sources, name);
    if (file) {
        file->included_at = included_at;
        file->is_library |= parent->is_library;
    }
    return file;
}

const SourceFile *sources_file(const Sources *sources, Location location) {
    if (location == NO_LOCATION)
        return NULL;
    uint32_t last = sources->files.count - 1;
    uint32_t index =
        location / STRETCH < sources->first_files.count ? sources->first_files.items[location / STRETCH] : last;
    while (index < last && location > sources->files.items[index]->start + sources->files.items[index]->length)
        index++;
    return sources->files.items[index];
}

Position sources_position(const Sources *sources, Location location) {
    const SourceFile *file = sources_file(sources, location);
    if (!file)
        return (Position){0};
    uint32_t offset = location - file->start;
    uint32_t line = 0;
    for (uint32_t high = file->line_count; high - line > 1;) {
        uint32_t middle = (line + high) / 2;
        *(file->line_starts[middle] <= offset ? &line : &high) = middle;
    }
    uint32_t start = file->line_starts[line];
    uint32_t end = line + 1 < file->line_count ? file->line_starts[line + 1] - 1 : file->length;
    return (Position){file, line + 1, offset - start + 1, file->text + start, end - start};
}

const char *sources_text(const Sources *sources, Location location) {
    const SourceFile *file = sources_file(sources, location);
    return file->text + (location - file->start);
}

void sources_add_statement(Sources *sources, StatementExtent extent) {
    SourceFile *file = (SourceFile *)sources_file(sources, extent.start);
    if (file == sources_file(sources, extent.end))
        ARRAY_PUSH(&file->statements, extent);
}

const StatementExtent *sources_statement(const Sources *sources, Location location, const StatementExtent *inner) {
    const SourceFile *file = sources_file(sources, location);
    if (!file)
        return NULL;
    uint32_t low = inner ? (uint32_t)(inner - file->statements.items) + 1 : 0;
    for (uint32_t high = file->statements.count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (file->statements.items[middle].end <= location)
            low = middle + 1;
        else
            high = middle;
    }
    while (low < file->statements.count && file->statements.items[low].start > location)
        low++;
    return low < file->statements.count ? &file->statements.items[low] : NULL;
}

static bool is_in_word(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

Location sources_find_word(const Sources *sources, const char *word, size_t length, Location start, Location end) {
    const SourceFile *file = sources_file(sources, start);
    for (Location at = start; file && at + length <= end && at + length <= file->start + file->length; at++) {
        const char *text = file->text + (at - file->start);
        bool goes_on_before = at > file->start && is_in_word(text[0]) && is_in_word(text[-1]);
        if (!goes_on_before && memcmp(text, word, length) == 0 && !is_in_word(text[length]))
            return at;
    }
    return NO_LOCATION;
}

bool sources_in_library(const Sources *sources, Location location) {
    const SourceFile *file = sources_file(sources, location);
    return file && file->is_library;
}

void sources_free(Sources *sources) {
    for (uint32_t i = 0; i < sources->files.count; i++)
        ARRAY_FREE(&sources->files.items[i]->statements);
    ARRAY_FREE(&sources->files);
    ARRAY_FREE(&sources->first_files);
    arena_free(&sources->arena);
}
