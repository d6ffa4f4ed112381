// A machine of bytes, for the passes that only such machines get. It has pairs, and beside them an accumulator whose
// loads change the flags.
include "tdc/Target.td"

def Narrow : Target<"narrow", i16>;

def low : SubRegIndex<8>;
def high : SubRegIndex<8, 8>;
foreach n = 0...7 in def R#n : Register<"r"#n, i8>;
foreach n = [0, 2, 4, 6] in
  def W#n : Register<"w"#n, i16> {
    let SubRegs = [!cast<Register>("R" # n), !cast<Register>("R" # !add(n, 1))];
    let SubRegIndices = [low, high];
  }
def A : Register<"a", i8>;
def ZERO : Register<"zero", i8> { let isKeptZero = true; }
def SP : Register<"sp", i16> { let isReserved = true; }
def Z : Register<"z", i1>;

def Byte : RegisterClass<"Narrow", [i8], 8, (add (sequence "R%u", 0, 7), ZERO)>;
def Accumulator : RegisterClass<"Narrow", [i8], 8, (add A)>;
def Pair : RegisterClass<"Narrow", [i16], 8, (add W0, W2, W4, W6)>;

def InRegisters : CallingConv<[CCSplitIntoType<i8>, CCAssignToReg<[R0, R1, R2, R3]>]>;
def : ABI {
  let Arguments = CallingConv<[CCDelegateTo<InRegisters>, CCAssignToStack<1, 1>]>;
  let Results = InRegisters;
  let CalleeSaved = CalleeSavedRegs<(add R4, R5, R6, R7)>;
  let StackPointer = SP;
  let FramePointer = W6;
}

def byte : Immediate<i8>;
def address : Symbol<i16>;
def near : Label<(fits_signed 8)>;

class Gives<RegisterClass registers, dag inputs, string text, dag result>
    : Inst<(outs registers:$d), inputs, text, [(set $d, result), (set Z, (seteq result, 0))]>;

let Size = 1, Cost = 2 in {
  def LDA : Gives<Accumulator, (ins Byte:$a), "lda $a", (i8 $a)>;
  def STA : Inst<(outs Byte:$d), (ins Accumulator:$a), "sta $d", [(set $d, $a)]>;
  def MOV : Inst<(outs Byte:$d), (ins Byte:$a), "mov $d, $a", [(set $d, $a)]>;
  def MOVW : Inst<(outs Pair:$d), (ins Pair:$a), "movw $d, $a", [(set $d, $a)]>;
  def TEST : Inst<(outs), (ins Accumulator:$a), "test", [(set Z, (seteq $a, 0))]>;
  def LD : Inst<(outs Byte:$d), (ins Pair:$p), "ld $d, $p", [(set $d, (load $p))]>;
  def ST : Inst<(outs), (ins Byte:$a, Pair:$p), "st $a, $p", [(store $a, $p)]>;
  let Constraints = "$d = $a" in {
    def ADD : Gives<Accumulator, (ins Accumulator:$a, Byte:$b), "add $b", (add $a, $b)>;
    def INCA : Gives<Accumulator, (ins Accumulator:$a), "inca", (add $a, 1)>;
    def INC : Gives<Byte, (ins Byte:$a), "inc $d", (add $a, 1)>;
  }
  def PUSH : Inst<(outs), (ins Byte:$a), "push $a", [(store $a, (sub SP, 1)), (set SP, (sub SP, 1))]>;
  def POP : Inst<(outs Byte:$d), (ins), "pop $d", [(set $d, (load SP)), (set SP, (add SP, 1))]>;
  def RET : Inst<(outs), (ins), "ret", [(ret (i16 (load SP))), (set SP, (add SP, 2))]>;
}
let Size = 2 in {
  def LI : Inst<(outs Byte:$d), (ins byte:$k), "li $d, $k", [(set $d, $k)]>;
  def BZ : Inst<(outs), (ins near:$to), "bz $to", [(brcond Z, $to)]>;
  def BNZ : Inst<(outs), (ins near:$to), "bnz $to", [(brcond (not Z), $to)]>;
}
let Size = 3 in {
  def J : Inst<(outs), (ins bb:$to), "j $to", [(br $to)]>;
  def CALL : Inst<(outs), (ins address:$f), "call $f", [(call $f), (store (next_address), (sub SP, 2)), (set SP, (sub SP, 2))]>;
}
