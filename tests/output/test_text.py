"""A user's text stays text in the C, the assembly and the depfile that tdc and cg write."""

import shutil

from harness import RISCV64, TestCase, attempt, build_cg, built, described_machines, for_each, run

# What means something in a C string, a C comment, a format or a depfile.
AWKWARD = '"q" \\n \\ */ /* // %s %n ??/ ??) é 日本 \\'


def quoted(text):
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def ir_name(text):
    return '@"' + "".join(f"\\{byte:02X}" for byte in text.encode()) + '"'


class InDescriptions(TestCase):
    def copy_riscv64(self, old, new):
        shutil.copytree(RISCV64.description.parent, self.folder / "source")
        return self.write("source/riscv64.td", RISCV64.description.read_text().replace(old, new))

    def test_names_and_strings(self):
        text = quoted(AWKWARD)
        self.copy_riscv64(r'let Header = "\t.option pic"', f"let Header = {text}")
        template = quoted("odd $d, $a " + AWKWARD)
        path = self.write(AWKWARD.replace("/", "") + ".td", f"""include "source/riscv64.td"
            def "Feature" # {text} : Feature<{text}>;
            def "Register" # {text} : Register<{text}, i64>;
            def "Class" # {text} : RegisterClass<{text}, [i64], 64, (add X10, X11)>;
            def "Transform" # {text} : Transform<(add value, 1)>;
            def "Operand" # {text} : Immediate<i64, (fits_signed 3)>;
            def "Odd" # {text} : Inst<(outs !cast<RegisterClass>("Class" # {text}):$d), (ins GPR:$a), {template},
                                      [(set $d, (ctpop $a))]>;
        """)
        cg = build_cg(path, self.folder / "gen")
        for compiler in "gcc", "clang-22":
            run(compiler, "-std=c11", "-Wall", "-Wextra", "-Werror", "-fsyntax-only", self.folder / "gen/machine.c")
        module = ("declare i64 @llvm.ctpop.i64(i64)\ndefine i64 @f(i64 %a) {\n"
                  "%n = call i64 @llvm.ctpop.i64(i64 %a)\nret i64 %n\n}")
        lines = run(cg, "-", f"--features=+{AWKWARD}", stdin=module).splitlines()
        self.assertEqual(lines[0], AWKWARD)
        self.assertIn(f"\todd a0, a0 {AWKWARD}", lines)
        self.assertIn(f"Odd{AWKWARD} by the rule at {path.name}:7", run(cg, "-", "--explain", stdin=module))

    def test_a_line_break_in_a_name_stays_in_the_comment(self):
        path = self.write("line\nbreak.td", 'include "riscv64/riscv64.td"\n'
                          'def "A\\n.error" : Inst<(outs GPR:$d), (ins GPR:$a), "mv $d, $a", [(set $d, (bswap $a))]>;')
        module = ("declare i64 @llvm.bswap.i64(i64)\ndefine i64 @f(i64 %a) {\n"
                  "%n = call i64 @llvm.bswap.i64(i64 %a)\nret i64 %n\n}")
        assembly = run(build_cg(path, self.folder / "gen"), "-", "--explain", stdin=module)
        self.assertIn(".error", assembly)
        run(*RISCV64.clang(), "-c", self.write("out.s", assembly), "-o", self.folder / "out.o")

    def test_the_targets_name_must_suit_c(self):
        path = self.copy_riscv64('<"riscv64"', f"<{quoted(AWKWARD)}")
        outcome = attempt(built("tdc"), path, "-o", self.folder / "gen")
        self.assertEqual(outcome.status, 1)
        self.assertRegex(outcome.errors, r"riscv64\.td:\d+:\d+: error: .*[Nn]ame")


class InPrograms(TestCase):
    @for_each([machine for machine in described_machines() if machine.hosted])
    def test_symbols_sections_and_strings(self, machine):
        shared = ["a b", "é日本", "*/", "%s%n", "1st", "a#b;c", "a0", "x0", "rax", "a,b", "$a", "a+b"]
        names = [ir_name(name) for name in [*shared, AWKWARD, "line\nbreak"]]
        size = len(AWKWARD.encode()) + 1
        text = "".join(f"{name} = {'dso_local' if number < len(shared) else 'internal'} global i32 {number + 1}\n"
                       for number, name in enumerate(names))
        text += (f'@text = constant [{size} x i8] c{ir_name(AWKWARD + chr(0))[1:]}, section {ir_name(AWKWARD)[1:]}\n'
                 "declare i32 @puts(ptr)\ndefine i32 @main() {\n"
                 "  %sum0 = call i32 @puts(ptr @text)\n  %s0 = add i32 0, 0\n")
        for number, name in enumerate(names):
            text += f"  %v{number} = load i32, ptr {name}\n  %s{number + 1} = add i32 %s{number}, %v{number}\n"
        module = self.write("names.ll", text + f"  ret i32 %s{len(names)}\n}}\n")
        outcome = machine.judge(module, folder=self.folder)
        self.assertEqual((outcome.status, outcome.output), (sum(range(len(names) + 1)), AWKWARD + "\n"))

    def test_a_name_that_no_assembler_reads_is_refused(self):
        outcome = attempt(RISCV64.cg, "-", stdin=f"\n{ir_name(AWKWARD)} = global i8 0")
        self.assertEqual((outcome.status, outcome.output), (1, ""))
        self.assertIn(f"<stdin>:2: error: @{AWKWARD} cannot be written", outcome.errors)
