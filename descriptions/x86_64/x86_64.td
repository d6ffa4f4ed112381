// x86-64 with SSE2: position-independent code with the System V ABI, in AT&T syntax for the GNU assembler.
include "tdc/Target.td"

def X86_64 : Target<"x86_64", i64>;

// A kernel turns these off, so that it need not save the XMM registers.
def HasSSE : Feature<"sse">;
def HasSSE2 : Feature<"sse2"> { let Implies = [HasSSE]; }
def HasCX16 : Feature<"cx16", false>;

include "Registers.td"
include "Operands.td"
include "Integers.td"
include "Floats.td"
include "Control.td"
include "Atomics.td"
include "Calls.td"
include "FrontEnd.td"
include "Constraints.td"

def : AsmSyntax {
  let FunctionAlignment = 16;
  let RetainFlag = "R";
  let ThreadOffset = "\t.8byte $name@dtpoff";
}

// An offset from %rip reaches 2 GiB either way, at the top of memory as well as at the bottom.
foreach model = ["small", "kernel"] in def : ServesCodeModel<model>;
