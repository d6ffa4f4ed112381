"""Programs built on stb_image, stb_image_write, stb_sprintf and xxHash print what their native builds print."""
# ctest runs this file in 2 parts.

from pathlib import Path

from harness import TestCase, described_machines, for_each, in_turn, run_native
from harness.styles import REAL_PROGRAM_STYLES, ir_in_style

HOSTED = [machine for machine in described_machines() if machine.hosted]
SOURCES = [Path(__file__).with_name(f"{name}.c") for name in ("images", "formatting", "hashing")]


class Libraries(TestCase):
    @for_each(in_turn(HOSTED), SOURCES, REAL_PROGRAM_STYLES)
    def test(self, machine, source, style):
        expected = run_native(source)
        self.assertEqual(expected.status, 0)
        self.assertGreater(expected.output.count("\n"), 30)
        self.assert_outcome(machine.judge(ir_in_style(machine, source, style), folder=self.folder), expected)
