// Cypress's M8C in its small memory model: 256 bytes of RAM, and nothing wider than a byte.
//
// Arithmetic goes through the accumulator or works on memory in place, so the first cells of RAM serve as registers.
// The one way to follow a pointer is `mvi`, which also advances it; the compiler keeps track of where it stands.
include "tdc/Target.td"

defvar cell_count = 16;

// The IR is made for the MSP430, whose pointers have 16 bits and whose words are aligned.
def M8C : Target<"m8c", i16> {
  let DataAddressType = i8;
  let IgnoredAlignment = 2;
}
def : FrontEndInfo<["--target=msp430", "-ffreestanding", "-nostdlibinc"], ["msp430"]>;

// What a program puts in address space 1 stays in flash.
def Flash : MemorySpace<1> {
  let AddressType = i16;
  let Section = "lit";
}
def load_flash : LoadFrom<Flash>;

// Variables lie above the cells. So do other constants, since `mvi` reaches only RAM.
def : ImageLayout<[MemoryRegion<"ram", cell_count, !sub(256, cell_count), ["constants", "data", "zeroed"]>]>;

def : Unsupported<"indirect jumps">;

//===- Registers -===//

def A : Register<"A", i8>;
let isReserved = true in {
  def X : Register<"X", i8>; // the frame pointer, since SP cannot address memory
  def SP : Register<"SP", i8>;
}
def CF : Register<"CF", i1>;
def ZF : Register<"ZF", i1>;

foreach n = !range(cell_count) in def R#n : Register<"[__r"#n#"]", i8>;

class Bytes<dag members> : RegisterClass<"M8C", [i8], 8, members>;
def Accumulator : Bytes<(add A)>;
def Cell : Bytes<(sequence "R%u", 0, !sub(cell_count, 1))>;
def Index : Bytes<(add X)>;
def Stack : Bytes<(add SP)>;

//===- Operands -===//

def byte : Immediate<i8>;
def variable : Symbol<i8>;
def function : Symbol<i16>;

// Cypress's assembler has no negative numbers, so every byte is printed through `low`.
def low : Transform<(and value, 0xff), "<$">;
def high : Transform<(and (srl value, 8), 0xff), ">$">;

def Memory : OperandMode<i8>;
def direct : Form<Memory, (ins variable:$address), "[$address]", (i8 $address)>;
def absolute : Form<Memory, (ins byte:$address), "[${address:low}]", (i8 $address)>;
let Cost = 1 in
def indexed : Form<Memory, (ins Index:$base, byte:$offset), "[$base+${offset:low}]", (add $base, $offset)>;
def : Pat<(i8 Index:$base), (indexed $base, 0)>;

def Constant : OperandMode<i8>;
def number : Form<Constant, (ins byte:$value), "${value:low}", (i8 $value)>;
def location : Form<Constant, (ins variable:$value), "$value", (i8 $value)>;

// The second operand of arithmetic in the accumulator.
def Source : OperandMode<i8>;
def from_constant : Form<Source, (ins byte:$value), "${value:low}", (i8 $value)>;
def from_location : Form<Source, (ins variable:$value), "$value", (i8 $value)>;
let Cost = 2 in {
  def from_cell : Form<Source, (ins Cell:$cell), "$cell", (i8 $cell)>;
  def from_memory : Form<Source, (ins Memory:$address), "$address", (i8 (load $address))>;
}

def Condition : OperandMode<i1>;
def zero : Form<Condition, (ins), "z", (i1 ZF)>;
def not_zero : Form<Condition, (ins), "nz", (not ZF)>;
def carried : Form<Condition, (ins), "c", (i1 CF)>;
def not_carried : Form<Condition, (ins), "nc", (not CF)>;

// Costs are the machine's cycles.
class Op<int size, int cycles, dag outputs, dag inputs, string text, list<dag> effects>
    : Inst<outputs, inputs, text, effects> {
  let Size = size;
  let Cost = cycles;
}

//===- Moves. One into A sets the zero flag, and none changes the carry. -===//

class IntoA<int size, int cycles, DAGOperand from, dag moved = (i8 $src)>
    : Op<size, cycles, (outs Accumulator:$a), (ins from:$src), "mov $a, $src",
         [(set $a, moved), (set ZF, (seteq moved, 0))]>;
