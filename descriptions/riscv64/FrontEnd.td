// What clang's options ask for.

def : FrontEndInfo<["--target=riscv64-linux-gnu", "-march=rv64imafd"], ["riscv64"]> {
  let AbiNames = ["lp64", "lp64f", "lp64d"];
}

// Older versions of clang name only the extensions that are on.
def : IrImplies<["cpu=generic-rv64", "+64bit"], off = [HasM, HasF]>;
def : IrChooses<["+fast-unaligned-access"], [HasUnalignedAccess]>;

foreach n = 1...31 in def : IrReserves<["+reserve-x" # n], [!cast<Register>("X" # n)]>;

// The convention is that of the widest floats that are on.
def : IrImplies<["abi=lp64"], off = [HasF]>;
def : IrImplies<["abi=lp64f"], [HasF], [HasD]>;
def : IrImplies<["abi=lp64d"], [HasD]>;

// With an ABI for narrower floats, the wider ones travel as integers, and a callee need not keep them.
class NarrowerAbi<string abi, Feature extension, list<ValueType> types, string wanted>
    : IrRefused<["abi=" # abi], "with the extension " # !toupper(extension.Name) # " on, the only ABI is " # wanted> {
  let With = [extension];
  let PassedTypes = types;
  let Reserves = !foreach(n, [8, 9] # !range(18, 28), !cast<Register>("F" # n));
}
def : NarrowerAbi<"lp64", HasF, [f32], "lp64f, or lp64d with D">;
foreach abi = ["lp64", "lp64f"] in def : NarrowerAbi<abi, HasD, [f64], "lp64d">;

def : IrRefused<["abi=lp64f"], "this ABI needs the extension F"> { let Without = [HasF]; }
def : IrRefused<["abi=lp64d"], "this ABI needs the extension D"> { let Without = [HasD]; }
def : IrRefused<["+e"], "the description has no convention for 16 registers">;
def : IrRefused<["+tagged-globals"], "the address of a global carries no tag">;
