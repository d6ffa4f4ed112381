// A step of the build: turns the operators' records into the enum and the table that tdc and the runtime share.
//
//   write-operator-table INCLUDE_FOLDER Internal.td operator_table.h.in operator_table.h operator_table.c
//
// Traits and other operators are written as the C names that they stand for, so the C compiler finds a misspelt one.
#include "tdc/records/records.h"
#include "tdc/support/file.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { INCLUDE_FOLDER = 1, DEFINITIONS, TEMPLATE, HEADER, TABLE, ARGUMENT_COUNT };

static const char *text_of(const Record *record, const char *field) {
    return record_get(record, field)->text->text;
}

static void append_constant(Text *out, const char *prefix, const char *name) {
    text_append(out, prefix);
    for (name = *name ? name : "none"; *name; name++)
        text_append_char(out, (char)toupper((unsigned char)*name));
}

// ---- What follows from an operator's types ----

typedef struct {
    const Records *records;
    const Record *record, *profile;
} Definition;

// The constraint of that class on the value at `position`, or NULL.
static const Record *constraint_on(const Definition *definition, const char *class, int64_t position) {
    const Value *constraints = record_get(definition->profile, "Constraints");
    for (uint32_t i = 0; i < constraints->count; i++) {
        const Record *constraint = constraints->items[i]->record;
        if (record_is_a(constraint, records_class(definition->records, class)) &&
            record_get(constraint, "OperandNum")->integer == position)
            return constraint;
    }
    return NULL;
}

static int64_t operand_count(const Definition *definition) {
    return record_get(definition->profile, "NumOperands")->integer;
}

static bool has_type_of_result(const Definition *definition, int64_t position) {
    const Value *constraints = record_get(definition->profile, "Constraints");
    for (uint32_t i = 0; i < constraints->count; i++) {
        const Record *constraint = constraints->items[i]->record;
        if (record_is_a(constraint, records_class(definition->records, "SDTCisSameAs")) &&
            record_get(constraint, "OperandNum")->integer == 0 &&
            record_get(constraint, "OtherOperandNum")->integer == position)
            return true;
    }
    return false;
}

static bool is_uniform(const Definition *definition) {
    bool uniform = operand_count(definition) > 0;
    for (int64_t position = 1; position <= operand_count(definition); position++)
        uniform &= has_type_of_result(definition, position);
    return uniform;
}

// Whether the first operand is held to a class of constraint, itself or through the result.
static bool takes(const Definition *definition, const char *class) {
    return constraint_on(definition, class, 1) ||
           (has_type_of_result(definition, 1) && constraint_on(definition, class, 0));
}

static bool commutes(const Definition *definition) {
    return record_is_a(definition->record, records_class(definition->records, "CommutingOperator"));
}

static void append_properties(Text *out, const Definition *definition) {
    bool takes_integers = takes(definition, "SDTCisInt");
    const struct {
        bool holds;
        const char *name;
    } derived[] = {
        {!record_is_a(definition->record, records_class(definition->records, "Internal")), "described"},
        {commutes(definition), "commutes"},
        {takes_integers, "takes_integers"},
        {takes(definition, "SDTCisFP"), "takes_floats"},
        {constraint_on(definition, "SDTCisFP", 0) != NULL, "gives_floats"},
        {is_uniform(definition), "uniform"},
        {constraint_on(definition, "SDTCisConditionOn", 0) ||
             (takes_integers && constraint_on(definition, "SDTCisVT", 0)),
         "tests"},
        {constraint_on(definition, "SDTCisSameNumEltsAs", 0) != NULL, "converts"},
    };
    text_append(out, "0");
    for (size_t i = 0; i < COUNT_OF(derived); i++)
        if (derived[i].holds)
            append_constant(out, " | OPERATOR_", derived[i].name);
    const Value *traits = record_get(definition->record, "Traits");
    for (uint32_t i = 0; i < traits->count; i++)
        append_constant(out, " | OPERATOR_", traits->items[i]->text->text);
}

