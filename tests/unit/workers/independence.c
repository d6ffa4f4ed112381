// Compiling a function changes nothing that another reads. Each function here gets a context of its own, as a thread
// would, and the module lies in memory that cannot be written meanwhile.
#include "emit/data.h"
#include "emit/print.h"
#include "passes.h"
#include "program.h"
#include "read/read.h"
#include "workers_riscv64_copy/machine.h"

#include <criterion/criterion.h>
#include <string.h>
#include <sys/mman.h>

// The bodies share a constant and a routine, make jump tables, take the addresses of blocks, use types and intrinsics
// that nothing outside them names, and lay out a struct that nothing outside them does.
static const char program[] =
    "%pair = type { i8, i64 }\n"
    "@resume = global ptr blockaddress(@unused_label, %never)\n"
    "define double @first(double %x, ptr %p) {\n"
    "  %field = getelementptr %pair, ptr %p, i64 1, i32 1\n"
    "  %y = load double, ptr %field\n"
    "  %rest = frem double %x, %y\n"
    "  %sum = fadd double %rest, 0.1\n"
    "  ret double %sum\n"
    "}\n"
    "define i32 @choose(i32 %x) {\n"
    "  switch i32 %x, label %e [i32 0, label %a  i32 1, label %b  i32 2, label %c  i32 3, label %d\n"
    "                           i32 4, label %b  i32 5, label %a  i32 6, label %f  i32 7, label %c]\n"
    "a: ret i32 7\n"
    "b: ret i32 19\n"
    "c: ret i32 3\n"
    "d: ret i32 88\n"
    "e: ret i32 -4\n"
    "f: ret i32 61\n"
    "}\n"
    "define double @second(double %x, ptr %p) {\n"
    "  %fields = load { i17, [2 x double] }, ptr %p\n"
    "  %y = extractvalue { i17, [2 x double] } %fields, 1, 1\n"
    "  %scaled = fmul double %y, 0.3\n"
    "  %power = call double @llvm.pow.f64(double %scaled, double 0.1)\n"
    "  %rest = frem double %power, %x\n"
    "  ret double %rest\n"
    "}\n"
    "define i32 @jump(i1 %c) {\n"
    "  %to = select i1 %c, ptr blockaddress(@jump, %a), ptr blockaddress(@jump, %b)\n"
    "  indirectbr ptr %to, [label %a, label %b]\n"
    "a: ret i32 1\n"
    "b: ret i32 2\n"
    "}\n"
    "define ptr @unused_label() {\n"
    "  br label %never\n"
    "never: ret ptr blockaddress(@jump, %b)\n"
    "}\n";

static const char *const function_names[] = {"first", "choose", "second", "jump", "unused_label"};

enum { FUNCTION_COUNT = COUNT_OF(function_names), MODULE_BYTES = 1 << 20 };

// An error fails the test. A context must not move once it is started.
#define START(context)                                                                                                 \
    start(context);                                                                                                    \
    if (setjmp((context)->failure.exit))                                                                               \
    cr_assert_fail("%s", (context)->failure.message)

static void start(Context *context) {
    const Machine *machine = &CG_MACHINE;
    *context = (Context){.machine = machine, .check = true};
    for (uint32_t i = 0; i < machine->feature_count; i++)
        context->features |= machine->features[i].enabled_by_default ? machine->features[i].brings : 0;
    context->module_arena.failure = context->worker_arena.failure = &context->failure;
    context->function_arena.failure = context->pass_arena.failure = &context->failure;
}

static void finish(Context *context) {
    cg_arena_release(&context->module_arena);
    cg_arena_release(&context->worker_arena);
    cg_arena_release(&context->function_arena);
    cg_arena_release(&context->pass_arena);
}

static Code *compile_alone(Context *worker, Module *module, const char *name) {
    START(worker);
    worker->module = module;
    Code *compiled = cg_passes_compile(worker, cg_module_find(worker, name));
    cr_expect_null(worker->module_arena.used, "compiling @%s took memory that is meant for the module", name);
    return compiled;
}

static void compile_backwards(Context *owner, Context *workers, char *memory, Code **compiled) {
    cr_assert_null(owner->module_arena.used, "the module has outgrown the memory that is protected");
    cr_assert_eq(mprotect(memory, MODULE_BYTES, PROT_READ), 0);
    for (size_t i = FUNCTION_COUNT; i-- > 0;)
        compiled[i] = compile_alone(&workers[i], owner->module, function_names[i]);
    cr_assert_eq(mprotect(memory, MODULE_BYTES, PROT_READ | PROT_WRITE), 0);
}

static void merge_and_print(Context *owner, Code *const *compiled, CgText *text) {
    Printer printer = {.context = owner, .out = text};
    for (size_t i = 0; i < FUNCTION_COUNT; i++) {
        cg_program_merge(owner, compiled[i], compiled[i]->context->additions);
        cg_print_function(&printer, compiled[i]);
    }
    for (SymbolId id = 1; id < owner->module->symbols.count; id++)
        cg_data_print_symbol(&printer, id);
    printer_character(&printer, '\0');
    cg_printer_flush(&printer);
}

static uint32_t count_named(const Module *module, const char *stem) {
    uint32_t count = 0;
    for (SymbolId id = 1; id < module->symbols.count; id++)
        count += strncmp(module->symbols.items[id].name, stem, strlen(stem)) == 0;
    return count;
}

Test(workers, functions_compiled_alone_and_backwards_give_the_same_assembly) {
    static Context owner, workers[FUNCTION_COUNT];
    START(&owner);
    char *memory = mmap(NULL, MODULE_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    cr_assert_neq(memory, MAP_FAILED);
    owner.module_arena.next = memory;
    owner.module_arena.end = memory + MODULE_BYTES;
    cg_module_read(&owner, "in.ll", program, sizeof program - 1);

    Code *compiled[FUNCTION_COUNT];
    compile_backwards(&owner, workers, memory, compiled);
    CgText text = {.failure = &owner.failure};
    merge_and_print(&owner, compiled, &text);
    cr_expect_eq(count_named(owner.module, "constant."), 2);
    cr_expect_eq(count_named(owner.module, "table."), 1);
    cr_expect_eq(count_named(owner.module, "block."), 3);
    cr_expect_eq(count_named(owner.module, "fmod"), 1);

    Cg *cg = cg_new(&CG_MACHINE);
    const char *usual = cg_compile(cg, &(CgSource){"in.ll", program, sizeof program - 1}, 1, NULL);
    cr_assert_not_null(usual, "%s", cg_error(cg));
    cr_expect_not_null(strstr(usual, text.bytes), "in order:\n%s\nalone:\n%s", usual, text.bytes);

    cg_free(cg);
    cg_text_release(&text);
    for (size_t i = 0; i < FUNCTION_COUNT; i++)
        finish(&workers[i]);
    finish(&owner);
    munmap(memory, MODULE_BYTES);
}
