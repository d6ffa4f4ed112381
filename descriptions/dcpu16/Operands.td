// The two operands of an instruction, which the manual calls b and a, and the formats that hold them.

defvar STACK = 0x18; // PUSH as b, and POP as a
defvar PC = 0x1c;
defvar AT_NEXT_WORD = 0x1e;
defvar NEXT_WORD = 0x1f;

def symbol : Symbol<i16>;
def callee : Symbol<i16, (equals 0)>;
def number : Immediate<i16>;
def short_number : Immediate<i16, (in_range -1, 30)> { let Fixup = ScaledFixup<false, 1, -1>; }

// A further word takes a cycle to read.
class LongForm<OperandMode mode, dag inputs, string text, dag meaning> : Form<mode, inputs, text, meaning> {
  bits<16> value;
  bits<16> Extension = value;
  let Cost = 2;
}

//===- Memory, which either operand can name -===//

def Address : OperandMode<i16>;
def indirect : Form<Address, (ins Word:$base), "[$base]", (i16 $base)> {
  bits<15> base;
  bits<5> Inst = base{9...5};
}
class Indexed<Operand offset> : LongForm<Address, (ins Word:$base, offset:$value), "[$base+$value]", (add $base, $value)> {
  bits<15> base;
  bits<5> Inst = base{14...10};
}
class Absolute<Operand address> : LongForm<Address, (ins address:$value), "[$value]", (i16 $value)> {
  bits<5> Inst = AT_NEXT_WORD;
}
def indexed : Indexed<number>;
def in_array : Indexed<symbol>;
def variable : Absolute<symbol>;
def absolute : Absolute<number>;

//===- a, which is read -===//

def Source : OperandMode<i16>;
def in_register : Form<Source, (ins WordOrExcess:$source), "$source", (i16 $source)> {
  bits<5> source;
  bits<6> Inst = {0, source};
}
def in_memory : Form<Source, (ins Address:$source), "$source", (load $source)> {
  bits<5> source;
  bits<6> Inst = {0, source};
}
def short_literal : Form<Source, (ins short_number:$value), "$value", (i16 $value)> {
  bits<5> value;
  bits<6> Inst = {1, value};
}
class Literal<Operand kind> : LongForm<Source, (ins kind:$value), "$value", (i16 $value)> {
  bits<6> Inst = NEXT_WORD;
}
def long_literal : Literal<number>;
def address_literal : Literal<symbol>;

// C's pointer to a variable is twice its address, and the assembler can work that out.
def doubled : Transform<(shl value, 1), "2*($)">;
def : Pat<(shl symbol:$s, 1), (address_literal (doubled $s))>;

//===- Formats. A field that is left unset is the operand of that name. -===//

class Basic<bits<5> opcode> {
  bits<6> a;
  bits<5> b;
  bits<16> Inst = {a, b, opcode};
}

class Special<bits<5> opcode> {
  bits<6> a;
  bits<16> Inst = {a, opcode, 0b00000};
}

// An instruction whose a is the next word, $target.
class WithTarget<bits<5> b, bits<5> opcode> {
  bits<16> target;
  bits<32> Inst = {target, 0b011111, b, opcode};
}
