// Tests, jumps, calls and the stack.

//===- Tests -===//

// The next instruction is performed only if the test holds, so each of these skips on the opposite condition. A test
// that is skipped takes the instruction after it along, but the compiler never puts one test after another.
def past_next : SkipLabel;

multiclass If<bits<5> opcode, SDPatternOperator fails> {
  defvar text = !tolower(NAME) # " $b, $a";
  let Cost = 6 in {
    def "" : Inst<(outs), (ins WordOrExcess:$b, Source:$a, past_next:$to), text, [(brcond (fails $b, $a), $to)]>,
             Basic<opcode>;
    def _MEMORY : Inst<(outs), (ins Address:$b, Source:$a, past_next:$to), text,
                       [(brcond (fails (i16 (load $b)), $a), $to)]>, Basic<opcode>;
  }
}

def share_no_bit : PatFrag<(ops node:$b, node:$a), (seteq (and node:$b, node:$a), 0)>;
def share_a_bit : PatFrag<(ops node:$b, node:$a), (setne (and node:$b, node:$a), 0)>;

defm IFB : If<0x10, share_no_bit>;
defm IFC : If<0x11, share_a_bit>;
defm IFE : If<0x12, setne>;
defm IFN : If<0x13, seteq>;
defm IFG : If<0x14, setule>;
defm IFA : If<0x15, setle>;
defm IFL : If<0x16, setuge>;
defm IFU : If<0x17, setge>;

//===- Jumps, which set PC -===//

def anywhere : Label { let Fixup = AbsoluteFixup; }

let Cost = 6 in {
  def JUMP : Inst<(outs), (ins anywhere:$target), "set pc, $target", [(br $target)]>, WithTarget<PC, SET_OPCODE>;
  def TAIL : Inst<(outs), (ins callee:$target), "set pc, $target", [(tailcall $target)]>, WithTarget<PC, SET_OPCODE>;
}
let b = PC, isAlias = true in {
  def JUMP_INDIRECT : Inst<(outs), (ins Source:$a), "set pc, $a", [(brind $a)]>, Basic<SET_OPCODE>;
  def TAIL_INDIRECT : Inst<(outs), (ins TailTarget:$a), "set pc, $a", [(tailcall $a)]>, Basic<SET_OPCODE>;
}

//===- The stack -===//

defvar below_top = (sub SP, 1);
defvar pushes = [(set SP, below_top)];
defvar pops = [(set SP, (add SP, 1))];

let b = STACK in
def PUSH : Inst<(outs), (ins Source:$a), "set push, $a", [(store $a, below_top)] # pushes>, Basic<SET_OPCODE>;
let a = STACK in {
  def POP : Inst<(outs WordOrExcess:$b), (ins), "set $b, pop", [(set $b, (load SP))] # pops>, Basic<SET_OPCODE>;
  let b = PC in def RETURN : Inst<(outs), (ins), "set pc, pop", [(ret (load SP))] # pops>, Basic<SET_OPCODE>;
}

let Cost = 8 in
def JSR : Inst<(outs), (ins Source:$a), "jsr $a", [(call $a), (store (next_address), below_top)] # pushes>, Special<0x01>;
