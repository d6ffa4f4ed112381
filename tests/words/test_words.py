"""Memory whose addresses name words: on the DCPU-16, and on a small machine with words of 16 or 32 bits."""

import re
import shutil
import struct
import sys
from pathlib import Path

from harness import DCPU16, ROOT, Outcome, TestCase, attempt, built, for_each, in_turn, run, run_native

HERE = Path(__file__).parent
SMALL = ROOT / "tests" / "programs" / "small"
SUCCESS = Outcome(0, "")
# The word, the byte order, whether the stack grows up, and clang's stand-in.
SHAPES = {
    "16": ("i16", "false", "false", "msp430"),
    "32": ("i32", "false", "false", "riscv32"),
    "32_big_endian": ("i32", "true", "false", "mips"),
    "32_growing_up": ("i32", "false", "true", "riscv32"),
}
POOLS_AND_LISTS = """
    def : Pat<(address:$symbol), (LA $symbol)>;
    def Saved : RegisterList<WORD, (add LR, (sequence "R%u", 8, 13))>;
    defvar lowest = (sub R15, (list_length));
    let d = 0, a = 0 in {
      def PUSH : Op<0x50, (outs), (ins Saved:$k), "push {$k}",
                    [(store $k, (sub (sub R15, 1), (list_position))), (set R15, lowest)]>;
      def POP : Op<0x51, (outs Saved:$k), (ins), "pop {$k}",
                   [(set $k, (load (sub (add R15, (sub (list_length), 1)), (list_position)))),
                    (set R15, (add R15, (list_length)))]>;
    }
    foreach n = 0...3 in"""


class Case(TestCase):
    def describe(self, shape, *edits):
        word, big_endian, grows_up, _ = SHAPES[shape]
        text = (HERE / "words.td").read_text()
        for old, new in edits:
            self.assertIn(old, text)
            text = text.replace(old, new)
        return self.write("machine.td", f'include "tdc/Target.td"\ndefvar WORD = {word};\n'
                                        f"defvar BIG_ENDIAN = {big_endian};\ndefvar GROWS_UP = {grows_up};\n{text}")

    def cg(self, shape, *arguments):
        return attempt(built("tdc"), self.describe(shape), "--cg", *arguments)

    def ir(self, shape, source, level):
        module = self.folder / "program.ll"
        run("clang-22", f"--target={SHAPES[shape][3]}", "-ffreestanding", "-nostdlibinc", "-fno-pic", "-w", level,
            "-I", SMALL.parent, "-S", "-emit-llvm", source, "-o", module)
        return module

    def assert_refused(self, outcome, words, status=1):
        self.assertEqual(outcome.status, status, outcome.errors)
        self.assertIn(words, outcome.errors)


