// Instructions and their operands.

include "tdc/Images.td"

//===- Features -===//

class Predicate;

// A part of the machine that may be absent.
class Feature<string name, bit enabled = true> : Predicate {
  string Name = name;
  bit EnabledByDefault = enabled;
  // Those that it builds on: they come on with it, and it goes off with any of them.
  list<Predicate> Implies = [];
  // What the IR's "target-features" call it, if the description has a FrontEndInfo. Empty: they do not name it.
  string NameInIr = name;
  // A line that makes the assembler take its instructions. It goes before each function that has one of them, unless
  // `--features` turned it on: the user then tells the assembler too.
  string AsmDirective = "";
  // While it is on, each instruction needs only its RelaxedAlignment.
  bit RelaxesAlignment = false;
  // While it is on, no instruction is moved to save time: delay slots and hazards get nops.
  bit KeepsOrder = false;
}

// Follows an instruction's or a rule's class: `def POPC : Inst<...>, Requires<[HasBitOps]>`.
class Requires<list<Predicate> features> {
  list<Predicate> Predicates = features;
}

// For `length` instructions after another, the processor does not wait where it would have to.
class Hazard<int length> {
  int Length = length;
  // It holds only while these are on.
  list<Predicate> Predicates = [];
}
def NoHazard : Hazard<0>;

//===- Operands other than registers -===//

class Operand<ValueType type> : DAGOperand {
  ValueType Type = type;
}

// A constant for which the formula holds.
class Immediate<ValueType type, dag accepts = (all)> : Operand<type> {
  dag Accepts = accepts;
  // How it becomes bits of an encoding.
  Fixup Fixup = AbsoluteFixup;
}

// A constant that the instruction loads from a pool among the code. The operand means the constant; the assembly shows
// the label of its entry, and the bits hold the distance. `reach` tests that distance, in bytes from the Fixup's origin.
class Pooled<ValueType type, dag reach, dag accepts = (all)> : Immediate<type, accepts> {
  dag Reach = reach;
  // The bytes of an entry, which is aligned to that. Left 0, it is the size of the type. A shorter entry is extended by
  // its sign if the operand accepts -1, and otherwise by zeros.
  int EntrySize = 0;
  let Fixup = RelativeFixup;
}

// The address of a function or a variable, plus an offset.
class Symbol<ValueType type, dag accepts = (all)> : Operand<type> {
  dag Accepts = accepts;
  Fixup Fixup = AbsoluteFixup;
}

// A block to branch to, or shared code to call. The formula tests its distance in bytes from the start of the branch.
class Label<dag accepts = (all)> : Operand<OtherVT> {
  dag Accepts = accepts;
  Fixup Fixup = RelativeFixup;
}

// The label of a skip: the place just past the next instruction. It is neither printed nor encoded. A skip is selected
// like any branch, and where its block lies elsewhere it is made to skip a jump.
class SkipLabel : Label;

def imm : Immediate<iAny>;
def bb : Label;

// An operand that is a set of one or more of `members`. They are written and counted in that order, and as a number the
// set has a bit for each, with the first lowest. An effect that names the operand happens once for each register in
// the set. Frames use such instructions, and rules do not.
class RegisterList<ValueType type, dag members, dag accepts = (all)> : RegisterClass<"", [type], type.Size, members> {
  let isAllocatable = false;
  // A formula of that number, for a machine that allows only some sets.
  dag Accepts = accepts;
  Fixup Fixup = AbsoluteFixup;
  string Separator = ", ";
  // Our assembler also reads two members with this between them, for those and all that lie between.
  string RangeMark = "-";
}

// An operand that can be written in several forms: an address, a shifted register, a condition on the flags.
class OperandMode<ValueType type> : Operand<type>;

def ins;
def outs;

// One form of a mode, with operands of its own. The selector matches `meaning` unless it reads flags, and a Pat may
// have a form as its output.
class Form<OperandMode mode, dag inputs, string text, dag meaning> {
  OperandMode Mode = mode;
  dag InOperandList = inputs;
  string AsmString = text;
  dag Meaning = meaning;
  // Added to the cost of the instruction that uses it.
  int Cost = 0;
  // Left 0, it is that of its Extension.
  int Size = 0;
  list<Predicate> Predicates = [];
  // Its bits are a special case of another form's.
  bit isAlias = false;
}

