// Reads the ABI of a description. A mistake here would show only as wrong code at some call, so much is checked.
#include "tdc/target/convention.h"

#include "tdc/target/fields.h"
#include "tdc/target/report.h"

#include <inttypes.h>
#include <string.h>

enum { RULE_LIMIT = 1000, NESTING_LIMIT = 64, BYTES_LIMIT = 1 << 16 };

typedef struct {
    Target *target;
    Diagnostics *diagnostics;
    const Record *abi;
    Convention *convention;
    bool failed;
    ARRAY(ConventionRule) rules; // of the convention being read
    uint32_t actions_seen;
} ConventionReader;

__attribute__((format(printf, 3, 4))) static void complain(ConventionReader *reader, Place place, const char *format,
                                                           ...) {
    va_list arguments;
    va_start(arguments, format);
    diagnostics_report(reader->diagnostics, SEVERITY_ERROR, place, NULL, format, arguments);
    va_end(arguments);
    reader->failed = true;
}

// ---- Fields ----

static bool is_a(const ConventionReader *reader, const Record *record, const char *class) {
    return record_is_a(record, records_class(reader->target->records, class));
}

static const Record *required_field(ConventionReader *reader, const Record *record, const char *name) {
    const Record *def = field_def(record, name);
    if (!def)
        complain(reader, record->place, "%s must set %s", record_title(reader->target->records, record), name);
    return def;
}

static int64_t number_field(ConventionReader *reader, const Record *record, const char *name, int64_t least,
                            int64_t most) {
    int64_t number = 0;
    if (value_as_integer(record_get(record, name), &number) && number >= least && number <= most)
        return number;
    complain(reader, report_field_place(reader->target, record, name),
             "%s must be a number from %" PRId64 " to %" PRId64, name, least, most);
    return least;
}

// `place` is where the number was written, which for a template argument is not where the field is.
static int64_t power_of_two_field(ConventionReader *reader, const Record *record, const char *name, Place place) {
    int64_t number = 0;
    if (value_as_integer(record_get(record, name), &number) && number > 0 && number <= BYTES_LIMIT &&
        !(number & (number - 1)))
        return number;
    complain(reader, place, "%s must be a power of two from 1 to %d, not %" PRId64, name, BYTES_LIMIT, number);
    return 1;
}

static const Value *list_field(ConventionReader *reader, const Record *record, const char *name) {
    static const Value empty = {.kind = VALUE_LIST};
    const Value *list = record_get(record, name);
    bool complete = list && list->kind == VALUE_LIST;
    for (uint32_t i = 0; complete && i < list->count; i++)
        complete = value_as_def(list->items[i]);
    if (!complete)
        complain(reader, record->place, "%s must be a list with nothing unset", name);
    return complete ? list : &empty;
}

static ConventionNames names_field(ConventionReader *reader, const Record *record, const char *name) {
    const Value *list = record_get(record, name);
    uint32_t count = list && list->kind == VALUE_LIST ? list->count : 0;
    const char **names = ARENA_ARRAY(&reader->target->arena, const char *, count);
    for (uint32_t i = 0; i < count; i++) {
        const Name *word = value_as_string(list->items[i]);
        if (!word)
            complain(reader, record->place, "%s must be a list with nothing unset", name);
        names[i] = word ? word->text : "";
    }
    return (ConventionNames){names, count};
}

static const TargetType *type_field(ConventionReader *reader, const Record *record, const char *name) {
    const Record *def = required_field(reader, record, name);
    const TargetType *type = target_type(reader->target, def);
    if (def && (!type || type->size < 8 || type->size & (type->size - 1))) {
        complain(reader, record->place, "a value cannot be passed as %s: it takes a power of two of bits, 8 at least",
                 def->name->text);
        return NULL;
    }
    return type;
}

static TargetRegisterList registers_field(ConventionReader *reader, const Record *record, const char *name) {
    return target_register_set(reader->target, list_field(reader, record, name), record->place, reader->diagnostics);
}

static TargetRegisterList carriers_field(ConventionReader *reader, const Record *record, const char *name) {
    TargetRegisterList list = registers_field(reader, record, name);
    const Convention *convention = reader->convention;
    for (uint32_t i = 0; i < list.count; i++) {
        const TargetRegister *reg = list.items[i];
        if (reg->is_reserved || reg == convention->stack_pointer || reg == convention->frame_pointer ||
            reg == convention->return_address)
            complain(reader, record->place, "%s cannot carry a value to or from a function: it has another job",
                     reg->name);
    }
    return list;
}