class Move<int size, int cycles, RegisterClass to, DAGOperand from>
    : Op<size, cycles, (outs to:$dst), (ins from:$src), "mov $dst, $src", [(set $dst, $src)]>;
class Store<int size, int cycles, DAGOperand from>
    : Op<size, cycles, (outs), (ins from:$src, Memory:$to), "mov $to, $src", [(store $src, $to)]>;

def MOV_A_CONSTANT : IntoA<2, 4, Constant>;
def MOV_A_CELL : IntoA<2, 5, Cell>;
def MOV_A_X : IntoA<1, 4, Index>;
def MOV_A_MEMORY : IntoA<2, 5, Memory, (i8 (load $src))>;

def MOV_CELL_A : Move<2, 5, Cell, Accumulator>;
def MOV_CELL_X : Move<2, 5, Cell, Index>;
def MOV_CELL_CELL : Move<3, 10, Cell, Cell>;
def MOV_CELL_CONSTANT : Move<3, 8, Cell, Constant>;
def MOV_X_A : Move<1, 4, Index, Accumulator>;
def MOV_X_SP : Move<1, 4, Index, Stack>;

// For variable-length arrays. Exchanging A with SP and back would leave an interrupt with no stack.
defvar read_stack_pointer = "swap $a, X\nmov X, SP\nswap $a, X";
def MOV_A_SP : IntoA<3, 14, Stack> { let AsmString = read_stack_pointer; }
def MOV_SP_A : Op<4, 19, (outs Stack:$dst), (ins Accumulator:$a), !strconcat("swap $a, $dst\n", read_stack_pointer),
                  [(set $dst, $a), (set ZF, (seteq $a, 0))]>;

def STORE_A : Store<2, 5, Accumulator>;
def STORE_CONSTANT : Store<3, 8, Constant>;

// A cell is a direct address like any other.
def LOAD_CELL : Op<3, 10, (outs Cell:$dst), (ins variable:$from), "mov $dst, [$from]", [(set $dst, (load $from))]>;
def STORE_CELL : Op<3, 10, (outs), (ins Cell:$src, variable:$to), "mov [$to], $src", [(store $src, $to)]>;

let Constraints = "$next = $pointer" in {
  def MVI_LOAD : Op<2, 10, (outs Accumulator:$a, Cell:$next), (ins Cell:$pointer), "mvi $a, $pointer",
                    [(set $a, (load $pointer)), (set $next, (add $pointer, 1)),
                     (set ZF, (seteq (i8 (load $pointer)), 0))]>;
  def MVI_STORE : Op<2, 10, (outs Cell:$next), (ins Accumulator:$a, Cell:$pointer), "mvi $pointer, $a",
                     [(store $a, $pointer), (set $next, (add $pointer, 1))]>;
}

// `romx` reads the byte at A:X. It is one with the exchanges, since no spill may come while X is not the frame pointer.
defvar flash_byte = (i8 (load_flash (or (shl (zext $high), 8), (zext $low))));
let Constraints = "$a = $high" in
def ROMX : Op<5, 25, (outs Accumulator:$a), (ins Accumulator:$high, Cell:$low), "swap X, $low\nromx\nswap X, $low",
              [(set $a, flash_byte), (set ZF, (seteq flash_byte, 0))]>;

// An address in flash has two bytes. That of a function can be stored and compared, though nothing calls through it.
def : Pat<(i8 (trunc function:$f)), (MOV_A_CONSTANT (location (low $f)))>;
def : Pat<(i8 (trunc (srl function:$f, 8))), (MOV_A_CONSTANT (location (high $f)))>;

//===- Arithmetic and logic -===//

def below : PatFrags<(ops node:$a, node:$b), [(setult node:$a, node:$b), (usubo node:$a, node:$b)]>;
def add_with_carry : PatFrag<(ops node:$a, node:$b), (addcarry node:$a, node:$b, CF)>;
def sub_with_borrow : PatFrag<(ops node:$a, node:$b), (subborrow node:$a, node:$b, CF)>;
def carry_on : PatFrag<(ops node:$a, node:$b), (carry node:$a, node:$b, CF)>;
def borrow_on : PatFrag<(ops node:$a, node:$b), (borrow node:$a, node:$b, CF)>;

class InPlace<int size, int cycles, RegisterClass place, dag others, string text, dag result, list<dag> flags>
    : Op<size, cycles, (outs place:$dst), !con((ins place:$a), others), text,
         [(set $dst, result), (set ZF, (seteq result, 0))] # flags> {
  let Constraints = "$dst = $a";
}

