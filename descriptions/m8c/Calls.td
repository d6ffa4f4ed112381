// Values travel byte by byte in the first cells. A stays free, since every save and restore goes through it.

defvar ArgumentCells = [R0, R1, R2, R3, R4, R5, R6, R7];

def AsBytes : CallingConv<[CCBitConvertToInteger, CCSplitIntoType<i8>]>;

def M8CArguments : CallingConv<[
  // C comes through clang's msp430, whose va_arg takes the address of a struct.
  CCIfByVal<CCIfArgFixed<CCPassByVal<1, 1>>>,
  CCDelegateTo<AsBytes>,
  CCIfArgFixed<CCAssignAllToRegs<ArgumentCells>>,
  CCAssignToStack<1, 1>,
]>;

def M8CResults : CallingConv<[CCDelegateTo<AsBytes>, CCAssignToReg<ArgumentCells>]>;

def M8CABI : ABI {
  let Arguments = M8CArguments;
  let Results = M8CResults;
  let CalleeSaved = CalleeSavedRegs<(add X, R12, R13, R14, R15)>;
  let VariableArguments = VarArgs<>;

  let StackPointer = SP;
  let StackGrowsUp = true;
  let FixedFrames = true;
  // After `push X; mov X, SP`.
  let FramePointer = X;
  let FramePointerOffset = 1;
  // A table would take RAM, which is scarcer than code.
  let JumpTables = NoJumpTables;
}
