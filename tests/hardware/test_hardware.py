"""`cg --write-hardware-test`: its program passes on right processors, and says what is wrong with others."""
# ctest runs this file in 2 parts.

import re

from harness import (AARCH64, AVR, DCPU16, MIPS, MOS6502, MSP430, RISCV32, RISCV64, ROOT, SPU, TEST_ALL, Outcome,
                     TestCase, attempt, built, described_machines, for_each, run)
from harness.emulators import time_on_simavr
from harness.spu_assembler import check_spu_assembly
from hardware import hardware_mutants

TUTORIAL = ROOT / "docs/tutorial"
WREN = (TUTORIAL / "wren.td").read_text()
START = (TUTORIAL / "start.s").read_text()
MACHINES = [machine for machine in described_machines() if TEST_ALL or machine not in (AARCH64, RISCV64, SPU)]


def replaced(text, *changes):
    for old, new in changes:
        assert old in text, old
        text = text.replace(old, new)
    return text


def failures(output):
    return set(re.findall(r"(\S+) FAILED$", output, re.M))


def tested(output):
    return set(re.findall(r"^(\S+) ok$", output, re.M))


class Case(TestCase):
    def tdc(self, *words, description=WREN):
        return attempt(built("tdc"), self.write("wren.td", description), "--cg", *words, cwd=self.folder)

    def write_test(self, *words, description=WREN, start=START):
        return self.tdc("--write-hardware-test", self.write("start.s", start), *words, description=description)

    def assert_passes(self, outcome):
        self.assertEqual((outcome.status, outcome.output[-7:]), (0, "passed\n"),
                         outcome.output[-1000:] + outcome.errors)


class ShippedMachines(Case):
    @for_each(MACHINES)
    def test_on_the_judge(self, machine):
        assembly = self.folder / "test.s"
        run(machine.cg, "--write-hardware-test", "-o", assembly)
        if machine is SPU:
            check_spu_assembly(assembly)
        elif machine.judged:
            program = machine.link(assembly, output=self.folder / "test")
            # The test points the stack pointer at its own variable.
            outcome = time_on_simavr(program, any_stack=True).outcome if machine is AVR else machine.execute(program)
            self.assert_passes(outcome)
            self.assertIn("\nback to back:\n", outcome.output)
        else:
            self.assertRegex(assembly.read_text(), r"the hardware test of \w+ has \d{3,} cases")

    @for_each([machine for machine in MACHINES if machine in (MIPS, DCPU16) + (MSP430, MOS6502) * TEST_ALL])
    def test_on_the_simulator(self, machine):
        """It faults at a broken hazard, and where an undefined bit decides a branch. It needs nothing skipped."""
        self.assert_passes(attempt(machine.cg, "--write-hardware-test", machine.description.with_name("start.s"),
                                   "--skip=", "--run"))

    @for_each([machine for machine in MACHINES if machine is RISCV32])
    def test_an_image_and_its_notes(self, machine):
        image = self.folder / "test.elf"
        notes = attempt(machine.cg, "--write-hardware-test", machine.description.with_name("start.s"), "--features=-m",
                        "--quiet", "-o", image).errors
        self.assertEqual(attempt("qemu-riscv32", "-cpu", "rv32,m=false", image), Outcome(0, ""))
        self.assertRegex(notes, r"not tested unless --features turns them on:.* m\b")
        self.assertIn("not tested, as it stops the program: UNIMP\n", notes)


LAST = "  wire [15:0] sum = a_value + k;\n"
# The value that the instruction before has overwritten, for a pipeline that forgets to forward.
STALE = (LAST, LAST + """  reg [15:0] old; reg [3:0] last_d = 0;
                          always @(posedge clock) begin old <= d_value; last_d <= opcode < 8'h21 ? d : 0; end\n""")
