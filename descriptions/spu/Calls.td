// GNU's calling convention: a register or a row of the stack for each value, and frames that are linked in a chain.
//
// C comes through clang's mips, which expands va_arg itself and pads structs by their position among all the arguments.
// So a variadic function takes everything on the stack, in words, as that target would.

defvar ArgumentRegisters = !foreach(n, !range(3, 75), !cast<Register>("R" # n));

def AsHeldTypes : CallingConv<[
  CCIfFloat<CCBitConvertToInteger>,
  CCIfVector<CCIfNarrowerThan<128, CCBitConvertToInteger>>,
  CCIfNarrowerThan<32, CCPromoteToType<i32>>,
  CCIfType<[i128, v2i64, v4f32, v2f64], CCBitConvertToType<v4i32>>,
  CCIfWiderThan<128, CCSplitIntoType<v4i32>>,
]>;

def SPUArguments : CallingConv<[
  // The end of a struct, which va_arg reads from the first bytes of its word.
  CCIfArgVarArg<CCIfInReg<CCIfInteger<CCPromoteToUpperBitsInType<i32>>>>,
  CCDelegateTo<AsHeldTypes>,
  CCIfVarArg<CCIfType<[i32], CCAssignToStack<4, 4>>>,
  CCIfVarArg<CCAssignToStack<8, 8>>,
  CCAssignToReg<ArgumentRegisters>,
  CCAssignToStack<16, 16>,
]>;

def SPUResults : CallingConv<[CCDelegateTo<AsHeldTypes>, CCAssignToReg<ArgumentRegisters>]>;

def SPUABI : ABI {
  let Arguments = SPUArguments;
  let Results = SPUResults;
  let CalleeSaved = CalleeSavedRegs<(sequence "R%u", 80, 127)>;
  let VariableArguments = VarArgs<>;

  let StackPointer = R1;
  let FramePointer = R127;
  let ReturnAddress = R0;
  let StackAlignment = 16;
  // The back chain, and then the place where a callee saves the return address.
  let ReservedBytes = 32;
  let HasBackChain = true;
  let ReturnAddressOffset = 16;
}
