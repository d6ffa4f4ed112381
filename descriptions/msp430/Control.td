// Comparisons, branches, calls and the stack.

//===- Comparisons -===//

class Compared<dag a> {
  list<dag> Effects = [(set Z, (seteq a, $b)), (set C, (no_borrow a, $b)), (set N, (setlt (sub a, $b), 0)),
                       (set V, (ssubo a, $b))];
}

foreach w = [W, B] in {
  defvar registers = w.Registers;
  defvar source = w.Source;
  defvar text = w.Suffix # " $b, $d";
  def CMP_#w : Op<(outs), (ins registers:$d, source:$b), "cmp" # text, Compared<(w.Type $d)>.Effects, w>,
               TwoOperands<0x9, w.IsByte>;
  def CMP_#w#_MEMORY : Op<(outs), (ins source:$b, Address:$d), "cmp" # text, Compared<(w.Type (load $d))>.Effects, w>,
                       TwoOperands<0x9, w.IsByte, true>;
  let Defs = [C, Z, N, V] in
  def BIT_#w : Op<(outs), (ins registers:$d, source:$b), "bit" # text, [(set Z, (seteq (and $d, $b), 0))], w>,
               TwoOperands<0xb, w.IsByte>;

  defvar compare = !cast<Instruction>("CMP_" # w);
  defvar compare_memory = !cast<Instruction>("CMP_" # w # "_MEMORY");
  foreach pair = [(seteq equal), (setne unequal), (setlt less), (setge not_less), (setult not_carried),
                  (setuge carried)] in {
    defvar test = !getdagop<SDNode>(pair);
    defvar condition = !getdagarg<Form>(pair, 0);
    def : Pat<(test registers:$a, source:$b), (steps (compare $a, $b), (condition))>;
    def : Pat<(test (w.Type (load Address:$a)), source:$b), (steps (compare_memory $b, $a), (condition))>;
  }

  defvar test_bits = !cast<Instruction>("BIT_" # w);
  def : Pat<(seteq (and registers:$a, source:$b), 0), (steps (test_bits $a, $b), (equal))>;
  def : Pat<(setne (and registers:$a, source:$b), 0), (steps (test_bits $a, $b), (unequal))>;
}

// The links of wide sums and differences.
def : Pat<(uaddo Word:$a, WordSource:$b), (steps (ADD_W $a, $b), (carry_in))>;
def : Pat<(carry Word:$a, WordSource:$b, Carry:$in), (steps (ADDC_W $a, $b, $in), (carry_in))>;
def : Pat<(usubo Word:$a, WordSource:$b), (steps (CMP_W $a, $b), (borrow_in))>;
def : Pat<(borrow Word:$a, WordSource:$b, Borrow:$in), (steps (SUBC_W $a, $b, $in), (borrow_in))>;

// A wide comparison ends in the borrow out of its last word.
def : Pat<(borrow Word:$a, WordSource:$b, Borrow:$in), (steps (SUBC_W $a, $b, $in), (not_carried))>;

//===- Branches -===//

// Ten bits count words from the next instruction.
def near : Label<(in_range -1022, 1024)> { let Fixup = ScaledFixup<true, 2, 2>; }
def anywhere : Label { let Fixup = AbsoluteFixup; }

let condition = 7 in {
  def JMP : Op<(outs), (ins near:$target), "jmp $target", [(br $target)]>, Jump;
  def TAIL_NEAR : Op<(outs), (ins near:$target), "jmp $target", [(tailcall $target)]>, Jump, Alias;
}
def JCC : Op<(outs), (ins Condition:$condition, near:$target), "j$condition $target", [(brcond $condition, $target)]>,
          Jump;

// These move their target to the program counter.
class BranchTo<RegisterClass registers, SDNode how>
    : Op<(outs), (ins registers:$target), "br $target", [(how $target)]> {
  bits<4> target;
  bits<16> Inst = {0b0100, target, 0b0000, PC};
}
def BR_INDIRECT : BranchTo<Word, brind>;
def TAIL_INDIRECT : BranchTo<TailTarget, tailcall>;
let Cost = 6 in {
  def BR : Op<(outs), (ins anywhere:$target), "br #$target", [(br $target)]>, WithTarget<0x4030>;
  def TAIL : Op<(outs), (ins callee:$target), "br #$target", [(tailcall $target)]>, WithTarget<0x4030>;
}

//===- The stack -===//

class Push<dag inputs, string text, dag pushed, list<dag> others = []>
    : Op<(outs), inputs, text, [(store pushed, (sub SP, 2)), (set SP, (sub SP, 2))] # others>;

def PUSH : Push<(ins Word:$d), "push $d", (i16 $d)>, OneOperand<4>;
let b = {ADVANCING, 0b0001} in
def POP : Op<(outs Word:$d), (ins), "pop $d", [(set $d, (load SP)), (set SP, (add SP, 2))]>, TwoOperands<0x4, false>,
          Alias;

def CALL : Push<(ins callee:$target), "call #$target", (next_address), [(call $target)]>, WithTarget<0x12b0>;
def CALL_INDIRECT : Push<(ins Word:$d), "call $d", (next_address), [(call $d)]>, OneOperand<5>;
def RET : Op<(outs), (ins), "ret", [(ret (load SP)), (set SP, (add SP, 2))]>, Fixed<0x4130>;

// A register less itself and a borrow is a mask.
defvar word_mask = (SUBC_W $a, (WordSource_register $a), (borrow_in));
defvar byte_mask = (SUBC_B $a, same_byte, (borrow_in));
def : Pat<(i16 (sext (setult Word:$a, WordSource:$b))), (steps (CMP_W $a, $b), word_mask)>;
def : Pat<(i8 (sext (setult Byte:$a, ByteSource:$b))), (steps (CMP_B $a, $b), byte_mask)>;
def : Pat<(i16 (sext (seteq Word:$a, 0))), (steps (CMP_W $a, (WordSource_generated 1)), word_mask)>;
def : Pat<(i8 (sext (seteq Byte:$a, 0))), (steps (CMP_B $a, (ByteSource_generated 1)), byte_mask)>;
