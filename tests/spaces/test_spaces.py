"""Memory spaces, code that counts words, and skips, on a small machine that takes AVR's IR."""

import re
from pathlib import Path

from harness import Outcome, TestCase, attempt, built, for_each, run

HERE = Path(__file__).parent
MACHINE = HERE / "harvard.td"
SUCCESS = Outcome(0, "")


def cg(*arguments):
    return attempt(built("tdc"), MACHINE, "--cg", *arguments)


class Case(TestCase):
    def ir(self, source, *flags, clang="clang-22"):
        module = self.folder / f"{source.stem}.ll"
        run(clang, "--target=avr", "-mmcu=atmega2560", "-ffreestanding", "-w", "-S", "-emit-llvm", *flags, source, "-o",
            module)
        return module

    def assert_refused(self, outcome, words, status=1):
        self.assertEqual(outcome.status, status, outcome.errors)
        self.assertIn(words, outcome.errors)


class Programs(Case):
    @for_each(["code_pointers", "data"], ["clang-22", "clang-14"], ["-O0", "-O2"])
    def test(self, name, clang, level):
        self.assert_outcome(cg(self.ir(HERE / f"{name}.c", level, clang=clang), "--check", "--run"), SUCCESS)

    def test_skips(self):
        self.assert_outcome(cg(HERE / "skips.ll", "--check", "--run"), SUCCESS)
        text = cg(HERE / "skips.ll").output
        self.assertRegex(text, r"skipclear 1\n\tsw .*\n\.L")
        self.assertRegex(text, r"skipset 1\n\tjump .*\n.*\n\tadd .*\n\tadd ")

    def test_load_from_the_wrong_space(self):
        module = self.write("wrong.ll", "@in_ram = global i8 1\ndefine i8 @main() {\n%a = load i8, ptr addrspace(1) "
                                        "addrspacecast (ptr @in_ram to ptr addrspace(1))\nret i8 %a\n}")
        self.assertIn("a load from the wild address 0x100 of Flash", cg(module, "--run").errors)

    def test_symbol_asks_for_its_space(self):
        module = self.write("ask.ll", "@a = global i16 1\n@b = addrspace(9) global i16 2\ndefine i16 @f() {\n"
                                      "%a = load i16, ptr @a\n"
                                      "%b = load i16, ptr addrspacecast (ptr addrspace(9) @b to ptr)\n"
                                      "%c = add i16 %a, %b\nret i16 %c\n}")
        self.assertEqual(re.findall(r"lds r\d, (\w+)", cg(module).output), ["a"])

    @for_each([('"signal"', "", False), ('"interrupt"', "", True), ('"signal" "interrupt"', "", True),
               ("", "avr_signalcc", False), ("", "avr_intrcc", True)])
    def test_handler(self, case):
        attributes, convention, is_interruptible = case
        module = self.write("h.ll", f"define {convention} void @h() addrspace(1) {attributes} {{\nret void\n}}")
        text = cg(module).output
        self.assertEqual(re.findall(r"\t(sei|reti?)\n", text), ["sei", "reti"] if is_interruptible else ["reti"])


class Refusals(Case):
    @for_each([("store i8 0, ptr addrspace(1) %f", "no instruction that stores to address space 1 (Flash)"),
               ("call void @llvm.memset.p1.i16(ptr addrspace(1) %f, i8 0, i16 9, i1 false)",
                "stores to address space 1"),
               ("%a = load atomic i8, ptr addrspace(1) %f seq_cst, align 1", "another address space is not supported"),
               ("%a = addrspacecast ptr addrspace(1) %f to ptr addrspace(2)", "another address space is not supported"),
               ("%a = load i8, ptr %f", "ptr addrspace(1)")])
    def test_ir(self, case):
        module = self.write("bad.ll", f"define void @f(ptr addrspace(1) %f) {{\n{case[0]}\nret void\n}}")
        outcome = cg(module)
        self.assert_refused(outcome, case[1])
        self.assertIn("bad.ll:2:", outcome.errors)

    @for_each([("def : Pat<(i16 (anyext (i8 (load_flash GPR:$a)))), (LB $a, 0)>;", "the pattern gives"),
               ("def : Pat<(store_spare GPR:$d, (add GPR:$a, 2)), (SW $d, $a, 2)>;", "but the output leaves"),
               ("def : Pat<(store_spare GPR:$d, (add GPR:$a, 2)), (SSP $d, $a)>;", "of Spare but the output leaves"),
               ('def : MemorySpace<9> { let Section = ".x"; }', "Spare is space 9 too"),
               ("def : MemorySpace<3>;", "needs a Section"),
               ('def : CodeSpace<3> { let Section = ".x"; }', "one CodeSpace at most"),
               ('def : Inst<(outs), (ins next:$to), "skip", [(br $to)]>;', "must be where a brcond goes"),
               ('def : Inst<(outs), (ins GPR:$a, next:$to), "skip $a, $to", [(brcond (setlt $a, 0), $to)]>;',
                "cannot be printed")])
    def test_description(self, case):
        description = self.write("more.td", f'include "harvard.td"\n{case[0]}\n')
        self.assert_refused(attempt(built("tdc"), "--lint", "-I", HERE, description), case[1])

    def test_the_machine_itself_is_right(self):
        self.assert_outcome(attempt(built("tdc"), "--lint", "-Werror", MACHINE), SUCCESS)
        run(built("tdc"), "--prove", MACHINE)


