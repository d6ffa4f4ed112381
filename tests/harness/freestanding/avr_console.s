; What a test program needs besides avr-libc. The runner prints each byte that is written to the USART's data register.
	.text
	.weak putchar, abort
putchar:
	sts 0xc6, r24
	ret

abort:
	ldi r24, 134
	cli
1:	rjmp 1b
