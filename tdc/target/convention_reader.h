// What the files that read an ABI share. A field that is wrong is reported, and a harmless value given in its place.
#pragma once

#include "tdc/target/convention.h"

enum { ABI_BYTES_LIMIT = 1 << 16 };

typedef struct {
    Target *target;
    Diagnostics *diagnostics;
    const Record *abi;
    Convention *convention;
    bool failed;
    ARRAY(ConventionRule) rules; // of the convention being read
    uint32_t actions_seen;
} ConventionReader;

__attribute__((format(printf, 3, 4))) void abi_complain(ConventionReader *reader, Place place, const char *format, ...);
bool abi_is_a(const ConventionReader *reader, const Record *record, const char *class);
const Record *abi_required_field(ConventionReader *reader, const Record *record, const char *name);
int64_t abi_number_field(ConventionReader *reader, const Record *record, const char *name, int64_t least, int64_t most);
// `place` is where the number was written, which for a template argument is not where the field is.
int64_t abi_power_of_two_field(ConventionReader *reader, const Record *record, const char *name, Place place);
const Value *abi_list_field(ConventionReader *reader, const Record *record, const char *name);
ConventionNames abi_names_field(ConventionReader *reader, const Record *record, const char *name);
const TargetType *abi_type_field(ConventionReader *reader, const Record *record, const char *name);
TargetRegisterList abi_registers_field(ConventionReader *reader, const Record *record, const char *name);
TargetRegisterList abi_carriers_field(ConventionReader *reader, const Record *record, const char *name);
void abi_check_registers_hold(ConventionReader *reader, TargetRegisterList registers, const TargetType *type,
                              Place place);

// ---- convention_rules.c ----

ConventionRules abi_read_rules(ConventionReader *reader, const Record *convention);

static inline bool assigns_registers(const ConventionRule *rule) {
    return rule->action == CONVENTION_IN_REGISTERS || rule->action == CONVENTION_ALL_IN_REGISTERS ||
           rule->action == CONVENTION_IN_REGISTER_BLOCK;
}
