// Changes to a record under construction: parents, new fields, `let`, and substitution.
#include "tdc/records/draft.h"

#include "tdc/records/shape.h"
#include "tdc/records/types.h"

#include <string.h>

Draft *draft_new(Evaluator *evaluator, const Value *name, Location location) {
    Draft *draft = ARENA_NEW(&evaluator->arena, Draft);
    draft->name = name;
    draft->record.place.location = location;
    draft->record.is_anonymous = name->kind == VALUE_OWN_NAME;
    draft->record.shape = evaluator->empty_shape;
    return draft;
}

void draft_open(Evaluator *evaluator, Draft *draft) {
    draft->record.values = evaluator->open_values;
    draft->record.locations = evaluator->open_locations;
    draft->capacity = MAX_FIELDS;
    draft->owns_locations = true;
}

static void move_values(Evaluator *evaluator, Draft *draft, uint32_t capacity) {
    const Value **values = ARENA_ARRAY(&evaluator->arena, const Value *, capacity);
    if (draft->record.shape->field_count)
        memcpy(values, draft->record.values, draft->record.shape->field_count * sizeof(const Value *));
    evaluator_charge(evaluator, 16 + capacity);
    draft->record.values = values;
    draft->capacity = capacity;
}

static Location *own_locations(Evaluator *evaluator, Draft *draft) {
    if (!draft->owns_locations) {
        Location *locations = ARENA_ARRAY(&evaluator->arena, Location, draft->capacity);
        if (draft->record.shape->field_count)
            memcpy(locations, draft->record.locations, draft->record.shape->field_count * sizeof(Location));
        draft->record.locations = locations;
        draft->owns_locations = true;
    }
    return (Location *)draft->record.locations;
}

// Neighbouring defs tend to get all their fields from the same places.
void draft_close(Evaluator *evaluator, Draft *draft) {
    uint32_t count = draft->record.shape->field_count;
    move_values(evaluator, draft, count);
    size_t size = count * sizeof(Location);
    if (!evaluator->closed_locations || count != evaluator->closed_count ||
        (count && memcmp(evaluator->closed_locations, draft->record.locations, size) != 0)) {
        evaluator->closed_locations = arena_copy(&evaluator->arena, draft->record.locations, size);
        evaluator->closed_count = count;
    }
    draft->record.locations = evaluator->closed_locations;
    draft->owns_locations = false;
}

Draft *draft_copy(Evaluator *evaluator, const Draft *model) {
    Draft *draft = arena_copy(&evaluator->arena, model, sizeof *model);
    move_values(evaluator, draft, model->record.shape->field_count);
    draft->owns_locations = false;
    return draft;
}

// The new fields start unset.
static Location *reshape(Evaluator *evaluator, Draft *draft, const Shape *shape) {
    if (shape->field_count > draft->capacity) {
        move_values(evaluator, draft, shape->field_count);
        draft->owns_locations = false;
    }
    Location *locations = own_locations(evaluator, draft);
    for (uint32_t i = draft->record.shape->field_count; i < shape->field_count; i++)
        draft->record.values[i] = evaluator->unset;
    draft->record.shape = shape;
    return locations;
}

static const Value *field_mismatch(Evaluator *evaluator, const Field *field, const Value *value, Location location) {
    if (value_lacks_classes(value))
        return value_failure(evaluator, field->type, location, NULL, "%s", "");
    return value_failure(evaluator, field->type, location, NULL, "field '%s' of type %s cannot hold %s",
                         field->name->text, describe_type(evaluator, field->type), describe_typed(evaluator, value));
}

// Returns the failure if there is one, and then leaves the field as it was.
static const Value *store(Evaluator *evaluator, Draft *draft, uint32_t index, const Value *value, Location location) {
    const Field *field = &draft->record.shape->fields[index];
    const Value *failure = value->pending & PENDING_FAILURE ? value_certain_failure(value) : NULL;
    const Value *stored = failure ? NULL : value_for_field(evaluator, value, field->type, location);
    if (!stored)
        return failure ? failure : field_mismatch(evaluator, field, value, location);
    draft->record.values[index] = stored;
    return NULL;
}

static void require(Evaluator *evaluator, const Value *failure) {
    if (failure)
        value_require_success(evaluator, failure);
}

void draft_add_checks(Evaluator *evaluator, Draft *draft, const Check *checks, uint32_t count) {
    if (draft->check_count && count) {
        evaluator_charge(evaluator, ((uint64_t)draft->check_count + count) * 4);
        Check *all = ARENA_ARRAY(&evaluator->arena, Check, draft->check_count + count);
        memcpy(all, draft->checks, draft->check_count * sizeof(Check));
        memcpy(all + draft->check_count, checks, count * sizeof(Check));
        draft->checks = all;
    } else if (count) {
        draft->checks = checks;
    }
    draft->check_count += count;
}

