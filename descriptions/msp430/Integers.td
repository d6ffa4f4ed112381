// Moves and arithmetic. Most come in two widths, and write a register or memory.

//===- Moves, which change no flag -===//

foreach w = [W, B] in {
  defvar mov = "mov" # w.Suffix;
  defvar registers = w.Registers;
  defvar source = w.Source;
  def MOV_#w : Op<(outs registers:$d), (ins source:$b), mov # " $b, $d", [(set $d, $b)], w>,
               TwoOperands<0x4, w.IsByte>;
  def MOV_#w#_MEMORY : Op<(outs), (ins source:$b, Address:$d), mov # " $b, $d", [(store $b, $d)], w>,
                       TwoOperands<0x4, w.IsByte, true>;

  let Constraints = "$next = $pointer", Cost = 5 in
  def MOV_#w#_NEXT : Op<(outs registers:$d, Word:$next), (ins Word:$pointer), mov # " @${pointer}+, $d",
                        [(set $d, (load $pointer)), (set $next, (add $pointer, w.Bytes))], w>,
                     TwoOperands<0x4, w.IsByte> {
    bits<4> pointer;
    let b = {ADVANCING, pointer};
  }
}

def : Pat<(i16 (zext ByteSource:$a)), (SUBREG_TO_REG (MOV_B $a), low_byte)>;

//===- Two operands. A flag that no rule needs is left as clobbered. -===//

def no_borrow : PatFrag<(ops node:$a, node:$b), (not (usubo node:$a, node:$b))>;
def no_borrow_on : PatFrag<(ops node:$a, node:$b, node:$in), (not (borrow node:$a, node:$b, node:$in))>;
def without : PatFrag<(ops node:$a, node:$b), (and node:$a, (not node:$b))>;

// `carries` is empty, or what the carry becomes. `carry_in` is a third operand of it and of `op`.
multiclass Binary<string name, bits<4> opcode, SDPatternOperator op, list<SDPatternOperator> carries = [],
                  dag carry_in = (ins), list<Register> changes = [C, Z, N, V]> {
  foreach w = [W, B] in {
    defvar text = name # w.Suffix # " $b, $d";
    defvar registers = w.Registers;
    defvar source = w.Source;
    defvar operands = !con((ins $a, $b), carry_in);
    defvar result = !setdagop(operands, op);
    defvar flags = !if(!empty(changes), []<dag>, [(set Z, (seteq result, 0))]) #
                   !foreach(carry_out, carries, (set C, !setdagop(operands, carry_out)));
    let Defs = changes in {
      let Constraints = "$d = $a" in
      def _#w : Op<(outs registers:$d), !con((ins registers:$a, source:$b), carry_in), text,
                   [(set $d, result)] # flags, w>, TwoOperands<opcode, w.IsByte>;
      if !empty(carry_in) then
        def _#w#_MEMORY : Op<(outs), (ins source:$b, Address:$d), text, [(store (op (w.Type (load $d)), $b), $d)], w>,
                          TwoOperands<opcode, w.IsByte, true>;
    }
  }
}

defm ADD : Binary<"add", 0x5, add, [uaddo]>;
defm ADDC : Binary<"addc", 0x6, addcarry, [carry], (ins Carry:$in)>;
defm SUB : Binary<"sub", 0x8, sub, [no_borrow]>;
defm SUBC : Binary<"subc", 0x7, subborrow, [no_borrow_on], (ins Borrow:$in)>;
defm AND : Binary<"and", 0xf, and>;
defm XOR : Binary<"xor", 0xe, xor>;
defm BIS : Binary<"bis", 0xd, or, changes = []>;
defm BIC : Binary<"bic", 0xc, without, changes = []>;

//===- One operand -===//

class Unary<string name, bits<3> opcode, dag result, list<dag> flags, Width w = W>
    : Op<!dag(outs, [w.Registers], ["d"]), !dag(ins, [w.Registers], ["a"]), name # w.Suffix # " $d",
         [(set $d, result)] # flags, w>, OneOperand<opcode, w.IsByte> {
  let Constraints = "$d = $a";
}

def SWPB : Unary<"swpb", 1, (bswap $a), []>;
let Defs = [C, Z, N, V] in {
  def SXT : Unary<"sxt", 3, (sext_inreg_i8 (i16 $a)), []>;
  foreach w = [W, B] in {
    defvar lowest_out = [(set C, (setne (and (w.Type $a), 1), 0))];
    def RRA_#w : Unary<"rra", 2, (sra $a, 1), lowest_out, w>;
    def RRC_#w : Unary<"rrc", 0, (or (srl $a, 1), (shl (zext C), !sub(w.Type.Size, 1))), lowest_out, w>;
  }
}
def CLRC : Op<(outs), (ins), "clrc", [(set C, 0)]>, Fixed<0xc312>;

