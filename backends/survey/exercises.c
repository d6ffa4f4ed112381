// Writes the exercises: see exercise.h. In their templates, what stands between $( and $) is repeated for each of the
// values to be copied. There $i is its number, $o its offset, $g and $s its addresses in @given and @seen, $z a comma
// unless it is the last, and its type is bound.
#include "backends/survey/probes.h"

#include <inttypes.h>
#include <string.h>

#define LOAD_ALL "$(  %v$i = load volatile $t, ptr $g, align $a\n$)"
#define STORE_ALL "$(  store volatile $t %v$i, ptr $s, align $a\n$)"
#define VALUES "$($t %v$i$z$)"
#define TYPES "$($t$z$)"
#define ENTRY "define void @$f() {\n"
#define END "  ret void\n}\n"
// $x is a calling convention.
#define IDLE "define $x void @$f_idle() {\n" END
#define CALL_IDLE "  call $x void @$f_idle()\n"
#define RECEIVER "define $x void @$f_receiver(" VALUES ") {\n" STORE_ALL END
#define POINTER "@$f_pointer = global ptr @$f_receiver\n"
// The entry hands the values to a function, whose body follows.
#define MIDDLE ENTRY LOAD_ALL "  call $x void @$f_middle(" VALUES ")\n" END "define $x void @$f_middle(" VALUES ") {\n"

enum { MOST_QUICK_VALUES = 36 };

typedef struct {
    ProbeWriter *probes;
    const ProbeType *word;
    uint64_t memory;   // in bytes
    const char *field; // for the exercises that are now being added
    ARRAY(const ProbeType *) types;
    ARRAY(CopiedValue) values;
    uint32_t end; // of the values
} ExerciseWriter;

// ---- The values ----

static uint32_t bytes_of(const ProbeType *type) {
    return type->bits * (type->lanes ? type->lanes : 1) / 8;
}

// The values may take an eighth of memory: they are in both buffers, and may be in several frames.
static void add_values(ExerciseWriter *writer, const ProbeType *type, uint32_t count) {
    uint32_t size = bytes_of(type), alignment = size & (0 - size);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t offset = (writer->end + alignment - 1) / alignment * alignment;
        if ((writer->values.count && offset + size > writer->memory / 8) ||
            (writer->values.count == MOST_QUICK_VALUES && !writer->probes->is_thorough))
            return;
        ARRAY_PUSH(&writer->types, type);
        ARRAY_PUSH(&writer->values, (CopiedValue){type->name, offset, size});
        writer->end = offset + size;
    }
}

static void choose_values(ExerciseWriter *writer, const ProbeType *type, uint32_t count) {
    writer->types.count = writer->values.count = writer->end = 0;
    add_values(writer, type, count);
}

// Each scalar type in turn, so that each comes after narrower and wider ones.
static void choose_mixture(ExerciseWriter *writer, uint32_t rounds, uint32_t least_bits) {
    choose_values(writer, writer->word, 1);
    const ProbeTypes *types = &writer->probes->types;
    for (uint32_t i = 0; i < rounds * types->count; i++) {
        const ProbeType *type = &types->items[i % types->count];
        if (!type->lanes && type->bits >= least_bits)
            add_values(writer, type, 1);
    }
}

// The most that one action of the convention hands out.
static uint32_t argument_register_count(const ExerciseWriter *writer) {
    uint32_t most = 1;
    for (const PassingRule *rule = writer->probes->calls->conventions->arguments; rule->action != PASS_END; rule++)
        for (uint32_t i = 0; rule->registers && rule->registers[i]; i++)
            most = i < most ? most : i + 1;
    return most;
}

// ---- Templates ----

