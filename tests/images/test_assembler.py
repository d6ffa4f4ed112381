"""The assembler's language, the four formats, and what is refused."""

import re

from harness import MSP430, RISCV64, TestCase, attempt, built, for_each, run

REGIONS = "--regions=rom:0x1000:8K:code+constants+initial,ram:0x8000:1K:data+zeroed"
SAMPLE = """
    .equ COUNT, 2 + 3 * 4 ; a comment
    .globl _start
_start:
1:  MOV   #COUNT ,r12
    jne 1b
    jmp 1f
1:  ret
    .section .rodata
table: .byte 'a', -1, 0b101, 010, 1 << 2 | 1, end - table
    .asciz "x;\\n"
    .balign 4
end: .2byte __data_load, value
    .data
value: .long 0x11223344
"""
BYTES = "3c400e00 fd23 003c 3041 0000 61ff0508050c 783b0a00 0000 1c10 0080 44332211".replace(" ", "")

# The text, and what the message must hold.
FAULTS = {
    "undefined": ("call #missing", "a.s:2: error: 'missing' is not defined"),
    "doubled": ("_start: ret", "a.s:2: error: '_start' is already defined at"),
    "doubled_in_ir": (".globl main\nmain: ret", "'main' is also defined in the compiled code"),
    "full_region": (".bss\n.zero 1025", "the region 'ram' is full"),
    "out_of_range": ("mov #70000, r4", "a.s:2: error: 70000 (0x11170) is out of range"),
    "odd_target": ("jne _start + 1 - 0x12000", "a.s:2: error: "),
    "wide_datum": (".byte 256", "a.s:2: error: 256 (0x100) does not fit in 8 bits"),
    "unknown": ("frob r4", "a.s:2: error: msp430 has no such directive or encoded instruction"),
    "wrong_operands": ("swpb #1", "the nearest is 'swpb Word'"),
    "circular": (".set a, b\n.set b, a\n.byte a", "a symbol is defined by itself"),
    "deep": (".byte " + "(" * 100000, "nests more than 64 deep"),
    "old_line_ends": ("; a comment\rret\r", "a.s:2: error: lines must end with LF or CR LF"),
    "division": (".byte 1 / 0", "divides by zero"),
    "filled_zeros": (".bss\nret", "can only reserve space"),
}


class Assembler(TestCase):
    def image(self, text, ending, *options, machine=MSP430):
        output = self.folder / f"out{ending}"
        run(machine.cg, self.write("a.s", text), *options, "--image", "-o", output)
        return output

    def test_bytes(self):
        self.assertEqual(self.image(SAMPLE, ".bin", REGIONS).read_bytes().hex(), BYTES)

    def test_a_symbol_may_be_a_reserved_word(self):
        text = ".text\n.globl _start\n_start:\nNAME: call #NAME\n.short NAME\n"
        self.assertEqual(self.image(text.replace("NAME", "cg"), ".bin").read_bytes(),
                         self.image(text.replace("NAME", "other"), ".bin").read_bytes())

    def test_a_branch_with_a_delay_slot_is_not_lengthened(self):
        source = self.write("far.s", ".text\n.globl _start\n_start: beq $4, $5, 1f\nnop\n.space 200000\n1: nop\n")
        outcome = attempt(built("cg-mips"), source, "--image", "-o", self.folder / "far.bin")
        self.assertRegex(outcome.errors, "far.s:3: error: .* cannot reach")

    def test_file_as_windows_saves_it(self):
        text = "\ufeff" + SAMPLE.strip().replace("\n", "\r\n")
        self.assertEqual(self.image(text, ".bin", REGIONS).read_bytes().hex(), BYTES)

    @for_each([".hex", ".elf"])
    def test_objcopy_reads(self, ending):
        flat = self.folder / "flat"
        run("llvm-objcopy-22", *(["-Iihex"] if ending == ".hex" else []), "-Obinary",
            self.image(SAMPLE, ending, REGIONS), flat)
        self.assertEqual(flat.read_bytes().hex(), BYTES)

    def test_words_for_verilog(self):
        words = [BYTES[at + 2:at + 4] + BYTES[at:at + 2] for at in range(0, len(BYTES), 4)]
        # The gap before the constants is skipped.
        self.assertEqual(self.image(SAMPLE, ".mem", REGIONS).read_text().split(),
                         ["@800", *words[:5], "@806", *words[6:]])

    @for_each([".bin", ".hex", ".mem", ".elf"])
    def test_disassembly(self, ending):
        listing = run(MSP430.cg, self.image(SAMPLE, ending, REGIONS), REGIONS, "--disassemble")
        self.assertEqual(re.findall(r"^(\w+):\t\w+ *\t([^\t\n]+)", listing, re.M)[:4],
                         [("1000", "mov #14, r12"), ("1004", "jne 0x1000"), ("1006", "jmp 0x1008"), ("1008", "ret")])

    def test_map(self):
        self.image(SAMPLE, ".hex", REGIONS, f"--map={self.folder}/map")
        text = (self.folder / "map").read_text()
        self.assertRegex(text, r"8000 +4 +\.data, loaded at 101c\n8000 +0 +value")
        self.assertIn("ram, with 1020 bytes free", text)

    def test_far_branches_are_relaxed(self):
        gap = "\n.zero 3000\n"
        text = f"_start: mov #0, r12\ncmp #0, r12\njne _start\njeq far{gap}back: add #2, r12\nbr #0xffde{gap}" \
               'far: add #40, r12\njmp back\n.section .halt,"ax"\n1: jmp 1b\n.section .reset\n.2byte _start'
        self.assertEqual(MSP430.execute(self.image(text, ".hex")).status, 42)

    @for_each(FAULTS)
    def test_refusal(self, fault):
        text, message = FAULTS[fault]
        output = self.write("out.hex", "old")
        module = self.write("main.ll", "define i16 @main() {\nret i16 0\n}")
        outcome = attempt(MSP430.cg, self.write("a.s", f"_start:\n{text}\n"), module, REGIONS, "--image", "-o", output,
                          f"--map={self.folder}/map")
        self.assertIn(message, outcome.errors)
        self.assertEqual((outcome.status, output.read_text(), (self.folder / "map").exists()), (1, "old", False))

    def test_feature_that_is_off(self):
        outcome = attempt(RISCV64.cg, self.write("a.s", "_start: clz a0, a0"), "--image", "-o", self.folder / "out.elf")
        self.assertIn("a.s:1: error: this instruction needs --features=+zbb", outcome.errors)

    def test_damaged_images(self):
        whole = self.image(SAMPLE, ".elf", REGIONS).read_bytes()
        for name, contents, message in [("cut.elf", whole[:-30], "cut.elf: error: "),
                                        ("sum.hex", b":021000003041FF\n", "sum.hex:1: error: this record's checksum"),
                                        ("wide.mem", b"@0\n12345\n", "wide.mem:2: error: this number is wider")]:
            (self.folder / name).write_bytes(contents)
            outcome = attempt(MSP430.cg, self.folder / name, "--disassemble")
            self.assertEqual(outcome.status, 1)
            self.assertIn(message, outcome.errors)
