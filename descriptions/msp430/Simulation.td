// What the simulator needs to run an image: the flags that no rule reads, the addressing modes that only people and
// other compilers use, interrupts, and the devices of mspdebug's simulator.

def GIE : SimulatedRegister<"SR.GIE", i1>;
def CPUOFF : SimulatedRegister<"SR.CPUOFF", i1>;
def STATUS : SimulatedRegister<"sr", i16> {
  let SubRegs = [C, Z, N, GIE, CPUOFF, V];
  let SubRegIndices = !foreach(n, [0, 1, 2, 3, 4, 8], SubRegIndex<1, n>);
}

//===- Two operands -===//

class AllFlags<dag result, dag carries = (setne result, 0), dag overflows = (i1 0)> {
  list<dag> Flags = [(set Z, (seteq result, 0)), (set N, (setlt result, 0)), (set C, carries), (set V, overflows)];
}

// What an instruction makes of its destination `a` and its source `b`.
class Outcome<string name, dag a, dag b> {
  defvar sums = !or(!eq(name, "add"), !eq(name, "addc"));
  defvar subtracts = !or(!eq(name, "sub"), !eq(name, "subc"), !eq(name, "cmp"));
  defvar link = !cond(!eq(name, "addc"): (i1 C), !eq(name, "subc"): (not C), true: (i1 0));
  dag Result = !cond(sums: (addcarry a, b, link), subtracts: (subborrow a, b, link), !eq(name, "mov"): b,
                     !eq(name, "xor"): (xor a, b), !eq(name, "bis"): (or a, b), !eq(name, "bic"): (without a, b),
                     true: (and a, b));
  list<dag> Flags = !cond(
    sums: AllFlags<Result, (carry a, b, link), (setlt (and (xor Result, a), (xor Result, b)), 0)>.Flags,
    subtracts: AllFlags<Result, (no_borrow_on a, b, link), (setlt (and (xor Result, a), (xor a, b)), 0)>.Flags,
    !eq(name, "xor"): AllFlags<Result, overflows = (setlt (and a, b), 0)>.Flags,
    !or(!eq(name, "and"), !eq(name, "bit")): AllFlags<Result>.Flags,
    true: []<dag>);
  bit Writes = !not(!or(!eq(name, "cmp"), !eq(name, "bit")));
  list<dag> InRegister = !if(Writes, [(set $d, Result)], []<dag>) # Flags;
  list<dag> InMemory = !if(Writes, [(store Result, $d)], []<dag>) # Flags;
}

class ByHand<dag operands, string text, list<dag> effects, Width w = W> : SimulatedInst<operands, text, effects> {
  let Alignment = w.Bytes;
}

class Advancing<bits<4> opcode, bit on_bytes, bit to_memory> : TwoOperands<opcode, on_bytes, to_memory> {
  bits<4> pointer;
  let b = {ADVANCING, pointer};
}