multiclass Binary<string name, SDPatternOperator op, list<dag> flags = []> {
  def _A : InPlace<2, 4, Accumulator, (ins Source:$b), name # " $dst, $b", (op $a, $b), flags>;
  def _CELL_A : InPlace<2, 7, Cell, (ins Accumulator:$b), name # " $dst, $b", (op $a, $b), flags>;
  def _CELL_CONSTANT : InPlace<3, 9, Cell, (ins byte:$b), name # " $dst, ${b:low}", (op $a, $b), flags>;
}

defm ADD : Binary<"add", add, [(set CF, (uaddo $a, $b))]>;
defm ADC : Binary<"adc", add_with_carry, [(set CF, (carry_on $a, $b))]>;
defm SUB : Binary<"sub", sub, [(set CF, (below $a, $b))]>;
defm SBB : Binary<"sbb", sub_with_borrow, [(set CF, (borrow_on $a, $b))]>;
defm AND : Binary<"and", and>;
defm OR : Binary<"or", or>;
defm XOR : Binary<"xor", xor>;

multiclass Unary<string name, dag result, dag carried_out> {
  def _A : InPlace<1, 4, Accumulator, (ins), name # " $dst", result, [(set CF, carried_out)]>;
  def _CELL : InPlace<2, 7, Cell, (ins), name # " $dst", result, [(set CF, carried_out)]>;
}

defvar lowest_bit = (setne (and $a, 1), 0);
defm INC : Unary<"inc", (add $a, 1), (uaddo $a, 1)>;
defm DEC : Unary<"dec", (add $a, -1), (seteq $a, 0)>;
defm ASL : Unary<"asl", (shl $a, 1), (setlt $a, 0)>;
defm ASR : Unary<"asr", (sra $a, 1), lowest_bit>;
defm RLC : Unary<"rlc", (or (shl $a, 1), (zext CF)), (setlt $a, 0)>;
defm RRC : Unary<"rrc", (or (srl $a, 1), (shl (zext CF), 7)), lowest_bit>;
def CPL : InPlace<1, 4, Accumulator, (ins), "cpl $dst", (not $a), []>;

//===- Shifts, which move one place at a time. Lowering makes a loop of one by a variable. -===//

class Repeated<Instruction step, int times> {
  dag Output = !foldl((i8 $a), !range(times), shifted, unused, (step shifted));
}
foreach n = 2...6 in {
  def : Pat<(shl Accumulator:$a, n), Repeated<ASL_A, n>.Output>;
  def : Pat<(sra Accumulator:$a, n), Repeated<ASR_A, n>.Output>;
}
foreach n = 1...6 in
  def : Pat<(srl Accumulator:$a, n), (AND_A Repeated<ASR_A, n>.Output, (from_constant !srl(0xff, n)))>;

// Seven places leave one bit, which goes the short way round, through the carry.
defvar cleared = (MOV_A_CONSTANT (number 0));
defvar spread_carry = (SBB_A cleared, (from_constant 0));
def : Pat<(shl Accumulator:$a, 7), (steps (ASR_A $a), (RRC_A cleared))>;
def : Pat<(srl Accumulator:$a, 7), (steps (ASL_A $a), (RLC_A cleared))>;
def : Pat<(sra Accumulator:$a, 7), (steps (ASL_A $a), spread_carry)>;

// So does the bit that a wide integer passes from one byte to the next.
def : Pat<(fshr Accumulator:$high, Cell:$low, 1), (steps (ASR_A $high), (RRC_CELL $low))>;

//===- Comparisons -===//

defvar comparison = [(set ZF, (seteq $a, $b)), (set CF, (below $a, $b))];
def CMP_A : Op<2, 5, (outs), (ins Accumulator:$a, Source:$b), "cmp $a, $b", comparison>;
def CMP_CELL : Op<3, 8, (outs), (ins Cell:$a, byte:$b), "cmp $a, ${b:low}", comparison>;
def TST_CELL : Op<3, 8, (outs), (ins Cell:$a, byte:$b), "tst $a, ${b:low}", [(set ZF, (seteq (and $a, $b), 0))]>;

