/* For lld. The sizes suit mspdebug's simulator: give RAM and ROM those of your chip. */
MEMORY {
  RAM : ORIGIN = 0x0200, LENGTH = 0x3e00
  ROM : ORIGIN = 0x4000, LENGTH = 0xbfde
  TOP : ORIGIN = 0xffde, LENGTH = 34
}

ENTRY(_start)

SECTIONS {
  .text   : { *(.text .text.*) } > ROM
  /* The lists of constructors and destructors are here too, since mspdebug loads no section of their own type. */
  .rodata : {
    *(.rodata .rodata.* .data.rel.ro .data.rel.ro.*)
    . = ALIGN(2);
    __init_array_start = .; KEEP(*(SORT(.init_array.*))) KEEP(*(.init_array)) __init_array_end = .;
    __fini_array_start = .; KEEP(*(SORT(.fini_array.*))) KEEP(*(.fini_array)) __fini_array_end = .;
  } > ROM
  .data   : { __data_start = .; *(.data .data.*) __data_end = .; } > RAM AT > ROM
  .bss    : { __bss_start = .; *(.bss .bss.* COMMON) __bss_end = .; } > RAM AT > RAM

  .vectors : {
    *(.halt)
    . = 0xffe0; *(.vector1) . = 0xffe2; *(.vector2) . = 0xffe4; *(.vector3) . = 0xffe6; *(.vector4)
    . = 0xffe8; *(.vector5) . = 0xffea; *(.vector6) . = 0xffec; *(.vector7) . = 0xffee; *(.vector8)
    . = 0xfff0; *(.vector9) . = 0xfff2; *(.vector10) . = 0xfff4; *(.vector11) . = 0xfff6; *(.vector12)
    . = 0xfff8; *(.vector13) . = 0xfffa; *(.vector14) . = 0xfffc; *(.vector15)
    . = 0xfffe; *(.reset)
  } > TOP AT > TOP
}

__data_load = LOADADDR(.data);
__ram_end = ORIGIN(RAM) + LENGTH(RAM);
