/* An STM32F405, which QEMU emulates as netduinoplus2. There is no heap. */
MEMORY {
    flash (rx) : ORIGIN = 0x08000000, LENGTH = 1024K
    ram (rw) : ORIGIN = 0x20000000, LENGTH = 128K
}

ENTRY(reset)
EXTERN(reset)
coprocessor_access = 0xe000ed88;

SECTIONS {
    .text : { KEEP(*(.vectors)) *(.text*) *(.rodata*) } > flash
    .ARM.exidx : { *(.ARM.exidx*) } > flash

    /* First in RAM, so that an overflow faults instead of overwriting data. */
    .stack (NOLOAD) : { stack_bottom = .; . += 8K; stack_top = .; } > ram

    .data : ALIGN(8) { data_start = .; *(.data*) data_end = .; } > ram AT > flash
    data_in_flash = LOADADDR(.data);
    .bss (NOLOAD) : ALIGN(8) { bss_start = .; *(.bss*) *(COMMON) bss_end = .; } > ram
}
