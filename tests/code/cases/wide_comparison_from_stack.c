// MACHINES: m8c msp430 avr mos6502 dcpu16
// FLAGS: -O0
// EXITS: 13
// One rule compares all the bytes, and each of its instructions loads one of them.
int less(long long a, long long b) {
    if (a < b)
        return 13;
    return 140;
}

int main(void) {
    return less(1, 2);
}
