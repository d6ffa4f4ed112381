"""`tdc --prove`, with both solvers and with programs that only pretend to be one."""

import os
import pty
import re
import shutil
import subprocess
from pathlib import Path

from harness import ROOT, TestCase, attempt, built, for_each, installed

HERE = Path(__file__).parent
SOLVERS = ["z3", "cvc5"]


def stir(number):
    """As wide.td does."""
    number ^= number << 13 & 2**64 - 1
    number ^= number >> 7
    return number ^ number << 17 & 2**64 - 1


# Each is right with COPY_OF for {}, and with FLAWED is wrong for one value in 2^64.
RARE = {
    "value": "Pat<(add GPR:$a, 5000), (OP_add ({} $a), (LI 5000))>",
    "immediate": "Pat<(xor GPR:$b, any64:$a), (OP_xor $b, ({} (LI $a)))>",
    "stored": "Pat<(store (add GPR:$a, 0), GPR:$p), (ST ({} $a), $p)>",
    "address": "Pat<(i64 (load (add GPR:$a, 0))), (LD ({} $a))>",
    "branch": "Pat<(brcond (seteq GPR:$a, GPR:$b), bb:$to), (steps (CMP ({} $a), $b), (BZ $to))>",
    "loaded": "Pat<(sub (i64 (load GPR:$p)), GPR:$b), (OP_sub ({} (LD $p)), $b)>",
}
RIGHT = "def : Pat<(sub GPR:$a, GPR:$b), (ADDI (OP_add $a, (OP_xor $b, (LI -1))), 1)>;\n"
# True, since a product distributes, but far beyond a solver that works on bits.
HARD = """def hard : Pat<(mul GPR:$a, (add GPR:$b, GPR:$c)),
  (OP_add (OP_mul (OP_and $b, $c), $a), (OP_mul (OP_or $b, $c), $a))>;
"""


class Proving(TestCase):
    def describe(self, rules):
        """The library's expansions would take most of the time, so the copy that this includes has none."""
        library = self.folder / "include"
        if not library.exists():
            shutil.copytree(ROOT / "descriptions/include", library)
            text = (library / "tdc/Expansions.td").read_text()
            (library / "tdc/Expansions.td").write_text(text[:text.index("//===- Logic")])
        return [built("tdc"), self.write("t.td", f'include "{HERE / "wide.td"}"\n{rules}'), "-I", library]

    def command(self, rules, *options):
        return [*self.describe(rules), "--prove", "--proof-cache", self.folder / "cache", "--timeout=600", *options]

    def prove(self, rules, *options):
        return attempt(*self.command(rules, *options))

    def counts(self, outcome):
        """Proved, unproved and wrong."""
        return [int(count) for count in re.search(r"all rules: (\d+) \w+, (\d+) \w+, (\d+)", outcome.output).groups()]

    def questions(self, outcome):
        """Those put to the solver, and those answered from the cache."""
        return [int(count) for count in re.search(r"(\d+) put to .*, (\d+) answered", outcome.output).groups()]


