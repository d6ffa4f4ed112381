include "toy.td"

def HasBits : Feature<"bits">;
def POPC : Inst<(outs GPR:$d), (ins GPR:$a), "popc $d, $a", [(set $d, (ctpop $a))]>, Requires<[HasBits]>;
def : Pat<(ctpop (abs GPR:$a)), (ADD (POPC $a), $a)>; // warning missing-feature: POPC needs HasBits
def : Pat<(ctlz GPR:$a), (POPC $a)>, Requires<[HasBits]>;
def HasMoreBits : Feature<"more-bits"> { let Implies = [HasBits]; }
def : Pat<(cttz GPR:$a), (POPC $a)>, Requires<[HasMoreBits]>;

def : Pat<(shl GPR:$a, 1), (ADD $a, $a)>;
def : Pat<(shl GPR:$x, 1), (ADD (ADDI $x, 0), $x)>; // warning shadowed-rule: costs less
def : Pat<(shl GPR:$a, 1), (ADDI $a, 2)>; // warning shadowed-rule: costs the same and comes first

// Nothing is lost where both give the same.
def : Pat<(shl GPR:$x, 1), (ADD $x, $x)>;
def : Pat<(add GPR:$a, GPR:$b), (ADD $a, $b)>;

// Each of these can win: the rule before needs a feature, has a guard, or wants equal operands.
def : Pat<(ctlz GPR:$a), (ADD (ADD $a, $a), $a)>;
def : Pat<(mul GPR:$a, simm8:$b), (ADD $a, $a)> { let Guard = (seteq $b, 2); }
def : Pat<(mul GPR:$a, simm8:$b), (ADD (ADDI $a, $b), $a)>;
def : Pat<(sub GPR:$a, GPR:$a), (ADD $a, $a)>;
def : Pat<(sub GPR:$a, GPR:$b), (ADD (ADD $a, $b), $b)>;
