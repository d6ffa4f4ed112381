// What the simulator needs to run an image, besides each instruction's effects and bits. All of it is optional, and the
// compiler ignores it.

//===- Effects -===//

// State that compiled code knows nothing of, such as a control register. It starts as 0.
class SimulatedRegister<string name, ValueType type> : Register<name, type> {
  let isReserved = true;
}

// Effects that happen together, if the condition holds.
class SimulatedEffects<list<dag> effects, dag condition> {
  list<dag> Effects = effects;
  dag Condition = condition;
}

// What an instruction does beyond its Pattern, and together with that. Of several, the first whose condition holds
// happens. An instruction with hasSideEffects runs only by one of these, and may set any of its register operands.
class Behaviour<Instruction instruction, list<dag> effects, dag condition = (i1 1)> : SimulatedEffects<effects, condition> {
  Instruction Of = instruction;
}

// An AsmInst with its one behaviour.
class SimulatedInst<dag operands, string text, list<dag> effects>
    : AsmInst<operands, text>, SimulatedEffects<effects, (i1 1)>;

// What the processor does when it starts. Of several, the first whose condition holds happens. (next_address) is the
// image's entry, where it goes unless an effect says otherwise.
class ProcessorReset<list<dag> effects, dag condition = (i1 1)> : SimulatedEffects<effects, condition>;

// What the processor does by itself between two instructions, such as entering an interrupt. Each is tried in turn.
// (next_address) is the instruction that would run next.
class ProcessorEvent<string name, dag condition, list<dag> effects> : SimulatedEffects<effects, condition> {
  string Name = name;
}

// A description defines one at most.
class ProcessorSignals {
  // A device raises interrupt line N by setting bit N of this.
  Register Pending = ?;
  // While this is not 0, no instruction runs.
  Register Sleeping = ?;
  // A skip that is itself skipped takes the instruction after it along.
  bit ChainsSkips = false;
}

// Instructions, or variants such as "LW.indexed", that `cg --write-hardware-test` leaves out. It lists them after the
// words "not tested, as" and the reason.
class HardwareTestSkip<list<string> names, string reason> {
  string SkippedNames = !interleave(names, ",");
  string Reason = reason;
}

// What those effects can ask of the simulator, as a program asks a debugger or an operating system.
class HostRequest<int number, int results, int operands, list<SDTypeConstraint> constraints>
    : SDNode<"host_request", SDTypeProfile<results, operands, constraints>> {
  int RequestNumber = number;
}
def host_exit : HostRequest<0, 0, 1, [SDTCisInt<0>]>;                  // (host_exit STATUS)
def host_put : HostRequest<1, 0, 1, [SDTCisInt<0>]>;                   // (host_put CHARACTER)
def host_print : HostRequest<2, 0, 1, [SDTCisPtrTy<0>]>;               // (host_print ADDRESS), up to a zero
def host_write : HostRequest<3, 0, 2, [SDTCisPtrTy<0>, SDTCisInt<1>]>; // (host_write ADDRESS, COUNT)
// (host_read ADDRESS, COUNT) reads a line at most, and gives its length.
def host_read : HostRequest<4, 1, 2, [SDTCisSameAs<0, 2>, SDTCisPtrTy<1>, SDTCisInt<2>]>;
def host_get : HostRequest<5, 1, 0, [SDTCisInt<0>]>;           // a character, or -1 at the end of the input
def host_cycles : HostRequest<6, 1, 0, [SDTCisInt<0>]>;        // the time since the reset
def host_instructions : HostRequest<7, 1, 0, [SDTCisInt<0>]>;  // how many have finished
def host_image_start : HostRequest<8, 1, 0, [SDTCisPtrTy<0>]>; // the lowest address that is loaded
def host_stack : HostRequest<9, 1, 0, [SDTCisPtrTy<0>]>;       // one that a loader might give for a stack

//===- Devices. Addresses and sizes count bytes, as those of regions do. -===//