static void bind_value(ExerciseWriter *writer, uint32_t index) {
    ProbeWriter *probes = writer->probes;
    const char *pointer = probes->target->pointer_type->name;
    uint32_t offset = writer->values.items[index].offset;
    probe_bind_type(probes, writer->types.items[index]);
    probe_bind_format(probes, 'i', "%" PRIu32, index);
    probe_bind_format(probes, 'o', "%" PRIu32, offset);
    probe_bind_format(probes, 'g', "getelementptr (i8, ptr @given, %s %" PRIu32 ")", pointer, offset);
    probe_bind_format(probes, 's', "getelementptr (i8, ptr @seen, %s %" PRIu32 ")", pointer, offset);
    probe_bind(probes, 'z', index + 1 < writer->values.count ? ", " : "");
}

static void fill(ExerciseWriter *writer, Text *out, const char *template) {
    for (const char *start = strstr(template, "$("); start; start = strstr(template, "$(")) {
        probe_fill(writer->probes, out, template, start);
        const char *end = strstr(start, "$)");
        for (uint32_t i = 0; i < writer->values.count; i++) {
            bind_value(writer, i);
            probe_fill(writer->probes, out, start + 2, end);
        }
        template = end + 2;
    }
    probe_fill(writer->probes, out, template, template + strlen(template));
}

// The purpose is a template too.
static void add(ExerciseWriter *writer, const char *purpose, const char *template) {
    Probes *probes = writer->probes->probes;
    Exercise exercise = {
        .entry = arena_format(&probes->arena, "f%" PRIu32, probes->exercises.count),
        .field = writer->field,
        .values = arena_copy(&probes->arena, writer->values.items, writer->values.count * sizeof(CopiedValue)),
        .value_count = writer->values.count};
    probe_bind(writer->probes, 'f', exercise.entry);
    bind_value(writer, 0);
    Text text = {0};
    fill(writer, &text, purpose);
    exercise.purpose = probe_keep(writer->probes, &text);
    text_append(&text, "@given = external global i8\n@seen = external global i8\n");
    fill(writer, &text, template);
    exercise.text = probe_keep(writer->probes, &text);
    ARRAY_PUSH(&probes->exercises, exercise);
}

// ---- Calls ----

static void exercise_arguments(ExerciseWriter *writer, const char *purpose) {
    add(writer, purpose, IDLE RECEIVER MIDDLE CALL_IDLE "  call $x void @$f_receiver(" VALUES ")\n" END);
}

static void exercise_result(ExerciseWriter *writer, const ProbeType *type) {
    choose_values(writer, type, 1);
    add(writer, "returns an $m",
        "define $x $t @$f_giver() {\n" LOAD_ALL "  ret $t %v0\n}\n" ENTRY
        "  %v0 = call $x $t @$f_giver()\n" STORE_ALL END);
}

static void exercise_several_results(ExerciseWriter *writer, uint32_t count) {
    choose_values(writer, writer->word, count);
    add(writer, "returns several values at once",
        "define {" TYPES "} @$f_giver() {\n"
        "  %all = load volatile {" TYPES "}, ptr @given, align $a\n"
        "  ret {" TYPES "} %all\n}\n" ENTRY "  %all = call {" TYPES "} @$f_giver()\n"
        "  store volatile {" TYPES "} %all, ptr @seen, align $a\n" END);
}

static void exercise_structs(ExerciseWriter *writer) {
#define OBJECTS(result, argument)                                                                                      \
    "ptr sret({" TYPES "}) align $a " result ", ptr byval([3 x i8]) align 1 " argument "_odd, "                        \
    "ptr byval({" TYPES "}) align $a " argument
    choose_values(writer, writer->word, 5);
    add(writer, "passes and returns structs",
        "@given_odd = linkonce global [3 x i8] zeroinitializer\n"
        "define void @$f_copier(" OBJECTS("%r", "%a") ") {\n"
                                                      "  %all = load volatile {" TYPES "}, ptr %a, align $a\n"
                                                      "  store volatile {" TYPES "} %all, ptr %r, align $a\n" END ENTRY
                                                      "  call void @$f_copier(" OBJECTS("@seen", "@given") ")\n" END);
#undef OBJECTS
}

