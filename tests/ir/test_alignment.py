"""What states no alignment gets at least the one that LLVM's optimiser counts on."""

import re

from harness import TestCase, described_machines, for_each, run

TYPES = ["i8", "i16", "i24", "i32", "i64", "i128", "i256", "half", "float", "double", "ptr", "<3 x i8>", "<4 x i32>",
         "<8 x i32>", "[3 x i8]", "[16 x i8]", "[17 x i8]", "[2 x i64]", "{ i8 }", "<{ i8, i32 }>", "[2 x { i8 }]",
         "{ i8, [40 x i8] }"]


class Alignment(TestCase):
    @for_each([machine for machine in described_machines() if machine.name != "m8c"])  # whose assembler cannot align
    def test_variables(self, machine):
        header = re.findall(r"^target .*\n", machine.ir(self.write("empty.c", "")).read_text(), flags=re.MULTILINE)
        module = "".join(header) + "".join(
            f"@data{number} = global {each} zeroinitializer\n"
            f"define i8 @f{number}() {{\n  %v = load volatile i8, ptr @data{number}, align 1\n  ret i8 %v\n}}\n"
            for number, each in enumerate(TYPES))
        inferred = run("opt-22", "-passes=infer-alignment", "-S", stdin=module)
        assembly = run(machine.cg, "-", stdin=module)
        for number, each in enumerate(TYPES):
            with self.subTest(each):
                (wanted,) = re.findall(rf"ptr @data{number}, align (\d+)", inferred)
                given = re.search(rf"(?:align (\d+)\n)?_?data{number}:", assembly)[1] or "1"
                if machine.name == "dcpu16":  # whose assembly counts words
                    wanted = str(max(int(wanted) // 2, 1))
                is_ignored = machine.name == "mos6502" and wanted == "2"  # by its IgnoredAlignment
                self.assertEqual(given, "1" if is_ignored else wanted)
