// What a name means where it stands, and what to say when it means nothing.
#include "tdc/records/expression.h"

void scope_push(Evaluator *evaluator, const Draft *draft, Template *template) {
    evaluator->scopes.count = evaluator->context.scope_count++;
    ARRAY_PUSH(&evaluator->scopes, (Scope){evaluator->context.local_count, draft, template});
}

void scope_pop(Evaluator *evaluator) {
    evaluator->context.local_count = evaluator->scopes.items[--evaluator->context.scope_count].first_local;
}

void scope_add(Evaluator *evaluator, Local local) {
    evaluator->locals.count = evaluator->context.local_count++;
    ARRAY_PUSH(&evaluator->locals, local);
}

bool scope_has_local(Evaluator *evaluator, const Name *name) {
    const EvaluatorContext *context = &evaluator->context;
    evaluator_charge(evaluator, context->local_count / 2);
    if (context->scope_count)
        for (uint32_t i = evaluator->scopes.items[context->scope_count - 1].first_local; i < context->local_count; i++)
            if (evaluator->locals.items[i].name == name)
                return true;
    return false;
}

static const Value *find_parameter(const Evaluator *evaluator, Template *template, const Name *name) {
    for (uint32_t i = 0; i < template->parameter_count; i++) {
        if (template->parameters[i].name == name) {
            template->parameters[i].is_used = true;
            return template->parameters[i].variable;
        }
    }
    return name == evaluator->name_word ? template->name_variable : NULL;
}

const Value *scope_find(Evaluator *evaluator, const Name *name) {
    uint32_t local = evaluator->context.local_count;
    evaluator_charge(evaluator, local / 2 + evaluator->context.scope_count);
    for (uint32_t i = evaluator->context.scope_count; i-- > 0;) {
        const Scope *scope = &evaluator->scopes.items[i];
        while (local > scope->first_local)
            if (evaluator->locals.items[--local].name == name)
                return evaluator->locals.items[local].value;
        int32_t field = scope->draft ? shape_find(scope->draft->record.shape, name) : NO_FIELD;
        if (field != NO_FIELD)
            return value_variable(evaluator, name, scope->draft->record.shape->fields[field].type);
        const Value *parameter = scope->template ? find_parameter(evaluator, scope->template, name) : NULL;
        if (parameter)
            return parameter;
    }
    return NULL;
}

const Value *scope_find_global(const Evaluator *evaluator, const Name *name) {
    const Record *def = name->def;
    return def ? def->value : map_get(&evaluator->globals, name->id);
}

static void offer_local_names(const Evaluator *evaluator, Suggestion *suggestion) {
    for (uint32_t i = 0; i < evaluator->context.local_count; i++)
        suggestion_offer(suggestion, evaluator->locals.items[i].name->text);
    for (uint32_t i = 0; i < evaluator->context.scope_count; i++) {
        const Scope *scope = &evaluator->scopes.items[i];
        for (uint32_t j = 0; scope->draft && j < scope->draft->record.shape->field_count; j++)
            suggestion_offer(suggestion, scope->draft->record.shape->fields[j].name->text);
        for (uint32_t j = 0; scope->template && j < scope->template->parameter_count; j++)
            suggestion_offer(suggestion, scope->template->parameters[j].name->text);
    }
}

static void offer_records(RecordArray records, Suggestion *suggestion) {
    for (uint32_t i = 0; i < records.count; i++)
        suggestion_offer(suggestion, records.items[i]->name->text);
}

static void offer_declared(const Evaluator *evaluator, const Map *kind, Suggestion *suggestion) {
    for (uint32_t i = 0; i < evaluator->declared_names.count; i++)
        if (map_get(kind, evaluator->declared_names.items[i]->id))
            suggestion_offer(suggestion, evaluator->declared_names.items[i]->text);
}

// Says what the name is instead, if it is anything, and else offers the suggestion.
static _Noreturn void fail_unknown(Evaluator *evaluator, const char *wanted, const Name *name, Location location,
                                   const Suggestion *suggestion) {
    const char *actual = map_get(&evaluator->classes_by_name, name->id) ? "a class"
                         : map_get(&evaluator->multiclasses, name->id)  ? "a multiclass"
                         : name->def                                    ? "a def"
                         : map_get(&evaluator->type_aliases, name->id)  ? "a type"
                                                                        : NULL;
    if (actual)
        EVALUATOR_FAIL(evaluator, location, "'%s' is %s, but a %s is needed here", name->text, actual, wanted);
    evaluator_error(evaluator, location, "unknown %s '%s'", wanted, name->text);
    diagnostics_suggest(evaluator->diagnostics, suggestion);
    evaluator_abandon(evaluator);
}

static void abandon_if_lost(Evaluator *evaluator, const Name *name) {
    if (evaluator_has_lost(evaluator, name))
        evaluator_abandon(evaluator);
    evaluator_charge(evaluator, (uint64_t)evaluator->defs.count * 16);
}

const Value *scope_require(Evaluator *evaluator, const Name *name, Location location) {
    const Value *value = scope_find(evaluator, name);
    if (value || (value = scope_find_global(evaluator, name)))
        return value;
    const Draft *draft = evaluator->context.draft;
    // A def may name itself. It is looked up when it is finished.
    if (draft && !draft->record.is_class && !evaluator->context.multiclass && value_as_string(draft->name) == name)
        return value_operation(evaluator,
                               &(BangOperation){BANG_CAST, location, draft->record.shape->type, NULL, &draft->name, 1});
    if (draft && draft->lacks_fields)
        evaluator_abandon(evaluator);
    abandon_if_lost(evaluator, name);
    Suggestion suggestion = suggestion_for(name->text);
    offer_local_names(evaluator, &suggestion);
    offer_declared(evaluator, &evaluator->globals, &suggestion);
    offer_records(evaluator->defs, &suggestion);
    fail_unknown(evaluator, "value", name, location, &suggestion);
}

const Record *scope_require_class(Evaluator *evaluator, const Name *name, Location location) {
    const Record *class = map_get(&evaluator->classes_by_name, name->id);
    if (class)
        return class;
    abandon_if_lost(evaluator, name);
    Suggestion suggestion = suggestion_for(name->text);
    offer_records(evaluator->classes, &suggestion);
    fail_unknown(evaluator, "class", name, location, &suggestion);
}

Template *scope_require_multiclass(Evaluator *evaluator, const Name *name, Location location) {
    Template *multiclass = map_get(&evaluator->multiclasses, name->id);
    if (multiclass)
        return multiclass;
    abandon_if_lost(evaluator, name);
    Suggestion suggestion = suggestion_for(name->text);
    offer_declared(evaluator, &evaluator->multiclasses, &suggestion);
    fail_unknown(evaluator, "multiclass", name, location, &suggestion);
}
