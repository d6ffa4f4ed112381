"""C programs give the host's result on every machine, on our simulator and on the machine's independent judge.

small/         needs only putchar, is right with a 16-bit int, and keeps its data small for 256 bytes of RAM
freestanding/  needs only putchar
hosted/        needs the C library
"""
# ctest runs this file in 4 parts.

from dataclasses import replace
from functools import cache
from pathlib import Path

from harness import AVR, M8C, TestCase, attempt, described_machines, for_each, in_turn, large_machines, run, run_native
from harness.machines import ir_with_narrow_int
from harness.styles import STYLES, ir_in_style

HERE = Path(__file__).parent
SMALL, FREESTANDING, HOSTED = (sorted(HERE.glob(f"{kind}/*.c")) for kind in ("small", "freestanding", "hosted"))
MACHINES = large_machines()
# These use built-in functions that clang 14 lacks.
NEED_NEW_CLANG = {"intrinsics"}
SMALL_LEVELS = ["-O0", "-O1", "-O2", "-Os", "-Oz"]
# What a small machine cannot run, and must say so. At -O2 clang turns a CRC's loop into a table of 256 entries.
REFUSED = {("m8c", "function_pointers", level): "cannot make an indirect call" for level in SMALL_LEVELS}
REFUSED |= {("m8c", "crc", level): "does not fit" for level in ("-O1", "-O2")}
# The small machines that have room run the other freestanding programs. These need more than 64 KiB, integers wider
# than clang gives them, and unnamed structs, which clang passes by value there but fetches by address.
BEYOND_16_BITS = {"frames", "odd_widths", "varargs"}


@cache
def expected(source):
    """The reference build also shows that the program has no undefined behaviour for a compiler to exploit."""
    outcome = run_native(source, compiler="clang-22", flags=[
        "-Wall", "-Wextra", "-Wconversion", "-Werror", "-fsanitize=undefined", "-fsanitize-trap=all",
        "-fno-sanitize=function"])  # which puts data before a function, and so misaligns it
    assert outcome.output and outcome.status >= 0, f"the reference fails: {outcome.command}"
    return outcome


class Freestanding(TestCase):
    def check(self, machine, source, style):
        modules = [ir_in_style(machine, source, style), *machine.support_library()]
        with self.subTest("simulated"):
            self.assert_outcome(machine.simulate(*modules), expected(source))
        if machine.judged:
            with self.subTest("judged"):
                self.assert_outcome(machine.judge(*modules, folder=self.folder), expected(source))

    @for_each(MACHINES, SMALL + FREESTANDING, in_turn(["-O0", "-O2", "-Oz"]))
    def test(self, machine, source, style):
        self.check(machine, source, style)

    @for_each([machine for machine in described_machines() if machine.small], SMALL, in_turn(SMALL_LEVELS))
    def test_small(self, machine, source, level):
        if reason := REFUSED.get((machine.name, source.stem, level)):
            outcome = machine.simulate(machine.ir(source, level), *machine.support_library())
            self.assertEqual(outcome.status, 1)
            self.assertIn(reason, outcome.errors)
        else:
            self.check(machine, source, level)

    @for_each(in_turn(machine for machine in described_machines() if machine.small and machine is not M8C),
              [source for source in FREESTANDING if source.stem not in BEYOND_16_BITS], ["-O2"])
    def test_larger(self, machine, source, level):
        if machine is AVR:  # whose double is otherwise a float
            machine = replace(AVR, clang_flags=(*AVR.clang_flags, "-mdouble=64"))
        self.check(machine, source, level)

    @for_each(in_turn(MACHINES), [source for source in FREESTANDING if source.stem not in NEED_NEW_CLANG])
    def test_clang_14(self, machine, source):
        self.check(machine, source, "clang-14")

    @for_each(in_turn(MACHINES), FREESTANDING)
    def test_debug_information(self, machine, source):
        self.check(machine, source, "-O3 -g")

    @for_each(MACHINES)
    def test_vectorised(self, machine):
        source = HERE / "freestanding" / "vectorised_loops.c"
        text = machine.vectorised_ir(source).read_text()
        for feature in "shufflevector", "@llvm.vector.reduce.", "x i1>":
            self.assertIn(feature, text)
        self.check(machine, source, "vectorised")


class Hosted(TestCase):
    @for_each(in_turn(machine for machine in MACHINES if machine.hosted), HOSTED, STYLES)
    def test(self, machine, source, style):
        self.assert_outcome(machine.judge(ir_in_style(machine, source, style), folder=self.folder), expected(source))


class Portability(TestCase):
    @for_each(SMALL)
    def test_right_with_a_16_bit_int(self, source):
        module = self.write("program.ll", ir_with_narrow_int(source))
        run("clang-22", "-w", module, "-o", self.folder / "program")
        self.assert_outcome(attempt(self.folder / "program"), expected(source))