defvar two_operands = ["mov", "add", "addc", "subc", "sub", "cmp", "dadd", "bit", "bic", "bis", "xor", "and"];
foreach w = [W, B] in {
  defvar type = w.Type;
  defvar registers = w.Registers;
  defvar source = w.Source;
  defvar loaded = (type (load $d));
  foreach name = ["add", "addc", "sub", "subc", "and", "xor"] in
    def : Behaviour<!cast<Instruction>(!toupper(name) # "_" # !cast<string>(w)),
                    Outcome<name, (type $a), (type $b)>.Flags>;
  foreach name = ["add", "sub", "and", "xor"] in
    def : Behaviour<!cast<Instruction>(!toupper(name) # "_" # !cast<string>(w) # "_MEMORY"),
                    Outcome<name, loaded, (type $b)>.Flags>;
  def : Behaviour<!cast<Instruction>("BIT_" # w), Outcome<"bit", (type $d), (type $b)>.Flags>;

  foreach n = !range(two_operands) in {
    defvar name = two_operands[n];
    defvar opcode = !add(n, 4);
    defvar prefix = !toupper(name) # "_" # !cast<string>(w);
    defvar text = name # w.Suffix # " @${pointer}+, $d";
    defvar next = (type (load $pointer));
    defvar advances = [(set $pointer, (add $pointer, w.Bytes))];
    if !or(!eq(name, "addc"), !eq(name, "subc"), !eq(name, "bit")) then
      def prefix # "_MEMORY" : ByHand<(ins source:$b, Address:$d), name # w.Suffix # " $b, $d",
                                      Outcome<name, loaded, (type $b)>.InMemory, w>,
                               TwoOperands<opcode, w.IsByte, true>;
    if !and(!ne(name, "mov"), !ne(name, "dadd")) then
      def prefix # "_NEXT" : ByHand<(ins Word:$pointer, registers:$d), text,
                                    advances # Outcome<name, (type $d), next>.InRegister, w>,
                             Advancing<opcode, w.IsByte, false>;
    if !ne(name, "dadd") then
      def prefix # "_NEXT_MEMORY" : ByHand<(ins Word:$pointer, Address:$d), text,
                                           advances # Outcome<name, loaded, next>.InMemory, w>,
                                    Advancing<opcode, w.IsByte, true>;
  }
}

//===- One operand -===//

class FromSource<bits<3> opcode, bit on_bytes = false> {
  bits<6> b;
  bits<16> Inst = {0b000100, opcode, on_bytes, b};
}
class InMemory<bits<3> opcode, bit on_bytes> {
  bits<4> d;
  bits<16> Inst = {0b000100, opcode, on_bytes, INDEXED, d};
}
class ThroughRegister<bits<3> opcode, bit on_bytes> {
  bits<4> d;
  bits<16> Inst = {0b000100, opcode, on_bytes, INDIRECT, d};
}

class Shifted<string name, dag a, Width w> {
  defvar lowest = (setne (and a, 1), 0);
  dag Result = !cond(!eq(name, "rrc"): (or (srl a, 1), (shl (zext C), !sub(w.Type.Size, 1))),
                     !eq(name, "swpb"): (bswap a),
                     !eq(name, "rra"): (sra a, 1), true: (sext_inreg_i8 a));
  list<dag> Flags = !cond(!eq(name, "swpb"): []<dag>, !eq(name, "sxt"): AllFlags<Result>.Flags,
                          true: AllFlags<Result, lowest>.Flags);
}
def : Behaviour<SXT, Shifted<"sxt", (i16 $a), W>.Flags>;
defvar one_operand = ["rrc", "swpb", "rra", "sxt"];
foreach w = [W, B] in foreach n = !if(w.IsByte, [0, 2], !range(4)) in {
  defvar name = one_operand[n];
  defvar prefix = !toupper(name) # "_" # !cast<string>(w);
  defvar changed = Shifted<name, (w.Type (load $d)), w>;
  defvar effects = [(store changed.Result, $d)] # changed.Flags;
  if !eq(!and(n, 1), 0) then def : Behaviour<!cast<Instruction>(prefix), Shifted<name, (w.Type $a), w>.Flags>;
  def prefix # "_MEMORY" : ByHand<(ins Address:$d), name # w.Suffix # " $d", effects, w>, InMemory<n, w.IsByte>;
  def prefix # "_THROUGH" : ByHand<(ins Word:$d), name # w.Suffix # " @$d", effects, w>, ThroughRegister<n, w.IsByte>;
}

//===- Control, the stack and the status register -===//

class Pushed<dag word> { list<dag> Effects = [(store word, (sub SP, 2)), (set SP, (sub SP, 2))]; }

def PUSH_ANY : ByHand<(ins WordSource:$b), "push $b", Pushed<(i16 $b)>.Effects>, FromSource<4>, Alias;
multiclass Indirectly<dag operand, string text, bits<2> mode> {
  def _CALL : ByHand<operand, "call " # text, Pushed<(next_address)>.Effects # [(call (load $d))]> {
    bits<4> d;
    bits<16> Inst = {0b000100, 0b101, 0, mode, d};
  }
  def _BR : ByHand<operand, "br " # text, [(brind (load $d))]> {
    bits<4> d;
    bits<16> Inst = {0b0100, d, 0b00, mode, PC};
  }
}
defm MEMORY : Indirectly<(ins Address:$d), "$d", INDEXED>;
defm THROUGH : Indirectly<(ins Word:$d), "@$d", INDIRECT>;
def PUSH_BYTE : ByHand<(ins ByteSource:$b), "push.b $b", Pushed<(i8 $b)>.Effects, B>, FromSource<4, true>;
let condition = 4 in def JN : ByHand<(ins near:$target), "jn $target", [(brcond N, $target)]>, Jump;

def PUSH_STATUS : ByHand<(ins), "push r2", Pushed<(i16 STATUS)>.Effects>, Fixed<0x1202>;
def POP_STATUS : ByHand<(ins), "pop r2", [(set STATUS, (load SP)), (set SP, (add SP, 2))]>, Fixed<0x4132>;
let b = {IN_REGISTER, SR} in {
  foreach entry = [(ops "mov", 0x4), (ops "bic", 0xc), (ops "and", 0xf)] in {
    defvar name = !getdagarg<string>(entry, 0);
    def !toupper(name) # "_FROM_STATUS"
        : ByHand<(ins Word:$d), name # " r2, $d", Outcome<name, (i16 $d), (i16 STATUS)>.InRegister>,
          TwoOperands<!getdagarg<int>(entry, 1), false>;
  }
  def STORE_STATUS : ByHand<(ins Address:$d), "mov r2, $d", [(store STATUS, $d)]>, TwoOperands<0x4, false, true>;
}
let d = SR in
def MOV_TO_STATUS : ByHand<(ins WordSource:$b), "mov $b, r2", [(set STATUS, $b)]>, TwoOperands<0x4, false>;
def : Behaviour<BIS_STATUS, [(set STATUS, (or STATUS, $b))]>;
def : Behaviour<BIC_STATUS, [(set STATUS, (without STATUS, $b))]>;
def : Behaviour<NOP, []>;

//===- Interrupts. Line N has the vector at 0xffe0 + 2 N, and the highest comes first. -===//

def PENDING : SimulatedRegister<"irq.pending", i16>;
def : ProcessorSignals { let Pending = PENDING; let Sleeping = CPUOFF; }

defvar reset_vector = (i16 (load 0xfffe));
def : ProcessorReset<[(brind reset_vector)], (setne reset_vector, 0)>;

defvar line = (sub 15, (ctlz PENDING));
def : ProcessorEvent<"interrupt", (and GIE, (setne PENDING, 0)),
                     [(store (next_address), (sub SP, 2)), (store STATUS, (sub SP, 4)), (set SP, (sub SP, 4)),
                      (set STATUS, (and STATUS, 0x40)), (set PENDING, (xor PENDING, (shl 1, line))),
                      (brind (load (add (shl line, 1), 0xffe0)))]>;
def : Behaviour<RETI, [(set STATUS, (load SP)), (brind (load (add SP, 2))), (set SP, (add SP, 4))]>;

//===- Devices -===//

// start.s ends with a jump to itself just before the vectors, with the status in R12.
def : Behaviour<JMP, [(host_exit R12)], (seteq (next_address), 0xffe0)>;

def : MemoryDevice<0, 0x200>;
def : MemoryDevice<0xffe0, 0x20>;
def : ConsoleDevice<0xff>;

// Timer_A, counting up to TACCR0 at the processor's own rate.
def : TimerDevice<0x172, 2, 9> {
  let Count = 0x170;
  let Control = 0x160;
  let RunBits = 0x30;
  let Mask = 0x162;
  let AllowBits = 0x10;
}

def : HardwareTestSkip<["MOV_W_NEXT_MEMORY", "MOV_B_NEXT_MEMORY", "PUSH_ANY", "PUSH_BYTE", "THROUGH_BR"],
                       "clang's assembler lacks some of its forms">;
