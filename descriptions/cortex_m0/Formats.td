// The formats that several instructions share. A field that is left unset is the operand of that name.

class Alias {
  bit isAlias = true;
}

class Tied {
  string Constraints = "$d = $a";
}

class Fixed<bits<16> word> {
  bits<16> Inst = word;
}

// The first halfword lies at the lower address.
class Long<bits<16> first, bits<16> second> {
  bits<32> Inst = {second, first};
}

// The other operands have three bits each, and are registers or small numbers.
class OneSource<bits<10> opcode> {
  bits<3> d;
  bits<3> b;
  bits<16> Inst = {opcode, b, d};
}
class TwoSources<bits<7> opcode> {
  bits<3> d;
  bits<3> a;
  bits<3> b;
  bits<16> Inst = {opcode, b, a, d};
}

class WithFiveBits<bits<5> opcode> {
  bits<3> d;
  bits<3> a;
  bits<5> b;
  bits<16> Inst = {opcode, b, a, d};
}
class WithByte<bits<5> opcode> {
  bits<3> d;
  bits<8> b;
  bits<16> Inst = {opcode, d, b};
}

class OnAnyRegisters<bits<2> opcode> {
  bits<4> d;
  bits<4> b;
  bits<16> Inst = {0b010001, opcode, d{3}, b, d{2...0}};
}

// A number that its field counts in steps of `scale`.
class Unsigned<int size, int scale = 1>
    : Immediate<i32, (all (in_range 0, !mul(!sub(!shl(1, size), 1), scale)), (multiple_of scale))> {
  let Fixup = ScaledFixup<false, scale>;
}
def uimm3 : Unsigned<3>;
def uimm8 : Unsigned<8>;
def negative3 : Immediate<i32, (in_range -7, -1)>;
def negative8 : Immediate<i32, (in_range -255, -1)>;
def stack_offset : Unsigned<8, 4>;

// What an instruction takes from the one before. Subtraction sets the carry if there is no borrow.
def Carry : OperandMode<i1>;
def carry_in : Form<Carry, (ins), "", (i1 C)>;
def Borrow : OperandMode<i1>;
def borrow_in : Form<Borrow, (ins), "", (not C)>;
