# All that clang's build of a torture test gets from qemu: Linux's exit.
	.globl _start
	.weak exit, abort
_start:
	li a0, 0
	li a1, 0
	call main
exit:
	li a7, 93
	ecall
abort:
	li a0, 134
	j exit
