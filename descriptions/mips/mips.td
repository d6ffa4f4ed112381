// Little-endian MIPS I, as in the R3000: absolute addresses and the o32 ABI with soft floats, for the GNU assembler or
// as an image. Every branch has a delay slot, and the processor does not wait for a load.
include "tdc/Target.td"

def MIPS : Target<"mips", i32>;

// MIPS II waits for its loads, and is what clang knows.
def : FrontEndInfo<["--target=mipsel-unknown-elf", "-march=mips2", "-msoft-float", "-fno-pic", "-mno-abicalls",
                    "-fomit-frame-pointer", "-ffreestanding", "-nostdlibinc"], ["mipsel"]> {
  let AbiNames = ["o32"];
}

let NameInIr = "" in {
  def HasLoadDelay : Feature<"load-delay">;
  def InOrder : Feature<"in-order", false> { let KeepsOrder = true; }
}

include "Formats.td"

//===- Registers -===//

defvar names = ["zero", "at", "v0", "v1", "a0", "a1", "a2", "a3", "t0", "t1", "t2", "t3", "t4", "t5", "t6", "t7",
                "s0", "s1", "s2", "s3", "s4", "s5", "s6", "s7", "t8", "t9", "k0", "k1", "gp", "sp", "fp", "ra"];

foreach n = 0...31 in def R#n : Register<!strconcat("$", names[n]), i32> {
  let HWEncoding = n;
  let DwarfNumbers = [n];
  let AltNames = ["$" # n] # !if(!eq(n, 30), ["$s8"], []<string>);
  let isConstant = !eq(n, 0);
  let isReserved = !and(!ge(n, 26), !le(n, 29));
}
def HI : Register<"hi", i32> { let DwarfNumbers = [64]; }
def LO : Register<"lo", i32> { let DwarfNumbers = [65]; }

class Words<dag members> : RegisterClass<"Mips", [i32], 32, members>;
def GPR : Words<(add (sequence "R%u", 2, 15), R24, R25, R1, (sequence "R%u", 16, 23), R30, (sequence "R%u", 26, 29),
                     R31, R0)>;
def High : Words<(add HI)>;
def Low : Words<(add LO)>;
// The epilogue before an indirect tail call must leave its target alone.
def TailTarget : Words<(add R25, R24, (sequence "R%u", 8, 15))>;

//===- Operands -===//

def simm16 : Immediate<i32, (fits_signed 16)>;
def uimm16 : Immediate<i32, (fits_unsigned 16)>;
def uimm5 : Immediate<i32, (fits_unsigned 5)>;
def symbol : Symbol<i32, (seteq is_thread_local, 0)>;

// A branch counts words from its delay slot. A jump stays within its page of 256 MiB.
def WithinPage : Fixup<true, decode = (low_bits value, 28)> { let OriginAlignment = 0x10000000; }
def near : Label<(in_range -131068, 131072)> { let Fixup = ScaledFixup<true, 4, 4>; }
let Fixup = WithinPage in {
  def far : Label;
  def callee : Symbol<i32, (equals 0)>;
}

def low16 : Transform<(signed_low_bits value, 16), "%lo($)">;
def high16 : Transform<(low_bits (sra (add value, 0x8000), 16), 16), "%hi($)">;
def all_but_low16 : Transform<(sub value, (low16 value))>;

def Address : OperandMode<i32>;
def offset_from : Form<Address, (ins GPR:$base, simm16:$offset), "${offset}(${base})", (add $base, $offset)> {
  bits<5> base;
  bits<16> offset;
  bits<21> Inst = {base, offset};
}
def : Pat<(i32 GPR:$base), (offset_from $base, 0)>;

//===- Arithmetic and logic -===//

class Compute<string name, DAGOperand second, dag result>
    : Inst<(outs GPR:$d), (ins GPR:$a, second:$b), name # " $d, $a, $b", [(set $d, result)]>;

multiclass WithImmediate<string name, string immediate_name, Immediate immediate, dag result, bits<6> function,
                         bits<6> opcode> {
  def "" : Compute<name, GPR, result>, RType<function>;
  def I : Compute<immediate_name, immediate, result>, IType<opcode>;
}

