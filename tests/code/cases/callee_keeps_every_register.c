// MACHINES: x86_64
// FLAGS: -mgeneral-regs-only
// HALVES
// PRINTS: 21
// An attribute can change the convention.
__attribute__((no_caller_saved_registers)) void note(void);
#ifdef CALLEE
volatile long a = 100, b = 200, c = 300;
void note(void) {
    long x = a, y = b, z = c;
    a = y * z;
    b = x * z;
    c = x * y;
}
#else
int printf(const char *, ...);
volatile long v[6] = {1, 2, 3, 4, 5, 6};
int main(void) {
    long a = v[0], b = v[1], c = v[2], d = v[3], e = v[4], f = v[5];
    note();
    printf("%ld\n", a + b + c + d + e + f);
}
#endif
