// The instruction formats. A field that is left unset is the operand of that name.

class Alias {
  bit isAlias = true;
}

class Fixed<bits<16> word> {
  bits<16> Inst = word;
}

class TwoRegisters<bits<6> opcode> {
  bits<5> d;
  bits<5> r;
  bits<16> Inst = {opcode, r{4}, d, r{3...0}};
}

// The same with one register in both places, as `lsl` is `add`.
class WithItself<bits<6> opcode> : Alias {
  bits<5> d;
  bits<16> Inst = {opcode, d{4}, d, d{3...0}};
}

class WithConstant<bits<4> opcode> {
  bits<5> d;
  bits<8> k;
  bits<16> Inst = {opcode, k{7...4}, d{3...0}, k{3...0}};
}

class OneRegister<bits<7> opcode, bits<4> operation> {
  bits<5> d;
  bits<16> Inst = {opcode, d, operation};
}

class OnLastPair<bit subtracts> {
  bits<5> d;
  bits<6> k;
  bits<16> Inst = {0b1001011, subtracts, k{5...4}, d{2...1}, k{3...0}};
}

class ThroughPointer<bit stores, bits<2> step> {
  bits<5> d;
  bits<8> p;
  bits<16> Inst = {0b100, !if(!eq(step, 0), p{7}, 1), 0b00, stores, d, p{6...5}, step};
}

class Displaced<bit stores> {
  bits<5> d;
  bits<8> p;
  bits<6> q;
  bits<16> Inst = {0b10, q{5}, 0, q{4...3}, stores, d, p{6}, q{2...0}};
}

// The second word is the address.
class Direct<bit stores> {
  bits<5> d;
  bits<16> address;
  bits<32> Inst = {address, 0b100100, stores, d, 0b0000};
}

class OnPort<bit writes> {
  bits<5> d;
  bits<6> port;
  bits<16> Inst = {0b1011, writes, port{5...4}, d, port{3...0}};
}

class OnPortBit<bits<2> operation> {
  bits<5> port;
  bits<3> b;
  bits<16> Inst = {0b100110, operation, port, b};
}

class Relative<bit calls> {
  bits<12> target;
  bits<16> Inst = {0b110, calls, target};
}

class Absolute<bit calls> {
  bits<22> target;
  bits<32> Inst = {target{15...0}, 0b1001010, target{21...17}, 0b11, calls, target{16}};
}
