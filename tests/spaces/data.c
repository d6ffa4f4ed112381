// Variables in three memories, at the same addresses. The exit status is the line of the first check that fails.
#define CHECK(condition)                                                                                               \
    if (!(condition))                                                                                                  \
    return __LINE__
#define SPARE __attribute__((address_space(9)))
#define PORT(address) (*(volatile unsigned char *)(address))

typedef struct {
    char name[21];
    long number;
} Entry;

int in_ram[4] = {10, 20, 30, 40};
const __flash int in_flash[4] = {1, -2, 300, 4};
SPARE int in_spare[4] = {5, 6, 7, 8};
const __flash Entry entries[2] = {{"first", 100000}, {"the second of the two", -7}};
const __flash int *const __flash into_flash = in_flash + 2;
const unsigned char by_section[] __attribute__((section(".progmem.data"))) = {77, 78};
static volatile int one = 1;

__attribute__((noinline)) static void fetch(Entry *to, const __flash Entry *from) {
    *to = *from;
}

// Both addresses are the same number, so only their spaces tell the loads apart.
__attribute__((noinline)) static int at_one_address(unsigned address) {
    *(SPARE int *)address += *(const __flash int *)address;
    return *(SPARE int *)address;
}

int main(void) {
    CHECK(in_ram[one] == 20 && in_flash[one] == -2 && in_spare[one] == 6);
    CHECK(**(const __flash int *const volatile __flash *)&into_flash == 300);
    CHECK(((const __flash unsigned char *)(unsigned)by_section)[one] == 78);
    in_spare[one] = in_flash[one + 1];
    CHECK(in_spare[one] == 300 && in_ram[one] == 20);
    CHECK((unsigned)(in_spare + one) == (unsigned)(in_flash + one) &&
          at_one_address((unsigned)(in_spare + one)) == 298);

    Entry entry;
    fetch(&entry, entries + one);
    CHECK(entry.name[20] == 'o' && entry.number == -7 && entries[one - 1].number == 100000);

    PORT(0x25) = 0x41;
    PORT(0x25) |= 2;
    PORT(0xc6) = PORT(0x25) + PORT(0x26);
    CHECK(PORT(0xc6) == 0x43);
    return 0;
}
