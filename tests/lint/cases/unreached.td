include "toy.td"

class Compute<string name, DAGOperand second, dag result>
    : Inst<(outs GPR:$d), (ins GPR:$a, second:$b), name # " $d, $a, $b", [(set $d, result)]>;

def SHL : Compute<"shl", GPR, (shl $a, (and $b, 31))>; // warning unreached-instruction: shl on i32; (SHL $a, $b)
def SHLI : Compute<"shli", simm8, (shl $a, (and $b, 31))>; // warning unreached-instruction: by a constant; (SHLI $a, $k)
def RSB : Compute<"rsb", GPR, (add (add (not $a), 1), $b)>; // warning unreached-instruction: sub on i32; (RSB $b, $a)

// A rule reaches the first, and the second has too short a count to do the operation.
def SRL : Compute<"srl", GPR, (srl $a, (and $b, 31))>;
def : Pat<(srl GPR:$a, GPR:$b), (SRL $a, $b)>;
def SRA : Compute<"sra", GPR, (sra $a, (and $b, 15))>;

def Condition : OperandMode<i1>;
def zero : Form<Condition, (ins), "z", (i1 ZF)>;
def BRANCH : Inst<(outs), (ins Condition:$if, bb:$to), "b$if $to", [(brcond $if, $to)]>;
def CMP // warning unreached-instruction: seteq on i32; (steps (CMP $a, $b), (zero))
    : Inst<(outs), (ins GPR:$a, GPR:$b), "cmp $a, $b", [(set ZF, (seteq (sub $a, $b), 0))]>;
