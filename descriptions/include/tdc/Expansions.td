// Expansions say how to compute an operation that no rule selects, in terms of other operations. Those that a
// description defines are tried before these, and of any two the later is tried first.
//
// Lowering itself widens narrow integers, splits wide ones and vectors, and swaps and inverts comparisons.

// A type that depends on the operation being expanded. It is written as a cast: (operand_bits (bitconvert $x)).
class RelativeType;
def operand_type : RelativeType; // of the first operand
def result_type : RelativeType;
def operand_bits : RelativeType; // the integer that is as wide as the first operand
def c_int : RelativeType;        // 32 bits, or 16 where pointers are narrower than that

// (routine "name", ARGUMENT...) calls a function by the C convention.
def routine;

// `operation` is one operator on variables. It stands for every scalar type unless casts narrow it, and `imm:$n` stands
// for constants only. In `result`, `width` is the number of bits in the first operand, and a number is cut to its type.
class Expansion<dag operation, dag result, dag guard = (all)> {
  dag Operation = operation;
  dag Result = result;
  // A formula over `width` and the variables.
  dag Guard = guard;
  // Operators, two at most, that rules must select at the operation's own types.
  list<SDNode> Using = [];
  list<Predicate> Predicates = [];
}

// Follows an Expansion: `def : Expansion<...>, Using<[rotr]>`.
class Using<list<SDNode> operators> {
  list<SDNode> Using = operators;
}

//===- Logic and shifts -===//

defvar highest_bit = (sub width, 1);
defvar sign_bit = (shl 1, highest_bit);

def : Expansion<(sub $a, $b), (add (add $a, (not $b)), 1)>, Using<[add, xor]>;
def : Expansion<(xor $a, $b), (sub (or $a, $b), (and $a, $b))>, Using<[or, and]>;
def : Expansion<(or $a, $b), (xor (xor $a, $b), (and $a, $b))>, Using<[xor, and]>;
def : Expansion<(and $a, $b), (xor (xor $a, $b), (or $a, $b))>, Using<[xor, or]>;
def : Expansion<(sra $x, $n), (sub (xor (srl $x, $n), (srl sign_bit, $n)), (srl sign_bit, $n))>, Using<[srl]>;
def : Expansion<(srl $x, $n), (and (sra $x, $n), (add (shl 2, (sub highest_bit, $n)), -1))>, Using<[sra, shl]>;

// A shift by the whole width is poison, so the other side moves in two steps.
defvar wrapped = (urem $n, width);
def : Expansion<(fshl $high, $low, $n), (or (shl $high, wrapped), (srl (srl $low, 1), (sub highest_bit, wrapped)))>;
def : Expansion<(fshr $high, $low, $n), (or (shl (shl $high, 1), (sub highest_bit, wrapped)), (srl $low, wrapped))>;
defvar is_in_width = (all (setgt $n, 0), (setlt $n, width));
def : Expansion<(fshl $high, $low, imm:$n), (or (shl $high, $n), (srl $low, (sub width, $n))), is_in_width>;
def : Expansion<(fshr $high, $low, imm:$n), (or (shl $high, (sub width, $n)), (srl $low, $n)), is_in_width>;

foreach way = [(rotl shl, srl, rotr), (rotr srl, shl, rotl)] in {
  defvar rotate = !getdagop<SDNode>(way);
  defvar along = !getdagarg<SDNode>(way, 0);
  defvar against = !getdagarg<SDNode>(way, 1);
  defvar opposite = !getdagarg<SDNode>(way, 2);
  def : Expansion<(rotate $x, $n), (or (along $x, wrapped), (against $x, (urem (sub width, wrapped), width)))>;
  def : Expansion<(rotate $x, $n), (or (along $x, wrapped), (against $x, (and (ineg $n), highest_bit))),
                  (seteq (ctpop width), 1)>;
  def : Expansion<(rotate $x, $n), (opposite $x, (and (ineg $n), highest_bit))>, Using<[opposite]>;
}

//===- Counting and reversing bits. Other widths are brought to one of these. -===//

defvar is_word = (any (seteq width, 8), (seteq width, 16), (seteq width, 32), (seteq width, 64));

defvar in_pairs = (sub $x, (and (srl $x, 1), 0x5555555555555555));
defvar in_nibbles = (add (and in_pairs, 0x3333333333333333), (and (srl in_pairs, 2), 0x3333333333333333));
defvar in_bytes = (and (add in_nibbles, (srl in_nibbles, 4)), 0x0f0f0f0f0f0f0f0f);
def : Expansion<(ctpop $x), (srl (mul in_bytes, 0x0101010101010101), (sub width, 8)), is_word>;

