// An image as text for people: its map, and its disassembly.
#include "assemble/encode.h"
#include "link/image.h"
#include "support/search.h"

#include <inttypes.h>

static int address_digits(const Image *image) {
    int bits = image->context->machine->pointer_bits;
    return bits > 32 ? 8 : (bits + 3) / 4;
}

void cg_image_write_name(CgText *out, const char *name) {
    for (; *name; name++)
        cg_text_character(out, (char)((uint8_t)*name < ' ' || *name == '\177' ? '?' : *name));
}

uint32_t cg_image_first_symbol_from(const Image *image, uint64_t address) {
    uint32_t at;
    SEARCH_SORTED(at, image->symbols.count, image->symbols.items[at].value < address);
    return at;
}

// ---- The map ----

static void map_line(CgText *out, const Image *image, uint64_t address, uint64_t size, int indent, const char *name) {
    cg_text_printf(out, "%0*" PRIx64 " %8" PRIu64 "  %*s", address_digits(image), address, size, indent, "");
    cg_image_write_name(out, name);
}

static void map_section(CgText *out, const Image *image, uint32_t index) {
    const ImageSection *section = &image->sections.items[index];
    map_line(out, image, section->address, section->size, 2, section->name);
    if (section->load_address != section->address)
        cg_text_printf(out, ", loaded at %0*" PRIx64, address_digits(image), section->load_address);
    cg_text_character(out, '\n');
    for (uint32_t i = cg_image_first_symbol_from(image, section->address);
         i < image->symbols.count && image->symbols.items[i].value - section->address <= section->size; i++) {
        const ImageSymbol *symbol = &image->symbols.items[i];
        if (symbol->section == index) {
            map_line(out, image, symbol->value, symbol->size, 4, symbol->name);
            cg_text_character(out, '\n');
        }
    }
}

void cg_image_write_map(CgText *out, const Image *image) {
    for (uint32_t region = 0; region < image->regions.count; region++) {
        const MemoryRegion *bounds = &image->regions.items[region];
        map_line(out, image, region_image_start(image->context->machine, bounds), image->used[region], 0, bounds->name);
        cg_text_printf(out, ", with %" PRIu64 " bytes free\n", bounds->size - image->used[region]);
        for (uint32_t i = 0; i < image->sections.count; i++)
            if (image->sections.items[i].region == region)
                map_section(out, image, i);
        cg_text_character(out, '\n');
    }
    for (uint32_t i = 0; i < image->symbols.count; i++) {
        const ImageSymbol *symbol = &image->symbols.items[i];
        if (symbol->section == NO_SECTION) {
            map_line(out, image, symbol->value, symbol->size, 0, symbol->name);
            cg_text_character(out, '\n');
        }
    }
}

// ---- The disassembly ----

enum { BYTES_PER_LINE = 8 };

static void list_bytes(CgText *out, const Image *image, uint64_t address, const uint8_t *bytes, size_t count) {
    cg_text_printf(out, "%0*" PRIx64 ":\t", address_digits(image), encoded_address(image->context->machine, address));
    for (size_t i = 0; i < count; i++)
        cg_text_printf(out, "%02x", bytes[i]);
    cg_text_printf(out, "%*s\t", count < BYTES_PER_LINE ? 2 * (int)(BYTES_PER_LINE - count) : 0, "");
}

void cg_image_name_target(CgText *out, const Image *image, const EncodedInstruction *instruction) {
    const Machine *machine = image->context->machine;
    for (uint32_t i = 0; i < machine->instructions[instruction->encoding->opcode].operand_count; i++) {
        uint64_t address = (uint64_t)instruction->operands[i]
                           << space_shift(machine->spaces, machine->spaces->code_space);
        uint32_t symbol = cg_image_first_symbol_from(image, address);
        if (instruction->encoding->fixups[i].is_address && symbol < image->symbols.count &&
            image->symbols.items[symbol].value == address) {
            cg_text_printf(out, "\t%s ", machine->syntax->texts[SYNTAX_COMMENT]);
            cg_image_write_name(out, image->symbols.items[symbol].name);
        }
    }
}

// Lists one instruction, or else some bytes, and gives their number.
static size_t list_line(CgText *out, const Image *image, const ImageSection *section, uint64_t offset,
                        size_t available) {
    const Machine *machine = image->context->machine;
    const uint8_t *bytes = section->bytes + offset;
    EncodedInstruction instruction = {.address = section->address + offset};
    if (section->executable && cg_decode_instruction(image->context, bytes, available, &instruction)) {
        list_bytes(out, image, instruction.address, bytes, instruction.encoding->size);
        cg_encoded_instruction_print(out, machine, &instruction);
        cg_image_name_target(out, image, &instruction);
        return instruction.encoding->size;
    }
    size_t step = section->executable ? machine->encodings->encodings[0].size : BYTES_PER_LINE;
    size_t count = available < step ? available : step;
    list_bytes(out, image, instruction.address, bytes, count);
    for (size_t i = 0; i < count; i++)
        cg_text_printf(out, "%s%u", i ? ", " : ".byte ", bytes[i]);
    return count;
}

// No instruction runs over a symbol, so the listing finds its step again after data.
static void list_section(CgText *out, const Image *image, const ImageSection *section) {
    const ImageSymbol *symbols = image->symbols.items;
    uint32_t next = cg_image_first_symbol_from(image, section->address);
    for (uint64_t offset = 0; offset < section->size;) {
        for (; next < image->symbols.count && symbols[next].value - section->address == offset; next++) {
            cg_image_write_name(out, symbols[next].name);
            cg_text_string(out, ":\n");
        }
        uint64_t end = next < image->symbols.count ? symbols[next].value - section->address : section->size;
        offset +=
            list_line(out, image, section, offset, (size_t)((end < section->size ? end : section->size) - offset));
        cg_text_character(out, '\n');
    }
}

void cg_image_disassemble(CgText *out, const Image *image) {
    for (uint32_t i = 0; i < image->sections.count; i++) {
        const ImageSection *section = &image->sections.items[i];
        cg_text_string(out, i ? "\n" : "");
        if (section->name) {
            cg_text_printf(out, "%s ", image->context->machine->syntax->texts[SYNTAX_COMMENT]);
            cg_image_write_name(out, section->name);
            cg_text_character(out, '\n');
        }
        list_section(out, image, section);
    }
}
