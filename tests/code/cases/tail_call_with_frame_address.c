// MACHINES: x86_64 aarch64 riscv64
// PRINTS: 1
// clang marks the call `tail`, although the callee is given the frame.
int printf(const char *, ...);
__attribute__((noinline)) int is_deeper(char *frame) {
    return (char *)__builtin_frame_address(0) < frame;
}
__attribute__((noinline)) int lend(void) {
    return is_deeper(__builtin_frame_address(0));
}
int main(void) {
    printf("%d\n", lend());
}
