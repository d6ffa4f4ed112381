// Moves and arithmetic. All that can name only low registers set flags, except the extensions and reversals.

class Sets<dag result, list<dag> others = []> {
  list<dag> Flags = [(set N, (setlt result, 0)), (set Z, (seteq result, 0))] # others;
  list<dag> All = [(set $d, result)] # Flags;
}
defvar sum = Sets<(add $a, $b), [(set C, (uaddo $a, $b)), (set V, (saddo $a, $b))]>;
defvar difference = Sets<(sub $a, $b), [(set C, (setuge $a, $b)), (set V, (ssubo $a, $b))]>;

class Binary<string text, DAGOperand right, list<dag> effects, dag more = (ins)>
    : Inst<(outs Low:$d), !con((ins Low:$a, right:$b), more), text, effects>;
class Unary<string text, DAGOperand source, list<dag> effects> : Inst<(outs Low:$d), (ins source:$b), text, effects>;

//===- Copies and constants -===//

def MOV : Inst<(outs Any:$d), (ins Any:$b), "mov $d, $b", [(set $d, $b)]>, OnAnyRegisters<0b10>;
let Cost = 5 in def MOVS : Unary<"movs $d, $b", Low, Sets<(i32 $b)>.All>, OneSource<0>;
def MOVS_IMMEDIATE : Unary<"movs $d, #$b", uimm8, Sets<(i32 $b)>.All>, WithByte<0b00100>;

// A small offset is better left to a load or a store, so that the fields of a variable share its address.
def address : Symbol<i32, (all (seteq is_thread_local, 0), (any (setle value, 0), (setgt value, 124)))>;
def WordsAhead : ScaledFixup<true, 4, 4> { let OriginAlignment = 4; }
def literal : Pooled<i32, (in_range 4, 1024)> { let Fixup = WordsAhead; }
let Cost = 10 in def LDR_LITERAL : Unary<"ldr $d, $b", literal, [(set $d, $b)]>, WithByte<0b01001>;
def nearby : Label<(in_range 4, 1024)> { let Fixup = WordsAhead; }
def ADR : AsmInst<(ins Low:$d, nearby:$b), "adr $d, $b">, WithByte<0b10100>;
def : Pat<(address:$symbol), (LDR_LITERAL $symbol)>;

//===- Sums -===//

def ADDS : Binary<"adds $d, $a, $b", Low, sum.All>, TwoSources<0b0001100>;
def SUBS : Binary<"subs $d, $a, $b", Low, difference.All>, TwoSources<0b0001101>;
def ADDS_SMALL : Binary<"adds $d, $a, #$b", uimm3, sum.All>, TwoSources<0b0001110>;
def SUBS_SMALL : Binary<"subs $d, $a, #$b", uimm3, difference.All>, TwoSources<0b0001111>;
def ADDS_BYTE : Binary<"adds $d, #$b", uimm8, sum.All>, Tied, WithByte<0b00110>;
def SUBS_BYTE : Binary<"subs $d, #$b", uimm8, difference.All>, Tied, WithByte<0b00111>;
def : Pat<(add Low:$a, negative3:$b), (SUBS_SMALL $a, (negated $b))>;
def : Pat<(add Low:$a, negative8:$b), (SUBS_BYTE $a, (negated $b))>;

def RSBS : Unary<"rsbs $d, $b, #0", Low, Sets<(ineg $b), [(set C, (seteq $b, 0)), (set V, (ssubo 0, $b))]>.All>,
           OneSource<0b0100001001>;

// The overflow flag is set if the result's sign is not one that those of the operands allow.
defvar with_carry = (addcarry $a, $b, $in);
defvar with_borrow = (subborrow $a, $b, $in);
def ADCS : Binary<"adcs $d, $b", Low,
                  Sets<with_carry, [(set C, (carry $a, $b, $in)),
                                    (set V, (setlt (and (xor with_carry, $a), (xor with_carry, $b)), 0))]>.All,
                  (ins Carry:$in)>, Tied, OneSource<0b0100000101>;
def SBCS : Binary<"sbcs $d, $b", Low,
                  Sets<with_borrow, [(set C, (not (borrow $a, $b, $in))),
                                     (set V, (setlt (and (xor with_borrow, $a), (xor $a, $b)), 0))]>.All,
                  (ins Borrow:$in)>, Tied, OneSource<0b0100000110>;

let Cost = 5 in
def ADD : Inst<(outs Any:$d), (ins Any:$a, Any:$b), "add $d, $b", [(set $d, (add $a, $b))]>, Tied, OnAnyRegisters<0b00>;

//===- Sums with the stack pointer -===//

class MoveStack<string name, SDNode op, bit subtracts>
    : Inst<(outs), (ins Unsigned<7, 4>:$b), name # " sp, #$b", [(set SP, (op SP, $b))]> {
  bits<7> b;
  bits<16> Inst = {0b10110000, subtracts, b};
}
def ADD_TO_SP : MoveStack<"add", add, false>;
def SUB_FROM_SP : MoveStack<"sub", sub, true>;

def ADD_SP : Inst<(outs Low:$d), (ins Stack:$a, stack_offset:$b), "add $d, $a, #$b", [(set $d, (add $a, $b))]>,
             WithByte<0b10101>;
def whole_words : Transform<(smin (and value, -4), 1020)>;
def after_words : Transform<(sub value, (whole_words value))>;
def : Pat<(add Stack:$a, Immediate<i32, (in_range 1, 1275)>:$b),
          (ADDS_BYTE (ADD_SP $a, (whole_words $b)), (after_words $b))>;

//===- Logic and products -===//

