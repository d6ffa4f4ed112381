// The table of checks, and the loop that runs them.
#include "tdc/lint/lint.h"

#include "tdc/lint/checks.h"
#include "tdc/records/llvm_release.h"
#include "tdc/target/dialect.h"

const LintCheck lint_checks[] = {
    // Reported while records are evaluated.
    {CHECK_UNUSED_TEMPLATE_ARGUMENT, "A template argument that nothing uses", LINT_ON_BOTH, NULL},
    {CHECK_ARGUMENT_TYPE, "An argument of the wrong type that llvm-tblgen lets pass", LINT_ON_BOTH, NULL},

    // Reported while the machine model is built. A function here finds what the model can live with.
    {"register-parts", "Sub-registers or tuples that do not add up", LINT_ON_BOTH, check_register_parts},
    {"register-set", "A list of registers that cannot be worked out", LINT_ON_BOTH, check_register_sets},
    {"register-class", "A class whose types, members or alignment are impossible", LINT_ON_BOTH, NULL},
    {"operand-list", "An operand with no name, a repeated name or no class", LINT_ON_BOTH, NULL},
    {"operand-mode", "A mode that has no forms, or that holds itself", LINT_ON_TDC, NULL},
    {"constraint", "A tie or an early clobber that cannot hold", LINT_ON_BOTH, NULL},
    {"assembly-string", "An assembly string that names what is not an operand", LINT_ON_BOTH, NULL},

    // Reported while types are inferred.
    {"pattern-syntax", "Something that has no meaning where it stands in a pattern", LINT_ON_BOTH, NULL},
    {"pattern-operand", "A pattern that misses, invents or misuses an operand", LINT_ON_BOTH, NULL},
    {"output-operand", "An output that gives an instruction the wrong kind of operand", LINT_ON_TDC, NULL},
    {"operand-kind", "An immediate for a register operand, or the reverse", LINT_ON_LLVM, NULL},
    {"unknown-variable", "An output that uses a name which its pattern lacks", LINT_ON_BOTH, NULL},
    {"unused-variable", "A pattern that names what its output does not use", LINT_ON_LLVM, NULL},
    {"operand-count", "Too many operands, or too few", LINT_ON_BOTH, NULL},
    {"result-count", "More results are wanted than there are", LINT_ON_BOTH, NULL},
    {"type-contradiction", "A value that no type suits", LINT_ON_BOTH, NULL},
    {"type-ambiguity", "A value that several types suit", LINT_ON_BOTH, NULL},
    {"constant-too-wide", "A number that does not fit its type", LINT_ON_BOTH, NULL},
    {"expansion", "An expansion that is malformed, or whose types disagree", LINT_ON_TDC, NULL},
    {"implicit-def", "A pattern that sets a register which Defs leaves out", LINT_ON_LLVM, NULL},
    {"register-type", "An implicit def that classes of different types hold", LINT_ON_LLVM, NULL},
    {"dropped-rule", "A rule that LLVM drops because a value has no type", LINT_ON_LLVM, NULL},

    // Records and registers.
    {"copied-register", "A register with the name or the number of its neighbour", LINT_ON_BOTH,
     check_copied_registers},
    {"repeated-name", "Two processors, features or registers with one name", LINT_ON_BOTH, check_repeated_names},
    {"field-value", "A field that is unset or out of range", LINT_ON_LLVM, check_field_values},
    {"pointer-class", "A pointer operand without a register class", LINT_ON_LLVM, check_pointer_classes},

    // Instructions.
    {"tied-classes", "A tie between classes that share no register", LINT_ON_BOTH, check_tied_classes},
    {"too-few-registers", "More operands than their class has registers", LINT_ON_BOTH, check_register_supply},
    {"unprinted-operand", "An operand that the assembly string leaves out", LINT_ON_BOTH, check_printed_operands},
    {"unused-operand", "An operand that no effect mentions", LINT_ON_TDC, check_operands_have_effects},
    {"scaled-address", "Loads and stores that multiply their addresses, as if those counted words",
     LINT_ON_TDC | LINT_NEEDS_SELECTION, check_scaled_addresses},
    {"tail-call-class", "A tail call whose target has no register to wait in", LINT_ON_TDC | LINT_NEEDS_SELECTION,
     check_tail_call_classes},
    {"implicit-use", "A pattern that reads a register which Uses leaves out", LINT_ON_LLVM, check_implicit_uses},
    {"instruction-flags", "mayLoad, mayStore or hasSideEffects at odds with a pattern", LINT_ON_LLVM,
     check_instruction_flags},
    {"terminator", "A return or a branch that is no terminator", LINT_ON_LLVM, check_terminators},
    {"assembly-syntax", "An assembly string that the assembler or the printer cannot use", LINT_ON_LLVM,
     check_assembly_syntax},
    {"unbound-field", "An encoding field that is neither set nor an operand", LINT_ON_LLVM, check_encoding_fields},
    {"unencoded-operand", "A register operand that the encoding leaves out", LINT_ON_LLVM, check_encoded_operands},
    {"immediate-too-wide", "A constant that is wider than its field", LINT_ON_LLVM, check_immediate_widths},
    {"encoding-layout", "An encoding that is missing, malformed or at odds with Size", LINT_ON_LLVM, check_decoding},
    {"decoding-conflict", "Instructions that the disassembler cannot tell apart", LINT_ON_LLVM, check_decoding},
    {"encoding", "An encoding that cannot be turned into bytes", LINT_ON_TDC, NULL},
    {"unset-bits", "Bits of an encoding that nothing sets", LINT_ON_TDC, check_unset_bits},
    {"same-encoding", "Two instructions with one encoding", LINT_ON_TDC | LINT_NEEDS_SELECTION | LINT_IS_SLOW,
     check_same_encodings},
    {"long-reach", "A label or a pooled constant that may be farther than its bits can say",
     LINT_ON_TDC | LINT_NEEDS_SELECTION | LINT_IS_SLOW, check_reaches},
    {"missing-encoding", "An instruction with no encoding, where others have one",
     LINT_ON_TDC | LINT_NEEDS_SELECTION | LINT_IS_SLOW, check_missing_encodings},

    // Records about instructions.
    {"alias", "An alias with wrong operands or names", LINT_ON_LLVM, check_aliases},
    {"compress-pattern", "A CompressPat with wrong operands or names", LINT_ON_LLVM, check_compress_patterns},
    {"pseudo-expansion", "A PseudoInstExpansion with wrong operands or names", LINT_ON_LLVM, check_pseudo_expansions},
    {"instruction-mapping", "An InstrMapping with a wrong field, or with two answers", LINT_ON_LLVM, check_mappings},
    {"search-table", "A GenericTable, a SearchIndex or a GenericEnum with a wrong field", LINT_ON_LLVM,
     check_search_tables},
    {"schedule-gap", "An instruction, a write or a read that a scheduling model leaves out", LINT_ON_LLVM,
     check_schedules},
    {"schedule-entry", "An entry of a scheduling model that is repeated or malformed", LINT_ON_LLVM, check_schedules},

    // Rules.
    {"pattern-leaf", "A leaf of a rule that llvm-tblgen cannot match or emit", LINT_ON_LLVM, check_pattern_leaves},
    {"fragment", "A fragment with wrong operands or flags", LINT_ON_LLVM, check_fragments},
    {"missing-feature", "A rule that lacks a feature which its instruction needs", LINT_ON_BOTH, check_rule_features},
    {"shadowed-rule", "A rule that can never win", LINT_ON_BOTH, check_shadowed_rules},
    {"wrong-rule", "A rule whose output does not do what its pattern does", LINT_ON_TDC | LINT_NEEDS_SELECTION,
     check_rules_against_effects},
    {"untested-rule", "A rule that cannot be tested against effects", LINT_ON_TDC, NULL},

    // Reported once the tables are made.
    {"timing", "A latency, a delay slot, a hazard or a counted loop that cannot hold", LINT_ON_TDC, NULL},
    {CHECK_COMPLETENESS, "Something that a program may need and no rule provides", LINT_ON_TDC, NULL},
    {CHECK_WRONG_CODE, "An ABI, a call or a return with which programs run wrongly", LINT_ON_TDC, NULL},
    {CHECK_UNREACHED, "An instruction that can do an operation for which there is no rule", LINT_ON_TDC, NULL},
};

