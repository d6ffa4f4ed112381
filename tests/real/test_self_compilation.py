"""tdc and the x86-64 compiler, rebuilt through clang's IR and that compiler, write the same bytes as the originals."""

from harness import X86_64, Outcome, TestCase, built, described_machines, run
from harness.generators import files_in
from harness.own_sources import runtime_sources, tdc_sources


class SelfCompilation(TestCase):
    def translate(self, name, sources, *flags):
        """For each source, its IR and the assembly that the original compiler writes."""
        folder = self.folder / f"{name}-assembly"
        folder.mkdir()
        modules = {source: X86_64.ir(source, "-std=c11", "-O2", *flags) for source in sources}
        return {source: (module, X86_64.compile(module, output=folder / f"{number}-{module.stem}.s"))
                for number, (source, module) in enumerate(modules.items())}

    def link(self, name, translations):
        return X86_64.link(*(assembly for _, assembly in translations), output=self.folder / name)

    def test(self):
        sources, flags = tdc_sources()
        of_tdc = self.translate("tdc", sources, *flags)
        tdc = self.link("tdc", of_tdc.values())
        for machine in {X86_64, *described_machines()}:
            original, second = self.folder / "original" / machine.name, self.folder / "second" / machine.name
            first_run = run(built("tdc"), machine.description, "-o", f"{original}/")
            self.assert_outcome(X86_64.execute(tdc, machine.description, "-o", f"{second}/"), Outcome(0, first_run))
            self.assertTrue(files_in(second) == files_in(original), f"{second} differs from {original}")

        # The rest of the generated folder is the runtime, which tdc holds too.
        of_cg = self.translate("cg", [self.folder / "second" / "x86_64" / name for name in ("machine.c", "main.c")])
        cg = self.link("cg", [*of_cg.values(), *(of_tdc[source] for source in runtime_sources())])
        for module, assembly in (of_tdc | of_cg).values():
            self.assert_outcome(X86_64.execute(cg, module, "--check", "-o", "-"), Outcome(0, assembly.read_text()))
