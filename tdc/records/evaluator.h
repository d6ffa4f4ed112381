// The state of evaluation, shared by the files of this folder and by nothing outside it.
//
// Evaluation is substitution. Each statement is read once, and an expression becomes a value at once, as far as what
// it mentions is known. The rest stays symbolic until a template argument, a loop variable or finally the record's own
// fields are put in. The order in which that happens decides the numbers of anonymous records, so it is llvm-tblgen's.
#pragma once

#include "grammar/syntax.h"
#include "tdc/records/records.h"
#include "tdc/support/array.h"
#include "tdc/support/map.h"

#include <setjmp.h>

// Each is far above what LLVM's largest targets need. docs/language.md lists them.
enum {
    MAX_ERRORS = 100,
    MAX_RECORDS = 3000000,
    MAX_FIELDS = 32000,
    MAX_SUPERCLASSES = 4096,
    MAX_PARAMETERS = 1024,
    MAX_BITS = 65536,
    MAX_ITEMS = 1 << 22, // of a list or dag
    MAX_STRING = 1 << 24,
    MAX_VALUE_DEPTH = 2000,
    MAX_VALUE_SIZE = 1 << 25,
    MAX_NESTING = 60000, // of evaluation within evaluation
    MAX_STEPS = 2000000000,
    MAX_MEGABYTES = 2560,
};

// An assert, or with no condition a dump.
typedef struct {
    Location location;
    const Value *condition, *message;
} Check;

// A record while it is built, or as a model inside a class, multiclass or loop. Every Record is the start of a Draft.
typedef struct {
    Record record;
    const Value *name;
    const Check *checks;
    uint32_t check_count;
    uint32_t capacity;   // of record.values
    bool owns_locations; // else they are shared, and copied before a change
    bool is_finished;
    bool lacks_fields; // because of an error
    bool is_broken;    // an error in it was reported, so errors that may follow from that are not
} Draft;

typedef enum { ENTRY_RECORD, ENTRY_LOOP, ENTRY_CHECK } EntryKind;

typedef struct {
    struct Entry *first, *last;
} Entries;

// What a multiclass or loop produces each time. An `if` is a loop over one item or none, with no variable.
typedef struct Entry {
    EntryKind kind;
    struct Entry *next;
    union {
        Draft *draft;
        struct {
            Check check;
            const Instantiation *stack;
        };
        struct {
            Location location;
            const Value *variable, *list;
            Entries body;
        } loop;
    };
} Entry;

typedef struct {
    const Name *name;      // as written
    const Value *variable; // its name is qualified by that of the template
    const Value *fallback; // the default; incomplete if there is none
    Location location;
    bool is_used;
} TemplateParameter;

// What classes and multiclasses have in common.
struct Template {
    const Name *name;
    Location location;
    TemplateParameter *parameters;
    uint32_t parameter_count;
    const Value *name_variable; // NAME
    const Type *instance_type;  // of a class
    uint32_t active_calls;
    bool is_broken;     // its parameters have an error
    bool lacks_entries; // because a statement in it failed
    Entries entries;    // of a multiclass
};

typedef struct {
    const Name *name;
    const Value *value;
    bool is_iterator; // of a bang operator
} Local;

// A name is looked up in a scope's locals, its record's fields and its template's parameters, and then further out.
typedef struct {
    uint32_t first_local;
    const Draft *draft;
    Template *template;
} Scope;

typedef struct {
    const Name *name;
    Location location;
    const struct BitIndices *bits; // null for the whole field
    const Value *value;
} Assignment;

typedef struct {
    const Type *element;
    const Statement *statement;
    ARRAY(const Value *) members;
} Defset;

// A name that a failed statement would have defined, or the start of such names.
typedef struct {
    const Name *name;
    bool is_prefix;
} LostName;

typedef struct {
    const Value *value, *result;
    uint64_t stamp;
} Memo;

typedef struct {
    const Value *value;
    uint64_t hash; // of its items' addresses, so that a value which differs need not be fetched
} RecentSequence;

enum {
    MEMO_SLOTS = 1 << 10,
    RECENT_SLOTS = 1 << 10,
    WIDEST_CACHED_BITS = 8,
    SMALLEST_CACHED_INTEGER = -128,
    CACHED_INTEGERS = 2048
};

typedef ARRAY(const Record *) RecordArray;

// What is being read. It is saved before each statement and restored after an error.
typedef struct {
    Template *multiclass;
    Entry *loop;
    Draft *draft;
    Place subject; // the record, or failing that the statement, that errors are about
    uint32_t scope_count, local_count, assignment_count, defset_count;
    uint32_t nesting;
    uint32_t speculation; // above 0 inside an arm that may not be chosen
    size_t scratch_used;
    jmp_buf *recovery;
} EvaluatorContext;

