// The user's IR files: which shapes they have most, and what each rule saves in them.
#include "backends/survey/suggest/advisor.h"

#include "backends/survey/survey.h"
#include "tdc/support/hash.h"
#include "tdc/support/memory.h"

#include <string.h>

enum { MOST_SHAPES = 200 };

// Each is a module of its own, so that they need not link.
static PricedCode code_of(const Advisor *advisor, uint32_t index) {
    return (PricedCode){&advisor->options->programs[index], 1, false, survey_default_features(advisor->machine)};
}

bool programs_open(Advisor *advisor) {
    advisor->programs = ARENA_ARRAY(&advisor->arena, WeighedProgram, advisor->options->program_count);
    for (uint32_t i = 0; i < advisor->options->program_count; i++) {
        WeighedProgram *program = &advisor->programs[i];
        char error[2048];
        if (!prices_count(advisor->machine, code_of(advisor, i), &program->function_count, error, sizeof error)) {
            char *mark = strstr(error, "error: ");
            diagnostics_error(advisor->diagnostics, place_at(NO_LOCATION), NULL, "%.*s%s", (int)(mark - error), error,
                              mark + strlen("error: "));
            return false;
        }
        program->first = ARENA_ARRAY(&advisor->arena, CodePrice, program->function_count);
        program->latest = ARENA_ARRAY(&advisor->arena, CodePrice, program->function_count);
        program->is_touched = ARENA_ARRAY(&advisor->arena, bool, program->function_count);
        prices_take(advisor->machine, code_of(advisor, i), NULL, program->first);
    }
    return true;
}

// ---- Shapes ----

typedef struct {
    const char *text;
    uint64_t weight;
} CountedShape;

typedef struct {
    Arena arena;
    HashSet set;
    ARRAY(CountedShape *) all;
} ShapeCensus;

static bool has_text(const void *shape, const void *text) {
    return strcmp(((const CountedShape *)shape)->text, text) == 0;
}

static void count_shape(void *visitor, const char *text, uint32_t weight) {
    ShapeCensus *census = visitor;
    uint64_t hash = hash_bytes(text, strlen(text));
    CountedShape *shape = hash_set_find(&census->set, hash, has_text, text);
    if (!shape) {
        shape = ARENA_NEW(&census->arena, CountedShape);
        shape->text = arena_string(&census->arena, text, strlen(text));
        hash_set_add(&census->set, hash, shape);
        ARRAY_PUSH(&census->all, shape);
    }
    shape->weight += weight;
}

static int by_weight(const void *first, const void *second) {
    const CountedShape *left = *(const CountedShape *const *)first, *right = *(const CountedShape *const *)second;
    return left->weight != right->weight ? (left->weight < right->weight ? 1 : -1) : strcmp(left->text, right->text);
}

void programs_add_shapes(Advisor *advisor, const Machine *machine, Goals *goals, Repertoire *repertoire) {
    ShapeCensus census = {0};
    for (uint32_t i = 0; i < advisor->options->program_count; i++)
        prices_visit_shapes(machine, code_of(advisor, i), count_shape, &census);
    if (census.all.count)
        qsort((void *)census.all.items, census.all.count, sizeof(CountedShape *), by_weight);
    for (uint32_t i = 0; i < census.all.count && i < MOST_SHAPES; i++)
        goals_add_shape(goals, repertoire, census.all.items[i]->text);
    ARRAY_FREE(&census.all);
    hash_set_free(&census.set);
    arena_free(&census.arena);
}

// ---- Weights ----

void programs_price(Advisor *advisor, const Machine *machine) {
    for (uint32_t i = 0; i < advisor->options->program_count; i++) {
        WeighedProgram *program = &advisor->programs[i];
        prices_take(machine, code_of(advisor, i), NULL, program->latest);
        for (uint32_t k = 0; k < program->function_count; k++) {
            CodePrice first = program->first[k], latest = program->latest[k];
            program->is_touched[k] =
                !latest.failure && (first.failure || first.cost != latest.cost || first.bytes != latest.bytes);
        }
    }
}

void programs_weigh(Advisor *advisor, const Machine *without, Proposal *proposal) {
    proposal->saved = proposal->enabled = 0;
    for (uint32_t i = 0; i < advisor->options->program_count; i++) {
        const WeighedProgram *program = &advisor->programs[i];
        CodePrice *prices = memory_zeroed(program->function_count + 1, sizeof(CodePrice));
        prices_take(without, code_of(advisor, i), program->is_touched, prices);
        for (uint32_t k = 0; k < program->function_count; k++) {
            proposal->enabled += prices[k].failure != 0;
            if (program->is_touched[k] && !prices[k].failure)
                proposal->saved += prices[k].cost - program->latest[k].cost;
        }
        free(prices);
    }
}