class Rules(Proving):
    def rare(self, copy):
        return "".join(f"def {name}_rule : {rule.format(copy)};\n" for name, rule in RARE.items())

    @for_each(SOLVERS)
    def test_right_rules_are_proved(self, solver):
        proved_before = self.counts(self.prove("", "--solver", solver))[0]
        outcome = self.prove(self.rare("COPY_OF"), "--solver", solver)
        self.assertEqual((outcome.status, outcome.errors), (0, ""))
        self.assertGreater(proved_before, 10)
        self.assertEqual(self.counts(outcome), [proved_before + len(RARE), 0, 0])

    @for_each(SOLVERS)
    def test_rules_that_are_wrong_for_one_input_in_2_to_the_64(self, solver):
        self.assertNotIn("wrong-rule", attempt(*self.describe(self.rare("FLAWED")), "--lint").errors)
        outcome = self.prove(self.rare("FLAWED"), "--solver", solver)
        self.assertEqual((outcome.status, self.counts(outcome)[1:]), (1, [0, len(RARE)]), outcome.errors)
        found = dict(re.findall(r"t\.td:\d+:\d+: error: (\w+)_rule: (with .*) \[wrong-rule\]", outcome.errors))
        self.assertEqual(list(found), list(RARE))
        for name in RARE.keys() - {"loaded"}:
            self.assertEqual(stir(int(re.search(r"\$a = (\w+)", found[name])[1], 0)), 0x0123456789abcdef)
        self.assertIn("the pattern leaves", found["stored"])
        self.assertIn("jumps", found["branch"])

    def test_predicates_and_guards_are_assumed(self):
        rules = """def small : Immediate<i64, (in_range -2047, %d)>;
def : Pat<(sub GPR:$a, small:$b), (ADDI $a, (negated $b))>;
let Guard = (seteq (and (known_zeros $a), 15), %d) in def : Pat<(or GPR:$a, 9), (ADDI $a, 9)>;
"""
        self.assertEqual(self.counts(self.prove(rules % (2048, 15)))[1:], [0, 0])
        self.assertEqual(self.counts(self.prove(rules % (2049, 7)))[1:], [0, 2])

    @for_each(SOLVERS)
    def test_every_operator_means_to_the_solver_what_it_means_to_tdc(self, solver):
        """Each expansion is right, and the solver must find it so. It takes the library's, at the one width of 8."""
        text = (ROOT / "descriptions/include/tdc/Expansions.td").read_text()
        text = text[text.index("//===- Logic"):text.index("defvar half_width")]
        text += """def : Expansion<(sdiv $a, $b), (select (setlt (xor $a, $b), 0), (ineg (udiv (abs $a), (abs $b))),
                                                 (udiv (abs $a), (abs $b)))>;
def : Expansion<(srem $a, imm:$n), (select (setlt $a, 0), (ineg (urem (abs $a), 3)), (urem $a, 3)), (seteq $n, 3)>;
def : Expansion<(urem $a, imm:$n), (sub $a, (mul (srl (mulhu $a, 171), 1), 3)), (seteq $n, 3)>;
def : Expansion<(sdiv $a, imm:$n), (sub $a, (sub $a, (sdiv (sub $a, (srem $a, 3)), 3))), (seteq $n, 3)>;
"""
        narrow = re.sub(r"Expansion<\((\w+) \$", r"Expansion<(\1 i8:$", text)
        outcome = self.prove(narrow, "--solver", solver)
        self.assertEqual((outcome.status, self.counts(outcome)[1:]), (0, [0, 0]), outcome.errors + outcome.output)
        self.assertGreater(self.questions(outcome)[0], 20)

    def test_what_cannot_be_proved_is_listed_with_its_reason(self):
        outcome = self.prove("""let hasSideEffects = true in def CLOCK : Inst<(outs GPR:$d), (ins), "clock $d", []>;
def : Pat<(ctpop GPR:$a), (OP_add (CLOCK), $a)>;
def : Expansion<(fsub f32:$a, $b), (fadd $a, (fneg $b))>;
""")
        self.assertEqual((outcome.status, self.counts(outcome)[1:]), (0, [2, 0]))
        self.assertRegex(outcome.output, r"t\.td:3: unproved: \(ctpop.*CLOCK does more than its effects say")
        self.assertRegex(outcome.output, r"t\.td:4: unproved: the expansion of fsub, as f32: .*arithmetic of floats")
        self.assertIn("on floats: 0 proved, 1 unproved", outcome.output)

    @for_each(SOLVERS)
    def test_a_timeout_is_no_proof(self, solver):
        outcomes = [self.prove(HARD, "--solver", solver, "--timeout", limit) for limit in ("0.3", "0.3", "0.4")]
        for outcome in outcomes:
            self.assertEqual(outcome.status, 0, outcome.errors)
            self.assertRegex(outcome.output, r"t\.td:2: unproved: hard: .* timed out after 0\.\d s")
        self.assertEqual([self.questions(outcome)[0] > 0 for outcome in outcomes], [True, False, True])

    def test_llvm_s_descriptions_are_refused(self):
        includes = attempt("llvm-config-22", "--includedir").output.strip()
        outcome = attempt(built("tdc"), ROOT / "tests/lint/llvm_toy.td", "-I", includes, "--prove")
        self.assertEqual((outcome.status, outcome.output), (1, ""))
        self.assertIn("cannot be proved", outcome.errors)


