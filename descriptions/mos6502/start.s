; Start-up code for sim65. A first argument and a result have their low byte in A.
	.import _main, __BSS_RUN__, __BSS_SIZE__
	.export _exit, _abort, _putchar

	.segment "EXEHDR"
	.byte "sim65", 2, 0 ; the format's version, and the original 6502
	.byte pointer       ; through which sim65's calls find their arguments
	.word start, start  ; where to load, and where to begin

	.segment "ZEROPAGE"
pointer: .res 2

	.segment "STARTUP"
start:	cld
	ldx #$ff
	txs
	lda #<__BSS_RUN__
	sta pointer
	lda #>__BSS_RUN__
	sta pointer+1
	lda #0
	tay
	ldx #>__BSS_SIZE__
	beq rest
page:	sta (pointer),y
	iny
	bne page
	inc pointer+1
	dex
	bne page
rest:	cpy #<__BSS_SIZE__
	beq run
	sta (pointer),y
	iny
	bne rest
run:	; set the software stack pointer to $fff0 here
	jsr _main
_exit:	jmp $fff9
_abort:	lda #134
	bne _exit

_putchar:
	sta character
	lda #<arguments
	sta pointer
	lda #>arguments
	sta pointer+1
	lda #1 ; the count
	ldx #0
	jsr $fff7 ; write
	lda character
	rts

	.segment "DATA"
arguments: .word character, 1 ; the bytes, and standard output
character: .byte 0
