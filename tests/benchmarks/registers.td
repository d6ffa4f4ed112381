// A plain machine with as many registers as COUNT says, which the file that includes this one defines first.
// Half of them are saved by the callee. With WITH_PARTS, each has two halves and lies in pairs and in fours, and there
// is a class for every 16.
include "tdc/Target.td"

def Crowd : Target<"crowd", i32>;

defvar last = !sub(COUNT, 1);

#ifdef WITH_PARTS
def low : SubRegIndex<16>;
def high : SubRegIndex<16, 16>;
foreach n = 0...last in {
  def L#n : Register<"l" # n, i16>;
  def H#n : Register<"h" # n, i16>;
  def R#n : Register<"r" # n, i32> {
    let SubRegs = [!cast<Register>("L" # n), !cast<Register>("H" # n)];
    let SubRegIndices = [low, high];
  }
}
#else
foreach n = 0...last in def R#n : Register<"r" # n, i32>;
#endif

def LR : Register<"lr", i32>;
def SP : Register<"sp", i32> { let isReserved = true; }
def GPR : RegisterClass<"Crowd", [i32], 32, (add (sequence "R%u", 0, last), LR, SP)>;

def InWords : CallingConv<[
  CCIfByVal<CCIfArgFixed<CCPassByVal<4, 4>>>,
  CCBitConvertToInteger,
  CCIfNarrowerThan<32, CCPromoteToType<i32>>,
  CCIfWiderThan<32, CCSplitIntoType<i32>>,
  CCIfArgFixed<CCAssignToReg<[R0, R1, R2, R3]>>,
]>;

def : ABI {
  let Arguments = CallingConv<[CCDelegateTo<InWords>, CCAssignToStack<4, 4>]>;
  let Results = InWords;
  let VariableArguments = VarArgs<>;
  let CalleeSaved = CalleeSavedRegs<(sequence "R%u", !div(COUNT, 2), last)>;
  let StackPointer = SP;
  let FramePointer = !cast<Register>("R" # !sub(COUNT, 1));
  let ReturnAddress = LR;
  let StackAlignment = 4;
}

def address : Symbol<i32>;

foreach op = [add, sub, and, or, xor, shl, srl, sra] in
  def : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b), op.Opcode # " $d, $a, $b", [(set $d, (op $a, $b))]>;
def : Inst<(outs GPR:$d), (ins GPR:$a, imm:$k), "addi $d, $a, $k", [(set $d, (add $a, $k))]>;
def : Inst<(outs GPR:$d), (ins imm:$k), "li $d, $k", [(set $d, $k)]>;
def : Inst<(outs GPR:$d), (ins address:$k), "la $d, $k", [(set $d, $k)]>;

multiclass Access<string size, RegisterClass registers, SDPatternOperator read, SDPatternOperator write> {
  def Load : Inst<(outs registers:$d), (ins GPR:$a, imm:$k), "l" # size # " $d, $a, $k",
                  [(set $d, (read (add $a, $k)))]>;
  def Store : Inst<(outs), (ins registers:$d, GPR:$a, imm:$k), "s" # size # " $d, $a, $k", [(write $d, (add $a, $k))]>;
}
defm Byte : Access<"b", GPR, zextloadi8, truncstorei8>;
defm Half : Access<"h", GPR, zextloadi16, truncstorei16>;
defm Word : Access<"w", GPR, load, store>;

foreach op = [seteq, setne, setult, setuge] in
  def : Inst<(outs), (ins GPR:$a, GPR:$b, bb:$k), op.Opcode # " $a, $b, $k", [(brcond (op $a, $b), $k)]>;
def : Inst<(outs), (ins bb:$k), "jump $k", [(br $k)]>;
def : Inst<(outs), (ins GPR:$a), "jumpr $a", [(brind $a)]>;
def : Inst<(outs), (ins), "ret", [(ret LR)]>;
def : Inst<(outs), (ins address:$k), "call $k", [(call $k), (set LR, (next_address))]>;
def : Inst<(outs), (ins GPR:$a), "callr $a", [(call $a), (set LR, (next_address))]>;

#ifdef WITH_PARTS
foreach n = 0...3 in def lane#n : SubRegIndex<32, !mul(n, 32)>;
class From<int first, int length> { dag Registers = (sequence "R%u", first, !sub(!add(COUNT, first), length)); }
def Pairs : RegisterTuples<[lane0, lane1], !foreach(n, [0, 1], From<n, 2>.Registers)>;
def Fours : RegisterTuples<[lane0, lane1, lane2, lane3], !foreach(n, [0, 1, 2, 3], From<n, 4>.Registers)>;
def PairClass : RegisterClass<"Crowd", [v2i32], 32, (add Pairs)>;
def FourClass : RegisterClass<"Crowd", [v4i32], 32, (add Fours)>;
defm Pair : Access<"p", PairClass, load, store>;
defm Four : Access<"q", FourClass, load, store>;

def Halves : RegisterClass<"Crowd", [i16], 16, (interleave (sequence "L%u", 0, last), (sequence "H%u", 0, last))> {
  let isAllocatable = false;
}
foreach n = !range(0, !sub(COUNT, 15), 16) in
  def Window#n : RegisterClass<"Crowd", [i32], 32, (sequence "R%u", n, !add(n, 15))>;
foreach n = 2...8 in {
  def Every#n : RegisterClass<"Crowd", [i32], 32, (decimate (sequence "R%u", 0, last), n)>;
  def : Inst<(outs !cast<RegisterClass>("Every" # n):$d), (ins GPR:$a), "times" # n # " $d, $a",
             [(set $d, (mul $a, !add(n, n, 1)))]>;
}
#endif
