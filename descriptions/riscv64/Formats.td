// The instruction formats. A field that is left unset is the operand of that name; an alias sets some of them.

defvar LOAD = 0b0000011;       defvar LOAD_FP = 0b0000111;    defvar OP_IMM = 0b0010011;     defvar OP_AUIPC = 0b0010111;
defvar OP_IMM_32 = 0b0011011;  defvar STORE = 0b0100011;      defvar STORE_FP = 0b0100111;   defvar OP = 0b0110011;
defvar OP_LUI = 0b0110111;     defvar OP_32 = 0b0111011;      defvar OP_FP = 0b1010011;      defvar OP_BRANCH = 0b1100011;
defvar OP_JALR = 0b1100111;    defvar OP_JAL = 0b1101111;     defvar SYSTEM = 0b1110011;

class Alias { bit isAlias = true; }
class Fixed<bits<32> word> { bits<32> Inst = word; }
class Result { bits<5> rd; }
class Source { bits<5> a; }
class Sources : Source { bits<5> b; }

class RType<bits<7> funct7, bits<3> funct3, bits<7> opcode> : Result, Sources {
  bits<32> Inst = {funct7, b, a, funct3, rd, opcode};
}
// With one source, whose second register field selects the operation.
class UnaryType<bits<7> funct7, bits<5> operation, bits<3> funct3, bits<7> opcode> : RType<funct7, funct3, opcode> {
  let b = operation;
}
class IType<bits<3> funct3, bits<7> opcode> : Result, Source { bits<12> b; bits<32> Inst = {b, a, funct3, rd, opcode}; }
class ShiftType<bits<6> funct6, bits<3> funct3, bits<7> opcode> : Result, Source {
  bits<6> b;
  bits<32> Inst = {funct6, b, a, funct3, rd, opcode};
}
// An Address has its offset in bits 16 to 5, and its base below.
class LoadType<bits<3> funct3, bits<7> opcode> : Result { bits<17> address; bits<32> Inst = {address, funct3, rd, opcode}; }
class StoreType<bits<3> funct3, bits<7> opcode> {
  bits<5> b;
  bits<17> address;
  bits<32> Inst = {address{16...10}, b, address{4...0}, funct3, address{9...5}, opcode};
}
class BType<bits<3> funct3> : Sources {
  bits<13> target;
  bits<32> Inst = {target{12}, target{10...5}, b, a, funct3, target{4...1}, target{11}, OP_BRANCH};
}
class UType<bits<7> opcode> : Result { bits<20> b; bits<32> Inst = {b, rd, opcode}; }
class JType : Result { bits<21> target; bits<32> Inst = {target{20}, target{10...1}, target{11}, target{19...12}, rd, OP_JAL}; }

// auipc into $rd, then an instruction that adds the rest. As that sign-extends its 12 bits, the upper 20 are rounded.
def PairFixup : Fixup<true, (or (and (add value, 0x800), -4096), (low_bits value, 12)),
                      (add (and value, -4096), (signed_low_bits value, 12))>;
def AbsolutePairFixup : Fixup<false, PairFixup.Encode, PairFixup.Decode>; // with lui
class PairType<bits<7> opcode> : Alias, Result {
  bits<5> result = rd;
  bits<7> first = OP_AUIPC;
  bits<32> target;
  bits<64> Inst = {target{11...0}, rd, 0b000, result, opcode, target{31...12}, rd, first};
}
class LoadPairType<bits<3> funct3> : Alias, Result {
  bits<32> address;
  bits<64> Inst = {address{11...0}, rd, funct3, rd, LOAD, address{31...12}, rd, OP_AUIPC};
}
// By way of t1.
class StorePairType<bits<3> funct3> : Alias {
  bits<5> b;
  bits<32> address;
  bits<64> Inst = {address{11...5}, b, 0b00110, funct3, address{4...0}, STORE, address{31...12}, 0b00110, OP_AUIPC};
}
