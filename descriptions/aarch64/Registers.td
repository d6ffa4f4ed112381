// Writing any of these parts clears the rest of the register.
let ClearsRest = true in {
  def sub_8 : SubRegIndex<8>;
  def sub_16 : SubRegIndex<16>;
  def sub_32 : SubRegIndex<32>;
  def sub_64 : SubRegIndex<64>;
  def sub_128 : SubRegIndex<128>;
}

class Holding<string part, SubRegIndex index, string name, ValueType type> : Register<name, type> {
  let SubRegs = [!cast<Register>(part)];
  let SubRegIndices = [index];
}

foreach n = 0...30 in {
  def W#n : Register<"w"#n, i32>;
  def X#n : Holding<"W"#n, sub_32, "x"#n, i64> { let DwarfNumbers = [n]; }
}
let isConstant = true in {
  def WZR : Register<"wzr", i32>;
  def XZR : Holding<"WZR", sub_32, "xzr", i64>;
}
let isReserved = true, DwarfNumbers = [31] in
def SP : Register<"sp", i64>;

// Register number 31 is the zero register in some operands and the stack pointer in others.
def GPR32 : RegisterClass<"A64", [i32], 32, (add (sequence "W%u", 0, 30), WZR)>;
def GPR64 : RegisterClass<"A64", [i64], 64, (add (sequence "X%u", 0, 30), XZR)>;
def GPR32sp : RegisterClass<"A64", [i32], 32, (sub GPR32, WZR)>;
def GPR64sp : RegisterClass<"A64", [i64], 64, (add (sub GPR64, XZR), SP)>;
// The epilogue before an indirect tail call must leave its target alone.
def TailTarget : RegisterClass<"A64", [i64], 64, (add X16, X17)>;

// V and Q are the same bits under two names.
foreach n = 0...31 in {
  def B#n : Register<"b"#n, i8>;
  def H#n : Holding<"B"#n, sub_8, "h"#n, f16>;
  def S#n : Holding<"H"#n, sub_16, "s"#n, f32>;
  def D#n : Holding<"S"#n, sub_32, "d"#n, f64>;
  def Q#n : Holding<"D"#n, sub_64, "q"#n, f128>;
  def V#n : Holding<"Q"#n, sub_128, "v"#n, v16i8> { let DwarfNumbers = [!add(64, n)]; }
}

// A call keeps the low halves of 8 to 15, so those come last.
class FloatOrder<string name> {
  dag Members = (add (sequence name, 0, 7), (sequence name, 16, 31), (sequence name, 8, 15));
}
def FPR16 : RegisterClass<"A64", [f16], 16, FloatOrder<"H%u">.Members>;
def FPR32 : RegisterClass<"A64", [f32], 32, FloatOrder<"S%u">.Members>;
def FPR64 : RegisterClass<"A64", [f64], 64, FloatOrder<"D%u">.Members>;
def VR : RegisterClass<"A64", [v16i8, v8i16, v4i32, v2i64, v4f32, v2f64, f128], 128, FloatOrder<"V%u">.Members>;

foreach flag = [(ops "V", 0), (ops "C", 1), (ops "Z", 2), (ops "N", 3)] in {
  defvar name = !getdagarg<string>(flag, 0);
  def name : Register<name, i1>;
  def sub_#name : SubRegIndex<1, !getdagarg<int>(flag, 1)>;
}
def NZCV : Register<"nzcv", untyped> {
  let SubRegs = [V, C, Z, N];
  let SubRegIndices = [sub_V, sub_C, sub_Z, sub_N];
}

//===- Conditions, named as in `b.ne` -===//

def Condition : OperandMode<i1>;

multiclass Opposites<string name, string opposite, dag meaning> {
  def _#name : Form<Condition, (ins), name, meaning>;
  def _#opposite : Form<Condition, (ins), opposite, (not meaning)>;
}

defm is : Opposites<"eq", "ne", (i1 Z)>;
defm is : Opposites<"hs", "lo", (i1 C)>;
defm is : Opposites<"mi", "pl", (i1 N)>;
defm is : Opposites<"vs", "vc", (i1 V)>;
defm is : Opposites<"hi", "ls", (and C, (not Z))>;
defm is : Opposites<"lt", "ge", (xor N, V)>;
defm is : Opposites<"le", "gt", (or (xor N, V), Z)>;

// Which condition tests what, after a comparison.
class Test<SDNode operator, Form condition> {
  SDNode Operator = operator;
  Form Condition = condition;
}
