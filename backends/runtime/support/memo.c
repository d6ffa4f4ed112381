// Open addressing, at most half full.
#include "support/memo.h"

static uint64_t *memo_find(const AnswerMemo *memo, uint64_t question) {
    uint32_t index = (uint32_t)((question ^ question >> 32) * 0x9e3779b97f4a7c15U >> 32);
    while (memo->questions[index &= memo->capacity - 1] && memo->questions[index] != question)
        index++;
    return &memo->questions[index];
}

uint64_t *cg_memo_answer(CgArena *arena, AnswerMemo *memo, uint64_t question) {
    if (memo->count * 2 >= memo->capacity) {
        AnswerMemo old = *memo;
        memo->capacity = old.capacity ? old.capacity * 4 : 256;
        memo->questions = ARENA_NEW(arena, uint64_t, memo->capacity);
        memo->answers = ARENA_NEW(arena, uint64_t, memo->capacity);
        for (uint32_t i = 0; i < old.capacity; i++) {
            uint64_t *place = memo_find(memo, old.questions[i]);
            *place = old.questions[i];
            memo->answers[place - memo->questions] = old.answers[i];
        }
    }
    uint64_t *place = memo_find(memo, question);
    memo->count += !*place;
    *place = question;
    return &memo->answers[place - memo->questions];
}
