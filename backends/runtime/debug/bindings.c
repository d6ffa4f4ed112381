// Finds which record holds for a variable at each step, and makes its list of locations. That is a question about the
// IR alone: a step shows the variable as it is at the step's own line there, wherever the passes have put the
// instruction. A record may speak of only some bytes, so the variable is first cut wherever one starts or ends.
#include "debug/function.h"
#include "support/search.h"

enum { MOST_CUTS = 256 };

// Bytes that every record treats alike.
typedef struct {
    uint64_t first, size;
    const DebugRecord *home; // that holds everywhere
    RecordOrder records;
    const DebugRecord **at_starts; // by block, from VariableBinder.first_block on; NULL where the ways in disagree
} VariablePiece;

typedef struct {
    StepRange steps;
    DwarfBytes expression;
} LocatedSteps;

typedef struct {
    DescribedFunction *function;
    const FunctionDebug *source;
    CgArena *arena; // emptied after each variable
    ARRAY(VariablePiece) pieces;
    uint32_t first_block, end_block; // positions in the input's order, between which the variable matters
    ARRAY(LocatedSteps) list;
    bool varies; // it is not in one place all through its scope
} VariableBinder;

// ---- Records ----

static bool are_same_values(const DebugValue *first, const DebugValue *second, int64_t shift) {
    return first->kind == second->kind && first->type == second->type && first->id == second->id &&
           (uint64_t)first->value + (uint64_t)shift == (uint64_t)second->value;
}

static bool are_same_operations(const DebugExpression *first, const DebugExpression *second) {
    bool same = first->count == second->count && first->is_address == second->is_address;
    for (uint32_t i = 0; same && i < first->count; i++)
        same = first->items[i].number == second->items[i].number;
    return same;
}

// Whether two records say the same of the bytes that both speak of. Two parts of one object in memory agree.
static bool agree(const DebugRecord *first, const DebugRecord *second) {
    if (first == second || !first || !second)
        return first == second;
    const DebugExpression *here = &first->expression, *there = &second->expression;
    if (first->value_count != second->value_count || !first->value_count || !are_same_operations(here, there))
        return false;
    if (here->is_address && !here->count)
        return are_same_values(first->values, second->values,
                               here->displacement - there->displacement + (int64_t)(there->first_bit / 8) -
                                   (int64_t)(here->first_bit / 8));
    bool same = here->first_bit == there->first_bit && here->bit_count == there->bit_count &&
                here->displacement == there->displacement;
    for (uint32_t i = 0; same && i < first->value_count; i++)
        same = are_same_values(&first->values[i], &second->values[i], 0);
    return same;
}

// clang gives a variable in memory a record for each store. If the optimiser has kept them all, it is always there.
static const DebugRecord *lasting_record(RecordOrder records) {
    const DebugRecord *first = records.items[0];
    bool lasts = first->value_count && first->values->kind == DEBUG_OBJECT && first->expression.is_address &&
                 !first->expression.count && !first->expression.bit_count && first->is_assignment;
    for (uint32_t i = 1; lasts && i < records.count; i++)
        lasts = agree(first, records.items[i]);
    return lasts ? first : NULL;
}

// ---- Pieces ----

static uint64_t end_of(const DebugRecord *record, uint64_t size) {
    uint64_t end = (record->expression.first_bit + record->expression.bit_count + 7) / 8;
    return record->expression.bit_count && end < size ? end : size;
}

// Gives false if there are too many.
static bool cut_at(uint64_t *cuts, uint32_t *count, uint64_t cut) {
    uint32_t place = 0;
    while (place < *count && cuts[place] < cut)
        place++;
    if (place < *count && cuts[place] == cut)
        return true;
    if (*count == MOST_CUTS)
        return false;
    for (uint32_t i = (*count)++; i > place; i--)
        cuts[i] = cuts[i - 1];
    cuts[place] = cut;
    return true;
}

