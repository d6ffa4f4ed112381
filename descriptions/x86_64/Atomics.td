// Every load acquires and every store releases. The processor only lets a load pass an earlier store, and by convention
// it is the store that prevents this.

def MFENCE : Inst<(outs), (ins), "mfence", [(fence)]>;

class Locked<dag outputs, dag inputs, string text, list<dag> effects> : Inst<outputs, inputs, text, effects> {
  let isIndivisible = true;
  let AtomicOrdering = "seq_cst";
  let Defs = [EFLAGS];
}

foreach w = widths in {
  defvar R = w.Registers;
  defvar found = (w.Type (load $dst));
  let Constraints = "$old = $src" in {
    let Defs = []<Register> in
    def XCHG#w.Bits : Locked<(outs R:$old), (ins R:$src, Address:$dst), "xchg" # w.Suffix # " $src, $dst",
                             [(set $old, found), (store $src, $dst)]>;
    def XADD#w.Bits : Locked<(outs R:$old), (ins R:$src, Address:$dst), "lock xadd" # w.Suffix # " $src, $dst",
                             [(set $old, found), (store (add found, $src), $dst)]>;
  }
  def : Pat<(store R:$src, Address:$dst), (Sized<"XCHG", w>.Is $src, $dst)>;

  defvar matches = (seteq found, w.Accumulator);
  let Defs = [EFLAGS] # !if(!eq(w.Bits, 32), [RAX], []<Register>) in
  def CMPXCHG#w.Bits : Locked<(outs), (ins R:$src, Address:$dst), "lock cmpxchg" # w.Suffix # " $src, $dst",
                              [(set w.Accumulator, found), (store (select matches, $src, found), $dst), (set ZF, matches)]>;

  foreach op = [add, sub, and, or, xor] in
    foreach source = [(R "mr", ""), (simm32 "mi", "$$")] in
      def LOCK_ # !toupper(op.Opcode) # w.Bits # !getdagarg<string>(source, 0)
          : Locked<(outs), (ins !getdagop<DAGOperand>(source):$src, Address:$dst),
                   "lock " # op.Opcode # w.Suffix # " " # !getdagarg<string>(source, 1) # "$src, $dst",
                   [(store (op found, $src), $dst)]>;
}

defvar found = (i128 (load $dst));
defvar matches = (seteq found, (or (shl (i128 (zext RDX)), 64), (zext RAX)));
let Alignment = 16, Predicates = [HasCX16] in
def CMPXCHG16B : Locked<(outs), (ins Address:$dst), "lock cmpxchg16b $dst",
                        [(set RAX, (trunc found)), (set RDX, (trunc (srl found, 64))), (set ZF, matches),
                         (store (select matches, (or (shl (i128 (zext RCX)), 64), (zext RBX)), found), $dst)]>;

def : AtomicMapping<load, ["acquire", "seq_cst"]>;
def : AtomicMapping<store, ["release"]>;
def : AtomicMapping<store, ["seq_cst"], instruction = "seq_cst">;
def : AtomicMapping<fence, ["acquire", "release", "acq_rel"]>;
