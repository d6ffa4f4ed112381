/* The arithmetic of a clock: seconds since 2000 to a date and back, weekdays, summer time and BCD. */
#include <stdint.h>

typedef struct {
    uint16_t year;
    uint8_t month, day, hour, minute, second, weekday;
} Date;

uint32_t moments[] = {0, 5183999UL, 131414400UL, 762525296UL, 846000000UL, 1577923199UL, 3160857600UL};
uint8_t clock_registers[3];

static const uint8_t month_lengths[12] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};

uint8_t is_leap(uint16_t year) {
    return (year & 3) == 0 && (year % 100 != 0 || year % 400 == 0);
}

uint8_t days_in_month(uint16_t year, uint8_t month) {
    return month == 2 && is_leap(year) ? 29 : month_lengths[month - 1];
}

void date_of(uint32_t seconds, Date *date) {
    uint16_t days = (uint16_t)(seconds / 86400UL), minutes, length;
    seconds %= 86400UL;
    minutes = (uint16_t)(seconds / 60);
    date->second = seconds % 60;
    date->minute = minutes % 60;
    date->hour = minutes / 60;
    date->weekday = (days + 6) % 7;
    for (date->year = 2000; days >= (length = 365 + is_leap(date->year)); ++date->year)
        days -= length;
    for (date->month = 1; days >= (length = days_in_month(date->year, date->month)); ++date->month)
        days -= length;
    date->day = days + 1;
}

uint32_t seconds_of(const Date *date) {
    uint16_t days = date->day - 1, year;
    uint8_t month;
    for (year = 2000; year < date->year; ++year)
        days += 365 + is_leap(year);
    for (month = 1; month < date->month; ++month)
        days += days_in_month(year, month);
    return (((uint32_t)days * 24 + date->hour) * 60 + date->minute) * 60 + date->second;
}

/* From the last Sunday of March to the last Sunday of October. */
uint8_t is_summer(const Date *date) {
    if (date->month == 3)
        return date->day >= 25 + date->weekday;
    if (date->month == 10)
        return date->day < 25 + date->weekday;
    return date->month > 3 && date->month < 10;
}

uint8_t to_bcd(uint8_t value) {
    return (value / 10) << 4 | value % 10;
}

int main(void) {
    Date date;
    uint8_t index, part;
    uint16_t digest = 0;
    for (index = 0; index < 7; ++index) {
        date_of(moments[index], &date);
        if (seconds_of(&date) != moments[index])
            return 1;
        clock_registers[0] = to_bcd(date.hour) | is_summer(&date) << 7;
        clock_registers[1] = to_bcd(date.day);
        clock_registers[2] = to_bcd(date.month) | date.weekday << 5;
        for (part = 0; part < 3; ++part)
            digest += (digest << 2) + clock_registers[part] + date.year;
    }
    return digest != 0xb4b0;
}
