"""gdb must show our build of a program as it shows clang's."""

import re
import sys
from pathlib import Path

from harness import AARCH64, RISCV64, X86_64, TestCase, cached, for_each, in_turn, run
from harness.cache import version_of

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE))
from debuggers import run_gdb  # noqa: E402

SOURCE = HERE / "variables.c"
STOPS = {match[1]: number for number, line in enumerate(SOURCE.read_text().splitlines(), 1)
         if (match := re.search(r"// stop: (.*)", line))}
# In the order in which the program gets there.
VISITS = [
    (STOPS["by value"], ["info args", "print result", "up", "print pair"]),
    ("visit", ["info args"]),
    (STOPS["callers"], ["backtrace", "print *node", "print node->flags.wide", "up", "info locals", "print *node->next",
                        "ptype Node", "ptype struct flags"]),
    (STOPS["inlined"], ["backtrace", "info locals", "info args"]),
    (STOPS["dead array"], ["print table", "print sizeof table", "whatis table", "print total"]),
    ("many", ["info args", *["next"] * 5]),
    (STOPS["break"], ["print c", "print round"]),
    (STOPS["arguments"], ["print c", "print aligned", "print calls", "set var h = 1000", "set var k = 1000", "finish"]),
    (STOPS["main"], ["info locals", "print shared", "print favourite", "print ratio", "print chosen", "ptype count",
                     "ptype enum colour", "print many::calls"]),
]


def without_addresses(text):
    text = text[text.index("-- start"):]
    return re.sub(r" at 0x[0-9a-f]+: file .*|0x[0-9a-f]{4,} in |0x[0-9a-f]{4,}", "", text)


class Gdb(TestCase):
    maxDiff = None

    def script(self, machine):
        # IR from the cache may name the source in another checkout, which may be gone.
        lines = [f"directory {HERE}", "set print frame-arguments all", "set filename-display basename",
                 "echo -- start\\n"]
        for place, commands in VISITS:
            lines += [f"tbreak {f'variables.c:{place}' if isinstance(place, int) else place}", "continue", *commands]
        return self.write("script.gdb", "\n".join([*lines, *(["print per_thread"] if machine is X86_64 else []), ""]))

    def by_clang(self, machine, script):
        def ask(output):
            run(*machine.clang("-O0", "-gdwarf-4"), "-c", SOURCE, "-o", self.folder / "clang.o")
            run(f"{machine.triple}-gcc", "-no-pie", self.folder / "clang.o", "-o", self.folder / "clang")
            output.write_text(run_gdb(machine, self.folder / "clang", script))
        key = [version_of("clang-22"), version_of("gdb"), machine.name, SOURCE.read_text(), script.read_text()]
        return cached("session.txt", key, ask).read_text()

    @for_each([X86_64, AARCH64, RISCV64], in_turn([22, 14]))
    def test_unoptimised(self, machine, version):
        assembly = machine.compile(machine.ir(SOURCE, "-O0", "-g", version=version), output=self.folder / "ours.s")
        program = machine.link(assembly, output=self.folder / "ours")
        run("llvm-dwarfdump-22", "--verify", program)
        script = self.script(machine)
        session = without_addresses(run_gdb(machine, program, script))
        self.assertEqual(session, without_addresses(self.by_clang(machine, script)))
        self.assertIn("{{0, 1, 2}, {10, 11, 12}}", session)
        self.assertNotIn("optimized out", session)