# Each bug, the instruction that the test must name, and what it must say.
WRONG_ALONE = [
    ("$signed(a_value) >>>", "a_value >>", "SRA", r"SRA FAILED\n  sra .*\n    inputs: .*\n    \w+: expected"),
    ("d_value >= a_value", "d_value > a_value", "BGEU", "taken: expected 1, actual 0"),
    ("write(a_value - k_value)", "write(k_value == 16'h8000 ? 0 : a_value - k_value)", "SUB", r"  sub .*\n.*=8000"),
    ("write(a_value | k_value);", "begin write(a_value | k_value); registers[11] <= 0; end", "OR",
     r"r11: expected \w+, actual 0000"),
    ("else memory[sum] <= d_value[7:0];", "else {memory[sum + 1], memory[sum]} <= d_value;", "SB",
     r"\[\w{4}\]: expected"),
]


class Verilog(Case):
    """The tutorial has the model as it is."""

    def on_model(self, *changes, clocks=1_000_000):
        self.assertEqual(self.write_test("-o", "program.mem").status, 0)
        model = self.write("wren.v", replaced((TUTORIAL / "wren.v").read_text(), *changes,
                                              ("forever #1", f"repeat ({2 * clocks}) #1")))
        run("iverilog", model, "-o", self.folder / "wren")
        return run("vvp", "-n", "wren", cwd=self.folder)

    def test_planted_bugs(self):
        output = self.on_model(*[bug[:2] for bug in WRONG_ALONE])
        self.assertEqual(failures(output), {bug[2] for bug in WRONG_ALONE})
        for bug in WRONG_ALONE:
            self.assertRegex(output, bug[3])

    def test_a_bug_in_what_it_relies_on(self):
        output = self.on_model(("write(memory[sum])", "write({{8{memory[sum][7]}}, memory[sum]})"), clocks=20_000)
        self.assertRegex(output, r"\Atrying: .*\nfirst: .* LB FAILED\n")

    def test_a_result_that_is_not_forwarded(self):
        output = self.on_model(STALE, ("write(a_value ^ k_value)",
                                       "write(a_value ^ (last_d && last_d == k[3:0] ? old : k_value))"))
        self.assertRegex(output, r"back to back:\n(.*\n)*XOR FAILED\n  .*; xor")


class Reports(Case):
    def on_wren(self, *words, description):
        self.assertEqual(self.write_test(*words, "-o", "test.hex", description=description).status, 0)
        return self.tdc("test.hex", "--run")

    def test_a_wrong_effect(self):
        outcome = self.on_wren("--quiet", description=replaced(WREN, ("0xa001", "0xa003")))
        self.assertEqual((outcome.status, failures(outcome.output), tested(outcome.output)), (1, {"CRC"}, set()))
        found = re.match(r"CRC FAILED\n  crc (\w+), (\w+), (\w+)\n    inputs:(.*)\n"
                         r"    \1: expected (\w+), actual (\w+)\n", outcome.output)
        inputs = {name: int(value, 16) for name, value in re.findall(r"(\w+)=(\w+)", found[4])}
        self.assertEqual(set(inputs), {found[2], found[3]})
        self.assertEqual([int(found[5], 16), int(found[6], 16)],
                         [inputs[found[2]] >> 1 ^ 0xa003, inputs[found[2]] >> 1 ^ 0xa001])

    def test_a_wrong_encoding_that_stops_the_processor_is_named_last(self):
        outcome = self.on_wren(description=replaced(WREN, ("Binary<0x03, or>", "Binary<0x0f, or>")))
        self.assertEqual((outcome.status, outcome.output.split("\n")[-1]), (1, "OR"))

    def test_skips(self):
        wrong = replaced(WREN, ("0xa001", "0xa003"))
        skipping = wrong + 'def : HardwareTestSkip<["CRC"], "it is not built yet">;'
        notes = self.tdc("--write-hardware-test", description=skipping).errors
        self.assertIn("not tested, as it is not built yet: CRC\n", notes)
        self.assert_passes(self.on_wren(description=skipping))
        self.assert_passes(self.on_wren("--skip=SUB,CRC", description=wrong))
        self.assertEqual(failures(self.on_wren("--skip=", description=skipping).output), {"CRC"})

    def test_it_needs_no_memory_to_be_cleared(self):
        dirty = replaced(START, ("\tcall main", "\tli r1, __bss_start\n\tli r2, -1\n1:\tsw r2, 0(r1)\n"
                                                "\taddi r1, r1, 2\n\tbltu r1, sp, 1b\n\tcall main"))
        self.assert_passes(self.write_test("--run", start=dirty))


