#include "expect.h"

#include <stdbool.h>
#include <stdint.h>

__extension__ typedef unsigned __int128 Wide;

int32_t counter = 40;

uint64_t cleared_top(uint32_t left, uint32_t right);
int64_t low_byte(int64_t value);
void fetch_ahead(const void *address);
int32_t count_down(int32_t count);
int32_t positive_difference(int32_t left, int32_t right, int32_t otherwise);
bool is_below(uint64_t left, uint64_t right);
Wide add_wide(Wide left, Wide right);
int32_t checked_add(int32_t left, int32_t right, int32_t otherwise);
bool product_overflows(uint64_t left, uint64_t right);
bool has_bit(uint64_t set, uint64_t index);
double commuted(double left, double right);
int64_t times_five_plus(int64_t value);
int64_t remainder_of(int64_t dividend, int64_t unused, int64_t divisor);
uint32_t digit_sum(uint32_t number, uint32_t base);
Wide wide_product(uint64_t left, uint64_t right);
uint32_t shifted(uint32_t count, uint32_t second, uint32_t third, uint32_t value);
uint32_t leading_zeros(uint32_t value);
int32_t next_element(const int32_t *base, int32_t index);
int32_t add_neighbours(const int32_t *base, int64_t index);
void bump(int32_t step);
int64_t *swap_and_point(int64_t *base, int64_t index, int64_t value);
void copy_and_clear(char *to, char *from);
bool same_eleven(const char *left, const char *right);
int32_t interpret(const int64_t *program);
double least(double left, double right);
float away_from_zero(float value);

static void check_flags(void) {
    EXPECT(count_down(100) == 5050);
    EXPECT(positive_difference(7, 7, 9) == 0 && positive_difference(6, 7, 9) == 9);
    EXPECT(positive_difference(INT32_MIN, 1, 9) == INT32_MAX);
    EXPECT(is_below(1, UINT64_MAX) && !is_below(5, 5));
    EXPECT(add_wide(UINT64_MAX, (Wide)3 << 64 | 2) == ((Wide)4 << 64 | 1));
    EXPECT(checked_add(INT32_MAX, 1, 9) == 9 && checked_add(-1, 1, 9) == 0);
    EXPECT(product_overflows(1ULL << 32, 1ULL << 32) && !product_overflows(UINT64_MAX, 1));
    EXPECT(has_bit(1ULL << 63, 63) && !has_bit(1ULL << 63, 31));
}

static void check_memory(void) {
    const int32_t numbers[] = {1, 20, 300, 4000};
    EXPECT(next_element(numbers + 3, -3) == 20);
    EXPECT(add_neighbours(numbers + 2, -1) == 4300);
    bump(2);
    EXPECT(counter == 42);
    int64_t words[3] = {0};
    EXPECT(swap_and_point(words, 2, -5) == words + 2 && words[2] == -5);

    char from[32];
    char to[32] = {0};
    for (int i = 0; i < 32; i++)
        from[i] = (char)(i + 1);
    copy_and_clear(to, from);
    for (int i = 0; i < 32; i++)
        EXPECT(to[i] == (i < 29 ? i + 1 : 0) && from[i] == (i < 27 ? 0 : i + 1));

    EXPECT(same_eleven("eleven byte", "eleven bytes"));
    EXPECT(!same_eleven("eleven byte", "eleven bytE") && !same_eleven("eleven byte", "Eleven byte"));
    EXPECT(interpret((const int64_t[]){1, 2, 1, 1, 2, 0}) == 13);
}

int main(void) {
    EXPECT(cleared_top(UINT32_MAX, 3) == 2);
    EXPECT(low_byte(0x1280) == -128);
    check_flags();

    EXPECT(commuted(3, 5) == 10);
    EXPECT(times_five_plus(-3) == -8);
    EXPECT(remainder_of(-47, 0, 10) == -7);
    EXPECT(digit_sum(47, 10) == 11);
    EXPECT(wide_product(UINT64_MAX, 6) == ((Wide)5 << 64 | (UINT64_MAX - 5)));
    EXPECT(shifted(35, 0, 0, 5) == 40);
    EXPECT(leading_zeros(0) == 32 && leading_zeros(1) == 31 && leading_zeros(UINT32_MAX) == 0);
    check_memory();

    EXPECT(least(1, 2) == 1 && least(2, 1) == 1 && least(__builtin_nan(""), 3) == 3);
    EXPECT(away_from_zero(-2) == -2.5F && away_from_zero(2) == 2.5F);

    fetch_ahead(0); // a prefetch never faults
}
