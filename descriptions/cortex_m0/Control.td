// Comparisons, branches and calls.

def Condition : OperandMode<i1>;
class When<string text, bits<4> number, dag meaning> : Form<Condition, (ins), text, meaning> {
  bits<4> Inst = number;
}
foreach pair = [(ops "eq", "ne", 0, (i1 Z)), (ops "hs", "lo", 2, (i1 C)), (ops "mi", "pl", 4, (i1 N)),
                (ops "vs", "vc", 6, (i1 V)), (ops "hi", "ls", 8, (and C, (not Z))),
                (ops "ge", "lt", 10, (not (xor N, V))), (ops "gt", "le", 12, (not (or Z, (xor N, V))))] in {
  defvar number = !getdagarg<int>(pair, 2);
  defvar meaning = !getdagarg<dag>(pair, 3);
  def is_#!getdagarg<string>(pair, 0) : When<!getdagarg<string>(pair, 0), number, meaning>;
  def is_#!getdagarg<string>(pair, 1) : When<!getdagarg<string>(pair, 1), !add(number, 1), (not meaning)>;
}
let isAlias = true in {
  def is_cs : When<"cs", 2, (i1 C)>;
  def is_cc : When<"cc", 3, (not C)>;
}

//===- Comparisons -===//

class Compare<string text, DAGOperand right, list<dag> flags> : Inst<(outs), (ins Low:$a, right:$b), text, flags> {
  bits<3> a;
}
defvar compared = [(set N, (setlt (sub $a, $b), 0)), (set Z, (seteq $a, $b)), (set C, (setuge $a, $b)),
                   (set V, (ssubo $a, $b))];
def CMP : Compare<"cmp $a, $b", Low, compared>, OneSource<0b0100001010> { let d = a; }
def CMP_IMMEDIATE : Compare<"cmp $a, #$b", uimm8, compared>, WithByte<0b00101> { let d = a; }
def CMN : Compare<"cmn $a, $b", Low, sum.Flags>, OneSource<0b0100001011> { let d = a; }
def TST : Compare<"tst $a, $b", Low, Sets<(and $a, $b)>.Flags>, OneSource<0b0100001000> { let d = a; }

// The encoding for high registers is not defined for two low ones.
def High : Registers<(sub General, Low)> { let isAllocatable = false; }
def CMP_HIGH : AsmInst<(ins High:$d, General:$b), "cmp $d, $b">, OnAnyRegisters<0b01>;
def CMP_WITH_HIGH : AsmInst<(ins Low:$d, High:$b), "cmp $d, $b">, OnAnyRegisters<0b01>;

foreach pair = [(seteq is_eq), (setne is_ne), (setlt is_lt), (setge is_ge), (setgt is_gt), (setle is_le),
                (setult is_lo), (setuge is_hs), (setugt is_hi), (setule is_ls)] in {
  defvar test = !getdagop<SDNode>(pair);
  defvar condition = !getdagarg<Form>(pair, 0);
  def : Pat<(test Low:$a, Low:$b), (steps (CMP $a, $b), (condition))>;
  def : Pat<(test Low:$a, uimm8:$b), (steps (CMP_IMMEDIATE $a, $b), (condition))>;
  def : Pat<(test Low:$a, negative3:$b), (steps (ADDS_SMALL $a, (negated $b)), (condition))>;
  def : Pat<(test Low:$a, negative8:$b), (steps (CMN $a, (negated $b)), (condition))>;
}
def : Pat<(setgt Low:$a, -1), (steps (CMP_IMMEDIATE $a, 0), (is_ge))>;
foreach narrow = [(sext_inreg_i8 24), (sext_inreg_i16 16)] in {
  defvar extended = (i32 (!getdagop<PatFrag>(narrow) Low:$a));
  defvar raised = (LSLS_IMMEDIATE $a, !getdagarg<int>(narrow, 0));
  def : Pat<(setlt extended, 0), (steps raised, (is_mi))>;
  def : Pat<(setgt extended, -1), (steps raised, (is_pl))>;
  def : Pat<(setge extended, 0), (steps raised, (is_pl))>;
}

