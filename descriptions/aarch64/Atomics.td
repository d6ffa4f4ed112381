// Atomic operations, as Arm's C/C++ Atomics ABI maps them.

def DMB : Op<(outs), (ins), "dmb ish", [(fence)]>;
let AtomicOrdering = "acquire" in def DMB_LOADS : Op<(outs), (ins), "dmb ishld", [(fence)]>;

// These fault at an address that is not aligned, even where other accesses do not.
multiclass OrderedAccesses<string suffix, RegisterClass registers, ValueType type, int size,
                           SDPatternOperator loaded = load, SDPatternOperator stored = store> {
  let AtomicOrdering = "acquire", Alignment = size in
  def _load : Op<(outs registers:$dst), (ins GPR64sp:$base), "ldar" # suffix # " $dst, [$base]",
                 [(set $dst, (type (loaded $base)))]>;
  let AtomicOrdering = "release", Alignment = size in
  def _store : Op<(outs), (ins registers:$src, GPR64sp:$base), "stlr" # suffix # " $src, [$base]",
                  [(stored (type $src), $base)]>;
}

defm ORDERED_BYTE : OrderedAccesses<"b", GPR32, i32, 1, zextloadi8, truncstorei8>;
defm ORDERED_HALFWORD : OrderedAccesses<"h", GPR32, i32, 2, zextloadi16, truncstorei16>;
defm ORDERED_WORD : OrderedAccesses<"", GPR32, i32, 4>;
defm ORDERED_DOUBLEWORD : OrderedAccesses<"", GPR64, i64, 8>;

// An ldar never passes an earlier stlr, so the two are sequentially consistent with no fence.
def : AtomicMapping<load, ["acquire", "seq_cst"], instruction = "acquire">;
def : AtomicMapping<store, ["release", "seq_cst"], instruction = "release">;

//===- Updates -===//

class Indivisible<int size, string ordering, dag outputs, dag inputs, string text, list<dag> effects>
    : Op<outputs, inputs, text, effects> {
  let isIndivisible = true;
  let AtomicOrdering = ordering;
  let Alignment = size;
}

// An exclusive store is made only while the monitor still has the mark of an exclusive load.
def MONITOR : SimulatedRegister<"monitor", i1>;

class ExclusiveStore<string name, ValueType type, string ordering, dag sources, string text, dag stored>
    : Indivisible<!div(type.Size, 8), ordering, (outs GPR32sp:$failed), !con(sources, (ins GPR64sp:$base)),
                  name # " $failed, " # text # ", [$base]",
                  [(store (select MONITOR, stored, (type (load $base))), $base), (set $failed, (zext (not MONITOR))),
                   (set MONITOR, 0)]> {
  let Constraints = "@earlyclobber $failed";
}
class MayFail<string name> : HardwareTestSkip<[name], "it may fail at any time">;

multiclass Updates<string suffix, RegisterClass R, ValueType type> {
  defvar size = !div(type.Size, 8);
  defvar found = (type (load $base));
  defvar gives_old = (set $old, !if(!lt(size, 4), (zext found), found));
  defvar source = !if(!lt(size, 4), (type (trunc $src)), (type $src));

  foreach letter = ["", "a"] in
    def _ld#letter#xr : Indivisible<size, !if(!empty(letter), "", "acquire"), (outs R:$old), (ins GPR64sp:$base),
                                    "ld" # letter # "xr" # suffix # " $old, [$base]", [gives_old, (set MONITOR, 1)]>;
  foreach letter = ["", "l"] in
    def _st#letter#xr : ExclusiveStore<"st" # letter # "xr" # suffix, type, !if(!empty(letter), "", "release"),
                                       (ins R:$src), "$src", source>;
  foreach store = ["_stxr", "_stlxr"] in def : MayFail<NAME # store>;

  // A load into the zero register does not acquire, but the allocator never gives that one out.
  let Predicates = [HasLSE] in
  foreach order = [["", ""], ["a", "acquire"], ["l", "release"], ["al", "seq_cst"]] in {
    foreach update = [(ops "swp", source), (ops "ldadd", (add found, source)), (ops "ldclr", (and found, (not source))),
                      (ops "ldset", (or found, source)), (ops "ldeor", (xor found, source)),
                      (ops "ldsmax", (smax found, source)), (ops "ldsmin", (smin found, source)),
                      (ops "ldumax", (umax found, source)), (ops "ldumin", (umin found, source))] in {
      defvar name = !getdagarg<string>(update, 0) # order[0];
      def _#name : Indivisible<size, order[1], (outs R:$old), (ins R:$src, GPR64sp:$base),
                               name # suffix # " $src, $old, [$base]", [gives_old, (store !getdagarg<dag>(update, 1), $base)]>;
    }
    defvar expected = !if(!lt(size, 4), (type (trunc $expected)), (type $expected));
    let Constraints = "$old = $expected" in
    def _cas#order[0] : Indivisible<size, order[1], (outs R:$old), (ins R:$expected, R:$src, GPR64sp:$base),
                                    "cas" # order[0] # suffix # " $old, $src, [$base]",
                                    [gives_old, (store (select (seteq found, expected), source, found), $base)]>;
  }
}

defm BYTE : Updates<"b", GPR32, i8>;
defm HALFWORD : Updates<"h", GPR32, i16>;
defm WORD : Updates<"", GPR32, i32>;
defm DOUBLEWORD : Updates<"", GPR64, i64>;

defvar found = (i128 (load $base));
foreach letter = ["", "a"] in
  def LD#!toupper(letter)#XP : Indivisible<16, !if(!empty(letter), "", "acquire"), (outs GPR64:$low, GPR64:$high),
                                           (ins GPR64sp:$base), "ld" # letter # "xp $low, $high, [$base]",
                                           [(set $low, (trunc found)), (set $high, (trunc (srl found, 64))), (set MONITOR, 1)]>;
foreach letter = ["", "l"] in
  def ST#!toupper(letter)#XP : ExclusiveStore<"st" # letter # "xp", i128, !if(!empty(letter), "", "release"),
                                              (ins GPR64:$low, GPR64:$high), "$low, $high",
                                              (or (shl (i128 (zext $high)), 64), (zext $low))>;
foreach store = ["STXP", "STLXP"] in def : MayFail<store>;
