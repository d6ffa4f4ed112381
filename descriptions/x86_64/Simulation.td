// What no rule needs to know. Inline assembly on the simulator and the hardware test do.

// A division traps if its quotient does not fit in one register.
foreach w = [long, quad] in {
  defvar double = !cast<ValueType>("i" # !mul(w.Bits, 2));
  defvar quotient = (sdiv (or (shl (double (zext w.Data)), w.Bits), (zext w.Accumulator)), (sext (w.Type $b)));
  def : Behaviour<Sized<"DIV", w>.Is, [(trap)], (setuge w.Data, $b)>;
  def : Behaviour<Sized<"IDIV", w>.Is, [(trap)], (seteq (w.Type $b), 0)>;
  def : Behaviour<Sized<"IDIV", w>.Is, [(trap)], (setne quotient, (sext (w.Type (trunc quotient))))>;
}

// Where these have nothing to write, they do not clear the upper half of the register as other instructions do.
foreach scan = [BSF32, BSR32] in def : Behaviour<scan, [(set $dst, (undef))], (seteq $b, 0)>;
def : Behaviour<CMPXCHG32, [(set RAX, RAX)], (seteq (i32 (load $dst)), EAX)>;
