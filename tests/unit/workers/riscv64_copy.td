include "riscv64/riscv64.td"
