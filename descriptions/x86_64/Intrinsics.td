// The functions behind <emmintrin.h> and its successors. clang writes most of those headers' operations as plain IR.

multiclass Bound<string name, Instruction instruction, ValueType result, ValueType operand = result> {
  def "" : Intrinsic<"llvm.x86." # name, [result], [operand, operand]>;
  def : Pat<(!cast<Intrinsic>(NAME) XMM:$a, XMM:$b), (instruction $a, $b)>, Requires<instruction.Predicates>;
}
multiclass BoundUnary<string name, Instruction instruction, ValueType result, ValueType operand> {
  def "" : Intrinsic<"llvm.x86." # name, [result], [operand]>;
  def : Pat<(!cast<Intrinsic>(NAME) XMM:$a), (instruction $a)>, Requires<instruction.Predicates>;
}

defm : Bound<"sse2.packsswb.128", PACKSSWB, v16i8, v8i16>;
defm : Bound<"sse2.packuswb.128", PACKUSWB, v16i8, v8i16>;
defm : Bound<"sse2.packssdw.128", PACKSSDW, v8i16, v4i32>;
defm : Bound<"sse41.packusdw", PACKUSDW, v8i16, v4i32>;
defm : Bound<"sse2.pmadd.wd", PMADDWD, v4i32, v8i16>;
defm : Bound<"sse2.psad.bw", PSADBW, v2i64, v16i8>;
defm : Bound<"sse2.pmulh.w", PMULHW, v8i16>;
defm : Bound<"sse2.pmulhu.w", PMULHUW, v8i16>;
defm : Bound<"sse2.pavg.b", PAVGv16i8, v16i8>;
defm : Bound<"sse2.pavg.w", PAVGv8i16, v8i16>;
defm : Bound<"ssse3.pshuf.b.128", PSHUFB, v16i8>;
defm : Bound<"ssse3.pmul.hr.sw.128", PMULHRSW, v8i16>;
defm : Bound<"ssse3.pmadd.ub.sw.128", PMADDUBSW, v8i16, v16i8>;
defm : Bound<"sse.min.ps", MINPS, v4f32>;
defm : Bound<"sse.max.ps", MAXPS, v4f32>;
defm : Bound<"sse2.min.pd", MINPD, v2f64>;
defm : Bound<"sse2.max.pd", MAXPD, v2f64>;
defm : BoundUnary<"sse2.cvttps2dq", CVTTPS2DQ, v4i32, v4f32>;
defm : BoundUnary<"sse2.cvtps2dq", CVTPS2DQ, v4i32, v4f32>;
defm : BoundUnary<"sse2.cvttpd2dq", CVTTPD2DQ, v4i32, v2f64>;
defm : BoundUnary<"sse2.cvtpd2ps", CVTPD2PS, v4f32, v2f64>;
defm : BoundUnary<"sse2.pmovmskb.128", PMOVMSKB, i32, v16i8>;
defm : BoundUnary<"sse.movmsk.ps", MOVMSKPS, i32, v4f32>;
defm : BoundUnary<"sse2.movmsk.pd", MOVMSKPD, i32, v2f64>;

multiclass BoundShift<string name, string letter, ValueType lanes, ValueType count = i32> {
  defvar by_register = !cast<Instruction>(!toupper(name # letter) # "_by");
  defm _by_register : Bound<"sse2." # name # "." # letter, by_register, lanes>;
  def "" : Intrinsic<"llvm.x86.sse2." # name # "i." # letter, [lanes], [lanes, count]>;
  def : Pat<(!cast<Intrinsic>(NAME) XMM:$a, GR32:$n), (by_register $a, (MOVD_in $n))>,
        Requires<by_register.Predicates>;
}
foreach p = [words, doublewords, quadwords] in
  foreach name = ["psll", "psrl"] # !if(!eq(p, quadwords), []<string>, ["psra"]) in
    defm name#_#p.Letter : BoundShift<name, p.Letter, p.Type>;

// Stores that pass the caches are made as plain ones, which these need not wait for.
foreach name = ["sse.sfence", "sse2.lfence", "sse2.mfence"] in
  def : Pat<(Intrinsic<"llvm.x86." # name, [], []>), (MFENCE)>;
