def very_near : Label<(fits_signed 16)>;
def near : Label<(fits_signed 21)>;
def far : Label<(fits_signed 28)>;
def callee : Symbol<i64, (equals 0)>;
def one_bit : Immediate<iAny, (is_power_of_two)>;

def B : Op<(outs), (ins far:$target), "b $target", [(br $target)]>;
def BCC : Op<(outs), (ins Condition:$if, near:$target), "b.$if $target", [(brcond $if, $target)]>;

foreach w = widths in {
  defvar R = w.Registers;
  foreach test = [(seteq "z"), (setne "nz")] in {
    defvar op = !getdagop<SDNode>(test);
    defvar name = !getdagarg<string>(test, 0);
    def CB#!toupper(name)#w.Bits : Op<(outs), (ins R:$a, near:$target), "cb" # name # " $a, $target",
                                      [(brcond (op $a, 0), $target)]>;
    def TB#!toupper(name)#w.Bits : Op<(outs), (ins R:$a, one_bit:$bit, very_near:$target),
                                      "tb" # name # " $a, #${bit:trailing_zeros}, $target",
                                      [(brcond (op (and $a, $bit), 0), $target)]>;
  }
  defvar sign = !shl(-1, !sub(w.Bits, 1));
  def : Pat<(brcond (setlt R:$a, 0), bb:$target), (Sized<"TBNZ", w>.Is $a, sign, $target)>;
  def : Pat<(brcond (setgt R:$a, -1), bb:$target), (Sized<"TBZ", w>.Is $a, sign, $target)>;
  def : Pat<(brcond (setge R:$a, 0), bb:$target), (Sized<"TBZ", w>.Is $a, sign, $target)>;
}

def BR : Op<(outs), (ins GPR64:$target), "br $target", [(brind $target)]>;
def BL : Op<(outs), (ins callee:$target), "bl $target", [(call $target), (set X30, (next_address))]>;
def BLR : Op<(outs), (ins GPR64:$target), "blr $target", [(call $target), (set X30, (next_address))]>;
def TAIL_B : Op<(outs), (ins callee:$target), "b $target", [(tailcall $target)]>;
def TAIL_BR : Op<(outs), (ins TailTarget:$target), "br $target", [(tailcall $target)]>;
def RET : Op<(outs), (ins), "ret", [(ret X30)]>;
def BRK : Op<(outs), (ins), "brk #1", [(trap)]>;

// Rust's locks and channels ask for this while they spin.
def barrier_option : Immediate<i32, (fits_unsigned 4)>;
let hasSideEffects = true in def ISB : Op<(outs), (ins barrier_option:$option), "isb #$option", []>;
def instruction_barrier : Intrinsic<"llvm.aarch64.isb", [], [i32]>;
def : Pat<(instruction_barrier barrier_option:$option), (ISB $option)>;

// __builtin_prefetch, for a read or a write. Its locality says how near the data is to come.
def prefetch : Intrinsic<"llvm.prefetch.p0", [], [i64, i32, i32, i32]>;
foreach is_write = 0...1 in foreach locality = 0...3 in {
  defvar levels = ["l1strm", "l3keep", "l2keep", "l1keep"];
  defvar hint = !if(is_write, "pst", "pld") # levels[locality];
  let hasSideEffects = true in def PRFM_#hint : Op<(outs), (ins GPR64sp:$base), "prfm " # hint # ", [$base]", []>;
  def : Behaviour<!cast<Instruction>("PRFM_" # hint), []>;
  def : Pat<(prefetch GPR64sp:$base, is_write, locality, imm), (!cast<Instruction>("PRFM_" # hint) $base)>;
}
