// Probes are small functions of LLVM IR that between them take lowering down each of its ways on one machine.
#pragma once

#include "backends/survey/exercise.h"
#include "tdc/rules/selection.h"
#include "tdc/support/text.h"

typedef struct {
    const char *text;

    // Set on the plainest probe of an operation, which stands for it in the report.
    Operator op;
    const char *type, *operand_type; // the second is only for a conversion
    uint32_t column;                 // the type's place among those that are probed
    bool is_legal;                   // the type is
} Probe;

// The simplest come first.
typedef struct {
    ARRAY(Probe) list;
    ARRAY(Exercise) exercises;
    uint32_t quick_exercise_count; // those that are made even if the probes are not to be thorough
    Arena arena;
} Probes;

// If not thorough, the types that lowering makes from others get only the first few operations of each kind.
void probes_make(Probes *probes, const Selection *selection, const Machine *machine, bool is_thorough);
void probes_free(Probes *probes);

// Without the number in its name, or its last line break.
void probe_print(Text *out, const Probe *probe);

// ---- For the files that write probes ----

typedef struct {
    const char *name;     // in descriptions, and in the names of intrinsics
    const char *spelling; // in the IR
    const char *element;  // in the IR
    uint32_t bits;        // of an element
    uint32_t lanes;       // 0 for a scalar
    bool is_float, is_legal;
} ProbeType;

typedef ARRAY(ProbeType) ProbeTypes;

// What a description may declare Unsupported.
typedef enum { TOPIC_FLOATS, TOPIC_ATOMICS, TOPIC_INDIRECT_JUMPS, TOPIC_DYNAMIC_STACK, TOPIC_COUNT } Topic;

bool probes_leave_out(const Target *target, const char *topic);

typedef struct {
    Probes *probes;
    const Target *target;
    const Machine *machine;
    const CallTables *calls;
    bool is_thorough;
    unsigned unsupported; // a bit for each Topic
    ProbeTypes types;     // integers by width, then floats, then the legal vectors
    uint32_t word_bits;   // of the widest legal integer
    const char *words['z' - 'a' + 1];
} ProbeWriter;

// In a template, $ and a letter stand for a word. $f is always a name that no other probe has, and $p is the integer
// that is as wide as a pointer.
void probe_bind(ProbeWriter *writer, char letter, const char *word);
__attribute__((format(printf, 3, 4))) void probe_bind_format(ProbeWriter *writer, char letter, const char *format, ...);

// Binds $t to the type, $m to its name, $e to its element, $c to its conditions and $a to its size in bytes.
void probe_bind_type(ProbeWriter *writer, const ProbeType *type);
// Binds $k to a constant of the type with `bits` in each lane.
void probe_bind_constant(ProbeWriter *writer, const ProbeType *type, int64_t bits);

// Appends the template, up to `end`, with its words filled in.
void probe_fill(const ProbeWriter *writer, Text *out, const char *template, const char *end);
// Moves the text to the probes' arena, and leaves it empty.
const char *probe_keep(ProbeWriter *writer, Text *text);

void probe_add(ProbeWriter *writer, const char *template);
// Makes the latest probe the one that the report shows for an operation.
void probe_label(ProbeWriter *writer, Operator op, const ProbeType *type);

ProbeType probe_type(ProbeWriter *writer, bool is_float, uint32_t bits, uint32_t lanes);

// Enough values of the type to fill the registers of any class, and so to reach the stack; but 300 at most.
uint32_t probe_crowd(const ProbeWriter *writer, const ProbeType *type);

static inline bool probe_covers(const ProbeWriter *writer, Topic topic) {
    return !(writer->unsupported >> topic & 1);
}

// probes_control.c
void probes_of_passing(ProbeWriter *writer);
void probes_of_control(ProbeWriter *writer);
void probes_of_frames(ProbeWriter *writer);

// exercises.c
void probes_of_running(ProbeWriter *probes);

// probes_values.c
void probes_of_values(ProbeWriter *writer);
