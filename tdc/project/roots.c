// Finds the description that a file is part of. It goes by tokens alone, so that it works while the text has errors.
#include "grammar/lexemes.h"
#include "tdc/project/project.h"
#include "tdc/support/file_identity.h"

#include <string.h>

enum {
    MOST_FILES = 2000,  // that one walk reads
    FOLDERS_TRIED = 3,  // the file's own, and those above it
    MOST_INCLUDERS = 50 // that one search climbs through
};

// A walk through a root's includes. It stops once it has its answer.
typedef struct {
    Sources sources;
    Names names;
    Map seen;
    const char *wanted; // a real path; null to learn whether the root is a whole description
    bool has_wanted, has_library, has_target;
} IncludeWalk;

static bool is_answered(const IncludeWalk *walk) {
    return walk->wanted ? walk->has_wanted : walk->has_library && walk->has_target;
}

static bool is_first_visit(IncludeWalk *walk, const SourceFile *file) {
    const Name *place = names_intern(&walk->names, file_identity(&walk->sources.arena, file->path).place);
    bool is_first = !map_get(&walk->seen, place->id);
    map_put(&walk->seen, place->id, place);
    return is_first;
}

static void notice(IncludeWalk *walk, const SourceFile *file) {
    walk->has_wanted |=
        file && walk->wanted && strcmp(file_identity(&walk->sources.arena, file->path).place, walk->wanted) == 0;
}

// The files that it includes join the walk's sources, to be visited in turn.
static void visit(IncludeWalk *walk, const SourceFile *file) {
    Lexemes lexemes = {0};
    lexemes_read(&lexemes, &walk->names, file);
    for (uint32_t i = 0; i < lexemes.count && walk->sources.files.count < MOST_FILES; i++) {
        const Lexeme *lexeme = &lexemes.items[i];
        walk->has_target |= i && name_is(lexeme->name, "Target") && lexeme_is(lexeme - 1, ":");
        if (lexeme->kind != LEXEME_INCLUDE || !lexeme->name)
            continue;
        const char *path = lexeme->name->text, *slash = strrchr(path, '/');
        walk->has_library |= strcmp(slash ? slash + 1 : path, "Target.td") == 0;
        notice(walk, sources_include(&walk->sources, path, lexeme->start));
    }
    ARRAY_FREE(&lexemes);
}

static Sources sources_for(const Project *project) {
    return (Sources){.include_folders = project->include_folders.items,
                     .include_folder_count = project->include_folders.count,
                     .unsaved = project->sources.unsaved,
                     .unsaved_count = project->sources.unsaved_count};
}

static bool walk_from(Project *project, const char *root, const char *wanted) {
    ARRAY_PUSH(&project->include_folders, project_folder_of(project, root));
    IncludeWalk walk = {.sources = sources_for(project), .wanted = wanted};
    notice(&walk, sources_open(&walk.sources, root));
    for (uint32_t i = 0; i < walk.sources.files.count && !is_answered(&walk); i++)
        if (is_first_visit(&walk, walk.sources.files.items[i]))
            visit(&walk, walk.sources.files.items[i]);
    project->include_folders.count--;
    sources_free(&walk.sources);
    names_free(&walk.names);
    map_free(&walk.seen);
    return is_answered(&walk);
}

bool roots_leads_to(Project *project, const char *root, const char *place) {
    return walk_from(project, root, place);
}

// It includes a library and defines a Target.
static bool is_whole(Project *project, const char *path) {
    return walk_from(project, path, NULL);
}

// Looking for the name first spares nearly every file its walk.
static bool includes_by_name(Project *project, const char *path, const char *place) {
    Sources sources = sources_for(project);
    const SourceFile *file = project_is_file(path) ? sources_open(&sources, path) : NULL;
    bool mentions = file && strstr(file->text, arena_format(&sources.arena, "%s\"", strrchr(place, '/') + 1));
    sources_free(&sources);
    return mentions && strcmp(path, place) != 0 && roots_leads_to(project, path, place);
}

static bool is_listed(const Words *words, const char *word) {
    for (uint32_t i = 0; i < words->count; i++)
        if (strcmp(words->items[i], word) == 0)
            return true;
    return false;
}

// Adds those of the nearest folder that has any. One that is named after its folder, as X86/X86.td is, comes first.
static void add_includers(Project *project, const char *place, Words *found) {
    uint32_t first = found->count;
    const char *folder = place;
    for (int level = 0; level < FOLDERS_TRIED && found->count == first; level++) {
        folder = project_folder_of(project, folder);
        Words names = project_list_folder(project, folder);
        ARRAY_PUSH(&names, arena_format(&project->arena, "%s.td", strrchr(folder, '/') + 1));
        for (uint32_t i = 0; i < names.count; i++) {
            const char *name = names.items[(i + names.count - 1) % names.count], *ending = strrchr(name, '.');
            const char *path = project_path(project, folder, name);
            if (ending && strcmp(ending, ".td") == 0 && !is_listed(found, path) &&
                includes_by_name(project, path, place))
                ARRAY_PUSH(found, path);
        }
        ARRAY_FREE(&names);
    }
}

// Climbs from includer to includer, to the first whole description. TableGen that describes no machine has none, and
// then the top will do.
const char *roots_find_beside(Project *project, const char *place) {
    Words found = {0};
    ARRAY_PUSH(&found, place);
    const char *root = NULL, *top = NULL;
    for (uint32_t i = 0; !root && i < found.count && i < MOST_INCLUDERS; i++) {
        uint32_t count = found.count;
        if (is_whole(project, found.items[i]))
            root = found.items[i];
        else
            add_includers(project, found.items[i], &found);
        top = !top && found.count == count ? found.items[i] : top;
    }
    ARRAY_FREE(&found);
    return root ? root : top;
}
