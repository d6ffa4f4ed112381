// All arithmetic is in A, which the effects name. Every sum takes the carry, and every shift goes through it.
include "tdc/Target.td"

def Accumulator : Target<"accumulator", i16>;
defvar WordVT = i16;

foreach n = 0...9 in def R#n : Register<"r"#n, i16>;
def LR : Register<"lr", i16>;
def SP : Register<"sp", i16> { let isReserved = true; }
def A : Register<"a", i16>;
def C : Register<"c", i1>;
def Z : Register<"z", i1>;
def GPR : RegisterClass<"", [i16], 16, (add (sequence "R%u", 0, 9), LR, SP)>;
def Acc : RegisterClass<"", [i16], 16, (add A)>;

class Works<dag inputs, string text, dag result, list<dag> others = []>
    : Inst<(outs), inputs, text, [(set A, result), (set Z, (seteq result, 0))] # others>;

def LDA : Inst<(outs Acc:$d), (ins GPR:$r), "lda $r", [(set $d, $r)]>;
def LDI : Inst<(outs Acc:$d), (ins imm:$k), "ldi $k", [(set $d, $k)]>;
def STA : Inst<(outs GPR:$r), (ins Acc:$a), "sta $r", [(set $r, $a)]>;
def CLC : Inst<(outs), (ins), "clc", [(set C, 0)]>;
def CMC : Inst<(outs), (ins), "cmc", [(set C, (not C))]>;
def ADC : Works<(ins GPR:$r), "adc $r", (addcarry A, $r, C), [(set C, (carry A, $r, C))]>;
def SBB : Works<(ins GPR:$r), "sbb $r", (subborrow A, $r, C), [(set C, (borrow A, $r, C))]>;
def ANA : Works<(ins GPR:$r), "ana $r", (and A, $r)>;
def XRA : Works<(ins GPR:$r), "xra $r", (xor A, $r)>;
def CMA : Works<(ins), "cma", (not A)>;
def RAL : Works<(ins), "ral", (or (shl A, 1), (zext C)), [(set C, (setlt A, 0))]>;
def RAR : Works<(ins), "rar", (or (srl A, 1), (shl (zext C), 15)), [(set C, (setne (and A, 1), 0))]>;

foreach flag = [C, Z] in {
  def J#flag : Inst<(outs), (ins bb:$to), "j" # flag # " $to", [(brcond (i1 flag), $to)]>;
  def JN#flag : Inst<(outs), (ins bb:$to), "jn" # flag # " $to", [(brcond (not flag), $to)]>;
}

include "Common.td"
