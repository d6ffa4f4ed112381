"""StackPointerCanAddress follows from the instructions and DataStart from the regions, unless they are set."""

import re
import shutil

from harness import ROOT, TestCase, built, for_each, run

ABI, TARGET = "let StackPointer = ", "let IgnoredAlignment = 2;"
INCLUDE = 'include "Calls.td"'
LAYOUT = '[MemoryRegion<"ram", cell_count, !sub(256, cell_count), ["constants", "data", "zeroed"]>]'
LOAD = """def LOAD_SP : Op<2, 5, (outs Accumulator:$a), (ins Stack:$base, byte:$offset), "mov $a, [$base+$offset]",
                           [(set $a, (load (add $base, $offset)))]>"""

# The name of the test: the machine, what is replaced, what by, and whether the stack pointer can then address.
STACKS = {
    "base_of_no_access": ("m8c", ABI, ABI, False),
    "base_of_any_access": ("msp430", ABI, ABI, True),
    "base_of_one_load": ("m8c", INCLUDE, f"{LOAD};\n{INCLUDE}", True),
    "base_only_with_a_feature": ("m8c", INCLUDE,
                                 f'def Far : Feature<"far", false>;\n{LOAD}, Requires<[Far]>;\n{INCLUDE}', False),
    "stated_true": ("m8c", ABI, f"let StackPointerCanAddress = true; {ABI}", True),
    "stated_false": ("msp430", ABI, f"let StackPointerCanAddress = false; {ABI}", False),
}

# The name of the test: the start and the contents of each region, and the lowest address of a variable.
REGIONS = {
    "none": ([], 0),
    "lowest_of_several": ([(64, "data"), (32, "zeroed"), (96, "constants")], 32),
    "code_below": ([(0, "code initial"), (48, "data zeroed constants")], 48),
    "constants_below": ([(8, "code constants"), (48, "data zeroed")], 8),
    "named_section_below": ([(24, ".noinit"), (48, "data zeroed constants")], 24),
    "constants_have_no_place": ([(48, "data zeroed")], 0),
    "past_the_data_addresses": ([(48, "constants"), (0x800020, "data zeroed")], 0),
}


class DerivedFields(TestCase):
    def tables(self, machine, *edits):
        """The tables of a shipped description after each (old, new), without the comments that give line numbers."""
        folder = shutil.copytree(ROOT / "descriptions" / machine, self.folder / machine, dirs_exist_ok=True)
        for old, new in edits:
            [path] = [path for path in folder.glob("*.td") if old in path.read_text()]
            path.write_text(path.read_text().replace(old, new))
        run(built("tdc"), folder / f"{machine}.td", "-Wno-completeness", "-Wno-wrong-code",
            "-o", f"{self.folder}/gen/")
        return re.sub(r"// .*", "", (self.folder / "gen" / "machine.c").read_text())

    def data_start(self, *edits):
        found = re.search(r"\.data_start = (\d+)", self.tables("m8c", *edits))
        return int(found[1]) if found else 0

    @for_each(STACKS)
    def test_stack_pointer(self, name):
        machine, old, new, can_address = STACKS[name]
        self.assertEqual(".stack_pointer_can_address = true" in self.tables(machine, (old, new)), can_address)

    @for_each(REGIONS)
    def test_data_start(self, name):
        regions, start = REGIONS[name]
        records = []
        for address, contents in regions:
            words = ", ".join(f'"{word}"' for word in contents.split())
            records.append(f'MemoryRegion<"at{address}", {address}, 16, [{words}]>')
        self.assertEqual(self.data_start((LAYOUT, f"[{', '.join(records)}]")), start)

    @for_each([0, 40])
    def test_stated_data_start_wins(self, start):
        self.assertEqual(self.data_start((TARGET, f"{TARGET} let DataStart = {start};")), start)

    def test_the_regions_of_images_bound_nothing(self):
        """`--regions` or a linker script may put data lower."""
        module = "@all = global [65400 x i8] zeroinitializer\n"
        self.assertIn("65400", run(built("cg-msp430"), "-", stdin=module))

    def test_stating_both_changes_nothing(self):
        stated = self.tables("m8c", (ABI, f"let StackPointerCanAddress = false; {ABI}"),
                             (TARGET, f"{TARGET} let DataStart = cell_count;"))
        self.assertEqual(stated, self.tables("m8c"))