class Cache(Proving):
    def test_only_the_edited_rule_is_asked_again(self):
        asked, _ = self.questions(self.prove(RIGHT))
        self.assertEqual(self.questions(self.prove("\n\n" + RIGHT)), [0, asked])
        self.assertEqual(self.questions(self.prove(RIGHT + f"def : {RARE['value'].format('COPY_OF')};")), [1, asked])

    def test_an_edit_to_an_instruction_is_noticed(self):
        rules = f"""def MOVE : Inst<(outs GPR:$d), (ins GPR:$a), "move $d, $a", [(set $d, (sub (add $a, $a), %s))]>;
def : {RARE["value"].format("MOVE")};"""
        self.assertEqual([self.prove(rules % part).status for part in ("$a", "(not $a)", "$a")], [0, 1, 0])

    def test_damage_is_harmless(self):
        first = self.prove(RIGHT)
        for path in list((self.folder / "cache").iterdir()):
            path.write_bytes(b"\xff" * 99)
            path.rename(path.with_suffix(".old"))
        self.assert_outcome(self.prove(RIGHT), first)
        shutil.rmtree(self.folder / "cache")
        self.write("cache", "a file in the way")
        self.assert_outcome(self.prove(RIGHT), first)
        self.assertEqual((self.folder / "cache").read_text(), "a file in the way")

    def test_the_default_folder(self):
        attempt("env", f"XDG_CACHE_HOME={self.folder}/caches", *self.describe(RIGHT), "--prove", "--timeout=600")
        self.assertTrue(any((self.folder / "caches/tdc/proofs").iterdir()))


class Solvers(Proving):
    def pretender(self, on_question, on_request="pass"):
        """It answers the two opening questions rightly, unless it is to fail at once."""
        path = self.write("a solver; of sorts", f"""#!/usr/bin/env python3
import sys, time
opening = {[] if on_question.startswith("at_once") else ["unsat", "sat"]}
at_once = 0
for line in sys.stdin:
    if "(check-sat)" in line and opening:
        print(opening.pop())
    elif "(check-sat)" in line:
        {on_question}
    elif "(get-value" in line:
        {on_request}
    sys.stdout.flush()
""")
        path.chmod(0o755)
        return path

    @for_each(range(7))
    def test_misbehaviour_is_named_and_proves_nothing(self, index):
        *behaviour, message = [
            ("at_once; print('unsat')", "gave the wrong answer to a simple question"),
            ("at_once; sys.exit('no licence')", "did not expect: no licence"),
            ("sys.exit()", "ended without an answer"),
            ("print('(error \"bad\")\\nunsat')", 'did not expect: (error "bad")'),
            ("print('unsatisfactory')", "did not expect: unsatisfactory"),
            ("print('sat')", "print('(nothing)')", "gives no inputs that tdc can read"),
            ("print('sat')", "print('(' + '(g #x0)' * 9 + ')')", "the rule is right for the inputs that it gives"),
        ][index]
        outcome = self.prove(RIGHT, "--solver", self.pretender(*behaviour))
        self.assertEqual((outcome.status, outcome.output), (1, ""))
        self.assertIn(message, outcome.errors)
        self.assertFalse((self.folder / "cache").exists())

    def test_one_that_ignores_its_limit_is_stopped(self):
        outcome = self.prove(RIGHT, "--solver", self.pretender("time.sleep(600)"), "--timeout=0.1")
        self.assertEqual((outcome.status, self.counts(outcome)[1:]), (0, [1, 0]))

    def test_the_path_is_searched(self):
        (self.folder / "bin").mkdir()
        command = ["env", f"PATH={self.folder}/bin", *self.command(RIGHT)]
        outcome = attempt(*command)
        self.assertEqual((outcome.status, outcome.output), (1, ""))
        self.assertIn("neither z3 nor cvc5 is on the path", outcome.errors)
        self.assertIn("cannot start the solver 'z3': No such file", attempt(*command, "--solver", "z3").errors)
        (self.folder / "bin/cvc5").symlink_to(installed("cvc5"))
        self.assertIn("1 put to cvc5", attempt(*command).output)


class CommandLine(Proving):
    @for_each(["0", "-2", "soon", "nan", "1e9"])
    def test_bad_timeout(self, word):
        outcome = self.prove("", f"--timeout={word}")
        self.assertEqual(outcome.status, 2)
        self.assertIn("--timeout needs a number of seconds", outcome.errors)

    def test_a_stamp_is_written_only_if_no_rule_is_wrong(self):
        stamp = self.folder / "proved"
        self.assertEqual(self.prove("def : Pat<(not GPR:$a), (COPY_OF $a)>;", "-o", stamp).status, 1)
        self.assertFalse(stamp.exists())
        self.assertEqual(self.prove(RIGHT, "-o", stamp).output, "")
        self.assertIn("0 unproved, 0 wrong", stamp.read_text())

    def test_progress_shows_on_a_terminal(self):
        screen, terminal = pty.openpty()
        subprocess.run(self.command(RIGHT), stdout=subprocess.DEVNULL, stderr=terminal, check=True)
        self.assertRegex(os.read(screen, 4096), rb"proving rule \d+ of \d+\r")
        os.close(screen)
        os.close(terminal)
