// Decides which findings count, keeps them, and prints them with their source lines.
#include "tdc/support/diagnostics.h"

#include "tdc/support/hash.h"
#include "tdc/support/text.h"

#include <string.h>

enum { EXCERPT_REACH = 160 }; // how much of a long line is shown on each side of the caret

static const char *style(const Diagnostics *diagnostics, const char *escape) {
    return diagnostics->colour ? escape : "";
}

static bool continues_character(char byte) {
    return ((unsigned char)byte & 0xC0) == 0x80;
}

static void append_excerpt(const Diagnostics *diagnostics, Text *out, Position position) {
    const char *line = position.line_text;
    uint32_t caret = position.column - 1;
    uint32_t start = caret > EXCERPT_REACH ? caret - EXCERPT_REACH : 0;
    uint32_t end = position.line_length > caret + EXCERPT_REACH ? caret + EXCERPT_REACH : position.line_length;
    while (start < caret && continues_character(line[start]))
        start++;
    while (end < position.line_length && end > caret && continues_character(line[end]))
        end--;
    for (uint32_t i = start; i < end; i++)
        text_append_bytes(out, (unsigned char)line[i] < ' ' && line[i] != '\t' ? " " : line + i, 1);
    text_append_char(out, '\n');
    for (uint32_t i = start; i < caret; i++)
        if (!continues_character(line[i]))
            text_append_char(out, line[i] == '\t' ? '\t' : ' ');
    text_format(out, "%s^%s\n", style(diagnostics, "\033[1;32m"), style(diagnostics, "\033[0m"));
}

static void print(const Diagnostics *diagnostics, const Finding *finding, bool with_excerpt) {
    static const char *const labels[] = {"note", "warning", "error"};
    static const char *const colours[] = {"\033[36m", "\033[35m", "\033[31m"};
    Position position = sources_position(diagnostics->sources, finding->location);
    Text out = {0};
    text_append(&out, style(diagnostics, "\033[1m"));
    if (position.file)
        text_format(&out, "%s:%u:%u: ", position.file->path, position.line, position.column);
    text_format(&out, "%s%s: %s%s", style(diagnostics, colours[finding->severity]), labels[finding->severity],
                style(diagnostics, "\033[39m"), finding->text);
    if (finding->check)
        text_format(&out, " [%s]", finding->check);
    text_format(&out, "%s\n", style(diagnostics, "\033[0m"));
    if (position.file && with_excerpt)
        append_excerpt(diagnostics, &out, position);
    fwrite(out.bytes, 1, out.length, diagnostics->stream);
    text_free(&out);
}

static void keep(Diagnostics *diagnostics, Finding finding) {
    bool repeats_place = finding.severity == SEVERITY_NOTE && diagnostics->findings.count &&
                         ARRAY_LAST(&diagnostics->findings).location == finding.location;
    ARRAY_PUSH(&diagnostics->findings, finding);
    if (diagnostics->stream)
        print(diagnostics, &finding, !repeats_place);
}

// The innermost step comes first, as in a backtrace.
static void keep_with_stack(Diagnostics *diagnostics, Finding finding, const Instantiation *stack) {
    keep(diagnostics, finding);
    ARRAY(Instantiation) steps = {0};
    for (; stack; stack = stack->inner)
        ARRAY_PUSH(&steps, *stack);
    while (steps.count) {
        Instantiation step = ARRAY_POP(&steps);
        const char *text = step.kind == INSTANTIATION_DEFM ? "instantiated from here" : "in a round of this loop";
        if (step.location != finding.location)
            keep(diagnostics, (Finding){SEVERITY_NOTE, step.location, NULL, text});
    }
    ARRAY_FREE(&steps);
}

static bool line_allows(Position position, const char *check, bool must_be_comment) {
    Text line = {0};
    Text marker = {0};
    text_append_bytes(&line, position.line_text, position.line_length);
    text_format(&marker, "tdc: allow(%s)", check);
    const char *text = text_contents(&line);
    text += strspn(text, " \t");
    bool allows = (!must_be_comment || text[0] == '/') && strstr(text, text_contents(&marker));
    text_free(&line);
    text_free(&marker);
    return allows;
}

