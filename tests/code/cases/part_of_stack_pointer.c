// MACHINES: x86_64 aarch64 riscv64
// EXITS: 0
// The address of the lowest local is the stack pointer itself, which may have no name for its low half.
__attribute__((noinline)) int differs(void) {
    volatile unsigned low = (unsigned)(unsigned long)&low;
    void *volatile whole = (void *)&low;
    return low != (unsigned)(unsigned long)whole;
}

__attribute__((noinline)) unsigned only_local(void) {
    volatile unsigned low = (unsigned)(unsigned long)&low;
    return low;
}

int main(void) {
    return differs() + (int)(only_local() % 4);
}
