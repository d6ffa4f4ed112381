// Prints debug information: labels and lines among the instructions, and DWARF's sections as data at the end.
#ifndef CG_EMIT_DEBUG_H
#define CG_EMIT_DEBUG_H

#include "debug/writer.h"
#include "emit/symbols.h"

// Before a function that has debug information. Gives NULL if the assembler cannot take that.
const DebugLabels *cg_print_debug_start(Printer *printer, const Code *code);

// Each does nothing for what is 0.
void cg_print_debug_label(Printer *printer, uint32_t label);
void cg_print_debug_row(Printer *printer, const LineRow *row);

// Does nothing if no file has debug information.
void cg_print_debug_sections(Printer *printer, const Reached *reached);

// For code that has no place in the source, which an assembler would give the last line that it was told of.
void cg_print_debug_no_line(Printer *printer);

#endif
