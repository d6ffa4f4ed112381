// MACHINES: x86_64 aarch64 riscv64 msp430 m8c blackfin spu avr mos6502 dcpu16
// PRINTS: 1 2 3 4 5 6 7 8 9 10 11 12
// An output of an empty asm gets the input that is tied to it, wherever either may be.
int printf(const char *, ...);
#define COPY(name, Type, output, input)                                                                                \
    __attribute__((noinline)) int name(Type value) {                                                                   \
        Type copy = 99;                                                                                                \
        __asm__("" : output(copy) : input(value));                                                                     \
        return (int)copy;                                                                                              \
    }
COPY(in_register, int, "=r", "0")
COPY(in_either, long long, "=rm", "0")
COPY(early, char, "=&g", "0")
COPY(alternatives, int, "=r,m", "0,0")
COPY(floating, float, "=g", "0")

__attribute__((noinline)) void crossed(int *first, short *second) {
    int third = 0;
    __asm__("" : "=g"(*first), "=r"(third), "=g"(*second) : "2"((short)7), "1"(2), "0"(4));
    *first += third;
}

__attribute__((noinline)) int widened(signed char value) {
    long copy = -1;
    __asm__("" : "=g"(copy) : "0"(value));
    return (signed char)copy;
}

__attribute__((noinline)) int updated(int first, int second) {
    __asm__("" : "+g"(first), "+m"(second));
    return first + second;
}

__attribute__((noinline)) int named(int value) {
    int copy = -1;
    __asm__("" : [out] "=g"(copy) : "[out]"(value) : "memory");
    return copy;
}

typedef struct {
    char bytes[2];
} Pair;

__attribute__((noinline)) Pair whole(Pair value) {
    Pair copy = {{0}};
    __asm__("" : "=rm"(copy) : "0"(value));
    return copy;
}

int main(void) {
    int first = 0;
    short second = 0;
    crossed(&first, &second);
    Pair pair = whole((Pair){{11, 12}});
    printf("%d %d %d %d %d %d %d %d %d %d %d %d\n", in_register(1), in_either(2), early(3), alternatives(4),
           floating(5), first, second, widened(8), updated(4, 5), named(10), pair.bytes[0], pair.bytes[1]);
    return 0;
}
