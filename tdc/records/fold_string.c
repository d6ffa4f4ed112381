// The operators on strings. A string made from code is still code.
#include "tdc/records/fold.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

static Text *start_text(Evaluator *evaluator) {
    evaluator->text.length = 0;
    return &evaluator->text;
}

static void append(Evaluator *evaluator, const char *bytes, size_t length) {
    if (evaluator->text.length + length > MAX_STRING)
        evaluator_refuse(evaluator, "the length of a string", MAX_STRING);
    text_append_bytes(&evaluator->text, bytes, length);
}

static const Value *finish_text(Evaluator *evaluator, bool is_code) {
    return value_text(evaluator, evaluator->text.bytes, evaluator->text.length, is_code);
}

static const Value *concatenate(Evaluator *evaluator, const Value *left, const Value *right) {
    if (left->kind != VALUE_STRING || right->kind != VALUE_STRING)
        return NULL;
    if (left->variant == right->variant && (!left->text->length || !right->text->length))
        return left->text->length ? left : right;
    start_text(evaluator);
    append(evaluator, left->text->text, left->text->length);
    append(evaluator, right->text->text, right->text->length);
    return finish_text(evaluator, left->variant || right->variant);
}

// The first place at or after `start`, or -1.
static int64_t search(Evaluator *evaluator, const Name *text, const Name *wanted, uint32_t start) {
    if (!wanted->length)
        return start;
    for (; start + wanted->length <= text->length; start++) {
        const char *next = memchr(text->text + start, wanted->text[0], text->length - wanted->length + 1 - start);
        uint32_t place = next ? (uint32_t)(next - text->text) : text->length;
        uint32_t same = 0;
        while (next && same < wanted->length && next[same] == wanted->text[same])
            same++;
        evaluator_charge(evaluator, 1 + place - start + same / 2);
        if (same == wanted->length)
            return place;
        start = place;
    }
    return -1;
}

static const Value *substitute(Evaluator *evaluator, const Value *target, const Value *replacement,
                               const Value *subject) {
    if (target->kind != subject->kind || replacement->kind != subject->kind)
        return NULL;
    if (subject->kind == VALUE_DEF)
        return subject == target ? replacement : subject;
    if (subject->kind != VALUE_STRING)
        return NULL;
    start_text(evaluator);
    uint32_t done = 0;
    while (target->text->length) {
        int64_t found = search(evaluator, subject->text, target->text, done);
        if (found < 0)
            break;
        append(evaluator, subject->text->text + done, (uint32_t)found - done);
        append(evaluator, replacement->text->text, replacement->text->length);
        done = (uint32_t)found + target->text->length;
    }
    append(evaluator, subject->text->text + done, subject->text->length - done);
    return finish_text(evaluator, false);
}

// !substr(text, start, length) and !find(text, wanted, start).
static const Value *fold_position(Evaluator *evaluator, const BangOperation *operation) {
    const Value *const *operands = operation->operands;
    bool is_find = operation->code == BANG_FIND;
    const Name *text = value_as_string(operands[0]);
    int64_t start = 0;
    int64_t length = 0;
    if (!text || !value_as_integer(operands[is_find ? 2 : 1], &start) ||
        !(is_find ? operands[1]->kind == VALUE_STRING : value_as_integer(operands[2], &length)))
        return NULL;
    if (start < 0 || start > text->length)
        return FOLD_FAILURE(evaluator, operation, "%s starts at %" PRId64 ", outside 0...%u",
                            bang_name(operation->code), start, text->length);
    if (is_find)
        return value_integer(evaluator, search(evaluator, text, operands[1]->text, (uint32_t)start));
    if (length < 0)
        return FOLD_FAILURE(evaluator, operation, "!substr has the negative length %" PRId64, length);
    int64_t rest = text->length - start;
    return value_text(evaluator, text->text + start, (size_t)(length < rest ? length : rest), operands[0]->variant);
}

static const Value *change_case(Evaluator *evaluator, const Name *text, int (*change)(int)) {
    Text *out = start_text(evaluator);
    for (uint32_t i = 0; i < text->length; i++)
        text_append_char(out, (char)change((unsigned char)text->text[i]));
    return finish_text(evaluator, false);
}

static const Value *interleave(Evaluator *evaluator, const Value *list, const Name *separator) {
    evaluator_charge(evaluator, list->count);
    Text *out = start_text(evaluator);
    bool is_code = false;
    for (uint32_t i = 0; i < list->count; i++) {
        const Value *item = list->items[i];
        int64_t integer = 0;
        append(evaluator, separator->text, i ? separator->length : 0);
        if (item->kind == VALUE_STRING)
            append(evaluator, item->text->text, item->text->length);
        else if (value_as_integer(item, &integer))
            text_append_integer(out, integer);
        else
            return NULL;
        is_code |= i > 0 && item->kind == VALUE_STRING && item->variant; // as in llvm-tblgen, the first item has no say
    }
    return finish_text(evaluator, is_code);
}

static const Value *represent(Evaluator *evaluator, const Value *value) {
    if (value->kind == VALUE_DEF)
        record_print(start_text(evaluator), value->record);
    else
        value_print(start_text(evaluator), value);
    evaluator_charge(evaluator, evaluator->text.length * 4);
    return finish_text(evaluator, false);
}

const Value *fold_string(Evaluator *evaluator, const BangOperation *operation) {
    const Value *const *operands = operation->operands;
    const Name *text = value_as_string(operands[0]);
    switch (operation->code) {
    case BANG_STRCONCAT: return concatenate(evaluator, operands[0], operands[1]);
    case BANG_SUBST: return substitute(evaluator, operands[0], operands[1], operands[2]);
    case BANG_TOLOWER: return text ? change_case(evaluator, text, tolower) : NULL;
    case BANG_TOUPPER: return text ? change_case(evaluator, text, toupper) : NULL;
    case BANG_REPR: return value_is_concrete(operands[0]) ? represent(evaluator, operands[0]) : NULL;
    case BANG_INTERLEAVE:
        if (operands[0]->kind != VALUE_LIST || operands[1]->kind != VALUE_STRING)
            return NULL;
        return interleave(evaluator, operands[0], operands[1]->text);

    default: return fold_position(evaluator, operation);
    }
}