static void check_registers_hold(ConventionReader *reader, TargetRegisterList registers, const TargetType *type,
                                 Place place) {
    for (uint32_t i = 0; type && i < registers.count; i++) {
        if (registers.items[i]->size < type->size) {
            complain(reader, place, "%s has %" PRIu32 " bits, too few for a value of type %s", registers.items[i]->name,
                     registers.items[i]->size, type->name);
            return;
        }
    }
}

// ---- Calling conventions ----

static void narrow_types(ConventionReader *reader, const Record *condition, ConventionRule *rule) {
    const Value *listed = list_field(reader, condition, "VTs");
    const TargetType **types = ARENA_ARRAY(&reader->target->arena, const TargetType *, listed->count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < listed->count; i++) {
        const TargetType *type = target_type(reader->target, listed->items[i]->record);
        bool allowed = !rule->has_types;
        for (uint32_t j = 0; j < rule->types.count; j++)
            allowed |= rule->types.items[j] == type;
        if (type && type->size && allowed)
            types[count++] = type;
    }
    rule->has_types = true;
    rule->types = (TargetTypeList){types, count};
}

static void add_trait(ConventionReader *reader, const Record *condition, ConventionRule *rule) {
#define TRAIT_NAME(constant, name) name,
    static const char *const names[] = {FOR_EACH_TRAIT(TRAIT_NAME)};
#undef TRAIT_NAME
    for (uint32_t i = 0; i < CONVENTION_TRAIT_COUNT; i++) {
        if (name_is(value_as_string(record_get(condition, "Trait")), names[i])) {
            rule->traits |= 1U << i;
            return;
        }
    }
    complain(reader, condition->place, "this is not a trait that a value can have: see the subclasses of CCIfTrait");
}

static void add_feature(ConventionReader *reader, const Record *condition, ConventionRule *rule) {
    const Record **features = ARENA_ARRAY(&reader->target->arena, const Record *, rule->features.count + 1);
    for (uint32_t i = 0; i < rule->features.count; i++)
        features[i] = rule->features.items[i];
    features[rule->features.count] = required_field(reader, condition, "Needed");
    rule->features = (RecordList){features, rule->features.count + 1};
}

static void add_condition(ConventionReader *reader, const Record *condition, ConventionRule *rule) {
    if (is_a(reader, condition, "CCIfType")) {
        narrow_types(reader, condition, rule);
    } else if (is_a(reader, condition, "CCIfTrait")) {
        add_trait(reader, condition, rule);
    } else if (is_a(reader, condition, "CCIfFeature")) {
        add_feature(reader, condition, rule);
    } else if (is_a(reader, condition, "CCIfBits")) {
        int64_t least = number_field(reader, condition, "Least", 0, INT32_MAX);
        int64_t most = number_field(reader, condition, "Most", 1, INT32_MAX);
        rule->least_bits = least > rule->least_bits ? least : rule->least_bits;
        rule->most_bits = most < INT32_MAX && (!rule->most_bits || most < rule->most_bits) ? most : rule->most_bits;
    } else if (is_a(reader, condition, "CCIfAlignedTo")) {
        int64_t alignment = power_of_two_field(reader, condition, "Align", condition->place);
        rule->least_alignment = alignment > rule->least_alignment ? alignment : rule->least_alignment;
    } else {
        complain(reader, condition->place,
                 "this is not a condition that tdc knows: see the CCIf classes of tdc/Calls.td");
    }
}

// CONVENTION_NO_ACTION if it is none.
static ConventionAction action_of(const ConventionReader *reader, const Record *action) {
#define ACTION_ENTRY(constant, class) {class, CONVENTION_##constant},
    static const struct {
        const char *name;
        ConventionAction action;
    } actions[] = {FOR_EACH_PASSING_ACTION(ACTION_ENTRY)};
    for (size_t i = 0; i < COUNT_OF(actions); i++)
        if (name_is(action->name, actions[i].name) || is_a(reader, action, actions[i].name))
            return actions[i].action;
    return CONVENTION_NO_ACTION;
}

static bool assigns_registers(const ConventionRule *rule) {
    return rule->action == CONVENTION_IN_REGISTERS || rule->action == CONVENTION_ALL_IN_REGISTERS;
}

