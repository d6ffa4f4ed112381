@ Starts newlib's own start-up code on qemu's microbit. A fault ends the program.
	.section .vectors,"a"
	.4byte 0x20001000, _start, abort, abort
