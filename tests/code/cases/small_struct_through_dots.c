// MACHINES: spu m8c msp430 mos6502 dcpu16
// PRINTS: 42
// clang's mips passes a struct's last partial word as `i16 inreg`, and va_arg expects it in the word's first bytes.
#include <stdarg.h>
int printf(const char *, ...);
struct Tag {
    short id;
};
__attribute__((noinline)) int tag_of(int unused, ...) {
    va_list ap;
    va_start(ap, unused);
    struct Tag t = va_arg(ap, struct Tag);
    va_end(ap);
    return t.id;
}
int main(void) {
    printf("%d\n", tag_of(0, (struct Tag){42}));
    return 0;
}
