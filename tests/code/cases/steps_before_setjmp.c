// A sum that is made before setjmp must not wait until after it. The second return would make it again, from an operand
// that the next round has changed. There are more counters here than registers that longjmp restores.
// MACHINES: x86_64 aarch64 riscv64
// PRINTS: 1 2 3 4 5 6 7 8 9 10 11 12 13 14
// PRINTS: 1 2 3 4 5 6 7 8 9 10 11 12 13 14
int printf(const char *, ...);
int _setjmp(void *) __attribute__((returns_twice));
void longjmp(void *, int);

static long long place[128];

__attribute__((noinline)) static void leave_unless_zero(int count) {
    if (count)
        longjmp(place, 1);
}

// clang-format off
#define EACH(X) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14)
// clang-format on
#define DECLARE(n) int count##n = 0;
#define CHECK(n) leave_unless_zero(count##n);
#define STEP(n) count##n += n;
#define PRINT(n) printf("%d\n", count##n);
#define COUNT(name)                                                                                                    \
    __attribute__((noinline)) static void name(void) {                                                                 \
        EACH(DECLARE)                                                                                                  \
        do {                                                                                                           \
            EACH(CHECK)                                                                                                \
            EACH(STEP)                                                                                                 \
        } while (!_setjmp(place));                                                                                     \
        EACH(PRINT)                                                                                                    \
    }

COUNT(quick);
__attribute__((minsize)) COUNT(small);

int main(void) {
    quick();
    small();
}
