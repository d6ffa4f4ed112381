; Takes the place of libgcc's routine, which cannot reach first values that lie beyond 64 KiB of flash.
	.section .init4,"ax",@progbits
	.global __do_copy_data
__do_copy_data:
	ldi r26, lo8(__data_start)
	ldi r27, hi8(__data_start)
	ldi r30, lo8(__data_load_start)
	ldi r31, hi8(__data_load_start)
	ldi r16, hh8(__data_load_start)
	out 0x3b, r16 ; RAMPZ
	ldi r17, hi8(__data_end)
	rjmp 2f
1:	.word 0x9007 ; elpm r0, Z+, which the assembler refuses for this chip
	st X+, r0
2:	cpi r26, lo8(__data_end)
	cpc r27, r17
	brne 1b
