// A plugin for qemu 7.2 that counts how often each translated block runs. At the end it writes a line for each to
// standard error: "block", its address, its instructions, its runs, and its function, or "-" in a shared library.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

// Debian has no header for version 1 of the plugins' interface, so this declares the little that it needs.
typedef struct Translation Translation;
typedef struct Instruction Instruction;
enum { INLINE_ADD = 0 };
// NOLINTBEGIN(readability-identifier-naming,misc-use-internal-linkage): qemu chooses the names, and looks for two
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t plugin, void (*callback)(uint64_t, Translation *));
void qemu_plugin_register_vcpu_tb_exec_inline(Translation *translation, int operation, void *counter, uint64_t step);
void qemu_plugin_register_atexit_cb(uint64_t plugin, void (*callback)(uint64_t, void *), void *data);
size_t qemu_plugin_tb_n_insns(const Translation *translation);
uint64_t qemu_plugin_tb_vaddr(const Translation *translation);
Instruction *qemu_plugin_tb_get_insn(const Translation *translation, size_t index);
const char *qemu_plugin_insn_symbol(const Instruction *instruction);
int qemu_plugin_install(uint64_t plugin, const void *information, int count, char **arguments);
const int qemu_plugin_version = 1;
// NOLINTEND(readability-identifier-naming,misc-use-internal-linkage)

typedef struct Block {
    uint64_t address, length, runs;
    const char *function;
    struct Block *next;
} Block;

static Block **all_blocks(void) {
    static Block *first;
    return &first;
}

static void on_translation(uint64_t plugin, Translation *translation) {
    (void)plugin;
    Block *block = malloc(sizeof *block);
    if (!block)
        abort();
    *block = (Block){.address = qemu_plugin_tb_vaddr(translation),
                     .length = qemu_plugin_tb_n_insns(translation),
                     .function = qemu_plugin_insn_symbol(qemu_plugin_tb_get_insn(translation, 0)),
                     .next = *all_blocks()};
    *all_blocks() = block;
    qemu_plugin_register_vcpu_tb_exec_inline(translation, INLINE_ADD, &block->runs, 1);
}

static void report(uint64_t plugin, void *data) {
    (void)plugin;
    (void)data;
    for (const Block *block = *all_blocks(); block; block = block->next)
        fprintf(stderr, "block %" PRIx64 " %" PRIu64 " %" PRIu64 " %s\n", block->address, block->length, block->runs,
                block->function ? block->function : "-");
}

int qemu_plugin_install(uint64_t plugin, const void *information, int count, char **arguments) {
    (void)information;
    (void)count;
    (void)arguments;
    qemu_plugin_register_vcpu_tb_trans_cb(plugin, on_translation);
    qemu_plugin_register_atexit_cb(plugin, report, NULL);
    return 0;
}
