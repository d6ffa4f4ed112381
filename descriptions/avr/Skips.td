// Instructions that skip the next one. Most skip a jump, so their costs are near those of a test and a branch.

def past_next : SkipLabel;
def in_byte : PatFrag<(ops node:$byte, node:$b), (and node:$byte, (i8 (shl 1, node:$b)))>;

class Skip<dag inputs, string text, dag condition, int cost = 7>
    : Inst<(outs), !con(inputs, (ins past_next:$to)), text, [(brcond condition, $to)]> {
  let Cost = cost;
}

multiclass SkipOnBit<string letter, bit if_set, SDNode test, SDNode sign_test> {
  def _REGISTER : Skip<(ins Byte:$d, bit_number:$b), "sbr" # letter # " $d, $b", (test (in_byte $d, $b), 0)> {
    bits<5> d;
    bits<3> b;
    bits<16> Inst = {0b111111, if_set, d, 0, b};
  }
  def _PORT : Skip<(ins low_port:$port, bit_number:$b), "sbi" # letter # " $port, $b", (test (in_byte port_value, $b), 0)>,
              OnPortBit<{if_set, 1}>;

  defvar on_register = !cast<Instruction>(NAME # "_REGISTER");
  defvar on_port = !cast<Instruction>(NAME # "_PORT");
  defvar loaded = (i8 (load low_port_address:$p));
  def : Pat<(brcond (test (and Byte:$a, bit_mask:$m), 0), bb:$to), (on_register $a, (trailing_zeros $m), $to)>;
  def : Pat<(brcond (sign_test Byte:$a, 0), bb:$to), (on_register $a, 7, $to)>;
  def : Pat<(brcond (test (and loaded, bit_mask:$m), 0), bb:$to), (on_port (port_at $p), (trailing_zeros $m), $to)>;
  def : Pat<(brcond (sign_test loaded, 0), bb:$to), (on_port (port_at $p), 7, $to)>;
}
defm SKIP_CLEAR : SkipOnBit<"c", false, seteq, setge>;
defm SKIP_SET : SkipOnBit<"s", true, setne, setlt>;

// It has no inverse, so it may take two jumps.
def CPSE : Skip<(ins Byte:$d, Byte:$r), "cpse $d, $r", (seteq $d, $r), 12>, TwoRegisters<0b000100>;
