// avr-gcc's calling convention.

class Run<int first, int last> {
  list<Register> Registers = !foreach(n, !range(first, !add(last, 1)), !cast<Register>("R" # n));
}
defvar ArgumentRegisters = Run<8, 25>.Registers;

// A value takes an even number of registers, from r25 down. Once one has gone to the stack, so do the rest.
def Passing : CallingConv<[
  CCBitConvertToInteger,
  CCIfByVal<CCPassByVal<1, 1>>,
  CCIfVarArg<CCExhaustRegs<ArgumentRegisters>>,
  CCAssignToRegBlock<ArgumentRegisters, !range(2, 20, 2)>,
  CCExhaustRegs<ArgumentRegisters>,
  CCSplitIntoType<i8>,
  CCAssignToStack<1, 1>,
]>;

// clang passes a struct's members through `...`, but its va_arg looks for the struct's address.
def : Unsupported<"variadic structs">;

// libgcc's divisions give the quotient and then the remainder, and change few registers.
class Division<list<string> names, list<Register> results, dag changed> : NamedConvention<!foreach(name, names, "@" # name)> {
  let Results = CallingConv<[CCSplitIntoType<i8>, CCAssignToReg<results>]>;
  let CalleeSaved = CalleeSavedRegs<(sub (sequence "R%u", 31, 2), changed)>;
}

def Signals : InterruptConvention<RETI> { let Kinds = ["signal"]; }
def NestedInterrupts : InterruptConvention<RETI> {
  let Kinds = ["interrupt"];
  let Entry = SEI;
}

def AVRABI : ABI {
  let Arguments = Passing;
  let Results = CallingConv<[CCBitConvertToInteger, CCAssignToRegBlock<Run<18, 25>.Registers, [2, 4, 8]>]>;
  let CalleeSaved = CalleeSavedRegs<(add R28, R29, (sequence "R%u", 17, 2))>;
  let VariableArguments = VarArgs<>;
  let OtherConventions = [
    Division<["__udivmodqi4", "__divmodqi4"], [R24, R25], (sequence "R%u", 22, 25)>,
    Division<["__udivmodhi4", "__divmodhi4"], Run<22, 25>.Registers, (sequence "R%u", 21, 27)>,
    Division<["__udivmodsi4", "__divmodsi4"], Run<18, 25>.Registers, (add (sequence "R%u", 18, 27), R30, R31)>,
  ];
  let Interrupts = Signals;
  let OtherInterrupts = [NestedInterrupts];

  let StackPointer = SP;
  let FramePointer = Y;
  let IgnoresFramePointerRequests = true;
  let FrameScratch = R0;
  let DisableInterrupts = CLI;
}
