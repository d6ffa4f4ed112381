// What the simulator needs to run an image: the instructions that only people write, exceptions, and the devices of
// qemu's micro:bit. All exceptions have one priority, so none interrupts a handler. A bad access or instruction stops
// the run instead of going to HardFault.

//===- Ordinary instructions -===//

def : Behaviour<ADR, [(set $d, $b)]>;
foreach compare = [CMP_HIGH, CMP_WITH_HIGH] in
  def : Behaviour<compare, [(set N, (setlt (sub $d, $b), 0)), (set Z, (seteq $d, $b)), (set C, (setuge $d, $b)),
                            (set V, (ssubo $d, $b))]>;
foreach idle = [DSB, ISB, NOP, YIELD, WFE, SEV] in def : Behaviour<idle, []>;
def : Behaviour<UDF, [(trap)]>;

// A count of 0 in the bits stands for 32.
class ShiftOut<string name, dag result, bits<5> opcode>
    : SimulatedInst<(ins Low:$d, Low:$a), name # " $d, $a, #32", Sets<result, [(set C, (setlt $a, 0))]>.All>,
      WithFiveBits<opcode> { let b = 0; }
def LSRS_32 : ShiftOut<"lsrs", (i32 0), 0b00001>;
def ASRS_32 : ShiftOut<"asrs", (sra $a, 31), 0b00010>;

// As an operand, the program counter is 4 bytes past the instruction's start.
defvar pc = (add (next_address), 1);
let b = 15 in {
  def MOV_FROM_PC : SimulatedInst<(ins General:$d), "mov $d, pc", [(set $d, pc)]>, OnAnyRegisters<0b10>;
  def ADD_FROM_PC : SimulatedInst<(ins General:$d), "add $d, pc", [(set $d, (add $d, pc))]>, OnAnyRegisters<0b00>;
}
let d = 15 in
def ADD_TO_PC : SimulatedInst<(ins General:$b), "add pc, $b", [(brind (add pc, $b))]>, OnAnyRegisters<0b00>;

// A base that is in the list is loaded, and not advanced.
def : Behaviour<LDM, [(set $regs, (load (add $a, member_offset)))]>;

// The carry gets the last bit that goes out, if any does.
defvar far_count = (i64 (zext (umin count, 33)));
foreach shift = [(LSLS (srl (shl (i64 (zext $a)), far_count), 32)), (LSRS (srl (i64 (zext $a)), (sub far_count, 1))),
                 (ASRS (srl (i64 (sext $a)), (sub far_count, 1))), (RORS (srl (rotr $a, $b), 31))] in
  def : Behaviour<!getdagop<Instruction>(shift),
                  [(set C, (select (seteq count, 0), C, (trunc !getdagarg<dag>(shift, 0))))]>;

// An address without bit 0 is of code that is not Thumb.
def : Behaviour<RETURN, [(trap)], (seteq (and LR, 1), 0)>;
foreach exchange = [BX, BLX] in def : Behaviour<exchange, [(trap)], (seteq (and $b, 1), 0)>;
def : Behaviour<BX, [(brind $b)]>;

//===- Special registers -===//

def IPSR : SimulatedRegister<"ipsr", i32>;
def PRIMASK : SimulatedRegister<"primask", i1>;
def SPSEL : SimulatedRegister<"control.spsel", i1>; // SP is the process's stack pointer, and not the main one
def OTHER_SP : SimulatedRegister<"sp.other", i32>;
def VTOR : SimulatedRegister<"vtor", i32>;

defvar flags = (and APSR, 0xf0000000);
def : Behaviour<MRS_APSR, [(set $d, flags)]>;
def : Behaviour<MRS_XPSR, [(set $d, (or flags, IPSR))]>;
def : Behaviour<MRS_IPSR, [(set $d, IPSR)]>;
def : Behaviour<MRS_PRIMASK, [(set $d, (zext PRIMASK))]>;
def : Behaviour<MSR_PRIMASK, [(set PRIMASK, (trunc $b))]>;
def : Behaviour<CPSID, [(set PRIMASK, 1)]>;
def : Behaviour<CPSIE, [(set PRIMASK, 0)]>;

