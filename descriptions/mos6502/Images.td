// Where `cg --image` puts a program, and the instructions that only people write.

// A flat image is a file for sim65, which loads all that follows the header into RAM.
def : ImageLayout<[MemoryRegion<"header", 0x1f4, 12, [".HEADER"]>,
                   MemoryRegion<"ram", 0x200, 0xedf0, ["code", "constants", "data", "zeroed"]>,
                   MemoryRegion<"stack", 0xeff0, 0x1000, []>]> {
  let Padding = "NOP";
}

//===- The addressing modes that compiled code has no use for -===//

let isAlias = true in {
  class OnPageZero<string text, bits<8> opcode> : AsmInst<(ins page_zero:$b), text>, WithByte<opcode>;
  class Anywhere<string text, bits<8> opcode> : AsmInst<(ins symbol:$b), text>, WithWord<opcode>;
}

defvar on_accumulator = ["ora", "and", "eor", "adc", "sta", "lda", "cmp", "sbc"];
foreach n = !range(on_accumulator) in {
  def : OnPageZero<on_accumulator[n] # " (${b},x)", !add(!shl(n, 5), 0x01)>;
  def : OnPageZero<on_accumulator[n] # " (${b}),y", !add(!shl(n, 5), 0x11)>;
  def : OnPageZero<on_accumulator[n] # " $b,x", !add(!shl(n, 5), 0x15)>;
}
foreach entry = [(ins "asl $b,x", 0x16), (ins "rol $b,x", 0x36), (ins "lsr $b,x", 0x56), (ins "ror $b,x", 0x76),
                 (ins "dec $b,x", 0xd6), (ins "inc $b,x", 0xf6), (ins "ldx $b", 0xa6), (ins "ldx $b,y", 0xb6),
                 (ins "ldy $b", 0xa4), (ins "ldy $b,x", 0xb4), (ins "stx $b", 0x86), (ins "stx $b,y", 0x96),
                 (ins "sty $b", 0x84), (ins "sty $b,x", 0x94), (ins "cpx $b", 0xe4), (ins "cpy $b", 0xc4),
                 (ins "bit $b", 0x24)] in
  def : OnPageZero<!getdagarg<string>(entry, 0), !getdagarg<int>(entry, 1)>;
foreach entry = [(ins "ldx $b,y", 0xbe), (ins "ldy $b,x", 0xbc), (ins "cpx $b", 0xec), (ins "cpy $b", 0xcc),
                 (ins "bit $b", 0x2c), (ins "jmp ($b)", 0x6c)] in
  def : Anywhere<!getdagarg<string>(entry, 0), !getdagarg<int>(entry, 1)>;
