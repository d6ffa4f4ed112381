// An unordered comparison sets C and V.
class ComparisonFlags<dag a, dag b> {
  list<dag> Effects = [(set N, (setolt a, b)), (set Z, (setoeq a, b)), (set C, (setfuge a, b)), (set V, (setuo a, b))];
}
defvar float_tests = [Test<setoeq, is_eq>, Test<setune, is_ne>, Test<setolt, is_mi>, Test<setfuge, is_pl>,
                      Test<setole, is_ls>, Test<setfugt, is_hi>, Test<setogt, is_gt>, Test<setfule, is_le>,
                      Test<setoge, is_ge>, Test<setfult, is_lt>, Test<setuo, is_vs>, Test<seto, is_vc>];

defvar float_binaries = [(fadd "fadd"), (fsub "fsub"), (fmul "fmul"), (fdiv "fdiv"), (fminnum "fminnm"),
                         (fmaxnum "fmaxnm")];
defvar float_unaries = [(fneg "fneg"), (fabs "fabs"), (fsqrt "fsqrt"), (ffloor "frintm"), (fceil "frintp"),
                        (ftrunc "frintz"), (fround "frinta"), (frint "frintx")];

// fmov takes a number from 1/8 to 31 with four bits of fraction, which is written in ten-millionths.
def fraction_bits : Formula<(ops), (select (seteq width, 32), 23, 52)>;
def exponent_from_eighth : Formula<(ops), (sub (srl (low_bits value, (sub width, 1)), fraction_bits),
                                               (select (seteq width, 32), 124, 1020))>;
def is_short_float : Formula<(ops), (all (setult exponent_from_eighth, 8),
                                         (seteq (low_bits value, (sub fraction_bits, 4)), 0))>;
def ten_millionths : Transform<(mul (shl (or (and (srl value, (sub fraction_bits, 4)), 15), 16), exponent_from_eighth),
                                    (select (setlt value, 0), -78125, 78125))>;

multiclass Scalar<ValueType type, RegisterClass F, Width integer> {
  foreach operation = float_binaries in {
    defvar op = !getdagop<SDNode>(operation);
    def _#op : Compute<!getdagarg<string>(operation, 0), F, F, F, "$b", (op $a, $b)>;
  }
  foreach operation = float_unaries in {
    defvar op = !getdagop<SDNode>(operation);
    def _#op : Unary<!getdagarg<string>(operation, 0), F, F, (op $a)>;
  }
  foreach fused = [(ops "fmadd", (fma $a, $b, $c)), (ops "fmsub", (fma (fneg $a), $b, $c)),
                   (ops "fnmsub", (fma $a, $b, (fneg $c))), (ops "fnmadd", (fma (fneg $a), $b, (fneg $c)))] in {
    defvar name = !getdagarg<string>(fused, 0);
    def _#name : Op<(outs F:$dst), (ins F:$a, F:$b, F:$c), name # " $dst, $a, $b, $c",
                    [(set $dst, !getdagarg<dag>(fused, 1))]>;
  }

  def _move : Unary<"fmov", F, F, (type $a)>;
  def _to_bits : Unary<"fmov", integer.Registers, F, (bitconvert $a)>;
  def _from_bits : Unary<"fmov", F, integer.Registers, (bitconvert $a)>;
  def _short : Immediate<type, (is_short_float)>;
  def _constant : Unary<"fmov", F, !cast<Immediate>(NAME # "_short"), (type $a), "#${a:ten_millionths}e-7">;
  def _zero : Op<(outs F:$dst), (ins), "fmov $dst, " # integer.Zero.AsmName, [(set $dst, (type 0))]>;

  foreach w = widths in {
    def _scvtf#w.Bits : Unary<"scvtf", F, w.Registers, (sint_to_fp $a)>;
    def _ucvtf#w.Bits : Unary<"ucvtf", F, w.Registers, (uint_to_fp $a)>;
    def _fcvtzs#w.Bits : Unary<"fcvtzs", w.Registers, F, (fp_to_sint $a)>;
    def _fcvtzu#w.Bits : Unary<"fcvtzu", w.Registers, F, (fp_to_uint $a)>;
    def _fcvtms#w.Bits : Unary<"fcvtms", w.Registers, F, (fp_to_sint (ffloor $a))>;
    def _fcvtps#w.Bits : Unary<"fcvtps", w.Registers, F, (fp_to_sint (fceil $a))>;
  }

  def _select : Choose<"fcsel", F, (type $b)>;
  def _compare : Op<(outs), (ins F:$a, F:$b), "fcmp $a, $b", ComparisonFlags<(type $a), (type $b)>.Effects>;
  def _test : Op<(outs), (ins F:$a), "fcmp $a, #0.0", ComparisonFlags<(type $a), (type 0)>.Effects>;
  foreach test = float_tests in {
    def : Pat<(test.Operator F:$a, F:$b), (steps (!cast<Instruction>(NAME # "_compare") $a, $b), (test.Condition))>;
    def : Pat<(test.Operator F:$a, 0), (steps (!cast<Instruction>(NAME # "_test") $a), (test.Condition))>;
  }
}

defm SINGLE : Scalar<f32, FPR32, word>, Requires<[HasFP]>;
defm DOUBLE : Scalar<f64, FPR64, doubleword>, Requires<[HasFP]>;

let Predicates = [HasFP] in {
  def FCVT_DS : Unary<"fcvt", FPR64, FPR32, (fpextend $a)>;
  def FCVT_SD : Unary<"fcvt", FPR32, FPR64, (fpround $a)>;

  // Without the FP16 extension a half is only moved and converted. Its arithmetic is done in single precision.
  defm LDRHALF : Load<"ldr", FPR16, 2, f16, load>;
  defm STRHALF : Store<"str", FPR16, 2, f16, store>;
  def FCVT_SH : Unary<"fcvt", FPR32, FPR16, (fpextend $a)>;
  def FCVT_DH : Unary<"fcvt", FPR64, FPR16, (fpextend $a)>;
  def FCVT_HS : Unary<"fcvt", FPR16, FPR32, (fpround $a)>;
  def FCVT_HD : Unary<"fcvt", FPR16, FPR64, (fpround $a)>;
}
