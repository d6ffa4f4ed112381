// Prints the adopted rules, each under a comment that says what it is worth.
#include "backends/survey/suggest/advisor.h"

#include <inttypes.h>
#include <string.h>

enum { COMMENT_WIDTH = 117 };

// Writes the text as lines of comment, and empties it.
static void write_comment(Text *out, Text *text) {
    for (const char *rest = text_contents(text); *rest;) {
        size_t length = strlen(rest);
        for (size_t end = COMMENT_WIDTH; length > COMMENT_WIDTH && end > 0; end--)
            length = rest[end] == ' ' ? end : length;
        text_format(out, "// %.*s\n", (int)length, rest);
        rest += length + (rest[length] == ' ');
    }
    text_free(text);
}

// ---- One rule ----

static void describe_saving(Text *text, const Proposal *proposal, const char *title) {
    CodePrice with = proposal->with, without = proposal->without;
    if (with.cost == without.cost) {
        text_format(text, "Saves %" PRId64 " byte%s: %s%s takes %" PRId64 " instead of %" PRId64 ".",
                    without.bytes - with.bytes, without.bytes - with.bytes == 1 ? "" : "s", proposal->features, title,
                    with.bytes, without.bytes);
        return;
    }
    text_format(text, "Saves %" PRId64 ": %s%s costs %" PRId64 " instead of %" PRId64 "%s.", without.cost - with.cost,
                proposal->features, title, with.cost, without.cost,
                without.calls && !with.calls   ? ", as a call"
                : without.loops && !with.loops ? ", as a loop"
                                               : "");
}

static void write_proposal(Text *out, const Proposal *proposal, Map *defined) {
    static const char *const standings[] = {[STANDING_TESTED] = "Only tested, with no solver.",
                                            [STANDING_TIMED_OUT] = "Only tested, since its proof timed out.",
                                            [STANDING_PROVED] = "Proved."};
    const char *title = proposal->witness->title ? proposal->witness->title : "one of the linter's probes";
    Text comment = {0};
    if (proposal->without.failure)
        text_format(&comment, "Fills a gap: %s%s does not compile without it.", proposal->features, title);
    else
        describe_saving(&comment, proposal, title);
    if (proposal->enabled)
        text_format(&comment, " %" PRIu32 " of the functions in the IR need%s it.", proposal->enabled,
                    proposal->enabled == 1 ? "s" : "");
    else if (proposal->saved > 0)
        text_format(&comment, " In the IR it saves %" PRId64 ".", proposal->saved);
    text_format(&comment, " %s", standings[proposal->standing]);
    text_append(out, "\n");
    write_comment(out, &comment);
    proposal_write_definitions(out, proposal, defined);
    text_format(out, "%s\n", proposal->discovery.rule.text);
}

// ---- All of them ----

static int64_t weight_of(const Proposal *proposal) {
    return proposal->without.failure || proposal->enabled ? INT64_MAX : proposal->saved > 0 ? proposal->saved : 0;
}

// Rules of one weight keep their order, which decides the selector's ties.
static int by_weight(const void *first, const void *second) {
    const Proposal *left = *(const Proposal *const *)first, *right = *(const Proposal *const *)second;
    if (weight_of(left) != weight_of(right))
        return weight_of(left) < weight_of(right) ? 1 : -1;
    return (left->end > right->end) - (left->end < right->end);
}

static void describe_programs(Text *text, const Advisor *advisor) {
    int64_t first = 0, latest = 0;
    uint32_t enabled = 0, failing = 0;
    for (uint32_t i = 0; i < advisor->options->program_count; i++) {
        const WeighedProgram *program = &advisor->programs[i];
        for (uint32_t k = 0; k < program->function_count; k++) {
            bool is_priced = !program->first[k].failure && !program->latest[k].failure;
            first += is_priced ? program->first[k].cost : 0;
            latest += is_priced ? program->latest[k].cost : 0;
            enabled += program->first[k].failure && !program->latest[k].failure;
            failing += program->latest[k].failure != 0;
        }
    }
    if (first != latest)
        text_format(text, " The IR's cost goes from %" PRId64 " to %" PRId64 ".", first, latest);
    if (enabled)
        text_format(text, " Functions of the IR that compile only with these rules: %" PRIu32 ".", enabled);
    if (failing)
        text_format(text, " Functions of the IR that do not compile, and are not weighed: %" PRIu32 ".", failing);
}

static void write_opening(Text *out, const Advisor *advisor, uint32_t count) {
    const SearchEffort *effort = &advisor->effort;
    Text comment = {0};
    if (count)
        text_format(&comment,
                    "tdc --suggest found %" PRIu32 " rule%s. A plain instruction costs 4, and a saving is for one use.",
                    count, count == 1 ? "" : "s");
    else
        text_append(&comment, "tdc --suggest found no rule that would make the code cheaper.");
    describe_programs(&comment, advisor);
    if (advisor->leaves_gaps)
        text_append(&comment, " Some gaps are left, which tdc --lint lists.");
    text_append(out, "\n"); // the description may not end with one
    write_comment(out, &comment);
    text_format(&comment,
                "A search tries up to %" PRIu64 " sequences of at most %d instructions. That limit ended %" PRIu32
                " of %" PRIu32 " searches; --search-limit raises it.",
                effort->limit, LONGEST_SEQUENCE, effort->cut_count, effort->count);
    write_comment(out, &comment);
}

void advice_write(Text *out, Advisor *advisor) {
    ARRAY(const Proposal *) adopted = {0};
    for (uint32_t i = 0; i < advisor->proposals.count; i++)
        if (advisor->proposals.items[i]->state == PROPOSAL_ADOPTED)
            ARRAY_PUSH(&adopted, advisor->proposals.items[i]);
    bool is_weighed = advisor->options->program_count;
    if (is_weighed && adopted.count)
        qsort((void *)adopted.items, adopted.count, sizeof(Proposal *), by_weight);
    write_opening(out, advisor, adopted.count);
    Map defined = {0};
    for (uint32_t i = 0; i < adopted.count; i++) {
        if (is_weighed && !weight_of(adopted.items[i]) && (!i || weight_of(adopted.items[i - 1])))
            text_append(out, "\n// The IR gains nothing by the rest.\n");
        write_proposal(out, adopted.items[i], &defined);
    }
    map_free(&defined);
    ARRAY_FREE(&adopted);
}
