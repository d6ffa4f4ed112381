#include "mir/scan.h"

#include "support/bits.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

void cg_code_scan_fail(const CodeScanner *scanner, const char *expected) {
    size_t length = strcspn(scanner->at, "\r\n");
    cg_fail_at(&scanner->context->failure, scanner->line, "expected %s before '%.*s'", expected,
               (int)(length < 40 ? length : 40), scanner->at);
}

char cg_code_scan_peek(CodeScanner *scanner) {
    scanner->at += strspn(scanner->at, " \t\r");
    if (*scanner->at == ';')
        scanner->at += strcspn(scanner->at, "\n");
    return *scanner->at;
}

bool cg_code_scan_take(CodeScanner *scanner, const char *text) {
    cg_code_scan_peek(scanner);
    size_t length = strlen(text);
    if (strncmp(scanner->at, text, length) != 0)
        return false;
    char next = scanner->at[length];
    if (spelling_is_plain(text[length - 1]) && spelling_is_plain(next) && !is_digit(next))
        return false;
    scanner->at += length;
    return true;
}

void cg_code_scan_expect(CodeScanner *scanner, const char *text) {
    if (cg_code_scan_take(scanner, text))
        return;
    char quoted[32];
    (void)snprintf(quoted, sizeof quoted, "'%s'", text);
    cg_code_scan_fail(scanner, quoted);
}

void cg_code_scan_next_line(CodeScanner *scanner) {
    if (cg_code_scan_peek(scanner) && *scanner->at != '\n')
        cg_code_scan_fail(scanner, "the end of the line");
    for (; cg_code_scan_peek(scanner) == '\n'; scanner->at++)
        scanner->line++;
}

int64_t cg_code_scan_signed(CodeScanner *scanner) {
    char first = cg_code_scan_peek(scanner), *end = NULL;
    errno = 0;
    int64_t value = is_digit(first) || first == '-' || first == '+' ? strtoll(scanner->at, &end, 10) : 0;
    if (!end || end == scanner->at || errno)
        cg_code_scan_fail(scanner, "a number");
    scanner->at = end;
    return value;
}

uint64_t cg_code_scan_unsigned(CodeScanner *scanner, uint64_t most) {
    int64_t value = cg_code_scan_signed(scanner);
    if (value < 0 || (uint64_t)value > most)
        cg_fail_at(&scanner->context->failure, scanner->line, "%" PRId64 " is not from 0 to %" PRIu64, value, most);
    return (uint64_t)value;
}

static const char *scan_quoted(CodeScanner *scanner) {
    const char *end = ++scanner->at;
    end += strcspn(end, "\"\n");
    if (*end != '"')
        cg_code_scan_fail(scanner, "a closing quote in the text");
    char *name = ARENA_NEW(scanner->arena, char, (size_t)(end - scanner->at) + 1);
    for (char *out = name; scanner->at < end; out++) {
        *out = *scanner->at++;
        if (*out != '\\')
            continue;
        if (strspn(scanner->at, "0123456789ABCDEF") < 2)
            cg_code_scan_fail(scanner, "two hexadecimal digits");
        *out = (char)strtol((char[]){scanner->at[0], scanner->at[1], '\0'}, NULL, 16);
        scanner->at += 2;
    }
    scanner->at++;
    return name;
}

const char *cg_code_scan_name(CodeScanner *scanner) {
    if (cg_code_scan_peek(scanner) == '"')
        return scan_quoted(scanner);
    const char *start = scanner->at;
    while (spelling_is_plain(*scanner->at))
        scanner->at++;
    if (scanner->at == start)
        cg_code_scan_fail(scanner, "a name");
    return cg_arena_text(scanner->arena, start, (size_t)(scanner->at - start));
}

uint32_t cg_code_scan_choice(CodeScanner *scanner, const char *const *words, const char *expected) {
    for (uint32_t i = 0; words[i]; i++)
        if (cg_code_scan_take(scanner, words[i]))
            return i;
    cg_code_scan_fail(scanner, expected);
}

uint32_t cg_code_scan_word(CodeScanner *scanner, Vocabulary vocabulary) {
    const char *name = cg_code_scan_name(scanner);
    uint64_t namesakes = cg_code_scan_take(scanner, "#") ? cg_code_scan_unsigned(scanner, UINT16_MAX) : 0;
    for (uint32_t i = 0; i < vocabulary.count; i++) {
        const char *candidate = vocabulary.name(scanner->code, i);
        if (candidate && strcmp(candidate, name) == 0 && namesakes-- == 0)
            return i;
    }
    cg_fail_at(&scanner->context->failure, scanner->line, "%s has no such %s as '%s'", scanner->context->machine->name,
               vocabulary.what, name);
}

PhysicalRegister cg_code_scan_register(CodeScanner *scanner) {
    cg_code_scan_expect(scanner, "$");
    return (PhysicalRegister)cg_code_scan_word(scanner, cg_spelling_registers(scanner->code));
}

ValueType cg_code_scan_type(CodeScanner *scanner) {
    uint32_t lanes = cg_code_scan_take(scanner, "v") ? (uint32_t)cg_code_scan_unsigned(scanner, bits_mask(14)) : 0;
    bool is_float = cg_code_scan_choice(scanner, (const char *const[]){"i", "f", NULL}, "a type");
    uint32_t bits = (uint32_t)cg_code_scan_unsigned(scanner, UINT16_MAX);
    return TYPE_VECTOR(lanes, is_float ? TYPE_FLOAT(bits) : TYPE_INTEGER(bits));
}

bool cg_code_scan_field(CodeScanner *scanner, void *record, const SpelledField *fields) {
    while (fields->name && !cg_code_scan_take(scanner, fields->name))
        fields++;
    if (!fields->name)
        return false;
    if (fields->size)
        cg_code_scan_expect(scanner, "=");
    cg_spelling_set(record, fields, fields->size ? cg_code_scan_unsigned(scanner, bits_mask(8U * fields->size)) : 1);
    return true;
}
