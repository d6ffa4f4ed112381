"""Rust programs from rustc's default IR. `./dev rust` runs these, with the rustc on the PATH."""

from pathlib import Path

from harness import X86_64, Outcome, TestCase, attempt, for_each, run

PANICS = Path(__file__).with_name("panics.rs")
WITHOUT_STD = """
    #![no_std]
    extern "C" { fn putchar(letter: i32) -> i32; }
    struct Guard(i32);
    impl Drop for Guard { fn drop(&mut self) { unsafe { putchar(self.0); } } }
    fn run(work: fn()) { let _guard = Guard(98); work(); }
    #[no_mangle] pub fn main() -> i32 { run(|| drop(Guard(97))); 0 }
"""


class Rust(TestCase):
    @for_each(["0", "3"])
    def test_a_panic_is_caught(self, level: str) -> None:
        reference, module, program = self.folder / "reference", self.folder / "panics.ll", self.folder / "panics"
        run("rustc", f"-Copt-level={level}", PANICS, "-o", reference)
        run("rustc", f"-Copt-level={level}", "--emit=llvm-ir", PANICS, "-o", module)
        (library,) = Path(run("rustc", "--print", "target-libdir").strip()).glob("libstd-*.so")
        run("gcc", X86_64.compile(module, output=self.folder / "panics.s"), library, f"-Wl,-rpath,{library.parent}",
            "-o", program)
        expected = attempt(reference)
        self.assertIn("guard 0 leaves, panicking: true", expected.output)
        self.assert_outcome(attempt(program), expected)

    def test_with_no_unwinder(self) -> None:
        module = self.folder / "bare.ll"
        run("rustc", "--crate-type=lib", "--edition=2021", "--emit=llvm-ir", self.write("bare.rs", WITHOUT_STD), "-o",
            module)
        self.assertIn("landingpad", module.read_text())
        self.assert_outcome(X86_64.simulate(module), Outcome(0, "ab"))
