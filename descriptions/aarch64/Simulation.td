// What no rule needs to know. Inline assembly on the simulator and the hardware test do.

// A bit field must end within its register. There is no encoding for one that does not.
foreach w = widths in foreach name = ["UBFX", "UBFIZ", "BFI"] in
  def : Behaviour<Sized<name, w>.Is, [(trap)], (setugt (add (w.Type $lowest), $length), w.Bits)>;
