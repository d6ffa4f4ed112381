// The operators that effects and patterns are made of. Each has one result at most, and means what LLVM IR means by it.

//===- Type constraints. Position 0 is the result, if there is one; the operands follow. -===//

class SDTypeConstraint<int position> { int OperandNum = position; }
class SDTCisVT<int position, ValueType type> : SDTypeConstraint<position> { ValueType VT = type; }
class SDTCisPtrTy<int position> : SDTypeConstraint<position>;
class SDTCisCodePtrTy<int position> : SDTypeConstraint<position>;
class SDTCisInt<int position> : SDTypeConstraint<position>;
class SDTCisFP<int position> : SDTypeConstraint<position>;
class SDTCisVec<int position> : SDTypeConstraint<position>;
class SDTCisSameAs<int position, int other> : SDTypeConstraint<position> { int OtherOperandNum = other; }
class SDTCisSameSizeAs<int position, int other> : SDTypeConstraint<position> { int OtherOperandNum = other; }
class SDTCisSameNumEltsAs<int position, int other> : SDTypeConstraint<position> { int OtherOperandNum = other; }
class SDTCisOpSmallerThanOp<int position, int other> : SDTypeConstraint<position> { int BigOperandNum = other; }
class SDTCisEltOfVec<int position, int other> : SDTypeConstraint<position> { int OtherOpNum = other; }
// i1 if the other is a scalar, and else a vector of as many i1.
class SDTCisConditionOn<int position, int other> : SDTypeConstraint<position> { int OtherOperandNum = other; }

// An operand count of -1 allows any number.
class SDTypeProfile<int results, int operands, list<SDTypeConstraint> constraints> {
  int NumResults = results;
  int NumOperands = operands;
  list<SDTypeConstraint> Constraints = constraints;
}

class SDNodeProperty;
def SDNPCommutative : SDNodeProperty; // in its first two operands

// What can stand at the head of a dag in a pattern.
class SDPatternOperator;

// The operators are fixed: `opcode` is one that the generated code knows. Build others from them with PatFrag.
class SDNode<string opcode, SDTypeProfile profile, list<SDNodeProperty> properties = []> : SDPatternOperator {
  string Opcode = opcode;
  SDTypeProfile TypeProfile = profile;
  list<SDNodeProperty> Properties = properties;
}

// tdc is built from these records, so they say all that it and the generated code know of an operator, apart from its
// value. docs/extending.md tells how to add one.
class Operator<SDTypeProfile profile> : SDNode<NAME, profile> {
  // What does not follow from its types. tdc/operators/operator_table.h.in, in tdc's source, lists the traits.
  list<string> Traits = [];
  // The intrinsic of the IR that computes it, after "llvm.".
  string IntrinsicName = "";
  // The extension of its operands with which a wider type gives the same low bits. With none, it is expanded instead.
  string WidenedBy = "";
  // Of a comparison: the one that holds when it does not, and the one that holds with its operands exchanged.
  string Opposite = "";
  string Mirror = "";
}
class CommutingOperator<SDTypeProfile profile> : Operator<profile> { let Properties = [SDNPCommutative]; }

//===- Integers. A division by zero or a shift by the width or more gives poison; a rotation wraps. -===//

def SDTIntUnary : SDTypeProfile<1, 1, [SDTCisInt<0>, SDTCisSameAs<0, 1>]>;
def SDTIntBinary : SDTypeProfile<1, 2, [SDTCisInt<0>, SDTCisSameAs<0, 1>, SDTCisSameAs<0, 2>]>;
def SDTIntTernary : SDTypeProfile<1, 3, [SDTCisInt<0>, SDTCisSameAs<0, 1>, SDTCisSameAs<0, 2>, SDTCisSameAs<0, 3>]>;
def SDTIntWithCarry : SDTypeProfile<1, 3, [SDTCisInt<0>, SDTCisSameAs<0, 1>, SDTCisSameAs<0, 2>, SDTCisVT<3, i1>]>;

