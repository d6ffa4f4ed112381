/* A PID controller in fixed point, which holds a simulated heater at the temperatures of a profile. */
#include <stdint.h>

typedef struct {
    int16_t proportional, integral, derivative; /* in 256ths */
    int16_t lowest, highest;
    int16_t last_input;
    int32_t sum;
} Controller;

typedef struct {
    int16_t target;
    uint8_t steps;
} Stage;

Controller heater = {900, 40, 300, 0, 1000, 200, 0};
Stage profile[] = {{1500, 60}, {1800, 40}, {2450, 50}, {600, 70}};
int16_t thermistor_curve[] = {-120, 210, 560, 930, 1320, 1730, 2170, 2640, 3150};
int16_t room = 200, heat = 200;

int32_t clamp(int32_t value, int32_t lowest, int32_t highest) {
    if (value < lowest)
        return lowest;
    return value > highest ? highest : value;
}

int16_t control(Controller *controller, int16_t target, int16_t input) {
    int16_t error = target - input;
    int32_t output;
    controller->sum = clamp(controller->sum + (int32_t)controller->integral * error, (int32_t)controller->lowest * 256,
                            (int32_t)controller->highest * 256);
    output = (int32_t)controller->proportional * error + controller->sum;
    output -= (int32_t)controller->derivative * (int16_t)(input - controller->last_input);
    controller->last_input = input;
    return (int16_t)clamp(output >> 8, controller->lowest, controller->highest);
}

/* Interpolates between the points of the curve, which lie 128 counts apart. */
int16_t temperature_of(uint16_t reading) {
    uint8_t segment = reading >> 7, fraction = reading & 127;
    int16_t start = thermistor_curve[segment];
    return start + (int16_t)((uint16_t)(thermistor_curve[segment + 1] - start) * fraction >> 7);
}

uint16_t read_sensor(void) {
    uint16_t reading = (uint16_t)(heat + 120) / 3;
    return reading > 1023 ? 1023 : reading;
}

void drive(int16_t power) {
    heat += (power >> 2) - ((heat - room) >> 4);
}

int main(void) {
    uint8_t stage, step;
    uint16_t energy = 0;
    int16_t power, error, worst = 0;
    for (stage = 0; stage < 4; ++stage) {
        for (step = profile[stage].steps; step; --step) {
            power = control(&heater, profile[stage].target, temperature_of(read_sensor()));
            drive(power);
            energy += power;
        }
        error = heater.last_input - profile[stage].target;
        if (error < 0)
            error = -error;
        if (error > worst)
            worst = error;
    }
    return energy != 12960 || worst != 12 || heat != 686;
}
