// What clang's options ask for.

def : FrontEndInfo<["--target=x86_64-linux-gnu"], ["x86_64", "x86_64h", "amd64"]>;

def : IrChooses<["+soft-float", "use-soft-float"], off = [HasSSE]>;

def : IrRefused<[], "floats and vectors travel in the SSE registers, which are off"> {
  let Without = [HasSSE];
  let PassedTypes = [f128];
}
def : IrRefused<[], "floats and vectors need SSE2, which is off"> {
  let Without = [HasSSE2];
  let PassedTypes = [f32, f64];
}
def : IrRefused<["+avx*"], "it would travel in an AVX register, which the description lacks"> {
  let PassedVectorBits = 129;
}
def : IrRefused<["+tagged-globals"], "the address of a global carries no tag">;

def : IrWarned<["+retpoline*"], "indirect calls and jumps are made as they are, with no thunk">;
def : IrWarned<["+harden-sls-*", "+lvi-*", "+seses"], "the code has no barriers against speculation">;
