// The o32 convention with soft floats. Arguments lie as in a struct, whose first four words travel in registers; the
// caller leaves room for those all the same. Clang has already cut each struct into words.

defvar ArgumentWords = [R4, R5, R6, R7];

def AsWords : CallingConv<[
  CCBitConvertToInteger,
  CCIfNarrowerThan<32, CCPromoteToType<i32>>,
  CCIfWiderThan<32, CCSplitIntoType<i32>>,
]>;

def O32Arguments : CallingConv<[
  CCDelegateTo<AsWords>,
  CCIfSplit<CCAlignRegs<ArgumentWords, 2>>,
  CCAssignToReg<ArgumentWords>,
  CCIfSplit<CCAssignToStack<4, 8>>,
  CCAssignToStack<4, 4>,
]>;

def UnnamedRegisters : RegisterSaveArea<ArgumentWords, i32> {
  let AdjoinsStackArguments = true;
}

def O32 : ABI {
  let Arguments = O32Arguments;
  // A complex double takes all four.
  let Results = CallingConv<[CCDelegateTo<AsWords>, CCAssignToReg<[R2, R3, R4, R5]>]>;
  let ReturnsResultAddress = true;
  let CalleeSaved = CalleeSavedRegs<(add (sequence "R%u", 16, 23), R30)>;
  let VariableArguments = VarArgs<[UnnamedRegisters]>;

  let StackPointer = R29;
  let FramePointer = R30;
  let ReturnAddress = R31;
  let StackAlignment = 8;
  let ReservedBytes = 16;
}
