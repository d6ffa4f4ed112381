// NEON. A shorter vector is the first lanes of a 128-bit one.
include "tdc/Lanes.td"

class Shape<ValueType type, string letter, ValueType mask> {
  ValueType Type = type;
  ValueType Element = type.ElementType;
  // As in v0.4s, and in v0.s[1].
  string Arrangement = "." # type.nElem # letter;
  string Lane = "." # letter;
  // What a comparison gives.
  ValueType Mask = mask;
}

def bytes : Shape<v16i8, "b", v16i8>;
def halves : Shape<v8i16, "h", v8i16>;
def words : Shape<v4i32, "s", v4i32>;
def doublewords : Shape<v2i64, "d", v2i64>;
def singles : Shape<v4f32, "s", v4i32>;
def doubles : Shape<v2f64, "d", v2i64>;

class NeonOp<dag outputs, dag inputs, string text, list<dag> effects>
    : Op<outputs, inputs, text, effects>, Requires<[HasNEON]>;
class NeonPat<dag pattern, dag output> : Pat<pattern, output>, Requires<[HasNEON]>;

class Lanewise<string name, Shape s, dag result, ValueType type = s.Type>
    : NeonOp<(outs VR:$dst), (ins VR:$a, VR:$b),
             name # " ${dst}" # s.Arrangement # ", ${a}" # s.Arrangement # ", ${b}" # s.Arrangement,
             [(set $dst, (type result))]>;
class LanewiseUnary<string name, Shape s, dag result, ValueType type = s.Type>
    : NeonOp<(outs VR:$dst), (ins VR:$a), name # " ${dst}" # s.Arrangement # ", ${a}" # s.Arrangement,
             [(set $dst, (type result))]>;
// Its result replaces a third input.
class Accumulating<string name, Shape s, dag result> : Lanewise<name, s, result> {
  let InOperandList = (ins VR:$a, VR:$b, VR:$c);
  let Constraints = "$dst = $c";
}

multiclass Binaries<Shape s, list<dag> operations> {
  foreach operation = operations in {
    defvar op = !getdagop<SDNode>(operation);
    def _#op : Lanewise<!getdagarg<string>(operation, 0), s, (op $a, $b)>;
  }
}

class Folded<SDNode op, ValueType type> {
  dag Value = !foldl((extractelt (type $a), 0), !range(1, type.nElem), others, i, (op others, (extractelt (type $a), i)));
}

def BSL : Accumulating<"bsl", bytes, (xor (and (xor $a, $b), $c), $b)>;