class InPlace<string name, dag result, bits<4> opcode, list<dag> flags = []>
    : Binary<name # " $d, $b", Low, Sets<result, flags>.All>, Tied, OneSource<{0b010000, opcode}>;
def ANDS : InPlace<"ands", (and $a, $b), 0b0000>;
def EORS : InPlace<"eors", (xor $a, $b), 0b0001>;
def ORRS : InPlace<"orrs", (or $a, $b), 0b1100>;
def BICS : InPlace<"bics", (and $a, (not $b)), 0b1110>;
let AsmString = "muls $d, $b, $a" in def MULS : InPlace<"muls", (mul $a, $b), 0b1101>;
def MVNS : Unary<"mvns $d, $b", Low, Sets<(not $b)>.All>, OneSource<0b0100001111>;

class Rearrange<string name, dag result, bits<6> opcode>
    : Unary<name # " $d, $b", Low, [(set $d, result)]>, OneSource<{0b1011, opcode}>;
def SXTH : Rearrange<"sxth", (sext_inreg_i16 $b), 0b001000>;
def SXTB : Rearrange<"sxtb", (sext_inreg_i8 $b), 0b001001>;
def UXTH : Rearrange<"uxth", (and $b, 0xffff), 0b001010>;
def UXTB : Rearrange<"uxtb", (and $b, 0xff), 0b001011>;
def REV : Rearrange<"rev", (bswap $b), 0b101000>;
def REV16 : Rearrange<"rev16", (rotr (bswap $b), 16), 0b101001>;
def REVSH : Rearrange<"revsh", (sra (bswap $b), 16), 0b101011>;

//===- Shifts. The carry gets the last bit that goes out. -===//

def bit_at : PatFrag<(ops node:$a, node:$n), (setne (and (srl node:$a, node:$n), 1), 0)>;
def shift_count : Immediate<i32, (in_range 1, 31)>;
class ShiftBy<string name, SDNode op, dag last, bits<5> opcode>
    : Binary<name # " $d, $a, #$b", shift_count, Sets<(op $a, $b), [(set C, (bit_at (i32 $a), last))]>.All>,
      WithFiveBits<opcode>;
def LSLS_IMMEDIATE : ShiftBy<"lsls", shl, (sub 32, $b), 0b00000>;
def LSRS_IMMEDIATE : ShiftBy<"lsrs", srl, (sub $b, 1), 0b00001>;
def ASRS_IMMEDIATE : ShiftBy<"asrs", sra, (sub $b, 1), 0b00010>;

// A register's low byte is the count. The carry, which a count of 0 leaves alone, is taken to be lost.
defvar count = (and $b, 255);
let Defs = [C] in {
  def LSLS : InPlace<"lsls", (select (setult count, 32), (shl $a, (and $b, 31)), 0), 0b0010>;
  def LSRS : InPlace<"lsrs", (select (setult count, 32), (srl $a, (and $b, 31)), 0), 0b0011>;
  def ASRS : InPlace<"asrs", (sra $a, (umin count, 31)), 0b0100>;
  def RORS : InPlace<"rors", (rotr $a, $b), 0b0111>;
}
def : Pat<(shl Low:$a, Low:$b), (LSLS $a, $b)>;
def : Pat<(srl Low:$a, Low:$b), (LSRS $a, $b)>;
def : Pat<(sra Low:$a, Low:$b), (ASRS $a, $b)>;

//===- What two instructions do with no pooled constant -===//

def complement : Transform<(xor value, -1)>;
def leading_zeros : Transform<(sub (ctlz unsigned_value), 32)>;
def without_zeros : Transform<(srl unsigned_value, (cttz value))>;
def beyond_byte : Transform<(sub value, 255)>;
def inverted_byte : Immediate<i32, (in_range -256, -1)>;
def shifted_byte : Immediate<i32, (all (setugt unsigned_value, 255), (setult (without_zeros value), 256))>;
def two_bytes : Immediate<i32, (in_range 256, 510)>;
def low_ones : Immediate<i32, (all (setgt value, 0), (seteq (and value, (add value, 1)), 0))>;
def high_ones : Immediate<i32, (low_ones (complement value))>;

def : Pat<(inverted_byte:$b), (MVNS (MOVS_IMMEDIATE (complement $b)))>;
def : Pat<(shifted_byte:$b), (LSLS_IMMEDIATE (MOVS_IMMEDIATE (without_zeros $b)), (trailing_zeros $b))>;
def : Pat<(two_bytes:$b), (ADDS_BYTE (MOVS_IMMEDIATE 255), (beyond_byte $b))>;
def : Pat<(add Low:$a, two_bytes:$b), (ADDS_BYTE (ADDS_BYTE $a, 255), (beyond_byte $b))>;
def : Pat<(and Low:$a, low_ones:$b), (LSRS_IMMEDIATE (LSLS_IMMEDIATE $a, (leading_zeros $b)), (leading_zeros $b))>;
def : Pat<(and Low:$a, high_ones:$b), (LSLS_IMMEDIATE (LSRS_IMMEDIATE $a, (trailing_zeros $b)), (trailing_zeros $b))>;
def : Pat<(and Low:$a, inverted_byte:$b), (BICS $a, (complement $b))>;
def inverted_shifted_byte : Immediate<i32, (all (setlt value, -256), (setult (without_zeros (complement value)), 256))>;
def : Pat<(and Low:$a, inverted_shifted_byte:$b), (BICS $a, (complement $b))> { let AddedCost = 8; }
def negative_two_bytes : Immediate<i32, (in_range -510, -256)>;
def : Pat<(add Low:$a, negative_two_bytes:$b), (SUBS_BYTE (SUBS_BYTE $a, 255), (beyond_byte (negated $b)))>;
