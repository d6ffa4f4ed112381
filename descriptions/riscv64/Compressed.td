// The C extension. Each of these says what it does, and takes the place of any longer instruction that does the same.

def ShortGPR : Integers<!range(8, 16)>;
def NonZero : Integers<!range(1, 32)>;
def NonZeroNorSP : Integers<[1] # !range(3, 32)>;
def simm6 : Immediate<XLenVT, (fits_signed 6)>;
def nonzero_simm6 : Immediate<XLenVT, (all (fits_signed 6), (setne value, 0))>;
def nonzero_shift : Immediate<XLenVT, (in_range 1, !sub(XLEN, 1))>;
class Steps<int step, int least, int most> : Immediate<XLenVT, (all (multiple_of step), (in_range least, most))>;
def stack_step : Immediate<XLenVT, (all (multiple_of 16), (fits_signed 10), (setne value, 0))>;
def short_upper : Immediate<XLenVT, (any (in_range 1, 31), (in_range 0xfffe0, 0xfffff))> {
  let Fixup = Fixup<false, (low_bits value, 6), (low_bits (signed_low_bits value, 6), 20)>;
}

class Short<dag outputs, dag inputs, string text, list<dag> effects>
    : Inst<outputs, inputs, "c." # text, effects>, Requires<[HasC]>, Result, Source {
  let isShortForm = true;
  bits<10> b;
  bits<16> Inst;
}
class InPlace<string name, Instruction longer, RegisterClass registers, DAGOperand second>
    : Short<(outs registers:$rd), (ins registers:$a, second:$b), name # " $rd, $b", longer.Pattern> {
  let Constraints = "$rd = $a";
}
class WithNumber<string name, Instruction longer, Immediate number, bits<3> funct3, bits<2> op>
    : InPlace<name, longer, NonZero, number> { let Inst = {funct3, b{5}, rd, b{4...0}, op}; }
class ShortWithNumber<string name, Instruction longer, Immediate number, bits<2> funct2>
    : InPlace<name, longer, ShortGPR, number> { let Inst = {0b100, b{5}, funct2, rd{2...0}, b{4...0}, 0b01}; }
class ShortWithRegister<string name, Instruction longer, bits<3> funct3> : InPlace<name, longer, ShortGPR, ShortGPR> {
  let Inst = {0b100, funct3{2}, 0b11, rd{2...0}, funct3{1...0}, b{2...0}, 0b01};
}

def C_ADDI : WithNumber<"addi", ADDI, nonzero_simm6, 0b000, 0b01>;
def C_SLLI : WithNumber<"slli", SLLI, nonzero_shift, 0b000, 0b10>;
def C_SRLI : ShortWithNumber<"srli", SRLI, nonzero_shift, 0b00>;
def C_SRAI : ShortWithNumber<"srai", SRAI, nonzero_shift, 0b01>;
def C_ANDI : ShortWithNumber<"andi", ANDI, simm6, 0b10>;
def C_SUB : ShortWithRegister<"sub", SUB, 0b000>;
def C_XOR : ShortWithRegister<"xor", XOR, 0b001>;
def C_OR : ShortWithRegister<"or", OR, 0b010>;
def C_AND : ShortWithRegister<"and", AND, 0b011>;
def C_ADD : InPlace<"add", ADD, NonZero, NonZero> { let Inst = {0b1001, rd, b{4...0}, 0b10}; }
def C_MV : Short<(outs NonZero:$rd), (ins NonZero:$a), "mv $rd, $a", MV.Pattern> { let Inst = {0b1000, rd, a, 0b10}; }
def C_LI : Short<(outs NonZero:$rd), (ins simm6:$b), "li $rd, $b", LI.Pattern> { let Inst = {0b010, b{5}, rd, b{4...0}, 0b01}; }
def C_LI_ZERO : Short<(outs NonZero:$rd), (ins), "li $rd, 0", [(set $rd, 0)]>, Alias { let Inst = {0b0100, rd, 0b0000001}; }
def C_LUI : Short<(outs NonZeroNorSP:$rd), (ins short_upper:$b), "lui $rd, $b", LUI.Pattern> {
  let Inst = {0b011, b{5}, rd, b{4...0}, 0b01};
}
def C_ADDI16SP : Short<(outs), (ins stack_step:$b), "addi16sp sp, $b", [(set X2, (add X2, $b))]> {
  let Inst = {0b011, b{9}, 0b00010, b{4}, b{6}, b{8...7}, b{5}, 0b01};
}
def C_ADDI4SPN : Short<(outs ShortGPR:$rd), (ins Steps<4, 4, 1020>:$b), "addi4spn $rd, sp, $b", [(set $rd, (add X2, $b))]> {
  let Inst = {0b000, b{5...4}, b{9...6}, b{2}, b{3}, rd{2...0}, 0b00};
}