//===- Instructions -===//

class IsAtomicOrdering<string name> {
  bit OrEmpty = !or(!empty(name), !eq(name, "acquire"), !eq(name, "release"), !eq(name, "acq_rel"),
                    !eq(name, "seq_cst"));
}

class Instruction {
  dag OutOperandList = (outs);
  dag InOperandList = (ins);

  // `$name` and `${name}` print an operand, `${name:INDEX}` its sub-register, `${name:TRANSFORM}` a number derived from
  // it, and `$$` a dollar sign. A newline starts another line of assembly.
  string AsmString = "";

  // Its effects, which happen together: all read the state from before it. The selector matches each of them.
  list<dag> Pattern = [];

  // Registers that it writes or reads without an operand. Those that the effects name need not be listed.
  // One that is listed in Defs and that no effect sets is clobbered.
  list<Register> Defs = [];
  list<Register> Uses = [];

  // "$output = $input" puts two operands in one register, and "@earlyclobber $output" keeps an output apart from all
  // inputs. Commas separate several.
  string Constraints = "";

  // What the selector minimises. A plain one-cycle instruction costs 4, which leaves room to break ties.
  int Cost = 4;
  // In bytes, at most. Only branch ranges depend on it. Left 0, it is that of its Inst.
  int Size = 0;
  // The least alignment of the addresses that it loads from and stores to, in bytes.
  int Alignment = 1;
  // The same, while a feature that RelaxesAlignment is on. Left 0, it is the Alignment.
  int RelaxedAlignment = 0;
  list<Predicate> Predicates = [];

  // The cycles from its start until its results can be read. The processor waits for them.
  int Latency = 1;
  // The cycles that are lost when it goes elsewhere.
  int TakenPenalty = 0;
  // The instructions after a branch, a call or a return that run before it goes elsewhere, and also if it does not.
  // It has read and written its own registers by then, and (next_address) lies past them.
  int DelaySlots = 0;
  // If not, it is never put in a delay slot. Nor is one that goes elsewhere, traps or has several lines.
  bit FitsInSlot = true;
  // The instructions within this may neither read nor write what it writes.
  Hazard ResultHazard = NoHazard;
  // Those within this may not write what it reads.
  Hazard InputHazard = NoHazard;

  // "acquire", "release", "acq_rel" or "seq_cst", if its access or its fence gives just that ordering. It is then
  // selected only where an AtomicMapping asks for that.
  string AtomicOrdering = "";
  assert IsAtomicOrdering<AtomicOrdering>.OrEmpty,
         "AtomicOrdering must be \"acquire\", \"release\", \"acq_rel\" or \"seq_cst\"";

  // No other processor can come between its load and its store, or it is a linked load or a conditional store. Its
  // effects say which atomic operation it is, and it is selected only for those.
  bit isIndivisible = false;

  // It does more than its effects say: a system instruction.
  bit hasSideEffects = false;
  // It is never selected. Once registers are allocated, it replaces each longer instruction that has the same effects
  // and whose operands suit it.
  bit isShortForm = false;
  // Its bits are those of other instructions, of which it is a special case or a sequence.
  bit isAlias = false;
}

class Inst<dag outputs, dag inputs, string text, list<dag> effects> : Instruction {
  let OutOperandList = outputs;
  let InOperandList = inputs;
  let AsmString = text;
  let Pattern = effects;
}

// An instruction that only people write: it has text and bits, and is neither selected nor simulated.
class AsmInst<dag operands, string text> : Inst<(outs), operands, text, []> {
  let hasSideEffects = true;
}

// A loop that the processor counts by itself. `start` puts a register in a reserved counter, and may have a label for
// the loop's bottom, or two for its top and bottom. `end` takes one from the counter, and goes to its label unless that
// leaves zero. If the processor does that with no instruction, `end` has no text.
class CountedLoop<Instruction start, Instruction end> {
  Instruction Start = start;
  Instruction End = end;
  // The bottom is the loop's last instruction, and not the place after it.
  bit NamesLastInstruction = false;
}
