// Memory whose addresses name words. The program's pointers count bytes, and so do an Access and every offset that
// lowering is given. The machine's addresses are those of loads, stores, OP_SYMBOL, OP_FRAME and the stack pointer.
// This is the one place that turns either into the other. A `shift` is the logarithm of the bytes in a word; if it is
// 0, nothing changes.
#ifndef CG_LOWER_LEGALISE_WORDS_H
#define CG_LOWER_LEGALISE_WORDS_H

#include "lower/legalise/memory.h"

// The pointer to the byte that is `offset` bytes after the start of the word at `address`.
Handle cg_words_pointer(Builder *builder, uint32_t shift, Handle address, int64_t offset);

// The address of the word that holds the byte.
Handle cg_words_address(Builder *builder, uint32_t shift, Handle pointer);

static inline uint32_t words_shift(const Builder *builder, Access access) {
    return space_shift(builder->machine->spaces, access.space);
}

// Sets `word` and `place`, if the alignment or the pointer's known bits tell the place.
Access cg_words_locate(Builder *builder, Access access);

// Moves those two on by some bytes.
Access cg_words_advance(Builder *builder, Access access, uint64_t offset);

// Whether the integer is less than a word, and lies within one.
static inline bool words_hold(const Builder *builder, ValueType integer, Access access) {
    uint32_t bytes = type_bytes(integer), unit = 1U << words_shift(builder, access);
    return bytes < unit && (bytes <= access.alignment || (access.word && access.place + bytes <= unit));
}

static inline bool words_is_whole(const Builder *builder, ValueType integer, Access access) {
    return access.word && !access.place && integer == 8U << words_shift(builder, access);
}

// For what words_hold accepts. The store loads the word first.
Handle cg_words_load_part(Builder *builder, ValueType integer, Access access);
void cg_words_store_part(Builder *builder, Handle value, Access access);

#endif
