// The integer instructions that RV32 and RV64 share, with M. The top file has set XLEN, XLenVT and REGISTER_COUNT.

//===- Registers -===//
defvar integer_names = ["zero", "ra", "sp", "gp", "tp", "t0", "t1", "t2", "s0", "s1", "a0", "a1", "a2", "a3", "a4", "a5",
                        "a6", "a7", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11", "t3", "t4", "t5", "t6"];
foreach n = !range(REGISTER_COUNT) in let HWEncoding = n, DwarfNumbers = [n] in
  def X#n : Register<integer_names[n], XLenVT> {
    let AltNames = !if(!eq(n, 8), ["x8", "fp"], ["x" # n]);
    let isConstant = !eq(n, 0);
    let isReserved = !and(!ge(n, 2), !le(n, 4));
  }

// Those of these numbers that the machine has.
class Numbered<list<int> numbers> {
  list<Register> Registers = !foreach(n, !filter(n, numbers, !lt(n, REGISTER_COUNT)), !cast<Register>("X" # n));
}
class Integers<list<int> numbers> : RegisterClass<"RV", [XLenVT], XLEN, (add Numbered<numbers>.Registers)>;
def GPR : Integers<!range(10, 18) # [5, 6, 7] # !range(28, 32) # [8, 9] # !range(18, 28) # !range(5)>;
// The epilogue before an indirect tail call must leave its target alone.
def TailTarget : Integers<[6, 7] # !range(28, 32)>;

//===- Operands -===//
def simm12 : Immediate<XLenVT, (fits_signed 12)>;
def uimm20 : Immediate<XLenVT, (fits_unsigned 20)>;
def shift32 : Immediate<XLenVT, (fits_unsigned 5)>;
if !eq(XLEN, 64) then def shift64 : Immediate<XLenVT, (fits_unsigned 6)>;
defvar shift_xlen = !cast<Immediate>("shift" # !cast<string>(XLEN));
def near : Label<(fits_signed 13)>;
def far : Label<(fits_signed 21)>;

let Fixup = PairFixup in {
  def callee : Symbol<XLenVT, (equals 0)>;
  def local : Symbol<XLenVT, (all is_local, (seteq is_thread_local, 0))>;
  def shared : Symbol<XLenVT, (all (equals 0), (seteq is_thread_local, 0))>;
}
def per_thread : Symbol<XLenVT, (all (equals 0), is_thread_local)>;
def Address : OperandMode<XLenVT>;
def offset_from : Form<Address, (ins GPR:$base, simm12:$offset), "${offset}(${base})", (add $base, $offset)> {
  bits<5> base;
  bits<12> offset;
  bits<17> Inst = {offset, base};
}
def : Pat<(XLenVT GPR:$base), (offset_from $base, 0)>;

// An offset that is just out of reach takes one addi, and any other takes lui and add.
def simm13 : Immediate<XLenVT, (in_range -4096, 4094)>;
def nearest_simm12 : Transform<(smax (smin value, 2047), -2048)>;
def beyond_simm12 : Transform<(sub value, (nearest_simm12 value))>;
def low12 : Transform<(signed_low_bits value, 12), "%lo($)">;
def all_but_low12 : Transform<(sub value, (low12 value))>;

// What works on a word works on the low 32 bits, and sign-extends its result.
def word : PatFrag<(ops node:$a), !if(!eq(XLEN, 64), (sext_inreg_i32 node:$a), (i32 node:$a))>;
def loaded_word : PatFrag<(ops node:$a), !if(!eq(XLEN, 64), (sextloadi32 node:$a), (i32 (load node:$a)))>;
def low_word : PatFrag<(ops node:$a), !if(!eq(XLEN, 64), (i32 (trunc node:$a)), (i32 node:$a))>;

//===- Integer arithmetic -===//
class Compute<string name, DAGOperand second, dag result, int cost = 4>
    : Inst<(outs GPR:$rd), (ins GPR:$a, second:$b), name # " $rd, $a, $b", [(set $rd, result)]> { let Cost = cost; }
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
def SUB : Compute<"sub", GPR, (sub $a, $b)>, RType<0b0100000, 0b000, OP>;
def SLL : Compute<"sll", GPR, (shl $a, (and $b, !sub(XLEN, 1)))>, RType<0, 0b001, OP>;
def SRL : Compute<"srl", GPR, (srl $a, (and $b, !sub(XLEN, 1)))>, RType<0, 0b101, OP>;
def SRA : Compute<"sra", GPR, (sra $a, (and $b, !sub(XLEN, 1)))>, RType<0b0100000, 0b101, OP>;
def SLLI : Compute<"slli", shift_xlen, (shl $a, $b)>, ShiftType<0, 0b001, OP_IMM>;
def SRLI : Compute<"srli", shift_xlen, (srl $a, $b)>, ShiftType<0, 0b101, OP_IMM>;
def SRAI : Compute<"srai", shift_xlen, (sra $a, $b)>, ShiftType<0b010000, 0b101, OP_IMM>;

let Predicates = [HasM] in {
  def MUL : Compute<"mul", GPR, (mul $a, $b), 12>, RType<1, 0b000, OP>;
  def MULH : Compute<"mulh", GPR, (mulhs $a, $b), 12>, RType<1, 0b001, OP>;
  def MULHU : Compute<"mulhu", GPR, (mulhu $a, $b), 12>, RType<1, 0b011, OP>;
  def DIV : Compute<"div", GPR, (sdiv $a, $b), 120>, RType<1, 0b100, OP>;
  def DIVU : Compute<"divu", GPR, (udiv $a, $b), 120>, RType<1, 0b101, OP>;
  def REM : Compute<"rem", GPR, (srem $a, $b), 120>, RType<1, 0b110, OP>;
  def REMU : Compute<"remu", GPR, (urem $a, $b), 120>, RType<1, 0b111, OP>;
}

let b = 0 in def MV : Convert<"mv", GPR, GPR, (XLenVT $a)>, IType<0b000, OP_IMM>, Alias;
let a = 0 in def LI : Inst<(outs GPR:$rd), (ins simm12:$b), "li $rd, $b", [(set $rd, $b)]>, IType<0b000, OP_IMM>, Alias;
def LUI : Inst<(outs GPR:$rd), (ins uimm20:$b), "lui $rd, $b", [(set $rd, (word (shl $b, 12)))]>, UType<OP_LUI>;

//===- Memory -===//
// The low bits of funct3 give the size.
class Aligned<bits<3> funct3> { bits<3> Funct3 = funct3; int Alignment = !shl(1, !and(funct3, 3)); int RelaxedAlignment = 1; }
class Load<string name, RegisterClass registers, dag loaded, bits<3> funct3, bits<7> opcode = LOAD>
    : Inst<(outs registers:$rd), (ins Address:$address), name # " $rd, $address", [(set $rd, loaded)]>,
      LoadType<funct3, opcode>, Aligned<funct3>;
class Store<string name, RegisterClass registers, dag stored, bits<3> funct3, bits<7> opcode = STORE>
    : Inst<(outs), (ins registers:$b, Address:$address), name # " $b, $address", [(store stored, $address)]>,
      StoreType<funct3, opcode>, Aligned<funct3>;
def LB : Load<"lb", GPR, (sextloadi8 $address), 0b000>;
def LH : Load<"lh", GPR, (sextloadi16 $address), 0b001>;
def LW : Load<"lw", GPR, (loaded_word $address), 0b010>;
def LBU : Load<"lbu", GPR, (zextloadi8 $address), 0b100>;
def LHU : Load<"lhu", GPR, (zextloadi16 $address), 0b101>;
def SB : Store<"sb", GPR, (i8 (trunc $b)), 0b000>;
def SH : Store<"sh", GPR, (i16 (trunc $b)), 0b001>;
def SW : Store<"sw", GPR, (low_word $b), 0b010>;
def FENCE : Inst<(outs), (ins), "fence rw, rw", [(fence)]>, Fixed<0x0330000f>;

// With these, the library's AtomicMappings are those of the psABI, including the fence after a seq_cst store.
class WeakFence<string ordering, string text, int encoding> : Inst<(outs), (ins), text, [(fence)]>, Fixed<encoding> {
  let AtomicOrdering = ordering;
}
def FENCE_ACQUIRE : WeakFence<"acquire", "fence r, rw", 0x0230000f>;
def FENCE_RELEASE : WeakFence<"release", "fence rw, w", 0x0310000f>;
def FENCE_TSO : WeakFence<"acq_rel", "fence.tso", 0x8330000f>;

// Rust's locks and channels ask for this while they spin. `pause` is the weakest of fences, and assemblers take it only
// with the extension Zihintpause, so a plain fence stands for it.
def spin_hint : Intrinsic<"llvm.riscv.pause", [], []>;
def : Pat<(spin_hint), (FENCE)>;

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
    : Inst<(outs), (ins registers:$a), name # " $a", effects>, IType<0b000, OP_JALR>, Alias { let rd = link; let b = 0; }
let rd = 0 in def J : Inst<(outs), (ins far:$target), "j $target", [(br $target)]>, JType, Alias;
// Shared code is near enough for these. t0 is the manual's alternate link register.
class NearCall<string name, Label reach, Register link>
    : Inst<(outs), (ins reach:$target), name # " $target", [(call $target), (set link, (next_address))]>, Alias;
let rd = 1 in def JAL_RA : NearCall<"jal", far, X1>, JType;
let rd = 5 in def JAL_T0 : NearCall<"jal t0,", far, X5>, JType;
let rd = 0 in def TAIL_J : Inst<(outs), (ins far:$target), "j $target", [(tailcall $target)]>, JType, Alias;
def JR : JumpTo<"jr", GPR, [(brind $a)], 0>;
def JALR : JumpTo<"jalr", GPR, [(call $a), (set X1, (next_address))], 1>;
def TAIL_JR : JumpTo<"jr", TailTarget, [(tailcall $a)], 0>;
def RET : Inst<(outs), (ins), "ret", [(ret X1)]>, Fixed<0x00008067>, Alias;
def UNIMP : Inst<(outs), (ins), "unimp", [(trap)]>, Fixed<0xc0001073>, Alias;

//===- What the assembler writes as auipc and one more instruction -===//
let Cost = 8 in {
  let rd = 1 in
  def CALL : Inst<(outs), (ins callee:$target), "call $target", [(call $target), (set X1, (next_address))]>, PairType<OP_JALR>;
  let Defs = [X6], rd = 6, result = 0 in
  def TAIL : Inst<(outs), (ins callee:$target), "tail $target", [(tailcall $target)]>, PairType<OP_JALR>;
  def LLA : Inst<(outs GPR:$rd), (ins local:$target), "lla $rd, $target", [(set $rd, $target)]>, PairType<OP_IMM>;
  // In an image every symbol is local, so this needs no offset table.
  let Cost = 10 in
  def LA : Inst<(outs GPR:$rd), (ins shared:$target), "la $rd, $target", [(set $rd, $target)]>, PairType<OP_IMM>;
  // An image has no threads. tdc: allow(missing-encoding)
  def LA_TLS_IE : Inst<(outs GPR:$rd), (ins per_thread:$symbol), "la.tls.ie $rd, $symbol\nadd $rd, $rd, tp",
                       [(set $rd, $symbol)]> { let Size = 12; }
  // tdc: allow(missing-encoding)
  def LA_TLS_GD : Inst<(outs), (ins per_thread:$symbol), "la.tls.gd a0, $symbol\ncall __tls_get_addr",
                       [(call (thread_locator $symbol)), (set X1, (next_address))]> { let Size = 16; }
}

//===- Constants -===//
def simm32 : Immediate<XLenVT, (fits_signed 32)>;
def lui_value : Immediate<XLenVT, (all (fits_signed 32), (multiple_of 4096))>;
def high20 : Transform<(low_bits (sra (add value, 0x800), 12), 20), "%hi($)">;
def : Pat<(lui_value:$value), (LUI (high20 $value))>;
def port_address : Immediate<XLenVT, (in_range -2147483648, 0x7ffff7ff)>;
def : Pat<(port_address:$value), (offset_from (LUI (high20 $value)), (low12 $value))>;
def : Pat<(simm12:$value), (offset_from X0, $value)>;

//===- Operations that take more than one instruction, or a less obvious one -===//
def : Pat<(add GPR:$a, simm13:$b), (ADDI (ADDI $a, (nearest_simm12 $b)), (beyond_simm12 $b))>;
def : Pat<(add GPR:$base, simm13:$offset), (offset_from (ADDI $base, (nearest_simm12 $offset)), (beyond_simm12 $offset))>;
def : Pat<(add GPR:$base, simm32:$offset), (offset_from (ADD $base, (all_but_low12 $offset)), (low12 $offset))>;
def : Pat<(shl GPR:$a, GPR:$b), (SLL $a, $b)>;
def : Pat<(srl GPR:$a, GPR:$b), (SRL $a, $b)>;
def : Pat<(sra GPR:$a, GPR:$b), (SRA $a, $b)>;
def : Pat<(sext_inreg_i16 GPR:$a), (SRAI (SLLI $a, !sub(XLEN, 16)), !sub(XLEN, 16))>;
def : Pat<(sext_inreg_i8 GPR:$a), (SRAI (SLLI $a, !sub(XLEN, 8)), !sub(XLEN, 8))>;
def any_low_mask : Immediate<XLenVT, (all (setgt value, 0), (seteq (and value, (add value, 1)), 0))>;
def leading_zeros : Transform<(sub (ctlz value), !sub(64, XLEN))>;
def : Pat<(and GPR:$a, any_low_mask:$mask), (SRLI (SLLI $a, (leading_zeros $mask)), (leading_zeros $mask))>;
def high_mask : Immediate<XLenVT, (all (setlt value, -2048), (any_low_mask (xor value, -1)))>;
def : Pat<(and GPR:$a, high_mask:$mask), (SLLI (SRLI $a, (trailing_zeros $mask)), (trailing_zeros $mask))>;

// A branch needs only the bits that decide it, and one shift leaves those.
class BranchOnShifted<dag test, Instruction branch, dag shifted>
    : Pat<(brcond test, near:$target), (branch shifted, X0, $target)>;
def wide_low_mask : Immediate<XLenVT, (all (any_low_mask value), (setgt value, 31))>;
def high_bit : Immediate<XLenVT, (all is_power_of_two, (setgt value, 2047))>;
foreach way = [(seteq BEQ, BGE), (setne BNE, BLT)] in {
  defvar test = !getdagop<SDNode>(way);
  defvar by_zero = !getdagarg<Instruction>(way, 0);
  def : BranchOnShifted<(test (and GPR:$a, wide_low_mask:$b), 0), by_zero, (SLLI $a, (leading_zeros $b))>;
  def : BranchOnShifted<(test (and GPR:$a, high_mask:$b), 0), by_zero, (SRLI $a, (trailing_zeros $b))>;
  def : BranchOnShifted<(test (and GPR:$a, high_bit:$b), 0), !getdagarg<Instruction>(way, 1), (SLLI $a, (leading_zeros $b))>;
}
foreach narrow = [(sext_inreg_i8 8), (sext_inreg_i16 16)] in {
  defvar extended = (XLenVT (!getdagop<PatFrag>(narrow) GPR:$a));
  defvar raised = (SLLI $a, !sub(XLEN, !getdagarg<int>(narrow, 0)));
  def : BranchOnShifted<(setlt extended, 0), BLT, raised>;
  def : BranchOnShifted<(setge extended, 0), BGE, raised>;
}

def : Pat<(XLenVT (zext (seteq GPR:$a, 0))), (SLTUI $a, 1)>;
def : Pat<(XLenVT (zext (setne GPR:$a, 0))), (SLTU X0, $a)>;
def : Pat<(XLenVT (zext (seteq GPR:$a, GPR:$b))), (SLTUI (XOR $a, $b), 1)>;
def : Pat<(XLenVT (zext (setne GPR:$a, GPR:$b))), (SLTU X0, (XOR $a, $b))>;
def : Pat<(XLenVT (zext (seteq GPR:$a, simm12:$b))), (SLTUI (XORI $a, $b), 1)>;
def : Pat<(XLenVT (zext (setne GPR:$a, simm12:$b))), (SLTU X0, (XORI $a, $b))>;

def : Pat<(fshl GPR:$a, GPR:$b, 1), (ADD (SLT $b, X0), (ADD $a, $a))>;


//===- How gdb knows it -===//
def : GdbArchitecture<"riscv:rv" # !cast<string>(XLEN)> { let StopsBeforeAccess = true; }
def : GdbFeature<"org.gnu.gdb.riscv.cpu",
                 !foreach(n, !range(REGISTER_COUNT), GdbRegister<integer_names[n], !cast<Register>("X" # n)>) #
                 [GdbProgramCounter<"pc", XLEN>]>;
