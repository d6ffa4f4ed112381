// What the atomic operations become. A platform's ABI has a table for this, and code from different compilers works
// together only if all of them follow it.

// A row of that table: how a `load`, a `store` or a `fence` gets any of the `orderings`, which are "relaxed",
// "acquire", "release", "acq_rel" and "seq_cst". Of two rows, the later wins.
//
// The other arguments each name an instruction by its AtomicOrdering. `before` and `after` are fences, and
// `instruction` does the operation itself; left empty, that is an ordinary load or store, or no fence at all. Where the
// machine has no such instruction, its full fence serves: the one with no AtomicOrdering. A machine with no fence is
// taken to have one processor.
class AtomicMapping<SDNode operation, list<string> orderings, string before = "", string instruction = "",
                    string after = ""> {
  string Operation = operation.Opcode;
  list<string> Orderings = orderings;
  string Before = before;
  string Instruction = instruction;
  string After = after;
  list<Predicate> Predicates = [];

  assert !or(!eq(Operation, "load"), !eq(Operation, "store"), !eq(Operation, "fence")),
         "an AtomicMapping is for load, store or fence";
  assert !empty(!filter(name, !listremove(orderings, ["relaxed"]) # [before, instruction, after],
                        !not(IsAtomicOrdering<name>.OrEmpty))),
         "the orderings are \"relaxed\", \"acquire\", \"release\", \"acq_rel\" and \"seq_cst\"";
}

// These are right on any machine, and beside code that follows any other table.
def : AtomicMapping<load, ["acquire"], after = "acquire">;
def : AtomicMapping<load, ["seq_cst"], before = "seq_cst", after = "acquire">;
def : AtomicMapping<store, ["release"], before = "release">;
def : AtomicMapping<store, ["seq_cst"], before = "release", after = "seq_cst">;
foreach ordering = ["acquire", "release", "acq_rel", "seq_cst"] in
  def : AtomicMapping<fence, [ordering], instruction = ordering>;
