// Comparisons, branches, calls and the processor's own stack.

//===- Comparisons. A signed one is an unsigned one with both signs flipped, which lowering knows. -===//

foreach pair = [(seteq z_set), (setne z_clear), (setult c_clear), (setuge c_set)] in {
  defvar test = !getdagop<SDNode>(pair);
  defvar holds = !getdagarg<Form>(pair, 0);
  def : Pat<(test Accumulator:$a, Source:$b), (steps (CMP $a, $b), (holds))>;
  def : Pat<(test IndexX:$a, byte:$b), (steps (X_COMPARE $a, $b), (holds))>;
  def : Pat<(test IndexY:$a, byte:$b), (steps (Y_COMPARE $a, $b), (holds))>;
}
def : Pat<(setlt Accumulator:$a, 0), (steps (CMP $a, (immediate 0)), (n_set))>;
def : Pat<(setge Accumulator:$a, 0), (steps (CMP $a, (immediate 0)), (n_clear))>;
def : Pat<(setuge Accumulator:$a, Source:$b), (steps (CMP $a, $b), (carry_in))>;

// A wide comparison ends in the borrow out of its last byte.
def : Pat<(borrow Accumulator:$a, Source:$b, Borrow:$in), (steps (SBC $a, $b, $in), (c_clear))>;

//===- Branches -===//

def near : Label<(in_range -126, 129)> { let Fixup = ScaledFixup<true, 1, 2>; }
def anywhere : Label { let Fixup = AbsoluteFixup; }
def callee : Symbol<i16, (equals 0)>;

def BRANCH : Op<(outs), (ins Condition:$when, near:$target), "b$when $target", [(brcond $when, $target)]> {
  bits<3> when;
  bits<8> target;
  bits<16> Inst = {target, when, 0b10000};
}
def JMP : Op<(outs), (ins anywhere:$b), "jmp $b", [(br $b)], 3>, WithWord<0x4c>;
def JMP_INDIRECT : Op<(outs), (ins Pair:$b), "jmp ($b)", [(brind $b)], 5>, WithWord<0x6c>;
def TAIL_JMP : Op<(outs), (ins callee:$b), "jmp $b", [(tailcall $b)], 3>, WithWord<0x4c> { let isAlias = true; }

//===- The stack in page 1. S is its first free byte. -===//

class OnStack<int above> {
  dag Address = (add (i16 (zext S)), !add(0x100, above));
}
defvar free = OnStack<0>.Address;
defvar top = OnStack<1>.Address;

// A call pushes the address of its own last byte.
defvar pushes_return = [(store (sub (next_address), 1), OnStack<-1>.Address), (set S, (sub S, 2))];
def JSR : Op<(outs), (ins callee:$b), "jsr $b", [(call $b)] # pushes_return, 6>, WithWord<0x20>;
def RTS : Op<(outs), (ins), "rts", [(ret (add (i16 (load top)), 1)), (set S, (add S, 2))], 6>, Alone<0x60>;
// No call takes a pointer. This one goes to a `jmp (__w20)` in the start-up code.
def JSR_INDIRECT : Op<(outs), (ins), "jsr __call_w20", [(call W20)] # pushes_return, 11> { let Size = 3; }

def PHA : Op<(outs), (ins Accumulator:$a), "pha", [(store $a, free), (set S, (sub S, 1))], 3>, Alone<0x48>;
def PLA : Gives<Accumulator, (ins), "pla", (i8 (load top)), 4, [(set S, (add S, 1))]>, Alone<0x68>;
def PHP : Op<(outs), (ins), "php", [(store P, free), (set S, (sub S, 1))], 3>, Alone<0x08>;
def PLP : Op<(outs), (ins), "plp", [(set P, (load top)), (set S, (add S, 1))], 4>, Alone<0x28>;

//===- What only start-up code needs -===//

foreach entry = [(ins "txs", 0x9a), (ins "tsx", 0xba), (ins "sei", 0x78), (ins "cli", 0x58), (ins "cld", 0xd8),
                 (ins "sed", 0xf8), (ins "clv", 0xb8), (ins "rti", 0x40), (ins "brk", 0x00), (ins "nop", 0xea)] in {
  defvar name = !getdagarg<string>(entry, 0);
  def !toupper(name) : AsmInst<(ins), name>, Alone<!getdagarg<int>(entry, 1)>;
}
