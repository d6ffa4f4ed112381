"""A mistake in an ABI is reported at its line. Each test makes one in a copy of the RISC-V description."""

import shutil

from harness import ROOT, TestCase, attempt, build_cg, built, for_each

# The name of the test: what is replaced, what by, and the message.
MISTAKES = {
    "stack_pointer_not_reserved": ("StackPointer = X2", "StackPointer = X5", "X5 is the StackPointer, so it must have"),
    "odd_alignment": ("StackAlignment = 16", "StackAlignment = 12", "StackAlignment must be a power of two"),
    "odd_slot_alignment": ("CCAssignToStack<8, 8>", "CCAssignToStack<8, 0>", "Align must be a power of two"),
    "register_too_narrow": ("InFloatRegisters<[F10, F11]>", "CCIfType<[f128], CCAssignToReg<[F10]>>",
                            "F10 has 64 bits, too few for a value of type f128"),
    "exit_has_operands": ("InterruptConvention<MRET>", "InterruptConvention<JAL>",
                          "Exit must be an instruction with no"),
    "reserved_register": ("CCAssignToReg<[X10, X11]>", "CCAssignToReg<[X10, X2]>", "X2 cannot carry a value"),
    "result_is_callee_saved": ("(add X8, X9,", "(add X8, X11,", "X11 cannot be callee-saved: LP64DResults returns"),
    "frame_pointer_not_saved": ("(add X8, X9,", "(add X9,", "the frame pointer X8 must be callee-saved"),
    "promotion_to_a_flag": ("CCPromoteToType<i64>", "CCPromoteToType<i1>", "a value cannot be passed as i1"),
    "unknown_action": ("CCBitConvertToInteger,", "CCAction<>,", "not an action that tdc knows"),
    "unlisted_area": ("VarArgs<[UnnamedRegisters]>", "VarArgs<[], [VaAreaUsed<0, UnnamedRegisters>]>",
                      "must name one of the SaveAreas"),
    "return_address_outside": ("FramePointerOffset = 16", "ReturnAddressOffset = 16", "fits within ReservedBytes"),
    "kind_served_twice": ('<SRET> { let Kinds = ["supervisor"]', '<SRET> { let Kinds = ["machine"]',
                          "an earlier convention already serves 'machine'"),
    "handler_of_no_kind": ('<SRET> { let Kinds = ["supervisor"]; }', "<SRET>;", "must name its Kinds"),
    "name_served_twice": ("let FramePointerOffset = 16;",
                          'let OtherConventions = [NamedConvention<["a"]>, NamedConvention<["b", "a"]>];',
                          "an earlier convention already serves 'a'"),
    "too_few_shadows": ("CCAssignToReg<[X10, X11]>", "CCAssignToRegWithShadow<[X10, X11], [F10]>", "needs one shadow"),
    "second_abi": ("let JumpTables = RelativeJumpTables;\n}", "} def Other : ABI;", "a description has one ABI"),
}


class WrongConventions(TestCase):
    def edited(self, old, new):
        """Gives the description, and the line of the change."""
        shutil.copytree(ROOT / "descriptions" / "riscv64", self.folder / "riscv64")
        text = (self.folder / "riscv64" / "Calls.td").read_text()
        self.assertEqual(text.count(old), 1)
        self.write("riscv64/Calls.td", text.replace(old, new))
        return self.folder / "riscv64" / "riscv64.td", text[:text.index(old)].count("\n") + 1

    def assert_refused(self, description, pattern):
        outcome = attempt(built("tdc"), description, "-o", f"{self.folder}/gen/")
        self.assertEqual(outcome.status, 1, outcome.errors)
        self.assertRegex(outcome.errors, pattern)
        self.assertFalse((self.folder / "gen").exists())

    @for_each(MISTAKES)
    def test(self, name):
        old, new, message = MISTAKES[name]
        description, line = self.edited(old, new)
        self.assert_refused(description, rf"Calls\.td:{line}:\d+: error: .*{message}")

    def test_missing_field(self):
        description, _ = self.edited("let Results = LP64DResults;", "")
        self.assert_refused(description, "error: LP64D must set Results")

    def test_missing_abi(self):
        description, _ = self.edited("def LP64D : ABI", "class Unused : ABI")
        self.assert_refused(description, r"riscv64\.td:\d+:\d+: error: riscv64 has no calling convention")

    def test_argument_with_no_place(self):
        description, _ = self.edited("CCAssignToStack<8, 8>,", "")
        cg = build_cg(description, self.folder / "gen")
        module = self.write("nine.ll", f"define void @f({', '.join(['i64'] * 9)}) {{\n  ret void\n}}\n")
        outcome = attempt(cg, module, "-o", self.folder / "nine.s")
        self.assertEqual(outcome.status, 1)
        self.assertIn("nine.ll:1: error: the calling convention of riscv64 has no place for an argument of type i64",
                      outcome.errors)
