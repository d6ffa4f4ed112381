"""Conventions other than C's: which calls between them become jumps, and what happens to one that is not described."""

import shutil

from harness import AARCH64, RISCV64, ROOT, SPU, X86_64, Outcome, TestCase, attempt, build_cg, for_each, run

# The caller's convention, the callee's, and whether the callee keeps all that the caller must.
JUMPS = {
    "to_stricter": ("", "aarch64_vector_pcs", True),
    "to_looser": ("aarch64_vector_pcs", "", False),
    "to_same": ("preserve_mostcc", "preserve_mostcc", True),
    "to_none": ("", "preserve_nonecc", False),
    "from_none": ("preserve_nonecc", "", True),
}

# @busy has more values than C's convention leaves it registers for.
LOADS = "\n".join(f"%v{i} = load volatile i64, ptr @cell" for i in range(14))
STORES = "\n".join(f"store volatile i64 %v{i}, ptr @cell" for i in range(14))
CHANGES_EVERYTHING = f"""
@cell = global i64 7
define preserve_nonecc i32 @busy(i32 %x) {{\n{LOADS}\n{STORES}\nret i32 %x\n}}
define i32 @main() {{\n%r = call preserve_nonecc i32 @busy(i32 5)\nret i32 %r\n}}
"""


class OtherConventions(TestCase):
    def refusal(self, cg, module):
        outcome = attempt(cg, "-", stdin=module)
        self.assertEqual(outcome.status, 1)
        return outcome.errors

    @for_each(JUMPS)
    def test_tail_call(self, name):
        caller, callee, jumps = JUMPS[name]
        module = f"declare {callee} void @g()\ndefine {caller} void @f() {{\ntail call {callee} void @g()\nret void\n}}"
        self.assertRegex(run(AARCH64.cg, "-", "--check", stdin=module), r"\tb g\n" if jumps else r"\tbl g\n")

    @for_each([X86_64, AARCH64])
    def test_simulator_lets_a_callee_change_what_its_convention_allows(self, machine):
        self.assert_outcome(machine.simulate(self.write("busy.ll", CHANGES_EVERYTHING)), Outcome(5, ""))

    def test_directive(self):
        module = "define aarch64_vector_pcs void @f() {\nret void\n}"
        self.assertIn("\t.variant_pcs f\n", run(AARCH64.cg, "-", stdin=module))

    @for_each(["preserve_mostcc", "aarch64_sve_vector_pcs", "aarch64_vector_pcs", "x86_intrcc"])
    def test_undescribed_is_refused_by_name(self, convention):
        self.assertIn(f":1: error: the calling convention '{convention}' is not supported",
                      self.refusal(RISCV64.cg, f"define {convention} void @f() {{\nret void\n}}"))

    def test_undescribed_but_stricter_can_be_called(self):
        module = 'declare void @g() "no_caller_saved_registers"\ndefine void @f() {\ncall void @g()\nret void\n}'
        self.assertIn("call g", run(RISCV64.cg, "-", stdin=module))

    def test_two_conventions_at_once(self):
        module = 'define win64cc void @f() "no_caller_saved_registers" {\nret void\n}'
        self.assertIn("not supported together with the calling convention 'win64cc'", self.refusal(X86_64.cg, module))

    def test_struct_that_va_arg_would_misread(self):
        shutil.copytree(ROOT / "descriptions" / "spu", self.folder / "spu")
        text = (self.folder / "spu" / "Calls.td").read_text()
        self.write("spu/Calls.td", text.replace("CCPromoteToUpperBitsInType", "CCPromoteToType"))
        cg = build_cg(self.folder / "spu" / "spu.td", self.folder / "gen")
        module = "declare void @g(...)\ndefine void @f() {\ncall void (...) @g(i16 inreg 1)\nret void\n}"
        self.assertIn(":3: error: va_arg would misread this struct", self.refusal(cg, module))
        run(SPU.cg, "-", stdin=module)
