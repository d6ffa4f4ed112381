// printf for a simulated program. The format is read twice: once for the types of the arguments, without which the
// convention cannot say where they are, and once to print them with the host's own conversions.
#include "simulate/host.h"

#include <stdlib.h>
#include <string.h>

enum { FROM_ARGUMENT = -2, ABSENT = -1, WIDEST_FIELD = 1 << 20 };

typedef struct {
    char flags[8];
    int64_t width, precision; // or FROM_ARGUMENT or ABSENT
    uint32_t bits;            // that `h` or `hh` leaves of an int; 0: all
    char type;                // a letter, as for cg_host_type; 0 if there is no argument
    char conversion;
} FormatSpecifier;

static int64_t read_count(const char **next) {
    if (**next == '*') {
        ++*next;
        return FROM_ARGUMENT;
    }
    size_t digits = strspn(*next, "0123456789");
    int64_t count = digits ? strtoll(*next, NULL, 10) : ABSENT;
    *next += digits;
    return count;
}

static void read_length(const char **next, FormatSpecifier *conversion) {
    const char *start = *next;
    *next += strspn(start, "hljzt");
    bool doubled = *next - start > 1;
    conversion->type = 'i';
    if (*start == 'h')
        conversion->bits = doubled ? 8 : 16;
    else if (*start == 'j' || doubled)
        conversion->type = 'L';
    else if (*next > start)
        conversion->type = *start == 'l' ? 'l' : 'z';
}

// Reads what follows a percent sign.
static FormatSpecifier read_conversion(const HostCall *call, const char **next) {
    FormatSpecifier conversion = {.precision = ABSENT};
    for (size_t count = 0; **next && strchr("-+ #0", **next); ++*next)
        if (!strchr(conversion.flags, **next))
            conversion.flags[count++] = **next;
    conversion.width = read_count(next);
    if (**next == '.') {
        ++*next;
        int64_t precision = read_count(next);
        conversion.precision = precision == ABSENT ? 0 : precision;
    }
    read_length(next, &conversion);
    char letter = conversion.conversion = *(*next)++;
    if (!letter || !strchr("diuoxXcspaAeEfFgG%", letter))
        cg_report_fault(call->simulator, "the simulator cannot print the conversion %%%c", letter ? letter : ' ');
    if (!strchr("diuoxXc", letter))
        conversion.type = (char)(letter == '%' ? 0 : strchr("sp", letter) ? 'p' : 'd');
    return conversion;
}

static const char *argument_types(const HostCall *call, const char *format) {
    char *types = cg_arena_zeroed(&call->simulator->context->function_arena, strlen(format) + 1, 1), *end = types;
    while (*format) {
        if (*format++ != '%')
            continue;
        FormatSpecifier conversion = read_conversion(call, &format);
        if (conversion.width == FROM_ARGUMENT)
            *end++ = 'i';
        if (conversion.precision == FROM_ARGUMENT)
            *end++ = 'i';
        if (conversion.type)
            *end++ = conversion.type;
    }
    return types;
}

static int64_t signed_argument(const HostCall *call, uint32_t index, uint32_t bits) {
    bits = bits ? bits : type_bits(call->signature->parameters[index].type);
    return bits_sign_extend(cg_host_bits(call, index, bits_mask(bits)), bits);
}

// A negative precision counts as none, and a negative width as the flag `-`, so both can always be passed.
static void print_value(const HostCall *call, const FormatSpecifier *conversion, int width, int precision,
                        uint32_t index) {
    CgText *text = call->simulator->options.scratch;
    char letter = conversion->conversion, format[24];
    bool integer = strchr("diuoxX", letter);
    (void)snprintf(format, sizeof format, "%%%s*%s%s%c", conversion->flags, letter == 'c' ? "" : ".*",
                   integer ? "ll" : "", letter);
    if (letter == 'd' || letter == 'i')
        cg_text_printf(text, format, width, precision, (long long)signed_argument(call, index, conversion->bits));
    else if (integer)
        cg_text_printf(
            text, format, width, precision,
            (unsigned long long)cg_host_bits(call, index, bits_mask(conversion->bits ? conversion->bits : 64)));
    else if (letter == 'c')
        cg_text_printf(text, format, width, (int)cg_host_bits(call, index, UINT8_MAX));
    else if (letter == 's')
        cg_text_printf(text, format, width, precision,
                       cg_host_string(call, host_address(call, index), (uint64_t)(int64_t)precision));
    else if (letter == 'p')
        cg_text_printf(text, strchr(conversion->flags, '-') ? "%-#*llx" : "%#*llx", width,
                       (unsigned long long)host_address(call, index));
    else
        cg_text_printf(text, format, width, precision, cg_float_read(TYPE_FLOAT(64), host_integer(call, index)));
}

static int resolve_count(const HostCall *call, int64_t count, int absent, uint32_t *index) {
    if (count == ABSENT)
        return absent;
    if (count == FROM_ARGUMENT)
        count = signed_argument(call, (*index)++, 0);
    if (count > WIDEST_FIELD || count < -WIDEST_FIELD)
        cg_report_fault(call->simulator, "a width or a precision is more than %d", WIDEST_FIELD);
    return (int)count;
}

const CgText *cg_host_format(const HostCall *call, uint32_t index) {
    const char *format = cg_host_string(call, host_address(call, index++), UINT64_MAX);
    HostCall whole = cg_host_fetch_unnamed(call, argument_types(call, format));
    CgText *text = call->simulator->options.scratch;
    text->length = 0;
    while (*format) {
        if (*format++ != '%') {
            cg_text_character(text, format[-1]);
            continue;
        }
        FormatSpecifier conversion = read_conversion(call, &format);
        int width = resolve_count(&whole, conversion.width, 0, &index);
        int precision = resolve_count(&whole, conversion.precision, ABSENT, &index);
        if (conversion.type)
            print_value(&whole, &conversion, width, precision, index++);
        else
            cg_text_character(text, '%');
    }
    return text;
}
