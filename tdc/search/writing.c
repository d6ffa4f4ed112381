// Writes a sequence as a Pat. It goes from the last step to the first, and puts a step inside the one that uses it
// wherever the selector would then still take them in the same order.
#include "tdc/search/sequence.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

enum { LINE_LIMIT = 120, STATEMENT_LIMIT = STEP_LIMIT * (PORT_LIMIT + 1) + 2 };

typedef struct {
    Arena *arena;
    const Sequence *sequence;
    WrittenRule *rule;
    uint32_t unwritten; // steps
    bool is_named[STEP_LIMIT];
    bool is_unwritable, selects_in_turn;
    const char *statements[STATEMENT_LIMIT]; // from the last
    uint32_t statement_count;
} RuleWriter;

static const char *keep(RuleWriter *writer, Text *text) {
    const char *kept = arena_string(writer->arena, text_contents(text), text->length);
    text_free(text);
    return kept;
}

static const char *mention(RuleWriter *writer, Mention mention) {
    WrittenRule *rule = writer->rule;
    for (uint32_t i = 0; i < rule->definition_count; i++)
        mention.definition = rule->definitions[i] == mention.definition ? NULL : mention.definition;
    writer->is_unwritable |= mention.definition && rule->definition_count == DEFINITION_LIMIT;
    if (mention.definition && !writer->is_unwritable)
        rule->definitions[rule->definition_count++] = mention.definition;
    return mention.text;
}

// ---- How values get from step to step ----

// Whether a fixed register has to be given its value before the step.
static bool needs_filling(const Sequence *sequence, uint32_t position, uint32_t index) {
    const SoughtStep *step = sequence->steps.items[position];
    const Port *port = &step->ability->ports[index];
    const SoughtValue *input = step->inputs[index];
    if (port->kind == PORT_FLAGS)
        return input->kind == SOUGHT_VARIABLE && !input->mode;
    return port->kind == PORT_FIXED && (input->reg != port->reg || !sequence_keeps(sequence, input, position));
}

static uint32_t count_fillings(const Sequence *sequence, uint32_t position) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < sequence->steps.items[position]->ability->port_count; i++)
        count += needs_filling(sequence, position, i);
    return count;
}

static uint32_t count_mentions(const Sequence *sequence, const SoughtValue *value) {
    uint32_t count = sought_origin(sequence->result) == value;
    for (uint32_t position = 0; position < sequence->steps.count; position++) {
        const SoughtStep *step = sequence->steps.items[position];
        for (uint32_t i = 0; i < step->ability->port_count; i++)
            count += sought_origin(step->inputs[i]) == value &&
                     (step->ability->ports[i].kind != PORT_FIXED || needs_filling(sequence, position, i));
    }
    return count;
}

// A variable that goes only to the plain form of a mode may as well be any form of it.
static const TargetMode *mode_of_variable(const Sequence *sequence, uint32_t variable) {
    return sequence->uses[variable] == 1 ? sequence->ports[variable]->mode : NULL;
}

static const char *name_of_step(const RuleWriter *writer, uint32_t position) {
    static const char *const names[STEP_LIMIT] = {"$t", "$u", "$v", "$w", "$x", "$y", "$z", "$q"};
    uint32_t earlier = 0;
    for (uint32_t i = 0; i < position; i++)
        earlier += writer->is_named[i];
    return names[earlier];
}

// ---- Values and steps ----

static const char *write_step(RuleWriter *writer);

static const char *write_number(RuleWriter *writer, const SoughtValue *value) {
    const char *variable = writer->sequence->goal->phrase.variables[value->variable].name;
    writer->selects_in_turn |= value->kind == SOUGHT_IN_TURN;
    if (value->derivation)
        return arena_format(writer->arena, "(%s %s)", mention(writer, value->derivation->mention), variable);
    if (value->variables)
        return variable;
    Text text = {0};
    phrase_print_number(&text, value->number);
    return keep(writer, &text);
}

static const char *write_result(RuleWriter *writer, const SoughtValue *value, bool may_nest) {
    const Sequence *sequence = writer->sequence;
    uint32_t position = 0;
    assert(value->step);
    while (sequence->steps.items[position] != value->step)
        position++;
    if (may_nest && position + 1 == writer->unwritten && count_mentions(sequence, value) == 1 &&
        !count_fillings(sequence, position))
        return write_step(writer);
    writer->is_named[position] = true;
    return name_of_step(writer, position);
}

