// The instruction formats. A field that is left unset is the operand of that name.

class Alias {
  bit isAlias = true;
}

class Fixed<bits<32> word> {
  bits<32> Inst = word;
}

class RType<bits<6> function> {
  bits<5> d;
  bits<5> a;
  bits<5> b;
  bits<32> Inst = {0b000000, a, b, d, 0b00000, function};
}

class ShiftType<bits<6> function> {
  bits<5> d;
  bits<5> a;
  bits<5> b;
  bits<32> Inst = {0b000000, 0b00000, a, d, b, function};
}

class VariableShiftType<bits<6> function> : RType<function> {
  let Inst{25...16} = {b, a};
}

class IType<bits<6> opcode> {
  bits<5> d;
  bits<5> a;
  bits<16> b;
  bits<32> Inst = {opcode, a, d, b};
}

// An Address has its base in bits 20 to 16, and its offset below.
class MemoryType<bits<6> opcode> {
  bits<5> r;
  bits<21> address;
  bits<32> Inst = {opcode, address{20...16}, r, address{15...0}};
}

class BranchType<bits<6> opcode> {
  bits<5> a;
  bits<5> b;
  bits<16> to;
  bits<32> Inst = {opcode, a, b, to};
}

class JType<bits<6> opcode> {
  bits<28> to;
  bits<32> Inst = {opcode, to{27...2}};
}
