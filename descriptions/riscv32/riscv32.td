// RV32I with M, A, C and Zicsr: static programs with the ILP32 ABI, for the GNU assembler or as an image.
// Its instructions are those that it shares with riscv64. riscv32e.td defines RV32E, and then includes this.
include "tdc/Target.td"

#ifdef RV32E
def RISCV32E : Target<"riscv32e", i32>;
defvar REGISTER_COUNT = 16;
#else
def RISCV32 : Target<"riscv32", i32>;
defvar REGISTER_COUNT = 32;
#endif

class Extension<string name> : Feature<name> { let AsmDirective = "\t.option arch, +" # name; }
def HasM : Extension<"m">;
def HasA : Extension<"a"> { let EnabledByDefault = false; }
def HasC : Extension<"c">;
// Vendors' headers use these under any -march, as clang's own assembler lets them. Only --features takes them away.
def HasZicsr : Extension<"zicsr"> { let NameInIr = ""; }
// Without it a misaligned access may trap, or be emulated very slowly.
def HasUnalignedAccess : Feature<"unaligned-scalar-mem", false> { let RelaxesAlignment = true; }

defvar XLEN = 32;
defvar XLenVT = i32;
defvar CONTROL_FEATURES = [HasZicsr];

include "../riscv64/Formats.td"
include "../riscv64/Base.td"
include "../riscv64/Atomics.td"
include "../riscv64/Compressed.td"
include "../riscv64/Assembly.td"
include "../riscv64/Simulation.td"

def : Pat<(simm32:$value), (ADDI (LUI (high20 $value)), (low12 $value))>;

// Every address is known when the program is linked, and a load or a store adds its low part itself.
def absolute : Symbol<i32, (seteq is_thread_local, 0)>;
def : Pat<(absolute:$symbol), (offset_from (LUI (high20 $symbol)), (low12 $symbol))>;

// In an image, a call takes the shortest of these that reaches, as it does when GNU's linker relaxes it.
def short_jump : Label<(fits_signed 12)>;
let Predicates = [HasC] in {
  def C_JAL : Inst<(outs), (ins short_jump:$target), "c.jal $target", JAL_RA.Pattern>, CJType<0b001>;
  def CALL_SHORT : AsmInst<(ins short_jump:$target), "call $target">, CJType<0b001>, Alias;
  def TAIL_SHORT : AsmInst<(ins short_jump:$target), "tail $target">, CJType<0b101>, Alias;
}
let rd = 1 in def CALL_NEAR : AsmInst<(ins far:$target), "call $target">, JType, Alias;
let rd = 0 in def TAIL_NEAR : AsmInst<(ins far:$target), "tail $target">, JType, Alias;

def : AsmSyntax { let RetainFlag = "R"; let NameCharacters = "_.$"; }

// lui and auipc both reach every address.
foreach model = ["small", "medium"] in def : ServesCodeModel<model>;

include "../riscv64/Dialect.td"
include "Calls.td"
include "../riscv64/Constraints.td"
