#include "mir/spelling.h"

#include <stddef.h>

const char *const cg_spelling_stages[] = {[CODE_SELECTED] = "selected",
                                          [CODE_ALLOCATED] = "allocated",
                                          [CODE_FRAMED] = "framed",
                                          [CODE_ORDERED] = "ordered",
                                          NULL};

const char *const cg_spelling_reasons[] = {
    [REASON_NONE] = "none",         [REASON_SPILL] = "spill", [REASON_RELOAD] = "reload", [REASON_SPLIT] = "split",
    [REASON_REPEATED] = "repeated", [REASON_PHI] = "phi",     [REASON_CLASS] = "class",   [REASON_FIXED] = "fixed",
    [REASON_TIED] = "tied",         [REASON_FRAME] = "frame", [REASON_SHARED] = "shared", [REASON_COUNT] = NULL};

#define ORDERING_NAME(constant, name) name,
const char *const cg_spelling_orderings[] = {FOR_EACH_ORDERING(ORDERING_NAME) NULL};

// clang-format off
#define FLAG(Type, member, name) {name, offsetof(Type, member), 0}
#define NUMBER(Type, member, name) {name, offsetof(Type, member), sizeof((Type *)0)->member}

const SpelledField cg_spelling_code[] = {
    FLAG(Code, calls_returns_twice, "calls_returns_twice"), FLAG(Code, has_barrier, "barrier"), {0}};

const SpelledField cg_spelling_frame[] = {
    NUMBER(Frame, size, "size"), NUMBER(Frame, near_bytes, "near"), NUMBER(Frame, outgoing_bytes, "outgoing"),
    NUMBER(Frame, unnamed_bytes, "unnamed"), NUMBER(Frame, saved_depth, "saved_depth"),
    FLAG(Frame, is_size_assumed, "assumed"), FLAG(Frame, has_objects, "objects"), FLAG(Frame, is_dynamic, "dynamic"),
    FLAG(Frame, has_frame_pointer, "frame_pointer"), FLAG(Frame, saves_return_address, "saves_return_address"),
    FLAG(Frame, is_handler, "handler"), NUMBER(Frame, handler_kind, "kind"), NUMBER(Frame, convention, "convention"),
    {0}};

const SpelledField cg_spelling_slot[] = {
    NUMBER(StackObject, size, "size"), NUMBER(StackObject, alignment, "align"), {0}};

const SpelledField cg_spelling_block[] = {
    NUMBER(CodeBlock, loop_depth, "loop"), NUMBER(CodeBlock, alignment, "align"),
    FLAG(CodeBlock, is_dead_end, "dead_end"),  {0}};

const SpelledField cg_spelling_instruction[] = {
    FLAG(CodeInstruction, bundled, "bundled"), NUMBER(CodeInstruction, line, "line"),
    NUMBER(CodeInstruction, rule, "rule"), {0}};

const SpelledField cg_spelling_descriptor[] = {
    NUMBER(InstructionInfo, size, "size"), NUMBER(InstructionInfo, cost, "cost"),
    NUMBER(InstructionInfo, properties, "properties"), {0}};
// clang-format on

uint64_t cg_spelling_get(const void *record, const SpelledField *field) {
    const void *place = (const char *)record + field->offset;
    switch (field->size) {
    case 0: return *(const bool *)place;
    case 1: return *(const uint8_t *)place;
    case 2: return *(const uint16_t *)place;
    case 4: return *(const uint32_t *)place;
    default: return *(const uint64_t *)place;
    }
}

void cg_spelling_set(void *record, const SpelledField *field, uint64_t value) {
    void *place = (char *)record + field->offset;
    switch (field->size) {
    case 0: *(bool *)place = value; break;
    case 1: *(uint8_t *)place = (uint8_t)value; break;
    case 2: *(uint16_t *)place = (uint16_t)value; break;
    case 4: *(uint32_t *)place = (uint32_t)value; break;
    default: *(uint64_t *)place = value; break;
    }
}

static const RegisterTables *tables_of(const Code *code) {
    return code->context->machine->registers;
}

static const char *opcode_name(const Code *code, uint32_t index) {
    return code->descriptors[index].name;
}

static const char *register_name(const Code *code, uint32_t index) {
    return index ? tables_of(code)->registers[index].name : NULL;
}

static const char *part_name(const Code *code, uint32_t index) {
    return index ? tables_of(code)->parts[index].name : NULL;
}

static const char *class_name(const Code *code, uint32_t index) {
    return index ? tables_of(code)->classes[index].name : NULL;
}

static const char *move_name(const Code *code, uint32_t index) {
    return code->descriptors[tables_of(code)->moves[index].opcode].name;
}

static const char *transform_name(const Code *code, uint32_t index) {
    return index ? code->context->machine->transforms[index].name : NULL;
}

Vocabulary cg_spelling_opcodes(const Code *code) {
    return (Vocabulary){"instruction", code->descriptor_count, opcode_name};
}

Vocabulary cg_spelling_registers(const Code *code) {
    return (Vocabulary){"register", tables_of(code)->register_count, register_name};
}

Vocabulary cg_spelling_parts(const Code *code) {
    return (Vocabulary){"sub-register index", tables_of(code)->part_count, part_name};
}

Vocabulary cg_spelling_classes(const Code *code) {
    return (Vocabulary){"class", tables_of(code)->class_count, class_name};
}

Vocabulary cg_spelling_moves(const Code *code) {
    return (Vocabulary){"move", tables_of(code)->move_count, move_name};
}

Vocabulary cg_spelling_transforms(const Code *code) {
    return (Vocabulary){"transform", code->context->machine->transform_count, transform_name};
}
