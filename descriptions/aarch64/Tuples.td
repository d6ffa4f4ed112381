// Two, three or four consecutive vector registers, which wrap from v31 to v0.
//
// Nothing here mentions stack arrays. The classes let an array of vectors live in registers, `lookup` lets it be read
// at a variable index, and the loads and stores move it whole.

def v48i8 : VectorType<48, i8>;
foreach n = 0...3 in def row#n : SubRegIndex<128, !mul(128, n)>;

class Consecutive<int rows> : RegisterTuples<!foreach(row, !range(rows), !cast<SubRegIndex>("row" # row)),
                                             !foreach(row, !range(rows), (rotl (sequence "V%u", 0, 31), row))>;

multiclass Tuple<int rows, ValueType type> {
  // Those that start at v16 come first, as far as can be from the arguments and the registers that a call keeps.
  def "" : RegisterClass<"A64", [type], 128, (rotl Consecutive<rows>, 16)>;
  defvar T = !cast<RegisterClass>(NAME);
  defvar braced = "{" # !interleave(!foreach(row, !range(rows), "${t:row" # row # "}.16b"), ", ") # "}";

  def _LD1 : Op<(outs T:$t), (ins GPR64sp:$base), "ld1 " # braced # ", [$base]", [(set $t, (load $base))]>;
  def _ST1 : Op<(outs), (ins T:$t, GPR64sp:$base), "st1 " # braced # ", [$base]", [(store $t, $base)]>;
  def _TBL : Op<(outs VR:$dst), (ins T:$t, VR:$indices), "tbl ${dst}.16b, " # braced # ", ${indices}.16b",
                [(set $dst, (v16i8 (lookup $t, $indices)))]>;
}

defm Pair : Tuple<2, v32i8>, Requires<[HasNEON]>;
defm Triple : Tuple<3, v48i8>, Requires<[HasNEON]>;
defm Quad : Tuple<4, v64i8>, Requires<[HasNEON]>;
