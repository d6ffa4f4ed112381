"""A machine may have any number of flags."""

from harness import MSP430, Outcome, TestCase, build_cg, for_each

PROGRAM = """
volatile unsigned long small = 0xFFFF, large = 0x1FFFF;
int main(void) {
    return small < large && small + large == 0x2FFFE && large - small == 0x10000 ? 7 : 1;
}
"""


class ManyFlags(TestCase):
    @for_each(["before", "after"])
    def test_beside_the_machines_own(self, order):
        # Registers are numbered by name or by place, so the new ones are first or last in both.
        name = "AA" if order == "before" else "ZZ"
        flags = f'foreach i = 0...99 in def {name} # i : Register<"{name}" # i, i1>;\n'
        library = 'include "tdc/Target.td"\n'
        text = MSP430.description.read_text().replace('include "', f'include "{MSP430.description.parent}/')
        text = text.replace(f"{MSP430.description.parent}/tdc/", "tdc/")
        text = text.replace(library, library + flags) if order == "before" else text + flags
        cg = build_cg(self.write("many.td", text), self.folder / "gen")
        module = MSP430.ir(self.write("program.c", PROGRAM), "-O2")
        self.assert_outcome(MSP430.simulate(module, cg=cg), Outcome(7, ""))