static void add_rule(ConventionReader *reader, const Record *action, ConventionRule rule) {
    rule.action = action_of(reader, action);
    if (rule.action == CONVENTION_NO_ACTION) {
        complain(reader, action->place, "this is not an action that tdc knows: see the CC classes of tdc/Calls.td");
        return;
    }
    if (record_get(action, "DestTy"))
        rule.type = type_field(reader, action, "DestTy");
    if (record_get(action, "RegList"))
        rule.registers = carriers_field(reader, action, "RegList");
    if (record_get(action, "ShadowRegList")) {
        rule.shadows = carriers_field(reader, action, "ShadowRegList");
        if (rule.shadows.count != rule.registers.count)
            complain(reader, action->place, "each register needs one shadow of its own");
    }
    if (record_get(action, "Align"))
        rule.alignment = power_of_two_field(reader, action, "Align", action->place);
    if (is_a(reader, action, "CCPassByVal"))
        rule.size = power_of_two_field(reader, action, "Size", action->place);
    else if (record_get(action, "Size"))
        rule.size = number_field(reader, action, "Size", 0, BYTES_LIMIT);
    for (uint32_t i = 0; assigns_registers(&rule) && i < rule.types.count; i++)
        check_registers_hold(reader, rule.registers, rule.types.items[i], action->place);
    ARRAY_PUSH(&reader->rules, rule);
}

static void read_actions(ConventionReader *reader, const Record *convention, uint32_t depth);

// The conditions are tested once, since the delegate's actions may change the type that they ask about.
static void read_delegate(ConventionReader *reader, const Record *action, ConventionRule conditions, uint32_t depth) {
    const Record *delegate = required_field(reader, action, "CC");
    uint32_t index = reader->rules.count;
    add_rule(reader, action, conditions);
    if (delegate)
        read_actions(reader, delegate, depth + 1);
    reader->rules.items[index].size = reader->rules.count - index - 1;
}

static void read_actions(ConventionReader *reader, const Record *convention, uint32_t depth) {
    const Value *actions = list_field(reader, convention, "Actions");
    for (uint32_t i = 0; i < actions->count && reader->actions_seen <= RULE_LIMIT; i++) {
        const Record *action = actions->items[i]->record;
        ConventionRule rule = {.convention = convention};
        uint32_t nesting = depth;
        for (; nesting < NESTING_LIMIT && is_a(reader, action, "CCPredicateAction"); nesting++) {
            add_condition(reader, action, &rule);
            action = required_field(reader, action, "SubAction");
        }
        if (nesting >= NESTING_LIMIT || ++reader->actions_seen > RULE_LIMIT) {
            complain(reader, convention->place,
                     "this convention delegates to itself, or has more than %d actions or %d levels of them",
                     RULE_LIMIT, NESTING_LIMIT);
            reader->actions_seen = RULE_LIMIT + 1;
        } else if (is_a(reader, action, "CCDelegateTo")) {
            read_delegate(reader, action, rule, nesting);
        } else if (action) {
            add_rule(reader, action, rule);
        }
    }
}

static ConventionRules read_rules(ConventionReader *reader, const Record *convention) {
    reader->rules.count = reader->actions_seen = 0;
    if (convention)
        read_actions(reader, convention, 0);
    if (!reader->rules.count)
        return (ConventionRules){0};
    return (ConventionRules){
        arena_copy(&reader->target->arena, reader->rules.items, reader->rules.count * sizeof(ConventionRule)),
        reader->rules.count};
}

// ---- Variable arguments ----

static ConventionField read_va_field(ConventionReader *reader, const Record *record, const ConventionVarArgs *list) {
    ConventionField field = {.kind = CONVENTION_VA_NEXT_ARGUMENT,
                             .offset = number_field(reader, record, "Offset", 0, BYTES_LIMIT),
                             .addend = number_field(reader, record, "Addend", -BYTES_LIMIT, BYTES_LIMIT)};
    if (is_a(reader, record, "VaNextArgument"))
        return field;
    field.kind = is_a(reader, record, "VaAreaUsed") ? CONVENTION_VA_AREA_USED : CONVENTION_VA_AREA_ADDRESS;
    while (field.area < list->area_count && list->areas[field.area].record != field_def(record, "Area"))
        field.area++;
    if (field.area == list->area_count)
        complain(reader, record->place, "this field must name one of the SaveAreas of its VarArgs");
    return field;
}

