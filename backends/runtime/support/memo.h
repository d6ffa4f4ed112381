// Remembers the answers to questions that each fit in a number.
#ifndef CG_SUPPORT_MEMO_H
#define CG_SUPPORT_MEMO_H

#include "support/arena.h"

// Empty when zeroed. No question is 0.
typedef struct {
    uint64_t *questions, *answers;
    uint32_t count, capacity;
} AnswerMemo;

// The answer's place, which holds 0 if the question is new, and is valid until the next question.
uint64_t *cg_memo_answer(CgArena *arena, AnswerMemo *memo, uint64_t question);

#endif
