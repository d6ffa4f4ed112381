"""What a small machine's assembler or its 16-bit code addresses cannot take is never written."""

from harness import M8C, MSP430, TestCase, attempt, for_each, run


class Limits(TestCase):
    def compile(self, text, machine=M8C):
        return attempt(machine.cg, self.write("input.ll", text))

    def assert_refused(self, outcome, message):
        self.assertEqual(outcome.status, 1)
        self.assertRegex(outcome.errors, rf"input\.ll:\d+: error: .*{message}")

    def test_a_named_area_has_attributes(self):
        output = self.compile('define void @f() section "boot" { ret void }').output
        self.assertIn("\tarea boot (rom, rel, con)\n", output)

    def test_an_area_cannot_have_a_dot(self):
        self.assert_refused(self.compile('define void @f() section ".boot" { ret void }'), "only letters, digits and _")

    def test_only_definitions_are_exported(self):
        output = self.compile("declare extern_weak void @absent()\n"
                              "define weak void @f() {\ncall void @absent()\nret void\n}").output
        self.assertEqual([line for line in output.splitlines() if "export" in line], ["\texport _f"])

    def test_a_global_cannot_be_named_as_a_cell(self):
        self.assert_refused(self.compile("@_r1 = global i8 0"), "its name is a register's")

    def test_a_static_with_the_name_of_a_cell_is_renamed(self):
        output = self.compile("@_r1 = internal global i8 0").output
        self.assertEqual([line for line in output.splitlines() if line.startswith("__r1:")], ["__r1: equ 1"])
        self.assertRegex(output, r"\nL\d+___r1:")

    def test_names_of_registers_that_are_not_described(self):
        names = "pc SP sr cg fp r0 r4".split()
        module = MSP430.ir(self.write("main.c", f"""
            char {", ".join(f"{name}[2] = {{0, 1}}" for name in names)};
            volatile int i = 1;
            int main(void) {{ return {" + ".join(f"{name}[i]" for name in names)}; }}
        """), "-O2")
        self.assertEqual(MSP430.judge(module, folder=self.folder).status, len(names))
        image = self.folder / "program.hex"
        run(MSP430.cg, MSP430.description.with_name("start.s"), module, "--image", "-o", image)
        self.assertEqual(MSP430.execute(image).status, len(names))

    @for_each([M8C, MSP430])
    def test_code_must_fit_its_addresses(self, machine):
        def program(count):
            body = "store volatile i8 77, ptr @v\n" * 100
            return "@v = global i8 0\n" + "".join(f"define void @f{i}() {{\n{body}ret void\n}}\n" for i in range(count))

        # Each store takes 3 bytes on M8C, and 6 on MSP430.
        most = 65536 // (301 if machine == M8C else 602)
        self.assertEqual(self.compile(program(most), machine).status, 0)
        self.assert_refused(self.compile(program(most + 1), machine), f"@f{most} does not fit in memory")