class SmallMachine(Case):
    @for_each(SHAPES, ["-O0", "-O2"])
    def test_bytes(self, shape, level):
        self.assert_outcome(self.cg(shape, self.ir(shape, HERE / "bytes.c", level), "--check", "--run"), SUCCESS)

    @for_each(in_turn(SHAPES), [SMALL / f"{name}.c" for name in ("bit_fields", "strings", "structs", "switches")])
    def test_programs(self, shape, source):
        self.assert_outcome(self.cg(shape, self.ir(shape, source, "-O2"), "--check", "--run"),
                            run_native(source, compiler="clang-22"))

    @for_each(SHAPES)
    def test_lint_is_silent(self, shape):
        run(built("tdc"), self.describe(shape), "--lint", "-Werror")

    @for_each(["16", "32"])
    def test_another_space(self, shape):
        module = self.write("table.ll", '@t = addrspace(1) constant [5 x i8] c"\\01\\02\\03\\04\\05"\n'
                            "@i = global i8 3\ndefine i8 @main() {\n%i = load volatile i8, ptr @i\n"
                            "%p = getelementptr i8, ptr addrspace(1) @t, i8 %i\n"
                            "%a = load i8, ptr addrspace(1) %p\nret i8 %a\n}")
        self.assert_outcome(self.cg(shape, module, "--check", "--run"), Outcome(4, ""))

    def test_pools_and_lists(self):
        description = self.describe("32", ("(ins address:$k), \"li", "(ins Pooled<WORD, (in_range 8, 400)>:$k), \"lp"),
                                    ("LA : Op<0x11", "LA : Op<0x12"), ("foreach n = 0...3 in", POOLS_AND_LISTS))
        module = self.ir("32", HERE / "bytes.c", "-O2")
        self.assert_outcome(attempt(built("tdc"), description, "--cg", module, "--check", "--run"), SUCCESS)
        text = run(built("tdc"), description, "--cg", module)
        self.assertRegex(text, r"(?s)push \{r\d+, .*\tlp ")
        start = self.write("start.s", ".globl __mulsi3\n_start: call main\n__mulsi3: ret\n")  # it is not run
        run(built("tdc"), description, "--cg", start, module, "--image", "-o", self.folder / "a.bin")

    def test_data_of_32_bits(self):
        module = self.write("data.ll", '@s = global [5 x i8] c"\\01\\02\\03\\04\\05"\n'
                            "@p = global <{i8, ptr}> <{i8 9, ptr getelementptr (i8, ptr @s, i32 3)}>\n")
        start = self.write("start.s", ".data\n_start: .4byte p, s\n.zero 1\n")
        image = self.folder / "data.bin"
        self.assert_outcome(self.cg("32_big_endian", start, module, "--image", "-o", image,
                                    "--regions=ram:0x400:1K:code+constants+data+zeroed"), SUCCESS)
        data = image.read_bytes()
        p, s = (4 * word - 0x400 for word in struct.unpack_from(">2I", data))
        self.assertEqual((min(p, s), data[s:s + 8]), (12, bytes([1, 2, 3, 4, 5, 0, 0, 0])))
        self.assertEqual(struct.unpack_from(">BI", data, p), (9, 0x400 + s + 3))

    def test_distances_count_words(self):
        """An instruction is two words. `near` counts bytes, so the second branch goes round a jump."""
        start = self.write("start.s", "_start: seteq r1, r2, 1f\n1: seteq r1, r2, 2f\n.zero 64\n2: jump _start\n")
        image = self.folder / "code.elf"
        self.assert_outcome(self.cg("32", start, "--image", "-o", image), SUCCESS)
        listing = self.cg("32", "--disassemble", image).output
        self.assertEqual(re.findall(r"^0*(\w+):\t\w+\t((?:set|jump)[^\t\n]*)", listing, re.M),
                         [("0", "seteq r1, r2, 0x2"), ("2", "setne r1, r2, 0x6"), ("4", "jump 0x46"),
                          ("46", "jump 0x0")])
        self.assertIn("1230020000000000", listing)


class Mistakes(Case):
    NO_UNIT = ("def RAM : MemorySpace<0> { let Unit = BYTES; }", "")
    SCALED = [("(load (add $a, $k))", "(load (shl (add $a, $k), 1))"),
              ("(store $d, (add $a, $k))", "(store $d, (shl (add $a, $k), 1))")]

    @for_each([([NO_UNIT, *SCALED], "write `def : MemorySpace<0> { let Unit = 2; }`"),
               (SCALED, "with a Unit their addresses count words already"),
               ([NO_UNIT], "if addresses name words, give MemorySpace<0>"),
               ([("let Unit = BYTES; }", "let Unit = 3; }")], "Unit must be a power of two"),
               ([("let Unit = BYTES; }", "let Unit = 4; }")], "no more than the bytes of a pointer"),
               ([("let Unit = BYTES;\n", "let Unit = 2; let AddressType = i8;\n"), ("(load_table $a)", "$a")],
                "must have the Target's PointerType"),
               ([("MemorySpace<0>", 'CodeSpace<0, 2, "w($)">')], "leave the CodeUnit at 1"),
               ([("(load (add $a, $k))", "(zextloadi8 (add $a, $k))")], "must move whole words"),
               ([("StackAlignment = BYTES", "StackAlignment = 1")], "StackAlignment must be 2 at least"),
               ([("let ReturnAddress", "let ReservedBytes = 3; let ReturnAddress")], "must be whole words of 2"),
               ([("\ndef LW", "\n// ")], "no rule for load on i16"),
               ([("\ndef SW", "\n// ")], "no rule for store on i16"),
               ([("let k = 0 in def LT", "def : Pat<(load (add GPR:$a, 200)), (LW (ADDI $a, 100), 50)>;\n"
                  "let k = 0 in def LT")], "[wrong-rule]")])
    def test_description(self, case):
        self.assert_refused(attempt(built("tdc"), self.describe("16", *case[0]), "--lint", "-Werror"), case[1])

    def test_alias_within_a_word(self):
        module = self.write("alias.ll", "@a = global i16 0\n@b = alias i8, getelementptr (i8, ptr @a, i16 1)")
        self.assert_refused(self.cg("16", module), "@b is an alias of a byte within a word")

    @for_each([(".byte 1\nodd: .byte 2", "ram:0:1K:code", "this is inside a word", 1),
               ("", "ram:1:1K:code", "must be whole words of 2", 2),
               (".data\n.zero 1", "rom:0:1K:code,ram:64K:1K:data", "memory that pointers reach", 1)])
    def test_image(self, case):
        start = self.write("start.s", f"_start: ret\n{case[0]}\n")
        outcome = self.cg("16", start, "--image", "-o", self.folder / "a.bin", f"--regions={case[1]}")
        self.assert_refused(outcome, *case[2:])


