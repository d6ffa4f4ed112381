// The functions behind the table in lint.c.
#pragma once

#include "tdc/lint/policy.h"
#include "tdc/target/fields.h"
#include "tdc/target/report.h"

// registers.c
void check_register_parts(const Lint *lint);
void check_register_sets(const Lint *lint);
void check_copied_registers(const Lint *lint);

// names.c
void check_repeated_names(const Lint *lint);

// operands.c
void check_tied_classes(const Lint *lint);
void check_register_supply(const Lint *lint);
void check_printed_operands(const Lint *lint);
void check_operands_have_effects(const Lint *lint);

// llvm/implicit_uses.c
void check_implicit_uses(const Lint *lint);

// llvm/encodings.c
void check_encoding_fields(const Lint *lint);
void check_encoded_operands(const Lint *lint);
void check_immediate_widths(const Lint *lint);

// llvm/records.c
void check_field_values(const Lint *lint);
void check_pointer_classes(const Lint *lint);

// Each of these has a file of its own in llvm/.
void check_aliases(const Lint *lint);
void check_assembly_syntax(const Lint *lint);
void check_compress_patterns(const Lint *lint);
void check_decoding(const Lint *lint);
void check_fragments(const Lint *lint);
void check_instruction_flags(const Lint *lint);
void check_mappings(const Lint *lint);
void check_pattern_leaves(const Lint *lint);
void check_pseudo_expansions(const Lint *lint);
void check_schedules(const Lint *lint);
void check_search_tables(const Lint *lint);
void check_terminators(const Lint *lint);

// encoded_bits.c
void check_unset_bits(const Lint *lint);
void check_missing_encodings(const Lint *lint);
void check_same_encodings(const Lint *lint);
void check_reaches(const Lint *lint);

// features.c
void check_rule_features(const Lint *lint);
bool feature_is_always_true(const Record *feature);

// rule_testing.c
void check_rules_against_effects(const Lint *lint);

// tail_calls.c
void check_tail_call_classes(const Lint *lint);
void check_scaled_addresses(const Lint *lint);

// shadows.c
void check_shadowed_rules(const Lint *lint);
const char *advantage_by_cost(const TypedPattern *winner, const TypedPattern *loser); // as tdc's selector chooses

// For a check that goes through the rules in order. The trees of a large target are many times the size of the cache,
// so this asks early for those of a later rule. A tree's nodes lie together, from about its root on.
static inline const TypedPattern *rule_in_turn(const TypedRules *rules, uint32_t index) {
    enum { RULES_AHEAD = 4, BYTES_AHEAD = 512, CACHE_LINE = 64 };
    const TypedPattern *later =
        &rules->patterns[index + RULES_AHEAD < rules->pattern_count ? index + RULES_AHEAD : index];
    for (size_t offset = 0; offset < BYTES_AHEAD; offset += CACHE_LINE) {
        __builtin_prefetch((const char *)later->pattern + offset);
        __builtin_prefetch((const char *)later->output + offset);
    }
    return &rules->patterns[index];
}

// Whether there is a choice of register, so that the assembly and the encoding have to say which.
static inline bool operand_has_choice(const TargetOperand *operand) {
    return operand->register_class && operand->register_class->members.count > 1;
}
