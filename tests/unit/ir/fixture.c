#include "fixture.h"

#include "ir/print.h"

#include <string.h>

static Reading reading;

#define FAIL_IF_REFUSED()                                                                                              \
    if (setjmp(reading.context.failure.exit))                                                                          \
    cr_assert_fail("%s", reading.context.failure.message)

Context *fixture_context(void) {
    return &reading.context;
}

Context *fixture_start(uint8_t pointer_bits, bool big_endian) {
    reading_end(&reading.context);
    return reading_start(&reading, pointer_bits, big_endian);
}

static const char *kept(const char *text) {
    return cg_arena_text(&reading.context.module_arena, text, strlen(text));
}

void fixture_add(const char *file, const char *text) {
    FAIL_IF_REFUSED();
    cg_module_read(&reading.context, file, kept(text), strlen(text));
}

Symbol *fixture_symbol(const char *name) {
    const Module *module = reading.context.module;
    SymbolId id = 0;
    while (id < module->symbols.count && strcmp(module->symbols.items[id].name, name) != 0)
        id++;
    cr_assert_lt(id, module->symbols.count, "there is no @%s", name);
    return &module->symbols.items[id];
}

Function *fixture_function(const char *name) {
    FAIL_IF_REFUSED();
    Function *function = cg_function_read(&reading.context, cg_module_find(&reading.context, name));
    check_invariants(&reading.context, function);
    return function;
}

Function *fixture_read(const char *text) {
    fixture_start(64, false);
    fixture_add("in.ll", text);
    return fixture_function("f");
}

const char *fixture_refusal(const char *text) {
    uint32_t count;
    return reading_attempt(&reading.context, kept(text), strlen(text), &count) ? "accepted"
                                                                               : reading.context.failure.message;
}

const char *fixture_print(const Function *function) {
    CgText text = {.failure = &reading.context.failure};
    cg_function_print(&reading.context, function, &text);
    char *lines = cg_arena_text(&reading.context.module_arena, text.bytes, text.length);
    cg_text_release(&text);
    for (char *comment = strstr(lines, " ;"); comment; comment = strstr(comment, " ;"))
        memmove(comment, strchr(comment, '\n'), strlen(strchr(comment, '\n')) + 1);
    return strchr(lines, '\n') + 1;
}

uint32_t fixture_random(uint64_t *state, uint32_t bound) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 33) % bound;
}
