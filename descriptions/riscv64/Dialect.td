// What people write for GNU as: the pseudo-instructions of the assembly manual, and the names of control registers.
// riscv32 includes this too.

def : AsmDialect { let ShortPadding = "C_NOP"; }

def : AsmDirectiveAlias<".option push", [".pushfeatures"]>;
def : AsmDirectiveAlias<".option pop", [".popfeatures"]>;
def : AsmDirectiveAlias<".option rvc", [".features +c"]>;
def : AsmDirectiveAlias<".option norvc", [".features -c"]>;
def : AsmDirectiveAlias<".option arch, $value", [".features $value"]>;
foreach form = [".option $value", ".attribute $value", ".variant_cc $value"] in def : AsmDirectiveAlias<form>;

def : AsmOperator<(high20 value), "%pcrel_hi($)", "distance">;
def : AsmOperator<(low12 value), "%pcrel_lo($)", "label">;

def : AsmProvided<"__global_pointer$", "__data_start + 0x800">;
def : AsmProvided<"__stack", "__ram_end">;
include "tdc/LinkerNames.td"

def any_address : Symbol<XLenVT>;
class OfTwo<string name, string line> : AsmPseudo<(ins GPR:$rd, GPR:$a), name # " $rd, $a", [line]>;

//===- Constants. They take the steps that GNU as takes. -===//

