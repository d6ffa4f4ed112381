// More constants than the M8C has RAM. The exit status is the line of the first check that fails.
#define CHECK(condition)                                                                                               \
    if (!(condition))                                                                                                  \
    return __LINE__
#define FLASH const __attribute__((address_space(1)))

#define FOUR(n) (n) * (n), ((n) + 1) * ((n) + 1), ((n) + 2) * ((n) + 2), ((n) + 3) * ((n) + 3)
#define TWENTY(n) FOUR(n), FOUR((n) + 4), FOUR((n) + 8), FOUR((n) + 12), FOUR((n) + 16)
#define HUNDRED(n) TWENTY(n), TWENTY((n) + 20), TWENTY((n) + 40), TWENTY((n) + 60), TWENTY((n) + 80)

typedef struct {
    char name[20];
    FLASH unsigned *square;
} Entry;

FLASH unsigned squares[] = {HUNDRED(0U), HUNDRED(100U)};
FLASH Entry entries[] = {{"seven", squares + 7}, {"one hundred and ten", squares + 110}};
static volatile unsigned char one = 1;

__attribute__((noinline)) static unsigned char length(FLASH char *text) {
    unsigned char count = 0;
    while (*text++)
        count++;
    return count;
}

__attribute__((noinline)) static void fetch(Entry *to, FLASH Entry *from) {
    *to = *from;
}

int main(void) {
    unsigned square = 0;
    for (unsigned n = 0; n < 199U + one; square += 2 * n++ + 1)
        CHECK(squares[n] == square);
    CHECK(length(entries[one].name) == 19 && *entries[one].square == 12100);
    Entry entry;
    fetch(&entry, entries + one - 1);
    CHECK(entry.name[4] == 'n' && *entry.square == 49);
    return 0;
}
