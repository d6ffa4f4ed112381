// Analog Devices' Blackfin, in the syntax and with the conventions of the GNU tools.
//
// Its register classes overlap. An address must be in a P register and logic is done in D registers, while a word can
// be loaded into either and a constant into any. Nothing here says where a value should go: that follows from the
// classes that the instructions name.
include "tdc/Target.td"

def Blackfin : Target<"blackfin", i32>;

// clang has no Blackfin. This stand-in has its byte order, and the same sizes for C's types up to double.
def : FrontEndInfo<["--target=riscv32", "-ffreestanding", "-nostdlibinc"], ["riscv32"]> {
  let AbiNames = ["ilp32", "ilp32f", "ilp32d"];
}

//===- Registers -===//

def lo16 : SubRegIndex<16, 0>;
def hi16 : SubRegIndex<16, 16>;

foreach n = 0...7 in {
  def R#n#L : Register<"R"#n#".L", i16>;
  def R#n#H : Register<"R"#n#".H", i16>;
  def R#n : Register<"R"#n, i32> {
    let SubRegs = [!cast<Register>("R"#n#"L"), !cast<Register>("R"#n#"H")];
    let SubRegIndices = [lo16, hi16];
    let DwarfNumbers = [n];
  }
}
foreach n = 0...5 in def P#n : Register<"P"#n, i32> { let DwarfNumbers = [!add(8, n)]; }
def SP : Register<"SP", i32> { let isReserved = true; let DwarfNumbers = [14]; }
def FP : Register<"FP", i32> { let DwarfNumbers = [15]; }

foreach n = 0...3 in {
  def I#n : Register<"I"#n, i32> { let DwarfNumbers = [!add(16, n)]; }
  def M#n : Register<"M"#n, i32> { let DwarfNumbers = [!add(28, n)]; }
  def B#n : Register<"B"#n, i32> { let DwarfNumbers = [!add(20, n)]; }
  // A length other than zero would make its I register address a circular buffer, so the ABI keeps them all zero.
  def L#n : Register<"L"#n, i32> { let isReserved = true; let DwarfNumbers = [!add(24, n)]; }
}

def RETS : Register<"RETS", i32> { let isReserved = true; let DwarfNumbers = [35]; }
def LC0 : Register<"LC0", i32> { let isReserved = true; let DwarfNumbers = [45]; }
def CC : Register<"CC", i1>;

class Words<list<ValueType> types, dag members> : RegisterClass<"Bfin", types, 32, members>;

def D : Words<[i32, v2i16], (sequence "R%u", 0, 7)>;
def P : Words<[i32], (add (sequence "P%u", 0, 5), FP, SP)>;
def DP : Words<[i32, v2i16], (add D, P)>;
def GR : Words<[i32, v2i16], (add DP, (sequence "I%u", 0, 3), (sequence "M%u", 0, 3), (sequence "B%u", 0, 3),
                                  (sequence "L%u", 0, 3))>;
def AllRegisters : Words<[i32], (add GR, RETS)>;
// The epilogue before an indirect tail call must leave its target alone.
def TailTarget : Words<[i32], (add P1, P2)>;

//===- Operands -===//

def simm3 : Immediate<i32, (fits_signed 3)>;
def uimm3 : Immediate<i32, (fits_unsigned 3)>;
def uimm5 : Immediate<i32, (fits_unsigned 5)>;
def simm7 : Immediate<i32, (fits_signed 7)>;
def simm16 : Immediate<i32, (fits_signed 16)>;
def uimm16 : Immediate<i32, (fits_unsigned 16)>;
def symbol : Symbol<i32>;
def callee : Symbol<i32, (equals 0)>;

// An offset is a signed 16-bit count of the things that are accessed.
foreach size = [1, 2, 4] in {
  def Address#size : OperandMode<i32>;
  def offset#size : Immediate<i32, (all (fits_signed !add(16, !logtwo(size))), (multiple_of size))>;
  defvar mode = !cast<OperandMode>("Address" # size);
  def indirect#size : Form<mode, (ins P:$base), "$base", (i32 $base)>;
  let Size = 2 in
  def displaced#size : Form<mode, (ins P:$base, !cast<Immediate>("offset" # size):$offset), "$base + $offset",
                            (add $base, $offset)>;
}

def Condition : OperandMode<i1>;
def cc_set : Form<Condition, (ins), "CC", (i1 CC)>;
def cc_clear : Form<Condition, (ins), "!CC", (not CC)>;

class Short<dag outputs, dag inputs, string text, list<dag> effects> : Inst<outputs, inputs, text, effects> {
  let Size = 2;
}
class Long<dag outputs, dag inputs, string text, list<dag> effects> : Inst<outputs, inputs, text, effects> {
  let Size = 4;
}

//===- Moves and constants -===//

def MOVE : Short<(outs GR:$dst), (ins GR:$src), "$dst = $src;", [(set $dst, (i32 $src))]>;
def FROM_ANY : Short<(outs DP:$dst), (ins AllRegisters:$src), "$dst = $src;", [(set $dst, $src)]>;
def TO_ANY : Short<(outs AllRegisters:$dst), (ins DP:$src), "$dst = $src;", [(set $dst, $src)]>;
let Constraints = "$dst = $else" in
def MOVE_IF : Short<(outs DP:$dst), (ins DP:$else, DP:$then, Condition:$if), "IF $if $dst = $then;",
                    [(set $dst, (i32 (select $if, $then, $else)))]>;

def low_half : Transform<(low_bits value, 16)>;
def high_half : Transform<(low_bits (srl value, 16), 16)>;

def LOAD_SIGNED : Long<(outs GR:$dst), (ins simm16:$value), "$dst = $value (X);", [(set $dst, $value)]>;
def LOAD_UNSIGNED : Long<(outs GR:$dst), (ins uimm16:$value), "$dst = $value (Z);", [(set $dst, $value)]>;
let Cost = 8, Size = 8 in {
  def LOAD_CONSTANT : Inst<(outs GR:$dst), (ins imm:$value), "${dst}.H = ${value:high_half};\n${dst}.L = ${value:low_half};",
                           [(set $dst, (i32 $value))]>;
  def LOAD_SYMBOL : Inst<(outs GR:$dst), (ins symbol:$value), "${dst}.H = $value;\n${dst}.L = $value;",
                         [(set $dst, $value)]>;
}

//===- Memory. An access that is not aligned traps. -===//

// Each of these has a form with an offset, and two that step the pointer afterwards.
multiclass Loads<RegisterClass registers, int size, string width, string extension, SDPatternOperator loaded> {
  let Alignment = size in {
    def "" : Short<(outs registers:$dst), (ins !cast<OperandMode>("Address" # size):$address),
                   "$dst = " # width # "[$address]" # extension # ";", [(set $dst, (i32 (loaded $address)))]>;
    let Constraints = "$next = $pointer" in
    foreach step = [size, !sub(0, size)] in
      def !if(!gt(step, 0), "_UP", "_DOWN")
          : Short<(outs registers:$dst, P:$next), (ins P:$pointer),
                  "$dst = " # width # "[$pointer" # !if(!gt(step, 0), "++]", "--]") # extension # ";",
                  [(set $dst, (i32 (loaded $pointer))), (set $next, (add $pointer, step))]>;
  }
}

multiclass Stores<RegisterClass registers, int size, string width, SDPatternOperator stored> {
  let Alignment = size in {
    def "" : Short<(outs), (ins registers:$value, !cast<OperandMode>("Address" # size):$address),
                   width # "[$address] = $value;", [(stored (i32 $value), $address)]>;
    let Constraints = "$next = $pointer" in
    foreach step = [size, !sub(0, size)] in
      def !if(!gt(step, 0), "_UP", "_DOWN")
          : Short<(outs P:$next), (ins D:$value, P:$pointer),
                  width # "[$pointer" # !if(!gt(step, 0), "++]", "--]") # " = $value;",
                  [(stored (i32 $value), $pointer), (set $next, (add $pointer, step))]>;
  }
}

defm LOAD_WORD : Loads<DP, 4, "", "", load>;
defm LOAD_HALF_Z : Loads<D, 2, "W", " (Z)", zextloadi16>;
defm LOAD_HALF_X : Loads<D, 2, "W", " (X)", sextloadi16>;
defm LOAD_BYTE_Z : Loads<D, 1, "B", " (Z)", zextloadi8>;
defm LOAD_BYTE_X : Loads<D, 1, "B", " (X)", sextloadi8>;
defm STORE_WORD : Stores<DP, 4, "", store>;
defm STORE_HALF : Stores<D, 2, "W", truncstorei16>;
defm STORE_BYTE : Stores<D, 1, "B", truncstorei8>;

let Alignment = 4 in {
  def PUSH : Short<(outs), (ins AllRegisters:$value), "[--SP] = $value;",
                   [(store $value, (sub SP, 4)), (set SP, (sub SP, 4))]>;
  def POP : Short<(outs AllRegisters:$dst), (ins), "$dst = [SP++];", [(set $dst, (load SP)), (set SP, (add SP, 4))]>;
}

//===- Arithmetic and logic -===//

class Unary<RegisterClass registers, string text, dag result>
    : Short<(outs registers:$dst), (ins registers:$a), "$dst = " # text # ";", [(set $dst, (i32 result))]>;
class Binary<RegisterClass registers, DAGOperand second, string text, dag result, ValueType type = i32>
    : Short<(outs registers:$dst), (ins registers:$a, second:$b), "$dst = " # text # ";", [(set $dst, (type result))]>;
class InPlace<RegisterClass registers, DAGOperand second, string text, dag result>
    : Short<(outs registers:$dst), (ins registers:$a, second:$b), text # ";", [(set $dst, (i32 result))]> {
  let Constraints = "$dst = $a";
}

def ADD_D : Binary<D, D, "$a + $b", (add $a, $b)>;
def ADD_P : Binary<P, P, "$a + $b", (add $a, $b)>;
def ADD_SMALL : InPlace<DP, simm7, "$dst += $b", (add $a, $b)>;
def SUB_D : Binary<D, D, "$a - $b", (sub $a, $b)>;
def SUB_P : InPlace<P, P, "$dst -= $b", (sub $a, $b)>;
def NEGATE : Unary<D, "-$a", (ineg $a)>;
let Cost = 12 in
def MULTIPLY : InPlace<D, D, "$dst *= $b", (mul $a, $b)>;
foreach shift = [1, 2] in {
  def ADD_SCALED#shift : Binary<P, P, "$a + ($b << " # shift # ")", (add $a, (shl $b, shift))>;
  def SRL_P#shift : Unary<P, "$a >> " # shift, (srl $a, shift)>;
}
def SHL_P2 : Unary<P, "$a << 2", (shl $a, 2)>;

def AND : Binary<D, D, "$a & $b", (and $a, $b)>;
def OR : Binary<D, D, "$a | $b", (or $a, $b)>;
def XOR : Binary<D, D, "$a ^ $b", (xor $a, $b)>;
def NOT : Unary<D, "~$a", (not $a)>;

def SHL : InPlace<D, D, "$dst <<= $b", (shl $a, $b)>;
def SRL : InPlace<D, D, "$dst >>= $b", (srl $a, $b)>;
def SRA : InPlace<D, D, "$dst >>>= $b", (sra $a, $b)>;
let Size = 4 in {
  def SHL_BY : Binary<D, uimm5, "$a << $b", (shl $a, $b)>;
  def SRL_BY : Binary<D, uimm5, "$a >> $b", (srl $a, $b)>;
  def SRA_BY : Binary<D, uimm5, "$a >>> $b", (sra $a, $b)>;
  def MIN : Binary<D, D, "MIN ($a, $b)", (smin $a, $b)>;
  def MAX : Binary<D, D, "MAX ($a, $b)", (smax $a, $b)>;
}

def ZERO_EXTEND_BYTE : Unary<D, "${a}.B (Z)", (and $a, 0xff)>;
def ZERO_EXTEND_HALF : Unary<D, "${a:lo16} (Z)", (and $a, 0xffff)>;
def SIGN_EXTEND_BYTE : Unary<D, "${a}.B (X)", (sext_inreg_i8 $a)>;
def SIGN_EXTEND_HALF : Unary<D, "${a:lo16} (X)", (sext_inreg_i16 $a)>;

def one_bit : Immediate<i32, (is_power_of_two)>;
def all_but_one_bit : Immediate<i32, (one_bit (xor value, -1))>;
def trailing_ones : Transform<(cttz (xor value, -1))>;
def BITSET : InPlace<D, one_bit, "BITSET ($dst, ${b:trailing_zeros})", (or $a, $b)>;
def BITTGL : InPlace<D, one_bit, "BITTGL ($dst, ${b:trailing_zeros})", (xor $a, $b)>;
def BITCLR : InPlace<D, all_but_one_bit, "BITCLR ($dst, ${b:trailing_ones})", (and $a, $b)>;

//===- Pairs of halves -===//

let Size = 4 in {
  def PACK : Binary<D, D, "PACK (${a:lo16}, ${b:lo16})", (or (shl $a, 16), (and $b, 0xffff))>;
  def ADD_HALVES : Binary<D, D, "$a +|+ $b", (add $a, $b), v2i16>;
  def SUB_HALVES : Binary<D, D, "$a -|- $b", (sub $a, $b), v2i16>;
  def MIN_HALVES : Binary<D, D, "MIN ($a, $b) (V)", (smin $a, $b), v2i16>;
  def MAX_HALVES : Binary<D, D, "MAX ($a, $b) (V)", (smax $a, $b), v2i16>;
}
def : Pat<(v2i16 (load Address4:$address)), (LOAD_WORD $address)>;
def : Pat<(store (v2i16 DP:$value), Address4:$address), (STORE_WORD $value, $address)>;
def : Pat<(v2i16 (and D:$a, D:$b)), (AND $a, $b)>;
def : Pat<(v2i16 (or D:$a, D:$b)), (OR $a, $b)>;
def : Pat<(v2i16 (xor D:$a, D:$b)), (XOR $a, $b)>;

//===- Comparisons -===//

// The machine tests one of each pair of opposites, and a branch can take either sense of CC.
multiclass Comparison<string sign, string suffix, SDNode test, SDNode opposite, Immediate small> {
  foreach operands = [[D, D], [P, P], [D, small], [P, small]] in {
    defvar left = operands[0];
    defvar right = operands[1];
    def _#left#_#right : Short<(outs), (ins left:$a, right:$b), "CC = $a " # sign # " $b" # suffix # ";",
                               [(set CC, (test (i32 $a), $b))]>;
    defvar compare = (!cast<Instruction>(NAME # "_" # left # "_" # right) $a, $b);
    def : Pat<(test (i32 left:$a), right:$b), (steps compare, (cc_set))>;
    def : Pat<(opposite (i32 left:$a), right:$b), (steps compare, (cc_clear))>;
  }
}

defm EQUAL : Comparison<"==", "", seteq, setne, simm3>;
defm LESS : Comparison<"<", "", setlt, setge, simm3>;
defm AT_MOST : Comparison<"<=", "", setle, setgt, simm3>;
defm BELOW : Comparison<"<", " (IU)", setult, setuge, uimm3>;
defm NOT_ABOVE : Comparison<"<=", " (IU)", setule, setugt, uimm3>;

def BITTST : Short<(outs), (ins D:$a, one_bit:$b), "CC = BITTST ($a, ${b:trailing_zeros});",
                   [(set CC, (setne (and $a, $b), 0))]>;
def : Pat<(setne (and D:$a, one_bit:$b), 0), (steps (BITTST $a, $b), (cc_set))>;
def : Pat<(seteq (and D:$a, one_bit:$b), 0), (steps (BITTST $a, $b), (cc_clear))>;

def FROM_CC : Short<(outs D:$dst), (ins), "$dst = CC;", [(set $dst, (i32 (zext CC)))]>;

//===- Control -===//

def near : Label<(fits_signed 11)>;
def middling : Label<(fits_signed 13)>;
def far : Label<(fits_signed 25)>;

// The BF53x takes five cycles to go elsewhere, and nine if it has guessed, as it does here, that it would not.
let TakenPenalty = 8 in
def BRANCH : Short<(outs), (ins Condition:$if, near:$target), "IF $if JUMP $target;", [(brcond $if, $target)]>;
let TakenPenalty = 4 in {
  def JUMP_SHORT : Short<(outs), (ins middling:$target), "JUMP.S $target;", [(br $target)]>;
  def JUMP : Long<(outs), (ins far:$target), "JUMP.L $target;", [(br $target)]>;
  def JUMP_TO : Short<(outs), (ins P:$target), "JUMP ($target);", [(brind $target)]>;
  def CALL : Long<(outs), (ins callee:$target), "CALL $target;", [(call $target), (set RETS, (next_address))]>;
  def CALL_TO : Short<(outs), (ins P:$target), "CALL ($target);", [(call $target), (set RETS, (next_address))]>;
  def TAIL_JUMP : Long<(outs), (ins callee:$target), "JUMP.L $target;", [(tailcall $target)]>;
  def TAIL_JUMP_TO : Short<(outs), (ins TailTarget:$target), "JUMP ($target);", [(tailcall $target)]>;
  def RTS : Short<(outs), (ins), "RTS;", [(ret RETS)]>;
}
def NOP : Short<(outs), (ins), "NOP;", []>;
def EXCPT : Short<(outs), (ins), "EXCPT 3;", [(trap)]>;
def SSYNC : Short<(outs), (ins), "SSYNC;", [(fence)]>;

//===- Hardware loops -===//

def HasLoops : Feature<"hardware-loops"> { let NameInIr = ""; }
def loop_top : Label<(in_range 4, 30)>;
def loop_bottom : Label<(in_range 4, 2046)>;

def LSETUP : Long<(outs), (ins loop_top:$top, loop_bottom:$bottom, P:$count), "LSETUP ($top, $bottom) LC0 = $count;",
                  [(set LC0, $count)]>, Requires<[HasLoops]>;
// The processor does this by itself after the instruction at the bottom, in no time.
let Cost = 0 in
def LOOP_END : Inst<(outs), (ins bb:$top), "", [(set LC0, (sub LC0, 1)), (brcond (setne LC0, 1), $top)]>;
def : CountedLoop<LSETUP, LOOP_END> { let NamesLastInstruction = true; }

// Shorter than loading the constant in two halves.
def high_ones : Immediate<i32, (all (setlt value, 0), (seteq (or value, (sub value, 1)), -1))>;
def : Pat<(add (i32 D:$a), Immediate<i32, (in_range -65535, -1)>:$k), (SUB_D $a, (LOAD_UNSIGNED (negated $k)))>;
def : Pat<(and (i32 D:$a), high_ones:$k), (SHL_BY (SRL_BY $a, (trailing_zeros $k)), (trailing_zeros $k))>;

def : Pat<(umax (i32 D:$a), (i32 D:$b)), (steps (BELOW_D_D $a, $b), (MOVE_IF $a, $b, (cc_set)))>;
def : Pat<(usubsat (i32 D:$a), (i32 D:$b)), (steps (BELOW_D_D $b, $a), (SUB_D $a, (MOVE_IF $a, $b, (cc_set))))>;
def : Pat<(rotl (i32 D:$a), 16), (PACK $a, (SRL_BY $a, 16))>;

def : AsmSyntax {
  let Comment = "//";
  let SymbolPrefix = "_";
  let TakesFrameDirectives = false;
}

include "Calls.td"
include "Constraints.td"
