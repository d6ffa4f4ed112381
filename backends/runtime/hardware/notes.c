#include "hardware/notes.h"

#include <string.h>

enum { LINE_WIDTH = 100 };

typedef struct {
    const Rig *rig;
    const char **obstacles; // by opcode; each becomes NULL once it is listed
    CgText *text;
    size_t line_start;
} NoteWriter;

// A control character in a name would end the comment that the note becomes.
static void write_name(NoteWriter *writer, Span name) {
    CgText *text = writer->text;
    if (text->length - writer->line_start + name.length >= LINE_WIDTH && name.length < LINE_WIDTH / 2) {
        writer->line_start = text->length + 1;
        cg_text_string(text, "\n   ");
    }
    cg_text_character(text, ' ');
    for (size_t i = 0; i < name.length; i++)
        cg_text_character(text, (char)((uint8_t)name.text[i] < ' ' ? '?' : name.text[i]));
}

static bool has_obstacle(const NoteWriter *writer, uint32_t opcode, const char *obstacle) {
    return writer->obstacles[opcode] && strcmp(writer->obstacles[opcode], obstacle) == 0;
}

// An instruction whose variants all have the obstacle is listed once.
static void list_obstacle(NoteWriter *writer, const char *obstacle) {
    const Rig *rig = writer->rig;
    writer->line_start = writer->text->length;
    cg_text_string(writer->text, "not tested, as");
    write_name(writer, cg_span_of(obstacle));
    cg_text_character(writer->text, ':');
    for (Opcode first = OPCODE_FIRST_DESCRIBED, end = first; first < rig->machine->instruction_count; first = end) {
        bool is_all = true;
        for (; end < rig->machine->instruction_count && cg_trials_are_kin(rig, first, end); end++)
            is_all = is_all && has_obstacle(writer, end, obstacle);
        for (Opcode opcode = first; opcode < end; opcode++) {
            const InstructionInfo *info = rig_info(rig, opcode);
            if (!has_obstacle(writer, opcode, obstacle))
                continue;
            if (!is_all || opcode == first)
                write_name(writer, is_all ? cg_instruction_title(info) : cg_span_of(info->name));
            writer->obstacles[opcode] = NULL;
        }
    }
    cg_text_character(writer->text, '\n');
}

// Their instructions are too many to list.
static void list_features(NoteWriter *writer) {
    const Rig *rig = writer->rig;
    FeatureSet missing = 0;
    for (Opcode opcode = OPCODE_FIRST_DESCRIBED; opcode < rig->machine->instruction_count; opcode++) {
        missing |= rig_info(rig, opcode)->features & ~rig->context->features;
        writer->obstacles[opcode] = rig_has_instruction(rig, opcode) ? writer->obstacles[opcode] : NULL;
    }
    writer->line_start = writer->text->length;
    cg_text_string(writer->text, missing ? "not tested unless --features turns them on:" : "");
    for (uint32_t i = 0; i < rig->machine->feature_count; i++)
        if (missing >> i & 1)
            write_name(writer, cg_span_of(rig->machine->features[i].name));
    cg_text_string(writer->text, missing ? "\n" : "");
}

// A flag counts as watched if the setters give it values and some condition reads it.
static void list_unwatched_flags(NoteWriter *writer) {
    const Rig *rig = writer->rig;
    size_t start = writer->line_start = writer->text->length;
    for (const PhysicalRegister *flag = rig->flags.items; flag < rig->flags.items + rig->flags.count; flag++) {
        if (cg_flags_is_read(rig, *flag) && registers_have(&rig->set_flags, *flag))
            continue;
        cg_text_string(writer->text, writer->text->length == start ? "flags that may change unnoticed:" : "");
        write_name(writer, cg_span_of(rig_register(rig, *flag)->name));
    }
    cg_text_string(writer->text, writer->text->length == start ? "" : "\n");
}

const char *cg_notes_write(const Rig *rig, const HardwareTrials *trials, const HardwarePlan *plan, CgText *scratch) {
    Opcode count = rig->machine->instruction_count;
    NoteWriter writer = {rig, ARENA_NEW(rig->arena, const char *, count), scratch, 0};
    scratch->length = 0;
    cg_text_printf(scratch, "the hardware test of %s has %" PRIu32 " cases in %" PRIu32 " trials\n", rig->machine->name,
                   plan->case_count, plan->played.count);
    if (plan->left_out)
        cg_text_printf(
            scratch,
            "%" PRIu32
            " combinations of an instruction and its forms are left out to save memory; with more parts they fit\n",
            plan->left_out);
    memcpy((void *)writer.obstacles, (const void *)trials->obstacles, count * sizeof *writer.obstacles);
    list_features(&writer);
    for (Opcode opcode = OPCODE_FIRST_DESCRIBED; opcode < count; opcode++)
        if (writer.obstacles[opcode])
            list_obstacle(&writer, writer.obstacles[opcode]);
    list_unwatched_flags(&writer);
    return cg_arena_text(rig->arena, scratch->bytes, scratch->length);
}
