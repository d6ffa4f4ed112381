// Remembers what solvers have answered. A fact is an empty file, named by a hash of the question and the answer. So
// there is nothing in the cache to be damaged, a lost or renamed file is only asked for again, and any number of runs
// can share it. A folder that cannot be written is no error.
#pragma once

#include "tdc/support/text.h"

#include <stdbool.h>

typedef struct {
    Text folder; // empty if there is none
} ProofCache;

// With a null folder, it is tdc/proofs in $XDG_CACHE_HOME or ~/.cache. With an empty one nothing is kept.
ProofCache proof_cache_open(const char *folder);
void proof_cache_close(ProofCache *cache);

bool proof_cache_has(ProofCache *cache, const char *question, const char *answer);
void proof_cache_add(ProofCache *cache, const char *question, const char *answer);
