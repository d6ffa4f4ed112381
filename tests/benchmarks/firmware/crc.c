/* The checks that guard a sensor's readings, a serial line and a firmware image. */
#include <stdint.h>

uint8_t sample[] = "123456789";
uint8_t sample_length = 9;
uint8_t page[200];

static const uint16_t modbus_nibbles[16] = {0x0000, 0xcc01, 0xd801, 0x1400, 0xf001, 0x3c00, 0x2800, 0xe401,
                                            0xa001, 0x6c00, 0x7800, 0xb401, 0x5000, 0x9c01, 0x8801, 0x4400};

uint8_t crc8_one_wire(const uint8_t *data, uint8_t length) {
    uint8_t crc = 0, bit;
    while (length--) {
        crc ^= *data++;
        for (bit = 0; bit < 8; ++bit)
            crc = crc & 1 ? (crc >> 1) ^ 0x8c : crc >> 1;
    }
    return crc;
}

uint16_t crc16_ccitt(const uint8_t *data, uint8_t length) {
    uint16_t crc = 0xffff;
    uint8_t index, bit;
    for (index = 0; index < length; ++index) {
        crc ^= (uint16_t)data[index] << 8;
        for (bit = 8; bit; --bit)
            crc = crc & 0x8000 ? (crc << 1) ^ 0x1021 : crc << 1;
    }
    return crc;
}

uint16_t crc16_modbus(const uint8_t *data, uint8_t length) {
    uint16_t crc = 0xffff;
    while (length--) {
        crc ^= *data++;
        crc = (crc >> 4) ^ modbus_nibbles[crc & 15];
        crc = (crc >> 4) ^ modbus_nibbles[crc & 15];
    }
    return crc;
}

uint32_t crc32(const uint8_t *data, uint16_t length) {
    uint32_t crc = 0xffffffffUL;
    uint8_t bit;
    while (length--) {
        crc ^= *data++;
        for (bit = 0; bit < 8; ++bit)
            crc = crc & 1 ? (crc >> 1) ^ 0xedb88320UL : crc >> 1;
    }
    return ~crc;
}

int main(void) {
    uint8_t index;
    if (crc8_one_wire(sample, sample_length) != 0xa1 || crc16_ccitt(sample, sample_length) != 0x29b1)
        return 1;
    if (crc16_modbus(sample, sample_length) != 0x4b37 || crc32(sample, sample_length) != 0xcbf43926UL)
        return 2;
    for (index = 0; index < 200; ++index)
        page[index] = sample[index & 7] + index;
    if (crc8_one_wire(page, 200) != 0x65 || crc16_ccitt(page, 200) != 0xd968)
        return 3;
    return crc16_modbus(page, 200) != 0x843 || crc32(page, 200) != 0x144e744eUL;
}