def : Pat<(i16 (sext Byte:$a)), (SXT (SUBREG_TO_REG $a, low_byte))>;

multiclass ByOneBit<RegisterClass registers, Instruction plus, Form as_source, Instruction rra, Instruction rrc> {
  defvar sign = !shl(1, !sub(!head(registers.RegTypes).Size, 1));
  def : Pat<(shl registers:$a, 1), (plus $a, (as_source $a))>;
  def : Pat<(srl registers:$a, 1), (steps (CLRC), (rrc $a))>;
  let Guard = (setne (and (known_zeros $a), sign), 0) in
  def : Pat<(srl registers:$a, 1), (rra $a)>;
  def : Pat<(fshr registers:$high, registers:$low, 1), (steps (rra $high), (rrc $low))>;
}
defm : ByOneBit<Word, ADD_W, WordSource_register, RRA_W, RRC_W>;
defm : ByOneBit<Byte, ADD_B, ByteSource_register, RRA_B, RRC_B>;

class Zeroed<dag word> {
  dag Output = (SUBREG_TO_REG (MOV_B (ByteSource_register (EXTRACT_SUBREG word, low_byte))), low_byte);
}
def : Pat<(and Word:$a, 0xff), Zeroed<(i16 $a)>.Output>;
def : Pat<(shl Word:$a, 8), (SWPB Zeroed<(i16 $a)>.Output)>;
def : Pat<(srl Word:$a, 8), Zeroed<(SWPB $a)>.Output>;
def : Pat<(sra Word:$a, 8), (SXT (SWPB $a))>;
let Guard = (seteq (and (known_zeros $a), 0xff00), 0xff00) in
def : Pat<(shl Word:$a, 8), (SWPB $a)>;

// The low byte of one word takes the place of that of another, by way of their difference.
defvar low_bytes_differ = (XOR_B (EXTRACT_SUBREG $high, low_byte), (ByteSource_register (EXTRACT_SUBREG $low, low_byte)));
foreach direction = [fshl, fshr] in
  def : Pat<(direction Word:$high, Word:$low, 8),
            (SWPB (XOR_W (SUBREG_TO_REG low_bytes_differ, low_byte), (WordSource_register $low)))>;

// The sign goes the short way round, through the carry.
defvar zero = (WordSource_generated 0);
defvar sign_to_carry = (ADD_W $a, (WordSource_register $a));
def : Pat<(srl Word:$a, 15), (steps (MOV_W:$cleared zero), sign_to_carry, (ADDC_W $cleared, zero, (carry_in)))>;
def : Pat<(sra Word:$a, 15),
          (steps sign_to_carry, (XOR_W (SUBC_W $a, (WordSource_register $a), (borrow_in)), (WordSource_generated -1)))>;
def : Pat<(rotl Word:$a, 1), (ADDC_W sign_to_carry, zero, (carry_in))>;
def : Pat<(rotl Word:$a, 8), (SWPB $a)>;
def : Pat<(rotl Word:$a, 9), (steps sign_to_carry, (SWPB (ADDC_W $a, (WordSource_register $a), (carry_in))))>;
def : Pat<(rotl Word:$a, 15), (steps (RRA_B (EXTRACT_SUBREG $a, low_byte)), (RRC_W $a))>;

defvar zero_byte = (ByteSource_generated 0);
defvar same_byte = (ByteSource_register $a);
def : Pat<(rotl Byte:$a, 1), (ADDC_B (ADD_B $a, same_byte), zero_byte, (carry_in))>;
def : Pat<(rotl Byte:$a, 7), (steps (RRA_B $a), (RRC_B $a))>;
def : Pat<(shl Byte:$a, 7), (steps (MOV_B:$cleared zero_byte), (RRA_B $a), (RRC_B $cleared))>;
def : Pat<(srl Byte:$a, 7),
          (steps (MOV_B:$cleared zero_byte), (ADD_B $a, same_byte), (ADDC_B $cleared, zero_byte, (carry_in)))>;
def : Pat<(sra Byte:$a, 7), (steps (XOR_B:$t $a, (ByteSource_generated -1)), (ADD_B:$u $t, (ByteSource_register $t)),
                                   (SUBC_B $u, (ByteSource_register $u), (borrow_in)))>;

// The constant generator has the complements of these.
def complemented : Transform<(xor value, -1)>;
def : Pat<(and Word:$a, Immediate<i16, (in_range -3, 0)>:$k), (BIC_W $a, (WordSource_generated (complemented $k)))>;
def : Pat<(and Byte:$a, Immediate<i8, (in_range -3, 0)>:$k), (BIC_B $a, (ByteSource_generated (complemented $k)))>;