static void exercise_plain_calls(ExerciseWriter *writer) {
    writer->field = "ReturnAddress";
    choose_values(writer, writer->word, 1);
    add(writer, "copies a variable", ENTRY LOAD_ALL STORE_ALL END);
    add(writer, "calls a function", IDLE ENTRY CALL_IDLE LOAD_ALL STORE_ALL END);
    writer->field = "Arguments";
    exercise_arguments(writer, "passes an argument on through nested calls");
    if (probe_covers(writer->probes, TOPIC_INDIRECT_JUMPS))
        add(writer, "calls through a pointer",
            POINTER RECEIVER MIDDLE "  %to = load volatile ptr, ptr @$f_pointer\n  call void %to(" VALUES ")\n" END);
    writer->field = "Results";
    exercise_result(writer, writer->word);
}

static void exercise_passing(ExerciseWriter *writer) {
    const ProbeWriter *probes = writer->probes;
    uint32_t crowd = argument_register_count(writer) + 3;
    writer->field = "Arguments";
    choose_mixture(writer, probes->is_thorough ? 4 : 1, 8);
    add_values(writer, writer->word, probes->is_thorough ? 0 : crowd);
    exercise_arguments(writer, "passes arguments of several types");
    exercise_structs(writer);
    for (uint32_t i = 0; i < probes->types.count && probes->is_thorough; i++) {
        writer->field = "Arguments";
        choose_values(writer, &probes->types.items[i], crowd);
        exercise_arguments(writer, "passes more $m arguments than fit in registers");
        writer->field = "Results";
        exercise_result(writer, &probes->types.items[i]);
    }
    writer->field = "Results";
    if (probes->is_thorough)
        exercise_several_results(writer, 2);
    exercise_several_results(writer, crowd);
}

// The call before it makes the function save registers, which it must restore before the jump.
static void exercise_tail_calls(ExerciseWriter *writer, uint32_t count) {
    writer->field = "CalleeSaved";
    choose_values(writer, writer->word, count);
    add(writer, "ends with a tail call",
        IDLE RECEIVER MIDDLE CALL_IDLE "  tail call void @$f_receiver(" VALUES ")\n" END);
    if (probe_covers(writer->probes, TOPIC_INDIRECT_JUMPS))
        add(writer, "ends with a tail call through a pointer",
            POINTER IDLE RECEIVER MIDDLE "  %to = load volatile ptr, ptr @$f_pointer\n" CALL_IDLE
                                         "  tail call void %to(" VALUES ")\n" END);
}

// Only a front end knows how to walk a va_list that is more than a pointer. Then the named arguments are copied.
static void exercise_variadic(ExerciseWriter *writer, uint32_t named_count) {
    const CallingConvention *convention = writer->probes->calls->conventions;
    bool is_pointer = convention->va_field_count == 1 && convention->va_fields->kind == VA_NEXT_ARGUMENT;
    uint32_t list_bytes = 0;
    for (uint32_t i = 0; i < convention->va_field_count; i++)
        list_bytes = convention->va_fields[i].offset > list_bytes ? convention->va_fields[i].offset : list_bytes;
    probe_bind_format(writer->probes, 'n', "%" PRIu32,
                      list_bytes / (writer->probes->target->pointer_type->size / 8) + 4);
    Text named = {0};
    for (uint32_t i = 0; i < named_count; i++)
        text_format(&named, "%s poison, ", writer->word->spelling);
    probe_bind(writer->probes, 'u', probe_keep(writer->probes, &named));
    for (uint32_t i = 0; i < named_count; i++)
        text_format(&named, "%s, ", writer->word->spelling);
    probe_bind(writer->probes, 'v', probe_keep(writer->probes, &named));
#define START_LIST "  %list = alloca [$n x ptr]\n  call void @llvm.va_start.p0(ptr %list)\n"
    writer->field = "VariableArguments";
    add(writer, "passes variable arguments",
        is_pointer ? "define void @$f_receiver($v...) {\n" START_LIST
                     "$(  %v$i = va_arg ptr %list, $t\n$)" STORE_ALL END ENTRY LOAD_ALL
                     "  call void ($v...) @$f_receiver($u" VALUES ")\n" END
                   : "define void @$f_receiver(" VALUES ", ...) {\n" START_LIST STORE_ALL END ENTRY LOAD_ALL
                     "  call void (" TYPES ", ...) @$f_receiver(" VALUES ", " VALUES ")\n" END);
#undef START_LIST
}

