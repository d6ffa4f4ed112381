// What the simulator needs to run an image: the instructions that only people write, machine mode, and qemu's board
// `virt`. There is no other mode, and a bad access or instruction stops the run instead of going to the handler.

def : Behaviour<AUIPC, [(set $rd, (add (sub (next_address), 4), (word (shl $b, 12))))]>;
def : Behaviour<JAL, [(set $rd, (next_address)), (br $target)]>;
def : Behaviour<JALR_TO, [(set $rd, (next_address)), (brind (and (add $a, $b), -2))]>;
def : Behaviour<MULHSU, [(set $rd, (sub (mulhu $a, $b), (and (sra $a, !sub(XLEN, 1)), $b)))]>;
foreach idle = [NOP, C_NOP] in def : Behaviour<idle, []>;

// A division by zero has a result, though no rule may count on it.
foreach quotient = [DIV, DIVU] in def : Behaviour<quotient, [(set $rd, -1)], (seteq $b, 0)>;
foreach remainder = [REM, REMU] in def : Behaviour<remainder, [(set $rd, $a)], (seteq $b, 0)>;

//===- Control registers -===//

foreach name = ["mstatus", "mie", "mtvec", "mscratch", "mcause", "mtval", "mip"] in
  def !toupper(name) : SimulatedRegister<name, XLenVT>;
// A debugger needs this one to find what a handler has interrupted.
def MEPC : SimulatedRegister<"mepc", XLenVT> { let DwarfNumbers = [!add(4096, 0x341)]; }
def : GdbFeature<"org.gnu.gdb.riscv.csr", [GdbRegister<"mepc", MEPC>]>;
def MSIP : SimulatedRegister<"msip", i1>;
def SLEEPING : SimulatedRegister<"wfi", i1>;
def : ProcessorSignals { let Pending = MIP; let Sleeping = SLEEPING; }

defvar raised = (or MIP, (shl (zext MSIP), 3));

// What each of the six instructions would write over `old`.
class Written<dag old> {
  list<dag> Cases = [(CSRRW (XLenVT $a)), (CSRRS (or old, $a)), (CSRRC (and old, (not $a))),
                     (CSRRWI (XLenVT $a)), (CSRRSI (or old, $a)), (CSRRCI (and old, (not $a)))];
}
multiclass ReadOnly<dag is_named, dag old> {
  foreach case = Written<old>.Cases in def : Behaviour<!getdagop<Instruction>(case), [(set $rd, old)], is_named>;
}
// The register holds what is added to `base`.
multiclass Writable<int number, Register register, int writable = -1, dag base = (XLenVT 0)> {
  defvar old = (add base, register);
  foreach case = Written<old>.Cases in
    def : Behaviour<!getdagop<Instruction>(case),
                    [(set $rd, old), (set register, (sub (and !getdagarg<dag>(case, 0), writable), base))],
                    (seteq $b, number)>;
}

defm : Writable<0x300, MSTATUS, 0x7888>;
defm : Writable<0x304, MIE>;
defm : Writable<0x305, MTVEC, -3>;
defm : Writable<0x340, MSCRATCH>;
defm : Writable<0x341, MEPC, -2>;
defm : Writable<0x342, MCAUSE>;
defm : Writable<0x343, MTVAL>;
defm : ReadOnly<(seteq $b, 0x344), raised>;
defm : ReadOnly<(seteq $b, 0x301), (or (shl (XLenVT !div(XLEN, 32)), !sub(XLEN, 2)), 0x1104)>; // misa: I, M and C

// These are 0 for good, as the manual allows: the processor's and the hart's identity, delegation, what hides or stops
// the counters, memory protection, and satp.
class Among<int first, int last> { dag Holds = (setule (sub $b, first), !sub(last, first)); }
defvar absent = [[0xf11, 0xf14], [0x302, 0x303], [0x306, 0x306], [0x320, 0x320], [0x3a0, 0x3ef]];
defm : ReadOnly<!foldl((seteq $b, 0x180), absent, others, range, (or others, Among<range[0], range[1]>.Holds)),
                (XLenVT 0)>;

