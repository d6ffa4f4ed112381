// The syntax of ca65.

class Names<string letter, list<int> numbers> {
  list<string> Lines = !foreach(n, numbers, "__" # letter # n # " = " # n);
}

def : AsmSyntax {
  let Comment = ";";
  let SymbolPrefix = "_";
  let PrivatePrefix = "L";
  let NameCharacters = "_";
  let Quote = "";
  let SectionNameCharacters = "_";
  let HexadecimalPrefix = "$";
  // Without force_range the distance between two labels cannot be negative.
  let Header = !interleave(["\t.autoimport +", "\t.feature force_range"] # Names<"r", !range(cell_count)>.Lines #
                           Names<"w", !range(0, cell_count, 2)>.Lines, "\n");
  let Footer = "";
  let CodeSection = "\t.segment \"CODE\"";
  let DataSection = "\t.segment \"DATA\"";
  let ZeroedSection = "\t.segment \"BSS\"";
  let ConstantSection = "\t.segment \"RODATA\"";
  let RelocatedSection = "";
  let ThreadDataSection = "";
  let ThreadZeroedSection = "";
  let NamedSection = "\t.segment \"$name\"";
  let ConstructorSection = "\t.segment \"CONSTRUCTORS\"";
  let DestructorSection = "\t.segment \"DESTRUCTORS\"";
  let Global = "\t.export $name";
  let Weak = "";
  let Hidden = "";
  let Protected = "";
  let Alias = "$name = $value";
  let Common = "";
  let FunctionStart = "";
  let FunctionEnd = "";
  let DataStart = "";
  let DataEnd = "";
  let Align = "\t.align $value";
  let FunctionAlignment = 1;
  let Data16 = "\t.word $value";
  let Data32 = "";
  let Data64 = "";
  let Ascii = "";
  let Zeros = "\t.res $value";
  let Reserve = "\t.res $value";
}
