// Splits an assembly string into text and the operands that it prints.
#include "tdc/target/build.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    Target *target;
    const Record *record;
    const TargetSignature *signature;
} Splitter;

#define ASSEMBLY_ERROR(splitter, ...)                                                                                  \
    report_error((splitter)->target, (splitter)->record, field_location((splitter)->record, "AsmString"),              \
                 "assembly-string", __VA_ARGS__)

size_t signature_name_length(const char *text) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    return length;
}

static void resolve_modifier(const Splitter *splitter, TargetPiece *piece) {
    const Target *target = splitter->target;
    const TargetOperand *operand = piece->operand;
    const Record *record = records_def(target->records, piece->modifier);
    const char *name = operand->name->text;
    if (operand->kind == TARGET_OPERAND_REGISTER) {
        piece->part = target_index(target, record);
        if (!piece->part) {
            ASSEMBLY_ERROR(splitter, "$%s is a register, so '%s' after it must be a SubRegIndex", name,
                           piece->modifier);
            return;
        }
        TargetRegisterList members = operand->register_class->members;
        for (uint32_t i = 0; i < members.count; i++) {
            if (!target_sub_register(members.items[i], piece->part)) {
                ASSEMBLY_ERROR(splitter, "$%s may be %s, which has no part %s", name, members.items[i]->name,
                               piece->modifier);
                return;
            }
        }
    } else if (operand->kind == TARGET_OPERAND_MODE) {
        ASSEMBLY_ERROR(splitter, "$%s is printed by its forms, and takes no modifier", name);
    } else if (target_is(target, record, ROLE_TRANSFORM)) {
        piece->transform = record;
    } else {
        ASSEMBLY_ERROR(splitter, "$%s is a constant, so '%s' after it must be a Transform", name, piece->modifier);
    }
}

// Reads what follows a `$`, and returns its end. The piece gets no operand if there is an error, or if this is one of
// LLVM's directives to its printer, such as ${:comment}.
static const char *read_reference(const Splitter *splitter, const char *text, TargetPiece *piece) {
    Target *target = splitter->target;
    bool is_braced = *text == '{';
    const char *name = text + is_braced;
    size_t length = signature_name_length(name);
    const char *end = name + length;
    if (is_braced && *end == ':') {
        size_t modifier_length = signature_name_length(end + 1);
        piece->modifier = arena_string(&target->arena, end + 1, modifier_length);
        end += 1 + modifier_length;
    }
    if ((is_braced && *end != '}') || (!length && !(target->dialect->has_printer_directives && piece->modifier))) {
        ASSEMBLY_ERROR(splitter,
                       "in an assembly string, write $name, ${name} or ${name:modifier}, and $$ for a dollar sign");
        return end;
    }
    piece->operand = signature_find(splitter->signature, name, length);
    if (length && !piece->operand &&
        ASSEMBLY_ERROR(splitter, "the assembly string names $%.*s, which is not an operand", (int)length, name))
        report_suggest_operand(target, splitter->signature, name, length);
    if (piece->operand && piece->modifier && target->dialect->states_operand_kinds)
        resolve_modifier(splitter, piece);
    return end + is_braced;
}

void signature_read_assembly(Target *target, const Record *record, TargetSignature *signature) {
    Splitter splitter = {target, record, signature};
    const char *next = field_string(record, "AsmString");
    uint32_t most_pieces = 1;
    for (const char *dollar = strchr(next, '$'); dollar; dollar = strchr(dollar + 1, '$'))
        most_pieces++;
    TargetPiece *pieces = ARENA_ARRAY(&target->arena, TargetPiece, most_pieces);
    // The texts lie one after another. Each reference is longer than the NUL that takes its place.
    char *out = ARENA_ARRAY(&target->arena, char, strlen(next) + 1);
    TargetPiece piece = {.text = out};
    while (*next) {
        if (*next != '$' || next[1] == '$') {
            next += *next == '$' || (target->dialect->has_printer_directives && *next == '\\' && next[1] == '$');
            *out++ = *next++;
            continue;
        }
        next = read_reference(&splitter, next + 1, &piece);
        if (piece.operand)
            pieces[signature->piece_count++] = piece;
        piece = (TargetPiece){.text = piece.operand ? ++out : piece.text};
    }
    pieces[signature->piece_count++] = piece;
    signature->pieces = pieces;
}