let WidenedBy = "anyext" in {
  def add : CommutingOperator<SDTIntBinary> { let Traits = ["plain"]; }
  def sub : Operator<SDTIntBinary> { let Traits = ["plain", "cancels"]; }
  def mul : CommutingOperator<SDTIntBinary> { let Traits = ["plain", "multiplies"]; }
  def and : CommutingOperator<SDTIntBinary> { let Traits = ["plain"]; }
  def or : CommutingOperator<SDTIntBinary> { let Traits = ["plain"]; }
  def xor : CommutingOperator<SDTIntBinary> { let Traits = ["plain", "cancels"]; }
  def shl : Operator<SDTIntBinary> { let Traits = ["plain", "shifts"]; }
}

// mulhs and mulhu give the high half of the product.
let WidenedBy = "sext" in {
  def sra : Operator<SDTIntBinary> { let Traits = ["signed", "plain", "shifts"]; }
  def mulhs : CommutingOperator<SDTIntBinary> { let Traits = ["signed", "multiplies"]; }
  def sdiv : Operator<SDTIntBinary> { let Traits = ["signed", "divides"]; }
  def srem : Operator<SDTIntBinary> { let Traits = ["signed", "divides"]; }
  def smin : CommutingOperator<SDTIntBinary> { let Traits = ["signed"]; let IntrinsicName = "smin"; }
  def smax : CommutingOperator<SDTIntBinary> { let Traits = ["signed"]; let IntrinsicName = "smax"; }
  def abs : Operator<SDTIntUnary> { let Traits = ["signed", "poison_flag"]; let IntrinsicName = "abs"; }
}
let WidenedBy = "zext" in {
  def srl : Operator<SDTIntBinary> { let Traits = ["plain", "shifts"]; }
  def mulhu : CommutingOperator<SDTIntBinary> { let Traits = ["multiplies"]; }
  def udiv : Operator<SDTIntBinary> { let Traits = ["divides"]; }
  def urem : Operator<SDTIntBinary> { let Traits = ["divides"]; }
  def umin : CommutingOperator<SDTIntBinary> { let IntrinsicName = "umin"; }
  def umax : CommutingOperator<SDTIntBinary> { let IntrinsicName = "umax"; }
}

// ctlz and cttz of zero give the width. Lowering corrects what a wider type gives for these.
let WidenedBy = "zext" in {
  def ctpop : Operator<SDTIntUnary> { let Traits = ["counts_bits"]; let IntrinsicName = "ctpop"; }
  def ctlz : Operator<SDTIntUnary> { let Traits = ["counts_bits", "poison_flag"]; let IntrinsicName = "ctlz"; }
}
let WidenedBy = "anyext" in {
  def cttz : Operator<SDTIntUnary> { let Traits = ["counts_bits", "poison_flag"]; let IntrinsicName = "cttz"; }
  def bswap : Operator<SDTIntUnary> { let Traits = ["byte_pairs"]; let IntrinsicName = "bswap"; }
  def bitreverse : Operator<SDTIntUnary> { let IntrinsicName = "bitreverse"; }
}

let Traits = ["rotates"] in {
  def rotl : Operator<SDTIntBinary>;
  def rotr : Operator<SDTIntBinary>;
  def fshl : Operator<SDTIntTernary> { let IntrinsicName = "fshl"; }
  def fshr : Operator<SDTIntTernary> { let IntrinsicName = "fshr"; }
}

def saddsat : CommutingOperator<SDTIntBinary> { let Traits = ["signed"]; let IntrinsicName = "sadd.sat"; }
def uaddsat : CommutingOperator<SDTIntBinary> { let IntrinsicName = "uadd.sat"; }
def ssubsat : Operator<SDTIntBinary> { let Traits = ["signed"]; let IntrinsicName = "ssub.sat"; }
def usubsat : Operator<SDTIntBinary> { let WidenedBy = "zext"; let IntrinsicName = "usub.sat"; }
// A shift to the left that stops at the end of the signed range. A description that wants it names it:
//   def sshlsat : SDNode<"sshlsat", SDTIntBinary>;
def : Operator<SDTIntBinary> { let Opcode = "sshlsat"; let Traits = ["signed"]; let IntrinsicName = "sshl.sat"; }

