// RV64I with M, F, D, Zba and Zbb: position-independent code with the LP64D ABI, for the GNU assembler or as an image.
include "tdc/Target.td"

def RISCV64 : Target<"riscv64", i64>;

def HasM : Feature<"m">;
def HasF : Feature<"f">;
def HasD : Feature<"d"> { let Implies = [HasF]; }
class OptionalExtension<string name> : Feature<name, false> { let AsmDirective = "\t.option arch, +" # name; }
def HasZba : OptionalExtension<"zba">;
def HasZbb : OptionalExtension<"zbb">;
// Without it a misaligned access may trap, or be emulated very slowly.
def HasUnalignedAccess : Feature<"unaligned-scalar-mem", false> { let RelaxesAlignment = true; }

include "Formats.td"

//===- Registers -===//

defvar integer_names = ["zero", "ra", "sp", "gp", "tp", "t0", "t1", "t2", "s0", "s1", "a0", "a1", "a2", "a3", "a4", "a5",
                        "a6", "a7", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11", "t3", "t4", "t5", "t6"];
defvar float_names = ["ft0", "ft1", "ft2", "ft3", "ft4", "ft5", "ft6", "ft7", "fs0", "fs1", "fa0", "fa1", "fa2", "fa3",
                      "fa4", "fa5", "fa6", "fa7", "fs2", "fs3", "fs4", "fs5", "fs6", "fs7", "fs8", "fs9", "fs10", "fs11",
                      "ft8", "ft9", "ft10", "ft11"];

foreach n = 0...31 in let HWEncoding = n in {
  def X#n : Register<integer_names[n], i64> {
    let AltNames = !if(!eq(n, 8), ["x8", "fp"], ["x" # n]);
    let isConstant = !eq(n, 0);
    let isReserved = !and(!ge(n, 2), !le(n, 4));
  }
  def F#n : Register<float_names[n], f64> { let AltNames = ["f" # n]; }
}

def GPR : RegisterClass<"RV", [i64], 64, (add (sequence "X%u", 10, 17), (sequence "X%u", 5, 7), (sequence "X%u", 28, 31),
                                              X8, X9, (sequence "X%u", 18, 27), (sequence "X%u", 0, 4))>;
def FPR : RegisterClass<"RV", [f64, f32], 64, (add (sequence "F%u", 10, 17), (sequence "F%u", 0, 7),
                                                   (sequence "F%u", 28, 31), F8, F9, (sequence "F%u", 18, 27))>;

// The epilogue before an indirect tail call must leave its target alone.
def TailTarget : RegisterClass<"RV", [i64], 64, (add X6, X7, (sequence "X%u", 28, 31))>;

//===- Operands -===//

def simm12 : Immediate<i64, (fits_signed 12)>;
def uimm20 : Immediate<i64, (fits_unsigned 20)>;
def shift32 : Immediate<i64, (fits_unsigned 5)>;
def shift64 : Immediate<i64, (fits_unsigned 6)>;

def near : Label<(fits_signed 13)>;
def far : Label<(fits_signed 21)>;

let Fixup = PairFixup in {
  def callee : Symbol<i64, (equals 0)>;
  def local : Symbol<i64, (all is_local, (seteq is_thread_local, 0))>;
  def shared : Symbol<i64, (all (equals 0), (seteq is_thread_local, 0))>;
}
def per_thread : Symbol<i64, (all (equals 0), is_thread_local)>;

def Address : OperandMode<i64>;
def offset_from : Form<Address, (ins GPR:$base, simm12:$offset), "${offset}(${base})", (add $base, $offset)> {
  bits<5> base;
  bits<12> offset;
  bits<17> Inst = {offset, base};
}
def : Pat<(i64 GPR:$base), (offset_from $base, 0)>;

// An offset that is just out of reach takes one addi, and any other takes lui and add.
def simm13 : Immediate<i64, (in_range -4096, 4094)>;
def nearest_simm12 : Transform<(smax (smin value, 2047), -2048)>;
def beyond_simm12 : Transform<(sub value, (nearest_simm12 value))>;
def low12 : Transform<(signed_low_bits value, 12), "%lo($)">;
def all_but_low12 : Transform<(sub value, (low12 value))>;

// The W instructions work on the low 32 bits, and sign-extend their result.
def word : PatFrag<(ops node:$a), (sext_inreg_i32 node:$a)>;
def unsigned_word : PatFrag<(ops node:$a), (and node:$a, 0xffffffff)>;

//===- Integer arithmetic -===//

class Compute<string name, DAGOperand second, dag result, int cost = 4>
    : Inst<(outs GPR:$rd), (ins GPR:$a, second:$b), name # " $rd, $a, $b", [(set $rd, result)]> {
  let Cost = cost;
}
class Convert<string name, RegisterClass to, RegisterClass from, dag result>
    : Inst<(outs to:$rd), (ins from:$a), name # " $rd, $a", [(set $rd, result)]>;

multiclass WithImmediate<string name, string immediate_name, dag result, bits<3> funct3, bit on_words = false> {
  def "" : Compute<name, GPR, result>, RType<0, funct3, !if(on_words, OP_32, OP)>;
  def I : Compute<immediate_name, simm12, result>, IType<funct3, !if(on_words, OP_IMM_32, OP_IMM)>;
}

defm ADD : WithImmediate<"add", "addi", (add $a, $b), 0b000>;
defm AND : WithImmediate<"and", "andi", (and $a, $b), 0b111>;
defm OR : WithImmediate<"or", "ori", (or $a, $b), 0b110>;
defm XOR : WithImmediate<"xor", "xori", (xor $a, $b), 0b100>;
defm SLT : WithImmediate<"slt", "slti", (zext (setlt $a, $b)), 0b010>;
defm SLTU : WithImmediate<"sltu", "sltiu", (zext (setult $a, $b)), 0b011>;
defm ADDW : WithImmediate<"addw", "addiw", (word (add $a, $b)), 0b000, true>;
def SUB : Compute<"sub", GPR, (sub $a, $b)>, RType<0b0100000, 0b000, OP>;
def SUBW : Compute<"subw", GPR, (word (sub $a, $b))>, RType<0b0100000, 0b000, OP_32>;

def SLL : Compute<"sll", GPR, (shl $a, (and $b, 63))>, RType<0, 0b001, OP>;
def SRL : Compute<"srl", GPR, (srl $a, (and $b, 63))>, RType<0, 0b101, OP>;
def SRA : Compute<"sra", GPR, (sra $a, (and $b, 63))>, RType<0b0100000, 0b101, OP>;
def SLLI : Compute<"slli", shift64, (shl $a, $b)>, ShiftType<0, 0b001, OP_IMM>;
def SRLI : Compute<"srli", shift64, (srl $a, $b)>, ShiftType<0, 0b101, OP_IMM>;
def SRAI : Compute<"srai", shift64, (sra $a, $b)>, ShiftType<0b010000, 0b101, OP_IMM>;
def SLLW : Compute<"sllw", GPR, (word (shl $a, (and $b, 31)))>, RType<0, 0b001, OP_32>;
def SRLW : Compute<"srlw", GPR, (word (srl (unsigned_word $a), (and $b, 31)))>, RType<0, 0b101, OP_32>;
def SRAW : Compute<"sraw", GPR, (sra (word $a), (and $b, 31))>, RType<0b0100000, 0b101, OP_32>;
def SLLIW : Compute<"slliw", shift32, (word (shl $a, $b))>, RType<0, 0b001, OP_IMM_32>;
def SRLIW : Compute<"srliw", shift32, (word (srl (unsigned_word $a), $b))>, RType<0, 0b101, OP_IMM_32>;
def SRAIW : Compute<"sraiw", shift32, (sra (word $a), $b)>, RType<0b0100000, 0b101, OP_IMM_32>;

let Predicates = [HasM] in {
  def MUL : Compute<"mul", GPR, (mul $a, $b), 12>, RType<1, 0b000, OP>;
  def MULH : Compute<"mulh", GPR, (mulhs $a, $b), 12>, RType<1, 0b001, OP>;
  def MULHU : Compute<"mulhu", GPR, (mulhu $a, $b), 12>, RType<1, 0b011, OP>;
  def MULW : Compute<"mulw", GPR, (word (mul $a, $b)), 12>, RType<1, 0b000, OP_32>;
  def DIV : Compute<"div", GPR, (sdiv $a, $b), 120>, RType<1, 0b100, OP>;
  def DIVU : Compute<"divu", GPR, (udiv $a, $b), 120>, RType<1, 0b101, OP>;
  def REM : Compute<"rem", GPR, (srem $a, $b), 120>, RType<1, 0b110, OP>;
  def REMU : Compute<"remu", GPR, (urem $a, $b), 120>, RType<1, 0b111, OP>;
  def DIVW : Compute<"divw", GPR, (word (sdiv (word $a), (word $b))), 80>, RType<1, 0b100, OP_32>;
  def DIVUW : Compute<"divuw", GPR, (word (udiv (unsigned_word $a), (unsigned_word $b))), 80>, RType<1, 0b101, OP_32>;
  def REMW : Compute<"remw", GPR, (srem (word $a), (word $b)), 80>, RType<1, 0b110, OP_32>;
  def REMUW : Compute<"remuw", GPR, (word (urem (unsigned_word $a), (unsigned_word $b))), 80>, RType<1, 0b111, OP_32>;
}

let b = 0 in def MV : Convert<"mv", GPR, GPR, (i64 $a)>, IType<0b000, OP_IMM>, Alias;
let a = 0 in def LI : Inst<(outs GPR:$rd), (ins simm12:$b), "li $rd, $b", [(set $rd, $b)]>, IType<0b000, OP_IMM>, Alias;
def LUI : Inst<(outs GPR:$rd), (ins uimm20:$b), "lui $rd, $b", [(set $rd, (word (shl $b, 12)))]>, UType<OP_LUI>;

//===- Memory -===//

// The low bits of funct3 give the size.
class Aligned<bits<3> funct3> {
  int Alignment = !shl(1, !and(funct3, 3));
  int RelaxedAlignment = 1;
}

class Load<string name, RegisterClass registers, dag loaded, bits<3> funct3, bits<7> opcode = LOAD>
    : Inst<(outs registers:$rd), (ins Address:$address), name # " $rd, $address", [(set $rd, loaded)]>,
      LoadType<funct3, opcode>, Aligned<funct3>;
class Store<string name, RegisterClass registers, dag stored, bits<3> funct3, bits<7> opcode = STORE>
    : Inst<(outs), (ins registers:$b, Address:$address), name # " $b, $address", [(store stored, $address)]>,
      StoreType<funct3, opcode>, Aligned<funct3>;

def LB : Load<"lb", GPR, (sextloadi8 $address), 0b000>;
def LH : Load<"lh", GPR, (sextloadi16 $address), 0b001>;
def LW : Load<"lw", GPR, (sextloadi32 $address), 0b010>;
def LBU : Load<"lbu", GPR, (zextloadi8 $address), 0b100>;
def LHU : Load<"lhu", GPR, (zextloadi16 $address), 0b101>;
def LWU : Load<"lwu", GPR, (zextloadi32 $address), 0b110>;
def LD : Load<"ld", GPR, (load $address), 0b011>;
def SB : Store<"sb", GPR, (i8 (trunc $b)), 0b000>;
def SH : Store<"sh", GPR, (i16 (trunc $b)), 0b001>;
def SW : Store<"sw", GPR, (i32 (trunc $b)), 0b010>;
def SD : Store<"sd", GPR, (i64 $b), 0b011>;
def FENCE : Inst<(outs), (ins), "fence rw, rw", [(fence)]>, Fixed<0x0330000f>;

// With these, the library's AtomicMappings are those of the psABI, including the fence after a seq_cst store.
class WeakFence<string ordering, string text, int encoding> : Inst<(outs), (ins), text, [(fence)]>, Fixed<encoding> {
  let AtomicOrdering = ordering;
}
def FENCE_ACQUIRE : WeakFence<"acquire", "fence r, rw", 0x0230000f>;
def FENCE_RELEASE : WeakFence<"release", "fence rw, w", 0x0310000f>;
def FENCE_TSO : WeakFence<"acq_rel", "fence.tso", 0x8330000f>;

include "Floats.td"
include "BitManipulation.td"

//===- Control -===//

class Branch<string name, SDNode condition, bits<3> funct3>
    : Inst<(outs), (ins GPR:$a, GPR:$b, near:$target), name # " $a, $b, $target", [(brcond (condition $a, $b), $target)]>,
      BType<funct3>;

def BEQ : Branch<"beq", seteq, 0b000>;
def BNE : Branch<"bne", setne, 0b001>;
def BLT : Branch<"blt", setlt, 0b100>;
def BGE : Branch<"bge", setge, 0b101>;
def BLTU : Branch<"bltu", setult, 0b110>;
def BGEU : Branch<"bgeu", setuge, 0b111>;

class JumpTo<string name, RegisterClass registers, list<dag> effects, bits<5> link>
    : Inst<(outs), (ins registers:$a), name # " $a", effects>, IType<0b000, OP_JALR>, Alias {
  let rd = link;
  let b = 0;
}

let rd = 0 in def J : Inst<(outs), (ins far:$target), "j $target", [(br $target)]>, JType, Alias;
def JR : JumpTo<"jr", GPR, [(brind $a)], 0>;
def JALR : JumpTo<"jalr", GPR, [(call $a), (set X1, (next_address))], 1>;
def TAIL_JR : JumpTo<"jr", TailTarget, [(tailcall $a)], 0>;
def RET : Inst<(outs), (ins), "ret", [(ret X1)]>, Fixed<0x00008067>, Alias;
def UNIMP : Inst<(outs), (ins), "unimp", [(trap)]>, Fixed<0xc0001073>, Alias;

//===- What the assembler writes as auipc and one more instruction -===//

let Cost = 8 in {
  let rd = 1 in
  def CALL : Inst<(outs), (ins callee:$target), "call $target", [(call $target), (set X1, (next_address))]>,
             PairType<OP_JALR>;
  let Defs = [X6], rd = 6, result = 0 in
  def TAIL : Inst<(outs), (ins callee:$target), "tail $target", [(tailcall $target)]>, PairType<OP_JALR>;
  def LLA : Inst<(outs GPR:$rd), (ins local:$target), "lla $rd, $target", [(set $rd, $target)]>, PairType<OP_IMM>;
  // In an image every symbol is local, so this needs no offset table.
  let Cost = 10 in
  def LA : Inst<(outs GPR:$rd), (ins shared:$target), "la $rd, $target", [(set $rd, $target)]>, PairType<OP_IMM>;
  // An image has no threads. tdc: allow(missing-encoding)
  def LA_TLS_IE : Inst<(outs GPR:$rd), (ins per_thread:$symbol), "la.tls.ie $rd, $symbol\nadd $rd, $rd, tp",
                       [(set $rd, $symbol)]> {
    let Size = 12;
  }
  // tdc: allow(missing-encoding)
  def LA_TLS_GD : Inst<(outs), (ins per_thread:$symbol), "la.tls.gd a0, $symbol\ncall __tls_get_addr",
                       [(call (thread_locator $symbol)), (set X1, (next_address))]> {
    let Size = 16;
  }
}

//===- Constants -===//

def simm32 : Immediate<i64, (fits_signed 32)>;
def lui_value : Immediate<i64, (all (fits_signed 32), (multiple_of 4096))>;
def high20 : Transform<(low_bits (sra (add value, 0x800), 12), 20), "%hi($)">;
def : Pat<(lui_value:$value), (LUI (high20 $value))>;
def : Pat<(simm32:$value), (ADDWI (LUI (high20 $value)), (low12 $value))>;

// A wider constant is made from a shorter one, which is selected in its turn.
def low_mask : Immediate<i64, (all (setgt value, 0x7fffffff), (seteq (and value, (add value, 1)), 0))>;
def shifted : Immediate<i64, (all (seteq (fits_signed 32), 0), (multiple_of 4096))>;
def unshifted : Immediate<i64, (all (seteq (fits_signed 32), 0), (seteq (multiple_of 4096), 0))>;
def leading_zeros : Transform<(ctlz value)>;
def odd_part : Transform<(sra value, (cttz value))>;
def : Pat<(low_mask:$value), (SRLI (LI -1), (leading_zeros $value))>;
let AddedCost = 4 in {
  def : Pat<(shifted:$value), (SLLI (odd_part $value), (trailing_zeros $value))>;
  def : Pat<(unshifted:$value), (ADDI (all_but_low12 $value), (low12 $value))>;
}
def : Pat<(i64 imm:$value), (ADDI (all_but_low12 $value), (low12 $value))> { let AddedCost = 100; }

//===- Operations that take more than one instruction, or a less obvious one -===//

def : Pat<(add GPR:$a, simm13:$b), (ADDI (ADDI $a, (nearest_simm12 $b)), (beyond_simm12 $b))>;
def : Pat<(add GPR:$base, simm13:$offset),
          (offset_from (ADDI $base, (nearest_simm12 $offset)), (beyond_simm12 $offset))>;
def : Pat<(add GPR:$base, simm32:$offset), (offset_from (ADD $base, (all_but_low12 $offset)), (low12 $offset))>;

def : Pat<(shl GPR:$a, GPR:$b), (SLL $a, $b)>;
def : Pat<(srl GPR:$a, GPR:$b), (SRL $a, $b)>;
def : Pat<(sra GPR:$a, GPR:$b), (SRA $a, $b)>;
def nonzero_shift32 : Immediate<i64, (in_range 1, 31)>;
def : Pat<(srl (unsigned_word GPR:$a), nonzero_shift32:$b), (SRLIW $a, $b)>;
def from_32 : Transform<(sub 32, value)>;
def : Pat<(shl (unsigned_word GPR:$a), shift32:$b), (SRLI (SLLI $a, 32), (from_32 $b))>;

def : Pat<(word GPR:$a), (ADDWI $a, 0)>;
def : Pat<(sext_inreg_i16 GPR:$a), (SRAI (SLLI $a, 48), 48)>;
def : Pat<(sext_inreg_i8 GPR:$a), (SRAI (SLLI $a, 56), 56)>;
def any_low_mask : Immediate<i64, (all (setgt value, 0), (seteq (and value, (add value, 1)), 0))>;
def : Pat<(and GPR:$a, any_low_mask:$mask), (SRLI (SLLI $a, (leading_zeros $mask)), (leading_zeros $mask))>;

def : Pat<(i64 (zext (seteq GPR:$a, 0))), (SLTUI $a, 1)>;
def : Pat<(i64 (zext (setne GPR:$a, 0))), (SLTU X0, $a)>;
def : Pat<(i64 (zext (seteq GPR:$a, GPR:$b))), (SLTUI (XOR $a, $b), 1)>;
def : Pat<(i64 (zext (setne GPR:$a, GPR:$b))), (SLTU X0, (XOR $a, $b))>;
def : Pat<(i64 (zext (seteq GPR:$a, simm12:$b))), (SLTUI (XORI $a, $b), 1)>;
def : Pat<(i64 (zext (setne GPR:$a, simm12:$b))), (SLTU X0, (XORI $a, $b))>;

// Only in position-independent code does the assembler take `la` through the offset table.
def : AsmSyntax {
  let Header = "\t.option pic";
  let RetainFlag = "R";
}

// auipc reaches 2 GiB either way, which is what medlow and medany promise.
foreach model = ["small", "medium"] in def : ServesCodeModel<model>;

include "Assembly.td"
include "Calls.td"
include "FrontEnd.td"
