// A libFuzzer target for the front end: any text must give records that can be printed, or an error with a place.
#include "description.h"
#include "tdc/records/print_records.h"

static void print(Records *records, Diagnostics *diagnostics) {
    print_records(diagnostics->stream, records);
    print_json(diagnostics->stream, records);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    return fuzz_description("", bytes, length, print);
}
