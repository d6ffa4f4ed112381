// The files of a description, and places in them. All files share one range of 32-bit locations.
#pragma once

#include "tdc/support/arena.h"
#include "tdc/support/array.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uint32_t Location;
enum { NO_LOCATION = 0 };

// One step on the way from a `def` as written to a record. The chain starts at the outermost step.
typedef enum { INSTANTIATION_DEFM, INSTANTIATION_FOREACH } InstantiationKind;

typedef struct Instantiation {
    uint8_t kind;     // InstantiationKind
    bool is_indirect; // through a multiclass's parent, or a loop that waited for it: llvm-tblgen's JSON omits these
    Location location;
    const struct Instantiation *inner;
    const struct Value *variable, *value; // of a loop, in this round
} Instantiation;

typedef struct {
    Location location;
    const Instantiation *stack; // may be null
} Place;

static inline Place place_at(Location location) {
    return (Place){location, NULL};
}

#define STANDARD_INPUT_NAME "<stdin>"

// A file embedded in the binary, under the name that includes it: "tdc/Target.td".
typedef struct {
    const char *name;
    const char *text;
    size_t length;
} BuiltinFile;

// Where a statement stands: from its keyword to just after its last token.
typedef struct {
    Location start, end;
    bool is_let;
} StatementExtent;

typedef struct {
    const char *path;
    const char *text; // without a byte order mark, with CRLF turned into LF, followed by two NULs
    uint32_t length;
    Location start;
    Location included_at;
    bool is_builtin;
    bool is_library; // built in, or found through -I outside the main file's folder, or included by such a file
    const uint32_t *line_starts;
    uint32_t line_count;
    ARRAY(StatementExtent) statements; // in the order of their ends, so each follows those within it
} SourceFile;

// Zero it, set the folders and the built-in files, then open the main file.
typedef struct {
    const char *const *include_folders;
    size_t include_folder_count;
    const BuiltinFile *builtins;
    size_t builtin_count;
    const BuiltinFile *unsaved; // an editor's texts, which are read in place of the files; named by their real paths
    size_t unsaved_count;
    ARRAY(SourceFile *) files;   // in the order of reading; the first is the main file
    ARRAY(uint32_t) first_files; // for each stretch of locations, the index of the file in which it starts
    Arena arena;
} Sources;

typedef struct {
    const SourceFile *file; // null for NO_LOCATION
    uint32_t line, column;  // from 1; the column counts bytes
    const char *line_text;
    uint32_t line_length;
} Position;

// These three return NULL and set errno on failure.
const SourceFile *sources_open(Sources *sources, const char *path); // "-" is standard input
const SourceFile *sources_add(Sources *sources, const char *path, const char *text, size_t length);
// Looks in the working folder, the -I folders, the including file's folder and the built-in files, in that order.
const SourceFile *sources_include(Sources *sources, const char *name, Location included_at);

void sources_add_statement(Sources *sources, StatementExtent extent);
// The innermost statement that holds the location, or the next one out from `inner`. NULL if there is none.
const StatementExtent *sources_statement(const Sources *sources, Location location, const StatementExtent *inner);
// Where the word first stands, whole, between two locations of one file. NO_LOCATION if it does not.
Location sources_find_word(const Sources *sources, const char *word, size_t length, Location start, Location end);

const SourceFile *sources_file(const Sources *sources, Location location);
Position sources_position(const Sources *sources, Location location);
const char *sources_text(const Sources *sources, Location location); // from there to the end of its file
bool sources_in_library(const Sources *sources, Location location);
const char *source_file_name(const SourceFile *file); // without its folders
void sources_free(Sources *sources);
