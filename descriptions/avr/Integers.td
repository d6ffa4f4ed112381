// Moves and arithmetic. A flag that no rule needs is left as clobbered.

def MOV : Op<(outs Byte:$d), (ins Byte:$r), "mov $d, $r", [(set $d, $r)]>, TwoRegisters<0b001011>;
def MOVW : Op<(outs Pair:$d), (ins Pair:$r), "movw ${d:low}, ${r:low}", [(set $d, $r)]> {
  bits<5> d;
  bits<5> r;
  bits<16> Inst = {0b00000001, d{4...1}, r{4...1}};
}
def LDI : Op<(outs Upper:$d), (ins byte:$k), "ldi $d, $k", [(set $d, $k)]>, WithConstant<0b1110>;

def : Pat<(i8 (trunc symbol:$s)), (LDI (low_byte $s))>;
def : Pat<(i8 (trunc (srl symbol:$s, 8))), (LDI (high_byte $s))>;

//===- Two operands -===//

defvar signs = [ZF, NF, VF, SF];
defvar all_flags = [CF] # signs;

class InPlace<RegisterClass registers, dag others, string text, dag result, list<dag> flags, list<Register> changes>
    : Op<(outs registers:$d), !con((ins registers:$a), others), text, [(set $d, result)] # flags> {
  let Constraints = "$d = $a";
  let Defs = changes;
}

// The flags of a result.
class Tested<dag result> {
  list<dag> Flags = [(set ZF, (seteq result, 0)), (set NF, (setlt result, 0))];
}

def below : PatFrags<(ops node:$a, node:$b), [(setult node:$a, node:$b), (usubo node:$a, node:$b)]>;
class Compared<dag a, dag b> {
  list<dag> Flags = [(set CF, (below a, b)), (set ZF, (seteq a, b)), (set SF, (setlt a, b))];
}
// A subtraction that goes on from a lower byte can only clear Z, so that Z speaks of the whole.
class ComparedOn<dag a, dag b> {
  list<dag> Flags = [(set CF, (borrow a, b, CF)), (set ZF, (and ZF, (seteq (subborrow a, b, CF), 0))),
                     (set SF, (borrow (xor a, -128), (xor b, -128), CF))];
}

class Binary<string name, bits<6> opcode, dag result, list<dag> flags, list<Register> changes = all_flags>
    : InPlace<Byte, (ins Byte:$r), name # " $d, $r", result, flags, changes>, TwoRegisters<opcode>;
class Constant<string name, bits<4> opcode, dag result, list<dag> flags, list<Register> changes = all_flags>
    : InPlace<Upper, (ins byte:$k), name # " $d, $k", result, flags, changes>, WithConstant<opcode>;

defvar a = (i8 $a);
defvar r = (i8 $r);
defvar k = (i8 $k);
def ADD : Binary<"add", 0b000011, (add a, r), [(set CF, (uaddo a, r))] # Tested<(add a, r)>.Flags>;
def ADC : Binary<"adc", 0b000111, (addcarry a, r, CF), [(set CF, (carry a, r, CF))]>;
def SUB : Binary<"sub", 0b000110, (sub a, r), Compared<a, r>.Flags>;
def SBC : Binary<"sbc", 0b000010, (subborrow a, r, CF), ComparedOn<a, r>.Flags>;
def AND : Binary<"and", 0b001000, (and a, r), Tested<(and a, r)>.Flags, signs>;
def OR : Binary<"or", 0b001010, (or a, r), Tested<(or a, r)>.Flags, signs>;
def EOR : Binary<"eor", 0b001001, (xor a, r), Tested<(xor a, r)>.Flags, signs>;
def SUBI : Constant<"subi", 0b0101, (sub a, k), Compared<a, k>.Flags>;
def SBCI : Constant<"sbci", 0b0100, (subborrow a, k, CF), ComparedOn<a, k>.Flags>;
def ANDI : Constant<"andi", 0b0111, (and a, k), Tested<(and a, k)>.Flags, signs>;
def ORI : Constant<"ori", 0b0110, (or a, k), Tested<(or a, k)>.Flags, signs>;