static ConventionArea read_area(ConventionReader *reader, const Record *record, int64_t reserved_bytes) {
    ConventionArea area = {record, carriers_field(reader, record, "RegList"), type_field(reader, record, "Type"),
                           field_flag(record, "AdjoinsStackArguments")};
    check_registers_hold(reader, area.registers, area.type, record->place);
    if (area.adjoins_stack_arguments && !reader->convention->return_address && area.type &&
        (int64_t)area.registers.count * (area.type->size / 8) > reserved_bytes)
        complain(reader, record->place, "this area cannot adjoin the stack arguments: the return address lies there");
    return area;
}

static ConventionVarArgs read_variable_arguments(ConventionReader *reader, const Record *record,
                                                 int64_t reserved_bytes) {
    const Value *listed = list_field(reader, record, "SaveAreas");
    ConventionArea *areas = ARENA_ARRAY(&reader->target->arena, ConventionArea, listed->count);
    for (uint32_t i = 0; i < listed->count; i++)
        areas[i] = read_area(reader, listed->items[i]->record, reserved_bytes);
    ConventionVarArgs list = {.areas = areas, .area_count = listed->count};

    listed = list_field(reader, record, "Fields");
    ConventionField *fields = ARENA_ARRAY(&reader->target->arena, ConventionField, listed->count);
    for (uint32_t i = 0; i < listed->count; i++)
        fields[i] = read_va_field(reader, listed->items[i]->record, &list);
    list.fields = fields;
    list.field_count = listed->count;
    list.count_register = target_register(reader->target, field_def(record, "CountRegister"));
    list.counted_registers = carriers_field(reader, record, "CountedRegisters");
    return list;
}

// ---- C's convention and the others ----

static const TargetRegister *overlapping(TargetRegisterList list, const TargetRegister *reg) {
    for (uint32_t i = 0; i < list.count; i++)
        if (target_registers_overlap(list.items[i], reg))
            return list.items[i];
    return NULL;
}

static TargetRegisterList read_callee_saved(ConventionReader *reader, const Record *record) {
    const TargetRegister *frame_pointer = reader->convention->frame_pointer;
    TargetRegisterList saved =
        target_register_set(reader->target, record_get(record, "SaveList"), record->place, reader->diagnostics);
    if (frame_pointer && !frame_pointer->is_reserved && !overlapping(saved, frame_pointer))
        complain(reader, record->place, "the frame pointer %s must be callee-saved", frame_pointer->name);
    return saved;
}

static void check_results_are_not_saved(ConventionReader *reader, const ConventionVariant *variant, Place place) {
    for (uint32_t i = 0; i < variant->results.count; i++) {
        const ConventionRule *rule = &variant->results.items[i];
        for (uint32_t j = 0; assigns_registers(rule) && j < rule->registers.count; j++) {
            const TargetRegister *saved = overlapping(variant->callee_saved, rule->registers.items[j]);
            if (saved)
                complain(reader, place, "%s cannot be callee-saved: %s returns a result in it", saved->name,
                         record_title(reader->target->records, rule->convention));
        }
    }
}

// `record` is the ABI or a NamedConvention. What it leaves unset stays as it is in `variant`.
static ConventionVariant read_variant(ConventionReader *reader, const Record *record, ConventionVariant variant) {
    if (field_def(record, "Arguments")) {
        variant.arguments = read_rules(reader, field_def(record, "Arguments"));
        variant.variable_arguments = (ConventionVarArgs){0};
    }
    if (field_def(record, "Results"))
        variant.results = read_rules(reader, field_def(record, "Results"));
    if (field_def(record, "CalleeSaved"))
        variant.callee_saved = read_callee_saved(reader, field_def(record, "CalleeSaved"));
    if (field_def(record, "VariableArguments"))
        variant.variable_arguments =
            read_variable_arguments(reader, field_def(record, "VariableArguments"), variant.reserved_bytes);
    return variant;
}

static ConventionVariant read_usual_variant(ConventionReader *reader) {
    required_field(reader, reader->abi, "Arguments");
    required_field(reader, reader->abi, "Results");
    const Record *saved = required_field(reader, reader->abi, "CalleeSaved");
    ConventionVariant variant =
        read_variant(reader, reader->abi, (ConventionVariant){.reserved_bytes = reader->convention->reserved_bytes});
    if (saved)
        check_results_are_not_saved(reader, &variant, saved->place);
    return variant;
}

