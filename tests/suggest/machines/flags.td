// Two operands and four flags, with a branch of its own for each condition. Constants have eight bits.
include "tdc/Target.td"

def Flags : Target<"flags", i16>;
defvar WordVT = i16;

foreach n = 0...9 in def R#n : Register<"r"#n, i16>;
def LR : Register<"lr", i16>;
def SP : Register<"sp", i16> { let isReserved = true; }
foreach flag = ["C", "Z", "N", "V"] in def "" # flag : Register<flag, i1>;
def GPR : RegisterClass<"", [i16], 16, (add (sequence "R%u", 0, 9), LR, SP)>;

def byte : Immediate<i16, (fits_unsigned 8)>;

class Tested<dag result> { list<dag> Flags = [(set Z, (seteq result, 0)), (set N, (setlt result, 0))]; }
class InPlace<string name, DAGOperand second, dag result, list<dag> flags = []>
    : Inst<(outs GPR:$d), (ins GPR:$a, second:$b), name # " $d, $b", [(set $d, result)] # Tested<result>.Flags # flags> {
  let Constraints = "$d = $a";
}

defvar difference = [(set C, (setult $a, $b)), (set V, (ssubo $a, $b))];
def MOV : Inst<(outs GPR:$d), (ins GPR:$a), "mov $d, $a", [(set $d, $a)]>;
def LDL : Inst<(outs GPR:$d), (ins byte:$k), "ldl $d, $k", [(set $d, $k)]>;
let Constraints = "$d = $a" in
def LDH : Inst<(outs GPR:$d), (ins GPR:$a, byte:$k), "ldh $d, $k", [(set $d, (or (and $a, 255), (shl $k, 8)))]>;
def ADD : InPlace<"add", GPR, (add $a, $b), [(set C, (uaddo $a, $b)), (set V, (saddo $a, $b))]>;
let Defs = [V] in def ADC : InPlace<"adc", GPR, (addcarry $a, $b, C), [(set C, (carry $a, $b, C))]>;
def SUB : InPlace<"sub", GPR, (sub $a, $b), difference>;
def SUBI : InPlace<"subi", byte, (sub $a, $b), difference>;
let Defs = [V] in def SBC : InPlace<"sbc", GPR, (subborrow $a, $b, C), [(set C, (borrow $a, $b, C))]>;
def AND : InPlace<"and", GPR, (and $a, $b)>;
def OR : InPlace<"or", GPR, (or $a, $b)>;
def XOR : InPlace<"xor", GPR, (xor $a, $b)>;
def LSL : InPlace<"lsl", GPR, (shl $a, (and $b, 15))>;
def LSR : InPlace<"lsr", GPR, (srl $a, (and $b, 15))>;
def ASR : InPlace<"asr", GPR, (sra $a, (and $b, 15))>;
def CMP : Inst<(outs), (ins GPR:$a, GPR:$b), "cmp $a, $b", Tested<(sub $a, $b)>.Flags # difference>;
def CMPI : Inst<(outs), (ins GPR:$a, byte:$b), "cmpi $a, $b", Tested<(sub $a, $b)>.Flags # difference>;
let Constraints = "$d = $a" in
def MOVC : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b), "movc $d, $b", [(set $d, (select C, $b, $a))]>;

class Branch<string name, dag condition> : Inst<(outs), (ins bb:$to), name # " $to", [(brcond condition, $to)]>;
def BEQ : Branch<"beq", (i1 Z)>;
def BNE : Branch<"bne", (not Z)>;
def BLO : Branch<"blo", (i1 C)>;
def BHS : Branch<"bhs", (not C)>;
def BLT : Branch<"blt", (xor N, V)>;
def BGE : Branch<"bge", (not (xor N, V))>;

include "Common.td"
