// The ILP32 calling convention, and ILP32E, which has six argument registers and aligns nothing to more than a word.
// Clang has already taken structs apart, or replaced them by their address.

defvar IS_EMBEDDED = !eq(REGISTER_COUNT, 16);
defvar ArgumentWords = Numbered<!range(10, 18)>.Registers;

def AsWords : CallingConv<[
  CCBitConvertToInteger,
  CCIfNarrowerThan<32, CCPromoteToType<i32>>,
  CCIfWiderThan<32, CCSplitIntoType<i32>>,
]>;

def ILP32Arguments : CallingConv<[
  CCIfWiderThan<64, CCPassIndirect>,
  CCDelegateTo<AsWords>,
#ifndef RV32E
  CCIfArgVarArg<CCIfSplit<CCAlignRegs<ArgumentWords, 2>>>,
#endif
  CCAssignToReg<ArgumentWords>,
#ifndef RV32E
  CCIfSplit<CCAssignToStack<4, 8>>,
#endif
  CCAssignToStack<4, 4>,
]>;

def ILP32Results : CallingConv<[CCDelegateTo<AsWords>, CCAssignToReg<[X10, X11]>]>;

def UnnamedRegisters : RegisterSaveArea<ArgumentWords, i32> { let AdjoinsStackArguments = true; }

def MachineHandlers : InterruptConvention<MRET> { let Kinds = ["machine", ""]; }
def SupervisorHandlers : InterruptConvention<SRET> { let Kinds = ["supervisor"]; }

def ILP32 : ABI {
  let Arguments = ILP32Arguments;
  let Results = ILP32Results;
  let CalleeSaved = CalleeSavedRegs<(add Numbered<[8, 9] # !range(18, 28)>.Registers)>;
  let VariableArguments = VarArgs<[UnnamedRegisters]>;
  let Interrupts = MachineHandlers;
  let OtherInterrupts = [SupervisorHandlers];

  let StackPointer = X2;
  let FramePointer = X8;
  let ReturnAddress = X1;
  let ThreadPointer = X4;
  let StackAlignment = !if(IS_EMBEDDED, 4, 16);
  let FramePointerOffset = 8;
}

//===- What clang's options ask for -===//

#ifdef RV32E
def : FrontEndInfo<["--target=riscv32-unknown-elf", "-march=rv32emc", "-ffreestanding"], ["riscv32"]> {
  let AbiNames = ["ilp32e"];
}
def : ElfFlagField<8, 8>;
#else
def : FrontEndInfo<["--target=riscv32-unknown-elf", "-march=rv32imc", "-ffreestanding"], ["riscv32"]> {
  let AbiNames = ["ilp32"];
}
#endif

// Older versions of clang name only the extensions that are on.
def : IrImplies<["cpu=generic-rv32", "+32bit"], off = [HasM, HasC]>;
def : IrChooses<["+fast-unaligned-access"], [HasUnalignedAccess]>;

foreach n = !range(1, REGISTER_COUNT) in def : IrReserves<["+reserve-x" # n], [!cast<Register>("X" # n)]>;
def : IrRefused<["+tagged-globals"], "the address of a global carries no tag">;
