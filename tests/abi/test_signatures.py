"""Random signatures pass between our code and gcc's or clang's in both directions, and between two files of our own.

TDC_SIGNATURE_SEEDS asks for more seeds than one.
"""
# ctest runs this file in 2 parts.

import os
from dataclasses import replace
from pathlib import Path

from abi.random_signatures import FLOATS, HALF, INTEGERS, Variety, random_program, vectors_of
from harness import (MIPS, MSP430, ROOT, Machine, Outcome, TestCase, described_machines, for_each, in_turn,
                     large_machines, run)

SEEDS = range(int(os.environ.get("TDC_SIGNATURE_SEEDS", "1")))
FUNCTIONS = 40
LEVELS = ["-O0", "-O2"]
HOSTED = [machine for machine in described_machines() if machine.hosted]
BUILTINS = ROOT / "backends" / "builtins"
TI_ROUTINES = """int __mspabi_divi(int a, int b) { return a / b; }
int __mspabi_remi(int a, int b) { return a % b; }
"""

ALIGNMENTS = [8, 16, 32, 64]
ELEMENTS = [INTEGERS[1], INTEGERS[3], INTEGERS[5], INTEGERS[7], *FLOATS]
EVERYTHING = Variety(has_128_bits=True, halves=True, alignments=ALIGNMENTS,
                     vectors=vectors_of([*ELEMENTS, HALF], [1, 2, 4, 8, 16, 32, 64, 128]))

# What is left out here is what gcc 12 lacks, or passes otherwise than clang. docs/calls.md lists it.
AS_GCC = {
    "x86_64": replace(EVERYTHING, vectors=[*vectors_of(ELEMENTS[:4], [1, 2, 4, 8, 16]), *vectors_of([HALF], [8, 16]),
                                           (FLOATS[0], 2), *vectors_of(FLOATS, [16])]),
    "aarch64": replace(EVERYTHING, vectors=vectors_of([*ELEMENTS, HALF], [8, 16, 32, 64, 128])),
    "riscv64": replace(EVERYTHING, halves=False, vectors=vectors_of(ELEMENTS, [1, 2, 4, 8, 16, 32, 64, 128])),
}

# clang 22 itself fails on some __int128 with preserve_none, and on AArch64 on large frames with preserve_all.
PLAIN = Variety(halves=True, alignments=[16], vectors=vectors_of(ELEMENTS, [16]))
CONVENTIONS = {
    "x86_64": ["ms_abi", "sysv_abi", "preserve_most", "preserve_all", "preserve_none", "no_caller_saved_registers"],
    "aarch64": ["aarch64_vector_pcs", "preserve_most", "preserve_none"],
}


class Signatures(TestCase):
    def generate(self, seed: int, variety: Variety) -> tuple[Path, Path, Outcome]:
        program = random_program(seed, FUNCTIONS, variety)
        callers, callees = self.write("callers.c", program.callers), self.write("callees.c", program.callees)
        return callers, callees, Outcome(0, program.output)

    def check_both_ways(self, machine: Machine, peer: str, level: str, seed: int, variety: Variety) -> None:
        callers, callees, expected = self.generate(seed, variety)
        for ours, theirs in (callers, callees), (callees, callers):
            assembly = machine.compile(machine.ir(ours, level), output=self.folder / "ours.s")
            if peer == "clang":
                run(*machine.clang(level), "-c", machine.ir(theirs, level), "-o", self.folder / "theirs.o")
            other = self.folder / "theirs.o" if peer == "clang" else theirs
            program = machine.link(assembly, other, output=self.folder / "program")
            self.assert_outcome(machine.execute(program), expected)

    @for_each(HOSTED, in_turn(LEVELS), SEEDS)
    def test_with_gcc(self, machine, level, seed):
        self.check_both_ways(machine, "gcc", level, seed, AS_GCC[machine.name])

    @for_each(HOSTED, in_turn(LEVELS[::-1]), SEEDS)
    def test_with_clang(self, machine, level, seed):
        self.check_both_ways(machine, "clang", level, seed, EVERYTHING)

    @for_each([machine for machine in HOSTED if machine.name in CONVENTIONS], SEEDS)
    def test_other_conventions_with_clang(self, machine, seed):
        self.check_both_ways(machine, "clang", "-O1", seed, replace(PLAIN, conventions=CONVENTIONS[machine.name]))

    @for_each(large_machines(), in_turn(LEVELS), SEEDS)
    def test_simulated(self, machine, level, seed):
        # clang's mips passes a vector of under 4 bytes at one end of a word, and its va_arg reads the other.
        sizes = [4, 8, 16, 32] if machine.big_endian else [1, 2, 4, 8, 16, 32]
        variety = replace(EVERYTHING, has_128_bits=machine.hosted, halves=machine.hosted,
                          vectors=vectors_of(ELEMENTS, sizes))
        callers, callees, expected = self.generate(seed, variety)
        modules = [machine.ir(callers, level), machine.ir(callees, level), *machine.support_library()]
        self.assert_outcome(machine.simulate(*modules), expected)


class MipsSignatures(TestCase):
    """gcc's code gets its routines from our support library, so all of that is compiled."""

    @for_each(in_turn(LEVELS), ["callers", "callees"], SEEDS)
    def test_with_gcc(self, level, ours, seed):
        program = random_program(seed, FUNCTIONS, Variety(alignments=[8]))
        sources = {"callers": self.write("callers.c", program.callers),
                   "callees": self.write("callees.c", program.callees)}
        assembly = MIPS.compile(MIPS.ir(sources.pop(ours), level), *MIPS.support_library(),
                                output=self.folder / "ours.s")
        linked = MIPS.link(assembly, *sources.values(), output=self.folder / "program")
        self.assert_outcome(MIPS.execute(linked), Outcome(0, program.output))


class Msp430Signatures(TestCase):
    """The peer here is clang's own back end, and a program must fit in 48 KiB."""

    @for_each(["callers", "callees"], range(4 * len(SEEDS)))
    def test_with_clang(self, ours, seed):
        # clang passes an unnamed struct by value but fetches it by address, so only our callers can pass one. It
        # compares floats with TI's routines.
        program = random_program(seed, 8, Variety(unnamed_aggregates=ours == "callers"))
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
