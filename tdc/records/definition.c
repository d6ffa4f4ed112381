// The statements that define records: class, def, multiclass and defm.
#include "tdc/records/statement.h"

#include "tdc/records/expand.h"
#include "tdc/records/llvm_release.h"
#include "tdc/records/types.h"

// "Class:x" or "Multiclass::x": a parameter must not be mistaken for a field or for another template's.
static const Value *parameter_variable(Evaluator *evaluator, const Template *template, const Name *name,
                                       const Type *type) {
    evaluator->text.length = 0;
    text_append(&evaluator->text, template->name->text);
    text_append(&evaluator->text, template->instance_type ? ":" : "::");
    text_append(&evaluator->text, name->text);
    return value_variable(evaluator,
                          names_intern_bytes(&evaluator->names, evaluator->text.bytes, evaluator->text.length), type);
}

static Template *template_new(Evaluator *evaluator, const Statement *statement, const Record *class) {
    Template *template = ARENA_NEW(&evaluator->arena, Template);
    template->name = statement->name;
    template->location = statement->location;
    template->instance_type = class ? type_record(evaluator, &class, 1) : NULL;
    template->name_variable = parameter_variable(evaluator, template, evaluator->name_word, evaluator->string_type);
    return template;
}

static void check_declared_name(Evaluator *evaluator, const Statement *declaration) {
    if (declaration->name == evaluator->name_word)
        EVALUATOR_FAIL(evaluator, declaration->location, "'NAME' is reserved for the name of the record");
}

static void declare_parameter(Evaluator *evaluator, Template *template, const Statement *declaration) {
    check_declared_name(evaluator, declaration);
    for (uint32_t i = 0; i < template->parameter_count; i++)
        if (template->parameters[i].name == declaration->name)
            EVALUATOR_FAIL(evaluator, declaration->location, "'%s' already has a parameter '%s'", template->name->text,
                           declaration->name->text);
    const Type *type = evaluate_type(evaluator, declaration->type);
    Location location = declaration->value ? expression_start(declaration->value) : declaration->location;
    const Value *value = declaration->value
                             ? value_require_success(evaluator, evaluate(evaluator, declaration->value, type))
                             : evaluator->unset;
    const Value *fallback = value_for_field(evaluator, value, type, location);
    if (!fallback)
        EVALUATOR_FAIL(evaluator, location, "parameter '%s' of type %s cannot default to %s", declaration->name->text,
                       describe_type(evaluator, type), describe_typed(evaluator, value));
    template->parameters[template->parameter_count++] =
        (TemplateParameter){declaration->name, parameter_variable(evaluator, template, declaration->name, type),
                            fallback, declaration->location, false};
}

// If this fails, the template stays broken.
static void declare_parameters(Evaluator *evaluator, Template *template, const Statement *declarations) {
    uint32_t count = 0;
    for (const Statement *declaration = declarations; declaration; declaration = declaration->next)
        count++;
    if (count > MAX_PARAMETERS)
        evaluator_refuse(evaluator, "the number of template parameters", MAX_PARAMETERS);
    template->parameters = ARENA_ARRAY(&evaluator->arena, TemplateParameter, count);
    template->is_broken = true;
    for (const Statement *declaration = declarations; declaration; declaration = declaration->next)
        declare_parameter(evaluator, template, declaration);
    template->is_broken = false;
}

static void warn_of_unused_parameters(Evaluator *evaluator, const Template *template) {
    for (uint32_t i = 0; i < template->parameter_count; i++) {
        const TemplateParameter *parameter = &template->parameters[i];
        if (!parameter->is_used && !sources_in_library(evaluator->sources, parameter->location) &&
            !llvm_release_is_too_old(records_llvm_release(evaluator)))
            diagnostics_warning(evaluator->diagnostics, place_at(parameter->location), CHECK_UNUSED_TEMPLATE_ARGUMENT,
                                "'%s' never uses its parameter '%s'", template->name->text, parameter->name->text);
    }
}

