// MACHINES: x86_64 aarch64
// PRINTS: 106 106 106 106 106 106 106 106
// A function with next to no free register must still reach a large frame, or one that grows.
int printf(const char *, ...);
#ifdef __x86_64__
#define STRICT no_caller_saved_registers
#define OWN ms_abi
#else
#define STRICT preserve_most
#define OWN aarch64_vector_pcs
#endif
volatile long cell = 1;
__attribute__((noinline)) void touch(volatile char *room, long at) {
    room[at] = 100;
}
#define FRAME(name, attribute, size)                                                                                   \
    __attribute__((noinline, attribute)) long name(long a, long b, long c) {                                           \
        volatile char room[size];                                                                                      \
        touch(room, 69999);                                                                                            \
        return room[69999] + a + b + c;                                                                                \
    }
#define FRAMES(name, attribute) FRAME(large_##name, attribute, 70000) FRAME(growing_##name, attribute, cell * 70000)
FRAMES(strict, STRICT)
FRAMES(own, OWN)
FRAMES(all, preserve_all)
FRAMES(none, preserve_none)
#define TRY(name) printf("%ld %ld ", large_##name(a, b, c), growing_##name(c, a, b));
int main(void) {
    long a = cell, b = cell + 1, c = cell + 2;
    TRY(strict) TRY(own) TRY(all) TRY(none)
}
