// Moves and arithmetic. Nearly all that write a register also set Z and N from it.

class Op<dag outputs, dag inputs, string text, list<dag> effects, int cycles = 2> : Inst<outputs, inputs, text, effects> {
  let Cost = !mul(cycles, 2);
}
class Tested<dag result> {
  list<dag> Flags = [(set Z, (seteq result, 0)), (set N, (setlt result, 0))];
}
class Gives<RegisterClass registers, dag inputs, string text, dag result, int cycles = 2, list<dag> flags = []>
    : Op<(outs registers:$d), inputs, text, [(set $d, result)] # Tested<result>.Flags # flags, cycles>;
class InPlace {
  string Constraints = "$d = $a";
}

// The encodings. A field that is left unset is the operand of that name.
class Alone<bits<8> opcode> {
  bits<8> Inst = opcode;
}
class WithMode<bits<3> operation, bits<2> group = 0b01> {
  bits<3> b;
  bits<8> Inst = {operation, b, group};
}
class WithByte<bits<8> opcode> {
  bits<8> b;
  bits<16> Inst = {b, opcode};
}
class IntoCell<bits<8> opcode> {
  bits<8> d;
  bits<16> Inst = {d, opcode};
}
class WithWord<bits<8> opcode> {
  bits<16> b;
  bits<24> Inst = {b, opcode};
}

defvar a = (i8 $a);
defvar b = (i8 $b);

//===- Moves -===//

def LDA : Gives<Accumulator, (ins Source:$b), "lda $b", b>, WithMode<0b101>;
def STA : Op<(outs), (ins Accumulator:$a, Address:$b), "sta $b", [(store $a, $b)]>, WithMode<0b100>;
def STA_CELL : Op<(outs Cell:$d), (ins Accumulator:$a), "sta $d", [(set $d, $a)], 3>, IntoCell<0x85>;

def no_borrow : PatFrag<(ops node:$a, node:$b), (not (usubo node:$a, node:$b))>;
defvar comparison = [(set Z, (seteq a, b)), (set C, (no_borrow a, b)), (set N, (setlt (sub a, b), 0))];

// X and Y have the same instructions. In a load or a store one bit tells them apart, and in a comparison another.
multiclass Index<string name, RegisterClass index, int in_move, int in_comparison, list<int> others> {
  def _LOAD : Gives<index, (ins byte:$b), "ld" # name # " #${b:low_byte}", b>, WithByte<!add(0xa0, in_move)>;
  def _LOAD_CELL : Gives<index, (ins Cell:$b), "ld" # name # " $b", b, 3>, WithByte<!add(0xa4, in_move)>;
  def _LOAD_SYMBOL : Gives<index, (ins symbol:$b), "ld" # name # " $b", (i8 (load $b)), 4>, WithWord<!add(0xac, in_move)>;
  def _STORE_CELL : Op<(outs Cell:$d), (ins index:$a), "st" # name # " $d", [(set $d, $a)], 3>, IntoCell<!add(0x84, in_move)>;
  def _STORE_SYMBOL : Op<(outs), (ins index:$a, symbol:$b), "st" # name # " $b", [(store $a, $b)], 4>,
                      WithWord<!add(0x8c, in_move)>;
  def _COMPARE : Op<(outs), (ins index:$a, byte:$b), "cp" # name # " #${b:low_byte}", comparison>,
                 WithByte<!add(0xc0, in_comparison)>;
  def _FROM_A : Gives<index, (ins Accumulator:$a), "ta" # name, a>, Alone<others[0]>;
  def _TO_A : Gives<Accumulator, (ins index:$a), "t" # name # "a", a>, Alone<others[1]>;
  def _UP : Gives<index, (ins index:$a), "in" # name, (add a, 1)>, InPlace, Alone<others[2]>;
  def _DOWN : Gives<index, (ins index:$a), "de" # name, (add a, -1)>, InPlace, Alone<others[3]>;
}
defm X : Index<"x", IndexX, 2, 0x20, [0xaa, 0x8a, 0xe8, 0xca]>;
defm Y : Index<"y", IndexY, 0, 0, [0xa8, 0x98, 0xc8, 0x88]>;

// The one way through a pointer adds Y to it.
def : Pat<(add Pair:$p, page_zero:$offset), (indirect $p, (Y_LOAD (low_byte $offset)))>;
def : Pat<(i16 Pair:$p), (indirect $p, (Y_LOAD 0))>;

//===- Two operands -===//

def CLC : Op<(outs), (ins), "clc", [(set C, 0)]>, Alone<0x18>;
def SEC : Op<(outs), (ins), "sec", [(set C, 1)]>, Alone<0x38>;

class Binary<string name, bits<3> operation, dag result, dag others = (ins), list<dag> flags = []>
    : Gives<Accumulator, !con((ins Accumulator:$a, Source:$b), others), name # " $b", result, 2, flags>, InPlace,
      WithMode<operation>;

