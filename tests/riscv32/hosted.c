// What picolibc needs of a Linux process: its own start-up, a console, a heap and files to read.
#include <fcntl.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <unistd.h>

enum { OPEN_AT = 56, CLOSE = 57, READ = 63, WRITE = 64, EXIT = 93, CURRENT_FOLDER = -100 };

static long call_system(long number, long first, long second, long third) {
    register long a0 __asm__("a0") = first, a1 __asm__("a1") = second, a2 __asm__("a2") = third;
    register long a7 __asm__("a7") = number;
    __asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a7) : "memory");
    return a0 < 0 ? -1 : a0;
}

int open(const char *path, int flags, ...) {
    return flags == O_RDONLY ? call_system(OPEN_AT, CURRENT_FOLDER, (long)path, 0) : -1;
}

int close(int file) {
    return call_system(CLOSE, file, 0, 0);
}

ssize_t read(int file, void *bytes, size_t count) {
    return call_system(READ, file, (long)bytes, count);
}

ssize_t write(int file, const void *bytes, size_t count) {
    return call_system(WRITE, file, (long)bytes, count);
}

off_t lseek(int file, off_t offset, int whence) {
    return -1;
}

void _exit(int status) {
    for (;;)
        call_system(EXIT, status, 0, 0);
}

void abort(void) {
    _exit(134);
}

int gettimeofday(struct timeval *time, void *zone) {
    *time = (struct timeval){0};
    return 0;
}

void *sbrk(ptrdiff_t more) {
    static _Alignas(16) char heap[1 << 26];
    static size_t used;
    if (used + more > sizeof heap)
        return (void *)-1;
    used += more;
    return heap + used - more;
}

static int put(char character, FILE *file) {
    return write(file == stdout ? 1 : 2, &character, 1) == 1 ? 0 : EOF;
}

static FILE output = FDEV_SETUP_STREAM(put, NULL, NULL, _FDEV_SETUP_WRITE);
static FILE errors = FDEV_SETUP_STREAM(put, NULL, NULL, _FDEV_SETUP_WRITE);
FILE *const stdin = NULL, *const stdout = &output, *const stderr = &errors;

// The library's thread-locals all start as zeros.
_Alignas(16) char thread_locals[4096];

__asm__(".globl _start\n"
        "_start:\n"
        ".option push\n"
        ".option norelax\n"
        "la gp, __global_pointer$\n"
        ".option pop\n"
        "la tp, thread_locals\n"
        "lw a0, 0(sp)\n"
        "addi a1, sp, 4\n"
        "call main\n"
        "tail _exit\n");
