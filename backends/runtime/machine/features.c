#include "machine/features.h"

#include "machine/front_end.h"

#include <string.h>

// ---- Words ----

static void add_setting(CgArena *arena, IrWords *words, const char *name, const char *value) {
    if (!*value)
        return;
    size_t size = strlen(name) + strlen(value) + 1;
    char *word = cg_arena_reserve(arena, size, 1);
    (void)snprintf(word, size, "%s%s", name, value);
    ARRAY_PUSH(arena, *words, cg_span_of(word));
}

IrWords cg_features_words(CgArena *arena, const IrTarget *target) {
    IrWords words = {0};
    add_setting(arena, &words, "triple=", target->triple);
    add_setting(arena, &words, "cpu=", target->cpu);
    add_setting(arena, &words, "abi=", target->abi);
    if (target->soft_float)
        ARRAY_PUSH(arena, words, cg_span_of("use-soft-float"));
    for (const char *item = target->features; *item;) {
        uint32_t length = (uint32_t)strcspn(item, ",");
        if (length)
            ARRAY_PUSH(arena, words, (Span){item, length});
        item += length + (item[length] == ',');
    }
    return words;
}

const Span *cg_features_find_word(const IrRequest *request, const IrWords *words) {
    static const Span none = {"", 0};
    for (uint32_t i = 0; i < words->count; i++)
        if (cg_front_end_matches(request->words, words->items[i]))
            return &words->items[i];
    return *request->words ? NULL : &none;
}

// ---- Choosing ----

// A feature comes on with all that it builds on, and goes off with any of them.
static FeatureSet turn_on(const Machine *machine, FeatureSet features, FeatureSet wanted) {
    for (uint32_t i = 0; i < machine->feature_count; i++)
        features |= wanted >> i & 1 ? machine->features[i].brings : 0;
    return features;
}

static FeatureSet turn_off(const Machine *machine, FeatureSet features, FeatureSet unwanted) {
    for (uint32_t i = 0; i < machine->feature_count; i++)
        features &= machine->features[i].brings & unwanted ? ~((FeatureSet)1 << i) : ~(FeatureSet)0;
    return features;
}

static FeatureSet obey_requests(const Machine *machine, FeatureSet features, const IrWords *words, bool defaults) {
    const FrontEndTables *tables = machine->front_end;
    FeatureSet on = 0, off = 0;
    for (uint32_t i = 0; i < tables->request_count; i++) {
        const IrRequest *request = &tables->requests[i];
        if (request->is_default == defaults && request->turns_on | request->turns_off &&
            cg_features_find_word(request, words)) {
            on |= request->turns_on;
            off |= request->turns_off;
        }
    }
    return turn_on(machine, turn_off(machine, features, off), on);
}

static FeatureSet obey_names(const Machine *machine, FeatureSet features, const IrWords *words) {
    for (uint32_t k = 0; k < words->count; k++) {
        Span word = words->items[k], name = {word.text + 1, word.length - 1};
        for (uint32_t i = 0; i < machine->feature_count && (*word.text == '+' || *word.text == '-'); i++)
            if (name.length && cg_span_is(name, machine->features[i].ir_name))
                features = (*word.text == '+' ? turn_on : turn_off)(machine, features, (FeatureSet)1 << i);
    }
    return features;
}

FeatureSet cg_features_choose(const Context *context, const IrWords *words) {
    const Machine *machine = context->machine;
    FeatureSet features = 0;
    for (uint32_t i = 0; i < machine->feature_count; i++)
        features |= machine->features[i].enabled_by_default ? machine->features[i].brings : 0;
    if (machine->front_end) {
        features = obey_requests(machine, features, words, true);
        features = obey_names(machine, features, words);
        features = obey_requests(machine, features, words, false);
    }
    return (features & ~context->forced_off) | context->forced_on;
}

// ---- The option ----

static FeatureSet find_feature(Context *context, Span name) {
    const Machine *machine = context->machine;
    char known[1024] = "none";
    size_t length = 0;
    for (uint32_t i = 0; i < machine->feature_count; i++) {
        if (cg_span_is(name, machine->features[i].name))
            return (FeatureSet)1 << i;
        if (length < sizeof known)
            length += (size_t)snprintf(known + length, sizeof known - length, "%s%s", i ? ", " : "",
                                       machine->features[i].name);
    }
    cg_fail_at(&context->failure, 0, "%s has no feature '%.*s'; it has %s", machine->name, SPAN_ARGUMENTS(name), known);
}

void cg_features_force(Context *context, const char *changes) {
    const Machine *machine = context->machine;
    context->forced_on = context->forced_off = 0;
    while (changes && *changes) {
        bool off = *changes == '-';
        changes += off || *changes == '+';
        Span name = {changes, (uint32_t)strcspn(changes, ",")};
        FeatureSet feature = find_feature(context, name);
        if (off) {
            context->forced_off |= ~turn_off(machine, ~(FeatureSet)0, feature);
            context->forced_on &= ~context->forced_off;
        } else {
            context->forced_on = turn_on(machine, context->forced_on, feature);
            context->forced_off &= ~context->forced_on;
        }
        changes += name.length + (changes[name.length] == ',');
    }
    context->features = cg_features_choose(context, &(IrWords){0});
}
