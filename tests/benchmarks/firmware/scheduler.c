/* Runs tasks from a list that is ordered by time, and hands their events to listeners. */
#include <stdint.h>

typedef struct Task {
    struct Task *next;
    void (*run)(struct Task *task);
    uint16_t due, period;
    uint8_t state;
} Task;

enum { MEASURED, TOO_HIGH, QUEUE_SIZE = 8 };

volatile uint8_t lamp_port;
uint16_t now = 65000U, duration = 1200; /* the clock wraps on the way */
uint16_t total, alarms, blinks;
uint8_t limit = 200, event_kinds[QUEUE_SIZE], event_values[QUEUE_SIZE], posted, delivered;
Task *waiting;

void schedule(Task *task, uint16_t delay) {
    Task **link = &waiting;
    task->due = now + delay;
    while (*link && (int16_t)((*link)->due - task->due) <= 0)
        link = &(*link)->next;
    task->next = *link;
    *link = task;
}

void post(uint8_t kind, uint8_t value) {
    if ((uint8_t)(posted - delivered) == QUEUE_SIZE)
        return;
    event_kinds[posted % QUEUE_SIZE] = kind;
    event_values[posted % QUEUE_SIZE] = value;
    ++posted;
}

void blink(Task *task) {
    lamp_port ^= 1;
    ++blinks;
    task->period = ++task->state & 3 ? 5 : 40;
}

void measure(Task *task) {
    task->state = task->state * 5 + 17;
    post(MEASURED, task->state);
}

void sound_alarm(Task *task) {
    lamp_port ^= 2;
    task->period = --task->state ? 3 : 0;
}

Task tasks[] = {{0, blink, 0, 5, 0}, {0, measure, 0, 7, 1}, {0, measure, 0, 31, 90}};
Task alarm_task = {0, sound_alarm, 0, 0, 0};

void on_measured(uint8_t value) {
    total += value;
    if (value > limit)
        post(TOO_HIGH, value - limit);
}

void on_too_high(uint8_t excess) {
    ++alarms;
    if (!alarm_task.state) {
        alarm_task.state = (excess >> 3) + 1;
        schedule(&alarm_task, 1);
    }
}

void (*listeners[])(uint8_t value) = {on_measured, on_too_high};

void run_due_tasks(void) {
    Task *task;
    uint8_t slot;
    while ((task = waiting) != 0 && (int16_t)(now - task->due) >= 0) {
        waiting = task->next;
        task->run(task);
        if (task->period)
            schedule(task, task->period);
    }
    while (delivered != posted) {
        slot = delivered++ % QUEUE_SIZE;
        listeners[event_kinds[slot]](event_values[slot]);
    }
}

int main(void) {
    uint16_t lit = 0;
    uint8_t index;
    for (index = 0; index < 3; ++index)
        schedule(&tasks[index], index);
    for (; duration; --duration, ++now) {
        run_due_tasks();
        lit += lamp_port;
    }
    return total != 27276 || alarms != 49 || blinks != 88 || lit != 1438;
}