typedef struct Records {
    Arena arena;
    Names names;
    const Sources *sources;
    Diagnostics *diagnostics;

    RecordArray defs, classes;
    ARRAY(RecordArray) instances; // by the index of the class
    Map classes_by_name, multiclasses, globals, type_aliases;
    Map variables_by_location; // of defvar and foreach
    uint32_t anonymous_count;
    bool has_late_class; // one that was only declared when a def derived from it, and has been defined since

    // Values and types that exist once.
    const Type *bit_type, *int_type, *string_type, *dag_type, *any_record_type;
    const Value *unset, *bit[2], *integers[CACHED_INTEGERS];
    const Value *narrow_bits[2 << WIDEST_CACHED_BITS]; // by their number, with a one above it
    const Name *name_word;                             // NAME
    const Shape *empty_shape;
    Map bits_types, variable_bits;
    HashSet record_types, variables, bits, calls, transitions;

    EvaluatorContext context;
    ARRAY(Scope) scopes;
    ARRAY(Local) locals;
    ARRAY(Assignment) assignments; // of the enclosing `let` statements
    ARRAY(Defset) defsets;
    ARRAY(LostName) lost_names;
    ARRAY(const Name *) declared_names; // of globals and multiclasses, for "did you mean"
    const Value **open_values;          // room for the fields of the record being read
    Location *open_locations;
    const Location *closed_locations; // those of the record that was read last
    uint32_t closed_count;
    Entry *spare_entries;
    char *scratch;
    size_t scratch_size;
    Text text;
    struct Regex *regex;
    Memo memos[MEMO_SLOTS];
    RecentSequence recent_sequences[RECENT_SLOTS]; // lists and dags, which are often made again with the same items
    Map long_sequences;                            // the same for those that are too dear to forget, by their hash
    uint64_t stamp_count;
    uint64_t cut_count; // rises whenever a result depends on more than the value and the resolver
    uint64_t steps, next_audit, step_limit;
    jmp_buf *exit;
} Evaluator;

static inline Draft *draft_of(const Record *record) {
    return (Draft *)record;
}

// Errors. A mistake in a library that the user's record brought about is shown at that record.
__attribute__((format(printf, 3, 4))) void evaluator_error(Evaluator *evaluator, Location location, const char *format,
                                                           ...);
_Noreturn void evaluator_abandon(Evaluator *evaluator); // gives up the current statement
#define EVALUATOR_FAIL(evaluator, ...) (evaluator_error((evaluator), __VA_ARGS__), evaluator_abandon(evaluator))
_Noreturn void evaluator_refuse(Evaluator *evaluator, const char *what, uint64_t limit); // gives up altogether
// For a value of the wrong type that llvm-tblgen lets pass, as some of LLVM's targets need. In those it gives a warning
// and returns true.
bool evaluator_tolerates(Evaluator *evaluator, Location location, const char *message);

// Runs `action`. Returns false, with the context as it was, if that was abandoned.
typedef void Action(Evaluator *evaluator, void *argument);
bool evaluator_attempt(Evaluator *evaluator, Action *action, void *argument);

// Whether a statement that failed may have defined this name, in which case its absence is no new error.
bool evaluator_has_lost(Evaluator *evaluator, const Name *name);

// For messages. Long text is cut short.
const char *describe_value(Evaluator *evaluator, const Value *value);
const char *describe_type(Evaluator *evaluator, const Type *type);
const char *describe_typed(Evaluator *evaluator, const Value *value); // 'x' of type int
const char *describe_draft(Evaluator *evaluator, const Draft *draft);

// Limits on work, memory and the depth of recursion.
void evaluator_audit(Evaluator *evaluator);

static inline void evaluator_charge(Evaluator *evaluator, uint64_t steps) {
    evaluator->steps += steps;
    if (evaluator->steps >= evaluator->next_audit)
        evaluator_audit(evaluator);
}

static inline void evaluator_descend(Evaluator *evaluator) {
    if (++evaluator->context.nesting > MAX_NESTING)
        evaluator_refuse(evaluator, "the depth of recursion", MAX_NESTING);
    evaluator_charge(evaluator, 8);
}

static inline void evaluator_ascend(Evaluator *evaluator) {
    evaluator->context.nesting--;
}

// A stack for temporary arrays, which an error may leave without freeing them. Releasing an array releases all later
// ones.
static inline void *scratch_take(Evaluator *evaluator, size_t size) {
    size_t start = evaluator->context.scratch_used;
    if (size > evaluator->scratch_size - start)
        evaluator_refuse(evaluator, "the bytes of unfinished values", evaluator->scratch_size);
    evaluator->context.scratch_used += (size + 7) & ~(size_t)7;
    return evaluator->scratch + start;
}

static inline void scratch_release(Evaluator *evaluator, const void *array) {
    evaluator->context.scratch_used = (size_t)((const char *)array - evaluator->scratch);
}

static inline const Value **scratch_values(Evaluator *evaluator, size_t count) {
    if (count > MAX_ITEMS)
        evaluator_refuse(evaluator, "the number of items in a list or dag", MAX_ITEMS);
    return scratch_take(evaluator, count * sizeof(const Value *));
}
