// A small machine whose addresses name words. The file that includes this one sets WORD, BIG_ENDIAN and GROWS_UP.
defvar BYTES = !div(WORD.Size, 8);

def : Target<"words", WORD> { let BigEndian = BIG_ENDIAN; }
def RAM : MemorySpace<0> { let Unit = BYTES; }
def Tables : MemorySpace<1> {
  let Unit = BYTES;
  let Section = ".tables";
  let ImageOffset = 0x10000;
}
def load_table : LoadFrom<Tables>;

foreach n = 0...15 in def R#n : Register<"r"#n, WORD> {
  let HWEncoding = n;
  let isConstant = !eq(n, 0);
  let isReserved = !eq(n, 15);
}
defvar LR = R14;
def GPR : RegisterClass<"Words", [WORD], WORD.Size, (add (sequence "R%u", 1, 15), R0)>;

def InWords : CallingConv<[
  CCIfByVal<CCIfArgFixed<CCPassByVal<BYTES, BYTES>>>,
  CCBitConvertToInteger,
  CCIfNarrowerThan<WORD.Size, CCPromoteToType<WORD>>,
  CCIfWiderThan<WORD.Size, CCSplitIntoType<WORD>>,
  CCIfArgFixed<CCAssignToReg<[R1, R2, R3, R4]>>,
]>;

def : ABI {
  let Arguments = CallingConv<[CCDelegateTo<InWords>, CCAssignToStack<BYTES, BYTES>]>;
  let Results = InWords;
  let VariableArguments = VarArgs<>;
  let CalleeSaved = CalleeSavedRegs<(sequence "R%u", 8, 13)>;
  let StackPointer = R15;
  let FramePointer = R13;
  let ReturnAddress = LR;
  let StackAlignment = BYTES;
  let StackGrowsUp = GROWS_UP;
}

def address : Symbol<WORD>;
// Short, so that frames outgrow them.
def offset : Immediate<WORD, (fits_signed 7)>;
def near : Label<(in_range -256, 255)>;

class Op<bits<8> opcode, dag outputs, dag inputs, string text, list<dag> effects>
    : Inst<outputs, inputs, text, effects> {
  bits<4> d;
  bits<4> a;
  bits<48> k;
  bits<64> Inst = {k, opcode, d, a};
}

foreach n = 0...7 in {
  defvar op = [add, sub, and, or, xor, shl, srl, sra][n];
  def BINARY#n : Op<n, (outs GPR:$d), (ins GPR:$a, GPR:$k), op.Opcode # " $d, $a, $k", [(set $d, (op $a, $k))]>;
}
def ADDI : Op<0x10, (outs GPR:$d), (ins GPR:$a, imm:$k), "addi $d, $a, $k", [(set $d, (add $a, $k))]>;
let a = 0 in {
  def LI : Op<0x11, (outs GPR:$d), (ins imm:$k), "li $d, $k", [(set $d, $k)]>;
  def LA : Op<0x11, (outs GPR:$d), (ins address:$k), "li $d, $k", [(set $d, $k)]>;
}

def LW : Op<0x20, (outs GPR:$d), (ins GPR:$a, offset:$k), "lw $d, ${k}(${a})", [(set $d, (load (add $a, $k)))]>;
def SW : Op<0x21, (outs), (ins GPR:$d, GPR:$a, offset:$k), "sw $d, ${k}(${a})", [(store $d, (add $a, $k))]>;
let k = 0 in def LT : Op<0x22, (outs GPR:$d), (ins GPR:$a), "lt $d, $a", [(set $d, (load_table $a))]>;

foreach n = 0...3 in {
  defvar op = [seteq, setne, setult, setuge][n];
  def BRANCH#n : Op<!add(0x30, n), (outs), (ins GPR:$d, GPR:$a, near:$k), op.Opcode # " $d, $a, $k",
                    [(brcond (op $d, $a), $k)]>;
}
let d = 0 in {
  let a = 0 in def JUMP : Op<0x34, (outs), (ins bb:$k), "jump $k", [(br $k)]>;
  let k = 0 in def JUMPR : Op<0x40, (outs), (ins GPR:$a), "jumpr $a", [(brind $a)]>;
  let k = 0, a = 0 in def RET : Op<0x41, (outs), (ins), "ret", [(ret LR)]>;
  let a = 0 in def CALL : Op<0x42, (outs), (ins address:$k), "call $k", [(call $k), (set LR, (next_address))]>;
  let k = 0 in def CALLR : Op<0x43, (outs), (ins GPR:$a), "callr $a", [(call $a), (set LR, (next_address))]>;
}