static void resolve_checks(Draft *draft, Resolver *resolver) {
    Check *changed = NULL;
    evaluator_charge(resolver->evaluator, draft->check_count);
    for (uint32_t i = 0; i < draft->check_count; i++) {
        Check check = draft->checks[i];
        const Value *condition = check.condition ? resolve(resolver, check.condition) : NULL;
        const Value *message = resolve(resolver, check.message);
        if (condition == check.condition && message == check.message)
            continue;
        if (!changed)
            draft->checks = changed =
                arena_copy(&resolver->evaluator->arena, draft->checks, draft->check_count * sizeof(Check));
        changed[i] = (Check){check.location, condition, message};
    }
}

const Value *draft_resolve(Draft *draft, Resolver *resolver) {
    Evaluator *evaluator = resolver->evaluator;
    Record *record = &draft->record;
    draft->name = resolve(resolver, draft->name);
    if (resolver->kind == RESOLVER_FIELDS)
        record->name = value_as_string(draft->name);
    if (draft->name->kind == VALUE_FAILURE || (resolver->kind == RESOLVER_FIELDS && !record->name))
        return draft->name;
    uint32_t concern = resolver->concern;
    uint32_t count = record->shape->field_count;
    const Value **values = record->values;
    evaluator_charge(evaluator, count / 2);
    for (uint32_t i = 0; i < count; i++) {
        if (!(values[i]->pending & concern))
            continue;
        const Value *value =
            resolver->kind == RESOLVER_FIELDS ? resolve_field(resolver, i) : resolve_visit(resolver, values[i]);
        const Value *failure = value == values[i] ? NULL : store(evaluator, draft, i, value, record->locations[i]);
        if (failure)
            return failure;
    }
    resolve_checks(draft, resolver);
    return NULL;
}

Binding *reference_bind(Evaluator *evaluator, const Reference *reference, const Value *name, uint32_t *count) {
    const Template *template = reference->template;
    *count = template->parameter_count + (name != NULL);
    evaluator_charge(evaluator, *count);
    Binding *bindings = scratch_take(evaluator, *count * sizeof(Binding));
    for (uint32_t i = 0; i < template->parameter_count; i++)
        bindings[i] =
            (Binding){.variable = template->parameters[i].variable, .value = template->parameters[i].fallback};
    for (uint32_t i = 0; i < reference->count; i++) {
        const Value *argument = reference->arguments[i];
        uint32_t index = i;
        if (argument->kind == VALUE_NAMED_ARGUMENT) {
            for (index = 0; bindings[index].variable->text != argument->text;)
                index++;
            argument = argument->items[0];
        }
        bindings[index].value = argument;
    }
    if (name)
        bindings[*count - 1] = (Binding){.variable = template->name_variable, .value = name};
    return bindings;
}

// A field that the draft has already keeps its type and its position, and takes the parent's value.
static void copy_fields(Evaluator *evaluator, Draft *draft, const Reference *parent) {
    const Record *class = parent->class;
    uint32_t own_count = draft->record.shape->field_count;
    Inheritance inheritance = shape_with_class(evaluator, draft->record.shape, class);
    if (!class->shape->field_count) {
        draft->record.shape = inheritance.shape;
        return;
    }
    Location *locations = reshape(evaluator, draft, inheritance.shape);
    for (uint32_t i = 0; i < class->shape->field_count; i++) {
        uint32_t index = inheritance.indices ? inheritance.indices[i] : i;
        locations[index] = class->locations[i];
        if (index < own_count)
            require(evaluator, store(evaluator, draft, index, class->values[i], parent->location));
        else
            draft->record.values[index] = class->values[i];
    }
}

// A default that mentions no parameter of the parent changes only if it is eager, and then it prints differently.
static void resolve_defaults(Template *template, Resolver *resolver) {
    for (uint32_t i = 0; i < template->parameter_count; i++) {
        TemplateParameter *parameter = &template->parameters[i];
        const Value *value = resolve(resolver, parameter->fallback);
        if (value != parameter->fallback)
            value = value_for_field(resolver->evaluator, value, parameter->variable->type, parameter->location);
        parameter->fallback = value ? value : parameter->fallback;
    }
}

