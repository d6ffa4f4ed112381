// Rules say how to select what no single effect matches.

// The output is built from instructions, forms, transforms, registers, numbers, the pattern's variables and the
// operators below. An instruction's value is its first output, or else the register that it sets. Where a register is
// wanted and a constant is given, the constant is selected in its turn.
class Pattern<dag pattern, list<dag> outputs> {
  dag PatternToMatch = pattern;
  list<dag> ResultInstrs = outputs;
  // A formula over the pattern's variables, which must hold.
  dag Guard = (all);
  // Added to the costs of the output's instructions. Between rules of one cost, the larger pattern wins, then the first.
  int AddedCost = 0;
  // The least alignment of the accesses that it matches, in bytes, if that is more than its instructions need.
  int Alignment = 1;
  list<Predicate> Predicates = [];
}

class Pat<dag pattern, dag output> : Pattern<pattern, [output]>;

// A function that rules select in place of a call: `def : Pat<(crc32_step GPR:$a, GPR:$b), (CRC $a, $b)>`. It has one
// result at most, and stands only at the root of a pattern. Its types are those of registers; a call may have narrower
// integers. Where no rule has its features on, it is called like any other.
class Intrinsic<string name, list<ValueType> results, list<ValueType> parameters>
    : SDNode<"intrinsic",
             SDTypeProfile<!size(results), !size(parameters),
                           !listconcat(!foreach(type, results, SDTCisVT<0, type>),
                                       !foreach(i, !range(parameters), SDTCisVT<!add(i, !size(results)), parameters[i]>))>> {
  assert !le(!size(results), 1), "an Intrinsic has one result at most";
  string Name = name;
}

// (steps A, B, ...) does each in turn, and has the value of the last. A step may be (set REGISTER, VALUE), and a name
// on a step keeps its value for the later ones:
//   (steps (set ECX, $count), (SHL_CL $a))        (steps (CMP $a, $b), (less))        (steps (NEG:$n $a), (MAX $a, $n))
def steps;

def EXTRACT_SUBREG; // (EXTRACT_SUBREG WHOLE, INDEX)
def INSERT_SUBREG;  // (INSERT_SUBREG WHOLE, PART, INDEX)
// (SUBREG_TO_REG PART, INDEX) is a register of which only that part is set. If PART is an instruction and the index
// has ClearsRest, the other bits are zero; otherwise they are undefined.
def SUBREG_TO_REG;
def IMPLICIT_DEF; // (IMPLICIT_DEF) is a register with any value

// Says that the machine is not meant to do something, so that the linter does not ask for it. A program that needs it is
// still refused where a rule is missing.
class Unsupported<string topic> {
  // "floats", "atomics", "indirect jumps" (and calls), "dynamic stack" (alloca and variable-length arrays), or
  // "variadic structs", for a target of clang's whose va_arg does not find the struct that its calls pass.
  string Topic = topic;
  assert !not(!empty(!filter(known, ["floats", "atomics", "indirect jumps", "dynamic stack", "variadic structs"], !eq(known, topic)))),
         "Unsupported takes \"floats\", \"atomics\", \"indirect jumps\", \"dynamic stack\" or \"variadic structs\"";
}
