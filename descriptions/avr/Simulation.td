// What the simulator needs to run an image: the flags that no rule reads, the instructions that only people and other
// compilers use, interrupts, and some of the ATmega328P's devices.

//===- Flags -===//

class Signs<dag result, dag overflows, dag zero = (seteq result, 0)> {
  list<dag> Flags = [(set ZF, zero), (set NF, (setlt result, 0)), (set VF, overflows),
                     (set SF, (xor (setlt result, 0), overflows))];
}
class HalfCarry<dag a, dag b, dag result> {
  list<dag> Flag = [(set HF, (setne (and (xor (xor a, b), result), 16), 0))];
}
class Added<dag b, dag result> {
  list<dag> Flags = Signs<result, (setlt (and (xor result, a), (xor result, b)), 0)>.Flags #
                    HalfCarry<a, b, result>.Flag;
}
class Subtracted<dag a, dag b, bit goes_on> {
  defvar result = !if(goes_on, (subborrow a, b, CF), (sub a, b));
  list<dag> Flags = Signs<result, (setlt (and (xor result, a), (xor a, b)), 0),
                          !if(goes_on, (and ZF, (seteq result, 0)), (seteq result, 0))>.Flags #
                    HalfCarry<a, b, result>.Flag;
}
class ShiftedRight<dag result> {
  list<dag> Flags = Signs<result, (xor (setlt result, 0), (setne (and a, 1), 0))>.Flags;
}
defvar never = (i1 0);

def : Behaviour<ADD, Added<r, (add a, r)>.Flags>;
def : Behaviour<ADC, Added<r, (addcarry a, r, CF)>.Flags>;
def : Behaviour<SUB, Subtracted<a, r, false>.Flags>;
def : Behaviour<SBC, Subtracted<a, r, true>.Flags>;
def : Behaviour<SUBI, Subtracted<a, k, false>.Flags>;
def : Behaviour<SBCI, Subtracted<a, k, true>.Flags>;
def : Behaviour<CP, Subtracted<d, r, false>.Flags>;
def : Behaviour<CPC, Subtracted<d, r, true>.Flags>;
def : Behaviour<CPI, Subtracted<d, k, false>.Flags>;
def : Behaviour<NEG, Subtracted<(i8 0), a, false>.Flags>;
// These are `add`, `adc`, `sbc` and `and` of a register with itself.
def : Behaviour<LSL, Added<a, (shl a, 1)>.Flags>;
def : Behaviour<ROL, Added<a, (addcarry a, a, CF)>.Flags>;
def : Behaviour<SBC_ITSELF, Subtracted<(i8 0), (i8 0), true>.Flags # [(set CF, CF)]>;
def : Behaviour<TST, Signs<d, never>.Flags>;
foreach logic = [(AND (and a, r)), (OR (or a, r)), (EOR (xor a, r)), (ANDI (and a, k)), (ORI (or a, k)),
                 (CLR_R1 (i8 0))] in
  def : Behaviour<!getdagop<Instruction>(logic), Signs<!getdagarg<dag>(logic, 0), never>.Flags>;
def : Behaviour<COM, Signs<(not a), never>.Flags # [(set CF, 1)]>;
def : Behaviour<INC, Signs<(add a, 1), (seteq a, 127)>.Flags>;
def : Behaviour<DEC, Signs<(add a, -1), (seteq a, -128)>.Flags>;
def : Behaviour<ASR, ShiftedRight<(sra a, 1)>.Flags>;
def : Behaviour<LSR, ShiftedRight<(srl a, 1)>.Flags>;
def : Behaviour<ROR, ShiftedRight<(or (srl a, 1), (shl (zext CF), 7))>.Flags>;
def : Behaviour<ADIW, Signs<(add $a, $k), (saddo $a, $k)>.Flags # [(set CF, (uaddo $a, $k))]>;
def : Behaviour<SBIW, Signs<(sub $a, $k), (ssubo $a, $k)>.Flags>;

class Product<SDNode left, SDNode right> {
  dag Value = (mul (i16 (left $d)), (right $r));
  list<dag> Flags = [(set CF, (setlt Value, 0)), (set ZF, (seteq Value, 0))];
}
def : Behaviour<MUL, Product<zext, zext>.Flags>;
def : Behaviour<MULS, Product<sext, sext>.Flags>;

//===- Instructions that are never selected -===//

def MiddleByte : Bytes<(sequence "R%u", 16, 23)> { let isAllocatable = false; }
class OnMiddleBytes { bits<5> d; bits<5> r; bits<16> Inst = {0b000000110, d{2...0}, 0, r{2...0}}; }
def MULSU : SimulatedInst<(ins MiddleByte:$d, MiddleByte:$r), "mulsu $d, $r",
                          [(set W0, Product<sext, zext>.Value)] # Product<sext, zext>.Flags>,
            OnMiddleBytes, Requires<[HasMultiplier]>;

