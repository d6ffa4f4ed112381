// `tdc --test`: compiles the C programs in programs/ with clang, and runs them on the simulator. Probes are written in
// IR, so only this can find what depends on the front end, such as a va_list that differs from clang's.
#pragma once

#include "driver/driver.h"
#include "tdc/target/target.h"

// Writes a line for each program at each level of optimisation. Gives false if any failed.
bool suite_run(const Target *target, const Driver *driver, const CgSource *files, size_t file_count, FILE *out);