static const char *write_value(RuleWriter *writer, const SoughtValue *value, bool may_nest) {
    const SoughtValue *origin = sought_origin(value);
    if (value->kind == SOUGHT_NUMBER || value->kind == SOUGHT_IN_TURN)
        return write_number(writer, value);
    if (value->kind == SOUGHT_VARIABLE)
        return writer->sequence->goal->phrase.variables[value->variable].name;
    if (value->reg && (!origin->outlet || origin->outlet->kind == OUTLET_FIXED))
        return value->reg->name;
    if (value == origin)
        return write_result(writer, value, may_nest);
    const Ability *view = value->step->ability;
    const char *inner = write_value(writer, origin, may_nest);
    // Only an instruction that writes the part itself clears the rest.
    writer->is_unwritable |= view->kind == ABILITY_ZEROED && *inner != '(';
    if (view->kind == ABILITY_PART)
        return arena_format(writer->arena, "(EXTRACT_SUBREG %s, %s)", inner, view->indices[0]->name);
    return arena_format(writer->arena, "(SUBREG_TO_REG %s, %s)", inner, view->indices[0]->name);
}

// The variable that stands for the whole argument, or NULL.
static const char *variable_for(const Sequence *sequence, const SoughtStep *step, uint32_t argument) {
    const TargetMode *mode = step->ability->arguments[argument].mode;
    for (uint32_t i = 0; mode && i < step->ability->port_count; i++) {
        const SoughtValue *input = step->inputs[i];
        if (input->kind == SOUGHT_VARIABLE &&
            (input->type ? step->ability->ports[i].argument == argument && step->ability->ports[i].mode &&
                               mode_of_variable(sequence, input->variable)
                         : input->mode == mode))
            return sequence->goal->phrase.variables[input->variable].name;
    }
    return NULL;
}

// The selector makes the operands in order, but those of modes after the rest.
static void write_operands(RuleWriter *writer, const SoughtStep *step, bool may_nest, const char **operands) {
    const Ability *ability = step->ability;
    for (int in_mode = 1; in_mode >= 0; in_mode--)
        for (uint32_t i = ability->port_count; i-- > 0;) {
            const Port *port = &ability->ports[i];
            if (port->kind != PORT_FIXED && port->kind != PORT_FLAGS &&
                (ability->arguments && ability->arguments[port->argument].mode) == in_mode)
                operands[i] = write_value(writer, step->inputs[i], may_nest);
        }
}

static const char *write_step(RuleWriter *writer) {
    uint32_t position = --writer->unwritten;
    const SoughtStep *step = writer->sequence->steps.items[position];
    const Ability *ability = step->ability;
    const char *operands[PORT_LIMIT] = {0};
    write_operands(writer, step, !count_fillings(writer->sequence, position), operands);
    if (ability->kind == ABILITY_JOIN)
        return arena_format(writer->arena, "(INSERT_SUBREG (INSERT_SUBREG (%s (IMPLICIT_DEF)), %s, %s), %s, %s)",
                            ability->outlets[0].type->name, operands[0], ability->indices[0]->name, operands[1],
                            ability->indices[1]->name);
    if (ability->outlets[0].kind == OUTLET_FLAG)
        return ability->name;
    Text text = {0};
    text_format(&text, "(%s", ability->name);
    if (writer->is_named[position])
        text_format(&text, ":%s", name_of_step(writer, position));
    for (uint32_t i = 0; i < ability->argument_count; i++) {
        const char *variable = variable_for(writer->sequence, step, i);
        text_append(&text, i ? ", " : " ");
        for (const char *next = variable ? variable : ability->arguments[i].text; *next; next++)
            if (*next == '%')
                text_append(&text, operands[*++next - '0']);
            else
                text_append_char(&text, *next);
    }
    text_append(&text, ")");
    return keep(writer, &text);
}

static void add_statement(RuleWriter *writer, const char *statement) {
    writer->statements[writer->statement_count++] = statement;
}

// A flag is filled first, since computing it may take any fixed register.
static void write_statement(RuleWriter *writer) {
    const Sequence *sequence = writer->sequence;
    uint32_t position = writer->unwritten - 1;
    const SoughtStep *step = sequence->steps.items[position];
    add_statement(writer, write_step(writer));
    for (uint32_t i = 0; i < step->ability->port_count; i++) {
        const SoughtValue *input = step->inputs[i];
        if (needs_filling(sequence, position, i))
            add_statement(writer, arena_format(writer->arena, "(set %s, %s)",
                                               (input->type ? step->ability->ports[i].reg : input->reg)->name,
                                               write_value(writer, input, step->ability->port_count == 1)));
    }
}

static void write_statements(RuleWriter *writer) {
    const Sequence *sequence = writer->sequence;
    const SoughtValue *result = sequence->result;
    writer->unwritten = sequence->steps.count;
    writer->statement_count = 0;
    if (sequence->restorer || step_is_view(result->step) || result->outlet->kind == OUTLET_FIXED)
        add_statement(writer, write_value(writer, result, !sequence->restorer));
    if (sequence->restorer)
        add_statement(writer, arena_format(writer->arena, "(%s)", sequence->restorer->name));
    while (writer->unwritten)
        write_statement(writer);
}

// ---- The rule ----