def one_bit : Immediate<i32, (all is_power_of_two, (setgt value, 0))>;
foreach way = [(seteq is_eq, is_pl), (setne is_ne, is_mi)] in {
  defvar test = !getdagop<SDNode>(way);
  defvar by_zero = !getdagarg<Form>(way, 0);
  defvar by_sign = !getdagarg<Form>(way, 1);
  def : Pat<(test (and Low:$a, Low:$b), 0), (steps (TST $a, $b), (by_zero))>;
  def : Pat<(test (and Low:$a, low_ones:$b), 0), (steps (LSLS_IMMEDIATE $a, (leading_zeros $b)), (by_zero))>;
  def : Pat<(test (and Low:$a, high_ones:$b), 0), (steps (LSRS_IMMEDIATE $a, (trailing_zeros $b)), (by_zero))>;
  def : Pat<(test (and Low:$a, one_bit:$b), 0), (steps (LSLS_IMMEDIATE $a, (leading_zeros $b)), (by_sign))>;
}

// A number is below a power of two if it has no higher bits.
def large_bit : Immediate<i32, (all is_power_of_two, (setugt unsigned_value, 255))>;
def count_of_ones : Transform<(ctpop unsigned_value)>;
def : Pat<(setult Low:$a, large_bit:$b), (steps (LSRS_IMMEDIATE $a, (trailing_zeros $b)), (is_eq))>;
def : Pat<(setuge Low:$a, large_bit:$b), (steps (LSRS_IMMEDIATE $a, (trailing_zeros $b)), (is_ne))>;
def : Pat<(setugt Low:$a, low_ones:$b), (steps (LSRS_IMMEDIATE $a, (count_of_ones $b)), (is_ne))>;
def : Pat<(setule Low:$a, low_ones:$b), (steps (LSRS_IMMEDIATE $a, (count_of_ones $b)), (is_eq))>;

def : Pat<(uaddo Low:$a, Low:$b), (steps (CMN $a, $b), (is_hs))>;
def : Pat<(saddo Low:$a, Low:$b), (steps (CMN $a, $b), (is_vs))>;
def : Pat<(ssubo Low:$a, Low:$b), (steps (CMP $a, $b), (is_vs))>;

defvar sign = -2147483648;

// The links of wide sums, differences and comparisons.
def : Pat<(uaddo Low:$a, Low:$b), (steps (ADDS $a, $b), (carry_in))>;
def : Pat<(uaddo Low:$a, uimm3:$b), (steps (ADDS_SMALL $a, $b), (carry_in))>;
def : Pat<(uaddo Low:$a, uimm8:$b), (steps (ADDS_BYTE $a, $b), (carry_in))>;
def : Pat<(uaddo Low:$a, negative3:$b), (steps (SUBS_SMALL $a, (negated $b)), (carry_in))>;
def : Pat<(uaddo Low:$a, negative8:$b), (steps (SUBS_BYTE $a, (negated $b)), (carry_in))>;
def : Pat<(usubo 0, Low:$b), (steps (RSBS $b), (borrow_in))>;
def : Pat<(usubo Low:$a, uimm8:$b), (steps (CMP_IMMEDIATE $a, $b), (borrow_in))>;
def : Pat<(carry Low:$a, Low:$b, Carry:$in), (steps (ADCS $a, $b, $in), (carry_in))>;
def : Pat<(usubo Low:$a, Low:$b), (steps (CMP $a, $b), (borrow_in))>;
def : Pat<(borrow Low:$a, Low:$b, Borrow:$in), (steps (SBCS $a, $b, $in), (borrow_in))>;
def : Pat<(borrow Low:$a, Low:$b, Borrow:$in), (steps (SBCS $a, $b, $in), (is_lo))>;
def : Pat<(borrow (xor Low:$a, sign), (xor Low:$b, sign), Borrow:$in), (steps (SBCS $a, $b, $in), (is_lt))>;