foreach stack = [(ops MRS_MSP, MSR_MSP, (not SPSEL)), (ops MRS_PSP, MSR_PSP, (i1 SPSEL))] in {
  defvar is_in_use = !getdagarg<dag>(stack, 2);
  def : Behaviour<!getdagarg<Instruction>(stack, 0), [(set $d, (select is_in_use, SP, OTHER_SP))]>;
  def : Behaviour<!getdagarg<Instruction>(stack, 1), [(set SP, (and $b, -4))], is_in_use>;
  def : Behaviour<!getdagarg<Instruction>(stack, 1), [(set OTHER_SP, (and $b, -4))]>;
}
def : Behaviour<MRS_CONTROL, [(set $d, (shl (zext SPSEL), 1))]>;
def : Behaviour<MSR_CONTROL, [(set SPSEL, (not SPSEL)), (set SP, OTHER_SP), (set OTHER_SP, SP)],
                (and (seteq IPSR, 0), (xor SPSEL, (bit_at (i32 $b), 1)))>;
def : Behaviour<MSR_CONTROL, []>;

//===- Exceptions. The line of each is its number, so that of IRQ0 is 16. -===//

def ISPR : SimulatedRegister<"nvic.ispr", i32>;
def PENDING : SimulatedRegister<"nvic.pending", i64> {
  let SubRegs = [ISPR];
  let SubRegIndices = [SubRegIndex<32, 16>];
}
def ISER : SimulatedRegister<"nvic.iser", i32>;
def ICSR : SimulatedRegister<"icsr", i32>;
def SLEEPING : SimulatedRegister<"wfi", i1>;
def : ProcessorSignals { let Pending = PENDING; let Sleeping = SLEEPING; }

// The vector table is where the image starts, as a board shows its flash at 0 too. An ELF file may do without one.
defvar table = (host_image_start);
defvar first_code = (i32 (load (add table, 4)));
def : ProcessorReset<[(set VTOR, table), (set SP, (load table)), (set LR, -1), (brind first_code)],
                     (and (seteq (and (i32 (load table)), 3), 0),
                      (seteq (and (sub first_code, table), 0xff000001), 1))>;
def : ProcessorReset<[(set SP, (host_stack))]>;

def : Behaviour<WFI, [(set SLEEPING, 1)]>;
def : Behaviour<SVC, [(set PENDING, (or PENDING, 0x800))], (and (not PRIMASK), (seteq IPSR, 0))>;

// Bits 31, 28 and 26 of ICSR ask for NMI, PendSV and SysTick. Bits 27 and 25 take the last two back.
class RequestBit<int from, int line> { dag Line = (i64 (zext (shl (and (srl ICSR, from), 1), line))); }
def : ProcessorEvent<"request", (setne ICSR, 0),
                     [(set PENDING, (and (or (or PENDING, RequestBit<31, 2>.Line),
                                             (or RequestBit<28, 14>.Line, RequestBit<26, 15>.Line)),
                                         (not (or RequestBit<27, 14>.Line, RequestBit<25, 15>.Line)))),
                      (set ICSR, 0)]>;

// Entry pushes these, the address to go back to and xPSR, at a multiple of 8. Bit 9 of xPSR says if that left a gap.
defvar stacked = [R0, R1, R2, R3, R12, LR];

// A handler ends with a jump to what entry put in LR. Its bit 2 says which stack has the frame.
defvar to_process = (bit_at (i32 (next_address)), 2);
defvar old_frame = (select to_process, OTHER_SP, SP);
defvar old_status = (i32 (load (add old_frame, 28)));
def : ProcessorEvent<"return", (and (setne IPSR, 0), (setuge (next_address), 0xfffffff0)),
                     !foreach(n, !range(stacked), (set stacked[n], (load (add old_frame, !mul(n, 4))))) #
                     [(set APSR, (and old_status, 0xf0000000)), (set IPSR, (and old_status, 63)),
                      (set SP, (add old_frame, (or (and (srl old_status, 7), 4), 32))),
                      (set OTHER_SP, (select to_process, SP, OTHER_SP)), (set SPSEL, to_process),
                      (brind (load (add old_frame, 24)))]>;

