// What `cg --image` needs besides each instruction's bits. All of it is optional.
//
// An Instruction or a Form is encoded by fields that it declares itself:
//   bits<N> Inst       an instruction's bytes; of a form, the bits that its mode's operand stands for
//   bits<N> Extension  bytes that a form adds after the instruction's
//   bits<N> NAME       left unset, the operand $NAME: a register's HWEncoding, a number after its Fixup, a form's Inst

//===- Fixups -===//

// How a number or an address becomes the bits of an operand. `encode` is a formula of the number, and `decode` gives it
// back from the bits that Inst keeps. A number that does not come back is out of range.
class Fixup<bit relative, dag encode = (add value, 0), dag decode = (add value, 0)> {
  // The number is the distance from the origin: the instruction's address, rounded down to OriginAlignment.
  bit IsRelative = relative;
  int OriginAlignment = 1;
  assert !and(!gt(OriginAlignment, 0), !le(OriginAlignment, 0x80000000),
              !eq(!and(OriginAlignment, !sub(OriginAlignment, 1)), 0)),
         "OriginAlignment must be a power of two, up to 2^31";
  dag Encode = encode;
  dag Decode = decode;
}

def AbsoluteFixup : Fixup<false>;
def RelativeFixup : Fixup<true>;

// The bits count steps of `scale`, from `origin`.
class ScaledFixup<bit relative, int scale, int origin = 0>
    : Fixup<relative, (sdiv (sub value, origin), scale), (add (mul value, scale), origin)>;

//===- Memory -===//

// A range of addresses, and what goes there, in order: "code", "constants", "data", "zeroed", or a section by its name.
// "initial" is a copy of the data's first values, for start-up code to read; without it, data is loaded in place.
// "ports" says that devices lie there.
class MemoryRegion<string name, int start, int size, list<string> contents, int space = 0> {
  string Name = name;
  int Start = start;
  int Size = size;
  list<string> Contents = contents;
  // The number of the memory space that its addresses are in.
  int Space = space;
}

// A description defines one at most.
class ImageLayout<list<MemoryRegion> regions = []> {
  // `cg --regions` replaces them.
  list<MemoryRegion> Regions = regions;
  // Whether the most significant byte of an Inst or an Extension comes first. Left unset, it is as for data.
  bit BigEndianInstructions = ?;
  // The Extensions of an instruction's forms follow it in the reverse of the assembly string's order.
  bit ReversesExtensions = false;
  // The bytes in each word of a $readmemh file.
  int WordSize = 1;
  // The name of an encoded instruction with no operands, which fills the gaps that alignment leaves in code. If it is
  // empty, zeros do.
  string Padding = "";
  // An ELF file has a region's sections joined into .text, .data and .bss, for a loader that goes by those names.
  bit JoinsSections = false;
  // Low bits that are set in a pointer to a function, to say which instruction set it is in. An instruction that names
  // the function has its plain address.
  int FunctionMark = 0;
  // e_machine and e_flags of an ELF file.
  int ElfMachine = 0;
  int ElfFlags = 0;
}

// Bits of e_flags that depend on features: `def : ElfFlagField<0b110, 0b100>, Requires<[HasDoubles]>`. Each whose
// features are on puts `value` in place of those in `mask`, so of two the later wins.
class ElfFlagField<int mask, int value> {
  int Mask = mask;
  int Value = value;
}
