// MACHINES: x86_64 aarch64
// PRINTS: 3000000 12
// An interpreter's steps keep no registers, and jump to each other through a table.
int printf(const char *, ...);
#define STEP __attribute__((preserve_none)) long
typedef STEP Step(long left, long total, long *seen);
extern Step *steps[];
STEP stop(long left, long total, long *seen) {
    *seen = 12;
    return total;
}
STEP add(long left, long total, long *seen) {
    __attribute__((musttail)) return steps[left > 1](left - 1, total + 3, seen);
}
Step *steps[] = {stop, add};
int main(void) {
    long seen = 0, total = steps[1](1000000, 0, &seen);
    printf("%ld %ld\n", total, seen);
}
