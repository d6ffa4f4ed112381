// Zba, which helps to compute addresses, and Zbb, the basic bit operations.

let Predicates = [HasZba] in {
  def ADD_UW : Compute<"add.uw", GPR, (add (unsigned_word $a), $b)>, RType<0b0000100, 0b000, OP_32>;
  def SLLI_UW : Compute<"slli.uw", shift64, (shl (unsigned_word $a), $b)>, ShiftType<0b000010, 0b001, OP_IMM_32>;
  def ZEXT_W : Convert<"zext.w", GPR, GPR, (unsigned_word $a)>, UnaryType<0b0000100, 0, 0b000, OP_32>, Alias;
  foreach n = 1...3 in {
    def SH#n#"ADD" : Compute<"sh" # n # "add", GPR, (add (shl $a, n), $b)>, RType<0b0010000, !mul(n, 2), OP>;
    def SH#n#"ADD_UW" : Compute<"sh" # n # "add.uw", GPR, (add (shl (unsigned_word $a), n), $b)>,
                       RType<0b0010000, !mul(n, 2), OP_32>;
    def : Pat<(mul GPR:$a, !add(!shl(1, n), 1)), (!cast<Instruction>("SH" # n # "ADD") $a, $a)>;
  }
}

class BitCount<string name, SDNode count> : Convert<name, GPR, GPR, (count $a)>;
class WordBitCount<string name, SDNode count> : Convert<name, GPR, GPR, (zext (i32 (count (i32 (trunc $a)))))>;

// A word beside itself, shifted right, leaves the word rotated in the low half.
def doubled_word : PatFrag<(ops node:$a), (or (shl node:$a, 32), (unsigned_word node:$a))>;

let Predicates = [HasZbb] in {
  def ANDN : Compute<"andn", GPR, (and $a, (not $b))>, RType<0b0100000, 0b111, OP>;
  def ORN : Compute<"orn", GPR, (or $a, (not $b))>, RType<0b0100000, 0b110, OP>;
  def XNOR : Compute<"xnor", GPR, (not (xor $a, $b))>, RType<0b0100000, 0b100, OP>;

  def MIN : Compute<"min", GPR, (smin $a, $b)>, RType<0b0000101, 0b100, OP>;
  def MINU : Compute<"minu", GPR, (umin $a, $b)>, RType<0b0000101, 0b101, OP>;
  def MAX : Compute<"max", GPR, (smax $a, $b)>, RType<0b0000101, 0b110, OP>;
  def MAXU : Compute<"maxu", GPR, (umax $a, $b)>, RType<0b0000101, 0b111, OP>;

  def CLZ : BitCount<"clz", ctlz>, UnaryType<0b0110000, 0, 0b001, OP_IMM>;
  def CTZ : BitCount<"ctz", cttz>, UnaryType<0b0110000, 1, 0b001, OP_IMM>;
  def CPOP : BitCount<"cpop", ctpop>, UnaryType<0b0110000, 2, 0b001, OP_IMM>;
  def CLZW : WordBitCount<"clzw", ctlz>, UnaryType<0b0110000, 0, 0b001, OP_IMM_32>;
  def CTZW : WordBitCount<"ctzw", cttz>, UnaryType<0b0110000, 1, 0b001, OP_IMM_32>;
  def CPOPW : WordBitCount<"cpopw", ctpop>, UnaryType<0b0110000, 2, 0b001, OP_IMM_32>;

  def SEXT_B : Convert<"sext.b", GPR, GPR, (sext_inreg_i8 $a)>, UnaryType<0b0110000, 4, 0b001, OP_IMM>;
  def SEXT_H : Convert<"sext.h", GPR, GPR, (sext_inreg_i16 $a)>, UnaryType<0b0110000, 5, 0b001, OP_IMM>;
  def ZEXT_H : Convert<"zext.h", GPR, GPR, (and $a, 0xffff)>, UnaryType<0b0000100, 0, 0b100, OP_32>;
  def REV8 : Convert<"rev8", GPR, GPR, (bswap $a)>, UnaryType<0b0110101, 0b11000, 0b101, OP_IMM>;
  // The sum carries into the top bit of each byte that has a lower bit set.
  defvar lower = 0x7f7f7f7f7f7f7f7f;
  def ORC_B : SimulatedInst<(ins GPR:$rd, GPR:$a), "orc.b $rd, $a",
                            [(set $rd, (mul (srl (and (or (add (and $a, lower), lower), $a), (not lower)), 7), 255))]>,
              UnaryType<0b0010100, 0b00111, 0b101, OP_IMM>;

  def ROL : Compute<"rol", GPR, (rotl $a, $b)>, RType<0b0110000, 0b001, OP>;
  def ROR : Compute<"ror", GPR, (rotr $a, $b)>, RType<0b0110000, 0b101, OP>;
  def RORI : Compute<"rori", shift64, (rotr $a, $b)>, ShiftType<0b011000, 0b101, OP_IMM>;
  def ROLW : Compute<"rolw", GPR, (sra (shl (doubled_word $a), (and $b, 31)), 32)>, RType<0b0110000, 0b001, OP_32>;
  def RORW : Compute<"rorw", GPR, (word (srl (doubled_word $a), (and $b, 31)))>, RType<0b0110000, 0b101, OP_32>;
  def RORIW : Compute<"roriw", shift32, (word (srl (doubled_word $a), $b))>, RType<0b0110000, 0b101, OP_IMM_32>;
}

def opposite_rotation : Transform<(and (sub 0, value), 63)>;
def : Pat<(rotl GPR:$a, shift64:$b), (RORI $a, (opposite_rotation $b))>, Requires<[HasZbb]>;

// As clang writes a sign extension.
let Predicates = [HasZbb] in {
  def : Pat<(sra (shl GPR:$a, 48), 48), (SEXT_H $a)>;
  def : Pat<(sra (shl GPR:$a, 56), 56), (SEXT_B $a)>;
}

def : Pat<(usubsat GPR:$a, GPR:$b), (SUB $a, (MINU $a, $b))>, Requires<[HasZbb]>;
def : Pat<(fshl GPR:$a, GPR:$b, 1), (SH1ADD $a, (SLT $b, X0))>, Requires<[HasZba]>;