void draft_inherit(Evaluator *evaluator, Draft *draft, const Reference *parent) {
    Record *record = &draft->record;
    const Draft *class = draft_of(parent->class);
    if (parent->class == record || record_is_a(parent->class, record))
        EVALUATOR_FAIL(evaluator, parent->location, "class '%s' cannot inherit from itself", record->name->text);
    if (record_is_a(record, parent->class))
        EVALUATOR_FAIL(evaluator, parent->location, "%s is already a subclass of '%s'",
                       describe_draft(evaluator, draft), parent->class->name->text);
    draft->is_broken |= class->is_broken;
    draft->lacks_fields |= class->lacks_fields;
    copy_fields(evaluator, draft, parent);
    draft_add_checks(evaluator, draft, class->checks, class->check_count);
    uint32_t count = 0;
    Binding *bindings =
        reference_bind(evaluator, parent, record->is_class ? record->template->name_variable : draft->name, &count);
    Resolver resolver = resolver_for_bindings(evaluator, bindings, count, (Moment){draft, false});
    if (record->is_class)
        resolve_defaults(record->template, &resolver);
    require(evaluator, draft_resolve(draft, &resolver));
    scratch_release(evaluator, bindings);
}

void draft_inherit_unset(Evaluator *evaluator, Draft *draft, const Record *class) {
    uint32_t own_count = draft->record.shape->field_count;
    const Shape *shape = shape_with_class(evaluator, draft->record.shape, class).shape;
    Location *locations = reshape(evaluator, draft, shape);
    for (uint32_t i = own_count; i < shape->field_count; i++) {
        locations[i] = class->place.location;
        draft->record.values[i] = value_for_field(evaluator, evaluator->unset, shape->fields[i].type, locations[i]);
    }
    draft->lacks_fields |= draft_of(class)->lacks_fields;
}

void draft_declare(Evaluator *evaluator, Draft *draft, Field field, Location location) {
    int32_t index = shape_find(draft->record.shape, field.name);
    if (index == NO_FIELD) {
        index = (int32_t)draft->record.shape->field_count;
        reshape(evaluator, draft, shape_with_field(evaluator, draft->record.shape, field));
    }
    own_locations(evaluator, draft)[index] = location;
    require(evaluator, store(evaluator, draft, (uint32_t)index,
                             value_for_field(evaluator, evaluator->unset, field.type, location), location));
}

uint32_t draft_require_field(Evaluator *evaluator, const Draft *draft, const Name *name, Location location) {
    const Shape *shape = draft->record.shape;
    int32_t index = shape_find(shape, name);
    if (index != NO_FIELD)
        return (uint32_t)index;
    if (!draft->lacks_fields) {
        evaluator_error(evaluator, location, "%s has no field '%s'", describe_draft(evaluator, draft), name->text);
        Suggestion suggestion = suggestion_for(name->text);
        for (uint32_t i = 0; i < shape->field_count; i++)
            suggestion_offer(&suggestion, shape->fields[i].name->text);
        diagnostics_suggest(evaluator->diagnostics, &suggestion);
    }
    evaluator_abandon(evaluator);
}

static const Value *replace_bits(Evaluator *evaluator, const Value *old, const Assignment *assignment) {
    BitIndices indices = *assignment->bits;
    Location location = assignment->location;
    const char *name = assignment->name->text;
    if (old->kind != VALUE_BITS)
        EVALUATOR_FAIL(evaluator, location, "field '%s' has no bits to set, as its type is not bits", name);
    const Value *given = value_cast(evaluator, assignment->value, type_bits(evaluator, indices.count), location);
    if (!given)
        EVALUATOR_FAIL(evaluator, location, "%u bits of field '%s' cannot hold %s", indices.count, name,
                       describe_typed(evaluator, assignment->value));
    const Value **bits = scratch_values(evaluator, old->count);
    memset(bits, 0, old->count * sizeof(const Value *));
    for (uint32_t i = 0; i < indices.count; i++) {
        uint32_t index = indices.items[i];
        if (index >= old->count)
            EVALUATOR_FAIL(evaluator, location, "field '%s' has %u bits, so it has no bit %u", name, old->count, index);
        if (bits[index])
            EVALUATOR_FAIL(evaluator, location, "bit %u of field '%s' is set twice", index, name);
        bits[index] = value_bit_at(evaluator, given, i);
    }
    for (uint32_t i = 0; i < old->count; i++)
        bits[i] = bits[i] ? bits[i] : old->items[i];
    const Value *result = value_bits(evaluator, bits, old->count);
    scratch_release(evaluator, bits);
    return result;
}

void draft_assign(Evaluator *evaluator, Draft *draft, const Assignment *assignment) {
    uint32_t index = draft_require_field(evaluator, draft, assignment->name, assignment->location);
    const Value *value = assignment->value;
    if (assignment->bits)
        value = replace_bits(evaluator, draft->record.values[index], assignment);
    else if (value->kind == VALUE_VARIABLE && value->text == assignment->name)
        EVALUATOR_FAIL(evaluator, assignment->location, "field '%s' is set to itself", assignment->name->text);
    require(evaluator, store(evaluator, draft, index, value, assignment->location));
    if (draft->record.locations[index] != assignment->location)
        own_locations(evaluator, draft)[index] = assignment->location;
}
