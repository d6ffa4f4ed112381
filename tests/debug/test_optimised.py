"""In optimised code a variable is right, or is shown as optimised out."""

import os
import sys
from pathlib import Path

from harness import (AARCH64, AVR, CORTEX_M0, DCPU16, MIPS, MOS6502, MSP430, RISCV32, RISCV64, X86_64, TestCase,
                     for_each, in_turn, run)

sys.path.insert(0, str(Path(__file__).parent))
from debuggers import step_on_simulator, step_with_gdb  # noqa: E402
from random_statements import PIPELINES, RandomProgram  # noqa: E402

# TDC_DEBUG_SEEDS=100 tries so many programs, and on more machines.
SEEDS = range(int(os.environ.get("TDC_DEBUG_SEEDS", len(PIPELINES))))
MORE = "TDC_DEBUG_SEEDS" in os.environ


class Stepping(TestCase):
    def check(self, machine, seed, step):
        program = RandomProgram(seed, self.folder, count=[8, 6, 18][seed % 3])
        level = ["-O2", "-Oz", "-O2", "-Os"][seed // 2 % 4]
        module = program.ir(machine, list(PIPELINES)[seed % len(PIPELINES)], level)
        verdict = program.judge(step(module, program.names))
        self.assertEqual(verdict.wrong, [])
        self.assertGreater(verdict.shown, verdict.asked // 4)

    @for_each([X86_64, CORTEX_M0] + [AARCH64, RISCV32, MIPS] * MORE, in_turn(SEEDS))
    def test_with_gdb(self, machine, seed):
        def step(module, names):
            library = [] if machine.hosted else machine.support_library()
            assembly = machine.compile(module, *library, output=self.folder / "program.s", options=["--only-reached"])
            return step_with_gdb(machine, machine.link(assembly, output=self.folder / "program"), names)
        self.check(machine, seed, step)

    @for_each([AVR, DCPU16] + [MSP430, MOS6502] * MORE, in_turn(SEEDS))
    def test_on_the_simulator(self, machine, seed):
        def step(module, names):
            image = self.folder / "program.elf"
            run(machine.cg, machine.description.with_name("start.s"), module, *machine.support_library(),
                "--image", "-o", image)
            return step_on_simulator(machine, image, names)
        self.check(machine, seed, step)


# Each argument dies in the register that the next step writes first.
OF_SEVERAL = """
    char tick;
    __attribute__((noinline)) char *work(long first, long second) {
        __asm__ volatile("nop" :: "r"(first), "r"(second));
        __asm__ volatile(CHANGES_SECOND);
        return &tick;
    }
    int main(void) {
        char *(*volatile call)(long, long) = work;
        return *call(41, 42);
    }
"""
CHANGES_SECOND = {X86_64: '"movl $0, %%esi; nop" ::: "rsi"', AARCH64: '"mov x1, 0; nop" ::: "x1"',
                  RISCV64: '"li a1, 0; nop" ::: "a1"'}


class WithinOneStep(TestCase):
    @for_each(CHANGES_SECOND)
    def test_what_is_half_overwritten_is_not_shown(self, machine):
        source = self.write("a.c", OF_SEVERAL.replace("CHANGES_SECOND", CHANGES_SECOND[machine]))
        assembly = machine.compile(machine.ir(source, "-O2", "-g", "-fPIE"), output=self.folder / "a.s")
        steps = step_with_gdb(machine, machine.link(assembly, output=self.folder / "a"), ["first", "second"])
        for name, value in ("first", 41), ("second", 42):
            self.assertEqual({shown.get(name) for _, _, shown in steps}, {value, None})
