// Proposals are tried as the text that will be printed, so what works here works when it is appended. The description
// is read once with all of them, and a trial then leaves some out of its typed rules.
#include "backends/survey/suggest/advisor.h"

#include "backends/tables/tables.h"
#include "tdc/support/hash.h"
#include "tdc/support/memory.h"
#include "tdc/target/fields.h"

#include <string.h>

void proposal_write_definitions(Text *out, const Proposal *proposal, Map *defined) {
    const WrittenRule *rule = &proposal->discovery.rule;
    for (uint32_t i = 0; i < rule->definition_count; i++) {
        const char *definition = rule->definitions[i];
        uint64_t key = hash_bytes(definition, strcspn(definition, ":"));
        if (!map_get(defined, key))
            text_format(out, "%s\n", definition);
        map_put(defined, key, definition);
    }
}

// ---- Reading ----

void amended_free(Amended *amended) {
    selection_free(amended->selection);
    free((void *)amended->rules.patterns);
    arena_free(&amended->tables);
    if (amended->records)
        description_free(&amended->description);
    records_free(amended->records);
    diagnostics_free(&amended->diagnostics);
    sources_free(&amended->sources);
    *amended = (Amended){0};
}

// The proposal whose text has the location, or NULL.
static Proposal *proposal_at(const Advisor *advisor, Location location) {
    const SourceFile *file = advisor->amended.sources.files.items[0];
    uint32_t offset = location - file->start;
    bool is_added = location >= file->start && offset > advisor->diagnostics->sources->files.items[0]->length;
    for (uint32_t i = 0; is_added && i < advisor->proposals.count; i++)
        if (advisor->proposals.items[i]->state != PROPOSAL_REFUSED && offset < advisor->proposals.items[i]->end)
            return advisor->proposals.items[i];
    return NULL;
}

static void read_amended(Advisor *advisor) {
    const Sources *original = advisor->diagnostics->sources;
    const SourceFile *first = original->files.items[0];
    Text text = {0};
    Map defined = {0};
    text_append_bytes(&text, first->text, first->length);
    text_append(&text, "\n\n");
    for (uint32_t i = 0; i < advisor->proposals.count; i++) {
        Proposal *proposal = advisor->proposals.items[i];
        if (proposal->state != PROPOSAL_REFUSED) {
            proposal_write_definitions(&text, proposal, &defined);
            text_format(&text, "%s\n", proposal->discovery.rule.text);
        }
        proposal->end = (uint32_t)text.length;
        proposal->record = NULL;
    }
    Amended *amended = &advisor->amended;
    amended_free(amended);
    amended->sources = (Sources){original->include_folders, original->include_folder_count, original->builtins,
                                 .builtin_count = original->builtin_count};
    amended->diagnostics = (Diagnostics){.sources = &amended->sources};
    const SourceFile *file =
        memory_checked((void *)sources_add(&amended->sources, first->path, text.bytes, text.length));
    amended->records = records_read(&amended->sources, file, &advisor->options->records, &amended->diagnostics);
    if (amended->records && description_build(&amended->description, amended->records, &amended->diagnostics))
        amended->selection = selection_build(amended->description.rules, &amended->diagnostics);
    map_free(&defined);
    text_free(&text);
}

// An error that is in no proposal says that there are too many, so the last goes. Gives false if none is left to go.
static bool refuse_faulty(Advisor *advisor) {
    const Findings *findings = &advisor->amended.diagnostics.findings;
    ARRAY(Proposal *) faulty = {0};
    for (uint32_t i = 0; i < findings->count; i++) {
        Proposal *proposal = proposal_at(advisor, findings->items[i].location);
        if (proposal && findings->items[i].severity == SEVERITY_ERROR)
            ARRAY_PUSH(&faulty, proposal);
    }
    for (uint32_t i = advisor->proposals.count; i-- > 0 && !faulty.count;)
        if (advisor->proposals.items[i]->state != PROPOSAL_REFUSED)
            ARRAY_PUSH(&faulty, advisor->proposals.items[i]);
    uint32_t count = faulty.count;
    for (uint32_t i = 0; i < count; i++)
        faulty.items[i]->state = PROPOSAL_REFUSED;
    ARRAY_FREE(&faulty);
    return count;
}

void amend(Advisor *advisor) {
    Amended *amended = &advisor->amended;
    do
        read_amended(advisor);
    while (amended->diagnostics.error_count && refuse_faulty(advisor));
    if (amended->diagnostics.error_count) {
        diagnostics_error(advisor->diagnostics, place_at(NO_LOCATION), NULL,
                          "the description cannot be read again; has one of its files changed?");
        return;
    }
    const TypedRules *rules = amended->description.rules;
    for (uint32_t i = 0; i < rules->pattern_count; i++) {
        Proposal *proposal = proposal_at(advisor, rules->patterns[i].record->place.location);
        if (proposal)
            proposal->record = rules->patterns[i].record;
    }
    proposals_check(advisor, true);
}

// ---- Trials ----

static void select_with_proposals(Advisor *advisor) {
    Amended *amended = &advisor->amended;
    const TypedRules *all = amended->description.rules;
    Map left_out = {0};
    for (uint32_t i = 0; i < advisor->proposals.count; i++) {
        const Proposal *proposal = advisor->proposals.items[i];
        if (proposal->state == PROPOSAL_DROPPED || proposal->state == PROPOSAL_REFUSED)
            map_put(&left_out, map_key(proposal->record), proposal);
    }
    TypedPattern *patterns = memory_zeroed(all->pattern_count + 1, sizeof *patterns);
    free((void *)amended->rules.patterns);
    amended->rules = *all;
    amended->rules.patterns = patterns;
    amended->rules.pattern_count = 0;
    for (uint32_t i = 0; i < all->pattern_count; i++)
        if (!map_get(&left_out, map_key(all->patterns[i].record)))
            patterns[amended->rules.pattern_count++] = all->patterns[i];
    map_free(&left_out);
    selection_change_patterns(amended->selection, &amended->rules);
}

// If the rules overflow a table, they are as good as none.
const Machine *trial(Advisor *advisor) {
    Amended *amended = &advisor->amended;
    select_with_proposals(advisor);
    arena_free(&amended->tables);
    const Machine *machine =
        tables_for_compiling(&amended->tables, amended->selection, advisor->machine, &amended->diagnostics);
    return machine ? machine : advisor->machine;
}

uint32_t proposals_check(Advisor *advisor, bool only_tests) {
    ARRAY(Proposal *) proposals = {0};
    ARRAY(CheckedRule) rules = {0};
    for (uint32_t i = 0; i < advisor->proposals.count; i++) {
        Proposal *proposal = advisor->proposals.items[i];
        if (proposal->state == PROPOSAL_OPEN && !(only_tests && proposal->is_tested)) {
            ARRAY_PUSH(&proposals, proposal);
            ARRAY_PUSH(&rules, (CheckedRule){proposal->record, STANDING_DOUBTFUL});
        }
    }
    select_with_proposals(advisor);
    if (rules.count)
        prove_some(advisor->amended.selection, rules.items, rules.count, only_tests ? NULL : &advisor->options->proof,
                   advisor->diagnostics);
    uint32_t refused = 0;
    for (uint32_t i = 0; i < proposals.count; i++) {
        proposals.items[i]->is_tested = true;
        proposals.items[i]->standing = rules.items[i].standing;
        if (rules.items[i].standing == STANDING_DOUBTFUL) {
            proposals.items[i]->state = PROPOSAL_REFUSED;
            refused++;
        }
    }
    ARRAY_FREE(&proposals);
    ARRAY_FREE(&rules);
    return refused;
}
