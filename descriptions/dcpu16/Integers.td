// Moves and arithmetic. Each writes b, which is a register or memory. A cost is 2 for each cycle, and 2 more.

defvar SET_OPCODE = 0x01;

def SET : Inst<(outs WordOrExcess:$b), (ins Source:$a), "set $b, $a", [(set $b, $a)]>, Basic<SET_OPCODE>;
def SET_MEMORY : Inst<(outs), (ins Address:$b, Source:$a), "set $b, $a", [(store $a, $b)]>, Basic<SET_OPCODE>;

// `excess` is empty, or what EX becomes. Where no rule has a use for that, `changes` leaves it as clobbered.
multiclass Binary<bits<5> opcode, SDPatternOperator op, int cycles, list<SDPatternOperator> excess = [],
                  list<Register> changes = []> {
  defvar text = !tolower(NAME) # " $b, $a";
  defvar loaded = (i16 (load $b));
  let Cost = !add(2, !mul(cycles, 2)), Defs = changes in {
    let Constraints = "$b = $old" in
    def "" : Inst<(outs Word:$b), (ins Word:$old, Source:$a), text,
                  [(set $b, (op $old, $a))] # !foreach(rest, excess, (set EX, (rest $old, $a)))>, Basic<opcode>;
    def _MEMORY : Inst<(outs), (ins Address:$b, Source:$a), text,
                       [(store (op loaded, $a), $b)] # !foreach(rest, excess, (set EX, (rest loaded, $a)))>,
                  Basic<opcode>;
  }
}

def overflow : PatFrag<(ops node:$b, node:$a), (zext (uaddo node:$b, node:$a))>;
def underflow : PatFrag<(ops node:$b, node:$a), (sext (usubo node:$b, node:$a))>;

defm ADD : Binary<0x02, add, 2, [overflow]>;
defm SUB : Binary<0x03, sub, 2, [underflow]>;
defm MUL : Binary<0x04, mul, 2, [mulhu]>;
defm MLI : Binary<0x05, mul, 2, [mulhs]>;
defm DIV : Binary<0x06, udiv, 3, changes = [EX]>;
defm DVI : Binary<0x07, sdiv, 3, changes = [EX]>;
defm MOD : Binary<0x08, urem, 3>;
defm MDI : Binary<0x09, srem, 3>;
defm AND : Binary<0x0a, and, 1>;
defm BOR : Binary<0x0b, or, 1>;
defm XOR : Binary<0x0c, xor, 1>;
defm SHR : Binary<0x0d, srl, 1, changes = [EX]>;
defm ASR : Binary<0x0e, sra, 1, changes = [EX]>;
defm SHL : Binary<0x0f, shl, 1, changes = [EX]>;

def with_excess : PatFrag<(ops node:$b, node:$a), (add (add node:$b, node:$a), EX)>;
defm ADX : Binary<0x1a, with_excess, 3, changes = [EX]>;

// Short literals are nearly all positive.
def short_negative : Immediate<i16, (in_range -30, -2)>;
def : Pat<(add Word:$b, short_negative:$a), (SUB $b, (short_literal (negated $a)))>;

// Carries and borrows, as numbers.
defvar excess = (in_register EX);
def : Pat<(zext (setult Word:$b, Source:$a)), (steps (SUB $b, $a), (AND (SET excess), (short_literal 1)))>;
def : Pat<(sext (setult Word:$b, Source:$a)), (steps (SUB $b, $a), (SET excess))>;

// The high word of a 32-bit sum or difference.
def : Pat<(addcarry Word:$b, Source:$a, (uaddo Word:$low, Source:$other)), (steps (ADD $low, $other), (ADX $b, $a))>;
def : Pat<(subborrow Word:$b, Source:$a, (usubo Word:$low, Source:$other)),
          (steps (SUB:$high $b, $a), (SUB $low, $other), (ADD $high, excess))>;

// Only zero borrows when one is taken away.
def : Pat<(i16 (sext (seteq Word:$a, Source:$b))), (steps (SUB (XOR $a, $b), (short_literal 1)), EX)>;
def : Pat<(i16 (sext (seteq Word:$a, 0))), (steps (SUB $a, (short_literal 1)), EX)>;

def : Pat<(ineg Word:$a), (MUL $a, (short_literal -1))>;
def : Pat<(usubsat Source:$a, Word:$b), (MUL (SUB $b, $a), excess)>;
def : Pat<(sra (add Word:$a, (srl $a, 15)), 1), (DVI $a, (short_literal 2))>;
