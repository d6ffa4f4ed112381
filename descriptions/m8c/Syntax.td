// Cypress's assembler. The linker must start the RAM areas above the cells, and start-up code must copy `idata` to
// `data`, clear `bss` and set SP above both.

def : AsmSyntax {
  let Comment = ";";
  let SymbolPrefix = "_";
  let PrivatePrefix = "L";
  let NameCharacters = "_";
  let Quote = "";
  let SectionNameCharacters = "_";
  let Header = !interleave(!foreach(n, !range(cell_count), "__r" # n # ": equ " # n), "\n");
  let Footer = "";
  let CodeSection = "\tarea text (rom, rel, con)";
  let DataSection = "\tarea data (ram, rel, con)";
  let ZeroedSection = "\tarea bss (ram, rel, con)";
  // mvi reaches only RAM.
  let ConstantSection = DataSection;
  let RelocatedSection = "";
  let InitialValuesSection = "\tarea idata (rom, rel, con)";
  let ThreadDataSection = "";
  let ThreadZeroedSection = "";
  // Only code and what is in flash can name one, since the start-up code knows of no other variables.
  let NamedSection = "\tarea $name (rom, rel, con)";
  let ConstructorSection = "";
  let DestructorSection = "";
  let Global = "\texport $name";
  let Weak = "";
  let Hidden = "";
  let Protected = "";
  let Alias = "$name: equ $value";
  let Common = "";
  let FunctionStart = "";
  let FunctionEnd = "";
  let DataStart = "";
  let DataEnd = "";
  let Align = "";
  let FunctionAlignment = 1;
  let Data8 = "\tdb $value";
  let Data16 = "\tdwl $value";
  let Data32 = "";
  let Data64 = "";
  let Ascii = "";
  let Zeros = "";
  let Reserve = "\tblk $value";
}
