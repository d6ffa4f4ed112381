// The order of the generated tables, the pool of expressions that they all index, and the spelling of things in C.
#include "backends/tables/tables.h"

#include "tdc/target/fields.h"

#include "tdc/target/regions.h"
#include "tdc/target/report.h"
#include <ctype.h>
#include <inttypes.h>
#include <string.h>

Cell tables_expression(TableWriter *writer, const Term *term) {
    if (!term)
        return cell_number(0);
    const uint32_t *known = map_get(&writer->expression_ids, map_key(term));
    if (known)
        return cell_number(*known);
    for (uint32_t i = 0; i < term->child_count; i++)
        tables_expression(writer, term->children[i]);
    ARRAY_PUSH(&writer->expressions, term);
    map_put(&writer->expression_ids, map_key(term),
            arena_copy(writer->sheet->arena, &writer->expressions.count, sizeof(uint32_t)));
    return cell_number(writer->expressions.count);
}

static Cell relative_type(const TargetType *type) {
    if (type == &expansion_operand_type)
        return CELL(TYPE_OF_OPERAND);
    if (type == &expansion_result_type)
        return CELL(TYPE_OF_RESULT);
    return type == &expansion_operand_bits ? CELL(TYPE_OF_OPERAND_BITS) : CELL(TYPE_OF_C_INT);
}

Cell tables_type(TableWriter *writer, const TargetType *type) {
    if (type && !type->record)
        return relative_type(type);
    if (!type || !type->size)
        return cell_number(TYPE_NONE);
    Arena *arena = writer->sheet->arena;
    uint32_t bits = type->element->size;
    Cell element = {.number = type->is_float ? TYPE_FLOAT(bits) : TYPE_INTEGER(bits),
                    .spelling =
                        arena_format(arena, "TYPE_%s(%" PRIu32 ")", type->is_float ? "FLOAT" : "INTEGER", bits)};
    if (!type->lanes)
        return element;
    return (Cell){.number = TYPE_VECTOR(type->lanes, element.number),
                  .spelling = arena_format(arena, "TYPE_VECTOR(%" PRIu32 ", %s)", type->lanes, element.spelling)};
}

Cell tables_operator(TableWriter *writer, Operator op) {
    if (op == OP_NONE)
        return cell_number(OP_NONE);
    if (!writer->operators[op]) {
        char *constant = arena_format(writer->sheet->arena, "OP_%s", operator_name(op));
        for (char *letter = constant; *letter; letter++)
            *letter = (char)toupper((unsigned char)*letter);
        writer->operators[op] = constant;
    }
    return (Cell){.number = op, .spelling = writer->operators[op]};
}

Cell tables_features(TableWriter *writer, RecordList features) {
    uint64_t set = 0;
    for (uint32_t i = 0; i < features.count; i++)
        for (uint32_t bit = 0; bit < writer->target->features.count; bit++)
            set |= (uint64_t)(writer->target->features.items[bit] == features.items[i]) << bit;
    return cell_bits(writer->sheet, set);
}

Cell tables_features_in(TableWriter *writer, const Record *record, const char *field) {
    const Value *list = field_list(record, field);
    const Record **features = ARENA_ARRAY(writer->sheet->arena, const Record *, list->count);
    for (uint32_t i = 0; i < list->count; i++)
        features[i] = value_as_def(list->items[i]);
    return tables_features(writer, (RecordList){features, list->count});
}

Cell tables_required_features(TableWriter *writer, const Record *record) {
    return tables_features_in(writer, record, "Predicates");
}

Cell tables_register_list(TableWriter *writer, TargetRegisterList registers) {
    Table list = TABLE(writer->sheet, PhysicalRegister, NULL);
    for (uint32_t i = 0; i < registers.count; i++)
        table_add(&list, tables_register(registers.items[i]));
    table_add(&list, cell_number(0));
    return table_finish(&list);
}

static const char *file_and_line(TableWriter *writer, Location location) {
    Position position = sources_position(records_sources(writer->target->records), location);
    return arena_format(writer->sheet->arena, "%s:%" PRIu32, position.file ? source_file_name(position.file) : "",
                        position.line);
}

const char *tables_origin(TableWriter *writer, const Record *record) {
    const char *origin = file_and_line(writer, record->place.location);
    for (const Instantiation *step = record->place.stack; step; step = step->inner)
        if (step->kind == INSTANTIATION_DEFM)
            return arena_format(writer->sheet->arena, "%s via %s", origin, file_and_line(writer, step->location));
    return origin;
}

