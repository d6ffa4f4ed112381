// Three operands and no flags. It has no `and`, `xor` or `sub`, and a branch only tests a register against zero.
include "tdc/Target.td"

def Flagless : Target<"flagless", i32>;
defvar WordVT = i32;

foreach n = 0...11 in def R#n : Register<"r"#n, i32>;
def ZERO : Register<"zero", i32> { let isConstant = true; }
def LR : Register<"lr", i32>;
def SP : Register<"sp", i32> { let isReserved = true; }
def GPR : RegisterClass<"", [i32], 32, (add (sequence "R%u", 0, 11), LR, SP, ZERO)>;

def half : Immediate<i32, (fits_unsigned 16)>;
def count : Immediate<i32, (fits_unsigned 8)>;

class Compute<string name, DAGOperand second, dag result>
    : Inst<(outs GPR:$d), (ins GPR:$a, second:$b), name # " $d, $a, $b", [(set $d, result)]>;

def LUI : Inst<(outs GPR:$d), (ins half:$k), "lui $d, $k", [(set $d, (shl $k, 16))]>;
def ORI : Compute<"ori", half, (or $a, $b)>;
def ADD : Compute<"add", GPR, (add $a, $b)>;
def NAND : Compute<"nand", GPR, (not (and $a, $b))>;
def SLT : Compute<"slt", GPR, (zext (setlt $a, $b))>;
def SLTU : Compute<"sltu", GPR, (zext (setult $a, $b))>;
foreach op = [shl, srl, sra] in {
  def !toupper(op.Opcode) : Compute<op.Opcode, GPR, (op $a, (and $b, 31))>;
  def !toupper(op.Opcode) # "I" : Compute<op.Opcode # "i", count, (op $a, (and $b, 31))>;
}
def BZ : Inst<(outs), (ins GPR:$a, bb:$to), "bz $a, $to", [(brcond (seteq $a, 0), $to)]>;
def BNZ : Inst<(outs), (ins GPR:$a, bb:$to), "bnz $a, $to", [(brcond (setne $a, 0), $to)]>;

include "Common.td"