defvar ready = (and PENDING, (or (shl (i64 (zext ISER)), 16), 0xffff));
def : ProcessorEvent<"wake", (and SLEEPING, (setne ready, 0)), [(set SLEEPING, 0)]>;

defvar number = (i32 (trunc (cttz ready)));
defvar handler = (i32 (load (add VTOR, (shl number, 2))));
defvar is_due = (and (and (setne PENDING, 0), (setne ready, 0)),
                 (and (seteq IPSR, 0), (or (not PRIMASK), (seteq number, 2))));
defvar frame = (and (sub SP, 32), -8);
def : ProcessorEvent<"exception with no handler", (and is_due, (seteq (and handler, 1), 0)), [(trap)]>;
def : ProcessorEvent<"exception", is_due,
                     !foreach(n, !range(stacked), (store stacked[n], (add frame, !mul(n, 4)))) #
                     [(store (and (next_address), -2), (add frame, 24)),
                      (store (or (or flags, 0x1000000), (shl (and SP, 4), 7)), (add frame, 28)),
                      (set SP, (select SPSEL, OTHER_SP, frame)), (set OTHER_SP, (select SPSEL, frame, OTHER_SP)),
                      (set SPSEL, 0), (set LR, (select SPSEL, -3, -7)), (set IPSR, number),
                      (set PENDING, (xor PENDING, (shl 1, (cttz ready)))), (brind handler)]>;

//===- Semihosting: R0 is what is asked, and R1 its argument or the address of several -===//

class Argument<int n> { dag Value = (i32 (load (add R1, !mul(n, 4)))); }
class Semihosting<int operation, list<dag> effects>
    : Behaviour<BKPT, effects, (and (seteq $b, 0xab), (seteq R0, operation))>;
defvar normal_end = 0x20026;
def : Semihosting<0x03, [(host_put (i8 (load R1)))]>;
def : Semihosting<0x04, [(host_print R1)]>;
def : Semihosting<0x05, [(host_write Argument<1>.Value, Argument<2>.Value), (set R0, 0)]>;
def : Semihosting<0x06, [(set R0, (sub Argument<2>.Value, (host_read Argument<1>.Value, Argument<2>.Value)))]>;
def : Semihosting<0x07, [(set R0, (host_get))]>;
def : Semihosting<0x18, [(host_exit (i32 (zext (setne R1, normal_end))))]>;
def : Semihosting<0x20, [(host_exit (select (seteq Argument<0>.Value, normal_end), Argument<1>.Value, 1))]>;
def : Behaviour<BKPT, [(trap)], (setne $b, 0xab)>;

//===- Devices -===//

// The system's own. The registers that are not named here, such as the priorities, only keep what is stored.
def : MemoryDevice<0xe000e000, 0x1000>;
def SysTick : TimerDevice<0xe000e014, 4, 15> {
  let Counts = "down";
  let Count = 0xe000e018;
  let Control = 0xe000e010;
  let RunBits = 1;
  let DoneBits = 0x10000;
  let Mask = Control;
  let AllowBits = 2;
}
def : RegisterDevice<0xe000e100, ISER, "set">;
def : RegisterDevice<0xe000e180, ISER, "clear">;
def : RegisterDevice<0xe000e200, ISPR, "set">;
def : RegisterDevice<0xe000e280, ISPR, "clear">;
def : RegisterDevice<0xe000ed04, ICSR>;
def : RegisterDevice<0xe000ed08, VTOR>;
def : ExitDevice<0xe000ed0c, 4, 32>; // a request for a reset, which ends qemu too under -no-reboot

// The nRF51's UART, which has ports of its own for each way.
def : MemoryDevice<0x40002000, 0x1000>;
def : ConsoleDevice<0x4000251c, 4> { let Status = 0x4000211c; let ReadyBits = 1; }
def : ConsoleDevice<0x40002518, 4> { let Status = 0x40002108; let ReceivedBits = 1; }

def : HardwareTestSkip<["MRS_APSR"], "the Cortex-A7 that stands in for it in qemu-arm shows its mode there">;
