// The operators that descriptions cannot name. The build reads this file, and with it those that they can.
include "tdc/Types.td"
include "tdc/Operators.td"

class Internal<string name, list<string> traits = [], int operands = -1> : Operator<SDTypeProfile<1, operands, []>> {
  let Opcode = name;
  let Traits = traits;
}

multiclass Internals<list<string> names, list<string> traits = [], int operands = -1> {
  foreach name = names in
    def : Internal<name, traits, operands>;
}

defm : Internals<["constant", "symbol", "register"], ["blockless"], 0>;

// A description reaches these only through an SDNode of its own, such as an Intrinsic.
def : Internal<"intrinsic", ["described", "ordered"]>;
def : Internal<"host_request", ["described", "ordered"]>;
def : Internal<"shuffle", ["described"]>;

//===- Only in the IR: see ir/function.h in the runtime -===//

def : Internal<"frame", ["blockless"], 0>;
def : Internal<"fmuladd", ["commutes"], 3>;
defm : Internals<["argument", "result", "phi", "row", "reduce", "freeze", "frame_address", "return_address",
                  "by_rule"]>;
defm : Internals<["switch", "unreachable", "invoke", "assembly_branch"], ["ordered", "ends_block"]>;
defm : Internals<["barrier", "memcpy", "memmove", "memset", "atomic_update", "compare_exchange", "atomic",
                  "lifetime_start", "lifetime_end", "allocate", "stack_save", "stack_restore",
                  "va_start", "va_copy", "va_arg", "read_register", "write_register", "assembly",
                  "assembly_result"], ["ordered"]>;

//===- Only in terms and tables: see Expression in the runtime's machine/tables.h -===//

defm : Internals<["operand", "variable", "set", "instruction", "form", "steps", "name", "transform", "extract_subreg",
                  "insert_subreg", "subreg_to_reg", "materialise"]>;

//===- Only in formulas: see tdc/Formulas.td -===//

defm : Internals<["value", "width", "is_local", "is_thread_local", "is_code", "memory_space"], ["asks"], 0>;
defm : Internals<["known_zeros", "known_ones", "table_entry", "thread_offset"], ["asks"], 1>;
