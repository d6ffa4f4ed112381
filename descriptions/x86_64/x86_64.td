// x86-64 with SSE2, and later extensions as features: position-independent code with the System V ABI,
// in AT&T syntax for the GNU assembler.
include "tdc/Target.td"

def X86_64 : Target<"x86_64", i64>;

// A kernel turns these off, so that it need not save the XMM registers.
def HasSSE : Feature<"sse">;
def HasSSE2 : Feature<"sse2"> { let Implies = [HasSSE]; }
class Extension<string name, list<Predicate> base = []> : Feature<name, false> { let Implies = base; }
def HasSSSE3 : Extension<"ssse3", [HasSSE2]>;
def HasSSE41 : Extension<"sse4.1", [HasSSSE3]>;
def HasSSE42 : Extension<"sse4.2", [HasSSE41]>;
def HasCX16 : Extension<"cx16">;
def HasPOPCNT : Extension<"popcnt">;
def HasLZCNT : Extension<"lzcnt">;
def HasBMI : Extension<"bmi">;
def HasBMI2 : Extension<"bmi2">;

include "Registers.td"
include "Operands.td"
include "Integers.td"
include "Floats.td"
include "Control.td"
include "Atomics.td"
include "Extensions.td"
include "Intrinsics.td"
include "Calls.td"
include "FrontEnd.td"
include "Constraints.td"
include "Simulation.td"

def : AsmSyntax {
  let FunctionAlignment = 16;
  let RetainFlag = "R";
  let ThreadOffset = "\t.8byte $name@dtpoff";
}

// An offset from %rip reaches 2 GiB either way, at the top of memory as well as at the bottom.
foreach model = ["small", "kernel"] in def : ServesCodeModel<model>;