static void add_piece(VariableBinder *binder, RecordOrder records, uint64_t first, uint64_t end, uint64_t size) {
    VariablePiece piece = {.first = first, .size = end - first};
    bool has_two_homes = false; // as an array of variable length has, in a loop that was unrolled
    for (uint32_t i = 0; i < records.count; i++) {
        const DebugRecord *record = records.items[i];
        if (record->expression.first_bit / 8 > first || end_of(record, size) < end)
            continue;
        if (record->is_home && (!record->value_count || record->values->kind == DEBUG_UNKNOWN))
            continue;
        ARRAY_PUSH(binder->arena, piece.records, record);
        has_two_homes |= record->is_home && piece.home && !agree(piece.home, record);
        piece.home = record->is_home ? record : piece.home;
    }
    piece.home = has_two_homes ? NULL : piece.home;
    binder->function->effort -= records.count;
    ARRAY_PUSH(binder->arena, binder->pieces, piece);
}

static void cut_into_pieces(VariableBinder *binder, RecordOrder records, uint64_t size) {
    const DebugRecord *lasting = lasting_record(records);
    if (lasting) {
        ARRAY_PUSH(binder->arena, binder->pieces, (VariablePiece){.size = size, .home = lasting});
        return;
    }
    uint64_t cuts[MOST_CUTS] = {0, size};
    uint32_t count = 2;
    for (uint32_t i = 0; size && i < records.count; i++) {
        uint64_t first = records.items[i]->expression.first_bit / 8;
        if (first < size && (!cut_at(cuts, &count, first) || !cut_at(cuts, &count, end_of(records.items[i], size))))
            return;
    }
    for (uint32_t i = 0; i + 1 < count; i++)
        add_piece(binder, records, cuts[i], cuts[i + 1], size);
}

// ---- Blocks ----

// Counted from VariableBinder.first_block; out of range if the line is nowhere.
static uint32_t position_of(const VariableBinder *binder, uint32_t line) {
    BlockId block = debug_block(binder->source, line);
    uint32_t position = block == NO_BLOCK ? NO_BLOCK : binder->source->input->blocks.items[block].position;
    return position == NO_BLOCK ? NO_BLOCK : position - binder->first_block;
}

static void find_blocks(VariableBinder *binder, const DebugScope *scope, RecordOrder records) {
    uint32_t first = NO_BLOCK, last = 0;
    for (uint32_t i = 0; i < records.count; i++) {
        uint32_t position = position_of(binder, records.items[i]->line);
        first = position < first ? position : first;
        last = position != NO_BLOCK && position > last ? position : last;
    }
    for (uint32_t i = 0; i < scope->ranges.count; i++) {
        for (uint32_t step = scope->ranges.items[i].first; step < scope->ranges.items[i].end; step++) {
            uint32_t position = position_of(binder, binder->function->steps.all.items[step].line);
            last = position != NO_BLOCK && position > last ? position : last;
        }
    }
    binder->first_block = first == NO_BLOCK ? last + 1 : first;
    binder->end_block = last + 1;
}

// `at_ends` holds `unseen` for a block that nothing has reached yet, which agrees with anything.
static const DebugRecord *meet(const VariableBinder *binder, const DebugRecord **at_ends, const Block *block,
                               const DebugRecord *unseen) {
    const Function *input = binder->source->input;
    const DebugRecord *common = block->predecessor_count ? unseen : NULL;
    for (uint32_t i = 0; common && i < block->predecessor_count; i++) {
        uint32_t position = input->blocks.items[function_predecessor(input, block, i)].position;
        const DebugRecord *arriving = position >= binder->first_block && position < binder->end_block
                                          ? at_ends[position - binder->first_block]
                                          : NULL;
        if (arriving != unseen)
            common = common == unseen ? arriving : agree(common, arriving) ? common : NULL;
    }
    return common;
}

