"""Loops whose first test is sure to pass, and chains of comparisons, give the right values at -Oz."""

from pathlib import Path

from harness import AVR, CORTEX_M0, MSP430, RISCV32, TestCase, for_each, run_native

LOOPS = Path(__file__).with_name("loops.c")


class FirstTests(TestCase):
    @for_each([RISCV32, CORTEX_M0, MSP430, AVR])
    def test_values(self, machine):
        self.assert_outcome(machine.simulate(machine.ir(LOOPS, "-Oz", "-g"), *machine.support_library()),
                            run_native(LOOPS))
