// The extension A. riscv32 includes this too.

// sc stores only while the reservation of an lr stands. A trap ends that here, as the manual allows.
def RESERVATION : SimulatedRegister<"reservation", i1>;

defvar orderings = ["", "release", "acquire", "seq_cst"];

// `order` is the bits aq and rl. The low bits of funct3 give the size.
class Indivisible<string name, ValueType type, int order, bits<5> funct5, dag sources, string text, list<dag> effects>
    : Inst<(outs GPR:$rd), !con(sources, (ins GPR:$a)),
           name # !if(!eq(type, i32), ".w", ".d") # ["", ".rl", ".aq", ".aqrl"][order] # " $rd, " # text # "(${a})", effects>,
      RType<!or(!shl(funct5, 2), order), !if(!eq(type, i32), 0b010, 0b011), 0b0101111>, Requires<[HasA]> {
  let isIndivisible = true;
  let AtomicOrdering = orderings[order];
  let Alignment = !div(type.Size, 8);
}

foreach type = !if(!eq(XLEN, 64), [i32, i64], [i32]) in
  foreach order = 0...3 in {
    defvar suffix = !if(!eq(type, i32), "_W", "_D") # ["", "_RL", "_AQ", "_AQRL"][order];
    defvar found = (type (load $a));
    defvar gives_old = (set $rd, !if(!eq(type, XLenVT), found, (sext found)));
    defvar source = !if(!eq(type, XLenVT), (type $b), (type (trunc $b)));

    let b = 0 in def LR#suffix : Indivisible<"lr", type, order, 0b00010, (ins), "", [gives_old, (set RESERVATION, 1)]>;
    def SC#suffix : Indivisible<"sc", type, order, 0b00011, (ins GPR:$b), "$b, ",
                                [(store (select RESERVATION, source, found), $a), (set $rd, (zext (not RESERVATION))),
                                 (set RESERVATION, 0)]>;
    def : HardwareTestSkip<["SC" # suffix], "it may fail at any time">;
    foreach update = [(ops "swap", 1, source), (ops "add", 0, (add found, source)), (ops "xor", 4, (xor found, source)),
                      (ops "or", 8, (or found, source)), (ops "and", 12, (and found, source)),
                      (ops "min", 16, (smin found, source)), (ops "max", 20, (smax found, source)),
                      (ops "minu", 24, (umin found, source)), (ops "maxu", 28, (umax found, source))] in {
      defvar name = "amo" # !getdagarg<string>(update, 0);
      def !toupper(name) # suffix : Indivisible<name, type, order, !getdagarg<int>(update, 1), (ins GPR:$b), "$b, ",
                                                [gives_old, (store !getdagarg<dag>(update, 2), $a)]>;
    }
  }

// GNU as also takes an offset of 0, which gcc writes.
let Predicates = [HasA] in
foreach width = !if(!eq(XLEN, 64), [".w", ".d"], [".w"]) in
  foreach order = ["", ".rl", ".aq", ".aqrl"] in {
    def : AsmPseudo<(ins GPR:$rd, GPR:$a), "lr" # width # order # " $rd, 0(${a})", ["lr" # width # order # " $rd, (${a})"]>;
    foreach name = ["sc"] # !foreach(update, ["swap", "add", "xor", "or", "and", "min", "max", "minu", "maxu"], "amo" # update) in
      def : AsmPseudo<(ins GPR:$rd, GPR:$b, GPR:$a), name # width # order # " $rd, $b, 0(${a})",
                      [name # width # order # " $rd, $b, (${a})"]>;
  }
