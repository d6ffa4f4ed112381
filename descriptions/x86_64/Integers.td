// All that changes with an operand's width.
class Width<ValueType type, string suffix, Register accumulator, Register count, Register data> {
  ValueType Type = type;
  int Bits = type.Size;
  string Suffix = suffix;
  RegisterClass Registers = !cast<RegisterClass>("GR" # type.Size);
  OperandMode Source = !cast<OperandMode>("RM" # type.Size);
  Register Accumulator = accumulator;
  Register Count = count;
  Register Data = data;
}

def byte : Width<i8, "b", AL, CL, DL>;
def word : Width<i16, "w", AX, CX, DX>;
def long : Width<i32, "l", EAX, ECX, EDX>;
def quad : Width<i64, "q", RAX, RCX, RDX>;
defvar widths = [byte, word, long, quad];

// The instruction of that name and width: Sized<"ADD", long, "ri">.Is is ADD32ri.
class Sized<string name, Width w, string operands = ""> {
  Instruction Is = !cast<Instruction>(name # w.Bits # operands);
}

//===- Moves -===//

foreach w = widths in {
  defvar mov = "mov" # w.Suffix;
  defvar R = w.Registers;
  def MOV#w.Bits#rr : Inst<(outs R:$dst), (ins R:$src), mov # " $src, $dst", [(set $dst, $src)]>;
  def MOV#w.Bits#ri : Inst<(outs R:$dst), (ins simm32:$src), mov # " $$$src, $dst", [(set $dst, $src)]>;
  def MOV#w.Bits#mr : Inst<(outs), (ins R:$src, Address:$dst), mov # " $src, $dst", [(store $src, $dst)]>;
  def MOV#w.Bits#mi : Inst<(outs), (ins simm32:$src, Address:$dst), mov # " $$$src, $dst", [(store (w.Type $src), $dst)]>;
  // A narrow load waits for the rest of its register, which movz does not.
  let Cost = !if(!lt(w.Bits, 32), 8, 4) in
  def MOV#w.Bits#rm : Inst<(outs R:$dst), (ins Address:$src), mov # " $src, $dst", [(set $dst, (load $src))]>;
}

def uimm32 : Immediate<i64, (fits_unsigned 32)>;
let Cost = 3 in
def MOV64ru : Inst<(outs GR64:$dst), (ins uimm32:$src), "movl $$$src, ${dst:sub_32}", [(set $dst, $src)]>;
let Cost = 6 in
def MOVABS : Inst<(outs GR64:$dst), (ins imm:$src), "movabsq $$$src, $dst", [(set $dst, $src)]>;
let Cost = 2, Defs = [EFLAGS] in {
  def ZERO32 : Inst<(outs GR32:$dst), (ins), "xorl $dst, $dst", [(set $dst, 0)]>;
  def ZERO64 : Inst<(outs GR64:$dst), (ins), "xorl ${dst:sub_32}, ${dst:sub_32}", [(set $dst, 0)]>;
}

foreach from = [byte, word, long] in {
  foreach to = !filter(w, [long, quad], !gt(w.Bits, from.Bits)) in {
    defvar R = to.Registers;
    defvar low = !if(!eq(to.Bits, 64), "${dst:sub_32}", "$dst");
    def MOVSX#to.Bits#_#from.Bits : Inst<(outs R:$dst), (ins from.Source:$src),
                                         "movs" # from.Suffix # to.Suffix # " $src, $dst", [(set $dst, (sext $src))]>;
    def MOVZX#to.Bits#_#from.Bits : Inst<(outs R:$dst), (ins from.Source:$src),
                                         !if(!eq(from.Bits, 32), "movl", "movz" # from.Suffix # "l") # " $src, " # low,
                                         [(set $dst, (zext $src))]>;
  }
}
def : Pat<(i16 (sext RM8:$src)), (EXTRACT_SUBREG (MOVSX32_8 $src), sub_16)>;
def : Pat<(i16 (zext RM8:$src)), (EXTRACT_SUBREG (MOVZX32_8 $src), sub_16)>;
def : Pat<(i8 (load Address:$src)), (EXTRACT_SUBREG (MOVZX32_8 (RM8_memory $src)), sub_8)> { let AddedCost = -2; }
def : Pat<(i16 (load Address:$src)), (EXTRACT_SUBREG (MOVZX32_16 (RM16_memory $src)), sub_16)> { let AddedCost = -2; }
def : Pat<(and GR64:$a, 0xffffffff), (MOVZX64_32 (RM32_register (EXTRACT_SUBREG $a, sub_32)))>;
let AddedCost = -1 in
foreach w = [long, quad] in {
  def : Pat<(and w.Registers:$a, 0xff), (Sized<"MOVZX", w, "_8">.Is (RM8_register (EXTRACT_SUBREG $a, sub_8)))>;
  def : Pat<(and w.Registers:$a, 0xffff), (Sized<"MOVZX", w, "_16">.Is (RM16_register (EXTRACT_SUBREG $a, sub_16)))>;
}

def LEA32 : Inst<(outs GR32:$dst), (ins Address32:$src), "leal $src, $dst", [(set $dst, $src)]>;
def LEA64 : Inst<(outs GR64:$dst), (ins Address:$src), "leaq $src, $dst", [(set $dst, $src)]>;
let Cost = 6 in
def LOAD_SHARED : Inst<(outs GR64:$dst), (ins shared:$symbol), "movq ${symbol}@GOTPCREL(%rip), $dst", [(set $dst, $symbol)]>;
let Cost = 12, Defs = [EFLAGS] in
def LOAD_PER_THREAD : Inst<(outs GR64:$dst), (ins per_thread:$symbol),
                           "movq ${symbol}@GOTTPOFF(%rip), $dst\naddq %fs:0, $dst", [(set $dst, $symbol)]>;

//===- Arithmetic and logic -===//

// A subtraction borrows exactly when it compares below.
def below : PatFrags<(ops node:$a, node:$b), [(setult node:$a, node:$b), (usubo node:$a, node:$b)]>;
def never : PatFrag<(ops node:$a, node:$b), (i1 0)>;
def add_with_carry : PatFrag<(ops node:$a, node:$b), (addcarry node:$a, node:$b, CF)>;
def sub_with_borrow : PatFrag<(ops node:$a, node:$b), (subborrow node:$a, node:$b, CF)>;
def carry_on : PatFrag<(ops node:$a, node:$b), (carry node:$a, node:$b, CF)>;
def borrow_on : PatFrag<(ops node:$a, node:$b), (borrow node:$a, node:$b, CF)>;

// An operation, and what it leaves in CF and OF. With no `overflow`, only CF is stated.
class Operation<string name, SDPatternOperator op, SDPatternOperator carry, list<SDPatternOperator> overflow> {
  string Name = name;
  SDPatternOperator Op = op;
  SDPatternOperator Carry = carry;
  list<SDPatternOperator> Overflow = overflow;
}

class Flags<Operation operation, dag a, dag b> {
  dag Result = (operation.Op a, b);
  list<dag> Effects = !listconcat(
      [(set CF, (operation.Carry a, b))],
      !listflatten(!foreach(overflow, operation.Overflow,
                            [(set OF, (overflow a, b)), (set ZF, (seteq Result, 0)), (set SF, (setlt Result, 0))])));
}

// `result` lists the effects that keep the result, to which the flags are added.
class Arithmetic<Operation operation, Width w, dag outputs, dag inputs, string operands, dag a, list<dag> result>
    : Inst<outputs, inputs, operation.Name # w.Suffix # " " # operands,
           result # Flags<operation, a, (w.Type $b)>.Effects> {
  let Defs = [EFLAGS];
}

class IntoRegister<Operation operation, Width w, DAGOperand source, string prefix>
    : Arithmetic<operation, w, (outs w.Registers:$dst), (ins w.Registers:$a, source:$b), prefix # "$b, $dst",
                 (w.Type $a), [(set $dst, (operation.Op $a, $b))]> {
  let Constraints = "$dst = $a";
}

class IntoMemory<Operation operation, Width w, DAGOperand source, string prefix>
    : Arithmetic<operation, w, (outs), (ins Address:$a, source:$b), prefix # "$b, $a", (w.Type (load $a)),
                 [(store (operation.Op (w.Type (load $a)), $b), $a)]> {
  let Cost = 8;
}

def Subtract : Operation<"sub", sub, below, [ssubo]>;

foreach operation = [Operation<"add", add, uaddo, [saddo]>, Subtract, Operation<"and", and, never, [never]>,
                     Operation<"or", or, never, [never]>, Operation<"xor", xor, never, [never]>,
                     Operation<"adc", add_with_carry, carry_on, []>, Operation<"sbb", sub_with_borrow, borrow_on, []>] in
  foreach w = widths in {
    defvar name = !toupper(operation.Name) # w.Bits;
    def name#r : IntoRegister<operation, w, w.Source, "">;
    def name#ri : IntoRegister<operation, w, simm32, "$$">;
    def name#mr : IntoMemory<operation, w, w.Registers, "">;
    def name#mi : IntoMemory<operation, w, simm32, "$$">;
  }

class InPlace<string text, Width w, dag others, dag result, int cost = 4>
    : Inst<(outs w.Registers:$dst), !con((ins w.Registers:$a), others), text, [(set $dst, result)]> {
  let Constraints = "$dst = $a";
  let Cost = cost;
}

def shift_count : Immediate<iAny, (in_range 0, (sub width, 1))>;

foreach w = widths in {
  def NOT#w.Bits : InPlace<"not" # w.Suffix # " $dst", w, (ins), (not $a)>;
  let Defs = [EFLAGS] in
  def NEG#w.Bits : InPlace<"neg" # w.Suffix # " $dst", w, (ins), (ineg $a)>;
  foreach shift = [(shl "shl"), (srl "shr"), (sra "sar"), (rotl "rol"), (rotr "ror")] in {
    defvar op = !getdagop<SDNode>(shift);
    defvar name = !getdagarg<string>(shift, 0);
    let Defs = [EFLAGS] in {
      def !toupper(name)#w.Bits#ri : InPlace<name # w.Suffix # " $$$n, $dst", w, (ins shift_count:$n), (op $a, $n)>;
      def !toupper(name)#w.Bits#rCL : InPlace<name # w.Suffix # " %cl, $dst", w, (ins),
                                              (op $a, (and w.Count, !if(!eq(w.Bits, 64), 63, 31))), 6>;
    }
    def : Pat<(op w.Registers:$a, w.Registers:$n), (steps (set w.Count, $n), (Sized<!toupper(name), w, "rCL">.Is $a))>;
  }
}

//===- Comparisons -===//

def Compare : Operation<"cmp", sub, below, [ssubo]>;
def BitTest : Operation<"test", and, never, [never]>;

class FlagsOnly<Operation operation, Width w, DAGOperand left, DAGOperand right, string prefix>
    : Arithmetic<operation, w, (outs), (ins left:$a, right:$b), prefix # "$b, $a", (w.Type $a), []> {
  let Cost = 3;
}

defvar integer_tests = [Test<seteq, is_e>, Test<setne, is_ne>, Test<setlt, is_l>, Test<setge, is_ge>,
                        Test<setgt, is_g>, Test<setle, is_le>, Test<setult, is_b>, Test<setuge, is_ae>,
                        Test<setugt, is_a>, Test<setule, is_be>, Test<usubo, is_b>, Test<ssubo, is_o>];

foreach w = widths in {
  defvar R = w.Registers;
  defvar RM = w.Source;
  defvar in_register = !cast<Form>("RM" # w.Bits # "_register");
  def CMP#w.Bits#r : FlagsOnly<Compare, w, R, RM, "">;
  def CMP#w.Bits#m : FlagsOnly<Compare, w, RM, R, "">;
  def CMP#w.Bits#i : FlagsOnly<Compare, w, RM, simm32, "$$">;
  def TEST#w.Bits#m : FlagsOnly<BitTest, w, RM, R, "">;
  def TEST#w.Bits#i : FlagsOnly<BitTest, w, RM, simm32, "$$">;

  foreach test = integer_tests in {
    def : Pat<(test.Operator R:$a, RM:$b), (steps (Sized<"CMP", w, "r">.Is $a, $b), (test.Condition))>;
    def : Pat<(test.Operator RM:$a, R:$b), (steps (Sized<"CMP", w, "m">.Is $a, $b), (test.Condition))>;
    def : Pat<(test.Operator RM:$a, simm32:$b), (steps (Sized<"CMP", w, "i">.Is $a, $b), (test.Condition))>;
  }
  foreach test = [Test<seteq, is_e>, Test<setne, is_ne>] in {
    def : Pat<(test.Operator (and RM:$a, R:$b), 0), (steps (Sized<"TEST", w, "m">.Is $a, $b), (test.Condition))>;
    def : Pat<(test.Operator (and RM:$a, simm32:$b), 0), (steps (Sized<"TEST", w, "i">.Is $a, $b), (test.Condition))>;
  }
  // Shorter than comparing with zero, and dropped if the instruction that made the value has just set these flags.
  let AddedCost = -1 in {
    defvar test_itself = (Sized<"TEST", w, "m">.Is (in_register $a), $a);
    foreach test = [Test<seteq, is_e>, Test<setne, is_ne>, Test<setlt, is_s>, Test<setge, is_ns>, Test<setgt, is_g>,
                    Test<setle, is_le>] in
      def : Pat<(test.Operator R:$a, 0), (steps test_itself, (test.Condition))>;
    def : Pat<(setgt R:$a, -1), (steps test_itself, (is_ns))>;
  }
  foreach test = [Test<uaddo, is_b>, Test<saddo, is_o>] in {
    def : Pat<(test.Operator R:$a, RM:$b), (steps (Sized<"ADD", w, "r">.Is $a, $b), (test.Condition))>;
    def : Pat<(test.Operator R:$a, simm32:$b), (steps (Sized<"ADD", w, "ri">.Is $a, $b), (test.Condition))>;
  }
}

def SETCC : Inst<(outs GR8:$dst), (ins Condition:$if), "set$if $dst", [(set $dst, (zext $if))]>;
def : Pat<(i16 (zext Condition:$if)), (EXTRACT_SUBREG (MOVZX32_8 (RM8_register (SETCC $if))), sub_16)>;
def : Pat<(i32 (zext Condition:$if)), (MOVZX32_8 (RM8_register (SETCC $if)))>;
def : Pat<(i64 (zext Condition:$if)), (MOVZX64_8 (RM8_register (SETCC $if)))>;

foreach w = [word, long, quad] in
  def CMOV#w.Bits : InPlace<"cmov${if}" # w.Suffix # " $b, $dst", w, (ins w.Registers:$b, Condition:$if),
                            (select $if, $b, $a)>;
def : Pat<(select Condition:$if, GR8:$b, GR8:$a),
          (EXTRACT_SUBREG (CMOV32 (SUBREG_TO_REG $a, sub_8), (SUBREG_TO_REG $b, sub_8), $if), sub_8)>;

//===- Multiplication and division. Narrower ones are done in 32 bits. -===//

let Defs = [EFLAGS] in
foreach w = [long, quad] in {
  defvar R = w.Registers;
  defvar RM = w.Source;
  defvar A = w.Accumulator;
  defvar D = w.Data;
  defvar double = !cast<ValueType>("i" # !mul(w.Bits, 2));
  defvar dividend = (or (shl (double (zext D)), w.Bits), (zext A));

  def IMUL#w.Bits#r : InPlace<"imul" # w.Suffix # " $b, $dst", w, (ins RM:$b), (mul $a, $b), 10> {
    let Pattern = [(set $dst, (mul $a, $b)), (set OF, (smulo $a, $b))];
  }
  let Cost = 10 in
  def IMUL#w.Bits#ri : Inst<(outs R:$dst), (ins RM:$a, simm32:$b), "imul" # w.Suffix # " $$$b, $a, $dst",
                            [(set $dst, (mul $a, $b))]>;
  let Cost = 16 in {
    def MUL#w.Bits : Inst<(outs), (ins RM:$b), "mul" # w.Suffix # " $b",
                          [(set A, (mul A, $b)), (set D, (mulhu A, $b)), (set OF, (umulo A, $b))]>;
    def IMUL#w.Bits : Inst<(outs), (ins RM:$b), "imul" # w.Suffix # " $b", [(set A, (mul A, $b)), (set D, (mulhs A, $b))]>;
  }
  let Cost = 100 in {
    def DIV#w.Bits : Inst<(outs), (ins RM:$b), "div" # w.Suffix # " $b",
                          [(set A, (trunc (udiv dividend, (zext $b)))), (set D, (trunc (urem dividend, (zext $b))))]>;
    def IDIV#w.Bits : Inst<(outs), (ins RM:$b), "idiv" # w.Suffix # " $b",
                           [(set A, (trunc (sdiv dividend, (sext $b)))), (set D, (trunc (srem dividend, (sext $b))))]>;
  }
  let Cost = 8, Defs = []<Register> in
  def EXTEND#w.Bits : Inst<(outs), (ins), !if(!eq(w.Bits, 64), "cqto", "cltd"), [(set D, (sra A, !sub(w.Bits, 1)))]>;

  // Both leave their result as it was if no bit is set.
  def BSF#w.Bits : InPlace<"bsf" # w.Suffix # " $b, $dst", w, (ins R:$b), (select (seteq $b, 0), $a, (cttz $b))>;
  def BSR#w.Bits : InPlace<"bsr" # w.Suffix # " $b, $dst", w, (ins R:$b),
                           (select (seteq $b, 0), $a, (xor (ctlz $b), !sub(w.Bits, 1)))>;
  def BT#w.Bits : Inst<(outs), (ins R:$a, R:$n), "bt" # w.Suffix # " $n, $a",
                       [(set CF, (setne (and (srl $a, (and $n, !sub(w.Bits, 1))), 1), 0))]>;
  let Defs = []<Register> in
  def BSWAP#w.Bits : InPlace<"bswap" # w.Suffix # " $dst", w, (ins), (bswap $a)>;
}

foreach w = [long, quad] in {
  defvar R = w.Registers;
  defvar RM = w.Source;
  defvar A = w.Accumulator;
  defvar D = w.Data;
  defvar divide = (steps (set A, $a), (set D, 0), (Sized<"DIV", w>.Is $b));
  defvar divide_signed = (steps (set A, $a), (Sized<"EXTEND", w>.Is), (Sized<"IDIV", w>.Is $b));
  def : Pat<(udiv R:$a, RM:$b), !con(divide, (steps A))>;
  def : Pat<(urem R:$a, RM:$b), !con(divide, (steps D))>;
  def : Pat<(sdiv R:$a, RM:$b), !con(divide_signed, (steps A))>;
  def : Pat<(srem R:$a, RM:$b), !con(divide_signed, (steps D))>;
  def : Pat<(smulo R:$a, RM:$b), (steps (Sized<"IMUL", w, "r">.Is $a, $b), (is_o))>;
  def : Pat<(umulo R:$a, RM:$b), (steps (set A, $a), (Sized<"MUL", w>.Is $b), (is_o))>;

  defvar highest = !sub(w.Bits, 1);
  def : Pat<(cttz R:$a), (Sized<"BSF", w>.Is w.Bits, $a)>;
  def : Pat<(ctlz R:$a), (Sized<"XOR", w, "ri">.Is (Sized<"BSR", w>.Is !add(w.Bits, highest), $a), highest)>;
  foreach test = [Test<setne, is_b>, Test<seteq, is_ae>] in
    foreach tested = [(and (srl R:$a, R:$n), 1), (and (shl 1, R:$n), R:$a)] in
      def : Pat<(test.Operator tested, 0), (steps (Sized<"BT", w>.Is $a, $n), (test.Condition))>;
}

// A register less itself and a borrow is a mask.
def : Pat<(i64 (sext (setult GR64:$a, RM64:$b))), (steps (CMP64r $a, $b), (SBB64r $a, (RM64_register $a)))>;
def : Pat<(i32 (sext (setult GR32:$a, RM32:$b))), (steps (CMP32r $a, $b), (SBB32r $a, (RM32_register $a)))>;
def : Pat<(fshl GR64:$a, GR64:$b, 1), (steps (ADD64r $b, (RM64_register $b)), (ADC64r $a, (RM64_register $a)))>;
