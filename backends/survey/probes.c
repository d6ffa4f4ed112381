// Chooses the types to probe, and fills in templates.
#include "backends/survey/probes.h"

#include "tdc/support/text.h"
#include "tdc/target/fields.h"

#include <inttypes.h>
#include <string.h>

void probe_bind(ProbeWriter *writer, char letter, const char *word) {
    writer->words[letter - 'a'] = word;
}

const char *probe_keep(ProbeWriter *writer, Text *text) {
    const char *kept = arena_string(&writer->probes->arena, text_contents(text), text->length);
    text_free(text);
    return kept;
}

void probe_bind_format(ProbeWriter *writer, char letter, const char *format, ...) {
    Text word = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&word, format, arguments);
    va_end(arguments);
    probe_bind(writer, letter, probe_keep(writer, &word));
}

static const char *float_spelling(uint32_t bits) {
    return bits == 16 ? "half" : bits == 32 ? "float" : bits == 64 ? "double" : "fp128";
}

ProbeType probe_type(ProbeWriter *writer, bool is_float, uint32_t bits, uint32_t lanes) {
    Arena *arena = &writer->probes->arena;
    ProbeType type = {.bits = bits, .lanes = lanes, .is_float = is_float};
    type.name = arena_format(arena, "%c%" PRIu32, is_float ? 'f' : 'i', bits);
    type.spelling = type.element = is_float ? float_spelling(bits) : type.name;
    if (lanes) {
        type.name = arena_format(arena, "v%" PRIu32 "%s", lanes, type.name);
        type.spelling = arena_format(arena, "<%" PRIu32 " x %s>", lanes, type.element);
    }
    return type;
}

void probe_bind_type(ProbeWriter *writer, const ProbeType *type) {
    uint32_t bytes = (type->bits * (type->lanes ? type->lanes : 1) + 7) / 8;
    probe_bind(writer, 't', type->spelling);
    probe_bind(writer, 'm', type->name);
    probe_bind(writer, 'e', type->element);
    probe_bind(writer, 'c', probe_type(writer, false, 1, type->lanes).spelling);
    probe_bind_format(writer, 'a', "%" PRIu32, bytes & (0 - bytes));
}

void probe_bind_constant(ProbeWriter *writer, const ProbeType *type, int64_t bits) {
    Text constant = {0};
    if (type->lanes)
        text_format(&constant, "splat (%s ", type->element);
    if (type->is_float)
        text_format(&constant, "bitcast (i%" PRIu32 " ", type->bits);
    uint32_t unused = type->bits < 64 ? 64 - type->bits : 0;
    text_append_integer(&constant, (int64_t)((uint64_t)bits << unused) >> unused);
    if (type->is_float)
        text_format(&constant, " to %s)", type->element);
    text_append(&constant, type->lanes ? ")" : "");
    probe_bind(writer, 'k', probe_keep(writer, &constant));
}

// Past the largest, the time would grow with the square of the registers. The allocator spills from a crowd of that
// size however many are free.
uint32_t probe_crowd(const ProbeWriter *writer, const ProbeType *type) {
    enum { LARGEST_CROWD = 300 };
    const TargetType *described = target_find_type(writer->target, type->is_float, type->bits, type->lanes);
    uint32_t most = 0;
    for (uint32_t i = 0; i < writer->target->classes.count; i++) {
        const TargetClass *class = writer->target->classes.items[i];
        if (class->is_referenced && target_class_holds(class, described) && class->members.count > most)
            most = class->members.count;
    }
    return most < LARGEST_CROWD ? most + 1 : LARGEST_CROWD;
}

void probe_fill(const ProbeWriter *writer, Text *out, const char *template, const char *end) {
    for (const char *mark = strchr(template, '$'); mark && mark < end; mark = strchr(template, '$')) {
        text_append_bytes(out, template, (size_t)(mark - template));
        text_append(out, writer->words[mark[1] - 'a']);
        template = mark + 2;
    }
    text_append_bytes(out, template, (size_t)(end - template));
}

