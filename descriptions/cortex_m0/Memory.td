// Loads and stores. Each address must be a multiple of the size.

class Load<string name, SDPatternOperator how, dag inputs, string offset>
    : Inst<(outs Low:$d), inputs, name # " $d, [$a, " # offset # "]", [(set $d, (how (add $a, $b)))]>;
class Store<string name, SDPatternOperator how, dag inputs, string offset>
    : Inst<(outs), !con((ins Low:$d), inputs), name # " $d, [$a, " # offset # "]", [(how $d, (add $a, $b))]>;

defvar indexed = (ins Low:$a, Low:$b);

multiclass Access<string suffix, int size, SDPatternOperator loads, SDPatternOperator stores, bits<4> by_offset,
                  bits<2> by_index> {
  defvar displaced = (ins Low:$a, Unsigned<5, size>:$b);
  let Alignment = size in {
    def LDR#NAME : Load<"ldr" # suffix, loads, displaced, "#$b">, WithFiveBits<{by_offset, 1}>;
    def STR#NAME : Store<"str" # suffix, stores, displaced, "#$b">, WithFiveBits<{by_offset, 0}>;
    def LDR#NAME#_INDEXED : Load<"ldr" # suffix, loads, indexed, "$b">, TwoSources<{0b01011, by_index}>;
    def STR#NAME#_INDEXED : Store<"str" # suffix, stores, indexed, "$b">, TwoSources<{0b01010, by_index}>;
    // How people write an offset of 0.
    let b = 0, isAlias = true in {
      def LDR#NAME#_PLAIN : AsmInst<(ins Low:$d, Low:$a), "ldr" # suffix # " $d, [$a]">, WithFiveBits<{by_offset, 1}>;
      def STR#NAME#_PLAIN : AsmInst<(ins Low:$d, Low:$a), "str" # suffix # " $d, [$a]">, WithFiveBits<{by_offset, 0}>;
    }
  }
}
defm W : Access<"", 4, load, store, 0b0110, 0b00>;
defm H : Access<"h", 2, zextloadi16, truncstorei16, 0b1000, 0b01>;
defm B : Access<"b", 1, zextloadi8, truncstorei8, 0b0111, 0b10>;

// The loads that extend a sign take only an index.
def LDRSB : Load<"ldrsb", sextloadi8, indexed, "$b">, TwoSources<0b0101011>;
let Alignment = 2 in def LDRSH : Load<"ldrsh", sextloadi16, indexed, "$b">, TwoSources<0b0101111>;
def : Pat<(i32 (sextloadi8 Low:$a)), (SXTB (LDRB $a, 0))>;
def : Pat<(i32 (sextloadi16 Low:$a)), (SXTH (LDRH $a, 0))>;

def LowList : RegisterList<i32, (add Low)>;
def LinkList : RegisterList<i32, (add Low, LR)>;
defvar list_bytes = (mul (list_length), 4);
defvar member_offset = (mul (list_position), 4);

class WithList<bits<5> opcode> {
  bits<3> a;
  bits<8> regs;
  bits<16> Inst = {opcode, a, regs};
}

class Pop<string text, bit with_pc, list<dag> effects>
    : Inst<(outs LowList:$regs), (ins), text, [(set $regs, (load (add SP, member_offset)))] # effects> {
  bits<8> regs;
  bits<16> Inst = {0b1011110, with_pc, regs};
}

let Alignment = 4 in {
  def LDR_STACK : Load<"ldr", load, (ins Stack:$a, stack_offset:$b), "#$b">, WithByte<0b10011>;
  def STR_STACK : Store<"str", store, (ins Stack:$a, stack_offset:$b), "#$b">, WithByte<0b10010>;

  def PUSH : Inst<(outs), (ins LinkList:$regs), "push {$regs}",
                  [(store $regs, (add (sub SP, list_bytes), member_offset)), (set SP, (sub SP, list_bytes))]> {
    bits<9> regs;
    bits<16> Inst = {0b1011010, regs};
  }
  def POP : Pop<"pop {$regs}", false, [(set SP, (add SP, list_bytes))]>;
  def POP_AND_RETURN : Pop<"pop {$regs, pc}", true,
                           [(ret (load (add SP, list_bytes))), (set SP, (add SP, (add list_bytes, 4)))]>;
  def POP_PC : Inst<(outs), (ins), "pop {pc}", [(ret (load SP)), (set SP, (add SP, 4))]>, Fixed<0xbd00>;

  let Constraints = "$next = $a" in {
    def STM : Inst<(outs Low:$next), (ins Low:$a, LowList:$regs), "stm $a!, {$regs}",
                   [(store $regs, (add $a, member_offset)), (set $next, (add $a, list_bytes))]>, WithList<0b11000>;
    def LDM : Inst<(outs LowList:$regs, Low:$next), (ins Low:$a), "ldm $a!, {$regs}",
                   [(set $regs, (load (add $a, member_offset))), (set $next, (add $a, list_bytes))]>, WithList<0b11001>;
  }
  // A base that is in the list is loaded and not advanced, and is then written with no `!`.
  def LDM_OVER_BASE : AsmInst<(ins Low:$a, LowList:$regs), "ldm $a, {$regs}">, WithList<0b11001>, Alias;

  // With one register, rules can use these.
  let Constraints = "$next = $a", Size = 2, Cost = 5 in {
    def LDM_ONE : Inst<(outs Low:$d, Low:$next), (ins Low:$a), "ldm $a!, {$d}",
                       [(set $d, (load $a)), (set $next, (add $a, 4))]>;
    def STM_ONE : Inst<(outs Low:$next), (ins Low:$d, Low:$a), "stm $a!, {$d}",
                       [(store $d, $a), (set $next, (add $a, 4))]>;
  }
}