class Parts(Case):
    REGIONS = "--regions=memory:0:10K:code+constants+data+zeroed"

    def test_the_parts_of_a_small_memory_have_all_the_instructions(self):
        refusal = self.write_test(self.REGIONS, "-o", "test.hex")
        count = int(re.search(r"needs (\d+) parts", refusal.errors)[1])
        self.assertEqual((refusal.status, (self.folder / "test.hex").exists()), (1, False))
        outcomes = [self.write_test(self.REGIONS, f"--part={n}/{count}", "--run") for n in range(1, count + 1)]
        for outcome in outcomes:
            self.assert_passes(outcome)
        self.assertEqual(tested("".join(outcome.output for outcome in outcomes)),
                         set(re.findall(r"def (\w+) : (?:Op|Bin|Load|Store|Br)", WREN)))

    def test_a_seed_gives_the_same_test_and_another_seed_another(self):
        texts = [self.tdc("--write-hardware-test", f"--seed={seed}").output for seed in (5, 5, 6)]
        self.assertEqual((texts[0] == texts[1], texts[0] == texts[2]), (True, False))


SHORT_OFFSETS = [("def address :", "def short : Immediate<i16, (in_range 0, 22)>;\ndef address :"),
                 ('imm:$k), name # " $d, ${k}', 'short:$k), name # " $d, ${k}')]
FLAGS = """
def C : Register<"c", i1>;
def Z : Register<"z", i1>;
let d = 0 in def TEST : Op<0x60, (outs), (ins GPR:$a, GPR:$k), "test $a, $k", [(set Z, (seteq (and $a, $k), 0))]>;
def ADDC : Op<0x61, (outs GPR:$d), (ins GPR:$a, GPR:$k), "addc $d, $a, $k",
              [(set $d, (add $a, $k)), (set C, (uaddo $a, $k))]>;
let Defs = [C] in def NEG : Op<0x62, (outs GPR:$d), (ins GPR:$a), "neg $d, $a", [(set $d, (ineg $a))]> { let k = 0; }
let d = 0, a = 0 in foreach flag = [C, Z] in
  def B # flag : Op<!if(!eq(flag, C), 0x63, 0x64), (outs), (ins bb:$k), "b" # flag.AsmName # " $k",
                    [(brcond flag, $k)]>;
"""
HIDDEN_FLAG = """
def T : Register<"t", i1>;
let d = 0, k = 0 in {
  def SET : Op<0x65, (outs), (ins GPR:$a), "set $a", [(set T, (seteq $a, 0))]>;
  def PUT : Op<0x66, (outs), (ins GPR:$a), "put $a", [(set T, (setlt $a, 0))]>;
}
let a = 0, k = 0 in def GET : Op<0x67, (outs GPR:$d), (ins), "get $d", [(set $d, (zext T))]>;
"""
# Changes to Wren's description, and to its start-up code.
STRANGERS = {
    "big_endian": ([('Target<"wren", i16>;', 'Target<"wren", i16> { let BigEndian = true; }')], []),
    "long_instructions": ([("bits<32> Inst = {k,", "bits<32> unused = 0;\n  bits<64> Inst = {unused, k,")], []),
    "no_direct_call": ([('  let a = 0 in def CALL :', '  //')], [("call main", "li r5, main\n\tcallr r5")]),
    "no_indirect_call": ([("  let k = 0 in def CALLR :", "  //"),
                          ("def crc_step :", 'def : Unsupported<"indirect jumps">;\ndef crc_step :')], []),
    "short_offsets": (SHORT_OFFSETS, [("sb r1, 0xff02(r0)", "li r2, 0xff00\n\tsb r1, 2(r2)"),
                                      ("sb r1, 0xff00(r0)", "li r2, 0xff00\n\tsb r1, 0(r2)")]),
    "flags_that_two_instructions_set": ([("def crc_step :", FLAGS + "def crc_step :")], []),
    "slots_and_hazards": ([("def BEQ :", 'let d = 0, a = 0, k = 0 in def NOP : Op<0x70, (outs), (ins), "nop", []>;\n'
                                         'def BEQ :'),
                           ("[(brcond (op $d, $a), $k)]>;", "[(brcond (op $d, $a), $k)]> { let DelaySlots = 2; }"),
                           ("(op (add $a, $k)))]>;", "(op (add $a, $k)))]> { let ResultHazard = Hazard<2>; }")], []),
}


