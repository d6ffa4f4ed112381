"""The JavaScript engine Duktape runs scripts as its native build does."""
# ctest runs this file in 3 parts.

from pathlib import Path

from harness import TestCase, described_machines, for_each, in_turn, installed, run_native
from harness.styles import DUKTAPE, REAL_PROGRAM_STYLES, ir_in_style

HERE = Path(__file__).parent
SCRIPTS = sorted(HERE.glob("scripts/*.js"))


class Duktape(TestCase):
    @for_each(in_turn(machine for machine in described_machines() if machine.hosted), REAL_PROGRAM_STYLES)
    def test(self, machine, style):
        sources = [installed(DUKTAPE), HERE / "run_scripts.c"]
        expected = run_native(*sources, arguments=SCRIPTS)
        self.assertEqual(expected.status, 0, expected.errors)
        self.assertIn("a9993e364706816aba3e25717850c26c9cd0d89d", expected.output, "the SHA-1 of 'abc'")

        assembly = [machine.compile(ir_in_style(machine, source, style), output=self.folder / f"{source.stem}.s")
                    for source in sources]
        program = machine.link(*assembly, output=self.folder / "duktape")
        self.assert_outcome(machine.execute(program, *SCRIPTS), expected)
