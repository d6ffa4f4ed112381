// A small machine that takes AVR's IR. Its code is in flash and counts words, it has a third memory that can be
// written, and its ports are at the start of RAM.
include "tdc/Target.td"

def Harvard : Target<"harvard", i16>;
def : FrontEndInfo<["--target=avr", "-mmcu=atmega2560", "-ffreestanding", "-nostdlibinc"], ["avr"]>;

def RAM : MemorySpace<0> { let ImageOffset = 0x800000; }
def Flash : CodeSpace<1, 2, "gs($)"> { let Section = ".progmem.data"; }
def Spare : MemorySpace<9> {
  let Section = ".spare";
  let ImageOffset = 0x810000;
}
def load_flash : LoadFrom<Flash>;
def load_spare : LoadFrom<Spare>;
def store_spare : StoreTo<Spare>;

def : AsmSyntax { let FunctionAlignment = 2; }
def : ImageLayout<[MemoryRegion<"flash", 0, 0x20000, [".vectors", ".progmem.data", "code", "initial"], 1>,
                   MemoryRegion<"io", 0x20, 0xe0, ["ports"]>,
                   MemoryRegion<"ram", 0x100, 0x800, ["data", "constants", "zeroed"]>,
                   MemoryRegion<"spare", 0x100, 0x100, [".spare"], 9>]> {
  let JoinsSections = true;
}

foreach n = 0...5 in def R#n : Register<"r"#n, i16> { let HWEncoding = n; }
def LR : Register<"lr", i16> { let HWEncoding = 6; }
def SP : Register<"sp", i16> { let HWEncoding = 7; let isReserved = true; }
def GPR : RegisterClass<"Harvard", [i16], 16, (add (sequence "R%u", 0, 5), LR, SP)>;

def word : Immediate<i16>;
def port : Immediate<i16, (in_range 0x20, 0x3f)>;
def port_number : Transform<(sub value, 0x20)>;
def variable : Symbol<i16, (seteq is_code, 0)>;
def in_ram : Symbol<i16, (seteq memory_space, 0)>;
def function : Symbol<i16, (is_code)> { let Fixup = ScaledFixup<false, 2>; }
def near : Label { let Fixup = ScaledFixup<true, 2>; }
def lo8 : Transform<(and value, 0xff), "lo8($)">;
def hi8 : Transform<(and (srl value, 8), 0xff), "hi8($)">;

// An instruction is a word of registers, and perhaps a word with a number.
class Short<bits<7> opcode, bits<3> first = 0, bits<3> second = 0, bits<3> third = 0> {
  bits<16> Inst = {opcode, first, second, third};
}
class Three<bits<7> opcode> {
  bits<3> d;
  bits<3> a;
  bits<3> b;
  bits<16> Inst = {opcode, d, a, b};
}
class Two<bits<7> opcode> : Three<opcode> { let b = 0; }
class Long<bits<7> opcode> {
  bits<3> d;
  bits<3> a;
  bits<16> n;
  bits<32> Inst = {n, opcode, d, a, 0b000};
}
class LongOne<bits<7> opcode> : Long<opcode> { let a = 0; }
class LongNone<bits<7> opcode> : LongOne<opcode> { let d = 0; }

defvar binary = [add, sub, and, or, xor, shl, srl, sra];
foreach i = !range(binary) in {
  defvar op = binary[i];
  def OP_#op : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b), op.Opcode # " $d, $a, $b", [(set $d, (op $a, $b))]>,
               Three<!add(i, 1)>;
}
def ADDI : Inst<(outs GPR:$d), (ins GPR:$a, word:$n), "addi $d, $a, $n", [(set $d, (add $a, $n))]>, Long<10>;
def LI : Inst<(outs GPR:$d), (ins word:$n), "li $d, $n", [(set $d, $n)]>, LongOne<11>;
def LA : Inst<(outs GPR:$d), (ins variable:$n), "la $d, $n", [(set $d, $n)]>, LongOne<12>;
def LUI : Inst<(outs GPR:$d), (ins word:$n), "lui $d, $n", [(set $d, (shl $n, 8))]>, LongOne<13>;
def : Pat<(i16 function:$f), (ADDI (LUI (hi8 $f)), (lo8 $f))>;

class Load<string name, dag loaded, bits<7> opcode>
    : Inst<(outs GPR:$d), (ins GPR:$a, word:$n), name # " $d, ${n}(${a})", [(set $d, loaded)]>, Long<opcode>;
class Store<string name, SDPatternOperator store, bits<7> opcode>
    : Inst<(outs), (ins GPR:$d, GPR:$a, word:$n), name # " $d, ${n}(${a})", [(store $d, (add $a, $n))]>, Long<opcode>;