// Of `size` bytes, from a short register or from the stack pointer. A store has the top bit of funct3 set.
multiclass ShortAccesses<string load_name, string store_name, RegisterClass targets, RegisterClass sources,
                         RegisterClass short, ValueType type, int size, bits<3> funct3> {
  defvar words = !eq(size, 4);
  defvar near = Steps<size, 0, !mul(size, 31)>;
  defvar far = Steps<size, 0, !mul(size, 63)>;
  let Alignment = size, RelaxedAlignment = 1 in {
    def _load : Short<(outs short:$rd), (ins ShortGPR:$a, near:$b), load_name # " $rd, ${b}(${a})",
                      [(set $rd, !if(words, (loaded_word (add $a, $b)), (type (load (add $a, $b)))))]> {
      let Inst = {funct3, b{5...3}, a{2...0}, !if(words, b{2}, b{7}), b{6}, rd{2...0}, 0b00};
    }
    def _store : Short<(outs), (ins short:$rd, ShortGPR:$a, near:$b), store_name # " $rd, ${b}(${a})",
                       [(store !if(words, (low_word $rd), (type $rd)), (add $a, $b))]> {
      let Inst = {1, funct3{1...0}, b{5...3}, a{2...0}, !if(words, b{2}, b{7}), b{6}, rd{2...0}, 0b00};
    }
    def _load_sp : Short<(outs targets:$rd), (ins far:$b), load_name # "sp $rd, ${b}(sp)",
                         [(set $rd, !if(words, (loaded_word (add X2, $b)), (type (load (add X2, $b)))))]> {
      let Inst = {funct3, b{5}, rd, b{4...3}, !if(words, b{2}, b{8}), b{7...6}, 0b10};
    }
    def _store_sp : Short<(outs), (ins sources:$rd, far:$b), store_name # "sp $rd, ${b}(sp)",
                          [(store !if(words, (low_word $rd), (type $rd)), (add X2, $b))]> {
      let Inst = {1, funct3{1...0}, b{5...3}, !if(words, b{2}, b{8}), b{7...6}, rd, 0b10};
    }
  }
}
defm C_WORD : ShortAccesses<"lw", "sw", NonZero, GPR, ShortGPR, i32, 4, 0b010>;

class CJType<bits<3> funct3> {
  bits<12> target;
  bits<16> Inst = {funct3, target{11}, target{4}, target{9...8}, target{10}, target{6}, target{7}, target{3...1}, target{5}, 0b01};
}
class ShortBranch<string name, SDNode test, bits<3> funct3>
    : Short<(outs), (ins ShortGPR:$a, Label<(fits_signed 9)>:$b), name # " $a, $b", [(brcond (test $a, 0), $b)]> {
  let Inst = {funct3, b{8}, b{4...3}, a{2...0}, b{7...6}, b{2...1}, b{5}, 0b01};
}
class ShortJump<string name, Instruction longer, RegisterClass registers, bit links>
    : Short<(outs), (ins registers:$a), name # " $a", longer.Pattern> { let Inst = {0b100, links, a, 0b0000010}; }
def C_BEQZ : ShortBranch<"beqz", seteq, 0b110>;
def C_BNEZ : ShortBranch<"bnez", setne, 0b111>;
def C_J : Short<(outs), (ins Label<(fits_signed 12)>:$target), "j $target", J.Pattern>, CJType<0b101>;
def C_TAIL_J : Short<(outs), (ins Label<(fits_signed 12)>:$target), "j $target", TAIL_J.Pattern>, CJType<0b101>, Alias;
def C_JR : ShortJump<"jr", JR, NonZero, false>;
def C_JALR : ShortJump<"jalr", JALR, NonZero, true>;
def C_TAIL_JR : ShortJump<"jr", TAIL_JR, TailTarget, false>, Alias;
def C_RET : Short<(outs), (ins), "jr ra", RET.Pattern>, Alias { let Inst = 0x8082; }
def C_NOP : AsmInst<(ins), "c.nop">, Requires<[HasC]> { bits<16> Inst = 0x0001; }
def C_EBREAK : AsmInst<(ins), "c.ebreak">, Requires<[HasC]> { bits<16> Inst = 0x9002; }
def : ElfFlagField<1, 1>, Requires<[HasC]>;
