// What follows from the memory regions of a description's ImageLayout.
#pragma once

#include "tdc/target/target.h"

// The lowest address at which the regions may put a variable or a constant. It is 0 if they do not tell: if they leave
// one kind of data without a place, or put one past `last_address`, where the machine cannot address it as data.
int64_t regions_data_start(const Target *target, int64_t last_address);
