"""Our code as a shared library, or beside one, under the real linker and loader of each Linux machine."""

import re

from harness import TestCase, attempt, described_machines, for_each, run

LINUX = [machine for machine in described_machines() if machine.hosted]

LOADER = """
    #include <dlfcn.h>
    #include <pthread.h>
    #include <stdio.h>
    static void *report(void *step) { printf("%ld\\n", ((long (*)(int))step)(1000)); return 0; }
    int main(int count, char **words) {
        void *library = dlopen(words[1], RTLD_NOW);
        if (!library) return puts(dlerror()), 1;
        void *step = dlsym(library, "step");
        pthread_t thread;
        report(step);
        pthread_create(&thread, 0, report, step);
        pthread_join(thread, 0);
        report(step);
    }
"""


class Linking(TestCase):
    def ours(self, machine, name, text, *flags):
        ir = machine.ir(self.write(f"{name}.c", text), *flags)
        return machine.compile(ir, output=self.folder / f"{name}.s")

    def link(self, machine, name, *inputs):
        run(f"{machine.triple}-gcc", "-O1", "-Wa,--fatal-warnings", "-Wl,--fatal-warnings,-z,text", *inputs, "-o",
            self.folder / name)
        return self.folder / name

    def check(self, machine, inputs, output, *arguments):
        outcome = machine.execute(self.link(machine, "program", *inputs), *arguments)
        self.assertEqual((outcome.status, outcome.output.split()), (0, output.split()), outcome.errors)


class Libraries(Linking):
    THREAD_LOCALS = """
        __thread long large[1 << 17];
        static __thread long own = 5;
        __attribute__((visibility("hidden"))) __thread long hidden = 7;
        long step(int count) {
            double kept = count * 0.5;
            long *chosen = count > 10 ? &own : &hidden;
            for (int i = 0; i < count; i += 100)
                large[i * 100] += i;
            return large[90000] + ++*chosen + hidden++ + (long)kept;
        }
    """

    @for_each(LINUX, ["-O0", "-O2"])
    def test_dlopen_with_large_thread_locals(self, machine, level):
        library = self.link(machine, "library.so", "-shared",
                            self.ours(machine, "library", self.THREAD_LOCALS, level, "-fPIC"))
        self.check(machine, [self.write("main.c", LOADER), "-pthread"], "1413 1413 2315", library)

    @for_each(LINUX)
    def test_the_linker_can_turn_a_locator_into_an_offset(self, machine):
        main = 'int printf(const char *, ...); int main(void) { printf("%ld", step(1000)); }'
        self.check(machine, [self.ours(machine, "main", self.THREAD_LOCALS + main, "-O2", "-fPIC")], "1413")

    @for_each(LINUX, ["-fPIE", "-fPIC -ftls-model=initial-exec"])
    def test_a_fixed_offset_takes_no_call(self, machine, flags):
        assembly = self.ours(machine, "library", self.THREAD_LOCALS, "-O2", *flags.split())
        self.assertNotRegex(assembly.read_text(), "tls_get_addr|tlsdesc")

    @for_each(LINUX, [("-fsemantic-interposition", "2 2"), ("-fno-semantic-interposition", "1 1")])
    def test_interposition(self, machine, choice):
        flag, expected = choice
        assembly = self.ours(machine, "library", """
            int value = 1;
            __attribute__((noinline)) int which(void) { return value; }
            int called(void) { return which(); }
            int (*pointed(void))(void) { return which; }
        """, "-O2", "-fPIC", flag)
        main = self.write("main.c", """
            #include <stdio.h>
            int called(void), (*pointed(void))(void);
            int which(void) { return 2; }
            int main(void) { printf("%d %d", called(), pointed()()); }
        """)
        self.check(machine, [main, self.link(machine, "library.so", "-shared", assembly)], expected)

    @for_each(LINUX)
    def test_a_function_has_one_address_without_pic(self, machine):
        source = self.write("library.c", "int value = 3; void shared(void) {} void *address(void) { return shared; }")
        main = self.ours(machine, "main", """
            int printf(const char *, ...);
            extern int value;
            void shared(void), *address(void);
            int main(void) { printf("%d %d", address() == (void *)shared, value); }
        """, "-O2", "-fno-pic")
        self.check(machine, ["-no-pie", main, self.link(machine, "library.so", "-shared", "-fPIC", source)], "1 3")


