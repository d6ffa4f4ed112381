// Writes which IR is meant for the machine, and what is done about its features.
#include "backends/tables/tables.h"

#include "tdc/target/fields.h"
#include "tdc/target/report.h"

static Cell write_words(TableWriter *writer, const Record *record, const char *field) {
    Table words = TABLE(writer->sheet, TableWord, NULL);
    const Value *list = field_list(record, field);
    for (uint32_t i = 0; i < list->count; i++) {
        const Name *word = value_as_string(list->items[i]);
        if (word && word->length)
            table_add(&words, tables_string(writer, word->text));
        else
            report_error(writer->target, record, field_location(record, field), NULL, "%s has an empty word", field);
    }
    table_add(&words, tables_string(writer, NULL));
    return table_finish(&words);
}

static Cell write_features(TableWriter *writer, const Record *record, const char *field) {
    const Value *list = field_list(record, field);
    const Record **features = ARENA_ARRAY(writer->sheet->arena, const Record *, list->count);
    for (uint32_t i = 0; i < list->count; i++)
        features[i] = value_as_def(list->items[i]);
    return tables_features(writer, (RecordList){features, list->count});
}

static Cell write_registers(TableWriter *writer, const Value *list) {
    Table registers = TABLE(writer->sheet, PhysicalRegister, NULL);
    for (uint32_t i = 0; i < list->count; i++)
        table_add(&registers, tables_register(target_register(writer->target, value_as_def(list->items[i]))));
    table_add(&registers, cell_number(0));
    return table_finish(&registers);
}

static Cell write_types(TableWriter *writer, const Value *list) {
    Table types = TABLE(writer->sheet, ValueType, NULL);
    for (uint32_t i = 0; i < list->count; i++)
        table_add(&types, tables_type(writer, target_type(writer->target, value_as_def(list->items[i]))));
    table_add(&types, cell_number(0));
    return table_finish(&types);
}

static Cell write_message(TableWriter *writer, const Record *record, const char *field) {
    const char *text = field_string(record, field);
    return *text ? tables_string(writer, text) : cell_number(0);
}

static void write_request(TableWriter *writer, Table *requests, const Record *record) {
    int64_t vector_bits = field_integer(record, "PassedVectorBits", 0);
    if (vector_bits < 0 || vector_bits > UINT16_MAX)
        report_error(writer->target, record, field_location(record, "PassedVectorBits"), NULL,
                     "PassedVectorBits must be from 0 to %d", UINT16_MAX);
    if ((vector_bits || field_list(record, "PassedTypes")->count) && !*field_string(record, "Refusal"))
        report_error(writer->target, record, NO_LOCATION, NULL,
                     "it says what may not be passed, so it needs a Refusal");
    IrRequest *row = table_add_row(requests);
    PUT(requests, row->words, write_words(writer, record, "Words"));
    PUT(requests, row->turns_on, write_features(writer, record, "TurnsOn"));
    PUT(requests, row->turns_off, write_features(writer, record, "TurnsOff"));
    PUT(requests, row->is_default, cell_flag(field_flag(record, "IsDefault")));
    PUT(requests, row->with, write_features(writer, record, "With"));
    PUT(requests, row->without, write_features(writer, record, "Without"));
    PUT(requests, row->reserves, write_registers(writer, field_list(record, "Reserves")));
    PUT(requests, row->warning, write_message(writer, record, "Warning"));
    PUT(requests, row->refusal, write_message(writer, record, "Refusal"));
    PUT(requests, row->passed_types, write_types(writer, field_list(record, "PassedTypes")));
    PUT(requests, row->passed_vector_bits, cell_number((uint16_t)vector_bits));
}

void front_end_tables_write(TableWriter *writer) {
    const Records *records = writer->target->records;
    RecordList defined = records_of_class(records, "IrRequest");
    if (!records_of_class(records, "FrontEndInfo").count) {
        if (defined.count)
            report_error(writer->target, defined.items[0], NO_LOCATION, NULL,
                         "a request needs a FrontEndInfo, to say which IR its words come from");
        return;
    }
    Table requests = TABLE(writer->sheet, IrRequest, "ir_requests");
    for (uint32_t i = 0; i < defined.count; i++)
        write_request(writer, &requests, defined.items[i]);
    Cell all_requests = table_finish(&requests);

    const Record *info = tables_settings(writer, "FrontEndInfo");
    Table table = TABLE(writer->sheet, FrontEndTables, "front_end");
    FrontEndTables *row = table_add_row(&table);
    PUT(&table, row->clang_flags, write_words(writer, info, "ClangFlags"));
    PUT(&table, row->architectures, write_words(writer, info, "Architectures"));
    PUT(&table, row->foreign_systems, write_words(writer, info, "ForeignSystems"));
    PUT(&table, row->abi_names, write_words(writer, info, "AbiNames"));
    PUT(&table, row->requests, all_requests);
    PUT(&table, row->request_count, cell_number(defined.count));
    Machine *machine = writer->machine;
    PUT(&writer->root, machine->front_end, table_finish_structure(&table, "static "));
}
