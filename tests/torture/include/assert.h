// <assert.h> for a torture test on a freestanding machine.
#pragma once

#define assert(condition) ((condition) ? (void)0 : __builtin_abort())
