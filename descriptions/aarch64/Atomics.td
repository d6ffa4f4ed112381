// Atomic loads, stores and fences, as Arm's C/C++ Atomics ABI maps them.

def DMB : Op<(outs), (ins), "dmb ish", [(fence)]>;
let AtomicOrdering = "acquire" in def DMB_LOADS : Op<(outs), (ins), "dmb ishld", [(fence)]>;

multiclass OrderedAccesses<string suffix, RegisterClass registers, ValueType type, SDPatternOperator loaded = load,
                           SDPatternOperator stored = store> {
  let AtomicOrdering = "acquire" in
  def _load : Op<(outs registers:$dst), (ins GPR64sp:$base), "ldar" # suffix # " $dst, [$base]",
                 [(set $dst, (type (loaded $base)))]>;
  let AtomicOrdering = "release" in
  def _store : Op<(outs), (ins registers:$src, GPR64sp:$base), "stlr" # suffix # " $src, [$base]",
                  [(stored (type $src), $base)]>;
}

defm ORDERED_BYTE : OrderedAccesses<"b", GPR32, i32, zextloadi8, truncstorei8>;
defm ORDERED_HALFWORD : OrderedAccesses<"h", GPR32, i32, zextloadi16, truncstorei16>;
defm ORDERED_WORD : OrderedAccesses<"", GPR32, i32>;
defm ORDERED_DOUBLEWORD : OrderedAccesses<"", GPR64, i64>;

// An ldar never passes an earlier stlr, so the two are sequentially consistent with no fence.
def : AtomicMapping<load, ["acquire", "seq_cst"], instruction = "acquire">;
def : AtomicMapping<store, ["release", "seq_cst"], instruction = "release">;
