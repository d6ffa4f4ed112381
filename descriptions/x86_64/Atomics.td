// Every load acquires and every store releases. The processor only lets a load pass an earlier store, and by convention
// it is the store that prevents this.

def MFENCE : Inst<(outs), (ins), "mfence", [(fence)]>;

foreach w = widths in {
  let AtomicOrdering = "seq_cst", Constraints = "$old = $src" in
  def XCHG#w.Bits : Inst<(outs w.Registers:$old), (ins w.Registers:$src, Address:$dst),
                         "xchg" # w.Suffix # " $src, $dst",
                         [(set $old, (w.Type (load $dst))), (store $src, $dst)]>;
  def : Pat<(store w.Registers:$src, Address:$dst), (Sized<"XCHG", w>.Is $src, $dst)>;
}

def : AtomicMapping<load, ["acquire", "seq_cst"]>;
def : AtomicMapping<store, ["release"]>;
def : AtomicMapping<store, ["seq_cst"], instruction = "seq_cst">;
def : AtomicMapping<fence, ["acquire", "release", "acq_rel"]>;
