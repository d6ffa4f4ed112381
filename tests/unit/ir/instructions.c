// The nodes that instructions and intrinsics become.
#include "fixture.h"

#include "support/bits.h"

#include <math.h>
#include <string.h>

static void expect_nodes(const char *text, const char *nodes) {
    const char *printed = fixture_print(fixture_read(text));
    cr_expect(strstr(printed, nodes), "wanted\n%s\nin\n%s", nodes, printed);
}

Test(instructions, an_address_takes_its_constant_last) {
    expect_nodes("define ptr @f(ptr %p, i32 %i) {\n"
                 "  %q = getelementptr { i64, [5 x i32] }, ptr %p, i64 1, i32 1, i32 %i\n  ret ptr %q\n}",
                 "  %5 = i64 sext %2\n  %7 = i64 shl %5, i64 2\n  %8 = i64 add %1, %7\n  %10 = i64 add %8, i64 40\n");
}

Test(instructions, aggregates_are_their_leaves) {
    expect_nodes("define { i8, [2 x i16] } @f(ptr %p) {\n  %s = load { i8, [2 x i16] }, ptr %p, align 8\n"
                 "  %t = insertvalue { i8, [2 x i16] } %s, i16 7, 1, 0\n  ret { i8, [2 x i16] } %t\n}",
                 "  %8 = i16 load %7 align 4\n  ret %2, i16 7, %8\n");
}

Test(instructions, a_computed_constant_of_a_phi_goes_to_the_predecessor) {
    expect_nodes("define i128 @f(i1 %c) {\n  br i1 %c, label %a, label %b\na:\n  br label %b\n"
                 "b:\n  %x = phi i128 [ 1, %0 ], [ 18446744073709551615, %a ]\n  ret i128 %x\n}",
                 "block1:\n  %4 = i128 zext i64 -1\n  br -> block2\n");
}

Test(instructions, a_splat_is_recognised) {
    expect_nodes("define <4 x i8> @f(i8 %x) {\n  %v = insertelement <4 x i8> poison, i8 %x, i64 0\n"
                 "  %s = shufflevector <4 x i8> %v, <4 x i8> poison, <4 x i32> zeroinitializer\n  ret <4 x i8> %s\n}",
                 "= v4i8 splat %1\n  ret");
}

Test(instructions, empty_assembly_copies_what_is_tied) {
    expect_nodes(
        "define i32 @f(i32 %x, ptr %p) {\n"
        "  %y = call i32 asm sideeffect \"\", \"=*m,=r,1,~{memory}\"(ptr elementtype(i8) %p, i32 %x)\n  ret i32 %y\n}",
        "  %3 = i64 barrier %2\n  %4 = i32 barrier %1\n  ret %4\n");
}

Test(instructions, a_doubtful_lifetime_marker_removes_all) {
    Function *function =
        fixture_read("define void @f(ptr %p) {\n  %x = alloca i8\n  call void @llvm.lifetime.start.p0(i64 1, ptr %p)\n"
                     "  call void @llvm.lifetime.end.p0(i64 1, ptr %x)\n  ret void\n}");
    cr_expect_null(strstr(fixture_print(function), "lifetime"));
}

Test(instructions, a_value_may_be_used_above_its_definition) {
    Function *function = fixture_read("define i32 @f(i32, i32) {\n  br label %late\n"
                                      "early:\n  %y = freeze i32 %x\n  %z = sub i32 %y, %1\n  ret i32 %z\n"
                                      "late:\n  %x = mul i32 %0, 3\n  br label %early\n"
                                      "dead:\n  %self = freeze i32 %self\n  ret i32 %self\n}");
    cr_expect_eq(fixture_run(function, 5, 1), 14);
}

Test(instructions, a_file_as_people_save_it) {
    Function *function = fixture_read("\xef\xbb\xbf; comment\r\n@s = global i8 1\r\ndefine\ti8\t@f(i8 %x)\r\n{\r\n\t%y "
                                      "= add i8 %x,\t2,\t!a !0\r\n\r\n\tret i8 %y }");
    cr_expect_eq(fixture_run(function, 5, 0), 7);
    cr_expect_eq(function_node(function, function->nodes.count - 1)->line, 7);
}

Test(calls, signatures) {
    const Function *function =
        fixture_read("define void @f(ptr %p) {\n"
                     "  tail call fastcc zeroext i8 (ptr, ...) %p(ptr noundef byval([3 x i16]) align 8 %p,"
                     " [2 x float] alignstack(16) undef, i8 signext range(i8 0, 2) 1) noreturn\n  unreachable\n}");
    const Call *call = &function->calls.items[0];
    const Parameter *parameters = call->signature.parameters;
    cr_assert(call->signature.parameter_count == 4 && call->signature.result_count == 1);
    cr_expect(call->may_be_tail && call->never_returns && call->signature.variadic);
    cr_expect_str_eq(call->signature.convention, "fastcc");
    cr_expect_eq(call->signature.results[0].flags, PARAMETER_ZERO_EXTENDED);
    cr_expect(parameters[0].flags == PARAMETER_BY_VALUE && parameters[0].size == 6 && parameters[0].alignment == 8);
    cr_expect(parameters[1].flags == (PARAMETER_IN_ARRAY | PARAMETER_UNNAMED) && parameters[1].leaves_left == 1);
    cr_expect(parameters[2].offset == 4 && parameters[2].size == 8 && parameters[2].alignment == 16);
    cr_expect_eq(parameters[3].flags, PARAMETER_SIGN_EXTENDED | PARAMETER_UNNAMED);
}

