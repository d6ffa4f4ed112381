// A machine of 64 bits, with enough for rules on registers, immediates, flags, memory and branches.
include "tdc/Target.td"

def Wide : Target<"wide", i64>;

foreach n = 0...3 in def R#n : Register<"r"#n, i64>;
def ZF : Register<"z", i1>;
def GPR : RegisterClass<"Wide", [i64], 64, (sequence "R%u", 0, 3)>;
def simm12 : Immediate<i64, (fits_signed 12)>;
def any64 : Immediate<i64, (all)>;

foreach op = [add, sub, mul, and, or, xor] in
  def OP_#op : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b), op.Opcode # " $d, $a, $b", [(set $d, (op $a, $b))]>;
def ADDI : Inst<(outs GPR:$d), (ins GPR:$a, simm12:$b), "addi $d, $a, $b", [(set $d, (add $a, $b))]>;
def LI : Inst<(outs GPR:$d), (ins any64:$value), "li $d, $value", [(set $d, $value)]>;
def LD : Inst<(outs GPR:$d), (ins GPR:$p), "ld $d, $p", [(set $d, (load $p))]>;
def ST : Inst<(outs), (ins GPR:$a, GPR:$p), "st $a, $p", [(store $a, $p)]>;
def CMP : Inst<(outs), (ins GPR:$a, GPR:$b), "cmp $a, $b", [(set ZF, (seteq $a, $b))]>;
def BZ : Inst<(outs), (ins bb:$to), "bz $to", [(brcond ZF, $to)]>;

// A copy, but for the one input whose stirred bits are a certain number. Each round of stirring can be undone, so there
// is exactly one. The rounds read their operand twice, so aiming cannot undo them, and only a solver finds it.
defvar once = (xor $a, (shl $a, 13));
defvar twice = (xor once, (srl once, 7));
defvar stirred = (xor twice, (shl twice, 17));
def FLAWED : Inst<(outs GPR:$d), (ins GPR:$a), "flawed $d, $a",
                  [(set $d, (select (seteq stirred, 0x0123456789abcdef), (not $a), $a))]>;
def COPY_OF : Inst<(outs GPR:$d), (ins GPR:$a), "copy $d, $a", [(set $d, (sub (add $a, $a), $a))]>;
