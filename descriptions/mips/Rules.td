// What takes more than one instruction, or a less obvious one.

//===- Constants and addresses -===//

def upper_half : Immediate<i32, (multiple_of 65536)>;
def : Pat<(uimm16:$value), (ORI R0, $value)>;
def : Pat<(upper_half:$value), (LUI (high16 $value))>;
def : Pat<(i32 imm:$value), (ADDUI (LUI (high16 $value)), (low16 $value))>;
def : Pat<(symbol:$address), (ADDUI (LUI (high16 $address)), (low16 $address))>;

def : Pat<(symbol:$address), (offset_from (LUI (high16 $address)), (low16 $address))>;
def : Pat<(add GPR:$index, symbol:$table), (offset_from (ADDU $index, (LUI (high16 $table))), (low16 $table))>;
def : Pat<(add GPR:$base, imm:$offset), (offset_from (ADDU $base, (LUI (high16 $offset))), (low16 $offset))>;

//===- Bits -===//

def : Pat<(not GPR:$a), (NOR $a, R0)>;
def : Pat<(sext_inreg_i16 GPR:$a), (SRA (SLL $a, 16), 16)>;
def : Pat<(sext_inreg_i8 GPR:$a), (SRA (SLL $a, 24), 24)>;

// All ones if a bit is set.
def one_bit : Immediate<i32, (is_power_of_two)>;
def above_bit : Transform<(sub 31, (cttz value))>;
def bit_is_set : PatFrag<(ops node:$a, node:$bit), (setne (and node:$a, node:$bit), 0)>;
def : Pat<(i32 (sext (bit_is_set GPR:$a, one_bit:$bit))), (SRA (SLL $a, (above_bit $bit)), 31)>;
def : Pat<(ineg (i32 (zext (bit_is_set GPR:$a, one_bit:$bit)))), (SRA (SLL $a, (above_bit $bit)), 31)>;

//===- Comparisons -===//

def : Pat<(i32 (zext (seteq GPR:$a, 0))), (SLTUI $a, 1)>;
def : Pat<(i32 (zext (setne GPR:$a, 0))), (SLTU R0, $a)>;
def : Pat<(i32 (zext (seteq GPR:$a, GPR:$b))), (SLTUI (XOR $a, $b), 1)>;
def : Pat<(i32 (zext (setne GPR:$a, GPR:$b))), (SLTU R0, (XOR $a, $b))>;
def : Pat<(i32 (zext (seteq GPR:$a, uimm16:$b))), (SLTUI (XORI $a, $b), 1)>;
def : Pat<(i32 (zext (setne GPR:$a, uimm16:$b))), (SLTU R0, (XORI $a, $b))>;

// Branches test only equality and signs. `a > b` is `a >= b + 1`, unless the sum wraps.
def below_simm16 : Immediate<i32, (all (in_range -32768, 32766), (setne value, -1))>;
multiclass Ordered<SDNode less, SDNode at_least, SDNode at_most, SDNode greater, Instruction test, Instruction small> {
  def : Pat<(brcond (less GPR:$a, GPR:$b), near:$to), (BNE (test $a, $b), R0, $to)>;
  def : Pat<(brcond (at_least GPR:$a, GPR:$b), near:$to), (BEQ (test $a, $b), R0, $to)>;
  def : Pat<(brcond (greater GPR:$a, GPR:$b), near:$to), (BNE (test $b, $a), R0, $to)>;
  def : Pat<(brcond (at_most GPR:$a, GPR:$b), near:$to), (BEQ (test $b, $a), R0, $to)>;
  def : Pat<(brcond (less GPR:$a, simm16:$b), near:$to), (BNE (small $a, $b), R0, $to)>;
  def : Pat<(brcond (at_least GPR:$a, simm16:$b), near:$to), (BEQ (small $a, $b), R0, $to)>;
  def : Pat<(brcond (at_most GPR:$a, below_simm16:$b), near:$to), (BNE (small $a, (incremented $b)), R0, $to)>;
  def : Pat<(brcond (greater GPR:$a, below_simm16:$b), near:$to), (BEQ (small $a, (incremented $b)), R0, $to)>;
}
defm : Ordered<setlt, setge, setle, setgt, SLT, SLTI>;
defm : Ordered<setult, setuge, setule, setugt, SLTU, SLTUI>;
def : Pat<(brcond (setgt GPR:$a, -1), near:$to), (BGEZ $a, $to)>;
def : Pat<(brcond (setlt GPR:$a, 1), near:$to), (BLEZ $a, $to)>;

// The sign of a narrow value is one of its bits.
foreach narrow = [i8, i16] in {
  defvar extended = (i32 (sext (narrow (trunc GPR:$a))));
  defvar sign = (ANDI $a, !if(!eq(narrow, i8), 0x80, 0x8000));
  def : Pat<(brcond (setlt extended, 0), near:$to), (BNE sign, R0, $to)>;
  def : Pat<(brcond (setge extended, 0), near:$to), (BEQ sign, R0, $to)>;
  def : Pat<(brcond (setgt extended, -1), near:$to), (BEQ sign, R0, $to)>;
}

// Shorter than making the constant in a register.
def first_half : Transform<(sra value, 1)>;
def second_half : Transform<(sub value, (sra value, 1))>;
def complemented : Transform<(xor value, -1)>;
def zeros_above : Transform<(sub (ctlz unsigned_value), (sub 64, width))>;
def two_steps : Immediate<i32, (in_range -65536, 65534)>;
def inverted_half : Immediate<i32, (in_range -65536, -1)>;
def low_ones : Immediate<i32, (all (setgt value, 0), (seteq (and value, (add value, 1)), 0))>;
def : Pat<(add GPR:$a, two_steps:$k), (ADDUI (ADDUI $a, (first_half $k)), (second_half $k))>;
def : Pat<(and GPR:$a, inverted_half:$k), (AND (XORI $a, (complemented $k)), $a)>;
def : Pat<(xor GPR:$a, inverted_half:$k), (XORI (NOR $a, $a), (complemented $k))>;
def : Pat<(and GPR:$a, low_ones:$k), (SRL (SLL $a, (zeros_above $k)), (zeros_above $k))>;
def : Pat<(brcond (seteq (and GPR:$a, one_bit:$k), 0), near:$to), (BGEZ (SLL $a, (above_bit $k)), $to)>;
def : Pat<(brcond (setne (and GPR:$a, one_bit:$k), 0), near:$to), (BLTZ (SLL $a, (above_bit $k)), $to)>;
def : Pat<(i32 (zext (seteq GPR:$a, Immediate<i32, (in_range -32767, 32768)>:$k))), (SLTUI (ADDUI $a, (negated $k)), 1)>;
def : Pat<(i32 (zext (setne GPR:$a, inverted_half:$k))), (SLTUI (XORI $a, (complemented $k)), -1)>;
