// Which effects become selection rules, as docs/descriptions.md states it.
#include "tdc/rules/selection.h"
#include "tests/unit/target/describe.h"

TestSuite(effects, .fini = forget_description);

static const char machine[] = "def T : Target<\"t\", i32>;\n"
                              "def R0 : Register<\"r0\", i32>; def R1 : Register<\"r1\", i32>;\n"
                              "def SP : Register<\"sp\", i32> { let isReserved = true; }\n"
                              "def CARRY : Register<\"c\", i1>;\n"
                              "def GPR : RegisterClass<\"T\", [i32], 32, (add R0, R1)>;\n"
                              "def BCS : Inst<(outs), (ins bb:$to), \"\", [(brcond CARRY, $to)]>;\n";

// `expected` has the pattern of each rule that the instruction gives, and after a + the rule's companion.
static void expect_rules(const char *outputs, const char *inputs, const char *effects, const char *expected) {
    Text text = {0}, found = {0};
    text_format(&text, "%sdef I : Inst<(outs %s), (ins %s), \"\", [%s]>;", machine, outputs, inputs, effects);
    describe(text_contents(&text));
    Selection *selection = selection_build(description.rules, &diagnostics);
    cr_assert_eq(diagnostics.error_count, 0, "%s", effects);
    for (uint32_t i = 0; i < selection->rules.count; i++) {
        const SelectionRule *rule = &selection->rules.items[i];
        if (rule->record != records_def(records, "I"))
            continue;
        term_print(&found, &selection->terms, rule->pattern);
        if (rule->companion) {
            text_append(&found, " + ");
            term_print(&found, &selection->terms, rule->companion);
        }
        text_append_char(&found, ';');
    }
    cr_expect_str_eq(text_contents(&found), expected, "%s gives %s", effects, text_contents(&found));
    selection_free(selection);
    text_free(&text);
    text_free(&found);
}

Test(effects, another_register_may_be_overwritten) {
    expect_rules("GPR:$d", "GPR:$a, GPR:$b", "(set $d, (add $a, $b)), (set CARRY, (uaddo $a, $b))",
                 "(add:i32 $0, $1);(uaddo:i1 $0, $1) + (add:i32 $0, $1);");
}

Test(effects, no_load_or_store_is_added_to_the_program) {
    expect_rules("GPR:$d, GPR:$next", "GPR:$p", "(set $d, (load $p)), (set $next, (add $p, 4))",
                 "(load:i32 $0) + (add:i32 $0, 4);");
    expect_rules("GPR:$d", "GPR:$a, GPR:$p", "(store $a, $p), (set $d, (mul $a, (not $p)))",
                 "(store $0, $1) + (mul:i32 $0, (xor:i32 $1, -1));");
}

Test(effects, no_reserved_register_is_changed) {
    expect_rules("GPR:$d", "", "(set $d, (load SP)), (set SP, (add SP, 4))", "");
}

Test(effects, a_call_may_do_anything_else) {
    expect_rules("", "GPR:$to", "(call $to), (store (next_address), SP), (set SP, (add SP, 4))", "(call $0);");
}

Test(effects, every_input_is_mentioned) {
    expect_rules("GPR:$d", "GPR:$a, GPR:$b", "(set $d, (ctpop $a)), (set CARRY, (setult $a, $b))",
                 "(setult:i1 $0, $1);");
}

Test(effects, a_flag_is_not_computed_while_another_is_unknown) {
    expect_rules("GPR:$d", "GPR:$a", "(set $d, (addcarry $a, 0, CARRY)), (set CARRY, (setlt $a, 0))",
                 "(addcarry:i32 $0, 0, $1);");
}
