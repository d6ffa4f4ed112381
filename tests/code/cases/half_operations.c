// MACHINES: x86_64 aarch64
// FLAGS: -Xclang -ffloat16-excess-precision=none -fno-math-errno
// PRINTS: 4100 be00 3800 3c01 1 -2 4500 7c00 1 3c00 4200 c000 1.25 5640
// Every kind of operation on halves links against the system's libraries alone.
int printf(const char *, ...);
typedef _Float16 V __attribute__((vector_size(16)));
volatile _Float16 a = 0.5, b = 2;
volatile double just_over_a_tie = 1 + 0x1p-11 + 0x1p-40;
volatile int five = 5;
volatile unsigned long large = 1UL << 63;
volatile V row = {1, 2, 3, 4, 5, 6, 7, 10};
__attribute__((noinline)) void show(_Float16 h) {
    printf("%x ", (union {
                      _Float16 h;
                      unsigned short u;
                  }){h}
                      .u);
}
int main(void) {
    show(a + b), show(a - b), show(a * b / b), show(just_over_a_tie);
    printf("%d %d ", a < b, (int)-b);
    show(five), show(large);
    printf("%d ", (int)(__int128)(b * a));
    _Float16 kept = a, other = b;
    show(five > 3 ? kept * other : kept), show(__builtin_fmaxf16(other + 1, kept));
    show(__builtin_copysignf16(other, -kept));
    printf("%g ", (double)(a * a + 1));
    show((row * row)[7]);
}