class SimulatedDevice<string kind, int address, int size> {
  // The number of the memory space that its addresses are in.
  int Space = 0;
  string Settings = "";
  // The device as `cg --devices` spells it.
  string Spelling = kind # "@" # Space # ":" # address # ":" # size # Settings;
  assert !and(!ge(address, 0), !gt(size, 0)), "a device needs an address that is not negative, and a size above 0";
}

// A setting of a device, which is left out if it is negative.
class DeviceSetting<string key, int value> {
  string Text = !if(!lt(value, 0), "", ":" # key # "=" # value);
}

// A device with ports, each of `size` bytes.
class PortDevice<string kind, int address, int size> : SimulatedDevice<kind, address, size> {
  assert !le(size, 8), "a device's port has 8 bytes at most";
}

// Memory besides the image's regions. It also serves for ports that only have to keep what is stored.
class MemoryDevice<int address, int size> : SimulatedDevice<"ram", address, size>;

// The same, but each load and store is shown.
class LoggedDevice<int address, int size> : SimulatedDevice<"log", address, size>;

// A store prints a character, and a load takes one from the input.
class ConsoleDevice<int address, int size = 1> : PortDevice<"console", address, size> {
  // A port in which ReadyBits are always set, and ReceivedBits while there is input.
  int Status = -1;
  int ReadyBits = 0;
  int ReceivedBits = 0;
  // While any of OffBits is set in this port, the console's own port is plain memory.
  int Control = -1;
  int OffBits = 0;
  let Settings = DeviceSetting<"status", Status>.Text # ":ready=" # ReadyBits # ":received=" # ReceivedBits #
                 DeviceSetting<"control", Control>.Text # ":off=" # OffBits;
}

// A store ends the run. The exit status is what is stored, shifted right.
class ExitDevice<int address, int size = 1, int shift = 0> : PortDevice<"exit", address, size> {
  let Settings = ":shift=" # shift;
}

// Counts cycles, and raises an interrupt line. The port at `address` holds its limit.
class TimerDevice<int address, int size, int line> : PortDevice<"timer", address, size> {
  // "up" counts from 0 to the limit and "down" from the limit to 0; both then raise the line and start again.
  // "on" never starts again, and holds the line up while the count is not below the limit.
  string Counts = "up";
  // The port that holds the count.
  int Count = -1;
  // It runs while any of RunBits is set in this port, which gets DoneBits each time that it starts again, until it is
  // loaded.
  int Control = -1;
  int RunBits = 0;
  int DoneBits = 0;
  // It raises the line only while any of AllowBits is set in this port.
  int Mask = -1;
  int AllowBits = 0;
  // The cycles for each count. If there are several, the RunBits are a number that chooses one, from 1 up.
  list<int> Dividers = [1];
  let Settings = ":line=" # line # ":counts=" # Counts # DeviceSetting<"count", Count>.Text #
                 DeviceSetting<"control", Control>.Text # ":run=" # RunBits # ":done=" # DoneBits #
                 DeviceSetting<"mask", Mask>.Text # ":allow=" # AllowBits # ":divider=" # !interleave(Dividers, "/");
  assert !and(!ge(line, 0), !lt(line, 64)), "interrupt lines are numbered from 0 to 63";
  assert !or(!eq(Counts, "up"), !eq(Counts, "down"), !eq(Counts, "on")), "Counts must be \"up\", \"down\" or \"on\"";
}

// A register of the processor that also has an address. A store may instead "set" or "clear" the bits that are 1 in it.
class RegisterDevice<int address, Register register, string store = "replace">
    : PortDevice<"register", address, !div(!add(register.Type.Size, 7), 8)> {
  let Settings = ":store=" # store # ":name=" # register.AsmName;
  assert !or(!eq(store, "replace"), !eq(store, "set"), !eq(store, "clear")),
         "a store must \"replace\", \"set\" or \"clear\" the register's bits";
}
