// What the machines of this folder share: memory, calls and an ABI. Each has defined WordVT, GPR, SP, LR and R0 to R5.

defvar word_bytes = !div(WordVT.Size, 8);

def offset : Immediate<WordVT, (fits_signed 12)>;
def address : Symbol<WordVT>;

def LA : Inst<(outs GPR:$d), (ins address:$s), "la $d, $s", [(set $d, $s)]> { let Cost = 8; }
def LW : Inst<(outs GPR:$d), (ins GPR:$p, offset:$o), "lw $d, ${o}(${p})", [(set $d, (load (add $p, $o)))]>;
def LB : Inst<(outs GPR:$d), (ins GPR:$p, offset:$o), "lb $d, ${o}(${p})", [(set $d, (zextloadi8 (add $p, $o)))]>;
def SW : Inst<(outs), (ins GPR:$a, GPR:$p, offset:$o), "sw $a, ${o}(${p})", [(store $a, (add $p, $o))]>;
def SB : Inst<(outs), (ins GPR:$a, GPR:$p, offset:$o), "sb $a, ${o}(${p})", [(truncstorei8 $a, (add $p, $o))]>;
def LEA : Inst<(outs GPR:$d), (ins GPR:$p, offset:$o), "lea $d, ${o}(${p})", [(set $d, (add $p, $o))]>;

def JUMP : Inst<(outs), (ins bb:$to), "jump $to", [(br $to)]>;
def JUMPR : Inst<(outs), (ins GPR:$to), "jump $to", [(brind $to)]>;
def CALL : Inst<(outs), (ins address:$to), "call $to", [(call $to), (set LR, (next_address))]>;
def CALLR : Inst<(outs), (ins GPR:$to), "call $to", [(call $to), (set LR, (next_address))]>;
def RET : Inst<(outs), (ins), "ret", [(ret LR)]>;

def InWords : CallingConv<[
  CCIfByVal<CCIfArgFixed<CCPassByVal<word_bytes, word_bytes>>>,
  CCBitConvertToInteger,
  CCIfNarrowerThan<WordVT.Size, CCPromoteToType<WordVT>>,
  CCIfWiderThan<WordVT.Size, CCSplitIntoType<WordVT>>,
  CCIfArgFixed<CCAssignToReg<[R0, R1, R2, R3]>>,
]>;

def : ABI {
  let Arguments = CallingConv<[CCDelegateTo<InWords>, CCAssignToStack<word_bytes, word_bytes>]>;
  let Results = InWords;
  let VariableArguments = VarArgs<>;
  let CalleeSaved = CalleeSavedRegs<(add R4, R5)>;
  let StackPointer = SP;
  let FramePointer = R5;
  let ReturnAddress = LR;
  let StackAlignment = word_bytes;
}

defvar stand_in = !if(!eq(word_bytes, 2), "msp430", "riscv32");
def : FrontEndInfo<["--target=" # stand_in, "-ffreestanding"], [stand_in]>;