static void exercise_special_calls(ExerciseWriter *writer) {
    const ProbeWriter *probes = writer->probes;
    uint32_t registers = argument_register_count(writer);
    for (uint32_t count = 1; count <= registers + 2; count++)
        if (count == registers || (probes->is_thorough && (count <= 8 || count > registers)))
            exercise_tail_calls(writer, count);
    if (!probes->calls->conventions->va_field_count)
        return;
    choose_values(writer, writer->word, registers + 2);
    exercise_variadic(writer, 1);
    choose_mixture(writer, 3, writer->word->bits < 32 ? writer->word->bits : 32);
    for (uint32_t named = 1; named <= registers + 1 && probes->is_thorough; named++)
        if (named <= 3 || named > registers)
            exercise_variadic(writer, named);
    // A wide value that comes first may skip a register, or straddle the last.
    for (uint32_t i = 0; i < probes->types.count && probes->is_thorough; i++) {
        const ProbeType *type = &probes->types.items[i];
        for (uint32_t named = 1; named <= 2 && !type->lanes && type->bits > writer->word->bits; named++) {
            choose_values(writer, type, registers / 2 + 2);
            exercise_variadic(writer, named);
        }
    }
}

// ---- Registers and frames ----

// The callee is as busy, and so has to save what the caller keeps in registers.
static void exercise_pressure(ExerciseWriter *writer, const ProbeType *type, uint32_t count) {
    choose_values(writer, type, count);
    add(writer, "keeps more $m values than there are registers",
        "define $x void @$f_busy() {\n" LOAD_ALL "$(  store volatile $t %v$i, ptr $g, align $a\n$)" END ENTRY LOAD_ALL
        "  call $x void @$f_busy()\n" STORE_ALL END);
}

typedef enum { SHAPE_LEAF, SHAPE_CALLS, SHAPE_DYNAMIC } FrameShape;

// The values go through the far end of an object. They are looked for as much further on as it is misaligned.
static void exercise_frame(ExerciseWriter *writer, FrameShape shape, uint64_t spare, uint32_t alignment) {
    ProbeWriter *probes = writer->probes;
    uint64_t bytes = spare + writer->end;
    if (bytes + alignment > writer->memory / 4 ||
        (shape == SHAPE_DYNAMIC && !probe_covers(probes, TOPIC_DYNAMIC_STACK)))
        return;
    probe_bind_format(probes, 'n', "%" PRIu64, bytes);
    probe_bind_format(probes, 'd', "%" PRIu64, spare);
    probe_bind_format(probes, 'l', "%" PRIu32, alignment);
    probe_bind_format(probes, 'k', "%" PRIu32, alignment > probes->machine->ignored_alignment ? alignment - 1 : 0);
    probe_bind(probes, 'u', shape == SHAPE_DYNAMIC ? "%size" : probes->words['n' - 'a']);
    Text text = {0};
    text_append(&text, "@$f_size = global $p $n\n@$f_place = global ptr null\n" RECEIVER MIDDLE
                       "  %size = load volatile $p, ptr @$f_size\n"
                       "  %object = alloca i8, $p $u, align $l\n"
                       "  store volatile ptr %object, ptr @$f_place\n");
    if (shape != SHAPE_LEAF)
        text_append(&text, "  call void @llvm.memset.p0.$p(ptr %object, i8 0, $p %size, i1 false)\n");
    text_append(&text, "  store volatile i8 0, ptr %object\n"
                       "  %far = getelementptr i8, ptr %object, $p $d\n"
                       "$(  %to$i = getelementptr i8, ptr %far, $p $o\n"
                       "  store volatile $t %v$i, ptr %to$i, align $a\n$)");
    if (shape != SHAPE_LEAF)
        text_append(&text, "  call void @$f_receiver(" VALUES ")\n");
    text_append(&text, "  %address = load volatile $p, ptr @$f_place\n"
                       "  %excess = and $p %address, $k\n"
                       "  %back = getelementptr i8, ptr %far, $p %excess\n"
                       "$(  %from$i = getelementptr i8, ptr %back, $p $o\n"
                       "  %w$i = load volatile $t, ptr %from$i, align $a\n"
                       "  store volatile $t %w$i, ptr $s, align $a\n$)" END);
    static const char *const purposes[] = {
        "has a local array of $n bytes, aligned to $l, in a function that calls none",
        "has a local array of $n bytes, aligned to $l", "has an array of variable length"};
    writer->field = shape == SHAPE_DYNAMIC ? "FramePointer" : "StackPointer";
    add(writer, purposes[shape], text_contents(&text));
    ARRAY_LAST(&probes->probes->exercises).dynamic_bytes = bytes + 2 * (uint64_t)alignment;
    text_free(&text);
}

