// Data, symbols, and the linking of several files.
#include "fixture.h"

#include <string.h>

#define EXPECT_BYTES(name, bytes) expect_bytes(name, bytes, sizeof(bytes) - 1)

static void expect_bytes(const char *name, const char *bytes, size_t size) {
    const Symbol *symbol = fixture_symbol(name);
    cr_assert_eq(symbol->size, size, "the size of @%s", name);
    for (size_t i = 0; i < size; i++)
        cr_expect_eq(i < symbol->byte_count ? symbol->bytes[i] : 0, (uint8_t)bytes[i], "byte %zu of @%s", i, name);
}

static const char *name_of(SymbolId id) {
    return module_symbol(fixture_context(), id)->name;
}

static const char data[] =
    "@mixed = global %later { i8 -2, i32 258, [2 x i8] c\"\\\\\\0A\" }\n"
    "%later = type { i8, i32, [2 x i8] }\n"
    "@packed = global <{ i1, i24 }> <{ i1 true, i24 -2 }>\n"
    "@wide = global i128 -18446744073709551618\n"
    "@quad = global fp128 0xL00000000000000013FFF000000000000\n"
    "@floats = global [3 x float] [float -1.5e+00, float 0x7FF4000000000000, float 0x36A0000000000000]\n"
    "@halves = global <2 x half> <half 0xH3C01, half 2.0>\n"
    "@splat = global <2 x i16> splat (i16 258)\n"
    "@mask = global <8 x i1> <i1 1, i1 1, i1 0, i1 0, i1 0, i1 0, i1 1, i1 0>\n";

Test(data, little_endian) {
    fixture_start(64, false);
    fixture_add("in.ll", data);
    EXPECT_BYTES("mixed", "\xfe\0\0\0\2\1\0\0\\\n\0\0");
    EXPECT_BYTES("packed", "\1\xfe\xff\xff\0");
    EXPECT_BYTES("wide", "\xfe\xff\xff\xff\xff\xff\xff\xff\xfe\xff\xff\xff\xff\xff\xff\xff");
    EXPECT_BYTES("quad", "\1\0\0\0\0\0\0\0\0\0\0\0\0\0\xff\x3f");
    EXPECT_BYTES("floats", "\0\0\xc0\xbf\0\0\xa0\x7f\1\0\0\0");
    EXPECT_BYTES("halves", "\1\x3c\0\x40");
    EXPECT_BYTES("splat", "\2\1\2\1");
    EXPECT_BYTES("mask", "\x43");
}

Test(data, big_endian) {
    fixture_start(32, true);
    fixture_add("in.ll", data);
    EXPECT_BYTES("mixed", "\xfe\0\0\0\0\0\1\2\\\n\0\0");
    EXPECT_BYTES("packed", "\1\xff\xff\xfe\0");
    EXPECT_BYTES("quad", "\x3f\xff\0\0\0\0\0\0\0\0\0\0\0\0\0\1");
    EXPECT_BYTES("halves", "\x3c\1\x40\0");
    EXPECT_BYTES("mask", "\xc2");
}

Test(data, follows_the_layout) {
    fixture_start(16, false);
    fixture_add("in.ll",
                "target datalayout = \"e-m:e-p:16:16-i32:16-i64:16-f32:16-f64:16-a:8-n8:16-S16\"\n"
                "@s = global { i8, double, i8, i128, ptr } zeroinitializer\n"
                "@huge = global { i8, [1000000000000 x i8] } { i8 1, [1000000000000 x i8] zeroinitializer }\n");
    cr_expect_eq(fixture_symbol("s")->size, 30);
    cr_expect_eq(fixture_symbol("s")->alignment, 16);
    cr_expect_eq(fixture_symbol("huge")->byte_count, 1);
}

Test(data, addresses_and_their_differences) {
    fixture_start(64, false);
    fixture_add("in.ll", "@t = constant { i32*, i32, i64 } {\n"
                         "  i32* getelementptr inbounds ([4 x i32], [4 x i32]* @a, i64 0, i64 3),\n"
                         "  i32 trunc (i64 sub (i64 ptrtoint (ptr blockaddress(@f, %b) to i64),\n"
                         "                      i64 ptrtoint (ptr getelementptr (i8, ptr @t, i64 8) to i64)) to i32),\n"
                         "  i64 ptrtoint (ptr getelementptr (i16, ptr null, i64 5) to i64) }, section \"s\", align 32\n"
                         "@a = external global [4 x i32]\n"
                         "define void @f() {\n br label %b\nb: ret void\n}\n");
    const Symbol *table = fixture_symbol("t");
    const DataFixup *fixups = table->fixups.items;
    cr_assert_eq(table->fixups.count, 2);
    cr_expect(fixups[0].offset == 0 && fixups[0].size == 8 && fixups[0].addend == 12 && !fixups[0].relative_to);
    cr_expect_str_eq(name_of(fixups[0].symbol), "a");
    cr_expect(fixups[1].offset == 8 && fixups[1].size == 4 && fixups[1].addend == -8);
    cr_expect_str_eq(name_of(fixups[1].relative_to), "t");
    cr_expect_eq(fixups[1].symbol, fixture_function("f")->blocks.items[1].label);
    cr_expect(table->bytes[16] == 10 && table->constant && table->alignment == 32 && strcmp(table->section, "s") == 0);
}

