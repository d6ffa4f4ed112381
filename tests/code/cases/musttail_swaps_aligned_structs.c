// MACHINES: x86_64
// FLAGS: -O0
// PRINTS: 21 0
// Unoptimised, clang passes on copies that lie in the frame that the jump gives up.
int printf(const char *, ...);
typedef struct __attribute__((aligned(64))) {
    long v[40];
} Row;
long show(Row a, int n, Row b) {
    return printf("%ld %d\n", a.v[39] * 10 + b.v[0], (int)((long)&a % 64));
}
long swap(Row a, int n, Row b) {
    __attribute__((musttail)) return show(b, n, a);
}
int main(void) {
    swap((Row){{1}}, 0, (Row){{[39] = 2}});
    return 0;
}