const size_t lint_check_count = COUNT_OF(lint_checks);

static const LintPolicy tdc_lint_policy = {
    .scope = LINT_ON_TDC,
    .named_classes = (const char *const[]){"Feature", NULL},
    .advantage = advantage_by_cost,
    .how_to_win = "lower its cost",
};

static const LintPolicy *const policies[DIALECT_COUNT] = {[DIALECT_TDC] = &tdc_lint_policy,
                                                          [DIALECT_LLVM] = &llvm_lint_policy};

void lint_run(const Description *description, const Selection *selection, bool with_slow_checks,
              Diagnostics *diagnostics) {
    if (!description->rules)
        return;
    const LintPolicy *policy = policies[description->target->dialect->id];
    Lint lint = {description->target,
                 policy,
                 description->rules,
                 selection,
                 diagnostics,
                 with_slow_checks,
                 report_error_count(description->target) != 0};
    unsigned excluded = (selection ? 0U : LINT_NEEDS_SELECTION) | (with_slow_checks ? 0U : LINT_IS_SLOW);
    void (*last_run)(const Lint *) = NULL; // neighbours may share a function
    for (size_t i = 0; i < lint_check_count; i++) {
        const LintCheck *check = &lint_checks[i];
        if (check->run && check->run != last_run && check->scope & policy->scope && !(check->scope & excluded) &&
            diagnostics_enabled(diagnostics, check->name))
            (last_run = check->run)(&lint);
    }
}
