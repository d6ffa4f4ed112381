// What only start-up code and other hand-written assembly needs, and how `cg --image` lays a program out.

def AUIPC : AsmInst<(ins GPR:$rd, uimm20:$b), "auipc $rd, $b">, UType<OP_AUIPC>;
def JAL : AsmInst<(ins GPR:$rd, far:$target), "jal $rd, $target">, JType;
def JALR_TO : AsmInst<(ins GPR:$rd, GPR:$a, simm12:$b), "jalr $rd, ${b}(${a})">, IType<0b000, OP_JALR>;
def MULHSU : AsmInst<(ins GPR:$rd, GPR:$a, GPR:$b), "mulhsu $rd, $a, $b">, RType<1, 0b010, OP>, Requires<[HasM]>;

def NOP : AsmInst<(ins), "nop">, Fixed<0x00000013>, Alias;
def ECALL : AsmInst<(ins), "ecall">, Fixed<0x00000073>;
def EBREAK : AsmInst<(ins), "ebreak">, Fixed<0x00100073>;
def MRET : AsmInst<(ins), "mret">, Fixed<0x30200073>;
def SRET : AsmInst<(ins), "sret">, Fixed<0x10200073>;
def WFI : AsmInst<(ins), "wfi">, Fixed<0x10500073>;

// A control register is given by its number.
def uimm12 : Immediate<i64, (fits_unsigned 12)>;
class Control<string name, bits<3> funct3>
    : AsmInst<(ins GPR:$rd, uimm12:$b, GPR:$a), name # " $rd, $b, $a">, IType<funct3, SYSTEM>;
def CSRRW : Control<"csrrw", 0b001>;
def CSRRS : Control<"csrrs", 0b010>;
def CSRRC : Control<"csrrc", 0b011>;

let b = 0 in {
  def BEQZ : AsmInst<(ins GPR:$a, near:$target), "beqz $a, $target">, BType<0b000>, Alias;
  def BNEZ : AsmInst<(ins GPR:$a, near:$target), "bnez $a, $target">, BType<0b001>, Alias;
}

// An absent weak symbol is at 0, which auipc cannot reach from 2 GiB up, where many boards have their memory.
def low_address : Symbol<i64> { let Fixup = AbsolutePairFixup; }
let first = OP_LUI in {
  def LA_LOW : AsmInst<(ins GPR:$rd, low_address:$target), "la $rd, $target">, PairType<OP_IMM>;
  let rd = 1 in def CALL_LOW : AsmInst<(ins low_address:$target), "call $target">, PairType<OP_JALR>;
  let rd = 6, result = 0 in def TAIL_LOW : AsmInst<(ins low_address:$target), "tail $target">, PairType<OP_JALR>;
}

// These addresses suit a Linux process. A board gives its own with --regions.
def : ImageLayout<[MemoryRegion<"rom", 0x10000, 0x3f0000, ["code", "constants"]>,
                   MemoryRegion<"ram", 0x400000, 0x10000000, ["data", "zeroed"]>]> {
  let Padding = "NOP";
  let WordSize = 4;
  let ElfMachine = 243;
}

// The widest floats that are passed in float registers.
def : ElfFlagField<0b110, 0b010>, Requires<[HasF]>;
def : ElfFlagField<0b110, 0b100>, Requires<[HasD]>;
