// Records as llvm-tblgen writes them, for people and for programs.
#pragma once

#include "tdc/records/records.h"

#include <stdio.h>

void print_records(FILE *stream, const Records *records); // --print-records
void print_json(FILE *stream, const Records *records);    // --dump-json