class Strangers(Case):
    @for_each(STRANGERS)
    def test(self, name):
        description = replaced(WREN, *STRANGERS[name][0])
        outcome = self.write_test("--run", description=description, start=replaced(START, *STRANGERS[name][1]))
        self.assert_passes(outcome)
        self.assertEqual(outcome.errors.splitlines()[1:], [])

    def test_a_flag_that_must_be_left_alone(self):
        said = replaced(WREN, *STRANGERS["flags_that_two_instructions_set"][0])
        real = said + """def XOR2 : Op<0x04, (outs GPR:$d), (ins GPR:$a, GPR:$k), "xor $d, $a, $k",
                                       [(set $d, (xor $a, $k)), (set C, 0)]>;"""
        self.write_test("-o", "test.hex", description=said)
        outcome = self.tdc("test.hex", "--run", description=replaced(real, ("def XOR : Binary<0x04, xor>;", "")))
        self.assertEqual(failures(outcome.output), {"XOR"})
        self.assertIn("c: expected 1, actual 0\n", outcome.output)

    def on_other(self, real, *changes):
        """The output of the test for a changed description, on the real processor."""
        self.assertEqual(self.write_test("-o", "test.hex", description=replaced(real, *changes)).status, 0)
        return self.tdc("test.hex", "--run", "--step-limit=2000000", description=real).output

    def test_an_instruction_that_sets_the_flags_for_every_trial_is_named_if_it_stops_the_processor(self):
        real = replaced(WREN, *STRANGERS["flags_that_two_instructions_set"][0])
        self.assertRegex(self.on_other(real, ("Op<0x60,", "Op<0x6f,")), r"\Atrying: .* TEST\Z")

    def test_a_branch_that_reads_the_flags_for_every_trial_is_named_if_it_stops_the_processor(self):
        real = replaced(WREN, *STRANGERS["flags_that_two_instructions_set"][0])
        self.assertRegex(self.on_other(real, ("0x63, 0x64", "0x63, 0x6f")), r"\nfirst: .* BZ\Z")

    def test_a_flag_that_no_branch_reads(self):
        real = WREN + HIDDEN_FLAG
        self.assertIn("PUT", failures(self.on_other(real, ("(setlt $a, 0)", "(setle $a, 0)"))))


MISTAKES = {
    "part_past_the_end": (["--write-hardware-test", "--part=3/2"], 2, "--part takes a part and a count"),
    "part_with_no_count": (["--write-hardware-test", "--part=3"], 2, "--part takes a part and a count"),
    "part_alone": (["--part=1/2", "a.ll"], 2, "without --write-hardware-test there is no use for --part"),
    "no_start": (["--write-hardware-test", "-o", "test.hex"], 2, "needs a file of start-up code"),
    "start_with_no_image": (["--write-hardware-test", "start.s", "-o", "test.s"], 2, "only an image"),
    "unknown_skip": (["--write-hardware-test", "--skip=ADD,MUL"], 1, "wren has no instruction 'MUL' to skip"),
    "tiny_memory": (["--write-hardware-test", "--regions=m:0:2K:code+constants+data+zeroed"], 1,
                    "too small for any part"),
}


class Mistakes(Case):
    @for_each(MISTAKES)
    def test(self, name):
        words, status, message = MISTAKES[name]
        outcome = self.tdc(*words)
        self.assertEqual(outcome, Outcome(status, ""))
        self.assertIn(message, outcome.errors)


class Mutants(TestCase):
    """A sample of `./dev hardware-mutants`, on Wren."""

    def test(self):
        for turn in range(2):
            fate = hardware_mutants.fates_of(turn * len(hardware_mutants.DESCRIPTIONS), self.folder)[-1]
            self.assertEqual(fate.kind, hardware_mutants.NAMED, f"{fate.edit}\n{fate.details}")