foreach test = [(seteq zero), (setne not_zero), (setult carried), (setuge not_carried)] in {
  defvar op = !getdagop<SDNode>(test);
  defvar condition = !getdagarg<Form>(test, 0);
  def : Pat<(op Accumulator:$a, Source:$b), (steps (CMP_A $a, $b), (condition))>;
  def : Pat<(op Cell:$a, byte:$b), (steps (CMP_CELL $a, $b), (condition))>;
}
def : Pat<(seteq (and Cell:$a, byte:$b), 0), (steps (TST_CELL $a, $b), (zero))>;
def : Pat<(setne (and Cell:$a, byte:$b), 0), (steps (TST_CELL $a, $b), (not_zero))>;

// A wide comparison ends in the borrow out of its last byte.
def : Pat<(borrow Accumulator:$a, Source:$b, i1:$in), (steps (set CF, $in), (SBB_A $a, $b), (carried))>;

// Flipping both signs makes a signed comparison an unsigned one.
def sign_flipped : Transform<(xor value, -128)>;
defvar flip = (from_constant -128);
defvar compare_signed = (CMP_A (XOR_A $a, flip), (from_cell (XOR_CELL_CONSTANT $b, -128)));
defvar compare_signed_constant = (CMP_A (XOR_A $a, flip), (from_constant (sign_flipped $b)));
foreach test = [(setlt carried, not_zero), (setge not_carried, zero)] in {
  defvar op = !getdagop<SDNode>(test);
  defvar condition = !getdagarg<Form>(test, 0);
  defvar sign = !getdagarg<Form>(test, 1);
  def : Pat<(op Accumulator:$a, Cell:$b), (steps compare_signed, (condition))>;
  def : Pat<(op Accumulator:$a, byte:$b), (steps compare_signed_constant, (condition))>;
  def : Pat<(op Cell:$a, 0), (steps (TST_CELL $a, -128), (sign))>;
}

// A condition becomes a number by way of the carry. What is equal differs by less than 1.
def : Pat<(setlt Accumulator:$a, Cell:$b), (steps compare_signed, CF)>;
def : Pat<(seteq Accumulator:$a, Source:$b), (steps (CMP_A (XOR_A $a, $b), (from_constant 1)), CF)>;
def : Pat<(i8 (zext CF)), (RLC_A cleared)>;
def : Pat<(i8 (sext CF)), spread_carry>;

//===- Control. The stack grows upward. -===//

// The distance is counted from the second byte.
def near : Label<(in_range -2047, 2048)>;
def BRANCH : Op<2, 5, (outs), (ins Condition:$if, near:$target), "j$if $target", [(brcond $if, $target)]>;
def JMP : Op<2, 5, (outs), (ins near:$target), "jmp $target", [(br $target)]>;
def LJMP : Op<3, 7, (outs), (ins bb:$target), "ljmp $target", [(br $target)]>;
def HALT : Op<1, 9, (outs), (ins), "halt", [(trap)]>;

def LCALL : Op<3, 13, (outs), (ins function:$target), "lcall $target",
               [(call $target), (store (bswap (next_address)), SP), (set SP, (add SP, 2))]>;
def TAIL_LJMP : Op<3, 7, (outs), (ins function:$target), "ljmp $target", [(tailcall $target)]>;
def RET : Op<1, 8, (outs), (ins), "ret", [(ret (bswap (i16 (load (sub SP, 2))))), (set SP, (sub SP, 2))]>;

def PUSH_X : Op<1, 4, (outs), (ins Index:$value), "push $value", [(store $value, SP), (set SP, (add SP, 1))]>;
def POP_X : Op<1, 5, (outs Index:$dst), (ins), "pop $dst", [(set $dst, (load (sub SP, 1))), (set SP, (sub SP, 1))]>;
let Constraints = "$dst = $src" in
def ADD_SP : Op<2, 5, (outs Stack:$dst), (ins Stack:$src, byte:$size), "add $dst, ${size:low}",
                [(set $dst, (add $src, $size))]>;

// One bit goes round through the carry.
def : Pat<(rotl Accumulator:$a, 1), (ADC_A (ASL_A $a), (from_constant 0))>;
def : Pat<(rotl Accumulator:$a, 7), (steps (ASR_A $a), (RRC_A $a))>;
def : Pat<(fshl Cell:$a, Accumulator:$b, 1), (steps (ASL_A $b), (RLC_CELL $a))>;

include "Calls.td"
include "Syntax.td"
include "Constraints.td"
