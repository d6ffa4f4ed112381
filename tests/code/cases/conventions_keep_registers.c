// MACHINES: x86_64 aarch64
// HALVES
// PRINTS: 0
// Each convention's function calls or tail-calls one of every other, while its caller keeps many values in registers.
#ifdef __x86_64__
#define OWN ms_abi
#define STRICT no_caller_saved_registers
#else
#define OWN aarch64_vector_pcs
#define STRICT aarch64_vector_pcs
#endif
#define EACH(X, y)                                                                                                     \
    X(usual, , y)                                                                                                      \
    X(most, preserve_most, y) X(all, preserve_all, y) X(none, preserve_none, y) X(own, OWN, y) X(strict, STRICT, y)
#define AGAIN(X)                                                                                                       \
    X(usual, ) X(most, preserve_most) X(all, preserve_all) X(none, preserve_none) X(own, OWN) X(strict, STRICT)
#define TEN(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9)
typedef int V __attribute__((vector_size(16)));
extern volatile long words[20];
extern volatile V rows[20];
#define LOAD(i)                                                                                                        \
    long a##i = words[i], b##i = words[i + 10];                                                                        \
    V v##i = rows[i], w##i = rows[i + 10];
#define STORE(i) words[i] = a##i, words[i + 10] = b##i, rows[i] = v##i, rows[i + 10] = w##i;

#ifdef CALLEE
#define BUSY(name, attribute)                                                                                          \
    __attribute__((noinline, attribute)) long busy_##name(long x) {                                                    \
        long c0 = words[19], c1 = words[18];                                                                           \
        V z0 = rows[19], z1 = rows[18];                                                                                \
        TEN(LOAD) TEN(STORE) words[19] = c0, words[18] = c1, rows[19] = z0, rows[18] = z1;                             \
        return x + 1;                                                                                                  \
    }
AGAIN(BUSY)
#define PAIR(name, attribute, to)                                                                                      \
    __attribute__((attribute)) long name##_to_##to(long x) {                                                           \
        return busy_##to(x + 2);                                                                                       \
    }
#define PAIRS(to, unused) EACH(PAIR, to)
AGAIN(PAIRS)
#else
int printf(const char *, ...);
volatile long words[20];
volatile V rows[20];
#define PAIR(name, attribute, to)                                                                                      \
    __attribute__((attribute)) long name##_to_##to(long x);                                                            \
    __attribute__((noinline)) static int try_##name##_to_##to(long x) {                                                \
        fill(1);                                                                                                       \
        TEN(LOAD) fill_here(100);                                                                                      \
        long y = name##_to_##to(x);                                                                                    \
        TEN(STORE) return (y != x + 3) + wrong();                                                                      \
    }
#define fill_here(n)                                                                                                   \
    for (int i = 0; i < 20; i++)                                                                                       \
        words[i] = n + i, rows[i] = (V) {                                                                              \
            n, i, n + i, n - i                                                                                         \
        }
__attribute__((noinline)) static void fill(int n) {
    fill_here(n);
}
__attribute__((noinline)) static int wrong(void) {
    int count = 0;
    for (int i = 0; i < 20; i++)
        count += words[i] != 1 + i || rows[i][1] != i || rows[i][3] != 1 - i;
    return count;
}
#define PAIRS(to, unused) EACH(PAIR, to)
AGAIN(PAIRS)
#define TRY(name, attribute, to) count += try_##name##_to_##to(words[3]);
#define TRIES(to, unused) EACH(TRY, to)
int main(void) {
    int count = 0;
    AGAIN(TRIES) printf("%d\n", count);
}
#endif
