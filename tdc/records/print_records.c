// --print-records: every class and every def, sorted by name.
#include "tdc/records/print_records.h"

#include <stdlib.h>

static void print_section(FILE *stream, const char *title, const char *keyword, RecordList list) {
    fprintf(stream, "------------- %s -----------------\n", title);
    const Record **sorted = record_list_sorted(list);
    Text text = {0};
    for (uint32_t i = 0; i < list.count; i++) {
        text.length = 0;
        text_append(&text, keyword);
        record_print(&text, sorted[i]);
        fwrite(text.bytes, 1, text.length, stream);
    }
    text_free(&text);
    free(sorted);
}

void print_records(FILE *stream, const Records *records) {
    print_section(stream, "Classes", "class ", records_classes(records));
    print_section(stream, "Defs", "def ", records_defs(records));
}
