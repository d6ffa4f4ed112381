// Values travel byte by byte in cells. A stays free, since every save and restore goes through it.

defvar ArgumentCells = !foreach(n, !range(4, 20), !cast<Register>("R" # n));

def AsBytes : CallingConv<[CCBitConvertToInteger, CCSplitIntoType<i8>]>;

def Handlers : InterruptConvention<RTI> { let KeptAnyway = [P]; }

def MOS6502ABI : ABI {
  let Arguments = CallingConv<[
    // C comes through clang's msp430, whose va_arg takes the address of a struct.
    CCIfByVal<CCIfArgFixed<CCPassByVal<1, 1>>>,
    CCDelegateTo<AsBytes>,
    CCIfArgFixed<CCAssignAllToRegs<ArgumentCells>>,
    CCAssignToStack<1, 1>,
  ]>;
  let Results = CallingConv<[CCDelegateTo<AsBytes>, CCAssignToReg<ArgumentCells>]>;
  let CalleeSaved = CalleeSavedRegs<(sequence "R%u", 22, !sub(cell_count, 1))>;
  let VariableArguments = VarArgs<>;
  let Interrupts = Handlers;

  let StackPointer = W0;
  let FramePointer = W30;
  let FrameScratch = R2;
  let FixedFrames = true;
}
