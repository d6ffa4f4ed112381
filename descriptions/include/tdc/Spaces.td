// Memories that have addresses of their own, such as flash beside RAM. Space 0 holds the stack and ordinary variables.
// It is what `load` and `store` reach, and it is there even if no def describes it.

class MemorySpace<int number> {
  // As in the IR's addrspace(N), up to 255.
  int Number = number;
  // The address operand of its loads and stores. A pointer into any space is the Target's PointerType.
  ValueType AddressType = iPTR;
  // The bytes that one address names. Above 1, effects, the stack pointer and the assembly count such words, while
  // C's pointers still count bytes.
  int Unit = 1;
  // The name of the section for its variables. Space 0 has those of the AsmSyntax instead.
  string Section = "";
  // Image files have one range of addresses, in which the space's address 0 is here.
  int ImageOffset = 0;
}

// The space that instructions lie in, if that is not space 0, or if their addresses count more than a byte.
class CodeSpace<int number, int unit = 1, string spelling = ""> : MemorySpace<number> {
  // The bytes that one address of code names. The value of a function or a label, in a pointer and in any effect, is
  // its address in bytes divided by this. Data in the space, distances and the assembly's labels still count bytes.
  int CodeUnit = unit;
  // How the assembler is asked to divide a label, which `$` stands for: "gs($)". It goes round each function and label
  // that the output names, except where an instruction calls or jumps to just that.
  string CodePointerSpelling = spelling;
}

// Operators like `load` and `store`, for a space: `def load_flash : LoadFrom<Flash>;`
class LoadFrom<MemorySpace space> : SDNode<"load", SDTypeProfile<1, 1, [SDTCisVT<1, space.AddressType>]>> {
  int SpaceNumber = space.Number;
}
class StoreTo<MemorySpace space> : SDNode<"store", SDTypeProfile<0, 2, [SDTCisVT<1, space.AddressType>]>> {
  int SpaceNumber = space.Number;
}
