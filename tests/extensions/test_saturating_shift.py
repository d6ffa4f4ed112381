"""An operator is only its record, its expansion and its value, so all else about sshlsat must follow from those."""

from harness import RISCV64, Outcome, TestCase, build_cg, built, for_each, large_machines, run

DESCRIPTIONS = RISCV64.description.parents[1]
DESCRIPTION = """include "riscv64/riscv64.td"
def sshlsat : SDNode<"sshlsat", SDTIntBinary>;
def SSHL : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$n), "sshl $d, $a, $n", [(set $d, (i64 (sshlsat $a, (and $n, 63))))]>;
def : Pat<(i64 (sshlsat GPR:$a, GPR:$n)), (SSHL $a, $n)>;
// A number that is too large to be shifted by 60 saturates.
def small : Immediate<i64, (seteq (sshlsat value, 60), (shl value, 60))>;
def SSHLI : Inst<(outs GPR:$d), (ins small:$a, GPR:$n), "sshli $d, $a, $n", [(set $d, (i64 (sshlsat $a, $n)))]>;
"""


def shifted(value, count, bits):
    return max(-(1 << bits - 1), min(value << count, (1 << bits - 1) - 1))


def cases(bits):
    top = 1 << bits - 1
    return [(value, count) for value in sorted({0, -1, -top, top - 1, top // 4, -top // 4, -top // 4 - 1})
            for count in sorted({0, min(1, bits - 1), min(2, bits - 1), bits - 1}) if value >= -top]


def module(widths, lanes=0):
    """Each case is computed twice: by code, and by folding constants. A wrong result makes the exit status 1."""
    functions, steps = [], []
    for bits in widths:
        lane = f"i{bits}"
        kind = f"<{lanes} x {lane}>" if lanes else lane
        intrinsic = f"@llvm.sshl.sat.{f'v{lanes}' if lanes else ''}{lane}"
        functions.append(f"define {kind} @shift{bits}({kind} %a, {kind} %n) {{\n"
                         f"  %r = call {kind} {intrinsic}({kind} %a, {kind} %n)\n  ret {kind} %r\n}}\n")
        for value, count in cases(bits):
            a, n = (f"splat ({lane} {number})" if lanes else number for number in (value, count))
            for callee in (f"@shift{bits}", intrinsic):
                i = len(steps)
                last = f"extractelement {kind} %r{i}, i32 {lanes - 1}" if lanes else f"freeze {lane} %r{i}"
                steps.append(f"  %r{i} = call {kind} {callee}({kind} {a}, {kind} {n})\n  %l{i} = {last}\n"
                             f"  %w{i} = icmp ne {lane} %l{i}, {shifted(value, count, bits)}\n"
                             f"  %z{i} = zext i1 %w{i} to i32\n  %t{i + 1} = or i32 %t{i}, %z{i}\n")
    main = f"define i32 @main() {{\n  %t0 = add i32 0, 0\n{''.join(steps)}  ret i32 %t{len(steps)}\n}}\n"
    return "".join(functions) + main


class SaturatingShift(TestCase):
    @for_each(large_machines())
    def test_is_expanded_at_any_type(self, machine):
        for name, text in (("scalars", module([1, 8, 13, 32, 64, 128])), ("vectors", module([8, 32], lanes=4))):
            self.assert_outcome(machine.simulate(self.write(f"{name}.ll", text)), Outcome(0, ""))

    def test_is_selected_linted_and_simulated(self):
        description = self.write("machine.td", DESCRIPTION)
        run(built("tdc"), "--lint", "-Werror", "-Wno-missing-encoding", "-I", DESCRIPTIONS, description)
        cg = build_cg(description, self.folder / "gen")
        program = self.write("program.ll", module([32, 64]))
        self.assertIn("\tsshl ", run(cg, program, "--check"))
        self.assert_outcome(RISCV64.simulate(program, cg=cg), Outcome(0, ""))
        for value, instruction in ((7, "sshli"), (8, "sshl")):
            call = f"call i64 @llvm.sshl.sat.i64(i64 {value}, i64 %n)"
            text = f"define i64 @f(i64 %n) {{\n  %r = {call}\n  ret i64 %r\n}}\n"
            self.assertIn(f"\t{instruction} ", run(cg, self.write("constant.ll", text)))

    def test_its_name_is_still_free(self):
        text = 'include "riscv64/riscv64.td"\ndef sshlsat : PatFrag<(ops node:$a), (not node:$a)>;\n'
        run(built("tdc"), "--print-patterns", "-I", DESCRIPTIONS, self.write("machine.td", text))