static void apply_lets(Evaluator *evaluator, Draft *draft, const Reference *unused) {
    (void)unused;
    evaluator_charge(evaluator, (uint64_t)evaluator->context.assignment_count * 4);
    for (uint32_t i = 0; i < evaluator->context.assignment_count; i++)
        draft_assign(evaluator, draft, &evaluator->assignments.items[i]);
}

static void require_known_arguments(Evaluator *evaluator, const Reference *reference) {
    for (uint32_t i = 0; i < reference->count; i++)
        value_require_success(evaluator, reference->arguments[i]);
}

static void inherit_parent(Evaluator *evaluator, void *parent) {
    Reference reference = evaluate_class_reference(evaluator, parent);
    require_known_arguments(evaluator, &reference);
    draft_inherit(evaluator, evaluator->context.draft, &reference);
    scratch_release(evaluator, reference.arguments);
}

static void inherit_lets(Evaluator *evaluator, void *draft) {
    apply_lets(evaluator, draft, NULL);
}

static void declare_field(Evaluator *evaluator, Draft *draft, const Statement *declaration) {
    const Name *name = declaration->name;
    const Type *type = evaluate_type(evaluator, declaration->type);
    check_declared_name(evaluator, declaration);
    if (scope_has_local(evaluator, name))
        EVALUATOR_FAIL(evaluator, declaration->location, "a variable named '%s' already exists here", name->text);
    draft_declare(evaluator, draft, (Field){name, type, declaration->has_field_keyword}, declaration->location);
    if (declaration->value)
        draft_assign(evaluator, draft,
                     &(Assignment){name, declaration->location, NULL, evaluate(evaluator, declaration->value, type)});
}

static void run_body_item(Evaluator *evaluator, void *argument) {
    const Statement *item = argument;
    Draft *draft = evaluator->context.draft;
    size_t scratch_used = evaluator->context.scratch_used;
    if (item->kind == STATEMENT_DECLARATION) {
        declare_field(evaluator, draft, item);
    } else if (item->kind == STATEMENT_ASSIGNMENT) {
        uint32_t index = draft_require_field(evaluator, draft, item->name, item->location);
        Assignment assignment = evaluate_assignment(evaluator, item, draft->record.shape->fields[index].type);
        draft_assign(evaluator, draft, &assignment);
    } else if (item->kind == STATEMENT_DEFVAR) {
        run_defvar(evaluator, item);
    } else {
        Check check = evaluate_check(evaluator, item);
        draft_add_checks(evaluator, draft, arena_copy(&evaluator->arena, &check, sizeof check), 1);
    }
    evaluator->context.scratch_used = scratch_used;
}

// A parent whose arguments are wrong still gives its fields and its class, so that the record can be used.
static void inherit_in_spite_of_error(Evaluator *evaluator, void *parent) {
    Draft *draft = evaluator->context.draft;
    const Record *class = map_get(&evaluator->classes_by_name, ((const SyntaxExpression *)parent)->name->id);
    if (!class)
        evaluator_abandon(evaluator);
    if (class != &draft->record && !record_is_a(&draft->record, class) && !record_is_a(class, &draft->record))
        draft_inherit_unset(evaluator, draft, class);
}

// The parents, the enclosing lets and the body.
static void build_record(Evaluator *evaluator, Draft *draft, const Statement *statement) {
    draft_open(evaluator, draft);
    scope_push(evaluator, draft, draft->record.template);
    for (const SyntaxExpression *parent = statement->parents; parent; parent = parent->next) {
        if (evaluator_attempt(evaluator, inherit_parent, (void *)parent))
            continue;
        draft->is_broken = true;
        draft->lacks_fields |= !evaluator_attempt(evaluator, inherit_in_spite_of_error, (void *)parent);
    }
    draft->is_broken |= !evaluator_attempt(evaluator, inherit_lets, draft);
    for (const Statement *item = statement->body; item; item = item->next) {
        if (evaluator_attempt(evaluator, run_body_item, (void *)item))
            continue;
        draft->is_broken = true;
        if (item->kind == STATEMENT_DEFVAR)
            statement_lose_names(evaluator, item);
        draft->lacks_fields |=
            item->kind == STATEMENT_DECLARATION && shape_find(draft->record.shape, item->name) == NO_FIELD;
    }
    scope_pop(evaluator);
    draft_close(evaluator, draft);
}

