// A motor controller in the usual style of firmware: its state is many small variables, some shared with other files.
#include <stdbool.h>
#include <stdint.h>

enum { IDLE, STARTING, RUNNING, BRAKING, FAULT };

uint32_t ticks, running_ticks, fault_ticks, revolutions;
int32_t position, target_position, integral;
int16_t speed, target_speed, last_error, current, peak_current, voltage, temperature;
uint16_t duty, start_delay, stall_count, fault_count;
uint8_t state, fault_code, last_phase;
bool is_enabled, is_reversed;

int16_t proportional_gain = 40, integral_gain = 3, derivative_gain = 12;
int16_t current_limit = 1800, temperature_limit = 85, least_voltage = 900;
uint16_t most_duty = 950, ramp = 8;

static int32_t last_position;
static int32_t current_sum, voltage_sum;
static uint16_t sample_count;
static int16_t history[8];
static uint8_t history_next;
static volatile uint8_t received[16], received_in, received_out;
static volatile uint16_t overruns;

int16_t read_channel(uint8_t channel);
void set_output(uint16_t level, bool backwards);
void send(int32_t value);

void reset_controller(void) {
    position = target_position = last_position = integral = 0;
    speed = target_speed = last_error = peak_current = 0;
    duty = stall_count = sample_count = 0;
    current_sum = voltage_sum = 0;
    state = IDLE;
    fault_code = history_next = 0;
    is_enabled = false;
}

void on_byte(uint8_t byte) {
    uint8_t next = (received_in + 1) & 15;
    if (next == received_out) {
        overruns++;
        return;
    }
    received[received_in] = byte;
    received_in = next;
}

void on_encoder(uint8_t phase) {
    if (((last_phase << 1) ^ phase) & 2)
        position--;
    else
        position++;
    last_phase = phase;
    if ((position & 1023) == 0)
        revolutions++;
}

void sample(void) {
    current_sum += read_channel(0);
    voltage_sum += read_channel(1);
    if (++sample_count < 16)
        return;
    current = (int16_t)(current_sum >> 4);
    voltage = (int16_t)(voltage_sum >> 4);
    temperature = read_channel(2);
    if (current > peak_current)
        peak_current = current;
    history[history_next++ & 7] = current;
    current_sum = voltage_sum = 0;
    sample_count = 0;
}

static void fail(uint8_t code) {
    state = FAULT;
    fault_code = code;
    fault_ticks = ticks;
    fault_count++;
    duty = 0;
    integral = 0;
}

void regulate(void) {
    int16_t error = (int16_t)(target_speed - speed);
    integral += error;
    int32_t level =
        (int32_t)error * proportional_gain + integral * integral_gain + (int32_t)(error - last_error) * derivative_gain;
    last_error = error;
    level >>= 6;
    if (level > duty + ramp)
        level = duty + ramp;
    duty = level < 0 ? 0 : level > most_duty ? most_duty : (uint16_t)level;
}

void on_tick(void) {
    ticks++;
    speed = (int16_t)(position - last_position);
    last_position = position;
    if (current > current_limit)
        fail(1);
    else if (temperature > temperature_limit)
        fail(2);
    else if (voltage < least_voltage)
        fail(3);
    if (state == IDLE && is_enabled) {
        state = STARTING;
        start_delay = 100;
    } else if (state == STARTING && --start_delay == 0) {
        state = RUNNING;
        stall_count = 0;
    } else if (state == RUNNING) {
        running_ticks++;
        stall_count = speed ? 0 : stall_count + 1;
        is_reversed = target_position < position;
        regulate();
        if (stall_count > 500)
            fail(4);
        else if (!is_enabled)
            state = BRAKING;
    } else if (state == BRAKING) {
        duty = duty > ramp ? duty - ramp : 0;
        state = duty ? BRAKING : IDLE;
    }
    set_output(duty, is_reversed);
}

void send_status(void) {
    send((int32_t)ticks);
    send((int32_t)running_ticks);
    send((int32_t)revolutions);
    send(position);
    send(speed);
    send(peak_current);
    send(history[(history_next - 1) & 7]);
    send(state << 8 | fault_code);
    send(fault_count + overruns);
}

void obey(void) {
    while (received_out != received_in) {
        uint8_t byte = received[received_out];
        received_out = (received_out + 1) & 15;
        if (byte == 'e')
            is_enabled = !is_enabled;
        else if (byte == 'r')
            reset_controller();
        else if (byte == 's')
            send_status();
        else if (byte & 128)
            target_speed = (int16_t)((byte & 127) * 8);
    }
}
