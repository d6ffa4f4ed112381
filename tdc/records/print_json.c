// --dump-json: every def, in version 1 of llvm-tblgen's format, with the keys of each object sorted as it sorts them.
#include "tdc/records/print_records.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const Sources *sources;
    Text out;
    Text scratch;
    Map field_orders; // from a shape to its fields, sorted by name
    Arena arena;
} Writer;

static void write_name(Writer *writer, const char *before, const Name *name) {
    text_append(&writer->out, before);
    if (name)
        text_append_json(&writer->out, name->text, name->length);
    else
        text_append(&writer->out, "null");
}

static void write_value(Writer *writer, const Value *value);

static void write_dag(Writer *writer, const Value *dag) {
    text_append(&writer->out, "{\"args\":[");
    for (uint32_t i = 0; i < dag->count; i++) {
        text_append(&writer->out, i ? ",[" : "[");
        write_value(writer, dag->items[i]);
        write_name(writer, ",", dag_argument_name(dag, i));
        text_append_char(&writer->out, ']');
    }
    text_append(&writer->out, "],\"kind\":\"dag\"");
    if (dag_operator_name(dag))
        write_name(writer, ",\"name\":", dag_operator_name(dag));
    text_append(&writer->out, ",\"operator\":");
    write_value(writer, dag_operator(dag));
}

// A value that JSON has no form for is an object, with its kind and its printed text.
static void write_object(Writer *writer, const Value *value) {
    Text *out = &writer->out;
    const Value *source = value->kind == VALUE_BIT_OF ? value->items[0] : value;
    if (value->kind == VALUE_DEF) {
        write_name(writer, "{\"def\":", value->record->name);
        text_append(out, ",\"kind\":\"def\"");
    } else if (value->kind == VALUE_DAG) {
        write_dag(writer, value);
    } else if (source->kind != VALUE_VARIABLE) {
        text_append(out, "{\"kind\":\"complex\"");
    } else if (source == value) {
        text_append(out, "{\"kind\":\"var\"");
    } else {
        text_append(out, "{\"index\":");
        text_append_integer(out, value->integer);
        text_append(out, ",\"kind\":\"varbit\"");
    }
    writer->scratch.length = 0;
    value_print(&writer->scratch, value);
    text_append(out, ",\"printable\":");
    text_append_json(out, writer->scratch.bytes, writer->scratch.length);
    if (source->kind == VALUE_VARIABLE)
        write_name(writer, ",\"var\":", source->text);
    text_append_char(out, '}');
}

static void write_value(Writer *writer, const Value *value) {
    switch (value->kind) {
    case VALUE_UNSET: text_append(&writer->out, "null"); break;
    case VALUE_BIT:
    case VALUE_INT: text_append_integer(&writer->out, value->integer); break;
    case VALUE_STRING: write_name(writer, "", value->text); break;
    case VALUE_BITS:
    case VALUE_LIST:
        text_append_char(&writer->out, '[');
        for (uint32_t i = 0; i < value->count; i++) {
            if (i)
                text_append_char(&writer->out, ',');
            write_value(writer, value->items[i]);
        }
        text_append_char(&writer->out, ']');
        break;
    default: write_object(writer, value);
    }
}

static void write_location(Writer *writer, const char *before, Location location) {
    Position position = sources_position(writer->sources, location);
    writer->scratch.length = 0;
    text_format(&writer->scratch, "%s:%u", source_file_name(position.file), position.line);
    text_append(&writer->out, before);
    text_append_json(&writer->out, writer->scratch.bytes, writer->scratch.length);
}

static void write_locations(Writer *writer, Place place) {
    ARRAY(Location) steps = {0};
    for (const Instantiation *step = place.stack; step; step = step->inner)
        if (step->kind == INSTANTIATION_DEFM && !step->is_indirect)
            ARRAY_PUSH(&steps, step->location);
    write_location(writer, ",\"!locs\":[", place.location);
    while (steps.count)
        write_location(writer, ",", ARRAY_POP(&steps));
    text_append_char(&writer->out, ']');
    ARRAY_FREE(&steps);
}

