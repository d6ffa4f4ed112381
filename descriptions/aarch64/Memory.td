def simm9 : Immediate<i64, (fits_signed 9)>;

// An offset and an index are scaled by the size of the access. The assembler picks ldur where it must.
foreach size = [1, 2, 4, 8, 16] in {
  def Address#size : OperandMode<i64>;
  def offset#size : Immediate<i64, (any (simm9 value), (all (in_range 0, !mul(4095, size)), (multiple_of size)))>;
  def scale#size : Immediate<i64, (any (equals 0), (equals !logtwo(size)))>;
  defvar mode = !cast<OperandMode>("Address" # size);
  defvar scale = !cast<Immediate>("scale" # size);

  def displaced#size : Form<mode, (ins GPR64sp:$base, !cast<Immediate>("offset" # size):$offset), "[$base, #$offset]",
                            (add $base, $offset)>;
  def direct#size : Form<mode, (ins GPR64sp:$base), "[$base]", (i64 $base)>;

  foreach index = [(ops "lsl", GPR64), (ops "sxtw", SignedWord), (ops "uxtw", UnsignedWord)] in {
    defvar name = !getdagarg<string>(index, 0);
    defvar Index = !getdagarg<DAGOperand>(index, 1);
    let Cost = 1 in
    def name#_index#size : Form<mode, (ins GPR64sp:$base, Index:$index, scale:$scale),
                                "[$base, $index, " # name # " #$scale]", (add $base, (shl $index, $scale))>;
    def : Pat<(add GPR64sp:$base, Index:$index), (!cast<Form>(name # "_index" # size) $base, $index, 0)>;
  }

  // The linker scales a symbol's place in its page too, so that must be aligned.
  def in_page#size : Form<mode, (ins GPR64sp:$page, local:$symbol), "[$page, :lo12:$symbol]",
                          (add $page, (and $symbol, 0xfff))>;
  let Guard = (seteq (and (known_zeros $symbol), !sub(size, 1)), !sub(size, 1)) in
  def : Pat<(local:$symbol), (!cast<Form>("in_page" # size) (ADRP $symbol), $symbol)>;
}

class Access<int size, dag outputs, dag inputs, string text, list<dag> effects> : Op<outputs, inputs, text, effects> {
  let Alignment = size;
  let RelaxedAlignment = 1;
}

// Each access also comes in two forms that step its pointer: after the access, and before it.
multiclass Load<string name, RegisterClass registers, int size, ValueType type, SDPatternOperator loaded,
                string dst = "$dst"> {
  def "" : Access<size, (outs registers:$dst), (ins !cast<OperandMode>("Address" # size):$address),
                  name # " " # dst # ", $address", [(set $dst, (type (loaded $address)))]>;
  let Constraints = "$next = $base" in {
    def _post : Access<size, (outs registers:$dst, GPR64sp:$next), (ins GPR64sp:$base, simm9:$step),
                       name # " " # dst # ", [$base], #$step",
                       [(set $dst, (type (loaded $base))), (set $next, (add $base, $step))]>;
    def _pre : Access<size, (outs registers:$dst, GPR64sp:$next), (ins GPR64sp:$base, simm9:$step),
                      name # " " # dst # ", [$base, #$step]!",
                      [(set $dst, (type (loaded (add $base, $step)))), (set $next, (add $base, $step))]>;
  }
}

// The stored register must not be the one that is stepped.
multiclass Store<string name, RegisterClass registers, int size, ValueType type, SDPatternOperator stored,
                 string src = "$src"> {
  def "" : Access<size, (outs), (ins registers:$src, !cast<OperandMode>("Address" # size):$address),
                  name # " " # src # ", $address", [(stored (type $src), $address)]>;
  let Constraints = "$next = $base, @earlyclobber $next" in {
    def _post : Access<size, (outs GPR64sp:$next), (ins registers:$src, GPR64sp:$base, simm9:$step),
                       name # " " # src # ", [$base], #$step",
                       [(stored (type $src), $base), (set $next, (add $base, $step))]>;
    def _pre : Access<size, (outs GPR64sp:$next), (ins registers:$src, GPR64sp:$base, simm9:$step),
                      name # " " # src # ", [$base, #$step]!",
                      [(stored (type $src), (add $base, $step)), (set $next, (add $base, $step))]>;
  }
}

foreach w = widths in {
  defvar R = w.Registers;
  defvar dst = !if(!eq(w.Bits, 32), "$dst", "${dst:sub_32}");
  defvar src = !if(!eq(w.Bits, 32), "$src", "${src:sub_32}");
  defm LDR#w.Bits : Load<"ldr", R, !div(w.Bits, 8), w.Type, load>;
  defm LDRB#w.Bits : Load<"ldrb", R, 1, w.Type, zextloadi8, dst>;
  defm LDRH#w.Bits : Load<"ldrh", R, 2, w.Type, zextloadi16, dst>;
  defm LDRSB#w.Bits : Load<"ldrsb", R, 1, w.Type, sextloadi8>;
  defm LDRSH#w.Bits : Load<"ldrsh", R, 2, w.Type, sextloadi16>;
  defm STR#w.Bits : Store<"str", R, !div(w.Bits, 8), w.Type, store>;
  defm STRB#w.Bits : Store<"strb", R, 1, w.Type, truncstorei8, src>;
  defm STRH#w.Bits : Store<"strh", R, 2, w.Type, truncstorei16, src>;
}
defm LDRW : Load<"ldr", GPR64, 4, i64, zextloadi32, "${dst:sub_32}">;
defm LDRSW : Load<"ldrsw", GPR64, 4, i64, sextloadi32>;

let Predicates = [HasFP] in {
  defm LDRS : Load<"ldr", FPR32, 4, f32, load>;
  defm LDRD : Load<"ldr", FPR64, 8, f64, load>;
  defm LDRQ : Load<"ldr", VR, 16, v16i8, load, "${dst:sub_128}">;
  defm STRS : Store<"str", FPR32, 4, f32, store>;
  defm STRD : Store<"str", FPR64, 8, f64, store>;
  defm STRQ : Store<"str", VR, 16, v16i8, store, "${src:sub_128}">;
  foreach type = !tail(VR.RegTypes) in {
    def : Pat<(type (load Address16:$address)), (LDRQ $address)>;
    def : Pat<(store (type VR:$src), Address16:$address), (STRQ $src, $address)>;
  }
}

// No rule selects these: two finished accesses become one if they have its effects.
multiclass Pairs<string suffix, RegisterClass registers, int size, ValueType type, string part = "",
                 SDPatternOperator loaded = load, bit has_store = true> {
  def _offset : Immediate<i64, (all (in_range !mul(-64, size), !mul(63, size)), (multiple_of size))>;
  defvar address = (ins GPR64sp:$base, !cast<Immediate>(NAME # "_offset"):$offset);
  defvar operands = " ${a" # part # "}, ${b" # part # "}, [$base, #$offset]";
  defvar first = (add $base, $offset);
  defvar second = (add first, size);

  def _load : Access<size, (outs registers:$a, registers:$b), address, "ldp" # suffix # operands,
                     [(set $a, (type (loaded first))), (set $b, (type (loaded second)))]>;
  if has_store then
  def _store : Access<size, (outs), !con((ins registers:$a, registers:$b), address), "stp" # operands,
                      [(store (type $a), first), (store (type $b), second)]>;
}

defm WORDS : Pairs<"", GPR32, 4, i32>;
defm SIGNED_WORDS : Pairs<"sw", GPR64, 4, i64, loaded = sextloadi32, has_store = false>;
defm DOUBLEWORDS : Pairs<"", GPR64, 8, i64>;
defm SINGLES : Pairs<"", FPR32, 4, f32>, Requires<[HasFP]>;
defm DOUBLES : Pairs<"", FPR64, 8, f64>, Requires<[HasFP]>;
defm VECTORS : Pairs<"", VR, 16, v16i8, ":sub_128">, Requires<[HasFP]>;
