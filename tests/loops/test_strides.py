"""Loops whose counters become pointers, or count down, keep their results; and run fewer instructions."""

import random
import re

from harness import AARCH64, CORTEX_M0, MIPS, MSP430, RISCV32, RISCV64, X86_64, BLACKFIN
from harness import TestCase, attempt, described_machines, for_each

MACHINES = [machine for machine in described_machines()
            if machine in (AARCH64, BLACKFIN, CORTEX_M0, MIPS, MSP430, RISCV32, RISCV64, X86_64)]
MIDDLE = 1024
MEMORY = random.Random(0).randbytes(2 * MIDDLE)
DATA = f'@memory = global [{len(MEMORY)} x i8] c"' + "".join(f"\\{byte:02x}" for byte in MEMORY) + '", align 4\n'


def pointer_bits(machine):
    return 16 if machine.small else 64 if machine.hosted else 32


def header(machine):
    return f'target datalayout = "e-p:{pointer_bits(machine)}:{pointer_bits(machine)}"\n{DATA}'


def signed(value, bits):
    return (value + (1 << bits - 1)) % (1 << bits) - (1 << bits - 1)


def random_loop(generator, name, word):
    """A function that folds the bytes that it visits, the arguments to call it with, and its result."""
    pick = generator.choice
    bits = pick([8, word, word])
    step, rounds = pick([1, 1, -1, -1, 2, -3, 4]), generator.randint(1, 9)
    # A byte that only counts may wrap, and may go all the way round.
    only_counts = generator.random() < 0.3
    rounds = pick([rounds, 256]) if only_counts and bits == 8 and abs(step) == 1 else rounds
    extension = pick(["sext", "zext"]) if step > 0 else "sext"
    start = generator.randint(0 if extension == "zext" else -20, 20) + (100 if only_counts else 0)
    promise = "" if only_counts else "nuw" if extension == "zext" else "nsw"
    tests_old, tests_equal, leaves_early = (generator.random() < 0.3 for _ in range(3))
    bound = start + step * (rounds - tests_old)
    stop = generator.randrange(rounds) if leaves_early else rounds
    if leaves_early and bits == word:  # a bound whose multiples wrap, and which is never reached
        bound = start + step * pick([1, rounds]) + (step << word - 3)
    stride, factor = pick([1, 2, -2, -1]), generator.randint(-2, 2)
    streams = [(pick([1, 2, 4, 3, -1, -4, None]), generator.randint(-9, 9), generator.random() < 0.3)
               for _ in range(0 if only_counts else generator.randint(1, 3))]
    w, t = f"i{word}", f"i{bits}"
    lines = [f"define i16 @{name}(ptr %base, {t} %start, {t} %bound, {w} %factor, ptr %stop) {{", "entry:",
             "br label %loop", "loop:", f"%i = phi {t} [%start, %entry], [%next, %latch]",
             "%p = phi ptr [%base, %entry], [%q, %latch]", "%sum = phi i16 [0, %entry], [%folded, %latch]",
             f"%next = add {promise} {t} %i, {step}", f"%q = getelementptr i8, ptr %p, {w} {stride}"]
    addresses = ["%p"]
    for n, (scale, offset, uses_next) in enumerate(streams):
        counter = "%next" if uses_next else "%i"
        lines += [f"%wide{n} = {extension} {t} {counter} to {w}"] if bits < word else []
        lines += [f"%scaled{n} = mul {w} {f'%wide{n}' if bits < word else counter}, {scale or '%factor'}",
                  f"%indexed{n} = getelementptr i8, ptr %base, {w} %scaled{n}",
                  f"%address{n} = getelementptr i8, ptr %indexed{n}, {w} {offset}"]
        addresses.append(f"%address{n}")
    last = "%sum"
    for n, address in enumerate(addresses):
        lines += [f"%byte{n} = load i8, ptr {address}", f"%item{n} = zext i8 %byte{n} to i16",
                  f"%tripled{n} = mul i16 {last}, 3", f"%sum{n} = add i16 %tripled{n}, %item{n}"]
        last = f"%sum{n}"
    lines += [f"%folded = xor i16 {last}, 1", "%found = icmp eq ptr %p, %stop",
              "br i1 %found, label %done, label %latch" if leaves_early else "br label %latch", "latch:",
              f"%test = icmp {'eq' if tests_equal else 'ne'} {t} {'%i' if tests_old else '%next'}, %bound",
              "br i1 %test, " + ("label %done, label %loop" if tests_equal else "label %loop, label %done"),
              "done:", "ret i16 %folded", "}"]
    result = 0
    for done in range(min(rounds, stop + 1)):
        for place in [done * stride, *((start + step * (done + uses_next)) * (scale or factor) + offset
                                       for scale, offset, uses_next in streams)]:
            result = result * 3 + MEMORY[MIDDLE + place]
        result ^= 1
    arguments = (f"ptr getelementptr (i8, ptr @memory, {w} {MIDDLE}), {t} {signed(start, bits)}, "
                 f"{t} {signed(bound, bits)}, {w} {factor}, "
                 f"ptr getelementptr (i8, ptr @memory, {w} {MIDDLE + stop * stride})")
    return "\n".join(lines) + "\n", arguments, signed(result, 16)


def random_program(machine, seed, count):
    """Its status is 0, or the number of the first loop that goes wrong."""
    generator = random.Random(seed)
    functions, main = [], []
    for n in range(1, count + 1):
        text, arguments, result = random_loop(generator, f"loop{n}", pointer_bits(machine))
        functions.append(text)
        main += [f"%got{n} = call i16 @loop{n}({arguments})", f"%right{n} = icmp eq i16 %got{n}, {result}",
                 f"br i1 %right{n}, label %after{n}, label %wrong{n}", f"wrong{n}:", f"ret i16 {n}", f"after{n}:"]
    return header(machine) + "".join(functions) + "\n".join(["define i16 @main() {", *main, "ret i16 0", "}\n"])


# The old pointer is read after the new one is made, and the counter is a byte.
SUM = """
define i32 @main() {
entry:
  br label %loop
loop:
  %i = phi i8 [0, %entry], [%next, %loop]
  %sum = phi i32 [0, %entry], [%added, %loop]
  %next = add nuw i8 %i, 1
  %index = zext i8 %i to WORD
  %address = getelementptr [16 x i8], ptr @memory, WORD %index
  %word = load i32, ptr %address
  %added = add i32 %sum, %word
  %test = icmp eq i8 %next, ROUNDS
  br i1 %test, label %done, label %loop
done:
  ret i32 %added
}
"""


class Strides(TestCase):
    @for_each(MACHINES)
    def test_random_loops(self, machine):
        module = self.write("loops.ll", random_program(machine, machine.name, 120))
        outcome = machine.simulate(module, *machine.support_library())
        self.assertEqual(outcome.status, 0, outcome.errors)

    def executed(self, machine, rounds):
        text = header(machine) + SUM.replace("WORD", f"i{pointer_bits(machine)}").replace("ROUNDS", str(rounds))
        outcome = attempt(machine.cg, self.write("sum.ll", text), "--check", "--summary")
        self.assertEqual(outcome.status, sum(MEMORY[:16 * rounds:16]) % 256, outcome.errors)
        return int(re.findall(r"(\d+) +\d+ +\(total\)", outcome.errors)[0])

    @for_each([machine for machine in MACHINES if machine in (AARCH64, RISCV32, RISCV64, X86_64)])
    def test_a_round_takes_four_instructions(self, machine):
        self.assertLessEqual(self.executed(machine, 110) - self.executed(machine, 10), 4 * 100)