def LPM_R0 : SimulatedInst<(ins), "lpm", [(set R0, (load_flash Z))]>, Fixed<0x95c8>;

class OnRegisterBit<bit stores> { bits<5> d; bits<3> b; bits<16> Inst = {0b111110, stores, d, 0, b}; }
def BST : SimulatedInst<(ins Byte:$d, bit_number:$b), "bst $d, $b", [(set TF, (setne (in_byte $d, $b), 0))]>,
          OnRegisterBit<true>;
def BLD : SimulatedInst<(ins Byte:$d, bit_number:$b), "bld $d, $b",
                        [(set $d, (or (and $d, (not one_bit)), (shl (zext TF), $b)))]>, OnRegisterBit<false>;

// Each flag can be set, cleared and branched on. The rules use some of these already.
class OnFlag<bit clears, bits<3> number> { bits<7> target; bits<16> Inst = {0b11110, clears, target, number}; }
defvar status_flags = [CF, ZF, NF, VF, SF, HF, TF, IF];
foreach n = !range(status_flags) in foreach clears = [0, 1] in {
  defvar letter = !substr("cznvshti", n, 1);
  defvar flag = status_flags[n];
  defvar change = !if(clears, "cl", "se") # letter;
  defvar branch = "br" # letter # !if(!eq(letter, "i"), !if(clears, "d", "e"), !if(clears, "c", "s"));
  if !ne(letter, "i") then
    def !toupper(change) : SimulatedInst<(ins), change, [(set flag, !sub(1, clears))]>,
                           Fixed<!add(0x9408, !shl(clears, 7), !shl(n, 4))>;
  if !or(!eq(n, 3), !ge(n, 5)) then
    def !toupper(branch) : SimulatedInst<(ins close:$target), branch # " $target",
                                         [(brcond !if(clears, (not flag), (i1 flag)), $target)]>, OnFlag<clears, n>;
}
foreach idle = [NOP, WDR] in def : Behaviour<idle, []>;

//===- Interrupts. The line of each is the number of its vector, and the lowest comes first. -===//

def PENDING : SimulatedRegister<"irq.pending", i32>;
def SLEEPING : SimulatedRegister<"irq.awaited", i1>;
def : ProcessorSignals { let Pending = PENDING; let Sleeping = SLEEPING; }

def : ProcessorReset<[(set SP, 0x8ff)]>;

// Once interrupts are allowed, one more instruction runs before any comes.
def ALLOWED_FROM : SimulatedRegister<"irq.from", i64>;
defvar allows = [(set ALLOWED_FROM, (add (host_instructions), 2))];
def : Behaviour<SEI, allows>;
def : Behaviour<OUT_SREG, allows, (not IF)>;
def : Behaviour<RETI, returns # [(set IF, 1)] # allows>;

// It does nothing unless bit 0 of SMCR allows it.
def : Behaviour<SLEEP, [(set SLEEPING, (trunc (i8 (load 0x53))))]>;

defvar line = (cttz PENDING);
def : ProcessorEvent<"interrupt",
                     (and (setne PENDING, 0), (and IF, (or SLEEPING, (setuge (host_instructions), ALLOWED_FROM)))),
                     pushes_return # [(set IF, 0), (set SLEEPING, 0), (set PENDING, (xor PENDING, (shl 1, line))),
                                      (brind (trunc (shl line, 1)))]>;

//===- Devices -===//

// start.s and avr-libc end with `cli` and a jump to itself, with the status in R24.
def : Behaviour<CLI, [(host_exit R24)], (seteq (i16 (load_flash (shl (next_address), 1))), 0xcfff)>;

foreach n = !range(32) in def : RegisterDevice<n, !cast<Register>("R" # n)>;
def : MemoryDevice<0x20, 0xe0>;
def : RegisterDevice<0x5d, SP>;
def : RegisterDevice<0x5f, SREG>;

def USART0 : ConsoleDevice<0xc6> { let Status = 0xc0; let ReadyBits = 0x60; let ReceivedBits = 0x80; }

// Timers 0 and 1, as they count when they are cleared on compare match A.
let RunBits = 7, AllowBits = 2, Dividers = [1, 8, 64, 256, 1024] in {
  def : TimerDevice<0x47, 1, 14> { let Count = 0x46; let Control = 0x45; let Mask = 0x6e; }
  def : TimerDevice<0x88, 2, 11> { let Count = 0x84; let Control = 0x81; let Mask = 0x6f; }
}