static ConventionVariant read_named_variant(ConventionReader *reader, const Record *record, ConventionVariant variant) {
    variant.names = names_field(reader, record, "Names");
    if (!variant.names.count)
        complain(reader, record->place, "nothing can ask for this convention: it has no name");
    // A back chain and a return address lie in the bytes that the ABI reserves, whatever the convention.
    if (record_get(record, "ReservedBytes")->kind != VALUE_UNSET)
        variant.reserved_bytes = number_field(reader, record, "ReservedBytes", variant.reserved_bytes, BYTES_LIMIT);
    variant.arguments_may_change = field_flag(record, "ArgumentsMayChange");
    variant.directive = field_string(record, "Directive");
    return read_variant(reader, record, variant);
}

static void check_names_differ(ConventionReader *reader, ConventionNames earlier, ConventionNames names, Place place) {
    for (uint32_t i = 0; i < names.count; i++)
        for (uint32_t j = 0; j < earlier.count; j++)
            if (strcmp(names.items[i], earlier.items[j]) == 0)
                complain(reader, place, "an earlier convention already serves '%s'", names.items[i]);
}

static void read_variants(ConventionReader *reader) {
    const Value *others = list_field(reader, reader->abi, "OtherConventions");
    ConventionVariant *variants = ARENA_ARRAY(&reader->target->arena, ConventionVariant, others->count + 1);
    variants[0] = read_usual_variant(reader);
    for (uint32_t i = 1; i <= others->count; i++) {
        const Record *record = others->items[i - 1]->record;
        variants[i] = read_named_variant(reader, record, variants[0]);
        for (uint32_t j = 1; j < i; j++)
            check_names_differ(reader, variants[j].names, variants[i].names, record->place);
    }
    reader->convention->variants = variants;
    reader->convention->variant_count = others->count + 1;
}

// ---- Interrupt handlers ----

static const TargetInstruction *bare_instruction(ConventionReader *reader, const Record *record, const char *field) {
    const TargetInstruction *instruction = target_instruction(reader->target, field_def(record, field));
    if (instruction && instruction->signature.operand_count)
        complain(reader, record->place, "%s must be an instruction with no operands, and %s has some", field,
                 instruction->name);
    return instruction;
}

static ConventionInterrupts read_handler(ConventionReader *reader, const Record *record) {
    required_field(reader, record, "Exit");
    return (ConventionInterrupts){.kinds = names_field(reader, record, "Kinds"),
                                  .entry = bare_instruction(reader, record, "Entry"),
                                  .exit = bare_instruction(reader, record, "Exit"),
                                  .kept_anyway = registers_field(reader, record, "KeptAnyway"),
                                  .vector_section = field_string(record, "VectorSection")};
}

static void read_interrupts(ConventionReader *reader) {
    const Value *others = list_field(reader, reader->abi, "OtherInterrupts");
    ConventionInterrupts *all = ARENA_ARRAY(&reader->target->arena, ConventionInterrupts, others->count + 1);
    uint32_t count = 0;
    if (field_def(reader->abi, "Interrupts"))
        all[count++] = read_handler(reader, field_def(reader->abi, "Interrupts"));
    for (uint32_t i = 0; i < others->count; i++, count++) {
        const Record *record = others->items[i]->record;
        all[count] = read_handler(reader, record);
        if (!all[count].kinds.count)
            complain(reader, record->place, "each of the OtherInterrupts must name its Kinds");
        for (uint32_t j = 0; j < count; j++)
            check_names_differ(reader, all[j].kinds, all[count].kinds, record->place);
    }
    reader->convention->interrupts = all;
    reader->convention->interrupt_count = count;
}

// ---- The frame ----