// A class with nothing in it only declares the name, and may be defined later.
static Draft *find_or_add_class(Evaluator *evaluator, const Statement *statement) {
    const Name *name = statement->name;
    if (map_get(&evaluator->type_aliases, name->id))
        EVALUATOR_FAIL(evaluator, statement->location, "a type named '%s' already exists", name->text);
    Draft *draft = map_get(&evaluator->classes_by_name, name->id);
    if (draft && (draft->record.shape != evaluator->empty_shape || draft->record.template->parameter_count)) {
        evaluator_error(evaluator, statement->location, "class '%s' is already defined", name->text);
        diagnostics_note(evaluator->diagnostics, draft->record.place, "it was defined here");
        evaluator_abandon(evaluator);
    }
    if (!draft) {
        draft = draft_new(evaluator, value_string(evaluator, name), statement->location);
        draft->record.name = name;
        draft->record.is_class = true;
        draft->record.index = evaluator->classes.count;
        draft->record.template = template_new(evaluator, statement, &draft->record);
        ARRAY_PUSH(&evaluator->classes, &draft->record);
        ARRAY_PUSH(&evaluator->instances, (RecordArray){0});
        map_put(&evaluator->classes_by_name, name->id, draft);
    }
    evaluator->has_late_class |= evaluator->instances.items[draft->record.index].count != 0;
    draft->record.place.location = draft->record.template->location = statement->location;
    return draft;
}

void run_class(Evaluator *evaluator, const Statement *statement) {
    Draft *draft = find_or_add_class(evaluator, statement);
    Template *template = draft->record.template;
    evaluator->context.draft = draft;
    scope_push(evaluator, NULL, template);
    declare_parameters(evaluator, template, statement->parameters);
    build_record(evaluator, draft, statement);
    scope_pop(evaluator);
    evaluator->context.draft = NULL;
    if (!draft->is_broken)
        warn_of_unused_parameters(evaluator, template);
}

static const Value *prefix_with_name(Evaluator *evaluator, const Value *name, Location location) {
    return fold_pair(evaluator, BANG_STRCONCAT, location, evaluator->string_type,
                     evaluator->context.multiclass->name_variable, name);
}

// NULL if the def or defm is anonymous.
static const Value *evaluate_record_name(Evaluator *evaluator, const SyntaxExpression *expression) {
    if (!expression)
        return NULL;
    const Value *name = value_require_success(evaluator, evaluate_in_mode(evaluator, expression, NULL, WORDS_ARE_TEXT));
    const Template *multiclass = evaluator->context.multiclass;
    if (!name->type)
        return NULL;
    if (name->type != evaluator->string_type)
        EVALUATOR_FAIL(evaluator, expression_start(expression), "the name of a record must be a string, not %s",
                       describe_typed(evaluator, name));
    return multiclass && !value_mentions(name, multiclass->name_variable)
               ? prefix_with_name(evaluator, name, expression_start(expression))
               : name;
}

static bool starts_with_word(const SyntaxExpression *expression) {
    while (expression->kind >= EXPRESSION_PASTE)
        expression = expression->operands;
    return expression->kind == EXPRESSION_IDENTIFIER || expression->kind == EXPRESSION_CALL;
}

void run_def(Evaluator *evaluator, const Statement *statement) {
    const Value *name = evaluate_record_name(evaluator, statement->value);
    Location location =
        name && starts_with_word(statement->value) ? expression_start(statement->value) : statement->location;
    Draft *draft = draft_new(evaluator, name ? name : value_own_name(evaluator), location);
    evaluator->context.subject = draft->record.place;
    evaluator->context.draft = draft;
    build_record(evaluator, draft, statement);
    evaluator->context.draft = NULL;
    entry_add(evaluator, entry_for_record(evaluator, draft));
}