// A true lane becomes all ones, which bsl can then choose by.
multiclass Comparisons<Shape s, list<dag> operations> {
  foreach operation = operations in {
    defvar op = !getdagop<SDNode>(operation);
    def _#op : Lanewise<!getdagarg<string>(operation, 0), s, (sext (op (s.Type $a), $b)), s.Mask>;
    foreach chosen = !filter(type, VR.RegTypes, !eq(type.nElem, s.Type.nElem)) in
      def : NeonPat<(chosen (vselect (op (s.Type VR:$a), VR:$b), VR:$then, VR:$else)),
                    (BSL $then, $else, (!cast<Instruction>(NAME # "_" # op) $a, $b))>;
  }
}

def VMOV : LanewiseUnary<"mov", bytes, (v16i8 $a)>;
def VZERO : NeonOp<(outs VR:$dst), (ins), "movi ${dst}.16b, #0", [(set $dst, (v16i8 (splat (i8 0))))]>;
def VONES : NeonOp<(outs VR:$dst), (ins), "movi ${dst}.16b, #255", [(set $dst, (v16i8 (splat (i8 -1))))]>;
def VNOT : LanewiseUnary<"mvn", bytes, (xor $a, (splat (i8 -1)))>;
def TBL : NeonOp<(outs VR:$dst), (ins VR:$table, VR:$indices), "tbl ${dst}.16b, {${table}.16b}, ${indices}.16b",
                 [(set $dst, (v16i8 (lookup (v16i8 $table), $indices)))]>;
defm V : Binaries<bytes, [(and "and"), (or "orr"), (xor "eor")]>;
def BIC : Lanewise<"bic", bytes, (and $a, (xor $b, (splat (i8 -1))))>;
def ORN : Lanewise<"orn", bytes, (or $a, (xor $b, (splat (i8 -1))))>;

foreach s = [bytes, halves, words, doublewords, singles, doubles] in
  def lane#s.Type : Immediate<i64, (in_range 0, !sub(s.Type.nElem, 1))>;

foreach s = [bytes, halves, words, doublewords] in {
  defm V#s.Type : Binaries<s, [(add "add"), (sub "sub"), (saddsat "sqadd"), (uaddsat "uqadd"), (ssubsat "sqsub"),
                               (usubsat "uqsub")]>;
  defm V#s.Type : Comparisons<s, [(seteq "cmeq"), (setgt "cmgt"), (setge "cmge"), (setugt "cmhi"), (setuge "cmhs")]>;
  def V#s.Type#_abs : LanewiseUnary<"abs", s, (abs $a)>;
  def V#s.Type#_neg : LanewiseUnary<"neg", s, (sub (splat (s.Element 0)), $a)>;
  if !ne(s, doublewords) then {
    defm V#s.Type : Binaries<s, [(mul "mul"), (smin "smin"), (smax "smax"), (umin "umin"), (umax "umax")]>;
    def V#s.Type#_mla : Accumulating<"mla", s, (add (mul $a, $b), $c)>;
    def V#s.Type#_mls : Accumulating<"mls", s, (sub $c, (mul $a, $b))>;
    foreach way = [(ops "s", smax, smin, sext), (ops "u", umax, umin, zext)] in {
      defvar letter = !getdagarg<string>(way, 0);
      defvar greater = !getdagarg<SDNode>(way, 1);
      defvar lesser = !getdagarg<SDNode>(way, 2);
      defvar extend = !getdagarg<SDNode>(way, 3);
      defvar wide = !cast<ValueType>("v" # s.Type.nElem # "i" # !mul(s.Element.Size, 2));
      defvar sum = (add (wide (extend (s.Type $a))), (extend (s.Type $b)));
      def V#s.Type#_#letter#abd : Lanewise<letter # "abd", s, (sub (greater $a, $b), (lesser $a, $b))>;
      def V#s.Type#_#letter#hadd : Lanewise<letter # "hadd", s, (trunc (srl sum, (splat 1)))>;
      def V#s.Type#_#letter#rhadd : Lanewise<letter # "rhadd", s, (trunc (srl (add sum, (splat 1)), (splat 1)))>;
    }

    // These leave one number made of all the lanes, and clear the rest.
    foreach op = [add, smin, smax, umin, umax] in
      def V#s.Type#_#op#v
          : NeonOp<(outs VR:$dst), (ins VR:$a), op.Opcode # "v ${dst:sub_" # s.Element.Size # "}, ${a}" # s.Arrangement,
                   [(set $dst, (s.Type (insertelt (splat (s.Element 0)), Folded<op, s.Type>.Value, 0)))]>;
    def V#s.Type#_clz : LanewiseUnary<"clz", s, (ctlz $a)>;
    def byte#s.Type : Immediate<s.Element, (fits_unsigned 8)>;
    def V#s.Type#_movi : NeonOp<(outs VR:$dst), (ins !cast<Immediate>("byte" # s.Type):$byte),
                                "movi ${dst}" # s.Arrangement # ", #${byte:as_unsigned}",
                                [(set $dst, (s.Type (splat $byte)))]>;
  }

  if !ne(s, bytes) then {
    def : NeonPat<(s.Type (and VR:$a, VR:$b)), (V_and $a, $b)>;
    def : NeonPat<(s.Type (or VR:$a, VR:$b)), (V_or $a, $b)>;
    def : NeonPat<(s.Type (xor VR:$a, VR:$b)), (V_xor $a, $b)>;
    def : NeonPat<(s.Type (xor VR:$a, (splat (s.Element -1)))), (VNOT $a)>;
    def : NeonPat<(s.Type (and VR:$a, (xor VR:$b, (splat (s.Element -1))))), (BIC $a, $b)>;
    def : NeonPat<(s.Type (splat (s.Element 0))), (VZERO)>;
    def : NeonPat<(s.Type (splat (s.Element -1))), (VONES)>;
  }

  def nonzero_shift#s.Type : Immediate<s.Element, (in_range 1, (sub width, 1))>;
  foreach shift = [(shl "shl"), (srl "ushr"), (sra "sshr")] in {
    defvar op = !getdagop<SDNode>(shift);
    def V#s.Type#_#op : NeonOp<(outs VR:$dst), (ins VR:$a, !cast<Immediate>("nonzero_shift" # s.Type):$n),
                               !getdagarg<string>(shift, 0) # " ${dst}" # s.Arrangement # ", ${a}" # s.Arrangement #
                                   ", #$n",
                               [(set $dst, (s.Type (op $a, (splat $n))))]>;
  }
  defvar count = !cast<Immediate>("nonzero_shift" # s.Type);
  let Constraints = "$dst = $c" in
  foreach shift = [(srl "usra"), (sra "ssra")] in
    def V#s.Type#_#!getdagarg<string>(shift, 0)
        : NeonOp<(outs VR:$dst), (ins VR:$a, count:$n, VR:$c),
                 !getdagarg<string>(shift, 0) # " ${dst}" # s.Arrangement # ", ${a}" # s.Arrangement # ", #$n",
                 [(set $dst, (s.Type (add (!getdagop<SDNode>(shift) $a, (splat $n)), $c)))]>;
  // The two sides of a rotation have no bit in common.
  let Guard = (setge (add $m, $n), s.Element.Size) in
  def : NeonPat<(s.Type (or (shl VR:$b, (splat count:$m)), (srl VR:$a, (splat count:$n)))),
                (!cast<Instruction>("V" # s.Type # "_usra") $a, $n, (!cast<Instruction>("V" # s.Type # "_shl") $b, $m))>;

  // A negative count shifts right. Counts of the width or more are left undescribed.
  defvar zero = (splat (s.Element 0));
  foreach shift = [(srl "ushl"), (sra "sshl")] in {
    defvar op = !getdagop<SDNode>(shift);
    defvar name = !getdagarg<string>(shift, 0);
    def V#s.Type#_#name : Lanewise<name, s, (vselect (setgt zero, (s.Type $b)), (op $a, (sub zero, $b)), (shl $a, $b))>;
    def : NeonPat<(s.Type (op VR:$a, VR:$b)),
                  (!cast<Instruction>("V" # s.Type # "_" # name) $a, (!cast<Instruction>("V" # s.Type # "_neg") $b))>;
  }
  def : NeonPat<(s.Type (shl VR:$a, VR:$b)), (!cast<Instruction>("V" # s.Type # "_ushl") $a, $b)>;

  // A narrow lane goes to and from the low bits of a W register.
  defvar lane = !cast<Immediate>("lane" # s.Type);
  defvar R = !if(!eq(s, doublewords), GPR64, GPR32);
  defvar is_narrow = !lt(s.Element.Size, 32);
  defvar scalar = !if(is_narrow, (s.Element (trunc $b)), (s.Element $b));
  defvar picked = (extractelt (s.Type $a), $lane);
  def V#s.Type#_dup : NeonOp<(outs VR:$dst), (ins R:$b), "dup ${dst}" # s.Arrangement # ", $b",
                             [(set $dst, (s.Type (splat scalar)))]>;
  def V#s.Type#_umov : NeonOp<(outs R:$dst), (ins VR:$a, lane:$lane), "umov $dst, ${a}" # s.Lane # "[$lane]",
                              [(set $dst, !if(is_narrow, (zext picked), picked))]>;
  let Constraints = "$dst = $a" in
  def V#s.Type#_ins : NeonOp<(outs VR:$dst), (ins VR:$a, R:$b, lane:$lane), "ins ${dst}" # s.Lane # "[$lane], $b",
                             [(set $dst, (s.Type (insertelt $a, scalar, $lane)))]>;
}
def Vv16i8_cnt : LanewiseUnary<"cnt", bytes, (ctpop $a)>;
def Vv2i64_addp : NeonOp<(outs VR:$dst), (ins VR:$a), "addp ${dst:sub_64}, ${a}.2d",
                         [(set $dst, (v2i64 (insertelt (splat (i64 0)), Folded<add, v2i64>.Value, 0)))]>;

foreach s = [singles, doubles] in {
  defm V#s.Type : Binaries<s, float_binaries>;
  defm V#s.Type : Comparisons<s, [(setoeq "fcmeq"), (setogt "fcmgt"), (setoge "fcmge")]>;
  foreach operation = float_unaries in {
    defvar op = !getdagop<SDNode>(operation);
    def V#s.Type#_#op : LanewiseUnary<!getdagarg<string>(operation, 0), s, (op $a)>;
  }
  def V#s.Type#_fmla : Accumulating<"fmla", s, (fma $a, $b, $c)>;
  def V#s.Type#_fmls : Accumulating<"fmls", s, (fma (fneg $a), $b, $c)>;
  def V#s.Type#_fabd : Lanewise<"fabd", s, (fabs (fsub $a, $b))>;
  def V#s.Type#_scvtf : LanewiseUnary<"scvtf", s, (sint_to_fp (s.Mask $a))>;
  def V#s.Type#_ucvtf : LanewiseUnary<"ucvtf", s, (uint_to_fp (s.Mask $a))>;
  def V#s.Type#_fcvtzs : LanewiseUnary<"fcvtzs", s, (fp_to_sint (s.Type $a)), s.Mask>;
  def V#s.Type#_fcvtzu : LanewiseUnary<"fcvtzu", s, (fp_to_uint (s.Type $a)), s.Mask>;
  def : NeonPat<(s.Type (splat (s.Element 0))), (VZERO)>;

  // A float is lane 0 of its vector register.
  defvar lane = !cast<Immediate>("lane" # s.Type);
  defvar F = !if(!eq(s, singles), FPR32, FPR64);
  defvar low = !if(!eq(s, singles), sub_32, sub_64);
  defvar picked = (extractelt (s.Type $b), $from);
  def V#s.Type#_mov : NeonOp<(outs F:$dst), (ins VR:$b, lane:$from), "mov $dst, ${b}" # s.Lane # "[$from]",
                             [(set $dst, picked)]>;
  def V#s.Type#_dup : NeonOp<(outs VR:$dst), (ins VR:$b, lane:$from),
                             "dup ${dst}" # s.Arrangement # ", ${b}" # s.Lane # "[$from]",
                             [(set $dst, (s.Type (splat picked)))]>;
  let Constraints = "$dst = $a" in
  def V#s.Type#_ins : NeonOp<(outs VR:$dst), (ins VR:$a, lane:$to, VR:$b, lane:$from),
                             "ins ${dst}" # s.Lane # "[$to], ${b}" # s.Lane # "[$from]",
                             [(set $dst, (s.Type (insertelt $a, picked, $to)))]>;
  def : NeonPat<(extractelt (s.Type VR:$a), 0), (EXTRACT_SUBREG $a, low)>;
  def : NeonPat<(s.Type (splat F:$b)), (!cast<Instruction>("V" # s.Type # "_dup") (SUBREG_TO_REG $b, low), 0)>;
  def : NeonPat<(s.Type (insertelt VR:$a, F:$b, lane:$to)),
                (!cast<Instruction>("V" # s.Type # "_ins") $a, $to, (SUBREG_TO_REG $b, low), 0)>;
}

//===- Moving lanes -===//

foreach s = [bytes, halves, words, doublewords] in {
  defvar lanes = s.Type.nElem;
  defvar lane = !cast<Immediate>("lane" # s.Type);
  foreach part = [0, 1] in {
    defvar number = !add(part, 1);
    def V#s.Type#_zip#number : Lanewise<"zip" # number, s, InterleavedLanes<s.Type, !mul(part, !srl(lanes, 1))>.Value>;
    if !ne(s, doublewords) then {
      def V#s.Type#_trn#number : Lanewise<"trn" # number, s, InterleavedLanes<s.Type, part, 2>.Value>;
      def V#s.Type#_uzp#number
          : Lanewise<"uzp" # number, s, PickedLanes<JoinedLanes<s.Type>.Value, !range(part, !mul(lanes, 2), 2)>.Value>;
    }
  }
  foreach size = !filter(size, [16, 32, 64], !gt(size, s.Element.Size)) in
    def V#s.Type#_rev#size : LanewiseUnary<"rev" # size, s, PickedLanes<(s.Type $a),
        !foreach(i, !range(lanes), !xor(i, !sub(!div(size, s.Element.Size), 1)))>.Value>;
  def V#s.Type#_dup_lane : NeonOp<(outs VR:$dst), (ins VR:$b, lane:$from),
                                  "dup ${dst}" # s.Arrangement # ", ${b}" # s.Lane # "[$from]",
                                  [(set $dst, (s.Type (splat (extractelt (s.Type $b), $from))))]>;
  if !ge(s.Element.Size, 32) then
    let Constraints = "$dst = $a" in
    def V#s.Type#_ins_lane : NeonOp<(outs VR:$dst), (ins VR:$a, lane:$to, VR:$b, lane:$from),
                                    "ins ${dst}" # s.Lane # "[$to], ${b}" # s.Lane # "[$from]",
                                    [(set $dst, (s.Type (insertelt $a, (extractelt (s.Type $b), $from), $to)))]>;
}
defvar from_byte_n = !foreach(i, !range(16), (extractelt JoinedLanes<v16i8>.Value, (add $n, i)));
def EXT : NeonOp<(outs VR:$dst), (ins VR:$a, VR:$b, lanev16i8:$n), "ext ${dst}.16b, ${a}.16b, ${b}.16b, #$n",
                 [(set $dst, (v16i8 !dag(build_vector, from_byte_n, ?)))]>;

// A short vector moves as the float of its size.
foreach move = [(words sub_32, Address4, "S"), (doublewords sub_64, Address8, "D")] in {
  defvar s = !getdagop<Shape>(move);
  defvar low = !getdagarg<SubRegIndex>(move, 0);
  defvar address = !getdagarg<OperandMode>(move, 1);
  let Predicates = [HasFP, HasNEON] in {
    def : NeonPat<(s.Type (insertelt (undef), (load address:$address), 0)),
                  (SUBREG_TO_REG (!cast<Instruction>("LDR" # !getdagarg<string>(move, 2)) $address), low)>;
    def : NeonPat<(store (extractelt (s.Type VR:$a), 0), address:$address),
                  (!cast<Instruction>("STR" # !getdagarg<string>(move, 2)) (EXTRACT_SUBREG $a, low), $address)>;
  }
}
def : NeonPat<(v4f32 (insertelt (undef), FPR32:$b, 0)), (SUBREG_TO_REG $b, sub_32)>;
def : NeonPat<(v2f64 (insertelt (undef), FPR64:$b, 0)), (SUBREG_TO_REG $b, sub_64)>;

//===- Widening and narrowing. An instruction that ends in 2 takes the upper half of its narrow operands. -===//

multiclass Widening<Shape narrow, Shape wide, ValueType half, int part> {
  defvar two = !if(part, "2", "");
  defvar arrangement = !if(part, narrow.Arrangement, "." # half.nElem # !substr(narrow.Lane, 1));
  defvar start = two # " ${dst}" # wide.Arrangement # ", ${a}";
  defvar a = (half LaneRange<(narrow.Type $a), !mul(part, half.nElem), half.nElem>.Value);
  defvar b = (half LaneRange<(narrow.Type $b), !mul(part, half.nElem), half.nElem>.Value);
  if narrow.Element.isFP then
    def _fcvtl : NeonOp<(outs VR:$dst), (ins VR:$a), "fcvtl" # start # arrangement,
                        [(set $dst, (wide.Type (fpextend a)))]>;
  else
    foreach way = [(zext "u"), (sext "s")] in {
      defvar extend = !getdagop<SDNode>(way);
      defvar letter = !getdagarg<string>(way, 0);
      def _#letter#xtl : NeonOp<(outs VR:$dst), (ins VR:$a), letter # "xtl" # start # arrangement,
                                [(set $dst, (wide.Type (extend a)))]>;
      foreach op = [add, sub, mul] in {
        def _#letter#op#l : NeonOp<(outs VR:$dst), (ins VR:$a, VR:$b),
                                   letter # op.Opcode # "l" # start # arrangement # ", ${b}" # arrangement,
                                   [(set $dst, (wide.Type (op (extend a), (extend b))))]>;
        if !ne(op, mul) then
          def _#letter#op#w : NeonOp<(outs VR:$dst), (ins VR:$a, VR:$b),
                                     letter # op.Opcode # "w" # start # wide.Arrangement # ", ${b}" # arrangement,
                                     [(set $dst, (wide.Type (op $a, (extend b))))]>;
      }
      defvar product = (wide.Type (mul (extend a), (extend b)));
      let Constraints = "$dst = $c" in
      foreach sum = [(ops "mlal", (add product, $c)), (ops "mlsl", (sub $c, product))] in
        def _#letter#!getdagarg<string>(sum, 0)
            : NeonOp<(outs VR:$dst), (ins VR:$a, VR:$b, VR:$c),
                     letter # !getdagarg<string>(sum, 0) # start # arrangement # ", ${b}" # arrangement,
                     [(set $dst, !getdagarg<dag>(sum, 1))]>;
    }
}

foreach part = [0, 1] in {
  defm Vv8i16_#part : Widening<bytes, halves, v8i8, part>;
  defm Vv4i32_#part : Widening<halves, words, v4i16, part>;
  defm Vv2i64_#part : Widening<words, doublewords, v2i32, part>;
  defm Vv2f64_#part : Widening<singles, doubles, v2f32, part>;
}

class Stepped<dag first, list<dag> steps> {
  dag Value = !foldl(first, steps, so_far, step, !con((!getdagop<SDNode>(step) so_far), step));
}

// The first instruction fills the lower half of its register and clears the rest, and the second fills the upper half.
// Together they narrow two registers. `steps` is what they first do to each lane, as operators with their constants.
multiclass Narrowing<string name, Shape narrow, Shape wide, ValueType half, list<dag> steps, dag count = (ins)> {
  defvar operands = ", ${a}" # wide.Arrangement # !if(!empty(count), "", ", #$n");
  defvar narrowed = (half (trunc Stepped<(wide.Type $a), steps>.Value));
  def _low : NeonOp<(outs VR:$dst), !con((ins VR:$a), count), name # " ${dst}." # half.nElem # !substr(narrow.Lane, 1) # operands,
                    [(set $dst, (narrow.Type (concat narrowed, (splat (narrow.Element 0)))))]>;
  let Constraints = "$dst = $low" in
  def _high : NeonOp<(outs VR:$dst), !con((ins VR:$low, VR:$a), count), name # "2 ${dst}" # narrow.Arrangement # operands,
                     [(set $dst, (narrow.Type (concat LaneRange<(narrow.Type $low), 0, half.nElem>.Value, narrowed)))]>;
  defvar low = !cast<Instruction>(NAME # "_low");
  defvar high = !cast<Instruction>(NAME # "_high");
  defvar both = Stepped<JoinedLanes<wide.Type, (wide.Type VR:$a), (wide.Type VR:$b)>.Value, steps>.Value;
  def : NeonPat<(narrow.Type (trunc both)), !if(!empty(count), (high (low $a), $b), (high (low $a, $n), $b, $n))>;
}

foreach shapes = [(ops bytes, halves, v8i8), (ops halves, words, v4i16), (ops words, doublewords, v2i32)] in {
  defvar narrow = !getdagarg<Shape>(shapes, 0);
  defvar wide = !getdagarg<Shape>(shapes, 1);
  defvar half = !getdagarg<ValueType>(shapes, 2);
  defvar size = narrow.Element.Size;
  def narrowing_shift#size : Immediate<wide.Element, (in_range 1, size)>;
  defvar shift = !cast<Immediate>("narrowing_shift" # size);
  defvar signed = [(smax (splat !shl(-1, !sub(size, 1)))), (smin (splat !sub(!shl(1, !sub(size, 1)), 1)))];
  defvar unsigned = [(smax (splat 0)), (smin (splat !sub(!shl(1, size), 1)))];
  defm SHRN#size : Narrowing<"shrn", narrow, wide, half, [(srl (splat shift:$n))], (ins shift:$n)>;
  defm SQXTN#size : Narrowing<"sqxtn", narrow, wide, half, signed>;
  defm SQXTUN#size : Narrowing<"sqxtun", narrow, wide, half, unsigned>;
  defm SQSHRN#size : Narrowing<"sqshrn", narrow, wide, half, [(sra (splat shift:$n))] # signed, (ins shift:$n)>;
  defm SQSHRUN#size : Narrowing<"sqshrun", narrow, wide, half, [(sra (splat shift:$n))] # unsigned, (ins shift:$n)>;
  def : NeonPat<(narrow.Type (trunc JoinedLanes<wide.Type, (wide.Type VR:$a), (wide.Type VR:$b)>.Value)),
                (!cast<Instruction>("V" # narrow.Type # "_uzp1") $a, $b)>;

  defvar neighbours = !foreach(first, [0, 1], (wide.Type (zext (half PickedLanes<(narrow.Type $a),
                                                                                 !range(first, narrow.Type.nElem, 2)>.Value))));
  def UADDLP#size : NeonOp<(outs VR:$dst), (ins VR:$a), "uaddlp ${dst}" # wide.Arrangement # ", ${a}" # narrow.Arrangement,
                           [(set $dst, (add neighbours[0], neighbours[1]))]>;
}
def : NeonPat<(v8i16 (ctpop VR:$a)), (UADDLP8 (Vv16i8_cnt $a))>;
def : NeonPat<(v4i32 (ctpop VR:$a)), (UADDLP16 (UADDLP8 (Vv16i8_cnt $a)))>;
def : NeonPat<(v2i64 (ctpop VR:$a)), (UADDLP32 (UADDLP16 (UADDLP8 (Vv16i8_cnt $a))))>;

// It clears the upper half.
defvar rounded = !foreach(i, [0, 1], (f32 (fpround (extractelt (v2f64 $a), i))));
def FCVTN : NeonOp<(outs VR:$dst), (ins VR:$a), "fcvtn ${dst}.2s, ${a}.2d",
                   [(set $dst, (v4f32 !dag(build_vector, rounded # [(f32 0), (f32 0)], ?)))]>;
