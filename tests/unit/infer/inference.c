#include "tdc/infer/typed_rules.h"
#include "tests/unit/target/describe.h"

#include <string.h>

TestSuite(inference, .fini = forget_description);

static const char machine[] =
    "def T : Target<\"t\", i32> { let DataAddressType = i16; }\n"
    "def low : SubRegIndex<16>; def high : SubRegIndex<16, 16>;\n"
    "def H0 : Register<\"h0\", i16>; def H1 : Register<\"h1\", i16>;\n"
    "def R0 : Register<\"r0\", i32> { let SubRegs = [H0, H1]; let SubRegIndices = [low, high]; }\n"
    "def Q0 : Register<\"q0\", v4i32>; def ACC : Register<\"acc\", i32>; def Z : Register<\"z\", i1>;\n"
    "def H : RegisterClass<\"T\", [i16], 16, (add H0, H1)>;\n"
    "def R : RegisterClass<\"T\", [i32], 32, (add R0)>;\n"
    "def Q : RegisterClass<\"T\", [v4i32, v8i16, i32, f32], 128, (add Q0)>;\n"
    "def byte : Immediate<i8>;\n"
    "class I<dag outputs, dag inputs, list<dag> effects> : Inst<outputs, inputs, \"\", effects>;\n"
    "def INC : I<(outs R:$d), (ins R:$a, byte:$n), [(set $d, (add $a, (sext $n)))]>;\n"
    "def VADD : I<(outs Q:$d), (ins Q:$a, Q:$b), [(set $d, (v4i32 (add $a, $b)))]>;\n"
    "def HNOT : I<(outs H:$d), (ins H:$a), [(set $d, (not $a))]>;\n";

static void print_rules(Text *out, const char *more) {
    Text text = {0};
    text_format(&text, "%s%s", machine, more);
    describe(text_contents(&text));
    text_free(&text);
    rules_print(out, description.rules);
}

static void expect_rule(const char *more, const char *expected) {
    Text printed = {0};
    print_rules(&printed, more);
    cr_expect(strstr(text_contents(&printed), expected), "wanted\n%s\nin\n%s", expected, text_contents(&printed));
    text_free(&printed);
}

Test(inference, types_need_no_register) {
    expect_rule("def X : I<(outs R:$d), (ins H:$p), [(set $d, (zextloadi8 $p)), (set Z, (setlt $p, 0))]>;",
                "(set R:i32:$d, (zext:i32 (load:i8 H:i16:$p)))\n     (set Z:i1, (setlt:i1 H:i16:$p, 0:i16))");
}

Test(inference, held_types_break_a_tie_and_unused_classes_do_not) {
    static const char rule[] = "def X : I<(outs R:$d), (ins H:$p), [(set $d, (sext (load $p)))]>;";
    expect_rule(rule, "(sext:i32 (load:i16 H:i16:$p))");
    Text before = {0};
    Text after = {0};
    Text more = {0};
    text_format(&more, "%s def Unused : RegisterClass<\"T\", [i8, f32], 32, (add R, ACC)>;", rule);
    print_rules(&before, rule);
    print_rules(&after, text_contents(&more));
    cr_expect_str_eq(text_contents(&before), text_contents(&after));
    text_free(&before);
    text_free(&after);
    text_free(&more);
}

Test(inference, numbers_are_sign_extended) {
    expect_rule("def X : I<(outs H:$d), (ins), [(set $d, 0xffff), (set Z, 1), (set (f32 ACC), 0x80000000)]>;",
                "-1:i16)\n     (set Z:i1, -1:i1)\n     (set ACC:f32, -2147483648:f32)");
}

Test(inference, operand_may_have_two_types) {
    expect_rule("def X : I<(outs Q:$d), (ins Q:$a), [(set $d, (add (v4i32 $a), (bitconvert (v8i16 $a))))]>;",
                "(add:v4i32 Q:v4i32:$a, (bitconvert:v4i32 Q:v8i16:$a))");
}

Test(inference, one_cast_serves_all_uses) {
    expect_rule("def X : I<(outs), (ins Q:$a, H:$p), [(set ACC, $a), (store $a, $p)]>;", "(store Q:i32:$a, H:i16:$p)");
}

