// GenericTable, SearchIndex and GenericEnum, which name a class and its fields in strings.
#include "tdc/lint/llvm/llvm.h"

static const char check[] = "search-table";

static bool is_printable(const Target *target, const Record *table, const Field *field, const Value *value) {
    Text stated = {0};
    text_format(&stated, "TypeOf_%s", field->name->text);
    bool has_stated_type = record_get(table, text_contents(&stated)) != NULL;
    text_free(&stated);
    TypeKind kind = field->type->kind;
    return has_stated_type || kind == TYPE_BIT || kind == TYPE_BITS || kind == TYPE_STRING ||
           target_is(target, value_as_def(value), ROLE_INSTRUCTION | ROLE_INTRINSIC);
}

static void check_column(const Target *target, const Record *table, RecordList rows, const Name *name) {
    const Name *filter = value_as_string(record_get(table, "FilterClassField"));
    bool is_type_checked = false;
    for (uint32_t i = 0; i < rows.count; i++) {
        const Record *row = rows.items[i];
        if (filter && !field_flag(row, filter->text))
            continue;
        int32_t index = shape_find(row->shape, name);
        if (index == NO_FIELD && !check_has_field(target, table, "Fields", row, name, check))
            return;
        const Value *value = row->values[index];
        if (value_is_partly_unset(value)) {
            report_error(target, row, NO_LOCATION, check, "%s is unset, but the table %s lists it", name->text,
                         table->name->text);
        } else if (!is_type_checked && !is_printable(target, table, &row->shape->fields[index], value)) {
            report_error(target, table, field_location(table, "Fields"), check,
                         "a table cannot hold %s; give the field the type bit, bits or string, or set TypeOf_%s",
                         name->text, name->text);
            return;
        }
        is_type_checked = true;
    }
}

static void check_key(const Target *target, const Record *index, const char *field, const Record *table) {
    const Value *key = field_list(index, field);
    const Value *columns = field_list(table, "Fields");
    for (uint32_t i = 0; i < key->count; i++) {
        const Name *name = value_as_string(key->items[i]);
        uint32_t j = 0;
        while (j < columns->count && value_as_string(columns->items[j]) != name)
            j++;
        if (name && j == columns->count)
            report_error(target, index, field_location(index, field), check,
                         "%s names '%s', which is not among the Fields of %s", field, name->text, table->name->text);
    }
}

// The field of `owner` may be unset, or else names a field of the rows.
static bool check_optional_field(const Target *target, const Record *owner, const char *field, RecordList rows) {
    const Name *name = value_as_string(record_get(owner, field));
    return !name || !rows.count || check_has_field(target, owner, field, rows.items[0], name, check);
}

static void check_table(const Target *target, const Record *table) {
    RecordList rows = records_of_class(target->records, field_string(table, "FilterClass"));
    const Value *columns = field_list(table, "Fields");
    if (!check_filter_class(target, table, check) || !check_optional_field(target, table, "FilterClassField", rows))
        return;
    if (!rows.count)
        report_error(target, table, NO_LOCATION, check, "the table is empty, since no def derives from %s",
                     field_string(table, "FilterClass"));
    for (uint32_t i = 0; i < columns->count; i++)
        if (value_as_string(columns->items[i]))
            check_column(target, table, rows, columns->items[i]->text);
    check_key(target, table, "PrimaryKey", table);
    if (field_list(table, "PrimaryKey")->count && !value_as_string(record_get(table, "PrimaryKeyName")))
        report_error(target, table, NO_LOCATION, check, "a PrimaryKey needs a PrimaryKeyName for its function");
}

void check_search_tables(const Lint *lint) {
    const Target *target = lint->target;
    RecordList records = records_of_class(target->records, "GenericTable");
    for (uint32_t i = 0; i < records.count; i++)
        check_table(target, records.items[i]);

    records = records_of_class(target->records, "SearchIndex");
    for (uint32_t i = 0; i < records.count; i++) {
        const Record *table = field_def(records.items[i], "Table");
        if (table)
            check_key(target, records.items[i], "Key", table);
        else
            report_error(target, records.items[i], NO_LOCATION, check, "Table is unset; name a GenericTable");
    }

    records = records_of_class(target->records, "GenericEnum");
    for (uint32_t i = 0; i < records.count; i++) {
        RecordList rows = records_of_class(target->records, field_string(records.items[i], "FilterClass"));
        if (check_filter_class(target, records.items[i], check) &&
            check_optional_field(target, records.items[i], "NameField", rows))
            check_optional_field(target, records.items[i], "ValueField", rows);
    }
}
