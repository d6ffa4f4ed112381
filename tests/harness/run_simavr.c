// Runs an ELF file on simavr's ATmega328P, which here has all the flash and RAM that its core can address.
//
// Bytes written to the USART go to standard output. The program ends as avr-libc's exit does: with `cli` and then a
// jump to that same jump, or `sleep`, while R24 holds its status. Standard error then gives the cycles.
#include <elf.h>
#include <simavr/sim_avr.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FLASH_END = 0x1ffff, RAM_END = 0xfeff, RAM_IN_ELF = 0x800000, EEPROM_IN_ELF = 0x810000 };
enum { RAMPZ = 0x5b, USART_STATUS = 0xc0, USART_DATA = 0xc6, USART_IS_IDLE = 0x60 };
enum { CLI = 0x94f8, JUMP_TO_ITSELF = 0xcfff };

static _Noreturn void fail(const avr_t *avr, const char *reason) {
    (void)fprintf(stderr, "%s, at address %#x\n", reason, avr->pc);
    exit(EXIT_FAILURE);
}

static void print_byte(avr_t *avr, avr_io_addr_t address, uint8_t byte, void *context) {
    (void)avr, (void)address, (void)context;
    putchar(byte);
}

static uint8_t read_usart_status(avr_t *avr, avr_io_addr_t address, void *context) {
    (void)avr, (void)address, (void)context;
    return USART_IS_IDLE;
}

static void log_errors(avr_t *avr, const int level, const char *format, va_list arguments) {
    if (level != LOG_ERROR || !avr)
        return;
    (void)vfprintf(stderr, format, arguments);
    fail(avr, "simavr reports an error");
}

static void skip_sleep(avr_t *avr, avr_cycle_count_t cycles) {
    (void)avr, (void)cycles;
}

static avr_t *make_chip(void) {
    avr_global_logger_set(log_errors);
    avr_t *avr = avr_make_mcu_by_name("atmega328p");
    avr->flashend = FLASH_END;
    avr->ramend = RAM_END;
    avr->rampz = RAMPZ;
    avr_init(avr);
    avr->sleep = skip_sleep;
    avr->io[AVR_DATA_TO_IO(USART_DATA)].w.c = print_byte;
    avr->io[AVR_DATA_TO_IO(USART_STATUS)].r.c = read_usart_status;
    // A chip's registers and RAM start with anything, so a program that counts on zeros must not pass.
    memset(avr->data, 0xa5, 32);
    memset(avr->data + avr->ioend + 1, 0xa5, RAM_END - avr->ioend);
    return avr;
}

static void read_at(const avr_t *avr, FILE *file, size_t offset, void *bytes, size_t size) {
    if (fseek(file, (long)offset, SEEK_SET) || fread(bytes, 1, size, file) != size)
        fail(avr, "the file is cut short");
}

// Fills the flash, and returns the address at which the variables end.
static uint32_t load(avr_t *avr, const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file)
        fail(avr, "the file cannot be opened");
    Elf32_Ehdr header;
    read_at(avr, file, 0, &header, sizeof header);
    if (memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_machine != EM_AVR)
        fail(avr, "the file is not ELF for AVR");
    uint32_t variables_end = 0;
    for (size_t i = 0; i < header.e_phnum; i++) {
        Elf32_Phdr segment;
        read_at(avr, file, header.e_phoff + i * header.e_phentsize, &segment, sizeof segment);
        if (segment.p_type != PT_LOAD || segment.p_vaddr >= EEPROM_IN_ELF)
            continue;
        if (segment.p_vaddr >= RAM_IN_ELF && segment.p_vaddr - RAM_IN_ELF + segment.p_memsz > variables_end)
            variables_end = segment.p_vaddr - RAM_IN_ELF + segment.p_memsz;
        if (!segment.p_filesz)
            continue;
        if ((uint64_t)segment.p_paddr + segment.p_filesz > FLASH_END + 1)
            fail(avr, "a segment lies outside the flash");
        read_at(avr, file, segment.p_offset, avr->flash + segment.p_paddr, segment.p_filesz);
    }
    (void)fclose(file);
    return variables_end;
}

static uint32_t word_at(const uint8_t *bytes) {
    return bytes[0] | (uint32_t)bytes[1] << 8;
}

static int has_ended(const avr_t *avr) {
    const uint8_t *next = avr->flash + avr->pc;
    return avr->state == cpu_Done || (word_at(next) == CLI && word_at(next + 2) == JUMP_TO_ITSELF);
}

int main(int count, char **arguments) {
    avr_t *avr = make_chip();
    if (count != 3 && count != 4)
        fail(avr, "usage: run_simavr PROGRAM MOST_CYCLES [any-stack]");
    uint32_t variables_end = load(avr, arguments[1]);
    avr_cycle_count_t most_cycles = strtoull(arguments[2], NULL, 10);
    while (!has_ended(avr)) {
        if (avr_run(avr) == cpu_Crashed || avr->pc + 3 > FLASH_END)
            fail(avr, "the program has crashed");
        if (avr->pc == 0)
            fail(avr, "the program has jumped to the reset vector");
        // The stack pointer is written a byte at a time, so only its high byte is always right.
        if (count == 3 && avr->data[R_SPH] < variables_end >> 8)
            fail(avr, "the stack has overflowed");
        if (avr->cycle > most_cycles)
            fail(avr, "Maximum number of cycles reached");
    }
    (void)fprintf(stderr, "%llu cycles\n", (unsigned long long)avr->cycle);
    return avr->data[24];
}