def six_bits : Immediate<i16, (in_range 0, 63)>;
let Cost = 8 in {
  def ADIW : InPlace<LastPairs, (ins six_bits:$k), "adiw ${d:low}, $k", (add $a, $k), Tested<(add $a, $k)>.Flags, all_flags>,
             OnLastPair<false>;
  def SBIW : InPlace<LastPairs, (ins six_bits:$k), "sbiw ${d:low}, $k", (sub $a, $k), Compared<(i16 $a), (i16 $k)>.Flags,
                     all_flags>, OnLastPair<true>;
}

// A constant is added by subtracting its negation.
class Low<dag pair> { dag Half = (i8 (EXTRACT_SUBREG pair, low)); }
class High<dag pair> { dag Half = (i8 (EXTRACT_SUBREG pair, high)); }
class Joined<dag lower, dag upper> {
  dag Pair = (INSERT_SUBREG (INSERT_SUBREG (i16 (IMPLICIT_DEF)), lower, low), upper, high);
}
defvar a_low = Low<(i16 $a)>.Half;
defvar a_high = High<(i16 $a)>.Half;
defvar b_low = Low<(i16 $b)>.Half;
defvar b_high = High<(i16 $b)>.Half;

def : Pat<(add Upper:$a, byte:$k), (SUBI $a, (negated $k))>;
def : Pat<(add LastPairs:$a, Immediate<i16, (in_range -63, -1)>:$k), (SBIW $a, (negated $k))>;
foreach addend = [word, symbol] in
  def : Pat<(add UpperPair:$a, addend:$k), Joined<(SUBI a_low, (low_negated $k)), (SBCI a_high, (high_negated $k))>.Pair>;

//===- One operand -===//

class Unary<string name, bits<4> operation, dag result, list<dag> flags, list<Register> changes = all_flags>
    : InPlace<Byte, (ins), name # " $d", result, flags, changes>, OneRegister<0b1001010, operation>;

defvar lowest_out = [(set CF, (setne (and a, 1), 0))];
def COM : Unary<"com", 0, (not a), Tested<(not a)>.Flags>;
def NEG : Unary<"neg", 1, (ineg a), [(set CF, (usubo 0, a))]>;
def SWAP : Unary<"swap", 2, (rotl a, 4), [], []>;
def INC : Unary<"inc", 3, (add a, 1), Tested<(add a, 1)>.Flags, signs>;
def DEC : Unary<"dec", 10, (add a, -1), Tested<(add a, -1)>.Flags, signs>;
def ASR : Unary<"asr", 5, (sra a, 1), lowest_out>;
def LSR : Unary<"lsr", 6, (srl a, 1), lowest_out # Tested<(srl a, 1)>.Flags>;
def ROR : Unary<"ror", 7, (or (srl a, 1), (shl (zext CF), 7)), lowest_out>;

defvar highest_out = [(set CF, (setlt a, 0))];
def LSL : InPlace<Byte, (ins), "lsl $d", (shl a, 1), highest_out, all_flags>, WithItself<0b000011>;
def ROL : InPlace<Byte, (ins), "rol $d", (or (shl a, 1), (zext CF)), highest_out, all_flags>, WithItself<0b000111>;
// It does not matter what the register held.
let Defs = all_flags in
def SBC_ITSELF : Op<(outs Byte:$d), (ins), "sbc $d, $d", [(set $d, (sext CF))]>, WithItself<0b000010>;

def : Pat<(shl Upper:$a, 4), (ANDI (SWAP $a), -16)>;
def : Pat<(srl Upper:$a, 4), (ANDI (SWAP $a), 15)>;
// Seven places leave one bit, which goes the short way round, through the carry.
def : Pat<(shl Byte:$a, 7), (steps (MOV:$zero R1), (LSR $a), (ROR $zero))>;
def : Pat<(srl Byte:$a, 7), (steps (MOV:$zero R1), (LSL $a), (ROL $zero))>;
def : Pat<(sra Byte:$a, 7), (steps (LSL $a), (SBC_ITSELF))>;
def : Pat<(i16 (sext Byte:$a)), (steps (LSL $a), Joined<(i8 $a), (SBC_ITSELF)>.Pair)>;
def : Pat<(rotl Byte:$a, 1), (ADC (LSL $a), R1)>;
def : Pat<(rotl Byte:$a, 3), (steps (ASR $a), (SWAP (ROR $a)))>;
def : Pat<(rotl Byte:$a, 5), (steps (ADD $a, $a), (SWAP (ADC $a, $a)))>;
def : Pat<(rotl Byte:$a, 7), (steps (ASR $a), (ROR $a))>;
def : Pat<(xor Upper:$a, -128), (SUBI $a, -128)>;

