/* Frames packets with flags, escapes and a checksum, and takes them apart again from a line that damages some. */
#include <stdint.h>

enum { FLAG = 0x7e, ESCAPE = 0x7d, MOST_BYTES = 40, HEADER_BYTES = 3 };

typedef struct {
    uint8_t length, is_escaped, has_overflowed;
    uint8_t bytes[MOST_BYTES];
} Receiver;

uint8_t payload[32] = {1, 0x7e, 2, 0x7d, 0x7d, 0, 255, 0x5e, 9, 8, 7, 0x7e, 0x7e, 100, 200, 50};
uint8_t packet_count = 14, damage_interval = 67;
uint8_t wire[2 * MOST_BYTES + 1], wire_length;
uint8_t accepted, rejected, next_sequence, missed;
uint16_t address_sum, payload_sum;
Receiver receiver;

uint16_t fletcher(const uint8_t *bytes, uint8_t length) {
    uint16_t low = 0, high = 0;
    while (length--) {
        low += *bytes++;
        if (low >= 255)
            low -= 255;
        high += low;
        if (high >= 255)
            high -= 255;
    }
    return high << 8 | low;
}

void send_escaped(uint8_t byte) {
    if (byte == FLAG || byte == ESCAPE) {
        wire[wire_length++] = ESCAPE;
        byte ^= 0x20;
    }
    wire[wire_length++] = byte;
}

void send_packet(uint16_t address, uint8_t sequence, const uint8_t *data, uint8_t length) {
    uint8_t packet[MOST_BYTES], size = HEADER_BYTES, index;
    uint16_t check;
    packet[0] = address >> 8;
    packet[1] = (uint8_t)address;
    packet[2] = sequence << 5 | length;
    while (length--)
        packet[size++] = *data++;
    check = fletcher(packet, size);
    packet[size++] = (uint8_t)check;
    packet[size++] = check >> 8;
    wire_length = 0;
    for (index = 0; index < size; ++index)
        send_escaped(packet[index]);
    wire[wire_length++] = FLAG;
}

uint8_t deliver(const uint8_t *packet, uint8_t size) {
    uint8_t length = packet[2] & 31, sequence = packet[2] >> 5;
    if (size != HEADER_BYTES + length + 2)
        return 0;
    if (fletcher(packet, size - 2) != ((uint16_t)packet[size - 1] << 8 | packet[size - 2]))
        return 0;
    missed += (sequence - next_sequence) & 7;
    next_sequence = sequence + 1;
    address_sum += (uint16_t)packet[0] << 8 | packet[1];
    for (packet += HEADER_BYTES; length; --length)
        payload_sum += *packet++;
    return 1;
}

void receive(Receiver *self, uint8_t byte) {
    if (byte == FLAG) {
        if (!self->has_overflowed && deliver(self->bytes, self->length))
            ++accepted;
        else
            ++rejected;
        self->length = self->is_escaped = self->has_overflowed = 0;
    } else if (byte == ESCAPE) {
        self->is_escaped = 1;
    } else if (self->length == MOST_BYTES) {
        self->has_overflowed = 1;
    } else {
        self->bytes[self->length++] = self->is_escaped ? byte ^ 0x20 : byte;
        self->is_escaped = 0;
    }
}

int main(void) {
    uint8_t number, index, countdown = damage_interval;
    for (number = 0; number < packet_count; ++number) {
        send_packet(0x7d70 + number * 3, number & 7, payload + (number & 3), number * 2);
        for (index = 0; index < wire_length; ++index) {
            if (--countdown == 0) {
                countdown = damage_interval;
                wire[index] ^= 4;
            }
            receive(&receiver, wire[index]);
        }
    }
    if (accepted != 10 || rejected != 4 || missed != 4)
        return 1;
    return address_sum != 0xe708 || payload_sum != 7849;
}
