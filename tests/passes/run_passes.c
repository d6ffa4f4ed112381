// Runs some of the passes on the text of standard input, and prints what they leave.
//
//   run_passes FIRST LAST    The input is IR with a function @f if FIRST is "read", and otherwise machine code. If LAST
//                            is "print", the passes run to the end and the result is assembly. If it is "check", they
//                            run to the end and the checkers of frames and of time judge the result.
//   run_passes               The input is IR. Each function is written and read back between each two passes, and the
//                            next pass must make the same of both. Prints how many times that was tried.
#include "emit/print.h"
#include "frame/check/check.h"
#include "late/timing.h"
#include "mir/text.h"
#include "passes.h"
#include "read/read.h"

#include <stdlib.h>
#include <string.h>

extern const Machine CG_MACHINE; // from machine.h, which the command line includes

static Context context;
static CgText input, first_text, second_text;

static const char *text_of(const Code *code, CgText *text) {
    text->length = 0;
    cg_code_print(code, text);
    cg_text_character(text, '\0');
    return text->bytes;
}

static void print_assembly(const Code *code) {
    static Printer printer;
    printer = (Printer){.context = &context, .out = &first_text, .explain = true};
    cg_print_function(&printer, code);
    printer_character(&printer, '\0');
    cg_printer_flush(&printer);
    (void)fputs(first_text.bytes, stdout);
}

static void check_finished(const Code *code) {
    cg_frame_check(code);
    cg_timing_check(code);
}

static void run_range(const char *first_name, const char *last_name) {
    bool prints = strcmp(last_name, "print") == 0, checks = strcmp(last_name, "check") == 0;
    PassId first = cg_passes_find(&context, first_name),
           last = cg_passes_find(&context, prints || checks ? "loops" : last_name);
    cg_module_read(&context, "input", first ? "" : input.bytes, first ? 0 : input.length - 1);
    context.failure.file = "input";
    Code *code = first ? cg_code_read(&context, input.bytes) : NULL;
    code = cg_passes_run(&context, cg_module_find(&context, "f"), code, first, last);
    if (checks)
        check_finished(code);
    else if (prints)
        print_assembly(code);
    else
        (void)fputs(text_of(code, &first_text), stdout);
}

static void require_same(const Code *original, const Code *copy, PassId pass) {
    if (strcmp(text_of(original, &first_text), text_of(copy, &second_text)) == 0)
        return;
    (void)printf("%s\n%s", first_text.bytes, second_text.bytes);
    cg_fail_at(&context.failure, 0, "what was read back differs after %s", cg_passes_name(pass));
}

// Placing the slots may send a function back to selection, which machine code alone cannot follow. So may the last
// lengths, if a jump needs a register, and the last pass, if a counted loop is out of reach.
static uint32_t read_back(SymbolId symbol) {
    PassId select = cg_passes_find(&context, "select"), slots = cg_passes_find(&context, "slots"), pass = select;
    PassId finish = cg_passes_find(&context, "finish");
    bool jumps_far = cg_passes_run(&context, symbol, NULL, 0, finish)->frame->jump_scratch;
    for (Code *code = cg_passes_run(&context, symbol, NULL, 0, select);; pass++) {
        Code *copy = cg_code_read(&context, text_of(code, &first_text));
        require_same(code, copy, pass);
        if (pass + 1 == cg_passes_find(&context, "loops"))
            return pass + 1 - select;
        if (pass + 1 == slots || (pass + 1 == finish && jumps_far)) {
            code = cg_passes_run(&context, symbol, NULL, 0, pass + 1);
            continue;
        }
        cg_passes_run(&context, symbol, code, pass + 1, pass + 1);
        require_same(code, cg_passes_run(&context, symbol, copy, pass + 1, pass + 1), pass + 1);
    }
}

static void read_back_all(void) {
    cg_module_read(&context, "input", input.bytes, input.length - 1);
    uint32_t tries = 0;
    for (SymbolId id = 1, end = context.module->symbols.count; id < end; id++) {
        if (module_symbol(&context, id)->kind == SYMBOL_FUNCTION && module_symbol(&context, id)->defined)
            tries += read_back(id);
        cg_arena_reset(&context.function_arena);
    }
    (void)printf("%u\n", tries);
}

int main(int count, char **words) {
    context.machine = &CG_MACHINE;
    context.features = UINT64_MAX;
    context.check = true;
    context.module_arena.failure = context.worker_arena.failure = context.function_arena.failure =
        context.pass_arena.failure = input.failure = first_text.failure = second_text.failure = &context.failure;
    if (setjmp(context.failure.exit)) {
        (void)fprintf(stderr, "%s\n", context.failure.message);
        return 1;
    }
    for (int character; (character = getchar()) != EOF;)
        cg_text_character(&input, (char)character);
    cg_text_character(&input, '\0');
    if (count == 3)
        run_range(words[1], words[2]);
    else
        read_back_all();
    return 0;
}