// The tables number registers, parts, transforms and opcodes after some entries of their own.
static Cell value_of(TableWriter *writer, const Term *term) {
    if (term_is(term, OP_INSTRUCTION) || term_is(term, OP_FORM)) {
        int64_t first = term->value + (term_is(term, OP_INSTRUCTION) ? OPCODE_FIRST_DESCRIBED : 0);
        return (Cell){.number = PAIR(first, term->detail),
                      .spelling =
                          arena_format(writer->sheet->arena, "PAIR(%" PRId64 ", %" PRIu32 ")", first, term->detail)};
    }
    bool from_one = term_is(term, OP_REGISTER) || term_is(term, OP_TRANSFORM) || term_is(term, OP_EXTRACT_SUBREG) ||
                    term_is(term, OP_INSERT_SUBREG) || term_is(term, OP_SUBREG_TO_REG);
    return cell_number(term->value + from_one);
}

static void write_expressions(TableWriter *writer) {
    Table expressions = TABLE(writer->sheet, Expression, "expressions");
    Table children = TABLE(writer->sheet, ExpressionId, "children");
    table_add_row(&expressions);
    for (uint32_t i = 0; i < writer->expressions.count; i++) {
        const Term *term = writer->expressions.items[i];
        Expression *row = table_add_row(&expressions);
        PUT(&expressions, row->op, tables_operator(writer, term->op));
        PUT(&expressions, row->type, tables_type(writer, term->type));
        PUT(&expressions, row->value, value_of(writer, term));
        PUT(&expressions, row->child_count, cell_number(term->child_count));
        PUT(&expressions, row->first_child, cell_number(term->child_count ? children.count : 0));
        for (uint32_t j = 0; j < term->child_count; j++)
            table_add(&children, tables_expression(writer, term->children[j]));
    }
    Machine *machine = writer->machine;
    PUT(&writer->root, machine->expressions, table_finish(&expressions));
    PUT(&writer->root, machine->children, table_finish(&children));
}

const Record *tables_settings(TableWriter *writer, const char *class_name) {
    const Records *records = writer->target->records;
    const Record *class = records_class(records, class_name);
    RecordList defined = records_instances(records, class);
    if (defined.count > 1 && diagnostics_error(writer->diagnostics, defined.items[1]->place, NULL,
                                               "a description has one %s at most", class_name))
        diagnostics_note(writer->diagnostics, defined.items[0]->place, "the first is here");
    return defined.count ? defined.items[0] : class;
}

static void write_transforms(TableWriter *writer) {
    const Terms *terms = &writer->selection->terms;
    Table transforms = TABLE(writer->sheet, Transform, "transforms");
    table_add_row(&transforms);
    for (uint32_t i = 0; i < terms->transforms.count; i++) {
        const TermTransform *transform = &terms->transforms.items[i];
        const char *spelling = transform->spelling;
        size_t before = strcspn(spelling, "$");
        Transform *row = table_add_row(&transforms);
        PUT(&transforms, row->name, tables_string(writer, transform->record->name->text));
        PUT(&transforms, row->value, tables_expression(writer, transform->value));
        if (*spelling)
            PUT(&transforms, row->prefix, tables_string(writer, arena_string(writer->sheet->arena, spelling, before)));
        PUT(&transforms, row->suffix, tables_string(writer, spelling + before + (spelling[before] == '$')));
    }
    Machine *machine = writer->machine;
    PUT(&writer->root, machine->transform_count, cell_number(transforms.count));
    PUT(&writer->root, machine->transforms, table_finish(&transforms));
}

// This ends because each call adds a feature to the set, or returns at once.
static FeatureSet with_implied(const Target *target, const Record *feature, FeatureSet set) {
    uint32_t bit = 0;
    while (bit < target->features.count && target->features.items[bit] != feature)
        bit++;
    if (bit == target->features.count || set >> bit & 1)
        return set;
    set |= (FeatureSet)1 << bit;
    const Value *implied = field_list(feature, "Implies");
    for (uint32_t i = 0; i < implied->count; i++)
        set = with_implied(target, value_as_def(implied->items[i]), set);
    return set;
}

static void write_features(TableWriter *writer) {
    Table features = TABLE(writer->sheet, Feature, "features");
    for (uint32_t i = 0; i < writer->target->features.count; i++) {
        const Record *feature = writer->target->features.items[i];
        const Name *name = value_as_string(record_get(feature, "Name"));
        int64_t enabled = 1;
        value_as_integer(record_get(feature, "EnabledByDefault"), &enabled);
        Feature *row = table_add_row(&features);
        PUT(&features, row->name, tables_string(writer, (name ? name : feature->name)->text));
        PUT(&features, row->ir_name, tables_string(writer, field_string(feature, "NameInIr")));
        PUT(&features, row->directive, tables_string(writer, field_string(feature, "AsmDirective")));
        PUT(&features, row->enabled_by_default, cell_flag(enabled));
        PUT(&features, row->relaxes_alignment, cell_flag(field_flag(feature, "RelaxesAlignment")));
        PUT(&features, row->brings, cell_bits(writer->sheet, with_implied(writer->target, feature, 0)));
    }
    Machine *machine = writer->machine;
    PUT(&writer->root, machine->feature_count, cell_number(features.count));
    PUT(&writer->root, machine->features, table_finish(&features));
}

