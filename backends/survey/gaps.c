#include "backends/survey/gaps.h"

#include "backends/runtime/cg.h"
#include "backends/runtime/machine/type.h"
#include "backends/survey/probes.h"
#include "backends/survey/routes.h"
#include "tdc/lint/lint.h"
#include "tdc/support/hash.h"
#include "tdc/support/memory.h"

#include <ctype.h>
#include <string.h>

// Starting the code generator costs as much as many probes, so they are tried alone only if their batch fails.
enum { BATCH_SIZE = 1024 };

typedef struct {
    const Machine *machine;
    const Target *target;
    Diagnostics *diagnostics;
    Cg *cg;
    Probes probes;
    Map reported;        // by the hash of a gap's kind
    const char *changes; // to the default features, as `cg --features` takes them
} GapSearch;

FeatureSet gaps_default_features(const Machine *machine) {
    FeatureSet features = 0;
    for (uint32_t i = 0; i < machine->feature_count; i++)
        features |= machine->features[i].enabled_by_default ? machine->features[i].brings : 0;
    return features;
}

const char *gaps_reason(const char *error) {
    return strstr(error, "error: ") + strlen("error: ");
}

// Reasons that differ only in a number, a register's number or a probe's name are one gap. A type's digits do count.
static uint64_t kind_of(const char *reason) {
    uint64_t hash = 0;
    bool is_quoted = false;
    for (const char *word = reason; *word;) {
        size_t length = 1;
        while (isalnum((unsigned char)*word) && isalnum((unsigned char)word[length]))
            length++;
        is_quoted ^= *word == '\'';
        bool is_type = !is_quoted && strchr("ifv", *word) && isdigit((unsigned char)word[1]);
        size_t kept = is_type ? length : strcspn(word, "-0123456789");
        if (kept)
            hash = hash_mix(hash, hash_bytes(word, kept < length ? kept : length));
        word += length;
    }
    return hash;
}

static bool report(GapSearch *search, Place place, const char *reason) {
    uint64_t kind = kind_of(reason);
    if (map_get(&search->reported, kind))
        return false;
    map_put(&search->reported, kind, search);
    return diagnostics_warning(search->diagnostics, place, CHECK_COMPLETENESS, "%s%s%s%s",
                               *search->changes ? "with --features=" : "", search->changes,
                               *search->changes ? ", " : "", reason);
}

static bool compiles(GapSearch *search, uint32_t first, uint32_t count) {
    CgSource sources[BATCH_SIZE];
    for (uint32_t i = 0; i < count; i++) {
        const char *text = search->probes.list.items[first + i].text;
        sources[i] = (CgSource){"probe", text, strlen(text)};
    }
    return cg_compile(search->cg, sources, count, &(CgOptions){.features = search->changes}) != NULL;
}

// The description says itself that such values cannot be passed with these features.
static bool is_stated_refusal(const GapSearch *search) {
    const FrontEndTables *tables = search->machine->front_end;
    for (uint32_t i = 0; tables && i < tables->request_count; i++)
        if (tables->requests[i].refusal && strstr(cg_error(search->cg), tables->requests[i].refusal))
            return true;
    return false;
}

static void try_alone(GapSearch *search, uint32_t index) {
    Place place = search->target->record->place;
    if (compiles(search, index, 1) || is_stated_refusal(search) ||
        !report(search, place, gaps_reason(cg_error(search->cg))))
        return;
    Text example = {0};
    probe_print(&example, &search->probes.list.items[index]);
    diagnostics_note(search->diagnostics, place_at(place.location), "this IR needs it:\n%s", text_contents(&example));
    text_free(&example);
}

static void try_probes(GapSearch *search) {
    for (uint32_t first = 0; first < search->probes.list.count; first += BATCH_SIZE) {
        uint32_t left = search->probes.list.count - first;
        uint32_t count = left < BATCH_SIZE ? left : BATCH_SIZE;
        if (!compiles(search, first, count))
            for (uint32_t i = 0; i < count; i++)
                try_alone(search, first + i);
    }
}

static void check_route(void *context, const Route *route) {
    GapSearch *search = context;
    if (!route->stranded)
        return;
    const RegisterTables *tables = search->machine->registers;
    const char *name = tables->classes[route->from | route->to].name;
    const char *reason = arena_format(
        &search->probes.arena,
        "no instructions %s the %s in %s, of %s; add a %s that can use the stack or frame pointer, or a copy %s a "
        "register that has one",
        route->from ? "spill" : "reload", cg_type_name(route->type).text, tables->registers[route->stranded].name, name,
        route->from ? "store" : "load", route->from ? "to" : "from");
    report(search, records_def(search->target->records, name)->place, reason);
}

static void try_features(GapSearch *search, FeatureSet features) {
    const Machine *machine = search->machine;
    Text changes = {0};
    for (uint32_t i = 0; i < machine->feature_count; i++)
        if ((features >> i & 1) != (gaps_default_features(machine) >> i & 1))
            text_format(&changes, "%s%c%s", changes.length ? "," : "", features >> i & 1 ? '+' : '-',
                        machine->features[i].name);
    search->changes = text_contents(&changes);
    try_probes(search);
    if (!routes_visit(machine, features, check_route, search))
        memory_exhausted();
    text_free(&changes);
}

void gaps_report(const Machine *machine, const Selection *selection, bool is_thorough, Diagnostics *diagnostics) {
    const Target *target = selection->terms.target;
    if (!diagnostics_enabled(diagnostics, CHECK_COMPLETENESS))
        return;
    GapSearch search = {.machine = machine, .target = target, .diagnostics = diagnostics, .cg = cg_new(machine)};
    if (!search.cg)
        memory_exhausted();
    probes_make(&search.probes, selection, machine, is_thorough);

    FeatureSet usual = gaps_default_features(machine), all = 0;
    try_features(&search, usual);
    for (uint32_t i = 0; i <= machine->feature_count && is_thorough; i++) {
        FeatureSet alone = i ? machine->features[i - 1].brings : 0;
        all |= alone;
        if (alone != usual)
            try_features(&search, alone);
    }
    if (all & (all - 1) && all != usual)
        try_features(&search, all);

    probes_free(&search.probes);
    map_free(&search.reported);
    cg_free(search.cg);
}
