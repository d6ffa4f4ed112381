#ifndef TDC_TARGET_SPACES_H
#define TDC_TARGET_SPACES_H

#include "tdc/target/target.h"

// The logarithm of the bytes that one address of the space names.
uint32_t spaces_shift(const Target *target, int64_t number);

#endif
