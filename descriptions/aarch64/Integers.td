//===- Immediates -===//

// Twelve bits, which the assembler shifts left by twelve if need be.
def arithmetic : Immediate<iAny, (any (in_range 0, 0xfff), (all (in_range 0, 0xfff000), (multiple_of 0x1000)))>;
def negative_arithmetic : Immediate<iAny, (all (setlt value, 0), (arithmetic (sub 0, value)))>;
def shift_count : Immediate<iAny, (in_range 0, (sub width, 1))>;
def small_shift : Immediate<iAny, (in_range 0, 4)>;
def word_shift : Immediate<i64, (in_range 1, 32)>;

// A logical immediate repeats one rotated run of ones. Each repetition has two edges, which gives the period.
def edges : Formula<(ops $x), (ctpop (xor $x, (rotl $x, 1)))>;
def repeats_one_run : Formula<(ops $x),
                              (all (seteq (ctpop (edges $x)), 1), (seteq (rotl $x, (udiv 128, (edges $x))), $x))>;
def logical : Immediate<iAny, (repeats_one_run (select (seteq width, 32), (mul unsigned_value, 0x100000001), value))>;
def as_unsigned : Transform<(unsigned_value)>;

// movz sets one 16-bit field and clears the others; movn makes the complement of that.
def in_one_field : Formula<(ops $x), (setult (srl $x, (and (cttz $x), 48)), 0x10000)>;
def movable : Immediate<iAny, (any (in_one_field unsigned_value), (in_one_field (low_bits (xor value, -1), width)),
                                   (logical value))>;
def field_shift : Immediate<iAny, (all (shift_count value), (multiple_of 16))>;
def uimm16 : Immediate<iAny, (fits_unsigned 16)>;

// Any other constant is a shorter one with its top field, or failing that its lowest, put in by movk.
def long : Immediate<iAny, (setugt unsigned_value, 0xffff)>;
def top_shift : Transform<(and (sub 63, (ctlz unsigned_value)), 48)>;
def top_field : Transform<(srl unsigned_value, (top_shift value))>;
def below_top_field : Transform<(low_bits value, (top_shift value))>;
def lowest_field : Transform<(low_bits value, 16)>;
def above_lowest_field : Transform<(or value, 0xffff)>;
def small_negative : Immediate<i64, (in_range -4294967296, -1)>;

// A bit field is written as its lowest bit and its length, and found in the IR as a mask.
def field_length : Immediate<iAny, (in_range 1, (sub width, 1))>;
def is_run : Formula<(ops $x), (all (setne $x, 0), (seteq (and (add $x, (and $x, (sub 0, $x))), $x), 0))>;
def run_of_ones : Immediate<iAny, (all (is_run unsigned_value), (setne value, -1))>;
def low_ones : Immediate<iAny, (all (run_of_ones value), (and value, 1))>;
def count_of_ones : Transform<(ctpop unsigned_value)>;
def ones : PatFrag<(ops node:$length), (add (shl 1, node:$length), -1)>;

//===- What there is in both widths -===//

class Width<ValueType type, RegisterClass registers, RegisterClass with_sp, Register zero> {
  ValueType Type = type;
  int Bits = type.Size;
  RegisterClass Registers = registers;
  RegisterClass WithSP = with_sp;
  Register Zero = zero;
}
def word : Width<i32, GPR32, GPR32sp, WZR>;
def doubleword : Width<i64, GPR64, GPR64sp, XZR>;
defvar widths = [word, doubleword];

