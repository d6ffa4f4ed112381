include "toy.td"

def ZERO : Register<"zero", i32> { let isKeptZero = true; }
def MUL : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b), "mul $d, $a, $b", [(set $d, (mul $a, $b)), (set ZERO, (mulhu $a, $b))]>;
def CLEAR : Inst<(outs), (ins), "clear", [(set ZERO, 0)]>;
def ADDZ : Inst<(outs GPR:$d), (ins GPR:$a), "addz $d, $a", [(set $d, (add $a, ZERO))]>;
def BEQ : Inst<(outs), (ins GPR:$a, GPR:$b, bb:$to), "beq $a, $b, $to", [(brcond (seteq $a, $b), $to)]>;

def : Pat<(mul GPR:$a, GPR:$b), (steps (MUL:$product $a, $b), (CLEAR), (ADDZ $product))>;
def : Pat<(mul GPR:$a, GPR:$b), (MUL $a, $b)>; // error wrong-rule: in ZERO, which is kept zero
def : Pat<(mul GPR:$a, GPR:$b), (steps (ADDZ:$sum (MUL $a, $b)), (CLEAR), (ADDZ $sum))>; // error wrong-rule: the pattern gives
def : Pat<(brcond (seteq (mul GPR:$a, GPR:$b), GPR:$c), bb:$to), (steps (BEQ (MUL $a, $b), $c, $to), (CLEAR))>; // error wrong-rule: which is kept zero
