# Start-up code for a program that runs as a Linux process, whose loader gives it a stack and clears its zeroed data.
	.text
	.globl _start, exit, abort
	.weak putchar, "__global_pointer$"
_start:
	lla gp, .Lglobal_pointer
	lw gp, 0(gp)
	lla s0, __init_array_start
	lla s1, __init_array_end
1:	beq s0, s1, 2f
	lw a0, 0(s0)
	jalr a0
	addi s0, s0, 4
	j 1b
2:	lw a0, 0(sp)
	addi a1, sp, 4
	call main

# Destructors run in the reverse of their list's order. If one of them calls exit, the rest do not run.
exit:
	mv s2, a0
	lla s0, .Lis_exiting
	lbu a0, 0(s0)
	bnez a0, .Lstop
	li a0, 1
	sb a0, 0(s0)
	lla s0, __fini_array_end
	lla s1, __fini_array_start
1:	beq s0, s1, .Lstop
	addi s0, s0, -4
	lw a0, 0(s0)
	jalr a0
	j 1b
.Lstop:
	mv a0, s2
	li a7, 93 # the system call exit
	ecall

abort:
	li s2, 134
	j .Lstop

putchar:
	addi sp, sp, -16
	sb a0, 0(sp)
	li a0, 1
	mv a1, sp
	li a2, 1
	li a7, 64 # write
	ecall
	lbu a0, 0(sp)
	addi sp, sp, 16
	ret

# GNU's linker may reach data through gp, and would turn `la gp, __global_pointer$` into a copy of it.
	.balign 4
.Lglobal_pointer:
	.long "__global_pointer$"

	.bss
.Lis_exiting:
	.zero 1
