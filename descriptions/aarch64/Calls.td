// AAPCS64. Clang has already made a homogeneous aggregate an array of floats or vectors, any other small struct one or
// two words, and a large one its address.

class FirstEight<string prefix> {
  list<Register> List = !foreach(n, !range(8), !cast<Register>(prefix # n));
}
defvar WordArguments = FirstEight<"X">.List;
defvar VectorArguments = FirstEight<"V">.List;

// Arguments and results use the same registers. A group goes into them whole or not at all.
def InRegisters : CallingConv<[
  CCIfType<[f16], CCBitConvertToType<f32>>,
  CCIfVector<CCIfNarrowerThan<128, CCBitConvertToType<f64>>>,
  CCIfVector<CCIfWiderThan<128, CCSplitIntoType<v4i32>>>,
  CCIfType<[i8, i16], CCPromoteToType<i32>>,
  CCIfInteger<CCIfWiderThan<64, CCSplitIntoType<i64>>>,
  CCIfInteger<CCIfSplit<CCAlignRegs<WordArguments, 2>>>,
  CCIfType<[i32], CCAssignAllToRegs<FirstEight<"W">.List>>,
  CCIfType<[i64], CCAssignAllToRegs<WordArguments>>,
  CCIfType<[f32], CCAssignAllToRegs<FirstEight<"S">.List>>,
  CCIfType<[f64], CCAssignAllToRegs<FirstEight<"D">.List>>,
  CCIfType<VR.RegTypes, CCAssignAllToRegs<VectorArguments>>,
]>;

def AAPCS64Arguments : CallingConv<[
  CCIfSRet<CCAssignToReg<[X8]>>,
  CCDelegateTo<InRegisters>,
  // What comes after an argument on the stack does not go back to the registers of its kind.
  CCIfInteger<CCExhaustRegs<WordArguments>>,
  CCIfFloat<CCExhaustRegs<VectorArguments>>,
  CCIfVector<CCExhaustRegs<VectorArguments>>,
  CCIfAlignedTo<16, CCAssignToStack<0, 16>>,
  CCAssignToStack<0, 8>,
]>;

def SavedWords : RegisterSaveArea<WordArguments, i64>;
def SavedVectors : RegisterSaveArea<VectorArguments, v16i8>;

def AAPCS64 : ABI {
  let Arguments = AAPCS64Arguments;
  let Results = InRegisters;
  let CalleeSaved = CalleeSavedRegs<(add X29, (sequence "X%u", 19, 28), (sequence "D%u", 8, 15))>;
  // The fields are __stack, __gr_top, __vr_top, __gr_offs and __vr_offs.
  let VariableArguments = VarArgs<[SavedWords, SavedVectors],
                                  [VaNextArgument<0>, VaAreaAddress<8, SavedWords, 64>, VaAreaAddress<16, SavedVectors, 128>,
                                   VaAreaUsed<24, SavedWords, -64>, VaAreaUsed<28, SavedVectors, -128>]>;

  let StackPointer = SP;
  let FramePointer = X29;
  let ReturnAddress = X30;
  let StackAlignment = 16;
  let JumpTables = RelativeJumpTables;
}