static bool comment_allows(const Diagnostics *diagnostics, Location location, const char *check) {
    Position position = sources_position(diagnostics->sources, location);
    if (!position.file)
        return false;
    return line_allows(position, check, false) ||
           (position.line > 1 &&
            line_allows(sources_position(diagnostics->sources, location - position.column), check, true));
}

bool diagnostics_enabled(const Diagnostics *diagnostics, const char *check) {
    for (size_t i = 0; i < diagnostics->disabled_check_count; i++)
        if (strcmp(diagnostics->disabled_checks[i], check) == 0)
            return false;
    return true;
}

bool diagnostics_is_silenced(const Diagnostics *diagnostics, Place place, const char *check) {
    if (!diagnostics_enabled(diagnostics, check) || comment_allows(diagnostics, place.location, check))
        return true;
    for (const Instantiation *step = place.stack; step; step = step->inner)
        if (comment_allows(diagnostics, step->location, check))
            return true;
    return false;
}

static bool same_finding(const void *member, const void *key) {
    const Finding *left = member;
    const Finding *right = key;
    return left->location == right->location && strcmp(left->text, right->text) == 0;
}

static bool is_repeat(Diagnostics *diagnostics, const Finding *finding) {
    uint64_t hash = hash_mix(hash_bytes(finding->text, strlen(finding->text)), finding->location);
    if (hash_set_find(&diagnostics->reported, hash, same_finding, finding))
        return true;
    hash_set_add(&diagnostics->reported, hash, arena_copy(&diagnostics->arena, finding, sizeof *finding));
    return false;
}

bool diagnostics_report(Diagnostics *diagnostics, Severity severity, Place place, const char *check, const char *format,
                        va_list arguments) {
    if (severity != SEVERITY_NOTE)
        diagnostics->dropping_notes = (severity == SEVERITY_WARNING && diagnostics->no_warnings) ||
                                      (check && diagnostics_is_silenced(diagnostics, place, check));
    if (diagnostics->dropping_notes)
        return false;
    if (severity == SEVERITY_WARNING && diagnostics->warnings_are_errors)
        severity = SEVERITY_ERROR;
    Text text = {0};
    text_vformat(&text, format, arguments);
    Finding finding = {severity, place.location, check, arena_string(&diagnostics->arena, text.bytes, text.length)};
    text_free(&text);
    if (severity != SEVERITY_NOTE && is_repeat(diagnostics, &finding)) {
        diagnostics->dropping_notes = true;
        return false;
    }
    if (severity != SEVERITY_NOTE)
        diagnostics->last_location = place.location;
    diagnostics->error_count += severity == SEVERITY_ERROR;
    diagnostics->warning_count += severity == SEVERITY_WARNING;
    keep_with_stack(diagnostics, finding, place.stack);
    return true;
}

bool diagnostics_error(Diagnostics *diagnostics, Place place, const char *check, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    bool counts = diagnostics_report(diagnostics, SEVERITY_ERROR, place, check, format, arguments);
    va_end(arguments);
    return counts;
}

bool diagnostics_warning(Diagnostics *diagnostics, Place place, const char *check, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    bool counts = diagnostics_report(diagnostics, SEVERITY_WARNING, place, check, format, arguments);
    va_end(arguments);
    return counts;
}

void diagnostics_note(Diagnostics *diagnostics, Place place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    diagnostics_report(diagnostics, SEVERITY_NOTE, place, NULL, format, arguments);
    va_end(arguments);
}

void diagnostics_suggest(Diagnostics *diagnostics, const Suggestion *suggestion) {
    if (suggestion->best)
        diagnostics_note(diagnostics, place_at(diagnostics->last_location), "did you mean '%s'?", suggestion->best);
}

void diagnostics_remark(Diagnostics *diagnostics, Place place, const char *text) {
    diagnostics->dropping_notes = false;
    diagnostics_note(diagnostics, place, "%s", text);
}

void diagnostics_free(Diagnostics *diagnostics) {
    ARRAY_FREE(&diagnostics->findings);
    hash_set_free(&diagnostics->reported);
    arena_free(&diagnostics->arena);
}
