#include "backends/survey/gaps.h"

#include "backends/runtime/cg.h"
#include "backends/runtime/machine/type.h"
#include "backends/survey/candidates.h"
#include "backends/survey/routes.h"
#include "tdc/lint/lint.h"
#include "tdc/support/hash.h"
#include "tdc/support/memory.h"
#include "tdc/target/fields.h"
#include "tdc/target/report.h"

#include <ctype.h>
#include <string.h>

// Starting the code generator costs as much as many probes, so they are tried in batches.
enum { BATCH_SIZE = 1024 };

typedef struct {
    Survey *survey;
    const Target *target;
    Cg *cg;
    Map reported; // by the hash of a gap's kind
    FeatureSet features;
} GapSearch;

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

static bool is_new(GapSearch *search, const char *reason) {
    uint64_t kind = kind_of(reason);
    if (map_get(&search->reported, kind))
        return false;
    map_put(&search->reported, kind, search);
    return true;
}

// The description says itself that such values cannot be passed with these features.
static bool is_stated_refusal(const Machine *machine, const char *reason) {
    const FrontEndTables *tables = machine->front_end;
    for (uint32_t i = 0; tables && i < tables->request_count; i++)
        if (tables->requests[i].refusal && strstr(reason, tables->requests[i].refusal))
            return true;
    return false;
}

// The refusals that are best mended in the ABI, or that do not say themselves what to write.
typedef struct {
    const char *words;          // of the refusal
    const char *field, *advice; // `field` is NULL if the ABI is not at fault
} Remedy;

static const Remedy remedies[] = {
    {"but no instruction works on that type", "Arguments",
     "before it gets a register, make it a type that one holds, with CCBitConvertToInteger, CCPromoteToType or "
     "CCSplitIntoType; likewise in Results"},
    {"has no rule for load on i8;", NULL,
     "or if addresses name words, give MemorySpace<0> the bytes in one as its Unit"},
    {"has no place for an argument", "Arguments", "end the list with CCAssignToStack"},
    {"the ABI names none", "FramePointer", "set FramePointer to a callee-saved register"},
    {"the stack frame needs", "StackPointer",
     "the stack and frame pointers must be in the class of an instruction that adds a constant, or that copies them"},
    {"spill slot", "FramePointer",
     "add a load and a store with a longer offset, or give theirs a base register that the ABI has no use for"},
};

// Goes on after "cannot make the stack frame of 'f7' on toy: ", since the name is only a probe's.
static const char *without_function(const char *reason) {
    static const char opening[] = "cannot make the stack frame of '";
    return strncmp(reason, opening, strlen(opening)) == 0 ? strstr(reason, ": ") + 2 : reason;
}

static bool report_refusal(GapSearch *search, Refusal refusal) {
    Survey *survey = search->survey;
    const char *reason = refusal.reason;
    const Target *target = search->target;
    const Remedy *remedy = NULL;
    for (size_t i = COUNT_OF(remedies); i-- > 0;)
        remedy = strstr(reason, remedies[i].words) ? &remedies[i] : remedy;
    Place place = target->record->place;
    if (is_stated_refusal(survey->machine, reason) || !is_new(search, remedy ? remedy->words : reason) ||
        diagnostics_is_silenced(survey->diagnostics, place, CHECK_COMPLETENESS))
        return false;
    if (remedy && remedy->field)
        place = report_field_place(target, records_of_class(target->records, "ABI").items[0], remedy->field);
    const char *core = without_function(reason);
    return diagnostics_warning(survey->diagnostics, place, CHECK_COMPLETENESS, "%s%s%s%s%s%s",
                               survey_feature_words(survey, refusal.features), refusal.opening,
                               core == reason ? "" : "a stack frame cannot be made: ", core, remedy ? "; " : "",
                               remedy ? remedy->advice : "");
}

static bool compiles(GapSearch *search, uint32_t first, uint32_t count) {
    CgSource sources[BATCH_SIZE];
    for (uint32_t i = 0; i < count; i++) {
        const char *text = search->survey->probes.list.items[first + i].text;
        sources[i] = (CgSource){"probe", text, strlen(text)};
    }
    CgOptions options = {.features = survey_feature_changes(search->survey, search->features)};
    return cg_compile(search->cg, sources, count, &options) != NULL;
}

// The probe has just failed alone.
static void report_probe(GapSearch *search, uint32_t index) {
    Survey *survey = search->survey;
    const char *reason = gaps_reason(cg_error(search->cg));
    if (!report_refusal(search, (Refusal){search->features, "", reason}))
        return;
    Text example = {0};
    probe_print(&example, &survey->probes.list.items[index]);
    diagnostics_note(survey->diagnostics, place_at(search->target->record->place.location), "this IR needs it:\n%s",
                     text_contents(&example));
    text_free(&example);
    candidates_explain(survey, search->features, reason);
    if (strstr(reason, "no rule"))
        diagnostics_note(survey->diagnostics, place_at(NO_LOCATION),
                         "if the machine's instructions can do this, tdc --suggest may find the rule");
}

// After a failure the batches start again from one probe, and double. So a few probes that the description refuses on
// purpose do not make all the others go alone.
static void try_probes(GapSearch *search) {
    uint32_t total = search->survey->probes.list.count;
    for (uint32_t first = 0, size = BATCH_SIZE; first < total;) {
        uint32_t count = total - first < size ? total - first : size;
        if (compiles(search, first, count)) {
            first += count;
            size = size < BATCH_SIZE ? 2 * size : size;
            continue;
        }
        if (count == 1)
            report_probe(search, first++);
        size = 1;
    }
}

static void check_route(void *context, const Route *route) {
    GapSearch *search = context;
    if (!route->stranded)
        return;
    const RegisterTables *tables = search->survey->machine->registers;
    const char *name = tables->classes[route->from | route->to].name;
    const char *reason = arena_format(
        &search->survey->probes.arena,
        "no instructions %s the %s in %s, of %s; add a %s that can use the stack or frame pointer, or a copy %s a "
        "register that has one",
        route->from ? "spill" : "reload", cg_type_name(route->type).text, tables->registers[route->stranded].name, name,
        route->from ? "store" : "load", route->from ? "to" : "from");
    Survey *survey = search->survey;
    if (is_new(search, reason) &&
        diagnostics_warning(survey->diagnostics, records_def(search->target->records, name)->place, CHECK_COMPLETENESS,
                            "%s%s", survey_feature_words(survey, search->features), reason))
        candidates_of_access(survey, search->features, search->target->registers.items[route->stranded - 1],
                             route->from != 0);
}

void gaps_report(Survey *survey) {
    GapSearch search = {.survey = survey, .target = survey->selection->terms.target, .cg = cg_new(survey->machine)};
    if (!search.cg)
        memory_exhausted();
    for (uint32_t i = 0; i < survey->feature_sets.count; i++) {
        search.features = survey->feature_sets.items[i];
        try_probes(&search);
        if (!routes_visit(survey->machine, search.features, check_route, &search))
            memory_exhausted();
    }
    // An exercise needs much at once, so it says less than any other probe that fails.
    if (survey->refusal.reason && !search.reported.count && report_refusal(&search, survey->refusal))
        candidates_explain(survey, survey->refusal.features, survey->refusal.reason);
    map_free(&search.reported);
    cg_free(search.cg);
}
