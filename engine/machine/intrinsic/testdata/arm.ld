ENTRY(_start)
SECTIONS {
  .vectors 0 : { *(.vectors) }
  .text : { *(.text*) *(.rodata*) }
  cases : { *(cases) }
  .data 0x20000000 : { *(.data*) *(.bss*) }
  /DISCARD/ : { *(.ARM.exidx*) }
}