// ---- Writing ----

typedef struct {
    Text constants, intrinsics, rows;
} TablePieces;

static void add_operator(TablePieces *pieces, const Definition *definition) {
    const Record *record = definition->record;
    const char *name = text_of(record, "Opcode"), *intrinsic = text_of(record, "IntrinsicName");
    append_constant(&pieces->constants, "    OP_", name);
    text_append(&pieces->constants, ",\n");
    if (*intrinsic) {
        append_constant(&pieces->intrinsics, " \\\n    X(OP_", name);
        text_format(&pieces->intrinsics, ", \"%s\")", intrinsic);
    }

    Text *row = &pieces->rows;
    text_format(row, "    {\"%s\", ", name);
    text_format(row, *intrinsic ? "\"%s\",\n     " : "%s0,\n     ", intrinsic);
    append_properties(row, definition);
    text_format(row, ",\n     %d", (int)operand_count(definition));
    append_constant(row, ", OP_", text_of(record, "Opposite"));
    append_constant(row, ", OP_", commutes(definition) ? name : text_of(record, "Mirror"));
    append_constant(row, ", OP_", text_of(record, "WidenedBy"));
    text_append(row, "},\n");
}

// Copies `template` up to `marker`, and then `piece` in its place. Gives the rest.
static const char *fill_in(Text *out, const char *template, const char *marker, Text *piece) {
    const char *at = strstr(template, marker);
    text_append_bytes(out, template, (size_t)(at - template));
    text_append(out, text_contents(piece));
    text_free(piece);
    return at + strlen(marker);
}

// Everything includes the header, so a file that would not change keeps its time.
static bool save(const char *path, Text *text) {
    bool saved = file_write(path, text->bytes, text->length, true);
    if (!saved)
        perror(path);
    text_free(text);
    return saved;
}

static bool write_files(const Records *records, const char *template, char **arguments) {
    TablePieces pieces = {0};
    text_append(&pieces.rows, "// A row for each operator, in the order of the enum.\n"
                              "#include \"operator_table.h\"\n\n"
                              "const OperatorInfo cg_operator_infos[OP_COUNT] = {\n"
                              "    {.name = \"none\"},\n");
    RecordList operators = records_instances(records, records_class(records, "SDNode"));
    for (uint32_t i = 0; i < operators.count; i++) {
        const Record *record = operators.items[i];
        // Any other SDNode is a second name for an operator, as vselect is.
        if (record_get(record, "Traits"))
            add_operator(&pieces, &(Definition){records, record, record_get(record, "TypeProfile")->record});
    }
    text_append(&pieces.rows, "};\n");

    Text header = {0};
    template = fill_in(&header, template, "@CONSTANTS@", &pieces.constants);
    text_append(&header, fill_in(&header, template, "@INTRINSICS@", &pieces.intrinsics));
    bool saved = save(arguments[HEADER], &header);
    return save(arguments[TABLE], &pieces.rows) && saved;
}

int main(int count, char **arguments) {
    if (count != ARGUMENT_COUNT)
        return 2;
    Sources sources = {.include_folders = (const char *[]){arguments[INCLUDE_FOLDER]}, .include_folder_count = 1};
    Diagnostics diagnostics = {.sources = &sources, .stream = stderr};
    const SourceFile *template = sources_open(&sources, arguments[TEMPLATE]);
    const SourceFile *file = template ? sources_open(&sources, arguments[DEFINITIONS]) : NULL;
    if (!file)
        perror(arguments[template ? DEFINITIONS : TEMPLATE]);
    Records *records = file ? records_read(&sources, file, &(RecordOptions){0}, &diagnostics) : NULL;
    bool written = records && write_files(records, template->text, arguments);
    records_free(records);
    diagnostics_free(&diagnostics);
    sources_free(&sources);
    return written ? EXIT_SUCCESS : EXIT_FAILURE;
}
