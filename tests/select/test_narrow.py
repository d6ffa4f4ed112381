"""What lowering and selection do for machines whose words are bytes. Each case is run, with the host as its judge."""

import re

from harness import (AVR, M8C, MOS6502, MSP430, ROOT, TestCase, attempt, built, described_machines, for_each, run,
                     run_native)

NARROW = [machine for machine in described_machines() if machine in (AVR, M8C, MOS6502)]
TYPES = """
    #include <stdint.h>
    #define ALONE __attribute__((noinline))
    int putchar(int);
    ALONE void show(uint32_t value) { for (uint8_t i = 0; i < 8; i++, value >>= 4) putchar('a' + (value & 15)); }
"""


def each(template, values):
    return "\n".join(template.replace("@", str(value)) for value in values)


PROGRAMS = {
    # Each count takes one of three ways: bit by bit, in a loop, or backward from the next word.
    "shifts": "volatile uint32_t wide = 0x9a5c36e1; volatile uint16_t half = 0xb6d3; int main(void) {" +
              each("show(wide << @); show(wide >> @); show((int32_t)wide >> @);", [1, 3, 5, 6, 7, 9, 14, 15, 23, 31]) +
              each("show((uint16_t)(half << @)); show(half >> @); show((int16_t)half >> @);", range(1, 16)) +
              "return 0; }",
    # A counter is narrowed only if it stays below 256, and a pointer's step carries into its high half.
    "counters": """
        volatile uint8_t sink; volatile uint16_t starts[] = {0, 1, 250, 255, 256, 300};
        ALONE uint16_t up_to(uint8_t end) {
            uint16_t n = 0, i = 0;
            do n += sink + i; while (++i != end && i < 700);
            return n;
        }
        ALONE uint16_t down_from(uint16_t i) { uint16_t n = 0; while (i--) n += sink + i; return n; }
        ALONE uint16_t up_from(uint16_t i) { uint16_t n = 0; for (; i != 515; i++) n += sink + i; return n; }
        int main(void) {
            uint16_t n = 0;""" + each("for (uint16_t i = 0; i < @; i++) n += sink + i; show(n);"
                                      "for (uint16_t i = 0; i < @; i += 3) n += sink + i; show(n);"
                                      "for (uint16_t i = 0; i < @; i++) n += sink + 3; show(n);", [255, 256, 257]) + """
            for (uint8_t i = 0; i < 6; i++)
                show(up_to(starts[i])), show(down_from(starts[i])), show(up_from(starts[i]));
            return 0;
        }""",
    "comparisons": """
        volatile int32_t values[] = {0, 1, -1, 255, 256, 0x1000000, 0x1000001, 0x7fffffff, -0x7fffffff - 1};
        ALONE uint8_t wide(int32_t a, int32_t b) { return (a == b) + 2 * (a < b) + 4 * ((uint32_t)a < (uint32_t)b); }
        ALONE uint8_t half(int16_t a, int16_t b) { return (a != b) + 2 * (a >= b) + 4 * (a == 256) + 8 * (a > 0); }
        int main(void) {
            for (uint8_t i = 0; i < 9; i++)
                for (uint8_t j = 0; j < 9; j++)
                    putchar('a' + wide(values[i], values[j])), putchar('a' + half(values[i], values[j]));
            return 0;
        }""",
    "extended": """
        volatile int32_t wide[] = {0x7fffff00, -0x7fffff00, 0x12300, -0x12300};
        volatile int16_t half[] = {0x123, -0x123};
        int main(void) {
            for (uint8_t i = 0; i < 8; i++) {
                int32_t shifted = wide[i / 2] >> 8, extended = half[i % 2];
                putchar('a' + (shifted < extended) + 2 * ((uint32_t)shifted <= (uint32_t)extended));
            }
            return 0;
        }""",
    # Only the carries of the lower bytes are wanted.
    "upper_half": """
        int32_t values[] = {0x12ffff, 0x120000}; volatile int8_t steps[] = {1, -1};
        ALONE int16_t upper(int32_t *value, int8_t step) { return (int16_t)((*value + step) >> 16); }
        int main(void) { for (uint8_t i = 0; i < 4; i++) show(upper(values + i / 2, steps[i % 2])); return 0; }""",
    # More values than registers live through a loop whose branches reuse flags.
    "pressure": """
        volatile uint32_t sources[12] = {5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16};
        ALONE uint32_t mix(uint8_t n) {
            """ + each("uint32_t v@ = sources[@];", range(12)) + """
            for (n &= 3; n; n--) {""" + each("v@ = v@ * 2 ^ sources[n];", range(12)) + """}
            return 0""" + each("+ (v@ ^ sources[@])", range(12)) + """;
        }
        int main(void) { show(mix(sources[2])), show(mix(sources[3])); return 0; }""",
    "selects": """
        volatile uint16_t input = 0xace1;
        ALONE uint16_t next(uint16_t x) { return x & 1 ? x >> 1 ^ 0xb400 : x >> 1; }
        ALONE uint16_t both(uint16_t a, uint16_t b, uint16_t c) {
            if (a >= c) a -= c, b += a | 3;
            return a * 10u + b;
        }
        int main(void) {
            for (uint16_t x = input, i = 0; i < 20; i++, x = next(x))
                show(both(x, i, 0x8000));
            return 0;
        }""",
    # A store of the low byte must not pass the load of a high byte that is at the same address.
    "overlaps": """
        typedef struct __attribute__((packed, may_alias)) { uint16_t value; } Word;
        uint8_t bytes[4] = {0xf0, 0x31, 0x52, 0x73};
        ALONE void add(Word *to, const Word *from) { to->value = from->value + 0x1234; }
        int main(void) {
            add((Word *)(bytes + 1), (Word *)bytes);
            add((Word *)bytes, (Word *)bytes);
            add((Word *)(bytes + 1), (Word *)(bytes + 2));
            for (uint8_t i = 0; i < 4; i++) show(bytes[i]);
            return 0;
        }""",
}

