// Formulas are computed while compiling, to test an immediate or to derive another from it. They are dags of the
// integer operators, the integer conditions and `select`, on signed 64-bit numbers. A condition gives 0 or 1.
// An Immediate or a Transform can be called like a function: (simm12 (add value, 1)).

class FormulaPrimitive;
// The immediate in question, sign-extended from its type. A float is its bits. A symbol being tested is its offset.
def value : FormulaPrimitive;
// The number of bits in that type.
def width : FormulaPrimitive;
// The number of bits in the Target's PointerType.
def ir_pointer_width : FormulaPrimitive;
// Of any number of conditions.
def all : FormulaPrimitive;
def any : FormulaPrimitive;
// (known_zeros $x) and (known_ones $x) are the bits of a value that the compiler can tell.
def known_zeros : FormulaPrimitive;
def known_ones : FormulaPrimitive;
// Whether a symbol is sure to be defined within the linked program, and whether each thread has its own.
def is_local : FormulaPrimitive;
def is_thread_local : FormulaPrimitive;
// Whether a symbol is a function or a label, and the number of the memory space that it lies in.
def is_code : FormulaPrimitive;
def memory_space : FormulaPrimitive;
// For relocations: (table_entry X) is the address of a word in the global offset table that holds X, and
// (thread_offset X) is the distance from the thread pointer to X.
def table_entry : FormulaPrimitive;
def thread_offset : FormulaPrimitive;

// A function for use in formulas.
class Formula<dag operands, dag body> {
  dag Operands = operands;
  dag Body = body;
}

def low_bits : Formula<(ops $x, $bits), (and $x, (srl -1, (sub 64, $bits)))>;
def signed_low_bits : Formula<(ops $x, $bits), (sra (shl $x, (sub 64, $bits)), (sub 64, $bits))>;
def unsigned_value : Formula<(ops), (low_bits value, width)>;

def equals : Formula<(ops $x), (seteq value, $x)>;
def in_range : Formula<(ops $low, $high), (all (setge value, $low), (setle value, $high))>;
def fits_signed : Formula<(ops $bits), (seteq (signed_low_bits value, $bits), value)>;
def fits_unsigned : Formula<(ops $bits), (seteq (low_bits unsigned_value, $bits), unsigned_value)>;
def multiple_of : Formula<(ops $n), (seteq (srem value, $n), 0)>;
def is_power_of_two : Formula<(ops), (seteq (ctpop unsigned_value), 1)>;

// Whether the remainder of $x by a power of two is known, and what it is.
def offset_is_known : Formula<(ops $x, $n),
                              (seteq (and (or (known_zeros $x), (known_ones $x)), (sub $n, 1)), (sub $n, 1))>;
def known_offset : Formula<(ops $x, $n), (and (known_ones $x), (sub $n, 1))>;

// Derives an immediate in a rule's output: (ADDI $a, (negated $b)).
class Transform<dag formula, string spelling = ""> {
  dag Value = formula;
  // How the assembler is asked to apply it to a symbol, which `$` stands for: "%hi($)".
  string Spelling = spelling;
}

def negated : Transform<(sub 0, value)>;
def incremented : Transform<(add value, 1)>;
def trailing_zeros : Transform<(cttz value)>;