def addcarry : CommutingOperator<SDTIntWithCarry> { let Traits = ["takes_carry"]; }    // a + b + c
def subborrow : Operator<SDTIntWithCarry> { let Traits = ["takes_carry", "cancels"]; } // a - b - c

//===- Conditions -===//

def SDTIntTest : SDTypeProfile<1, 2, [SDTCisInt<1>, SDTCisSameAs<1, 2>, SDTCisConditionOn<0, 1>]>;
def SDTFloatTest : SDTypeProfile<1, 2, [SDTCisFP<1>, SDTCisSameAs<1, 2>, SDTCisConditionOn<0, 1>]>;
def SDTCarryTest : SDTypeProfile<1, 3, [SDTCisVT<0, i1>, SDTCisInt<1>, SDTCisSameAs<1, 2>, SDTCisVT<3, i1>]>;

let Traits = ["cancels"] in {
  def seteq : CommutingOperator<SDTIntTest> { let Opposite = "setne"; }
  def setne : CommutingOperator<SDTIntTest> { let Opposite = "seteq"; }
  def setult : Operator<SDTIntTest> { let Opposite = "setuge"; let Mirror = "setugt"; }
  def setule : Operator<SDTIntTest> { let Opposite = "setugt"; let Mirror = "setuge"; }
  def setugt : Operator<SDTIntTest> { let Opposite = "setule"; let Mirror = "setult"; }
  def setuge : Operator<SDTIntTest> { let Opposite = "setult"; let Mirror = "setule"; }
}
let Traits = ["signed", "cancels"] in {
  def setlt : Operator<SDTIntTest> { let Opposite = "setge"; let Mirror = "setgt"; }
  def setle : Operator<SDTIntTest> { let Opposite = "setgt"; let Mirror = "setge"; }
  def setgt : Operator<SDTIntTest> { let Opposite = "setle"; let Mirror = "setlt"; }
  def setge : Operator<SDTIntTest> { let Opposite = "setlt"; let Mirror = "setle"; }
}

// uaddo and its like say only whether the operation overflows.
def uaddo : CommutingOperator<SDTIntTest>;
def saddo : CommutingOperator<SDTIntTest> { let Traits = ["signed"]; }
def usubo : Operator<SDTIntTest> { let Traits = ["cancels"]; }
def ssubo : Operator<SDTIntTest> { let Traits = ["signed", "cancels"]; }
def umulo : CommutingOperator<SDTIntTest>;
def smulo : CommutingOperator<SDTIntTest> { let Traits = ["signed"]; }
def carry : CommutingOperator<SDTCarryTest> { let Traits = ["takes_carry"]; }    // out of a + b + c
def borrow : Operator<SDTCarryTest> { let Traits = ["takes_carry", "cancels"]; } // out of a - b - c

// With a NaN, those with an o (ordered) are false and those with a u are true.
def setoeq : CommutingOperator<SDTFloatTest> { let Opposite = "setune"; }
def setune : CommutingOperator<SDTFloatTest> { let Opposite = "setoeq"; }
def setone : CommutingOperator<SDTFloatTest> { let Opposite = "setueq"; }
def setueq : CommutingOperator<SDTFloatTest> { let Opposite = "setone"; }
def seto : CommutingOperator<SDTFloatTest> { let Opposite = "setuo"; }
def setuo : CommutingOperator<SDTFloatTest> { let Opposite = "seto"; }
def setolt : Operator<SDTFloatTest> { let Opposite = "setfuge"; let Mirror = "setogt"; }
def setole : Operator<SDTFloatTest> { let Opposite = "setfugt"; let Mirror = "setoge"; }
def setogt : Operator<SDTFloatTest> { let Opposite = "setfule"; let Mirror = "setolt"; }
def setoge : Operator<SDTFloatTest> { let Opposite = "setfult"; let Mirror = "setole"; }
def setfult : Operator<SDTFloatTest> { let Opposite = "setoge"; let Mirror = "setfugt"; }
def setfule : Operator<SDTFloatTest> { let Opposite = "setogt"; let Mirror = "setfuge"; }
def setfugt : Operator<SDTFloatTest> { let Opposite = "setole"; let Mirror = "setfult"; }
def setfuge : Operator<SDTFloatTest> { let Opposite = "setolt"; let Mirror = "setfule"; }

