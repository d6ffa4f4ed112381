"""One mistake at a time in the ABI, a call or a return: each must be explained, once, at the line to change."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path

from harness import RISCV64, ROOT, TestCase, attempt, build_cg, built, for_each, run
from lint.removals import text_of

WREN = ROOT / "docs/tutorial/wren.td"
SMALL = ROOT / "tests/lint/small.td"
MSP430 = ROOT / "descriptions/msp430/msp430.td"
M8C = ROOT / "descriptions/m8c/m8c.td"
SPU = ROOT / "descriptions/spu/spu.td"
BLACKFIN = ROOT / "descriptions/blackfin/blackfin.td"

LINK = "(set LR, (next_address))"
ALIGNMENT = "let StackAlignment = 2;"
NO_LINK_REGISTER = {"let ReturnAddress = LR;": ""}


@dataclass(frozen=True)
class Mistake:
    description: Path
    edits: dict
    line: str  # some of the text of the line to change
    words: str


MISTAKES = {
    "no return address": Mistake(WREN, NO_LINK_REGISTER, ": ABI", "let ReturnAddress = LR;"),
    "another return address": Mistake(WREN, {"Address = LR": "Address = R7"}, "= R7", "ReturnAddress = LR;"),
    "return address of a call that pushes": Mistake(MSP430, {ALIGNMENT: ALIGNMENT + " let ReturnAddress = R10;"},
                                                    "= R10", "remove ReturnAddress"),
    "call that does not link": Mistake(WREN, {f"(call $k), {LINK}": "(call $k)"}, "def CALL ", LINK),
    "indirect call that links R7": Mistake(WREN, {"(call $a), (set LR": "(call $a), (set R7"}, "def CALLR", LINK),
    "call that skips": Mistake(WREN, {f"(call $k), {LINK}": "(call $k), (set LR, (add (next_address), 4))"},
                               "def CALL ", "adds 4 to the return address"),
    "call that destroys an argument": Mistake(WREN, {"let a = 0 in def CALL": "let a = 0, Defs = [R2] in def CALL"},
                                              "def CALL ", "changes R2, which holds an argument"),
    "return through another register": Mistake(WREN, {"(ret LR)": "(ret R7)"}, "def RET", "(ret LR)"),
    "return that destroys the result": Mistake(WREN, {"a = 14 in def RET": "a = 14, Defs = [R1] in def RET"}, "def RET",
                                               "changes R1, which holds a result"),
    "return that pops too much": Mistake(MSP430, {"(ret (load SP)), (set SP, (add SP, 2))":
                                                  "(ret (load SP)), (set SP, (add SP, 4))"},
                                         "def RET ", "(set R1, (add R1, 2))"),
    "return that loses the stack": Mistake(MSP430, {"(ret (load SP)), (set SP, (add SP":
                                                    "(ret (load SP)), (set SP, (add R10"}, "def RET ", "it sets R1"),
    "return that does not swap": Mistake(M8C, {"(ret (bswap (i16 (load (sub SP, 2)))))": "(ret (load (sub SP, 2)))"},
                                         "bswap (next_address)", "in both or neither"),
    "tail call that links": Mistake(BLACKFIN, {'$target;", [(tailcall $target)':
                                               '$target;", [(tailcall $target), (set RETS, (next_address))'},
                                    "def TAIL_JUMP ", "only a jump"),
    "no stack alignment": Mistake(WREN, {ALIGNMENT: ""}, ": ABI", ALIGNMENT),
    "zero as the stack pointer": Mistake(WREN, {"StackPointer = SP": "StackPointer = R0"}, "= R0", "reads as zero"),
    "one register with two jobs": Mistake(WREN, {"ReturnAddress = LR": "ReturnAddress = R13"}, "FramePointer",
                                          "it is the ReturnAddress too"),
    "wrong direction": Mistake(M8C, {"StackGrowsUp = true": "StackGrowsUp = false"}, "StackGrowsUp", "= true;"),
    "misaligned return address": Mistake(
        WREN, {ALIGNMENT: ALIGNMENT + " let ReservedBytes = 4;\nlet ReturnAddressOffset = 1;"}, "ReturnAddressOffset",
        "let ReturnAddressOffset = 0;"),
    "unnamed arguments in registers": Mistake(WREN, {"CCIfArgFixed<": "CCIfInteger<"}, "VariableArguments",
                                              "CCIfArgFixed"),
    "fields of a va_list that overlap": Mistake(
        WREN, {"VarArgs<>": "VarArgs<[], [VaNextArgument<0>, VaNextArgument<1>]>"}, "VarArgs", "overlaps another"),
}

# Edits of small.td, and what the notes of its first gap must say.
POP = 'def POP : Inst<(outs GPR:$d), (ins), "pop $d", [(set $d, (load SP)), (set SP, (add SP, 2))]>;\n'
CANDIDATES = {
    "return as a jump": ({"(ret LR)": "(brind LR)"}, ["RET will not do: its effect is not (ret ...)"]),
    "return with side effects": ({"def RET": "let hasSideEffects = 1 in def RET"}, ["RET will not do: it has hasSide"]),
    "return with an operand": ({'(ins), "ret", [(ret LR)]': '(ins GPR:$a), "ret $a", [(ret $a)]'}, ["give it for $a"]),
    "link register in no class": ({", LR, SP)": ", SP)"},
                                  ["SW will not do: it stores only the registers of GPR, not LR",
                                   "SB will not do: it stores 8 bits, and LR has 16"]),
    "store that changes a register": ({"def SW": "let Defs = [R3] in def SW"}, ["SW will not do: it also changes R3"]),
    "pop with no push": ({"def LW": POP + "let hasSideEffects = 1 in def LW"}, ["nothing pushes LR"]),
}


class Edited(TestCase):
    def edited(self, description, edits):
        folder = self.folder / "machine"
        shutil.copytree(description.parent, folder, ignore=shutil.ignore_patterns("*.py", "cases"))
        paths = [folder / SMALL.name] if description == SMALL else list(folder.glob("*.td"))
        for old, new in edits.items():
            [path] = [path for path in paths if old in path.read_text()]
            path.write_text(path.read_text().replace(old, new))
        return folder / description.name

    def findings(self, path, *options):
        outcome = attempt(built("tdc"), path, "-Wno-wrong-rule", "--sarif", "-", *options)
        return outcome, json.loads(outcome.output)["runs"][0]["results"]


class Mistakes(Edited):
    @for_each(MISTAKES)
    def test_is_explained(self, name):
        mistake = MISTAKES[name]
        path = self.edited(mistake.description, mistake.edits)
        outcome, findings = self.findings(path, "-o", self.folder / "gen")
        self.assertEqual([(each["level"], each["ruleId"]) for each in findings], [("error", "wrong-code")],
                         outcome.errors)
        place = findings[0]["locations"][0]["physicalLocation"]
        lines = path.with_name(Path(place["artifactLocation"]["uri"]).name).read_text().splitlines()
        self.assertIn(mistake.line, lines[place["region"]["startLine"] - 1])
        self.assertIn(mistake.words, text_of(findings[0]))
        self.assertIn("a test program that", outcome.errors)
        self.assertEqual(outcome.status, 1)
        self.assertFalse((self.folder / "gen").exists())

    def test_lint_finds_a_wide_unnamed_argument_in_the_wrong_registers(self):
        path = self.edited(BLACKFIN, {"CCIfArgVarArg<CCIfSplit<CCAlignRegs<ArgumentWords, 2>>>,": ""})
        outcome, [finding] = self.findings(path, "--lint")
        self.assertEqual(outcome.status, 1)
        self.assertIn("CCAlignRegs", text_of(finding))

    def test_call_that_no_program_uses_is_a_warning(self):
        path = self.edited(SMALL, {"def RET": """let Cost = 40 in
            def FAR : Inst<(outs), (ins Symbol<i16, (equals 0)>:$to), "far $to", [(call $to)]>;
            def RET"""})
        outcome, [finding] = self.findings(path, "--lint")
        self.assertEqual((outcome.status, finding["level"], finding["ruleId"]), (0, "warning", "wrong-code"))

    def test_return_address_on_the_back_chain_is_a_warning(self):
        outcome, [finding] = self.findings(self.edited(SPU, {"AddressOffset = 16": "AddressOffset = 0"}), "--lint")
        self.assertEqual((outcome.status, finding["level"]), (0, "warning"))
        self.assertIn("overwrite the back chain; make this 16 or more", text_of(finding))

    def test_handler_that_does_not_return_is_a_warning(self):
        path = self.edited(SMALL, {"def : ABI {": """def NOP : Inst<(outs), (ins), "nop", []>;
            def : ABI { let Interrupts = InterruptConvention<NOP>;"""})
        outcome, [finding] = self.findings(path, "--lint")
        self.assertEqual((outcome.status, finding["level"]), (0, "warning"))
        self.assertIn("NOP cannot end an interrupt handler", text_of(finding))

    def test_spill_slot_out_of_reach_is_a_gap_only_with_no_frame_pointer(self):
        path = self.edited(SMALL, {"(ins GPR:$base, simm12:$offset)": "(ins Base:$base, tiny:$offset)",
                                   "Pat<(i16 GPR:$base)": "Pat<(i16 Base:$base)", "def Address :": """
            def Base : RegisterClass<"Small", [i16], 16, (add R1, R5, SP)>;
            def tiny : Immediate<i16, (fits_signed 8)>;
            def Address :"""})
        self.assertEqual(self.findings(path, "--lint")[1], [])
        path.write_text(path.read_text().replace("let FramePointer = R5;", "").replace("R1, R5, SP", "R1, SP"))
        outcome, findings = self.findings(path, "--lint")
        self.assertEqual((outcome.status, {finding["ruleId"] for finding in findings}), (0, {"completeness"}))
        self.assertRegex("".join(map(text_of, findings)), "a spill slot is out of reach")

    def test_check_is_turned_off(self):
        path = self.edited(WREN, NO_LINK_REGISTER)
        outcome, findings = self.findings(path, "--lint", "-Wno-wrong-code")
        self.assertEqual((outcome.status, findings), (0, []))

    @for_each(CANDIDATES)
    def test_candidates_are_named(self, name):
        edits, notes = CANDIDATES[name]
        outcome, findings = self.findings(self.edited(SMALL, edits), "--lint")
        for note in notes:
            self.assertIn(note, outcome.errors)
        self.assertEqual({finding["ruleId"] for finding in findings}, {"completeness"})


class WrongTypes(Edited):
    CAUSES = {"GPR": {'def GPR : Integers<': 'def GPR : RegisterClass<"RV", [i32], 64, (sequence "X%u", 0, 31)>;\n//'},
              "RISCV64": {'Target<"riscv64", i64': 'Target<"riscv64", i32'}}

    @for_each(CAUSES)
    def test_gives_a_few_messages_and_names_the_cause(self, cause):
        outcome, findings = self.findings(self.edited(RISCV64.description, self.CAUSES[cause]), "--lint")
        self.assertEqual(outcome.status, 1)
        self.assertLessEqual(len(findings), 4)
        self.assertRegex(outcome.errors, rf"\d+ more type errors are not shown.* from {cause}, .*\ndef {cause} ")


class NoMistakes(Edited):
    """These are silent, which says that the programs compile and run rightly."""

    def assert_silent(self, description, edits):
        outcome, _ = self.findings(self.edited(description, edits), "--lint")
        self.assertEqual((outcome.status, outcome.errors), (0, ""))

    def test_return_that_pops_beside_one_that_does_not(self):
        self.assert_silent(SMALL, {"def RET": """
            def POP_PC : Inst<(outs), (ins), "pop pc", [(ret (load SP)), (set SP, (add SP, 2))]>;
            def RET"""})

    def test_offset_that_a_symbol_refuses_is_added(self):
        self.assert_silent(WREN, {"Symbol<i16>": "Symbol<i16, (fits_signed 8)>"})

    def test_frame_pointer_is_not_saved_through_itself(self):
        self.assert_silent(SMALL, {ALIGNMENT: ALIGNMENT + " let StackPointerCanAddress = false;"})

    def test_far_slot_is_reached_by_another_store(self):
        """The stack pointer is the only base of the load and the store that reach farthest."""
        self.assert_silent(SMALL, {"(ins GPR:$base, simm12:$offset)": "(ins GPR:$base, tiny:$offset)",
                                   "def Address :": """
            def Stack : RegisterClass<"Small", [i16], 16, (add SP)>;
            def tiny : Immediate<i16, (fits_signed 5)>;
            def byte : Immediate<i16, (fits_unsigned 8)>;
            def LWSP : Inst<(outs GPR:$d), (ins Stack:$p, byte:$k), "lw $d, $k, $p", [(set $d, (load (add $p, $k)))]>;
            def SWSP : Inst<(outs), (ins GPR:$a, Stack:$p, byte:$k), "sw $a, $k, $p", [(store $a, (add $p, $k))]>;
            def Address :"""})

    TAIL_CLASSES = {"(add R3, R4)": "R4, which is callee-saved", "(add R0, R1)": "may hold an argument"}

    @for_each(TAIL_CLASSES)
    def test_tail_call_with_no_register_is_a_plain_call(self, members):
        path = self.edited(SMALL, {"def RET": f"""
            def Targets : RegisterClass<"Small", [i16], 16, {members}>;
            def TAIL : Inst<(outs), (ins Targets:$to), "jump $to", [(tailcall $to)]>;
            def RET"""})
        outcome, [finding] = self.findings(path, "--lint")
        self.assertEqual((outcome.status, finding["ruleId"]), (0, "tail-call-class"))
        self.assertIn(self.TAIL_CLASSES[members], text_of(finding))

    def test_near_slot_takes_the_cheaper_store(self):
        path = self.edited(SMALL, {"def LW": """let Cost = 28 in
            def FAR : Inst<(outs), (ins GPR:$a, GPR:$p, i16imm:$k), "far $a, $k, $p", [(store $a, (add $p, $k))]>;
            def LW"""})
        source = self.write("f.ll", "declare void @g()\ndefine void @f() {\n  call void @g()\n  ret void\n}\n")
        self.assertIn("sw lr, 0(sp)", run(build_cg(path, self.folder / "gen"), source))
