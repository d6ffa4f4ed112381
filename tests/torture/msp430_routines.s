; clang's back end calls TI's routines. These pass each on to the support library's.
	.macro begin name
	.section .text.\name,"ax"
	.p2align 1
	.globl __mspabi_\name
__mspabi_\name:
	.endm

	.macro plain name, routine
	begin \name
	br #__\routine
	.endm

; Two 64-bit arguments come in R8 to R11 and R12 to R15. They go on in R12 to R15 and on the stack.
	.macro wide name, routine
	begin \name
	push r15
	push r14
	push r13
	push r12
	mov r8, r12
	mov r9, r13
	mov r10, r14
	mov r11, r15
	call #__\routine
	add #8, r1
	ret
	.endm

	plain mpyi, mulhi3
	plain divi, divhi3
	plain divu, udivhi3
	plain remi, modhi3
	plain remu, umodhi3
	plain mpyl, mulsi3
	plain divli, divsi3
	plain divul, udivsi3
	plain remli, modsi3
	plain remul, umodsi3
	plain slll, ashlsi3
	plain srll, lshrsi3
	plain sral, ashrsi3
	plain addf, addsf3
	plain subf, subsf3
	plain mpyf, mulsf3
	plain divf, divsf3
	plain cmpf, lesf2
	plain cvtdf, truncdfsf2
	plain cvtfd, extendsfdf2
	plain fixfli, fixsfsi
	plain fltlif, floatsisf
	plain fixflli, fixsfdi
	plain fltllif, floatdisf
	plain fixful, fixunssfsi
	plain fltulf, floatunsisf
	plain fixfull, fixunssfdi
	plain fltullf, floatundisf
	plain fixdli, fixdfsi
	plain fltlid, floatsidf
	plain fixdlli, fixdfdi
	plain fltllid, floatdidf
	plain fixdul, fixunsdfsi
	plain fltuld, floatunsidf
	plain fixdull, fixunsdfdi
	plain fltulld, floatundidf

	wide mpyll, muldi3
	wide divlli, divdi3
	wide divull, udivdi3
	wide remlli, moddi3
	wide remull, umoddi3
	wide addd, adddf3
	wide subd, subdf3
	wide mpyd, muldf3
	wide divd, divdf3
	wide cmpd, ledf2
