"""Our assembler on a syntax that is not GNU's: the 6502's."""

import struct

from harness import MOS6502, TestCase, attempt, for_each, run

REGIONS = "--regions=rom:0x8000:1K:code+constants+initial+.LAST,ram:0x200:1K:data+zeroed"


class Syntax(TestCase):
    def image(self, name, text, *inputs):
        run(MOS6502.cg, self.write("a.s", text), *inputs, REGIONS, "--image", "-o", self.folder / name)
        return (self.folder / name).read_bytes()

    @for_each([("lda #$1F", "a91f"), ("lda #010", "a90a"), ("lda #>($1234)", "a912"), ("jmp ($1234)", "6c3412"),
               ("jmp ($1200)+$34", "4c3412"), ("lda (64),y", "b140"), ("lda (64+1)*2,y", "b98200"),
               ('.segment "LAST"\nnop\n.segment "RODATA"\nrts', "6000ea")])
    def test_bytes(self, case):
        self.assertEqual(self.image("a.bin", f"__start:\n{case[0]}\n").hex(), case[1])

    def test_a_pointer_must_be_in_page_zero(self):
        outcome = attempt(MOS6502.cg, self.write("a.s", "__start: lda (300),y"), "--image", "-o", self.folder / "a.bin")
        self.assertEqual(outcome.status, 1)
        self.assertIn("a.s:1: error: 300 (0x12c) is out of range", outcome.errors)

    def test_a_function_called_start_is_not_the_entry(self):
        module = self.write("main.ll", "define void @start() {\nret void\n}")
        self.assertEqual(struct.unpack_from("<I", self.image("a.elf", "__start: jmp _start", module), 24),
                         (0x8000,))

    def test_a_variable_in_a_named_segment_lies_in_ram(self):
        module = self.write("main.ll", '@n = global i8 7, section "OWN"')
        self.assertEqual(self.image("a.bin", "__start: lda _n", module)[:3].hex(), "ad0002")
