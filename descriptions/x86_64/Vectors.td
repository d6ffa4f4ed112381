// SSE2 on vectors. Whole operands in memory are left out: they must be aligned, and a vectorised loop's seldom are.
include "tdc/Lanes.td"

class Packed<ValueType type, string letter, ValueType mask = type> {
  ValueType Type = type;
  ValueType Element = type.ElementType;
  string Letter = letter; // as in paddw and addps
  ValueType Mask = mask;  // what a comparison gives
}
def bytes : Packed<v16i8, "b">;
def words : Packed<v8i16, "w">;
def doublewords : Packed<v4i32, "d">;
def quadwords : Packed<v2i64, "q">;
def singles : Packed<v4f32, "ps", v4i32>;
def doubles : Packed<v2f64, "pd", v2i64>;

class PackedBinary<string name, ValueType type, dag result> : Binary<name, XMM, (type result)>;
class PackedUnary<string name, ValueType type, dag result, DAGOperand source = XMM>
    : Inst<(outs XMM:$dst), (ins source:$a), name # " $a, $dst", [(set $dst, (type result))]>;
// The immediate is $n, and the result replaces $a.
class WithImmediate<string name, ValueType type, Immediate immediate, dag result>
    : Inst<(outs XMM:$dst), (ins XMM:$a, immediate:$n), name # " $$$n, $dst", [(set $dst, (type result))]> {
  let Constraints = "$dst = $a";
}

multiclass PackedBinaries<ValueType type, list<dag> operations> {
  foreach operation = operations in
    def !toupper(!getdagarg<string>(operation, 0)) # NAME
        : PackedBinary<!getdagarg<string>(operation, 0), type, (!getdagop<SDNode>(operation) $a, $b)>;
}

foreach p = [words, doublewords, quadwords] in
  def count#p.Letter : Immediate<p.Element, (in_range 1, (sub width, 1))>;
def selector : Immediate<i64, (in_range 0, 255)>;
def byte_count : Immediate<i64, (in_range 1, 15)>;
def word_lane : Immediate<i64, (in_range 0, 7)>;

// The lane from `first` on that field number `place` of the selector $n names.
class Selected<dag source, int place, int first = 0, int width = 2> {
  dag Value = (extractelt source, (add (and (srl $n, !mul(place, width)), !sub(!shl(1, width), 1)), first));
}
class Built<list<dag> lanes> { dag Value = !dag(build_vector, lanes, ?); }
class Mixing<string name, ValueType type, Immediate immediate, list<dag> lanes>
    : Inst<(outs XMM:$dst), (ins XMM:$a, XMM:$b, immediate:$n), name # " $$$n, $b, $dst",
           [(set $dst, (type Built<lanes>.Value))]> {
  let Constraints = "$dst = $a";
}
class WideSum<dag source, int first, int count> {
  list<dag> Terms = !foreach(i, !range(first, !add(first, count)), (i64 (zext (extractelt source, i))));
  dag Value = !foldl(Terms[0], !tail(Terms), sum, term, (add sum, term));
}
class Narrowed<SDNode op, ValueType element>
    : Built<!foreach(i, [0, 1], (element (op (extractelt (v2f64 $a), i)))) # !listsplat((element 0), 2)>;

class LoadLane<Packed p, Immediate lane>
    : Inst<(outs XMM:$dst), (ins XMM:$a, Address:$src, lane:$n), "pinsr" # p.Letter # " $$$n, $src, $dst",
           [(set $dst, (p.Type (insertelt $a, (p.Element (load $src)), $n)))]> {
  let Constraints = "$dst = $a";
}
class StoreLane<Packed p, Immediate lane>
    : Inst<(outs), (ins XMM:$a, Address:$dst, lane:$n), "pextr" # p.Letter # " $$$n, $a, $dst",
           [(store (p.Element (extractelt (p.Type $a), $n)), $dst)]>;

