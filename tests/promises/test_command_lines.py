"""Every option of the release's tdc and cg still does its job, and the exit statuses keep their meanings."""

import re
import shlex
import shutil

from harness import TestCase, attempt, build_cg, built
from promises.release import released

FILES = {
    "plain.td": "def Plain;\n#ifdef EXTRA\ndef Extra;\n#endif\n",
    "outer.td": 'include "inner.td"\n',
    "parts/inner.td": "def Inner;\n",
    "wrong.td": "def Wrong : Absent;\n",
    "unused.td": "class Careless<int unused>;\n",
    "answer.ll": """define i32 @twice(i32 %a, i32 %b) {
  %array = alloca [2 x <4 x i32>]
  store <4 x i32> zeroinitializer, ptr %array
  %product = mul i32 %a, %b
  ret i32 %product
}
define void @unreached() {
  ret void
}
define i32 @main() {
  %answer = call i32 @twice(i32 21, i32 2)
  ret i32 %answer
}
""",
    "wrong.ll": "define i32 @main() {\n  ret i32 %absent\n}\n",
}

# A command's arguments, its exit status, and an expression that must match what it prints. With a fourth entry, the
# expression must match that file. `<FILE` gives standard input.
TDC_COMMANDS = [
    ("plain.td", 0, r"def Plain \{"),
    ("<plain.td", 0, r"def Plain \{"),
    ("- --print-records <plain.td", 0, r"def Plain \{"),
    ("plain.td -print-records", 0, r"def Plain \{"),
    ("plain.td --dump-json", 0, r'"Plain": ?\{'),
    ("plain.td --null-backend", 0, r"\A\Z"),
    ("plain.td -D EXTRA", 0, "def Extra"),
    ("plain.td -DEXTRA", 0, "def Extra"),
    ("outer.td -I parts", 0, "def Inner"),
    ("outer.td -Iparts", 0, "def Inner"),
    ("plain.td --print-records -o out.txt --write-if-changed", 0, "def Plain", "out.txt"),
    ("outer.td -I parts --dump-json -o out.json -d one.d", 0, r"(?s)\Aout\.json:.*inner\.td", "one.d"),
    ("plain.td --dump-json -o out.json -d two.d --depfile-target mine", 0, r"\Amine:", "two.d"),
    ("riscv64/riscv64.td -o made/ -d made.d", 0, r"\Amade/machine\.c:", "made.d"),
    ("riscv64/riscv64.td -o bare", 0, "riscv64_machine", "bare/machine.h"),
    ("riscv64/riscv64.td --lint", 0, r"\A(?![\s\S]*error:)"),
    ("riscv64/riscv64.td --print-patterns", 0, "MULW"),
    ("riscv64/riscv64.td --report page.html", 0, "(?s)<html.*GPR", "page.html"),
    ("unused.td --null-backend", 0, r"unused\.td:1:\d+: warning: "),
    ("unused.td --null-backend -Werror", 1, r"unused\.td:1:\d+: error: "),
    ("unused.td --null-backend -Werror -Wno-unused-template-argument", 0, r"\A\Z"),
    ("unused.td --null-backend -Werror --no-warn-on-unused-template-args", 0, r"\A\Z"),
    ("wrong.td", 1, r"wrong\.td:1:\d+: error: .*Absent"),
    ("wrong.td --sarif log.sarif", 1, r'"level": ?"error"', "log.sarif"),
    ("wrong.td --color", 1, "\x1b"),
    ("wrong.td --color=false", 1, "\\A[^\x1b]+\\Z"),
    ("absent.td", 1, r"absent\.td"),
    ("--help", 0, "usage: tdc"),
    ("--version", 0, r"\d+\.\d+\.\d+"),
    ("plain.td --no-such-option", 2, "no-such-option"),
    ("plain.td -o", 2, "-o"),
    ("plain.td -d alone.d", 2, "-o"),
]

