// Reads a description from text to finished records, and answers questions about those.
#include "tdc/records/records.h"

#include "tdc/records/shape.h"
#include "tdc/records/statement.h"
#include "tdc/records/types.h"
#include "tdc/support/hash.h"
#include "tdc/support/memory.h"

#include <pthread.h>
#include <string.h>

static Evaluator *evaluator_new(const Sources *sources, Diagnostics *diagnostics, uint64_t step_limit) {
    Evaluator *evaluator = memory_zeroed(1, sizeof(Evaluator));
    evaluator->sources = sources;
    evaluator->diagnostics = diagnostics;
    evaluator->name_word = names_intern(&evaluator->names, "NAME");
    evaluator->step_limit = step_limit;
    evaluator->scratch_size = step_limit / 64 * 8;
    // These are large, but the system supplies only the pages that are touched.
    evaluator->scratch = memory_allocate(evaluator->scratch_size);
    evaluator->open_values = memory_allocate(MAX_FIELDS * sizeof(const Value *));
    evaluator->open_locations = memory_allocate(MAX_FIELDS * sizeof(Location));
    types_start(evaluator);
    values_start(evaluator);
    evaluator->empty_shape = shape_empty(evaluator);
    return evaluator;
}

// Frees what only evaluation needs.
static void evaluator_shed(Evaluator *evaluator) {
    Map *maps[] = {&evaluator->multiclasses, &evaluator->globals,       &evaluator->type_aliases,
                   &evaluator->bits_types,   &evaluator->variable_bits, &evaluator->long_sequences};
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        map_free(maps[i]);
    HashSet *sets[] = {&evaluator->record_types, &evaluator->variables, &evaluator->bits, &evaluator->calls,
                       &evaluator->transitions};
    for (size_t i = 0; i < COUNT_OF(sets); i++)
        hash_set_free(sets[i]);
    for (uint32_t i = 0; i < evaluator->defsets.count; i++)
        ARRAY_FREE(&evaluator->defsets.items[i].members);
    ARRAY_FREE(&evaluator->defsets);
    ARRAY_FREE(&evaluator->scopes);
    ARRAY_FREE(&evaluator->locals);
    ARRAY_FREE(&evaluator->assignments);
    ARRAY_FREE(&evaluator->lost_names);
    ARRAY_FREE(&evaluator->declared_names);
    text_free(&evaluator->text);
    regex_free(evaluator->regex);
    free(evaluator->scratch);
    free(evaluator->open_values);
    free(evaluator->open_locations);
}

typedef struct {
    Evaluator *evaluator;
    const Statement *statements;
    Arena *tree;
} EvaluationRequest;

static void *run_until_refused(void *argument) {
    const EvaluationRequest *evaluation = argument;
    jmp_buf exit;
    evaluation->evaluator->exit = &exit;
    if (!setjmp(exit))
        statements_consume(evaluation->evaluator, evaluation->statements, evaluation->tree);
    evaluation->evaluator->exit = NULL;
    return NULL;
}

// Descriptions recurse deeply. A thread is the portable way to a stack that is sure to hold MAX_NESTING levels.
static void run_on_large_stack(EvaluationRequest evaluation) {
    enum { BYTES_PER_LEVEL = 4096 };
    pthread_attr_t attributes;
    pthread_t thread;
    if (pthread_attr_init(&attributes) ||
        pthread_attr_setstacksize(&attributes, (size_t)MAX_NESTING * BYTES_PER_LEVEL) ||
        pthread_create(&thread, &attributes, run_until_refused, &evaluation))
        memory_exhausted();
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
}