def select : Operator<SDTypeProfile<1, 3, [SDTCisVT<1, i1>, SDTCisSameAs<0, 2>, SDTCisSameAs<0, 3>]>>;
def vselect : SDNode<"select", SDTypeProfile<1, 3, [SDTCisConditionOn<1, 0>, SDTCisSameAs<0, 2>, SDTCisSameAs<0, 3>]>>;

//===- Floats, rounded to nearest -===//

def SDTFloatUnary : SDTypeProfile<1, 1, [SDTCisFP<0>, SDTCisSameAs<0, 1>]>;
def SDTFloatBinary : SDTypeProfile<1, 2, [SDTCisFP<0>, SDTCisSameAs<0, 1>, SDTCisSameAs<0, 2>]>;
def SDTFloatTernary : SDTypeProfile<1, 3, [SDTCisFP<0>, SDTCisSameAs<0, 1>, SDTCisSameAs<0, 2>, SDTCisSameAs<0, 3>]>;

def fadd : CommutingOperator<SDTFloatBinary>;
def fsub : Operator<SDTFloatBinary>;
def fmul : CommutingOperator<SDTFloatBinary>;
def fdiv : Operator<SDTFloatBinary>;
def frem : Operator<SDTFloatBinary>;
def fneg : Operator<SDTFloatUnary>;
def fma : CommutingOperator<SDTFloatTernary> { let IntrinsicName = "fma"; }
def fabs : Operator<SDTFloatUnary> { let IntrinsicName = "fabs"; }
def fcopysign : Operator<SDTFloatBinary> { let IntrinsicName = "copysign"; }
def fsqrt : Operator<SDTFloatUnary> { let IntrinsicName = "sqrt"; }
foreach name = ["minnum", "maxnum"] in
  def "f" # name : CommutingOperator<SDTFloatBinary> { let IntrinsicName = name; }
foreach name = ["floor", "ceil", "trunc", "round", "rint"] in
  def "f" # name : Operator<SDTFloatUnary> { let IntrinsicName = name; }

//===- Conversions -===//

class SDTConversion<list<SDTypeConstraint> constraints>
    : SDTypeProfile<1, 1, !listconcat(constraints, [SDTCisSameNumEltsAs<0, 1>])>;

// anyext leaves the new bits undefined.
foreach name = ["zext", "sext", "anyext"] in
  def "" # name : Operator<SDTConversion<[SDTCisInt<0>, SDTCisInt<1>, SDTCisOpSmallerThanOp<1, 0>]>>;
def trunc : Operator<SDTConversion<[SDTCisInt<0>, SDTCisInt<1>, SDTCisOpSmallerThanOp<0, 1>]>>;
def fpextend : Operator<SDTConversion<[SDTCisFP<0>, SDTCisFP<1>, SDTCisOpSmallerThanOp<1, 0>]>>;
def fpround : Operator<SDTConversion<[SDTCisFP<0>, SDTCisFP<1>, SDTCisOpSmallerThanOp<0, 1>]>>;
foreach name = ["fp_to_sint", "fp_to_uint"] in
  def "" # name : Operator<SDTConversion<[SDTCisInt<0>, SDTCisFP<1>]>>;
def sint_to_fp : Operator<SDTConversion<[SDTCisFP<0>, SDTCisInt<1>]>> { let Traits = ["signed"]; }
def uint_to_fp : Operator<SDTConversion<[SDTCisFP<0>, SDTCisInt<1>]>>;
// As a store of one type followed by a load of the other.
def bitconvert : Operator<SDTypeProfile<1, 1, [SDTCisSameSizeAs<0, 1>]>>;

//===- Vectors. Lane 0 is the one at the lowest address. -===//

