// The calling convention of TI's EABI, as clang has it: a variadic function takes all its arguments on the stack.

defvar ArgumentRegisters = [R12, R13, R14, R15];

def AsIntegers : CallingConv<[CCBitConvertToInteger, CCIfNarrowerThan<16, CCPromoteToType<i16>>]>;
def InWords : CCIfWiderThan<16, CCSplitIntoType<i16>>;
def OnStack : CCAssignToStack<2, 2>;

// A 32-bit value may be split between R15 and an empty stack. A wider one may not.
def Unsplit : CallingConv<[InWords, CCAssignAllToRegs<ArgumentRegisters>, OnStack]>;

def Handlers : InterruptConvention<RETI> {
  let KeptAnyway = [C, Z, N, V];
  let VectorSection = ".vector";
}

def MSP430ABI : ABI {
  let Arguments = CallingConv<[
    // clang's va_arg takes the address of a struct, although its own calls pass the bytes.
    CCIfByVal<CCIfArgFixed<CCPassByVal<2, 2>>>,
    CCDelegateTo<AsIntegers>,
    CCIfVarArg<CCDelegateTo<CallingConv<[InWords, OnStack]>>>,
    CCIfWiderThan<32, CCDelegateTo<Unsplit>>,
    InWords,
    CCAssignAllToRegs<ArgumentRegisters>,
    CCIfStackIsEmpty<CCAssignToReg<ArgumentRegisters>>,
    OnStack,
  ]>;
  let Results = CallingConv<[CCDelegateTo<AsIntegers>, InWords, CCAssignToReg<ArgumentRegisters>]>;
  let ReturnsResultAddress = true;
  let CalleeSaved = CalleeSavedRegs<(sequence "R%u", 4, 10)>;
  let VariableArguments = VarArgs<>;
  let Interrupts = Handlers;

  let StackPointer = SP;
  let FramePointer = R4;
  let StackAlignment = 2;
}
