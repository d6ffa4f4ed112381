// The machine has no official convention. This one passes three words in registers, as most programs for it do.

def InWords : CallingConv<[
  CCBitConvertToInteger,
  CCIfNarrowerThan<16, CCPromoteToType<i16>>,
  CCIfWiderThan<16, CCSplitIntoType<i16>>,
]>;
def OnStack : CCAssignToStack<2, 2>;

// The processor pushes A, and puts the interrupt's message there.
def Handlers : InterruptConvention<RETURN_FROM_INTERRUPT> { let KeptAnyway = [A]; }

def : ABI {
  let Arguments = CallingConv<[
    // clang's va_arg takes the address of a struct, although its own calls pass the bytes.
    CCIfByVal<CCIfArgFixed<CCPassByVal<2, 2>>>,
    CCDelegateTo<InWords>,
    CCIfArgFixed<CCAssignAllToRegs<[A, B, C]>>,
    OnStack,
  ]>;
  let Results = CallingConv<[CCDelegateTo<InWords>, CCAssignToReg<[A, B, C, X]>]>;
  let CalleeSaved = CalleeSavedRegs<(add Y, Z, I, J)>;
  let VariableArguments = VarArgs<>;
  let Interrupts = Handlers;

  let StackPointer = SP;
  let FramePointer = J;
  let StackAlignment = 2;
}
