// What clang's options ask for.

def : FrontEndInfo<["--target=aarch64-linux-gnu"], ["aarch64", "arm64"]> { let AbiNames = ["aapcs", "aapcs-soft"]; }

def : IrChooses<["+strict-align"], off = [HasUnalignedAccess]>;

foreach n = 0...30 in def : IrReserves<["+reserve-x" # n], [!cast<Register>("X" # n)]>;
// These systems keep x18 without being asked.
def : IrReserves<["triple=*-android*", "triple=*-fuchsia*", "triple=*-ohos*"], [X18]>;
// The link register is never allocated.
def : IrRequest<["+reserve-lr-for-ra"]>;

def : IrRefused<[], "floats and vectors travel in the floating-point registers, which are off"> {
  let Without = [HasFP];
  let PassedTypes = [f16, f32, f64] # VR.RegTypes;
}
def : IrRefused<["abi=aapcs-soft"], "this ABI is for processors with no floating point"> { let With = [HasFP]; }
def : IrRefused<["+call-saved-x*"], "the description has only the standard set of callee-saved registers">;
def : IrRefused<["+tagged-globals"], "the address of a global carries no tag">;

def : IrWarned<["+tpidr-el*", "+tpidrro-el0"], "thread-locals are still found through tpidr_el0">;
def : IrWarned<["+harden-sls-*"], "the code has no barriers against speculation">;
def : IrWarned<["+fix-cortex-a53-835769"], "nothing is put between a load or a store and a multiply-add">;
