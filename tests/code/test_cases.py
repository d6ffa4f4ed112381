"""Small programs that were once compiled wrongly. Each states its own right outcome, in lines of comment:

    MACHINES: x86_64 msp430    where it runs; a machine with no C library runs it on the simulator
    FLAGS: -mavx2              for clang, after the machine's own and -O2
    LINK: -no-pie              for the linker
    PRINTS: 1 2 3              its output, with any spacing
    EXITS: 7                   its exit status
    HAS: REGEX, LACKS: REGEX   what its assembly must and must not hold; it is then not run
    HALVES                     it is built with and without -DCALLEE: each half by us in turn, and the other by clang
    MAY REFUSE: word           an error that holds the word is right too
"""

import re
from pathlib import Path

from harness import CommandFailed, TestCase, attempt, described_machines, for_each, run

CASES = sorted(Path(__file__).parent.glob("cases/[!.]*"))


def stated(case, key):
    return re.findall(rf"^(?://|;) {key}(?:: (.*))?$", case.read_text(), re.M)


def words(case, key):
    return " ".join(stated(case, key)).split()


class Cases(TestCase):
    def clang(self, machine, case, *options):
        run("clang-22", "-w", *machine.clang_flags, "-O2", *words(case, "FLAGS"), case, *options)

    def ir(self, machine, case, *options):
        if case.suffix == ".ll":
            return case
        self.clang(machine, case, *options, "-S", "-emit-llvm", "-o", self.folder / "ours.ll")
        return self.folder / "ours.ll"

    def assembly(self, machine, case, *options):
        return machine.compile(self.ir(machine, case, *options), output=self.folder / "ours.s")

    def link_and_run(self, machine, case, *files):
        run(f"{machine.triple}-gcc", *files, *words(case, "LINK"), "-lm", "-o", self.folder / "program")
        return machine.execute(self.folder / "program")

    def expect(self, case, outcome):
        self.assertEqual((outcome.output.split(), outcome.status),
                         (words(case, "PRINTS"), int("".join(words(case, "EXITS")) or 0)), outcome.errors)

    def judge(self, machine, case):
        if stated(case, "HAS") or stated(case, "LACKS"):
            text = self.assembly(machine, case).read_text()
            for pattern in stated(case, "HAS"):
                self.assertRegex(text, re.compile(pattern, re.M))
            for pattern in stated(case, "LACKS"):
                self.assertNotRegex(text, re.compile(pattern, re.M))
        elif stated(case, "HALVES"):
            for ours, theirs in (["-DCALLEE"], []), ([], ["-DCALLEE"]):
                self.clang(machine, case, *theirs, "-c", "-o", self.folder / "theirs.o")
                files = self.assembly(machine, case, *ours), self.folder / "theirs.o"
                self.expect(case, self.link_and_run(machine, case, *files))
        elif machine.hosted:
            self.expect(case, self.link_and_run(machine, case, self.assembly(machine, case)))
        else:
            self.assembly(machine, case)
            self.expect(case, attempt(machine.cg, self.ir(machine, case), "--run"))

    @for_each(CASES)
    def test(self, case):
        self.assertTrue(words(case, "MACHINES"))
        for machine in described_machines():
            if machine.name not in words(case, "MACHINES"):
                continue
            with self.subTest(machine.name):
                try:
                    self.judge(machine, case)
                except CommandFailed as failure:
                    reason = str(failure).partition("error: ")[2]
                    if not any(re.search(rf"\b{word}", reason) for word in stated(case, "MAY REFUSE")):
                        raise
