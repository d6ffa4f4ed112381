"""Operations that must call nothing: wide division and conversion, which no library has, and the inline copies."""

import random
import re
from fractions import Fraction

from harness import M8C, TestCase, described_machines, for_each, run

# The bits of each float, and those of its fraction.
FLOATS = {"float": (32, 23), "double": (64, 52), "fp128": (128, 112)}


def float_bits(number, name):
    """The float nearest to a whole number, or to any other that is not tiny."""
    bits, fraction = FLOATS[name]
    bias = 2 ** (bits - fraction - 2) - 1
    if not number:
        return 0
    size = Fraction(abs(number))
    exponent = size.numerator.bit_length() - size.denominator.bit_length()
    significand = round(size * Fraction(2) ** (fraction - exponent))
    infinity = (2 * bias + 1) << fraction
    return (number < 0) << (bits - 1) | min(((exponent + bias - 1) << fraction) + significand, infinity)


def truncated(dividend, divisor):
    return abs(dividend) // abs(divisor) * (1 if (dividend < 0) == (divisor < 0) else -1)


class Program:
    """IR whose main returns the number of the first case that is wrong, or 0."""

    def __init__(self):
        self.functions, self.cases = {}, []

    def add(self, body, widths, operands, expected):
        """`body` makes %r from %a and %b. The last of `widths` is the result's."""
        name = self.functions.setdefault(body, (f"@f{len(self.functions)}", widths))[0]
        arguments = ", ".join(f"i{width} {value % 2 ** width}"
                              for width, value in zip(widths, [*operands, expected]))
        self.cases.append(f"call i1 {name}({arguments})")

    def __str__(self):
        text = ""
        for body, (name, widths) in self.functions.items():
            parameters = ", ".join(f"i{width} %{letter}" for width, letter in zip(widths[:-1], "ab"))
            text += (f"define i1 {name}({parameters}, i{widths[-1]} %e) {{\n{body}\n"
                     f"%ok = icmp eq i{widths[-1]} %r, %e\nret i1 %ok\n}}\n")
        text += "define i32 @main() {\nbr label %c0\n"
        for i, call in enumerate(self.cases):
            text += (f"c{i}:\n%v{i} = {call}\nbr i1 %v{i}, label %c{i + 1}, label %w{i}\n"
                     f"w{i}:\nret i32 {i % 255 + 1}\n")
        return text + f"c{len(self.cases)}:\nret i32 0\n}}\n"


def add_divisions(program, width, chance):
    top = 2 ** (width - 1)
    pairs = [(2 * top - 1, top + 1), (top, 3), (5, 2 * top - 2), (0, 7)]
    pairs += [(chance.getrandbits(width), chance.getrandbits(chance.randrange(2, width)) | 1) for _ in range(2)]
    for a, b in pairs:
        signed_a, signed_b = ((value ^ top) - top for value in (a, b))
        quotient = truncated(signed_a, signed_b)
        remainder = signed_a - quotient * signed_b
        for op, result in ("udiv", a // b), ("urem", a % b), ("sdiv", quotient), ("srem", remainder):
            program.add(f"%r = {op} i{width} %a, %b", [width] * 3, [a, b], result)


def add_conversions(program, width, name, chance):
    bits, fraction = FLOATS[name]
    largest = min(width - 1, 2 ** (bits - fraction - 2))
    tie = (2 ** (fraction + 1) + 1) << max(0, largest - fraction - 3)
    for value in 0, 1, tie, tie + 1, 3 * tie // 2, 2 ** (width - 1) - 1, 2 ** (width - 1), chance.getrandbits(largest):
        for op, number in ("uitofp", value), ("sitofp", -value):
            if value <= 2 ** (width - 1):
                program.add(f"%f = {op} i{width} %a to {name}\n%r = bitcast {name} %f to i{bits}", [width, bits],
                            [number], float_bits(number, name))
    exact = (2 ** (fraction + 1) - 1) * Fraction(2) ** (largest - fraction - 1)
    for value in 0, Fraction(3, 4), 1, Fraction(11, 4), exact:
        for op, number in ("fptoui", value), ("fptosi", -value):
            program.add(f"%f = bitcast i{bits} %a to {name}\n%r = {op} {name} %f to i{width}", [bits, width],
                        [float_bits(number, name)], int(number))


class Wide(TestCase):
    def check(self, machine, program):
        source = self.write("wide.ll", str(program))
        outcome = machine.judge(source, folder=self.folder) if machine.hosted else machine.simulate(source)
        self.assertEqual(outcome.status, 0, outcome.errors)
        self.assertNotRegex(run(machine.cg, source), "__(u?div|u?mod|fix|float)")

    @for_each(described_machines())
    def test_division(self, machine):
        program = Program()
        small = [72] if machine == M8C else [65, 128]
        for width in [129, 256, 521] if machine.hosted else small if machine.small else [100, 128, 200]:
            add_divisions(program, width, random.Random(width))
        self.check(machine, program)

    @for_each(described_machines(), FLOATS)
    def test_conversion(self, machine, name):
        program = Program()
        for width in [129, 256] if machine.hosted else [80] if machine.small else [65, 128, 136]:
            add_conversions(program, width, name, random.Random(width))
        self.check(machine, program)


class InlineCopies(TestCase):
    @for_each(described_machines())
    def test(self, machine):
        sizes = [0, 1, 7, 33, 45] + ([] if machine == M8C else [512, 1003])
        room = max(sizes) + 2
        source = self.write("copies.c", f"""
            static char from[{room}] __attribute__((aligned(2))), to[{room}] __attribute__((aligned(2)));
            volatile char byte = 9;
            static void prepare(void) {{
                for (volatile int i = 0; i < {room}; i++) from[i] = i % 64 + 10, to[i] = 1;
            }}
            __attribute__((noinline)) static int is_wrong(int size, char filler) {{
                int wrong = 0;
                for (int i = 0; i < {room}; i++) wrong |= to[i] != (i >= size ? 1 : filler ? filler : from[i]);
                prepare();
                return wrong;
            }}
            #define TRY(size) \\
                __builtin_memcpy_inline(to, from, size); if (is_wrong(size, 0)) return 1; \\
                __builtin_memset_inline(to, 5, size); if (is_wrong(size, 5)) return 2; \\
                __builtin_memset_inline(to, byte, size); if (is_wrong(size, 9)) return 3;
            #define TRY_UNKNOWN(size) length = size; \\
                __builtin_memcpy(to, from, length); if (is_wrong(size, 0)) return 4; \\
                __builtin_memset(to, byte, length); if (is_wrong(size, 9)) return 5;
            int main(void) {{
                volatile int length;
                prepare();
                {" ".join(f"TRY({size})" for size in sizes)}
                TRY_UNKNOWN(0) TRY_UNKNOWN(13)
                return 0;
            }}
        """)
        # C has no way to ask for an inline copy whose size is not a constant.
        text = machine.ir(source, "-O1", "-fno-vectorize").read_text()
        text = re.sub(r"^declare .*@llvm\.mem(cpy|set)\.p.*", "", text, flags=re.M)
        module = self.write("copies.ll", re.sub(r"@llvm\.mem(cpy|set)\.p", r"@llvm.mem\1.inline.p", text))
        self.assertNotRegex(run(machine.cg, module), "memcpy|memset|__mul")
        outcome = machine.judge(module, folder=self.folder) if machine.hosted else machine.simulate(module)
        self.assertEqual(outcome.status, 0, outcome.errors)
