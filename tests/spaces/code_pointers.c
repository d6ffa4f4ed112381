// Functions and labels as values. The exit status is the line of the first check that fails.
#define CHECK(condition)                                                                                               \
    if (!(condition))                                                                                                  \
    return __LINE__

static volatile int started, three = 3;

__attribute__((constructor)) static void start(void) {
    started = 1;
}

int twice(int x) {
    return x + x;
}

int again(int) __attribute__((alias("twice")));

int (*volatile in_data)(int) = twice;
void *volatile as_data_pointer = (void *)again;

__attribute__((noinline)) static int through_labels(int which) {
    static void *const places[] = {&&first, &&second};
    static const int distances[] = {&&first - &&first, &&second - &&first};
    goto *(which < 2 ? places[which] : &&first + distances[which - 2]);
first:
    return three;
second:
    return -three;
}

__attribute__((noinline)) static int through_table(int which) {
    switch (which) {
    case 0: return twice(three);
    case 1: return three;
    case 2: return three + 7;
    case 3: return in_data(three) + 1;
    case 4: return three ^ 9;
    case 5: return -three;
    default: return 0;
    }
}

int main(void) {
    int (*volatile in_code)(int) = twice;
    CHECK(started);
    CHECK(in_data(4) == 8 && in_code(5) == 10 && in_code == in_data);
    CHECK(((int (*)(int))as_data_pointer)(6) == 12);
    for (int i = 0; i < three + 1; i++)
        CHECK(through_labels(i) == (i & 1 ? -3 : 3));
    CHECK(through_table(three) == 7 && through_table(three + 2) == -3 && through_table(three + 3) == 0);
    return 0;
}