class Absent(Linking):
    @for_each(LINUX, ["-fno-pic", "-fPIE", "-fPIC"], ["default", "hidden"])
    def test_weak_symbols_are_null(self, machine, flag, visibility):
        main = self.ours(machine, "main", f"""
            #define WEAK __attribute__((weak, visibility("{visibility}")))
            int printf(const char *, ...);
            WEAK int function(void);
            WEAK extern int variable, array[10];
            void *volatile stored[] = {{function, &variable}};
            int main(void) {{
                int *volatile element = &array[3];
                printf("%d %d %ld %d", function ? function() : 7, &variable ? variable : 8, (long)element,
                       !stored[0] + !stored[1]);
            }}
        """, "-O2", flag)
        self.check(machine, ["-no-pie" if flag == "-fno-pic" else "-pie", main], "7 8 12 2")

    # Of these loaders, only AArch64's has an answer for a thread-local that is absent.
    @for_each([machine for machine in LINUX if machine.name == "aarch64"], ["-fPIE", "-fPIC"])
    def test_a_weak_thread_local_is_null(self, machine, flag):
        main = self.ours(machine, "main", """
            int printf(const char *, ...);
            extern __thread int absent __attribute__((weak));
            int main(void) { int *volatile address = &absent; printf("%d", !address); }
        """, "-O2", flag)
        self.check(machine, [main], "1")


class Sections(Linking):
    @for_each(LINUX)
    def test_what_is_retained_outlives_garbage_collection(self, machine):
        assembly = self.ours(machine, "unused", """
            #define KEEP __attribute__((used, retain))
            KEEP static void kept_code(void) {}
            KEEP int kept_data = 1, kept_zeroed;
            KEEP const int kept_constant = 2, *const kept_address = &kept_constant;
            KEEP __thread int kept_per_thread = 3, kept_zeroed_per_thread;
            KEEP __attribute__((section("notes"))) const int kept_named = 4;
            __attribute__((used)) int dropped_data = 5;
            void dropped_code(void) {}
        """, "-O2")
        program = self.link(machine, "program", self.write("main.c", "int main(void) {}"), assembly,
                            "-Wl,--gc-sections")
        self.assertEqual(set(re.findall(r"(?:kept|dropped)_\w+", run(f"{machine.triple}-nm", program))),
                         {f"kept_{name}" for name in "code data zeroed constant address per_thread zeroed_per_thread "
                                                     "named".split()})
        self.assertEqual(machine.execute(program).status, 0)

    @for_each(LINUX)
    def test_names_of_registers(self, machine):
        names = "sp fp lr pc ra x0 x5 w1 v2 a0 f3 xzr zero rax rip eflags".split()
        main = self.ours(machine, "main", f"""
            int printf(const char *, ...);
            volatile int {", ".join(f"{name} = 1" for name in names)};
            __attribute__((noinline)) int x1(void) {{ return {"+".join(names)}; }}
            int main(void) {{ printf("%d", x1()); }}
        """, "-O2")
        self.check(machine, [main], str(len(names)))


class CodeModels(Linking):
    SOURCE = 'int printf(const char *, ...); int value = 4; int main(void) { printf("%d", value); }'
    SERVED = {"x86_64": ["small", "kernel"], "aarch64": ["tiny", "small"], "riscv64": ["medlow", "medany"]}

    @for_each(LINUX)
    def test_served(self, machine):
        for model in self.SERVED[machine.name]:
            main = self.ours(machine, "main", self.SOURCE, "-fno-pic", f"-mcmodel={model}")
            self.check(machine, ["-no-pie", main], "4")

    @for_each(LINUX)
    def test_large_is_refused(self, machine):
        outcome = attempt(machine.cg, machine.ir(self.write("main.c", self.SOURCE), "-fno-pic", "-mcmodel=large"))
        self.assertEqual(outcome.status, 1)
        self.assertRegex(outcome.errors, rf"\.ll:\d+: error: {machine.name} does not have the code model 'large'")
