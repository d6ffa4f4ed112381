"""The checker against allocations that corrupt.c has damaged.

Some damage is harmless, such as reading the other of two copies. So the simulator is the judge: whatever the checker
lets through must still give the right result. TDC_CORRUPTIONS sets how many of each kind are tried.
"""

import os
from pathlib import Path

from harness import BLACKFIN, RISCV64, X86_64, TestCase, attempt, build_cg, for_each, run_native

HERE = Path(__file__).parent
SEEDS = range(int(os.environ.get("TDC_CORRUPTIONS", 12)))
REFUSAL = "internal error: the register allocation is wrong: "
# For each kind of damage, a reason that the checker must give at least once.
REASONS = {
    "input": "was last written by",
    "output": "reads a wrong value",
    "class": "which is not in class",
    "slot": "reads a wrong value",
    "move": "reads a wrong value",
    "drop": "reads a wrong value",
    "swap": "reads a wrong value",
    "saved": "is clobbered by",
}


class Corruption(TestCase):
    @for_each([RISCV64, BLACKFIN, X86_64])
    def test(self, machine):
        cg = build_cg(machine.description, self.folder / "gen", HERE / "corrupt.c", "-Wl,--wrap=cg_check_allocation")
        command = [cg, machine.ir(HERE / "victim.c", "-O2", "-fno-vectorize", "-fno-slp-vectorize"), "--run",
                   "--check", "--step-limit=100000"]
        expected = run_native(HERE / "victim.c")
        self.assert_outcome(attempt(*command), expected)
        for kind, reason in REASONS.items():
            with self.subTest(kind):
                outcomes = [attempt("env", f"CORRUPTION={kind} {seed}", *command) for seed in SEEDS]
                refusals = [outcome.errors for outcome in outcomes if REFUSAL in outcome.errors]
                for outcome in outcomes:
                    if REFUSAL in outcome.errors:
                        self.assertEqual((outcome.status, outcome.output), (1, ""))
                    else:
                        self.assert_outcome(outcome, expected)
                self.assertIn(reason, "".join(refusals))