def splat : Operator<SDTypeProfile<1, 1, [SDTCisEltOfVec<1, 0>]>>;
def build_vector : Operator<SDTypeProfile<1, -1, [SDTCisVec<0>]>>;
def extractelt : Operator<SDTypeProfile<1, 2, [SDTCisEltOfVec<0, 1>, SDTCisPtrTy<2>]>>;
def insertelt : Operator<SDTypeProfile<1, 3, [SDTCisSameAs<0, 1>, SDTCisEltOfVec<2, 0>, SDTCisPtrTy<3>]>>;
// The lanes of the first, then those of the second.
def concat : Operator<SDTypeProfile<1, 2, [SDTCisVec<0>, SDTCisVec<1>, SDTCisSameAs<1, 2>]>>;
// (lookup TABLE, INDICES) has in each lane the table's lane of that unsigned index, or 0 if there is none.
def lookup : Operator<SDTypeProfile<1, 2, [SDTCisInt<0>, SDTCisVec<0>, SDTCisVec<1>, SDTCisSameAs<0, 2>]>>;

//===- Memory and control -===//

def load : Operator<SDTypeProfile<1, 1, [SDTCisPtrTy<1>]>>;
let Traits = ["ordered"] in {
  def store : Operator<SDTypeProfile<0, 2, [SDTCisPtrTy<1>]>>; // (store VALUE, ADDRESS)
  // Orders all earlier memory accesses before all later ones.
  def fence : Operator<SDTypeProfile<0, 0, []>>;
  def trap : Operator<SDTypeProfile<0, 0, []>>;
}

let Traits = ["ordered", "ends_block"] in {
  def br : Operator<SDTypeProfile<0, 1, [SDTCisVT<0, OtherVT>]>>;
  def brcond : Operator<SDTypeProfile<0, 2, [SDTCisVT<0, i1>, SDTCisVT<1, OtherVT>]>>;
  // These and `call` go to the address that they are given, and no more: what a call does with the return address, and
  // what a return does to the stack, are effects of their own.
  foreach name = ["brind", "tailcall", "ret"] in
    def "" # name : Operator<SDTypeProfile<0, 1, [SDTCisCodePtrTy<0>]>>;
}
def call : Operator<SDTypeProfile<0, 1, [SDTCisCodePtrTy<0>]>> { let Traits = ["ordered"]; }
// (next_address) is where the following instruction is.
def next_address : Operator<SDTypeProfile<1, 0, [SDTCisCodePtrTy<0>]>>;
// In an instruction with a RegisterList, (list_length) is how many registers that has. In the effect for one of them,
// (list_position) is how many come before it.
foreach name = ["list_length", "list_position"] in
  def "" # name : Operator<SDTypeProfile<1, 0, [SDTCisPtrTy<0>]>>;
// (call (thread_locator $symbol)) calls for the address of this thread's copy of a variable. It passes nothing, and
// gets the address as from a C function. That is how a shared library reaches its thread-locals.
def thread_locator : Operator<SDTypeProfile<1, 1, [SDTCisCodePtrTy<0>, SDTCisPtrTy<1>]>>;
// (undef) is a value that must not matter.
def undef : Operator<SDTypeProfile<1, 0, []>> { let Traits = ["blockless"]; }

// (set TARGET, VALUE) writes an output operand or a register.
def set;

//===- Fragments -===//

def ops;
def node;

// A name for a piece of a pattern, or for any of several. The first is what it means as an effect.
class PatFrags<dag operands, list<dag> fragments> : SDPatternOperator {
  dag Operands = operands;
  list<dag> Fragments = fragments;
}
class PatFrag<dag operands, dag fragment> : PatFrags<operands, [fragment]>;

def not : PatFrag<(ops node:$a), (xor node:$a, -1)>;
def ineg : PatFrag<(ops node:$a), (sub 0, node:$a)>;

foreach narrow = [i8, i16, i32] in {
  defvar name = !cast<string>(narrow);
  def zextload#name : PatFrag<(ops node:$address), (zext (narrow (load node:$address)))>;
  def sextload#name : PatFrag<(ops node:$address), (sext (narrow (load node:$address)))>;
  def truncstore#name : PatFrag<(ops node:$value, node:$address), (store (narrow (trunc node:$value)), node:$address)>;
  // Copies the sign of the low bits through the rest.
  def sext_inreg_#name : PatFrag<(ops node:$a), (sext (narrow (trunc node:$a)))>;
}