defvar add_word = !if(!eq(XLEN, 64), "addiw", "addi");
class LoadConstant<Operand number, list<string> lines> : AsmPseudo<(ins GPR:$rd, number:$n), "li $rd, $n", lines>;
def : LoadConstant<lui_value, ["lui $rd, ${n:high20}"]>;
def : LoadConstant<simm32, ["lui $rd, ${n:high20}", add_word # " $rd, $rd, ${n:low12}"]>;

// A wide one is a shorter one, shifted, plus its low 12 bits.
def wide_shift : Transform<(cttz (all_but_low12 value))>;
def wide_top : Transform<(sra (all_but_low12 value), (wide_shift value))>;
if !eq(XLEN, 64) then
  foreach is_short = [true, false] in
    foreach has_low = [true, false] in
      def : LoadConstant<Immediate<i64, (all (seteq (simm12 (wide_top value)), !cast<int>(is_short)),
                                             (seteq (setne (low12 value), 0), !cast<int>(has_low)))>,
                         [!if(is_short, "addiw $rd, zero, ", "li $rd, ") # "${n:wide_top}",
                          "slli $rd, $rd, ${n:wide_shift}"] # !if(has_low, ["addi $rd, $rd, ${n:low12}"], []<string>)>;

def : LoadConstant<any_address, !if(!eq(XLEN, 64), ["la $rd, $n"], ["lui $rd, %hi($n)", "addi $rd, $rd, %lo($n)"])>;
foreach name = ["la", "lla"] in
  def : AsmPseudo<(ins GPR:$rd, Immediate<XLenVT>:$n), name # " $rd, $n", ["li $rd, $n"]> { let ComesFirst = true; }

//===- Arithmetic -===//

foreach pair = [["move", "mv $rd, $a"], ["not", "xori $rd, $a, -1"], ["neg", "sub $rd, zero, $a"],
                ["seqz", "sltiu $rd, $a, 1"], ["snez", "sltu $rd, zero, $a"], ["sltz", "slt $rd, $a, zero"],
                ["sgtz", "slt $rd, zero, $a"], ["zext.b", "andi $rd, $a, 255"]] #
               !if(!eq(XLEN, 64), [["negw", "subw $rd, zero, $a"], ["sext.w", "addiw $rd, $a, 0"]], []<list<string>>) in
  def : OfTwo<pair[0], pair[1]>;
foreach row = [(ops "sext.b", "srai", 8), (ops "sext.h", "srai", 16), (ops "zext.h", "srli", 16)] #
              !if(!eq(XLEN, 64), [(ops "zext.w", "srli", 32)], []<dag>) in {
  defvar count = !sub(XLEN, !getdagarg<int>(row, 2));
  def : OfTwo<!getdagarg<string>(row, 0), "slli $rd, $a, " # count # "\n" # !getdagarg<string>(row, 1) # " $rd, $rd, " # count>;
}
foreach sign = ["", "u"] in
  def : AsmPseudo<(ins GPR:$rd, GPR:$a, GPR:$b), "sgt" # sign # " $rd, $a, $b", ["slt" # sign # " $rd, $b, $a"]>;

// The i may be left out.
class WithoutI<string name, string immediate_name>
    : AsmPseudo<(ins GPR:$rd, GPR:$a, asm_text:$b), name # " $rd, $a, $b", [immediate_name # " $rd, $a, $b"]>;
foreach name = ["add", "and", "or", "xor", "slt", "sll", "srl", "sra"] in def : WithoutI<name, name # "i">;
def : WithoutI<"sltu", "sltiu">;
if !eq(XLEN, 64) then foreach name = ["add", "sll", "srl", "sra"] in def : WithoutI<name # "w", name # "iw">;

//===- Memory. A store to a symbol names a register for the address. -===//

multiclass Access<string name, RegisterClass registers> {
  def : AsmPseudo<(ins registers:$r, GPR:$a), name # " $r, ($a)", [name # " $r, 0($a)"]>;
  def : AsmPseudo<(ins registers:$r, any_address:$s, GPR:$a), name # " $r, $s, $a",
                  ["auipc $a, %hi($s - .)", name # " $r, %lo($s - .)($a)"]>;
}
foreach name = ["lb", "lbu", "lh", "lhu", "lw"] # !if(!eq(XLEN, 64), ["lwu", "ld"], []<string>) in {
  defm : Access<name, GPR>;
  def : AsmPseudo<(ins GPR:$r, any_address:$s), name # " $r, $s", [name # " $r, $s, $r"]>;
}
foreach name = ["sb", "sh", "sw"] # !if(!eq(XLEN, 64), ["sd"], []<string>) in defm : Access<name, GPR>;

def access_set : AsmNames;
foreach n = 1...15 in
  def : AsmName<access_set, !interleave(!foreach(k, [0, 1, 2, 3], !if(!and(n, !srl(8, k)), !substr("iorw", k, 1), "")), ""), n>;
def : AsmPseudo<(ins access_set:$before, access_set:$after), "fence $before, $after", ["fence $before, $after"]>;
def : AsmPseudo<(ins), "fence", ["fence iorw, iorw"]>;
def : AsmPseudo<(ins), "pause", ["fence 1, 0"]>;
def : AsmPseudo<(ins), "sfence.vma", ["sfence.vma zero, zero"]>;
def : AsmPseudo<(ins GPR:$a), "sfence.vma $a", ["sfence.vma $a, zero"]>;

//===- Control -===//

foreach pair = [["blez", "bge zero, $a"], ["bgez", "bge $a, zero"], ["bltz", "blt $a, zero"], ["bgtz", "blt zero, $a"]] in
  def : AsmPseudo<(ins GPR:$a, bb:$to), pair[0] # " $a, $to", [pair[1] # ", $to"]>;
foreach pair = [["bgt", "blt"], ["ble", "bge"], ["bgtu", "bltu"], ["bleu", "bgeu"]] in
  def : AsmPseudo<(ins GPR:$a, GPR:$b, bb:$to), pair[0] # " $a, $b, $to", [pair[1] # " $b, $a, $to"]>;

def : OfTwo<"jalr", "jalr $rd, 0($a)">;
def : AsmPseudo<(ins GPR:$rd, GPR:$a), "jalr $rd, ($a)", ["jalr $rd, 0($a)"]>;
def : AsmPseudo<(ins GPR:$rd, GPR:$a, asm_text:$b), "jalr $rd, $a, $b", ["jalr $rd, ${b}($a)"]>;
foreach operands = [" ${b}($a)", " $a, $b"] in
  def : AsmPseudo<(ins GPR:$a, simm12:$b), "jalr" # operands, ["jalr ra, ${b}($a)"]>;
def : AsmPseudo<(ins GPR:$a, simm12:$b), "jr ${b}($a)", ["jalr zero, ${b}($a)"]>;
def : AsmPseudo<(ins GPR:$a, asm_text:$b), "jr $a, $b", ["jalr zero, ${b}($a)"]>;
def : AsmPseudo<(ins bb:$to, GPR:$a), "jump $to, $a", ["auipc $a, %hi($to - .)", "jalr zero, %lo($to - .)($a)"]>;
def : AsmPseudo<(ins GPR:$rd, bb:$to), "call $rd, $to", ["auipc t1, %hi($to - .)", "jalr $rd, %lo($to - .)(t1)"]>;
def : AsmPseudo<(ins), "scall", ["ecall"]>;
def : AsmPseudo<(ins), "sbreak", ["ebreak"]>;

//===- An instruction that is not described, by its fields -===//

def register_number : AsmNames;
foreach n = !range(REGISTER_COUNT) in
  foreach name = [integer_names[n], "x" # n] in def : AsmName<register_number, name, n>;
def uimm7 : Immediate<XLenVT, (fits_unsigned 7)>;
defvar fields = (ins uimm7:$opcode, Immediate<XLenVT, (fits_unsigned 3)>:$funct3, register_number:$rd, register_number:$a);
defvar from_fields = ".4byte $opcode | $rd << 7 | $funct3 << 12 | $a << 15 | ";
def : AsmPseudo<!con(fields, (ins uimm7:$funct7, register_number:$b)), ".insn r $opcode, $funct3, $funct7, $rd, $a, $b",
                [from_fields # "$b << 20 | $funct7 << 25"]>;
def : AsmPseudo<!con(fields, (ins simm12:$b)), ".insn i $opcode, $funct3, $rd, $a, $b", [from_fields # "($b & 0xfff) << 20"]>;
def major_opcode : AsmNames;
defvar custom_opcodes = [0x0b, 0x2b, 0x5b, 0x7b];
foreach n = 0...3 in def : AsmName<major_opcode, "CUSTOM_" # n, custom_opcodes[n]>;
foreach form = [".insn r", ".insn i"] in
  def : AsmPseudo<(ins major_opcode:$opcode, asm_text:$rest), form # " $opcode, $rest", [form # " $opcode, $rest"]>;

//===- Control registers -===//

def control_name : AsmNames;
// Those whose numbers follow each other, from `first` on.
multiclass Controls<int first, list<string> names> {
  foreach n = !range(names) in def : AsmName<control_name, names[n], !add(first, n)>;
}
class Counted<string stem, int first, int end, string ending = ""> {
  list<string> Names = !foreach(n, !range(first, end), stem # n # ending);
}
defm : Controls<0x001, ["fflags", "frm", "fcsr"]>;
defm : Controls<0x100, ["sstatus"]>;
defm : Controls<0x104, ["sie", "stvec", "scounteren"]>;
defm : Controls<0x10a, ["senvcfg"]>;
defm : Controls<0x140, ["sscratch", "sepc", "scause", "stval", "sip"]>;
defm : Controls<0x14d, ["stimecmp"]>;
defm : Controls<0x180, ["satp"]>;
defm : Controls<0x300, ["mstatus", "misa", "medeleg", "mideleg", "mie", "mtvec", "mcounteren"]>;
defm : Controls<0x30a, ["menvcfg"]>;
defm : Controls<0x310, ["mstatush"]>;
defm : Controls<0x31a, ["menvcfgh"]>;
defm : Controls<0x320, ["mcountinhibit"]>;
defm : Controls<0x323, Counted<"mhpmevent", 3, 32>.Names>;
defm : Controls<0x340, ["mscratch", "mepc", "mcause", "mtval", "mip"]>;
defm : Controls<0x34a, ["mtinst", "mtval2"]>;
defm : Controls<0x3a0, Counted<"pmpcfg", 0, 16>.Names # Counted<"pmpaddr", 0, 64>.Names>;
defm : Controls<0x747, ["mseccfg"]>;
defm : Controls<0x7a0, ["tselect", "tdata1", "tdata2", "tdata3", "tinfo", "tcontrol"]>;
defm : Controls<0x7b0, ["dcsr", "dpc", "dscratch0", "dscratch1"]>;
foreach half = ["", "h"] in {
  defvar offset = !if(!empty(half), 0, 0x80);
  defm : Controls<!add(0xb00, offset), ["mcycle" # half]>;
  defm : Controls<!add(0xb02, offset), ["minstret" # half] # Counted<"mhpmcounter", 3, 32, half>.Names>;
  defm : Controls<!add(0xc00, offset),
                  ["cycle" # half, "time" # half, "instret" # half] # Counted<"hpmcounter", 3, 32, half>.Names>;
  foreach name = ["cycle", "time", "instret"] in
    def : AsmPseudo<(ins GPR:$rd), "rd" # name # half # " $rd", ["csrr $rd, " # name # half]>;
}
defm : Controls<0xf11, ["mvendorid", "marchid", "mimpid", "mhartid", "mconfigptr"]>;
// The names of older manuals.
defm : Controls<0x143, ["sbadaddr"]>;
defm : Controls<0x180, ["sptbr"]>;
defm : Controls<0x343, ["mbadaddr"]>;

def : AsmPseudo<(ins GPR:$rd, asm_text:$csr), "csrr $rd, $csr", ["csrrs $rd, $csr, zero"]>;
foreach letter = ["w", "s", "c"] in {
  defvar name = "csrr" # letter;
  foreach i = ["", "i"] in {
    def : AsmPseudo<(ins GPR:$rd, control_name:$csr, asm_text:$a), name # i # " $rd, $csr, $a", [name # i # " $rd, $csr, $a"]>;
    def : AsmPseudo<(ins asm_text:$csr, asm_text:$a), "csr" # letter # i # " $csr, $a", [name # i # " zero, $csr, $a"]>;
  }
  def : AsmPseudo<(ins GPR:$rd, asm_text:$csr, Immediate<XLenVT>:$n), name # " $rd, $csr, $n", [name # "i $rd, $csr, $n"]>;
}