Records *records_read(Sources *sources, const SourceFile *file, const RecordOptions *options,
                      Diagnostics *diagnostics) {
    Evaluator *evaluator = evaluator_new(sources, diagnostics, options->step_limit ? options->step_limit : MAX_STEPS);
    uint32_t earlier_errors = diagnostics->error_count;
    diagnostics->print_value = value_print;
    Arena tree = {0};
    SyntaxContext context = {sources, &evaluator->names, &tree, diagnostics, options->macros, options->macro_count};
    const Statement *statements = NULL;
    bool parsed = syntax_parse(&context, file, &statements);
    if (parsed)
        run_on_large_stack((EvaluationRequest){evaluator, statements, &tree});
    arena_free(&tree);
    evaluator_shed(evaluator);
    if (!parsed || (diagnostics->error_count != earlier_errors && !options->keeps_broken)) {
        records_free(evaluator);
        return NULL;
    }
    return evaluator;
}

void records_free(Records *records) {
    if (!records)
        return;
    for (uint32_t i = 0; i < records->instances.count; i++)
        ARRAY_FREE(&records->instances.items[i]);
    ARRAY_FREE(&records->instances);
    ARRAY_FREE(&records->defs);
    ARRAY_FREE(&records->classes);
    map_free(&records->classes_by_name);
    map_free(&records->variables_by_location);
    names_free(&records->names);
    arena_free(&records->arena);
    free(records);
}

const Name *records_intern(Records *records, const char *text) {
    return names_intern(&records->names, text);
}

const Sources *records_sources(const Records *records) {
    return records->sources;
}

RecordList records_defs(const Records *records) {
    return (RecordList){records->defs.items, records->defs.count};
}

RecordList records_classes(const Records *records) {
    return (RecordList){records->classes.items, records->classes.count};
}

RecordList records_instances(const Records *records, const Record *class) {
    const RecordArray *instances = class ? &records->instances.items[class->index] : &(RecordArray){0};
    return (RecordList){instances->items, instances->count};
}

const Record *records_def(const Records *records, const char *name) {
    const Name *interned = names_find(&records->names, name);
    return interned ? interned->def : NULL;
}

const Record *records_class(const Records *records, const char *name) {
    const Name *interned = names_find(&records->names, name);
    return interned ? map_get(&records->classes_by_name, interned->id) : NULL;
}

const Value *records_variable_at(const Records *records, Location location) {
    return map_get(&records->variables_by_location, location);
}

static int compare_by_name(const void *left, const void *right) {
    return name_compare((*(const Record *const *)left)->name, (*(const Record *const *)right)->name);
}

const Record **record_list_sorted(RecordList list) {
    const Record **sorted = memory_allocate(list.count * sizeof(const Record *));
    for (uint32_t i = 0; i < list.count; i++)
        sorted[i] = list.items[i];
    qsort(sorted, list.count, sizeof(const Record *), compare_by_name);
    return sorted;
}

const char *record_title(Records *records, const Record *record) {
    if (!record->is_anonymous)
        return record->name->text;
    const Type *type = record->shape->type;
    RecordList classes = record->shape->superclasses;
    // The first parent says what the record is; later ones only add to it.
    const char *kind = "record";
    for (uint32_t i = classes.count; i-- > 0;)
        for (uint32_t j = 0; j < type->count; j++)
            kind = type->classes[j] == classes.items[i] ? classes.items[i]->name->text : kind;
    Position position = sources_position(records->sources, record->place.location);
    return arena_format(&records->arena, "the %s at %s:%u", kind, source_file_name(position.file), position.line);
}

static int32_t find_field(const Shape *shape, const char *name) {
    size_t length = strlen(name);
    uint32_t hash = hash_bytes(name, length);
    for (uint32_t slot = hash;; slot++) {
        int32_t index = shape->slots[slot & shape->slot_mask] - 1;
        if (index == NO_FIELD || (uint32_t)index >= shape->field_count)
            return NO_FIELD;
        if (shape->fields[index].name->hash == hash && name_is_spelt(shape->fields[index].name, name, length))
            return index;
    }
}

const Value *record_get(const Record *record, const char *name) {
    int32_t index = find_field(record->shape, name);
    return index == NO_FIELD ? NULL : record->values[index];
}

Place record_field_place(const Record *record, const char *name) {
    int32_t index = find_field(record->shape, name);
    return index == NO_FIELD ? record->place : (Place){record->locations[index], record->place.stack};
}
