// Where addresses name words, `p->x` and `p[i]` are best found as the address of `p`, plus words: one shift then serves
// every access through `p`, and a variable or a stack object needs none. That is right only for a sum that does not
// wrap round, since the shift would lose its carry. The IR promises that of `getelementptr inbounds`.
#ifndef CG_LOWER_WORD_SUMS_H
#define CG_LOWER_WORD_SUMS_H

#include "lower/legalise/memory.h"

typedef struct WordSums WordSums;

// NULL if the machine has no memory of words.
WordSums *cg_word_sums_find(Builder *builder, const uint8_t *usage);

// Once the input node has its value: shifts a pointer that other blocks go through.
void cg_word_sums_define(WordSums *sums, NodeId input);

// Gives the access of an input's load or store its word.
Access cg_word_sums_locate(WordSums *sums, const Node *input, Access access);

#endif
