// The routines that stand in for operations, under the names that libgcc, libm and libatomic give them. A description
// renames one by defining it again. The support library has libgcc's; the others, and abort, are the C library's.

// An operation on the given types is a call with the same operands. An integer is widened before it is passed to a
// routine, unless registers of its own width exist.
class Routine<SDNode op, ValueType type, string name, ValueType operand = type>
    : Expansion<(type !dag(op, !listsplat(operand, op.TypeProfile.NumOperands),
                           !foreach(i, !range(op.TypeProfile.NumOperands), "x" # i))),
                !con((routine name), !dag(routine, ?, !foreach(i, !range(op.TypeProfile.NumOperands), "x" # i)))>;

// A comparison is `test` of what the routine returns against zero.
class ComparisonRoutine<SDNode op, ValueType type, string name, SDNode test>
    : Expansion<(op type:$a, type:$b), (test (c_int (routine name, $a, $b)), 0)>;

// A routine for something other than an operator. An atomic one gets `_` and its size in bytes after its name.
class ServiceRoutine<string purpose, string name> {
  string Purpose = purpose;
  string Name = name;
}

foreach name = ["memcpy", "memmove", "memset"] in def : ServiceRoutine<name, name>;
def : ServiceRoutine<"trap", "abort">;
foreach name = ["load", "store", "exchange", "compare_exchange"] in
  def : ServiceRoutine<"atomic_" # name, "__atomic_" # name>;
foreach name = ["add", "sub", "and", "or", "xor", "nand"] in
  def : ServiceRoutine<"atomic_" # name, "__atomic_fetch_" # name>;

// What libgcc calls a type.
class MachineMode<ValueType type> {
  string Name = !if(type.isFP, !cond(!eq(type.Size, 16) : "hf", !eq(type.Size, 32) : "sf", !eq(type.Size, 64) : "df",
                                     true : "tf"),
                    !cond(!eq(type.Size, 8) : "qi", !eq(type.Size, 16) : "hi", !eq(type.Size, 32) : "si",
                          !eq(type.Size, 64) : "di", true : "ti"));
}

// libgcc has routines for i128 only on a 64-bit machine. Lowering does by itself what no routine does.
class IfLibgccHas<ValueType integer> {
  dag Guard = !if(!lt(integer.Size, 128), (all), (setge ir_pointer_width, 64));
}

foreach type = [i8, i16, i32, i64, i128] in {
  defvar suffix = MachineMode<type>.Name # "3";
  if !lt(type.Size, 128) then
    def : Routine<mul, type, "__mul" # suffix>;
  def : Routine<sdiv, type, "__div" # suffix>, IfLibgccHas<type>;
  def : Routine<udiv, type, "__udiv" # suffix>, IfLibgccHas<type>;
  def : Routine<srem, type, "__mod" # suffix>, IfLibgccHas<type>;
  def : Routine<urem, type, "__umod" # suffix>, IfLibgccHas<type>;
}

defvar maths_routines = [(frem "fmod"), (fma "fma"), (fsqrt "sqrt"), (fminnum "fmin"), (fmaxnum "fmax"),
                         (ffloor "floor"), (fceil "ceil"), (ftrunc "trunc"), (fround "round"), (frint "rint")];

// The routines of libm for a type, whose names end in `suffix`.
multiclass MathsRoutines<ValueType type, string suffix> {
  foreach pair = maths_routines in
    def : Routine<!getdagop<SDNode>(pair), type, !getdagarg<string>(pair, 0) # suffix>;
}
defm : MathsRoutines<f32, "f">;
defm : MathsRoutines<f64, "">;
defm : MathsRoutines<f128, "l">; // where long double is another type, a description gives these the suffix "f128"

foreach type = [f32, f64, f128] in {
  defvar mode = MachineMode<type>.Name;
  foreach op = [fadd, fsub, fmul, fdiv] in
    def : Routine<op, type, "__" # !substr(op.Opcode, 1) # mode # "3">;

  foreach entry = [(setoeq "eq", seteq), (setolt "lt", setlt), (setole "le", setle), (setogt "gt", setgt),
                   (setoge "ge", setge), (setuo "unord", setne)] in
    def : ComparisonRoutine<!getdagop<SDNode>(entry), type, "__" # !getdagarg<string>(entry, 0) # mode # "2",
                            !getdagarg<SDNode>(entry, 1)>;

  foreach integer = [i32, i64, i128] in {
    defvar integer_mode = MachineMode<integer>.Name;
    def : Routine<fp_to_sint, integer, "__fix" # mode # integer_mode, type>, IfLibgccHas<integer>;
    def : Routine<fp_to_uint, integer, "__fixuns" # mode # integer_mode, type>, IfLibgccHas<integer>;
    def : Routine<sint_to_fp, type, "__float" # integer_mode # mode, integer>, IfLibgccHas<integer>;
    def : Routine<uint_to_fp, type, "__floatun" # integer_mode # mode, integer>, IfLibgccHas<integer>;
  }

  foreach narrower = [f16, f32, f64] in
    if !lt(narrower.Size, type.Size) then {
      def : Routine<fpextend, type, "__extend" # MachineMode<narrower>.Name # mode # "2", narrower>;
      def : Routine<fpround, narrower, "__trunc" # mode # MachineMode<narrower>.Name # "2", type>;
    }
}

// There is no arithmetic on f16: a wider type has enough bits that rounding twice does no harm.
defvar widened_a = (f32 (fpextend $a));
defvar widened_b = (f32 (fpextend $b));
foreach op = [fadd, fsub, fmul, fdiv, frem, fminnum, fmaxnum] in
  def : Expansion<(op f16:$a, f16:$b), (fpround (op widened_a, widened_b))>;
foreach op = [fsqrt, ffloor, fceil, ftrunc, fround, frint] in
  def : Expansion<(op f16:$a), (fpround (op widened_a))>;
def : Expansion<(fma f16:$a, f16:$b, f16:$c),
                (fpround (fma (f64 (fpextend $a)), (f64 (fpextend $b)), (f64 (fpextend $c))))>;
foreach op = [setoeq, setolt, setole, setogt, setoge, setuo] in
  def : Expansion<(op f16:$a, f16:$b), (op widened_a, widened_b)>;
foreach op = [fp_to_sint, fp_to_uint] in
  def : Expansion<(op f16:$a), (op widened_a)>;
foreach op = [sint_to_fp, uint_to_fp] in
  def : Expansion<(f16 (op $x)), (fpround (f32 (op $x)))>;
def : Expansion<(f64 (fpextend f16:$a)), (fpextend widened_a)>;
