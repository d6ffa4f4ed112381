// A machine for testing the passes that follow from time: slots after every branch, and both kinds of hazard.
include "tdc/Target.td"

def Timed : Target<"timed", i32>;

foreach n = 0...4 in def R#n : Register<"r"#n, i32>;
def LR : Register<"lr", i32>;
def SP : Register<"sp", i32> { let isReserved = true; }
def GPR : RegisterClass<"Timed", [i32], 32, (add (sequence "R%u", 0, 4), LR, SP)>;

def InRegisters : CallingConv<[CCIfNarrowerThan<32, CCPromoteToType<i32>>, CCAssignToReg<[R0, R1]>]>;

def : ABI {
  let Arguments = CallingConv<[CCDelegateTo<InRegisters>, CCAssignToStack<4, 4>]>;
  let Results = InRegisters;
  let CalleeSaved = CalleeSavedRegs<(add R4)>;
  let StackPointer = SP;
  let FramePointer = R4;
  let ReturnAddress = LR;
}

def address : Symbol<i32>;

let Size = 4 in {
  def NOP : Inst<(outs), (ins), "nop", []>;
  def MOV : Inst<(outs GPR:$d), (ins GPR:$a), "mov $d, $a", [(set $d, $a)]>;
  def LI : Inst<(outs GPR:$d), (ins imm:$k), "li $d, $k", [(set $d, $k)]>;
  def ADDI : Inst<(outs GPR:$d), (ins GPR:$a, imm:$k), "addi $d, $a, $k", [(set $d, (add $a, $k))]>;
  let Latency = 3 in def MUL : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b), "mul $d, $a, $b", [(set $d, (mul $a, $b))]>;
  let InputHazard = Hazard<2> in def NEG : Inst<(outs GPR:$d), (ins GPR:$a), "neg $d, $a", [(set $d, (ineg $a))]>;
  let FitsInSlot = false in def NOT : Inst<(outs GPR:$d), (ins GPR:$a), "not $d, $a", [(set $d, (not $a))]>;
  let ResultHazard = Hazard<1> in def LD : Inst<(outs GPR:$d), (ins GPR:$a), "ld $d, $a", [(set $d, (load $a))]>;
  def ST : Inst<(outs), (ins GPR:$v, GPR:$a), "st $v, $a", [(store $v, $a)]>;

  let DelaySlots = 1 in {
    def BEQ : Inst<(outs), (ins GPR:$a, GPR:$b, bb:$to), "beq $a, $b, $to", [(brcond (seteq $a, $b), $to)]>;
    def J : Inst<(outs), (ins bb:$to), "j $to", [(br $to)]>;
    def CALL : Inst<(outs), (ins address:$f), "call $f", [(call $f), (set LR, (next_address))]>;
    def RET : Inst<(outs), (ins), "ret", [(ret LR)]>;
  }
}