static void exercise_frames(ExerciseWriter *writer) {
    uint32_t word = bytes_of(writer->word);
    choose_values(writer, writer->word, 2);
    exercise_frame(writer, SHAPE_LEAF, word, word);
    exercise_frame(writer, SHAPE_CALLS, 4096, word);
    if (writer->probes->is_thorough)
        exercise_frame(writer, SHAPE_LEAF, 32, 32);
    choose_values(writer, writer->word, writer->probes->is_thorough ? argument_register_count(writer) + 2 : 2);
    exercise_frame(writer, SHAPE_DYNAMIC, word, word);
    exercise_frame(writer, SHAPE_CALLS, word, 32);
    for (uint64_t spare = 16; spare <= 1 << 16 && writer->probes->is_thorough; spare *= 4)
        for (FrameShape shape = SHAPE_LEAF; shape <= SHAPE_CALLS; shape++)
            exercise_frame(writer, shape, spare, word);
    if (writer->probes->is_thorough)
        exercise_frame(writer, SHAPE_DYNAMIC, 32, 32);
}

static void exercise_registers(ExerciseWriter *writer) {
    ProbeWriter *probes = writer->probes;
    writer->field = "CalleeSaved";
    for (const ProbeType *type = probes->types.items; type < probes->types.items + probes->types.count; type++)
        if (type == writer->word || (type->is_legal && probes->is_thorough))
            exercise_pressure(writer, type, probe_crowd(probes, type));
    // Enough to put spill slots beyond a short offset.
    if (probes->is_thorough)
        exercise_pressure(writer, writer->word, probe_crowd(probes, writer->word) + 160);
}

static void exercise_other_conventions(ExerciseWriter *writer) {
    const CallTables *calls = writer->probes->calls;
    writer->field = "OtherConventions";
    for (uint32_t i = 1; i < calls->convention_count; i++) {
        if (*calls->conventions[i].names[0] == '@') // it suits only that function's parameters
            continue;
        probe_bind(writer->probes, 'x', calls->conventions[i].names[0]);
        choose_values(writer, writer->word, argument_register_count(writer) + 3);
        exercise_arguments(writer, "passes arguments by the convention $x");
        exercise_result(writer, writer->word);
        exercise_pressure(writer, writer->word, probe_crowd(writer->probes, writer->word));
    }
    probe_bind(writer->probes, 'x', "");
}

// ---- What else the ABI decides ----

