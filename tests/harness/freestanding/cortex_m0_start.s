@ All that a test program gets from qemu-arm, by Linux's system calls: putchar, exit and abort.
	.syntax unified
	.thumb
	.text
	.globl _start, exit, abort, putchar
	.type _start, %function
_start:
	movs r0, #0
	movs r1, #0
	bl main
	.type exit, %function
exit:
	movs r7, #1
	svc #0

	.type abort, %function
abort:
	movs r0, #134
	b exit

	.type putchar, %function
putchar:
	push {r0, r7, lr}
	movs r0, #1
	mov r1, sp
	movs r2, #1
	movs r7, #4
	svc #0
	pop {r0, r7, pc}
