// Loads and stores, ports and the stack.

class Load<dag inputs, string text, dag address, dag others = (outs), list<dag> effects = []>
    : Op<!con((outs Byte:$d), others), inputs, text, [(set $d, (load address))] # effects, 2>;
class Store<dag inputs, string text, dag address, dag others = (outs), list<dag> effects = []>
    : Op<others, !con((ins Byte:$d), inputs), text, [(store $d, address)] # effects, 2>;

def LD : Load<(ins Pointer:$p), "ld $d, $p", (i16 $p)>, ThroughPointer<false, 0>, Alias;
def ST : Store<(ins Pointer:$p), "st $p, $d", (i16 $p)>, ThroughPointer<true, 0>, Alias;
def LDD : Load<(ins Base:$p, six_bits:$q), "ldd $d, ${p}+$q", (add $p, $q)>, Displaced<false>;
def STD : Store<(ins Base:$p, six_bits:$q), "std ${p}+$q, $d", (add $p, $q)>, Displaced<true>;

// The result is undefined if the byte is in the pointer that moves.
defvar next = (add $p, 1);
defvar previous = (add $p, -1);
let Constraints = "$moved = $p" in {
  def LD_NEXT : Load<(ins Pointer:$p), "ld $d, ${p}+", (i16 $p), (outs Pointer:$moved), [(set $moved, next)]>,
                ThroughPointer<false, 1>;
  def LD_PREVIOUS : Load<(ins Pointer:$p), "ld $d, -$p", previous, (outs Pointer:$moved), [(set $moved, previous)]>,
                    ThroughPointer<false, 2>;
}
let Constraints = "$moved = $p, @earlyclobber $moved" in {
  def ST_NEXT : Store<(ins Pointer:$p), "st ${p}+, $d", (i16 $p), (outs Pointer:$moved), [(set $moved, next)]>,
                ThroughPointer<true, 1>;
  def ST_PREVIOUS : Store<(ins Pointer:$p), "st -$p, $d", previous, (outs Pointer:$moved), [(set $moved, previous)]>,
                    ThroughPointer<true, 2>;
}

def LDS : Load<(ins symbol:$address), "lds $d, $address", (i16 $address)>, Direct<false>;
def STS : Store<(ins symbol:$address), "sts $address, $d", (i16 $address)>, Direct<true>;
def LDS_NUMBER : Load<(ins word:$address), "lds $d, $address", (i16 $address)>, Direct<false>, Alias;
def STS_NUMBER : Store<(ins word:$address), "sts $address, $d", (i16 $address)>, Direct<true>, Alias;

def following : Transform<(add value, 1), "$+1">;

// A device's 16-bit register takes its high byte first. This rule is dearer than two stores, so only those that are
// volatile come here.
def : Pat<(store Pair:$a, Base:$p), (steps (STD a_high, $p, 1), (STD a_low, $p, 0))>;
def : Pat<(store Pair:$a, symbol:$p), (steps (STS a_high, (following $p)), (STS a_low, $p))>;
def : Pat<(store Pair:$a, word:$p), (steps (STS_NUMBER a_high, (incremented $p)), (STS_NUMBER a_low, $p))>;

//===- Ports, which are also the addresses from 32 up -===//

def port : Immediate<i16, (in_range 0, 63)>;
def low_port : Immediate<i16, (in_range 0, 31)>;
def port_address : Immediate<i16, (in_range 32, 95)>;
def low_port_address : Immediate<i16, (in_range 32, 63)>;
def port_at : Transform<(sub value, 32)>;

defvar at_port = (add $port, 32);
defvar port_value = (i8 (load at_port));
defvar one_bit = (i8 (shl 1, $b));
def IN : Op<(outs Byte:$d), (ins port:$port), "in $d, $port", [(set $d, port_value)]>, OnPort<false>;
def OUT : Op<(outs), (ins port:$port, Byte:$d), "out $port, $d", [(store $d, at_port)]>, OnPort<true>;
def SBI : Op<(outs), (ins low_port:$port, bit_number:$b), "sbi $port, $b", [(store (or port_value, one_bit), at_port)], 2>,
          OnPortBit<0b10>;
def CBI : Op<(outs), (ins low_port:$port, bit_number:$b), "cbi $port, $b",
             [(store (and port_value, (not one_bit)), at_port)], 2>, OnPortBit<0b00>;

def bit_mask : Immediate<i8, (is_power_of_two)>;
def all_but_one : Immediate<i8, (seteq (ctpop unsigned_value), 7)>;
def cleared_bit : Transform<(cttz (xor value, -1))>;
def : Pat<(i8 (load port_address:$p)), (IN (port_at $p))>;
def : Pat<(store Byte:$a, port_address:$p), (OUT (port_at $p), $a)>;
def : Pat<(store (or (i8 (load low_port_address:$p)), bit_mask:$m), $p), (SBI (port_at $p), (trailing_zeros $m))>;
def : Pat<(store (and (i8 (load low_port_address:$p)), all_but_one:$m), $p), (CBI (port_at $p), (cleared_bit $m))>;

// The last three ports are registers of the processor.
multiclass PortOf<Register register, int number> {
  let port = number in {
    def IN_#NAME : Op<(outs Byte:$d), (ins), "in $d, " # number, [(set $d, register)]>, OnPort<false>, Alias;
    def OUT_#NAME : Op<(outs), (ins Byte:$d), "out " # number # ", $d", [(set register, $d)]>, OnPort<true>, Alias;
  }
}
defm SPL : PortOf<SPL, 61>;
defm SPH : PortOf<SPH, 62>;
defm SREG : PortOf<SREG, 63>;

//===- The stack pointer is the address of the first free byte -===//

def PUSH : Store<(ins), "push $d", (i16 SP), (outs), [(set SP, (sub SP, 1))]>, OneRegister<0b1001001, 15>;
def POP : Load<(ins), "pop $d", (add SP, 1), (outs), [(set SP, (add SP, 1))]>, OneRegister<0b1001000, 15>;
