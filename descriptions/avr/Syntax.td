// The syntax of GNU as.

// avr-gcc links only the parts of its start-up code that some file names.
def : AsmSyntax {
  let Comment = ";";
  let Footer = "";
  let FunctionAlignment = 2;
  let ZeroedSection = "\t.section .bss";
  let RelocatedSection = "";
  let ThreadDataSection = "";
  let ThreadZeroedSection = "";
  let ConstructorSection = "\t.section .ctors,\"a\"\n\t.global __do_global_ctors";
  let DestructorSection = "\t.section .dtors,\"a\"\n\t.global __do_global_dtors";
  let ReversesConstructors = true;
  let AsksToCopy = "\t.global __do_copy_data";
  let AsksToClear = "\t.global __do_clear_bss";
}