//===- Products, which come in r1:r0 -===//

let Defs = signs in
def CLR_R1 : Op<(outs), (ins), "clr r1", [(set R1, 0)]>, Fixed<0x2411>, Alias;

let Predicates = [HasMultiplier] in {
  let Defs = [CF, ZF] in {
    def MUL : Op<(outs), (ins Byte:$d, Byte:$r), "mul $d, $r", [(set W0, (mul (i16 (zext $d)), (zext $r)))], 2>,
              TwoRegisters<0b100111>;
    def MULS : Op<(outs), (ins Upper:$d, Upper:$r), "muls $d, $r", [(set W0, (mul (i16 (sext $d)), (sext $r)))], 2> {
      bits<5> d;
      bits<5> r;
      bits<16> Inst = {0b00000010, d{3...0}, r{3...0}};
    }
  }

  def : Pat<(mul Byte:$a, Byte:$b), (steps (MUL $a, $b), (MOV:$product R0), (CLR_R1), $product)>;
  def : Pat<(i16 (mul (zext Byte:$a), (zext Byte:$b))), (steps (MUL $a, $b), (MOVW:$product W0), (CLR_R1), $product)>;
  def : Pat<(i16 (mul (zext Byte:$a), Immediate<i16, (in_range 0, 255)>:$b)),
            (steps (MUL $a, (LDI (low_byte $b))), (MOVW:$product W0), (CLR_R1), $product)>;
  def : Pat<(i16 (mul (sext Upper:$a), (sext Upper:$b))), (steps (MULS $a, $b), (MOVW:$product W0), (CLR_R1), $product)>;
  def : Pat<(mul Pair:$a, Immediate<i16, (in_range 0, 255)>:$k),
            (steps (LDI:$b (low_byte $k)), (MUL a_low, $b), (MOVW:$first W0), (MUL a_high, $b),
                   (ADD:$upper High<(i16 $first)>.Half, R0), (CLR_R1), (INSERT_SUBREG $first, $upper, high))>;
  def : Pat<(mul Pair:$a, (zext Byte:$b)),
            (steps (MUL a_low, $b), (MOVW:$first W0), (MUL a_high, $b), (ADD:$upper High<(i16 $first)>.Half, R0), (CLR_R1),
                   (INSERT_SUBREG $first, $upper, high))>;
  def : Pat<(mul Pair:$a, Pair:$b),
            (steps (MUL a_low, b_low), (MOVW:$first W0), (MUL a_low, b_high), (ADD:$second High<(i16 $first)>.Half, R0),
                   (MUL a_high, b_low), (ADD:$upper $second, R0), (CLR_R1), (INSERT_SUBREG $first, $upper, high))>;
}

//===- What libgcc and avr-libc do -===//

// One routine gives the quotient, and above it the remainder.
foreach types = [[i8, i16], [i16, i32], [i32, i64]] in
  foreach kind = [(udiv urem, "__udivmod"), (sdiv srem, "__divmod")] in {
    defvar type = types[0];
    defvar double = types[1];
    defvar remainder = !getdagarg<SDNode>(kind, 0);
    defvar both = (double (routine !getdagarg<string>(kind, 1) # MachineMode<type>.Name # "4", $a, $b));
    def : Expansion<(!getdagop<SDNode>(kind) type:$a, type:$b), (trunc both)>;
    def : Expansion<(remainder type:$a, type:$b), (trunc (srl both, type.Size))>;
  }

// A comparison of floats gives one byte.
foreach entry = [(setoeq "eq", seteq), (setolt "lt", setlt), (setole "le", setle), (setogt "gt", setgt),
                 (setoge "ge", setge), (setuo "unord", setne)] in {
  defvar test = !getdagarg<SDNode>(entry, 1);
  def : Expansion<(!getdagop<SDNode>(entry) f32:$a, f32:$b),
                  (test (i8 (routine "__" # !getdagarg<string>(entry, 0) # "sf2", $a, $b)), 0)>;
}