def ORA : Binary<"ora", 0b000, (or a, b)>;
def AND : Binary<"and", 0b001, (and a, b)>;
def EOR : Binary<"eor", 0b010, (xor a, b)>;
def CMP : Op<(outs), (ins Accumulator:$a, Source:$b), "cmp $b", comparison>, WithMode<0b110>;
let Defs = [V] in {
  def ADC : Binary<"adc", 0b011, (addcarry a, b, $in), (ins Carry:$in), [(set C, (carry a, b, $in))]>;
  def SBC : Binary<"sbc", 0b111, (subborrow a, b, $in), (ins Borrow:$in), [(set C, (not (borrow a, b, $in)))]>;
}

// Every sum takes the carry, so the first of a chain clears it.
defvar first_sum = (ADC $a, $b, (carry_in));
def : Pat<(add Accumulator:$a, Source:$b), (steps (CLC), first_sum)>;
def : Pat<(sub Accumulator:$a, Source:$b), (steps (SEC), (SBC $a, $b, (borrow_in)))>;
def : Pat<(uaddo Accumulator:$a, Source:$b), (steps (CLC), first_sum, (carry_in))>;
def : Pat<(carry Accumulator:$a, Source:$b, Carry:$in), (steps (ADC $a, $b, $in), (carry_in))>;
def : Pat<(usubo Accumulator:$a, Source:$b), (steps (CMP $a, $b), (borrow_in))>;
def : Pat<(borrow Accumulator:$a, Source:$b, Borrow:$in), (steps (SBC $a, $b, $in), (borrow_in))>;

//===- One operand, which may be a cell or in memory -===//

multiclass InMemory<string name, bits<3> operation, SDPatternOperator op, list<SDPatternOperator> carries = []> {
  defvar loaded = (i8 (load $b));
  def _CELL : Gives<Cell, (ins Cell:$a), name # " $d", (op a), 5, !foreach(out, carries, (set C, (out a)))>, InPlace,
              IntoCell<{operation, 0b00110}>;
  def _MEMORY : Op<(outs), (ins Variable:$b), name # " $b",
                   [(store (op loaded), $b)] # Tested<(op loaded)>.Flags # !foreach(out, carries, (set C, (out loaded))), 4>,
                WithMode<operation, 0b10>;
}
multiclass Shift<string name, bits<3> operation, dag result, SDPatternOperator out> {
  defvar op = PatFrag<(ops node:$a), result>;
  def _A : Gives<Accumulator, (ins Accumulator:$a), name # " $d", (op a), 2, [(set C, (out a))]>, InPlace,
           Alone<{operation, 0b01010}>;
  defm "" : InMemory<name, operation, op, [out]>;
}

def top_bit : PatFrag<(ops node:$a), (setlt node:$a, 0)>;
def bottom_bit : PatFrag<(ops node:$a), (setne (and node:$a, 1), 0)>;
defm ASL : Shift<"asl", 0b000, (shl node:$a, 1), top_bit>;
defm ROL : Shift<"rol", 0b001, (or (shl node:$a, 1), (zext C)), top_bit>;
defm LSR : Shift<"lsr", 0b010, (srl node:$a, 1), bottom_bit>;
defm ROR : Shift<"ror", 0b011, (or (srl node:$a, 1), (shl (zext C), 7)), bottom_bit>;
defm DEC : InMemory<"dec", 0b110, PatFrag<(ops node:$a), (add node:$a, -1)>>;
defm INC : InMemory<"inc", 0b111, PatFrag<(ops node:$a), (add node:$a, 1)>>;

// A comparison with 128 puts the sign in the carry. Seven places leave one bit, which goes the short way round.
defvar zero = (LDA (immediate 0));
def : Pat<(sra Accumulator:$a, 1), (steps (CMP $a, (immediate -128)), (ROR_A $a))>;
def : Pat<(shl Accumulator:$a, 7), (steps (LSR_A $a), (ROR_A zero))>;
def : Pat<(srl Accumulator:$a, 7), (steps (ASL_A $a), (ROL_A zero))>;
def : Pat<(sra Accumulator:$a, 7),
          (steps (ASL_A $a), (EOR (SBC zero, (immediate 0), (borrow_in)), (immediate -1)))>;
def : Pat<(rotl Accumulator:$a, 1), (steps (CMP $a, (immediate -128)), (ROL_A $a))>;
def : Pat<(i8 (zext Carry:$in)), (ADC zero, (immediate 0), $in)>;
def : Pat<(i8 (sext Borrow:$in)), (SBC zero, (immediate 0), $in)>;
def : Pat<(rotl Accumulator:$a, 2), (ROL_A (ADC (ASL_A $a), (immediate -128), (carry_in)))>;
def : Pat<(rotl Accumulator:$a, 7), (steps (LSR_A $a), (ROR_A $a))>;

// Conditions as borrows, which become numbers with no branch.
def with_sign_flipped : Transform<(xor value, (shl -1, (sub width, 1)))>;
def : Pat<(seteq Accumulator:$a, Source:$b), (steps (CMP (EOR $a, $b), (immediate 1)), (borrow_in))>;
def : Pat<(setult Accumulator:$a, Source:$b), (steps (CMP $a, $b), (borrow_in))>;
def : Pat<(setlt Accumulator:$a, byte:$k),
          (steps (CMP (EOR $a, (immediate -128)), (immediate (with_sign_flipped $k))), (borrow_in))>;