Test(symbols, properties) {
    fixture_start(64, false);
    fixture_add("in.ll", "$c = comdat any\n"
                         "@t = hidden thread_local(initialexec) global i8 0, comdat($c), !dbg !0\n"
                         "@w = extern_weak hidden global i8\n"
                         "@\"\\01odd name\" = dso_local unnamed_addr global [4 x i8] undef\n"
                         "@outer = weak alias i8, getelementptr (i8, ptr @inner, i64 1)\n"
                         "@inner = alias i8, getelementptr (i8, ptr @\"\\01odd name\", i64 2)\n"
                         "@llvm.used = appending global [1 x ptr] [ptr @f], section \"llvm.metadata\"\n"
                         "@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }]"
                         " [{ i32, ptr, ptr } { i32 300, ptr @f, ptr @t }]\n"
                         "define internal void @f() section \".init\" align 16 { ret void }\n"
                         "define available_externally void @inlined() { ret void }\n"
                         "declare i32 @setjmp(ptr) #0\n"
                         "attributes #0 = { nounwind memory(argmem: read) returns_twice \"a\"=\"}\" }\n"
                         "!0 = distinct !DIFile(filename: \"{\", flags: A | B)\n");
    const Symbol *t = fixture_symbol("t");
    cr_expect(t->per_thread && t->local && t->visibility == VISIBILITY_HIDDEN);
    const Symbol *w = fixture_symbol("w");
    cr_expect(!w->defined && !w->local && w->linkage == LINKAGE_WEAK);
    cr_expect_str_eq(name_of(fixture_symbol("outer")->target), "odd name");
    cr_expect_eq(fixture_symbol("outer")->offset, 3);
    const Symbol *f = fixture_symbol("f");
    cr_expect(f->retained && f->local && f->alignment == 16 && strcmp(f->section, ".init") == 0);
    cr_expect(!fixture_symbol("inlined")->defined && !fixture_symbol("llvm.used")->defined);
    cr_expect(fixture_symbol("setjmp")->returns_twice);
    const Module *module = fixture_context()->module;
    cr_assert_eq(module->constructors.count, 1);
    cr_expect_eq(module->constructors.items[0].priority, 300);
    cr_expect_str_eq(name_of(module->constructors.items[0].function), "f");
}

Test(linking, internal_names_stay_apart) {
    Context *context = fixture_start(64, false);
    fixture_add("a.ll", "@x = internal global i8 1\n@a = global ptr @x");
    fixture_add("b.ll", "@x = global i8 2\n@b = global ptr @x");
    fixture_add("c.ll", "@x = private global i8 3\n@c = global ptr @x");
    const char *const holders[] = {"a", "b", "c"};
    for (size_t i = 0; i < COUNT_OF(holders); i++) {
        const Symbol *x = module_symbol(context, fixture_symbol(holders[i])->fixups.items[0].symbol);
        cr_expect_eq(x->bytes[0], i + 1);
        cr_expect_eq(fixture_symbol(x->name), x);
    }
    cr_expect_eq(module_symbol(context, cg_module_find(context, "x"))->bytes[0], 2);
}

Test(linking, the_stronger_definition_stays) {
    fixture_start(64, false);
    fixture_add("a.ll", "@early = global i8 1\n@late = weak global i16 -1\n@both = weak global i8 1\n"
                        "@common = common global i8 0, align 16\ndeclare i8 @f()\n@maybe = extern_weak global i8");
    fixture_add("b.ll", "@early = weak global i8 2\n@late = global i8 2\n@both = weak global i8 2\n"
                        "@common = common global i32 0\ndefine i8 @f() { ret i8 7 }\n@maybe = external global i8");
    EXPECT_BYTES("early", "\1");
    EXPECT_BYTES("late", "\2");
    EXPECT_BYTES("both", "\1");
    cr_expect(fixture_symbol("common")->size == 4 && fixture_symbol("common")->alignment == 16);
    cr_expect_eq(fixture_symbol("maybe")->linkage, LINKAGE_EXTERNAL);
    cr_expect_eq(fixture_run(fixture_function("f"), 0, 0), 7);
    cr_expect_str_eq(fixture_refusal("\n@late = global i8 3"), "in.ll:2: error: @late is already defined at b.ll:2");
    cr_expect_str_eq(fixture_refusal("@early = external thread_local global i8"),
                     "in.ll:1: error: @early is thread-local in one file and not in another");
}