static uint32_t read_bounded(const TableWriter *writer, const char *field, int64_t most) {
    int64_t value = -1;
    value_as_integer(record_get(writer->target->record, field), &value);
    if (value < 0 || value > most)
        diagnostics_error(writer->diagnostics, report_field_place(writer->target, writer->target->record, field), NULL,
                          "the Target's %s must be from 0 to %" PRId64, field, most);
    return (uint32_t)value;
}

static void write_target(TableWriter *writer) {
    const Target *target = writer->target;
    Machine *machine = writer->machine;
    PUT(&writer->root, machine->name, tables_string(writer, target->name));
    PUT(&writer->root, machine->big_endian, cell_flag(target->big_endian));
    PUT(&writer->root, machine->pointer_bits, cell_number(target->pointer_type->size));
    PUT(&writer->root, machine->data_address_bits, cell_number(target->data_address_type->size));
    PUT(&writer->root, machine->code_address_bits, cell_number(target->code_address_type->size));
    uint32_t bits = target->data_address_type->size;
    int64_t last_address = bits < 32 ? ((int64_t)1 << bits) - 1 : UINT32_MAX;
    // Where there are images, the regions are only their default: `--regions` or a linker script may give others.
    int64_t data_start = field_is_stated(target, target->record, "DataStart") || writer->selection->encodings.count
                             ? read_bounded(writer, "DataStart", last_address)
                             : regions_data_start(target, last_address);
    PUT(&writer->root, machine->data_start, cell_number(data_start));
    PUT(&writer->root, machine->ignored_alignment, cell_number(read_bounded(writer, "IgnoredAlignment", last_address)));
}

static bool is_identifier(const char *name) {
    bool valid = *name && !isdigit((unsigned char)*name);
    for (; *name; name++)
        valid &= isalnum((unsigned char)*name) || *name == '_';
    return valid;
}

// These go into the C as they stand.
static void check_names(const Target *target, Diagnostics *diagnostics) {
    if (!is_identifier(target->name))
        diagnostics_error(diagnostics, report_field_place(target, target->record, "Name"), NULL,
                          "the Target's name goes into C, so it may have only letters, digits and underscores, and "
                          "may not start with a digit");
    RecordList nodes = records_instances(target->records, records_class(target->records, "SDNode"));
    for (uint32_t i = 0; i < nodes.count; i++)
        if (!term_operator_of(nodes.items[i]))
            diagnostics_error(diagnostics, nodes.items[i]->place, NULL,
                              "the generated code knows no operator '%s'; build it from others with a PatFrag",
                              nodes.items[i]->name->text);
}

static const Machine *make_tables(Sheet sheet, Selection *selection, const Machine *like) {
    const Target *target = selection->terms.target;
    Diagnostics *diagnostics = sheet.diagnostics;
    TableWriter writer = {.sheet = &sheet,
                          .target = target,
                          .selection = selection,
                          .diagnostics = diagnostics,
                          .root = TABLE(&sheet, Machine, arena_format(sheet.arena, "%s_machine", target->name)),
                          .class_ids = ARENA_ARRAY(sheet.arena, uint32_t, target->classes.count)};
    writer.machine = table_add_row(&writer.root);
    uint32_t errors = diagnostics->error_count;
    check_names(target, diagnostics);

    write_target(&writer);
    register_tables_write(&writer);
    instruction_tables_write(&writer);
    matcher_tables_write(&writer);
    lowering_tables_write(&writer);
    call_tables_write(&writer);
    syntax_tables_write(&writer);
    size_tables_write(&writer);
    space_tables_write(&writer);
    if (like)
        writer.machine->encodings = like->encodings;
    else
        encoding_tables_write(&writer);
    simulation_tables_write(&writer);
    if (like)
        writer.machine->assembler = like->assembler;
    else
        assembler_tables_write(&writer);
    front_end_tables_write(&writer);
    constraint_tables_write(&writer);
    gdb_tables_write(&writer);
    timing_tables_write(&writer);
    write_transforms(&writer);
    write_expressions(&writer);
    write_features(&writer);
    const Machine *machine = table_finish_structure(&writer.root, "").address;

    map_free(&writer.expression_ids);
    ARRAY_FREE(&writer.expressions);
    return diagnostics->error_count == errors ? machine : NULL;
}

const Machine *tables_write(Text *out, Selection *selection, Diagnostics *diagnostics) {
    text_format(out, "// The tables of %s. To change them, edit the description.\n#include \"machine_tables.h\"\n\n",
                selection->terms.target->name);
    return make_tables((Sheet){out, &selection->terms.arena, diagnostics}, selection, NULL);
}

const Machine *tables_for_compiling(Arena *arena, Selection *selection, const Machine *like, Diagnostics *diagnostics) {
    return make_tables((Sheet){NULL, arena, diagnostics}, selection, like);
}