CRC = """
    unsigned char crc(const unsigned char *data, unsigned char length) {
        unsigned char sum = 0;
        do {
            sum ^= *data++;
            for (unsigned char bit = 0; bit < 8; bit++)
                sum = sum & 1 ? sum >> 1 ^ 0x8c : sum >> 1;
        } while (--length);
        return sum;
    }
"""
COPY = "unsigned char from[200], to[200]; void copy(void) { for (int i = 0; i < 200; i++) to[i] = from[i] ^ 1; }"
# What the code must match, with its white space squeezed and a semicolon after each line.
SHAPES = {
    "avr_branches_on_shifted_bit": (AVR, CRC, r"lsr r\d+;br(sh|lo)"),
    "avr_steps_pointer": (AVR, CRC, r"ld r\d+, [XZ]\+;"),
    "avr_counts_down": (AVR, CRC, r"(subi r\d+, 1|dec r\d+);brne.*(subi r\d+, 1|dec r\d+);brne"),
    "avr_chains_equality": (AVR, "void f(long a, long b, char *p) { if (a == b) *p = 0; }",
                            r"cp [^;]*(;cpc [^;]*){3};br"),
    "avr_subtracts_constant": (AVR, "long f(long a) { return a + 0x12345678; }", r"subi [^;]*(;sbci [^;]*){3};ret"),
    "mos6502_indexes_by_byte": (MOS6502, COPY, r"lda _from,[xy];eor #<?\(?1\)?;sta _to,[xy]"),
    "mos6502_steps_pointer_by_branch": (MOS6502, CRC, r"inc __r\d+;bne \w+;inc __r\d+"),
    "mos6502_shifts_cells": (MOS6502, "long f(long a) { return a << 1; }", r"asl __r4;rol __r5;rol __r6;rol __r7;rts"),
}


class Narrow(TestCase):
    @for_each(NARROW, PROGRAMS, ["-Os", "-O1"])
    def test_values(self, machine, name, level):
        source = self.write("case.c", TYPES + PROGRAMS[name])
        self.assert_outcome(machine.simulate(machine.ir(source, level)), run_native(source))

    @for_each([name for name, shape in SHAPES.items() if shape[0] in NARROW])
    def test_shape(self, name):
        machine, program, pattern = SHAPES[name]
        assembly = machine.compile(machine.ir(self.write("case.c", program), "-Os"), output=self.folder / "case.s")
        self.assertRegex(re.sub(r"\s*\n\s*", ";", assembly.read_text()), pattern)