// Here a shift by a constant that is too large gives zero.
defvar smeared = !foldl((or $x, (srl $x, 1)), [2, 4, 8, 16, 32], so_far, n, (or so_far, (srl so_far, n)));
def : Expansion<(ctlz $x), (ctpop (not smeared)), is_word>;

defvar below_lowest = (and (not $x), (add $x, -1));
def : Expansion<(cttz $x), (ctpop below_lowest), is_word>;
def : Expansion<(cttz $x), (sub width, (ctlz below_lowest))>, Using<[ctlz]>;
def : Expansion<(cttz $x), (ctpop below_lowest)>, Using<[ctpop]>;
def : Expansion<(cttz $x), (ctlz (bitreverse $x))>, Using<[ctlz, bitreverse]>;

// Exchanges the groups of bits in `mask` with those `n` bits above them.
class Exchanged<dag x, int n, int mask> {
  dag Value = (or (shl (and x, mask), n), (and (srl x, n), mask));
}
defvar itself = (operand_type $x);

def : Expansion<(bswap i16:$x), (rotl $x, 8)>;
def : Expansion<(bswap i32:$x), (or (or (shl $x, 24), (shl (and $x, 0xff00), 8)),
                                    (or (srl $x, 24), (and (srl $x, 8), 0xff00)))>;
def : Expansion<(bswap i64:$x),
                (rotl Exchanged<Exchanged<itself, 8, 0x00ff00ff00ff00ff>.Value, 16, 0x0000ffff0000ffff>.Value, 32)>;

defvar bytes_mirrored = Exchanged<Exchanged<Exchanged<itself, 1, 0x5555555555555555>.Value,
                                            2, 0x3333333333333333>.Value, 4, 0x0f0f0f0f0f0f0f0f>.Value;
def : Expansion<(bitreverse $x), (bswap bytes_mirrored), is_word>;
def : Expansion<(bitreverse i8:$x), bytes_mirrored>;

//===- Arithmetic -===//

def : Expansion<(smin $a, $b), (select (setlt $a, $b), $a, $b)>;
def : Expansion<(smax $a, $b), (select (setgt $a, $b), $a, $b)>;
def : Expansion<(umin $a, $b), (select (setult $a, $b), $a, $b)>;
def : Expansion<(umax $a, $b), (select (setugt $a, $b), $a, $b)>;

defvar sign_of_a = (sra $a, highest_bit);
defvar sign_of_b = (sra $b, highest_bit);
def : Expansion<(abs $a), (sub (xor $a, sign_of_a), sign_of_a)>;
def : Expansion<(abs $a), (smax $a, (ineg $a))>, Using<[smax]>;

defvar half_width = (srl width, 1);
defvar half_mask = (srl -1, half_width);
defvar low_of_a = (and $a, half_mask);
defvar low_of_b = (and $b, half_mask);
defvar first_middle = (add (mul (srl $a, half_width), low_of_b), (srl (mul low_of_a, low_of_b), half_width));
defvar second_middle = (add (mul low_of_a, (srl $b, half_width)), (and first_middle, half_mask));
def : Expansion<(mulhu $a, $b), (add (mul (srl $a, half_width), (srl $b, half_width)),
                                     (add (srl first_middle, half_width), (srl second_middle, half_width))),
                (seteq (and width, 1), 0)>;

// A negative factor, read as unsigned, adds the other to the high half.
defvar sign_correction = (add (and sign_of_a, $b), (and sign_of_b, $a));
def : Expansion<(mulhs $a, $b), (sub (mulhu $a, $b), sign_correction)>;
def : Expansion<(mulhu $a, $b), (add (mulhs $a, $b), sign_correction)>, Using<[mulhs]>;

//===- Overflow and saturation -===//

def : Expansion<(uaddo $a, $b), (setult (add $a, $b), $a)>;
def : Expansion<(usubo $a, $b), (setult $a, $b)>;
def : Expansion<(saddo $a, $b), (setlt (and (xor (add $a, $b), $a), (xor (add $a, $b), $b)), 0)>;
def : Expansion<(ssubo $a, $b), (setlt (and (xor (sub $a, $b), $a), (xor $a, $b)), 0)>;
def : Expansion<(umulo $a, $b), (setne (mulhu $a, $b), 0)>;
def : Expansion<(smulo $a, $b), (setne (mulhs $a, $b), (sra (mul $a, $b), highest_bit))>;

