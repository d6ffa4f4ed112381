#include "describe.h"

#include <string.h>

TestSuite(model, .fini = forget_description);

#define TARGET "def T : Target<\"t\", i32>;\n"

static const TargetRegister *reg(const char *name) {
    const Target *target = description.target;
    for (uint32_t i = 0; i < target->registers.count; i++)
        if (strcmp(target->registers.items[i]->name, name) == 0)
            return target->registers.items[i];
    cr_assert_fail("there is no register %s", name);
    return NULL;
}

static const TargetIndex *part(const char *name) {
    return target_index(description.target, records_def(records, name));
}

static void expect_names(TargetRegisterList list, const char *expected) {
    Text names = {0};
    for (uint32_t i = 0; i < list.count; i++)
        text_format(&names, "%s%s", i ? " " : "", list.items[i]->name);
    cr_expect_str_eq(text_contents(&names), expected);
    text_free(&names);
}

Test(model, set_operators_keep_their_order) {
    static const char *const cases[][2] = {
        {"(add R3, R1, R3, All)", "R3 R1 R0 R2 R4 R5"},
        {"(sequence \"R%u\", 5, 0, 2)", "R5 R3 R1"},
        {"(sub All, R1, (add R4))", "R0 R2 R3 R5"},
        {"(and (rotr All, 1), (add R0, R5))", "R5 R0"},
        {"(shl All, 4)", "R4 R5"},
        {"(trunc All, 2)", "R0 R1"},
        {"(trunc All, 100)", "R0 R1 R2 R3 R4 R5"},
        {"(rotl All, 8)", "R2 R3 R4 R5 R0 R1"},
        {"(rotl All, -1)", "R5 R0 R1 R2 R3 R4"},
        {"(decimate All, 4)", "R0 R4"},
        {"(interleave (add R0, R1, R2), [R5, R0])", "R0 R5 R1 R2"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Text text = {0};
        text_format(&text,
                    TARGET "foreach n = 0...5 in def R#n : Register<\"r\", i32>;\n"
                           "def All : RegisterClass<\"T\", [i32], 32, (sequence \"R%%u\", 0, 5)>;\n"
                           "def C : RegisterClass<\"T\", [i32], 32, %s>;",
                    cases[i][0]);
        expect_names(describe(text_contents(&text))->classes.items[1]->members, cases[i][1]);
        text_free(&text);
    }
}

static const char nested[] = TARGET
    "def lo8 : SubRegIndex<8>; def hi8 : SubRegIndex<8, 8>; def lo16 : SubRegIndex<16>;\n"
    "def lo32 : SubRegIndex<32> { let ClearsRest = true; }\n"
    "def first : SubRegIndex<64>; def second : SubRegIndex<64, 64>;\n"
    "foreach n = [\"A\", \"B\", \"C\"] in {\n"
    "  def n#L : Register<\"l\", i8>; def n#H : Register<\"h\", i8>;\n"
    "  def n#X : Register<\"x\", i16> {\n"
    "    let SubRegs = [!cast<Register>(n#\"L\"), !cast<Register>(n#\"H\")]; let SubRegIndices = [lo8, hi8]; }\n"
    "  def E#n : Register<\"e\", i32> { let SubRegs = [!cast<Register>(n#\"X\")]; let SubRegIndices = [lo16]; }\n"
    "  def R#n : Register<n, i64> {\n"
    "    let SubRegs = [!cast<Register>(\"E\"#n)]; let SubRegIndices = [lo32]; let isReserved = !eq(n, \"C\"); }\n"
    "}\n"
    "def Pairs : RegisterTuples<[first, second], [(add RA, RB, RC), (add RB, RC)], [\"ab\"]>;";

Test(model, parts_compose) {
    const Target *target = describe(nested);
    cr_expect_eq(target_sub_register(reg("RA"), part("hi8")), reg("AH"));
    cr_expect_eq(target_compose(target, part("lo32"), part("lo16")), part("lo16"));
    cr_expect_null(target_sub_register(reg("AX"), part("lo32")));

    const TargetIndex *made_up = target_compose(target, part("second"), part("hi8"));
    cr_assert(made_up && !made_up->record);
    cr_expect(made_up->offset == 72 && made_up->size == 8);
    cr_expect_eq(target_sub_register(reg("RA_RB"), made_up), reg("BH"));
    // Writing EA clears the rest of RA, but not the rest of a pair.
    cr_expect_not(target_compose(target, part("first"), part("lo32"))->clears_rest);
}

Test(model, uncovered_bits_have_a_unit) {
    describe(nested);
    cr_expect_eq(reg("AX")->unit_count, 2);
    cr_expect_eq(reg("EA")->unit_count, 3);
    cr_expect_eq(reg("RA")->unit_count, 4);
    cr_expect_eq(reg("RA_RB")->unit_count, 8);
}

Test(model, tuples_are_made_from_their_lists) {
    const Target *target = describe(nested);
    cr_expect_eq(target->registers.count, 17);
    cr_expect(reg("RA_RB")->is_tuple && reg("RA_RB")->size == 128 && !reg("RA_RB")->type);
    cr_expect_str_eq(reg("RA_RB")->assembly_name, "ab");
    cr_expect_str_eq(reg("RB_RC")->assembly_name, "B");
    cr_expect(!reg("RA_RB")->is_reserved && reg("RB_RC")->is_reserved);
    cr_expect(target_registers_overlap(reg("RA_RB"), reg("RB_RC")));
    cr_expect_not(target_registers_overlap(reg("RA_RB"), reg("CL")));
}

typedef struct {
    uint32_t start, size;
} BitSpan;

typedef ARRAY(BitSpan) Spans;

// Writes a register for the span, after some of its halves. Returns its number.
static uint32_t write_random_register(Text *text, Spans *spans, BitSpan span, uint32_t *seed) {
    Text parts = {0};
    Text indices = {0};
    for (uint32_t half = 0, size = span.size / 2; half < 2 && size >= 8; half++) {
        *seed = *seed * 1664525 + 1013904223;
        if (*seed >> 30 == 0)
            continue;
        uint32_t number = write_random_register(text, spans, (BitSpan){span.start + half * size, size}, seed);
        text_format(&parts, "%sR%u", parts.length ? ", " : "", number);
        text_format(&indices, "%shalf%u_%u", indices.length ? ", " : "", size, half);
    }
    text_format(text, "def R%u : Register<\"r\", i%u> { let SubRegs = [%s]; let SubRegIndices = [%s]; }\n",
                spans->count, span.size, text_contents(&parts), text_contents(&indices));
    text_free(&parts);
    text_free(&indices);
    ARRAY_PUSH(spans, span);
    return spans->count - 1;
}

Test(model, registers_overlap_as_their_bits_do) {
    uint32_t seed = 1;
    Text text = {0};
    Spans spans = {0};
    text_append(&text, TARGET "foreach s = [8, 16, 32, 64] in foreach h = 0...1 in\n"
                              "  def half#s#_#h : SubRegIndex<s, !mul(s, h)>;\n");
    for (uint32_t i = 0; i < 12; i++)
        write_random_register(&text, &spans, (BitSpan){i * 128, 128}, &seed);
    const Target *target = describe(text_contents(&text));
    cr_assert_eq(target->registers.count, spans.count);
    for (uint32_t i = 0; i < spans.count; i++) {
        const TargetRegister *whole = target->registers.items[i];
        BitSpan a = spans.items[i];
        for (uint32_t j = 0; j < spans.count; j++) {
            BitSpan b = spans.items[j];
            bool overlaps = a.start < b.start + b.size && b.start < a.start + a.size;
            cr_assert_eq(target_registers_overlap(whole, target->registers.items[j]), overlaps, "R%u and R%u", i, j);
        }
        for (const TargetPart *inner = whole->parts; inner && inner < whole->parts + whole->part_count; inner++) {
            BitSpan b = spans.items[inner->reg->id];
            cr_assert(inner->index->offset == b.start - a.start && inner->index->size == b.size);
        }
    }
    text_free(&text);
    ARRAY_FREE(&spans);
}

Test(model, instruction_is_read_whole) {
    const Target *target = describe(
        TARGET
        "def low : SubRegIndex<16>; def L : Register<\"l\", i16>;\n"
        "def R : Register<\"r\", i32> { let SubRegs = [L]; let SubRegIndices = [low]; }\n"
        "def Z : Register<\"z\", i1>; def C : Register<\"c\", i1>; def V : Register<\"v\", i1>;\n"
        "def G : RegisterClass<\"T\", [i32], 32, (add R)>; def Unused : RegisterClass<\"T\", [i32], 32, (add R)>;\n"
        "def near : Immediate<iPTR>;\n"
        "let Constraints = \"$d = $a\", Defs = [V] in\n"
        "def I : Inst<(outs G:$d), (ins G:$a, near:$n), \"x $$${n:negated}, ${d:low}$a!\",\n"
        "             [(set $d, (addcarry $a, $n, C)), (set Z, (seteq $a, 0))]>;");
    const TargetInstruction *instruction = target->instructions.items[0];
    const TargetOperand *operands = instruction->signature.operands;
    const TargetPiece *pieces = instruction->signature.pieces;
    cr_expect(operands[0].tied_to == &operands[1] && operands[1].tied_to == &operands[0]);
    cr_expect(operands[2].kind == TARGET_OPERAND_IMMEDIATE && operands[2].type == target->data_address_type);
    cr_assert_eq(instruction->signature.piece_count, 4);
    cr_expect_str_eq(pieces[0].text, "x $");
    cr_expect(pieces[0].operand == &operands[2] && pieces[0].transform == records_def(records, "negated"));
    cr_expect(strcmp(pieces[1].text, ", ") == 0 && pieces[1].part == part("low"));
    cr_expect(strcmp(pieces[2].text, "") == 0 && pieces[2].operand == &operands[1]);
    cr_expect(strcmp(pieces[3].text, "!") == 0 && !pieces[3].operand);
    expect_names(instruction->defs, "V Z");
    expect_names(instruction->uses, "C");
    cr_expect(target->classes.items[0]->is_referenced && !target->classes.items[1]->is_referenced);
}
