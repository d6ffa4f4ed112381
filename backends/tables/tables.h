// Makes a machine's tables, in the shapes of backends/runtime/machine/tables.h. Each part has a writer of its own, and
// these are the tools that they share.
#pragma once

#include "backends/runtime/machine/tables.h"
#include "backends/tables/table.h"
#include "tdc/rules/selection.h"

typedef struct {
    const Sheet *sheet;
    const Target *target;
    Selection *selection; // its terms may be added to
    Diagnostics *diagnostics;

    // Each part hangs its tables on this row: PUT(&writer->root, machine->calls, ...).
    Table root;
    Machine *machine;

    Map expression_ids;
    ARRAY(const Term *) expressions;
    const char *operators[OP_COUNT]; // the spelling of each that was asked for
    uint32_t *class_ids;             // by the model's class id; filled in by register_tables_write
} TableWriter;

// Appends the whole of machine.c, and gives the same tables in memory, where they last as long as the selection.
// NULL if an error was reported.
const Machine *tables_write(Text *out, Selection *selection, Diagnostics *diagnostics);

// The tables in `arena` alone, for the machine `like` with other rules. That is much quicker, but they can only
// compile: the parts for assembling are borrowed.
const Machine *tables_for_compiling(Arena *arena, Selection *selection, const Machine *like, Diagnostics *diagnostics);

// The parts, in the order in which they are written.
void register_tables_write(TableWriter *writer);
void move_tables_write(TableWriter *writer, Table *table, RegisterTables *row); // a part of those
void instruction_tables_write(TableWriter *writer);
void matcher_tables_write(TableWriter *writer);
void lowering_tables_write(TableWriter *writer);
void atomic_tables_write(TableWriter *writer, Table *table, LoweringTables *row); // a part of those
void call_tables_write(TableWriter *writer);
void syntax_tables_write(TableWriter *writer);
void size_tables_write(TableWriter *writer);
void space_tables_write(TableWriter *writer);
void encoding_tables_write(TableWriter *writer);
void simulation_tables_write(TableWriter *writer);
void assembler_tables_write(TableWriter *writer);
void front_end_tables_write(TableWriter *writer);
void constraint_tables_write(TableWriter *writer);
void gdb_tables_write(TableWriter *writer);
void timing_tables_write(TableWriter *writer);
void loop_tables_write(TableWriter *writer, Table *table, TimingTables *row); // a part of those

// The most bytes that delay slots and padding may add after the instruction.
uint32_t timing_tables_room(const TableWriter *writer, const Variant *variant);

// The description's one def of a class, or if it has none the class itself, whose fields are the defaults.
const Record *tables_settings(TableWriter *writer, const char *class_name);

// Each gives zero for null.
Cell tables_expression(TableWriter *writer, const Term *term);
Cell tables_type(TableWriter *writer, const TargetType *type); // also for the types that have no size
Cell tables_operator(TableWriter *writer, Operator op);
Cell tables_ordering(const char *name);
Cell tables_features(TableWriter *writer, RecordList features);
Cell tables_required_features(TableWriter *writer, const Record *record);     // its Predicates, if it has any
Cell tables_register_list(TableWriter *writer, TargetRegisterList registers); // it ends with 0
Cell tables_register_set(TableWriter *writer, TargetRegisterList members);
Cell tables_features_in(TableWriter *writer, const Record *record, const char *field);

// The encoded instruction with no operands that a field names; NULL if the field is empty, or after an error.
const Variant *encoding_tables_find_padding(TableWriter *writer, const Record *record, const char *field);
// Whether each `$` starts `$name`, `$value` or `$$`.
bool syntax_tables_is_template(const char *text);

// "file.td:12", and for a record of a multiclass " via file.td:30", which is the outermost defm. There is no folder, so
// that the tables do not depend on where they were made.
const char *tables_origin(TableWriter *writer, const Record *record);

static inline Cell tables_string(TableWriter *writer, const char *text) {
    return cell_string(writer->sheet, text);
}

// 0 where relaxing changes nothing, which keeps it out of the text.
static inline Cell tables_relaxed(int64_t alignment, int64_t relaxed_alignment) {
    return cell_number(relaxed_alignment < alignment ? relaxed_alignment : 0);
}

static inline Cell tables_opcode(const Variant *variant) {
    return cell_number(variant ? variant->id + OPCODE_FIRST_DESCRIBED : OPCODE_NONE);
}

static inline Cell tables_operand(uint32_t index) {
    return index == VARIANT_NO_OPERAND ? CELL(NO_OPERAND) : cell_number(index);
}

static inline Cell tables_register(const TargetRegister *reg) {
    return cell_number(reg ? reg->id + 1 : 0);
}

static inline Cell tables_part(const TargetIndex *index) {
    return cell_number(index ? index->id + 1 : 0);
}

static inline Cell tables_class(const TableWriter *writer, const TargetClass *class) {
    return cell_number(class ? writer->class_ids[class->id] : 0);
}