// The carry gives some conditions as values, with no branch.
defvar is_zero = (steps (RSBS:$negative $a), (ADCS $negative, $a, (carry_in)));
defvar is_not_zero = (steps (SUBS_SMALL:$less $a, 1), (SBCS $a, $less, (borrow_in)));
def : Pat<(i32 (zext (seteq Low:$a, 0))), is_zero>;
def : Pat<(i32 (zext (setne Low:$a, 0))), is_not_zero>;
def : Pat<(i32 (zext (seteq Low:$x, Low:$y))), (steps (SUBS:$a $x, $y), is_zero)>;
def : Pat<(i32 (zext (setne Low:$x, Low:$y))), (steps (SUBS:$a $x, $y), is_not_zero)>;
def : Pat<(i32 (zext (seteq Low:$x, uimm8:$y))), (steps (SUBS_BYTE:$a $x, $y), is_zero)>;
def : Pat<(i32 (zext (setne Low:$x, uimm8:$y))), (steps (SUBS_BYTE:$a $x, $y), is_not_zero)>;
defvar below = (steps (SUBS:$rest $a, $b), (SBCS $rest, $rest, (borrow_in)));
def : Pat<(i32 (sext (setult Low:$a, Low:$b))), below>;
def : Pat<(i32 (zext (setult Low:$a, Low:$b))), (RSBS below)>;
def : Pat<(i32 (zext (setuge Low:$a, Low:$b))), (ADDS_SMALL below, 1)>;

//===- Branches, which count halfwords from 4 bytes past their own start -===//

class Within<int size> : Label<(in_range !sub(4, !shl(1, size)), !add(2, !shl(1, size)))> {
  let Fixup = ScaledFixup<true, 2, 4>;
}
def BCC : Inst<(outs), (ins Condition:$condition, Within<8>:$target), "b$condition $target",
               [(brcond $condition, $target)]> {
  bits<4> condition;
  bits<8> target;
  bits<16> Inst = {0b1101, condition, target};
}
class Branch<SDNode how> : Inst<(outs), (ins Within<11>:$target), "b $target", [(how $target)]> {
  bits<11> target;
  bits<16> Inst = {0b11100, target};
}
def B : Branch<br>;
def TAIL_B : Branch<tailcall>, Alias;

// In bl, the two bits below the sign are inverted unless that is set.
def flipped : Formula<(ops $x), (select (setlt $x, 0), $x, (xor $x, 0x600000))>;
def LongBranch : Fixup<true, (flipped (sra (sub value, 4), 1)), (add (mul (flipped value), 2), 4)>;
let Fixup = LongBranch in {
  def callee : Symbol<i32, (equals 0)>;
  def far : Within<24>;
}
class BranchAndLink<DAGOperand to, SDNode how>
    : Inst<(outs), (ins to:$target), "bl $target", [(how $target), (set LR, (next_address))]> {
  bits<24> target;
  bits<32> Inst = {0b11, target{22}, 0b1, target{21}, target{10...0}, 0b11110, target{23}, target{20...11}};
}
def BL : BranchAndLink<callee, call>;
def BL_FAR : BranchAndLink<far, br>, Alias;

// Bit 0 of a function's address, and of a return address, is set to say that the code there is Thumb. bx, blx and pop
// insist on that. The labels in a switch's table lack it, and a move to the program counter does not look.
class Exchange<bit links> {
  bits<4> b;
  bits<16> Inst = {0b01000111, links, b, 0b000};
}
def BLX : Inst<(outs), (ins General:$b), "blx $b", [(call $b), (set LR, (next_address))]>, Exchange<true>;
def RETURN : Inst<(outs), (ins), "bx lr", [(ret LR)]>, Fixed<0x4770>;
def BX : AsmInst<(ins General:$b), "bx $b">, Exchange<false>, Alias;
let d = 15 in def MOV_TO_PC : Inst<(outs), (ins General:$b), "mov pc, $b", [(brind $b)]>, OnAnyRegisters<0b10>;

def : Pat<(fshl Low:$a, Low:$b, 1), (steps (CMN $b, $b), (ADCS $a, $a, (carry_in)))>;

// The high word of a signed comparison with a constant.
def with_sign_flipped : Transform<(xor value, (shl -1, (sub width, 1)))>;
def : Pat<(borrow (xor Low:$a, -2147483648), imm:$k, Borrow:$in),
          (steps (SBCS $a, (LDR_LITERAL (with_sign_flipped $k)), $in), (is_lt))>;
