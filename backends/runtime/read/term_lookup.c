// Finds a word's row in the table of terms, and words what the row has to say.
#include "read/terms.h"

#include "machine/warning.h"

#include <string.h>

enum { LONGEST_NAME = 128 };

void cg_term_index_fill(TermIndex *index, Lexicon *lexicon, CgArena *arena) {
    for (uint32_t row = 0; row < cg_term_count; row++) {
        for (const char *at = cg_terms[row].names; *at;) {
            const char *end = strstr(at, ", ");
            Span name = end ? (Span){at, (uint32_t)(end - at)} : cg_span_of(at);
            TermKind kind = cg_terms[row].kind;
            cg_name_table_enter(&index->by_name[kind], arena, name)->number = row;
            if (cg_terms[row].verdict < VERDICT_WARNED && (kind <= TERM_FLAG || kind == TERM_METADATA))
                cg_lexicon_mark(lexicon, name, (uint16_t)(1U << kind));
            at += name.length + (end ? 2 : 0);
        }
    }
}

// Looks for `name`, then `mark`, then `rest`.
static const NameEntry *find_joined(const NameTable *table, Span name, char mark, Span rest) {
    char text[LONGEST_NAME];
    if (name.length + rest.length >= sizeof text)
        return NULL;
    memcpy(text, name.text, name.length);
    text[name.length] = mark;
    if (rest.length)
        memcpy(text + name.length + 1, rest.text, rest.length);
    return cg_name_table_find(table, (Span){text, name.length + 1 + rest.length});
}

static const NameEntry *find_by_start(const NameTable *table, Span name) {
    const NameEntry *entry = NULL;
    for (name.length = name.length < LONGEST_NAME ? name.length : LONGEST_NAME; name.length && !entry; name.length--)
        entry = find_joined(table, name, '*', (Span){0});
    return entry;
}

TermUse cg_term_find(const TermIndex *index, TermKind kind, Span name, Span value) {
    const NameTable *table = &index->by_name[kind];
    const NameEntry *entry = value.length ? find_joined(table, name, '=', value) : NULL;
    if (!entry) {
        value = (Span){"", 0};
        entry = cg_name_table_find(table, name);
    }
    if (!entry && kind >= TERM_STRING)
        entry = find_by_start(table, name);
    return (TermUse){kind, name, value, entry ? &cg_terms[entry->number] : NULL, false};
}

void cg_term_report(Context *context, uint32_t line, const TermUse *use) {
    static const struct {
        const char *noun, *before, *after;
    } forms[TERM_KIND_COUNT] = {
        [TERM_PARAMETER] = {"attribute", "", ""},
        [TERM_FLAG] = {"flag", "", ""},
        [TERM_SYMBOL] = {"keyword", "", ""},
        [TERM_CONVENTION] = {"calling convention", "", ""},
        [TERM_FUNCTION] = {"attribute", "", ""},
        [TERM_STRING] = {"attribute", "\"", "\""},
        [TERM_METADATA] = {"metadata", "!", ""},
        [TERM_BUNDLE] = {"operand bundle", "\"", "\""},
        [TERM_MODULE_FLAG] = {"module flag", "\"", "\""},
    };
    if (!term_is_reported(use))
        return;
    char name[2 * LONGEST_NAME];
    (void)snprintf(name, sizeof name, "the %s %s%.*s%s%s%.*s", forms[use->kind].noun, forms[use->kind].before,
                   SPAN_ARGUMENTS(use->name), forms[use->kind].after, use->value.length ? "=" : "",
                   SPAN_ARGUMENTS(use->value));
    if (!use->row)
        cg_warn_at(context, line, "%s is not known, and is ignored", name);
    else if (use->row->verdict == VERDICT_REFUSED)
        cg_fail_at(&context->failure, line, "%s is not supported: %s", name, use->row->note);
    else if (cg_warning_is_new(context, use->row->note))
        cg_warn_at(context, line, "%s is ignored: %s", name, use->row->note);
}
