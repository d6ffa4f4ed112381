"""Each ordering gets the instructions that llc gives it, since both follow the platform's table."""

import re

from harness import BLACKFIN, RISCV64, TestCase, described_machines, for_each, run

LINUX = [machine for machine in described_machines() if machine.hosted]
TYPES = ["i8", "i16", "i32", "i64", "ptr", "float", "double"]
SIZES = {"i8": 1, "i16": 2, "i32": 4, "float": 4}


def operations(scope=""):
    """The name and the text of a function for each load, store and fence."""
    for type in TYPES:
        align = f"align {SIZES.get(type, 8)}"
        for order in "unordered", "monotonic", "acquire", "seq_cst":
            body = f"%r = load atomic {type}, ptr %p {scope} {order}, {align}"
            yield f"load_{type}_{order}", (type, body, f"{type} %r")
        for order in "unordered", "monotonic", "release", "seq_cst":
            yield f"store_{type}_{order}", (type, f"store atomic {type} %v, ptr %p {scope} {order}, {align}", "void")
    for order in "acquire", "release", "acq_rel", "seq_cst":
        yield f"fence_{order}", ("i32", f"fence {scope} {order}", "void")


def module(scope=""):
    return "".join(f"define {result.split()[0]} @{name}(ptr %p, {type} %v) {{\n{body}\nret {result}\n}}\n"
                   for name, (type, body, result) in operations(scope))


def ordering_steps(assembly):
    """For each function, its fences and ordered accesses, with "access" for any other load or store."""
    steps, current = {}, []
    for line in (" ".join(re.split("#|//", line)[0].split()) for line in assembly.splitlines()):
        if re.fullmatch(r"\w+:", line):
            current = steps[line[:-1]] = []
        elif re.match("mfence|lock", line):
            current.append("full fence")
        elif re.match("fence|dmb", line):
            current.append(line)
        elif re.match("ldar|stlr|xchg", line):
            current.append(line.split()[0])
        elif re.search(r"\(%rdi\)|\[x0|\(a0\)", line):
            current.append("access")
    return steps


class Mappings(TestCase):
    @for_each(LINUX)
    def test_as_llc(self, machine):
        source = self.write("atomics.ll", module())
        features = ["-mattr=+a,+d"] if machine.name == "riscv64" else []
        expected = ordering_steps(run("llc-22", f"-mtriple={machine.triple}", *features, source, "-o", "-"))
        assembly = machine.compile(source, output=self.folder / "atomics.s")
        self.assertEqual(len(expected), len(list(operations())))
        self.assertEqual(ordering_steps(assembly.read_text()), expected)
        run(f"{machine.triple}-gcc", "-c", assembly, "-o", self.folder / "atomics.o")

    @for_each(LINUX)
    def test_one_thread_needs_no_fence(self, machine):
        steps = ordering_steps(run(machine.cg, self.write("atomics.ll", module('syncscope("singlethread")'))))
        self.assertEqual(steps, {name: [] if "fence" in name else ["access"] for name, _ in operations()})

    def test_a_full_fence_serves_where_a_description_has_no_other(self):
        functions = dict(re.findall(r"^_(\w+):\n(.*?)\.size", run(BLACKFIN.cg, self.write("atomics.ll", module())),
                                    re.M | re.S))
        counts = {name: text.count("SSYNC") for name, text in functions.items() if re.search("i32|fence", name)}
        self.assertEqual(counts, {name: 2 if name.endswith("i32_seq_cst") else 0 if re.search("unordered|mono", name)
                                  else 1 for name, _ in operations() if re.search("i32|fence", name)})


class Routines(TestCase):
    def test_they_are_told_the_ordering(self):
        machine = RISCV64
        main = self.write("main.c", """
            int word;
            int main(void) {
                int expected = 0;
                __atomic_fetch_add(&word, 1, __ATOMIC_RELAXED);
                __atomic_fetch_add(&word, 1, __ATOMIC_ACQUIRE);
                __atomic_fetch_add(&word, 1, __ATOMIC_RELEASE);
                __atomic_fetch_add(&word, 1, __ATOMIC_ACQ_REL);
                __atomic_fetch_add(&word, 1, __ATOMIC_SEQ_CST);
                __atomic_compare_exchange_n(&word, &expected, 1, 0, __ATOMIC_RELEASE, __ATOMIC_RELAXED);
                __atomic_compare_exchange_n(&word, &expected, 1, 0, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
                __atomic_compare_exchange_n(&word, &expected, 1, 0, __ATOMIC_SEQ_CST, __ATOMIC_ACQUIRE);
                __atomic_fetch_max(&word, 1, __ATOMIC_SEQ_CST);
            }
        """)
        routines = self.write("routines.c", """
            #include <stdio.h>
            int add(int *p, int value, int order) __asm__("__atomic_fetch_add_4");
            int add(int *p, int value, int order) { return printf("%d ", order); }
            int swap(int *p, int *old, int new, int success, int failure) __asm__("__atomic_compare_exchange_4");
            int swap(int *p, int *old, int new, int success, int failure) { return printf("%d/%d ", success, failure); }
        """)
        assembly = machine.compile(machine.ir(main, "-O2"), output=self.folder / "main.s", options=["--features=-a"])
        program = machine.link(assembly, routines, output=self.folder / "program")
        self.assertEqual(machine.execute(program).output, "0 2 3 4 5 3/0 4/2 5/2 5/0 ")
