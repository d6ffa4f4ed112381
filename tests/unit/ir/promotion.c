// Promotion keeps what a function computes, and leaves in memory only what must stay there.
#include "fixture.h"

#include "support/text.h"

#include <string.h>

static Function *promoted(const char *text) {
    Function *function = fixture_read(text);
    cg_promote_objects(fixture_context(), function);
    check_invariants(fixture_context(), function);
    return function;
}

enum { VARIABLES = 4, BLOCKS = 9 };

static void write_step(CgText *text, uint64_t *state, uint32_t step) {
    uint32_t from = fixture_random(state, VARIABLES);
    uint32_t to = fixture_random(state, VARIABLES);
    switch (fixture_random(state, 3)) {
    case 0: cg_text_printf(text, "store i32 %u, ptr %%v%u\n", step, to); break;
    case 1:
        cg_text_printf(text, "%%s%u = load float, ptr %%v%u\nstore float %%s%u, ptr %%v%u\n", step, from, step, to);
        break;
    default:
        cg_text_printf(text, "%%s%u = load i32, ptr %%v%u\n%%t%u = load i32, ptr %%v%u\n", step, from, step, to);
        cg_text_printf(text, "%%u%u = mul i32 %%s%u, 31\n%%w%u = xor i32 %%u%u, %%t%u\n", step, step, step, step, step);
        cg_text_printf(text, "store i32 %%w%u, ptr %%v%u\n", step, to);
    }
}

// Branches go anywhere, so flow is often irreducible. The argument steers them, and is shifted until it is used up.
static void write_random_function(CgText *text, uint64_t *state) {
    cg_text_string(
        text,
        "define i32 @f(i32 %route) {\n%left = alloca i32\nstore i32 %route, ptr %left\n%all = alloca [4 x i32]\n");
    for (uint32_t i = 0; i < VARIABLES; i++)
        cg_text_printf(text, "%%v%u = getelementptr i32, ptr %%all, i32 %u\nstore i32 %u, ptr %%v%u\n", i, i, i + 100,
                       i);
    cg_text_string(text, "br label %b0\n");
    for (uint32_t block = 0; block < BLOCKS; block++) {
        cg_text_printf(text, "b%u:\n", block);
        for (uint32_t i = fixture_random(state, 3); i > 0; i--)
            write_step(text, state, block * 3 + i);
        cg_text_printf(text, "%%r%u = load i32, ptr %%left\n%%n%u = lshr i32 %%r%u, 1\n", block, block, block);
        cg_text_printf(text, "store i32 %%n%u, ptr %%left\n%%c%u = trunc i32 %%r%u to i1\n", block, block, block);
        cg_text_printf(text, "br i1 %%c%u, label %%b%u, label %%b%u\n", block, fixture_random(state, BLOCKS),
                       block + 1 + fixture_random(state, 2) * (block + 1 < BLOCKS));
    }
    cg_text_printf(text, "b%u:\n%%result = load i32, ptr %%v0\nret i32 %%result\n}", BLOCKS);
    cg_text_character(text, '\0');
}

Test(promotion, random_functions_compute_the_same) {
    CgText text = {.failure = &fixture_context()->failure};
    for (uint64_t seed = 1; seed <= 500; seed++) {
        uint64_t state = seed;
        text.length = 0;
        write_random_function(&text, &state);
        const Function *after = promoted(text.bytes);
        const Function *before = fixture_function("f");
        bool same = !after->objects.items[0].size && !after->objects.items[1].size;
        for (int i = 0; i < 8; i++) {
            uint32_t route = fixture_random(&state, INT32_MAX);
            same &= fixture_run(before, route, 0) == fixture_run(after, route, 0);
        }
        cr_assert(same, "%s", text.bytes);
    }
    cg_text_release(&text);
}

Test(promotion, what_stays_in_memory) {
    static const char *const uses[] = {
        "call void %p(ptr %x)",
        "store ptr %x, ptr %p",
        "load volatile i32, ptr %x",
        "load i16, ptr %x",
        "load i64, ptr %x",
        "%q = getelementptr i8, ptr %x, i32 %i\nload i8, ptr %q",
        "call void %p() returns_twice",
        "call void asm \"\", \"r\"(ptr %x)",
    };
    for (size_t i = 0; i < COUNT_OF(uses); i++) {
        char text[256];
        (void)snprintf(text, sizeof text,
                       "define void @f(ptr %%p, i32 %%i) {\n%%x = alloca i32\nstore i32 1, ptr %%x\n%s\nret void\n}",
                       uses[i]);
        const Function *function = promoted(text);
        cr_expect(function->objects.items[0].size == 4 && strstr(fixture_print(function), "store i32 1, object0"), "%s",
                  uses[i]);
    }
}

Test(promotion, a_dead_variable_gets_no_phi) {
    const Function *function =
        promoted("define i8 @f(i1 %c) {\n%x = alloca i8\ncall void @llvm.lifetime.start(ptr %x)\n"
                 "br i1 %c, label %a, label %b\na: store i8 1, ptr %x\nbr label %b\n"
                 "b: store i8 2, ptr %x\n%y = load i8, ptr %x\nret i8 %y\n}");
    cr_expect_str_eq(fixture_print(function), "block0:\n  %1 = i1 argument 0\n  brcond %1 -> block1, block2\n"
                                              "block1:\n  br -> block2\nblock2:\n  ret i8 2\n");
}

// Each variable is live through every block, which would take 25 million steps.
Test(promotion, gives_up_in_time) {
    enum { COUNT = 5000 };
    CgText text = {.failure = &fixture_context()->failure};
    cg_text_string(&text, "define i32 @f() {\n");
    for (int i = 0; i < COUNT; i++)
        cg_text_printf(&text, "%%v%d = alloca i32\nstore i32 %d, ptr %%v%d\n", i, i, i);
    for (int i = 0; i < COUNT; i++)
        cg_text_printf(&text, "br label %%b%d\nb%d:\n", i, i);
    for (int i = 0; i < COUNT; i++)
        cg_text_printf(&text, "%%x%d = load i32, ptr %%v%d\n", i, i);
    cg_text_string(&text, "ret i32 %x4999\n}");
    cg_text_character(&text, '\0');
    const Function *function = promoted(text.bytes);
    cr_expect(function->objects.items[0].size == 0 && function->objects.items[COUNT - 1].size == 4);
    cg_text_release(&text);
}
