// Flash and RAM are two memories. A pointer to code counts words of flash, and a pointer to `__flash` data its bytes.

// GNU's tools put RAM here in an ELF file.
def RAM : MemorySpace<0> { let ImageOffset = 0x800000; }
def Flash : CodeSpace<1, 2, "gs($)"> { let Section = ".progmem.data"; }

def load_flash : LoadFrom<Flash>;
def FlashPointer : Pairs<(add Z)>;

defvar from_flash = (set $d, (load_flash $p));
def LPM : Op<(outs Byte:$d), (ins FlashPointer:$p), "lpm $d, $p", [from_flash], 3>, OneRegister<0b1001000, 4>;
let Constraints = "$moved = $p" in
def LPM_NEXT : Op<(outs Byte:$d, FlashPointer:$moved), (ins FlashPointer:$p), "lpm $d, ${p}+",
                  [from_flash, (set $moved, (add $p, 1))], 3>, OneRegister<0b1001000, 5>;

// What hand-written assembly also says for a pointer to code.
def pm : Transform<(srl value, 1), "pm($)">;
def pm_lo8 : Transform<(low_byte (pm value)), "pm_lo8($)">;
def pm_hi8 : Transform<(high_byte (pm value)), "pm_hi8($)">;
