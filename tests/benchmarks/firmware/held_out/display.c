/* Draws digits, lines and a circle for an LCD of 84 by 48 dots, whose bytes are columns of eight dots. */
#include <stdint.h>

enum { WIDTH = 84, HEIGHT = 48, GLYPH_WIDTH = 5 };

char caption[] = "12:48:07 3569";
uint8_t hands[][2] = {{42, 14}, {55, 36}, {28, 33}, {40, 46}};
uint8_t radius = 16;
uint8_t screen[WIDTH * HEIGHT / 8];

static const uint8_t font[][GLYPH_WIDTH] = {
    {0x3e, 0x41, 0x41, 0x41, 0x3e}, {0x00, 0x42, 0x7f, 0x40, 0x00}, {0x62, 0x51, 0x49, 0x49, 0x46},
    {0x22, 0x41, 0x49, 0x49, 0x36}, {0x0f, 0x08, 0x08, 0x7f, 0x08}, {0x4f, 0x49, 0x49, 0x49, 0x31},
    {0x3e, 0x49, 0x49, 0x49, 0x32}, {0x01, 0x01, 0x79, 0x05, 0x03}, {0x36, 0x49, 0x49, 0x49, 0x36},
    {0x26, 0x49, 0x49, 0x49, 0x3e}, {0x00, 0x00, 0x14, 0x00, 0x00}};

void plot(uint8_t x, uint8_t y) {
    if (x < WIDTH && y < HEIGHT)
        screen[(y >> 3) * WIDTH + x] |= 1 << (y & 7);
}

void draw_glyph(uint8_t x, uint8_t y, const uint8_t *glyph) {
    uint8_t *place = screen + (y >> 3) * WIDTH + x, column;
    uint16_t dots;
    for (column = 0; column < GLYPH_WIDTH; ++column, ++place) {
        dots = glyph[column] << (y & 7);
        place[0] |= (uint8_t)dots;
        if (y < HEIGHT - 8)
            place[WIDTH] |= dots >> 8;
    }
}

void draw_text(uint8_t x, uint8_t y, const char *text) {
    for (; *text && x <= WIDTH - GLYPH_WIDTH; ++text, x += GLYPH_WIDTH + 1)
        if (*text >= '0' && *text <= ':')
            draw_glyph(x, y, font[*text - '0']);
}

uint8_t distance(uint8_t from, uint8_t to) {
    if (from < to)
        return to - from;
    return from - to;
}

void draw_line(uint8_t x, uint8_t y, uint8_t end_x, uint8_t end_y) {
    uint8_t across = distance(x, end_x), down = distance(y, end_y);
    int8_t step_x = x < end_x ? 1 : -1, step_y = y < end_y ? 1 : -1;
    int16_t error = across, twice;
    error -= down; /* cc65 would lose the sign of a difference of two bytes */
    for (plot(x, y); x != end_x || y != end_y; plot(x, y)) {
        twice = error * 2;
        if (twice > -(int16_t)down) {
            error -= down;
            x += step_x;
        }
        if (twice < (int16_t)across) {
            error += across;
            y += step_y;
        }
    }
}

void plot_mirrored(uint8_t x, uint8_t y, uint8_t across, uint8_t down) {
    plot(x + across, y + down);
    plot(x - across, y + down);
    plot(x + across, y - down);
    plot(x - across, y - down);
}

void draw_circle(uint8_t x, uint8_t y, uint8_t across) {
    uint8_t down;
    int16_t error = across >> 1;
    for (down = 0; down <= across; ++down) {
        plot_mirrored(x, y, across, down);
        plot_mirrored(x, y, down, across);
        error -= down;
        if (error < 0)
            error += --across;
    }
}

int main(void) {
    uint16_t index, sum = 0, sum_of_sums = 0;
    uint8_t hand;
    draw_text(2, 3, caption);
    draw_text(60, 40, caption);
    draw_circle(42, 30, radius);
    for (hand = 0; hand < 4; ++hand)
        draw_line(42, 30, hands[hand][0], hands[hand][1]);
    for (index = 0; index < sizeof screen; ++index) {
        sum += screen[index];
        sum_of_sums += sum;
    }
    return sum != 11525 || sum_of_sums != 13366;
}