static void exercise_switch(ExerciseWriter *writer) {
    writer->field = "JumpTables";
    choose_values(writer, writer->word, 6);
    add(writer, "has a switch",
        "define void @$f_copy($p %which) {\n"
        "  switch $p %which, label %other [$( $p $i, label %l$i$) ]\n"
        "$(l$i:\n  %v$i = load volatile $t, ptr $g, align $a\n  store volatile $t %v$i, ptr $s, align $a\n"
        "  ret void\n$)other:\n" END ENTRY "$(  call void @$f_copy($p $i)\n$)" END);
}

static void exercise_thread_local(ExerciseWriter *writer) {
    writer->field = "ThreadPointer";
    choose_values(writer, writer->word, 1);
    add(writer, "has a thread-local variable",
        "@$f_local = thread_local global $t zeroinitializer, align $a\n"
        "define void @$f_take() {\n  %v0 = load volatile $t, ptr @$f_local, align $a\n" STORE_ALL END ENTRY LOAD_ALL
        "  store volatile $t %v0, ptr @$f_local, align $a\n  call void @$f_take()\n" END);
}

// Most machines call the library for this.
static void exercise_division(ExerciseWriter *writer, const ProbeType *type) {
    writer->field = "Arguments";
    choose_values(writer, type, 1);
    add(writer, "divides an $m",
        "@$f_one = global $t 1, align $a\n" ENTRY "  %one = load volatile $t, ptr @$f_one, align $a\n" LOAD_ALL
        "  %same = udiv $t %v0, %one\n  store volatile $t %same, ptr @seen, align $a\n" END);
}

static void exercise_far_offset(ExerciseWriter *writer) {
    writer->field = "StackPointer";
    choose_values(writer, writer->word, 1);
    add(writer, "reaches far into a variable",
        "@$f_array = internal global [400 x i8] zeroinitializer, align $a\n"
        "@$f_place = global ptr getelementptr (i8, ptr @$f_array, $p 304)\n" ENTRY LOAD_ALL
        "  store volatile $t %v0, ptr getelementptr (i8, ptr @$f_array, $p 304), align $a\n"
        "  %place = load volatile ptr, ptr @$f_place\n"
        "  %same = load volatile $t, ptr %place, align $a\n"
        "  store volatile $t %same, ptr @seen, align $a\n" END);
}

static void exercise_rarities(ExerciseWriter *writer) {
    const ProbeWriter *probes = writer->probes;
    exercise_other_conventions(writer);
    if (writer->memory > 1024)
        exercise_far_offset(writer);
    for (const ProbeType *type = probes->types.items; type < probes->types.items + probes->types.count; type++)
        if (!type->is_float && !type->lanes)
            exercise_division(writer, type);
}

// The widest legal integer that is no wider than a pointer, or else the narrowest.
static const ProbeType *choose_word(const ProbeWriter *probes) {
    const ProbeType *word = NULL;
    for (const ProbeType *type = probes->types.items; type < probes->types.items + probes->types.count; type++)
        if (type->is_legal && !type->is_float && !type->lanes &&
            (!word || type->bits <= probes->target->pointer_type->size))
            word = type;
    return word;
}

void probes_of_running(ProbeWriter *probes) {
    const Machine *machine = probes->machine;
    uint32_t bits = machine->data_address_bits < 24 ? machine->data_address_bits : 24;
    ExerciseWriter writer = {.probes = probes, .word = choose_word(probes), .memory = (uint64_t)1 << bits};
    if (!writer.word)
        return;
    writer.memory -= machine->data_start < writer.memory ? machine->data_start : 0;
    probe_bind(probes, 'x', "");
    exercise_plain_calls(&writer);
    exercise_passing(&writer);
    exercise_registers(&writer);
    exercise_frames(&writer);
    exercise_special_calls(&writer);
    exercise_switch(&writer);
    if (probes->calls->thread_pointer)
        exercise_thread_local(&writer);
    if (probes->is_thorough)
        exercise_rarities(&writer);
    ARRAY_FREE(&writer.types);
    ARRAY_FREE(&writer.values);
}
