include "toy.td"

def uimm8 : Immediate<i32, (fits_unsigned 8)>;
def simm9 : Immediate<i32, (fits_signed 9)>;
def uimm5 : Immediate<i32, (fits_unsigned 5)>;

class Compute<string name, DAGOperand second, dag result>
    : Inst<(outs GPR:$d), (ins GPR:$a, second:$b), name # " $d, $a, $b", [(set $d, result)]>;
def SUB : Compute<"sub", GPR, (sub $a, $b)>;
def XOR : Compute<"xor", GPR, (xor $a, $b)>;
def SHL : Compute<"shl", GPR, (shl $a, (and $b, 31))>;
def SRAI : Compute<"srai", uimm5, (sra $a, $b)>;
def SB : Inst<(outs), (ins GPR:$a, GPR:$p), "sb $a, $p", [(truncstorei8 $a, $p)]>;
def LB : Inst<(outs GPR:$d), (ins GPR:$p), "lb $d, $p", [(set $d, (sextloadi8 $p))]>;
def CMP : Inst<(outs), (ins GPR:$a, GPR:$b), "cmp $a, $b", [(set ZF, (seteq $a, $b))]>;
def BZ : Inst<(outs), (ins bb:$to), "bz $to", [(brcond ZF, $to)]>;
def FSUB : Inst<(outs FPR:$d), (ins FPR:$a, FPR:$b), "fsub $d, $a, $b", [(set $d, (f64 (fsub $a, $b)))]>;
let Defs = [ZF] in def DEC : Inst<(outs GPR:$d), (ins GPR:$a), "dec $d, $a", [(set $d, (add $a, -1))]>;
let hasSideEffects = true in def RDTSC : Inst<(outs GPR:$d), (ins), "rdtsc $d", []>;

// Right, where the pattern is defined.
def : Pat<(shl GPR:$a, GPR:$b), (SHL $a, $b)>;
def : Pat<(not GPR:$a), (SUB (DEC (SUB $a, $a)), $a)>;
def : Pat<(i32 (anyext (i8 (load GPR:$p)))), (LB $p)>;
def : Pat<(brcond (seteq (xor GPR:$a, GPR:$b), 0), bb:$to), (steps (CMP $a, $b), (BZ $to))>;

def : Pat<(or GPR:$a, GPR:$b), (XOR $a, $b)>; // error wrong-rule: the pattern gives; but the output gives
def : Pat<(add GPR:$a, (ineg GPR:$b)), (SUB $b, $a)>; // error wrong-rule: with $a =
def : Pat<(add GPR:$a, simm9:$b), (ADDI $a, $b)>; // error wrong-rule: ADDI is given; which simm8 does not accept
def : Pat<(srl GPR:$a, uimm5:$b), (SRAI $a, $b)>; // error wrong-rule: the pattern gives
def : Pat<(rotl GPR:$a, GPR:$b), (SHL $a, $b)>; // error wrong-rule: the pattern gives
def : Pat<(i32 (zextloadi8 GPR:$p)), (LB $p)>; // error wrong-rule: the pattern gives
def : Pat<(truncstorei16 GPR:$a, GPR:$p), (SB $a, $p)>; // error wrong-rule: the pattern leaves; at address
def : Pat<(brcond (setne GPR:$a, GPR:$b), bb:$to), (steps (CMP $a, $b), (BZ $to))>; // error wrong-rule: goes on; jumps
def : Pat<(brcond (seteq GPR:$a, 1), bb:$to), (steps (CMP $a, 1), (DEC $a), (BZ $to))>; // error wrong-rule: goes on; jumps
def : Pat<(f64 (fneg FPR:$a)), (FSUB (FSUB $a, $a), $a)>; // error wrong-rule: the pattern gives
def : Pat<(ctpop GPR:$a), (ADD (RDTSC), $a)>; // warning untested-rule: RDTSC does more than its effects say

def : Expansion<(umax $a, $b), (add $a, (usubsat $b, $a))>;
def : Expansion<(mul $a, imm:$n), (add (shl $a, 1), $a), (seteq $n, 3)>;
def : Expansion<(f16 (fabs $a)), (bitconvert (and (i16 (bitconvert $a)), 0x7fff))>;
def : Expansion<(ctlz i32:$a), (routine "__clzsi2", $a)>;

def : Expansion<(umin $a, $b), (sub $b, (usubsat $a, $b))>; // error wrong-rule: with $a =; as i8
def : Expansion<(abs $a), (sub (xor $a, (sra $a, 7)), (sra $a, 7))>; // error wrong-rule: as i16
def : Expansion<(urem $a, imm:$n), (and $a, (sub $n, 1)), (setgt $n, 0)>; // error wrong-rule: $n =
def : Expansion<(setole $a, $b), (not (setogt $a, $b))>; // error wrong-rule: nan; as f32
def : Expansion<(fp_to_uint $a), (fp_to_sint $a)>; // error wrong-rule: as f32
def : Expansion<(fadd f16:$a, f16:$b), (fsub $a, $b)>; // error wrong-rule: as f16
def : Expansion<(cttz i32:$a), (ctlz (i32 (routine "reverse", $a)))>;
def : Expansion<(fsub f128:$a, f128:$b), (fadd $a, (fneg $b))>; // warning untested-rule: f128
def : Expansion<(smin $a, $b), (and $a, $b), (seteq width, 1000)>; // warning untested-rule: no inputs were found
