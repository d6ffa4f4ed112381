// The part of <stdio.h> that our simulator serves. A test that calls one of these is left aside on a judge.
#pragma once

#include <stddef.h>

int putchar(int character);
int puts(const char *text);
int printf(const char *format, ...);
int sprintf(char *destination, const char *format, ...);