defvar limit_beyond_a = (xor sign_of_a, (not sign_bit));
def : Expansion<(uaddsat $a, $b), (select (uaddo $a, $b), -1, (add $a, $b))>;
def : Expansion<(usubsat $a, $b), (select (setult $a, $b), 0, (sub $a, $b))>;
def : Expansion<(saddsat $a, $b), (select (saddo $a, $b), limit_beyond_a, (add $a, $b))>;
def : Expansion<(ssubsat $a, $b), (select (ssubo $a, $b), limit_beyond_a, (sub $a, $b))>;
def : Expansion<(SDNode<"sshlsat", SDTIntBinary> $a, $n),
                (select (seteq (sra (shl $a, $n), $n), $a), (shl $a, $n), limit_beyond_a)>;

//===- Comparisons -===//

foreach pair = [(setlt setult), (setle setule), (setgt setugt), (setge setuge)] in {
  defvar signed = !getdagop<SDNode>(pair);
  defvar unsigned = !getdagarg<SDNode>(pair, 0);
  def : Expansion<(signed $a, $b), (unsigned (xor $a, sign_bit), (xor $b, sign_bit))>, Using<[unsigned]>;
  def : Expansion<(unsigned $a, $b), (signed (xor $a, sign_bit), (xor $b, sign_bit))>, Using<[signed]>;
}

foreach pair = [(setune setoeq), (setueq setone), (seto setuo), (setfult setoge), (setfule setogt), (setfugt setole),
                (setfuge setolt)] in {
  defvar test = !getdagop<SDNode>(pair);
  defvar opposite = !getdagarg<SDNode>(pair, 0);
  def : Expansion<(test $a, $b), (not (opposite $a, $b))>;
}
def : Expansion<(setone $a, $b), (or (setolt $a, $b), (setogt $a, $b))>;

include "tdc/Routines.td"

//===- What is better than a routine, where the machine has the means -===//

def : Expansion<(srem $a, $b), (sub $a, (mul (sdiv $a, $b), $b))>, Using<[sdiv]>;
def : Expansion<(urem $a, $b), (sub $a, (mul (udiv $a, $b), $b))>, Using<[udiv]>;

def : Expansion<(setoeq $a, $b), (and (setole $a, $b), (setoge $a, $b))>, Using<[setole]>;
def : Expansion<(setoeq $a, $b), (and (setueq $a, $b), (seto $a, $b))>, Using<[setueq, seto]>;
def : Expansion<(setuo $a, $b), (or (setune $a, $a), (setune $b, $b))>, Using<[setoeq]>;
def : Expansion<(setole $a, $b), (or (setolt $a, $b), (setoeq $a, $b))>, Using<[setolt, setoeq]>;
def : Expansion<(setoge $a, $b), (or (setogt $a, $b), (setoeq $a, $b))>, Using<[setolt, setoeq]>;

defvar bits_of_a = (operand_bits (bitconvert $a));
defvar size_of_a = (and bits_of_a, (not sign_bit));
def : Expansion<(fneg $a), (bitconvert (xor bits_of_a, sign_bit))>;
def : Expansion<(fabs $a), (bitconvert size_of_a)>;
def : Expansion<(fcopysign $a, $b), (bitconvert (or size_of_a, (and (operand_bits (bitconvert $b)), sign_bit)))>;
def : Expansion<(fsub $a, $b), (fadd $a, (fneg $b))>, Using<[fadd]>;

// Halving keeps the lowest bit, so that the one rounding still sees it. That needs bits to spare in the integer.
defvar halved = (result_type (sint_to_fp (or (srl $x, 1), (and $x, 1))));
foreach types = [[f32, i32], [f32, i64], [f64, i64]] in {
  defvar float = types[0];
  defvar integer = types[1];
  def : Expansion<(float (uint_to_fp integer:$x)), (select (setlt $x, 0), (fadd halved, halved), (sint_to_fp $x))>,
        Using<[sint_to_fp]>;
}

foreach float = [f32, f64] in
  foreach integer = [i32, i64] in {
    defvar lowest = (integer (shl 1, !sub(integer.Size, 1)));
    defvar limit = (fneg (float (sint_to_fp lowest)));
    def : Expansion<(integer (fp_to_uint float:$x)),
                    (select (setolt $x, limit), (fp_to_sint $x), (xor (fp_to_sint (fsub $x, limit)), lowest))>,
          Using<[fp_to_sint]>;
  }
