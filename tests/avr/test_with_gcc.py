"""Our AVR code among avr-gcc's and avr-libc's, on simavr. TDC_SIGNATURE_SEEDS asks for more random signatures."""

import os
from pathlib import Path

from abi.random_signatures import Variety, random_program
from harness import AVR, Outcome, TestCase, for_each, in_turn

HERE = Path(__file__).parent
LEVELS = ["-O0", "-O2", "-Os"]
SEEDS = range(4 * int(os.environ.get("TDC_SIGNATURE_SEEDS", "1")))
STATUS_OF_HANDLER = {"signal": 10, "interrupt": 11}


class WithGcc(TestCase):
    def ours(self, source, *flags):
        return AVR.compile(AVR.ir(source, *flags), output=self.folder / "ours.s")

    def run_on_chip(self, source, *flags):
        return AVR.execute(AVR.link_for_chip(self.ours(source, *flags), output=self.folder / "program"), timeout=2)

    @for_each(["callers", "callees"], SEEDS, in_turn(LEVELS))
    def test_signatures(self, ours, seed, level):
        # clang makes each member of a struct an argument of its own, and the IR does not say which belong together.
        # It passes an unnamed struct by value but fetches it by address, so only our callers can pass one.
        variety = Variety(named_structs_of_several_parts=False, unnamed_aggregates=ours == "callers")
        program = random_program(seed, 12, variety)
        sources = {"callers": self.write("callers.c", program.callers),
                   "callees": self.write("callees.c", program.callees)}
        assembly = self.ours(sources.pop(ours), level)
        linked = AVR.link(assembly, *sources.values(), output=self.folder / "program")
        self.assert_outcome(AVR.execute(linked), Outcome(0, program.output))

    @for_each(LEVELS)
    def test_callbacks(self, level):
        self.assert_outcome(self.run_on_chip(HERE / "sorts.c", level), Outcome(0, ""))

    @for_each(LEVELS)
    def test_flash(self, level):
        self.assert_outcome(self.run_on_chip(HERE / "flash.c", level), Outcome(0, "in flash\n"))

    @for_each(STATUS_OF_HANDLER, ["leaf", "calling"], in_turn(LEVELS))
    def test_timer(self, kind, body, level):
        outcome = self.run_on_chip(HERE / "timer.c", level, f"-DKIND={kind}", f"-DCALLS={int(body == 'calling')}")
        self.assert_outcome(outcome, Outcome(STATUS_OF_HANDLER[kind], ""))