class WordsOfTwoBytes(TestCase):
    """What is done for the MSP430, which swaps the bytes of a word and indexes a symbol by a register."""
    ORDER = [0, 5, 10, 15, 4, 9, 14, 3, 8, 13, 2, 7, 12, 1, 6, 11]
    PERMUTES = "ALONE void permute(uint8_t *to, const uint8_t *from) { uint8_t row[16];" + \
        "".join(f"row[{place}] = from[{source}] ^ {place};" for place, source in enumerate(ORDER)) + \
        each("to[@] = row[@];", range(16)) + "}"
    PROGRAMS = {
        "shifts": "volatile uint64_t huge = 0x1c7e9a5c36e1f04b; volatile uint32_t wide = 0x9a5c36e1;" +
                  "volatile uint8_t byte = 0xd3; int main(void) {" +
                  each("show(wide << @); show(wide >> @); show((int32_t)wide >> @); show((uint32_t)byte << @);"
                       "show((uint32_t)(uint16_t)wide >> @); show(huge << @ >> 32 ^ huge >> @);",
                       [3, 8, 9, 12, 13, 24, 26]) + "return 0; }",
        # A load may pass the stores to other bytes, but none that may be to its own.
        "permutations": "uint8_t bytes[20];" + PERMUTES + "ALONE void in_place(uint8_t *state) { uint8_t row[16];" +
                        "".join(f"row[{place}] = state[{source}] + 1;" for place, source in enumerate(ORDER)) +
                        each("state[@] = row[@];", range(16)) + """}
            int main(void) {
                for (uint8_t i = 0; i < 20; i++) bytes[i] = i * 13;
                in_place(bytes + 1), permute(bytes, bytes), permute(bytes + 3, bytes), permute(bytes, bytes + 2);
                for (uint8_t i = 0; i < 20; i++) show(bytes[i]);
                return 0;
            }""",
        "tables": """
            uint8_t table[12] = {1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144, 233}; volatile int index = 4;
            int main(void) { uint8_t *at = table + index; show(at[-3] + at[0] * 3 + at[7] * 5); return 0; }""",
    }

    @for_each([machine for machine in described_machines() if machine is MSP430], PROGRAMS)
    def test_values(self, machine, name):
        source = self.write("case.c", TYPES + self.PROGRAMS[name])
        self.assert_outcome(machine.simulate(machine.ir(source, "-Os"), *machine.support_library()), run_native(source))

    def test_a_permutation_needs_no_stack(self):
        source = self.write("case.c", TYPES + self.PROGRAMS["permutations"])
        self.assertNotRegex(run(MSP430.cg, MSP430.ir(source, "-Os")).split("in_place:")[1].split("ret")[0], r"\(r1\)")


class Multiplier(TestCase):
    @for_each([machine for machine in NARROW if machine is AVR], ["+mul", "-mul"])
    def test_products(self, machine, feature):
        source = self.write("products.c", TYPES + """
            volatile int8_t small = -7; volatile int16_t half = 301; volatile int32_t wide = -70001;
            int main(void) {
                show((int8_t)(small * small)), show(small * small), show(half * small);
                show(half * 77), show(wide * half);
                return 0;
            }""")
        cg = [built("cg-avr"), f"--features={feature}", "--check", machine.ir(source, "-Os"),
              *machine.support_library()]
        self.assert_outcome(attempt(*cg, "--run"), run_native(source))
        self.assertEqual("\tmul" in run(*cg, "--only-reached"), feature == "+mul")


class Pairs(TestCase):
    """pairs_of_bytes.td has no arithmetic on its pairs, which hold its addresses."""

    def test_arithmetic_is_done_on_halves(self):
        module = self.write("pairs.ll", """
            @table = global [300 x i8] zeroinitializer
            define i16 @main() {
              %last = getelementptr i8, ptr @table, i16 299
              store volatile i8 200, ptr %last
              %byte = load volatile i8, ptr %last
              %index = zext i8 %byte to i16
              %further = add i16 %index, 99
              %place = getelementptr i8, ptr @table, i16 %further
              %again = load volatile i8, ptr %place
              %wide = zext i8 %again to i16
              %sum = add i16 %wide, %further
              %mixed = xor i16 %sum, 257
              ret i16 %mixed
            }""")
        cg = [built("tdc"), ROOT / "tests" / "select" / "pairs_of_bytes.td", "-Wno-completeness",
              "--cg", module, "--check"]
        self.assertIn("adc", run(*cg))
        self.assertEqual(attempt(*cg, "--run").status, (200 + 299) ^ 257)
