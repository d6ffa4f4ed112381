// RV32E: the same with 16 registers, and the ILP32E ABI.
#define RV32E
include "riscv32.td"