static void read_frame(ConventionReader *reader) {
    const Record *abi = reader->abi;
    Convention *convention = reader->convention;
    convention->stack_pointer = target_register(reader->target, required_field(reader, abi, "StackPointer"));
    convention->frame_pointer = target_register(reader->target, field_def(abi, "FramePointer"));
    convention->return_address = target_register(reader->target, field_def(abi, "ReturnAddress"));
    convention->thread_pointer = target_register(reader->target, field_def(abi, "ThreadPointer"));
    convention->stack_alignment =
        power_of_two_field(reader, abi, "StackAlignment", report_field_place(reader->target, abi, "StackAlignment"));
    convention->stack_grows_up = field_flag(abi, "StackGrowsUp");
    convention->stack_pointer_can_address = field_flag(abi, "StackPointerCanAddress");
    convention->states_stack_addressing = field_is_stated(reader->target, abi, "StackPointerCanAddress");
    convention->has_back_chain = field_flag(abi, "HasBackChain");
    convention->frame_pointer_offset = number_field(reader, abi, "FramePointerOffset", 0, BYTES_LIMIT);
    convention->reserved_bytes = number_field(reader, abi, "ReservedBytes", 0, BYTES_LIMIT);
    convention->return_address_offset = record_get(abi, "ReturnAddressOffset")->kind == VALUE_UNSET
                                            ? -1
                                            : number_field(reader, abi, "ReturnAddressOffset", 0, BYTES_LIMIT);
}

static void check_reserved(ConventionReader *reader, const TargetRegister *reg, const char *field) {
    if (reg && !reg->is_reserved)
        complain(reader, report_field_place(reader->target, reader->abi, field),
                 "%s is the %s, so it must have isReserved", reg->name, field);
}

static void check_frame(ConventionReader *reader) {
    const Record *abi = reader->abi;
    const Convention *convention = reader->convention;
    check_reserved(reader, convention->stack_pointer, "StackPointer");
    check_reserved(reader, convention->thread_pointer, "ThreadPointer");
    const TargetRegister *link = convention->return_address;
    if (convention->return_address_offset >= 0 &&
        (!link || convention->return_address_offset + link->size / 8 > convention->reserved_bytes))
        complain(reader, report_field_place(reader->target, abi, "ReturnAddressOffset"),
                 "ReturnAddressOffset needs a ReturnAddress register that fits within ReservedBytes from there");
    if (convention->has_back_chain && convention->stack_pointer &&
        (convention->stack_grows_up || convention->reserved_bytes < convention->stack_pointer->size / 8))
        complain(reader, report_field_place(reader->target, abi, "HasBackChain"),
                 "a back chain needs a stack that grows down, and ReservedBytes that hold the stack pointer");
    if (!convention->stack_pointer_can_address && !convention->frame_pointer)
        complain(reader, report_field_place(reader->target, abi, "StackPointerCanAddress"),
                 "a stack pointer that cannot address needs a FramePointer");
    if (convention->frame_pointer && convention->stack_pointer &&
        target_registers_overlap(convention->frame_pointer, convention->stack_pointer))
        complain(reader, report_field_place(reader->target, abi, "FramePointer"),
                 "the frame pointer cannot be the stack pointer");
}

static const Record *find_abi(ConventionReader *reader) {
    Records *records = reader->target->records;
    RecordList all = records_of_class(records, "ABI");
    if (!all.count)
        complain(reader, reader->target->record->place,
                 "%s has no calling convention: define one ABI, as tdc/Calls.td describes", reader->target->name);
    for (uint32_t i = 1; i < all.count; i++) {
        complain(reader, all.items[i]->place, "a description has one ABI, and this is another");
        diagnostics_note(reader->diagnostics, all.items[0]->place, "the first is here");
    }
    return all.count ? all.items[0] : NULL;
}

const Convention *convention_read(Target *target, Diagnostics *diagnostics) {
    Convention *convention = ARENA_NEW(&target->arena, Convention);
    ConventionReader reader = {.target = target, .diagnostics = diagnostics, .convention = convention};
    const Record *abi = reader.abi = find_abi(&reader);
    if (!abi)
        return NULL;
    read_frame(&reader);
    check_frame(&reader);
    read_variants(&reader);
    ARRAY_FREE(&reader.rules);
    convention->returns_result_address = field_flag(abi, "ReturnsResultAddress");
    read_interrupts(&reader);

    const Record *tables = required_field(&reader, abi, "JumpTables");
    convention->jump_tables = tables == records_def(target->records, "RelativeJumpTables") ? CONVENTION_RELATIVE_TABLES
                              : tables == records_def(target->records, "AbsoluteJumpTables")
                                  ? CONVENTION_ABSOLUTE_TABLES
                                  : CONVENTION_NO_TABLES;
    convention->loop_alignment =
        power_of_two_field(&reader, abi, "LoopAlignment", report_field_place(reader.target, abi, "LoopAlignment"));
    return reader.failed ? NULL : convention;
}