static const char *write_leaf(RuleWriter *writer, uint32_t index) {
    const Sequence *sequence = writer->sequence;
    const PhraseVariable *variable = &sequence->goal->phrase.variables[index];
    const char *name = variable->name, *type = variable->type->name;
    if (variable->kind == PHRASE_CONSTANT || variable->kind == PHRASE_SYMBOL)
        return arena_format(writer->arena, "%s:%s", mention(writer, sequence->goal->domain->mention), name);
    const TargetMode *mode =
        variable->kind == PHRASE_CARRY ? sequence->leaves[index]->mode : mode_of_variable(sequence, index);
    const TargetClass *class = sequence->ports[index]->class;
    const char *leaf = arena_format(writer->arena, "%s:%s", mode ? mode->name : class ? class->name : type, name);
    if (variable->kind == PHRASE_MEMORY)
        return arena_format(writer->arena, "(%s (load %s))", type, leaf);
    return !mode && class && class->types.count > 1 ? arena_format(writer->arena, "(%s %s)", type, leaf) : leaf;
}

static void write_pattern(RuleWriter *writer, Text *out) {
    const Phrase *phrase = &writer->sequence->goal->phrase;
    const char *leaves[PHRASE_VARIABLE_LIMIT];
    for (uint32_t i = 0; i < phrase->variable_count; i++)
        leaves[i] = write_leaf(writer, i);
    bool branches = writer->sequence->result->outlet->kind == OUTLET_BRANCH;
    if (branches || !phrase->term->child_count)
        text_format(out, "(%s ", branches ? "brcond" : phrase->term->type->name);
    phrase_print(out, phrase, leaves);
    text_append(out, branches ? ", bb:$to)" : !phrase->term->child_count ? ")" : "");
}

static const char *write_ending(RuleWriter *writer) {
    const Sequence *sequence = writer->sequence;
    ARRAY(const Record *) features = {0};
    Text text = {0};
    for (uint32_t i = 0; i < sequence->steps.count; i++) {
        RecordList needed = sequence->steps.items[i]->ability->features;
        for (uint32_t k = 0; k < needed.count; k++)
            if (!features_include((RecordList){features.items, features.count}, needed.items[k])) {
                text_format(&text, "%s%s", features.count ? ", " : ", Requires<[", needed.items[k]->name->text);
                ARRAY_PUSH(&features, needed.items[k]);
            }
    }
    text_append(&text, features.count ? "]>" : "");
    const PhraseVariable *first = sequence->goal->phrase.variables;
    if (first->is_not_negative)
        text_format(&text, " { let Guard = (setne (and (known_zeros %s), 0x%" PRIx64 "), 0); }", first->name,
                    (uint64_t)1 << (first->type->size - 1));
    else // The selector takes a constant that is left to it for one instruction, and it may be more.
        text_append(&text, writer->selects_in_turn ? " { let AddedCost = 4; }" : ";");
    writer->rule->features = (RecordList){
        arena_copy(writer->arena, (void *)features.items, features.count * sizeof(Record *)), features.count};
    ARRAY_FREE(&features);
    return keep(writer, &text);
}

// Breaks the line at the last comma that fits, of those that are in the fewest brackets.
static void append_wrapped(Text *out, const char *text, size_t indent, size_t ending) {
    while (indent + strlen(text) + ending > LINE_LIMIT) {
        size_t best = 0;
        for (size_t i = 0, depth = STATEMENT_LIMIT, least = SIZE_MAX; text[i] && indent + i < LINE_LIMIT; i++) {
            depth = depth + (text[i] == '(' || text[i] == '<') - (text[i] == ')' || text[i] == '>');
            if (text[i] == ',' && depth <= least && i > LINE_LIMIT / 6) {
                best = i + 1;
                least = depth;
            }
        }
        if (!best)
            break;
        indent = strlen("def : Pat<(steps ");
        text_format(out, "%.*s\n%*s", (int)best, text, (int)indent, "");
        text += best + 1;
    }
    text_append(out, text);
}

bool sequence_write(WrittenRule *rule, Arena *arena, const Sequence *sequence) {
    static const char opening[] = "def : Pat<";
    RuleWriter writer = {arena, sequence, .rule = rule};
    Text pattern = {0}, output = {0}, text = {0};
    *rule = (WrittenRule){0};
    write_pattern(&writer, &pattern);
    write_statements(&writer); // finds which steps have names
    write_statements(&writer);
    for (uint32_t i = writer.statement_count; i-- > 0;)
        text_format(&output, "%s%s", !output.length ? (i ? "(steps " : "") : ", ", writer.statements[i]);
    text_append(&output, writer.statement_count > 1 ? ")>" : ">");
    const char *ending = write_ending(&writer);
    text_append(&text, opening);
    append_wrapped(&text, text_contents(&pattern), text.length, 1);
    bool fits = text.length + 2 + output.length + strlen(ending) <= LINE_LIMIT;
    text_format(&text, ",%s%*s", fits ? " " : "\n", fits ? 0 : (int)strlen(opening), "");
    append_wrapped(&text, text_contents(&output), strlen(opening), strlen(ending));
    text_append(&text, ending);
    rule->text = keep(&writer, &text);
    text_free(&pattern);
    text_free(&output);
    return !writer.is_unwritable;
}
