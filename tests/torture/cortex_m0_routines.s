@ clang's code for Arm calls these in place of memcpy, memmove and memset.
	.syntax unified
	.thumb
	.irp size,,4,8
	.globl __aeabi_memcpy\size, __aeabi_memmove\size, __aeabi_memset\size, __aeabi_memclr\size
	.thumb_set __aeabi_memcpy\size, move
	.thumb_set __aeabi_memmove\size, move
	.thumb_set __aeabi_memset\size, fill
	.thumb_set __aeabi_memclr\size, clear
	.endr

move:
	push {r4, lr}
	bl memmove
	pop {r4, pc}

clear:
	movs r2, #0
fill:
	push {r1, lr}
	mov r1, r2
	ldr r2, [sp]
	bl memset
	pop {r1, pc}
