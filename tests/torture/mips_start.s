# All that clang's build of a torture test gets from qemu: Linux's exit.
	.globl _start
	.weak exit, abort
_start:
	addiu $sp, $sp, -16 # where main may save its arguments
	li $4, 0
	li $5, 0
	jal main
	move $4, $2
exit:
	li $2, 4001
	syscall
abort:
	li $4, 134
	j exit
