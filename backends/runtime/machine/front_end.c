#include "machine/front_end.h"

#include <string.h>

// After a mismatch the last star takes one more character, so this ends.
static bool matches(const char *pattern, Span text) {
    const char *after_star = NULL;
    for (uint32_t at = 0, star_end = 0; at < text.length;) {
        if (*pattern == '*') {
            after_star = ++pattern;
            star_end = at;
        } else if (*pattern && *pattern == text.text[at]) {
            pattern++;
            at++;
        } else if (after_star) {
            pattern = after_star;
            at = ++star_end;
        } else {
            return false;
        }
    }
    return !pattern[strspn(pattern, "*")];
}

bool cg_front_end_matches(const char *const *patterns, Span text) {
    while (*patterns && !matches(*patterns, text))
        patterns++;
    return *patterns;
}

static const char *join(Context *context, const char *start, const char *const *words, const char *separator) {
    ARRAY(char) text = {0};
    for (const char *const *word = words; *word; word++) {
        for (const char *letter = word == words ? start : separator; *letter; letter++)
            ARRAY_PUSH(&context->worker_arena, text, *letter);
        for (const char *letter = *word; *letter; letter++)
            ARRAY_PUSH(&context->worker_arena, text, *letter);
    }
    ARRAY_PUSH(&context->worker_arena, text, '\0');
    return text.items;
}

const char *cg_front_end_advice(Context *context) {
    const FrontEndTables *tables = context->machine->front_end;
    return tables ? join(context, "; make it with clang ", tables->clang_flags, " ") : "";
}

static Span first_part(const char *triple) {
    return (Span){triple, (uint32_t)strcspn(triple, "-")};
}

// LLVM writes "unknown" for a part that was left out.
static bool takes_triple(const FrontEndTables *tables, const char *triple) {
    Span architecture = first_part(triple);
    if (*tables->architectures && architecture.length && !cg_span_is(architecture, "unknown") &&
        !cg_front_end_matches(tables->architectures, architecture))
        return false;
    for (const char *dash = strchr(triple, '-'); dash; dash = strchr(dash + 1, '-'))
        if (cg_front_end_matches(tables->foreign_systems, first_part(dash + 1)))
            return false;
    return true;
}

void cg_front_end_check_triple(Context *context, const char *triple, uint32_t line) {
    const Machine *machine = context->machine;
    if (machine->front_end && !takes_triple(machine->front_end, triple))
        cg_fail_at(&context->failure, line, "this IR is for %.200s, whose ABI is not that of %s%s", triple,
                   machine->name, cg_front_end_advice(context));
}

void cg_front_end_check_abi(Context *context, const char *abi, uint32_t line) {
    const FrontEndTables *tables = context->machine->front_end;
    if (tables && *abi && *tables->abi_names && !cg_front_end_matches(tables->abi_names, cg_span_of(abi)))
        cg_fail_at(&context->failure, line, "this IR is for the ABI %.200s, but %s takes only %s%s", abi,
                   context->machine->name, join(context, "", tables->abi_names, ", "), cg_front_end_advice(context));
}
