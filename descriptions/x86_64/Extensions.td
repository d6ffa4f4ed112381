// What came after SSE2. Each is off unless the IR turns it on, as -march=x86-64-v2 and -v3 do.

//===- Counting and shifting bits -===//

foreach w = [long, quad] in {
  defvar R = w.Registers;
  defvar RM = w.Source;
  let Defs = [EFLAGS] in {
    foreach count = [(ctpop "popcnt", HasPOPCNT), (ctlz "lzcnt", HasLZCNT), (cttz "tzcnt", HasBMI)] in
      def !toupper(!getdagarg<string>(count, 0)) # w.Bits
          : Inst<(outs R:$dst), (ins RM:$a), !getdagarg<string>(count, 0) # w.Suffix # " $a, $dst",
                 [(set $dst, (!getdagop<SDNode>(count) $a))]>, Requires<[!getdagarg<Predicate>(count, 1)]>;

    let Predicates = [HasBMI] in {
      def ANDN#w.Bits : Inst<(outs R:$dst), (ins R:$a, RM:$b), "andn" # w.Suffix # " $b, $a, $dst",
                             [(set $dst, (and (not $a), $b))]>;
      foreach lowest = [(ops "blsr", (and (add $a, -1), $a)), (ops "blsi", (and (ineg $a), $a)),
                        (ops "blsmsk", (xor (add $a, -1), $a))] in
        def !toupper(!getdagarg<string>(lowest, 0)) # w.Bits
            : Inst<(outs R:$dst), (ins R:$a), !getdagarg<string>(lowest, 0) # w.Suffix # " $a, $dst",
                   [(set $dst, !getdagarg<dag>(lowest, 1))]>;
    }

    defvar length = (and $n, 255);
    def BZHI#w.Bits : Inst<(outs R:$dst), (ins R:$a, R:$n), "bzhi" # w.Suffix # " $n, $a, $dst",
                           [(set $dst, (select (setult length, w.Bits), (and $a, (not (shl -1, length))), $a))]>,
                      Requires<[HasBMI2]>;
  }

  def rest_of_width#w.Bits : Transform<(and (sub 0, value), !sub(w.Bits, 1))>;
  let Predicates = [HasBMI2] in {
    foreach low_ones = [(not (shl -1, R:$n)), (add (shl 1, R:$n), -1)] in
      def : Pat<(and R:$a, low_ones), (Sized<"BZHI", w>.Is $a, $n)>;
    foreach shift = [(shl "shlx"), (srl "shrx"), (sra "sarx")] in {
      defvar op = !getdagop<SDNode>(shift);
      defvar name = !getdagarg<string>(shift, 0);
      def !toupper(name)#w.Bits : Inst<(outs R:$dst), (ins RM:$a, R:$n), name # w.Suffix # " $n, $a, $dst",
                                       [(set $dst, (op $a, (and $n, !sub(w.Bits, 1))))]>;
      def : Pat<(op RM:$a, R:$n), (Sized<!toupper(name), w>.Is $a, $n)>;
    }
    def RORX#w.Bits : Inst<(outs R:$dst), (ins RM:$a, shift_count:$n), "rorx" # w.Suffix # " $$$n, $a, $dst",
                           [(set $dst, (rotr $a, $n))]>;
    def : Pat<(rotl RM:$a, shift_count:$n), (Sized<"RORX", w>.Is $a, (!cast<Transform>("rest_of_width" # w.Bits) $n))>;
  }
}

//===- SSSE3 -===//

let Predicates = [HasSSSE3] in {
  foreach p = [bytes, words, doublewords] in
    def PABS # !toupper(p.Letter) : PackedUnary<"pabs" # p.Letter, p.Type, (abs $a)>;
  def PSHUFB : PackedBinary<"pshufb", v16i8, (vselect (setlt (v16i8 $b), (splat (i8 0))), (splat (i8 0)),
                                                      (lookup (v16i8 $a), (and $b, (splat (i8 15)))))>;
  let Cost = 8 in {
    def PMULHRSW : PackedBinary<"pmulhrsw", v8i16,
                                (trunc (srl (add (mul (v8i32 (sext (v8i16 $a))), (sext (v8i16 $b))), (splat 0x4000)), (splat 15)))>;
    defvar products = (mul (v16i16 (zext (v16i8 $a))), (sext (v16i8 $b)));
    def PMADDUBSW : PackedBinary<"pmaddubsw", v8i16, (saddsat PickedLanes<products, !range(0, 16, 2)>.Value,
                                                              PickedLanes<products, !range(1, 16, 2)>.Value)>;
  }
  defvar joined = JoinedLanes<v16i8, (v16i8 $b), (v16i8 $a)>.Value;
  def PALIGNR : Mixing<"palignr", v16i8, byte_count, !foreach(i, !range(16), (extractelt joined, (add $n, i)))>;
}

//===- SSE4.1 and SSE4.2 -===//

foreach p = [bytes, doublewords, quadwords] in
  def lane_of#p.Letter : Immediate<i64, (in_range 0, !sub(p.Type.nElem, 1))>;
def rounding : Immediate<i64, (any (equals 4), (in_range 9, 11))>;

// The immediate 4 takes the current mode, and the others name one.
class Rounded<dag value> {
  dag Value = (select (seteq $n, 4), (frint value),
                      (select (seteq $n, 9), (ffloor value), (select (seteq $n, 10), (fceil value), (ftrunc value))));
}

let Predicates = [HasSSE, HasSSE2, HasSSE41] in {
  defm "" : PackedBinaries<v16i8, [(smin "pminsb"), (smax "pmaxsb")]>;
  defm "" : PackedBinaries<v8i16, [(umin "pminuw"), (umax "pmaxuw")]>;
  defm "" : PackedBinaries<v4i32, [(smin "pminsd"), (smax "pmaxsd"), (umin "pminud"), (umax "pmaxud")]>;
  def : Pat<(v4i32 (sext (setule (v4i32 XMM:$a), XMM:$b))), (PCMPEQD (PMINUD $a, $b), $a)>;
  let Cost = 8 in {
    def PMULLD : PackedBinary<"pmulld", v4i32, (mul $a, $b)>;
    def PMULDQ : PackedBinary<"pmuldq", v2i64, (mul (sext (v2i32 (trunc (v2i64 $a)))), (sext (v2i32 (trunc (v2i64 $b)))))>;
  }
  def PCMPEQQ : PackedBinary<"pcmpeqq", v2i64, (sext (seteq (v2i64 $a), $b))>;
  def PACKUSDW : Pack<"packusdw", v4i32, v8i16, 0, 65535>;
  def PBLENDW : Mixing<"pblendw", v8i16, selector,
                       !foreach(i, !range(8), (select (setne (and $n, !shl(1, i)), 0), (extractelt (v8i16 $b), i),
                                                      (extractelt (v8i16 $a), i)))>;

  foreach from = [bytes, words, doublewords] in
    foreach to = !filter(p, [words, doublewords, quadwords], !gt(p.Element.Size, from.Element.Size)) in
      foreach way = [(zext "pmovzx"), (sext "pmovsx")] in {
        defvar name = !getdagarg<string>(way, 0) # from.Letter # to.Letter;
        defvar ratio = !div(to.Element.Size, from.Element.Size);
        defvar source = !cast<DAGOperand>(!if(!eq(ratio, 8), "XMM", !if(!eq(ratio, 2), "Half", "Quarter") # from.Letter));
        def !toupper(name) : PackedUnary<name, to.Type, Built<!foreach(i, !range(to.Type.nElem),
            (to.Element (!getdagop<SDNode>(way) (extractelt (from.Type $a), i))))>.Value, source>;
      }

  let Cost = 8 in
  foreach pair = [(bytes long), (doublewords long), (quadwords quad)] in {
    defvar p = !getdagop<Packed>(pair);
    defvar R = !getdagarg<Width>(pair, 0).Registers;
    defvar lane = !cast<Immediate>("lane_of" # p.Letter);
    defvar picked = (extractelt (p.Type $a), $n);
    def PEXTR # !toupper(p.Letter) : Inst<(outs R:$dst), (ins XMM:$a, lane:$n), "pextr" # p.Letter # " $$$n, $a, $dst",
                                          [(set $dst, !if(!eq(p, bytes), (zext picked), picked))]>;
    let Constraints = "$dst = $a" in
    def PINSR # !toupper(p.Letter)
        : Inst<(outs XMM:$dst), (ins XMM:$a, R:$b, lane:$n), "pinsr" # p.Letter # " $$$n, $b, $dst",
               [(set $dst, (p.Type (insertelt $a, !if(!eq(p, bytes), (i8 (trunc $b)), (p.Element $b)), $n)))]>;
    def PINSR # !toupper(p.Letter) # _load : LoadLane<p, lane>;
    def PEXTR # !toupper(p.Letter) # _store : StoreLane<p, lane>;
  }
  let Cost = 8 in def PEXTRW_store : StoreLane<words, word_lane>;
  def : Pat<(extractelt (v16i8 XMM:$a), lane_ofb:$n), (EXTRACT_SUBREG (PEXTRB $a, $n), sub_8)>;
  def : Pat<(v16i8 (insertelt XMM:$a, GR8:$b, lane_ofb:$n)), (PINSRB $a, (SUBREG_TO_REG $b, sub_8), $n)>;

  foreach shape = [(f32 "ss"), (f64 "sd"), (v4f32 "ps"), (v2f64 "pd")] in {
    defvar type = !getdagop<ValueType>(shape);
    defvar name = "round" # !getdagarg<string>(shape, 0);
    def !toupper(name) : Inst<(outs XMM:$dst), (ins XMM:$a, rounding:$n), name # " $$$n, $a, $dst",
                              [(set $dst, Rounded<(type $a)>.Value)]>;
    foreach way = [(frint 4), (ffloor 9), (fceil 10), (ftrunc 11)] in
      def : Pat<(type (!getdagop<SDNode>(way) XMM:$a)), (!cast<Instruction>(!toupper(name)) $a, !getdagarg<int>(way, 0))>;
  }
}

def PCMPGTQ : PackedBinary<"pcmpgtq", v2i64, (sext (setgt (v2i64 $a), $b))>, Requires<[HasSSE42]>;
