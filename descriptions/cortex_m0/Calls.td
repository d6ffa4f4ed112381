// AAPCS, with floats in core registers. clang has made a struct of up to 64 bytes an array of words or doublewords.

defvar ArgumentRegisters = [R0, R1, R2, R3];

def AsWords : CallingConv<[
  CCBitConvertToInteger,
  CCIfNarrowerThan<32, CCPromoteToType<i32>>,
  CCIfWiderThan<32, CCSplitIntoType<i32>>,
]>;

// What is aligned to 8 starts in an even register. Anything may start in the registers and end on the stack.
def AAPCSArguments : CallingConv<[
  CCIfAlignedTo<8, CCAlignRegs<ArgumentRegisters, 2>>,
  CCIfByVal<CCPassByValInRegs<ArgumentRegisters, 4, 4>>,
  CCDelegateTo<AsWords>,
  CCAssignToReg<ArgumentRegisters>,
  CCIfAlignedTo<8, CCAssignToStack<4, 8>>,
  CCAssignToStack<4, 4>,
]>;

def UnnamedRegisters : RegisterSaveArea<ArgumentRegisters, i32> { let AdjoinsStackArguments = true; }

// The processor saves what a call may change, and leaves in LR an address that undoes that. So any function can be a
// handler, with or without the attribute.
def Handlers : InterruptConvention<RETURN> { let KeptAnyway = ArgumentRegisters # [R12, APSR]; }

def AAPCS : ABI {
  let Arguments = AAPCSArguments;
  let Results = CallingConv<[CCDelegateTo<AsWords>, CCAssignToReg<ArgumentRegisters>]>;
  // In the order in which one push can follow LR with them.
  let CalleeSaved = CalleeSavedRegs<(add (sequence "R%u", 7, 4), (sequence "R%u", 11, 8))>;
  let VariableArguments = VarArgs<[UnnamedRegisters]>;
  let Interrupts = Handlers;
  let OtherConventions = [NamedConvention<["arm_aapcscc"]>];

  let StackPointer = SP;
  let FramePointer = R7;
  let ReturnAddress = LR;
  let StackAlignment = 8;
}

// One routine gives the quotient, and above it the remainder.
def : Expansion<(srem i32:$a, i32:$b), (trunc (srl (i64 (routine "__divmodsi4", $a, $b)), 32))>;
def : Expansion<(urem i32:$a, i32:$b), (trunc (srl (i64 (routine "__udivmodsi4", $a, $b)), 32))>;

// The run-time ABI's names. libgcc has the usual ones for the comparisons of floats and for 64-bit division.
foreach names = [["divsi3", "idiv"], ["udivsi3", "uidiv"], ["divmodsi4", "idivmod"], ["udivmodsi4", "uidivmod"],
                 ["muldi3", "lmul"], ["extendsfdf2", "f2d"], ["truncdfsf2", "d2f"]] in
  def : LinkedAs<"__" # names[0], "__aeabi_" # names[1]>;
foreach float = [["sf", "f"], ["df", "d"]] in {
  foreach operation = ["add", "sub", "mul", "div"] in
    def : LinkedAs<"__" # operation # float[0] # "3", "__aeabi_" # float[1] # operation>;
  def : LinkedAs<"__unord" # float[0] # "2", "__aeabi_" # float[1] # "cmpun">;
  def : LinkedAs<"__trunc" # float[0] # "hf2", "__gnu_" # float[1] # "2h_ieee">;
  foreach integer = [["si", "i"], ["di", "l"]] in {
    def : LinkedAs<"__fix" # float[0] # integer[0], "__aeabi_" # float[1] # "2" # integer[1] # "z">;
    def : LinkedAs<"__fixuns" # float[0] # integer[0], "__aeabi_" # float[1] # "2u" # integer[1] # "z">;
    def : LinkedAs<"__float" # integer[0] # float[0], "__aeabi_" # integer[1] # "2" # float[1]>;
    def : LinkedAs<"__floatun" # integer[0] # float[0], "__aeabi_u" # integer[1] # "2" # float[1]>;
  }
}
def : LinkedAs<"__extendhfsf2", "__gnu_h2f_ieee">;
