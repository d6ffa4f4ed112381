#include "emit/templates.h"

#include <string.h>

typedef struct {
    char bytes[15];
    uint8_t length; // 0 for a name that is too long
} ShortText;

// Text, and then perhaps an operand.
typedef struct {
    ShortText text;
    const TemplatePiece *source;
    uint8_t operand; // or NO_OPERAND
    bool is_plain;   // it is shown as it is
    bool is_last;
} LinePiece;

typedef struct Templates {
    const LinePiece **lines; // by opcode; NULL until it is printed
    ShortText *registers;
} Templates;

typedef ARRAY(LinePiece) LinePieces;

static Templates *new_templates(Context *context) {
    const RegisterTables *tables = context->machine->registers;
    Templates *templates = ARENA_NEW(&context->module_arena, Templates, 1);
    templates->lines = ARENA_NEW(&context->module_arena, const LinePiece *, context->machine->instruction_count);
    templates->registers = ARENA_NEW(&context->module_arena, ShortText, tables->register_count);
    for (PhysicalRegister physical = 1; physical < tables->register_count; physical++) {
        ShortText *name = &templates->registers[physical];
        size_t length = strlen(tables->registers[physical].name);
        name->length = length <= sizeof name->bytes ? (uint8_t)length : 0;
        memcpy(name->bytes, tables->registers[physical].name, name->length);
    }
    return templates;
}

static LinePiece *open_piece(CgArena *arena, LinePieces *pieces) {
    const LinePiece *last = pieces->count ? &pieces->items[pieces->count - 1] : NULL;
    if (!last || last->operand != NO_OPERAND || last->text.length == sizeof last->text.bytes)
        ARRAY_PUSH(arena, *pieces, (LinePiece){.operand = NO_OPERAND});
    return &pieces->items[pieces->count - 1];
}

static void add_character(CgArena *arena, LinePieces *pieces, char character) {
    ShortText *text = &open_piece(arena, pieces)->text;
    text->bytes[text->length++] = character;
}

static const LinePiece *cut_line(CgArena *arena, const TemplatePiece *source) {
    LinePieces pieces = {0};
    add_character(arena, &pieces, '\t');
    for (;; source++) {
        for (const char *next = source->text; *next; next++) {
            add_character(arena, &pieces, *next);
            if (templates_needs_tab(next))
                add_character(arena, &pieces, '\t');
        }
        if (source->operand == NO_OPERAND)
            break;
        LinePiece *piece = open_piece(arena, &pieces);
        piece->source = source;
        piece->operand = source->operand;
        piece->is_plain = !source->part && !source->modifier && !source->transform;
    }
    pieces.items[pieces.count - 1].is_last = true;
    return pieces.items;
}

static inline void print_short(Printer *printer, const ShortText *text) {
    memcpy(printer_room(printer, sizeof *text), text, sizeof *text);
    printer->pending_count += text->length;
}

void cg_templates_print(Printer *printer, const Code *code, const CodeInstruction *instruction,
                        OperandPrinter *print_operand) {
    if (!printer->templates)
        printer->templates = new_templates(printer->context);
    const ShortText *registers = printer->templates->registers;
    const LinePiece **line = &printer->templates->lines[instruction->opcode];
    if (!*line)
        *line = cut_line(&printer->context->module_arena, code_info(code, instruction)->text);
    const CodeOperand *operands = code_operands(code, instruction);
    for (const LinePiece *piece = *line;; piece++) {
        print_short(printer, &piece->text);
        if (piece->operand != NO_OPERAND) {
            const CodeOperand *operand = &operands[piece->operand];
            if (piece->is_plain && operand->kind == CODE_PHYSICAL && registers[operand->id].length)
                print_short(printer, &registers[operand->id]);
            else if (piece->is_plain && operand->kind == CODE_NUMBER)
                cg_printer_integer(printer, operand->value);
            else
                print_operand(printer, code->symbol, code_info(code, instruction), piece->source, operand);
        }
        if (piece->is_last)
            return;
    }
}
