@ Runs each record of "cases" on the board mps3-an547, and prints the record and the window as they are afterwards.
@ A record is r0-r12, sp, lr, APSR, FPSCR, VPR, a function's number, a spare word, and q0-q7.
        .syntax unified
        .thumb
        .equ RECORD, 208
        .equ WINDOW, 0x20010000
        .equ RESULT, WINDOW - RECORD
        .equ SAVED, 0x20000000          @ the next record, then the arguments of a write
        .equ ASIDE, 4092                @ above the stack pointer, and outside the window

        .macro semihost number
        movs r0, #\number
        bkpt 0xab
        .endm

        .section .vectors, "ax"
        .word 0x20080000, reset
        .rept 14
        .word fault
        .endr

        .text
        .global done                    @ where a function returns to: the first address of the text
        .thumb_func
done:   str r0, [sp, #ASIDE]
        ldr r0, =RESULT + 4
        stmia r0!, {r1-r12}
        mov r1, sp
        mov r2, lr
        mrs r3, apsr
        vmrs r4, fpscr
        vmrs r5, vpr
        stmia r0!, {r1-r7}
        vstmia r0, {d0-d15}
        ldr r1, [sp, #ASIDE]
        ldr r0, =RESULT
        str r1, [r0]
        ldr r1, =SAVED + 4
        semihost 5

next:   ldr r1, =SAVED
        ldr r0, [r1]
        ldr r2, =image
        cmp r0, r2
        beq finish
        add r3, r0, #RECORD
        str r3, [r1]
        ldr r1, =WINDOW
        add r3, r1, #WINDOW_SIZE
1:      ldmia r2!, {r4-r11}
        stmia r1!, {r4-r11}
        cmp r1, r3
        bne 1b
        add r1, r0, #52
        ldmia r1!, {r2-r8}
        vldmia r1, {d0-d15}
        mov sp, r2
        mov lr, r3
        msr apsr_nzcvq, r4
        vmsr fpscr, r5
        vmsr vpr, r6
        ldr r1, =functions
        ldr r1, [r1, r7, lsl #2]
        str r1, [sp, #ASIDE]
        ldmia r0, {r0-r12}
        ldr pc, [sp, #ASIDE]

        .global reset
        .thumb_func
reset:  ldr r0, =0xe000ed88             @ switch on floating point and MVE
        mov r1, #0xf00000
        str r1, [r0]
        isb
        adr r1, open
        semihost 1
        mov r2, r0
        ldr r1, =cases
        ldr r3, =RESULT
        ldr r4, =RECORD + WINDOW_SIZE
        ldr r0, =SAVED
        stmia r0!, {r1-r4}
        b next

        .thumb_func
fault:
finish: ldr r1, =0x20026
        semihost 0x18

        .balign 4
open:   .word console, 4, 3
console: .asciz ":tt"
        .ltorg

        .section .cases, "a"
        .balign 4
cases:  .incbin "cases"
image:  .incbin "image"
        .include "functions"