class Images(Case):
    START = ('.section ".vectors","ax"\n.globl _start\n_start:\ncall main\n'
             "la r0, __data_load >> 1\nla r0, __data_start\n")
    MODULE = """@text = addrspace(1) constant [3 x i8] c"abc"
        @fixed = constant ptr addrspace(1) @text
        @pointer = global ptr addrspace(1) @main
        define ptr addrspace(1) @main() addrspace(1) {
          store volatile ptr @fixed, ptr @pointer
          ret ptr addrspace(1) @main
        }"""

    def image(self, name, *options, start=START):
        return cg(self.write("start.s", start), self.write("main.ll", self.MODULE), "--image", "-o", self.folder / name,
                  *options)

    def test_flash_holds_everything(self):
        # The code lies above 64 KiB, where its address in bytes fits no pointer.
        start = self.START + ".text\n.zero 0x10000\n"
        self.assert_outcome(self.image("a.elf", start=start), SUCCESS)
        self.assert_outcome(self.image("a.bin", start=start), SUCCESS)
        listed = re.findall(r"^(\w+) \w (\w+)$", run("llvm-nm-22", self.folder / "a.elf"), re.M)
        symbols = {name: int(address, 16) for address, name in listed}
        flash = (self.folder / "a.bin").read_bytes()

        def word(address):
            return int.from_bytes(flash[address:address + 2], "little")

        def first_value(name):
            return word(2 * word(6) + symbols[name] - 0x800000 - word(10))

        self.assertEqual(word(2) * 2, symbols["main"])
        self.assertEqual(word(10), 0x100)
        self.assertEqual(first_value("pointer") * 2, symbols["main"])
        self.assertEqual(first_value("fixed"), symbols["text"])
        listing = cg("--disassemble", self.folder / "a.elf").output
        high, low = (int(re.findall(rf"{name} r0, (?:r0, )?(\d+)", listing)[0]) for name in ("lui", "addi"))
        self.assertEqual((high << 8 | low) * 2, symbols["main"])

    def test_data_follows_text(self):
        self.assert_outcome(self.image("a.elf"), SUCCESS)
        sections = re.findall(r"(\.\w+) +(\w+) (\w+) (\w+) (?:TEXT|DATA)",
                              run("llvm-objdump-22", "-h", self.folder / "a.elf"))
        (text, text_size, _, _), (data, _, address, load_address) = sections
        self.assertEqual((text, data, address, load_address), (".text", ".data", "00800100", text_size))

    def test_skips_come_back(self):
        lines = ["skipset 1", "ret", "skipgt r1, r2", "sei"]
        self.assert_outcome(cg(self.write("skips.s", "\n".join(["_start:", *lines])), "--image", "-o",
                               self.folder / "a.hex"), SUCCESS)
        listing = cg("--disassemble", self.folder / "a.hex").output
        self.assertEqual([line.split("\t")[2] for line in listing.splitlines()], lines)

    def test_skipped_branch_is_not_lengthened(self):
        description = self.write("near.td", MACHINE.read_text().replace("GPR:$a, near:$n", "GPR:$a, close:$n").replace(
            "def lo8", "def close : Label<(in_range -64, 64)> { let Fixup = ScaledFixup<true, 2>; }\ndef lo8"))
        for first, status in ("sei", 0), ("skipset 1", 1):
            source = self.write("far.s", f"_start:\n{first}\nseteq r0, r1, 1f\n.zero 100\n1: ret\n")
            outcome = attempt(built("tdc"), description, "--cg", source, "--image", "-o", self.folder / "a.hex")
            self.assertEqual((outcome.status, "cannot reach" in outcome.errors), (status, bool(status)), outcome.errors)

    @for_each([("flash:0:4K:.vectors+code,ram:0x1000:1K:data+constants", "must be in memory space 1", 2),
               ("flash@1:0:4K:.vectors+code+initial,ram:0x100:1K:data+constants",
                "a region of that space must list it", 1),
               ("flash@1:0:4K:.vectors+code+initial,rom:0x900:1K:constants,ram:0x100:1K:data", "must hold both", 2),
               ("flash@2:0:4K:code", "is in no memory space", 2)])
    def test_regions(self, case):
        self.assert_refused(self.image("a.hex", f"--regions={case[0]}"), *case[1:])
