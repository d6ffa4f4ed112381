// What clang's options ask for.

def : FrontEndInfo<["--target=riscv64-linux-gnu", "-march=rv64imafd"], ["riscv64"]> {
  let AbiNames = ["lp64", "lp64f", "lp64d"];
}

// Older versions of clang name only the extensions that are on.
def : IrImplies<["cpu=generic-rv64", "+64bit"], off = [HasM, HasA, HasF]>;
def : IrChooses<["+fast-unaligned-access"], [HasUnalignedAccess]>;

foreach n = 1...31 in def : IrReserves<["+reserve-x" # n], [!cast<Register>("X" # n)]>;

// The convention is that of the widest floats that are on.
def : IrImplies<["abi=lp64"], off = [HasF]>;
def : IrImplies<["abi=lp64f"], [HasF], [HasD]>;
def : IrImplies<["abi=lp64d"], [HasD]>;

// Where the ABI and the extensions differ on a width of float, so does how it is passed, and whether a callee keeps it.
class Mismatch<list<string> abis, list<ValueType> types, string reason>
    : IrRefused<!foreach(abi, abis, "abi=" # abi), reason> {
  let PassedTypes = types;
  let Reserves = !foreach(n, [8, 9] # !range(18, 28), !cast<Register>("F" # n));
}
let With = [HasF] in def : Mismatch<["lp64"], [f32], "with F on, the description has only lp64f, or lp64d with D">;
let With = [HasD] in def : Mismatch<["lp64", "lp64f"], [f64], "with D on, the description has only lp64d">;
let Without = [HasF] in def : Mismatch<["lp64f", "lp64d"], [f16, f32], "that ABI needs the extension F">;
let Without = [HasD] in def : Mismatch<["lp64d"], [f64], "that ABI needs the extension D">;

def : IrRefused<["+e"], "the description has no convention for 16 registers">;
def : IrRefused<["+tagged-globals"], "the address of a global carries no tag">;
