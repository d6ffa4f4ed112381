"""Random signatures pass between our code and gcc's in both directions, and between two files of our own.

TDC_SIGNATURE_SEEDS asks for more seeds than one.
"""
# ctest runs this file in 2 parts.

import os
from pathlib import Path

from abi.random_signatures import Variety, random_program
from harness import MSP430, ROOT, Machine, Outcome, TestCase, described_machines, for_each, in_turn, large_machines, run

SEEDS = range(int(os.environ.get("TDC_SIGNATURE_SEEDS", "1")))
FUNCTIONS = 80
LEVELS = ["-O0", "-O2"]
HOSTED = [machine for machine in described_machines() if machine.hosted]
BUILTINS = ROOT / "backends" / "builtins"
TI_ROUTINES = """int __mspabi_divi(int a, int b) { return a / b; }
int __mspabi_remi(int a, int b) { return a % b; }
"""


class Signatures(TestCase):
    def generate(self, machine: Machine, seed: int) -> tuple[Path, Path, Outcome]:
        program = random_program(seed, FUNCTIONS, Variety(has_128_bits=machine.hosted))
        callers, callees = self.write("callers.c", program.callers), self.write("callees.c", program.callees)
        return callers, callees, Outcome(0, program.output)

    def run_mixed(self, machine: Machine, ours: Path, theirs: Path, level: str) -> Outcome:
        assembly = machine.compile(machine.ir(ours, level), output=self.folder / "ours.s")
        return machine.execute(machine.link(assembly, theirs, output=self.folder / "program"))

    @for_each(HOSTED, LEVELS, SEEDS)
    def test_calling_gcc(self, machine, level, seed):
        callers, callees, expected = self.generate(machine, seed)
        self.assert_outcome(self.run_mixed(machine, callers, callees, level), expected)

    @for_each(HOSTED, LEVELS, SEEDS)
    def test_called_by_gcc(self, machine, level, seed):
        callers, callees, expected = self.generate(machine, seed)
        self.assert_outcome(self.run_mixed(machine, callees, callers, level), expected)

    @for_each(large_machines(), in_turn(LEVELS), SEEDS)
    def test_simulated(self, machine, level, seed):
        callers, callees, expected = self.generate(machine, seed)
        modules = [machine.ir(callers, level), machine.ir(callees, level), *machine.support_library()]
        self.assert_outcome(machine.simulate(*modules), expected)


class Msp430Signatures(TestCase):
    """The peer here is clang's own back end, and a program must fit in 48 KiB."""

    @for_each(["callers", "callees"], range(4 * len(SEEDS)))
    def test_with_clang(self, ours, seed):
        # clang passes an unnamed struct by value but fetches it by address, and compares floats with TI's routines.
        program = random_program(seed, 8, Variety(unnamed_aggregates=False))
        flags = ["-Os", "-Dfloat=long long", "-Ddouble=long long"]
        sources = {"callers": self.write("callers.c", program.callers),
                   "callees": self.write("callees.c", program.callees)}
        library = [self.write("routines.c", TI_ROUTINES), BUILTINS / "memory.c", BUILTINS / "integer16.c",
                   BUILTINS / "integer32.c"]
        modules = [MSP430.ir(sources.pop(ours), *flags), *(MSP430.ir(source, "-O2") for source in library)]
        # When it optimises, clang 22 miscompiles some uses of va_arg.
        run(*MSP430.clang(*flags, "-O0"), "-S", *sources.values(), "-o", self.folder / "theirs.s")
        linked = MSP430.link(MSP430.compile(*modules, output=self.folder / "ours.s"), self.folder / "theirs.s",
                             output=self.folder / "program")
        self.assert_outcome(MSP430.execute(linked), Outcome(0, program.output))
