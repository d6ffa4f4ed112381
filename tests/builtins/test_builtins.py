"""The support library gives the host's results, and can be compiled for a machine that has nothing else."""

import re
from itertools import product
from pathlib import Path

from harness import AVR, M8C, ROOT, Outcome, TestCase, attempt, built, described_machines, for_each, run
from harness.cache import compile_cached
from harness.machines import ir_with_narrow_int

SOURCES = sorted((ROOT / "backends" / "builtins").glob("*.c"))
ARITHMETIC = [source for source in SOURCES if source.stem.startswith(("integer", "float"))]
BUILT_ON_FLOATS = [source for source in SOURCES if source.stem.startswith(("complex", "power"))]
HERE = Path(__file__).parent

# In IR, because clang has no _Float16 on some machines. Rounding the double to a float first would make a tie of it.
HALVES = """
@just_over_a_tie = global double 0xBFF0020000000001
@bits = global i32 305413120 ; 0x12343C00: the half 1.0, below bits that a caller need not clear

define INT @main() {
  %wide = load volatile double, ptr @just_over_a_tie
  %rounded = fptrunc double %wide to half
  %word = load volatile i32, ptr @bits
  %low = trunc i32 %word to i16
  %one = bitcast i16 %low to half
  %sum = fadd half %rounded, %one
  %result = fpext half %sum to double
  %wrong = fcmp une double %result, -0.0009765625
  %status = zext i1 %wrong to INT
  ret INT %status
}
"""
QUADS = """
@input = global i32 116

define i32 @main() {
  %integer = load volatile i32, ptr @input
  %number = sitofp i32 %integer to fp128
  %hundred = sitofp i32 100 to fp128
  %rest = frem fp128 %number, %hundred
  %root = call fp128 @llvm.sqrt.f128(fp128 %rest)
  %status = fptosi fp128 %root to i32
  ret i32 %status
}
"""


def target_lines(machine):
    return "".join(re.findall(r"^target .*\n", machine.support_library()[0].read_text(), re.MULTILINE))


def library_ir(source, *flags):
    clang = ["clang-22", "-ffreestanding", *flags]
    return compile_cached(f"{source.stem}.ll", clang, [source], ["-S", "-emit-llvm"]).read_text()


def checked_ir(source, *flags):
    return library_ir(source, "-fsanitize=undefined", "-fsanitize-trap=all", *flags)


class Arithmetic(TestCase):
    def compare_with_host(self, judge, sources, translate, *flags):
        modules = [self.write(f"{source.stem}.ll", translate(source).replace("@__", "@tested__")) for source in sources]
        program = self.folder / "compare"
        run("clang-22", "-O1", "-w", "-ffp-contract=off", *flags, HERE / judge, *modules, "-lm", "-o", program)
        outcome = attempt(program)
        self.assertRegex(outcome.output, r"\A\d{6,} comparisons\n\Z")
        self.assertEqual(outcome.status, 0)

    def test_with_32_bit_int(self):
        self.compare_with_host("compare_with_host.c", ARITHMETIC, checked_ir)

    def test_with_16_bit_int(self):
        self.compare_with_host("compare_with_host.c", ARITHMETIC, ir_with_narrow_int, "-DNARROW_INT", "-DHALF_AS_BITS")

    def test_complex_numbers_and_powers(self):
        # The host's __mulhc3 rounds each product to half precision, as ours does when it is told to.
        self.compare_with_host("compare_complex.c", BUILT_ON_FLOATS,
                               lambda source: checked_ir(source, "-fexcess-precision=16"))


class Programs(TestCase):
    @for_each(described_machines(), ["-O0", "-O2"])
    def test_on_the_simulator(self, machine, level):
        module = machine.ir(HERE / "uses_floats.c", level, *(["-DONLY_FLOAT"] if machine is M8C else []))
        self.assert_outcome(machine.simulate(module, *machine.support_library()), Outcome(0, ""))

    # AVR's C has no type as wide as a double, so its library has no routines for one.
    @for_each(machine for machine in described_machines() if machine is not AVR)
    def test_halves(self, machine):
        text = HALVES.replace("INT", "i16" if machine.small else "i32")
        module = self.write("halves.ll", target_lines(machine) + text)
        self.assert_outcome(machine.simulate(module, *machine.support_library()), Outcome(0, ""))

    @for_each(machine for machine in described_machines() if machine.hosted)
    def test_the_c_librarys_functions_for_128_bit_floats(self, machine):
        module = self.write("quads.ll", target_lines(machine) + QUADS)
        self.assert_outcome(machine.judge(module, folder=self.folder), Outcome(4, ""))


class Coverage(TestCase):
    """The library has each routine of libgcc that a description can call, for each type that C has on the machine."""

    def defined(self, *flags):
        return {name for source in SOURCES
                for name in re.findall(r"^define .*@(\w+)\(", library_ir(source, *flags), re.MULTILINE)}

    def test_routines_of_the_standard_library(self):
        records = run(built("tdc"), "-", stdin='include "tdc/Target.td"\n')
        called = set(re.findall(r'\(routine "(__\w+)"', records))
        self.assertLessEqual({"__divti3", "__trunctfhf2", "__unordsf2"}, called)
        for target, absent in [("riscv32", "^$"), ("mips", "tf"), ("msp430", "tf|ti"), ("avr", "tf|ti|df")]:
            with self.subTest(target=target):
                self.assertEqual(called - self.defined(f"--target={target}"),
                                 {name for name in called if re.search(absent, name)})


class Layers(TestCase):
    """A routine that needed its own operation would call itself for ever, and an optimiser can bring that about."""

    FLOAT_OPERATIONS = r"= (?:fadd|fsub|fmul|fdiv|fcmp|fptrunc|fpext|fpto[su]i|[su]itofp) .*"
    INTEGER_OPERATIONS = (r"= (?:mul|[su]div|[su]rem) .*|= (?:shl|lshr|ashr) .*, %.*"
                          r"|@llvm\.(?:ctpop|ctlz|cttz|mem|[su]mul).*")

    def test_no_routine_needs_itself(self):
        sources = [source for source in SOURCES if source not in BUILT_ON_FLOATS]
        for target, level, source in product(["msp430", "riscv32", "x86_64"], ["-O0", "-O2", "-Os"], sources):
            with self.subTest(target=target, level=level, source=source.name):
                # The float routines may rest on all the others.
                barred = self.FLOAT_OPERATIONS if source.stem.startswith("float") else self.INTEGER_OPERATIONS
                self.assertEqual(re.findall(barred, library_ir(source, f"--target={target}", level)), [])

    def test_complex_numbers_and_powers_do_not_need_themselves(self):
        for source in BUILT_ON_FLOATS:
            with self.subTest(source=source.name):
                self.assertEqual(re.findall(r"call .*@(?:__\w+3|llvm\.pow)", library_ir(source, "-O2")), [])