IMAGE = "riscv64/start.s answer.ll --image"
REGIONS = "rom:0x4000:32K:code+constants,ram:0x20000:8K:data+zeroed"
CG_COMMANDS = [
    ("answer.ll", 0, r"(?s)\ntwice:.*\tmulw .*\nunreached:"),
    ("- -o - <answer.ll", 0, r"\ntwice:"),
    ("answer.ll --check -o out.s", 0, r"\ntwice:", "out.s"),
    ("answer.ll --features=-m", 0, r"call __mul"),
    ("answer.ll --features -m,+zba", 0, r"call __mul"),
    ("answer.ll --only-reached", 0, r"(?s)\A(?!.*unreached).*\ntwice:"),
    ("answer.ll --run", 42, r"\A\Z"),
    ("answer.ll --trace", 42, "twice: mulw"),
    ("answer.ll --summary", 42, r"\d+ .*twice"),
    ("answer.ll --run --step-limit=2", 1, r"error: .*limit"),
    ("answer.ll --explain", 0, r"MULW.* by the rule at "),
    ("answer.ll --remarks -o out.s", 0, r"answer\.ll:2: remark: %array"),
    *((f"answer.ll --print-after={name} -o out.s", 0, "twice")
      for name in ("read", "promote", "lower", "select", "allocate", "finish", "all")),
    ("answer.ll --time-passes -o out.s", 0, r"select.*\d|\d.*select"),
    (f"{IMAGE} -o out.elf --map=out.map", 0, "twice", "out.map"),
    (f"{IMAGE} -o out.hex --regions={REGIONS}", 0, r"(?m)^:..400000", "out.hex"),
    (f"{IMAGE} -o out.mem --regions={REGIONS}", 0, r"(?m)^@", "out.mem"),
    (f"{IMAGE} -o out.bin --regions={REGIONS}", 0, r"\A\Z"),
    ("out.elf --disassemble", 0, "mulw"),
    (f"out.bin --disassemble --regions={REGIONS}", 0, "mulw"),
    ("wrong.ll", 1, r"wrong\.ll:2: error: .*%absent"),
    ("absent.ll", 1, r"absent\.ll"),
    ("--help", 0, "usage: "),
    ("answer.ll --no-such-option", 2, "no-such-option"),
    ("answer.ll --features=+absent", 2, "absent"),
    ("answer.ll --print-after=absent", 2, "absent"),
    ("answer.ll -o", 2, "-o"),
]


class CommandLines(TestCase):
    def setUp(self):
        super().setUp()
        shutil.copytree(released() / "descriptions" / "riscv64", self.folder / "riscv64")
        for name, text in FILES.items():
            self.write(name, text)

    def check(self, program, commands, documented):
        self.assertGreater(len(documented), 14)
        for option in documented:
            self.assertRegex(" ".join(command[0] for command in commands), rf" {option}", "no command tries it")
        for line, status, pattern, *written in commands:
            with self.subTest(line):
                arguments, _, source = line.partition("<")
                outcome = attempt(program, *shlex.split(arguments), stdin=FILES.get(source, ""), cwd=self.folder)
                self.assertEqual(outcome.status, status, outcome.errors)
                self.assertRegex((self.folder / written[0]).read_text() if written else outcome.output + outcome.errors,
                                 pattern)

    def test_tdc(self):
        page = (released() / "docs" / "tdc.1").read_text().replace("\\-", "-")
        self.check(built("tdc"), TDC_COMMANDS, re.findall(r"^\.TP\n\.B\w? (-[\w-]+)", page, re.M))

    def test_cg(self):
        page = (released() / "docs" / "generated-compiler.md").read_text()
        cg = build_cg(self.folder / "riscv64" / "riscv64.td", self.folder / "gen")
        self.check(cg, CG_COMMANDS, re.findall(r"^\| `(-[\w-]+)", page, re.M))
