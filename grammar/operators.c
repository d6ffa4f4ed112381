// The spellings of the bang operators.
#include "grammar/operators.h"

#include <stdlib.h>
#include <string.h>

// In the order of the enumeration, which is alphabetical.
static const char *const names[BANG_COUNT] = {
    "!add",          "!and",          "!cast",  "!con",        "!cond",        "!dag",
    "!div",          "!empty",        "!eq",    "!exists",     "!filter",      "!find",
    "!foldl",        "!foreach",      "!ge",    "!getdagarg",  "!getdagname",  "!getdagop",
    "!getdagopname", "!gt",           "!head",  "!if",         "!initialized", "!instances",
    "!interleave",   "!isa",          "!le",    "!listconcat", "!listflatten", "!listremove",
    "!listsplat",    "!logtwo",       "!lt",    "!match",      "!mul",         "!ne",
    "!not",          "!or",           "!range", "!repr",       "!setdagarg",   "!setdagname",
    "!setdagop",     "!setdagopname", "!shl",   "!size",       "!sra",         "!srl",
    "!strconcat",    "!sub",          "!subst", "!substr",     "!tail",        "!tolower",
    "!toupper",      "!xor",          "[]",     "[]",          "...",
};

const char *bang_name(BangOperator code) {
    return names[code];
}

static int compare_names(const void *key, const void *entry) {
    return strcmp(key, *(const char *const *)entry);
}

bool bang_find(const char *name, BangOperator *code) {
    const char *const *entry =
        (const char *const *)bsearch(name, names, NAMED_BANG_COUNT, sizeof *names, compare_names);
    if (entry)
        *code = (BangOperator)(entry - names);
    return entry != NULL;
}