// `time` counts as the timer does. Of the counters, only the low words of mcycle and minstret can be set.
def MCYCLE : SimulatedRegister<"mcycle.offset", XLenVT>;
def MINSTRET : SimulatedRegister<"minstret.offset", XLenVT>;
defm : Writable<0xb00, MCYCLE, base = (XLenVT (host_cycles))>;
defm : Writable<0xb02, MINSTRET, base = (XLenVT (host_instructions))>;
class Reads<int number, dag count> : Behaviour<CSRRS, [(set $rd, count)], (and (seteq $b, number), (seteq $a, 0))>;
defvar time = (udiv (i64 (host_cycles)), 10);
def : Reads<0xc00, (add (host_cycles), MCYCLE)>;
def : Reads<0xc01, !if(!eq(XLEN, 64), time, (trunc time))>;
def : Reads<0xc02, (add (host_instructions), MINSTRET)>;
if !eq(XLEN, 32) then {
  def : Reads<0xc81, (trunc (srl time, 32))>;
  foreach first = [0xb80, 0xc80] in {
    def : Reads<first, (trunc (srl (i64 (host_cycles)), 32))>;
    def : Reads<!add(first, 2), (trunc (srl (i64 (host_instructions)), 32))>;
  }
}

//===- Traps and interrupts -===//

// Bit 3 of mstatus allows interrupts, and bit 7 keeps what that was. Bits 11 and 12 say that it was machine mode.
class Enter<dag from, dag cause, dag offset = (XLenVT 0)> {
  list<dag> Effects = [(set MEPC, from), (set MCAUSE, cause), (set MTVAL, 0), (set RESERVATION, 0),
                       (set MSTATUS, (or (and MSTATUS, -137), (or (shl (and MSTATUS, 8), 4), 0x1800))),
                       (brind (add (and MTVEC, -4), offset))];
}
def : Behaviour<MRET, [(set MSTATUS, (or (and MSTATUS, -6153), (or (and (srl MSTATUS, 4), 8), 0x80))), (brind MEPC)]>;
def : Behaviour<WFI, [(set SLEEPING, 1)]>;

// The timer's line, 7, comes last, and otherwise the highest first.
defvar wanted = (and MIE, raised);
defvar urgent = (and wanted, -129);
defvar line = (select (seteq urgent, 0), 7, (sub !sub(XLEN, 1), (ctlz urgent)));
def : ProcessorEvent<"wake", (and SLEEPING, (setne wanted, 0)), [(set SLEEPING, 0)]>;
def : ProcessorEvent<"interrupt", (and (setne (and MSTATUS, 8), 0), (setne wanted, 0)),
                     Enter<(next_address), (or line, (shl 1, !sub(XLEN, 1))),
                           (select (setne (and MTVEC, 1), 0), (shl line, 2), 0)>.Effects>;

foreach entry = [(ECALL 4, 11), (EBREAK 4, 3), (C_EBREAK 2, 3)] in
  def : Behaviour<!getdagop<Instruction>(entry),
                  Enter<(sub (next_address), !getdagarg<int>(entry, 0)), (XLenVT !getdagarg<int>(entry, 1))>.Effects,
                  (setne MTVEC, 0)>;

// With no handler, the program is taken for a Linux process, which expects a stack.
def : ProcessorReset<[(set X2, (host_stack))]>;
foreach breakpoint = [EBREAK, C_EBREAK] in def : Behaviour<breakpoint, [(trap)]>;
defvar system_call = !cast<Register>(!if(!eq(REGISTER_COUNT, 16), "X5", "X17"));
def : Behaviour<ECALL, [(set X10, (host_read X11, X12))], (and (seteq system_call, 63), (seteq X10, 0))>;
def : Behaviour<ECALL, [(host_write X11, X12), (set X10, X12)], (seteq system_call, 64)>;
def : Behaviour<ECALL, [(host_exit X10)], (or (seteq system_call, 93), (seteq system_call, 94))>;
// brk lets the heap come within 64 KiB of the stack.
def : Behaviour<ECALL, [(set X10, (select (setult X10, (sub X2, 0x10000)), X10, 0))], (seteq system_call, 214)>;

//===- The board -===//

def : MemoryDevice<0x80000000, 0x8000000>;

// A 16550. While the top bit of its line control is set, the first port is part of the divisor.
def : MemoryDevice<0x10000000, 8>;
def : ConsoleDevice<0x10000000> {
  let Status = 0x10000005;
  let ReadyBits = 0x60;
  let ReceivedBits = 1;
  let Control = 0x10000003;
  let OffBits = 0x80;
}

// The CLINT, with mtimecmp and mtime.
def : RegisterDevice<0x2000000, MSIP>;
def : TimerDevice<0x2004000, 8, 7> { let Counts = "on"; let Count = 0x200bff8; let Dividers = [10]; }

// The test finisher takes 0x5555 for success, and otherwise the status above 0x3333.
def : ExitDevice<0x100000, 4, 16>;