// Returns whether the multiclass gave all that it should.
static bool expand_parent(Evaluator *evaluator, const SyntaxExpression *parent, const Value *name, bool is_defm,
                          Entries *output) {
    const Template *multiclass = scope_require_multiclass(evaluator, parent->name, parent->location);
    // llvm-tblgen hands the arguments to a multiclass's own parents unconverted, which shows when they are printed.
    Reference reference = evaluate_reference(evaluator, parent, multiclass, is_defm);
    require_known_arguments(evaluator, &reference);
    expand_multiclass(evaluator, &reference, name, is_defm, output);
    scratch_release(evaluator, reference.arguments);
    return !multiclass->lacks_entries;
}

void run_multiclass(Evaluator *evaluator, const Statement *statement) {
    const Template *earlier = map_get(&evaluator->multiclasses, statement->name->id);
    if (earlier) {
        evaluator_error(evaluator, statement->location, "multiclass '%s' is already defined", statement->name->text);
        diagnostics_note(evaluator->diagnostics, place_at(earlier->location), "it was defined here");
        evaluator_abandon(evaluator);
    }
    Template *template = template_new(evaluator, statement, NULL);
    map_put(&evaluator->multiclasses, statement->name->id, template);
    ARRAY_PUSH(&evaluator->declared_names, statement->name);
    evaluator->context.multiclass = template;
    scope_push(evaluator, NULL, template);
    declare_parameters(evaluator, template, statement->parameters);
    template->lacks_entries = true; // until the parents are in
    bool is_whole = true;
    for (const SyntaxExpression *parent = statement->parents; parent; parent = parent->next)
        is_whole &= expand_parent(evaluator, parent, template->name_variable, false, &template->entries);
    if (!statement->body && (statement->has_braces || !statement->parents))
        EVALUATOR_FAIL(evaluator, statement->location,
                       "multiclass '%s' needs at least one statement, or parents and a ';'", statement->name->text);
    template->lacks_entries = !is_whole;
    uint32_t error_count = evaluator->diagnostics->error_count;
    statements_run(evaluator, statement->body);
    scope_pop(evaluator);
    evaluator->context.multiclass = NULL;
    if (error_count == evaluator->diagnostics->error_count && !template->lacks_entries)
        warn_of_unused_parameters(evaluator, template);
}

typedef void DraftChange(Evaluator *evaluator, Draft *draft, const Reference *class);

static void change_drafts(Evaluator *evaluator, const Entry *entry, DraftChange *change, const Reference *class) {
    Place subject = evaluator->context.subject;
    if (entry->kind == ENTRY_RECORD) {
        evaluator->context.subject = entry->draft->record.place;
        change(evaluator, entry->draft, class);
        evaluator->context.subject = subject;
    } else if (entry->kind == ENTRY_LOOP) {
        evaluator_descend(evaluator);
        for (const Entry *inner = entry->loop.body.first; inner; inner = inner->next)
            change_drafts(evaluator, inner, change, class);
        evaluator_ascend(evaluator);
    }
}

void run_defm(Evaluator *evaluator, const Statement *statement) {
    Template *multiclass = evaluator->context.multiclass;
    const Value *name = evaluate_record_name(evaluator, statement->value);
    if (!name)
        name = multiclass ? prefix_with_name(evaluator, value_own_name(evaluator), statement->location)
                          : value_own_name(evaluator);
    Entries entries = {0};
    const SyntaxExpression *parent = statement->parents;
    bool is_whole = true;
    do {
        is_whole &= expand_parent(evaluator, parent, name, true, &entries);
        parent = parent->next;
    } while (parent && !map_get(&evaluator->classes_by_name, parent->name->id));
    for (; parent; parent = parent->next) {
        Reference class = evaluate_class_reference(evaluator, parent);
        require_known_arguments(evaluator, &class);
        for (const Entry *entry = entries.first; entry; entry = entry->next)
            change_drafts(evaluator, entry, draft_inherit, &class);
    }
    for (Entry *entry = entries.first, *next = NULL; entry; entry = next) {
        next = entry->next;
        change_drafts(evaluator, entry, apply_lets, NULL);
        entry_add(evaluator, entry);
    }
    if (!is_whole)
        evaluator_abandon(evaluator);
}