// It ends because a block goes only from unseen to a record, and from that to none.
static void bind_blocks(VariableBinder *binder, VariablePiece *piece) {
    const Function *input = binder->source->input;
    uint32_t count = binder->end_block - binder->first_block;
    const DebugRecord unseen = {0}, **at_ends = ARENA_NEW(binder->arena, const DebugRecord *, count);
    bool *has_record = ARENA_NEW(binder->arena, bool, count);
    piece->at_starts = ARENA_NEW(binder->arena, const DebugRecord *, count);
    for (uint32_t i = 0; i < count; i++)
        at_ends[i] = piece->at_starts[i] = &unseen;
    for (uint32_t i = 0; i < piece->records.count; i++) {
        uint32_t position = position_of(binder, piece->records.items[i]->line);
        if (position < count) {
            at_ends[position] = piece->records.items[i];
            has_record[position] = true;
        }
    }
    for (bool goes_on = true; goes_on; binder->function->effort -= count) {
        goes_on = false;
        for (uint32_t i = 0; i < count; i++) {
            const Block *block = &input->blocks.items[input->order.items[binder->first_block + i]];
            const DebugRecord *before = piece->at_starts[i],
                              *now = before ? meet(binder, at_ends, block, &unseen) : NULL;
            if (before != &unseen && agree(before, now))
                continue;
            piece->at_starts[i] = before == &unseen && now != &unseen ? now : NULL;
            at_ends[i] = has_record[i] ? at_ends[i] : piece->at_starts[i];
            goes_on = true;
        }
    }
}

static const DebugRecord *record_at(const VariableBinder *binder, const VariablePiece *piece, uint32_t line) {
    if (piece->home || !piece->at_starts)
        return piece->home;
    uint32_t position = position_of(binder, line), after;
    if (position >= binder->end_block - binder->first_block)
        return NULL;
    SEARCH_SORTED(after, piece->records.count, piece->records.items[after]->line < line);
    bool is_in_block = after && position_of(binder, piece->records.items[after - 1]->line) == position;
    return is_in_block ? piece->records.items[after - 1] : piece->at_starts[position];
}

// ---- Steps ----

// Between two lines, only what both say is sure, and memory may be as at either.
static bool holds_too(const VariableBinder *binder, const VariablePiece *piece, const DebugRecord *record,
                      uint32_t line) {
    return !line || (!record->expression.is_address && agree(record, record_at(binder, piece, line)));
}

// Gives their number. Neighbours whose records agree are one span.
static uint32_t find_spans(const VariableBinder *binder, const DebugStep *step, VariableSpan *spans) {
    uint32_t count = 0;
    for (const VariablePiece *piece = binder->pieces.items; piece < binder->pieces.items + binder->pieces.count;
         piece++) {
        const DebugRecord *record = record_at(binder, piece, step->line);
        if (record && (!record->value_count || !holds_too(binder, piece, record, step->overtaken_line) ||
                       !holds_too(binder, piece, record, step->overtaking_line)))
            record = NULL;
        if (count && agree(spans[count - 1].record, record))
            spans[count - 1].size += piece->size;
        else
            spans[count++] = (VariableSpan){record, piece->first, piece->size};
    }
    return count;
}

static void add_to_list(VariableBinder *binder, StepRange steps, const DwarfBytes *expression) {
    LocatedSteps *last = binder->list.count ? &binder->list.items[binder->list.count - 1] : NULL;
    bool is_same = last && cg_dwarf_are_equal(&last->expression, expression);
    binder->varies |= !expression->bytes.count || (last && !is_same);
    if (is_same && last->steps.end == steps.first) {
        last->steps.end = steps.end;
    } else if (expression->bytes.count) {
        LocatedSteps located = {steps, writer_new_bytes(binder->function->writer, binder->arena)};
        cg_dwarf_put_all(&located.expression, expression);
        ARRAY_PUSH(binder->arena, binder->list, located);
    }
}

static bool are_same_spans(const VariableSpan *first, const VariableSpan *second, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (first[i].record != second[i].record || first[i].size != second[i].size)
            return false;
    return true;
}