// The instruction of that name and width: Sized<"ADD", word, "ri">.Is is ADD32ri.
class Sized<string name, Width w, string operands = ""> {
  Instruction Is = !cast<Instruction>(name # w.Bits # operands);
}

class Compute<string name, RegisterClass to, RegisterClass left, DAGOperand right, string operand, dag result,
              int cost = 4>
    : Op<(outs to:$dst), (ins left:$a, right:$b), name # " $dst, $a, " # operand, [(set $dst, result)], cost>;
class Unary<string name, RegisterClass to, DAGOperand from, dag result, string operand = "$a">
    : Op<(outs to:$dst), (ins from:$a), name # " $dst, " # operand, [(set $dst, result)]>;
class Multiply<string name, RegisterClass R, DAGOperand factor, dag result>
    : Op<(outs R:$dst), (ins factor:$a, factor:$b, R:$c), name # " $dst, $a, $b, $c", [(set $dst, result)], 12>;
class Choose<string name, RegisterClass R, dag otherwise>
    : Op<(outs R:$dst), (ins R:$a, R:$b, Condition:$if), name # " $dst, $a, $b, $if",
         [(set $dst, (select $if, $a, otherwise))]>;
class BitField<string name, RegisterClass R, dag result, dag more = (ins)>
    : Op<(outs R:$dst), !con((ins R:$a, shift_count:$lowest, field_length:$length), more),
         name # " $dst, $a, #$lowest, #$length", [(set $dst, result)]>;

defvar addition_flags = [(set N, (setlt (add $a, $b), 0)), (set Z, (seteq (add $a, $b), 0)), (set C, (uaddo $a, $b)),
                         (set V, (saddo $a, $b))];
defvar subtraction_flags = [(set N, (setlt (sub $a, $b), 0)), (set Z, (seteq $a, $b)), (set C, (setuge $a, $b)),
                            (set V, (ssubo $a, $b))];
defvar logic_flags = [(set N, (setlt (and $a, $b), 0)), (set Z, (seteq (and $a, $b), 0)), (set C, 0), (set V, 0)];

defvar integer_tests = [Test<seteq, is_eq>, Test<setne, is_ne>, Test<setlt, is_lt>, Test<setge, is_ge>,
                        Test<setgt, is_gt>, Test<setle, is_le>, Test<setult, is_lo>, Test<setuge, is_hs>,
                        Test<setugt, is_hi>, Test<setule, is_ls>];

foreach w = widths in {
  defvar R = w.Registers;
  defvar RSP = w.WithSP;
  defvar low = !if(!eq(w.Bits, 32), "$a", "${a:sub_32}");

  def Shifted#w.Bits : OperandMode<w.Type>;
  defvar Shifted = !cast<OperandMode>("Shifted" # w.Bits);
  def plain#w.Bits : Form<Shifted, (ins R:$b), "$b", (w.Type $b)>;
  let Cost = 1 in
  foreach shift = [(shl "lsl"), (srl "lsr"), (sra "asr")] in {
    defvar op = !getdagop<SDNode>(shift);
    defvar name = !getdagarg<string>(shift, 0);
    def name#w.Bits : Form<Shifted, (ins R:$b, shift_count:$n), "$b, " # name # " #$n", (op $b, $n)>;
  }

  // The low byte or half of a register, extended and shifted left a little.
  def Extended#w.Bits : OperandMode<w.Type>;
  defvar Extended = !cast<OperandMode>("Extended" # w.Bits);
  foreach extension = [(ops "uxtb", (and $a, 0xff)), (ops "uxth", (and $a, 0xffff)), (ops "sxtb", (sext_inreg_i8 $a)),
                       (ops "sxth", (sext_inreg_i16 $a))] in {
    defvar name = !getdagarg<string>(extension, 0) # w.Bits;
    defvar extended = !getdagarg<dag>(extension, 1);
    let Cost = 1 in
    def "" # name : Form<Extended, (ins R:$a, small_shift:$n), low # ", " # !getdagarg<string>(extension, 0) # " #$n",
                         (shl extended, $n)>;
    def : Pat<(w.Type !setdagarg(extended, 0, R)), (!cast<Form>(name) $a, 0)>;
  }

  def MOV#w.Bits : Unary<"mov", R, R, (w.Type $a)>;
  def MOV#w.Bits#i : Unary<"mov", !if(!eq(w.Bits, 32), GPR32sp, GPR64), movable, (w.Type $a), "#$a">;
  let Constraints = "$dst = $a" in
  def MOVK#w.Bits : Op<(outs R:$dst), (ins R:$a, uimm16:$bits, field_shift:$n), "movk $dst, #$bits, lsl #$n",
                       [(set $dst, (or (and $a, (not (shl 0xffff, $n))), (shl $bits, $n)))]>;
  let AddedCost = 4 in
  def : Pat<(w.Type long:$x), (Sized<"MOVK", w>.Is (below_top_field $x), (top_field $x), (top_shift $x))>;

  foreach operation = [(add "add"), (sub "sub"), (and "and"), (or "orr"), (xor "eor")] in {
    defvar op = !getdagop<SDNode>(operation);
    defvar name = !getdagarg<string>(operation, 0);
    def !toupper(name)#w.Bits : Compute<name, R, R, Shifted, "$b", (op $a, $b)>;
    if !or(!eq(op, add), !eq(op, sub)) then {
      def !toupper(name)#w.Bits#ri : Compute<name, RSP, RSP, arithmetic, "#$b", (op $a, $b)>;
      def !toupper(name)#w.Bits#rx : Compute<name, RSP, RSP, Extended, "$b", (op $a, $b)>;
    } else {
      def !toupper(name)#w.Bits#ri : Compute<name, RSP, R, logical, "#${b:as_unsigned}", (op $a, $b)>;
    }
  }
  def : Pat<(add RSP:$a, negative_arithmetic:$b), (Sized<"SUB", w, "ri">.Is $a, (negated $b))>;
  def BIC#w.Bits : Compute<"bic", R, R, Shifted, "$b", (and $a, (not $b))>;
  def ORN#w.Bits : Compute<"orn", R, R, Shifted, "$b", (or $a, (not $b))>;
  def MVN#w.Bits : Unary<"mvn", R, Shifted, (not $a)>;
  def NEG#w.Bits : Unary<"neg", R, Shifted, (ineg $a)>;

  foreach shift = [(shl "lsl"), (srl "lsr"), (sra "asr"), (rotr "ror")] in {
    defvar op = !getdagop<SDNode>(shift);
    defvar name = !getdagarg<string>(shift, 0);
    def !toupper(name)#w.Bits#ri : Compute<name, R, R, shift_count, "#$b", (op $a, $b)>;
    def !toupper(name)#w.Bits : Compute<name, R, R, R, "$b", (op $a, (and $b, !sub(w.Bits, 1)))>;
    def : Pat<(op R:$a, R:$b), (Sized<!toupper(name), w>.Is $a, $b)>;
  }
  def EXTR#w.Bits : Op<(outs R:$dst), (ins R:$a, R:$b, field_length:$n), "extr $dst, $a, $b, #$n",
                       [(set $dst, (fshr $a, $b, $n))]>;
  def rest_of_width#w.Bits : Transform<(sub w.Bits, value)>;
  def : Pat<(fshl R:$a, R:$b, field_length:$n),
            (Sized<"EXTR", w>.Is $a, $b, (!cast<Transform>("rest_of_width" # w.Bits) $n))>;

  def UBFX#w.Bits : BitField<"ubfx", R, (and (srl $a, $lowest), (ones $length))>;
  def UBFIZ#w.Bits : BitField<"ubfiz", R, (shl (and $a, (ones $length)), $lowest)>;
  let Constraints = "$dst = $rest" in
  def BFI#w.Bits : BitField<"bfi", R, (or (shl (and $a, (ones $length)), $lowest),
                                          (and $rest, (not (shl (ones $length), $lowest)))), (ins R:$rest)>;
  defvar mask_bits = (low_bits $mask, w.Bits);
  let Guard = (setle (add $n, (ctpop mask_bits)), w.Bits) in {
    def : Pat<(and (srl R:$a, shift_count:$n), low_ones:$mask), (Sized<"UBFX", w>.Is $a, $n, (count_of_ones $mask))>;
    def : Pat<(shl (and R:$a, low_ones:$mask), shift_count:$n), (Sized<"UBFIZ", w>.Is $a, $n, (count_of_ones $mask))>;
  }
  let Guard = (seteq (cttz $mask), $n) in
  def : Pat<(and (shl R:$a, shift_count:$n), run_of_ones:$mask), (Sized<"UBFIZ", w>.Is $a, $n, (count_of_ones $mask))>;
  let Guard = (seteq $kept, (xor $mask, -1)) in
  def : Pat<(or (and R:$rest, imm:$kept), (and R:$a, low_ones:$mask)),
            (Sized<"BFI", w>.Is $a, 0, (count_of_ones $mask), $rest)>;

  def MUL#w.Bits : Compute<"mul", R, R, R, "$b", (mul $a, $b), 12>;
  def MADD#w.Bits : Multiply<"madd", R, R, (add (mul $a, $b), $c)>;
  def MSUB#w.Bits : Multiply<"msub", R, R, (sub $c, (mul $a, $b))>;
  def SDIV#w.Bits : Compute<"sdiv", R, R, R, "$b", (sdiv $a, $b), 60>;
  def UDIV#w.Bits : Compute<"udiv", R, R, R, "$b", (udiv $a, $b), 60>;

  def CLZ#w.Bits : Unary<"clz", R, R, (ctlz $a)>;
  def RBIT#w.Bits : Unary<"rbit", R, R, (bitreverse $a)>;
  def REV#w.Bits : Unary<"rev", R, R, (bswap $a)>;
  def SXTB#w.Bits : Unary<"sxtb", R, R, (sext_inreg_i8 $a), low>;
  def SXTH#w.Bits : Unary<"sxth", R, R, (sext_inreg_i16 $a), low>;

  def CMP#w.Bits : Op<(outs), (ins R:$a, Shifted:$b), "cmp $a, $b", subtraction_flags>;
  def CMP#w.Bits#ri : Op<(outs), (ins RSP:$a, arithmetic:$b), "cmp $a, #$b", subtraction_flags>;
  def CMP#w.Bits#rx : Op<(outs), (ins RSP:$a, Extended:$b), "cmp $a, $b", subtraction_flags>;
  def CMN#w.Bits : Op<(outs), (ins R:$a, Shifted:$b), "cmn $a, $b", addition_flags>;
  def CMN#w.Bits#ri : Op<(outs), (ins RSP:$a, arithmetic:$b), "cmn $a, #$b", addition_flags>;
  def TST#w.Bits : Op<(outs), (ins R:$a, Shifted:$b), "tst $a, $b", logic_flags>;
  def TST#w.Bits#ri : Op<(outs), (ins R:$a, logical:$b), "tst $a, #${b:as_unsigned}", logic_flags>;

  foreach test = integer_tests in {
    def : Pat<(test.Operator R:$a, Shifted:$b), (steps (Sized<"CMP", w>.Is $a, $b), (test.Condition))>;
    def : Pat<(test.Operator RSP:$a, Extended:$b), (steps (Sized<"CMP", w, "rx">.Is $a, $b), (test.Condition))>;
    def : Pat<(test.Operator RSP:$a, arithmetic:$b), (steps (Sized<"CMP", w, "ri">.Is $a, $b), (test.Condition))>;
    def : Pat<(test.Operator RSP:$a, negative_arithmetic:$b),
              (steps (Sized<"CMN", w, "ri">.Is $a, (negated $b)), (test.Condition))>;
  }
  foreach test = [Test<seteq, is_eq>, Test<setne, is_ne>] in {
    def : Pat<(test.Operator (and R:$a, Shifted:$b), 0), (steps (Sized<"TST", w>.Is $a, $b), (test.Condition))>;
    def : Pat<(test.Operator (and R:$a, logical:$b), 0), (steps (Sized<"TST", w, "ri">.Is $a, $b), (test.Condition))>;
  }
  def : Pat<(uaddo R:$a, Shifted:$b), (steps (Sized<"CMN", w>.Is $a, $b), (is_hs))>;
  def : Pat<(saddo R:$a, Shifted:$b), (steps (Sized<"CMN", w>.Is $a, $b), (is_vs))>;
  def : Pat<(ssubo R:$a, Shifted:$b), (steps (Sized<"CMP", w>.Is $a, $b), (is_vs))>;

  def CSEL#w.Bits : Choose<"csel", R, (w.Type $b)>;
  def CSINC#w.Bits : Choose<"csinc", R, (add $b, 1)>;
  def CSINV#w.Bits : Choose<"csinv", R, (not $b)>;
  def CSNEG#w.Bits : Choose<"csneg", R, (ineg $b)>;
  def CSET#w.Bits : Unary<"cset", R, Condition, (zext $a)>;
  def CSETM#w.Bits : Unary<"csetm", R, Condition, (sext $a)>;
  def CINC#w.Bits : Compute<"cinc", R, R, Condition, "$b", (add $a, (zext $b))>;
  def : Pat<(select Condition:$if, R:$a, 1), (Sized<"CSINC", w>.Is $a, w.Zero, $if)>;
  def : Pat<(select Condition:$if, R:$a, -1), (Sized<"CSINV", w>.Is $a, w.Zero, $if)>;
  def : Pat<(abs R:$a), (steps (Sized<"CMP", w, "ri">.Is $a, 0), (Sized<"CSNEG", w>.Is $a, $a, (is_ge)))>;
  def : Pat<(smax R:$a, 0), (Sized<"BIC", w>.Is $a, (!cast<Form>("asr" # w.Bits) $a, !sub(w.Bits, 1)))>;
}

//===- What there is only in 64 bits -===//

def MOV_SP : Unary<"mov", GPR64sp, GPR64sp, (i64 $a)>;
let AddedCost = 3 in
def : Pat<(small_negative:$value), (MOVK64 (above_lowest_field $value), (lowest_field $value), 0)>;

def SXTW : Unary<"sxtw", GPR64, GPR32, (sext $a)>;
def UXTW : Op<(outs GPR64:$dst), (ins GPR32:$a), "mov ${dst:sub_32}, $a", [(set $dst, (zext $a))]>;
def SMULH : Compute<"smulh", GPR64, GPR64, GPR64, "$b", (mulhs $a, $b), 16>;
def UMULH : Compute<"umulh", GPR64, GPR64, GPR64, "$b", (mulhu $a, $b), 16>;

// A W register that an instruction extends for itself. It may be the low half of an X register.
def SignedWord : OperandMode<i64>;
def UnsignedWord : OperandMode<i64>;
def signed_word : Form<SignedWord, (ins GPR32:$w), "$w", (sext $w)>;
def unsigned_word : Form<UnsignedWord, (ins GPR32:$w), "$w", (zext $w)>;
def : Pat<(i64 (and GPR64:$x, 0xffffffff)), (unsigned_word (EXTRACT_SUBREG $x, sub_32))>;
let Guard = (seteq (sra (known_zeros $x), 32), -1) in
def : Pat<(i64 GPR64:$x), (unsigned_word (EXTRACT_SUBREG $x, sub_32))>;
let Guard = (seteq (sra (known_zeros $x), 31), -1) in
def : Pat<(i64 GPR64:$x), (signed_word (EXTRACT_SUBREG $x, sub_32))>;

foreach extension = [(ops "s", SignedWord), (ops "u", UnsignedWord)] in {
  defvar sign = !getdagarg<string>(extension, 0);
  defvar Word = !getdagarg<OperandMode>(extension, 1);
  def !toupper(sign)#MULL : Op<(outs GPR64:$dst), (ins Word:$a, Word:$b), sign # "mull $dst, $a, $b",
                               [(set $dst, (mul $a, $b))], 12>;
  def !toupper(sign)#MADDL : Multiply<sign # "maddl", GPR64, Word, (add (mul $a, $b), $c)>;
  def !toupper(sign)#BFIZ_WORD : Op<(outs GPR64:$dst), (ins GPR64:$a, word_shift:$n), sign # "bfiz $dst, $a, #$n, #32",
                                    [(set $dst, (shl !if(!eq(sign, "s"), (sext_inreg_i32 $a),
                                                          (zext (i32 (trunc $a)))), $n))]>;
  let Cost = 1 in
  def sign#xtw : Form<Extended64, (ins Word:$b, small_shift:$n), "$b, " # sign # "xtw #$n", (shl $b, $n)>;
  def : Pat<(i64 Word:$b), (!cast<Form>(sign # "xtw") $b, 0)>;
}
def : Pat<(i64 (shl (sext GPR32:$a), word_shift:$n)), (SBFIZ_WORD (SUBREG_TO_REG $a, sub_32), $n)>;
def : Pat<(i64 (shl (zext GPR32:$a), word_shift:$n)), (UBFIZ_WORD (SUBREG_TO_REG $a, sub_32), $n)>;

// Only an extended operand can be added to the stack pointer.
let Cost = 1 in
def uxtx : Form<Extended64, (ins GPR64:$b), "$b, uxtx", (i64 $b)>;

// Sums of 128 bits.
let Defs = [N, Z, V] in
def ADDS : Op<(outs GPR64:$dst), (ins GPR64:$a, GPR64:$b), "adds $dst, $a, $b",
              [(set $dst, (add $a, $b)), (set C, (uaddo $a, $b))], 5>;
def ADC : Compute<"adc", GPR64, GPR64, GPR64, "$b", (addcarry $a, $b, C)>;

//===- Symbols -===//

def local : Symbol<i64, (all is_local, (seteq is_thread_local, 0), (fits_signed 21))>;
def shared : Symbol<i64, (all (equals 0), (seteq is_thread_local, 0))>;
def per_thread : Symbol<i64, (all (equals 0), is_thread_local)>;

def ADRP : Unary<"adrp", GPR64, local, (and $a, -4096)>;
let Size = 8 in {
  def LOAD_LOCAL : Op<(outs GPR64:$dst), (ins local:$symbol), "adrp $dst, $symbol\nadd $dst, $dst, :lo12:$symbol",
                      [(set $dst, $symbol)], 8>;
  def LOAD_SHARED : Op<(outs GPR64:$dst), (ins shared:$symbol),
                       "adrp $dst, :got:$symbol\nldr $dst, [$dst, :got_lo12:$symbol]", [(set $dst, $symbol)], 10>;
}
let Size = 16, Defs = [X16], Constraints = "@earlyclobber $dst" in
def LOAD_PER_THREAD : Op<(outs GPR64:$dst), (ins per_thread:$symbol),
                         "adrp x16, :gottprel:$symbol\nldr x16, [x16, :gottprel_lo12:$symbol]\n"
                         "mrs $dst, tpidr_el0\nadd $dst, $dst, x16", [(set $dst, $symbol)], 16>;

// Through a TLS descriptor. The linker knows the first four instructions, and may replace them.
let Size = 24 in
def LOCATE_PER_THREAD : Op<(outs), (ins per_thread:$symbol),
                           "adrp x0, :tlsdesc:$symbol\nldr x1, [x0, :tlsdesc_lo12:$symbol]\n"
                           "add x0, x0, :tlsdesc_lo12:$symbol\n.tlsdesccall $symbol\nblr x1\n"
                           "mrs x1, tpidr_el0\nadd x0, x1, x0",
                           [(call (thread_locator $symbol)), (set X30, (next_address))], 24>;
