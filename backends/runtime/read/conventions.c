// Which convention a function or a call has. Attributes have a say in that, besides the convention's own word.
#include "machine/convention.h"
#include "machine/warning.h"
#include "read/reader.h"

#include <string.h>

#define KEEPING_ATTRIBUTE "no_caller_saved_registers"

static uint32_t attributes_of(const IrReader *reader, const char *convention) {
    Span name = {convention, (uint32_t)strlen(convention)};
    const TermRow *row = reader_find_term(reader, TERM_CONVENTION, name, (Span){0}).row;
    return row ? row->attributes : 0;
}

// A description names the convention that an attribute asks for as it names any other.
static const char *with_attributes(const IrReader *reader, const char *convention, uint32_t attributes) {
    if (!(attributes & FUNCTION_KEEPS_MORE))
        return convention;
    // The optimiser gives fastcc to any function whose callers it knows.
    if (convention && strcmp(convention, "fastcc") != 0 && strcmp(convention, "coldcc") != 0)
        READER_FAIL(reader, KEEPING_ATTRIBUTE " is not supported together with the calling convention '%s'",
                    convention);
    return KEEPING_ATTRIBUTE;
}

// Whether the description lacks the convention, and that differs from C's only in what a callee keeps besides.
static bool is_stricter_and_missing(const IrReader *reader, const char *convention, uint32_t attributes) {
    return convention && (attributes | attributes_of(reader, convention)) & FUNCTION_KEEPS_MORE &&
           !cg_convention_find(reader->context->machine, convention);
}

const char *cg_convention_of_call(const IrReader *reader, const char *convention, uint32_t attributes) {
    if ((attributes | (convention ? attributes_of(reader, convention) : 0)) & FUNCTION_INTERRUPT)
        READER_FAIL(reader, "an interrupt handler cannot be called: it does not return as a function does");
    convention = with_attributes(reader, convention, attributes);
    return is_stricter_and_missing(reader, convention, attributes) ? NULL : convention;
}

// The value of the attribute `interrupt`, or else the name of the attribute or the convention. NULL for no handler.
static const char *kind_of_handler(const Symbol *symbol) {
    const char *value = properties_value(&symbol->attributes, "interrupt");
    const char *convention = symbol->convention ? symbol->convention : "";
    if (value && *value)
        return value;
    if (value || strcmp(convention, "avr_intrcc") == 0)
        return "interrupt";
    return properties_value(&symbol->attributes, "signal") || strcmp(convention, "avr_signalcc") == 0 ? "signal" : NULL;
}

static void make_handler(const IrReader *reader, Function *function, const char *kind) {
    const Machine *machine = reader->context->machine;
    if (!machine->calls->handler_count)
        READER_FAIL(reader, "this is an interrupt handler, and the ABI of %s sets no Interrupts", machine->name);
    function->handler = cg_convention_find_handler(machine, kind);
    if (!function->handler)
        READER_FAIL(reader, "the ABI of %s has no interrupt handlers of the kind \"%s\"", machine->name, kind);
    if (function->signature.parameter_count || function->signature.result_count || function->signature.variadic)
        READER_FAIL(reader, "an interrupt handler can have no parameters and no result");
    function->signature.convention = NULL; // clang may have named one of its own for the purpose
}

void cg_convention_of_definition(IrReader *reader, Function *function) {
    const Symbol *symbol = module_symbol(reader->context, function->symbol);
    const char *kind = kind_of_handler(symbol);
    if (kind) {
        reader->attributes |= FUNCTION_INTERRUPT | FUNCTION_MAKES_NO_TAIL_CALLS;
        make_handler(reader, function, kind);
        return;
    }
    const char *convention = with_attributes(reader, function->signature.convention, reader->attributes);
    // The callers in this program then expect no more than C's convention gives.
    if (is_stricter_and_missing(reader, convention, reader->attributes) &&
        (symbol->linkage == LINKAGE_INTERNAL || symbol->linkage == LINKAGE_PRIVATE)) {
        cg_warn_at(reader->context, symbol->line, "%s is ignored: the ABI of %s does not describe it", convention,
                   reader->context->machine->name);
        convention = NULL;
    }
    function->signature.convention = convention;
}
