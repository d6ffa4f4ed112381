// Keeps the checker's claims: those that wait to be settled, and those that have been made before.
#include "regalloc/checker.h"

#include <string.h>

void cg_claims_add(Checker *checker, Claim claim) {
    CgArena *arena = &checker->context->function_arena;
    Claims *claims = &checker->claims;
    InstructionId source = claim.source.instruction;
    while (!claims->spare) {
        ARRAY_PUSH(arena, claims->waiting, (WaitingClaim){0});
        claims->spare = claims->waiting.count - 1;
    }
    uint32_t index = claims->spare;
    claims->spare = claims->waiting.items[index].next;
    claims->waiting.items[index] = (WaitingClaim){claim, claims->first[source]};
    claims->first[source] = index;
    if (!claims->is_queued[source])
        ARRAY_PUSH(arena, claims->queue, source);
    claims->is_queued[source] = true;
}

bool cg_claims_take(Claims *claims, InstructionId source, Claim *claim) {
    uint32_t index = claims->first[source];
    if (!index) {
        claims->is_queued[source] = false;
        return false;
    }
    WaitingClaim *entry = &claims->waiting.items[index];
    *claim = entry->claim;
    claims->first[source] = entry->next;
    entry->next = claims->spare;
    claims->spare = index;
    return true;
}

static Claim *find_entry(const ClaimSet *set, const Claim *claim) {
    uint64_t hash = ((uint64_t)claim->block << 32 ^ (uint64_t)claim->place.holder << 20 ^ claim->source.instruction) *
                    0x9e3779b97f4a7c15U;
    uint32_t index = (uint32_t)(hash >> 32);
    while (set->entries[index &= set->capacity - 1].place.holder &&
           memcmp(&set->entries[index], claim, sizeof *claim) != 0)
        index++;
    return &set->entries[index];
}

bool cg_claims_remember(CgArena *arena, ClaimSet *set, Claim claim) {
    claim.before = claim.reader = 0;
    if (set->count * 2 >= set->capacity) {
        ClaimSet old = *set;
        set->capacity = old.capacity ? old.capacity * 4 : 16;
        set->entries = ARENA_NEW(arena, Claim, set->capacity);
        for (uint32_t i = 0; i < old.capacity; i++)
            if (old.entries[i].place.holder)
                *find_entry(set, &old.entries[i]) = old.entries[i];
    }
    Claim *entry = find_entry(set, &claim);
    if (entry->place.holder)
        return false;
    *entry = claim;
    set->count++;
    return true;
}