Test(inference, alternatives_multiply) {
    expect_rule("def plus : PatFrags<(ops node:$a, node:$b), [(add $a, $b), (or $a, $b)]>;\n"
                "def X : I<(outs H:$d), (ins H:$a), [(set $d, (plus (plus $a, 1), 2))]>;",
                "     (set H:i16:$d, (add:i16 (add:i16 H:i16:$a, 1:i16), 2:i16))\n"
                "  or (set H:i16:$d, (or:i16 (add:i16 H:i16:$a, 1:i16), 2:i16))\n"
                "  or (set H:i16:$d, (add:i16 (or:i16 H:i16:$a, 1:i16), 2:i16))\n"
                "  or (set H:i16:$d, (or:i16 (or:i16 H:i16:$a, 1:i16), 2:i16))\n");
}

Test(inference, implicit_def_is_a_result_wherever_it_stands) {
    static const char *const lists[] = {"[ACC, Z]", "[Z, ACC]", "[Z, H0, ACC]"};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        Text text = {0};
        text_format(&text,
                    "let Defs = %s in def X : I<(outs), (ins R:$a), []>;\n"
                    "def : Pat<(abs R:$a), (X $a)>; def : Pat<(seteq R:$a, 0), (X $a)>;\n"
                    "def : Pat<(f32 (bitconvert R:$a)), (f32 (X $a))>;",
                    lists[i]);
        expect_rule(text_contents(&text), "-> (X[ACC]:i32 R:i32:$a)");
        expect_rule(text_contents(&text), "-> (X[Z]:i1 R:i32:$a)");
        expect_rule(text_contents(&text), "-> (X[ACC]:f32 R:i32:$a)");
        text_free(&text);
    }
}

Test(inference, register_that_is_set_beats_one_that_is_clobbered) {
    expect_rule("let Defs = [R0] in def X : I<(outs), (ins H:$a), [(set ACC, (zext $a))]>;\n"
                "def : Pat<(i32 (anyext H:$a)), (X $a)>;",
                "-> (X[ACC]:i32 H:i16:$a)");
}

Test(inference, scalar_view_of_a_vector_instruction) {
    expect_rule(
        "def : Pat<(i32 (shl Q:$a, 2)), (VADD (VADD $a, $a), $a)> { let AddedCost = 3; }",
        "Pat, cost 11\n     (shl:i32 Q:i32:$a, 2:i32)\n  -> (VADD:i32 (VADD:v4i32 Q:i32:$a, Q:i32:$a), Q:i32:$a)");
}

Test(inference, constants_suit_any_operand) {
    expect_rule("def : Pat<(sub R:$a, imm:$n), (INC (INC 7, $n), (negated $n))>;",
                "-> (INC:i32 (INC:i32 7:i32, imm:i32:$n), (negated:i8 imm:i32:$n))");
}

Test(inference, steps_name_their_values) {
    expect_rule("def : Pat<(abs R:$a), (steps (set ACC, $a), (INC:$b $a, 1), (INC $a, 2), (INC $b, 3))>;",
                "-> (steps:i32 (set ACC:i32, R:i32:$a), (INC:i32 R:i32:$a, 1:i8):$b, (INC R:i32:$a, 2:i8), "
                "(INC:i32 node:i32:$b, 3:i8))");
}

Test(inference, parts_take_their_size) {
    expect_rule("def : Pat<(xor R:$a, 0xffff), (INSERT_SUBREG $a, (HNOT (EXTRACT_SUBREG $a, low)), low)>;",
                "-> (INSERT_SUBREG:i32 R:i32:$a, (HNOT:i16 (EXTRACT_SUBREG:i16 R:i32:$a, low)), low)");
    expect_rule("def X : I<(outs R:$d), (ins), [(set (EXTRACT_SUBREG $d, high), 1)]>;",
                "(set (EXTRACT_SUBREG:i16 R:i32:$d, high), 1:i16)");
}

Test(inference, register_as_whole_output_changes_type) {
    expect_rule("def : Pat<(f32 (bitconvert (i32 Q:$a))), (f32 $a)>;", "-> Q:f32:$a");
}

Test(inference, return_is_matched_without_its_address) {
    expect_rule("def RET : I<(outs), (ins), [(ret ACC)]>; def : Pat<(ret), (RET)>;", "     (ret)\n  -> (RET)");
}