class Dcpu16(Case):
    @for_each(["-O0", "-O2"])
    def test_bytes(self, level):
        module = DCPU16.ir(HERE / "bytes.c", level)
        self.assert_outcome(DCPU16.simulate(module), SUCCESS)
        if DCPU16.judged:
            self.assert_outcome(DCPU16.judge(module, *DCPU16.support_library(), folder=self.folder), SUCCESS)
        else:
            print("TDC_DCPU16_EMULATOR is not set, so only our simulator runs the DCPU-16's code", file=sys.stderr)

    def test_fixed_frames(self):
        shutil.copytree(DCPU16.description.parent, self.folder / "copy")
        calls = self.folder / "copy" / "Calls.td"
        calls.write_text(calls.read_text().replace("let FramePointer", "let FixedFrames = true; let FramePointer"))
        self.assert_outcome(attempt(built("tdc"), calls.with_name("dcpu16.td"), "--cg",
                                    DCPU16.ir(HERE / "bytes.c", "-O0"), "--check", "--run"), SUCCESS)

    @for_each([("int g, t[9]; int f(int i) { volatile int v[4]; v[i] = g; return v[2] + t[i] + t[3]; }", 0),
               ("struct s { int a, b[4]; char c; }; int f(struct s *p, int i) { return p->a + p->b[i] + p->c; }", 1),
               ("int f(int *p, int n) { int s = *p; for (int i = 0; i < n; i++) s = s * 3 ^ p[i]; return s; }", 1)])
    def test_pointers_are_shifted_once(self, case):
        text = run(DCPU16.cg, DCPU16.ir(self.write("f.c", case[0]), "-O2"))
        self.assertEqual(len(re.findall(r"\tsh[lr] \w, 1\n", text)), case[1], text)

    def test_encodings(self):
        """Worked out from the manual. The next word of a comes before that of b."""
        lines = {"set a, 0x30": [0x7c01, 0x30], "set [0x1000], 0x20": [0x7fc1, 0x20, 0x1000], "add b, -1": [0x8022],
                 "sub j, 30": [0xfce3], "ifn [i+0x2000], [sp+3]": [0x6ad3, 3, 0x2000], "set push, ex": [0x7701],
                 "set x, pop": [0x6061], "bor [sp], [c]": [0x2b2b], "set pc, pop": [0x6381], "hwi 0": [0x8640],
                 "here: jsr here": [0x0020 | (0x21 + 15) << 10], "dat 2*here+1": [31],
                 "set pc, 0x1234": [0x7f81, 0x1234]}
        image = self.folder / "code.bin"
        run(DCPU16.cg, self.write("start.s", "\n".join(["_start:", *lines, ""])), "--image", "-o", image)
        words = [word for line in lines.values() for word in line]
        self.assertEqual(list(struct.unpack_from(f"<{len(words)}H", image.read_bytes())), words)

    def test_handler_keeps_ex(self):
        module = DCPU16.ir(self.write("h.c", "int n; __attribute__((interrupt(1))) void h(void) { n++; }"), "-O2")
        self.assertEqual(re.findall(r"^\t([a-z].*)", run(DCPU16.cg, module, "--check"), re.M)[:4],
                         ["set push, ex", "add [_n], 1", "set ex, pop", "rfi 0"])
