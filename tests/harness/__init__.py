"""What the tests that run programs share. docs/testing.md shows its use."""

from harness.cache import cached
from harness.case import TestCase, for_each, in_turn
from harness.commands import BUILD, ROOT, TEST_ALL, CommandFailed, Outcome, attempt, built, installed, run
from harness.generators import build_cg
from harness.machines import (AARCH64, AVR, BLACKFIN, CORTEX_M0, DCPU16, M8C, MIPS, MOS6502, MSP430, RISCV32, RISCV64,
                              SPU, X86_64, Machine, described_machines, large_machines, run_native)

__all__ = [
    "AARCH64", "AVR", "BLACKFIN", "BUILD", "CORTEX_M0", "DCPU16", "M8C", "MIPS", "MOS6502", "MSP430", "RISCV32",
    "RISCV64", "ROOT", "SPU", "TEST_ALL", "X86_64", "CommandFailed", "Machine", "Outcome", "TestCase", "attempt",
    "build_cg", "built", "cached", "described_machines", "for_each", "in_turn", "installed", "large_machines", "run",
    "run_native",
]