// For an instruction that reads only the first bytes of its operand: a register, or as many in memory.
multiclass FirstBytes<ValueType type, Packed loaded> {
  def "" : OperandMode<type>;
  def _register : Form<!cast<OperandMode>(NAME), (ins XMM:$register), "$register", (type $register)>;
  def _memory : Form<!cast<OperandMode>(NAME), (ins Address:$address), "$address",
                     (type (bitconvert (loaded.Type (insertelt (splat (loaded.Element 0)), (load $address), 0))))>;
}
foreach p = [bytes, words, doublewords, singles] in defm Half#p.Letter : FirstBytes<p.Type, quadwords>;
foreach p = [bytes, words] in defm Quarter#p.Letter : FirstBytes<p.Type, doublewords>;

let Predicates = [HasSSE, HasSSE2] in {

//===- Whole registers -===//

def PZERO : Inst<(outs XMM:$dst), (ins), "pxor $dst, $dst", [(set $dst, (v2i64 (splat (i64 0))))]>;
def PONES : Inst<(outs XMM:$dst), (ins), "pcmpeqd $dst, $dst", [(set $dst, (v2i64 (splat (i64 -1))))]>;
def PANDN : PackedBinary<"pandn", v2i64, (and (xor $a, (splat (i64 -1))), $b)>;
defm "" : PackedBinaries<v2i64, [(and "pand"), (or "por"), (xor "pxor")]>;

foreach p = [bytes, words, doublewords, quadwords, singles, doubles] in {
  def : Pat<(p.Type (load Address:$address)), (MOVUPSrm $address)>;
  def : Pat<(store (p.Type XMM:$a), Address:$address), (MOVUPSmr $a, $address)>;
  if !ne(p, quadwords) then
    def : Pat<(p.Type (splat (p.Element 0))), (PZERO)>;
}
foreach p = [bytes, words, doublewords] in {
  def : Pat<(p.Type (splat (p.Element -1))), (PONES)>;
  def : Pat<(p.Type (and (xor XMM:$a, (splat (p.Element -1))), XMM:$b)), (PANDN $a, $b)>;
  foreach operation = [(PAND and), (POR or), (PXOR xor)] in {
    defvar op = !getdagarg<SDNode>(operation, 0);
    def : Pat<(p.Type (op XMM:$a, XMM:$b)), (!getdagop<Instruction>(operation) $a, $b)>;
  }
}

//===- Integers -===//

foreach p = [bytes, words, doublewords, quadwords] in
  defm "" : PackedBinaries<p.Type, [(add "padd" # p.Letter), (sub "psub" # p.Letter)]>;
foreach p = [bytes, words] in
  defm "" : PackedBinaries<p.Type, [(saddsat "padds" # p.Letter), (uaddsat "paddus" # p.Letter),
                                    (ssubsat "psubs" # p.Letter), (usubsat "psubus" # p.Letter)]>;
defm "" : PackedBinaries<v16i8, [(umin "pminub"), (umax "pmaxub")]>;
defm "" : PackedBinaries<v8i16, [(smin "pminsw"), (smax "pmaxsw"), (mul "pmullw"),
                                 (mulhs "pmulhw"), (mulhu "pmulhuw")]>;
def : Pat<(v8i16 (umin XMM:$a, XMM:$b)), (PSUBW $a, (PSUBUSW $a, $b))>;
def : Pat<(v8i16 (umax XMM:$a, XMM:$b)), (PADDW (PSUBUSW $a, $b), $b)>;

foreach p = [bytes, words, doublewords] in
  foreach test = [(seteq "pcmpeq"), (setgt "pcmpgt")] in
    def !toupper(!getdagarg<string>(test, 0) # p.Letter)
        : PackedBinary<!getdagarg<string>(test, 0) # p.Letter, p.Type,
                       (sext (!getdagop<SDNode>(test) (p.Type $a), $b))>;

foreach types = [[v16i8, v16i16], [v8i16, v8i32]] in
  def PAVG # types[0] : PackedBinary<!if(!eq(types[0], v16i8), "pavgb", "pavgw"), types[0],
      (trunc (srl (add (add (types[1] (zext (types[0] $a))), (zext (types[0] $b))), (splat 1)), (splat 1)))>;

let Cost = 8 in {
  def PMULUDQ : PackedBinary<"pmuludq", v2i64,
                             (mul (zext (v2i32 (trunc (v2i64 $a)))), (zext (v2i32 (trunc (v2i64 $b)))))>;
  defvar products = (mul (v8i32 (sext (v8i16 $a))), (sext (v8i16 $b)));
  def PMADDWD : PackedBinary<"pmaddwd", v4i32,
                             (add PickedLanes<products, [0, 2, 4, 6]>.Value,
                                  PickedLanes<products, [1, 3, 5, 7]>.Value)>;
  defvar differences = (abs (sub (v16i16 (zext (v16i8 $a))), (zext (v16i8 $b))));
  def PSADBW : PackedBinary<"psadbw", v2i64,
                            Built<!foreach(first, [0, 8], WideSum<differences, first, 8>.Value)>.Value>;
}

// A count in a register is its low 64 bits, for every lane.
foreach p = [words, doublewords, quadwords] in {
  foreach shift = [(shl "psll"), (srl "psrl")] # !if(!eq(p, quadwords), []<dag>, [(sra "psra")]) in {
    defvar op = !getdagop<SDNode>(shift);
    defvar name = !getdagarg<string>(shift, 0) # p.Letter;
    defvar count = (extractelt (v2i64 $b), 0);
    defvar in_lanes = (splat !if(!eq(p, quadwords), count, (p.Element (trunc count))));
    defvar beyond = !if(!eq(op, sra), (sra $a, (splat (p.Element !sub(p.Element.Size, 1)))), (splat (p.Element 0)));
    def !toupper(name) : WithImmediate<name, p.Type, !cast<Immediate>("count" # p.Letter), (op $a, (splat $n))>;
    def !toupper(name) # "_by"
        : PackedBinary<name, p.Type, (select (setult count, p.Element.Size), (op $a, in_lanes), beyond)>;
  }
}

//===- Moving lanes -===//

foreach pair = [(bytes "bw"), (words "wd"), (doublewords "dq"), (quadwords "qdq")] in {
  defvar type = !getdagop<Packed>(pair).Type;
  defvar letters = !getdagarg<string>(pair, 0);
  def PUNPCKL # !toupper(letters) : PackedBinary<"punpckl" # letters, type, InterleavedLanes<type, 0>.Value>;
  def PUNPCKH # !toupper(letters)
      : PackedBinary<"punpckh" # letters, type, InterleavedLanes<type, !srl(type.nElem, 1)>.Value>;
}

class Pack<string name, ValueType from, ValueType to, int lowest, int highest>
    : PackedBinary<name, to, (trunc (smin (smax JoinedLanes<from>.Value, (splat lowest)), (splat highest)))>;
def PACKSSWB : Pack<"packsswb", v8i16, v16i8, -128, 127>;
def PACKUSWB : Pack<"packuswb", v8i16, v16i8, 0, 255>;
def PACKSSDW : Pack<"packssdw", v4i32, v8i16, -32768, 32767>;

class Shuffle<string name, ValueType type, list<dag> lanes>
    : Inst<(outs XMM:$dst), (ins XMM:$a, selector:$n), name # " $$$n, $a, $dst",
           [(set $dst, (type Built<lanes>.Value))]>;
defvar quarters = [0, 1, 2, 3];
def PSHUFD : Shuffle<"pshufd", v4i32, !foreach(i, quarters, Selected<(v4i32 $a), i>.Value)>;
def PSHUFLW : Shuffle<"pshuflw", v8i16, !foreach(i, quarters, Selected<(v8i16 $a), i>.Value) #
                                        !foreach(i, quarters, (extractelt (v8i16 $a), !add(i, 4)))>;
def PSHUFHW : Shuffle<"pshufhw", v8i16, !foreach(i, quarters, (extractelt (v8i16 $a), i)) #
                                        !foreach(i, quarters, Selected<(v8i16 $a), i, 4>.Value)>;
defvar two_from_each = !foreach(i, quarters, Selected<!if(!lt(i, 2), (v4f32 $a), (v4f32 $b)), i>.Value);
def SHUFPS : Mixing<"shufps", v4f32, selector, two_from_each>;
def MOVSSrr : PackedBinary<"movss", v4f32, (insertelt $a, (extractelt (v4f32 $b), 0), 0)>;
def MOVSDrr : PackedBinary<"movsd", v2f64, (insertelt $a, (extractelt (v2f64 $b), 0), 0)>;
def MOVQrr : PackedUnary<"movq", v2i64, (insertelt (splat (i64 0)), (extractelt (v2i64 $a), 0), 0)>;

defvar no_bytes = (v16i8 (splat (i8 0)));
defvar zeros_after = JoinedLanes<v16i8, (v16i8 $a), no_bytes>.Value;
defvar zeros_before = JoinedLanes<v16i8, no_bytes, (v16i8 $a)>.Value;
def PSRLDQ : WithImmediate<"psrldq", v16i8, byte_count,
                           Built<!foreach(i, !range(16), (extractelt zeros_after, (add $n, i)))>.Value>;
def PSLLDQ : WithImmediate<"pslldq", v16i8, byte_count,
                           Built<!foreach(i, !range(16), (extractelt zeros_before, (sub !add(i, 16), $n)))>.Value>;

//===- To and from scalars. A float is the first lane of its register as it stands. -===//

foreach pair = [(doublewords long), (quadwords quad)] in {
  defvar p = !getdagop<Packed>(pair);
  defvar w = !getdagarg<Width>(pair, 0);
  defvar name = "mov" # p.Letter;
  def !toupper(name) # "_in" : Inst<(outs XMM:$dst), (ins w.Registers:$src), name # " $src, $dst",
                                    [(set $dst, (p.Type (insertelt (splat (p.Element 0)), $src, 0)))]>;
  def !toupper(name) # "_load" : Inst<(outs XMM:$dst), (ins Address:$src), name # " $src, $dst",
                                      [(set $dst, (p.Type (insertelt (splat (p.Element 0)), (load $src), 0)))]>;
  def !toupper(name) # "_out" : Inst<(outs w.Registers:$dst), (ins XMM:$src), name # " $src, $dst",
                                     [(set $dst, (extractelt (p.Type $src), 0))]>;
  def !toupper(name) # "_store" : Inst<(outs), (ins XMM:$src, Address:$dst), name # " $src, $dst",
                                       [(store (extractelt (p.Type $src), 0), $dst)]>;
}

let Cost = 8 in {
  def PEXTRW : Inst<(outs GR32:$dst), (ins XMM:$a, word_lane:$n), "pextrw $$$n, $a, $dst",
                    [(set $dst, (zext (extractelt (v8i16 $a), $n)))]>;
  let Constraints = "$dst = $a" in
  def PINSRW : Inst<(outs XMM:$dst), (ins XMM:$a, GR32:$b, word_lane:$n), "pinsrw $$$n, $b, $dst",
                    [(set $dst, (v8i16 (insertelt $a, (i16 (trunc $b)), $n)))]>;
  def PINSRW_load : LoadLane<words, word_lane>;
}
def : Pat<(extractelt (v8i16 XMM:$a), word_lane:$n), (EXTRACT_SUBREG (PEXTRW $a, $n), sub_16)>;
def : Pat<(v8i16 (insertelt XMM:$a, GR16:$b, word_lane:$n)), (PINSRW $a, (SUBREG_TO_REG $b, sub_16), $n)>;

// An insertion would wait for whatever last wrote the register.
def : Pat<(v16i8 (insertelt (undef), GR8:$b, 0)), (MOVD_in (SUBREG_TO_REG $b, sub_8))>;
def : Pat<(v8i16 (insertelt (undef), GR16:$b, 0)), (MOVD_in (SUBREG_TO_REG $b, sub_16))>;

// The top bit of each lane.
foreach pair = [(bytes "pmovmskb"), (doublewords "movmskps"), (quadwords "movmskpd")] in {
  defvar type = !getdagop<Packed>(pair).Type;
  defvar signs = !foreach(i, !range(type.nElem), (i32 (zext (setlt (extractelt (type $a), i), 0))));
  def !toupper(!getdagarg<string>(pair, 0))
      : Inst<(outs GR32:$dst), (ins XMM:$a), !getdagarg<string>(pair, 0) # " $a, $dst",
             [(set $dst, !foldl(signs[0], !range(1, type.nElem), others, i, (or others, (shl signs[i], i))))]>;
}

//===- What takes several instructions -===//

def : Pat<(v16i8 (sext (setule (v16i8 XMM:$a), XMM:$b))), (PCMPEQB (PMINUB $a, $b), $a)>;
def : Pat<(v8i16 (sext (setule (v8i16 XMM:$a), XMM:$b))), (PCMPEQW (PSUBUSW $a, $b), (PZERO))>;

// Each half is exact as a float, so only their sum is rounded.
def : Expansion<(v4f32 (uint_to_fp v4i32:$x)),
                (fadd (fmul (v4f32 (sint_to_fp (srl $x, 16))), (v4f32 (sint_to_fp (v4i32 65536)))),
                      (sint_to_fp (and $x, 0xffff)))>;

// The count goes into the exponent of -1.0, since 2 to the 31 converts only when it is negative.
def : Expansion<(shl v4i32:$a, $n),
                (mul (sub 0, $a), (fp_to_sint (v4f32 (bitconvert (add (shl $n, (v4i32 23)), 0xbf800000)))))>;

def : Pat<(v4i32 (mul XMM:$a, XMM:$b)),
          (PUNPCKLDQ (PSHUFD (PMULUDQ $a, $b), 0xe8), (PSHUFD (PMULUDQ (PSHUFD $a, 0xf5), (PSHUFD $b, 0xf5)), 0xe8))>;

foreach way = [(sext PMULHW), (zext PMULHUW)] in
  foreach half = [(PUNPCKLWD 0), (PUNPCKHWD 4)] in {
    defvar extend = !getdagop<SDNode>(way);
    defvar high = !getdagarg<Instruction>(way, 0);
    defvar first = !getdagarg<int>(half, 0);
    def : Pat<(v4i32 (mul (extend (v4i16 LaneRange<(v8i16 XMM:$a), first, 4>.Value)),
                          (extend (v4i16 LaneRange<(v8i16 XMM:$b), first, 4>.Value)))),
              (!getdagop<Instruction>(half) (PMULLW $a, $b), (high $a, $b))>;
  }

defvar low_half = (v2i64 0xffffffff);
defvar half = (v2i64 32);
def : Expansion<(mul v2i64:$a, $b), (add (mul (and $a, low_half), (and $b, low_half)),
                                         (shl (add (mul (srl $a, half), (and $b, low_half)),
                                                   (mul (and $a, low_half), (srl $b, half))), half))>;

def : Pat<(v2i64 (sext (seteq (v2i64 XMM:$a), XMM:$b))),
          (steps (PCMPEQD:$halves $a, $b), (PAND (PSHUFD $halves, 0xb1), $halves))>;
// Where the high halves are equal, the difference borrows from them just if the first's low half is the greater.
def : Pat<(v2i64 (sext (setgt (v2i64 XMM:$a), XMM:$b))),
          (PSHUFD (POR (PAND (PSUBQ $b, $a), (PCMPEQD $a, $b)), (PCMPGTD $a, $b)), 0xf5)>;

// Only the first lane of the counts is read, and the rest of their low 64 bits must be cleared.
foreach p = [words, doublewords, quadwords] in
  foreach shift = [(shl "PSLL"), (srl "PSRL")] # !if(!eq(p, quadwords), []<dag>, [(sra "PSRA")]) in {
    defvar spare = !sub(64, p.Element.Size);
    def : Pat<(p.Type (!getdagop<SDNode>(shift) XMM:$a, (splat (extractelt (p.Type XMM:$b), 0)))),
              (!cast<Instruction>(!getdagarg<string>(shift, 0) # !toupper(p.Letter) # "_by")
                  $a, !if(spare, (PSRLQ (PSLLQ $b, spare), spare), (v2i64 $b)))>;
  }

//===- Floats -===//

foreach p = [singles, doubles] in {
  defvar suffix = !toupper(p.Letter);
  defm "" : PackedBinaries<p.Type, !foreach(op, [fadd, fsub, fmul, fdiv], (op !substr(op.Opcode, 1) # p.Letter))>;
  def SQRT#suffix : PackedUnary<"sqrt" # p.Letter, p.Type, (fsqrt $a)>;
  def MIN#suffix : PackedBinary<"min" # p.Letter, p.Type, (vselect (setolt (p.Type $a), $b), $a, $b)>;
  def MAX#suffix : PackedBinary<"max" # p.Letter, p.Type, (vselect (setolt (p.Type $b), $a), $a, $b)>;
  foreach test = [(setoeq "eq"), (setolt "lt"), (setole "le"), (setuo "unord"), (setune "neq"), (setfuge "nlt"),
                  (setfugt "nle"), (seto "ord")] in
    def CMP # !toupper(!getdagarg<string>(test, 0)) # suffix
        : PackedBinary<"cmp" # !getdagarg<string>(test, 0) # p.Letter, p.Mask,
                       (sext (!getdagop<SDNode>(test) (p.Type $a), $b))>;
  def : Pat<(p.Type (vselect (setolt (p.Type XMM:$a), XMM:$b), XMM:$yes, XMM:$no)),
            (steps (!cast<Instruction>("CMPLT" # suffix):$mask $a, $b), (POR (PAND $yes, $mask), (PANDN $mask, $no)))>;
}

// For scalars too.
def : Expansion<(fminnum $a, $b), (select (setuo $a, $a), $b, (select (setolt $b, $a), $b, $a))>, Using<[fadd]>;
def : Expansion<(fmaxnum $a, $b), (select (setuo $a, $a), $b, (select (setolt $a, $b), $b, $a))>, Using<[fadd]>;

def CVTDQ2PS : PackedUnary<"cvtdq2ps", v4f32, (sint_to_fp (v4i32 $a))>;
def CVTTPS2DQ : PackedUnary<"cvttps2dq", v4i32, (fp_to_sint (v4f32 $a))>;
def CVTPS2DQ : PackedUnary<"cvtps2dq", v4i32, (fp_to_sint (frint (v4f32 $a)))>;
def CVTDQ2PD : PackedUnary<"cvtdq2pd", v2f64, (sint_to_fp (v2i32 LaneRange<(v4i32 $a), 0, 2>.Value)), Halfd>;
def CVTPS2PD : PackedUnary<"cvtps2pd", v2f64, (fpextend (v2f32 LaneRange<(v4f32 $a), 0, 2>.Value)), Halfps>;

def CVTTPD2DQ : PackedUnary<"cvttpd2dq", v4i32, Narrowed<fp_to_sint, i32>.Value>;
def CVTPD2PS : PackedUnary<"cvtpd2ps", v4f32, Narrowed<fpround, f32>.Value>;

}
