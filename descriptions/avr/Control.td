// Comparisons, branches and calls.

//===- Comparisons -===//

defvar d = (i8 $d);
let Defs = all_flags in {
  def CP : Op<(outs), (ins Byte:$d, Byte:$r), "cp $d, $r", Compared<d, r>.Flags>, TwoRegisters<0b000101>;
  def CPC : Op<(outs), (ins Byte:$d, Byte:$r), "cpc $d, $r", ComparedOn<d, r>.Flags>, TwoRegisters<0b000001>;
  def CPI : Op<(outs), (ins Upper:$d, byte:$k), "cpi $d, $k", Compared<d, k>.Flags>, WithConstant<0b0011>;
}
let Defs = signs in
def TST : Op<(outs), (ins Byte:$d), "tst $d", Tested<d>.Flags>, WithItself<0b001000>;

def Condition : OperandMode<i1>;
multiclass When<string set_text, string clear_text, bits<3> number, Register flag> {
  def _set : Form<Condition, (ins), set_text, (i1 flag)> { bits<4> Inst = {0, number}; }
  def _clear : Form<Condition, (ins), clear_text, (not flag)> { bits<4> Inst = {1, number}; }
}
defm c : When<"lo", "sh", 0, CF>;
defm z : When<"eq", "ne", 1, ZF>;
defm n : When<"mi", "pl", 2, NF>;
defm s : When<"lt", "ge", 4, SF>;

foreach pair = [(seteq z_set), (setne z_clear), (setult c_set), (setuge c_clear), (setlt s_set), (setge s_clear)] in {
  defvar test = !getdagop<SDNode>(pair);
  defvar holds = !getdagarg<Form>(pair, 0);
  def : Pat<(test Byte:$a, Byte:$b), (steps (CP $a, $b), (holds))>;
  def : Pat<(test Upper:$a, byte:$k), (steps (CPI $a, $k), (holds))>;
}
def : Pat<(seteq LastPairs:$a, 0), (steps (SBIW $a, 0), (z_set))>;
def : Pat<(setne LastPairs:$a, 0), (steps (SBIW $a, 0), (z_clear))>;
def : Pat<(setlt Byte:$a, 0), (steps (TST $a), (n_set))>;
def : Pat<(setge Byte:$a, 0), (steps (TST $a), (n_clear))>;

// Z goes on from byte to byte.
foreach count = 2...4 in {
  defvar later = !foreach(n, !range(1, count), !dag(ops, [Byte, Byte], ["a" # n, "b" # n]));
  defvar others = !foreach(pair, later, !setdagop(pair, CPC));
  foreach first = [(CP Byte:$a, Byte:$b), (CPI Upper:$a, byte:$b)] in
    def : Pat<!foldl(!setdagop(first, seteq), later, so_far, pair, (and so_far, !setdagop(pair, seteq))),
              !dag(steps, [first] # others # [(z_set)], ?)>;
}

// A wider comparison ends in the borrow out of its last byte. A signed one comes with both signs flipped.
def : Pat<(borrow Byte:$a, Byte:$b, i1:$in), (steps (set CF, $in), (CPC $a, $b), (c_set))>;
def : Pat<(borrow (xor Byte:$a, -128), (xor Byte:$b, -128), i1:$in), (steps (set CF, $in), (CPC $a, $b), (s_set))>;
def : Pat<(borrow (xor Byte:$a, -128), -128, i1:$in), (steps (set CF, $in), (CPC $a, R1), (s_set))>;
def sign_flipped : Transform<(xor value, -128)>;
def : Pat<(borrow (xor Byte:$a, -128), byte:$k, i1:$in),
          (steps (LDI:$b (sign_flipped $k)), (set CF, $in), (CPC $a, $b), (s_set))>;

//===- Branches. Their bits count words. -===//

def close : Label<(in_range -126, 128)> { let Fixup = ScaledFixup<true, 2, 2>; }
def near : Label<(in_range -4094, 4096)> { let Fixup = ScaledFixup<true, 2, 2>; }
def anywhere : Label { let Fixup = ScaledFixup<false, 2>; }
def callee : Symbol<i16, (equals 0)> { let Fixup = ScaledFixup<false, 2>; }

def BRANCH : Op<(outs), (ins Condition:$when, close:$target), "br$when $target", [(brcond $when, $target)]> {
  bits<4> when;
  bits<7> target;
  bits<16> Inst = {0b11110, when{3}, target, when{2...0}};
}
def RJMP : Op<(outs), (ins near:$target), "rjmp $target", [(br $target)], 2>, Relative<false>;
def JMP : Op<(outs), (ins anywhere:$target), "jmp $target", [(br $target)], 3>, Absolute<false>;
def TAIL_JMP : Op<(outs), (ins callee:$target), "jmp $target", [(tailcall $target)], 3>, Absolute<false>, Alias;
def TAIL_RJMP : Op<(outs), (ins near:$target), "rjmp $target", [(tailcall $target)], 2>, Relative<false>, Alias;
def IJMP : Op<(outs), (ins), "ijmp", [(brind Z)], 2>, Fixed<0x9409>;
def TAIL_IJMP : Op<(outs), (ins), "ijmp", [(tailcall Z)], 2>, Fixed<0x9409>, Alias;

// The return address lies with its high byte first.
defvar pushes_return = [(store (bswap (next_address)), (sub SP, 1)), (set SP, (sub SP, 2))];
defvar returns = [(ret (bswap (i16 (load (add SP, 1))))), (set SP, (add SP, 2))];
def CALL : Op<(outs), (ins callee:$target), "call $target", [(call $target)] # pushes_return, 4>, Absolute<true>;
def RCALL : Op<(outs), (ins near:$target), "rcall $target", [(call $target)] # pushes_return, 3>, Relative<true>;
def ICALL : Op<(outs), (ins), "icall", [(call Z)] # pushes_return, 3>, Fixed<0x9509>;
def RET : Op<(outs), (ins), "ret", returns, 4>, Fixed<0x9508>;

//===- What only handlers and start-up code need -===//

def RETI : AsmInst<(ins), "reti">, Fixed<0x9518>;
def SEI : Op<(outs), (ins), "sei", [(set IF, 1)]>, Fixed<0x9478>;
def CLI : Op<(outs), (ins), "cli", [(set IF, 0)]>, Fixed<0x94f8>;
def NOP : AsmInst<(ins), "nop">, Fixed<0x0000>;
def SLEEP : AsmInst<(ins), "sleep">, Fixed<0x9588>;
def WDR : AsmInst<(ins), "wdr">, Fixed<0x95a8>;
