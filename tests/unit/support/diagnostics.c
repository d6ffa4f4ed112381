// Locations, and the messages that point at them.
#include "tdc/support/diagnostics.h"

#include <criterion/criterion.h>
#include <string.h>

static Sources sources;
static Diagnostics diagnostics;
static char *printed;
static size_t printed_length;

static void start(void) {
    diagnostics = (Diagnostics){.sources = &sources, .stream = open_memstream(&printed, &printed_length)};
}

static void finish(void) {
    fclose(diagnostics.stream);
    free(printed);
    diagnostics_free(&diagnostics);
    sources_free(&sources);
}

TestSuite(diagnostics, .init = start, .fini = finish);

static const SourceFile *add(const char *path, const char *text) {
    return sources_add(&sources, path, text, strlen(text));
}

static Place find(const SourceFile *file, const char *word) {
    return place_at(file->start + (Location)(strstr(file->text, word) - file->text));
}

static const char *output(void) {
    fflush(diagnostics.stream);
    return printed;
}

Test(diagnostics, a_location_finds_its_file_and_line) {
    add("first.td", "one\n");
    const SourceFile *second = add("second.td", "\xEF\xBB\xBF"
                                                "a\r\n\r\n  word");
    add("third.td", "");
    Position position = sources_position(&sources, find(second, "word").location);
    cr_assert(position.file == second && position.line == 3 && position.column == 3 && position.line_length == 6);
    cr_assert_str_eq(second->text, "a\n\n  word");
    cr_assert_null(sources_position(&sources, NO_LOCATION).file);
}

Test(diagnostics, every_location_finds_its_file) {
    static const char text[5000] = {0};
    for (size_t i = 0; i < 40; i++) {
        const SourceFile *file = sources_add(&sources, "a.td", text, i % 3 ? i % 2 : i * 113);
        cr_assert_eq(sources_file(&sources, file->start + file->length), file);
    }
    for (uint32_t i = 0; i < sources.files.count; i++) {
        const SourceFile *file = sources.files.items[i];
        for (Location location = file->start; location <= file->start + file->length; location++)
            if (sources_file(&sources, location) != file)
                cr_assert_fail("location %u is not found in file %u", location, i);
    }
}

Test(diagnostics, the_caret_follows_tabs_and_wide_characters) {
    const SourceFile *file = add("a.td", "\t\"\xC3\xA9\" bad\n");
    diagnostics_warning(&diagnostics, find(file, "bad"), "some-check", "it is %s", "bad");
    cr_assert_str_eq(output(), "a.td:1:7: warning: it is bad [some-check]\n\t\"\xC3\xA9\" bad\n\t    ^\n");
}

Test(diagnostics, a_stack_is_shown_from_the_inside_out) {
    const SourceFile *file = add("a.td", "def\ninner\nouter\n");
    Instantiation inner = {.kind = INSTANTIATION_DEFM, .location = find(file, "inner").location};
    Instantiation outer = {.kind = INSTANTIATION_DEFM, .location = find(file, "outer").location, .inner = &inner};
    diagnostics_error(&diagnostics, (Place){file->start, &outer}, NULL, "wrong");
    cr_assert_str_eq(output(), "a.td:1:1: error: wrong\ndef\n^\n"
                               "a.td:2:1: note: instantiated from here\ninner\n^\n"
                               "a.td:3:1: note: instantiated from here\nouter\n^\n");
}

Test(diagnostics, a_repeat_is_dropped_with_its_notes) {
    Place place = find(add("a.td", "x"), "x");
    for (int i = 0; i < 2; i++) {
        cr_assert_eq(diagnostics_error(&diagnostics, place, NULL, "wrong"), i == 0);
        diagnostics_note(&diagnostics, place, "because");
    }
    cr_assert(diagnostics.findings.count == 2 && diagnostics.error_count == 1);
}

Test(diagnostics, a_check_can_be_silenced) {
    const SourceFile *file = add("a.td", "// tdc: allow(wide)\nfirst\nsecond // tdc: allow(wide)\nthird\n");
    CheckSetting settings[] = {{"off", CHECK_SET_OFF}, {NULL, CHECK_SET_ERROR}};
    diagnostics.settings.list.items = settings;
    diagnostics.settings.list.count = COUNT_OF(settings);
    cr_assert_not(diagnostics_warning(&diagnostics, find(file, "first"), "wide", "text"));
    cr_assert_not(diagnostics_warning(&diagnostics, find(file, "second"), "wide", "text"));
    cr_assert_not(diagnostics_warning(&diagnostics, find(file, "third"), "off", "text"));
    cr_assert(diagnostics_warning(&diagnostics, find(file, "third"), "wide", "text"));
    cr_assert(diagnostics_warning(&diagnostics, find(file, "first"), "other", "text"));
    cr_assert(diagnostics.error_count == 2);
}
