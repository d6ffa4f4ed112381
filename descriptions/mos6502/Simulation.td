// What the simulator needs to run an image: the overflow flag, the instructions that only start-up code needs,
// interrupts, and the calls of sim65. Decimal arithmetic is not described, so `sed` stops a run.

def : Behaviour<ADC, [Overflow<(addcarry a, b, $in), b>.Flag]>;
def : Behaviour<SBC, [Overflow<(subborrow a, b, $in), (not b)>.Flag]>;

def : Behaviour<TXS, [(set S, X)]>;
def : Behaviour<TSX, [(set X, S)] # Tested<(i8 S)>.Flags>;
def : Behaviour<SEI, [(set P, (or P, 4))]>;
def : Behaviour<CLI, [(set P, (and P, -5))]>;
def : Behaviour<CLV, [(set V, 0)]>;
foreach idle = [CLD, NOP] in def : Behaviour<idle, []>;

//===- Interrupts. Line 0 is IRQ, which bit 2 of P holds back, and line 1 is NMI. -===//

def PENDING : SimulatedRegister<"irq.pending", i8>;
def : ProcessorSignals { let Pending = PENDING; }

class Enter<int vector, dag from, int pushed_bits> {
  list<dag> Effects = [(store from, OnStack<-1>.Address), (store (or (and P, -49), pushed_bits), OnStack<-2>.Address),
                       (set S, (sub S, 3)), (set P, (or P, 4)), (brind (load vector))];
}
def : ProcessorEvent<"nmi", (setne (and PENDING, 2), 0),
                     Enter<0xfffa, (next_address), 0x20>.Effects # [(set PENDING, (and PENDING, -3))]>;
def : ProcessorEvent<"irq", (and (setne (and PENDING, 1), 0), (seteq (and P, 4), 0)),
                     Enter<0xfffe, (next_address), 0x20>.Effects # [(set PENDING, (and PENDING, -2))]>;
def : Behaviour<BRK, Enter<0xfffe, (add (next_address), 1), 0x30>.Effects, (setne (i16 (load 0xfffe)), 0)>;
def : Behaviour<BRK, [(trap)]>;
def : Behaviour<RTI, [(set P, (load top)), (brind (load OnStack<2>.Address)), (set S, (add S, 3))]>;

//===- Memory, and sim65 -===//

def : MemoryDevice<0, 0x10000>;
foreach n = !range(cell_count) in def : RegisterDevice<n, !cast<Register>("R" # n)>;

// The header of a file for sim65 starts with "si". It says which cell points at a call's arguments, and where to begin.
def ON_SIM65 : SimulatedRegister<"sim65.on", i1>;
def ARGUMENTS : SimulatedRegister<"sim65.cell", i8>;
defvar header = (host_image_start);
defvar starts = [(set S, -3), (set P, 0x24)];
def : ProcessorReset<starts # [(set ON_SIM65, 1), (set ARGUMENTS, (load (add header, 7))),
                               (brind (load (add header, 10)))],
                     (seteq (i16 (load header)), 0x6973)>;
def : ProcessorReset<starts # [(brind (load 0xfffc))], (setne (i16 (load 0xfffc)), 0)>;
def : ProcessorReset<starts>;

defvar arguments_cell = (i16 (zext ARGUMENTS));
defvar arguments = (i16 (load arguments_cell));
def : ProcessorEvent<"exit", (and (seteq (next_address), 0xfff9), ON_SIM65), [(host_exit A)]>;
def : ProcessorEvent<"write", (and (seteq (next_address), 0xfff7), ON_SIM65),
                     [(host_write (load arguments), (or (i16 (zext A)), (shl (zext X), 8))),
                      (store (add arguments, 4), arguments_cell)] # RTS.Pattern>;

def : HardwareTestSkip<["ROL_MEMORY.variable_by_x"], "sim65 2.19 takes it to be two bytes long">;