// `add`, `addi` and `sub` trap on overflow.
defm ADDU : WithImmediate<"addu", "addiu", simm16, (add $a, $b), 0x21, 0x09>;
defm AND : WithImmediate<"and", "andi", uimm16, (and $a, $b), 0x24, 0x0c>;
defm OR : WithImmediate<"or", "ori", uimm16, (or $a, $b), 0x25, 0x0d>;
defm XOR : WithImmediate<"xor", "xori", uimm16, (xor $a, $b), 0x26, 0x0e>;
defm SLT : WithImmediate<"slt", "slti", simm16, (zext (setlt $a, $b)), 0x2a, 0x0a>;
defm SLTU : WithImmediate<"sltu", "sltiu", simm16, (zext (setult $a, $b)), 0x2b, 0x0b>;
def SUBU : Compute<"subu", GPR, (sub $a, $b)>, RType<0x23>;
def NOR : Compute<"nor", GPR, (not (or $a, $b))>, RType<0x27>;

multiclass Shift<string name, SDNode shift, bits<2> kind> {
  def "" : Compute<name, uimm5, (shift $a, $b)>, ShiftType<{0b0000, kind}>;
  def V : Compute<name # "v", GPR, (shift $a, (and $b, 31))>, VariableShiftType<{0b0001, kind}>;
  def : Pat<(shift GPR:$a, GPR:$b), (!cast<Instruction>(NAME # "V") $a, $b)>;
}
defm SLL : Shift<"sll", shl, 0b00>;
defm SRL : Shift<"srl", srl, 0b10>;
defm SRA : Shift<"sra", sra, 0b11>;

def NOP : Inst<(outs), (ins), "nop", []>, Fixed<0>, Alias;
let b = 0 in def MOVE : Inst<(outs GPR:$d), (ins GPR:$a), "move $d, $a", [(set $d, (i32 $a))]>, RType<0x25>, Alias;
let a = 0 in {
  def LI : Inst<(outs GPR:$d), (ins simm16:$b), "li $d, $b", [(set $d, $b)]>, IType<0x09>, Alias;
  def LUI : Inst<(outs GPR:$d), (ins uimm16:$b), "lui $d, $b", [(set $d, (shl $b, 16))]>, IType<0x0f>;
}

//===- HI and LO -===//

// The processor waits for these results. GNU's assembler takes `div` for a macro, unless $zero comes first.
class IntoHiLo<string text, SDNode low, SDNode high, bits<6> function, int cycles>
    : Inst<(outs Low:$lo, High:$hi), (ins GPR:$a, GPR:$b), text # "$a, $b",
           [(set $lo, (low $a, $b)), (set $hi, (high $a, $b))]>, RType<function> {
  let d = 0;
  let Latency = cycles;
  let Cost = !mul(2, cycles);
}
def MULTU : IntoHiLo<"multu ", mul, mulhu, 0x19, 12>;
def MULT : IntoHiLo<"mult ", mul, mulhs, 0x18, 12>;
def DIV : IntoHiLo<"div $$zero, ", sdiv, srem, 0x1a, 35>;
def DIVU : IntoHiLo<"divu $$zero, ", udiv, urem, 0x1b, 35>;

// An interrupt runs the instruction again, by when a multiplication just behind it would have changed its input.
let InputHazard = Hazard<2>, a = 0, b = 0 in {
  def MFHI : Inst<(outs GPR:$d), (ins High:$hi), "mfhi $d", [(set $d, (i32 $hi))]>, RType<0x10>;
  def MFLO : Inst<(outs GPR:$d), (ins Low:$lo), "mflo $d", [(set $d, (i32 $lo))]>, RType<0x12>;
}

// Writing one of the two spoils the other if a product is still unread, so a copy first reads that one. The nop
// waits out the hazard of that.
let Cost = 16, Size = 12 in {
  def TO_HI : Inst<(outs High:$hi), (ins GPR:$a), "mflo $$zero\nmthi $a\nnop", [(set $hi, (i32 $a))]>;
  def TO_LO : Inst<(outs Low:$lo), (ins GPR:$a), "mfhi $$zero\nmtlo $a\nnop", [(set $lo, (i32 $a))]>;
}

//===- Memory. An access that is not aligned traps. -===//

def LoadDelay : Hazard<1>, Requires<[HasLoadDelay]>;

class Load<string name, int size, dag loaded, bits<6> opcode>
    : Inst<(outs GPR:$r), (ins Address:$address), name # " $r, $address", [(set $r, loaded)]>, MemoryType<opcode> {
  let Alignment = size;
  let Latency = 2;
  let ResultHazard = LoadDelay;
}
class Store<string name, int size, dag stored, bits<6> opcode>
    : Inst<(outs), (ins GPR:$r, Address:$address), name # " $r, $address", [(store stored, $address)]>,
      MemoryType<opcode> {
  let Alignment = size;
}

def LB : Load<"lb", 1, (sextloadi8 $address), 0x20>;
def LH : Load<"lh", 2, (sextloadi16 $address), 0x21>;
def LW : Load<"lw", 4, (load $address), 0x23>;
def LBU : Load<"lbu", 1, (zextloadi8 $address), 0x24>;
def LHU : Load<"lhu", 2, (zextloadi16 $address), 0x25>;
def SB : Store<"sb", 1, (i8 (trunc $r)), 0x28>;
def SH : Store<"sh", 2, (i16 (trunc $r)), 0x29>;
def SW : Store<"sw", 4, (i32 $r), 0x2b>;

//===- Control -===//

class Branch<string name, SDNode test, bits<6> opcode>
    : Inst<(outs), (ins GPR:$a, GPR:$b, near:$to), name # " $a, $b, $to", [(brcond (test $a, $b), $to)]>,
      BranchType<opcode>;
class BranchOnSign<string name, SDNode test, bits<6> opcode, bits<5> kind = 0>
    : Inst<(outs), (ins GPR:$a, near:$to), name # " $a, $to", [(brcond (test $a, 0), $to)]>, BranchType<opcode> {
  let b = kind;
}
class JumpTo<string name, RegisterClass registers, list<dag> effects, bits<6> function, bits<5> link = 0>
    : Inst<(outs), (ins registers:$a), name # " $a", effects>, RType<function> {
  let d = link;
  let b = 0;
}

