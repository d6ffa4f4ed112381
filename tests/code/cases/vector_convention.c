// MACHINES: aarch64
// HALVES
// PRINTS: 10
// Such a callee keeps all of v8 to v23.
typedef int V __attribute__((vector_size(16)));
__attribute__((aarch64_vector_pcs)) void busy(volatile V *p)
#ifdef CALLEE
{
    V v[30];
#pragma clang loop unroll(full)
    for (int i = 0; i < 30; i++)
        v[i] = *p;
#pragma clang loop unroll(full)
    for (int i = 0; i < 30; i++)
        *p = v[i];
}
#else
    ;
int printf(const char *, ...);
volatile V one = {1, 2, 3, 4}, other;
int main(void) {
    V v = one;
    busy(&other);
    one = v;
    printf("%d\n", one[0] + one[1] + one[2] + one[3]);
}
#endif
