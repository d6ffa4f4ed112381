// Puts a finding about a record into words and places.
#include "tdc/target/report.h"

#include "tdc/support/hash.h"
#include "tdc/target/build.h"

#include <string.h>

Location report_record_location(const Target *target, const Record *record) {
    const Sources *sources = records_sources(target->records);
    Location location = record->place.location;
    if (sources_in_library(sources, location))
        for (const Instantiation *step = record->place.stack; step; step = step->inner)
            if (!sources_in_library(sources, step->location))
                location = step->location;
    return location;
}

bool field_is_stated(const Target *target, const Record *record, const char *name) {
    return !sources_in_library(records_sources(target->records), field_location(record, name));
}

Place report_field_place(const Target *target, const Record *record, const char *name) {
    Place place = record_field_place(record, name);
    if (!field_is_stated(target, record, name))
        place.location = report_record_location(target, record);
    return place;
}

static bool on_one_line(const Sources *sources, Location left, Location right) {
    return sources_position(sources, left).line_text == sources_position(sources, right).line_text;
}

static bool report(const Target *target, Severity severity, const Record *record, Location location, const char *check,
                   const char *text) {
    const Sources *sources = records_sources(target->records);
    Diagnostics *diagnostics = target->diagnostics;
    Location own = report_record_location(target, record);
    if (location == NO_LOCATION || sources_in_library(sources, location))
        location = own;
    uint64_t key = hash_mix(hash_bytes(text, strlen(text)), location);
    if (map_get(&target->lookup->reported, key) ||
        (check && diagnostics_is_silenced(diagnostics, place_at(own), check)))
        return false;

    Place place = {location, record->place.stack};
    const char *name = record->is_anonymous ? "" : record->name->text;
    const char *colon = record->is_anonymous ? "" : ": ";
    if (!(severity == SEVERITY_ERROR ? diagnostics_error : diagnostics_warning)(diagnostics, place, check, "%s%s%s",
                                                                                name, colon, text))
        return false;
    map_put(&target->lookup->reported, key, record);
    if (!on_one_line(sources, location, own))
        diagnostics_note(diagnostics, place_at(own), "in this definition");
    return true;
}

bool report_finding(const Target *target, Severity severity, const Record *record, Location location, const char *check,
                    const char *format, va_list arguments) {
    Text text = {0};
    text_vformat(&text, format, arguments);
    target->lookup->error_count += severity == SEVERITY_ERROR;
    bool shown = report(target, severity, record, location, check, text_contents(&text));
    text_free(&text);
    return shown;
}

bool report_error(const Target *target, const Record *record, Location location, const char *check, const char *format,
                  ...) {
    va_list arguments;
    va_start(arguments, format);
    bool shown = report_finding(target, SEVERITY_ERROR, record, location, check, format, arguments);
    va_end(arguments);
    return shown;
}

bool report_warning(const Target *target, const Record *record, Location location, const char *check,
                    const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    bool shown = report_finding(target, SEVERITY_WARNING, record, location, check, format, arguments);
    va_end(arguments);
    return shown;
}

uint32_t report_error_count(const Target *target) {
    return target->lookup->error_count;
}

void report_suggest_operand(const Target *target, const TargetSignature *signature, const char *word, size_t length) {
    Text text = {0};
    text_append_bytes(&text, word, length);
    Suggestion suggestion = suggestion_for(text_contents(&text));
    for (uint32_t i = 0; i < signature->operand_count; i++)
        suggestion_offer(&suggestion, signature->operands[i].name->text);
    diagnostics_suggest(target->diagnostics, &suggestion);
    text_free(&text);
}