let DelaySlots = 1 in {
  def BEQ : Branch<"beq", seteq, 0x04>;
  def BNE : Branch<"bne", setne, 0x05>;
  def BLEZ : BranchOnSign<"blez", setle, 0x06>;
  def BGTZ : BranchOnSign<"bgtz", setgt, 0x07>;
  def BLTZ : BranchOnSign<"bltz", setlt, 0x01, 0>;
  def BGEZ : BranchOnSign<"bgez", setge, 0x01, 1>;

  def J : Inst<(outs), (ins far:$to), "j $to", [(br $to)]>, JType<0x02>;
  def JAL : Inst<(outs), (ins callee:$to), "jal $to", [(call $to), (set R31, (next_address))]>, JType<0x03>;
  def TAIL_J : Inst<(outs), (ins callee:$to), "j $to", [(tailcall $to)]>, JType<0x02>, Alias;
  def JR : JumpTo<"jr", GPR, [(brind $a)], 0x08>;
  def JALR : JumpTo<"jalr", GPR, [(call $a), (set R31, (next_address))], 0x09, 31>;
  def TAIL_JR : JumpTo<"jr", TailTarget, [(tailcall $a)], 0x08>, Alias;
  def RETURN : Inst<(outs), (ins), "jr $$ra", [(ret R31)]>, Fixed<0x03e00008>, Alias;
}
def BREAK : Inst<(outs), (ins), "break", [(trap)]>, Fixed<0x0000000d>;

include "Rules.td"
include "Assembly.td"
include "Dialect.td"
include "Calls.td"
include "Constraints.td"

// gdb insists on the registers of both coprocessors.
def : GdbArchitecture<"mips"> { let StopsBeforeAccess = true; }
def : GdbFeature<"org.gnu.gdb.mips.cpu",
                 !foreach(n, !range(32), GdbRegister<"r" # n, !cast<Register>("R" # n)>) #
                 [GdbRegister<"lo", LO>, GdbRegister<"hi", HI>, GdbProgramCounter<"pc", 32>]>;
def : GdbFeature<"org.gnu.gdb.mips.cp0", !foreach(name, ["status", "badvaddr", "cause"], GdbRegister<name, ?, 32>)>;
def : GdbFeature<"org.gnu.gdb.mips.fpu",
                 !foreach(name, !foreach(n, !range(32), "f" # n) # ["fcsr", "fir"], GdbRegister<name, ?, 32>)>;
