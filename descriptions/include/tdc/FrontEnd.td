// Which IR is meant for the machine, and what is done about the options that it was made with.

// A description has one of these at most. With none it takes any triple, and the IR does not choose its features.
// A name here may have stars, each of which stands for any text.
class FrontEndInfo<list<string> flags, list<string> architectures> {
  // What makes clang write IR for the machine, or for its stand-in: one word each.
  list<string> ClangFlags = flags;
  // The first part of a triple must be one of these, unless there are none.
  list<string> Architectures = architectures;
  // No later part may be one of these. They are the systems that change the ABI of every architecture.
  list<string> ForeignSystems = ["darwin*", "macos*", "ios*", "tvos*", "watchos*", "xros*", "visionos*", "bridgeos*",
                                 "driverkit*", "macho", "windows*", "win32", "mingw*", "cygwin*", "msys*", "uefi",
                                 "coff"];
  // The IR's "target-abi", if it has one, must be one of these, unless there are none.
  list<string> AbiNames = [];
}

// What is done for a function whose IR has one of the words, or for every function if there are none. The words are:
//   +NAME, -NAME                     each item of "target-features"
//   cpu=NAME, abi=NAME, triple=NAME  "target-cpu", "target-abi" and the triple
//   use-soft-float                   the attribute
// Stars stand for any text. A word that no request has, and that names no Feature, is taken to add instructions that
// the description lacks, and is ignored.
class IrRequest<list<string> words> {
  list<string> Words = words;

  list<Predicate> TurnsOn = [];
  list<Predicate> TurnsOff = [];
  // Those two come before the words that name features, and not after.
  bit IsDefault = false;

  // The rest hold only with all the features of `With` on and all of `Without` off, once all are chosen. They do not
  // hold for a request with words if `--features` has changed one of those.
  list<Predicate> With = [];
  list<Predicate> Without = [];

  list<Register> Reserves = [];
  string Warning = "";
  string Refusal = "";
  // If one of these is set, only a call or a definition is refused, that passes or returns one of the types in a
  // register (or anyhow, if `Without` is set), or a vector that has this many bits or more.
  list<ValueType> PassedTypes = [];
  int PassedVectorBits = 0;
}

// The words choose features.
class IrChooses<list<string> words, list<Predicate> on = [], list<Predicate> off = []> : IrRequest<words> {
  let TurnsOn = on;
  let TurnsOff = off;
}

// Likewise, unless the IR names those features itself: for a processor or an ABI.
class IrImplies<list<string> words, list<Predicate> on = [], list<Predicate> off = []> : IrChooses<words, on, off> {
  let IsDefault = true;
}

// The program keeps the registers for itself, so they are not allocated, saved or restored.
class IrReserves<list<string> words, list<Register> registers> : IrRequest<words> { let Reserves = registers; }

// The code is right, but lacks something that was asked for.
class IrWarned<list<string> words, string lack> : IrRequest<words> { let Warning = lack; }

// The code would be wrong.
class IrRefused<list<string> words, string reason> : IrRequest<words> { let Refusal = reason; }
