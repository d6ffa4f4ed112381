// AArch64 with NEON on Linux: position-independent code with the AAPCS64 ABI, for the GNU assembler.
include "tdc/Target.td"

def AArch64 : Target<"aarch64", i64>;

// A kernel turns these off, so that it need not save the vector registers.
def HasFP : Feature<"fp-armv8">;
def HasNEON : Feature<"neon"> { let Implies = [HasFP]; }
def HasLSE : Feature<"lse", false> { let AsmDirective = "\t.arch_extension lse"; }
// Device memory, and all memory before the MMU is on, traps on a misaligned access.
def HasUnalignedAccess : Feature<"unaligned-access"> {
  let NameInIr = "";
  let RelaxesAlignment = true;
}

class Op<dag outputs, dag inputs, string text, list<dag> effects, int cost = 4> : Inst<outputs, inputs, text, effects> {
  let Size = 4;
  let Cost = cost;
}

include "Registers.td"
include "Integers.td"
include "Memory.td"
include "Atomics.td"
include "Floats.td"
include "Vectors.td"
include "Tuples.td"
include "Control.td"
include "Calls.td"
include "FrontEnd.td"
include "Constraints.td"
include "Simulation.td"

def : AsmSyntax {
  let Comment = "//";
  let RetainFlag = "R";
}

// adrp reaches 4 GiB either way.
foreach model = ["tiny", "small"] in def : ServesCodeModel<model>;