// ---- Intrinsics that become several operators are run ----

static const double samples[] = {0.0,
                                 -0.0,
                                 0x1p-1074,
                                 -0x1p-1074,
                                 0x1.ffffffffffffep-1023,
                                 0x1p-1022,
                                 -0x1p-1022,
                                 0.5,
                                 -0.5,
                                 -1.0,
                                 127.9,
                                 128.0,
                                 -128.9,
                                 -129.0,
                                 255.5,
                                 256.0,
                                 0x1.fffffffffffffp1023,
                                 INFINITY,
                                 -INFINITY,
                                 NAN,
                                 -NAN};

static int64_t bits_of(double value) {
    int64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static const Function *wrap(const char *result, const char *name, const char *arguments) {
    char text[256];
    (void)snprintf(text, sizeof text,
                   "define %s @f(double %%a, double %%b) {\n%%r = call %s @llvm.%s(%s)\nret %s %%r\n}", result, result,
                   name, arguments, result);
    return fixture_read(text);
}

static uint32_t class_bit(double value) {
    if (isnan(value))
        return 1;
    uint32_t rank = (uint32_t)(value != 0) + (fabs(value) >= 0x1p-1022) + (isinf(value) != 0);
    return signbit(value) ? 5 - rank : 6 + rank;
}

Test(intrinsics, every_set_of_classes) {
    const int64_t signalling = 0x7ff0000000000001;
    for (uint32_t mask = 0; mask < 1024; mask++) {
        char arguments[32];
        (void)snprintf(arguments, sizeof arguments, "double %%a, i32 %u", mask);
        const Function *function = wrap("i1", "is.fpclass", arguments);
        bool right = -fixture_run(function, signalling, 0) == (mask & 1);
        for (size_t i = 0; i < COUNT_OF(samples); i++)
            right &= -fixture_run(function, bits_of(samples[i]), 0) == (mask >> class_bit(samples[i]) & 1);
        cr_assert(right, "mask %u", mask);
    }
}

Test(intrinsics, saturating_conversions) {
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        double x = isnan(samples[i]) ? 0 : samples[i];
        cr_expect_eq(fixture_run(wrap("i8", "fptosi.sat", "double %a"), bits_of(samples[i]), 0),
                     (int)fmax(-128, fmin(x, 127)));
        cr_expect_eq((uint8_t)fixture_run(wrap("i8", "fptoui.sat", "double %a"), bits_of(samples[i]), 0),
                     (int)fmax(0, fmin(x, 255)));
    }
}

Test(intrinsics, minimum_orders_zeros_and_keeps_nan) {
    const Function *minimum = wrap("double", "minimum", "double %a, double %b");
    cr_expect_eq(fixture_run(minimum, bits_of(0.0), bits_of(-0.0)), bits_of(-0.0));
    cr_expect_eq(fixture_run(minimum, bits_of(2.0), bits_of(1.0)), bits_of(1.0));
    cr_expect_eq(fixture_run(minimum, bits_of(2.0), bits_of(NAN)), bits_of(NAN));
    const Function *maximum = wrap("double", "maximumnum", "double %a, double %b");
    cr_expect_eq(fixture_run(maximum, bits_of(-0.0), bits_of(0.0)), bits_of(0.0));
    cr_expect_eq(fixture_run(maximum, bits_of(NAN), bits_of(2.0)), bits_of(2.0));
}

Test(intrinsics, three_way_comparison) {
    const Function *function =
        fixture_read("define i8 @f(i32 %a, i32 %b) {\n%r = call i8 @llvm.ucmp.i8.i32(i32 %a, i32 %b)\nret i8 %r\n}");
    cr_expect(fixture_run(function, -1, 1) == 1 && fixture_run(function, 1, 1) == 0 &&
              fixture_run(function, 1, -1) == -1);
}

Test(intrinsics, a_funnel_shift_of_one_value_rotates) {
    expect_nodes("define i8 @f(i8 %a, i8 %n) {\n%r = call i8 @llvm.fshl.i8(i8 %a, i8 %a, i8 %n)\nret i8 %r\n}",
                 "i8 rotl %1, %2\n");
}

Test(intrinsics, a_vector_calls_the_library_for_each_lane) {
    expect_nodes("define <2 x float> @f() {\n%r = call <2 x float> @llvm.powi.v2f32.i32(<2 x float> <float 1.0, float "
                 "2.0>, i32 3)\nret <2 x float> %r\n}",
                 "  call @__powisf2, f32 0x40000000, i32 3\n  %9 = f32 result 0\n  %10 = v2f32 build_vector %7, %9\n");
}