void probe_add(ProbeWriter *writer, const char *template) {
    probe_bind_format(writer, 'f', "f%" PRIu32, writer->probes->list.count);
    Text text = {0};
    probe_fill(writer, &text, template, template + strlen(template));
    ARRAY_PUSH(&writer->probes->list, (Probe){.text = probe_keep(writer, &text)});
}

void probe_print(Text *out, const Probe *probe) {
    const char *text = probe->text;
    for (const char *name = strstr(text, "@f"); name; name = strstr(text, "@f")) {
        name += strlen("@f");
        text_append_bytes(out, text, (size_t)(name - text));
        text = name + strspn(name, "0123456789");
    }
    text_append_bytes(out, text, strlen(text) - 1);
}

void probe_label(ProbeWriter *writer, Operator op, const ProbeType *type) {
    Probe *probe = &ARRAY_LAST(&writer->probes->list);
    probe->column = (uint32_t)(type - writer->types.items);
    probe->is_legal = type->is_legal;
    probe->op = op;
    probe->type = type->name;
}

static void add_type(ProbeWriter *writer, const Selection *selection, bool is_float, uint32_t bits, uint32_t lanes) {
    const TargetType *described = target_find_type(writer->target, is_float, bits, lanes);
    ProbeType type = probe_type(writer, is_float, bits, lanes);
    type.is_legal = described && selection_is_legal(selection, described);
    if (type.is_legal && !is_float && !lanes && bits <= 64)
        writer->word_bits = bits;
    // Lowering takes all integers wider than two words apart in the same way, and all floats that no register holds.
    bool is_common = is_float ? bits == 32 || bits == 64 : !writer->word_bits || bits <= 2 * writer->word_bits;
    if ((type.is_legal || (is_common && !lanes)) && (!is_float || probe_covers(writer, TOPIC_FLOATS)))
        ARRAY_PUSH(&writer->types, type);
}

static void choose_types(ProbeWriter *writer, const Selection *selection) {
    for (uint32_t bits = 8; bits <= 128; bits *= 2)
        add_type(writer, selection, false, bits, 0);
    for (uint32_t bits = 16; bits <= 128; bits *= 2)
        add_type(writer, selection, true, bits, 0);
    for (uint32_t i = 0; i < writer->target->types.count; i++) {
        const TargetType *type = writer->target->types.items[i];
        if (type->lanes && type->element->size > 1)
            add_type(writer, selection, type->is_float, type->element->size, type->lanes);
    }
}

bool probes_leave_out(const Target *target, const char *topic) {
    RecordList records = records_of_class(target->records, "Unsupported");
    for (uint32_t i = 0; i < records.count; i++)
        if (strcmp(field_string(records.items[i], "Topic"), topic) == 0)
            return true;
    return false;
}

static unsigned read_unsupported(const Target *target) {
    static const char *const topics[TOPIC_COUNT] = {"floats", "atomics", "indirect jumps", "dynamic stack"};
    unsigned unsupported = 0;
    for (unsigned topic = 0; topic < TOPIC_COUNT; topic++)
        unsupported |= (unsigned)probes_leave_out(target, topics[topic]) << topic;
    return unsupported;
}

void probes_make(Probes *probes, const Selection *selection, const Machine *machine, bool is_thorough) {
    *probes = (Probes){0};
    const Target *target = selection->terms.target;
    ProbeWriter writer = {.probes = probes,
                          .target = target,
                          .machine = machine,
                          .calls = machine->calls,
                          .is_thorough = is_thorough,
                          .unsupported = read_unsupported(target)};
    choose_types(&writer, selection);
    probe_bind(&writer, 'p', writer.target->pointer_type->name);
    probes_of_passing(&writer);
    probes_of_values(&writer);
    probes_of_control(&writer);
    probes_of_frames(&writer);
    writer.is_thorough = false;
    probes_of_running(&writer);
    probes->quick_exercise_count = probes->exercises.count;
    writer.is_thorough = true;
    if (is_thorough)
        probes_of_running(&writer);
    ARRAY_FREE(&writer.types);
}

void probes_free(Probes *probes) {
    ARRAY_FREE(&probes->list);
    ARRAY_FREE(&probes->exercises);
    arena_free(&probes->arena);
}
