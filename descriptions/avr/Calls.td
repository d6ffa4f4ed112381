// avr-gcc's calling convention.

def AsBytes : CallingConv<[CCBitConvertToInteger, CCSplitIntoType<i8>]>;

def AVRABI : ABI {
  let Arguments = CallingConv<[CCDelegateTo<AsBytes>, CCIfArgFixed<CCAssignAllToRegs<[R24, R25, R22, R23, R20, R21, R18, R19]>>,
                               CCAssignToStack<1, 1>]>;
  let Results = CallingConv<[CCDelegateTo<AsBytes>, CCAssignToReg<[R24, R25, R22, R23, R20, R21, R18, R19]>]>;
  let CalleeSaved = CalleeSavedRegs<(add R28, R29, (sequence "R%u", 17, 2))>;
  let VariableArguments = VarArgs<>;

  let StackPointer = SP;
  let FramePointer = Y;
}
