// MACHINES: spu m8c msp430 blackfin mos6502 dcpu16
// PRINTS: 1 23 456 789 11 12
// Structs that end in part of a word, and one that asks for more alignment than the stack has.
#include <stdarg.h>
int printf(const char *, ...);
struct One {
    char a;
};
struct Three {
    char a[3];
};
struct Six {
    short a[3];
};
struct Seven {
    char a[7];
};
struct __attribute__((aligned(8))) Aligned {
    short a;
};
__attribute__((noinline)) void show(struct Aligned named, ...) {
    va_list ap;
    va_start(ap, named);
    struct One one = va_arg(ap, struct One);
    struct Three three = va_arg(ap, struct Three);
    struct Six six = va_arg(ap, struct Six);
    struct Seven seven = va_arg(ap, struct Seven);
    struct Aligned aligned = va_arg(ap, struct Aligned);
    printf("%d %d%d %d %d%d%d %d %d\n", one.a, three.a[0], three.a[2], six.a[2], seven.a[0], seven.a[4], seven.a[6],
           aligned.a, named.a);
    va_end(ap);
}
int main(void) {
    show((struct Aligned){12}, (struct One){1}, (struct Three){{2, 0, 3}}, (struct Six){{0, 0, 456}},
         (struct Seven){{7, 0, 0, 0, 8, 0, 9}}, (struct Aligned){11});
    return 0;
}
