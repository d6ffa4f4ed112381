// Each Criterion test has a process of its own, and in it one module.
#ifndef TESTS_UNIT_IR_FIXTURE_H
#define TESTS_UNIT_IR_FIXTURE_H

#include "../../ir/reading.h"

#include <criterion/criterion.h>

// Empties the module. Until this is called there is none.
Context *fixture_start(uint8_t pointer_bits, bool big_endian);

// These fail the test if the IR is refused. The text is copied.
void fixture_add(const char *file, const char *text);
Function *fixture_function(const char *name);

// Reads `text` as the only file, for a 64-bit little-endian machine, and gives its function @f.
Function *fixture_read(const char *text);

Context *fixture_context(void);
Symbol *fixture_symbol(const char *name);

// Adds the file and reads all functions. Gives the message, or "accepted".
const char *fixture_refusal(const char *text);

// The function as cg_function_print writes it, with no first line, frequencies or loops.
const char *fixture_print(const Function *function);

// Runs a function of one or two scalars of up to 64 bits. Floats are given and returned as their bits.
int64_t fixture_run(const Function *function, int64_t first, int64_t second);

// A seeded generator.
uint32_t fixture_random(uint64_t *state, uint32_t bound);

#endif
