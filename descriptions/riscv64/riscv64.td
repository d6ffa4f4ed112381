// RV64I with M, A, F, D, C, Zba and Zbb: position-independent code with the LP64D ABI, for the GNU assembler or as an image.
// riscv32 includes Formats.td, Base.td, Atomics.td, Compressed.td, Assembly.td and Simulation.td too.
include "tdc/Target.td"

def RISCV64 : Target<"riscv64", i64>;

def HasM : Feature<"m">;
def HasA : Feature<"a">;
def HasF : Feature<"f">;
def HasD : Feature<"d"> { let Implies = [HasF]; }
class OptionalExtension<string name> : Feature<name, false> { let AsmDirective = "\t.option arch, +" # name; }
def HasC : OptionalExtension<"c">;
def HasZba : OptionalExtension<"zba">;
def HasZbb : OptionalExtension<"zbb">;
// Without it a misaligned access may trap, or be emulated very slowly.
def HasUnalignedAccess : Feature<"unaligned-scalar-mem", false> { let RelaxesAlignment = true; }

defvar XLEN = 64;
defvar XLenVT = i64;
defvar REGISTER_COUNT = 32;
defvar CONTROL_FEATURES = []<Predicate>;
include "Formats.td"
include "Base.td"
include "Atomics.td"
include "Compressed.td"
include "Assembly.td"
include "Simulation.td"

//===- What only RV64 has -===//
def unsigned_word : PatFrag<(ops node:$a), (and node:$a, 0xffffffff)>;
defm ADDW : WithImmediate<"addw", "addiw", (word (add $a, $b)), 0b000, true>;
def SUBW : Compute<"subw", GPR, (word (sub $a, $b))>, RType<0b0100000, 0b000, OP_32>;
def SLLW : Compute<"sllw", GPR, (word (shl $a, (and $b, 31)))>, RType<0, 0b001, OP_32>;
def SRLW : Compute<"srlw", GPR, (word (srl (unsigned_word $a), (and $b, 31)))>, RType<0, 0b101, OP_32>;
def SRAW : Compute<"sraw", GPR, (sra (word $a), (and $b, 31))>, RType<0b0100000, 0b101, OP_32>;
def SLLIW : Compute<"slliw", shift32, (word (shl $a, $b))>, RType<0, 0b001, OP_IMM_32>;
def SRLIW : Compute<"srliw", shift32, (word (srl (unsigned_word $a), $b))>, RType<0, 0b101, OP_IMM_32>;
def SRAIW : Compute<"sraiw", shift32, (sra (word $a), $b)>, RType<0b0100000, 0b101, OP_IMM_32>;
let Predicates = [HasM] in {
  def MULW : Compute<"mulw", GPR, (word (mul $a, $b)), 12>, RType<1, 0b000, OP_32>;
  def DIVW : Compute<"divw", GPR, (word (sdiv (word $a), (word $b))), 80>, RType<1, 0b100, OP_32>;
  def DIVUW : Compute<"divuw", GPR, (word (udiv (unsigned_word $a), (unsigned_word $b))), 80>, RType<1, 0b101, OP_32>;
  def REMW : Compute<"remw", GPR, (srem (word $a), (word $b)), 80>, RType<1, 0b110, OP_32>;
  def REMUW : Compute<"remuw", GPR, (word (urem (unsigned_word $a), (unsigned_word $b))), 80>, RType<1, 0b111, OP_32>;
}
foreach quotient = [DIVW, DIVUW] in def : Behaviour<quotient, [(set $rd, -1)], (seteq (word $b), 0)>;
foreach remainder = [REMW, REMUW] in def : Behaviour<remainder, [(set $rd, (word $a))], (seteq (word $b), 0)>;
def LWU : Load<"lwu", GPR, (zextloadi32 $address), 0b110>;
def LD : Load<"ld", GPR, (load $address), 0b011>;
def SD : Store<"sd", GPR, (i64 $b), 0b011>;

def C_ADDIW : WithNumber<"addiw", ADDWI, simm6, 0b001, 0b01>;
def C_SUBW : ShortWithRegister<"subw", SUBW, 0b100>;
def C_ADDW : ShortWithRegister<"addw", ADDW, 0b101>;
defm C_LONG : ShortAccesses<"ld", "sd", NonZero, GPR, ShortGPR, i64, 8, 0b011>;

include "Floats.td"
include "BitManipulation.td"

def : Pat<(simm32:$value), (ADDWI (LUI (high20 $value)), (low12 $value))>;
// A wider constant is made from a shorter one, which is selected in its turn.
def low_mask : Immediate<i64, (all (setgt value, 0x7fffffff), (seteq (and value, (add value, 1)), 0))>;
def shifted : Immediate<i64, (all (seteq (fits_signed 32), 0), (multiple_of 4096))>;
def unshifted : Immediate<i64, (all (seteq (fits_signed 32), 0), (seteq (multiple_of 4096), 0))>;
def odd_part : Transform<(sra value, (cttz value))>;
def : Pat<(low_mask:$value), (SRLI (LI -1), (leading_zeros $value))>;
let AddedCost = 4 in {
  def : Pat<(shifted:$value), (SLLI (odd_part $value), (trailing_zeros $value))>;
  def : Pat<(unshifted:$value), (ADDI (all_but_low12 $value), (low12 $value))>;
}
def : Pat<(i64 imm:$value), (ADDI (all_but_low12 $value), (low12 $value))> { let AddedCost = 100; }

def nonzero_shift32 : Immediate<i64, (in_range 1, 31)>;
def : Pat<(srl (unsigned_word GPR:$a), nonzero_shift32:$b), (SRLIW $a, $b)>;
def from_32 : Transform<(sub 32, value)>;
def : Pat<(shl (unsigned_word GPR:$a), shift32:$b), (SRLI (SLLI $a, 32), (from_32 $b))>;
def : Pat<(word GPR:$a), (ADDWI $a, 0)>;

// An access to a symbol is auipc, and then the access with the low part of the distance. In a loop the address is better
// kept in a register, so only a function that is to be small takes these.
def NotT1 : RegisterClass<"RV", [i64], 64, (sub GPR, X6)>;
let Cost = 13 in {
  foreach plain = [LB, LH, LW, LD, LBU, LHU, LWU] in
    def !cast<string>(plain) # _SYMBOL
        : Inst<(outs GPR:$rd), (ins local:$address), plain.AsmString, plain.Pattern>,
          LoadPairType<plain.Funct3>, Aligned<plain.Funct3>;
  let Defs = [X6] in foreach plain = [SB, SH, SW, SD] in
    def !cast<string>(plain) # _SYMBOL
        : Inst<(outs), (ins NotT1:$b, local:$address), plain.AsmString # ", t1", plain.Pattern>,
          StorePairType<plain.Funct3>, Aligned<plain.Funct3>;
}

// An absent weak symbol is at 0, which auipc cannot reach from 2 GiB up, where many boards have their memory.
def low_address : Symbol<i64> { let Fixup = AbsolutePairFixup; }
let first = OP_LUI in {
  def LA_LOW : AsmInst<(ins GPR:$rd, low_address:$target), "la $rd, $target">, PairType<OP_IMM>;
  let rd = 1 in def CALL_LOW : AsmInst<(ins low_address:$target), "call $target">, PairType<OP_JALR>;
  let rd = 6, result = 0 in def TAIL_LOW : AsmInst<(ins low_address:$target), "tail $target">, PairType<OP_JALR>;
}

// Only in position-independent code does the assembler take `la` through the offset table.
def : AsmSyntax { let Header = "\t.option pic"; let RetainFlag = "R"; let NameCharacters = "_.$"; }

// auipc reaches 2 GiB either way, which is what medlow and medany promise.
foreach model = ["small", "medium"] in def : ServesCodeModel<model>;

include "Dialect.td"
include "FloatDialect.td"
include "Calls.td"
include "FrontEnd.td"
include "Constraints.td"
def : RegisterConstraint<"f", (add FPR)>;
def : RegisterConstraint<"cf", (add ShortFPR)>;
