// The files that a command is going to write. They are known before it starts, so that a slip on the command line is
// refused while nothing has been lost.
#pragma once

#include "tdc/options.h"
#include "tdc/support/diagnostics.h"
#include "tdc/support/file_identity.h"

typedef struct {
    const char *option; // the one that asks for it
    const char *path;
    FileIdentity identity;
    bool may_be_description; // it is to hold TableGen
} PlannedOutput;

typedef struct {
    ARRAY(PlannedOutput) files;
    Arena arena;
} OutputPlan;

// Reports and fails if two outputs are one file, or if one is a description that was meant to be read.
// The plan must be freed either way.
bool outputs_plan(OutputPlan *plan, const Options *options, Diagnostics *diagnostics);
// Reports and fails if an output is one of the files that were read.
bool outputs_spare_sources(OutputPlan *plan, Diagnostics *diagnostics);
// Removes the temporary files that killed runs have left beside the outputs.
void outputs_remove_leftovers(OutputPlan *plan, const Sources *sources);
void outputs_free(OutputPlan *plan);
