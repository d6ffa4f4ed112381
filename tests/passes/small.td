// A machine for testing passes one at a time. It has few registers, short branches and short offsets, so that a few
// instructions are enough to run out of each.
include "tdc/Target.td"

def Small : Target<"small", i32>;

foreach n = 0...4 in def R#n : Register<"r"#n, i32>;
def LR : Register<"lr", i32>;
def SP : Register<"sp", i32> { let isReserved = true; }

def GPR : RegisterClass<"Small", [i32], 32, (add (sequence "R%u", 0, 4), LR, SP)>;
def Low : RegisterClass<"Small", [i32], 32, (add R0, R1)>;

def InRegisters : CallingConv<[CCIfNarrowerThan<32, CCPromoteToType<i32>>, CCAssignToReg<[R0, R1]>]>;

def : ABI {
  let Arguments = CallingConv<[CCDelegateTo<InRegisters>, CCAssignToStack<4, 4>]>;
  let Results = InRegisters;
  let CalleeSaved = CalleeSavedRegs<(add R3, R4)>;
  let StackPointer = SP;
  let FramePointer = R4;
  let ReturnAddress = LR;
  let StackAlignment = 8;
}

def address : Symbol<i32>;
def offset : Immediate<i32, (fits_signed 8)>;
def near : Label<(fits_signed 5)>;

let Size = 4 in {
  def MOV : Inst<(outs GPR:$d), (ins GPR:$a), "mov $d, $a", [(set $d, $a)]>;
  def LI : Inst<(outs GPR:$d), (ins imm:$k), "li $d, $k", [(set $d, $k)]>;
  def LA : Inst<(outs GPR:$d), (ins address:$k), "la $d, $k", [(set $d, $k)]>;
  def ADD : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b), "add $d, $a, $b", [(set $d, (add $a, $b))]>;
  def ADDI : Inst<(outs GPR:$d), (ins GPR:$a, offset:$k), "addi $d, $a, $k", [(set $d, (add $a, $k))]>;
  let Constraints = "$d = $a" in
  def SUB : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b), "sub $d, $b", [(set $d, (sub $a, $b))]>;
  def MUL : Inst<(outs Low:$d), (ins Low:$a, Low:$b), "mul $d, $a, $b", [(set $d, (mul $a, $b))]>;

  def LD : Inst<(outs GPR:$d), (ins GPR:$a, offset:$k), "ld $d, $a, $k", [(set $d, (load (add $a, $k)))]>;
  def ST : Inst<(outs), (ins GPR:$v, GPR:$a, offset:$k), "st $v, $a, $k", [(store $v, (add $a, $k))]>;
  def INC : Inst<(outs), (ins GPR:$a), "inc $a", [(store (add (i32 (load $a)), 1), $a)]>;
  def STP : Inst<(outs), (ins GPR:$v, GPR:$w, GPR:$a, offset:$k), "stp $v, $w, $a, $k",
                 [(store $v, (add $a, $k)), (store $w, (add (add $a, $k), 4))]>;

  def BEQ : Inst<(outs), (ins GPR:$a, GPR:$b, near:$to), "beq $a, $b, $to", [(brcond (seteq $a, $b), $to)]>;
  def BNE : Inst<(outs), (ins GPR:$a, GPR:$b, near:$to), "bne $a, $b, $to", [(brcond (setne $a, $b), $to)]>;
  // It has no inverse.
  def BLT : Inst<(outs), (ins GPR:$a, GPR:$b, near:$to), "blt $a, $b, $to", [(brcond (setlt $a, $b), $to)]>;
  def J : Inst<(outs), (ins bb:$to), "j $to", [(br $to)]>;
  def JR : Inst<(outs), (ins GPR:$a), "jr $a", [(brind $a)]>;
  def CALL : Inst<(outs), (ins address:$f), "call $f", [(call $f), (set LR, (next_address))]>;
  def RET : Inst<(outs), (ins), "ret", [(ret LR)]>;
}