// These come first, so that they would win if they were taken for accesses to RAM.
def LPM : Inst<(outs GPR:$d), (ins GPR:$a), "lpm $d, $a", [(set $d, (zext (i8 (load_flash $a))))]>, Two<14>;
def LSP : Inst<(outs GPR:$d), (ins GPR:$a), "lsp $d, $a", [(set $d, (load_spare $a))]>, Two<15>;
def SSP : Inst<(outs), (ins GPR:$d, GPR:$a), "ssp $d, $a", [(store_spare $d, $a)]>, Two<16>;

def LW : Load<"lw", (load (add $a, $n)), 17>;
def LB : Load<"lb", (zextloadi8 (add $a, $n)), 18>;
def SW : Store<"sw", store, 19>;
def SB : Store<"sb", truncstorei8, 20>;
def : Pat<(i16 (load GPR:$a)), (LW $a, 0)>;
def : Pat<(i16 (zextloadi8 GPR:$a)), (LB $a, 0)>;
def : Pat<(store GPR:$d, GPR:$a), (SW $d, $a, 0)>;
def : Pat<(truncstorei8 GPR:$d, GPR:$a), (SB $d, $a, 0)>;
def LDS : Inst<(outs GPR:$d), (ins in_ram:$n), "lds $d, $n", [(set $d, (load $n))]>, LongOne<21>;

def IN : Inst<(outs GPR:$d), (ins port:$n), "in $d, ${n:port_number}", [(set $d, (zextloadi8 $n))]>, LongOne<22>;
def OUT : Inst<(outs), (ins GPR:$d, port:$n), "out ${n:port_number}, $d", [(truncstorei8 $d, $n)]>, LongOne<23>;

defvar tests = [seteq, setult];
foreach i = !range(tests) in {
  defvar op = tests[i];
  def IF_#op : Inst<(outs), (ins GPR:$d, GPR:$a, near:$n), op.Opcode # " $d, $a, $n", [(brcond (op $d, $a), $n)]>,
               Long<!add(i, 24)>;
}
def next : SkipLabel;
def SKIP_GT : Inst<(outs), (ins GPR:$d, GPR:$a, next:$to), "skipgt $d, $a", [(brcond (setgt $d, $a), $to)]>, Two<31>;
class SkipOnPort<string name, SDNode test, bits<7> opcode>
    : Inst<(outs), (ins port:$n, next:$to), name # " ${n:port_number}",
           [(brcond (test (and (i16 (zextloadi8 $n)), 1), 0), $to)]>, LongNone<opcode>;
def SKIP_CLEAR : SkipOnPort<"skipclear", seteq, 32>;
def SKIP_SET : SkipOnPort<"skipset", setne, 33>;
def QUADRUPLE : Inst<(outs GPR:$d), (ins GPR:$a), "add $d, $a, $a\nadd $d, $d, $d", [(set $d, (shl $a, 2))]>;

def JUMP : Inst<(outs), (ins near:$n), "jump $n", [(br $n)]>, LongNone<26>;
let d = 0 in {
  def JUMPR : Inst<(outs), (ins GPR:$a), "jumpr $a", [(brind $a)]>, Two<27>;
  def CALLR : Inst<(outs), (ins GPR:$a), "callr $a", [(call $a), (set LR, (next_address))]>, Two<28>;
}
def CALL : Inst<(outs), (ins function:$n), "call $n", [(call $n), (set LR, (next_address))]>, LongNone<29>;
def RET : Inst<(outs), (ins), "ret", [(ret LR)]>, Short<30>;
def RETI : AsmInst<(ins), "reti">, Short<34>;
def SEI : AsmInst<(ins), "sei">, Short<35>;

def Signal : InterruptConvention<RETI> { let Kinds = ["signal"]; }
def Interruptible : InterruptConvention<RETI> {
  let Kinds = ["interrupt"];
  let Entry = SEI;
}

def AsWords : CallingConv<[CCBitConvertToInteger, CCIfNarrowerThan<16, CCPromoteToType<i16>>]>;
def : ABI {
  let Arguments = CallingConv<[CCDelegateTo<AsWords>, CCIfWiderThan<16, CCSplitIntoType<i16>>,
                               CCIfArgFixed<CCAssignToReg<[R0, R1]>>, CCAssignToStack<2, 2>]>;
  let Results = CallingConv<[CCDelegateTo<AsWords>, CCSplitIntoType<i16>, CCAssignToReg<[R0, R1]>]>;
  let CalleeSaved = CalleeSavedRegs<(add R4, R5)>;
  let StackPointer = SP;
  let FramePointer = R5;
  let ReturnAddress = LR;
  let StackAlignment = 2;
  let VariableArguments = VarArgs<>;
  let Interrupts = Signal;
  let OtherInterrupts = [Interruptible];
}