static void write_names(Writer *writer, const char *before, RecordList list) {
    text_append(&writer->out, before);
    text_append_char(&writer->out, '[');
    for (uint32_t i = 0; i < list.count; i++)
        write_name(writer, i ? "," : "", list.items[i]->name);
    text_append_char(&writer->out, ']');
}

static int compare_fields(const void *left, const void *right) {
    return name_compare((*(const Field *const *)left)->name, (*(const Field *const *)right)->name);
}

static const Field *const *sorted_fields(Writer *writer, const Shape *shape) {
    const Field **fields = map_get(&writer->field_orders, map_key(shape));
    if (!fields) {
        fields = ARENA_ARRAY(&writer->arena, const Field *, shape->field_count);
        for (uint32_t i = 0; i < shape->field_count; i++)
            fields[i] = &shape->fields[i];
        qsort(fields, shape->field_count, sizeof *fields, compare_fields);
        map_put(&writer->field_orders, map_key(shape), fields);
    }
    return fields;
}

static void write_def(Writer *writer, const char *before, const Record *def) {
    const Shape *shape = def->shape;
    write_name(writer, before, def->name);
    text_append(&writer->out,
                def->is_anonymous ? ":{\"!anonymous\":true,\"!fields\":[" : ":{\"!anonymous\":false,\"!fields\":[");
    for (uint32_t i = 0, written = 0; i < shape->field_count; i++)
        if (shape->fields[i].may_stay_open)
            write_name(writer, written++ ? "," : "", shape->fields[i].name);
    text_append_char(&writer->out, ']');
    write_locations(writer, def->place);
    write_name(writer, ",\"!name\":", def->name);
    write_names(writer, ",\"!superclasses\":", shape->superclasses);
    const Field *const *fields = sorted_fields(writer, shape);
    for (uint32_t i = 0; i < shape->field_count; i++) {
        write_name(writer, ",", fields[i]->name);
        text_append_char(&writer->out, ':');
        write_value(writer, def->values[fields[i] - shape->fields]);
    }
    text_append_char(&writer->out, '}');
}

// A def is named once for each path by which it inherits the class.
static void write_instances(Writer *writer, const Records *records, const Record *class) {
    RecordList instances = records_instances(records, class);
    const Record **sorted = record_list_sorted(instances);
    text_append(&writer->out, ":[");
    for (uint32_t i = 0, written = 0; i < instances.count; i++)
        for (uint32_t j = 0; j < sorted[i]->shape->superclasses.count; j++)
            if (sorted[i]->shape->superclasses.items[j] == class)
                write_name(writer, written++ ? "," : "", sorted[i]->name);
    text_append_char(&writer->out, ']');
    free((void *)sorted);
}

static void flush(Writer *writer, FILE *stream) {
    fwrite(writer->out.bytes, 1, writer->out.length, stream);
    writer->out.length = 0;
}

static void write_summary(Writer *writer, const Records *records) {
    const Record **classes = record_list_sorted(records_classes(records));
    text_append(&writer->out, "\"!instanceof\":{");
    for (uint32_t i = 0; i < records_classes(records).count; i++) {
        write_name(writer, i ? "," : "", classes[i]->name);
        write_instances(writer, records, classes[i]);
    }
    text_append(&writer->out, "},\"!tablegen_json_version\":1");
    free(classes);
}

void print_json(FILE *stream, const Records *records) {
    Writer writer = {.sources = records_sources(records)};
    uint32_t count = records_defs(records).count;
    const Record **defs = record_list_sorted(records_defs(records));
    uint32_t next = 0;
    text_append_char(&writer.out, '{');
    for (; next < count && strcmp(defs[next]->name->text, "!instanceof") < 0; next++) {
        write_def(&writer, "", defs[next]);
        text_append_char(&writer.out, ',');
    }
    write_summary(&writer, records);
    for (; next < count; next++) {
        write_def(&writer, ",", defs[next]);
        flush(&writer, stream);
    }
    text_append(&writer.out, "}\n");
    flush(&writer, stream);
    free(defs);
    text_free(&writer.out);
    text_free(&writer.scratch);
    map_free(&writer.field_orders);
    arena_free(&writer.arena);
}