static void list_range(VariableBinder *binder, Locator *locator, StepRange range) {
    DescribedFunction *function = binder->function;
    uint32_t most = binder->pieces.count, last_count = 0;
    VariableSpan *spans = ARENA_NEW(binder->arena, VariableSpan, most),
                 *last = ARENA_NEW(binder->arena, VariableSpan, most);
    function->effort -= (int64_t)(range.end - range.first) * most;
    for (uint32_t i = range.first; i < range.end; i++) {
        const DebugStep *step = &function->steps.all.items[i];
        if (step->kind == STEP_FILLING)
            continue;
        uint32_t count = find_spans(binder, step, spans);
        if (count != last_count || !are_same_spans(spans, last, count) ||
            (locator->has_asked && locator->claims.items != function->claims[i].items)) {
            locator->claims = function->claims[i];
            cg_places_describe(locator, spans, count);
        }
        add_to_list(binder, (StepRange){i, i + 1}, locator->out);
        VariableSpan *spare = last;
        last = spans;
        spans = spare;
        last_count = count;
    }
}

// Whether the variable is in one place whatever the registers hold. The locator then has that.
static bool is_fixed(const VariableBinder *binder, Locator *locator) {
    for (uint32_t i = 0; i < binder->pieces.count; i++)
        if (!binder->pieces.items[i].home || binder->function->steps.has_overtaking)
            return false;
    VariableSpan *spans = ARENA_NEW(binder->arena, VariableSpan, binder->pieces.count + 1);
    cg_places_describe(locator, spans, find_spans(binder, &(DebugStep){0}, spans));
    return !locator->has_asked;
}

static void write_list(const VariableBinder *binder, Die *die) {
    DescribedFunction *function = binder->function;
    DwarfBytes *section = &function->writer->sections[WRITTEN_LOCATIONS];
    cg_die_gap(die, DW_AT_location, DW_FORM_sec_offset, writer_section_end(function->writer, WRITTEN_LOCATIONS));
    for (const LocatedSteps *located = binder->list.items; located < binder->list.items + binder->list.count;
         located++) {
        DwarfGap start = cg_function_address(function, located->steps.first);
        cg_unit_put_range(section, start, cg_function_end_of_validity(function, located->steps.end));
        cg_dwarf_put_number(section, located->expression.bytes.count, 2);
        cg_dwarf_put_all(section, &located->expression);
    }
    cg_unit_end_list(section);
}

static void locate_by_steps(VariableBinder *binder, Locator *locator, Die *die, const DebugScope *scope,
                            RecordOrder records) {
    find_blocks(binder, scope, records);
    for (uint32_t i = 0; i < binder->pieces.count && binder->function->effort > 0; i++)
        if (!binder->pieces.items[i].home && binder->pieces.items[i].records.count)
            bind_blocks(binder, &binder->pieces.items[i]);
    for (uint32_t i = 0; i < scope->ranges.count; i++)
        list_range(binder, locator, scope->ranges.items[i]);
    if (binder->list.count && binder->varies)
        write_list(binder, die);
    else if (binder->list.count)
        cg_die_expression(die, DW_AT_location, &binder->list.items->expression);
}

void cg_bindings_locate(DescribedFunction *function, Die *die, const DebugScope *scope, RecordOrder records,
                        uint64_t size) {
    VariableBinder binder = {
        .function = function, .source = function->source, .arena = &function->code->context->pass_arena};
    DwarfBytes expression = writer_new_bytes(function->writer, binder.arena);
    Locator locator = {.writer = function->writer,
                       .out = &expression,
                       .size = size,
                       .values = &function->values,
                       .cells = &function->cells,
                       .named_symbols = &function->named_symbols};
    cut_into_pieces(&binder, records, size);
    if (is_fixed(&binder, &locator))
        cg_die_expression(die, DW_AT_location, &expression);
    else if (function->effort > 0)
        locate_by_steps(&binder, &locator, die, scope, records);
    cg_arena_reset(binder.arena);
}
